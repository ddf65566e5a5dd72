"""The rule that admits the textbook theorems which are not proved here. `textbook/` states them."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

from verify.logic.kernel.terms import both, implies
from verify.logic.kernel.textbook.analysis import of_analysis
from verify.logic.kernel.textbook.copies import of_examples
from verify.logic.kernel.textbook.learning import of_learning
from verify.logic.kernel.textbook.probability import of_probability
from verify.logic.kernel.textbook.sources import Axiom
from verify.logic.kernel.theorem import Support, Theorem, _conclude, rule


@cache
def axioms() -> Mapping[str, Axiom]:
    """Every axiom, by the name that `Part.apply` takes."""
    return MappingProxyType(of_analysis() | of_probability() | of_examples() | of_learning())


@rule
def axiom(name: str) -> Theorem:
    """The hypotheses of an axiom imply its conclusion."""
    stated = axioms()[name]
    return _conclude(implies(both(*stated.hypotheses), stated.conclusion), support=Support("axiom", name))
