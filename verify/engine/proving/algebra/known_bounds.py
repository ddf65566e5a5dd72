"""What the solver is told about functions that are not rational. Every fact here is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, islice
from typing import Protocol

import sympy as sp

from verify.engine.proving.conditions import Formula, all_of, any_of, implies, relate

_MAX_PAIRS = 60
_MAX_ANGLE_DEGREE = 8


@dataclass(frozen=True)
class Application:
    """`values` are the family's functions at `argument`, wherever the term `subject` is defined."""

    family: str
    subject: sp.Expr
    argument: sp.Expr
    values: tuple[sp.Expr, ...]


class Terms(Protocol):
    """What the axioms need of an abstraction."""

    applications: list[Application]
    inequalities: list[Formula]

    def term(self, expr: sp.Expr) -> sp.Expr: ...
    def state(self, subjects: list[sp.Expr], *facts: Formula) -> None: ...
    def guarded(self, subjects: list[sp.Expr], fact: Formula) -> Formula: ...


def _by_sign(u: sp.Expr, value: sp.Expr, *cases: sp.Expr | int) -> Formula:
    return any_of(
        *(
            all_of(relate(u, op), relate(value, "==", v))
            for op, v in zip(("<", "==", ">"), cases, strict=True)
        )
    )


def _extreme(operator: str) -> Callable[..., Formula]:
    return lambda v, *us: all_of(
        *(relate(v, operator, u) for u in us), any_of(*(relate(v, "==", u) for u in us))
    )


# Each takes the value and then the arguments, and determines the value.
DEFINITIONS: dict[type, Callable[..., Formula]] = {
    sp.Abs: lambda v, u: _extreme(">=")(v, u, -u),
    sp.Max: _extreme(">="),
    sp.Min: _extreme("<="),
    sp.sign: lambda v, u: _by_sign(u, v, -1, 0, 1),
    sp.Heaviside: lambda v, u, at_zero: _by_sign(u, v, 0, at_zero, 1),
    sp.floor: lambda v, u: all_of(relate(v, "<=", u), relate(u, "<", v + 1)),
    sp.ceiling: lambda v, u: all_of(relate(v, ">=", u), relate(u, ">", v - 1)),
}


def _same_sign(a: sp.Expr, b: sp.Expr) -> Formula:
    return any_of(*(all_of(relate(a, op), relate(b, op)) for op in ("<", "==", ">")))


def _between(lo: sp.Expr | int, t: sp.Expr, hi: sp.Expr | int) -> Formula:
    return all_of(relate(lo, "<=", t), relate(t, "<=", hi))


def _exp(t: sp.Expr, v: sp.Expr) -> Iterator[Formula]:
    yield _same_sign(t, v - 1)
    yield any_of(relate(t, "=="), all_of(relate(v, ">", 1 + t), relate(v * (1 - t), "<", 1)))
    yield _same_sign(t, v - 1 - t - t**2 / 2)


def _angle(t: sp.Expr, sine: sp.Expr, cosine: sp.Expr, pi: sp.Expr) -> Iterator[Formula]:
    yield _same_sign(t, t - sine)
    yield _same_sign(t, sine - t + t**3 / 6)
    yield relate(cosine, ">=", 1 - t**2 / 2)
    for u, s in ((t, sine), (-t, -sine)):
        yield implies(_between(0, u, 3 * pi / 2), any_of(relate(u, "=="), _same_sign(pi - u, s)))
        yield implies(_between(0, u, pi), _same_sign(pi / 2 - u, cosine))
        yield implies(_between(0, u, pi / 2), relate(pi * s, ">=", 2 * u), relate(s, ">=", u * cosine))


def _angles(a: Application, b: Application, pi: sp.Expr) -> Iterator[Formula]:
    (s, t), (sin_s, cos_s), (sin_t, cos_t) = (a.argument, b.argument), a.values, b.values
    yield relate((sin_s - sin_t) ** 2 + (cos_s - cos_t) ** 2, "<=", (s - t) ** 2)
    yield relate((sin_s + sin_t) ** 2 + (cos_s - cos_t) ** 2, "<=", (s + t) ** 2)
    yield implies(all_of(_between(0, s, pi), _between(0, t, pi)), _same_sign(s - t, cos_t - cos_s))
    rising = all_of(_between(-pi / 2, s, pi / 2), _between(-pi / 2, t, pi / 2))
    yield implies(rising, _same_sign(s - t, sin_s - sin_t))


