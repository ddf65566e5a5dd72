"""Slowly decaying tails that oscillate, integrated by parts until what is left decays quickly.

If g is smooth beyond A and its derivatives tend to 0, the integral of g(x) cos(wx + c) over (A, oo) is a
sum of values at A, plus that of g^(n)(x) / w**n times another such cosine, which is bounded.
"""

import itertools
from collections.abc import Iterator

import sympy as sp
from flint import arb
from sympy.simplify.fu import TR8

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate, Method, exactly, total
from verify.engine.quadrature.bounds.gauss import log2
from verify.engine.quadrature.bounds.general import General
from verify.engine.quadrature.bounds.tails import Tails
from verify.engine.quadrature.integrand.coefficients import accurate_ball
from verify.engine.quadrature.integrand.nodes import Switch, involves, substituted
from verify.engine.quadrature.integrand.program import affine_form
from verify.engine.quadrature.regions.limits import Range, is_real_on, value_range
from verify.engine.quadrature.regions.pieces import first_switch, hazards

_MAX_DERIVATIVES = 200
_MAX_TERMS = 1000
# A tail that matters beyond this many radians is not worth integrating turn by turn.
_LONG = 2**13


def oscillatory(expr: sp.Expr, axis: Range, deadline: Deadline, improper: bool) -> Method | None:
    """Unless `improper`, the integral must converge absolutely, as a mean or a double integral must."""
    x = axis.variable
    waves = [wave for wave in expr.atoms(sp.sin, sp.cos) if involves(wave, x)]
    forms = [affine_form(wave.args[0], [x]) for wave in waves]
    if not (waves and axis.open_sides and all(form and form[1] != 0 for form in forms)):
        return None
    slowest = min(log2(accurate_ball(form[1], 64)) for form in forms if form)
    tails = Tails(expr, [axis], deadline)
    near, far = (max(tails.least, int(log2(arb(turns)) - slowest)) for turns in (16, _LONG))
    if tails.bound(far) < tails.bound(near).min(arb(1)) * arb((1, -200)) or tails.bound(far) == 0:
        return None
    if not improper and tails.first_finite() is None:
        return None

    def method(bits: int) -> Estimate:
        exponent = max(tails.least, int(log2(arb(16 * bits)) - slowest))
        low, high = axis.truncated(exponent)
        core = General(expr, [Range(x, low, high)], deadline)(bits)
        parts = [core]
        for side in axis.open_sides:
            tail = Range(x, sp.Integer(2) ** exponent, sp.oo)
            for amplitude, wave in _waves(_smooth(expr.xreplace({x: side * x}), tail), x):
                if wave == 1:
                    parts.append(General(amplitude, [tail], deadline)(bits))
                else:
                    parts.append(_by_parts(amplitude, wave, exponent, x, bits, core.mass, deadline))
        return total(parts)

    return method


def _smooth(expr: sp.Expr, tail: Range) -> sp.Expr:
    """The one formula that `expr` has on the tail, with no singularity there."""
    while isinstance(switch := first_switch(expr), Switch):
        if not (sign := value_range(switch.condition, [tail]).sign()):
            raise Undecided("the tail has kinks")
        expr = expr.xreplace({switch: switch.branch(sign)})
    signs = [value_range(hazard.condition, [tail]).sign() for hazard in hazards(expr, (tail.variable,))]
    if (
        switch is not None
        or not all(signs)
        or expr.has(sp.gamma, sp.polygamma)
        or not is_real_on(expr, [tail])
    ):
        raise Undecided("the tail may be singular")
    return expr


def _waves(expr: sp.Expr, x: sp.Symbol) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Pairs of an amplitude and one sine, one cosine or 1."""
    names = {wave: sp.Dummy() for wave in expr.atoms(sp.sin, sp.cos) if involves(wave, x)}
    lifted = expr.xreplace(names)
    if not names:
        yield expr, sp.S.One
        return
    if not lifted.is_polynomial(*names.values()):
        raise Undecided("the tail is not a polynomial in sines and cosines")
    for powers, amplitude in sp.Poly(lifted, *names.values(), domain="EX").terms():
        mixture = sp.S.One
        for wave in (wave for wave, power in zip(names, powers, strict=True) for _ in range(power)):
            mixture = sp.Add(*(TR8(term * wave) for term in sp.Add.make_args(mixture))).expand(
                power_exp=False
            )
        for term in sp.Add.make_args(mixture):
            scale, wave = term.as_independent(x, as_Add=False)
            yield scale * amplitude, wave


def _by_parts(
    amplitude: sp.Expr, wave: sp.Expr, exponent: int, x: sp.Symbol, bits: int, mass: arb, deadline: Deadline
) -> Estimate:
    form = affine_form(wave.args[0], [x]) if isinstance(wave, sp.sin | sp.cos) else None
    if form is None:
        raise Undecided("the tail is not a sum of waves")
    start, frequency = sp.Integer(2) ** exponent, form[1]
    terms: list[Estimate] = []
    for _ in range(_MAX_DERIVATIVES):
        tails = Tails(amplitude, [Range(x, sp.S.One, sp.oo)], deadline)
        if not tails.vanishes() or len(sp.Add.make_args(amplitude)) > _MAX_TERMS:
            break
        rest = tails.bound(exponent) * abs(accurate_ball(frequency, 64)) ** -len(terms)
        if rest <= mass * arb((1, -bits - 2)):
            return total(terms).widened(rest)
        wave = -wave.diff(x) / frequency**2
        terms.append(exactly(accurate_ball(-substituted(amplitude * wave, {x: start}), bits + GUARD_BITS)))
        amplitude = sp.Add(*(_distributed(-term.diff(x)) for term in sp.Add.make_args(amplitude)))
    raise Undecided("the tail oscillates, and its amplitude does not decay smoothly")


def _distributed(term: sp.Expr) -> sp.Expr:
    """Multiply out sums, but leave denominators alone."""
    if term.is_Add:
        return sp.Add(*map(_distributed, term.args))
    factors = [sp.Add.make_args(factor) for factor in sp.Mul.make_args(term)]
    return sp.Add(*(sp.Mul(*choice) for choice in itertools.product(*factors)))
