"""The one table of real functions: where each is defined, its values, its derivative, and plain facts.

tests/engine/test_functions.py checks every field of every row against mpmath.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import sympy as sp
from flint import arb

from verify.engine import ranges
from verify.engine.intervals import LINE, NONNEGATIVE, SIGNED_UNIT, Interval

# An expression and how it compares with 0; and alternatives, of which one has to hold.
Condition = tuple[sp.Expr, str]
Clause = tuple[Condition, ...]


@dataclass(frozen=True)
class Function:
    """`image` encloses the values over intervals, and raises `MaybeUndefined` if they may leave the domain.

    The function is defined just where every clause of `domain` holds. One with a `derivative` is
    continuous on its domain, and analytic wherever the first condition of each clause holds strictly.
    """

    image: Callable[..., Interval]
    on_ball: Callable[[arb], arb] | None = None
    domain: Callable[..., list[Clause]] = lambda *_: []
    derivative: Callable[[sp.Expr], sp.Expr] | None = None
    # The arb_series method that composes with it, if there is one.
    series: str | None = None
    # 1 or -1 if it rises or falls strictly on its whole domain, which is then an interval.
    trend: int = 0
    # Undoes it: everywhere if it has a trend, and otherwise on one branch.
    inverse: Callable[[sp.Expr], sp.Expr] | None = None
    # The same values in terms of more basic functions.
    through: Callable[..., sp.Expr] | None = None
    keeps_sign: bool = False
    positive: bool = False
    # It is pieced together from branches, with kinks or jumps between them.
    kinked: bool = False


def _monotone(
    trend: int, on_ball: Callable[[arb], arb], values: Interval = LINE, **facts: object
) -> Function:
    """A function that rises or falls on the whole line, with its range within `values`."""
    over = Interval.increasing if trend > 0 else Interval.decreasing
    return Function(lambda x: over(x, on_ball, values), on_ball, trend=trend, **facts)  # type: ignore[arg-type]


def _all(*conditions: Condition) -> list[Clause]:
    return [(condition,) for condition in conditions]


def _nonzero(of: Callable[[sp.Expr], sp.Expr] = sp.Id) -> Callable[[sp.Expr], list[Clause]]:
    return lambda u: _all((of(u), "!="))


def _closed_unit(u: sp.Expr) -> list[Clause]:
    return _all((u + 1, ">="), (u - 1, "<="))


def _open_unit(u: sp.Expr) -> list[Clause]:
    return _all((u + 1, ">"), (u - 1, "<"))


def _off_the_poles(u: sp.Expr) -> list[Clause]:
    return [((u, ">"), (u - sp.floor(u), "!="))]


def _bell(u: sp.Expr) -> sp.Expr:
    return 2 * sp.exp(-(u**2)) / sp.sqrt(sp.pi)


def _binomial(n: sp.Expr, k: sp.Expr) -> sp.Expr:
    return sp.expand_func(sp.binomial(n, k)) if k.is_Integer and k < 9 else sp.binomial(n, k)


# fmt: off
FUNCTIONS: dict[type, Function] = {
    sp.exp: _monotone(
        1, arb.exp, NONNEGATIVE, derivative=sp.exp, series="exp", inverse=sp.log, positive=True),
    sp.log: Function(
        ranges.log, arb.log, lambda u: _all((u, ">")), lambda u: 1 / u, "log", trend=1, inverse=sp.exp),
    sp.sin: Function(ranges.sin, arb.sin, derivative=sp.cos, series="sin", inverse=sp.asin),
    sp.cos: Function(ranges.cos, arb.cos, derivative=lambda u: -sp.sin(u), series="cos", inverse=sp.acos),
    sp.tan: Function(
        ranges.tan, arb.tan, _nonzero(sp.cos), lambda u: 1 + sp.tan(u) ** 2, "tan",
        inverse=sp.atan, through=lambda u: sp.sin(u) / sp.cos(u)),
    sp.cot: Function(
        ranges.cot, arb.cot, _nonzero(sp.sin), lambda u: -1 - sp.cot(u) ** 2,
        through=lambda u: sp.cos(u) / sp.sin(u)),
    sp.sec: Function(
        lambda x: ranges.cos(x).reciprocal(), arb.sec, _nonzero(sp.cos), lambda u: sp.tan(u) * sp.sec(u),
        through=lambda u: 1 / sp.cos(u)),
    sp.csc: Function(
        lambda x: ranges.sin(x).reciprocal(), arb.csc, _nonzero(sp.sin), lambda u: -sp.cot(u) * sp.csc(u),
        through=lambda u: 1 / sp.sin(u)),
    sp.sinc: Function(ranges.sinc, arb.sinc),
    sp.asin: Function(
        ranges.asin, arb.asin, _closed_unit, lambda u: 1 / sp.sqrt(1 - u**2), "asin", trend=1,
        keeps_sign=True),
    sp.acos: Function(
        ranges.acos, arb.acos, _closed_unit, lambda u: -1 / sp.sqrt(1 - u**2), "acos",
        trend=-1, through=lambda u: sp.pi / 2 - sp.asin(u)),
    sp.atan: Function(
        ranges.atan, arb.atan, derivative=lambda u: 1 / (1 + u**2), series="atan", trend=1, keeps_sign=True),
    sp.acot: Function(
        lambda x: ranges.atan(x.reciprocal()), lambda z: (1 / z).atan(), _nonzero(),
        lambda u: -1 / (1 + u**2),
        through=lambda u: sp.atan(1 / u)),
    sp.atan2: Function(ranges.atan2, domain=lambda y, x: [((y, "!="), (x, "!="))]),
    sp.sinh: _monotone(
        1, arb.sinh, derivative=sp.cosh, inverse=sp.asinh, keeps_sign=True,
        through=lambda u: (sp.exp(u) - sp.exp(-u)) / 2),
    sp.cosh: Function(
        ranges.cosh, arb.cosh, derivative=sp.sinh, inverse=sp.acosh,
        through=lambda u: (sp.exp(u) + sp.exp(-u)) / 2),
    sp.tanh: _monotone(
        1, arb.tanh, SIGNED_UNIT, derivative=lambda u: 1 - sp.tanh(u) ** 2, inverse=sp.atanh, keeps_sign=True,
        through=lambda u: 1 - 2 / (sp.exp(2 * u) + 1)),
    sp.coth: Function(
        lambda x: x.increasing(arb.tanh, SIGNED_UNIT).reciprocal(), arb.coth, _nonzero(),
        lambda u: -1 / sp.sinh(u) ** 2, through=lambda u: 1 / sp.tanh(u)),
    sp.sech: Function(
        lambda x: ranges.cosh(x).reciprocal(), arb.sech, derivative=lambda u: -sp.tanh(u) * sp.sech(u),
        through=lambda u: 1 / sp.cosh(u), positive=True),
    sp.csch: Function(
        lambda x: x.increasing(arb.sinh, LINE).reciprocal(), arb.csch, _nonzero(),
        lambda u: -sp.coth(u) * sp.csch(u), through=lambda u: 1 / sp.sinh(u)),
    sp.asinh: _monotone(
        1, arb.asinh, derivative=lambda u: 1 / sp.sqrt(u**2 + 1), keeps_sign=True,
        through=lambda u: sp.log(u + sp.sqrt(u**2 + 1))),
    sp.acosh: Function(
        ranges.acosh, arb.acosh, lambda u: _all((u - 1, ">=")), lambda u: 1 / sp.sqrt(u**2 - 1),
        trend=1, through=lambda u: sp.log(u + sp.sqrt(u**2 - 1))),
    sp.atanh: Function(
        ranges.on_open_unit(arb.atanh, "atanh"), arb.atanh, _open_unit, lambda u: 1 / (1 - u**2),
        trend=1, keeps_sign=True, through=lambda u: (sp.log(1 + u) - sp.log(1 - u)) / 2),
    sp.erf: _monotone(
        1, arb.erf, SIGNED_UNIT, derivative=_bell, series="erf", inverse=sp.erfinv, keeps_sign=True),
    sp.erfc: _monotone(
        -1, arb.erfc, Interval(arb(0), arb(2)), derivative=lambda u: -_bell(u), series="erfc",
        through=lambda u: 1 - sp.erf(u), positive=True),
    sp.erfi: _monotone(1, arb.erfi, derivative=lambda u: 2 * sp.exp(u**2) / sp.sqrt(sp.pi), series="erfi"),
    sp.erfinv: Function(
        ranges.on_open_unit(arb.erfinv, "erfinv"), arb.erfinv, _open_unit, lambda u: 1 / _bell(sp.erfinv(u)),
        trend=1, keeps_sign=True),
    sp.erfcinv: Function(
        ranges.erfcinv, arb.erfcinv, lambda u: _all((u, ">"), (u - 2, "<")),
        lambda u: -1 / _bell(sp.erfcinv(u)),
        trend=-1, through=lambda u: sp.erfinv(1 - u)),
    sp.LambertW: Function(
        ranges.lambert, arb.lambertw, lambda u: _all((u + 1 / sp.E, ">=")),
        lambda u: sp.exp(-sp.LambertW(u)) / (1 + sp.LambertW(u)), "lambertw", trend=1, keeps_sign=True),
    sp.gamma: Function(ranges.gamma, arb.gamma, _off_the_poles, series="gamma"),
    sp.loggamma: Function(ranges.loggamma, arb.lgamma, lambda u: _all((u, ">")), series="lgamma"),
    sp.factorial: Function(
        lambda x: ranges.gamma(x + Interval.rational(1)), lambda z: (z + 1).gamma(),
        lambda u: _off_the_poles(u + 1), through=lambda u: sp.gamma(u + 1)),
    sp.binomial: Function(
        ranges.binomial, domain=lambda n, k: [] if k.is_Integer else _off_the_poles(n + 1),
        through=_binomial),
    sp.Abs: Function(abs, abs, inverse=sp.Id, kinked=True),
    sp.sign: Function(ranges.sign, keeps_sign=True, kinked=True),
    sp.Heaviside: Function(ranges.heaviside, kinked=True),
    sp.floor: Function(lambda x: x.increasing(arb.floor, LINE), arb.floor, kinked=True),
    sp.ceiling: Function(lambda x: x.increasing(arb.ceil, LINE), arb.ceil, kinked=True),
    sp.Max: Function(lambda *xs: reduce(Interval.maximum, xs), kinked=True),
    sp.Min: Function(lambda *xs: reduce(Interval.minimum, xs), kinked=True),
}
# fmt: on

RANGES: dict[type, Callable[..., Interval]] = {kind: row.image for kind, row in FUNCTIONS.items()}


def having(fact: str) -> tuple[type, ...]:
    """The functions whose row sets the field `fact`."""
    return tuple(kind for kind, row in FUNCTIONS.items() if getattr(row, fact))
