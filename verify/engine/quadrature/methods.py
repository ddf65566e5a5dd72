"""Choose how to integrate: by the integrand's structure where it has one, else by the general method."""

from collections.abc import Iterator, Sequence

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, Method, exactly, total
from verify.engine.quadrature.bounds.general import General
from verify.engine.quadrature.integrand.coefficients import accurate_ball, ball, is_zero
from verify.engine.quadrature.integrand.nodes import involves
from verify.engine.quadrature.integrand.separation import (
    distinct_directions,
    in_coordinates,
    ridge_parts,
    separate,
)
from verify.engine.quadrature.regions.limits import Range
from verify.engine.quadrature.shortcuts.coordinates import aligned, only_a_cone_under_a_layer, polar, zoomed
from verify.engine.quadrature.shortcuts.correlated import Ridge, correlated_mean
from verify.engine.quadrature.shortcuts.oscillation import oscillatory

# Two forms closer than about 0.01 radians need too fine a lattice.
_MAX_CORRELATION = 0.99996
_P, _Q = sp.Dummy("p"), sp.Dummy("q")


def method(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline, improper: bool = False) -> Method:
    """`improper` admits an integral on the line that converges only by oscillation."""
    if not ranges or expr == 0:
        return _constant(expr)
    if len(ranges) == 1:
        shortcuts = (oscillatory(expr, axis, deadline, improper) for axis in ranges)
        return _FirstThatWorks(shortcuts, General(expr, ranges, deadline), deadline)
    return _FirstThatWorks(_candidates(expr, ranges, deadline), General(expr, ranges, deadline), deadline)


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


def _candidates(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Iterator[Method | None]:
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
    first, second = ranges
    products = separate(expr, first.variable, second.variable)
    if products is None:
        return None
    return _sum([_product(method(g, [first], deadline), method(h, [second], deadline)) for g, h in products])


def _gaussian_ridges(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> Method | None:
    """For the standard Gaussian times polynomials and functions of at most two linear forms."""
    x, y = variables = [axis.variable for axis in ranges]
    factors = list(sp.Mul.make_args(expr))
    weight = sp.exp(-(x**2) / 2 - y**2 / 2, evaluate=False)
    if weight not in factors or any(len(axis.open_sides) < 2 for axis in ranges):
        return None
    factors.remove(weight)
    rest = 2 * sp.pi * sp.Mul(*factors)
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
