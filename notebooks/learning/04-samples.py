# %% [markdown]
# # How many examples?
#
# dktz22 gives $\tilde O(d/\epsilon)$ examples for sigmoids (Theorem 22) and only $d\,\mathrm{polylog}(1/\epsilon)$
# for ReLU (Theorem 23), and Lemma 66 says that the first cannot be improved beyond logarithms.
# Does the gap show at ordinary sizes?
# It does. Its cause is the steepness of the teacher: a gentle sigmoid needs logarithmically many, as ReLU does.
#
# These experiments are illustrations. They use practical parameters, and one learner's needs prove no lower bound.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, equation, exploring, figure, require, show, table
from verify.learn import SigmoidalNeuron, algorithm_2, fitted_slope, steps_to, sweep, within
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]

# %%
LARGE = False
options = {"repeats": 9, "workers": -1, "progress": True} if LARGE else {"repeats": 5}

# %% [markdown]
# ## A steep sigmoid
#
# [Lemma 66](../convergence/08-lower-bound.ipynb) (pages 48 and 49) takes the logistic activation, Gaussian $x$, and the labels of a halfspace,
# $y=\mathbb 1\{w^*\cdot x\ge0\}$. Steep neurons fit these arbitrarily well, so the distribution is
# $\epsilon$-corrupted for every $\epsilon$. A steep neuron at an angle $\theta$ from $w^*$ is wrong by 1 on two
# wedges, and right elsewhere.

# %%
r, phi, theta = sp.symbols("r phi theta", positive=True)
wedge = sp.Integral(sp.exp(-(r**2) / 2) * r / (2 * sp.pi), (r, 0, sp.oo), (phi, 0, theta))
equation("F", r"\tfrac12\cdot 2" + sp.latex(wedge), wedge.doit())


# %% [markdown]
# The loss is linear in the angle, and only about $N\theta/\pi$ of $N$ examples fall in the wedges. To pin down $d-1$
# angles, about $d$ examples must fall there, which suggests $F\approx d/N$.
#
# We fit `SigmoidalNeuron` with its defaults. Since the labels do not depend on $\epsilon$, one curve of $F$ against
# $N$ gives the examples needed for every $\epsilon$.


# %%
def steep(rng, d, per_dimension):
    instance = Instance("logistic", norm=1e12, d=d)
    fitted = SigmoidalNeuron("logistic").fit(*instance.sample(d * per_dimension, rng))
    return {"loss": instance.loss(fitted.coef_)}


grid = {"d": [5, 10, 20], "per_dimension": [30, 100, 300, 1000, 3000]}
halfspace = sweep(steep, grid if LARGE else {"d": [5, 10], "per_dimension": [30, 300, 3000]}, **options)
slope, error = fitted_slope(halfspace, "per_dimension", "loss")
constants = [np.median(runs["loss"] * runs["per_dimension"]) for runs in halfspace.by("d").values()]
table(
    BANDS,
    [
        within(r"Slope of $\log N$ against $\log(1/\epsilon)$", -1 / slope, 0.85, 1.15, digits=2),
        within(r"Median $NF/d$, in each dimension", constants, 0.1, 0.4, digits=2),
    ],
)

# %% [markdown]
# ## ReLU, and a gentle sigmoid
#
# Here the loss is quadratic in $w-w^*$, and the noise in a gradient shrinks along with the loss. A batch of fixed
# size, proportional to $d$, therefore cuts the excess loss by a fixed factor $q$ until it is of order $\epsilon$.
# The number of batches is logarithmic.

# %%
eps, q, T = sp.symbols("epsilon q T", positive=True)
(batches,) = sp.solve(sp.Eq(q**T, eps), T)
equation("T", batches)


# %% [markdown]
# We run Algorithm 2 with $\eta=1$ and batches of $20d$, against the tilt adversary, and count all the examples
# that it draws until $F\le1.5\epsilon$. The teacher has norm 1. The control is tanh, with the same teacher.


# %%
def gentle(rng, name, eps, d=10):
    instance = Instance(name, "gaussian", "tilt", eps, norm=1, d=d)
    path = algorithm_2(lambda n: instance.sample(n, rng), d, name, T=512, eta=1, M=10, N=20 * d)
    return {"per_dimension": 20 * steps_to(1.5 * eps, instance.loss, path)}


levels = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6] if LARGE else [1e-2, 1e-4, 1e-6]
streams = sweep(gentle, {"name": ["relu", "tanh"], "eps": levels}, **(options if LARGE else {"repeats": 3}))
levels, median, _ = streams.where(name="relu").curve("eps", "per_dimension")
table(
    BANDS,
    [
        *(
            within(
                f"The same slope, for {name}",
                -fitted_slope(runs, "eps", "per_dimension")[0],
                0,
                0.4,
                digits=2,
            )
            for (name,), runs in streams.by("name").items()
        ),
        within(
            r"Median $N/(d\ln(1/\epsilon))$ for ReLU, at each $\epsilon$",
            median / np.log(1 / levels),
            6,
            20,
            digits=2,
        ),
    ],
)

# %% tags=["hide-input"]
fig, ax = figure(height=4)
for ((d,), runs), marker in zip(halfspace.by("d").items(), "osv", strict=False):
    sizes, median, spread = runs.curve("per_dimension", "loss")
    ax.errorbar(
        median,
        sizes,
        xerr=spread,
        fmt=marker,
        color=COLORS[0],
        mfc="white",
        capsize=2,
        label=f"steep logistic, $d={d}$",
    )
ends = np.array([1e-2, 2e-5])
label = rf"$d/\epsilon$ of Lemma 66 (fitted slope {-1 / slope:.2f} ± {error / slope**2:.2f})"
ax.plot(ends, np.median(constants) / ends, color=COLORS[0], lw=1, label=label)
for ((name,), runs), style, color in zip(streams.by("name").items(), ["^--", "d:"], COLORS[1:], strict=False):
    rise, doubt = fitted_slope(runs, "eps", "per_dimension")
    label = rf"{name}, $\|w^*\|=1$ (slope {-rise:.2f} ± {doubt:.2f})"
    ax.errorbar(*runs.curve("eps", "per_dimension"), fmt=style, color=color, capsize=2, label=label)
ax.set(
    xscale="log",
    yscale="log",
    xlabel=r"$\epsilon$",
    ylabel="examples per dimension",
    title="Medians and quartiles",
)
ax.invert_xaxis()
ax.legend(loc="lower right", fontsize=8.5)
show(
    fig,
    "Examples grow like 1 over epsilon for a steep sigmoid, and far more slowly for ReLU or a gentle tanh.",
)

# %% [markdown]
# The straight line has slope 1, and its height is fitted, since the lemma gives no constant. The other two curves
# flatten as $\epsilon$ falls, as a logarithm does on these axes, so their fitted slopes describe this range only. At large $\epsilon$ the
# steep sigmoid is the cheaper, because its learner reuses one sample and Algorithm 2 discards each batch.
#
# ## Try it

# %% tags=["parameters"]
name, noise, d = "elu", 1e-5, 10

with exploring():
    require(0 < noise < 0.05 and 2 <= d <= 200, "this cell is for 0 < ε < 0.05 and 2 ≤ d ≤ 200.")
    needed = d * gentle(np.random.default_rng(0), name, noise, d)["per_dimension"]
    print(f"Algorithm 2 drew {needed} examples, where d/ε is {d / noise:.0f}.")
