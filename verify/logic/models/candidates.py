"""Seeded proposals for the values of some variables. The simplest come first."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

import sympy as sp

from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Name, Sort, Term, subterms
from verify.logic.language import Vector, norm
from verify.logic.models.assignment import GAUSSIAN, signature
from verify.logic.models.finite import Finite
from verify.logic.models.registry import EXAMPLES
from verify.logic.writing import symbol

_SIMPLEST_FIRST = "1 0 -1 2 1/2 -2 3 -1/2 1/4 4 3/2 -3 1/10 10 9/10 -10 1/100 100 -1/100 1/10000 10000"
_NUMBERS = [sp.Rational(number) for number in _SIMPLEST_FIRST.split()]
_SIGNS = {
    "positive": (1,),
    "negative": (-1,),
    "nonnegative": (0, 1),
    "nonpositive": (-1, 0),
    "nonzero": (-1, 1),
}
_ORDERS = {">": (1,), ">=": (0, 1), "<": (-1,), "<=": (-1, 0)}
_S, _T = sp.symbols("s t", real=True)


@dataclass(frozen=True)
class Candidate:
    """`columns` holds a random variable's value at each outcome of its group, whose law is `weights`."""

    dimension: int
    fixed: dict[Name, Any] = field(default_factory=dict)
    columns: dict[Name, tuple[Any, ...]] = field(default_factory=dict)
    weights: dict[tuple[Name, ...], tuple[sp.Expr, ...]] = field(default_factory=dict)

    def changed(self, name: Name, value: Any) -> "Candidate":
        if name in self.columns:
            return replace(self, columns=self.columns | {name: value})
        return replace(self, fixed=self.fixed | {name: value})

    def values(self) -> dict[Any, Any]:
        found = {symbol(name): value for name, value in self.fixed.items()}
        for group, weights in self.weights.items():
            if len(group) == 1:
                found[symbol(group[0])] = Finite(_merged(self.columns[group[0]], weights))
            else:
                points = list(zip(*(self.columns[name] for name in group), strict=True))
                found[tuple(map(symbol, group))] = Finite(_merged(points, weights))
        return found


def variable_of(term: Term) -> Name | None:
    """The variable that a term is, also where a function stands as t ↦ f(t)."""
    if term.op == "lambda" and term.args[0].op == "apply" and term.args[0].args[1].data == term.data:
        term = term.args[0].args[0]
    return term.data if term.op == "var" else None


