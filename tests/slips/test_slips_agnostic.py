"""Two slips in the chapters on fcg20's Theorems 3.3 and 4.1, on small copies of the steps concerned."""

import pytest
import sympy as sp

from verify import (
    Claim,
    EvidenceError,
    ForAll,
    Only,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    dot,
    norm,
    recall,
)
from verify.neuron import Centred, EmpiricalDescent, Monotone, SubGaussian

L, B, s, delta, eta = sp.symbols("L B s delta eta", positive=True)
i, n = sp.Symbol("i", integer=True), sp.Symbol("n", integer=True, positive=True)
(v, w), (x, X), (y, Y) = map(Vector, "vw"), map(RandomVector, "xX"), map(Random, "yY")
sigma = WithSlope("sigma")
noise = sigma(dot(v, x)) - y


@pytest.fixture(autouse=True)
def brief_explanations(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.05)


def stated(hypotheses):
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    return claim.part(hypotheses=hypotheses, conclusion=delta < 1)


def test_lemma_d4_does_not_take_the_slopes_of_the_run():
    teacher = [Sample(X, Y, x, y), norm(x) <= B, Centred(noise, x), SubGaussian(noise, s), delta < 1]
    part, lemma = stated([Monotone(sigma, L), *teacher]), recall("fcg20/lemma-d.4#1")
    assert part.use(lemma, {"alpha": lambda _: sigma.slope(norm(w))}, using=[]).uses == (lemma.id,)
    run = EmpiricalDescent(1, sigma, X, Y, n, eta)
    with pytest.raises(EvidenceError, match="cannot take a random value"):
        part.use(lemma, {"alpha": lambda k: sigma.slope(dot(run, X[k]))}, using=[])


@pytest.mark.parametrize("share", [delta / 2, delta])
def test_delta_is_not_spent_twice(share):
    risk, loss = Random("F"), Random("G")
    both = (risk <= 1) & ForAll(w, loss(w) <= 1)
    events = [WithProbability(1 - share, each) for each in (risk <= 1, ForAll(w, loss(w) <= 1))]
    part = stated(events)
    assert part.likely(WithProbability(1 - 2 * share, both), using=Only(*events)).number == 1
    if share == delta:
        with pytest.raises(EvidenceError):
            part.likely(WithProbability(1 - delta, both), using=Only(*events))
