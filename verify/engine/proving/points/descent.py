"""Numerical minimisation on logarithmic scales. It only proposes points, each exact and feasible."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np
import sympy as sp

from verify.engine.balls import Box, precision
from verify.engine.budget import Deadline
from verify.engine.constants import range_at
from verify.engine.errors import Undecided
from verify.engine.intervals import fraction
from verify.engine.proving.conditions import Formula, Point
from verify.engine.proving.partial import signs
from verify.engine.proving.points.sampling import draws, is_point_of, roughly
from verify.engine.proving.points.simplex import walk_down
from verify.engine.proving.spans import Span, cell_of, enclosed, magnitude, simplest_between
from verify.engine.proving.substitution import replaced
from verify.engine.proving.systems import default_value, eliminate

DECADES = 60
_SAMPLES = 400
_STARTS = 3
_CEILING = Fraction(10**200)


class _Scale:
    """Distance from the nearest of a span's ends and 0, as a logarithm."""

    def __init__(self, symbol: sp.Symbol, span: Span, start: Fraction) -> None:
        self._integer, self._span = symbol.is_integer, span
        self._lo, self._hi = span.ends
        anchors = [end for end in span.ends if end is not None] + [Fraction(0)] * span.surrounds(sp.S.Zero)
        self._anchor = min(anchors, key=lambda anchor: abs(start - anchor))
        self._side = -1 if start < self._anchor or start == self._hi else 1
        width = 1 if self._lo is None or self._hi is None else self._hi - self._lo
        distance = abs(start - self._anchor) or min(Fraction(width or 1), Fraction(1)) / 1000
        self.start = math.log(distance.numerator) - math.log(distance.denominator)
        self._reach = max(DECADES * math.log(10), abs(self.start))

    def at(self, logarithm: float) -> sp.Expr:
        whole, part = divmod(min(max(logarithm, -self._reach), self._reach) / math.log(2), 1)
        value = self._anchor + self._side * Fraction(2**part) * Fraction(2) ** int(whole)
        if self._lo is not None and value <= self._lo:
            return self._span.lo
        if self._hi is not None and value >= self._hi:
            return self._span.hi
        return sp.Rational(round(value) if self._integer else value)


class Descent:
    """Equations are solved first, on the given `branch`, and the search moves the symbols that remain."""

    def __init__(
        self, objective: sp.Expr, system: Formula, symbols: list[sp.Symbol], branch: int, deadline: Deadline
    ) -> None:
        self._system, self._symbols, self._deadline = system, symbols, deadline
        self._reduced = eliminate(system, branch)
        self._objective = objective
        for symbol, value in self._reduced.definitions:
            objective = replaced(objective, {symbol: value})
        self._free_objective = objective
        self._cell = cell_of(self._reduced.system, objective.free_symbols)

    def value(self, point: Point) -> Fraction:
        if (value := _approximately(self._objective, point)) is None:
            raise Undecided("the ratio could not be evaluated at a point of the region")
        return value

    def completed(self, point: Point) -> Point:
        return {s: point[s] if s in point else default_value(s) for s in self._symbols}

    def starts(self) -> list[Point]:
        """The best of seeded samples, which reach across scales and into the corners."""
        scored = ((self._score(point), point) for point in draws(self._cell, _SAMPLES, seed=0))
        ranked = sorted((pair for pair in scored if pair[0] is not None), key=lambda pair: pair[0] or 0)
        distinct = {tuple(point.values()): point for _, point in ranked}
        feasible = (self._checked(point) for point in list(distinct.values())[: 4 * _STARTS])
        return [point for point in feasible if point is not None][:_STARTS]

    def lowest(self, starts: list[Point]) -> Point:
        """The lowest point reached from `starts`, with coordinates as simple as its value allows."""
        points = [self.completed(start) for start in starts]
        points += [self._descend(point) for point in points]
        best = self._descend(min(points, key=self.value))
        return self._simplified(best)

    def _checked(self, free: Point) -> Point | None:
        point = self._reduced.extend(free)
        if point is None or not is_point_of(self._system, point := self.completed(point)):
            return None
        return point if _approximately(self._objective, point) is not None else None

    def _score(self, free: Point) -> Fraction | None:
        self._deadline.spend(1)
        with precision(512):
            box = Box({symbol: enclosed(value) for symbol, value in free.items()})
            inside = roughly(self._reduced.system, box) is not False
        if not inside or any(v.is_Rational and not signs(v) <= signs(s) for s, v in free.items()):
            return None
        return _approximately(self._free_objective, free)

    def _descend(self, point: Point) -> Point:
        near = {symbol: _approximately(point[symbol], {}) or Fraction(0) for symbol in self._cell}
        scales = {symbol: _Scale(symbol, span, near[symbol]) for symbol, span in self._cell.items()}
        if not scales:
            return point
        best: tuple[Fraction, Point] = (self.value(point), {s: point[s] for s in scales})
        unit = abs(best[0]) or Fraction(1)

        def height(logarithms: np.ndarray) -> float:
            nonlocal best
            free = {s: scale.at(float(u)) for (s, scale), u in zip(scales.items(), logarithms, strict=True)}
            if (score := self._score(free)) is None:
                return 1e300
            if score < best[0]:
                best = (score, free)
            return float(max(min(score / unit, _CEILING), -_CEILING))

        walk_down(height, np.array([scale.start for scale in scales.values()]))
        return (self._checked(best[1]) if best[0] < self.value(point) else None) or point

    def _simplified(self, point: Point) -> Point:
        value = self.value(point)
        allowed = value + abs(value) / 10**13
        free = {symbol: point[symbol] for symbol in self._cell}
        for moved in [list(free), *([symbol] for symbol in free)] if free else []:
            for simpler in _simpler(free[moved[0]], self._cell[moved[0]]):
                trial = free | dict.fromkeys(moved, simpler)
                score = self._score(trial)
                if score is not None and score <= allowed and (checked := self._checked(trial)):
                    free, point = trial, checked
                    break
        return point


def _simpler(value: sp.Expr, span: Span) -> Iterator[sp.Expr]:
    yield from (sp.S.One, sp.S.Zero, -sp.S.One)
    yield from (end for end, closed in ((span.lo, span.lo_closed), (span.hi, span.hi_closed)) if closed)
    if value.is_Rational and value != 0:
        exact = Fraction(value.p, value.q)
        if abs(magnitude(exact)) > 8:
            yield sp.sign(value) * sp.Integer(10) ** round(magnitude(exact) * math.log10(2))
        for bits in (2, 6, 12, 18, 24, 36):
            yield sp.Rational(simplest_between(exact - abs(exact) / 2**bits, exact + abs(exact) / 2**bits))


def _approximately(expr: sp.Expr, point: Point) -> Fraction | None:
    """To 64 bits, however much cancels; None where it may be undefined or is beyond all limits."""
    with suppress(OverflowError):
        for bits in (192, 1024, 4096):
            if (values := range_at(expr, point, bits)) is not None and values.is_bounded():
                lo, hi = fraction(values.lo), fraction(values.hi)
                if (hi - lo) * 2**64 <= abs(lo):
                    return lo
                if bits == 4096 and (hi - lo) * 2**2000 < 1:
                    return Fraction(0)
    return None
