"""Seeded random integrals against closed forms, and each arithmetic against values at points."""

import contextlib
import random

import mpmath
import pytest
import sympy as sp
from flint import acb, arb, ctx
from sympy import Rational

from verify import Disk, Gaussian, Laplace, Square, Undecided, expect, integrate
from verify.engine.budget import Deadline
from verify.engine.intervals import ONE, ZERO, Interval
from verify.engine.quadrature.bounds.exponents import exact_ball
from verify.engine.quadrature.bounds.gauss import plan, rule
from verify.engine.quadrature.bounds.general import General
from verify.engine.quadrature.bounds.growth import LINEAR, HalfLine
from verify.engine.quadrature.integrand.cancellation import cancels
from verify.engine.quadrature.integrand.coefficients import ball
from verify.engine.quadrature.integrand.program import Program
from verify.engine.quadrature.integrand.rewrite import normalise
from verify.engine.quadrature.shortcuts.correlated import Ridge, correlated_mean

x, y = sp.symbols("x y", real=True)
t = sp.Dummy("t")

SMOOTH = [
    sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.atan, sp.asinh, sp.erf, sp.erfc,
    sp.log, sp.sqrt, sp.asin, sp.acos, sp.atanh, sp.acosh, sp.loggamma, sp.gamma,
    lambda z: 1 / (1 + sp.exp(-z)), lambda z: sp.log(1 + sp.exp(z)), lambda z: sp.log(sp.erfc(z)),
    sp.erfi, sp.LambertW, sp.Si, sp.Shi, sp.fresnels, sp.fresnelc, sp.airyai, sp.airybi,
    lambda z: sp.log(1 + z**-2), lambda z: 1 / sp.gamma(z),
    lambda z: sp.besselj(2, z), lambda z: sp.besseli(1, z), lambda z: sp.polygamma(1, z),
    lambda z: z**2, lambda z: z**-3, lambda z: z ** Rational(2, 3), lambda z: z**-sp.pi,
]  # fmt: skip
KINKED = [sp.Abs, sp.sign, sp.floor, lambda z: sp.Max(z, 1), lambda z: sp.Min(z, x / 2)]
SHAPES = [shape(t) for shape in [*SMOOTH, *KINKED, sp.erfinv]]


def fraction(rng, size=3):
    return Rational(rng.choice([-1, 1]) * rng.randint(1, 12 * size), 12)


def holds(enclosure, exact):
    return enclosure.contains(Rational(sp.N(exact, 200)))


@pytest.mark.parametrize("seed", range(8))
def test_gaussian_ramps_contain_their_closed_form_and_nest(seed):
    rng = random.Random(seed)
    knot, rate, scale = fraction(rng, 6), fraction(rng), sp.Integer(10) ** rng.randint(-60, 60)
    gap = rate - knot
    exact = sp.exp(rate**2 / 2) * (
        gap * sp.erfc(-gap / sp.sqrt(2)) / 2 + sp.exp(-(gap**2) / 2) / sp.sqrt(2 * sp.pi)
    )
    expr = sp.Max(x / scale - knot, 0) * sp.exp(rate * x / scale - (x / scale) ** 2 / 2) / sp.sqrt(2 * sp.pi)
    coarse, middle, fine = (integrate(expr, (x, -sp.oo, sp.oo), digits=digits) for digits in (3, 20, 45))
    assert holds(fine, scale * exact)
    assert coarse.contains(middle) and middle.contains(fine)


@pytest.mark.parametrize("seed", range(5))
def test_products_of_relus_contain_the_arc_cosine_kernel_and_nest(seed):
    rng = random.Random(seed)
    w, v = (sp.Matrix([fraction(rng), fraction(rng)]) * 10 ** rng.randint(0, 3) for _ in range(2))
    angle = sp.acos(w.dot(v) / (w.norm() * v.norm()))
    exact = w.norm() * v.norm() * (sp.sin(angle) + (sp.pi - angle) * sp.cos(angle)) / (2 * sp.pi)
    expr = sp.Max(w.dot([x, y]), 0) * sp.Max(v.dot([x, y]), 0)
    # The disc has the Gaussian's angles and second moments, and so the same kernel.
    for law in (Gaussian(x, y), Disk(x, y)):
        coarse, fine = (expect(expr, law, digits=digits) for digits in (4, 25))
        assert holds(fine, exact) and coarse.contains(fine)


@pytest.mark.parametrize("seed", range(4))
def test_every_law_halves_the_variance_of_a_form(seed):
    rng = random.Random(seed)
    a, b = fraction(rng), fraction(rng)
    for law in (Square(x, y, angle=fraction(rng)), Laplace(x, y)):
        assert expect(sp.Max(a * x + b * y, 0) ** 2, law, digits=12).contains((a * a + b * b) / 2)


