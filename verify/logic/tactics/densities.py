"""From an expectation to an explicit integral, through a density or a bound on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from verify.engine.errors import Undecided
from verify.logic import kernel
from verify.logic.kernel import Refused, Term, Theorem
from verify.logic.kernel.terms import REAL, ZERO, Name, call, compare, fresh, opened, subterms, variable
from verify.logic.language import IllFormed
from verify.logic.tactics import lemmas
from verify.logic.tactics.dead_ends import exact_integral
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    NIL,
    ONE,
    almost,
    function_of,
    integrable,
    is_arithmetic,
    is_closed,
    mean,
    negation,
    power,
    replaced,
    times,
    visible,
)
from verify.logic.tactics.matching import digested
from verify.logic.tactics.steps import applied, at, by_axiom, by_substitution, part, parts, restated

if TYPE_CHECKING:
    from verify.logic.tactics.prover import Prover


def coordinates(term: Term) -> list[Term]:
    """The random numbers through which a term depends on the outcome."""
    found = (
        each for each in visible(term) if each.random and each.op in ("var", "dot") and each.sort == REAL
    )
    return list(dict.fromkeys(found))


def as_function(term: Term, forms: Sequence[Term]) -> Term:
    point = [fresh(Name(name, REAL), name) for name in ("s", "t")[-len(forms) :]]
    changes = dict(zip(forms, point, strict=True))
    changes |= {Term("dot", form.args[::-1]): value for form, value in changes.items() if form.op == "dot"}
    body = replaced(term, changes)
    if body.random:
        raise Unproved(integrable(term), [], "it depends on more than the one or two variables named")
    return function_of(point, body)


def _suffix(forms: Sequence[Term]) -> str:
    return "-plane" if len(forms) == 2 else ""


def _against(density: Theorem, function: Term) -> tuple[Theorem, Theorem]:
    """The density is nonnegative; and if its integral with the function converges, that is the mean."""
    *forms, weight = density.conclusion.args
    values = dict(zip("XY", forms, strict=False))
    result = by_axiom("density" + _suffix(forms), density, f=function, p=weight, **values)
    return part(result, "forall"), _conditional_on(result, "converges")


def _conditional_on(theorem: Theorem, op: str) -> Theorem:
    return next(p for p in parts(theorem) if p.conclusion.op == "implies" and p.conclusion.args[0].op == op)


def integral_value(prover: "Prover", integral: Term) -> Theorem | None:
    """An explicit integral converges, and has a closed form or lies in an enclosure."""
    with suppress(Undecided, ValueError):
        return exactly(prover, integral)
    with suppress(Undecided, ValueError):
        return None if integral.free else kernel.enclosed_integral(integral)
    return None


def exactly(prover: "Prover", integral: Term) -> Theorem:
    """The closed form, under the comparisons between its parameters."""
    about = (f for f in prover.facts if f.conclusion.op == "compare" and f.conclusion.free <= integral.free)
    return exact_integral(integral, [f for f in about if is_arithmetic(f.conclusion)] + prover.signs)


def exact_mean(prover: "Prover", term: Term) -> Theorem | None:
    """The term is integrable and its mean has a closed form, if it is a function of one Gaussian, or of a
    pair whose density a fact gives."""
    forms = coordinates(term)
    laws = [fact for fact in prover.facts if fact.conclusion.op in ("gaussian", "density")]
    for fact in laws if len(forms) == 2 else ():
        if set(pair := fact.conclusion.args[:-1]) == set(forms):
            with suppress(Unproved, Refused, Undecided, IllFormed, ValueError):
                return by_density(prover, fact, as_function(term, pair))
    for fact in laws if len(forms) == 1 else ():
        subject, (form,) = fact.conclusion.args[0], forms
        with suppress(Unproved, Refused, Undecided, IllFormed, ValueError):
            function = as_function(term, forms)
            if subject == form and len(fact.conclusion.args) <= 2:
                return by_density(prover, fact, function)
            if form.op == "dot" and subject in form.args and fact.conclusion.op == "gaussian":
                return _along(prover, fact, term, function, form.args[form.args[0] == subject])
    return None


def by_density(prover: "Prover", law: Theorem, function: Term) -> Theorem:
    if law.conclusion.op == "gaussian":
        law = by_axiom("gaussian", law, X=law.conclusion.args[0])
    _, conditional = _against(law, function)
    exact = exactly(prover, Term("integral", conditional.conclusion.args[0].args))
    result = applied(conditional, exact)
    term, value = call(function, *law.conclusion.args[:-1]), exact.conclusion.args[1].args[1]
    equal = by_substitution(compare(mean(term), "==", value), part(result, "compare"), part(exact, "compare"))
    return kernel.conjoin(restated(integrable(term), result), equal)


def _along(prover: "Prover", law: Theorem, term: Term, function: Term, vector: Term) -> Theorem:
    """A function of u·z is one of ‖u‖ times a standard variable, unless u = 0."""
    (gaussian,), length = law.conclusion.args, Term("norm", (vector,))
    nonzero = compare(vector, "!=", ZERO)
    away = prover.with_facts(kernel.assume(nonzero))
    unit = Term("scale", (power(length, -1), vector))
    standard = by_axiom(
        "gaussian-line", law, away.prove(compare(Term("norm", (unit,)), "==", ONE)), z=gaussian, u=unit
    )
    t = fresh(Name("t", REAL), "t")
    scaled = by_density(away, standard, function_of([t], call(function, times(length, t))))
    cases = []
    origin = prover.with_facts(
        kernel.assume(negation(nonzero)),
        restated(compare(vector, "==", ZERO), kernel.assume(negation(nonzero))),
    )
    for case, condition, other in (
        (away, nonzero, scaled),
        (origin, negation(nonzero), by_axiom("constant", a=call(function, NIL))),
    ):
        if case is origin and prover.attempt(nonzero, 0):
            cases.append(prover.prove(nonzero))
            continue
        exists = part(other, "integrable")
        (simpler,) = exists.conclusion.args
        same = case.prove(almost(compare(term, "==", simpler)))
        equal = applied(at(lemmas.equality(), X=term, Y=simpler), same, exists)
        cases.append(kernel.discharge(condition, kernel.conjoin(equal, part(other, "compare"))))
    value = part(scaled, "compare").conclusion.args[1]
    goal = compare(mean(term), "==", value)
    with suppress(Refused):
        return kernel.conjoin(restated(integrable(term), *cases), restated(goal, *cases))
    goal = compare(mean(term), "==", Term("if", (nonzero, value, call(function, NIL))))
    return kernel.conjoin(restated(integrable(term), *cases), restated(goal, *cases))


def envelope(
    prover: "Prover", term: Term, forms: Sequence[Term], ceiling: Term | None
) -> tuple[Theorem, Term]:
    """A nonnegative term is integrable, and its mean is at most its integral against a bound on the density.

    The bound is `ceiling`, or else the one that the facts state. Returns the integral too.
    """
    return _with_density(prover, term, forms, lambda inner, density: _below(inner, density, term, ceiling))


def floor(prover: "Prover", term: Term, forms: Sequence[Term], bound: Term | None) -> tuple[Theorem, Term]:
    """The mean of a nonnegative term is at least its integral against a floor of the density.

    The floor is `bound`, or else the one that the facts state. It need not hold where the term is 0.
    """
    return _with_density(prover, term, forms, lambda inner, density: _above(inner, density, term, bound))


def _with_density(
    prover: "Prover",
    term: Term,
    forms: Sequence[Term],
    estimate: Callable[["Prover", Theorem], tuple[Theorem, Term]],
) -> tuple[Theorem, Term]:
    if len(forms) not in (1, 2):
        raise Unproved(integrable(term), [], "a density is that of one or two variables")
    existence = _density_exists(prover, forms)
    if existence.conclusion.op == "density":
        return estimate(prover, existence)
    chosen, body = opened(existence.conclusion.args[0])
    inner = prover.with_facts(kernel.assume(body))
    density = next(fact for fact in digested(kernel.assume(body)) if fact.conclusion.op == "density")
    proof, integral = estimate(inner, density)
    return kernel.choose(existence, chosen, proof), integral


def _density_exists(prover: "Prover", forms: Sequence[Term]) -> Theorem:
    """From a fact about these variables, or about all the directions of a random vector."""
    directions = [side for form in forms if form.op == "dot" for side in form.args if not side.random]
    for fact in prover.facts:
        stated = [each for each in subterms(fact.conclusion) if each.op == "density"]
        if len(stated) != 1 or len(stated[0].args) != len(forms) + 1:
            continue
        for direction in directions:
            if fact.conclusion.op == "forall" and fact.conclusion.args[0].data.sort == direction.sort:
                fact = kernel.specialise(fact, direction)
        subjects = next(each for each in subterms(fact.conclusion) if each.op == "density").args[:-1]
        key = prover.translation.key
        if all(map(is_closed, subjects)) and list(map(key, subjects)) == list(map(key, forms)):
            if fact.conclusion.op == "implies":
                fact = kernel.detach(fact, prover.prove(fact.conclusion.args[0]))
            if fact.conclusion.op in ("exists", "density"):
                return fact
    goal = Term("density", (*forms, _any_function(len(forms))))
    raise Unproved(goal, prover.facts, "no fact gives these variables a density")


def weakened(prover: "Prover", fact: Theorem, goal: Term) -> Theorem:
    """A goal that has the fact's quantifiers and conditions, and asks less of the density that exists."""
    stated = fact.conclusion
    if stated.op == goal.op == "forall":
        bound, body = opened(goal.args[0])
        return kernel.generalise(bound, weakened(prover, kernel.specialise(fact, bound), body))
    if stated.op == goal.op == "implies":
        condition = kernel.assume(goal.args[0])
        return kernel.discharge(goal.args[0], weakened(prover, applied(fact, condition), goal.args[1]))
    if stated.op == goal.op == "exists":
        chosen, body = opened(stated.args[0])
        proof = prover.with_facts(kernel.assume(body)).prove(call(goal.args[0], chosen))
        return kernel.choose(fact, chosen, kernel.exhibit(goal, chosen, proof))
    raise Unproved(goal, [fact], "the fact does not have the same quantifiers")


