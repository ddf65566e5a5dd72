"""A value for every object of a statement, and what is then true."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.proving import prove
from verify.logic.kernel.reading import read, read_statement
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, Term, both, implies, unfolded
from verify.logic.models.arithmetic import enclosure, put
from verify.logic.models.assignment import Assignment
from verify.logic.models.evaluator import Evaluator
from verify.logic.models.finite import exact
from verify.logic.models.printing import described, equals
from verify.logic.models.quantifiers import is_proved
from verify.logic.models.registry import DECIDERS
from verify.logic.models.scopes import Scope
from verify.logic.models.unknowns import Mean, closed_forms, is_constant
from verify.logic.models.verdicts import Verdict, condition_of, every, verdict
from verify.logic.writing import latex


class Model:
    """`Model({X: Finite({-1: half, 1: half}), u: [1, 0], f: sp.tanh, a: E(X**2)})`, matched by name.

    A list for a sequence starts at index 0, and is undefined outside. Laws under different keys are
    independent. A real symbol that a value or `given` mentions, and that has no value, is a parameter: true
    and false then mean for all parameters that meet `given`. An undefined operation has an unknown value, or
    the value `junk`. `dimension` is needed only if no vector shows it, and is otherwise 2.
    """

    def __init__(
        self,
        values: Mapping[Any, Any],
        given: Iterable[sp.Basic] = (),
        junk: Any = None,
        dimension: int | None = None,
    ) -> None:
        self.values, self.given = dict(values), tuple(given)
        self.junk = None if junk is None else exact(junk, "junk")
        self._assignment = Assignment(self.values, self.given, dimension)
        self.dimension = self._assignment.dimension
        self.parameters = sorted(self._assignment.parameters)
        self.trusted: list[str] = []
        self._answers: dict[tuple[Term, bool], tuple[bool | None, str]] = {}
        self._refuted: dict[Term, bool] = {}
        if self.given and prove(sp.Dummy(real=True) > 0, self._thorough.given).outcome != "refuted":
            raise ValueError(f"no parameters were found that meet {list(self.given)}")

    @cached_property
    def _thorough(self) -> Evaluator:
        evaluator = Evaluator(self._assignment, self.junk, quick=False)
        evaluator.trusted = self.trusted
        evaluator.given = tuple(condition_of(evaluator.value(read(fact), Scope({}))) for fact in self.given)
        return evaluator

    @cached_property
    def _quick(self) -> Evaluator:
        evaluator = Evaluator(self._assignment, self.junk, quick=True)
        evaluator.trusted = self.trusted
        return evaluator

    @property
    def integrates(self) -> bool:
        """Whether `refutes` has met a continuous law."""
        return bool(self._quick.continuous_levels)

    def missing(self, term: Term) -> list[str]:
        """The names that the term needs, also through other values, and that have none."""
        return self._assignment.missing(term.free)

    def truth(self, term: Term, overlap: bool = False) -> bool | None:
        """None if undecided. With `overlap`, an equality that the enclosures allow counts as met."""
        return self._answer(term, overlap)[0]

    def why_undecided(self, term: Term, overlap: bool = False) -> str:
        """Empty if the statement is decided."""
        return self._answer(term, overlap)[1]

    def refutes(self, term: Term) -> bool:
        """Whether the statement is seen to be false without the prover or a closed form."""
        with self._evaluating(term, (TRUTH,)):
            if term not in self._refuted:
                known = None if self.missing(term) else self._quick.statement(term, Scope({})).answer
                self._refuted[term] = known is False
        return self._refuted[term]

    def value(self, term: Term) -> sp.Expr | Enclosure:
        """Exact, or else an enclosure of about 12 digits. Raises `Undecided`, which names the cause."""
        if missing := self.missing(term):
            raise Undecided(f"there is no value for {', '.join(missing)}")
        with self._evaluating(term, (REAL, INTEGER)):
            value = self._thorough.value(term, Scope({}))
        if not is_constant(value):
            value = put(value, closed_forms(value))
        if value.has(Mean) and not is_constant(value):
            raise Undecided("the value depends on a parameter, and on an expectation with no closed form")
        return enclosure(value) if value.has(Mean) else value

    def at_every_outcome(self, hypotheses: Iterable[Term], conclusion: Term) -> bool | None:
        """Whether the conclusion holds wherever the hypotheses do, also at outcomes of probability 0."""
        sequent, evaluator = implies(both(*hypotheses), conclusion), self._thorough
        evaluator.continuous_levels.clear()
        with evaluator.averaging() as averaging, suppress(Undecided):
            found = evaluator.outcomes(
                lambda outcome: evaluator.statement(sequent, Scope({}, outcome)), null=True
            )
            known = every(part for _, _, part in found)
            # The evaluator overlooks the null sets of a continuous law.
            if averaging.level in evaluator.continuous_levels:
                return None
            return self._settled(known)
        return None

    def explain(self, term: Term) -> list[str]:
        """LaTeX for the values of the two sides of each comparison that decides the statement."""
        return [f"{latex(side)} {equals(value)}" for side, value in self.sides(term)]

    def sides(self, term: Term) -> list[tuple[Term, sp.Expr | Enclosure]]:
        """Those sides that are not plain numbers, each with its value."""
        found = []
        for side in dict.fromkeys(side for part in self._deciding(term) for side in part.args):
            if side.sort in (REAL, INTEGER) and side.op != "number":
                with suppress(Undecided):
                    found.append((side, self.value(side)))
        return found

    def latex(self, spelled: Mapping[Any, Any] | None = None) -> list[str]:
        """The given values, or the same as they are `spelled` elsewhere, and the conditions on parameters."""
        lines = [line for key, value in (spelled or self.values).items() for line in described(key, value)]
        return lines + [latex(read(fact)) for fact in self.given]

    def __repr__(self) -> str:
        values = ", ".join(f"{key}: {value!r}" for key, value in self.values.items())
        return f"Model({{{values}}}{f', given={list(self.given)}' if self.given else ''})"

    def _deciding(self, term: Term) -> Sequence[Term]:
        if term.op == "compare":
            return [term]
        if term.op == "defined" and term.data not in DECIDERS:
            return self._deciding(unfolded(term))
        if term.op not in ("not", "and", "or", "implies", "iff"):
            return []
        decisive = {"and": False, "or": True}.get(term.op)
        parts = [part for part in term.args if decisive is not None and self.truth(part) is decisive][:1]
        return [comparison for part in parts or term.args for comparison in self._deciding(part)]

    @contextmanager
    def _evaluating(self, term: Term, sorts: tuple[str, ...]) -> Iterator[None]:
        if not isinstance(term, Term):
            raise TypeError(f"a model evaluates kernel terms: call `read` on {term}")
        if term.sort not in sorts:
            raise TypeError(f"{term} is not {'a statement' if TRUTH in sorts else 'a number'}")
        if term.random:
            raise TypeError(f"{term} is random, so it has no one value: put it under E or AlmostSurely")
        try:
            yield
        except RecursionError:
            raise ValueError("the values refer to one another in a circle, or too deeply") from None

    def _answer(self, term: Term, overlap: bool) -> tuple[bool | None, str]:
        with self._evaluating(term, (TRUTH,)):
            if missing := self.missing(term):
                return None, f"there is no value for {', '.join(missing)}"
            if (term, overlap) not in self._answers:
                causes = self._thorough.causes = []
                answer = self._settled(self._thorough.statement(term, Scope({}, None, overlap)))
                why = "; ".join(list(dict.fromkeys(causes))[:3]) or "it was neither proved nor refuted"
                self._answers[term, overlap] = answer, why if answer is None else ""
        return self._answers[term, overlap]

    def _settled(self, known: Verdict) -> bool | None:
        if known.answer is None and is_proved(self._thorough, known.sure):
            return True
        if known.answer is None and is_proved(self._thorough, ~known.possible):
            known = verdict(False)
        return known.answer


def evaluate(term: sp.Basic, values: Mapping[Any, Any]) -> sp.Expr | Enclosure | bool:
    """The value of a number or the truth of a statement, in the model `values`.

    A number is exact, or else an enclosure. What cannot be certified raises `Undecided`.
    """
    model, inert = Model(values), read(term)
    if inert.sort != TRUTH:
        return model.value(inert)
    if (answer := model.truth(statement := read_statement(term))) is None:
        raise Undecided(f"{term} is undecided: {model.why_undecided(statement)}")
    return answer


def enclosures(values: Mapping[Any, Any], *terms: sp.Expr) -> list[Enclosure]:
    """The values of several numbers in one model, as a row of a `table` takes them."""
    model = Model(values)
    return [Enclosure.of(model.value(read(term))) for term in terms]
