"""Integrands that grow no faster than a polynomial, whose mean exists even where it has no closed form."""

import sympy as sp

from verify.engine.laws import Disk, Gaussian, Laplace, Square
from verify.logic.models.unknowns import coordinates

_WITH_EVERY_MOMENT = (Gaussian, Laplace, Disk, Square)
_BOUNDED = (sp.tanh, sp.erf, sp.sin, sp.cos, sp.atan, sp.sign)


def is_moderate(value: sp.Expr, level: int) -> bool:
    """Whether its form shows that it has a mean over the coordinates of this level, for all parameters."""
    found = coordinates(value, level)

    def moderate(term: sp.Basic) -> bool:
        if term.is_Atom or not term.has(*found) or isinstance(term, _BOUNDED):
            return True
        if isinstance(term, sp.Piecewise):
            return term.args[-1].cond is sp.true and all(moderate(piece.expr) for piece in term.args)
        if isinstance(term, sp.Pow):
            return bool(term.exp.is_Integer and term.exp >= 0) and moderate(term.base)
        return isinstance(term, sp.Add | sp.Mul | sp.Abs | sp.Max | sp.Min) and all(map(moderate, term.args))

    return all(isinstance(z.law, _WITH_EVERY_MOMENT) for z in found) and moderate(value)
