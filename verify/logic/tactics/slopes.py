"""Showing that one explicit function is the slope of another, by cutting the line at its kinks."""

from typing import TYPE_CHECKING

import sympy as sp

from verify.engine.proving.substitution import replaced
from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem, read
from verify.logic.kernel.terms import call
from verify.logic.language.operators import Sealed
from verify.logic.tactics.failure import Unproved
from verify.logic.writing import written

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover

_KINKS = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.Heaviside, sp.Piecewise)


def slope(prover: "Prover", goal: Term) -> Theorem:
    t = sp.Dummy("t", real=True)
    function, claimed = (
        written(call(each, read(t))).replace(Sealed, lambda *a: Sealed(*a).cases) for each in goal.args
    )
    try:
        cuts = sorted(_cuts(function, t) | _cuts(claimed, t))
        inside = [(low + high) / 2 for low, high in zip(cuts, cuts[1:], strict=False)]
        inside = [cuts[0] - 1, *inside, cuts[-1] + 1] if cuts else [sp.S.Zero]
        pieces = [read(sp.Lambda(t, _piece(function, {t: point}))) for point in inside]
        conditions = kernel.piecewise_slope(goal.args[0], goal.args[1], pieces, list(map(read, cuts)))
    except (TypeError, NotImplementedError, ArithmeticError, Refused) as error:
        raise Unproved(goal, prover.facts, f"it was not cut into smooth pieces ({error})") from None
    return kernel.detach(conditions, prover.prove(conditions.conclusion.args[0]))


def _cuts(function: sp.Expr, t: sp.Symbol) -> set[sp.Expr]:
    """Every point at which a kink may lie, and perhaps others."""
    switches = [relation.lhs - relation.rhs for relation in function.atoms(sp.Rel)]
    switches += [kink.args[0] for kink in function.atoms(sp.Abs, sp.sign, sp.Heaviside)]
    switches += [a - b for kink in function.atoms(sp.Max, sp.Min) for a in kink.args for b in kink.args]
    branches = {branch for switch in switches for branch in _branches(switch) if branch.has(t)}
    return {root for branch in branches for root in sp.solve(branch, t)}


def _branches(term: sp.Expr) -> set[sp.Expr]:
    kink = next(iter(sp.ordered(term.atoms(sp.Abs, sp.Max, sp.Min))), None)
    if kink is None:
        return {term}
    values = (kink.args[0], -kink.args[0]) if isinstance(kink, sp.Abs) else kink.args
    return {branch for value in values for branch in _branches(term.xreplace({kink: value}))}


def _piece(term: sp.Basic, point: dict[sp.Symbol, sp.Expr]) -> sp.Basic:
    """The smooth formula that the function follows near the point."""
    if not term.has(*_KINKS) or not term.has(*point):
        return term
    if isinstance(term, sp.Piecewise):
        return _piece(next(value for value, test in term.args if bool(replaced(test, point))), point)
    parts = [_piece(argument, point) for argument in term.args]
    if isinstance(term, sp.Max | sp.Min):
        return (max if isinstance(term, sp.Max) else min)(parts, key=lambda each: replaced(each, point))
    if isinstance(term, sp.Abs):
        return parts[0] if replaced(parts[0], point) >= 0 else -parts[0]
    return replaced(term, point) if isinstance(term, _KINKS) else term.func(*parts)
