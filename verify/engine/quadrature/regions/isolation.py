"""Zeros of a smooth function of one variable that have no closed form, isolated by interval arithmetic."""

import sympy as sp
from flint import arb, ctx

from verify.engine.errors import Undecided
from verify.engine.intervals import Interval
from verify.engine.quadrature.integrand.coefficients import ComputedConstant, is_zero, rational, sign
from verify.engine.quadrature.integrand.nodes import differentiated, substituted, with_sympy_functions
from verify.engine.quadrature.integrand.program import Program

_MAX_INTERVALS = 20_000
_MAX_DEPTH = 600
_HIGHEST_ZERO = 8


class _Function:
    """A function on [a, b], in the coordinate u in [0, 1]."""

    def __init__(self, expr: sp.Expr, x: sp.Symbol, a: sp.Expr, b: sp.Expr) -> None:
        self.expr, self.x, self.a, self.b = expr, x, a, b
        self._u = sp.Dummy("u")
        self._programs: list[Program] = []

    def derivative(self, order: int) -> Program:
        while len(self._programs) <= order:
            expr = differentiated(self._programs[-1].expr, self.x) if self._programs else self.expr
            self._programs.append(Program(expr, [self._u], {self.x: self.position(self._u)}, known_real=True))
        return self._programs[order]

    def position(self, u: sp.Expr) -> sp.Expr:
        return self.a + (self.b - self.a) * u

    def zero_order(self, u: arb) -> int:
        """How many derivatives, from the function itself on, are proved to vanish at u."""
        point = self.position(rational(u))
        for order in range(_HIGHEST_ZERO):
            program = self.derivative(order)
            if program.on_intervals([u]).sign() or not vanishes(program.expr, self.x, point):
                return order
        return _HIGHEST_ZERO

    def sign_at(self, u: arb) -> int:
        return self.derivative(0).on_intervals([u]).sign() or sign(
            substituted(self.expr, {self.x: self.position(rational(u))})
        )


class IsolatedRoot(ComputedConstant):
    """The one zero of a function in a bracket on which its derivative keeps a sign."""

    function: _Function
    bracket: tuple[arb, arb]

    def ball(self, bits: int) -> arb:
        function = self.function
        position = Program(function.position(self), [self])
        low, high = self.bracket
        with ctx.workprec(2 * bits + _MAX_DEPTH):
            stretch = Interval.of(position.at(arb(1)) - position.at(arb(0)))
            for _ in range(bits + _MAX_DEPTH):
                value = position.at(low.union(high))
                if value.rel_accuracy_bits() >= bits or high - low < arb((1, -bits - _MAX_DEPTH)):
                    break
                # An interval Newton step, which at least halves the bracket.
                middle = ((low + high) / 2).mid()
                slope = function.derivative(1).on_intervals([low, high]) * stretch
                newton = Interval.of(middle) - function.derivative(0).on_intervals(
                    [middle]
                ) * slope.reciprocal(True)
                low, high = max(low, newton.lo), min(high, newton.hi)
            self.bracket = low, high
            return position.at(low.union(high))


def vanishes(expr: sp.Expr, x: sp.Symbol, point: sp.Expr) -> bool:
    """True only if `expr` is proved to be zero at the point."""
    if isinstance(point, IsolatedRoot):
        defining = point.function.expr.xreplace({point.function.x: x})
        return sp.cancel(expr / defining).is_polynomial(x) is True
    return is_zero(substituted(expr, {x: point}))


def isolate(expr: sp.Expr, x: sp.Symbol, a: sp.Expr, b: sp.Expr) -> list[sp.Expr]:
    """Every zero in (a, b) of a function that is continuous there. Multiple zeros must be at 0 or an end."""
    if sign(a) < 0 < sign(b):
        return [*isolate(expr, x, a, sp.S.Zero), sp.S.Zero, *isolate(expr, x, sp.S.Zero, b)]
    function = _Function(expr, x, a, b)
    roots: list[sp.Expr] = []
    stack = [(0, 0)]
    with ctx.workprec(_MAX_DEPTH + 100):
        orders = [function.zero_order(arb(end)) for end in (0, 1)]
        for _ in range(_MAX_INTERVALS):
            if not stack:
                return roots
            index, depth = stack.pop()
            if depth > _MAX_DEPTH:
                break
            ends = arb((index, -depth)), arb((index + 1, -depth))
            values = function.derivative(0).on_intervals(ends)
            if values.sign():
                continue
            order = max((orders[end] for end in (0, 1) if ends[end] == end), default=0)
            if values.is_bounded() and function.derivative(max(order, 1)).on_intervals(ends).sign():
                if not order:
                    roots += _monotone_root(function, ends)
                    continue
                if all(function.derivative(k).on_intervals(ends).is_bounded() for k in range(order)):
                    continue
            stack += [(2 * index + 1, depth + 1), (2 * index, depth + 1)]
    raise Undecided(f"cannot isolate the zeros of {readable(expr)}, where the integrand has a kink or a pole")


def _monotone_root(function: _Function, ends: tuple[arb, arb]) -> list[sp.Expr]:
    left, right = map(function.sign_at, ends)
    if left * right >= 0:
        return [
            function.position(rational(end)) for end, s in zip(ends, (left, right), strict=True) if s == 0
        ]
    root = IsolatedRoot("root")
    root.function, root.bracket = function, ends
    return [root]


def readable(expr: sp.Expr) -> sp.Expr:
    return with_sympy_functions(expr).xreplace(
        {dummy: sp.Symbol(dummy.name) for dummy in expr.atoms(sp.Dummy)}
    )
