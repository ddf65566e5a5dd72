"""The method for any integrand: bound the tails, cut the rest into analytic pieces, and bisect them."""

import itertools
from collections.abc import Sequence
from contextlib import suppress

import sympy as sp
from flint import arb

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.adaptive import Bisection
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, exactly, total
from verify.engine.quadrature.bounds.tails import MAX_EXPONENT, NOTHING, Tails
from verify.engine.quadrature.integrand.nodes import BadIntegral, Divergent, Magnitude, Singular
from verify.engine.quadrature.integrand.program import Patch
from verify.engine.quadrature.regions.limits import Range
from verify.engine.quadrature.regions.pieces import patches
from verify.engine.quadrature.regions.strips import Cell, Segment, Strip, UnsolvedCurve


class General:
    def __init__(self, expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> None:
        self._expr, self._ranges, self._deadline = expr, ranges, deadline
        self._patches: dict[tuple[int, ...], list[Patch]] = {}
        unbounded = any(axis.open_sides for axis in ranges)
        self._tails = Tails(expr, ranges, deadline, self._absolute) if unbounded else None

    def __call__(self, bits: int) -> Estimate:
        if self._tails is None:
            return self._core((0,) * len(self._ranges), bits)
        tails, share = self._tails, arb((1, -bits - 3))
        first = tails.first_finite()
        if first is None and tails.divergent_side() is None:
            tails = Tails(self._expr, self._ranges, self._deadline, respell=True)
            first = tails.first_finite()
        if first is None:
            raise self._why_unbounded(self._tails)
        self._tails = tails
        if len(self._ranges) == 1 and (estimate := self._with_slow_tail(tails, first, bits)) is not None:
            return estimate
        # The first finite bound stands in for the mass, until there is one.
        exponent = tails.below(tails.bound(first).min(arb(2) ** 20) * share / 2**20, first)
        while True:
            exponents, tail = tails.narrowed(exponent)
            core = self._core(exponents, bits)
            if tail <= 4 * core.mass * share or tail < NOTHING or exponent >= MAX_EXPONENT:
                return core.widened(tail)
            if core.mass > 0:
                exponent = tails.below(core.mass * share / 2, exponent + 1)
            else:
                exponent = tails.below(tail, min(2 * exponent, MAX_EXPONENT))

    def _with_slow_tail(self, tails: Tails, first: int, bits: int) -> Estimate | None:
        """A power near -1 matters at every distance, but is soon its leading term."""
        if tails.bound(first + 4) < tails.bound(first) / 64 or tails.bound(first) == 0:
            return None
        for exponent in (first + k * (bits + 16) for k in (1, 2, 4)):
            tail = tails.value(exponent, bits + exponent + GUARD_BITS)
            if tail.is_finite() and tail.rad() < tails.bound(first) * arb((1, -bits - 8)):
                core = self._core((exponent,), bits)
                if tail.rad() < (core.mass + abs(tail)) * arb((1, -bits)):
                    return total([core, exactly(tail)])
        return None

    def _why_unbounded(self, tails: Tails) -> Undecided:
        """A fault nearer the origin is easier to name than its effect on the tail."""
        if (side := tails.divergent_side()) is not None:
            return Divergent(f"the integral diverges as {self._ranges[0].variable.name} -> {side * sp.oo}")
        try:
            self._core((tails.least + 6,) * len(self._ranges), 4)
        except (BadIntegral, Singular) as error:
            return error
        except Undecided:
            self._deadline.check()
        return Singular(
            "the tail has no integrable bound: the integral diverges or converges only by oscillation, "
            "or far out the integrand has poles, is not real or cannot be bounded"
        )

    def _core(self, exponents: tuple[int, ...], bits: int) -> Estimate:
        if exponents not in self._patches:
            self._patches[exponents] = self._cut(exponents)
        return Bisection(bits, self._deadline).run(self._patches[exponents])

    def _cut(self, exponents: tuple[int, ...]) -> list[Patch]:
        segments = [
            Segment(axis.variable, *axis.truncated(exponent))
            for axis, exponent in zip(self._ranges, exponents, strict=True)
        ]
        *others, last = itertools.permutations(segments)
        for order in others:
            with suppress(UnsolvedCurve):
                return patches(self._expr, _stacked(order), self._deadline)
        return patches(self._expr, _stacked(last), self._deadline)

    def _absolute(self, factor: sp.Expr, axis: Range) -> arb:
        return General(Magnitude(factor), [axis], self._deadline)(16).value.abs_upper()


def _stacked(segments: Sequence[Segment]) -> Cell:
    *outer, inner = segments
    return Strip(_stacked(outer), inner.x, inner.left, inner.right) if outer else inner
