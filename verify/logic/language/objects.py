"""What a statement can range over, besides numbers: vectors, random variables and functions."""

from functools import lru_cache
from itertools import count
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

LAWS = ("gaussian",)


class IllFormed(TypeError, ValueError):
    """A term that means nothing, such as a vector added to a number."""


class Unsupported(IllFormed):
    """A term that may mean something, but not in the language."""


class Language:
    """Marks the classes that plain real arithmetic does not have."""

    __slots__ = ()
    is_vector = False


class _Object(Language, sp.Symbol):
    """A named object. With an index it is a sequence of such objects, and at a vector a field of them."""

    law: str | None = None
    _iterable = False
    __iter__ = None

    def __getitem__(self, index: Any) -> "Entry":
        if self.law:
            raise IllFormed(f"{self} has a law, so it is one variable and takes no index")
        return Entry(self, *sp.sympify(index if isinstance(index, tuple) else (index,), strict=True))

    def __call__(self, point: Any) -> "Value":
        if self.law or not (point == 0 or is_vector(sp.sympify(point, strict=True))):
            raise IllFormed(f"{self}({point}) means nothing: only a field, with no law, takes a vector")
        return Value(self, sp.sympify(point))


class Random(_Object):
    """Any real random variable, or a standard one with `law="gaussian"`. All live on one space.

    Assumptions such as `nonnegative=True` hold almost surely.
    """

    def __new__(cls, name: str, law: str | None = None, **assumptions: bool) -> "Random":
        kind = _GaussianVariable if _checked(law) else cls
        return super().__new__(kind, name, **{**assumptions, "real": True})


class Vector(_Object):
    """Any vector of R^d, for any d >= 1. All the vectors of a statement have the same d."""

    is_vector = True

    def __new__(cls, name: str, **assumptions: bool) -> "Vector":
        if set(assumptions) - {"commutative"}:
            raise IllFormed(f"the vector {name} takes no assumptions: write sp.Ne({name}, 0) as a hypothesis")
        return super().__new__(cls, name)


class RandomVector(Vector):
    """Any random vector of R^d, or the standard one with `law="gaussian"`."""

    def __new__(cls, name: str, law: str | None = None, **assumptions: bool) -> "RandomVector":
        return super().__new__(_GaussianVector if _checked(law) else cls, name, **assumptions)


class _GaussianVariable(Random):
    law = "gaussian"


class _GaussianVector(RandomVector):
    law = "gaussian"


def _checked(law: str | None) -> str | None:
    if law is not None and law not in LAWS:
        raise ValueError(f"the law is None or one of {', '.join(LAWS)}, not {law!r}")
    return law


class Entry(Language, sp.Expr):
    """`w[k]`: a term of a sequence of vectors or of random variables."""

    is_commutative = True

    @property
    def is_vector(self) -> bool:  # type: ignore[override]
        return bool(self.args[0].is_vector)

    def _eval_is_real(self) -> bool | None:
        return None if self.is_vector else True

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}[{printer.stringify(self.args[1:], ', ')}]"

    def _latex(self, printer: Any) -> str:
        return f"{{{printer._print(self.args[0])}}}_{{{', '.join(map(printer._print, self.args[1:]))}}}"


class Value(Entry):
    """`g(w)`: the value of a vector field, or of a random function, at a vector."""

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({printer._print(self.args[1])})"

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(self.args[0])}\left({printer._print(self.args[1])}\right)"


class Event(Language, sp.Symbol):
    """Any statement about an outcome, as the parameter of a definition."""


def function_name_latex(name: str, printer: Any) -> str:
    stem = name.rstrip("'")
    return str(printer._hprint_Function(stem)) + name[len(stem) :]


def named_function(name: str, **assumptions: bool) -> Any:
    """As `sp.Function`, but a prime in the name prints as one."""

    def _latex(self: sp.Expr, printer: Any, exp: str | None = None) -> str:
        arguments = ", ".join(map(printer._print, self.args))
        return rf"{function_name_latex(name, printer)}\left({arguments}\right)" + (
            f"^{{{exp}}}" if exp else ""
        )

    return UndefinedFunction(name, __dict__={"_latex": _latex}, **assumptions)


