"""Bisect unit intervals or squares until every box has a rule with a proven error, or is negligible."""

import heapq
import itertools
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from flint import acb, arb, ctx

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.endpoints import edge_bound, edge_diverges
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate
from verify.engine.quadrature.bounds.gauss import Plan, log2, plan, rule
from verify.engine.quadrature.integrand.program import Patch, Program
from verify.engine.quadrature.integrand.spans import INFINITY

MAX_BOXES = 40_000
MAX_DEPTH = 3000
# Enough to see the two sides of a feature 1e-200 wide in a range 1e100 long.
MAX_UNBOUNDED_DEPTH = 1000


class Singular(Undecided):
    """The integrand could not be bounded near some point."""


class Side(NamedTuple):
    """The interval [index, index + 1] / 2**depth."""

    index: int  # type: ignore[assignment]
    depth: int

    def ends(self) -> tuple[arb, arb]:
        return arb((self.index, -self.depth)), arb((self.index + 1, -self.depth))

    def centre(self) -> arb:
        return arb((2 * self.index + 1, -self.depth - 1))

    def radius(self) -> arb:
        return arb((1, -self.depth - 1))

    def halves(self) -> tuple["Side", "Side"]:
        return Side(2 * self.index, self.depth + 1), Side(2 * self.index + 1, self.depth + 1)

    def edges(self) -> list[int]:
        return [end for end, index in enumerate((0, 2**self.depth - 1)) if self.index == index]


class Box(NamedTuple):
    patch: Patch
    sides: tuple[Side, ...]

    @property
    def depth(self) -> int:
        return sum(side.depth for side in self.sides)

    def volume(self) -> arb:
        return arb((1, -self.depth))

    def across(self, axis: int) -> tuple[arb, ...]:
        return self.sides[1 - axis].ends() if len(self.sides) == 2 else ()

    def halves(self, axis: int) -> list["Box"]:
        before, after = self.sides[:axis], self.sides[axis + 1 :]
        return [Box(self.patch, (*before, half, *after)) for half in self.sides[axis].halves()]

    def values(self, z: acb, axis: int = 0) -> acb:
        return self.patch.program.on_box(z, axis, self.across(axis))

    def bound(self) -> tuple[arb, bool]:
        """An upper bound on the integral of |f|, and whether f was found analytic on the box."""
        program = self.patch.program
        value = self.values(acb(arb.union(*self.sides[0].ends())))
        if value.is_finite():
            return (value.abs_upper() * self.volume()).upper(), True
        best = program.on_intervals(*(side.ends() for side in self.sides)).size * self.volume()
        for axis, side in enumerate(self.sides):
            for end in side.edges() if not best.is_finite() and side.depth >= 4 else ():
                width = 2 * side.radius()
                best = edge_bound(program, axis, end, width, self.across(axis)) * self.volume() / width
        return (best.upper() if best.is_finite() else INFINITY), False


