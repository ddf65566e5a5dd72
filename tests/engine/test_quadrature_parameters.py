"""Enclosures over a box of parameters hold at every point of it, and tighten as it shrinks."""

import heapq
import itertools
import random

import pytest
import sympy as sp
from sympy import Max, Min, exp, oo, sqrt
from sympy import Rational as Q

from verify import Density, Disk, Enclosure, Gaussian, Laplace, Undecided, expect, integrate

x, y, z, w, a, b = sp.symbols("x y z w a b", real=True)
LINE, PLANE = Gaussian(x), Gaussian(x, y)


def ramp(t):
    return Max(-1, Min(1, t))


def elu(t):
    return sp.Piecewise((t, t > 0), (exp(t) - 1, True))


def value(expr, region, point=None, **options):
    """`region` is a law or one range."""
    expr = expr.subs(point or {})
    if isinstance(region, tuple):
        return integrate(expr, sp.Tuple(*region).subs(point or {}), digits=12, **options)
    return expect(expr, region, digits=12, **options)


def excess(expr, region, radius):
    """Beyond the spread of the values at the corners, each of which it must hold."""
    box = {s: (c - radius, c + radius) for s, c in ((a, Q(7, 10)), (b, Q(2, 5))) if expr.has(s)}
    enclosure = value(expr, region, over=box)
    corners = [value(expr, region, dict(zip(box, p, strict=True))) for p in itertools.product(*box.values())]
    assert all(enclosure.contains(corner) for corner in corners)
    return enclosure.width - (max(c.upper for c in corners) - min(c.lower for c in corners))


@pytest.mark.parametrize(
    "expr, region",
    [
        (sp.tanh(a * x + b) ** 2, LINE),
        ((ramp(a * x) - ramp(x)) ** 2, LINE),
        (elu(a * x + b), LINE),
        (abs(x - a), Laplace(x)),
        (sp.atan(a * x), Density(3 / x**4, (x, 1, oo))),
        ((Max(a * x + b * y, 0) - Max(x, 0)) ** 2, PLANE),
        (Max(a * x + b * y + z + w, 0), Gaussian(x, y, z, w)),
        (x ** (a - 1) * exp(-x) / sp.gamma(a + 1), (x, 0, oo)),
        (sp.sin(b * x + a), (x, 0, a)),
        (a * exp(-(x**2)), (x, -oo, a)),
    ],
    ids=str,
)
def test_the_excess_is_of_second_order(expr, region):
    assert excess(expr, region, Q(1, 4096)) < excess(expr, region, Q(1, 256)) / 100


@pytest.mark.parametrize(
    "expr, region",
    [
        (x > a, LINE),
        ((a * x + b * y > 0) & (x < 0), PLANE),
        (x + y > a, Disk(x, y)),
        (sp.floor(3 * a * x), (x, 0, 2)),
        (sqrt(abs(x - a)), (x, 0, 1)),
    ],
    ids=str,
)
def test_a_moving_jump_or_cusp_is_of_first_order(expr, region):
    assert excess(expr, region, Q(1, 2**16)) < excess(expr, region, Q(1, 2**12)) / 10


def random_integrand(rng, depth):
    if depth == 0:
        return rng.choice([a, b, 1, a * b]) * x + rng.choice([0, a, -b, Q(1, 2)])
    inner = random_integrand(rng, depth - 1)
    if rng.random() < 0.3:
        return rng.choice([sp.Add, sp.Mul])(inner, random_integrand(rng, depth - 1))
    return rng.choice([sp.tanh, sp.Abs, sp.sign, sp.atan, sp.erf, ramp, elu, lambda t: t**2])(inner)


@pytest.mark.parametrize("seed", range(12))
def test_seeded_points_lie_inside(seed):
    rng = random.Random(seed)
    expr, radius = random_integrand(rng, 2), Q(1, rng.choice([1, 8, 64]))
    # Often about 0, where a kink's condition vanishes for every x.
    box = {s: (c - radius, c + radius) for s in (a, b) for c in [rng.choice([0, Q(rng.randint(-9, 9), 5)])]}
    enclosure = value(expr, LINE, over=box)
    for _ in range(5):
        point = {
            s: low + 2 * radius * Q(rng.choice([0, 16, rng.randint(1, 15)]), 16)
            for s, (low, _) in box.items()
        }
        assert enclosure.overlaps(value(expr, LINE, point)), (expr, point)


