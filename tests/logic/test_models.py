"""The evaluator, against values worked out by hand or by mpmath."""

from fractions import Fraction

import mpmath
import pytest
import sympy as sp

import verify.neuron.deciders  # noqa: F401
from verify.engine.errors import Undecided
from verify.engine.laws import Density, Disk, Gaussian, Laplace, Square
from verify.logic.kernel.reading import read, read_statement
from verify.logic.language import (
    Converges,
    Definition,
    E,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Independent,
    Integrable,
    Prob,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    WithSlope,
    dot,
    norm,
)
from verify.logic.models import Finite, Model
from verify.neuron import ACTIVATIONS
from verify.neuron.definitions import Isotropic, Loss, Sigmoidal, Unbounded, WellBehaved

X, Y, Z, y = Random("X"), Random("Y"), Random("Z", law="gaussian"), Random("y")
u, v, w, x, z = Vector("u"), Vector("v"), Vector("w"), RandomVector("x"), RandomVector("z", law="gaussian")
a, b, s, t, x1, x2, C = sp.symbols("a b s t x1 x2 C", real=True)
k, n = sp.symbols("k n", integer=True)
f, c, sigma = sp.Function("f", real=True), sp.IndexedBase("c", real=True), WithSlope("sigma")
half, tenth = sp.S.Half, sp.Rational(1, 10)
COIN = Finite({-1: half, 1: half})
NORMAL = sp.Lambda(t, sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi))


@pytest.mark.parametrize(
    ("values", "term", "expected"),
    [
        ({X: Finite({0: half, 4: half}), Y: X**2}, E(X * Y), 32),
        ({(X, Y): Finite({(0, 1): tenth, (2, 3): 9 * tenth})}, Prob(X < Y - half) + E(X), 28 * tenth),
        ({X: COIN, Y: Laplace(t)}, E((X + Y) ** 4), 13),
        ({u: [1, 2, 2], v: 2 * u}, E(dot(v, z) ** 4) / norm(u), 1296),
        ({x: Disk(x1, x2), y: x1 * x2}, E(y**2), sp.Rational(2, 3)),
        ({c: [1, 2, 3], n: 2}, sp.Sum(c[k] ** 2, (k, 0, n)), 14),
        ({w: lambda i: [1, 0] if i == 0 else 2 * w[i - 1], u: [1, 1]}, dot(w[5], u), 32),
        ({f: lambda p: norm(p) ** 2, u: sp.Matrix([3, 4])}, f(u), 25),
    ],
)
def test_exact_values(values, term, expected):
    assert Model(values).value(read(term)) == expected


def test_a_gaussian_in_four_dimensions_with_an_enclosed_number_in_the_labels():
    size = E(sp.tanh(dot(v, z)) ** 2)
    model = Model({v: [1, 1, 1, 1], a: 1 / sp.sqrt(size), y: a * sp.tanh(dot(v, z))})
    expected = mpmath.quad(lambda r: mpmath.tanh(2 * r) ** 2 * mpmath.npdf(r), [-10, -1, 0, 1, 10])
    assert float(model.value(read(size))) == pytest.approx(float(expected), rel=1e-10)
    assert float(model.value(read(E(y**2)))) == pytest.approx(1, rel=1e-10)


def test_a_fixed_parameter_stays_fixed_at_a_random_value():
    spread = Definition("spread", [a, X], E((X - a) ** 2))
    assert Model({X: COIN}).value(read(E(spread(X, X)))) == 2
    assert Model({}).value(read(E(spread(Z, Z)))) == 2


def test_the_loss_of_relu():
    values = {sigma: ACTIVATIONS["relu"], x: Gaussian(x1, x2), w: [1, 0], v: [0, 1], y: sigma(dot(v, x))}
    model = Model(values)
    statement = read(sp.Eq(Loss(w, sigma, x, y), half - 1 / (2 * sp.pi)))
    assert model.truth(statement) is True
    assert model.explain(statement)[0].endswith(r"\approx 0.34085")
    assert model.latex()[1] == r"x \sim \mathcal{N}(0, I_2)"


