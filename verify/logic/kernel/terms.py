"""The kernel's terms: inert, immutable and well-sorted. Nothing here simplifies.

A term has a value in each model, at each outcome of its probability space. It is *random* if that value may
depend on the outcome. Where an operation is undefined (1/0, an expectation that does not exist) its value
is some real number of which nothing is known, so every term has a value and substitution is safe.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from typing import Any, NamedTuple, NoReturn

from verify.engine.functions import RANGES
from verify.logic.language.objects import IllFormed

INTEGER, REAL, VECTOR, TRUTH = "integer", "real", "vector", "truth"
# One of the four above, or a pair (argument, result) for a function. A function of two arguments is curried.
Sort = Any

FUNCTIONS = {function.__name__: function for function in RANGES}
CONSTANTS = ("pi", "E", "EulerGamma", "Catalan", "GoldenRatio")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
CONNECTIVES = ("not", "and", "or", "implies", "iff")
# These take their random arguments whole, as functions of the outcome.
AVERAGING = (
    "E",
    "mean",
    "surely",
    "integrable",
    "independent",
    "density",
    "gaussian",
    "sample",
    "determined",
)
# How many of their last arguments are ordinary values.
_ORDINARY = {"density": 1, "determined": 2}

_LINE, _PLANE = (REAL, REAL), (REAL, (REAL, REAL))
_EXAMPLES = ((INTEGER, VECTOR), (INTEGER, REAL))
# For each plain operator: the sorts of its arguments, and of its result.
_SIGNATURES: dict[str, list[tuple[tuple[Sort, ...], Sort]]] = {
    "zero": [((), VECTOR)],
    "undefined": [((), REAL)],
    "dimension": [((), INTEGER)],
    "axis": [((INTEGER,), VECTOR)],
    "scale": [((REAL, VECTOR), VECTOR)],
    "dot": [((VECTOR, VECTOR), REAL)],
    "norm": [((VECTOR,), REAL)],
    "if": [((TRUTH, sort, sort), sort) for sort in (INTEGER, REAL, VECTOR)],
    "not": [((TRUTH,), TRUTH)],
    "implies": [((TRUTH, TRUTH), TRUTH)],
    "iff": [((TRUTH, TRUTH), TRUTH)],
    "sum": [(((INTEGER, sort), INTEGER, INTEGER), sort) for sort in (REAL, VECTOR)],
    "iterate": [(((INTEGER, (sort, sort)), sort, INTEGER), sort) for sort in (REAL, VECTOR)],
    "integral": [((_LINE,), REAL), ((_PLANE,), REAL)],
    "converges": [((_LINE,), TRUTH), ((_PLANE,), TRUTH)],
    "slope": [((_LINE, _LINE), TRUTH)],
    "E": [((REAL,), REAL)],
    "mean": [((VECTOR,), VECTOR)],
    "surely": [((TRUTH,), TRUTH)],
    "integrable": [((REAL,), TRUTH)],
    "independent": [((first, second), TRUTH) for first in (REAL, VECTOR) for second in (REAL, VECTOR)],
    "density": [((REAL, _LINE), TRUTH), ((REAL, REAL, _PLANE), TRUTH)],
    "gaussian": [((REAL,), TRUTH), ((VECTOR,), TRUTH)],
    "sample": [((*_EXAMPLES, VECTOR, REAL), TRUTH)],
    "determined": [((sort, *_EXAMPLES, INTEGER, INTEGER), TRUTH) for sort in (REAL, VECTOR, (VECTOR, REAL))],
}
_ARITIES = {"atan2": 2, "binomial": 2, "Heaviside": 2}
_fresh_numbers = count()


class Refused(ValueError):
    """A rule does not apply."""


def require(condition: bool, error: Callable[[], Exception]) -> None:
    """Every side condition of the kernel passes through here, so that a test can drop each in turn."""
    if not condition:
        raise error()


class Name(NamedTuple):
    """What tells a variable from others. `tag` keeps a symbol's assumptions, and means nothing here."""

    name: str
    sort: Sort
    random: bool = False
    tag: str = ""


