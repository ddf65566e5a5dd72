"""Branch and bound: cut a cell until balls or calculus exclude every piece, or a point turns up."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import sympy as sp
from flint import arb

from verify.engine.balls import Box, precision
from verify.engine.budget import Deadline
from verify.engine.intervals import Interval, MaybeUndefined
from verify.engine.proving.algebra.portfolio import Finding
from verify.engine.proving.formulas import (
    Atom,
    Formula,
    Point,
    all_of,
    by_name,
    decide,
    judge,
    relate,
    substitute,
    symbols_of,
)
from verify.engine.proving.partial import PartialBox, signs, with_sign
from verify.engine.proving.points.sampling import is_point_of
from verify.engine.proving.smoothness import derivative, needs, resolved, seams
from verify.engine.proving.spans import (
    MAX_BITS,
    Cell,
    Span,
    cell_of,
    corners,
    enclosed,
    middle,
    partial_box,
    signs_at,
)
from verify.engine.proving.subdivision.landmarks import exact_zero
from verify.engine.proving.subdivision.monotony import Monotony, Oracle
from verify.engine.signsets import ANY_SIGN, NONZERO, signs_in

METHOD = "ball branch-and-bound"
_STEPS_PER_CELL = 80


class Bisection:
    def __init__(self, system: Formula, deadline: Deadline, oracle: Oracle | None = None) -> None:
        self._system, self._deadline = system, deadline
        # Calculus needs symbols that fill their spans: no integers, and no hole at 0.
        self._original = {with_sign(s.name, signs(s)): s for s in by_name(symbols_of(system))}
        relaxed = {old: new for new, old in self._original.items()}
        holes = [relate(new, "!=") for old, new in relaxed.items() if signs(old) == NONZERO]
        self._relaxed = all_of(*holes, substitute(system, relaxed))
        self._root = {relaxed[symbol]: span for symbol, span in cell_of(system).items()}
        self._calculus = Monotony(deadline, oracle)
        self._tried: set[tuple[sp.Expr, ...]] = set()

    def run(self, work: int) -> Finding | None:
        """Breadth first, so that one stubborn point of equality cannot hide a counterexample elsewhere."""
        empty = any(span.is_empty() for span in self._root.values())
        queue = deque([] if empty else [(self._root, 0)])
        complete = True
        while queue:
            work -= 1
            if work < self._calculus.steps:
                return None
            self._deadline.check()
            cell, depth = queue.popleft()
            bits = max((span.bits for span in cell.values()), default=96)
            with precision(bits):
                view = _CellView(cell)
                if decide(self._relaxed, view.test) is False:
                    continue
                if (point := self._point_in(cell, view)) is not None:
                    return Finding(METHOD, point)
                if decide(self._relaxed, lambda a, view=view: self._by_calculus(a, view)) is False:  # type: ignore[misc]
                    continue
                pieces = list(self._pieces(cell, view, depth)) if bits < MAX_BITS else []
            complete = complete and bool(pieces)
            queue.extend(
                (piece, depth + 1) for piece in pieces if not any(s.is_empty() for s in piece.values())
            )
        return Finding(METHOD) if complete else None

    def _point_in(self, cell: Cell, view: "_CellView") -> Point | None:
        centre = middle(cell)
        for point in [centre, *view.touching_corners(view.open_atoms[-1:])]:
            point = {s: sp.floor(v) if self._original[s].is_integer else v for s, v in point.items()}
            rough = decide(self._relaxed, lambda a, point=point: judge(signs_at(a.expr, point), a.allowed))  # type: ignore[misc]
            if rough is not False and (key := tuple(point.values())) not in self._tried:
                self._tried.add(key)
                point = {self._original[symbol]: value for symbol, value in point.items()}
                if is_point_of(self._system, point):
                    return point
        return None

    def _by_calculus(self, condition: Atom, view: "_CellView") -> bool | None:
        if (known := view.test(condition)) is not None:
            return known
        spans = [view.cell[symbol] for symbol in symbols_of(condition)]
        if all(span.lo_closed and span.hi_closed for span in spans) and not view.touching_corners(
            [condition]
        ):
            return None
        shown = self._calculus.attempt(
            condition.expr, ANY_SIGN - condition.allowed, view.cell, _STEPS_PER_CELL
        )
        return False if shown else None

    def _pieces(self, cell: Cell, view: "_CellView", depth: int) -> Iterator[Cell]:
        involved = frozenset().union(*map(symbols_of, view.open_atoms))
        movable = [x for x, span in cell.items() if not span.is_point() and (x in involved or not involved)]
        if not movable:
            return
        x = movable[depth % len(movable)]
        if view.spread.keys() >= set(movable) and depth % (2 * len(movable) + 1):
            x = max(movable, key=view.spread.__getitem__)
        span = cell[x]
        if self._original[x].is_integer:
            below = sp.floor(span.middle)
            spans = [replace(span, hi=below, hi_closed=True), replace(span, lo=below + 1, lo_closed=True)]
        elif (mark := self._landmark(x, span, view, depth)) is not None:
            spans = [*span.cut(mark, closed=False), Span(mark, mark, True, True)]
        else:
            spans = list(span.cut(span.middle))
        yield from ({**cell, x: piece} for piece in spans)

    def _landmark(self, x: sp.Symbol, span: Span, view: "_CellView", depth: int) -> sp.Expr | None:
        if span.surrounds(sp.S.Zero):
            return sp.S.Zero
        suspects = []
        for condition in view.open_atoms:
            branch = view.branch(condition.expr)
            suspects += seams(branch) + [u for u, _, _ in needs(branch, x) or ()]
            if depth % 5 == 4:
                suspects += [branch] + ([] if needs(branch, x) is None else [derivative(branch, x)])
        zeros = (exact_zero(g, x, span) for g in suspects if g.free_symbols == {x})
        return next((zero for zero in zeros if zero is not None), None)


class _CellView:
    """What balls say about the atoms on one cell."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self.spread: dict[sp.Symbol, arb] = {}
        self._box: PartialBox = partial_box(cell)
        self._answers: dict[Atom, bool | None] = {}
        self._touching: dict[Atom, list[Point]] = {}

    @property
    def open_atoms(self) -> list[Atom]:
        return [condition for condition, answer in self._answers.items() if answer is None]

    def branch(self, expr: sp.Expr) -> sp.Expr:
        return resolved(expr, self._plain)

    def test(self, condition: Atom) -> bool | None:
        if condition not in self._answers:
            answer = self._plain(condition)
            if answer is None and (values := self._mean_value(self.branch(condition.expr))) is not None:
                answer = judge(signs_in(values), condition.allowed)
            self._answers[condition] = answer
        return self._answers[condition]

    def touching_corners(self, conditions: list[Atom]) -> list[Point]:
        """The corners at which one of the conditions may be an equality."""
        for c in conditions:
            if c not in self._touching:
                self._touching[c] = [corner for corner in corners(self.cell) if 0 in signs_at(c.expr, corner)]
        return [corner for c in conditions for corner in self._touching[c]]

    def _plain(self, condition: Atom) -> bool | None:
        return judge(signs_in(self._box.range(condition.expr)), condition.allowed)

    def _mean_value(self, f: sp.Expr) -> Interval | None:
        """f(c) + f'(cell) (cell - c), whose excess shrinks with the square of the width."""
        symbols = by_name(f.free_symbols)
        for x in symbols:
            conditions = needs(f, x)
            if conditions is None or not self.cell[x].is_bounded():
                return None
            if not all(signs_in(self._box.range(u)) <= needed for u, needed, _ in conditions):
                return None
        slopes = {x: self._box.range(derivative(f, x)) for x in symbols}
        spans = {x: self._box.range(x) for x in symbols}
        self.spread = {x: (abs(slopes[x]).hi * (spans[x].hi - spans[x].lo)).mid() for x in symbols}

        def expansion(direction: int) -> Interval:
            # Where f is monotone, expand at the end where it is extreme.
            centre = {}
            for x in symbols:
                span, slope = self.cell[x], slopes[x]
                rising = slope.lo >= 0
                monotone = rising or slope.hi <= 0
                centre[x] = enclosed(
                    (span.hi if rising == (direction > 0) else span.lo) if monotone else span.middle
                )
            total = Box(centre).range(f)
            for x in symbols:
                total += slopes[x] * (spans[x] - centre[x])
            return total

        try:
            return Interval(expansion(-1).lo, expansion(1).hi)
        except MaybeUndefined:
            return None
