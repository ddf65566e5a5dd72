"""Inner products and squared lengths, multiplied out inside an expectation or a sum."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from verify.logic.kernel import Refused, Term, Theorem
from verify.logic.kernel.terms import VECTOR, compare, number
from verify.logic.routine.moments import comparisons
from verify.logic.tactics import expectations, rewriting
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import ONE, absolute, found, plus, power, times
from verify.logic.tactics.prover import Prover


def _summands(vector: Term) -> list[tuple[Term, Term]]:
    if vector.op == "add":
        return [each for argument in vector.args for each in _summands(argument)]
    if vector.op == "scale":
        return [(times(vector.args[0], factor), inner) for factor, inner in _summands(vector.args[1])]
    return [(ONE, vector)]


def _bilinear(first: Term, second: Term) -> Term:
    pairs = product(_summands(first), _summands(second))
    return plus(
        *(
            times(a, b, power(Term("norm", (u,)), 2) if u == v else Term("dot", (u, v)))
            for (a, u), (b, v) in pairs
        )
    )


def spread(term: Term) -> Term:
    """The same number, in the inner products of single vectors."""
    if term.op == "dot":
        return _bilinear(*term.args)
    if term.op == "power" and term.args[0].op == "norm" and term.args[1] == number(2):
        return _bilinear(*term.args[0].args * 2)
    return Term(term.op, tuple(map(spread, term.args))) if term.op in ("add", "multiply") else term


def _dominating(term: Term) -> Iterator[Term]:
    """Bounds whose lifting shows that the parts of a squared length have means."""
    if term.op == "power" and term.args[0].op == "norm" and term.args[1] == number(2):
        summands = _summands(term.args[0].args[0])
        fixed = tuple(Term("scale", each) for each in summands if not each[1].random)
        if len(fixed) == len(summands) - 1 > 0:
            vector = next(each for _, each in summands if each.random)
            own, others = (power(Term("norm", (each,)), 2) for each in (vector, Term("add", fixed)))
            yield compare(own, "<=", times(number(2), plus(term, others)))
        for inner in found([spread(term)], "dot"):
            if inner.random:
                yield compare(
                    absolute(inner), "<=", plus(*(power(Term("norm", (each,)), 2) for each in inner.args))
                )


def expanded(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """Also the mean or the sum of vectors, along each fixed vector of the problem."""
    seen = comparisons(prover, goal)
    for (term,) in (each.args for each in found(seen, "E")):
        for bound in _dominating(term):
            with suppress(Unproved, Refused):
                expectations.lift(prover, bound)
                prover = prover.with_facts()
                yield from (fact for fact in prover.facts if fact.conclusion.op == "integrable")
        if (parts := spread(term)) != term:
            with suppress(Unproved, Refused):
                yield expectations.lift(prover, compare(term, "==", parts))
    inside = [*seen, *(each.args[0] for each in found(seen, "E"))]
    vectors = [u for each in found(inside, "dot", "norm") for side in each.args for _, u in _summands(side)]
    vectors += [each for each in found(seen, "mean", "sum") if each.sort == VECTOR]
    fixed = list(dict.fromkeys(each for each in vectors if not each.random))
    for whole, direction in product((each for each in fixed if each.op in ("mean", "sum")), fixed):
        with suppress(Unproved, Refused):
            yield rewriting.along(prover, whole, direction)
            if whole.op == "mean" and whole == direction:
                inner, lengths = Term("dot", (whole, whole.args[0])), (whole, whole.args[0])
                yield from _below_lengths(prover, inner, [Term("norm", (each,)) for each in lengths])


def _below_lengths(prover: Prover, inner: Term, lengths: list[Term]) -> Iterator[Theorem]:
    for bound in (times(*lengths), times(power(number(2), -1), plus(*(power(each, 2) for each in lengths)))):
        with suppress(Unproved, Refused):
            yield expectations.lift(prover, compare(inner, "<=", bound))
