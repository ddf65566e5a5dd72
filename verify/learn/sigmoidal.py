"""Estimators for bounded activations, built on Algorithm 1 and Corollaries 63 and 64 of dktz22."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import validate_data

from verify.learn.algorithms import DivergenceError, algorithm_1, truncate
from verify.learn.base import (
    ACTIVATION,
    FLOATS,
    SHARED_CONSTRAINTS,
    SOLVERS,
    Neuron,
    usable_activation,
    warn_if_out_of_range,
)
from verify.learn.features import Features
from verify.learn.ridge import ridge_factor, truncation_threshold, units
from verify.learn.solvers import Objective, Solution, coarse_to_fine
from verify.neuron.activations import ACTIVATIONS, Activation, ActivationLike, Array

_GRID_RATIO = 8.0  # Of ρ, so a factor 2 in ε.
_PATIENCE = 3
_PATH_TOLERANCE = 1e-2
_STEPS_BETWEEN_CHECKS = 20
_CONSTRAINTS: dict[str, list[Any]] = SHARED_CONSTRAINTS | {
    "eps": [Interval(Real, 0, 1e50, closed="right"), None],
    "rho": [Interval(Real, 0, 1e150, closed="both"), None],
    "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
}


class _Regularised(Neuron):
    """Minimises the truncated square loss plus (ρ/2)‖w‖²."""

    eps: float | None
    rho: float | None = None  # A subclass or a pickle may not set it.
    validation_fraction: float

    def _fit(
        self, X: Array, y: Array, sigma: Activation, coef: ArrayLike | None, intercept: float | None
    ) -> tuple[Features, Solution]:
        moments = self._measure(X)
        features, start = self._features(X, moments), self._start(moments, coef, intercept)
        M, (loss_unit, rho_unit) = truncation_threshold(sigma), units(sigma)
        objective, spent = Objective(features, truncate(y, M, sigma), sigma), 0
        if self.rho is not None:
            rho = self.rho
        elif self.eps is not None:
            rho = ridge_factor(sigma) * self.eps**3
        else:
            rho, start, spent = self._choose_rho(objective, start)
        solution = self._solve(replace(objective, rho=rho), start, self.tol)
        # Unlike a cube root, the logarithm is exact on the grid.
        self.eps_ = self.eps or (loss_unit * 2 ** (math.log2(rho / rho_unit) / 3) if rho else 0.0)
        self.rho_, self.truncation_ = rho, M
        return features, replace(solution, gradients=spent + solution.gradients)

    def _choose_rho(self, objective: Objective, w: Array | None) -> tuple[float, Array | None, int]:
        """Corollary 63's selection on held-out rows, down a geometric grid with warm starts."""
        n = len(objective.y)
        held_out = np.zeros(n, dtype=bool)
        size = min(max(round(self.validation_fraction * n), 1), n - 1)
        held_out[check_random_state(self.random_state).permutation(n)[:size]] = True
        _, unit = units(objective.sigma)
        rho, spent = unit / _GRID_RATIO, 0
        if n == 1:
            return rho, w, spent
        training, judge = (objective.features.only(rows) for rows in (~held_out, held_out))
        path: list[tuple[float, float, Array]] = []
        while True:
            penalised = replace(objective, features=training, rho=rho)
            solution = self._solve(penalised, w, max(self.tol, _PATH_TOLERANCE))
            w, spent = solution.w, spent + solution.gradients
            loss = replace(objective, features=judge).at(w).value
            path.append((loss, rho, w))
            best = min(range(len(path)), key=lambda k: path[k][0])
            # A smaller ρ can gain no more than the penalty, and n rows cannot resolve a loss much below 1/n.
            exhausted = rho * (w @ w) < 1e-4 * loss or rho < unit / n**3
            if exhausted or len(path) - best > _PATIENCE or not solution.converged:
                return path[best][1], path[best][2], spent
            rho /= _GRID_RATIO

    def _solve(self, objective: Objective, start: Array | None, tol: float) -> Solution:
        if self.solver == "gd":
            return self._descend(objective, tol)
        if start is None:
            return coarse_to_fine(SOLVERS[self.solver], objective, tol, self.max_iter)
        return SOLVERS[self.solver](objective, start, tol, self.max_iter)

    def _descend(self, objective: Objective, tol: float) -> Solution:
        features, sigma, rho = objective.features, objective.sigma, objective.rho
        eta = self.step or self._stable_step(features, sigma, rho)
        M = truncation_threshold(sigma)
        at_origin = objective.at(np.zeros(features.shape[1])).value
        for t, w in enumerate(
            algorithm_1(features, objective.y, sigma, T=self.max_iter, eta=eta, M=M, rho=rho)
        ):
            if t > 0 and (t % _STEPS_BETWEEN_CHECKS == 0 or t == self.max_iter):
                with np.errstate(over="ignore"):
                    point = objective.at(w)
                if not point.value <= 1.5 * at_origin:
                    raise DivergenceError(
                        f"The objective has risen after {t} steps: step={eta:.3g} is too large."
                    )
                if objective.is_stationary(point, tol):
                    return Solution(w, t, True)
        return Solution(w, self.max_iter, False)


