# %% [markdown]
# # How many steps?
#
# Theorem 22 of dktz22 allows $\mathrm{poly}(1/\epsilon)$ steps. With a practical step size, what is the
# polynomial? On a steep teacher it is $\epsilon^{-3}$, and a solver that adapts its step needs a few dozen
# gradients in its place. For ReLU, the step size printed in Theorem 23 costs a factor of $1/\epsilon$ that the step
# size of its proof does not.
#
# These experiments are illustrations: their parameters lie outside the theorems' hypotheses.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, equation, exploring, figure, require, show, table
from verify.learn import SigmoidalNeuron, algorithm_1, algorithm_2, fitted_slope, steps_to, sweep, within
from verify.learn.features import Features
from verify.learn.solvers import Objective, lbfgs, weighted_descent
from verify.neuron import ADVERSARIES, SIGMOIDAL
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]

# %%
LARGE = False
options = {"repeats": 5, "workers": -1, "progress": True} if LARGE else {"repeats": 3}

# %% [markdown]
# ## Why plain descent crawls
#
# Take tanh, Gaussian $x$ and $y=\mathrm{sign}(x_1)$. At $w=We_1$ with $W$ large, the loss comes from a band of width
# $1/W$, in which the density is nearly $1/\sqrt{2\pi}$. So $F\approx c/W$, and the substitution $u=\tanh(Wx_1)$ gives $c$.

# %%
u, W, eps = sp.symbols("u W epsilon", positive=True)
band = sp.Integral(sp.cancel((1 - u) ** 2 / (1 - u**2)), (u, 0, 1)) / sp.sqrt(2 * sp.pi)
c = sp.simplify(band.doit())
equation("c", band, c)

# %% [markdown]
# A step of size 1 adds $-F'(W)=c/W^2$ to the length, and a loss of $\epsilon$ needs $W=c/\epsilon$. The number of
# steps is the integral of the reciprocal speed.

# %%
steps = sp.integrate(-1 / (c / W).diff(W), (W, 0, c / eps))
equation("T", sp.factor(steps))

# %% [markdown]
# The cube is the weighted norm at work: the curvature along $w$ is of order $\lVert w\rVert^{-3}$, and across it
# $\lVert w\rVert^{-1}$. That suggests a cure, which is to scale the gradient by $\lVert w\rVert^3$ along $w$ and by
# $\lVert w\rVert$ across it. We try that beside L-BFGS, on $N=10d/\epsilon$ examples with $\rho=\epsilon^3$.
# Plain descent may stop as soon as $F\le\epsilon$. The other two must go on to a stationary point.

# %%
halfspace = Instance("tanh", norm=1e12, d=5)


def plain(rng, eps):
    path = algorithm_1(*halfspace.sample(round(50 / eps), rng), "tanh", T=2**18, eta=1, M=1, rho=eps**3)
    return {"gradients": steps_to(eps, halfspace.loss, path)}


def adaptive(rng, eps):
    X, y = halfspace.sample(round(50 / eps), rng)
    objective = Objective(Features(X), y, halfspace.sigma, eps**3)
    one, other = (solve(objective, np.zeros(5), 1e-4, 1000) for solve in (lbfgs, weighted_descent))
    worse = max(halfspace.loss(one.w), halfspace.loss(other.w))
    return {"lbfgs": one.gradients, "weighted": other.gradients, "over_eps": worse / eps}


slow = sweep(plain, {"eps": [0.05, 0.03, 0.02, *([0.013, 0.008] if LARGE else [])]}, **options)
fast = sweep(adaptive, {"eps": [0.05, 0.007, 0.001]}, **options)
predicted = sp.lambdify(eps, steps)
slope, error = fitted_slope(slow, "eps", "gradients")
levels, median, _ = slow.curve("eps", "gradients")
table(
    BANDS,
    [
        within(r"Plain descent: slope of $\log T$ against $\log(1/\epsilon)$", -slope, 2.7, 3.3, digits=2),
        within("Its median steps over the formula's", median / predicted(levels), 0.7, 1.4, digits=2),
        within(
            r"Gradients of either adaptive solver, down to $\epsilon=0.001$",
            [fast["lbfgs"], fast["weighted"]],
            high=60,
            digits=2,
        ),
        within(r"Their $F/\epsilon$", fast["over_eps"], high=1, digits=2),
    ],
)

# %% tags=["hide-input"]
fig, ax = figure()
ends = np.array([0.05, 0.001])
ax.plot(ends, predicted(ends), color=COLORS[0], lw=1, label=r"$c^2/3\epsilon^3$")
label = f"Algorithm 1 (slope {-slope:.2f} ± {error:.2f})"
ax.errorbar(*slow.curve("eps", "gradients"), fmt="o", color=COLORS[0], capsize=2, label=label)
ax.errorbar(
    *fast.curve("eps", "weighted"), fmt="s--", color=COLORS[1], capsize=2, label="scaled by the weighted norm"
)
ax.errorbar(*fast.curve("eps", "lbfgs"), fmt="^:", color=COLORS[2], capsize=2, label="L-BFGS")
ax.set(
    xscale="log",
    yscale="log",
    xlabel=r"$\epsilon$",
    ylabel="gradients",
    title="tanh on a halfspace: medians and quartiles",
)
ax.invert_xaxis()
ax.legend()
show(
    fig,
    "Plain descent follows a cubic law, while two adaptive solvers stay at a few dozen.",
)


