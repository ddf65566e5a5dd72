"""`expect` and `integrate`: raise the working precision until the digits asked for are certified."""

import math
import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol

import sympy as sp
from flint import arb, ctx

from verify.engine.budget import DEFAULT_SECONDS, Deadline, time_budget
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, total
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.integrand.nodes import BadIntegral
from verify.engine.quadrature.integrand.rewrite import normalise
from verify.engine.quadrature.methods import method
from verify.engine.quadrature.regions.limits import Range, internal_variables, over_box
from verify.engine.quadrature.shortcuts.dirac import without_deltas

MAX_DIGITS = 1000
# How many digits of cancellation beyond those asked for are followed before a value is called zero.
_CANCELLATION = {1: 120, 2: 35}


class Measure(Protocol):
    """What `expect` needs of a law."""

    def weighted(self, expr: Any) -> tuple[sp.Expr, list[Range]]: ...


def expect(expr: Any, law: Measure, digits: int = 30, seconds: float = DEFAULT_SECONDS) -> Enclosure:
    """A proven enclosure of the mean of `expr` under `law`, to `digits` significant digits.

    A condition such as `x > 1` stands for its indicator, and a float for its exact value. A mean that
    cannot be told from zero comes back as 0 ± 10**-k with k >= digits. Anything else that cannot be
    certified within `seconds` raises `Undecided`, which names the cause.
    """
    if not hasattr(law, "weighted"):
        raise TypeError(f"expected a law such as Gaussian(x), not {law!r}")
    return _certify(lambda: law.weighted(expr), digits, seconds)


def integrate(
    expr: Any, *limits: Sequence[Any], digits: int = 30, seconds: float = DEFAULT_SECONDS
) -> Enclosure:
    """A proven enclosure of the integral over one or two ranges (x, a, b), on the terms of `expect`.

    Ends may be infinite. Those of one range may depend on the other variable, in either order.
    """
    for limit in limits:
        if not isinstance(limit, tuple | list | sp.Tuple) or len(limit) != 3:
            raise TypeError(f"a range is (variable, lower, upper), not {limit!r}")

    def problem() -> tuple[sp.Expr, list[Range]]:
        variables = internal_variables([limit[0] for limit in limits])
        return over_box(normalise(expr, variables), limits, variables)

    return _certify(problem, digits, seconds, improper=len(limits) == 1)


def _certify(
    problem: Callable[[], tuple[sp.Expr, list[Range]]], digits: int, seconds: float, improper: bool = False
) -> Enclosure:
    if isinstance(digits, bool) or not isinstance(digits, numbers.Integral) or not 1 <= digits <= MAX_DIGITS:
        raise BadIntegral(f"digits must be an integer from 1 to the limit of {MAX_DIGITS}, not {digits!r}")
    precision = ctx.prec
    try:
        with time_budget(seconds) as deadline:
            ctx.prec = 256
            return _refine(*problem(), int(digits), deadline, improper)
    except RecursionError:
        raise BadIntegral("the expression is nested beyond the size limit") from None
    finally:
        ctx.prec = precision


def _bits(digits: float) -> int:
    return math.ceil(digits * math.log2(10))


def _refine(expr: sp.Expr, ranges: list[Range], digits: int, deadline: Deadline, improper: bool) -> Enclosure:
    methods = [method(*term, deadline, improper) for term in without_deltas(expr, ranges)]
    # Two more digits make the rounded decimal stable; the rest absorbs a little cancellation.
    wanted = _bits(digits + 2) + 1
    bits, deepest = wanted + 12, _bits(digits + _CANCELLATION[len(ranges)])
    for _ in range(8):
        ctx.prec = bits + 2 * GUARD_BITS
        estimate = total(part(bits) for part in methods)
        value = estimate.value
        if value.is_zero() or value.rel_accuracy_bits() >= wanted:
            return Enclosure.from_ball(value, digits)
        if not value.is_finite():
            bits *= 2
        elif not value.contains(0):
            bits += wanted - value.rel_accuracy_bits() + 16
        elif estimate.mass == 0 and value.abs_upper() < arb(10) ** -digits:
            return _zero(estimate, bits, digits)
        else:
            enough = max(deepest, _bits(digits + 5) + int(log2(estimate.mass)))
            if bits >= enough and value.abs_upper() < arb(10) ** -digits:
                return _zero(estimate, bits, digits)
            bits = max(min(2 * bits + 64, enough), bits + 32) if bits < enough else 2 * bits
        if bits > _bits(3 * MAX_DIGITS):
            break
    raise Undecided(f"{digits} digits are not reached: the integral cancels beyond the precision limit")


def _zero(estimate: Estimate, bits: int, digits: int) -> Enclosure:
    """A round bound, taken from the effort and not from the radius, so that it is the same on every run."""
    size = estimate.value.abs_upper().max(estimate.mass * arb((3, 12 - bits)))
    exponent = max(math.ceil(log2(size) * math.log10(2) + 1e-6), -1000)
    bound = Fraction(10) ** min(-(-exponent // 5) * 5, -digits)
    return Enclosure(-bound, bound, digits)
