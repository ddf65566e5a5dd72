"""Three variables in general, and a Gaussian in any dimension."""

import random

import numpy as np
import pytest
import sympy as sp
from sympy import Max, exp, log, oo, pi, sqrt
from sympy import Rational as Q

from verify import Gaussian, Laplace, Undecided, closed_form, expect, integrate
from verify.engine.laws import Lebesgue

x, y, z, w, a, b = sp.symbols("x y z w a b", real=True)
MANY = sp.symbols("t:20", real=True)
CUBE = [(v, 0, 1) for v in (x, y, z)]
BALL = [(z, -sqrt(1 - x**2 - y**2), sqrt(1 - x**2 - y**2)), (y, -sqrt(1 - x**2), sqrt(1 - x**2)), (x, -1, 1)]
SQUARED = x**2 + y**2 + z**2


@pytest.mark.parametrize(
    "expr, limits, value",
    [
        (1 / (1 + x + y + z), CUBE, 22 * log(2) - 27 * log(3) / 2),
        (1 / (1 - x * y * z), CUBE, sp.zeta(3)),
        (1 / sqrt(SQUARED), CUBE, 3 * log(2 + sqrt(3)) / 2 - pi / 4),
        (sqrt(SQUARED), [(v, -1, 1) for v in (x, y, z)], 2 * sqrt(3) - pi / 3 + 4 * log(2 + sqrt(3))),
        (abs(x + y - z), CUBE, Q(7, 12)),
        (x * y < z, CUBE, Q(3, 4)),
        (1 / (1 + x + y + z) ** 3, [(y, 0, 1 - x), (z, 0, 1 - x - y), (x, 0, 1)], log(2) / 2 - Q(5, 16)),
        (1, [(x, 1, 0), (y, x, 0), (z, y, 0)], Q(-1, 6)),
        (exp(x + y + z), BALL, 4 * pi * (sqrt(3) * sp.cosh(sqrt(3)) - sp.sinh(sqrt(3))) / sqrt(27)),
        (x * y * z * sp.Heaviside(1 - SQUARED), CUBE, Q(1, 48)),
        (z * exp(-sqrt(SQUARED)), [(x, -oo, oo), (y, 0, oo), (z, -oo, 0)], -3 * pi),
        ((1 + x + y + z) ** -5, [(v, 0, oo) for v in (x, y, z)], Q(1, 24)),
        (sp.DiracDelta(x + y + z - Q(3, 2)), CUBE, Q(3, 4)),
    ],
    ids=str,
)
def test_triple_integrals(expr, limits, value):
    enclosure = integrate(expr, *limits, digits=10)
    assert enclosure.contains(Q(sp.N(value, 40))) and enclosure.width < abs(sp.N(value)) / 10**11


@pytest.mark.parametrize(
    "expr, law, value",
    [
        (sqrt(SQUARED), Gaussian(x, y, z), 2 * sqrt(2 / pi)),
        ((x > 0) & (x + y > 0) & (x + y + z > 0), Gaussian(x, y, z), Q(5, 16)),
        (Max(x, y, z, w), Gaussian(x, y, z, w), 3 * (1 + 2 / pi * sp.asin(Q(1, 3))) / (2 * sqrt(pi))),
        (abs(x * y * z * w), Gaussian(x, y, z, w), 4 / pi**2),
        (Max(x + y + z, 0), Laplace(x, y, z), 15 / (16 * sqrt(2))),
    ],
    ids=str,
)
def test_means_of_three_forms(expr, law, value):
    assert expect(expr, law, digits=10).contains(value)


def test_a_smooth_mean_against_a_hermite_rule():
    expr = sp.cos(x * y / 4 + z) * sp.erf((x + z) / 3 + 1)
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    values = np.vectorize(sp.lambdify((x, y, z), expr, "math"))(*np.ix_(nodes, nodes, nodes))
    reference = values @ weights @ weights @ weights / (2 * np.pi) ** 1.5
    assert float(expect(expr, Gaussian(x, y, z), digits=8)) == pytest.approx(reference, rel=1e-9)


@pytest.mark.parametrize(
    "expr, law, value",
    [
        (Max(x + y + z, 0), Gaussian(x, y, z), sqrt(3 / (2 * pi))),
        (Max(x, y, z), Gaussian(x, y, z), 3 / (2 * sqrt(pi))),
        (x * y * z * w + x * Max(x + y + z + w, 0), Gaussian(x, y, z, w), Q(1, 2)),
        (sp.Piecewise((x * y + z**2, x + y > w), (0, True)), Gaussian(x, y, z, w), Q(1, 2)),
        (x * y * abs(x + y + z), Gaussian(x, y, z), sqrt(6 / pi) / 3),
        (exp(x) * exp(y) * exp(z), Gaussian(x, y, z, mean=1, std=2), exp(9)),
        (sp.DiracDelta(x + y + z + w), Gaussian(x, y, z, w), 1 / sqrt(8 * pi)),
        (sum(map(abs, MANY)) ** 2, Gaussian(*MANY), 20 + 760 / pi),
        (sum(t**2 for t in MANY) ** 2, Gaussian(*MANY), 440),
    ],
    ids=lambda value: str(value)[:40],
)
def test_few_forms_in_many_dimensions(expr, law, value):
    assert expect(expr, law).contains(value)
    assert sp.simplify(closed_form(expr, law) - value) == 0


@pytest.mark.parametrize("seed", range(3))
def test_random_relus_contain_the_arc_cosine_kernel(seed):
    rng = random.Random(seed)
    variables = MANY[: rng.randint(3, 20)]
    u, v = (sp.Matrix([Q(rng.randint(-9, 9), 4) for _ in variables]) for _ in range(2))
    angle = sp.acos(u.dot(v) / (u.norm() * v.norm()))
    exact = u.norm() * v.norm() * (sp.sin(angle) + (pi - angle) * sp.cos(angle)) / (2 * pi)
    assert expect(Max(u.dot(variables), 0) * Max(v.dot(variables), 0), Gaussian(*variables)).contains(exact)


def test_a_closed_form_with_symbolic_weights():
    formula = closed_form(Max(a * x + b * y + a * z, 0), Gaussian(x, y, z))
    for point in ({a: 2, b: -1}, {a: 0, b: 3}, {a: 0, b: 0}):
        assert formula.subs(point) == sqrt((2 * a**2 + b**2) / (2 * pi)).subs(point)


@pytest.mark.parametrize("route", [expect, closed_form])
@pytest.mark.parametrize(
    "expr, law",
    [
        (y * z * exp(x**2), Gaussian(x, y, z)),
        (exp(x**2) - exp(y**2) + z, Gaussian(x, y, z)),
        (y * exp(-(y**2)), Lebesgue(x, y)),
        (sp.sin(x), Lebesgue(x)),
        (x / (x**2 + y**2) ** Q(3, 2) * exp(-(x**2) - y**2), Lebesgue(x, y)),
    ],
    ids=str,
)
def test_cancellation_does_not_hide_a_divergence(route, expr, law):
    with pytest.raises(Undecided, match=r"diverge|not a polynomial"):
        route(expr, law)


def test_four_forms_are_refused():
    with pytest.raises(Undecided, match="three linear forms"):
        expect(sp.tanh(x * y + z * w), Gaussian(x, y, z, w))
    with pytest.raises(Undecided, match="two linear forms"):
        closed_form(sp.Heaviside(x) * sp.Heaviside(x + y) * sp.Heaviside(y + z), Gaussian(x, y, z))
