"""The axioms about integers, slopes and vectors."""

import sympy as sp

from verify.logic.kernel.reading import read, read_statement
from verify.logic.kernel.terms import INTEGER, TRUTH, Name, Term, bind, call, implies, variable
from verify.logic.kernel.textbook.sources import FOLLAND, VERSHYNIN, Axiom, stated
from verify.logic.language import (
    Exists,
    ForAll,
    HasSlope,
    Vector,
    WithSlope,
    axis,
    dimension,
    dot,
    norm,
)


def of_analysis() -> dict[str, Axiom]:
    return {"induction": _induction(), "dirichlet": _dirichlet(), "increments": _increments()} | _of_vectors()


def _induction() -> Axiom:
    claim = variable(Name("P", (INTEGER, TRUTH)))
    m, n = sp.symbols("m n", integer=True)
    start, step, after = map(read, (m, n, n + 1))

    def onwards(statement: Term) -> Term:
        return Term("forall", (bind(step, implies(read_statement(n >= m), statement)),))

    passes = onwards(implies(call(claim, step), call(claim, after)))
    source = "Peano's axiom, shifted to start at m; Tao, Analysis I, chapter 2"
    return Axiom("Induction", source, (call(claim, start), passes), onwards(call(claim, step)))


def _dirichlet() -> Axiom:
    a, (i, k, n, p, Q) = sp.IndexedBase("a", real=True), sp.symbols("i k n p Q", integer=True)
    near = ForAll(i, sp.Implies((i >= 1) & (i <= n), Exists(p, abs(k * a[i] - p) <= 1 / Q)))
    return stated(
        "Dirichlet's simultaneous approximation theorem",
        "Hardy and Wright, An Introduction to the Theory of Numbers, section 11.12",
        [n >= 0, Q >= 1],
        Exists(k, (k >= 1) & (k <= Q**n) & near),
    )


def _increments() -> Axiom:
    F, G, (a, b, t) = WithSlope("F"), WithSlope("G"), sp.symbols("a b t", real=True)
    return stated(
        "A smaller slope gives a smaller increment",
        f"{FOLLAND}, section 3.5",
        [
            HasSlope(F),
            HasSlope(G),
            a <= b,
            ForAll(t, sp.Implies((a < t) & (t < b), F.slope(t) <= G.slope(t))),
        ],
        F(b) - F(a) <= G(b) - G(a),
    )


def _of_vectors() -> dict[str, Axiom]:
    u, v, c = map(Vector, "uvc")
    (i, j, n), (r, h) = sp.symbols("i j n", integer=True), sp.symbols("r h", real=True)
    orthonormal = sp.Eq(dot(axis(i), axis(j)), sp.Piecewise((1, sp.Eq(i, j)), (0, True)))
    listed, size = (i >= 1) & (i <= n), sp.exp(dimension * sp.log(1 + 2 * r / h))
    covers = ForAll(u, sp.Implies(norm(u) <= r, Exists(i, listed & (norm(u - c[i]) <= h))))
    return {
        "coordinates": stated(
            "The standard basis is orthonormal, and gives the inner product",
            "Axler, Linear Algebra Done Right, 4th edition, section 6B",
            [],
            ForAll([i, j], sp.Implies((i >= 1) & (i <= dimension) & (j >= 1) & (j <= dimension), orthonormal))
            & sp.Eq(dot(u, v), sp.Sum(dot(u, axis(i)) * dot(v, axis(i)), (i, 1, dimension))),
        ),
        "net": stated(
            "A ball has a small net",
            f"{VERSHYNIN}, corollary 4.2.13, scaled to radius r",
            [r >= 0, h > 0],
            Exists([n, c], (n <= size) & ForAll(i, sp.Implies(listed, norm(c[i]) <= r)) & covers),
        ),
    }
