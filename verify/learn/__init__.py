"""The papers' algorithms, scikit-learn estimators built on them, and experiment sweeps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Imported on first use: the reference algorithms should not wait for scikit-learn.
_PUBLIC = {
    "algorithms": ["DivergenceError", "algorithm_1", "algorithm_2", "truncate"],
    "base": ["LabelRangeWarning"],
    "sigmoidal": ["HalfspaceClassifier", "SigmoidalNeuron"],
    "unbounded": ["UnboundedNeuron"],
    "ridge": ["ridge_factor", "ridge_threshold"],
    "worst_case": ["WorstInstance"],
    "summaries": ["fitted_slope", "steps_to", "within"],
    "sweeps": ["Results", "sweep"],
    "baselines": ["glmtron", "relu_surrogate"],
    "bounded": [
        "DiscPopulation",
        "FinitePopulation",
        "Population",
        "Schedule",
        "Trajectory",
        "agnostic_schedule",
        "auxiliary_losses",
        "empirical_descent",
        "noisy_teacher_schedule",
        "online_sgd",
        "population_descent",
        "realizable_schedule",
    ],
    "gradient": ["empirical_gradient", "median_of_means_gradient"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}

# A type checker sees these imports and not `__getattr__`, which would let any name pass.
if TYPE_CHECKING:
    from verify.learn.algorithms import DivergenceError as DivergenceError
    from verify.learn.algorithms import algorithm_1 as algorithm_1
    from verify.learn.algorithms import algorithm_2 as algorithm_2
    from verify.learn.algorithms import truncate as truncate
    from verify.learn.base import LabelRangeWarning as LabelRangeWarning
    from verify.learn.baselines import glmtron as glmtron
    from verify.learn.baselines import relu_surrogate as relu_surrogate
    from verify.learn.bounded import DiscPopulation as DiscPopulation
    from verify.learn.bounded import FinitePopulation as FinitePopulation
    from verify.learn.bounded import Population as Population
    from verify.learn.bounded import Schedule as Schedule
    from verify.learn.bounded import Trajectory as Trajectory
    from verify.learn.bounded import agnostic_schedule as agnostic_schedule
    from verify.learn.bounded import auxiliary_losses as auxiliary_losses
    from verify.learn.bounded import empirical_descent as empirical_descent
    from verify.learn.bounded import noisy_teacher_schedule as noisy_teacher_schedule
    from verify.learn.bounded import online_sgd as online_sgd
    from verify.learn.bounded import population_descent as population_descent
    from verify.learn.bounded import realizable_schedule as realizable_schedule
    from verify.learn.gradient import empirical_gradient as empirical_gradient
    from verify.learn.gradient import median_of_means_gradient as median_of_means_gradient
    from verify.learn.ridge import ridge_factor as ridge_factor
    from verify.learn.ridge import ridge_threshold as ridge_threshold
    from verify.learn.sigmoidal import HalfspaceClassifier as HalfspaceClassifier
    from verify.learn.sigmoidal import SigmoidalNeuron as SigmoidalNeuron
    from verify.learn.summaries import fitted_slope as fitted_slope
    from verify.learn.summaries import steps_to as steps_to
    from verify.learn.summaries import within as within
    from verify.learn.sweeps import Results as Results
    from verify.learn.sweeps import sweep as sweep
    from verify.learn.unbounded import UnboundedNeuron as UnboundedNeuron
    from verify.learn.worst_case import WorstInstance as WorstInstance
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'verify.learn' has no attribute {name!r}")
        return getattr(import_module(f"verify.learn.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
