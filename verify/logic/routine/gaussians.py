"""Means of several forms of a Gaussian vector: polynomials by polarisation, the rest in their plane."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import factorial, prod

import sympy as sp

from verify.engine.errors import Undecided
from verify.logic import kernel
from verify.logic.kernel import Term, Theorem, assume, read
from verify.logic.kernel.terms import REAL, VECTOR, ZERO, Name, bind, call, compare, fresh, number, opened
from verify.logic.language import (
    AlmostSurely,
    E,
    Exists,
    HasDensity,
    Integrable,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    dot,
    norm,
)
from verify.logic.routine.moments import comparisons
from verify.logic.tactics import densities, existence, expectations, rewriting
from verify.logic.tactics.failure import Unproved
from verify.logic.tactics.forms import (
    NIL,
    found,
    mean,
    plus,
    power,
    replaced,
    times,
)
from verify.logic.tactics.matching import rewritten
from verify.logic.tactics.prover import Prover
from verify.logic.tactics.steps import applied, at, by_axiom, closed_over, combination, part, parts, restated

_u, _v, _z = Vector("u"), Vector("v"), RandomVector("z")
_MAX_DEGREE = 6


def _forms(prover: Prover, term: Term) -> tuple[Theorem, dict[Term, Term]] | None:
    """The law of the one Gaussian vector in the term, and the fixed vector of each linear form."""
    forms = densities.coordinates(term)
    for law in (fact for fact in prover.facts if fact.conclusion.op == "gaussian"):
        (subject,) = law.conclusion.args
        vectors = {f: f.args[f.args[0] == subject] for f in forms if f.op == "dot" and subject in f.args}
        if len(vectors) == len(forms) > 1 and not any(each.random for each in vectors.values()):
            return law, vectors
    return None


@cache
def _moment(degree: int) -> Theorem:
    law, term = read(StandardGaussian(_z)), dot(_u, _z) ** degree
    value = 0 if degree % 2 else sp.factorial2(degree - 1) * dot(_u, _u) ** (degree // 2)
    return closed_over([law], Prover([assume(law)]).prove(read(Integrable(term) & sp.Eq(E(term), value))))


def moments(prover: Prover, goal: Term) -> Iterator[Theorem]:
    """A product of k forms is a combination of the k-th powers of their signed sums."""
    for (whole,) in (each.args for each in found(comparisons(prover, goal), "E")):
        if not (gaussian := _forms(prover, whole)):
            continue
        law, vectors = gaussian
        for _, varying in expectations.monomials(whole, True):
            if 0 < len(varying) <= _MAX_DEGREE and set(varying) <= vectors.keys():
                yield (fact := _polarised(prover, law, times(*varying), [vectors[each] for each in varying]))
                prover = prover.with_facts(fact)
        yield from filter(None, [expectations.linear(prover, whole, True)])


def _polarised(prover: Prover, law: Theorem, term: Term, vectors: list[Term]) -> Theorem:
    degree, facts, terms = len(vectors), [], []
    for signs in product((1, -1), repeat=degree - 1):
        total = Term(
            "add", tuple(Term("scale", (number(s), u)) for s, u in zip((1, *signs), vectors, strict=True))
        )
        facts.append(applied(at(_moment(degree), u=total, z=law.conclusion.args[0]), law))
        weight = Fraction(prod(signs), 2 ** (degree - 1) * factorial(degree))
        terms.append((number(weight), part(facts[-1], "integrable")))
    exists, value = combination(terms)
    equal = existence.equal_means(prover, term, exists)
    values = [part(each, "compare") for each in facts]
    result = plus(*(times(c, each.conclusion.args[1]) for (c, _), each in zip(terms, values, strict=True)))
    return kernel.conjoin(
        part(equal, "integrable"), restated(compare(mean(term), "==", result), equal, value, *values)
    )


@cache
def _pair() -> Theorem:
    """Two forms that are not parallel, in two independent standard variables and their angle."""
    S, T, (theta, s, t) = Random("S"), Random("T"), sp.symbols("theta s t", real=True)
    c, h = sp.symbols("c h", real=True)
    normal = sp.Lambda((s, t), sp.exp(-(s**2 + t**2) / 2) / (2 * sp.pi))
    lengths = norm(_u) * norm(_v)
    given = [
        read(each) for each in (StandardGaussian(_z), sp.Ne(_u, 0), sp.Ne(_v, 0), abs(dot(_u, _v)) < lengths)
    ]
    cosine, angle = dot(_u, _v) / lengths, sp.acos(dot(_u, _v) / lengths)
    # On numbers first, so that the solver sees no angle together with the vectors.
    sides = [read(each) for each in (c > -1, c < 1)]
    trigonometry = sp.And(sp.acos(c) > 0, sp.acos(c) < sp.pi, sp.sqrt(1 - c**2) > 0)
    about = closed_over(sides, restated(read(trigonometry), *map(assume, sides)))
    prover = Prover(map(assume, given))
    about = kernel.detach(rule := at(about, c=read(cosine)), prover.prove(rule.conclusion.args[0]))
    first, second = _u / norm(_u), (_v / norm(_v) - c * _u / norm(_u)) / h
    named = [read(each) for each in (sp.Eq(c * lengths, dot(_u, _v)), h > 0, sp.Eq(h**2, 1 - c**2))]
    inner = prover.with_facts(*map(assume, named))
    plane = at(kernel.axiom("gaussian-plane"), u=read(first), v=read(second))
    density = kernel.detach(plane, inner.prove(plane.conclusion.args[0]))
    forms = dot(first, _z), dot(second, _z)

    def spelled(S: sp.Expr, T: sp.Expr, c: sp.Expr, h: sp.Expr) -> sp.Basic:
        equations = (
            sp.Eq(dot(_u, _z), norm(_u) * S, evaluate=False),
            sp.Eq(dot(_v, _z), norm(_v) * (c * S + h * T), evaluate=False),
        )
        return sp.And(HasDensity(S, T, normal), *map(AlmostSurely, equations))

    proof = inner.with_facts(density).prove(read(spelled(*forms, c, h)))
    rule = at(closed_over(named, proof), c=read(cosine), h=read(sp.sqrt(1 - cosine**2)))
    proof = kernel.detach(rule, prover.with_facts(about).prove(rule.conclusion.args[0]))
    goals = [
        read(
            Exists(
                [theta, S, T],
                sp.And(
                    sp.Eq(theta, angle), theta > 0, theta < sp.pi, spelled(S, T, sp.cos(theta), sp.sin(theta))
                ),
            )
        )
    ]
    values = [read(angle), *part(proof, "density").conclusion.args[:2]]
    for value in values:
        goals.append(call(goals[-1].args[0], value))
    proof = prover.with_facts(about, proof).prove(goals.pop())
    for goal, value in zip(goals[::-1], values[::-1], strict=True):
        proof = kernel.exhibit(goal, value, proof)
    return closed_over(given, proof)


def in_their_plane(prover: Prover, goal: Term) -> Theorem | None:
    """The goal, by the closed form of its mean of two forms, in each position that they can have."""
    for (term,) in (each.args for each in found([goal], "E")):
        gaussian = _forms(prover, term)
        if not gaussian or len(gaussian[1]) != 2:
            continue
        law, vectors = gaussian
        if all(set(varying) <= vectors.keys() for _, varying in expectations.monomials(term, True)):
            continue
        (one, u), (other, v) = vectors.items()
        inner, lengths = Term("dot", (u, v)), [Term("norm", (each,)) for each in (u, v)]
        ratio, vanishing = (
            times(lengths[1], power(lengths[0], -1)),
            [compare(each, "==", ZERO) for each in (u, v)],
        )
        nonzero = [compare(each, "!=", ZERO) for each in (u, v)]
        cases = [([vanishing[0]], one, ZERO), ([vanishing[1]], other, ZERO)]
        for sign in map(number, (1, -1)):
            parallel = compare(inner, "==", times(sign, *lengths))
            cases.append(([*nonzero, parallel], other, Term("scale", (times(sign, ratio), u))))
        proofs = [_on_a_line(prover, goal, term, *case) for case in cases]
        apart = [*nonzero, compare(Term("function", (inner,), "Abs"), "<", times(*lengths))]
        proofs.append(
            closed_over(apart, _in_a_plane(prover.with_facts(*map(assume, apart)), goal, term, law, vectors))
        )
        return prover.with_facts(*proofs).prove(goal)
    return None


def _on_a_line(
    prover: Prover, goal: Term, term: Term, conditions: list[Term], form: Term, new: Term
) -> Theorem:
    """`new` is the vector that the form has in this case."""
    case = prover.with_facts(*map(assume, conditions))
    if absurd := case.attempt(Term("or"), 0):
        return closed_over(conditions, restated(goal, absurd))
    old, subject = form.args[::-1] if form.args[0].random else form.args
    equal = case.prove(compare(old, "==", new))
    hole = fresh(Name("h", VECTOR))
    context = bind(hole, mean(replaced(term, {form: Term("dot", (hole, subject))})))
    means = kernel.detach(kernel.congruence(context, old, new), equal)
    value = NIL if new == ZERO else times(new.args[0], Term("dot", (new.args[1], subject)))
    simpler = replaced(term, {form: value})
    exact = densities.exact_mean(case, simpler) if simpler.random else by_axiom("constant", a=simpler)
    if not exact:
        raise Unproved(goal, [], "the mean on a line has no closed form")
    return closed_over(conditions, case.with_facts(means, exact).prove(goal))


def _in_a_plane(case: Prover, goal: Term, term: Term, law: Theorem, vectors: dict[Term, Term]) -> Theorem:
    u, v = vectors.values()
    chain = [applied(at(_pair(), u=u, v=v, z=law.conclusion.args[0]), *case.facts)]
    names = []
    while chain[-1].conclusion.op == "exists":
        name, body = opened(chain[-1].conclusion.args[0])
        names.append(name)
        chain.append(assume(body))
    inner, facts = case.with_facts(chain[-1]), parts(chain[-1])
    spellings = [each.conclusion.args[0] for each in facts if each.conclusion.op == "surely"]
    key = case.translation.key
    change = {form: next(e.args[1] for e in spellings if key(e.args[0]) == key(form)) for form in vectors}
    simpler = replaced(term, change)
    try:
        exact = densities.by_density(
            inner, part(chain[-1], "density"), densities.as_function(simpler, names[1:])
        )
    except (Undecided, ValueError) as error:
        raise Unproved(goal, [], str(error)) from None
    events = [each for each in facts if each.conclusion.op == "surely"]
    same, partly = restated(compare(term, "==", term)), term
    for form, new in change.items():
        hole = fresh(Name("h", REAL))
        step = kernel.congruence(bind(hole, compare(term, "==", replaced(partly, {form: hole}))), form, new)
        step = kernel.detach(step, restated(compare(form, "==", new), *map(assume, spellings)))
        same, partly = rewritten(restated(step.conclusion.args[0], same), step), replaced(partly, {form: new})
    same = kernel.almost_surely(same, *events)
    means = existence.equal_means(inner.with_facts(same), term, part(exact, "integrable"))
    value = restated(compare(mean(term), "==", part(exact, "compare").conclusion.args[1]), means, exact)
    angle = next(each for each in facts if each.conclusion.data == "==")
    context = rewriting.context_of(case, value.conclusion, names[0])
    if context:
        value = rewritten(value, kernel.detach(kernel.congruence(context, *angle.conclusion.args), angle))
    proof = case.with_facts(value).prove(goal)
    for existence_of, name in zip(chain[-2::-1], names[::-1], strict=True):
        proof = kernel.choose(existence_of, name, proof)
    return proof
