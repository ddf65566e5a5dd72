"""Ways around the kernel: a statement read or printed as another, and a witness that proves nothing."""

import pytest
import sympy as sp

from verify import (
    Claim,
    Definition,
    E,
    EvidenceError,
    Exists,
    ForAll,
    IllFormed,
    Integrable,
    Random,
    Vector,
    norm,
    prove,
)

X, Y, G = Random("X"), Random("Y"), Random("G", law="gaussian")
a, b, s, t, C = sp.symbols("a b s t C", real=True)
k, n = sp.symbols("k n", integer=True)
p, positive_t, positive_k = *sp.symbols("p t", positive=True), sp.Symbol("k", integer=True, positive=True)
A, u = sp.IndexedBase("A", real=True), Vector("u")


def part(conclusion, *hypotheses, id="demo/lemma-1", **statement):
    claim = Claim(id, "A lemma", source="pdf", page=1)
    return claim.part(conclusion=conclusion, hypotheses=hypotheses, **statement)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (sp.Eq(sp.Integral(a * t, (t, 0, 1), (t, 0, 2)), a / 2), "binds t twice"),
        (
            sp.Sum(sp.Piecewise((1, Exists(positive_k, A[positive_k] > 0)), (0, True)), (positive_k, 1, n))
            >= a,
            "twice",
        ),
        (sp.Eq(sp.Integral(a * abs(positive_t), (positive_t, -1, 1)), 0), "its assumptions"),
        (sp.Sum(abs(positive_k) * A[positive_k], (positive_k, -3, 1)) >= a, "its assumptions"),
        (E(sp.exp(G**2)) < sp.oo, "use Integrable"),
        (sp.Integral(sp.exp(a * t), (t, 0, sp.oo)) < sp.oo, "Converges"),
        (sp.Eq(sp.Integral(positive_t, (t, 0, 1)), positive_t), "escapes"),
        (Exists(sp.Symbol("x1"), sp.Symbol("x1") > sp.Symbol("x_1")), "escapes"),
        (Definition("D", [a], a)(b) < Definition("D", [a], a + 1)(b), "print alike"),
        (Definition("size", [p], abs(p))(-1) < 0, "assume nothing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_misread_is_refused(statement, cause):
    for attempt in (prove, part):
        with pytest.raises(IllFormed, match=cause):
            attempt(statement)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (Exists(a, sp.Eq(X, a)), []),
        (Exists(a, G <= a), []),
        (Exists(a, sp.Eq(a, sp.sqrt(b))), [b < 0]),
        (Exists(a, sp.Eq(a, 0) & sp.Eq(b / a + b / a**2, b * (1 / a + 1 / a**2))), []),
        (sp.Eq(sp.log(X) * (Y + 1), sp.log(X) * Y + sp.log(X)), [X < 0]),
    ],
    ids=str,
)
def test_what_is_false_or_undefined_as_a_reader_takes_it_is_not_proved(statement, given):
    with pytest.raises(EvidenceError):
        part(statement, *given).conclude()


def test_a_random_premise_holds_almost_surely():
    assert prove(sp.Implies(X >= 0, E(X) >= 0)).outcome == "proved"


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        (ForAll(k, a * k**2 >= a * k), r"k \in \mathbb Z"),
        (ForAll(p, a * p > 0), r"p > 0 \Rightarrow"),
        (ForAll(u, norm(u) >= a), r"u \in \mathbb R^d"),
        (ForAll(G, E(G) >= a), r"G \sim \mathcal{N}(0, 1)"),
        (X >= a, "a.s."),
    ],
)
def test_the_card_leaves_nothing_implicit(statement, shown):
    stated = part(statement)
    stated.leave_open("Everything.")
    assert shown in stated.record()["conclusion"]


def test_a_family_with_no_member_refutes_nothing():
    true = part(a**2 + 1 >= 2 * a)
    witness = true.witness("Empty.", values={a: s}, given=[s > 1, s < 0])
    witness.check(norm(u) >= 0)
    with pytest.raises(EvidenceError, match="contradictory"):
        witness.refute()
    with pytest.raises(EvidenceError, match="`given`"):
        true.witness("Empty.", values={a: s}, given=[E(X) > 1, E(X) < 0])


def test_a_witness_does_not_narrow_a_constant_by_its_name():
    with pytest.raises(EvidenceError):
        part(C * E(X**2) <= 0, constants=[C]).witness("", values={X: sp.Symbol("C", positive=True)}).refute()


def test_words_stay_on_trust_in_a_model():
    worded = part(E(X) ** 2 <= b, where={b: "the second moment of $X$"})
    worded.witness("Against the words.", values={X: 1, b: 0}).refute()
    assert [item["kind"] for item in worded.on_trust] == ["setting"]


def test_an_abandoned_witness_hides_no_trust():
    cited = part(Integrable(X), id="demo/lemma-0")
    cited.cite("jensen", cited.conclusion, "Wrongly.")
    cited.conclude()
    cited.witness("Abandoned.", values={X: 1})
    user = part(Integrable(Y))
    user.use(cited, {X: Y})
    assert [item["kind"] for item in user.on_trust] == ["cited"]


def test_prove_says_when_sympy_has_decided():
    assert "SymPy had already reduced it to True" in prove(p > 0).reason
