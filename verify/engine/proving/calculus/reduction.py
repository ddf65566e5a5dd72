"""The sign of a function on a region, from the signs of simpler functions.

If f falls towards the curve x = g(y) from both sides, it is least on that curve; if it is concave in x, it is
least at an end. Either way a symbol is gone, and what is left to show is a claim of the same kind about a
derivative. This works where equality holds along a whole curve, which no subdivision can settle.

A claim is about the points of the region at which its expression is defined. False means "not shown".
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy as sp

from verify.engine.balls import precision
from verify.engine.budget import Deadline
from verify.engine.constants import number_signs
from verify.engine.errors import Undecided
from verify.engine.proving.algebra.portfolio import Portfolio
from verify.engine.proving.calculus.anchors import anchors
from verify.engine.proving.calculus.domains import Region, Wall
from verify.engine.proving.calculus.wrappers import isolated, over_one_denominator, squared, tidied, unwrapped
from verify.engine.proving.conditions import FALSE, Formula, all_of, atom, by_name, faults
from verify.engine.proving.exact import vanishes
from verify.engine.proving.partial import signs
from verify.engine.proving.smoothness import branches, derivative, factors, kinks, needs
from verify.engine.proving.spans import partial_box
from verify.engine.proving.subdivision.bisection import Bisection
from verify.engine.proving.subdivision.views import transcendental_terms
from verify.engine.proving.substitution import replaced
from verify.engine.signsets import AT_LEAST_0, AT_MOST_0, NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, signs_in

_MAX_OPERATIONS = 300
_CELLS = 150


class _OutOfWork(Exception):
    pass


class Reduction:
    def __init__(self, deadline: Deadline, work: int) -> None:
        self._deadline, self._work, self._limit = deadline, work, 0
        self._known: dict[tuple[sp.Expr, Region, bool], float] = {}
        self._rewritten: set[sp.Expr] = set()
        self._asked: dict[tuple[object, ...], bool] = {}

    def shows(self, f: sp.Expr, allowed: Signs, region: Region, last_depth: int) -> bool:
        self._limit = self._deadline.spent + self._work
        with suppress(_OutOfWork):
            return any(self._has_sign(f, allowed, region, depth) for depth in range(2, last_depth + 1))
        return False

    def _has_sign(self, f: sp.Expr, allowed: Signs, region: Region, depth: int) -> bool:
        if allowed == NONZERO:
            sides = (self._positive(side * f, region, True, depth) for side in (1, -1))
            return any(sides) or self._is_empty(region.where(atom(f, ZERO)).constraints, False)
        if allowed == ZERO:
            return all(self._positive(side * f, region, False, depth) for side in (1, -1))
        return self._positive(f if 1 in allowed else -f, region, 0 not in allowed, depth)

    def _positive(self, f: sp.Expr, region: Region, strict: bool, depth: int) -> bool:
        """`_known` holds the greatest depth at which a claim has failed, or -1 for one that is shown."""
        if region.constraints == FALSE or signs(f) <= (POSITIVE if strict else AT_LEAST_0):
            return True
        key, depth = (f, region, strict), max(depth, 0)
        if key in self._known and (self._known[key] < 0 or self._known[key] >= depth):
            return self._known[key] < 0
        if self._deadline.spent > self._limit:
            raise _OutOfWork
        self._deadline.spend(5)
        # Entered as a failure first, so that a claim is never used to show itself.
        self._known[key] = depth
        if not region.may_have(f, POSITIVE if strict else AT_LEAST_0):
            self._known[key] = float("inf")
            return False
        try:
            if any(self._ways(f, region, strict, depth)):
                self._known[key] = -1
        except (ArithmeticError, Undecided):
            # A guess may lead to a term that is not real. Only the end of the budget ends the proof.
            self._deadline.spend(0)
        return self._known[key] < 0

    def _ways(self, f: sp.Expr, region: Region, strict: bool, depth: int) -> Iterator[bool]:
        wanted = POSITIVE if strict else AT_LEAST_0
        if not f.free_symbols:
            yield number_signs(f) <= wanted or self._by_solver(f, region, strict, False)
            return
        with precision(128):
            shown = signs_in(partial_box(region.cell).range(f)) <= wanted
        yield shown
        if sp.count_ops(f) > _MAX_OPERATIONS:
            return
        f = tidied(f)
        if not strict and region.may_have(f, ZERO):
            yield vanishes(f)
        yield self._by_solver(f, region, strict, False)
        curved = transcendental_terms(atom(f, POSITIVE))
        roots = any(not power.exp.is_Integer and power.free_symbols for power in f.atoms(sp.Pow))
        if curved or roots or kinks(f):
            yield self._by_subdivision(f, region, strict)
        if not depth:
            return
        # Squaring also removes an absolute value. Two plain terms are left to `unwrapped`.
        if (kinks(f) or len(f.args) > 2) and (square := squared(f)) is not None:
            yield self._positive(square, region, strict, depth)
        if kinks(f):
            yield self._by_branches(f, kinks(f)[0], region, strict, depth)
            return

        def sign(g: sp.Expr) -> int:
            side = region.guess(g)
            return side if side and self._positive(side * g, region, True, min(depth - 1, 1)) else 0

        parts = [part for whole in sp.Mul.make_args(over_one_denominator(f)) for part in factors(whole)]
        # To clear denominators and no more seldom helps a derivative, so that comes later.
        main = max(parts, key=sp.count_ops)
        only_clears = main.free_symbols == f.free_symbols and all(
            len(signs(part)) == 1 or (part.is_Pow and part.exp.is_negative) for part in parts if part != main
        )
        if not only_clears:
            yield self._by_factors(parts, region, strict, depth)
        for g in unwrapped(f, sign):
            # One rewriting is free. The next might only undo it.
            self._rewritten.add(tidied(g))
            rest = depth - (f in self._rewritten)
            yield self._positive(g, region, strict, 0) or self._by_solver(g, region, strict, True)
            yield self._positive(g, region, strict, rest)
        for x in sorted(
            by_name(f.free_symbols if curved or roots else ()),
            key=lambda x: sum(term.has(x) for term in curved),
        ):
            yield from self._by_derivatives(f, x, region, strict, depth)
        for g in isolated(f, sign):
            yield self._positive(g, region, strict, depth - 1)
        if only_clears:
            yield self._by_factors(parts, region, strict, depth)
        yield self._by_solver(f, region, strict, True)

    def _by_solver(self, f: sp.Expr, region: Region, strict: bool, with_axioms: bool) -> bool:
        return self._is_empty(all_of(region.constraints, _failure(f, strict)), with_axioms)

    def _is_empty(self, system: Formula, with_axioms: bool) -> bool:
        if (key := (system, with_axioms)) not in self._asked:
            self._asked[key] = system == FALSE or Portfolio(0, self._deadline).excludes(system, with_axioms)
        return self._asked[key]

    def _by_subdivision(self, f: sp.Expr, region: Region, strict: bool) -> bool:
        own = region.only(frozenset(f.free_symbols))
        if len(own.symbols) > 1 and not (strict and all(span.is_bounded() for span in own.cell.values())):
            return False
        system = all_of(own.constraints, _failure(f, strict))
        if (key := (system,)) not in self._asked:
            finding = Bisection(system, self._deadline, patience=0).run(_CELLS)
            self._asked[key] = finding is not None and finding.point is None
        return self._asked[key]

    def _by_branches(self, f: sp.Expr, kink: sp.Expr, region: Region, strict: bool, depth: int) -> bool:
        # Within a Piecewise the kink may be undefined where the whole is not, and no branch covers that.
        if not branches(kink) or not faults(kink).keys() <= faults(f).keys():
            return False
        for condition, value in branches(kink):
            before, limit = self._deadline.spent, self._limit
            if not self._positive(replaced(f, {kink: value}), region.where(condition), strict, depth):
                return False
            # A branch that is settled leaves the next one as much work as it had itself.
            self._limit = limit + self._deadline.spent - before
        return True

    def _by_factors(self, parts: list[sp.Expr], region: Region, strict: bool, depth: int) -> bool:
        if sum(bool(part.free_symbols) for part in parts) < 2:
            return False
        sides, claims = 1, []
        for part in parts:
            base, exponent = part.args if part.is_Pow and part.exp.is_Integer else (part, sp.S.One)
            may_vanish = not strict or exponent < 0
            if may_vanish and exponent.is_even:
                continue
            side = region.guess(base)
            sides *= side**exponent if side else 0
            claims.append((side * base, not may_vanish))
        return sides > 0 and all(self._positive(g, region, s, depth - 1) for g, s in claims)

    def _by_derivatives(
        self, f: sp.Expr, x: sp.Symbol, region: Region, strict: bool, depth: int
    ) -> Iterator[bool]:
        if (conditions := needs(f, x)) is None or signs(x) == NONZERO:
            return
        convex, walls = region.along(x)
        inside, slope = convex.within(x, walls), derivative(f, x)

        def regular() -> bool:
            return all(
                self._has_sign(u, smooth, inside, depth - 1)
                and self._has_sign(u, continuous, convex, depth - 1)
                for u, smooth, continuous in conditions
            )

        def claims_at(place: sp.Expr, weakly: bool = False) -> list[tuple[sp.Expr, Signs]]:
            """That the point is in the region or on its edge, that f is continuous up to it, and its sign."""
            return [
                (replaced(f, {x: place}), POSITIVE if strict and not weakly else AT_LEAST_0),
                *((wall.side * (place - wall.place), AT_LEAST_0) for wall in walls),
                *((replaced(u, {x: place}), continuous) for u, _, continuous in conditions),
            ]

        def hold(claims: list[tuple[sp.Expr, Signs, Region]], *places: sp.Expr) -> bool:
            self._deadline.spend(2)
            return (
                all(where.may_have(g, allowed) for g, allowed, where in claims)
                and all(self._is_defined(place, region) for place in places)
                and regular()
                # A claim that has lost a symbol is nearer the end, and keeps the depth.
                and all(
                    self._has_sign(g, allowed, where, depth - (not g.free_symbols < f.free_symbols))
                    for g, allowed, where in reversed(claims)
                )
            )

        for place in anchors(slope, x, f.free_symbols, [wall.place for wall in walls]):
            with suppress(ArithmeticError):
                face = replaced(f, {x: place})
                # Strictness may come from the slope instead, if the region misses the curve.
                weakly = strict and region.may_have(face, ZERO)
                claims = [(g, allowed, region) for g, allowed in claims_at(place, weakly)]
                claims += [(x - place, NONZERO, region)] * weakly
                for side in _sides(place, walls):
                    beyond = inside.where(atom(side * (x - place), POSITIVE))
                    claims.append((side * slope, POSITIVE if weakly else AT_LEAST_0, beyond))
                yield hold(claims, place)
        for low, high in product(*([w.place for w in walls if w.side == side] for side in (1, -1))):
            with suppress(ArithmeticError):
                claims = [(g, allowed, region) for place in (low, high) for g, allowed in claims_at(place)]
                yield hold([*claims, (derivative(slope, x), AT_MOST_0, inside)], low, high)

    def _is_defined(self, place: sp.Expr, region: Region) -> bool:
        return all(self._is_empty(region.where(fault).constraints, True) for fault in faults(place))


def _failure(f: sp.Expr, strict: bool) -> Formula:
    return atom(f, AT_MOST_0 if strict else NEGATIVE)


def _sides(place: sp.Expr, walls: list[Wall]) -> list[int]:
    """Those on which the region may reach beyond `place`."""
    return [side for side in (1, -1) if not any(w.place == place and w.side == -side for w in walls)]
