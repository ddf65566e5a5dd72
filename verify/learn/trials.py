"""The robustness experiments, which the chapters run on small grids unless asked for the full ones."""

from functools import lru_cache
from typing import Any

import numpy as np

from verify.learn.sigmoidal import SigmoidalNeuron
from verify.learn.unbounded import UnboundedNeuron
from verify.learn.worst_case import WorstInstance
from verify.neuron import ACTIVATIONS, ADVERSARIES, SIGMOIDAL
from verify.neuron.instances import LAWS, Instance

FULL_GRID: dict[str, list[Any]] = {
    "activation": list(ACTIVATIONS),
    "law": list(LAWS),
    "adversary": list(ADVERSARIES),
    "norm": [3, "1/eps"],
    "eps": [0.1, 0.01, 0.001],
}
WORST_GRID: dict[str, list[Any]] = {
    "activation": list(SIGMOIDAL),
    "factor": [1, 30],
    "eps": [0.01, 0.001],
    "start": ["origin", "trap", "opposite", "random"],
}

# Repeats share an instance, and with it the calibration of the adversary and the search for opt.
_instance = lru_cache(maxsize=16)(Instance)


def robustness(
    rng: np.random.Generator,
    activation: str,
    law: str,
    adversary: str,
    norm: float | str,
    eps: float,
    d: int = 20,
) -> dict[str, float]:
    """Fits the defaults, which are not told ε, to N = 10d/ε examples."""
    instance = _instance(activation, law, adversary, eps, 1 / eps if norm == "1/eps" else float(norm), d)
    learner = (SigmoidalNeuron if instance.sigma.bounded else UnboundedNeuron)(activation)
    loss = instance.loss(learner.fit(*instance.sample(round(10 * d / eps), rng)).coef_)
    return {"over_eps": loss / eps, "over_opt": loss / instance.opt}


def worst_labels(
    rng: np.random.Generator, activation: str, factor: float, eps: float, start: str, d: int = 5
) -> dict[str, float]:
    """F/ε on N = 20d/ε examples of the worst labels for ρ = factor·ε³: with that ρ, told ε, and told nothing.

    A bounded activation starts at 0, at the worst stationary point, or at length 1/ε opposite to the teacher
    or in a random direction.
    """
    instance = WorstInstance(activation, eps, factor * eps**3, d)
    X, y = instance.sample(round(20 * d / eps), rng)
    far = {"opposite": -instance.teacher, "random": rng.standard_normal(d)}
    starts = {"origin": None, "trap": instance.trap} | {
        k: v / np.linalg.norm(v) / eps for k, v in far.items()
    }
    if start not in starts:
        raise ValueError(f"Unknown start {start!r}: use one of {', '.join(starts)}.")
    learners = {
        "that_rho": SigmoidalNeuron(activation, rho=instance.rho),
        "told_eps": SigmoidalNeuron(activation, eps=eps),
        "default": SigmoidalNeuron(activation),
    }
    losses = {name: instance.loss(each.fit(X, y, starts[start]).coef_) for name, each in learners.items()}
    return {name: loss / eps for name, loss in (losses | {"at_trap": instance.worst.loss}).items()}
