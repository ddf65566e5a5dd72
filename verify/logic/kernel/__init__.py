"""The trusted part: terms, theorems, the rules that make them, and the axioms.

Tactics, search and the library lie outside it. They can fail to find a proof, but cannot make a false one.
"""

from verify.logic.kernel.axioms import axiom, axioms
from verify.logic.kernel.calculus import last_step, last_term, piecewise_slope
from verify.logic.kernel.dependence import composed
from verify.logic.kernel.oracles import NotShown, arithmetic, enclosed_integral, exact_integral
from verify.logic.kernel.reading import assumed, read, read_statement
from verify.logic.kernel.terms import Refused, Term
from verify.logic.kernel.theorem import (
    RULES,
    Support,
    Theorem,
    almost_surely,
    assume,
    certainly,
    choose,
    congruence,
    conjoin,
    conjunct,
    detach,
    discharge,
    exhibit,
    generalise,
    instantiate,
    recalled,
    specialise,
    trust,
    unfold,
)

__all__ = [
    "RULES",
    "NotShown",
    "Refused",
    "Support",
    "Term",
    "Theorem",
    "almost_surely",
    "arithmetic",
    "assume",
    "assumed",
    "axiom",
    "axioms",
    "certainly",
    "choose",
    "composed",
    "congruence",
    "conjoin",
    "conjunct",
    "detach",
    "discharge",
    "enclosed_integral",
    "exact_integral",
    "exhibit",
    "generalise",
    "instantiate",
    "last_step",
    "last_term",
    "piecewise_slope",
    "read",
    "read_statement",
    "recalled",
    "specialise",
    "trust",
    "unfold",
]
