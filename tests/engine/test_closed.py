import random

import pytest
import sympy as sp
from sympy import Abs, DiracDelta, Heaviside, Max, Min, Rational, cos, erf, exp, pi, sin, sqrt

from verify import Density, Disk, Gaussian, Laplace, Square, Undecided, closed_form, expect
from verify.engine.closed import cases
from verify.engine.laws import Lebesgue

x, y, a, c = sp.symbols("x y a c", real=True)
b, s, theta = sp.symbols("b s theta", positive=True)
LINE, PLANE = Gaussian(x), Gaussian(x, y)
TURNED = x * cos(theta) + y * sin(theta)


def phi(t):
    return exp(-(sp.S(t) ** 2) / 2) / sqrt(2 * pi)


def Phi(t):
    return (1 + erf(t / sqrt(2))) / 2


def relu(t):
    return Max(t, 0)


def ramp(t):
    return Max(-1, Min(1, t))


def inside(condition):
    return sp.Piecewise((1, condition), (0, True))


def same(left, right):
    return sp.simplify(sp.expand(left - right)) == 0


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (relu(x + 60), 60 * Phi(60) + phi(60)),
        (x**2 / 10**30, Rational(1, 10**30)),
        (inside((x > 1) & (x < Rational(101, 100))), Phi(Rational(101, 100)) - Phi(1)),
        (relu(x - a), phi(a) - a * Phi(-a)),
        (cos(x + 1) ** 2, (1 + exp(-2) * cos(2)) / 2),
        (x * sin(b * x), b * exp(-(b**2) / 2)),
        (sin(x) * Heaviside(x), exp(-sp.S.Half) * sp.erfi(1 / sqrt(2)) / 2),
        (sp.cosh(a * x), exp(a**2 / 2)),
        (exp(-b * Abs(x)), 2 * exp(b**2 / 2) * Phi(-b)),
        (x**2 * exp(-b * x**2), (1 + 2 * b) ** Rational(-3, 2)),
        (inside(x**2 < b), 2 * Phi(sqrt(b)) - 1),
        (Abs(Abs(x) - 1), 4 * phi(1) - 2 * phi(0) + 1 - 4 * Phi(-1)),
        (sp.sign(x) * x**3, 4 * phi(0)),
        (
            (x - sp.Piecewise((x, x > 0), (1, True))) ** 2 - sp.Piecewise((x, x > 0), (1, True)) ** 2,
            2 * phi(0),
        ),
        (0.1 * x**2, Rational(0.1)),
    ],
)
def test_gaussian_line(expression, value):
    assert same(closed_form(expression, LINE), value)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (DiracDelta(1 - x, 1), -phi(1)),
        (relu(2 * x - 1).diff(x, 3), phi(sp.S.Half)),
        (DiracDelta(b * x - 1, 2), (b**-2 - 1) * phi(1 / b) / b**3),
        (DiracDelta(x - 1) * inside(Abs(x) < 3), phi(1)),
        (DiracDelta(Abs(x) - 1), 2 * phi(1)),
        (DiracDelta(x - 1) * ramp(x), phi(1)),
        (DiracDelta(x, 1) * x * Abs(x), 0),
    ],
)
def test_dirac_terms(expression, value):
    assert same(closed_form(expression, LINE), value)


@pytest.mark.parametrize(
    "expression",
    [
        DiracDelta(x) * inside((x > 0) & (x < 1)),
        DiracDelta(x) * Heaviside(x),
        DiracDelta(x, 1) * Abs(x),
        DiracDelta(x) ** 2,
        DiracDelta(x) * DiracDelta(2 * x),
        DiracDelta(x - a) * Heaviside(x),
    ],
)
def test_an_ambiguous_dirac_term_is_refused(expression):
    with pytest.raises(Undecided, match="Dirac"):
        closed_form(expression, LINE)


def test_relu_loss_and_gradient_as_functions_of_the_angle():
    given = [theta <= pi]
    kernel = (sin(theta) + (pi - theta) * cos(theta)) / (2 * pi)
    loss = closed_form((relu(b * x) - relu(s * TURNED)) ** 2 / 2, PLANE, given=given)
    assert same(loss, (b**2 + s**2) / 4 - b * s * kernel)
    across = closed_form((relu(b * x) - relu(s * TURNED)) * Heaviside(x) * y, PLANE, given=given)
    assert same(across, -s * (pi - theta) * sin(theta) / (2 * pi))


