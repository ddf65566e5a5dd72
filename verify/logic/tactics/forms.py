"""Building terms, and taking them apart."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from verify.logic.kernel.terms import CONNECTIVES, TRUTH, Name, Term, bind, number, subterms

ONE, NIL = number(1), number(0)
# The operators of plain real arithmetic.
_ARITHMETIC = (
    *CONNECTIVES,
    *(
        "var",
        "number",
        "constant",
        "root",
        "undefined",
        "add",
        "multiply",
        "power",
        "function",
        "if",
        "compare",
    ),
)


def plus(*terms: Term) -> Term:
    return NIL if not terms else terms[0] if len(terms) == 1 else Term("add", terms)


def times(*terms: Term) -> Term:
    factors = tuple(term for term in terms if term != ONE)
    return ONE if not factors else factors[0] if len(factors) == 1 else Term("multiply", factors)


def minus(first: Term, second: Term) -> Term:
    return plus(first, times(number(-1), second))


def power(base: Term, exponent: int) -> Term:
    return Term("power", (base, number(exponent)))


def absolute(term: Term) -> Term:
    return Term("function", (term,), "Abs")


def negation(statement: Term) -> Term:
    return Term("not", (statement,))


def mean(term: Term) -> Term:
    return Term("E", (term,))


def integrable(term: Term) -> Term:
    return Term("integrable", (term,))


def almost(statement: Term) -> Term:
    return Term("surely", (statement,))


def function_of(variables: Iterable[Term], body: Term) -> Term:
    for bound in reversed(list(variables)):
        body = bind(bound, body)
    return body


def for_all(variables: Iterable[Term], body: Term) -> Term:
    for bound in reversed(list(variables)):
        body = Term("forall", (bind(bound, body),))
    return body


def in_order(names: Iterable[Name]) -> list[Name]:
    return sorted(names, key=lambda name: (name.name, repr(name)))


def free_in(terms: Iterable[Term]) -> frozenset[Name]:
    return frozenset().union(*(term.free for term in terms))


@lru_cache(maxsize=1 << 14)
def is_arithmetic(term: Term) -> bool:
    """Whether it is about real numbers alone, so that the engine's answer is the last word."""
    return all(
        part.op in _ARITHMETIC and part.sort != "vector" and not part.random for part in subterms(term)
    )


def is_closed(term: Term) -> bool:
    """Whether a subterm holds no variable of a binder around it."""
    return not any(name.name.startswith("#") for name in term.free)


def visible(term: Term) -> Iterator[Term]:
    """The subterms that real arithmetic sees: none inside an expectation, a binder or a predicate."""
    yield term
    if (
        term.op in CONNECTIVES
        or term.op == "compare"
        or (term.op not in ("E", "lambda") and term.sort != TRUTH)
    ):
        for argument in term.args:
            yield from visible(argument)


def found(terms: Iterable[Term], *ops: str) -> list[Term]:
    """The visible subterms with these operators, each once."""
    return list(dict.fromkeys(part for term in terms for part in visible(term) if part.op in ops))


def has_predicate(statement: Term) -> bool:
    """Whether its connectives join anything but comparisons."""
    return (
        any(map(has_predicate, statement.args)) if statement.op in CONNECTIVES else statement.op != "compare"
    )


def has_comparison(statement: Term) -> bool:
    return (
        any(map(has_comparison, statement.args)) if statement.op in CONNECTIVES else statement.op == "compare"
    )


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    """With these subterms changed, outside every expectation and binder."""
    if term in changes:
        return changes[term]
    if term.op in ("E", "lambda") or not term.args:
        return term
    return Term(term.op, tuple(replaced(argument, changes) for argument in term.args), term.data)


def whole_exponent(term: Term) -> int:
    """The exponent of a small positive power, and otherwise 0."""
    exponent = term.args[1].data if term.op == "power" and term.args[1].op == "number" else 0
    return int(exponent) if exponent in range(1, 9) else 0


def factors(term: Term) -> list[Term]:
    """With nested products and small random powers written out."""
    if term.op == "multiply":
        return [factor for argument in term.args for factor in factors(argument)]
    return factors(term.args[0]) * whole_exponent(term) if term.random and whole_exponent(term) else [term]


def gathered(parts: Iterable[Term]) -> Term:
    """The product, with repeated factors as powers."""
    parts = list(parts)
    return times(
        *(part if parts.count(part) == 1 else power(part, parts.count(part)) for part in dict.fromkeys(parts))
    )


def inner_product(first: Term, second: Term) -> Term:
    """With the random numbers that scale a vector taken out."""
    for vector, other in ((first, second), (second, first)):
        if vector.op == "scale" and vector.args[0].random:
            return times(vector.args[0], inner_product(other, vector.args[1]))
    return Term("dot", (first, second))
