"""What stands in for SciPy in a browser agrees with it."""

import numpy as np
import pytest
from scipy import special

from verify.engine.proving.points.simplex import plain_walk
from verify.neuron.floating import plain_erf, plain_expit


@pytest.mark.parametrize(("plain", "theirs"), [(plain_erf, special.erf), (plain_expit, special.expit)])
def test_special_functions(plain, theirs):
    z = np.concatenate([np.linspace(-40, 40, 321), [-np.inf, -1e4, 1e-300, 1e4, np.inf]])
    with np.errstate(over="raise"):
        np.testing.assert_allclose(plain(z), theirs(z), rtol=1e-14)


def test_the_simplex_finds_the_floor_of_rosenbrocks_valley():
    seen = []

    def height(point):
        seen.append((100 * (point[1] - point[0] ** 2) ** 2 + (1 - point[0]) ** 2, *point))
        return seen[-1][0]

    plain_walk(height, np.array([[-1.2, 1], [-0.2, 1], [-1.2, 2]]), 400)
    assert min(seen)[1:] == pytest.approx((1, 1), abs=1e-6)
    assert len(seen) < 400
