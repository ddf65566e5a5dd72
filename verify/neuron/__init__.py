"""The papers' objects: activations, the weighted norm, losses and label noise.

Corrupted distributions are in `verify.neuron.instances`, which is slower to import.
"""

from verify.neuron import deciders, spread  # noqa: F401  (they tell models what a law satisfies)
from verify.neuron.activations import ACTIVATIONS, SIGMOIDAL, UNBOUNDED, Activation, activation
from verify.neuron.auxiliary import (
    AuxiliaryLoss,
    AuxiliaryLossAt,
    CleanLoss,
    EmpiricalAuxiliaryLoss,
    EmpiricalCleanLoss,
    EmpiricalDescent,
    GradientError,
    IsReLU,
    Minimiser,
    Monotone,
    OnlineSGD,
    PopulationDescent,
    SlopeFloor,
    Spread,
    StrictlyIncreasing,
)
from verify.neuron.definitions import (
    DualNorm,
    Gradient,
    Isotropic,
    Loss,
    RegularisedGradient,
    RegularisedLoss,
    Sigmoidal,
    Unbounded,
    WeightedNorm,
    WellBehaved,
    across,
    along,
    angle,
)
from verify.neuron.empirical import Descent, EmpiricalGradient, EmpiricalLoss
from verify.neuron.losses import square_loss
from verify.neuron.noise import ADVERSARIES
from verify.neuron.norms import dual_norm, weighted_norm
from verify.neuron.signal_term import Signal
from verify.neuron.smooth import Clipped, LipschitzSlope

__all__ = [
    "ACTIVATIONS",
    "ADVERSARIES",
    "SIGMOIDAL",
    "UNBOUNDED",
    "Activation",
    "AuxiliaryLoss",
    "AuxiliaryLossAt",
    "CleanLoss",
    "Clipped",
    "Descent",
    "DualNorm",
    "EmpiricalAuxiliaryLoss",
    "EmpiricalCleanLoss",
    "EmpiricalDescent",
    "EmpiricalGradient",
    "EmpiricalLoss",
    "Gradient",
    "GradientError",
    "IsReLU",
    "Isotropic",
    "LipschitzSlope",
    "Loss",
    "Minimiser",
    "Monotone",
    "OnlineSGD",
    "PopulationDescent",
    "RegularisedGradient",
    "RegularisedLoss",
    "Sigmoidal",
    "Signal",
    "SlopeFloor",
    "Spread",
    "StrictlyIncreasing",
    "Unbounded",
    "WeightedNorm",
    "WellBehaved",
    "across",
    "activation",
    "along",
    "angle",
    "dual_norm",
    "square_loss",
    "weighted_norm",
]
