"""The supported functions on wide complex boxes.

A finite result proves that the function is analytic on the box, and encloses its values there. Every
box meets the real axis where the real function is defined, so the branch is always the real one's.
"""

import operator
from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import acb, arb

from verify.engine.quadrature.integrand.nodes import (
    LogErfc,
    Logistic,
    ReciprocalGamma,
    Softplus,
    Tanh,
    Within,
)
from verify.engine.quadrature.integrand.pointwise import softplus
from verify.engine.quadrature.integrand.special import DISC, ENTIRE

NOT_ANALYTIC = acb(arb.nan(), arb.nan())
_UNIT = arb(0, 1)


def _tighter(a: acb, b: acb) -> acb:
    return a if a.is_finite() and not (b.is_finite() and b.rad() < a.rad()) else b


def _real_square(x: arb) -> arb:
    low, high = x.abs_lower(), x.abs_upper()
    return (low * low).union(high * high)


def _square(z: acb) -> acb:
    x, y = z.real, z.imag
    return acb(_real_square(x) - _real_square(y), 2 * x * y)


def _reciprocal(z: acb) -> acb:
    least = z.abs_lower()
    return _tighter(1 / z, DISC / least) if least > 0 else NOT_ANALYTIC


def _integer_power(z: acb, n: int) -> acb:
    if n < 0:
        return _integer_power(_reciprocal(z), -n)
    if n == 1:
        return z
    even = _square(_integer_power(z, n // 2))
    return even * z if n % 2 else even


def _log(z: acb) -> acb:
    """In the right half-plane, where the modulus and the argument are bounded by the corners."""
    x = z.real
    if not x > 0:
        return NOT_ANALYTIC
    modulus = x.lower().log().union(z.abs_upper().log())
    return acb(modulus, _UNIT * (z.imag.abs_upper() / x.lower()).atan())


def _exp(z: acb) -> acb:
    x = z.real
    if not z.is_finite():
        return NOT_ANALYTIC
    if x.rad() < 0.25:
        return z.exp()
    modulus = x.lower().exp().union(x.upper().exp())
    sine, cosine = z.imag.sin_cos()
    return acb(modulus * cosine, modulus * sine)


def _logistic(z: acb) -> acb:
    x, height = z.real, z.imag.abs_upper()
    if x < 0:
        decay = _exp(z)
        value = decay * _reciprocal(1 + decay)
    else:
        value = _reciprocal(1 + _exp(-z))
    if height < 3 and not value.rad() < 0.5:
        # |tanh(x + iy)| <= max(1, tan|y|) for |y| < pi/2.
        return _tighter(value, (1 + DISC * (height / 2).tan().max(arb(1))) / 2)
    return value


def _tanh(z: acb) -> acb:
    if z.abs_upper() < 0.25:
        return z.tanh()
    return 2 * _logistic(2 * z) - 1


def _sech(z: acb) -> acb:
    z = -z if z.real.mid() < 0 else z
    value = 2 * _exp(-z) * _logistic(2 * z)
    height = z.imag.abs_upper()
    # |cosh(x + iy)| >= cosh(x) cos(y).
    return _tighter(value, DISC * z.real.abs_lower().sech() / height.cos()) if height < 1.5 else value


def _softplus(z: acb) -> acb:
    x = z.real
    if x < 0:
        return _log1p(_exp(z))
    if x > 0:
        return z + _log1p(_exp(-z))
    if not (z.is_finite() and z.imag.abs_upper() < 3):
        return NOT_ANALYTIC
    # Its derivative is the logistic function.
    return softplus(x.lower()).union(softplus(x.upper())) + acb(0, z.imag.union(arb(0))) * _logistic(z)


def _log1p(z: acb) -> acb:
    size = z.abs_upper()
    return _tighter(_log(1 + z), DISC * size / (1 - size)) if size < 1 else _log(1 + z)


def _erfc(z: acb) -> acb:
    x, y = z.real, z.imag
    if not z.is_finite():
        return NOT_ANALYTIC
    if x.mid() < 0:
        return 2 - _erfc(-z)
    # erfc has slope at most 1.13 |exp(-z^2)|, and is itself at most |exp(-z^2)| where Re z >= 0.
    height, least = y.abs_upper(), x.abs_lower()
    gaussian = (height * height - least * least).exp()
    value = x.lower().erfc().union(x.upper().erfc()) + DISC * (1.13 * height * gaussian)
    return _tighter(value, DISC * gaussian) if x > 0 else value


def _log_erfc(z: acb) -> acb:
    if not z.real > 0:
        return _log(_erfc(z))
    # Here w = exp(z^2) erfc(z) has |w| <= 1, and its Poisson integral gives Re w >= 0.47 x / (1 + |z|)^2.
    far = 1 + z.abs_upper()
    least = 0.47 * z.real.lower() / (far * far)
    return acb(least.log().union(arb(0)), 1.58 * _UNIT) - _square(z)


def _erf(z: acb) -> acb:
    return z.erf() if z.abs_upper() < 0.25 else 1 - _erfc(z)


def _atan(z: acb) -> acb:
    if z.abs_upper() < 0.25:
        return z.atan()
    x, height = z.real, z.imag.abs_upper()
    # The slope is 1 / ((z - i)(z + i)), and the cuts are on the imaginary axis beyond ±i.
    gap = acb(x.abs_lower(), (1 - height).lower().max(arb(0))).abs_lower()
    if not gap > 0:
        return NOT_ANALYTIC
    return x.lower().atan().union(x.upper().atan()) + DISC * height / (gap * gap)


def _where(analytic: Callable[[acb], bool], function: Callable[[acb], acb]) -> Callable[[acb], acb]:
    return lambda z: function(z) if z.is_finite() and analytic(z) else NOT_ANALYTIC


def _inside_unit_strip(z: acb) -> bool:
    return z.real.abs_upper() < 1


def _asinh(z: acb) -> acb:
    x, height = z.real, z.imag.abs_upper()
    gap = acb(x.abs_lower(), (1 - height).lower().max(arb(0))).abs_lower()
    if not gap > 0:
        return NOT_ANALYTIC
    return x.lower().asinh().union(x.upper().asinh()) + DISC * height / gap


def _erfi(z: acb) -> acb:
    value = _erf(acb(-z.imag, z.real))
    return acb(value.imag, -value.real)


def _erfinv(z: acb) -> acb:
    """Where erf' stays within half of its value at w, erf maps the disc of radius R about w one to one
    onto at least the disc of radius R erf'(w) / 2."""
    centre = z.real.mid()
    w = centre.erfinv()
    radius = ((z - centre).abs_upper() * arb.pi().sqrt() * (w * w).exp()).upper()
    return w + DISC * radius if radius * (2 * abs(w) + radius) < 0.4 else NOT_ANALYTIC


def _lambert(z: acb) -> acb:
    x = z.real
    gap = (x + arb(-1).exp()).lower()
    if not gap > 0:
        return NOT_ANALYTIC
    # W' is a Stieltjes function, so |W'(z)| <= W'(Re z), which falls.
    least = x.lower().lambertw()
    return least.union(x.upper().lambertw()) + DISC * (z.imag.abs_upper() * (-least).exp() / (1 + least))


def _finite_only(function: Callable[..., acb]) -> Callable[..., acb]:
    return lambda *args: function(*args) if args[-1].is_finite() else NOT_ANALYTIC


_FUNCTIONS: dict[Any, Callable[..., acb]] = {
    **{kind: row.on_box for kind, row in ENTIRE.items()},
    "sqrt": lambda z: _exp(_log(z) / 2),
    sp.exp: _exp,
    sp.log: _log,
    "log1p": _log1p,
    sp.sin: acb.sin,
    sp.cos: acb.cos,
    sp.sinh: acb.sinh,
    sp.cosh: acb.cosh,
    Tanh: _tanh,
    sp.tanh: _tanh,
    sp.sech: _sech,
    sp.asin: _where(_inside_unit_strip, acb.asin),
    sp.acos: _where(_inside_unit_strip, acb.acos),
    sp.atan: _atan,
    sp.asinh: _asinh,
    sp.acosh: _where(lambda z: z.real > 1, acb.acosh),
    sp.atanh: _where(_inside_unit_strip, acb.atanh),
    sp.erf: _erf,
    sp.erfc: _erfc,
    sp.erfi: _erfi,
    sp.erfinv: _erfinv,
    sp.LambertW: _lambert,
    sp.gamma: acb.gamma,
    ReciprocalGamma: acb.rgamma,
    sp.polygamma: lambda order, z: z.polygamma(order),
    sp.loggamma: _where(lambda z: z.real > 0, acb.lgamma),
    Logistic: _logistic,
    Softplus: _softplus,
    LogErfc: _log_erfc,
}

ON_BOXES: dict[Any, Callable[..., acb]] = {
    "add": operator.add,
    "multiply": lambda a, b: a * b if a.is_finite() and b.is_finite() else NOT_ANALYTIC,
    "integer_power": lambda z, n: _integer_power(z, n) if z.is_finite() else NOT_ANALYTIC,
    "power": lambda z, exponent, _exact: _exp(exponent * _log(z)),
    Within: lambda values: acb(values.ball()),
    # A bounded function of an unbounded ball may come out finite, which would hide a singularity.
    **{kind: _finite_only(function) for kind, function in _FUNCTIONS.items()},
}
