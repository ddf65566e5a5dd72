"""What a model needs to know of fcg20's assumptions: marginal spread, and a floor for the slope."""

from collections.abc import Iterator, Sequence

import sympy as sp

from verify.engine.laws import Ball, Disk
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import Term
from verify.logic.language import Definition, Exists, ForAll, RandomVector, WithSlope
from verify.logic.models.arithmetic import relation
from verify.logic.models.distributions import tabulated
from verify.logic.models.registry import DECIDERS, Question
from verify.logic.models.unknowns import Coordinate, coordinates
from verify.logic.models.verdicts import NO, Verdict, every, exactly, some
from verify.neuron.auxiliary import Spread, StrictlyIncreasing


def _disc(point: Sequence[sp.Expr], level: int) -> tuple[sp.Expr, bool] | None:
    """If the point is uniform on a disc of the plane: the squared radius, and whether it is centred."""
    drawn = coordinates(point[0], level)
    if len(point) != 2 or len(drawn) != 1 or not isinstance(drawn[0].law, Disk):
        return None
    scale = sp.expand(point[0]).coeff(drawn[0])
    centre = [sp.expand(entry - scale * z) for entry, z in zip(point, drawn[0].partners(), strict=True)]
    if not (scale.is_number and scale.is_nonzero) or any(entry.atoms(Coordinate) for entry in centre):
        return None
    return (scale * drawn[0].law.radius) ** 2, centre == [0, 0]


def _ball(point: Sequence[sp.Expr], level: int) -> tuple[Ball, bool] | None:
    """If the point is a point of a ball plus an independent shift: that ball, and whether the shift is 0."""
    first = next((z for z in coordinates(point[0], level) if isinstance(z.law, Ball)), None)
    if first is None or not isinstance(first.law, Ball) or len(first.law.variables) != len(point):
        return None
    shift = [entry - z for entry, z in zip(point, first.partners(), strict=True)]
    if any(z.block == first.block for entry in shift for z in coordinates(entry, level)):
        return None
    return first.law, all(entry == 0 for entry in shift)


def _above_floor(ball: Ball, share: sp.Expr, alpha: sp.Expr, beta: sp.Expr) -> Iterator[Verdict]:
    yield exactly(relation(ball.radius - alpha, ">="))
    yield exactly(relation(share * ball.on_a_plane(alpha) - beta, ">="))


def _spread(question: Question) -> Verdict:
    """Decided for the Gaussian and a centred disc or ball. Of a mixture, one centred part may suffice."""
    evaluator, vector, scope = question.evaluator, question.term.args[0], question.scope
    alpha, beta = question.argument(1), question.argument(2)
    positive = every(exactly(relation(constant, ">")) for constant in (alpha, beta))
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, [vector], scope)
    has_atom = any(not coordinates(entry, averaging.level) for _, point in table for entry in point)
    if has_atom or evaluator.dimension < 2 or positive.answer is False:
        return NO
    discs = [(share, *disc) for share, point in table if (disc := _disc(point, averaging.level))]
    balls = [(share, *ball) for share, point in table if (ball := _ball(point, averaging.level))]
    if len(discs) == len(table):
        floor = some(
            every(
                exactly(relation(gap, ">=")) for gap in (square - alpha**2, share / (sp.pi * square) - beta)
            )
            for share, square, centred in discs
            if centred
        )
        if floor.answer or (len(discs) == 1 and discs[0][2]):
            return every([positive, floor])
    elif len(balls) == len(table):
        # An independent shift keeps a density on every plane, and the other parts only add to it.
        floor = some(
            every(_above_floor(ball, share, alpha, beta)) for share, ball, centred in balls if centred
        )
        if floor.answer or (len(balls) == 1 and balls[0][2]):
            return every([positive, floor])
    elif evaluator.statement(Term("gaussian", (vector,)), scope).answer:
        return every([positive, exactly(relation(sp.exp(-(alpha**2) / 2) / (2 * sp.pi) - beta, ">="))])
    return evaluator.unknown("no floor is known for the density of this law")


def _strictly_increasing(question: Question) -> Verdict:
    """One floor for the whole line serves at every radius, and is easier to find."""
    evaluator, term, scope = question
    everywhere = evaluator.statement(Term("defined", term.args, _ONE_FLOOR), scope)
    return everywhere if everywhere.answer else evaluator.unfolded(term, scope)


_sigma, (_gamma, _s) = WithSlope("sigma"), sp.symbols("gamma s", real=True)
_floored = Exists(_gamma, (_gamma > 0) & ForAll(_s, _sigma.slope(_s) >= _gamma))
_ONE_FLOOR = read(Definition("OneFloor", [_sigma], _floored)(_sigma)).data
DECIDERS[read(StrictlyIncreasing(_sigma)).data] = _strictly_increasing
DECIDERS[read(Spread(RandomVector("x"), 1, 1)).data] = _spread
