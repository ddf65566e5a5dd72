"""Claim 37: the right steps pass, and neither τ for τ² nor a box counted twice does."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, RandomVector, Vector, WithSlope, dot, norm, recall
from verify.neuron import Sigmoidal, WellBehaved, activation

L, R, tau, mu, xi, c = sp.symbols("L R tau mu xi c", positive=True)
s, t = sp.symbols("s t", real=True)
e, n, x, sigma, ramp = Vector("e"), Vector("n"), RandomVector("x"), WithSlope("sigma"), activation("ramp")


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)


def stated(hypotheses, conclusion):
    claim = Claim("demo/claim-1", "A copy of a step", source="pdf", page=1)
    return claim.part(hypotheses=hypotheses, conclusion=conclusion)


def test_the_ramp_costs_two_factors_of_tau():
    signal = (sigma(t) - sigma(s)) * sigma.slope(t) * (t - s)
    of_ramp = (ramp.symbolic(t) - ramp.symbolic(s)) * ramp.symbolic_slope(t) * (t - s)
    part = stated([Sigmoidal(sigma, tau, mu, xi)], signal >= tau**2 * of_ramp)
    rise = part.use(recall("dktz22/claim-37#rise"))
    with pytest.raises(EvidenceError, match="does not follow"):
        part.derive(signal >= tau * of_ramp, using=[rise])
    part.conclude(using=[rise])
    assert part.on_trust == []


def test_the_box_counts_once():
    error = sp.Piecewise((dot(n, x) ** 2, (abs(dot(n, x)) <= R) & (abs(dot(e, x)) <= c)), (0, True))
    frame = [WellBehaved(x, L, R), sp.Eq(norm(e), 1), sp.Eq(norm(n), 1), sp.Eq(dot(n, e), 0), c <= R]
    once = 4 * L * R**3 * c / 3
    part = stated(frame, E(error) >= once)
    floor = part.floor(error, over=[dot(n, x), dot(e, x)])
    with pytest.raises(EvidenceError, match="does not follow"):
        part.derive(E(error) >= 2 * once, using=[floor])
    part.conclude(using=[floor])
    assert part.on_trust == []
