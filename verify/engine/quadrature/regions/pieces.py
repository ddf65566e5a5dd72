"""Cut a bounded region along every kink, jump and singularity, leaving an analytic formula on each cell."""

from functools import lru_cache
from typing import NamedTuple

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand.coefficients import ball, rational
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Branch,
    Floor,
    Switch,
    Undefined,
    involves,
    substituted,
)
from verify.engine.quadrature.integrand.program import Patch, affine_form
from verify.engine.quadrature.integrand.real_ranges import RESTRICTED, margins
from verify.engine.quadrature.integrand.separation import layers
from verify.engine.quadrature.regions.isolation import readable
from verify.engine.quadrature.regions.roots import MAX_PIECES
from verify.engine.quadrature.regions.strips import Cell, Strip

# A layer this much thinner than its cell is cheaper to integrate when it lies along an edge.
_STEEP = 150


class _Piece(NamedTuple):
    cell: Cell
    expr: sp.Expr
    # The sign of each expression that the cell was cut by; None if its zeros could not be found.
    signs: dict[sp.Expr, int | None]


class _Hazard(NamedTuple):
    """`node` is singular where `condition` is 0, and needs it to be positive if `one_sided`."""

    condition: sp.Expr
    node: sp.Expr
    one_sided: bool


def patches(expr: sp.Expr, region: Cell, deadline: Deadline) -> list[Patch]:
    done: list[Patch] = []
    pending = [_Piece(region, expr, {})]
    while pending:
        deadline.check()
        piece = pending.pop()
        if piece.expr == 0:
            continue
        parts = _refine(piece)
        if parts is None:
            found = hazards(piece.expr, piece.cell.variables)
            real = all(piece.signs[hazard.condition] is not None for hazard in found if hazard.one_sided)
            done.append(piece.cell.patch(piece.expr, real))
        pending += parts or []
        if len(done) + len(pending) > MAX_PIECES:
            raise Undecided(f"the integrand has more than the size limit of {MAX_PIECES} pieces")
    return done


def _refine(piece: _Piece) -> list[_Piece] | None:
    """One step towards analytic pieces, or None if this is one."""
    cell, expr, signs = piece
    switch = first_switch(expr)
    if isinstance(switch, Undefined):
        raise switch.error()
    subject = expr if switch is None else switch.condition if isinstance(switch, Switch) else switch.args[0]
    for hazard in hazards(subject, cell.variables):
        if hazard.condition not in signs:
            try:
                return _cut(piece, hazard.condition)
            except Undecided:
                signs = signs | {hazard.condition: None}
                return [_Piece(cell, expr, signs)]
        _check(hazard, signs[hazard.condition], switch is not None, cell)
    if isinstance(switch, Floor):
        return [_Piece(cell, substituted(expr, {switch: _staircase(switch, cell)}), signs)]
    if switch is None:
        return _cut_along_layer(piece) or _cut_at_tip(piece) if isinstance(cell, Strip) else None
    if (sign := signs.get(subject)) is None:
        return _cut(piece, subject)
    return [_Piece(cell, substituted(expr, {switch: switch.branch(sign)}), signs)]


def _cut(piece: _Piece, condition: sp.Expr) -> list[_Piece]:
    parts = []
    for cell in piece.cell.cut(condition):
        sign = cell.sign(condition)
        parts.append(_Piece(cell, piece.expr, piece.signs | {condition: sign, -condition: -sign}))
    return parts


@lru_cache(maxsize=1 << 13)
def first_switch(expr: sp.Expr) -> sp.Expr | None:
    """A switch whose condition holds no other, outside every branch that may not be taken."""
    if isinstance(expr, Undefined):
        return expr
    if isinstance(expr, Branch):
        return first_switch(expr.condition) or expr
    # Jumps go first: an indicator often leaves nothing else to do.
    for arg in sorted(expr.args, key=lambda arg: not isinstance(arg, Branch)):
        if (found := first_switch(arg)) is not None:
            return found
    return expr if isinstance(expr, Switch | Floor) else None


@lru_cache(maxsize=1 << 13)
def hazards(expr: sp.Expr, variables: tuple[sp.Symbol, ...]) -> tuple[_Hazard, ...]:
    """Innermost first, so that each condition is continuous by the time that it is cut by."""
    if not expr.args or not involves(expr, *variables):
        return ()
    found, z = [each for argument in expr.args for each in hazards(argument, variables)], expr.args[0]
    if expr.is_Pow and not (expr.exp.is_Integer and expr.exp > 0):
        found.append(_Hazard(z, expr, not expr.exp.is_Integer))
    elif isinstance(expr, RESTRICTED):
        found += [_Hazard(margin, expr, True) for margin in margins(expr.func, z)]
    return tuple(found)


def _check(hazard: _Hazard, sign: int | None, in_condition: bool, cell: Cell) -> None:
    if sign is None and in_condition and not cell.span(hazard.condition).sign():
        raise Undecided(f"cannot find where {readable(hazard.node)} is singular")
    if sign == -1 and hazard.one_sided:
        raise BadIntegral(f"{readable(hazard.node)} is not real on part of the range")
    if sign == 0 and not (hazard.node.is_Pow and hazard.node.exp.is_positive):
        raise BadIntegral(f"{readable(hazard.node)} is singular on a whole part of the range")


def _staircase(floor: sp.Expr, cell: Cell) -> sp.Expr:
    z = floor.args[0]
    span = cell.span(z)
    if not (span.is_bounded() and span.hi - span.lo < MAX_PIECES):
        raise Undecided(f"floor({readable(z)}) has more than the size limit of {MAX_PIECES} pieces")

    def steps(low: int, high: int) -> sp.Expr:
        middle = (low + high + 1) // 2
        return (
            sp.Integer(low)
            if low == high
            else Branch(z - middle, steps(low, middle - 1), middle, steps(middle, high))
        )

    return steps(*(int(sp.floor(rational(end))) for end in span))


def _cut_along_layer(piece: _Piece) -> list[_Piece] | None:
    cell = piece.cell
    for form, steepness in dict(layers(piece.expr, cell.variables)).items():
        if form in piece.signs or not involves(form, cell.variables[-1]):
            continue
        slope = sum(abs(ball(c, 64)) for c in (affine_form(form, cell.variables) or ())[1:])
        if steepness * cell.span(form).size() > _STEEP * slope:
            return _cut(piece, form)
    return None


def _cut_at_tip(piece: _Piece) -> list[_Piece] | None:
    """In space, put the zero of a sum of squares on a corner or an edge, where it can be bounded."""
    cell = piece.cell
    for condition, *_ in hazards(piece.expr, cell.variables) if len(cell.variables) == 3 else ():
        slopes = [condition.diff(variable) for variable in cell.variables]
        if all(affine_form(slope, cell.variables) for slope in slopes) and not cell.span(condition).sign():
            for slope in slopes:
                if involves(slope, *cell.variables) and slope not in piece.signs:
                    return _cut(piece, slope)
    return None
