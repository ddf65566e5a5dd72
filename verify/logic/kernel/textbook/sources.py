"""The form of an axiom, and the books that several come from."""

from typing import NamedTuple

import sympy as sp

from verify.logic.kernel.reading import read_statement
from verify.logic.kernel.terms import Term

DURRETT = "Durrett, Probability: Theory and Examples, 5th edition"
FOLLAND = "Folland, Real Analysis, 2nd edition"
VERSHYNIN = "Vershynin, High-Dimensional Probability, 1st edition"
BOUCHERON = "Boucheron, Lugosi and Massart, Concentration Inequalities"


class Axiom(NamedTuple):
    title: str
    source: str
    hypotheses: tuple[Term, ...]
    conclusion: Term


def stated(title: str, source: str, hypotheses: list[sp.Basic], conclusion: sp.Basic) -> Axiom:
    return Axiom(title, source, tuple(map(read_statement, hypotheses)), read_statement(conclusion))
