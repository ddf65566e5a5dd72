"""A refutation as a reader sees it: the model, and both sides of what fails in it."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.proving import Decision
from verify.logic.chance import LIKELY
from verify.logic.kernel.reading import read_statement
from verify.logic.kernel.terms import Term, number
from verify.logic.models.model import Model
from verify.logic.models.printing import equals
from verify.logic.writing import latex, text

_DIGITS, _MAX_LENGTH = 6, 40


@dataclass(frozen=True, repr=False)
class Refutation(Decision):
    """A `Decision` that displays its witness, with the values of both sides."""

    failing: Term | sp.Basic = field(default=sp.false, compare=False)

    @classmethod
    def of(cls, model: Model, failing: Term) -> "Refutation":
        return cls("refuted", f"it fails at {model.values}", "search", model.values, failing)

    @cached_property
    def sides(self) -> list[tuple[Term, sp.Expr | Enclosure]]:
        """Each side of the comparison that fails, with its value. For a random one, its probability."""
        # Plain arithmetic may have functions that the language has not.
        with suppress(Undecided, ValueError, TypeError):
            failing = self.failing if isinstance(self.failing, Term) else read_statement(self.failing)
            if failing.op == "surely" or failing.data == LIKELY:
                chance = Term("E", (Term("if", (failing.args[-1], number(1), number(0))),))
                level = number(1) if failing.op == "surely" else failing.args[0]
                failing = Term("compare", (chance, level), ">=")
            return Model(self.witness or {}).sides(failing)
        return []

    def __str__(self) -> str:
        sides = " and ".join(f"{text(side)} {_equals(value)}" for side, value in self.sides)
        return f"{self.outcome}: {self.reason}" + f", where {sides}" * bool(sides)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        values = Model(self.witness or {}).latex()
        sides = [f"{latex(side)} {equals(value)}" for side, value in self.sides]
        rows = [r"\textbf{Refuted}" + r"\text{ at}" * bool(values), *(rf"\quad {each}" for each in values)]
        rows += [r"\text{where}"] * bool(sides) + [rf"\quad {each}" for each in sides]
        return (
            r"$\displaystyle \begin{aligned}" + r" \\ ".join(f"& {row}" for row in rows) + r"\end{aligned}$"
        )


def _equals(value: sp.Expr | Enclosure) -> str:
    if isinstance(value, sp.Expr):
        short = sp.count_ops(value) < _MAX_LENGTH and all(
            max(abs(each.p), each.q) < 10**12 for each in value.atoms(sp.Rational)
        )
        if value.is_Integer and short:
            return f"= {value}"
        return f"= {value} " * short + _equals(Enclosure.of(value))
    for digits in range(_DIGITS, 0, -1):
        with suppress(Undecided):
            return f"≈ {value.decimal(digits)}"
    return "≈ 0"
