"""Boxes with exact ends, each of which may be open or infinite."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

import sympy as sp
from flint import ctx

from verify.engine.balls import Box, precision
from verify.engine.constants import number_signs
from verify.engine.intervals import INF, NEG_INF, Interval, MaybeUndefined, fraction
from verify.engine.proving.conditions import Formula, Point, by_name, symbols_of
from verify.engine.proving.partial import PartialBox, signs
from verify.engine.proving.systems import Bound, bounds
from verify.engine.signsets import ANY_SIGN, NEGATIVE, POSITIVE, ZERO, Signs, signs_in

MAX_BITS = 1 << 13


def order(a: sp.Expr, b: sp.Expr) -> frozenset[int]:
    """The possible signs of a - b, for numbers and infinities."""
    if a == b:
        return ZERO
    if a is sp.oo or b is -sp.oo:
        return POSITIVE
    return NEGATIVE if a is -sp.oo or b is sp.oo else number_signs(a - b)


@lru_cache(maxsize=1 << 14)
def _enclosed(number: sp.Expr, bits: int) -> Interval:
    with precision(bits):
        return PartialBox({}).range(number)


def enclosed(number: sp.Expr) -> Interval:
    return _enclosed(number, ctx.prec)


def _near(number: sp.Expr, bits: int) -> Fraction:
    if number.is_Rational:
        return Fraction(number.p, number.q)
    return fraction(_enclosed(number, bits).ball().mid())


def magnitude(value: Fraction) -> int:
    """About the binary logarithm of |value|."""
    return abs(value.numerator).bit_length() - value.denominator.bit_length()


def simplest_between(lo: Fraction, hi: Fraction) -> Fraction:
    """The fraction of least denominator in [lo, hi]."""
    lo, hi = sorted((lo, hi))
    if lo <= 0 <= hi:
        return Fraction(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    # The continued fraction that a/b and c/d share, in integers, which need no reducing at each step.
    (a, b), (c, d), terms = lo.as_integer_ratio(), hi.as_integer_ratio(), []
    while a % b and ((whole := a // b) + 1) * d > c:
        terms.append(whole)
        a, b, c, d = d, c - whole * d, b, a - whole * b
    top, bottom = -(-a // b), 1
    for term in reversed(terms):
        top, bottom = term * top + bottom, top
    return Fraction(top, bottom)


def _cut(lo: Fraction | None, hi: Fraction | None) -> Fraction:
    """Where to cut [lo, hi], with None for an infinite end: at simple numbers, and fast across scales."""
    if (lo is None or lo < 0) and (hi is None or hi > 0):
        return Fraction(0)
    if lo is None or lo < 0:
        return -_cut(-hi if hi else Fraction(0), None if lo is None else -lo)
    if hi is None:
        return Fraction(1) if lo < 1 else Fraction(2) ** (2 * magnitude(lo) + 2)
    if lo == 0 and not Fraction(1, 4) < hi <= 4:
        return Fraction(1) if hi > 1 else Fraction(2) ** (2 * magnitude(hi))
    if 0 < 32 * lo < hi:
        return Fraction(2) ** ((magnitude(lo) + magnitude(hi)) // 2)
    return simplest_between((2 * lo + hi) / 3, (lo + 2 * hi) / 3)


@dataclass(frozen=True)
class Span:
    lo: sp.Expr = -sp.oo
    hi: sp.Expr = sp.oo
    lo_closed: bool = False
    hi_closed: bool = False

    def is_bounded(self) -> bool:
        return self.lo is not -sp.oo and self.hi is not sp.oo

    def is_point(self) -> bool:
        return self.lo == self.hi

    def is_empty(self) -> bool:
        side = order(self.lo, self.hi)
        return side == POSITIVE or (side == ZERO and not (self.lo_closed and self.hi_closed))

    def interior(self) -> "Span":
        return Span(self.lo, self.hi)

    def interval(self) -> Interval:
        lo = NEG_INF if self.lo is -sp.oo else enclosed(self.lo).lo
        return Interval(lo, INF if self.hi is sp.oo else enclosed(self.hi).hi)

    @cached_property
    def ends(self) -> tuple[Fraction | None, Fraction | None]:
        """The ends, approximately."""
        lo, hi = (None if end in (sp.oo, -sp.oo) else _near(end, 1024) for end in (self.lo, self.hi))
        return lo, hi

    @cached_property
    def middle(self) -> sp.Expr:
        """A simple number inside; for a span thinner than `ends` resolves, its midpoint."""
        if self.is_point():
            return self.lo
        cut = sp.Rational(_cut(*self.ends))
        return cut if self.surrounds(cut) else (self.lo + self.hi) / 2

    @cached_property
    def bits(self) -> int:
        """A precision at which the span is wide, with room for terms to cancel."""
        lo, hi = self.ends
        size = max(0, *(magnitude(end or Fraction(0)) for end in (lo, hi)))
        thinness = 0 if lo is None or hi is None else max(0, -magnitude(hi - lo))
        return min(96 + 32 * ((4 * thinness + 2 * size) // 32), MAX_BITS)

    def lies_on(self, side: int, strictly: bool) -> bool:
        """Whether the span starts at 0 and extends to the given side."""
        end, closed = (self.lo, self.lo_closed) if side > 0 else (self.hi, self.hi_closed)
        return end is sp.S.Zero and not (strictly and closed)

    def surrounds(self, value: sp.Expr) -> bool:
        return order(self.lo, value) == NEGATIVE and order(value, self.hi) == NEGATIVE

    def cut(self, value: sp.Expr, closed: bool = True) -> tuple["Span", "Span"]:
        return replace(self, hi=value, hi_closed=closed), replace(self, lo=value, lo_closed=closed)

    def within(self, bound: Bound) -> "Span":
        span, value, closed = self, bound.value, 0 in bound.allowed
        if bound.symbol.is_integer and value.is_Rational:
            above = sp.ceiling(value) if closed else sp.floor(value) + 1
            below = sp.floor(value) if closed else sp.ceiling(value) - 1
            closed = True
        else:
            above = below = value
        if -1 not in bound.allowed:
            side = order(above, span.lo)
            if side == POSITIVE or (side == ZERO and not closed):
                span = replace(span, lo=above, lo_closed=closed)
        if 1 not in bound.allowed:
            side = order(below, span.hi)
            if side == NEGATIVE or (side == ZERO and not closed):
                span = replace(span, hi=below, hi_closed=closed)
        return span


Cell = dict[sp.Symbol, Span]


def cell_of(system: Formula, others: Iterable[sp.Symbol] = ()) -> Cell:
    """A cell that holds every point of `system`."""
    cell = {
        s: Span().within(Bound(s, sp.S.Zero, signs(s))) for s in by_name(symbols_of(system).union(others))
    }
    for bound in bounds(system):
        cell[bound.symbol] = cell[bound.symbol].within(bound)
    return cell


def partial_box(cell: Cell) -> PartialBox:
    return PartialBox({symbol: span.interval() for symbol, span in cell.items()})


def total_box(cell: Cell) -> Box:
    return Box({symbol: span.interval() for symbol, span in cell.items()})


def signs_at(expr: sp.Expr, point: Point) -> Signs:
    """By balls at the current precision. Every sign is possible where `expr` may be undefined."""
    try:
        return signs_in(Box({symbol: enclosed(value) for symbol, value in point.items()}).range(expr))
    except MaybeUndefined:
        return ANY_SIGN


def middle(cell: Cell) -> Point:
    return {symbol: span.middle for symbol, span in cell.items()}


def corners(cell: Cell) -> list[Point]:
    """With the middle of a span in place of an infinite end."""
    found: list[Point] = [{}]
    for symbol, span in cell.items():
        ends = dict.fromkeys(span.middle if end.is_infinite else end for end in (span.lo, span.hi))
        found = [{**corner, symbol: end} for corner in found for end in ends]
    return found
