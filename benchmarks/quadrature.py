"""Time `integrate` against python-flint's `acb.integral`, and `expect` against nested `mpmath.quad`.

Run `python benchmarks/quadrature.py [smooth] [activation ...]`. It prints Markdown tables for 30 digits. It
exits with 1 unless smooth integrals take at most 1.5 times as long in the median, and Gaussian losses are 30
times faster in the median and 10 times each, in under 500 MB.
"""

import argparse
import math
import resource
import statistics
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import mpmath
import sympy as sp
from flint import acb, ctx
from sympy.core.cache import clear_cache

from verify import Enclosure, Gaussian, expect, integrate
from verify.engine.budget import Deadline
from verify.engine.quadrature.bounds.general import General

DIGITS = 30
x, y = sp.symbols("x y", real=True)

# Each for SymPy, and as one would write it for mpmath.
ACTIVATIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "logistic": (lambda t: 1 / (1 + sp.exp(-t)), lambda t: 1 / (1 + mpmath.exp(-t))),
    "tanh": (sp.tanh, mpmath.tanh),
    "ramp": (lambda t: sp.Max(-1, sp.Min(1, t)), lambda t: max(-1, min(1, t))),
    "relu": (lambda t: sp.Max(t, 0), lambda t: max(t, 0)),
}


class Loss(NamedTuple):
    """(1/2) E (sigma(w . x) - sigma(v . x))^2 for a standard Gaussian x."""

    activation: str
    w: tuple[int, int]
    v: tuple[int, int]

    def squared_error(self, sigma: Callable[[Any], Any], a: Any, b: Any) -> Any:
        return (sigma(self.w[0] * a + self.w[1] * b) - sigma(self.v[0] * a + self.v[1] * b)) ** 2

    def symbolic(self) -> sp.Expr:
        return self.squared_error(ACTIVATIONS[self.activation][0], x, y) / 2


LOSSES = [
    Loss("logistic", (1, 0), (1, 1)),
    Loss("logistic", (1000, 0), (1, 1)),
    Loss("tanh", (1, 0), (1, 1)),
    Loss("tanh", (1000, 0), (1, 1)),
    Loss("ramp", (2, 0), (1, 1)),
    Loss("ramp", (1000, 0), (1, 1)),
    Loss("relu", (1, 0), (1, 1)),
    Loss("relu", (1000, 0), (3, 4)),
]


# Each for SymPy, its range, and as one would write it for `acb.integral`.
SMOOTH: list[tuple[sp.Expr, int, int, Callable[[Any, bool], Any]]] = [
    (sp.sin(x), 0, 100, lambda z, _: z.sin()),
    (1 / (1 + x**2), 0, 1, lambda z, _: 1 / (1 + z * z)),
    (sp.exp(-(x**2)), 0, 5, lambda z, _: (-z * z).exp()),
    (sp.sin(x + sp.exp(x)), 0, 8, lambda z, _: (z + z.exp()).sin()),
    (
        sp.sech(10 * x - 2) ** 2 + sp.sech(100 * x - 40) ** 4 + sp.sech(1000 * x - 600) ** 6,
        0,
        1,
        lambda z, _: (10 * z - 2).sech() ** 2 + (100 * z - 40).sech() ** 4 + (1000 * z - 600).sech() ** 6,
    ),
    (x * sp.sin(x) / (1 + sp.cos(x) ** 2), 0, 3, lambda z, _: z * z.sin() / (1 + z.cos() ** 2)),
    (sp.log(1 + x) / (1 + x**2), 0, 1, lambda z, strict: (1 + z).log(analytic=strict) / (1 + z * z)),
    (sp.gamma(x), 1, 10, lambda z, _: z.gamma()),
    (1 / (1 + 25 * x**2), -1, 1, lambda z, _: 1 / (1 + 25 * z * z)),
    (sp.sqrt(1 + x**4), 0, 2, lambda z, strict: (1 + z**4).sqrt(analytic=strict)),
    (sp.erf(x) * sp.exp(-x), 0, 4, lambda z, _: z.erf() * (-z).exp()),
    (sp.exp(sp.cos(x)) * sp.cos(5 * x), 0, 6, lambda z, _: z.cos().exp() * (5 * z).cos()),
    (x**x, 1, 3, lambda z, strict: z.pow(z, analytic=strict)),
]
# `integrate` certifies two digits more than it shows, and Arb loses about ten bits.
FLINT_BITS = math.ceil((DIGITS + 2) * math.log2(10)) + 11


