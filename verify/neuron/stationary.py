"""The search for the worst stationary point under the Gaussian. Floating point: nothing here is certified."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verify.engine.errors import Undecided
from verify.neuron import activations
from verify.neuron.activations import Activation, ActivationLike
from verify.neuron.custom import Array
from verify.neuron.worst_labels import Plane, Split, labels_at

_ROUGH, _FINE, _FINAL = 3, 7, 14  # Nodes on a panel: for the grid, the climbs and the answer.
_RATIOS, _ANGLES, _STEP = 21, 9, 0.6  # The grid, whose step is in the logarithm of a length.
_MARGIN = 1e-7  # This share of the noise is held back, so that the finer rule finds the point feasible too.
_FAR = 1e4
_Pair = tuple[float, float, float]  # w = (a, 0) and w* = (p, q).


@dataclass(frozen=True, eq=False)
class WorstStationary:
    """Labels with F(`target`) = `epsilon` and ∇F_ρ(`w`) = 0, and their `loss` F(`w`), without the ridge.

    Both vectors lie in the plane of the first two coordinates. In more dimensions, pad them with zeros.
    """

    activation: Activation
    epsilon: float
    rho: float
    loss: float
    w: Array
    target: Array
    _split: Split = field(repr=False)

    def labels(self, x: ArrayLike) -> Array:
        """The label of each point. The last axis of `x` holds two or more coordinates."""
        points = np.asarray(x, dtype=np.float64)
        if points.ndim == 0 or points.shape[-1] < 2:
            raise ValueError(
                f"x needs two or more coordinates on its last axis, and has shape {points.shape}."
            )
        return labels_at(points[..., :2], self.activation, self.w, self.target, self._split, self.epsilon)


def worst_stationary(
    activation: ActivationLike, *, epsilon: float, rho: float, radius: float | None = None
) -> WorstStationary:
    """The stationary point of F_ρ with the largest loss found, over all targets and labels with F(w*) ≤ ε.

    x is a standard Gaussian in two or more dimensions. The result is a lower estimate of the supremum, in
    floating point, and is not certified.

    For an unbounded activation only points with w·w* ≥ 0 count, as in Theorem 19: ReLU has no worst one
    among the others. `radius` then bounds ‖w*‖. It is needed if ρ > 0, since the ridge's bias grows with it.
    """
    sigma = activations.activation(activation)
    epsilon, rho = _number("epsilon", epsilon, 1e-10, 1e6), _number("rho", rho, 0, 1e6)
    if radius is not None and sigma.bounded:
        raise ValueError("radius is for unbounded activations: a bounded one is searched over every target.")
    if radius is None and rho > 0 and not sigma.bounded:
        raise ValueError(
            f"With rho > 0 the worst loss of {sigma.name} grows without limit with the target's length: "
            "bound that by radius=..., or pass rho=0."
        )
    search = _Search(sigma, epsilon, rho, _FAR if radius is None else _number("radius", radius, 1e-6, 1e6))
    for start in search.starts():
        search.climb(start)
    if search.best is None:
        raise Undecided(f"no stationary point of {sigma.name} was found")
    a, p, q = search.best
    split = search.plane.split(a, p, q, rho, _FINAL)
    loss = split.loss(split.spare(epsilon))
    if split.cost**2 > 2 * epsilon * (1 + _MARGIN) or not math.isclose(loss, search.loss, rel_tol=1e-4):
        raise Undecided(f"two quadrature rules disagree at the worst point: {sigma.name} bends too sharply")
    return WorstStationary(sigma, epsilon, rho, loss, np.array([a, 0.0]), np.array([p, q]), split)


def _number(name: str, value: Any, low: float, high: float) -> float:
    try:
        number = math.nan if isinstance(value, str | bytes | bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not low <= number <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return number


class _Search:
    """Over a box: the logarithm of one length, and stretched forms of log(‖w*‖/‖w‖) and of the angle.

    The length is ‖w‖ for a bounded activation, whose worst target may be infinitely long, and else ‖w*‖.
    """

    def __init__(self, sigma: Activation, epsilon: float, rho: float, radius: float) -> None:
        self.plane, self.epsilon, self.rho, self.bounded = Plane(sigma), epsilon, rho, sigma.bounded
        self.noise = math.sqrt(2 * epsilon)
        self.best: _Pair | None = None
        self.loss = 0.0
        steepest = float(sigma.slope(np.sinh(np.linspace(-8, 8, 2001))).max())
        if not steepest > 0:
            raise ValueError(f"The activation {sigma.name} has no positive slope.")
        shortest = min(min(self.noise, 1) / (steepest + rho / steepest), radius) / 30
        longest = self._longest(shortest, steepest) if self.bounded else radius
        low, high = math.log(shortest), math.log(longest)
        self.lengths = np.linspace(low, high, 2 + int((high - low) / _STEP))
        self.log_ratio = math.log(
            1e6 * max(1, longest * steepest) if self.bounded else 1e6 + rho / steepest**2
        )

    def _longest(self, a: float, steepest: float) -> float:
        """A length beyond which the ridge outweighs any Δ and the noise, or the neuron is all but a step."""
        height = float(np.ptp(self.plane.sigma.limits))
        step = _FAR * height / steepest * max(1, height**2 / self.epsilon)
        lengths = np.geomspace(a, step, 200)
        held = [self.rho * b <= (height + self.noise) * self.plane.units(b)[0] for b in lengths]
        return float(2 * lengths[held].max(initial=a))

    def _pairs(self, log_length: float, ratios: Any, angles: Any) -> list[_Pair]:
        """Stretched so that the thin set of stationary points around w = w* has a width of order 1."""
        length = math.exp(log_length)
        along, across = (1 + length * unit / self.noise for unit in self.plane.units(length))
        widest = math.pi if self.bounded else math.pi / 2
        pairs = []
        for u, v in product(ratios, angles):
            ratio = math.exp(math.sinh(u * math.asinh(self.log_ratio * along)) / along)
            angle = min(math.sinh(v * math.asinh(widest * across)) / across, widest)
            a, b = (length, length * ratio) if self.bounded else (length / ratio, length)
            pairs.append((a, b * math.cos(angle), b * math.sin(angle) if v < 1 or not self.bounded else 0.0))
        return pairs

    def starts(self) -> list[Array]:
        """Peaks of the loss on a grid, also among points that miss the budget: a bad minimum may be tiny."""
        from scipy.ndimage import maximum_filter

        axes = self.lengths, np.linspace(-1, 1, _RATIOS), np.linspace(0, 1, _ANGLES)
        pairs = [pair for length in self.lengths for pair in self._pairs(length, *axes[1:])]
        splits = np.array([self.plane.split(*pair, self.rho, _ROUGH) for pair in pairs])
        along, across, ridge, rest = splits.T[:4].reshape(4, *map(len, axes)) / self.noise
        # Where a coordinate changes sign between neighbours, it vanishes nearby.
        crossed = np.zeros(along.shape, dtype=bool)
        for axis in (0, 1):
            values, marks = np.moveaxis(along, axis, 0), np.moveaxis(crossed, axis, 0)
            changes, nearer = values[:-1] * values[1:] < 0, abs(values[:-1]) < abs(values[1:])
            marks[:-1] |= changes & nearer
            marks[1:] |= changes & ~nearer
        chosen: dict[tuple[int, ...], None] = {}
        exact, hopeful = along**2 + across**2, np.where(crossed, 0, along**2) + across**2
        for cost, penalty in ((exact, 1e3), (exact, 3), (hopeful, 10)):
            gain = np.log(ridge**2 + (rest + np.sqrt((1 - cost).clip(0))) ** 2 + 1e-300)
            score = gain - penalty * np.log(cost.clip(1))
            peaks = np.argwhere(score == maximum_filter(score, size=3, mode="nearest"))
            # One peak for each height, since a plateau would take every place.
            heights = {round(float(score[tuple(peak)]), 2): tuple(peak) for peak in peaks}
            chosen |= dict.fromkeys(heights[height] for height in sorted(heights)[-3:])
        return [np.array([axis[i] for axis, i in zip(axes, peak, strict=True)]) for peak in chosen]

    def climb(self, start: Array) -> None:
        """The spare noise is a fourth variable, which removes the root's singularity at the budget's edge."""
        from scipy.optimize import minimize

        scale = np.array([1.0, 8.0, 4.0])

        @lru_cache(maxsize=16)
        def at(*scaled: float) -> Split:
            length, u, v = scaled / scale
            [pair] = self._pairs(length, [u], [v])
            split = self.plane.split(*pair, self.rho, _FINE)
            loss = split.loss(split.spare(self.epsilon))
            if split.cost <= self.noise * (1 - _MARGIN) and loss > self.loss:
                self.best, self.loss = pair, loss
            return split

        def objective(point: Array) -> float:
            return -math.log(at(*point[:3]).loss(point[3] * self.noise) / self.epsilon + 1e-300)

        def slack(point: Array) -> float:
            return 1 - 10 * _MARGIN - math.hypot(at(*point[:3]).cost / self.noise, point[3])

        minimize(
            objective,
            [*start * scale, max(at(*start * scale).spare(self.epsilon) / self.noise, 0.1)],
            method="SLSQP",
            bounds=[self.lengths[[0, -1]], (-scale[1], scale[1]), (0, scale[2]), (0, 1)],
            constraints={"type": "ineq", "fun": slack},
            options={"maxiter": 60, "ftol": 1e-8, "eps": 1e-6},
        )
