"""The estimator for unbounded activations, built on Algorithm 2 of dktz22."""

import warnings
from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import StrOptions

from verify.learn.algorithms import DivergenceError, algorithm_2, truncate
from verify.learn.base import (
    ACTIVATION,
    COUNT,
    POSITIVE,
    SHARED_CONSTRAINTS,
    SOLVERS,
    Neuron,
    usable_activation,
    warn_if_out_of_range,
)
from verify.learn.features import Features, Moments, margins
from verify.learn.gradient import median_of_means_gradient
from verify.learn.solvers import Objective, Solution, coarse_to_fine
from verify.neuron.activations import Activation, ActivationLike, Array

_LABELS_REMEMBERED = 4096
_SMALLEST_GROUP = 50
_MOST_REFITS = 60
_RUNAWAY = 100.0


class UnboundedNeuron(RegressorMixin, Neuron):
    """Fits y ≈ σ(w·x) for an unbounded σ, under adversarial label noise.

    No theorem covers a fit. Theorem 19 concerns the population gradient, at points with w·w* ≥ 0.

    Parameters
    ----------
    activation : "relu", "leaky_relu", "elu", "softplus", or a SymPy expression in one symbol.
    solver : "lbfgs", "weighted" (descent with adaptive steps) or "gd" (Algorithm 2, a fresh batch a step).
    truncation : The threshold M on |y − σ(0)|. "auto" follows the bulk of the labels; None keeps all.
    fit_intercept : Adds a constant feature. The papers' guarantee does not cover one.
    whiten : Fits in coordinates where the features are isotropic, as the papers assume.
    step : The step size of "gd" and `partial_fit`. None derives a stable one.
    groups : The most groups in their median of means.
    tol : Stops when the gradient's norm is below `tol` times the root of the loss. "gd" runs all its steps.
    max_iter : The most gradients.
    random_state : The seed of the order in which "gd" draws rows.

    Attributes
    ----------
    coef_, intercept_ : In the units of X.
    truncation_ : The threshold used.
    n_iter_ : Gradients taken, on the whole sample or on batches.
    """

    _parameter_constraints = SHARED_CONSTRAINTS | {
        "activation": ACTIVATION,
        "truncation": [POSITIVE, StrOptions({"auto"}), None],
        "groups": [COUNT],
    }

    def __init__(
        self,
        activation: ActivationLike = "relu",
        *,
        solver: str = "lbfgs",
        truncation: float | str | None = "auto",
        fit_intercept: bool = False,
        whiten: bool = True,
        step: float | None = None,
        groups: int = 5,
        tol: float = 1e-4,
        max_iter: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.activation = activation
        self.solver = solver
        self.truncation = truncation
        self.fit_intercept = fit_intercept
        self.whiten = whiten
        self.step = step
        self.groups = groups
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        coef_init: ArrayLike | None = None,
        intercept_init: float | None = None,
    ) -> Self:
        """Starts from `coef_init` and `intercept_init`, in the units of X, or else from 0."""
        self._validate_params()
        with self._all_or_nothing():
            sigma = usable_activation(self.activation, bounded=False)
            rows, labels = self._regression_data(X, y)
            moments = self._measure(rows)
            features, start = self._features(rows, moments), self._start(moments, coef_init, intercept_init)
            sizes = _sizes(labels, sigma)
            M = self._threshold(sizes, len(labels))
            for _ in range(_MOST_REFITS):
                solution = self._solve(Objective(features, truncate(labels, M, sigma), sigma), M, start)
                self.truncation_ = M
                # Labels that the fit itself predicts are signal, however rare: heavy tails in x make them.
                if self.truncation != "auto" or sizes.max(initial=0) <= M:
                    break
                reach = _sizes(sigma(features @ solution.w), sigma).max(initial=0)
                if reach <= M:
                    break
                M = 2 * reach
            else:
                message = (
                    f"The automatic truncation was still rising at {self.truncation_:.3g}. Set truncation."
                )
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
            # Against the labels' root mean square, noise about a mostly silent ReLU is not out of range.
            some = np.minimum(_spaced(sizes), self.truncation_)
            warn_if_out_of_range(
                labels, sigma, slack=float(np.sqrt(np.mean(some**2))) / 2 if some.size else 0
            )
            self.activation_, self._moments, self._seen = sigma, moments, len(labels)
            self._recent_sizes = sizes[-_LABELS_REMEMBERED:].copy()
            self._store(features, solution)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """One step of Algorithm 2 on a fresh batch. Keeps a d × d matrix and a fixed number of labels."""
        self._validate_params()
        with self._all_or_nothing():
            sigma = usable_activation(self.activation, bounded=False)
            first = not hasattr(self, "coef_")
            rows, labels = self._regression_data(X, y, reset=first)
            if first:
                self.coef_, self.intercept_, self.n_iter_ = np.zeros(rows.shape[1]), 0.0, 0
                self.activation_, self._moments, self._seen, self._recent_sizes = sigma, None, 0, np.empty(0)
            moments = self._moments if self.whiten else None
            if sigma.name != self.activation_.name or (moments and moments.centred != self.fit_intercept):
                raise ValueError(
                    "activation and fit_intercept cannot change within a stream. Start a new one."
                )
            if self.whiten:
                moments = moments.including(rows) if moments else Moments.of(rows, self.fit_intercept)
            features = self._features(rows, moments)
            sizes = np.append(self._recent_sizes, _sizes(labels, sigma))[-_LABELS_REMEMBERED:]
            seen = self._seen + len(labels)
            M = self._threshold(sizes, seen)

            # The basis moves with every batch, so the step has the present coefficients as its origin.
            here = features.anchored(self.coef_, self.intercept_)
            eta = self._batch_step(features, sigma, len(labels))
            origin = np.zeros(features.shape[1])
            groups = self._groups(len(labels))
            g = median_of_means_gradient(
                origin, here, truncate(labels, M, sigma), sigma, groups, interleave=True
            )
            coefficients, intercept = here.coefficients(-eta * g)
            typical = np.median(np.abs(margins(rows, coefficients, intercept))) * sigma.slope(0.0)
            if self.step and not typical <= _RUNAWAY * min(sizes.max(initial=1.0), M):
                raise DivergenceError(f"The weights are running away: step={eta:.3g} is too large.")
            self.coef_, self.intercept_, self.n_iter_ = coefficients, intercept, self.n_iter_ + 1
            self.truncation_, self._moments, self._seen, self._recent_sizes = M, moments, seen, sizes
        return self

    def predict(self, X: ArrayLike) -> Array:
        z = self._margins(X)
        return self.activation_(z)

    def _threshold(self, sizes: Array, n: int) -> float:
        if self.truncation is None or (self.truncation == "auto" and sizes.size == 0):
            M = np.inf
        elif self.truncation == "auto":
            # Claim 53's W log(W/ε) needs W. A quantile stands for it, and log n covers exponential tails.
            M = 2 * float(np.quantile(_spaced(sizes), 0.75, method="lower")) * float(np.log(n + 10))
        else:
            M = float(self.truncation)
        if min(sizes.max(initial=0), M) > 1e150:
            raise ValueError("The square loss overflows for labels beyond 1e150: rescale or truncate y.")
        return M

    def _groups(self, batch: int) -> int:
        return max(1, min(self.groups, batch // _SMALLEST_GROUP))

    def _batch_step(self, features: Features, sigma: Activation, batch: int) -> float:
        # A batch that is small for its dimension gives a noisy gradient, and a shorter step.
        return self.step or self._stable_step(features, sigma) * batch / (batch + 4 * features.shape[1])

    def _solve(self, objective: Objective, M: float, start: Array | None) -> Solution:
        if start is not None:
            return SOLVERS[self.solver](objective, start, self.tol, self.max_iter)
        if self.solver != "gd":
            return coarse_to_fine(SOLVERS[self.solver], objective, self.tol, self.max_iter)
        features, sigma = objective.features, objective.sigma
        n, d = features.shape
        T = min(self.max_iter, int(8 * np.log(n + 10)))
        N = min(n, max(n // T, 40 * d))
        order, drawn = check_random_state(self.random_state).permutation(n), 0

        def draw(size: int) -> tuple[Features, Array]:
            """Fresh rows while they last; a small sample is then used again."""
            nonlocal drawn
            rows = order.take(np.arange(drawn, drawn + size), mode="wrap")
            drawn += size
            return features[rows], objective.y[rows]

        eta = self._batch_step(features, sigma, N)
        (w,) = deque(algorithm_2(draw, d, sigma, T=T, eta=eta, M=M, N=N, groups=self._groups(N)), maxlen=1)
        with np.errstate(over="ignore", invalid="ignore"):
            end, at_origin = objective.at(w), objective.at(np.zeros(d)).value
        if not end.value <= 1.5 * at_origin:
            raise DivergenceError(f"The loss has risen after {T} steps: step={eta:.3g} is too large.")
        # Sampling noise keeps the gradient from vanishing, so the test is Theorem 19's, of order √ε.
        noise = 0.2 + 2 * (d / N) ** 0.5
        return Solution(w, T, objective.is_stationary(end, noise) or end.value <= self.tol**2 * at_origin)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # scikit-learn scores regressors on centred labels, and ReLU cannot predict the negative half.
        tags.regressor_tags.poor_score = True
        return tags


def _sizes(y: Array, sigma: Activation) -> Array:
    """The non-zero values of |y − σ(0)|."""
    sizes = np.abs(y - sigma(0.0), dtype=np.float64)
    return sizes[sizes > 0]


def _spaced(sizes: Array) -> Array:
    return sizes[:: max(1, len(sizes) // _LABELS_REMEMBERED)]
