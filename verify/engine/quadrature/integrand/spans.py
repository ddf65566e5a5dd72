"""Real intervals by their ends. Unlike balls they keep their sign when wide, and may be unbounded."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp
from flint import arb

from verify.engine.quadrature.integrand.nodes import (
    Branch,
    Floor,
    Larger,
    LogErfc,
    Logistic,
    Magnitude,
    Softplus,
    Tanh,
    Undefined,
)
from verify.engine.quadrature.integrand.pointwise import POINT_FUNCTIONS, integer_power

INFINITY = arb.pos_inf()
_ZERO = arb(0)


def _down(value: arb) -> arb:
    return value.lower() if value.is_finite() else value if value == INFINITY else -INFINITY


def _up(value: arb) -> arb:
    return value.upper() if value.is_finite() else value if value == -INFINITY else INFINITY


class Interval(NamedTuple):
    """The ends are exact or infinite. They are nan where the value may not be real."""

    low: arb
    high: arb

    @classmethod
    def of(cls, low: Any, high: Any = None) -> "Interval":
        low = arb(low)
        return cls(_down(low), _up(low if high is None else arb(high)))

    @property
    def defined(self) -> bool:
        return not self.low.is_nan()

    @property
    def finite(self) -> bool:
        return self.low.is_finite() and self.high.is_finite()

    @property
    def sign(self) -> int:
        """1 or -1 if every value has that sign, else 0."""
        return (self.low > 0) - (self.high < 0)

    @property
    def is_zero(self) -> bool:
        return self.low.is_zero() and self.high.is_zero()

    @property
    def size(self) -> arb:
        """The largest absolute value."""
        return max(-self.low, self.high).upper() if self.finite else INFINITY

    def hull(self, other: "Interval") -> "Interval":
        if not (self.defined and other.defined):
            return UNDEFINED
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def __add__(self, other: "Interval") -> "Interval":  # type: ignore[override]
        if not (self.defined and other.defined):
            return UNDEFINED
        return Interval(_down(self.low + other.low), _up(self.high + other.high))

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __mul__(self, other: "Interval") -> "Interval":  # type: ignore[override]
        if not (self.defined and other.defined):
            return UNDEFINED
        corners = [_ZERO if a.is_zero() or b.is_zero() else a * b for a in self for b in other]
        return Interval(min(map(_down, corners)), max(map(_up, corners)))

    def __abs__(self) -> "Interval":
        if not self.defined:
            return UNDEFINED
        return Interval(max(self.low, -self.high, _ZERO), max(-self.low, self.high))

    def reciprocal(self) -> "Interval":
        if not self.defined or self.is_zero:
            return UNDEFINED
        if self.high <= 0:
            return -(-self).reciprocal()
        if self.low < 0:
            return EVERYTHING
        low = _down(1 / self.high) if self.high.is_finite() else _ZERO
        return Interval(max(low, _ZERO), _up(1 / self.low) if self.low > 0 else INFINITY)

    def integer_power(self, n: int) -> "Interval":
        if n < 0:
            return self.integer_power(-n).reciprocal()
        if not self.defined:
            return UNDEFINED
        base = self if n % 2 else abs(self)
        return Interval.of(*(integer_power(end, n) if end.is_finite() else end for end in base))


UNDEFINED = Interval(arb.nan(), arb.nan())
EVERYTHING = Interval(-INFINITY, INFINITY)
ZERO, ONE, UNIT = Interval.of(0), Interval.of(1), Interval.of(0, 1)
_POSITIVE = Interval(_ZERO, INFINITY)
_SIGNED_UNIT = Interval.of(-1, 1)

# Each monotone function's domain and an interval that holds its range.
_MONOTONE: dict[Any, tuple[Interval, Interval]] = {
    sp.exp: (EVERYTHING, _POSITIVE),
    sp.log: (_POSITIVE, EVERYTHING),
    sp.sinh: (EVERYTHING, EVERYTHING),
    Tanh: (EVERYTHING, _SIGNED_UNIT),
    sp.asin: (_SIGNED_UNIT, Interval.of(-2, 2)),
    sp.atan: (EVERYTHING, Interval.of(-1.5708, 1.5708)),
    sp.asinh: (EVERYTHING, EVERYTHING),
    sp.acosh: (Interval(arb(1), INFINITY), _POSITIVE),
    sp.atanh: (_SIGNED_UNIT, EVERYTHING),
    sp.erf: (EVERYTHING, _SIGNED_UNIT),
    Logistic: (EVERYTHING, UNIT),
    Softplus: (EVERYTHING, _POSITIVE),
}


def _restrict(z: Interval, domain: Interval, known_real: bool) -> Interval:
    if not z.defined or not (known_real or (domain.low <= z.low and z.high <= domain.high)):
        return UNDEFINED
    return Interval(*(min(max(end, domain.low), domain.high) for end in z))


def _increasing(function: Callable[[arb], arb], z: Interval, values: Interval) -> Interval:
    if not z.defined:
        return UNDEFINED
    low, high = (function(end) if end.is_finite() else arb.nan() for end in z)
    return Interval(
        max(low.lower(), values.low) if low.is_finite() else values.low,
        min(high.upper(), values.high) if high.is_finite() else values.high,
    )


def _by_ball(function: Callable[[arb], arb], z: Interval, values: Interval) -> Interval:
    if not z.defined:
        return UNDEFINED
    value = function(z.low.union(z.high)) if z.finite else arb.nan()
    return _restrict(Interval.of(value), values, True) if value.is_finite() else values


def _larger(a: Interval, b: Interval) -> Interval:
    return Interval(max(a.low, b.low), max(a.high, b.high)) if a.defined and b.defined else UNDEFINED


def possible_branches(condition: Interval) -> list[int]:
    """Indices into (negative, zero, positive)."""
    possible = (condition.low < 0, condition.low <= 0 <= condition.high, condition.high > 0)
    return [index for index in range(3) if possible[index]]


def _branch(condition: Interval, *branches: Interval) -> Interval:
    if not condition.defined:
        return UNDEFINED
    first, *others = (branches[index] for index in possible_branches(condition))
    for other in others:
        first = first.hull(other)
    return first


def _operations(known_real: bool) -> dict[Any, Callable[..., Interval]]:
    def monotone(kind: Any) -> Callable[[Interval], Interval]:
        domain, values = _MONOTONE[kind]
        return lambda z: _increasing(POINT_FUNCTIONS[kind], _restrict(z, domain, known_real), values)

    def power(z: Interval, exponent: Interval, _exact: sp.Expr) -> Interval:
        if z.is_zero:
            return ZERO if exponent.sign > 0 else UNDEFINED
        return table[sp.exp](exponent * table[sp.log](z))

    table: dict[Any, Callable[..., Interval]] = {kind: monotone(kind) for kind in _MONOTONE}
    table |= {
        "add": operator.add,
        "multiply": operator.mul,
        "integer_power": Interval.integer_power,
        "power": power,
        "sqrt": lambda z: _increasing(arb.sqrt, _restrict(z, _POSITIVE, known_real), _POSITIVE),
        sp.sin: lambda z: _by_ball(arb.sin, z, _SIGNED_UNIT),
        sp.cos: lambda z: _by_ball(arb.cos, z, _SIGNED_UNIT),
        sp.cosh: lambda z: _increasing(arb.cosh, abs(z), Interval(arb(1), INFINITY)),
        sp.sech: lambda z: _increasing(arb.sech, -abs(z), UNIT),
        sp.erfc: lambda z: _increasing(lambda end: (-end).erfc(), -z, Interval.of(0, 2)),
        LogErfc: lambda z: table[sp.log](table[sp.erfc](z)),
        sp.acos: lambda z: Interval.of(arb.pi() / 2) + -table[sp.asin](z),
        sp.gamma: lambda z: _by_ball(arb.gamma, z, EVERYTHING),
        sp.loggamma: lambda z: _by_ball(arb.lgamma, _restrict(z, _POSITIVE, known_real), EVERYTHING),
        Magnitude: abs,
        Larger: _larger,
        Branch: _branch,
        Floor: lambda z: _increasing(arb.floor, z, EVERYTHING),
        Undefined: lambda: UNDEFINED,
    }
    return table


# Indexed by whether every root and logarithm is already proved to have its argument in its domain.
ON_INTERVALS = {known_real: _operations(known_real) for known_real in (False, True)}
