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
from verify.engine.proving.conditions import (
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
from verify.engine.proving.smoothness import derivative, is_smooth, needs, resolved, seams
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
from verify.engine.proving.subdivision.asymptotics import Germs, signs_from_ends
from verify.engine.proving.subdivision.convexity import rises_from
from verify.engine.proving.subdivision.landmarks import exact_zero
from verify.engine.proving.subdivision.monotony import Monotony, Oracle
from verify.engine.proving.subdivision.taylor import TaylorBox
from verify.engine.signsets import ANY_SIGN, NEGATIVE, NONZERO, POSITIVE, signs_in

METHOD = "ball branch-and-bound"
_STEPS_PER_CELL = 80
_FIRST_CELLS = 3
_FAR = 64
_TAYLOR_DEPTH = 4


class Bisection:
    """`patience` is 0 to leave out the signs of derivatives, 1 to use them where there is no expansion, and 2
    to try them on the first cells in any case."""

    def __init__(
        self, system: Formula, deadline: Deadline, oracle: Oracle | None = None, patience: int = 1
    ) -> None:
        self._patience, self._germs = patience, Germs(deadline)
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
            # In one symbol there are more cells to spend, but no more derivatives.
            if work < self._calculus.steps * (3 if len(self._root) == 1 else 1):
                return None
            cell, depth = queue.popleft()
            bits = max((span.bits for span in cell.values()), default=96)
            self._deadline.spend(1 + len(cell) + bits // 256)
            with precision(bits):
                view = _CellView(cell, depth)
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
        symbols = by_name(symbols_of(condition))
        spans = [view.cell[symbol] for symbol in symbols]
        if all(span.lo_closed and span.hi_closed for span in spans) and not view.touching_corners(
            [condition]
        ):
            return None
        if len(symbols) == 1 and not spans[0].is_point() and condition.allowed != NONZERO:
            possible = signs_from_ends(view.branch(condition.expr), symbols[0], spans[0], self._germs)
            if possible is not None and not possible & condition.allowed:
                return False
            if possible is not None and not (self._patience > 1 and view.depth < _FIRST_CELLS):
                return None
        elif len(symbols) > 1 and condition.allowed in (NEGATIVE, POSITIVE):
            f = -min(condition.allowed) * view.branch(condition.expr)
            if any(rises_from(f, corner, view.cell) for corner in view.touching_corners([condition])[:2]):
                return False
        if not self._patience:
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
        elif len(cell) == 1 and (near := _towards_infinity(span)) is not None:
            spans = list(span.cut(near))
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


def _towards_infinity(span: Span) -> sp.Expr | None:
    """Short steps at first: where exponentials cancel, an expansion takes over long before balls give out."""
    for side, end, other in ((1, span.ends[0], span.hi), (-1, span.ends[1], span.lo)):
        if other.is_infinite and end is not None and 2 <= side * end < _FAR:
            return side * sp.Integer(2) ** int(side * end).bit_length()
    return None


class _CellView:
    """What balls say about the atoms on one cell."""

    def __init__(self, cell: Cell, depth: int) -> None:
        self.cell, self.depth = cell, depth
        self.spread: dict[sp.Symbol, arb] = {}
        self._box: PartialBox = partial_box(cell)
        # In several symbols Taylor's theorem is dear, and only pays once the cells are small.
        self._sharp = TaylorBox(self._box, depth) if depth >= _TAYLOR_DEPTH * (len(cell) - 1) else None
        self._answers: dict[Atom, bool | None] = {}
        self._touching: dict[Atom, list[Point]] = {}

    @property
    def open_atoms(self) -> list[Atom]:
        return [condition for condition, answer in self._answers.items() if answer is None]

    def branch(self, expr: sp.Expr) -> sp.Expr:
        return resolved(expr, self._sharply)

    def test(self, condition: Atom) -> bool | None:
        if condition not in self._answers:
            answer = self._plain(condition)
            if answer is None and (values := self._mean_value(self.branch(condition.expr))) is not None:
                answer = judge(signs_in(values), condition.allowed)
            if answer is None:
                answer = self._sharply(Atom(self.branch(condition.expr), condition.allowed))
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

    def _sharply(self, condition: Atom) -> bool | None:
        if (answer := self._plain(condition)) is not None or self._sharp is None:
            return answer
        return judge(signs_in(self._sharp.range(condition.expr)), condition.allowed)

    def _mean_value(self, f: sp.Expr) -> Interval | None:
        """f(c) + f'(cell) (cell - c), whose excess shrinks with the square of the width."""
        symbols = by_name(f.free_symbols)
        if not all(self.cell[x].is_bounded() for x in symbols) or not is_smooth(f, self._box):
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
