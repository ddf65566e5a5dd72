"""False statements of the kind that a referee meets, for `benchmarks/search.py`. They are model-written."""

from typing import Any

import sympy as sp

from verify import (
    E,
    ForAll,
    HasGradient,
    HasSlope,
    Independent,
    Iterate,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    dimension,
    dot,
    norm,
)

X, Y, Z, y = Random("X"), Random("Y"), Random("Z"), Random("y")
u, v, w, field = map(Vector, "uvwG")
x, xs, z = RandomVector("x"), RandomVector("S"), RandomVector("z", law="gaussian")
t, c, L, eta, delta = sp.symbols("t c L eta delta", positive=True)
p, q, lam = sp.symbols("p q lambda", real=True)
j, k = sp.symbols("j k", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
a, e, b = sp.IndexedBase("a", positive=True), sp.IndexedBase("e", real=True), sp.IndexedBase("b", real=True)
f, g, sigma = sp.Function("f", real=True), sp.Function("g", real=True), WithSlope("sigma")
R, CENTRED, UNIT = sp.Rational, sp.Eq(E(X), 0), sp.Eq(E(X**2), 1)
Slips = dict[str, tuple[Any, list[Any]]]


def total(term: Any, last: Any = n, index: Any = k) -> Any:
    return sp.Sum(term, (index, 1, last))


def always(statement: Any) -> Any:
    return ForAll(k, sp.Implies(k >= 0, statement))


ADAPTIVE = total(a[k] / sp.sqrt(total(a[j], k, j)))
HOEFFDING = [CENTRED, X >= p, X <= q]
SMOOTH = [
    HasGradient(sp.Lambda(w, f(w)), sp.Lambda(w, field(w))),
    ForAll([u, v], norm(field(u) - field(v)) <= L * norm(u - v)),
]

FIRST: Slips = {
    "positive part": (E(sp.Max(X, 0)) <= sp.sqrt(E(X**2)) / 3, [CENTRED]),
    "product of means": (sp.Eq(E(X * Y), E(X) * E(Y)), []),
    "squared triangle": (norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2, []),
    "adaptive steps, 3/2": (ADAPTIVE <= R(3, 2) * sp.sqrt(total(a[k])), []),
    "Hoeffding, 1/16": (E(sp.exp(lam * X)) <= sp.exp(lam**2 * (q - p) ** 2 / 16), HOEFFDING),
}

# Written before the search was.
FURTHER: Slips = {
    "Hoeffding, 1/9": (E(sp.exp(lam * X)) <= sp.exp(lam**2 * (q - p) ** 2 / 9), HOEFFDING),
    "variance as proxy": (E(sp.exp(t * X)) <= sp.exp(t**2 * E(X**2) / 2), [CENTRED, abs(X) <= 1]),
    "kurtosis": (E(X**4) <= 1000, [CENTRED, UNIT]),
    "small ball": (Prob(abs(X) >= R(1, 10)) >= R(1, 100), [CENTRED, UNIT]),
    "one-sided Chebyshev": (Prob(X >= t) <= 1 / (2 * t**2), [CENTRED, UNIT, t >= 1]),
    "Paley-Zygmund": (Prob(X > E(X) / 2) * E(X**2) >= E(X) ** 2 / 2, [X >= 0]),
    "uncorrelated squares": (
        E(X**2 * Y**2) <= 5 * E(X**2) * E(Y**2),
        [CENTRED, sp.Eq(E(Y), 0), sp.Eq(E(X * Y), 0)],
    ),
    "fourth moment of a sum": (
        E((X + Y) ** 4) <= 3 * (E(X**4) + E(Y**4)),
        [Independent(X, Y), CENTRED, sp.Eq(E(Y), 0)],
    ),
    "pairwise independence": (
        sp.Eq(E(X * Y * Z), E(X) * E(Y) * E(Z)),
        [Independent(X, Y), Independent(Y, Z), Independent(X, Z)],
    ),
    "mean of a ratio": (E(X / Y) <= 10 * E(X) / E(Y), [X >= 0, Y >= 1, Independent(X, Y)]),
    "normalising": (norm(u / norm(u) - v / norm(v)) <= norm(u - v) / norm(u), [sp.Ne(u, 0), sp.Ne(v, 0)]),
    "nearly orthogonal": (
        dot(u, w) ** 2 + dot(v, w) ** 2 <= R(21, 20) * norm(w) ** 2,
        [sp.Eq(norm(u), 1), sp.Eq(norm(v), 1), abs(dot(u, v)) <= R(1, 10)],
    ),
    "clipped mean": (dot(E(x / sp.Max(1, norm(x))), E(x)) >= 0, []),
    "Gaussian length": (E(norm(z) ** 2 * dot(u, z) ** 2) <= (dimension + 1) * norm(u) ** 2, []),
    "ReLU correlation": (E(sp.Max(dot(u, z), 0) * sp.Max(dot(v, z), 0)) <= abs(dot(u, v)), []),
    "Lipschitz Jensen": (
        abs(E(f(X)) - f(E(X))) <= L * E((X - E(X)) ** 2),
        [ForAll([p, q], abs(f(p) - f(q)) <= L * abs(p - q))],
    ),
    "monotone is not coercive": (
        (sigma(p) - sigma(q)) * (p - q) >= sigma.slope(q) * (p - q) ** 2 / 10,
        [HasSlope(sigma), ForAll(lam, (sigma.slope(lam) >= 0) & (sigma.slope(lam) <= 1))],
    ),
    "convex is not superadditive": (
        f(t) + f(c) <= f(t + c),
        [ForAll([p, q], f(q) >= f(p) + g(p) * (q - p)), ForAll(p, f(p) >= 0)],
    ),
    "long step": (f(w - eta * field(w)) <= f(w) - eta * norm(field(w)) ** 2 / 2, [*SMOOTH, eta <= 2 / L]),
    "adaptive steps, 1.9": (ADAPTIVE <= R(19, 10) * sp.sqrt(total(a[k])), []),
    "delayed steps": (total(a[k] / sp.sqrt(1 + total(a[j], k - 1, j))) <= 4 * sp.sqrt(total(a[k])), []),
    "rate of a recursion": (
        e[n] <= 4 * sp.Max(c, e[0]) / (n + 1),
        [always(e[k + 1] <= (1 - 1 / (k + 2)) * e[k] + c / (k + 2) ** 2), always(e[k] >= 0)],
    ),
    "last iterate": (b[n] <= e[0] / n, [always((e[k + 1] <= e[k] - b[k]) & (e[k] >= 0) & (b[k] >= 0))]),
    "noise floor": (
        abs(Iterate(sp.Lambda((k, p), (1 - eta) * p + eta * c), q, n))
        <= (1 - eta) ** n * abs(q) + 20 * eta * c,
        [eta < 1],
    ),
    "sample mean": (
        WithProbability(1 - delta, abs(total(Y[k]) / n - E(y)) <= sp.sqrt(E(y**2) * sp.log(2 / delta) / n)),
        [Sample(xs, Y, x, y), delta < 1],
    ),
}

# Written after it, to see whether its score on those carries over.
W, G = Vector("W"), Vector("g")
B, MU = sp.symbols("B mu", positive=True)
LATER: Slips = {
    "Bernstein without the range": (
        E(sp.exp(t * X)) <= sp.exp(t**2 * E(X**2)),
        [CENTRED, abs(X) <= B, t <= 3 / B],
    ),
    "skewness": (abs(E(X**3)) <= 5, [CENTRED, UNIT, E(X**4) <= 30]),
    "two moments given": (Prob(X > 0) >= R(3, 5), [sp.Eq(E(X), 1), sp.Eq(E(X**2), 2)]),
    "entropy": (E(X * sp.log(X)) <= (E(X**2) - 1) / 2, [X > 0, sp.Eq(E(X), 1)]),
    "maximum of two": (E(sp.Max(X, Y)) <= R(7, 10), [CENTRED, UNIT, sp.Eq(E(Y), 0), sp.Eq(E(Y**2), 1)]),
    "centred vector": (
        E(norm(x)) ** 2 >= E(norm(x) ** 2) / 50,
        [sp.Eq(E(x), 0), norm(x) <= 1],
    ),
    "isotropic length": (
        E(norm(x) ** 4) <= 3 * dimension**2,
        [ForAll(u, E(dot(u, x) ** 2) <= norm(u) ** 2)],
    ),
    "Gaussian tail": (Prob(abs(dot(u, z)) >= t) <= sp.exp(-(t**2) / norm(u) ** 2), [sp.Ne(u, 0)]),
    "angles are transitive": (
        dot(u, w) >= 0,
        [dot(u, v) >= R(7, 10), dot(v, w) >= R(7, 10), *(sp.Eq(norm(each), 1) for each in (u, v, w))],
    ),
    "monotone field is cocoercive": (
        dot(field(u) - field(v), u - v) >= norm(field(u) - field(v)) ** 2 / L,
        [
            ForAll([w, W], dot(field(w) - field(W), w - W) >= 0),
            ForAll([w, W], norm(field(w) - field(W)) <= L * norm(w - W)),
        ],
    ),
    "smooth and nonnegative": (norm(field(w)) ** 2 <= L * f(w), [*SMOOTH, ForAll(u, f(u) >= 0)]),
    "regret of descent": (
        total(dot(G[k], W[k] - u)) <= norm(W[1] - u) ** 2 / (2 * eta) + eta * total(norm(G[k]) ** 2) / 4,
        [ForAll(k, sp.Implies(k >= 1, sp.Eq(W[k + 1], W[k] - eta * G[k])))],
    ),
    "momentum": (
        abs(e[n]) <= 10,
        [always(sp.Eq(e[k + 1], R(19, 20) * e[k] + b[k])), sp.Eq(e[0], 0), ForAll(k, abs(b[k]) <= 1)],
    ),
    "second order": (
        abs(e[n]) <= 5 * (abs(e[0]) + abs(e[1])),
        [always(sp.Eq(e[k + 2], (1 + MU) * e[k + 1] - MU * e[k])), MU < 1],
    ),
    "logarithmic sum": (total(a[k] / total(a[j], k, j)) <= 1 + 2 * sp.log(n), []),
    "weights on a simplex": (total(a[k] ** 2) <= 2 / n, [sp.Eq(total(a[k]), 1)]),
    "harmonic sum": (sp.Le(total(1 / k), 6, evaluate=False), []),
    "quadratic decrease": (
        e[n] <= 1 / (c * (n + 5)),
        [always(e[k + 1] <= e[k] - c * e[k] ** 2), always(e[k] >= 0)],
    ),
    "variance of a mean": (
        E((total(Y[k]) / n) ** 2) <= E(y**2) / n,
        [Sample(xs, Y, x, y)],
    ),
    "Lipschitz contraction": (
        E(f(X) * Y) <= abs(E(X * Y)),
        [ForAll([p, q], abs(f(p) - f(q)) <= abs(p - q)), sp.Eq(f(0), 0), sp.Eq(E(Y), 0)],
    ),
}
