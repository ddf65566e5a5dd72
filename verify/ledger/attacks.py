"""The search for a counterexample, turned on a part and on what it takes on trust."""

from collections.abc import Sequence
from functools import lru_cache

from verify.ledger.values import EvidenceError
from verify.logic.kernel import Term
from verify.logic.refuting.attacking import GLANCE, attack
from verify.logic.refuting.displaying import Refutation


@lru_cache(maxsize=1 << 10)
def _glance(given: tuple[Term, ...], conclusion: Term) -> Refutation | None:
    found = attack(given, conclusion, GLANCE)
    return Refutation.of(found.model, found.failing) if found.model and found.failing else None


def counterexample(given: Sequence[Term], conclusion: Term) -> Refutation | None:
    """What a search of some milliseconds finds."""
    return _glance(tuple(given), conclusion)


def require_unrefuted(what: str, given: Sequence[Term], conclusion: Term) -> None:
    if (found := counterexample(given, conclusion)) is not None:
        raise EvidenceError(f"{what} is {found}")
