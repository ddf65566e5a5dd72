"""A whole statement: its hypotheses, with those that it leaves unsaid, and its conclusion."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction

from verify.logic.kernel import Term, assume, assumed, read, read_statement
from verify.logic.kernel.reading import printed
from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    TRUTH,
    VECTOR,
    Meaning,
    Name,
    both,
    implies,
    substitute,
    subterms,
)
from verify.logic.language import IllFormed, Random, Vector, WithSlope
from verify.logic.language.objects import function_and_slope
from verify.logic.storing import meanings
from verify.logic.tactics.forms import free_in, function_of, in_order
from verify.logic.tactics.prover import Prover
from verify.logic.tactics.unsaid import domain, with_existence
from verify.logic.writing import text


@dataclass(frozen=True)
class Statement:
    """It is claimed for all values of its free variables."""

    hypotheses: tuple[Term, ...]
    existence: tuple[Term, ...]
    conclusion: Term

    @classmethod
    def of(cls, hypotheses: Iterable[sp.Basic], conclusion: sp.Basic) -> "Statement":
        parts = [with_existence(read_statement(each)) for each in (*hypotheses, conclusion)]
        *stated, concluded = (term for term, _ in parts)
        existence = dict.fromkeys(
            each for _, conditions in parts for each in conditions if each not in stated
        )
        for meaning in meanings([*stated, concluded]):
            _require_complete(meaning)
        return cls(tuple(stated), tuple(existence), concluded)

    @cached_property
    def names(self) -> list[Name]:
        return in_order(free_in([*self.hypotheses, self.conclusion]))

    @cached_property
    def assumptions(self) -> list[Term]:
        return [each for name in self.names for each in assumed(name)]

    @cached_property
    def given(self) -> list[Term]:
        return list(dict.fromkeys([*self.assumptions, *self.hypotheses, *self.existence]))

    @cached_property
    def formula(self) -> Term:
        return implies(both(*self.given), self.conclusion)

    def at(self, values: Mapping[Name, Term]) -> "Statement":
        hypotheses, existence = (
            tuple(substitute(each, values) for each in terms) for terms in (self.hypotheses, self.existence)
        )
        return Statement(hypotheses, existence, substitute(self.conclusion, values))


@cache
def _require_complete(meaning: Meaning) -> None:
    """A card does not look inside a defined statement, which therefore has to leave nothing unsaid."""
    if meaning.body.sort != TRUTH:
        return
    whole, conditions = with_existence(meaning.body)
    conditions += [condition for _, condition in domain(meaning.body)] + [whole] * (whole != meaning.body)
    prover = Prover([assume(meaning.body)])
    for condition in conditions:
        if not prover.attempt(condition):
            raise IllFormed(
                f"{meaning.name} has to say that its terms are defined and its expectations exist, "
                f"and it does not imply {text(condition)}"
            )


def require_distinct(names: Iterable[Name], terms: Iterable[Term] = ()) -> None:
    """Two objects, or two definitions in `terms`, that print alike would make a statement mislead."""
    seen: dict[str, Name] = {}
    for name in in_order(names):
        if seen.setdefault(printed(name.name), name) != name:
            raise IllFormed(
                f"two different objects are named {name.name}: they differ in kind, or in their assumptions"
            )
    terms = list(terms)
    for term in (*terms, *(meaning.body for meaning in meanings(terms))):
        parts = list(subterms(term))
        shown = {*seen, *(name.name for name in term.free), *(part.hint for part in parts)}
        if "d" in shown and any(part.op == "dimension" for part in parts):
            raise IllFormed("the dimension prints as d, so nothing else may have that name")
    for first, second in combinations(meanings(terms), 2):
        if first.name == second.name or first.latex == second.latex:
            raise IllFormed(f"two different definitions, {first.name} and {second.name}, would print alike")


def name_of(key: Any) -> str:
    if isinstance(key, UndefinedFunction):
        return str(key.__name__)
    if isinstance(key, str | sp.Symbol | sp.IndexedBase | WithSlope):
        return str(getattr(key, "name", key))
    raise TypeError(f"values are given to symbols, vectors, functions or sequences, and {key!r} is not one")


def by_name(values: Mapping[Any, Any]) -> dict[str, Any]:
    """With a function and its slope as two entries."""
    found = {}
    for key, value in values.items():
        if isinstance(key, WithSlope):
            found[key.name], found[name_of(key.slope)] = function_and_slope(value)
        else:
            found[name_of(key)] = value
    return found


def read_value(name: Name, value: Any) -> Term:
    """A value for a variable of this sort. A function may be named, a `Lambda`, or written in Python."""
    arguments: list[sp.Symbol] = []
    sort = name.sort
    while isinstance(sort, tuple):
        letter = "st"[len(arguments) % 2] if isinstance(name.sort[1], tuple) else "t"
        kinds = {REAL: {"real": True}, INTEGER: {"integer": True}}
        letter = "kj"[len(arguments) % 2] if sort[0] == INTEGER else letter
        arguments.append(Vector(f"{letter}_*") if sort[0] == VECTOR else sp.Dummy(letter, **kinds[sort[0]]))
        sort = sort[1]
    if not arguments:
        return read(value, sort)
    if isinstance(value, Vector | Random) and name.sort[0] == VECTOR:
        body = value(*arguments)
    elif isinstance(value, sp.IndexedBase | sp.Symbol) and hasattr(value, "__getitem__"):
        body = value[arguments[0]] if len(arguments) == 1 else value[tuple(arguments)]
    elif callable(value) and (isinstance(value, sp.Lambda) or not isinstance(value, sp.Expr)):
        body = value(*arguments)
    else:
        raise IllFormed(
            f"{name.name} is a function or a sequence, so its value is one too, and {value} is not"
        )
    return function_of(map(read, arguments), read(body, sort))
