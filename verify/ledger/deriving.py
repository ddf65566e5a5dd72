"""The steps that add a fact by themselves: deriving, defining, and asserting on trust."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from verify.ledger import assumptions, formulas
from verify.ledger.facts import Facts, Only
from verify.ledger.formulas import Relation
from verify.ledger.reruns import names_once
from verify.ledger.step import Step
from verify.ledger.targets import Targets
from verify.ledger.theorems import THEOREMS
from verify.ledger.values import EvidenceError
from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, read
from verify.logic.kernel.terms import TRUE, VECTOR, Name, fits, substitute, variable
from verify.logic.language import IllFormed, WithSlope
from verify.logic.language.objects import Unsupported, as_lambda, function_and_slope
from verify.logic.proof import Proof
from verify.logic.tactics.weighted_sums import gap, weighted_sum


class Deriving(Facts):
    """`reserved` are the symbols that no step may define."""

    def __init__(self, proof: Proof, reserved: Sequence[sp.Symbol], in_language: bool = False) -> None:
        super().__init__(proof, in_language)
        self._reserved = set(reserved)
        self._definitions: dict[sp.Symbol, sp.Expr] = {}
        self._targets = Targets()

    def check(self, relation: Relation, why: str = "", given: Sequence[Relation] = ()) -> Step:
        """Prove a free-standing relation. It becomes a fact only if it needs no `given`."""
        relation, given = formulas.relation(relation), formulas.relations(given)
        goal, *assumed = (
            self._statement(each) if self._in_language else kernel.read_statement(each)
            for each in (relation, *given)
        )
        theorem = self._shown(goal, list(map(kernel.assume, assumed)))
        step = Step("machine", why, relation, formulas.implication(given, relation))
        if given:
            return self._record_step(step, theorem=theorem)
        values = {read(symbol).data: self._value(symbol) for symbol in self._substitution}
        return self._add(step, self._at_own_values(theorem, values))

    def derive(
        self, relation: Relation, why: str = "", using: Sequence[Any] | None = None, alone: bool = False
    ) -> Step:
        """Prove a new fact from the facts, or from those in `using` and, unless `alone`, the premises."""
        theorem = self._entail(formulas.relation(relation), using, alone)
        return self._add(Step("machine", why, relation, ""), theorem, using)

    def combine(self, relation: Relation, why: str, *terms: Any, using: Sequence[Any] = ()) -> Step:
        """Prove a comparison by adding up facts. A term is a fact, or a tuple of factors.

        The weights, and what is left of the comparison, are proved nonnegative from `using` alone.
        """
        goal, signs = formulas.relation(relation), self._theorems(using, alone=True)
        rest, products, premises = gap(goal), [], list(using)
        for term in terms:
            factors, value = [], sp.S.One
            for factor in term if isinstance(term, tuple) else [term]:
                is_fact = isinstance(factor, Step | sp.Rel)
                size = gap(self._fact(factor).relation) if is_fact else sp.sympify(factor, strict=True)
                premises += [factor] * is_fact
                factors.append(self._nonnegative(size, self._theorems([factor], True) if is_fact else signs))
                value *= size
            products.append(factors)
            rest -= value
        products.append([self._nonnegative(sp.expand(rest), signs)])
        statement = self._statement(goal)
        with self._proving(signs, statement):
            self._proof.require_defined(statement, self._theorems(premises, alone=True))
        theorem = self._at_once(statement, [weighted_sum(products), *signs])
        return self._add(Step("machine", why, relation, ""), theorem, Only(*premises))

    def _nonnegative(self, term: sp.Expr, facts: Sequence[Theorem]) -> Theorem:
        goal = self._statement(sp.Ge(term, 0, evaluate=False))
        return kernel.arithmetic(goal) if term.is_Rational and term >= 0 else self._at_once(goal, facts)

    def _at_once(self, goal: Term, facts: Sequence[Theorem]) -> Theorem:
        with self._proving(facts, goal), self._proof.prover(facts, [goal]) as prover:
            return prover.known(goal) or prover.prove(goal)

    def cite(self, theorem: str, relation: Relation, why: str) -> Step:
        """A fact on trust, by one application of a textbook theorem."""
        if theorem not in THEOREMS:
            raise ValueError(f"{theorem!r} may not be cited; the list is {', '.join(THEOREMS)}")
        if not why.strip():
            raise ValueError("a citation has to say to what the theorem is applied")
        step = Step(
            "cited", why, formulas.relation(relation), formulas.as_latex(relation), theorem, on_trust=True
        )
        return self._add(step, self._asserted(step, f"{THEOREMS[theorem].name}. {why}"))

    def argue(self, why: str, relation: Relation | None = None, uses: Sequence[Any] = ()) -> Step:
        """An argument in words, which rules out the grade `proved`."""
        ids = tuple(used if isinstance(used, str) else used.id for used in uses)
        shown = "" if relation is None else formulas.as_latex(formulas.relation(relation))
        step = Step("prose", why, relation, shown, uses=ids, on_trust=True)
        theorem = self._asserted(step, why)
        return self._record_step(step) if relation is None else self._add(step, theorem)

    @names_once
    def define(self, symbol: Any, value: Any, why: str = "") -> Step:
        """Name a number, a vector, a random term, a function or a sequence by a new symbol."""
        if isinstance(symbol, WithSlope):
            pairs = zip(function_and_slope(symbol), function_and_slope(value), strict=True)
            steps = [self.define(name, as_lambda(function), why) for name, function in pairs]
            return replace(steps[0], latex=r",\quad ".join(step.latex for step in steps))
        if isinstance(value, sp.Lambda):
            return self._define_function(symbol, value, why)
        value = sp.sympify(value, strict=True)
        self._admit_definition(symbol, value)
        name = read(symbol).data
        term = self._value(value, name.sort)
        if term.random and not name.random:
            raise IllFormed(
                f"{value} is random, so only a Random or a RandomVector can name it, and not {symbol}"
            )
        if (term.sort == VECTOR) != (name.sort == VECTOR):
            raise IllFormed(f"of {symbol} and {value}, one is a vector and the other a number")
        shown = f"{formulas.as_latex(symbol)} := {formulas.as_latex(value)}"
        step = Step("machine", why, sp.Eq(symbol, value, evaluate=False), shown)
        if name.random or name.sort == VECTOR:
            return self._add(step, self._abbreviate(name, term), premise=True)
        theorem = self._defined(symbol, term)
        self._targets.assign(symbol, value)
        self._definitions[symbol] = value
        return self._add(step, theorem, premise=True)

    def _define_function(self, symbol: Any, value: sp.Lambda, why: str) -> Step:
        indexed = all(each.is_integer for each in value.variables) and hasattr(symbol, "__getitem__")
        head = term = read(entry := symbol[value.variables] if indexed else symbol(*value.variables))
        while head.op == "apply":
            head = head.args[0]
        function = self._function(head.data, value)
        if head.data in self._proof.fixed | self._abbreviations.keys() or head.data in function.free:
            raise EvidenceError(f"{symbol} is already in use, so defining it would be an assumption")
        if function.random and not term.random:
            raise IllFormed(f"{value} is random, so only a Random or a RandomVector can name it")
        shown = f"{formulas.as_latex(entry)} := {formulas.as_latex(value.expr)}"
        step = Step("machine", why, sp.Eq(entry, value.expr, evaluate=False), shown)
        return self._add(step, self._abbreviate(head.data, function), premise=True)

    def _at_own_values(self, theorem: Theorem, values: dict[Name, Term]) -> Theorem:
        """A witness's values, put into what holds for all values."""
        usable = {name: value for name, value in values.items() if fits(value.sort, name.sort)}
        return kernel.instantiate(theorem, usable) if usable else theorem

    def _asserted(self, step: Step, why: str) -> Theorem:
        try:
            statement = TRUE if step.relation is None else self._statement(step.relation)
        except Unsupported:
            statement = TRUE  # No later step could have read it either.
        return self._trust(statement, step.kind, why, step.latex)

    def _abbreviate(self, name: Name, value: Term) -> Theorem:
        facts = self._theorems()
        with self._proving(facts):
            self._proof.require_defined(value, facts)
            met = [
                self._proof.side_condition(substitute(each, {name: value}), facts)
                for each in kernel.assumed(name)
            ]
        self._named(variable(name))
        self._abbreviations[name] = value
        return kernel.conjoin(*met)

    def _defined(self, symbol: sp.Symbol, value: Term) -> Theorem:
        assumptions.stated(symbol)
        if self._proof.cases and (not self._in_language or symbol in self._reserved):
            raise EvidenceError(f"{symbol} cannot be defined inside a case: define it before")
        facts = self._theorems()
        with self._proving(facts):
            return self._proof.define(self._named(read(symbol)).data, value, facts)

    def _is_new(self, symbol: sp.Symbol, *others: sp.Basic) -> bool:
        return symbol not in self._reserved and symbol not in formulas.symbols_of([*self.facts, *others])

    def _admit_definition(self, symbol: sp.Symbol, value: sp.Expr) -> None:
        if not isinstance(symbol, sp.Symbol):
            raise TypeError(f"expected a symbol, not {symbol!r}")
        if not self._is_new(symbol, value):
            raise EvidenceError(f"{symbol} is already in use, so defining it would be an assumption")
