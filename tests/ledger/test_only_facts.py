"""`Only` keeps the hypotheses from a step, whatever its kind."""

import pytest

from verify import Claim, E, EvidenceError, Only, Random


def test_a_step_has_only_the_listed_hypotheses(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)
    X = Random("X")
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    part = claim.part(hypotheses=[X >= 0, X <= 1], conclusion=E(X) <= 1)
    with pytest.raises(EvidenceError):
        part.lift(X <= 1, using=Only(X >= 0))
    part.conclude(using=Only(part.lift(X <= 1, using=Only(X <= 1))))
    assert part.theorem
