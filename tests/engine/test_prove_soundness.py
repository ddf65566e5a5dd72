"""Seeded attacks: statements with a planted counterexample, and the axioms against true values."""

import random
from contextlib import suppress

import pytest
import sympy as sp
from sympy import Rational as Q

from verify import Undecided, prove
from verify.engine import ranges
from verify.engine.balls import Box, precision
from verify.engine.budget import Deadline
from verify.engine.constants import range_at
from verify.engine.functions import FUNCTIONS as TABLE
from verify.engine.intervals import ZERO, fraction
from verify.engine.proving.algebra.abstraction import Abstraction
from verify.engine.proving.algebra.logarithms import LogarithmicScript
from verify.engine.proving.algebra.portfolio import Finding, Portfolio
from verify.engine.proving.algebra.solver import solve
from verify.engine.proving.calculus.claims import by_calculus
from verify.engine.proving.calculus.domains import Region
from verify.engine.proving.calculus.wrappers import isolated, over_one_denominator, tidied, unwrapped
from verify.engine.proving.conditions import (
    all_of,
    any_of,
    atoms_of,
    conjuncts,
    faults,
    negate,
    possibly,
    relate,
)
from verify.engine.proving.exact import holds_at
from verify.engine.proving.intake import prepare_term
from verify.engine.proving.points.sampling import roughly
from verify.engine.proving.spans import Span, enclosed, partial_box
from verify.engine.proving.strategy import examine
from verify.engine.proving.subdivision import bisection, views
from verify.engine.proving.subdivision.asymptotics import germ
from verify.engine.proving.subdivision.scales import LOG_L
from verify.engine.proving.subdivision.taylor import TaylorBox
from verify.engine.proving.systems import eliminate
from verify.engine.signsets import signs_in

x, y = sp.symbols("x y", real=True)
a = sp.Symbol("a", positive=True)
q = sp.Symbol("q", nonnegative=True)
FUNCTIONS = [
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.asin, sp.acos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.sech),
    *(sp.asinh, sp.erf, sp.erfc, sp.erfinv, sp.sqrt, sp.Abs, sp.sign, sp.Heaviside, sp.floor, sp.ceiling),
    *(lambda u: u**2, lambda u: 1 / u, lambda u: u ** Q(2, 3), lambda u: 2**u, lambda u: a**u),
    sp.LambertW,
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


SMOOTH = [
    *(kind for kind, row in TABLE.items() if row.derivative or row.series),
    *(lambda u: u**2, lambda u: 1 / u, lambda u: u ** Q(2, 3), lambda u: 2**u, lambda u: (1 + u**2) ** u),
]


def term_in(rng, symbols, functions):
    while True:
        with suppress(TypeError, ValueError, Undecided):
            f = random_term(rng, symbols, rng.choice([1, 2, 3]), functions)
            if prepare_term(f, {}).free_symbols == set(symbols):
                return f


def overlap(first, second):
    return first.lo <= second.hi and second.lo <= first.hi


@pytest.mark.parametrize("seed", range(10))
def test_a_taylor_enclosure_holds_the_values_in_its_cell(seed):
    rng, checked = random.Random(seed), 0
    for _ in range(25):
        symbols = rng.choice([[x], [x], [x, y]])
        f = term_in(rng, symbols, [*SMOOTH, *FUNCTIONS])
        starts = {s: Q(rng.randint(-16, 16), 8) for s in symbols}
        width = rng.choice([2, Q(1, 4), Q(1, 64)])
        with precision(128):
            values = TaylorBox(partial_box({s: Span(lo, lo + width) for s, lo in starts.items()}), 0).range(f)
        for _ in range(6):
            point = {s: lo + width * Q(rng.randint(0, 4), 4) for s, lo in starts.items()}
            if (value := range_at(f, point, 256)) is not None:
                assert overlap(value, values), (f, point)
                checked += 1
    assert checked > 20


