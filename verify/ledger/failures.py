"""What a failed step says: the goal, the facts that it had, and a counterexample where there is one."""

from collections.abc import Sequence

from verify.ledger.values import EvidenceError
from verify.logic.kernel import Term
from verify.logic.models import find_model
from verify.logic.tactics.failure import Undefined, Unproved
from verify.logic.tactics.forms import is_arithmetic
from verify.logic.writing import text, written

_SEARCH_SECONDS = 5
_FACTS_SHOWN, _WIDTH = 25, 400


def explained(failure: Unproved, goal: Term | None, facts: Sequence[Term]) -> EvidenceError:
    """`goal` is that of the step, and the failure's own may be a part or a side condition of it."""
    if isinstance(failure, Undefined):
        lead = f"{_short(failure.operation)} may be undefined, since {_outcome(failure, failure.goal, facts)}"
    elif goal is None or goal == failure.goal:
        lead = _outcome(failure, failure.goal, facts)
    else:
        lead = _counterexample(goal, facts) or f"{_short(goal)} is not shown"
        lead += f"\nThe step stopped here: {_outcome(failure, failure.goal, [])}"
    listed = [f"\n  {_short(fact)}" for fact in facts[-_FACTS_SHOWN:]]
    earlier = f", after {len(facts) - _FACTS_SHOWN} earlier ones" if len(facts) > _FACTS_SHOWN else ""
    return EvidenceError(f"{lead}\nThe facts that it had{earlier}:{''.join(listed) or ' none'}")


def _outcome(failure: Unproved, goal: Term, facts: Sequence[Term]) -> str:
    refusal = failure.refusal
    explicit = is_arithmetic(goal) and all(map(is_arithmetic, failure.facts))
    if (
        not explicit
        and not goal.random
        and (facts or not failure.facts)
        and (found := _counterexample(goal, facts))
    ):
        return found
    if refusal is None:
        return f"{_short(goal)} is not shown: {failure}"
    if refusal.decision.outcome != "refuted":
        unknowns = {symbol.name: text(term) for symbol, term in refusal.meaning.items() if "@" in symbol.name}
        reason = refusal.decision.reason
        for name, meaning in unknowns.items():
            reason = reason.replace(name, meaning)
        return f"{_short(goal)} is undecided: {reason}"
    values = {written(term): value for term, value in refusal.values.items() if term.sort != "truth"}
    if explicit:
        return f"{_short(goal)} does not follow: it fails at {values}"
    near = {term: value for term, value in values.items() if term.free_symbols & written(goal).free_symbols}
    return f"{_short(goal)} does not follow from what is known of its terms, which allows {near or values}"


def _counterexample(goal: Term, facts: Sequence[Term]) -> str | None:
    model = None if goal.random or any(f.random for f in facts) else find_model(facts, goal, _SEARCH_SECONDS)
    return None if model is None else f"{_short(goal)} does not follow: it fails at {model.values}"


def _short(term: Term) -> str:
    whole = text(term)
    return whole if len(whole) <= _WIDTH else whole[:_WIDTH] + " ..."
