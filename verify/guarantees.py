"""What dktz22's Theorem 12 or 19 gives for one activation and one law, read from the book's stored proofs."""

from dataclasses import dataclass
from functools import cache

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.laws import Density, Disk, Gaussian, Laplace, Law, Square
from verify.engine.proving.decision import follows
from verify.ledger.companions import OUR_BOOK
from verify.ledger.links import Stored
from verify.ledger.lookup import stored_part
from verify.logic.writing import written
from verify.neuron import activations
from verify.neuron.activations import ActivationLike
from verify.neuron.slope_bounds import certified_constants

_SIGMOIDAL, _UNBOUNDED = ("dktz22/thm-12#1", "dktz22/thm-12#2"), ("dktz22/thm-19#with-half",)
EPSILON = sp.Symbol("epsilon", positive=True)
# The definitions only get weaker as one of these grows, or as any other constant shrinks.
_CEILINGS = ("xi", "lambda")


@dataclass(frozen=True)
class Guarantee:
    """F(w) ≤ `bound` = `factor`·ε, at each w that meets all `conditions` of one of the stored parts.

    `constants` are those of the activation and the law. `used` are those that were put into the theorem,
    which may ask for weaker ones, and the κ that it defines. Theorem 19 has no `rho`.
    """

    constants: dict[str, sp.Expr]
    used: dict[str, sp.Expr]
    factor: sp.Expr
    rho: sp.Expr | None
    conditions: dict[str, tuple[sp.Basic, ...]]
    on_trust: tuple[str, ...]

    @property
    def bound(self) -> sp.Expr:
        return self.factor * EPSILON

    def __str__(self) -> str:
        lines = [", ".join(f"{name} = {value}" for name, value in self.constants.items())]
        ridge = "" if self.rho is None else f", with rho ≈ {self.rho.evalf(3)}"
        lines.append(f"F(w) <= K*epsilon, where K ≈ {self.factor.evalf(3)!s}{ridge}")
        lines += [f"  by {part}, if {' and '.join(map(str, each))}" for part, each in self.conditions.items()]
        return "\n".join([*lines, *(f"On trust: {line}" for line in self.on_trust)])


def guarantee(activation: ActivationLike, law: Law, d: int | None = None) -> Guarantee:
    """The certified constants of an activation and a law, and the bound on a stationary point's loss.

    A built-in law is taken in `d` dimensions, by default as many as it has variables. A hypothesis that fails
    raises `HypothesisFails`, and one that can be neither proved nor refuted raises `Undecided`.
    """
    sigma = activations.activation(activation)
    if not isinstance(law, Gaussian | Disk | Square | Laplace | Density):
        raise TypeError(f"The law must be one such as Gaussian(x, y) or Density(...), not {law!r}.")
    constants = dict(certified_constants(sigma.expression, sigma.bounded))
    constants["L"], constants["R"] = law.well_behaved(len(law.variables) if d is None else d)
    parts = [_proved_part(name) for name in (_SIGMOIDAL if sigma.bounded else _UNBOUNDED)]
    first, *others = cases = [_applied(part, constants) for part in parts]
    if any((case.used, case.factor, case.rho) != (first.used, first.factor, first.rho) for case in others):
        raise Undecided(f"the parts {', '.join(part.id for part in parts)} no longer give one bound")
    conditions = {name: each for case in cases for name, each in case.conditions.items()}
    argued = "the step from the law's density to its marginals, which the manual argues in words."
    on_trust = (*(line for case in cases for line in case.on_trust), argued)
    return Guarantee(constants, first.used, first.factor, first.rho, conditions, on_trust)


@cache
def _proved_part(name: str) -> Stored:
    record = stored_part(name, OUR_BOOK, OUR_BOOK / "notebooks")
    proved = record["grade"] == "proved" and record["verdict"] in ("holds", "holds-after-repair")
    if not proved or record["stale"] or record["problems"] or record["statement"] is None:
        raise Undecided(f"the book has no current proof of {name}: run `verify status`")
    return Stored(record, None)


def _applied(part: Stored, constants: dict[str, sp.Expr]) -> Guarantee:
    """Every hypothesis on the constants is proved. Those on w and on the labels are handed on."""
    given, conclusion = part.stated()
    hypotheses, (loss, bound) = [written(term) for term in given], written(conclusion).args
    symbols = {symbol.name: symbol for each in hypotheses for symbol in each.free_symbols}
    values = {symbols[name]: value for name, value in constants.items()}
    for each in hypotheses:
        if not (isinstance(each, sp.Le | sp.Ge) and each.lhs in values and each.rhs.is_number):
            continue
        if isinstance(each, sp.Ge) == (each.lhs.name in _CEILINGS):
            values[each.lhs] = (sp.Max if isinstance(each, sp.Ge) else sp.Min)(values[each.lhs], each.rhs)
    values[symbols["epsilon"]] = EPSILON
    definitions = [each for each in hypotheses if isinstance(each, sp.Eq) and each.lhs not in values]
    for each in definitions:
        values[each.lhs] = each.rhs.xreplace(values)
    conditions = []
    for term, each in zip(given, hypotheses, strict=True):
        certified = term.op == "defined" and term.data.name in ("WellBehaved", "Sigmoidal", "Unbounded")
        if certified or each in definitions or str(each).startswith("Integrable("):
            continue
        # An alternative that the constants meet settles a disjunction.
        options = [o for o in sp.Or.make_args(each) if o.free_symbols and o.free_symbols <= values.keys()]
        if not options:
            conditions.append(each.xreplace({s: v for s, v in values.items() if s.name != "rho"}))
        elif not any(_holds(option, values) for option in options):
            raise Undecided(f"the hypothesis {each} of {part.id} is not certified for {constants}")
    factor = bound.xreplace(values) / EPSILON
    if not (isinstance(written(conclusion), sp.Le) and str(loss).startswith("Loss(w,") and factor.is_number):
        raise Undecided(f"{part.id} does not bound the loss by a multiple of epsilon")
    used = {symbol.name: value for symbol, value in values.items() if symbol.name != "epsilon"}
    rho, on_trust = used.pop("rho", None), tuple(item["why"] for item in part.on_trust)
    return Guarantee(constants, used, factor, rho, {part.id: tuple(conditions)}, on_trust)


def _holds(relation: sp.Basic, values: dict[sp.Symbol, sp.Expr]) -> bool:
    if isinstance(relation, sp.And):
        return all(_holds(each, values) for each in relation.args)
    sides = (side.xreplace(values) for side in relation.args)
    return follows(relation.func(*sides, evaluate=False), []).outcome == "proved"
