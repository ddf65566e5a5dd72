"""How an integrand can vary, on one cell, as its parameters go straight from their centre to any point.

Along such a path s in [0, 1], a jet encloses the value and its first two derivatives in s. A switch
spoils the derivatives only at points whose path it crosses. They are its zone, whose share of the cell
is at most the condition's reach along the path over its least slope across the cell.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any, NamedTuple

import sympy as sp
from flint import arb

from verify.engine.intervals import LINE, ONE, SIGNED_UNIT, ZERO, Interval
from verify.engine.quadrature.integrand.nodes import (
    Branch,
    Floor,
    Joint,
    Larger,
    Magnitude,
    Undefined,
    Within,
    differentiated,
)
from verify.engine.quadrature.integrand.program import Form, Program, Sides, form_range
from verify.engine.quadrature.integrand.real_ranges import ON_INTERVALS, possible_branches, undefined

_INTERVALS = ON_INTERVALS[False]
_HALF, _TWO = Interval.of(arb(0.5)), Interval.rational(2)
_Z = sp.Dummy("z")
# The share of the cell in each switch's zone.
Zones = dict[object, arb]


class Jet(NamedTuple):
    value: Interval
    # The derivative along an axis of the cell. Only switches ask for it.
    slope: Callable[[int], Interval]
    moves: bool = False
    first: Interval = ZERO
    second: Interval = ZERO
    kinks: Zones = {}
    jumps: Zones = {}
    # It may jump from one point of the cell to another.
    torn: bool = False

    def change(self) -> Interval:
        """The mean over the cell of f(1) - f(0)."""
        spread = self.value - self.value
        return (self.first + _share(self.jumps) * spread).meet(spread)

    def remainder(self) -> Interval:
        """The mean of f(1) - f(0) - f'(0)."""
        bent = self.first - self.first
        smooth = (self.second * _HALF).hull(ZERO).meet(bent)
        return (
            smooth + _share(self.kinks) * bent + _share(self.jumps) * (self.value - self.value - self.first)
        )


def _share(zones: Zones) -> Interval:
    return Interval.between(0, sum(zones.values(), arb(0)).min(arb(1))) if zones else ZERO


def jet_on(program: Program, sides: Sides) -> Jet | None:
    """None if the integrand may be undefined."""

    def slope(form: Form, axis: int) -> Interval:
        bit = 1 << axis
        return form_range({0: arb(0)} | {key ^ bit: c for key, c in form.items() if key & bit}, sides)

    widths = [high - low for low, high in sides]
    switches: dict[Any, Any] = {
        Branch: _branch,
        Joint: _joint,
        Larger: _larger,
        Magnitude: _magnitude,
        Floor: _floor,
    }
    operations = _SMOOTH | {kind: partial(rule, widths) for kind, rule in switches.items()}
    return program.attempt(
        operations, [Jet(form_range(f, sides), partial(slope, f)) for f in program.forms()]
    )


def _joined(a: Jet, b: Jet, value: Interval, slope: Callable[[int], Interval], *derivatives: Interval) -> Jet:
    first, second = derivatives or (ZERO, ZERO)
    return Jet(
        value,
        slope,
        a.moves or b.moves,
        first,
        second,
        a.kinks | b.kinks,
        a.jumps | b.jumps,
        a.torn or b.torn,
    )


def _add(a: Jet, b: Jet) -> Jet:
    derivatives = (a.first + b.first, a.second + b.second) if a.moves or b.moves else ()
    return _joined(a, b, a.value + b.value, lambda k: a.slope(k) + b.slope(k), *derivatives)


def _negated(a: Jet) -> Jet:
    return a._replace(value=-a.value, slope=lambda k: -a.slope(k), first=-a.first, second=-a.second)


def _multiply(a: Jet, b: Jet) -> Jet:
    a, b = (a, b) if a.moves else (b, a)
    first, second = (a.first * b.value, a.second * b.value) if a.moves else (ZERO, ZERO)
    if b.moves:
        first += b.first * a.value
        second += b.second * a.value + _TWO * a.first * b.first
    return _joined(
        a, b, a.value * b.value, lambda k: a.slope(k) * b.value + b.slope(k) * a.value, first, second
    )


@cache
def _derivative(kind: Any, constant: Any, order: int) -> Program:
    """`constant` is the exponent of a power, or the order of a function that has one."""
    function = _Z**constant if isinstance(kind, str) else kind(*constant, _Z)
    for _ in range(order):
        function = differentiated(function, _Z)
    return Program(function, [_Z])


def _derivative_on(kind: Any, constant: Any, order: int, z: Interval) -> Interval:
    program = _derivative(kind, constant, order)
    leaves = [
        Interval.of(f[0]) + Interval.of(f[1]) * z if 1 in f else Interval.of(f[0]) for f in program.forms()
    ]
    return program.attempt(_INTERVALS, leaves) or LINE


