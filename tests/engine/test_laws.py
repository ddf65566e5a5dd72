import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, oo, pi, sqrt

from verify import Density, Disk, Gaussian, Laplace, Square, expect, integrate, prove
from verify.engine.laws import LOG_CONCAVE_CONSTANTS

x, y, r = sp.symbols("x y r", real=True)
LAWS = [Gaussian(x, y), Disk(x, y), Square(x, y), Square(x, y, angle=pi / 6), Laplace(x, y)]
RESCALED = [
    Gaussian(x, y, mean=1, std=2),
    Disk(x, y, radius=3),
    Square(x, y, half_side=1),
    Laplace(x, y, scale=2),
]


def proved(statement, *given):
    return prove(statement, given=list(given)).outcome == "proved"


@pytest.mark.parametrize("law", LAWS, ids=str)
def test_laws_are_isotropic(law):
    for moment, value in [(1, 1), (x, 0), (y, 0), (x**2, 1), (y**2, 1), (x * y, 0)]:
        assert expect(moment, law, digits=10).contains(value)


@pytest.mark.parametrize("law", LAWS + RESCALED, ids=str)
def test_density_expectation_and_sampler_describe_one_law(law):
    event = (x > Rational(1, 2)) & (y > x - 1)
    chance = expect(event, law, digits=8)
    weighted = sp.Piecewise((law.density, event), (0, True))
    assert integrate(weighted, (x, -oo, oo), (y, -oo, oo), digits=8).overlaps(chance)
    a, b = law.sample(400_000, 2, np.random.default_rng(0)).T
    assert np.mean((a > 0.5) & (b > a - 1)) == pytest.approx(float(chance), abs=0.003)


@pytest.mark.parametrize("law", LAWS, ids=str)
@pytest.mark.parametrize("d", [1, 3, 12])
def test_samples_are_isotropic_in_every_dimension(law, d):
    points = law.sample(100_000, d, 1)
    assert points.shape == (100_000, d)
    assert np.abs(points.mean(axis=0)).max() < 0.02
    assert np.abs(points.T @ points / len(points) - np.eye(d)).max() < 0.04
    assert np.array_equal(law.sample(5, d, 7), law.sample(5, d, np.random.default_rng(7)))


# In any orthonormal basis the square max|x_i| <= R lies in the disc of radius sqrt(2) R. A floor L there
# gives each one-dimensional marginal the floor 2 R L, which is at least L for R >= 1/2.
def test_gaussian_constants():
    L, R = Gaussian(x, y).well_behaved()
    plane, line = Gaussian(x, y).density.subs({x: r, y: 0}), Gaussian(r).density
    assert R >= Rational(1, 2) and plane.subs(r, sqrt(2) * R) == L
    assert proved(-plane.diff(r) / plane >= 0, r >= 0)
    for density in (plane, line):
        assert proved(density <= exp(-L * r) / L, r >= 0)


@pytest.mark.parametrize("d", [2, 3, 4, 10])
def test_ball_constants(d):
    L, R = Disk(x, y).well_behaved(d)
    plane = d / (2 * pi * (d + 2)) * (1 - r**2 / (d + 2)) ** Rational(d - 2, 2)
    assert integrate(2 * pi * r * plane, (r, 0, sqrt(d + 2)), digits=10).contains(1)
    assert R == 1 and sp.simplify(plane.subs(r, sqrt(2) * R) - L) == 0
    assert proved(r * sp.simplify(plane.diff(r) / plane) <= 0, r**2 < d + 2)
    # Both marginals are at most the peak times the diameter, on a support of radius sqrt(d + 2).
    assert proved(2 * sqrt(d + 2) * plane.subs(r, 0) <= exp(-L * r) / L, r >= 0, r**2 <= d + 2)
    assert Gaussian(x).well_behaved()[0] < L


def test_square_constants():
    law = Square(x, y)
    L, R = law.well_behaved()
    assert R >= Rational(1, 2) and law.density.subs({x: 0, y: 0}) == L
    assert proved(x**2 <= law.half_side**2, x**2 + y**2 <= 2 * R**2)
    diagonal = 2 * sqrt(2) * law.half_side
    assert proved(L * diagonal <= exp(-L * r) / L, r >= 0, r <= diagonal / 2)


def test_laplace_constants():
    law = Laplace(x, y)
    L, R = law.well_behaved()
    assert R >= Rational(1, 2) and proved(sp.Abs(x) + sp.Abs(y) <= 2 * R, x**2 + y**2 <= 2 * R**2)
    assert law.density.subs({x: R, y: R}) == L
    # The density is at most exp(-sqrt(2) |x|) / 2, and |x| >= (|s| + |t|) / sqrt(2) in any basis (s, t).
    assert proved((sp.Abs(x) + sp.Abs(y)) ** 2 >= x**2 + y**2)
    assert proved((sp.Abs(x) + sp.Abs(y)) ** 2 <= 2 * (x**2 + y**2))
    assert proved(exp(-r) <= exp(-L * r) / L, r >= 0)