# %% [markdown]
# ## Which solver is the default?
#
# From the origin, on this instance, the weighted norm wins by a few gradients. But a whole fit with $\epsilon$ unknown solves a path of problems, each from the last solution. There L-BFGS runs in
# variables that are scaled by the weighted norm at its starting point, so it has the benefit of both ideas. We count
# the gradients of whole fits, for every sigmoid and adversary.


# %%
def whole_fit(rng, name, adversary, norm):
    sample = Instance(name, "gaussian", adversary, 0.05, norm).sample(4000, rng)
    lbfgs_fit, weighted_fit = (
        SigmoidalNeuron(name, solver=solver).fit(*sample) for solver in ("lbfgs", "weighted")
    )
    return {"ratio": weighted_fit.n_iter_ / lbfgs_fit.n_iter_}


grid = {"name": SIGMOIDAL, "adversary": list(ADVERSARIES), "norm": [3, 20] if LARGE else [20]}
ratios = sweep(whole_fit, grid, **(options if LARGE else {}))["ratio"]
table(
    BANDS,
    [
        within(
            "Gradients of weighted descent over those of L-BFGS, geometric mean",
            np.exp(np.log(ratios).mean()),
            1,
            1.3,
            digits=2,
        )
    ],
)

# %% [markdown]
# L-BFGS is ahead here, narrowly, and is the default. The other remains as `solver="weighted"`.
#
# ## Theorem 23's two step sizes
#
# [The statement](../convergence/06-learning-an-unbounded-neuron.ipynb) (page 13) has $\eta=\kappa\epsilon$, and its proof (page 39) uses a step that does not depend on
# $\epsilon$, for which we take 1. With clean ReLU labels, Gaussian $x$ and $\lVert w^*\rVert=1$, population descent stays on the teacher's
# axis, where $F=(1-w)^2/4$. Each step multiplies $1-w$ by $1-\eta/2$.

# %%
eta = sp.Symbol("eta", positive=True)
needed = sp.log(4 * eps) / (2 * sp.log(1 - eta / 2))
assert sp.simplify(((1 - eta / 2) ** needed) ** 2 / 4 - eps).subs({eta: sp.S.Half}).simplify() == 0
assert sp.limit(needed.subs(eta, eps) / (-sp.log(4 * eps) / eps), eps, 0) == 1
equation("T", needed)

# %% [markdown]
# For $\eta=1$ this is logarithmic in $1/\epsilon$. For $\eta=\epsilon$, which reads $\kappa$ generously as 1, it
# is asymptotic to $\epsilon^{-1}\ln(1/4\epsilon)$. Algorithm 2 on samples agrees with both.

# %%
clean = Instance("relu", norm=1, d=2)


def unbounded(rng, step, eps):
    size = eps if step == "printed" else 1
    path = algorithm_2(lambda n: clean.sample(n, rng), 2, "relu", T=2**14, eta=size, M=10, N=1000, groups=1)
    taken = steps_to(eps, clean.loss, path)
    return {"steps": taken, "formula": np.ceil(formula(eps, size))}


formula = sp.lambdify((eps, eta), needed)
levels = [0.06, 0.02, 0.007, *([0.002, 0.001] if LARGE else [])]
runs = sweep(unbounded, {"step": ["printed", "proof"], "eps": levels}, **options)
short, long = runs.where(step="printed"), runs.where(step="proof")
table(
    BANDS,
    [
        within(
            r"Steps over the formula's, with $\eta=\epsilon$",
            short["steps"] / short["formula"],
            0.9,
            1.1,
            digits=2,
        ),
        within(r"Steps less the formula's, with $\eta=1$", long["steps"] - long["formula"], -1, 1, digits=1),
    ],
)

# %% tags=["hide-input"]
fig, ax = figure()
dense = np.geomspace(0.06, 1e-4)
for step, size, label, style, color in [
    ("printed", dense, r"as printed, $\eta=\epsilon$", "o-", COLORS[1]),
    ("proof", 1, r"constant as in the proof, $\eta=1$", "s--", COLORS[0]),
]:
    ax.plot(dense, formula(dense, size), style[1:], color=color, lw=1)
    ax.errorbar(
        *runs.where(step=step).curve("eps", "steps"), fmt=style[0], color=color, capsize=2, label=label
    )
ax.set(
    xscale="log",
    yscale="log",
    xlabel=r"$\epsilon$",
    ylabel=r"steps until $F\leq\epsilon$",
    title="Algorithm 2 on ReLU: runs and formula",
)
ax.invert_xaxis()
ax.legend()
show(
    fig, "Steps grow like 1 over epsilon with the printed step size, and stay below ten with a constant one."
)

# %% [markdown]
# ## Try it

# %% tags=["parameters"]
target = 0.002

with exploring():
    require(
        1e-5 <= target <= 0.1, "the formula is for small ε, and 50/ε examples must fit: take 1e-5 ≤ ε ≤ 0.1."
    )
    run = adaptive(np.random.default_rng(0), target)
    print(f"Plain descent would take about {predicted(target):.0e} steps.")
    print(f"L-BFGS took fewer than {25 * (run['lbfgs'] // 25 + 1)} gradients.")
