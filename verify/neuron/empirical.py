"""The loss on a sample, and descent along any field, defined in the language of statements."""

import sympy as sp

from verify.logic.language import Definition, Iterate, Vector, WithSlope, dot

_w, _start, _g, _X, _sigma = Vector("w"), Vector("w_0"), Vector("g"), Vector("X"), WithSlope("sigma")
_Y, _eta = sp.IndexedBase("Y", real=True), sp.Symbol("eta", real=True)
_i, _k, _n, _t = sp.symbols("i k n t", integer=True)
_sample = [sp.Lambda(_i, _X[_i]), sp.Lambda(_i, _Y[_i]), _n]
_residual = _sigma(dot(_w, _X[_i])) - _Y[_i]

EmpiricalLoss = Definition(
    "EmpiricalLoss",
    [_w, _sigma, *_sample],
    sp.Sum(_residual**2, (_i, 1, _n)) / (2 * _n),
    r"\hat F_#6\left(#1\right)",
    "The mean square loss on the first n examples.",
)

EmpiricalGradient = Definition(
    "EmpiricalGradient",
    [_w, _sigma, *_sample],
    sp.Sum(_residual * _sigma.slope(dot(_w, _X[_i])) * _X[_i], (_i, 1, _n)) / _n,
    r"\nabla\hat F_#6\left(#1\right)",
    "The gradient of the mean square loss on the first n examples.",
)

Descent = Definition(
    "Descent",
    [_t, sp.Lambda(_w, _g(_w)), _eta, _start],
    Iterate(sp.Lambda((_k, _w), _w - _eta * _g(_w)), _start, _t),
    r"w^{(#1)}",
    "The iterate of descent along a field, with a constant step.",
)
