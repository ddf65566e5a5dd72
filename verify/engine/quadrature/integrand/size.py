"""Limits on the size of an expression, checked before SymPy or Python's stack can run away with it."""

import math

import sympy as sp

from verify.engine.quadrature.integrand.nodes import BadIntegral

MAX_NODES = 20_000
MAX_NESTING = 100
MAX_POWER = 10_000
_HUGE = 10**18


def check_size(expr: sp.Basic) -> None:
    pending = [(expr, 0)]
    for _ in range(MAX_NODES + 1):
        if not pending:
            return
        node, depth = pending.pop()
        if depth > MAX_NESTING:
            raise BadIntegral(f"the expression is nested beyond the size limit of {MAX_NESTING} levels")
        if node.is_Pow and node.exp.is_Number and node.exp.is_finite and abs(node.exp) > MAX_POWER:
            raise BadIntegral(f"the power {node.exp} is beyond the size limit of {MAX_POWER}")
        pending += [(arg, depth + 1) for arg in node.args]
    raise BadIntegral(f"the expression is beyond the size limit of {MAX_NODES} nodes")


def expanded_terms(expr: sp.Basic) -> int:
    """A bound on the number of terms in any sum that multiplying out would make."""
    return max(_terms(expr))


@sp.cacheit
def _terms(expr: sp.Basic) -> tuple[int, int]:
    """The number in `expr` itself, and the most in any part of it."""
    parts = [_terms(arg) for arg in expr.args]
    counts, inside = [own for own, _ in parts], max(map(max, parts), default=1)
    if expr.is_Add or expr.is_Mul:
        return min(sum(counts) if expr.is_Add else math.prod(counts), _HUGE), inside
    if expr.is_Pow and expr.exp.is_Rational:
        power = min(abs(expr.exp.p) // expr.exp.q, MAX_POWER)
        count = min(math.comb(min(counts[0], MAX_NODES) + power - 1, power), _HUGE)
        return (count, inside) if expr.exp.p > 0 else (1, max(count, inside))
    return 1, inside
