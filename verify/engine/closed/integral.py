"""The integral of an expression over the line or the plane, in one case of its parameters.

In more variables it is the mean under the standard Gaussian.
"""

import sympy as sp

from verify.engine.closed.error_functions import with_error_functions
from verify.engine.closed.line import interval, over_interval, over_tail
from verify.engine.closed.polygons import over_polygon
from verify.engine.closed.sectors import over_round_cell
from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import (
    Variables,
    by_exponent,
    check_expansion,
    collected,
    dot,
    substituted,
    tidy,
)
from verify.engine.closed.walls import KINKS, Cell, Wall, first_kink, grouped, linear, split
from verify.engine.errors import Undecided
from verify.engine.quadrature.methods import standard_normal
from verify.engine.quadrature.shortcuts.projection import Projection

_PLANE = sp.Dummy("p", real=True), sp.Dummy("q", real=True)


def integral(expression: sp.Expr, variables: Variables, signs: Signs, cell: Cell | None = None) -> sp.Expr:
    if len(variables) > 2:
        return _gaussian_mean(expression, variables, signs)
    cell = cell or Cell()
    if expression.has(sp.DiracDelta):
        return _with_diracs(expression, variables, signs, cell)
    if not variables:
        return _at_point(expression, signs)
    # Cutting each term by its own kinks only keeps a sum of strips from becoming oblique boxes.
    total = sp.S.Zero
    for product, rest in grouped(expression, variables, KINKS).items():
        kink = first_kink(product, variables)
        if kink is None:
            total += _smooth(product * rest, variables, signs, cell)
        else:
            for piece, part in split(product, kink, cell, variables, signs):
                total += integral(piece * rest, variables, signs, part)
    return total


def _gaussian_mean(expression: sp.Expr, variables: Variables, signs: Signs) -> sp.Expr:
    total = sp.S.Zero
    for weight, value, plane in Projection(variables, _PLANE, signs.is_zero, tidy).means(expression):
        if len(plane) > 2:
            raise Undecided("no closed form: a term depends on more than two linear forms")
        check_expansion(value, plane)
        # A term of weight 0 is integrated too, which refuses it if it diverges.
        total += weight * integral(value * standard_normal(plane), plane, signs)
    return total


def _smooth(expression: sp.Expr, variables: Variables, signs: Signs, cell: Cell) -> sp.Expr:
    if len(variables) == 1 and (tail := over_tail(expression, variables[0], cell.walls, signs)) is not None:
        return tail
    if any(each.has(*variables) for each in expression.atoms(sp.erf)):
        return with_error_functions(expression, variables, cell, signs)
    total = sp.S.Zero
    for exponent, factor in by_exponent(expression, variables).items():
        has_norm = any(
            p.exp.is_Rational and p.exp.q == 2 and p.has(*variables)
            for p in (factor + exponent).atoms(sp.Pow)
        )
        if len(variables) == 1:
            if (ends := interval(cell.walls, signs)) is not None:
                total += over_interval(factor, exponent, variables[0], ends, signs)
        elif cell.is_round or has_norm:
            total += over_round_cell(factor, exponent, variables, cell, signs)
        else:
            total += over_polygon(factor, exponent, variables, cell.walls, signs)
    return total


def _at_point(expression: sp.Expr, signs: Signs) -> sp.Expr:
    """Choose the piece of every kink that moves with a Dirac term."""
    while (kink := first_kink(expression, signs.moving)) is not None:
        ((expression, _),) = split(expression, kink, Cell(), (), signs)
    return expression


def _with_diracs(expression: sp.Expr, variables: Variables, signs: Signs, cell: Cell) -> sp.Expr:
    for spike in sp.ordered(expression.atoms(sp.DiracDelta)):
        if not spike.has(*variables):
            if signs.is_zero(signs.at_rest(spike.args[0])):
                raise Undecided("a Dirac term is evaluated at its own spike, where it has no value")
            return integral(expression.xreplace({spike: sp.S.Zero}), variables, signs, cell)
    total = sp.S.Zero
    for product, rest in grouped(expression, variables, (sp.DiracDelta,)).items():
        factors = sp.Mul.make_args(product)
        spike = next((f for f in factors if isinstance(f, sp.DiracDelta)), None)
        if product == 1:
            total += integral(rest, variables, signs, cell)
        elif (kink := first_kink(product if spike is None else spike, variables)) is not None:
            for piece, part in split(product, kink, cell, variables, signs):
                total += integral(piece * rest, variables, signs, part)
        elif spike is None or (wall := linear(spike.args[0], variables)) is None:
            raise Undecided(f"no closed form: {product} is not a Dirac term of a linear form")
        else:
            weight = product / spike * rest * cell.indicator(variables)
            total += _sifted(weight, wall, int(spike.args[1]) if spike.args[1:] else 0, variables, signs)
    return total


def _sifted(weight: sp.Expr, wall: Wall, order: int, variables: Variables, signs: Signs) -> sp.Expr:
    """∫ δ⁽ⁿ⁾(l)·weight = (−1)ⁿ G⁽ⁿ⁾(0), where G(s) = ∫ δ(l − s)·weight must have n derivatives at 0."""
    if signs.is_zero(dot(wall.normal, wall.normal)):
        return integral(sp.DiracDelta(wall.offset, evaluate=False), (), signs)
    s, t = sp.Dummy("s", real=True), sp.Dummy("t", real=True)
    if len(variables) == 1:
        (slope,) = wall.normal
        restricted = substituted(weight, {variables[0]: (s - wall.offset) / slope}, (s,)) / (
            signs.sign(slope) * slope
        )
    else:
        restricted = weight.xreplace(
            dict(zip(variables, Wall(wall.normal, wall.offset - s).line(t), strict=True))
        )
    jets = []
    for side in (1, -1):
        with signs.nudged(s, side) as nudge:
            level = _at_point(integral(restricted, (t,)[: len(variables) - 1], signs), signs)
        jets.append([level.diff(s, k).xreplace({s: sp.S.Zero}) for k in range(order + 1)])
        if not nudge.mattered:
            break
    if any(a.has(sp.nan, sp.zoo) or collected(a - b) != 0 for a, b in zip(jets[0], jets[-1], strict=True)):
        raise Undecided("a Dirac term sits on a jump or kink of its factor, where its value is ambiguous")
    return (-1) ** order * jets[0][order]
