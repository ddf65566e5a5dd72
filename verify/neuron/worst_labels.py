"""The worst labels that make one vector stationary under the Gaussian, in floating point.

Let Δ = σ(w·x) − σ(w*·x), let P project in L² on the span of the σ′(w·x)xᵢ, and let r be the element of that
span with E[r σ′(w·x) x] = ρw. Then w is stationary for F_ρ just if the noise n = y − σ(w*·x) has
Pn = PΔ + r. The rest of the budget ‖n‖² ≤ 2ε does most harm along −(Δ − PΔ).
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from verify.neuron.activations import Activation
from verify.neuron.custom import Array

_REACH = 8.5  # The Gaussian has a mass of 2e-17 further out.
_BELL = np.array([-_REACH, -5, -3, -1.5, 0, 1.5, 3, 5, _REACH])
_legendre = cache(np.polynomial.legendre.leggauss)


class Split(NamedTuple):
    """Norms and coordinates in L², for w = (a, 0). `along` and `across` belong to σ′(w·x)x₁ and σ′(w·x)x₂."""

    along: float  # The two coordinates of PΔ + r.
    across: float
    ridge: float  # ‖r‖
    rest: float  # ‖Δ − PΔ‖
    along_unit: float  # The norms of the two functions.
    across_unit: float

    @property
    def cost(self) -> float:
        """The norm of the least noise that makes w stationary."""
        return float(np.hypot(self.along, self.across))

    def spare(self, epsilon: float) -> float:
        return max(2 * epsilon - self.cost**2, 0.0) ** 0.5

    def loss(self, spare: float) -> float:
        return (self.ridge**2 + (self.rest + spare) ** 2) / 2


class Plane:
    """Gauss-Legendre rules for one activation, with panels that end where it bends, at any scale."""

    def __init__(self, sigma: Activation) -> None:
        self.sigma = sigma
        self._corners = np.unique([0.0, *sigma.kinks])
        self._knots = np.unique([*self._corners, *self._bends(-1), *self._bends(1)])

    def _bends(self, side: int) -> list[float]:
        """The ends of the longest panels on which four nodes integrate the slope."""
        sigma, (nodes, weights) = self.sigma, _legendre(4)
        height = np.ptp(sigma.limits if sigma.bounded else sigma([-1.0, 1.0]))
        kinks = {side * kink for kink in sigma.kinks if side * kink > 0}
        ends, last = [0.0], 0.0
        for end in side * np.unique([*2.0 ** np.arange(-20, 41), *kinks]):
            half, rise = (end - ends[-1]) / 2, float(sigma(end) - sigma(ends[-1]))
            error = abs(half * weights @ sigma.slope(ends[-1] + half * (1 + nodes)) - rise)
            if last != ends[-1] and error > 1e-7 * height + 1e-13 * abs(rise):
                ends.append(last)
            if side * end in kinks:
                ends.append(end)
            last = end
        return ends

    def units(self, a: float) -> tuple[float, float]:
        s, weights = _rule(_edges(self._knots / a), 7)
        squares = weights * self.sigma.slope(a * s) ** 2
        return float(squares @ s**2) ** 0.5, float(squares.sum()) ** 0.5

    def split(self, a: float, p: float, q: float, rho: float, order: int) -> Split:
        """For w = (a, 0) and w* = (p, q), with a > 0 and q ≥ 0, by `order` nodes on each panel."""
        cuts = [self._knots / a]
        if p:
            cuts += [self._knots / p, np.add.outer(self._corners, q * _BELL).ravel() / p]
        s, outer = _rule(_edges(*cuts), order)
        if q:
            moving = np.clip((self._knots - p * s[:, None]) / q, -_REACH, _REACH)
            z, inner = _rule(np.sort(np.hstack([moving, np.tile(_BELL, (len(s), 1))])), order)
        else:
            z, inner = np.array([[-1.0, 1.0]]), np.array([[0.5, 0.5]])
        slope = self.sigma.slope(a * s)
        gap = self.sigma(a * s)[:, None] - self.sigma(p * s[:, None] + q * z)
        # Where the slope vanishes everywhere, only ρ = 0 can leave w stationary.
        units = np.sqrt([outer @ (slope * s) ** 2, outer @ slope**2]).clip(1e-60)
        first, second = slope * s / units[0], slope / units[1]
        weighted = inner * gap
        along = (outer * first) @ weighted.sum(axis=1)
        across = (outer * second) @ (weighted * z).sum(axis=1)
        gap -= (along * first)[:, None] + (across * second)[:, None] * z
        rest = np.sqrt(outer @ (inner * gap * gap).sum(axis=1))
        ridge = rho * a / units[0]
        return Split(*map(float, (along + ridge, across, ridge, rest, *units)))


def labels_at(x: Array, sigma: Activation, w: Array, target: Array, split: Split, epsilon: float) -> Array:
    """The worst labels at points whose last axis holds x₁ and x₂."""
    s, z = x[..., 0], x[..., 1]
    slope, clean = sigma.slope(w[0] * s), sigma(x @ target)
    first = slope * s / split.along_unit
    forced = split.along * first + split.across * slope * z / split.across_unit
    harmful: Array
    if split.rest > 1e-7 * epsilon**0.5:
        harmful = (forced - split.ridge * first - (sigma(w[0] * s) - clean)) / split.rest
    else:
        # Δ lies in the span, so every direction orthogonal to the span does the same harm.
        harmful = (z**2 - 1) / 2**0.5
    return clean + forced + split.spare(epsilon) * harmful


def _edges(*cuts: Array) -> Array:
    return np.unique(np.concatenate([_BELL, *cuts]).clip(-_REACH, _REACH))


def _rule(edges: Array, order: int) -> tuple[Array, Array]:
    """Nodes and Gaussian weights, for panels along the last axis."""
    nodes, weights = _legendre(order)
    half, shape = np.diff(edges)[..., None] / 2, (*edges.shape[:-1], -1)
    points = (edges[..., :-1, None] + half * (1 + nodes)).reshape(shape)
    return points, (half * (weights / (2 * np.pi) ** 0.5)).reshape(shape) * np.exp(-0.5 * points * points)
