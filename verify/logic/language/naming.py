"""Names for terms and statements. A name carries its meaning with it, so no table has to be trusted."""

import re
from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction
from sympy.logic.boolalg import Boolean

from verify.logic.language.objects import (
    Event,
    IllFormed,
    Language,
    WithSlope,
    as_function_like,
    as_lambda,
    function_and_slope,
    is_vector,
)
from verify.logic.language.operators import as_condition, as_number, as_term, as_vector, sealed
from verify.logic.language.predicates import Assertion, function_latex

_PLACE = re.compile(r"#(\d)")


class Definition(Language, sp.Atom):
    """`Definition(name, parameters, body, latex, about)` is called like a function, and prints as `latex`.

    In `latex`, `#1` to `#9` stand for the arguments; a `WithSlope` takes two places, for the function and
    its slope. A sequence is declared as `sp.Lambda(i, a[i])`, and a field as `sp.Lambda(w, g(w))`.
    The body may mention nothing but the parameters.
    """

    name: str
    parameters: tuple[sp.Basic, ...]
    body: sp.Basic
    latex: str
    about: str
    _declared: tuple[Any, ...]

    def __new__(
        cls, name: str, parameters: Sequence[Any], body: Any, latex: str = "", about: str = ""
    ) -> "Definition":
        self = super().__new__(cls)
        self.name, self.body, self.about, self._declared = name, as_term(body), about, tuple(parameters)
        self.parameters = tuple(self._flattened(parameters))
        places = ", ".join(f"#{place + 1}" for place in range(len(self.parameters)))
        self.latex = latex or rf"\operatorname{{{re.sub('[^A-Za-z0-9]', ' ', name)}}}\left({places}\right)"
        if any(not 1 <= int(place) <= len(self.parameters) for place in _PLACE.findall(self.latex)):
            raise ValueError(f"{name} has {len(self.parameters)} parameters, and {latex} names another")
        return self

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != len(self._declared):
            raise IllFormed(f"{self.name} takes {self._declared}, and was given {len(arguments)} arguments")
        kind = DefinedStatement if isinstance(self.body, Boolean) and not self.body.is_Symbol else DefinedTerm
        return kind(self, *self._flattened(arguments))

    def _flattened(self, arguments: Sequence[Any]) -> list[sp.Basic]:
        flat: list[sp.Basic] = []
        for parameter, argument in zip(self._declared, arguments, strict=True):
            if isinstance(parameter, WithSlope):
                flat += map(as_lambda, function_and_slope(argument))
            elif isinstance(parameter, UndefinedFunction | sp.Lambda):
                flat.append(sealed(as_function_like(argument, as_lambda(parameter))))
            elif isinstance(parameter, Event):
                flat.append(
                    argument if isinstance(argument, Event) else sealed(as_condition(argument, self.name))
                )
            else:
                check = as_vector if is_vector(as_term(parameter)) else as_number
                flat.append(sealed(check(argument, f"{self.name}, for {parameter},")))
        return flat

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, sp.Tuple(*self.parameters), self.body, self.latex

    def _sympystr(self, printer: Any) -> str:
        return self.name

    def _latex(self, printer: Any) -> str:
        return self.printed(self.parameters, printer)

    def printed(self, arguments: Sequence[sp.Basic], printer: Any) -> str:
        """The notation. An argument that it hides is shown too, unless it has the parameter's own name."""

        def latex(term: sp.Basic) -> str:
            return function_latex(term, printer) if isinstance(term, sp.Lambda) else str(printer._print(term))

        shown = {int(place) - 1 for place in _PLACE.findall(self.latex)}
        pairs = [(latex(own), latex(given)) for own, given in zip(self.parameters, arguments, strict=True)]
        hidden = [
            f"{own} = {given}" for i, (own, given) in enumerate(pairs) if i not in shown and own != given
        ]
        text = _PLACE.sub(lambda match: f"{{{pairs[int(match[1]) - 1][1]}}}", self.latex)
        if hidden and isinstance(self.body, Boolean):
            return text + r",\; \text{ with } " + r",\; ".join(hidden)
        return rf"\left.{text}\right|_{{{', '.join(hidden)}}}" if hidden else text


class _Defined:
    args: tuple[Any, ...]

    def _sympystr(self, printer: Any) -> str:
        names = (type(a.expr).__name__ if _is_named(a) else printer._print(a) for a in self.args[1:])
        return f"{self.args[0].name}({', '.join(names)})"

    def _latex(self, printer: Any) -> str:
        return str(self.args[0].printed(self.args[1:], printer))


def _is_named(term: sp.Basic) -> bool:
    return isinstance(term, sp.Lambda) and term.expr.is_Function and term.expr.args == term.variables


class DefinedStatement(_Defined, Assertion):
    pass


class DefinedTerm(_Defined, Language, sp.Expr):
    is_commutative = True

    @property
    def is_vector(self) -> bool:  # type: ignore[override]
        return is_vector(self.args[0].body)

    def _eval_is_extended_real(self) -> bool | None:
        return None if self.is_vector else True
