"""The axioms about a sample, and about what its examples determine."""

import sympy as sp

from verify.logic.kernel.textbook.sources import BOUCHERON, DURRETT, Axiom, stated
from verify.logic.language import (
    AlmostSurely,
    Determined,
    E,
    ForAll,
    Integrable,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
)


def of_examples() -> dict[str, Axiom]:
    X, Y, x, y = RandomVector("X"), Random("Y"), RandomVector("x"), Random("y")
    G, Phi, z, w = Random("G"), Random("Phi"), RandomVector("z"), Vector("w")
    (i, m, n), (a, b, t, v) = sp.symbols("i m n", integer=True), sp.symbols("a b t v", real=True)
    f, g = sp.Function("f", real=True), sp.Function("g", real=True)
    sample, Z, copy = Sample(X, Y, x, y), f(x, y), f(X[i], Y[i])
    excess = sp.Sum(copy, (i, 1, n)) / n - E(Z)
    return {
        "copy": stated(
            "Each example has the law of the population",
            f"{DURRETT}, section 1.6",
            [sample, i >= 1],
            sp.Implies(Integrable(Z), Integrable(copy) & sp.Eq(E(copy), E(Z)))
            & sp.Implies(AlmostSurely(Z >= 0), AlmostSurely(copy >= 0)),
        ),
        "relabelled": stated(
            "The later examples, with new labels, are again a sample",
            f"{DURRETT}, section 2.1",
            [sample, m >= 0],
            Sample(lambda i: X[m + i], lambda i: f(X[m + i], Y[m + i]), x, Z),
        ),
        "fresh": stated(
            "What earlier examples determine is fixed for the later ones",
            f"{DURRETT}, example 4.1.7, multiplied by G and averaged",
            [
                *(sample, m >= 0, G >= 0, Determined(G, X, Y, 1, m), Determined(z, X, Y, 1, m)),
                Determined(sp.Lambda(w, Phi(w)), X, Y, m + 1, n),
                ForAll(w, Integrable(Phi(w)) & (E(Phi(w)) <= g(w))),
                *(Integrable(G * Phi(z)), Integrable(G * g(z))),
            ],
            E(G * Phi(z)) <= E(G * g(z)),
        ),
        "hoeffding": stated(
            "Hoeffding's inequality",
            f"{BOUCHERON}, theorem 2.8, for one law",
            [sample, n >= 1, t >= 0, a < b, Z >= a, Z <= b],
            Prob(excess >= t) <= sp.exp(-2 * n * t**2 / (b - a) ** 2),
        ),
        "bernstein": stated(
            "Bernstein's inequality",
            f"{BOUCHERON}, corollary 2.11, whose bounds on each moment follow from this one",
            [sample, n >= 1, t > 0, b > 0, Integrable(moment := Z**2 * sp.exp(abs(Z) / b)), E(moment) <= v],
            Prob(excess >= t) <= sp.exp(-n * t**2 / (2 * (v + b * t))),
        ),
    }
