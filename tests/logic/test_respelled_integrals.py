"""An integral that converges releases the density axiom, however its integrand is spelled."""

import pytest
import sympy as sp

from verify import Claim, Converges, EvidenceError, Integrable, Only, Random, StandardGaussian

X, t, a = Random("X"), sp.Symbol("t", real=True), sp.Symbol("a", real=True)
BELL = sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi)
TERM = sp.exp(t**2 * a) * (t + 1)


def integrable_given(integrand):
    converges = Converges(sp.Integral(integrand, (t, -sp.oo, sp.oo)))
    part = Claim("demo/respelled", "A mean", source="pdf", page=1).part(
        hypotheses=[StandardGaussian(X), converges], conclusion=Integrable(TERM.subs(t, X))
    )
    law = part.apply("gaussian", {"X": X}, "Its density.")
    rule = part.apply(
        "density", {"X": X, "f": sp.Lambda(t, TERM), "p": sp.Lambda(t, BELL)}, "Integrate.", [law]
    )
    return part.derive(part.conclusion, "It converges.", Only(rule, converges))


def test_another_spelling_is_accepted():
    assert integrable_given(TERM * BELL).relation == Integrable(TERM.subs(t, X))


def test_another_integral_is_not():
    with pytest.raises(EvidenceError):
        integrable_given(BELL)
