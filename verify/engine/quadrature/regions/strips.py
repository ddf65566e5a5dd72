"""Regions between two curves or surfaces, and how the zeros of an expression cut them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import sympy as sp
from flint import arb

from verify.engine.errors import Undecided
from verify.engine.intervals import Interval
from verify.engine.quadrature.integrand.cancellation import cancels
from verify.engine.quadrature.integrand.coefficients import between, is_zero, sign
from verify.engine.quadrature.integrand.nodes import involves, substituted
from verify.engine.quadrature.integrand.program import Patch, Program, affine_form
from verify.engine.quadrature.regions.isolation import readable
from verify.engine.quadrature.regions.roots import (
    Factoriser,
    cut_points,
    polynomial_coefficients,
    quadratic_roots,
    span_on_line,
)

UNITS = _U, _V, _W = sp.Dummy("u"), sp.Dummy("v"), sp.Dummy("w")


class UnsolvedCurve(Undecided):
    """A kink or jump lies on a curve that cannot be written as a graph."""


@dataclass(frozen=True)
class Segment:
    x: sp.Symbol
    left: sp.Expr
    right: sp.Expr

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return (self.x,)

    def span(self, expr: sp.Expr) -> Interval:
        return span_on_line(expr, self.x, self.left, self.right)

    def sign(self, expr: sp.Expr) -> int:
        """At one inner point."""
        return sign(substituted(expr, {self.x: between(self.left, self.right)}))

    def cut(self, expr: sp.Expr) -> list["Segment"]:
        return [Segment(self.x, *ends) for ends in pairwise(cut_points(expr, self.x, self.left, self.right))]

    def patch(self, expr: sp.Expr, known_real: bool) -> Patch:
        position = self.left + (self.right - self.left) * _U
        program = Program((self.right - self.left) * expr, [_U], {self.x: position}, known_real)
        return Patch(program, {self.x.name: position})


@dataclass(frozen=True)
class Strip:
    """The points over `base` with bottom < y < top. Over another strip, that is a solid."""

    base: "Segment | Strip"
    y: sp.Symbol
    bottom: sp.Expr
    top: sp.Expr

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return (*self.base.variables, self.y)

    def levels(self) -> list["_Level"]:
        base = self.base
        outer = base.levels() if isinstance(base, Strip) else [_Level(base.x, base.left, base.right)]
        return [*outer, _Level(self.y, self.bottom, self.top)]

    def span(self, expr: sp.Expr) -> Interval:
        levels = self.levels()
        program = _program(expr, levels, _chart(levels, UNITS), True)
        return program.on_intervals(*[(arb(0), arb(1))] * len(levels))

    def sign(self, expr: sp.Expr) -> int:
        return self.base.sign(substituted(expr, {self.y: (5 * self.bottom + 3 * self.top) / 8}))

    def cut(self, expr: sp.Expr) -> list["Strip"]:
        strips = [self]
        for factor in Factoriser(self.variables, self.span).factors(expr):
            strips = [part for strip in strips for part in strip._cut_by_factor(factor)]
        return strips

    def _over(self, expr: sp.Expr) -> list["Strip"]:
        return [replace(self, base=segment) for segment in self.base.cut(expr)]

    def _cut_by_factor(self, factor: sp.Expr) -> list["Strip"]:
        if not involves(factor, self.y):
            return self._over(factor)
        coefficients = polynomial_coefficients(factor, self.y)
        if coefficients is None or len(coefficients) > 3:
            if self.span(factor).sign():
                return [self]
            raise UnsolvedCurve(
                f"unsupported curve {readable(factor)} = 0, on which the integrand has a kink or a jump: "
                "it must be linear or quadratic in one variable"
            )
        return list(self._cut_by_polynomial(coefficients))

    def _cut_by_polynomial(self, coefficients: list[sp.Expr]) -> Iterator["Strip"]:
        for strip in self._over(coefficients[-1]):
            if len(coefficients) == 1:
                yield strip
            elif strip.base.sign(coefficients[-1]) == 0:
                yield from strip._cut_by_polynomial(coefficients[:-1])
            elif len(coefficients) == 2:
                yield from strip._cut_by_graph(-coefficients[0] / coefficients[1])
            else:
                yield from strip._cut_by_conic(*coefficients)

    def _cut_by_conic(self, c: sp.Expr, b: sp.Expr, a: sp.Expr) -> Iterator["Strip"]:
        discriminant = sp.expand(b * b - 4 * a * c)
        for strip in self._over(discriminant):
            parts = [strip]
            graphs = {-1: [], 0: [-b / (2 * a)], 1: quadratic_roots(c, b, a)}[strip.base.sign(discriminant)]
            for graph in graphs:
                parts = [piece for part in parts for piece in part._cut_by_graph(graph)]
            yield from parts

    def _cut_by_graph(self, graph: sp.Expr) -> Iterator["Strip"]:
        above, below = graph - self.bottom, self.top - graph
        for outer in self._over(above):
            if outer.base.sign(above) <= 0:
                yield outer
                continue
            for strip in outer._over(below):
                if strip.base.sign(below) <= 0:
                    yield strip
                else:
                    yield from (replace(strip, top=graph), replace(strip, bottom=graph))

    def patch(self, expr: sp.Expr, known_real: bool) -> Patch:
        levels, shares = self.levels(), list(UNITS)
        for k in reversed(range(len(levels) - 1)):
            if roots := _square_roots(levels[k], UNITS[k], levels[k + 1 :]):
                # A circle's edge is analytic in the angle, though not in x.
                shares[k] = sp.sin(sp.pi * UNITS[k] / 2) ** 2
                expr *= sp.pi * sp.sin(sp.pi * UNITS[k]) / 2
                levels[k + 1 :] = [_Level(*(e.xreplace(roots) for e in level)) for level in levels[k + 1 :]]
        volume, chart = sp.Mul(*(level.high - level.low for level in levels)), _chart(levels, shares)
        program = _program(volume * expr, levels, chart, known_real)
        return Patch(program, {variable.name: position for variable, position in chart.items()})


class _Level(NamedTuple):
    variable: sp.Symbol
    low: sp.Expr
    high: sp.Expr


def _chart(levels: list[_Level], shares: Sequence[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
    chart: dict[sp.Expr, sp.Expr] = {}
    for (variable, low, high), share in zip(levels, shares, strict=False):
        chart[variable] = (low + (high - low) * share).xreplace(chart)
    return chart


def _program(expr: sp.Expr, levels: list[_Level], chart: dict[sp.Expr, sp.Expr], known_real: bool) -> Program:
    *outer, y = variables = [level.variable for level in levels]
    units, edges, forms = UNITS[: len(levels)], levels[-1][1:], {}
    if any(affine_form(edge, outer) is None for edge in edges):
        # Beside a curved edge a linear form is no longer a leaf, so cancel it here.
        for form in sorted(expr.atoms(sp.Add), key=sp.default_sort_key):
            if involves(form, y) and not involves(form, *units) and affine_form(form, variables):
                low, high = (sp.expand(form.xreplace({y: edge})) for edge in edges)
                value = low * (1 - units[-1]) if high == 0 else low + (high - low) * units[-1]
                forms[form] = value.xreplace(chart)
    return Program(expr, units, chart | forms, known_real)


def _square_roots(level: _Level, unit: sp.Symbol, inner: list[_Level]) -> dict[sp.Expr, sp.Expr]:
    """Each root in the inner edges that vanishes at an end of `level`, with that zero taken out."""
    x, left, right = level
    roots = {}
    for power in sp.Tuple(*(edge for other in inner for edge in other[1:])).atoms(sp.Pow):
        if power.exp != sp.S.Half or not involves(power, x):
            continue
        rest, outside = polynomial_coefficients(power.base, x), sp.S.One
        for end, side, half_angle in ((left, 1, sp.sin), (right, -1, sp.cos)):
            if rest and _is_nothing(substituted(power.base, {x: end})):
                rest = [side * (right - left) * c for c in _deflate(rest, end)]
                outside *= half_angle(sp.pi * unit / 2)
        if rest and outside != 1:
            radicand = sp.Add(*(c * x**k for k, c in enumerate(rest)))
            roots[power] = outside * _root_on(radicand, level, sp.sin(sp.pi * unit / 2) ** 2)
    return roots


def _is_nothing(expr: sp.Expr) -> bool:
    return is_zero(expr) or (bool(expr.free_symbols) and cancels(sp.expand(expr)))


def _root_on(radicand: sp.Expr, level: _Level, share: sp.Expr) -> sp.Expr:
    """On a slice of a ball the root is proportional to the slice's width, which may vanish."""
    x, left, right = level
    if not (right - left).is_number:
        t = sp.Dummy("share")
        ratio = sp.expand(radicand.xreplace({x: left + (right - left) * t})) / sp.expand((right - left) ** 2)
        if (ratio := sp.cancel(ratio)).free_symbols <= {t}:
            return (right - left) * sp.sqrt(ratio.xreplace({t: share}))
    return sp.sqrt(radicand)


def _deflate(coefficients: list[sp.Expr], root: sp.Expr) -> list[sp.Expr]:
    """Divide a polynomial by x - root."""
    quotient = [sp.S.Zero]
    for coefficient in coefficients[:0:-1]:
        quotient.append(coefficient + root * quotient[-1])
    return quotient[:0:-1]


Cell = Segment | Strip
