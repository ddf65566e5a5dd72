# %% [markdown]
# # How close to the best neuron?
#
# The theorems of dktz22 promise a loss of $C\epsilon$, and do not try to make the constant $C$ small. What is $C$ in
# practice? Against four adversaries, the estimators' defaults end close to the teacher's loss $\epsilon$, and the
# ratio does not grow as $\epsilon$ falls.
#
# These experiments are illustrations. They use practical parameters, outside the theorems' hypotheses, and four
# adversaries are not all adversaries: [a later chapter](07-worst-labels.ipynb) tries the worst one.

# %% tags=["hide-input"]
import inspect

import numpy as np

from verify import COLORS, exploring, figure, require, show, table
from verify.learn import SigmoidalNeuron, UnboundedNeuron, sweep, within
from verify.learn.trials import FULL_GRID, robustness
from verify.neuron import ACTIVATIONS, ADVERSARIES
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]
STYLES = ["o-", "s--", "^-.", "d:"]

# %% [markdown]
# Set `LARGE = True` for every combination, down to $\epsilon=0.001$. That is 1728 fits, and takes about six
# minutes on one core.

# %%
LARGE = False
options = {"workers": -1, "progress": True} if LARGE else {}

# %% [markdown]
# ## The adversaries
#
# The teacher $w^*$ lies along the first axis. An adversary sees the margin $w^*\cdot x$ and the second coordinate,
# and has one parameter, which is solved for so that $F(w^*)=\epsilon$ exactly.
#
# - **band** mirrors the labels near the boundary, in two opposite quadrants, as if the boundary had turned.
# - **tail** mirrors the labels far out along $x_2$, where they have most leverage.
# - **tilt** shifts every label by a multiple of $\sigma'(w^*\cdot x)\,\mathrm{sign}(x_2)$, where the gradient
#   feels it most.
# - **huge** adds 10 to the labels far out along $x_2$. Much larger labels would be too rare, on this budget, to
#   appear in the sample at all; a later section plants one.

# %% tags=["hide-input"]
fig, axes = figure(columns=4, height=2.5, sharey=True)
for ax, adversary in zip(axes, ADVERSARIES, strict=True):
    instance = Instance("tanh", "gaussian", adversary, 0.1, d=2)
    X, y = instance.sample(3000, np.random.default_rng(0))
    change = y - np.tanh(X @ instance.teacher)
    order = np.argsort(abs(change))
    dots = ax.scatter(
        *X[order].T, c=change[order], s=3 + 3 * abs(change[order]), cmap="coolwarm", vmin=-2, vmax=2
    )
    ax.set(title=adversary, xlabel="$x_1$", xlim=(-4, 4), ylim=(-4, 4))
    ax.grid(False)
axes[0].set_ylabel("$x_2$")
fig.colorbar(dots, ax=axes, label="change of label", extend="max")
show(fig, "Where each adversary changes the labels of a tanh neuron, on a budget of 0.1.")

# %% [markdown]
# ## One run
#
# The learner gets $N=10d/\epsilon$ examples in $d=20$ dimensions, and is not told $\epsilon$. Its population loss
# comes from quadrature, so there is no test-set noise. The best loss, $\mathrm{opt}$, comes from a local search
# that starts at $w^*$. It could only be too high, which would make $F/\mathrm{opt}$ too low.

# %%
print(inspect.getsource(robustness))

# %% [markdown]
# ## As the noise falls
#
# The hard case for a sigmoid is a steep teacher, $\lVert w^*\rVert=1/\epsilon$, for which the regulariser was
# designed.

# %%
if LARGE:
    falling = sweep(robustness, FULL_GRID, repeats=3, **options)
else:
    small = {"activation": ["tanh", "relu"], "law": ["gaussian"], "norm": ["1/eps"], "eps": [0.1, 0.03, 0.01]}
    falling = sweep(robustness, FULL_GRID | small, repeats=3)


def medians(results, measure):
    return [np.median(runs[measure]) for runs in results.by(*FULL_GRID).values()]


table(
    BANDS,
    [
        within(
            r"Median $F/\epsilon$, at every point of the grid",
            medians(falling, "over_eps"),
            high=1.5,
            digits=2,
        ),
        within(r"Median $F/\mathrm{opt}$", medians(falling, "over_opt"), 0.99, 2, digits=2),
    ],
)

# %% tags=["hide-input"]
fig, axes = figure(columns=2, sharey=True)
for ax, name in zip(axes, ["tanh", "relu"], strict=True):
    for adversary, style in zip(ADVERSARIES, STYLES, strict=True):
        runs = falling.where(activation=name, law="gaussian", norm="1/eps", adversary=adversary)
        ax.errorbar(*runs.curve("eps", "over_opt"), fmt=style, ms=4, capsize=2, label=adversary)
    ax.set(xscale="log", xlabel=r"$\epsilon$", title=rf"{name}, $\|w^*\|=1/\epsilon$")
    ax.invert_xaxis()