class Meaning(NamedTuple):
    """A definition. A defined term holds its own, so two definitions with one name cannot be confused."""

    name: str
    parameters: tuple[Term, ...]
    body: Term
    latex: str = ""
    about: str = ""


class Frozen:
    """Neither changed, copied around its constructor, nor subclassed outside the kernel."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")

    def __init_subclass__(cls) -> None:
        if cls.__bases__ != (Frozen,):
            raise TypeError(f"{cls.__bases__[0].__name__} cannot be subclassed")


class Term(Frozen):
    """`Term(op, args, data)`. A bound variable is named after its depth, so equal meanings of binders are
    equal terms. `hint` is a name to print it by, and `hints` are all those in the term."""

    __slots__ = ("op", "args", "data", "hint", "hints", "sort", "random", "free", "depth", "_hash")
    op: str
    args: tuple[Term, ...]
    data: Any
    hint: str
    hints: tuple[str, ...]
    sort: Sort
    random: bool
    free: frozenset[Name]
    depth: int
    _hash: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None, hint: str = "") -> Term:
        args = tuple(args)
        free, depth, hints = frozenset([data] if op == "var" else ()), 0, (hint,) * bool(hint)
        for argument in args:
            if type(argument) is not Term:
                raise TypeError(f"the arguments of {op} must be kernel terms")
            free = free | argument.free if free else argument.free
            depth, hints = max(depth, argument.depth), hints + argument.hints
        sort = _sort(op, args, data)
        require(sort is not None, lambda: IllFormed(f"{op} does not apply to {[a.sort for a in args]}"))
        if op == "lambda":
            free, depth = free - {data}, depth + 1
        random, self = _is_random(op, args, data), object.__new__(cls)
        values = op, args, data, hint, hints, sort, random, free, depth, hash((op, args, data))
        for store, value in zip(_STORES, values, strict=True):
            store(self, value)
        return self

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is Term
            and (self._hash, self.op, self.data, self.args) == (other._hash, other.op, other.data, other.args)
        )

    def __repr__(self) -> str:
        if self.op in ("var", "number", "constant"):
            return str(self.data.name if self.op == "var" else self.data)
        head = self.op if self.data is None else getattr(self.data, "name", self.data)
        return f"{'λ' * (self.op == 'lambda')}{head}({', '.join(map(repr, self.args))})"


def fits(sort: Sort, wanted: Sort) -> bool:
    """Whether a term of one sort may stand where the other is wanted."""
    if isinstance(sort, tuple) and isinstance(wanted, tuple):
        return fits(wanted[0], sort[0]) and fits(sort[1], wanted[1])
    return bool(sort == wanted or (sort, wanted) == (INTEGER, REAL))


def _is_sort(sort: Sort) -> bool:
    if type(sort) is tuple:
        return len(sort) == 2 and all(map(_is_sort, sort))
    return sort in (INTEGER, REAL, VECTOR, TRUTH)


def _sort(op: str, args: tuple[Term, ...], data: Any) -> Sort | None:
    if op == "var":
        return data.sort if type(data) is Name and _is_sort(data.sort) and not args else None
    sorts = [argument.sort for argument in args]
    numeric = {INTEGER, REAL}.issuperset(sorts)
    narrowest = INTEGER if {INTEGER}.issuperset(sorts) else REAL
    if op == "number" and type(data) is Fraction and not args:
        return INTEGER if data.denominator == 1 else REAL
    if op == "constant":
        return REAL if data in CONSTANTS and not args else None
    if op == "root":  # The real root number `data` of the polynomial with these coefficients.
        return REAL if type(data) is int and all(a.op == "number" for a in args) else None
    if op == "function" and data in FUNCTIONS and numeric and args:
        whole = {"floor": INTEGER, "ceiling": INTEGER} | dict.fromkeys(("Abs", "Max", "Min"), narrowest)
        return whole.get(data, REAL) if data in ("Max", "Min") or len(args) == _ARITIES.get(data, 1) else None
    if op == "compare" and data in COMPARISONS and len(args) == 2:
        return TRUTH if numeric or (sorts == [VECTOR] * 2 and data in ("==", "!=")) else None
    if op == "lambda" and type(data) is Name and _is_sort(data.sort) and len(args) == 1:
        # A function of a whole random variable is no function of numbers: only a quantifier takes it.
        argument = ("whole", data.sort) if data.random else data.sort
        return (argument, sorts[0]) if data.name == f"#{args[0].depth}" else None
    if op == "defined" and type(data) is Meaning and len(args) == len(data.parameters):
        _check_definition(data)
        return data.body.sort if all(map(fits, sorts, (p.sort for p in data.parameters))) else None
    if data is not None:
        return None
    if op in ("add", "multiply") and args:
        return narrowest if numeric else VECTOR if op == "add" and set(sorts) == {VECTOR} else None
    if op == "power" and len(args) == 2 and numeric:
        return narrowest if args[1].op == "number" and args[1].data >= 0 else REAL
    if op in ("and", "or"):
        return TRUTH if set(sorts) <= {TRUTH} else None
    if op == "apply" and len(args) == 2 and isinstance(sorts[0], tuple):
        return sorts[0][1] if fits(sorts[1], sorts[0][0]) else None
    if op in ("forall", "exists"):
        return TRUTH if len(args) == 1 and args[0].op == "lambda" and args[0].args[0].sort == TRUTH else None
    if op == "if" and args:
        require(
            _is_measurable(args[0]),
            lambda: IllFormed(
                "a case or an event may hold only comparisons, connectives and quantifiers over integers: "
                "anything else may not be measurable"
            ),
        )
    for wanted, result in _SIGNATURES.get(op, ()):
        if len(wanted) == len(sorts) and all(map(fits, sorts, wanted)):
            return result
    return None


def _check_definition(meaning: Meaning) -> None:
    terms = (*meaning.parameters, meaning.body)
    if type(meaning.parameters) is not tuple or not all(type(term) is Term for term in terms):
        raise TypeError("a definition is made of kernel terms")
    names = {parameter.data for parameter in meaning.parameters if parameter.op == "var"}
    require(
        len(names) == len(meaning.parameters),
        lambda: IllFormed(f"the parameters of {meaning.name} must be distinct variables"),
    )
    require(
        meaning.body.free <= names,
        lambda: IllFormed(
            f"{min(meaning.body.free - names).name} escapes: it is not a parameter of {meaning.name}"
        ),
    )


def _is_measurable(condition: Term) -> bool:
    if condition.op in ("forall", "exists"):
        binder = condition.args[0]
        return binder.data.sort == INTEGER and not binder.data.random and _is_measurable(binder.args[0])
    return condition.op == "compare" or (
        condition.op in CONNECTIVES and all(map(_is_measurable, condition.args))
    )


def takes_whole(op: str, data: Any, args: tuple[Term, ...]) -> list[bool]:
    """For each argument, whether it is taken as a function of the outcome, and not by its value at one."""
    if op == "defined":
        return [parameter.random for parameter in data.parameters]
    return [op in AVERAGING and place < len(args) - _ORDINARY.get(op, 0) for place in range(len(args))]


def _is_random(op: str, args: tuple[Term, ...], data: Any) -> bool:
    if op == "var":
        return bool(data.random)
    if op != "defined" and op not in AVERAGING:
        return any(argument.random for argument in args)
    whole = takes_whole(op, data, args)
    return (op == "defined" and data.body.random) or any(
        argument.random and not taken for argument, taken in zip(args, whole, strict=True)
    )


def variable(name: Name) -> Term:
    return Term("var", data=name)


def fresh(like: Name, hint: str = "") -> Term:
    """A variable that has not been made before. It prints as `hint`."""
    return variable(Name(hint or like.name.lstrip("#"), like.sort, like.random, f"#{next(_fresh_numbers)}"))


@lru_cache(maxsize=1 << 12)
def number(value: int | Fraction) -> Term:
    return Term("number", data=Fraction(value))


def compare(left: Term, relation: str, right: Term) -> Term:
    return Term("compare", (left, right), relation)


def implies(condition: Term, consequence: Term) -> Term:
    return Term("implies", (condition, consequence))


def both(*statements: Term) -> Term:
    """The conjunction. Of no statement it is true, and of one it is that one."""
    return statements[0] if len(statements) == 1 else Term("and", statements)


def bind(bound: Term, body: Term) -> Term:
    """The function that takes the variable `bound` to `body`."""
    require(bound.op == "var", lambda: IllFormed(f"{bound} is not a variable, so it cannot be bound"))
    inner = Name(f"#{body.depth}", bound.sort, bound.random)
    require(
        not any(name.name.startswith("#") for name in body.free - {bound.data}),
        lambda: IllFormed("a bound variable escapes its binder; no other name may start with #"),
    )
    return Term("lambda", (_renamed(body, bound.data, variable(inner)),), inner, bound.data.name)


def opened(function: Term, *others: Term) -> tuple[Term, Term]:
    """A variable free in none of these terms, and the body of the `lambda` with it for the bound one."""
    bound = fresh(function.data, function.hint)
    while any(bound.data in term.free for term in (function, *others)):
        bound = fresh(function.data, function.hint)
    return bound, _renamed(function.args[0], function.data, bound)


def _renamed(term: Term, old: Name, new: Term) -> Term:
    """Safe where no binder inside has the new name, and the new variable is of the old one's kind."""
    if old not in term.free:
        return term
    if term.op == "var":
        return new
    return Term(term.op, tuple(_renamed(argument, old, new) for argument in term.args), term.data, term.hint)


