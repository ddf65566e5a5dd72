# %% [markdown]
# # A lower bound on the sample size
#
# Lemma 66 of dktz22 says that the sample size of Theorem 22 cannot be improved beyond logarithms, even for the
# logistic function and Gaussian data. It is right, for $d \ge 2$ and small $\epsilon$. The printed proof has a harmless constant 1/2 where its argument
# gives 1/4, and then appeals to a known bound for halfspaces. We prove that bound too, and get $N \ge d/(410\,C\epsilon)$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, Enclosure, Gaussian, card, expect, exploring, figure, show, table
from verify.neuron import activation

# %% [markdown]
# ## The statement
#
# Lemma 66 is on page 48. A $C$-approximate learner (Definition 1) gets $N$ examples from an $\epsilon$-corrupted
# distribution, and returns a function $h$, not necessarily a neuron, with $\frac12\mathbb E(h(x) - y)^2 \le C\epsilon$.
# The lemma says that success with probability $2/3$ takes $N = \Omega(d/\epsilon)$.
#
# We read $\Omega$ as a statement about $d \ge 2$ and small $\epsilon$. For large $\epsilon$ the constant $h = 1/2$
# succeeds with no examples, and on the line there are only two halfspaces, so the argument has nothing to count.

# %%
d, C, epsilon, c = sp.symbols("d C epsilon c", positive=True)
N = sp.Symbol("N", nonnegative=True)

claim = Claim("dktz22/lemma-66", "A lower bound on the sample size", source="pdf", page=48)
gaussian = r"$x$ is a standard Gaussian in $\mathbb R^d$."
success_means = (
    r"From $N$ examples, an algorithm finds with probability at least $2/3$ a function $h$ with "
    r"$\frac12\mathbb E(h(x) - y)^2 \le C\epsilon$, "
)
printed = claim.part(
    setting=[
        gaussian,
        success_means + r"whenever the labels are $\epsilon$-corrupted for the logistic function.",
    ],
    where={N: "the number of examples"},
    constants=[c],
    hypotheses=[d >= 2, C >= 1, C * epsilon <= c],
    conclusion=N >= c * d / (C * epsilon),
)
printed.define(c, sp.Rational(1, 410))
printed

# %% [markdown]
# ## A halfspace is a limit of neurons
#
# Let $y = 1\{w^*\cdot x \ge 0\}$. As $z$ grows, $\sigma(zw^*\cdot x)$ tends to $y$, on either side of the boundary. So
# these labels are $\epsilon$-corrupted for every $\epsilon$, and the learner has to cope with every $w^*$.

# %%
t, z = sp.symbols("t z", positive=True)
above, below, least = sp.symbols("ell_+ ell_- F_inf", nonnegative=True)
printed.limit(above, (1 / (1 + sp.exp(-z * t)) - 1) ** 2, z, sp.oo, "The squared error where $y = 1$.")
printed.limit(below, (1 / (1 + sp.exp(z * t))) ** 2, z, sp.oo, "The squared error where $y = 0$.")
printed.cite(
    "dominated-convergence",
    least <= above + below,
    "The squared error is at most 1; $F_{inf}$ is the least loss.",
)
printed.derive(least <= epsilon, r"So the halfspace is $\epsilon$-corrupted.")

# %% [markdown]
# It is enough, then, to prove the bound for noiseless halfspaces.

# %%
bound = claim.supplement(
    "halfspaces",
    setting=[gaussian, success_means + r"whenever $y = 1\{w^*\cdot x \ge 0\}$ for a unit vector $w^*$."],
    hypotheses=[d >= 2, C >= 1, 410 * C * epsilon <= 1],
    conclusion=N >= d / (410 * C * epsilon),
)
bound

# %% [markdown]
# ## From a regression to a classifier
#
# Round $h$ at $1/2$. Where the rounded value is wrong, the squared error is at least $1/4$. Page 49 has $1/2$, on
# the ground that $\sigma \in (0, 1)$ and $y \in \{0, 1\}$. That is not enough: it fails for a neuron that is nearly
# constant and leans the wrong way. Such a neuron fits badly, and we do not say that $1/2$ fails for one that fits
# well. Any positive constant serves the lemma.

