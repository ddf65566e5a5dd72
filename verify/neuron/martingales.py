"""A conditional mean, as fcg20's Lemma E.7 needs it, and how a finite model decides it."""

from collections import defaultdict

import sympy as sp

from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import Term, call, number
from verify.logic.language import (
    AlmostSurely,
    Definition,
    Determined,
    E,
    ForAll,
    Integrable,
    Random,
    RandomVector,
)
from verify.logic.models.arithmetic import relation
from verify.logic.models.distributions import tabulated
from verify.logic.models.registry import DECIDERS, Question
from verify.logic.models.verdicts import Verdict, every, exactly

(_G, _M, _U, _Z), _X = map(Random, "GMUZ"), RandomVector("X")
(_i, _m), _c = sp.symbols("i m", integer=True), sp.Symbol("c", real=True)

ConditionalMean = Definition(
    "ConditionalMean",
    [_Z, _M, sp.Lambda(_i, _X[_i]), sp.Lambda(_i, _U[_i]), _m],
    sp.And(
        Determined(_M, _X, _U, 0, _m),
        ForAll(
            [_G, _c],
            sp.Implies(
                Determined(_G, _X, _U, 0, _m) & AlmostSurely(abs(_G) <= _c),
                Integrable(_G * _Z) & Integrable(_G * _M) & sp.Eq(E(_G * _Z), E(_G * _M)),
            ),
        ),
    ),
    r"\mathbb E\left[#1 \mid \mathcal F_#5\right] = #2",
    r"The past $\mathcal F_m$ is what the pairs $(X_i, U_i)$ from 0 to $m$ determine. The two sides have "
    "the same mean against every bounded factor of the past.",
)


def _conditional_mean(question: Question) -> Verdict:
    """Under finite laws, the two sides have the same mean on each value of the past."""
    evaluator, scope, last = question.evaluator, question.scope, question.argument(4)
    term, mean, *sequences, end = question.term.args
    known = evaluator.statement(Term("determined", (mean, *sequences, number(0), end)), scope)
    if not known.answer:
        return known
    past = [call(each, number(index)) for index in range(last + 1) for each in sequences]
    with evaluator.averaging():
        table, _ = tabulated(evaluator, [term, mean, *past], scope)
    if not all(entry.is_Rational for _, row in table for entry in row):
        return evaluator.unknown("a conditional mean is decided only under finite laws with rational values")
    gaps: dict[tuple[sp.Expr, ...], sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for probability, (value, claimed, *seen) in table:
        gaps[tuple(seen)] += probability * (value - claimed)
    return every(exactly(relation(gap, "==")) for gap in gaps.values())


DECIDERS[read(ConditionalMean(_Z, _M, _X, _U, _m)).data] = _conditional_mean
