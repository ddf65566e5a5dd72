import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from verify.learn import (
    DivergenceError,
    HalfspaceClassifier,
    LabelRangeWarning,
    SigmoidalNeuron,
    UnboundedNeuron,
    algorithm_1,
    empirical_gradient,
    truncate,
)
from verify.neuron import ACTIVATIONS, activation
from verify.neuron.instances import Instance

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::sklearn.exceptions.ConvergenceWarning"
)
t = sp.Symbol("t")
BOTH = pytest.mark.parametrize("name", ["tanh", "relu"])


def learner(name, **options):
    return (SigmoidalNeuron if activation(name).bounded else UnboundedNeuron)(name, **options)


def sample(name, n=2000, adversary="tilt", eps=0.02):
    return Instance(name, "gaussian", adversary, eps, norm=2, d=5).sample(n, np.random.default_rng(0))


@pytest.mark.filterwarnings("ignore::verify.learn.LabelRangeWarning")
@parametrize_with_checks([SigmoidalNeuron(), UnboundedNeuron(), HalfspaceClassifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", [*ACTIVATIONS, t / (1 + abs(t)), 3 + sp.tanh(t), sp.Max(t, t / 5)], ids=str)
@pytest.mark.parametrize("norm", [3, 50])
def test_defaults_come_within_the_target(name, norm):
    instance = Instance(name, "laplace", "band", 0.02, norm, d=8)
    fitted = learner(name).fit(*instance.sample(4000, np.random.default_rng(0)))
    assert instance.loss(fitted.coef_) < 1.5 * instance.eps


@pytest.mark.parametrize("solver", ["lbfgs", "weighted", "gd"])
def test_every_solver_is_stationary_for_the_objective_of_algorithm_1(solver):
    X, y = sample("tanh", adversary="huge", eps=0.2)
    w = SigmoidalNeuron(eps=0.2, solver=solver, whiten=False).fit(X, y).coef_
    labels = truncate(y, 3 * 3**0.5 / 4, "tanh")
    assert np.linalg.norm(empirical_gradient(w, X, labels) + 30 * 0.2**3 * w) < 1e-4


def test_gd_is_algorithm_1():
    X, y = sample("tanh")
    with pytest.warns(ConvergenceWarning):
        fitted = SigmoidalNeuron(rho=0.1**3, solver="gd", whiten=False, step=0.5, max_iter=9).fit(X, y)
    *_, w = algorithm_1(X, y, "tanh", T=9, eta=0.5, M=3 * 3**0.5 / 4, rho=0.1**3)
    np.testing.assert_array_equal(fitted.coef_, w)


@pytest.mark.parametrize("solver", ["lbfgs", "weighted", "gd"])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_clean_relu_labels_are_recovered_at_any_scale(solver, scale):
    X, y = sample("relu", adversary=None, eps=0)
    fitted = UnboundedNeuron(solver=solver).fit(X, scale * y)
    np.testing.assert_allclose(fitted.coef_ / scale, [2, 0, 0, 0, 0], atol=1e-5)


def test_held_out_choice_regularises_noise_more_than_signal():
    X, y = sample("tanh", n=300, adversary=None, eps=0)
    noise = np.random.default_rng(1).uniform(-1, 1, 300)
    assert SigmoidalNeuron().fit(X, y).eps_ < 0.02 < 0.2 < SigmoidalNeuron().fit(X, noise).eps_


@BOTH
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_predictions_ignore_units_correlation_and_redundant_columns(name, scale):
    X, y = sample(name)
    mixed = X @ np.random.default_rng(1).standard_normal((5, 5)) * np.logspace(-6, 6, 5) * scale
    mixed = np.column_stack([mixed, mixed[:, 0], np.zeros(len(y))])
    expected = learner(name).fit(X, y).predict(X)
    np.testing.assert_allclose(learner(name).fit(mixed, y).predict(mixed), expected, atol=1e-4)


@BOTH
@pytest.mark.parametrize(("whiten", "shift"), [(True, 1e6), (False, 0.0)])
def test_intercept(name, whiten, shift):
    X, _ = sample(name)
    y = activation(name)(X[:, 0] - 0.7)
    fitted = learner(name, fit_intercept=True, whiten=whiten).fit(X + shift, y)
    np.testing.assert_allclose(fitted.predict(X + shift), y, atol=1e-2)
    assert learner(name).fit(X, y).intercept_ == 0


def test_a_rare_feature_of_a_tall_matrix_is_not_lost():
    X = np.zeros((200_000, 2))
    X[:, 0], X[[1, 2], 1] = np.random.default_rng(0).standard_normal(len(X)), 1
    fitted = UnboundedNeuron(2 * t).fit(X, 2 * X @ [1, 3])
    np.testing.assert_allclose(fitted.coef_, [1, 3], atol=1e-3)


def test_truncation_removes_wild_labels_and_spares_heavy_tailed_signal():
    X, y = sample("relu", n=20_000, adversary=None, eps=0)
    wild = np.where(np.arange(len(y)) < 10, 1e8, y)
    assert np.linalg.norm(UnboundedNeuron().fit(X, wild).coef_ - [2, 0, 0, 0, 0]) < 0.1
    assert np.linalg.norm(UnboundedNeuron(truncation=None).fit(X, wild).coef_) > 1e3
    heavy = np.exp(2 * X)
    np.testing.assert_allclose(UnboundedNeuron().fit(heavy, heavy[:, 0]).coef_, [1, 0, 0, 0, 0], atol=1e-4)


@BOTH
@pytest.mark.parametrize("size", [1e3, 1e6, 1e12, 1e300])
def test_the_size_of_a_wild_label_does_not_matter(name, size):
    X, y = sample(name, adversary=None, eps=0)
    y[X[:, 1].argmax()] = size
    np.testing.assert_allclose(learner(name).fit(X, y).coef_, [2, 0, 0, 0, 0], atol=0.2)


def test_labels_whose_squares_overflow_are_refused():
    X, y = sample("relu")
    with pytest.raises(ValueError, match="beyond 1e150"):
        UnboundedNeuron().fit(X, 1e200 * y)


@pytest.mark.filterwarnings("error::verify.learn.LabelRangeWarning")
@pytest.mark.parametrize("noise", [1e-2, 1e-7])
def test_a_mostly_silent_relu_is_not_truncated_to_its_noise(noise):
    X, _ = sample("relu")
    clean = np.maximum(2 * X[:, 0] - 3, 0)
    y = clean + noise * np.random.default_rng(1).standard_normal(len(X))
    assert UnboundedNeuron(fit_intercept=True).fit(X, y).score(X, clean) > 0.999


def test_rows_sorted_by_label_do_not_bias_the_median_of_means():
    X, y = sample("relu")
    order, stream = np.argsort(X[:, 0]), UnboundedNeuron()
    for _ in range(8):
        stream.partial_fit(X[order], y[order])
    for fitted in (stream, UnboundedNeuron(solver="gd").fit(X[order], y[order])):
        assert fitted.score(X, y) > 0.95


@pytest.mark.parametrize("change", [{"activation": "elu"}, {"fit_intercept": True}])
def test_a_stream_keeps_its_model(change):
    stream = UnboundedNeuron().partial_fit(*sample("relu"))
    with pytest.raises(ValueError, match="cannot change"):
        stream.set_params(**change).partial_fit(*sample("relu"))


def test_halfspace_with_named_classes_and_flipped_tail():
    X, y = Instance("ramp", "gaussian", "tail", 0.1, 1e9, d=5).sample(4000, np.random.default_rng(0))
    fitted = HalfspaceClassifier().fit(X, np.where(y > 0, "yes", "no"))
    assert fitted.score(X, np.where(X[:, 0] > 0, "yes", "no")) > 0.99


def test_grid_search_over_a_pipeline_on_a_data_frame():
    X, y = sample("tanh")
    frame = pd.DataFrame(X, columns=list("abcde"))
    grid = {"sigmoidalneuron__activation": ["ramp", "tanh", t / sp.sqrt(1 + t**2)]}
    steps = make_pipeline(StandardScaler().set_output(transform="pandas"), SigmoidalNeuron())
    best = pickle.loads(pickle.dumps(GridSearchCV(steps, grid, cv=2).fit(frame, y).best_estimator_))
    assert list(best[-1].feature_names_in_) == list("abcde")
    assert best.score(frame, y) > 0.9


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "estimator", [SigmoidalNeuron(fit_intercept=True), UnboundedNeuron(), HalfspaceClassifier()]
)
def test_a_memory_mapped_matrix_is_not_copied(tmp_path, dtype, estimator):
    np.save(tmp_path / "X.npy", np.random.default_rng(0).standard_normal((50_000, 80)).astype(dtype))
    X = np.load(tmp_path / "X.npy", mmap_mode="r")
    y = (X[:, 0] > 0).astype(float)
    tracemalloc.start()
    estimator.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


@pytest.mark.parametrize(("batch", "steps"), [(3, 500), (500, 40)])
def test_partial_fit_learns_a_skewed_stream(batch, steps):
    instance, rng = Instance("relu", "laplace", "tilt", 0.02, d=5), np.random.default_rng(0)
    units, stream = np.logspace(-2, 2, 5), UnboundedNeuron()
    for _ in range(steps):
        X, y = instance.sample(batch, rng)
        stream.partial_fit(X * units, y)
    assert instance.loss(stream.coef_ * units) < instance.eps


def test_partial_fit_keeps_a_state_of_fixed_size_and_continues_a_fit():
    X, y = sample("relu", n=10_000)
    stream = UnboundedNeuron(fit_intercept=True).fit(X, y)
    score, sizes = stream.score(X, y), []
    for _ in range(6):
        sizes.append(len(pickle.dumps(stream.partial_fit(X, y))))
        assert stream.score(X, y) > score - 1e-3
    assert max(sizes) - min(sizes) < 16


@BOTH
@pytest.mark.parametrize("solver", ["lbfgs", "weighted", "gd"])
def test_a_run_cut_short_warns(name, solver):
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        learner(name, solver=solver, max_iter=1).fit(*sample(name))


@pytest.mark.parametrize("name", ["tanh", "relu", "leaky_relu", "softplus"])
@pytest.mark.parametrize("step", [1e4, 1e200])
def test_a_long_step_is_an_error(name, step):
    with pytest.raises(DivergenceError, match="too large"):
        learner(name, solver="gd", step=step).fit(*sample(name))


@pytest.mark.parametrize("step", [20.0, 1e300])
def test_a_long_step_is_an_error_in_a_stream(step):
    stream, data = UnboundedNeuron(step=step), sample("relu")
    data[1][-1] = 1e100  # A wild label must not hide the divergence.
    with pytest.raises(DivergenceError, match="too large"):
        for _ in range(30):
            stream.partial_fit(*data)
    # A first call that fails leaves no model at all.
    assert np.isfinite(stream.coef_).all() if step < 100 else not hasattr(stream, "coef_")


@pytest.mark.parametrize(("height", "steepness"), [(1e-3, 1), (1, 1e-4), (100, 100)])
def test_the_scale_of_an_own_activation_does_not_matter(height, steepness):
    X, y = sample("tanh", adversary=None, eps=0)
    assert SigmoidalNeuron(height * sp.tanh(steepness * t)).fit(X, height * y).score(X, height * y) > 0.999


@BOTH
def test_tiny_features_without_whitening_warn(name):
    X, y = sample(name)
    with pytest.warns(ConvergenceWarning, match="whiten=True"):
        learner(name, whiten=False).fit(1e-8 * X, y)


@BOTH
def test_text_labels_are_refused(name):
    with pytest.raises(ValueError, match="y must hold numbers"):
        learner(name).fit([[0.0], [1.0]], ["a", "b"])


def test_labels_on_another_scale_warn():
    X, y = sample("tanh")
    with pytest.warns(LabelRangeWarning, match="Rescale y"):
        SigmoidalNeuron().fit(X, 100 * y)
    with pytest.warns(LabelRangeWarning, match="Rescale y"):
        UnboundedNeuron().fit(X, X[:, 0])


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SigmoidalNeuron("relu"), "use UnboundedNeuron"),
        (UnboundedNeuron("tanh"), "use SigmoidalNeuron"),
        (UnboundedNeuron(sp.Max(t - 1, 0)), "slope 0 at 0"),
        (UnboundedNeuron(t + t**3), "Lipschitz"),
        (SigmoidalNeuron(sp.tanh(t) + sp.sign(t - 1)), "jumps at 1"),
        (SigmoidalNeuron(eps=1e200), "'eps' parameter"),
        (SigmoidalNeuron("swish"), "'activation' parameter"),
        (SigmoidalNeuron(eps=0), "'eps' parameter"),
        (SigmoidalNeuron(rho=-1), "'rho' parameter"),
        (HalfspaceClassifier(solver="adam"), "'solver' parameter"),
    ],
)
def test_bad_parameters(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*sample("tanh", n=20))


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (UnboundedNeuron, "partial_fit"),
        (UnboundedNeuron, "fit"),
        (SigmoidalNeuron, "fit"),
        (HalfspaceClassifier, "fit"),
    ],
)
def test_a_failed_fit_leaves_the_estimator_as_it_was(estimator, method):
    X = np.random.default_rng(0).standard_normal((600, 3))
    y = (X[:, 0] > 0).astype(float)
    # Valid as input, so the fit fails only once it has begun to set attributes.
    overflowing = np.column_stack([X, X[:, 1]])
    overflowing[1] = 1e200
    model = estimator()
    with pytest.raises(ValueError, match="overflow"):
        getattr(model, method)(overflowing, y)
    assert vars(model) == vars(estimator())
    before = getattr(model, method)(X, y).predict(X)
    with pytest.raises(ValueError, match="overflow"):
        model.fit(overflowing, 1 - 2 * y)
    assert model.n_features_in_ == 3
    np.testing.assert_array_equal(model.predict(X), before)
