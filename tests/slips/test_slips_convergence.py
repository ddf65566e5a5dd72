"""Slips in Claim 51 and Theorem 22. In a small copy of each step, only the right one passes."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, ForAll, Only, Vector, dimension, norm, recall
from verify.ledger import failures
from verify.logic.tactics import hints

B, h, eta, gamma = sp.symbols("B h eta gamma", positive=True)
g, w, M, Phi = Vector("g"), Vector("w"), sp.Symbol("M", real=True), sp.Function("Phi", real=True)
MOVED = w - eta * g(w)
CHECKS = {
    "a step stays in the ball": norm(MOVED) <= B,
    "a step lowers the objective": Phi(MOVED) <= Phi(w) - eta * norm(g(w)) ** 2 / 2,
    "a flat point is good": sp.Implies(norm(g(w)) <= gamma, Phi(w) <= M),
}


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr(failures, "_SEARCH_SECONDS", 0.01)


def assuming(*hypotheses):
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    return claim.part(hypotheses=hypotheses, conclusion=norm(w) <= B)


def test_the_size_of_a_net_has_the_dimension_in_its_exponent():
    part, n, entropy = assuming(h <= B), sp.Symbol("n", integer=True), sp.log(1 + 2 * B / h)
    net = part.obtain(Vector("c"), part.obtain(n, part.apply("net", {"r": B})))
    size = part.derive(n <= sp.exp(dimension * entropy), using=Only(net))
    with pytest.raises(EvidenceError):
        part.derive(n <= sp.exp(entropy), using=[size])


@pytest.mark.parametrize("deleted", CHECKS)
def test_descent_needs_each_of_its_checks(deleted, monkeypatch):
    # The lemma is false without the check, so the dearer searches would only take longer to fail.
    monkeypatch.setattr(hints, "SOURCES", hints.SOURCES[:1])

    def descend(checks):
        part = assuming(ForAll(w, sp.Implies(norm(w) <= B, sp.And(*checks))))
        return part.use(recall("dktz22/thm-22#descent"), {"T": 1})

    assert descend(CHECKS.values()).uses == ("dktz22/thm-22#descent",)
    with pytest.raises(EvidenceError):
        descend(check for name, check in CHECKS.items() if name != deleted)
