"""Short fixed sequences of the kernel's rules."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from verify.engine.proving.decision import MAX_EFFORT
from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, read
from verify.logic.kernel.terms import REAL, Name, both, compare, fits, fresh
from verify.logic.tactics.dead_ends import arithmetic
from verify.logic.tactics.forms import (
    NIL,
    ONE,
    found,
    integrable,
    mean,
    plus,
    replaced,
    times,
    whole_exponent,
)


def parts(theorem: Theorem) -> list[Theorem]:
    """Each part of a conjunction, at any depth."""
    if theorem.conclusion.op != "and":
        return [theorem]
    count = len(theorem.conclusion.args)
    return [part for index in range(count) for part in parts(kernel.conjunct(theorem, index))]


def part(theorem: Theorem, op: str) -> Theorem:
    return next(each for each in parts(theorem) if each.conclusion.op == op)


def restated(goal: Term, *facts: Theorem) -> Theorem:
    """A goal that is among the facts, or follows from them at once."""
    for fact in (each for whole in facts for each in (whole, *parts(whole))):
        if fact.conclusion == goal:
            return fact
    if goal.op == "and" and len(goal.args) != 1:
        return kernel.conjoin(*(restated(each, *facts) for each in goal.args))
    return arithmetic(goal, facts, MAX_EFFORT)


def at(theorem: Theorem, **values: Term) -> Theorem:
    """With values for the variables of these names."""
    names = {name.name: name for name in theorem.conclusion.free}
    return kernel.instantiate(theorem, {names[name]: value for name, value in values.items()})


def applied(implication: Theorem, *facts: Theorem) -> Theorem:
    return kernel.detach(implication, restated(implication.conclusion.args[0], *facts))


def by_axiom(name: str, *facts: Theorem, **values: Term) -> Theorem:
    return applied(at(kernel.axiom(name), **values), *facts)


def closed_over(hypotheses: Sequence[Term], theorem: Theorem) -> Theorem:
    """The conjunction of the hypotheses implies the theorem's conclusion."""
    whole = kernel.assume(both(*hypotheses))
    for index, hypothesis in enumerate(hypotheses):
        proof = whole if len(hypotheses) == 1 else kernel.conjunct(whole, index)
        theorem = cut(proof, theorem) if hypothesis in theorem.hypotheses else theorem
    return kernel.discharge(whole.conclusion, theorem)


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """The theorem, with the lemma proving one of its hypotheses."""
    return kernel.detach(kernel.discharge(lemma.conclusion, theorem), lemma)


def pointwise(
    goal: Term, events: Iterable[Theorem] = (), facts: Iterable[Theorem] = (), effort: int = MAX_EFFORT
) -> Theorem:
    """The goal almost surely, by arithmetic from what holds almost surely."""
    events = list(events)
    assumed = [kernel.assume(event.conclusion.args[0]) for event in events]
    return kernel.almost_surely(arithmetic(goal, [*facts, *assumed], effort), *events)


@cache
def identity(statement: Any) -> Theorem:
    """A fact of arithmetic that is needed again and again, at different values."""
    return kernel.arithmetic(read(statement))


def combination(terms: Sequence[tuple[Term, Theorem]]) -> tuple[Theorem, Theorem]:
    """For pairs of a fixed c and "X is integrable": Σ c X is integrable, and its mean is Σ c E X."""
    total, facts = NIL, [by_axiom("constant", a=NIL)]
    for coefficient, exists in terms:
        (term,) = exists.conclusion.args
        facts.append(by_axiom("linearity", facts[-1], exists, a=ONE, X=total, b=coefficient, Y=term))
        (total,) = part(facts[-1], "integrable").conclusion.args
    value = plus(*(times(coefficient, mean(exists.conclusion.args[0])) for coefficient, exists in terms))
    equations = (part(fact, "compare") for fact in facts)
    return restated(integrable(total), facts[-1]), by_substitution(
        compare(mean(total), "==", value), *equations
    )


def by_substitution(goal: Term, *facts: Theorem) -> Theorem:
    """A goal that follows from the facts whatever their fixed coefficients are, even undefined.

    It is proved with a variable for each partial operation, so that the solver does not ask for a domain.
    """
    statements = [goal, *(fact.conclusion for fact in facts)]
    opaque = found(statements, "power", "function", "norm", "dot", "defined", "if")
    partial = [term for term in opaque if fits(term.sort, REAL) and not whole_exponent(term)]
    variables = {term: fresh(Name("c", term.sort, term.random)) for term in partial}
    general, *premises = (replaced(statement, variables) for statement in statements)
    proof = arithmetic(general, list(map(kernel.assume, premises)), MAX_EFFORT)
    proof = kernel.instantiate(proof, {name.data: term for term, name in variables.items()})
    for fact in facts:
        proof = cut(fact, proof)
    return proof
