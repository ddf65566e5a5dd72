"""The worst case of a ratio over a region: found numerically, then certified."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from verify.engine.budget import Deadline, time_budget, work_budget
from verify.engine.constants import number_signs, range_at
from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.intervals import fraction
from verify.engine.proving.algebra.portfolio import Finding
from verify.engine.proving.conditions import Formula, Point, all_of, atom, faults, negate, possibly
from verify.engine.proving.intake import as_hypotheses, prepare, prepare_term, real_symbols
from verify.engine.proving.points.descent import Descent
from verify.engine.proving.spans import simplest_between
from verify.engine.proving.strategy import examine
from verify.engine.proving.substitution import replaced
from verify.engine.proving.systems import eliminate
from verify.engine.signsets import AT_MOST_0, NEGATIVE, ZERO, Signs

_DIGITS = 30
_MAX_RESTARTS = 3
# A sharp constant is looked for among the rational multiples of these.
_UNITS = (
    sp.S.One,
    sp.pi,
    1 / sp.pi,
    sp.E,
    1 / sp.E,
    sp.pi**2,
    1 / sp.pi**2,
    sp.sqrt(sp.pi),
    1 / sp.sqrt(sp.pi),
)


@dataclass(frozen=True)
class WorstCase:
    """The extreme value of the ratio lies between `bound` and `value`.

    `value` encloses the ratio at the exact `point` of the region. `bound` is proved for the whole region,
    or None. `attained` says that the two are exactly equal, so that the bound is sharp.
    """

    point: dict[sp.Symbol, sp.Expr]
    value: Enclosure
    bound: sp.Expr | None
    attained: bool


def worst_case(
    ratio: sp.Expr,
    region: Mapping[sp.Symbol, tuple[object, object]] | None = None,
    given: Iterable[sp.Basic] | sp.Basic = (),
    *,
    largest: bool = False,
    seconds: float | None = None,
) -> WorstCase:
    """The least value of `ratio`, or the `largest`, over the points at which it is defined.

    Each symbol ranges over its assumptions, its closed interval in `region` (whose ends may be infinite),
    and `given`. If `region` is passed, it must name every symbol of the ratio that `given` does not.
    """
    if not isinstance(ratio, sp.Expr):
        raise TypeError(f"the ratio must be a SymPy expression: got {ratio!r}")
    hypotheses = as_hypotheses(given)
    limits = list(_limits(region or {}))
    stand_ins = real_symbols([ratio, *limits, *hypotheses])
    if region is not None:
        named = set(region).union(*(hypothesis.free_symbols for hypothesis in hypotheses))
        if stray := sorted(map(str, ratio.free_symbols - named)):
            raise ValueError(f"the region gives no range to the stray symbol {', '.join(stray)}")
    try:
        with work_budget(seconds) as deadline:
            objective = prepare_term(ratio, stand_ins)
            relations = [prepare(relation, stand_ins) for relation in limits + hypotheses]
            domain = [negate(fault) for fault in faults(objective)]
            system = all_of(*(negate(possibly(relation, False)) for relation in relations), *domain)
            search = _Search(-objective if largest else objective, system, list(stand_ins.values()), deadline)
            # A point is worth returning even if the budget runs out on the bound.
            with (
                suppress(Undecided, ArithmeticError),
                time_budget(max(0.9 * deadline.remaining(), 1e-3)) as rest,
            ):
                rest.work = deadline.work - deadline.spent
                search.certify(rest)
            return WorstCase(
                {symbol: search.point[stand_in] for symbol, stand_in in stand_ins.items()},
                _enclosure(objective, search.point),
                -search.bound if largest and search.bound is not None else search.bound,
                search.attained,
            )
    except ArithmeticError as error:
        raise Undecided(str(error)) from error
    except (RecursionError, MemoryError):
        raise Undecided("an expression is too large, or nested too deeply") from None


def _limits(region: Mapping[sp.Symbol, tuple[object, object]]) -> Iterator[sp.Basic]:
    if not isinstance(region, Mapping):
        raise TypeError(f"the region must map symbols to pairs (lower, upper): got {region!r}")
    for symbol, ends in region.items():
        if not (isinstance(symbol, sp.Symbol) and isinstance(ends, tuple | list) and len(ends) == 2):
            raise TypeError(f"the region must map symbols to pairs (lower, upper): got {symbol!r}: {ends!r}")
        lower, upper = (sp.sympify(end, strict=True) for end in ends)
        yield sp.Ge(symbol, lower, evaluate=False)
        yield sp.Le(symbol, upper, evaluate=False)


def _enclosure(expr: sp.Expr, point: Point) -> Enclosure:
    with suppress(ArithmeticError):
        if (exact := replaced(expr, point)).is_Rational:
            return Enclosure.of(exact)
        if number_signs(exact) == ZERO:
            return Enclosure.of(0)
    for bits in (256, 2048, 16384):
        if (values := range_at(expr, point, bits)) is not None and values.is_bounded():
            lower, upper = fraction(values.lo), fraction(values.hi)
            if (upper - lower) * 10 ** (_DIGITS + 5) <= abs(lower):
                return Enclosure(lower, upper)
    raise Undecided(f"the ratio could not be enclosed to {_DIGITS} digits at the worst point found")


class _Search:
    def __init__(
        self, objective: sp.Expr, system: Formula, symbols: list[sp.Symbol], deadline: Deadline
    ) -> None:
        self._objective, self._system = objective, system
        branches = {eliminate(system, branch): branch for branch in (-1, 1)}.values()
        self._descents = [Descent(objective, system, symbols, branch, deadline) for branch in branches]
        self._descent = self._descents[0]
        self.bound: sp.Expr | None = None
        self.attained = False
        starts = [start for descent in self._descents for start in descent.starts()]
        for effort in range(3):
            if not starts and (finding := examine(system, effort, deadline)) is not None:
                if finding.point is None:
                    raise Undecided("the region is empty, or the ratio is defined nowhere in it")
                starts = [finding.point]
        if not starts:
            raise Undecided("no point of the region was found")
        self.point = self._lowest(starts)

    def _lowest(self, starts: list[Point]) -> Point:
        return min((descent.lowest(starts) for descent in self._descents), key=self._descent.value)

    def certify(self, deadline: Deadline) -> None:
        """Prove the best bound on offer. A counterexample to one is a better place to descend from."""
        for restarts in reversed(range(_MAX_RESTARTS)):
            for candidate in self._candidates():
                finding = self._compare(candidate, NEGATIVE, deadline)
                if finding is not None and finding.point is None:
                    self.bound = candidate
                    self._attain(candidate, deadline)
                    return
                if finding and finding.point is not None and self._improves(finding.point) and restarts:
                    break
            else:
                return

    def _improves(self, start: Point) -> bool:
        before = self._descent.value(self.point)
        self.point = self._lowest([self.point, start])
        return before - self._descent.value(self.point) > abs(before) / 10**6

    def _attain(self, bound: sp.Expr, deadline: Deadline) -> None:
        if number_signs(replaced(self._objective, self.point) - bound) == ZERO:
            self.attained = True
        elif (finding := self._compare(bound, AT_MOST_0, deadline)) is not None and finding.point is not None:
            self.point, self.attained = self._descent.completed(finding.point), True

    def _compare(self, level: sp.Expr, allowed: Signs, deadline: Deadline) -> Finding | None:
        system = all_of(self._system, atom(self._objective - level, allowed))
        return next((found for effort in range(2) if (found := examine(system, effort, deadline))), None)

    def _candidates(self) -> Iterator[sp.Expr]:
        """Lower bounds to try: closed forms that match the value, and then rounded ones."""
        value = self._descent.value(self.point)
        guesses = [sp.S.Zero] if abs(value) < Fraction(1, 10**12) else []
        scaled = [(value / fraction(range_at(unit, {}, 128).lo), unit) for unit in _UNITS]  # type: ignore[union-attr]
        guesses += [q * unit for share, unit in scaled if (q := _simple(share)) is not None]
        if (square := _simple(value**2)) is not None:
            guesses.append(sp.sqrt(square) * (1 if value > 0 else -1))
        with suppress(ArithmeticError):
            if all(not v.is_Rational or max(abs(v.p), v.q) < 1000 for v in self.point.values()):
                guesses.append(replaced(self._objective, self.point))
        # Zero is the last resort of a ratio that is merely tiny.
        yield from dict.fromkeys(sorted(guesses, key=lambda guess: guess == 0))
        for digits in (6, 2) if value else ():
            size = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
            step = Fraction(10) ** (size + 1 - digits)
            yield sp.Rational(math.floor(value / step - Fraction(1, 10)) * step)


def _simple(value: Fraction) -> sp.Rational | None:
    """A fraction that is too simple to be this close to `value` by chance."""
    slack = abs(value) / 10**10
    guess = simplest_between(value - slack, value + slack)
    return sp.Rational(guess) if 0 < abs(guess.numerator) * guess.denominator < 10**7 else None
