import pickle

import numpy as np
import pytest
import sympy as sp

from verify.learn import (
    HalfspaceClassifier,
    SigmoidalNeuron,
    UnboundedNeuron,
    WorstInstance,
    ridge_factor,
    ridge_threshold,
)
from verify.learn.trials import worst_labels
from verify.neuron import SIGMOIDAL, worst_stationary

t = sp.Symbol("t")
TRAPPING = WorstInstance("logistic", 0.01, 0.5e-6, d=4)


def test_thresholds_have_their_closed_forms():
    scale = (25 / 18) ** 3 * 2 * np.pi / 5
    tanh = scale * ((np.pi**2 - 6) / 9) ** 3
    exact = {"ramp": scale * 9 / 4, "tanh": tanh, "logistic": 4 * tanh, "erf": scale * np.pi / 16}
    assert {name: ridge_threshold(name) for name in exact} == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize(("multiple", "bad"), [(0.9, True), (1.1, False)])
def test_the_search_agrees_with_the_threshold(multiple, bad):
    worst = worst_stationary("ramp", epsilon=1e-3, rho=multiple * ridge_threshold("ramp") * 1e-9)
    assert (worst.loss > 0.1) == bad


@pytest.mark.parametrize("sigma", [*SIGMOIDAL, sp.tanh(t - 3) + sp.tanh(t + 3), sp.tanh(99 * t) / 9], ids=str)
def test_every_ridge_clears_its_threshold(sigma):
    X = np.random.default_rng(0).standard_normal((50, 2))
    fitted = SigmoidalNeuron(sigma, eps=1e-3).fit(X, np.zeros(50))
    assert fitted.rho_ == pytest.approx(ridge_factor(sigma) * 1e-9)
    assert ridge_factor(sigma) > 3.9 * ridge_threshold(sigma)


def test_the_chosen_ridge_can_be_used_again():
    X, y = TRAPPING.sample(500, np.random.default_rng(0))
    chosen = SigmoidalNeuron("logistic").fit(X, y)
    again = SigmoidalNeuron("logistic", rho=chosen.rho_).fit(X, y)
    assert again.eps_ == chosen.eps_ == pytest.approx(chosen.rho_ ** (1 / 3))
    np.testing.assert_allclose(again.coef_, chosen.coef_, atol=1e-3)


def test_a_pickle_without_rho_can_be_fitted_again():
    stored = SigmoidalNeuron(eps=0.1)
    del stored.rho
    assert pickle.loads(pickle.dumps(stored)).fit(np.eye(2), [0, 1]).rho_ == pytest.approx(0.03)


def test_an_unbounded_activation_has_no_threshold():
    with pytest.raises(ValueError, match="bounded"):
        ridge_threshold("relu")


def test_the_loss_agrees_with_the_closed_form_and_with_a_sample():
    assert TRAPPING.loss(TRAPPING.trap) == pytest.approx(TRAPPING.worst.loss, rel=1e-3)
    assert TRAPPING.loss(TRAPPING.teacher) == pytest.approx(0.01, rel=1e-3)
    X, y = TRAPPING.sample(400_000, np.random.default_rng(0))
    w = np.array([-5, 1, 2, -1])
    assert TRAPPING.loss(w) == pytest.approx(np.mean((TRAPPING.sigma(X @ w) - y) ** 2) / 2, rel=0.02)


def test_a_small_ridge_can_stay_in_the_trap_and_the_defaults_leave_it():
    runs = [worst_labels(np.random.default_rng(seed), "logistic", 0.5, 0.01, "trap") for seed in range(4)]
    assert max(run["that_rho"] for run in runs) > 30
    assert max(max(run["told_eps"], run["default"]) for run in runs) < 1.2


def test_a_long_start_does_not_stall_the_solver():
    X, y = TRAPPING.sample(4000, np.random.default_rng(0))
    near, far = (SigmoidalNeuron("logistic", eps=0.01).fit(X, y, w).coef_ for w in (None, [30, 60, -50, 40]))
    np.testing.assert_allclose(far, near, atol=1e-2)


@pytest.mark.parametrize("estimator", [SigmoidalNeuron, HalfspaceClassifier, UnboundedNeuron])
@pytest.mark.parametrize("whiten", [True, False])
@pytest.mark.parametrize("intercept", [None, 0.3])
def test_a_fit_begins_at_the_start_given(estimator, whiten, intercept):
    rng = np.random.default_rng(0)
    X = 1 + rng.standard_normal((200, 3)) @ rng.standard_normal((3, 4))  # With a redundant column.
    start = np.array([1.0, -2, 0.5, 3])
    # So loose a tolerance accepts the first point.
    fitted = estimator(whiten=whiten, fit_intercept=bool(intercept), tol=1e9)
    fitted.fit(X, 1.0 * (X[:, 0] > 1), coef_init=start, intercept_init=intercept)
    np.testing.assert_allclose(X @ fitted.coef_ + fitted.intercept_, X @ start + (intercept or 0), atol=1e-8)


@pytest.mark.parametrize(
    ("options", "start", "message"),
    [
        ({}, {"coef_init": [1]}, "2 finite numbers"),
        ({}, {"coef_init": [1, np.nan]}, "2 finite numbers"),
        ({}, {"intercept_init": 1}, "fit_intercept=True"),
        ({"solver": "gd"}, {"coef_init": [1, 1]}, "starts at 0"),
    ],
)
def test_bad_starts(options, start, message):
    with pytest.raises(ValueError, match=message):
        SigmoidalNeuron(**options).fit(np.eye(2), [0, 1], **start)
