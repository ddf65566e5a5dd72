"""Integrals of a polynomial times exp(quadratic) over an interval, and of a power over its tail."""

from collections.abc import Sequence

import sympy as sp

from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import coefficients, parts, root, tidy
from verify.engine.closed.walls import Cell, Wall, linear
from verify.engine.errors import Undecided

Interval = tuple[sp.Expr, sp.Expr]


def interval(walls: Sequence[Wall], signs: Signs) -> Interval | None:
    """The ends of an intersection of half-lines, or None if it is empty."""
    cell: Cell | None = Cell()
    for wall in walls:
        cell = cell and cell.cut(wall, signs)
    if cell is None:
        return None
    ends = {signs.sign(wall.normal[0]): tidy(-wall.offset / wall.normal[0]) for wall in cell.walls}
    return ends.get(1, -sp.oo), ends.get(-1, sp.oo)


def check_decay(exponent: sp.Expr, t: sp.Symbol, ends: Interval, signs: Signs) -> None:
    """Refuse unless exp(exponent), times any polynomial, is absolutely integrable."""
    for end in (end for end in ends if end.is_infinite):
        terms = {k: parts(tidy(c))[0] for (k,), c in coefficients(exponent, (t,)).items() if k}
        leading = (
            -signs.sign(-terms[k] * sp.sign(end) ** k)
            for k in sorted(terms, reverse=True)
            if not signs.is_zero(terms[k])
        )
        if next(leading, 0) >= 0:
            raise Undecided("the integral diverges: the integrand does not decay at infinity")


def over_interval(factor: sp.Expr, exponent: sp.Expr, t: sp.Symbol, ends: Interval, signs: Signs) -> sp.Expr:
    """The integral of factor·exp(exponent) in t."""
    powers = {k: c for (k,), c in coefficients(factor, (t,)).items() if c != 0}
    if not powers:
        return sp.S.Zero
    terms = coefficients(exponent, (t,))
    if any(k > 2 and tidy(c) != 0 for (k,), c in terms.items()) or tidy(terms[(2,)]).has(sp.I):
        raise Undecided(
            f"no closed form: the exponent {exponent} is not a quadratic with a real leading term"
        )
    a, b, c = tidy(-terms[(2,)]), tidy(terms[(1,)]), tidy(terms[(0,)])
    flat = signs.is_zero(a)
    check_decay(exponent, t, ends, signs)

    # Peel off the top power by parts: the antiderivative is primitive·exp(exponent) + rest·∫exp(exponent).
    primitive, rest = sp.S.Zero, sp.S.Zero
    if flat and signs.is_zero(b):
        primitive = sp.Add(*(p * t ** (k + 1) / (k + 1) for k, p in powers.items()))
    else:
        for k in range(max(powers), -1, -1):
            top = sp.expand(powers.get(k, sp.S.Zero), power_exp=False)
            if flat:
                primitive += top * t**k / b
                powers[k - 1] = powers.get(k - 1, 0) - top * k / b
            elif k == 0:
                rest = top
            else:
                primitive -= top * t ** (k - 1) / (2 * a)
                powers[k - 1] = powers.get(k - 1, 0) + top * b / (2 * a)
                powers[k - 2] = powers.get(k - 2, 0) + top * (k - 1) / (2 * a)

    def antiderivative(end: sp.Expr) -> sp.Expr:
        value = sp.S.Zero
        if not end.is_infinite:
            value = primitive.xreplace({t: end}) * sp.exp(tidy(-a * end**2 + b * end + c))
        if rest == 0:
            return value
        erf, scale = (sp.erf, root(a)) if signs.sign(a) > 0 else (sp.erfi, root(-a))
        rise = sp.sign(end) if end.is_infinite else erf(tidy(scale * (end - b / (2 * a))))
        return value + rest * sp.sqrt(sp.pi) / (2 * scale) * sp.exp(tidy(c + b**2 / (4 * a))) * rise

    return antiderivative(ends[1]) - antiderivative(ends[0])


def over_tail(expression: sp.Expr, t: sp.Symbol, walls: Sequence[Wall], signs: Signs) -> sp.Expr | None:
    """The integral of c·(at + b)^p where the base is positive and grows for ever. None for other forms."""
    constant, power = expression.as_independent(t, as_Add=False)
    if not power.is_Pow or power.exp.has(t) or power.is_polynomial(t):
        return None
    if (base := linear(power.base, (t,))) is None:
        return None
    if (ends := interval(walls, signs)) is None:
        return sp.S.Zero
    side = signs.sign(base.normal[0])
    near, far = ends[:: side or 1]
    if not side or near.is_infinite or not far.is_infinite or signs.sign(base.at((near,))) <= 0:
        return None
    if signs.sign(power.exp + 1) >= 0:
        raise Undecided("the integral diverges: the power does not decay faster than 1/t")
    return -side * constant * tidy(base.at((near,))) ** (power.exp + 1) / (base.normal[0] * (power.exp + 1))
