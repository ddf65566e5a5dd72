"""A lift takes only the premises that it is given, and a failed search for a bound ends."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, Prob, Random

X, a = Random("X"), sp.Symbol("a", real=True)


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)


def stated(hypotheses, conclusion):
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    return claim.part(hypotheses=hypotheses, conclusion=conclusion)


def test_a_lift_alone_needs_its_hypotheses_listed():
    part = stated([X <= 1], E(X) <= 1)
    with pytest.raises(EvidenceError):
        part.lift(X <= 1, using=[], alone=True)
    assert part.lift(X <= 1, using=[X <= 1], alone=True).relation == part.conclusion


def test_an_event_that_may_be_undefined_does_not_send_the_search_in_circles():
    likely = Prob(abs(X / a) <= 1) >= a
    part = stated([sp.Ne(a, 0), likely], a <= 1)
    with pytest.raises(EvidenceError):
        part.derive(2 * a <= 1, using=[likely], alone=True)
    part.conclude()
    assert part.on_trust == []
