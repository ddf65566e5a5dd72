"""The routine ideas that `prove` tries when the tactics alone do not do. Like them, they can only fail."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from verify.engine.errors import Undecided
from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem
from verify.logic.kernel.terms import opened
from verify.logic.language import IllFormed
from verify.logic.routine import gaussians, inductions, moments, vectors
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import has_predicate
from verify.logic.tactics.prover import BRIEF, Prover

# Each gives further facts about the terms of a problem. They add up, from the cheapest on.
IDEAS: dict[str, Callable[[Prover, Term], Iterator[Theorem]]] = {
    "expanding inner products": vectors.expanded,
    "Gaussian moments": gaussians.moments,
    "lifting the hypotheses": moments.from_hypotheses,
    "telescoping": inductions.telescoped,
    "Markov": moments.markov,
    "Jensen": moments.jensen,
    "Cauchy–Schwarz": moments.cauchy_schwarz,
    "pointwise bounds": moments.pointwise_bounds,
    "bounds on sums": inductions.bounds_on_sums,
}
TRIED = ", ".join([*IDEAS, "the plane of two Gaussian forms", "induction"])


def by_routine(prover: Prover, goal: Term) -> Theorem:
    """Raises `Unproved` if none of the ideas leads to a proof."""
    if goal.op == "and" and len(goal.args) > 1:
        return kernel.conjoin(
            *(prover.attempt(each, BRIEF) or by_routine(prover, each) for each in goal.args)
        )
    if goal.op == "forall":
        bound, body = opened(goal.args[0])
        return kernel.generalise(bound, prover.attempt(body, BRIEF) or by_routine(prover, body))
    if goal.op == "implies":
        inner = prover.with_facts(kernel.assume(goal.args[0]))
        return kernel.discharge(
            goal.args[0], inner.attempt(goal.args[1], BRIEF) or by_routine(inner, goal.args[1])
        )
    for whole in (gaussians.in_their_plane, inductions.by_induction, _by_ideas):
        with suppress(Unproved, Refused, IllFormed):
            if proof := whole(prover, goal):
                return proof
    raise Unproved(goal, prover.facts, "no routine idea leads to it")


def _by_ideas(prover: Prover, goal: Term) -> Theorem | None:
    """The first ideas only rename what is there, so they stay. Each other is tried alone, and then all."""
    if has_predicate(goal):
        return None
    gathered: list[Theorem] = []
    for place, idea in enumerate(IDEAS.values()):
        new = _facts(idea(prover, goal))
        if new and (proof := prover.with_facts(*new).attempt(goal, BRIEF)):
            return proof
        if place < 3:
            prover = prover.with_facts(*new)
        else:
            gathered += new
    return prover.with_facts(*gathered).attempt(goal, BRIEF + 1) if gathered else None


def _facts(idea: Iterator[Theorem]) -> list[Theorem]:
    found: list[Theorem] = []
    with suppress(Unproved, Refused, IllFormed, Undecided):
        found.extend(idea)
    return found
