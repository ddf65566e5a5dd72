"""The constants of a rewritten integrand: their balls, by the engine's evaluator, and their exact signs."""

import math
from functools import lru_cache

import sympy as sp
from flint import arb, ctx, fmpq

from verify.engine.balls import Box, precision
from verify.engine.errors import Undecided
from verify.engine.functions import FUNCTIONS
from verify.engine.intervals import ZERO, Interval, MaybeUndefined
from verify.engine.quadrature.integrand.cancellation import cancels
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Floor,
    Logistic,
    Switch,
    Tanh,
    Undefined,
    with_sympy_functions,
)
from verify.engine.quadrature.integrand.real_ranges import ON_INTERVALS


class ComputedConstant(sp.Dummy):
    """A number without a closed form, which can be enclosed to any precision."""

    def ball(self, bits: int) -> arb:
        raise NotImplementedError


class _Constants(Box):
    """The engine's evaluator, taught the integrator's own nodes. All of them share their results."""

    def range(self, expr: sp.Basic) -> Interval:
        return _range(expr, ctx.prec)

    def _compute(self, expr: sp.Basic) -> Interval:
        if isinstance(expr, ComputedConstant):
            return Interval.of(expr.ball(ctx.prec))
        if isinstance(expr, Undefined):
            raise expr.error()
        if isinstance(expr, Switch):
            return self.range(expr.branch(sign(expr.condition)))
        if isinstance(expr, Floor) and (inner := self.range(expr.args[0]).ball()).rad() < 0.25:
            nearest = int(sp.floor(rational(inner) + sp.S.Half))
            return Interval.rational(nearest - (sign(expr.args[0] - nearest) < 0))
        if expr.is_Pow and not expr.exp.is_Integer and self.range(expr.base).holds_zero():
            if self.range(expr.exp).sign() > 0 and sign(expr.base) == 0:
                return ZERO
        elif expr.func in ON_INTERVALS[False] and expr.func not in FUNCTIONS:
            return ON_INTERVALS[False][expr.func](*map(self.range, expr.args))
        elif (expr.is_Atom and not (expr.is_Rational or expr.is_NumberSymbol)) or (
            expr.is_Function and expr.func not in FUNCTIONS
        ):
            raise MaybeUndefined(f"{expr.func.__name__} is not a real constant")
        return super()._compute(expr)


@lru_cache(maxsize=16384)
def _range(constant: sp.Expr, _bits: int) -> Interval:
    return _Constants({})._compute(constant)


@lru_cache(maxsize=4096)
def accurate_ball(constant: sp.Expr, bits: int) -> arb:
    """Enclose a rewritten constant, to `bits` relative bits unless it cancels to nearly nothing."""
    for extra in (32, 256, 1024):
        value = ball(constant, bits + extra)
        if value.is_finite() and value.rel_accuracy_bits() >= bits:
            break
    if not value.is_finite():
        raise BadIntegral(f"the constant {constant} is not a finite real number")
    return value


@lru_cache(maxsize=16384)
def ball(constant: sp.Expr, bits: int) -> arb:
    with precision(bits):
        if constant.is_Rational:
            return arb(fmpq(constant.p, constant.q))
        try:
            return _range(constant, bits).ball()
        except MaybeUndefined:
            return arb.nan()


@lru_cache(maxsize=4096)
def sign(constant: sp.Expr) -> int:
    """-1, 0 or 1. Zero needs both exact algebra and a 2048-bit ball that agrees with it."""
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    for bits in (128, 512, 2048):
        value = ball(constant, bits)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
    if not value.is_finite():
        raise BadIntegral(f"the constant {constant} is not a finite real number")
    if value.is_zero() or simplifies_to_zero(constant):
        return 0
    if constant.is_Mul:
        return math.prod(map(sign, constant.args))
    if constant.is_Pow and constant.exp.is_Integer and constant.exp > 0:
        return int(sign(constant.base) ** constant.exp)
    if (gap := _gap_of_arguments(constant)) is not None:
        return sign(gap)
    raise Undecided(f"cannot decide whether {constant} is zero")


def _gap_of_arguments(constant: sp.Expr) -> sp.Expr | None:
    """p − q for f(p) − f(q), where f increases but saturates beyond what a ball resolves."""
    if constant.is_Add and len(constant.args) == 2:
        for first, second in (constant.args, constant.args[::-1]):
            if isinstance(first, Tanh | Logistic | sp.erf) and (-second).func == first.func:
                return first.args[0] - (-second).args[0]
    return None


def simplifies_to_zero(expr: sp.Expr) -> bool:
    expr = expr.replace(
        lambda node: isinstance(node, Switch) and not node.condition.free_symbols,
        lambda node: node.branch(sign(node.condition)),
    )
    expr = with_sympy_functions(expr)
    if cancels(expr) or sp.expand(expr) == 0:
        return True
    numerator = sp.expand(expr.as_numer_denom()[0])
    if numerator == 0 or sp.simplify(numerator) == 0:
        return True
    return bool(not expr.free_symbols and expr.is_algebraic and sp.minimal_polynomial(expr).is_Symbol)


def is_zero(constant: sp.Expr) -> bool:
    """True only if the constant is proved to be zero."""
    try:
        return sign(constant) == 0
    except Undecided:
        return False


def rational(exact: arb) -> sp.Rational:
    """The midpoint of a ball."""
    mantissa, exponent = exact.mid().man_exp()
    return int(mantissa) * sp.Integer(2) ** int(exponent)


def between(lower: sp.Expr, upper: sp.Expr) -> sp.Rational:
    """A rational strictly between two constants, away from the middle, where symmetry puts zeros."""
    point = (9 * lower + 7 * upper) / 16
    if point.is_Rational:
        return point
    for bits in (64, 512, 4096):
        candidate = rational(ball(point, bits))
        with ctx.workprec(bits + 8):
            if ball(lower, bits) < ball(candidate, bits + 8) < ball(upper, bits):
                return candidate
    raise Undecided(f"cannot separate {lower} from {upper}")