def scale_at(scale, h):
    levels = {LOG_L: sp.log(sp.log(1 / x))}
    logs = (c * levels.get(level, sp.log(1 / x) ** level[1] / x ** level[0]) for level, c in scale.multiples)
    return ranges.exp(Box({x: enclosed(h)}).range(sp.Add(*logs)))


def check_expansion(f, end, inwards, length):
    near, _ = germ(f, x, end, inwards, length, 2)
    if near is None:
        return False
    with precision(1024):
        for share in (1, Q(2, 3), Q(1, 50)):
            h = Q(fraction(near.reach)) * share
            value = range_at(f, {x: -inwards / h if end.is_infinite else end + inwards * h}, 1024)
            bound = sum((factor * scale_at(scale, h) for scale, factor in near.expansion.sizes()), ZERO)
            assert value is None or overlap(value, bound), (f, end, inwards, h)
            assert value is None or signs_in(value) & near.signs(near.reach), (f, end, inwards, h)
    return True


ENDS = [(sp.S.Zero, 1), (sp.S.Zero, -1), (sp.S.One, -1), (sp.pi / 2, -1), (sp.oo, -1), (-sp.oo, 1)]


@pytest.mark.parametrize("seed", range(10))
def test_an_expansion_holds_throughout_its_reach(seed):
    rng = random.Random(seed)
    terms = (term_in(rng, [x], [*SMOOTH, *FUNCTIONS]) for _ in range(25))
    assert sum(check_expansion(f, *rng.choice(ENDS), rng.choice([1, 2, 4])) for f in terms) > 3


@pytest.mark.parametrize("length", [4, 6])
@pytest.mark.parametrize(
    "f",
    [
        *(kind(x) for kind in (sp.erf, sp.erfc, sp.atan, sp.tanh, sp.asinh)),
        *(kind(-x) for kind in (sp.erfc, sp.acot)),
        *(sp.loggamma(x), sp.gamma(x + 1), sp.asin(1 - 1 / x), sp.acos(1 / x - 1), (2 + sp.sin(x)) ** -2),
        *(1 + sp.log(x) ** 9 / x, 1 + x**40 * sp.exp(-x), 1 + sp.exp(9 * sp.sqrt(x) - x) * sp.log(x)),
    ],
    ids=str,
)
def test_each_rule_at_infinity_holds_throughout_its_reach(f, length):
    assert check_expansion(f, sp.oo, -1, length)


@pytest.fixture
def blind(monkeypatch):
    """Samples only save work, so no proof may rest on them."""
    rng = random.Random(0)
    monkeypatch.setattr(Region, "may_have", lambda _, f, allowed: allowed != {0} or rng.random() < 0.5)
    monkeypatch.setattr(Region, "guess", lambda *_: rng.choice([1, -1]))
    monkeypatch.setattr(bisection, "is_point_of", lambda *_: False)


@pytest.mark.parametrize("seed", range(20))
def test_calculus_never_excludes_a_planted_point(seed, blind):
    assert by_calculus(planted(seed, FUNCTIONS[:18]), 0, Deadline(60)) is None


