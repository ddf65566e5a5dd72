"""Sequences that are listed up to some index, and still have a term at every integer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Sort
from verify.logic.models.arithmetic import holds, relation
from verify.logic.models.finite import exact
from verify.logic.models.scopes import Scope
from verify.logic.models.verdicts import NO, YES, Verdict, every

if TYPE_CHECKING:
    from verify.logic.models.variables import Variables

MAX_TERMS = 10_000
_MAX_BITS, _MAX_NODES = 50_000, 2_000
# A statement about index k may speak of the terms this far from it.
_REACH = 4


def is_unwieldy(value: sp.Expr) -> bool:
    if value.is_Rational:
        return bool(max(abs(value.p), value.q).bit_length() > _MAX_BITS)
    return next(islice(sp.preorder_traversal(value), _MAX_NODES, None), None) is not None


class Table:
    """`Table([3, 2, 1])` lists the terms from index 0 on. The first and the last are repeated outwards.

    With `then=sp.Lambda(k, a[k - 1] / 2)` each later term is given by earlier ones instead.
    """

    def __init__(self, terms: Sequence[Any], then: sp.Lambda | None = None) -> None:
        if not isinstance(terms, list | tuple) or not terms:
            raise TypeError(f"a table takes a list of at least one term, not {terms!r}")
        if then is not None and not (
            isinstance(then, sp.Lambda) and len(then.variables) == 1 and then.variables[0].is_integer
        ):
            raise TypeError(f"`then` is an sp.Lambda of one integer symbol, not {then!r}")
        self.terms, self.then = exact(terms, "a term of a table"), then

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self.terms, self.then) == (other.terms, other.then)

    def __hash__(self) -> int:
        return hash((self.terms, self.then))

    def __repr__(self) -> str:
        return f"Table({list(self.terms)}{'' if self.then is None else f', then={self.then}'})"


@dataclass
class Tails:
    """What an evaluator knows of the terms beyond its tables.

    At a symbolic index, a term from `opened` on is worked out by its recursion. Any other is an unknown, of
    which only what `signs` says is assumed.
    """

    known: dict[str, list[Any]] = field(default_factory=dict)
    pending: list[tuple[str, sp.Expr]] = field(default_factory=list)
    opened: sp.Expr | None = None
    signs: dict[str, str] = field(default_factory=dict)
    unknowns: dict[tuple[str, sp.Expr], Any] = field(default_factory=dict)


def entry(evaluator: "Variables", table: Table, sort: Sort, name: str, index: sp.Expr) -> Any:
    last, tails = len(table.terms) - 1, evaluator.tails
    if index.is_Integer and (index <= last or table.then is None):
        return evaluator.listed(table.terms[min(max(index.p, 0), last)], sort, name)
    if relation(index, "<=") is sp.true:
        return evaluator.listed(table.terms[0], sort, name)
    if relation(index - last, ">") is not sp.true:
        raise Undecided(f"the sequence {name} is a table, so its index has to be a number")
    if table.then is None:
        return evaluator.listed(table.terms[-1], sort, name)
    if tails.pending and (
        (name, index) in tails.pending or relation(index - tails.pending[-1][1], "<=") is not sp.true
    ):
        raise Undecided(f"the recursion for {name} does not rest on earlier terms alone")
    if index.is_Integer:
        if index >= MAX_TERMS:
            raise Undecided(f"a recursion is followed for fewer than {MAX_TERMS} steps")
        known = tails.known.setdefault(name, [])
        while len(known) < index - last:
            known.append(_following(evaluator, table.then, sort, name, sp.Integer(last + 1 + len(known))))
        return known[index - last - 1]
    if tails.opened is None:
        raise Undecided(f"the sequence {name} is a recursion, so its index has to be a number")
    if (ahead := index - tails.opened).is_Integer and 0 <= ahead <= 2 * _REACH:
        return _following(evaluator, table.then, sort, name, index)
    if (name, index) not in tails.unknowns:
        flags = {tails.signs.get(name, "real"): True}
        parts = tuple(sp.Dummy(name, **flags) for _ in range(evaluator.dimension))
        tails.unknowns[name, index] = parts if sort == VECTOR else parts[0]
    return tails.unknowns[name, index]


def _following(evaluator: "Variables", then: sp.Lambda, sort: Sort, name: str, index: sp.Expr) -> Any:
    evaluator.tails.pending.append((name, index))
    try:
        value = evaluator.value(read(then.expr, sort), Scope({read(then.variables[0]).data: index}))
    finally:
        evaluator.tails.pending.pop()
    if isinstance(value, tuple) != (sort == VECTOR):
        raise TypeError(f"the recursion for {name} gives terms of another kind")
    if any(map(is_unwieldy, value if isinstance(value, tuple) else [value])):
        raise Undecided(f"the exact value of {name} is too long at index {index}")
    return evaluator.listed(value, sort, name) if index.is_Integer and sort == INTEGER else value


def along_tables(
    evaluator: "Variables", at: Callable[[sp.Expr], Verdict], is_proved: Callable[[Any], bool]
) -> Verdict | None:
    """A statement about every integer: index by index near the tables, and proved on both sides of them."""
    tables = {name: value for name, value in evaluator.assignment.named.items() if isinstance(value, Table)}
    if not tables or evaluator.tails.opened is not None:
        return None
    end = max(len(table.terms) for table in tables.values()) + _REACH
    near = every(at(sp.Integer(index)) for index in range(-_REACH, end + 1))
    if near.answer is not True:
        return NO if near.answer is False else None
    far, tails = sp.Dummy("k", integer=True, nonnegative=True), evaluator.tails
    if not is_proved(at(-_REACH - far).sure):
        return None
    recursive = {name: table for name, table in tables.items() if table.then is not None}
    try:
        signs = _lasting_signs(evaluator, recursive, end, is_proved)
        for start in (1, 0, 2) if recursive else (1,):
            tails.opened, tails.signs, tails.unknowns = end + far + start, signs, {}
            if is_proved(at(end + far).sure):
                return YES
    finally:
        tails.opened, tails.signs, tails.unknowns = None, {}, {}
    return None


def _lasting_signs(
    evaluator: "Variables", tables: dict[str, Table], end: int, is_proved: Callable[[Any], bool]
) -> dict[str, str]:
    """The signs that the terms beyond their tables have up to `end`, if by induction they keep them."""
    tails, index = evaluator.tails, end + 1 + sp.Dummy("k", integer=True, nonnegative=True)
    numbers = {name: table for name, table in tables.items() if not isinstance(table.terms[0], tuple)}
    for sign, order in (("positive", ">"), ("nonnegative", ">=")):
        try:
            kept = {
                name: table
                for name, table in numbers.items()
                if all(
                    holds(entry(evaluator, table, REAL, name, sp.Integer(place)), order)
                    for place in range(len(table.terms), end + 1)
                )
            }
            tails.opened, tails.signs, tails.unknowns = index, dict.fromkeys(kept, sign), {}
            steps = (entry(evaluator, table, REAL, name, index) for name, table in kept.items())
            if kept and all(is_proved(relation(step, order)) for step in steps):
                return tails.signs
        except (Undecided, TypeError):
            continue
    return {}
