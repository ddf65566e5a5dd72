"""A card must not show a counterexample to a part that it says holds."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.proving import prove
from verify.ledger import formulas
from verify.ledger.formulas import Relation
from verify.ledger.modelled import Example
from verify.ledger.values import EvidenceError, Valuation
from verify.logic.tactics.forms import is_arithmetic

if TYPE_CHECKING:
    from verify.ledger.part import Part


@dataclass(frozen=True)
class Exhibit:
    """Values that a card shows. A witness also has `facts` about the symbols that it leaves without one."""

    name: str
    valuation: Valuation | Example
    facts: Sequence[Relation] | None = None


def require_consistent(parts: Iterable["Part"], records: Iterable[dict[str, object]]) -> None:
    """Raise `EvidenceError` if an exhibit of one of the parts refutes one whose record says that it holds."""
    parts = list(parts)
    for part, record in zip(parts, records, strict=True):
        if record["verdict"] not in ("holds", "holds-after-repair"):
            continue
        for source in parts:
            for exhibit in source.exhibits() if _speaks_of(source, part) else ():
                if _refutes(exhibit, part):
                    raise EvidenceError(
                        f"{part.id} is said to hold, but {exhibit.name} of {source.id} meets its hypotheses "
                        f"and violates its conclusion, at {exhibit.valuation.given}"
                    )


def _speaks_of(source: "Part", part: "Part") -> bool:
    """Whether what lies in the setting of `source` lies in that of `part`, with the same meanings."""
    same = all(source.where.get(symbol) == part.where.get(symbol) for symbol in part.symbols)
    return same and (not part.setting or set(part.setting) == set(source.setting))


def _is_counterexample(example: Example, part: "Part") -> bool:
    given, conclusion = part.stated()
    if any(map(example.missing, [*given, conclusion])) or {*map(str, part.constants)} & {
        n.name for n in conclusion.free
    }:
        return False
    try:
        # Most exhibits break a bound on a parameter, which is seen without any integral.
        with suppress(ValueError):
            if any(example.refutes(each) for each in given if is_arithmetic(each)):
                return False
        return example.refutes(conclusion) and all(example.truth(each, overlap=True) for each in given)
    except TypeError:
        # Another part may use a name for another kind of object, as w for a sequence and not a vector.
        return False


def _refutes(exhibit: Exhibit, part: "Part") -> bool:
    valuation = exhibit.valuation
    if isinstance(valuation, Example):
        return _is_counterexample(valuation, part)
    if part.in_language:
        return False
    statement = part.recalled()
    wanted = [*((each, True) for each in statement.hypotheses), (statement.conclusion, False)]
    symbols = formulas.symbols_of(each for each, _ in wanted)
    # Failing at one value of a constant that is still to be chosen refutes nothing.
    if any(
        symbol in valuation.exact or symbol in valuation.intervals
        for symbol in symbols
        if symbol in part.constants
    ):
        return False
    try:
        pending = []
        for relation, truth in reversed(wanted):
            answer = None if valuation.missing(relation) else valuation.truth(relation, overlap=truth)
            if answer is None:
                pending.append(relation if truth else sp.Not(relation, evaluate=False))
            elif answer is not truth:
                return False
        if not pending or exhibit.facts is None:
            return not pending
        chosen = [sp.Eq(*each) for each in part.chosen_constants().items() if each[0] not in valuation.exact]
        facts = [formulas.substitute(fact, valuation.exact) for fact in exhibit.facts] + chosen
        goals = [formulas.substitute(relation, valuation.exact) for relation in pending]
        # A witness that is silent on a symbol is no case of the statement.
        if not set(formulas.symbols_of(goals)) <= {
            *formulas.symbols_of([*facts, *valuation.exact.values()]),
            *part.constants,
        }:
            return False
        return all(prove(goal, given=facts).outcome == "proved" for goal in goals)
    except Undecided:
        return False
