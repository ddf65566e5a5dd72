"""The sufficient test that a mixture of normal laws is well-behaved."""

import numpy as np
import pytest
import sympy as sp

from verify import Finite, Gaussian, Random, RandomVector, axis, dot
from verify.logic.kernel.reading import read
from verify.logic.models import Model
from verify.neuron import WellBehaved

Q = sp.Rational
x, z, deviations = RandomVector("x"), RandomVector("z"), (Random("s_1"), Random("s_2"))
ROUND = [(Q(17, 25), Q(11, 100), Q(11, 100)), (Q(8, 25), Q(2313, 800), Q(2313, 800))]
CROSS = [(Q(1, 2), Q(1, 50), Q(99, 50)), (Q(1, 2), Q(99, 50), Q(1, 50))]


def decided(components, L, R, shift=0):
    law = Finite({(sp.sqrt(first), sp.sqrt(second)): mass for mass, first, second in components})
    point = sum((each * dot(axis(i), z) + shift) * axis(i) for i, each in enumerate(deviations, 1))
    model = Model({z: Gaussian(*sp.symbols("s t", real=True)), deviations: law, x: point})
    answer = model.truth(read(WellBehaved(x, Q(L), Q(R))))
    assert not model.trusted
    return answer


def on_a_grid(components, L, R):
    """Definition 2 itself, in floating point."""
    turn, radius = np.linspace(0, np.pi / 2, 91)[:, None], np.linspace(0, 12, 2401)
    cosine, sine, line, plane = np.cos(turn) ** 2, np.sin(turn) ** 2, 0, 0
    for mass, first, second in np.array(components, dtype=float):
        variance = first * cosine + second * sine
        line += mass * np.exp(-(radius**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
        height = mass / (2 * np.pi * np.sqrt(first * second))
        plane += height * np.exp(-(radius**2) * (cosine / first + sine / second) / 2)
    return all(
        (density[:, radius <= reach] >= L).all() and (density <= np.exp(-L * radius) / L).all()
        for density, reach in ((line, R), (plane, R * 2**0.5))
    )


@pytest.mark.parametrize(
    ("components", "L", "R", "holds"),
    [
        (ROUND, "0.89", "0.001", True),
        (ROUND, "0.9", "0.001", False),
        (ROUND, "0.4", "0.3", True),
        (ROUND, "0.4", "0.35", False),
        (CROSS, "0.25", "0.1", True),
        (CROSS, "0.45", "0.01", False),
        (CROSS, "0.25", "0.25", False),
    ],
)
def test_it_agrees_with_the_definition(components, L, R, holds):
    assert on_a_grid(components, float(L), float(R)) is holds
    assert decided(components, L, R) is (True if holds else None)


def test_a_needle_above_the_envelope_is_not_accepted():
    mass, thin = Q(1, 100), Q(1, 10**6)
    components = [(mass, 1, thin), (1 - mass, 1, (1 - mass * thin) / (1 - mass))]
    assert decided(components, "0.15", "0.01") is True
    thin = Q(1, 10**8)
    components = [(mass, 1, thin), (1 - mass, 1, (1 - mass * thin) / (1 - mass))]
    assert not on_a_grid(components, 0.15, 0.01) and decided(components, "0.15", "0.01") is None


def test_it_has_to_be_isotropic():
    assert decided([(Q(1, 2), 1, 1), (Q(1, 2), 2, 2)], "0.01", "0.1") is False
    assert decided(ROUND, "0.01", "0.1", shift=1) is False
