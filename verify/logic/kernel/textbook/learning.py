"""The axioms about Rademacher complexity and martingales of vectors.

A model need not carry random signs, so a mean over signs is written as a sum over their $2^n$ patterns. The
mean of a supremum is bounded by bounding the mean at every choice of one vector $u_j$ for each pattern $j$.
"""

import sympy as sp

from verify.logic.kernel.textbook.sources import Axiom, stated
from verify.logic.language import (
    AlmostSurely,
    Determined,
    E,
    Exists,
    ForAll,
    Integrable,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
    dimension,
    dot,
    norm,
)

_MOHRI = "Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning, 2nd edition"
_i, _j, _n = sp.symbols("i j n", integer=True)
_X, _Y = RandomVector("X"), Random("Y")


def _each(index: sp.Symbol, last: sp.Expr, statement: sp.Basic) -> sp.Basic:
    return ForAll(index, sp.Implies((index >= 1) & (index <= last), statement))


def _of_signs() -> dict[str, Axiom]:
    u, v, w, z, p = map(Vector, "uvwzp")
    x, y, bad = RandomVector("x"), Random("y"), Random("A")
    a, e = sp.IndexedBase("a", real=True), sp.IndexedBase("epsilon", real=True)
    B, R, c, r, s, t, delta, rho = sp.symbols("B R c r s t delta rho", real=True)
    f, phi, count = sp.Function("f", real=True), sp.Function("phi", real=True), sp.floor(2**_n)
    # Pattern j has the signs of its binary digits.
    digit = sp.Piecewise((1, _j / 2**_i - sp.floor(_j / 2**_i) < sp.S.Half), (-1, True))
    signs = [ForAll([_j, _i], sp.Eq(e[_j, _i], digit)), _n > 0]
    points, choices = _each(_i, _n, norm(z[_i]) <= B), _each(_j, count, norm(u[_j] - v) <= r)

    def correlation(value: sp.Expr) -> sp.Expr:
        return sp.Sum(e[_j, _i] * value, (_i, 1, _n), (_j, 1, count)) / (_n * 2**_n)

    reached = (norm(p) <= B) & (abs(s) <= r * B) & (abs(t) <= r * B)
    radius = 2 * R + c * sp.sqrt(sp.log(1 / delta) / (2 * _n))
    close = sp.Implies(norm(w - v) <= r, E(f(w, x)) <= sp.Sum(f(w, _X[_i]), (_i, 1, _n)) / _n + radius)
    return {
        "contraction": stated(
            "The contraction lemma, on a ball of linear functions",
            "Shalev-Shwartz and Ben-David, Understanding Machine Learning; "
            "a corollary of lemmas 26.9 and 26.10",
            [
                *(*signs, points, choices),
                ForAll([p, s, t], sp.Implies(reached, abs(phi(p, s) - phi(p, t)) <= rho * abs(s - t))),
            ],
            correlation(phi(z[_i], dot(u[_j] - v, z[_i]))) <= rho * r * B / sp.sqrt(_n),
        ),
        "sauer-massart": stated(
            "Massart's lemma, on the patterns that Sauer's lemma allows to halfspaces",
            f"{_MOHRI}; a corollary of theorems 3.7 and 3.17, as halfspaces through 0 have VC dimension d",
            [*signs, _each(_i, _n, abs(a[_i]) <= c)],
            correlation(a[_i] * sp.Piecewise((1, dot(u[_j], z[_i]) < 0), (0, True)))
            <= c * sp.sqrt(2 * dimension * sp.log(_n + 1) / _n),
        ),
        "rademacher": stated(
            "The uniform bound by Rademacher complexity",
            f"{_MOHRI}, theorem 3.3, for a class with values in [0, c] that a ball indexes",
            [
                *(*signs, Sample(_X, _Y, x, y), norm(x) <= B, (delta > 0) & (delta < 1)),
                ForAll(
                    [w, p], sp.Implies((norm(w - v) <= r) & (norm(p) <= B), (f(w, p) >= 0) & (f(w, p) <= c))
                ),
                ForAll([z, u], sp.Implies(points & choices, correlation(f(u[_j], z[_i])) <= R)),
            ],
            Exists(bad, (Prob(bad > 0) <= delta) & AlmostSurely(sp.Implies(bad <= 0, ForAll(w, close)))),
        ),
    }


def _pinelis() -> Axiom:
    Z, G, u, b = RandomVector("Z"), Random("G"), Vector("u"), sp.IndexedBase("b", real=True)
    r, rate = sp.symbols("r lambda", real=True)
    earlier, step, size = Determined(G, _X, _Y, 1, _i - 1), G * dot(u, Z[_i]), rate * norm(Z[_i])
    fair = sp.Implies(earlier & AlmostSurely((G >= 0) & (G <= 1)), Integrable(step) & sp.Eq(E(step), 0))
    moment = sp.Piecewise((sp.exp(size) - size, G > 0), (0, True))
    light = sp.Implies(earlier, Integrable(moment) & (E(moment) <= sp.exp(b[_i]) * Prob(G > 0)))
    return stated(
        "Pinelis's inequality",
        "Pinelis, Annals of Probability 22 (1994), 1679–1706, theorem 3.1, for the last sum alone",
        [
            rate > 0,
            *(_each(_i, _n, each) for each in (Determined(Z[_i], _X, _Y, 1, _i), ForAll([u, G], fair))),
            _each(_i, _n, ForAll(G, light)),
        ],
        Prob(norm(sp.Sum(Z[_i], (_i, 1, _n))) >= r) <= 2 * sp.exp(sp.Sum(b[_i], (_i, 1, _n)) - rate * r),
    )


def of_learning() -> dict[str, Axiom]:
    return _of_signs() | {"pinelis": _pinelis()}
