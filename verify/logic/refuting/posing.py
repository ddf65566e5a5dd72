"""A statement as the search sees it: what has to be chosen, and what then follows by a definition."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.logic.chance import LIKELY
from verify.logic.kernel.reading import assumed, surely
from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    TRUTH,
    Name,
    Refused,
    Term,
    bind,
    call,
    fits,
    number,
    opened,
    substitute,
    subterms,
    unfolded,
    variable,
)
from verify.logic.models.finding import conjuncts
from verify.logic.models.registry import DECIDERS, EXAMPLES, FAMILIES
from verify.logic.writing import named

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Clause(NamedTuple):
    """A comparison that a hypothesis asserts for all values of `bound` that meet the `guards`."""

    bound: tuple[Term, ...]
    guards: tuple[Term, ...]
    left: Term
    relation: str
    right: Term


class Recursion(NamedTuple):
    """From the index `first` on, each term stands in this relation to `step` of its index."""

    first: int
    relation: str
    step: Term


class Problem:
    """A model has to make `given` true and `failing` false.

    `facts` and `goal` say the same with each of the `definitions` put in, in the variables `names`.
    """

    def __init__(self, hypotheses: Sequence[Term], failing: Term | None) -> None:
        self.given = [part for each in hypotheses for part in conjuncts(surely(each))]
        self.failing = None if failing is None else self._instance(surely(failing))
        goals = [] if self.failing is None else [self.failing]
        names = sorted({name for term in (*self.given, *goals) for name in term.free}, key=str)
        self.given = list(dict.fromkeys([*self.given, *(each for name in names for each in assumed(name))]))
        self.facts = list(dict.fromkeys(part for each in self.given for part in _spelled_out(each)))
        self.goal, self.definitions = self.failing, dict[Name, Term]()
        while found := next(self._definitions(), None):
            self._eliminate(*found)
        self.names = [name for name in names if name not in self.definitions]
        clauses = [clause for fact in self.facts for clause in _clauses(fact)]
        self.signs = {name: sign for clause in clauses for name, sign in _sign(clause)}
        self.recursions = {name: each for clause in clauses for name, each in _recursion(clause)}
        self.parts = list(dict.fromkeys(_parts([*self.facts, *filter(None, [self.goal])])))
        self.ops = {part.op for part in self.parts}
        levels = (part.args[0] for part in self.parts if part.op == "defined" and part.data == LIKELY)
        self.chances = {name for level in levels for name in level.free if name.sort == REAL}

    def _instance(self, goal: Term) -> Term:
        """A universal statement fails if one case does, so its variables are chosen with the others."""
        while goal.op in ("forall", "implies"):
            if goal.op == "implies":
                self.given += conjuncts(goal.args[0])
                goal = goal.args[1]
                continue
            bound, body = named(goal.args[0])
            if any(name.name == bound.data.name for each in self.given for name in each.free):
                name = bound.data._replace(name=f"{bound.data.name}_{{{len(self.given)}}}")
                body = call(goal.args[0], variable(name))
            goal = body
        return goal

    def _definitions(self) -> Iterator[tuple[Name, Term]]:
        demanded = {n for f in self.facts if f.op in ("defined", "gaussian", "density") for n in f.free}
        for clause in (each for fact in self.facts for each in _clauses(fact) if each.relation == "=="):
            name, arguments = _head(clause.left)
            value = clause.right
            if name is None or name in value.free or arguments != list(clause.bound):
                continue
            if clause.guards and name.sort[:1] != (INTEGER,):
                continue
            for bound in reversed(clause.bound):
                value = bind(bound, value)
            # A demand proposes its own values, but chance would not hit a function that is given outright.
            if name in demanded and (value.free or not clause.bound):
                continue
            if fits(value.sort, name.sort) and (name.random or not value.random):
                yield name, value

    def _eliminate(self, name: Name, value: Term) -> None:
        self.definitions[name] = value
        facts = (substitute(fact, {name: value}) for fact in self.facts)
        self.facts = [fact for fact in facts if not _is_trivial(fact)]
        self.goal = self.goal and substitute(self.goal, {name: value})


def _is_trivial(fact: Term) -> bool:
    while fact.op in ("forall", "lambda", "surely"):
        fact = fact.args[0]
    return fact.op == "compare" and fact.data == "==" and fact.args[0] == fact.args[1]


def _spelled_out(fact: Term) -> list[Term]:
    if fact.op == "defined" and not any(fact.data in known for known in (DECIDERS, EXAMPLES, FAMILIES)):
        try:
            return [part for each in conjuncts(unfolded(fact)) for part in _spelled_out(each)]
        except Refused:
            return [fact]
    return [] if fact.op == "integrable" else [fact]


def _parts(terms: Sequence[Term]) -> Iterator[Term]:
    """The subterms, also those inside defined numbers and vectors."""
    for part in (each for term in terms for each in subterms(term)):
        yield part
        if part.op == "defined" and part.sort != TRUTH:
            try:
                yield from _parts([unfolded(part)])
            except (Refused, ValueError):
                yield from _parts([part.data.body])


def _clauses(fact: Term, bound: tuple[Term, ...] = (), guards: tuple[Term, ...] = ()) -> Iterator[Clause]:
    """Each comparison, read from both sides."""
    if fact.op == "forall":
        own, body = opened(fact.args[0])
        yield from _clauses(body, (*bound, own), guards)
    elif fact.op == "implies" and bound:
        yield from _clauses(fact.args[1], bound, (*guards, *conjuncts(fact.args[0])))
    elif fact.op in ("and", "surely"):
        for part in fact.args:
            yield from _clauses(part, bound, guards)
    elif fact.op == "compare":
        yield Clause(bound, guards, fact.args[0], fact.data, fact.args[1])
        yield Clause(bound, guards, fact.args[1], _FLIPPED[fact.data], fact.args[0])


def _head(term: Term) -> tuple[Name | None, list[Term]]:
    arguments: list[Term] = []
    while term.op == "apply":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return (term.data if term.op == "var" else None), arguments


def _sign(clause: Clause) -> Iterator[tuple[Name, int]]:
    name, arguments = _head(clause.left)
    if name and arguments == list(clause.bound) and clause.right.op == "number":
        sign = {">": 1, "<": -1}.get(clause.relation[0], 0)
        if sign and sign * clause.right.data >= 0:
            yield name, sign


def _offset(index: Term, bound: Term) -> int | None:
    """The number c, if the index is `bound` + c."""
    parts = index.args if index.op == "add" else (index,)
    others = [part for part in parts if part != bound]
    if len(others) == len(parts) - 1 and all(part.op == "number" for part in others):
        return int(sum(part.data for part in others))
    return None


def _recursion(clause: Clause) -> Iterator[tuple[Name, Recursion]]:
    if len(clause.bound) != 1 or clause.bound[0].sort != INTEGER or clause.relation == "!=":
        return
    (bound,), summands = clause.bound, clause.left.args if clause.left.op == "add" else (clause.left,)
    for own in summands:
        name, arguments = _head(own)
        if name is None or name.random or len(arguments) != 1 or name.sort[0] != INTEGER:
            continue
        minus = "multiply" if own.sort in (REAL, INTEGER) else "scale"
        step = Term("add", (clause.right, *(Term(minus, (number(-1), s)) for s in summands if s is not own)))
        uses = [part.args[1] for part in subterms(step) if part.op == "apply" and part.args[0] == own.args[0]]
        ahead, earlier = _offset(arguments[0], bound), [_offset(index, bound) for index in uses]
        if ahead is None or not uses or step.random or any(c is not None and c >= ahead for c in earlier):
            continue
        starts = [
            int(each.right.data) + (each.relation == ">")
            for guard in clause.guards
            for each in _clauses(guard)
            if each.left == bound and each.right.op == "number" and each.relation[0] == ">"
        ]
        step = substitute(step, {bound.data: Term("add", (bound, number(-ahead)))})
        yield name, Recursion(max(max(starts, default=0) + ahead, 1), clause.relation, bind(bound, step))
