"""What an adversary can achieve with the labels, defined in the language of statements."""

import sympy as sp

from verify.logic.language import Definition, Exists, Integrable, Random, RandomVector, Vector, WithSlope, dot
from verify.neuron.definitions import Loss, RegularisedGradient

_w, _target, _x, _y, _sigma = Vector("w"), Vector("w^*"), RandomVector("x"), Random("y"), WithSlope("sigma")
_epsilon, _rho, _level = sp.symbols("epsilon rho ell", real=True)
_residual = _sigma(dot(_w, _x)) - _y

Trap = Definition(
    "Trap",
    [_w, _target, _epsilon, _rho, _level, _sigma, _x],
    Exists(
        _y,
        sp.And(
            Integrable(_residual**2),
            Integrable((_sigma(dot(_target, _x)) - _y) ** 2),
            Integrable(_residual * _sigma.slope(dot(_w, _x)) * _x),
            Loss(_target, _sigma, _x, _y) <= _epsilon,
            sp.Eq(RegularisedGradient(_w, _rho, _sigma, _x, _y), 0),
            Loss(_w, _sigma, _x, _y) >= _level,
        ),
    ),
    r"\operatorname{Trap}\left(#1, #2;\, #3, #4, #5\right)",
    r"Some labels with $F(w^*) \le \epsilon$ make $w$ a stationary point of $F_\rho$, with $F(w) \ge \ell$.",
)
