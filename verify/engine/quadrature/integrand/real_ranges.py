"""The steps of a program on real intervals.

An integrand need only be defined almost everywhere. So here, unlike in the engine's table, an argument
may reach a pole or an open edge of its domain, and the range is then unbounded.
"""

import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import sympy as sp
from flint import arb, ctx

from verify.engine.constants import range_at
from verify.engine.functions import FUNCTIONS
from verify.engine.intervals import INF, LINE, NEG_INF, NONNEGATIVE, ONE, UNIT, ZERO, Interval, MaybeUndefined
from verify.engine.quadrature.integrand.nodes import (
    Branch,
    Floor,
    Joint,
    Larger,
    LogErfc,
    Logistic,
    Magnitude,
    ReciprocalGamma,
    Softplus,
    Tanh,
    Undefined,
    Within,
)
from verify.engine.quadrature.integrand.pointwise import FROM_TABLE, POINT_FUNCTIONS, logistic, softplus
from verify.engine.quadrature.integrand.special import ENTIRE

# The functions whose domain is an interval, short of the whole line.
RESTRICTED = tuple(k for k in FROM_TABLE if k is not sp.gamma and FUNCTIONS[k].domain(sp.Dummy()))


def margins(kind: Any, z: sp.Expr) -> list[sp.Expr]:
    """What is positive where z is inside the domain of a restricted function."""
    return [side if ">" in relation else -side for ((side, relation),) in FUNCTIONS[kind].domain(z)]


@cache
def _domain(kind: Any, outer: bool) -> Interval:
    """The closed domain, rounded outwards or inwards."""
    lower, *upper = (range_at(margin, {}, 64) or LINE for margin in margins(kind, sp.S.Zero))
    with ctx.workprec(64):
        return Interval(-lower.hi if outer else -lower.lo, upper[0].hi if upper else INF)


def _inside(z: Interval, domain: Interval, known_real: bool) -> Interval:
    if not (known_real or (domain.lo <= z.lo and z.hi <= domain.hi)):
        raise MaybeUndefined("an argument may leave its function's domain")
    return Interval(*(min(max(end, domain.lo), domain.hi) for end in z))


def _up_to_the_edge(kind: Any, known_real: bool) -> Callable[[Interval], Interval]:
    row = FUNCTIONS[kind]
    over = Interval.increasing if row.trend > 0 else Interval.decreasing
    values = Interval(arb(-1), INF) if kind is sp.LambertW else LINE

    def image(z: Interval) -> Interval:
        try:
            return row.image(z)
        except MaybeUndefined:
            z = z if kind is sp.gamma else _inside(z, _domain(kind, known_real), known_real)
            return over(z, POINT_FUNCTIONS[kind], values) if row.trend else LINE

    return image


def _by_ball(kind: Any, *args: Interval) -> Interval:
    value = POINT_FUNCTIONS[kind](*(z.ball() for z in args)) if args[-1].is_bounded() else arb.nan()
    return Interval.between(value, value)


def _reciprocal_gamma(z: Interval) -> Interval:
    if z.lo > 0:
        return FUNCTIONS[sp.gamma].image(z).meet(Interval(arb(0.875), INF)).reciprocal()
    if z.lo > -1 and z.hi > 2:
        return Interval.between(-0.5, 1.25)
    return _by_ball(ReciprocalGamma, z)


def _polygamma(order: Interval, z: Interval) -> Interval:
    if not z.lo > 0:
        return _by_ball(sp.polygamma, order, z)
    # On the positive axis it rises for an even order and falls for an odd one, towards 0 unless that is 0.
    rises = (order.lo / 2).is_integer()
    values = LINE if order.is_zero() else Interval(NEG_INF, arb(0)) if rises else NONNEGATIVE
    over = Interval.increasing if rises else Interval.decreasing
    return over(z, lambda end: POINT_FUNCTIONS[sp.polygamma](order.lo, end), values)


def integer_power(z: Interval, n: int) -> Interval:
    return z**n if n >= 0 else (z**-n).reciprocal(skip_zero=True)


def possible_branches(condition: Interval, branches: tuple[Any, ...]) -> list[Any]:
    """Those of (negative, zero, positive) that may be taken. None stands for an undefined one."""
    possible = (condition.lo < 0, condition.holds_zero(), condition.hi > 0)
    taken = [branch for branch, may in zip(branches, possible, strict=True) if may]
    if any(branch is None for branch in taken):
        raise MaybeUndefined("a branch may have no value")
    return taken


def _branch(condition: Interval, *branches: Interval | None) -> Interval:
    return reduce(Interval.hull, possible_branches(condition, branches))


def undefined() -> Any:
    raise MaybeUndefined("a branch has no value")


def _operations(known_real: bool) -> dict[Any, Callable[..., Interval]]:
    def power(z: Interval, exponent: Interval, _exact: sp.Expr) -> Interval:
        if z.is_zero():
            return ZERO if exponent.sign() > 0 else undefined()
        return table[sp.exp](exponent * table[sp.log](z))

    table: dict[Any, Callable[..., Interval]] = {
        **{kind: FUNCTIONS[kind].image for kind in FROM_TABLE},
        **{kind: _up_to_the_edge(kind, known_real) for kind in (*RESTRICTED, sp.gamma)},
        **{kind: row.image for kind, row in ENTIRE.items()},
        "add": operator.add,
        "multiply": operator.mul,
        "integer_power": integer_power,
        "power": power,
        "sqrt": lambda z: _inside(z, NONNEGATIVE, known_real).increasing(arb.sqrt, NONNEGATIVE),
        "log1p": lambda z: z.increasing(arb.log1p, LINE) if z.lo > -1 else table[sp.log](z + ONE),
        sp.polygamma: _polygamma,
        Tanh: FUNCTIONS[sp.tanh].image,
        Logistic: lambda z: z.increasing(logistic, UNIT),
        Softplus: lambda z: z.increasing(softplus, NONNEGATIVE),
        LogErfc: lambda z: table[sp.log](table[sp.erfc](z)),
        ReciprocalGamma: _reciprocal_gamma,
        Magnitude: abs,
        Larger: Interval.maximum,
        Branch: _branch,
        Joint: _branch,
        Floor: FUNCTIONS[sp.floor].image,
        Within: lambda values: values,
        Undefined: undefined,
    }
    return table


# Indexed by whether every root and logarithm is already proved to have its argument in its domain.
ON_INTERVALS = {known_real: _operations(known_real) for known_real in (False, True)}
