"""What a model needs to know of dktz22's definitions: when they hold, and examples of each."""

from collections.abc import Sequence
from random import Random
from typing import Any

import sympy as sp

from verify.engine.laws import Disk, Laplace, Square
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import VECTOR, Meaning, Name, Term, variable
from verify.logic.language import Random as RandomVariable
from verify.logic.language import RandomVector, Vector, WithSlope
from verify.logic.models.arithmetic import relation
from verify.logic.models.assignment import GAUSSIAN
from verify.logic.models.distributions import Table, normal_forms, tabulated
from verify.logic.models.registry import DECIDERS, EXAMPLES, Question
from verify.logic.models.unknowns import Coordinate, coordinates
from verify.logic.models.verdicts import NO, YES, Verdict, every, exactly
from verify.neuron.activations import ACTIVATIONS, SIGMOIDAL, UNBOUNDED, T
from verify.neuron.definitions import Corrupted, Isotropic, Loss, Sigmoidal, Unbounded, WellBehaved


def _meaning(statement: sp.Basic) -> Meaning:
    return read(statement).data


def _at_least(*pairs: tuple[sp.Expr, sp.Expr]) -> Verdict:
    return every(exactly(relation(large - small, ">=")) for large, small in pairs)


def _gaussian(L: sp.Expr, R: sp.Expr, dimension: int) -> Verdict:
    """Each marginal is c exp(-r²/2). It is least at a corner, and exp(Lr - r²/2) is largest at r = L."""
    pairs = []
    for k in range(1, min(dimension, 2) + 1):
        peak = 1 / sp.sqrt(2 * sp.pi) ** k
        pairs += [(peak * sp.exp(-k * R**2 / 2), L), (sp.S.One, L * peak * sp.exp(L**2 / 2))]
    return _at_least(*pairs)


def _disc(L: sp.Expr, R: sp.Expr) -> Verdict:
    """The marginals are 1/(4π) on the disc of radius 2, and sqrt(4 - t²)/(2π).

    The last two pairs, the floor on a line and the envelope at the rim, follow from the first two.
    """
    return _at_least(
        (1 / (4 * sp.pi), L),
        (sp.Integer(2), R**2),
        (4 - R**2, (2 * sp.pi * L) ** 2),
        (sp.exp(-2 * L), L / sp.pi),
    )


def _mixture(table: Table, level: int, L: sp.Expr, R: sp.Expr) -> bool:
    """A sufficient test, for an isotropic mixture of centred normal laws in the plane along its axes.

    On any line a component's deviation s lies between those on the two axes. Its floor exp(-R²/2s²)/s has one
    peak in s, and its height exp(L²s²/2)/s over the envelope has one trough, so each is worst at an end. The
    components' worst values are added up.
    """
    line_floor = line_height = plane_floor = plane_height = sp.S.Zero
    covariance = sp.zeros(2)
    for weight, point in table:
        normal = normal_forms([(weight, point)], level)
        if normal is None or normal[0] != [0, 0] or not normal[1].is_diagonal():
            return False
        variances = list(normal[1].diagonal())
        if not all(each.is_Rational and each > 0 for each in variances):
            return False
        covariance += weight * normal[1]
        low, high = sorted(variances)
        peaks = {each: weight / sp.sqrt(2 * sp.pi * each) for each in variances}
        line_floor += sp.Min(
            *(peak * sp.exp(-(R**2) / (2 * each)) for each, peak in peaks.items()), evaluate=False
        )
        line_height += sp.Max(
            *(peak * sp.exp(L**2 * each / 2) for each, peak in peaks.items()), evaluate=False
        )
        peak = weight / (2 * sp.pi * sp.sqrt(low * high))
        plane_floor += peak * sp.exp(-(R**2) / low)
        plane_height += peak * sp.exp(L**2 * high / 2)
    pairs = (line_floor, L), (plane_floor, L), (sp.S.One, L * line_height), (sp.S.One, L * plane_height)
    return covariance == sp.eye(2) and _at_least(*pairs).answer is True


def _named_law(point: Sequence[sp.Expr]) -> Disk | Square | Laplace | None:
    """The law of a vector, if it is drawn from one of these as it stands."""
    if not all(isinstance(z, Coordinate) for z in point) or len(set(point)) < len(point):
        return None
    first: Any = point[0]
    if isinstance(first.law, Laplace) and all(z.law == first.law for z in point):
        return first.law
    return first.law if isinstance(first.law, Disk | Square) and list(point) == first.partners() else None


