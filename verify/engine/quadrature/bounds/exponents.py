"""Exact exponents. Rounding one would lose every lower bound on its power far out."""

from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering

import sympy as sp
from flint import arb, ctx, fmpq

from verify.engine.quadrature.integrand.coefficients import accurate_ball, sign


@total_ordering
@dataclass(frozen=True)
class Irrational:
    """A constant that adds, multiplies and compares like a `Fraction`."""

    value: sp.Expr

    def __add__(self, other: "Exact") -> "Exact":
        return exact(self.value + _symbolic(other))

    def __mul__(self, other: "Exact") -> "Exact":
        return exact(self.value * _symbolic(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Exact":
        return self * -1

    def __sub__(self, other: "Exact") -> "Exact":
        return self + -other

    def __rsub__(self, other: "Exact") -> "Exact":
        return -self + other

    def __lt__(self, other: "Exact") -> bool:
        return sign(self.value - _symbolic(other)) < 0

    def __gt__(self, other: "Exact") -> bool:
        return sign(self.value - _symbolic(other)) > 0

    def __bool__(self) -> bool:
        return sign(self.value) != 0


Exact = int | Fraction | Irrational


def exact(constant: sp.Expr) -> Exact:
    constant = constant if constant.is_Rational else sp.expand_mul(constant)
    return Fraction(constant.p, constant.q) if constant.is_Rational else Irrational(constant)


def exact_ball(value: Exact) -> arb:
    if isinstance(value, Irrational):
        return accurate_ball(value.value, ctx.prec)
    return arb(fmpq(value.numerator, value.denominator))


def _symbolic(value: Exact) -> sp.Expr:
    return value.value if isinstance(value, Irrational) else sp.Rational(value.numerator, value.denominator)
