"""Statements about a sample: that it is one, what it determines, and how likely something is."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.chance import LIKELY
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import VECTOR, Term, call, compare, number, opened
from verify.logic.models.arithmetic import indicator, relation
from verify.logic.models.distributions import tabulated
from verify.logic.models.finite import Copies
from verify.logic.models.registry import DECIDERS, Question
from verify.logic.models.scopes import Scope
from verify.logic.models.unknowns import coordinates
from verify.logic.models.verdicts import NO, YES, Verdict, every, exactly

if TYPE_CHECKING:
    from verify.logic.models.evaluator import Evaluator

_MAX_EXAMPLES = 12


def is_sample(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    sequences, population = term.args[:2], term.args[2:]
    named = {name for each in term.args for name in each.free if name.random}
    if (
        named.isdisjoint(scope.bound)
        and tuple(_original(evaluator, each) for each in sequences) == population
    ):
        return YES
    if every(_signs_of_a_sample(evaluator, sequences, population, scope)).answer is False:
        return NO
    return evaluator.unknown("a sample is recognised only when its sequences are given as Copies")


def _original(evaluator: "Evaluator", sequence: Term) -> Term | None:
    """What each term of the sequence is a copy of, if it is written in copies at its own index alone."""
    if sequence.op != "lambda":
        return None
    index, body = opened(sequence)

    def original(part: Term) -> Term:
        if part.op == "apply" and part.args[0].op == "var" and part.args[1] == index:
            value = evaluator.assignment.named.get(part.args[0].data.name)
            if isinstance(value, Copies) and isinstance(value.term, sp.Basic):
                return read(value.term, part.sort)
        if part.op == "var" and (part.random or part == index):
            raise LookupError
        if part.op not in ("var", "lambda") and not part.random and index.data not in part.free:
            return part
        return Term(part.op, tuple(map(original, part.args)), part.data, part.hint)

    try:
        return original(body)
    except (LookupError, ValueError):
        return None


def _signs_of_a_sample(
    evaluator: "Evaluator", sequences: tuple[Term, ...], population: tuple[Term, ...], scope: Scope
) -> Iterator[Verdict]:
    for sequence, original in zip(sequences, population, strict=True):
        first, second = (call(sequence, number(index)) for index in (1, 2))
        yield evaluator.statement(Term("independent", (first, second)), scope)
        means = (Term("mean" if original.sort == VECTOR else "E", (each,)) for each in (first, original))
        yield evaluator.statement(compare(next(means), "==", next(means)), scope)


def is_determined(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    subject, *sequences = term.args[:3]
    first, last = (evaluator.value(end, scope) for end in term.args[3:])
    if not (first.is_Integer and last.is_Integer and last - first < _MAX_EXAMPLES):
        raise Undecided(f"what determines a term is decided for fewer than {_MAX_EXAMPLES} known examples")
    arguments = sp.symbols(f"%w:{evaluator.dimension}", real=True)
    if isinstance(subject.sort, tuple):
        point, subject = opened(subject) if subject.op == "lambda" else (None, subject)
        if point is None:
            raise Undecided("a random function is given by name alone")
        scope = scope.binding({point.data: arguments})
    examples = [call(each, number(index)) for index in range(first, last + 1) for each in sequences]
    split = sum(evaluator.dimension if each.sort == VECTOR else 1 for each in examples)
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, [*examples, subject], scope)
    if any(coordinates(entry, averaging.level) for _, row in table for entry in row):
        raise Undecided("what determines a term is decided only under finite laws")
    if not all(entry.is_Rational for _, row in table for entry in row[:split]):
        raise Undecided("what determines a term is decided only for rational examples")
    seen: dict[tuple[sp.Expr, ...], tuple[sp.Expr, ...]] = {}
    pairs = (zip(row[split:], seen.setdefault(row[:split], row[split:]), strict=True) for _, row in table)
    return every(_vanishes(evaluator, sp.expand(a - b), arguments) for pair in pairs for a, b in pair)


def _vanishes(evaluator: "Evaluator", gap: sp.Expr, arguments: tuple[sp.Symbol, ...]) -> Verdict:
    """For all arguments. Any other symbol is an unknown, on which the answer may depend."""
    if not gap.has(*arguments):
        return exactly(relation(gap, "=="))
    if not gap.is_polynomial(*arguments):
        return evaluator.unknown("two functions may differ")
    return every(exactly(relation(each, "==")) for each in sp.Poly(gap, *arguments).coeffs())


def _is_likely(question: Question) -> Verdict:
    """The chance that the event surely holds bounds its probability below, and that it may, above."""
    evaluator, scope, level = question.evaluator, question.scope, question.argument(0)
    with evaluator.averaging() as averaging:
        events = list(evaluator.outcomes(lambda o: evaluator.statement(question.term.args[1], scope.at(o))))
        low, high = (
            sp.Add(*(weight * averaging.mean(indicator(event[side])) for weight, _, event in events))
            for side in (0, 1)
        )
    return Verdict(relation(low - level, ">="), relation(high - level, ">="))


DECIDERS[LIKELY] = _is_likely
