"""Integrals, over the whole line or plane, of error functions times a polynomial and a centred bell."""

from functools import cache

import sympy as sp

from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import Variables, by_exponent, coefficients, root, tidy
from verify.engine.closed.walls import Cell, grouped, linear
from verify.engine.errors import Undecided


def with_error_functions(expression: sp.Expr, variables: Variables, cell: Cell, signs: Signs) -> sp.Expr:
    if cell != Cell():
        raise Undecided("no closed form: erf is integrated over the whole line or plane only")
    total = sp.S.Zero
    for product, rest in grouped(expression, variables, (sp.erf,)).items():
        normals = _normals(product, variables)
        for exponent, factor in by_exponent(rest, variables).items():
            precision, height = _bell(exponent, variables, signs)
            for powers, coefficient in coefficients(factor, variables).items():
                total += height * coefficient * _moment(powers, normals, precision)
    return total


def _normals(product: sp.Expr, variables: Variables) -> tuple[sp.ImmutableMatrix, ...]:
    """The vector a of each factor erf(a·x)."""
    normals: list[sp.ImmutableMatrix] = []
    for factor in () if product == 1 else sp.Mul.make_args(product):
        base, power = factor.as_base_exp()
        wall = linear(base.args[0], variables) if isinstance(base, sp.erf) and power in (1, 2) else None
        if wall is None or wall.offset != 0 or len(normals) + power > 2:
            raise Undecided(f"no closed form: {product} is not one or two erf of forms that vanish at 0")
        normals += [sp.ImmutableMatrix(wall.normal)] * int(power)
    return tuple(normals)


def _bell(exponent: sp.Expr, variables: Variables, signs: Signs) -> tuple[sp.ImmutableMatrix, sp.Expr]:
    """M and h with exp(exponent) = h·exp(−x·Mx), for a positive definite M."""
    terms = {powers: tidy(c) for powers, c in coefficients(exponent, variables).items()}
    if exponent.has(sp.I) or any(sum(powers) not in (0, 2) and c != 0 for powers, c in terms.items()):
        raise Undecided(f"no closed form: beside erf, the exponent {exponent} has to be a centred quadratic")
    precision = sp.ImmutableMatrix(-sp.hessian(exponent, variables) / 2).applyfunc(tidy)
    if signs.sign(precision[0, 0]) <= 0 or signs.sign(precision.det()) <= 0:
        raise Undecided("the integral diverges: the integrand does not decay at infinity")
    return precision, sp.exp(terms.get((0,) * len(variables), sp.S.Zero))


@cache
def _moment(
    powers: tuple[int, ...], normals: tuple[sp.ImmutableMatrix, ...], precision: sp.ImmutableMatrix
) -> sp.Expr:
    """The integral of x^powers · ∏ erf(a·x) · exp(−x·Mx)."""
    if (sum(powers) + len(normals)) % 2:
        return sp.S.Zero
    determinant = tidy(precision.det())
    inverse = precision.adjugate() / determinant
    if not any(powers):
        mass = sp.pi ** sp.Rational(len(powers), 2) / sp.sqrt(determinant)
        if not normals:
            return mass
        # erf(a·x) is the mean sign of a·x plus independent noise, so this is Sheppard's formula.
        a, b = normals
        spreads = root(1 + a.dot(inverse * a)) * root(1 + b.dot(inverse * b))
        return mass * 2 / sp.pi * sp.asin(tidy(a.dot(inverse * b)) / spreads)
    # By parts: ∫ xᵢ g exp(−x·Mx) = ½ ∫ (M⁻¹∇g)ᵢ exp(−x·Mx), and erf′(t) = 2 exp(−t²)/√π.
    i = next(i for i, power in enumerate(powers) if power)
    rest, total = _lowered(powers, i), sp.S.Zero
    for j, power in enumerate(rest):
        if power:
            total += tidy(inverse[i, j]) * power * _moment(_lowered(rest, j), normals, precision) / 2
    for k, a in enumerate(normals):
        narrower = _moment(rest, normals[:k] + normals[k + 1 :], precision + a * a.T)
        total += tidy((inverse * a)[i]) * narrower / sp.sqrt(sp.pi)
    return total


def _lowered(powers: tuple[int, ...], i: int) -> tuple[int, ...]:
    return tuple(power - (j == i) for j, power in enumerate(powers))
