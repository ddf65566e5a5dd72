"""The book's activations, each defined once: for SymPy, for NumPy and for Arb."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from flint import arb
from numpy.typing import ArrayLike

from verify.engine.errors import HypothesisFails
from verify.neuron.custom import Array, T, described
from verify.neuron.floating import erf, expit

LEAK = sp.Rational(1, 100)
_LEAK = float(LEAK)
# erf at the multiples of 1/2048, as far out as it differs from ±1.
_ERF_KNOTS_PER_UNIT, _ERF_LAST_KNOT = 2048, 6 * 2048
_ERF_TABLE = erf(np.arange(-_ERF_LAST_KNOT, _ERF_LAST_KNOT + 1) / _ERF_KNOTS_PER_UNIT)


@dataclass(frozen=True, eq=False, repr=False)
class Activation:
    """A non-decreasing function σ of one variable.

    At a kink the slope is the larger one-sided slope: 1 at 0 for ReLU, and 1 at ±1 for the ramp.
    `tau`, `mu` and `xi` are the sharp constants of dktz22's Definition 3 at μ = 1, `alpha` and `lam` those of
    its Definition 6. They are None for the other class.
    """

    name: str
    expression: sp.Expr
    slope_expression: sp.Expr
    _value: Callable[[Array], Array]
    _slope: Callable[[Array], Array]
    _point: Callable[[arb], arb]
    limits: tuple[float, float]
    kinks: tuple[float, ...] = ()
    tau: sp.Expr | None = None
    mu: sp.Expr | None = None
    xi: sp.Expr | None = None
    alpha: sp.Expr | None = None
    lam: sp.Expr | None = None
    _both: Callable[[Array], tuple[Array, Array]] | None = None

    @property
    def bounded(self) -> bool:
        return bool(np.isfinite(self.limits).all())

    def symbolic(self, t: Any) -> sp.Expr:
        return _at(self.expression, sp.sympify(t))

    def symbolic_slope(self, t: Any) -> sp.Expr:
        return _at(self.slope_expression, sp.sympify(t))

    def __call__(self, z: ArrayLike) -> Array:
        return self._value(_floating(z))

    def slope(self, z: ArrayLike) -> Array:
        return self._slope(_floating(z))

    def with_slope(self, z: Array) -> tuple[Array, Array]:
        """σ and σ′ of a float64 vector, as new arrays: faster than two calls, and within about 1e-15."""
        return self._both(z) if self._both else (self._value(z), self._slope(z))

    def ball(self, z: arb | int | str) -> arb:
        """Encloses σ over a real ball. Since σ is monotone, the two ends of the ball decide."""
        z = arb(z)
        return self._point(z.lower()).union(self._point(z.upper()))

    def __repr__(self) -> str:
        return f"activation({self.name!r})" if self.name in ACTIVATIONS else f"activation({self.name})"

    def __reduce__(self) -> tuple[Any, ...]:
        return activation, (self.name if ACTIVATIONS.get(self.name) is self else self.expression,)


class OwnActivation(Activation):
    """One that is made from a formula. Its constants are certified when they are first read.

    They need not be sharp, and μ may be below 1. They are None if a hypothesis fails, which
    `verify.guarantee` then names, and raise `Undecided` if that is not known.
    """

    def __getattribute__(self, name: str) -> Any:
        if name not in ("tau", "mu", "xi", "alpha", "lam"):
            return super().__getattribute__(name)
        if self.bounded == (name in ("alpha", "lam")):
            return None
        from verify.neuron.slope_bounds import certified_constants  # The prover is slow to import.

        try:
            return dict(certified_constants(self.expression, self.bounded))[
                "lambda" if name == "lam" else name
            ]
        except HypothesisFails:
            return None


ActivationLike: TypeAlias = Activation | str | sp.Expr


@lru_cache(maxsize=1 << 12, typed=True)
def _at(expression: sp.Expr, t: sp.Expr) -> sp.Expr:
    return expression.xreplace({T: t})


def _floating(z: ArrayLike) -> Array:
    array = np.asarray(z)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def _logistic_slope(z: Array) -> Array:
    decay = np.exp(-np.abs(z))
    return decay / (1 + decay) ** 2


def _tanh_slope(z: Array) -> Array:
    # 1 - tanh² would round to 0 from |z| = 19 on.
    decay = np.exp(-np.abs(z))
    decay *= decay
    return 4 * decay / (1 + decay) ** 2


def _erf_slope(z: Array) -> Array:
    return 2 / np.pi**0.5 * np.exp(-(np.minimum(np.abs(z), 40) ** 2))


def _logistic_with_slope(z: Array, steepness: float = 1.0, height: float = 1.0) -> tuple[Array, Array]:
    with np.errstate(over="ignore"):
        value = -steepness * z
        np.exp(value, out=value)
    value += 1
    np.divide(height, value, out=value)
    slope = height - value
    slope *= value
    return value, slope


def _tanh_with_slope(z: Array) -> tuple[Array, Array]:
    # np.exp takes half the time of np.tanh, but loses relative accuracy where every margin is tiny.
    if all(abs(margin) < 1e-2 for margin in z[:8].tolist()):
        return np.tanh(z), _tanh_slope(z)
    value, slope = _logistic_with_slope(z, steepness=2.0, height=2.0)
    value -= 1
    return value, slope


def _erf_with_slope(z: Array) -> tuple[Array, Array]:
    """erf costs five times exp, so it comes from the nearest knot of a table and the slope already in hand.

    By Taylor's theorem about z, erf(z) = erf(z − δ) + δ erf′(z) (1 + δ (z + δ (2z² − 1)/3)) to within 7e-16.
    """
    z = z.clip(-26, 26)  # Further out, exp(−z²) is subnormal and slow.
    knot = z * _ERF_KNOTS_PER_UNIT
    np.rint(knot, out=knot)
    with np.errstate(invalid="ignore"):
        index = knot.astype(np.intp)
    index += _ERF_LAST_KNOT
    knot *= 1 / _ERF_KNOTS_PER_UNIT
    delta = np.subtract(z, knot, out=knot)
    value = z * z
    slope = np.subtract(np.log(2 / np.pi**0.5), value)
    np.exp(slope, out=slope)
    value -= 0.5
    value *= 2 / 3
    value *= delta
    value += z
    value *= delta
    value += 1
    value *= delta
    value *= slope
    value += _ERF_TABLE.take(index, mode="clip")
    return value, slope


def _elu_with_slope(z: Array) -> tuple[Array, Array]:
    # exp has a special case for 0, so exp(min(z, 0)) would mispredict a branch on every other margin.
    slope = np.clip(z, -700, -1e-16)
    np.exp(slope, out=slope)
    value = slope - 1
    return np.maximum(z, value, out=value), slope


def _softplus_with_slope(z: Array) -> tuple[Array, Array]:
    slope = z.clip(-700, 40)
    np.exp(slope, out=slope)
    value = 1 + slope
    slope /= value
    np.log(value, out=value)
    return np.maximum(z, value, out=value), slope


def _softplus(z: Array) -> Array:
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


_ONE = sp.S.One
_BOOK = (
    Activation(
        "logistic",
        1 / (1 + sp.exp(-T)),
        sp.exp(-T) / (1 + sp.exp(-T)) ** 2,
        expit,
        _logistic_slope,
        lambda z: (1 + (z / 2).tanh()) / 2 if z > 0 else z.exp() / (1 + z.exp()),
        limits=(0.0, 1.0),
        tau=sp.E / (1 + sp.E) ** 2,
        mu=_ONE,
        xi=_ONE,
        _both=_logistic_with_slope,
    ),
    Activation(
        "tanh",
        sp.tanh(T),
        1 - sp.tanh(T) ** 2,
        np.tanh,
        _tanh_slope,
        lambda z: z.tanh(),
        limits=(-1.0, 1.0),
        tau=1 - sp.tanh(1) ** 2,
        mu=_ONE,
        xi=3 * sp.sqrt(3) / 4,
        _both=_tanh_with_slope,
    ),
    Activation(
        "erf",
        sp.erf(T),
        2 * sp.exp(-(T**2)) / sp.sqrt(sp.pi),
        erf,
        _erf_slope,
        lambda z: z.erf(),
        limits=(-1.0, 1.0),
        tau=2 / (sp.E * sp.sqrt(sp.pi)),
        mu=_ONE,
        xi=2 * sp.exp(sp.Rational(1, 4)) / sp.sqrt(sp.pi),
        _both=_erf_with_slope,
    ),
    Activation(
        "ramp",
        sp.Max(-1, sp.Min(1, T)),
        sp.Piecewise((1, (T >= -1) & (T <= 1)), (0, True)),
        lambda z: np.clip(z, -1, 1),
        lambda z: (np.abs(z) <= 1).astype(z.dtype),
        lambda z: z.min(arb(1)).max(arb(-1)),
        limits=(-1.0, 1.0),
        kinks=(-1.0, 1.0),
        tau=_ONE,
        mu=_ONE,
        xi=sp.E,
    ),
    Activation(
        "relu",
        sp.Max(0, T),
        sp.Piecewise((1, T >= 0), (0, True)),
        lambda z: np.maximum(z, 0),
        lambda z: (z >= 0).astype(z.dtype),
        lambda z: z.max(arb(0)),
        limits=(0.0, np.inf),
        kinks=(0.0,),
        alpha=_ONE,
        lam=_ONE,
    ),
    Activation(
        "leaky_relu",
        sp.Max(LEAK * T, T),
        sp.Piecewise((1, T >= 0), (LEAK, True)),
        lambda z: np.maximum(z, _LEAK * z),
        lambda z: np.maximum((z >= 0).astype(z.dtype), _LEAK),
        lambda z: z.max(z * LEAK.p / LEAK.q),
        limits=(-np.inf, np.inf),
        kinks=(0.0,),
        alpha=_ONE,
        lam=_ONE,
    ),
    Activation(
        "elu",
        sp.Piecewise((T, T >= 0), (sp.exp(T) - 1, True)),
        sp.Piecewise((1, T >= 0), (sp.exp(T), True)),
        lambda z: np.maximum(z, np.expm1(np.minimum(z, 0))),
        lambda z: np.exp(np.minimum(z, 0)),
        lambda z: z.max(arb(0)) + z.min(arb(0)).expm1(),
        limits=(-1.0, np.inf),
        kinks=(0.0,),
        alpha=_ONE,
        lam=_ONE,
        _both=_elu_with_slope,
    ),
    Activation(
        "softplus",
        sp.log(1 + sp.exp(T)),
        1 / (1 + sp.exp(-T)),
        _softplus,
        expit,
        lambda z: z.max(arb(0)) + (-abs(z)).exp().log1p(),
        limits=(0.0, np.inf),
        alpha=sp.S.Half,
        lam=_ONE,
        _both=_softplus_with_slope,
    ),
)
ACTIVATIONS = {sigma.name: sigma for sigma in _BOOK}
SIGMOIDAL = tuple(sigma.name for sigma in _BOOK if sigma.bounded)
UNBOUNDED = tuple(sigma.name for sigma in _BOOK if not sigma.bounded)


@lru_cache(maxsize=64)
def _from_expression(expression: sp.Expr) -> Activation:
    return OwnActivation(*described(expression))


def activation(which: ActivationLike) -> Activation:
    """An activation of the book by name, or your own from a SymPy expression in one symbol."""
    if isinstance(which, Activation):
        return which
    if isinstance(which, sp.Expr):
        return _from_expression(which)
    if isinstance(which, str) and which in ACTIVATIONS:
        return ACTIVATIONS[which]
    raise ValueError(
        f"Unknown activation {which!r}: use one of {', '.join(ACTIVATIONS)}, or a SymPy expression."
    )
