"""Integrals over cells with a round edge, and of functions of |x| over wedges."""

from collections.abc import Sequence
from functools import cache

import sympy as sp

from verify.engine.closed.line import check_decay, over_interval
from verify.engine.closed.polygons import edge
from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import Variables, coefficients, dot, root, tidy
from verify.engine.closed.walls import Cell, Wall, in_radius
from verify.engine.errors import Undecided

Point = tuple[sp.Expr, ...]


def over_round_cell(
    factor: sp.Expr, exponent: sp.Expr, variables: Variables, cell: Cell, signs: Signs
) -> sp.Expr:
    if not exponent.has(*variables) and cell.outer != sp.oo and factor.is_polynomial(*variables):
        discs = [(sign, root(square)) for sign, square in ((1, cell.outer), (-1, cell.inner)) if square != 0]
        return sp.exp(exponent) * sum(
            s * _over_disc(factor, variables, cell.walls, r, signs) for s, r in discs
        )
    radius = sp.Dummy("r", positive=True)
    radial = in_radius(exponent, variables, radius)
    if radial.has(*variables) or not all(signs.is_zero(wall.offset) for wall in cell.walls):
        raise Undecided(
            "no closed form: with a round edge or |x| present, an exponential must depend on |x| alone "
            "and every line must pass through the origin"
        )
    norms = {p: in_radius(p, variables, radius) for p in factor.atoms(sp.Pow) if not p.exp.is_Integer}
    factor = factor.xreplace({p: value for p, value in norms.items() if not value.has(*variables)})
    polar = radius * factor.xreplace({v: radius * v for v in variables})
    if any(tidy(c) != 0 for c in coefficients(polar, (radius, *variables)).values()):
        # Before the angle is integrated out, since that may cancel.
        check_decay(radial, radius, (cell.inner, cell.outer), signs)
    angular = _over_arcs(polar, variables, cell.walls, signs)
    return over_interval(angular, radial, radius, (root(cell.inner), sp.sqrt(cell.outer)), signs)


def _over_disc(
    polynomial: sp.Expr, variables: Variables, walls: Sequence[Wall], radius: sp.Expr, signs: Signs
) -> sp.Expr:
    """A monomial m of degree k is the divergence of m·x/(k + 2), so only the chords and arcs count."""
    x, y = variables
    potential = sp.Add(
        *(c * x**i * y**j / (i + j + 2) for (i, j), c in coefficients(polynomial, variables).items())
    )
    scaled = [Wall(wall.normal, wall.offset / radius) for wall in walls]
    total = radius**2 * _over_arcs(
        potential.xreplace({v: radius * v for v in variables}), variables, scaled, signs
    )
    t = sp.Dummy("t", real=True)
    for wall in walls:
        square = tidy(dot(wall.normal, wall.normal))
        if wall.offset == 0 or signs.sign(radius**2 * square - wall.offset**2) <= 0:
            continue
        half = root(radius**2 * square - wall.offset**2) / square
        chord = edge(wall, walls, signs, within=[Wall((sp.S.One,), half), Wall((-sp.S.One,), half)])
        if chord is not None:
            along = potential.xreplace(dict(zip(variables, wall.line(t), strict=True)))
            total += wall.offset * over_interval(along, sp.S.Zero, t, chord, signs)
    return total


def _over_arcs(polynomial: sp.Expr, variables: Variables, walls: Sequence[Wall], signs: Signs) -> sp.Expr:
    """The integral over the part of the unit circle inside the walls."""
    arcs: dict[Wall, tuple[Point, Point]] = {}
    for wall in walls:
        square = tidy(dot(wall.normal, wall.normal))
        if signs.sign(square - wall.offset**2) > 0:
            half = root(square - wall.offset**2) / square
            arcs[wall] = (tuple(map(tidy, wall.line(-half))), tuple(map(tidy, wall.line(half))))
        elif signs.sign(wall.offset) < 0:
            return sp.S.Zero
    starts, ends = (_surviving(arcs, which, signs) for which in (0, 1))
    if arcs and not starts:
        return sp.S.Zero
    # The lengths add up to less than a full turn, so the product of the rotations determines their sum.
    cos, sin = sp.S.One, sp.S.Zero
    for c, s in ends + [(c, -s) for c, s in starts]:
        cos, sin = tidy(cos * c - sin * s), tidy(cos * s + sin * c)
    length = sp.acos(cos) if arcs and signs.sign(sin) >= 0 else 2 * sp.pi - sp.acos(cos)
    total = sp.S.Zero
    for (i, j), coefficient in coefficients(polynomial, variables).items():
        mean, periodic = _antiderivative(i, j)
        rise = sum(periodic(*point) for point in ends) - sum(periodic(*point) for point in starts)
        total += coefficient * (mean * length + rise)
    return total


def _surviving(arcs: dict[Wall, tuple[Point, Point]], which: int, signs: Signs) -> list[Point]:
    """The starts (0) or ends (1) of the walls' arcs that are also those of their intersection."""

    def survives(index: int, wall: Wall) -> bool:
        point = arcs[wall][which]
        for other_index, other in enumerate(arcs):
            if other == wall or (side := signs.sign(other.at(point))) > 0:
                continue
            shared = side == 0 and signs.is_zero(dot(point, arcs[other][which]) - 1)
            if not (shared and index < other_index):
                return False
        return True

    return [arcs[wall][which] for index, wall in enumerate(arcs) if survives(index, wall)]


@cache
def _antiderivative(i: int, j: int) -> tuple[sp.Expr, sp.Lambda]:
    """(mean, P) such that mean·θ + P(cos θ, sin θ) has the derivative cos^i θ sin^j θ."""
    c, s = sp.symbols("c s")
    if i < 2 and j < 2:
        return sp.Integer(i == j == 0), sp.Lambda(
            (c, s), {(0, 0): 0, (1, 0): s, (0, 1): -c, (1, 1): s**2 / 2}[i, j]
        )
    if i >= 2:
        weight, lower, boundary = i - 1, _antiderivative(i - 2, j), c ** (i - 1) * s ** (j + 1)
    else:
        weight, lower, boundary = j - 1, _antiderivative(i, j - 2), -(c ** (i + 1)) * s ** (j - 1)
    return weight * lower[0] / (i + j), sp.Lambda((c, s), (boundary + weight * lower[1](c, s)) / (i + j))
