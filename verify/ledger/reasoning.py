"""The steps that speak of expectations, definitions, quantifiers and cases."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

import sympy as sp

from verify.ledger import formulas
from verify.ledger.argument import Argument
from verify.ledger.facts import Fact
from verify.ledger.formulas import Relation
from verify.ledger.own_axioms import Axiom
from verify.ledger.reruns import names_once
from verify.ledger.step import Step
from verify.ledger.values import EvidenceError
from verify.logic import kernel, library
from verify.logic.kernel import Term, Theorem, read
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, both, call, variable
from verify.logic.language import IllFormed, Random, RandomVector
from verify.logic.routine import by_routine
from verify.logic.statement import name_of
from verify.logic.tactics import densities, expectations, rewriting, sums
from verify.logic.tactics.forms import almost
from verify.logic.tactics.matching import digested
from verify.logic.tactics.prover import BRIEF, Prover
from verify.logic.tactics.steps import closed_over, part, parts
from verify.logic.writing import latex


class Reasoning(Argument):
    """Each step here writes its own conclusion, and has its hypotheses proved."""

    def routine(self, relation: Relation, why: str = "", using: Sequence[Any] | None = None) -> Step:
        """Prove a new fact by the routine ideas of `prove`, such as Markov or a Gaussian closed form."""
        goal, facts = self._statement(formulas.relation(relation)), self._theorems(using)
        with self._proving(facts, goal):
            self._proof.require_defined(goal, facts)
            with self._proof.prover(facts, [goal]) as prover:
                theorem = prover.attempt(goal, BRIEF) or by_routine(prover, goal)
        return self._add(Step("machine", why, relation, ""), theorem, using)

    def lift(
        self, relation: Relation, why: str = "", using: Sequence[Any] | None = None, alone: bool = False
    ) -> Step:
        """Prove a comparison at almost every outcome, and take the expectations of its two sides."""
        pointwise, facts = self._value(formulas.relation(relation)), self._theorems(using, alone)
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
        return self._against_density(densities.envelope, term, why, over, below, using)

    def floor(
        self,
        term: sp.Expr,
        why: str = "",
        over: Sequence[sp.Expr] | None = None,
        above: Any = None,
        using: Sequence[Any] | None = None,
    ) -> Step:
        """As `envelope`, from below. The density has to be `above` the function where the term is not 0."""
        return self._against_density(densities.floor, term, why, over, above, using)

    def _against_density(
        self, estimate: Any, term: sp.Expr, why: str, over: Any, bound: Any, using: Sequence[Any] | None
    ) -> Step:
        integrand, facts = self._value(term), self._theorems(using)
        forms = densities.coordinates(integrand) if over is None else list(map(self._value, over))
        sort = (REAL, REAL if len(forms) == 1 else (REAL, REAL))
        height = None if bound is None else self._function(Name("bound", sort), bound)
        with self._proving(facts), self._proof.prover(facts, [integrand, *filter(None, [height])]) as prover:
            theorem, integral = estimate(prover, integrand, forms, height)
        found = part(theorem, "compare").conclusion
        mean, value = (latex(self._abbreviated(side)) for side in found.args)
        sign, then = (r"\leq", "=") if found.data == "<=" else (r"\geq", "=" if integral.free else r"\geq")
        shown = rf"{mean} {sign} {latex(self._abbreviated(integral))} {then} {value}"
        return self._add(replace(self._concluding(theorem, why), latex=shown), theorem, using)

    def add_up(
        self,
        relation: Relation,
        over: tuple[sp.Symbol, Any, Any],
        why: str = "",
        using: Sequence[Any] | None = None,
    ) -> Step:
        """Prove a comparison for each index in the range `over`, as (k, first, last), and add it up."""
        each, facts = self._value(formulas.relation(relation)), self._theorems(using)
        index, low, high = map(self._value, over)
        if each.random and not self._proof.at_an_outcome:
            raise EvidenceError(f"{relation} is random, so add it up inside `with part.at_an_outcome():`")
        with self._proving(facts), self._proof.prover(facts, [each, low, high]) as prover:
            theorem = sums.added_up(prover, each, index, low, high)
        step = self._concluding(part(theorem, "compare"), why)
        shown = rf"{self._latex(relation)} \quad\Longrightarrow\quad {step.latex}"
        return self._add(replace(step, latex=shown), theorem, using)

    def rewrite(
        self, relation: Relation, by: Sequence[Any], why: str = "", using: Sequence[Any] | None = None
    ) -> Step:
        """Prove a relation with the right side of each equation in `by` put for its left, at any depth."""
        goal, facts = self._statement(formulas.relation(relation)), self._theorems(using)
        equations = [self._equation(each) for each in by]
        with self._proving(facts, goal):
            self._proof.require_defined(goal, [*facts, *equations])
            with self._proof.prover(facts, [goal]) as prover:
                theorem = rewriting.by_equations(prover, goal, equations)
        return self._add(Step("machine", why, relation, ""), theorem, [*by, *(using or ())])

    def _equation(self, source: Any) -> Theorem:
        found = (each for each in parts(self._fact(source).theorems[0]) if each.conclusion.data == "==")
        if (equation := next(found, None)) is None:
            raise EvidenceError(f"{source} is not an equation that holds outright: derive one from it first")
        return equation

    def apply(
        self,
        theorem: str | Axiom,
        at: Mapping[Any, Any] | None = None,
        why: str = "",
        using: Sequence[Any] | None = None,
        when: Relation | None = None,
    ) -> Step:
        """Prove the hypotheses of a textbook theorem at the values `at`, and take its conclusion."""
        if isinstance(theorem, Axiom):
            name = title = theorem.title
            implication = self._trust(
                theorem.statement.formula, "axiom", f"{title} ({theorem.source})", theorem.latex
            )
        else:
            name, title, implication = theorem, library.statement(theorem).title, library.theorem(theorem)
        values = self._values_for(name, implication.conclusion.free, at or {}, by_symbol=False)
        proof = self._instance(implication, values, using, when)
        step = self._concluding(proof, why, theorem=title, on_trust=isinstance(theorem, Axiom))
        return self._add(step, proof, using)

    def unfold(
        self, term: sp.Basic, why: str = "", along: Any = None, using: Sequence[Any] | None = None
    ) -> Step:
        """The fact that a defined term equals what it stands for, or that an iterate obeys its recursion.

        With `along`, the inner product of a vector with that one, taken inside its expectations and sums.
        """
        defined, facts = self._value(term), self._theorems(using)
        if along is None and defined.op not in ("defined", "iterate"):
            raise IllFormed(f"{term} is not a defined term, so there is nothing to unfold")
        with self._proving(facts), self._proof.prover(facts, [defined]) as prover:
            if along is not None:
                theorem = rewriting.along(prover, defined, self._value(along, VECTOR))
            elif defined.op == "iterate" or defined.data.body.op == "iterate":
                theorem = _by_count(prover, rewriting.recurrence(prover, defined))
            else:
                theorem = kernel.unfold(defined)
        return self._add(self._concluding(theorem, why or "By definition."), theorem, using)

    def specialise(self, source: Any, values: Any, why: str = "", using: Sequence[Any] | None = None) -> Step:
        """The universal fact `source` at these values, which are proved to meet its conditions."""
        facts, pending = self._theorems(using), list(values) if isinstance(values, list | tuple) else [values]
        found = (each for theorem in self._fact(source).theorems for each in digested(theorem))
        if (theorem := next((each for each in found if _is_general(each.conclusion)), None)) is None:
            raise EvidenceError(f"{source} is not a statement about all values")
        with self._proving(facts):
            while pending or theorem.conclusion.op == "implies":
                statement = theorem.conclusion
                if statement.op == "implies":
                    theorem = self._proof.instance(theorem, {}, facts, self._theorems())
                elif statement.op == "forall":
                    theorem = kernel.specialise(
                        theorem, self._fitted(statement.args[0].data, pending.pop(0), facts)
                    )
                else:
                    raise IllFormed(f"{source} does not begin with as many ForAll as there are values")
        return self._add(self._concluding(theorem, why), theorem, [source, *(using or ())])

    def generalise(self, symbols: Any, source: Step, why: str = "") -> Step:
        """The step `source`, for all values of symbols on which no hypothesis and no open case depends."""
        theorem = self._fact(source).theorems[0]
        with self._proving([]):
            for symbol in reversed(symbols if isinstance(symbols, list | tuple) else [symbols]):
                names = [name for name in theorem.conclusion.free if name.name == name_of(symbol)]
                if not names:
                    raise EvidenceError(f"{symbol} does not occur in the step")
                guards = kernel.assumed(names[0])
                theorem = kernel.generalise(
                    variable(names[0]), closed_over(guards, theorem) if guards else theorem
                )
        return self._add(self._concluding(theorem, why), theorem, [source])

    def _fitted(self, name: Name, value: Any, facts: Sequence[Theorem]) -> Term:
        term = self._function(name, value) if isinstance(name.sort, tuple) else self._value(value, name.sort)
        return self._proof.fitted(name, term, facts)

    @names_once
    def obtain(self, symbol: Any, source: Any, why: str = "") -> Step:
        """Give a new name to what the step or hypothesis `source` says to exist."""
        found = (each for theorem in self._fact(source).theorems for each in digested(theorem))
        existence = next((each for each in found if each.conclusion.op == "exists"), None)
        if existence is None:
            raise EvidenceError(f"{source} does not say that anything exists")
        bound = existence.conclusion.args[0].data
        name = _name_like(symbol, bound)
        taken = {
            *self._proof.fixed,
            *self._abbreviations,
            *(n for f in self._theorems() for n in f.conclusion.free),
        }
        if name.name in {each.name for each in taken}:
            raise EvidenceError(f"{symbol} has to be a new name")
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
        whole, facts = self._statement(formulas.relation(existence)), self._theorems(using)

        def shown(goal: Term, values: Sequence[Any]) -> Theorem:
            if not values:
                return self._shown(goal, facts)
            if goal.op == "and" and goal.args and goal is not whole:
                # What is asked of one variable stands before the quantifier of the next.
                return kernel.conjoin(*(shown(c, ()) for c in goal.args[:-1]), shown(goal.args[-1], values))
            if goal.op != "exists":
                raise IllFormed(f"{existence} does not begin with as many Exists as there are values")
            with self._proving(facts):
                example = self._fitted(goal.args[0].data, values[0], facts)
                body = call(goal.args[0], example)
            return kernel.exhibit(goal, example, shown(body, values[1:]))

        theorem = shown(whole, value if isinstance(value, list | tuple) else [value])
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

    def suppose(self, condition: Relation) -> AbstractContextManager[None]:
        """One case of a proof. After the block, each of its facts holds only if the condition does."""
        return self._scope([self._statement(formulas.relation(condition))])

    @contextmanager
    def _scope(self, conditions: list[Term], sure: Sequence[Theorem] | None = None) -> Iterator[None]:
        """A name made in the block ends with it, and so does each fact that mentions one."""
        first, names, outside = len(self._facts), set(self._proof.fixed), None
        try:
            with self._proof.supposing(*conditions, sure=sure) as outside:
                try:
                    yield
                finally:
                    names = self._proof.fixed - names
        finally:
            ended = {name.name for name in names}
            self._reserved = {each for each in self._reserved if name_of(each) not in ended}
            self._definitions = {k: v for k, v in self._definitions.items() if k.name not in ended}
            self._abbreviations = {k: v for k, v in self._abbreviations.items() if v.free.isdisjoint(names)}
            with self._proving([]):
                self._facts[first:] = [
                    self._outside(fact, theorem, conditions)
                    for fact in self._facts[first:]
                    if outside is not None and (theorem := outside(fact.theorems[0]))
                ]

    def _outside(self, fact: Fact, theorem: Theorem, conditions: list[Term]) -> Fact:
        condition = self._written(both(*conditions))
        relation = sp.Implies(condition, fact.relation, evaluate=False) if conditions else fact.relation
        general = self._proof.generalised(theorem) if self._in_language else None
        return replace(fact, relation=relation, theorems=(theorem, *filter(None, [general])))


def _is_general(statement: Term) -> bool:
    return statement.op == "forall" or (statement.op == "implies" and _is_general(statement.args[1]))


def _name_like(symbol: Any, bound: Name) -> Name:
    if not isinstance(bound.sort, tuple):
        return read(symbol).data
    return Name(name_of(symbol), bound.sort, isinstance(symbol, Random | RandomVector))


def _by_count(prover: Prover, cases: Theorem) -> Theorem:
    """The one case of a recursion that applies, if the facts show which."""
    for case in parts(cases):
        if met := prover.attempt(case.conclusion.args[0], 0):
            return kernel.detach(case, met)
    return cases
