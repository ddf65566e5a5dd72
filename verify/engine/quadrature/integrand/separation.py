"""Write an integrand as a short sum of products g(p) h(q), in coordinates that allow it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb

from verify.engine.quadrature.integrand.coefficients import ball, is_zero
from verify.engine.quadrature.integrand.nodes import Branch, Switch, Undefined, involves
from verify.engine.quadrature.integrand.program import affine_form

MAX_PRODUCTS = 40
Direction = tuple[sp.Expr, ...]
Products = list[tuple[sp.Expr, sp.Expr]]


def separate(expr: sp.Expr, p: sp.Symbol, *q: sp.Symbol) -> Products | None:
    if not involves(expr, *q):
        return [(expr, sp.S.One)]
    if not involves(expr, p):
        coefficient, rest = expr.as_independent(*q, as_Add=False)
        return [(coefficient, rest)]
    if isinstance(expr, sp.exp):
        first, second = expr.args[0].as_independent(*q, as_Add=True)
        return None if involves(second, p) else [(sp.exp(first), sp.exp(second))]
    if isinstance(expr, Branch):
        if (involves(expr.condition, p) and involves(expr.condition, *q)) or expr.has(Undefined):
            return None
        gates = (Branch(expr.condition, *(int(i == j) for j in range(3))) for i in range(3))
        return separate(
            sp.Add(*(gate * value for gate, value in zip(gates, expr.args[1:], strict=True))), p, *q
        )
    repeated = expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp < MAX_PRODUCTS
    if not (expr.is_Add or expr.is_Mul or repeated):
        return None
    result: Products = [] if expr.is_Add else [(sp.S.One, sp.S.One)]
    for arg in [expr.base] * int(expr.exp) if repeated else expr.args:
        if (part := separate(arg, p, *q)) is None:
            return None
        result = _collected(
            result + part if expr.is_Add else [(g * a, h * b) for g, h in result for a, b in part]
        )
        if len(result) > MAX_PRODUCTS:
            return None
    return result


def _collected(products: Products) -> Products:
    """One product for each h, with a constant g kept apart, since that product is a plain integral."""
    groups: dict[tuple[sp.Expr, bool], sp.Expr] = {}
    for g, h in products:
        key = (h, h != 1 and g.is_number)
        groups[key] = groups.get(key, sp.S.Zero) + g
    return [(g, h) for (h, _), g in groups.items() if g != 0]


def linear_parts(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Iterator[Direction]:
    """The slopes of the largest linear subexpressions."""
    if not involves(expr, *variables):
        return
    if (form := affine_form(expr, variables)) is not None:
        yield tuple(form[1:])
    else:
        for arg in expr.args:
            yield from linear_parts(arg, variables)


def ridge_parts(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Iterator[Direction]:
    """Those that are inside a function. A polynomial suits any coordinates."""
    if isinstance(expr, Branch):
        yield from linear_parts(expr.condition, variables)
        arguments = expr.args[1:]
    elif expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and expr.exp > 0):
        arguments = expr.args
    else:
        arguments = ()
        for arg in expr.args:
            yield from linear_parts(arg, variables)
    for arg in arguments:
        yield from ridge_parts(arg, variables)


class Layer(NamedTuple):
    """A function that changes over a distance of 1 / steepness from the line form = 0."""

    form: sp.Expr
    steepness: arb


def layers(expr: sp.Expr, variables: Sequence[sp.Symbol], scale: arb | None = None) -> Iterator[Layer]:
    """A guess, which only affects speed. `scale` multiplies `expr` inside the nearest function."""
    if not involves(expr, *variables):
        return
    if (form := affine_form(expr, variables)) is not None:
        if scale is not None:
            yield Layer(expr, (scale * sum(abs(ball(slope, 64)) for slope in form[1:])).mid())
        return
    if expr.is_Mul and scale is not None:
        scale *= abs(ball(expr.as_independent(*variables, as_Add=False)[0], 64))
    elif expr.is_Pow and expr.exp == 2 and scale is not None:
        scale = scale.sqrt()
    elif isinstance(expr, sp.sin | sp.cos):
        scale = None
    elif expr.is_Function and not isinstance(expr, Switch):
        scale = arb(1)
    for arg in expr.args[isinstance(expr, Branch) :]:
        yield from layers(arg, variables, scale)


def distinct_directions(slopes: Iterable[Direction]) -> list[Direction]:
    """One of each, scaled so that its larger entry is 1."""
    found: list[Direction] = []
    for a, b in dict.fromkeys(slopes):
        if not any(is_zero(a * d - b * c) for c, d in found) and (a, b) != (0, 0):
            first_is_larger = abs(ball(a, 64).mid()) >= abs(ball(b, 64).mid())
            found.append((sp.S.One, b / a) if first_is_larger else (a / b, sp.S.One))
    return found


def replace_linear(expr: sp.Expr, variables: Sequence[sp.Symbol], image: Callable[..., sp.Expr]) -> sp.Expr:
    """Replace each largest linear subexpression c + a x + b y by c + image(a, b)."""

    @sp.cacheit
    def replaced(node: sp.Expr) -> sp.Expr:
        if not involves(node, *variables):
            return node
        if (form := affine_form(node, variables)) is not None:
            return form[0] + image(*form[1:])
        return rebuilt(node, [replaced(arg) for arg in node.args])

    return replaced(expr)


def rebuilt(node: sp.Expr, args: Sequence[sp.Expr]) -> sp.Expr:
    """Without SymPy's own rules for its functions, which are slow and gain nothing here."""
    return node.func(*args, evaluate=False) if node.is_Function else node.func(*args)


def in_coordinates(
    expr: sp.Expr,
    variables: Sequence[sp.Symbol],
    first: Direction,
    second: Direction,
    p: sp.Symbol,
    q: sp.Symbol,
) -> sp.Expr:
    """`expr` in p = first . (x, y) and q = second . (x, y)."""
    determinant = first[0] * second[1] - first[1] * second[0]

    def image(a: sp.Expr, b: sp.Expr) -> sp.Expr:
        along = ((a * second[1] - b * second[0], p), (b * first[0] - a * first[1], q))
        return sp.Add(*(c / determinant * variable for c, variable in along if not is_zero(c)))

    return replace_linear(expr, variables, image)
