"""The worst stationary point, checked by integrating its labels with other rules than the search's."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad_vec

from verify.neuron import WorstStationary, activation, worst_stationary
from verify.neuron.worst_labels import Plane

t = sp.Symbol("t")


def panels(edges):
    nodes, weights = np.polynomial.legendre.leggauss(10)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()


def polar_rule(*vectors):
    """Graded towards the origin, and towards the lines on which the vectors' margins vanish."""
    lines = [np.arctan2(v[1], v[0]) + side * np.pi / 2 for v in vectors for side in (-1, 1)]
    steps = np.outer([-1, 1], [0, *2.0 ** np.arange(-28, 1)])
    turns = np.add.outer(lines, steps).ravel() % (2 * np.pi)
    angle, arcs = panels(np.unique([*turns, *np.linspace(0, 2 * np.pi, 13)]))
    r, lengths = panels(np.array([0, *2.0 ** np.arange(-16, 0), *range(1, 10)]))
    points = np.stack([np.outer(r, np.cos(angle)), np.outer(r, np.sin(angle))], axis=-1).reshape(-1, 2)
    return points, np.outer(lengths * r * np.exp(-(r**2) / 2), arcs).ravel() / (2 * np.pi)


def integrals(worst, x, weights):
    """F(w*), F(w) and the gradient of F."""
    sigma, y = worst.activation, worst.labels(x)
    noise, error = sigma(x @ worst.target) - y, sigma(x @ worst.w) - y
    gradient = (weights * error * sigma.slope(x @ worst.w)) @ x
    return np.array([weights @ noise**2 / 2, weights @ error**2 / 2, *gradient])


def assert_is_as_claimed(worst, found):
    assert found[:2] == pytest.approx([worst.epsilon, worst.loss], rel=1e-6)
    # The ridge's own gradient is tiny, so an absolute tolerance would not notice its loss.
    scale = worst.rho * worst.w[0] or worst.epsilon**0.5
    assert np.abs(found[2:] + worst.rho * worst.w).max() < 1e-5 * scale


@pytest.mark.parametrize(
    ("sigma", "settings", "ratio"),
    [
        ("tanh", {"epsilon": 1e-2, "rho": 30e-6}, 3.4),
        ("relu", {"epsilon": 1e-2, "rho": 0}, 3.595),
        (sp.Max(t, t / 10), {"epsilon": 1e-3, "rho": 1e-2, "radius": 10}, None),
        (t, {"epsilon": 1e-2, "rho": 0}, 1),
    ],
    ids=str,
)
def test_the_labels_are_within_the_budget_and_make_the_point_stationary(sigma, settings, ratio):
    worst = worst_stationary(sigma, **settings)
    assert_is_as_claimed(worst, integrals(worst, *polar_rule(worst.w, worst.target)))
    if ratio is None:
        assert np.linalg.norm(worst.target) == pytest.approx(10) and worst.loss > 5 * worst.epsilon
    else:
        assert worst.loss / worst.epsilon == pytest.approx(ratio, rel=0.02)


def test_the_formula_holds_at_an_angle():
    """No search ends at such a point, where both coordinates of the projection matter."""
    sigma, w, target = activation("erf"), np.array([3.0, 0]), np.array([2.0, 0.4])
    split = Plane(sigma).split(w[0], *target, 1e-3, 14)
    worst = WorstStationary(sigma, 0.05, 1e-3, split.loss(split.spare(0.05)), w, target, split)
    assert min(abs(split.along), abs(split.across)) > 0.05
    assert_is_as_claimed(worst, integrals(worst, *polar_rule(w, target)))


# For the ramp and a long w, a short target leaves ‖PΔ + r‖ ≈ k/√a + ρa^(5/2)/k, with k² = 2/(3√(2π)).
# Its least value over a = ‖w‖ is √(2ε) at this ρ/ε³.
THRESHOLD = 8 / (5 * 1.2**6 * (2 / (3 * (2 * np.pi) ** 0.5)) ** 2)


@pytest.fixture(scope="module")
def bad():
    return worst_stationary("ramp", epsilon=1e-4, rho=0.97 * THRESHOLD * 1e-12)


def test_the_bad_minimum_is_found_just_below_its_threshold_and_not_above(bad):
    assert bad.loss > 1.9 and bad.w @ bad.target < 0
    assert worst_stationary("ramp", epsilon=1e-4, rho=1.03 * THRESHOLD * 1e-12).loss < 0.02


def test_the_labels_of_the_bad_minimum(bad):
    assert abs(bad.target[1]) < 1e-3
    z, weights = np.polynomial.hermite_e.hermegauss(4)

    def line(s):
        return integrals(
            bad, np.column_stack([np.full(4, s), z]), weights * np.exp(-(s**2) / 2) / (2 * np.pi)
        )

    kinks = np.outer([-1, 1], [1 / bad.w[0], 1 / bad.target[0]]).ravel()
    assert_is_as_claimed(bad, quad_vec(line, -9, 9, points=kinks, epsrel=1e-11)[0])


def test_labels_can_be_sampled_in_any_dimension(bad):
    x = np.random.default_rng(0).standard_normal((20_000, 5))
    y = bad.labels(x)
    assert np.mean((bad.activation(x[:, :2] @ bad.w) - y) ** 2) / 2 == pytest.approx(bad.loss, rel=0.02)
    assert bad.labels(x[7]) == pytest.approx(y[7]) and bad.labels(x.reshape(4, -1, 5)).shape == (4, 5000)
    with pytest.raises(ValueError, match="two or more coordinates"):
        bad.labels(x[:, :1])


@pytest.mark.parametrize(
    ("sigma", "changes", "message"),
    [
        ("swish", {}, "Unknown activation"),
        ("erf", {"epsilon": 0}, "epsilon must be"),
        ("erf", {"epsilon": "0.1"}, "epsilon must be"),
        ("erf", {"rho": -1}, "rho must be"),
        ("erf", {"rho": np.nan}, "rho must be"),
        ("erf", {"radius": 1}, "radius is for unbounded"),
        ("relu", {}, "grows without limit"),
        ("relu", {"radius": np.inf}, "radius must be"),
    ],
)
def test_bad_input_is_refused(sigma, changes, message):
    with pytest.raises(ValueError, match=message):
        worst_stationary(sigma, **{"epsilon": 0.01, "rho": 1e-5} | changes)
