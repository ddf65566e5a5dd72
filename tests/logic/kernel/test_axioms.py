"""Each axiom and each lemma of the library is true in models, and false without its hypotheses."""

from random import Random

import pytest
import sympy as sp

from verify.engine.laws import Gaussian, Laplace
from verify.logic import kernel as k
from verify.logic import library
from verify.logic.kernel.terms import VECTOR, Term, both, implies, opened
from verify.logic.kernel.textbook.copies import of_examples
from verify.logic.kernel.textbook.learning import of_learning
from verify.logic.language import Random as RandomNumber
from verify.logic.language import RandomVector, Vector, WithSlope
from verify.logic.models import Finite, Model

from .generator import FUNCTIONS, VALUES
from .judging import assert_each_is_needed, assert_sound

X, Y, z = RandomNumber("X"), RandomNumber("Y"), RandomVector("z")
u, v, F, G = Vector("u"), Vector("v"), WithSlope("F"), WithSlope("G")
a, b, c, m, f, g, p, q, P, s, t, gamma = sp.symbols("a b c m f g p q P s t gamma", real=True)
j, n, Q = sp.symbols("j n Q", integer=True)
h, r = sp.symbols("h r", real=True)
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
    return laws | vectors | {x: number() for x in (a, b, c)} | {e: rng.choice(FUNCTIONS) for e in (f, g)}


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


def partial_sums(rng):
    slope, ends = rng.randint(-3, 3), {sp.Symbol(end, integer=True): rng.randint(-2, 3) for end in "mn"}
    return {Y: COIN, X: lambda k: (slope * k + Y) ** 2, **ends}


def sequences(rng):
    def entries(*shape):
        return {k: [rng.choice(VALUES) for _ in "xy"] if shape else rng.choice(pool) for k in range(-2, 5)}

    pool, ends = rng.choice([VALUES, [0, 1, 2]]), {end: rng.randint(-1, 3) for end in (j, m, n)}
    lower = entries()
    return ends | {a: lower, b: {k: lower[k] + rng.choice(pool) for k in lower}, Vector("z"): entries(2)}


def random_vector(rng):
    size = rng.randint(1, 3)
    first, second, direction = (tuple(rng.choice(VALUES) + shift for _ in range(size)) for shift in (0, 9, 0))
    return {z: rng.choice([Finite({first: THIRD, second: 2 * THIRD}), "gaussian"]), u: direction}


def tail(rng):
    law = Finite({0: THIRD, rng.choice([1, 2, FIFTH]): 2 * THIRD})
    return {X: law, g: line(sp.Piecewise((2 * THIRD, t < rng.choice([1, 2])), (0, True)))}


def events(rng):
    law = Finite({0: THIRD, 1: 2 * THIRD, -1: 0})
    return {X: law, P: line(rng.choice([t**2 + X >= 0, t**2 + X > 0, t * X < 5]))}


# How to draw a model, how many to draw, and in how many the hypotheses have to be met.
MODELS = {
    "layer-cake": (tail, 6, 3),
    "vector-mean": (random_vector, 8, 8),
    "countable": (events, 6, 2),
    "coordinates": (finite, 12, 12),
    "sum-monotonicity": (sequences, 20, 10),
    "telescoping": (sequences, 20, 10),
    "sum-splitting": (sequences, 30, 8),
    "one-term": (sequences, 20, 10),
    "sum-triangle": (sequences, 12, 12),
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
_ENDS = {m: 1, n: 1, j: 1}
_SQUARES = "The means that then do not exist need different values, and a model gives them all one."
_SEARCH = "The evaluator cannot rule out every net, or every density."
# For each hypothesis, in order, a model in which the theorem is false without it, or why there is none.
WITHOUT = {
    "layer-cake": [
        "X = -HEAVY breaks it, but the evaluator cannot bound the tail of that law at every point.",
        {X: 1, g: line(0)},
        {X: 1, g: line(1)},
    ],
    "vector-mean": [{z: [HEAVY, 0], u: [2, 0]}],
    "countable": [{P: line(t > 0)}],
    "coordinates": [],
    "net": [_SEARCH] * 2,
    "marginal-bounds": [_SEARCH] * 4,
    "marginal-bounds-plane": [_SEARCH] * 4,
    "monotonicity": [{X: -2 * HEAVY, Y: -2}, {X: 0, Y: HEAVY}, {X: 1, Y: 0}],
    "sum-linearity": [_ENDS | {X: lambda _: HEAVY}],
    "cauchy-schwarz": [{X: HEAVY, Y: 1}, {X: 1, Y: HEAVY}],
    "minkowski": [_SQUARES] * 2,
    "markov": [{X: HEAVY, c: 1}, {X: -1, c: 1}, {X: 1, c: -1}],
    "jensen": [
        {X: -3 * HEAVY, f: line(sp.Max(t, -2)), c: 1},
        {X: Z, f: line(sp.exp(t**2)), c: 0},
        {X: COIN, f: line(-(t**2)), c: 0},
    ],
    "vector-cauchy-schwarz": [],
    "triangle": [],
    "sum-monotonicity": [_ENDS | {a: line(1), b: line(0)}],
    "telescoping": [],
    "sum-splitting": [_ENDS | {j: -1, a: line(1)}],
    "one-term": [_ENDS | {a: line(-1)}],
    "sum-triangle": [],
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
    apart = [*of_examples(), "example", *of_learning(), "rotation"]  # These have files of their own.
    assert (
        sorted([*MODELS, *MARGINALS, "net", *apart]) == sorted([*WITHOUT, *apart]) == sorted(library.names())
    )
    assert [name for name in WITHOUT if len(WITHOUT[name]) != len(library.statement(name).hypotheses)] == []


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


@pytest.mark.parametrize(
    ("radius", "gap", "centres"),
    [
        (0, 1, [[0]]),
        (1, 2, [[0]]),
        (1, THIRD, [[-2 * THIRD], [0], [2 * THIRD]]),
        (1, 1, [[0, 0]]),
    ],
)
def test_a_ball_has_a_net(radius, gap, centres):
    """The evaluator cannot search for a net, so it is given one, and then one that misses its last point."""
    net = opened(opened(k.axioms()["net"].conclusion.args[0])[1].args[0])[1]
    values = {r: radius, h: gap, Vector("c"): dict(enumerate(centres, 1))}
    assert Model(values | {n: len(centres)}).truth(net) is True
    assert Model(values | {n: len(centres) - 1}).truth(net) is False


@pytest.mark.parametrize("name", [name for name in WITHOUT if not all(type(c) is str for c in WITHOUT[name])])
def test_a_named_theorem_is_false_without_any_one_hypothesis(name):
    assert_each_is_needed(library.statement(name), WITHOUT[name])
