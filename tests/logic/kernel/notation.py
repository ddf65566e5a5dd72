"""Short names for kernel terms. SymPy would simplify y/y and its like before the kernel saw them."""

from fractions import Fraction

from verify.logic.kernel.terms import (
    INTEGER,
    REAL,
    VECTOR,
    Meaning,
    Name,
    Term,
    bind,
    compare,
    number,
    variable,
)

a, b, t = (variable(Name(name, REAL)) for name in "abt")
m, n = (variable(Name(name, INTEGER)) for name in "mn")
u, v = (variable(Name(name, VECTOR)) for name in "uv")
X, Y = (variable(Name(name, REAL, True)) for name in "XY")
N, x = variable(Name("N", INTEGER, True)), variable(Name("x", VECTOR, True))
f, c = variable(Name("f", (REAL, REAL))), variable(Name("c", (INTEGER, REAL)))
POINTS, LABELS = variable(Name("xs", (INTEGER, VECTOR), True)), variable(Name("ys", (INTEGER, REAL), True))
HALF = Fraction(1, 2)


def term(value):
    return value if isinstance(value, Term) else number(value)


def op(name, *arguments, data=None):
    return Term(name, tuple(map(term, arguments)), data)


def fn(name, *arguments):
    return op("function", *arguments, data=name)


def rel(left, relation, right):
    return compare(term(left), relation, term(right))


def add(*parts):
    return op("add", *parts)


def times(*parts):
    return op("multiply", *parts)


def power(base, exponent):
    return op("power", base, exponent)


def mean(value):
    return op("E", value)


def forall(bound, body):
    return op("forall", bind(bound, body))


def exists(bound, body):
    return op("exists", bind(bound, body))


def defined(parameters, body, *arguments):
    return op("defined", *arguments, data=Meaning("D", tuple(parameters), term(body)))


def label(index):
    return op("apply", LABELS, index)


def determined(value, first, last):
    return op("determined", value, bind(n, op("apply", POINTS, n)), bind(n, label(n)), first, last)


def bell(point):
    return fn("exp", times(-1, power(point, 2)))
