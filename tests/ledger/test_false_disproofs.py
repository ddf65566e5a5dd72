"""A proved witness cannot refute a true statement by fixing its constant, or by a fault in a tactic."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, Gaussian, Prob, Random, expect
from verify.ledger.disproof import Disproof
from verify.logic import kernel

y, C, t = Random("y"), sp.Symbol("C", positive=True), sp.Symbol("t", real=True)


@pytest.fixture
def part():
    """True, with C = 1."""
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1)
    return claim.part(conclusion=Prob(y > 0) <= C, constants=[C])


def test_no_step_gives_the_constant_a_value(part):
    witness = part.witness("A slip.", values={y: 1}, model={})
    with pytest.raises(EvidenceError, match="every value of C"):
        witness.expectation(C, t**2 / 2, Gaussian(t))
    with pytest.raises(EvidenceError, match="every value of C"):
        witness.enclose(C, expect(t**2 / 2, Gaussian(t), digits=3))


def test_a_model_in_words_does_not_limit_the_constant(part):
    with pytest.raises(EvidenceError, match="restricts a universal constant"):
        part.witness("A slip.", values={y: 1}, given=[C < 1], model="Take any y.")


def test_a_witness_does_not_use_what_it_refutes(part):
    with pytest.raises(EvidenceError, match="cannot use it"):
        part.witness("A slip.", values={y: 1}, model={}).use(part)


def test_a_tactic_that_proves_something_else_refutes_nothing(part, monkeypatch):
    witness = part.witness("A slip.", values={y: 1}, model={})
    monkeypatch.setattr(Disproof, "_shown", lambda *_: kernel.conjoin())
    with pytest.raises(EvidenceError, match="not that the statement fails"):
        witness.refute()
