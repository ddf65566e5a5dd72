"""Regions between two curves, and how the zeros of an expression cut them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand.coefficients import ball, between, is_zero, sign
from verify.engine.quadrature.integrand.nodes import involves, substituted
from verify.engine.quadrature.integrand.program import Patch, Program, affine_form
from verify.engine.quadrature.integrand.spans import Interval
from verify.engine.quadrature.regions.isolation import readable
from verify.engine.quadrature.regions.roots import (
    Factoriser,
    cut_points,
    polynomial_coefficients,
    quadratic_roots,
    span_on_line,
)

_U, _V = sp.Dummy("u"), sp.Dummy("v")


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
    """The points over `base` with bottom(x) < y < top(x)."""

    base: Segment
    y: sp.Symbol
    bottom: sp.Expr
    top: sp.Expr

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return (self.base.x, self.y)

    def span(self, expr: sp.Expr) -> Interval:
        program = self._program(expr, self.base.left + (self.base.right - self.base.left) * _U, True)
        unit = [ball(sp.S.Zero, 64), ball(sp.S.One, 64)]
        return program.on_intervals(unit, unit)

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
            if self.span(factor).sign:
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
        left, right = self.base.left, self.base.right
        x, speed, roots = left + (right - left) * _U, right - left, self._square_roots()
        if roots:
            # A circle's edge is analytic in the angle, though not in x.
            x = left + (right - left) * sp.sin(sp.pi * _U / 2) ** 2
            speed *= sp.pi * sp.sin(sp.pi * _U) / 2
        strip = replace(self, bottom=self.bottom.xreplace(roots), top=self.top.xreplace(roots))
        program = strip._program(speed * (strip.top - strip.bottom) * expr, x, known_real)
        y = (strip.bottom + (strip.top - strip.bottom) * _V).xreplace({self.base.x: x})
        return Patch(program, {self.base.x.name: x, self.y.name: y})

    def _square_roots(self) -> dict[sp.Expr, sp.Expr]:
        """Each root in the edges that vanishes at an end of the base, with that zero taken out."""
        x, left, right = self.base.x, self.base.left, self.base.right
        roots = {}
        for power in self.bottom.atoms(sp.Pow) | self.top.atoms(sp.Pow):
            if power.exp != sp.S.Half or not involves(power, x):
                continue
            rest, outside = polynomial_coefficients(power.base, x), sp.S.One
            for end, side, half_angle in ((left, 1, sp.sin), (right, -1, sp.cos)):
                if rest and is_zero(substituted(power.base, {x: end})):
                    rest = [side * (right - left) * c for c in _deflate(rest, end)]
                    outside *= half_angle(sp.pi * _U / 2)
            if rest and outside != 1:
                roots[power] = outside * sp.sqrt(sp.Add(*(c * x**k for k, c in enumerate(rest))))
        return roots

    def _program(self, expr: sp.Expr, x: sp.Expr, known_real: bool) -> Program:
        at = {self.base.x: x}
        chart = {**at, self.y: (self.bottom + (self.top - self.bottom) * _V).xreplace(at)}
        if any(affine_form(edge, [self.base.x]) is None for edge in (self.bottom, self.top)):
            # Beside a curved edge a linear form is no longer a leaf, so cancel it here.
            for form in sorted(expr.atoms(sp.Add), key=sp.default_sort_key):
                if involves(form, self.y) and not involves(form, _U) and affine_form(form, self.variables):
                    low, high = (sp.expand(form.xreplace({self.y: edge})) for edge in (self.bottom, self.top))
                    chart[form] = (low * (1 - _V) if high == 0 else low + (high - low) * _V).xreplace(at)
        return Program(expr, [_U, _V], chart, known_real)


def _deflate(coefficients: list[sp.Expr], root: sp.Expr) -> list[sp.Expr]:
    """Divide a polynomial by x - root."""
    quotient = [sp.S.Zero]
    for coefficient in coefficients[:0:-1]:
        quotient.append(coefficient + root * quotient[-1])
    return quotient[:0:-1]


Cell = Segment | Strip
