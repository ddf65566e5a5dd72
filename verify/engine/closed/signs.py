"""Signs of expressions in the parameters: settled by the facts, or else a reason to split into cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from verify.engine.closed.tidying import parts, tidy
from verify.engine.errors import Undecided
from verify.engine.proving.algebra.relaxation import may_hold
from verify.engine.quadrature.integrand import coefficients
from verify.engine.quadrature.integrand.rewrite import normalise

_RELATIONS = {-1: sp.Lt, 0: sp.Eq, 1: sp.Gt}


class Fork(Exception):
    """The derivation must be repeated under each of `cases`."""

    def __init__(self, cases: Sequence[sp.Basic]) -> None:
        self.cases = cases


@dataclass
class Nudge:
    """A displacement that tends to 0 from one side. `mattered` says that it has broken a tie."""

    symbol: sp.Symbol
    side: int
    mattered: bool = False


class Signs:
    def __init__(self, facts: Sequence[sp.Basic]) -> None:
        self._facts = tuple(facts)
        self._possible: dict[sp.Expr, tuple[int, ...]] = {}
        self._nudges: list[Nudge] = []

    def contradictory(self) -> bool:
        return not _may_hold(self._facts)

    @contextmanager
    def nudged(self, symbol: sp.Symbol, side: int) -> Iterator[Nudge]:
        self._nudges.append(Nudge(symbol, side))
        try:
            yield self._nudges[-1]
        finally:
            self._nudges.pop()

    @property
    def moving(self) -> tuple[sp.Symbol, ...]:
        return tuple(nudge.symbol for nudge in self._nudges)

    def at_rest(self, value: sp.Expr) -> sp.Expr:
        return value.xreplace(dict.fromkeys(self.moving, sp.S.Zero))

    def sign(self, value: sp.Expr) -> int:
        value = tidy(value)
        for nudge in reversed(self._nudges):
            if value.has(nudge.symbol):
                return self._limiting_sign(value, nudge)
        if value.is_Mul and not value.is_number:
            unsettled = [f for f in value.args if len(self.possible(f)) > 1]
            if len(self.possible(value)) > 1 and len(unsettled) < len(value.args):
                settled = sp.prod(self.possible(f)[0] for f in value.args if f not in unsettled)
                return settled and settled * self.sign(sp.Mul(*unsettled))
        possible = self.possible(value)
        if len(possible) > 1:
            top, bottom = sp.fraction(value)
            # A condition on b / a could not be evaluated in the case a = 0.
            if bottom.free_symbols and not bottom.is_nonzero:
                return self.sign(bottom) * self.sign(top)
            raise Fork([_RELATIONS[s](value, 0) for s in possible])
        return possible[0]

    def is_zero(self, value: sp.Expr) -> bool:
        value = tidy(value)
        if value.has(sp.I):
            return all(self.is_zero(part) for part in parts(value))
        if value.has(*self.moving):
            return self.sign(value) == 0
        possible = self.possible(value)
        if 0 in possible and len(possible) > 1:
            core = sp.Mul(*(f for f in sp.Mul.make_args(value) if 0 in self.possible(f)))
            core = core.base if core.is_Pow and core.exp.is_positive else core
            raise Fork([sp.Ne(core, 0), sp.Eq(core, 0)])
        return possible == (0,)

    def possible(self, value: sp.Expr) -> tuple[int, ...]:
        """The signs that the facts are not known to exclude."""
        if value not in self._possible:
            self._possible[value] = self._find_possible(value)
        return self._possible[value]

    def _find_possible(self, value: sp.Expr) -> tuple[int, ...]:
        if value.is_number:
            return (coefficients.sign(normalise(value, {})),)
        for sign, known in ((1, value.is_positive), (-1, value.is_negative), (0, value.is_zero)):
            if known:
                return (sign,)
        allowed = (
            s for s in (1, -1, 0) if _may_hold((*self._facts, _RELATIONS[s](value, 0, evaluate=False)))
        )
        return tuple(allowed) or (0,)

    def _limiting_sign(self, value: sp.Expr, nudge: Nudge) -> int:
        """The sign of the first Taylor coefficient that is not zero."""
        derivative = value
        for order in range(5):
            coefficient = derivative.xreplace({nudge.symbol: sp.S.Zero})
            if coefficient.has(sp.nan, sp.zoo):
                break
            sign = self.sign(coefficient)
            if sign or derivative == 0:
                nudge.mattered |= order > 0
                return sign * nudge.side**order
            derivative = derivative.diff(nudge.symbol)
        raise Undecided("a Dirac term touches the edge of a piece, where its value is ambiguous")


@lru_cache(maxsize=16384)
def _may_hold(relations: tuple[sp.Basic, ...]) -> bool:
    """Only False is a proof."""
    waves = {wave.args[0] for relation in relations for wave in relation.atoms(sp.sin, sp.cos)}
    angles = sp.ordered(angle for angle in waves if not angle.is_number)
    return may_hold([*relations, *(fact for angle in angles for fact in _quadrants(angle))])


def _quadrants(angle: sp.Expr) -> Iterator[sp.Basic]:
    sin, cos = sp.sin(angle), sp.cos(angle)
    yield sp.Eq(sin**2 + cos**2, 1, evaluate=False)
    for quarter in range(-2, 5):
        start, inside = quarter * sp.pi / 2, (2 * quarter + 1) * sp.pi / 4
        outside = (angle <= start) | (angle >= start + sp.pi / 2)
        yield outside | ((sp.sign(sp.sin(inside)) * sin > 0) & (sp.sign(sp.cos(inside)) * cos > 0))
        at_start = sp.Eq(sin, sp.sin(start), evaluate=False) & sp.Eq(cos, sp.cos(start), evaluate=False)
        yield sp.Ne(angle, start) | at_start
