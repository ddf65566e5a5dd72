"""A formula that is analytic on a finite range goes straight to Arb's own integrator.

Rewriting it and looking for kinks would cost SymPy several times as much as the integral.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import acb, arb, ctx, fmpq

from verify.engine.balls import CONSTANTS
from verify.engine.budget import Deadline
from verify.engine.quadrature.integrand.size import MAX_POWER

Evaluator = Callable[[acb], acb]
_MAX_NODES, _MAX_NESTING = 2000, 40
# Arb gives up beyond these, and the general method takes over.
_CALLS_PER_BIT, _MAX_PENDING = 400, 64
_NOT_ANALYTIC = acb(arb.nan(), arb.nan())


class _Rough(Exception):
    """The formula may not be analytic here, or is not one for this method."""


def _checked(function: Evaluator, off_the_cuts: Callable[[acb], bool] | None = None) -> Evaluator:
    """Checked at once, since a bounded function of this one could hide its singularity."""

    def checked(z: acb) -> acb:
        if (off_the_cuts is None or off_the_cuts(z)) and (value := function(z)).is_finite():
            return value
        raise _Rough

    return checked


def _right_of(edge: float) -> Callable[[acb], bool]:
    return lambda z: z.real > edge or z.imag != 0


def _off_real_cuts(z: acb) -> bool:
    return z.real.abs_upper() < 1 or z.imag != 0


def _off_imaginary_cuts(z: acb) -> bool:
    return z.imag.abs_upper() < 1 or z.real != 0


# The principal branches. On the real axis each is off its cuts just where it is real.
_FUNCTIONS: dict[Any, Evaluator] = {
    sp.exp: acb.exp,
    sp.sin: acb.sin,
    sp.cos: acb.cos,
    sp.sinh: acb.sinh,
    sp.cosh: acb.cosh,
    sp.sinc: acb.sinc,
    sp.erf: acb.erf,
    sp.erfc: acb.erfc,
    sp.erfi: acb.erfi,
    sp.Si: acb.si,
    sp.tan: _checked(acb.tan),
    sp.cot: _checked(acb.cot),
    sp.sec: _checked(acb.sec),
    sp.csc: _checked(acb.csc),
    sp.tanh: _checked(acb.tanh),
    sp.coth: _checked(acb.coth),
    sp.sech: _checked(acb.sech),
    sp.csch: _checked(acb.csch),
    sp.gamma: _checked(acb.gamma),
    sp.log: _checked(lambda z: z.log(True)),
    sp.loggamma: _checked(acb.lgamma, _right_of(0)),
    sp.acosh: _checked(acb.acosh, _right_of(1)),
    sp.LambertW: _checked(acb.lambertw, _right_of(-0.3678)),
    sp.asin: _checked(acb.asin, _off_real_cuts),
    sp.acos: _checked(acb.acos, _off_real_cuts),
    sp.atanh: _checked(acb.atanh, _off_real_cuts),
    sp.atan: _checked(acb.atan, _off_imaginary_cuts),
    sp.asinh: _checked(acb.asinh, _off_imaginary_cuts),
}
_reciprocal = _checked(acb(1).__truediv__)
_sqrt = _checked(lambda z: z.sqrt(True))


def smooth_integral(expr: Any, x: sp.Symbol, ends: list[Any], bits: int, deadline: Deadline) -> arb | None:
    """To `bits` relative bits, or None. A finite result proves the formula real and analytic throughout."""
    work, scale = bits + 8, arb(1)
    for _ in range(2):
        ctx.prec = work + 12
        try:
            value = _attempt(expr, x, ends, work, scale, deadline)
        except _Rough:
            return None
        if not value.is_finite() or value.is_zero():
            return None
        if value.rel_accuracy_bits() >= bits:
            return value
        # Once more, in case the value is small or cancels.
        work, scale = work + 48, value.abs_upper().min(scale)
        if value.rad() > arb((1, 24 - bits)) * value.abs_lower().max(arb(1)):
            break
    return None


def _attempt(expr: Any, x: sp.Symbol, ends: list[Any], bits: int, scale: arb, deadline: Deadline) -> arb:
    compiler = _Compiler(x)
    function, low, high = compiler.compiled(expr), compiler.compiled(ends[0]), compiler.compiled(ends[1])
    if not (callable(function) and isinstance(low, acb) and isinstance(high, acb)):
        raise _Rough
    for end in (low, high):
        if (x.is_nonnegative and not end.real >= 0) or (x.is_nonpositive and not end.real <= 0):
            raise _Rough
        function(end)

    def integrand(z: acb, on_ellipse: bool) -> acb:
        if on_ellipse:
            deadline.check()
        try:
            return function(z)
        except _Rough:
            return _NOT_ANALYTIC

    share = arb((1, -bits))
    limits = {"eval_limit": _CALLS_PER_BIT * bits, "depth_limit": _MAX_PENDING}
    return acb.integral(integrand, low, high, rel_tol=share, abs_tol=share * scale, **limits).real


def _identity(z: acb) -> acb:
    return z


class _Compiler:
    """Turns an expression into a ball, if it is constant, or else into nested closures."""

    def __init__(self, x: sp.Symbol) -> None:
        self._x, self._nodes = x, 0

    def compiled(self, expr: Any, depth: int = 0) -> Any:
        self._nodes += 1
        if type(expr) is int:
            return acb(expr)
        if not isinstance(expr, sp.Expr) or self._nodes > _MAX_NODES or depth > _MAX_NESTING:
            raise _Rough
        if expr.is_Symbol and expr == self._x:
            return _identity
        if expr.is_Rational:
            return acb(expr.p if expr.q == 1 else fmpq(expr.p, expr.q))
        if expr.is_Float:
            return self.compiled(sp.Rational(expr))
        if expr.is_NumberSymbol and expr in CONSTANTS:
            return acb(CONSTANTS[expr]())
        if expr.is_Pow:
            return self._power(*expr.args, depth + 1)
        parts = [self.compiled(arg, depth + 1) for arg in expr.args]
        if expr.is_Add or expr.is_Mul:
            return _folded(_sum if expr.is_Add else _product, parts)
        if len(parts) == 1 and type(expr) in _FUNCTIONS:
            return _applied(_FUNCTIONS[type(expr)], parts[0])
        raise _Rough

    def _power(self, base: sp.Expr, exponent: sp.Expr, depth: int) -> Any:
        inner = self.compiled(base, depth)
        if not (exponent.is_Rational and exponent.q <= 2):
            logarithm = _applied(_FUNCTIONS[sp.log], inner)
            return _applied(acb.exp, _folded(_product, [self.compiled(exponent, depth), logarithm]))
        n = abs(exponent.p)
        if not 0 < n <= MAX_POWER:
            raise _Rough
        inner = _applied(_sqrt, inner) if exponent.q == 2 else inner
        # Inverted first: a power of a wide box soon holds 0.
        inner = _applied(_reciprocal, inner) if exponent.p < 0 else inner
        return inner if n == 1 else _applied(acb(n).__rpow__ if n > 2 else _square, inner)


def _square(z: acb) -> acb:
    return z * z


def _applied(function: Evaluator, inner: Any) -> Any:
    if isinstance(inner, acb):
        return function(inner)
    return function if inner is _identity else lambda z: function(inner(z))


def _folded(join: Callable[[Any, Any], Any], parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    left, right = _folded(join, parts[: len(parts) // 2]), _folded(join, parts[len(parts) // 2 :])
    return join(right, left) if isinstance(right, acb) else join(left, right)


def _sum(f: Any, g: Any) -> Any:
    return _applied(f.__add__, g) if isinstance(f, acb) else lambda z: f(z) + g(z)


def _product(f: Any, g: Any) -> Any:
    return _applied(f.__mul__, g) if isinstance(f, acb) else lambda z: f(z) * g(z)
