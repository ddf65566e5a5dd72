"""Integrate Dirac terms out exactly, leaving ordinary integrals in fewer variables."""

from collections.abc import Iterator, Sequence

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand.coefficients import is_zero, sign, simplifies_to_zero
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Branch,
    Delta,
    Floor,
    Switch,
    Undefined,
    involves,
    substituted,
)
from verify.engine.quadrature.regions.isolation import readable, vanishes
from verify.engine.quadrature.regions.limits import Range
from verify.engine.quadrature.regions.pieces import first_switch
from verify.engine.quadrature.regions.roots import cut_points, polynomial_coefficients
from verify.engine.quadrature.shortcuts.coordinates import polar

Term = tuple[sp.Expr, Sequence[Range]]
_AMBIGUOUS = "a Dirac term sits on a jump, a kink or an end point of the range, so its value is ambiguous"


def without_deltas(expr: sp.Expr, ranges: Sequence[Range]) -> Iterator[Term]:
    """Ordinary integrals, or constants with no ranges, that add up to the given one."""
    for delta, weight in _by_delta(expr).items():
        if weight == 0:
            continue
        if delta == 1:
            yield weight, ranges
        elif len(ranges) == 2 and _is_curved(delta, ranges) and (circular := polar(weight * delta, ranges)):
            yield from without_deltas(*circular)
        else:
            for term in _sift(weight, delta.args[0], int(delta.args[1]), ranges):
                yield from without_deltas(*term)


def _is_curved(delta: sp.Expr, ranges: Sequence[Range]) -> bool:
    return all(delta.has(axis.variable**2) for axis in ranges)


