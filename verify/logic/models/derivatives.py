"""Whether one explicit function is the integral of another."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.terms import Term
from verify.logic.models.arithmetic import holds, put, relation
from verify.logic.models.quantifiers import is_proved
from verify.logic.models.scopes import Scope
from verify.logic.models.unknowns import is_constant
from verify.logic.models.verdicts import NO, Verdict, every, exactly

if TYPE_CHECKING:
    from verify.logic.models.evaluator import Evaluator

_T = sp.Symbol("%t", real=True)
_SWITCHES = (sp.Rel, sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min)
_OTHER_JUMPS = (sp.floor, sp.ceiling, sp.atan2, sp.acot, sp.Piecewise)


def has_slope(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    if evaluator.quick:
        return evaluator.unknown("a slope is slow to check")
    function, slope = (evaluator.value(argument, scope) for argument in term.args)
    pieces = _pieces(sp.Tuple(function(_T), slope(_T)), None, None)
    return every(_on_piece(evaluator, function, *piece) for piece in pieces)


def _on_piece(evaluator: "Evaluator", function: Any, formulas: sp.Tuple, low: Any, high: Any) -> Verdict:
    formula, slope = formulas
    if formulas.has(*_OTHER_JUMPS):
        return evaluator.unknown(f"cannot find the jumps of {formulas}")
    ends = [end for end in (low, high) if end is not None]
    continuous = every(exactly(relation(put(formula, {_T: end}) - function(end), "==")) for end in ends)
    if continuous.answer is False:
        return NO
    gap = formula.diff(_T) - slope
    inside = [*([] if low is None else [_T > low]), *([] if high is None else [_T < high])]
    # Both are continuous here, so one point at which they differ is a whole interval of such points.
    for share in (sp.Rational(1, 3), sp.Rational(5, 7)):
        if is_constant(sample := put(gap, {_T: _between(low, high, share)})) and holds(sample, "!="):
            return NO
    return (
        continuous
        if is_proved(evaluator, relation(gap, "=="), *inside)
        else evaluator.unknown("no proof of a slope")
    )


def _between(low: Any, high: Any, share: sp.Expr = sp.S.Half) -> sp.Expr:
    if low is None:
        return share if high is None else high - share
    return low + share if high is None else low + share * (high - low)


def _pieces(formulas: sp.Tuple, low: Any, high: Any) -> Iterator[tuple[sp.Tuple, Any, Any]]:
    """Open intervals, with None for an infinite end, on each of which the formulas have no cases."""
    switches = (s for s in sp.postorder_traversal(formulas) if isinstance(s, _SWITCHES) and s.has(_T))
    if (switch := next(switches, None)) is None:
        yield formulas, low, high
        return
    compared = switch.args if isinstance(switch, sp.Rel | sp.Max | sp.Min) else (switch.args[0], 0)
    for root in (root for a, b in combinations(compared, 2) for root in _roots(a - b)):
        if (low is None or holds(root - low, ">")) and (high is None or holds(root - high, "<")):
            yield from _pieces(formulas, low, root)
            yield from _pieces(formulas, root, high)
            return
    yield from _pieces(put(formulas, {switch: _resolved(switch, _between(low, high))}), low, high)


@lru_cache(maxsize=1 << 10)
def _roots(gap: sp.Expr) -> list[sp.Expr]:
    polynomial = gap.as_poly(_T) if gap.free_symbols <= {_T} else None
    if polynomial is not None:
        if polynomial.degree() < 1:
            return []
        if all(coefficient.is_Rational for coefficient in polynomial.coeffs()):
            return list(polynomial.real_roots())
        if polynomial.degree() == 1 and holds(polynomial.LC(), "!="):
            return [-polynomial.TC() / polynomial.LC()]
    raise Undecided(f"cannot find where {gap} changes sign")


def _resolved(switch: sp.Basic, point: sp.Expr) -> sp.Basic:
    def at(expression: sp.Expr) -> sp.Expr:
        return put(expression, {_T: point})

    if isinstance(switch, sp.Rel):
        return relation(at(switch.lhs - switch.rhs), switch.rel_op)
    if isinstance(switch, sp.Abs):
        return switch.args[0] if holds(at(switch.args[0]), ">") else -switch.args[0]
    if isinstance(switch, sp.Max | sp.Min):
        return next(argument for argument in switch.args if holds(at(argument) - at(switch), "=="))
    return at(switch)
