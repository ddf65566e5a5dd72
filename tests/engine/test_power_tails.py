"""The closed form of a real power over a half-line."""

import pytest
import sympy as sp

from verify import closed_form
from verify.engine.errors import Undecided
from verify.engine.laws import Lebesgue

t, (a, p) = sp.Symbol("t", real=True), sp.symbols("a p", positive=True)


def tail(power, where):
    return closed_form(sp.Piecewise((power, where), (0, True)), Lebesgue(t))


def test_a_tail_on_either_side():
    assert sp.simplify(tail(3 * (t + a) ** (-2 - p), t > 0) - 3 * a ** (-1 - p) / (1 + p)) == 0
    assert tail((1 - 2 * t) ** -3, t < 0) == sp.Rational(1, 4)


@pytest.mark.parametrize(
    ("power", "where"), [(1 / t, t > 1), (t**-p, t > 1), (t**-2, t > 0), (t**-2, t > -1)]
)
def test_a_tail_that_may_diverge_is_refused(power, where):
    with pytest.raises(Undecided):
        tail(power, where)
