"""A theorem, and the rules of logic, which are the only way to make one.

A theorem says: in every model, at every outcome, if its hypotheses hold then so does its conclusion.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from verify.logic.kernel.terms import (
    TRUTH,
    Frozen,
    Name,
    Refused,
    Term,
    bind,
    both,
    call,
    compare,
    implies,
    require,
    substitute,
    unfolded,
)

Rule = TypeVar("Rule", bound=Callable[..., Any])
RULES: dict[str, Callable[..., Any]] = {}


class Support(NamedTuple):
    """One thing that a theorem rests on: an "oracle", an "axiom", a stored "part", or "trust"."""

    kind: str
    name: str
    statement: Term | None = None
    note: str = ""


class Theorem(Frozen):
    """Hypotheses, a conclusion, and all that their proof rests on."""

    __slots__ = ("hypotheses", "conclusion", "rests_on")
    hypotheses: frozenset[Term]
    conclusion: Term
    rests_on: frozenset[Support]

    def __new__(cls, *arguments: object, **keywords: object) -> "Theorem":
        raise TypeError("only a rule of the kernel makes a Theorem")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion}"


def _conclude(
    conclusion: Term,
    premises: Iterable[Theorem] = (),
    hypotheses: Iterable[Term] | None = None,
    support: Support | None = None,
) -> Theorem:
    """For the kernel's rules alone. Unless `hypotheses` is given, they are those of the premises."""
    premises = list(premises)
    if type(conclusion) is not Term or not all(type(premise) is Theorem for premise in premises):
        raise TypeError("a rule takes the kernel's own terms and theorems")
    require(conclusion.sort == TRUTH, lambda: Refused(f"{conclusion} is not a statement"))
    if hypotheses is None:
        hypotheses = (hypothesis for premise in premises for hypothesis in premise.hypotheses)
    theorem = object.__new__(Theorem)
    rests_on = frozenset([support] if support else []).union(*(premise.rests_on for premise in premises))
    for field, value in zip(Theorem.__slots__, (frozenset(hypotheses), conclusion, rests_on), strict=True):
        object.__setattr__(theorem, field, value)
    return theorem


def rule(function: Rule) -> Rule:
    """Lists a rule in the manual, which quotes its docstring."""
    RULES[function.__name__] = function
    return function


def shaped(term: Term, op: str) -> tuple[Term, ...]:
    """The arguments of a term, which has to be of this form."""
    if type(term) is not Term:
        raise TypeError(f"expected a kernel term, not {term!r}")
    require(term.op == op, lambda: Refused(f"the rule needs a term of the form '{op}', not {term}"))
    return term.args


@rule
def assume(statement: Term) -> Theorem:
    r"""$A \vdash A$."""
    return _conclude(statement, hypotheses=[statement])


@rule
def discharge(statement: Term, theorem: Theorem) -> Theorem:
    r"""From $\Gamma, A \vdash B$ follows $\Gamma \vdash A \Rightarrow B$."""
    return _conclude(implies(statement, theorem.conclusion), [theorem], theorem.hypotheses - {statement})


@rule
def detach(implication: Theorem, premise: Theorem) -> Theorem:
    r"""From $A \Rightarrow B$ and $A$ follows $B$."""
    condition, consequence = shaped(implication.conclusion, "implies")
    require(condition == premise.conclusion, lambda: Refused(f"{premise.conclusion} is not {condition}"))
    return _conclude(consequence, [implication, premise])


@rule
def conjoin(*theorems: Theorem) -> Theorem:
    r"""From $A_1, \dots, A_n$ follows their conjunction."""
    return _conclude(both(*(theorem.conclusion for theorem in theorems)), theorems)


@rule
def conjunct(theorem: Theorem, index: int) -> Theorem:
    """From a conjunction follows each of its parts."""
    return _conclude(shaped(theorem.conclusion, "and")[index], [theorem])


@rule
def generalise(bound: Term, theorem: Theorem) -> Theorem:
    r"""From $A(x)$ follows $\forall x\, A(x)$, if $x$ is free in no hypothesis."""
    require(
        not any(bound.data in hypothesis.free for hypothesis in theorem.hypotheses),
        lambda: Refused(f"{bound} is not arbitrary: a hypothesis mentions it"),
    )
    return _conclude(Term("forall", (bind(bound, theorem.conclusion),)), [theorem])


