"""The value of a kernel term in a model.

A number is an explicit SymPy expression, a vector a tuple of them, a function a Python function, and a
statement a `Verdict`. A number that is not known raises `Undecided`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.terms import FUNCTIONS, REAL, TRUTH, VECTOR, Sort, Term
from verify.logic.models import derivatives, distributions, quantifiers, samples
from verify.logic.models.arithmetic import (
    applied,
    cases,
    holds,
    indicator,
    inner,
    length,
    relation,
    undefined,
)
from verify.logic.models.assignment import Assignment
from verify.logic.models.means import Averaging
from verify.logic.models.registry import DECIDERS, Question
from verify.logic.models.scopes import Outcome, Scope, Unpicked, Whole
from verify.logic.models.tables import MAX_TERMS, is_unwieldy
from verify.logic.models.unknowns import Coordinate, is_constant
from verify.logic.models.variables import Variables
from verify.logic.models.verdicts import UNKNOWN, Verdict, condition_of, every, exactly, some

_REMEMBERED = ("E", "mean", "defined", "norm", "function", "sum", "iterate", "integral")
_DELEGATED: dict[str, Callable[..., Any]] = {
    "E": distributions.expectation,
    "mean": distributions.vector_mean,
    "sample": samples.is_sample,
    "determined": samples.is_determined,
    "integrable": distributions.integrable,
    "integral": distributions.integral,
    "converges": distributions.converges,
    "surely": distributions.surely,
    "independent": distributions.independent,
    "density": distributions.density,
    "gaussian": distributions.gaussian,
    "forall": quantifiers.quantified,
    "exists": quantifiers.quantified,
    "slope": derivatives.has_slope,
}


class Evaluator(Variables):
    """A `quick` one calls neither the prover nor `closed_form`. `causes` says why parts were unknown."""

    def __init__(self, assignment: Assignment, junk: sp.Expr | None, quick: bool) -> None:
        super().__init__(assignment, junk)
        self.quick = quick
        self.given: tuple[sp.Basic, ...] = ()
        self.causes: list[str] = []
        self.trusted: list[str] = []
        self.level = 0

    def statement(self, term: Term, scope: Scope) -> Verdict:
        try:
            return self.value(term, scope)
        except Undecided as error:
            return self.unknown(str(error))

    def unknown(self, cause: str) -> Verdict:
        self.causes.append(cause)
        return UNKNOWN

    def value(self, term: Term, scope: Scope) -> Any:
        if not (term.op in _REMEMBERED and self._is_fixed(term, scope)):
            return self._computed(term, scope)
        if term not in self._known:
            self._known[term] = self._computed(term, scope)
        return self._known[term]

    def _is_fixed(self, term: Term, scope: Scope) -> bool:
        """Whether its value is the same wherever it stands. A law's variable is random but not marked so."""
        if term.sort == TRUTH or term.random or not term.free.isdisjoint(scope.bound):
            return False
        return term.op in ("E", "mean") or all(n.name not in self.assignment.coordinates for n in term.free)

    def _computed(self, term: Term, scope: Scope) -> Any:
        if term.op in _DELEGATED:
            return _DELEGATED[term.op](self, term, scope)
        return getattr(self, f"_{term.op}")(term, scope)

    @contextmanager
    def averaging(self) -> Iterator[Averaging]:
        """A new level of coordinates, which no value from outside can mention."""
        self.level += 1
        try:
            yield Averaging(self.level, self.given, self.quick)
        finally:
            self.level -= 1

    def outcomes(
        self, evaluate: Callable[[Outcome], Any], null: bool = False
    ) -> Iterator[tuple[sp.Expr, Outcome, Any]]:
        """Each outcome of the finite laws that `evaluate` asks for, between its probability and value."""
        pending = [(sp.S.One, Outcome(self.level, {}))]
        for _ in range(MAX_TERMS):
            if not pending:
                return
            probability, outcome = pending.pop()
            try:
                yield probability, outcome, evaluate(outcome)
            except Unpicked as need:
                if need.outcome is not outcome:
                    raise
                for index, weight in reversed(list(enumerate(need.law.probabilities))):
                    weight = self._realised(weight, REAL, Scope({}), "a probability")
                    if null or self._may_happen(weight):
                        picks = outcome.picks | {need.source: index}
                        pending.append((probability * weight, Outcome(outcome.level, picks)))
        raise Undecided(f"the laws have more than the limit of {MAX_TERMS} outcomes")

    def _may_happen(self, weight: sp.Expr) -> bool:
        if is_constant(weight):
            if holds(weight, "<"):
                raise ValueError(f"the probability {weight} is negative")
            return holds(weight, ">")
        if not quantifiers.is_proved(self, relation(weight, ">")):
            raise Undecided(f"the probability {weight} is not shown to be positive: say so in `given`")
        return True

    def unfolded(self, term: Term, scope: Scope) -> Any:
        bound = {
            parameter.data: Whole(argument, scope.bound) if parameter.random else self.value(argument, scope)
            for parameter, argument in zip(term.data.parameters, term.args, strict=True)
        }
        return self.value(term.data.body, scope._replace(bound=bound))

    def _defined(self, term: Term, scope: Scope) -> Any:
        if term.data in DECIDERS:
            return DECIDERS[term.data](Question(self, term, scope))
        return self.unfolded(term, scope)

    def _operands(self, term: Term, scope: Scope) -> list[Any]:
        return [self.value(argument, scope) for argument in term.args]

    def _number(self, term: Term, scope: Scope) -> sp.Expr:
        return sp.Rational(term.data.numerator, term.data.denominator)

    def _constant(self, term: Term, scope: Scope) -> sp.Expr:
        return getattr(sp, term.data)

    def _root(self, term: Term, scope: Scope) -> sp.Expr:
        polynomial = sp.Poly(self._operands(term, scope), sp.Symbol("x"))
        roots = polynomial.real_roots(radicals=False) if polynomial.degree() > 0 else []
        return roots[term.data] if 0 <= term.data < len(roots) else undefined(self.junk, "a root")

    def _zero(self, term: Term, scope: Scope) -> tuple[sp.Expr, ...]:
        return (sp.S.Zero,) * self.dimension

    def _dimension(self, term: Term, scope: Scope) -> sp.Expr:
        return sp.Integer(self.dimension)

    def _axis(self, term: Term, scope: Scope) -> tuple[sp.Expr, ...]:
        (index,) = self._operands(term, scope)
        if index.has(Coordinate):
            # SymPy would try to decide each case, which takes seconds in a thousand dimensions.
            hits = (sp.Eq(index - place - 1, 0, evaluate=False) for place in range(self.dimension))
            return tuple(sp.Piecewise((1, hit), (0, True), evaluate=False) for hit in hits)
        return tuple(indicator(relation(index - place - 1, "==")) for place in range(self.dimension))

    def _iterate(self, term: Term, scope: Scope) -> Any:
        step, value, count = self._operands(term, scope)
        if not (count.is_Integer and count < MAX_TERMS):
            raise Undecided(f"a recursion of {count} steps needs a known number of them, below {MAX_TERMS}")
        for index in range(count):
            value = step(sp.Integer(index))(value)
            if any(map(is_unwieldy, value if isinstance(value, tuple) else [value])):
                raise Undecided(f"the exact value of a recursion is too long after {index + 1} steps")
        return value

    def _undefined(self, term: Term, scope: Scope) -> sp.Expr:
        return undefined(self.junk, "a Piecewise with no case that applies")

    def _total(self, values: Sequence[Any], sort: Sort) -> Any:
        if sort == VECTOR:
            return tuple(sp.Add(*(value[i] for value in values)) for i in range(self.dimension))
        return sp.Add(*values)

    def _add(self, term: Term, scope: Scope) -> Any:
        return self._total(self._operands(term, scope), term.sort)

    def _sum(self, term: Term, scope: Scope) -> Any:
        summand, low, high = self._operands(term, scope)
        if not ((high - low).is_Integer and high - low < MAX_TERMS):
            raise Undecided(f"a sum from {low} to {high} needs a known number of terms, below {MAX_TERMS}")
        return self._total([summand(low + step) for step in range(high - low + 1)], term.sort)

    def _multiply(self, term: Term, scope: Scope) -> sp.Expr:
        return sp.Mul(*self._operands(term, scope))

    def _scale(self, term: Term, scope: Scope) -> tuple[sp.Expr, ...]:
        factor, vector = self._operands(term, scope)
        return tuple(factor * entry for entry in vector)

    def _dot(self, term: Term, scope: Scope) -> sp.Expr:
        return inner(*self._operands(term, scope))

    def _norm(self, term: Term, scope: Scope) -> sp.Expr:
        return length(*self._operands(term, scope))

    def _power(self, term: Term, scope: Scope) -> sp.Expr:
        return applied(sp.Pow, self._operands(term, scope), self.junk, self.quick)

    def _function(self, term: Term, scope: Scope) -> sp.Expr:
        return applied(FUNCTIONS[term.data], self._operands(term, scope), self.junk, self.quick)

    def _lambda(self, term: Term, scope: Scope) -> Callable[[Any], Any]:
        return lambda argument: self.value(term.args[0], scope.binding({term.data: argument}))

    def _apply(self, term: Term, scope: Scope) -> Any:
        function, argument = self._operands(term, scope)
        return function(argument)

    def _if(self, term: Term, scope: Scope) -> Any:
        test, first, second = term.args
        condition = condition_of(self.statement(test, scope.strict()))
        if condition in (sp.true, sp.false):
            return self.value(first if condition else second, scope)
        if second.op == "undefined":
            return cases(condition, self.value(first, scope), self.junk)
        values = self.value(first, scope), self.value(second, scope)
        return (
            tuple(map(partial(cases, condition), *values))
            if term.sort == VECTOR
            else cases(condition, *values)
        )

    def _compare(self, term: Term, scope: Scope) -> Verdict:
        left, right = self._operands(term, scope)
        if not isinstance(left, tuple):
            return exactly(relation(left - right, term.data, self.quick, scope.overlap))
        overlap = scope.overlap and term.data == "=="
        equal = every(self._vanishes(a - b, overlap) for a, b in zip(left, right, strict=True))
        return equal if term.data == "==" else equal.negated()

    def _vanishes(self, gap: sp.Expr, overlap: bool) -> Verdict:
        try:
            return exactly(relation(gap, "==", self.quick, overlap))
        except Undecided as error:
            return self.unknown(str(error))

    def _not(self, term: Term, scope: Scope) -> Verdict:
        return self.statement(term.args[0], scope.strict()).negated()

    def _and(self, term: Term, scope: Scope) -> Verdict:
        return every(self.statement(part, scope) for part in term.args)

    def _or(self, term: Term, scope: Scope) -> Verdict:
        return some(self.statement(part, scope) for part in term.args)

    def _implies(self, term: Term, scope: Scope) -> Verdict:
        return some(self.statement(part, scope) for part in (Term("not", term.args[:1]), term.args[1]))

    def _iff(self, term: Term, scope: Scope) -> Verdict:
        first, second = (self.statement(part, scope.strict()) for part in term.args)
        return every([some([first.negated(), second]), some([second.negated(), first])])
