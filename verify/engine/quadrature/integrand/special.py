"""Entire functions that only the integrator knows. A bound on the slope encloses each on a complex box."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp
from flint import acb, arb

from verify.engine.intervals import LINE, SIGNED_UNIT, Interval

DISC = acb(arb(0, 1), arb(0, 1))


class Entire(NamedTuple):
    """`method` is Arb's name for it. `slope(x, y)` bounds |f'(z)| where |Re z| <= x and |Im z| <= y.

    Without one, Arb's own enclosure on a wide box is good enough.
    """

    method: str
    slope: Callable[[arb, arb], arb] | None
    values: Interval = LINE

    def on_ball(self, *args: Any) -> Any:
        """SymPy puts an order before the argument, and Arb after it."""
        return getattr(args[-1], self.method)(*args[:-1])

    def on_box(self, *args: acb) -> acb:
        if self.slope is None:
            return self.on_ball(*args)
        *order, z = args
        slope = self.slope(z.real.abs_upper(), z.imag.abs_upper())
        return self.on_ball(*order, z.mid()) + DISC * (z.rad() * slope)

    def image(self, *args: Interval) -> Interval:
        if not args[-1].is_bounded():
            return self.values
        value = self.on_box(*(acb(arg.ball()) for arg in args)).real
        return Interval.between(value, value).meet(self.values)


# Each slope follows from the function's integral. A Bessel function has an integer order.
ENTIRE: dict[Any, Entire] = {
    sp.Si: Entire("si", lambda x, y: y.exp(), Interval.between(-2, 2)),
    sp.Shi: Entire("shi", lambda x, y: x.exp()),
    sp.fresnels: Entire("fresnel_s", lambda x, y: (arb.pi() * x * y).exp(), SIGNED_UNIT),
    sp.fresnelc: Entire("fresnel_c", lambda x, y: (arb.pi() * x * y).exp(), SIGNED_UNIT),
    sp.airyai: Entire("airy_ai", None, SIGNED_UNIT),
    sp.airybi: Entire("airy_bi", None),
    sp.besselj: Entire("bessel_j", lambda x, y: y.exp(), SIGNED_UNIT),
    sp.besseli: Entire("bessel_i", lambda x, y: x.exp()),
}
