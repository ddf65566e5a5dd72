import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
import sympy as sp
from flint import ctx
from sympy import Abs, E, Eq, Max, Min, Ne, atan, cos, erf, exp, log, pi, sech, sin, sqrt, tanh
from sympy import Rational as Q

from verify import Undecided, prove
from verify.engine import proving
from verify.engine.budget import Deadline
from verify.engine.proving.algebra import solver

x, y, z, t = sp.symbols("x y z t", real=True)
a, b, c, L, R, eps, mu = sp.symbols("a b c L R eps mu", positive=True)
q, r = sp.symbols("q r", nonnegative=True)
n, k = sp.symbols("n k", integer=True, positive=True)
u, v = sp.symbols("u v")
logistic = 1 / (1 + exp(-t))
HEAVY = [
    z <= eps,
    a < 1,
    (1 - a) ** n * R <= eps,
    eps < 1,
    Eq(b, sqrt(log(1 / eps)) * L**7 / mu**3),
    c >= b**9 * log(1 / a) + q,
    x <= c * R,
    y >= x**2 * Max(b, c),
]

TRUE = [
    # Polynomials, roots, quotients and pieces.
    ((x + y) ** 2 <= 2 * x**2 + 2 * y**2, [x > 0]),
    ((a + b + c) ** 3 >= 27 * a * b * c, []),
    (sqrt(a * b) <= (a + b) / 2, []),
    (Abs(u + v) <= Abs(u) + Abs(v), []),
    (Abs(Max(x, 0) - Max(y, 0)) <= Abs(x - y), []),
    (sp.Piecewise((x**2, x < 0), (sqrt(x), True)) >= Min(x**2, 1) / 2, [x <= 1]),
    (1 / x > 1 / (x + 1), [x > 0]),
    (sp.Heaviside(x) * x <= sp.sign(x) * x, []),
    (
        a * sqrt(eps) / (L * mu ** Q(3, 2)) <= L * R**3 * a**2 / 2**13,
        [a >= 2**13 * sqrt(eps / mu**3) / (L**2 * R**3)],
    ),
    (a * sqrt(2 / pi) <= 4 * a / 5, []),
    (z >= 2 * sqrt(a), [Eq(z, x + y), Eq(x * y, a), x > 0]),
    (c > q, HEAVY),
    (z <= eps, HEAVY),
    # Connectives, and what SymPy has evaluated already.
    (sp.Implies(x > 0, log(x) <= x - 1), []),
    (sp.And(x**2 + 1 > x, sp.Implies(x > 1, x**2 > x)), []),
    (sp.Or(x > 0, x**3 <= 0), []),
    (sp.Equivalent(x > 1, x**3 > 1), []),
    (sp.true, []),
    (u < sp.oo, []),
    # Integers.
    (n**2 >= n, []),
    (Ne(n**2, 2), []),
    (2**n >= n**2, [n >= 4]),
    (sp.ceiling(log(1 / eps) / a) * a >= log(1 / eps), []),
    # Identities.
    (Eq(sin(2 * x), 2 * sin(x) * cos(x)), []),
    (Eq(tanh(x).diff(x), sech(x) ** 2), []),
    (Eq(erf(x) + sp.erfc(x), 1), []),
    (Eq(sp.acos(1 / sqrt(1 + a**2)), atan(a)), []),
    (Eq(sqrt(1 - cos(t) ** 2), sin(t)), [t >= 0, t <= pi]),
    (Eq(sp.gamma(a + 1), a * sp.gamma(a)), []),
    # Numbers.
    (sp.Lt(pi**E, E**pi, evaluate=False), []),
    (sp.Lt(sin(Q(1, 10**400)), Q(1, 10**400), evaluate=False), []),
    (Eq(sqrt(2) + sqrt(3), sqrt(5 + 2 * sqrt(6)), evaluate=False), []),
    (Eq(4 * atan(Q(1, 5)) - atan(Q(1, 239)), pi / 4, evaluate=False), []),
    # One variable: half-lines, and points of equality at ends and inside.
    (sech(t) ** 2 * exp(Abs(t)) <= Q(4, 3), []),
    (sech(t) ** 2 * exp(Abs(t)) <= 3 * sqrt(3) / 4, []),
    (t - sin(t) >= t**3 / 12, [t >= 0, t <= pi]),
    (t - sin(t) >= t**3 / pi**2, [t >= 0, t <= pi]),
    (logistic.diff(t) * exp(Abs(t)) <= 1, []),
    (erf(t).diff(t) * exp(Abs(t)) <= 2 * exp(Q(1, 4)) / sqrt(pi), []),
    (sech(t) ** 2 >= sech(1) ** 2, [Abs(t) <= 1]),
    (sin(x) / x < 1, [Ne(x, 0)]),
    (sp.erfc(a / sqrt(2)) <= 2 * exp(-(a**2) / 2) / (a * sqrt(2 * pi)), []),
    (sp.cosh(x) <= exp(x**2 / 2), []),
    (a * log(a) >= -1 / E, []),
    ((1 + 1 / a) ** a <= E, []),
    (log(1 + exp(x)) >= Max(x, 0), []),
    (eps * log(1 / eps) <= sqrt(eps), [eps < 1]),
    (sp.sinc(x) <= 1, []),
    # Several variables, and parameters.
    (sin(x + y + z) + x * y * z + cos(x * z) <= Q(27, 10), [Abs(2 * s - 1) <= 1 for s in (x, y, z)]),
    (L * (a * x - sin(a * x)) >= L * (a * x) ** 3 / 12, [x >= 0, x <= pi / a]),
    (x * exp(-a * x) <= 1 / (E * a), []),
    (Abs(tanh(x) - tanh(y)) <= Abs(x - y), []),
    (exp(x) * exp(y) >= 1 + x + y, []),
    (a * log(a / b) >= a - b, []),
    (2 * exp(-n * eps**2 / 2) <= a, [n >= 2 * log(2 / a) / eps**2]),
    ((1 - a) ** n <= exp(-a * n), [a < 1]),
    # The hypothesis has a solution, but none in closed form.
    (x > 0, [Eq(cos(x), x)]),
]

