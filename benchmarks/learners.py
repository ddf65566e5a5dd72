"""Speed and memory of the gradient and the estimators at 10⁶ × 50, as ratios within one run.

Usage: python benchmarks/learners.py. Needs about 1.5 GB. One thread is timed by CPU, two by the clock.
`python benchmarks/learners.py ridge` measures instead what the ridge costs in loss.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from verify.learn import SigmoidalNeuron, UnboundedNeuron, empirical_gradient, sweep, truncate
from verify.neuron import ACTIVATIONS, ADVERSARIES, SIGMOIDAL, activation, square_loss
from verify.neuron.activations import Array
from verify.neuron.instances import Instance

N, D = 10**6, 50
Job = Callable[[], Any]


def seconds(job: Job, clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    job()
    return clock() - start


def ratio(job: Job, unit: Job, pairs: int, clock: Callable[[], float] = time.process_time) -> float:
    """The median over alternating pairs, so that both sides see the same machine."""
    return float(np.median([seconds(job, clock) / seconds(unit, clock) for _ in range(pairs)]))


def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def plain(w: Array, X: Array, y: Array, name: str, rho: float = 0.0) -> tuple[Any, Array]:
    """The objective and its gradient as one would first write them."""
    z = X @ w
    value = activation(name)(z)
    slope = 1 - value**2 if name == "tanh" else activation(name).slope(z)
    residual = value - y
    return (residual @ residual / len(y) + rho * w @ w) / 2, (residual * slope) @ X / len(y) + rho * w


def plain_lbfgs(X: Array, y: Array, name: str, rho: float, target: float) -> float:
    """SciPy's L-BFGS from the origin, stopped the moment it reaches the target."""

    def stop(intermediate_result: Any) -> None:
        if intermediate_result.fun <= target:
            raise StopIteration

    options = {"ftol": 0, "gtol": 0, "maxfun": 200}
    start, arguments = np.zeros(X.shape[1]), (X, y, name, rho)
    return minimize(plain, start, arguments, "L-BFGS-B", jac=True, callback=stop, options=options).fun


def gradients(X: Array, w: Array) -> None:
    y, product = np.sign(X @ w), partial(np.matmul, X, w)
    print("Gradient, in units of one X @ w (target 1.6 on one thread)")
    for name in ACTIVATIONS:
        ours = partial(empirical_gradient, w, X, y, name)
        one, naive = ratio(ours, product, 41), ratio(partial(plain, w, X, y, name), product, 3)
        with threadpool_limits(2):
            two = ratio(ours, product, 15, time.perf_counter)
        print(f"  {name:<11} one thread {one:.2f}   two threads {two:.2f}   plain NumPy {naive:.2f}")
    ours, tenth = (
        partial(empirical_gradient, w, X, y),
        partial(empirical_gradient, w, X[: N // 10], y[: N // 10]),
    )
    print(f"  ten times the rows: {ratio(ours, tenth, 9):.1f} times the time")
    single = partial(empirical_gradient, w, X.astype(np.float32), y)
    print(f"  beyond the data: {peak_megabytes(ours):.1f} MB, on float32 {peak_megabytes(single):.1f} MB")


def fits(X: Array, w: Array) -> None:
    print("fit, in units of plain L-BFGS stopped within 0.1% of fit's objective (target 1)")
    for name, norm, eps in [("tanh", 3, 0.01), ("tanh", 1000, 0.001), ("relu", 1, 0.01)]:
        sigma, z = activation(name), norm * (X @ w)
        # Mirrored labels at the rate that makes the teacher's loss about ε.
        rate = eps / np.mean((sigma(z) - sigma(-z)) ** 2 / 2)
        y = sigma(np.where(np.random.default_rng(1).random(N) < rate, -z, z))
        learner: Any = SigmoidalNeuron(name, rho=eps**3) if sigma.bounded else UnboundedNeuron(name)
        fit, tenth = partial(learner.fit, X, y), partial(learner.fit, X[: N // 10], y[: N // 10])
        memory = peak_megabytes(fit)
        rho = learner.rho_ if sigma.bounded else 0.0
        labels = truncate(y, learner.truncation_, sigma)
        target = 1.001 * square_loss(learner.coef_, X, labels, sigma, rho)
        against = ratio(fit, partial(plain_lbfgs, X, labels, name, rho, target), 3)
        print(
            f"  {name}, ‖w*‖ = {norm}, ε = {eps}: {against:.2f}   "
            f"ten times the rows: {ratio(fit, tenth, 3):.1f} times   beyond the data: {memory:.0f} MB"
        )


def ridges(rng: np.random.Generator, name: str, adversary: str, eps: float, steep: bool) -> dict[str, float]:
    instance = Instance(name, "gaussian", adversary, eps, 1 / eps if steep else 3, 10)
    X, y = instance.sample(round(100 / eps), rng)
    learners = {
        "rho=eps**3": SigmoidalNeuron(name, rho=eps**3),
        "rho=10 * eps**3": SigmoidalNeuron(name, rho=10 * eps**3),
        "eps=eps": SigmoidalNeuron(name, eps=eps),
    }
    return {label: instance.loss(each.fit(X, y).coef_) / eps for label, each in learners.items()}


def price_of_the_ridge() -> None:
    grid: dict[str, list[Any]] = {
        "name": list(SIGMOIDAL),
        "adversary": list(ADVERSARIES),
        "eps": [0.1, 0.01, 0.001],
        "steep": [False, True],
    }
    for (steep,), runs in sweep(ridges, grid, repeats=1).by("steep").items():
        largest = (f"{key}: {runs[key].max():.2f}" for key in runs.records[0] if "=" in key)
        print(f"‖w*‖ = {'1/ε' if steep else 3}, largest F/ε:", *largest, sep="   ")


def main() -> None:
    rng = np.random.default_rng(0)
    X, w = rng.standard_normal((N, D)), rng.standard_normal(D)
    with threadpool_limits(1):
        gradients(X, w / np.linalg.norm(w))
        fits(X, w / np.linalg.norm(w))


if __name__ == "__main__":
    if sys.argv[1:] == ["ridge"]:
        price_of_the_ridge()
    else:
        main()
