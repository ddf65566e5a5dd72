"""The search finds small counterexamples, and none for what is true."""

import pytest
import sympy as sp

import verify.neuron.deciders  # noqa: F401
from verify.logic.kernel.reading import read_statement
from verify.logic.language import (
    E,
    ForAll,
    Independent,
    Prob,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    dot,
    norm,
)
from verify.logic.models import Model, find_model
from verify.neuron.definitions import Sigmoidal, Unbounded, WellBehaved

X, Y, x, z = Random("X"), Random("Y"), RandomVector("x"), RandomVector("z", law="gaussian")
u, v, w = Vector("u"), Vector("v"), Vector("w")
p, q, L, R = sp.symbols("p q L R", real=True)
s, k = sp.Symbol("s", positive=True), sp.Symbol("k", integer=True)
f, a, sigma = sp.Function("f", real=True), sp.IndexedBase("a", real=True), WithSlope("sigma")


def search(given, statement, seconds=30):
    return find_model([read_statement(fact) for fact in given], read_statement(statement), seconds)


@pytest.mark.parametrize(
    ("given", "statement"),
    [
        ([], sp.Eq(E(X * Y), E(X) * E(Y))),
        ([], norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2),
        ([sp.Eq(E(X), 0), sp.Eq(E(X**2), s**2)], E(sp.Max(X, 0)) <= s / 4),
        ([sp.Eq(E(X), 0), sp.Eq(E(X**2), 1)], E(X**4) <= 50),
        ([X >= 0], Prob(X >= 2) <= E(X) / 3),
        ([Independent(X, Y)], E((X + Y) ** 2) <= E(X**2) + E(Y**2)),
        ([sp.Eq(Y, X**2)], E(Y) <= E(X) ** 2),
        ([sp.Eq(norm(u), 1), sp.Eq(norm(v), 1), sp.Eq(dot(u, v), 0)], dot(u + v, w) <= norm(w)),
        ([], E(dot(u, z) ** 4) <= 2 * norm(u) ** 4),
        ([ForAll([p, q], sp.Implies(p <= q, f(p) <= f(q)))], f(0) < f(1)),
        ([], sp.Sum(a[k], (k, 0, 2)) ** 2 <= sp.Sum(a[k] ** 2, (k, 0, 2))),
        ([WellBehaved(x, L, R)], E(dot(u, x) ** 2) <= L * norm(u) ** 2),
        ([Sigmoidal(sigma, p, q, s)], sigma(1) - sigma(0) <= p / 2),
        ([Unbounded(sigma, p, q)], sigma(-1) >= 0),
    ],
    ids=str,
)
def test_a_false_statement_is_refuted(given, statement):
    found = search(given, statement)
    assert found is not None
    again = Model(found.values)
    assert all(again.truth(read_statement(fact)) for fact in given)
    assert again.truth(read_statement(statement)) is False
    assert again.latex()


def test_the_law_has_two_points_and_is_the_same_each_time():
    first, second = (search([], E(X**2) <= 2 * E(X) ** 2).values[X] for _ in range(2))
    assert first == second and len(first.points) == 2
    assert (
        sum(m * point**2 for point, m in first.items())
        > 2 * sum(m * point for point, m in first.items()) ** 2
    )


def test_a_true_statement_is_not_refuted():
    assert search([], E(X * Y) ** 2 <= E(X**2) * E(Y**2), seconds=0.5) is None
