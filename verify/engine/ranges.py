"""Ranges over an interval, for the rows of `functions.py` that take more than a line."""

from collections.abc import Callable
from functools import reduce

from flint import arb

from verify.engine.intervals import (
    INF,
    LINE,
    NONNEGATIVE,
    ONE,
    SIGNED_UNIT,
    ZERO,
    Interval,
    MaybeUndefined,
    fraction,
)

_AT_LEAST_ONE = Interval(arb(1), INF)


def _require(inside: bool, name: str) -> None:
    if not inside:
        raise MaybeUndefined(f"the argument of {name} may leave its domain")


def _within(bound: arb) -> Interval:
    return Interval(-bound.upper(), bound.upper())


def exp(x: Interval) -> Interval:
    return x.increasing(arb.exp, NONNEGATIVE)


def log(x: Interval) -> Interval:
    _require(x.lo > 0, "log")
    return x.increasing(arb.log, LINE)


def root(x: Interval, n: int) -> Interval:
    _require(x.lo >= 0, "a root")
    if n >= 2**30:
        return power(x, Interval.rational(1, n))
    return x.increasing(lambda end: end if end.is_zero() else end.root(n), NONNEGATIVE)


def power(base: Interval, exponent: Interval) -> Interval:
    if exponent.is_point() and exponent.lo.is_integer() and abs(exponent.lo) < 2**62:
        return base ** int(fraction(exponent.lo))
    if base.lo > 0:
        return exp(exponent * log(base))
    _require(base.lo >= 0 and exponent.lo > 0, "a power")
    return ZERO if base.is_point() else exp(exponent * base.increasing(arb.log, LINE))


def _wave(x: Interval, function: Callable[[arb], arb], crest: arb) -> Interval:
    if not x.is_bounded():
        return SIGNED_UNIT
    values = Interval.of(function(x.lo))
    if not x.is_point():
        values = values.hull(Interval.of(function(x.hi)))
        for extreme, place in ((ONE, crest), (-ONE, crest + arb.pi())):
            first, last = ((end - place) / (2 * arb.pi()) for end in (x.lo, x.hi))
            if not first.lower().ceil() > last.upper():
                values = values.hull(extreme)
    return values.meet(SIGNED_UNIT)


def sin(x: Interval) -> Interval:
    return _wave(x, arb.sin, arb.pi() / 2)


def cos(x: Interval) -> Interval:
    return _wave(x, arb.cos, arb(0))


def tan(x: Interval) -> Interval:
    _require(not cos(x).holds_zero(), "tan")
    return x.increasing(arb.tan, LINE)


def cot(x: Interval) -> Interval:
    _require(not sin(x).holds_zero(), "cot")
    return x.decreasing(arb.cot, LINE)


def asin(x: Interval) -> Interval:
    _require(x.lo >= -1 and x.hi <= 1, "asin")
    return x.increasing(arb.asin, _within(arb.pi() / 2))


def acos(x: Interval) -> Interval:
    _require(x.lo >= -1 and x.hi <= 1, "acos")
    return x.decreasing(arb.acos, Interval(arb(0), arb.pi().upper()))


def atan(x: Interval) -> Interval:
    return x.increasing(arb.atan, _within(arb.pi() / 2))


def atan2(y: Interval, x: Interval) -> Interval:
    half_turn = Interval.of(arb.pi())
    if x.lo > 0:
        return atan(y * x.reciprocal())
    if not y.holds_zero():
        return sign(y) * half_turn * Interval.rational(1, 2) - atan(x * y.reciprocal())
    _require(x.hi < 0, "atan2")
    return half_turn + atan(y * x.reciprocal()) if y.lo >= 0 else _within(arb.pi())


def acosh(x: Interval) -> Interval:
    _require(x.lo >= 1, "acosh")
    return x.increasing(arb.acosh, NONNEGATIVE)


def on_open_unit(function: Callable[[arb], arb], name: str) -> Callable[[Interval], Interval]:
    def image(x: Interval) -> Interval:
        _require(x.lo > -1 and x.hi < 1, name)
        return x.increasing(function, LINE)

    return image


def erfcinv(x: Interval) -> Interval:
    _require(x.lo > 0 and x.hi < 2, "erfcinv")
    return x.decreasing(arb.erfcinv, LINE)


def lambert(x: Interval) -> Interval:
    _require(x.lo > -arb(-1).exp(), "LambertW")
    return x.increasing(arb.lambertw, Interval(arb(-1), INF))


def _on_ball(function: Callable[[arb], arb], x: Interval, name: str) -> Interval:
    value = function(x.ball())
    _require(value.is_finite(), name)
    return Interval.of(value)


def gamma(x: Interval) -> Interval:
    # Gamma has its one minimum on the positive axis at 1.4616..., where it is 0.8856...
    if x.lo >= 1.5:
        return x.increasing(arb.gamma, NONNEGATIVE)
    if x.lo > 0 and x.hi <= 1.4375:
        return x.decreasing(arb.gamma, NONNEGATIVE)
    if x.lo > 0 and not x.hi - x.lo < 2**-10:
        ends = Interval.of(x.lo.gamma()).hull(gamma(Interval(arb(1.5), max(x.hi, arb(1.5)))))
        return Interval(arb(0.875), max(ends.hi, arb(1)))
    return _on_ball(arb.gamma, x, "gamma")


def loggamma(x: Interval) -> Interval:
    _require(x.lo > 0, "loggamma")
    return log(gamma(x))


def binomial(n: Interval, k: Interval) -> Interval:
    if k.is_point() and k.lo.is_integer() and 0 <= k.lo < 2**20 and n.is_bounded():
        return Interval.of(n.ball().bin(int(fraction(k.lo))))
    below = _on_ball(arb.rgamma, k + ONE, "binomial") * _on_ball(arb.rgamma, n - k + ONE, "binomial")
    return gamma(n + ONE) * below


def sign(x: Interval) -> Interval:
    return Interval(*(arb((end > 0) - (end < 0)) for end in (x.lo, x.hi)))


def heaviside(x: Interval, at_zero: Interval) -> Interval:
    cases = ((ZERO, x.lo < 0), (at_zero, x.holds_zero()), (ONE, x.hi > 0))
    return reduce(Interval.hull, (value for value, possible in cases if possible))


def cosh(x: Interval) -> Interval:
    return abs(x).increasing(arb.cosh, _AT_LEAST_ONE)


def sinc(x: Interval) -> Interval:
    return _on_ball(arb.sinc, x, "sinc").meet(SIGNED_UNIT) if x.is_bounded() else SIGNED_UNIT