class SigmoidalNeuron(RegressorMixin, _Regularised):
    """Fits y ≈ σ(w·x) for a bounded σ, under adversarial label noise.

    No theorem covers a fit. What is proved concerns the population objective, for standard Gaussian features,
    no intercept and a known `eps`: see "What the theory covers" in the manual.

    Parameters
    ----------
    activation : "logistic", "tanh", "erf", "ramp", or a SymPy expression in one symbol.
    eps : The loss of the best neuron, if known; then ρ = 30ε³. None chooses ρ on held-out rows.
    rho : The ridge itself, in place of either choice.
    solver : "lbfgs", "weighted" (descent scaled by the weighted norm) or "gd" (Algorithm 1).
    fit_intercept : Adds a constant feature. The papers' guarantee does not cover one.
    whiten : Fits in coordinates where the features are isotropic, as the papers assume.
    step : The step size of "gd". None derives a stable one.
    tol : Stops when the gradient's dual norm is below `tol` times the root of the objective.
    max_iter : The most gradients for one value of ρ.
    validation_fraction, random_state : The share of rows held out to choose ρ, and their seed.

    Attributes
    ----------
    coef_, intercept_ : In the units of X.
    eps_, rho_, truncation_ : The values used. Without `eps`, `eps_` is the cube root of `rho_`.
    n_iter_ : Gradients taken on the whole sample.
    """

    _parameter_constraints = _CONSTRAINTS | {"activation": ACTIVATION}

    def __init__(
        self,
        activation: ActivationLike = "tanh",
        *,
        eps: float | None = None,
        rho: float | None = None,
        solver: str = "lbfgs",
        fit_intercept: bool = False,
        whiten: bool = True,
        step: float | None = None,
        tol: float = 1e-4,
        max_iter: int = 1000,
        validation_fraction: float = 0.2,
        random_state: Any = 0,
    ) -> None:
        self.activation = activation
        self.eps = eps
        self.rho = rho
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.whiten = whiten
        self.step = step
        self.tol = tol
        self.max_iter = max_iter
        self.validation_fraction = validation_fraction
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
            sigma = usable_activation(self.activation, bounded=True)
            rows, labels = self._regression_data(X, y)
            warn_if_out_of_range(labels, sigma, slack=(sigma.limits[1] - sigma.limits[0]) / 2)
            self.activation_ = sigma
            self._store(*self._fit(rows, labels, sigma, coef_init, intercept_init))
        return self

    def predict(self, X: ArrayLike) -> Array:
        z = self._margins(X)
        return self.activation_(z)


class HalfspaceClassifier(ClassifierMixin, _Regularised):
    """Two classes, by the sign of a ramp neuron that is fitted to the labels ±1 (Corollary 64).

    The parameters and attributes are those of `SigmoidalNeuron`, with `classes_` and without `activation`.
    `eps` is on the scale of the square loss: twice the error rate of the best halfspace.
    No theorem covers a fit.
    """

    _parameter_constraints = _CONSTRAINTS

    def __init__(
        self,
        *,
        eps: float | None = None,
        rho: float | None = None,
        solver: str = "lbfgs",
        fit_intercept: bool = False,
        whiten: bool = True,
        step: float | None = None,
        tol: float = 1e-4,
        max_iter: int = 1000,
        validation_fraction: float = 0.2,
        random_state: Any = 0,
    ) -> None:
        self.eps = eps
        self.rho = rho
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.whiten = whiten
        self.step = step
        self.tol = tol
        self.max_iter = max_iter
        self.validation_fraction = validation_fraction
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
            rows, labels = validate_data(self, X, y, dtype=FLOATS)
            check_classification_targets(labels)
            if type_of_target(labels) != "binary":
                raise ValueError(
                    "Only binary classification is supported. For more classes, wrap this estimator in "
                    "sklearn.multiclass.OneVsRestClassifier."
                )
            classes = np.unique(labels)
            if len(classes) < 2:
                raise ValueError("y contains only one class, and a halfspace separates two.")
            self.classes_ = classes
            signs = np.where(labels == classes[1], 1.0, -1.0)
            self._store(*self._fit(rows, signs, ACTIVATIONS["ramp"], coef_init, intercept_init))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        return self._margins(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
