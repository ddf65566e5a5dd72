"""The one evaluator of constants: their enclosures to any precision, and their exact signs."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import sympy as sp
from flint import arb
from sympy.core.relational import Relational

from verify.engine.balls import Box, compare, precision
from verify.engine.errors import Undecided
from verify.engine.identities import is_sparse, rewrites_to_zero
from verify.engine.intervals import Interval, MaybeUndefined, fraction
from verify.engine.signsets import ANY_SIGN, ZERO, Signs, signs_in

MAX_BITS = 1 << 15


def range_at(expr: sp.Expr, point: Mapping[sp.Symbol, sp.Expr], bits: int) -> Interval | None:
    """An enclosure of `expr` at an exact point, or None if it may be undefined."""
    with precision(bits), suppress(MaybeUndefined, Undecided):
        numbers = Box({})
        return Box({symbol: numbers.range(point[symbol]) for symbol in expr.free_symbols}).range(expr)
    return None


def ball_signs(expr: sp.Expr, point: Mapping[sp.Symbol, sp.Expr], bits: int) -> Signs:
    values = range_at(expr, point, bits)
    return ANY_SIGN if values is None else signs_in(values)


@lru_cache(maxsize=1 << 14)
def number_signs(number: sp.Expr) -> Signs:
    """The sign of a number, or several if neither balls nor algebra can tell."""
    for bits in (64, 512, 4096):
        if len(possible := ball_signs(number, {}, bits)) == 1:
            return possible
    values = range_at(number, {}, 512)
    if values is not None and abs(values).hi < 1:
        # A small number vanishes if its sine does, and that undoes inverse circular functions.
        angle = number.has(sp.atan, sp.asin, sp.acos) and not is_sparse(sp.sin(number))
        if rewrites_to_zero(number, False) or (angle and rewrites_to_zero(sp.sin(number), False)):
            return ZERO
    # Special functions take seconds at the highest precision.
    return possible if number.has(sp.gamma, sp.erfinv, sp.erfcinv) else ball_signs(number, {}, MAX_BITS)


class _WithTies(Box):
    """Algebra settles what no precision can: a jump, or the edge of a domain, that is hit exactly."""

    def _relation(self, relation: Relational) -> bool | None:
        return compare(relation.rel_op, self.range(relation.lhs - relation.rhs), Interval.rational(0))

    def _compute(self, expr: sp.Basic) -> Interval:
        values = super()._compute(expr)
        if values.is_point():
            return values
        if isinstance(expr, sp.floor | sp.ceiling) and values.hi - values.lo == 1:
            whole = int(fraction(values.hi if isinstance(expr, sp.floor) else values.lo))
            return Interval.rational(whole) if number_signs(expr.args[0] - whole) == ZERO else values
        return Interval.rational(0) if values.holds_zero() and number_signs(expr) == ZERO else values


@lru_cache(maxsize=1 << 14)
def ball(constant: sp.Expr, bits: int) -> arb:
    """An enclosure computed with `bits` bits. It is NaN if the constant may not be real."""
    with precision(bits), suppress(MaybeUndefined):
        return _WithTies({}).range(constant).ball()
    return arb.nan()


@lru_cache(maxsize=1 << 12)
def accurate_ball(constant: sp.Expr, bits: int) -> arb:
    """An enclosure to `bits` relative bits, unless the constant cancels to nearly nothing."""
    for extra in (32, 256, 1024):
        value = ball(constant, bits + extra)
        if value.is_finite() and value.rel_accuracy_bits() >= bits:
            break
    return value