@pytest.mark.parametrize(
    ("values", "statement", "expected"),
    [
        ({a: 0}, 1 / a > 0, None),
        ({a: 0}, (1 / a > 0) | (a < 1), True),
        ({f: sp.sqrt}, sp.Eq(E(f(Z) ** 2), 0), None),
        ({X: Finite({0: 0, 1: 1})}, X > 0, True),
        ({X: COIN}, X > 0, False),
        ({}, sp.Ne(Z, 0), True),
        ({}, Z**2 > 0, True),
        ({}, Z < 5, False),
        ({x: Disk(x1, x2)}, norm(x) <= 2, True),
        ({}, Integrable(sp.exp(Z**2)), False),
        ({}, Integrable(sp.exp(Z)), True),
        ({X: Density(1 / t**2, (t, 1, sp.oo))}, Integrable(X), False),
        ({}, Converges(sp.Integral(1, (t, 0, sp.oo))), False),
        ({}, Converges(sp.Integral(1, (t, -sp.oo, sp.oo), (s, -sp.oo, sp.oo))), False),
        ({}, sp.Eq(sp.Integral(t, (t, 2, 0)), -2), True),
        ({f: sp.exp}, ForAll(t, f(t) >= 1 + t), True),
        ({f: sp.sin}, ForAll([s, t], sp.Implies(s <= t, f(s) <= f(t))), False),
        ({}, ForAll(t, Exists(s, s > t)), True),
        ({}, Exists(s, ForAll(t, s > t)), False),
        ({}, Exists(t, sp.Eq(t**2, 2)), True),
        ({}, ForAll(t, sp.Eq(t * f(t), 1)), None),
        ({f: lambda r: 1 / r}, ForAll(t, sp.Eq(t * f(t), 1)), None),
        ({c: [1, 2, 3]}, ForAll(k, sp.Implies((k >= 0) & (k < 2), c[k] < c[k + 1])), True),
        ({v: [1, 2]}, ForAll(u, dot(u, v) <= 3 * norm(u)), True),
        ({}, ForAll(f, f(0) <= f(1)), False),
        ({X: COIN}, ForAll(Y, E(Y**2) <= E(Y) ** 2), False),
        ({X: COIN, Y: COIN}, Independent(X, X * Y), True),
        ({X: COIN}, Independent(X, -X), False),
        ({u: [1, 1], v: [1, -1]}, Independent(dot(u, z), dot(v, z)), True),
        ({}, Independent(Z, Z**2), False),
        ({u: [3, 4]}, StandardGaussian(dot(u, z) / 5), True),
        ({X: Laplace(t)}, StandardGaussian(X), False),
        ({}, HasDensity(Z, NORMAL), True),
        ({}, HasDensity(2 * Z, NORMAL), False),
        ({X: COIN}, HasDensity(X, NORMAL), False),
        ({sigma: (sp.sign, lambda r: 0)}, HasSlope(sigma), False),
        ({sigma: (sp.Abs, lambda r: 1)}, HasSlope(sigma), False),
        ({x: Square(x1, x2)}, Isotropic(x), True),
        ({x: Finite({(1, 0): half, (-1, 0): half})}, Isotropic(x), False),
        ({x: Finite({(1,): half, (-1,): half})}, WellBehaved(x, tenth, tenth), False),
        ({u: [1, 0, 0]}, WellBehaved(z, 1 / (2 * sp.pi * sp.E), 1), True),
        ({}, WellBehaved(z, tenth, 1), False),
        ({x: Disk(x1, x2)}, WellBehaved(x, 1 / (4 * sp.pi), sp.sqrt(2)), True),
        ({x: Disk(x1, x2)}, WellBehaved(x, tenth / 2, 3 * half), False),
        ({sigma: ACTIVATIONS["logistic"]}, Sigmoidal(sigma, tenth, 1, 1), True),
        ({sigma: ACTIVATIONS["relu"]}, Sigmoidal(sigma, tenth, 1, 1), False),
        ({sigma: ACTIVATIONS["elu"]}, Unbounded(sigma, 1, 1), True),
    ],
)
def test_truth(values, statement, expected):
    model, term = Model(values), read_statement(statement)
    assert model.truth(term) is expected, model.why_undecided(term)
    assert expected is False or not model.refutes(term)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_every_activation_has_its_slope(name):
    assert Model({sigma: ACTIVATIONS[name]}).truth(read(HasSlope(sigma))) is True


def test_constants_from_the_manual_are_on_trust():
    model = Model({x: Square(x1, x2)})
    assert model.truth(read(WellBehaved(x, 1, 1))) is None and not model.trusted
    assert model.truth(read(WellBehaved(x, tenth / 2, 1))) is True and len(model.trusted) == 1


def test_overlap_meets_an_equality_but_does_not_refute_its_negation():
    model = Model({})
    sides = E(sp.tanh(Z) * Z), 1 - E(sp.tanh(Z) ** 2)  # Stein's identity
    assert model.truth(read(sp.Eq(*sides))) is None
    assert model.truth(read(sp.Eq(*sides)), overlap=True) is True
    assert model.truth(read(sp.Ne(*sides)), overlap=True) is None


def test_a_family():
    model = Model({a: C + 1, X: a * Z}, given=[C > 0])
    assert model.truth(read(E(X**2) > C)) is True
    assert model.truth(read(E(abs(X)) < half)) is False
    assert model.truth(read(a > 2)) is None
    with pytest.raises(ValueError, match="no parameters"):
        Model({a: C}, given=[C > 0, C < 0])


def test_junk_and_null_outcomes():
    model = Model({a: 0, X: Finite({0: 0, 1: 1})}, junk=Fraction(7, 3))
    assert model.value(read(1 / a + E(sp.exp(Z**2)))) == sp.Rational(14, 3)
    assert model.at_every_outcome([], read(X > 0)) is False
    assert model.at_every_outcome([read(X > half)], read(X > 0)) is True
    with pytest.raises(Undecided, match="undefined"):
        Model({a: 0}).value(read(1 / a))


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({a: 0.5}, "float"),
        ({a: b, b: a + 1}, "circle"),
        ({u: [1], v: [1, 2]}, "dimension"),
        ({"a": 1}, "symbols"),
    ],
)
def test_bad_values(values, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Model(values)


def test_missing_values_are_named():
    assert Model({u: w - v, w: [1]}).missing(read(norm(u) > a + E(Z))) == ["a", "v"]


def test_every_outcome_is_unknown_on_a_continuous_law():
    assert Model({}).at_every_outcome([], read(sp.Ne(Z, 0))) is None
