"""The theorems that a proof may apply by name: the axioms, and what is proved here from them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, read, read_statement
from verify.logic.language import E, Exists, ForAll, HasDensity, Integrable, Prob, RandomVector, dot, norm
from verify.logic.tactics import densities, expectations, lemmas
from verify.logic.tactics.lemmas import X, Y, c, t, u, v
from verify.logic.tactics.prover import Prover
from verify.logic.tactics.steps import applied, closed_over, restated

_f = sp.Function("f", real=True)


class Lemma(NamedTuple):
    """`steps` gives the facts from which the conclusion follows by the tactics."""

    title: str
    hypotheses: list[sp.Basic]
    conclusion: sp.Basic
    steps: Callable[[Prover], list[Theorem]] = lambda _: []


def _lifting(relation: sp.Basic) -> Callable[[Prover], list[Theorem]]:
    return lambda prover: [expectations.lift(prover, read(relation))]


def _minkowski(prover: Prover) -> list[Theorem]:
    square = prover.prove(read(sp.Eq(E((X + Y) ** 2), E(X**2) + 2 * E(X * Y) + E(Y**2))))
    signs = [prover.prove(read(E(term**2) >= 0)) for term in (X, Y, X + Y)]
    schwarz = applied(lemmas.cauchy_schwarz(), *prover.facts)
    cross = restated(read(E(X * Y) <= sp.sqrt(E(X**2)) * sp.sqrt(E(Y**2))), schwarz, *signs)
    return [square, cross, *signs]


def _marginal_bounds(place: str, directions: list[sp.Symbol], point: list[sp.Symbol]) -> Lemma:
    """Marginals whose density is at least a on a cube of radius p, and at most f of the distance from 0."""
    a, b, p, q = sp.symbols("a b p q", real=True)
    x, g, gamma = RandomVector("x"), sp.Function("g", real=True), sp.Function("gamma", real=True)
    frame = [sp.Eq(norm(each), 1) for each in directions] + [sp.Eq(dot(u, v), 0)] * (len(directions) - 1)
    density = HasDensity(*(dot(each, x) for each in directions), gamma)
    height, cube, length = gamma(*point), sp.Max(*map(abs, point)), sp.sqrt(sum(each**2 for each in point))

    def bounded(floor: sp.Symbol, reach: sp.Symbol, ceiling: sp.Expr) -> sp.Basic:
        bounds = ForAll(point, sp.Implies(cube <= reach, height >= floor) & (height <= ceiling))
        return ForAll(directions, sp.Implies(sp.And(*frame), Exists(gamma, density & bounds)))

    strong, weak = bounded(a, p, _f(length)), bounded(b, q, g(length))
    return Lemma(
        f"Weaker bounds on the marginals on {place}",
        [strong, b <= a, q <= p, ForAll(t, sp.Implies(t >= 0, _f(t) <= g(t)))],
        weak,
        lambda prover: [densities.weakened(prover, kernel.assume(read(strong)), read(weak))],
    )


LEMMAS = {
    "monotonicity": Lemma(
        "Monotonicity of expectation",
        [Integrable(X), Integrable(Y), X <= Y],
        E(X) <= E(Y),
        _lifting(X <= Y),
    ),
    "cauchy-schwarz": Lemma(
        "Cauchy–Schwarz",
        [Integrable(X**2), Integrable(Y**2)],
        E(X * Y) ** 2 <= E(X**2) * E(Y**2),
        lambda prover: [applied(lemmas.cauchy_schwarz(), *prover.facts)],
    ),
    "minkowski": Lemma(
        "Minkowski",
        [Integrable(X**2), Integrable(Y**2)],
        sp.sqrt(E((X + Y) ** 2)) <= sp.sqrt(E(X**2)) + sp.sqrt(E(Y**2)),
        _minkowski,
    ),
    "markov": Lemma("Markov", [Integrable(X), X >= 0, c > 0], Prob(X >= c) <= E(X) / c),
    "jensen": Lemma(
        "Jensen, for a function above a line through its value at the mean",
        [Integrable(X), Integrable(_f(X)), ForAll(t, _f(t) >= _f(E(X)) + c * (t - E(X)))],
        _f(E(X)) <= E(_f(X)),
        _lifting(_f(X) >= _f(E(X)) + c * X - c * E(X)),
    ),
    "vector-cauchy-schwarz": Lemma("Cauchy–Schwarz for vectors", [], abs(dot(u, v)) <= norm(u) * norm(v)),
    "triangle": Lemma("The triangle inequality", [], norm(u + v) <= norm(u) + norm(v)),
    "marginal-bounds": _marginal_bounds("lines", [u], [t]),
    "marginal-bounds-plane": _marginal_bounds("planes", [u, v], [sp.Symbol("s", real=True), t]),
}


class Statement(NamedTuple):
    title: str
    hypotheses: tuple[Term, ...]
    conclusion: Term


def names() -> list[str]:
    return [*LEMMAS, *kernel.axioms()]


def statement(name: str) -> Statement:
    if name in LEMMAS:
        lemma = LEMMAS[name]
        return Statement(
            lemma.title, tuple(map(read_statement, lemma.hypotheses)), read_statement(lemma.conclusion)
        )
    if name not in kernel.axioms():
        raise ValueError(f"there is no theorem {name!r}; the list is {', '.join(names())}")
    axiom = kernel.axioms()[name]
    return Statement(axiom.title, axiom.hypotheses, axiom.conclusion)


@cache
def theorem(name: str) -> Theorem:
    """The conjunction of its hypotheses implies its conclusion. A lemma is proved at its first use."""
    _, hypotheses, conclusion = statement(name)
    if name not in LEMMAS:
        return kernel.axiom(name)
    prover = Prover(map(kernel.assume, hypotheses))
    return closed_over(hypotheses, prover.with_facts(*LEMMAS[name].steps(prover)).prove(conclusion))
