"""Turn limits of integration into a box with constant ends."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, ctx

from verify.engine.quadrature.integrand.coefficients import ball, rational, sign
from verify.engine.quadrature.integrand.nodes import BadIntegral, Branch, Delta, involves
from verify.engine.quadrature.integrand.program import Program, affine_form
from verify.engine.quadrature.integrand.rewrite import as_expression, guarded, normalise
from verify.engine.quadrature.integrand.spans import ON_INTERVALS, ONE, ZERO, Interval

_INFINITIES = (-sp.oo, sp.oo)


class Range(NamedTuple):
    """A variable between constant ends, which may be infinite."""

    variable: sp.Symbol
    low: sp.Expr
    high: sp.Expr

    @property
    def open_sides(self) -> list[int]:
        return [side for side, end in ((-1, self.low), (1, self.high)) if end.is_infinite]

    def truncated(self, exponent: int) -> tuple[sp.Expr, sp.Expr]:
        reach = sp.Integer(2) ** exponent
        return -reach if self.low.is_infinite else self.low, reach if self.high.is_infinite else self.high


def internal_variables(symbols: Sequence[Any]) -> dict[sp.Symbol, sp.Symbol]:
    """Stand-ins without assumptions, on which SymPy simplifies nothing."""
    if not 1 <= len(symbols) <= 2:
        raise BadIntegral(f"the limit is one or two variables, not {len(symbols)}")
    for symbol in symbols:
        if not isinstance(symbol, sp.Symbol):
            raise TypeError(f"a variable must be a SymPy symbol, not {symbol!r}")
        if symbol.is_rational or symbol.is_real is False:
            raise BadIntegral(f"the assumptions on {symbol} do not let it vary over an interval")
    if len(set(symbols)) < len(symbols):
        raise BadIntegral(f"the variable {symbols[0]} is given twice")
    return {symbol: _stand_in(symbol.name, index) for index, symbol in enumerate(symbols)}


@sp.cacheit
def _stand_in(name: str, _index: int) -> sp.Symbol:
    return sp.Dummy(name)


def over_box(
    expr: sp.Expr, limits: Sequence[Sequence[Any]], variables: dict[sp.Symbol, sp.Symbol]
) -> tuple[sp.Expr, list[Range]]:
    """An equal integral with constant, increasing ends. An inner range becomes an indicator."""
    ranges = [Range(variables[symbol], *(_end(end, variables) for end in ends)) for symbol, *ends in limits]
    moving = [axis for axis in ranges if involves(sp.Tuple(*axis[1:]), *variables.values())]
    if len(moving) == len(ranges) or any(involves(sp.Tuple(*axis[1:]), axis.variable) for axis in moving):
        raise BadIntegral("only the inner limits may hold a variable, and only the outer one")
    box = []
    for axis in (axis for axis in ranges if axis not in moving):
        orientation = _orientation(axis.low, axis.high)
        expr *= orientation
        box.append(axis if orientation >= 0 else Range(axis.variable, axis.high, axis.low))
    for inner in moving:
        y, low, high = inner
        curved = not all(affine_form(end, [box[0].variable]) for end in (low, high))
        if curved and box[0].open_sides and not inner.open_sides and not expr.has(Delta):
            # A tail may be small only because the region narrows, which an indicator would hide.
            expr = (high - low) * expr.xreplace({y: low + (high - low) * y})
            box.append(Range(y, sp.S.Zero, sp.S.One))
        else:
            expr = _between(expr, inner)
            box.append(_hull(inner, box[0]))
    for symbol, variable in variables.items():
        _check_assumptions(
            symbol, next(axis for axis in (*moving, *box) if axis.variable == variable), box[0]
        )
    return expr, box


def _end(value: Any, variables: dict[sp.Symbol, sp.Symbol]) -> sp.Expr:
    end = as_expression(value)
    return end if end in _INFINITIES else normalise(end, variables)


def _orientation(low: sp.Expr, high: sp.Expr) -> int:
    if low in _INFINITIES or high in _INFINITIES:
        return 0 if low == high else 1 if low == -sp.oo or high == sp.oo else -1
    return sign(high - low)


def _between(expr: sp.Expr, inner: Range) -> sp.Expr:
    """expr from low to high, and -expr where those are the wrong way round."""
    y, low, high = inner
    if high == -sp.oo or low == sp.oo:
        return _between(-expr, Range(y, high, low))
    if low == -sp.oo or high == sp.oo:
        gap = high - y if low == -sp.oo else y - low
        return Branch(gap, 0, 0, guarded(expr, gap))
    forward = guarded(guarded(expr, y - low), high - y)
    backward = guarded(guarded(-expr, low - y), y - high)
    return Branch(high - low, _inside(high, y, low, backward), 0, _inside(low, y, high, forward))


def _inside(low: sp.Expr, y: sp.Symbol, high: sp.Expr, value: sp.Expr) -> sp.Expr:
    return Branch(y - low, 0, 0, Branch(high - y, 0, 0, value))


def value_range(expr: sp.Expr, box: Sequence[Range], known_real: bool = False) -> Interval:
    """One pass of interval arithmetic over a box, which may be unbounded."""
    with ctx.workprec(256):
        sides = [
            Interval.of(*(arb(float(end)) if end in _INFINITIES else ball(end, 256) for end in axis[1:]))
            for axis in box
        ]
        monomials = [ONE, sides[0], sides[-1], sides[0] * sides[-1]]

        def leaf(*coefficients: arb | None) -> Interval:
            return sum((Interval.of(c or 0) * m for c, m in zip(coefficients, monomials, strict=True)), ZERO)

        return Program(expr, [axis.variable for axis in box]).run(ON_INTERVALS[known_real], leaf)


def _span(end: sp.Expr, outer: Range) -> tuple[sp.Expr, sp.Expr]:
    """Constants between which a limit stays."""
    if not involves(end, outer.variable):
        return end, end
    span = value_range(end, [outer], known_real=True)
    if not span.defined:
        return _INFINITIES
    low, high = (rational(value) if value.is_finite() else sp.oo if value > 0 else -sp.oo for value in span)
    return low, high


def _hull(inner: Range, outer: Range) -> Range:
    ends = [end for limit in inner[1:] for end in _span(limit, outer)]
    low = high = ends[0]
    for end in ends:
        low, high = end if _orientation(end, low) > 0 else low, end if _orientation(high, end) > 0 else high
    finite = [end for end in (low, high) if end not in _INFINITIES]
    size = sum((sign(end) * end for end in finite), sp.S.Zero) or sp.S.One
    # A margin, so that a curved limit does not touch the box; a constant one is kept exactly.
    margin = sp.Integer(2) ** int(sp.log(size.evalf(5), 2).evalf(5) - 1)
    constant = [end for end in inner[1:] if not involves(end, outer.variable)]
    low, high = (
        end if end in constant or end in _INFINITIES else (sp.floor(end / margin) + side) * margin
        for end, side in ((low, -1), (high, 2))
    )
    return Range(inner.variable, low, high)


def _check_assumptions(symbol: sp.Symbol, axis: Range, outer: Range) -> None:
    """SymPy has already used the assumptions, say to turn Abs(x) into x."""
    for assumed, side, word in (
        (symbol.is_nonnegative, 1, "negative"),
        (symbol.is_nonpositive, -1, "positive"),
    ):
        if assumed:
            ends = [end for limit in axis[1:] for end in _span(limit, outer)]
            if any(_orientation(side * end, sp.S.Zero) > 0 for end in ends):
                raise BadIntegral(
                    f"the assumptions on {symbol} exclude {word} values in its range: declare it real=True"
                )
