"""The universal constants that a skipped proof chose, read back from the chapter's stored records."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from verify.ledger.claim import Claim
from verify.ledger.part import Part
from verify.ledger.record import Record
from verify.ledger.values import EvidenceError
from verify.logic.kernel import Term, read
from verify.logic.kernel.terms import Name
from verify.logic.storing import restored, stored
from verify.logic.writing import written

Values = dict[Name, Term]


def restore_constants(values: Iterable[Any], records: Iterable[Record]) -> None:
    """Without them `Part.require` would pass over each hypothesis that mentions one."""
    statements = {part["id"]: part["statement"] for record in records for part in record["parts"]}
    for claim in (each for each in values if isinstance(each, Claim)):
        for part in claim.parts.values():
            if part.constants and statements.get(part.id):
                _restore(part, *restored(statements[part.id]))


def _restore(part: Part, given: list[Term], conclusion: Term) -> None:
    constants = {read(each).data: each for each in part.constants}

    def choices(pending: list[tuple[Term, list[Term]]], values: Values) -> Iterator[Values]:
        """The values at which each term is one of its candidates."""
        if not pending:
            yield values
            return
        (term, candidates), *rest = pending
        for other in candidates:
            if (extended := _matched(term, other, constants.keys(), values)) is not None:
                yield from choices(rest, extended)

    statement = part.statement
    terms = [(statement.conclusion, [conclusion]), *((each, given) for each in statement.hypotheses)]
    for values in choices([each for each in terms if each[0].free & constants.keys()], {}):
        chosen = {name: value for name, value in values.items() if value != read(constants[name])}
        if stored(statement.at(chosen).given, conclusion) == stored(given, conclusion):
            for name, value in chosen.items():
                if constants[name] not in part.chosen_constants():
                    part.define(constants[name], written(value))
            return
    raise EvidenceError(f"the constants of {part.id} cannot be read from its card: run the chapter locally")


def _matched(term: Term, other: Term, constants: Set[Name], values: Values) -> Values | None:
    if not term.free & constants:
        return values
    if term.op == "var":
        return values | {term.data: other} if values.get(term.data, other) == other else None
    if (term.op, len(term.args)) != (other.op, len(other.args)):
        return None
    for pair in zip(term.args, other.args, strict=True):
        if (extended := _matched(*pair, constants, values)) is None:
            return None
        values = extended
    return values
