"""Showing that an expectation exists: from sums, bounded factors, square-integrable pairs and domination."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem
from verify.logic.kernel.terms import REAL, compare, fits, number, subterms
from verify.logic.language import Random
from verify.logic.tactics import densities, lemmas
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    ONE,
    absolute,
    almost,
    factors,
    gathered,
    inner_product,
    integrable,
    is_closed,
    plus,
    power,
    times,
    whole_exponent,
)
from verify.logic.tactics.matching import instances
from verify.logic.tactics.steps import applied, at, by_axiom, combination, identity, part, pointwise

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover

_BOUNDED = dict.fromkeys(("sin", "cos", "tanh", "erf", "sign", "Heaviside", "sech", "sinc"), 1) | {
    "atan": 2,
    "erfc": 2,
}


def integrability(prover: "Prover", term: Term) -> Theorem:
    if proof := find(prover, term):
        return proof
    raise Unproved(
        integrable(term),
        prover.facts,
        "no bound was found for it: `lift` one by a term that has an expectation",
    )


def find(prover: "Prover", term: Term, searching: bool = True) -> Theorem | None:
    """A proof that the term is integrable. Without `searching`, only its form is used."""
    if term not in prover.integrable:
        # Marked first, so that no attempt goes round in a circle.
        prover.integrable[term] = None
        proof = _by_form(prover, term) or (_by_search(prover, term) if searching else None)
        if proof or searching:
            prover.integrable[term] = proof
        else:
            del prover.integrable[term]
    return prover.integrable.get(term)


def equal_means(prover: "Prover", term: Term, exists: Theorem) -> Theorem:
    """The term is integrable, with the mean of one that `exists` and equals it."""
    (other,) = exists.conclusion.args
    equal = compare(term, "==", other)
    if prover.translation.key(term) == prover.translation.key(other):
        same = pointwise(equal, facts=prover.signs)
    else:
        same = prover.prove(almost(equal))
    return applied(at(lemmas.equality(), X=term, Y=other), same, exists)


def dominated(term: Term, exists: Theorem, below: Theorem) -> Theorem:
    return by_axiom("domination", exists, below, X=term, Y=exists.conclusion.args[0])


def _as(prover: "Prover", term: Term, exists: Theorem | None) -> Theorem | None:
    if exists is None:
        return None
    with suppress(Unproved):
        return prover.known(integrable(term), [exists]) or part(
            equal_means(prover, term, exists), "integrable"
        )
    return None


def _sum(prover: "Prover", terms: Sequence[Term], searching: bool = True) -> Theorem | None:
    proofs = []
    for term in terms:
        if not (proof := find(prover, term, searching)):
            return None
        proofs.append((ONE, proof))
    return combination(proofs)[0]


def _by_form(prover: "Prover", term: Term) -> Theorem | None:
    if not term.random:
        return part(by_axiom("constant", a=term), "integrable")
    goal = integrable(term)
    if proof := prover.known(goal, instances(prover.facts, [goal], False)):
        return proof
    if term.op == "add":
        return _as(prover, term, _sum(prover, term.args, searching=False))
    if term.op == "dot" and (product := inner_product(*term.args)) != term:
        return _as(prover, term, find(prover, product))
    if term.op == "defined":
        with suppress(Refused):
            return _as(prover, term, find(prover, kernel.unfold(term).conclusion.args[1]))
    parts = factors(term)
    fixed, varying = ([each for each in parts if each.random == random] for random in (False, True))
    if fixed:
        exists = find(prover, gathered(varying))
        return _as(prover, term, exists and combination([(times(*fixed), exists)])[0])
    return _as(prover, term, _product(prover, varying))


def _product(prover: "Prover", parts: list[Term]) -> Theorem | None:
    for factor in dict.fromkeys(parts):
        if bounded := _bounded(prover, factor):
            rest = list(parts)
            rest.remove(factor)
            if exists := find(prover, gathered(rest)):
                bound = bounded.conclusion.args[0].args[1]
                return applied(
                    at(lemmas.bounded_factor(), X=factor, Y=gathered(rest), c=bound), bounded, exists
                )
    distinct = list(dict.fromkeys(parts))
    if len(distinct) == 1 and len(parts) <= 2 and (proof := _by_parts(prover, parts[0], len(parts))):
        return proof
    if len(parts) == 1:
        square = find(prover, power(parts[0], 2), searching=False)
        return square and _schwarz(prover, parts[0], ONE)
    if len(distinct) > 1:
        first = [each for each in parts if each == distinct[0]]
        return _schwarz(prover, gathered(first), gathered(each for each in parts if each not in first))
    return None


def _schwarz(prover: "Prover", first: Term, second: Term) -> Theorem | None:
    exists = _sum(prover, [power(first, 2), power(second, 2)])
    return exists and _by_shape(lambda x, y: x * y, [first, second], exists, lambda x, y: x**2 + y**2)


def _by_shape(
    shape: Callable[..., sp.Expr], parts: list[Term], exists: Theorem, bound: Callable[..., sp.Expr]
) -> Theorem:
    """Domination, by an inequality that is proved once for all values of the parts."""
    names = [Random(f"X{index}") for index in range(len(parts))]
    sides = (sp.Abs(side(*names), evaluate=False) for side in (shape, bound))
    below = at(identity(sp.Le(*sides, evaluate=False)), **dict(zip(map(str, names), parts, strict=True)))
    return dominated(below.conclusion.args[0].args[0], exists, kernel.almost_surely(below))


def _absolutely(exists: Theorem) -> Theorem:
    """|X| is integrable if X is, even where arithmetic could not show X to be defined."""
    return _by_shape(abs, list(exists.conclusion.args), exists, lambda x: x)


def _by_parts(prover: "Prover", term: Term, exponent: int) -> Theorem | None:
    """A sum, a case or an extreme has a first or second moment if its parts do."""
    if term.op == "add":
        parts, shape = list(term.args), sp.Add
    elif term.op == "function" and term.data in ("Abs", "Max", "Min"):
        parts, shape = list(term.args), getattr(sp, term.data)
    elif term.op == "if":
        parts, shape = list(term.args[1:]), None
    else:
        return None
    sizes = [power(each, 2) if exponent == 2 else absolute(each) for each in parts]
    proofs = [find(prover, size if exponent == 2 else size.args[0]) for size in sizes]
    if not all(proofs):
        return None
    if exponent == 1:
        proofs = [proof and _absolutely(proof) for proof in proofs]
    exists, _ = combination([(number(len(parts)), proof) for proof in proofs if proof])
    whole = term if exponent == 1 else power(term, 2)
    if shape is None:
        below = prover.attempt(almost(compare(absolute(whole), "<=", absolute(exists.conclusion.args[0]))))
        return below and dominated(whole, exists, below)
    return _by_shape(
        lambda *xs: shape(*xs) ** exponent,
        parts,
        exists,
        lambda *xs: len(xs) * sum(abs(x) ** exponent for x in xs),
    )


def _bounded(prover: "Prover", term: Term) -> Theorem | None:
    """|term| ≤ c almost surely, for some fixed c."""
    for bound in _bounds(prover, term):
        if proof := prover.attempt(almost(compare(absolute(term), "<=", bound))):
            return proof
    return None


def _bounds(prover: "Prover", term: Term) -> Iterator[Term]:
    """Guesses, from the form of the term and from the numbers that the facts compare it with."""
    op = term.data if term.op == "function" else term.op
    if not term.random:
        yield absolute(term)
    elif op in _BOUNDED:
        yield number(_BOUNDED[op])
    elif op == "exp":
        yield ONE
        yield from (Term("function", (bound,), "exp") for bound in _bounds(prover, term.args[0]))
    elif op in ("add", "multiply", "Abs", "Max", "Min", "if") or whole_exponent(term):
        parts = term.args[1:] if op == "if" else factors(term) if op == "power" else term.args
        bounds = [next(_bounds(prover, each), None) for each in parts]
        if all(bounds):
            yield (times if op in ("multiply", "power") else plus)(*filter(None, bounds))
    elif op == "power":
        yield ONE
    elif op in ("var", "apply"):
        head = term.args[0] if op == "apply" else term
        about = [fact.conclusion for fact in prover.facts if fact.conclusion.op in ("surely", "forall")]
        comparisons = [
            c for fact in about for c in subterms(fact) if c.op == "compare" and head.free <= c.free
        ]
        numbers = dict.fromkeys(size for c in comparisons for side in c.args for size in _fixed_parts(side))
        if numbers:
            yield plus(ONE, *map(absolute, numbers))


def _fixed_parts(term: Term) -> list[Term]:
    if not fits(term.sort, REAL) or term.op == "E":
        return []
    if is_closed(term) and not term.random:
        return [term]
    return (
        [times(*(f for f in factors(term) if is_closed(f) and not f.random))] if term.op == "multiply" else []
    )


def _by_search(prover: "Prover", term: Term) -> Theorem | None:
    if exact := densities.exact_mean(prover, term):
        return part(exact, "integrable")
    sources = {name for name in term.free if name.random}
    for fact in prover.facts:
        if fact.conclusion.op == "integrable" and sources & fact.conclusion.free:
            (known,) = fact.conclusion.args
            fixed = dict.fromkeys(size for each in (term, known) for size in _constants(each))
            scale = times(number(4), plus(ONE, *(power(size, 2) for size in fixed)))
            exists, _ = combination([(scale, _absolutely(fact)), (scale, integrability(prover, ONE))])
            below = prover.attempt(
                almost(compare(absolute(term), "<=", absolute(exists.conclusion.args[0]))), 0
            )
            if below:
                return dominated(term, exists, below)
    return None


def _constants(term: Term) -> list[Term]:
    """The fixed parts of a polynomial in random terms."""
    if not term.random:
        return [term]
    inner = (
        term.args[:1]
        if term.op == "power"
        else term.args
        if term.op in ("add", "multiply", "function")
        else ()
    )
    return [size for argument in inner for size in _constants(argument)]