axes[0].set_ylabel(r"$F(\hat w)/\mathrm{opt}$")
axes[1].legend(title="median and quartiles")
show(fig, "The ratio to the best loss stays bounded as the noise falls, and is largest for the tilt.")

# %% [markdown]
# The tilt against a steep sigmoid has the largest ratio. All of its noise lies in the thin band around
# the boundary, which holds only about ten examples to a dimension, and some of its labels are truncated. The result still beats the teacher.
#
# ## Every activation, under three laws
#
# The coordinates are Gaussian, uniform (a cube) or Laplace. Only the first law is invariant under rotation. The small
# grid makes three runs against the tilt for each pair, and the large one pools all of its runs.

# %%
small = {"adversary": ["tilt"], "norm": ["1/eps"], "eps": [0.05]}
everything = falling if LARGE else sweep(robustness, FULL_GRID | small, repeats=3)
table(
    BANDS,
    [
        within(
            r"Median $F/\epsilon$, for every activation and law",
            medians(everything, "over_eps"),
            high=1.5,
            digits=2,
        )
    ],
)

# %% tags=["hide-input"]
fig, ax = figure()
for shift, law, marker in zip([-0.2, 0, 0.2], FULL_GRID["law"], "os^", strict=True):
    _, median, spread = everything.where(law=law).curve("activation", "over_opt")
    ax.errorbar(np.arange(len(ACTIVATIONS)) + shift, median, spread, fmt=marker, ms=5, capsize=2, label=law)
ax.axhline(1, color=COLORS[6], lw=0.8)
ax.set_xticks(range(len(ACTIVATIONS)), list(ACTIVATIONS), fontsize=9)
ax.set_ylabel(r"$F(\hat w)/\mathrm{opt}$")
ax.legend(title="median and quartiles")
show(
    fig, "The ratio to the best loss for eight activations under three laws is nearest 1 for unbounded ones."
)


# %% [markdown]
# ## A label of a trillion
#
# A budget of $\epsilon$ buys labels of size $H$ with probability about $2\epsilon/H^2$, so the median run never meets
# a truly huge one. What if a sample is unlucky? We plant one label of $10^3$, $10^6$ or $10^{12}$ among 2000 clean ones,
# on the example farthest along $x_2$ of those with a positive margin, and measure the loss on the clean labels.


# %%
def planted(rng, name, norm):
    clean = Instance(name, norm=norm)
    X, y = clean.sample(2000, rng)
    victim, losses = np.argmax(X[:, 1] * (X[:, 0] > 0)), []
    for size in (1e3, 1e6, 1e12):
        y[victim] = size
        learner = (SigmoidalNeuron if clean.sigma.bounded else UnboundedNeuron)(name)
        losses.append(clean.loss(learner.fit(X, y).coef_))
    outcome = {"loss": losses[-1], "spread": max(losses) / min(losses)}
    if name == "relu":
        outcome["untruncated"] = clean.loss(UnboundedNeuron(truncation=None).fit(X, y).coef_)
    return outcome


unlucky = sweep(planted, {"name": ["tanh", "relu"], "norm": [1, 10]}, repeats=3)
relu = unlucky.where(name="relu")
table(
    BANDS,
    [
        within("Largest loss over least, across the three sizes", unlucky["spread"], high=1.001, digits=2),
        within("Loss of tanh", unlucky.where(name="tanh")["loss"], high=1e-3, digits=1),
        within(
            r"Loss of ReLU, over $\lVert w^*\rVert^2$", relu["loss"] / relu["norm"] ** 2, 2e-4, 1e-2, digits=2
        ),
        within("The control: ReLU without truncation", relu["untruncated"], low=1e12, digits=2),
    ],
)

# %% [markdown]
# Truncation makes the label's size irrelevant, but it does not remove the label. For ReLU the threshold, and with it
# the damage, grows with the teacher's norm, so an unlucky sample can end far above $\epsilon$. This does not conflict
# with Theorem 23, whose sample size grows with the norm too, and whose Algorithm 2 guards against unlucky samples.
#
# ## Try it

# %% tags=["parameters"]
name, law, adversary, norm, eps, d = "erf", "laplace", "tail", 30, 0.02, 20

with exploring():
    require(eps > 0 and 10 * d * d / eps <= 1e8, "ε must be positive, and 10d/ε examples must fit in memory.")
    run = robustness(np.random.default_rng(0), name, law, adversary, norm, eps, d)
    print(f"F/ε is about {run['over_eps']:.1f}, and F/opt about {run['over_opt']:.1f}.")
