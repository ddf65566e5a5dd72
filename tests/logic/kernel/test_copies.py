"""The named theorems about a sample are true in small models, and false without their hypotheses."""

from itertools import chain, product
from random import Random as Seeded

import pytest
import sympy as sp

from verify import Copies, E, Finite, Random, RandomVector, Vector, axis, dot
from verify.logic import kernel as k
from verify.logic import library
from verify.logic.kernel.terms import call
from verify.logic.kernel.textbook.copies import of_examples
from verify.logic.models import Model

from .judging import assert_each_is_needed, assert_sound
from .notation import mean, op, rel, term

x, y, X, Y = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y")
G, Phi, z, w = Random("G"), Random("Phi"), RandomVector("z"), Vector("w")
a, b, f, g, i, m, n, s, t, v = sp.symbols("a b f g i m n s t v", real=True)
half, tenth, Z = sp.S.Half, sp.Rational(1, 10), Random("Z", law="gaussian")
LABEL = sp.Lambda((w, s), s)
COINS = {x: [1], y: Finite({-1: half, 1: half}), X: Copies(x), Y: Copies(y), f: LABEL}
REPEATED = {Y: lambda _: y}


def first(vector):
    return dot(vector, axis(1))


def sample(rng):
    chance = rng.choice([half, tenth, 1 - tenth])
    law = Finite({((rng.randint(-1, 1),), -1): chance, ((1,), rng.randint(0, 1)): 1 - chance})
    function = rng.choice([LABEL, sp.Lambda((w, s), s * first(w)), sp.Lambda((w, s), s**2)])
    return {(x, y): law, X: Copies(x), Y: Copies(y), f: function}


def indices(rng):
    return sample(rng) | {m: rng.randint(-1, 2), i: rng.randint(0, 2), n: rng.randint(0, 3)}


def later(rng):
    values, body = sample(rng), rng.choice([first(w) * Y[2], (first(w) - Y[2]) ** 2, first(w) + Y[3]])
    values |= {m: 1, n: 3, G: rng.choice([1, 1 + Y[1]]), z: Y[1] * X[1], Phi: sp.Lambda(w, body)}
    return values | {g: sp.Lambda(w, E(body) + rng.choice([0, 1]))}


def tails(rng):
    values = {n: rng.randint(1, 4), t: rng.choice([tenth, half, 1, 9 * tenth, 2])}
    return sample(rng) | values | {a: -1, b: 1, v: E(y**2 * sp.exp(abs(y)))}


MODELS = {
    "example": (indices, 20, 5),
    "copy": (indices, 12, 5),
    "fresh": (later, 6, 6),
    "hoeffding": (tails, 12, 12),
    "bernstein": (tails, 12, 10),
}

_FRESH = COINS | {m: 1, n: 2, G: 1, z: Y[1] * axis(1), Phi: sp.Lambda(w, first(w) * Y[2]), g: sp.Lambda(w, 0)}
_TAIL = COINS | {n: 1, t: 1, a: -1, b: 1, v: 3}
_TRIVIAL = "The bound is at least 1 for n ≤ 0, where there is no mean to speak of."
# For each hypothesis, in order, a model in which the axiom is false without it, or why there is none.
WITHOUT = {
    "example": [COINS | {m: 2, i: 1, n: 2}, COINS | {m: 1, i: 2, n: 1}],
    "copy": [
        COINS | {Y: Copies(y + 1), i: 1},
        "A sample says nothing of example 0, but the evaluator knows only samples in which it is a copy too.",
    ],
    "relabelled": [COINS | REPEATED | {m: 0}, "As for `copy`."],
    "fresh": [
        _FRESH | REPEATED,
        "True without it, since no examples determine only constants. It keeps the later ones in the sample.",
        _FRESH | {G: -1, g: sp.Lambda(w, 1)},
        _FRESH | {G: 1 + Y[2], z: [1]},
        _FRESH | {z: Y[2] * axis(1)},
        _FRESH | {Phi: sp.Lambda(w, first(w) * Y[1])},
        _FRESH | {g: sp.Lambda(w, -1)},
        "Only a continuous law lacks a mean, and the evaluator decides `Determined` under finite ones.",
        "As for the last.",
    ],
    "hoeffding": [
        _TAIL | REPEATED | {n: 4},
        _TRIVIAL,
        _TAIL | {t: -1},
        "True without it, whatever 1/0 is. It makes the bound defined.",
        _TAIL | {a: 0},
        _TAIL | {b: 0},
    ],
    "bernstein": [
        _TAIL | REPEATED | {n: 8},
        _TRIVIAL,
        _TAIL | {t: -1},
        _TAIL | {b: -1, t: half, v: half + tenth**2},
        _TAIL | {y: Z**3, t: 1 + tenth**2, v: -1},
        _TAIL | {n: 1, b: tenth, v: 0},
    ],
}


def test_each_has_its_models():
    assert sorted([*MODELS, "relabelled"]) == sorted(WITHOUT) == sorted([*of_examples(), "example"])


@pytest.mark.parametrize("name", MODELS)
def test_it_is_true(name):
    (draw, count, at_least), rng = MODELS[name], Seeded(name)
    assert_sound(((library.theorem(name), Model(draw(rng), junk=-1)) for _ in range(count)), at_least)


@pytest.mark.parametrize("seed", range(4))
def test_two_relabelled_examples_have_the_law_of_two_copies(seed):
    """The evaluator does not recognise a shifted sample, so the joint law is compared point by point."""
    points, labels, point, label = k.axioms()["relabelled"].conclusion.args
    model, grid = Model(sample(Seeded(seed)) | {m: seed}), list(product((-1, 0, 1), repeat=2))

    def chance(examples, values):
        pairs = [(op("dot", vector, op("axis", 1)), number) for vector, number in examples]
        tests = (rel(side, "==", value) for side, value in zip(chain(*pairs), values, strict=True))
        return model.value(mean(op("if", op("and", *tests), 1, 0)))

    two = [(call(points, term(index)), call(labels, term(index))) for index in (1, 2)]
    law = {values: chance([(point, label)], values) for values in grid}
    assert sum(law.values()) == 1
    for one, other in product([values for values in grid if law[values]], repeat=2):
        assert chance(two, one + other) == law[one] * law[other]


@pytest.mark.parametrize("name", WITHOUT)
def test_it_is_false_without_any_one_hypothesis(name):
    assert_each_is_needed(library.statement(name), WITHOUT[name])
