"""Floating point proposes, the exact evaluator decides, and the model is small."""

from operator import itemgetter
from pathlib import Path
from runpy import run_path

import pytest
import sympy as sp

from verify import (
    E,
    Exists,
    ForAll,
    Prob,
    Table,
    WithProbability,
    WithSlope,
    best_constant,
    evaluate,
    norm,
    prove,
)
from verify.engine.errors import Undecided
from verify.logic import deciding
from verify.logic.models import Model
from verify.logic.refuting import attack
from verify.logic.statement import Statement
from verify.neuron import Monotone

SLIPS = run_path(Path(__file__).parents[2] / "benchmarks" / "slips.py")
ADAPTIVE, CENTRED, always, total = itemgetter("ADAPTIVE", "CENTRED", "always", "total")(SLIPS)
X, a, e, k, n, t, u, v = itemgetter(*"Xaekntuv")(SLIPS)
FALSE = SLIPS["FIRST"] | SLIPS["FURTHER"]
C, half = sp.Symbol("C", positive=True), sp.S.Half


def searched(conclusion, given, work):
    statement = Statement.of(given, conclusion)
    return statement, attack(statement.given, statement.conclusion, work)


@pytest.mark.parametrize("name", FALSE)
def test_a_slip_is_refuted_by_a_model_that_can_be_checked_afresh(name):
    statement, found = searched(*FALSE[name], 6000)
    again = Model(found.model.values)
    assert all(map(again.truth, statement.given)) and again.truth(statement.conclusion) is False
    assert again.latex()


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        (E(sp.Max(X, 0)) <= sp.sqrt(E(X**2)) / 2, [CENTRED]),
        (ADAPTIVE <= 2 * sp.sqrt(total(a[k])), []),
        (e[n] <= e[0] / 2**n, [always(e[k + 1] <= e[k] / 2)]),
    ],
)
def test_a_sharp_bound_does_not_even_seem_false(conclusion, given):
    _, found = searched(conclusion, given, 150)
    assert (found.model, found.unconfirmed) == (None, 0) and found.shapes > 1


@pytest.mark.parametrize(("factor", "false"), [(1, True), (4, False)])
def test_some_step_in_a_finite_range_is_refuted_by_a_short_range(factor, false):
    step, gap = sp.Symbol("j", integer=True), sp.Symbol("g", positive=True)
    some_step = Exists(step, (step >= 1) & (step < n + 1) & (2 / step <= gap))
    _, found = searched(some_step, [n >= factor / gap, n >= 1], 300)
    assert (found.model is not None) == false


@pytest.mark.parametrize(("bound", "false"), [(half, True), (1, False)])
def test_a_function_that_is_given_outright_is_not_drawn_from_its_class(bound, false):
    sigma, s = WithSlope("sigma"), sp.Symbol("s", real=True)
    outright = [sp.Eq(sigma(s), sp.tanh(s)), sp.Eq(sigma.slope(s), 1 - sp.tanh(s) ** 2)]
    _, found = searched(sigma(C) <= bound, [Monotone(sigma, 1), *(ForAll(s, each) for each in outright)], 300)
    assert (found.model is not None) == false


def test_a_bound_that_fails_only_for_a_chance_near_one():
    delta = sp.Symbol("delta", positive=True)
    bound = WithProbability(1 - delta, abs(X) <= 10**5 * sp.sqrt(E(X**2)) * (1 - delta) / delta)
    _, found = searched(bound, [delta < 1], 300)
    assert found.model.values[delta] > 1 - sp.Rational(1, 10**4)


def test_the_search_is_seeded_and_its_model_small():
    first, second = (searched(*FALSE["adaptive steps, 3/2"], 1000)[1].model.values for _ in range(2))
    assert first == second and first[n] <= 10


