"""Markov, Jensen and Cauchy–Schwarz in their usual disguises: each is a pointwise bound, lifted."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, combinations_with_replacement, islice, permutations, product

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem, assume, read, read_statement
from verify.logic.kernel.terms import REAL, Name, compare, fits, fresh, number, opened, substitute, subterms
from verify.logic.language import E, IllFormed, Integrable, Random
from verify.logic.tactics import existence, expectations, lemmas
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    NIL,
    ONE,
    absolute,
    almost,
    found,
    has_predicate,
    mean,
    minus,
    plus,
    power,
    replaced,
    times,
    visible,
)
from verify.logic.tactics.prover import BRIEF, Prover
from verify.logic.tactics.steps import applied, at, by_axiom, closed_over, part, restated
from verify.logic.writing import written

_MAX_TERMS, _MAX_TRIALS = 7, 60
_FAILURES = (Unproved, Refused, IllFormed)


def comparisons(prover: Prover, goal: Term) -> list[Term]:
    return [goal, *(fact.conclusion for fact in prover.facts if not has_predicate(fact.conclusion))]


def _integrands(prover: Prover, goal: Term) -> list[Term]:
    """What the problem takes the mean of, the goal's first. Also a mean inside another."""
    means = found(comparisons(prover, goal), "E")
    means += [inner for outer in means for inner in found(outer.args, "E")]
    by_key = {prover.translation.key(each): each.args[0] for each in reversed(means) if each.args[0].random}
    return list(by_key.values())[::-1][:_MAX_TERMS]


def _is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, NIL)


def _lifted(prover: Prover, relation: Term, effort: int = 1) -> Iterator[Theorem]:
    """The relation between the means, also with products multiplied out, if it holds pointwise."""
    with suppress(*_FAILURES):
        if holds := prover.attempt(almost(relation), effort):
            inner = prover.with_facts(holds)
            yield expectations.lift(inner, relation)
            yield from filter(
                None, (expectations.linear(inner, side, True) for side in relation.args if side.random)
            )
            yield from filter(None, inner.integrable.values())


def _events(prover: Prover) -> list[Term]:
    sure = [fact.conclusion.args[0] for fact in prover.facts if fact.conclusion.op == "surely"]
    return [
        each for each in sure if each.op == "compare" and fits(each.args[0].sort, REAL) and each.data != "!="
    ]


def _gap(relation: Term) -> Term:
    return minus(*(relation.args[::-1] if "<" in relation.data else relation.args))