# %%
x, y, h = sp.symbols("x y h", real=True)
squared, error = sp.symbols("D e", nonnegative=True)
printed.faulty_step(
    squared >= error / 2,
    r"With $D = \mathbb E(\sigma(w\cdot x) - y)^2$, and $e$ the error of the rounded neuron, at "
    r"$w = -w^*/10$. "
    "The reason given, that the neuron lies between 0 and 1, yields only $1/4$.",
    page=49,
    at={
        squared: expect(
            (1 / (1 + sp.exp(x / 10)) - sp.Piecewise((1, x >= 0), (0, True))) ** 2, Gaussian(x), digits=10
        ),
        error: 1,
    },
)

# %%
half = sp.Rational(1, 2)
bound.check(
    4 * (h - y) ** 2 >= 1,
    "Where the rounded value is wrong.",
    given=[sp.Or(sp.And(sp.Eq(y, 0), h >= half), sp.And(sp.Eq(y, 1), h < half))],
)
bound.cite(
    "monotonicity",
    error <= 4 * squared,
    "For the error $e$ of the rounded $h$, and its mean squared error $D$.",
)
bound.cite("definition", squared / 2 <= C * epsilon, "Of success.")

# %% [markdown]
# ## One answer serves only a small cap
#
# If one function $h$ is a success for two targets, their halfspaces disagree with probability at most $2e$, where
# $e$ is the larger of its two errors after rounding. For a
# Gaussian that probability is their angle over $\pi$. So the targets that $h$ serves lie in a cap of angular
# radius $\theta = 16\pi C\epsilon$.

# %%
disagreement, angle, cap = sp.symbols("e_2 phi a", nonnegative=True)
theta, n = sp.symbols("theta n", positive=True)
bound.cite(
    "union-bound",
    disagreement <= 2 * error,
    "Where two targets disagree, $h$ is wrong for one of them; $e$ is the larger error.",
)
bound.cite("sheppard", sp.Eq(disagreement, angle / sp.pi), r"For the two targets, at the angle $\phi$.")
bound.define(theta, 16 * sp.pi * C * epsilon)
bound.derive(sp.And(angle <= theta, theta <= sp.pi / 2), "The radius of the cap.")

# %% [markdown]
# With $n = d - 1$, such a cap holds a share $a \le \theta^n/2$ of the sphere. Below, $G = n\log\theta$.

# %%
bound.define(n, d - 1)
entropy, shrink, exact = sp.symbols("H G G_0", real=True)
sine = sp.Symbol("S", positive=True)
named = bound.define(sine, sp.sin(theta))
narrow = bound.derive(theta <= sp.pi / 2, "As above.")
below_angle = bound.derive(sine <= theta, "The sine is below the angle.", using=[named, narrow], alone=True)
log_exact, log_cap = bound.define(exact, n * sp.log(sine)), bound.define(shrink, n * sp.log(theta))
area = bound.cite(
    "spherical-cap", cap <= sp.exp(exact) / 2, r"$a$ is the share of the sphere in a cap of radius $\theta$."
)
ordered = bound.derive(
    exact <= shrink, "Their logarithms.", using=[below_angle, log_exact, log_cap], alone=True
)
small_cap = bound.derive(
    cap <= sp.exp(shrink) / 2, "In terms of the angle.", using=[area, ordered], alone=True
)
small_cap

# %% [markdown]
# ## There are few answers
#
# Draw $w^*$ uniformly from the sphere, and fix the points $x_i$ and the learner's coin tosses. Its answer then
# depends only on the $N$ labels. These tell in which cell of the hyperplanes $x_i^\perp$ the target lies, and there
# are few cells. Each cell gets one answer, and each answer serves one cap.

