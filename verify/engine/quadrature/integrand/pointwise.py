"""The supported functions on narrow real balls, and on arrays of them."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from flint import acb, arb

from verify.engine.functions import FUNCTIONS
from verify.engine.quadrature.integrand.nodes import LogErfc, Logistic, ReciprocalGamma, Softplus, Tanh
from verify.engine.quadrature.integrand.special import ENTIRE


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


def _polygamma(order: arb, z: arb) -> arb:
    return acb(z).polygamma(acb(order)).real


# The engine's table has the rest: these are the functions that are not rewritten into others.
FROM_TABLE = (
    sp.exp, sp.log, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.asin, sp.acos, sp.atan, sp.asinh,
    sp.acosh, sp.atanh, sp.erf, sp.erfc, sp.erfi, sp.erfinv, sp.LambertW, sp.gamma, sp.loggamma,
)  # fmt: skip
WITH_ORDER = (sp.besselj, sp.besseli, sp.polygamma)

POINT_FUNCTIONS: dict[Any, Any] = {
    **{kind: FUNCTIONS[kind].on_ball for kind in FROM_TABLE},
    **{kind: row.on_ball for kind, row in ENTIRE.items()},
    sp.polygamma: _polygamma,
    Tanh: arb.tanh,
    Logistic: logistic,
    Softplus: softplus,
    LogErfc: lambda z: z.erfc().log(),
    ReciprocalGamma: arb.rgamma,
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
    "log1p": np.frompyfunc(arb.log1p, 1, 1),
    **{
        kind: np.frompyfunc(function, 1 + (kind in WITH_ORDER), 1)
        for kind, function in POINT_FUNCTIONS.items()
    },
}
