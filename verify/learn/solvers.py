"""Ways to reach a stationary point of F̂(w) + (ρ/2)‖w‖² in far fewer gradients than plain descent."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from verify.learn.features import Features
from verify.learn.gradient import loss_and_gradient
from verify.neuron.activations import Activation, Array

_SUFFICIENT_DECREASE = 1e-4
_LINE_SEARCH_TRIALS = 20
_THINNING = 11
# A run that stalls with a gradient above this has met badly scaled features, not a kink.
_KINK_TOLERANCE = 10.0


@dataclass(frozen=True)
class Point:
    w: Array
    value: float
    gradient: Array


@dataclass(frozen=True)
class Solution:
    w: Array
    gradients: int
    converged: bool


@dataclass(frozen=True)
class Objective:
    features: Features
    y: Array
    sigma: Activation
    rho: float = 0.0

    def at(self, w: Array) -> Point:
        loss, gradient = loss_and_gradient(w, self.features, self.y, self.sigma)
        return Point(w, loss + self.rho / 2 * float(w @ w), gradient + self.rho * w)

    def scaled(self, v: Array, w: Array, power: float = 1.0) -> Array:
        """v times a power of the inverse curvature that the landscape suggests at w.

        For a sigmoid that is ‖w‖³ along w and ‖w‖ across it, the squares of the weights in the weighted norm.
        For an unbounded activation, and inside the unit ball, it is the same in every direction.
        """
        length = float(np.linalg.norm(w))
        reach = max(length, 1.0) if self.sigma.bounded else 1.0
        along, across = ((self._curvature / reach**k + self.rho) ** -power for k in (3, 1))
        return across * v if reach == 1 else across * v + (along - across) * (v @ w) / length**2 * w

    def is_stationary(self, point: Point, tol: float) -> bool:
        """The papers' test, a gradient of order √ε in the dual norm, with the objective in place of ε."""
        squared_dual_norm = point.gradient @ self.scaled(point.gradient, point.w)
        return bool(squared_dual_norm <= tol**2 * max(point.value, self._negligible))

    @cached_property
    def _curvature(self) -> float:
        return float(self.sigma.slope(0.0)) ** 2

    @cached_property
    def _negligible(self) -> float:
        # Labels that can be fitted exactly would otherwise be chased down to rounding error.
        return 1e-14 * float(self.y @ self.y) / len(self.y)


Solver = Callable[[Objective, Array, float, int], Solution]


def _stalled(values: list[float], tol: float) -> bool:
    """A minimum of a loss with kinks can sit on one, where the gradient never becomes small."""
    return any(
        len(values) > k and values[-1 - k] - values[-1] <= gain * values[-1]
        for k, gain in ((1, tol**2), (10, tol))
    )


def lbfgs(objective: Objective, start: Array, tol: float, max_gradients: int) -> Solution:
    """SciPy's L-BFGS, in variables scaled by the weighted norm at the starting point.

    The scaling of a long start does not suit a much shorter vector, so a run that ends at one begins again.
    """
    run = _scaled_lbfgs(objective, start, tol, max_gradients)
    shrank = objective.sigma.bounded and np.linalg.norm(start) > 2 * max(float(np.linalg.norm(run.w)), 1)
    if not shrank or run.gradients >= max_gradients:
        return run
    again = lbfgs(objective, run.w, tol, max_gradients - run.gradients)
    return replace(again, gradients=run.gradients + again.gradients)


def _scaled_lbfgs(objective: Objective, start: Array, tol: float, max_gradients: int) -> Solution:
    first = objective.at(start)
    if objective.is_stationary(first, tol):
        return Solution(start, 1, True)
    best, gradients = first, 1
    # SciPy's first step has length 1. In these units it is a step of `weighted_descent`.
    unit = float(np.linalg.norm(objective.scaled(first.gradient, start, 0.5)))

    def evaluate(u: Array) -> tuple[float, Array]:
        nonlocal best, gradients
        point = first
        if u.any():
            if gradients >= max_gradients:
                raise StopIteration
            point = objective.at(start + unit * objective.scaled(u, start, 0.5))
            best, gradients = min(best, point, key=lambda p: p.value), gradients + 1
        return point.value / unit**2, objective.scaled(point.gradient, start, 0.5) / unit

    values = [first.value]

    def stop_when_done(intermediate_result: OptimizeResult) -> None:
        values.append(best.value)
        if objective.is_stationary(best, tol) or _stalled(values, tol):
            raise StopIteration

    options = {"gtol": 0, "ftol": 0, "maxcor": 20, "maxls": _LINE_SEARCH_TRIALS}
    options |= {"maxiter": max_gradients, "maxfun": max_gradients}
    try:
        minimize(
            evaluate,
            np.zeros_like(start),
            jac=True,
            method="L-BFGS-B",
            callback=stop_when_done,
            options=options,
        )
    except StopIteration:
        return Solution(best.w, gradients, False)
    return Solution(best.w, gradients, objective.is_stationary(best, _KINK_TOLERANCE))


def weighted_descent(objective: Objective, start: Array, tol: float, max_gradients: int) -> Solution:
    """Descent scaled by the weighted norm, with Barzilai-Borwein step lengths and backtracking."""
    here, gradients, step = objective.at(start), 1, 1.0
    values = [here.value]
    while not (objective.is_stationary(here, tol) or _stalled(values, tol)):
        direction = objective.scaled(here.gradient, here.w)
        for _ in range(_LINE_SEARCH_TRIALS):
            if gradients >= max_gradients:
                return Solution(here.w, gradients, False)
            there, gradients = objective.at(here.w - step * direction), gradients + 1
            if there.value <= here.value - _SUFFICIENT_DECREASE * step * (here.gradient @ direction):
                break
            step /= 3
        else:
            break
        change = there.gradient - here.gradient
        bend = float((there.w - here.w) @ change)
        step = bend / float(change @ objective.scaled(change, there.w)) if bend > 0 else 3 * step
        here = there
        values.append(here.value)
    return Solution(here.w, gradients, objective.is_stationary(here, _KINK_TOLERANCE))


def coarse_to_fine(solve: Solver, objective: Objective, tol: float, max_gradients: int) -> Solution:
    """Solves from the origin, making the early moves on a thinned sample if there are rows to spare."""
    n, d = objective.features.shape
    start: Array = np.zeros(d)
    if n >= _THINNING * max(100 * d, 2000):
        rows = slice(None, None, _THINNING)
        thinned = replace(objective, features=objective.features[rows], y=objective.y[rows])
        start = coarse_to_fine(solve, thinned, 1e-2, max_gradients).w
    return solve(objective, start, tol, max_gradients)