# %%
cells, success = sp.symbols("K s", nonnegative=True)
planes = sp.Symbol("N'", positive=True)
bound.define(planes, sp.Max(N, n), "Further hyperplanes only add cells.")
X = sp.Symbol("X", positive=True)
base = bound.define(X, sp.E * planes * theta / n)
log_cells = bound.define(entropy, n * (1 + sp.log(planes / n)))
few_cells = bound.cite(
    "function-counting", cells <= 2 * sp.exp(entropy), "$K$ is the largest number of cells."
)
answers, served = sp.symbols("A b", nonnegative=True)
counts = [
    bound.cite(
        "definition",
        answers <= cells,
        "Of a learner: with the points and coins fixed, its answer is a function of the labels, which are "
        "constant on a cell. $A$ is the largest number of answers to targets off the hyperplanes.",
    ),
    bound.cite(
        "monotonicity",
        served <= cap,
        r"$b$ is the largest share of targets that one answer serves. They are all within the angle "
        r"$\theta$ of any one of them, as shown above.",
    ),
    bound.cite(
        "union-bound",
        success <= answers * served,
        "Over the answers; the hyperplanes have measure 0. $s$ is the largest chance of success over the "
        "target, for fixed points and coins.",
    ),
]
covered = bound.derive(success <= cells * cap, "One cap to a cell.", using=counts, alone=True)
succeeds = bound.cite(
    "fubini",
    success >= sp.Rational(2, 3),
    "The chance is at least $2/3$ for every target, and so on average in the other order.",
)
counted = bound.derive(
    sp.exp(entropy + shrink) >= sp.Rational(2, 3),
    "The caps cover two thirds of the sphere.",
    using=[small_cap, few_cells, covered, succeeds],
    alone=True,
)
logs = bound.derive(
    entropy + shrink >= sp.log(sp.Rational(2, 3)), "Its logarithm.", using=[counted], alone=True
)
power = bound.derive(
    n * sp.log(X) >= sp.log(sp.Rational(2, 3)),
    "In terms of $X$.",
    using=[logs, base, log_cap, log_cells],
    alone=True,
)
power

# %% [markdown]
# That is $X^n \ge 2/3$ for $X = \exp(1)\,N'\theta/n$ and $N' = \max(N, n)$, so $X$ is at least $2/3$. For small $\theta$ this forces $N' > n$, hence
# $N' = N$.

# %%
dimension = bound.derive(n >= 1, "Since $d \\ge 2$.", using=[])
root = bound.derive(X >= sp.Rational(2, 3), "The $n$th root.", using=[power, dimension], alone=True)
bound.conclude(using=[root])
printed.use(bound, why=r"Every halfspace is $\epsilon$-corrupted.")
printed.conclude()

# %% [markdown]
# ## The numerical check
#
# In the plane one can solve a learner exactly. It returns any halfspace that fits the sample, whose loss is half
# its error. It succeeds once each of the two wedges of mass $2\epsilon$ next to the boundary holds an example. So
# it needs at most the least $N$ with $2(1 - 2\epsilon)^N \le 1/3$.

# %%
rows = []
for noise in [sp.Rational(1, 10**k) for k in (3, 4, 5)]:
    enough = sp.ceiling(sp.log(6) / -sp.log(1 - 2 * noise))
    values = {d: 2, C: 1, epsilon: noise, N: enough}
    bound.instance(f"A consistent halfspace in the plane, $\\epsilon = {sp.latex(noise)}$", values)
    rows.append([noise, Enclosure.of(bound.recalled().conclusion.rhs.subs(values)), enough])
bound.control("The constant cannot be 1/2.", conclusion=N >= d / (2 * C * epsilon))
table([r"$\epsilon$", "lower bound", "enough for this learner"], rows, digits=4)

# %% [markdown]
# A learner for *all* corrupted labels is the [repaired Theorem 22](03-learning-a-sigmoid.ipynb), applied to the
# logistic function less $1/2$. There $\mu = \xi = 1$, $S = 1$ will do, and $\delta = 1/3$. Its constants are huge, but its
# sample size is nearly linear in $1/\epsilon$.

