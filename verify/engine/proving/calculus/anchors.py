"""Guessing the curve along which a function is least. A wrong guess is harmless: each is checked."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import sympy as sp

from verify.engine.functions import FUNCTIONS
from verify.engine.proving.calculus.wrappers import over_one_denominator, tidied, unwrapped
from verify.engine.proving.conditions import by_name
from verify.engine.proving.smoothness import factors, masked
from verify.engine.proving.substitution import NOT_REAL, raised, require_real
from verify.engine.proving.systems import isolate

_MAX_OPERATIONS = 60


def anchors(slope: sp.Expr, x: sp.Symbol, symbols: set[sp.Symbol], ends: list[sp.Expr]) -> Iterator[sp.Expr]:
    """Values of `x`, in terms of the other symbols, at which `slope` may change sign. Cheap guesses first."""
    others = by_name(symbols - {x})
    plain = dict.fromkeys([*ends, sp.S.Zero, *others, sp.S.One, *(-y for y in others)])
    yield from plain
    yield from (place for place in _solutions(slope, x) if place not in plain)


@lru_cache(maxsize=1 << 10)
def _solutions(slope: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    with suppress(ArithmeticError):
        return [place for place in dict.fromkeys(_zeros(tidied(slope), x, 2)) if not place.has(*NOT_REAL)]
    return []


def _zeros(g: sp.Expr, x: sp.Symbol, depth: int) -> Iterator[sp.Expr]:
    if not depth or not g.has(x) or sp.count_ops(g) > _MAX_OPERATIONS:
        return
    with suppress(ArithmeticError):
        if (zero := _solved(g, x)) is not None:
            yield tidied(zero)
            return
        for part in _numerators(g, x):
            if (zero := _solved(part, x)) is not None:
                yield tidied(zero)
            else:
                for other in unwrapped(part, lambda term: -1 if term.could_extract_minus_sign() else 1):
                    yield from _zeros(other, x, depth - 1)


def _numerators(g: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    for whole in sp.Mul.make_args(over_one_denominator(g)):
        for part in factors(whole):
            if part.is_Add and part.has(x):
                rational, meaning = masked(part)
                yield part
                yield sp.expand_mul(rational).xreplace(meaning)


def _solved(g: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    if (parts := isolate(g, x)) is None:
        return None
    slope, core, rest = parts
    value = -rest / slope
    require_real(value)
    if core == x:
        return value
    if core.is_Pow and not core.exp.has(x):
        return _solved(core.base - raised(value, 1 / core.exp), x)
    if core.is_Pow and not core.base.has(x):
        return _solved(core.exp - sp.log(value) / sp.log(core.base), x)
    inverse = FUNCTIONS[type(core)].inverse if type(core) in FUNCTIONS else None
    return _solved(core.args[0] - inverse(value), x) if inverse else None
