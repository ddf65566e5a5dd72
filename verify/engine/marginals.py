"""Certified (L, R) for a density in one or two variables. The manual has the argument."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement, product

import numpy as np
import sympy as sp

from verify.engine.budget import DEFAULT_SECONDS, time_budget
from verify.engine.closed.cases import derive, joined
from verify.engine.enclosure import Enclosure
from verify.engine.errors import HypothesisFails, Undecided
from verify.engine.proving.decision import follows

_Estimate = Callable[[np.ndarray], np.ndarray]
_TINY = sp.Rational(1, 10**12)
_EFFORT, _TRIES = 3, 3
_FLOOR, _ENVELOPE = "density ≥ L near the origin", "density ≤ exp(−L‖x‖)/L"


def well_behaved(
    density: sp.Expr, variables: Sequence[sp.Symbol], mean: Callable[[sp.Expr], Enclosure]
) -> tuple[sp.Expr, sp.Expr]:
    """`mean` encloses an expectation under the density."""
    if len(variables) > 2:
        raise Undecided("isotropy is not certified: a density in three variables has no exact moments")
    for moment, wanted in _isotropic_moments(variables):
        if not (found := mean(moment)).contains(wanted):
            message = f"The law is not isotropic: E[{moment}] is {found}, not {wanted}."
            raise HypothesisFails(message, "isotropy")
    density = density.xreplace({each: sp.Rational(each) for each in density.atoms(sp.Float)})
    _refuse_plain_failures(density, variables)
    real = {x: sp.Dummy(x.name, real=True) for x in variables}
    density, variables = density.xreplace(real), tuple(real.values())
    for moment, wanted in _isotropic_moments(variables):
        _require_exactly(moment, wanted, density, variables)
    return _floor_and_envelope(density, variables)


def _isotropic_moments(variables: Sequence[sp.Symbol]) -> Iterator[tuple[sp.Expr, int]]:
    yield sp.S.One, 1
    yield from ((x, 0) for x in variables)
    yield from ((x * y, int(x == y)) for x, y in combinations_with_replacement(variables, 2))


def _require_exactly(
    moment: sp.Expr, wanted: int, density: sp.Expr, variables: tuple[sp.Symbol, ...]
) -> None:
    """No enclosure proves an equality."""
    name = str(moment.xreplace({x: sp.Symbol(x.name) for x in variables}))
    refusal = f"isotropy is not certified: E[{name}] is {wanted} to 30 digits, but"
    try:
        with time_budget(DEFAULT_SECONDS):
            exact = joined(derive(moment * density, variables, []), [])
    except Undecided as error:
        raise Undecided(f"{refusal} there is {error}") from None
    if not _proved(sp.Eq(exact, wanted, evaluate=False), []):
        raise Undecided(f"{refusal} its exact value is {exact}")


def _floor_and_envelope(density: sp.Expr, variables: Sequence[sp.Symbol]) -> tuple[sp.Expr, sp.Expr]:
    """Floating point proposes the constants, and the prover decides."""
    in_numpy = sp.lambdify(variables, density, ["scipy", "numpy"])

    def estimate(points: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.broadcast_to(in_numpy(*points.T), len(points)).astype(float), posinf=0)

    floor, R = _floor(density, variables, estimate)
    return _under_envelope(density, variables, estimate, floor), R


def _proved(statement: sp.Basic, given: list[sp.Basic], effort: int = _EFFORT) -> bool:
    return follows(statement, given, effort=effort).outcome == "proved"


def _refuse_plain_failures(density: sp.Expr, variables: Sequence[sp.Symbol]) -> None:
    def check(failure: sp.Basic, place: Sequence[int], hypothesis: str, remark: str) -> None:
        point = dict(zip(variables, map(sp.Integer, place), strict=True))
        if _proved(failure, [sp.Eq(x, value) for x, value in point.items()], 0):
            raise HypothesisFails(f"{hypothesis} fails at {point}: {remark}.", hypothesis, point)

    check(sp.Le(density, 0, evaluate=False), [0] * len(variables), _FLOOR, "the density is 0 there")
    heavy = sp.Gt(density, sp.exp(-_TINY * sp.sqrt(sum(x**2 for x in variables))) / _TINY, evaluate=False)
    for direction in filter(any, product((1, 0, -1), repeat=len(variables))):
        check(heavy, [10**15 * step for step in direction], _ENVELOPE, "even L = 1e-12 is too large")


def _grid(axis: np.ndarray, count: int) -> np.ndarray:
    return np.stack(np.meshgrid(*[axis] * count), axis=-1).reshape(-1, count)


def _rounded_down(value: float) -> sp.Rational:
    """Two digits, with room for the prover."""
    unit = sp.Integer(10) ** (math.floor(math.log10(0.98 * value)) - 1)
    return math.floor(0.98 * value / float(unit)) * unit


def _floor(density: sp.Expr, variables: Sequence[sp.Symbol], estimate: _Estimate) -> tuple[sp.Expr, sp.Expr]:
    """A floor on the ball that holds every turned cube of half-side R, at the R that makes LR⁴ largest."""
    k = len(variables)
    cube = _grid(np.linspace(-1, 1, 41), k)
    ball = k**0.5 * cube / np.linalg.norm(cube, axis=1, keepdims=True).clip(1)
    least = {R: float(estimate(float(R) * ball).min()) for R in (sp.S.Half**j for j in range(11))}
    radii = sorted((R for R in least if least[R] > 1e-300), key=lambda R: -least[R] * R**4)
    for R in radii[:_TRIES]:
        floor = _rounded_down(least[R])
        inside = [sum(x**2 for x in variables) <= k * R**2, *(abs(x) <= 2 * R for x in variables)]
        if _proved(sp.Ge(density, floor, evaluate=False), inside):
            return floor * min(1, 2 * R) ** (k - 1), R
    raise Undecided(f"{_FLOOR} is not certified: no positive floor was proved for any R from 1/1024 to 1")


def _under_envelope(
    density: sp.Expr, variables: Sequence[sp.Symbol], estimate: _Estimate, floor: sp.Expr
) -> sp.Expr:
    """An L ≤ min(floor, b/2) with density ≤ (b/4)^(k−1) exp(−b Σ|xᵢ|)/L, for some b ≤ 1."""
    k = len(variables)
    points = _grid(np.sinh(np.linspace(-6, 6, 61)), k)
    values, lengths = estimate(points), np.abs(points).sum(axis=1)
    offers = []
    for b in (sp.S.Half**j for j in range(8)):
        if (peak := float((values * np.exp(float(b) * lengths)).max())) > 0:
            room = float(b / 4) ** (k - 1) / peak
            offers.append((min(floor, b / 2, _rounded_down(room / 2)), room, b))
    for L, _, b in sorted(offers, reverse=True)[:_TRIES]:
        envelope = (b / 4) ** (k - 1) * sp.exp(-b * sum(map(abs, variables))) / L
        if _proved(sp.Le(density, envelope, evaluate=False), []):
            return L
    raise Undecided(f"{_ENVELOPE} is not certified: no exponential envelope was proved")
