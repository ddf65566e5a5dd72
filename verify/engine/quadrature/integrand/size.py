"""Limits on the size of an expression, checked before SymPy or Python's stack can run away with it."""

import math
from typing import NamedTuple

import sympy as sp

from verify.engine.quadrature.integrand.nodes import BadIntegral

MAX_NODES = 20_000
MAX_NESTING = 100
MAX_POWER = 10_000
MAX_DIRAC_ORDER = 100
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
        if isinstance(node, sp.DiracDelta) and node.args[1:] and node.args[1] > MAX_DIRAC_ORDER:
            raise BadIntegral(f"the order of a Dirac term is beyond the size limit of {MAX_DIRAC_ORDER}")
        pending += [(arg, depth + 1) for arg in node.args]
    raise BadIntegral(f"the expression is beyond the size limit of {MAX_NODES} nodes")


class _Expansion(NamedTuple):
    """An expression as a polynomial in `atoms`, with the largest counts in it or inside any atom."""

    atoms: frozenset[sp.Basic]
    degree: int
    terms: int
    most_degree: int
    most_terms: int


def expanded_terms(expr: sp.Basic) -> int:
    """A bound on the number of terms in any sum that multiplying out would make."""
    return _expansion(expr).most_terms


def expanded_degree(expr: sp.Basic) -> int:
    return _expansion(expr).most_degree


@sp.cacheit
def _expansion(expr: sp.Basic) -> _Expansion:
    parts = [_expansion(arg) for arg in expr.args]
    atoms = frozenset().union(*(part.atoms for part in parts))
    if expr.is_Add:
        degree, terms = max(part.degree for part in parts), sum(part.terms for part in parts)
    elif expr.is_Mul:
        degree, terms = sum(part.degree for part in parts), math.prod(part.terms for part in parts)
    elif expr.is_Pow and expr.exp.is_Rational and (power := abs(expr.exp.p) // expr.exp.q):
        degree, terms = parts[0].degree * power, _choices(parts[0].terms - 1, power)
    else:
        atoms, degree, terms = frozenset(() if expr.is_Rational else (expr,)), int(not expr.is_Rational), 1
    terms = min(terms, _choices(len(atoms), degree))
    most = max([degree, *(p.most_degree for p in parts)]), max([terms, *(p.most_terms for p in parts)])
    if expr.is_Pow and expr.exp.is_Rational and expr.exp.p < 0:
        return _Expansion(frozenset([expr]), 1, 1, *most)
    return _Expansion(atoms, degree, terms, *most)


def _choices(variables: int, degree: int) -> int:
    """The number of monomials up to that degree."""
    return _HUGE if min(variables, degree) > 64 else min(math.comb(variables + degree, degree), _HUGE)
