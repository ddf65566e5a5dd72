"""Terms print as a paper would print them, mean what they say, and are refused by name if ill-formed."""

import json

import pytest
import sympy as sp

from verify import (
    AlmostSurely,
    Claim,
    Definition,
    E,
    Exists,
    Finite,
    ForAll,
    IllFormed,
    Independent,
    Prob,
    Random,
    RandomVector,
    Undecided,
    Vector,
    WithSlope,
    dot,
    evaluate,
    norm,
    prove,
)
from verify.logic.kernel import read, read_statement
from verify.logic.storing import restored, stored
from verify.logic.writing import typeset, written
from verify.neuron import Loss, Sigmoidal, WeightedNorm, WellBehaved, activation

X, Y, x = Random("X"), Random("Y"), RandomVector("x")
u, v, w = map(Vector, "uvw")
p, q, t = sp.symbols("p q t", real=True)
k, n = sp.symbols("k n", integer=True)
a, f, sigma = sp.IndexedBase("a", real=True), sp.Function("f", real=True), WithSlope("sigma")

PRINTED = [
    (E(X**2), "\\mathbb{E}[X^{2}]"),
    (Prob(X >= 2), "\\Pr[X \\geq 2]"),
    (dot(w - v, x) ** 2, "((w - v) \\cdot x)^{2}"),
    (norm(w / p), "\\|\\frac{w}{p}\\|_2"),
    (sigma.slope(dot(w, x)) ** 2, "\\sigma'(w \\cdot x)^{2}"),
    (ForAll(t, f(t) >= 0), "\\forall\\, t\\colon\\; f{(t )} \\geq 0"),
    (sp.Sum(a[k], (k, 1, n)), "\\sum_{k=1}^{n} {a}_{k}"),
    (WeightedNorm(u, w), "{\\|{u}\\|}_{w}"),
    (Loss(w, sigma, x, Random("y")), "F({w})"),
    (WellBehaved(x, p, 1), "{x} \\text{ is } ({p}, {1})\\text{-well-behaved}"),
]


@pytest.mark.parametrize(("term", "latex"), PRINTED, ids=str)
def test_a_term_prints_as_in_a_paper(term, latex):
    assert typeset(term).replace("\\left", "").replace("\\right", "") == latex


def test_notation_does_not_hide_a_changed_argument():
    assert "y = X" in typeset(Loss(w, sigma, x, X))


@pytest.mark.parametrize(
    "term",
    [
        *(term for term, _ in PRINTED),
        Sigmoidal(activation("ramp"), 1, 1, 3),
        Exists([p, u], sp.Eq(norm(w[n] - u), p)),
        sp.Integral(p * t, (p, 0, t), (t, 0, sp.oo)),
        sp.Symbol("a|b: c", positive=True) + sp.CRootOf(t**5 - t - 1, 0),
    ],
    ids=str,
)
def test_a_term_survives_storing_and_writing(term):
    inert = read(term)
    assert restored(json.loads(json.dumps(stored([inert], inert)))) == ([inert], inert)
    assert read(written(inert)) == inert


