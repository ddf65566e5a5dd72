"""One case of a statement, with the evidence from which its verdict and local grade are computed."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from fractions import Fraction
from typing import Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.engine.proving import prove
from verify.ledger import assumptions, formulas
from verify.ledger.argument import Argument, Recalled, Step
from verify.ledger.consistency import Exhibit, require_consistent
from verify.ledger.formulas import Relation
from verify.ledger.readonly import ReadOnly
from verify.ledger.record import weakest
from verify.ledger.typesetting import displayed
from verify.ledger.values import EvidenceError, Valuation, Values
from verify.ledger.witness import Witness


class OutsideHypotheses(ValueError):
    """Parameters at which a statement says nothing."""


class Part(Argument):
    """Hypotheses and a conclusion. Its own steps are its proof. Made by a `Claim`."""

    id = ReadOnly[str]()
    role = ReadOnly[str]()
    conclusion = ReadOnly[Relation]()
    hypotheses = ReadOnly[list[Relation]]()
    setting = ReadOnly[list[str]]()
    where = ReadOnly[dict[sp.Symbol, str]]()
    constants = ReadOnly[list[sp.Symbol]]()
    symbols = ReadOnly[list[sp.Symbol]]()

    def __init__(
        self,
        id: str,
        role: str,
        *,
        conclusion: Relation,
        hypotheses: Sequence[Relation] = (),
        setting: Sequence[str] = (),
        where: Mapping[sp.Symbol, str] | None = None,
        constants: Sequence[sp.Symbol] = (),
    ) -> None:
        if isinstance(setting, str):
            raise TypeError("`setting` is a list of standing hypotheses, not one string")
        self._id, self._role = id, role
        self._conclusion = formulas.relation(conclusion)
        self._hypotheses = formulas.relations(hypotheses)
        self._setting, self._where, self._constants = list(setting), dict(where or {}), list(constants)
        self._symbols = formulas.symbols_of([*self.hypotheses, self.conclusion])
        self._domains = assumptions.domains(self._symbols)
        super().__init__(self.hypotheses, self.symbols)
        self._concluded = False
        self._narrowed: list[sp.Symbol] = []
        self._missing: str | None = None
        self._instances: list[tuple[str, Valuation, bool]] = []
        self._witnesses: list[Witness] = []
        self._points: list[Exhibit] = []
        self._controls: list[dict[str, Any]] = []
        self._faults: list[dict[str, Any]] = []

    def __repr__(self) -> str:
        return f"{self.id}: {self.conclusion}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {displayed(formulas.implication(self.hypotheses, self.conclusion))}$"

    def conclude(self, why: str = "", using: Sequence[Any] | None = None, alone: bool = False) -> Step:
        """Prove the conclusion from the facts."""
        if self._narrowed and not self.setting:
            raise _parameter(self._narrowed[0])
        self._entail(self.conclusion, using, alone)
        self._concluded = True
        self._steps.append(Step("machine", why or "The conclusion follows.", None, sp.latex(self.conclusion)))
        return self.steps[-1]

    def instance(self, label: str, values: Values) -> Step:
        """Evaluate the statement end to end at concrete values, and test the facts there."""
        valuation = self._admissible(values, self.hypotheses)
        rigorous = valuation.rigorous and valuation.truth(self.conclusion) is True
        if not rigorous and not (answer := valuation.truth(self.conclusion, overlap=True)):
            raise EvidenceError(f"{label}: {self.conclusion} is {_failure(answer)} at {valuation.given}")
        self._test_facts(label, valuation)
        self._instances.append((label, valuation, rigorous))
        return _shown(valuation, self.conclusion, "holds")

    def control(
        self,
        why: str,
        *,
        conclusion: Relation | None = None,
        drop: Relation | None = None,
        at: Values | None = None,
    ) -> Step:
        """Show that the evidence rejects a mutation of this part."""
        if conclusion is None and drop is None:
            raise ValueError("a control needs a changed `conclusion`, or a hypothesis to `drop`")
        if drop is not None and drop not in self.hypotheses:
            raise ValueError(f"{drop} is not a hypothesis of {self.id}")
        mutant = self.conclusion if conclusion is None else formulas.relation(conclusion)
        if self.conclusion.free_symbols and not mutant.free_symbols & self.conclusion.free_symbols:
            raise ValueError(f"{mutant} shares no symbol with the conclusion, so it is no mutation of it")
        kept = [hypothesis for hypothesis in self.hypotheses if hypothesis != drop]
        if self._witnesses:
            self._witnesses[-1].establish(mutant)
        how, values = (
            ("is not refuted by the witness", []) if self._witnesses else self._reject(mutant, kept, at)
        )
        latex = sp.latex(mutant) + ("" if drop is None else rf" \quad\text{{without}}\quad {sp.latex(drop)}")
        self._controls.append({"why": why, "latex": latex, "how": how, "values": values})
        return Step("machine", why, None, rf"\text{{Control: }} {latex} \quad\text{{{how}}}")

    def witness(
        self, why: str, *, values: Values, meets: Sequence[str] = (), given: Sequence[Relation] = ()
    ) -> Witness:
        """Start a refutation, which `Witness.refute` completes."""
        witness = Witness(self, why, values, meets, given)
        # A rerun cell replaces its earlier attempt.
        self._witnesses = [earlier for earlier in self._witnesses if earlier.complete] + [witness]
        return witness

    def faulty_step(
        self, relation: Relation, why: str, page: int | str, *, at: Values, given: Sequence[Relation] = ()
    ) -> Step:
        """Show that a step of the printed proof fails at values that meet `given`."""
        relation, given = formulas.relation(relation), formulas.relations(given)
        valuation = _meeting(Valuation(at), given)
        if valuation.truth(relation) is not False:
            raise EvidenceError(f"the step {relation} is not shown to fail at {at}")
        latex = formulas.implication(given, relation)
        self._points.append(Exhibit("the point of a faulty step", valuation))
        self._faults.append({"why": why, "page": page, "latex": latex, "values": valuation.latex()})
        return _shown(valuation, relation, "fails")

    def leave_open(self, missing: str) -> None:
        """Record that the part is not decided, and exactly what is missing."""
        if not missing.strip():
            raise ValueError("an open part has to say what is missing")
        self._missing = missing

    def require(self, values: Values) -> None:
        """Raise `OutsideHypotheses` if the values break a hypothesis. Floats are taken exactly."""
        exact = {
            key: sp.Rational(value) if isinstance(value, float) else value for key, value in values.items()
        }
        valuation = Valuation(exact, self._definitions)
        signs = [sign for symbol in exact for sign in assumptions.conditions(symbol, symbol)]
        for symbol, value in valuation.exact.items():
            if symbol in exact and value.is_Rational and symbol.is_integer:
                number = Fraction(value.p, value.q)
                if (flag := assumptions.unmet_between(symbol, number, number)) in ("integer", "odd", "even"):
                    raise OutsideHypotheses(
                        f"{self.id} assumes that {symbol} is {flag}, so it says nothing at these values."
                    )
        for condition in signs + self.hypotheses:
            if not valuation.missing(condition) and valuation.truth(condition) is False:
                raise OutsideHypotheses(f"{self.id} assumes {condition}, so it says nothing at these values.")

    def recalled(self) -> Recalled:
        """The statement that others may use: with the constants that the proof chose."""
        chosen = Valuation(self.chosen_constants())
        hypotheses = [_with_constants(hypothesis, chosen) for hypothesis in self.hypotheses]
        return Recalled(self.id, hypotheses=hypotheses, conclusion=_with_constants(self.conclusion, chosen))

    def chosen_constants(self) -> dict[sp.Symbol, sp.Expr]:
        return {key: value for key, value in self._definitions.items() if key in self.constants}

    def exhibits(self) -> list[Exhibit]:
        """The counterexamples that the card shows: to a mutation, to a printed step, or to this part."""
        return self._points + [witness.exhibit() for witness in self._witnesses if witness.complete]

    def record(self) -> dict[str, Any]:
        verdict, grade = self._judge()
        require_consistent([self], [{"verdict": verdict}])
        arguments: list[Argument] = [*self._witnesses] if self._witnesses else [self]
        return {
            "id": self.id,
            "role": self.role,
            "verdict": verdict,
            "grade": grade,
            "setting": self.setting,
            "where": [[sp.latex(key), text] for key, text in self.where.items() if key in self.symbols],
            "domains": list(self._domains),
            "constants": [self._constant_latex(constant) for constant in self.constants],
            "hypotheses": [sp.latex(hypothesis) for hypothesis in self.hypotheses],
            "conclusion": sp.latex(self.conclusion),
            "sympy": self.recalled().sympy_source(),
            "uses": sorted({used for argument in arguments for step in argument.steps for used in step.uses}),
            "restatements": [list(item) for argument in arguments for item in argument.restatements.items()],
            "steps": [step.record() for step in self.steps],
            "instances": [
                {"label": label, "rigorous": rigorous, "values": valuation.latex()}
                for label, valuation, rigorous in self._instances
            ],
            "witnesses": [witness.record() for witness in self._witnesses],
            "controls": deepcopy(self._controls),
            "faults": deepcopy(self._faults),
            "missing": self._missing,
        }

    def _judge(self) -> tuple[str, str | None]:
        if sum([self._concluded and not self.has_prose, bool(self._witnesses), bool(self._missing)]) > 1:
            raise EvidenceError(f"{self.id} can be only one of proved, refuted and open")
        for label, valuation, _ in self._instances:
            self._test_facts(label, valuation)
        rigorous = all(rigorous for *_, rigorous in self._instances)
        sampled = ("certified" if rigorous else "tested") if self._instances else None
        if self._missing:
            return "open", sampled
        if not all(witness.complete for witness in self._witnesses):
            raise EvidenceError(f"{self.id} has a witness whose refute() has not succeeded")
        if not self._witnesses and not self._instances:
            raise EvidenceError(f"{self.id} needs an instance or a witness, or has to be left open")
        if not self._controls:
            raise EvidenceError(f"{self.id} has no control, so nothing shows that its check can fail")
        if self._witnesses:
            return "false-as-printed", weakest(witness.grade for witness in self._witnesses)
        proved = self._concluded and not self.has_prose
        return "holds-after-repair" if self._faults else "holds", "proved" if proved else sampled

    def _admit_definition(self, symbol: sp.Symbol, value: sp.Expr) -> None:
        if symbol not in self.constants:
            super()._admit_definition(symbol, value)
        elif (
            symbol in self._definitions or not value.free_symbols <= self._definitions.keys() & self.constants
        ):
            raise EvidenceError(f"{symbol} is a universal constant: choose it once, and free of parameters")

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        if symbol in self.constants:
            raise EvidenceError(f"{symbol} is a universal constant, which only `define` chooses")
        parameter = symbol in self.symbols and symbol not in self.where
        # Without any `where`, the setting may be what says which symbols are not parameters.
        if parameter and self.where:
            raise _parameter(symbol)
        super()._assign(symbol, value)
        self._narrowed += [symbol] if parameter else []

    def _admissible(self, values: Values, hypotheses: Sequence[Relation]) -> Valuation:
        for constant in self.constants:
            if constant in values and constant in self._definitions:
                _meeting(Valuation(values, self._definitions), [sp.Eq(constant, self._definitions[constant])])
        return _meeting(Valuation(values, self._definitions), hypotheses)

    def _test_facts(self, label: str, valuation: Valuation) -> None:
        complete = Valuation(valuation.given, self._definitions)
        for fact in self.facts[len(self.hypotheses) :]:
            if not complete.missing(fact) and complete.refutes(fact):
                raise EvidenceError(f"{label}: the fact {fact} is false at {valuation.given}")

    def _reject(self, mutant: Relation, kept: Sequence[Relation], at: Values | None) -> tuple[str, list[str]]:
        candidates = [self._admissible(at, kept)] if at is not None else [each[1] for each in self._instances]
        for valuation in candidates:
            if not valuation.missing(mutant) and valuation.truth(mutant) is False:
                self._points.append(Exhibit("the point of a control", valuation))
                return "is false at an instance", valuation.latex()
        if at is None and self._concluded:
            facts = [*kept, *self.facts[len(self.hypotheses) :]]
            if prove(mutant, given=facts).outcome == "refuted":
                return "does not follow from the same facts", []
        raise EvidenceError(f"the control {mutant} of {self.id} was not rejected")

    def _constant_latex(self, constant: sp.Symbol) -> str:
        chosen = self._definitions.get(constant)
        return str(sp.latex(constant)) + ("" if chosen is None else f" = {sp.latex(chosen)}")


def _parameter(symbol: sp.Symbol) -> EvidenceError:
    return EvidenceError(
        f"{symbol} is a parameter of the statement, so a step that gives it a value is an assumption; "
        "if it stands for that value, say so in `where`"
    )


def _with_constants(statement: Relation, chosen: Valuation) -> Relation:
    return formulas.substitute(statement, chosen.exact) if chosen.exact else statement


def _meeting(valuation: Valuation, conditions: Sequence[Relation]) -> Valuation:
    valuation.require_domains()
    for condition in conditions:
        if not (answer := valuation.truth(condition, overlap=True)):
            raise EvidenceError(f"the hypothesis {condition} is {_failure(answer)} at {valuation.given}")
    return valuation


def _failure(answer: bool | None) -> str:
    return "undecided" if answer is None else "false"


def _shown(valuation: Valuation, relation: Relation, outcome: str) -> Step:
    values = r",\; ".join(valuation.latex()) or r"\text{the measured values}"
    latex = rf"{sp.latex(relation)} \quad\text{{{outcome} at}}\quad {values}"
    return Step("machine" if valuation.rigorous else "measured", outcome, None, latex)
