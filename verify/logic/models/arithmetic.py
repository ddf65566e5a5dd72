"""Operations on explicit expressions that keep their domains, and never take SymPy's guess at a sign."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import sympy as sp

from verify.engine import balls
from verify.engine.constants import number_signs
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.proving.conditions import OPERATORS, AllOf, Atom, Formula, faults, judge
from verify.engine.proving.partial import signs
from verify.engine.proving.substitution import raised, rebuilt, replaced
from verify.logic.models.unknowns import (
    FIRST_DIGITS,
    MORE_DIGITS,
    Coordinate,
    Mean,
    closed_forms,
    is_constant,
)

_OPERATOR_OF = {frozenset(allowed): operator for operator, allowed in OPERATORS.items()}
_BITS = 256


def put(expression: sp.Basic, values: Mapping[Any, sp.Expr]) -> Any:
    try:
        return replaced(expression, values)
    except ArithmeticError as error:
        raise Undecided(f"cannot evaluate {expression}: {error}") from None


def enclosure(constant: sp.Expr, digits: int = FIRST_DIGITS) -> Enclosure:
    means = {mean: mean.enclosure(digits).ball() for mean in constant.atoms(Mean)}
    with balls.precision(_BITS):
        return Enclosure.from_ball(balls.evaluate(constant, means), digits)


def _enclosed_signs(constant: sp.Expr, digits: int) -> frozenset[int]:
    with suppress(Undecided):
        found = enclosure(constant, digits)
        return frozenset(
            range((found.lower > 0) - (found.lower < 0), (found.upper > 0) - (found.upper < 0) + 1)
        )
    return frozenset((-1, 0, 1))


def holds(gap: sp.Expr, operator: str, quick: bool = False, overlap: bool = False) -> bool:
    """Whether a constant stands in this relation to 0."""
    allowed = OPERATORS[operator]
    if gap.is_Rational:
        return (gap.p > 0) - (gap.p < 0) in allowed
    has_means = gap.has(Mean)
    answer = judge(_enclosed_signs(gap, FIRST_DIGITS) if has_means else number_signs(gap), allowed)
    if answer is None and overlap and operator == "==":
        return enclosure(gap).contains(0)
    if answer is None and has_means and not quick:
        gap = put(gap, closed_forms(gap))
        answer = judge(_enclosed_signs(gap, MORE_DIGITS) if gap.has(Mean) else number_signs(gap), allowed)
    if answer is None:
        raise Undecided(f"the two sides differ by {enclosure(gap)}, and no exact value settles their order")
    return answer


def relation(gap: sp.Expr, operator: str, quick: bool = False, overlap: bool = False) -> Any:
    """The condition that `gap` stands in this relation to 0: true or false, if it is a constant."""
    if gap.is_Rational or is_constant(gap):
        return sp.true if holds(gap, operator, quick, overlap) else sp.false
    if operator in ("==", "!=") and all(isinstance(z, Coordinate) for z in gap.free_symbols):
        # The zeros of a polynomial are a null set, which no statement about a continuous law can see.
        terms = gap.as_poly(*gap.free_symbols)
        if terms is not None and any(0 not in number_signs(c) for c in terms.coeffs()):
            return sp.true if operator == "!=" else sp.false
    return sp.Rel(gap, 0, operator, evaluate=False) if gap.has(sp.Piecewise) else _by_form(gap, operator)


def _by_form(gap: sp.Expr, operator: str) -> Any:
    answer = judge(signs(gap), OPERATORS[operator])
    return sp.Rel(gap, 0, operator, evaluate=False) if answer is None else sp.true if answer else sp.false


@lru_cache(maxsize=1 << 13)
def cases(condition: Any, value: sp.Expr, otherwise: sp.Expr | None) -> sp.Expr:
    """With no `otherwise`, the result is undefined where the condition fails."""
    try:
        switch = sp.Piecewise((1, condition), (0, True), evaluate=False)
        # SymPy drops the cases of a condition that it has decided.
        condition = switch.args[0].cond if switch.args else sp.true if switch else sp.false
        condition = condition.to_nnf(simplify=False) if condition.has(sp.ITE) else condition
        return sp.Piecewise((value, condition), *([] if otherwise is None else [(otherwise, True)]))
    except (ValueError, TypeError, NotImplementedError):
        raise Undecided(f"the condition {condition} may be undefined") from None


def indicator(condition: Any) -> sp.Expr:
    if condition in (sp.true, sp.false):
        return sp.Integer(bool(condition))
    return cases(condition, sp.S.One, sp.S.Zero)


def undefined(junk: sp.Expr | None, what: str) -> sp.Expr:
    if junk is None:
        raise Undecided(f"{what} is undefined")
    return junk


@cache
def _template(function: Any, arity: int, whole_exponent: bool) -> sp.Basic:
    places = [sp.Dummy(real=True) for _ in range(arity)]
    return function(*places[:-1], sp.Dummy(integer=True) if whole_exponent else places[-1], evaluate=False)


def _fault(formula: Formula, values: Mapping[Any, sp.Expr], quick: bool) -> Any:
    if isinstance(formula, Atom):
        return relation(put(formula.expr, values), _OPERATOR_OF[frozenset(formula.allowed)], quick)
    join, decisive = (sp.And, sp.false) if isinstance(formula, AllOf) else (sp.Or, sp.true)
    parts = []
    for part in formula.parts:
        parts.append(_fault(part, values, quick))
        if parts[-1] is decisive:
            break
    return join(*parts)


def applied(function: Any, arguments: Sequence[sp.Expr], junk: sp.Expr | None, quick: bool) -> sp.Expr:
    """A power, or one of the kernel's functions. Off its domain it is `junk`, or else undefined."""
    last = arguments[-1]
    if function is sp.Pow and last.is_Integer and 0 <= last.p <= 64:
        return arguments[0] ** last
    if function in (sp.Max, sp.Min) and all(argument.is_Rational for argument in arguments):
        return (max if function is sp.Max else min)(arguments)
    if function in (sp.Max, sp.Min) and len(arguments) == 1:
        return last
    template = _template(
        function, len(arguments), function in (sp.Pow, sp.binomial) and bool(last.is_integer)
    )
    values = dict(zip(template.args, arguments, strict=True))
    domain = {} if function is sp.binomial and last.is_Integer else faults(template)
    outside = sp.Or(*(_fault(fault, values, quick) for fault in domain))
    if outside is sp.true:
        return undefined(junk, f"{function.__name__}({', '.join(map(str, arguments))})")
    try:
        value = raised(*arguments) if function is sp.Pow else rebuilt(template, arguments)
    except ArithmeticError as error:
        raise Undecided(f"cannot evaluate {function.__name__} at {list(arguments)}: {error}") from None
    if value.has(sp.I, sp.nan, sp.zoo, sp.oo, -sp.oo):
        raise Undecided(f"{function.__name__} has no real form at {list(arguments)}")
    return value if outside is sp.false else cases(~outside, value, junk)


def length(vector: Sequence[sp.Expr]) -> sp.Expr:
    square = inner(vector, vector)
    try:
        return raised(square, sp.S.Half)
    except ArithmeticError:
        return sp.Pow(square, sp.S.Half, evaluate=False)


def inner(first: Sequence[sp.Expr], second: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Add(*(a * b for a, b in zip(first, second, strict=True)))
