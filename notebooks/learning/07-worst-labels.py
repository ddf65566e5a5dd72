# %% [markdown]
# # Against the worst labels
#
# [Four adversaries](03-robustness.ipynb) are not all adversaries. What do the estimators do against the labels that
# make the worst stationary point, and when they start on that very point? With $\rho=\epsilon^3$, the ramp and the
# logistic function can stay there, at many times the best loss. **With $\rho=30\epsilon^3$, which the estimators take
# when told $\epsilon$, every run ends below $4.5\epsilon$.** So does every run that chooses $\rho$ on held-out rows,
# and most of those end near $\epsilon$.
#
# These experiments are illustrations, in floating point and for Gaussian features. The labels are the worst for one
# $\rho$ on the population. They need not be the worst for a sample, or for a learner that chooses its $\rho$.

# %% tags=["hide-input"]
import inspect

import numpy as np
import sympy as sp

from verify import COLORS, equation, exploring, figure, require, show, table
from verify.learn import UnboundedNeuron, WorstInstance, ridge_factor, ridge_threshold, sweep, within
from verify.learn.trials import WORST_GRID, worst_labels
from verify.neuron import SIGMOIDAL

BANDS = ["Quantity", "Asserted", "Measured"]

# %%
LARGE = False
options = {"repeats": 9, "workers": -1, "progress": True} if LARGE else {"repeats": 3}
grid = WORST_GRID if LARGE else WORST_GRID | {"eps": [0.01]}

# %% [markdown]
# ## How large must the ridge be?
#
# Far from the origin a sigmoid's gradient sees only a thin band, and a little noise in that band can cancel it. Take
# the target $w^*=0$, and a long $w$ of length $W$. [The least noise that makes $w$ stationary](../../book/manual/guarantees.md#the-worst-stationary-point)
# has a norm with two terms. One cancels the pull of the clean labels, and the other that of the ridge. With
# $m=\int\sigma'(z)^2z^2\,dz$ and $n=\int(\sigma(z)-\sigma(0))\,\sigma'(z)\,z\,dz$, and the Gaussian density taken as constant in the band, it is

# %%
W, m, n, rho, eps = sp.symbols("W m n rho epsilon", positive=True)
unit = sp.sqrt(m / (sp.sqrt(2 * sp.pi) * W**3))  # The norm of σ′(w·x) times the coordinate along w.
cost = n / (sp.sqrt(2 * sp.pi) * W**2) / unit + rho * W / unit
equation(r"\text{cost}", cost)

# %% [markdown]
# The budget is $\sqrt{2\epsilon}$. It covers the cheapest $W$ just if $\rho/\epsilon^3$ is below a threshold.

# %%
cheapest = (n / (5 * sp.sqrt(2 * sp.pi) * rho)) ** sp.Rational(1, 3)
assert sp.simplify(cost.diff(W).subs(W, cheapest)) == 0
(largest,) = sp.solve(sp.simplify(cost.subs(W, cheapest) ** 6) - (2 * eps) ** 3, rho)
equation(r"\rho/\epsilon^3", largest / eps**3)

# %% [markdown]
# For the built-in activations the estimators do not rescale the labels, and whitening leaves standard Gaussian features
# as they are, up to sampling error. So their $\rho$ compares directly with this threshold. The logistic function is
# $\frac12+\frac12\tanh\frac t2$, which makes its threshold four times that of tanh.

# %%
assert abs(float((largest / eps**3).subs({m: 2 / 3, n: 2 / 3})) / ridge_threshold("ramp") - 1) < 1e-3
table(
    ["Activation", r"Threshold of $\rho/\epsilon^3$", r"$\rho=\epsilon^3$ is", "The estimators' factor"],
    [
        [name, f"{least:.2f}", "above" if least < 1 else "below", f"{ridge_factor(name):g}"]
        for name in SIGMOIDAL
        for least in [ridge_threshold(name)]
    ],
)

# %% [markdown]
# ## Below the threshold
#
# A `WorstInstance` has the labels of `worst_stationary`, and calls their stationary point the *trap*. Each run fits
# three learners to one sample, from one of four starts, and takes the population loss by quadrature.

# %%
print(inspect.getsource(worst_labels))

# %%
below = sweep(worst_labels, grid | {"activation": ["ramp", "logistic"], "factor": [1]}, **options)
stayed = below.where(start="trap", eps=0.01).by("activation")
rows = [
    within(
        rf"{name}, $\rho=\epsilon^3$, from the trap: largest $F$, at $\epsilon=0.01$",
        runs["that_rho"].max() * 0.01,
        0.1,
        digits=2,
    )
    for (name,), runs in stayed.items()
]
table(
    BANDS,
    [
        *rows,
        within(
            r"$\rho=\epsilon^3$, from the origin", below.where(start="origin")["that_rho"], high=1.2, digits=2
        ),
        within(r"Told $\epsilon$, from every start", below["told_eps"], high=1.2, digits=2),
        within("Told nothing, from every start", below["default"], high=1.2, digits=2),
    ],
)

