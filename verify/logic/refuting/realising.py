"""The exact model that a sketch has at some fractions."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, Term, call, variable
from verify.logic.models.assignment import Assignment, signature
from verify.logic.models.candidates import Candidate
from verify.logic.models.evaluator import Evaluator
from verify.logic.models.finite import Copies
from verify.logic.models.scopes import Scope
from verify.logic.models.tables import Table
from verify.logic.refuting.climbing import Climber
from verify.logic.refuting.projecting import Move
from verify.logic.writing import symbol, written

_SHORT = 12


def _nested(value: Any) -> Any:
    return tuple(map(_nested, value)) if isinstance(value, list) else value


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _array(value: Any) -> Any:
    return np.array(value, dtype=object) if isinstance(value, tuple) else value


def _value(candidate: Candidate, term: Term) -> Any:
    assignment = Assignment(candidate.values(), (), candidate.dimension)
    return _array(Evaluator(assignment, None, quick=False).value(term, Scope({})))


def _moved(candidate: Candidate, move: Move, amount: Any) -> Candidate:
    def numbers(name: Name) -> Any:
        value = candidate.columns.get(name, candidate.fixed.get(name))
        return _array(value.terms if isinstance(value, Table) else value)

    old, own = numbers(move.name), variable(move.name)
    if move.other is not None:
        new = old + numbers(move.other) * amount
    elif move.kind == "spread":
        new = old * amount + _value(candidate, Term("mean" if own.sort == VECTOR else "E", (own,))) * (
            1 - amount
        )
    else:
        new = old * amount if move.kind == "scale" else old + amount
    new = _nested(_plain(np.frompyfunc(sp.expand, 1, 1)(new)))
    return candidate.changed(move.name, Table(new) if isinstance(move.name.sort, tuple) else new)


def _made(candidate: Candidate, move: Move) -> Candidate:
    def sides(amount: int) -> tuple[Any, Any]:
        moved = _moved(candidate, move, sp.Integer(amount))
        return _value(moved, move.fact.args[0]), _value(moved, move.fact.args[1])

    return _moved(candidate, move, move.amount(sides, lambda value, degree: value ** sp.Rational(1, degree)))


def realised(climber: Climber, numbers: Sequence[Fraction]) -> dict[Any, Any]:
    """Raises `Undecided`, or an error of arithmetic, if the exact numbers do not allow a move."""
    sketch, exact = climber.sketch, np.array([sp.Rational(each) for each in numbers], dtype=object)
    candidate = Candidate(sketch.dimension, {**sketch.continuous, **sketch.formulas})
    for group, rows in sketch.groups:
        candidate.weights[tuple(group)] = tuple(exact[rows] / exact[rows].sum())
    for name, rows in sketch.rows.items():
        value = _nested(_plain(exact[rows]))
        if name.random and not isinstance(name.sort, tuple):
            candidate.columns[name] = value
        else:
            candidate.fixed[name] = Table(value) if isinstance(name.sort, tuple) else value
    candidate.fixed.update({name: Copies(written(term)) for name, term in sketch.copied.items()})
    for move in climber.moves:
        candidate = _made(candidate, move)
    fixed = candidate.fixed
    parameters = {symbol(name): fixed.pop(name) for name in sketch.rows if name.name[0] == "%"}
    for name in sketch.formulas:
        fixed[name] = sp.sympify(fixed[name]).xreplace(parameters)
    for name, value in list(fixed.items()):
        if isinstance(value, Table) and name not in sketch.followed:
            terms = list(value.terms)
            while len(terms) > 1 and terms[-1] == terms[-2]:
                terms.pop()
            fixed[name] = Table(terms)
    _follow(climber, numbers, fixed)
    _define(climber, candidate)
    return candidate.values()


def _follow(climber: Climber, numbers: Sequence[Fraction], fixed: dict[Name, Any]) -> None:
    sketch, index = climber.sketch, variable(Name("k", INTEGER, tag="integer"))
    if any(name.name == "k" for name in fixed):
        index = variable(Name("k'", INTEGER, tag="integer"))
    floats = climber.floats(np.array(numbers, dtype=float)[:, None], follow=False)
    for name, table in sketch.follow(floats, 1).items():
        recursion, terms = sketch.followed[name], list(fixed[name].terms)
        if sketch.slack and recursion.relation != "==":
            terms += [sp.Rational(f"{each:.9g}") for each in table[len(terms) :, 0]]
        fixed[name] = Table(terms, sp.Lambda(written(index), written(call(recursion.step, index))))


def _define(climber: Climber, candidate: Candidate) -> None:
    """The objects that a hypothesis defines. A number is worked out, if that leaves it short."""
    definitions = climber.sketch.problem.definitions
    candidate.fixed.update({name: written(term) for name, term in definitions.items()})
    for name, term in definitions.items():
        if name.sort in (REAL, INTEGER) and not name.random and not climber.sketch.rough:
            with suppress(Undecided):
                value = _value(candidate, term)
                if value.is_number and sp.count_ops(value) < _SHORT:
                    candidate.fixed[name] = value
    for name, original in climber.sketch.copied.items():
        # A sample is recognised by the name of what it copies.
        for defined, term in definitions.items():
            if term == original and signature(name.sort)[1] == defined.sort and defined.random:
                candidate.fixed[name] = Copies(symbol(defined))
