"""Concrete cases of a statement in the language, which the one evaluator of models decides."""

from collections.abc import Iterable, Sequence

import sympy as sp

from verify.ledger.formulas import Relation
from verify.ledger.values import EvidenceError, Values
from verify.logic.kernel import Term, read_statement
from verify.logic.models import Model
from verify.logic.tactics.unsaid import with_existence
from verify.logic.writing import text


class Example:
    """A model, with the methods that a `Valuation` has for typed values."""

    rigorous = True

    def __init__(
        self, values: Values, definitions: Values | None = None, given: Sequence[Relation] = ()
    ) -> None:
        self.given = dict(values)
        self._shown = Model(values, given)
        named = {str(key) for key in values}
        further = {key: value for key, value in (definitions or {}).items() if str(key) not in named}
        self.model = Model({**further, **values}, given) if further else self._shown

    def missing(self, statement: Relation | Term) -> list[str]:
        return self.model.missing(_term(statement))

    def truth(self, statement: Relation | Term, overlap: bool = False) -> bool | None:
        if missing := self.missing(statement):
            raise EvidenceError(f"{text(_term(statement))} needs values for {', '.join(missing)}")
        return self.model.truth(_term(statement), overlap)

    def refutes(self, statement: Relation | Term) -> bool:
        return self.model.refutes(_term(statement))

    def require(self, statements: Iterable[Term], role: str, overlap: bool = False) -> None:
        for statement in statements:
            if not (answer := self.truth(statement, overlap)):
                cause = (
                    "false"
                    if answer is False
                    else f"undecided ({self.model.why_undecided(statement, overlap)})"
                )
                raise EvidenceError(f"{role} {text(statement)} is {cause} at {self.given}")

    def sides(self, statement: Relation | Term) -> list[str]:
        return self.model.explain(_term(statement))

    def latex(self) -> list[str]:
        return self._shown.latex()


def _term(statement: Relation | Term) -> Term:
    return with_existence(read_statement(statement))[0] if isinstance(statement, sp.Basic) else statement
