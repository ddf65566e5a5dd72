"""Seeded attacks: statements with a planted counterexample, and the axioms against true values."""

import random

import pytest
import sympy as sp
from sympy import Rational as Q

from verify import Undecided, prove
from verify.engine.balls import Box, precision
from verify.engine.budget import Deadline
from verify.engine.constants import range_at
from verify.engine.proving.algebra.abstraction import Abstraction
from verify.engine.proving.algebra.logarithms import LogarithmicScript
from verify.engine.proving.algebra.portfolio import Finding, Portfolio
from verify.engine.proving.algebra.solver import solve
from verify.engine.proving.formulas import all_of, any_of, atoms_of, conjuncts, faults, possibly, relate
from verify.engine.proving.points.sampling import roughly
from verify.engine.proving.spans import enclosed
from verify.engine.proving.subdivision import bisection, views
from verify.engine.proving.systems import eliminate

x, y = sp.symbols("x y", real=True)
a = sp.Symbol("a", positive=True)
q = sp.Symbol("q", nonnegative=True)
FUNCTIONS = [
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.asin, sp.acos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.sech),
    *(sp.asinh, sp.erf, sp.erfc, sp.erfinv, sp.sqrt, sp.Abs, sp.sign, sp.Heaviside, sp.floor, sp.ceiling),
    *(lambda u: u**2, lambda u: 1 / u, lambda u: u ** Q(2, 3), lambda u: 2**u, lambda u: a**u),
]
RATIONAL = [lambda u: u**2, lambda u: u**3, lambda u: 1 / u, lambda u: -u, sp.sqrt, sp.Abs]


def random_term(rng, symbols, depth, functions):
    if depth == 0:
        return rng.choice(symbols) * rng.choice([1, 1, -1, 2, Q(1, 3)])
    u = random_term(rng, symbols, depth - 1, functions)
    if rng.random() < 0.5:
        return rng.choice(functions)(u)
    v = random_term(rng, symbols, rng.randrange(depth), functions)
    return rng.choice([u + v, u - v + 1, u * v, sp.Piecewise((u, symbols[0] > Q(1, 2)), (v, True))])


def planted(seed, functions=FUNCTIONS):
    """A system whose constraints all hold with equality at a known point."""
    rng = random.Random(seed)
    while True:
        symbols = rng.sample([x, y, a, q], rng.choice([1, 1, 2]))
        point = {
            s: Q(rng.randint(-9 if s in (x, y) else int(s is a), 9), rng.choice([1, 4, 7]))
            for s in (x, y, a, q)
        }
        f = random_term(rng, symbols, rng.choice([2, 3]), functions)
        try:
            values = range_at(f, point, 128)
        except Undecided:
            continue
        if f.free_symbols and values is not None and abs(values).hi < 10**6:
            break
    limits = [rng.choice([s >= point[s], s <= point[s], sp.Abs(s - point[s]) <= Q(1, 50)]) for s in symbols]
    touch = rng.choice([sp.Le, sp.Ge, sp.Eq])(f, f.xreplace(point), evaluate=False)
    return all_of(*map(possibly, [*limits, touch]))


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_never_excludes_a_planted_point(seed):
    assert Portfolio(0, Deadline(60)).attempt(planted(seed), want_point=False) is None


@pytest.mark.parametrize("seed", range(40))
def test_logarithms_never_exclude_a_planted_point(seed):
    script = LogarithmicScript(Abstraction(planted(seed, RATIONAL), 64).core)
    assert solve(script.text, "smt", 0, 10**6, Deadline(60)).status == "sat"


