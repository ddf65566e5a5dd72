"""A user's axiom is counted on trust, and a closed form uses the hypotheses that it needs."""

import pytest
import sympy as sp

from verify import Axiom, Claim, E, EvidenceError, Gaussian, Random, Undecided

X, Y, (p, M, theta, t) = Random("X"), Random("Y"), sp.symbols("p M theta t", real=True)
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
    def mean(*hypotheses):
        part = stated(M <= 1, hypotheses=hypotheses, where={M: "a Laplace transform"})
        return part.expectation(M, sp.exp(-theta * t**2), Gaussian(t)).relation.rhs

    assert mean(theta > 0) == 1 / sp.sqrt(2 * theta + 1)
    with pytest.raises(Undecided, match="diverges"):
        mean(theta < 0)
