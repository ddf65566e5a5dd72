"""fcg20's definitions, at values that can be worked out by hand."""

from contextlib import suppress

import pytest
import sympy as sp

from verify import Disk, Finite, Gaussian, Random, RandomVector, Vector, WithSlope, dot, evaluate
from verify.engine.errors import Undecided
from verify.neuron import activation
from verify.neuron import auxiliary as fcg20

v, w, X, x, y, sigma = *map(Vector, "vwX"), RandomVector("x"), Random("y"), WithSlope("sigma")
Y, (s, t), half = sp.IndexedBase("Y", real=True), sp.symbols("s t", real=True), sp.S.Half
LINE = {sigma: activation("relu"), v: [1], w: [-2], x: Finite({(1,): half, (-1,): half})}
SAMPLE = LINE | {X: {1: [1], 2: [-1]}, Y: {1: 3, 2: 1}, y: sigma(dot(v, x))}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (fcg20.CleanLoss(w, v, sigma, x), "5/4"),
        (fcg20.AuxiliaryLoss(w, v, sigma, x), "1"),
        (fcg20.AuxiliaryLossAt(w, v, sigma, X[2]), "2"),
        (fcg20.EmpiricalCleanLoss(w, v, sigma, X, 2), "5/4"),
        (fcg20.EmpiricalAuxiliaryLoss(w, v, sigma, X, 2), "1"),
        (dot(v, fcg20.GradientError(w, v, sigma, X, Y, 2)), "1/2"),
        (dot(v, fcg20.EmpiricalDescent(1, sigma, X, Y, 2, half)), "1/2"),
        (dot(v, fcg20.PopulationDescent(1, sigma, x, y, half, w)), "-3/2"),
        (dot(v, fcg20.OnlineSGD(2, v, sigma, X, half, w)), "-1"),
    ],
)
def test_a_term_has_its_value(term, value):
    assert evaluate(term, SAMPLE) == sp.Rational(value)


@pytest.mark.parametrize(
    ("statement", "relu", "leaky"),
    [
        (fcg20.IsReLU(sigma), True, False),
        (fcg20.Monotone(sigma, half), False, False),
        (fcg20.SlopeFloor(sigma, half**7, 3), False, True),
    ],
)
def test_what_is_asked_of_an_activation(statement, relu, leaky):
    assert [evaluate(statement, {sigma: activation(name)}) for name in ("relu", "leaky_relu")] == [
        relu,
        leaky,
    ]


def test_only_a_slope_with_a_floor_is_strictly_increasing():
    steep = sp.Lambda(s, sp.Max(s, 2 * s)), sp.Lambda(s, sp.Piecewise((2, s >= 0), (1, True)))
    assert evaluate(fcg20.StrictlyIncreasing(sigma), {sigma: steep}) is True
    with suppress(Undecided):
        assert evaluate(fcg20.StrictlyIncreasing(sigma), {sigma: activation("relu")}) is False


def test_the_minimiser():
    assert [evaluate(fcg20.Minimiser(u, sigma, x, y), SAMPLE) for u in (v, v / 2)] == [True, False]


@pytest.mark.parametrize(
    ("law", "alpha", "beta", "answer"),
    [
        (Disk(s, t, radius=3), 3, 1 / (9 * sp.pi), True),
        (Disk(s, t, radius=3), 3, 1 / (8 * sp.pi), False),
        (Disk(s, t, radius=3), 4, half**10, False),
        (Gaussian(s, t), 1, "9/100", True),
        (Gaussian(s, t), 1, "1/10", False),
        (Gaussian(s), 1, half**10, False),
        (Finite({(1, 0): 1}), 1, half**10, False),
    ],
)
def test_marginal_spread(law, alpha, beta, answer):
    assert evaluate(fcg20.Spread(x, alpha, sp.sympify(beta)), {x: law}) is answer


def test_a_mixture_has_the_spread_of_its_centred_part():
    z = RandomVector("z")
    values = {z: Disk(s, t, radius=1), v: [5, 0], y: Finite({0: half, 1: half}), x: z + y * v}
    assert evaluate(fcg20.Spread(x, 1, half / sp.pi), values) is True
    with pytest.raises(Undecided):
        evaluate(fcg20.Spread(x, 1, 1 / sp.pi), values)
