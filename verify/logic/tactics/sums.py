"""Finite sums: their lemmas, each proved by induction on the upper end, and adding up a comparison."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, assume, read
from verify.logic.kernel.terms import (
    INTEGER,
    VECTOR,
    Name,
    bind,
    both,
    call,
    compare,
    fresh,
    implies,
    opened,
    substitute,
    subterms,
)
from verify.logic.language import ForAll, Vector, dot
from verify.logic.tactics import lemmas
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    NIL,
    ONE,
    found,
    gathered,
    plus,
    replaced,
    times,
    whole_exponent,
)
from verify.logic.tactics.steps import applied, at, by_axiom, by_substitution, closed_over, restated

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover

a, b = sp.IndexedBase("a", real=True), sp.IndexedBase("b", real=True)
(j, k, m, n), c = sp.symbols("j k m n", integer=True), sp.Symbol("c", real=True)
u, z = Vector("u"), Vector("z")
_END = sp.Symbol("end", integer=True)
_MAX_MONOMIALS = 24
# A statement about sums, at any upper end.
Claim = Callable[[sp.Expr], sp.Basic]


def total(summand: sp.Expr, high: sp.Expr = n, low: sp.Expr = m) -> sp.Expr:
    return sp.Sum(summand, (k, low, high))


def in_range(statement: sp.Basic) -> sp.Basic:
    return ForAll(k, sp.Implies((k >= m) & (k <= n), statement))


def by_upper_end(claim: Claim, facts: Sequence[Theorem]) -> Theorem:
    """The claim at n, by induction from the empty sum."""
    end, first, last = map(read, (_END, m - 1, n))
    general = bind(end, read(claim(_END)))

    def case(high: Term, *conditions: Term) -> Theorem:
        theorem = _last_terms(call(general, high), high, [*facts, *map(assume, conditions)])
        for condition in reversed(conditions):
            theorem = kernel.discharge(condition, theorem)
        return theorem

    so_far, after = implies(compare(end, "<=", last), call(general, end)), read(_END + 1)
    step = case(after, compare(end, ">=", first), so_far, compare(after, "<=", last))
    base = case(first, compare(first, "<=", last))
    every = by_axiom("induction", base, kernel.generalise(end, step), P=bind(end, so_far), m=first)
    return restated(
        call(general, last), kernel.specialise(every, last), case(last, compare(last, "<", first))
    )


def lemma(claim: Claim, *hypotheses: sp.Basic) -> Theorem:
    given = list(map(read, hypotheses))
    proof = by_upper_end(claim, list(map(assume, given)))
    return closed_over(given, proof) if given else proof


def _last_terms(goal: Term, high: Term, known: Sequence[Theorem]) -> Theorem:
    """A goal about sums up to `high`, from their last terms and the universal facts at that index."""
    facts = [kernel.specialise(each, high) if each.conclusion.op == "forall" else each for each in known]
    index, vector, other = fresh(Name("i", INTEGER)), fresh(Name("h", VECTOR)), read(j)
    for whole in (each for each in found([goal], "sum") if each.args[2] == high):
        facts.append(step := kernel.last_term(whole))
        if whole.sort == VECTOR:
            (holder,) = (each for each in found([goal], "norm", "dot") if whole in each.args)
            context = bind(vector, replaced(holder, {whole: vector}))
            facts += [kernel.congruence(context, *case.args[1].args) for case in step.conclusion.args]
            first, second = step.conclusion.args[1].args[1].args[1].args
            facts += [at(lemmas.triangle(), u=first, v=second)] if holder.op == "norm" else []
        elif call(whole.args[0], whole.args[1]) in found([goal], "apply"):
            facts.append(kernel.congruence(whole.args[0], whole.args[1], high))
        if whole.sort != VECTOR and other.data in goal.free:
            contexts = Term("sum", (*whole.args[:2], index)), call(whole.args[0], index)
            facts += [kernel.congruence(bind(index, each), other, high) for each in contexts]
    return kernel.arithmetic(goal, facts)


@cache
def monotone() -> Theorem:
    return lemma(lambda high: total(a[k], high) <= total(b[k], high), in_range(a[k] <= b[k]))


@cache
def _linear() -> Theorem:
    return lemma(
        lambda high: sp.Eq(
            total(c * a[k] + b[k], high), c * total(a[k], high) + total(b[k], high), evaluate=False
        )
    )


@cache
def _constant() -> Theorem:
    return lemma(
        lambda high: (
            sp.Implies(high >= m - 1, sp.Eq(total(c, high), c * (high - m + 1), evaluate=False))
            & sp.Implies(high <= m - 1, sp.Eq(total(c, high), 0, evaluate=False))
        )
    )


@cache
def projected() -> Theorem:
    return lemma(lambda high: sp.Eq(dot(u, total(z[k], high)), total(dot(u, z[k]), high), evaluate=False))


@cache
def _signs() -> Theorem:
    return lemma(
        lambda high: (total(a[k], high) >= 0) & sp.Implies(high >= m, total(a[k], high) >= a[m]),
        in_range(a[k] >= 0),
    )


def signs(prover: "Prover", whole: Term) -> list[Theorem]:
    """A sum of terms that are plainly nonnegative is so, and is at least its first."""
    if whole.sort == VECTOR or any(each.op == "sum" for each in subterms(whole.args[0])):
        return []
    rule = at(_signs(), a=whole.args[0], m=whole.args[1], n=whole.args[2])
    met = prover.attempt(rule.conclusion.args[0], 0)
    return [kernel.detach(rule, met)] if met else []


def _monomials(term: Term, index: Term) -> list[tuple[list[Term], list[Term]]]:
    """Sums of products, each as its factors without the index and those with it."""
    if index.data not in term.free:
        return [([term], [])]
    if term.op == "add":
        return [each for argument in term.args for each in _monomials(argument, index)]
    if term.op == "multiply" or whole_exponent(term) == 1:
        parts = [_monomials(each, index) for each in (term.args if term.op == "multiply" else term.args[:1])]
        if sum(index.data in each.free for each in term.args) > 1:
            parts = [[([], [each])] if index.data in each.free else [([each], [])] for each in term.args]
        found: list[tuple[list[Term], list[Term]]] = [([], [])]
        for choices in parts:
            found = [(f + g, v + w) for f, v in found for g, w in choices]
        if len(found) <= _MAX_MONOMIALS:
            return found
    return [([], [term])]


def linear(prover: "Prover", whole: Term) -> Theorem | None:
    """A sum of numbers as a combination of the sums of its monomials, unless it is a single one."""
    function, low, high = whole.args
    index, body = opened(function)
    terms = [(times(*fixed), gathered(varying)) for fixed, varying in _monomials(body, index)]
    if len(terms) == 1 and terms[0][0] == ONE and terms[0][1] != ONE:
        return None
    rest = plus(*(coefficient for coefficient, monomial in terms if monomial == ONE))
    count, cases = plus(high, times(read(-1), low), ONE), at(_constant(), c=rest, m=low, n=high)
    value = Term("sum", (bind(index, rest), low, high))
    facts = [cases]
    if rest == NIL:
        value = NIL
    elif long_enough := prover.attempt(compare(count, ">=", NIL), 0):
        value, facts = times(rest, count), [cases, long_enough]
    for coefficient, monomial in terms:
        if monomial != ONE:
            sequences = {"a": bind(index, monomial), "b": bind(index, rest)}
            facts.append(at(_linear(), c=coefficient, m=low, n=high, **sequences))
            rest = plus(times(coefficient, monomial), rest)
            value = plus(times(coefficient, Term("sum", (sequences["a"], low, high))), value)
    return by_substitution(compare(whole, "==", value), *facts)


def added_up(prover: "Prover", relation: Term, index: Term, low: Term, high: Term) -> Theorem:
    """Prove a comparison for each index in a range, and add it up. A strict one becomes weak."""
    if relation.op != "compare" or relation.data == "!=" or relation.args[0].sort == VECTOR:
        raise Unproved(relation, [], "only an inequality or an equation between numbers can be added up")
    if (index.op, index.sort, low.sort, high.sort) != ("var", INTEGER, INTEGER, INTEGER):
        raise Unproved(relation, [], "a range is an integer symbol with two integer ends")
    functions = [bind(index, side) for side in relation.args]
    bound, _ = opened(functions[0])
    inside = both(compare(bound, ">=", low), compare(bound, "<=", high))
    own = substitute(relation, {index.data: bound})
    holds = prover.with_facts(assume(inside)).prove(own)
    facts = []
    for small, large in [(0, 1)] * (relation.data[0] != ">") + [(1, 0)] * (relation.data[0] != "<"):
        weak = by_substitution(compare(own.args[small], "<=", own.args[large]), holds)
        rule = at(monotone(), a=functions[small], b=functions[large], m=low, n=high)
        facts.append(applied(rule, kernel.generalise(bound, kernel.discharge(inside, weak))))
    sums = [Term("sum", (function, low, high)) for function in functions]
    expansions = [linear(prover, each) for each in sums]
    sides = [e.conclusion.args[1] if e else each for e, each in zip(expansions, sums, strict=True)]
    equations = list(filter(None, expansions))
    goal = compare(sides[0], relation.data[0] + "=", sides[1])
    return kernel.conjoin(by_substitution(goal, *facts, *equations), *equations)
