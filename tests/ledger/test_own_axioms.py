"""A user's axiom is counted on trust, and a closed form uses the hypotheses that it needs."""

import pytest
import sympy as sp

from verify import Axiom, Claim, E, EvidenceError, Gaussian, Random

X, Y, (p, M, theta, s, t) = Random("X"), Random("Y"), sp.symbols("p M theta s t", real=True)
LYAPUNOV = Axiom(
    "Lyapunov", hypotheses=[p >= 1], conclusion=E(abs(X)) ** p <= E(abs(X) ** p), source="Durrett, 1.6"
)


def stated(conclusion, **options):
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=conclusion, **options)


def test_an_own_axiom_has_its_hypotheses_proved_and_counts_once():
    part = stated(E(abs(Y)) ** 3 <= E(abs(Y) ** 3))
    with pytest.raises(EvidenceError, match="1/2 >= 1"):
        part.apply(LYAPUNOV, {X: Y, p: sp.S.Half})
    steps = [part.apply(LYAPUNOV, {X: Y, p: power}) for power in (1, 3)]
    part.conclude(using=steps)
    assert [(item["kind"], item["why"]) for item in part.on_trust] == [("axiom", "Lyapunov (Durrett, 1.6)")]
    assert steps[0].on_trust


def test_an_own_axiom_needs_a_source():
    with pytest.raises(ValueError, match="source"):
        Axiom("Mine", conclusion=E(X**2) >= 0, source=" ")


def test_an_expectation_uses_the_hypotheses_on_its_parameters():
    part = stated(M <= sp.S.Half, hypotheses=[theta > 0, theta < sp.pi], where={M: "the chance of a wedge"})
    wedge = sp.Piecewise((1, (s > 0) & (sp.cos(theta) * s + sp.sin(theta) * t > 0)), (0, True))
    step = part.expectation(M, wedge, Gaussian(s, t))
    assert sp.simplify(step.relation.rhs - (sp.pi - theta) / (2 * sp.pi)) == 0
