"""Signs of expressions in the parameters: settled by the facts, or else a reason to split into cases."""

import operator
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import sympy as sp
import z3

from verify.engine.closed.tidying import parts, tidy
from verify.engine.errors import Undecided
from verify.engine.quadrature.integrand import coefficients
from verify.engine.quadrature.integrand.rewrite import normalise

# A count of solver steps and not a time, so that the cases are the same on every machine.
_SOLVER_STEPS = 2_000_000
_RELATIONS = {-1: sp.Lt, 0: sp.Eq, 1: sp.Gt}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Fork(Exception):
    """The derivation must be repeated under each of `cases`."""

    def __init__(self, cases: Sequence[sp.Basic]) -> None:
        self.cases = cases


@dataclass
class Nudge:
    """A displacement that tends to 0 from one side. `mattered` says that it has broken a tie."""

    symbol: sp.Symbol
    side: int
    mattered: bool = False


class Signs:
    def __init__(self, facts: Sequence[sp.Basic]) -> None:
        self._relaxation = _Relaxation(facts)
        self._possible: dict[sp.Expr, tuple[int, ...]] = {}
        self._nudges: list[Nudge] = []

    def contradictory(self) -> bool:
        return not self._relaxation.allows(sp.true)

    @contextmanager
    def nudged(self, symbol: sp.Symbol, side: int) -> Iterator[Nudge]:
        self._nudges.append(Nudge(symbol, side))
        try:
            yield self._nudges[-1]
        finally:
            self._nudges.pop()

    @property
    def moving(self) -> tuple[sp.Symbol, ...]:
        return tuple(nudge.symbol for nudge in self._nudges)

    def at_rest(self, value: sp.Expr) -> sp.Expr:
        return value.xreplace(dict.fromkeys(self.moving, sp.S.Zero))

    def sign(self, value: sp.Expr) -> int:
        value = tidy(value)
        for nudge in reversed(self._nudges):
            if value.has(nudge.symbol):
                return self._limiting_sign(value, nudge)
        if value.is_Mul and not value.is_number:
            unsettled = [f for f in value.args if len(self.possible(f)) > 1]
            if len(self.possible(value)) > 1 and len(unsettled) < len(value.args):
                settled = sp.prod(self.possible(f)[0] for f in value.args if f not in unsettled)
                return settled and settled * self.sign(sp.Mul(*unsettled))
        possible = self.possible(value)
        if len(possible) > 1:
            top, bottom = sp.fraction(value)
            # A condition on b / a could not be evaluated in the case a = 0.
            if bottom.free_symbols and not bottom.is_nonzero:
                return self.sign(bottom) * self.sign(top)
            raise Fork([_RELATIONS[s](value, 0) for s in possible])
        return possible[0]

    def is_zero(self, value: sp.Expr) -> bool:
        value = tidy(value)
        if value.has(sp.I):
            return all(self.is_zero(part) for part in parts(value))
        if value.has(*self.moving):
            return self.sign(value) == 0
        possible = self.possible(value)
        if 0 in possible and len(possible) > 1:
            core = sp.Mul(*(f for f in sp.Mul.make_args(value) if 0 in self.possible(f)))
            core = core.base if core.is_Pow and core.exp.is_positive else core
            raise Fork([sp.Ne(core, 0), sp.Eq(core, 0)])
        return possible == (0,)

    def possible(self, value: sp.Expr) -> tuple[int, ...]:
        """The signs that the facts are not known to exclude."""
        if value not in self._possible:
            self._possible[value] = self._find_possible(value)
        return self._possible[value]

    def _find_possible(self, value: sp.Expr) -> tuple[int, ...]:
        if value.is_number:
            return (coefficients.sign(normalise(value, {})),)
        for sign, known in ((1, value.is_positive), (-1, value.is_negative), (0, value.is_zero)):
            if known:
                return (sign,)
        allowed = (s for s in (1, -1, 0) if self._relaxation.allows(_RELATIONS[s](value, 0, evaluate=False)))
        return tuple(allowed) or (0,)

    def _limiting_sign(self, value: sp.Expr, nudge: Nudge) -> int:
        """The sign of the first Taylor coefficient that is not zero."""
        derivative = value
        for order in range(5):
            coefficient = derivative.xreplace({nudge.symbol: sp.S.Zero})
            if coefficient.has(sp.nan, sp.zoo):
                break
            sign = self.sign(coefficient)
            if sign or derivative == 0:
                nudge.mattered |= order > 0
                return sign * nudge.side**order
            derivative = derivative.diff(nudge.symbol)
        raise Undecided("a Dirac term touches the edge of a piece, where its value is ambiguous")


