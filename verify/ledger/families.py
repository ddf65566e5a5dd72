"""What a witness's `given` may say, so that the witness still defeats every universal constant."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.proving import prove
from verify.ledger import assumptions, formulas
from verify.ledger.formulas import Relation
from verify.ledger.values import EvidenceError, Valuation, bounds

_MAX_CHOICES = 300


def require_every_constant(
    given: Sequence[Relation],
    valuation: Valuation,
    constants: Sequence[sp.Symbol],
    hypotheses: Sequence[Relation],
    conclusion: Relation,
    has_setting: bool,
) -> None:
    """Raise `EvidenceError` if `given` leaves out values of the constants that might save the statement."""
    conditions = [
        each for whole in given for each in sp.And.make_args(formulas.substitute(whole, valuation.exact))
    ]
    # An enclosed value is as little the witness's to choose as a constant is.
    fixed = {*constants, *valuation.intervals}
    enclosed = [bounds(*each) for each in valuation.intervals.items()]
    limits = [each for each in conditions if each.free_symbols <= fixed and not _follows(each, enclosed)]
    for symbol in formulas.symbols_of(limits):
        if symbol not in constants:
            raise EvidenceError(f"`given` assumes more of {symbol} than its enclosure shows")
        if not _is_sufficiently(symbol, limits, constants, hypotheses, conclusion, has_setting):
            raise EvidenceError(
                f"`given` caps the universal constant {symbol} by {limits}, "
                "and the statement is not shown to be only stronger at the values left out"
            )
    ties = _tied([each for each in conditions if not each.free_symbols <= fixed], fixed)
    if ties and not _can_be_met(ties, fixed, limits + enclosed):
        raise EvidenceError(
            f"`given` may cap a universal constant: no way was found to meet {ties} for each of its values. "
            "Give the family's parameters values in terms of the constants"
        )


def _follows(relation: Relation, given: Sequence[Relation]) -> bool:
    return relation is sp.true or prove(relation, given=given).outcome == "proved"


def _is_sufficiently(
    constant: sp.Symbol,
    limits: Sequence[Relation],
    constants: Sequence[sp.Symbol],
    hypotheses: Sequence[Relation],
    conclusion: Relation,
    has_setting: bool,
) -> bool:
    """Whether `limits` keep all large values, or all small ones, and those are the statement's best."""
    other = sp.Dummy(constant.name, **constant.assumptions0)

    def moved(relation: Relation) -> Relation:
        return formulas.substitute(relation, {constant: other})

    def keeps(further: Relation) -> bool:
        return all(_follows(moved(each), [*limits, further]) for each in limits if each.has(constant))

    if keeps(other > constant):
        left_out = other < constant
    elif keeps(other < constant):
        left_out = other > constant
    else:
        return False
    *hypotheses, conclusion = _unfolded([*hypotheses, conclusion], constant, constants)
    context = [left_out, *(each for each in hypotheses if not each.has(constant))]
    if conclusion.has(constant) and not _follows(conclusion, [*context, moved(conclusion)]):
        return False
    wider = [_follows(moved(each), [*context, each]) for each in hypotheses if each.has(constant)]
    # Hypotheses that pull both ways leave no best direction, and "sufficiently" is then a reading of the
    # paper's words. It has to be the one under which the conclusion is weakest.
    return all(wider) or (has_setting and any(wider) and conclusion.has(constant))


def _unfolded(
    statement: list[Relation], constant: sp.Symbol, constants: Sequence[sp.Symbol]
) -> list[Relation]:
    """Hypotheses and conclusion, with each symbol that an equation ties to `constant` put in."""
    for index, each in enumerate(statement[:-1]):
        for symbol, value in (each.args, each.args[::-1]) if isinstance(each, sp.Eq) else ():
            if symbol.is_Symbol and symbol not in constants and value.has(constant) and not value.has(symbol):
                needed = [
                    need for need in assumptions.conditions(symbol, value) if not assumptions.evident(need)
                ]
                rest = [
                    formulas.substitute(kept, {symbol: value})
                    for kept in statement[:index] + statement[index + 1 :]
                ]
                return _unfolded(needed + rest, constant, constants)
    return statement


def _tied(conditions: Sequence[Relation], fixed: set[sp.Symbol]) -> list[Relation]:
    """The conditions that a chain of shared symbols links to the fixed ones."""
    reached = set(fixed)
    for _ in conditions:
        reached.update(*(each.free_symbols for each in conditions if each.free_symbols & reached))
    return [each for each in conditions if each.free_symbols & reached]


def _can_be_met(conditions: Sequence[Relation], fixed: set[sp.Symbol], known: Sequence[Relation]) -> bool:
    """Look for values of the free symbols, in terms of the fixed ones, that provably meet the conditions."""
    symbols = formulas.symbols_of(conditions)
    free = [symbol for symbol in symbols if symbol not in fixed]
    numbers = [abs(number) for each in conditions for number in each.atoms(sp.Rational) if number]
    large = (1 + sum(max(number, 1 / number) for number in numbers)) * sum(
        (
            abs(symbol) + (1 / abs(symbol) if symbol.is_nonzero else 0)
            for symbol in symbols
            if symbol in fixed
        ),
        sp.S.One,
    )
    options = [_choices(symbol, conditions, large) for symbol in free]
    for values in islice(product(*options), _MAX_CHOICES):
        with suppress(ValueError, Undecided):
            choice = Valuation(dict(zip(free, values, strict=True))).exact
            needed = [formulas.substitute(each, choice) for each in conditions]
            needed += [each for item in choice.items() for each in assumptions.conditions(*item)]
            if all(_follows(each, known) for each in needed):
                return True
    return False


def _choices(symbol: sp.Symbol, conditions: Sequence[Relation], large: sp.Expr) -> list[sp.Expr]:
    edges = []
    for relation in sp.ordered(sp.Tuple(*conditions).atoms(sp.Rel)):
        gap = relation.lhs - relation.rhs
        if (slope := gap.diff(symbol)) != 0 and not slope.has(symbol):
            edges.append(sp.expand_mul(symbol - gap / slope))
    values = [large, 1 / large, sp.S.One, *edges]
    if edges:
        values += [sp.Max(*edges) + 1, sp.Min(*edges) / 2, sp.Min(*edges) - 1, sum(edges) / len(edges)]
    values += [large**4, large**-4, -large, sp.exp(large), sp.exp(-large)]
    return list(dict.fromkeys(sp.ceiling(value) if symbol.is_integer else value for value in values))
