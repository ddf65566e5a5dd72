"""Time `expect` against nested `mpmath.quad` on two-dimensional Gaussian losses, at 30 digits.

Run `python benchmarks/quadrature.py [activation ...]`. It prints a Markdown table, and exits with 1
unless the median ratio is at least 30, every ratio at least 10, and the peak memory under 500 MB.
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
from flint import ctx
from sympy.core.cache import clear_cache

from verify import Enclosure, Gaussian, expect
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("activations", nargs="*", help=f"some of {', '.join(ACTIVATIONS)}; all by default")
    chosen = parser.parse_args().activations or ACTIVATIONS
    if unknown := set(chosen) - set(ACTIVATIONS):
        parser.error(f"unknown activation {', '.join(sorted(unknown))}")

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
    return int(median < 30 or min(ratios) < 10 or peak >= 500)


if __name__ == "__main__":
    sys.exit(main())
