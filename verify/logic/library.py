"""The theorems that a proof may apply by name: the axioms, and what is proved here from them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import sympy as sp

from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, read, read_statement
from verify.logic.kernel.terms import implies
from verify.logic.language import (
    Determined,
    E,
    Exists,
    ForAll,
    HasDensity,
    Integrable,
    Prob,
    RandomVector,
    dot,
    norm,
)
from verify.logic.tactics import densities, existence, expectations, lemmas, sums
from verify.logic.tactics.forms import NIL, ONE, function_of
from verify.logic.tactics.lemmas import X, Y, c, t, u, v
from verify.logic.tactics.prover import Prover
from verify.logic.tactics.steps import applied, by_axiom, closed_over, combination, parts, restated

_f = sp.Function("f", real=True)
_k, _m, _n = sp.symbols("k m n", integer=True)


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


def _sum_linearity(prover: Prover) -> list[Theorem]:
    """By induction on the upper end, from the empty sum."""
    end = sp.Symbol("j", integer=True)

    def claim(high: sp.Expr) -> Term:
        return read(_sum_claim(high))

    def by(case: Prover, high: sp.Expr, exists: Theorem, value: Theorem) -> Theorem:
        equal = existence.equal_means(case, read(sp.Sum(X[_k], (_k, _m, high))), exists)
        return case.with_facts(equal, value).prove(claim(high))

    def assuming(*conditions: Term) -> Prover:
        return prover.with_facts(*map(kernel.assume, conditions))

    def empty(high: sp.Expr, *conditions: Term) -> Theorem:
        return by(assuming(*conditions), high, *parts(by_axiom("constant", a=NIL)))

    before, within, so_far = read(end >= _m - 1), read(end + 1 <= _n), implies(read(end <= _n), claim(end))
    case = assuming(before, within, so_far)
    terms = [(ONE, case.prove(read(Integrable(each)))) for each in (sp.Sum(X[_k], (_k, _m, end)), X[end + 1])]
    step = by(case, end + 1, *combination(terms))
    for condition in (within, so_far, before):
        step = kernel.discharge(condition, step)
    base = kernel.discharge(read(_m - 1 <= _n), empty(_m - 1))
    predicate = function_of([read(end)], so_far)
    every = by_axiom("induction", base, kernel.generalise(read(end), step), P=predicate, m=read(_m - 1))
    reversed_ends = read(_n < _m - 1)
    cases = [kernel.specialise(every, read(_n)), kernel.discharge(reversed_ends, empty(_n, reversed_ends))]
    return [restated(claim(_n), *cases)]


def _sum_claim(high: sp.Expr) -> sp.Basic:
    total = sp.Sum(X[_k], (_k, _m, high))
    return Integrable(total) & sp.Eq(E(total), sp.Sum(E(X[_k]), (_k, _m, high)))


def _about_sums(title: str, hypotheses: list[sp.Basic], claim: sums.Claim) -> Lemma:
    return Lemma(title, hypotheses, claim(_n), lambda prover: [sums.by_upper_end(claim, prover.facts)])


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


def _example() -> Lemma:
    points, i = RandomVector("X"), sp.Symbol("i", integer=True)
    both = Determined(points[i], points, Y, _m, _n) & Determined(Y[i], points, Y, _m, _n)
    return Lemma("Each example is a function of the examples", [_m <= i, i <= _n], both)


LEMMAS = {
    "monotonicity": Lemma(
        "Monotonicity of expectation",
        [Integrable(X), Integrable(Y), X <= Y],
        E(X) <= E(Y),
        _lifting(X <= Y),
    ),
    "sum-linearity": Lemma(
        "The expectation of a finite sum",
        [ForAll(_k, sp.Implies((_k >= _m) & (_k <= _n), Integrable(X[_k])))],
        _sum_claim(_n),
        _sum_linearity,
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
    "sum-monotonicity": Lemma(
        "A sum of smaller terms is smaller",
        [sums.in_range(sums.a[_k] <= sums.b[_k])],
        sums.total(sums.a[_k]) <= sums.total(sums.b[_k]),
        lambda prover: [applied(sums.monotone(), *prover.facts)],
    ),
    "telescoping": _about_sums(
        "A telescoping sum",
        [],
        lambda n: sp.Implies(
            n >= _m - 1, sp.Eq(sums.total(sums.a[_k + 1] - sums.a[_k], n), sums.a[n + 1] - sums.a[_m])
        ),
    ),
    "sum-splitting": _about_sums(
        "A sum in two parts",
        [sums.j >= _m - 1],
        lambda n: sp.Implies(
            n >= sums.j,
            sp.Eq(
                sums.total(sums.a[_k], n),
                sums.total(sums.a[_k], sums.j) + sums.total(sums.a[_k], n, sums.j + 1),
            ),
        ),
    ),
    "one-term": _about_sums(
        "A sum of nonnegative terms is at least each of them",
        [sums.in_range(sums.a[_k] >= 0)],
        lambda n: (
            (sums.total(sums.a[_k], n) >= 0)
            & sp.Implies((sums.j >= _m) & (sums.j <= n), sums.a[sums.j] <= sums.total(sums.a[_k], n))
        ),
    ),
    "sum-triangle": _about_sums(
        "The triangle inequality for a sum",
        [],
        lambda n: norm(sums.total(sums.z[_k], n)) <= sums.total(norm(sums.z[_k]), n),
    ),
    "example": _example(),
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
