"""Routine facts are proved in one call, and their false neighbours are not."""

import pytest
import sympy as sp

from verify import E, ForAll, Independent, Prob, Random, RandomVector, Vector, dot, norm, prove
from verify.logic.kernel import assume
from verify.logic.proof import Proof
from verify.logic.routine import by_routine
from verify.logic.statement import Statement
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.prover import BRIEF

X, Y, (u, v, w) = Random("X"), Random("Y"), map(Vector, "uvw")
x, y, z = RandomVector("x"), RandomVector("y"), RandomVector("z", law="gaussian")
t, s, c = sp.symbols("t s c", positive=True)
(p, q), (j, k), n = (
    sp.symbols("p q", real=True),
    sp.symbols("j k", integer=True),
    sp.Symbol("n", integer=True, positive=True),
)
a, b, positive = (
    sp.IndexedBase("a", real=True),
    sp.IndexedBase("b", real=True),
    sp.IndexedBase("a", positive=True),
)
f, g, half = sp.Function("f", real=True), sp.Function("g", real=True), sp.S.Half
U, V, W = (dot(each, z) for each in (u, v, w))
ANGLE, NONZERO = sp.acos(dot(u, v) / (norm(u) * norm(v))), [sp.Ne(u, 0), sp.Ne(v, 0)]


def total(term, last=n, index=k):
    return sp.Sum(term, (index, 1, last))


def from_zero(statement):
    return ForAll(k, sp.Implies(k >= 0, statement))