def test_a_refutation_shows_both_sides():
    decision = prove(norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2)
    (_, left), (_, right) = decision.sides
    assert left > right and left == evaluate(norm(u - v) ** 2, decision.witness)
    for shown in (str(decision), repr(decision), decision._repr_latex_()):
        assert f"= {left}" in shown and f"= {right}" in shown


def test_plain_arithmetic_and_almost_sure_statements_show_their_sides():
    plain = prove(t**2 >= t)
    assert [value for _, value in plain.sides] == [plain.witness[t] ** 2, plain.witness[t]]
    sure = prove(X <= 1, given=[E(X) <= 1])
    assert sure.sides[0][1] == evaluate(Prob(X <= 1), sure.witness) < 1


def test_undecided_says_what_was_tried(monkeypatch):
    for budget in ("SHORT", "LONG", "_PROPOSALS"):
        monkeypatch.setattr(deciding, budget, 30)
    monkeypatch.setattr(deciding, "MAX_EFFORT", 1)
    decision = prove(E(abs(X) ** 5) ** 7 <= E(abs(X) ** 7) ** 5)
    assert decision.outcome == "undecided" and "shapes of model were searched" in decision.reason
    assert "outcomes of a finite law" in decision.reason and "Jensen" in decision.reason


HALVING = Table([1], then=sp.Lambda(k, e[k - 1] / 2))


@pytest.mark.parametrize(
    ("table", "statement", "truth"),
    [
        (Table([3, 2, 1]), ForAll(k, e[k] >= e[k + 1]), True),
        (Table([3, 2, 0]), ForAll(k, e[k] > 0), False),
        (HALVING, always(sp.Eq(2 * e[k + 1], e[k])), True),
        (HALVING, ForAll(k, e[k] > 0), True),
        (HALVING, ForAll(k, sp.Eq(2 * e[k + 1], e[k])), False),
        (HALVING, sp.Eq(e[300], half**300), True),
    ],
)
def test_a_table_has_a_term_at_every_integer(table, statement, truth):
    assert evaluate(statement, {e: table}) is truth


@pytest.mark.parametrize(
    ("table", "statement"),
    [
        (Table([100], then=sp.Lambda(k, e[k - 1] - 1)), ForAll(k, e[k] > 0)),
        (HALVING, ForAll(k, e[k] > half**50)),
        (Table([1]), ForAll(k, k * e[k] < 500)),
        (Table([1]), ForAll(k, k * e[k] > -500)),
        (Table([1], then=sp.Lambda(k, e[k + 1])), sp.Eq(e[1], e[2])),
        (Table([1], then=sp.Lambda(k, sp.Piecewise((1, k < 99), (e[k] + 1, True)))), ForAll(k, e[k] > 0)),
    ],
)
def test_what_goes_wrong_far_beyond_a_table_is_never_called_true(table, statement):
    try:
        assert evaluate(statement, {e: table}) is False
    except Undecided:
        return


def test_a_table_refuses_bad_input():
    with pytest.raises(TypeError, match="at least one term"):
        Table([])
    with pytest.raises(TypeError, match="one integer symbol"):
        Table([1], then=sp.Lambda(t, t))


def test_a_best_constant_is_bracketed_from_below():
    found = best_constant(E(sp.Max(X, 0)) <= C * sp.sqrt(E(X**2)), C, given=[CENTRED])
    assert sp.Rational(499, 1000) < found.lower < found.upper == half
    assert found.refutation.witness[C] == found.lower and "proved for C = 1/2" in str(found)


def test_a_best_constant_is_bracketed_from_above():
    found = best_constant(C * norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2, C)
    assert half == found.lower < found.upper < sp.Rational(501, 1000)


def test_where_no_constant_serves_the_bound_is_one_sided():
    found = best_constant(E(X**4) <= C * E(X**2) ** 2, C)
    assert (found.lower, found.upper) == (10**6, None) and "no value was proved" in str(found)
    with pytest.raises(ValueError, match="not a real symbol of the statement"):
        best_constant(E(X**4) <= C, t)
