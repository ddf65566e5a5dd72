"""Balls around constant expressions, and their exact signs."""

from functools import lru_cache, reduce

import sympy as sp
from flint import arb, ctx, fmpq

from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand.cancellation import cancels
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Floor,
    Switch,
    Undefined,
    with_sympy_functions,
)
from verify.engine.quadrature.integrand.pointwise import POINT_FUNCTIONS, integer_power
from verify.engine.quadrature.integrand.rewrite import normalise

_NAMED = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
}
_FUNCTIONS = {
    **POINT_FUNCTIONS,
    sp.tanh: arb.tanh,
    sp.erfinv: arb.erfinv,
    sp.tan: arb.tan,
    sp.cot: arb.cot,
    sp.Abs: abs,
}


class ComputedConstant(sp.Dummy):
    """A number without a closed form, which can be enclosed to any precision."""

    def ball(self, bits: int) -> arb:
        raise NotImplementedError


def constant_ball(constant: sp.Expr, bits: int) -> arb:
    """Enclose a constant as a user wrote it."""
    return accurate_ball(normalise(constant, {}), bits)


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
    with ctx.workprec(bits):
        if constant.is_Rational:
            return arb(fmpq(constant.p, constant.q))
        if constant in _NAMED:
            return _NAMED[constant]()
        if isinstance(constant, ComputedConstant):
            return constant.ball(bits)
        if isinstance(constant, Undefined):
            raise constant.error()
        if isinstance(constant, Switch):
            return ball(constant.branch(sign(constant.condition)), bits)
        if isinstance(constant, Floor) and ball(constant.args[0], bits).rad() < 0.25:
            nearest = int(sp.floor(rational(ball(constant.args[0], bits)) + sp.S.Half))
            return arb(nearest - (sign(constant.args[0] - nearest) < 0))
        if not (constant.is_Add or constant.is_Mul or constant.is_Pow or constant.func in _FUNCTIONS):
            return arb.nan()
        args = [ball(arg, bits) for arg in constant.args]
        if constant.is_Add:
            return reduce(arb.__add__, args)
        if constant.is_Mul:
            return reduce(arb.__mul__, args)
        if constant.is_Pow:
            if constant.exp.is_Integer:
                return integer_power(args[0], int(constant.exp))
            if args[0].contains(0) and args[1] > 0 and sign(constant.base) == 0:
                return arb(0)
            return args[0] ** args[1]
        return _FUNCTIONS[constant.func](args[0])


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
    raise Undecided(f"cannot decide whether {constant} is zero")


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
