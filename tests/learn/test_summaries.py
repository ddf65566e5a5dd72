import itertools

import numpy as np
import pytest

from verify.learn import fitted_slope, steps_to, sweep, within


def test_a_band_hides_its_values():
    assert within("ratio", [1.01, 1.2], 1, 1.5) == ("ratio", "1 to 1.5", "held")


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.376, 1.004], "0.38 to 1.0"),
        ([12.1, 12.2], "12"),
        ([8, 10], "8 to 10"),
        ([1e-17, 0.5], "0 to 0.50"),
        (3e-30, "below 1e-12"),
    ],
)
def test_a_band_shows_its_values_when_asked(values, shown):
    assert within("ratio", values, high=20, digits=2)[2] == shown


def test_one_digit_has_no_decimal_point():
    assert within("loss", [6e-10, 4], high=5, digits=1)[2] == "6e-10 to 4"


@pytest.mark.parametrize("values", [[1, 2], np.nan, []])
def test_a_missed_band_is_an_error(values):
    with pytest.raises(AssertionError, match="expected at most 1.5"):
        within("ratio", values, high=1.5)


def test_the_slope_of_a_noisy_power_law():
    results = sweep(lambda rng, x: {"y": x**-3.0 * rng.lognormal(0, 0.1)}, {"x": [1, 10, 100]}, repeats=10)
    slope, error = fitted_slope(results, "x", "y")
    assert abs(slope + 3) < 3 * error < 0.05


@pytest.mark.parametrize("step", [0, 1, 2, 3, 4, 5, 37, 64])
def test_steps_to_finds_the_crossing(step):
    assert steps_to(-step, lambda w: -w, itertools.count()) == step


def test_steps_to_refuses_a_run_that_never_arrives():
    with pytest.raises(ValueError, match="still above"):
        steps_to(0, lambda w: 1, range(9))
