"""What it is for a vector field to be the gradient of a function."""

import sympy as sp

from verify.logic.language import Definition, ForAll, HasSlope, Vector, dot

_u, _v, _w, _g = map(Vector, "uvwg")
_f, _t = sp.Function("f", real=True), sp.Symbol("t", real=True)

HasGradient = Definition(
    "HasGradient",
    [sp.Lambda(_w, _f(_w)), sp.Lambda(_w, _g(_w))],
    ForAll([_u, _v], HasSlope(sp.Lambda(_t, _f(_u + _t * _v)), sp.Lambda(_t, dot(_g(_u + _t * _v), _v)))),
    r"\nabla #1 = #2",
    "Along every line the function is the integral of the field's component in that direction.",
)
