"""Bounds on what lies outside the box |x|, |y| <= T, and the choice of T."""

from collections.abc import Callable, Iterator, Sequence

import sympy as sp
from flint import arb, ctx

from verify.engine.budget import Deadline
from verify.engine.enclosure import MAX_BINARY_EXPONENT
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.bounds.growth import CONSTANT, LINEAR, Growth, HalfLine
from verify.engine.quadrature.integrand.coefficients import ball
from verify.engine.quadrature.integrand.nodes import involves
from verify.engine.quadrature.integrand.program import Program
from verify.engine.quadrature.integrand.spans import INFINITY, ONE, Interval
from verify.engine.quadrature.regions.limits import Range

MAX_EXPONENT = 4096
# Below what an enclosure can hold.
NOTHING = arb((1, -MAX_BINARY_EXPONENT))
_SECTOR_DEPTH = 7
_BITS = 96


class Tails:
    """The integral of |expr| beyond T = 2**exponent. `absolute` bounds that of a one-variable factor."""

    def __init__(
        self,
        expr: sp.Expr,
        ranges: Sequence[Range],
        deadline: Deadline,
        absolute: Callable[[sp.Expr, Range], arb] | None = None,
    ) -> None:
        self._expr, self._ranges, self._deadline, self._absolute = expr, ranges, deadline, absolute
        self._variables = [axis.variable for axis in ranges]
        self._program = Program(expr, self._variables)
        self._bounds: dict[int, arb] = {}
        self._marginals: dict[int, tuple[Program, arb]] = {}
        ends = [end for axis in ranges if axis.open_sides for end in axis[1:] if not end.is_infinite]
        self.least = max([2, *(int(log2(ball(end, 64))) + 2 for end in ends)])

    def bound(self, exponent: int) -> arb:
        if exponent not in self._bounds:
            with ctx.workprec(_BITS):
                line = HalfLine(arb((1, exponent)))
                sides = [(axis, side) for axis, r in enumerate(self._ranges) for side in r.open_sides]
                total = arb(0)
                for axis, side in sides:
                    total += self._side(line, axis, side) if total.is_finite() else 0
                self._bounds[exponent] = total.upper() if total.is_finite() else INFINITY
        return self._bounds[exponent]

    def first_finite(self) -> int | None:
        return next((exponent for exponent in _ladder(self.least) if self.bound(exponent).is_finite()), None)

    def narrowed(self, exponent: int) -> tuple[tuple[int, ...], arb]:
        """An exponent for each axis and the tail's bound. A light tail is cut well before a heavy one."""
        exponents, tail = [exponent] * len(self._ranges), self.bound(exponent)
        for axis in range(2) if len(self._ranges) == 2 and exponent > 10 else ():
            for shorter in (e for e in _ladder(self.least) if e < exponent):
                if (margin := self._margin(axis, shorter, exponent)) <= self.bound(exponent):
                    exponents[axis], tail = shorter, tail + margin
                    break
        return tuple(exponents), tail

    def _margin(self, axis: int, inner: int, outer: int) -> arb:
        """Bound the part of the truncated box in which one variable is beyond 2**inner."""
        total = arb(0)
        with ctx.workprec(_BITS):
            across = [ball(end, _BITS) for end in self._ranges[1 - axis].truncated(outer)]
            for side in self._ranges[axis].open_sides:
                along = [arb((side, inner)), arb((side, outer))]
                size = self._program.on_intervals(*((across, along) if axis else (along, across))).size
                total += size * arb((1, outer)) * (across[1] - across[0])
        return total

    def below(self, target: arb, start: int) -> int:
        """A small exponent, from `start` on, whose bound is at most `target`."""
        low, target = start - 1, target.max(NOTHING / 2)
        for high in _ladder(start):
            if self.bound(high) <= target:
                while high - low > max(1, high // 8):
                    middle = (low + high) // 2
                    low, high = (low, middle) if self.bound(middle) <= target else (middle, high)
                return high
            low = high
        raise Undecided(f"the tail decays too slowly: it still matters beyond the limit of 2**{MAX_EXPONENT}")

    def divergent_side(self) -> int | None:
        """An end of the line towards which the integral is proved to diverge."""
        with ctx.workprec(_BITS):
            line = HalfLine(arb((1, self.least + 512)))
            sides = self._ranges[0].open_sides if len(self._ranges) == 1 else []
            return next(
                (s for s in sides if line.diverges(self._growth(self._program, line, 0, s, {}))), None
            )

    def vanishes(self) -> bool:
        """Whether a function of one variable is proved to tend to 0 at its open ends."""
        with ctx.workprec(_BITS):
            line = HalfLine(arb((1, self.least + 512)))
            growths = (self._growth(self._program, line, 0, side, {}) for side in self._ranges[0].open_sides)
            return all(c.finite and scale.rank() < CONSTANT.rank() for z in growths for scale, c in z.items())

    def _growth(self, program: Program, line: HalfLine, axis: int, side: int, other: Growth) -> Growth:
        """The integrand where variable `axis` is side * t and the other one is `other`."""

        def leaf(c: arb, along: arb | None, across: arb | None, mixed: arb | None) -> Growth:
            if axis:
                along, across = across, along
            value = line.add({CONSTANT: Interval.of(c)}, {LINEAR: Interval.of(side * (along or 0))})
            if across is None and mixed is None:
                return value
            slope = line.add({CONSTANT: Interval.of(across or 0)}, {LINEAR: Interval.of(side * (mixed or 0))})
            return line.add(value, line.multiply(slope, other))

        return program.run(line.operations, leaf)

    def _side(self, line: HalfLine, axis: int, side: int) -> arb:
        self._deadline.check()
        if len(self._ranges) == 1:
            return line.integral(self._growth(self._program, line, axis, side, {}))
        if axis not in self._marginals:
            bound = self._sectors(line, axis, side)
            if bound.is_finite() or self._absolute is None or line.start < 100:
                return bound
            self._marginals[axis] = self._marginal(axis, self._absolute)
        program, weight = self._marginals[axis]
        other = self._ranges[1 - axis]
        whole = self._slice(other, Interval.of(-1 if len(other.open_sides) == 2 else 0, 1))[0]
        bound = line.integral(self._growth(program, line, axis, side, whole)) * weight
        return bound if bound.is_finite() else self._sectors(line, axis, side)

    def _marginal(self, axis: int, absolute: Callable[[sp.Expr, Range], arb]) -> tuple[Program, arb]:
        """Integrate out the factor in the other variable alone, as a heavy-tailed product law needs."""
        factors = sp.Mul.make_args(self._expr)
        rest = sp.Mul(*(factor for factor in factors if involves(factor, self._variables[axis])))
        alone = sp.Mul(*(factor for factor in factors if not involves(factor, self._variables[axis])))
        try:
            return Program(rest, self._variables), absolute(alone, self._ranges[1 - axis])
        except Undecided:
            return self._program, INFINITY

    def _slice(self, other: Range, part: Interval) -> tuple[Growth, Growth]:
        """The other variable and its Jacobian, on a `part` of its values that are at most t in size."""
        if len(other.open_sides) == 2:
            return {LINEAR: part}, {LINEAR: ONE}
        if other.open_sides:
            # Its finite end is at most t / 2 in size, so end ± 2t covers the rest.
            (side,) = other.open_sides
            end = Interval.of(ball(other.low if side > 0 else other.high, _BITS))
            return {CONSTANT: end, LINEAR: part * Interval.of(2 * side)}, {LINEAR: Interval.of(2)}
        length = Interval.of(ball(other.high - other.low, _BITS))
        return {CONSTANT: Interval.of(ball(other.low, _BITS)) + length * part}, {CONSTANT: length}

    def _sectors(self, line: HalfLine, axis: int, side: int) -> arb:
        other = self._ranges[1 - axis]
        pending = [(0.0, 1.0), (-1.0, 0.0)] if len(other.open_sides) == 2 else [(0.0, 1.0)]
        total = arb(0)
        while pending:
            low, high = pending.pop()
            position, jacobian = self._slice(other, Interval.of(low, high))
            growth = line.multiply(self._growth(self._program, line, axis, side, position), jacobian)
            bound = line.integral(growth)
            if bound.is_finite():
                total += bound * (high - low)
            elif high - low <= 2.0**-_SECTOR_DEPTH:
                return INFINITY
            else:
                pending += [(low, (low + high) / 2), ((low + high) / 2, high)]
        return total


def _ladder(start: int) -> Iterator[int]:
    exponent = start
    while exponent < MAX_EXPONENT:
        yield exponent
        exponent += max(1, exponent // 3)
    yield max(start, MAX_EXPONENT)
