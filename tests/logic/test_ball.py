"""The uniform law on a ball, as the value of a random vector."""

import pytest
import sympy as sp

from verify import (
    Ball,
    Disk,
    E,
    Finite,
    HasDensity,
    Random,
    RandomVector,
    Vector,
    axis,
    dot,
    evaluate,
    expect,
    norm,
)
from verify.engine.errors import Undecided
from verify.neuron import Spread

(x, h, k), (coin, spot), v = map(RandomVector, "xhk"), map(Random, ("c", "theta")), Vector("v")
(s, t), half = sp.symbols("s t", real=True), sp.S.Half


def answer(statement, values):
    try:
        return evaluate(statement, values)
    except Undecided:
        return None


@pytest.mark.parametrize("size", [1, 2])
def test_its_mass_and_its_variance(size):
    law = Ball(size, 3)
    assert expect(1, law, digits=8).contains(1)
    assert expect(law.variables[0] ** 2, law, digits=8).contains(sp.Rational(9, size + 2))


def test_in_the_plane_it_is_the_disc():
    law = Ball(2, 3)
    for place in (0, 0), (2, 2), (3, 1):
        own = law.density.subs(dict(zip(law.variables, place, strict=True)))
        assert own == Disk(s, t, radius=3).density.subs({s: place[0], t: place[1]})


@pytest.mark.parametrize("size", [2, 3, 4, 7, 1002])
def test_its_density_on_a_plane_is_a_section_over_the_volume(size):
    def volume(dimension, radius):
        return (sp.sqrt(sp.pi) * radius) ** dimension / sp.gamma(half * dimension + 1)

    assert Ball(size, 5).on_a_plane(sp.Integer(3)) == volume(size - 2, 4) / volume(size, 5)


@pytest.mark.parametrize("arguments", [(0,), (1.5,), (2, 0), (2, -1)])
def test_a_bad_dimension_or_radius_is_refused(arguments):
    with pytest.raises((TypeError, ValueError)):
        Ball(*arguments)


def test_it_lies_in_its_ball_and_in_no_other():
    assert evaluate(norm(h) ** 2 <= 4, {h: Ball(50, 2)}) is True
    for wrong in norm(h) ** 2 <= 3, norm(h) ** 2 >= 4, norm(h + axis(1)) ** 2 <= 4, norm(2 * h) ** 2 <= 4:
        assert answer(wrong, {h: Ball(2, 2)}) is False
    assert answer(norm(k) ** 2 <= 1, {h: Ball(2, 1), k: Ball(2, 2)}) is False


def test_two_draws_of_one_ball_are_independent():
    values = {spot: Ball(1, 1), coin: Ball(1, 1)}
    assert evaluate(sp.Eq(E(spot * coin), 0), values) is True
    assert answer(spot**2 + coin**2 <= 1, values) is False


def test_on_the_line_it_has_a_flat_density():
    flat = sp.Lambda(t, sp.Piecewise((half**2, abs(t) <= 2), (0, True)))
    assert evaluate(HasDensity(spot, flat), {spot: Ball(1, 2)}) is True
    assert evaluate(HasDensity(spot, flat), {spot: Ball(1, 3)}) is False


def test_an_axis_may_be_drawn():
    values, drawn = {spot: Ball(1, 1), v: [3, 5, 7]}, axis(sp.floor(spot / 2) + 3)
    assert evaluate((dot(v, drawn) >= 5) & (dot(v, drawn) <= 7), values) is True
    assert evaluate(sp.Eq(dot(v, drawn), sp.Piecewise((5, spot < 0), (7, True))), values) is True


@pytest.mark.parametrize(
    ("size", "alpha", "beta", "expected"),
    [
        (2, 1, 1 / sp.pi, True),
        (4, half, 3 / (2 * sp.pi), True),
        (4, half, 2 / sp.pi, False),
        (4, 1, half**20, False),
        (6, 2, half**20, False),
        (3, 2, half**20, False),
        (1, half, half**20, False),
    ],
)
def test_its_spread(size, alpha, beta, expected):
    assert evaluate(Spread(x, alpha, beta), {x: Ball(size)}) is expected


def test_only_a_centred_part_gives_a_floor():
    values = {h: Ball(4), v: [5, 0, 0, 0], coin: Finite({0: half, 1: half})}
    assert evaluate(Spread(h + coin * v, half, 3 / (4 * sp.pi)), values) is True
    assert answer(Spread(h + coin * v, half, 1 / sp.pi), values) is None
    assert answer(Spread(h + v, half, half**20), values) is None


def test_every_part_needs_a_density():
    values = {h: Ball(4), v: [1, 1, 1, 1], coin: Finite({0: half, 1: half}), spot: Ball(1)}
    for other in 0 * v, spot * v, h - dot(h, v) * v / 4, dot(h, v) * v:
        assert answer(Spread((1 - coin) * h + coin * other, half, half**20), values) is not True
