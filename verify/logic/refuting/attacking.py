"""The search from end to end: sketch, climb, shrink, and ask the exact evaluator."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

from verify.engine.budget import Deadline, time_budget, work_budget
from verify.engine.errors import Undecided
from verify.logic.kernel.terms import Term
from verify.logic.models.model import Model
from verify.logic.refuting.climbing import Climber
from verify.logic.refuting.floats import Unfit
from verify.logic.refuting.posing import Problem
from verify.logic.refuting.realising import realised
from verify.logic.refuting.shrinking import shrunk
from verify.logic.refuting.sketches import Sketch

# Budgets of work, in steps of about a millisecond.
GLANCE, SHORT, LONG = 15, 700, 6000
_WORK_OF_A_CHECK, _WORK_OF_A_PROOF, _MAX_ROUNDS = 40, 400, 60
_WORK_OF_A_MISFIT, _MAX_MISFITS = 5, 40
# A hit is worth finishing, even if the budget ends meanwhile.
_GRACE = 3000
# The evaluator counts no work, and may take minutes over nested integrals. Most checks take milliseconds.
_GLANCE_SECONDS, _CHECK_SECONDS = 1.0, 8.0


@dataclass
class Attack:
    """What a search found, and what it tried. `failing` is the case of the conclusion that is false."""

    model: Model | None = None
    failing: Term | None = None
    attempts: int = 0
    shapes: int = 0
    dimension: int = 0
    outcomes: int = 0
    horizon: int = 0
    unconfirmed: int = 0

    def note(self, sketch: Sketch) -> None:
        self.shapes += 1
        vectors = sketch.problem.ops & {"dot", "norm", "dimension"}
        self.dimension = max(self.dimension, sketch.dimension if vectors else 0)
        self.outcomes = max([self.outcomes, *(len(rows) for _, rows in sketch.groups)])
        self.horizon = max(self.horizon, sketch.horizon * sketch.indexed)

    def __str__(self) -> str:
        if not self.shapes:
            return "the search in floating point could not evaluate it"
        sizes = {
            "dimensions": self.dimension,
            "outcomes of a finite law": self.outcomes,
            "terms of a sequence": self.horizon,
        }
        reach = " and ".join(f"{size} {what}" for what, size in sizes.items() if size > 1)
        doubt = f"; {self.unconfirmed} seemed to refute it in floating point, but not exactly"
        return f"{self.shapes} shapes of model were searched{f', with up to {reach}' * bool(reach)}" + (
            doubt * bool(self.unconfirmed)
        )


@contextmanager
def searching(seconds: float | None, work: float) -> Iterator[Deadline]:
    """The block ends quietly when the work or the time is used up."""
    with suppress(Undecided), work_budget(seconds) as deadline, np.errstate(all="ignore"):
        deadline.work = work
        yield deadline


def climbers(problem: Problem, deadline: Deadline, first: int = 0) -> Iterator[tuple[int, Climber]]:
    unfit = 0
    for attempt in count(first):
        deadline.spend(1)
        try:
            climber = Climber(Sketch(problem, Random(attempt), attempt), attempt, deadline)
        except (Unfit, RecursionError):
            deadline.spend(_WORK_OF_A_MISFIT)
            if (unfit := unfit + 1) > _MAX_MISFITS:
                return
        else:
            unfit = 0
            yield attempt, climber


def confirmed(climber: Climber, found: np.ndarray) -> Model | None:
    """A small exact model near these candidates, if the evaluator accepts it."""
    problem, deadline = climber.sketch.problem, climber.deadline
    wanted = [*([] if problem.failing is None else [Term("not", (problem.failing,))]), *problem.given]
    seconds = _GLANCE_SECONDS if deadline.work <= GLANCE else _CHECK_SECONDS
    deadline.work += _GRACE
    try:
        numbers = shrunk(climber, found)
    finally:
        deadline.work -= _GRACE
    deadline.spent += _WORK_OF_A_CHECK
    try:
        # An exact move may divide by zero, or give an integer a fractional value.
        with time_budget(seconds), suppress(Undecided, TypeError, ValueError, ArithmeticError):
            model = Model(realised(climber, numbers))
            if not any(map(model.refutes, wanted)):
                deadline.spent += _WORK_OF_A_PROOF
                if all(map(model.truth, wanted)) and not model.trusted:
                    return model
    except Undecided:
        deadline.spent += _GRACE
    return None


def attack(
    hypotheses: Sequence[Term],
    failing: Term | None,
    work: float = LONG,
    seconds: float | None = None,
    earlier: Attack | None = None,
) -> Attack:
    """Look for a model of the hypotheses in which `failing` is false, until `work` or `seconds` run out.

    It goes on from where an `earlier` search of the same statement ended.
    """
    report = earlier or Attack()
    with searching(seconds, work) as deadline:
        problem = Problem(hypotheses, failing)
        for attempt, climber in climbers(problem, deadline, report.attempts):
            report.attempts = attempt + 1
            report.note(climber.sketch)
            with suppress(Unfit):
                found = climber.climb(min(1 + 3 * attempt, _MAX_ROUNDS))
                if found is not None:
                    if model := confirmed(climber, found):
                        report.model, report.failing = model, problem.failing
                        break
                    report.unconfirmed += 1
    return report
