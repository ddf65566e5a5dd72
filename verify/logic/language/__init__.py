"""The language of statements, as SymPy objects. The kernel gives them their meaning."""

from verify.logic.language.naming import Definition
from verify.logic.language.objects import IllFormed, Random, RandomVector, Vector, WithSlope
from verify.logic.language.operators import E, Iterate, Prob, axis, dimension, dot, norm
from verify.logic.language.predicates import (
    AlmostSurely,
    Converges,
    Determined,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Independent,
    Integrable,
    Sample,
    StandardGaussian,
)

__all__ = [
    "AlmostSurely",
    "Converges",
    "Definition",
    "Determined",
    "E",
    "Exists",
    "ForAll",
    "HasDensity",
    "HasSlope",
    "IllFormed",
    "Independent",
    "Integrable",
    "Iterate",
    "Prob",
    "Random",
    "RandomVector",
    "Sample",
    "StandardGaussian",
    "Vector",
    "WithSlope",
    "axis",
    "dimension",
    "dot",
    "norm",
]
