"""E[g(U) h(V)] for two correlated standard normals, at the cost of two integrals on the line.

With correlation rho > 0, U and V are independent given a standard normal Z: each is sqrt(rho) Z plus
noise of variance 1 - rho. So the mean is E[G(Z) H(Z)], where G and H are Gaussian smoothings of g and
h. Kinks and steep layers are resolved once, in a rule for each of g and h. The integral over Z takes
the trapezoid rule, whose error Poisson summation bounds whatever g and h are.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import sympy as sp
from flint import acb, arb, arb_mat, ctx

from verify.engine.budget import Deadline
from verify.engine.errors import Undecided
from verify.engine.quadrature.bounds.adaptive import Bisection, Box
from verify.engine.quadrature.bounds.estimate import GUARD_BITS, Estimate
from verify.engine.quadrature.bounds.gauss import Plan, log2, rule
from verify.engine.quadrature.bounds.tails import Tails
from verify.engine.quadrature.integrand.coefficients import accurate_ball
from verify.engine.quadrature.integrand.pointwise import integer_power
from verify.engine.quadrature.integrand.program import Patch, Program, Sides
from verify.engine.quadrature.regions.limits import Range
from verify.engine.quadrature.regions.pieces import patches
from verify.engine.quadrature.regions.strips import Segment

_exp = np.frompyfunc(arb.exp, 1, 1)
# The error bounds multiply by sup|g| and by the length of the range, which costs about this many bits.
_SPARE_BITS = 12


class Ridge(NamedTuple):
    """A function of one centred normal variable."""

    expr: sp.Expr
    variable: sp.Symbol
    variance: sp.Expr

    def weighted(self, power: int = 1) -> sp.Expr:
        density = sp.exp(-(self.variable**2) / (2 * self.variance), evaluate=False)
        return self.expr**power * density / sp.sqrt(2 * sp.pi * self.variance)

    @property
    def line(self) -> Range:
        return Range(self.variable, -sp.oo, sp.oo)


class _Panel(NamedTuple):
    """Standardised nodes, and weight * g * density at them."""

    low: float
    high: float
    nodes: np.ndarray
    weights: np.ndarray


class _Rule(Bisection):
    """A rule for g * density * k, for every k that is at most exp(stiffness * Im(u)**2) in modulus."""

    def __init__(self, ridge: Ridge, exponent: int, stiffness: arb, bits: int, deadline: Deadline) -> None:
        super().__init__(bits, deadline)
        self._stiffness, self._std = stiffness, accurate_ball(ridge.variance, ctx.prec).sqrt()
        self._ends: dict[int, tuple[arb, arb]] = {}
        self.panels: list[_Panel] = []
        segment = Segment(ridge.variable, *ridge.line.truncated(exponent))
        self.run(patches(ridge.weighted(), segment, deadline))
        self.panels.sort(key=lambda panel: panel.low)

    def _placement(self, patch: Patch) -> tuple[arb, arb]:
        """Where the patch starts, and its length, in standard deviations."""
        if id(patch) not in self._ends:
            (position,) = patch.position.values()
            program = Program(position, patch.program.variables)
            start = program.at(arb(0))
            self._ends[id(patch)] = start / self._std, (program.at(arb(1)) - start) / self._std
        return self._ends[id(patch)]

    def _values(self, box: Box, axis: int, sides: Sides) -> Callable[[acb], acb]:
        values, length = box.patch.program.along(), self._placement(box.patch)[1]
        return lambda z: (
            values(z) * (self._stiffness * integer_power(z.imag.abs_upper() * length, 2)).upper().exp()
        )

    def _accept_end(self, box: Box, share: arb) -> bool:
        return False

    def _accept(self, box: Box, plans: Sequence[Plan], tolerance: arb) -> None:
        ((side,), (found,)) = box.sides, plans
        nodes, weights = rule(found.nodes, -(-(self.bits + GUARD_BITS) // 64) * 64)
        points = nodes * side.radius() + side.centre()
        weights = weights * box.patch.program.at(points) * box.volume()
        start, length = self._placement(box.patch)
        low, high = (float(start + length * end) for end in side.ends())
        self.panels.append(_Panel(low, high, points * length + start, weights))
        self.mass = (self.mass + np.abs(weights).sum()).mid()
        self.error += found.error * box.volume()


class _Side(NamedTuple):
    """Bounds on one factor, truncated at 2**exponent."""

    exponent: int
    # Of the integral of |g| du over the truncated range, and so of any rule's sum for it.
    absolute: arb
    norm: arb
    tail_norm: arb


def _truncate(ridge: Ridge, bits: int, deadline: Deadline) -> _Side:
    tails = Tails(ridge.weighted(2), [ridge.line], deadline)
    std = accurate_ball(ridge.variance, 64).sqrt()
    least = math.ceil(math.log2(float(std) * math.sqrt(2.8 * bits + 60)))
    program = Program(ridge.expr, [ridge.variable])
    for exponent in range(least, least + 3):
        reach = arb((1, exponent))
        size, tail = program.on_intervals([-reach, reach]).size(), tails.bound(exponent)
        if tail.sqrt() < size * arb((1, -bits)):
            break
    if not (size.is_finite() and tail.is_finite()):
        raise Undecided("a factor is unbounded")
    return _Side(exponent, 2 * reach / std * size, (size * size + tail).sqrt(), tail.sqrt())


def correlated_mean(
    first: Ridge, second: Ridge, correlation: sp.Expr, bits: int, deadline: Deadline
) -> Estimate:
    """Raises `Undecided` where these bounds are too crude, as for fast growth or mass far out."""
    work = bits + _SPARE_BITS
    with ctx.workprec(work + 2 * GUARD_BITS):
        signed = accurate_ball(correlation, ctx.prec)
        rho = abs(signed)
        g, h = (_truncate(ridge, work, deadline) for ridge in (first, second))
        # Cauchy-Schwarz, outside the rectangle.
        error = g.tail_norm * h.norm + h.tail_norm * g.norm

        # The density of V given U = u is at most peak * exp(stiffness * Im(u)^2), and vice versa.
        peak, stiffness = (2 * arb.pi() * (1 - rho * rho)).rsqrt(), rho * rho / (2 * (1 - rho * rho))
        left = _Rule(first, g.exponent, stiffness, work, deadline)
        right = _Rule(second, h.exponent, stiffness, work, deadline)
        error += peak * (left.error * h.absolute + right.error * g.absolute)

        # Given U and V, Z is normal with variance `posterior`, and its lattice sum is 1 ± aliasing.
        reach = math.sqrt(2 * math.log(2) * (work + 12 - log2(1 - rho)))
        posterior = (1 - rho) / (1 + rho)
        step = arb(2 * math.pi * math.sqrt(float(posterior)) / reach)
        decay = (-2 * arb.pi() ** 2 * posterior / step**2).exp()
        error += 2 * decay / (1 - decay) * peak * g.absolute * h.absolute

        # Beyond the last lattice point each smoothing is at most absolute / sqrt(2 pi (1 - rho)).
        last = math.ceil(reach / float(step))
        error += (last * step / arb(2).sqrt()).erfc() * g.absolute * h.absolute / (2 * arb.pi() * (1 - rho))

        lattice = _Lattice(rho, step, last, reach)
        smooth_g = lattice.smooth(left.panels, g.absolute, deadline)
        smooth_h = lattice.smooth(right.panels, h.absolute, deadline)
        terms = smooth_g * (smooth_h if signed > 0 else smooth_h[::-1]) * lattice.weights()
        estimate = Estimate(terms.sum(), np.abs(terms).sum().mid()).widened(error)
    if not estimate.value.rad() <= estimate.mass * arb((1, 12 - bits)):
        raise Undecided("the bounds for a product of two ridge functions are too crude here")
    return estimate


class _Lattice:
    """The points z = k * step for |k| <= last."""

    def __init__(self, rho: arb, step: arb, last: int, reach: float) -> None:
        self._rho, self._step, self._last, self._reach = rho, step, last, reach
        self._noise = 1 - rho
        self._squares = np.array([(k * step) * (k * step) for k in range(-last, last + 1)], dtype=object)
        self._gaussian = _exp(self._squares * (-rho / (2 * self._noise))) * self._noise.rsqrt()

    def weights(self) -> np.ndarray:
        return _exp(self._squares / -2) * (self._step / (2 * arb.pi()).sqrt())

    def smooth(self, panels: list[_Panel], absolute: arb, deadline: Deadline) -> np.ndarray:
        """The rule's value for E[g(U) | Z = z] at each point. A node feeds only the points near it."""
        spacing, width = max(float(self._rho.sqrt() * self._step), 1e-300), math.sqrt(float(self._noise))
        margin = (self._reach + 1) * width
        sums = np.full(2 * self._last + 1, arb(0), dtype=object)
        for group in _groups(panels, margin):
            deadline.check()
            start = max(-self._last, math.floor((group[0].low - margin) / spacing))
            stop = min(self._last, math.ceil((max(panel.high for panel in group) + margin) / spacing)) + 1
            if start < stop:
                sums[start + self._last : stop + self._last] += self._power_sums(group, start, stop - start)
        reach = arb(self._reach)
        skipped = absolute * (-reach * reach / 2).exp() / (2 * arb.pi() * self._noise).sqrt()
        return sums * self._gaussian + arb(0, 1) * skipped

    def _power_sums(self, group: list[_Panel], start: int, count: int) -> list[arb]:
        """The sums of c * q**k over the nodes, for `count` values of k, as one matrix product in Arb."""
        nodes = np.concatenate([panel.nodes for panel in group])
        rates = nodes * (self._rho.sqrt() * self._step / self._noise)
        first = _exp(rates * start - nodes * nodes * (self._rho / (2 * self._noise)))
        giant, baby = (
            [first * np.concatenate([panel.weights for panel in group])],
            [np.full(len(nodes), arb(1))],
        )
        ratio = _exp(rates)
        for _ in range(math.isqrt(count)):
            baby.append(baby[-1] * ratio)
        stride = baby[-1] * ratio
        while len(giant) * len(baby) < count:
            giant.append(giant[-1] * stride)
        rows, columns = (arb_mat([row.tolist() for row in steps]) for steps in (giant, baby))
        return (rows * columns.transpose()).entries()[:count]


def _groups(panels: list[_Panel], length: float) -> Iterator[list[_Panel]]:
    group: list[_Panel] = []
    for panel in panels:
        if group and panel.high - group[0].low > length:
            yield group
            group = []
        group.append(panel)
    if group:
        yield group
