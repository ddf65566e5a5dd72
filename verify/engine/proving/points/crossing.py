"""Showing that a system with one equation has a point, though not one that can be written down."""

from collections import deque

from verify.engine.balls import precision
from verify.engine.budget import Deadline
from verify.engine.intervals import MaybeUndefined
from verify.engine.proving.conditions import Atom, Formula, all_of, conjuncts, decide, judge, symbols_of
from verify.engine.proving.partial import signs
from verify.engine.proving.smoothness import is_smooth
from verify.engine.proving.spans import Cell, cell_of, middle, partial_box, signs_at, total_box
from verify.engine.signsets import NEGATIVE, POSITIVE, ZERO, signs_in

_MAX_CELLS = 2000


def has_crossing(system: Formula, deadline: Deadline) -> bool:
    """By the intermediate value theorem, on a cell where the other constraints hold throughout."""
    equations = [c for c in conjuncts(system) if isinstance(c, Atom) and c.allowed == ZERO]
    if len(equations) != 1 or any(s.is_rational or s.is_irrational for s in symbols_of(system)):
        return False
    others = all_of(*(c for c in conjuncts(system) if c not in equations))
    queue = deque([(cell_of(system), 0)])
    with precision(128):
        for _ in range(_MAX_CELLS):
            if not queue:
                break
            deadline.spend(1)
            cell, depth = queue.popleft()
            if any(span.is_empty() or span.bits > 512 for span in cell.values()) or _is_excluded(
                system, cell
            ):
                continue
            if _crosses(equations[0], others, cell):
                return True
            x = list(cell)[depth % len(cell)]
            queue.extend(({**cell, x: half}, depth + 1) for half in cell[x].cut(cell[x].middle))
    return False


def _is_excluded(system: Formula, cell: Cell) -> bool:
    box = partial_box(cell)
    return decide(system, lambda a: judge(signs_in(box.range(a.expr)), a.allowed)) is False


def _crosses(equation: Atom, others: Formula, cell: Cell) -> bool:
    box, centre, f = total_box(cell), middle(cell), equation.expr
    try:
        box.range(f)
        if not all(signs_in(box.range(x)) <= signs(x) for x in cell):
            return False
        if not decide(others, lambda a: judge(signs_in(box.range(a.expr)), a.allowed)):
            return False
    except MaybeUndefined:
        return False
    return any(
        {signs_at(f, {**centre, x: end}) for end in (span.lo, span.hi)} == {POSITIVE, NEGATIVE}
        for x, span in cell.items()
        if span.is_bounded() and is_smooth(f, box, [x])
    )
