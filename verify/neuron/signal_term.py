"""The part of the gradient that clean labels give, defined in the language of statements."""

from verify.logic.language import Definition, E, RandomVector, Vector, WithSlope, dot

_w, _target, _x, _sigma = Vector("w"), Vector("w^*"), RandomVector("x"), WithSlope("sigma")
_guess, _truth = dot(_w, _x), dot(_target, _x)

Signal = Definition(
    "Signal",
    [_w, _target, _sigma, _x],
    E((_sigma(_guess) - _sigma(_truth)) * _sigma.slope(_guess) * (_guess - _truth)),
    "I_2",
    r"What the slope of the loss in the direction $w - w^*$ would be with clean labels (dktz22, "
    "equation (4), p. 22).",
)
