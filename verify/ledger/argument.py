"""A chain of steps that grows a list of facts: the common ground of proofs and witnesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import sympy as sp

import verify
from verify.engine.enclosure import Enclosure
from verify.engine.proving import prove
from verify.ledger import assumptions, formulas
from verify.ledger.exact_values import integral_value, limit_value
from verify.ledger.formulas import Relation
from verify.ledger.readonly import ReadOnly
from verify.ledger.targets import Targets
from verify.ledger.theorems import THEOREMS
from verify.ledger.typesetting import displayed
from verify.ledger.values import EvidenceError, Values, bounds, decimal_latex, require_within


@dataclass(frozen=True, repr=False)
class Step:
    """One link of an argument. It displays as mathematics."""

    kind: Literal["machine", "cited", "prose", "measured"]
    why: str
    relation: Relation | None
    latex: str
    theorem: str | None = None
    uses: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"[{self.kind}] {self.latex or self.why}"

    def _repr_latex_(self) -> str | None:
        formula = displayed(rf"{self.latex} \qquad \textsf{{[{self.kind}]}}")
        return rf"$\displaystyle {formula}$" if self.latex else None

    def record(self) -> dict[str, Any]:
        entries = {"kind": self.kind, "why": self.why, "latex": self.latex}
        return entries | {"theorem": self.theorem, "uses": list(self.uses)}


class Recalled:
    """A part from another notebook, restated. The ledger holds the restatement to the original."""

    id = ReadOnly[str]()
    hypotheses = ReadOnly[list[Relation]]()
    conclusion = ReadOnly[Relation]()

    def __init__(self, id: str, *, hypotheses: Sequence[Relation] = (), conclusion: Relation) -> None:
        if "#" not in id:
            raise ValueError(f"{id!r} is not the id of a part, which looks like 'paper/lemma-1#name'")
        self._id = id
        self._hypotheses = formulas.relations(hypotheses)
        self._conclusion = formulas.relation(conclusion)
        for symbol in formulas.symbols_of([*self._hypotheses, self._conclusion]):
            assumptions.stated(symbol)

    def recalled(self) -> "Recalled":
        return self

    def sympy_source(self) -> str:
        return formulas.sympy_source(self.hypotheses, self.conclusion)

    def __repr__(self) -> str:
        return f"{self.id}: {self.conclusion}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {displayed(formulas.implication(self.hypotheses, self.conclusion))}$"


class Argument:
    """Facts, the premises that they started from, and the steps that added to them."""

    steps = ReadOnly[list[Step]]()
    facts = ReadOnly[list[Relation]]()
    restatements = ReadOnly[dict[str, str]]()

    def __init__(self, premises: Sequence[Relation], reserved: Sequence[sp.Symbol]) -> None:
        self._steps: list[Step] = []
        self._facts = list(premises)
        self._restatements: dict[str, str] = {}
        self._premises = list(premises)
        self._reserved = set(reserved)
        self._definitions: dict[sp.Symbol, sp.Expr] = {}
        self._targets = Targets()
        self._substitution: dict[sp.Symbol, sp.Expr] = {}

    def check(self, relation: Relation, why: str = "", given: Sequence[Relation] = ()) -> Step:
        """Prove a free-standing relation. It becomes a fact only if it needs no `given`."""
        relation, given = formulas.relation(relation), formulas.relations(given)
        _insist(relation, given)
        self._facts += [] if given else [relation]
        self._steps.append(Step("machine", why, relation, formulas.implication(given, relation)))
        return self._steps[-1]

    def derive(
        self, relation: Relation, why: str = "", using: Sequence[Any] | None = None, alone: bool = False
    ) -> Step:
        """Prove a new fact from the facts, or from those in `using` and, unless `alone`, the premises."""
        self._entail(formulas.relation(relation), using, alone)
        return self._add("machine", why, relation)

    def expectation(
        self, symbol: sp.Symbol, expression: sp.Expr, law: Any, why: str = "", **options: Any
    ) -> Step:
        """The fact that `symbol` is the closed form of an expectation."""
        given = options.pop("given", ())
        given = [given] if isinstance(given, sp.Basic) else list(given)
        value = verify.closed_form(expression, law, given=given, **options)
        for condition in given:
            self._entail(condition)
        return self._evaluated(symbol, rf"\mathbb E\left[{sp.latex(expression)}\right]", value, why)

    def integral(
        self, symbol: sp.Symbol, integral: sp.Integral, why: str = "", at: Sequence[Values] = ({},)
    ) -> Step:
        """The fact that `symbol` is an integral's exact value, which quadrature confirms at each of `at`."""
        value = integral_value(integral, self._known(integral), at)
        return self._evaluated(symbol, sp.latex(integral), value, why)

    def limit(
        self, symbol: sp.Symbol, expression: sp.Expr, variable: sp.Symbol, point: Any, why: str = ""
    ) -> Step:
        """The fact that `symbol` is an exact limit. An infinite limit is shown, and adds no fact."""
        limit = sp.Limit(expression, variable, point)
        value = limit_value(limit, self._known(limit))
        if not value.has(sp.oo, -sp.oo):
            return self._evaluated(symbol, sp.latex(limit), value, why)
        self._steps.append(Step("machine", why, None, f"{sp.latex(limit)} = {sp.latex(value)}"))
        return self._steps[-1]

    def enclose(self, symbol: sp.Symbol, enclosure: Enclosure, why: str = "") -> Step:
        """The fact that `symbol` lies in a proven enclosure."""
        if not isinstance(enclosure, Enclosure):
            raise TypeError(f"expected an Enclosure from expect or integrate, not {enclosure!r}")
        self._assign(symbol, enclosure)
        latex = rf"{sp.latex(symbol)} \approx {decimal_latex(enclosure)}"
        return self._add("machine", why, bounds(symbol, enclosure), latex)

    def cite(self, theorem: str, relation: Relation, why: str) -> Step:
        """A fact by one application of a textbook theorem."""
        if theorem not in THEOREMS:
            raise ValueError(f"{theorem!r} may not be cited; the list is {', '.join(THEOREMS)}")
        if not why.strip():
            raise ValueError("a citation has to say to what the theorem is applied")
        return self._add("cited", why, formulas.relation(relation), theorem=theorem)

    def define(self, symbol: sp.Symbol, value: sp.Expr | int | Fraction, why: str = "") -> Step:
        """Name an expression by a new symbol."""
        value = sp.sympify(value, strict=True)
        self._admit_definition(symbol, value)
        self._require_fit(symbol, value)
        self._targets.assign(symbol, value)
        self._definitions[symbol] = value
        self._premises.append(sp.Eq(symbol, value, evaluate=False))
        return self._add("machine", why, self._premises[-1], f"{sp.latex(symbol)} := {sp.latex(value)}")

    def use(
        self,
        other: Any,
        at: Values | None = None,
        why: str = "",
        using: Sequence[Any] | None = None,
        when: Relation | None = None,
    ) -> Step:
        """Prove the hypotheses of another part under the substitution `at`, and take its conclusion.

        With `when`, both are conditional on it, as in one case of a proof by cases.
        """

        def in_this_case(relation: Relation) -> Relation:
            return relation if when is None else sp.Implies(formulas.relation(when), relation, evaluate=False)

        if not hasattr(other, "recalled"):
            raise TypeError(f"expected a part or a Recalled(...) restatement, not {other!r}")
        recalled: Recalled = other.recalled()
        values = {symbol: sp.sympify(value, strict=True) for symbol, value in (at or {}).items()}
        known = formulas.symbols_of([*recalled.hypotheses, recalled.conclusion])
        if strays := [symbol for symbol in values if symbol not in known]:
            raise ValueError(f"{recalled.id} has no symbol {strays[0]}; it has {known}")
        conditions = [formulas.substitute(hypothesis, values) for hypothesis in recalled.hypotheses]
        for symbol, value in values.items():
            conditions += assumptions.conditions(symbol, value)
        for condition in self._unsettled(conditions):
            self._entail(in_this_case(condition), using)
        source = recalled.sympy_source()
        if self._restatements.setdefault(recalled.id, source) != source:
            raise EvidenceError(f"{recalled.id} has been restated in two different ways")
        conclusion = in_this_case(formulas.substitute(recalled.conclusion, values))
        return self._add("machine", why, conclusion, uses=(recalled.id,))

    def argue(self, why: str, relation: Relation | None = None, uses: Sequence[Any] = ()) -> Step:
        """An argument in words, which rules out the grade `proved`."""
        ids = tuple(used if isinstance(used, str) else used.id for used in uses)
        if relation is not None:
            return self._add("prose", why, formulas.relation(relation), uses=ids)
        self._steps.append(Step("prose", why, None, "", uses=ids))
        return self._steps[-1]

    @property
    def has_prose(self) -> bool:
        return any(step.kind == "prose" for step in self._steps)

    def _admit_definition(self, symbol: sp.Symbol, value: sp.Expr) -> None:
        if symbol in self._reserved or symbol in formulas.symbols_of([*self._facts, value]):
            raise EvidenceError(f"{symbol} is already in use, so defining it would be an assumption")

    def _assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        """Give `symbol` a value, unless that would say something about other symbols."""
        self._targets.require_free(symbol, value)
        self._require_fit(symbol, value)
        self._targets.assign(symbol, value)

    def _require_fit(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        if isinstance(value, Enclosure):
            require_within(symbol, value)
            return
        for condition in self._unsettled(assumptions.conditions(symbol, value)):
            self._entail(condition)

    def _known(self, source: sp.Expr) -> list[Relation]:
        """The facts, with the values that the parameters of `source` have been given."""
        given = [each for each in self._substitution.items() if each[0] in sp.sympify(source).free_symbols]
        facts = [formulas.substitute(fact, self._substitution) for fact in self._facts]
        return facts + [sp.Eq(*each, evaluate=False) for each in given]

    def _unsettled(self, conditions: Sequence[Relation]) -> list[Relation]:
        """The side conditions that need the solver, which long lists of facts slow down."""
        return [each for each in conditions if each not in self._facts and not assumptions.evident(each)]

    def _evaluated(self, symbol: sp.Symbol, source: str, value: sp.Expr, why: str) -> Step:
        self._assign(symbol, value)
        latex = f"{sp.latex(symbol)} = {source} = {sp.latex(value)}"
        return self._add("machine", why, sp.Eq(symbol, value, evaluate=False), latex)

    def _add(self, kind: Any, why: str, relation: Relation, latex: str = "", **links: Any) -> Step:
        self._facts.append(relation)
        self._steps.append(Step(kind, why, relation, latex or sp.latex(relation), **links))
        return self._steps[-1]

    def _entail(self, relation: Relation, using: Sequence[Any] | None = None, alone: bool = False) -> None:
        facts = self._facts
        if using is not None:
            listed = [each.relation if isinstance(each, Step) else each for each in using]
            for each, fact in zip(using, listed, strict=True):
                if fact not in self._facts:
                    raise EvidenceError(f"`using` takes facts of this argument, and {each} is not one")
            facts = listed if alone else self._premises + listed
        _insist(
            formulas.substitute(relation, self._substitution),
            [formulas.substitute(fact, self._substitution) for fact in facts],
        )


def _insist(relation: Relation, given: Sequence[Relation]) -> None:
    decision = prove(relation, given=given)
    if decision.outcome == "refuted":
        raise EvidenceError(f"{relation} does not follow: it fails at {decision.witness}")
    if decision.outcome != "proved":
        raise EvidenceError(f"{relation} is undecided: {decision.reason}")
