"""Each axiom and each lemma of the library is true in models, and no hypothesis of an axiom can be spared."""

from random import Random

import pytest
import sympy as sp

from verify.engine.laws import Gaussian, Laplace
from verify.logic import kernel as k
from verify.logic import library
from verify.logic.kernel.terms import VECTOR, Term, both, implies, opened
from verify.logic.kernel.textbook.learning import of_learning
from verify.logic.language import Random as RandomNumber
from verify.logic.language import RandomVector, Vector, WithSlope
from verify.logic.models import Finite, Model

from .generator import FUNCTIONS, VALUES
from .judging import assert_sound, holds

X, Y, z = RandomNumber("X"), RandomNumber("Y"), RandomVector("z")
u, v, F, G = Vector("u"), Vector("v"), WithSlope("F"), WithSlope("G")
a, b, c, m, f, g, p, q, P, s, t, gamma = sp.symbols("a b c m f g p q P s t gamma", real=True)
n, Q = sp.symbols("n Q", integer=True)
Z = RandomNumber("Z", law="gaussian")
COIN, HEAVY = Finite({-1: sp.S.Half, 1: sp.S.Half}), sp.exp(Z**2)
NORMAL = sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi)
FIFTH, THIRD = sp.Rational(1, 5), sp.Rational(1, 3)
FRAMES = [
    ([1, 0], [0, -1]),
    ([3 * FIFTH, 4 * FIFTH], [-4 * FIFTH, 3 * FIFTH]),
    ([THIRD, 2 * THIRD, 2 * THIRD], [2 * THIRD, THIRD, -2 * THIRD]),
    ([1], [1]),
]


def line(body):
    return sp.Lambda(t, body)


def plane(body):
    return sp.Lambda((s, t), body)


def sloped(body, slope=None):
    return line(body), line(sp.diff(body, t) if slope is None else slope)


def finite(rng):
    def law(point):
        points = list(dict.fromkeys(point() for _ in range(20)))[:3]
        return Finite(dict(zip(points, (THIRD, 2 * THIRD, 0), strict=True)))

    def number():
        return rng.choice(VALUES)

    size = rng.randint(1, 3)
    laws = rng.choice([{X: law(number), Y: law(number)}, {(X, Y): law(lambda: (number(), number()))}])
    vectors = {w: [number() for _ in range(size)] for w in (u, v)}
    return laws | vectors | {x: number() for x in (a, b, c)} | {h: rng.choice(FUNCTIONS) for h in (f, g)}


def mixed(rng):
    """Sometimes X is continuous."""
    values = finite(rng)
    return values | {X: rng.choice([Z, Z**2, 2 * Z + 1])} if X in values and rng.random() < 0.25 else values


def tangent(rng):
    values = finite(rng)
    law = values.get(X) or values[X, Y]
    centre = sum(chance * (point if X in values else point[0]) for point, chance in law.items())
    return values | {f: line(t**2), c: 2 * centre + rng.choice([0, 0, 1])}


def density(rng):
    law, formula = rng.choice(
        [(Z, NORMAL), (2 * Z + 1, NORMAL.subs(t, (t - 1) / 2) / 2), (Laplace(t), sp.exp(-abs(t)) / 2)]
    )
    return {X: law, p: line(formula), f: line(rng.choice([t**2, t + 1, t**4]))}


def density_in_plane(rng):
    body = rng.choice([s**2, s * t + 1, s**2 * t**2])
    return {(X, Y): Gaussian(s, t), p: plane(NORMAL * NORMAL.subs(t, s)), f: plane(body)}


def comparison(rng):
    weight = rng.choice([sp.exp(-(t**2)), 1 / (1 + t**2)])
    return {f: line(weight * rng.choice([1, -1, sp.S.Half])), g: line(2 * weight)}


def comparison_in_plane(rng):
    weight = sp.exp(-(s**2) - t**2)
    return {f: plane(weight * rng.choice([1, -1, sp.S.Half])), g: plane(2 * weight)}


def frame(rng):
    return dict(zip((u, v), rng.choice(FRAMES), strict=True)) | {z: "gaussian"}


def increments(rng):
    pool = [sloped(t), sloped(-t), sloped(t**2), sloped(3 * t), sloped(abs(t), sp.sign(t))]
    ends = sorted(rng.choice(VALUES) for _ in "ab")
    return {F: rng.choice(pool), G: rng.choice(pool), a: ends[0], b: ends[1]}


def induction(rng):
    return {P: line(rng.choice([t >= 0, t**2 >= t, t**2 > 3, t < 2])), m: rng.randint(-2, 3)}


def approximation(rng):
    numbers = [sp.Rational(rng.randint(-40, 40), rng.choice([7, 11, 13])) for _ in range(3)]
    return {a: numbers, n: rng.randint(0, 2), Q: rng.randint(1, 3)}


# How to draw a model, how many to draw, and in how many the hypotheses have to be met.
def partial_sums(rng):
    slope, ends = rng.randint(-3, 3), {sp.Symbol(end, integer=True): rng.randint(-2, 3) for end in "mn"}
    return {Y: COIN, X: lambda k: (slope * k + Y) ** 2, **ends}


