"""The symbols that steps have given values. A second value, or a circle, would be an assumption."""

from collections.abc import Iterable

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.ledger.values import EvidenceError


class Targets:
    """Each symbol's one value: an expression or an enclosure."""

    def __init__(self) -> None:
        self._values: dict[sp.Symbol, sp.Expr | Enclosure] = {}

    def require_free(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        """Raise `EvidenceError` unless `symbol` may take `value`, which it may do again."""
        earlier = self._values.get(symbol, value)
        if isinstance(earlier, Enclosure) != isinstance(value, Enclosure) or earlier != value:
            raise EvidenceError(
                f"{symbol} already has the value {earlier}, so {value} would be an assumption"
            )
        if not isinstance(value, Enclosure) and symbol in self.behind(value.free_symbols):
            raise EvidenceError(f"{symbol} occurs in its own value {value}, which would be an assumption")

    def assign(self, symbol: sp.Symbol, value: sp.Expr | Enclosure) -> None:
        self._values[symbol] = value

    def behind(self, symbols: Iterable[sp.Symbol]) -> set[sp.Symbol]:
        """These symbols, and all on which their values depend."""
        found, pending = set(), list(symbols)
        while pending:
            if (symbol := pending.pop()) not in found:
                found.add(symbol)
                pending += getattr(self._values.get(symbol), "free_symbols", ())
        return found
