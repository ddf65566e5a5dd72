"""Continuous laws as weighted points, at which an expectation is roughly right."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.polynomial.legendre import leggauss

from verify.engine.laws import Disk, Laplace
from verify.logic.refuting.floats import Unfit

_MAX_DIMENSION = 4


@cache
def weighted_points(law: Any, dimension: int, fine: bool) -> tuple[np.ndarray, np.ndarray]:
    """The points as rows, and their weights. A law that is no disc and no Laplace law is the Gaussian."""
    if dimension > _MAX_DIMENSION:
        raise Unfit
    if dimension > 2:
        nodes, shares = hermegauss(9 if fine else 4)
        points = np.array(list(product(nodes, repeat=dimension)))
        weights = np.prod(list(product(shares, repeat=dimension)), axis=1)
        return points, weights / weights.sum()
    scale = float(law.scale) if isinstance(law, Laplace) else 1.0
    reach = float(law.radius) if isinstance(law, Disk) else scale * (30 if isinstance(law, Laplace) else 7)
    count = (400 if fine else 40) if dimension == 1 else 40 if fine else 10
    nodes, shares = leggauss(count)
    radii = reach * (nodes + 1) / 2
    angles = (np.arange(3 * count if fine else 16) + 0.37) * 2 * np.pi / (3 * count if fine else 16)
    rays = np.array([[1.0], [-1.0]]) if dimension == 1 else np.column_stack([np.cos(angles), np.sin(angles)])
    points = (radii[:, None, None] * rays).reshape(-1, dimension)
    weights = np.repeat(shares * radii ** (dimension - 1), len(rays))
    if isinstance(law, Laplace):
        weights = weights * np.exp(-abs(points).sum(axis=1) / scale)
    elif not isinstance(law, Disk):
        weights = weights * np.exp(-(points**2).sum(axis=1) / 2)
    return points, weights / weights.sum()
