"""Choose how to integrate: by the integrand's structure where it has one, else by the general method."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, Method, exactly, total
from verify.engine.quadrature.bounds.general import General
from verify.engine.quadrature.integrand.coefficients import accurate_ball, ball, is_zero
from verify.engine.quadrature.integrand.nodes import Divergent, Singular, involves
from verify.engine.quadrature.integrand.separation import (
    distinct_directions,
    in_coordinates,
    ridge_parts,
    separate,
)
from verify.engine.quadrature.regions.limits import Chart, Range, check_coefficients, doubtful_coefficients
from verify.engine.quadrature.shortcuts.coordinates import (
    aligned,
    folded,
    only_a_cone_under_a_layer,
    polar,
    sheared,
    spherical,
    zoomed,
)
from verify.engine.quadrature.shortcuts.correlated import Ridge, correlated_mean
from verify.engine.quadrature.shortcuts.dirac import without_deltas
from verify.engine.quadrature.shortcuts.oscillation import oscillatory
from verify.engine.quadrature.shortcuts.projection import Projection
from verify.engine.quadrature.shortcuts.rescues import equal_integrals

# Two forms closer than about 0.01 radians need too fine a lattice.
_MAX_CORRELATION = 0.99996
_CONVERGENCE_BITS = 12
_P, _Q, _R = sp.Dummy("p"), sp.Dummy("q"), sp.Dummy("r")


class Term(NamedTuple):
    """`weight` times an integral, which has to converge even if the weight is 0."""

    weight: sp.Expr
    expr: sp.Expr
    ranges: Sequence[Range]


def terms(
    expr: sp.Expr, ranges: Sequence[Range], vanishes: Callable[[sp.Expr], bool] = is_zero, chart: Chart = None
) -> list[Term]:
    """Integrals that add up to the given one, in fewer variables if it is a Gaussian mean."""
    rest = _under_gaussian(expr, ranges) if len(ranges) > 2 else None
    if rest is None:
        return [Term(sp.S.One, expr, ranges)]
    variables = [axis.variable for axis in ranges]
    check_coefficients(rest, variables, chart)
    if next(doubtful_coefficients(rest, variables, chart, in_branches=True), None) is not None:
        return [Term(sp.S.One, expr, ranges)]
    means = Projection(variables, (_P, _Q, _R), vanishes).means(rest)
    return [
        Term(weight, value * standard_normal(axes), [Range(x, -sp.oo, sp.oo) for x in axes])
        for weight, value, axes in means
    ]


def standard_normal(coordinates: Sequence[sp.Expr]) -> sp.Expr:
    return sp.exp(sp.Add(*(-(z**2) / 2 for z in coordinates))) / sp.sqrt(2 * sp.pi) ** len(coordinates)


def _under_gaussian(expr: sp.Expr, ranges: Sequence[Range]) -> sp.Expr | None:
    """The function whose standard Gaussian mean the integral is, if it is written as one."""
    factors = list(sp.Mul.make_args(expr))
    weight = sp.exp(sp.Add(*(-(axis.variable**2) / 2 for axis in ranges)), evaluate=False)
    if weight not in factors or any(len(axis.open_sides) < 2 for axis in ranges):
        return None
    factors.remove(weight)
    return sp.sqrt(2 * sp.pi) ** len(ranges) * sp.Mul(*factors)


def term_method(term: Term, deadline: Deadline, improper: bool = False) -> Method:
    whole = _sum([method(*part, deadline, improper) for part in without_deltas(term.expr, term.ranges)])
    if term.weight == 0:
        return lambda _bits: whole(_CONVERGENCE_BITS).times(exactly(arb(0)))
    return whole if term.weight == 1 else _product(_constant(term.weight), whole)


def method(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline, improper: bool = False) -> Method:
    """`improper` admits an integral on the line that converges only by oscillation."""
    if not ranges or expr == 0:
        return _constant(expr)
    if len(ranges) == 1:
        shortcuts = (oscillatory(expr, axis, deadline, improper) for axis in ranges)
        return _FirstThatWorks(shortcuts, _OnTheLine(expr, ranges[0], deadline), deadline)
    if len(ranges) > 3:
        return _separable(expr, ranges, deadline) or _too_many_variables
    if len(ranges) == 3:
        return _FirstThatWorks(
            _in_space(expr, ranges, deadline), General(*folded(expr, ranges), deadline), deadline
        )
    return _FirstThatWorks(_in_the_plane(expr, ranges, deadline), General(expr, ranges, deadline), deadline)


def _too_many_variables(_bits: int) -> Estimate:
    raise Undecided("unsupported: a term depends on more than the limit of three linear forms")


def _constant(expr: sp.Expr) -> Method:
    return lambda bits: exactly(accurate_ball(expr, bits + GUARD_BITS))


class _FirstThatWorks:
    """A shortcut may fail where the integral is fine, so only the last resort's refusal is reported."""

    def __init__(self, shortcuts: Iterator[Method | None], last_resort: Method, deadline: Deadline) -> None:
        self._shortcuts, self._last_resort, self._deadline = filter(None, shortcuts), last_resort, deadline
        self._current: Method | None = None

    def __call__(self, bits: int) -> Estimate:
        while self._current is not self._last_resort:
            try:
                self._current = self._current or next(self._shortcuts, self._last_resort)
                if self._current is not self._last_resort:
                    return self._current(bits)
            except Undecided:
                self._deadline.check()
                self._current = None
        return self._last_resort(bits)


