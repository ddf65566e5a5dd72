"""What the repaired analysis of Algorithm 1 speaks of: a smooth activation, and truncated labels."""

import sympy as sp

from verify.logic.language import Definition, ForAll, WithSlope

_sigma, (_s, _t, _S, _M) = WithSlope("sigma"), sp.symbols("s t S M", real=True)

LipschitzSlope = Definition(
    "LipschitzSlope",
    [_sigma, _S],
    ForAll([_s, _t], abs(_sigma.slope(_s) - _sigma.slope(_t)) <= _S * abs(_s - _t)),
    r"#2 \text{ is } #3\text{-Lipschitz}",
    "The slope of the activation is Lipschitz, as for the logistic function, tanh and erf, but not the ramp.",
)

Clipped = Definition(
    "Clipped",
    [_t, _M],
    sp.Max(-_M, sp.Min(_t, _M)),
    r"\operatorname{clip}_#2\left(#1\right)",
    "A label, truncated at the threshold $M$ (dktz22, Algorithm 1, p. 13).",
)
