"""Cutting a piecewise expression into convex cells, on each of which it is smooth."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import sympy as sp

from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import Variables, coefficients, cross, dot, root, substituted, tidy
from verify.engine.errors import Undecided

KINKS = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min, sp.Piecewise)


@dataclass(frozen=True)
class Wall:
    """The half-space normal·x + offset > 0."""

    normal: tuple[sp.Expr, ...]
    offset: sp.Expr

    def at(self, point: tuple[sp.Expr, ...]) -> sp.Expr:
        return dot(self.normal, point) + self.offset

    def flipped(self) -> "Wall":
        return Wall(tuple(-a for a in self.normal), -self.offset)

    def line(self, t: sp.Expr) -> tuple[sp.Expr, ...]:
        """The boundary in the plane, at the speed for which δ(normal·x + offset) dx = dt."""
        a, b = self.normal
        foot = tidy(-self.offset / tidy(a**2 + b**2))
        return (foot * a - b * t, foot * b + a * t)


@dataclass(frozen=True)
class Cell:
    """An intersection of half-spaces with the ring inner < |x|² < outer."""

    walls: tuple[Wall, ...] = ()
    inner: sp.Expr = sp.S.Zero
    outer: sp.Expr = sp.oo

    @property
    def is_round(self) -> bool:
        return (self.inner, self.outer) != (0, sp.oo)

    def cut(self, new: Wall, signs: Signs) -> "Cell | None":
        """The part inside `new`, or None if parallel walls leave nothing."""
        if signs.is_zero(dot(new.normal, new.normal)):
            return self if signs.sign(new.offset) > 0 else None
        kept = []
        for wall in self.walls:
            if len(new.normal) == 1 or signs.is_zero(cross(wall.normal, new.normal)):
                scale = tidy(dot(wall.normal, new.normal) / tidy(dot(wall.normal, wall.normal)))
                gap = signs.sign(wall.offset - new.offset / scale)
                if signs.sign(scale) > 0:
                    if gap <= 0:
                        return self
                    continue
                if gap <= 0:
                    return None
            kept.append(wall)
        return replace(self, walls=(*kept, new))

    def indicator(self, point: tuple[sp.Expr, ...]) -> sp.Expr:
        sides = [wall.at(point) for wall in self.walls]
        if self.inner != 0:
            sides.append(dot(point, point) - self.inner)
        if self.outer != sp.oo:
            sides.append(self.outer - dot(point, point))
        return sp.Mul(*(sp.Heaviside(side) for side in sides))


@lru_cache(maxsize=1024)
def linear(form: sp.Expr, variables: Variables) -> Wall | None:
    if not form.is_polynomial(*variables):
        return None
    found = {powers: tidy(c) for powers, c in coefficients(form, variables).items()}
    if any(sum(powers) > 1 and c != 0 for powers, c in found.items()):
        return None
    units = [tuple(int(u == v) for u in variables) for v in variables]
    normal = tuple(found.get(unit, sp.S.Zero) for unit in units)
    return Wall(normal, found.get((0,) * len(variables), sp.S.Zero))


@lru_cache(maxsize=1024)
def grouped(expression: sp.Expr, variables: Variables, kinds: tuple[type, ...]) -> dict[sp.Expr, sp.Expr]:
    """Write `expression` as a sum of product·rest, where only the products contain nodes of `kinds`."""
    masks: dict[sp.Expr, sp.Dummy] = {}

    def mask(node: sp.Expr) -> sp.Expr:
        if not node.has(*variables) or node.is_Atom:
            return node
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp > 0):
            return node.func(*map(mask, node.args))
        return masks.setdefault(node, sp.Dummy())

    expanded = sp.expand(mask(expression), power_exp=False)
    unmask = {dummy: node for node, dummy in masks.items()}
    special = [masks[node] for node in masks if any(k.has(*variables) for k in node.atoms(*kinds))]
    groups: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for term in sp.Add.make_args(expanded):
        rest, product = term.as_independent(*special, as_Add=False) if special else (term, sp.S.One)
        groups[product.xreplace(unmask)] += rest.xreplace(unmask)
    return {product: rest for product, rest in groups.items() if rest != 0}


def first_kink(expression: sp.Basic, variables: Variables) -> sp.Basic | None:
    """A kink or condition whose own arguments are smooth."""
    if not expression.has(*variables):
        return None
    if isinstance(expression, sp.Piecewise):
        condition = next(sp.ordered(expression.args[0].cond.atoms(sp.Rel)), None)
        if condition is None:
            raise Undecided(f"no closed form: the condition {expression.args[0].cond} is not an inequality")
        return next((k for a in condition.args if (k := first_kink(a, variables)) is not None), condition)
    for argument in expression.args:
        if (kink := first_kink(argument, variables)) is not None:
            return kink
    return expression if isinstance(expression, KINKS) else None


def split(
    expression: sp.Expr, kink: sp.Basic, cell: Cell, variables: Variables, signs: Signs
) -> Iterator[tuple[sp.Expr, Cell]]:
    """The expression on each side of one kink."""
    first = kink.args[0]
    switch = first - kink.args[1] if isinstance(kink, sp.Rel | sp.Max | sp.Min) else first
    for side, part in _sides(switch, cell, variables, signs):
        if isinstance(kink, sp.Max | sp.Min):
            winner = first if (side > 0) == isinstance(kink, sp.Max) else kink.args[1]
            value = kink.func(winner, *kink.args[2:]) if kink.args[2:] else winner
        elif isinstance(kink, sp.Abs):
            value = side * first
        elif isinstance(kink, sp.Rel):
            value = kink.func(side, 0)
        else:
            value = kink.func(side, *kink.args[1:])
        piece = substituted(expression, {kink: value}, variables or signs.moving)
        if piece.has(sp.nan):
            raise Undecided("the expression is undefined on part of the space: end each Piecewise with True")
        yield piece, part


def _sides(switch: sp.Expr, cell: Cell, variables: Variables, signs: Signs) -> list[tuple[int, Cell]]:
    """The parts of `cell` on which `switch` has one sign."""
    if not switch.has(*variables):
        return [(signs.sign(switch), cell)]
    if (wall := linear(switch, variables)) is not None:
        if signs.is_zero(dot(wall.normal, wall.normal)):
            return [(signs.sign(wall.offset), cell)]
        halves = ((1, cell.cut(wall, signs)), (-1, cell.cut(wall.flipped(), signs)))
        return [(side, half) for side, half in halves if half is not None]
    if len(variables) == 2 and (rings := _rings(switch, cell, variables, signs)) is not None:
        return rings
    found = [(1, cell)]
    for factor in _factors(switch, variables, signs):
        found = [(s * t, part) for s, whole in found for t, part in _sides(factor, whole, variables, signs)]
    return found


def _factors(switch: sp.Expr, variables: Variables, signs: Signs) -> list[sp.Expr]:
    """Simpler expressions whose product has the sign of `switch` almost everywhere."""
    if switch.is_polynomial(*variables):
        present = [v for v in variables if switch.has(v)]
        if len(present) == 1 and sp.degree(switch, present[0]) == 2:
            (t,) = present
            a, b, c = (coefficients(switch, (t,))[(k,)] for k in (2, 1, 0))
            if signs.is_zero(a):
                return [b * t + c]
            if signs.sign(b**2 - 4 * a * c) <= 0:
                return [a]
            return [a, *(2 * a * t + b + s * root(b**2 - 4 * a * c) for s in (1, -1))]
        factored = sp.factor(switch)
        factors = [f.as_base_exp() if f.has(*variables) else (f, 1) for f in sp.Mul.make_args(factored)]
        if sum(power for base, power in factors if base.has(*variables)) > 1:
            return [base for base, power in factors for _ in range(2 - power % 2)]
    raise Undecided(f"no closed form: {switch} = 0 is not made of lines and circles about the origin")


def _rings(switch: sp.Expr, cell: Cell, variables: Variables, signs: Signs) -> list[tuple[int, Cell]] | None:
    """The same for a switch that is linear in |x| or in |x|²; None for any other."""
    radius = sp.Dummy(positive=True)
    radial = in_radius(switch, variables, radius)
    for power in (1, 2):
        wall = (
            None if radial.has(*variables) else linear(radial.subs(radius, sp.root(radius, power)), (radius,))
        )
        if wall is None:
            continue
        slope = signs.sign(wall.normal[0])
        if slope == 0:
            return [(signs.sign(wall.offset), cell)]
        level = -wall.offset / wall.normal[0]
        square = tidy(level ** (2 // power))
        if signs.sign(level) <= 0 or signs.sign(square - cell.inner) <= 0:
            return [(slope, cell)]
        if cell.outer != sp.oo and signs.sign(square - cell.outer) >= 0:
            return [(-slope, cell)]
        return [(slope, replace(cell, inner=square)), (-slope, replace(cell, outer=square))]
    return None


def in_radius(expression: sp.Expr, variables: Variables, radius: sp.Symbol) -> sp.Expr:
    """`expression` with y² = radius² − x², which is free of x and y if it depends on |x| alone."""
    x, y = variables
    return sp.expand(expression.xreplace({y: sp.sqrt(radius**2 - x**2)}))
