"""One case of a statement, with the evidence from which its verdict and local grade are computed."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from typing import Any

import sympy as sp

from verify.engine.proving import Decision, prove
from verify.ledger import assumptions, formulas
from verify.ledger.argument import Argument
from verify.ledger.attacks import counterexample, require_unrefuted
from verify.ledger.claimed import Claimed
from verify.ledger.consistency import Exhibit, require_consistent
from verify.ledger.disproof import Disproof
from verify.ledger.formulas import Relation
from verify.ledger.links import not_proved
from verify.ledger.modelled import Example
from verify.ledger.rating import rating
from verify.ledger.record import Record, weakest
from verify.ledger.stating import data_of, domains_of
from verify.ledger.step import Step
from verify.ledger.trust import distinct
from verify.ledger.values import EvidenceError, Valuation, Values
from verify.ledger.witness import ModelWitness, Witness
from verify.logic import deciding
from verify.logic.bracketing import Bracket, bracket
from verify.logic.kernel import Term, Theorem, read
from verify.logic.language.objects import Unsupported, uses_language
from verify.logic.models import find_model
from verify.logic.statement import Statement
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.prover import BRIEF
from verify.logic.writing import text, written


class OutsideHypotheses(ValueError):
    """Parameters at which a statement says nothing."""


class Part(Claimed):
    """Hypotheses and a conclusion, with a proof or a witness, instances and controls. Made by a `Claim`.

    The keywords are `conclusion`, `hypotheses`, `constants`, `setting` and `where`.
    """

    def __init__(self, id: str, role: str, **statement: Any) -> None:
        super().__init__(id, role, **statement)
        self._missing: str | None = None
        self._instances: list[tuple[str, Valuation | Example, bool]] = []
        self._attained: list[tuple[str, Valuation | Example]] = []
        self._witnesses: list[Witness | Disproof] = []
        self._points: list[Exhibit] = []
        self._controls: list[dict[str, Any]] = []
        self._faults: list[dict[str, Any]] = []
        self._ratings: dict[str, Record] = {}

    @property
    def on_trust(self) -> list[Record]:
        """What no machine has checked, here or in the parts that it uses. Each item names its `part`."""
        items = [item | {"part": self.id} for argument in self._arguments for item in argument.own_trust()]
        for other, stated in (link for argument in self._arguments for link in argument._links):
            unproved = isinstance(other, Part) and not (other._is_proved and other.stated() == stated)
            items += other.on_trust + [not_proved(other.id)] * unproved
        return distinct(items)

    def attack(self, at: Values | None = None, seconds: float | None = None) -> Decision:
        """Search for a counterexample. If it is "refuted", its `witness` serves as the `values` of one.

        A universal constant that no proof has chosen needs a value in `at`, and only that value is tried.
        """
        return deciding.refute(self._searchable(at or {}), seconds)

    def best_constant(self, constant: sp.Symbol, seconds: float | None = None) -> Bracket:
        """Bracket the best positive value of a symbol, between a counterexample and a proof."""
        checked = self._is_proved and not self.on_trust and constant in self.chosen_constants()
        proved = written(self._constant_values()[read(constant).data]) if checked else None
        statement = self._searchable({}, constant)
        return bracket(statement, constant, seconds, self.sufficiently.get(constant), proved)

    def _searchable(self, at: Values, free: sp.Symbol | None = None) -> Statement:
        """The statement, with a value for each universal constant but one."""
        if self.has_words:
            raise EvidenceError(f"{self.id} is partly in words, which no search can read")
        if others := [key for key in at if key not in self.constants]:
            raise ValueError(f"`at` gives values to universal constants, and {others[0]} is not one")
        values = self._constant_values() | {read(key).data: read(value) for key, value in at.items()}
        for constant in self.constants:
            if constant == free:
                values.pop(read(constant).data, None)
            elif read(constant).data not in values:
                raise EvidenceError(
                    f"{constant} is a universal constant, and one model refutes only one value of it: "
                    "choose it with `define`, or give `attack` a value in `at`"
                )
        return self.statement.at(values)

    def _is_open_to_attack(self, *terms: Term) -> bool:
        """Outside the language, a symbol may stand for something that only the prose explains."""
        unchosen = {read(each).data for each in self.constants} - self._constant_values().keys()
        return self._in_language and not self.has_words and all(unchosen.isdisjoint(t.free) for t in terms)

    def _asserted(self, step: Step, why: str) -> Theorem:
        """A step on trust is attacked, under the hypotheses, the definitions and the open cases."""
        if step.relation is not None and self._is_open_to_attack() and not self._proof.at_an_outcome:
            # The other facts follow from these, and would only slow the search.
            own = set(self.statement.names)
            facts = [(fact, each.conclusion) for fact in self._facts for each in fact.theorems[:1]]
            premises = [term for fact, term in facts if fact.is_premise or not term.free <= own]
            given = [*self.statement.given, *premises, *self._proof.cases]
            with suppress(Unsupported):
                if self._is_open_to_attack(goal := self._statement(step.relation), *given):
                    require_unrefuted(f"the step on trust {step.relation}", given, goal)
        return super()._asserted(step, why)

    def _attack_briefly(self) -> None:
        """A part that the kernel has proved in full needs no attack, and nor does one with a witness."""
        if self._witnesses or not self._in_language or (self._is_proved and not self.on_trust):
            return
        given, conclusion = self.stated()
        if not self._is_open_to_attack(conclusion, *given):
            return
        if not self._missing:
            require_unrefuted(f"{self.id} has no witness, but it", given, conclusion)
        elif (found := counterexample(given, conclusion)) is not None:
            warnings.warn(f"{self.id} is left open, but it is {found}", stacklevel=2)

    def instance(self, label: str, values: Values) -> Step:
        """Evaluate the statement end to end at concrete values, and test the facts there."""
        valuation = self._admissible(values)
        rigorous = valuation.rigorous and valuation.truth(self.conclusion) is True
        if isinstance(valuation, Example):
            valuation.require([self.statement.conclusion], f"{label}:", overlap=True)
        elif not rigorous and not (answer := valuation.truth(self.conclusion, overlap=True)):
            raise EvidenceError(f"{label}: {self.conclusion} is {_failure(answer)} at {valuation.given}")
        self._test_facts(label, valuation)
        self._reruns.put(self._instances, (label, valuation, rigorous), "instance", label, *valuation.latex())
        return _outcome(valuation, self.conclusion, "holds")

    def attainable(self, label: str, values: Values) -> Step:
        """Show that the hypotheses can be met, for a proved part whose conclusion no model can evaluate."""
        valuation = self._admissible(values)
        attained = (f"{label} (the hypotheses only)", valuation)
        self._reruns.put(self._attained, attained, "attained", label, *valuation.latex())
        shown = r"\text{The hypotheses hold at}\quad " + r",\; ".join(valuation.latex())
        return Step("machine", label, None, shown, in_language=True)

    def control(
        self,
        why: str,
        conclusion: Relation | None = None,
        *,
        drop: Relation | None = None,
        at: Values | None = None,
        using: Sequence[Any] | None = None,
    ) -> Step:
        """Show that the evidence rejects a mutation of this part."""
        if conclusion is None and drop is None:
            raise ValueError("a control needs a changed `conclusion`, or a hypothesis to `drop`")
        if drop is not None and drop not in self.hypotheses:
            raise ValueError(f"{drop} is not a hypothesis of {self.id}")
        mutant = self.conclusion if conclusion is None else formulas.relation(conclusion)
        if self.conclusion.free_symbols and not mutant.free_symbols & self.conclusion.free_symbols:
            raise ValueError(f"{mutant} shares no symbol with the conclusion, so it is no mutation of it")
        if self._witnesses:
            self._witnesses[-1].establish(mutant, using)
            how, values = "is not refuted by the witness", list[str]()
        elif using is not None:
            how, values = self._not_implied(mutant, drop, using), []
        else:
            how, values = self._reject(mutant, drop, at)
        latex = formulas.as_latex(mutant)
        latex += "" if drop is None else rf" \quad\text{{without}}\quad {formulas.as_latex(drop)}"
        control = {"why": why, "latex": latex, "how": how, "values": values}
        self._reruns.put(self._controls, control, "control", why, latex)
        shown = rf"\text{{Control: }} {latex} \quad\text{{{how}}}"
        return Step("machine", why, None, shown, in_language=self._in_language)

    def witness(
        self,
        why: str,
        *,
        values: Values,
        meets: Sequence[str] = (),
        given: Sequence[Relation] = (),
        model: Values | str | None = None,
    ) -> Any:
        """Start a refutation, which its `refute` completes. With a `model` of `given`, it is a proof."""
        witness: Witness | Disproof
        if model is None:
            witness = (ModelWitness if self._in_language else Witness)(self, why, values, meets, given)
        else:
            witness = Disproof(self, why, values, given, model)
        # A rerun cell replaces its earlier attempt.
        self._witnesses = [earlier for earlier in self._witnesses if earlier.complete]
        self._reruns.put(self._witnesses, witness, "witness", why)
        return witness

    def faulty_step(
        self, relation: Relation, why: str, page: int | str, *, at: Values, given: Sequence[Relation] = ()
    ) -> Step:
        """Show that a step of the printed proof fails at values that meet `given`."""
        relation, given = formulas.relation(relation), formulas.relations(given)
        valuation: Valuation | Example
        if any(map(uses_language, [relation, *given])):
            valuation = Example(at)
            valuation.require(Statement.of(given, relation).given, "the hypothesis", overlap=True)
        else:
            valuation = _meeting(Valuation(at), given)
        if valuation.truth(relation) is not False:
            raise EvidenceError(f"the step {relation} is not shown to fail at {at}")
        latex = formulas.implication(given, relation)
        self._points.append(Exhibit("the point of a faulty step", valuation))
        fault = {"why": why, "page": page, "latex": latex, "values": valuation.latex()}
        self._reruns.put(self._faults, fault, "fault", why, latex)
        return _outcome(valuation, relation, "fails")

    def fault(self, severity: str, cause: str, summary: str) -> None:
        """Rate this part's refutation, or its faulty steps. Faults with one `cause` are one finding."""
        rated = rating(severity, cause, summary)
        self._ratings[rated["cause"]] = rated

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
        if self._in_language:
            example = Example(exact, self._definitions)
            for each in self.statement.given:
                if not example.missing(each) and example.truth(each) is False:
                    raise OutsideHypotheses(
                        f"{self.id} assumes {text(each)}, so it says nothing at these values."
                    )
            return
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

    def exhibits(self) -> list[Exhibit]:
        """The counterexamples that the card shows: to a mutation, to a printed step, or to this part."""
        return self._points + [w.exhibit() for w in self._witnesses if w.complete and isinstance(w, Witness)]

    def record(self) -> dict[str, Any]:
        self._attack_briefly()
        verdict, grade = self._judge()
        require_consistent([self], [{"verdict": verdict}])
        arguments, read_ = self._arguments, self._read
        own = distinct(item | {"part": self.id} for argument in arguments for item in argument.own_trust())
        recalls = [entry for argument in arguments for entry in argument.recalls()]
        return data_of(read_, self.stated() if read_ else None) | {
            "on_trust": [{key: item[key] for key in ("kind", "why", "latex")} for item in own],
            "recalls": [entry for index, entry in enumerate(recalls) if entry not in recalls[:index]],
            "axioms": sorted(set().union(*(argument.rests_on("axiom") for argument in arguments))),
            "oracles": sorted(set().union(*(argument.rests_on("oracle") for argument in arguments))),
            "id": self.id,
            "role": self.role,
            "verdict": verdict,
            "grade": grade,
            "setting": self.setting,
            "where": [[sp.latex(key), text] for key, text in self.where.items() if key in self.symbols],
            "domains": (domains_of(read_) if read_ and self._in_language else []) + self._domains,
            "constants": [self._constant_latex(constant) for constant in self.constants],
            "hypotheses": [formulas.as_latex(hypothesis) for hypothesis in self.hypotheses],
            "conclusion": formulas.as_latex(self.conclusion),
            "sympy": self.recalled().sympy_source(),
            "uses": sorted({used for argument in arguments for step in argument.steps for used in step.uses}),
            "restatements": [list(item) for argument in arguments for item in argument.restatements.items()],
            "steps": [step.record() for step in self.steps],
            "instances": [
                {"label": label, "rigorous": rigorous, "values": valuation.latex()}
                for label, valuation, rigorous in [*self._instances, *((*a, True) for a in self._attained)]
            ],
            "witnesses": [witness.record() for witness in self._witnesses],
            "controls": deepcopy(self._controls),
            "faults": deepcopy(self._faults),
            "missing": self._missing,
            **({"ratings": deepcopy(list(self._ratings.values()))} if self._ratings else {}),
        }

    @property
    def _arguments(self) -> list[Argument]:
        return [*self._witnesses, *([self] if self._theorem or not self._witnesses else [])]

    def _judge(self) -> tuple[str, str | None]:
        if sum([self._is_proved, bool(self._witnesses), bool(self._missing)]) > 1:
            raise EvidenceError(f"{self.id} can be only one of proved, refuted and open")
        if self._ratings and not (self._witnesses or self._faults):
            raise EvidenceError(f"{self.id} has a rated fault, but no witness or faulty step that shows one")
        for label, valuation, _ in self._instances:
            self._test_facts(label, valuation)
        rigorous = all(rigorous for *_, rigorous in self._instances)
        sampled = ("certified" if rigorous else "tested") if self._instances else None
        if self._missing:
            return "open", sampled
        if not all(witness.complete for witness in self._witnesses):
            raise EvidenceError(f"{self.id} has a witness whose refute() has not succeeded")
        if not (self._witnesses or self._instances or (self._attained and self._is_proved)):
            raise EvidenceError(f"{self.id} needs an instance or a witness, or has to be left open")
        if not self._controls:
            raise EvidenceError(f"{self.id} has no control, so nothing shows that its check can fail")
        if self._witnesses:
            return "false-as-printed", weakest(witness.grade for witness in self._witnesses)
        return "holds-after-repair" if self._faults else "holds", "proved" if self._is_proved else sampled

    def _admissible(self, values: Values, drop: Relation | None = None) -> Valuation | Example:
        """The values, once they are seen to meet every hypothesis but `drop`."""
        chosen = [
            sp.Eq(*each, evaluate=False) for each in self.chosen_constants().items() if each[0] in values
        ]
        kept = [hypothesis for hypothesis in self.hypotheses if hypothesis != drop]
        if not self._in_language:
            return _meeting(Valuation(values, self._definitions), chosen + kept)
        example = Example(values, self._definitions, shared=True)
        given = Statement.of(chosen + kept, self.conclusion).given
        example.require(given, "the hypothesis", overlap=True)
        return example

    def _test_facts(self, label: str, valuation: Valuation | Example) -> None:
        """Where nothing is on trust this is a second route, which checks the kernel."""
        if isinstance(valuation, Example):
            complete: Valuation | Example = valuation
            if self._definitions.keys() - valuation.model.values.keys():
                complete = Example(valuation.given, self._definitions, shared=True)
            # A fact with a symbol of its own is about all of that symbol's values, and not the instance's.
            own = {*self.statement.names, *(read(symbol).data for symbol in self._definitions)}
            facts = [(f.relation, f.theorems[0].conclusion) for f in self._facts if f.step]
            facts = [(relation, term) for relation, term in facts if term.free <= own and not term.random]
        else:
            complete = Valuation(valuation.given, self._definitions)
            facts = [
                (f.relation, f.relation) for f in self._facts if f.step and not uses_language(f.relation)
            ]
        for relation, fact in facts:
            if not complete.missing(fact) and complete.refutes(fact):
                raise EvidenceError(f"{label}: the fact {relation} is false at {valuation.given}")

    def _not_implied(self, mutant: Relation, drop: Relation | None, using: Sequence[Any]) -> str:
        """The solver has to find values of the terms that meet the facts and violate the mutant."""
        facts = [t for f in self._chosen(using) if f.step or f.relation != drop for t in f.theorems]
        goal = self._statement(mutant)
        with self._proof.prover(facts, [goal]) as prover:
            prover.effort = min(prover.effort, BRIEF)
            try:
                prover.prove(goal)
            except Unproved as failure:
                if failure.refusal and failure.refusal.decision.outcome == "refuted":
                    return "does not follow from the same facts"
        raise EvidenceError(f"the control {mutant} of {self.id} was not rejected by those facts")

    def _reject(self, mutant: Relation, drop: Relation | None, at: Values | None) -> tuple[str, list[str]]:
        candidates = [self._admissible(at, drop)] if at is not None else [each[1] for each in self._instances]
        for valuation in candidates:
            if not valuation.missing(mutant) and valuation.truth(mutant) is False:
                self._points.append(Exhibit("the point of a control", valuation))
                return "is false at an instance", valuation.latex()
        if at is None and self._in_language:
            kept = [hypothesis for hypothesis in self.hypotheses if hypothesis != drop]
            mutated = Statement.of(kept, mutant).at(self._constant_values())
            if model := find_model(mutated.given, mutated.conclusion):
                return self._reject(mutant, drop, model.values)
        elif at is None and self._theorem:
            facts = [fact.relation for fact in self._facts if fact.step or fact.relation != drop]
            if prove(mutant, given=facts).outcome == "refuted":
                return "does not follow from the same facts", []
        raise EvidenceError(
            f"the control {mutant} of {self.id} was not rejected: give `at` a case that it fails in"
        )


def _meeting(valuation: Valuation, conditions: Sequence[Relation]) -> Valuation:
    valuation.require_domains()
    for condition in conditions:
        if not (answer := valuation.truth(condition, overlap=True)):
            raise EvidenceError(f"the hypothesis {condition} is {_failure(answer)} at {valuation.given}")
    return valuation


def _failure(answer: bool | None) -> str:
    return "undecided" if answer is None else "false"


def _outcome(valuation: Valuation | Example, relation: Relation, outcome: str) -> Step:
    values = valuation.latex() + (valuation.sides(relation) if isinstance(valuation, Example) else [])
    listed = r",\; ".join(values) or r"\text{the measured values}"
    where = rf" at}}\quad {listed}" if values or isinstance(valuation, Valuation) else "}"
    latex = rf"{formulas.as_latex(relation)} \quad\text{{{outcome}{where}"
    kind: Any = "machine" if valuation.rigorous else "measured"
    return Step(kind, outcome, None, latex, in_language=isinstance(valuation, Example))
