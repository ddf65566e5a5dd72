"""Closed intervals with Arb end points, which may be infinite.

A ball has a 30-bit radius around a midpoint, so it cannot hold [0, 1e-6] without dipping below 0, nor a
half-line. Here each end is rounded outwards by itself, at Arb's current precision.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb, fmpq

MAX_EXPONENT = 1 << 20
INF, NEG_INF = arb.pos_inf(), arb.neg_inf()
_0, _1 = arb(0), arb(1)


class MaybeUndefined(ArithmeticError):
    """An argument was not shown to lie in its function's real domain."""


def _down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else NEG_INF


def _up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INF


def _product(a: arb, b: arb, rounded: Callable[[arb], arb]) -> arb:
    if a.is_finite() and b.is_finite():
        return rounded(a * b)
    # An infinite end is never attained, so 0 times it is 0.
    if a.is_zero() or b.is_zero():
        return _0
    return INF if (a > 0) == (b > 0) else NEG_INF


def fraction(end: arb) -> Fraction:
    """The value of a finite end point."""
    mantissa, exponent = end.man_exp()
    if abs(exponent) > MAX_EXPONENT:
        raise OverflowError(f"a number is beyond the limit of 2^±{MAX_EXPONENT}")
    return int(mantissa) * Fraction(2) ** int(exponent)


class Interval:
    """The real numbers from `lo` to `hi`. Both are exact, so comparing them is never undecided."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: arb, hi: arb) -> None:
        self.lo, self.hi = lo, hi

    @staticmethod
    def of(ball: arb) -> Interval:
        if ball.is_nan():
            raise MaybeUndefined("a value is not a real number")
        return Interval(_down(ball), _up(ball))

    @staticmethod
    def rational(numerator: int, denominator: int = 1) -> Interval:
        return Interval.of(arb(numerator) if denominator == 1 else arb(fmpq(numerator, denominator)))

    @staticmethod
    def between(lo: arb | float, hi: arb | float) -> Interval:
        """From the lower end of one ball or number to the upper end of another."""
        return Interval(_down(arb(lo)), _up(arb(hi)))

    def __repr__(self) -> str:
        return f"Interval({self.lo}, {self.hi})"

    def __iter__(self) -> Iterator[arb]:
        return iter((self.lo, self.hi))

    def is_bounded(self) -> bool:
        return self.lo.is_finite() and self.hi.is_finite()

    def is_point(self) -> bool:
        return self.lo == self.hi

    def holds_zero(self) -> bool:
        return self.lo <= 0 <= self.hi

    def is_zero(self) -> bool:
        return self.lo.is_zero() and self.hi.is_zero()

    def sign(self) -> int:
        """1 or -1 if every value has that sign, and otherwise 0."""
        return (self.lo > 0) - (self.hi < 0)

    def size(self) -> arb:
        """The largest absolute value."""
        return abs(self).hi

    def clipped(self, domain: Interval) -> Interval:
        """The part within `domain`, for a value that is known to be defined."""
        if self.hi < domain.lo or self.lo > domain.hi:
            raise MaybeUndefined("an argument is outside its function's domain")
        return self.meet(domain)

    def ball(self) -> arb:
        if not self.is_bounded():
            return arb(0, INF)
        if self.is_point():
            return self.lo
        ball = self.lo.union(self.hi)
        if self.lo >= 0:
            return ball.nonnegative_part()
        return -(-ball).nonnegative_part() if self.hi <= 0 else ball

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def meet(self, other: Interval) -> Interval:
        """The intersection of two intervals that are known to overlap."""
        return Interval(max(self.lo, other.lo), min(self.hi, other.hi))

    def maximum(self, other: Interval) -> Interval:
        return Interval(max(self.lo, other.lo), max(self.hi, other.hi))

    def minimum(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), min(self.hi, other.hi))

    def __neg__(self) -> Interval:
        # Not arb.neg(exact=True): in python-flint 0.8 it returns its argument unchanged.
        return Interval(_down(-self.hi), _up(-self.lo))

    def __abs__(self) -> Interval:
        if self.lo >= 0:
            return self
        mirrored = -self
        return mirrored if self.hi <= 0 else Interval(_0, max(self.hi, mirrored.hi))

    def __add__(self, other: Interval) -> Interval:
        return Interval(_down(self.lo + other.lo), _up(self.hi + other.hi))

    def __sub__(self, other: Interval) -> Interval:
        return Interval(_down(self.lo - other.hi), _up(self.hi - other.lo))

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        if a >= _0:
            return Interval(_product(a if c >= _0 else b, c, _down), _product(b if d >= _0 else a, d, _up))
        if b <= _0:
            return Interval(_product(a if d >= _0 else b, d, _down), _product(b if c >= _0 else a, c, _up))
        return Interval(
            min(_product(a, d, _down), _product(b, c, _down)), max(_product(a, c, _up), _product(b, d, _up))
        )

    def reciprocal(self, skip_zero: bool = False) -> Interval:
        """With `skip_zero`, the range over the interval's nonzero points."""
        if self.holds_zero():
            if not skip_zero or self.is_point():
                raise MaybeUndefined("a denominator may vanish")
            if self.lo < 0 < self.hi:
                return LINE
        lo = NEG_INF if self.hi.is_zero() else _down(1 / self.hi) if self.hi.is_finite() else _0
        hi = INF if self.lo.is_zero() else _up(1 / self.lo) if self.lo.is_finite() else _0
        return Interval(lo, hi)

    def __pow__(self, n: int) -> Interval:
        if n <= 0:
            return self.reciprocal() ** -n if n else ONE
        if n % 2:
            return self.increasing(lambda end: end**n, LINE)
        return abs(self).increasing(lambda end: end**n, NONNEGATIVE)

    def increasing(self, function: Callable[[arb], arb], values: Interval) -> Interval:
        """The image under a nondecreasing function whose range is within `values`."""
        if self.is_point():
            return Interval(_down(image := function(self.lo)), _up(image)).meet(values)
        lo = _down(function(self.lo)) if self.lo.is_finite() else NEG_INF
        hi = _up(function(self.hi)) if self.hi.is_finite() else INF
        return Interval(lo, hi).meet(values)

    def decreasing(self, function: Callable[[arb], arb], values: Interval) -> Interval:
        return -self.increasing(lambda end: -function(end), -values)


ZERO, ONE = Interval(_0, _0), Interval(_1, _1)
LINE, NONNEGATIVE = Interval(NEG_INF, INF), Interval(_0, INF)
UNIT, SIGNED_UNIT = Interval(_0, _1), Interval(-_1, _1)