# %% [markdown]
# The trap does not hold every sample. The adversary spends its whole budget on making the loss large, and keeps none
# for making the point stable. Nor did a run from the origin meet it.
#
# ## Above the threshold
#
# At $\rho=30\epsilon^3$ the worst labels have a steep teacher, from which the ridge holds $w$ back.

# %%
above = sweep(worst_labels, grid | {"factor": [30]}, **(options if LARGE else {}))
table(
    BANDS,
    [
        within(r"$F/\epsilon$ at the trap", above["at_trap"], high=4.5, digits=2),
        within(r"Told $\epsilon$, from every start", above["told_eps"], high=4.5, digits=2),
        within("Told nothing, from every start", above["default"], high=4.5, digits=2),
        within("Told nothing, the median", np.median(above["default"]), high=1.2, digits=2),
    ],
)

# %% tags=["hide-input"]
fig, axes = figure(columns=2, sharey=True)
looks = [
    ("that_rho", r"$\rho=\epsilon^3$", "o", COLORS[1]),
    ("told_eps", r"told $\epsilon$: $\rho=30\epsilon^3$", "s", COLORS[0]),
    ("default", "told nothing", "^", COLORS[2]),
]
for ax, runs, across, shown in zip(
    axes, (below, above), ("start", "activation"), (looks, looks[1:]), strict=True
):
    places = [grid[across].index(value) for value in runs[across]]
    for (learner, label, marker, color), shift in zip(shown[::-1], (0.2, 0, -0.2), strict=False):
        ax.semilogy(np.add(places, shift), runs[learner], marker, color=color, mfc="none", label=label)
    ax.set_xticks(range(4), grid[across])
    ax.set_xlabel(across)
axes[1].plot(places, above["at_trap"], "_", color=COLORS[6], ms=18, label="the trap")
axes[0].set(ylabel=r"$F(\hat w)/\epsilon$", title=r"Labels for $\rho=\epsilon^3$: ramp, logistic")
axes[1].set_title(r"Labels for $\rho=30\epsilon^3$")
axes[0].legend(fontsize=8.5)
axes[1].legend(fontsize=8.5)
show(
    fig,
    "Only the small ridge, started in the trap, ends far above epsilon. All others end below 4.5 epsilon.",
)

# %% [markdown]
# The larger ridge has a price: on these labels the learner that is told $\epsilon$ usually does worse than the one
# that is not. The exception is the ramp, whose trap can stop the path of ridges too. But only the first learner has an
# objective that [the theorems cover](../../book/manual/learners.md#what-the-theory-covers).
#
# ## ReLU
#
# `UnboundedNeuron` has no ridge, and Theorem 19 covers only the points with $w\cdot w^*\ge0$. We start it at the origin,
# at the trap, and opposite to the teacher.


# %%
def rectifier(rng, start):
    instance = WorstInstance("relu", 0.01, d=5)
    starts = {"origin": None, "trap": instance.trap, "opposite": -instance.teacher}
    fitted = UnboundedNeuron().fit(*instance.sample(10_000, rng), starts[start])
    return {"over_eps": instance.loss(fitted.coef_) / 0.01}


relu = sweep(rectifier, {"start": ["origin", "trap", "opposite"]}, **options)
table(
    BANDS,
    [
        within(rf"$F/\epsilon$, start: {start}", runs["over_eps"], high=4, digits=2)
        for (start,), runs in relu.by("start").items()
    ],
)

# %% [markdown]
# A bad start costs little here only because the worst teacher is short, so that even $w=0$ has a loss of a few
# $\epsilon$. With a long teacher, ReLU's loss on the far side has no bound.
#
# ## Try it

# %% tags=["parameters"]
name, factor, noise, start = "logistic", 0.5, 0.01, "trap"

with exploring():
    require(name in SIGMOIDAL, f"the activation must be one of {', '.join(SIGMOIDAL)}.")
    require(1e-4 <= noise <= 0.1 and factor > 0, "this cell is for 0.0001 ≤ ε ≤ 0.1 and a positive factor.")
    run = worst_labels(np.random.default_rng(0), name, factor, noise, start)
    print("F/ε is about:", ", ".join(f"{learner} {value:.0f}" for learner, value in run.items()))
