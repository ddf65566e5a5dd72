"""The rules for slopes and integrals, on random explicit functions."""

from contextlib import suppress

import pytest
import sympy as sp

from verify.engine.errors import Undecided
from verify.logic import kernel as k
from verify.logic.kernel.calculus import _DERIVATIVES
from verify.logic.models import Model

from .generator import Terms, finite_models
from .judging import assert_sound
from .notation import a, op, rel

r, s, scale = sp.symbols("r s a", real=True)
SMOOTH = {name: getattr(sp, name)(2 * s) for name in _DERIVATIVES} | {"log": sp.log(1 + s**2)}
SMOOTH |= {"root": sp.sqrt(1 + s**2), "quotient": s / (1 + s**2), "product": s**2 * sp.exp(s)}


def function(body):
    return k.read(sp.Lambda(s, body))


def integral(body, *variables):
    return k.read(sp.Integral(body, *((variable, -sp.oo, sp.oo) for variable in variables or [s])))


@pytest.mark.parametrize("name", SMOOTH)
def test_the_kernel_differentiates_as_sympy_does(name):
    formula = function(SMOOTH[name])
    theorem = k.piecewise_slope(formula, function(SMOOTH[name].diff(s)), [formula], [])
    for condition in theorem.conclusion.args[0].args:
        for point in ("-2", "0", "1/3"):
            smooth_and_equal = k.specialise(k.assume(condition), k.read(sp.Rational(point))).conclusion
            assert Model({}).truth(smooth_and_equal, overlap=True) is True


def test_piecewise_slopes_are_true():
    def cases():
        for seed in range(24):
            terms = Terms(seed)
            cuts = terms.rng.sample(range(-2, 3), terms.pick(0, 1, 1, 2))
            cuts = terms.pick(sorted(cuts), sorted(cuts), cuts)
            pieces = [terms.pick(s, s**2, scale * s, 1 - s**3, sp.S.Zero) for _ in range(len(cuts) + 1)]
            # Most are made continuous, and most are given their own slope.
            for place, cut in enumerate(cuts):
                pieces[place + 1] += (pieces[place] - pieces[place + 1]).subs(s, cut) + terms.pick(0, 0, 0, 1)
            slopes = [piece.diff(s) + terms.pick(*[0] * 7, 1) for piece in pieces]
            tests = [*(s < cut for cut in cuts), True]
            whole, slope = (function(sp.Piecewise(*zip(p, tests, strict=True))) for p in (pieces, slopes))
            theorem = k.piecewise_slope(whole, slope, map(function, pieces), map(k.read, cuts))
            yield theorem, finite_models(terms, 1)[0]

    assert_sound(cases(), at_least=8)


def integrand(terms):
    weight = terms.pick(sp.exp(-(s**2)), sp.exp(-abs(s)), sp.Piecewise((1, (s > 0) & (s < 2)), (0, True)))
    return weight * terms.pick(1, s**2, abs(s), s + 1, sp.Max(s, 0))


def test_exact_integrals_are_true():
    def cases():
        for seed in range(8):
            terms = Terms(seed)
            theorem = k.exact_integral(integral(integrand(terms) * terms.pick(1, scale, scale + s)))
            yield from ((theorem, model) for model in finite_models(terms, 2))
        rate = k.read(scale)
        theorem = k.exact_integral(integral(sp.exp(-scale * s**2)), [k.assume(rel(rate, ">", 0))])
        yield from ((theorem, Model({a.data: value}, junk=1)) for value in (-1, 0, 2))
        yield k.exact_integral(integral(r**2 * sp.exp(-(r**2) - s**2), r, s)), Model({})

    assert_sound(cases(), at_least=14)


def test_a_closed_form_is_true_where_its_usual_formula_has_a_pole():
    window = sp.Piecewise((1, (s > 0) & (s < 1)), (0, True))

    def cases():
        for body in (
            window * sp.exp(scale * s),
            sp.exp(-abs(s)) * sp.Max(scale * s, 0),
            window * abs(s - scale),
        ):
            with suppress(Undecided):
                theorem = k.exact_integral(integral(body))
                yield from ((theorem, Model({a.data: value}, junk=7)) for value in (-1, 0, 1))

    assert_sound(cases(), at_least=3)


def test_enclosed_integrals_are_true():
    def cases():
        for seed in range(8):
            terms = Terms(seed)
            body = integrand(terms) * terms.pick(1, sp.tanh(s + 1), 1 / (1 + s**2))
            yield k.enclosed_integral(integral(body), digits=6), Model({})

    assert_sound(cases(), at_least=6)


@pytest.mark.parametrize("rule", [k.exact_integral, k.enclosed_integral])
@pytest.mark.parametrize("body", [sp.S.One, s, s / (1 + s**2), sp.exp(-scale * s**2)], ids=str)
def test_an_integral_that_may_diverge_gives_no_theorem(rule, body):
    whole = integral(body)
    assert Model({a.data: 0}).truth(op("converges", *whole.args)) is False
    with pytest.raises((Undecided, ValueError)):
        rule(whole)
