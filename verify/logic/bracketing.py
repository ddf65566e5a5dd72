"""The best constant of a statement: a model on one side of it, and a proof on the other."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from verify.engine.budget import work_budget
from verify.engine.errors import Undecided
from verify.engine.proving.intake import as_hypotheses, as_statement
from verify.logic.deciding import is_routine
from verify.logic.kernel import Term, read
from verify.logic.kernel.terms import REAL, Name
from verify.logic.models import Model
from verify.logic.refuting.displaying import Refutation
from verify.logic.refuting.extremes import FAR, Extreme, extreme
from verify.logic.statement import Statement
from verify.logic.writing import symbol, typeset

_NEAR = 1.002


@dataclass(frozen=True, repr=False)
class Bracket:
    """The statement is false at `fails`, by the `refutation`, and proved at `holds`. Either may be None.

    `lower` and `upper` are what that certifies of the best constant: the least valid one if `way` is
    "large", and else the greatest. `fails` bounds it only if its model defeats all values `beyond` it too.
    """

    constant: sp.Symbol
    way: str
    fails: sp.Expr | None = None
    holds: sp.Expr | None = None
    refutation: Refutation | None = None
    beyond: bool = False

    @property
    def lower(self) -> sp.Expr | None:
        return (self.fails if self.beyond else None) if self.way == "large" else self.holds

    @property
    def upper(self) -> sp.Expr | None:
        return self.holds if self.way == "large" else (self.fails if self.beyond else None)

    def __str__(self) -> str:
        name, side = self.constant, ("≤" if self.way == "large" else "≥") if self.beyond else "="
        fails = (
            "no counterexample was found"
            if self.fails is None
            else f"false for {name} {side} {_digits(self.fails)}"
        )
        holds = "no value was proved" if self.holds is None else f"proved for {name} = {self.holds}"
        return f"{fails}; {holds}"

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        name, side = (
            typeset(self.constant),
            (r"\leq" if self.way == "large" else r"\geq") if self.beyond else "=",
        )
        fails = r"\text{No counterexample was found}"
        fails = fails if self.fails is None else rf"\text{{False for }} {name} {side} {_digits(self.fails)}"
        holds = r"\text{no value was proved}"
        holds = holds if self.holds is None else rf"\text{{proved for }} {name} = {typeset(self.holds)}"
        return rf"$\displaystyle {fails};\quad {holds}$"


def _digits(value: sp.Expr) -> str:
    """All of them, since it is a short decimal."""
    return f"{float(value):.12f}".rstrip("0").rstrip(".")


def best_constant(
    statement: sp.Basic,
    constant: sp.Symbol,
    given: Iterable[sp.Basic] | sp.Basic = (),
    seconds: float | None = None,
) -> Bracket:
    """Bracket the best positive value of `constant`, for which `statement` holds whenever `given` does."""
    whole = Statement.of(as_hypotheses(given), as_statement(statement, "the statement"))
    return bracket(whole, constant, seconds)


def bracket(
    statement: Statement,
    constant: sp.Symbol,
    seconds: float | None,
    way: str | None = None,
    proved: sp.Expr | None = None,
) -> Bracket:
    """`way` says which constants are safe, and `proved` is one that is known to be."""
    name = read(constant).data if isinstance(constant, sp.Symbol) else None
    if (
        name is None
        or name not in statement.names
        or name.sort != REAL
        or name.random
        or constant.is_nonpositive
    ):
        raise ValueError(f"{constant} is not a real symbol of the statement that may be positive")
    sign = {"large": 1, "small": -1, None: None}[way]
    found = extreme(statement.given, statement.conclusion, name, sign, seconds and seconds / 2)
    if found is None:
        return Bracket(constant, way or "large", holds=proved)
    beyond = False
    with suppress(Undecided), work_budget(seconds and seconds / 2):
        beyond = _fails_beyond(statement, name, found)
        for value in _worth_proving(float(found.value), found.way):
            if proved is not None and found.way * (value - proved) >= 0:
                break
            at = statement.at({name: read(value)})
            if is_routine(at):
                proved = value
                break
    refutation = Refutation.of(found.model, found.failing)
    return Bracket(constant, "large" if found.way > 0 else "small", found.value, proved, refutation, beyond)


def _fails_beyond(statement: Statement, name: Name, found: Extreme) -> bool:
    """Whether the same model refutes every positive constant on the unsafe side."""
    own = symbol(name)
    limits = [sp.Rel(own, found.value, "<=" if found.way > 0 else ">="), sp.Gt(own, 0, evaluate=False)]
    with suppress(Undecided, ValueError):
        model = Model({key: value for key, value in found.model.values.items() if key != own}, limits)
        return all(map(model.truth, [Term("not", (found.failing,)), *statement.given]))
    return False


def _worth_proving(edge: float, way: int) -> Iterator[sp.Expr]:
    """Simple numbers on the safe side of the edge, the nearest first."""
    if not 1 / FAR < edge < FAR:
        return
    forms = [
        (edge, lambda r: r),
        (edge**2, sp.sqrt),
        (edge * float(sp.pi), lambda r: r / sp.pi),
        (edge**2 * float(sp.pi), lambda r: sp.sqrt(r / sp.pi)),
    ]
    guesses = (form(sp.Rational(Fraction(value).limit_denominator(32))) for value, form in forms)
    sharp = [each for each in guesses if each > 0 and 1 < (float(each) / edge) ** way < _NEAR]
    # As k or 1/k, whichever the edge is nearer to.
    size, outwards = (edge, way) if edge >= 1 else (1 / edge, -way)
    rounded = sp.floor(size) + 1 if outwards > 0 else sp.ceiling(size) - 1
    whole = sp.Integer(max(rounded, 1)) ** (1 if edge >= 1 else -1)
    values = [*sharp[:1], whole, whole * sp.Integer(2) ** way, whole * sp.Integer(10) ** way]
    yield from sorted(
        {each for each in values if (float(each) / edge) ** way > 1}, key=lambda v: way * float(v)
    )
