"""Where an expression can change sign."""

from collections.abc import Callable, Iterator, Sequence
from functools import cmp_to_key
from typing import Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.functions import having
from verify.engine.intervals import Interval
from verify.engine.quadrature.integrand.coefficients import ball, is_zero, rational, sign, simplifies_to_zero
from verify.engine.quadrature.integrand.nodes import Logistic, Softplus, Tanh, involves
from verify.engine.quadrature.integrand.program import Program, affine_form
from verify.engine.quadrature.regions.isolation import isolate, readable

MAX_PIECES = 2000
_POSITIVE = (*having("positive"), sp.cosh, Logistic, Softplus)
_ODD = (Tanh, sp.atan, sp.erf, sp.erfi, sp.erfinv, sp.sinh, sp.asinh, sp.asin, sp.atanh)

# Each strictly monotone function's inverse, and the open interval of its values.
_INVERSES: dict[Any, tuple[Callable[[sp.Expr], sp.Expr], Any, Any]] = {
    sp.exp: (sp.log, 0, None),
    sp.log: (sp.exp, None, None),
    Tanh: (sp.atanh, -1, 1),
    sp.atan: (sp.tan, -sp.pi / 2, sp.pi / 2),
    sp.erf: (sp.erfinv, -1, 1),
    sp.erfc: (lambda value: sp.erfinv(1 - value), 0, 2),
    sp.erfinv: (sp.erf, None, None),
    sp.LambertW: (lambda value: value * sp.exp(value), -1, None),
    sp.sinh: (sp.asinh, None, None),
    sp.asinh: (sp.sinh, None, None),
    Logistic: (lambda value: sp.log(value / (1 - value)), 0, 1),
    Softplus: (lambda value: sp.log(sp.exp(value) - 1), 0, None),
}


