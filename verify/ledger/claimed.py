"""A statement that cannot change, and its proof."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.ledger import assumptions, formulas
from verify.ledger.facts import Fact
from verify.ledger.formulas import Relation
from verify.ledger.links import Recalled
from verify.ledger.outcomes import Outcomes
from verify.ledger.readonly import ReadOnly
from verify.ledger.step import Step
from verify.ledger.typesetting import displayed
from verify.ledger.values import EvidenceError, Valuation
from verify.logic.kernel import Term, Theorem, assume, read
from verify.logic.kernel.terms import Name, substitute
from verify.logic.language.objects import Unsupported, is_plain_sympy, uses_language
from verify.logic.proof import Proof
from verify.logic.statement import Statement, require_distinct


class Claimed(Outcomes):
    """Hypotheses and a conclusion. Its own steps are its proof."""

    id = ReadOnly[str]()
    role = ReadOnly[str]()
    conclusion = ReadOnly[Relation]()
    hypotheses = ReadOnly[list[Relation]]()
    setting = ReadOnly[list[str]]()
    where = ReadOnly[dict[sp.Symbol, str]]()
    constants = ReadOnly[list[sp.Symbol]]()
    sufficiently = ReadOnly[dict[sp.Symbol, str]]()
    symbols = ReadOnly[list[sp.Symbol]]()
    in_language = ReadOnly[bool]()
    theorem = ReadOnly[Theorem | None]()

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
        sufficiently: Mapping[sp.Symbol, str] | None = None,
    ) -> None:
        if isinstance(setting, str):
            raise TypeError("`setting` is a list of standing hypotheses, not one string")
        self._id, self._role = id, role
        self._conclusion = formulas.relation(conclusion)
        self._hypotheses = formulas.relations(hypotheses)
        self._setting, self._where, self._constants = list(setting), dict(where or {}), list(constants)
        self._sufficiently = dict(sufficiently or {})
        if not all(key in constants and way in ("large", "small") for key, way in self._sufficiently.items()):
            raise ValueError('`sufficiently` maps some of the `constants` to "large" or "small"')
        self._symbols = formulas.symbols_of([*self.hypotheses, self.conclusion])
        relations = [*self._hypotheses, self._conclusion]
        self._domains = assumptions.domains([symbol for symbol in self._symbols if is_plain_sympy(symbol)])
        try:
            self._read: Statement | None = Statement.of(self._hypotheses, self._conclusion)
        except Unsupported:
            # It can still be left open, or argued in words.
            if not all(map(is_plain_sympy, relations)):
                raise
            self._read = None
        in_language = self._read is not None and any(map(uses_language, relations))
        proof = Proof(self._read.names, self._read.existence) if self._read else Proof()
        super().__init__(proof, self.symbols, in_language)
        if self._read:
            require_distinct(self._read.names if in_language else (), [self._read.formula])
            pairs = zip(self._hypotheses, self._read.hypotheses, strict=True)
            self._facts += [Fact(relation, (assume(term),), is_premise=True) for relation, term in pairs]
        self._theorem: Theorem | None = None
        self._narrowed: list[sp.Symbol] = []

    def __repr__(self) -> str:
        return f"{self.id}: {self.conclusion}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {displayed(formulas.implication(self.hypotheses, self.conclusion))}$"

    def conclude(self, why: str = "", using: Sequence[Any] | None = None, alone: bool = False) -> Step:
        """Prove the conclusion from the facts."""
        if self._narrowed and not self.setting:
            raise _parameter(self._narrowed[0])
        if self._proof.cases or self._proof.at_an_outcome:
            raise EvidenceError("a conclusion cannot be drawn inside a case")
        facts = self._theorems(using, alone)
        theorem = self._shown(self.statement.conclusion, facts)
        with self._proving(facts):
            self._theorem = self._proof.closed(theorem, self.statement.at(self._constant_values()))
        step = Step("machine", why or "The conclusion follows.", None, formulas.as_latex(self.conclusion))
        return self._record_step(step, using, self._theorem)

    @property
    def statement(self) -> Statement:
        """The statement in the kernel's terms."""
        return self._read or Statement.of(self._hypotheses, self._conclusion)

    def stated(self) -> tuple[list[Term], Term]:
        """All its hypotheses and its conclusion, with the constants that the proof chose."""
        statement = self.statement.at(self._constant_values())
        return statement.given, statement.conclusion

    @property
    def has_words(self) -> bool:
        return bool(self._setting or self._where.keys() & self._symbols)

    def recalled(self) -> Recalled:
        """The statement that others may use: with the constants that the proof chose."""
        chosen = Valuation(self.chosen_constants()).exact
        *hypotheses, conclusion = (
            (each.xreplace(chosen) if self._in_language else formulas.substitute(each, chosen))
            if chosen
            else each
            for each in (*self.hypotheses, self.conclusion)
        )
        return Recalled(self.id, hypotheses=hypotheses, conclusion=conclusion)

    def chosen_constants(self) -> dict[sp.Symbol, sp.Expr]:
        return {key: value for key, value in self._definitions.items() if key in self.constants}

    @property
    def _is_proved(self) -> bool:
        return bool(self._theorem) and not self.has_prose

    def _constant_values(self) -> dict[Name, Term]:
        values: dict[Name, Term] = {}
        for constant, value in self.chosen_constants().items():
            values[read(constant).data] = substitute(read(value), values)
        return values

    def _admit_definition(self, symbol: sp.Symbol, value: sp.Expr) -> None:
        if symbol not in self.constants:
            super()._admit_definition(symbol, value)
        elif symbol in self._definitions or not read(value).free <= {
            read(c).data for c in self.chosen_constants()
        }:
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

    def _constant_latex(self, constant: sp.Symbol) -> str:
        chosen = self._definitions.get(constant)
        way = (
            rf" \text{{ sufficiently {self._sufficiently[constant]}}}"
            if constant in self._sufficiently
            else ""
        )
        return str(sp.latex(constant)) + (way if chosen is None else f" = {sp.latex(chosen)}")


def _parameter(symbol: sp.Symbol) -> EvidenceError:
    return EvidenceError(
        f"{symbol} is a parameter of the statement, so a step that gives it a value is an assumption; "
        "if it stands for that value, say so in `where`"
    )
