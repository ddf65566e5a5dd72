"""Orders of growth as h falls to 0: products of powers of h, of L = log(1/h), and of exponentials of those.

Throughout, 0 < h <= 1/4, so that L > 1.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy as sp
from flint import arb

from verify.engine.constants import number_signs
from verify.engine.intervals import MaybeUndefined
from verify.engine.proving.spans import enclosed

# (r, k) stands for L^k / h^r, which tends to infinity; and (0, 0) for log L. They sort by growth.
Level = tuple[sp.Rational, sp.Rational]
L: Level = (sp.S.Zero, sp.S.One)
LOG_L: Level = (sp.S.Zero, sp.S.Zero)


class NoExpansion(ArithmeticError):
    """The term is beyond these scales, or too many of its leading terms cancel."""


def sign_of(number: sp.Expr) -> int:
    possible = {(number.p > 0) - (number.p < 0)} if number.is_Rational else number_signs(number)
    if len(possible) > 1:
        raise NoExpansion("the sign of a coefficient is not known")
    return min(possible)


@dataclass(frozen=True)
class Scale:
    """The positive function exp(sum of multiple * level), with the fastest level first."""

    multiples: tuple[tuple[Level, sp.Expr], ...] = ()

    @staticmethod
    def of(multiples: Iterable[tuple[Level, sp.Expr]]) -> Scale:
        total: dict[Level, sp.Expr] = {}
        for level, multiple in multiples:
            total[level] = total.get(level, sp.S.Zero) + multiple
        return Scale(tuple((lv, total[lv]) for lv in sorted(total, reverse=True) if sign_of(total[lv])))

    @staticmethod
    def at(level: Level) -> Scale:
        """The function that a level other than log L stands for."""
        return Scale.of([(L, level[0]), (LOG_L, level[1])])

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.multiples)

    def __mul__(self, other: Scale) -> Scale:
        return _combined(self, other, 1)

    def __truediv__(self, other: Scale) -> Scale:
        return _combined(self, other, -1)

    def __pow__(self, exponent: sp.Rational) -> Scale:
        return Scale.of((level, multiple * exponent) for level, multiple in self.multiples)

    def __lt__(self, other: Scale) -> bool:
        return (self / other).growth < 0

    @cached_property
    def growth(self) -> int:
        """1 if it tends to infinity, -1 if to 0, and 0 if it is the constant 1."""
        return sign_of(self.multiples[0][1]) if self.multiples else 0

    def level(self) -> Level:
        """The inverse of `at`, for a scale that tends to infinity."""
        powers = dict(self.multiples)
        if not (powers.keys() <= {L, LOG_L} and all(power.is_Rational for power in powers.values())):
            raise NoExpansion("an exponential of an exponential")
        return powers.get(L, sp.S.Zero), powers.get(LOG_L, sp.S.Zero)

    def ceiling(self, reach: arb) -> arb:
        """An upper bound for 0 < h <= reach. Raises `MaybeUndefined` if a shorter reach is needed."""
        if self.growth > 0:
            raise NoExpansion("a scale is unbounded")
        multiples = {level: enclosed(multiple).ball() for level, multiple in self.multiples}
        if multiples.keys() <= {L, LOG_L}:
            r, k, least = -multiples.get(L, arb(0)), multiples.get(LOG_L, arb(0)), -reach.log()
            # exp(-r L) L^k rises until L = k / r, and then falls.
            place = least if k <= 0 or r * least >= k else k / r
            bound = (k * place.log() - r * place).exp()
        else:
            (top, rate), *others = multiples.items()
            for level, multiple in others:
                # log L < sqrt L
                above = Scale.at((sp.S.Zero, sp.S.Half) if level == LOG_L else level)
                rate += max(multiple.upper(), arb(0)) * (above / Scale.at(top)).ceiling(reach)
            if not rate < 0:
                raise MaybeUndefined("the fastest level does not yet dominate")
            bound = (rate.upper() / (CONSTANT / Scale.at(top)).ceiling(reach)).exp()
        if not bound.is_finite():
            raise MaybeUndefined("a scale has no finite bound")
        return bound.upper()


@lru_cache(maxsize=1 << 14)
def _combined(first: Scale, second: Scale, power: int) -> Scale:
    return _shared(Scale.of([*first.multiples, *((level, power * c) for level, c in second.multiples)]))


@lru_cache(maxsize=1 << 12)
def _shared(scale: Scale) -> Scale:
    """Equal scales are then mostly one object, which makes looking them up quick."""
    return scale


CONSTANT = _shared(Scale())
H = Scale.of([(L, -sp.S.One)])
