"""The axioms of `learning` are true in small models, and false without each hypothesis.

The evaluator can refute a hypothesis about all sequences or all random variables, but not confirm one. Those
are the last of `rademacher` and the last two of `pinelis`; the models are chosen to meet them.
"""

from itertools import product

import pytest
import sympy as sp

from verify import Copies, Finite, Random, RandomVector, Vector, dot
from verify.logic import kernel as k
from verify.logic.chance import LIKELY
from verify.logic.kernel.terms import Term
from verify.logic.models import Model

half, (i, j), t = sp.S.Half, sp.symbols("i j", integer=True), sp.Symbol("t", real=True)
x, y, p, w = RandomVector("x"), Random("y"), Vector("p"), Vector("w")
DIGITS = sp.Lambda((j, i), sp.Piecewise((1, j / 2**i - sp.floor(j / 2**i) < half), (-1, True)))


def model(**values):
    keys = (Vector(name) if name in "uvxzXZ" else sp.Symbol(name.rstrip("_")) for name in values)
    return Model(dict(zip(keys, values.values(), strict=True)), junk=-1)


def signs(pattern, size):
    return [DIGITS(pattern, place + 1) for place in range(size)]


def best(size, candidates, value):
    """For each pattern of signs, the candidate that correlates with it most."""
    return {
        pattern: max(
            candidates, key=lambda u: sum(e * value(u, at) for at, e in enumerate(signs(pattern, size)))
        )
        for pattern in range(1, 2**size + 1)
    }


def truths(name, values):
    axiom = k.axioms()[name]
    return [values.truth(each) for each in axiom.hypotheses], values.truth(axiom.conclusion)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_digits_list_each_pattern_once(size):
    assert sorted(tuple(signs(each + 1, size)) for each in range(2**size)) == list(
        product((-1, 1), repeat=size)
    )


def contraction(points, shape, **changes):
    choices = best(len(points), [[-1], [1], [3]], lambda u, at: shape((u[0] - 1) * points[at]))
    values = {"epsilon": DIGITS, "n": len(points), "B": 3, "r": 2, "rho": 1, "v": [1], "u": choices}
    values |= {"z": {at + 1: [each] for at, each in enumerate(points)}, "phi": lambda _, t: shape(t)}
    return truths("contraction", model(**values | changes))


@pytest.mark.parametrize("points", [[3], [0], [3, -3], [1, 3, -2]])
@pytest.mark.parametrize("shape", [lambda t: t, lambda t: sp.Abs(t) + 5])
def test_contraction_is_true(points, shape):
    assert contraction(points, shape) == ([True] * 5, True)


@pytest.mark.parametrize(
    ("place", "change"),
    [
        (0, {"epsilon": lambda j, i: 2 * DIGITS(j, i)}),
        (1, {"n": 0}),
        (2, {"B": 2}),
        (3, {"r": 1}),
        (4, {"rho": half}),
    ],
)
def test_contraction_needs_each_hypothesis(place, change):
    assert contraction([3], lambda t: t, **change) == ([each != place for each in range(5)], False)


def halfspaces(points, **changes):
    normals = [list(each) for each in product((-2, -1, 0, 1, 2), repeat=len(points[0]))]
    choices = best(len(points), normals, lambda u, at: bool(sum(map(sp.Mul, u, points[at])) < 0))
    values = {"epsilon": DIGITS, "n": len(points), "c": 2, "a": lambda _: 2, "u": choices}
    return truths("sauer-massart", model(**values | {"z": dict(enumerate(points, 1))} | changes))


@pytest.mark.parametrize("points", [[[1]], [[0], [1], [-1]], [[1, 0], [0, 1], [-1, -1]]])
def test_sauer_and_massart_are_true(points):
    assert halfspaces(points) == ([True] * 3, True)


@pytest.mark.parametrize(
    ("place", "change"), [(0, {"epsilon": lambda j, i: 9}), (1, {"n": -1, "c": -1}), (2, {"c": half})]
)
def test_sauer_and_massart_need_each_hypothesis(place, change):
    assert halfspaces([[1]], **change) == ([each != place for each in range(3)], False)


def uniform(size, **changes):
    """For f = w x + 1, with |w|, |x| ≤ 1, the complexity is at most 1/√n."""
    values = {"x": Finite({(1,): half, (-1,): half}), "y": 0, "X": Copies(x), "Y": Copies(y), "v": [0]}
    values |= {"epsilon": DIGITS, "n": size, "B": 1, "r": 1, "c": 2, "delta": sp.Rational(9, 10)}
    values |= {"R": 1 / sp.sqrt(size), "f": sp.Lambda((w, p), dot(w, p) + 1)}
    axiom, example = k.axioms()["rademacher"], model(**values | changes)
    event = (
        next(each for each in axiom.conclusion.args[0].args[0].args if each.op == "surely").args[0].args[1]
    )
    likely = Term("defined", (k.read(1 - sp.Symbol("delta", real=True)), event), LIKELY)
    return [example.truth(each) for each in axiom.hypotheses[:-1]], example.truth(likely)


@pytest.mark.parametrize("size", [1, 4])
def test_the_uniform_bound_is_true(size):
    assert uniform(size) == ([True] * 6, True)


@pytest.mark.parametrize(
    ("place", "size", "change"),
    [
        (0, 1, {"epsilon": lambda j, i: 0, "R": 0}),
        (1, 1, {"n": 0, "R": 0}),
        (2, 9, {"X": lambda _: [1]}),
        (3, 1, {"B": 0, "R": 0}),
        (4, 1, {"delta": -1}),
        (5, 1, {"c": 0, "r": 0, "R": 0, "v": [1], "delta": half**3}),
    ],
)
def test_the_uniform_bound_needs_each_hypothesis(place, size, change):
    assert uniform(size, **change) == ([each != place for each in range(6)], False)


def test_the_uniform_bound_needs_the_complexity():
    assert uniform(1, R=0) == ([True] * 6, False)


def walk(law, size, radius, rate, moment, **changes):
    values = {"x": law, "y": 0, "X": Copies(x), "Y": Copies(y), "Z": Copies(x), "n": size, "r": radius}
    example = model(**values | changes, lambda_=rate, b=lambda _: sp.log(moment))
    return truths("pinelis", example)


SQUARE = Finite(dict.fromkeys([(1, 0), (-1, 0), (0, 1), (0, -1)], half**2))


@pytest.mark.parametrize(("size", "radius"), [(0, 0), (0, 1), (1, 1), (3, 3)])
def test_pinelis_is_true(size, radius):
    hypotheses, conclusion = walk(SQUARE, size, radius, half, sp.exp(half) - half)
    assert conclusion is True and False not in hypotheses


def test_pinelis_needs_the_mean_and_the_moment():
    hypotheses, conclusion = walk(Finite({(1,): 1}), 3, 3, half, sp.exp(half) - half)
    assert (hypotheses[2], conclusion) == (False, False)
    hypotheses, conclusion = walk(SQUARE, 1, 1, 2, 1)
    assert (hypotheses[3], conclusion) == (False, False)


def test_pinelis_needs_a_positive_rate_and_steps_that_the_examples_determine():
    hypotheses, conclusion = walk(SQUARE, 1, -10, -1, sp.exp(-1) + 1)
    assert (hypotheses[0], conclusion) == (False, False) and False not in hypotheses[1:]
    hypotheses, conclusion = walk(SQUARE, 3, 3, half, sp.exp(half) - half, Z=lambda _: x)
    assert (hypotheses[1], conclusion) == (False, False) and False not in hypotheses[2:]