def call(function: Term, *arguments: Term) -> Term:
    """A function's value, with a `lambda` worked out."""
    for argument in arguments:
        if function.op == "lambda":
            function = _worked_out(function, argument, function.hints, argument.hints)
        else:
            function = Term("apply", (function, argument))
    return function


# Equal terms may print differently, so here and below their hints are part of what is remembered.
@lru_cache(maxsize=1 << 15)
def _worked_out(function: Term, argument: Term, *_: tuple[str, ...]) -> Term:
    bound, body = opened(function)
    return substitute(body, {bound.data: argument})


def substitute(term: Term, values: Mapping[Name, Term]) -> Term:
    """Put in values for free variables, all at once."""
    unfit = [name for name, value in values.items() if not fits(value.sort, name.sort)]
    require(
        not unfit,
        lambda: IllFormed(
            f"{unfit[0].name} is {_described(unfit[0].sort)}, and its value is not known to be one"
        ),
    )
    used = tuple((name, value, value.hints) for name, value in values.items() if name in term.free)
    return _remembered(term, term.hints, used) if used else term


@lru_cache(maxsize=1 << 15)
def _remembered(term: Term, _: tuple[str, ...], values: tuple[tuple[Name, Term, Any], ...]) -> Term:
    return _substituted(term, {name: value for name, value, _ in values})


