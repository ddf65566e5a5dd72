"""Simplifying a system of constraints: independent groups, bounds on symbols, and elimination."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from verify.engine.constants import number_signs
from verify.engine.functions import FUNCTIONS
from verify.engine.proving.conditions import (
    AllOf,
    Atom,
    Formula,
    Point,
    all_of,
    atom,
    by_name,
    conjuncts,
    judge,
    map_atoms,
    relate,
    substitute,
    symbols_of,
)
from verify.engine.proving.exact import is_admissible
from verify.engine.proving.partial import free_symbols, signs, with_sign
from verify.engine.proving.substitution import raised, replaced, require_real
from verify.engine.signsets import ANY_SIGN, AT_LEAST_0, AT_MOST_0, NEGATIVE, POSITIVE, ZERO, mirrored


def groups(system: Formula) -> list[Formula]:
    """The constraints in groups that share no symbol, in their order; the last one's group comes first."""
    remaining = list(conjuncts(system))
    found = []
    while remaining:
        members, symbols = {remaining[-1]}, set(symbols_of(remaining[-1]))
        while joined := [c for c in remaining if c not in members and symbols & symbols_of(c)]:
            members.update(joined)
            symbols.update(*map(symbols_of, joined))
        found.append(all_of(*(c for c in remaining if c in members)))
        remaining = [c for c in remaining if c not in members]
    return found


def settle_numbers(system: Formula) -> Formula:
    def settled(condition: Atom) -> Formula:
        if symbols_of(condition):
            return condition
        answer = judge(number_signs(condition.expr), condition.allowed)
        return condition if answer is None else relate(0, "==" if answer else "!=")

    return map_atoms(system, settled)


@lru_cache(maxsize=1 << 14)
def isolate(expr: sp.Expr, symbol: sp.Symbol) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
    """(a, u, b) with expr = a u + b, where only u involves `symbol`; or None."""
    rest, moving = expr.as_independent(symbol, as_Add=True)
    pairs = [term.as_independent(symbol, as_Add=False) for term in sp.Add.make_args(moving)]
    core = pairs[0][1]
    if moving is sp.S.Zero or any(other != core for _, other in pairs):
        return None
    slope = sp.Add(*(factor for factor, _ in pairs))
    if core.is_Add and (inner := isolate(core, symbol)):
        return slope * inner[0], inner[1], rest + slope * inner[2]
    return slope, core, rest


@dataclass(frozen=True)
class Bound:
    """`symbol - value` has one of the signs `allowed`."""

    symbol: sp.Symbol
    value: sp.Expr
    allowed: frozenset[int]


def bounds(system: Formula) -> Iterator[Bound]:
    """Bounds by numbers that single constraints put on single symbols."""
    for constraint in conjuncts(system):
        if isinstance(constraint, Atom) and len(symbols_of(constraint)) == 1:
            yield from _bounds(constraint.expr, constraint.allowed, *symbols_of(constraint))


def _bounds(expr: sp.Expr, allowed: frozenset[int], symbol: sp.Symbol) -> Iterator[Bound]:
    if not (parts := isolate(expr, symbol)) or parts[1].is_Mul:
        yield from _between_roots(expr, allowed, symbol)
        return
    if signs(parts[0]) not in (POSITIVE, NEGATIVE):
        return
    slope, core, rest = parts
    value = -rest / slope
    allowed = allowed if signs(slope) == POSITIVE else mirrored(allowed)
    if core == symbol:
        yield Bound(symbol, value, allowed)
    elif isinstance(core, sp.Abs) and 1 not in allowed:
        for side in (core.args[0], -core.args[0]):
            yield from _bounds(side - value, allowed | NEGATIVE, symbol)
    elif core.is_Pow and core.exp.is_Rational and signs(value) == POSITIVE:
        try:
            level = raised(value, 1 / core.exp)
        except OverflowError:
            return
        if signs(core.base) <= AT_LEAST_0 or core.exp.q > 1:
            yield from _bounds(core.base - level, allowed if core.exp > 0 else mirrored(allowed), symbol)
        elif core.exp.is_even and core.exp > 0 and 1 not in allowed:
            for side in (core.base, -core.base):
                yield from _bounds(side - level, allowed | NEGATIVE, symbol)


def _between_roots(expr: sp.Expr, allowed: frozenset[int], symbol: sp.Symbol) -> Iterator[Bound]:
    """An interval that is spelled as x (1 - x) >= 0."""
    if (
        sp.count_ops(expr) > 8
        or any(p.exp != 2 for p in expr.atoms(sp.Pow))
        or expr.has(sp.Function, sp.Max, sp.Min)
    ):
        return
    coefficients = sp.Poly(expr, symbol).all_coeffs()
    if len(coefficients) == 3 and all(c.is_Rational for c in coefficients):
        a, b, c = coefficients
        if int(sp.sign(a)) not in allowed and b**2 > 4 * a * c:
            for side in (1, -1):
                root = -b / (2 * a) + side * sp.sqrt(b**2 - 4 * a * c) / abs(2 * a)
                yield Bound(symbol, root, frozenset({-side}) | (allowed & ZERO))


