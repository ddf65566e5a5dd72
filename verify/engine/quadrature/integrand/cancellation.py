"""A fast exact test for zero. SymPy's `expand` takes minutes on the nested fractions of a cell's corners."""

from functools import cache
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

_LARGEST_RADICAND = 10**12


def cancels(expr: sp.Expr) -> bool:
    """Whether `expr` is zero as a rational function of its other parts, by sqrt(p)^2 = p for a prime p
    and cos^2 + sin^2 = 1. False proves nothing."""
    parts = list(dict.fromkeys(_parts(expr)))
    ring: Any = fmpq_mpoly_ctx.get(tuple(f"t{index}" for index in range(len(parts) + 1)), "lex")
    # Cosines first, so that cos^2 leads its relation and dividing by that removes it.
    names = dict(zip(sorted(parts, key=lambda part: not isinstance(part, sp.cos)), ring.gens(), strict=False))
    one = ring.constant(1)

    @cache
    def quotient(node: sp.Expr) -> tuple[Any, Any]:
        if node.is_Rational:
            return one * fmpq(node.p, node.q), one
        if node in names:
            return names[node], one
        if _is_integer_power(node):
            top, bottom = quotient(node.base)[:: 1 if node.exp > 0 else -1]
            return top ** abs(int(node.exp)), bottom ** abs(int(node.exp))
        (top, bottom), *others = map(quotient, _operands(node))
        for a, b in others:
            top, bottom = top * b + a * bottom if node.is_Add else top * a, bottom * b
            if not bottom.is_zero():
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
        return top, bottom

    numerator, denominator = quotient(expr)
    for part, name in names.items():
        if _is_integer_root(part):
            relation = name * name - int(part.base)
        elif isinstance(part, sp.cos) and (sine := sp.sin(part.args[0], evaluate=False)) in names:
            relation = name * name + names[sine] ** 2 - 1
        else:
            continue
        numerator, denominator = numerator % relation, denominator % relation
    return bool(numerator.is_zero() and not denominator.is_zero())


def _is_integer_power(node: sp.Expr) -> bool:
    return bool(node.is_Pow and node.exp.is_Integer)


def _is_integer_root(node: sp.Expr) -> bool:
    return bool(node.is_Pow and node.exp == sp.S.Half and node.base.is_Integer and node.base > 1)


def _operands(node: sp.Expr) -> list[sp.Expr]:
    if _is_integer_root(node) and node.base < _LARGEST_RADICAND and not sp.isprime(node.base):
        return [sp.sqrt(prime) for prime in sp.factorint(node.base, multiple=True)]
    return [node.base] if _is_integer_power(node) else list(node.args) if node.is_Add or node.is_Mul else []


def _parts(node: sp.Expr) -> list[sp.Expr]:
    if operands := _operands(node):
        return [part for operand in operands for part in _parts(operand)]
    return [] if node.is_Rational else [node]
