"""The steps that speak of expectations, definitions, quantifiers and cases."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sympy as sp

from verify.ledger import formulas
from verify.ledger.argument import Argument
from verify.ledger.formulas import Relation
from verify.ledger.step import Step
from verify.ledger.values import EvidenceError
from verify.logic import kernel, library
from verify.logic.kernel import Term, read
from verify.logic.kernel.terms import INTEGER, REAL, Name, call
from verify.logic.language import IllFormed
from verify.logic.statement import name_of
from verify.logic.tactics import densities, expectations
from verify.logic.tactics.forms import almost
from verify.logic.tactics.matching import digested
from verify.logic.tactics.steps import part
from verify.logic.writing import latex


class Reasoning(Argument):
    """Each step here writes its own conclusion, and has its hypotheses proved."""

    def lift(self, relation: Relation, why: str = "", using: Sequence[Any] | None = None) -> Step:
        """Prove a comparison at almost every outcome, and take the expectations of its two sides."""
        pointwise, facts = self._value(formulas.relation(relation)), self._theorems(using)
        with self._proving(facts, almost(pointwise)), self._proof.prover(facts, [pointwise]) as prover:
            theorem = expectations.lift(prover, pointwise)
        step = self._concluding(theorem, why)
        shown = rf"{formulas.as_latex(relation)} \quad\Longrightarrow\quad {step.latex}"
        return self._add(replace(step, latex=shown), theorem, using)

    def envelope(
        self,
        term: sp.Expr,
        why: str = "",
        over: Sequence[sp.Expr] | None = None,
        below: Any = None,
        using: Sequence[Any] | None = None,
    ) -> Step:
        """Bound the mean of a nonnegative term by its exact integral against a bound on a density.

        `over` lists the one or two variables whose density it is, by default those in the term. `below` is a
        function of them that is proved to bound the density, by default the one that the hypotheses give.
        """
        integrand, facts = self._value(term), self._theorems(using)
        forms = densities.coordinates(integrand) if over is None else list(map(self._value, over))
        sort = (REAL, REAL if len(forms) == 1 else (REAL, REAL))
        ceiling = None if below is None else self._function(Name("below", sort), below)
        with self._proving(facts), self._proof.prover(facts, [integrand, *filter(None, [ceiling])]) as prover:
            theorem, integral = densities.envelope(prover, integrand, forms, ceiling)
        mean, value = (latex(self._abbreviated(side)) for side in part(theorem, "compare").conclusion.args)
        shown = rf"{mean} \leq {latex(self._abbreviated(integral))} = {value}"
        return self._add(replace(self._concluding(theorem, why), latex=shown), theorem, using)

    def apply(
        self,
        theorem: str,
        at: Mapping[Any, Any] | None = None,
        why: str = "",
        using: Sequence[Any] | None = None,
        when: Relation | None = None,
    ) -> Step:
        """Prove the hypotheses of a textbook theorem at the values `at`, and take its conclusion."""
        implication = library.theorem(theorem)
        values = self._values_for(theorem, implication.conclusion.free, at or {}, by_symbol=False)
        proof = self._instance(implication, values, using, when)
        return self._add(self._concluding(proof, why, theorem=library.statement(theorem).title), proof, using)

    def unfold(self, term: sp.Basic, why: str = "") -> Step:
        """The fact that a defined term equals what it stands for."""
        defined = self._value(term)
        if defined.op != "defined":
            raise IllFormed(f"{term} is not a defined term, so there is nothing to unfold")
        with self._proving([]):
            theorem = kernel.unfold(defined)
        return self._add(self._concluding(theorem, why or "By definition."), theorem)

    def obtain(self, symbol: Any, source: Any, why: str = "") -> Step:
        """Give a new name to what the step or hypothesis `source` says to exist."""
        found = (each for theorem in self._fact(source).theorems for each in digested(theorem))
        existence = next((each for each in found if each.conclusion.op == "exists"), None)
        if existence is None:
            raise EvidenceError(f"{source} does not say that anything exists")
        bound = existence.conclusion.args[0].data
        name = Name(name_of(symbol), bound.sort) if isinstance(bound.sort, tuple) else read(symbol).data
        taken = {
            *self._proof.fixed,
            *self._abbreviations,
            *(n for f in self._theorems() for n in f.conclusion.free),
        }
        if self._proof.cases or name.name in {each.name for each in taken}:
            raise EvidenceError(f"{symbol} has to be a new name, and obtained outside every case")
        facts = self._theorems()
        with self._proving(facts):
            theorem = self._proof.obtain(name, existence, facts)
        self._reserved.add(symbol)
        self._supports |= dict.fromkeys(existence.rests_on)
        return self._add(self._concluding(theorem, why), theorem, [source], premise=True)

    def exhibit(
        self, existence: Relation, value: Any, why: str = "", using: Sequence[Any] | None = None
    ) -> Step:
        """Prove an `Exists` by an example. For several variables, `value` is a list."""
        goals, facts = [self._statement(formulas.relation(existence))], self._theorems(using)
        values: list[Term] = []
        for each in value if isinstance(value, list | tuple) else [value]:
            if goals[-1].op != "exists":
                raise IllFormed(f"{existence} does not begin with as many Exists as there are values")
            (function,) = goals[-1].args
            is_function = isinstance(function.data.sort, tuple)
            example = (
                self._function(function.data, each) if is_function else self._value(each, function.data.sort)
            )
            with self._proving(facts):
                values.append(self._proof.fitted(function.data, example, facts))
                goals.append(call(function, values[-1]))
        theorem = self._shown(goals.pop(), facts)
        for goal, example in zip(goals[::-1], values[::-1], strict=True):
            theorem = kernel.exhibit(goal, example, theorem)
        return self._add(Step("machine", why, existence, ""), theorem, using)

    def induct(
        self,
        index: sp.Symbol,
        relation: Relation,
        start: Any = 0,
        why: str = "",
        using: Sequence[Any] | None = None,
    ) -> Step:
        """Prove a relation for each integer `index` from `start` on. The kernel poses the base and step."""
        variable, first = read(index), self._value(start)
        if variable.op != "var" or variable.random or (variable.sort, first.sort) != (INTEGER, INTEGER):
            raise IllFormed(
                f"induction needs an integer symbol and an integer start, not {index} and {start}"
            )
        claim, facts = self._statement(formulas.relation(relation)), self._theorems(using)
        with self._proving(facts):
            theorem = self._proof.induction(variable.data, claim, first, facts)
        return self._add(self._concluding(theorem, why or "By induction."), theorem, using)

    @contextmanager
    def suppose(self, condition: Relation) -> Iterator[None]:
        """One case of a proof. After the block, each of its facts holds only if the condition does."""
        case, first = self._statement(formulas.relation(condition)), len(self._facts)
        try:
            with self._proof.supposing(case):
                yield
        finally:
            self._facts[first:] = [
                replace(
                    fact,
                    relation=sp.Implies(condition, fact.relation, evaluate=False),
                    theorems=tuple(self._proof.outside(case, theorem) for theorem in fact.theorems),
                )
                for fact in self._facts[first:]
            ]
