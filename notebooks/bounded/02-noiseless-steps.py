# %% [markdown]
# # Steps without noise
#
# The risk of a neuron is not convex, so why should gradient descent make progress? Because, whatever the law
# of $x$, the gradient points away from the target $v$. With labels $\sigma(v\cdot x)$, each step lowers
# $\|w-v\|^2$ by $2\eta H/L$ or more. Fact C.2 and Lemmas E.2 and E.6 of fcg20 hold as printed.
#
# The activation is non-decreasing and $L$-Lipschitz, and $H$ is the
# [auxiliary loss](01-wedge-and-auxiliary-loss.ipynb)
# $\frac12\mathbb E\,(\sigma(w\cdot x)-\sigma(v\cdot x))^2\sigma'(w\cdot x)$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, card, exploring, figure, require, show, table
from verify.learn.bounded import DiscPopulation, Schedule, auxiliary_losses, online_sgd, population_descent
from verify.neuron import activation

# %% [markdown]
# ## Monotone and Lipschitz
#
# Fact C.2 (Appendix C) is the one property of $\sigma$ that the analysis needs. A rise $\Delta_\sigma$ over a
# run $\Delta_z$ has the sign of the run and at most $L$ times its size.

# %%
L, B, eta = sp.symbols("L B eta", positive=True)
rise, run, p = sp.symbols("Delta_sigma Delta_z p", real=True)
chord = [rise * run >= 0, rise**2 <= L**2 * run**2]

fact = Claim(
    "fcg20/fact-c.2", "A monotone Lipschitz function is co-coercive", source="ocr", page="Appendix C"
)
cocoercive = fact.part(
    "1",
    setting=[r"$\sigma$ is non-decreasing and $L$-Lipschitz, which is what the hypotheses say."],
    where={rise: r"$\sigma(z_1)-\sigma(z_2)$", run: "$z_1-z_2$"},
    hypotheses=chord,
    conclusion=rise * run >= rise**2 / L,
)
cocoercive.conclude()
relu = activation("relu")
for z1, z2 in (1, -1), (3, 1):
    cocoercive.instance(
        f"ReLU at {z1} and {z2}", {L: 1, run: z1 - z2, rise: relu.symbolic(z1) - relu.symbolic(z2)}
    )
cocoercive.control(
    "A linear piece gives equality.", conclusion=rise * run >= sp.Rational(101, 100) * rise**2 / L
)
card(fact)

# %% [markdown]
# ## The noiseless gradient
#
# Write $a=\mathbb E\,[\Delta_\sigma\,\sigma'(w\cdot x)\,x]$ for the gradient, with $\Delta_z=(w-v)\cdot x$.
# Three bounds on it serve the whole part. They hold for any law of $x$: the population, a sample, or a single
# example. Below, $P=a\cdot(w-v)$ and $A=\|a\|$.

# %%
H, D, D_next, D0, DT, S, A, m2, t = sp.symbols("H D D_+ D_0 D_T S A m_2 t", nonnegative=True)
P, N, Q, St, length = sp.symbols("P N Q S_t ell", real=True)

population = Claim(
    "fcg20/lemma-e.2",
    "Population descent never moves away from the target",
    source="ocr",
    page="Appendix E.1",
    paper_uses=["fcg20/fact-c.2"],
)
monotone = r"$\sigma$ is non-decreasing and $L$-Lipschitz."
meaning = {H: "$H(w)$", D: r"$\|w-v\|$", m2: r"$\mathbb E\|x\|^2$"}
signal = population.supplement(
    "signal",
    setting=[
        monotone,
        r"$a=\mathbb E[(\sigma(w\cdot x)-\sigma(v\cdot x))\,\sigma'(w\cdot x)\,x]$, under any law "
        r"of $x$.",
    ],
    where=meaning | {P: r"$a\cdot(w-v)$", A: r"$\|a\|$"},
    hypotheses=[m2 <= B**2],
    conclusion=sp.And(P >= 2 * H / L, A**2 <= 2 * L * B**2 * H, H <= L**3 * B**2 * D**2 / 2),
)

