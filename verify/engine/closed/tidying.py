"""Normal forms, chosen so that equal quantities cancel and the answer is readable."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand.size import expanded_degree, expanded_terms

MAX_DEGREE = 60
MAX_TOTAL_DEGREE = 400
MAX_TERMS = 20_000

Variables = tuple[sp.Symbol, ...]
Vector = Sequence[sp.Expr]


def check_expansion(value: sp.Expr, variables: Variables = ()) -> None:
    """Refuse at once what `expand` would spend the whole budget, or all the memory, on."""
    for power in value.atoms(sp.Pow):
        if power.exp.is_Rational and abs(power.exp) > MAX_DEGREE and power.base.has(*variables):
            raise Undecided(f"the degree exceeds the limit of {MAX_DEGREE}")
    if expanded_degree(value) > MAX_TOTAL_DEGREE:
        raise Undecided(f"the degree, parameters included, is beyond the size limit of {MAX_TOTAL_DEGREE}")
    if len(variables) <= 2 and expanded_terms(value) > MAX_TERMS:
        raise Undecided(f"multiplied out, the expression is beyond the size limit of {MAX_TERMS} terms")


def dot(u: Vector, v: Vector) -> sp.Expr:
    return sp.Add(*(a * b for a, b in zip(u, v, strict=True)))


def cross(u: Vector, v: Vector) -> sp.Expr:
    return u[0] * v[1] - u[1] * v[0]


@lru_cache(maxsize=4096)
def tidy(value: sp.Expr) -> sp.Expr:
    """The factored form, with sin² + cos² = 1 applied where that shortens it."""
    if value.is_Atom:
        return value
    value = sp.expand(value, power_exp=False)
    for angle in sp.ordered({f.args[0] for f in value.atoms(sp.sin, sp.cos)}):
        sin, cos = sp.sin(angle), sp.cos(angle)
        if value.has(sin) and value.has(cos):
            value = min(value, _eliminate(value, sin, cos), _eliminate(value, cos, sin), key=sp.count_ops)
    if value.is_number:
        return value
    # Masked, because `factor` would split exp(a + b) and rewrite the arguments of functions.
    masks = {f: sp.Dummy() for f in sp.ordered(value.atoms(sp.Function))}
    return sp.factor(value.xreplace(masks)).xreplace({mask: f for f, mask in masks.items()})


def _eliminate(value: sp.Expr, old: sp.Expr, new: sp.Expr) -> sp.Expr:
    powers = {
        p: old ** (p.exp % 2) * (1 - new**2) ** (p.exp // 2)
        for p in value.atoms(sp.Pow)
        if p.base == old and p.exp.is_Integer and p.exp > 1
    }
    return sp.expand(value.xreplace(powers), power_exp=False)


def substituted(expression: sp.Basic, values: Mapping[sp.Basic, sp.Basic], variables: Variables) -> sp.Basic:
    """`xreplace`, without the slow attempt to order arguments of Max and Min that still vary."""
    if expression in values:
        return values[expression]
    arguments = tuple(substituted(argument, values, variables) for argument in expression.args)
    if arguments == expression.args:
        return expression
    if isinstance(expression, sp.Max | sp.Min) and sp.Tuple(*arguments).has(*variables):
        return expression.func(*arguments, evaluate=False)
    return expression.func(*arguments)


def root(value: sp.Expr) -> sp.Expr:
    return sp.sqrt(tidy(value))


def coefficients(polynomial: sp.Expr, variables: Variables) -> dict[tuple[int, ...], sp.Expr]:
    """The coefficient of each monomial, by its powers."""
    found: dict[tuple[int, ...], sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for term in sp.Add.make_args(sp.expand(polynomial, power_exp=False)):
        constant, monomial = term.as_independent(*variables, as_Add=False)
        powers = dict.fromkeys(variables, 0)
        for factor in sp.Mul.make_args(monomial):
            base, power = factor.as_base_exp()
            if base in powers and power.is_Integer and power > 0:
                powers[base] += int(power)
            elif factor.has(*variables):
                raise Undecided(f"no closed form: {factor} is not a polynomial in the variables")
        if sum(powers.values()) > MAX_DEGREE:
            raise Undecided(f"the degree exceeds the limit of {MAX_DEGREE}")
        found[tuple(powers.values())] += constant
    return found


@lru_cache(maxsize=1024)
def by_exponent(smooth: sp.Expr, variables: Variables) -> dict[sp.Expr, sp.Expr]:
    """Write `smooth` as a sum of factor·exp(exponent), and return the factor of each exponent."""
    waves = (sp.sin, sp.cos, sp.sinh, sp.cosh)
    smooth = smooth.replace(
        lambda e: isinstance(e, waves) and e.has(*variables), lambda e: e.rewrite(sp.exp, deep=False)
    )
    smooth = smooth.replace(
        lambda e: e.is_Pow and e.base.is_positive and e.exp.has(*variables),
        lambda e: sp.exp(e.exp * sp.log(e.base)),
    )
    masks = {e: sp.Dummy() for e in sp.ordered(smooth.atoms(sp.exp)) if e.has(*variables)}
    exponents = {mask: e.args[0] for e, mask in masks.items()}
    found: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for term in sp.Add.make_args(sp.expand(smooth.xreplace(masks), power_exp=False)):
        exponent, rest = sp.S.Zero, sp.S.One
        for factor in sp.Mul.make_args(term):
            base, power = factor.as_base_exp()
            if base in exponents:
                exponent += power * exponents[base]
            elif factor.has(*exponents):
                shown = factor.xreplace({mask: e for e, mask in masks.items()})
                raise Undecided(f"no closed form: {shown} is not a polynomial times an exponential")
            else:
                rest *= factor
        found[sp.expand(exponent)] += rest
    return found


def collected(value: sp.Expr) -> sp.Expr:
    """One term for each product of exponentials, error functions and angles."""
    if value.has(sp.I):
        value = value.replace(sp.exp, _euler).replace(sp.erf, _real_erf).replace(sp.Pow, _real_denominator)
    special = (sp.exp, sp.erf, sp.erfi, sp.acos, sp.asin)
    masks = {f: sp.Dummy() for f in sp.ordered(value.atoms(*special))}
    unmask = {mask: f for f, mask in masks.items()}
    groups: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for term in sp.Add.make_args(sp.expand(value.xreplace(masks))):
        constant, product = term.as_independent(*unmask, as_Add=False)
        exponent, rest = sp.S.Zero, sp.S.One
        for factor in sp.Mul.make_args(product.xreplace(unmask)):
            if isinstance(factor, sp.exp):
                exponent += factor.args[0]
            else:
                rest *= factor
        groups[rest * sp.exp(tidy(exponent))] += constant
    return sp.Add(*(tidy(constant) * product for product, constant in groups.items()))


def _euler(exponent: sp.Expr) -> sp.Expr:
    real, imaginary = parts(exponent)
    return sp.exp(real) * (sp.cos(imaginary) + sp.I * sp.sin(imaginary))


def _real_denominator(base: sp.Expr, power: sp.Expr) -> sp.Expr:
    if not (power.is_Integer and power < 0 and base.has(sp.I)):
        return base**power
    real, imaginary = parts(base)
    return (real - sp.I * imaginary) ** -power * tidy(real**2 + imaginary**2) ** power


def _real_erf(argument: sp.Expr) -> sp.Expr:
    real, imaginary = parts(argument)
    return sp.I * sp.erfi(imaginary) if real == 0 else sp.erf(argument)


def parts(value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Real and imaginary parts of a polynomial in i with real coefficients."""
    if not value.has(sp.I):
        return value, sp.S.Zero
    real, imaginary = sp.expand(value).as_independent(sp.I, as_Add=True)
    imaginary = sp.expand(imaginary / sp.I)
    return value.as_real_imag() if imaginary.has(sp.I) else (tidy(real), tidy(imaginary))