class Bisection:
    """Takes the box with the largest bound first, so that the mass is known before the small ones."""

    def __init__(self, bits: int, deadline: Deadline) -> None:
        self.bits, self._deadline = bits, deadline
        self._most = 16 + bits // 3
        self._queue: list[tuple[float, int, int, arb, bool, Box]] = []
        self._count = itertools.count()
        self.value = self.mass = self.error = arb(0)

    def run(self, patches: Sequence[Patch]) -> Estimate:
        for patch in patches:
            self._push(Box(patch, (Side(0, 0),) * len(patch.program.variables)))
        while self._queue:
            self._deadline.check()
            *_, bound, analytic, box = heapq.heappop(self._queue)
            # A narrow box away from 0 needs as many more bits to tell its points apart.
            with ctx.workprec(self.bits + GUARD_BITS + box.depth):
                self._settle(box, bound, analytic)
        return Estimate(self.value, self.mass.mid()).widened(self.error)

    def _push(self, box: Box) -> None:
        with ctx.workprec(self.bits + GUARD_BITS + box.depth):
            bound, analytic = box.bound()
            count = next(self._count)
            if box.depth > (MAX_DEPTH if bound.is_finite() else MAX_UNBOUNDED_DEPTH):
                raise _singularity(box)
        if count > MAX_BOXES:
            raise Undecided(
                f"the size limit of {MAX_BOXES} panels is reached near {_place(box)}: the integrand "
                "oscillates too long, or is singular along a curve that was not found"
            )
        # Among unbounded boxes the deepest goes first, so that a pole is reported early.
        priority = -log2(bound) if bound.is_finite() else -np.inf
        heapq.heappush(self._queue, (priority, -box.depth, count, bound, analytic, box))

    def _settle(self, box: Box, bound: arb, analytic: bool) -> None:
        share = arb((1, -self.bits - 5))
        if bound <= self.mass * share:
            self.error += bound
            return
        if not analytic:
            return self._split(box, self._singular_axis(box))
        sample = self._sample(box)
        ceiling = bound * share / box.volume()
        tolerance = (self.mass / box.volume()).max(sample.abs_upper()) * share
        most = self._most
        if sample.rel_accuracy_bits() < self.bits:
            # Bounds do not see cancellation, and halving the box would not help them to.
            most += min(int(log2(ceiling) - log2(tolerance)) // 3, 2 * most)
        plans = {}
        for axis in sorted(range(len(box.sides)), key=lambda axis: box.sides[axis].depth):
            found = self._plan(box, axis, tolerance, most)
            if found is None:
                return self._split(box, self._harder_axis(box, axis, tolerance, ceiling))
            plans[axis] = found
        self._accept(box, [plans[axis] for axis in sorted(plans)], tolerance)

    def _plan(
        self, box: Box, axis: int, tolerance: arb, most: int, across: Sequence[arb] = ()
    ) -> Plan | None:
        side = box.sides[axis]
        values = partial(self._values, box, axis=axis, across=across or box.across(axis))
        return plan(values, side.centre(), side.radius(), tolerance, most)

    def _values(self, box: Box, z: acb, axis: int, across: Sequence[arb]) -> acb:
        return box.patch.program.on_box(z, axis, across)

    def _sample(self, box: Box) -> arb:
        """f at one point, off the centre, where symmetry puts zeros."""
        offsets = (0.2371, -0.3119)
        point = [side.centre() + side.radius() * offsets[axis] for axis, side in enumerate(box.sides)]
        value = box.patch.program.at(*point)
        return value if value.is_finite() else arb(0)

    def _harder_axis(self, box: Box, axis: int, tolerance: arb, ceiling: arb) -> int:
        """No rule was found along `axis`, but the box may be too wide along the other."""
        if len(box.sides) == 1:
            return axis
        other = box.sides[1 - axis]
        if ceiling > 2**30 * tolerance:
            # The sample missed a peak: ask which axis is smooth at the peak's own height.
            here, there = (self._plan(box, which, ceiling, self._most) for which in (axis, 1 - axis))
            if here and not there:
                return 1 - axis
        if other.depth > box.sides[axis].depth + 1:
            return axis
        slices = (other.centre() + other.radius() * offset for offset in (-0.875, 0.875))
        smooth = all(self._plan(box, axis, tolerance, self._most, (at, at)) for at in slices)
        return 1 - axis if smooth else axis

    def _singular_axis(self, box: Box) -> int:
        if len(box.sides) == 1:
            return 0
        smooth = []
        for axis, side in enumerate(box.sides):
            middle = box.sides[1 - axis].centre()
            line = acb(arb.union(*side.ends()))
            smooth.append(box.patch.program.on_box(line, axis, (middle, middle)).is_finite())
        if smooth[0] != smooth[1]:
            return smooth.index(False)
        return int(box.sides[1].depth < box.sides[0].depth)

    def _split(self, box: Box, axis: int) -> None:
        for half in box.halves(axis):
            self._push(half)

    def _accept(self, box: Box, plans: Sequence[Plan], tolerance: arb) -> None:
        """The error of a product rule is at most the sum of the errors along its axes."""
        for extra in (0, self.bits + 2 * box.depth, 4 * self.bits + 8 * box.depth + 512):
            with ctx.workprec(ctx.prec + extra):
                mean, size = self._mean(box, plans, self.bits + GUARD_BITS + extra)
            if mean.is_finite() and mean.rad() <= 4 * min(tolerance, self._resolution(box, size)):
                break
        self.value += mean * box.volume()
        self.mass = (self.mass + size * box.volume()).mid()
        self.error += sum(found.error for found in plans) * box.volume()

    def _resolution(self, box: Box, size: arb) -> arb:
        return (size + self.mass / box.volume()).mid() * arb((1, -self.bits - 5))

    def _mean(self, box: Box, plans: Sequence[Plan], bits: int) -> tuple[arb, arb]:
        rules = [rule(found.nodes, -(-bits // 64) * 64) for found in plans]
        points = [
            nodes * side.radius() + side.centre() for (nodes, _), side in zip(rules, box.sides, strict=True)
        ]
        if len(points) == 2:
            points[0] = points[0][:, None]
        values = np.broadcast_to(box.patch.program.at(*points), [found.nodes for found in plans])
        if len(points) == 2:
            rows = values @ rules[1][1]
            size = max(abs(rows @ rules[0][1]).mid(), (np.abs(values[::3, ::3]).mean() / 4).mid())
            return rows @ rules[0][1], size
        return values @ rules[0][1], (np.abs(values) @ rules[0][1]).mid()


def _place(box: Box) -> str:
    program = box.patch.program
    point = [side.centre() for side in box.sides]
    with ctx.workprec(box.depth + 64):
        values = {name: Program(at, program.variables).at(*point) for name, at in box.patch.position.items()}
    return ", ".join(f"{name} = {0 if abs(v) < 1e-100 else float(v):.6g}" for name, v in values.items())


def _singularity(box: Box) -> Undecided:
    program = box.patch.program
    for axis, side in enumerate(box.sides):
        for end in side.edges():
            if edge_diverges(program, axis, end, 2 * side.radius(), box.across(axis)):
                return Singular(f"the integral diverges: the integrand has a pole at {_place(box)}")
    return Singular(
        f"the integrand has a pole, is not real, or has a singularity that cannot be bounded near "
        f"{_place(box)}: the integral may diverge"
    )
