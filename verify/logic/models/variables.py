"""The value of a variable: what the user gave, read as an object of the variable's sort."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.laws import Law
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Name, Sort, Term
from verify.logic.language import Vector
from verify.logic.models.arithmetic import undefined
from verify.logic.models.assignment import GAUSSIAN, Assignment, Drawn, checked, is_function, signature
from verify.logic.models.finite import Copies, Finite
from verify.logic.models.means import NORMAL, drawn
from verify.logic.models.scopes import Scope, Unpicked, Whole
from verify.logic.models.tables import Table, Tails, entry
from verify.logic.models.unknowns import coordinate
from verify.logic.writing import symbol


def agree(general: Sequence[sp.Expr], formula: Any, special: Sequence[sp.Expr], value: Any) -> bool:
    """Whether what a function gave at symbols is, at numbers, what it gave for those numbers."""
    pairs = list(zip(general, special, strict=False))
    numbers = {place: number for place, number in pairs if place != number}
    if not numbers or not all(place.is_Symbol for place in numbers):
        return True
    if isinstance(formula, tuple) and isinstance(value, tuple) and not isinstance(formula, Drawn):
        return len(formula) == len(value) and all(
            agree(general, own, special, other) for own, other in zip(formula, value, strict=True)
        )
    if isinstance(formula, sp.Basic) and isinstance(value, sp.Basic):
        pair = formula.subs(numbers), value
        return len({sp.expand(each) if isinstance(each, sp.Expr) else each for each in pair}) == 1
    return isinstance(formula, Drawn) and isinstance(value, Drawn)


class Variables:
    """The part of the evaluator that looks names up. A value that is a term goes to `value`."""

    def __init__(self, assignment: Assignment, junk: sp.Expr | None) -> None:
        self.assignment, self.junk, self.dimension = assignment, junk, assignment.dimension
        self.parameters = {name: symbol(full) for name, full in assignment.parameters.items()}
        self.continuous_levels: set[int] = set()
        self.tails = Tails()
        self._known: dict[Any, Any] = {}
        self._calls: dict[str, dict[tuple[sp.Expr, ...], Any]] = {}

    def value(self, term: Term, scope: Scope) -> Any:
        raise NotImplementedError

    def _var(self, term: Term, scope: Scope) -> Any:
        name, named = term.data, self.assignment.named
        if name in scope.bound:
            value = scope.bound[name]
            return (
                self.value(value.term, scope._replace(bound=value.bound))
                if isinstance(value, Whole)
                else value
            )
        if name.name in named and name.random:
            return self._realised(
                named[name.name], name.sort, Scope({}, scope.outcome, copy=scope.copy), name.name
            )
        if name.name in named:
            if name not in self._known:
                self._known[name] = self._realised(named[name.name], name.sort, Scope({}), name.name)
            return self._known[name]
        if name.name in self.parameters:
            return self._realised_parameter(name)
        laws = self.assignment.coordinates.get(name.name, [])
        if GAUSSIAN in name.tag.split():
            laws = [Drawn(name.name, GAUSSIAN)]
        if len(laws) > 1:
            raise ValueError(f"{name.name} is a variable of several laws, so it is ambiguous")
        if not laws:
            raise Undecided(f"{name.name} has no value")
        return self._realised(laws[0], name.sort, scope, name.name)

    def _copy(self, given: Copies, sort: Sort, scope: Scope, name: str, index: sp.Expr) -> Any:
        if not index.is_Integer:
            raise Undecided(f"{name} has a law for each index, so the index has to be a number")
        return self._realised(given.term, sort[1], scope._replace(copy=f"{scope.copy}@{index}"), name)

    def _realised_parameter(self, name: Name) -> sp.Expr:
        if name.sort not in (REAL, self.assignment.parameters[name.name].sort):
            raise TypeError(f"the parameter {name.name} is used as two kinds of object")
        return self.parameters[name.name]

    def _realised(self, given: Any, sort: Sort, scope: Scope, name: str) -> Any:
        """What a user gave, as a value of this sort."""
        if isinstance(given, Drawn):
            return self._drawn(given, sort, scope, name)
        if isinstance(given, Copies):
            return partial(self._copy, given, sort, scope, name)
        if isinstance(given, Table):
            if signature(sort)[0] != [INTEGER]:
                raise TypeError(f"{name} is no sequence of one index, so its value cannot be a table")
            return partial(entry, self, given, sort[1], name)
        if isinstance(sort, tuple):
            if not (is_function(given) or (isinstance(given, tuple | dict) and sort[0] == INTEGER)):
                raise TypeError(f"{name} is a function or a sequence, and its value {given} is not")
            return partial(self._called, given, sort, scope, name, ())
        if sort == VECTOR and isinstance(given, tuple):
            value = tuple(self._realised(part, REAL, scope, f"a coordinate of {name}") for part in given)
        elif isinstance(given, sp.Rational) and sort not in (VECTOR, TRUTH):
            value = given
        elif isinstance(given, sp.Basic) and _kind((term := read(given, sort)).sort) == _kind(sort):
            value = self.value(term, scope)
        else:
            raise TypeError(f"{name} is {_kind(sort)}, and its value {given} is not")
        return self._fitting(value, sort, name)

    def listed(self, given: Any, sort: Sort, name: str) -> Any:
        """A term of a table, which is not random."""
        return self._realised(given, sort, Scope({}), f"a term of {name}")

    def _fitting(self, value: Any, sort: Sort, name: str) -> Any:
        if sort == VECTOR and len(value) != self.dimension:
            raise ValueError(f"{name} has dimension {len(value)}, and the model has {self.dimension}")
        if sort == INTEGER and not value.is_integer:
            raise ValueError(f"{name} is an integer, and its value {value} is not known to be one")
        return value

    def _drawn(self, given: Drawn, sort: Sort, scope: Scope, name: str) -> Any:
        source, law, part = given.source + scope.copy, given.law, given.part
        if scope.outcome is None:
            raise TypeError(f"{name} is random, so it cannot give a value to an object that is not")
        if isinstance(law, Finite):
            if source not in scope.outcome.picks:
                raise Unpicked(scope.outcome, source, law)
            point = law.points[scope.outcome.picks[source]]
            return self._realised(
                point if part is None else point[part], sort, scope._replace(bound={}), name
            )
        self.continuous_levels.add(scope.outcome.level)
        if isinstance(law, Law):
            point = drawn(source, law, scope.outcome.level)
        else:
            places = range(self.dimension if sort == VECTOR else 1)
            point = tuple(coordinate(f"{source}/{i}", NORMAL, 0, scope.outcome.level) for i in places)
        point = point if part is None else point[part : part + 1]
        if _kind(sort) not in ("a vector", "a number") or (sort != VECTOR and len(point) > 1):
            raise TypeError(f"{name} is {_kind(sort)}, so it cannot have the law {law}")
        return self._fitting(point if sort == VECTOR else point[0], sort, name)

    def _called(
        self, given: Any, sort: Sort, scope: Scope, name: str, earlier: tuple[Any, ...], last: Any
    ) -> Any:
        arguments, (sorts, result) = (*earlier, last), signature(sort)
        if len(arguments) < len(sorts):
            return partial(self._called, given, sort, scope, name, arguments)
        if not is_function(given):
            return self._entry(given, arguments, result, scope, name)
        # A sequence in Python may branch on its index, so it gets the number itself.
        places = [
            value if kind == INTEGER and value.is_Integer else _placeholder(kind, index)
            for index, (kind, value) in enumerate(zip(sorts, arguments, strict=True))
        ]
        key = (name, sort, *places)
        if key not in self._known:
            self._known[key] = self._answered(given, name, tuple(places))
        bound = {read(p).data: value for p, value in zip(places, arguments, strict=True) if p.is_Symbol}
        if not bound and scope.outcome is None:
            # Iterates refer to earlier ones more than once.
            if (key, result) not in self._known:
                self._known[key, result] = self._realised(self._known[key], result, scope, f"{name}{places}")
            return self._known[key, result]
        if isinstance(self._known[key], Drawn) and bound:
            raise Undecided(f"{name} has a law for each index, so the index has to be a number")
        return self._realised(self._known[key], result, scope.binding(bound), f"a value of {name}")

    def _answered(self, function: Any, name: str, places: tuple[sp.Expr, ...]) -> Any:
        """Python takes `k == 0` for false at a symbol, so a formula has to agree with each value."""
        hint = f"write {name} with sp.Piecewise, since it is needed at a variable argument"
        try:
            answer = checked(function(*places), f"{name}{list(places)}")
        except TypeError as error:
            if "truth value" not in str(error):
                raise
            raise ValueError(f"{name} branches on its argument: {hint}") from None
        calls = self._calls.setdefault(name, {})
        for other, earlier in list(calls.items()):
            if not (agree(places, answer, other, earlier) and agree(other, earlier, places, answer)):
                raise ValueError(f"{name} gives one value at a number and another at a symbol: {hint}")
        calls[places] = answer
        return answer

    def _entry(self, given: Any, indices: Sequence[sp.Expr], sort: Sort, scope: Scope, name: str) -> Any:
        if not all(index.is_Integer for index in indices):
            raise Undecided(f"the sequence {name} is a table, so its index has to be a number")
        place = f"{name}{list(indices)}"
        for index in [tuple(indices)] if isinstance(given, dict) and len(indices) > 1 else indices:
            table = given if isinstance(given, dict) else dict(enumerate(given))
            if index not in table:
                junk = undefined(self.junk, place)
                return (
                    (junk,) * self.dimension
                    if sort == VECTOR
                    else sp.floor(junk)
                    if sort == INTEGER
                    else junk
                )
            given = table[index]
        return self._realised(given, sort, scope, place)


def _kind(sort: Sort) -> str:
    return (
        "a function"
        if isinstance(sort, tuple)
        else {VECTOR: "a vector", TRUTH: "a statement"}.get(sort, "a number")
    )


def _placeholder(sort: Sort, index: int) -> sp.Symbol:
    name = f"%argument{index}"
    return (
        Vector(name)
        if sort == VECTOR
        else sp.Symbol(name, **{"integer" if sort == INTEGER else "real": True})
    )