def _by_delta(expr: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """The coefficient of each Dirac term, and under the key 1 the rest."""
    if not expr.has(Delta):
        return {sp.S.One: expr}
    if isinstance(expr, Delta) and not expr.args[0].has(Delta):
        return {expr: sp.S.One}
    if expr.is_Mul:
        first = next(factor for factor in expr.args if factor.has(Delta))
        rest = sp.Mul(*(factor for factor in expr.args if factor != first))
        parts = _by_delta(first)
        ordinary = _by_delta(parts.pop(sp.S.One, sp.S.Zero) * rest)
        return _merged([{delta: weight * rest for delta, weight in parts.items()}, ordinary])
    if expr.is_Add:
        return _merged([_by_delta(term) for term in expr.args])
    if isinstance(expr, Branch) and not expr.condition.has(Delta):
        branches = [_by_delta(branch) for branch in expr.args[1:]]
        return {
            delta: Branch(expr.condition, *(branch.get(delta, 0) for branch in branches))
            for delta in _merged(branches)
        }
    raise BadIntegral("a power or a function of a Dirac term has no meaning")


def _merged(parts: list[dict[sp.Expr, sp.Expr]]) -> dict[sp.Expr, sp.Expr]:
    return {delta: sp.Add(*(part.get(delta, 0) for part in parts)) for keys in parts for delta in keys}


def _sift(weight: sp.Expr, argument: sp.Expr, order: int, ranges: Sequence[Range]) -> Iterator[Term]:
    variables = [axis.variable for axis in ranges]
    if not involves(argument, *variables):
        if sign(argument) == 0:
            raise BadIntegral("the argument of a Dirac term is zero on a whole region, so it is ambiguous")
        return
    switch = first_switch(argument)
    if isinstance(switch, Switch):
        for side in (-1, 1):
            gate = Branch(side * switch.condition, 0, sp.S.Half, 1)
            yield from _sift(gate * weight, argument.xreplace({switch: switch.branch(side)}), order, ranges)
        return
    axis, roots = _solve(argument, ranges)
    y = axis.variable
    for end, side in ((axis.low, 1), (axis.high, -1)):
        weight = weight if end.is_infinite else Branch(side * (y - end), 0, 0, weight)
    slope = argument.diff(y)
    for root in roots:
        if sign(substituted(slope, {y: root})) == 0:
            raise BadIntegral(f"the Dirac term at the multiple zero of {readable(argument)} has no meaning")
        derivative = _smooth_across(weight, y, root, order) / slope
        for _ in range(order):
            derivative = -derivative.diff(y) / slope
        value = _restricted(derivative, y, root) * sign(substituted(slope, {y: root}))
        yield value, [other for other in ranges if other != axis]


def _solve(argument: sp.Expr, ranges: Sequence[Range]) -> tuple[Range, list[sp.Expr]]:
    """A variable, and its values where the argument vanishes."""
    for axis in reversed(ranges):
        y, others = axis.variable, [other.variable for other in ranges if other != axis]
        coefficients = polynomial_coefficients(argument, y) if involves(argument, y) else []
        if coefficients and len(coefficients) == 2 and not involves(coefficients[1], *others):
            if not is_zero(coefficients[1]):
                return axis, [-coefficients[0] / coefficients[1]]
        elif coefficients != [] and not involves(argument, *others) and first_switch(argument) is None:
            return axis, _zeros(argument, axis, coefficients)
    raise Undecided(f"unsupported Dirac term: {readable(argument)} must be linear in a variable")


def _zeros(argument: sp.Expr, axis: Range, coefficients: list[sp.Expr] | None) -> list[sp.Expr]:
    y, low, high = axis
    if coefficients is not None:
        # Cauchy's bound on the roots.
        high = 2 + sp.Add(*(sign(c / coefficients[-1]) * c / coefficients[-1] for c in coefficients))
        low = -high
    elif axis.open_sides:
        raise Undecided(
            f"unsupported Dirac term: cannot list the zeros of {readable(argument)} on an infinite range"
        )
    points = cut_points(argument, y, low, high)
    return [
        point
        for point in points
        if vanishes(argument, y, point) or sign(substituted(argument, {y: point})) == 0
    ]


def _smooth_across(weight: sp.Expr, y: sp.Symbol, root: sp.Expr, order: int) -> sp.Expr:
    """The weight on one side of y = root, if its derivatives up to `order` match the other side's."""
    below, above = (_one_side(weight, y, root, side) for side in (-1, 1))
    gap = above - below
    for _ in range(order + 1):
        if gap != 0 and not simplifies_to_zero(_restricted(gap, y, root)):
            raise BadIntegral(_AMBIGUOUS)
        gap = gap.diff(y)
    return above


def _one_side(expr: sp.Expr, y: sp.Symbol, root: sp.Expr, side: int) -> sp.Expr:
    """Resolve the switches that are decided next to y = root."""
    if not expr.args or not involves(expr, y):
        return expr
    if not isinstance(expr, Switch):
        if isinstance(expr, Floor) and not _off_integers(expr, y, root):
            raise BadIntegral(_AMBIGUOUS)
        return expr.func(*(_one_side(arg, y, root, side) for arg in expr.args))
    condition = _one_side(expr.condition, y, root, side)
    for _ in range(4):
        value = sp.expand(substituted(condition, {y: root}))
        if any(type(symbol) is sp.Dummy for symbol in value.free_symbols):
            break
        if sign(value) or condition == 0:
            return _one_side(expr.branch(sign(value)), y, root, side)
        condition = side * condition.diff(y)
    else:
        raise BadIntegral(_AMBIGUOUS)
    if condition != _one_side(expr.condition, y, root, side):
        raise BadIntegral(_AMBIGUOUS)
    return expr.func(*(_one_side(arg, y, root, side) for arg in expr.args))


def _off_integers(floor: sp.Expr, y: sp.Symbol, root: sp.Expr) -> bool:
    gap = substituted(floor.args[0] - floor, {y: root})
    return not any(type(symbol) is sp.Dummy for symbol in gap.free_symbols) and sign(gap) != 0


def _restricted(expr: sp.Expr, y: sp.Symbol, root: sp.Expr) -> sp.Expr:
    """Set y = root. A jump that then runs along a part of that curve is ambiguous."""
    marked = expr.replace(
        lambda node: isinstance(node, Branch) and involves(node.condition, y),
        lambda node: Branch(node.condition, node.branch(-1), Undefined.because(_AMBIGUOUS), node.branch(1)),
    )
    return substituted(marked, {y: root})
