"""Equal integrals on the line, to try when an end or a tail of the given one cannot be bounded."""

from collections.abc import Iterator

import sympy as sp

from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.integrand.coefficients import ball
from verify.engine.quadrature.integrand.nodes import involves
from verify.engine.quadrature.integrand.spellings import as_fraction, rearranged
from verify.engine.quadrature.regions.limits import Range, value_range

Parts = list[tuple[sp.Expr, Range]]
_POSITIVE = sp.Dummy("u", positive=True)


def equal_integrals(expr: sp.Expr, axis: Range) -> Iterator[Parts]:
    if (rooted := _in_root(expr, axis)) is not None:
        yield [rooted]
    spellings = rearranged(expr)
    for other in spellings:
        yield [(other, axis)]
    if axis.open_sides:
        exponent = max([2, *(int(log2(ball(end, 64))) + 2 for end in axis[1:] if not end.is_infinite)])
        near = Range(axis.variable, sp.S.Zero, sp.Rational(1, 2**exponent))
        tails = [(_inverted(expr, near, side), near) for side in axis.open_sides]
        for other in (expr, *spellings[:1]):
            yield [*tails, (other, Range(axis.variable, *axis.truncated(exponent)))]
    x, low, high = axis
    if low.is_nonnegative and any(involves(node, x) for node in expr.atoms(sp.log)):
        t = sp.Dummy(real=True)
        value = sp.expand_log(expr.xreplace({x: sp.exp(t)}) * sp.exp(t)).xreplace({t: x})
        yield [(value, Range(x, -sp.oo if low == 0 else sp.log(low), sp.log(high)))]


def _in_root(expr: sp.Expr, axis: Range) -> tuple[sp.Expr, Range] | None:
    """In u = x**p, for a function of a small power of x, as in a Weibull density."""
    x, low, high = axis
    powers = [p.exp for p in expr.atoms(sp.Pow) if p.base == x and p.exp.is_Rational and 0 < p.exp < 1]
    if not powers or not low.is_nonnegative:
        return None
    p = min(powers)
    value = expr.xreplace({x: _POSITIVE ** (1 / p)}) * _POSITIVE ** (1 / p - 1) / p
    return value.xreplace({_POSITIVE: x}), Range(x, low**p, high**p)


def _inverted(expr: sp.Expr, near: Range, side: int) -> sp.Expr:
    """In u = 1 / |x|, where terms that cancel far out become a zero that Taylor's theorem can measure."""
    x = near.variable

    def spelled(node: sp.Expr) -> sp.Expr:
        if node == x:
            return side / _POSITIVE
        if not involves(node, x):
            return node
        args = [spelled(arg) for arg in node.args]
        if isinstance(node, sp.atan):
            values = value_range(args[0].xreplace({_POSITIVE: x}), [near])
            steep = 0 if values.is_bounded() else values.sign()
            return steep * sp.pi / 2 - sp.atan(sp.together(1 / args[0])) if steep else sp.atan(*args)
        if isinstance(node, sp.log):
            power = args[0].as_powers_dict().get(_POSITIVE, 0)
            return sp.log(args[0] / _POSITIVE**power) + power * sp.log(_POSITIVE)
        if node.is_Pow:
            power = args[0].as_powers_dict().get(_POSITIVE, 0)
            return (args[0] / _POSITIVE**power) ** args[1] * _POSITIVE ** (power * args[1])
        value = node.func(*args)
        return sp.together(value) if node.is_Add else value

    return as_fraction((spelled(expr) / _POSITIVE**2).xreplace({_POSITIVE: x}))
