"""Linearity of expectation, and lifting a pointwise relation through it."""

from itertools import product
from typing import TYPE_CHECKING

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem
from verify.logic.kernel.terms import compare
from verify.logic.tactics import existence, lemmas
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import ONE, absolute, almost, factors, gathered, mean, plus, times
from verify.logic.tactics.steps import applied, at, by_axiom, by_substitution, combination, part, restated

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover

MAX_MONOMIALS = 40
# A fixed coefficient, and random factors.
Monomial = tuple[Term, tuple[Term, ...]]


def monomials(term: Term, expand: bool) -> list[Monomial]:
    if not term.random:
        return [(term, ())]
    if term.op == "add":
        return [monomial for argument in term.args for monomial in monomials(argument, expand)]
    parts = factors(term)
    if len(parts) > 1 and (expand or sum(each.random for each in parts) == 1):
        choices = [monomials(each, expand) for each in parts]
        size = 1
        for choice in choices:
            size *= len(choice)
        if size <= MAX_MONOMIALS:
            return [
                (times(*(c for c, _ in chosen)), tuple(factor for _, varying in chosen for factor in varying))
                for chosen in product(*choices)
            ]
    return [
        (times(*(each for each in parts if not each.random)), tuple(each for each in parts if each.random))
    ]


def linear(prover: "Prover", term: Term, expand: bool = False) -> Theorem | None:
    """E[term] as a combination of the means of its monomials, if it has several and they exist.

    With `expand`, products of sums are multiplied out.
    """
    if not term.random:
        return part(by_axiom("constant", a=term), "compare")
    merged: dict[object, tuple[list[Term], Term]] = {}
    for coefficient, varying in monomials(term, expand):
        monomial = gathered(varying)
        merged.setdefault(prover.translation.key(monomial), ([], monomial))[0].append(coefficient)
    terms = [(plus(*coefficients), monomial) for coefficients, monomial in merged.values()]
    if len(terms) == 1 and terms[0][0] == ONE:
        return None
    proofs = [existence.find(prover, monomial) for _, monomial in terms]
    if not all(proofs):
        return None
    exists, value = combination([(c, proof) for (c, _), proof in zip(terms, proofs, strict=True) if proof])
    try:
        equal = existence.equal_means(prover, term, exists)
    except Unproved:
        return None
    prover.integrable[term] = part(equal, "integrable")
    total = plus(*(times(c, mean(monomial) if monomial.random else monomial) for c, monomial in terms))
    unit = [part(by_axiom("constant", a=m), "compare") for _, m in terms if not m.random]
    return by_substitution(compare(mean(term), "==", total), part(equal, "compare"), value, *unit)


def lift(prover: "Prover", relation: Term) -> Theorem:
    """Prove a comparison almost surely, and take the expectations of its sides. A strict one becomes weak."""
    if relation.op != "compare" or relation.data == "!=" or relation.args[0].sort == "vector":
        raise Unproved(relation, [], "only an inequality or an equation between numbers can be lifted")
    holds = prover.prove(almost(relation))
    sides = list(relation.args)
    proofs = [existence.find(prover, side, searching=False) for side in sides]
    for own, other in ((0, 1), (1, 0)):
        # The relation itself may be what shows that one side has an expectation.
        if not proofs[own] and (known := proofs[other] or existence.find(prover, sides[other])):
            smaller = almost(compare(absolute(sides[own]), "<=", absolute(sides[other])))
            if below := prover.with_facts(holds).attempt(smaller):
                proofs[own] = prover.integrable[sides[own]] = existence.dominated(sides[own], known, below)
    exist = [
        proof or existence.integrability(prover, side) for proof, side in zip(proofs, sides, strict=True)
    ]
    if relation.data == "==":
        facts = [part(applied(at(lemmas.equality(), X=sides[0], Y=sides[1]), holds, exist[1]), "compare")]
    else:
        low, high = sides if relation.data in ("<", "<=") else sides[::-1]
        weak = kernel.almost_surely(restated(compare(low, "<=", high), kernel.assume(relation)), holds)
        facts = [applied(at(lemmas.monotonicity(), X=low, Y=high), weak, *exist)]
    means = []
    for side in sides:
        expansion = linear(prover, side)
        facts += [expansion] if expansion else []
        means.append(expansion.conclusion.args[1] if expansion else mean(side))
    return by_substitution(compare(means[0], relation.data[0] + "=", means[1]), *facts)


def integrand(term: Term) -> Term:
    """A random term whose mean is this one, as far as it is linear in expectations."""
    if term.op == "E":
        return term.args[0]
    if term.op == "add":
        return Term("add", tuple(map(integrand, term.args)))
    if term.op == "multiply":
        inner = [integrand(argument) for argument in term.args]
        if sum(each.random for each in inner) == 1:
            return Term("multiply", tuple(inner))
    return term
