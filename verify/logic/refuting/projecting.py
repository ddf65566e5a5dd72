"""Meeting an equation by moving one object: the same move is made in floating point, and then exactly."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, Term, number
from verify.logic.models.assignment import signature
from verify.logic.refuting.floats import Column, Floats
from verify.logic.refuting.sketches import Sketch

_MAX_MOVES = 40


class Move(NamedTuple):
    """`name` is scaled, shifted, spread about its mean, or moved along `other`, until `fact` holds.

    `solver` is "linear", "quadratic", "difference", or the power of the amount in the sides' ratio.
    """

    fact: Term
    name: Name
    kind: str
    solver: str | int
    other: Name | None = None

    def amount(self, sides: Callable[[int], tuple[Any, Any]], root: Callable[[Any, int], Any]) -> Any:
        """By how much, given the two sides after a move by each amount."""
        if self.solver == "difference":
            left, right = sides(0)
            return right - left
        if isinstance(self.solver, int):
            left, right = sides(1)
            return root(right / left, self.solver)
        gaps = [left - right for left, right in map(sides, (1, 2, 3)[: 2 + (self.solver == "quadratic")])]
        if self.solver == "linear":
            return 1 + gaps[0] / (gaps[0] - gaps[1])
        a, b, c = (gaps[0] + gaps[2]) / 2 - gaps[1], (gaps[2] - gaps[0]) / 2, gaps[1]
        return 2 + (root(b * b - 4 * a * c, 2) - b) / (2 * a)


def _moved(floats: Floats, move: Move, old: Any, amount: Any) -> Any:
    vector = signature(move.name.sort)[1] == VECTOR
    amount = np.asarray(amount)[..., None] if vector and move.solver != "difference" else amount
    if callable(old):
        return lambda index: amount * old(index) if move.kind == "scale" else old(index) + amount
    values = old.values if isinstance(old, Column) else old
    if move.other is not None:
        other = floats.values[move.other]
        values = values + amount * (other.values if isinstance(other, Column) else other)
    elif move.kind == "spread":
        values = amount * values + (1 - amount) * floats.mean(old)
    else:
        values = amount * values if move.kind == "scale" else values + amount
    return Column(old.law, values) if isinstance(old, Column) else values


def make(floats: Floats, move: Move) -> None:
    old = floats.values[move.name]

    def sides(amount: int) -> tuple[Any, Any]:
        floats.values[move.name] = _moved(floats, move, old, amount)
        return floats.value(move.fact.args[0]), floats.value(move.fact.args[1])

    amount = move.amount(sides, lambda value, degree: value ** (1 / degree))
    floats.values[move.name] = _moved(floats, move, old, amount)


def planned(sketch: Sketch, batch: np.ndarray, rng: Random) -> tuple[list[Move], float]:
    """For each equation, a move that is seen to meet it and to keep the earlier ones. Also the work."""
    equations = [f for f in sketch.facts if f.op == "compare" and f.data == "==" and f.free]
    floats, moves = sketch.floats(batch), list[Move]()
    # Scaling keeps what is 0, so that comes first.
    for fact in sorted(
        equations, key=lambda fact: number(0) not in fact.args and fact.args[0].sort != VECTOR
    ):
        before = dict(floats.values)
        for _, move in zip(range(_MAX_MOVES), _moves(sketch, fact, rng), strict=False):
            make(floats, move)
            if (
                np.mean(np.all(np.broadcast_arrays(*(floats.value(m.fact) > 0 for m in [*moves, move])), 0))
                > 0.4
            ):
                moves.append(move)
                break
            floats.values.update(before)
    return moves, floats.work


def _moves(sketch: Sketch, fact: Term, rng: Random) -> Iterator[Move]:
    names = [own for name in sorted(fact.free, key=str) for own in sketch.rows_behind(name)]
    names = [name for name in names if signature(name.sort)[1] != INTEGER]
    rng.shuffle(names)
    if fact.args[0].sort == VECTOR:
        for each in (fact, Term("compare", fact.args[::-1], "==")):
            yield from (Move(each, name, "shift", "difference") for name in names if name.sort == VECTOR)
        return
    laws = {name: index for index, (group, _) in enumerate(sketch.groups) for name in group}
    for name in names:
        signed, vector = name in sketch.problem.signs, signature(name.sort)[1] == VECTOR
        scalings = [] if number(0) in fact.args else [Move(fact, name, "scale", p) for p in (1, 2, -1, -2, 4)]
        shifts = [] if vector else [Move(fact, name, "shift", "linear")]
        yield from scalings + shifts if signed or vector else shifts + scalings
        for other in names if vector or name in laws else ():
            alike = other != name and other.sort == name.sort in (REAL, VECTOR)
            if alike and (not other.random or laws.get(other) == laws.get(name)):
                yield Move(fact, name, "along", "linear", other)
    for name in names:
        yield Move(fact, name, "spread" if name in laws else "scale", "quadratic")
