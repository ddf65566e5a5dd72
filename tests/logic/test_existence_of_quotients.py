"""The search for a dominating term may meet a known expectation that holds a quotient."""

import sympy as sp

from verify import Integrable, Random, prove


def test_a_known_term_with_a_fixed_denominator_can_dominate():
    X, mu = Random("X"), sp.Symbol("mu", positive=True)
    assert prove(Integrable(sp.exp(X / mu - 1)), given=[Integrable(sp.exp(X / mu))]).outcome == "proved"