@pytest.mark.parametrize(
    ("expression", "law", "value"),
    [
        (relu(b * x + c * y), PLANE, sqrt(b**2 + c**2) * phi(0)),
        (inside((x > y) & (y > 0)), PLANE, Rational(1, 8)),
        (inside(x * y > 0), PLANE, sp.S.Half),
        (inside((Abs(x + y) < b) & (x - y > s)), PLANE, (2 * Phi(b / sqrt(2)) - 1) * Phi(-s / sqrt(2))),
        (Abs(x) + relu(x + y - 1), PLANE, 2 * phi(0) + sqrt(2) * phi(1 / sqrt(2)) - Phi(-1 / sqrt(2))),
        (exp(x * y / 2), PLANE, 2 / sqrt(3)),
        (DiracDelta(x + y - 1) * x, PLANE, phi(1 / sqrt(2)) / sqrt(8)),
        (x**2 * y**2, Disk(x, y), Rational(2, 3)),
        (x * y * inside((x > 0) & (y > 0)), Disk(x, y), 1 / (2 * pi)),
        (inside(x > 1), Disk(x, y), Rational(1, 3) - sqrt(3) / (4 * pi)),
        ((x - y) ** 2 * inside((x > 0) & (x < 1) & (y > 0) & (y < 1)), Disk(x, y), 1 / (24 * pi)),
        (x**4, Square(x, y), Rational(9, 5)),
        (x**4, Square(x, y, angle=pi / 4), Rational(12, 5)),
        (Abs(x + y), Square(x, y), 2 / sqrt(3)),
        (exp(-b * Abs(x)), Laplace(x), sqrt(2) / (sqrt(2) + b)),
        (relu(x) ** 2, Laplace(x, y), sp.S.Half),
    ],
)
def test_other_regions_and_laws(expression, law, value):
    assert same(closed_form(expression, law), value)


def test_conjugate_terms_combine_into_a_real_formula():
    result = closed_form(cos(b * x), Laplace(x))
    assert not result.has(sp.I) and same(result, 2 / (2 + b**2))


def test_an_open_ordering_gives_cases_and_given_selects_one():
    band = inside((x > a) & (x < 1))
    assert closed_form(band, LINE).subs(a, 2) == 0
    assert same(closed_form(band, LINE).subs(a, 0), Phi(1) - Phi(0))
    assert same(closed_form(band, LINE, given=[a < 1]), Phi(1) - Phi(a))


def test_a_degenerate_case_keeps_its_own_value():
    result = closed_form(inside(a * x >= 0), LINE)
    assert [result.subs(a, value) for value in (-1, 0, 1)] == [sp.S.Half, 1, sp.S.Half]


@pytest.mark.parametrize("seed", range(8))
def test_random_polygons_agree_with_quadrature_to_30_digits(seed):
    rng = random.Random(seed)
    law = [Disk(x, y), Square(x, y, angle=pi / 6), PLANE][seed % 3]
    walls = [
        rng.randint(1, 3) * rng.choice((1, -1)) * x
        + rng.randint(-3, 3) * y
        + rng.randint(0, 2) * (law != PLANE)
        for _ in range(3)
    ]
    expression = (1 + x - 2 * y) ** 2 * inside((walls[0] > 0) & (walls[1] > 0)) * Abs(walls[2])
    assert expect(expression, law).contains(closed_form(expression, law))


@pytest.mark.parametrize(
    ("expression", "law", "cause"),
    [
        (exp(x**2), LINE, "diverges"),
        (exp(a * x**2), LINE, "diverges.*when"),
        (sp.tanh(x), LINE, "tanh"),
        (1 / x, LINE, "not a polynomial"),
        (exp(-(x**4)), LINE, "not a quadratic"),
        (relu(cos(x)) ** 2, LINE, "not made of lines"),
        (x**100, LINE, "limit of 60"),
        (sp.Piecewise((x, x > 0)), LINE, "undefined"),
        (ramp(2 * x) * ramp(x + y), PLANE, "Owen"),
        (exp(x), Disk(x, y), "round edge"),
        (erf(x) * Heaviside(x), LINE, "whole line"),
        (erf(x + 1), LINE, "vanish at 0"),
        (erf(x) ** 2 * erf(y) ** 2, PLANE, "one or two erf"),
        (1 / (2 + erf(x)), LINE, "one or two erf"),
        (erf(x) * exp(x), LINE, "centred"),
        (erf(x) * exp(x * y), PLANE, "diverges"),
    ],
)
def test_refusals_name_their_cause(expression, law, cause):
    with pytest.raises(Undecided, match=cause):
        closed_form(expression, law)


def test_the_arcsine_kernel():
    kernel = 2 * sp.asin(2 * a * c / sqrt(2 * a**2 + 1) / sqrt(2 * b**2 + 2 * c**2 + 1)) / pi
    assert closed_form(erf(a * x) * erf(c * x + b * y), PLANE) == kernel


