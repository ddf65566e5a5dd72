"""`prove`, for the whole language: a theorem of the kernel, or a model in which the statement fails."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from verify.engine import proving
from verify.engine.budget import work_budget
from verify.engine.errors import Undecided
from verify.engine.proving import Decision
from verify.engine.proving.decision import MAX_EFFORT
from verify.engine.proving.intake import as_hypotheses, as_statement, require_small
from verify.logic.kernel import Refused, assume
from verify.logic.language.objects import Unsupported, uses_language
from verify.logic.models import find_model
from verify.logic.proof import Proof
from verify.logic.routine import TRIED, by_routine
from verify.logic.statement import Statement, require_distinct
from verify.logic.tactics.failure import Undefined, Unproved
from verify.logic.tactics.prover import BRIEF, Prover
from verify.logic.tactics.unsaid import domain
from verify.logic.writing import text

# The share of a budget of time in which a counterexample is looked for.
_SEARCH = 0.25
_SHORT = 100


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
            return proving.prove(statement, hypotheses, seconds, need_example=need_example)
        with work_budget(seconds):
            return _decided(Statement.of(hypotheses, statement), seconds, need_example)
    except (Undecided, Unsupported) as error:
        return Decision("undecided", str(error))
    except RecursionError:
        return Decision("undecided", "an expression is nested too deeply")


def _decided(statement: Statement, seconds: float | None, need_example: bool) -> Decision:
    require_distinct(statement.names, [statement.formula])
    failure, search = _failure(statement, BRIEF), seconds and _SEARCH * seconds
    for work, effort in ((_SHORT, BRIEF), (None, MAX_EFFORT)):
        if failure:
            model = find_model(statement.given, statement.conclusion, search, work)
            if model is not None and not model.trusted:
                return Decision("refuted", f"it fails at {model.values}", "search", model.values)
            failure = _failure(statement, effort, routine=effort == BRIEF)
    if failure:
        return Decision("undecided", f"no counterexample was found, and {failure}")
    if need_example and find_model(statement.given, None, search) is None:
        return Decision(
            "undecided", "the statement follows, but no model was found that meets the hypotheses"
        )
    assumed = ", ".join(map(text, statement.existence))
    return Decision(
        "proved", "by the kernel" + f", taking for granted {assumed}" * bool(assumed), "the kernel"
    )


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
