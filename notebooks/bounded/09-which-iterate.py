# %% [markdown]
# # Which iterate should SGD return?
#
# After (E.2), fcg20 has SGD return the iterate whose loss *on its own fresh example* is least. Does that
# iterate enjoy the guarantee of [Theorem E.1](08-realizable.ipynb)? For ReLU many iterates tie at a loss of 0, and it depends on how
# the tie is broken. With the first index, half of the time the output is the starting point. Returning the
# last iterate works.
#
# The rule is printed in Appendix E. A guarantee for it is not: Theorem E.1 says only that a good iterate
# exists. The claim below joins the two, as a reader who implements the algorithm would, so it is marked as
# reconstructed. The paper does not say how to break ties; we take the first index, as `numpy.argmin` does.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Disk,
    Measured,
    Recalled,
    card,
    expect,
    exploring,
    figure,
    require,
    show,
    table,
)
from verify.learn.bounded import DiscPopulation, auxiliary_losses, online_sgd

# %% [markdown]
# ## The printed rule
#
# The loss $F_t(w_t)=\frac12(\sigma(w_t\cdot x_t)-\sigma(v\cdot x_t))^2$ is an unbiased estimate of the risk,
# but from one example. It is exactly 0 whenever both neurons are off, however poor $w_t$ is. From $w_0=0$
# that happens at once if $v\cdot x_0\le0$, and no later step can do better than 0. We give the rule the
# [corrected count](08-realizable.ipynb), or any longer one.

# %%
L, B, N, V, alpha, beta, delta, epsilon, eta, nu = sp.symbols(
    "L B N V alpha beta delta epsilon eta nu", positive=True
)
F, H, D, D0, DT, m2, p, F0 = sp.symbols("F H D D_0 D_T m_2 p F_0", nonnegative=True)
x, y = sp.symbols("x y", real=True)

rule = Claim(
    "fcg20/sgd-output",
    "The iterate that SGD returns",
    source="reconstructed",
    page="Appendix E",
    paper_uses=["fcg20/thm-e.1"],
)
setting = [
    r"$\sigma$ is ReLU, $y=\sigma(v\cdot x)$ with $\|v\|\le1$, and Assumption 3.2 holds with "
    r"$\alpha,\beta$.",
    r"$w_t$ is online SGD from $w_0=0$, for an integer number $N$ of steps.",
]
start = {D0: r"$\|v\|$", m2: r"$\sup\|x\|^2$"}
enough = N >= 2 * B**2 * D0**2 * (1 + sp.log(1 / delta)) / (epsilon * eta * nu)
hypotheses = [
    sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2))),
    m2 <= B**2,
    eta <= 1 / B**2,
    delta < 1,
    D0 > 0,
    enough,
]
printed = rule.part(
    "argmin",
    setting=setting,
    where=start
    | {F: r"the $(1-\delta)$-quantile of $F(w_{t^*})$, for the first $t^*$ that minimises $F_t(w_t)$"},
    hypotheses=hypotheses,
    conclusion=F <= epsilon,
)
unit_disc = {
    B: 1,
    m2: 1,
    D0: 1,
    eta: 1,
    alpha: 1,
    beta: 1 / sp.pi,
    nu: 1 / (8 * sp.sqrt(2) * sp.pi),
    delta: sp.Rational(1, 10),
    epsilon: sp.Rational(1, 20),
}
witness = printed.witness(
    "$x$ is uniform on the unit disc and $v=(1,0)$, for any long run.",
    values=unit_disc,
    given=[N >= 5000],
    meets=["The density is constant on the disc.", "Only the first example matters."],
)
witness.check(
    sp.Eq((sp.Max(0, 0) - sp.Max(x, 0)) ** 2 / 2, 0),
    r"$F_0(w_0)=0$ if $x=v\cdot x_0$ is not positive, and then $t^*=0$.",
    given=[x <= 0],
)
witness.expectation(p, sp.Piecewise((1, x <= 0), (0, True)), Disk(x, y), "The probability of that.")

# %%
witness.expectation(F0, sp.Max(x / 2, 0) ** 2 / 2, Disk(x, y), "The risk at the origin. `Disk` has radius 2.")

# %%
witness.cite("definition", sp.Implies(p > delta, F >= F0), "Of the quantile.")
witness.cite("monotonicity", F <= B**2 * D0**2 / 2, r"SGD keeps $\|w_t-v\|\le\|v\|$.")
printed.control("The witness obeys the trivial bound.", conclusion=F <= B**2 * D0**2 / 2)
witness.refute()

# %% [markdown]
# ## A rule that works
#
# SGD never moves away from $v$. For ReLU a small $H$ forces a small distance, and a small distance forces a
# small risk. So once some iterate is good, all later ones are, and the last will do, with the same count.

