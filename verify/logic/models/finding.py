"""The search for a small exact model. Proposals are seeded, and only the evaluator accepts one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import sympy as sp

from verify.engine.budget import work_budget
from verify.engine.errors import Undecided
from verify.logic.kernel.reading import assumed, surely
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, Term, number
from verify.logic.models.arithmetic import holds
from verify.logic.models.assignment import Assignment
from verify.logic.models.candidates import Candidate, Proposer
from verify.logic.models.evaluator import Evaluator
from verify.logic.models.model import Model
from verify.logic.models.scopes import Scope
from verify.logic.writing import written

MAX_ATTEMPTS = 3000
# Work is counted too, since a proposal that needs an integral or the prover costs many that do not.
_WORK_OF_AN_INTEGRAL, _WORK_OF_A_CHECK = 100, 3000
_SHIFT, _FACTOR = sp.Symbol("%shift", real=True), sp.Symbol("%factor", positive=True)
_Move = tuple[sp.Symbol, Callable[[sp.Expr], Any]]


def find_model(
    hypotheses: Sequence[Term],
    failing: Term | None = None,
    seconds: float | None = None,
    work: int | None = None,
) -> Model | None:
    """A model in which the hypotheses and the symbols' assumptions are true, and `failing` is false.

    A random statement is read as holding almost surely. None means only that no model was found, in a fixed
    number of attempts or in `seconds` if those are given. `work` ends it sooner.
    """
    facts = [part for hypothesis in hypotheses for part in conjuncts(surely(hypothesis))]
    goals = [] if failing is None else [surely(failing)]
    if failing is not None and failing.op == "implies" and not failing.random:
        facts += conjuncts(failing.args[0])
    names = sorted({name for term in (*facts, *goals) for name in term.free}, key=str)
    facts = list(dict.fromkeys([*facts, *(fact for name in names for fact in assumed(name))]))
    wanted = [*(Term("not", (goal,)) for goal in goals), *facts]
    proposer, seen = Proposer(names, facts), set()
    with suppress(Undecided), work_budget(seconds) as deadline:
        deadline.work = work or deadline.work
        for attempt in range(MAX_ATTEMPTS):
            deadline.spend(1)
            candidate = proposer.proposal(attempt)
            # A proposal may be ill-formed, as where an equation gives an integer a fractional value.
            with suppress(Undecided, TypeError, ValueError):
                if (key := repr(candidate)) in seen:
                    continue
                seen.add(key)
                values = _repaired(candidate, facts, proposer.rng).values()
                model = Model(values)
                plausible = not any(map(model.refutes, wanted))
                if plausible and all(map(model.truth, wanted)):
                    return model
                deadline.spent += _WORK_OF_A_CHECK * plausible + _WORK_OF_AN_INTEGRAL * model.integrates
    return None


def conjuncts(fact: Term) -> list[Term]:
    if fact.op == "surely" and fact.args[0].op == "and":
        return [part for event in fact.args[0].args for part in conjuncts(surely(event))]
    return [part for argument in fact.args for part in conjuncts(argument)] if fact.op == "and" else [fact]


def _evaluator(candidate: Candidate) -> Evaluator:
    return Evaluator(Assignment(candidate.values(), (), candidate.dimension), None, quick=True)


def _fails(candidate: Candidate, facts: Sequence[Term]) -> bool:
    evaluator = _evaluator(candidate)
    return any(evaluator.statement(fact, Scope({})).answer is False for fact in facts)


def _repaired(candidate: Candidate, facts: Sequence[Term], rng: Random) -> Candidate:
    """With each equation met by solving for one value, and some inequalities met with equality."""
    relations = [fact.args[0] if fact.op == "surely" else fact for fact in facts]
    relations = [r for r in relations if r.op == "compare" and r.data in ("==", "<=", ">=")]
    # Scaling keeps what is 0, so that comes first.
    relations.sort(key=lambda r: (r.data != "==", number(0) not in r.args))
    for index, fact in enumerate(relations):
        if (fact.data == "==" or (rng.random() < 0.5 and not fact.random)) and _fails(
            candidate, [surely(fact)]
        ):
            kept = [surely(r) for r in relations[: index + 1] if r.data == "==" or r is fact]
            solved = next((c for c in _solutions(candidate, fact, rng) if not _fails(c, kept)), None)
            if solved is None:
                return candidate
            candidate = solved
    return candidate


def _solutions(candidate: Candidate, fact: Term, rng: Random) -> Iterator[Candidate]:
    left, right = fact.args
    if fact.random or left.sort == VECTOR:
        yield from _by_definition(candidate, fact)
        return
    names = sorted(fact.free, key=str)
    rng.shuffle(names)
    for name in names:
        for unknown, moved in _moves(candidate, name, names):
            try:
                evaluator = _evaluator(candidate.changed(name, moved(unknown)))
                roots = _roots(evaluator.value(left, Scope({})) - evaluator.value(right, Scope({})), unknown)
            except (Undecided, ValueError):
                continue
            yield from (
                candidate.changed(name, moved(root))
                for root in roots
                if name.sort != INTEGER or root.is_Integer
            )


def _by_definition(candidate: Candidate, fact: Term) -> Iterator[Candidate]:
    """Where one side is a variable, it takes the other side as its value."""
    for own, other in (fact.args, fact.args[::-1]):
        if own.op == "var" and own.data not in other.free and (own.random or not other.random):
            name = own.data
            columns = {n: column for n, column in candidate.columns.items() if n != name}
            groups = {tuple(n for n in group if n != name): law for group, law in candidate.weights.items()}
            weights = {group: law for group, law in groups.items() if group}
            yield Candidate(candidate.dimension, candidate.fixed | {name: written(other)}, columns, weights)


def _scaled(value: Any, factor: sp.Expr) -> Any:
    return tuple(_scaled(part, factor) for part in value) if isinstance(value, tuple) else factor * value


def _shifted(value: Any, direction: Any, step: sp.Expr) -> Any:
    if isinstance(value, tuple):
        return tuple(_shifted(a, b, step) for a, b in zip(value, direction, strict=True))
    return value + step * direction


def _moves(candidate: Candidate, name: Name, names: Sequence[Name]) -> Iterator[_Move]:
    """Ways to change one value, each by one unknown."""
    value = candidate.columns.get(name, candidate.fixed.get(name))
    if name.sort not in (REAL, INTEGER, VECTOR) or not isinstance(value, tuple | sp.Expr):
        return
    if not isinstance(value, tuple):
        if not name.random and name.sort != VECTOR:
            yield (sp.Symbol("%whole", integer=True) if name.sort == INTEGER else _FACTOR), lambda t: t
            yield _SHIFT, lambda t: t
        return
    yield _FACTOR, lambda t: _scaled(value, t)
    if name.sort == VECTOR:
        others = [candidate.fixed.get(n) for n in names if n != name and n.sort == VECTOR]
        directions = [other for other in others if isinstance(other, tuple)]
        directions = [(d,) * len(value) for d in directions] if name.random else directions
    else:
        directions = [(1,) * len(value), (1,) + (0,) * (len(value) - 1)]
    for direction in directions:
        yield _SHIFT, lambda t, direction=direction: _shifted(value, direction, t)  # type: ignore[misc]


def _roots(gap: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """The real zeros, if the numerator is linear or quadratic. The caller checks them."""
    if gap.free_symbols != {unknown}:
        return []
    gap = gap.replace(
        lambda part: part.is_Pow and part.exp == sp.S.Half and part.has(unknown), sp.factor_terms
    )
    polynomial = gap.as_numer_denom()[0].as_poly(unknown)
    if polynomial is None or polynomial.degree() not in (1, 2):
        return []
    a, b, c = (polynomial.nth(power) for power in (2, 1, 0))
    if a != 0 and holds(b**2 - 4 * a * c, "<"):
        return []
    roots = [-c / b] if a == 0 else [(side * sp.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (1, -1)]
    return [sp.expand(root) for root in roots if not unknown.is_positive or holds(root, ">")]
