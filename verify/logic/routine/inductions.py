"""Statements about sums and recursions, by induction on an integer of the statement."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, islice

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem, assume
from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    bind,
    both,
    call,
    compare,
    fits,
    fresh,
    implies,
    number,
    opened,
    subterms,
    variable,
)
from verify.logic.kernel.translation import conjuncts
from verify.logic.routine.moments import comparisons
from verify.logic.tactics import sums
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    NIL,
    ONE,
    found,
    has_predicate,
    in_order,
    is_closed,
    minus,
    plus,
    power,
    times,
)
from verify.logic.tactics.matching import digested, instances
from verify.logic.tactics.prover import BRIEF, Prover
from verify.logic.tactics.steps import at, by_axiom, by_substitution

_EFFORT = BRIEF + 1
_MAX_SUMS = 5


def by_induction(prover: Prover, goal: Term) -> Theorem | None:
    """On each integer that ends a sum, counts an iterate, or indexes a sequence with a recursion."""
    recursive = any(fact.conclusion.op == "forall" for fact in prover.facts)
    holders = [
        each
        for each in subterms(goal)
        if each.op in ("sum", "iterate", "defined") or (recursive and each.op == "apply")
    ]
    counts = {
        name for each in holders for name in each.args[-1].free if name.sort == INTEGER and not name.random
    }
    for index in map(variable, in_order(counts & goal.free)):
        firsts = [
            each.args[1] for each in holders if each.op == "sum" and index.data not in each.args[1].free
        ]
        starts = [*(minus(each, ONE) for each in firsts), *firsts, NIL, ONE, number(2)]
        starts = [each for each in dict.fromkeys(starts) if is_closed(each)]
        # The latest start that the hypotheses allow, or else the first one and what lies before it.
        allowed = [each for each in starts if prover.attempt(compare(index, ">=", each), 0)]
        start = next(
            (each for each in allowed if not prover.attempt(compare(index, ">", each), 0)), starts[0]
        )
        with suppress(Unproved, Refused):
            return _induction(prover, goal, index, start)
    return None


def _induction(prover: Prover, goal: Term, index: Term, start: Term) -> Theorem:
    """The hypotheses on the index go into the claim, so they have to pass from n + 1 down to n."""
    own = [fact for fact in prover.facts if index.data in fact.conclusion.free]
    others = Prover(
        fact
        for fact in prover.facts
        if not any(index.data in t.free for t in (fact.conclusion, *fact.hypotheses))
    )
    claim = bind(index, implies(both(*(fact.conclusion for fact in own)), goal))

    def shown(value: Term, *facts: Theorem) -> Theorem:
        condition, wanted = call(claim, value).args
        inner = others.with_facts(assume(condition), *facts)
        for fact in (each for each in facts if each.conclusion.op == "implies"):
            inner = inner.with_facts(kernel.detach(fact, inner.prove(fact.conclusion.args[0])))
        inner.effort = _EFFORT
        inner = inner.with_facts(*_last_steps(inner, wanted, value))
        return kernel.discharge(condition, _directly(inner, wanted) or inner.prove(wanted))

    n = fresh(index.data)
    conditions = [compare(n, ">=", start), call(claim, n)]
    base, step = shown(start), shown(plus(n, ONE), *map(assume, conditions))
    for condition in reversed(conditions):
        step = kernel.discharge(condition, step)
    every = kernel.specialise(
        by_axiom("induction", base, kernel.generalise(n, step), P=claim, m=start), index
    )
    early = compare(index, "<", start)
    before = prover.with_facts(assume(early))
    outside = before.attempt(Term("or"), 0) or before.prove(goal)
    return by_substitution(goal, every, kernel.discharge(early, outside), *own)


def _last_steps(prover: Prover, goal: Term, count: Term) -> Iterator[Theorem]:
    """Each recursion at this count and the one before, and each vector's last step."""
    for fact in (each for each in prover.facts if each.conclusion.op == "forall"):
        if fact.conclusion.args[0].data.sort == INTEGER:
            for value in (count, minus(count, ONE)):
                instance = kernel.specialise(fact, value)
                if instance.conclusion.op == "implies" and (
                    met := prover.attempt(instance.conclusion.args[0], 0)
                ):
                    instance = kernel.detach(instance, met)
                yield from (each for each in digested(instance) if each.conclusion.op != "forall")
    yield from map(kernel.last_step, found([goal], "iterate"))


