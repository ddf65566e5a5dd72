"""The axioms about expectations and densities."""

import sympy as sp

from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import INTEGER, TRUTH, Name, Term, bind, call, variable
from verify.logic.kernel.textbook.sources import DURRETT, FOLLAND, VERSHYNIN, Axiom, stated
from verify.logic.language import (
    Converges,
    E,
    ForAll,
    HasDensity,
    Independent,
    Integrable,
    Prob,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    dot,
    norm,
)


def of_probability() -> dict[str, Axiom]:
    return _of_means() | _of_densities() | {"rotation": _rotation()}


def _countable() -> Axiom:
    n, event = read(sp.Symbol("n", integer=True)), variable(Name("P", (INTEGER, TRUTH), True))
    each = Term("forall", (bind(n, Term("surely", (call(event, n),))),))
    every = Term("surely", (Term("forall", (bind(n, call(event, n)),)),))
    return Axiom("Countably many null sets make a null set", f"{DURRETT}, section 1.1", (each,), every)


def _of_means() -> dict[str, Axiom]:
    X, Y, z, u = Random("X"), Random("Y"), RandomVector("z"), Vector("u")
    a, b, t = sp.symbols("a b t", real=True)
    f, g = sp.Function("f", real=True), sp.Function("g", real=True)
    tail = sp.Integral(g(t), (t, 0, sp.oo))
    return {
        "constant": stated(
            "The expectation of a constant", f"{DURRETT}, section 1.6", [], Integrable(a) & sp.Eq(E(a), a)
        ),
        "linearity": stated(
            "Linearity of expectation",
            f"{DURRETT}, section 1.6",
            [Integrable(X), Integrable(Y)],
            Integrable(a * X + b * Y) & sp.Eq(E(a * X + b * Y), a * E(X) + b * E(Y)),
        ),
        "positivity": stated(
            "Positivity of expectation",
            f"{DURRETT}, section 1.6",
            [Integrable(X), X >= 0],
            (E(X) >= 0) & sp.Implies(sp.Eq(E(X), 0), sp.Eq(X, 0)),
        ),
        "domination": stated(
            "A dominated variable is integrable",
            f"{DURRETT}, section 1.4",
            [Integrable(Y), abs(X) <= abs(Y)],
            Integrable(X),
        ),
        "layer-cake": stated(
            "An expectation is the integral of the tail",
            f"{DURRETT}, lemma 2.2.13",
            [X >= 0, ForAll(t, sp.Implies(t > 0, Prob(X > t) <= g(t))), Converges(tail)],
            Integrable(X) & (E(X) <= tail),
        ),
        "independence": stated(
            "Expectations of independent factors multiply",
            f"{DURRETT}, section 2.1",
            [Independent(X, Y), Integrable(f(X)), Integrable(g(Y))],
            Integrable(f(X) * g(Y)) & sp.Eq(E(f(X) * g(Y)), E(f(X)) * E(g(Y))),
        ),
        "vector-mean": stated(
            "The expectation of a vector, in one direction",
            f"{VERSHYNIN}, section 3.2",
            [Integrable(z)],
            sp.Eq(dot(u, E(z)), E(dot(u, z))),
        ),
        "countable": _countable(),
    }


def _of_densities() -> dict[str, Axiom]:
    X, Y, z, u, v = Random("X"), Random("Y"), RandomVector("z"), Vector("u"), Vector("v")
    s, t = sp.symbols("s t", real=True)
    f, g, p = (sp.Function(name, real=True) for name in "fgp")
    found = {}
    for suffix, place, point, sample in (("", "line", [t], [X]), ("-plane", "plane", [s, t], [X, Y])):
        ranges = [(coordinate, -sp.oo, sp.oo) for coordinate in point]
        small, large, mean = (sp.Integral(h, *ranges) for h in (f(*point), g(*point), f(*point) * p(*point)))
        found[f"density{suffix}"] = stated(
            f"Integration against a density, on the {place}",
            f"{DURRETT}, section 1.6",
            [HasDensity(*sample, p)],
            ForAll(point, p(*point) >= 0)
            & sp.Implies(Integrable(f(*sample)), Converges(mean))
            & sp.Implies(Converges(mean), Integrable(f(*sample)) & sp.Eq(E(f(*sample)), mean)),
        )
        found[f"comparison{suffix}"] = stated(
            f"The comparison of integrals, on the {place}",
            f"{FOLLAND}, sections 2.2 and 2.3",
            [Converges(large), ForAll(point, abs(f(*point)) <= g(*point))],
            Converges(small) & (small <= large),
        )
    return found | {
        "gaussian": stated(
            "The standard normal density",
            f"{DURRETT}, section 1.2",
            [StandardGaussian(X)],
            HasDensity(X, sp.Lambda(t, sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi))),
        ),
        "gaussian-line": stated(
            "A standard Gaussian vector along a unit vector",
            f"{VERSHYNIN}, section 3.3",
            [StandardGaussian(z), sp.Eq(norm(u), 1)],
            StandardGaussian(dot(u, z)),
        ),
        "gaussian-plane": stated(
            "A standard Gaussian vector along two orthonormal vectors",
            f"{VERSHYNIN}, section 3.3",
            [StandardGaussian(z), sp.Eq(norm(u), 1), sp.Eq(norm(v), 1), sp.Eq(dot(u, v), 0)],
            HasDensity(dot(u, z), dot(v, z), sp.Lambda((s, t), sp.exp(-(s**2 + t**2) / 2) / (2 * sp.pi))),
        ),
    }


def _rotation() -> Axiom:
    X, Y, U, V = map(Random, "XYUV")
    a, b, c, h, s, t = sp.symbols("a b c h s t", real=True)
    g, p, q = (sp.Function(name, real=True) for name in "gpq")
    section = sp.Integral(q(s, t), (t, -sp.oo, sp.oo))
    return stated(
        "The density of an orthogonal image of a pair, and its marginal",
        f"{FOLLAND}, theorem 2.44 for the image, and Tonelli's theorem 2.37 for the marginal",
        [
            HasDensity(X, Y, p),
            *(sp.Eq(a**2 + b**2, 1), sp.Eq(c**2 + h**2, 1), sp.Eq(a * c + b * h, 0)),
            *(sp.Eq(U, a * X + b * Y), sp.Eq(V, c * X + h * Y)),
            ForAll([s, t], sp.Eq(q(s, t), p(a * s + c * t, b * s + h * t))),
        ],
        # A section may diverge on a null set, and its value is then unknown: so each has to converge.
        HasDensity(U, V, q)
        & sp.Implies(ForAll(s, Converges(section) & sp.Eq(g(s), section)), HasDensity(U, g)),
    )
