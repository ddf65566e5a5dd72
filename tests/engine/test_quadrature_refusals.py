"""Bad input is refused, by name, and leaves nothing changed."""

import threading

import mpmath
import pytest
import sympy as sp
from flint import ctx
from sympy import DiracDelta, Heaviside, exp, log, oo, sin, sqrt

from verify import Density, Disk, Gaussian, Undecided, expect, integrate

x, y, b = sp.symbols("x y b", real=True)
positive = sp.Symbol("p", positive=True)
NORMAL = exp(-(x**2) / 2)
LINE = (x, -oo, oo)


@pytest.mark.parametrize(
    "expr, limits, cause",
    [
        (1 / x, [(x, 1, oo)], "diverges as x -> oo"),
        (exp(-x), [LINE], "diverges as x -> -oo"),
        (x / (1 + x**2), [LINE], "diverges"),
        (sin(x), [(x, 0, oo)], "diverges"),
        (1, [(x, 0, oo), (y, 0, 1)], "diverges"),
        (1 / x, [(x, -1, 1)], "pole at x = 0"),
        (NORMAL / (x - 50) ** 2, [LINE], "pole at x = 50"),
        (sp.tan(x), [(x, 0, 2)], "pole at x = 1.5708"),
        (sqrt(100 - x) * NORMAL, [LINE], "not real"),
        (log(x), [(x, -1, 1)], "not real"),
        (sp.I * x, [(x, 0, 1)], "not real"),
        (sp.nan, [(x, 0, 1)], "not finite"),
        (x, [(x, 0, sp.nan)], "not finite"),
        (sp.Piecewise((1, x > 0)), [(x, -1, 1)], "Piecewise is undefined"),
        (b * x, [(x, 0, 1)], "stray symbol b"),
        (x, [(x, 0, b)], "stray symbol b"),
        (sp.Symbol("x"), [(x, 0, 1)], "other assumptions"),
        (positive, [(positive, -1, 1)], "assumptions on p"),
        (sp.zeta(x), [(x, 2, 3)], "unsupported function zeta"),
        (sp.Function("f")(x), [(x, 2, 3)], "unsupported function f"),
        (x**3 + y**3 > sin(x * y), [(x, -1, 1), (y, -1, 1)], "unsupported curve"),
        (DiracDelta(x) * NORMAL, [(x, 0, 1)], "ambiguous"),
        (DiracDelta(x) * NORMAL, [(x, 0, oo)], "ambiguous"),
        (DiracDelta(x) * Heaviside(x), [LINE], "ambiguous"),
        (DiracDelta(x, 1) * sp.Abs(x), [LINE], "ambiguous"),
        (DiracDelta(x - y), [(x, 0, 1), (y, 0, x)], "ambiguous"),
        (DiracDelta(y) * Heaviside(sp.Max(x, y)), [(x, -1, 1), (y, -1, 1)], "ambiguous"),
        (DiracDelta(x) ** 2, [LINE], "no meaning"),
        (DiracDelta(x**2), [LINE], "no meaning"),
        (x, [(x, 0, y), (y, 0, x)], "inner limits"),
        (x, [(x, 0, 1), (x, 0, 1)], "twice"),
        (x, [(x, 0, 1), (y, 0, 1), (b, 0, 1), (positive, 0, 1)], "one to three variables"),
        (x**100_000, [(x, 0, 1)], "size limit"),
        (sp.floor(x), [(x, 0, 10**6)], "size limit"),
        (sp.Abs(sin(x)), [(x, 0, 10**6)], "size limit"),
        ((x + y) ** -sp.Rational(10001, 10000), [(x, 1, oo), (y, 0, 1)], "decays too slowly"),
        (exp(x), [(x, 0, 10**6)], "beyond the limit"),
        (exp(exp(x)), [(x, 0, 100)], "beyond the limit"),
        (0, [(x, 0, 1), (y, 0, sqrt(x - 2))], "not real"),
        (0, [(x, -1, 1), (y, 0, log(x))], "not real"),
        (0, [(b, 0, sqrt(y)), (x, -1, 1), (y, 0, x)], "not real"),
        (1, [(x, -1, 1), (y, sqrt(x), sqrt(x))], "not real"),
        (1, [(x, sp.asin(2), sp.asin(2))], "not a finite real"),
    ],
    ids=str,
)
def test_the_cause_is_named(expr, limits, cause):
    with pytest.raises(Undecided, match=cause):
        integrate(expr, *limits)


