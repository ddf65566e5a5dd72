"""The textbook theorems that are not proved here, each stated once in the language."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

import sympy as sp

from verify.logic.kernel.reading import read, read_statement
from verify.logic.kernel.terms import INTEGER, TRUTH, Name, Term, bind, both, call, implies, variable
from verify.logic.kernel.theorem import Support, Theorem, _conclude, rule
from verify.logic.language import (
    Converges,
    E,
    ForAll,
    HasDensity,
    HasSlope,
    Independent,
    Integrable,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    WithSlope,
    dot,
    norm,
)

_DURRETT = "Durrett, Probability: Theory and Examples, 5th edition"
_FOLLAND = "Folland, Real Analysis, 2nd edition"
_VERSHYNIN = "Vershynin, High-Dimensional Probability, 1st edition, section 3.3"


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


@cache
def axioms() -> Mapping[str, Axiom]:
    """Every axiom, by the name that `Part.apply` takes."""
    X, Y, z = Random("X"), Random("Y"), RandomVector("z")
    u, v = Vector("u"), Vector("v")
    a, b, s, t = sp.symbols("a b s t", real=True)
    f, g, p = (sp.Function(name, real=True) for name in "fgp")
    F, G = WithSlope("F"), WithSlope("G")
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
            "Positivity of expectation", f"{_DURRETT}, section 1.6", [Integrable(X), X >= 0], E(X) >= 0
        ),
        "domination": _stated(
            "A dominated variable is integrable",
            f"{_DURRETT}, section 1.4",
            [Integrable(Y), abs(X) <= abs(Y)],
            Integrable(X),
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
        | {
            "gaussian": _stated(
                "The standard normal density",
                f"{_DURRETT}, section 1.2",
                [StandardGaussian(X)],
                HasDensity(X, sp.Lambda(t, sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi))),
            ),
            "gaussian-line": _stated(
                "A standard Gaussian vector along a unit vector",
                _VERSHYNIN,
                [StandardGaussian(z), sp.Eq(norm(u), 1)],
                StandardGaussian(dot(u, z)),
            ),
            "gaussian-plane": _stated(
                "A standard Gaussian vector along two orthonormal vectors",
                _VERSHYNIN,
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
        }
    )


@rule
def axiom(name: str) -> Theorem:
    """The hypotheses of an axiom imply its conclusion."""
    stated = axioms()[name]
    return _conclude(implies(both(*stated.hypotheses), stated.conclusion), support=Support("axiom", name))
