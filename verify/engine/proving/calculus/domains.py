"""The set on which a sign is claimed, and sample points at which a false claim shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import sympy as sp

from verify.engine.balls import Box, precision
from verify.engine.intervals import MaybeUndefined
from verify.engine.proving.conditions import Atom, Formula, all_of, atom, conjuncts, symbols_of
from verify.engine.proving.partial import signs
from verify.engine.proving.points.sampling import draws, roughly
from verify.engine.proving.spans import Cell, cell_of, enclosed
from verify.engine.proving.systems import isolate
from verify.engine.signsets import NEGATIVE, POSITIVE, Signs, mirrored, signs_in

_DRAWS = 160
_SAMPLES = 40
_BITS = 192


@dataclass(frozen=True)
class Wall:
    """The region lies where `side * (x - place)` is positive, or zero as well if it is `closed`."""

    place: sp.Expr
    side: int
    closed: bool


@dataclass(frozen=True)
class Region:
    """The points that meet `constraints`. The signs that `symbols` are assumed to have count as well."""

    constraints: Formula
    symbols: frozenset[sp.Symbol]

    def where(self, *conditions: Formula) -> Region:
        return _shared(Region(all_of(self.constraints, *conditions), self.symbols))

    def only(self, symbols: frozenset[sp.Symbol]) -> Region:
        """A region in fewer symbols that holds the shadow of this one."""
        kept = (c for c in conjuncts(self.constraints) if symbols_of(c) <= symbols)
        return _shared(Region(all_of(*kept), symbols))

    def along(self, x: sp.Symbol) -> tuple[Region, list[Wall]]:
        """A region that holds this one, and meets each line in the direction of `x` in an interval."""
        possible = signs(x)
        walls = [Wall(sp.S.Zero, side, 0 in possible) for side in (1, -1) if -side not in possible]
        kept = []
        for constraint in conjuncts(self.constraints):
            if x not in symbols_of(constraint):
                kept.append(constraint)
            elif isinstance(constraint, Atom) and (wall := _wall(constraint, x)):
                kept.append(constraint)
                walls.append(wall)
        return _shared(Region(all_of(*kept), self.symbols)), list(dict.fromkeys(walls))

    def within(self, x: sp.Symbol, walls: list[Wall]) -> Region:
        return self.where(*(atom(wall.side * (x - wall.place), POSITIVE) for wall in walls if wall.closed))

    @cached_property
    def cell(self) -> Cell:
        return cell_of(self.constraints, self.symbols)

    @cached_property
    def _samples(self) -> list[Box]:
        with precision(_BITS):
            boxes = (Box({x: enclosed(v) for x, v in p.items()}) for p in draws(self.cell, _DRAWS, seed=0))
            return list(islice((box for box in boxes if roughly(self.constraints, box)), _SAMPLES))

    def _seen(self, f: sp.Expr) -> Iterator[Signs]:
        for box in self._samples:
            try:
                yield signs_in(box.range(f))
            except MaybeUndefined:
                continue

    def may_have(self, f: sp.Expr, allowed: Signs) -> bool:
        """Whether no sample has another sign. This only saves work."""
        with precision(_BITS):
            return all(seen & allowed for seen in self._seen(f))

    def guess(self, f: sp.Expr) -> int:
        """The one sign other than 0 that the samples show, or 0."""
        with precision(_BITS):
            seen = {min(s) for s in self._seen(f) if s in (POSITIVE, NEGATIVE)}
        return seen.pop() if len(seen) == 1 else 0


@lru_cache(maxsize=1 << 8)
def _shared(region: Region) -> Region:
    """Equal regions then share their samples."""
    return region


def _wall(constraint: Atom, x: sp.Symbol) -> Wall | None:
    parts = isolate(constraint.expr, x)
    if not parts or parts[1] != x or signs(parts[0]) not in (POSITIVE, NEGATIVE):
        return None
    allowed = constraint.allowed if signs(parts[0]) == POSITIVE else mirrored(constraint.allowed)
    sides = allowed - {0}
    return Wall(-parts[2] / parts[0], min(sides), 0 in allowed) if len(sides) == 1 else None
