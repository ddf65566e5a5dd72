"""The few theorems that the tactics lean on, proved from the axioms rule by rule.

Each is an implication in the variables X and Y, which are random, or u and v, which are vectors.
"""

from functools import cache

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Theorem, assume, read, read_statement
from verify.logic.kernel.terms import compare, number
from verify.logic.language import E, Integrable, Random, Vector, dot, norm
from verify.logic.tactics.forms import NIL, ONE, absolute
from verify.logic.tactics.steps import (
    applied,
    at,
    by_axiom,
    closed_over,
    combination,
    part,
    pointwise,
    restated,
)

X, Y = Random("X"), Random("Y")
u, v = Vector("u"), Vector("v")
t, c = sp.symbols("t c", real=True)


def _assumed(*statements: sp.Basic) -> list[Theorem]:
    return [assume(read_statement(statement)) for statement in statements]


def _lemma(hypotheses: list[Theorem], *conclusions: Theorem) -> Theorem:
    return closed_over([each.conclusion for each in hypotheses], kernel.conjoin(*conclusions))


@cache
def monotonicity() -> Theorem:
    """X ≤ Y gives E X ≤ E Y."""
    first, second, below = given = _assumed(Integrable(X), Integrable(Y), X <= Y)
    exists, value = combination([(ONE, second), (number(-1), first)])
    (gap,) = exists.conclusion.args
    positive = part(
        by_axiom("positivity", exists, pointwise(compare(gap, ">=", NIL), [below]), X=gap), "compare"
    )
    return _lemma(given, restated(read(E(X) <= E(Y)), value, positive))


@cache
def bounded_factor() -> Theorem:
    """A bounded X times an integrable Y is integrable."""
    bounded, exists = given = _assumed(abs(X) <= c, Integrable(Y))
    majorant, _ = combination([(read(c), exists)])
    below = pointwise(compare(read(abs(X * Y)), "<=", absolute(majorant.conclusion.args[0])), [bounded])
    product = by_axiom("domination", majorant, below, X=read(X * Y), Y=majorant.conclusion.args[0])
    return _lemma(given, product)


@cache
def equality() -> Theorem:
    """If X = Y almost surely and Y is integrable, then X is, with the same mean."""
    equal, second = given = _assumed(sp.Eq(X, Y), Integrable(Y))
    first = by_axiom("domination", second, pointwise(read(abs(X) <= abs(Y)), [equal]))
    x, y = read(X), read(Y)
    orders = [
        applied(
            at(monotonicity(), X=low, Y=high), first, second, pointwise(compare(low, "<=", high), [equal])
        )
        for low, high in ((x, y), (y, x))
    ]
    return _lemma(given, first, restated(read(sp.Eq(E(X), E(Y))), *orders))


def discriminant(quadratic: Theorem, a: sp.Expr, b: sp.Expr, c: sp.Expr, *facts: Theorem) -> Theorem:
    """b² ≤ ac, from a − 2bt + ct² ≥ 0 for every t, and c ≥ 0."""
    p, q, r = sp.symbols("p q r", real=True)
    # The vertex, or, if there is none, a point at which the line is negative.
    points = [q / r, (p + 1) / (2 * q)]
    hypotheses = _assumed(
        r >= 0,
        sp.Implies(r > 0, (p - 2 * q * t + r * t**2).subs(t, points[0]) >= 0),
        sp.Implies(sp.Ne(q, 0), (p - 2 * q * t + r * t**2).subs(t, points[1]) >= 0),
    )
    values = {"p": read(a), "q": read(b), "r": read(c)}
    rule = at(_lemma(hypotheses, restated(read(q**2 <= p * r), *hypotheses)), **values)
    instances = [at(quadratic, t=read(point.subs({p: a, q: b, r: c}, simultaneous=True))) for point in points]
    return applied(rule, *instances, *facts)


@cache
def cauchy_schwarz() -> Theorem:
    """(E XY)² ≤ E X² E Y², since E (X − tY)² ≥ 0 for every t."""
    first, second = given = _assumed(Integrable(X**2), Integrable(Y**2))
    squares, _ = combination([(ONE, first), (ONE, second)])
    (majorant,) = squares.conclusion.args
    below = pointwise(compare(read(abs(X * Y)), "<=", absolute(majorant)))
    product = by_axiom("domination", squares, below, X=read(X * Y), Y=majorant)
    exists, value = combination([(ONE, first), (read(-2 * t), product), (read(t**2), second)])
    (square,) = exists.conclusion.args
    positive = part(
        by_axiom("positivity", exists, pointwise(compare(square, ">=", NIL)), X=square), "compare"
    )
    quadratic = restated(compare(value.conclusion.args[1], ">=", NIL), value, positive)
    leading = part(
        by_axiom("positivity", second, pointwise(read(sp.Ge(Y**2, 0, evaluate=False))), X=read(Y**2)),
        "compare",
    )
    return _lemma(given, product, discriminant(quadratic, E(X**2), E(X * Y), E(Y**2), leading))


@cache
def vector_cauchy_schwarz() -> Theorem:
    """|u·v| ≤ ‖u‖ ‖v‖, since ‖u − tv‖² ≥ 0 for every t."""
    length = kernel.arithmetic(
        read(sp.Eq(norm(u - t * v) ** 2, norm(u) ** 2 - 2 * t * dot(u, v) + t**2 * norm(v) ** 2))
    )
    quadratic = restated(compare(length.conclusion.args[1], ">=", NIL), length)
    squared = discriminant(quadratic, norm(u) ** 2, dot(u, v), norm(v) ** 2)
    return restated(read(abs(dot(u, v)) <= norm(u) * norm(v)), squared)


@cache
def triangle() -> Theorem:
    return restated(read(norm(u + v) <= norm(u) + norm(v)), vector_cauchy_schwarz())


@cache
def smaller_product() -> Theorem:
    """|ab| ≤ ac, if a ≥ 0 and 0 ≤ b ≤ c."""
    a, b = sp.symbols("a b", real=True)
    given = _assumed(a >= 0, b >= 0, b <= c)
    return _lemma(given, restated(read(abs(a * b) <= a * c), *given))


@cache
def larger_product() -> Theorem:
    """|ab| ≤ ac, if a, b ≥ 0 and b ≤ c wherever a > 0."""
    a, b = sp.symbols("a b", real=True)
    given = _assumed(a >= 0, b >= 0, sp.Implies(a > 0, b <= c))
    return _lemma(given, restated(read(abs(a * b) <= a * c), *given))
