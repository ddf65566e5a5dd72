"""Reading a SymPy term, once, into the kernel's terms."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from verify.logic import language
from verify.logic.kernel.terms import (
    CONSTANTS,
    FALSE,
    FUNCTIONS,
    INTEGER,
    REAL,
    TRUE,
    TRUTH,
    VECTOR,
    ZERO,
    Meaning,
    Name,
    Sort,
    Term,
    bind,
    both,
    call,
    compare,
    fresh,
    implies,
    number,
    opened,
    subterms,
    variable,
)
from verify.logic.language.naming import DefinedStatement, DefinedTerm, Definition
from verify.logic.language.objects import Entry, Event, IllFormed, Unsupported, Value, is_vector
from verify.logic.language.operators import Dimension, Sealed, as_term
from verify.logic.language.predicates import FunctionName, Quantifier

MAX_NODES = 20_000
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_BINDERS = (sp.Sum, sp.Integral, Quantifier)
_PLAIN = {
    sp.Not: "not",
    sp.And: "and",
    sp.Or: "or",
    sp.Implies: "implies",
    language.E: "E",
    language.dot: "dot",
    language.norm: "norm",
    language.AlmostSurely: "surely",
    language.Integrable: "integrable",
    language.Independent: "independent",
    language.HasDensity: "density",
    language.HasSlope: "slope",
    language.StandardGaussian: "gaussian",
    language.Sample: "sample",
    language.Determined: "determined",
    language.axis: "axis",
    Dimension: "dimension",
}


def read(value: Any, sort: Sort = None) -> Term:
    """A SymPy term as the kernel's. `sort` says whether a bare 0 is a vector."""
    term = as_term(value)
    try:
        for size, _ in enumerate(sp.preorder_traversal(term)):
            if size > MAX_NODES:
                raise Unsupported(f"a term has more than the limit of {MAX_NODES} nodes")
        is_vector(term)
        return _as(_read(term), sort)
    except RecursionError:
        raise Unsupported("a term is nested too deeply") from None


def read_statement(statement: Any) -> Term:
    """A whole hypothesis or conclusion, in which what is random holds almost surely."""
    term = read(statement)
    if term.sort != TRUTH:
        raise IllFormed(f"{statement} is not a statement")
    bound = {part.hint for part in subterms(term) if part.op == "lambda"}
    bound &= {getattr(v, "name", "") for each in statement.atoms(*_BINDERS) for v in _bound_by(each)}
    for name in sorted(bound):
        if printed(name) in {printed(free.name) for free in term.free}:
            raise IllFormed(f"the bound variable {name} escapes: it is also free in {statement}")
    return surely(term)


@lru_cache(maxsize=1 << 12)
def printed(name: str) -> str:
    """Names that a reader cannot tell apart, such as x1 and x_1, count as one."""
    return str(sp.latex(sp.Symbol(name)))


def surely(statement: Term) -> Term:
    """Each random relation holds almost surely. Several that a connective joins do so together."""
    op, args = statement.op, statement.args
    if not statement.random:
        return statement
    if op in ("forall", "exists"):
        bound, body = opened(args[0])
        return Term(op, (bind(bound, surely(body)),))
    alone = op in ("or", "implies", "iff") and sum(argument.random for argument in args) == 1
    if op == "and" or alone or (op == "not" and args[0].op in ("forall", "exists")):
        return Term(op, tuple(map(surely, args)))
    return Term("surely", (statement,))


def assumed(name: Name) -> list[Term]:
    """The assumptions of a symbol, a function or a sequence, as statements."""
    flags, value, arguments = name.tag.split(), variable(name), []
    while isinstance(value.sort, tuple):
        arguments.append(fresh(Name("t", value.sort[0])))
        value = call(value, arguments[-1])
    found = [compare(value, _SIGNS[flag], number(0)) for flag in flags if flag in _SIGNS]
    for flag, relation in (("even", "=="), ("odd", "!=")):
        if flag in flags:
            half = Term("multiply", (number(Fraction(1, 2)), value))
            found.append(compare(half, relation, Term("function", (half,), "floor")))
    if "gaussian" in flags:
        found.append(Term("gaussian", (value,)))
    return [
        reduce(lambda body, v: Term("forall", (bind(v, body),)), arguments[::-1], surely(f)) for f in found
    ]