ROUTINE = {
    "chebyshev": (Prob(abs(X - E(X)) >= t) <= (E(X**2) - E(X) ** 2) / t**2, []),
    "chebyshev from a bound": (Prob(abs(X - p) >= t * s) <= 1 / t**2, [E((X - p) ** 2) <= s**2]),
    "fourth moment": (Prob(abs(X) > t) <= 3 / t**4, [E(X**4) <= 3]),
    "chernoff": (Prob(X >= t) <= sp.exp(s**2 / 2 - s * t), [E(sp.exp(s * X)) <= sp.exp(s**2 / 2)]),
    "reverse markov": (Prob(X > half) >= 2 * E(X) - 1, [X <= 1]),
    "cantelli": (Prob(X >= t) <= E(X**2) / (E(X**2) + t**2), [sp.Eq(E(X), 0)]),
    "paley-zygmund": (4 * Prob(X > E(X) / 2) * E(X**2) >= E(X) ** 2, [X >= 0]),
    "second moment method": (Prob(X > 0) * E(X**2) >= E(X) ** 2, [X >= 0]),
    "markov for a vector": (Prob(norm(x) >= t) <= c / t**2, [E(norm(x) ** 2) <= c]),
    "absolute product": (E(abs(X * Y)) <= sp.sqrt(E(X**2) * E(Y**2)), []),
    "reciprocal": (E(X) * E(1 / X) >= 1, [X > 0]),
    "interpolation": (E(X**2) ** 2 <= E(abs(X)) * E(abs(X) ** 3), []),
    "lyapunov": (E(abs(X)) ** 4 <= E(X**4), []),
    "minkowski": (sp.sqrt(E((X + Y) ** 2)) <= sp.sqrt(E(X**2)) + sp.sqrt(E(Y**2)), []),
    "covariance": ((E(X * Y) - E(X) * E(Y)) ** 2 <= E((X - E(X)) ** 2) * E((Y - E(Y)) ** 2), []),
    "positive part": (E(sp.Max(X, 0)) <= sp.sqrt(E(X**2)) / 2, [sp.Eq(E(X), 0)]),
    "random vectors": (E(dot(x, y)) ** 2 <= E(norm(x) ** 2) * E(norm(y) ** 2), []),
    "exponential": (sp.exp(E(X)) <= E(sp.exp(X)), []),
    "logarithm": (E(sp.log(X)) <= sp.log(E(X)), [X > 0]),
    "root": (E(sp.sqrt(X)) <= sp.sqrt(E(X)), [X >= 0]),
    "absolute mean": (abs(E(X)) <= E(abs(X)), []),
    "hinge": (sp.Max(E(X), 0) <= E(sp.Max(X, 0)), []),
    "centred exponential": (E(sp.exp(t * X)) >= 1, [sp.Eq(E(X), 0)]),
    "any convex function": (f(E(X)) <= E(f(X)), [ForAll([p, q], f(q) >= f(p) + g(p) * (q - p))]),
    "length of a mean": (norm(E(x)) ** 2 <= E(norm(x) ** 2), []),
    "bias and variance": (sp.Eq(E(norm(x - u) ** 2), E(norm(x - E(x)) ** 2) + norm(E(x) - u) ** 2), []),
    "popoviciu": (E(X**2) - E(X) ** 2 <= (q - p) ** 2 / 4, [X >= p, X <= q]),
    "chord": (E(sp.exp(t * X)) <= sp.cosh(t), [X >= -1, X <= 1, sp.Eq(E(X), 0)]),
    "independent sum": (sp.Eq(E((X + Y) ** 2), E(X**2) + E(Y**2)), [Independent(X, Y), sp.Eq(E(X), 0)]),
    "three points": (
        sp.Eq(2 * dot(u - v, u - w), norm(u - v) ** 2 + norm(u - w) ** 2 - norm(v - w) ** 2),
        [],
    ),
    "young": (dot(u, v) <= t * norm(u) ** 2 / 2 + norm(v) ** 2 / (2 * t), []),
    "reverse triangle": (abs(norm(u) - norm(v)) <= norm(u - v), []),
    "gaussian covariance": (sp.Eq(E(U * V), dot(u, v)), []),
    "isserlis": (sp.Eq(E(U**2 * V**2), norm(u) ** 2 * norm(v) ** 2 + 2 * dot(u, v) ** 2), []),
    "three forms": (sp.Eq(E(U * V * W), 0), []),
    "relu against a form": (sp.Eq(E(sp.Max(U, 0) * V), dot(u, v) / 2), []),
    "sheppard": (sp.Eq(Prob(U * V < 0), ANGLE / sp.pi), NONZERO),
    "arc-cosine": (
        sp.Eq(
            E(sp.Max(U, 0) * sp.Max(V, 0)),
            norm(u) * norm(v) * (sp.sin(ANGLE) + (sp.pi - ANGLE) * sp.cos(ANGLE)) / (2 * sp.pi),
        ),
        NONZERO,
    ),
    "telescope": (sp.Eq(total(a[k] - a[k + 1]), a[1] - a[n + 1]), []),
    "telescoped descent": (total(b[k]) <= a[1], [from_zero((a[k + 1] <= a[k] - b[k]) & (a[k] >= 0))]),
    "roots": (sp.Le(total(1 / sp.sqrt(k)), 2 * sp.sqrt(n), evaluate=False), []),
    "harmonic": (sp.Le(total(1 / k), 1 + sp.log(n), evaluate=False), []),
    "sums": (total(a[k] * b[k]) ** 2 <= total(a[k] ** 2) * total(b[k] ** 2), []),
    "means": (total(a[k]) ** 2 <= n * total(a[k] ** 2), []),
    "geometric": (a[n] <= s**n * a[0], [from_zero(a[k + 1] <= s * a[k])]),
    "adaptive steps": (
        total(positive[k] / sp.sqrt(total(positive[j], k, j))) <= 2 * sp.sqrt(total(positive[k])),
        [],
    ),
    "rate": (a[n] <= c / (n + 1), [from_zero(a[k + 1] <= (1 - 2 / (k + 2)) * a[k] + c / (k + 2) ** 2)]),
}


@pytest.mark.parametrize("name", ROUTINE)
def test_a_routine_fact_is_proved(name):
    decision = prove(*ROUTINE[name])
    assert (decision.outcome, decision.method) == ("proved", "the kernel"), decision.reason


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        (Prob(X >= t) <= E(X) / t, []),
        (E(X) * E(1 / X) >= 2, [X > 0]),
        (sp.Eq(E(U**2 * V**2), norm(u) ** 2 * norm(v) ** 2), []),
        (a[n] <= c / (2 * n + 4), [from_zero(a[k + 1] <= (1 - 2 / (k + 2)) * a[k] + c / (k + 2) ** 2)]),
    ],
)
def test_no_idea_proves_a_false_neighbour(conclusion, given):
    statement = Statement.of(given, conclusion)
    proof = Proof(statement.names, statement.existence)
    with (
        proof.prover(map(assume, statement.hypotheses), [statement.conclusion]) as prover,
        pytest.raises(Unproved),
    ):
        prover.effort = BRIEF
        by_routine(prover, statement.conclusion)
