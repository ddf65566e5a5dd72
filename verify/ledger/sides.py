"""The values of the two sides of each comparison of plain numbers, as a witness shows them."""

from contextlib import suppress

import sympy as sp
from flint import ctx

from verify.engine.balls import evaluate
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.ledger.formulas import Relation, put_in
from verify.ledger.values import Valuation
from verify.logic.models.printing import equals

_BITS = 256


def sides_at(valuation: Valuation, statement: Relation) -> list[str]:
    """A side is left out if it is a number already, has no value, or rests on a measurement."""
    comparisons = sorted(statement.atoms(sp.Rel), key=sp.default_sort_key)
    lines = []
    for side in dict.fromkeys(side for comparison in comparisons for side in comparison.args):
        with suppress(Undecided):
            if (value := _value(valuation, side)) is not None:
                lines.append(f"{sp.latex(side)} {equals(value)}")
    return lines


def _value(valuation: Valuation, side: sp.Expr) -> sp.Expr | Enclosure | None:
    value = put_in(side, valuation.exact)
    if not value.free_symbols & valuation.intervals.keys():
        return None if value == side else value
    enclosures = {key: each for key, each in valuation.intervals.items() if isinstance(each, Enclosure)}
    if not value.free_symbols <= enclosures.keys():
        return None
    with ctx.workprec(_BITS):
        return Enclosure.of(evaluate(value, {key: each.ball() for key, each in enclosures.items()}))
