"""The routine ideas of `prove` as one step of a claim."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, Only, Prob, Random

X = Random("X")


@pytest.fixture
def part(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.05)
    claim = Claim("demo/tail", "A tail", source="pdf", page=1)
    return claim.part(hypotheses=[E(X**2) <= 1], conclusion=Prob(X >= 2) <= sp.Rational(1, 4))


def test_it_proves_chebyshev_with_nothing_on_trust(part):
    part.conclude(using=Only(part.routine(part.conclusion, "Chebyshev.")))
    assert not part.theorem.hypotheses
    assert not part.on_trust


def test_it_refuses_a_false_bound(part):
    with pytest.raises(EvidenceError):
        part.routine(Prob(X >= 2) <= sp.Rational(1, 5), "Too strong.")


def test_it_uses_only_the_listed_facts(part):
    with pytest.raises(EvidenceError):
        part.routine(part.conclusion, "Without the second moment.", Only())
