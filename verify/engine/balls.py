"""SymPy expressions and relations in ball arithmetic, at Arb's current precision."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, reduce

import sympy as sp
from flint import arb, ctx, fmpz_poly
from sympy.core.relational import Relational

from verify.engine.errors import Undecided
from verify.engine.functions import RANGES
from verify.engine.intervals import Interval, MaybeUndefined
from verify.engine.ranges import power, root
from verify.engine.turns import has_turn, turn

CONSTANTS: dict[sp.Basic, Callable[[], arb]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
}


def precision(bits: int) -> AbstractContextManager[None]:
    """Work with `bits` bits in the block, and restore Arb's global precision after it."""
    return ctx.workprec(bits) if has_turn() else _in_turn(bits)


@contextmanager
def _in_turn(bits: int) -> Iterator[None]:
    with turn(), ctx.workprec(bits):
        yield


def evaluate(expr: sp.Expr, values: Mapping[sp.Symbol, arb]) -> arb:
    """A ball that holds `expr` at every point of the balls `values`.

    It is NaN where `expr` may be undefined or complex. A float is taken at its exact value.
    """
    try:
        return Box.of_balls(values).range(sp.sympify(expr, strict=True)).ball()
    except MaybeUndefined:
        return arb.nan()


def truth(relation: sp.Basic, values: Mapping[sp.Symbol, arb]) -> bool | None:
    """True or False if `relation` is so at every point of the balls `values`, and None if unknown."""
    try:
        return Box.of_balls(values).truth(sp.sympify(relation, strict=True))
    except MaybeUndefined:
        return None


def compare(operator: str, left: Interval, right: Interval) -> bool | None:
    if operator in (">", ">="):
        left, right = right, left
    if operator in ("<", ">"):
        return True if left.hi < right.lo else False if left.lo >= right.hi else None
    if operator in ("<=", ">="):
        return True if left.hi <= right.lo else False if left.lo > right.hi else None
    if left.hi < right.lo or right.hi < left.lo:
        return operator == "!="
    return operator == "==" if left.is_point() and right.is_point() else None


def _all(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


@lru_cache(maxsize=1 << 12)
def _rational(numerator: int, denominator: int, bits: int) -> Interval:
    return Interval.rational(numerator, denominator)


class Box:
    """An interval for each symbol, and the ranges of the subexpressions met so far."""

    def __init__(self, intervals: Mapping[sp.Symbol, Interval]) -> None:
        self._known: dict[sp.Basic, Interval] = dict(intervals)

    @classmethod
    def of_balls(cls, values: Mapping[sp.Symbol, arb]) -> "Box":
        return cls({symbol: Interval.of(arb(value)) for symbol, value in values.items()})

    def range(self, expr: sp.Basic) -> Interval:
        """Raises `MaybeUndefined` unless `expr` is real throughout the box."""
        known = self._known.get(expr)
        if known is None:
            known = self._known[expr] = self._compute(expr)
        return known

    def truth(self, relation: sp.Basic) -> bool | None:
        if isinstance(relation, Relational):
            try:
                return self._relation(relation)
            except MaybeUndefined:
                return None
        if relation in (sp.true, sp.false):
            return bool(relation)
        if isinstance(relation, sp.And):
            return _all(self.truth(part) for part in relation.args)
        if isinstance(relation, sp.Or):
            return _not(_all(_not(self.truth(part)) for part in relation.args))
        if isinstance(relation, sp.Not):
            return _not(self.truth(relation.args[0]))
        if isinstance(relation, sp.Implies | sp.Equivalent | sp.Xor | sp.ITE):
            return self.truth(relation.to_nnf(simplify=False))
        raise Undecided(f"{relation} is not a relation, nor And, Or, Not or Implies of relations")

    def _relation(self, relation: Relational) -> bool | None:
        return compare(relation.rel_op, self.range(relation.lhs), self.range(relation.rhs))

    def _compute(self, expr: sp.Basic) -> Interval:
        if expr.is_Rational or expr.is_Float:
            exact = sp.Rational(expr) if expr.is_Float else expr
            return _rational(exact.p, exact.q, ctx.prec)
        if expr.is_Add:
            return reduce(Interval.__add__, map(self.range, expr.args))
        if expr.is_Mul:
            return reduce(Interval.__mul__, map(self.range, expr.args))
        if expr.is_Pow:
            return self._power(*expr.args)
        if type(expr) in RANGES and not (isinstance(expr, sp.LambertW | sp.log) and len(expr.args) > 1):
            return RANGES[type(expr)](*map(self.range, expr.args))
        if isinstance(expr, sp.Piecewise):
            return self._piecewise(expr)
        if expr in CONSTANTS:
            return Interval.of(CONSTANTS[expr]())
        if isinstance(expr, sp.CRootOf) and expr.is_real:
            roots = fmpz_poly([int(c) for c in reversed(expr.poly.all_coeffs())]).complex_roots()
            # Arb lists the real roots first and in ascending order, as SymPy does.
            return Interval.of(roots[expr.index][0].real)
        # A term that the table does not have may enclose itself.
        if (enclose := getattr(expr, "range_in", None)) is not None:
            return enclose(self)
        if expr.is_Symbol:
            raise Undecided(f"the stray symbol {expr} has no value")
        if expr.is_Atom:
            raise Undecided(f"{expr} is not a real number")
        raise Undecided(f"unsupported function {type(expr).__name__} in {expr}")

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Interval:
        if exponent.is_Rational:
            value = self.range(base)
            return (value if exponent.q == 1 else root(value, exponent.q)) ** exponent.p
        return power(self.range(base), self.range(exponent))

    def _piecewise(self, expr: sp.Piecewise) -> Interval:
        branches = []
        for value, condition in expr.args:
            applies = self.truth(condition)
            if applies is None:
                for relation in condition.atoms(Relational):
                    self._relation(relation)  # An undefined condition makes the whole undefined.
            if applies is not False:
                branches.append(self.range(value))
            if applies:
                return reduce(Interval.hull, branches)
        if branches and sp.Or(*(condition for _, condition in expr.args)) is sp.true:
            return reduce(Interval.hull, branches)
        raise MaybeUndefined("no branch of a Piecewise may apply")
