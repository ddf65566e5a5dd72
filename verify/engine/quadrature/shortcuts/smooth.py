"""A formula that is analytic on a finite range is integrated as it is written.

Rewriting it and looking for kinks would cost SymPy several times as much as the integral.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
import sympy as sp
from flint import acb, arb, ctx, fmpq

from verify.engine.balls import CONSTANTS
from verify.engine.budget import Deadline
from verify.engine.functions import FUNCTIONS
from verify.engine.quadrature.bounds.gauss import plan, rule
from verify.engine.quadrature.integrand.pointwise import integer_power
from verify.engine.quadrature.integrand.size import MAX_POWER

Evaluator = Callable[[acb], acb]
_MAX_NODES, _MAX_NESTING = 2000, 40
# Beyond these the general method takes over.
_MAX_PANELS, _MAX_DEPTH = 4000, 30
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


class _Arithmetic(NamedTuple):
    functions: dict[Any, Any]
    add: Any
    multiply: Any
    constant: Any


_ON_BOXES = _Arithmetic(
    _FUNCTIONS | {"sqrt": _checked(lambda z: z.sqrt(True)), "reciprocal": _checked(acb(1).__truediv__)},
    operator.add,
    operator.mul,
    acb,
)
_ON_POINTS = _Arithmetic(
    {kind: np.frompyfunc(cast(Any, FUNCTIONS[kind].on_ball), 1, 1) for kind in _FUNCTIONS}
    | {"sqrt": np.frompyfunc(arb.sqrt, 1, 1), "reciprocal": partial(np.divide, np.array(arb(1)))},
    np.add,
    np.multiply,
    arb,
)


def smooth_integral(expr: Any, x: sp.Symbol, ends: list[Any], bits: int, deadline: Deadline) -> arb | None:
    """To `bits` relative bits, or None. A finite result proves the formula real and analytic throughout."""
    work, scale = bits + 6, None
    for _ in range(2):
        ctx.prec = work + 14
        try:
            value = _attempt(expr, x, ends, work, scale, deadline)
        except _Rough:
            return None
        if not value.is_finite() or value.is_zero():
            return None
        if value.rel_accuracy_bits() >= bits:
            return value
        # Once more, in case the value is small or cancels.
        work, scale = work + 48, value.abs_upper()
    return None


def _attempt(
    expr: Any, x: sp.Symbol, ends: list[Any], bits: int, scale: arb | None, deadline: Deadline
) -> arb:
    compiler = _Compiler(x, _ON_BOXES)
    function, low, high = compiler.compiled(expr), compiler.compiled(ends[0]), compiler.compiled(ends[1])
    if not (callable(function) and isinstance(low, acb) and isinstance(high, acb)):
        raise _Rough
    for end in (low, high):
        if (x.is_nonnegative and not end.real >= 0) or (x.is_nonpositive and not end.real <= 0):
            raise _Rough
    half = (high - low).real / 2
    if half.contains(0):
        raise _Rough
    if scale is None:
        size = max(function(z).abs_upper() for z in (low, high, low + half * 0.8271)) * half.abs_upper()
        scale = size / 8 if size > 1e-9 else arb(1)

    def on_box(z: acb) -> acb:
        try:
            return function(z)
        except _Rough:
            return _NOT_ANALYTIC

    on_points = _Compiler(x, _ON_POINTS).compiled(expr)
    return _bisected(on_box, on_points, (low + high).real / 2, half, bits, scale, deadline)


def _bisected(
    on_box: Evaluator, on_points: Any, centre: arb, half: arb, bits: int, scale: arb, deadline: Deadline
) -> arb:
    """From left to right, with an error on each panel of 2**-bits times the scale or the sum so far."""
    total, error, share, unit = arb(0), arb(0), arb((1, -bits)), arb(0, 1)
    pending = [(centre, half, 0)]
    for _ in range(_MAX_PANELS):
        if not pending:
            return total + unit * error
        deadline.check()
        centre, half, depth = pending.pop()
        length, tolerance = 2 * half.abs_upper(), share * scale.max(total.abs_lower())
        if not tolerance.is_finite():
            break
        size = on_box(acb(centre + unit * half)) if depth > 1 else _NOT_ANALYTIC
        if size.is_finite() and size.abs_upper() * length < tolerance:
            error += size.abs_upper() * length
        elif (found := plan(on_box, centre, half, tolerance / length, 16 + bits // 2)) is not None:
            nodes, weights = rule(found.nodes, -(-ctx.prec // 64) * 64)
            total += on_points(nodes * half + centre) @ weights * (2 * half)
            error += found.error * length
        elif depth < _MAX_DEPTH:
            half /= 2
            pending += [(centre + half, half, depth + 1), (centre - half, half, depth + 1)]
        else:
            break
    raise _Rough


def _identity(z: Any) -> Any:
    return z


class _Compiler:
    """Turns an expression into a ball, if it is constant, or else into nested closures."""

    def __init__(self, x: sp.Symbol, arithmetic: _Arithmetic) -> None:
        self._x, self._nodes = x, 0
        self._functions, self._add, self._multiply, self._constant = arithmetic

    def compiled(self, expr: Any, depth: int = 0) -> Any:
        self._nodes += 1
        if type(expr) is int:
            return self._constant(expr)
        if type(expr) is float or isinstance(expr, sp.Float):
            return self.compiled(sp.Rational(expr) if abs(expr) < 1e300 else None)
        if not isinstance(expr, sp.Expr) or self._nodes > _MAX_NODES or depth > _MAX_NESTING:
            raise _Rough
        if expr.is_Symbol and expr == self._x:
            return _identity
        if expr.is_Rational:
            return self._constant(expr.p if expr.q == 1 else fmpq(expr.p, expr.q))
        if expr.is_NumberSymbol and expr in CONSTANTS:
            return self._constant(CONSTANTS[expr]())
        if expr.is_Pow:
            return self._power(expr.base, expr.exp, depth + 1)
        parts = [self.compiled(arg, depth + 1) for arg in expr.args]
        if expr.is_Add or expr.is_Mul:
            return _folded(self._add if expr.is_Add else self._multiply, parts)
        if len(parts) == 1 and type(expr) in self._functions:
            return _applied(self._functions[type(expr)], parts[0])
        raise _Rough

    def _power(self, base: sp.Expr, exponent: sp.Expr, depth: int) -> Any:
        inner, functions = self.compiled(base, depth), self._functions
        if not (exponent.is_Rational and exponent.q <= 2):
            factors = [self.compiled(exponent, depth), _applied(functions[sp.log], inner)]
            return _applied(functions[sp.exp], _folded(self._multiply, factors))
        n = abs(exponent.p)
        if not 0 < n <= MAX_POWER:
            raise _Rough
        inner = _applied(functions["sqrt"], inner) if exponent.q == 2 else inner
        # Inverted first: a power of a wide box soon holds 0.
        inner = _applied(functions["reciprocal"], inner) if exponent.p < 0 else inner
        return inner if n == 1 else _applied(_square if n == 2 else partial(integer_power, n=n), inner)


def _square(z: Any) -> Any:
    return z * z


def _applied(function: Any, inner: Any) -> Any:
    if not callable(inner):
        return function(inner)
    return function if inner is _identity else lambda z: function(inner(z))


def _folded(join: Any, parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    f, g = _folded(join, parts[: len(parts) // 2]), _folded(join, parts[len(parts) // 2 :])
    if callable(f) and callable(g):
        return lambda z: join(f(z), g(z))
    return _applied(partial(join, g), f) if callable(f) else _applied(partial(join, f), g)
