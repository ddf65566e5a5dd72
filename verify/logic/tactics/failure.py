"""What a tactic raises when it finds no proof."""

from collections.abc import Sequence

from verify.logic.kernel import NotShown, Term, Theorem


class Unproved(Exception):
    """`goal` is the part of the problem at which the search stopped, with the `facts` that it had there."""

    def __init__(self, goal: Term, facts: Sequence[Theorem], cause: NotShown | str) -> None:
        super().__init__(str(cause))
        self.goal, self.facts = goal, [fact.conclusion for fact in facts]
        self.refusal = cause if isinstance(cause, NotShown) else None


class Undefined(Unproved):
    """An `operation` is not shown to be defined."""

    def __init__(self, operation: Term, failure: Unproved) -> None:
        super().__init__(failure.goal, [], failure.refusal or str(failure))
        self.operation, self.facts = operation, failure.facts