FALSE = [
    ((x + y) ** 2 <= x**2 + y**2, [x > 0]),
    (1 / x > 0, []),
    (x**2 > 2, [x**2 >= 2]),
    (Ne(x**3 + x, 1), []),
    (2**n >= n**2, []),
    (sp.false, [x > 3]),
    (a <= b * pi, [Eq(a**2, pi**2 * b**2 + sqrt(2) / 10**60)]),
    (a * sqrt(eps) / mu ** Q(3, 2) <= L * a**2 / 8192, [a >= 8191 * sqrt(eps) / (mu ** Q(3, 2) * L)]),
    (c > 2 * q, HEAVY),
    (t - sin(t) >= t**3 / 9, [t >= 0, t <= pi]),
    (sech(t) ** 2 * exp(Abs(t)) < 3 * sqrt(3) / 4, []),
    (sin(x) <= x - x**2 / 10**50, [x >= 0, x <= 1]),
    (x**2 * exp(-x / 10**30) <= 10**59, [x > 0]),
    (Eq(sqrt(1 - cos(t) ** 2), sin(t)), []),
    (Eq(exp(pi * sqrt(163)), 262537412640768744, evaluate=False), []),
    # Both fail only where a root's argument is 0 times a negative number.
    (sqrt(u * x) + x >= 0, [u >= 0, u * x >= 0]),
    (x >= 0, [Eq(q**2, r * x)]),
]


@pytest.mark.parametrize(("statement", "given"), TRUE, ids=lambda value: str(value)[:60])
def test_proves(statement, given):
    decision = prove(statement, given)
    assert decision.outcome == "proved", decision.reason
    assert decision.witness is None and decision.method


def holds(relation, point):
    """By SymPy's own numerics, which `prove` does not use."""
    if relation in (sp.true, sp.false):
        return bool(relation)
    left, right = (sp.N(side.subs(point), 600) for side in relation.args)
    gap = 0 if abs(left - right) < Q(1, 10**500) else left - right
    return bool(type(relation)(gap, 0))


@pytest.mark.parametrize(("statement", "given"), FALSE, ids=lambda value: str(value)[:60])
def test_refutes_with_an_exact_witness(statement, given):
    decision = prove(statement, given)
    assert decision.outcome == "refuted", decision.reason
    assert decision.witness.keys() == statement.free_symbols.union(*(h.free_symbols for h in given))
    for symbol, value in decision.witness.items():
        assert not value.has(sp.Float) and not value.free_symbols
        assert not sp.failing_assumptions(
            value, **{k: True for k in ("positive", "integer") if symbol.assumptions0.get(k)}
        )
    assert all(holds(hypothesis, decision.witness) for hypothesis in given)
    assert not holds(statement, decision.witness)


@pytest.mark.parametrize("need_example", [True, False])
@pytest.mark.parametrize("statement", [x > 5, sp.true, sp.false, x**2 + 1 > x])
@pytest.mark.parametrize(
    "given",
    [
        [x > 1, x < 0],
        [sp.false],
        [exp(x) < Q(1, 2), x > 0],
        [sin(x) > x, x > 0],
        [y**2 + z**2 < 2 * y * z],
        [*HEAVY, c < q],
    ],
    ids=lambda given: str(given)[:40],
)
def test_contradictory_hypotheses_are_reported(statement, given, need_example):
    decision = prove(statement, given, need_example=need_example)
    assert decision.outcome == "undecided" and "contradictory" in decision.reason


