"""Ranges and signs of an expression over those points at which it is defined."""

from functools import lru_cache, reduce

import sympy as sp

from verify.engine.balls import Box, precision
from verify.engine.functions import RANGES, having
from verify.engine.intervals import LINE, NONNEGATIVE, SIGNED_UNIT, Interval, MaybeUndefined
from verify.engine.ranges import exp, root
from verify.engine.signsets import (
    ANY_SIGN,
    AT_LEAST_0,
    AT_MOST_0,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Signs,
    product_signs,
    signs_in,
)

_KEEP_SIGN, _POSITIVE = having("keeps_sign"), having("positive")


def _log(values: Interval) -> Interval:
    return values.clipped(NONNEGATIVE).increasing(lambda end: end.log(), LINE)


class PartialBox(Box):
    """A box whose ranges leave out the points at which an expression is undefined."""

    def _compute(self, expr: sp.Basic) -> Interval:
        try:
            if isinstance(expr, sp.log):
                return _log(self.range(expr.args[0]))
            if isinstance(expr, sp.asin | sp.acos):
                return RANGES[type(expr)](self.range(expr.args[0]).clipped(SIGNED_UNIT))
            return super()._compute(expr)
        except MaybeUndefined:
            return LINE

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Interval:
        values = self.range(base)
        if not exponent.is_Rational:
            if signs(base) == POSITIVE:
                return exp(self.range(exponent) * _log(values))
            return super()._power(base, exponent)
        if exponent.q > 1:
            values = root(values.clipped(NONNEGATIVE), exponent.q)
        values = values ** abs(exponent.p)
        return values.reciprocal(skip_zero=True) if exponent.p < 0 else values


def _sum_signs(first: Signs, second: Signs) -> Signs:
    if -1 in product_signs(first, second):
        return ANY_SIGN
    return frozenset(a or b for a in first for b in second)


@lru_cache(maxsize=1 << 15)
def free_symbols(term: sp.Basic) -> frozenset[sp.Symbol]:
    """SymPy walks the whole term each time."""
    return frozenset(term.free_symbols)


def assumed_signs(expr: sp.Expr) -> Signs:
    cases = ((-1, expr.is_negative), (0, expr.is_zero), (1, expr.is_positive))
    return frozenset(sign for sign, answer in cases if answer is not False)


@lru_cache(maxsize=1 << 12)
def with_sign(name: str, possible: Signs, **assumptions: bool) -> sp.Symbol:
    """A real symbol that can have the signs `possible`; a hole at 0 is filled."""
    kinds = {POSITIVE: "positive", AT_LEAST_0: "nonnegative", NEGATIVE: "negative", AT_MOST_0: "nonpositive"}
    return sp.Symbol(name, **{**assumptions, kinds.get(possible, "real"): True})


def assumed_range(symbol: sp.Symbol) -> Interval:
    possible = assumed_signs(symbol)
    least = Interval.rational(int(bool(symbol.is_integer) and 0 not in possible)).lo
    return Interval(LINE.lo if -1 in possible else least, LINE.hi if 1 in possible else -least)


@lru_cache(maxsize=1 << 16)
def signs(expr: sp.Expr) -> Signs:
    """The signs that `expr` can have, as far as its form and its symbols' assumptions tell."""
    if expr.is_Rational:
        return frozenset({(expr.p > 0) - (expr.p < 0)})
    if expr.is_Symbol:
        return assumed_signs(expr)
    if expr.is_Mul:
        return reduce(product_signs, map(signs, expr.args))
    if type(expr) in _KEEP_SIGN:
        return signs(expr.args[0])
    if type(expr) in _POSITIVE:
        return POSITIVE
    if isinstance(expr, sp.Abs):
        return frozenset(map(abs, signs(expr.args[0])))
    if isinstance(expr, sp.Max | sp.Min):
        pick = max if isinstance(expr, sp.Max) else min
        return reduce(lambda s, t: frozenset(pick(a, b) for a in s for b in t), map(signs, expr.args))
    if expr.is_Pow and expr.exp.is_Rational:
        base = signs(expr.base) - (ZERO if expr.exp.p < 0 else frozenset())
        if expr.exp.q > 1:
            return base - NEGATIVE or ANY_SIGN
        return (base if expr.exp.p % 2 else frozenset(map(abs, base))) or ANY_SIGN
    if expr.is_Pow and signs(expr.base) == POSITIVE:
        return POSITIVE
    known = reduce(_sum_signs, map(signs, expr.args)) if expr.is_Add else ANY_SIGN
    if len(known) == 1:
        return known
    with precision(64):
        box = PartialBox({symbol: assumed_range(symbol) for symbol in expr.free_symbols})
        return known & signs_in(box.range(expr)) or ANY_SIGN
