"""Expectations, probabilities, inner products and norms."""

from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean
from sympy.printing.precedence import PRECEDENCE

from verify.logic.language.objects import IllFormed, Language, is_vector, primed


class Sealed(Language, sp.Expr):
    """A `Piecewise` that SymPy cannot see, and so cannot move out of an expectation."""

    is_commutative = True

    @property
    def cases(self) -> sp.Piecewise:
        return sp.Piecewise(*zip(self.args[::2], self.args[1::2], strict=True), evaluate=False)

    @property
    def is_vector(self) -> bool:  # type: ignore[override]
        return is_vector(self.cases)

    def _eval_is_real(self) -> bool | None:
        return None if self.is_vector else True

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.cases))

    def _latex(self, printer: Any) -> str:
        if len(self.args) == 4 and (self.args[0], *self.args[2:]) == (1, 0, sp.true):
            return rf"\mathbf{{1}}\left\{{{printer._print(self.args[1])}\right\}}"
        return str(printer._print(self.cases))


def sealed(term: sp.Basic) -> sp.Basic:
    return term.replace(sp.Piecewise, lambda *pairs: Sealed(*(item for pair in pairs for item in pair)))


def as_term(value: Any) -> sp.Basic:
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise IllFormed(f"expected a SymPy term, not {value!r}") from None


def as_number(value: Any, role: str) -> sp.Expr:
    term = as_term(value)
    if not isinstance(term, sp.Expr) or isinstance(term, sp.Lambda | sp.MatrixBase) or is_vector(term):
        raise IllFormed(f"{role} takes a number, and {term} is not one")
    return term


def as_vector(value: Any, role: str) -> sp.Expr:
    term = as_term(value)
    if term != 0 and not is_vector(term):
        raise IllFormed(f"{role} takes a vector, and {term} is not one")
    return term


def as_quantity(value: Any, role: str) -> sp.Expr:
    return term if is_vector(term := as_term(value)) else as_number(term, role)


def as_condition(value: Any, role: str) -> Boolean:
    if isinstance(value, bool):
        raise IllFormed(f"{role} takes a relation, not the Python value {value}: write equality as sp.Eq")
    if not isinstance(value, Boolean) or isinstance(value, sp.Symbol):
        raise IllFormed(f"{role} takes a relation, and {value} is not one")
    return value


class _Number(Language, sp.Expr):
    """SymPy knows of these only that they are real, so that it decides no relation between them."""

    is_commutative = True
    is_real = True


class E(Language, sp.Expr):
    """The expectation of a random number or vector."""

    is_commutative = True

    def __new__(cls, term: Any) -> "E":
        return super().__new__(cls, sealed(as_quantity(term, "E")))

    @property
    def is_vector(self) -> bool:  # type: ignore[override]
        return is_vector(self.args[0])

    def _eval_is_extended_real(self) -> bool | None:
        # Not known to be finite, or SymPy would turn E(X) < oo into True.
        return None if self.is_vector else True

    def _latex(self, printer: Any) -> str:
        return rf"\mathbb{{E}}\left[{printer._print(self.args[0])}\right]"


class Prob(_Number):
    """The probability of an event: a relation, or `And`, `Or` and `Not` of relations."""

    def __new__(cls, event: Any) -> "Prob":
        return super().__new__(cls, sealed(as_condition(event, "Prob")))

    def _latex(self, printer: Any) -> str:
        return rf"\Pr\left[{printer._print(self.args[0])}\right]"


class dot(_Number):
    """The inner product of two vectors."""

    precedence = PRECEDENCE["Add"] + 5

    def __new__(cls, first: Any, second: Any) -> sp.Expr:
        vectors = as_vector(first, "dot"), as_vector(second, "dot")
        return sp.S.Zero if 0 in vectors else super().__new__(cls, *vectors)

    def _latex(self, printer: Any) -> str:
        sides = (printer.parenthesize(side, PRECEDENCE["Add"], strict=False) for side in self.args)
        return r" \cdot ".join(sides)


class norm(_Number):
    """The Euclidean length of a vector."""

    def __new__(cls, vector: Any) -> sp.Expr:
        return sp.S.Zero if as_vector(vector, "norm") == 0 else super().__new__(cls, vector)

    def _latex(self, printer: Any) -> str:
        inner = printer._print(self.args[0])
        return rf"\left\|{inner}\right\|_2" if r"\frac" in inner else rf"{{\|{inner}\|}}_2"


class Dimension(_Number):
    """The d of R^d."""

    is_integer = True

    @property
    def is_number(self) -> bool:
        return False

    def _sympystr(self, printer: Any) -> str:
        return "dimension"

    def _latex(self, printer: Any) -> str:
        return "d"


dimension = Dimension()


class axis(Language, sp.Expr):
    """The standard unit vector number 1 to d. With any other number it is 0."""

    is_commutative = is_vector = True
    is_number = False

    def __new__(cls, index: Any) -> "axis":
        return super().__new__(cls, as_number(index, "axis"))

    def _latex(self, printer: Any) -> str:
        return rf"\mathbf{{e}}_{{{printer._print(self.args[0])}}}"


class Iterate(Language, sp.Expr):
    """`Iterate(sp.Lambda((k, w), F), start, n)` is w_n, where w_0 = start and w_(k+1) = F(k, w_k)."""

    is_commutative = True
    is_number = False

    def __new__(cls, step: Any, start: Any, count: Any) -> "Iterate":
        if not isinstance(step, sp.Lambda) or len(step.variables) != 2 or not step.variables[0].is_integer:
            raise IllFormed(f"a step is an sp.Lambda of an integer and the last iterate, and {step} is not")
        return super().__new__(cls, *map(sealed, (step, as_term(start), as_number(count, "Iterate"))))

    @property
    def is_vector(self) -> bool:  # type: ignore[override]
        return is_vector(self.args[0].variables[1])

    def _eval_is_real(self) -> bool | None:
        return None if self.is_vector else True

    def _latex(self, printer: Any) -> str:
        function, index = self.args[0], self.args[0].variables[0]
        if primed(index.name, self.args[2]) != index.name:
            function = function.xreplace({index: sp.Symbol(primed(index.name, self), integer=True)})
        k, w, step, start, count = map(printer._print, (*function.variables, function.expr, *self.args[1:]))
        return rf"\left[{w} \gets {start};\; {w} \gets {step} \text{{ for }} 0 \le {k} < {count}\right]"