def _any_function(arity: int) -> Term:
    point = [variable(Name(name, REAL)) for name in ("s", "t")[-arity:]]
    return function_of(
        point, call(variable(Name("gamma", (REAL, REAL if arity == 1 else (REAL, REAL)))), *point)
    )


def _below(prover: "Prover", density: Theorem, term: Term, ceiling: Term | None) -> tuple[Theorem, Term]:
    *forms, weight = density.conclusion.args
    function = as_function(term, forms)
    point = [fresh(Name(name, REAL), name) for name in ("s", "t")[-len(forms) :]]
    nonnegative, conditional = _against(density, function)
    value, height = call(function, *point), call(weight, *point)
    bound = call(ceiling, *point) if ceiling else _stated_bound(prover, height, point, "<=")
    for coordinate in point:
        nonnegative = kernel.specialise(nonnegative, coordinate)
    premises = [
        prover.prove(compare(value, ">=", NIL)),
        nonnegative,
        prover.prove(compare(height, "<=", bound)),
    ]
    smaller = applied(at(lemmas.smaller_product(), a=value, b=height, c=bound), *premises)
    for coordinate in reversed(point):
        smaller = kernel.generalise(coordinate, smaller)
    small, large = (function_of(point, times(value, each)) for each in (height, bound))
    integral = Term("integral", (large,))
    try:
        exact = exactly(prover, integral)
    except (Undecided, ValueError) as error:
        raise Unproved(
            Term("converges", (large,)), prover.signs, f"{error}. Name a simpler bound, with `below`"
        ) from None
    compared = by_axiom("comparison" + _suffix(forms), exact, smaller, f=small, g=large)
    result = applied(conditional, compared)
    total = compare(mean(term), "<=", exact.conclusion.args[1].args[1])
    facts = (part(each, "compare") for each in (result, compared, exact))
    return kernel.conjoin(restated(integrable(term), result), by_substitution(total, *facts)), integral


