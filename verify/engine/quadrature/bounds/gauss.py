"""Gauss-Legendre rules, and the number of nodes that a proven error bound asks for."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from flint import acb, arb, ctx

from verify.engine.balls import precision

_ELLIPSES = (1.75, 2.25, 3.0, 4.0, 5.5, 8.0, 16.0, 64.0, 1024.0, 2.0**20)
_FIRST_ELLIPSE = 2
_UNIT = arb(0, 1)
with precision(64):
    # For each: a box around it, the factor of the error bound, and the bits that a node gains.
    _SHAPES = [
        (
            acb(_UNIT * (rho + 1 / rho), _UNIT * (rho - 1 / rho)) / 2,
            32 / (15 * (rho * rho - 1)),
            2 * math.log2(rho),
        )
        for rho in map(arb, _ELLIPSES)
    ]


class Plan(NamedTuple):
    """With this many nodes, the rule's mean over a panel is within `error` of the true mean."""

    nodes: int
    error: arb


@lru_cache(maxsize=256)
def rule(n: int, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Nodes on [-1, 1], and weights that sum to 1, for an even n."""
    with ctx.workprec(bits):
        half = [arb.legendre_p_root(n, k, weight=True) for k in range(n // 2)]
        nodes = [node for node, _ in half] + [-node for node, _ in half]
        return np.array(nodes, dtype=object), np.array([weight / 2 for _, weight in half] * 2, dtype=object)


def log2(value: arb) -> float:
    """Roughly, for planning. It saturates where a float would overflow."""
    if 1e-300 < (size := float(value.abs_upper())) < 1e300:
        return math.log2(size)
    mantissa, exponent = value.abs_upper().man_exp()
    return math.log2(int(mantissa)) + max(min(int(exponent), 10**15), -(10**15)) if mantissa else -1e15


def plan(values: Callable[[acb], acb], centre: arb, radius: arb, tolerance: arb, most: int) -> Plan | None:
    """The fewest nodes, up to `most`, for the panel centre ± radius.

    If f is analytic with |f| <= M in the Bernstein ellipse rho, the n-point rule's mean is within
    (32/15) M rho**(2 - 2n) / (rho**2 - 1) of the true one (Trefethen, Approximation Theory and
    Approximation Practice, Theorem 19.3). `values` bounds f on a box around that ellipse.
    """
    target = log2(tolerance)
    tried: dict[int, tuple[float, Any]] = {}

    def needed(index: int) -> float:
        if index not in tried:
            box, factor, gain = _SHAPES[index]
            value = values(box * radius + centre)
            size = value.abs_upper() * factor if value.is_finite() else None
            tried[index] = math.inf if size is None else 1 + (log2(size) - target) / gain, size
        return tried[index][0]

    best = _FIRST_ELLIPSE
    step = 1 if math.isfinite(needed(best)) and needed(best + 1) < needed(best) else -1
    while 0 <= best + step < len(_ELLIPSES) and needed(best) > 2 and needed(best + step) < needed(best):
        best += step
    if needed(best) > most:
        return None
    n = _round_up(needed(best))
    return Plan(n, tried[best][1] * arb(_ELLIPSES[best]) ** (2 - 2 * n))


def _round_up(count: float) -> int:
    """To one of few sizes, since a rule costs more to compute than to use."""
    step = 2 if count <= 16 else 4 if count <= 96 else 16
    return max(2, step * math.ceil(count / step))
