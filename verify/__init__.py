"""Certified integrals, proofs and a ledger of claims, for checking the lemmas of a paper."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Imported on first use: SymPy, Arb and z3 together take longer than `verify status` does.
_PUBLIC = {
    "engine.errors": ["HypothesisFails", "Undecided"],
    "engine.enclosure": ["Enclosure"],
    "engine.laws": ["Ball", "Density", "Disk", "Gaussian", "Laplace", "Square"],
    "engine.quadrature": ["expect", "integrate"],
    "engine.closed": ["closed_form"],
    "engine.search": ["worst_case"],
    "logic.language": [
        *("Random", "RandomVector", "Vector", "WithSlope", "Definition", "IllFormed"),
        *("E", "Prob", "dot", "norm", "ForAll", "Exists", "AlmostSurely", "Independent"),
        *("Integrable", "Converges", "HasDensity", "HasSlope", "StandardGaussian"),
        *("Iterate", "axis", "dimension", "Sample", "Determined"),
    ],
    "logic.shorthand": ["between", "each", "on"],
    "logic.gradients": ["HasGradient"],
    "ledger.own_axioms": ["Axiom"],
    "logic.chance": ["WithProbability"],
    "logic.models": ["Copies", "Finite", "enclosures", "evaluate"],
    "logic.models.tables": ["Table"],
    "logic.deciding": ["prove"],
    "logic.bracketing": ["best_constant"],
    "ledger.claim": ["Claim", "Recalled"],
    "ledger.facts": ["Only"],
    "ledger.links": ["recall"],
    "ledger.values": ["EvidenceError", "Measured"],
    "guarantees": ["guarantee"],
    "render.figures": ["COLORS", "figure", "show"],
    "render.notebook": ["card", "equation", "exploring", "require", "table"],
    "render.sliders": ["sliders"],
    "render.proofs": ["proof_of", "steps_of"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)

# A type checker sees these imports and not `__getattr__`, which would let any name pass.
if TYPE_CHECKING:
    from verify.engine.closed import closed_form as closed_form
    from verify.engine.enclosure import Enclosure as Enclosure
    from verify.engine.errors import HypothesisFails as HypothesisFails
    from verify.engine.errors import Undecided as Undecided
    from verify.engine.laws import Ball as Ball
    from verify.engine.laws import Density as Density
    from verify.engine.laws import Disk as Disk
    from verify.engine.laws import Gaussian as Gaussian
    from verify.engine.laws import Laplace as Laplace
    from verify.engine.laws import Square as Square
    from verify.engine.quadrature import expect as expect
    from verify.engine.quadrature import integrate as integrate
    from verify.engine.search import worst_case as worst_case
    from verify.guarantees import guarantee as guarantee
    from verify.ledger.claim import Claim as Claim
    from verify.ledger.claim import Recalled as Recalled
    from verify.ledger.facts import Only as Only
    from verify.ledger.links import recall as recall
    from verify.ledger.own_axioms import Axiom as Axiom
    from verify.ledger.values import EvidenceError as EvidenceError
    from verify.ledger.values import Measured as Measured
    from verify.logic.bracketing import best_constant as best_constant
    from verify.logic.chance import WithProbability as WithProbability
    from verify.logic.deciding import prove as prove
    from verify.logic.gradients import HasGradient as HasGradient
    from verify.logic.language import AlmostSurely as AlmostSurely
    from verify.logic.language import Converges as Converges
    from verify.logic.language import Definition as Definition
    from verify.logic.language import Determined as Determined
    from verify.logic.language import E as E
    from verify.logic.language import Exists as Exists
    from verify.logic.language import ForAll as ForAll
    from verify.logic.language import HasDensity as HasDensity
    from verify.logic.language import HasSlope as HasSlope
    from verify.logic.language import IllFormed as IllFormed
    from verify.logic.language import Independent as Independent
    from verify.logic.language import Integrable as Integrable
    from verify.logic.language import Iterate as Iterate
    from verify.logic.language import Prob as Prob
    from verify.logic.language import Random as Random
    from verify.logic.language import RandomVector as RandomVector
    from verify.logic.language import Sample as Sample
    from verify.logic.language import StandardGaussian as StandardGaussian
    from verify.logic.language import Vector as Vector
    from verify.logic.language import WithSlope as WithSlope
    from verify.logic.language import axis as axis
    from verify.logic.language import dimension as dimension
    from verify.logic.language import dot as dot
    from verify.logic.language import norm as norm
    from verify.logic.models import Copies as Copies
    from verify.logic.models import Finite as Finite
    from verify.logic.models import enclosures as enclosures
    from verify.logic.models import evaluate as evaluate
    from verify.logic.models.tables import Table as Table
    from verify.logic.shorthand import between as between
    from verify.logic.shorthand import each as each
    from verify.logic.shorthand import on as on
    from verify.render.figures import COLORS as COLORS
    from verify.render.figures import figure as figure
    from verify.render.figures import show as show
    from verify.render.notebook import card as card
    from verify.render.notebook import equation as equation
    from verify.render.notebook import exploring as exploring
    from verify.render.notebook import require as require
    from verify.render.notebook import table as table
    from verify.render.proofs import proof_of as proof_of
    from verify.render.proofs import steps_of as steps_of
    from verify.render.sliders import sliders as sliders
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(import_module(f"verify.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
