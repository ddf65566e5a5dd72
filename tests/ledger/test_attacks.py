"""Parts, and what they take on trust, are attacked."""

import pytest
import sympy as sp

from verify import Axiom, Claim, E, EvidenceError, Finite, Random

X, (a, C) = Random("X"), sp.symbols("a C", positive=True)
FALSE, TRUE = E(X**2) <= 2 * E(X) ** 2, E(X) ** 2 <= E(X**2)


def part(**statement):
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(**statement)


def test_a_false_part_with_a_kind_instance_cannot_be_recorded():
    wrong = part(conclusion=FALSE)
    wrong.instance("A constant.", {X: Finite({1: 1})})
    wrong.control("Too small.", conclusion=E(X**2) <= E(X) ** 2 / 2)
    with pytest.raises(
        EvidenceError, match=r"has no witness, but it is refuted: it fails at \{X: Finite.*where"
    ):
        wrong.record()


def test_an_open_part_that_is_false_warns():
    wrong = part(conclusion=FALSE)
    wrong.leave_open("A proof.")
    with pytest.warns(UserWarning, match="left open, but it is refuted"):
        assert wrong.record()["verdict"] == "open"


@pytest.mark.parametrize("conclusion", [FALSE, a**2 >= a])
def test_what_an_attack_finds_serves_as_the_witness(conclusion):
    wrong = part(conclusion=conclusion)
    witness = wrong.witness("Found by the search.", values=wrong.attack().witness)
    witness.refute()
    assert witness.complete


def test_a_false_step_on_trust_is_refused_and_a_true_one_is_not():
    lemma = part(hypotheses=[E(X**2) <= 1], conclusion=E(X) <= 1)
    with pytest.raises(EvidenceError, match="the step on trust .* is refuted"):
        lemma.cite("jensen", E(X**2) <= E(X) ** 2, "The wrong way round.")
    assert not lemma.on_trust
    lemma.cite("jensen", E(X) ** 2 <= 1, "By the hypothesis.")
    with lemma.suppose(E(X) >= 1):
        lemma.cite("jensen", E(X**2) <= E(X) ** 2, "True in this case.")
    assert len(lemma.on_trust) == 2


def test_a_false_axiom_is_refused():
    with pytest.raises(EvidenceError, match="the axiom 'Reverse' is refuted"):
        Axiom("Reverse", conclusion=FALSE, source="Folklore")


def test_one_model_does_not_refute_a_universal_constant():
    lemma = part(conclusion=E(X) ** 2 <= C * E(X**2), constants=[C])
    with pytest.raises(EvidenceError, match="C is a universal constant"):
        lemma.attack()
    assert lemma.attack(at={C: sp.S.Half}).outcome == "refuted"
    lemma.leave_open("A proof.")
    assert lemma.record()["verdict"] == "open"
    found = lemma.best_constant(C)
    assert sp.Rational(99, 100) < found.lower < found.upper == 1


def test_words_are_not_attacked():
    lemma = part(conclusion=FALSE, setting=["X is constant."])
    lemma.cite("jensen", FALSE, "It is constant.")
    with pytest.raises(EvidenceError, match="partly in words"):
        lemma.attack()
