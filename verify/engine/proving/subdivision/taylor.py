"""Taylor's theorem in ball arithmetic, for small differences of large terms.

The coefficients are taken at the centre of a cell, where terms cancel to the last bit. Only the remainder is
taken over the whole cell, and that is multiplied by a high power of the cell's width.
"""

from contextlib import suppress
from functools import reduce
from itertools import combinations_with_replacement
from math import factorial, prod

import sympy as sp
from flint import arb, arb_series, ctx

from verify.engine.balls import Box, precision
from verify.engine.functions import FUNCTIONS
from verify.engine.intervals import LINE, Interval, MaybeUndefined
from verify.engine.proving.conditions import by_name
from verify.engine.proving.partial import PartialBox
from verify.engine.proving.smoothness import derivative, is_kinked, is_smooth
from verify.engine.proving.spans import enclosed

_ORDER = 12
_ORDER_IN_SEVERAL = 3
_MAX_SYMBOLS = 3
_EXTRA_BITS = 128


def coefficients(f: sp.Expr, x: sp.Symbol, at: arb, count: int) -> list[arb]:
    """Balls that hold the first Taylor coefficients of `f` at every point of `at`.

    Raises `MaybeUndefined` unless `f` is analytic at all those points.
    """
    cap = ctx.cap
    try:
        ctx.cap = count
        series = _Series(x, at, count).of(f)
    finally:
        ctx.cap = cap
    if series.prec < count:
        raise MaybeUndefined("a series lost terms")
    return (series.coeffs() + [arb(0)] * count)[:count]


class _Series:
    def __init__(self, x: sp.Symbol, at: arb, count: int) -> None:
        self._count = count
        self._known = {x: arb_series([at, 1], prec=count)}

    def of(self, expr: sp.Expr) -> arb_series:
        if expr not in self._known:
            series = self._compute(expr)
            if not all(c.is_finite() for c in series.coeffs()):
                raise MaybeUndefined("a term may be singular")
            self._known[expr] = series
        return self._known[expr]

    def _value(self, expr: sp.Expr) -> Interval:
        return Interval.of((self.of(expr).coeffs() or [arb(0)])[0])

    def _compute(self, expr: sp.Expr) -> arb_series:
        if not expr.free_symbols:
            return arb_series([enclosed(expr).ball()], prec=self._count)
        if expr.is_Add or expr.is_Mul:
            return reduce(arb_series.__add__ if expr.is_Add else arb_series.__mul__, map(self.of, expr.args))
        if expr.is_Pow:
            return self._power(*expr.args)
        row = FUNCTIONS.get(type(expr))
        if row is None or len(expr.args) > 1 or not (row.series or row.through):
            raise MaybeUndefined("a function has no series")
        row.image(self._value(expr.args[0]))
        if row.through and not row.series:
            return self.of(row.through(expr.args[0]))
        return getattr(self.of(expr.args[0]), str(row.series))()

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> arb_series:
        if not exponent.is_Integer:
            if not self._value(base).lo > 0:
                raise MaybeUndefined("a base may not be positive")
            return (self.of(base).log() * self.of(exponent)).exp()
        if exponent < 0 and self._value(base).holds_zero():
            raise MaybeUndefined("a denominator may vanish")
        square = self.of(base).inv() if exponent < 0 else self.of(base)
        result = arb_series([1], prec=self._count)
        for bit in reversed(bin(abs(int(exponent)))[2:]):
            result, square = result * square if bit == "1" else result, square * square
        return result


def _in_one(f: sp.Expr, x: sp.Symbol, span: Interval) -> Interval:
    """The best of the expansions of every order: on a wide cell, a low one."""
    centre = ((span.lo + span.hi) / 2).mid()
    step = arb(0, max((span.hi - centre).upper(), (centre - span.lo).upper()))
    over, at = (coefficients(f, x, ball, _ORDER + 1) for ball in (centre + step, centre))
    best, polynomial, power = LINE, arb(0), arb(1)
    for remainder, coefficient in zip(over, at, strict=True):
        best = best.meet(Interval.of(polynomial + remainder * power))
        polynomial, power = polynomial + coefficient * power, power * step
    return best


def _in_several(f: sp.Expr, box: Box) -> Interval:
    symbols = by_name(f.free_symbols)
    if len(symbols) > _MAX_SYMBOLS or not is_smooth(f, box):
        return LINE
    centre = Box({x: Interval.of(box.range(x).ball().mid()) for x in symbols})
    steps = {x: box.range(x) - centre.range(x) for x in symbols}
    total = centre.range(f)
    for order in range(1, _ORDER_IN_SEVERAL + 1):
        for along in combinations_with_replacement(symbols, order):
            counts = {x: along.count(x) for x in along}
            term = (box if order == _ORDER_IN_SEVERAL else centre).range(reduce(derivative, along, f))
            for x, count in counts.items():
                term *= steps[x] ** count
            total += term * Interval.rational(1, prod(map(factorial, counts.values())))
    return total


class TaylorBox(PartialBox):
    """Each largest term without kinks is enclosed by Taylor's theorem; kinks then act on those ranges."""

    def __init__(self, plain: PartialBox, depth: int) -> None:
        super().__init__({})
        # A cell that had to be cut often may hold more cancellation.
        self._plain, self._bits = plain, ctx.prec + _EXTRA_BITS + 24 * min(depth, 40)

    def _compute(self, expr: sp.Basic) -> Interval:
        if is_kinked(expr):
            smooth, kinked = sp.sift(sp.Add.make_args(expr), lambda term: not is_kinked(term), binary=True)
            if len(smooth) > 1:
                return reduce(Interval.__add__, map(self.range, kinked), self.range(sp.Add(*smooth)))
            return super()._compute(expr)
        values, symbols = self._plain.range(expr), by_name(expr.free_symbols)
        if symbols and not expr.is_Symbol and all(self._plain.range(x).is_bounded() for x in symbols):
            with suppress(MaybeUndefined), precision(self._bits):
                if len(symbols) > 1:
                    return values.meet(_in_several(expr, self._plain))
                return values.meet(_in_one(expr, symbols[0], self._plain.range(symbols[0])))
        return values
