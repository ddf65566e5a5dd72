"""Rewriting an expression to 0 by SymPy's algebra."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import sympy as sp
from sympy.polys.polyerrors import BasePolynomialError

_MAX_OPERATIONS = 400
_MAX_DEGREE = 300
_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc)
_HYPERBOLIC = (sp.sinh, sp.cosh, sp.tanh, sp.coth, sp.sech, sp.csch)


def _numerator(expr: sp.Expr) -> sp.Expr:
    return sp.expand(sp.together(expr).as_numer_denom()[0])


def _is_tame(expr: sp.Expr) -> bool:
    """Whether its powers can be expanded without exhausting memory."""
    exponents = (power.exp for power in expr.atoms(sp.Pow) if power.base.has(sp.Add))
    return all(abs(exponent) <= _MAX_DEGREE for exponent in exponents if exponent.is_Rational)


def is_sparse(expr: sp.Expr) -> bool:
    """Whether it would be a polynomial of huge degree in its exponentials, powers or angles."""
    inner = [f.args[0] for f in expr.atoms(sp.exp, *_CIRCULAR)] + [power.exp for power in expr.atoms(sp.Pow)]
    return any(abs(number.p) > _MAX_DEGREE for term in inner for number in term.atoms(sp.Rational))


def _is_radical(term: sp.Basic) -> bool:
    return term.is_Pow and not term.exp.is_Integer and term.base.is_Add


def _through_exp(expr: sp.Expr) -> sp.Expr:
    expr = expr.rewrite(sp.erfc, sp.erf).rewrite([sp.asinh, sp.acosh, sp.atanh], sp.log)
    return _numerator(sp.expand(expr.rewrite([*_CIRCULAR, *_HYPERBOLIC], sp.exp)))


def _rewritings(expr: sp.Expr, thorough: bool) -> Iterator[Callable[[sp.Expr], sp.Expr]]:
    if not _is_tame(expr):
        return
    yield _numerator
    if expr.has(sp.exp, sp.erfc, sp.asinh, sp.acosh, sp.atanh, *_CIRCULAR, *_HYPERBOLIC):
        yield _through_exp
    if is_sparse(expr):
        return
    if any(map(_is_radical, expr.atoms(sp.Pow))):
        yield lambda e: _numerator(e.replace(_is_radical, lambda root: sp.factor(root.base) ** root.exp))
    if expr.has(sp.log):
        yield lambda e: _numerator(
            sp.expand_log(e.replace(sp.log, lambda u: sp.log(sp.factor(u))), factor=True)
        )
    if expr.has(*_CIRCULAR):
        yield lambda e: _numerator(sp.expand_trig(e))
    if expr.has(sp.gamma, sp.factorial, sp.binomial):
        yield lambda e: _numerator(sp.expand_func(e.rewrite(sp.gamma)))
    if not expr.free_symbols and expr.is_algebraic and sp.count_ops(expr) < 60:
        yield _if_algebraically_zero
    if thorough:
        yield sp.simplify


def _if_algebraically_zero(number: sp.Expr) -> sp.Expr:
    return sp.S.Zero if sp.minimal_polynomial(number, polys=True).is_monomial else number


def rewrites_to_zero(expr: sp.Expr, thorough: bool) -> bool:
    for rewrite in _rewritings(expr, thorough and sp.count_ops(expr) <= _MAX_OPERATIONS):
        with suppress(BasePolynomialError, NotImplementedError):
            if rewrite(expr) is sp.S.Zero:
                return True
    return False