@rule
def specialise(theorem: Theorem, value: Term) -> Theorem:
    r"""From $\forall x\, A(x)$ follows $A(t)$, for a term $t$ of the sort of $x$. If $x$ is fixed inside an
    expectation, $t$ may not be random; so too in every rule that substitutes."""
    return _conclude(call(shaped(theorem.conclusion, "forall")[0], value), [theorem])


@rule
def instantiate(theorem: Theorem, values: Mapping[Name, Term]) -> Theorem:
    """A theorem stays one when terms are put for its free variables, in hypotheses and conclusion alike."""
    values = dict(values)
    hypotheses = [substitute(hypothesis, values) for hypothesis in theorem.hypotheses]
    return _conclude(substitute(theorem.conclusion, values), [theorem], hypotheses)


@rule
def exhibit(existence: Term, value: Term, theorem: Theorem) -> Theorem:
    r"""From $A(t)$ follows $\exists x\, A(x)$."""
    instance = call(shaped(existence, "exists")[0], value)
    require(instance == theorem.conclusion, lambda: Refused(f"{theorem.conclusion} is not {instance}"))
    return _conclude(existence, [theorem])


@rule
def choose(existence: Theorem, chosen: Term, theorem: Theorem) -> Theorem:
    r"""From $\exists x\, A(x)$ and $A(c) \vdash B$ follows $B$, if the variable $c$ is of the kind of $x$
    and is free nowhere else."""
    (function,) = shaped(existence.conclusion, "exists")
    shaped(chosen, "var")
    require(
        (chosen.sort, chosen.random) == (function.data.sort, function.data.random),
        lambda: Refused(f"{chosen} is not of the kind of object that exists"),
    )
    others = theorem.hypotheses - {call(function, chosen)}
    for term, place in ((function, "the existence statement"), (theorem.conclusion, "the conclusion")):
        require(chosen.data not in term.free, lambda: Refused(f"{chosen} escapes into {place}"))  # noqa: B023
    require(
        not any(chosen.data in other.free for other in others),
        lambda: Refused(f"{chosen} escapes into a hypothesis"),
    )
    return _conclude(theorem.conclusion, [existence, theorem], existence.hypotheses | others)


def same(first: Term, second: Term) -> Term:
    return Term("iff", (first, second)) if first.sort == TRUTH else compare(first, "==", second)


@rule
def congruence(context: Term, first: Term, second: Term) -> Theorem:
    r"""$s = t \Rightarrow C(s) = C(t)$, for a context $C$ whose variable is not random."""
    shaped(context, "lambda")
    require(not context.data.random, lambda: Refused("equality at one outcome says nothing of a law"))
    return _conclude(implies(same(first, second), same(call(context, first), call(context, second))))


@rule
def unfold(term: Term) -> Theorem:
    """A defined term equals the body of its definition, with its arguments put for the parameters."""
    shaped(term, "defined")
    return _conclude(same(term, unfolded(term)))


@rule
def almost_surely(theorem: Theorem, *events: Theorem) -> Theorem:
    r"""From $\Gamma, A_1, \dots, A_n \vdash B$, and each $A_i$ almost surely, follows $B$ almost surely, if
    nothing in $\Gamma$ is random."""
    others = theorem.hypotheses - {shaped(event.conclusion, "surely")[0] for event in events}
    require(
        not any(other.random for other in others),
        lambda: Refused("a hypothesis holds at one outcome only, and not almost surely"),
    )
    hypotheses = others.union(*(event.hypotheses for event in events))
    return _conclude(Term("surely", (theorem.conclusion,)), [theorem, *events], hypotheses)


@rule
def certainly(theorem: Theorem) -> Theorem:
    """What is not random, and holds almost surely, holds."""
    (event,) = shaped(theorem.conclusion, "surely")
    require(not event.random, lambda: Refused(f"{event} is random, so it may fail on a null set"))
    return _conclude(event, [theorem])


@rule
def recalled(part: str, statement: Term, companion: str = "") -> Theorem:
    """The statement of another part. The theorem names it, and the ledger checks that the part so named
    states just this, and carries over what it has on trust."""
    return _conclude(statement, support=Support("part", part, statement, companion))


@rule
def trust(statement: Term, kind: str, why: str) -> Theorem:
    """Any statement, on trust. Every theorem that leans on it lists it."""
    return _conclude(statement, support=Support("trust", kind, statement, why))
