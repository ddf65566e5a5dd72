"""SMT-LIB for systems of rational functions. Denominators are cleared, so z3 never divides."""

from collections import Counter
from collections.abc import Callable, Iterable

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.proving.conditions import OPERATORS, AllOf, Atom, Formula, by_name, conjuncts, symbols_of
from verify.engine.proving.partial import signs
from verify.engine.signsets import ANY_SIGN, NONZERO, POSITIVE, ZERO, Signs

MAX_DEGREE = 4096
MAX_DIGITS = 4000
_SYMBOL = {allowed: operator for operator, allowed in OPERATORS.items()} | {ZERO: "=", NONZERO: "distinct"}


def number(value: sp.Rational) -> str:
    if max(abs(value.p), value.q).bit_length() > 3.3 * MAX_DIGITS:
        raise Undecided(f"a number has more than the solver's limit of {MAX_DIGITS} digits")
    text = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {text})" if value.p < 0 else text


def apply(operator: str, operands: Iterable[str], if_none: str) -> str:
    listed = list(operands)
    return if_none if not listed else listed[0] if len(listed) == 1 else f"({operator} {' '.join(listed)})"


def connect(formula: Formula, encode: Callable[[Atom], str]) -> str:
    if isinstance(formula, Atom):
        return encode(formula)
    operator, if_none = ("and", "true") if isinstance(formula, AllOf) else ("or", "false")
    return apply(operator, (connect(part, encode) for part in formula.parts), if_none)


def _power(text: str, n: int) -> str:
    if n > MAX_DEGREE:
        raise Undecided(f"a degree exceeds the solver's limit of {MAX_DEGREE}")
    return text if n == 1 else f"(let ((p {text})) (*{' p' * n}))"


def _has_sign(text: str, allowed: Signs) -> str:
    return "true" if allowed == ANY_SIGN else f"({_SYMBOL[allowed]} {text} 0.0)"


def _not_a_fraction(text: str) -> str:
    return f"(or (<= {text} (- 1.0)) (= {text} 0.0) (>= {text} 1.0))"


class PolynomialScript:
    """With `integers` false, integers and their sums range over the reals outside (-1, 0) and (0, 1)."""

    def __init__(self, system: Formula, integers: bool) -> None:
        self.names = {symbol: f"x{i}" for i, symbol in enumerate(by_name(symbols_of(system)))}
        self._whole = {symbol for symbol in self.names if integers and symbol.is_integer}
        self._positive: set[str] = set()
        self._fractions: dict[sp.Expr, tuple[str, Counter[str]]] = {}
        lines = [
            f"(declare-const {n} {'Int' if s in self._whole else 'Real'})" for s, n in self.names.items()
        ]
        for symbol, name in self.names.items():
            text = self._fraction(symbol)[0]
            lines.append(f"(assert {_has_sign(text, signs(symbol))})")
            if symbol in self._whole and symbol.is_even is not None:
                lines.append(f"(assert (= (mod {name} 2) {int(symbol.is_odd)}))")
            elif symbol.is_integer:
                lines.append(f"(assert {_not_a_fraction(text)})")
        lines += [f"(assert {connect(constraint, self._atom)})" for constraint in conjuncts(system)]
        self.text = "\n".join(lines)

    def _atom(self, condition: Atom) -> str:
        top, below = self._fraction(condition.expr)
        unsigned = [factor for factor in below if factor not in self._positive]
        if condition.allowed not in (ZERO, NONZERO):
            top = apply("*", [top, *(factor for factor in unsigned if below[factor] % 2)], "")
        defined = [_has_sign(factor, NONZERO) for factor in unsigned]
        # So that t < T gives t + 1 <= T over the reals too.
        defined += [_not_a_fraction(top)] if not self._whole and _is_whole_sum(condition.expr) else []
        return apply("and", [*defined, _has_sign(top, condition.allowed)], "")

    def _fraction(self, expr: sp.Expr) -> tuple[str, Counter[str]]:
        """A numerator, and the factors of the denominator with their multiplicities."""
        if expr not in self._fractions:
            self._fractions[expr] = self._build(expr)
        return self._fractions[expr]

    def _build(self, expr: sp.Expr) -> tuple[str, Counter[str]]:
        if expr.is_Rational:
            return number(expr), Counter()
        if expr.is_Symbol:
            return (f"(to_real {self.names[expr]})" if expr in self._whole else self.names[expr]), Counter()
        if expr.is_Pow and expr.exp.is_Integer:
            top, below = self._fraction(expr.base)
            n = int(expr.exp)
            if n > 0:
                return _power(top, n), Counter({factor: k * n for factor, k in below.items()})
            if signs(expr.base) == POSITIVE and self._positive.issuperset(below) and not _may_fail(expr.base):
                self._positive.add(top)
            return apply("*", (_power(f, -n * k) for f, k in below.items()), "1.0"), Counter({top: -n})
        if not (expr.is_Add or expr.is_Mul):
            raise Undecided(f"the solver cannot express {expr}")
        parts = [self._fraction(argument) for argument in expr.args]
        common: Counter[str] = Counter()
        for _, below in parts:
            common = common + below if expr.is_Mul else common | below
        if expr.is_Mul:
            return apply("*", (top for top, _ in parts), ""), common
        terms = (
            apply("*", [top, *(_power(f, k) for f, k in (common - below).items())], "")
            for top, below in parts
        )
        return apply("+", terms, ""), common


def _may_fail(expr: sp.Expr) -> bool:
    return any(power.exp < 0 and 0 in signs(power.base) for power in expr.atoms(sp.Pow))


def _is_whole_sum(expr: sp.Expr) -> bool:
    terms = (term.as_coeff_Mul() for term in expr.args)
    return expr.is_Add and all(c.is_Integer and x.is_Atom and x.is_integer for c, x in terms)
