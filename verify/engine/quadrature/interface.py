"""`expect` and `integrate`: raise the working precision until the digits asked for are certified."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Protocol

import sympy as sp
from flint import arb, ctx

from verify.engine.budget import DEFAULT_SECONDS, Deadline, time_budget
from verify.engine.enclosure import MAX_BINARY_EXPONENT, Enclosure
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, total
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.integrand.coefficients import is_zero, sign
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Divergent,
    Singular,
    Within,
    involves,
    substituted,
)
from verify.engine.quadrature.integrand.rewrite import as_expression, normalise
from verify.engine.quadrature.methods import Term, term_method, terms
from verify.engine.quadrature.parameters.family import Parameters, over_parameters
from verify.engine.quadrature.regions.limits import (
    Range,
    check_assumptions,
    check_coefficients,
    end_probes,
    internal_variables,
    over_box,
)
from verify.engine.quadrature.shortcuts.smooth import smooth_integral

MAX_DIGITS = 1000
# How many digits of cancellation beyond those asked for are followed before a value is called zero.
_CANCELLATION = {1: 120, 2: 35, 3: 5}
Over = Mapping[sp.Symbol, Sequence[Any]] | None
_FIRST_BITS = 256


class Measure(Protocol):
    """What `expect` needs of a law."""

    variables: tuple[sp.Symbol, ...]

    def weighted(self, expr: Any, parameters: Mapping[sp.Symbol, sp.Expr]) -> tuple[sp.Expr, list[Range]]: ...


def expect(
    expr: Any, law: Measure, digits: int = 30, seconds: float = DEFAULT_SECONDS, *, over: Over = None
) -> Enclosure:
    """A proven enclosure of the mean of `expr` under `law`, to `digits` significant digits.

    A condition such as `x > 1` stands for its indicator, and a float for its exact value. A mean that
    cannot be told from zero comes back as 0 ± 10**-k with k >= digits. Anything else that cannot be
    certified within `seconds` raises `Undecided`, which names the cause.

    With `over={a: (low, high), ...}` the enclosure holds for every value of the parameters in that box.
    """
    if not hasattr(law, "weighted"):
        raise TypeError(f"expected a law such as Gaussian(x), not {law!r}")
    with _working(digits, seconds) as deadline:
        parameters, box = _parameters(over, law.variables)
        value, ranges = law.weighted(expr, parameters)
        _check_over([value], [axis.variable for axis in ranges], box)
        return _enclose(value, ranges, box, int(digits), deadline)


def integrate(
    expr: Any, *limits: Sequence[Any], digits: int = 30, seconds: float = DEFAULT_SECONDS, over: Over = None
) -> Enclosure:
    """A proven enclosure of the integral over one to three ranges (x, a, b), on the terms of `expect`.

    Ends may be infinite. They may depend on the other variables, in any order that nests, and on `over`.
    """
    for limit in limits:
        if not isinstance(limit, tuple | list | sp.Tuple) or len(limit) != 3:
            raise TypeError(f"a range is (variable, lower, upper), not {limit!r}")
    with _working(digits, seconds) as deadline:
        variables, single = internal_variables([limit[0] for limit in limits]), len(limits) == 1 and not over
        if single:
            x, *ends = limits[0]
            if (value := smooth_integral(expr, x, ends, _wanted(digits), deadline)) is not None:
                return Enclosure.from_ball(value, int(digits))
            ctx.prec = _FIRST_BITS
        parameters, box = _parameters(over, list(variables))
        names = variables | parameters
        integrand = normalise(expr, names)
        ends = [as_expression(end) for limit in limits for end in limit[1:]]
        finite = [normalise(end, names) for end in ends if end not in (-sp.oo, sp.oo)]
        _check_over([integrand, *finite], list(variables.values()), box)
        integral = over_box(integrand, limits, names, box)
        if integral[0] == 0:
            # A zero has swallowed the ends, which have to be real all the same.
            for end in finite:
                check_coefficients(end, list(variables.values()), box)
            for probe in end_probes(limits, names, box):
                _enclose(*probe, box, 1, deadline)
        return _enclose(*integral, box, int(digits), deadline, improper=single)


@contextmanager
def _working(digits: int, seconds: float) -> Iterator[Deadline]:
    if (
        isinstance(digits, bool)
        or not isinstance(digits, int | numbers.Integral)
        or not 1 <= digits <= MAX_DIGITS
    ):
        raise BadIntegral(f"digits must be an integer from 1 to the limit of {MAX_DIGITS}, not {digits!r}")
    # The budget comes first: it waits for other threads to leave the engine.
    with time_budget(seconds) as deadline:
        precision, ctx.prec = ctx.prec, _FIRST_BITS
        try:
            yield deadline
        except RecursionError:
            raise BadIntegral("the expression is nested beyond the size limit") from None
        finally:
            ctx.prec = precision


def _parameters(over: Over, variables: Sequence[sp.Symbol]) -> tuple[dict[sp.Symbol, sp.Symbol], Parameters]:
    """A stand-in for each parameter, and the range of each stand-in."""
    if not isinstance(over, Mapping | None):
        raise TypeError(f"`over` maps each parameter to (lower, upper), unlike {over!r}")
    stand_ins: dict[sp.Symbol, sp.Symbol] = {}
    box: dict[sp.Expr, Within] = {}
    for symbol, ends in (over or {}).items():
        if not (
            isinstance(symbol, sp.Symbol) and isinstance(ends, tuple | list | sp.Tuple) and len(ends) == 2
        ):
            raise TypeError(f"`over` maps each parameter to (lower, upper), unlike {symbol!r}: {ends!r}")
        if symbol in variables:
            raise BadIntegral(f"{symbol} is a variable of integration, and cannot be a parameter too")
        low, high = (normalise(end, {}) for end in ends)
        if sign(high - low) < 0:
            raise BadIntegral(f"the range of {symbol} runs from its upper end to its lower end")
        (stand_ins[symbol],) = internal_variables([symbol], first=len(variables) + len(box)).values()
        check_assumptions(symbol, Range(stand_ins[symbol], low, high))
        box[stand_ins[symbol]] = Within(low, high)
    return stand_ins, box


def _fixed(box: Parameters) -> dict[sp.Expr, sp.Expr]:
    return {a: span.args[0] for a, span in box.items() if is_zero(span.args[1] - span.args[0])}


def _check_over(parts: Iterable[sp.Expr], variables: Sequence[sp.Symbol], box: Parameters) -> None:
    fixed = _fixed(box)
    for part in parts if box else ():
        check_coefficients(substituted(part, fixed) if fixed else part, variables, box)


def _enclose(
    expr: sp.Expr,
    ranges: list[Range],
    box: Parameters,
    digits: int,
    deadline: Deadline,
    improper: bool = False,
) -> Enclosure:
    if fixed := _fixed(box):
        expr = substituted(expr, fixed)
    if not (box := {a: span for a, span in box.items() if involves(expr, a)}):
        parts = terms(expr, ranges)
        try:
            return _refine(parts, digits, deadline, improper)
        except Divergent:
            if len(parts) == 1:
                raise
            # The poles of two terms may cancel.
            raise Singular("a term diverges when it is taken alone, so the integral may diverge") from None
    values = over_parameters(expr, ranges, box, _wanted(digits), deadline)
    lower, upper = (Enclosure.from_ball(end) for end in values)
    return Enclosure(lower.lower, upper.upper, digits)


def _bits(digits: float) -> int:
    return math.ceil(digits * math.log2(10))


def _wanted(digits: int) -> int:
    """Two more digits make the rounded decimal stable."""
    return _bits(digits + 2) + 1


def _refine(parts: list[Term], digits: int, deadline: Deadline, improper: bool) -> Enclosure:
    methods = [term_method(part, deadline, improper) for part in parts]
    wanted, dimension = _wanted(digits), min(max(1, *(len(part.ranges) for part in parts)), 3)
    # The spare bits absorb a little cancellation. In space each one is dear.
    bits, deepest = wanted + (12 if dimension < 3 else 8), _bits(digits + _CANCELLATION[dimension])
    for _ in range(8):
        ctx.prec = bits + 2 * GUARD_BITS
        estimate = total(part(bits) for part in methods)
        value = estimate.value
        if value.is_zero() or value.rel_accuracy_bits() >= wanted:
            return Enclosure.from_ball(value, digits)
        if not value.is_finite():
            bits *= 2
        elif not value.contains(0):
            bits += wanted - value.rel_accuracy_bits() + (16 if dimension < 3 else 4)
        elif estimate.mass == 0 and value.abs_upper() < arb(10) ** -digits:
            return _zero(estimate, bits, digits)
        else:
            enough = max(deepest, _bits(digits + 5) + int(log2(estimate.mass)))
            if bits >= enough and value.abs_upper() < arb(10) ** -digits:
                return _zero(estimate, bits, digits)
            bits = max(min(2 * bits + 64, enough), bits + 32) if bits < enough else 2 * bits
        if bits > _bits(3 * MAX_DIGITS):
            break
    if not value.is_finite() or value.abs_upper() > arb((1, MAX_BINARY_EXPONENT)):
        raise Undecided(f"the bound on the integral is beyond the limit of 2**{MAX_BINARY_EXPONENT}")
    raise Undecided(f"{digits} digits are not reached: the integral cancels beyond the precision limit")


def _zero(estimate: Estimate, bits: int, digits: int) -> Enclosure:
    """A round bound, taken from the effort and not from the radius, so that it is the same on every run."""
    size = estimate.value.abs_upper().max(estimate.mass * arb((3, 12 - bits)))
    exponent = max(math.ceil(log2(size) * math.log10(2) + 1e-6), -1000)
    bound = Fraction(10) ** min(-(-exponent // 5) * 5, -digits)
    return Enclosure(-bound, bound, digits)