def _odd_increasing(family: str, t: sp.Expr, v: sp.Expr, terms: Terms) -> Iterator[Formula]:
    """Facts on the increment v of the function over a step t, from any point."""
    yield _same_sign(t, v)
    if family in ("tanh", "atan"):
        yield _same_sign(t, t - v)
    elif family in ("sinh", "asin"):
        yield _same_sign(t, v - t)
    else:
        yield _same_sign(t, 2 * t - v * terms.term(sp.sqrt(sp.pi)))


_ODD_INCREASING = ("tanh", "atan", "sinh", "asin", "erf")


def _single(a: Application, terms: Terms) -> Iterator[Formula]:
    if a.family == "exp":
        yield from _exp(a.argument, *a.values)
    elif a.family == "angle":
        yield from _angle(a.argument, a.values[0], a.values[1], terms.term(sp.pi))
    elif a.family in _ODD_INCREASING:
        yield from _odd_increasing(a.family, a.argument, a.values[0], terms)
    if a.family == "erf":
        yield relate(a.values[0] ** 2, "<", 1)


def _pair(a: Application, b: Application, terms: Terms) -> Iterator[Formula]:
    s, t, u, v = a.argument, b.argument, a.values[0], b.values[0]
    if a.family == "exp":
        yield _same_sign(s - t, u - v)
        if not (s / t).is_Rational:
            yield _same_sign(s + t, u * v - 1)
            yield relate(u, ">=", v * (1 + s - t))
            yield relate(v, ">=", u * (1 + t - s))
    elif a.family == "angle":
        yield from _angles(a, b, terms.term(sp.pi))
    elif a.family in _ODD_INCREASING:
        yield from _odd_increasing(a.family, s - t, u - v, terms)
        yield from _odd_increasing(a.family, s + t, u + v, terms)
    else:
        yield implies(relate(s, "==", t), relate(u, "==", v))


def add_inequalities(terms: Terms) -> None:
    """Bounds on each application, and monotonicity and slopes between two of a family."""
    for a in list(terms.applications):
        if a.family in ("asin", "atan"):
            _add_inverse_angle(a, terms)
    applications = list(terms.applications)
    for a in applications:
        if a.subject.free_symbols:
            terms.inequalities += [terms.guarded([a.subject], fact) for fact in _single(a, terms)]
    pairs = (
        (a, b)
        for a, b in combinations(applications, 2)
        if a.family == b.family and (a.subject.free_symbols or b.subject.free_symbols)
    )
    for a, b in islice(pairs, _MAX_PAIRS):
        terms.inequalities += [terms.guarded([a.subject, b.subject], fact) for fact in _pair(a, b, terms)]


def _add_inverse_angle(a: Application, terms: Terms) -> None:
    u, pi = a.subject.args[0], terms.term(sp.pi)
    cosine = terms.term(sp.sqrt(1 - u**2) if a.family == "asin" else 1 / sp.sqrt(1 + u**2))
    sine = a.argument if a.family == "asin" else a.argument * cosine
    terms.state([a.subject], _between(-pi / 2, a.values[0], pi / 2))
    terms.applications.append(Application("angle", a.subject, a.values[0], (sine, cosine)))


def relate_angles(terms: Terms) -> None:
    """Express the sines and cosines of sums and multiples through those of common parts."""
    angles = [a for a in terms.applications if a.family == "angle"]
    if len(angles) < 2:
        return
    parts = [[t.as_coeff_Mul() for t in sp.Add.make_args(sp.expand_mul(a.subject.args[0]))] for a in angles]
    units: dict[sp.Expr, sp.Rational] = {}
    for multiple, term in (pair for pairs in parts for pair in pairs):
        units[term] = reduce(sp.gcd, (abs(multiple), units.get(term, abs(multiple))))
    for a, pairs in zip(angles, parts, strict=True):
        steps = [(multiple / units[term], units[term] * term) for multiple, term in pairs]
        if not 1 < sum(abs(count) for count, _ in steps) <= _MAX_ANGLE_DEGREE:
            continue
        sine, cosine = sp.S.Zero, sp.S.One
        for count, unit in steps:
            s, c = sp.sign(count) * terms.term(sp.sin(unit)), terms.term(sp.cos(unit))
            for _ in range(abs(count)):
                sine, cosine = sp.expand_mul(sine * c + cosine * s), sp.expand_mul(cosine * c - sine * s)
        terms.state([a.subject], relate(a.values[0], "==", sine), relate(a.values[1], "==", cosine))
