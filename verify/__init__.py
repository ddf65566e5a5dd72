"""Certified integrals, proofs and a ledger of claims, for checking the lemmas of a paper."""

from importlib import import_module
from typing import Any

# Imported on first use: SymPy, Arb and z3 together take longer than `verify status` does.
_PUBLIC = {
    "engine.errors": ["Undecided"],
    "engine.enclosure": ["Enclosure"],
    "engine.laws": ["Density", "Disk", "Gaussian", "Laplace", "Square"],
    "engine.quadrature": ["expect", "integrate"],
    "engine.closed": ["closed_form"],
    "engine.search": ["worst_case"],
    "logic.language": [
        *("Random", "RandomVector", "Vector", "WithSlope", "Definition", "IllFormed"),
        *("E", "Prob", "dot", "norm", "ForAll", "Exists", "AlmostSurely", "Independent"),
        *("Integrable", "Converges", "HasDensity", "HasSlope", "StandardGaussian"),
        *("Iterate", "axis", "dimension", "Sample", "Determined"),
    ],
    "logic.chance": ["WithProbability"],
    "logic.models": ["Copies", "Finite", "evaluate"],
    "logic.deciding": ["prove"],
    "ledger.claim": ["Claim", "Recalled"],
    "ledger.links": ["recall"],
    "ledger.values": ["EvidenceError", "Measured"],
    "render.figures": ["COLORS", "figure", "show"],
    "render.notebook": ["card", "equation", "exploring", "require", "table"],
    "render.sliders": ["sliders"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(f"verify.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