# %% [markdown]
# **It points away from $v$.** Multiply Fact C.2 by the slope $p=\sigma'(w\cdot x)\in[0,L]$ and average. This
# is (E.5).

# %%
pointwise = [*chord, p >= 0, p <= L]
signal.check(p * rise * run >= p * rise**2 / L, "Fact C.2, times the slope.", given=pointwise)
signal.cite("monotonicity", P >= 2 * H / L, "Applied to that bound.")

# %% [markdown]
# **It is short when $H$ is small.** Split the slope as $\sqrt p\cdot\sqrt p$, so that one factor rebuilds
# $H$. This is (E.4).

# %%
signal.cite("jensen", A <= N, r"Applied to the norm, with $N=\mathbb E\,|\Delta_\sigma|\,p\,\|x\|$.")
signal.cite(
    "cauchy-schwarz",
    N**2 <= 2 * H * Q,
    r"Applied to $|\Delta_\sigma|\sqrt p$ and $\sqrt p\,\|x\|$, with $Q=\mathbb E\,p\|x\|^2$.",
)
signal.cite("monotonicity", Q <= L * m2, r"Applied to $p\le L$.")
signal.derive(A**2 <= 2 * L * B**2 * H, "Combine the three.")

# %% [markdown]
# **$H$ is small near $v$.** With $D=\|w-v\|$ and $\ell=\|x\|$, the run is at most $D\ell$.

# %%
signal.check(
    p * rise**2 <= L**3 * D**2 * length**2, "At each $x$.", given=[*pointwise, run**2 <= D**2 * length**2]
)
signal.cite("monotonicity", 2 * H <= L**3 * D**2 * m2, "Applied to that bound.")
signal.conclude()

# %% [markdown]
# ## One step
#
# Expand $D_+^2=\|w-\eta a-v\|^2$. The linear term gains $4\eta H/L$. If $\eta\le1/(LB)^2$, the quadratic term takes
# back half of it at most.

# %%
small_step = [m2 <= B**2, eta <= 1 / (L * B) ** 2]
step = population.supplement(
    "step",
    setting=signal.setting,
    where=meaning | {D_next: r"$\|w-\eta a-v\|$"},
    hypotheses=small_step,
    conclusion=D_next**2 <= D**2 - 2 * eta * H / L,
)
step.use(signal, why="The same setting.")
step.cite(
    "coordinates", sp.Eq(D_next**2, D**2 - 2 * eta * P + eta**2 * A**2), r"Applied to $w-v$ and $\eta a$."
)
step.conclude()


# %% [markdown]
# ## Many steps
#
# Let $S_t$ be the sum of the auxiliary losses met before step $t$. The step preserves the statement
# $D_t^2+2\eta S_t/L\le D_0^2$. The same three lines prove Lemma E.2, for the population gradient, and Lemma
# E.6, where each step uses the law that sits on one fresh example $x_t$.

# %%
def telescope(part, why):
    def invariant(distance, total):
        return distance**2 + 2 * eta * total / L <= D0**2

    part.use(step, why=why)
    part.derive(
        sp.Implies(sp.And(invariant(D, St), St >= 0), invariant(D_next, St + H)),
        "The step keeps the invariant.",
    )
    part.cite(
        "induction",
        sp.And(invariant(D, St), St >= 0, invariant(DT, S)),
        "It holds at 0, where the sum is empty; so at $t$ and at $T$.",
    )
    return part.conclude()


along = {D0: r"$\|w_0-v\|$", D: r"$\|w_t-v\|$, for any $t<T$", DT: r"$\|w_T-v\|$"}
descent = {
    "setting": [monotone, r"$y=\sigma(v\cdot x)$, and $w_{t+1}=w_t-\eta\nabla F(w_t)$ from $\|w_0\|\le2$."],
    "where": along | {S: r"$\sum_{t<T}H(w_t)$", m2: meaning[m2]},
    "hypotheses": small_step,
}
sharp = population.supplement(
    "sharp", **descent, conclusion=sp.And(D <= D0, D0**2 - DT**2 >= 2 * eta * S / L)
)
telescope(sharp, "The population gradient is $a$.")

