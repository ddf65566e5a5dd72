"""A proven interval around a real number, with exact ends."""

import math
import numbers
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn

import sympy as sp
from flint import arb, ctx, fmpq

from verify.engine.balls import precision
from verify.engine.constants import accurate_ball
from verify.engine.errors import Undecided

SHOWN_DIGITS = 30
# An end is a Fraction, whose size grows with the exponent: 2**-400000 is about 1e-120000.
MAX_BINARY_EXPONENT = 400_000
_WORKING_BITS = 512


@dataclass(frozen=True, repr=False)
class Enclosure:
    """The statement `lower <= value <= upper`. `digits` only caps how many digits are displayed.

    Arithmetic with enclosures and exact numbers gives enclosures. A comparison that the ends do not
    settle raises `Undecided`; `==` compares the ends, not the unknown values.
    """

    lower: Fraction
    upper: Fraction
    digits: int = field(default=SHOWN_DIGITS, compare=False)

    # Above SymPy's and NumPy's, so that `sp.pi * enclosure` comes here.
    _op_priority = 100.0
    __array_ufunc__ = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "lower", _fraction(self.lower))
        object.__setattr__(self, "upper", _fraction(self.upper))
        if self.lower > self.upper:
            raise ValueError("the lower end of an enclosure must not exceed its upper end")

    @classmethod
    def of(cls, value: Any) -> "Enclosure":
        """Enclose an exact number: an int, Fraction, float, SymPy constant or Arb ball."""
        if isinstance(value, Enclosure):
            return value
        if isinstance(value, arb):
            return cls.from_ball(value)
        if isinstance(value, sp.Expr) and not (value.is_Rational or value.is_Float):
            return _enclose_constant(value, _WORKING_BITS)
        exact = _fraction(value)
        return cls(exact, exact)

    @classmethod
    def from_ball(cls, ball: arb, digits: int = SHOWN_DIGITS) -> "Enclosure":
        if not ball.is_finite():
            raise Undecided("the value has no finite enclosure")
        parts, slack = [], 0
        for part in (ball.mid(), ball.rad()):
            mantissa, exponent = map(int, part.man_exp())
            size = exponent + mantissa.bit_length()
            if size > MAX_BINARY_EXPONENT:
                raise Undecided(f"the value is beyond the limit of 2**{MAX_BINARY_EXPONENT}")
            slack += size <= -MAX_BINARY_EXPONENT
            parts.append((mantissa, exponent) if size > -MAX_BINARY_EXPONENT else (0, 0))
        parts.append((2 * slack, -MAX_BINARY_EXPONENT if slack else 0))
        # Over one denominator, since arithmetic on fractions costs as much as a simple integral.
        unit = min(exponent for _, exponent in parts)
        middle, *radii = (mantissa << (exponent - unit) for mantissa, exponent in parts)
        return cls(
            Fraction(middle - sum(radii), 1 << -unit), Fraction(middle + sum(radii), 1 << -unit), digits
        )

    def ball(self) -> arb:
        """An Arb ball that contains the enclosure, whatever the current precision."""
        with precision(max(ctx.prec, _WORKING_BITS, 4 * self.digits + 64)):
            lower, upper = (arb(fmpq(end.numerator, end.denominator)) for end in (self.lower, self.upper))
            return lower.union(upper)

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    @property
    def width(self) -> Fraction:
        return self.upper - self.lower

    def contains(self, exact: Any) -> bool:
        """Whether an exact number, or all of another enclosure, lies inside."""
        other = Enclosure.of(exact)
        if isinstance(exact, sp.Expr):
            for bits in (2048, 16384):
                if self._covers(other) or not self.overlaps(other):
                    break
                other = _enclose_constant(exact, bits)
            else:
                if self.overlaps(other) and not self._covers(other):
                    raise Undecided(f"{exact} is too close to an end of the enclosure to place it")
        return self._covers(other)

    __contains__ = contains

    def _covers(self, other: "Enclosure") -> bool:
        return self.lower <= other.lower and other.upper <= self.upper

    def overlaps(self, other: Any) -> bool:
        other = Enclosure.of(other)
        return self.lower <= other.upper and other.lower <= self.upper

    def decimal(self, n: int) -> str:
        """The value rounded to `n` significant digits, or `Undecided` if they are not certified.

        The error is under 0.51 units of the last digit: an enclosure that is tight around a tie is
        rounded as the tie, to even. One that holds 0 and lies within 10**-n of it gives "0".
        """
        if not isinstance(n, numbers.Integral) or n < 1:
            raise ValueError(f"the number of digits must be a positive integer, not {n!r}")
        if self.lower <= 0 <= self.upper:
            if max(-self.lower, self.upper) <= Fraction(1, 10**n):
                return "0"
            raise Undecided(f"{n} significant digits are not certified: the value is {self}")
        rounded = self._rounded(n)
        if rounded is None:
            raise Undecided(f"{n} significant digits are not certified: only {self} is")
        return rounded

    def _rounded(self, n: int) -> str | None:
        small, large = sorted((abs(self.lower), abs(self.upper)))
        unit = _floor_log10(small) - n + 1
        low, high = small / Fraction(10) ** unit, large / Fraction(10) ** unit
        if round(low) == round(high):
            figures = round(low)
        elif high - low < Fraction(1, 100):
            figures = round(math.floor(low) + Fraction(1, 2))
        else:
            return None
        if figures == 10**n:
            figures, unit = figures // 10, unit + 1
        return "-" * (self.upper < 0) + _format(figures, unit)

    def __str__(self) -> str:
        if self.lower == self.upper == 0:
            return "0"
        if self.lower <= 0 <= self.upper:
            exponent = -_floor_log10(1 / max(-self.lower, self.upper))
            if exponent < 0:
                return f"0 ± 1e{exponent}"
        else:
            for n in range(self.digits, 0, -1):
                if (rounded := self._rounded(n)) is not None:
                    return rounded
        return f"[{_round_down(self.lower)}, {_round_down(-self.upper, negate=True)}]"

    def __repr__(self) -> str:
        return f"Enclosure({self})"

    def _latex(self, _printer: object = None) -> str:
        words = str(self).replace("±", r"\pm").split(" ")
        for i, word in enumerate(words):
            mantissa, e, exponent = word.partition("e")
            if e:
                digits = exponent.rstrip(",]")
                words[i] = rf"{mantissa} \cdot 10^{{{int(digits)}}}{exponent[len(digits) :]}"
        return " ".join(words).replace(r"\pm 1 \cdot", r"\pm")

    def _repr_latex_(self) -> str:
        return f"${self._latex()}$"

    def _sympy_(self) -> NoReturn:
        # SymPy would fall back on `float`, and `sp.pi < enclosure` would compare 15 uncertified digits.
        raise sp.SympifyError(f"{self!r} is an interval: use its own arithmetic, or its ends")

    def __float__(self) -> float:
        return float(self.midpoint)

    def _with(self, other: "Enclosure", *ends: Fraction) -> "Enclosure":
        return Enclosure(min(ends), max(ends), max(self.digits, other.digits))

    def __neg__(self) -> "Enclosure":
        return self._with(self, -self.lower, -self.upper)

    def __abs__(self) -> "Enclosure":
        return self._with(self, max(self.lower, -self.upper, Fraction(0)), max(-self.lower, self.upper))

    def __add__(self, other: Any) -> "Enclosure":
        other = Enclosure.of(other)
        return self._with(other, self.lower + other.lower, self.upper + other.upper)

    def __sub__(self, other: Any) -> "Enclosure":
        return self + -Enclosure.of(other)

    def __rsub__(self, other: Any) -> "Enclosure":
        return -self + other

    def __mul__(self, other: Any) -> "Enclosure":
        other = Enclosure.of(other)
        ends = (a * b for a in (self.lower, self.upper) for b in (other.lower, other.upper))
        return self._with(other, *ends)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Enclosure":
        other = Enclosure.of(other)
        if other.lower <= 0 <= other.upper:
            raise Undecided(f"division by {other}, which may be zero")
        return self * other._with(other, 1 / other.lower, 1 / other.upper)

    def __rtruediv__(self, other: Any) -> "Enclosure":
        return Enclosure.of(other) / self

    def __pow__(self, exponent: Any) -> "Enclosure":
        power = Enclosure.of(exponent)
        if power.width == 0 and power.lower.denominator == 1:
            n = power.lower.numerator
            if n < 0:
                return 1 / self**-n
            base = self if n % 2 else abs(self)
            return self._with(self, base.lower**n, base.upper**n)
        if self.lower < 0 or (self.lower == 0 and power.lower <= 0):
            raise Undecided(f"a fractional power of {self}, which may not be positive")
        with precision(max(_WORKING_BITS, 4 * self.digits + 64)):
            corners = [
                Enclosure.of(Enclosure.of(end).ball() ** power.ball() if end else 0)
                for end in (self.lower, self.upper)
            ]
        return self._with(self, *(end for corner in corners for end in (corner.lower, corner.upper)))

    def __rpow__(self, base: Any) -> "Enclosure":
        return Enclosure.of(base) ** self

    def sqrt(self) -> "Enclosure":
        return self ** Fraction(1, 2)

    def __lt__(self, other: Any) -> bool:
        other = Enclosure.of(other)
        if self.upper < other.lower or self.lower >= other.upper:
            return self.upper < other.lower
        raise Undecided(f"the enclosures {self} and {other} overlap, so their order is not known")

    def __gt__(self, other: Any) -> bool:
        return Enclosure.of(other) < self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other


