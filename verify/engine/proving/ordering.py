"""Keeping SymPy's guesses at the signs of numbers out of proofs.

SymPy finds a sign from a few digits, with no error bound: it holds acosh(1 + 1e-6) to be zero, and then
simplifies its `sign`, its `Abs` and every comparison accordingly.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

import sympy as sp
from sympy.core.relational import Relational

from verify.engine.constants import number_signs, range_at
from verify.engine.intervals import fraction
from verify.engine.proving.partial import assumed_signs
from verify.engine.signsets import ANY_SIGN


def _sign(number: sp.Expr) -> int:
    possible = number_signs(number)
    if len(possible) > 1:
        raise ArithmeticError("the sign of a number is not known")
    return min(possible)


def _is_delicate(term: sp.Basic) -> bool:
    """Whether it is a real number that SymPy can only approximate."""
    if not (isinstance(term, sp.Expr) and term.is_number) or term.is_Rational:
        return False
    return any(range_at(term, {}, bits) is not None for bits in (64, 4096))


@lru_cache(maxsize=1 << 14)
def require_true_signs(expr: sp.Basic) -> None:
    """Raise ArithmeticError unless balls confirm what SymPy believes of each number in `expr`."""
    # SymPy does track its error through arithmetic and roots.
    if not expr.has(sp.Function):
        return
    for argument in expr.args:
        require_true_signs(argument)
    if expr.is_Add and not expr.is_number:
        require_true_signs(sp.Add(*(term for term in expr.args if term.is_number)))
    elif _is_delicate(expr):
        believed = assumed_signs(expr)
        if believed != ANY_SIGN and not number_signs(expr) <= believed:
            raise ArithmeticError("SymPy's sign for a number could not be confirmed")


def by_true_signs(term: sp.Basic, arguments: Sequence[sp.Basic]) -> sp.Basic | None:
    """`term` at `arguments`, if its value turns on the order of numbers among them; otherwise None."""
    ordered = Relational | sp.Abs | sp.sign | sp.Heaviside | sp.floor | sp.ceiling | sp.Max | sp.Min
    if not isinstance(term, ordered) or not any(map(_is_delicate, arguments)):
        return None
    numbers = [argument for argument in arguments if argument.is_number]
    if isinstance(term, sp.Max | sp.Min):
        side = 1 if isinstance(term, sp.Max) else -1
        extreme = reduce(lambda a, b: a if side * _sign(a - b) >= 0 else b, numbers)
        others = [argument for argument in arguments if not argument.is_number]
        for other in others:
            require_true_signs(other)
            require_true_signs(other - extreme)
        return term.func(extreme, *others)
    if len(numbers) < len(arguments):
        return None
    first = arguments[0]
    if isinstance(term, Relational):
        return term.func(_sign(first - arguments[1]), 0)
    if isinstance(term, sp.Abs):
        return _sign(first) * first
    if isinstance(term, sp.sign | sp.Heaviside):
        return term.func(_sign(first), *arguments[1:])
    return _floor(first) if isinstance(term, sp.floor) else -_floor(-first)


def _floor(number: sp.Expr) -> sp.Expr:
    values = range_at(number, {}, 4096)
    if values is None or not values.hi - values.lo < 1:
        raise ArithmeticError("the integer part of a number is not known")
    whole = sp.floor(sp.Rational(fraction(values.hi)))
    return whole - int(_sign(number - whole) < 0)
