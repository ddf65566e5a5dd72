"""An isolated point of equality in several symbols: near it, a definite Hessian settles the sign."""

from contextlib import suppress

import sympy as sp

from verify.engine.constants import number_signs
from verify.engine.intervals import Interval
from verify.engine.proving.conditions import Point, by_name
from verify.engine.proving.smoothness import derivative, is_smooth
from verify.engine.proving.spans import Cell, partial_box, signs_at
from verify.engine.proving.substitution import replaced
from verify.engine.signsets import AT_LEAST_0, NEGATIVE


def rises_from(f: sp.Expr, corner: Point, cell: Cell) -> bool:
    """Whether f >= 0 on the cell, because it is convex there and starts upwards from the point `corner`."""
    symbols, box = by_name(f.free_symbols), partial_box(cell)
    if not is_smooth(f, box):
        return False
    starts = [f]
    for x in symbols:
        span, slope = cell[x], derivative(f, x)
        starts += [side * slope for side, end in ((1, span.hi), (-1, span.lo)) if corner[x] != end]
    if any(signs_at(g, corner) == NEGATIVE for g in starts):
        return False
    with suppress(ArithmeticError):
        hessian = [[box.range(derivative(derivative(f, x), y)) for y in symbols] for x in symbols]
        return _is_definite(hessian) and all(number_signs(replaced(g, corner)) <= AT_LEAST_0 for g in starts)
    return False


def _is_definite(matrix: list[list[Interval]]) -> bool:
    """Every symmetric matrix within the intervals, by elimination."""
    while matrix:
        (pivot, *row), *rest = matrix
        if not pivot.lo > 0:
            return False
        matrix = [
            [m - (a**2 if i == j else a * row[j]) * pivot.reciprocal() for j, m in enumerate(rest[i][1:])]
            for i, a in enumerate(row)
        ]
    return True
