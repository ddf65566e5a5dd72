"""Turning a system into one of rational functions, by naming every other term with a new symbol.

Each point of the system extends to a point of its abstraction. So an abstraction without points proves
that the system has none, whereas a point of the abstraction is only a candidate.
"""

from functools import cached_property
from math import lcm

import sympy as sp

from verify.engine.balls import precision
from verify.engine.functions import FUNCTIONS
from verify.engine.intervals import fraction
from verify.engine.proving.algebra import known_bounds
from verify.engine.proving.algebra.known_bounds import Application
from verify.engine.proving.conditions import (
    TRUE,
    Atom,
    Formula,
    Point,
    all_of,
    any_of,
    atom,
    atoms_of,
    by_name,
    conjuncts,
    faults,
    implies,
    map_atoms,
    negate,
    possibly,
    relate,
    substitute,
    symbols_of,
)
from verify.engine.proving.partial import signs, with_sign
from verify.engine.proving.spans import cell_of, partial_box
from verify.engine.signsets import AT_LEAST_0, POSITIVE

_MAX_DEGREE = 128
_MAX_MULTIPLE = 12
_MAX_BOUND_BITS = 2000


def prime_powers(number: sp.Rational) -> dict[int, int]:
    """A factorisation into small primes and whatever is left."""
    factors: dict[int, int] = {}
    for whole, sign in ((number.p, 1), (number.q, -1)):
        for prime in (2, 3, 5, 7, 11, 13, 17, 19, 23):
            if count := sp.multiplicity(prime, whole):
                factors[prime], whole = sign * count, whole // prime**count
        if whole > 1:
            factors[whole] = sign
    return factors


def multiples(argument: sp.Expr) -> list[tuple[sp.Rational, sp.Expr]]:
    """`argument` as a sum of small rational multiples of terms."""
    pairs = [term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(argument))]
    return [(c, m) if max(abs(c.p), c.q) <= _MAX_MULTIPLE else (sp.sign(c), abs(c) * m) for c, m in pairs]