MODELS = {
    "constant": (finite, 10, 10),
    "linearity": (mixed, 20, 20),
    "positivity": (mixed, 30, 8),
    "domination": (finite, 30, 5),
    "independence": (finite, 30, 10),
    "density": (density, 5, 5),
    "density-plane": (density_in_plane, 2, 2),
    "comparison": (comparison, 4, 4),
    "comparison-plane": (comparison_in_plane, 2, 2),
    "gaussian": (lambda rng: {X: rng.choice([Z, -Z, Gaussian(t), 2 * Z, COIN])}, 10, 4),
    "gaussian-line": (frame, 8, 8),
    "gaussian-plane": (frame, 8, 4),
    "increments": (increments, 16, 5),
    "induction": (induction, 16, 5),
    "dirichlet": (approximation, 6, 6),
    "monotonicity": (finite, 30, 5),
    "cauchy-schwarz": (mixed, 20, 20),
    "minkowski": (finite, 20, 15),
    "markov": (finite, 40, 8),
    "sum-linearity": (partial_sums, 12, 12),
    "jensen": (tangent, 10, 4),
    "vector-cauchy-schwarz": (finite, 20, 20),
    "triangle": (finite, 20, 15),
}
MARGINALS = {"marginal-bounds": line(NORMAL), "marginal-bounds-plane": plane(NORMAL * NORMAL.subs(t, s))}

_FRAME = {z: "gaussian", u: [1, 0], v: [0, 1]}
_ATOM = Finite({(1, 0): 1})
_LINES = {F: sloped(t), G: sloped(2 * t), a: 0, b: 1}
# For each hypothesis of each axiom, in order, a model in which the axiom is false without it.
WITHOUT = {
    "constant": [],
    "linearity": [{X: HEAVY, Y: 0, a: 1, b: 1}, {X: 0, Y: HEAVY, a: 1, b: 1}],
    "positivity": [{X: HEAVY}, {X: -1}],
    "domination": [{X: HEAVY, Y: HEAVY}, {X: HEAVY, Y: 0}],
    "independence": [
        {X: COIN, Y: X, f: line(t), g: line(t)},
        {X: HEAVY, Y: 1, f: line(t), g: line(t)},
        {X: 1, Y: HEAVY, f: line(t), g: line(t)},
    ],
    "density": [{X: 0, p: line(NORMAL), f: line(t**2)}],
    "density-plane": [{X: 0, Y: 0, p: plane(NORMAL * NORMAL.subs(t, s)), f: plane(s**2)}],
    "comparison": [{f: line(1), g: line(1)}, {f: line(NORMAL), g: line(0)}],
    "comparison-plane": [{f: plane(1), g: plane(1)}, {f: plane(1), g: plane(0)}],
    "gaussian": [{X: COIN}],
    "gaussian-line": [_FRAME | {z: _ATOM}, _FRAME | {u: [2, 0]}],
    "gaussian-plane": [_FRAME | change for change in ({z: _ATOM}, {u: [0, 0]}, {v: [0, 0]}, {v: [1, 0]})],
    "increments": [
        _LINES | change for change in ({F: sloped(3 * t, 1)}, {G: sloped(-t, 2)}, {b: -1}, {F: sloped(3 * t)})
    ],
    "induction": [{P: line(t > 0), m: 0}, {P: line(t < 1), m: 0}],
    "dirichlet": [{a: [0, 0], n: -1, Q: 2}, {a: [0, 0], n: 1, Q: -1}],
}


def test_every_axiom_and_lemma_has_its_models():
    apart = of_learning()  # These have test_learning.py.
    assert sorted([*MODELS, *MARGINALS, *apart]) == sorted(library.names())
    assert {name: len(models) for name, models in WITHOUT.items()} == {
        name: len(axiom.hypotheses) for name, axiom in k.axioms().items() if name not in apart
    }


@pytest.mark.parametrize("name", library.names())
def test_a_named_theorem_is_as_stated_and_has_nothing_on_trust(name):
    theorem, stated = library.theorem(name), library.statement(name)
    assert not theorem.hypotheses
    assert theorem.conclusion == implies(both(*stated.hypotheses), stated.conclusion)
    assert {support.kind for support in theorem.rests_on} <= {"axiom", "oracle"}
    assert name in library.LEMMAS or theorem.rests_on == {k.Support("axiom", name)}


@pytest.mark.parametrize("name", MODELS)
def test_a_named_theorem_is_true(name):
    (draw, count, at_least), rng, theorem = MODELS[name], Random(name), library.theorem(name)
    assert_sound(((theorem, Model(draw(rng), junk=rng.choice([0, -1, 7]))) for _ in range(count)), at_least)


def pinned(term):
    """With the directions and the density left free, since the evaluator cannot search for a density."""
    if term.op in ("forall", "exists") and (term.op == "exists" or term.args[0].data.sort == VECTOR):
        return pinned(opened(term.args[0])[1])
    return Term(term.op, tuple(map(pinned, term.args))) if term.op in ("implies", "and") else term


@pytest.mark.parametrize("name", MARGINALS)
def test_weaker_bounds_hold_for_a_gaussian_marginal(name):
    stated = library.statement(name)
    values = {RandomVector("x"): "gaussian", gamma: MARGINALS[name], u: FRAMES[1][0], v: FRAMES[1][1]}
    values |= {a: FIFTH**3, p: FIFTH, q: FIFTH**2, f: line(1), g: line(1 + t)}
    for floor, expected in ((FIFTH**4, True), (1, False)):
        model = Model(values | {b: floor})
        assert model.truth(pinned(both(*stated.hypotheses))) is expected
        assert model.truth(pinned(stated.conclusion)) is expected


@pytest.mark.parametrize(("name", "place"), [(n, i) for n in WITHOUT for i in range(len(WITHOUT[n]))])
def test_an_axiom_is_false_without_any_one_hypothesis(name, place):
    axiom, model = k.axioms()[name], Model(WITHOUT[name][place], junk=-1)
    others = axiom.hypotheses[:place] + axiom.hypotheses[place + 1 :]
    assert holds(model, others, axiom.conclusion) is False
    assert model.truth(axiom.hypotheses[place]) is False