# %%
coercive = Recalled(
    "fcg20/lemma-3.5#coercive",
    hypotheses=[D <= V],
    conclusion=2 * H >= sp.Rational(7, 40) * beta * alpha**4 * D**2,
)
sgd_level = Recalled(
    "fcg20/thm-e.1#sgd-level",
    hypotheses=[m2 <= B**2, eta <= 1 / (L * B) ** 2, delta < 1, D0 > 0],
    conclusion=sp.And(H <= 2 * L * D0**2 * (1 + sp.log(1 / delta)) / (eta * N), DT <= D, D <= D0),
)
last = rule.correction(
    "last",
    setting=setting,
    where=start | {F: r"$F(w_N)$, on an event of probability at least $1-\delta$"},
    hypotheses=hypotheses,
    conclusion=F <= epsilon,
)
level = last.use(sgd_level, at={L: 1}, why="The same run.", using=[])
small = last.derive(
    sp.And(H <= epsilon * nu / B**2, DT <= D, D <= D0),
    "Some iterate has a small auxiliary loss.",
    using=[level],
)
close = last.use(coercive, at={V: D0}, why="At that iterate.", using=[small])
near = last.derive(B**2 * DT**2 <= 2 * epsilon, "So the last iterate is close to $v$.", using=[small, close])
near

# %%
lipschitz = last.cite("monotonicity", 2 * F <= m2 * DT**2, "ReLU is 1-Lipschitz.")
last.conclude(using=[near, lipschitz])

# %% [markdown]
# ## The rules side by side
#
# We run SGD 100 times on the unit disc. Beside the two rules above we try ties to the *last* index, which
# here picks a late iterate and so works too, and an iterate drawn uniformly, whose expected $H$ is the
# average that Lemma E.8 bounds.

# %%
disc, target = DiscPopulation(1, order=8), np.array([1.0, 0.0])
RULES = {
    "printed rule": lambda path, rng: path.output("argmin"),
    "printed rule, last tie": lambda path, rng: path.iterates[
        np.flatnonzero(path.losses == path.losses.min())[-1]
    ],
    "random iterate": lambda path, rng: path.output("random", rng),
    "last iterate": lambda path, rng: path.output("last"),
}


def risks(steps, runs, name="relu", seed=0):
    rng = np.random.default_rng([seed, steps])
    paths = [online_sgd(disc.sample(steps, rng), target, 1, name) for _ in range(runs)]
    return {
        label: np.array([auxiliary_losses(choose(path, rng), target, disc, name)[0] for path in paths])
        for label, choose in RULES.items()
    }


lengths = (10, 30, 100, 200)
measured = {steps: risks(steps, 100) for steps in lengths}
origin = expect(sp.Max(x / 2, 0) ** 2 / 2, Disk(x, y), digits=15)
stuck = np.concatenate([np.isclose(measured[steps]["printed rule"], float(origin)) for steps in lengths])
error = 1 / (2 * np.sqrt(len(stuck)))  # of the mean of fair coins
assert abs(stuck.mean() - 1 / 2) < 4 * error

# A step multiplies the mean squared distance by about 5/6, so by Markov a run rarely ends above 1e-9.
assert measured[200]["last iterate"].max() < 1e-9
table(
    ["", "predicted", "measured"],
    [
        ["share of all runs in which the printed rule returns 0", "1/2", f"{stuck.mean():.2f} ± {error:.3f}"],
        ["risk of the last of 200 iterates", "exponentially small", "below $10^{-9}$ in every run"],
    ],
)

# %% tags=["hide-input"]
fig, ax = figure()
for (label, _), style, color in zip(RULES.items(), ("o-", "s--", "^-.", "d:"), COLORS, strict=False):
    ax.loglog(lengths, [measured[steps][label].mean() for steps in lengths], style, color=color, label=label)
ax.set(xlabel="steps of SGD", ylabel="mean risk of the output")
ax.legend()
show(
    fig,
    "The mean risk of the printed rule stays near 0.045 however long SGD runs. A random "
    "iterate improves like one over the length, and the last iterate exponentially.",
)

# %%
long_run = online_sgd(disc.sample(5000, np.random.default_rng(0)), target, 1)
last.instance(
    "One run on the unit disc",
    unit_disc | {N: 5000, F: Measured(auxiliary_losses(long_run.output("last"), target, disc)[0], 1e-12)},
)
one_step = online_sgd([-target], target, 1).output("last")
last.control(
    "One step is not enough.",
    drop=enough,
    at=unit_disc | {N: 1, F: Measured(auxiliary_losses(one_step, target, disc)[0], 1e-12)},
)
card(rule)

# %% [markdown]
# For population descent the same rule is sound, because there it compares true risks.
#
# ## Try it
#
# A strictly increasing activation has no exact ties on the disc.

# %% tags=["parameters"]
name, steps = "tanh", 40

with exploring():
    require(isinstance(steps, int) and 1 <= steps <= 2000, "Choose from 1 to 2000 steps.")
    for label, values in risks(steps, 30, name).items():
        print(f"{label}: mean risk {values.mean():.0e}")