class _OnTheLine:
    """The general method, and other spellings if it finds no bound. Only its own refusal is reported."""

    def __init__(self, expr: sp.Expr, axis: Range, deadline: Deadline) -> None:
        self._expr, self._axis, self._deadline = expr, axis, deadline
        self._current: Method = General(expr, [axis], deadline)

    def __call__(self, bits: int) -> Estimate:
        try:
            return self._current(bits)
        except Divergent:
            raise
        except Singular:
            for parts in equal_integrals(self._expr, self._axis):
                try:
                    self._current = _sum([General(expr, [axis], self._deadline) for expr, axis in parts])
                    return self._current(bits)
                except Undecided:
                    self._deadline.check()
            raise


def _in_space(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Iterator[Method | None]:
    yield _separable(expr, ranges, deadline)
    for change in (spherical, sheared):
        if (changed := change(expr, ranges)) is not None:
            yield _separable(*changed, deadline)
            yield General(*folded(*changed), deadline)


def _in_the_plane(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Iterator[Method | None]:
    yield _gaussian_ridges(expr, ranges, deadline)
    yield _separable(expr, ranges, deadline)
    enlarged = zoomed(expr, ranges, deadline)
    if (circular := polar(enlarged, ranges)) is not None:
        yield _separable(*circular, deadline)
        if not only_a_cone_under_a_layer(enlarged, ranges):
            yield General(*circular, deadline)
    if (turned := aligned(enlarged, ranges)) is not None:
        yield _separable(*turned, deadline)
        yield General(*turned, deadline)
    if enlarged is not expr:
        yield General(enlarged, ranges, deadline)


def _sum(parts: list[Method]) -> Method:
    return lambda bits: total(part(bits) for part in parts)


def _product(first: Method, second: Method) -> Method:
    return lambda bits: first(bits + 1).times(second(bits + 1))


def _separable(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Method | None:
    positive = [axis.variable for axis in ranges if axis.low.is_nonnegative]
    for power in expr.atoms(sp.Pow) if positive else ():
        if power.base.is_Mul and (pulled := [x for x in positive if x in power.base.args]):
            apart = (factor**power.exp for factor in (*pulled, power.base / sp.Mul(*pulled)))
            expr = expr.xreplace({power: sp.Mul(*apart)})
    for first in ranges[:1] if len(ranges) == 2 else ranges:
        rest = [axis for axis in ranges if axis != first]
        products = separate(expr, first.variable, *(axis.variable for axis in rest))
        if products is not None:
            return _sum(
                [_product(method(g, [first], deadline), method(h, rest, deadline)) for g, h in products]
            )
    return None


def _gaussian_ridges(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Method | None:
    """For the standard Gaussian times polynomials and functions of at most two linear forms."""
    variables, rest = [axis.variable for axis in ranges], _under_gaussian(expr, ranges)
    if rest is None:
        return None
    directions = distinct_directions(ridge_parts(rest, variables)) or [(sp.S.One, sp.S.Zero)]
    if len(directions) > 2:
        return None
    (a, b), (c, d) = first, second = [*directions, (-directions[0][1], directions[0][0])][:2]
    products = separate(in_coordinates(rest, variables, first, second, _P, _Q), _P, _Q)
    variances, covariance = (a * a + b * b, c * c + d * d), a * c + b * d
    correlation = sp.S.Zero if is_zero(covariance) else covariance / sp.sqrt(variances[0] * variances[1])
    if products is None or not abs(ball(correlation, 64)) < _MAX_CORRELATION:
        return None

    def mean(ridge: Ridge) -> Method:
        if not involves(ridge.expr, ridge.variable):
            return _constant(ridge.expr)
        return General(ridge.weighted(), [ridge.line], deadline)

    def joint(g: Ridge, h: Ridge) -> Method:
        if correlation == 0 or not (involves(g.expr, _P) and involves(h.expr, _Q)):
            return _product(mean(g), mean(h))
        return lambda bits: correlated_mean(g, h, correlation, bits, deadline)

    return _sum([joint(Ridge(g, _P, variances[0]), Ridge(h, _Q, variances[1])) for g, h in products])