@pytest.mark.parametrize(
    "damage",
    [
        {"conclusion": "function:1:__import__ 1"},
        {"conclusion": "add:2: 1"},
        {"variables": ["matrix fixed|X"]},
    ],
)
def test_damaged_data_are_refused(damage):
    with pytest.raises(ValueError, match="damaged"):
        restored(stored([], read(E(X) >= 0)) | damage)


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (lambda: norm(u + 1) >= 0, "vector u with the number 1"),
        (lambda: sp.Eq(2 * u + p, v), "vector 2\\*u with the number p"),
        (lambda: E(u) >= 0, "compares the vector E"),
        (lambda: dot(u, X) >= 0, "dot takes a vector, and X"),
        (lambda: norm(u * v) >= 0, "treats the vector u as a number"),
        (lambda: sp.exp(u) >= p, "treats the vector u as a number"),
        (lambda: u >= v, "compares the vector u"),
        (lambda: Prob(X) >= 0, "Prob takes a relation, and X"),
        (lambda: Prob(X == 1) >= 0, "sp.Eq"),
        (lambda: sp.Sum(a[k], (k, 1, n)) >= a[k], "bound variable k escapes"),
        (lambda: sp.Sum(a[k], (k, 1, k)) >= 0, "escapes into the range of k"),
        (lambda: ForAll(p, f(p) >= 0) & (p > 1), "bound variable p escapes"),
        (lambda: Prob(ForAll(t, X >= t)) >= 0, "may not be measurable"),
        (lambda: E(X) >= sp.Symbol("X", real=True), "two different objects are named X"),
        (lambda: E(Random("X", rational=True)) >= 0, "rational=True"),
        (lambda: Definition("D", [p], p + q)(1) >= 0, "q escapes"),
        (lambda: WeightedNorm(u, 1) >= 0, "takes a vector, and 1"),
    ],
)
def test_an_ill_formed_term_is_named(statement, named):
    with pytest.raises(IllFormed, match=named):
        prove(statement())
    with pytest.raises(IllFormed, match=named):
        Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part(conclusion=statement())


def test_a_random_relation_holds_almost_surely_as_a_whole():
    assert read_statement(X >= 0) == read(AlmostSurely(X >= 0))
    assert prove((X >= 0) | (X <= 1)).outcome == "proved"
    assert prove(AlmostSurely(X >= 0) | AlmostSurely(X <= 1)).outcome == "refuted"


def test_sympy_moves_no_case_out_of_an_expectation():
    total = sp.Sum(E(sp.Piecewise((1, X > k), (0, True))), (k, 0, 1))
    assert prove(sp.Eq(total, Prob(X > 0) + Prob(X > 1))).outcome == "proved"


Z = Random("Z", law="gaussian")
s = sp.Symbol("s", positive=True)


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (E(X) ** 2 <= E(X**2), E(X**2) <= 2 * E(X) ** 2, []),
        (Prob(X >= 2) <= E(X) / 2, Prob(X >= 2) <= E(X) / 3, [X >= 0]),
        (sp.Eq(E(X * Y), E(X) * E(Y)), sp.Eq(E(X * X * Y), E(X) ** 2 * E(Y)), [Independent(X, Y)]),
        (norm(u + v) <= norm(u) + norm(v), norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2, []),
        (E((s * Z) ** 4) <= 3 * s**4, E((s * Z) ** 4) <= 2 * s**4, []),
        (f(0) <= f(1), f(0) < f(1), [ForAll([p, q], sp.Implies(p <= q, f(p) <= f(q)))]),
        (sp.Eq(sp.Sum(a[k], (k, 1, 2)), a[1] + a[2]), sp.Eq(sp.Sum(a[k], (k, 1, 3)), a[1] + a[2]), []),
        (Exists(q, q >= p) & (E(X**2) >= 0), ForAll(q, q > p), []),
    ],
    ids=str,
)
def test_prove_tells_a_statement_from_its_false_neighbour(true, false, given):
    assert prove(true, given).outcome == "proved"
    assert prove(false, given).outcome == "refuted"


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [
        (E(X) >= 5, [E(X) <= 0, E(X) >= 1], "no model"),
        (E(sp.exp(Z**2)) >= 0, [], "no model"),
        (sp.Eq(E(X) / norm(u), E(X / norm(u))), [], "undefined"),
        (f(t).diff(t) >= E(X), [], "WithSlope"),
    ],
    ids=str,
)
def test_what_is_vacuous_or_undefined_is_not_proved(statement, given, cause):
    decision = prove(statement, given, seconds=8)
    assert decision.outcome == "undecided" and cause in decision.reason


def test_a_term_and_a_statement_have_a_value_in_a_model():
    model = {X: Finite({0: sp.Rational(3, 4), 2: sp.Rational(1, 4)}), u: [3, 4]}
    assert evaluate(E(X**2) * norm(u), model) == 5
    assert (evaluate(X >= 0, model), evaluate(X > 0, model)) == (True, False)
    with pytest.raises(Undecided, match="no value for v"):
        evaluate(dot(u, v) >= 0, model)
