"""An expression in at most two variables as a list of steps, run on points, boxes or intervals."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from flint import acb, arb, ctx

from verify.engine.quadrature.integrand.coefficients import accurate_ball, is_zero
from verify.engine.quadrature.integrand.complex_boxes import ON_BOXES
from verify.engine.quadrature.integrand.nodes import BadIntegral, Undefined, involves
from verify.engine.quadrature.integrand.pointwise import ON_POINTS
from verify.engine.quadrature.integrand.spans import ON_INTERVALS, Interval

# The coefficients of 1, u, v and uv: the index has a bit for each variable.
Bilinear = dict[int, sp.Expr]
Leaf = tuple[Any, Any, Any, Any]


class Program:
    """`expr`, with the subexpressions in `chart` replaced by expressions in `variables`.

    The leaves are bilinear. Their coefficients are combined exactly and their ranges are found at the
    corners, so a steep linear form loses nothing to interval arithmetic, even along an oblique edge.
    """

    def __init__(
        self,
        expr: sp.Expr,
        variables: Sequence[sp.Symbol],
        chart: Mapping[sp.Expr, sp.Expr] | None = None,
        known_real: bool = False,
    ) -> None:
        self.expr, self.variables, self.chart = expr, tuple(variables), dict(chart or {})
        self.known_real = known_real
        self._moving = {*variables, *(key for key in self.chart if key.is_Symbol)}
        self._forms: dict[sp.Expr, Bilinear | None] = {}
        self._slots: dict[Any, int] = {}
        self._masks: list[int] = []
        self._leaves: list[tuple[int, Bilinear]] = []
        self._steps: list[tuple[int, Any, tuple[int, ...], tuple[Any, ...]]] = []
        self._balls: dict[int, list[Leaf]] = {}
        self._result = self._compile(expr)

    def run(self, operations: Mapping[Any, Callable[..., Any]], leaf: Callable[..., Any]) -> Any:
        """`leaf` receives the four coefficients of a leaf as balls, with None for an exact zero."""
        values: list[Any] = [None] * len(self._masks)
        for (slot, _), coefficients in zip(self._leaves, self._coefficients(), strict=True):
            values[slot] = leaf(*coefficients)
        for slot, operation, arguments, fixed in self._steps:
            values[slot] = operations[operation](*[values[index] for index in arguments], *fixed)
        return values[self._result]

    def at(self, u: Any, v: Any = None) -> Any:
        """The value at narrow balls, or at object arrays of them, which broadcast."""

        def leaf(c: Any, cu: Any, cv: Any, cuv: Any) -> Any:
            value = c if cu is None else np.add(np.multiply(u, cu), c)
            if cuv is not None:
                cv = np.multiply(u, cuv) if cv is None else np.add(np.multiply(u, cuv), cv)
            return value if cv is None else np.add(np.multiply(v, cv), value)

        return self.run(ON_POINTS, leaf)

    def on_box(self, z: acb, axis: int = 0, ends: Sequence[arb] = ()) -> acb:
        """The values with variable `axis` in `z` and the other between `ends`; nan unless analytic."""

        def leaf(c: arb, along: arb | None, across: arb | None, mixed: arb | None) -> acb:
            if axis:
                along, across = across, along
            if across is None and mixed is None:
                return acb(c) if along is None else z * along + c
            low, high = (z * ((along or 0) + (mixed or 0) * end) + (c + (across or 0) * end) for end in ends)
            return low.union(high)

        return self.run(ON_BOXES, leaf)

    def on_intervals(self, us: Sequence[arb], vs: Sequence[arb] = (arb(0),)) -> Interval:
        """The real range between the given finite ends."""

        def leaf(c: arb, cu: arb | None, cv: arb | None, cuv: arb | None) -> Interval:
            corners = [c + (cu or 0) * u + ((cv or 0) + (cuv or 0) * u) * v for u in us for v in vs]
            return Interval(min(map(arb.lower, corners)), max(map(arb.upper, corners)))

        return self.run(ON_INTERVALS[self.known_real], leaf)

    def _coefficients(self) -> list[Leaf]:
        bits = -(-ctx.prec // 192) * 192
        if bits not in self._balls:
            self._balls[bits] = [
                (
                    accurate_ball(form.get(0, sp.S.Zero), bits),
                    *(accurate_ball(form[key], bits) if key in form else None for key in (1, 2, 3)),
                )
                for _, form in self._leaves
            ]
        return self._balls[bits]

    def _bilinear(self, expr: sp.Expr) -> Bilinear | None:
        if expr not in self._forms:
            self._forms[expr] = self._find_bilinear(expr)
        return self._forms[expr]

    def _find_bilinear(self, expr: sp.Expr) -> Bilinear | None:
        if expr in self.chart:
            return self._bilinear(self.chart[expr])
        if expr in self.variables:
            return {1 << self.variables.index(expr): sp.S.One}
        if not involves(expr, *self._moving):
            return None if isinstance(expr, Undefined) or expr.has(Undefined) else {0: expr}
        if not (expr.is_Add or expr.is_Mul):
            return None
        total: Bilinear | None = {} if expr.is_Add else {0: sp.S.One}
        for arg in expr.args:
            if total is None or (form := self._bilinear(arg)) is None:
                return None
            total = _sum(total, form) if expr.is_Add else _product(total, form)
        return total

    def _compile(self, expr: sp.Expr) -> int:
        if expr not in self._slots:
            self._slots[expr] = self._translate(expr)
        return self._slots[expr]

    def _translate(self, expr: sp.Expr) -> int:
        if (form := self._bilinear(expr)) is not None:
            return self._leaf(form)
        if expr in self.chart:
            return self._compile(self.chart[expr])
        if expr.is_Add:
            return self._add(expr.args)
        if expr.is_Mul:
            # One exponential, so that exp(60 x) and exp(-x^2 / 2) are not bounded apart.
            exponents = [factor.args[0] for factor in expr.args if isinstance(factor, sp.exp)]
            slots = [self._compile(factor) for factor in expr.args if not isinstance(factor, sp.exp)]
            if exponents:
                terms = [term for exponent in exponents for term in self._terms(exponent)]
                slots.append(self._step(sp.exp, self._add(terms)))
            return self._fold("multiply", slots)
        if expr.is_Pow:
            return self._power(self._compile(expr.base), expr.exp)
        if isinstance(expr, Undefined):
            return self._step(Undefined)
        if expr.func not in ON_INTERVALS[False]:
            raise BadIntegral(f"unsupported function {expr.func.__name__}")
        return self._step(expr.func, *map(self._compile, expr.args))

    def _terms(self, expr: sp.Expr) -> Sequence[sp.Expr]:
        return [expr] if expr in self.chart else sp.Add.make_args(expr)

    def _add(self, terms: Sequence[sp.Expr]) -> int:
        linear: Bilinear = {}
        slots = []
        for term in terms:
            if (form := self._bilinear(term)) is None:
                slots.append(self._compile(term))
            else:
                linear = _sum(linear, form)
        return self._fold("add", [*slots, self._leaf(linear)] if linear or not slots else slots)

    def _power(self, base: int, exponent: sp.Expr) -> int:
        if exponent.is_Integer:
            return self._step("integer_power", base, fixed=(int(exponent),))
        if exponent.is_Rational and exponent.q == 2:
            return self._step("integer_power", self._step("sqrt", base), fixed=(exponent.p,))
        return self._step("power", base, self._compile(exponent), fixed=(exponent,))

    def _fold(self, operation: str, slots: list[int]) -> int:
        """Constants first and functions of both variables last, which costs least on a grid."""
        result, *others = sorted(slots, key=self._masks.__getitem__)
        for other in others:
            result = self._step(operation, result, other)
        return result

    def _leaf(self, form: Bilinear) -> int:
        form = {key: value for key, value in form.items() if not is_zero(value)}
        name = frozenset(form.items())
        if name not in self._slots:
            self._slots[name] = len(self._masks)
            self._leaves.append((len(self._masks), form))
            self._masks.append(_either(list(form)))
        return self._slots[name]

    def _step(self, operation: Any, *arguments: int, fixed: tuple[Any, ...] = ()) -> int:
        self._steps.append((len(self._masks), operation, arguments, fixed))
        self._masks.append(_either([self._masks[index] for index in arguments]))
        return len(self._masks) - 1


class Patch(NamedTuple):
    """An integrand on the unit interval or square, Jacobian included, and where its points lie."""

    program: Program
    position: dict[str, sp.Expr]


def _either(masks: list[int]) -> int:
    return any(mask & 1 for mask in masks) + 2 * any(mask & 2 for mask in masks)


def _sum(a: Bilinear, b: Bilinear) -> Bilinear:
    return a | {key: a[key] + value if key in a else value for key, value in b.items()}


def _product(a: Bilinear, b: Bilinear) -> Bilinear | None:
    result: Bilinear = {}
    for i, left in a.items():
        for j, right in b.items():
            if i & j:
                return None
            result = _sum(result, {i | j: left * right})
    return result


def affine_form(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> list[sp.Expr] | None:
    """[c, a] or [c, a, b] with expr = c + a x + b y, if it is written as such a sum."""
    form = Program(sp.S.Zero, variables)._bilinear(expr)
    if form is None or 3 in form:
        return None
    coefficients = (form.get(key, sp.S.Zero) for key in range(len(variables) + 1))
    return [sp.S.Zero if is_zero(value) else value for value in coefficients]
