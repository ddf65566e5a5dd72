"""An integral that converges releases the density axiom, however its integrand is spelled."""

import sympy as sp

from verify import Claim, Converges, Integrable, Only, Random, StandardGaussian
from verify.logic.tactics.matching import digested, released


def test_a_product_that_sympy_has_regrouped():
    X, (t, a, p) = Random("X"), sp.symbols("t a p", real=True)
    bell, term = sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi), sp.erf(a * t) - sp.erf(p * t)
    term **= 2
    integral = sp.Integral(term * bell, (t, -sp.oo, sp.oo))
    part = Claim("demo/respelled", "A mean", source="pdf", page=1).part(
        hypotheses=[StandardGaussian(X)], conclusion=Integrable(X)
    )
    law = part.apply("gaussian", {"X": X}, "Its density.")
    rule = part.apply("density", {"f": sp.Lambda(t, term), "p": sp.Lambda(t, bell)}, "Integrate.", Only(law))
    exists = part.derive(Converges(integral), "A closed form.", Only())
    facts = [
        each
        for step in (rule, exists)
        for fact in part._theorems(Only(step), False)
        for each in digested(fact)
    ]
    assert released(facts)
    assert not released([fact for fact in facts if fact.conclusion.op != "converges"])
