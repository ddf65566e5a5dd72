"""An equation between integers rewrites an index."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, Vector, norm


def test_an_equation_between_integers_rewrites_an_index(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)
    z, j = Vector("z"), sp.Symbol("j", integer=True)
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        hypotheses=[sp.Eq(j, 0), norm(z[0]) <= 1], conclusion=norm(z[j]) <= 1
    )
    with pytest.raises(EvidenceError):
        part.rewrite(norm(z[j + 1]) <= 1, [sp.Eq(j, 0)])
    part.conclude(using=[part.rewrite(part.conclusion, [sp.Eq(j, 0)])])
    assert part.theorem and part.on_trust == []