def nested_mpmath(loss: Loss) -> Fraction:
    sigma, axis = ACTIVATIONS[loss.activation][1], [-mpmath.inf, 0, mpmath.inf]

    def integrand(a: Any, b: Any) -> Any:
        return loss.squared_error(sigma, a, b) * mpmath.exp(-(a * a + b * b) / 2)

    # mpmath's own nesting. A quad inside a quad raises the precision twice, and is slower.
    with mpmath.workdps(DIGITS):
        return Fraction(mpmath.nstr(mpmath.quad(integrand, axis, axis) / (4 * mpmath.pi), DIGITS + 5))


def reference(loss: Loss) -> Enclosure:
    """To about 40 digits, by the general method, which does not take the shortcut that is timed."""
    expr, ranges = Gaussian(x, y).weighted(loss.symbolic())
    with ctx.workprec(256):
        return Enclosure.from_ball(General(expr, ranges, Deadline(3600))(135).value)


def correct_digits(value: Fraction, truth: Enclosure) -> int:
    error = abs(1 - value / truth).upper
    return min(DIGITS, math.floor(-math.log10(error)))


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return call(), time.process_time() - start


def smooth_integrals() -> bool:
    print("| Integrand | Range | `acb.integral`, ms | `integrate`, ms | Ratio |")
    print("|---|---|--:|--:|--:|")
    ratios = []
    for expr, low, high, function in SMOOTH:
        our_time = their_time = math.inf
        for _ in range(15):
            clear_cache()
            ours, time_taken = timed(partial(integrate, expr, (x, low, high), digits=DIGITS))
            our_time = min(our_time, time_taken)
            with ctx.workprec(FLINT_BITS):
                theirs, time_taken = timed(partial(acb.integral, function, low, high))
            their_time = min(their_time, time_taken)
        if not ours.overlaps(theirs.real):
            raise AssertionError(f"the two integrators disagree on {expr}")
        ratios.append(our_time / their_time)
        print(
            f"| `{expr}` | [{low}, {high}] "
            f"| {their_time * 1e3:.2f} | {our_time * 1e3:.2f} | {ratios[-1]:.2f} |"
        )
    print(f"\nMedian ratio {statistics.median(ratios):.2f}, largest {max(ratios):.2f}.\n")
    return statistics.median(ratios) <= 1.5


def gaussian_losses(chosen: list[str]) -> bool:
    # Both sides load their modules and first tables of nodes before the clock starts.
    expect(sp.tanh(3 * x) * sp.Abs(x - 2 * y + 1), Gaussian(x, y))
    with mpmath.workdps(DIGITS):
        mpmath.quad(lambda t: abs(t - 1) * mpmath.exp(-t * t), [-mpmath.inf, 0, mpmath.inf])

    print("| Activation | w | v | mpmath, s | `expect`, s | Ratio | Digits right, mpmath | `expect` |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    ratios = []
    for loss in (loss for loss in LOSSES if loss.activation in chosen):
        clear_cache()
        ours, our_time = timed(partial(expect, loss.symbolic(), Gaussian(x, y), digits=DIGITS))
        theirs, their_time = timed(partial(nested_mpmath, loss))
        truth = reference(loss)
        if not ours.overlaps(truth):
            raise AssertionError(f"the two certified routes disagree on {loss}")
        ratios.append(their_time / our_time)
        right = [correct_digits(value, truth) for value in (theirs, ours.midpoint)]
        print(
            f"| {loss.activation} | {loss.w} | {loss.v} | {their_time:.1f} | {our_time:.3f} "
            f"| {ratios[-1]:.0f} | {right[0]} | {right[1]} |",
            flush=True,
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    median = statistics.median(ratios)
    print(f"\nMedian ratio {median:.0f}, least {min(ratios):.0f}. Peak memory {peak:.0f} MB.")
    return median >= 30 and min(ratios) >= 10 and peak < 500


def main() -> int:
    names = ["smooth", *ACTIVATIONS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(names)}; all by default")
    chosen = parser.parse_args().parts or names
    if unknown := set(chosen) - set(names):
        parser.error(f"unknown part {', '.join(sorted(unknown))}")
    passed = "smooth" not in chosen or smooth_integrals()
    if activations := [name for name in chosen if name in ACTIVATIONS]:
        passed &= gaussian_losses(activations)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