def test_the_arithmetic_behind_the_constants_for_every_dimension():
    """The steps of the manual's proof for even log-concave laws."""
    L, R = LOG_CONCAVE_CONSTANTS
    assert Square(x, y).well_behaved(3) == Laplace(x, y).well_behaved(50) == (L, R)
    beyond = Rational(1, 2) - sqrt(2) * R / sqrt(2)
    assert (beyond - Rational(1, 8)) / (8 * pi / 2) == L
    assert (beyond - Rational(1, 8)) / 2 >= L
    assert proved(r <= 8, r > 0, (2 * r / sp.E) ** 2 <= pi * (1 + 4 / sp.E) * r / 2)
    assert proved(8 <= exp(-L * r) / L, r >= 0, r <= 100)
    assert L / sp.E > 1 / (200 * sqrt(2)) and Rational(1, 16) / sp.E > Rational(1, 200)
    assert proved(8 * exp(-r / 100) <= exp(-L * r) / L, r >= 0)


@pytest.mark.parametrize("law", [Disk(x, y), Square(x, y, angle=1), Laplace(x, y)], ids=str)
@pytest.mark.parametrize("d", [2, 5])
def test_sampled_marginals_respect_the_floor(law, d):
    rng = np.random.default_rng(d)
    L, R = map(float, law.well_behaved(d))
    plane = law.sample(300_000, d, rng) @ np.linalg.qr(rng.standard_normal((d, 2)))[0]
    counts = np.histogram2d(*plane.T, bins=4, range=[(-R, R)] * 2)[0]
    assert counts.min() / len(plane) / (R / 2) ** 2 > 0.95 * L


@pytest.mark.parametrize("law", RESCALED, ids=str)
def test_a_law_that_is_not_isotropic_has_no_constants(law):
    with pytest.raises(ValueError, match="not isotropic"):
        law.well_behaved()


def test_a_users_density():
    triangle = Density(2, (x, 0, 1), (y, 0, x))
    assert expect(x * y, triangle).contains(Rational(1, 4))
    assert triangle.density.subs({x: Rational(1, 4), y: Rational(1, 2)}) == 0
    assert expect(x**2, Density(6 * x * (1 - x), (x, 0, 1))).contains(Rational(3, 10))
    assert expect(x**2, Density(sp.sech(pi * x / 2) / 2, x)).contains(1)


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: Density(exp(-(x**2)), x), "mass is 1.772"),
        (lambda: Density(4 * x - 1, (x, 0, 1)), "negative in places"),
        (lambda: Density(sp.DiracDelta(x), x), "Dirac"),
        (lambda: Gaussian(sp.Symbol("p", positive=True)), "assumptions on p"),
        (lambda: Gaussian(), "one to three variables"),
        (lambda: Gaussian(x, std=0), "std must be a positive number"),
        (lambda: Square(x, y, angle=r), "angle must be a real number"),
        (lambda: Disk(x, x), "twice"),
        (lambda: Disk(x, y).sample(10, 0, 0), "d must be an integer"),
    ],
)
def test_bad_laws(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize(
    "arguments", [(-1, (x, 1, 0)), (-2, (y, x, 0), (x, 0, 1)), (1, (x, 1, 0), (y, 1, 0))]
)
def test_a_density_on_a_reversed_range_is_refused(arguments):
    with pytest.raises(ValueError, match="from its upper end"):
        Density(*arguments)


def true_marginal(law, frame, step=0.05, size=512):
    """The planar marginal on a grid, from its characteristic function, smoothed at the grid's scale."""
    waves = 2 * np.pi * np.fft.fftfreq(size, step)
    s, t = np.meshgrid(waves, waves, indexing="ij")
    transform = np.exp(-(s**2 + t**2) * step**2)
    for a, b in frame:
        u = a * s + b * t
        transform *= np.sinc(np.sqrt(3) * u / np.pi) if isinstance(law, Square) else 1 / (1 + u**2 / 2)
    return np.fft.fftfreq(size, 1 / (size * step)), np.fft.ifft2(transform).real / step**2, step


@pytest.mark.parametrize("law", [Square(x, y), Laplace(x, y)], ids=str)
@pytest.mark.parametrize("d", [2, 3, 4, 12])
def test_true_marginals_respect_the_floor_and_the_envelope(law, d):
    L, R = map(float, law.well_behaved(d))
    rng = np.random.default_rng(d)
    for frame in [np.eye(d, 2), *(np.linalg.qr(rng.standard_normal((d, 2)))[0] for _ in range(2))]:
        grid, plane, step = true_marginal(law, frame)
        line, near = plane.sum(axis=1) * step, np.abs(grid) <= R + step / 2
        assert line @ grid**2 * step == pytest.approx(1, abs=0.01)
        assert min(plane[np.ix_(near, near)].min(), line[near].min()) >= 0.99 * L  # The square attains L.
        assert line.max() <= 1 / np.sqrt(2) and plane.max() <= 8
        assert (plane <= np.exp(-L * np.hypot(*np.meshgrid(grid, grid))) / L).all()
