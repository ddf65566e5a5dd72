"""Families of laws and activations that meet the papers' assumptions, for the search for a counterexample."""

from collections.abc import Sequence
from random import Random
from typing import Any

import sympy as sp

from verify.engine.laws import Disk
from verify.logic.kernel.reading import read
from verify.logic.language import RandomVector, WithSlope
from verify.logic.models.assignment import GAUSSIAN
from verify.logic.models.registry import FAMILIES
from verify.neuron.auxiliary import Monotone, Spread
from verify.neuron.definitions import Sigmoidal, Unbounded, WellBehaved

_T, _PLANE = sp.Symbol("t", real=True), sp.symbols("x_1 x_2", real=True)


def _up_to(bound: Any, parameter: sp.Expr) -> sp.Expr:
    return bound * sp.Min(parameter, 1)


def _well_behaved(rng: Random, dimension: int, p: Any) -> Sequence[Any]:
    if dimension == 2 and rng.random() < 0.5:
        return [Disk(*_PLANE), _up_to(sp.Rational(1, 13), p.L), _up_to(sp.Rational(7, 5), p.R)]
    floor, radius = map(sp.Rational, rng.choice([("1/18", "1"), ("1/10", "1/2"), ("1/400", "2")]))
    return [GAUSSIAN, _up_to(floor, p.L), _up_to(radius, p.R)]


def _spread(rng: Random, dimension: int, p: Any) -> Sequence[Any]:
    if dimension == 2 and rng.random() < 0.8:
        radius = sp.Rational(rng.choice(["1/10", "1", "3", "10", "100"]))
        return [Disk(_PLANE[0], _PLANE[1], radius), _up_to(radius, p.A), _up_to(1 / (sp.pi * radius**2), p.B)]
    return [GAUSSIAN, _up_to(1, p.A), _up_to(sp.Rational(1, 11), p.B)] if dimension >= 2 else []


def _sigmoidal(rng: Random, dimension: int, p: Any) -> Sequence[Any]:
    """A ramp of any height. Its slope is at most 3 exp(-|t|) times that."""
    ramp, slope = sp.Max(-1, sp.Min(1, _T)), sp.Piecewise((1, abs(_T) <= 1), (0, True))
    functions = [sp.Lambda(_T, p.H * part) for part in (ramp, slope)]
    return [*functions, _up_to(p.H, p.T), _up_to(1, p.M), 3 * p.H + _up_to(1, p.X) * rng.randrange(2)]


def _unbounded(rng: Random, dimension: int, p: Any) -> Sequence[Any]:
    """A leaky ReLU of any slope."""
    leak = _up_to(p.H, p.K) * rng.randrange(2)
    value, slope = leak * _T + (p.H - leak) * sp.Max(_T, 0), sp.Piecewise((p.H, _T >= 0), (leak, True))
    return [sp.Lambda(_T, value), sp.Lambda(_T, slope), _up_to(p.H, p.A), p.H * sp.Max(p.L, 1)]


def _monotone(rng: Random, dimension: int, p: Any) -> Sequence[Any]:
    """A line, or a line that is flatter to the left of a knot or outside an interval."""
    leak, kind = _up_to(p.H, p.K) * int(rng.random() < 0.8), rng.randrange(4)
    line, reach = (_T, sp.true), 1 + p.A
    hinge, ramp = (sp.Max(_T, p.x), _T >= p.x), (sp.Max(-reach, sp.Min(reach, _T)), abs(_T) <= reach)
    steep, inside = [line, hinge, line, ramp][kind]
    value, slope = leak * _T + (p.H - leak) * steep, sp.Piecewise((p.H, inside), (leak, True))
    return [sp.Lambda(_T, sp.expand(value)), sp.Lambda(_T, slope), p.H * sp.Max(p.L, 1)]


_x, _sigma = RandomVector("x"), WithSlope("sigma")
FAMILIES[read(WellBehaved(_x, 1, 1)).data] = _well_behaved
FAMILIES[read(Spread(_x, 1, 1)).data] = _spread
FAMILIES[read(Sigmoidal(_sigma, 1, 1, 1)).data] = _sigmoidal
FAMILIES[read(Unbounded(_sigma, 1, 1)).data] = _unbounded
FAMILIES[read(Monotone(_sigma, 1)).data] = _monotone
