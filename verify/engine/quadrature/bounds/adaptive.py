"""Bisect unit boxes until every part has a rule with a proven error, or is negligible."""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import acb, arb, ctx

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.intervals import INF
from verify.engine.quadrature.bounds.endpoints import Edge, edge_bound, edge_diverges, edge_value
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate
from verify.engine.quadrature.bounds.gauss import Plan, log2, plan, rule
from verify.engine.quadrature.integrand.nodes import Divergent, Singular
from verify.engine.quadrature.integrand.program import Patch, Program, Sides

MAX_BOXES = 40_000
MAX_DEPTH = 3000
# Enough to see the two sides of a feature 1e-200 wide in a range 1e100 long.
MAX_UNBOUNDED_DEPTH = 1000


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

    def ends(self) -> list[tuple[arb, arb]]:
        return [side.ends() for side in self.sides]

    def edges(self) -> Iterator[Edge]:
        """The faces of the patch, then its edges and corners, that the box lies close along."""
        near = [
            (axis, end) for axis, side in enumerate(self.sides) if side.depth >= 4 for end in side.edges()
        ]
        for size in range(1, len(near) + 1):
            yield from itertools.combinations(near, size)

    def is_analytic(self, axis: int = 0, thin: Sequence[int] = ()) -> bool:
        """Whether f is found to be, with the axes `thin` held at their middles."""
        sides = [(side.centre(),) if k in thin else side.ends() for k, side in enumerate(self.sides)]
        return self.patch.program.along(axis, sides)(acb(arb.union(*self.sides[axis].ends()))).is_finite()

    def halves(self, axis: int) -> list["Box"]:
        before, after = self.sides[:axis], self.sides[axis + 1 :]
        return [Box(self.patch, (*before, half, *after)) for half in self.sides[axis].halves()]

    def bound(self) -> tuple[arb, bool]:
        """An upper bound on the integral of |f|, and whether f was found analytic on the box."""
        ends = self.ends()
        value = self.patch.program.along(0, ends)(acb(arb.union(*ends[0])))
        if value.is_finite():
            return (value.abs_upper() * self.volume()).upper(), True
        return self.real_bound(), False

    def real_bound(self) -> arb:
        program, ends = self.patch.program, self.ends()
        bounds = itertools.chain(
            [program.on_intervals(*ends).size() * self.volume()],
            (edge_bound(program, edge, ends) for edge in self.edges()),
        )
        return next((bound.upper() for bound in bounds if bound.is_finite()), INF)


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
                f"the size limit of {MAX_BOXES} panels is reached near {place(box)}: the integrand "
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
            return None if self._accept_end(box, share) else self._split(box, self._singular_axis(box))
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

    def _accept_end(self, box: Box, share: arb) -> bool:
        """A power near -1 keeps its mass at every depth, but is soon its leading term."""
        if len(box.sides) > 1 or box.depth % 16 or (edge := next(box.edges(), None)) is None:
            return False
        value = edge_value(box.patch.program, edge, box.ends())
        if not (value.is_finite() and value.rad() <= (self.mass + value.abs_lower()) * share):
            return False
        self.value += value
        self.mass = (self.mass + abs(value)).mid()
        return True

    def _plan(self, box: Box, axis: int, tolerance: arb, most: int, sides: Sides = ()) -> Plan | None:
        side = box.sides[axis]
        return plan(
            self._values(box, axis, sides or box.ends()), side.centre(), side.radius(), tolerance, most
        )

    def _values(self, box: Box, axis: int, sides: Sides) -> Callable[[acb], acb]:
        return box.patch.program.along(axis, sides)

    def _sample(self, box: Box) -> arb:
        """f at one point, off the centre, where symmetry puts zeros."""
        offsets = (0.2371, -0.3119, 0.1583)
        point = [side.centre() + side.radius() * offsets[axis] for axis, side in enumerate(box.sides)]
        value = box.patch.program.at(*point)
        return value if value.is_finite() else arb(0)

    def _harder_axis(self, box: Box, axis: int, tolerance: arb, ceiling: arb) -> int:
        """No rule was found along `axis`, but the box may be too wide along another."""
        if len(box.sides) == 1:
            return axis
        other = min((k for k in range(len(box.sides)) if k != axis), key=lambda k: box.sides[k].depth)
        if ceiling > 2**30 * tolerance:
            # The sample missed a peak: ask which axis is smooth at the peak's own height.
            here, there = (self._plan(box, which, ceiling, self._most) for which in (axis, other))
            if here and not there:
                return other
        if box.sides[other].depth > box.sides[axis].depth + 1:
            return axis
        slices = ([(side.centre() + side.radius() * at,) for side in box.sides] for at in (-0.875, 0.875))
        smooth = all(self._plan(box, axis, tolerance, self._most, sides) for sides in slices)
        return other if smooth else axis

    def _singular_axis(self, box: Box) -> int:
        axes = range(len(box.sides))
        if len(axes) == 1:
            return 0
        rough = [k for k in axes if not box.is_analytic(k, [j for j in axes if j != k])]
        if not rough and len(axes) == 3:
            # An edge is not worth cutting along its length.
            rough = [k for k in axes if box.is_analytic((k + 1) % 3, [k])]
        return min(rough or axes, key=lambda k: box.sides[k].depth)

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
        values = np.broadcast_to(box.patch.program.at(*np.ix_(*points)), [found.nodes for found in plans])
        mean: Any = values
        for _, weights in reversed(rules):
            mean = mean @ weights
        if len(rules) == 1:
            return mean, (np.abs(values) @ rules[0][1]).mid()
        some = values[(slice(None, None, 3),) * len(rules)]
        return mean, max(abs(mean).mid(), (np.abs(some).mean() / 4).mid())


def place(box: Box) -> str:
    program = box.patch.program
    point = [side.centre() for side in box.sides]
    with ctx.workprec(box.depth + 64):
        values = {name: Program(at, program.variables).at(*point) for name, at in box.patch.position.items()}
    return ", ".join(f"{name} = {0 if abs(v) < 1e-100 else float(v):.6g}" for name, v in values.items())


def _singularity(box: Box) -> Undecided:
    if any(edge_diverges(box.patch.program, edge, box.ends()) for edge in box.edges()):
        return Divergent(f"the integral diverges: the integrand has a pole at {place(box)}")
    return Singular(
        f"the integrand has a pole, is not real, or has a singularity that cannot be bounded near "
        f"{place(box)}: the integral may diverge"
    )