@pytest.mark.parametrize(
    "relations",
    [
        # A pole, a jump, a kink and the edge of a domain lie between the point and the curve.
        [x >= 0, x <= 3, sp.tan(x) < 0],
        [x >= -1, sp.atan(1 / x) > sp.atan(-1)],
        [x >= y, sp.exp(y) + 1 / (x - y - 1) > sp.exp(x) - 1],
        [x >= 0, sp.exp(x) - 2 * sp.floor(x) < 1],
        [x >= 0, sp.exp(x) - 4 * sp.Abs(x - 1) + 4 * sp.Abs(x - 2) < 4],
        [x >= -2, sp.log(x**2 - 1) < -9],
        # The curve leaves the region, or is undefined, or the region is not convex.
        [x >= 0, x <= 1, sp.exp(x) - y * x < y - y * sp.log(sp.Abs(y) + 1) - 1],
        [sp.exp(x) - y * x < -(y**2)],
        [x**2 >= 1, x >= -2, sp.cos(x) - sp.cos(2) > 0],
        [sp.Ne(x, y), x > 0, y > 0, sp.exp(x) < sp.exp(y)],
        # Equality at a closed end, and 0^0.
        [x >= y, sp.exp(x) <= sp.exp(y)],
        [x >= 0, x <= 1, y >= 0, x**y > sp.exp(-y / x**2) + y + x],
        [x >= 0, x <= 1, y >= 0, y <= 1, x**y >= 1 + y],
        # A wrapper that falls, one that is not monotone, and a factor of either sign.
        [x > 0, y > x, y < 1, sp.acos(y) < sp.acos(x)],
        [x < y, sp.cosh(y) < sp.cosh(x)],
        [x * sp.log(1 + sp.exp(y)) < x * y],
        # A root on the wrong side, equality under a root, and a sign that is inherited weakly or not at all.
        [sp.sqrt(sp.exp(x) + y**2) > sp.Abs(y)],
        [sp.sqrt(sp.exp(x) - 1 - x + y**2) <= sp.Abs(y)],
        [q <= y, sp.exp(y) + q <= 1],
        [y <= a, sp.exp(y) + a < 1],
        # A saddle, and a minimum that is only local.
        [sp.cosh(x) + sp.cosh(y) < 2 + Q(3, 2) * x * y],
        [sp.Abs(x) <= 9, sp.Abs(y) <= 9, 2 - sp.cos(x) - sp.cos(y) < x**2 / 99],
    ],
    ids=lambda relations: str(relations[-1]),
)
def test_traps_for_calculus(relations, request):
    system = all_of(*(negate(possibly(relation, False)) for relation in relations))
    assert examine(system, 0, Deadline(60)).point is not None
    request.getfixturevalue("blind")
    assert by_calculus(system, 0, Deadline(60)) is None
    assert views.by_bisection(system, 0, Deadline(60)) is None


@pytest.mark.parametrize("seed", range(10))
def test_a_rewriting_is_defined_where_the_original_is_and_has_its_sign(seed):
    rng, checked = random.Random(seed), 0
    wrappers = [sp.log, sp.log, sp.exp, sp.sqrt, sp.acos, sp.atan, sp.erfc, lambda u: a**u, lambda u: 1 / u]
    for _ in range(30):
        u, v = (term_in(rng, [s], wrappers) + rng.choice([0, 1, a]) for s in (x, y))
        wrap = rng.choice(wrappers)
        f = rng.choice([wrap(u) - wrap(v), (x - a) * wrap(u) + v, x * (sp.log(u) - 2 * sp.log(v)) + y])
        point = {s: Q(rng.randint(1 if s is a else -9, 19), 11) for s in (x, y, a)}
        if (value := range_at(f, point, 256)) is None or not value.sign():
            continue

        def sign(g, point=point):
            return range_at(g, point, 256).sign()

        for g in (tidied(f), over_one_denominator(f), *unwrapped(f, sign), *isolated(f, sign)):
            assert sign(g) == value.sign(), (f, g, point)
            checked += 1
    assert checked > 5


@pytest.mark.parametrize("base", [-1, x])
def test_an_integer_power_in_a_condition_does_not_select_a_branch(base, monkeypatch):
    n = sp.Symbol("n", integer=True, positive=True)
    f = sp.Piecewise((sp.exp(-n), base**n > 0), (sp.exp((n - 12345) ** 2) - 2, True))
    system = all_of(relate(x, "<"), relate(f, "<="))
    assert holds_at(system, {n: sp.Integer(12345), x: -sp.S.One})
    monkeypatch.setattr(bisection, "is_point_of", lambda *_: False)
    assert views.by_bisection(system, 0, Deadline(60)) is None


def test_a_symbol_is_not_confused_with_one_of_the_engine():
    h = sp.Symbol("#000", nonnegative=True)
    decision = prove(h >= sp.Abs(x), [sp.Ne(h, x), h > sp.Abs(x) - Q(1, 10**9), sp.Abs(x) > 1])
    assert decision.outcome == "refuted"
    assert decision.witness[h] < abs(decision.witness[x])
