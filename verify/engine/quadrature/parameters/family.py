"""An integral over a box of parameters, by Taylor's theorem about the box's centre.

The value and the gradient at the centre are ordinary integrals. The remainder is of second order, so a
coarse grid of interval bounds is enough for it.
"""

import heapq
import itertools
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import sympy as sp
from flint import arb, ctx

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.intervals import LINE, ZERO, Interval
from verify.engine.quadrature.bounds.adaptive import Box, Side, place
from verify.engine.quadrature.bounds.estimate import GUARD_BITS
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.bounds.tails import Tails
from verify.engine.quadrature.integrand.coefficients import accurate_ball, is_zero, sign, simplifies_to_zero
from verify.engine.quadrature.integrand.nodes import (
    Branch,
    Delta,
    Floor,
    Joint,
    Switch,
    Within,
    differentiated,
    involves,
    substituted,
)
from verify.engine.quadrature.integrand.program import Patch, Program
from verify.engine.quadrature.methods import Term, method, terms
from verify.engine.quadrature.parameters.jets import jet_on
from verify.engine.quadrature.regions.limits import Range, value_range
from verify.engine.quadrature.regions.strips import UNITS

Parameters = Mapping[sp.Expr, Within]
# How many cells are halved to tighten the remainder, by the number of variables.
_EFFORT = {1: 40, 2: 400, 3: 800}
_MAX_UNBOUNDED, _MAX_HALVINGS = 4000, 40


def over_parameters(
    expr: sp.Expr, ranges: Sequence[Range], box: Parameters, bits: int, deadline: Deadline
) -> Interval:
    """The integral converges absolutely, to a value in this interval, at every point of the box."""
    if expr.has(Delta):
        raise Undecided("unsupported: a Dirac term over a box of parameters")

    def vanishes(square: sp.Expr) -> bool:
        if not square.free_symbols:
            return is_zero(square)
        if value_range(square, [], chart=box).sign():
            return False
        if simplifies_to_zero(square):
            return True
        raise Undecided("the linear forms may be dependent in part of the box of parameters, and not in all")

    try:
        parts = terms(expr, ranges, vanishes, box)
    except Undecided:
        if len(ranges) > 3:
            raise
        parts = [Term(sp.S.One, expr, ranges)]
    total = ZERO
    for weight, value, axes in parts:
        if len(axes) > 3:
            raise Undecided("unsupported: a term depends on more than the limit of three linear forms")
        # A constant is its own mean on the unit interval.
        family = _Family(value, axes or [Range(sp.Dummy("t"), sp.S.Zero, sp.S.One)], box, deadline)
        total += Interval.of(accurate_ball(weight, bits)) * family.enclosure(bits)
    return total


class _Bounds(NamedTuple):
    """Over some region: the integral, its change from the centre, and that less its linear part."""

    value: Interval
    change: Interval
    remainder: Interval


def _about_zero(size: arb) -> Interval:
    return Interval.between(-size, size)


