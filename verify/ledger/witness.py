"""Refutations: values that meet every hypothesis of a part and violate its conclusion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.ledger import assumptions, formulas
from verify.ledger.argument import Argument, Step
from verify.ledger.consistency import Exhibit
from verify.ledger.facts import Fact
from verify.ledger.families import require_every_constant
from verify.ledger.formulas import Relation
from verify.ledger.modelled import Example
from verify.ledger.readonly import ReadOnly
from verify.ledger.sides import sides_at
from verify.ledger.values import EvidenceError, Valuation, Values, bounds, require_within
from verify.logic.kernel import Support, Term, Theorem, assume, read
from verify.logic.kernel.terms import TRUE
from verify.logic.language.objects import uses_language
from verify.logic.proof import Proof
from verify.logic.tactics.forms import free_in, is_arithmetic
from verify.logic.writing import latex

if TYPE_CHECKING:
    from verify.ledger.part import Part

_REFUTED = "Every hypothesis is met, and the conclusion fails."


class Witness(Argument):
    """A counterexample, or a family of them. Symbols left without a value range over `given`."""

    complete = ReadOnly[bool]()

    def __init__(
        self, part: "Part", why: str, values: Values, meets: Sequence[str], given: Sequence[Relation]
    ) -> None:
        named = {str(key).strip() for key in values}
        if fixed := [constant for constant in part.constants if str(constant) in named]:
            raise EvidenceError(f"a witness has to work for every value of {fixed[0]}, so it may not fix it")
        if isinstance(meets, str) or len(meets) != len(part.setting):
            raise EvidenceError(
                f"`meets` needs one reason for each of the {len(part.setting)} items of the setting"
            )
        self._part, self._why, self._meets = part, why, list(meets)
        self._given, self._complete = formulas.relations(given), False
        super().__init__(Proof(), [*part.symbols, *values], part.in_language)
        for words, reason in zip(part.setting, meets, strict=True):
            self._trust(TRUE, "setting", f"That the witness meets this: {words} {reason}")
        if worded := [symbol for symbol in part.symbols if symbol in part.where]:
            shown = ", ".join(map(sp.latex, worded))
            self._trust(
                TRUE, "setting", "That in the witness these have the values of what they stand for.", shown
            )
        if any(map(uses_language, self._given)):
            raise EvidenceError("`given` restricts a family's parameters, by relations between numbers")
        self._take(values)

    def _take(self, values: Values) -> None:
        part = self._part
        self._valuation = Valuation(values)
        require_every_constant(
            self._given, self._valuation, part.constants, part.hypotheses, part.conclusion, bool(part.setting)
        )
        self._substitution = self._valuation.exact
        intervals = [bounds(symbol, interval) for symbol, interval in self._valuation.intervals.items()]
        for premise in self._given + intervals:
            self._facts.append(Fact(premise, (assume(self._statement(premise)),), is_premise=True))
        if part.setting and set(part.constants) & set(formulas.symbols_of(self._given)):
            shown = r",\; ".join(map(sp.latex, self._given))
            self._trust(TRUE, "setting", "That this is what “sufficiently” small or large means here.", shown)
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
        step = Step("machine", why or _REFUTED, negation, "")
        return self._add(step, assume(self._statement(negation)), using)

    def establish(self, relation: Relation, using: Sequence[Step] | None = None) -> None:
        """Raise `EvidenceError` unless `relation` holds for the witness."""
        answer = None if self._valuation.missing(relation) else self._valuation.truth(relation)
        if answer is False:
            raise EvidenceError(f"the witness does not satisfy {relation}")
        if answer is None:
            self._supports |= dict.fromkeys(self._entail(relation, using).rests_on)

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

    def _theorems(self, using: Sequence[Any] | None = None, alone: bool = False) -> list[Theorem]:
        """Only facts of arithmetic, since the engine has to see that they can all be met."""
        return [theorem for theorem in super()._theorems(using, alone) if is_arithmetic(theorem.conclusion)]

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
            "values": self._values(),
            "given": [sp.latex(condition) for condition in self._given],
            "meets": list(self._meets),
            "steps": [step.record() for step in self.steps],
            "sides": self._sides(),
        }

    def _values(self) -> list[str]:
        return self._valuation.latex()

    def _sides(self) -> list[str]:
        return sides_at(self._valuation, self._part.conclusion)


class ModelWitness(Witness):
    """A model of a statement in the language. The evaluator checks every hypothesis, so it needs no steps."""

    def _take(self, values: Values) -> None:
        constants = self._part.constants
        # Each constant is a parameter of the model, under a name that no value can give other assumptions.
        parameters = {each: sp.Symbol(f"{each.name} ", **each.assumptions0) for each in constants}
        self._example = Example(values, parameters, self._given)
        limited = free_in(map(read, self._given))
        if self._given and {name.name.strip() for name in limited} & {
            *map(str, constants),
            *map(str, values),
        }:
            raise EvidenceError(
                "`given` may restrict only the family's own parameters: "
                "write the values in terms of the universal constants, as in {a: C + 1}"
            )

    def refute(self, why: str = "", using: Sequence[Step] | None = None) -> Step:
        statement = self._part.statement
        self._example.require(statement.given, "the hypothesis")
        negation = Term("not", (statement.conclusion,))
        self._example.require([negation], "the witness does not refute the conclusion:")
        for reason in self._example.model.trusted:
            self._trust(TRUE, "step", reason)
        self._supports[Support("oracle", "model")] = None
        self._complete = True
        sides = r",\; ".join(self._sides())
        shown = rf"{latex(statement.conclusion)} \quad\text{{fails}}" + (
            rf"\colon \quad {sides}" if sides else ""
        )
        return self._record_step(Step("machine", why or _REFUTED, None, shown))

    def establish(self, relation: Relation, using: Sequence[Step] | None = None) -> None:
        self._example.require([self._statement(relation)], "the witness does not satisfy the control:")

    def _sides(self) -> list[str]:
        return self._example.sides(self._part.statement.conclusion)

    @property
    def grade(self) -> str:
        return "certified" if self.has_prose else "proved"

    def exhibit(self) -> Exhibit:
        return Exhibit("a witness", self._example)

    def _values(self) -> list[str]:
        return self._example.latex()
