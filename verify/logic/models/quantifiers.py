"""Quantifiers: proved at a general point, enumerated, or settled by a value that is tried."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from random import Random
from typing import TYPE_CHECKING, Any

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Name, Term, variable
from verify.logic.models.arithmetic import applied, relation
from verify.logic.models.finite import Copies
from verify.logic.models.scopes import Scope, Whole
from verify.logic.models.tables import along_tables
from verify.logic.models.unknowns import Mean, is_constant
from verify.logic.models.verdicts import NO, UNKNOWN, YES, Verdict, always, every, exactly

if TYPE_CHECKING:
    from verify.logic.models.evaluator import Evaluator

_NUMBERS = [
    sp.Rational(n) for n in ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "10", "-10", "1/100", "1000")
]
_TRIALS, _NESTED_TRIALS, _MAX_RANGE = 24, 6, 2000


def is_proved(evaluator: "Evaluator", condition: Any, *given: sp.Basic) -> bool:
    if condition in (sp.true, sp.false) or evaluator.quick:
        return condition is sp.true
    decision = always(condition, (*evaluator.given, *given))
    if decision.outcome != "proved":
        evaluator.causes.append(decision.reason)
    return decision.outcome == "proved"


def quantified(evaluator: "Evaluator", term: Term, scope: Scope) -> Verdict:
    if evaluator.quick:
        return evaluator.unknown("a quantifier is slow to decide")
    names, body = [], term
    while body.op == term.op:
        names.append(body.args[0].data)
        body = body.args[0].args[0]
    if term.op == "forall":
        return _for_all(evaluator, names, body, scope, False)
    return _for_all(evaluator, names, body, scope, True).negated()


def _for_all(evaluator: "Evaluator", names: list[Name], body: Term, scope: Scope, negate: bool) -> Verdict:
    def at(values: Sequence[Any]) -> Verdict:
        found = evaluator.statement(body, scope.binding(dict(zip(names, values, strict=True))))
        return found.negated() if negate else found

    if (points := _ranges(evaluator, names, body, scope, negate)) is not None:
        return every(map(at, points))
    if [(name.sort, name.random) for name in names] == [(INTEGER, False)]:
        along = along_tables(evaluator, lambda index: at([index]), lambda sure: is_proved(evaluator, sure))
        if along is not None:
            return along
    general = [_general(name, evaluator.dimension) for name in names]
    own = set().union(*(sp.Tuple(value).free_symbols for value in general if value is not None))
    outer = [value for value in scope.bound.values() if isinstance(value, sp.Expr) and not is_constant(value)]
    outer += evaluator.parameters.values()
    # A mean at a general vector is dear, and an example is often at hand.
    if negate and all(name.sort == VECTOR for name in names):
        nearest = islice(_trials(evaluator, names, scope, outer), _NESTED_TRIALS)
        if any(at(values).answer is False for values in nearest):
            return NO
    known = UNKNOWN if None in general else at(general)
    if known.answer is not None:
        return known
    # Under another quantifier, the prover is called once, by the outermost.
    nested = any(_is_symbolic(value) for value in scope.bound.values()) and not known.sure.free_symbols <= own
    trials: list[Sequence[Any]] = []
    if not nested and known.sure is not sp.false:
        if is_proved(evaluator, known.sure):
            return YES
        if (witness := always(known.sure, evaluator.given).witness) is not None:
            point = {symbol: witness.get(symbol, sp.S.Zero) for symbol in own}
            trials.append([_at_point(value, point) for value in general])
    trials += islice(_trials(evaluator, names, scope, outer), _NESTED_TRIALS if nested else _TRIALS)
    tried = every(Verdict(sp.false, at(values).possible) for values in trials)
    if tried.answer is False:
        return NO
    evaluator.causes.append("a quantifier was neither proved nor settled by the values tried")
    return Verdict(known.sure if nested else sp.false, tried.possible)


def _is_symbolic(value: Any) -> bool:
    parts = value if type(value) is tuple else (value,)
    return any(isinstance(p, sp.Expr) and any(not isinstance(s, Mean) for s in p.free_symbols) for p in parts)


def _at_point(value: Any, point: dict[sp.Symbol, sp.Expr]) -> Any:
    return tuple(point[entry] for entry in value) if isinstance(value, tuple) else point[value]


def _general(name: Name, dimension: int) -> Any:
    if name.random or name.sort not in (REAL, INTEGER, VECTOR):
        return None
    if name.sort == VECTOR:
        return tuple(sp.Dummy(f"u{i + 1}", real=True) for i in range(dimension))
    return sp.Dummy("k", integer=True) if name.sort == INTEGER else sp.Dummy("t", real=True)


def guards(body: Term, negate: bool) -> Iterator[Term]:
    """Conditions outside which the body, or its negation, is true."""
    if not negate and body.op == "implies":
        yield from guards(body.args[0], True)
        yield from guards(body.args[1], False)
    elif negate and body.op == "and":
        for part in body.args:
            yield from guards(part, True)
    elif negate:
        yield body


def _ranges(
    evaluator: "Evaluator", names: list[Name], body: Term, scope: Scope, negate: bool
) -> list[tuple[sp.Expr, ...]] | None:
    """Every point that matters, if the variables are integers that the body confines to short ranges."""
    if any(name.sort != INTEGER or name.random for name in names):
        return None
    ends: dict[Name, tuple[list[int], list[int]]] = {name: ([], []) for name in names}
    orders = [g for g in guards(body, negate) if g.op == "compare" and g.data in ("<", "<=", ">", ">=")]
    for guard in orders * len(names):
        small, large = guard.args if "<" in guard.data else guard.args[::-1]
        for side, own, other in ((0, large, small), (1, small, large)):
            if own.op != "var" or own.data not in ends:
                continue
            if other.op == "var" and other.data in ends:
                ends[own.data][side].extend(list(ends[other.data][side]))
            elif other.free.isdisjoint(names):
                with suppress(Undecided):
                    value = evaluator.value(other, scope)
                    end = applied(sp.floor, [value], None, False)
                    # The body may be dear at an end that the guard excludes.
                    inwards = (-1) ** side if "=" not in guard.data and value == end else 0
                    ends[own.data][side].extend([int(end) + inwards] if end.is_Integer else [])
    if not all(lows and highs for lows, highs in ends.values()):
        return None
    ranges = [range(max(lows), min(highs) + 1) for lows, highs in ends.values()]
    if sp.prod(max(r.stop - r.start, 1) for r in ranges) > _MAX_RANGE:
        return None
    return [tuple(map(sp.Integer, point)) for point in product(*ranges)]


def _trials(
    evaluator: "Evaluator", names: list[Name], scope: Scope, outer: list[sp.Expr]
) -> Iterator[list[Any]]:
    pools, rng = [_pool(evaluator, name, scope, outer) for name in names], Random(0)
    if len(pools) == 1:
        yield from ([value] for value in pools[0])
        return
    yield [pool[0] for pool in pools]
    while True:
        yield [rng.choice(pool[: rng.choice((3, 6, len(pool)))]) for pool in pools]


def _pool(evaluator: "Evaluator", name: Name, scope: Scope, outer: list[sp.Expr]) -> list[Any]:
    """The objects of the model that are of this kind, and some simple ones."""
    pool = _simple(evaluator, name.sort, outer)
    for label in sorted(evaluator.assignment.named):
        own = Name(label, name.sort, name.random)
        if isinstance(name.sort, tuple) or isinstance(evaluator.assignment.named[label], Copies):
            continue
        with suppress(Undecided, TypeError, ValueError):
            if name.random:
                with evaluator.averaging():
                    list(evaluator.outcomes(lambda o: evaluator.value(variable(own), Scope({}, o))))  # noqa: B023
            pool.insert(
                3, Whole(variable(own), {}) if name.random else evaluator.value(variable(own), Scope({}))
            )
    return pool


def _simple(evaluator: "Evaluator", sort: Any, outer: list[sp.Expr]) -> list[Any]:
    if sort == TRUTH:
        return [YES, NO]
    if sort == VECTOR:
        size = evaluator.dimension
        axes = [tuple(sp.Integer(i == j) for j in range(size)) for i in range(size)]
        rng, slanted = Random(0), (sp.Rational(3, 5), sp.Rational(4, 5), *[sp.S.Zero] * size)[:size]
        others = [tuple(rng.choice(_NUMBERS) for _ in range(size)) for _ in range(8)]
        return [(sp.S.Zero,) * size, *axes, tuple(-entry for entry in axes[0]), slanted, *others]
    if not isinstance(sort, tuple):
        numbers = [*(value + step for value in outer[-1:] for step in (0, 1, -1)), *_NUMBERS]
        return [value for value in numbers if sort == REAL or value.is_integer]
    functions: list[Any] = [lambda _, value=value: value for value in _simple(evaluator, sort[1], [])[:3]]
    if sort[0] in (REAL, INTEGER) and sort[1] == TRUTH:
        functions += [lambda t, op=op: exactly(relation(t - 1, op)) for op in ("<", ">", "==")]
    elif sort[0] in (REAL, INTEGER) and sort[1] in (REAL, sort[0]):
        functions += [lambda t: t, lambda t: -t, lambda t: t**2, lambda t: applied(sp.Abs, [t], None, False)]
    return functions
