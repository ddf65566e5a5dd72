"""Whether hypotheses can be met at all."""

from contextlib import suppress

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.proving.conditions import Formula, Point, all_of, conjuncts, substitute, symbols_of
from verify.engine.proving.exact import holds_at
from verify.engine.proving.points.crossing import has_crossing
from verify.engine.proving.strategy import examine
from verify.engine.proving.systems import default_value, eliminate, groups, with_signs

_FEW_CONSTRAINTS = 6


def is_consistent(system: Formula, last_effort: int, deadline: Deadline) -> bool | None:
    if len(conjuncts(system)) > _FEW_CONSTRAINTS and _grown_point(system, deadline) is not None:
        return True
    for effort in range(last_effort + 1):
        if (finding := examine(system, effort, deadline)) is not None:
            return finding.point is not None
        if effort == 0 and _has_inexact_point(system, deadline):
            return True
    return None


def _grown_point(system: Formula, deadline: Deadline) -> Point | None:
    """Meet the constraints in turn, moving as few symbols as possible. A long proof adds a few at a time."""
    constraints = conjuncts(system)
    point: Point = {}
    met: set[Formula] = set()
    for constraint in constraints:
        own = symbols_of(constraint)
        if constraint in met or (own <= point.keys() and holds_at(constraint, point)):
            met.add(constraint)
            continue
        known = own.union(point)
        ready = [c for c in constraints if c in met or c == constraint or _is_bound(c, known)]
        neighbours = own.union(*(symbols_of(c) for c in ready if symbols_of(c) & own))
        for free in dict.fromkeys(map(frozenset, (own - point.keys(), own, neighbours))):
            involved = [c for c in ready if symbols_of(c) & free]
            if free and (moved := _moved(all_of(*involved), point, free, deadline)) is not None:
                point = moved
                met.update(involved)
                break
        else:
            return None
    return point


def _is_bound(constraint: Formula, known: frozenset[sp.Symbol]) -> bool:
    return len(symbols_of(constraint)) == 1 and symbols_of(constraint) <= known


def _moved(system: Formula, point: Point, free: frozenset[sp.Symbol], deadline: Deadline) -> Point | None:
    fixed = {symbol: value for symbol, value in point.items() if symbol not in free}
    with suppress(ArithmeticError):
        finding = examine(substitute(system, fixed), 0, deadline)
        if finding is not None and finding.point is not None:
            moved = {symbol: default_value(symbol) for symbol in free} | fixed | finding.point
            return moved if holds_at(system, moved) else None
    return None


def _has_inexact_point(system: Formula, deadline: Deadline) -> bool:
    for part in groups(eliminate(with_signs(system).system).system):
        finding = examine(part, 0, deadline)
        if not (has_crossing(part, deadline) if finding is None else finding.point is not None):
            return False
    return True
