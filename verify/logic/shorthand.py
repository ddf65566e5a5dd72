"""Short forms of terms that statements often need."""

from typing import Any

import sympy as sp

from verify.logic.language import ForAll


def between(index: sp.Expr, first: Any, last: Any) -> sp.Basic:
    """`first <= index <= last`."""
    return (index >= first) & (index <= last)


def each(index: sp.Symbol, last: Any, statement: sp.Basic) -> sp.Basic:
    """The statement at every index from 1 to `last`."""
    return ForAll(index, sp.Implies(between(index, 1, last), statement))


def on(event: sp.Basic, value: Any = 1) -> sp.Expr:
    """The value on the event, and 0 off it."""
    return sp.Piecewise((value, event), (0, True))
