"""Changes of variables that bring a system within reach of bisection."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from math import lcm

import sympy as sp

from verify.engine.budget import Deadline
from verify.engine.proving.algebra.portfolio import Finding, Portfolio
from verify.engine.proving.conditions import (
    FALSE,
    TRUE,
    Atom,
    Formula,
    all_of,
    atom,
    atoms_of,
    by_name,
    conjuncts,
    faults,
    map_atoms,
    relate,
    substitute,
    symbols_of,
)
from verify.engine.proving.partial import signs, with_sign
from verify.engine.proving.points.sampling import is_point_of
from verify.engine.proving.smoothness import KINKED, branches, factors, kinks
from verify.engine.proving.spans import Cell, cell_of
from verify.engine.proving.subdivision.bisection import METHOD, Bisection
from verify.engine.proving.systems import Reduced, bounds, isolate, settle_numbers
from verify.engine.signsets import ANY_SIGN, AT_MOST_0, NEGATIVE, NONZERO, POSITIVE, ZERO, mirrored

MAX_SYMBOLS = 4
_CELLS, _CELLS_IN_ONE = 200, 600
_MAX_OBLIQUE_KINKS = 3


def transcendental_terms(formula: Formula) -> list[sp.Expr]:
    """Those that have symbols, innermost first."""
    terms = (term for a in atoms_of(formula) for term in sp.postorder_traversal(a.expr))
    return list(dict.fromkeys(term for term in terms if _is_transcendental(term) and term.free_symbols))


def _is_transcendental(term: sp.Basic) -> bool:
    if term.is_Pow:
        return not term.exp.is_Rational
    return isinstance(term, sp.Function) and not isinstance(term, KINKED)


@lru_cache(maxsize=1 << 12)
def _stripped(condition: Atom) -> Formula:
    """The atom without its factors of known sign. A factor that may vanish goes only from a strict one."""
    kept, allowed = [], condition.allowed
    for factor in factors(condition.expr):
        sign = signs(factor) - ZERO if 0 not in allowed else signs(factor)
        if sign in (POSITIVE, NEGATIVE):
            allowed = allowed if sign == POSITIVE else mirrored(allowed)
        else:
            kept.append(factor)
    rest = sp.Mul(*kept)
    return atom(rest, allowed) if rest.free_symbols < condition.expr.free_symbols else condition


def _focused(system: Formula) -> Formula:
    """A consequence of the system in the symbols of its last constraint."""
    constraints = conjuncts(settle_numbers(map_atoms(system, _stripped)))
    if not constraints:
        return TRUE
    return all_of(*(c for c in constraints if symbols_of(c) <= symbols_of(constraints[-1])))


def _renaming(system: Formula, expr: sp.Expr, allowed: frozenset[int]) -> Reduced | None:
    """Make `expr`, whose sign is among `allowed`, a symbol in place of one in which it is linear."""
    if faults(expr):
        return None
    bounded = [bound.symbol for bound in bounds(system)]
    for x in sorted(by_name(expr.free_symbols), key=lambda s: bounded.count(s) - len(signs(s))):
        parts = isolate(expr, x)
        if parts and parts[1] == x and signs(parts[0]) <= NONZERO and not x.is_integer:
            taken = {symbol.name for symbol in symbols_of(system)}
            name = next(n for k in range(1, len(taken) + 2) if (n := x.name + "~" * k) not in taken)
            with suppress(ArithmeticError):
                return Reduced(system).define(x, (with_sign(name, allowed) - parts[2]) / parts[0])
    return None


def _views(system: Formula) -> Iterator[Reduced]:
    last = conjuncts(system)[-1]
    arguments = [t.args[0].as_coeff_Mul()[1] for t in transcendental_terms(last) if not t.is_Pow]
    for argument in [a for a in dict.fromkeys(arguments) if len(a.free_symbols) > 1][:2]:
        view = _renaming(system, argument, signs(argument))
        if view and len(symbols_of(_focused(view.system))) < len(symbols_of(_focused(system))):
            yield view
    orders = [
        c
        for c in conjuncts(system)[:-1]
        if isinstance(c, Atom)
        and c.allowed != NONZERO
        and len(symbols_of(c)) > 1
        and symbols_of(c) <= symbols_of(last)
    ]
    for order in orders[-2:]:
        if view := _renaming(system, order.expr, order.allowed):
            yield view
    yield Reduced(system)


def _one_period(system: Formula) -> Formula | None:
    """The last constraint on one period, if its only symbol is unbounded and occurs in angles alone."""
    last = conjuncts(system)[-1]
    if not isinstance(last, Atom) or len(symbols_of(last)) != 1:
        return None
    (x,) = symbols_of(last)
    waves = [w for w in last.expr.atoms(sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc) if w.has(x)]
    rates = {w: parts[0] for w in waves if (parts := isolate(w.args[0], x)) and parts[1] == x}
    if (
        not rates
        or x.is_rational
        or x.is_irrational
        or cell_of(system)[x].is_bounded()
        or _outside(last.expr, x, rates)
    ):
        return None
    unit = next(iter(rates.values()))
    if signs(unit) not in (POSITIVE, NEGATIVE) or not all((r / unit).is_Rational for r in rates.values()):
        return None
    period = 2 * sp.pi * lcm(*((r / unit).q for r in rates.values())) / (min(signs(unit)) * unit)
    # The period has to lie where the symbol's own sign allows.
    start = -period / 2 if signs(x) == ANY_SIGN else period * (1 if 1 in signs(x) else -2)
    return all_of(relate(x, ">=", start), relate(x, "<=", start + period), last)


def _outside(expr: sp.Basic, x: sp.Symbol, terms: Collection[sp.Expr]) -> bool:
    return expr not in terms and (expr == x or any(_outside(part, x, terms) for part in expr.args))


def by_bisection(system: Formula, effort: int, deadline: Deadline, splits: int = 0) -> Finding | None:
    if system in (TRUE, FALSE):
        return Finding(METHOD) if system == FALSE else None
    last = conjuncts(system)[-1]
    if (turn := _one_period(system)) is not None:
        finding = Bisection(turn, deadline).run(_CELLS_IN_ONE * 5**effort)
        if finding is not None and (finding.point is None or is_point_of(system, finding.point)):
            return finding
    oblique = [k for a in atoms_of(last) for k in kinks(a.expr) if len(k.free_symbols) > 1 and branches(k)]
    if oblique and splits + len(oblique) <= _MAX_OBLIQUE_KINKS and isinstance(last, Atom):
        with suppress(ArithmeticError):
            if finding := _by_branches(system, oblique[0], effort, deadline, splits):
                return finding
    # Bisection lets integers range over the reals, where z3 would take x**n to imply x >= 0.
    powers = (power for a in atoms_of(system) for power in a.expr.atoms(sp.Pow) if not power.exp.is_Integer)
    may_ask = effort and not any(power.exp.is_integer and -1 in signs(power.base) for power in powers)
    for view in _views(system):
        for part in dict.fromkeys([_focused(view.system), view.system]):
            if len(symbols_of(part)) > MAX_SYMBOLS or part == TRUE:
                continue
            oracle = (lambda f, cell, strict: _by_solver(f, cell, strict, deadline)) if may_ask else None
            cells = (_CELLS_IN_ONE if len(symbols_of(part)) == 1 else _CELLS) * 5**effort
            finding = Bisection(part, deadline, oracle, 1 + bool(effort)).run(cells)
            if finding is None:
                break
            if finding.point is None:
                return finding
            point = view.extend({**_middles(view.system), **finding.point})
            if point is not None and is_point_of(system, point):
                return Finding(METHOD, point)
    # A kink inside a function can hide the change of variables that removes a parameter.
    inner = [k for term in transcendental_terms(last) if len(term.free_symbols) > 1 for k in kinks(term)]
    if inner and not oblique and not splits and branches(inner[0]) and isinstance(last, Atom):
        with suppress(ArithmeticError):
            return _by_branches(system, inner[0], effort, deadline, splits)
    return None


def _middles(system: Formula) -> dict[sp.Symbol, sp.Expr]:
    return {symbol: span.middle for symbol, span in cell_of(system).items() if not span.is_empty()}


def _by_branches(
    system: Formula, kink: sp.Expr, effort: int, deadline: Deadline, splits: int
) -> Finding | None:
    # Within a Piecewise the kink may be undefined where the whole is not, and no branch covers that.
    last = conjuncts(system)[-1]
    if not (isinstance(last, Atom) and faults(kink).keys() <= faults(last.expr).keys()):
        return None
    for condition, value in branches(kink):
        *others, last = conjuncts(substitute(system, {kink: value})) or (TRUE,)
        finding = by_bisection(all_of(*others, condition, last), effort, deadline, splits + 1)
        if finding is None or finding.point is not None:
            return finding if finding and finding.point and is_point_of(system, finding.point) else None
    return Finding(METHOD)


def _by_solver(f: sp.Expr, cell: Cell, strict: bool, deadline: Deadline) -> bool:
    """z3 on a derivative. It is asked only about whole lines and half-lines, where balls are weakest."""
    ends = [end for span in cell.values() for end in (span.lo, span.hi)]
    if all(span.is_bounded() for span in cell.values()) or not all(e.is_zero or e.is_infinite for e in ends):
        return False
    limits = []
    for x, span in cell.items():
        for end, closed, operator in ((span.lo, span.lo_closed, ">"), (span.hi, span.hi_closed, "<")):
            if end.is_zero:
                limits.append(relate(x, operator + "=" * closed))
    system = all_of(*limits, atom(f, AT_MOST_0 if strict else NEGATIVE))
    return Portfolio(0, deadline).attempt(system, want_point=False) is not None
