"""Enclosures of a function on a whole half-line t >= T, which bound tails and end-point singularities.

A value is a short sum of terms c * exp(rate * t**order) * t**power * log(t)**log_power. For each t the
function equals that sum for some choice of the c in their intervals.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp
from flint import arb

from verify.engine.intervals import INF, LINE, ONE, UNIT, ZERO, Interval, MaybeUndefined
from verify.engine.quadrature.bounds.exponents import Exact, exact, exact_ball
from verify.engine.quadrature.integrand.nodes import (
    Branch,
    Floor,
    Joint,
    Larger,
    LogErfc,
    Logistic,
    Magnitude,
    ReciprocalGamma,
    Softplus,
    Tanh,
    Undefined,
    Within,
)
from verify.engine.quadrature.integrand.program import Form, Program, evaluated
from verify.engine.quadrature.integrand.real_ranges import (
    ON_INTERVALS,
    integer_power,
    possible_branches,
    undefined,
)

_MAX_TERMS = 4
_LARGEST_RATE = arb(2) ** 20_000


class Scale(NamedTuple):
    order: Exact = 0
    rate: Exact = 0
    power: Exact = 0
    log_power: Exact = 0

    def rank(self) -> tuple[Exact, ...]:
        """Sorts by eventual size."""
        return (self.order if self.rate > 0 else -self.order, self.rate, self.power, self.log_power)

    def raised(self, p: Exact) -> "Scale":
        return Scale(self.order, self.rate * p, self.power * p, self.log_power * p)


CONSTANT, LINEAR, RECIPROCAL, LOGARITHM = Scale(), Scale(power=1), Scale(power=-1), Scale(log_power=1)
Growth = dict[Scale, Interval]
_UNIT_GROWTH = {CONSTANT: ONE}


def _fraction(exact: arb) -> Fraction:
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _negate(z: Growth) -> Growth:
    return {scale: -c for scale, c in z.items()}


def _scaled(z: Growth, low: float, high: float) -> Growth:
    factor = Interval.between(low, high)
    return {scale: c * factor for scale, c in z.items()}


class HalfLine:
    """The arithmetic of growths on t >= start, where start >= 4."""

    def __init__(self, start: arb, known_real: bool = False) -> None:
        self.start, self._log_start = start, start.log()
        self._intervals = ON_INTERVALS[known_real]
        self._ranges: dict[Scale, Interval] = {CONSTANT: ONE}
        self.operations: dict[Any, Callable[..., Growth]] = {
            **{kind: self._by_range(kind) for kind in self._intervals},
            **{kind: self._odd(kind) for kind in (sp.sin, sp.atan, sp.asin, sp.Si)},
            "add": self.add,
            "multiply": self.multiply,
            "integer_power": self._integer_power,
            "power": self._power,
            "sqrt": lambda z: self._power(z, {CONSTANT: Interval.of(arb(0.5))}, sp.S.Half),
            sp.exp: self._exp,
            sp.log: self._log,
            "log1p": lambda z: self._log(self.add(_UNIT_GROWTH, z)),
            sp.sinh: self._odd(sp.sinh, lambda z: self._half_sum(z, -1)),
            sp.cosh: lambda z: self._half_sum(z, 1),
            Tanh: self._odd(Tanh, self._tanh),
            sp.sech: lambda z: _scaled(self._exp(_negate(self.magnitude(z))), 1, 2),
            sp.asinh: self._odd(sp.asinh, self._asinh),
            sp.erf: self._odd(sp.erf, lambda z: self.add(_UNIT_GROWTH, _negate(self._erfc(z)))),
            sp.erfc: self._erfc,
            LogErfc: self._log_erfc,
            sp.atanh: self._odd(sp.atanh, self._atanh),
            sp.erfi: self._odd(sp.erfi, self._erfi, 1.3),
            sp.erfinv: self._odd(sp.erfinv, self._erfinv),
            sp.LambertW: self._lambert,
            sp.acos: lambda z: self._by_half_angle(sp.asin, self.add(_UNIT_GROWTH, _negate(z))),
            sp.acosh: lambda z: self._by_half_angle(sp.asinh, self.add(z, _negate(_UNIT_GROWTH))),
            sp.airyai: self._airy,
            sp.besseli: lambda _order, z: _scaled(self._exp(self.magnitude(z)), -1, 1),
            sp.Shi: self._odd(sp.Shi, lambda z: _scaled(self._exp(self.magnitude(z)), -1, 1)),
            sp.gamma: lambda z: self._gamma(z, 1),
            ReciprocalGamma: lambda z: self._gamma(z, -1),
            sp.loggamma: self._log_gamma,
            Logistic: self._logistic,
            Softplus: self._softplus,
            Magnitude: self.magnitude,
            Larger: self._larger,
            Branch: self._branch,
            Floor: lambda z: self.add(z, {CONSTANT: -UNIT}),
            Joint: self._branch,
            Within: lambda values: {CONSTANT: values},
            Undefined: undefined,
        }
        for kind in (sp.sech, sp.asinh, sp.acos, sp.acosh, sp.loggamma, sp.besseli, sp.Shi):
            self.operations[kind] = self._unless_settled(kind, self.operations[kind])

    def run(self, program: Program, forms: Iterable[Form], values: Sequence[tuple[int, Growth]]) -> Growth:
        """The program, given its leaves with intervals for coefficients, and each axis with its value."""
        lifted = ({key: self.add({}, {CONSTANT: c}) for key, c in form.items()} for form in forms)
        leaves = [evaluated(form, values, self.add, self.multiply) for form in lifted]
        result = program.attempt(self.operations, leaves)
        return {CONSTANT: LINE} if result is None else result

    def integral(self, z: Growth) -> arb:
        """An upper bound on the integral of |z| over the half-line."""
        total = arb(0)
        for scale, c in z.items():
            if not c.is_bounded():
                return INF
            slope = self._slope(scale)
            area = self._at_start(scale) * self.start / (-1 - slope) if slope < -1 else self._area(scale)
            total += c.size() * area
        return total.upper() if total.is_finite() else INF

    def signed_integral(self, z: Growth) -> arb:
        """An enclosure of the integral of z. It is narrow if the leading coefficients are."""
        total = arb(0)
        for scale, c in z.items():
            total += arb(0, 1) * self.integral({scale: c}) if scale.rate else c.ball() * self._area(scale)
        return total

    def _area(self, scale: Scale) -> arb:
        """The integral of t**power * log(t)**log_power, where it converges."""
        logs = exact_ball(scale.log_power + 1)
        if scale.rate or (scale.power, scale.log_power) >= (-1, -1):
            return arb.nan()
        if scale.power == -1:
            return self._log_start**logs / -logs
        excess = exact_ball(-1 - scale.power)
        return (excess * self._log_start).gamma_upper(logs) / excess**logs if excess > 0 else arb.nan()

    def diverges(self, z: Growth) -> bool:
        """Whether |z| is proved not to be integrable."""
        scale, c = self._collapse(z)
        return c.sign() != 0 and scale.rank() >= Scale(power=-1, log_power=-1).rank()

    def _slope(self, scale: Scale) -> arb:
        """An upper bound on d log(scale) / d log(t), so that scale <= its start * (t / T)**slope."""
        if scale.rate > 0:
            return INF
        slope = exact_ball(scale.power) + exact_ball(max(scale.log_power, 0)) / self._log_start
        if scale.rate:
            slope += exact_ball(scale.rate * scale.order) * self.start ** exact_ball(scale.order)
        return slope.upper()

    def _at_start(self, scale: Scale) -> arb:
        exponent = (
            exact_ball(scale.power) * self._log_start + exact_ball(scale.log_power) * self._log_start.log()
        )
        if scale.rate:
            exponent += exact_ball(scale.rate) * self.start ** exact_ball(scale.order)
        return exponent.upper().exp()

    def _scale_range(self, scale: Scale) -> Interval:
        if scale not in self._ranges:
            inverse = scale.raised(-1)
            self._ranges[scale] = Interval.between(
                1 / self._at_start(inverse) if self._slope(inverse) <= 0 else 0,
                self._at_start(scale) if self._slope(scale) <= 0 else INF,
            )
        return self._ranges[scale]

    def _range(self, z: Growth) -> Interval:
        termwise = ZERO
        for scale, c in z.items():
            termwise += c * self._scale_range(scale)
        if len(z) < 2:
            return termwise
        scale, c = self._collapse(z)
        return termwise.meet(c * self._scale_range(scale))

    def _times(self, a: Scale, b: Scale) -> tuple[Scale, Interval]:
        """The product as a scale and a factor. A slower exponential is absorbed into the faster."""
        if a.order < b.order:
            a, b = b, a
        rate, factor = a.rate, ONE
        if a.order == b.order:
            rate += b.rate
        elif b.rate:
            factor = UNIT
            if b.rate > 0:
                rate += b.rate * _fraction((self.start ** exact_ball(b.order - a.order)).upper())
        return Scale(a.order if rate else 0, rate, a.power + b.power, a.log_power + b.log_power), factor

    def _relative(self, small: Scale, large: Scale) -> Interval:
        ratio, factor = self._times(small, large.raised(-1))
        return factor * self._scale_range(ratio)

    def _collapse(self, z: Growth) -> tuple[Scale, Interval]:
        if len(z) < 2:
            return next(iter(z.items()), (CONSTANT, ZERO))
        top = max(z, key=Scale.rank)
        total = ZERO
        for scale, c in z.items():
            total += c * self._relative(scale, top)
        return top, total

    def _single(self, z: Growth) -> Growth:
        return dict([self._collapse(z)]) if z else z

    def add(self, a: Growth, b: Growth) -> Growth:
        total = a | {scale: a[scale] + c if scale in a else c for scale, c in b.items()}
        total = {scale: c for scale, c in total.items() if not c.is_zero()}
        if len(total) <= _MAX_TERMS:
            return total
        ordered = sorted(total.items(), key=lambda term: term[0].rank(), reverse=True)
        return dict([*ordered[: _MAX_TERMS - 1], self._collapse(dict(ordered[_MAX_TERMS - 1 :]))])

    def multiply(self, a: Growth, b: Growth) -> Growth:
        total: Growth = {}
        for left, c in a.items():
            for right, d in b.items():
                scale, factor = self._times(left, right)
                total = self.add(total, {scale: c * d if factor is ONE else c * d * factor})
        return total

    def _integer_power(self, z: Growth, n: int) -> Growth:
        if n == 1:
            return z
        scale, c = self._collapse(z)
        if n == 2 and len(z) > 1 and scale == CONSTANT and c.sign():
            return self.multiply(z, z)
        if n in (2, 3) and len(z) > 1 and scale == LOGARITHM and c.sign():
            # As one term it would be known only to within 1 / log(t).
            return reduce(self.multiply, [z] * n)
        if n < 0 and not c.sign():
            return {CONSTANT: integer_power(self._range(z), n)}
        return self.add({}, {scale.raised(n): integer_power(c, n)})

    def _power(self, z: Growth, exponent: Growth, written: sp.Expr) -> Growth:
        scale, c = self._collapse(z)
        p = self._range(exponent)
        if p.sign() < 0 and c.sign() <= 0:
            scale, c = CONSTANT, self._range(z)
        value = self._intervals["power"](c, p, written)
        if not written.free_symbols:
            return self.add({}, {scale.raised(exact(written)): value})
        return self.multiply({CONSTANT: value}, self._exp(self.multiply(exponent, self._log({scale: ONE}))))

    def _small(self, z: Growth) -> Growth | None:
        """z as one term, if it tends to 0 and stays within 1/2."""
        if all(scale.rank() < CONSTANT.rank() for scale in z) and self._range(z).size() <= 0.5:
            return self._single(z)
        return None

    def _exp(self, z: Growth) -> Growth:
        if (small := self._small(z)) is not None:
            return self.add(_UNIT_GROWTH, _scaled(small, 0.75, 1.3))
        growing = {scale: c for scale, c in z.items() if scale.rank() > CONSTANT.rank()}
        rest = {scale: c for scale, c in z.items() if scale not in growing}
        bounded = self._intervals[sp.exp](self._range(rest))
        scale, c = self._collapse(growing)
        if c.is_zero():
            return {CONSTANT: bounded}
        if scale != LOGARITHM and (scale.rate or scale.log_power):
            # Compare with a scale whose exponential can be written down.
            simple = Scale(power=3 if scale.rate else scale.power) if scale.rate or scale.power else LOGARITHM
            if c.hi > 0 and not scale.rate and (scale.power or scale.log_power > 1):
                simple = Scale(power=scale.power + Fraction(1, 4))
            scale, c = simple, c * self._relative(scale, simple)
        if c.hi.is_zero() or not 1 / _LARGEST_RATE < abs(c.hi) < _LARGEST_RATE:
            return {CONSTANT: self._intervals[sp.exp](self._range(z))}
        rate = _fraction(c.hi)
        result = Scale(power=rate) if scale == LOGARITHM else Scale(scale.power, rate)
        return {result: bounded if c.lo == c.hi else bounded * UNIT}

    def _log(self, z: Growth) -> Growth:
        if (small := self._small(self.add(z, _negate(_UNIT_GROWTH)))) is not None:
            return _scaled(small, 0.8, 1.4)
        scale, c = self._collapse(z)
        if c.sign() <= 0:
            whole = self._range(z)
            if whole.sign() <= 0 or whole.is_bounded() or not c.is_bounded():
                return {CONSTANT: self._intervals[sp.log](whole)}
            # Between the logarithms of its least value and of its upper envelope.
            least = {CONSTANT: self._intervals[sp.log](Interval.of(whole.lo))}
            return self._hull(least, self._log({scale: Interval.of(c.hi)}))
        # log(log(t)) lies between 0 and log(t).
        logarithm = Interval.of(exact_ball(scale.power)) + UNIT * Interval.of(exact_ball(scale.log_power))
        result = self.add({CONSTANT: self._intervals[sp.log](c)}, {LOGARITHM: logarithm})
        return self.add(result, {Scale(power=scale.order): Interval.of(exact_ball(scale.rate))})

    def _by_range(self, kind: Any) -> Callable[..., Growth]:
        return lambda *args: {CONSTANT: self._intervals[kind](*map(self._range, args))}

    def _unless_settled(self, kind: Any, rule: Callable[..., Growth]) -> Callable[..., Growth]:
        """A rule that is right only to a factor gives way to the range, where that has one sign."""

        def function(*args: Growth) -> Growth:
            if self._range(args[-1]).is_bounded():
                values = self._by_range(kind)(*args)
                if values[CONSTANT].is_bounded() and values[CONSTANT].sign():
                    return values
            try:
                return rule(*args)
            except MaybeUndefined:
                return self._by_range(kind)(*args)

        return function

    def _odd(
        self, kind: Any, otherwise: Callable[[Growth], Growth] | None = None, most: float = 1.2
    ) -> Callable[..., Growth]:
        def function(z: Growth) -> Growth:
            # On [-1/2, 1/2] each of these functions is between 0.8 and `most` times its argument.
            if (small := self._small(z)) is not None:
                return _scaled(small, 0.8, most)
            return (otherwise or self._by_range(kind))(z)

        return function

    def _half_sum(self, z: Growth, sign: int) -> Growth:
        return self.add(_scaled(self._exp(z), 0.5, 0.5), _scaled(self._exp(_negate(z)), sign / 2, sign / 2))

    def _escape(self, z: Growth) -> int:
        """The sign of z if it has one and is unbounded, else 0."""
        whole = self._range(z)
        return 0 if whole.is_bounded() else whole.sign()

    def _logistic(self, z: Growth) -> Growth:
        side = self._escape(z)
        if side > 0:
            return self.add(_UNIT_GROWTH, _scaled(self._exp(_negate(z)), -1, -0.5))
        return _scaled(self._exp(z), 0.5, 1) if side else self._by_range(Logistic)(z)

    def _tanh(self, z: Growth) -> Growth:
        return self.add(_scaled(self._logistic(_scaled(z, 2, 2)), 2, 2), _negate(_UNIT_GROWTH))

    def _softplus(self, z: Growth) -> Growth:
        if side := self._escape(z):
            excess = _scaled(self._exp(_negate(z) if side > 0 else z), 0.5, 1)
            return self.add(z, excess) if side > 0 else excess
        if self._range(z).hi.is_finite():
            return self._by_range(Softplus)(z)
        return self.add(self._larger(z, {}), {CONSTANT: UNIT})

    def _erfc(self, z: Growth) -> Growth:
        side = self._escape(z)
        if not side:
            return self._by_range(sp.erfc)(z)
        # For z >= 0, (1 + z) exp(z^2) erfc(z) lies in [0.5, 1.2], by the classical bounds on Mills' ratio.
        mills = self._integer_power(self.add(_UNIT_GROWTH, self.magnitude(z)), -1)
        tail = _scaled(self.multiply(self._exp(_negate(self._integer_power(z, 2))), mills), 0.5, 1.2)
        return tail if side > 0 else self.add({CONSTANT: Interval.of(arb(2))}, _negate(tail))

    def _log_erfc(self, z: Growth) -> Growth:
        if self._range(z).hi.is_finite():
            return self._by_range(LogErfc)(z)
        # From the same bound, with log(1 + z) <= z. Where z < 0 the value is in [0, 0.7].
        part = self._larger(z, {})
        slack = self.add(_scaled(self._single(part), -1, 0), {CONSTANT: Interval.between(-0.7, 0.7)})
        return self.add(slack, _negate(self._integer_power(part, 2)))

    def _atanh(self, z: Growth) -> Growth:
        above, below = (self._log(self.add(_UNIT_GROWTH, part)) for part in (z, _negate(z)))
        return _scaled(self.add(above, _negate(below)), 0.5, 0.5)

    def _asinh(self, z: Growth) -> Growth:
        if side := self._escape(z):
            # For z >= 0, it lies between log(1 + z) and that plus log(2).
            size = self.add(
                self._log(self.add(_UNIT_GROWTH, self.magnitude(z))), _scaled(_UNIT_GROWTH, 0, 0.7)
            )
            return _scaled(size, side, side)
        return _scaled(self._single(z), 0, 1)

    def _by_half_angle(self, kind: Any, gap: Growth) -> Growth:
        """acos(1 - gap) from asin, or acosh(1 + gap) from asinh."""
        return _scaled(self.operations[kind](self.operations["sqrt"](_scaled(gap, 0.5, 0.5))), 2, 2)

    def _airy(self, z: Growth) -> Growth:
        if self._escape(z) <= 0:
            return self._by_range(sp.airyai)(z)
        # For z >= 0, 0 < Ai(z) < exp(-2/3 z^(3/2)).
        exponent = self._integer_power(self.operations["sqrt"](z), 3)
        return _scaled(self._exp(_scaled(exponent, -0.625, -0.625)), 0, 1)

    def _erfi(self, z: Growth) -> Growth:
        if self._range(z).is_bounded():
            return self._by_range(sp.erfi)(z)
        # Dawson's integral D is below 0.55, and z D(z) below 0.65.
        decay = self._integer_power(self.add(_UNIT_GROWTH, self.magnitude(z)), -1)
        return _scaled(self.multiply(self._exp(self._integer_power(z, 2)), decay), -1.4, 1.4)

    def _erfinv(self, z: Growth) -> Growth:
        if self._range(z).size() < 1:
            return self._by_range(sp.erfinv)(z)
        # erfc(w) <= exp(-w^2) for w >= 0.
        square = _negate(self._log(self.add(_UNIT_GROWTH, _negate(self.magnitude(z)))))
        return _scaled(self.operations["sqrt"](self.magnitude(square)), -1, 1)

    def _lambert(self, z: Growth) -> Growth:
        whole = self._range(z)
        if whole.lo >= 3 and not whole.is_bounded():
            # W = log(z) - log(W), where 0 <= log(W) <= W / e.
            return _scaled(self._log(z), 0.7, 1)
        values = self._intervals[sp.LambertW](whole)
        if self._small(z) is None and whole.is_bounded():
            return {CONSTANT: values}
        return self.multiply(z, {CONSTANT: self._intervals[sp.exp](-values)})

    def _gamma(self, z: Growth, power: int) -> Growth:
        """gamma(z)**power, for a power of 1 or -1."""
        by_range = self._by_range(sp.gamma if power > 0 else ReciprocalGamma)
        if self._escape(z) > 0:
            return self._exp(_scaled(self._log_gamma(z), power, power))
        if self._escape(z) < 0 and power < 0:
            # The reflection formula.
            return _scaled(self._gamma(self.add(_UNIT_GROWTH, _negate(z)), 1), -1, 1)
        if self._small(z) is not None:
            return self.multiply(by_range(self.add(z, _UNIT_GROWTH)), self._integer_power(z, -power))
        return by_range(z)

    def _log_gamma(self, z: Growth) -> Growth:
        if self._escape(z) > 0:
            # Stirling's formula, whose remainder lies between 0 and 1 / (12 z).
            main = self.multiply(self.add(z, _scaled(_UNIT_GROWTH, -0.5, -0.5)), self._log(z))
            rest = Interval.between(0.918, 0.919 + 1 / (12 * self._range(z).lo))
            return self.add(self.add(main, _negate(z)), {CONSTANT: rest})
        # For z > 0, log(gamma(1 + z)) lies between -1/8 and z^2.
        shifted = self._hull({CONSTANT: Interval.of(arb(-0.125))}, self._integer_power(z, 2))
        return self.add(shifted, _negate(self._log(z)))

    def magnitude(self, z: Growth) -> Growth:
        whole = self._range(z)
        if whole.lo >= 0 or whole.hi <= 0:
            return z if whole.lo >= 0 else _negate(z)
        return {scale: abs(c) for scale, c in self._single(z).items()}

    def _hull(self, a: Growth, b: Growth) -> Growth:
        return self.add({}, {scale: a.get(scale, ZERO).hull(b.get(scale, ZERO)) for scale in a | b})

    def _larger(self, a: Growth, b: Growth) -> Growth:
        difference = self.add(a, _negate(b))
        whole = self._range(difference)
        if whole.lo >= 0 or whole.hi <= 0:
            return a if whole.lo >= 0 else b
        first, second = self._range(a), self._range(b)
        largest = self._intervals[Larger](first, second)
        if largest.is_bounded():
            return {CONSTANT: largest}
        if first.is_bounded():
            b, difference = a, _negate(difference)
        scale, c = self._collapse(difference)
        return self.add(b, {scale: self._intervals[Larger](c, ZERO)})

    def _branch(self, condition: Growth, *branches: Growth | None) -> Growth:
        leading = self._collapse(condition)[1]
        values = leading if leading.sign() else self._range(condition)
        return reduce(self._hull, possible_branches(values, branches))
