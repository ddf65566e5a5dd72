"""A quick, one-sided question to z3, for callers that ask thousands: can these relations hold together?"""

from collections.abc import Sequence
from contextlib import suppress

import sympy as sp

from verify.engine.budget import DEFAULT_SECONDS, Deadline
from verify.engine.errors import Undecided
from verify.engine.proving.algebra.abstraction import Abstraction
from verify.engine.proving.algebra.scripts import PolynomialScript
from verify.engine.proving.algebra.solver import solve
from verify.engine.proving.conditions import FALSE, all_of, possibly
from verify.engine.proving.intake import prepare, real_symbols
from verify.engine.proving.systems import settle_numbers

_BITS = 64
_RESOURCES = 2_000_000


def may_hold(relations: Sequence[sp.Basic]) -> bool:
    """False is a proof that no point meets them all. A term that is not algebraic keeps only its range."""
    stand_ins = real_symbols(relations)
    formulas = []
    for relation in relations:
        # To leave out what cannot be read only admits more points.
        with suppress(Undecided, ArithmeticError):
            formulas.append(possibly(prepare(relation, stand_ins)))
    try:
        system = settle_numbers(all_of(*formulas))
        if system == FALSE:
            return False
        script = PolynomialScript(Abstraction(system, _BITS).core, integers=False).text
    except (Undecided, ArithmeticError):
        return True
    return solve(script, "nlsat", 0, _RESOURCES, Deadline(DEFAULT_SECONDS)).status != "unsat"
