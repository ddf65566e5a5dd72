"""A reader's own activation and law: their constants, the theorem's bound, and each refusal."""

import re

import numpy as np
import pytest
import sympy as sp

from verify import Density, Gaussian, HypothesisFails, Laplace, Undecided, guarantee, guarantees
from verify.learn.sigmoidal import truncation_threshold
from verify.neuron import activation

x, y, z = sp.symbols("x y z", real=True)
SIDE = sp.sqrt(3)


@pytest.mark.parametrize("name", ["erf", "ramp", "relu", "elu", "softplus"])
def test_a_formula_gets_the_sharp_constants_of_the_book(name):
    book = activation(name)
    own = activation(book.symbolic(z))
    for constant in ("tau", "mu", "xi", "alpha", "lam"):
        assert getattr(own, constant) == getattr(book, constant)


def test_constants_that_the_book_does_not_have():
    leaky = activation(sp.Max(z, z / 10))
    assert (leaky.alpha, leaky.lam, leaky.tau) == (1, 1, None)
    slow = activation(sp.Piecewise((sp.exp(z / 3) - 1, z < 0), (2 - 2 * sp.exp(-z / 2), True)))
    assert (slow.tau, slow.mu, slow.xi) == (sp.exp(-sp.S(1) / 3) / 3, sp.S(1) / 3, 1)
    assert activation(sp.atan(z)).xi is None


def test_the_learners_still_truncate_a_formula_at_its_height():
    assert truncation_threshold(activation(sp.erf(z))) == 1


def test_theorem_12_takes_weaker_constants_where_it_must():
    found = guarantee(5 * sp.Max(-1, sp.Min(1, z)), Gaussian(x, y))
    L = 1 / (2 * sp.pi * sp.E)
    assert found.constants == {"tau": 5, "mu": 1, "xi": 5 * sp.E, "L": L, "R": 1}
    kappa = L**6 / (5 * sp.E) ** 2
    assert (found.used["tau"], found.used["kappa"]) == (1, kappa)
    assert found.bound == 2 * 10**8 * guarantees.EPSILON / kappa**10
    assert found.rho == 10**10 * guarantees.EPSILON**3 / kappa**5
    assert [len(each) for each in found.conditions.values()] == [3, 3]


def test_theorem_19_keeps_its_condition_on_the_angle():
    found = guarantee(sp.Max(z, z / 10) + z + sp.Max(z - 1, 0), Laplace(x, y), d=5)
    assert found.factor == 250 * 3**4 * (32 * sp.pi) ** 2 * 4**8 / 2**4 and found.rho is None
    assert "dot(w, w^*) >= 0" in str(found) and "On trust" in str(found)


def test_a_part_that_is_not_proved_gives_no_bound(monkeypatch):
    monkeypatch.setattr(guarantees, "stored_part", lambda *_: {"grade": "checked"})
    with pytest.raises(Undecided, match="no current proof"):
        guarantees._proved_part.__wrapped__("dktz22/thm-12#1")


@pytest.mark.parametrize(
    ("formula", "hypothesis", "fails"),
    [
        (sp.Max(-1, sp.Min(1, 2 * z)), "σ′ ≥ τ", lambda t: 0.5 < abs(t) <= 1),
        (sp.atan(z), "σ′ ≤ ξ", lambda t: 1 / (1 + t**2) > 1e12 * np.exp(-1e-12 * abs(t))),
        (z + z**3, "σ′ ≤ λ", lambda t: 1 + 3 * t**2 > 1e12),
        (sp.Max(z - 1, 0), "σ′ ≥ α", lambda t: 0 <= t < 1),
        (sp.asinh(z), "σ′ ≥ α", lambda t: t >= 1e12),
        (z + sp.sign(z), "continuity", lambda t: t == 0),
        (z * (1 + sp.erf(z)), "σ′ ≥ 0", lambda t: t < -0.5),
        (sp.Max(z, 0) - sp.Max(z - 2000, 0) * 2, "σ′ ≥ 0", lambda t: t >= 2000),
    ],
    ids=lambda value: str(value) if isinstance(value, sp.Expr) else "",
)
def test_an_activation_that_fails_is_shown_where(formula, hypothesis, fails):
    with pytest.raises(HypothesisFails) as caught:
        guarantee(formula, Gaussian(x))
    [point] = caught.value.point.values()
    assert caught.value.hypothesis.startswith(hypothesis) and fails(float(point))


def test_a_density_on_the_line():
    end = sp.sqrt(6)
    L, R = Density((end - abs(x)) / 6, (x, -end, end)).well_behaved()
    assert R == 1 and 0.9 < L / ((end - 1) / 6) <= 1


def test_a_density_in_the_plane_comes_close_to_the_built_in_law():
    square = Density(sp.Rational(1, 12), (x, -SIDE, SIDE), (y, -SIDE, SIDE))
    bell = Density(Gaussian(x, y).density, x, y)
    for law, best in ((square, sp.Rational(1, 12)), (bell, Gaussian(x, y).well_behaved()[0])):
        constants = guarantee("relu", law).constants
        assert constants["R"] == 1 and 0.9 < constants["L"] / best <= 1


def test_a_narrow_peak_is_under_the_envelope():
    """The peak lies between the points of the grid that proposes L."""
    width, rest = sp.Rational(1, 10**6), sp.Rational(99, 100)
    end = sp.sqrt((3 - (1 - rest) * (1 + width + width**2 / 3) * 3) / rest)
    peaks = sp.Piecewise(((1 - rest) / (2 * width), (abs(x) >= 1) & (abs(x) <= 1 + width)), (0, True))
    with pytest.raises(Undecided, match="no exponential envelope"):
        Density(rest / (2 * end) + peaks, (x, -end, end)).well_behaved()


@pytest.mark.parametrize(
    ("law", "message", "point"),
    [
        (lambda: Density(1, (x, 0, 1)), r"E\[x\] is 0.5", None),
        (lambda: Gaussian(x, std=2), "not isotropic", None),
        (lambda: Density(2 / (sp.pi * (1 + x**2) ** 2), x), "L = 1e-12", {x: 10**15}),
        (lambda: Density(3 * SIDE * x**2 * sp.exp(-3 * x**2 / 2) / sp.sqrt(2 * sp.pi), x), "is 0", {x: 0}),
    ],
)
def test_a_law_that_fails_is_shown_where(law, message, point):
    with pytest.raises(HypothesisFails, match=message) as caught:
        guarantee("relu", law())
    assert caught.value.point == point


def test_isotropy_to_many_digits_is_not_isotropy():
    side = SIDE + sp.Rational(1, 10**80)
    with pytest.raises((Undecided, HypothesisFails), match="isotrop"):
        Density(1 / (2 * side), (x, -side, side)).well_behaved()
    with pytest.raises(Undecided, match="no closed form"):
        Density(1 / (2 * sp.cosh(sp.pi * x / 2)), x).well_behaved()


def test_bad_input_is_refused():
    with pytest.raises(TypeError, match="The law must be"):
        guarantee("relu", "gaussian")
    with pytest.raises(ValueError, match="no version with d = 3"):
        guarantee("relu", Density(1 / (2 * SIDE), (x, -SIDE, SIDE)), d=3)


def test_the_examples_of_the_manual(repository):
    page = (repository / "book/manual/guarantees.md").read_text(encoding="utf-8")
    scope = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), scope)
    assert float(scope["found"].factor) == pytest.approx(5.54e100, rel=1e-3)
    assert scope["worst"].loss == pytest.approx(2.009, abs=1e-3)