class WithSlope:
    """Any function `f(t)`, with a second one, `f.slope(t)`. `HasSlope(f)` says that it is the derivative."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.function = named_function(name, real=True)
        self.slope = named_function(f"{name}'", real=True)

    def __call__(self, argument: Any) -> sp.Expr:
        return self.function(argument)

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WithSlope) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)


def function_and_slope(value: Any) -> tuple[Any, Any]:
    """The two functions of a `WithSlope`, of an activation, or of a pair."""
    if isinstance(value, WithSlope):
        return value.function, value.slope
    if hasattr(value, "symbolic_slope"):
        return value.symbolic, value.symbolic_slope
    if isinstance(value, tuple) and len(value) == 2:
        return value
    raise IllFormed(f"expected a function with its slope, such as an activation or a pair, not {value!r}")


def as_lambda(function: Any, arity: int = 1) -> sp.Lambda:
    """A function as a SymPy term, whether it is named, a `Lambda` or written in Python."""
    if isinstance(function, sp.Lambda):
        return function
    if not callable(function) or isinstance(function, sp.Expr):
        raise IllFormed(f"expected a function, such as sp.Lambda(t, t**2), not {function!r}")
    # A named function can mention no other symbol, so a plain name is safe and keeps terms equal.
    make = sp.Symbol if isinstance(function, UndefinedFunction) else sp.Dummy
    variables = tuple(make(name, real=True) for name in ("s", "t")[-arity:])
    return sp.Lambda(variables, function(*variables))


def as_function_like(function: Any, model: sp.Lambda) -> sp.Lambda:
    """A sequence or a field, by name or in Python, as a function of the same argument as `model`."""
    (own,) = model.variables
    if isinstance(function, sp.Lambda) or not (is_vector(own) or own.is_integer):
        return as_lambda(function)
    if isinstance(function, _Object | sp.IndexedBase | UndefinedFunction):
        point = Vector(f"{own}_*") if str(function) == own.name else own
        return sp.Lambda(point, function(point) if is_vector(own) else function[point])
    if not callable(function):
        raise IllFormed(f"expected a function or a sequence, not {function!r}")
    probe = Vector("?") if is_vector(own) else sp.Dummy(integer=True)
    name = primed(own.name, sp.sympify(function(probe)))
    point = Vector(name) if is_vector(own) else sp.Symbol(name, integer=True)
    return sp.Lambda(point, function(point))


def primed(name: str, *terms: sp.Basic) -> str:
    """The name, with as many primes as tell it from every symbol in the terms."""
    taken = {symbol.name for term in terms for symbol in term.atoms(sp.Symbol)}
    return next(name + "'" * primes for primes in count() if name + "'" * primes not in taken)


@lru_cache(maxsize=1 << 15)
def is_vector(term: sp.Basic) -> bool:
    """Whether a term is a vector. Raises `IllFormed` if it is neither a vector nor a number."""
    if isinstance(term, Language):
        return term.is_vector
    if isinstance(term, sp.Piecewise):
        return _all_or_none([value for value, _ in term.args], term)
    if isinstance(term, sp.Sum):
        return is_vector(term.function)
    if isinstance(term, AppliedUndef | sp.Indexed | sp.Integral | sp.Lambda) or not isinstance(term, sp.Expr):
        return False
    if term.is_Add:
        return _all_or_none(term.args, term)
    vectors = [argument for argument in term.args if is_vector(argument)]
    if vectors and not (term.is_Mul and len(vectors) == 1):
        raise IllFormed(f"{term} treats the vector {vectors[0]} as a number: use dot or norm")
    return bool(vectors)


def _all_or_none(terms: Any, whole: sp.Basic) -> bool:
    vectors, numbers = sp.sift([term for term in terms if term != 0], is_vector, binary=True)
    if vectors and numbers:
        raise IllFormed(f"{whole} mixes the vector {vectors[0]} with the number {numbers[0]}")
    return bool(vectors)


def is_plain_sympy(term: sp.Basic) -> bool:
    """Whether SymPy alone can write the term, which then prints as SymPy prints it."""
    return not any(isinstance(part, Language | sp.Indexed) for part in sp.preorder_traversal(term))


def uses_language(term: sp.Basic) -> bool:
    """Whether a term goes beyond real arithmetic."""
    beyond = Language | AppliedUndef | sp.Indexed | sp.Sum | sp.Integral
    return any(isinstance(part, beyond) for part in sp.preorder_traversal(term))
