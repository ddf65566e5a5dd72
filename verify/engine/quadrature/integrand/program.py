"""An expression as a list of steps, run on points, boxes or intervals."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from flint import acb, arb, ctx

from verify.engine.intervals import LINE, Interval, MaybeUndefined
from verify.engine.quadrature.integrand.coefficients import accurate_ball, is_zero
from verify.engine.quadrature.integrand.complex_boxes import ON_BOXES
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Branch,
    Joint,
    Undefined,
    Within,
    involves,
    symbols_in,
)
from verify.engine.quadrature.integrand.pointwise import ON_POINTS
from verify.engine.quadrature.integrand.real_ranges import ON_INTERVALS

# A multilinear form by its coefficients. The key has a bit for each variable of the monomial.
Form = dict[int, Any]
# The ends of each variable's range.
Sides = Sequence[Sequence[arb]]


class Program:
    """`expr`, with the subexpressions in `chart` replaced by expressions in `variables`.

    The leaves are multilinear. Their coefficients are combined exactly and their ranges are found at the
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
        self._forms: dict[sp.Expr, Form | None] = {}
        self._slots: dict[Any, int] = {}
        self._masks: list[int] = []
        self._leaves: list[tuple[int, Form]] = []
        self._steps: list[tuple[int, Any, tuple[int, ...], tuple[Any, ...]]] = []
        self._balls: dict[int, list[Form]] = {}
        self._result = self._compile(expr)

    def run(self, operations: Mapping[Any, Callable[..., Any]], leaves: Iterable[Any]) -> Any:
        """`leaves` has a value for each of `forms()`."""
        values = self._started(leaves)
        for slot, operation, arguments, fixed in self._steps:
            values[slot] = operations[operation](*[values[index] for index in arguments], *fixed)
        return values[self._result]

    def attempt(self, operations: Mapping[Any, Callable[..., Any]], leaves: Iterable[Any]) -> Any:
        """As `run`, or None if a step that counts may be undefined. A branch not taken does not count."""
        values = self._started(leaves)
        for slot, operation, arguments, fixed in self._steps:
            inputs = [values[index] for index in arguments]
            if None not in (inputs[:1] if operation in (Branch, Joint) else inputs):
                try:  # noqa: SIM105, as `suppress` costs as much as a step
                    values[slot] = operations[operation](*inputs, *fixed)
                except MaybeUndefined:
                    pass
        return values[self._result]

    def _started(self, leaves: Iterable[Any]) -> list[Any]:
        values: list[Any] = [None] * len(self._masks)
        for (slot, _), value in zip(self._leaves, leaves, strict=True):
            values[slot] = value
        return values

    def at(self, *point: Any) -> Any:
        """The value at narrow balls, or at object arrays of them, which broadcast."""
        values, program = list(enumerate(point)), self._for_grids if len(point) == 3 else self
        return program.run(ON_POINTS, [evaluated(f, values, np.add, np.multiply) for f in program.forms()])

    @cached_property
    def _for_grids(self) -> "Program":
        return _Factored(self.expr, self.variables, self.chart, self.known_real)

    def along(self, axis: int = 0, sides: Sides = ()) -> Callable[[acb], acb]:
        """The values with variable `axis` in a box and the others on their sides; nan unless analytic."""
        across = [(index, ends) for index, ends in enumerate(sides) if index != axis]
        lines = [[(line[0], line.get(1 << axis)) for line in corners(form, across)] for form in self.forms()]

        def leaf(z: acb, parts: list[tuple[arb, arb | None]]) -> acb:
            return reduce(acb.union, [acb(c) if slope is None else z * slope + c for c, slope in parts])

        return lambda z: self.run(ON_BOXES, [leaf(z, parts) for parts in lines])

    def on_box(self, z: acb) -> acb:
        return self.along()(z)

    def on_intervals(self, *sides: Sequence[arb]) -> Interval:
        """The real range between the given finite ends. It is the whole line if it may not be real."""
        leaves = [form_range(form, sides) for form in self.forms()]
        return self.attempt(ON_INTERVALS[self.known_real], leaves) or LINE

    def forms(self) -> list[Form]:
        """The leaves, with balls for coefficients and always a constant term."""
        bits = -(-ctx.prec // 192) * 192
        if bits not in self._balls:
            self._balls[bits] = [
                {0: arb(0)} | {key: accurate_ball(value, bits) for key, value in form.items()}
                for _, form in self._leaves
            ]
        return self._balls[bits]

    def _multilinear(self, expr: sp.Expr) -> Form | None:
        if expr not in self._forms:
            self._forms[expr] = self._find_multilinear(expr)
        return self._forms[expr]

    def _find_multilinear(self, expr: sp.Expr) -> Form | None:
        if expr in self.chart:
            return self._multilinear(self.chart[expr])
        if expr in self.variables:
            return {1 << self.variables.index(expr): sp.S.One}
        if not involves(expr, *self._moving):
            return None if expr.has(Undefined, Within) else {0: expr}
        if not (expr.is_Add or expr.is_Mul):
            return None
        total: Form | None = {} if expr.is_Add else {0: sp.S.One}
        for arg in expr.args:
            if total is None or (form := self._multilinear(arg)) is None:
                return None
            total = _sum(total, form) if expr.is_Add else _product(total, form)
        return total

    def _compile(self, expr: sp.Expr) -> int:
        if expr not in self._slots:
            self._slots[expr] = self._translate(expr)
        return self._slots[expr]

    def _translate(self, expr: sp.Expr) -> int:
        if (form := self._multilinear(expr)) is not None:
            return self._leaf(form)
        if expr in self.chart:
            return self._compile(self.chart[expr])
        if expr.is_Add:
            return self._add(expr.args)
        if expr.is_Mul or isinstance(expr, sp.exp):
            factors = sp.Mul.make_args(expr)
            exponents = [factor.args[0] for factor in factors if isinstance(factor, sp.exp)]
            slots = [self._compile(factor) for factor in factors if not isinstance(factor, sp.exp)]
            terms = [term for exponent in exponents for term in self._terms(exponent)]
            return self._fold("multiply", slots + (self._exponentials(terms) if terms else []))
        if expr.is_Pow:
            return self._power(self._compile(expr.base), expr.exp)
        if isinstance(expr, sp.log) and self._is_one_plus(z := expr.args[0]):
            # Far out, 1 + z would round z away.
            return self._step("log1p", self._add([term for term in z.args if term != 1]))
        if isinstance(expr, Undefined):
            return self._step(Undefined)
        if isinstance(expr, Within):
            return self._step(Within, fixed=(Interval.between(*(accurate_ball(e, 256) for e in expr.args)),))
        if expr.func not in ON_INTERVALS[False]:
            raise BadIntegral(f"unsupported function {expr.func.__name__}")
        return self._step(expr.func, *map(self._compile, expr.args))

    def _is_one_plus(self, z: sp.Expr) -> bool:
        others = [term for term in sp.Add.make_args(z) if term != 1]
        linear = z in self.chart or any(self._multilinear(term) is not None for term in others)
        return z.is_Add and len(z.args) == len(others) + 1 and not linear

    def _exponentials(self, terms: list[sp.Expr]) -> list[int]:
        """Only one, so that exp(60 x) and exp(-x^2 / 2) are not bounded apart."""
        return [self._step(sp.exp, self._add(terms))]

    def _terms(self, expr: sp.Expr) -> Sequence[sp.Expr]:
        return [expr] if expr in self.chart else sp.Add.make_args(expr)

    def _add(self, terms: Sequence[sp.Expr]) -> int:
        linear: Form = {}
        slots = []
        for term in terms:
            if (form := self._multilinear(term)) is None:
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
        """Each operand joins one with the same variables or more if it can, which costs least on a grid."""
        pending = sorted(slots, key=lambda slot: (self._masks[slot].bit_count(), self._masks[slot]))
        while len(pending) > 1:
            slot = pending.pop(0)
            wider = (k for k, other in enumerate(pending) if not self._masks[slot] & ~self._masks[other])
            k = next(wider, 0)
            pending[k] = self._step(operation, slot, pending[k])
        return pending[0]

    def _leaf(self, form: Form) -> int:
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


class _Factored(Program):
    """On a grid in space, the exponential of a quadratic is cheaper as a product over pairs of axes."""

    def _exponentials(self, terms: list[sp.Expr]) -> list[int]:
        groups: dict[int, list[sp.Expr]] = {}
        for term in terms:
            for part in sp.Add.make_args(sp.expand(term) if _is_square(term, self._moving) else term):
                groups.setdefault(
                    _either(self._mask_of(x) for x in symbols_in(part) & self._moving), []
                ).append(part)
        return [self._step(sp.exp, self._add(group)) for group in groups.values()]

    def _mask_of(self, variable: sp.Expr) -> int:
        return self._masks[self._compile(variable)]


def _is_square(term: sp.Expr, variables: set[sp.Expr]) -> bool:
    base, power = term.as_independent(*variables, as_Add=False)[1].as_base_exp()
    return power == 2 and affine_form(base, list(variables)) is not None


class Patch(NamedTuple):
    """An integrand on the unit interval, square or cube, Jacobian included, and where its points lie."""

    program: Program
    position: dict[str, sp.Expr]


def fixed_at(
    form: Form, axis: int, value: Any, add: Any = operator.add, multiply: Any = operator.mul
) -> Form:
    """The form in the other variables."""
    bit = 1 << axis
    rest = {key: c for key, c in form.items() if not key & bit}
    for key, c in form.items():
        if key & bit:
            term = multiply(value, c)
            rest[key ^ bit] = add(term, rest[key ^ bit]) if key ^ bit in rest else term
    return rest


def evaluated(form: Form, values: Iterable[tuple[int, Any]], add: Any, multiply: Any) -> Any:
    """By Horner's rule, given every axis and its value."""
    for axis, value in values:
        form = fixed_at(form, axis, value, add, multiply)
    return form[0]


def corners(form: Form, sides: Iterable[tuple[int, Sequence[arb]]]) -> list[Form]:
    """The form at each corner of some axes. A multilinear function is extreme there."""
    found, used = [form], _either(form)
    for axis, ends in sides:
        if used >> axis & 1:
            found = [fixed_at(part, axis, end) for part in found for end in ends]
    return found


def form_range(form: Form, sides: Sides) -> Interval:
    values = [corner[0] for corner in corners(form, enumerate(sides))]
    return Interval(min(map(arb.lower, values)), max(map(arb.upper, values)))


def _either(masks: Iterable[int]) -> int:
    return reduce(operator.or_, masks, 0)


def _sum(a: Form, b: Form) -> Form:
    return a | {key: a[key] + value if key in a else value for key, value in b.items()}


def _product(a: Form, b: Form) -> Form | None:
    result: Form = {}
    for i, left in a.items():
        for j, right in b.items():
            if i & j:
                return None
            result = _sum(result, {i | j: left * right})
    return result


def affine_form(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> list[sp.Expr] | None:
    """[c, a, b, ...] with expr = c + a x + b y + ..., if it is written as such a sum."""
    form = Program(sp.S.Zero, variables)._multilinear(expr)
    if form is None or any(key.bit_count() > 1 for key in form):
        return None
    coefficients = (form.get(key, sp.S.Zero) for key in (0, *(1 << k for k in range(len(variables)))))
    return [sp.S.Zero if is_zero(value) else value for value in coefficients]