class Factoriser:
    """Splits an expression into simpler ones. Away from their zeros it is continuous, and zero nowhere
    or everywhere. `span` encloses an expression over the region in question."""

    def __init__(self, variables: Sequence[sp.Symbol], span: Callable[[sp.Expr], Interval]) -> None:
        self._variables, self._span = variables, span

    def factors(self, expr: sp.Expr) -> list[sp.Expr]:
        return list(dict.fromkeys(self._factors(expr)))

    def _moves(self, expr: sp.Expr) -> bool:
        return involves(expr, *self._variables)

    def _factors(self, expr: sp.Expr) -> Iterator[sp.Expr]:
        if not self._moves(expr) or isinstance(expr, _POSITIVE):
            return
        parts = None if affine_form(expr, self._variables) else self._simpler(expr)
        if parts is None:
            yield expr
        for part in parts or ():
            yield from self._factors(part)

    def _simpler(self, expr: sp.Expr) -> Sequence[sp.Expr] | None:
        if expr.is_Mul:
            return expr.args
        if expr.is_Pow or isinstance(expr, _ODD):
            return expr.args[:1]
        if (parts := self._inverted(expr)) is not None:
            return parts
        if not expr.is_Add:
            return None
        if any(factor.is_Pow and factor.exp.is_negative and self._moves(factor) for factor in _leaves(expr)):
            numerator, denominator = expr.as_numer_denom()
            if self._moves(denominator):
                return [numerator, denominator]
        if expr.is_polynomial(*self._variables):
            return self._polynomial_factors(expr)
        common = sp.factor_terms(expr)
        if common.is_Mul and sum(map(self._moves, common.args)) > 1:
            return common.args
        return self._without_square_root(expr)

    def _polynomial_factors(self, expr: sp.Expr) -> Sequence[sp.Expr] | None:
        expanded = sp.expand(expr)
        if not self._moves(expanded) or affine_form(expanded, self._variables):
            return [expanded]
        product = sp.factor(expanded)
        moving = [factor for factor in sp.Mul.make_args(product) if self._moves(factor)]
        return moving if len(moving) > 1 or moving[0].is_Pow else None

    def _without_square_root(self, expr: sp.Expr) -> Sequence[sp.Expr] | None:
        """The zeros of A + B sqrt(Q) are among those of A^2 - B^2 Q."""
        halves = [p for p in expr.atoms(sp.Pow) if p.exp.is_Rational and p.exp.q == 2 and self._moves(p)]
        if not halves:
            return None
        radicand, root = max((p.base for p in halves), key=sp.default_sort_key), sp.Dummy("root")
        lifted = expr.xreplace(
            {p: radicand ** (p.exp - sp.S.Half) * root for p in halves if p.base == radicand}
        )
        if not lifted.is_polynomial(root):
            return None
        terms = sp.Poly(lifted, root).terms()
        a, b = (sp.Add(*(c * radicand ** (k // 2) for (k,), c in terms if k % 2 == odd)) for odd in (0, 1))
        norm = sp.expand(a * a - b * b * radicand)
        if len(halves) > 2 or (len(halves) == 1 and not norm.is_polynomial(*self._variables)):
            return None
        return [a, b, radicand] if norm == 0 else [norm]

    def _inverted(self, expr: sp.Expr) -> Sequence[sp.Expr] | None:
        """For k f(p) + c, and k f(p) ± k f(q), where f can be inverted."""
        constant, rest = expr.as_independent(*self._variables, as_Add=True)
        terms = [term.as_independent(*self._variables, as_Add=False) for term in sp.Add.make_args(rest)]
        if len(terms) == 1 and not is_zero(terms[0][0]):
            return self._preimage(terms[0][1], -constant / terms[0][0])
        if len(terms) == 2 and constant == 0:
            (j, f), (k, g) = terms
            if f.func == g.func and f.func in _INVERSES and is_zero(j + k):
                return [f.args[0] - g.args[0]]
            if f.func == g.func and isinstance(f, _ODD) and is_zero(j - k):
                return [f.args[0] + g.args[0]]
        return None

    def _preimage(self, function: sp.Expr, value: sp.Expr) -> Sequence[sp.Expr] | None:
        argument = function.args[0] if function.args else function
        if function.func in _INVERSES:
            inverse, low, high = _INVERSES[function.func]
            inside = (low is None or sign(value - low) > 0) and (high is None or sign(high - value) > 0)
            return [argument - inverse(value)] if inside else []
        if function.is_Pow or isinstance(function, sp.cosh | sp.sech):
            if function.is_Pow and function.exp.is_Integer and function.exp.is_odd:
                side = sign(value)
                return (
                    [argument, argument - side * (side * value) ** (1 / function.exp)] if side else [argument]
                )
            if function.is_Pow:
                size = value ** (1 / function.exp) if sign(value) > 0 else sp.S.Zero
            else:
                height = value if isinstance(function, sp.cosh) or sign(value) == 0 else 1 / value
                size = sp.acosh(height) if sign(height - 1) > 0 else sp.S.Zero
            both = not function.is_Pow or function.exp.is_Integer
            return [argument - size, argument + size] if both else [argument - size]
        if isinstance(function, sp.sin | sp.cos):
            return [argument - angle for angle in self._angles(function, value)]
        return None

    def _angles(self, function: sp.Expr, value: sp.Expr) -> list[sp.Expr]:
        if sign(value - 1) > 0 or sign(value + 1) < 0:
            return []
        span = self._span(function.args[0])
        if not (span.is_bounded() and span.hi - span.lo < 3 * MAX_PIECES):
            raise Undecided(
                f"{readable(function)} cuts the range into more than the size limit of {MAX_PIECES} pieces"
            )
        first = sp.acos(value) if isinstance(function, sp.cos) else sp.asin(value)
        second = -first if isinstance(function, sp.cos) else sp.pi - first
        low, high = (int(rational(end / ball(2 * sp.pi, 256))) for end in span)
        return [angle + 2 * sp.pi * turn for turn in range(low - 2, high + 3) for angle in (first, second)]


def _leaves(expr: sp.Expr) -> Iterator[sp.Expr]:
    if expr.is_Add or expr.is_Mul:
        for arg in expr.args:
            yield from _leaves(arg)
    else:
        yield expr


def polynomial_coefficients(expr: sp.Expr, x: sp.Symbol) -> list[sp.Expr] | None:
    """From the constant term up, if `expr` is a polynomial in x."""
    if (form := affine_form(expr, [x])) is not None:
        return form
    if not expr.is_polynomial(x):
        return None
    return sp.Poly(expr, x).all_coeffs()[::-1]


def quadratic_roots(c: sp.Expr, b: sp.Expr, a: sp.Expr) -> list[sp.Expr]:
    root = sp.sqrt(sp.expand(b * b - 4 * a * c))
    return [(-b - root) / (2 * a), (-b + root) / (2 * a)]


def span_on_line(expr: sp.Expr, x: sp.Symbol, a: sp.Expr, b: sp.Expr) -> Interval:
    return Program(expr, [x], known_real=True).on_intervals([ball(a, 256), ball(b, 256)])


def cut_points(expr: sp.Expr, x: sp.Symbol, a: sp.Expr, b: sp.Expr) -> list[sp.Expr]:
    """a, b and points between them, in order, such that `expr` has one sign from each to the next."""
    factors = Factoriser([x], lambda part: span_on_line(part, x, a, b)).factors(expr)
    points = [point for factor in factors for point in _zeros(factor, x, a, b)]
    if len(points) > 1 or (points and factors != [expr]):
        program = Program(expr, [x], known_real=True)
        values = [program.on_intervals([ball(point, 256)]) for point in points]
        points = [
            point
            for point, value in zip(points, values, strict=True)
            if not (value.sign() and value.is_bounded())
        ]
    points.sort(key=cmp_to_key(_order))
    distinct = [point for i, point in enumerate(points) if i == 0 or sign(point - points[i - 1])]
    return [a, *distinct, b]


def _order(p: sp.Expr, q: sp.Expr) -> int:
    return sign(p - q)


def _zeros(factor: sp.Expr, x: sp.Symbol, a: sp.Expr, b: sp.Expr) -> list[sp.Expr]:
    coefficients = polynomial_coefficients(factor, x)
    while coefficients and is_zero(coefficients[-1]):
        coefficients.pop()
    if coefficients is None or len(coefficients) > 3:
        try:
            points = isolate(factor, x, a, b)
        except Undecided:
            if simplifies_to_zero(factor):
                return []
            raise
    elif len(coefficients) == 3:
        discriminant = sign(coefficients[1] ** 2 - 4 * coefficients[0] * coefficients[2])
        points = quadratic_roots(*coefficients) if discriminant > 0 else []
        points += [-coefficients[1] / (2 * coefficients[2])] if discriminant == 0 else []
    else:
        points = [-coefficients[0] / coefficients[1]] if len(coefficients) == 2 else []
    return [point for point in points if sign(point - a) > 0 and sign(b - point) > 0]
