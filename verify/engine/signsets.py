"""Sets of signs: what is known of a value, or what a relation allows it."""

from verify.engine.intervals import Interval

Signs = frozenset[int]
POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
AT_LEAST_0, AT_MOST_0, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY_SIGN = NONZERO | ZERO


def signs_in(values: Interval) -> Signs:
    cases = ((-1, values.lo < 0), (0, values.holds_zero()), (1, values.hi > 0))
    return frozenset(sign for sign, possible in cases if possible)


def mirrored(allowed: Signs) -> Signs:
    return frozenset(-sign for sign in allowed)


def product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)
