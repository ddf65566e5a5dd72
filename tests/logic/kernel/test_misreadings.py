"""Neither the evaluator nor the card makes something else of a statement about dimensions or examples."""

import pytest
import sympy as sp

from verify import (
    Copies,
    Definition,
    Determined,
    Exists,
    Finite,
    ForAll,
    Iterate,
    Random,
    RandomVector,
    Vector,
    dimension,
    dot,
    evaluate,
)
from verify.logic.kernel import read
from verify.logic.language import IllFormed
from verify.logic.statement import require_distinct
from verify.logic.writing import latex

x, y, X, Y, w = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), Vector("w")
(a, d), (i, k) = sp.symbols("a d", real=True), sp.symbols("i k", integer=True)
COIN = {x: [1], y: Finite({0: sp.S.Half, 1: sp.S.Half}), X: Copies(x), Y: Copies(y)}


@pytest.mark.parametrize("factor", [Y[2], sp.Lambda(w, Y[2] * dot(w, X[1]))], ids=["number", "function"])
def test_what_is_determined_may_depend_on_a_quantified_number(factor):
    term = sp.Lambda(w, (a - 1) * factor.expr) if isinstance(factor, sp.Lambda) else (a - 1) * factor
    assert evaluate(Exists(a, Determined(term, X, Y, 1, 1)), COIN) is True
    assert evaluate(ForAll(a, Determined(term, X, Y, 1, 1)), COIN) is False
    assert evaluate(ForAll(a, Determined(term, X, Y, 1, 2)), COIN) is True


@pytest.mark.parametrize(
    "statement",
    [Exists(d, d > dimension), Definition("Excess", [d], d - dimension)(a) > 0],
    ids=["bound", "parameter"],
)
def test_nothing_beside_the_dimension_prints_as_d(statement):
    with pytest.raises(IllFormed, match="the dimension prints as d"):
        require_distinct([], [read(statement)])


def test_an_index_does_not_print_as_the_end_of_its_range():
    assert r"1 \le i' \le i}" in latex(read(Determined(Y[i], X, Y, 1, i)))
    assert r"a + k' \text{ for } 0 \le k' < k\right]" in latex(read(Iterate(sp.Lambda((k, a), a + k), 0, k)))
