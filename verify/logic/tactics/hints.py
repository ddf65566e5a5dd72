"""What is known of the terms of a problem beyond arithmetic, from the cheapest to the dearest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, product
from typing import TYPE_CHECKING

from verify.engine.proving.partial import signs
from verify.engine.signsets import AT_LEAST_0
from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem
from verify.logic.kernel.terms import REAL, TRUTH, VECTOR, Name, bind, compare, fits, fresh, number
from verify.logic.language import IllFormed
from verify.logic.tactics import densities, existence, expectations, lemmas, rewriting, sums
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import NIL, ONE, almost, factors, found, gathered, power, replaced, times
from verify.logic.tactics.steps import applied, at, by_axiom, part

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover

Source = Callable[["Prover", Term, Sequence[Term]], Iterator[Theorem]]
MAX_PAIRS = 15
_MAX_SUMMANDS = 32


def _nothing(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    yield from ()


def _meanings(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Definitions, the last terms of sums, and equals put for equals."""
    pending = found(seen, "defined")
    for term in pending:
        if term.sort != TRUTH and (term.sort != VECTOR or term.random):
            with suppress(Refused):
                yield (meaning := kernel.unfold(term))
                pending += [inner for inner in found([meaning.conclusion], "defined") if inner not in pending]
    for total in found(seen, "sum"):
        length = prover.translation.number(total.args[2]) - prover.translation.number(total.args[1])
        for _ in range(length + 1 if length.is_Integer and 0 <= length < _MAX_SUMMANDS else 1):
            yield (step := kernel.last_term(total))
            total = step.conclusion.args[1].args[1].args[1].args[0]
        yield kernel.conjunct(kernel.last_term(total), 0)
    for pair in islice(combinations_with_replacement(found(seen, "axis"), 2), MAX_PAIRS):
        orthonormal = part(by_axiom("coordinates"), "forall")
        with suppress(Refused):
            yield kernel.specialise(kernel.specialise(orthonormal, pair[0].args[0]), pair[1].args[0])
    yield from _congruences(goal, seen)
    yield from _equal_vectors(prover, goal, seen)