@pytest.mark.parametrize("seed", range(8))
def test_the_shortcut_for_two_forms_agrees_with_the_general_method(seed):
    rng = random.Random(seed)
    shapes = [sp.tanh, sp.erf, sp.sign, sp.Abs, lambda z: sp.log(1 + sp.exp(z)), lambda z: sp.Min(z, 1) ** 2]
    g, h = (rng.choice(shapes)(fraction(rng) * x + fraction(rng, 1)) for _ in range(2))
    rho = rng.choice([-1, 1]) * rng.choice([Rational(3, 5), Rational(7, 25), Rational(99, 101)])
    with ctx.workprec(128):
        ridges = (Ridge(normalise(f, {x: t}), t, sp.S.One) for f in (g, h))
        short = correlated_mean(*ridges, rho, 90, Deadline(60))
        expr = g * h.subs(x, rho * x + sp.sqrt(1 - rho**2) * y)
        general = General(*Gaussian(x, y).weighted(expr), Deadline(60))(50)
    assert general.value.rad() < 1e-12 and general.value.contains(short.value)


@pytest.mark.parametrize("tolerance", [1e-3, 1e-10, 1e-30])
def test_a_planned_rule_meets_its_bound_beside_a_pole(tolerance):
    with ctx.workprec(192):
        found = plan(lambda z: 1 / (z - 1.5), arb(0), arb(1), arb(tolerance), 200)
        nodes, weights = rule(found.nodes, 192)
        error = abs((1 / (nodes - 1.5)) @ weights + arb(5).log() / 2)
    assert error < found.error < tolerance


@pytest.mark.parametrize("index", range(len(SMOOTH)))
def test_a_finite_box_holds_the_analytic_continuation(index):
    rng, expr = random.Random(index), SMOOTH[index](x)
    program, exact = Program(normalise(expr, {x: t}), [t]), sp.lambdify(x, expr, "mpmath")
    finite = 0
    for _ in range(150):
        centre, width, height = (rng.choice([0.03, 0.5, 2, 8]) * rng.random() for _ in range(3))
        centre *= rng.choice([-1, 1])
        with ctx.workprec(100):
            box = program.on_box(acb(arb(centre, width), arb(0, height)))
        if not box.is_finite():
            continue
        finite += 1
        for across, up in [(-1, 1), (1, 1), (0, 1), (rng.uniform(-1, 1), rng.random()), (-1, 0), (1, 0)]:
            with mpmath.workdps(60), ctx.workprec(200):
                value = mpmath.mpc(exact(mpmath.mpc(centre + 0.999 * across * width, 0.999 * up * height)))
                # A logarithm's continuation differs from its principal value by whole turns.
                turns = range(-40, 41) if expr.func is sp.log and expr != sp.log(x) else [0]
                point = acb(str(value.real), str(value.imag))
                assert any(box.overlaps(point + acb(0, 2 * turn) * arb.pi()) for turn in turns)
    assert finite >= 5


@pytest.mark.parametrize(
    "zero",
    [
        1 / (sp.sqrt(2) + sp.sqrt(3)) - sp.sqrt(3) + sp.sqrt(2),
        (sp.sqrt(2) + sp.sqrt(3)) ** 2 - 5 - 2 * sp.sqrt(6),
        sp.cos(1) / (1 - sp.sin(1)) - (1 + sp.sin(1)) / sp.cos(1),
        1 / (1 + 1 / (1 + sp.pi)) - (1 + sp.pi) / (2 + sp.pi),
    ],
)
def test_only_an_exact_zero_cancels(zero):
    assert cancels(zero) and not cancels(zero + Rational(1, 10**1000))


def random_expression(rng, depth):
    if depth == 0:
        return fraction(rng) * rng.choice([x, x, 1 / x, x**2]) + rng.choice([0, 0, 1, fraction(rng)])
    left = random_expression(rng, depth - 1)
    if rng.random() < 0.3:
        return rng.choice([sp.Add, sp.Mul])(left, random_expression(rng, depth - 1), evaluate=False)
    # Applied to a plain symbol, so that SymPy spends no time on the argument.
    with sp.evaluate(False):
        return rng.choice(SHAPES).xreplace({t: left})


def enclosures_at_points(expr, start):
    """Each point's value, beside what the half-line and the interval arithmetic predict for it."""
    program, line = Program(expr, [t]), HalfLine(arb(start))

    forms = [{key: Interval.of(c) for key, c in form.items()} for form in program.forms()]
    growth = line.run(program, forms, [(0, {LINEAR: ONE})])
    interval = program.on_intervals([arb(start), arb(40 * start)])
    # Irrational, or SymPy would expand gamma of a large integer.
    for point in (start * factor for factor in (1 + sp.pi / 1000, sp.pi / 2, 12 * sp.pi)):
        value, at = ball(expr.xreplace({t: point}), 256), ball(point, 256)
        yield (
            value,
            sum((c * Interval.between(*[scale_at(scale, at)] * 2) for scale, c in growth.items()), ZERO),
        )
        yield value, interval


@pytest.mark.parametrize("seed", range(6))
def test_growths_and_intervals_hold_the_function(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(50):
        expr = random_expression(rng, rng.randint(1, 3))
        with ctx.workprec(128), contextlib.suppress(Undecided):
            for value, bounds in enclosures_at_points(normalise(expr, {x: t}), rng.choice([4, 16, 256])):
                if (bounds.lo.is_finite() or bounds.hi.is_finite()) and value.is_finite():
                    compared += 1
                    assert not (value < bounds.lo or value > bounds.hi), expr
    assert compared > 60


def scale_at(scale, point):
    order, rate, power, log_power = (exact_ball(part) for part in scale)
    return (rate * point**order).exp() * point**power * point.log() ** log_power
