"""The rules of logic, sums, recursions and dependence, on random terms in random finite models."""

from contextlib import suppress

import pytest

from verify.logic import kernel as k
from verify.logic.kernel.terms import REAL, TRUTH, VECTOR, Name, bind, call, implies, substitute, variable
from verify.logic.language import IllFormed

from .generator import Terms, finite_models, sampled_model
from .judging import assert_sound
from .notation import (
    N,
    X,
    Y,
    a,
    add,
    b,
    c,
    determined,
    exists,
    f,
    fn,
    forall,
    label,
    m,
    n,
    op,
    rel,
    t,
    times,
    u,
    x,
)

TRIALS = 32
USES = {}


def use(function):
    USES[function.__name__] = function
    return function


def premise(terms):
    """A theorem whose conclusion is not always among its hypotheses."""
    first, second = k.assume(terms.statement()), k.assume(terms.statement(1))
    return terms.pick(first, k.conjoin(first, second), k.discharge(first.conclusion, first))


def about(terms, bound):
    """A statement about `bound` that the evaluator can decide under an unbounded quantifier."""
    side = bound if bound.sort != VECTOR else op("dot", bound, terms.pick(bound, u))
    side = terms.pick(side, times(side, side), fn("Abs", side), add(side, b))
    other = terms.over(*(leaf for leaf in terms.leaves if leaf != bound), tame=True).real(1)
    statement = rel(side, terms.pick(">=", ">", "!=", "<="), other)
    return terms.pick(statement, statement, op("surely", statement))


@use
def assume(terms):
    return k.assume(terms.statement(3))


@use
def discharge(terms):
    theorem = premise(terms)
    return k.discharge(terms.pick(terms.statement(), *sorted(theorem.hypotheses, key=repr)), theorem)


@use
def detach(terms):
    theorem = premise(terms)
    condition = terms.pick(*[theorem.conclusion] * 3, terms.statement())
    return k.detach(k.assume(implies(condition, terms.statement())), theorem)


@use
def conjoin(terms):
    return k.conjoin(*(premise(terms) for _ in range(terms.pick(0, 1, 2, 3))))


@use
def conjunct(terms):
    whole = op(terms.pick("and", "and", "and", "or"), terms.statement(), terms.statement(1))
    return k.conjunct(k.assume(whole), terms.pick(0, 1, -1))


@use
def generalise(terms):
    bound = terms.pick(a, n, u)
    statement = about(terms, bound)
    general = k.specialise(k.assume(forall(bound, statement)), bound)
    return k.generalise(bound, terms.pick(general, general, k.assume(statement)))


@use
def specialise(terms):
    bound = terms.pick(a, n, u)
    return k.specialise(k.assume(forall(bound, about(terms, bound))), terms.of(bound.sort))


@use
def instantiate(terms):
    values = {old.data: terms.of(old.sort, 1) for old in terms.rng.sample([a, b, m, u, X, Y, N, x], 3)}
    values[f.data] = bind(t, terms.fixed().over(t, a).real(1))
    values[c.data] = terms.pick(f, bind(n, times(n, b)))
    return k.instantiate(terms.pick(premise, unfold, last_term, last_step)(terms), values)


@use
def exhibit(terms):
    bound = terms.pick(a, n, u)
    statement, value = about(terms, bound), terms.of(bound.sort, 1)
    instance = substitute(statement, {bound.data: value})
    return k.exhibit(exists(bound, statement), value, k.assume(instance))


@use
def choose(terms):
    bound = terms.pick(a, n)
    first, second = about(terms, bound), terms.statement(1)
    function = bind(bound, op("and", first, second) if bound.data not in second.free else op("and", first))
    chosen = terms.pick(*[variable(Name("chosen", bound.sort))] * 4, b, m, X)
    part = k.conjunct(k.assume(call(function, chosen)), terms.pick(0, -1))
    if chosen.data in part.conclusion.free and terms.pick(True, True, False):
        part = k.exhibit(exists(bound, first), chosen, part)
    return k.choose(k.assume(op("exists", function)), chosen, part)


@use
def congruence(terms):
    hole = terms.pick(a, a, n, u, X)
    context = terms.over(hole, hole, b, Y).of(terms.pick(REAL, VECTOR, TRUTH))
    return k.congruence(bind(hole, context), terms.of(hole.sort, 1), terms.of(hole.sort, 0))


@use
def unfold(terms):
    return k.unfold(terms.defined(terms.pick(REAL, VECTOR, TRUTH), 2))


@use
def almost_surely(terms):
    parts = [terms.statement(1), terms.pick(terms, terms.fixed()).statement(1)]
    events = [k.assume(op("surely", part)) for part in parts[: terms.pick(1, 1, 2)]]
    return k.almost_surely(k.conjoin(*map(k.assume, parts)), *events)


@use
def certainly(terms):
    return k.certainly(k.assume(op("surely", terms.pick(terms, terms.fixed()).statement())))


@use
def recalled(terms):
    return k.conjoin(k.recalled("paper/lemma#1", terms.statement()), premise(terms))


@use
def trust(terms):
    return k.discharge(terms.statement(1), k.trust(terms.statement(), "cite", "a reason"))


@use
def last_term(terms):
    return k.last_term(terms.sum(terms.pick(REAL, VECTOR), 2))


@use
def last_step(terms):
    return k.last_step(terms.iterate(terms.pick(REAL, VECTOR), 2))


class Sampled(Terms):
    """Half of its real leaves are labels of a sample, at an index that may be bound, or random."""

    def over(self, *leaves, tame=False):
        return Sampled(self.rng, leaves, True)

    def real(self, depth=2):
        if depth <= 0 and any(leaf.random for leaf in self.leaves) and self.pick(True, False):
            return label(self.integer(0))
        return super().real(depth)

    def guarded(self):
        return op("if", self._quantified(0), 1, 0)


@use
def composed(terms):
    terms = Sampled(terms.rng, (a, m, n, u, X, N), tame=True)
    subject = terms.pick(
        lambda: terms.of(terms.pick(REAL, VECTOR), 2),
        lambda: terms.sum(REAL),
        lambda: terms.iterate(REAL),
        lambda: terms.defined(REAL),
        lambda: bind(u, terms.real(1)),
        terms.guarded,
        lambda: label(terms.integer(0)),
    )()
    return k.composed(determined(subject, terms.pick(-1, 0, 1), terms.pick(0, 1, 2)))


def cases(name):
    for seed in range(TRIALS):
        terms = Terms(f"{name} {seed}")
        with suppress(k.Refused, IllFormed):
            theorem = USES[name](terms)
            models = [sampled_model(3 * seed + each) for each in range(3)] if name == "composed" else None
            yield from ((theorem, model) for model in models or finite_models(terms))


@pytest.mark.parametrize("name", USES)
def test_a_rule_gives_true_theorems(name):
    assert_sound(cases(name), at_least=10)
