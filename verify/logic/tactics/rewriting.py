"""Putting equals for equals, and taking a vector apart along a direction."""

from typing import TYPE_CHECKING

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem
from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    VECTOR,
    Name,
    Sort,
    bind,
    call,
    compare,
    fresh,
    number,
    opened,
)
from verify.logic.tactics import sums
from verify.logic.tactics.dead_ends import arithmetic
from verify.logic.tactics.forms import ONE, mean, plus, times
from verify.logic.tactics.matching import rewritten
from verify.logic.tactics.steps import at, by_substitution, part, restated

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover


def context_of(prover: "Prover", term: Term, old: Term, sort: Sort = REAL) -> Term | None:
    """The term as a function of each place that holds `old`, however it is spelled there."""
    hole, key = fresh(Name("h", VECTOR if old.sort == VECTOR else sort)), prover.translation.key

    def visit(each: Term) -> Term:
        if not old.free <= each.free:
            return each
        if each == old or (each.op == old.op != "var" and each.sort == old.sort and key(each) == key(old)):
            return hole
        if each.op == "lambda":
            bound, body = opened(each)
            return bind(bound, visit(body))
        return Term(each.op, tuple(map(visit, each.args)), each.data)

    body = visit(term)
    return bind(hole, body) if hole.data in body.free else None


def by_equations(prover: "Prover", goal: Term, equations: list[Theorem]) -> Theorem:
    """Prove the goal with the right side of each equation, in turn, put for its left side."""
    if not equations:
        return prover.prove(goal)
    equation, *others = equations
    old, new = equation.conclusion.args
    # Between integers, the place may also be an index.
    sort = INTEGER if old.sort == new.sort == INTEGER else REAL
    if (context := context_of(prover, goal, old, sort)) is None:
        return by_equations(prover, goal, others)
    same = kernel.detach(kernel.congruence(context, old, new), equation)
    proof = by_equations(prover, call(context, new), others)
    return restated(goal, rewritten(proof, same), *prover.signs)


def substituted(prover: "Prover", theorem: Theorem, equation: Theorem) -> Theorem:
    """The theorem, with the left side of the equation put for its right side."""
    old, new = equation.conclusion.args
    if (context := context_of(prover, theorem.conclusion, new)) is None:
        return theorem
    same = kernel.detach(kernel.congruence(context, old, new), equation)
    return rewritten(restated(call(context, new), theorem, *prover.signs), same)


def _last_step(prover: "Prover", iterate: Term) -> tuple[Theorem, Term]:
    """The kernel's rule, and the count before the last step, with t + 1 - 1 written as t."""
    theorem, count = kernel.last_step(iterate), iterate.args[2]
    before = plus(count, number(-1))
    if count.op != "add" or count.args.count(ONE) != 1:
        return theorem, before
    shorter = plus(*(each for each in count.args if each != ONE))
    if (context := context_of(prover, theorem.conclusion, before, INTEGER)) is None:
        return theorem, before
    same = kernel.detach(
        kernel.congruence(context, before, shorter), restated(compare(before, "==", shorter))
    )
    return rewritten(restated(call(context, before), theorem), same), shorter


def recurrence(prover: "Prover", term: Term) -> Theorem:
    """The first and the later values of an iterate, or of a definition that has one as its body."""
    if term.op == "iterate":
        return _last_step(prover, term)[0]
    meaning = kernel.unfold(term)
    iterate = meaning.conclusion.args[1]
    theorem, before = _last_step(prover, iterate)
    theorem = substituted(prover, theorem, meaning)
    count = term.data.body.args[2]
    if count in term.data.parameters:
        arguments = list(term.args)
        arguments[term.data.parameters.index(count)] = before
        theorem = substituted(prover, theorem, kernel.unfold(Term("defined", tuple(arguments), term.data)))
    return theorem


def along(prover: "Prover", vector: Term, direction: Term) -> Theorem:
    """The inner product with a direction, taken inside definitions, expectations and sums."""
    product, op, args = Term("dot", (direction, vector)), vector.op, vector.args
    if op == "defined":
        meaning, hole = kernel.unfold(vector), fresh(Name("h", VECTOR))
        same = kernel.congruence(bind(hole, Term("dot", (direction, hole))), *meaning.conclusion.args)
        facts = [kernel.detach(same, meaning), along(prover, meaning.conclusion.args[1], direction)]
        value = facts[1].conclusion.args[1]
    elif op in ("add", "scale"):
        facts = [along(prover, each, direction) for each in args if each.sort == VECTOR]
        values = [each.conclusion.args[1] for each in facts]
        value = plus(*values) if op == "add" else times(args[0], *values)
    elif op == "mean":
        rule = at(kernel.axiom("vector-mean"), u=direction, z=args[0])
        facts = [part(kernel.detach(rule, prover.steady.prove(rule.conclusion.args[0])), "compare")]
        value = mean(_scalar(args[0], direction))
    elif op == "sum":
        index, body = opened(args[0])
        facts = [at(sums.projected(), u=direction, z=args[0], m=args[1], n=args[2])]
        value = Term("sum", (bind(index, _scalar(body, direction)), *args[1:]))
    else:
        facts, value = [], product
    goal = compare(product, "==", value)
    try:
        return arithmetic(goal, [*facts, *prover.signs], 0)
    except kernel.NotShown:
        return by_substitution(goal, *facts) if op == "defined" else prover.with_facts(*facts).prove(goal)


def _scalar(vector: Term, direction: Term) -> Term:
    if vector.op == "scale":
        return times(vector.args[0], _scalar(vector.args[1], direction))
    return Term("dot", (direction, vector))
