"""Exact expectations with symbolic parameters."""

from collections.abc import Iterable

import sympy as sp

from verify.engine.budget import DEFAULT_SECONDS, time_budget
from verify.engine.closed.cases import derive, joined
from verify.engine.closed.compare import compare
from verify.engine.closed.tidying import Variables, check_expansion, substituted
from verify.engine.errors import Undecided
from verify.engine.laws import Gaussian, Law
from verify.engine.quadrature.integrand.size import check_size

__all__ = ["closed_form"]


def closed_form(
    expression: sp.Expr, law: Law, seconds: float = DEFAULT_SECONDS, *, given: Iterable[sp.Basic] = ()
) -> sp.Expr:
    """The expectation of `expression` under `law`, exact in every other symbol.

    The result is valid wherever the parameters meet their assumptions and the relations `given`. If it
    depends on an ordering that those leave open, it is a `Piecewise`. Each case is compared with `expect`
    before it is returned. What cannot be derived or compared raises `Undecided`.

    >>> closed_form(sp.Max(x - a, 0), Gaussian(x))  # not sympy.integrate, which mishandles pieces
    """
    if not isinstance(law, Law):
        raise TypeError(f"the second argument must be a law such as Gaussian(x), not {law!r}")
    expression = _exact(expression)
    if not isinstance(expression, sp.Expr) or expression.is_Matrix:
        raise TypeError(f"expected a scalar SymPy expression, not {expression}")
    if expression.has(sp.I, sp.nan, sp.zoo):
        raise ValueError(f"the expression must be real and finite, unlike {expression}")
    facts = [_exact(fact) for fact in ([given] if isinstance(given, sp.Basic) else given)]
    for fact in facts:
        _check_fact(fact)
    if any(fact.has(*law.variables) for fact in facts):
        raise ValueError("`given` restricts the parameters; restrict the variables with a Piecewise")
    parameters = list(sp.ordered(sp.Tuple(expression, *facts).free_symbols - set(law.variables)))
    for parameter in parameters:
        if parameter.name in {variable.name for variable in law.variables}:
            raise ValueError(f"the expression and the law use two different symbols named {parameter}")
        if not parameter.is_real:
            raise ValueError(f"declare the parameter {parameter} with real=True or positive=True")

    if len(law.variables) > 2 and not isinstance(law, Gaussian):
        raise Undecided("no closed form: only a Gaussian may have more than two variables")

    try:
        with time_budget(seconds) as deadline:
            cases = derive(*_integrand(expression, law), facts)
            formula = joined(cases, facts)
            for case in cases:
                compare(formula, expression, law, parameters, [*facts, *case.conditions], deadline)
            return formula
    except RecursionError:
        raise Undecided("the expression is nested beyond the size limit") from None


def _integrand(expression: sp.Expr, law: Law) -> tuple[sp.Expr, Variables]:
    """In more than two variables it is left without its weight, which is the standard Gaussian."""
    real = {v: sp.Dummy(v.name, real=True) for v in law.variables if not v.is_real}
    variables = tuple(real.get(v, v) for v in law.variables)
    value = expression.xreplace(real).replace(lambda e: isinstance(e, sp.Derivative), lambda e: e.doit())
    check_expansion(value, variables)
    if len(variables) > 2 and isinstance(law, Gaussian):
        return substituted(value, {v: law.mean + law.std * v for v in variables}, variables), variables
    return value * law.density.xreplace(real), variables


def _check_fact(fact: sp.Basic) -> None:
    if isinstance(fact, sp.And | sp.Or):
        for part in fact.args:
            _check_fact(part)
    elif not (fact.is_Relational or fact in (sp.true, sp.false)):
        raise ValueError(f"`given` takes relations, and And or Or of them, not {fact}")


def _exact(value: object) -> sp.Basic:
    try:
        parsed = sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(f"expected a SymPy expression or relation, not {value!r}") from None
    check_size(parsed)
    return parsed.xreplace({number: sp.Rational(number) for number in parsed.atoms(sp.Float)})