def _equal_vectors(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """The goal's lengths, products and values, at the other side of an equation between vectors."""
    equations = [e for e in found(seen[1:], "compare") if e.args[0].sort == VECTOR and e.data == "=="]
    holders = [term for term in found([goal], "norm", "dot", "apply", "defined") if fits(term.sort, REAL)]
    for equation, term in islice(product(equations, holders), 4 * MAX_PAIRS):
        with suppress(Refused, IllFormed):
            if context := rewriting.context_of(prover, term, equation.args[0]):
                yield kernel.congruence(context, *equation.args)


def _sums(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Each sum of numbers, by linearity."""
    for total in found(seen, "sum"):
        with suppress(Refused):
            if total.sort != VECTOR and (expansion := sums.linear(prover, total)):
                yield expansion


def _signs_of_sums(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    for total in found([goal], "sum"):
        yield from sums.signs(prover, total)


def _congruences(goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    values = [term for term in found(seen, "apply") if fits(term.sort, REAL)]
    pairs = ((a, b) for a, b in combinations(values, 2) if a.args[0] == b.args[0])
    for first, second in islice(pairs, MAX_PAIRS):
        hole = fresh(Name("t", first.args[0].sort[0]))
        yield kernel.congruence(
            bind(hole, Term("apply", (first.args[0], hole))), first.args[1], second.args[1]
        )
    hole = fresh(Name("u", VECTOR))
    sides = dict.fromkeys(side for inner in found([goal], "dot") for side in inner.args)
    for equation in found(seen, "compare"):
        if equation.args[0].sort == VECTOR:
            for side in sides:
                yield kernel.congruence(bind(hole, Term("dot", (hole, side))), *equation.args)


def _linearity(expand: bool) -> Source:
    def source(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
        outer, means = prover.steady, found(seen, "E")
        for term in means:
            if expansion := expectations.linear(outer, term.args[0], expand):
                yield expansion
                means += [inner for inner in found([expansion.conclusion], "E") if inner not in means]
            if not expand:
                yield from _range(outer, term.args[0])

    return source


def _range(prover: "Prover", term: Term) -> Iterator[Theorem]:
    """The mean of what is plainly nonnegative is so, and a probability is at most 1."""
    if term.random and signs(prover.translation.number(term)) <= AT_LEAST_0:
        exists = existence.find(prover, term, searching=False)
        if exists and (positive := prover.attempt(almost(compare(term, ">=", NIL)), 0)):
            yield part(by_axiom("positivity", exists, positive, X=term), "compare")
    # With no effort, since a search for this bound would ask for this hint again.
    is_indicator, below = term.op == "if" and term.args[1:] == (ONE, NIL), compare(term, "<=", ONE)
    if is_indicator and (holds := prover.attempt(almost(below), 0)):
        with suppress(Unproved):
            yield expectations.lift(prover.with_facts(holds), below)


def _laws(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Closed forms under a Gaussian, and products of independent factors."""
    outer, means = prover.steady, found(seen, "E")
    for term in means:
        if exact := densities.exact_mean(outer, term.args[0]):
            yield part(exact, "compare")
        for fact in outer.facts:
            if fact.conclusion.op == "independent":
                with suppress(Unproved, Refused, IllFormed):
                    yield (factored := _factored(outer, fact, term.args[0]))
                    means += [
                        inner for inner in found(factored.conclusion.args[1:], "E") if inner not in means
                    ]


def _integrals(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """The value of each explicit integral: exact, or else enclosed."""
    for integral in found(seen, "integral"):
        if value := densities.integral_value(prover, integral):
            yield value


def _factored(prover: "Prover", independence: Theorem, term: Term) -> Theorem:
    t, parts, values = fresh(Name("t", REAL), "t"), factors(term), {}
    for name, subject in zip("fg", independence.conclusion.args, strict=True):
        own = [each for each in parts if each.random and not replaced(each, {subject: t}).random]
        if not own:
            raise Unproved(independence.conclusion, [], "it is no product of the two")
        parts, values[name] = [each for each in parts if each not in own], gathered(own)
    if parts:
        raise Unproved(independence.conclusion, [], "it has other factors")
    first, second = independence.conclusion.args
    functions = {n: bind(t, replaced(values[n], {s: t})) for n, s in zip("fg", (first, second), strict=True)}
    exist = [existence.integrability(prover, value) for value in values.values()]
    return part(by_axiom("independence", independence, *exist, X=first, Y=second, **functions), "compare")


def _inner_products(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Cauchy–Schwarz for each inner product."""
    for inner in found(seen, "dot")[:MAX_PAIRS]:
        yield at(lemmas.vector_cauchy_schwarz(), u=inner.args[0], v=inner.args[1])


def _lengths(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Cauchy–Schwarz for each two vectors whose lengths are compared."""
    for first, second in islice(combinations(found(seen, "norm"), 2), MAX_PAIRS):
        yield at(lemmas.vector_cauchy_schwarz(), u=first.args[0], v=second.args[0])


def _lifted(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """The goal's own comparisons, if they hold pointwise."""
    for relation in found([goal], "compare"):
        sides = [expectations.integrand(side) for side in relation.args]
        if not relation.random and any(side.random for side in sides):
            inner = compare(sides[0], relation.data, sides[1])
            if holds := prover.steady.attempt(almost(inner)):
                with suppress(Unproved):
                    yield expectations.lift(prover.steady.with_facts(holds), inner)


def _second_moments(prover: "Prover", goal: Term, seen: Sequence[Term]) -> Iterator[Theorem]:
    """Cauchy–Schwarz for each two squares, 1 among them."""
    outer = prover.steady
    roots = [root for term in found(seen, "E") if (root := _root(term.args[0]))]
    for first, second in islice(combinations([*dict.fromkeys(roots), ONE], 2), MAX_PAIRS):
        exist = [existence.find(outer, power(root, 2)) for root in (first, second)]
        if all(exist):
            yield part(
                applied(at(lemmas.cauchy_schwarz(), X=first, Y=second), *filter(None, exist)), "compare"
            )
    if roots:
        yield part(by_axiom("constant", a=power(ONE, 2)), "compare")


def _root(term: Term) -> Term | None:
    parts = factors(term)
    halves = [each for each in dict.fromkeys(parts) for _ in range(parts.count(each) // 2)]
    odd = [each for each in dict.fromkeys(parts) if parts.count(each) % 2]
    if not term.random or not all((each.op, each.data) == ("function", "exp") for each in odd):
        return None
    half = number(Fraction(1, 2))
    return times(gathered(halves), *(Term("function", (times(half, each.args[0]),), "exp") for each in odd))


SOURCES: tuple[Source, ...] = (
    _nothing,
    _meanings,
    _sums,
    _linearity(expand=False),
    _linearity(expand=True),
    _inner_products,
    _integrals,
    _laws,
    _lifted,
    _second_moments,
    _lengths,
    _signs_of_sums,
)
# How many of these a side condition may use.
CHEAP = 2
