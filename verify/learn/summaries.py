"""What an experiment reports: bands that held, fitted slopes, and the step at which a target is met."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from verify.learn.sweeps import Results
from verify.neuron.activations import Array


def within(
    what: str, values: ArrayLike, low: float = -np.inf, high: float = np.inf, *, digits: int | None = None
) -> tuple[str, str, str]:
    """A table row saying that every value lies in a band, or an error if one does not.

    The row gives the range of the values to `digits` significant digits, or else just "held". Ask for few:
    the last digits differ between machines.
    """
    array = np.asarray(values, dtype=float)
    band = (
        f"at most {high:g}"
        if low == -np.inf
        else f"at least {low:g}"
        if high == np.inf
        else f"{low:g} to {high:g}"
    )
    if array.size == 0 or not ((low <= array) & (array <= high)).all():
        raise AssertionError(f"{what}: expected {band}, measured {array}.")
    if digits is None:
        return what, band, "held"
    if np.asarray(values).dtype.kind in "iu" and np.abs(array).max() < 10**digits:
        return what, band, " to ".join(dict.fromkeys(f"{end:.0f}" for end in (array.min(), array.max())))
    # What is this small is rounding error, with no stable digit.
    if np.abs(array).max() < 1e-12:
        return what, band, "below 1e-12"
    ends = (
        "0" if abs(end) < 1e-12 else f"{end:#.{digits}g}".rstrip(".").replace(".e", "e")
        for end in (array.min(), array.max())
    )
    return what, band, " to ".join(dict.fromkeys(ends))


def fitted_slope(results: Results, x: str, y: str) -> tuple[float, float]:
    """The least-squares slope of log y against log x over all runs, and its standard error."""
    (slope, _), covariance = np.polyfit(np.log(results[x]), np.log(results[y]), 1, cov=True)
    return float(slope), float(np.sqrt(covariance[0, 0]))


def steps_to(target: float, loss: Callable[[Array], float], iterates: Iterable[Array]) -> int:
    """A step at which the loss crosses the target: the first, if the loss falls steadily.

    Looks at steps 1, 2, 4, ... and then bisects, since a population loss costs far more than a step.
    """
    path: list[Array] = []
    above = 0
    for step, w in enumerate(iterates):
        path.append(w)
        if step & (step - 1) == 0:
            if loss(w) <= target:
                return bisect_left(path, True, min(above + 1, step), step, key=lambda v: loss(v) <= target)
            above = step
    raise ValueError(f"The loss is still above {target:g} after {above} steps.")
