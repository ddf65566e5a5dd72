"""The steps that proofs and witnesses share: deriving, defining, citing, and using another part."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy as sp

from verify.engine.closed import closed_form
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.ledger import assumptions, formulas
from verify.ledger.exact_values import integral_value, limit_value
from verify.ledger.facts import Facts
from verify.ledger.formulas import Relation
from verify.ledger.links import Recalled, Stored, Usable
from verify.ledger.readonly import ReadOnly
from verify.ledger.record import Record, statement_digest
from verify.ledger.step import Step
from verify.ledger.targets import Targets
from verify.ledger.theorems import THEOREMS
from verify.ledger.values import EvidenceError, Values, bounds, decimal_latex, require_within
from verify.logic import kernel
from verify.logic.kernel import Support, Term, Theorem, read
from verify.logic.kernel.terms import TRUE, VECTOR, Name, both, compare, fits, implies, substitute, variable
from verify.logic.language import IllFormed
from verify.logic.language.objects import Unsupported, is_plain_sympy
from verify.logic.proof import Proof
from verify.logic.statement import Statement, by_name
from verify.logic.storing import stored
from verify.logic.tactics import densities
from verify.logic.tactics.forms import free_in, in_order
from verify.logic.tactics.steps import part
from verify.logic.writing import latex

__all__ = ["Argument", "Recalled", "Step"]


class Argument(Facts):
    """Facts, the premises that they started from, and the steps that added to them."""

    restatements = ReadOnly[dict[str, str]]()

    def __init__(self, proof: Proof, reserved: Sequence[sp.Symbol], in_language: bool = False) -> None:
        super().__init__(proof, in_language)
        self._restatements: dict[str, str] = {}
        self._links: list[tuple[Usable, tuple[list[Term], Term]]] = []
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

    def expectation(
        self, symbol: sp.Symbol, expression: sp.Expr, law: Any, why: str = "", **options: Any
    ) -> Step:
        """The fact that `symbol` is the closed form of an expectation."""
        given = options.pop("given", ())
        given = [given] if isinstance(given, sp.Basic) else list(given)
        value = closed_form(expression, law, given=given, **options)
        for condition in given:
            self._entail(condition)
        self._supports[Support("oracle", "closed form")] = None
        return self._evaluated(symbol, rf"\mathbb E\left[{sp.latex(expression)}\right]", value, why, True)

    def integral(
        self, symbol: sp.Symbol, integral: sp.Integral, why: str = "", at: Sequence[Values] = ({},)
    ) -> Step:
        """The fact that `symbol` is an integral's exact value, which quadrature confirms at each of `at`.

        SymPy suggests the value. Unless the kernel's closed form confirms it, the step is on trust.
        """
        value = integral_value(integral, self._known(integral), at)
        return self._evaluated(symbol, sp.latex(integral), value, why, self._confirms(integral, value))

    def limit(
        self, symbol: sp.Symbol, expression: sp.Expr, variable: sp.Symbol, point: Any, why: str = ""
    ) -> Step:
        """The fact that `symbol` is SymPy's limit, on trust. An infinite limit is shown, and adds no fact."""
        limit = sp.Limit(expression, variable, point)
        value = limit_value(limit, self._known(limit))
        if not value.has(sp.oo, -sp.oo):
            return self._evaluated(symbol, sp.latex(limit), value, why, False)
        shown = f"{sp.latex(limit)} = {sp.latex(value)}"
        self._trust(TRUE, "step", _UNCONFIRMED, shown)
        return self._record_step(Step("machine", why, None, shown, on_trust=True))

    def enclose(self, symbol: sp.Symbol, enclosure: Enclosure, why: str = "") -> Step:
        """The fact that `symbol` lies in an enclosure. That it is this symbol's is on trust."""
        if not isinstance(enclosure, Enclosure):
            raise TypeError(f"expected an Enclosure from expect or integrate, not {enclosure!r}")
        self._assign(symbol, enclosure)
        relation, shown = bounds(symbol, enclosure), rf"{sp.latex(symbol)} \approx {decimal_latex(enclosure)}"
        theorem = self._trust(
            self._statement(relation), "step", "That the enclosure is this symbol's.", shown
        )
        return self._add(Step("machine", why, relation, shown, on_trust=True), theorem)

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

    def define(self, symbol: sp.Symbol, value: sp.Expr | int | Fraction, why: str = "") -> Step:
        """Name a number, a vector or a random term by a new symbol."""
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
        with self._proof.supposing(case) if case else nullcontext(), self._proving(facts):
            theorem = self._proof.instance(implication, values, facts, self._theorems())
        return kernel.discharge(case, theorem) if case else theorem

    def _concluding(self, theorem: Theorem, /, why: str, **links: Any) -> Step:
        """A step whose relation the kernel wrote. That expectations exist goes without saying."""
        shown = self._abbreviated(_without_existence(theorem.conclusion))
        return Step("machine", why, self._written(shown), latex(shown), **links)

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
        if self._proof.cases:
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

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        """Give `symbol` a value, unless that would say something about other symbols."""
        assumptions.stated(symbol)
        self._targets.require_free(symbol, value)
        if isinstance(value, Enclosure):
            require_within(symbol, value)
        else:
            name, facts = read(symbol).data, self._theorems()
            with self._proving(facts):
                fitted = self._proof.fitted(name, self._value(value), facts)
                for condition in kernel.assumed(name):
                    self._proof.side_condition(substitute(condition, {name: fitted}), facts)
        self._targets.assign(symbol, value)

    def _known(self, source: sp.Expr) -> list[Relation]:
        """The facts of arithmetic, with the values that the parameters of `source` have been given."""
        given = [each for each in self._substitution.items() if each[0] in sp.sympify(source).free_symbols]
        facts = [formulas.substitute(fact, self._substitution) for fact in self.facts if is_plain_sympy(fact)]
        return facts + [sp.Eq(*each, evaluate=False) for each in given]

    def _confirms(self, integral: sp.Integral, value: sp.Expr) -> bool:
        with suppress(Undecided, ValueError):
            term = self._value(integral)
            with self._proof.prover(self._theorems(), [term]) as prover:
                exact = part(densities.exactly(prover, term), "compare")
                if proof := prover.with_facts(exact).attempt(
                    compare(exact.conclusion.args[1], "==", self._value(value))
                ):
                    self._supports |= dict.fromkeys(exact.rests_on | proof.rests_on)
                    return True
        return False

    def _evaluated(self, symbol: sp.Symbol, source: str, value: sp.Expr, why: str, confirmed: bool) -> Step:
        """A new symbol is only a name for the value. One that has a meaning already takes it on trust."""
        self._assign(symbol, value)
        relation = sp.Eq(symbol, value, evaluate=False)
        shown = f"{sp.latex(symbol)} = {source} = {sp.latex(value)}"
        earlier = next((fact for fact in self._facts if fact.relation == relation), None)
        named = self._is_new(symbol) and not self._proof.cases
        if not confirmed:
            self._trust(TRUE, "step", _UNCONFIRMED, shown)
        if earlier or named:
            theorem = earlier.theorems[0] if earlier else self._defined(symbol, self._value(value))
        else:
            theorem = self._trust(
                self._statement(relation), "setting", "That the symbol stands for this.", shown
            )
        doubt = not confirmed or any(
            support.kind == "trust" and support.statement == theorem.conclusion
            for support in theorem.rests_on
        )
        return self._add(Step("machine", why, relation, shown, on_trust=doubt), theorem)


_UNCONFIRMED = "SymPy's value, which survived the values of the parameters that were tried."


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
