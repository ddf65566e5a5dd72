"""Reading a system as claims about signs, in symbols whose own signs SymPy knows."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.proving.algebra.portfolio import Finding
from verify.engine.proving.calculus.domains import Region
from verify.engine.proving.calculus.reduction import Reduction
from verify.engine.proving.conditions import (
    FALSE,
    AnyOf,
    Atom,
    Formula,
    Point,
    all_of,
    atom,
    atoms_of,
    by_name,
    conjuncts,
    relate,
    substitute,
    symbols_of,
)
from verify.engine.proving.partial import signs, with_sign
from verify.engine.proving.spans import Span, cell_of
from verify.engine.proving.subdivision.views import transcendental_terms
from verify.engine.proving.systems import settle_numbers
from verify.engine.signsets import ANY_SIGN, AT_LEAST_0, NEGATIVE, NONZERO, POSITIVE

METHOD = "the signs of derivatives"
MAX_SYMBOLS = 6
_MAX_CASES = 32


def by_calculus(system: Formula, effort: int, deadline: Deadline) -> Finding | None:
    """A proof that the last constraint cannot hold along with the others."""
    last = conjuncts(system)[-1]
    if len(symbols_of(last)) > MAX_SYMBOLS or not transcendental_terms(last):
        return None
    # An identity is better left to algebra, at first.
    if isinstance(last, Atom) and last.allowed == NONZERO and effort < 2:
        return None
    # Integers range over the reals here, where x**n would lose its negative bases.
    if any(p.exp.is_integer and -1 in signs(p.base) for p in _moving_powers(system)):
        return None
    reduction = Reduction(deadline, 1200 * 4**effort)
    with suppress(ArithmeticError):
        for index, case in enumerate(_cases(_over_the_reals(system))):
            *others, last = conjuncts(case) or (case,)
            if index > _MAX_CASES or not isinstance(last, Atom):
                return None
            near = symbols_of(last)
            wider = near.union(*(symbols_of(c) for c in others if symbols_of(c) & near))
            region = Region(all_of(*others), near).only(wider if len(wider) <= MAX_SYMBOLS else near)
            if not reduction.shows(last.expr, ANY_SIGN - last.allowed, region, 3 + effort):
                return None
        return Finding(METHOD)
    return None


def _moving_powers(formula: Formula) -> list[sp.Pow]:
    return [p for a in atoms_of(formula) for p in a.expr.atoms(sp.Pow) if not p.exp.is_Rational]


def _over_the_reals(system: Formula) -> Formula:
    """With more points: what was known of a symbol is kept only as far as it bounds it."""
    cell, plain, kept = cell_of(system), {}, []
    for x in by_name(symbols_of(system)):
        plain[x] = new = with_sign(x.name, signs(x))
        kept += [relate(new, "!=")] * (signs(x) == NONZERO)
        if x.is_integer and cell[x].lo.is_finite:
            kept.append(relate(new, ">=", cell[x].lo))
    return _with_inherited_signs(all_of(*kept, substitute(system, plain)))


def _with_inherited_signs(system: Formula) -> Formula:
    """From 0 < p <= q, make q positive too: its logarithms and powers can then be split."""
    region = Region(all_of(*conjuncts(system)[:-1]), symbols_of(system))
    for x in by_name(symbols_of(system)):
        for wall in region.along(x)[1] if signs(x) == ANY_SIGN else ():
            if wall.place.free_symbols and (height := signs(wall.side * wall.place)) <= AT_LEAST_0:
                possible = frozenset({wall.side, 0} if wall.closed and 0 in height else {wall.side})
                with suppress(ArithmeticError):
                    return _with_inherited_signs(substitute(system, {x: with_sign(x.name, possible)}))
    return system


def _cases(system: Formula, moved: frozenset[sp.Symbol] = frozenset()) -> Iterator[Formula]:
    """Systems of which one has a point if this one has. `moved` are the symbols that this has made."""
    if system == FALSE or any(span.is_empty() for span in cell_of(system).values()):
        return
    *others, last = conjuncts(system) or (system,)
    if isinstance(last, AnyOf):
        for part in last.parts:
            yield from _cases(all_of(*others, part), moved)
        return
    for hole in others:
        if isinstance(hole, Atom) and hole.allowed == NONZERO and symbols_of(hole) <= symbols_of(last):
            for side in (POSITIVE, NEGATIVE):
                yield from _cases(
                    all_of(*(c for c in others if c != hole), atom(hole.expr, side), last), moved
                )
            return
    cell = cell_of(system)
    for x in by_name(symbols_of(last) - moved) if isinstance(last, Atom) else ():
        taken = {symbol.name for symbol in cell}
        name = next(n for k in count(1) if (n := x.name + "+" * k) not in taken)
        if changes := _changes(last.expr, x, cell[x], name):  # type: ignore[union-attr]
            for change in changes:
                case = settle_numbers(substitute(system, change))
                yield from _cases(case, moved | change[x].free_symbols)
            return
    yield system


def _changes(f: sp.Expr, x: sp.Symbol, span: Span, name: str) -> list[Point]:
    """Values of `x` in a new symbol that together cover its span, if that makes `f` easier."""
    step, weak = with_sign(name, POSITIVE), with_sign(name, AT_LEAST_0)
    if f.has(sp.LambertW(x)) and span.lo.is_finite and signs(start := sp.LambertW(span.lo)) <= AT_LEAST_0:
        w = start + (weak if span.lo_closed else step)
        return [{x: w * sp.exp(w), sp.LambertW(x): w}]
    if any(u.args[0].has(sp.log(x)) for u in f.atoms(sp.log)) and signs(x) == POSITIVE and span.lo != 0:
        return [{x: sp.exp(sp.log(span.lo) + (weak if span.lo_closed else step))}]
    # Powers are easier in symbols whose signs SymPy knows, and that are not zero.
    if not any(power.has(x) for power in f.atoms(sp.Pow) if not power.exp.is_Rational):
        return []
    if f.has(sp.Abs(x)) and span.surrounds(sp.S.Zero):
        return [{x: step}, {x: -step}, {x: sp.S.Zero}]
    if not span.lo.is_finite or (span.lo == 0 and signs(x) == POSITIVE):
        return []
    if not (span.hi.is_infinite or signs(span.lo) <= AT_LEAST_0):
        return []
    if span.lo_closed and span.lo not in (-1, 0, 1):
        return [{x: span.lo + weak}]
    return [{x: span.lo + step}, *[{x: span.lo}] * span.lo_closed]