@pytest.mark.parametrize(
    ("statement", "given", "term"),
    [
        (1 / x**2 > 0, [], "x**(-2)"),
        (sp.Ge(sqrt(x), 0, evaluate=False), [], "sqrt(x)"),
        (log(x) <= x, [x >= 0], "log(x)"),
        (Eq(1 / x, 1 / y), [Eq(x, y)], "1/x"),
        # A hypothesis does not smuggle in its own domain.
        (x >= 0, [Eq(y, sqrt(x))], "sqrt(x)"),
        (y**2 > 0, [x / y <= 1], "1/y"),
    ],
    ids=str,
)
def test_a_term_that_may_be_undefined_is_named(statement, given, term):
    decision = prove(statement, given)
    assert decision.outcome == "undecided" and f"{term} is undefined" in decision.reason


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (sp.besselj(0, x) <= 1, "unsupported function besselj"),
        (sp.Function("f")(x) > 0, "unsupported function f"),
        (sp.Integral(exp(-(t**2)), (t, 0, x)) < 1, "unsupported function Integral"),
        (Eq(x + sp.I * y, 0), "not a real number"),
        (sp.Piecewise((1, u), (0, True)) < 1, "unsupported condition u"),
        (sp.Contains(x, sp.Interval(0, 1), evaluate=False), "unsupported statement"),
    ],
    ids=str,
)
def test_unsupported_input_is_undecided_with_its_cause(statement, cause):
    decision = proving.prove(statement)
    assert decision.outcome == "undecided" and cause in decision.reason


@pytest.mark.parametrize("bad", [x + 1, x, "x > 0", None, 1, (x + 1) ** 2 == x**2 + 2 * x + 1, x != y])
def test_what_is_not_a_statement_raises(bad):
    with pytest.raises(TypeError, match="the statement"):
        prove(bad)
    with pytest.raises(TypeError, match="a hypothesis"):
        prove(x > 0, [bad])


def test_a_symbol_that_is_not_real_raises():
    with pytest.raises(ValueError, match="not to be real"):
        prove(Eq(sp.Symbol("w", imaginary=True) ** 3, x, evaluate=False))


def test_a_decision_is_not_a_bool():
    with pytest.raises(TypeError, match="three outcomes"):
        bool(prove(x > 0))


def test_a_single_hypothesis_needs_no_list():
    assert prove(x > 0, x > 1).outcome == "proved"


def test_symbols_that_share_a_name_stay_distinct():
    assert prove(sp.Symbol("x", positive=True) >= x).outcome == "refuted"


def test_a_float_is_taken_at_its_exact_value():
    assert prove(10 * x > 1, [x >= 0.1]).outcome == "proved"
    assert prove(10 * x >= 3, [x >= 0.3]).outcome == "refuted"


def test_an_exhausted_budget_is_undecided_and_leaves_no_trace():
    before = ctx.prec, mpmath.mp.prec
    hard = sp.cosh(x) + sp.cosh(y) + sp.cosh(z) >= 3 + sin(x * y + y * z + z * x) / 3
    decision = prove(hard, seconds=0.3)
    assert decision.outcome == "undecided" and "time budget" in decision.reason
    assert (ctx.prec, mpmath.mp.prec) == before
    assert prove(x**4 + y**4 >= x**3 * y + x * y**3).outcome == "proved"


def test_a_solver_that_ignores_its_limits_is_ended():
    squares = " ".join(f"(* x{i} x{i} x{i} x{(i + 1) % 9} x{(i + 3) % 9})" for i in range(9))
    script = "".join(f"(declare-const x{i} Real)" for i in range(9))
    script += "".join(f"(assert (= (+ {squares} (* x{i} x{i} x{(i + 4) % 9})) {i + 2}.0))" for i in range(9))
    with pytest.raises(Undecided, match="time budget"):
        solver.solve(script, "nlsat", 0, 2**31, Deadline(0.5))
    assert solver.solve("(assert false)", "nlsat", 0, 1000, Deadline(60)).status == "unsat"


def test_works_off_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(prove, x**6 + 1 > x**5).result().outcome == "proved"


def test_the_witness_depends_on_neither_hashing_nor_earlier_calls():
    program = (
        "import sympy as sp; from verify import prove; x, y, z = sp.symbols('x y z', real=True); {}"
        "print(prove(x * y < z, [x**2 + y**2 <= 2 * z, z > 7, sp.Max(x, y) < 99]).witness)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program.format(first)], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed, first in (("1", ""), ("2", "prove(x * y <= z, [x**2 + y**2 <= 2 * z]); "))
    }
    assert len(outputs) == 1 and b"z:" in outputs.pop()


def test_bounds_on_the_divergence_in_other_spellings():
    p, q = sp.symbols("p q", real=True)
    divergence = p * sp.log(p / q) + (1 - p) * sp.log((1 - p) / (1 - q))
    square = [p > 0, p < 1, q > 0, q < 1]
    assert prove(sp.Abs(p - q) <= sp.sqrt(divergence / 2), square).outcome == "proved"
    assert prove(p <= q + sp.sqrt(divergence / 2), square).outcome == "proved"
    assert prove(divergence >= (p - q) ** 2 / (2 * q), [p > 0, p <= q, q < 1]).outcome == "proved"
    assert prove(divergence >= sp.Rational(2001, 1000) * (p - q) ** 2, square).outcome == "refuted"
