"""The ridge ρ that the estimators take for a bounded activation, and the threshold that it has to clear."""

import numpy as np

from verify.neuron import activations
from verify.neuron.activations import ACTIVATIONS, Activation, ActivationLike, OwnActivation

RIDGE_FACTOR = 30.0
# The factor 30 is about this multiple of the ramp's threshold, the largest of a built-in activation.
_CLEARANCE = 4.0


def truncation_threshold(sigma: Activation) -> float:
    """Theorem 22's M = ξ/μ. For a user's activation, the bound on |σ − σ(0)| that ξ/μ stands for."""
    if not isinstance(sigma, OwnActivation) and sigma.xi is not None and sigma.mu is not None:
        return float(sigma.xi / sigma.mu)
    return max(abs(limit - float(sigma(0.0))) for limit in sigma.limits)


def units(sigma: Activation) -> tuple[float, float]:
    """The units of ε and of ρ. A user's activation is measured as if its height and its slope at 0 were 1."""
    if sigma.name in ACTIVATIONS:
        return 1.0, 1.0
    return truncation_threshold(sigma) ** 2, float(sigma.slope(0.0)) ** 2


def ridge_threshold(activation: ActivationLike) -> float:
    """The ρ/ε³ below which, as ε → 0, noise can hold a long w stationary under the Gaussian when w* = 0.

    It is (25/18)³·2πm³/(5n⁵), with m = ∫σ′(z)²z² dz and n = ∫(σ(z) − σ(0))σ′(z)z dz, in floating point.
    """
    sigma = activations.activation(activation)
    if not (sigma.bounded and sigma.slope(0.0) > 0):
        raise ValueError(
            f"The threshold needs a bounded activation that rises at 0, which {sigma.name} is not."
        )
    width = truncation_threshold(sigma) / float(sigma.slope(0.0))
    logs = np.log(width) + np.linspace(-20, 20, 4001)
    # The midpoint rule in log |z|, with a cell's end at each kink.
    logs = np.union1d(logs, [np.log(abs(kink)) for kink in sigma.kinks if kink])
    z = np.outer([-1, 1], np.exp((logs[1:] + logs[:-1]) / 2))
    lever, dz = sigma.slope(z) * z, np.abs(z) * np.diff(logs)
    m, n = np.sum(lever**2 * dz), np.sum((sigma(z) - sigma(0.0)) * lever * dz)
    return float((25 / 18) ** 3 * 2 * np.pi / 5 * (m / n) ** 3 / n**2)


def ridge_factor(activation: ActivationLike) -> float:
    """The estimators' ρ/ε³: 30, and for a user's activation 30 in its units, or four times its threshold."""
    sigma = activations.activation(activation)
    if sigma.name in ACTIVATIONS:
        return RIDGE_FACTOR
    loss_unit, rho_unit = units(sigma)
    return max(RIDGE_FACTOR * rho_unit / loss_unit**3, _CLEARANCE * ridge_threshold(sigma))
