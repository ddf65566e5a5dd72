"""The definitions that quantify over functions, in models where the answer is plain."""

import pytest
import sympy as sp

from verify import Copies, Finite, Gaussian, Random, RandomVector, Vector, WithSlope, evaluate
from verify.engine.errors import Undecided
from verify.neuron import activation
from verify.neuron.conditional import Centred, FewPatterns, MartingaleDifference, SubGaussian

x, X, y, Y, v, sigma = *map(RandomVector, "xX"), *map(Random, "yY"), Vector("v"), WithSlope("sigma")
COIN = {x: [1], y: Finite({-1: sp.S.Half, 1: sp.S.Half}), X: Copies(x), Y: Copies(y), v: [1]}


@pytest.mark.parametrize(
    ("step", "answer"), [(Y[2], True), (Y[1] * Y[2], True), (Y[1], False), (Y[3], False), (Y[2] + 1, False)]
)
def test_a_martingale_difference(step, answer):
    assert evaluate(MartingaleDifference(step, X, Y, 2), COIN) is answer


def test_a_continuous_step_is_not_taken_for_its_own_mean():
    fair_sign = sp.Piecewise((1, Y[2] > 0), (-1, True))
    with pytest.raises(Undecided):
        evaluate(MartingaleDifference(fair_sign, X, Y, 2), COIN | {y: Gaussian(sp.Symbol("t", real=True))})


@pytest.mark.parametrize(
    ("met", "unmet"),
    [
        (Centred(y, x), Centred(y, y * x)),
        (Centred(2 * y, x), Centred(y + 1, x)),
        (SubGaussian(y, 1), SubGaussian(9 * y, 1)),
        (FewPatterns(sigma, v, 2, 4), FewPatterns(sigma, v, 2, 1)),
    ],
)
def test_only_a_sufficient_condition_is_taken_for_an_answer(met, unmet):
    values = COIN | {sigma: activation("relu")}
    assert evaluate(met, values) is True
    with pytest.raises(Undecided):
        evaluate(unmet, values)
