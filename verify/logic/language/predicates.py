"""Quantifiers, and the statements about laws and functions that are not comparisons."""

from itertools import groupby
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction
from sympy.logic.boolalg import Boolean

from verify.logic.language.objects import (
    Entry,
    IllFormed,
    Language,
    Random,
    RandomVector,
    Value,
    as_function_like,
    as_lambda,
    function_and_slope,
    function_name_latex,
    is_vector,
)
from verify.logic.language.operators import as_condition, as_number, as_quantity, as_term, as_vector, sealed


class Assertion(Language, Boolean):
    """A statement that SymPy leaves as it is."""

    def _printed(self, printer: Any) -> list[str]:
        return [
            function_latex(a, printer) if isinstance(a, sp.Lambda) else printer._print(a) for a in self.args
        ]


def function_latex(function: sp.Lambda, printer: Any) -> str:
    """A function by its name, if it has one."""
    body = function.expr
    if isinstance(body, sp.Function) and body.args == function.variables:
        return f"{{{function_name_latex(type(body).__name__, printer)}}}"
    if isinstance(body, Entry | sp.Indexed) and body.args[1:] == function.variables:
        return str(printer._print(body.args[0]))
    variables = ", ".join(map(printer._print, function.variables))
    variables = f"({variables})" if len(function.variables) > 1 else variables
    return rf"\left({variables} \mapsto {printer._print(body)}\right)"


class FunctionName(Language, sp.Symbol):
    """Stands for a function where a quantifier binds it."""

    def _latex(self, printer: Any) -> str:
        stem = self.name.rstrip("'")
        return str(printer._print(sp.Symbol(stem))) + self.name[len(stem) :]


class Quantifier(Assertion):
    sign: str

    def __new__(cls, variables: Any, body: Any) -> "Quantifier":
        listed = variables if isinstance(variables, list | tuple | sp.Tuple) else [variables]
        bound = [FunctionName(v.__name__) if isinstance(v, UndefinedFunction) else v for v in listed]
        if not bound or len(set(bound)) < len(bound):
            raise IllFormed(f"{cls.__name__} needs one or more distinct variables, not {variables}")
        for variable in bound:
            if not isinstance(variable, sp.Symbol | sp.IndexedBase):
                raise IllFormed(f"{cls.__name__} binds symbols, vectors or functions, and not {variable}")
        return super().__new__(cls, sp.Tuple(*bound), sealed(as_condition(body, cls.__name__)))

    @property
    def bound_symbols(self) -> list[sp.Basic]:
        return list(self.args[0])

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(self.args[1].free_symbols) - set(self.bound_symbols)

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> "Quantifier | None":
        if old.free_symbols & set(self.bound_symbols):
            return self
        if (captured := new.free_symbols & set(self.bound_symbols)) and self.args[1].has(old):
            raise IllFormed(f"putting {new} into {self} would capture {captured.pop()}")
        return None

    def _latex(self, printer: Any) -> str:
        ranges = groupby(self.args[0], lambda variable: _range_latex(variable, self.args[1]))
        variables = ", ".join(", ".join(map(printer._print, group)) + kind for kind, group in ranges)
        # Brackets of a fixed size, so that a line may break inside them.
        return rf"\bigl({self.sign}\, {variables}\colon\; {printer._print(self.args[1])}\bigr)"


def _range_latex(variable: sp.Basic, body: sp.Basic) -> str:
    """What a bound variable ranges over, unless it is the reals."""
    space = r" \in \mathbb R^d" if is_vector(variable) else r" \in \mathbb Z" if variable.is_integer else ""
    if entry := next((each for each in body.atoms(Entry) if each.args[0] == variable), None):
        kind = "field" if isinstance(entry, Value) else "sequence"
        space = rf" \text{{ a {'vector ' * is_vector(variable)}{kind}}}"
    flags = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "odd", "even")
    words = [flag for flag in flags if getattr(variable, f"is_{flag}")][:1]
    words += [getattr(variable, "law", None) or "random"] * isinstance(variable, Random | RandomVector)
    return space + (rf" \text{{ {' '.join(words)}}}" if words else "")


class ForAll(Quantifier):
    """`ForAll(variables, body)`. Each variable ranges over the values that meet its assumptions."""

    sign = r"\forall"


class Exists(Quantifier):
    """`Exists(variables, body)`. Each variable ranges over the values that meet its assumptions."""

    sign = r"\exists"


class AlmostSurely(Assertion):
    """A random relation holds outside a null set. A whole hypothesis or conclusion is read so anyway."""

    def __new__(cls, event: Any) -> "AlmostSurely":
        return super().__new__(cls, sealed(as_condition(event, "AlmostSurely")))

    def _latex(self, printer: Any) -> str:
        event = printer._print(self.args[0])
        event = event if isinstance(self.args[0], sp.Rel | Quantifier) else rf"\left({event}\right)"
        return rf"{event} \;\text{{ a.s.}}"


