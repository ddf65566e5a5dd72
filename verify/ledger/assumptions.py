"""A symbol's assumptions as hypotheses: what they are, what they ask of a value, and how they are shown."""

from collections.abc import Sequence
from fractions import Fraction

import sympy as sp

from verify.engine.proving.conditions import faults
from verify.logic.kernel import read

_COMPARISONS = {
    "positive": sp.Gt,
    "negative": sp.Lt,
    "nonnegative": sp.Ge,
    "nonpositive": sp.Le,
    "nonzero": sp.Ne,
}
_TAILS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": r"\ge 0",
    "nonpositive": r"\le 0",
    "integer": r"\in \mathbb Z",
    "nonzero": r"\ne 0",
    "odd": r"\text{ odd}",
    "even": r"\text{ even}",
}


def stated(symbol: sp.Symbol) -> tuple[str, ...]:
    """The flags that say all that `symbol` assumes beyond being real. Any other assumption is refused."""
    if not isinstance(symbol, sp.Symbol):
        raise TypeError(f"expected a symbol, not {symbol!r}")
    return tuple(flag for flag in read(symbol).data.tag.split() if flag in _TAILS)


def source_flags(symbol: sp.Symbol) -> list[str]:
    """The keywords that declare `symbol` again. Restatements are compared as text, so the order is fixed."""
    flags = stated(symbol)
    last = [flag for flag in flags if flag in ("nonzero", "odd", "even")]
    first = sorted((flag for flag in flags if flag not in last), key=lambda flag: flag != "integer")
    return (first or ["real"] * bool(symbol.is_real)) + last


def conditions(symbol: sp.Symbol, value: sp.Expr) -> list[sp.Basic]:
    """The relations that make `value` defined, and fit to stand for `symbol`."""
    flags = stated(symbol)
    if value.has(sp.nan, sp.zoo) or value.is_real is False:
        raise ValueError(f"{symbol} is given the value {value}, which is not a real number")
    if "integer" in flags and value.is_integer is False:
        raise ValueError(f"{symbol} is an integer, and {value} is not one")
    needed = [_COMPARISONS[flag](value, 0, evaluate=False) for flag in flags if flag in _COMPARISONS]
    for kind, whole in (("integer", value), ("odd", (value - 1) / 2), ("even", value / 2)):
        if kind in flags and not getattr(value, f"is_{kind}"):
            needed.append(sp.Eq(sp.floor(whole, evaluate=False), whole, evaluate=False))
    return needed + defined(value)


def defined(value: sp.Expr) -> list[sp.Basic]:
    """That `value` is defined, unless its form shows it: `prove` proves `v = v` only where `v` is."""
    return [sp.Eq(value, value, evaluate=False)] if faults(value) else []


def unmet_between(symbol: sp.Symbol, lower: Fraction, upper: Fraction) -> str | None:
    """An assumption of `symbol` that some number from `lower` to `upper` breaks."""
    whole = lower == upper and lower.denominator == 1
    met = {
        "positive": lower > 0,
        "negative": upper < 0,
        "nonnegative": lower >= 0,
        "nonpositive": upper <= 0,
        "nonzero": lower > 0 or upper < 0,
        "integer": whole,
        "odd": whole and lower % 2 == 1,
        "even": whole and lower % 2 == 0,
    }
    return next((flag for flag in reversed(stated(symbol)) if not met[flag]), None)


def evident(condition: sp.Basic) -> bool:
    """Whether the symbols' own assumptions settle a sign condition, where its terms are defined."""
    signs = [
        sign
        for sign, compare in _COMPARISONS.items()
        if isinstance(condition, compare) and condition.rhs == 0
    ]
    return bool(signs and condition.free_symbols and getattr(condition.lhs, f"is_{signs[0]}"))


def domains(symbols: Sequence[sp.Symbol]) -> list[str]:
    """LaTeX for the hypotheses that symbols carry as assumptions."""
    groups: dict[str, list[str]] = {}
    for symbol in symbols:
        for flag in stated(symbol):
            groups.setdefault(_TAILS[flag], []).append(sp.latex(symbol))
    return [f"{', '.join(names)} {tail}" for tail, names in groups.items()]