@lru_cache(maxsize=1 << 12)
def _flags(owner: str, facts: tuple[tuple[str, bool], ...]) -> tuple[str, ...]:
    """The few assumptions from which all the others follow."""
    known = sp.Symbol(owner, **dict(facts)).assumptions0
    flags = [flag for flag in _SIGNS if known.get(flag)][:1]
    flags = [] if known.get("odd") and flags == ["nonzero"] else flags
    flags += [flag for flag in ("integer", "odd", "even") if known.get(flag)]
    stated = sp.Symbol(owner, real=True, **dict.fromkeys(flags, True)).assumptions0
    if lost := {fact: value for fact, value in sorted(known.items()) if stated.get(fact) != value}:
        declared = [fact for fact in lost if lost[fact]] or lost
        raise IllFormed(
            f"{owner} is declared {', '.join(f'{fact}={lost[fact]}' for fact in declared)}, which cannot be "
            f"stated as a hypothesis; a real symbol may be {', '.join(_SIGNS)}, integer, odd or even"
        )
    return tuple(flags)


def _named(name: str, owner: Any, arguments: Sequence[Sort] = (), facts: Any = None) -> Term:
    flags = _flags(name, tuple(sorted((owner.assumptions0 if facts is None else facts).items())))
    sort: Sort = VECTOR if isinstance(owner, language.Vector) else INTEGER if "integer" in flags else REAL
    for argument in reversed(arguments):
        sort = (argument, sort)
    tags = [*flags, *filter(None, [getattr(owner, "law", None)])]
    # SymPy tells these apart, so the kernel has to.
    tags += [f"dummy{owner.dummy_index}"] if isinstance(owner, sp.Dummy) else []
    tags += ["plain"] if isinstance(owner, sp.Symbol) and not (owner.is_real or is_vector(owner)) else []
    random = isinstance(owner, language.Random | language.RandomVector)
    return variable(Name(name, sort, random, " ".join(tags)))


def _as(term: Term, sort: Sort) -> Term:
    return ZERO if sort == VECTOR and term == number(0) else term


def _alike(*terms: Term) -> tuple[Term, ...]:
    sort = VECTOR if any(term.sort == VECTOR for term in terms) else None
    return tuple(_as(term, sort) for term in terms)


@lru_cache(maxsize=1 << 15, typed=True)
def _read(term: sp.Basic) -> Term:
    if isinstance(term, sp.Rational | sp.Float):
        exact = sp.Rational(term)
        return number(Fraction(exact.p, exact.q))
    if isinstance(term, sp.NumberSymbol) and str(term) in CONSTANTS:
        return Term("constant", data=str(term))
    if isinstance(term, BooleanAtom):
        return TRUE if term else FALSE
    if isinstance(term, Event):
        return variable(Name(term.name, TRUTH, True))
    if isinstance(term, sp.Symbol):
        return _named(term.name, term)
    if isinstance(term, sp.CRootOf) and term.is_real:
        return Term("root", tuple(map(_read, term.poly.all_coeffs())), int(term.index))
    if isinstance(term, sp.Indexed | Entry | AppliedUndef):
        return _application(term)
    if isinstance(term, sp.Rel):
        return _comparison(term)
    if isinstance(term, sp.Piecewise | Sealed):
        return _cases(term.cases if isinstance(term, Sealed) else term)
    if isinstance(term, sp.Lambda | sp.Sum | sp.Integral | Quantifier):
        return _binder(term)
    if isinstance(term, DefinedTerm | DefinedStatement):
        meaning = _meaning(term.args[0])
        pairs = zip(term.args[1:], meaning.parameters, strict=True)
        return Term("defined", tuple(read(argument, p.sort) for argument, p in pairs), meaning)
    if isinstance(term, language.Converges):
        return Term("converges", _read(term.args[0]).args)
    if isinstance(term, sp.Derivative | sp.Subs):
        raise Unsupported(f"unsupported function Derivative in {term}: use a WithSlope and its .slope")
    if isinstance(term, sp.Xor | sp.ITE):
        return _read(term.to_nnf(simplify=False))
    return _operation(term, tuple(_read(argument) for argument in term.args))


