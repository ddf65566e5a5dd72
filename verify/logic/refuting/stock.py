"""The functions, fields and sequences that the search tries, as formulas with parameters."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp

from verify.logic.kernel.terms import INTEGER, VECTOR, Sort
from verify.logic.language import Vector, axis, dot, norm
from verify.logic.models.assignment import signature

_T, _K, _U = sp.Symbol("t", real=True), sp.Symbol("k", integer=True), Vector("u")


class Parameters:
    """`p.a` is a real parameter of one object's formula, `p.A` a positive one, and `p.m` an integer."""

    def __init__(self, owner: str) -> None:
        self._owner = owner

    def __getattr__(self, letter: str) -> sp.Symbol:
        kind = "integer" if letter == "m" else "positive" if letter.isupper() else "real"
        return sp.Symbol(f"%{self._owner}.{letter}", **{kind: True})


def _hinge(t: sp.Expr, knot: sp.Expr) -> sp.Expr:
    return sp.Max(t - knot, 0, evaluate=False)


def _step(t: sp.Expr, knot: sp.Expr) -> sp.Expr:
    return sp.Piecewise((1, t >= knot), (0, True))


def _smooth(formula: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    return formula, formula.diff(_T)


# Each gives a function of _T and its slope. The simplest come first.
CURVES: list[Callable[[Any], tuple[sp.Expr, sp.Expr]]] = [
    lambda p: _smooth(p.a * _T + p.b),
    lambda p: (p.a * _T + p.b + p.c * _hinge(_T, p.x), p.a + p.c * _step(_T, p.x)),
    lambda p: _smooth(p.a * _T**2 + p.b * _T + p.c),
    lambda p: (p.a * _hinge(_T, p.x) + p.b, p.a * _step(_T, p.x)),
    lambda p: (
        p.a * (_hinge(_T, p.x) - _hinge(_T, p.y)) + p.b * _T + p.c,
        p.a * (_step(_T, p.x) - _step(_T, p.y)) + p.b,
    ),
    lambda p: _smooth(p.a * sp.tanh(p.A * _T) + p.b),
    lambda p: (
        p.a * _T + p.b + p.c * _hinge(_T, p.x) + p.d * _hinge(_T, p.y),
        p.a + p.c * _step(_T, p.x) + p.d * _step(_T, p.y),
    ),
    lambda p: _smooth(p.a * sp.exp(p.c * _T) + p.b),
    lambda p: _smooth(p.a * sp.sin(p.A * _T) + p.b * _T),
    lambda p: (p.a * _hinge(_T, p.x) ** 2 + p.b * _T + p.c, 2 * p.a * _hinge(_T, p.x) + p.b),
    lambda p: _smooth(p.a * _T**4 + p.b * _T**3 + p.c * _T**2),
    lambda p: (p.a * _step(_T, p.x) + p.b, sp.S.Zero),
]
SEQUENCES: list[Callable[[Any], sp.Expr]] = [
    lambda p: p.a,
    lambda p: p.a * p.A**_K,
    lambda p: sp.Piecewise((p.a, p.m >= _K), (p.b, True)),
    lambda p: p.a * (abs(_K) + 1) ** p.m,
    lambda p: sp.Piecewise((p.a, sp.Eq(_K, p.m)), (p.b, True)),
    lambda p: p.a / sp.sqrt(abs(_K) + 1),
    lambda p: p.a * (-1) ** _K + p.b,
]


@lru_cache(maxsize=1 << 10)
def function(owner: str, sort: Sort, choice: int, dimension: int) -> tuple[sp.Lambda, sp.Lambda | None]:
    """Formula number `choice` of this sort, and its slope or gradient if it has one."""
    (sorts, result), p = signature(sort), Parameters(owner)
    if sorts == [INTEGER] and result != VECTOR:
        return sp.Lambda(_K, SEQUENCES[choice % len(SEQUENCES)](p)), None
    if sorts == [VECTOR] and choice % 4 < 3:
        # A sum over the coordinates. Even choices are quadratic, which the exact evaluator likes best.
        curve = CURVES[choice % len(CURVES) if choice % 2 else 2]
        pairs = [
            [part.xreplace({_T: dot(_U, axis(i))}) for part in curve(Parameters(f"{owner}{i}"))]
            for i in range(1, dimension + 1)
        ]
        gradient = sp.Add(*(slope * axis(i) for i, (_, slope) in enumerate(pairs, 1)))
        if result != VECTOR:
            return sp.Lambda(_U, sp.Add(*(value for value, _ in pairs))), sp.Lambda(_U, gradient)
        turn = p.r * (dot(_U, axis(1)) * axis(2) - dot(_U, axis(2)) * axis(1)) if dimension > 1 else 0 * _U
        return sp.Lambda(_U, gradient + turn), None
    value, slope = CURVES[choice % len(CURVES)](p)
    places = [
        Vector(f"u{i or ''}") if kind == VECTOR else sp.Symbol(f"t{i or ''}", **{kind: True})
        for i, kind in enumerate(sorts)
    ]
    first, *others = (norm(place) if isinstance(place, Vector) else place for place in places)
    at = first + sp.Add(*(getattr(p, f"s{i}") * other for i, other in enumerate(others)))
    value = value.xreplace({_T: at}) + (p.r * first * others[0] if others else 0)
    if result == VECTOR:
        value *= places[0] if sorts[0] == VECTOR else axis(1)
    plain = len(sorts) == 1 and VECTOR not in (*sorts, result)
    return sp.Lambda(tuple(places), value), sp.Lambda(places[0], slope.xreplace({_T: at})) if plain else None