def test_branch_and_bound_finds_the_least_absolute_deviation():
    boxes, best = [(0, -2, Q(3))], oo
    for _ in range(60):
        floor, low, high = heapq.heappop(boxes)
        if best - floor < Q(1, 10**6):
            break
        for ends in ((low, (low + high) / 2), ((low + high) / 2, high)):
            enclosure = expect(abs(x - a), LINE, over={a: ends})
            best = min(best, Q(enclosure.upper))
            heapq.heappush(boxes, (enclosure.lower, *ends))
    assert best - floor < Q(1, 10**6) and Enclosure(floor, best).contains(sqrt(2 / sp.pi))


def test_a_box_that_is_a_point_gives_every_digit():
    assert expect(exp(a * x), LINE, over={a: (2, 2)}).decimal(30) == Enclosure.of(exp(2)).decimal(30)


@pytest.mark.parametrize(
    "expr, over, cause",
    [
        (exp(a * x**2), {a: (0, Q(1, 2))}, "tail"),
        (sqrt(a) * x**2, {a: (-1, 3)}, "cannot be bounded|tail"),
        (sp.atan(1 / a), {a: (-1, 2)}, "cannot be bounded"),
        (abs(x) ** a, {a: (-1, 1)}, "cannot be bounded"),
        (sp.DiracDelta(x - a), {a: (0, 1)}, "Dirac"),
        (a * b, {a: (0, 1)}, "stray symbol b"),
        (a, {a: (1, 0)}, "upper end to its lower"),
        (a, {a: (0, oo)}, "not finite"),
        (x, {x: (0, 1)}, "variable of integration"),
        (x, {sp.Symbol("p", positive=True): (-1, 1)}, "assumptions"),
    ],
    ids=str,
)
def test_refusals(expr, over, cause):
    with pytest.raises(Undecided, match=cause):
        expect(expr, LINE, over=over)


@pytest.mark.parametrize("over", [[(a, 0, 1)], {a: 1}, {a: (0, 1, 2)}, {"a": (0, 1)}])
def test_wrong_types(over):
    with pytest.raises(TypeError, match="`over` maps"):
        expect(a, LINE, over=over)


@pytest.mark.parametrize(
    "expr, ends",
    [
        (abs(sqrt(a) * x + y + z), (-1, -Q(1, 2))),
        (abs(sqrt(a) * x + y + z), (-1, -1)),
        (x * y * z / a, (-1, 1)),
        (x * y * z * sp.log(a) + abs(x), (-2, -1)),
        (sp.Piecewise((y * z * sqrt(a), x > 0), (0, True)), (-2, -1)),
        (x * y * z * oo, (0, 1)),
        (x * y * z * sp.asin(2), (0, 1)),
        (x * y * z / (sp.sin(1) ** 2 + sp.cos(1) ** 2 - 1), (0, 1)),
    ],
    ids=str,
)
def test_projection_hides_no_bad_coefficient(expr, ends):
    for options in [{"over": {a: ends}}] + [{}] * (not expr.has(a)):
        with pytest.raises(Undecided, match=r"real|finite"):
            expect(expr, Gaussian(x, y, z), digits=5, **options)


@pytest.mark.parametrize(
    "expr, limits, ends",
    [
        (x, [(x, 0, sqrt(a))], (-1, 1)),
        (y, [(y, 0, sqrt(x)), (x, -1, a)], (1, 2)),
        (1 / a, [(x, 0, a)], (-1, 1)),
        (a, [(x, 0, 1 / a)], (-1, 1)),
        (x * sp.atan(sp.gamma(a)), [(x, 0, 1)], (-1, 0)),
        (x / (1 + sp.log(a) ** 2), [(x, 0, 1)], (0, 1)),
    ],
    ids=str,
)
def test_the_integral_has_a_value_on_the_whole_box(expr, limits, ends):
    with pytest.raises(Undecided, match="real"):
        integrate(expr, *limits, over={a: ends})


def test_an_end_need_be_real_only_inside_the_outer_range():
    area = integrate(1, (y, 0, sqrt(1 - x**2)), (x, 0, a), over={a: (Q(4, 5), Q(9, 10))})
    assert area.contains((Q(12, 25) + sp.asin(Q(4, 5))) / 2)
