"""Conditional means of fair signs."""

import pytest
import sympy as sp

from verify import Copies, Finite, Random, RandomVector, evaluate
from verify.neuron.martingales import ConditionalMean

U, X, sign = Random("U"), RandomVector("X"), Random("s")
SIGNS = {sign: Finite({-1: sp.S.Half, 1: sp.S.Half}), U: Copies(sign), X: lambda _: [0]}


@pytest.mark.parametrize(
    ("term", "mean", "answer"),
    [(U[1] + U[2], U[1], True), (U[1] * U[2], 0, True), (U[1] + U[2], 0, False), (U[2], U[2], False)],
)
def test_a_mean_given_the_first_signs(term, mean, answer):
    assert evaluate(ConditionalMean(term, mean, X, U, 1), SIGNS) is answer
