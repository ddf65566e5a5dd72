"""Every field of every row of the table of functions, and what the prover derives from it, against mpmath."""

from itertools import pairwise

import mpmath
import pytest
import sympy as sp
from flint import arb
from sympy import Rational as Q

from verify.engine.balls import precision
from verify.engine.constants import number_signs, range_at
from verify.engine.functions import FUNCTIONS, having
from verify.engine.intervals import fraction
from verify.engine.proving.conditions import faults
from verify.engine.proving.exact import holds_at
from verify.engine.proving.smoothness import derivative, needs

x = sp.Symbol("x", real=True)
UNARY = [kind for kind in FUNCTIONS if kind not in (sp.atan2, sp.binomial, sp.Max, sp.Min)]
# Every edge of a domain, pole and jump is among these.
EDGES = [*map(sp.Integer, range(-2, 3)), -1 / sp.E, *(k * sp.pi / 2 for k in (-2, -1, 1, 2, 3))]
BESIDE = sorted(Q(round(float(edge) * 1024) + k, 1024) for edge in EDGES for k in (-200, -2, 2, 300))


def true_value(kind, point):
    """None where the function is not real."""
    exact = kind(point)
    if exact.has(sp.zoo, sp.oo, -sp.oo, sp.nan) or (kind is sp.acot and point == 0):
        return None
    if kind is sp.erfcinv:
        return true_value(sp.erfinv, 1 - point)
    if (kind is sp.erfinv and abs(point) > 1) or (kind is sp.loggamma and point < 0):
        return None
    with mpmath.workdps(60):
        value = sp.N(exact, 60)
    return Q(value) if value.is_real else None


def defined(kind):
    return [(point, value) for point in BESIDE if (value := true_value(kind, point)) is not None]


def near(values, value, digits=40):
    slack = (1 + abs(value)) / 10**digits
    return value - slack <= fraction(values.lo) and fraction(values.hi) <= value + slack


@pytest.mark.parametrize("kind", UNARY)
def test_the_domain_is_where_the_function_is_real(kind):
    for point in EDGES + BESIDE:
        outside = any(holds_at(fault, {x: point}) for fault in faults(kind(x)))
        assert outside == (true_value(kind, point) is None), point


@pytest.mark.parametrize("kind", UNARY)
def test_the_range_holds_the_value_and_refuses_the_rest(kind):
    for point in BESIDE:
        value, values = true_value(kind, point), range_at(kind(x), {x: point}, 200)
        assert values is None if value is None else near(values, value), point


@pytest.mark.parametrize("kind", having("on_ball"))
def test_the_function_on_balls(kind):
    for point, value in defined(kind):
        with precision(200):
            ball = FUNCTIONS[kind].on_ball(arb(point.p) / point.q)
        assert abs(fraction(ball.mid()) - value) <= (1 + abs(value)) / 10**40


@pytest.mark.parametrize("kind", having("derivative"))
def test_the_derivative_is_the_limit_of_slopes_just_where_it_is_claimed(kind):
    step = Q(1, 10**15)
    for point in EDGES + BESIDE:
        smooth = all(number_signs(u.subs(x, point)) <= needed for u, needed, _ in needs(kind(x), x))
        left, here, right = (true_value(kind, point + k * step) for k in (-1, 0, 1))
        assert smooth == (None not in (left, here, right)), point
        if smooth:
            slope = range_at(derivative(kind(x), x), {x: point}, 200)
            assert near(slope, (right - here) / step, 8) and near(slope, (here - left) / step, 8), point


@pytest.mark.parametrize("kind", UNARY)
def test_the_facts(kind):
    row, pairs = FUNCTIONS[kind], defined(kind)
    assert not row.trend or all(row.trend * (b - a) > 0 for (p, a), (q, b) in pairwise(pairs) if p < q)
    assert not row.keeps_sign or all(sp.sign(point) == sp.sign(value) for point, value in pairs)
    assert not row.positive or all(value > 0 for _, value in pairs)
    for point, value in pairs:
        assert not row.through or near(range_at(row.through(x), {x: point}, 200), value)
        assert not row.inverse or near(range_at(kind(row.inverse(x)), {x: value}, 200), value, 30)
