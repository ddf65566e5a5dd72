"""erf and the logistic function on arrays: SciPy's, or slower ones in a browser, which has no SciPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def plain_erf(z: ArrayLike) -> Any:
    return np.vectorize(math.erf, otypes=[np.float64])(z)[()]


def plain_expit(z: Any) -> Any:
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


# The last of these is what `lambdify` takes as its modules.
try:
    from scipy.special import erf, expit
except ImportError:
    erf, expit = plain_erf, plain_expit
    MODULES: list[Any] = [{"erf": erf, "erfc": np.vectorize(math.erfc, otypes=[np.float64])}, "numpy"]
else:
    MODULES = ["scipy", "numpy"]
