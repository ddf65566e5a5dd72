"""The supported functions on narrow real balls, and on arrays of them."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from flint import arb

from verify.engine.quadrature.integrand.nodes import LogErfc, Logistic, Softplus, Tanh


def logistic(z: arb) -> arb:
    return 1 / (1 + (-z).exp())


def softplus(z: arb) -> arb:
    return z + (-z).exp().log1p() if z > 0 else z.exp().log1p()


def integer_power(z: Any, n: int) -> Any:
    """By squaring: Arb's own power of a ball around zero is nan."""
    if n < 0:
        return 1 / integer_power(z, -n)
    if n == 1:
        return z
    half = integer_power(z, n // 2)
    return half * half * z if n % 2 else half * half


POINT_FUNCTIONS: dict[Any, Callable[[arb], arb]] = {
    sp.exp: arb.exp,
    sp.log: arb.log,
    sp.sin: arb.sin,
    sp.cos: arb.cos,
    sp.sinh: arb.sinh,
    sp.cosh: arb.cosh,
    Tanh: arb.tanh,
    sp.sech: arb.sech,
    sp.asin: arb.asin,
    sp.acos: arb.acos,
    sp.atan: arb.atan,
    sp.asinh: arb.asinh,
    sp.acosh: arb.acosh,
    sp.atanh: arb.atanh,
    sp.erf: arb.erf,
    sp.erfc: arb.erfc,
    sp.gamma: arb.gamma,
    sp.loggamma: arb.lgamma,
    Logistic: logistic,
    Softplus: softplus,
    LogErfc: lambda z: z.erfc().log(),
}

_power = np.frompyfunc(operator.pow, 2, 1)
_sqrt = np.frompyfunc(arb.sqrt, 1, 1)

# A column of one variable and a row of the other broadcast, so a value is computed once, not per node.
ON_POINTS: dict[Any, Callable[..., Any]] = {
    "add": np.add,
    "multiply": np.multiply,
    "integer_power": integer_power,
    "power": lambda z, exponent, _exact: _power(z, exponent),
    "sqrt": _sqrt,
    **{kind: np.frompyfunc(function, 1, 1) for kind, function in POINT_FUNCTIONS.items()},
}