class Abstraction:
    """`core` is the system with the new symbols' definitions; `enriched` adds inequalities about them."""

    def __init__(self, system: Formula, bits: int) -> None:
        self.meaning: Point = {}
        self.applications: list[Application] = []
        self.inequalities: list[Formula] = []
        self._bits = bits
        self._cell = cell_of(system)
        self._terms: dict[sp.Expr, sp.Expr] = {}
        self._names: dict[tuple[str, sp.Expr], sp.Symbol] = {}
        self._facts: list[Formula] = []
        # A constraint that has to hold is defined, so none of its faults occurs.
        required = [c for c in conjuncts(system) if isinstance(c, Atom)]
        self._excluded = {fault: None for c in required for fault in faults(c.expr)}
        domain = [negate(fault) for fault in self._excluded if isinstance(fault, Atom)]
        main = self.formula(all_of(*domain, system))
        known_bounds.relate_angles(self)
        self._core = all_of(*self._facts, main)
        self._facts = []
        self.radicals = _radicals(self._core)
        self.core = substitute(self._core, self.radicals)

    @cached_property
    def enriched(self) -> tuple[Formula, list[Formula], Point]:
        """The core, further inequalities about its symbols, and the radicals of the two together."""
        known_bounds.add_inequalities(self)
        core, extra = all_of(*self._facts, self._core), all_of(*self.inequalities)
        radicals = _radicals(all_of(extra, core))
        return substitute(core, radicals), list(conjuncts(substitute(extra, radicals))), radicals

    def formula(self, formula: Formula) -> Formula:
        return map_atoms(formula, lambda a: atom(self.term(a.expr), a.allowed))

    def state(self, subjects: list[sp.Expr], *facts: Formula) -> None:
        self._facts.append(self.guarded(subjects, all_of(*facts)))

    def guarded(self, subjects: list[sp.Expr], fact: Formula) -> Formula:
        """A fact over the new symbols, weakened to the points where the terms `subjects` are defined."""
        undefined = [fault for term in subjects for fault in faults(term) if fault not in self._excluded]
        return any_of(*map(self.formula, undefined), fact)

    def term(self, expr: sp.Expr) -> sp.Expr:
        if expr.is_Rational or expr.is_Symbol:
            return expr
        if expr not in self._terms:
            self._terms[expr] = self._translate(expr)
        return self._terms[expr]

    def _name(self, expr: sp.Expr, role: str = "value", bounded: bool = True) -> sp.Symbol:
        if (role, expr) in self._names:
            return self._names[role, expr]
        possible = signs(expr)
        if role == "radicand" and possible != POSITIVE:
            possible = AT_LEAST_0
        kind = {"integer": True} if role == "value" and isinstance(expr, sp.floor | sp.ceiling) else {}
        symbol = self._names[role, expr] = with_sign(f"#{len(self._names):03}", possible, **kind)
        self.meaning[symbol] = expr
        if bounded:
            self._terms[expr] = symbol
            self.state([expr], *self._range(symbol, expr))
        return symbol

    def _range(self, value: sp.Expr, expr: sp.Expr) -> list[Formula]:
        with precision(self._bits):
            values = partial_box({s: self._cell[s] for s in expr.free_symbols}).range(expr)
        return [
            relate(value, operator, sp.Rational(fraction(end)))
            for operator, end in ((">=", values.lo), ("<=", values.hi))
            if end.is_finite() and abs(end.man_exp()[1]) < _MAX_BOUND_BITS + self._bits
        ]

    def _apply(self, family: str, subject: sp.Expr, argument: sp.Expr, *values: sp.Expr) -> None:
        if all((family, argument) != (known.family, known.argument) for known in self.applications):
            self.applications.append(Application(family, subject, argument, values))

    def _translate(self, expr: sp.Expr) -> sp.Expr:
        if expr.is_Mul and len(growths := [f for f in expr.args if isinstance(f, sp.exp)]) > 1:
            self._exp(sp.Mul(*growths), sp.Add(*(f.args[0] for f in growths)))
        if expr.is_Add or expr.is_Mul:
            return expr.func(*map(self.term, expr.args))
        if expr.is_Pow:
            return self._power(expr)
        if expr is sp.E or isinstance(expr, sp.exp):
            return self._exp(expr, expr.as_base_exp()[1])
        if isinstance(expr, sp.log):
            return self._log(expr)
        if isinstance(expr, sp.Piecewise):
            return self._piecewise(expr)
        through = FUNCTIONS[type(expr)].through if type(expr) in FUNCTIONS else None
        # sinh and tanh have axioms of their own.
        if through and not isinstance(expr, sp.sinh | sp.tanh):
            other = through(*expr.args)
            if other != expr and not other.has(sp.I, sp.zoo):
                return self.term(other)
        if isinstance(expr, sp.CRootOf):
            value = self._name(expr)
            self.state([], relate(expr.poly.as_expr(value), "=="))
            return value
        arguments = [self.term(argument) for argument in expr.args]
        if type(expr) in known_bounds.DEFINITIONS:
            value = self._terms[expr] = self._name(expr, bounded=False)
            self.state([expr], known_bounds.DEFINITIONS[type(expr)](value, *arguments))
            return value
        return self._special(expr, *arguments)

    def _special(self, expr: sp.Expr, *arguments: sp.Expr) -> sp.Expr:
        if isinstance(expr, sp.sinh | sp.tanh):
            growth = self.term(sp.exp(expr.args[0]))
            odd = isinstance(expr, sp.sinh)
            value = (growth - 1 / growth) / 2 if odd else 1 - 2 / (growth**2 + 1)
            self._apply("sinh" if odd else "tanh", expr, arguments[0], value)
            return value
        value = self._name(expr)
        if isinstance(expr, sp.sin | sp.cos):
            sine, cosine = (self._name(f(expr.args[0], evaluate=False)) for f in (sp.sin, sp.cos))
            self.state([expr], relate(sine**2 + cosine**2, "==", 1))
            self._apply("angle", expr, arguments[0], sine, cosine)
        elif isinstance(expr, sp.asin | sp.atan):
            self._apply(type(expr).__name__, expr, arguments[0], value)
        elif isinstance(expr, sp.erf):
            self._apply("erf", expr, arguments[0], value)
        elif isinstance(expr, sp.LambertW):
            growth = self.term(sp.exp(expr, evaluate=False))
            self.state([expr], relate(value * growth, "==", arguments[0]), relate(value, ">=", -1))
            self._apply("LambertW", expr, arguments[0], value)
        elif isinstance(expr, sp.erfinv):
            self._apply("erf", expr, value, arguments[0])
        elif len(arguments) == 1:
            self._apply(type(expr).__name__, expr, arguments[0], value)
        return value

    def _power(self, expr: sp.Pow) -> sp.Expr:
        base, exponent = expr.args
        if exponent.is_Rational and max(abs(exponent.p), exponent.q) <= _MAX_DEGREE:
            if exponent.q == 1:
                return self.term(base) ** exponent
            if base.is_Rational and base > 0:
                factors = prime_powers(base).items()
                return sp.Mul(*(self._radicand(sp.Integer(p), expr) ** (k * exponent) for p, k in factors))
            return self._radicand(base, expr) ** exponent
        if signs(base) == POSITIVE:
            shift, rest = exponent.as_coeff_Add()
            if rest != 0 and shift.is_Integer and 0 < abs(shift) <= _MAX_MULTIPLE:
                return self.term(base) ** shift * self.term(sp.Pow(base, rest, evaluate=False))
            return self._exp(expr, exponent * split_log(base))
        value, inner = self._name(expr), self.term(base)
        if signs(base) & POSITIVE:
            logarithm = sp.log(base)
            self.state(
                [expr, logarithm], relate(value, "==", self._exp(logarithm * expr, exponent * logarithm))
            )
        self.state(
            [expr],
            implies(all_of(relate(inner, "=="), relate(self.term(exponent), ">")), relate(value, "==")),
        )
        return value

    def _radicand(self, base: sp.Expr, subject: sp.Expr) -> sp.Expr:
        """A nonnegative symbol that equals `base` wherever that is nonnegative."""
        inner = self.term(base)
        if inner.is_Symbol and inner.is_nonnegative and not inner.is_integer:
            return inner
        symbol = self._name(base, "radicand", bounded=False)
        root = subject if subject.exp > 0 else sp.Pow(base, sp.S.Half, evaluate=False)
        self.state([root], relate(symbol, "==", inner))
        return symbol

    def _exp(self, subject: sp.Expr, argument: sp.Expr) -> sp.Expr:
        value = sp.S.One
        for multiple, term in multiples(argument):
            generator = sp.E if term == 1 else sp.exp(term, evaluate=False)
            value *= (symbol := self._name(generator)) ** multiple
            self._apply("exp", generator, self.term(term), symbol)
        self._apply("exp", subject, self.term(argument), value)
        return value

    def _log(self, expr: sp.Expr) -> sp.Expr:
        split = split_log(expr.args[0])
        value = self._name(expr) if split == expr or split.has(expr) else self.term(split)
        self._apply("exp", expr, value, self.term(expr.args[0]))
        return value

    def _piecewise(self, expr: sp.Piecewise) -> sp.Expr:
        value = self._terms[expr] = self._name(expr, bounded=False)
        reached: Formula = TRUE
        cases = []
        for branch, condition in expr.args:
            applies = self.formula(possibly(condition))
            cases.append(all_of(reached, applies, relate(value, "==", self.term(branch))))
            reached = all_of(reached, self.formula(possibly(condition, False)))
        self.state([expr], any_of(*cases))
        return value


