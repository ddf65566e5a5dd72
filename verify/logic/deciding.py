"""`prove`, for the whole language: a theorem of the kernel, or a model in which the statement fails."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from verify.engine import proving
from verify.engine.budget import time_budget, work_budget
from verify.engine.errors import Undecided
from verify.engine.proving import Decision
from verify.engine.proving.decision import MAX_EFFORT
from verify.engine.proving.intake import as_hypotheses, as_statement, require_small
from verify.logic.kernel import Refused, assume
from verify.logic.language.objects import Unsupported, uses_language
from verify.logic.models import find_model
from verify.logic.proof import Proof
from verify.logic.refuting.attacking import GLANCE, LONG, SHORT, Attack, attack
from verify.logic.refuting.displaying import Refutation
from verify.logic.routine import TRIED, by_routine
from verify.logic.statement import Statement, require_distinct
from verify.logic.tactics.failure import Undefined, Unproved
from verify.logic.tactics.prover import BRIEF, Prover
from verify.logic.tactics.unsaid import domain
from verify.logic.writing import text

# The share of a budget of time that one stage of the search, or one early attempt at a proof, may take.
_SEARCH = 0.25
_PROPOSALS = 500
_OUT_OF_TIME = "the time for a first proof ran out"


def prove(
    statement: sp.Basic,
    given: Iterable[sp.Basic] | sp.Basic = (),
    seconds: float | None = None,
    *,
    need_example: bool = True,
) -> Decision:
    """Decide `statement` for all values of its symbols that meet their assumptions and `given`.

    "proved" includes that every term is defined there, and that some values meet the hypotheses. With
    `need_example=False` those need not be found. An expectation in the statement is taken to exist.
    A float is taken at its exact value. It is "undecided" after a fixed amount of work, or after
    `seconds` if those are given.
    """
    statement, hypotheses = as_statement(statement, "the statement"), as_hypotheses(given)
    search = None
    try:
        require_small(statement, *hypotheses)
        if isinstance(statement, BooleanAtom):
            decision = prove(
                sp.Le(0, int(bool(statement)) - sp.S.Half, evaluate=False),
                hypotheses,
                seconds,
                need_example=need_example,
            )
            return replace(decision, reason=f"{decision.reason}; SymPy had already reduced it to {statement}")
        if not any(map(uses_language, [statement, *hypotheses])):
            decision = proving.prove(statement, hypotheses, seconds, need_example=need_example)
            if decision.outcome == "refuted":
                return Refutation("refuted", decision.reason, decision.method, decision.witness, statement)
            return decision
        with work_budget(seconds):
            search = _Search(Statement.of(hypotheses, statement))
            return _decided(search, seconds, need_example)
    except (Undecided, Unsupported) as error:
        tried = f"{search.account()}, and " if search and search.report.shapes else ""
        return Decision("undecided", f"{tried}{error}")
    except RecursionError:
        return Decision("undecided", "an expression is nested too deeply")


def refute(statement: Statement, seconds: float | None = None) -> Decision:
    """The whole search for a counterexample, and no attempt at a proof."""
    search = _Search(statement)
    search.last_stage(seconds)
    return Decision("undecided", search.account()) if search.refutation is None else search.refutation


def is_routine(statement: Statement) -> bool:
    """Whether the kernel proves it with no great effort."""
    return not (_failure(statement, BRIEF) and _failure(statement, BRIEF, routine=True))


class _Search:
    """Each stage says whether it has found a `refutation`. Exact proposals reach what floats cannot."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.report = statement, Attack()
        self.refutation: Refutation | None = None

    def stage(self, work: float, proposals: int, seconds: float | None) -> bool:
        given, conclusion = self.statement.given, self.statement.conclusion
        report = attack(given, conclusion, work, seconds and 0.8 * seconds, self.report)
        if report.model and report.failing:
            self.refutation = Refutation.of(report.model, report.failing)
        elif proposals:
            model = find_model(given, conclusion, seconds and 0.2 * seconds, proposals)
            if model is not None and not model.trusted:
                self.refutation = Refutation.of(model, conclusion)
        return self.refutation is not None

    def last_stage(self, seconds: float | None) -> bool:
        return self.stage(math.inf if seconds else LONG, _PROPOSALS, seconds)

    def account(self) -> str:
        return f"no counterexample was found ({self.report})"


def _decided(search: _Search, seconds: float | None, need_example: bool) -> Decision:
    """The cheap come first, for a true statement and for a false one."""
    statement, share = search.statement, seconds and _SEARCH * seconds
    require_distinct(statement.names, [statement.formula])
    stages: list[tuple[Callable[[], bool], Callable[[], str | None]]] = [
        (lambda: search.stage(GLANCE, 0, share), lambda: _within(share, statement, BRIEF)),
        (lambda: search.stage(SHORT, 0, share), lambda: _within(share, statement, BRIEF, routine=True)),
        (lambda: search.last_stage(share), lambda: _last_attempt(statement, failure == _OUT_OF_TIME)),
    ]
    failure: str | None = None
    for is_refuted, attempt in stages:
        if is_refuted() and search.refutation is not None:
            return search.refutation
        if (failure := attempt()) is None:
            break
    else:
        return Decision("undecided", f"{search.account()}, and {failure}")
    if need_example and not (
        attack(statement.given, None, SHORT, share).model or find_model(statement.given, None, share)
    ):
        return Decision(
            "undecided", "the statement follows, but no model was found that meets the hypotheses"
        )
    assumed = ", ".join(map(text, statement.existence))
    return Decision(
        "proved", "by the kernel" + f", taking for granted {assumed}" * bool(assumed), "the kernel"
    )


def _within(seconds: float | None, statement: Statement, effort: int, routine: bool = False) -> str | None:
    """An early attempt at a proof has to leave time for the search."""
    if seconds is None:
        return _failure(statement, effort, routine)
    with suppress(Undecided), time_budget(seconds):
        return _failure(statement, effort, routine)
    return _OUT_OF_TIME


def _last_attempt(statement: Statement, interrupted: bool) -> str | None:
    if interrupted and _failure(statement, BRIEF, routine=True) is None:
        return None
    return _failure(statement, MAX_EFFORT)


def _failure(statement: Statement, effort: int, routine: bool = False) -> str | None:
    proof, facts = Proof(statement.names, statement.existence), list(map(assume, statement.hypotheses))
    try:
        for _, condition in dict.fromkeys(domain(statement.conclusion) if routine else ()):
            with proof.prover(facts, [condition]) as prover, suppress(Unproved):
                facts.append(prover.attempt(condition, effort) or by_routine(prover, condition))
        proof.require_defined(statement.conclusion, facts)
        with proof.prover(facts, [statement.conclusion]) as prover:
            prover.effort = effort
            proof.closed((by_routine if routine else Prover.prove)(prover, statement.conclusion), statement)
    except Undefined as failure:
        return f"{text(failure.operation)} may be undefined"
    except Unproved as failure:
        return f"{text(failure.goal)} is not shown by the tactics, nor by {TRIED}"
    except Refused as refusal:
        return str(refusal)
    return None
