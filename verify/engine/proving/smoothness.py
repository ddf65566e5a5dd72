"""Where an expression is differentiable, and its branch on a region that holds none of its kinks."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import lcm, prod

import sympy as sp

from verify.engine.balls import Box
from verify.engine.functions import FUNCTIONS, having
from verify.engine.proving.conditions import (
    OPERATORS,
    Atom,
    Formula,
    all_of,
    atoms_of,
    decide,
    faults,
    possibly,
    relate,
)
from verify.engine.proving.partial import signs
from verify.engine.proving.substitution import rebuilt, require_real
from verify.engine.signsets import AT_LEAST_0, NONZERO, POSITIVE, ZERO, Signs, signs_in

_MAX_TERMS = 64
KINKED = (*having("kinked"), sp.Piecewise)

# An expression, the signs it needs for differentiability, and the signs it needs for continuity.
Need = tuple[sp.Expr, Signs, Signs]


@lru_cache(maxsize=1 << 13)
def needs(expr: sp.Expr, x: sp.Symbol) -> tuple[Need, ...] | None:
    """Conditions under which `expr` is smooth in `x`, innermost first; None if there are none to offer."""
    if expr == x or x not in expr.free_symbols:
        return ()
    if expr.is_Pow:
        base, exponent = expr.args
        if exponent.is_Integer:
            own = [(base, NONZERO, NONZERO)] if exponent < 0 else []
        elif 1 not in signs(base):
            return None
        elif signs(exponent) == POSITIVE:
            # The exponent has to stay positive up to an open end, too.
            own = [(base, POSITIVE, AT_LEAST_0), *[(exponent, POSITIVE, POSITIVE)] * exponent.has(x)]
        else:
            own = [(base, POSITIVE, POSITIVE)]
    elif expr.is_Add or expr.is_Mul:
        own = []
    elif type(expr) in FUNCTIONS and FUNCTIONS[type(expr)].derivative:
        firsts = (clause[0] for clause in FUNCTIONS[type(expr)].domain(*expr.args))
        own = [(u, OPERATORS[op] - ZERO, OPERATORS[op]) for u, op in firsts]
    else:
        return None
    found: list[Need] = []
    for argument in expr.args:
        if (inner := needs(argument, x)) is None:
            return None
        found += inner
    return tuple(dict.fromkeys(found + own))


def is_smooth(f: sp.Expr, box: Box, symbols: Iterable[sp.Symbol] | None = None) -> bool:
    """Whether `f` is smooth throughout the box, in `symbols` or else in all of its own."""
    for x in f.free_symbols if symbols is None else symbols:
        conditions = needs(f, x)
        if conditions is None or not all(signs_in(box.range(u)) <= needed for u, needed, _ in conditions):
            return False
    return True


@lru_cache(maxsize=1 << 13)
def derivative(expr: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """By the table, wherever `needs` is met."""
    if x not in expr.free_symbols or expr == x:
        return sp.Integer(expr == x)
    args = expr.args
    if expr.is_Add:
        return sp.Add(*(derivative(term, x) for term in args))
    if expr.is_Mul:
        return sp.Add(*(sp.Mul(*args[:i], derivative(f, x), *args[i + 1 :]) for i, f in enumerate(args)))
    if expr.is_Pow:
        base, exponent = args
        growth = derivative(exponent, x) * sp.log(base) if x in exponent.free_symbols else 0
        return expr * (growth + derivative(base, x) * exponent / base)
    outer = FUNCTIONS[type(expr)].derivative
    assert outer is not None
    return outer(args[0]) * derivative(args[0], x)


@lru_cache(maxsize=1 << 13)
def is_kinked(expr: sp.Expr) -> bool:
    return expr.has(*KINKED)


@lru_cache(maxsize=1 << 12)
def branches(term: sp.Expr) -> list[tuple[Formula, sp.Expr]]:
    """Conditions that together cover the domain of a kinked function, each with its value there."""
    u = term.args[0]
    if isinstance(term, sp.Abs):
        return [(relate(u, ">="), u), (relate(u, "<="), -u)]
    if isinstance(term, sp.Max | sp.Min):
        operator = ">=" if isinstance(term, sp.Max) else "<="
        return [(all_of(*(relate(a, operator, b) for b in term.args)), a) for a in term.args]
    if isinstance(term, sp.sign | sp.Heaviside):
        values = (-1, 0, 1) if isinstance(term, sp.sign) else (0, term.args[1], 1)
        return [(relate(u, op), sp.sympify(v)) for op, v in zip(("<", "==", ">"), values, strict=True)]
    found = []
    if isinstance(term, sp.Piecewise):
        reached = all_of()
        for value, condition in term.args:
            # A fault must not select a branch: (-1)**n has one everywhere, once n ranges over the reals.
            holds, fails = (possibly(condition, truth, faults(condition)) for truth in (True, False))
            found.append((all_of(reached, holds), value))
            reached = all_of(reached, fails)
    return found


def kinks(expr: sp.Expr) -> list[sp.Expr]:
    """The kinked terms of `expr` that have symbols, innermost first."""
    terms = (term for term in sp.postorder_traversal(expr) if type(term) in KINKED)
    return list(dict.fromkeys(term for term in terms if term.free_symbols))


def seams(expr: sp.Expr) -> list[sp.Expr]:
    """Expressions at whose zeros `expr` changes branch."""
    conditions = (condition for term in kinks(expr) for condition, _ in branches(term))
    return list(dict.fromkeys(a.expr for condition in conditions for a in atoms_of(condition)))


def resolved(expr: sp.Expr, test: Callable[[Atom], bool | None]) -> sp.Expr:
    """`expr` with each kinked term replaced by its branch, where `test` settles which that is."""
    if not is_kinked(expr):
        return expr
    if isinstance(expr, KINKED):
        chosen = next((value for condition, value in branches(expr) if decide(condition, test)), None)
        return expr if chosen is None else resolved(chosen, test)
    try:
        result = rebuilt(expr, [resolved(argument, test) for argument in expr.args])
        require_real(result)
    except ArithmeticError:
        return expr
    return result


@lru_cache(maxsize=1 << 13)
def factors(expr: sp.Expr) -> tuple[sp.Expr, ...]:
    """Factors whose product is `expr` wherever that is defined. No polynomial is factorised."""
    if not expr.is_Add:
        return sp.Mul.make_args(expr)
    rational, meaning = masked(expr)
    parts = []
    for part in sp.Mul.make_args(sp.gcd_terms(rational)):
        if part.is_Add and _expanded_terms(part) <= _MAX_TERMS:
            opened = sp.gcd_terms(sp.expand(part, power_exp=False, power_base=False, log=False))
            part = opened if sp.count_ops(opened) < sp.count_ops(part) else part
        parts.append(part.xreplace(meaning))
    return sp.Mul.make_args(sp.Mul(*parts))


def masked(expr: sp.Expr) -> tuple[sp.Expr, dict[sp.Symbol, sp.Expr]]:
    """`expr` as a rational function of symbols, and what the new ones among them mean."""
    degrees: dict[sp.Expr, int] = {}
    for power in expr.atoms(sp.Pow):
        if power.base.is_Symbol and power.base.is_nonnegative and power.exp.is_Rational:
            degrees[power.base] = lcm(degrees.get(power.base, 1), power.exp.q)
    names: dict[sp.Expr, sp.Symbol] = {}

    def name(term: sp.Expr) -> sp.Symbol:
        return names.setdefault(term, sp.Symbol(f"#{len(names)}"))

    def mask(term: sp.Expr) -> sp.Expr:
        base, exponent = term.as_base_exp()
        if degrees.get(base, 1) > 1 and exponent.is_Rational:
            return name(base ** sp.Rational(1, degrees[base])) ** (exponent * degrees[base])
        if term.is_Add or term.is_Mul or (term.is_Pow and term.exp.is_Integer):
            return term.func(*map(mask, term.args))
        if isinstance(term, sp.exp):
            multiple, rest = exponent.as_coeff_Mul()
            return name(sp.exp(rest / multiple.q)) ** multiple.p if abs(multiple.p) < 99 else name(term)
        if term.is_Pow and term.exp.is_Rational and not base.is_number:
            return name(term.base ** sp.Rational(1, term.exp.q)) ** term.exp.p
        return term if term.is_Atom else name(term)

    rational = mask(expr)
    return rational, {symbol: term for term, symbol in names.items()}


def _expanded_terms(expr: sp.Expr) -> int:
    """An upper bound, cut off once it is large."""
    if expr.is_Pow:
        return _expanded_terms(expr.base) ** min(abs(int(expr.exp)), 8)
    counts = [_expanded_terms(argument) for argument in expr.args]
    return min(sum(counts) if expr.is_Add else prod(counts), _MAX_TERMS + 1)