def from_hypotheses(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Each almost sure bound, each product of two, and each universal fact at the problem's own terms."""
    events = _events(prover)
    for event in events:
        yield from _lifted(prover, event, 0)
        if event.data in "<>":
            with suppress(*_FAILURES):
                yield _strictly(prover, _gap(event))
    for first, second in islice(combinations(events, 2), _MAX_TERMS):
        yield from _lifted(prover, compare(times(_gap(first), _gap(second)), ">=", NIL))
    inside = [
        a for each in _integrands(prover, goal) for call in found([each], "apply") for a in call.args[1:]
    ]
    outside = [a for call in found([goal], "apply") for a in call.args[1:]]
    values = list(dict.fromkeys([*inside, *outside]))
    for fact in prover.facts:
        for instance in islice(_instances(fact.conclusion, values), _MAX_TERMS):
            if instance.op == "compare" and instance.random:
                yield from _lifted(prover, instance)


def _instances(statement: Term, values: list[Term]) -> Iterator[Term]:
    if statement.op == "implies":
        yield from _instances(statement.args[1], values)
    elif statement.op != "forall":
        yield statement
    else:
        bound, body = opened(statement.args[0])
        for value in (each for each in values if fits(each.sort, bound.sort)):
            with suppress(*_FAILURES):
                yield from _instances(substitute(body, {bound.data: value}), values)


def _strictly(prover: Prover, term: Term) -> Theorem:
    """What is almost surely positive has a positive mean."""
    rule = at(_positive_mean(), X=term)
    proof = kernel.detach(rule, prover.prove(rule.conclusion.args[0]))
    return kernel.conjoin(proof, *filter(None, [expectations.linear(prover, term)]))


@cache
def _positive_mean() -> Theorem:
    X = Random("X")
    given = [read(Integrable(X)), read_statement(X > 0)]
    prover = Prover(map(assume, given))
    signs = by_axiom("positivity", assume(given[0]), prover.prove(read_statement(X >= 0)))
    zero = assume(read(sp.Eq(E(X), 0)))
    never = prover.with_facts(applied(part(signs, "implies"), zero)).prove(almost(Term("or")))
    return closed_over(
        given, restated(read(E(X) > 0), signs, kernel.discharge(zero.conclusion, kernel.certainly(never)))
    )


def _as_function(term: Term, inner: Term) -> tuple[Term, Term] | None:
    """A variable, and the term with it for `inner`, if nothing else in the term is random."""
    hole = fresh(Name("t", REAL))
    body = replaced(term, {inner: hole})
    return None if body.random else (hole, body)


def markov(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """For each event, each term of which a moment is known, against its value at the edge of the event."""
    terms = _integrands(prover, goal)
    for indicator in filter(_is_indicator, terms):
        for edge in (each for each in found(indicator.args[:1], "compare") if fits(each.args[0].sort, REAL)):
            subject, level = edge.args if edge.args[0].random else edge.args[::-1]
            if level.random:
                subject, level = minus(subject, level), NIL
            own = [subject, absolute(subject), power(_signed(subject), 2)]
            for term in dict.fromkeys([*(each for each in terms if not _is_indicator(each)), *own]):
                for height in _heights(term, subject, level):
                    yield from _lifted(prover, compare(times(height, indicator), "<=", term))
            yield from _one_sided(prover, goal, indicator, subject, level)


def _signed(term: Term) -> Term:
    return term.args[0] if (term.op, term.data) == ("function", "Abs") else term


def _heights(term: Term, subject: Term, level: Term) -> list[Term]:
    """The term's value where the subject is at the level."""
    inner = _signed(subject)
    points = [(subject, level), (inner, level)]
    if inner.op == "add" and sum(each.random for each in inner.args) == 1:
        moving = next(each for each in inner.args if each.random)
        points.append((moving, minus(level, plus(*(each for each in inner.args if not each.random)))))
    values = (replaced(term, {old: new}) for old, new in points)
    return list(dict.fromkeys(value for value in values if not value.random))


def _one_sided(prover: Prover, goal: Term, indicator: Term, subject: Term, level: Term) -> Iterator[Theorem]:
    """Cantelli's square, and the second moment method."""
    if level == NIL or not existence.find(prover, power(subject, 2)):
        return
    shift = times(mean(power(subject, 2)), power(level, -1))
    if positive := prover.attempt(compare(level, ">", NIL), 0):
        squares = (power(plus(each, shift), 2) for each in (level, subject))
        signs = prover.attempt(compare(mean(power(subject, 2)), ">=", NIL), BRIEF)
        inner = prover.with_facts(positive, *filter(None, [signs]))
        yield from _lifted(inner, compare(times(next(squares), indicator), "<=", next(squares)))


def jensen(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Each function of a term, against its tangent at the term's mean and its chord over the range."""
    terms = _integrands(prover, goal)
    ends = [side for event in _events(prover) for side in event.args if not side.random]
    for inner, outer in islice(permutations(terms, 2), _MAX_TRIALS):
        if not (function := _as_function(outer, inner) or _as_power(outer, inner)):
            continue
        hole, body = function

        def value(point: Term, body: Term = body, hole: Term = hole) -> Term:
            return substitute(body, {hole.data: point})

        centre = mean(inner)
        lines = [
            plus(value(centre), times(value(centre, slope), minus(inner, centre)))
            for slope in _slopes(body, hole)
        ]
        for line, relation in product(lines, (">=", "<=")):
            if lifted := list(_lifted(prover, compare(outer, relation, line), BRIEF)):
                yield from lifted
                break
        for low, high in islice(combinations(ends, 2), 3):
            chord = plus(times(minus(high, inner), value(low)), times(minus(inner, low), value(high)))
            for relation in ("<=", ">="):
                yield from _lifted(prover, compare(times(minus(high, low), outer), relation, chord), BRIEF)


def _as_power(outer: Term, inner: Term) -> tuple[Term, Term] | None:
    """One power of a term as a function of another."""
    (base, large), (other, small) = (
        each.args if each.op == "power" else (each, ONE) for each in (outer, inner)
    )
    if (
        _signed(base) != _signed(other)
        or large.op != "number"
        or small.op != "number"
        or large.data <= small.data
    ):
        return None
    hole = fresh(Name("t", REAL))
    return hole, Term("power", (hole, number(large.data / small.data)))


def _slopes(body: Term, hole: Term) -> list[Term]:
    """SymPy's derivative, which only suggests a line."""
    if any(each.op == "apply" for each in subterms(body)):
        return []
    t = sp.Dummy("t", real=True)
    slope = written(substitute(body, {hole.data: read(t)})).diff(t)
    return [] if slope.has(sp.Derivative, sp.DiracDelta) else [substitute(read(slope), {read(t).data: hole})]


@cache
def _schwarz() -> Theorem:
    """If Z² ≤ XY with X, Y ≥ 0, then (E Z)² ≤ E X · E Y."""
    X, Y, Z, t = Random("X"), Random("Y"), Random("Z"), lemmas.t
    given = list(map(read_statement, [Integrable(X), Integrable(Y), X >= 0, Y >= 0, Z**2 <= X * Y]))
    prover = Prover(map(assume, given))
    prover = prover.with_facts(
        existence.dominated(
            read(Z), prover.prove(read(Integrable(X + Y))), prover.prove(read_statement(abs(Z) <= abs(X + Y)))
        )
    )
    quadratic = expectations.lift(prover, read(X - 2 * t * Z + t**2 * Y >= 0))
    return closed_over(given, lemmas.discriminant(quadratic, E(X), E(Z), E(Y), prover.prove(read(E(Y) >= 0))))


def cauchy_schwarz(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """For each two nonnegative terms, each term whose square is at most their product."""
    terms = _integrands(prover, goal)
    squares = [each.args[0] for each in terms if each.op == "power" and each.args[1] == number(2)]
    middles = [*terms, *map(absolute, squares), *_cross_terms(terms), ONE]
    # The second moment method splits a term at an event.
    splits = [(base, event) for base in squares for event in terms if _is_indicator(event)]
    middles += [times(base, event) for base, event in splits]
    for base, event in splits:
        for level in (
            side for edge in found(event.args[:1], "compare") for side in edge.args if not side.random
        ):
            yield from _lifted(prover, compare(base, "<=", plus(times(base, event), level)), BRIEF)
    signs = {each: prover.attempt(almost(compare(each, ">=", NIL)), 0) for each in [*terms, ONE]}
    yield part(by_axiom("constant", a=ONE), "compare")
    effort = BRIEF if found(terms, "dot") else 0
    for first, second in combinations([each for each in signs if signs[each]], 2):
        for middle in dict.fromkeys(each for each in middles if each not in (first, second)):
            if not middle.free <= first.free | second.free:
                continue
            if below := prover.attempt(almost(compare(power(middle, 2), "<=", times(first, second))), effort):
                with suppress(*_FAILURES):
                    rule = at(_schwarz(), X=first, Y=second, Z=middle)
                    yield kernel.detach(rule, prover.with_facts(below).prove(rule.conclusion.args[0]))
    for term in terms:
        for extreme in (
            each for each in visible(term) if each.op == "function" and each.data in ("Max", "Min")
        ):
            if extreme == term and len(term.args) == 2:
                distance = times(number(1 if term.data == "Max" else -1), absolute(minus(*term.args)))
                yield from _lifted(prover, compare(times(number(2), term), "==", plus(*term.args, distance)))


def _cross_terms(terms: list[Term]) -> list[Term]:
    roots = [each.args[0] for each in terms if each.op == "power" and each.args[1] == number(2)]
    pairs = [(a, b) for a, b in combinations_with_replacement(roots, 2) if a != b]
    lengths = [(a.args[0], b.args[0]) for a, b in pairs if a.op == b.op == "norm"]
    return [*(times(a, b) for a, b in pairs), *(Term("dot", pair) for pair in lengths)][:_MAX_TERMS]


def pointwise_bounds(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Each term against each other, the sum of two others, and the fixed terms of the goal."""
    terms = _integrands(prover, goal)
    fixed = [NIL, ONE, *(s for each in found([goal], "compare") for s in each.args if not found([s], "E"))]
    sides = [*terms, *(plus(*pair) for pair in combinations(terms, 2)), *dict.fromkeys(fixed)]
    effort = BRIEF if found(terms, "dot", "norm") else 1
    for term, other in islice(((t, s) for s in sides for t in terms if t not in (s, *s.args)), _MAX_TRIALS):
        yield from _lifted(prover, compare(term, "<=", other), effort)
        if not other.random:
            yield from _lifted(prover, compare(term, ">=", other), effort)
    for term in terms:
        yield from (
            _lifted(prover, compare(times(number(-1), term), "<=", absolute(term)), 0)
            if absolute(term) in terms
            else ()
        )
