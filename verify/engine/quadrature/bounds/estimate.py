"""What every method of integration returns, and how results combine."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flint import arb

GUARD_BITS = 24


class Estimate(NamedTuple):
    """`value` encloses the integral. `mass`, roughly the integral of |f|, only steers the effort."""

    value: arb
    mass: arb

    def widened(self, error: arb) -> "Estimate":
        return Estimate(self.value + arb(0, 1) * error, self.mass)

    def times(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value * other.value, (self.mass * other.mass).mid())


# Given a number of bits, it aims at an error of 2**-bits times the mass.
Method = Callable[[int], Estimate]


def exactly(value: arb) -> Estimate:
    return Estimate(value, value.abs_upper())


def total(estimates: Iterable[Estimate]) -> Estimate:
    value = mass = arb(0)
    for estimate in estimates:
        value, mass = value + estimate.value, mass + estimate.mass
    return Estimate(value, mass.mid())
