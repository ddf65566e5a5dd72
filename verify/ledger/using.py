"""Using another part: its values, its hypotheses, and the link that the ledger checks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from verify.ledger import formulas
from verify.ledger.deriving import Deriving
from verify.ledger.formulas import Relation
from verify.ledger.links import Recalled, Stored, Usable
from verify.ledger.readonly import ReadOnly
from verify.ledger.record import Record, statement_digest
from verify.ledger.step import Step
from verify.ledger.values import EvidenceError
from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, read
from verify.logic.kernel.terms import TRUE, Name, both, implies, variable
from verify.logic.language.objects import is_plain_sympy
from verify.logic.proof import Proof
from verify.logic.statement import Statement, by_name
from verify.logic.storing import stored
from verify.logic.tactics.forms import free_in, in_order
from verify.logic.writing import latex


class Using(Deriving):
    """Keeps each part that it used, with the statement that it took."""

    restatements = ReadOnly[dict[str, str]]()

    def __init__(self, proof: Proof, reserved: Sequence[sp.Symbol], in_language: bool = False) -> None:
        super().__init__(proof, reserved, in_language)
        self._restatements: dict[str, str] = {}
        self._links: list[tuple[Usable, tuple[list[Term], Term]]] = []

    def use(
        self,
        other: Any,
        at: Mapping[Any, Any] | None = None,
        why: str = "",
        using: Sequence[Any] | None = None,
        when: Relation | None = None,
    ) -> Step:
        """Prove the hypotheses of another part under the substitution `at`, and take its conclusion.

        `other` is a part of this notebook, or comes from `recall`. With `when`, both are conditional on it,
        as in one case of a proof by cases.
        """
        if not isinstance(other, Stored) and not hasattr(other, "recalled"):
            raise TypeError(f"expected a part, or recall(id), not {other!r}")
        restated = None if isinstance(other, Stored) else other.recalled()
        if restated and not all(map(is_plain_sympy, [*restated.hypotheses, restated.conclusion])):
            if isinstance(other, Recalled):
                raise TypeError(f"a statement in the language is not restated: write recall({other.id!r})")
            restated = None
        given, conclusion = _stated(other)
        by_symbol = restated is not None and not self._in_language
        values = self._values_for(other.id, free_in([*given, conclusion]), at or {}, by_symbol)
        self._require_no_circle(other)
        link = kernel.recalled(other.id, implies(both(*given), conclusion))
        theorem = self._instance(link, values, using, when)
        if restated is not None:
            source = restated.sympy_source()
            if self._restatements.setdefault(other.id, source) != source:
                raise EvidenceError(f"{other.id} has been restated in two different ways")
        if by_symbol:
            exact = {symbol: sp.sympify(value, strict=True) for symbol, value in (at or {}).items()}
            relation = formulas.substitute(restated.conclusion, exact)  # type: ignore[union-attr]
            relation = relation if when is None else sp.Implies(when, relation, evaluate=False)
            step = Step("machine", why, relation, "", uses=(other.id,))
        else:
            step = self._concluding(theorem, why, uses=(other.id,))
        doubt = self._link(other, (given, conclusion), why, step.latex or formulas.as_latex(step.relation))
        return self._add(replace(step, on_trust=doubt), theorem, using)

    def recalls(self) -> list[Record]:
        """The parts that it uses by id, each with a hash of the statement that it took."""
        found = [
            {
                "id": other.id,
                "digest": statement_digest(stored(*stated)),
                "companion": getattr(other, "companion", None),
            }
            for other, stated in self._links
        ]
        return [entry for index, entry in enumerate(found) if entry not in found[:index]]

    def _link(self, other: Any, stated: tuple[list[Term], Term], why: str, shown: str) -> bool:
        """Whether the link itself is on trust."""
        if isinstance(other, Recalled):
            self._trust(TRUE, "restated", f"{other.id} is restated by hand. {why}".strip(), shown)
            return True
        self._links.append((other, stated))
        # Words restrict a part only if its proof leans on them.
        if doubt := other.has_words and bool(other.on_trust or not getattr(other, "theorem", True)):
            self._trust(TRUE, "setting", f"That the words of {other.id} are met. {why}".strip(), shown)
        return doubt

    def _require_no_circle(self, other: Any) -> None:
        pending, seen = [other], set()
        while pending:
            if (used := pending.pop()).id == getattr(self, "id", None):
                raise EvidenceError(f"{other.id} rests on {used.id}, so that cannot use it")
            if id(used) not in seen:
                seen.add(id(used))
                pending += [further for further, _ in getattr(used, "_links", ())]

    def _values_for(
        self, owner: str, names: frozenset[Name], at: Mapping[Any, Any], by_symbol: bool
    ) -> dict[Name, Term]:
        """What is not in `at` stands for the object of the same name here, or in released form for itself."""
        if by_symbol:
            given = {
                read(key).data if isinstance(key, sp.Symbol) else key: value for key, value in at.items()
            }
            strays = [key for key, name in zip(at, given, strict=True) if name not in names]
            here = {
                name: self._value(kernel_symbol)
                for kernel_symbol in self._substitution
                if (name := read(kernel_symbol).data) in names
            }
        else:
            named = by_name(at)
            given = {name: named[name.name] for name in names if name.name in named}
            strays = [key for key in at if not by_name({key: at[key]}).keys() & {name.name for name in names}]
            scope = {
                name.name: self._abbreviations.get(name) or variable(name)
                for name in (*self._proof.fixed, *self._abbreviations)
            }
            scope |= {symbol.name: self._value(symbol) for symbol in self._substitution}
            here = {name: scope[name.name] for name in names if name.name in scope}
        if strays:
            raise ValueError(
                f"{owner} has no symbol {strays[0]}; it has {[name.name for name in in_order(names)]}"
            )
        for name, value in given.items():
            if isinstance(name.sort, tuple):
                here[name] = self._function(name, value)
            else:
                here[name] = self._value(sp.sympify(value, strict=True), name.sort)
        return here

    def _instance(
        self,
        implication: Theorem,
        values: dict[Name, Term],
        using: Sequence[Any] | None,
        when: Relation | None,
    ) -> Theorem:
        facts = self._theorems(using)
        case = None if when is None else self._statement(formulas.relation(when))
        with self._proof.supposing(*filter(None, [case])), self._proving(facts):
            theorem = self._proof.instance(implication, values, facts, self._theorems())
        return kernel.discharge(case, theorem) if case else theorem

    def _concluding(self, theorem: Theorem, /, why: str, **links: Any) -> Step:
        """A step whose relation the kernel wrote. That expectations exist goes without saying."""
        shown = self._abbreviated(_without_existence(theorem.conclusion))
        return Step("machine", why, self._written(shown), latex(shown), **links)


def _stated(other: Any) -> tuple[list[Term], Term]:
    if not isinstance(other, Recalled):
        return other.stated()
    statement = Statement.of(other.hypotheses, other.conclusion)
    return statement.given, statement.conclusion


def _without_existence(statement: Term) -> Term:
    if statement.op == "implies":
        return implies(statement.args[0], _without_existence(statement.args[1]))
    kept = [each for each in statement.args if each.op not in ("integrable", "converges")]
    return both(*kept) if statement.op == "and" and kept else statement
