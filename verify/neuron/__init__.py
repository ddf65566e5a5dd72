"""The papers' objects: activations, the weighted norm, losses and label noise.

Corrupted distributions are in `verify.neuron.instances`, which is slower to import.
"""

# These decide definitions in models, and propose models of them.
from verify.neuron import conditioning, deciders, spread, stock_models  # noqa: F401
from verify.neuron.activations import ACTIVATIONS, SIGMOIDAL, UNBOUNDED, Activation, activation
from verify.neuron.algorithm_one import Clipped, LipschitzSlope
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
from verify.neuron.conditional import (
    Centred,
    FewPatterns,
    MartingaleDifference,
    SubGaussian,
    SubGaussianGiven,
    SubGaussianStep,
)
from verify.neuron.definitions import (
    Corrupted,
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
from verify.neuron.martingales import ConditionalMean
from verify.neuron.medians import (
    Algorithm2,
    GroupGradient,
    MeanAtMost,
    Median,
    MedianGradient,
    VectorMedian,
    indicator,
)
from verify.neuron.noise import ADVERSARIES
from verify.neuron.norms import dual_norm, weighted_norm
from verify.neuron.signal_term import Signal
from verify.neuron.stationary import WorstStationary, worst_stationary
from verify.neuron.traps import Trap

__all__ = [
    "ACTIVATIONS",
    "ADVERSARIES",
    "SIGMOIDAL",
    "UNBOUNDED",
    "Activation",
    "Algorithm2",
    "AuxiliaryLoss",
    "AuxiliaryLossAt",
    "Centred",
    "CleanLoss",
    "Clipped",
    "ConditionalMean",
    "Corrupted",
    "Descent",
    "DualNorm",
    "EmpiricalAuxiliaryLoss",
    "EmpiricalCleanLoss",
    "EmpiricalDescent",
    "EmpiricalGradient",
    "EmpiricalLoss",
    "FewPatterns",
    "Gradient",
    "GradientError",
    "GroupGradient",
    "IsReLU",
    "Isotropic",
    "LipschitzSlope",
    "Loss",
    "MartingaleDifference",
    "MeanAtMost",
    "Median",
    "MedianGradient",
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
    "SubGaussian",
    "SubGaussianGiven",
    "SubGaussianStep",
    "Trap",
    "Unbounded",
    "VectorMedian",
    "WeightedNorm",
    "WellBehaved",
    "WorstStationary",
    "across",
    "activation",
    "along",
    "angle",
    "dual_norm",
    "indicator",
    "square_loss",
    "weighted_norm",
    "worst_stationary",
]
