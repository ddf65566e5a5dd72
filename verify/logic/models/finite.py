"""Laws on finitely many points."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from verify.engine.constants import number_signs


def exact(value: Any, role: str) -> Any:
    """A value as a SymPy term, or as nested tuples of them."""
    if isinstance(value, list | tuple | sp.MatrixBase | sp.Tuple):
        return tuple(exact(part, role) for part in value)
    try:
        term = sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(f"{role} must be exact, such as a number or a SymPy term, not {value!r}") from None
    if term.has(sp.Float):
        raise TypeError(f"{role} holds a float, {value}: give an exact number, such as sp.Rational(1, 10)")
    return term


class Finite:
    """`Finite({point: probability})`. A point is a number, a vector, or a tuple of them for a joint law."""

    def __init__(self, probabilities: Mapping[Any, Any]) -> None:
        if not isinstance(probabilities, Mapping) or not probabilities:
            raise TypeError(f"a finite law takes a dict from points to probabilities, not {probabilities!r}")
        self.points = tuple(exact(point, "a point of a finite law") for point in probabilities)
        self.probabilities = tuple(exact(p, "a probability") for p in probabilities.values())
        if len(set(map(_shape, self.points))) > 1:
            raise ValueError(f"the points of {self} differ in length")
        if any(p.is_number and not number_signs(p) <= {0, 1} for p in self.probabilities):
            raise ValueError(f"a probability of {self} is negative")
        total = sp.Add(*self.probabilities)
        if total != 1 and (sp.cancel(total) != 1 if total.free_symbols else number_signs(total - 1) != {0}):
            raise ValueError(f"the probabilities of {self} add up to {total}, not 1")

    def items(self) -> list[tuple[Any, sp.Expr]]:
        return list(zip(self.points, self.probabilities, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finite) and dict(self.items()) == dict(other.items())

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"Finite({dict(self.items())})"


def _shape(point: Any) -> Any:
    return tuple(map(_shape, point)) if isinstance(point, tuple) else None


class Copies:
    """`{X: Copies(x), Y: Copies(y)}` makes (X[i], Y[i]) independent copies of (x, y), for every integer i."""

    def __init__(self, term: Any) -> None:
        self.term = exact(term, "what is copied")

    def __repr__(self) -> str:
        return f"Copies({self.term})"