@pytest.mark.parametrize(
    "limits",
    [
        [(x, -1, 1), (y, 0, sqrt(1 - x**2))],
        [(x, 0, 1), (y, log(x), 0)],
        [(x, 0, 1), (y, 0, 1 / x)],
        [(x, 0, oo), (y, 0, sqrt(x))],
        [(x, 0, 1), (y, 0, x), (b, 0, sqrt(x - y))],
        [(x, -1, 1), (y, 0, sqrt(1 - x**2)), (b, 0, sqrt(1 - x**2 - y**2))],
    ],
    ids=str,
)
def test_zero_over_a_real_range_is_zero(limits):
    value = integrate(0, *limits)
    assert value.lower == value.upper == 0


def test_a_pole_along_a_line_has_no_principal_value():
    with pytest.raises(Undecided, match="pole"):
        expect(1 / x, Disk(x, y))


def test_a_mean_must_converge_absolutely():
    with pytest.raises(Undecided, match="only by oscillation"):
        expect(x * sin(x), Density(1 / (sp.pi * (1 + x**2)), x))


def test_an_expression_that_is_too_large():
    expr = x
    for _ in range(20):
        expr = sp.Add(sin(expr, evaluate=False), exp(expr, evaluate=False), evaluate=False)
    with pytest.raises(Undecided, match="size limit"):
        integrate(expr, (x, 0, 1))


@pytest.mark.parametrize("digits", [0, -3, 1001, 2.5, True, "30"])
def test_the_limit_on_digits(digits):
    with pytest.raises(ValueError, match="digits must be an integer from 1 to the limit of 1000"):
        expect(x, Gaussian(x), digits=digits)


@pytest.mark.parametrize(
    "call",
    [
        lambda: expect("x**2", Gaussian(x)),
        lambda: expect(sp.Matrix([x]), Gaussian(x)),
        lambda: expect(x, x),
        lambda: integrate(x, x),
        lambda: integrate(x, (x, 0)),
        lambda: integrate(x, (2 * x, 0, 1)),
    ],
)
def test_wrong_types(call):
    with pytest.raises(TypeError):
        call()


def endless():
    return integrate(sin(10**9 * x * y), (x, 0, 1), (y, 0, 1), seconds=0.2)


def test_no_global_precision_is_changed_or_used():
    with ctx.workprec(11), mpmath.workprec(17):
        assert expect(sp.Max(x - 1, 0), Gaussian(x)).decimal(20) == "0.083315470587686298383"
        with pytest.raises(Undecided, match="time budget of 0.2 s"):
            endless()
        assert (ctx.prec, mpmath.mp.prec) == (11, 17)


def test_the_budget_holds_off_the_main_thread():
    messages = []

    def work():
        try:
            endless()
        except Undecided as error:
            messages.append(str(error))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert messages == ["the time budget of 0.2 s is exhausted"]


def test_an_inner_end_that_is_not_real_does_not_cancel():
    with pytest.raises(Undecided, match="real"):
        integrate(y * sp.exp(-(x**2)), (y, 0, sp.sqrt(x)), (x, -sp.oo, 1), digits=5)


def test_poles_that_cancel_between_terms_are_not_called_divergent():
    z, w = sp.symbols("z w", real=True)
    with pytest.raises(Undecided, match="may diverge"):
        expect(x / (x + y + z) + (y + z) / (x + y + z) + w * x * y, Gaussian(x, y, z, w), digits=5)


def test_a_constant_beyond_every_exponent_is_refused():
    with pytest.raises(Undecided):
        integrate(x * sp.exp(sp.exp(sp.exp(100))), (x, 0, 1), seconds=5)
