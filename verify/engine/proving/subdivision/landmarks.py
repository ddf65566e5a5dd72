"""Guessing exact points of equality, and kinks. A wrong guess is harmless: a span may be cut anywhere."""

from collections.abc import Callable
from fractions import Fraction

import sympy as sp
from flint import arb

from verify.engine.balls import Box, precision
from verify.engine.intervals import Interval, MaybeUndefined, fraction
from verify.engine.proving.partial import signs
from verify.engine.proving.spans import Span, simplest_between
from verify.engine.proving.systems import isolate
from verify.engine.signsets import NEGATIVE, POSITIVE, signs_in

_BITS = 160
# Pairs of a map that may take the point to a simple rational, and its inverse.
_FORMS: list[tuple[Callable[[arb], arb], Callable[[sp.Rational], sp.Expr]]] = [
    (lambda c: c, lambda q: q),
    (lambda c: c / arb.pi(), lambda q: q * sp.pi),
    (lambda c: (2 * c).exp(), lambda q: sp.log(q) / 2),
    (lambda c: c * abs(c), lambda q: sp.sign(q) * sp.sqrt(abs(q))),
    (lambda c: c.log(), sp.exp),
    (lambda c: c.tan(), sp.atan),
    (lambda c: c.cos(), sp.acos),
]


def exact_zero(g: sp.Expr, x: sp.Symbol, span: Span) -> sp.Expr | None:
    """A number in closed form inside `span` at which `g` seems to change sign."""
    if (parts := isolate(g, x)) and parts[1] == x and 0 not in signs(parts[0]):
        return zero if span.surrounds(zero := -parts[2] / parts[0]) else None
    if not span.is_bounded():
        return None
    with precision(2 * _BITS + span.bits):
        if (ball := _bracket(g, x, span.interval())) is None:
            return None
        for forward, inverse in _FORMS:
            image = forward(ball)
            if image.is_finite() and 2.0**-200 < abs(image) < 2.0**200:
                guess: Fraction = simplest_between(fraction(image.lower()), fraction(image.upper()))
                if abs(guess.numerator * guess.denominator).bit_length() < _BITS - 40:
                    value = inverse(sp.Rational(guess))
                    if value.is_real and span.surrounds(value):
                        return value
    return None


def _bracket(g: sp.Expr, x: sp.Symbol, between: Interval) -> arb | None:
    def side(point: arb) -> frozenset[int]:
        return signs_in(Box({x: Interval(point, point)}).range(g))

    lo, hi = between.lo, between.hi
    try:
        first = side(lo)
        if {first, side(hi)} != {POSITIVE, NEGATIVE}:
            return None
        for _ in range(_BITS):
            centre = ((lo + hi) / 2).mid()
            lo, hi = (centre, hi) if side(centre) == first else (lo, centre)
    except MaybeUndefined:
        return None
    return lo.union(hi)
