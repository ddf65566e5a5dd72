"""A user's own activation, from a SymPy expression."""

from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from flint import arb
from numpy.typing import NDArray

from verify.engine.errors import HypothesisFails
from verify.neuron.floating import MODULES

Array = NDArray[np.floating[Any]]
T = sp.Symbol("t", real=True)

_PROBES = 2.0 ** np.array([*range(13), 16, 24, 32, 48, 64, 100, 200, 400, 600])
_TOLERANCE = 1e-11
_BITS = 700  # Enough for a cancellation at the last probe.
_ARB_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh", "erf", "erfc")


def described(expression: sp.Expr) -> tuple[Any, ...]:
    """The fields of the `Activation` that has this formula."""
    if len(expression.free_symbols) != 1:
        raise ValueError(f"An activation is an expression in exactly one symbol; {expression} is not.")
    value = expression.xreplace({next(iter(expression.free_symbols)): T})
    pieces, kinks = pieces_and_kinks(value)
    derivative = pieces.diff(T)
    at_kinks = [(_larger_slope(derivative, kink, kinks), sp.Eq(T, kink)) for kink in kinks]
    slope = sp.piecewise_fold(sp.Piecewise(*at_kinks, (derivative, True)))
    try:
        value_of, slope_of = _without_overflow(pieces), _without_overflow(slope)
        grid = np.sinh(np.linspace(-8, 8, 2001))
        values, slopes = value_of(grid), slope_of(grid)
    except (NameError, NotImplementedError, TypeError, ZeroDivisionError) as error:
        raise ValueError(f"The activation {value} has no real value or slope on the whole line.") from error
    if not (np.isfinite(values).all() and np.isfinite(slopes).all()):
        raise ValueError(f"The activation {value} or its slope is not finite for some |t| < 1500.")
    falling = (slopes[1:] < -_TOLERANCE) | (np.diff(values) < -_TOLERANCE * (1 + np.abs(values[1:])))
    if falling.any():
        where = min(grid[1:][falling], key=abs)
        message = f"An activation must not decrease, and {value} does near t = {where:.3g}."
        raise HypothesisFails(message, "σ′ ≥ 0", {T: sp.Float(where)})
    limits = (_limit(value_of, -1), _limit(value_of, 1))
    point = _at_exact_ball(value)
    return str(value), value, slope, value_of, slope_of, point, limits, tuple(map(float, kinks))


def pieces_and_kinks(value: sp.Expr) -> tuple[sp.Expr, list[sp.Expr]]:
    pieces = sp.piecewise_fold(value.rewrite(sp.Piecewise))
    points: set[sp.Expr] = set()
    for relation in pieces.atoms(sp.core.relational.Relational):
        roots = sp.solveset(relation.lhs - relation.rhs, T, sp.S.Reals)
        if not (isinstance(roots, sp.FiniteSet) or roots.is_empty):
            raise ValueError(f"Cannot locate the kinks at which {relation} changes; write them as numbers.")
        points |= set(roots)
    return pieces, sorted(points, key=float)


def branch_at(pieces: sp.Expr, point: sp.Expr) -> sp.Expr:
    return pieces.replace(
        lambda node: isinstance(node, sp.Piecewise),
        lambda node: next((e for e, holds in node.args if holds.subs(T, point)), sp.S.Zero),
    )


def _larger_slope(derivative: sp.Expr, kink: sp.Expr, kinks: list[sp.Expr]) -> sp.Expr:
    gap = min([abs(kink - other) for other in kinks if other != kink], default=sp.S.One) / 2

    def one_sided(side: int) -> sp.Expr:
        return sp.limit(branch_at(derivative, kink + side * gap), T, kink, "+" if side > 0 else "-")

    return sp.Max(one_sided(-1), one_sided(1))


def _without_overflow(expression: sp.Expr) -> Callable[[Array], Array]:
    """NumPy as far out as it agrees with mpmath; beyond that the asymptote, or mpmath if there is none."""
    in_numpy = sp.lambdify(T, expression, MODULES)
    in_mpmath = sp.lambdify(T, expression, "mpmath")

    def fast(z: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.array(np.broadcast_to(in_numpy(z), z.shape), dtype=np.float64)

    def exact(z: Array) -> Array:
        with mpmath.workprec(_BITS):
            return np.array([float(in_mpmath(mpmath.mpf(point))) for point in z])

    def close(a: Array, b: Array) -> np.ndarray:
        return np.isclose(a, b, rtol=_TOLERANCE, atol=_TOLERANCE)

    def tail(side: int) -> tuple[float, Callable[[Array], Array]]:
        probes = side * _PROBES
        truth = exact(probes)
        wrong = np.flatnonzero(~close(fast(probes), truth))
        last = max(wrong[0] - 1, 0) if wrong.size else len(probes) - 1
        if not np.isfinite(truth).all():
            return _PROBES[last], exact
        rise = 0.0 if close(truth[-1], truth[-2]) else truth[-1] / probes[-1]

        def asymptote(z: Array) -> Array:
            return truth[last] + rise * (z - probes[last])

        return _PROBES[last], asymptote if close(asymptote(probes[last:]), truth[last:]).all() else exact

    tails = {side: tail(side) for side in (-1, 1)}

    def evaluate(z: Array) -> Array:
        wide = np.atleast_1d(z).astype(np.float64, copy=False)
        result = fast(wide)
        for side, (edge, beyond) in tails.items():
            if (far := side * wide > edge).any():
                result[far] = beyond(wide[far])
        return result.reshape(z.shape).astype(z.dtype, copy=False)

    return evaluate


def _limit(value_of: Callable[[Array], Array], side: int) -> float:
    near, far = value_of(side * _PROBES[-2:])
    return (
        float(far) if np.isfinite(far) and abs(far - near) <= _TOLERANCE * (1 + abs(near)) else side * np.inf
    )


def _at_exact_ball(value: sp.Expr) -> Callable[[arb], arb]:
    def enclose(node: sp.Expr, z: arb) -> arb:
        if node == T:
            return z
        if node.is_Rational or node.is_Float:
            ratio = sp.Rational(node)
            return arb(ratio.p) / ratio.q
        if node in (sp.pi, sp.E):
            return arb.pi() if node == sp.pi else arb(1).exp()
        if isinstance(node, sp.Piecewise):
            mantissa, exponent = z.man_exp()
            exact = sp.Integer(int(mantissa)) * sp.Integer(2) ** int(exponent)
            return enclose(next(branch for branch, holds in node.args if holds.subs(T, exact)), z)
        first, *rest = (enclose(argument, z) for argument in node.args)
        if node.func.__name__ in _ARB_FUNCTIONS:
            return getattr(first, node.func.__name__)()
        if isinstance(node, sp.Abs):
            return abs(first)
        combine = {
            sp.Add: arb.__add__,
            sp.Mul: arb.__mul__,
            sp.Pow: arb.__pow__,
            sp.Max: arb.max,
            sp.Min: arb.min,
        }
        if node.func not in combine:
            raise ValueError(f"There is no ball arithmetic for {node.func.__name__}.")
        for other in rest:
            first = combine[node.func](first, other)
        return first

    return lambda z: enclose(value, z)