class _Family:
    def __init__(self, expr: sp.Expr, ranges: Sequence[Range], box: Parameters, deadline: Deadline) -> None:
        self._expr, self._ranges, self._box, self._deadline = expr, ranges, box, deadline
        self._centre = {a: (span.args[0] + span.args[1]) / 2 for a, span in box.items()}
        self._radii = {a: accurate_ball(span.args[1] - self._centre[a], 64) for a, span in box.items()}
        self._fineness = max(0, -int(max(map(log2, self._radii.values()))))

    def enclosure(self, most_bits: int) -> Interval:
        bits = min(most_bits, 2 * self._fineness + 20)
        ctx.prec = bits + 2 * GUARD_BITS
        centre = method(substituted(self._expr, self._centre), self._ranges, self._deadline)(bits)
        slack = centre.mass.max(arb((1, -200))) * arb((1, -min(bits, 2 * self._fineness + 10)))
        with suppress(Undecided):
            slopes = [
                (substituted(_derivative(self._expr, a), self._centre), radius)
                for a, radius in self._radii.items()
            ]
            bounds = self._bounds(slopes, slack)
            rises = (method(slope, self._ranges, self._deadline)(bits).value * r for slope, r in slopes)
            linear = _about_zero(sum(map(abs, rises), arb(0)))
            return self._met(centre.value, bounds, linear + bounds.remainder)
        # Without a derivative there is still a bound on the change.
        self._deadline.check()
        return self._met(centre.value, self._bounds(None, slack), LINE)

    def _met(self, centre: arb, bounds: _Bounds, change: Interval) -> Interval:
        return (Interval.between(centre, centre) + change.meet(bounds.change)).meet(bounds.value)

    def _bounds(self, slopes: list[tuple[sp.Expr, arb]] | None, slack: arb) -> _Bounds:
        exponent, parts = 0, []
        if any(axis.open_sides for axis in self._ranges):
            whole = Tails(self._expr, self._ranges, self._deadline, chart=self._box)
            rates = [(Tails(slope, self._ranges, self._deadline), radius) for slope, radius in slopes or ()]
            for tails, scale in [(whole, arb(1)), *rates]:
                if (first := tails.first_finite()) is None:
                    raise Undecided("the tail has no integrable bound that holds over the box of parameters")
                exponent = tails.below(slack / scale, max(first, exponent))
            size = whole.bound(exponent)
            linear = sum((tails.bound(exponent) * radius for tails, radius in rates), arb(0))
            parts.append(_Bounds(*map(_about_zero, (size, 2 * size, 2 * size + linear))))
        with ctx.workprec(ctx.prec + exponent + _MAX_HALVINGS):
            grid = _Grid(_with_joints(self._expr), slopes, self._ranges, self._box, exponent)
            effort = _EFFORT[len(self._ranges)] + 4 * (exponent + self._fineness)
            parts += grid.refined(effort, _MAX_HALVINGS + exponent + 4 * self._fineness, self._deadline)
            return _Bounds(*(sum(column, ZERO) for column in zip(*parts, strict=True)))


class _Cell(NamedTuple):
    box: Box
    # The gradient at the centre, on the same patch, and each parameter's radius.
    slopes: list[tuple[Patch, arb]]
    # Where the patch starts on each axis, and its length there.
    frame: list[tuple[arb, arb]]