class Proposer:
    def __init__(self, names: Sequence[Name], hypotheses: Sequence[Term]) -> None:
        self.names, self.hypotheses, self.rng = names, hypotheses, Random(0)
        self.signs: dict[Name, tuple[int, ...]] = {}
        for name in names:
            for tag in _SIGNS.keys() & name.tag.split():
                self.signs[name] = _SIGNS[tag]
        for hypothesis in hypotheses:
            fact = hypothesis.args[0] if hypothesis.op == "surely" else hypothesis
            if fact.op == "compare" and fact.data in _ORDERS:
                for (own, end), side in ((fact.args, 1), (fact.args[::-1], -1)):
                    allowed = tuple(side * sign for sign in _ORDERS[fact.data])
                    if own.op == "var" and end.op == "number" and end.data * sum(allowed) >= 0:
                        self.signs.setdefault(own.data, allowed)
        self.vectors = sum(signature(name.sort)[1] == VECTOR for name in names)
        self.independent = any(part.op == "independent" for h in hypotheses for part in subterms(h))
        self.reach = 0

    def proposal(self, attempt: int) -> Candidate:
        rng = self.rng
        self.reach = (
            min(3 + attempt // 12, len(_NUMBERS)) if attempt % 4 < 3 or attempt < 24 else len(_NUMBERS)
        )
        dimension = rng.randint(1, min(max(self.vectors, 2), 1 + attempt // 4)) if self.vectors else 2
        candidate = Candidate(dimension, self.demanded(dimension))
        free = [name for name in self.names if name not in candidate.fixed]
        random = [name for name in free if name.random and not isinstance(name.sort, tuple)]
        for name in free:
            if name not in random:
                candidate.fixed[name] = self._value(name, name.sort, dimension)
        apart = rng.random() < (0.8 if self.independent else 0.1)
        for group in [(name,) for name in random] if apart else [tuple(random)] if random else []:
            weights = candidate.weights[group] = self._weights(
                rng.randint(1, min(4, 1 + (attempt + 12) // 16))
            )
            for name in group:
                candidate.columns[name] = tuple(self._value(name, name.sort, dimension) for _ in weights)
        return candidate

    def demanded(self, dimension: int) -> dict[Name, Any]:
        """Values for the variables of hypotheses that chance would not meet."""
        found: dict[Name, Any] = {}
        for fact in sorted(self.hypotheses, key=lambda fact: fact.op != "gaussian"):
            values: Sequence[Any] = ()
            if fact.op == "gaussian":
                values = [GAUSSIAN]
            elif fact.op == "density" and len(fact.args) == 2:
                values = [GAUSSIAN, sp.Lambda(_T, sp.exp(-(_T**2) / 2) / sp.sqrt(2 * sp.pi))]
            elif fact.op == "density":
                values = [GAUSSIAN, GAUSSIAN, sp.Lambda((_S, _T), sp.exp(-(_S**2 + _T**2) / 2) / (2 * sp.pi))]
            elif fact.op == "slope":
                values = [sp.Lambda(_T, part) for part in self._with_slope()]
            elif fact.op == "defined" and fact.data in EXAMPLES:
                values = EXAMPLES[fact.data](self.rng, dimension)
            for argument, value in zip(fact.args, values, strict=False):
                if (name := variable_of(argument)) is not None and (name.random or value is not GAUSSIAN):
                    found.setdefault(name, value)
        return found

    def _number(self, name: Name | None = None, sort: Sort = REAL) -> sp.Expr:
        allowed = self.signs.get(name, (-1, 0, 1)) if name else (-1, 0, 1)
        pool = [
            n
            for n in _NUMBERS
            if (n.p > 0) - (n.p < 0) in allowed and (sort == REAL or (n.q == 1 and abs(n.p) <= 10))
        ]
        return self.rng.choice(pool[: self.reach])

    def _weights(self, count: int) -> tuple[sp.Expr, ...]:
        shares = [self.rng.choice([1, 1, 1, 2, 3, 9, 99, 9999][: self.reach]) for _ in range(count)]
        return tuple(sp.Rational(share, sum(shares)) for share in shares)

    def _with_slope(self) -> tuple[sp.Expr, sp.Expr]:
        a, b, cut = self._number(), self._number(), self._number()
        kinked = a * _T + b * sp.Max(_T - cut, 0), sp.Piecewise((a + b, cut < _T), (a, True))
        smooth = self.rng.choice(
            [a * _T + b, a * _T**2, _T**3, sp.exp(_T), sp.tanh(_T), sp.sin(_T)][: self.reach]
        )
        return kinked if self.rng.random() < 0.4 else (smooth, smooth.diff(_T))

    def _value(self, name: Name, sort: Sort, dimension: int) -> Any:
        rng = self.rng
        if sort == VECTOR:
            if rng.random() < 0.25:
                axis = rng.randrange(dimension)
                return tuple(sp.Integer(i == axis) for i in range(dimension))
            return tuple(self._number() for _ in range(dimension))
        if sort == TRUTH:
            return rng.choice([sp.true, sp.false])
        if not isinstance(sort, tuple):
            return self._number(name, sort)
        sorts, result = signature(sort)
        if sorts == [INTEGER] and name.random:
            law = self._weights(2)
            return [
                Finite(_merged([self._value(name, result, dimension) for _ in law], law)) for _ in range(5)
            ]
        if sorts == [INTEGER] and result == VECTOR:
            return [self._value(name, result, dimension) for _ in range(5)]
        places = [
            Vector(f"u{i}")
            if kind == VECTOR
            else sp.Symbol(f"{'k' if kind == INTEGER else 't'}{i or ''}", **{kind: True})
            for i, kind in enumerate(sorts)
        ]
        measures = [norm(place) if isinstance(place, Vector) else place for place in places]
        argument = measures[0] + sp.Add(*(self._number() * other for other in measures[1:]))
        return sp.Lambda(tuple(places), self._formula(name, result, argument, dimension))

    def _formula(self, name: Name, sort: Sort, argument: sp.Expr, dimension: int) -> Any:
        if sort == TRUTH:
            return sp.Rel(argument, self._number(), self.rng.choice(["<=", ">=", "==", "!="]))
        if sort == VECTOR:
            return sp.Tuple(*(self._number() * argument for _ in range(dimension)))
        kind = self.rng.random()
        if kind < 0.45 or sort == INTEGER or (name in self.signs and kind < 0.8):
            cuts = sorted({self._number(None, INTEGER) for _ in range(2)})
            steps = [(self._number(name, sort), argument <= cut) for cut in cuts]
            return sp.Piecewise(*steps, (self._number(name, sort), True))
        return self._with_slope()[0].xreplace({_T: argument})


def _merged(points: Sequence[Any], weights: Sequence[sp.Expr]) -> dict[Any, sp.Expr]:
    masses: dict[Any, sp.Expr] = {}
    for point, weight in zip(points, weights, strict=True):
        masses[point] = masses.get(point, 0) + weight
    return masses
