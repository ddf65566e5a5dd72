"""Awkward spellings, powers near -1 and special functions, against closed forms or mpmath."""

import random
import threading

import mpmath
import pytest
import sympy as sp
from flint import acb, arb, ctx
from sympy import LambertW, cosh, erfinv, exp, gamma, log, oo, pi, sin, sinh, sqrt, tanh
from sympy import Rational as Q

from verify import Gaussian, Undecided, closed_form, expect, integrate
from verify.engine.budget import Deadline
from verify.engine.quadrature.integrand.program import Program
from verify.engine.quadrature.shortcuts import smooth

x = sp.Symbol("x", real=True)


def by_mpmath(expr, *points):
    with mpmath.workdps(30):
        return sp.Float(mpmath.quad(sp.lambdify(x, expr, "mpmath"), points), 30)


def agrees(enclosure, value):
    return abs(Q(enclosure.midpoint) / sp.N(value, 30) - 1) < 1e-19


@pytest.mark.parametrize(
    "expr",
    [
        log((exp(-(x**2) / 2) + exp(-((x - 1) ** 2) / 2)) / pi),
        log(exp(-(x**2) / 3) / 3 + exp(-((x - 1) ** 2) / 5) / 7 + exp(-((x + 2) ** 2)) / sqrt(pi)),
        log(x**2 * exp(-(x**2) / 3) + exp(-(x**2) / 5)),
        log(exp(x / 3) / (1 + exp(x / 3)) ** 2),
        log(1 - tanh(x / 3)),
        exp(x) / (1 + exp(x) + exp(-x / 3)),
        log(1 - sp.erfc(x / 4) / 2),
        LambertW(exp(x)),
    ],
    ids=str,
)
def test_a_mean_does_not_depend_on_its_spelling(expr):
    value = by_mpmath(expr * exp(-(x**2) / 2) / sqrt(2 * pi), -13, -6, -3, -1, 0, 1, 3, 6, 13)
    assert agrees(expect(expr, Gaussian(x), digits=20), value)


@pytest.mark.parametrize(
    "expr, low, high, value",
    [
        (x / (exp(2 * pi * x) - 1), 0, oo, Q(1, 24)),
        (x / sinh(pi * x), 0, oo, Q(1, 4)),
        (cosh(x / 3) / cosh(x), -oo, oo, pi / sp.cos(pi / 6)),
        (1 / x - 1 / (x + 1), 1, oo, log(2)),
        (log(1 + 1 / x) - 1 / (x + 1), 1, oo, 1 - log(2)),
        (log(x**2 + 1) - 2 * log(x), 0, oo, pi),
        (1 - x / sqrt(1 + x**2), 0, oo, 1),
        ((pi / 2 - sp.atan(x)) ** 2, 0, oo, pi * log(2)),
        (1 / (exp(x) - 1) - exp(-x) / x, 0, oo, sp.EulerGamma),
        (x ** Q(-24, 25), 0, 1, 25),
        (x ** (Q(1, 10**6) - 1), 0, 1, 10**6),
        (x ** (pi / 1000 - 1), 0, 2, 2 ** (pi / 1000) * 1000 / pi),
        (x ** Q(-99, 100) * log(x), 0, 1, -(10**4)),
        (x ** Q(-99, 100) * log(x) ** 2, 0, sp.E, exp(Q(1, 100)) * (100 - 2 * 10**4 + 2 * 10**6)),
        (x ** Q(-99, 100) * (1 - x) ** Q(-49, 50), 0, 1, sp.beta(Q(1, 100), Q(1, 50))),
        (sin(x) ** Q(-99, 100), 0, pi, sqrt(pi) * gamma(Q(1, 200)) / gamma(Q(101, 200))),
        (x ** Q(-1, 100) / (1 + x), 0, oo, pi / sin(pi / 100)),
        (x ** Q(-24, 25) * exp(-(x ** Q(1, 25))), 0, oo, 25),
        (1 / (x * log(x) ** 2), 2, oo, 1 / log(2)),
        (1 / (x * log(x) ** 2), 0, Q(1, 2), 1 / log(2)),
        (LambertW(x), 0, 1000, 1000 * (LambertW(1000) - 1 + 1 / LambertW(1000)) - 1),
        (LambertW(x), -1 / sp.E, 0, 1 - 3 / sp.E),
        (LambertW(x) / x ** Q(3, 2), 0, oo, 2 * sqrt(2 * pi)),
        (erfinv(x), 0, 1, 1 / sqrt(pi)),
        (sp.erfcinv(x), 1, Q(3, 2), (exp(-(erfinv(Q(1, 2)) ** 2)) - 1) / sqrt(pi)),
        (sp.erfi(x) * exp(-2 * x**2), 0, oo, sp.atanh(1 / sqrt(2)) / sqrt(2 * pi)),
        (sp.binomial(x, 2), 0, 3, Q(9, 4)),
        (sp.besselj(0, x) * exp(-x), 0, oo, 1 / sqrt(2)),
        (sp.besseli(1, x) * exp(-2 * x), 0, oo, 2 / sqrt(3) - 1),
        (sp.Si(x) * exp(-x), 0, oo, pi / 4),
        (sp.airyai(x), 0, oo, Q(1, 3)),
        (sp.acosh(x) / x**2, 1, oo, pi / 2),
        (1 / sp.acos(x), 0, 1, sp.Si(pi / 2)),
        (x * log(1 + x**-3), 0, oo, pi / sqrt(3)),
        (sp.digamma(x), 1, 5, log(24)),
    ],
    ids=str,
)
def test_against_a_closed_form(expr, low, high, value):
    assert integrate(expr, (x, low, high), digits=20).contains(Q(sp.N(value, 60)))


