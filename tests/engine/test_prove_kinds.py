"""One family of hard statements for each method, with false neighbours; spellings; limits and budgets."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp
from flint import ctx
from sympy import Abs, Eq, Max, Ne, cosh, erf, exp, log, pi, sin, sqrt, tan
from sympy import Rational as Q

from verify import Undecided, prove, worst_case
from verify.engine import budget
from verify.engine.proving import strategy
from verify.engine.proving.algebra import solver
from verify.engine.proving.algebra.relaxation import may_hold
from verify.engine.proving.subdivision.asymptotics import germ

x, y, z, t, p, q = sp.symbols("x y z t p q", real=True)
a, b = sp.symbols("a b", positive=True)
HARRISON = exp(x) - 1 - x - 8388676 * x**2 / 2**24 - 11184876 * x**3 / 2**26
ROBBINS = (x + Q(1, 2)) * log(1 + 1 / x)
STIRLING = sp.loggamma(x) - (x - Q(1, 2)) * log(x) + x - log(2 * pi) / 2
KL = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))

# The statement at a constant, a true and a false value of that constant, and the hypotheses.
PAIRS = {
    "absolute value": (lambda k: Abs(exp(x) - 1 - x - x**2 / 2) <= k / 10**7, 10, 1, [Abs(x) <= Q(1, 100)]),
    "Harrison": (lambda k: Abs(HARRISON) <= k / 27 / 2**33, 23, 22, [Abs(x) <= Q(10831, 10**6)]),
    "Taylor in two symbols": (
        lambda k: Abs(exp(x) * sp.cos(y) - 1 - x - (x**2 - y**2) / 2) <= k / 10**7,
        *(5, 3, [Abs(x) <= Q(1, 100), Abs(y) <= Q(1, 100)]),
    ),
    "equality of order 14": (lambda k: exp(x) >= exp(x).series(x, 0, k).removeO(), 14, 13, []),
    "Robbins": (lambda k: ROBBINS < 1 + 1 / (k * x) - 1 / (k * (x + 1)), 12, 13, [x >= 2]),
    "Stirling": (lambda k: STIRLING < 1 / (k * x), 12, 13, [x >= 1]),
    "two tails": (lambda k: erf(x) ** 2 <= 1 - exp(-k * x**2 / pi), 4, 3, []),
    "a pole": (lambda k: tan(x) / x < k * pi**2 / (pi**2 - 4 * x**2), 1, Q(99, 100), [x > 0, x < pi / 2]),
    "0 to the 0": (lambda k: exp(-x) / (1 - x) ** (1 - x) <= exp(-k * x**2), Q(1, 2), 1, [x >= 0, x < 1]),
    "periodic": (lambda k: Abs(sin(5 * x)) <= k * Abs(sin(x)), 5, Q(49, 10), []),
    "Hoeffding": (lambda k: log(1 - p + p * exp(t)) - p * t <= t**2 / k, 8, Q(81, 10), [p >= 0, p <= 1]),
    "Young": (
        lambda k: k * a * b <= a**p / p + b**q / q,
        1,
        Q(101, 100),
        [p > 1, q > 1, Eq(1 / p + 1 / q, 1)],
    ),
    "Young, from 0": (
        lambda k: k * x * y <= x**p / p + (1 - 1 / p) * y ** (p / (p - 1)),
        *(1, Q(101, 100), [p >= Q(11, 10), p <= 10, x >= 0, y >= 0]),
    ),
    "Pinsker": (lambda k: KL >= k * (p - q) ** 2, 2, Q(21, 10), [p > 0, p < 1, q > 0, q < 1]),
    "off the curve": (lambda k: KL > k, 0, Q(1, 100), [p > 0, p < 1, q > 0, q < 1, Ne(p, q)]),
    "a definite Hessian": (lambda k: cosh(x) + cosh(y) >= 2 + k * x * y, Q(1, 2), 2, []),
    "Lambert's function": (lambda k: sp.LambertW(x) >= log(x) - k * log(log(x)), 1, Q(1, 3), [x >= sp.E]),
    "a wrapper": (lambda k: log(exp(x) + exp(y) + exp(z)) <= Max(x, y, z) + log(k), 3, Q(29, 10), []),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_statement_is_proved_and_its_neighbour_refuted(name):
    at, true, false, given = PAIRS[name]
    assert [prove(at(sp.S(k)), given).outcome for k in (true, false)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ((1 - p) * exp(-p * t) + p * exp((1 - p) * t) <= exp(t**2 / 8), [p >= 0, p <= 1]),
        (sp.Or(p < 0, p > 1, log(1 + p * (exp(t) - 1)) <= p * t + t**2 / 8), []),
        (8 * log(1 - p + p * exp(t)) <= 8 * p * t + t**2, [p * (1 - p) >= 0]),
        (sp.Implies(ROBBINS >= 1 + 1 / (12 * x * (x + 1)), x < 2), [x > 0]),
        ((2 * x + 1) * (log(x + 1) - log(x)) - 2 < 1 / (6 * x**2 + 6 * x), [x >= 2]),
        ((1 + 1 / x) ** (x + Q(1, 2)) < exp(1 + 1 / (12 * x) - 1 / (12 * x + 12)), [x >= 2]),
        (HARRISON**2 <= (Q(23, 27) / 2**33) ** 2, [x**2 <= Q(10831, 10**6) ** 2]),
        (Max(HARRISON, -HARRISON) * 2**33 <= Q(23, 27), [x >= -Q(10831, 10**6), x <= Q(10831, 10**6)]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_another_spelling_is_proved_too(statement, given):
    assert prove(statement, given).outcome == "proved"


def test_a_large_irrational_bound_can_be_met():
    assert may_hold([b < sqrt(3 * 10**80 + 1)])
    assert not may_hold([b < sqrt(3 * 10**80 + 1), b > 2 * 10**40])


def nested(depth, twice=False):
    term = x
    for _ in range(depth):
        term = sp.Add(term, term if twice else y, evaluate=False)
    return term


@pytest.mark.parametrize(("depth", "twice"), [(300, False), (2000, False), (17, True)])
def test_a_huge_expression_is_refused_by_its_size(depth, twice):
    term = nested(depth, twice)
    assert "limit" in prove(sp.Le(term, 0, evaluate=False)).reason
    with pytest.raises(Undecided, match="limit"):
        worst_case(term, {x: (0, 1), y: (0, 1)})


def test_a_huge_power_is_never_expanded():
    assert prove((x + 2) ** 10**6 >= 1, [x >= -1]).outcome == "proved"
    assert prove((x + 2) ** 10**6 <= 3, [x >= 0]).outcome == "refuted"


def test_a_solver_that_cannot_be_imported_is_named(tmp_path):
    (tmp_path / "z3.py").write_text("raise OSError('libz3.so is damaged')")
    program = "from sympy.abc import x, y; from verify import prove; print(prove(x**2 + y**2 >= x * y))"
    path = os.pathsep.join([str(tmp_path), *sys.path])
    output = subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONPATH": path})
    assert b"undecided: the package z3-solver cannot be loaded: OSError: libz3.so is damaged" in output


def test_without_processes_z3_runs_in_this_one(monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    monkeypatch.setattr(solver.subprocess, "Popen", None)
    solver.stop()
    assert not may_hold([x**2 + y**2 < x * y]) and may_hold([x**2 < x * y])


def test_threads_leave_the_precision_as_it_was():
    before, interval = (ctx.prec, ctx.cap), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            decisions = list(
                pool.map(prove, [sin(a) > a - a**3 / 6 + a**5 / (200 + a**4 + k) - a**7 for k in range(6)])
            )
    finally:
        sys.setswitchinterval(interval)
    assert {decision.outcome for decision in decisions} == {"proved"}
    assert (ctx.prec, ctx.cap) == before


def test_the_default_budget_counts_the_same_work_with_a_slow_clock_and_with_warm_caches(monkeypatch):
    at, true, _, given = PAIRS["Robbins"]
    spent, spend = [], budget.Deadline.spend
    monkeypatch.setattr(budget.Deadline, "spend", lambda self, n: (spent.append(n), spend(self, n)))
    strategy._remembered.clear()
    germ.cache_clear()
    assert prove(at(true), given).outcome == "proved"
    work = sum(spent)
    # A machine on which each proof takes ten minutes.
    monkeypatch.setattr(budget.Deadline, "remaining", lambda self: self.seconds - 600)
    for forget in (False, True):
        for allowed, outcome in ((work, "proved"), (work - 1, "undecided")):
            if forget:
                strategy._remembered.clear()
            monkeypatch.setattr(budget, "DEFAULT_WORK", allowed)
            assert prove(at(true), given).outcome == outcome