@pytest.mark.parametrize(
    ("expression", "law"),
    [
        (x**4 * erf(-3 * x) * erf(x / 2) + x**3 * erf(x) * exp(1 - x**2) + erf(x) + x**2, LINE),
        (x * y * erf(x - 2 * y) ** 2 + y**3 * erf(x) * exp(-((x + y) ** 2)), PLANE),
    ],
)
def test_error_functions_agree_with_quadrature(expression, law):
    value, enclosure = closed_form(expression, law).evalf(40), expect(expression, law, digits=20)
    assert Rational(enclosure.lower) <= value <= Rational(enclosure.upper)


def test_a_wrong_derivation_is_caught_by_quadrature(monkeypatch):
    right = cases.integral
    monkeypatch.setattr(cases, "integral", lambda *args: right(*args) * (1 + Rational(1, 10**12)))
    with pytest.raises(Undecided, match="but quadrature gives"):
        closed_form(relu(x - a), LINE)


def test_the_budget_ends_a_long_derivation():
    with pytest.raises(Undecided, match="time budget"):
        closed_form((a + b * x + c * y + s) ** 40 * Abs(x + y), PLANE, seconds=0.2)


@pytest.mark.parametrize(
    ("arguments", "given", "error", "cause"),
    [
        (("x", LINE), [], TypeError, "SymPy expression"),
        ((x > 0, LINE), [], TypeError, "scalar"),
        ((x, x), [], TypeError, "law"),
        ((sp.I * x, LINE), [], ValueError, "real"),
        ((sp.Symbol("k") * x, LINE), [], ValueError, "real=True"),
        ((sp.Symbol("x", positive=True), LINE), [], ValueError, "two different symbols"),
        ((a * x, LINE), [x > 0], ValueError, "restricts the parameters"),
        ((a * x, LINE), [a > 1, a < 0], ValueError, "no value"),
    ],
)
def test_bad_input(arguments, given, error, cause):
    with pytest.raises(error, match=cause):
        closed_form(*arguments, given=given)


def test_a_boundary_case_does_not_take_a_formula_that_divides_by_zero_there():
    rate, edge = sp.symbols("rate edge", real=True)
    formula = closed_form(sp.exp(rate * x) * sp.Heaviside(x - edge), Density(sp.S.Half, (x, -1, 1)))
    assert [formula.xreplace({rate: sp.S.Zero, edge: sp.Integer(k)}) for k in (-1, 0, 1, 2)] == [
        1,
        sp.S.Half,
        0,
        0,
    ]


def test_no_condition_divides_by_a_parameter_that_may_vanish():
    formula = closed_form(sp.Heaviside(a * x - c), Laplace(x, scale=1))
    tail = sp.exp(-1) / 2
    for slope, level, chance in [(0, 1, 0), (0, 0, sp.S.Half), (0, -1, 1), (-1, 1, tail), (2, -2, 1 - tail)]:
        assert formula.xreplace({a: sp.Integer(slope), c: sp.Integer(level)}) == chance


@pytest.mark.parametrize(
    "expression",
    [
        sp.Piecewise((1, x**2 < a), (0, True)) * relu(x - 1),
        sp.Piecewise((x, x**2 + x > a), (0, True)) * sp.Heaviside(2 - x),
    ],
    ids=str,
)
def test_a_condition_with_a_root_has_a_value_in_every_case(expression):
    formula = closed_form(expression, LINE)
    for value in (-9, -2, Rational(-1, 4), 0, Rational(1, 2), 1, 6, 9):
        enclosure = expect(expression.subs(a, value), LINE)
        assert float(formula.subs(a, value)) == pytest.approx(float(enclosure), abs=1e-14)


def test_a_huge_bound_in_given_can_be_met():
    assert closed_form(b * x**2, LINE, given=[b < sp.sqrt(3 * 10**80 + 1)]) == b


@pytest.mark.parametrize(
    "expression",
    [
        y * sp.exp(-(y**2) - (a - 100) ** 2 * Abs(x)),
        y * sp.exp(-((a - 100) ** 2) * Abs(x)) * sp.Heaviside(1 - Abs(y)),
        x * sp.exp(-((a - 100) ** 2) * sp.sqrt(x**2 + y**2)),
    ],
    ids=str,
)
def test_an_odd_factor_does_not_hide_the_one_case_that_diverges(expression):
    with pytest.raises(Undecided, match="diverges"):
        closed_form(expression, Lebesgue(x, y))
    assert closed_form(expression, Lebesgue(x, y), given=[a > 0, a < 99]) == 0
