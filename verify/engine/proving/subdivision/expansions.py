"""Arithmetic on asymptotic expansions whose coefficients are exact and whose error is bounded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sympy as sp
from flint import arb, fmpq

from verify.engine.constants import number_signs
from verify.engine.intervals import ZERO, Interval
from verify.engine.proving.spans import enclosed
from verify.engine.proving.subdivision.scales import CONSTANT, NoExpansion, Scale
from verify.engine.signsets import Signs, signs_in

_MAX_SUMMANDS = 80
_MAX_PRODUCTS = 40_000
Term = tuple[Scale, sp.Expr]
# A function that lies in the interval once it is divided by the scale.
Size = tuple[Scale, Interval]


@dataclass(frozen=True)
class Expansion:
    """The sum of `terms`, largest first, and of an `error` of a smaller scale than any of them."""

    terms: tuple[Term, ...] = ()
    error: Size | None = None

    def errors(self) -> list[Size]:
        return [self.error] if self.error else []

    def sizes(self) -> list[Size]:
        return [(scale, enclosed(c)) for scale, c in self.terms] + self.errors()


class Near:
    """Expansions of at most `length` terms, which hold for 0 < h <= reach."""

    def __init__(self, reach: arb, length: int) -> None:
        self.reach, self.length, self.products = reach, length, 0
        self._values: dict[Scale, Interval] = {CONSTANT: Interval.rational(1)}

    def values(self, scale: Scale) -> Interval:
        if scale not in self._values:
            self._values[scale] = Interval(arb(0), scale.ceiling(self.reach))
        return self._values[scale]

    def total(self, sizes: Sequence[Size]) -> Size:
        top = max((scale for scale, _ in sizes), default=CONSTANT)
        return top, sum((factor * self.values(scale / top) for scale, factor in sizes), ZERO)

    def signs(self, u: Expansion) -> Signs:
        return signs_in(self.total(u.sizes())[1])

    def range(self, u: Expansion) -> Interval:
        scale, factor = self.total(u.sizes())
        return factor * self.values(scale)

    def sum(self, parts: Iterable[Expansion]) -> Expansion:
        terms: dict[Scale, list[tuple[sp.Expr, sp.Expr]]] = {}
        errors = []
        for part in parts:
            errors += part.errors()
            for scale, c in part.terms:
                terms.setdefault(scale, []).append((c, sp.S.One))
        return self._collected(terms, errors)

    def product(self, u: Expansion, v: Expansion) -> Expansion:
        terms: dict[Scale, list[tuple[sp.Expr, sp.Expr]]] = {}
        for s, a in u.terms:
            for t, b in v.terms:
                terms.setdefault(s * t, []).append((a, b))
        errors = []
        for error, other in ((u.error, v.sizes()), (v.error, Expansion(u.terms).sizes())):
            if error and other:
                scale, factor = self.total(other)
                errors.append((error[0] * scale, error[1] * factor))
        return self._collected(terms, errors)

    def polynomial(self, coefficients: Sequence[sp.Expr], last: Interval, u: Expansion) -> Expansion:
        """With one more coefficient, which varies within `last`."""
        result = Expansion((), (CONSTANT, last))
        for c in reversed(coefficients):
            result = self.sum([self.product(result, u), single(c)])
        return result

    def _collected(self, terms: dict[Scale, list[tuple[sp.Expr, sp.Expr]]], errors: list[Size]) -> Expansion:
        floor = max((scale for scale, _ in errors), default=None)
        self.products += sum(
            len(sp.Add.make_args(a))
            * len(sp.Add.make_args(b))
            * (1 if a.is_Rational and b.is_Rational else 4)
            for pairs in terms.values()
            for a, b in pairs
        )
        if self.products > _MAX_PRODUCTS:
            raise NoExpansion("an expansion takes too much work")
        kept: list[Term] = []
        for scale in sorted(terms, reverse=True):
            if len(kept) == self.length or (floor is not None and not floor < scale):
                factor = sum((enclosed(a).ball() * enclosed(b).ball() for a, b in terms[scale]), arb(0))
                errors.append((scale, Interval.of(factor)))
            elif (c := _dot(terms[scale])) is not sp.S.Zero:
                kept.append((scale, c))
        return Expansion(tuple(kept), self.total(errors) if errors else None)


def single(coefficient: sp.Expr, scale: Scale = CONSTANT) -> Expansion:
    return Expansion(() if coefficient is sp.S.Zero else ((scale, coefficient),))


def _dot(pairs: list[tuple[sp.Expr, sp.Expr]]) -> sp.Expr:
    """Multiplied out, so that equal terms cancel."""
    if all(a.is_Rational and b.is_Rational for a, b in pairs):
        exact = sum((fmpq(a.p * b.p, a.q * b.q) for a, b in pairs), fmpq())
        return sp.Rational(int(exact.p), int(exact.q))
    total = sp.Add(*(s * t for a, b in pairs for s in sp.Add.make_args(a) for t in sp.Add.make_args(b)))
    if total.is_Add and len(total.args) > _MAX_SUMMANDS:
        raise NoExpansion("a coefficient is too long")
    hidden = not total.is_Rational and enclosed(total).holds_zero() and number_signs(total) == {0}
    return sp.S.Zero if hidden else total
