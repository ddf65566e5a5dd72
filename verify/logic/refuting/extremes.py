"""The furthest value of a constant at which a statement is still found to fail."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np
import sympy as sp

from verify.logic.kernel.terms import Name, Term
from verify.logic.models.model import Model
from verify.logic.refuting.attacking import climbers, confirmed, searching
from verify.logic.refuting.climbing import Climber
from verify.logic.refuting.floats import Unfit
from verify.logic.refuting.posing import Problem
from verify.logic.writing import symbol

FAR = 1e6
# So many shapes in a row may fail to beat the record.
_PATIENCE = 20
_WORK, _ROUNDS, _RAISES, _CONFIRMED = 4000, 40, 6, 4


class Extreme(NamedTuple):
    """The statement fails in `model` at `value`. `way` is 1 if larger constants are safer, and else -1."""

    value: sp.Rational
    way: int
    model: Model
    failing: Term


def _scan(climber: Climber, point: np.ndarray, row: int, values: np.ndarray) -> np.ndarray:
    """Whether the candidate is a counterexample at each of these values of the constant."""
    batch = np.repeat(point[:, None], len(values), axis=1)
    batch[row] = values
    return climber.scores(batch, len(values)) < 0


def _furthest(climber: Climber, point: np.ndarray, row: int, way: int) -> float:
    near, far = point[row], FAR**way
    for _ in range(6):
        values = np.geomspace(near, far, 32)
        failing = _scan(climber, point, row, values)
        if failing.all():
            return float(far)
        first = max(int(np.argmin(failing)), 1)
        near, far = values[first - 1], values[first]
    return float(near)


def extreme(
    hypotheses: Sequence[Term], conclusion: Term, constant: Name, way: int | None, seconds: float | None
) -> Extreme | None:
    """Climb on the violation, move the constant as far as that model allows, and climb again."""
    problem, records = Problem(hypotheses, conclusion), list[tuple[float, Climber, np.ndarray]]()
    problem.signs[constant], improved = 1, 0
    with searching(seconds and seconds / 2, _WORK) as deadline:
        for attempt, climber in climbers(problem, deadline):
            if constant not in climber.sketch.rows or (records and attempt > improved + _PATIENCE):
                break
            row, found = int(climber.sketch.rows[constant]), None
            with suppress(Unfit):
                for _ in range(_RAISES):
                    if way and (records or found is not None):
                        # A new shape starts short of the record, where it has a violation to climb on.
                        climber.pinned = {row: records[-1][0] * 0.9**way if found is None else found[row, 0]}
                    if (found := climber.climb(_ROUNDS, found, to_the_top=bool(climber.pinned))) is None:
                        break
                    found = found[:, :1]
                    found[row] = before = np.clip(found[row, 0], 1 / FAR, FAR)
                    way = way or (
                        -1
                        if list(_scan(climber, found[:, 0], row, FAR ** np.array([-1, 1]))) == [0, 1]
                        else 1
                    )
                    found[row] = level = _furthest(climber, found[:, 0], row, way)
                    if not records or (level / records[-1][0]) ** way > 1 + 1e-5:
                        records.append((level, climber, found.copy()))
                        improved = attempt
                    if climber.pinned and abs(level / before - 1) < 1e-6:
                        break
            if records and records[-1][0] in (FAR, 1 / FAR):
                break
    with searching(seconds and seconds / 2, _WORK) as deadline:
        for level, climber, found in records[::-1][:_CONFIRMED]:
            assert way is not None and problem.failing is not None
            rounding = Context(4, ROUND_FLOOR if way > 0 else ROUND_CEILING)
            inside = level if level in (FAR, 1 / FAR) else level * (1 - way * 1e-5)
            value = sp.Rational(str(rounding.create_decimal(f"{inside:.9g}")))
            climber.deadline, climber.pinned = deadline, {int(climber.sketch.rows[constant]): float(value)}
            model = confirmed(climber, climber.tidied(found))
            if model is not None and model.values[symbol(constant)] == value:
                return Extreme(value, way, model, problem.failing)
    return None
