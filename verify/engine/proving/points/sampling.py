"""Looking for an exact point of a system. Whatever is proposed here is checked by `is_point_of`."""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

import sympy as sp

from verify.engine.balls import Box, precision
from verify.engine.constants import range_at
from verify.engine.intervals import MaybeUndefined, fraction
from verify.engine.proving.conditions import (
    Atom,
    Formula,
    Point,
    atom,
    decide,
    judge,
    map_atoms,
    symbols_of,
)
from verify.engine.proving.exact import holds_at, is_admissible
from verify.engine.proving.spans import Cell, Span, cell_of, enclosed, middle, simplest_between
from verify.engine.signsets import AT_LEAST_0, AT_MOST_0, ZERO, signs_in

_NEAR_TRIALS = 8
_SIMPLE = [
    sp.Rational(n, d) for n, d in ((1, 1), (0, 1), (2, 1), (1, 2), (-1, 1), (3, 1), (-2, 1), (1, 10), (10, 1))
]


def is_point_of(system: Formula, point: Point) -> bool:
    if not symbols_of(system) <= point.keys() or not holds_at(system, point):
        return False
    return all(is_admissible(symbol, point[symbol]) for symbol in point)


def rounded(value: sp.Rational, bits: int) -> sp.Rational:
    """The simplest rational that agrees with `value` to `bits` bits."""
    exact = Fraction(value.p, value.q)
    slack = abs(exact) / 2**bits
    return sp.Rational(simplest_between(exact - slack, exact + slack))


def _draw(symbol: sp.Symbol, span: Span, rng: random.Random, spread: int) -> sp.Expr:
    """A simple number, an end, or a point at a log-uniform distance from an end."""
    kind = rng.random()
    if (
        kind < 0.3
        and span.surrounds(value := rng.choice(_SIMPLE))
        and (value.is_Integer or not symbol.is_integer)
    ):
        return value
    closed = [end for end, included in ((span.lo, span.lo_closed), (span.hi, span.hi_closed)) if included]
    if kind < 0.45 and closed:
        return rng.choice(closed)
    lo, hi = span.ends
    digit, scale, whole = rng.randint(1, 9), rng.randint(-spread, spread + 1), bool(symbol.is_integer)
    if lo is None or hi is None:
        side = 1 if lo is not None else -1 if hi is not None else rng.choice((-1, 1))
        return _beyond(lo or hi or 0, side * digit, scale, whole)
    size = Fraction(digit, 10) * Fraction(10) ** scale
    share = min(size, 1 / size, Fraction(1, 2)) if kind < 0.75 else Fraction(rng.randint(1, 96), 97)
    step = (hi - lo) * share
    return _simple_near(lo + step if rng.random() < 0.5 else hi - step, step, whole)


# Most symbols range over a line or a half-line from 0, so the same draws recur.
@lru_cache(maxsize=1 << 13)
def _beyond(end: Fraction | int, digit: int, scale: int, whole: bool) -> sp.Expr:
    step = Fraction(digit, 10) * Fraction(10) ** scale
    return _simple_near(end + step, step, whole)


def _simple_near(target: Fraction, step: Fraction, whole: bool) -> sp.Expr:
    near = simplest_between(target - abs(step) / 64, target + abs(step) / 64)
    return sp.Rational(round(near) if whole else near)


def draws(cell: Cell, count: int, seed: int) -> Iterator[Point]:
    """Seeded random points, which start in the middle and spread over ever wider scales."""
    if any(span.is_empty() for span in cell.values()):
        return
    rng = random.Random(seed)
    for trial in range(count):
        spread = (0, 1, 3, 12, 1, 40)[trial % 6] if trial >= _NEAR_TRIALS else 0
        yield {s: _draw(s, span, rng, spread) if trial else span.middle for s, span in cell.items()}


def samples(system: Formula, count: int, seed: int) -> Iterator[Point]:
    """Those of `count` draws that balls do not rule out."""
    for trial, point in enumerate(draws(cell_of(system), count if symbols_of(system) else 1, seed)):
        with precision(128 if trial < _NEAR_TRIALS else 512):
            answer = roughly(system, Box({symbol: enclosed(value) for symbol, value in point.items()}))
        # Exact evaluation is dear, and mostly meets points of equality.
        if answer or (answer is None and trial < _NEAR_TRIALS):
            yield point


def beside_the_middle(system: Formula) -> Iterator[Point]:
    """A constant that is a little too good may fail only next to a point of equality."""
    cell = cell_of(system)
    centre = middle(cell)
    for x, digits, side in product((x for x in cell if not x.is_integer), (2, 5, 12), (1, -1)):
        point = {**centre, x: centre[x] + sp.Rational(side, 10**digits)}
        with precision(512):
            answer = roughly(system, Box({symbol: enclosed(value) for symbol, value in point.items()}))
        if answer:
            yield point


def roughly(system: Formula, box: Box) -> bool | None:
    def test(condition: Atom) -> bool | None:
        try:
            return judge(signs_in(box.range(condition.expr)), condition.allowed)
        except MaybeUndefined:
            return None

    return decide(system, test)


def approximation(system: Formula, bits: int, strict: bool) -> Formula:
    """The system with rational numbers for its constants, and if `strict` without its boundary."""

    def rational(expr: sp.Basic) -> sp.Basic:
        if expr.is_Rational or expr.is_Symbol or expr in (sp.true, sp.false):
            return expr
        if isinstance(expr, sp.Expr) and not expr.free_symbols:
            values = range_at(expr, {}, 4 * bits)
            if values is None or not values.is_bounded() or abs(values.lo.man_exp()[1]) > 10_000:
                raise ArithmeticError(f"{expr} has no usable approximation")
            return sp.S.Zero if values.holds_zero() else rounded(sp.Rational(fraction(values.lo)), bits)
        return expr.func(*map(rational, expr.args))

    def change(condition: Atom) -> Formula:
        inside = strict and condition.allowed in (AT_LEAST_0, AT_MOST_0) and condition.expr.free_symbols
        return atom(rational(condition.expr), condition.allowed - ZERO if inside else condition.allowed)

    try:
        return map_atoms(system, change)
    except (TypeError, ValueError) as error:
        raise ArithmeticError(str(error)) from error
