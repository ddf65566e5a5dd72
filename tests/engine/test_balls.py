import random

import mpmath
import pytest
import sympy as sp
from flint import arb, ctx

from verify import Undecided
from verify.engine.balls import Box, evaluate, precision, truth
from verify.engine.functions import RANGES
from verify.engine.intervals import INF, LINE, Interval, MaybeUndefined, fraction

x, y = sp.symbols("x y", real=True)
BINARY = (sp.atan2, sp.binomial, sp.Max, sp.Min)
EXPRESSIONS = [f(x, y) if f in BINARY else f(x) for f in RANGES] + [
    x**2,
    x**3,
    x**-2,
    x**y,
    x * y,
    x - y,
    x / y,
    x ** sp.Rational(2, 3),
    1 / sp.sqrt(x),
    sp.binomial(x, 3),
    sp.Piecewise((x, x < y), (sp.sin(y), True)),
]


def reference(expr, point):
    with mpmath.workdps(50):
        if isinstance(expr, sp.erfcinv):
            expr = sp.erfinv(1 - x)
        return sp.N(expr.subs({symbol: sp.Float(value, 50) for symbol, value in point.items()}), 40)


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=str)
def test_a_range_holds_the_values_that_mpmath_computes_inside_the_box(expr):
    rng = random.Random(0)
    checked = 0
    for _ in range(60):
        ends = {}
        for symbol in (x, y):
            lo = rng.uniform(-1, 1) * rng.choice([1, 1, 7])
            ends[symbol] = (lo, lo + rng.choice([0, 0.01, 0.4, 3]))
        try:
            values = Box({s: Interval(arb(lo), arb(hi)) for s, (lo, hi) in ends.items()}).range(expr)
        except MaybeUndefined:
            continue
        value = reference(
            expr, {s: rng.choice([lo, hi, rng.uniform(lo, hi)]) for s, (lo, hi) in ends.items()}
        )
        slack = sp.Rational(1, 10**30) * (1 + abs(value))
        assert fraction(values.lo) - slack <= value <= fraction(values.hi) + slack
        checked += 1
    assert checked >= 3


def test_the_square_of_a_ball_around_zero_is_nonnegative():
    around_zero = {x: arb(0, 0.001)}
    assert evaluate(x**2, around_zero).contains(arb("1e-6"))
    assert evaluate(x**2, around_zero) < 2e-6
    assert truth(sp.Ge(x**2, 0, evaluate=False), around_zero) is True


def test_a_maximum_holds_both_branches():
    ball = evaluate(sp.Max(0, x), {x: arb(0.25, 0.5)})
    assert ball.contains(0) and ball.contains(0.75) and ball > -0.01


def test_half_lines():
    values = Box({x: Interval(arb(1), INF), y: LINE}).range(sp.exp(-x) * sp.tanh(y) ** 2 + 1 / x)
    assert values.lo == 0 and 1.36 < values.hi < 1.37


@pytest.mark.parametrize(
    "expr", [1 / x, sp.sqrt(x), sp.log(x), sp.asin(4 * x), sp.Piecewise((1, x > 0))], ids=str
)
def test_what_may_be_undefined_is_nan_and_decides_nothing(expr):
    assert evaluate(expr, {x: arb(0, 0.5)}).is_nan()
    assert truth(sp.Lt(expr, 10**9, evaluate=False), {x: arb(0, 0.5)}) is None


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (x > 0, True),
        (x > 2, False),
        (x > 1, None),
        (sp.Eq(x, 1), None),
        (sp.Eq(y, 3), True),
        (sp.Ne(x, 3), True),
        (sp.And(x > 1, x > 2), False),
        (sp.And(x > 1, x > 0), None),
        (sp.Or(x > 1, y > 2), True),
        (sp.Not(sp.And(x > 1, y > 4)), True),
        (sp.Implies(x > 2, y > 4), True),
        (sp.Implies(x > 1, y > 4), None),
    ],
    ids=str,
)
def test_truth_has_three_values(relation, expected):
    assert truth(relation, {x: arb(1, 0.5), y: arb(3)}) is expected


def test_a_float_is_exact():
    with precision(200):
        assert evaluate(sp.Float(0.1), {}) == arb(0.1)
        assert evaluate(sp.Float(0.1), {}) > evaluate(sp.Rational(1, 10), {})


def test_an_algebraic_number_is_the_root_that_sympy_means():
    for index in range(3):
        root = sp.CRootOf(x**5 - 4 * x + 2, index)
        assert abs(evaluate(root, {}) - float(root)) < 1e-12


def test_refusals_name_their_cause():
    with pytest.raises(Undecided, match="stray symbol y"):
        evaluate(x + y, {x: arb(1)})
    with pytest.raises(Undecided, match="unsupported function besselj"):
        evaluate(sp.besselj(0, x), {x: arb(1)})


def test_precision_is_restored_after_an_error():
    before = ctx.prec
    with pytest.raises(KeyError), precision(999):
        raise KeyError
    assert ctx.prec == before