def split_log(argument: sp.Expr) -> sp.Expr:
    """log(argument) as a sum, as far as its factors are known to be positive."""
    if argument.is_Rational and argument > 0:
        return sp.Add(*(count * sp.log(prime) for prime, count in prime_powers(argument).items()))
    if argument is sp.E or isinstance(argument, sp.exp):
        return argument.as_base_exp()[1]
    if argument.is_Pow and signs(argument.base) == POSITIVE:
        return argument.exp * split_log(argument.base)
    if argument.is_Mul:
        positive, others = sp.sift(argument.args, lambda factor: signs(factor) == POSITIVE, binary=True)
        rest = sp.log(sp.Mul(*others), evaluate=False) if others else sp.S.Zero
        return sp.Add(*map(split_log, positive), rest)
    return sp.log(argument, evaluate=False)


def _radicals(formula: Formula) -> Point:
    """Each symbol that has fractional powers, as a power of a new one."""
    degrees: dict[sp.Symbol, int] = {}
    for condition in atoms_of(formula):
        for power in condition.expr.atoms(sp.Pow):
            if not power.exp.is_Integer:
                degrees[power.base] = lcm(degrees.get(power.base, 1), power.exp.q)
    return {
        symbol: with_sign(f"{symbol.name}#root", signs(symbol)) ** degrees[symbol]
        for symbol in by_name(degrees.keys() & symbols_of(formula))
        if symbol.is_nonnegative
    }