def _substituted(term: Term, values: Mapping[Name, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.data]
    if term.op == "lambda":
        bound, body = opened(term, *values.values(), *map(variable, values))
        return bind(bound, _substituted(body, values))
    for argument in compress(term.args, takes_whole(term.op, term.data, term.args)):
        moving = [n for n in values if n in argument.free and values[n].random and not n.random]
        require(
            not moving,
            lambda: Refused(
                f"{min(moving).name} is fixed inside an expectation or a statement about a law, "  # noqa: B023
                "so it cannot take a random value"
            ),
        )
    arguments = tuple(_substituted(argument, values) for argument in term.args)
    return call(*arguments) if term.op == "apply" else Term(term.op, arguments, term.data)


def unfolded(term: Term) -> Term:
    """What a defined term stands for."""
    return substitute(
        term.data.body, {p.data: a for p, a in zip(term.data.parameters, term.args, strict=True)}
    )


def subterms(term: Term) -> Iterator[Term]:
    """Every subterm, the whole first. Those under a binder may hold its variable."""
    yield term
    for argument in term.args:
        yield from subterms(argument)


def _described(sort: Sort) -> str:
    names = {INTEGER: "an integer", REAL: "a real number", VECTOR: "a vector", TRUTH: "a statement"}
    return names.get(sort) or f"a function from {_described(sort[0])} to {_described(sort[1])}"


_STORES = [getattr(Term, field).__set__ for field in Term.__slots__]
TRUE, FALSE, ZERO = Term("and"), Term("or"), Term("zero")