@pytest.mark.parametrize("seed", range(40))
def test_bisection_never_excludes_a_planted_point_even_if_it_cannot_see_it(seed, monkeypatch):
    monkeypatch.setattr(bisection, "is_point_of", lambda *_: False)
    assert views.by_bisection(planted(seed), 0, Deadline(60)) is None


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_axiom_holds_at_true_values(function):
    terms = function(x) + function(y) + function(x / 2) + function(x + y) + sp.cos(x) + sp.exp(y) - 99
    # The alternative keeps the abstraction from assuming that the terms are defined.
    abstraction = Abstraction(any_of(relate(terms, ">"), relate(q, ">")), 64)
    core, inequalities, radicals = abstraction.enriched
    rng = random.Random(1)
    for _ in range(25):
        scale = rng.choice([1, 1, 8])
        point = {s: scale * Q(rng.randint(-20, 20), 21) for s in (x, y)} | {
            a: Q(rng.randint(1, 9), 4),
            q: Q(1),
        }
        with precision(128):
            values = {symbol: enclosed(value) for symbol, value in point.items()}
            for symbol, term in abstraction.meaning.items():
                known = range_at(term, point, 128)
                is_usable = known is not None and not (symbol.is_nonnegative and known.lo < 0)
                values[symbol] = known if is_usable else enclosed(sp.S.One)
            for symbol, power in radicals.items():
                values[power.base] = Box(values).range(symbol ** (1 / power.exp))
            box = Box(values)
            assert [fact for fact in (*conjuncts(core), *inequalities) if roughly(fact, box) is False] == []


def hidden_counterexamples(rng):
    place = Q(rng.randint(1, 10**6), 997)
    tiny = Q(1, 10 ** rng.randint(20, 60))
    yield 2 * sp.exp(-((x - place) ** 2) / tiny) <= 1, []
    yield sp.tanh(x) + sp.Max(0, 1 - sp.Abs(x - place / tiny)) <= 1, []
    yield sp.sin(x) <= x - tiny * x**2, [x >= 0, x <= 1]
    yield (x - place) ** 2 + (y - tiny) ** 2 > 0, []
    yield a + 1 / a >= 2 + tiny, []
    yield sp.cosh(x - place) > 1, []


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", range(6))
def test_narrow_far_and_tiny_counterexamples_are_found(seed, kind):
    statement, given = list(hidden_counterexamples(random.Random(seed)))[kind]
    assert prove(statement, given).outcome == "refuted"


def test_a_counterexample_beyond_every_limit_still_prevents_a_proof():
    # It fails around a = exp(10^20).
    assert prove(sp.log(a) <= 10**20 * a ** Q(1, 10**20) / 3, seconds=2).outcome != "proved"


def test_a_huge_float_does_not_reach_infinity():
    u = sp.Symbol("u")
    assert prove(u + 1e30 < sp.oo).outcome == "proved"
    assert prove(u + 1e30 >= sp.oo).outcome == "refuted"


def test_an_even_symbol_is_not_replaced_by_one_that_may_be_odd():
    k, m = sp.Symbol("k", even=True), sp.Symbol("a", integer=True)
    reduced = eliminate(all_of(relate(k, "==", m + 1), relate(x ** (k / 2) + 1, "<")))
    assert not any(faults(condition.expr).keys() & {relate(x, "<")} for condition in atoms_of(reduced.system))
    assert k not in dict(eliminate(all_of(relate(k, "==", m**3), relate(x ** (k / 2), "<"))).definitions)


def test_the_branches_of_a_guarded_kink_do_not_cover_the_rest(monkeypatch):
    monkeypatch.setattr(views, "by_bisection", lambda *_: Finding("no point in this branch"))
    kink = sp.Abs(sp.sqrt(x + y) - 1, evaluate=False)
    assert views._by_branches(relate(kink - x**2, "<"), kink, 0, Deadline(60), 0) is not None
    guarded = sp.Piecewise((kink, x + y >= 0), (-1, True))
    assert views._by_branches(relate(guarded, "<"), kink, 0, Deadline(60), 0) is None


def test_z3_is_not_asked_about_an_integer_power_that_bisection_has_made_real(monkeypatch):
    oracles = []
    monkeypatch.setattr(bisection.Bisection, "run", lambda self, _: oracles.append(self._calculus._oracle))
    n = sp.Symbol("n", integer=True, positive=True)
    for base in (x, a):
        views.by_bisection(relate(base**n - sp.exp(base), "<"), 1, Deadline(60))
    assert oracles[0] is None and oracles[-1] is not None
