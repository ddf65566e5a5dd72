"""The exact adversary as a distribution that a learner can be tried on. Floating point, not certified."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from verify.neuron import activations
from verify.neuron.activations import Activation, Array
from verify.neuron.stationary import WorstStationary, worst_stationary

_BELL = np.array([-8, -4, -2, 0, 2, 4, 8.0])
_BENDS = np.array([-9, -4.5, -2.2, -1, 0, 1, 2.2, 4.5, 9])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(5)
# A search takes seconds, and a sweep asks for the same one many times.
_search = lru_cache(maxsize=64)(worst_stationary)


@dataclass(frozen=True)
class WorstInstance:
    """Gaussian features, and the labels with F(`teacher`) = `eps` that make F_ρ's worst stationary point.

    That point is `trap`. The labels are those of `verify.neuron.worst_stationary`.
    """

    activation: str
    eps: float
    rho: float = 0.0
    d: int = 20

    def __post_init__(self) -> None:
        if self.d < 2:
            raise ValueError(f"An instance needs d ≥ 2, not {self.d}.")

    @property
    def worst(self) -> WorstStationary:
        return _search(self.activation, epsilon=self.eps, rho=self.rho)

    @property
    def sigma(self) -> Activation:
        return activations.activation(self.activation)

    @property
    def teacher(self) -> Array:
        return np.pad(self.worst.target, (0, self.d - 2))

    @property
    def trap(self) -> Array:
        return np.pad(self.worst.w, (0, self.d - 2))

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        X = rng.standard_normal((n, self.d))
        return X, self.worst.labels(X)

    def loss(self, w: ArrayLike) -> float:
        """F(w) = (1/2) E (σ(w·x) − y)². The panels follow steep edges that cross the first axis."""
        w = np.asarray(w, dtype=float)
        if w.shape != (self.d,) or not np.isfinite(w).all():
            raise ValueError(f"w must be a finite vector of length {self.d}.")
        bends, (nodes, weights) = np.union1d(_BENDS, self.sigma.kinks), _gaussian_rule(_BELL)
        # The coordinates past the second enter through one Gaussian sum.
        x2, x3 = (axis.reshape(-1, 1) for axis in np.meshgrid(nodes, nodes))
        offset = w[1] * x2 + np.linalg.norm(w[2:]) * x3
        edges = [(w[0], offset), *((v[0], v[1] * x2) for v in (self.trap, self.teacher))]
        breaks = [np.tile(_BELL, (len(x2), 1)), *((bends - shift) / (slope or 1.0) for slope, shift in edges)]
        x1, inner = _gaussian_rule(np.sort(np.hstack(breaks).clip(_BELL[0], _BELL[-1])))
        labels = self.worst.labels(np.stack(np.broadcast_arrays(x1, x2), axis=-1))
        squares = np.sum(inner * (self.sigma(w[0] * x1 + offset) - labels) ** 2, axis=1)
        return float(np.outer(weights, weights).ravel() @ squares) / 2


def _gaussian_rule(breaks: Array) -> tuple[Array, Array]:
    half, shape = np.diff(breaks)[..., None] / 2, (*breaks.shape[:-1], -1)
    nodes = (breaks[..., :-1, None] + half * (1 + _NODES)).reshape(shape)
    return nodes, (half * _WEIGHTS).reshape(shape) * np.exp(-(nodes**2) / 2) / np.sqrt(2 * np.pi)