def _operation(term: sp.Basic, args: tuple[Term, ...]) -> Term:
    if isinstance(term, language.E | language.Integrable) and args[0].sort == VECTOR:
        return Term("mean", args) if isinstance(term, language.E) else has_mean(args[0])
    if isinstance(term, language.Iterate):
        return Term("iterate", (args[0], _as(args[1], args[0].sort[1][0]), args[2]))
    if type(term) in _PLAIN:
        return Term(_PLAIN[type(term)], args)
    if isinstance(term, language.Prob):
        return Term("E", (Term("if", (args[0], number(1), number(0))),))
    if isinstance(term, sp.Equivalent):
        return both(*(Term("iff", pair) for pair in zip(args, args[1:], strict=False)))
    is_vector(term)
    if isinstance(term, sp.Add):
        return Term("add", _alike(*args))
    if isinstance(term, sp.Mul):
        vectors, numbers = sp.sift(args, lambda argument: argument.sort == VECTOR, binary=True)
        product = numbers[0] if len(numbers) == 1 else Term("multiply", tuple(numbers))
        return Term("scale", (product, vectors[0])) if vectors else product
    if isinstance(term, sp.Pow):
        return Term("power", args)
    if FUNCTIONS.get(type(term).__name__) is type(term):
        return Term("function", args, type(term).__name__)
    if term.is_Atom:
        raise Unsupported(f"{term} is not a real number: a pole, or a complex or infinite value")
    raise Unsupported(f"unsupported function {type(term).__name__} in {term}")


def has_mean(vector: Term) -> Term:
    """A random vector has an expectation if it has one in each direction."""
    direction = fresh(Name("u", VECTOR))
    return Term("forall", (bind(direction, Term("integrable", (Term("dot", (direction, vector)),))),))


def _application(term: sp.Expr) -> Term:
    if isinstance(term, Value):
        return call(_named(term.args[0].name, term.args[0], [VECTOR]), read(term.args[1], VECTOR))
    if isinstance(term, AppliedUndef):
        arguments = [read(argument) for argument in term.args]
        sorts = [VECTOR if argument.sort == VECTOR else REAL for argument in arguments]
        return call(_named(term.name, None, sorts, type(term)._kwargs), *arguments)
    base, *indices = term.args
    arguments = [_whole(index, f"the index of {term}") for index in indices]
    owner = base.label if isinstance(base, sp.IndexedBase) else base
    facts = dict(base.assumptions0) if isinstance(base, sp.IndexedBase) else None
    if not isinstance(owner, sp.Symbol):
        raise IllFormed(f"{base} is not the name of a sequence, so {term} means nothing")
    return call(
        _named(owner.name, owner if facts is None else None, [INTEGER] * len(indices), facts), *arguments
    )


def _whole(value: sp.Expr, role: str) -> Term:
    if value.is_infinite:
        raise Unsupported(f"{role} is infinite, and the language has only finite sums")
    if (term := read(value)).sort != INTEGER:
        raise Unsupported(
            f"{role} must be an integer, and {value} is not known to be one: declare integer=True"
        )
    return term


def _comparison(relation: sp.Rel) -> Term:
    sides = relation.args
    if sum(side in (sp.oo, -sp.oo) for side in sides) == 1:
        finite = next(side for side in sides if side not in (sp.oo, -sp.oo))
        if finite.has(language.E, sp.Integral, DefinedTerm):
            raise IllFormed(
                f"{finite} is taken to exist, so is not compared with ∞: use Integrable or Converges"
            )
        sides = tuple(finite + sp.sign(side) if side in (sp.oo, -sp.oo) else finite for side in sides)
    left, right = _alike(*map(read, sides))
    if VECTOR in (left.sort, right.sort) and (left.sort != right.sort or relation.rel_op not in ("==", "!=")):
        vector = sides[0] if left.sort == VECTOR else sides[1]
        raise IllFormed(f"{relation} compares the vector {vector} as if it were a number")
    return compare(left, relation.rel_op, right)


def _cases(term: sp.Piecewise) -> Term:
    values = _alike(*(read(value) for value, _ in term.args))
    result = Term("undefined")
    for value, (_, condition) in zip(values[::-1], term.args[::-1], strict=True):
        result = value if condition is sp.true else Term("if", (_read(condition), value, result))
    return result


def _bound_by(term: sp.Basic) -> list[sp.Basic]:
    return list(term.args[0]) if isinstance(term, Quantifier) else [limit[0] for limit in term.limits]


def _binder(term: Any) -> Term:
    if isinstance(term, sp.Lambda):
        return reduce(lambda body, v: bind(_read(v), body), term.variables[::-1], read(term.expr))
    if isinstance(term, Quantifier):
        return reduce(lambda body, v: _quantified(term, v, body), term.args[0][::-1], _read(term.args[1]))
    if any(len(limit) != 3 for limit in term.limits):
        raise Unsupported(f"{term} needs both ends of each range")
    for index, (bound, *ends) in enumerate(term.limits):
        if any(end.has(inner) for end in ends for inner, *_ in term.limits[: index + 1]):
            raise IllFormed(f"a bound variable escapes into the range of {bound}, in {term}")
        if isinstance(bound, language.Random | language.Vector) or not bound.is_Symbol:
            raise IllFormed(f"{term} cannot range over {bound}")
        inner = [v for each in term.function.atoms(Quantifier) for v in _bound_by(each)]
        if bound in (*inner, *_bound_by(term)[:index]):
            raise IllFormed(f"{term} binds {bound} twice: give the inner variable another name")
        if not _covers(bound, ends, isinstance(term, sp.Sum)):
            raise IllFormed(f"the range of {bound} in {term} is not known to meet its assumptions")
    return _sum(term) if isinstance(term, sp.Sum) else _integral(term)


