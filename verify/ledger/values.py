"""Concrete values for a claim's symbols, and the truth of a relation at them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp
from flint import arb, ctx
from sympy.logic.boolalg import BooleanAtom

from verify.engine.balls import evaluate, truth
from verify.engine.enclosure import Enclosure
from verify.engine.proving import prove
from verify.ledger import assumptions
from verify.ledger.formulas import Relation, put_in, substitute

Values = Mapping[sp.Symbol, Any]

_BITS = 1024
_SHOWN_DIGITS = 6


class EvidenceError(Exception):
    """A check failed or stayed undecided, so the evidence does not support the claim."""


@dataclass(frozen=True)
class Measured:
    """A floating-point or simulated value, with its error bar."""

    value: float
    error: float = 0.0

    def __post_init__(self) -> None:
        if not (math.isfinite(self.value) and math.isfinite(self.error) and self.error >= 0):
            raise ValueError(f"a measurement needs a finite value and error bar, not {self}")

    @property
    def lower(self) -> Fraction:
        return Fraction(float(self.value)) - Fraction(float(self.error))

    @property
    def upper(self) -> Fraction:
        return Fraction(float(self.value)) + Fraction(float(self.error))


def bounds(symbol: sp.Symbol, interval: Enclosure | Measured) -> Relation:
    lower, upper = sp.Rational(interval.lower), sp.Rational(interval.upper)
    return sp.And(sp.Ge(symbol, lower, evaluate=False), sp.Le(symbol, upper, evaluate=False))


def require_within(symbol: sp.Symbol, interval: Enclosure | Measured) -> None:
    """Raise `EvidenceError` unless the whole interval meets the assumptions of `symbol`."""
    if flag := assumptions.unmet_between(symbol, interval.lower, interval.upper):
        raise EvidenceError(f"{interval} is not shown to meet the assumption that {symbol} is {flag}")


def decimal_latex(enclosure: Enclosure, digits: int = _SHOWN_DIGITS) -> str:
    """LaTeX for the certified digits of an enclosure."""
    mantissa, _, exponent = enclosure.decimal(digits).partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


class Valuation:
    """Exact values, which may refer to other symbols, and intervals."""

    def __init__(self, values: Values, definitions: Values | None = None) -> None:
        self.given = dict(values)
        self.intervals: dict[sp.Symbol, Enclosure | Measured] = {}
        self.exact: dict[sp.Symbol, sp.Expr] = {}
        for symbol, value in {**(definitions or {}), **values}.items():
            if not isinstance(symbol, sp.Symbol):
                raise TypeError(f"values are given to symbols, and {symbol!r} is not one")
            if isinstance(value, Enclosure | Measured):
                self.intervals[symbol] = value
                continue
            self.exact[symbol] = sp.sympify(value, strict=True)
            if self.exact[symbol].has(sp.Float):
                raise TypeError(f"{symbol} = {value} is a float: give an exact number, or Measured(value)")
        for _ in range(len(self.exact) + 1):
            if not any(value.free_symbols & self.exact.keys() for value in self.exact.values()):
                return
            self.exact = {symbol: put_in(value, self.exact) for symbol, value in self.exact.items()}
        raise ValueError("these values refer to one another in a circle")

    @property
    def rigorous(self) -> bool:
        return not any(isinstance(value, Measured) for value in self.intervals.values())

    def missing(self, statement: Relation) -> list[str]:
        return sorted(map(str, substitute(statement, self.exact).free_symbols - self.intervals.keys()))

    def require_domains(self) -> None:
        """Raise `EvidenceError` if a value is undefined, or is outside its symbol's assumptions.

        As an equality may, a sign may be left open by an interval. Being an integer may not.
        """
        for symbol, interval in self.intervals.items():
            if symbol.is_integer:
                require_within(symbol, interval)
        for symbol, value in [*self.exact.items(), *((symbol, symbol) for symbol in self.intervals)]:
            for condition in assumptions.conditions(symbol, value):
                if self.missing(condition):
                    continue
                strict = symbol in self.given and (isinstance(condition, sp.Eq) or not condition.free_symbols)
                if not self.truth(condition) if strict else self.refutes(condition):
                    raise EvidenceError(
                        f"a value in {self.given} breaks its symbol's assumption: {condition}"
                    )

    def truth(self, statement: Relation, overlap: bool = False) -> bool | None:
        """None if undecided. With `overlap`, an equality that the intervals allow counts as met."""
        if missing := self.missing(statement):
            raise EvidenceError(f"{statement} needs values for {', '.join(missing)}")
        return self._truth(substitute(statement, self.exact), overlap)

    def refutes(self, statement: Relation) -> bool:
        """Whether ball arithmetic alone shows the statement to be false."""
        with ctx.workprec(_BITS):
            return truth(substitute(statement, self.exact), self._balls()) is False

    def _balls(self) -> dict[sp.Symbol, arb]:
        return {
            symbol: Enclosure(interval.lower, interval.upper).ball()
            for symbol, interval in self.intervals.items()
        }

    def _truth(self, statement: Relation, overlap: bool) -> bool | None:
        if isinstance(statement, BooleanAtom):
            return bool(statement)
        if not isinstance(statement, sp.Rel):
            normal = statement if isinstance(statement, sp.And | sp.Or) else statement.to_nnf(simplify=False)
            if not isinstance(normal, sp.And | sp.Or):
                return self._truth(normal, overlap)
            decisive = isinstance(normal, sp.Or)
            undecided = False
            for argument in normal.args:
                answer = self._truth(argument, overlap)
                if answer is decisive:
                    return decisive
                undecided |= answer is None
            return None if undecided else not decisive
        with ctx.workprec(_BITS):
            balls = self._balls()
            answer = truth(statement, balls)
            if answer is not None:
                return answer
            gap = statement.lhs - statement.rhs
            if gap.free_symbols:
                met = overlap and isinstance(statement, sp.Eq) and evaluate(gap, balls).is_finite()
                return True if met else None
        return {"proved": True, "refuted": False}.get(prove(statement).outcome)

    def latex(self) -> list[str]:
        """The given values, less the measured ones, which differ between machines."""
        shown = []
        for symbol, value in self.given.items():
            if isinstance(value, Measured):
                continue
            if isinstance(value, Enclosure) or not _fits_a_line(sp.sympify(value)):
                shown.append(rf"{sp.latex(symbol)} \approx {decimal_latex(Enclosure.of(value))}")
            else:
                shown.append(f"{sp.latex(symbol)} = {sp.latex(sp.sympify(value))}")
        return shown


def _fits_a_line(value: sp.Expr) -> bool:
    return not value.is_number or all(max(abs(n.p), n.q) < 10**12 for n in value.atoms(sp.Rational))
