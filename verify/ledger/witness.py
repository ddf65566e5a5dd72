"""Refutations: values that meet every hypothesis of a part and violate its conclusion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.ledger import assumptions, formulas
from verify.ledger.argument import Argument, Step
from verify.ledger.consistency import Exhibit
from verify.ledger.families import require_every_constant
from verify.ledger.formulas import Relation
from verify.ledger.readonly import ReadOnly
from verify.ledger.values import EvidenceError, Valuation, Values, bounds, require_within

if TYPE_CHECKING:
    from verify.ledger.part import Part


class Witness(Argument):
    """A counterexample, or a family of them. Symbols left without a value range over `given`."""

    complete = ReadOnly[bool]()

    def __init__(
        self, part: "Part", why: str, values: Values, meets: Sequence[str], given: Sequence[Relation]
    ) -> None:
        if fixed := [constant for constant in part.constants if constant in values]:
            raise EvidenceError(f"a witness has to work for every value of {fixed[0]}, so it may not fix it")
        if isinstance(meets, str) or len(meets) != len(part.setting):
            raise EvidenceError(
                f"`meets` needs one reason for each of the {len(part.setting)} items of the setting"
            )
        self._part, self._why, self._meets = part, why, list(meets)
        self._given = formulas.relations(given)
        self._valuation = Valuation(values)
        require_every_constant(
            self._given, self._valuation, part.constants, part.hypotheses, part.conclusion, bool(part.setting)
        )
        self._complete = False
        intervals = [bounds(symbol, interval) for symbol, interval in self._valuation.intervals.items()]
        super().__init__(self._given + intervals, [*part.symbols, *values])
        self._substitution = self._valuation.exact
        for symbol, value in self._substitution.items():
            self._targets.assign(symbol, value)

    def refute(self, why: str = "", using: Sequence[Step] | None = None) -> Step:
        """Prove that every hypothesis is met and that the conclusion fails."""
        for fact in self.facts:
            if not self._valuation.missing(fact) and self._valuation.refutes(fact):
                raise EvidenceError(f"the witness's own values contradict its fact {fact}")
        for symbol, interval in self._valuation.intervals.items():
            require_within(symbol, interval)
        for symbol, value in self._valuation.exact.items():
            for condition in assumptions.conditions(symbol, value):
                self.establish(condition, using)
        for hypothesis in self._part.hypotheses:
            self.establish(hypothesis, using)
        conclusion = self._part.conclusion
        negation = conclusion.negated if isinstance(conclusion, sp.Rel) else sp.Not(conclusion)
        self.establish(negation, using)
        self._complete = True
        return self._add("machine", why or "Every hypothesis is met, and the conclusion fails.", negation)

    def establish(self, relation: Relation, using: Sequence[Step] | None = None) -> None:
        """Raise `EvidenceError` unless `relation` holds for the witness."""
        answer = None if self._valuation.missing(relation) else self._valuation.truth(relation)
        if answer is False:
            raise EvidenceError(f"the witness does not satisfy {relation}")
        if answer is None:
            self._entail(relation, using)

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        """A witness chooses the parameters, so a step may too, unless `values` or `given` already has."""
        if symbol in self._part.constants:
            raise EvidenceError(f"a witness has to work for every value of {symbol}, so it may not fix it")
        if symbol in self._valuation.given:
            self._require_agreement(symbol, value)
        elif symbol in self._targets.behind(formulas.symbols_of(self._given)):
            raise EvidenceError(f"{symbol} ranges over `given`, so a value for it would be an assumption")
        else:
            super()._assign(symbol, value)

    def _require_agreement(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        if isinstance(value, Enclosure):
            self.establish(bounds(symbol, value))
        elif symbol in self._valuation.intervals:
            self._targets.require_free(symbol, value)
            self.establish(bounds(value, self._valuation.intervals[symbol]))
            self._targets.assign(symbol, value)
        else:
            self.establish(sp.Eq(symbol, value, evaluate=False))

    @property
    def grade(self) -> str:
        if not self._valuation.rigorous:
            return "tested"
        return "certified" if self.has_prose else "proved"

    def exhibit(self) -> Exhibit:
        return Exhibit("a witness", self._valuation, self.facts)

    def record(self) -> dict[str, Any]:
        return {
            "why": self._why,
            "values": self._valuation.latex(),
            "given": [sp.latex(condition) for condition in self._given],
            "meets": list(self._meets),
            "steps": [step.record() for step in self.steps],
        }