class Integrable(Assertion):
    """A random number or vector has an expectation: its length has a finite one."""

    def __new__(cls, term: Any) -> "Integrable":
        return super().__new__(cls, sealed(as_quantity(term, "Integrable")))

    def _latex(self, printer: Any) -> str:
        return rf"\mathbb{{E}}\left[{printer._print(self.args[0])}\right] \text{{ exists}}"


class Converges(Assertion):
    """An `sp.Integral` converges absolutely."""

    def __new__(cls, integral: Any) -> "Converges":
        if not isinstance(integral, sp.Integral):
            raise IllFormed(f"Converges takes an sp.Integral, and {integral} is not one")
        return super().__new__(cls, integral)

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(self.args[0])} \text{{ converges}}"


class Independent(Assertion):
    """Two random variables or random vectors are independent."""

    def __new__(cls, first: Any, second: Any) -> "Independent":
        return super().__new__(cls, *(sealed(as_quantity(term, "Independent")) for term in (first, second)))

    def _latex(self, printer: Any) -> str:
        return r"{} \text{{ and }} {} \text{{ are independent}}".format(*self._printed(printer))


class HasDensity(Assertion):
    """`HasDensity(X, p)` or `HasDensity(X, Y, p)`: a variable or a pair has the density p >= 0."""

    def __new__(cls, *arguments: Any) -> "HasDensity":
        if len(arguments) not in (2, 3):
            raise IllFormed("HasDensity takes one or two random variables, and then a function")
        terms = [sealed(as_number(term, "HasDensity")) for term in arguments[:-1]]
        return super().__new__(cls, *terms, as_lambda(arguments[-1], len(terms)))

    def _latex(self, printer: Any) -> str:
        *terms, density = self._printed(printer)
        subject = rf"\left({', '.join(terms)}\right)" if terms[1:] else terms[0]
        return rf"{subject} \text{{ has density }} {density}"


class StandardGaussian(Assertion):
    """A random variable, or a random vector, has the standard normal law."""

    def __new__(cls, term: Any) -> "StandardGaussian":
        return super().__new__(cls, sealed(as_quantity(term, "StandardGaussian")))

    def _latex(self, printer: Any) -> str:
        variance = "I" if is_vector(self.args[0]) else "1"
        return rf"{printer._print(self.args[0])} \sim \mathcal{{N}}(0, {variance})"


class HasSlope(Assertion):
    """`HasSlope(F, f)`: F(b) - F(a) is the integral of f over [a, b], for all a and b.

    So F may have kinks but no jumps, and f is its derivative almost everywhere. One argument will do if it
    is a `WithSlope` or an activation.
    """

    def __new__(cls, *functions: Any) -> "HasSlope":
        pair = function_and_slope(functions[0] if len(functions) == 1 else functions)
        return super().__new__(cls, *map(as_lambda, pair))

    def _latex(self, printer: Any) -> str:
        return r"{} \text{{ has slope }} {}".format(*self._printed(printer))


_INDEXED = sp.Lambda(sp.Symbol("i", integer=True), 0)


def _examples_latex(arguments: Any, printer: Any) -> tuple[str, str]:
    points, labels, *ends = arguments
    index = as_function_like(lambda i: sp.Tuple(points(i), labels(i), *ends), _INDEXED).variables[0]
    return printer._print(sp.Tuple(points(index), labels(index))), printer._print(index)


class Sample(Assertion):
    """`Sample(X, Y, x, y)`: the examples (X[i], Y[i]), for i >= 1, are independent copies of (x, y)."""

    def __new__(cls, points: Any, labels: Any, x: Any, y: Any) -> "Sample":
        examples = (as_function_like(each, _INDEXED) for each in (points, labels))
        return super().__new__(cls, *map(sealed, (*examples, as_vector(x, "Sample"), as_number(y, "Sample"))))

    def _latex(self, printer: Any) -> str:
        pair, index = _examples_latex(self.args[:2], printer)
        return (
            rf"{pair}_{{{index} \ge 1}} \text{{ are i.i.d. as }} {printer._print(sp.Tuple(*self.args[2:]))}"
        )


class Determined(Assertion):
    """`Determined(Z, X, Y, m, n)`: almost surely, Z is a Borel function of (X[i], Y[i]) for m <= i <= n.

    If Z is a random function, one null set serves all its arguments.
    """

    def __new__(cls, term: Any, points: Any, labels: Any, first: Any, last: Any) -> "Determined":
        examples = (as_function_like(each, _INDEXED) for each in (points, labels))
        return super().__new__(cls, *map(sealed, (as_term(term), *examples, as_term(first), as_term(last))))

    def _latex(self, printer: Any) -> str:
        term, _, _, first, last = self._printed(printer)
        pair, index = _examples_latex(self.args[1:], printer)
        return rf"{term} \text{{ is determined by }} {pair}_{{{first} \le {index} \le {last}}}"
