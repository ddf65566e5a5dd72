"""A comparison as a sum of products of nonnegative terms, which asks the solver for no search."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem
from verify.logic.kernel.terms import REAL, Name, compare, fresh
from verify.logic.tactics.forms import NIL, plus, times
from verify.logic.tactics.steps import closed_over


def gap(comparison: sp.Basic) -> sp.Expr:
    """The larger side less the smaller one."""
    if not isinstance(comparison, sp.Le | sp.Ge):
        raise TypeError(f"only a comparison by ≤ or ≥ can be combined, and not {comparison}")
    return comparison.gts - comparison.lts


def weighted_sum(products: Sequence[Sequence[Theorem]]) -> Theorem:
    """Each theorem says that a term is ≥ 0. So is the sum of their products."""
    return reduce(partial(_joined, plus), (reduce(partial(_joined, times), each) for each in products))


def _joined(operation: Callable[..., Term], *signs: Theorem) -> Theorem:
    terms = [sign.conclusion.args[0] for sign in signs]
    letters = [fresh(Name("a", REAL, term.random)) for term in terms]
    given = [compare(letter, ">=", NIL) for letter in letters]
    rule = kernel.arithmetic(compare(operation(*letters), ">=", NIL), list(map(kernel.assume, given)))
    values = {letter.data: term for letter, term in zip(letters, terms, strict=True)}
    return kernel.detach(kernel.instantiate(closed_over(given, rule), values), kernel.conjoin(*signs))
