"""A system of rational functions, weakened to linear arithmetic in the logarithms of its symbols.

Inequalities between products of powers lose nothing, whatever their degree. A sum is compared with
its largest term.
"""

from dataclasses import dataclass

import sympy as sp
from flint import arb

from verify.engine.balls import precision
from verify.engine.errors import Undecided
from verify.engine.intervals import fraction
from verify.engine.proving.algebra.abstraction import prime_powers
from verify.engine.proving.algebra.scripts import apply, connect, number
from verify.engine.proving.conditions import Atom, Formula, conjuncts
from verify.engine.proving.partial import signs
from verify.engine.signsets import NONZERO, Signs, mirrored, product_signs

_MAX_TERMS = 12
_SHARES = [sp.Rational(*pair) for pair in ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 8), (7, 8))]


@dataclass(frozen=True)
class _Product:
    """SMT-LIB terms for whether a product is zero, whether it is otherwise negative, and log |product|."""

    zero: str
    minus: str
    size: str
    possible: Signs

    def has_sign(self, sign: int) -> str:
        if sign not in self.possible or len(self.possible) == 1:
            return "true" if sign in self.possible else "false"
        return f"(and (not {self.zero}) {self.minus if sign < 0 else f'(not {self.minus})'})"

    def negated(self) -> "_Product":
        return _Product(self.zero, f"(not {self.minus})", self.size, mirrored(self.possible))


class LogarithmicScript:
    def __init__(self, system: Formula) -> None:
        self._lines: list[str] = []
        self._bases: dict[sp.Expr, _Product] = {}
        self._logs: dict[int, str] = {}
        for constraint in conjuncts(system):
            self._assert(connect(constraint, self._atom))
        self.text = "\n".join(self._lines)

    def _assert(self, text: str) -> None:
        self._lines.append(f"(assert {text})")

    def _declare(self, sort: str) -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"(declare-const {name} {sort})")
        return name

    def _log(self, value: sp.Rational) -> str:
        """Logarithms of primes are unknowns within tight bounds, so that log 6 = log 2 + log 3 exactly."""
        factors = prime_powers(value)
        for prime in factors:
            if prime not in self._logs:
                name = self._logs[prime] = self._declare("Real")
                with precision(64):
                    ball = arb(prime).log()
                    lo, hi = (number(sp.Rational(fraction(end))) for end in (ball.lower(), ball.upper()))
                self._assert(f"(<= {lo} {name} {hi})")
        return apply("+", (f"(* {number(sp.Integer(k))} {self._logs[p]})" for p, k in factors.items()), "0.0")

    def _base(self, expr: sp.Expr) -> _Product:
        if expr not in self._bases:
            # A sum that may be undefined is left free.
            defined = not any(p.exp < 0 and 0 in signs(p.base) for p in expr.atoms(sp.Pow))
            possible = signs(expr)
            zero = self._declare("Bool") if 0 in possible else "false"
            minus = self._declare("Bool") if possible >= NONZERO else "true" if -1 in possible else "false"
            base = self._bases[expr] = _Product(zero, minus, self._declare("Real"), possible)
            if expr.is_Add and defined:
                self._assert(self._sum([*map(self._product, expr.args), base.negated()], frozenset({0})))
            elif expr.is_Symbol and expr.is_integer:
                self._assert(f"(>= {base.size} 0.0)")
        return self._bases[expr]

    def _product(self, expr: sp.Expr) -> _Product:
        coefficient, factors = expr.as_coeff_mul()
        zeros, minus, sizes = [], "true" if coefficient < 0 else "false", [self._log(abs(coefficient))]
        possible = signs(coefficient)
        for factor in factors:
            inner, exponent = factor.as_base_exp()
            if not (exponent.is_Integer and (inner.is_Symbol or inner.is_Add)):
                raise Undecided(f"the solver cannot express {factor}")
            base = self._base(inner)
            zeros.append(base.zero)
            sizes.append(f"(* {number(exponent)} {base.size})")
            if exponent % 2:
                minus = f"(xor {minus} {base.minus})"
            possible = product_signs(
                possible, base.possible if exponent % 2 else frozenset(map(abs, base.possible))
            )
        return _Product(apply("or", zeros, "false"), minus, apply("+", sizes, ""), possible)

    def _atom(self, condition: Atom) -> str:
        return self._sum(
            [self._product(term) for term in sp.Add.make_args(condition.expr)], condition.allowed
        )

    def _sum(self, terms: list[_Product], allowed: Signs) -> str:
        if len(terms) > _MAX_TERMS:
            return "true"
        opposite = [term.negated() for term in terms]
        if allowed == NONZERO:
            return f"(or {self._at_most_0(terms, True)} {self._at_most_0(opposite, True)})"
        sides = [side for side, sign in ((terms, 1), (opposite, -1)) if sign not in allowed]
        return apply("and", (self._at_most_0(side, 0 not in allowed) for side in sides), "true")

    def _at_most_0(self, terms: list[_Product], strict: bool) -> str:
        """For any shares that add up to 1, some negative term outweighs its share of each positive one."""
        facts = [apply("or", (term.has_sign(-1) for term in terms), "false")] if strict else []
        for i, term in enumerate(terms):
            if 1 not in term.possible:
                continue
            others = [other for j, other in enumerate(terms) if j != i and -1 in other.possible]
            n = len(others)
            for shares in (
                [(s, 1 - s) for s in _SHARES] if n == 2 else [tuple(sp.Rational(1, n) for _ in others)]
            ):
                outweighed = (
                    f"(and {other.has_sign(-1)} "
                    f"({'<' if strict else '<='} (+ {term.size} {self._log(share)}) {other.size}))"
                    for other, share in zip(others, shares, strict=True)
                )
                facts.append(f"(=> {term.has_sign(1)} {apply('or', outweighed, 'false')})")
        return apply("and", facts, "true")
