"""Signs on a cell by calculus, which also works at points of equality and towards infinity.

If f increases in x, then f >= 0 follows from its value on the lower face. That f increases is a
question of the same kind about f'. So x - sin x >= x^3/12 near 0 comes down to cos x > 1/2.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

import sympy as sp
from sympy.core.function import PoleError

from verify.engine.budget import Deadline
from verify.engine.constants import number_signs, range_at
from verify.engine.proving.algebra.abstraction import split_log
from verify.engine.proving.conditions import Atom, Point
from verify.engine.proving.exact import vanishes
from verify.engine.proving.partial import signs
from verify.engine.proving.smoothness import derivative, factors, is_kinked, needs, resolved
from verify.engine.proving.spans import Cell, Span, corners, middle, partial_box, signs_at
from verify.engine.proving.substitution import replaced
from verify.engine.signsets import (
    ANY_SIGN,
    AT_LEAST_0,
    AT_MOST_0,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    signs_in,
)

_DEPTHS = (2, 3, 5, 9)
_HOPELESS = max(_DEPTHS)
_MAX_OPERATIONS = 600
Oracle = Callable[[sp.Expr, Cell, bool], bool]


def _probes(cell: Cell) -> Iterator[Point]:
    """Where a false claim is likely to show: the middle, the corners, and towards the ends."""
    yield (centre := middle(cell))
    for x, span in cell.items():
        for end, inwards in ((span.lo, 1), (span.hi, -1)):
            for closeness in (16, 2**16):
                if end.is_infinite:
                    yield {**centre, x: span.middle - inwards * closeness}
                elif not span.is_point():
                    yield {**centre, x: end + (span.middle - end) / closeness}
    yield from corners(cell) if len(cell) > 1 else ()


class Monotony:
    """Claims are about the points of a cell at which the expression is defined. False means "not shown"."""

    def __init__(self, deadline: Deadline, oracle: Oracle | None = None) -> None:
        self.steps = 0
        self._limit = self._top = 0
        self._deadline, self._oracle = deadline, oracle
        self._shown: set[tuple[object, ...]] = set()
        self._failed: dict[tuple[object, ...], int] = {}

    def attempt(self, expr: sp.Expr, allowed: Signs, cell: Cell, steps: int) -> bool:
        self._limit = self.steps + steps
        for depth in _DEPTHS:
            self._top = depth
            if self._has_sign(expr, allowed, cell, depth):
                return True
        return False

    def _has_sign(self, expr: sp.Expr, allowed: Signs, cell: Cell, depth: int) -> bool:
        if allowed == NONZERO:
            return any(self._has_sign(expr, side, cell, depth) for side in (POSITIVE, NEGATIVE))
        if allowed == ZERO:
            return all(self._has_sign(expr, side, cell, depth) for side in (AT_LEAST_0, AT_MOST_0))
        return self._positive(expr if 1 in allowed else -expr, cell, 0 not in allowed, depth)

    def _positive(self, f: sp.Expr, cell: Cell, strict: bool, depth: int) -> bool:
        cell = {symbol: span for symbol, span in cell.items() if symbol in f.free_symbols}
        key = (f, strict, *cell.items())
        if key in self._shown:
            return True
        if self._failed.get(key, -1) >= depth >= 0 or self.steps >= self._limit:
            return False
        self.steps += 1
        self._deadline.spend(6)
        try:
            shown = self._plainly(f, cell, strict)
            if shown is False:
                depth = _HOPELESS
            elif shown is None:
                shown = depth > 0 and self._show(f, cell, strict, depth)
        except ArithmeticError:
            shown = False
        if shown:
            self._shown.add(key)
        elif self.steps < self._limit:
            self._failed[key] = depth
        return shown

    def _plainly(self, f: sp.Expr, cell: Cell, strict: bool) -> bool | None:
        wanted = POSITIVE if strict else AT_LEAST_0
        if not cell:
            return number_signs(f) <= wanted
        if signs(f) & signs_in(partial_box(cell).range(f)) <= wanted:
            return True
        if any(f == sign * x and span.lies_on(sign, strict) for x, span in cell.items() for sign in (1, -1)):
            return True
        return False if any(signs_at(f, probe) == NEGATIVE for probe in _probes(cell)) else None

    def _show(self, f: sp.Expr, cell: Cell, strict: bool, depth: int) -> bool:
        if fixed := {symbol: span.lo for symbol, span in cell.items() if span.is_point()}:
            return self._positive(replaced(f, fixed), cell, strict, depth)
        if is_kinked(f):
            branch = resolved(f, lambda a: self._holds(a, cell, min(depth - 1, 2)))
            if branch != f:
                return self._positive(branch, cell, strict, depth)
        if 0 in signs_at(f, middle(cell)) and vanishes(f):
            return not strict
        if sp.count_ops(f) > _MAX_OPERATIONS:
            return False
        if self._by_factors(f, cell, strict, depth):
            return True
        if self._oracle and depth == 2 == self._top - 1 and self._oracle(f, cell, strict):
            return True
        if (logarithms := _in_logarithms(f)) is not None and self._positive(
            logarithms, cell, strict, depth - 1
        ):
            return True
        return any(self._by_slope(f, x, cell, strict, depth) for x in cell)

    def _holds(self, condition: Atom, cell: Cell, depth: int) -> bool | None:
        return self._has_sign(condition.expr, condition.allowed, cell, depth) or None

    def _by_factors(self, f: sp.Expr, cell: Cell, strict: bool, depth: int) -> bool:
        parts = factors(f)
        moving = [part for part in parts if part.free_symbols]
        if f.is_Add and len(moving) == 1 and moving[0].is_Add:
            return False
        product = 1
        tasks = []
        for part in parts:
            base, exponent = part.args if part.is_Pow and part.exp.is_Rational else (part, sp.S.One)
            may_vanish = not strict or exponent < 0
            if may_vanish and not exponent.is_odd:
                continue
            side = signs(base) - ZERO if len(signs(base) - ZERO) == 1 else signs_at(base, middle(cell))
            if side not in (POSITIVE, NEGATIVE):
                return False
            product *= min(side) if exponent.is_odd else 1
            tasks.append((min(side) * base, not may_vanish))
        return product > 0 and all(g != f and self._positive(g, cell, s, depth) for g, s in tasks)

    def _by_slope(self, f: sp.Expr, x: sp.Symbol, cell: Cell, strict: bool, depth: int) -> bool:
        if (conditions := needs(f, x)) is None:
            return False
        span, inside = cell[x], {**cell, x: cell[x].interior()}
        slope = derivative(f, x)

        def smooth() -> bool:
            return all(
                self._has_sign(u, needed, inside, depth - 1)
                # A power 0^0 at a closed end would be defined there without being continuous.
                and (not _has_moving_exponent(f) or self._has_sign(u, at_ends, cell, depth - 1))
                for u, needed, at_ends in conditions
            )

        trend = signs_at(slope, middle(cell))
        if 0 in trend and vanishes(slope):
            return smooth() and self._positive(replaced(f, {x: span.middle}), cell, strict, depth - 1)
        for direction in sorted(trend - ZERO, reverse=True):
            end, closed = (span.lo, span.lo_closed) if direction > 0 else (span.hi, span.hi_closed)
            if not self._is_promising(f, direction * slope, x, end, cell) or not smooth():
                continue
            if not self._positive(direction * slope, inside, False, depth - 1):
                continue
            for face in self._faces(f, x, end, closed, direction, cell, depth):
                if self._positive(face, cell, strict, depth):
                    return True
                if strict and not closed and self._positive(face, cell, False, depth):
                    return self._positive(direction * slope, inside, True, depth - 1)
        return False

    def _is_promising(self, f: sp.Expr, slope: sp.Expr, x: sp.Symbol, end: sp.Expr, cell: Cell) -> bool:
        """Where nothing vanishes, bisection is cheaper than another derivative."""
        if not all(span.is_bounded() for span in cell.values()):
            return True
        if -1 not in signs_in(partial_box(cell).range(slope)):
            return True
        if any(signs_at(f, corner) == ANY_SIGN for corner in corners(cell)):
            return True
        face = {**cell, x: Span(end, end, True, True)}
        return any(0 in signs_at(f, corner) for corner in corners(face))

    def _faces(
        self, f: sp.Expr, x: sp.Symbol, end: sp.Expr, closed: bool, direction: int, cell: Cell, depth: int
    ) -> Iterator[sp.Expr]:
        """The limit of f as x tends to `end`, if it can be had."""
        if not end.is_infinite:
            with suppress(ArithmeticError):
                at_end = ((replaced(u, {x: end}), allowed) for u, _, allowed in needs(f, x) or ())
                if all(self._has_sign(u, allowed, cell, depth - 1) for u, allowed in at_end):
                    yield replaced(f, {x: end})
                    return
        if not closed and len(cell) == 1 and (limit := _limit(f, x, end, direction)) is not None:
            yield limit


@lru_cache(maxsize=1 << 12)
def _in_logarithms(f: sp.Expr) -> sp.Expr | None:
    """log a - log b, for f = a - b with positive products that have a symbol in an exponent."""
    if not f.is_Add or len(f.args) != 2 or {signs(term) for term in f.args} != {POSITIVE, NEGATIVE}:
        return None
    if not any(part.as_base_exp()[1].free_symbols for term in f.args for part in sp.Mul.make_args(term)):
        return None
    return sp.Add(*(min(signs(term)) * split_log(min(signs(term)) * term) for term in f.args))


def _has_moving_exponent(f: sp.Expr) -> bool:
    return any(not power.exp.is_Rational for power in f.atoms(sp.Pow))


@lru_cache(maxsize=1 << 10)
def _limit(f: sp.Expr, x: sp.Symbol, end: sp.Expr, direction: int) -> sp.Expr | None:
    """SymPy's limit of f at `end`, where f is least, if balls close to `end` bear it out."""
    far = sp.Symbol("far", positive=True)
    path = -direction * far if end.is_infinite else end + direction / far
    along = replaced(f, {x: path})
    try:
        limit = sp.gruntz(along.rewrite([sp.tanh, sp.sech, sp.sinh, sp.cosh], sp.exp), far, sp.oo)
    except (PoleError, NotImplementedError, ValueError, TypeError):
        return None
    if limit.free_symbols or limit.has(sp.AccumBounds) or range_at(limit, {}, 64) is None:
        return None
    gaps = [range_at(along - limit, {far: sp.Integer(2) ** k}, 2048) for k in (20, 40, 200)]
    known = [gap for gap in gaps if gap is not None]
    return limit if known and all(gap.hi >= 0 for gap in known) else None
