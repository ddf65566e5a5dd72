"""Slips on the way to Theorem 12. In a small copy of each step, only the right one passes."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, Random, RandomVector, Vector, WithSlope, dot, norm, recall
from verify.ledger import failures
from verify.neuron import Gradient, Loss, RegularisedGradient, Sigmoidal, WellBehaved, angle

L, R, tau, mu, xi, rho, W, b = sp.symbols("L R tau mu xi rho W b", positive=True)
w, target, e = Vector("w"), Vector("w^*"), Vector("e")
x, y, sigma = RandomVector("x"), Random("y"), WithSlope("sigma")
change, noise = sigma(dot(w, x)) - sigma(dot(target, x)), sigma(dot(target, x)) - y
F, F_star, D = Loss(w, sigma, x, y), Loss(target, sigma, x, y), E(change**2)


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    monkeypatch.setattr(failures, "_SEARCH_SECONDS", 0.01)


def stated(hypotheses, conclusion):
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        hypotheses=hypotheses, conclusion=conclusion
    )


def only_the_first_follows(part, right, slip, *using):
    part.derive(right, using=using, alone=True)
    with pytest.raises(EvidenceError):
        part.derive(slip, using=using, alone=True)


def test_the_regulariser_may_pull_away_from_the_target():
    ridged, plain = RegularisedGradient(w, rho, sigma, x, y), Gradient(w, sigma, x, y)
    part, p = stated([sp.Ne(w, 0)], dot(ridged, w - target) <= 1), sp.Symbol("p", real=True)
    facts = [part.unfold(ridged), part.define(W, norm(w)), part.define(p, dot(w, target) / W)]
    right, slip = (sp.Eq(dot(ridged - plain, w - target), rho * W * gap) for gap in (W - p, abs(W - p)))
    only_the_first_follows(part, right, slip, *facts)


def test_splitting_the_loss_costs_a_factor_two():
    part = stated([], F <= D + 2 * F_star)
    with pytest.raises(EvidenceError):
        part.lift((change + noise) ** 2 <= change**2 + noise**2)
    lifted = part.lift((change + noise) ** 2 <= 2 * change**2 + 2 * noise**2)
    only_the_first_follows(part, part.conclusion, F <= D / 2 + F_star, lifted)


def test_lemma_43_needs_the_true_ratio_of_the_lengths():
    shape = [WellBehaved(x, L, R), Sigmoidal(sigma, tau, mu, xi), L <= 1, mu <= 1, sp.Ne(w, 0)]
    part = stated([*shape, angle(w, target) <= sp.pi / 4, norm(w) <= 2 * norm(target)], D <= 1)
    lemma = recall("dktz22/lemma-43#explicit")
    part.use(lemma, {"v": target, "delta": 2}, using=[])
    with pytest.raises(EvidenceError):
        part.use(lemma, {"v": target, "delta": 1}, using=[])


def test_lemma_13_adds_roots_and_not_squares():
    part = stated([], F <= D + 2 * F_star)
    added = part.apply("minkowski", {"X": change, "Y": noise})
    signs = part.derive((D >= 0) & (E(noise**2) >= 0) & (E((change + noise) ** 2) >= 0), using=[])
    h, p, q = sp.symbols("h p q", real=True)
    named = [part.define(name, E(term**2)) for name, term in ((h, change + noise), (p, change), (q, noise))]
    right, slip = h <= (sp.sqrt(p) + sp.sqrt(q)) ** 2, h <= p + q
    only_the_first_follows(part, right, slip, added, signs, *named)


@pytest.mark.parametrize(
    ("power", "roof"),
    [(2, lambda t: sp.exp(-L * abs(t))), (1, lambda t: sp.S.One)],
    ids=["claim-36", "claim-27"],
)
def test_the_envelope_keeps_its_factor(power, roof):
    term = abs(dot(e, x)) ** power * sp.exp(-b * abs(dot(e, x)))
    part = stated([WellBehaved(x, L, R), sp.Eq(norm(e), 1)], E(term) <= 1)
    bound = part.envelope(term, below=lambda t: roof(t) / L)
    with pytest.raises(EvidenceError):
        part.envelope(term, below=roof)
    only_the_first_follows(part, bound.relation, bound.relation.lhs <= L * bound.relation.rhs, bound)
