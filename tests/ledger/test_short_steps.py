"""`proof_of`: which facts a step sees, and what a notebook displays of it."""

import json

import nbformat
import pytest
import sympy as sp

from verify import (
    Claim,
    E,
    EvidenceError,
    Exists,
    Finite,
    Prob,
    Random,
    between,
    each,
    enclosures,
    evaluate,
    on,
    proof_of,
)

X, (a, b) = Random("X"), sp.symbols("a b", real=True)


@pytest.fixture
def part(monkeypatch):
    monkeypatch.setattr("verify.ledger.failures._SEARCH_SECONDS", 0.01)
    return Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part("1", [X >= 0, X <= 1], E(X) <= 1)


def test_a_step_sees_only_the_facts_that_it_lists(part):
    so = proof_of(part)
    for facts in ([], [X >= 0]):
        with pytest.raises(EvidenceError):
            so(X <= 2, "Too few facts.", *facts)
    mean = so.lift(X <= 1, "Take the mean.", X <= 1)
    with pytest.raises(EvidenceError):
        so(E(X) <= 2, "An earlier step is not implied.")
    assert so.conclude("As shown.", mean).premises == (mean.number,)
    assert part.theorem


@pytest.mark.parametrize(
    ("standing", "listed"), [([], [...]), ([...], []), ([X <= 1], []), ([], [[X >= 0, (X <= 1,)]])]
)
def test_facts_may_be_standing_nested_or_all_the_hypotheses(part, standing, listed):
    assert proof_of(part, *standing)(X <= 2, "A weaker bound.", *listed).relation == (X <= 2)


def test_several_names_at_once(part):
    so = proof_of(part)
    named = so.let({a: 1, b: 2}, "Two numbers.")
    p, q, r, s = sp.symbols("p q r s", real=True)
    both = so.exhibit(Exists([p, q], p < q), [a, b], "These.", named)
    assert so.obtain([r, s], both, "Name them.").relation == (r < s)


def test_bad_input_is_named():
    claim = Claim("demo/lemma-1", "A lemma", source="pdf", page=1, aliases=["lemma-2", "other/lemma-3"])
    assert claim.aliases == ["demo/lemma-2", "other/lemma-3"]
    with pytest.raises(TypeError, match="only a part or a witness"):
        proof_of(claim)
    with pytest.raises(TypeError, match="needs a `conclusion`"):
        claim.part("1", [X >= 0])
    with pytest.raises(ValueError, match="not a list of ids"):
        Claim("demo/lemma-1", "A lemma", source="pdf", page=1, paper_uses="lemma-2")


def test_the_shorthands_mean_what_they_say():
    third, i = sp.Rational(1, 3), sp.Symbol("i", integer=True)
    values = {X: Finite({0: third, 3: third, 6: third})}
    found = enclosures(values, E(on(X > 0, X)), E(on(X > 3)), Prob(between(X, 0, 3)))
    assert all(one.contains(exact) for one, exact in zip(found, (3, third, 2 * third), strict=True))
    assert evaluate(each(i, 3, (i >= 1) & (i**2 <= 9)), {}) and not evaluate(each(i, 3, i**2 < 9), {})


CELLS = [
    """from verify import *
X = Random("X")
part = Claim("demo/lemma-1", "A lemma", source="pdf", page=1).part("1", [X >= 0, X <= 1], E(X) <= 1)
part.derive(X <= 3, "Made before.")
so = proof_of(part)
exists = so(Integrable(X), "It is bounded.", ...)
mean = so.lift(X <= 1, "Take <b>the</b> mean.", X <= 1)""",
    'last = so.conclude("As shown.", mean)\nlast',
    "last",
    'quiet = steps_of(part)(X <= 2, "Not displayed.", ...)',
    'so(X <= 4, "It cites that.", part.argue("In words.", X <= 3))',
]


def test_each_step_is_displayed_once_and_in_order(cli, tmp_path):
    path = tmp_path / "a.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS))), path)
    assert cli("refresh", path).code == 0
    cells = json.loads(path.read_bytes())["cells"]
    (exists, mean), [last], [again], quiet, [citing] = (
        ["".join(output["data"]["text/html"]) for output in cell["outputs"]] for cell in cells
    )
    assert "Proof of demo/lemma-1#1" in exists and '<details class="verify-step">' in exists
    assert "Made before." in exists
    assert "details" not in mean and "Take &lt;b&gt;the" in mean
    assert "From (3)." in last and again == last and quiet == []
    assert "On trust." in citing and "In words." in citing and "Not displayed." not in citing
    assert cli("check", path).code == 0


def test_a_step_names_a_random_case(part):
    so = proof_of(part)
    with so.at_an_outcome(), so.suppose(3 * X > 2):
        step = so(2 * X > 1, "In this case.")
    assert step.latex.startswith(r"\text{If } 3 X > 2\colon")