def _above(prover: "Prover", density: Theorem, term: Term, lower: Term | None) -> tuple[Theorem, Term]:
    *forms, weight = density.conclusion.args
    function = as_function(term, forms)
    point = [fresh(Name(name, REAL), name) for name in ("s", "t")[-len(forms) :]]
    value, height = call(function, *point), call(weight, *point)
    bound = call(lower, *point) if lower else _stated_bound(prover, height, point, ">=")
    rule = at(lemmas.larger_product(), a=value, b=bound, c=height)
    smaller = kernel.detach(rule, kernel.conjoin(*map(prover.prove, rule.conclusion.args[0].args)))
    for coordinate in reversed(point):
        smaller = kernel.generalise(coordinate, smaller)
    small, large = (function_of(point, times(value, each)) for each in (bound, height))
    integral = Term("integral", (small,))
    if not (exact := integral_value(prover, integral)):
        raise Unproved(
            Term("converges", (small,)), prover.signs, "it has no closed form: choose a simpler term"
        )
    values = dict(zip("XY", forms, strict=False))
    law = by_axiom("density" + _suffix(forms), density, f=function, p=weight, **values)
    converges = applied(_conditional_on(law, "integrable"), prover.prove(integrable(term)))
    result = applied(_conditional_on(law, "converges"), converges)
    compared = by_axiom("comparison" + _suffix(forms), converges, smaller, f=small, g=large)
    facts = [part(each, "compare") for each in (result, compared, exact)]
    total = compare(mean(term), ">=", facts[-1].conclusion.args[1])
    return kernel.conjoin(restated(integrable(term), result), by_substitution(total, *facts)), integral


def _stated_bound(prover: "Prover", height: Term, point: Sequence[Term], relation: str) -> Term:
    for fact in prover.facts:
        for coordinate in point:
            if fact.conclusion.op == "forall" and fact.conclusion.args[0].data.sort == REAL:
                fact = kernel.specialise(fact, coordinate)
        for each in parts(fact):
            stated = each.conclusion
            stated = stated.args[1] if relation == ">=" and stated.op == "implies" else stated
            if stated.op == "compare" and (stated.data, stated.args[0]) == (relation, height):
                return stated.args[1]
    return height
