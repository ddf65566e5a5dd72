"""Bounds on the integral over a thin panel at an edge, where the integrand may be singular."""

from functools import lru_cache

import sympy as sp
from flint import acb, arb

from verify.engine.quadrature.bounds.growth import CONSTANT, RECIPROCAL, Growth, HalfLine, Scale
from verify.engine.quadrature.integrand.nodes import Larger, involves
from verify.engine.quadrature.integrand.program import Program, affine_form
from verify.engine.quadrature.integrand.spans import INFINITY, ONE, Interval
from verify.engine.quadrature.regions.isolation import vanishes

_HIGHEST_ZERO = 8


def edge_bound(program: Program, axis: int, end: int, width: arb, across: tuple[arb, ...]) -> arb:
    """Bound the integral of |f| along `axis`, within `width` of `end` (0 or 1), uniformly across."""
    found = _edge_growth(program, axis, end, width, across)
    return INFINITY if found is None else found[0].integral(found[1])


def edge_diverges(program: Program, axis: int, end: int, width: arb, across: tuple[arb, ...]) -> bool:
    found = _edge_growth(program, axis, end, width, across)
    return found is not None and found[0].diverges(found[1])


def _edge_growth(
    program: Program, axis: int, end: int, width: arb, across: tuple[arb, ...]
) -> tuple[HalfLine, Growth] | None:
    """The integrand in t = 1 / distance, with its Jacobian."""
    local, analytic = _from_edge(program, axis, end)
    if not width <= 0.25:
        return None
    if not across:
        across = (arb(0), width)
        if not all(part.on_box(acb(arb(0).union(width))).is_finite() for part in analytic):
            return None
    line = HalfLine((1 / width).lower(), program.known_real)

    def leaf(c: arb, along: arb | None, other: arb | None, mixed: arb | None) -> Growth:
        def span(base: arb | None, slope: arb | None) -> Interval:
            low, high = (Interval.of((base or 0) + (slope or 0) * point) for point in across)
            return low.hull(high)

        return line.add({CONSTANT: span(c, other)}, {RECIPROCAL: span(along, mixed)})

    return line, line.multiply(local.run(line.operations, leaf), {Scale(power=-2): ONE})


@lru_cache(maxsize=64)
def _from_edge(program: Program, axis: int, end: int) -> tuple[Program, list[Program]]:
    """The program in the distance from the edge, and the parts that must be analytic near it."""
    variable, distance = program.variables[axis], sp.Dummy("distance")
    shift = {variable: 1 - distance if end else distance}
    chart = {key: value.xreplace(shift) for key, value in program.chart.items()}
    if len(program.variables) == 2:
        variables = (distance, program.variables[1 - axis])
        return Program(program.expr, variables, chart | shift, program.known_real), []
    ((x, position),) = chart.items()
    zeros = _Zeros(x, position, distance)
    expr = zeros.factored(program.expr)
    chart |= dict.fromkeys(zeros.points, position.xreplace({distance: zeros.offset}))
    return Program(expr, (distance, zeros.offset), chart, program.known_real), zeros.analytic


class _Zeros:
    """Taylor's theorem: an analytic g with a zero of order k is distance**k g^(k)(somewhere) / k!."""

    def __init__(self, x: sp.Symbol, position: sp.Expr, distance: sp.Symbol) -> None:
        self._x, self._position, self._distance = x, position, distance
        self._edge = position.xreplace({distance: sp.S.Zero})
        self.offset = sp.Dummy("offset")
        self.points: list[sp.Symbol] = []
        self.analytic: list[Program] = []

    def factored(self, expr: sp.Expr) -> sp.Expr:
        if not involves(expr, self._x) or affine_form(expr, [self._x]) is not None:
            return expr
        if not (expr.is_Mul or expr.is_Pow):
            program = Program(expr, [self._distance], {self._x: self._position})
            at_edge = program.on_box(acb(0))
            if at_edge.is_finite() and at_edge.contains(0) and (product := self._taylor(expr)) is not None:
                self.analytic.append(program)
                return product
        return expr.func(*map(self.factored, expr.args))

    def _taylor(self, expr: sp.Expr) -> sp.Expr | None:
        order = 0
        while order < _HIGHEST_ZERO and vanishes(expr, self._x, self._edge):
            expr, order = expr.diff(self._x), order + 1
        if not order:
            return None
        step = self._position.diff(self._distance) * self._distance
        self.points.append(sp.Dummy("somewhere"))
        remainder = expr.xreplace({self._x: self.points[-1]})
        # Each remainder has its own point. The inert maximum keeps two of them from cancelling.
        return step**order * Larger(remainder, remainder) / sp.factorial(order)
