"""Slips in Claims 45 and 46, on small copies of their steps: the right step passes, and the slip does not."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, Only, Random, RandomVector, Vector, WithSlope, dot, norm, recall
from verify.neuron import Loss, Signal, Unbounded, WellBehaved

alpha, lam, epsilon, L, R = sp.symbols("alpha lambda epsilon L R", positive=True)
w, target, x, y, sigma = Vector("w"), Vector("w^*"), RandomVector("x"), Random("y"), WithSlope("sigma")
a, b = sp.symbols("a b", real=True)
STANDING = [WellBehaved(x, L, R), Unbounded(sigma, alpha, lam)]


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)


def stated(hypotheses, conclusion):
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    return claim.part(hypotheses=hypotheses, conclusion=conclusion)


def test_the_noise_term_keeps_its_lambda():
    lever = sigma.slope(dot(w, x)) * dot(w - target, x)
    hypotheses = [*STANDING, Loss(target, sigma, x, y) <= epsilon]
    part = stated(hypotheses, E(lever**2) <= lam**2 * norm(w - target) ** 2)
    with pytest.raises(EvidenceError):
        part.lift(lever**2 <= dot(w - target, x) ** 2, using=Only(STANDING[1]))
    part.conclude(using=[part.lift(lever**2 <= lam**2 * dot(w - target, x) ** 2, using=[])])
    assert part.theorem and part.on_trust == []


def test_the_signal_has_alpha_squared():
    def above(factor):
        return (sigma(a) - sigma(b)) * sigma.slope(a) * (a - b) >= factor * (a - b) ** 2

    part = stated([STANDING[1], b >= 0, a >= b], above(alpha**2))
    rise = part.specialise(part.use(recall("dktz22/claim-46#increments")), [a, b])
    slope = part.derive(sigma.slope(a) >= alpha, using=[])
    facts = Only(rise, slope, *part.hypotheses[1:])
    with pytest.raises(EvidenceError):
        part.derive(above(alpha), using=facts)
    part.conclude(using=facts)
    assert part.theorem and part.on_trust == []


def test_the_signal_needs_an_acute_angle():
    bound = Signal(w, target, sigma, x) >= alpha**2 * L * R**4 * norm(w - target) ** 2 / 10
    careless, careful = (stated([*STANDING, R <= 1, *more], bound) for more in ([], [dot(w, target) >= 0]))
    for name, at in (("angle", {"c": 0}), ("1", {})):
        with pytest.raises(EvidenceError):
            careless.use(recall(f"dktz22/claim-46#{name}"), at, using=Only(R <= 1))
        known = careful.use(recall(f"dktz22/claim-46#{name}"), at)
    careful.conclude(using=Only(known))
    assert careful.theorem and careful.on_trust == []
