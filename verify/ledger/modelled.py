"""Concrete cases of a statement in the language, which the one evaluator of models decides."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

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
        self,
        values: Values,
        definitions: Values | None = None,
        given: Sequence[Relation] = (),
        shared: bool = False,
    ) -> None:
        """Several parts often have the same instance. With `shared`, its values are worked out once."""
        self.given = dict(values)
        self._shown = _shared_model(self.given, given) if shared else Model(values, given)
        named = {str(key) for key in values}
        further = {key: value for key, value in (definitions or {}).items() if str(key) not in named}
        self.model = Model({**further, **values}, given) if further else self._shown
        self._stands_alone = shared and not self._shown.parameters

    def missing(self, statement: Relation | Term) -> list[str]:
        return self.model.missing(_term(statement))

    def truth(self, statement: Relation | Term, overlap: bool = False) -> bool | None:
        if missing := self.missing(statement):
            raise EvidenceError(f"{text(_term(statement))} needs values for {', '.join(missing)}")
        term = _term(statement)
        answer = self._smallest_for(term).truth(term, overlap)
        return self.model.truth(term, overlap) if answer is None else answer

    def refutes(self, statement: Relation | Term) -> bool:
        return self._smallest_for(term := _term(statement)).refutes(term)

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
        return self._smallest_for(term := _term(statement)).explain(term)

    def latex(self) -> list[str]:
        return self._shown.latex(self.given)

    def _smallest_for(self, term: Term) -> Model:
        return self._shown if self._stands_alone and not self._shown.missing(term) else self.model


def _shared_model(values: Values, given: Sequence[Relation]) -> Model:
    try:
        slot = _slot(_frozen([values, given]))
    except TypeError:
        return Model(values, given)
    if not slot:
        slot.append(Model(values, given))
    return slot[0]


@lru_cache(maxsize=64)
def _slot(key: Hashable) -> list[Model]:
    return []


def _frozen(value: Any) -> Any:
    """Raises `TypeError` for what may change, such as a Python function."""
    if isinstance(value, list | tuple | dict):
        return type(value), tuple(map(_frozen, value.items() if isinstance(value, dict) else value))
    is_frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
    if callable(value) and not (is_frozen or isinstance(value, sp.Basic | sp.FunctionClass)):
        raise TypeError("a function may read variables that change")
    return type(value), value


@lru_cache(maxsize=1 << 10, typed=True)
def _read(statement: Relation) -> Term:
    return with_existence(read_statement(statement))[0]


def _term(statement: Relation | Term) -> Term:
    return _read(statement) if isinstance(statement, sp.Basic) else statement
