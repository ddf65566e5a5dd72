"""The integral over a thin panel at an end, an edge or a corner, where the integrand may be singular."""

from collections.abc import Iterator
from functools import lru_cache, reduce

import sympy as sp
from flint import acb, arb

from verify.engine.intervals import INF, LINE, ONE, UNIT, Interval
from verify.engine.quadrature.bounds.growth import CONSTANT, RECIPROCAL, Growth, HalfLine, Scale
from verify.engine.quadrature.integrand.nodes import Floor, Larger, Switch, Within, differentiated, involves
from verify.engine.quadrature.integrand.program import Form, Program, Sides, affine_form, corners
from verify.engine.quadrature.regions.isolation import vanishes

_HIGHEST_ZERO = 8


# Pairs of an axis and the end of it, 0 or 1, that a box touches.
Edge = tuple[tuple[int, int], ...]


def edge_bound(program: Program, edge: Edge, sides: Sides) -> arb:
    """Bound the integral of |f| over a box that touches the edge."""
    total = arb(0)
    for line, growth in _growths(program, edge, sides):
        total += line.integral(growth)
        if not total.is_finite():
            return INF
    return total


def edge_value(program: Program, edge: Edge, sides: Sides) -> arb:
    """Enclose the integral over an interval that touches an end."""
    ((line, growth),) = _growths(program, edge, sides)
    return line.signed_integral(growth)


def edge_diverges(program: Program, edge: Edge, sides: Sides) -> bool:
    return any(line.diverges(growth) for line, growth in _growths(program, edge, sides))


def _growths(program: Program, edge: Edge, sides: Sides) -> Iterator[tuple[HalfLine, Growth]]:
    """The integrand with its Jacobian, where each distance from the edge in turn is the largest, 1 / t."""
    local, analytic = _from_edge(program, edge)
    near = [axis for axis, _ in edge]
    width = max((sides[axis][1] - sides[axis][0]).upper() for axis in near)
    free = [(axis, ends) for axis, ends in enumerate(sides) if axis not in near]
    jacobian = reduce(arb.__mul__, (high - low for _, (low, high) in free), arb(1))
    line = HalfLine((1 / width).lower().max(arb(4)), program.known_real)
    if not (width <= 0.25 and all(part.on_box(acb(arb(0).union(width))).is_finite() for part in analytic)):
        yield line, {CONSTANT: LINE}
        return
    if len(sides) == 1:
        free = [(1, (arb(0), width))]
    forms = [_hull(corners(form, free)) for form in local.forms()]
    for lead in near:
        distances = [(axis, {RECIPROCAL: ONE if axis == lead else UNIT}) for axis in near]
        growth = line.run(local, forms, distances)
        yield line, line.multiply(growth, {Scale(power=-1 - len(near)): Interval.of(jacobian)})


def _hull(forms: list[Form]) -> Form:
    return {key: reduce(Interval.hull, (Interval.of(form[key]) for form in forms)) for key in forms[0]}


@lru_cache(maxsize=64)
def _from_edge(program: Program, edge: Edge) -> tuple[Program, list[Program]]:
    """The program in the distances from the edge, and the parts that must be analytic near it."""
    variables, shift = list(program.variables), {}
    for axis, end in edge:
        variables[axis] = distance = sp.Dummy("distance")
        shift[program.variables[axis]] = 1 - distance if end else distance
    chart = {key: value.xreplace(shift) for key, value in program.chart.items()}
    if len(variables) > 1:
        return Program(program.expr, variables, chart | shift, program.known_real), []
    zeros = _Zeros(chart, distance)
    expr = zeros.factored(program.expr)
    chart = chart | dict.fromkeys(zeros.points, zeros.position.xreplace({distance: zeros.offset}))
    return Program(expr, (distance, zeros.offset), chart, program.known_real), zeros.analytic


class _Zeros:
    """Taylor's theorem: an analytic g with a zero of order k is distance**k g^(k)(somewhere) / k!."""

    def __init__(self, chart: dict[sp.Expr, sp.Expr], distance: sp.Symbol) -> None:
        ((self._x, self.position),) = (item for item in chart.items() if not isinstance(item[1], Within))
        self._chart, self._distance = chart, distance
        self._edge = self.position.xreplace({distance: sp.S.Zero})
        self.offset = sp.Dummy("offset")
        self.points: list[sp.Symbol] = []
        self.analytic: list[Program] = []

    def factored(self, expr: sp.Expr) -> sp.Expr:
        if not involves(expr, self._x) or affine_form(expr, [self._x]) is not None:
            return expr
        # The derivatives of Si and Shi are 0 / 0 there.
        if not (expr.is_Mul or expr.is_Pow or isinstance(expr, sp.Si | sp.Shi) or expr.has(Switch, Floor)):
            program = Program(expr, [self._distance], self._chart)
            at_edge = program.on_box(acb(0))
            if at_edge.is_finite() and at_edge.contains(0) and (product := self._taylor(expr)) is not None:
                self.analytic.append(program)
                return product
        return expr.func(*map(self.factored, expr.args))

    def _taylor(self, expr: sp.Expr) -> sp.Expr | None:
        order = 0
        while order < _HIGHEST_ZERO and vanishes(expr, self._x, self._edge):
            expr, order = differentiated(expr, self._x), order + 1
        if not order:
            return None
        step = self.position.diff(self._distance) * self._distance
        self.points.append(sp.Dummy("somewhere"))
        remainder = expr.xreplace({self._x: self.points[-1]})
        # Each remainder has its own point. The inert maximum keeps two of them from cancelling.
        return step**order * Larger(remainder, remainder) / sp.factorial(order)