def _chained(z: Jet, value: Interval, derivative: Callable[[int, Interval], Interval]) -> Jet:
    def slope(axis: int) -> Interval:
        return derivative(1, z.value) * z.slope(axis)

    if not z.moves:
        return z._replace(value=value, slope=slope)
    rate = derivative(1, z.value)
    second = rate * z.second + derivative(2, z.value) * z.first**2
    return z._replace(value=value, slope=slope, first=rate * z.first, second=second)


def _function(kind: Any, *args: Jet) -> Jet:
    order = tuple(round(float(arg.value.lo)) for arg in args[:-1])
    value = _INTERVALS[kind](*(arg.value for arg in args))
    return _chained(args[-1], value, partial(_derivative_on, kind, order))


def _power(z: Jet, exponent: Any, value: Interval) -> Jet:
    if z.moves and exponent < 0 and z.value.holds_zero():
        # For some parameters it could be undefined on the whole cell.
        undefined()
    return _chained(z, value, partial(_derivative_on, "power", exponent))


def _parameter(values: Interval) -> Jet:
    return Jet(values, lambda _: ZERO, True, Interval.of(values.hi - values.lo) * _HALF * SIGNED_UNIT)


_SMOOTH: dict[Any, Callable[..., Jet]] = {
    **{kind: partial(_function, kind) for kind in _INTERVALS},
    "add": _add,
    "multiply": _multiply,
    "log1p": lambda z: _function(sp.log, z._replace(value=z.value + ONE)),
    "integer_power": lambda z, n: _power(z, n, _INTERVALS["integer_power"](z.value, n)),
    "sqrt": lambda z: _power(z, sp.S.Half, _INTERVALS["sqrt"](z.value)),
    "power": lambda z, p, exact: _power(z, exact, _INTERVALS["power"](z.value, p.value, exact)),
    Within: _parameter,
    Undefined: undefined,
}


def _zone(condition: Jet, widths: Sequence[arb], levels: arb | int = 1) -> Zones:
    """Where the condition can reach one of some `levels` along the path."""
    if not condition.moves:
        return {}
    share = arb(1)
    for axis, width in enumerate(widths) if condition.first.is_bounded() and not condition.torn else ():
        # An unbounded slope may keep its sign across a pole.
        if (slope := condition.slope(axis)).is_bounded() and slope.sign():
            share = min(share, (2 * levels * condition.first.size() / (abs(slope).lo * width)).upper())
    return {object(): share}


def _either(a: Jet, b: Jet) -> Jet:
    derivatives = a.first.hull(b.first), a.second.hull(b.second)
    return _joined(a, b, a.value.hull(b.value), lambda k: a.slope(k).hull(b.slope(k)), *derivatives)


def _switched(widths: Sequence[arb], condition: Jet, branches: Sequence[Jet], continuous: bool) -> Jet:
    if len(branches) == 1:
        return branches[0]
    jet, zone = reduce(_either, branches), _zone(condition, widths)
    return jet._replace(
        moves=jet.moves or condition.moves,
        kinks=jet.kinks | zone if continuous else jet.kinks,
        jumps=jet.jumps | condition.jumps | ({} if continuous else zone),
        torn=jet.torn or condition.torn or not continuous,
    )


def _branch(widths: Sequence[arb], condition: Jet, *branches: Jet | None) -> Jet:
    return _switched(widths, condition, possible_branches(condition.value, branches), False)


def _joint(widths: Sequence[arb], condition: Jet, *branches: Jet | None) -> Jet:
    return _switched(widths, condition, possible_branches(condition.value, branches), True)


def _larger(widths: Sequence[arb], a: Jet, b: Jet) -> Jet:
    gap = _add(a, _negated(b))
    if gap.value.sign():
        return a if gap.value.sign() > 0 else b
    return _switched(widths, gap, (a, b), True)._replace(value=a.value.maximum(b.value))


def _magnitude(widths: Sequence[arb], z: Jet) -> Jet:
    if z.value.sign():
        return z if z.value.sign() > 0 else _negated(z)
    return _switched(widths, z, (z, _negated(z)), True)._replace(value=abs(z.value))


def _floor(widths: Sequence[arb], z: Jet) -> Jet:
    value = _INTERVALS[Floor](z.value)
    if value.is_point():
        return Jet(value, lambda _: ZERO)
    zone = _zone(z, widths, value.hi - value.lo) if value.is_bounded() else {object(): ONE.hi}
    return Jet(value, lambda _: ZERO, z.moves, jumps=z.jumps | zone, torn=True)