@cache
def _context(thread: int) -> z3.Context:
    """One to a thread: a context is slow to make, and not safe to share."""
    return z3.Context()


class _Relaxation:
    """The facts in real arithmetic. Anything else is a new unknown, so only a refusal is a proof."""

    def __init__(self, facts: Sequence[sp.Basic]) -> None:
        self._context = _context(threading.get_ident())
        self._unknowns: dict[sp.Basic, z3.ArithRef] = {}
        self._axioms: list[z3.BoolRef] = []
        self._facts = [self._formula(fact) for fact in facts]

    def allows(self, relation: sp.Basic) -> bool:
        formula = self._formula(relation)
        solver = z3.SolverFor("QF_NRA", ctx=self._context)
        solver.set(rlimit=_SOLVER_STEPS, timeout=5000)
        solver.add(formula, *self._facts, *self._axioms)
        return bool(solver.check() != z3.unsat)

    def _formula(self, fact: sp.Basic) -> z3.BoolRef:
        if fact in (sp.true, sp.false):
            return z3.BoolVal(bool(fact), self._context)
        if isinstance(fact, sp.And | sp.Or):
            return (z3.And if isinstance(fact, sp.And) else z3.Or)([self._formula(f) for f in fact.args])
        if not isinstance(fact, sp.Rel):
            raise ValueError(f"`given` takes relations, and And or Or of them, not {fact}")
        return _COMPARISONS[fact.rel_op](self._term(fact.lhs), self._term(fact.rhs))

    def _term(self, value: sp.Expr) -> z3.ArithRef:
        if value.is_Rational:
            return z3.RealVal(str(value), self._context)
        if value.is_Add or value.is_Mul:
            return (z3.Sum if value.is_Add else z3.Product)([self._term(a) for a in value.args])
        if value.is_Pow and value.exp.is_Integer:
            power = z3.Product([self._term(value.base)] * abs(int(value.exp)))
            return power if value.exp > 0 else 1 / power
        if value.is_Pow and value.exp.is_Rational and value.exp.q == 2 and value.exp.p != 1:
            return self._term(sp.Pow(sp.sqrt(value.base), value.exp.p, evaluate=False))
        if isinstance(value, sp.Abs):
            return z3.Abs(self._term(value.args[0]))
        if value not in self._unknowns:
            self._unknowns[value] = z3.Real(f"u{len(self._unknowns)}", self._context)
            for axiom in _axioms(value):
                self._axioms.append(self._formula(axiom))
            if value.is_Pow and value.exp == sp.S.Half:
                unknown, square = self._unknowns[value], self._term(value.base)
                self._axioms += [unknown >= 0, z3.Implies(square >= 0, unknown * unknown == square)]
        return self._unknowns[value]


def _axioms(value: sp.Expr) -> Iterator[sp.Basic]:
    for known, relation in (
        (value.is_positive, sp.Gt),
        (value.is_negative, sp.Lt),
        (value.is_nonnegative, sp.Ge),
        (value.is_nonpositive, sp.Le),
        (value.is_nonzero, sp.Ne),
    ):
        if known:
            yield relation(value, 0, evaluate=False)
    if value.is_number and value.is_real:
        scaled = sp.Integer(int(value.evalf(40) * 10**12))
        yield sp.Gt(value, (scaled - 2) / 10**12, evaluate=False)
        yield sp.Lt(value, (scaled + 2) / 10**12, evaluate=False)
    elif isinstance(value, sp.sin | sp.cos):
        angle = value.args[0]
        sin, cos = sp.sin(angle), sp.cos(angle)
        yield sp.Eq(sin**2 + cos**2, 1, evaluate=False)
        for quarter in range(-2, 5):
            start, inside = quarter * sp.pi / 2, (2 * quarter + 1) * sp.pi / 4
            outside = (angle <= start) | (angle >= start + sp.pi / 2)
            yield outside | ((sp.sign(sp.sin(inside)) * sin > 0) & (sp.sign(sp.cos(inside)) * cos > 0))
            at_start = sp.Eq(sin, sp.sin(start), evaluate=False) & sp.Eq(cos, sp.cos(start), evaluate=False)
            yield sp.Ne(angle, start) | at_start
