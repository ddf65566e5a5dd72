"""Deriving an integral once for each ordering of the parameters that matters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from verify.engine.closed.integral import integral
from verify.engine.closed.signs import Fork, Signs
from verify.engine.closed.tidying import Variables, collected, tidy
from verify.engine.errors import Undecided

MAX_CASES = 32


@dataclass(frozen=True)
class Case:
    conditions: tuple[sp.Basic, ...]
    value: sp.Expr


def derive(integrand: sp.Expr, variables: Variables, given: Sequence[sp.Basic]) -> list[Case]:
    """Cases whose conditions exclude each other and together cover `given`."""
    if Signs(given).contradictory():
        raise ValueError("no value of the parameters satisfies `given` and their assumptions")
    cases = []
    for case in _cases(integrand, variables, tuple(given), ()):
        cases.append(case)
        if len(cases) > MAX_CASES:
            raise Undecided(f"there are more than {MAX_CASES} cases; order the parameters with `given`")
    return cases


def _cases(
    integrand: sp.Expr, variables: Variables, given: tuple[sp.Basic, ...], conditions: tuple[sp.Basic, ...]
) -> Iterator[Case]:
    signs = Signs(given + conditions)
    try:
        value = integral(_under(integrand, given + conditions), variables, signs)
        value = collected(_resolved(value, signs))
    except Fork as fork:
        if any(condition in conditions for condition in fork.cases):
            raise Undecided(f"the condition {fork.cases[0]} could not be decided") from None
        for condition in fork.cases:
            yield from _cases(integrand, variables, given, (*conditions, condition))
    except Undecided as refusal:
        if not conditions:
            raise
        raise Undecided(f"{refusal} (when {sp.And(*conditions)}; `given` can exclude that case)") from None
    else:
        yield Case(conditions, value)


def _under(expression: sp.Expr, facts: Sequence[sp.Basic]) -> sp.Expr:
    """Eliminate one parameter by each equation that is linear in it."""
    gaps = [fact.lhs - fact.rhs for fact in facts if isinstance(fact, sp.Eq)]
    while gaps:
        gap = gaps.pop(0)
        for symbol in sorted(gap.free_symbols, key=sp.default_sort_key, reverse=True):
            if (slope := gap.diff(symbol)).is_nonzero and not slope.has(symbol):
                solution = {symbol: sp.expand(symbol - gap / slope)}
                expression, gaps = expression.xreplace(solution), [g.xreplace(solution) for g in gaps]
                break
    return expression


def _resolved(value: sp.Expr, signs: Signs) -> sp.Expr:
    """Undo |a| and acos(cos a) where the facts say how."""

    def absolute(inner: sp.Expr) -> sp.Expr:
        possible = signs.possible(tidy(inner))
        return inner if -1 not in possible else -inner if 1 not in possible else sp.Abs(inner)

    def arccosine(cosine: sp.Expr) -> sp.Expr:
        cosine = tidy(cosine)
        if cosine.could_extract_minus_sign():
            return sp.pi - arccosine(-cosine)
        for end in (1, -1):
            if signs.possible(cosine - end) == (0,):
                return sp.acos(end)
        if isinstance(cosine, sp.cos | sp.sin):
            angle = cosine.args[0] if isinstance(cosine, sp.cos) else sp.pi / 2 - cosine.args[0]
            for candidate in (angle, -angle, 2 * sp.pi - angle):
                if -1 not in signs.possible(candidate) + signs.possible(sp.pi - candidate):
                    return candidate
        return sp.acos(cosine)

    return value.replace(sp.Abs, absolute).replace(sp.acos, arccosine)


def joined(cases: Sequence[Case], given: Sequence[sp.Basic]) -> sp.Expr:
    """One expression, in which a boundary case shares the formula of a neighbour that agrees there."""
    groups: dict[sp.Expr, list[Case]] = {}
    for case in sorted(cases, key=lambda case: sum(isinstance(c, sp.Eq) for c in case.conditions)):
        agreeing = (value for value in groups if _agree(value, case, given))
        groups.setdefault(next(agreeing, case.value), []).append(case)
    pieces = []
    while groups:
        value = next(iter(groups))
        own = groups.pop(value)
        region = _region(own, [case for group in groups.values() for case in group], given)
        pieces.append((value, _total(region, Signs(given))))
    return sp.Piecewise(*pieces)


def _total(condition: sp.Basic, signs: Signs) -> sp.Basic:
    """A root arose where its radicand is positive, but a condition is evaluated in the other cases too."""
    return condition.replace(
        lambda e: e.is_Pow and not e.exp.is_Integer and not e.base.is_number and -1 in signs.possible(e.base),
        lambda e: sp.Abs(e.base) ** e.exp,
    )


def _agree(value: sp.Expr, case: Case, given: Sequence[sp.Basic]) -> bool:
    facts = [*given, *case.conditions]
    # Taken first: an equation can cancel 1/a - b/a, which is still undefined at a = 0.
    divisors = [_under(p.base, facts) for p in value.atoms(sp.Pow) if p.exp.is_negative]
    value, signs = _under(value, facts), Signs(facts)
    if not any(isinstance(condition, sp.Eq) for condition in case.conditions):
        return bool(value == case.value)
    divisors += [p.base for p in value.atoms(sp.Pow) if p.exp.is_negative]
    if value.has(sp.nan, sp.zoo) or any(0 in signs.possible(tidy(d)) for d in divisors):
        return False
    difference = collected(_resolved(value, signs) - case.value)
    return bool(difference == 0 or (not difference.is_number and signs.possible(difference) == (0,)))


def _region(own: Sequence[Case], later: Sequence[Case], given: Sequence[sp.Basic]) -> sp.Basic:
    """A short condition that holds in the `own` cases and in none of the `later` ones."""

    def excludes(conditions: Sequence[sp.Basic], cases: Sequence[Case]) -> bool:
        return all(Signs([*given, *case.conditions, *conditions]).contradictory() for case in cases)

    if not later:
        return sp.true
    strict = [c for case in own for c in case.conditions]
    candidates = dict.fromkeys([c.weak for c in strict if isinstance(c, sp.Gt | sp.Lt)] + strict)
    kept = [c for c in candidates if excludes([~c], own)]
    if not excludes(kept, later):
        return sp.Or(*(sp.And(*case.conditions) for case in own))
    for condition in list(kept):
        if excludes([c for c in kept if c != condition], later):
            kept.remove(condition)
    return sp.And(*kept)
