"""Nelder and Mead's search: SciPy's, or a plain one in a browser, which has no SciPy."""

from collections.abc import Callable

import numpy as np

Height = Callable[[np.ndarray], float]
_WIDTH, _RISE = 1e-7, 1e-14


def walk_down(height: Height, origin: np.ndarray) -> None:
    """Call `height` at ever lower points. It is for the caller to keep the best."""
    simplex, calls = np.vstack([origin, origin + np.eye(len(origin))]), 200 * len(origin)
    try:
        from scipy.optimize import minimize
    except ImportError:
        plain_walk(height, simplex, calls)
    else:
        options = {"initial_simplex": simplex, "maxfev": calls, "xatol": _WIDTH, "fatol": _RISE}
        minimize(height, origin, method="Nelder-Mead", options=options)


def plain_walk(height: Height, simplex: np.ndarray, calls: int) -> None:
    def at(point: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal calls
        calls -= 1
        return height(point), point

    corners = [at(point) for point in simplex]
    while calls > 0:
        corners.sort(key=lambda corner: corner[0])
        (lowest, best), (highest, worst) = corners[0], corners[-1]
        if highest - lowest <= _RISE and max(np.abs(point - best).max() for _, point in corners) <= _WIDTH:
            return
        centre = np.mean([point for _, point in corners[:-1]], axis=0)
        mirrored = at(2 * centre - worst)
        if mirrored[0] < lowest:
            corners[-1] = min(mirrored, at(3 * centre - 2 * worst), key=lambda corner: corner[0])
        elif mirrored[0] < corners[-2][0]:
            corners[-1] = mirrored
        else:
            outer = min(corners[-1], mirrored, key=lambda corner: corner[0])
            if (inner := at((centre + outer[1]) / 2))[0] < outer[0]:
                corners[-1] = inner
            else:
                corners[1:] = [at((best + point) / 2) for _, point in corners[1:]]
