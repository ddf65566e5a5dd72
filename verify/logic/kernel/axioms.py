"""The textbook theorems that are not proved here, each stated once in the language."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

import sympy as sp

from verify.logic.kernel import learning
from verify.logic.kernel.reading import read, read_statement
from verify.logic.kernel.terms import INTEGER, TRUTH, Name, Term, bind, both, call, implies, variable
from verify.logic.kernel.theorem import Support, Theorem, _conclude, rule
from verify.logic.language import (
    AlmostSurely,
    Converges,
    Determined,
    E,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Independent,
    Integrable,
    Prob,
    Random,
    RandomVector,
    Sample,
    StandardGaussian,
    Vector,
    WithSlope,
    axis,
    dimension,
    dot,
    norm,
)

_DURRETT = "Durrett, Probability: Theory and Examples, 5th edition"
_FOLLAND = "Folland, Real Analysis, 2nd edition"
_VERSHYNIN = "Vershynin, High-Dimensional Probability, 1st edition"
_BOUCHERON = "Boucheron, Lugosi and Massart, Concentration Inequalities"


class Axiom(NamedTuple):
    title: str
    source: str
    hypotheses: tuple[Term, ...]
    conclusion: Term


def _stated(title: str, source: str, hypotheses: list[sp.Basic], conclusion: sp.Basic) -> Axiom:
    return Axiom(title, source, tuple(map(read_statement, hypotheses)), read_statement(conclusion))


def _induction() -> Axiom:
    claim = variable(Name("P", (INTEGER, TRUTH)))
    m, n = sp.symbols("m n", integer=True)
    start, step, after = map(read, (m, n, n + 1))

    def onwards(statement: Term) -> Term:
        return Term("forall", (bind(step, implies(read_statement(n >= m), statement)),))

    passes = onwards(implies(call(claim, step), call(claim, after)))
    source = "Peano's axiom, shifted to start at m; Tao, Analysis I, chapter 2"
    return Axiom("Induction", source, (call(claim, start), passes), onwards(call(claim, step)))


def _countable() -> Axiom:
    n, event = read(sp.Symbol("n", integer=True)), variable(Name("P", (INTEGER, TRUTH), True))
    each = Term("forall", (bind(n, Term("surely", (call(event, n),))),))
    every = Term("surely", (Term("forall", (bind(n, call(event, n)),)),))
    return Axiom("Countably many null sets make a null set", f"{_DURRETT}, section 1.1", (each,), every)


def _dirichlet() -> Axiom:
    a, (i, k, n, p, Q) = sp.IndexedBase("a", real=True), sp.symbols("i k n p Q", integer=True)
    near = ForAll(i, sp.Implies((i >= 1) & (i <= n), Exists(p, abs(k * a[i] - p) <= 1 / Q)))
    return _stated(
        "Dirichlet's simultaneous approximation theorem",
        "Hardy and Wright, An Introduction to the Theory of Numbers, section 11.12",
        [n >= 0, Q >= 1],
        Exists(k, (k >= 1) & (k <= Q**n) & near),
    )


def _of_vectors() -> dict[str, Axiom]:
    u, v, c, z = Vector("u"), Vector("v"), Vector("c"), RandomVector("z")
    (i, j, n), (r, h) = sp.symbols("i j n", integer=True), sp.symbols("r h", real=True)
    orthonormal = sp.Eq(dot(axis(i), axis(j)), sp.Piecewise((1, sp.Eq(i, j)), (0, True)))
    listed, size = (i >= 1) & (i <= n), sp.exp(dimension * sp.log(1 + 2 * r / h))
    covers = ForAll(u, sp.Implies(norm(u) <= r, Exists(i, listed & (norm(u - c[i]) <= h))))
    return {
        "vector-mean": _stated(
            "The expectation of a vector, in one direction",
            f"{_VERSHYNIN}, section 3.2",
            [Integrable(z)],
            sp.Eq(dot(u, E(z)), E(dot(u, z))),
        ),
        "coordinates": _stated(
            "The standard basis is orthonormal, and gives the inner product",
            "Axler, Linear Algebra Done Right, 4th edition, section 6B",
            [],
            ForAll([i, j], sp.Implies((i >= 1) & (i <= dimension) & (j >= 1) & (j <= dimension), orthonormal))
            & sp.Eq(dot(u, v), sp.Sum(dot(u, axis(i)) * dot(v, axis(i)), (i, 1, dimension))),
        ),
        "net": _stated(
            "A ball has a small net",
            f"{_VERSHYNIN}, corollary 4.2.13",
            [r >= 0, h > 0],
            Exists([n, c], (n <= size) & ForAll(i, sp.Implies(listed, norm(c[i]) <= r)) & covers),
        ),
    }


def _of_samples() -> dict[str, Axiom]:
    X, Y, x, y = RandomVector("X"), Random("Y"), RandomVector("x"), Random("y")
    G, Phi, z, w = Random("G"), Random("Phi"), RandomVector("z"), Vector("w")
    (i, m, n), (a, b, t, v) = sp.symbols("i m n", integer=True), sp.symbols("a b t v", real=True)
    f, g = sp.Function("f", real=True), sp.Function("g", real=True)
    sample, Z, copy = Sample(X, Y, x, y), f(x, y), f(X[i], Y[i])
    excess = sp.Sum(copy, (i, 1, n)) / n - E(Z)
    return {
        "countable": _countable(),
        "example": _stated(
            "Each example is a function of the examples",
            f"{_DURRETT}, section 1.3",
            [m <= i, i <= n],
            Determined(X[i], X, Y, m, n) & Determined(Y[i], X, Y, m, n),
        ),
        "copy": _stated(
            "Each example has the law of the population",
            f"{_DURRETT}, section 1.6",
            [sample, i >= 1],
            sp.Implies(Integrable(Z), Integrable(copy) & sp.Eq(E(copy), E(Z)))
            & sp.Implies(AlmostSurely(Z >= 0), AlmostSurely(copy >= 0)),
        ),
        "relabelled": _stated(
            "The later examples, with new labels, are again a sample",
            f"{_DURRETT}, section 2.1",
            [sample, m >= 0],
            Sample(lambda i: X[m + i], lambda i: f(X[m + i], Y[m + i]), x, Z),
        ),
        "fresh": _stated(
            "What earlier examples determine is fixed for the later ones",
            f"{_DURRETT}, example 4.1.7",
            [
                *(sample, m >= 0, G >= 0, Determined(G, X, Y, 1, m), Determined(z, X, Y, 1, m)),
                Determined(sp.Lambda(w, Phi(w)), X, Y, m + 1, n),
                ForAll(w, Integrable(Phi(w)) & (E(Phi(w)) <= g(w))),
                *(Integrable(G * Phi(z)), Integrable(G * g(z))),
            ],
            E(G * Phi(z)) <= E(G * g(z)),
        ),
        "hoeffding": _stated(
            "Hoeffding's inequality",
            f"{_BOUCHERON}, theorem 2.8",
            [sample, n >= 1, t >= 0, a < b, Z >= a, Z <= b],
            Prob(excess >= t) <= sp.exp(-2 * n * t**2 / (b - a) ** 2),
        ),
        "bernstein": _stated(
            "Bernstein's inequality",
            f"{_BOUCHERON}, corollary 2.11, whose bounds on each moment follow from this one",
            [sample, n >= 1, t > 0, b > 0, Integrable(moment := Z**2 * sp.exp(abs(Z) / b)), E(moment) <= v],
            Prob(excess >= t) <= sp.exp(-n * t**2 / (2 * (v + b * t))),
        ),
    }


@cache
def axioms() -> Mapping[str, Axiom]:
    """Every axiom, by the name that `Part.apply` takes."""
    X, Y, z = Random("X"), Random("Y"), RandomVector("z")
    u, v = Vector("u"), Vector("v")
    a, b, s, t = sp.symbols("a b s t", real=True)
    f, g, p = (sp.Function(name, real=True) for name in "fgp")
    F, G = WithSlope("F"), WithSlope("G")
    tail = sp.Integral(g(t), (t, 0, sp.oo))
    found = {
        "constant": _stated(
            "The expectation of a constant", f"{_DURRETT}, section 1.6", [], Integrable(a) & sp.Eq(E(a), a)
        ),
        "linearity": _stated(
            "Linearity of expectation",
            f"{_DURRETT}, section 1.6",
            [Integrable(X), Integrable(Y)],
            Integrable(a * X + b * Y) & sp.Eq(E(a * X + b * Y), a * E(X) + b * E(Y)),
        ),
        "positivity": _stated(
            "Positivity of expectation",
            f"{_DURRETT}, section 1.6",
            [Integrable(X), X >= 0],
            (E(X) >= 0) & sp.Implies(sp.Eq(E(X), 0), sp.Eq(X, 0)),
        ),
        "domination": _stated(
            "A dominated variable is integrable",
            f"{_DURRETT}, section 1.4",
            [Integrable(Y), abs(X) <= abs(Y)],
            Integrable(X),
        ),
        "layer-cake": _stated(
            "An expectation is the integral of the tail",
            f"{_DURRETT}, lemma 2.2.13",
            [X >= 0, ForAll(t, sp.Implies(t > 0, Prob(X > t) <= g(t))), Converges(tail)],
            Integrable(X) & (E(X) <= tail),
        ),
        "independence": _stated(
            "Expectations of independent factors multiply",
            f"{_DURRETT}, section 2.1",
            [Independent(X, Y), Integrable(f(X)), Integrable(g(Y))],
            Integrable(f(X) * g(Y)) & sp.Eq(E(f(X) * g(Y)), E(f(X)) * E(g(Y))),
        ),
    }
    for suffix, place, point, sample in (("", "line", [t], [X]), ("-plane", "plane", [s, t], [X, Y])):
        ranges = [(coordinate, -sp.oo, sp.oo) for coordinate in point]
        small, large, mean = (sp.Integral(h, *ranges) for h in (f(*point), g(*point), f(*point) * p(*point)))
        found[f"density{suffix}"] = _stated(
            f"Integration against a density, on the {place}",
            f"{_DURRETT}, section 1.6",
            [HasDensity(*sample, p)],
            ForAll(point, p(*point) >= 0)
            & sp.Implies(Integrable(f(*sample)), Converges(mean))
            & sp.Implies(Converges(mean), Integrable(f(*sample)) & sp.Eq(E(f(*sample)), mean)),
        )
        found[f"comparison{suffix}"] = _stated(
            f"The comparison of integrals, on the {place}",
            f"{_FOLLAND}, sections 2.2 and 2.3",
            [Converges(large), ForAll(point, abs(f(*point)) <= g(*point))],
            Converges(small) & (small <= large),
        )
    return MappingProxyType(
        found
        | _of_vectors()
        | _of_samples()
        | {name: _stated(*each) for name, each in learning.stated().items()}
        | {
            "gaussian": _stated(
                "The standard normal density",
                f"{_DURRETT}, section 1.2",
                [StandardGaussian(X)],
                HasDensity(X, sp.Lambda(t, sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi))),
            ),
            "gaussian-line": _stated(
                "A standard Gaussian vector along a unit vector",
                f"{_VERSHYNIN}, section 3.3",
                [StandardGaussian(z), sp.Eq(norm(u), 1)],
                StandardGaussian(dot(u, z)),
            ),
            "gaussian-plane": _stated(
                "A standard Gaussian vector along two orthonormal vectors",
                f"{_VERSHYNIN}, section 3.3",
                [StandardGaussian(z), sp.Eq(norm(u), 1), sp.Eq(norm(v), 1), sp.Eq(dot(u, v), 0)],
                HasDensity(dot(u, z), dot(v, z), sp.Lambda((s, t), sp.exp(-(s**2 + t**2) / 2) / (2 * sp.pi))),
            ),
            "increments": _stated(
                "A smaller slope gives a smaller increment",
                f"{_FOLLAND}, section 3.5",
                [
                    HasSlope(F),
                    HasSlope(G),
                    a <= b,
                    ForAll(t, sp.Implies((a < t) & (t < b), F.slope(t) <= G.slope(t))),
                ],
                F(b) - F(a) <= G(b) - G(a),
            ),
            "induction": _induction(),
            "dirichlet": _dirichlet(),
        }
    )


@rule
def axiom(name: str) -> Theorem:
    """The hypotheses of an axiom imply its conclusion."""
    stated = axioms()[name]
    return _conclude(implies(both(*stated.hypotheses), stated.conclusion), support=Support("axiom", name))
