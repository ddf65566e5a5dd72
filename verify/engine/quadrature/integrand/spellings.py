"""Other ways to write an integrand, for when the bounds on the given one lose too much."""

from collections.abc import Iterator, Sequence

import sympy as sp

from verify.engine.quadrature.integrand.coefficients import ball
from verify.engine.quadrature.integrand.nodes import (
    LogErfc,
    Logistic,
    ReciprocalGamma,
    Softplus,
    Switch,
    Tanh,
    involves,
    substituted,
)
from verify.engine.quadrature.integrand.separation import rebuilt
from verify.engine.quadrature.integrand.size import expanded_terms

_MAX_TERMS = 200
_FAR = 2**20
_IN_EXPONENTIALS = {
    sp.sinh: lambda z: (sp.exp(z) - sp.exp(-z)) / 2,
    sp.cosh: lambda z: (sp.exp(z) + sp.exp(-z)) / 2,
    sp.sech: lambda z: 2 / (sp.exp(z) + sp.exp(-z)),
    Tanh: lambda z: 1 - 2 / (sp.exp(2 * z) + 1),
    sp.erfc: lambda z: sp.exp(LogErfc(z)),
    Logistic: lambda z: 1 / (1 + sp.exp(-z)),
    Softplus: lambda z: sp.log(1 + sp.exp(z)),
}
# These have no value unless z > 0, and then give no bound.
_BY_STIRLING = {
    sp.gamma: lambda z: sp.exp(sp.loggamma(z)),
    ReciprocalGamma: lambda z: sp.exp(-sp.loggamma(z)),
}


def rearranged(expr: sp.Expr) -> list[sp.Expr]:
    """Over one denominator, and multiplied out, in the arguments of functions too."""
    return [other for other in dict.fromkeys([as_fraction(expr), _multiplied_out(expr)]) if other != expr]


def as_fraction(expr: sp.Expr) -> sp.Expr:
    if expanded_terms(expr) > _MAX_TERMS:
        return expr
    return sp.together(expr, deep=True).replace(lambda node: node.is_Add, _multiplied_out)


def far_spellings(expr: sp.Expr, variables: Sequence[sp.Symbol], axis: int, side: int) -> list[sp.Expr]:
    """Expressions equal to `expr` where they are defined, which suit side * variables[axis] -> oo."""
    far = dict.fromkeys(variables, sp.S.One) | {variables[axis]: sp.Integer(side * _FAR)}

    def spellings() -> Iterator[sp.Expr]:
        for table in ({}, _IN_EXPONENTIALS, _IN_EXPONENTIALS | _BY_STIRLING):
            spelled = expr.replace(lambda e, t=table: e.func in t, lambda e, t=table: t[e.func](*e.args))
            for other in (spelled, *rearranged(spelled)):
                yield from (other, _led(other, far))

    return [other for other in dict.fromkeys(spellings()) if not other.has(sp.I, sp.zoo, sp.nan)]


def _multiplied_out(expr: sp.Expr) -> sp.Expr:
    if expanded_terms(expr) > _MAX_TERMS:
        return expr
    return sp.expand(expr, power_exp=False, power_base=False, log=False)


def _led(expr: sp.Expr, far: dict[sp.Expr, sp.Expr]) -> sp.Expr:
    exponent, rest = _split(expr, far)
    return sp.exp(exponent) * rest


def _split(expr: sp.Expr, far: dict[sp.Expr, sp.Expr]) -> tuple[sp.Expr, sp.Expr]:
    """(a, b) with expr = exp(a) b, where each sum has given up its largest exponential."""
    if not expr.args or not involves(expr, *far):
        return sp.S.Zero, expr
    if isinstance(expr, sp.exp):
        return _multiplied_out(_led(expr.args[0], far)), sp.S.One
    if expr.is_Pow and not involves(expr.exp, *far):
        exponent, rest = _split(expr.base, far)
        return _multiplied_out(exponent * expr.exp), rest**expr.exp
    if isinstance(expr, sp.log):
        exponent, rest = _split(expr.args[0], far)
        return sp.S.Zero, exponent + sp.log(rest, evaluate=rest == 1)
    if not (expr.is_Add or expr.is_Mul):
        args = [_led(arg, far) for arg in expr.args]
        return sp.S.Zero, expr.func(*args) if isinstance(expr, Switch) else rebuilt(expr, args)
    parts = [_split(arg, far) for arg in expr.args]
    if expr.is_Mul:
        return sp.Add(*(a for a, _ in parts)), sp.Mul(*(b for _, b in parts))
    top = max((a for a, _ in parts), key=lambda a: ball(substituted(a, far), 64).mid())
    return top, sp.Add(*(sp.exp(a - top) * b for a, b in parts))
