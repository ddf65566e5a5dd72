"""Parameter values at which a formula is most likely to be wrong."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import sympy as sp
from flint import ctx

from verify.engine.balls import truth
from verify.engine.errors import Undecided
from verify.ledger import assumptions, formulas
from verify.ledger.formulas import Relation

Point = dict[sp.Symbol, sp.Expr]

_SIZES = [sp.Rational(size) for size in ("5/7", "9/4", "2/11", "7", "1/30", "23", "100", "1/500", "500")]
_MILD = 4
_DRAWS = 8
_MAX_DEGREE = 4


def probes(
    parameters: Sequence[sp.Symbol], known: Sequence[Relation], critical: Sequence[sp.Expr]
) -> Iterator[Point]:
    """Seeded points: on the boundaries of `known`, at the zeros of `critical`, and of all signs and scales.

    They meet the assumptions, and those of `known` that speak of the parameters alone.
    """
    sampler = _Sampler(parameters, known, critical)
    seen: list[Point] = []
    for point in sampler.points():
        if point is not None and point not in seen:
            seen.append(point)
            yield {symbol: point[symbol] for symbol in parameters}


def critical_terms(expression: sp.Expr, ends: Sequence[tuple[sp.Symbol, sp.Expr]]) -> list[sp.Expr]:
    """Terms free of the variables whose vanishing may change how `expression` behaves up to its `ends`."""
    variables = {variable for variable, _ in ends}
    terms = []
    for term in sp.preorder_traversal(expression):
        if not isinstance(term, sp.Expr) or not term.free_symbols - variables:
            continue
        terms.append(term)
        if term.is_Pow:
            terms += [term.base - 1, term.base + 1, term.exp - 1, term.exp + 1]
        if term.is_Add and term.free_symbols & variables:
            terms += [
                term.xreplace({variable: end})
                for variable, end in ends
                if end.is_finite and not term.has(sp.Piecewise, sp.Max, sp.Min)
            ]
            coefficients: dict[sp.Expr, sp.Expr] = {}
            for summand in sp.Add.make_args(sp.expand_mul(term)):
                coefficient, rest = summand.as_independent(*variables, as_Add=False)
                coefficients[rest] = coefficients.get(rest, 0) + coefficient
            terms += coefficients.values()
    return [term for term in dict.fromkeys(terms) if term.free_symbols and not term.free_symbols & variables]


@lru_cache(maxsize=1 << 12)
def zeros(term: sp.Expr, symbol: sp.Symbol) -> tuple[sp.Expr, ...]:
    """Real zeros of a term in one symbol, as far as they come cheaply."""
    unknown = sp.Dummy(real=True)
    top = sp.numer(sp.together(term.xreplace({symbol: unknown})))
    found = []
    with suppress(NotImplementedError, sp.PolynomialError):
        if top.is_polynomial(unknown):
            if sp.degree(top, unknown) <= _MAX_DEGREE:
                found = list(sp.roots(top, unknown, cubics=False, quartics=False))
        elif top.count(unknown) == 1 and not top.has(sp.erf, sp.erfc, sp.Piecewise, sp.Max, sp.Min):
            found = sp.solve(top, unknown, simplify=False, check=False)
    return tuple(sp.ordered(zero for zero in found if zero.is_number and zero.is_real))


class _Sampler:
    def __init__(
        self, parameters: Sequence[sp.Symbol], known: Sequence[Relation], critical: Sequence[sp.Expr]
    ) -> None:
        self._parameters = list(parameters)
        conjuncts = [each for fact in known for each in sp.And.make_args(fact)]
        self._known = [
            fact for fact in conjuncts if fact.free_symbols and fact.free_symbols <= set(parameters)
        ]
        self._edges = [each.lhs - each.rhs for fact in self._known for each in sp.ordered(fact.atoms(sp.Rel))]
        self._critical = list(critical)
        self._random = random.Random(0)

    def points(self) -> Iterator[Point | None]:
        for symbol in self._parameters:
            base = self._draw(_SIZES[:_MILD], special=False) or self._draw(_SIZES, special=True) or {}
            others = {other: value for other, value in base.items() if other != symbol}
            for value in self._special(symbol, others) + self._scales(symbol, _SIZES):
                if self._allows({symbol: value}, symbol):
                    moved = others | {symbol: value}
                    # A parameter that is tied to others takes them along.
                    yield (
                        moved
                        if base and self._allows(moved, symbol)
                        else self._draw(_SIZES[:_MILD], False, {symbol: value})
                    )
        for index in range(_DRAWS if len(self._parameters) > 1 else 0):
            yield self._draw(_SIZES[: _MILD + 2], special=index % 2 == 0)

    def _draw(self, sizes: Sequence[sp.Expr], special: bool, start: Point | None = None) -> Point | None:
        for _ in range(_DRAWS):
            point = dict(start or {})
            rest = [symbol for symbol in self._parameters if symbol not in point]
            for symbol in self._random.sample(rest, len(rest)):
                pools = [self._scales(symbol, sizes), self._special(symbol, point)]
                ordered = [
                    value
                    for pool in pools[:: -1 if special else 1]
                    for value in self._random.sample(pool, len(pool))
                ]
                value = next(
                    (value for value in ordered if self._allows(point | {symbol: value}, symbol)), None
                )
                if value is None:
                    break
                point[symbol] = value
            else:
                return point
        return None

    def _scales(self, symbol: sp.Symbol, sizes: Sequence[sp.Expr]) -> list[sp.Expr]:
        return [
            sign * (sp.ceiling(size) if symbol.is_integer else size) for size in sizes for sign in (1, -1)
        ]

    def _special(self, symbol: sp.Symbol, point: Point) -> list[sp.Expr]:
        edges = sorted(set(self._zeros(self._edges, symbol, point)), key=lambda edge: edge.evalf(50))
        values = [sp.S.Zero, *edges, *self._zeros(self._critical, symbol, point), sp.S.One, -sp.S.One]
        values += [(low + high) / 2 for low, high in pairwise(edges)]
        values += [edge * factor for edge in edges for factor in (sp.Rational(7, 8), sp.Rational(9, 8))]
        if symbol.is_integer:
            values = [sp.floor(value) + shift for value in values for shift in (0, 1)]
        return list(dict.fromkeys(values))

    def _zeros(self, terms: Sequence[sp.Expr], symbol: sp.Symbol, point: Point) -> list[sp.Expr]:
        found: list[sp.Expr] = []
        for term in terms:
            if term.free_symbols - point.keys() == {symbol}:
                with suppress(Undecided):
                    found += zeros(formulas.put_in(term, point), symbol)
        return found

    def _allows(self, point: Point, last: sp.Symbol) -> bool:
        facts = [
            fact for fact in self._known if last in fact.free_symbols and fact.free_symbols <= point.keys()
        ]
        with ctx.workprec(256):
            if not all(truth(each, {}) for each in assumptions.conditions(last, point[last])):
                return False
            for fact in facts:
                with suppress(Undecided):
                    if truth(formulas.substitute(fact, point), {}) is False:
                        return False
        return True