def _covers(bound: sp.Symbol, ends: Sequence[sp.Expr], is_sum: bool) -> bool:
    """Whether SymPy was right to simplify the body by the variable's assumptions."""
    for flag in set(_read(bound).data.tag.split()) & {
        *_SIGNS,
        "odd",
        "even",
        *([] if is_sum else ["integer"]),
    }:
        rising = flag in ("positive", "nonnegative")
        if not rising and flag not in ("negative", "nonpositive"):
            return False
        # A sum is empty beyond its far end, and an integral does not see single points.
        wanted = flag if is_sum else "nonnegative" if rising else "nonpositive"
        if not all(getattr(end, f"is_extended_{wanted}") for end in ([ends[not rising]] if is_sum else ends)):
            return False
    return True


def _quantified(whole: Quantifier, bound: sp.Basic, body: Term) -> Term:
    indexed = isinstance(bound, language.Vector | language.Random) and _read(bound).data not in body.free
    if isinstance(bound, FunctionName | sp.IndexedBase) or (
        indexed and bound.name in {n.name for n in body.free}
    ):
        names = [n for n in body.free if n.name == str(bound) and isinstance(n.sort, tuple)]
        if len(names) != 1:
            raise IllFormed(f"{whole} binds {bound}, which has to be used, and in one way only")
    else:
        names = [_read(bound).data]
        if any(n.name == bound.name and isinstance(n.sort, tuple) for n in body.free):
            raise IllFormed(f"{whole} binds {bound}, which is also the name of a sequence or a function")
    guards, universal = assumed(names[0]), isinstance(whole, language.ForAll)
    if guards:
        body = implies(both(*guards), body) if universal else both(*guards, body)
    return Term("forall" if universal else "exists", (bind(variable(names[0]), body),))


def _sum(term: sp.Sum) -> Term:
    indices = {bound: sp.Dummy(bound.name, integer=True) for bound, *_ in term.limits}
    body = read(term.function.xreplace(indices))
    for bound, *ends in term.limits:
        low, high = (_whole(end.xreplace(indices), f"an end of the range of {bound}") for end in ends)
        body = Term("sum", (bind(_read(indices[bound]), body), low, high))
    return body


def _integral(term: sp.Integral) -> Term:
    """Over the whole line or plane, with the ranges as cases of the integrand."""
    if len(term.limits) > 2:
        raise Unsupported(f"{term} has more than the limit of two variables")
    variables = {bound: sp.Dummy(bound.name, real=True) for bound, *_ in term.limits}
    body = read(term.function.xreplace(variables))
    for bound, low, high in term.limits:
        if sp.oo in (low, -high):
            raise IllFormed(f"the range of {bound} in {term} runs backwards")
        at = _read(variables[bound])
        ends = [
            (read(end.xreplace(variables)), op) for end, op in ((low, ">"), (high, "<")) if abs(end) != sp.oo
        ]
        outside = number(0)
        if len(ends) == 2:
            backwards = both(*(compare(at, op, end) for (end, _), op in zip(ends, "<>", strict=True)))
            outside = Term("if", (backwards, Term("multiply", (number(-1), body)), outside))
        body = (
            Term("if", (both(*(compare(at, op, end) for end, op in ends)), body, outside)) if ends else body
        )
    return Term(
        "integral", (reduce(lambda inner, v: bind(_read(v), inner), [*variables.values()][::-1], body),)
    )


@lru_cache(maxsize=256)
def _meaning(definition: Definition) -> Meaning:
    terms = [read(parameter) for parameter in definition.parameters]
    # A function stands among the parameters as t ↦ f(t).
    parameters = tuple(
        next((part for part in subterms(t) if part.op == "var"), t) if t.op == "lambda" else t for t in terms
    )
    if restricted := [p for p in parameters if p.op == "var" and assumed(p.data)]:
        raise IllFormed(
            f"{definition.name} applies to any {restricted[0]}, which may therefore assume nothing"
        )
    body = read(definition.body)
    body = surely(body) if body.sort == TRUTH else body
    return Meaning(definition.name, parameters, body, definition.latex, definition.about)
