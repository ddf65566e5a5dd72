"""The second route: a derived formula against certified quadrature, at seeded values of the parameters."""

import random
from collections.abc import Iterator, Sequence

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.closed.tidying import substituted
from verify.engine.errors import Undecided
from verify.engine.laws import Law
from verify.engine.quadrature import expect

POINTS_PER_CASE = 3
DIGITS = 15
_DRAWS = 1500
# Equations such as sin θ = 0 hold at these, and almost never at a random number.
_LANDMARKS = (0, 1, -1, 2, sp.S.Half, sp.pi / 2, sp.pi, -sp.pi / 2)

Point = dict[sp.Symbol, sp.Expr]


def compare(
    formula: sp.Expr,
    expression: sp.Expr,
    law: Law,
    parameters: Sequence[sp.Symbol],
    facts: Sequence[sp.Basic],
    deadline: Deadline,
) -> None:
    """Raise `Undecided` unless `formula` is the expectation at some points that satisfy `facts`."""
    wanted = POINTS_PER_CASE if parameters and not any(isinstance(fact, sp.Eq) for fact in facts) else 1
    seen: list[Point] = []
    for point in _points(parameters, facts):
        if point not in seen:
            seen.append(point)
            _compare_at(point, formula, expression, law, deadline)
        if len(seen) == wanted:
            return
    if not seen:
        raise Undecided(
            f"found no values of the parameters with {sp.And(*facts)} at which to check the result"
        )


def _compare_at(point: Point, formula: sp.Expr, expression: sp.Expr, law: Law, deadline: Deadline) -> None:
    place = " at " + ", ".join(f"{symbol} = {value}" for symbol, value in point.items()) if point else ""
    concrete = substituted(expression, point, law.variables)
    deadline.check()
    try:
        enclosure = expect(concrete, law, digits=DIGITS, seconds=deadline.remaining())
    except Undecided as refusal:
        raise Undecided(f"the result could not be compared with quadrature{place}: {refusal}") from None
    try:
        real, imaginary = formula.xreplace(point).evalf(3 * DIGITS, maxn=2000).as_real_imag()
    except TypeError:  # an inequality between numbers that are not real
        raise Undecided(f"a condition of the derived formula has no value{place}") from None
    lower, upper = sp.Rational(enclosure.lower), sp.Rational(enclosure.upper)
    rounding = max(abs(lower), abs(upper)) / 10 ** (2 * DIGITS) or sp.Rational(1, 10**100)
    if not (real.is_finite and lower - rounding <= real <= upper + rounding and abs(imaginary) <= rounding):
        raise Undecided(
            f"the derived formula gives {real.evalf(DIGITS)}{place}, but quadrature gives {enclosure}"
        )


def _points(parameters: Sequence[sp.Symbol], facts: Sequence[sp.Basic]) -> Iterator[Point]:
    """Moderate values first, since quadrature is quickest there; then ever wider scales."""
    rng = random.Random(0)
    solutions = _solutions(parameters, facts)
    for attempt in range(_DRAWS if parameters else 1):
        point = {symbol: _draw(symbol, attempt, rng) for symbol in parameters}
        if solutions and attempt % 3 != 2:
            point |= {s: value.xreplace(point) for s, value in rng.choice(solutions).items()}
        if all(_admits(s, value) for s, value in point.items()) and all(_holds(f, point) for f in facts):
            yield point


def _draw(symbol: sp.Symbol, attempt: int, rng: random.Random) -> sp.Expr:
    if attempt > 60 and attempt % 3 == 2:
        return sp.sympify(rng.choice(_LANDMARKS))
    size = sp.Integer(rng.randint(0, 6)) if symbol.is_integer else sp.Rational(rng.randint(5, 50), 17)
    spread = attempt // 100
    size *= sp.Integer(10) ** rng.randint(-spread, spread)
    return size if symbol.is_nonnegative else -size if symbol.is_nonpositive else rng.choice((1, -1)) * size


def _solutions(parameters: Sequence[sp.Symbol], facts: Sequence[sp.Basic]) -> list[Point]:
    gaps = [fact.lhs - fact.rhs for fact in facts if isinstance(fact, sp.Eq)]
    try:
        return list(sp.solve(gaps, list(parameters), dict=True)) if gaps else []
    except NotImplementedError:
        return []


def _admits(symbol: sp.Symbol, value: sp.Expr) -> bool:
    keys = (
        "real",
        "positive",
        "negative",
        "zero",
        "nonnegative",
        "nonpositive",
        "nonzero",
        "integer",
        "even",
        "odd",
    )
    return all(getattr(symbol, f"is_{key}") in (None, getattr(value, f"is_{key}")) for key in keys)


def _holds(fact: sp.Basic, point: Point) -> bool:
    try:
        return bool(fact.xreplace(point) == sp.true)
    except TypeError:  # an inequality between numbers that are not real
        return False