@dataclass(frozen=True)
class Reduced:
    """A system with some symbols expressed by others, in the order of their elimination."""

    system: Formula
    definitions: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()

    def define(self, symbol: sp.Symbol, value: sp.Expr, *conditions: Formula) -> "Reduced":
        rest = substitute(self.system, {symbol: value})
        system = all_of(atom(value, signs(symbol)), *conditions, rest)
        return Reduced(system, (*self.definitions, (symbol, value)))

    def extend(self, point: Point) -> Point | None:
        """A point of the reduced system, with values for the eliminated symbols as well."""
        point = dict(point)
        for symbol, value in reversed(self.definitions):
            for free in value.free_symbols - point.keys():
                point[free] = default_value(free)
            try:
                point[symbol] = replaced(value, point)
            except ArithmeticError:
                return None
        return point


def default_value(symbol: sp.Symbol) -> sp.Expr:
    candidates = (
        *map(sp.Integer, (1, 0, -1, 2, -2, 4)),
        sp.S.Half,
        -sp.S.Half,
        sp.sqrt(2),
        -sp.sqrt(2),
        sp.pi,
    )
    return next((value for value in candidates if is_admissible(symbol, value)), -sp.pi)


@lru_cache(maxsize=1 << 10)
def with_signs(system: Formula) -> Reduced:
    """Move the signs that the constraints give to symbols into their assumptions."""
    known: dict[sp.Symbol, frozenset[int]] = {}
    for bound in bounds(system):
        side = signs(bound.value)
        implied = ANY_SIGN
        for sign, weak in ((1, AT_LEAST_0), (-1, AT_MOST_0)):
            if bound.allowed <= weak and side <= weak:
                implied &= weak if 0 in bound.allowed and 0 in side else frozenset({sign})
        known[bound.symbol] = known.get(bound.symbol, signs(bound.symbol)) & implied
    renamed = {
        symbol: with_sign(symbol.name, allowed, **symbol.assumptions0)
        for symbol, allowed in known.items()
        if allowed - ZERO in (POSITIVE, NEGATIVE) and allowed != signs(symbol)
    }
    with suppress(ArithmeticError):
        return Reduced(substitute(system, renamed), tuple(renamed.items()))
    return Reduced(system)


def _equations(system: Formula) -> Iterator[sp.Expr]:
    atoms = [c for c in conjuncts(system) if isinstance(c, Atom)]
    yield from (c.expr for c in atoms if c.allowed == ZERO)
    weak = [
        c.expr if c.allowed == AT_LEAST_0 else -c.expr for c in atoms if c.allowed in (AT_LEAST_0, AT_MOST_0)
    ]
    yield from (expr for expr in weak if -expr in weak)


def _awkwardness(expr: sp.Expr, symbol: sp.Symbol) -> int | None:
    """Of solving expr = 0 for `symbol`. Solutions are dear, so only the least awkward is worked out."""
    if not (parts := isolate(expr, symbol)):
        return None
    slope, core, _ = parts
    if core == symbol:
        return 0 if slope in (1, -1) else 1 if slope.is_number else 2
    return 3 if core.is_Pow else 4


@lru_cache(maxsize=1 << 14)
def _solutions(expr: sp.Expr, symbol: sp.Symbol, branch: int) -> tuple[sp.Expr, Formula] | None:
    """The solution of expr = 0 for `symbol`, and the condition for it to be one."""
    if not (parts := isolate(expr, symbol)) or (0 in signs(parts[0]) and not branch):
        return None
    slope, core, rest = parts
    if core == symbol:
        return -rest / slope, AllOf(())
    if core.is_Pow and core.base == symbol and core.exp.is_Rational and (branch or symbol.is_nonnegative):
        with suppress(ArithmeticError):
            value, side = -rest / slope, branch if core.exp.is_even and not symbol.is_nonnegative else 1
            return side * raised(value, 1 / core.exp), atom(value, AT_LEAST_0 if core.exp > 0 else POSITIVE)
    inverse = FUNCTIONS[type(core)].inverse if type(core) in FUNCTIONS else None
    return _solutions(core.args[0] - inverse(-rest / slope), symbol, branch) if branch and inverse else None


@lru_cache(maxsize=1 << 10)
def eliminate(system: Formula, branch: int = 0) -> Reduced:
    """Solve equations for symbols.

    A `branch` of 1 or -1 picks one of several solutions and loses the others: good only for finding a point.
    """
    reduced = Reduced(system)
    while (step := _eliminate_one(reduced, branch)) is not None:
        reduced = step
    return Reduced(settle_numbers(reduced.system), reduced.definitions)


def _can_stand_for(value: sp.Expr, symbol: sp.Symbol) -> bool:
    """An exponent such as k / 2, for an even k, must stay an integer, or its power loses negative bases."""
    return not symbol.is_integer or bool(value.is_integer and symbol.is_even in (None, value.is_even))


def _eliminate_one(reduced: Reduced, branch: int) -> Reduced | None:
    options = [
        (awkwardness, expr, symbol)
        for expr in _equations(reduced.system)
        for symbol in by_name(free_symbols(expr))
        if (awkwardness := _awkwardness(expr, symbol)) is not None
    ]
    for _, expr, symbol in sorted(options, key=lambda option: option[0]):
        if not (solution := _solutions(expr, symbol, branch)) or not _can_stand_for(solution[0], symbol):
            continue
        value, condition = solution
        solved = (Atom(expr, ZERO), *(Atom(e, s) for e in (expr, -expr) for s in (AT_LEAST_0, AT_MOST_0)))
        others = all_of(*(c for c in conjuncts(reduced.system) if c not in solved))
        with suppress(ArithmeticError):
            require_real(value)
            return Reduced(others, reduced.definitions).define(symbol, value, condition)
    return None
