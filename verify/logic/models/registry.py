"""What other packages know about their own definitions. It is keyed by meaning, never by name."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.logic.kernel.terms import Meaning, Term
from verify.logic.models.scopes import Scope
from verify.logic.models.verdicts import Verdict

if TYPE_CHECKING:
    from verify.logic.models.evaluator import Evaluator


class Question(NamedTuple):
    """A defined statement, where it stands."""

    evaluator: "Evaluator"
    term: Term
    scope: Scope

    def argument(self, place: int) -> Any:
        """The explicit value of an argument that is not random."""
        return self.evaluator.value(self.term.args[place], self.scope)


DECIDERS: dict[Meaning, Callable[[Question], Verdict]] = {}
# For the search: values of the arguments, in a given dimension, at which the statement is likely to hold.
EXAMPLES: dict[Meaning, Callable[[Random, int], Sequence[Any]]] = {}
# The same with parameters, which the third argument makes. An empty list says that this dimension has none.
FAMILIES: dict[Meaning, Callable[[Random, int, Any], Sequence[Any]]] = {}