# %% [markdown]
# Lemma E.2 (Appendix E.1) is printed with half of this gain, although its proof reaches all of it.

# %%
printed = population.part("1", **descent, conclusion=sp.And(D <= D0, D0**2 - DT**2 >= eta * S / L))
printed.use(sharp, why="The same run.")
printed.conclude()

# %%
stochastic = Claim(
    "fcg20/lemma-e.6",
    "SGD never moves away from the target",
    source="ocr",
    page="Appendix E.2",
    paper_uses=["fcg20/fact-c.2"],
)
online = stochastic.part(
    "1",
    setting=[
        monotone,
        r"$y=\sigma(v\cdot x)$, and $w_t$ is online SGD (E.2) from $\|w_0\|\le2$, on any sequence "
        r"of examples.",
    ],
    where=along
    | {
        D_next: r"$\|w_{t+1}-v\|$",
        m2: r"$\max_t\|x_t\|^2$",
        S: r"$\sum_{t<T}H_t$, with "
        r"$H_t=\frac12(\sigma(w_t\cdot x_t)-\sigma(v\cdot x_t))^2\sigma'(w_t\cdot x_t)$",
    },
    hypotheses=small_step,
    conclusion=sp.And(D_next <= D, D0**2 - DT**2 >= 2 * eta * S / L),
)
telescope(
    online,
    "The stochastic gradient is $a$ for the point mass at $x_t$, whose second moment is at most $m_2$.",
)


# %% [markdown]
# ## Exact runs
#
# We run ReLU in rational arithmetic. `batches` holds the points that each step averages over. A single point
# of norm $B$ with both neurons on gives equality, so the factor 2 is sharp.

# %%
def exact_run(batches, w, v):
    w, v, batches = sp.Matrix(w), sp.Matrix(v), [[sp.Matrix(x) for x in batch] for batch in batches]
    moment = max(sum(x.dot(x) for x in batch) / len(batch) for batch in batches)
    values = {L: 1, B: sp.sqrt(moment), m2: moment, eta: 1 / moment, D0: (w - v).norm(), S: 0}
    for batch in batches:
        terms = [
            (relu.symbolic(w.dot(x)) - relu.symbolic(v.dot(x)), relu.symbolic_slope(w.dot(x)), x)
            for x in batch
        ]
        a = sum((gap * slope * x for gap, slope, x in terms), sp.zeros(len(w), 1)) / len(batch)
        loss = sum(gap**2 * slope for gap, slope, _ in terms) / (2 * len(batch))
        values |= {
            H: loss,
            St: values[S],
            S: values[S] + loss,
            D: (w - v).norm(),
            P: a.dot(w - v),
            A: a.norm(),
        }
        values[N] = sum(abs(gap) * slope * x.norm() for gap, slope, x in terms) / len(batch)
        values[Q] = sum(slope * x.dot(x) for _, slope, x in terms) / len(batch)
        w = w - a / moment
        values[D_next] = values[DT] = (w - v).norm()
    return values


points = [(3, 4), (-3, 4), (5, -12), (1, 0)]
tight = exact_run([[(3,)]], [2], [1])
full_batch = exact_run([points] * 3, [0, 2], [1, 0])
one_by_one = exact_run([[x] for x in points], [0, 2], [1, 0])
for part in signal, step, sharp, printed, online:
    part.instance("One point, one step", tight)
    part.instance("Four points of the plane", one_by_one if part is online else full_batch)

more = sp.Rational(201, 100)
signal.control("The gain cannot exceed $2H/L$.", conclusion=P >= more * H / L)
step.control("The factor 2 is sharp.", conclusion=D_next**2 <= D**2 - more * eta * H / L)
for part in sharp, printed, online:
    part.control("The factor 2 is sharp.", conclusion=D0**2 - DT**2 >= more * eta * S / L)
