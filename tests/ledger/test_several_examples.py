"""An example for several variables, each with conditions of its own."""

import pytest
import sympy as sp

from verify import Claim, E, EvidenceError, Exists, HasSlope, Random, WithSlope


def test_each_value_meets_its_own_conditions():
    (a, b), X = sp.symbols("a b", positive=True), Random("X")
    existence = Exists([a, X, b], E(X) + a <= b)
    part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=existence)
    with pytest.raises(EvidenceError):
        part.exhibit(existence, [-1, 1, 2])
    part.conclude(using=[part.exhibit(existence, [1, 1, 2])])
    assert part.theorem and part.on_trust == []


def test_a_bound_slope_prints_with_its_prime():
    sigma = WithSlope("sigma")
    assert r"\sigma, \sigma'" in sp.latex(Exists([sigma.function, sigma.slope], HasSlope(sigma)))
