"""Turn limits of integration into a box with constant ends."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import sympy as sp

from verify.engine.balls import precision
from verify.engine.intervals import LINE, Interval
from verify.engine.quadrature.integrand.coefficients import ball, rational, sign
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Branch,
    Delta,
    Undefined,
    indicator,
    involves,
)
from verify.engine.quadrature.integrand.program import Program, affine_form, evaluated
from verify.engine.quadrature.integrand.real_ranges import (
    ON_INTERVALS,
)
from verify.engine.quadrature.integrand.rewrite import as_expression, guarded, normalise

Chart = Mapping[sp.Expr, sp.Expr] | None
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


def internal_variables(symbols: Sequence[Any], most: float = 3, first: int = 0) -> dict[sp.Symbol, sp.Symbol]:
    """Stand-ins without assumptions, on which SymPy simplifies nothing."""
    if not 1 <= len(symbols) <= most:
        raise BadIntegral(f"the limit is one to three variables, or more for a Gaussian, not {len(symbols)}")
    for symbol in symbols:
        if not isinstance(symbol, sp.Symbol):
            raise TypeError(f"a variable must be a SymPy symbol, not {symbol!r}")
        if symbol.is_rational or symbol.is_real is False:
            raise BadIntegral(f"the assumptions on {symbol} do not let it vary over an interval")
    if len(set(symbols)) < len(symbols):
        raise BadIntegral(f"the variable {max(symbols, key=symbols.count)} is given twice")
    return {symbol: _stand_in(symbol.name, index) for index, symbol in enumerate(symbols, first)}


@sp.cacheit
def _stand_in(name: str, _index: int) -> sp.Symbol:
    return sp.Dummy(name)


def over_box(
    expr: sp.Expr, limits: Sequence[Sequence[Any]], variables: dict[sp.Symbol, sp.Symbol], chart: Chart = None
) -> tuple[sp.Expr, list[Range]]:
    """An equal integral with constant, increasing ends. An inner range becomes an indicator.

    `chart` has the range of each parameter among `variables`. An end may hold one.
    """
    ranges = _nested([Range(variables[x], *(_end(end, variables) for end in ends)) for x, *ends in limits])
    symbols = {variable: symbol for symbol, variable in variables.items()}
    box: list[Range] = []
    for axis in ranges:
        check_assumptions(symbols[axis.variable], axis, box, chart)
        if involves(sp.Tuple(*axis[1:]), *symbols):
            box.append(_hull(axis, box, chart))
        else:
            orientation = _orientation(axis.low, axis.high)
            expr *= orientation
            box.append(axis if orientation >= 0 else Range(axis.variable, axis.high, axis.low))
    # Stretching multiplies ends together, which would cancel the root of a negative number.
    unchecked: list[sp.Expr] = []
    for index, inner in reversed(list(enumerate(ranges))):
        if not involves(sp.Tuple(*inner[1:]), *symbols):
            continue
        outer = [axis.variable for axis in box[:index]]
        # A tail may be small only because the region narrows, which an indicator would hide.
        narrows = not (chart or inner.open_sides) and any(axis.open_sides for axis in box[:index])
        ends = [end for end in inner[1:] if end not in _INFINITIES]
        curved = narrows and not all(affine_form(end, outer) for end in ends) and not expr.has(Delta)
        if chart or curved:
            place, slope, box[index] = _stretched(inner)
            expr = slope * expr.xreplace(place)
            unchecked = [*(end.xreplace(place) for end in unchecked), *ends]
        else:
            expr = _between(expr, inner)
    for end in unchecked:
        if _attempt(end, box, False, chart) is None:
            expr *= _where_real(end)
    return expr, box


def end_probes(
    limits: Sequence[Sequence[Any]], variables: dict[sp.Symbol, sp.Symbol], chart: Chart = None
) -> Iterator[tuple[sp.Expr, list[Range]]]:
    """For each end that may not be real, an integral over the ranges outside it that exists just if it is."""
    given = {variables[limit[0]]: limit for limit in limits}
    ranges = _nested([Range(v, *(_end(end, variables) for end in limit[1:])) for v, limit in given.items()])
    for index, inner in enumerate(ranges):
        for end in (end for end in inner[1:] if involves(end, *given)):
            outer = [axis.variable for axis in ranges[:index]]
            bell = sp.exp(-sp.Add(*(v**2 for v in outer)))
            probe, box = over_box(bell * _where_real(end), [given[v] for v in outer], variables, chart)
            if _attempt(end, box, False, chart) is None:
                yield probe, box


def _where_real(end: sp.Expr) -> sp.Expr:
    """1 where the end is real, and no value elsewhere."""
    return indicator(2 + sp.atan(end, evaluate=False))


def _nested(ranges: list[Range]) -> list[Range]:
    """From the outermost in."""
    if not ranges:
        return []
    variables = [axis.variable for axis in ranges]
    outer = [axis for axis in ranges if not involves(sp.Tuple(*axis[1:]), *variables)]
    if not outer:
        raise BadIntegral("only the inner limits may hold a variable, and only an outer one")
    return outer + _nested([axis for axis in ranges if axis not in outer])


def _stretched(inner: Range) -> tuple[dict[sp.Symbol, sp.Expr], sp.Expr, Range]:
    """The substitution that makes the ends constant, its signed Jacobian, and the new range."""
    y, low, high = inner
    if low in _INFINITIES:
        place, slope, axis = _stretched(Range(y, high, low))
        return place, -slope, axis
    length, end = (sp.sign(high), sp.oo) if high in _INFINITIES else (high - low, sp.S.One)
    return {y: low + length * y}, length, Range(y, sp.S.Zero, end)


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


def value_range(
    expr: sp.Expr, box: Sequence[Range], known_real: bool = False, chart: Chart = None
) -> Interval:
    """One pass of interval arithmetic over a box, which may be unbounded."""
    return _attempt(expr, box, known_real, chart) or LINE


def is_real_on(expr: sp.Expr, box: Sequence[Range]) -> bool:
    return _attempt(expr, box, False, None) is not None


def doubtful_coefficients(
    expr: sp.Expr, variables: Sequence[sp.Symbol], chart: Chart, in_branches: bool = False
) -> Iterator[sp.Expr]:
    """The parts free of `variables` that are not proved finite and real for all parameters in `chart`."""
    pending, seen = [expr], set()
    while pending:
        node = pending.pop()
        if node.is_Symbol or node.is_Rational or node in seen:
            continue
        seen.add(node)
        if not involves(node, *variables):
            if not involves(node, *(chart or ())) and not node.has(Undefined):
                if not ball(node, 1024).is_finite():
                    yield node
                continue
            if not value_range(node, [], chart=chart).is_bounded():
                yield node
                continue
        if not isinstance(node, Branch):
            pending += node.args
        else:
            pending += [v for v in node.args[: None if in_branches else 1] if not isinstance(v, Undefined)]


def check_coefficients(expr: sp.Expr, variables: Sequence[sp.Symbol], chart: Chart) -> None:
    """Before any algebra, which could cancel a bad coefficient or multiply it by an exact zero."""
    for part in doubtful_coefficients(expr, variables, chart):
        if involves(part, *(chart or ())):
            raise BadIntegral(
                f"the coefficient {part} cannot be bounded over the box of parameters: "
                "it has a pole or is not real there, or the box is too wide"
            )
        raise (
            part.error()
            if isinstance(part, Undefined)
            else BadIntegral(f"the constant {part} is not a finite real number")
        )


def _attempt(expr: sp.Expr, box: Sequence[Range], known_real: bool, chart: Chart) -> Interval | None:
    with precision(256):
        sides = [
            Interval.between(*(float(end) if end in _INFINITIES else ball(end, 256) for end in axis[1:]))
            for axis in box
        ]
        program = Program(expr, [axis.variable for axis in box], chart)
        forms = ({key: Interval.of(c) for key, c in form.items()} for form in program.forms())
        leaves = [evaluated(form, enumerate(sides), operator.add, operator.mul) for form in forms]
        return program.attempt(ON_INTERVALS[known_real], leaves)


def _span(end: sp.Expr, outer: Sequence[Range], chart: Chart) -> tuple[sp.Expr, sp.Expr]:
    """Constants between which a limit stays."""
    if not end.free_symbols:
        return end, end
    span = value_range(end, outer, True, chart)
    low, high = (rational(value) if value.is_finite() else sp.oo if value > 0 else -sp.oo for value in span)
    return low, high


def _hull(inner: Range, outer: Sequence[Range], chart: Chart) -> Range:
    ends = [end for limit in inner[1:] for end in _span(limit, outer, chart)]
    low = high = ends[0]
    for end in ends:
        low, high = end if _orientation(end, low) > 0 else low, end if _orientation(high, end) > 0 else high
    finite = [end for end in (low, high) if end not in _INFINITIES]
    size = sum((sign(end) * end for end in finite), sp.S.Zero) or sp.S.One
    # A margin, so that a curved limit does not touch the box; a constant one is kept exactly.
    margin = sp.Integer(2) ** int(sp.log(size.evalf(5), 2).evalf(5) - 1)
    constant = [end for end in inner[1:] if not end.free_symbols]
    low, high = (
        end if end in constant or end in _INFINITIES else (sp.floor(end / margin) + side) * margin
        for end, side in ((low, -1), (high, 2))
    )
    return Range(inner.variable, low, high)


def check_assumptions(
    symbol: sp.Symbol, axis: Range, outer: Sequence[Range] = (), chart: Chart = None
) -> None:
    """SymPy has already used the assumptions, say to turn Abs(x) into x."""
    for assumed, side, word in (
        (symbol.is_nonnegative, 1, "negative"),
        (symbol.is_nonpositive, -1, "positive"),
    ):
        if assumed:
            ends = [end for limit in axis[1:] for end in _span(limit, outer, chart)]
            if any(_orientation(side * end, sp.S.Zero) > 0 for end in ends):
                raise BadIntegral(
                    f"the assumptions on {symbol} exclude {word} values in its range: declare it real=True"
                )