class _Grid:
    """Halves the cell with the widest bound. Its patches meet at 0, where singularities tend to lie."""

    def __init__(
        self,
        expr: sp.Expr,
        slopes: list[tuple[sp.Expr, arb]] | None,
        ranges: Sequence[Range],
        box: Parameters,
        exponent: int,
    ) -> None:
        self._ranges, self._second_order = ranges, slopes is not None
        self._cells: list[_Cell] = []
        units = UNITS[: len(ranges)]
        for sides in itertools.product(*(_halves(*axis.truncated(exponent)) for axis in ranges)):
            chart = {r.variable: a + (b - a) * u for r, (a, b), u in zip(ranges, sides, units, strict=True)}
            volume, position = sp.Mul(*(b - a for a, b in sides)), {x.name: at for x, at in chart.items()}
            whole = Box(
                Patch(Program(volume * expr, units, chart | dict(box)), position), (Side(0, 0),) * len(units)
            )
            rates = [(Patch(Program(volume * slope, units, chart), position), r) for slope, r in slopes or ()]
            self._cells.append(
                _Cell(whole, rates, [(accurate_ball(a, 64), accurate_ball(b - a, 64)) for a, b in sides])
            )

    def refined(self, effort: int, deepest: int, deadline: Deadline) -> list[_Bounds]:
        queue: list[tuple[float, int, int, _Bounds, _Cell]] = []
        count, fresh, unbounded = itertools.count(), self._cells, 0
        while True:
            deadline.check()
            for cell in fresh:
                bounds = self._on(cell)
                error = bounds.remainder if self._second_order else bounds.change
                priority = -log2(error.hi - error.lo) if error.is_bounded() else -math.inf
                heapq.heappush(queue, (priority, -cell.box.depth, next(count), bounds, cell))
            priority, *_, cell = queue[0]
            if priority == -math.inf:
                unbounded += 1
                if unbounded > _MAX_UNBOUNDED or cell.box.depth > deepest * len(self._ranges):
                    raise Undecided(
                        f"the integrand cannot be bounded near {place(cell.box)} over the box of parameters: "
                        "it has a pole or is not real there, or the box is too wide"
                    )
            elif (effort := effort - 1) < 0:
                return [entry[3] for entry in queue]
            heapq.heappop(queue)
            axis = max(range(len(self._ranges)), key=lambda k: self._coarseness(cell, k))
            fresh = [cell._replace(box=half) for half in cell.box.halves(axis)]

    def _coarseness(self, cell: _Cell, axis: int) -> float:
        """Far out, a side may be as long as it is far."""
        side, (start, length) = cell.box.sides[axis], cell.frame[axis]
        if not self._ranges[axis].open_sides:
            return 2.0 - side.depth
        nearest = min(abs(start + length * end).mid() for end in side.ends())
        return log2(length / (1 + nearest / 8)) - side.depth

    def _on(self, cell: _Cell) -> _Bounds:
        box = cell.box
        jet, volume = jet_on(box.patch.program, box.ends()), Interval.of(box.volume())
        if jet is None:
            return _Bounds(LINE, LINE, LINE)
        value, change, remainder = (part * volume for part in (jet.value, jet.change(), jet.remainder()))
        if not value.is_bounded():
            value = _about_zero(box.real_bound())
            change, remainder = value - value, LINE
        if self._second_order and not remainder.is_bounded() and change.is_bounded():
            sizes = (Box(patch, box.sides).real_bound() * radius for patch, radius in cell.slopes)
            remainder = change + _about_zero(sum(sizes, arb(0)))
        return _Bounds(value, change, remainder)


def _halves(low: sp.Expr, high: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    return [(low, sp.S.Zero), (sp.S.Zero, high)] if sign(low) < 0 < sign(high) else [(low, high)]


def _derivative(expr: sp.Expr, a: sp.Symbol) -> sp.Expr:
    """Pointwise, with no Dirac terms: the jets answer for the jumps."""
    if not involves(expr, a) or isinstance(expr, Floor):
        return sp.S.Zero
    if expr == a:
        return sp.S.One
    if isinstance(expr, Switch):
        return Branch(expr.condition, *(_derivative(expr.branch(side), a) for side in (-1, 0, 1)))
    if expr.is_Add:
        return sp.Add(*(_derivative(term, a) for term in expr.args))
    if expr.is_Mul:
        moving = [factor for factor in expr.args if involves(factor, a)]
        rule = (sp.Mul(*moving[:k], _derivative(f, a), *moving[k + 1 :]) for k, f in enumerate(moving))
        return sp.Mul(*(factor for factor in expr.args if factor not in moving), sp.Add(*rule))
    if expr.is_Pow:
        return expr.exp * expr.base ** (expr.exp - 1) * _derivative(expr.base, a)
    z = sp.Dummy("z")
    outer = differentiated(expr.func(*expr.args[:-1], z), z)
    return substituted(outer, {z: expr.args[-1]}) * _derivative(expr.args[-1], a)


def _with_joints(expr: sp.Expr) -> sp.Expr:
    """Mark the branches that plainly do not jump, as in an activation written with `Piecewise`."""

    def marked(node: Branch) -> sp.Expr:
        # One term of the condition, as the others make it where the condition is zero.
        for term in sp.Add.make_args(node.condition):
            scale, rest = term.as_coeff_Mul()
            if rest.is_Symbol:
                tie = {rest: (term - node.condition) / scale}
                values = {substituted(branch, tie) for branch in node.args[1:]}
                if len(values) == 1 and not values.pop().has(sp.nan, sp.zoo, Switch):
                    return Joint(*node.args)
        return node

    return expr.replace(lambda node: type(node) is Branch, marked)