def _fraction(value: Any) -> Fraction:
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if isinstance(value, sp.Float):
        value = sp.Rational(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(value)
    raise TypeError(f"expected an exact finite number, not {value!r}")


def _enclose_constant(constant: sp.Expr, bits: int) -> Enclosure:
    value = accurate_ball(constant, bits)
    if not value.is_finite():
        raise Undecided(f"the constant {constant} is not a finite real number")
    return Enclosure.from_ball(value)


def _floor_log10(value: Fraction) -> int:
    exponent = math.floor(math.log10(value.numerator) - math.log10(value.denominator)) - 1
    while Fraction(10) ** (exponent + 1) <= value:
        exponent += 1
    return exponent


def _format(figures: int, unit: int) -> str:
    """The positive number figures * 10**unit, with every figure shown and no other."""
    text = str(figures)
    leading = unit + len(text) - 1
    if unit > 0 or leading < -5:
        return f"{text[0]}.{text[1:]}".rstrip(".") + f"e{leading}"
    if leading < 0:
        return "0." + "0" * (-leading - 1) + text
    return f"{text[: leading + 1]}.{text[leading + 1 :]}".rstrip(".")


def _round_down(value: Fraction, negate: bool = False) -> str:
    if value == 0:
        return "0"
    unit = _floor_log10(abs(value)) - 2
    figures = math.floor(value / Fraction(10) ** unit)
    return "-" * ((figures < 0) != negate) + _format(abs(figures), unit)
