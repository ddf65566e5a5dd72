"""What the three estimators share: whitening, the stored coefficients, and their warnings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from verify.learn.features import Features, Moments, affine_basis, margins
from verify.learn.solvers import Solution, Solver, lbfgs, weighted_descent
from verify.neuron import activations
from verify.neuron.activations import Activation, ActivationLike, Array

_ROWS_PER_COLUMN = 1000
FLOATS = [np.float64, np.float32]
SOLVERS: dict[str, Solver] = {"lbfgs": lbfgs, "weighted": weighted_descent}
POSITIVE = Interval(Real, 0, None, closed="neither")
COUNT = Interval(Integral, 1, None, closed="left")
ACTIVATION = [StrOptions(set(activations.ACTIVATIONS)), sp.Expr, Activation]
SHARED_CONSTRAINTS: dict[str, list[Any]] = {
    "solver": [StrOptions({*SOLVERS, "gd"})],
    "fit_intercept": ["boolean"],
    "whiten": ["boolean"],
    "step": [POSITIVE, None],
    "tol": [POSITIVE],
    "max_iter": [COUNT],
    "random_state": ["random_state"],
}


class LabelRangeWarning(UserWarning):
    """Many labels lie beyond what the activation can predict."""


class Neuron(BaseEstimator):
    solver: str
    fit_intercept: bool
    whiten: bool
    step: float | None
    tol: float
    max_iter: int
    random_state: Any
    n_features_in_: int

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Undo a fit that fails or is interrupted. A fit replaces attributes, and alters none in place."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _regression_data(self, X: ArrayLike, y: ArrayLike, reset: bool = True) -> tuple[Array, Array]:
        rows, labels = validate_data(self, X, y, dtype=FLOATS, y_numeric=True, reset=reset)
        if labels.dtype.kind not in "biuf":
            raise ValueError(
                f"y must hold numbers, not {labels.dtype}. For two classes use HalfspaceClassifier."
            )
        return rows, labels

    def _measure(self, X: Array) -> Moments | None:
        """The moments to whiten by. Of a very tall matrix, evenly spaced rows give them to a few per cent."""
        if not self.whiten:
            size = np.abs(X[:: max(1, len(X) // 256)]).max()
            if size > 1e6 or 0 < size < 1e-3:
                message = f"Features of size {size:.0e} defeat the solver. Rescale them, or set whiten=True."
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
            return None
        spacing = len(X) // (_ROWS_PER_COLUMN * max(X.shape[1], 50))
        # A fixed step is stable only for exact moments, and spaced rows may miss a rare feature altogether.
        if spacing > 2 and self.solver != "gd":
            moments = Moments.of(X[:: spacing | 1], self.fit_intercept)
            if np.linalg.matrix_rank(moments.whitening()) == X.shape[1] + self.fit_intercept:
                return moments
        return Moments.of(X, self.fit_intercept)

    def _features(self, X: Array, moments: Moments | None) -> Features:
        if moments is not None:
            return Features(X, moments.whitening())
        d = X.shape[1]
        return Features(X, affine_basis(np.eye(d), np.zeros(d), True) if self.fit_intercept else None)

    def _start(
        self, moments: Moments | None, coef: ArrayLike | None, intercept: float | None
    ) -> Array | None:
        """The weights, in the coordinates of `_features`, of a start that is given in the units of X."""
        if coef is None and intercept is None:
            return None
        if self.solver == "gd":
            raise ValueError("solver='gd' is the paper's algorithm, which starts at 0. Use another solver.")
        if intercept is not None and not self.fit_intercept:
            raise ValueError("intercept_init needs fit_intercept=True.")
        d = self.n_features_in_
        weights, shift = np.zeros(d) if coef is None else np.array(coef, dtype=float), float(intercept or 0)
        if weights.shape != (d,) or not np.isfinite([*weights, shift]).all():
            raise ValueError(f"coef_init must hold {d} finite numbers, and intercept_init must be finite.")
        if moments is not None:
            return moments.whitened(weights, shift)
        return np.append(weights, shift) if self.fit_intercept else weights

    def _stable_step(self, features: Features, sigma: Activation, rho: float = 0.0) -> float:
        """The reciprocal of a bound on the curvature, leaving out the term in σ″."""
        spread = 1.0
        if not self.whiten:
            second_moment = Moments.of(features.X, centred=False).raw_second_moment()
            spread = float(np.linalg.eigvalsh(second_moment)[-1]) + self.fit_intercept or 1.0
        steepest = float(sigma.slope(np.sinh(np.arange(-200, 201) / 20)).max())
        return 1 / (steepest**2 * spread + rho)

    def _store(self, features: Features, solution: Solution) -> None:
        self.coef_, self.intercept_ = features.coefficients(solution.w)
        self.n_iter_ = solution.gradients
        if not solution.converged:
            advice = (
                "The step may be too long or too short, or max_iter too low. Try the default solver."
                if self.solver == "gd"
                else "Raise max_iter."
            )
            if not self.whiten:
                advice += " Badly scaled features need whiten=True."
            warnings.warn(
                f"solver={self.solver!r} did not converge in {solution.gradients} gradients. {advice}",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _margins(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        return margins(validate_data(self, X, dtype=FLOATS, reset=False), self.coef_, self.intercept_)


def usable_activation(which: ActivationLike, bounded: bool) -> Activation:
    sigma = activations.activation(which)
    if sigma.bounded != bounded:
        kind, other = ("bounded", "SigmoidalNeuron") if sigma.bounded else ("unbounded", "UnboundedNeuron")
        raise ValueError(f"The activation {sigma.name} is {kind}: use {other}.")
    if not sigma.slope(0.0) > 0:
        raise ValueError(f"The activation {sigma.name} has slope 0 at 0, so descent cannot leave the origin.")
    if sigma.slope([-1e12, 1e12]).max() > 2 * sigma.slope([-1e6, 0.0, 1e6]).max():
        raise ValueError(
            f"The slope of the activation {sigma.name} grows without bound; it must be Lipschitz."
        )
    for kink in sigma.kinks:
        gap = 1e-12 * max(abs(kink), 1)
        ends = [kink - gap, kink, kink + gap]
        if np.ptp(sigma(ends)) > 10 * gap * sigma.slope(ends).max() + 1e-12 * (1 + abs(sigma(kink))):
            raise ValueError(f"The activation {sigma.name} jumps at {kink:g}; it must be Lipschitz.")
    return sigma


def warn_if_out_of_range(y: Array, sigma: Activation, slack: float) -> None:
    low, high = sigma.limits
    outside = np.count_nonzero((y < low - slack) | (y > high + slack)) / len(y)
    if outside > 0.25:
        warnings.warn(
            f"{outside:.0%} of the labels lie far outside [{low:g}, {high:g}], the range of {sigma.name}. "
            "Rescale y, for example with sklearn.compose.TransformedTargetRegressor.",
            LabelRangeWarning,
            stacklevel=3,
        )