stochastic.misprint("$T-1$ iterations", "$T$ iterations, which is what reaches $w_T$", "Appendix E.2")
population.constant(
    r"factor of $\eta L^{-1}\sum H$", printed=sp.Integer(1), proved=sp.Integer(2), sharp=sp.Integer(2)
)
stochastic.constant(
    r"factor of $\eta L^{-1}\sum H_t$", printed=sp.Integer(2), proved=sp.Integer(2), sharp=sp.Integer(2)
)
runs = {"one point": tight, "full batch": full_batch, "one by one": one_by_one}
table(
    ["run", r"$(D_0^2-D_T^2)/(\eta S/L)$"],
    [[name, sp.N(((D0**2 - DT**2) * L / (eta * S)).subs(v), 6)] for name, v in runs.items()],
)

# %% [markdown]
# ## Along real trajectories
#
# The function below returns, for each step of a floating-point run on a disc, the fall in $\|w-v\|^2$ over
# $\eta H/L$. The lemmas say that it is at least 2. Steps on which $H$ is lost in rounding are left out.

# %%
LIPSCHITZ = {"relu": 1, "leaky_relu": 1, "tanh": 1, "logistic": 0.25}


def gains(name, radius, stochastic, boost=1):
    law, v, start = DiscPopulation(radius), np.array([0.6, 0.8]), [1.0, -1.5]
    step_size = boost / (LIPSCHITZ[name] * radius) ** 2
    if stochastic:
        X = law.sample(60, np.random.default_rng(0))
        path = online_sgd(X, v, step_size, name, start)
        losses = path.losses * activation(name).slope((path.iterates[:-1] * X).sum(axis=1))
    else:
        path = population_descent(law, v, Schedule(step_size, 60), name, start)
        losses = np.array([auxiliary_losses(w, v, law, name)[1] for w in path.iterates[:-1]])
    squares = ((path.iterates - v) ** 2).sum(axis=1)
    unit = step_size * losses / LIPSCHITZ[name]
    visible = unit > 1e-9 * squares[:-1]
    return np.flatnonzero(visible), -np.diff(squares)[visible] / unit[visible]


least = [gains(name, R, sgd)[1].min() for name in LIPSCHITZ for R in (0.1, 1, 10) for sgd in (False, True)]
assert min(least) >= 2 - 1e-5
print(f"The gain is at least 2 at every step of {len(least)} runs.")

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
for ax, sgd, title in zip(axes, (False, True), ("population descent", "online SGD"), strict=True):
    for name, color, marker in zip(("relu", "tanh", "logistic"), COLORS, "os^", strict=False):
        ax.semilogy(*gains(name, 1, sgd), marker, markersize=3, color=color, label=name)
    ax.axhline(2, color="black", linestyle="--", label="proved, 2")
    ax.set(title=title, xlabel="step", ylabel=r"fall of $\|w-v\|^2$ over $\eta H/L$", ylim=(1, 60))
axes[0].legend()
show(
    fig,
    "The gain of each step, for three activations, stays above the line at 2, both for "
    "population descent and for SGD.",
)

# %%
card(population)

# %%
card(stochastic)

# %% [markdown]
# Neither proof needs $\|w_0\|\le2$, and Lemma E.6 does not need the Assumption 3.1 that its proof mentions.
# Reaching $w_T$ takes $T$ steps, where Lemma E.6 says $T-1$. The two lemmas drive Theorems
# [E.1](08-realizable.ipynb) and [E.4](07-tails.ipynb).
#
# ## Try it
#
# A `boost` above 1 takes steps longer than $1/(LB)^2$, and the guarantee lapses.

# %% tags=["parameters"]
name, radius, boost = "relu", 3, 1.5

with exploring():
    require(name in LIPSCHITZ, f"Choose one of {', '.join(LIPSCHITZ)}.")
    seen = gains(name, radius, True, boost)[1]
    require(seen.size > 0, "Every step is lost in rounding. Try a smaller radius or a larger boost.")
    print(f"Least gain of an SGD step: {seen.min():.2f}")
