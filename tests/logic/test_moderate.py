"""A model knows that a moderate integrand has a mean for all parameters, and of no other does it guess so."""

import pytest
import sympy as sp

from verify import ForAll, Gaussian, Integrable, RandomVector, Undecided, Vector, dot, evaluate

w, x = Vector("w"), RandomVector("x")
z, LINE = dot(w, x), {x: Gaussian(sp.Symbol("t", real=True))}


def test_a_bounded_factor_times_a_polynomial_has_a_mean_at_every_vector():
    assert evaluate(ForAll(w, Integrable(sp.tanh(z) * sp.Max(z, 1) ** 3)), LINE) is True


@pytest.mark.parametrize("term", [sp.exp(z**2), 1 / z**2, sp.Piecewise((z, z < 0), (sp.exp(z**2), True))])
def test_a_divergent_mean_is_not_said_to_exist(term):
    try:
        answer = evaluate(Integrable(term), LINE | {w: [1]})
    except Undecided:
        answer = None
    assert answer is not True
