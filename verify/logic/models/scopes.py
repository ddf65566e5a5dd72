"""Where a term is evaluated: the values of its bound variables, and an outcome."""

from typing import Any, NamedTuple

from verify.logic.kernel.terms import Name, Term
from verify.logic.models.finite import Finite


class Outcome(NamedTuple):
    """The point picked from each finite law so far. Continuous laws stay as the coordinates of `level`."""

    level: int
    picks: dict[str, int]


class Unpicked(Exception):
    """The value depends on a finite law from which this outcome has no point yet."""

    def __init__(self, outcome: Outcome, source: str, law: Finite) -> None:
        self.outcome, self.source, self.law = outcome, source, law


class Whole(NamedTuple):
    """A random term that is passed unevaluated, so that each expectation takes it at its own outcomes."""

    term: Term
    bound: dict[Name, Any]


class Scope(NamedTuple):
    bound: dict[Name, Any]
    outcome: Outcome | None = None
    overlap: bool = False
    # Which of the independent copies of the laws is drawn from.
    copy: str = ""

    def binding(self, values: dict[Name, Any]) -> "Scope":
        return self._replace(bound=self.bound | values)

    def at(self, outcome: Outcome) -> "Scope":
        return self._replace(outcome=outcome)

    def strict(self) -> "Scope":
        """For what stands under a negation, where overlapping enclosures must not count as equal."""
        return self._replace(overlap=False)
