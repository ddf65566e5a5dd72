"""`prove`: is a statement true at every real point that meets the hypotheses?"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import sympy as sp

from verify.engine.budget import Deadline, work_budget
from verify.engine.errors import Undecided
from verify.engine.proving.algebra.portfolio import Finding
from verify.engine.proving.algebra.solver import SolverMissing
from verify.engine.proving.conditions import (
    AnyOf,
    Formula,
    Point,
    all_of,
    conjuncts,
    faults,
    is_conjunction,
    negate,
    operands,
    possibly,
    symbols_of,
)
from verify.engine.proving.exact import holds_at, is_admissible
from verify.engine.proving.examples import is_consistent
from verify.engine.proving.intake import as_hypotheses, as_statement, prepare, real_symbols
from verify.engine.proving.partial import free_symbols
from verify.engine.proving.strategy import examine, retrace
from verify.engine.proving.systems import default_value, groups
from verify.engine.routes import Way, taken

MAX_EFFORT = 5
_MANY_HYPOTHESES = 4


@dataclass(frozen=True)
class Decision:
    """The answer of `prove`. `witness` gives every symbol an exact value if, and only if, it is refuted."""

    outcome: Literal["proved", "refuted", "undecided"]
    reason: str
    method: str = ""
    witness: dict[sp.Symbol, sp.Expr] | None = None

    def __bool__(self) -> bool:
        raise TypeError('a Decision has three outcomes: compare its .outcome with "proved"')

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason}"


def prove(
    statement: sp.Basic,
    given: Iterable[sp.Basic] | sp.Basic = (),
    seconds: float | None = None,
    *,
    need_example: bool = True,
) -> Decision:
    """Decide `statement` for all real values of its symbols that meet their assumptions and `given`.

    "proved" includes that every term is defined there, and that some point meets the hypotheses. With
    `need_example=False` that point need not be found, though a contradiction is still looked for.
    A float is taken at its exact value. It is "undecided" after a fixed amount of work, the same on
    every machine; or after `seconds`, if those are given.
    """
    return _decided(statement, given, seconds, bool(need_example), MAX_EFFORT)


def follows(
    statement: sp.Basic, given: Iterable[sp.Basic], seconds: float | None = None, effort: int = MAX_EFFORT
) -> Decision:
    """As `prove`, but anything follows from contradictory hypotheses, as one case of a proof needs.

    A smaller `effort` gives up sooner, at the same point on every machine.
    """
    return _decided(statement, given, seconds, None, effort)


def _decided(
    statement: sp.Basic,
    given: Iterable[sp.Basic] | sp.Basic,
    seconds: float | None,
    need_example: bool | None,
    effort: int,
) -> Decision:
    statement, hypotheses = as_statement(statement, "the statement"), as_hypotheses(given)
    try:
        with work_budget(seconds) as deadline:
            return _Question(statement, hypotheses, deadline).decide(need_example, effort)
    except (Undecided, ArithmeticError, SolverMissing) as error:
        return Decision("undecided", str(error))
    except RecursionError:
        return Decision("undecided", "an expression is nested too deeply")
    except MemoryError:
        return Decision("undecided", "an expression is too large")


def _cases(statement: sp.Basic, assumed: tuple[sp.Basic, ...] = ()) -> Iterator[tuple[sp.Basic, ...]]:
    """Lists of relations, such that the statement fails just where all of some list hold."""
    if isinstance(statement, sp.Implies):
        yield from _cases(statement.args[1], (*assumed, statement.args[0]))
    elif is_conjunction(statement):
        for part in operands(statement):
            yield from _cases(part, assumed)
    else:
        yield (*assumed, sp.Not(statement, evaluate=False))


def _subsets(
    hypotheses: list[sp.Basic], case: tuple[sp.Basic, ...], singly: bool
) -> list[tuple[sp.Basic, ...]]:
    """Those in the symbols of the case; with its neighbours, together or `singly`; and so on outwards."""
    symbols = {hypothesis: free_symbols(hypothesis) for hypothesis in hypotheses}
    near = set().union(*(free_symbols(relation) for relation in case))

    def around(chosen: list[sp.Basic], size: float = 2) -> tuple[sp.Basic, ...]:
        wider = near.union(*(symbols[h] for h in chosen))
        small = {h for h, own in symbols.items() if own <= near or (own <= wider and len(own) <= size)}
        return tuple(h for h in symbols if h in small or h in chosen)

    touching = [h for h, own in symbols.items() if own & near and not own <= near]
    subsets = [(), tuple(h for h in symbols if case[-1].args == (h,)), around([])]
    if singly or len(symbols) > 3 * _MANY_HYPOTHESES:
        subsets += [around([h]) for h in reversed(touching)]
        subsets += [around(touching, 1), around(touching, math.inf)]
    return [subset for subset in dict.fromkeys(subsets) if len(subset) < len(symbols)]


def _describe(point: Point) -> str:
    try:
        return ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
    except ValueError:
        return "a point with thousands of digits"


class _Question:
    def __init__(self, statement: sp.Basic, hypotheses: list[sp.Basic], deadline: Deadline) -> None:
        self.stand_ins = real_symbols([statement, *hypotheses])
        self.statement = prepare(statement, self.stand_ins)
        self.hypotheses = [prepare(hypothesis, self.stand_ins) for hypothesis in hypotheses]
        self.deadline = deadline

    def decide(self, need_example: bool | None, last_effort: int) -> Decision:
        """With `need_example` None, the hypotheses may even be contradictory."""
        pending = dict(enumerate(_cases(self.statement)))
        methods: dict[str, None] = {}
        undefined, route = None, taken()
        for number, case in list(pending.items()):
            if (way := route.ways.get(number)) and (finding := self._retraced(case, way, last_effort)):
                methods[finding.method] = None
                del pending[number]
        for effort in range(last_effort + 1):
            for number, case in list(pending.items()):
                relations = [*self.hypotheses, *case]
                subset, finding = self._search(case, effort)
                if finding is not None and finding.point is None:
                    methods[finding.method] = None
                    route.ways[number] = Way(effort, subset, *finding.place)
                    del pending[number]
                elif finding is not None and finding.point is not None:
                    point = self._completed(finding.point)
                    if self._is_witness(point):
                        return self._refuted(point, finding.method)
                    # The point only shows that a term is undefined. A true counterexample says more.
                    undefined = undefined or self._undefined(relations, point)
                    if (refutation := self._refute_where_defined(relations)) is not None:
                        return refutation
                    del pending[number]
            if undefined and (effort >= 1 or not pending):
                return Decision("undecided", undefined)
            if not pending:
                return self._proved(" and ".join(methods), effort, need_example)
            if effort == 1 and need_example is not None:
                self._require_consistent(0, False)
        raise Undecided("neither a proof nor a counterexample was found")

    def _examine(self, system: Formula, effort: int) -> Finding | None:
        return examine(system, effort, self.deadline)

    def _attempts(self, case: tuple[sp.Basic, ...], effort: int) -> list[tuple[list[sp.Basic], int]]:
        """Some of the hypotheses, and at last all, each with an effort. Irrelevant ones can slow every method
        down without limit."""
        few = len(self.hypotheses) < _MANY_HYPOTHESES
        subsets = [] if few else _subsets(self.hypotheses, case, singly=effort > 0)
        return [
            *(([*each, *case], max(effort - 1, 0)) for each in subsets),
            ([*self.hypotheses, *case], effort),
        ]

    def _search(self, case: tuple[sp.Basic, ...], effort: int) -> tuple[int, Finding | None]:
        """The first attempt that gives a proof, or else the last, with its number."""
        for number, (relations, level) in enumerate(self._attempts(case, effort)):
            found = number, (finding := self._examine(self._system(relations, level), level))
            if finding is not None and finding.point is None:
                break
        return found

    def _retraced(self, case: tuple[sp.Basic, ...], way: Way, last_effort: int) -> Finding | None:
        attempts = self._attempts(case, way.effort) if way.effort <= last_effort else []
        for relations, level in attempts[way.subset : way.subset + 1]:
            return retrace(self._system(relations, level), level, self.deadline, way)
        return None

    def _system(self, relations: list[sp.Basic], effort: int) -> Formula:
        """The relations as constraints, without the faults that the constraints themselves rule out."""
        suspects = [fault for relation in relations for fault in faults(relation)]
        cleared: set[Formula] = set()
        while True:
            system = all_of(*(possibly(relation, cleared=cleared) for relation in relations))
            plain = [
                c for c in conjuncts(system) if not (isinstance(c, AnyOf) and set(c.parts) & set(suspects))
            ]
            before = len(cleared)
            for fault in dict.fromkeys(suspects):
                if fault not in cleared and self._is_excluded(fault, plain, effort):
                    cleared.add(fault)
            if len(cleared) == before:
                return system

    def _is_excluded(self, fault: Formula, constraints: list[Formula], effort: int) -> bool:
        local = [c for c in constraints if symbols_of(c) <= symbols_of(fault)]
        for context in (local, constraints):
            # The conditions of one fault may fall into several groups.
            parts = groups(all_of(*(c for c in context if c != fault), fault))
            for group in parts[:1] + [part for part in parts[1:] if symbols_of(part) & symbols_of(fault)]:
                for level in range(effort + 1):
                    if (finding := self._examine(group, level)) is not None:
                        if finding.point is None:
                            return True
                        break
        return False

    def _completed(self, point: Point) -> Point:
        return {s: point[s] if s in point else default_value(s) for s in self.stand_ins.values()}

    def _surely(self, relations: list[sp.Basic], point: Point) -> bool:
        return all(holds_at(possibly(relation, False), point) is False for relation in relations)

    def _is_witness(self, point: Point) -> bool:
        """The check of a counterexample against the relations as they were given."""
        admissible = all(is_admissible(symbol, value) for symbol, value in point.items())
        return admissible and self._surely([*self.hypotheses, sp.Not(self.statement, evaluate=False)], point)

    def _refuted(self, point: Point, method: str) -> Decision:
        witness = {symbol: point[stand_in] for symbol, stand_in in self.stand_ins.items()}
        return Decision(
            "refuted", f"it fails at {_describe(witness)}" if witness else "it is false", method, witness
        )

    def _where_defined(self, relations: list[sp.Basic]) -> Formula:
        return all_of(*(negate(possibly(relation, False)) for relation in relations))

    def _refute_where_defined(self, relations: list[sp.Basic]) -> Decision | None:
        for effort in range(2):
            if (finding := self._examine(self._where_defined(relations), effort)) is not None:
                if finding.point is not None and self._is_witness(point := self._completed(finding.point)):
                    return self._refuted(point, finding.method)
                break
        return None

    def _undefined(self, relations: list[sp.Basic], point: Point) -> str:
        for relation in relations:
            for fault, term in faults(relation).items():
                if holds_at(fault, point):
                    where = _describe({s: v for s, v in point.items() if s in symbols_of(fault)})
                    return (
                        f"{term} is undefined at {where or 'every point'} (a pole, or outside its domain), "
                        "which the hypotheses do not exclude"
                    )
        return f"a counterexample at {_describe(point)} could not be confirmed"

    def _require_consistent(self, last_effort: int, need_example: bool) -> None:
        consistent = is_consistent(self._where_defined(self.hypotheses), last_effort, self.deadline)
        if consistent is False:
            raise Undecided("the hypotheses are contradictory")
        if consistent is None and need_example:
            raise Undecided("the statement follows, but no point was found that meets the hypotheses")

    def _proved(self, method: str, effort: int, need_example: bool | None) -> Decision:
        if need_example is not None:
            self._require_consistent(max(effort, 3) if need_example else effort, need_example)
        return Decision("proved", f"by {method}", method)
