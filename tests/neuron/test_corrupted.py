"""Labels are ε-corrupted if the loss comes arbitrarily close to ε. It need not get there."""

import pytest
import sympy as sp

from verify import Claim, EvidenceError, Exists, Finite, Random, RandomVector, Vector, WithSlope, evaluate
from verify.logic.kernel import read
from verify.logic.models import Model
from verify.neuron import Corrupted, Loss, activation

x, y, w, sigma = RandomVector("x"), Random("y"), Vector("w"), WithSlope("sigma")
epsilon = sp.Symbol("epsilon", positive=True)
corrupted = Corrupted(y, epsilon, sigma, x)


def test_every_level_above_the_infimum_is_reached_but_not_the_infimum():
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(
        hypotheses=[corrupted], conclusion=Exists(w, Loss(w, sigma, x, y) <= 2 * epsilon)
    )
    with pytest.raises(EvidenceError):
        part.specialise(corrupted, epsilon)
    part.conclude(using=[part.specialise(corrupted, 2 * epsilon)])
    assert part.on_trust == []


def test_a_model_shows_it_by_one_of_its_vectors():
    values = {x: Finite({(1,): 1}), y: 1, sigma: activation("relu"), epsilon: sp.Rational(1, 8)}
    assert evaluate(corrupted, values | {w: [sp.S.Half]}) is True
    assert Model(values | {w: [0]}).truth(read(corrupted)) is None


def test_a_vector_of_the_model_settles_an_existence():
    values = {x: Finite({(1,): 1}), y: 7, sigma: activation("relu"), Vector("v"): [7]}
    assert evaluate(Exists(w, Loss(w, sigma, x, y) <= 0), values) is True
