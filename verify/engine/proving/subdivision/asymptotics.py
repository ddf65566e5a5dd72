"""The sign of a function next to an end of its span, finite or not, from its expansion there.

Leading terms cancel exactly, so this works at a point of equality of any order, at a pole, and at infinity.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce

import sympy as sp
from flint import arb

from verify.engine.balls import precision
from verify.engine.budget import Deadline
from verify.engine.constants import number_signs, range_at
from verify.engine.functions import FUNCTIONS
from verify.engine.intervals import INF, LINE, ONE, Interval, MaybeUndefined
from verify.engine.proving.conditions import decide, judge
from verify.engine.proving.smoothness import KINKED, branches, derivative
from verify.engine.proving.spans import Span, enclosed, order, signs_at
from verify.engine.proving.subdivision.expansions import Expansion, Near, single
from verify.engine.proving.subdivision.scales import CONSTANT, LOG_L, H, NoExpansion, Scale, sign_of
from verify.engine.proving.subdivision.taylor import coefficients
from verify.engine.proving.substitution import raised, replaced
from verify.engine.signsets import ANY_SIGN, Signs

_BITS = 192
_REACHES = (2, 3, 4, 6, 8, 12, 16, 48, 160)
_LENGTHS = (4, 8, 14, 24)
_SHORT = 2.0**-7
_PRODUCTS_PER_STEP = 40
_MAX_POWER = 64
_t = sp.Symbol("t", real=True)


def signs_from_ends(f: sp.Expr, x: sp.Symbol, span: Span, germs: "Germs") -> Signs | None:
    """The signs of `f` on the span, by expanding it at each end where balls leave its sign open.

    None if such an end has no expansion, so that to cut the span would not help.
    """
    possible = ANY_SIGN
    for end, closed, inwards, other in (
        (span.lo, span.lo_closed, 1, span.hi),
        (span.hi, span.hi_closed, -1, span.lo),
    ):
        # A value such as 0^0 has a sign, yet balls tell nothing next to it.
        if not end.is_infinite and 0 not in signs_at(f, {x: end}) and not _has_vanishing_base(f, x, end):
            continue
        try:
            at_end = number_signs(replaced(f, {x: end})) if closed else frozenset()
        except ArithmeticError:
            return None
        if other.is_infinite or (end.is_infinite and order(other, sp.S.Zero) != {-inwards}):
            reach = INF
        else:
            reach = abs(enclosed(1 / other if end.is_infinite else other - end)).hi
        first = max((k for k in _REACHES if reach <= arb(2) ** -k), default=_REACHES[0])
        found = None
        for length in _LENGTHS:
            near = germs(f, x, end, inwards, length, first)
            if near is not None and near.is_telling():
                found = near.signs(reach) | at_end
                # More terms are worth their cost only if a short reach is still too long.
                if len(found - at_end) < 2 or not reach < _SHORT or length >= _LENGTHS[-2]:
                    break
            elif near is None and length >= _LENGTHS[1]:
                break
        if found is None:
            return None
        possible &= found
    return possible


def _has_vanishing_base(f: sp.Expr, x: sp.Symbol, end: sp.Expr) -> bool:
    return any(0 in signs_at(power.base, {x: end}) for power in f.atoms(sp.Pow) if power.exp.has(x))


@dataclass(frozen=True)
class Germ:
    """An expansion in h, the distance from a finite end or else 1/|x|, which holds for 0 < h <= reach."""

    expansion: Expansion
    reach: arb

    def signs(self, reach: arb) -> Signs:
        """Those of the function for 0 < h <= reach."""
        with suppress(ArithmeticError), precision(_BITS):
            if reach <= self.reach:
                return Near(reach, 0).signs(self.expansion)
        return ANY_SIGN

    def is_telling(self) -> bool:
        """Whether it gives one sign, if only very close to the end."""
        u = self.expansion
        return bool(u.terms) or u.error is None or not u.error[1].holds_zero()


class Germs:
    """`germ`, charged once for each question, whether or not an earlier proof has left it in the cache."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._charged: set[tuple[object, ...]] = set()
        self._hopeless: dict[tuple[object, ...], Germ | None] = {}

    def __call__(
        self, f: sp.Expr, x: sp.Symbol, end: sp.Expr, inwards: int, length: int, first: int
    ) -> Germ | None:
        key = (f, x, end, inwards, length)
        if key in self._hopeless:
            return self._hopeless[key]
        found, steps = germ(f, x, end, inwards, length, first)
        if (*key, first) not in self._charged:
            self._charged.add((*key, first))
            self._deadline.spend(steps)
        if found is None or not found.is_telling():
            self._hopeless[key] = found
        return found