def _directly(prover: Prover, goal: Term) -> Theorem | None:
    """With one last term of each of the goal's sums, and none of the shorter ones, which only confuse."""
    facts = [fact for fact in prover.facts if not has_predicate(fact.conclusion)]
    facts += map(kernel.last_term, found([goal], "sum"))
    facts += [
        sign for each in found((f.conclusion for f in facts), "sum") for sign in sums.signs(prover, each)
    ]
    signed = [fact for fact in prover.facts if fact.conclusion.op == "forall" and _is_sign(fact.conclusion)]
    facts += instances(signed, [fact.conclusion for fact in facts], False)
    with suppress(Refused):
        return kernel.arithmetic(goal, facts, _EFFORT)
    return None


def _is_sign(universal: Term) -> bool:
    body = universal.args[0].args[0]
    return body.op == "compare" and body.args[1] == NIL


@cache
def _schwarz() -> Theorem:
    a, b, c, k = sums.a, sums.b, sp.IndexedBase("c", real=True), sums.k

    def claim(high: sp.Expr) -> sp.Basic:
        first, second, middle = (sums.total(each[k], high) for each in (a, b, c))
        return (first >= 0) & (second >= 0) & (middle**2 <= first * second)

    return sums.lemma(claim, sums.in_range((a[k] >= 0) & (b[k] >= 0) & (c[k] ** 2 <= a[k] * b[k])))


def bounds_on_sums(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Cauchy–Schwarz for each three sums over one range, and each term of one against each of another."""
    wholes = [each for each in found(comparisons(prover, goal), "sum") if fits(each.sort, REAL)][:_MAX_SUMS]
    for ends in dict.fromkeys(each.args[1:] for each in wholes):
        index, _ = opened(wholes[0].args[0])
        terms = [*(call(each.args[0], index) for each in wholes if each.args[1:] == ends), ONE]
        inside = prover.with_facts(
            *(assume(compare(index, op, end)) for op, end in zip((">=", "<="), ends, strict=True))
        )
        positive = [each for each in terms if inside.attempt(compare(each, ">=", NIL))]
        for first, second in combinations(positive, 2):
            for middle in (each for each in terms if each not in (first, second)):
                if inside.attempt(compare(power(middle, 2), "<=", times(first, second)), BRIEF):
                    functions = {
                        name: bind(index, each)
                        for name, each in zip("abc", (first, second, middle), strict=True)
                    }
                    rule = at(_schwarz(), m=ends[0], n=ends[1], **functions)
                    yield kernel.detach(rule, prover.prove(rule.conclusion.args[0]))
        for first, second in islice(((a, b) for a in terms for b in terms if a != b), 4 * _MAX_SUMS):
            if inside.attempt(compare(first, "<=", second)):
                yield sums.added_up(prover, compare(first, "<=", second), index, *ends)


@cache
def _shifted() -> Theorem:
    a, k, m = sums.a, sums.k, sums.m
    return sums.lemma(
        lambda high: sp.Implies(
            high >= m - 1, sp.Eq(sums.total(a[k + 1], high), sums.total(a[k], high) + a[high + 1] - a[m])
        )
    )


def telescoped(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Each universal fact, added up over the range of a sum of the goal, where consecutive terms cancel."""
    for low, high in dict.fromkeys(each.args[1:] for each in found([goal], "sum")):
        for fact in (each.conclusion for each in prover.facts if each.conclusion.op == "forall"):
            index, body = opened(fact.args[0])
            relations = (
                conjuncts(body.args[1] if body.op == "implies" else body) if index.sort == INTEGER else []
            )
            for relation in (each for each in relations if each.op == "compare"):
                with suppress(Unproved):
                    yield (added := sums.added_up(prover, relation, index, low, high))
                    functions = [each.args[0] for each in found([added.conclusion], "sum")]
                    later = {prover.translation.key(call(each, index)) for each in functions}
                    for function in functions:
                        if prover.translation.key(call(function, plus(index, ONE))) in later:
                            yield at(_shifted(), a=function, m=low, n=high)
