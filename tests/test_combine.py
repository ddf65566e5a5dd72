import pytest
import sympy as sp

from verify import Claim, EvidenceError, Random

a, b, c = sp.symbols("a b c", real=True)
k = sp.Symbol("k", positive=True)


def part(*hypotheses):
    return Claim("demo/sum", "A sum", source="pdf", page=1).part(hypotheses=hypotheses, conclusion=k > 1)


def test_facts_are_weighted_multiplied_and_added():
    first, second = abs(a) <= b, c >= 1
    proof = part(first, second)
    step = proof.combine(abs(a) * c / k <= b * c / k + a**2, "", (first, second, 1 / k), (first, 1 / k))
    assert step.kind == "machine" and not proof.on_trust


def test_it_works_at_an_outcome():
    X = Random("X")
    proof = part(X <= k)
    with proof.at_an_outcome():
        proof.combine(X / k <= 1, "", (proof.derive(X <= k), 1 / k))


@pytest.mark.parametrize(("goal", "weight"), [(a * c <= b * c, c), (a + 1 <= b, 1)])
def test_a_weight_and_the_rest_have_to_be_nonnegative(goal, weight):
    with pytest.raises(EvidenceError):
        part(a <= b).combine(goal, "", (a <= b, weight))


def test_an_equation_is_refused():
    with pytest.raises(TypeError, match="comparison"):
        part(sp.Eq(a, b)).combine(a <= b, "", sp.Eq(a, b))
