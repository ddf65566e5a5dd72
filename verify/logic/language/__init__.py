"""The language of statements, as SymPy objects. The kernel gives them their meaning."""

from verify.logic.language.naming import Definition
from verify.logic.language.objects import IllFormed, Random, RandomVector, Vector, WithSlope
from verify.logic.language.operators import E, Prob, dot, norm
from verify.logic.language.predicates import (
    AlmostSurely,
    Converges,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Independent,
    Integrable,
    StandardGaussian,
)

__all__ = [
    "AlmostSurely",
    "Converges",
    "Definition",
    "E",
    "Exists",
    "ForAll",
    "HasDensity",
    "HasSlope",
    "IllFormed",
    "Independent",
    "Integrable",
    "Prob",
    "Random",
    "RandomVector",
    "StandardGaussian",
    "Vector",
    "WithSlope",
    "dot",
    "norm",
]
