"""Identities, and the truth of a formula at an exact point."""

import random
from functools import lru_cache

import sympy as sp

from verify.engine.constants import ball_signs, number_signs, range_at
from verify.engine.identities import rewrites_to_zero
from verify.engine.proving.conditions import Atom, Formula, Point, by_name, decide, judge
from verify.engine.proving.partial import signs
from verify.engine.proving.substitution import replaced
from verify.engine.signsets import ZERO


def holds_at(formula: Formula, point: Point) -> bool | None:
    """The truth of `formula` at an exact point. It involves no solver, and no heuristic simplifier."""

    def by_balls(condition: Atom) -> bool | None:
        return judge(ball_signs(condition.expr, point, 128), condition.allowed)

    def exactly(condition: Atom) -> bool | None:
        if (answer := by_balls(condition)) is not None:
            return answer
        try:
            return judge(number_signs(replaced(condition.expr, point)), condition.allowed)
        except ArithmeticError:
            return judge(ball_signs(condition.expr, point, 2048), condition.allowed)

    answer = decide(formula, by_balls)
    return decide(formula, exactly) if answer is None else answer


def is_admissible(symbol: sp.Symbol, value: sp.Expr) -> bool:
    """Whether `value` is real and meets the assumptions of `symbol`."""
    if range_at(value, {}, 512) is None or not number_signs(value) <= signs(symbol):
        return False
    kinds = ("integer", "even", "odd", "prime", "composite", "rational", "algebraic")
    declared = symbol.assumptions0
    return all(getattr(value, f"is_{kind}") == declared[kind] for kind in kinds if kind in declared)


@lru_cache(maxsize=1 << 12)
def vanishes(expr: sp.Expr, thorough: bool = False) -> bool:
    """Whether algebra shows `expr` to be 0 wherever it is defined. False means only "not shown"."""
    return _looks_zero(expr) and rewrites_to_zero(expr, thorough)


def _looks_zero(expr: sp.Expr) -> bool:
    """Spares hopeless algebra, and is a second opinion on SymPy's."""
    rng = random.Random(0)
    symbols = by_name(expr.free_symbols)
    seen = False
    for trial in range(12 if symbols else 1):
        point = {}
        for symbol in symbols:
            size = sp.Rational(rng.randint(1, 996), 997 if trial % 2 else 97)
            sign = rng.choice(sorted(signs(symbol) - ZERO) or [0])
            point[symbol] = sign * (sp.ceiling(size) if symbol.is_integer else size)
        if (values := range_at(expr, point, 256)) is not None:
            if not values.holds_zero():
                return False
            seen = True
    return seen