def _well_behaved(question: Question) -> Verdict:
    evaluator, vector, scope = question.evaluator, question.term.args[0], question.scope
    L, R = question.argument(1), question.argument(2)
    positive = every(exactly(relation(constant, ">")) for constant in (L, R))
    with evaluator.averaging() as averaging:
        table, _ = tabulated(evaluator, [vector], scope)
    has_atom = any(not coordinates(entry, averaging.level) for _, point in table for entry in point)
    if has_atom or positive.answer is False:
        return NO
    law = _named_law(table[0][1]) if len(table) == 1 else None
    if law is None:
        if evaluator.statement(Term("gaussian", (vector,)), scope).answer:
            return every([positive, _gaussian(L, R, evaluator.dimension)])
        if _mixture(table, averaging.level, L, R):
            return positive
        if evaluator.statement(Term("defined", (vector,), _ISOTROPIC), scope).answer is False:
            return NO
        return evaluator.unknown("no constants are known for this law, so it is not shown to be well-behaved")
    if not law.isotropic:
        return NO
    if isinstance(law, Disk):
        return every([positive, _disc(L, R)])
    # Smaller constants ask for less, both of the floor and of the envelope.
    known_L, known_R = law.well_behaved(evaluator.dimension)
    within = every([positive, _at_least((known_L, L), (known_R, R))])
    if within.answer is False:
        return evaluator.unknown(f"the law is known to be well-behaved only up to ({known_L}, {known_R})")
    line = (
        f"The {type(law).__name__} law in dimension {evaluator.dimension} is "
        f"({known_L}, {known_R})-well-behaved, as the manual's page on integration argues."
    )
    if line not in evaluator.trusted:
        evaluator.trusted.append(line)
    return Verdict(within.sure, positive.possible)


def _corrupted(question: Question) -> Verdict:
    """One of the model's own vectors has to show it. No finite search could show the opposite."""
    evaluator, (y, epsilon, sigma, slope, x) = question.evaluator, question.term.args
    for name, value in sorted(evaluator.assignment.named.items(), reverse=True):
        if type(value) is tuple and all(isinstance(entry, sp.Expr) and entry.is_number for entry in value):
            loss = Term("defined", (variable(Name(name, VECTOR)), sigma, slope, x, y), _LOSS)
            fits = Term("compare", (loss, epsilon), "<=")
            if len(value) == evaluator.dimension and evaluator.statement(fits, question.scope).answer:
                return YES
    return evaluator.unknown("no vector of the model is shown to have so small a loss")


def _gaussian_example(rng: Random, dimension: int) -> Sequence[Any]:
    constants = [("1/20", "1"), ("1/10", "1/2"), ("1/100", "1"), ("1/400", "2"), ("1/7", "1/10")]
    return [GAUSSIAN, *map(sp.Rational, rng.choice(constants))]


def _scaled_activation(rng: Random, names: Sequence[str]) -> tuple[Any, sp.Expr, list[sp.Lambda]]:
    sigma, scale = (
        ACTIVATIONS[rng.choice(names)],
        sp.Rational(rng.choice(["1", "1", "2", "1/2", "10", "1/10"])),
    )
    return sigma, scale, [sp.Lambda(T, scale * part) for part in (sigma.expression, sigma.slope_expression)]


def _sigmoidal_example(rng: Random, dimension: int) -> Sequence[Any]:
    sigma, scale, functions = _scaled_activation(rng, SIGMOIDAL)
    # Rounded outwards, since a sharp constant is slow to confirm.
    tau, xi = sp.floor(10 * sigma.tau) / 10, sp.floor(sigma.xi) + 1
    return [*functions, scale * tau, sigma.mu / rng.choice([1, 1, 2, 10]), scale * xi]


def _unbounded_example(rng: Random, dimension: int) -> Sequence[Any]:
    sigma, scale, functions = _scaled_activation(rng, UNBOUNDED)
    return [
        *functions,
        scale * sigma.alpha / rng.choice([1, 1, 2]),
        scale * sigma.lam * rng.choice([1, 1, 2]),
    ]


_x, _sigma = RandomVector("x"), WithSlope("sigma")
_ISOTROPIC, _WELL_BEHAVED = _meaning(Isotropic(_x)), _meaning(WellBehaved(_x, 1, 1))
_LOSS = _meaning(Loss(Vector("w"), _sigma, _x, RandomVariable("y")))
DECIDERS[_WELL_BEHAVED] = _well_behaved
DECIDERS[_meaning(Corrupted(RandomVariable("y"), 1, _sigma, _x))] = _corrupted
EXAMPLES[_WELL_BEHAVED] = EXAMPLES[_ISOTROPIC] = _gaussian_example
EXAMPLES[_meaning(Sigmoidal(_sigma, 1, 1, 1))] = _sigmoidal_example
EXAMPLES[_meaning(Unbounded(_sigma, 1, 1))] = _unbounded_example
