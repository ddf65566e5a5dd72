"""Certified constants of dktz22's Definitions 3 and 6, for an activation that is given by a formula."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from verify.engine.errors import HypothesisFails, Undecided
from verify.engine.proving.decision import follows
from verify.engine.search import worst_case
from verify.neuron.custom import T, branch_at, pieces_and_kinks

# A formula in these has its formal derivative as its slope, wherever both are defined.
_SMOOTH = (sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.erf, sp.erfc)
# No one point refutes every constant, so a tail that fails is shown to fail even with these.
_HUGE, _TINY = sp.Integer(10) ** 12, sp.Rational(1, 10**12)
_EFFORT = 3


class _Piece(NamedTuple):
    low: sp.Expr
    high: sp.Expr
    slope: sp.Expr

    @property
    def inside(self) -> list[sp.Basic]:
        return _between(self.low, self.high)


@lru_cache(maxsize=64)
def certified_constants(expression: sp.Expr, bounded: bool) -> tuple[tuple[str, sp.Expr], ...]:
    """τ, μ and ξ, or α and λ, by name. Each bound is proved on every closed piece between the kinks."""
    pieces = _pieces(expression.xreplace({each: sp.Rational(each) for each in expression.atoms(sp.Float)}))
    for piece in pieces:
        decision = follows(sp.Ge(piece.slope, 0, evaluate=False), piece.inside, effort=_EFFORT)
        if decision.witness is not None:
            point = decision.witness.get(T, _within(piece.low, piece.high))
            raise HypothesisFails(
                f"σ′ ≥ 0 fails: the slope is negative at t = {point}.", "σ′ ≥ 0", {T: point}
            )
        if decision.outcome != "proved":
            raise Undecided(f"σ′ ≥ 0 is not certified for the slope {piece.slope}: {decision.reason}")
    if bounded:
        tau = _floor([p for p in pieces if p.low >= -1 and p.high <= 1], "σ′ ≥ τ > 0 on [−1, 1]")
        mu, xi = _decay(pieces)
        return ("tau", tau), ("mu", mu), ("xi", xi)
    for side, slope in _tails(pieces):
        if _limit(slope) == sp.oo:
            _fails_far_out(pieces, "σ′ ≤ λ", side, slope > _HUGE, "λ = 1e12")
    if _limit(pieces[-1].slope) == 0 and pieces[-1].slope != 0:
        _fails_far_out(pieces, "σ′ ≥ α > 0 on [0, ∞)", 1, pieces[-1].slope < _TINY, "α = 1e-12")
    alpha = _floor([piece for piece in pieces if piece.low >= 0], "σ′ ≥ α > 0 on [0, ∞)")
    return ("alpha", alpha), ("lambda", _ceiling(pieces, "σ′ ≤ λ"))


def _between(low: sp.Expr, high: sp.Expr) -> list[sp.Basic]:
    return [relation for relation in (T >= low, T <= high) if relation != sp.true]


def _within(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    return high - 1 if low == -sp.oo else low + 1 if high == sp.oo else (low + high) / 2


def _pieces(value: sp.Expr) -> list[_Piece]:
    """Each branch is proved to equal σ up to both of its ends. So σ has no jump, and no kink was missed."""
    folded, kinks = pieces_and_kinks(value)
    pieces = []
    for low, high in pairwise([-sp.oo, *sorted({*kinks, *map(sp.Integer, (-1, 0, 1))}), sp.oo]):
        branch = branch_at(folded, _within(low, high))
        if rough := [each for each in branch.atoms(sp.Function) if each.has(T) and each.func not in _SMOOTH]:
            raise Undecided(f"σ is not certified to be the integral of its slope: it has {rough[0]}")
        decision = follows(sp.Eq(value, branch, evaluate=False), _between(low, high), effort=_EFFORT)
        if decision.witness and (point := decision.witness[T]) in (low, high):
            raise HypothesisFails(f"Continuity fails: σ jumps at t = {point}.", "continuity", {T: point})
        if decision.outcome != "proved":
            raise Undecided(f"σ is not certified to be continuous on [{low}, {high}]: {decision.reason}")
        pieces.append(_Piece(low, high, branch.diff(T)))
    return pieces


def _tails(pieces: list[_Piece]) -> list[tuple[int, sp.Expr]]:
    """The slope at side·t, for large t."""
    return [(-1, pieces[0].slope.xreplace({T: -T})), (1, pieces[-1].slope)]


def _limit(expression: sp.Expr) -> sp.Expr:
    """SymPy's limit at infinity. It only suggests what to prove."""
    try:
        return sp.limit(expression.rewrite([sp.tanh, sp.cosh, sp.sinh], sp.exp), T, sp.oo)
    except (NotImplementedError, ValueError, TypeError, sp.PoleError):
        return sp.nan


