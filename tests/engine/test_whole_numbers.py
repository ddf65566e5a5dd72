"""Comparisons between integers, beside products of reals."""

import pytest
import sympy as sp

from verify import prove
from verify.engine.budget import time_budget
from verify.engine.proving.algebra.scripts import PolynomialScript
from verify.engine.proving.algebra.solver import solve
from verify.engine.proving.conditions import all_of, relate

(t, T), x = sp.symbols("t T", integer=True), sp.Symbol("x", real=True)


@pytest.mark.parametrize(("end", "status"), [(T, "unsat"), (2 * T + 1, "unsat"), (T / 2, "sat"), (x, "sat")])
def test_the_relaxation_has_no_integer_just_below_another(end, status):
    script = PolynomialScript(all_of(relate(t, "<", end), relate(t + 1, ">", end)), integers=False)
    with time_budget(30) as deadline:
        assert solve(script.text, "nlsat", 0, 10**5, deadline).status == status


def test_a_counterexample_has_whole_values():
    decision = prove(x * t > T, given=[t < T, t >= 3, x**2 * T > 7, x > 0])
    assert decision.outcome == "refuted" and decision.witness[t].is_Integer and decision.witness[T].is_Integer
