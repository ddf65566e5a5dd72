"""What a model needs to know of the definitions in `conditional`, which quantify over functions."""

from collections import defaultdict
from collections.abc import Callable

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import VECTOR, Term, call, compare, number, substitute
from verify.logic.language import Definition, ForAll
from verify.logic.models.arithmetic import relation
from verify.logic.models.distributions import tabulated
from verify.logic.models.registry import DECIDERS, Question
from verify.logic.models.verdicts import YES, Verdict, every, exactly
from verify.neuron import conditional

_r, _s, _t = sp.symbols("r s t", real=True)
_f = sp.Function("f", real=True)
_TWO_VALUED = read(
    ForAll([_r, _s, _t], sp.Eq(_f(_r), _f(_s)) | sp.Eq(_f(_r), _f(_t)) | sp.Eq(_f(_s), _f(_t)))
)


def _martingale_difference(question: Question) -> Verdict:
    """Under finite laws: its mean vanishes on each history of the earlier examples."""
    evaluator, scope, (step, points, labels, time) = question.evaluator, question.scope, question.term.args
    determined = evaluator.value(Term("determined", (step, points, labels, number(1), time)), scope)
    past = [
        call(each, number(index)) for index in range(1, question.argument(3)) for each in (points, labels)
    ]
    with evaluator.averaging():
        table, _ = tabulated(evaluator, [*past, step], scope)
    means: dict[tuple[sp.Expr, ...], sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for chance, row in table:
        means[tuple(row[:-1])] += chance * row[-1]
    return every([determined, *(exactly(relation(sp.expand(mean), "==")) for mean in means.values())])


def _sufficient(
    conditions: Callable[[Question], list[Term]], otherwise: str
) -> Callable[[Question], Verdict]:
    def decide(question: Question) -> Verdict:
        if every(question.evaluator.statement(each, question.scope) for each in conditions(question)).answer:
            return YES
        raise Undecided(f"{question.term.data.name} is recognised only {otherwise}")

    return decide


def _bounded(question: Question) -> list[Term]:
    """Up to t = s the tail bound is above 1."""
    noise, scale = question.term.args[:2]
    size = Term("norm", (noise,)) if noise.sort == VECTOR else Term("function", (noise,), "Abs")
    return [compare(scale, ">", number(0)), Term("surely", (compare(size, "<=", scale),))]


def _independent(question: Question) -> list[Term]:
    noise = question.term.args[:1]
    centred = compare(Term("E", noise), "==", number(0))
    return [Term("integrable", noise), centred, Term("independent", question.term.args)]


def _two_slopes(question: Question) -> list[Term]:
    _, slope, _, size, count = question.term.args
    enough = compare(count, ">=", Term("power", (number(2), size)))
    return [
        compare(size, ">=", number(0)),
        enough,
        substitute(_TWO_VALUED, dict.fromkeys(_TWO_VALUED.free, slope)),
    ]


def _register(definition: Definition, decider: Callable[[Question], Verdict]) -> None:
    DECIDERS[read(definition(*definition._declared)).data] = decider


_register(conditional.MartingaleDifference, _martingale_difference)
_register(conditional.Centred, _sufficient(_independent, "for independent noise of mean 0"))
_register(conditional.FewPatterns, _sufficient(_two_slopes, "for two slopes and 2^n patterns"))
for _definition in conditional.SubGaussian, conditional.SubGaussianGiven, conditional.SubGaussianStep:
    _register(_definition, _sufficient(_bounded, "for a size that its parameter bounds"))
