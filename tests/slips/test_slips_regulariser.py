"""Slips in Claim 27. In a small copy of each step, only the right one passes."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, RandomVector, Vector, dot, norm
from verify.ledger import failures
from verify.neuron import WellBehaved


def test_the_envelope_keeps_its_factor(monkeypatch):
    monkeypatch.setattr(failures, "_SEARCH_SECONDS", 0.01)
    (L, R, mu, W), e, x = sp.symbols("L R mu W", positive=True), Vector("e"), RandomVector("x")
    size = W * abs(dot(e, x))
    term, bound = size * sp.exp(-2 * mu * size), 1 / (2 * mu**2 * W)
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        hypotheses=[WellBehaved(x, L, R), sp.Eq(norm(e), 1)], conclusion=E(term) <= bound / L
    )
    with pytest.raises(EvidenceError):
        part.envelope(term, below=lambda _: 1)
    roof = part.envelope(term, below=lambda _: 1 / L)
    with pytest.raises(EvidenceError):
        part.derive(E(term) <= bound, using=[roof], alone=True)
    part.conclude(using=[roof], alone=True)
    assert part.theorem and part.on_trust == []