# %%
L, R = Gaussian(x, y).well_behaved()
kappa, noise = (L * R) ** 6 * activation("logistic").tau ** 4, sp.Rational(1, 10**300)
radius, accuracy = kappa / noise, sp.sqrt(noise) / 2
for_gradients = 540000 * (2 * sp.log(72 * 162 * radius**3 / accuracy) + sp.log(36)) / (L**5 * accuracy**2)
for_losses = 104 * (2 * sp.log(2160 * radius / noise) + sp.log(36)) / noise
examples = Enclosure.of(for_gradients) + Enclosure.of(for_losses)
printed.instance("Algorithm 1 in the plane", {d: 2, C: 10**11 / kappa**10, epsilon: noise, N: examples})
printed.control(r"The rate is not $1/\epsilon^2$.", conclusion=N >= c * d / (C * epsilon**2))

# %% [markdown]
# On the left, the caps of a few answers cover little of the circle of targets. On the right, a learner that
# returns the middle of its cell has a loss that falls like $1/N$, as the lower bound does.

# %% tags=["hide-input"]
rng = np.random.default_rng(66)
fig, (circle, decay) = figure(columns=2)
cuts = np.sort(rng.uniform(0, np.pi, 6))
cuts = np.concatenate([cuts, cuts + np.pi, cuts[:1] + 2 * np.pi])
turn = np.linspace(0, 2 * np.pi, 300)
circle.plot(np.cos(turn), np.sin(turn), color=COLORS[6], linewidth=1)
for start, end in zip(cuts[:-1], cuts[1:], strict=True):
    circle.plot([0, 1.15 * np.cos(start)], [0, 1.15 * np.sin(start)], ":", color=COLORS[6], linewidth=1)
    arc = (start + end) / 2 + np.linspace(-0.06, 0.06, 10)
    circle.plot(np.cos(arc), np.sin(arc), color=COLORS[1], linewidth=5, solid_capstyle="butt")
circle.set(aspect="equal", title="Six examples: twelve cells, a cap in each")
circle.axis("off")

sizes = 2 ** np.arange(4, 13)
gaps = [np.sort(rng.uniform(size=(100, size)), axis=1) for size in sizes]
losses = [np.quantile(np.abs(gap[:, 0] - (1 - gap[:, -1])) / 4, 2 / 3) for gap in gaps]
decay.loglog(sizes, losses, "o-", label="the middle of the cell")
decay.loglog(sizes, np.minimum(2 / (410 * sizes), 1 / 410), "--", color=COLORS[6], label="lower bound")
decay.set(xlabel="examples $N$", ylabel="loss reached in two runs of three", title="In the plane")
decay.legend()
show(
    fig,
    "A few caps cover little of the circle of targets. A learner's loss and the lower bound both "
    "fall as one over N.",
)

# %% [markdown]
# ## The card
#
# Nothing in the paper rests on this lemma. It shows that the $d/\epsilon$ of Theorem 22 and [Corollary 63](07-unknown-noise-and-halfspaces.ipynb) is the
# right order, and that sigmoids are harder than ReLU, for which [Theorem 23](06-learning-an-unbounded-neuron.ipynb) needs only logarithms of $1/\epsilon$.

# %%
claim.constant(
    "Squared error over the error of the rounded neuron", printed=half, proved=half**2, sharp=half**2
)
claim.constant(r"Factor of $d/(C\epsilon)$", proved=sp.Rational(1, 410))
card(claim)

# %% [markdown]
# ## Try it
#
# Evaluate the bound for a dimension $d$, a factor $C$ and a noise level $\epsilon$.

# %% tags=["parameters"]
dimensions, factor, noise = 1000, 2, 1e-4

with exploring():
    bound.require({d: dimensions, C: factor, epsilon: noise})
    print(f"Every learner needs at least {dimensions / (410 * factor * noise):,.0f} examples.")