@lru_cache(maxsize=1 << 10)
def germ(
    f: sp.Expr, x: sp.Symbol, end: sp.Expr, inwards: int, length: int, first: int
) -> tuple[Germ | None, int]:
    """`f` above `end` if `inwards` is 1, and below it if -1, with a reach of 2^-first at most.

    Also the steps of work that it took.
    """
    steps = 0
    with precision(_BITS):
        for halvings in _REACHES[_REACHES.index(first) :]:
            near = Near(arb(2) ** -halvings, length)
            try:
                if end.is_infinite:
                    start = single(sp.Integer(-inwards), CONSTANT / H)
                else:
                    start = near.sum([single(end), single(sp.Integer(inwards), H)])
                expansion = _Expander(near, x, start).of(f)
                return Germ(expansion, near.reach), steps + near.products // _PRODUCTS_PER_STEP
            except ArithmeticError as error:
                steps += 1 + near.products // _PRODUCTS_PER_STEP
                if not isinstance(error, MaybeUndefined):
                    break
    return None, steps


@lru_cache(maxsize=1 << 10)
def _derivative(f: sp.Expr, order: int) -> sp.Expr:
    """Divided by the factorial of `order`."""
    return derivative(_derivative(f, order - 1), _t) / order if order else f


class _Expander:
    """An expansion is only returned for a term that is defined throughout the reach."""

    def __init__(self, near: Near, x: sp.Symbol, start: Expansion) -> None:
        self._near, self._known = near, {x: start}

    def of(self, expr: sp.Expr) -> Expansion:
        if expr not in self._known:
            self._known[expr] = self._compute(expr)
        return self._known[expr]

    def _compute(self, expr: sp.Expr) -> Expansion:
        near = self._near
        if not expr.free_symbols:
            if range_at(expr, {}, _BITS) is None:
                raise NoExpansion("a constant may not be real")
            return near.sum([single(expr)])
        if expr.is_Add:
            return near.sum(map(self.of, expr.args))
        if expr.is_Mul:
            return reduce(near.product, map(self.of, expr.args))
        if expr.is_Pow:
            if expr.exp.is_Rational:
                return self._power(self.of(expr.base), expr.exp)
            return self._exp(near.product(self.of(expr.exp), self._log(self.of(expr.base))))
        if type(expr) in KINKED and branches(expr):
            return self._branch(expr)
        if len(expr.args) > 1:
            raise NoExpansion("a function of two arguments")
        return self._function(type(expr), expr.args[0])

    def _branch(self, expr: sp.Expr) -> Expansion:
        near = self._near
        for condition, value in branches(expr):
            if decide(condition, lambda a: judge(near.signs(self.of(a.expr)), a.allowed)):
                return self.of(value)
        if isinstance(expr, sp.Abs) and not (u := self.of(expr.args[0])).terms and u.error:
            return Expansion((), (u.error[0], abs(u.error[1])))
        raise MaybeUndefined("the branch may change within the reach")

    def _function(self, kind: type, argument: sp.Expr) -> Expansion:
        near, row, u = self._near, FUNCTIONS[kind], self.of(argument)
        if kind in (sp.exp, sp.log):
            return self._exp(u) if kind is sp.exp else self._log(u)
        if u.terms and u.terms[0][0].growth > 0 and kind in _AT_INFINITY:
            side = sign_of(u.terms[0][1])
            if near.signs(u) != {side}:
                raise MaybeUndefined("a large argument may yet change sign")
            return _AT_INFINITY[kind](self, side * argument, side)
        if row.through:
            return self.of(row.through(argument))
        if near.total(u.sizes())[0].growth > 0:
            if row.domain(_t):
                raise NoExpansion("an unbounded argument")
            return Expansion((), (CONSTANT, _bounded(row.image(LINE))))
        if row.derivative is None or (u.error and u.error[0] == CONSTANT):
            return Expansion((), (CONSTANT, _bounded(row.image(near.range(u)))))
        centre, small = _parted(u)
        if kind is sp.asin and (side := sign_of(centre)) and not sign_of(centre - side):
            return self.of(side * (sp.pi / 2 - 2 * sp.asin(sp.sqrt((1 - side * argument) / 2))))
        return self._composed(kind(_t), centre, small)

    def _composed(self, f: sp.Expr, centre: sp.Expr, small: Expansion) -> Expansion:
        """f(centre + small), with Lagrange's remainder."""
        near, n = self._near, self._near.length
        if small == Expansion():
            return near.sum([single(replaced(f, {_t: centre}))])
        between = enclosed(centre) + near.range(small).hull(Interval.rational(0))
        last = Interval.of(coefficients(f, _t, between.ball(), n + 1)[n])
        return near.polynomial([replaced(_derivative(f, k), {_t: centre}) for k in range(n)], last, small)

    def _factored(self, u: Expansion) -> tuple[Scale, sp.Expr, Expansion]:
        """u = coefficient * scale * (1 + small)"""
        if not u.terms or not sign_of(u.terms[0][1]):
            raise NoExpansion("no leading term")
        (scale, c), rest = u.terms[0], Expansion(u.terms[1:], u.error)
        return scale, c, self._near.product(rest, single(1 / c, CONSTANT / scale))

    def _power(self, u: Expansion, exponent: sp.Rational) -> Expansion:
        if exponent.is_Integer and 0 < exponent <= _MAX_POWER and (u.error is None or not u.terms):
            if u.error:
                return Expansion((), (u.error[0] ** exponent, u.error[1] ** int(exponent)))
            return reduce(self._near.product, [u] * int(exponent))
        if not u.terms and u.error and u.error[1].sign() > 0:
            factor = FUNCTIONS[sp.exp].image(enclosed(exponent) * FUNCTIONS[sp.log].image(u.error[1]))
            return Expansion((), (u.error[0] ** exponent, factor))
        scale, c, small = self._factored(u)
        if sign_of(c) < 0 and not exponent.is_Integer:
            raise NoExpansion("a root of a negative term")
        lead = single(raised(c, exponent), scale**exponent)
        return self._near.product(lead, self._composed(_t**exponent, sp.S.One, small))

    def _log(self, u: Expansion) -> Expansion:
        scale, c, small = self._factored(u)
        if sign_of(c) < 0 or LOG_L in dict(scale.multiples):
            raise NoExpansion("a logarithm of a negative term, or of a logarithm")
        large = [single(multiple, Scale.at(level)) for level, multiple in scale.multiples]
        constant = single(replaced(sp.log(_t), {_t: c}))
        return self._near.sum([*large, constant, self._composed(sp.log(_t), sp.S.One, small)])

    def _exp(self, u: Expansion) -> Expansion:
        if u.error and u.error[0].growth > 0:
            raise NoExpansion("an exponent with an unbounded error")
        scale = Scale.of((s.level(), c) for s, c in u.terms if s.growth > 0)
        if u.error and u.error[0] == CONSTANT:
            return Expansion((), (scale, FUNCTIONS[sp.exp].image(u.error[1])))
        centre, small = _parted(u)
        lead = single(replaced(sp.exp(_t), {_t: centre}), scale)
        return self._near.product(lead, self._composed(sp.exp(_t), sp.S.Zero, small))

    def _enveloped(self, term: Callable[[int], sp.Expr], z: sp.Expr) -> Expansion:
        """A series in 1/z^2 whose remainder lies between 0 and the first term left out."""
        n = self._near.length
        last = enclosed(term(n)) * Interval(arb(0), ONE.hi)
        return self._near.polynomial(
            [term(k) for k in range(n)], last, self._power(self.of(z), -sp.Integer(2))
        )

    # Each of these takes z > 0, and gives the function at side * z.

    def _atan(self, z: sp.Expr, side: int) -> Expansion:
        return self.of(side * (sp.pi / 2 - sp.atan(1 / z)))

    def _erfc(self, z: sp.Expr, side: int) -> Expansion:
        series = self._enveloped(lambda k: (-1) ** k * sp.rf(sp.S.Half, k), z)
        tail = self._near.product(self.of(side * sp.exp(-(z**2)) / (z * sp.sqrt(sp.pi))), series)
        return self._near.sum([single(sp.Integer(1 - side)), tail])

    def _erf(self, z: sp.Expr, side: int) -> Expansion:
        return self._near.sum([single(sp.S.One), self._near.product(single(-sp.S.One), self._erfc(z, side))])

    def _loggamma(self, z: sp.Expr, side: int) -> Expansion:
        if side < 0:
            raise NoExpansion("the poles of gamma")
        series = self._enveloped(lambda k: sp.bernoulli(2 * k + 2) / ((2 * k + 2) * (2 * k + 1)), z)
        stirling = self.of((z - sp.S.Half) * sp.log(z) - z + sp.log(2 * sp.pi) / 2)
        return self._near.sum([stirling, self._near.product(self.of(1 / z), series)])

    def _gamma(self, z: sp.Expr, side: int) -> Expansion:
        return self._exp(self._loggamma(z, side))


_AT_INFINITY: dict[type, Callable[[_Expander, sp.Expr, int], Expansion]] = {
    sp.atan: _Expander._atan,
    sp.erf: _Expander._erf,
    sp.erfc: _Expander._erfc,
    sp.loggamma: _Expander._loggamma,
    sp.gamma: _Expander._gamma,
}


def _parted(u: Expansion) -> tuple[sp.Expr, Expansion]:
    """Its constant term, and all that tends to 0."""
    small = Expansion(tuple(term for term in u.terms if term[0].growth < 0), u.error)
    return dict(u.terms).get(CONSTANT, sp.S.Zero), small


def _bounded(values: Interval) -> Interval:
    if not values.is_bounded():
        raise NoExpansion("a term has no bound")
    return values
