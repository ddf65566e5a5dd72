"""Checking what was passed as a statement, and making its floats exact and its symbols real."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from verify.engine.balls import CONSTANTS
from verify.engine.errors import Undecided
from verify.engine.functions import RANGES
from verify.engine.intervals import MAX_EXPONENT
from verify.engine.proving.conditions import CONNECTIVES, Point
from verify.engine.proving.partial import free_symbols
from verify.engine.proving.substitution import replaced

MAX_NODES = 20_000
MAX_DEPTH = 200


def as_statement(candidate: object, role: str) -> sp.Basic:
    if isinstance(candidate, bool):
        raise TypeError(
            f"{role} is the Python value {candidate}: == and != compare how expressions are written. "
            "Use sympy.Eq or sympy.Ne, and SymPy numbers"
        )
    if not isinstance(candidate, Boolean) or isinstance(candidate, sp.Symbol):
        raise TypeError(
            f"{role} must be a SymPy relation, or And, Or, Not or Implies of them: got {candidate!r}"
        )
    return candidate


def as_hypotheses(given: object) -> list[sp.Basic]:
    if isinstance(given, set | frozenset):
        given = sorted(given, key=sp.default_sort_key)
    several = given if isinstance(given, Iterable) and not isinstance(given, str | sp.Symbol) else [given]
    return [as_statement(hypothesis, "a hypothesis") for hypothesis in several]


def require_small(*statements: sp.Basic) -> None:
    """Without recursion, and before SymPy walks an expression that may repeat a shared term without end."""
    for statement in statements:
        for part in statement.args if isinstance(statement, Boolean) else [statement]:
            _require_small(part)


def _require_small(expr: sp.Basic) -> None:
    pending, count = [(expr, 0)], 0
    while pending:
        term, depth = pending.pop()
        count += 1
        if count > MAX_NODES:
            raise Undecided(f"an expression has more than the limit of {MAX_NODES} nodes")
        if depth > MAX_DEPTH:
            raise Undecided(f"an expression is nested too deeply: the limit is {MAX_DEPTH}")
        pending += [(argument, depth + 1) for argument in term.args]


def real_symbols(statements: Sequence[sp.Basic]) -> Point:
    """A real stand-in for each symbol. The stand-ins' names are distinct."""
    require_small(*statements)
    symbols = set().union(*(free_symbols(statement) for statement in statements))
    stand_ins: Point = {}
    names: set[str] = set()
    for symbol in sorted(symbols, key=lambda s: (_spelled(s), getattr(s, "dummy_index", 0))):
        if not isinstance(symbol, sp.Symbol):
            raise Undecided(f"unsupported term {symbol}")
        if symbol.is_real is False:
            raise ValueError(f"the symbol {symbol} is declared not to be real")
        # The engine marks its own symbols with #.
        name = symbol.name.replace("#", "_")
        while name in names:
            name += "'"
        names.add(name)
        usable = symbol.is_real and name == symbol.name and type(symbol) is sp.Symbol
        stand_ins[symbol] = symbol if usable else sp.Symbol(name, **{**symbol.assumptions0, "real": True})
    return stand_ins


_spelled = lru_cache(maxsize=1 << 12, typed=True)(str)


def prepare(statement: sp.Basic, stand_ins: Point) -> sp.Basic:
    """The statement over the stand-ins, with exact floats. SymPy is kept from evaluating its relations."""
    if all(old is new for old, new in stand_ins.items()):
        return _prepared_as_it_is(statement)
    return _prepared(statement, stand_ins)


@lru_cache(maxsize=1 << 14, typed=True)
def _prepared_as_it_is(statement: sp.Basic) -> sp.Basic:
    return _prepared(statement, {})


def _prepared(statement: sp.Basic, stand_ins: Point) -> sp.Basic:
    if statement in (sp.true, sp.false):
        return statement
    if isinstance(statement, sp.Xor):
        return prepare(statement.to_nnf(simplify=False), stand_ins)
    if isinstance(statement, CONNECTIVES):
        return type(statement)(*(prepare(part, stand_ins) for part in statement.args), evaluate=False)
    if not isinstance(statement, Relational) or not all(isinstance(s, sp.Expr) for s in statement.args):
        raise Undecided(f"unsupported statement {statement}")
    sides = statement.args
    if sum(side in (sp.oo, -sp.oo) for side in sides) == 1:
        # Keeps the finite side's domain, and the order of the two sides.
        finite = prepare_term(next(side for side in sides if side not in (sp.oo, -sp.oo)), stand_ins)
        shifted = (finite + sp.sign(side) if side in (sp.oo, -sp.oo) else finite for side in sides)
        return type(statement)(*shifted, evaluate=False)
    return type(statement)(*(prepare_term(side, stand_ins) for side in sides), evaluate=False)


def prepare_term(expr: sp.Expr, stand_ins: Point) -> sp.Expr:
    return _prepared_term(expr, tuple((old, new) for old, new in stand_ins.items() if old is not new))


# The steps of one proof bring the same hypotheses again and again.
@lru_cache(maxsize=1 << 14, typed=True)
def _prepared_term(expr: sp.Expr, renamings: tuple[tuple[sp.Symbol, sp.Expr], ...]) -> sp.Expr:
    _require_supported(expr)
    changes = dict(renamings)
    if any(abs(number._mpf_[2]) > MAX_EXPONENT for number in expr.atoms(sp.Float)):
        raise Undecided(f"a float is beyond the limit of 2^±{MAX_EXPONENT}")
    changes.update({number: sp.Rational(number) for number in expr.atoms(sp.Float)})
    try:
        expr = replaced(expr, changes)
        return expr.rewrite(sp.sinc, sp.sin) if expr.has(sp.sinc) else expr
    except ArithmeticError as error:
        raise Undecided(f"{expr} cannot be read over the reals: {error}") from None


def _require_supported(expr: sp.Expr) -> None:
    walk = sp.preorder_traversal(expr)
    for term in walk:
        if isinstance(term, sp.CRootOf) and term.is_real:
            walk.skip()
        elif term.is_Atom:
            if not (term.is_Symbol or term.is_Rational or term.is_Float or term in (*CONSTANTS, sp.true)):
                raise Undecided(f"{term} in {expr} is not a real number: a pole, or a complex value")
        elif not _is_supported(term):
            raise Undecided(f"unsupported function {type(term).__name__} in {term}")


def _is_supported(term: sp.Basic) -> bool:
    if isinstance(term, sp.log | sp.LambertW):
        return len(term.args) == 1
    structure = (
        sp.Add,
        sp.Mul,
        sp.Pow,
        sp.Piecewise,
        sp.functions.elementary.piecewise.ExprCondPair,
        Relational,
    )
    return type(term) in RANGES or isinstance(term, structure + CONNECTIVES)
