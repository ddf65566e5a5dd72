"""Bounds on what lies outside the box in which each variable is at most T in size, and the choice of T."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import sympy as sp
from flint import arb, ctx

from verify.engine.budget import Deadline
from verify.engine.enclosure import MAX_BINARY_EXPONENT
from verify.engine.errors import Undecided
from verify.engine.intervals import INF, ONE, Interval
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.bounds.growth import CONSTANT, LINEAR, Growth, HalfLine
from verify.engine.quadrature.integrand.coefficients import ball
from verify.engine.quadrature.integrand.nodes import Singular, involves
from verify.engine.quadrature.integrand.program import Program
from verify.engine.quadrature.integrand.spellings import far_spellings
from verify.engine.quadrature.regions.limits import Chart, Range

MAX_EXPONENT = 4096
# Below what an enclosure can hold.
NOTHING = arb((1, -MAX_BINARY_EXPONENT))
_SECTOR_DEPTH = 7
_BITS = 96


class Tails:
    """The integral of |expr| beyond T = 2**exponent. `absolute` bounds that of a one-variable factor.

    With `respell`, the expression is also tried in other spellings.
    """

    def __init__(
        self,
        expr: sp.Expr,
        ranges: Sequence[Range],
        deadline: Deadline,
        absolute: Callable[[sp.Expr, Range], arb] | None = None,
        chart: Chart = None,
        respell: bool = False,
    ) -> None:
        self._expr, self._ranges, self._deadline, self._absolute = expr, ranges, deadline, absolute
        self._variables = [axis.variable for axis in ranges]
        self._program = Program(expr, self._variables, chart)
        self._respell = respell
        self._spellings: dict[tuple[int, int], list[Program]] = {}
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
                self._bounds[exponent] = total.upper() if total.is_finite() else INF
        return self._bounds[exponent]

    def first_finite(self) -> int | None:
        return next((exponent for exponent in _ladder(self.least) if self.bound(exponent).is_finite()), None)

    def narrowed(self, exponent: int) -> tuple[tuple[int, ...], arb]:
        """An exponent for each axis and the tail's bound. A light tail is cut well before a heavy one."""
        exponents, tail = [exponent] * len(self._ranges), self.bound(exponent)
        for axis in range(len(exponents)) if len(exponents) > 1 and exponent > 10 else ():
            for shorter in (e for e in _ladder(self.least) if e < exponent):
                if (margin := self._margin(axis, shorter, exponent)) <= self.bound(exponent):
                    exponents[axis], tail = shorter, tail + margin
                    break
        return tuple(exponents), tail

    def _margin(self, axis: int, inner: int, outer: int) -> arb:
        """Bound the part of the truncated box in which one variable is beyond 2**inner."""
        total = arb(0)
        with ctx.workprec(_BITS):
            sides = [[ball(end, _BITS) for end in other.truncated(outer)] for other in self._ranges]
            for side in self._ranges[axis].open_sides:
                sides[axis] = [arb((side, inner)), arb((side, outer))]
                volume = math.prod(abs(high - low) for low, high in sides)
                total += self._program.on_intervals(*sides).size() * volume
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
        raise Singular(f"the tail decays too slowly: it still matters beyond the limit of 2**{MAX_EXPONENT}")

    def value(self, exponent: int, bits: int) -> arb:
        """Enclose the tails of a function of one variable, with their signs."""
        with ctx.workprec(bits):
            line = HalfLine(arb((1, exponent)))
            growths = (self._growth(self._program, line, 0, side) for side in self._ranges[0].open_sides)
            return sum(map(line.signed_integral, growths), arb(0))

    def divergent_side(self) -> int | None:
        """An end of the line towards which the integral is proved to diverge."""
        with ctx.workprec(_BITS):
            line = HalfLine(arb((1, self.least + 512)))
            sides = self._ranges[0].open_sides if len(self._ranges) == 1 else []
            return next((s for s in sides if line.diverges(self._growth(self._program, line, 0, s))), None)

    def vanishes(self) -> bool:
        """Whether a function of one variable is proved to tend to 0 at its open ends."""
        with ctx.workprec(_BITS):
            line = HalfLine(arb((1, self.least + 512)))
            growths = (self._growth(self._program, line, 0, side) for side in self._ranges[0].open_sides)
            return all(
                c.is_bounded() and scale.rank() < CONSTANT.rank() for z in growths for scale, c in z.items()
            )

    def _growth(
        self, program: Program, line: HalfLine, axis: int, side: int, others: Sequence[Growth] = ()
    ) -> Growth:
        """The integrand where variable `axis` is side * t and the rest are `others`."""
        forms = ({key: Interval.of(c) for key, c in form.items()} for form in program.forms())
        values = [(axis, {LINEAR: Interval.rational(side)}), *zip(self._others(axis), others, strict=True)]
        return line.run(program, forms, values)

    def _others(self, axis: int) -> list[int]:
        return [other for other in range(len(self._ranges)) if other != axis]

    def _side(self, line: HalfLine, axis: int, side: int) -> arb:
        self._deadline.check()
        if self._respell:
            if (axis, side) not in self._spellings:
                spellings = far_spellings(self._expr, self._variables, axis, side)
                self._spellings[axis, side] = [Program(expr, self._variables) for expr in spellings]
            bounds = (self._sectors(program, line, axis, side) for program in self._spellings[axis, side])
            return min(bounds)
        if axis not in self._marginals:
            bound = self._sectors(self._program, line, axis, side)
            if bound.is_finite() or self._absolute is None or line.start < 100 or len(self._ranges) != 2:
                return bound
            self._marginals[axis] = self._marginal(axis, self._absolute)
        program, weight = self._marginals[axis]
        other = self._ranges[1 - axis]
        whole = self._slice(other, Interval.between(-1 if len(other.open_sides) == 2 else 0, 1))[0]
        bound = line.integral(self._growth(program, line, axis, side, [whole])) * weight
        return bound if bound.is_finite() else self._sectors(self._program, line, axis, side)

    def _marginal(self, axis: int, absolute: Callable[[sp.Expr, Range], arb]) -> tuple[Program, arb]:
        """Integrate out the factor in the other variable alone, as a heavy-tailed product law needs."""
        factors = sp.Mul.make_args(self._expr)
        rest = sp.Mul(*(factor for factor in factors if involves(factor, self._variables[axis])))
        alone = sp.Mul(*(factor for factor in factors if not involves(factor, self._variables[axis])))
        try:
            return Program(rest, self._variables), absolute(alone, self._ranges[1 - axis])
        except Undecided:
            return self._program, INF

    def _slice(self, other: Range, part: Interval) -> tuple[Growth, Growth]:
        """The other variable and its Jacobian, on a `part` of its values that are at most t in size."""
        if len(other.open_sides) == 2:
            return {LINEAR: part}, {LINEAR: ONE}
        if other.open_sides:
            # Its finite end is at most t / 2 in size, so end ± 2t covers the rest.
            (side,) = other.open_sides
            end = Interval.of(ball(other.low if side > 0 else other.high, _BITS))
            return {CONSTANT: end, LINEAR: part * Interval.rational(2 * side)}, {LINEAR: Interval.rational(2)}
        length = Interval.of(ball(other.high - other.low, _BITS))
        return {CONSTANT: Interval.of(ball(other.low, _BITS)) + length * part}, {CONSTANT: length}

    def _sectors(self, program: Program, line: HalfLine, axis: int, side: int) -> arb:
        others = [self._ranges[other] for other in self._others(axis)]
        halves = [[(0.0, 1.0), (-1.0, 0.0)][: 1 + (len(other.open_sides) == 2)] for other in others]
        pending, total = list(itertools.product(*halves)), arb(0)
        while pending:
            self._deadline.check()
            parts = pending.pop()
            slices = [
                self._slice(other, Interval.between(*part)) for other, part in zip(others, parts, strict=True)
            ]
            growth = self._growth(program, line, axis, side, [position for position, _ in slices])
            for _, jacobian in slices:
                growth = line.multiply(growth, jacobian)
            bound, widths = line.integral(growth), [high - low for low, high in parts]
            if bound.is_finite():
                total += bound * math.prod(widths)
            elif max(widths, default=0) <= 2.0**-_SECTOR_DEPTH:
                return INF
            else:
                k = widths.index(max(widths))
                low, high = parts[k]
                for half in ((low, (low + high) / 2), ((low + high) / 2, high)):
                    pending.append((*parts[:k], half, *parts[k + 1 :]))
        return total.upper()


def _ladder(start: int) -> Iterator[int]:
    exponent = start
    while exponent < MAX_EXPONENT:
        yield exponent
        exponent += max(1, exponent // 3)
    yield max(start, MAX_EXPONENT)
