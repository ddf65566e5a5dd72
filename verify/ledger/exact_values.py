"""SymPy's integrals and limits, which are generic in the parameters, after an attempt to break them.

Surviving is no proof. A value is refused only at a point that the known relations do not exclude.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import sympy as sp
from flint import arb, ctx

import verify
from verify.engine.balls import evaluate
from verify.engine.errors import Undecided
from verify.engine.proving import prove
from verify.ledger import formulas
from verify.ledger.formulas import Relation
from verify.ledger.probes import Point, critical_terms, probes
from verify.ledger.values import EvidenceError, Valuation, Values

_AGREEMENT_DIGITS = 20
_PROBE_DIGITS = 6
_MAX_PHASE = 1000
_BITS = 1024
_NO_LIMIT = (sp.AccumBounds, sp.nan, sp.zoo)


def integral_value(
    integral: sp.Integral, known: Sequence[Relation] = (), at: Sequence[Values] = ({},)
) -> sp.Expr:
    """The exact value, which quadrature confirms at each of `at` and does not contradict elsewhere."""
    if not isinstance(integral, sp.Integral):
        raise TypeError(f"expected an unevaluated sp.Integral, not {integral}")
    if not at:
        raise ValueError("an exact integral needs at least one point `at` which to compare it")
    value = sp.simplify(integral.doit())
    if value.has(sp.Integral):
        raise EvidenceError(f"SymPy leaves {integral} unevaluated")
    for point in at:
        _confirm(integral, value, point)
    ends = [(variable, end) for variable, *range_ in integral.limits for end in range_]
    critical = critical_terms(
        sp.Tuple(integral.function, value, *(upper - lower for _, lower, upper in integral.limits)), ends
    )
    _attack(integral, value, known, critical, _integral_objection)
    return value


def limit_value(limit: sp.Limit, known: Sequence[Relation] = ()) -> sp.Expr:
    """The exact limit, possibly infinite, which is also what results if the parameters are put in first."""
    try:
        value = limit.doit()
    except NotImplementedError as error:
        raise EvidenceError(f"{limit} is not determined: {error}") from error
    if value.has(sp.Limit, *_NO_LIMIT):
        raise EvidenceError(f"{limit} is not determined: SymPy gives {value}")
    expression, variable, end, _ = limit.args
    critical = critical_terms(sp.Tuple(expression, sp.together(expression), value), [(variable, end)])
    _attack(limit, value, known, critical, _limit_objection)
    return value


def _confirm(integral: sp.Integral, value: sp.Expr, point: Values) -> None:
    exact = Valuation(point).exact
    concrete = integral.subs(exact)
    if concrete.free_symbols:
        raise EvidenceError(f"`at` needs values for {formulas.symbols_of([concrete])}")
    quadrature = verify.integrate(concrete.function, *concrete.limits, digits=_AGREEMENT_DIGITS)
    number = sp.Dummy(real=True)
    agreement = sp.Eq(number, formulas.put_in(value, exact), evaluate=False)
    if not Valuation({number: quadrature}).truth(agreement, overlap=True):
        raise EvidenceError(f"SymPy gives {value} for {integral}; quadrature gives {quadrature} at {point}")


def _attack(
    source: sp.Expr,
    value: sp.Expr,
    known: Sequence[Relation],
    critical: Sequence[sp.Expr],
    objection: Callable[[sp.Expr, sp.Expr, Point], str | None],
) -> None:
    for point in probes(formulas.symbols_of([source]), known, critical):
        if (found := objection(source, value, point)) and not _excluded(point, known):
            raise EvidenceError(f"SymPy gives {value} for {source}; {found} at {point}")


def _excluded(point: Point, known: Sequence[Relation]) -> bool:
    """The relations may rule a point out by way of symbols that are no parameters."""
    elsewhere = sp.Or(*(sp.Ne(symbol, value, evaluate=False) for symbol, value in point.items()))
    return bool(known) and prove(elsewhere, given=known, need_example=False).outcome == "proved"


def _integral_objection(integral: sp.Integral, value: sp.Expr, point: Point) -> str | None:
    concrete = integral.subs(point)
    if _oscillates_too_long(concrete):
        return None
    try:
        quadrature = verify.integrate(concrete.function, *concrete.limits, digits=_PROBE_DIGITS)
    except (Undecided, ValueError) as error:
        if "time budget" in str(error):
            # Passing over this point would let a slow machine accept what a fast one refuses.
            raise
        # Quadrature also declines some integrals that exist, so it takes a second opinion to object.
        again = concrete.doit()
        wrong = not again.has(sp.Integral) and (
            again.has(sp.oo, -sp.oo, *_NO_LIMIT) or again.is_real is False
        )
        return "it has no finite real value" if wrong else None
    with ctx.workprec(_BITS):
        return f"quadrature gives {quadrature}" if _differs(value, point, quadrature.ball()) else None


def _oscillates_too_long(integral: sp.Integral) -> bool:
    """Whether a phase is so large at a corner of the range that quadrature would be slow."""
    phases = [wave.args[0] for wave in integral.function.atoms(sp.sin, sp.cos)]
    for variable, *ends in integral.limits:
        phases = [phase.subs(variable, end) for phase in phases for end in ends if end.is_finite]
    return any(phase.is_comparable and abs(phase) > _MAX_PHASE for phase in phases)


def _limit_objection(limit: sp.Limit, value: sp.Expr, point: Point) -> str | None:
    expression, variable, end, direction = limit.args
    try:
        right = sp.Limit(expression.subs(point), variable, end.subs(point), direction).doit()
    except (NotImplementedError, ValueError, sp.PoleError):
        return None
    if right.has(sp.Limit):
        return None
    if right.has(*_NO_LIMIT):
        return "there is no limit"
    wrong = False
    if right.has(sp.oo, -sp.oo) or value.has(sp.oo, -sp.oo):
        claimed = value.subs(point)
        wrong = claimed != right and not (claimed.is_finite and right.is_finite and claimed.equals(right))
    else:
        with ctx.workprec(_BITS), suppress(Undecided):
            ball = evaluate(right, {})
            wrong = ball.is_finite() and _differs(value, point, ball)
    return f"the limit is {right}" if wrong else None


def _differs(value: sp.Expr, point: Point, right: arb) -> bool:
    """Whether `value` at `point` is certainly not the number in the ball `right`."""
    with suppress(Undecided):
        ball = evaluate(value, {symbol: evaluate(number, {}) for symbol, number in point.items()})
        if ball.is_finite():
            return not ball.overlaps(right)
        # Balls cannot tell a pole from its neighbourhood, and exact numbers can.
        exact = value.subs(point)
        return bool(exact.has(sp.oo, -sp.oo, *_NO_LIMIT) or exact.is_real is False) or not evaluate(
            exact, {}
        ).overlaps(right)
    return False