@pytest.mark.parametrize(
    "expr, low",
    [(1 / gamma(x), 0), (1 / gamma(x), Q(-7, 2)), (3**x / sp.factorial(x), 0), (gamma(x) / gamma(2 * x), 1)],
    ids=str,
)
def test_gamma_in_a_tail(expr, low):
    value = by_mpmath(expr, low, 1.1, 2, 5, 10, 20, 40, 80)
    assert agrees(integrate(expr, (x, low, oo), digits=20), value)


@pytest.mark.parametrize(
    "expr, low, high",
    [
        (x ** (-1 - Q(1, 10**6)), 0, 1),
        (x ** (pi / 1000 - 1), 1, oo),
        (1 / (x * log(x)), 2, oo),
        (1 / (x * sqrt(-log(x))), 0, Q(1, 2)),
        (sqrt(x**2 + 1) - x, 0, oo),
        (1 / gamma(x), -oo, 0),
        (gamma(x), 0, 1),
        (LambertW(x), -1, 0),
        (LambertW(x, -1), Q(-1, 4), Q(-1, 5)),
        (erfinv(x), 0, 2),
        (log(x**2 - Q(1, 4)), -1, 1),
        (sp.asin(2 * sin(x)), 0, 3),
    ],
    ids=str,
)
def test_their_neighbours_without_a_value_are_refused(expr, low, high):
    with pytest.raises(Undecided, match=r"diverge|not real|unsupported"):
        integrate(expr, (x, low, high), digits=10)


def test_a_finite_box_holds_the_inverse_of_erf():
    rng, program, finite = random.Random(0), Program(erfinv(x), [x]), 0
    for _ in range(200):
        w, step = (
            arb(rng.uniform(-3, 3)),
            acb(rng.uniform(-1, 1), rng.uniform(-1, 1)) / rng.choice([5, 20, 80]),
        )
        with ctx.workprec(100):
            reach = ((w + step).erf() - w.erf()).abs_upper() * arb(0, 1)
            box = program.on_box(acb(w.erf() + reach, reach))
            finite += box.is_finite()
            assert not box.is_finite() or box.contains(w + step)
    assert finite > 50


@pytest.mark.parametrize("function", list(smooth._FUNCTIONS), ids=str)
def test_the_quick_route_agrees_with_the_general_one(function):
    rng, quick = random.Random(0), 0
    for low in (-3, Q(-1, 3), Q(1, 4), 2):
        high, expr = low + Q(rng.randint(2, 6), 10), function(x) * (2 + x**3) / sqrt(4 + x)
        with ctx.workprec(64):
            value = smooth.smooth_integral(expr, x, [low, high], 90, Deadline(60))
        if value is not None:
            quick += 1
            # A step that is 1 throughout bars the quick route.
            general = integrate(expr * sp.Heaviside(x + 10), (x, low, high), digits=35)
            assert value.rel_accuracy_bits() >= 90 and value.contains(general.ball())
    assert quick


def nested(depth):
    expr = x
    for _ in range(depth):
        expr = sin(expr, evaluate=False)
    return expr


@pytest.mark.parametrize(
    "call",
    [
        lambda e: expect(e, Gaussian(x)),
        lambda e: integrate(e, (x, 0, 1)),
        lambda e: closed_form(e, Gaussian(x)),
    ],
)
@pytest.mark.parametrize(
    "make",
    [
        lambda: (x + 2) ** 10**6,
        lambda: (x + 2) ** (10**9 + Q(1, 2)),
        lambda: nested(300),
        lambda: nested(5000),
    ],
)
def test_size_limits(call, make):
    with pytest.raises(Undecided, match="size limit"):
        call(make())


def test_threads_leave_the_precision_alone():
    before, results = ctx.prec, {}

    def work(digits):
        results[digits] = [expect(abs(x) ** 3, Gaussian(x), digits=digits) for _ in range(3)]
        results[digits] += [integrate(sqrt(2 / pi) * x, (x, 0, 2), digits=digits) for _ in range(50)]

    threads = [threading.Thread(target=work, args=(digits,)) for digits in (5, 30, 80)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert ctx.prec == before and len(results) == 3
    for digits, values in results.items():
        assert all(value.contains(2 * sqrt(2 / pi)) and value.width < 10.0**-digits for value in values)


@pytest.mark.parametrize("step", [sp.tanh, sp.erf, lambda z: 1 / (1 + sp.exp(-10 * z))])
@pytest.mark.parametrize(("a", "b"), [(200, 10**6), (10**6, 200)])
def test_the_gap_of_two_saturated_steps_has_a_sign(step, a, b):
    gap = step(a * x) - step(b * x)
    size = expect(sp.Abs(gap * x, evaluate=False), Gaussian(x), digits=8)
    assert size > 0 and size.overlaps(abs(expect(gap * x, Gaussian(x), digits=8)))
    assert expect(sp.Abs(gap**2, evaluate=False), Gaussian(x), digits=8).overlaps(expect(gap**2, Gaussian(x)))
