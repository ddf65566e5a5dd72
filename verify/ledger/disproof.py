"""A witness that is proved to be one, for when no evaluator can reach it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.ledger import formulas
from verify.ledger.facts import Fact
from verify.ledger.formulas import Relation
from verify.ledger.modelled import Example
from verify.ledger.outcomes import Outcomes
from verify.ledger.readonly import ReadOnly
from verify.ledger.step import Step
from verify.ledger.values import EvidenceError, Values
from verify.logic import kernel
from verify.logic.kernel import Support, Term, assume, read
from verify.logic.kernel.terms import TRUE, Name, bind, both, substitute, subterms, variable
from verify.logic.language import WithSlope
from verify.logic.proof import Proof
from verify.logic.statement import Statement, by_name
from verify.logic.tactics.forms import free_in
from verify.logic.writing import latex

if TYPE_CHECKING:
    from verify.ledger.part import Part


class Disproof(Outcomes):
    """From `given`, which a `model` meets, the kernel proves the hypotheses and the negated conclusion at the
    `values`, whatever the universal constants are. Its steps may define or obtain the remaining objects.

    A `model` in words says why there are such objects, for each value of the constants. It is on trust.
    """

    complete = ReadOnly[bool]()

    def __init__(
        self, part: "Part", why: str, values: Values, given: Sequence[Relation], model: Values | str
    ) -> None:
        if part.has_words or not part.in_language:
            raise EvidenceError(
                "only a statement that is wholly in the language has a witness with a `model`"
            )
        self._part, self._why, self._given, self._complete = part, why, formulas.relations(given), False
        self._premises = Statement.of(self._given, sp.true)
        constants = {read(each).data for each in part.constants}
        if isinstance(model, str):
            if not model.strip():
                raise ValueError("a model in words has to say why the objects exist")
            self._example, objects = None, formulas.symbols_of(self._given)
            modelled = {name.name for name in set(self._premises.names) - constants}
        else:
            self._example = Example(model)
            objects = [key for key, _ in _entries(model) if not isinstance(key, WithSlope)]
            modelled = set(by_name(dict(_entries(model))))
        if fixed := {name.name for name in constants} & {*modelled, *by_name(values)}:
            raise _fixing(min(fixed))
        self._modelled, self._constants = modelled, constants
        # Words may tie objects to the constants, but a condition on constants alone says nothing of objects.
        limits = [
            each
            for each in self._given
            if read(each).free & constants and (self._example or _is_about(read(each), constants))
        ]
        for limit in limits:
            _require_sufficiently(limit, part)
        if self._example:
            others = Statement.of([each for each in self._given if each not in limits], sp.true)
            self._example.require(others.given, "the assumption")
        kept = [name for name in part.statement.names if name.name in modelled]
        proof = Proof([*self._premises.names, *kept, *constants], self._premises.existence)
        super().__init__(proof, [*part.constants, *objects], in_language=True)
        if isinstance(model, str):
            shown = r",\; ".join(map(formulas.as_latex, self._given))
            self._trust(
                TRUE, "setting", f"That there are such objects, whatever the constants. {model}", shown
            )
        pairs = zip(self._given, self._premises.hypotheses, strict=True)
        self._facts += [Fact(relation, (assume(term),), is_premise=True) for relation, term in pairs]
        self._shown_values = [self.define(key, value).latex for key, value in values.items()]

    def refute(self, why: str = "", using: Sequence[Any] | None = None) -> Step:
        """Prove each hypothesis, and that the conclusion fails."""
        statement, facts = self._part.statement, self._theorems(using)
        if self._proof.cases or self._proof.at_an_outcome:
            raise EvidenceError("a refutation cannot be completed inside a case")
        given = [substitute(each, self._abbreviations) for each in statement.given]
        failure = Term("not", (substitute(statement.conclusion, self._abbreviations),))
        with self._proving(facts):
            met = [self._proof.side_condition(each, facts, self._theorems()) for each in given]
        theorem = kernel.conjoin(*met, self._shown(failure, facts))
        # The tactics are not trusted to have proved what they were asked.
        if theorem.conclusion != both(*given, failure):
            raise EvidenceError("what was proved is not that the statement fails")
        for name in reversed(self._proof.named):
            existence = Term("exists", (bind(variable(name), theorem.conclusion),))
            theorem = kernel.exhibit(existence, variable(name), theorem)
        whole = Statement(self._premises.hypotheses, self._premises.existence, theorem.conclusion)
        if unnamed := {name.name for name in set(whole.names) - self._constants} - self._modelled:
            raise EvidenceError(f"the witness has no value for {', '.join(sorted(unnamed))}")
        assumptions = (each for each in whole.assumptions if free_in([each]).isdisjoint(self._constants))
        if self._example:
            self._example.require(assumptions, "the assumption")
        with self._proving(facts):
            theorem = self._proof.closed(theorem, whole)
        for reason in self._example.model.trusted if self._example else ():
            self._trust(TRUE, "step", reason)
        if self._example:
            self._supports[Support("oracle", "model")] = None
        self._complete = True
        shown = rf"{latex(statement.conclusion)} \quad\text{{fails}}"
        step = Step("machine", why or "Every hypothesis is met, and the conclusion fails.", None, shown)
        return self._record_step(step, using, theorem)

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        if symbol.name in {name.name for name in self._constants}:
            raise _fixing(symbol.name)
        super()._assign(symbol, value)

    def _require_no_circle(self, other: Any) -> None:
        self._part._require_no_circle(other)

    def establish(self, relation: Relation, using: Sequence[Any] | None = None) -> None:
        self._entail(relation, using)

    @property
    def grade(self) -> str:
        return "certified" if self.has_prose else "proved"

    def record(self) -> dict[str, Any]:
        return {
            "why": self._why,
            "values": [*(self._example.latex() if self._example else ()), *self._shown_values],
            "given": [formulas.as_latex(condition) for condition in self._given],
            "meets": [],
            "steps": [step.record() for step in self.steps],
            "sides": [],
        }


def _fixing(constant: str) -> EvidenceError:
    return EvidenceError(f"a witness has to work for every value of {constant}, so it may not fix it")


def _is_about(condition: Term, constants: set[Name]) -> bool:
    return condition.free <= constants and not any(part.op == "dimension" for part in subterms(condition))


def _entries(model: Values) -> list[tuple[Any, Any]]:
    return [
        (each, value) for key, value in model.items() for each in (key if isinstance(key, tuple) else [key])
    ]


def _require_sufficiently(limit: Relation, part: "Part") -> None:
    """The only condition on a constant is that it lies beyond a positive number, on its declared side."""
    if isinstance(limit, sp.Ge | sp.Gt | sp.Le | sp.Lt):
        for constant, number, way in ((limit.gts, limit.lts, "large"), (limit.lts, limit.gts, "small")):
            if (
                part.sufficiently.get(constant) == way
                and number.is_Rational
                and number > 0
                and constant.is_positive
            ):
                return
    raise EvidenceError(
        f"{limit} restricts a universal constant. Only a positive one that the part declares `sufficiently` "
        "large or small may be, and only by a positive number on that side"
    )
