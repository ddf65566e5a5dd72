"""A defined statement may be a fact at a random argument, where it cannot be written out."""

import pytest
import sympy as sp

from verify import Claim, Definition, EvidenceError, ForAll, Prob, Random

t, X, Y = sp.Symbol("t", real=True), Random("X"), Random("Y")
Below = Definition("Below", [t, X], Prob(X > t) <= 0)


def test_it_is_used_whole(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)
    general = ForAll(t, sp.Implies(Below(t, X), t >= 1))
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    part = claim.part(hypotheses=[general, Below(Y, X)], conclusion=Y >= 1)
    with part.at_an_outcome():
        there = part.specialise(general, Y)
        with pytest.raises(EvidenceError):
            part.derive(Prob(X > Y) <= 0, using=[])
    part.conclude(using=[there])
    assert part.theorem