def _fails_far_out(
    pieces: list[_Piece], hypothesis: str, side: int, failure: sp.Basic, constants: str
) -> None:
    start = pieces[-1].low if side > 0 else -pieces[0].high
    for power in range(3, 40):
        if 10**power > start and follows(failure, [sp.Eq(T, 10**power)], effort=0).outcome == "proved":
            raise HypothesisFails(
                f"{hypothesis} fails at t = {side}e{power}, even with {constants}.",
                hypothesis,
                {T: sp.Integer(side * 10**power)},
            )
    raise Undecided(f"{hypothesis} seems to fail as t → {side * sp.oo}, but no point was certified")


def _extreme(piece: _Piece, hypothesis: str, largest: bool) -> tuple[sp.Expr, sp.Expr | None]:
    """A proved bound on the piece, and a point that attains it, if one is known."""
    if not piece.slope.has(T):
        return piece.slope, _within(piece.low, piece.high)
    try:
        found = worst_case(piece.slope, {T: (piece.low, piece.high)}, largest=largest)
    except Undecided as error:
        raise Undecided(f"{hypothesis} is not certified: {error}") from None
    if found.bound is None:
        raise Undecided(f"{hypothesis} is not certified: no bound was proved near t = {found.point[T]}")
    return found.bound, found.point[T] if found.attained else None


def _floor(pieces: list[_Piece], hypothesis: str) -> sp.Expr:
    bounds = []
    for piece in pieces:
        bound, point = _extreme(piece, hypothesis, largest=False)
        if bound == 0 and point is not None:
            raise HypothesisFails(
                f"{hypothesis} fails: the slope is 0 at t = {point}.", hypothesis, {T: point}
            )
        if not _holds(sp.Gt(bound, 0, evaluate=False)):
            raise Undecided(f"{hypothesis} is not certified: the best floor that was proved is {bound}")
        bounds.append(bound)
    return -_largest([-bound for bound in bounds], hypothesis)


def _ceiling(pieces: list[_Piece], hypothesis: str) -> sp.Expr:
    return _largest([_extreme(piece, hypothesis, largest=True)[0] for piece in pieces], hypothesis)


def _holds(relation: sp.Basic) -> bool:
    return follows(relation, [], effort=_EFFORT).outcome == "proved"


def _largest(numbers: list[sp.Expr], hypothesis: str) -> sp.Expr:
    top = max(numbers, key=lambda number: number.evalf(50))
    if not all(number == top or _holds(sp.Le(number, top, evaluate=False)) for number in numbers):
        raise Undecided(f"{hypothesis} is not certified: {numbers} could not be ordered")
    return top


def _decay(pieces: list[_Piece]) -> tuple[sp.Expr, sp.Expr]:
    """μ is 1, the most that Theorem 12 can use; or the tails' own rate, halved if that leaves ξ infinite."""
    hypothesis, mu = "σ′ ≤ ξ exp(−μ|t|)", sp.S.One
    for side, slope in _tails(pieces):
        rate = sp.oo if slope == 0 else _limit(-sp.log(slope) / T)
        if rate == 0:
            _fails_far_out(
                pieces, hypothesis, side, slope > _HUGE * sp.exp(-_TINY * T), "ξ = 1e12 and μ = 1e-12"
            )
        if rate.is_positive and rate <= 1:
            mu = sp.Min(mu, rate if _limit(slope * sp.exp(rate * T)).is_finite else rate / 2)
    weighted = [p._replace(slope=p.slope * sp.exp(mu * (T if p.low >= 0 else -T))) for p in pieces]
    return mu, _ceiling(weighted, f"{hypothesis} with μ = {mu}")
