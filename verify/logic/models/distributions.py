"""Expectations and integrals, and the statements about a law."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.laws import Ball
from verify.logic.kernel.terms import Term, number
from verify.logic.models.arithmetic import holds, indicator, inner, relation, undefined
from verify.logic.models.means import LINE, NORMAL, Averaging, joint_density, slopes_of, whole_blocks
from verify.logic.models.moderate import is_moderate
from verify.logic.models.quantifiers import is_proved
from verify.logic.models.scopes import Scope
from verify.logic.models.unknowns import Coordinate, coordinate, coordinates, is_constant
from verify.logic.models.verdicts import NO, YES, Verdict, every, exactly

if TYPE_CHECKING:
    from verify.logic.models.evaluator import Evaluator

# The probability of each outcome of the finite laws, with some numbers that may hold continuous coordinates.
Table = list[tuple[sp.Expr, tuple[sp.Expr, ...]]]


def tabulated(evaluator: "Evaluator", terms: Sequence[Term], scope: Scope) -> tuple[Table, set[Any]]:
    """The joint law of some terms, with vectors spelled out, and the independent draws that it depends on."""
    table, sources = [], set()
    for probability, outcome, values in evaluator.outcomes(
        lambda o: [evaluator.value(t, scope.at(o)) for t in terms]
    ):
        row = tuple(entry for value in values for entry in (value if isinstance(value, tuple) else [value]))
        table.append((probability, row))
        sources |= {*outcome.picks, *(z.block for entry in row for z in coordinates(entry, outcome.level))}
    return table, sources


def _mean_if_any(evaluator: "Evaluator", term: Term, scope: Scope) -> sp.Expr | None:
    """None if it is shown not to exist."""
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, term.args, scope)
        try:
            return sp.Add(*(probability * averaging.mean(value) for probability, (value,) in table))
        except Undecided:
            if any(averaging.diverges(value) for _, (value,) in table):
                return None
            raise


def _axes(count: int, averaging: Averaging) -> list[Coordinate]:
    return [coordinate(f"%axis{index}", LINE, 0, averaging.level) for index in range(count)]


def _at(function: Any, point: Sequence[sp.Expr]) -> sp.Expr:
    for entry in point:
        function = function(entry)
    return function


def _integral_if_any(evaluator: "Evaluator", term: Term, scope: Scope) -> sp.Expr | None:
    function = evaluator.value(term.args[0], scope)
    with evaluator.averaging() as averaging:
        axes = _axes(2 if isinstance(term.args[0].sort[1], tuple) else 1, averaging)
        integrand = _at(function, axes)
        try:
            return averaging.integral(integrand, axes)
        except Undecided:
            if averaging.diverges(integrand, axes):
                return None
            raise


def expectation(evaluator: "Evaluator", term: Term, scope: Scope) -> sp.Expr:
    mean = _mean_if_any(evaluator, term, scope)
    return undefined(evaluator.junk, "an expectation that diverges") if mean is None else mean


def vector_mean(evaluator: "Evaluator", term: Term, scope: Scope) -> tuple[sp.Expr, ...]:
    axes = (Term("axis", (number(place + 1),)) for place in range(evaluator.dimension))
    means = [_mean_if_any(evaluator, Term("E", (Term("dot", (a, *term.args)),)), scope) for a in axes]
    if None in means:
        return (undefined(evaluator.junk, "an expectation that diverges"),) * evaluator.dimension
    return tuple(means)


def integral(evaluator: "Evaluator", term: Term, scope: Scope) -> sp.Expr:
    value = _integral_if_any(evaluator, term, scope)
    return undefined(evaluator.junk, "an integral that diverges") if value is None else value


def integrable(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, term.args, scope)
    if all(is_moderate(value, averaging.level) for _, (value,) in table):
        return YES
    return NO if _mean_if_any(evaluator, term, scope) is None else YES


def converges(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    return NO if _integral_if_any(evaluator, term, scope) is None else YES


def surely(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    with evaluator.averaging() as averaging:
        events = evaluator.outcomes(lambda outcome: evaluator.statement(term.args[0], scope.at(outcome)))
        return every(_almost_everywhere(evaluator, event, averaging) for _, _, event in events)


def _is_support(condition: Any, found: list[Coordinate]) -> bool:
    """Whether it says that one point of a ball lies in it. The prover cannot take so many coordinates."""
    law = found[0].law
    if not (isinstance(law, Ball) and isinstance(condition, sp.Le)):
        return False
    square = sp.Add(*(z**2 for z in found[0].partners()))
    return bool(condition.lhs - condition.rhs == square - law.radius**2)


def _almost_everywhere(evaluator: "Evaluator", event: Verdict, averaging: Averaging) -> Verdict:
    found = whole_blocks(coordinates(sp.Tuple(*event), averaging.level))
    if not found:
        return event
    if evaluator.quick:
        return evaluator.unknown("an almost sure statement on a continuous law is slow to decide")
    if _is_support(event.sure, found):
        return YES
    bounded = [z for z in found if z.law.density.has(sp.Piecewise)]
    support = [sp.Gt(joint_density(bounded), 0, evaluate=False)] if bounded else []
    if is_proved(evaluator, event.sure, *support):
        return YES
    try:
        if event.sure == event.possible:
            return exactly(relation(averaging.mean(indicator(~event.sure)), "<="))
        if event.possible.free_symbols <= set(found) and holds(
            averaging.mean(indicator(~event.possible)), ">"
        ):
            return NO
    except Undecided as error:
        evaluator.causes.append(str(error))
    anywhere = {z: sp.Dummy("z", real=True) for z in found}
    return Verdict(sp.Or(*(~inside for inside in support), event.sure).xreplace(anywhere), sp.true)


def normal_forms(table: Table, level: int) -> tuple[list[sp.Expr], sp.Matrix] | None:
    """The means and covariances, if the numbers are affine in normal coordinates."""
    row = table[0][1]
    found = coordinates(sp.Tuple(*row), level)
    if any(other != row for _, other in table) or not found or any(z.law != NORMAL for z in found):
        return None
    slopes = [slope for entry in row if (slope := slopes_of(entry, found)) is not None]
    if len(slopes) < len(row):
        return None
    means = [entry.xreplace(dict.fromkeys(found, sp.S.Zero)) for entry in row]
    return means, sp.Matrix([[inner(a, b) for a in slopes] for b in slopes])


def _zero(evaluator: "Evaluator", gap: sp.Expr) -> Verdict:
    return exactly(relation(gap, "==", evaluator.quick))


def _none_refutes(evaluator: "Evaluator", gaps: Iterator[sp.Expr], cause: str) -> Verdict:
    """False if one of these numbers, which the statement makes 0, is seen not to be."""
    for gap in gaps:
        try:
            if is_constant(gap) and holds(gap, "!=", quick=True):
                return NO
        except Undecided:
            continue
    return evaluator.unknown(cause)


def independent(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    with evaluator.averaging() as averaging:
        (first, own), (_, others) = (tabulated(evaluator, [side], scope) for side in term.args)
        if own.isdisjoint(others):
            return YES
        table, split = tabulated(evaluator, term.args, scope)[0], len(first[0][1])
        if (normal := normal_forms(table, averaging.level)) is not None:
            return every(_zero(evaluator, covariance) for covariance in normal[1][:split, split:])

        def excess(events: list[tuple[Any, Any]]) -> sp.Expr:
            def chance(conditions: Any) -> sp.Expr:
                pairs = zip(table, conditions, strict=True)
                return sp.Add(*(p * averaging.mean(indicator(condition)) for (p, _), condition in pairs))

            return chance(a & b for a, b in events) - chance(a for a, _ in events) * chance(
                b for _, b in events
            )

        def equal(left: Sequence[sp.Expr], right: Sequence[sp.Expr]) -> Any:
            return sp.And(*(relation(a - b, "==") for a, b in zip(left, right, strict=True)))

        rows = [row for _, row in table]
        if not any(coordinates(entry, averaging.level) for row in rows for entry in row):
            points = product(dict.fromkeys(r[:split] for r in rows), dict.fromkeys(r[split:] for r in rows))
            gaps = (excess([(equal(r[:split], a), equal(r[split:], b)) for r in rows]) for a, b in points)
            return every(_zero(evaluator, gap) for gap in gaps)
        cuts = [] if evaluator.quick else [(sp.S.Half, sp.S.Half), (-1, 1), (1, 0)]
        gaps = (
            excess([(relation(r[0] - a, ">"), relation(r[split] - b, ">")) for r in rows]) for a, b in cuts
        )
        return _none_refutes(
            evaluator, gaps, "two terms share a continuous law, and no event shows them dependent"
        )


def _has_atom(table: Table, level: int) -> bool:
    return any(not coordinates(entry, level) for _, row in table for entry in row)


def gaussian(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, term.args, scope)
        if _has_atom(table, averaging.level):
            return NO
        parts = [normal_forms([row], averaging.level) for row in table]
        gaps = [gap for part in parts if part for gap in (*part[0], *(part[1] - sp.eye(len(part[0]))))]
        if all(parts):
            standard = every(_zero(evaluator, gap) for gap in gaps)
            if len(table) == 1 or standard.answer:
                return standard
        moments = (
            sp.Add(*(p * averaging.mean(row[place] ** power) for p, row in table)) - moment
            for power, moment in ((1, 0), (2, 1), (4, 3))
            for place in range(len(table[0][1]))
        )
        return _none_refutes(evaluator, moments, "a term has normal moments, but is no normal linear form")


def _density_at(row: tuple[sp.Expr, ...], point: sp.Matrix, level: int) -> sp.Expr | None:
    """The density of affine forms. None if they lie on a null set."""
    if (normal := normal_forms([(sp.S.One, row)], level)) is not None:
        offset, determinant = point - sp.Matrix(normal[0]), normal[1].det()
        if _vanishes(determinant):
            return None
        square = sp.expand((offset.T * normal[1].adjugate() * offset)[0] / determinant)
        return sp.exp(-square / 2) / sp.sqrt((2 * sp.pi) ** len(row) * determinant)
    found = whole_blocks(coordinates(sp.Tuple(*row), level))
    slopes = [slopes_of(entry, found) for entry in row]
    if None in slopes or len(found) > len(row):
        raise Undecided(
            "a density is known only for normal linear forms and invertible affine images of a law"
        )
    if len(found) < len(row) or _vanishes(determinant := sp.Matrix(slopes).det()):
        return None
    offset = point - sp.Matrix(row).xreplace(dict.fromkeys(found, sp.S.Zero))
    source = sp.Matrix(slopes).adjugate() * offset / determinant
    size = determinant if holds(determinant, ">") else -determinant
    return joint_density(found).xreplace(dict(zip(found, source, strict=True))) / size


def _vanishes(determinant: sp.Expr) -> bool:
    if not is_constant(determinant):
        raise Undecided("a density depends on a parameter")
    return holds(determinant, "==")


def density(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    claimed = evaluator.value(term.args[-1], scope)
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, term.args[:-1], scope)
        if _has_atom(table, averaging.level):
            return NO
        if evaluator.quick:
            return evaluator.unknown("a density is slow to check")
        # Not coordinates, since a density has to be nonnegative on null sets too.
        point = [sp.Dummy("t", real=True) for _ in term.args[:-1]]
        parts = [(p, _density_at(row, sp.Matrix(point), averaging.level)) for p, row in table]
        if any(part is None for _, part in parts):
            return NO
        value = _at(claimed, point)
        gap = value - sp.Add(*(p * part for p, part in parts))
        if is_proved(evaluator, relation(gap, "==")):
            return YES
        axes = _axes(len(point), averaging)
        gap = gap.xreplace(dict(zip(point, axes, strict=True)))
        distance = averaging.integral(gap**2 * sp.exp(-inner(axes, axes)), axes)
        if not is_constant(distance):
            raise Undecided("a density depends on a parameter")
        if holds(distance, ">"):
            return NO
        return (
            YES
            if is_proved(evaluator, relation(value, ">="))
            else evaluator.unknown("a density may be negative")
        )
