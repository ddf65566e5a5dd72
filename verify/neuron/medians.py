"""The median of means and dktz22's Algorithm 2, defined in the language of statements."""

from collections.abc import Callable

import sympy as sp

from verify.logic.language import (
    Definition,
    E,
    Integrable,
    Iterate,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    axis,
    dimension,
    dot,
)
from verify.logic.language.operators import sealed
from verify.neuron.algorithm_one import Clipped

_w, _z, _X, _Y, _sigma = Vector("w"), Vector("z"), RandomVector("X"), Random("Y"), WithSlope("sigma")
_a, _Z = sp.IndexedBase("a", real=True), Random("Z")
_b, _c, _i, _j, _k, _n, _s, _t = sp.symbols("b c i j k n s t", integer=True)
_m, _eta, _M = sp.symbols("m eta M", real=True)
_sample = [_sigma, sp.Lambda(_i, _X[_i]), sp.Lambda(_i, _Y[_i]), _n]
Entries = Callable[[sp.Expr], sp.Expr]


def indicator(event: sp.Basic) -> sp.Expr:
    """1 on the event and 0 off it. SymPy leaves it where it stands, also in a sum or in another event."""
    return sealed(sp.Piecewise((1, event), (0, True)))


def _median(entry: Entries) -> sp.Expr:
    """Start below every entry, and rise to each that at least half of them reach."""
    reached = 2 * sp.Sum(indicator(entry(_c) >= entry(_b + 1)), (_c, 1, _k)) >= _k
    step = sp.Piecewise((sp.Max(_m, entry(_b + 1)), reached), (_m, True))
    return Iterate(sp.Lambda((_b, _m), step), -sp.Sum(abs(entry(_c)), (_c, 1, _k)), _k)


def _vector_median(entry: Entries) -> sp.Expr:
    return sp.Sum(_median(lambda b: dot(entry(b), axis(_j))) * axis(_j), (_j, 1, dimension))


MeanAtMost = Definition(
    "MeanAtMost",
    [_Z, _m],
    Integrable(_Z) & (E(_Z) <= _m),
    r"\mathbb E\left[#1\right] \text{ exists and is at most } #2",
    "A bound on an expectation that does not take its existence for granted.",
)

Median = Definition(
    "Median",
    [sp.Lambda(_b, _a[_b]), _k],
    _median(lambda b: _a[b]),
    r"\operatorname{median}_#2\left(#1\right)",
    "The median of the entries 1 to $k$: the largest one that at least half of them reach.",
)

VectorMedian = Definition(
    "VectorMedian",
    [sp.Lambda(_b, _z[_b]), _k],
    _vector_median(lambda b: _z[b]),
    r"\operatorname{\mathbf{median}}_#2\left(#1\right)",
    "The median of the vectors 1 to $k$, taken in each coordinate.",
)

_point, _label = _X[(_b - 1) * _n + _i], _Y[(_b - 1) * _n + _i]
GroupGradient = Definition(
    "GroupGradient",
    [_b, _w, *_sample],
    sp.Sum((_sigma(dot(_w, _point)) - _label) * _sigma.slope(dot(_w, _point)) * _point, (_i, 1, _n)) / _n,
    r"\bar g_#1\left(#2\right)",
    "The mean gradient of the square loss over group number $b$, where each group has $n$ examples.",
)

# The median is written out, so that the kernel sees that only the first k groups count.
MedianGradient = Definition(
    "MedianGradient",
    [_w, *_sample, _k],
    _vector_median(lambda b: GroupGradient(b, _w, _sigma, _X, _Y, _n)),
    r"\hat g\left(#1\right)",
    "In each coordinate, the median of the mean gradients of $k$ groups (dktz22, proof of Claim 55, p. 40).",
)


def _estimate(step: sp.Expr) -> sp.Expr:
    used = step * _k * _n
    points, labels = sp.Lambda(_i, _X[used + _i]), sp.Lambda(_i, Clipped(_Y[used + _i], _M))
    return MedianGradient(_w, _sigma, points, labels, _n, _k)


Algorithm2 = Definition(
    "Algorithm2",
    [_t, _eta, _M, *_sample, _k],
    Iterate(sp.Lambda((_s, _w), _w - _eta * _estimate(_s)), 0, _t),
    r"w^{(#1)}",
    "Descent from the origin, where each step takes a median of means over $kn$ fresh examples with "
    "truncated labels (dktz22, Algorithm 2, p. 14).",
)
