# %% [markdown]
# # Steps with noise
#
# Noisy labels add an error $e$ to the gradient. How far does descent on the empirical risk still get? It
# gains ground until the auxiliary loss $\hat H$ falls to the size of $e$. Lemmas C.1 and D.1 of fcg20 prove
# this, and all that the paper takes from them stands. Their last clause, that $\|w_t-v\|\le1$ for *every*
# $t<T$, holds only up to that moment.
#
# A hat marks an average over the sample, and $\hat F(w)=\frac1{2n}\sum_i(\sigma(w\cdot x_i)-y_i)^2$. Descent
# starts at 0, with $\|v\|\le1$. With $\xi_i=\sigma(v\cdot x_i)-y_i$, the gradient splits into the
# [noiseless gradient](02-noiseless-steps.ipynb) $a$ and the error:
#
# $$
# \nabla\hat F(w)=a+e,\qquad e=\frac1n\sum_i\xi_i\,\sigma'(w\cdot x_i)\,x_i .
# $$

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, Recalled, card, exploring, figure, require, show, table
from verify.learn.bounded import (
    DiscPopulation,
    FinitePopulation,
    agnostic_schedule,
    auxiliary_losses,
    empirical_descent,
)
from verify.neuron import activation

# %%
L, B, eta, K, s, T = sp.symbols("L B eta K s T", positive=True)
H, D, D_next, A, E, m2, t, tau = sp.symbols("H D D_+ A E m_2 t tau", nonnegative=True)
H_hit, D_hit, D_max, F_v, g = sp.symbols("H_tau D_tau D_max F_v g", nonnegative=True)
P, Q, N = sp.symbols("P Q N", real=True)

signal = Recalled(
    "fcg20/lemma-e.2#signal",
    hypotheses=[m2 <= B**2],
    conclusion=sp.And(P >= 2 * H / L, A**2 <= 2 * L * B**2 * H, H <= L**3 * B**2 * D**2 / 2),
)

# %% [markdown]
# ## One step
#
# Suppose that $\|e\|\le K$. The error can cancel $KD$ of the gain $a\cdot(w-v)$, where $D=\|w-v\|$, and it
# adds at most $K$ to the length $g$ of the gradient. A step four times shorter than before pays for the second effect.

# %%
teacher = Claim(
    "fcg20/lemma-d.1",
    "Descent reaches the level of the gradient error",
    source="ocr",
    page="Appendix D",
    paper_uses=["fcg20/fact-c.2"],
)
monotone = r"$\sigma$ is non-decreasing and $L$-Lipschitz."
small_step = [m2 <= B**2, eta <= 1 / (4 * L**2 * B**2)]
moment = {m2: r"$\frac1n\sum_i\|x_i\|^2$"}
step = teacher.supplement(
    "step",
    setting=[monotone],
    where=moment
    | {
        H: r"$\hat H(w)$",
        D: r"$\|w-v\|$",
        D_next: r"$\|w-\eta\nabla\hat F(w)-v\|$",
        E: r"a bound on $\|e\|$",
    },
    hypotheses=[*small_step, E <= K],
    conclusion=sp.And(
        D_next**2 <= D**2 - eta * (3 * H / L - 2 * K * D - 2 * eta * K**2), H <= L**3 * B**2 * D**2 / 2
    ),
)
step.use(signal, why="For the empirical law of $x$.")
step.cite("cauchy-schwarz", Q >= -E * D, r"Applied to $Q=e\cdot(w-v)$.")
step.cite("triangle", g <= A + E, r"Applied to $g=\|a+e\|$.")
short = step.derive(g**2 <= 4 * L * B**2 * H + 2 * K**2, "This is (D.4).")
short

# %%
paid = step.derive(eta * g**2 <= H / L + 2 * eta * K**2, "The step is small.", using=[short])
gain = step.derive(sp.And(P + Q >= 2 * H / L - K * D, H <= L**3 * B**2 * D**2 / 2), "This is (D.3).")
expanded = step.cite(
    "coordinates",
    sp.Eq(D_next**2, D**2 - 2 * eta * (P + Q) + eta**2 * g**2),
    r"Applied to $w-v$ and $\eta(a+e)$.",
)
step.conclude(using=[paid, gain, expanded])


# %% [markdown]
# ## Counting the steps
#
# Both lemmas now argue alike. Let $\tau$ be the first $t$ at which $\hat H(w_t)$ is at most a given level, or
# $T$ if there is none before. Until then each step lowers $D^2$ by some $2c$. Since $D^2$ starts at 1 or
# less, $\tau\le1/(2c)$, which is less than $T=\lceil1/c\rceil$.

# %%
def count_steps(part, level, c, using):
    def invariant(time, distance):
        return distance**2 <= 1 - 2 * c * time

    fall = part.derive(
        sp.Implies(sp.And(D <= 1, H > level), D_next**2 <= D**2 - 2 * c),
        "Above the level a step gains $2c$.",
        using=using,
    )
    part.derive(
        sp.Implies(sp.And(invariant(t, D), H > level), invariant(t + 1, D_next)),
        "So it keeps the invariant.",
        using=[fall],
    )
    reached = part.cite(
        "induction",
        sp.And(invariant(t, D), invariant(tau, D_hit), sp.Or(H_hit <= level, sp.Eq(tau, T))),
        r"From $\|w_0-v\|\le1$, over $t\le\tau$. By the definition of $\tau$, the loss is above "
        r"the level before it.",
    )
    part.conclude(using=[reached])
    return fall


from_zero = (
    r"$w_t$ is gradient descent on $\hat F$ from $w_0=0$, with $\|v\|\le1$, and $T$ is an "
    r"integer."
)
stopping = {
    tau: r"the first $t$ at which $\hat H(w_t)$ meets the stated bound, or $T$ if there is none before",
    H_hit: r"$\hat H(w_\tau)$",
}
until_then = {D: r"$\|w_t-v\|$, for any $t\le\tau$", D_hit: r"$\|w_\tau-v\|$"}
error = {E: r"$\max_{t<T}\|\frac1n\sum_i\xi_i\,\sigma'(w_t\cdot x_i)\,x_i\|$"}

# %% [markdown]
# ## Lemma D.1: a given bound on the error
#
# Lemma D.1 (Appendix D) assumes (D.1): $\|e\|\le K\le1$ "for scalars $\alpha_i\in[0,L]$" in place of the
# slopes. Its proof needs this for the slopes at every iterate, and we read it so. The level is $4LK$ and
# $c=\eta K$. The term $2\eta K^2$ is harmless, because $4LK<\hat H\le L^3B^2/2$ forces $\eta K<1/32$. So
# $K\le1$ is not needed.

# %%
teacher_safe = teacher.correction(
    setting=[monotone, from_zero],
    where=moment | {E: error[E] + r", over the iterates with $\|w_t-v\|\le1$"} | stopping | until_then,
    hypotheses=[*small_step, E <= K, T >= 1 / (eta * K)],
    conclusion=sp.And(tau < T, H_hit <= 4 * L * K, D <= 1, D_hit <= 1),
)
one_step = teacher_safe.use(step, why="At the iterate $w_t$.", when=D <= 1)
small = teacher_safe.derive(
    sp.Implies(sp.And(D <= 1, H > 4 * L * K), eta * K <= sp.Rational(1, 32)), "The error is small."
)
count_steps(teacher_safe, 4 * L * K, eta * K, [one_step, small])

# %% [markdown]
# ## Lemma C.1: any labels
#
# Lemma C.1 (Appendix C, Lemma 3.10 of the main text) assumes nothing about the labels. With
# $\hat F(v)\le s^2$, the mean of $\xi_i^2$ is at most $2s^2$, so $E=\|e\|\le\sqrt2\,LBs$. The level is $2L^2Bs$
# and $c=\eta LBs$.

# %%
agnostic = Claim(
    "fcg20/lemma-c.1",
    "Descent reaches the root of the noise",
    source="ocr",
    page="Appendix C",
    aliases=["fcg20/lemma-3.10"],
    paper_uses=["fcg20/fact-c.2"],
)
bounded = r"$\|x\|\le B$ almost surely."
noise = {F_v: r"$\hat F(v)$"}
size = agnostic.supplement(
    "error",
    setting=[monotone],
    where=moment | noise | {E: r"$\|e\|$, at any $w$"},
    hypotheses=[m2 <= B**2],
    conclusion=E**2 <= 2 * L**2 * B**2 * F_v,
)
size.cite(
    "triangle",
    E <= L * N,
    r"Applied to $e$, whose slopes lie in $[0,L]$, with $N=\frac1n\sum_i|\xi_i|\,\|x_i\|$.",
)
size.cite("cauchy-schwarz", N**2 <= 2 * F_v * m2, r"Applied to $|\xi_i|$ and $\|x_i\|$.")
size.conclude()

# %%
agnostic_safe = agnostic.correction(
    setting=[monotone, from_zero],
    where=moment | noise | stopping | until_then,
    hypotheses=[*small_step, F_v <= s**2, T >= 1 / (eta * L * B * s)],
    conclusion=sp.And(tau < T, H_hit <= 2 * L**2 * B * s, D <= 1, D_hit <= 1),
)
level = 2 * L**2 * B * s
agnostic_safe.use(size, why="At the iterate $w_t$.")
one_step = agnostic_safe.use(step, at={K: 3 * L * B * s / 2}, why=r"At $w_t$, since $\sqrt2<3/2$.")
small = agnostic_safe.derive(
    sp.Implies(sp.And(D <= 1, H > level), eta * L * B * s <= sp.Rational(1, 16)),
    "The noise is small.",
    using=[one_step],
)
count_steps(agnostic_safe, level, eta * L * B * s, [one_step, small])


# %% [markdown]
# The printed guarantees are special cases.

# %%
def printed_parts(claim, where, hypotheses, count, level):
    hypotheses = [*small_step, *hypotheses, T >= count, T < count + 1]
    setting = [monotone, bounded, from_zero]
    reach = claim.part(
        "level",
        setting=setting,
        where=moment | where | stopping,
        hypotheses=hypotheses,
        conclusion=sp.And(tau < T, H_hit <= level),
    )
    stay = claim.part(
        "radius",
        setting=setting,
        where=moment | where | {D_max: r"$\max_{t<T}\|w_t-v\|$"},
        hypotheses=hypotheses,
        conclusion=D_max <= 1,
    )
    return reach, stay


teacher_level, teacher_radius = printed_parts(teacher, error, [E <= K, K <= 1], 1 / (eta * K), 4 * L * K)
agnostic_level, agnostic_radius = printed_parts(
    agnostic, noise, [sp.Eq(F_v, s**2), F_v < 1], 1 / (eta * L * B * s), level
)
teacher_level.use(teacher_safe, why="The same run.")
teacher_level.conclude()
agnostic_level.use(agnostic_safe, why="The same run.")
agnostic_level.conclude()

# %% [markdown]
# ## Exact runs, and the last clause
#
# Take ReLU on a line, $v=1$, and a sample of one point $(x,y)$. In the population the label is $x$ plus
# symmetric noise, so $v$ does minimise the risk. The function runs the printed number of steps in rational
# arithmetic.

# %%
relu = activation("relu")


def exact_run(x, y, lemma):
    x, y = sp.Rational(x), sp.Rational(y)
    values = {
        L: 1,
        B: x,
        m2: x**2,
        eta: 1 / (4 * x**2),
        F_v: (x - y) ** 2 / 2,
        E: abs(x - y) * x,
        N: abs(x - y) * x,
    }
    values |= {s: sp.sqrt(values[F_v]), K: values[E]}
    count, bound = (1 / (eta * K), 4 * L * K) if lemma is teacher else (1 / (eta * L * B * s), level)
    values[T] = sp.ceiling(count.subs(values))
    path = [sp.S.Zero]
    for _ in range(values[T]):
        z = path[-1] * x
        path.append(path[-1] - values[eta] * (relu.symbolic(z) - y) * relu.symbolic_slope(z) * x)
    losses = [(relu.symbolic(w * x) - x) ** 2 * relu.symbolic_slope(w * x) / 2 for w in path]
    hit = next(time for time, loss in enumerate(losses) if loss <= bound.subs(values))
    distances = [abs(w - 1) for w in path]
    return values | {
        tau: hit,
        H_hit: losses[hit],
        D_hit: distances[hit],
        D_max: max(distances[:-1]),
        t: 0,
        H: losses[0],
        D: distances[0],
        D_next: distances[1],
    }


quiet = {lemma: exact_run(1, "19/20", lemma) for lemma in (teacher, agnostic)}
for part in step, teacher_safe, teacher_level:
    part.instance("ReLU, $x=1$, $y=0.95$", quiet[teacher])
for part in size, agnostic_safe, agnostic_level:
    part.instance("ReLU, $x=1$, $y=0.95$", quiet[agnostic])
step.control("The error has a price.", conclusion=D_next**2 <= D**2 - eta * (4 * H / L - eta * H))
size.control("The factor 2 is needed.", conclusion=E**2 <= L**2 * B**2 * F_v)
for part in teacher_safe, teacher_level, agnostic_safe, agnostic_level:
    part.control("The level is not met at the start.", conclusion=tau < 1)
table(
    ["lemma", "$T$", r"$\tau$"],
    [[name, quiet[lemma][T], quiet[lemma][tau]] for name, lemma in (("C.1", agnostic), ("D.1", teacher))],
)

# %% [markdown]
# The printed proof of Lemma C.1 bounds the error by $LB\hat F(v)^{1/2}$ in (C.3), without the $\sqrt2$ that
# the $\frac12$ in $\hat F$ brings. The run above shows it at $w=0$. Our proof has restored the factor with no
# change to the lemma's constants.

# %%
first_gain = (relu.symbolic(0) - sp.Rational(19, 20)) * relu.symbolic_slope(0) * (0 - 1)
agnostic_level.faulty_step(
    P >= 2 * H / L - L * B * sp.sqrt(F_v),
    r"(C.3) bounds $P=\nabla\hat F(w)\cdot(w-v)$ without a factor $\sqrt2$ on the noise.",
    page="Appendix C",
    at={key: quiet[agnostic][key] for key in (H, L, B, F_v)} | {P: first_gain},
)

# %% [markdown]
# Once the level is met, nothing holds the iterates near $v$. If the one label is negative, the level is met
# at $t=0$ and the first step goes the wrong way. The second sample meets (D.1) for every $\alpha_1\in[0,1]$,
# so it does not depend on how that hypothesis is read. If descent is understood to stop at $\tau$, as in the
# printed proofs, the last clause is right.

# %%
rows = []
for part, lemma, x, y in (agnostic_radius, agnostic, "1", "-1/4"), (teacher_radius, teacher, "1/2", "-1/2"):
    values = exact_run(x, y, lemma)
    part.witness(
        f"ReLU on a line, $v=1$, and the one-point sample $x={x}$, $y={y}$. In the population $y$ or "
        "$2x-y$ is the label, with equal odds.",
        values=values,
        meets=[
            "ReLU is non-decreasing and 1-Lipschitz.",
            "$x$ is constant, and equals $B$.",
            "The run is computed exactly from 0.",
        ],
    ).refute()
    part.control("The witness stays within distance 2.", conclusion=D_max <= 2)
    rows.append([x, y, values[T], values[tau], values[D_max]])
table(["$x$", "$y$", "$T$", r"$\tau$", r"$\max_{t<T}\|w_t-v\|$"], rows)

# %% [markdown]
# ## Along real trajectories
#
# Now 200 points of a disc, with labels that an adversary shifts by a fixed amount against the target. We
# assert the one-step inequality at every step, with $K=\|e\|$, and the gain of each lemma at every step
# before its level is met.

# %%
LIPSCHITZ = {"relu": 1, "tanh": 1, "logistic": 0.25}


def trace(name, radius, shift):
    sigma, slope, v = activation(name), LIPSCHITZ[name], np.array([0.6, 0.8])
    X = DiscPopulation(radius).sample(200, np.random.default_rng(0))
    residuals = shift * slope * radius * np.sign(X @ v)
    root = np.sqrt(np.mean(residuals**2) / 2)
    plan = agnostic_schedule(lipschitz=slope, radius=radius, sample_risk=root**2)
    path = empirical_descent(X, sigma(X @ v) - residuals, plan, name).iterates
    sample = FinitePopulation(X)
    losses = np.array([auxiliary_losses(w, v, sample, name)[1] for w in path[:-1]])
    errors = np.linalg.norm((residuals * sigma.slope(path[:-1] @ X.T)) @ X / len(X), axis=1)
    squares = ((path - v) ** 2).sum(axis=1)
    falls = -np.diff(squares) / plan.step
    assert np.all(
        falls >= 3 * losses / slope - 2 * errors * np.sqrt(squares[:-1]) - 2 * plan.step * errors**2 - 1e-12
    )
    hits = []
    for bound, gain in (
        (2 * slope**2 * radius * root, slope * radius * root),
        (4 * slope * errors.max(), errors.max()),
    ):
        hits.append(np.flatnonzero(losses <= bound)[0])
        assert np.all(falls[: hits[-1]] >= 2 * gain)
    return losses, squares, 2 * slope**2 * radius * root, hits[0]


hits = [trace(name, radius, 0.01)[3] for name in LIPSCHITZ for radius in (0.1, 1, 2)]
assert min(hits) > 0
print(f"Both lemmas hold at every step of {len(hits)} runs.")

# %% tags=["hide-input"]
fig, ax = figure()
losses, squares, bound, hit = trace("relu", 1, 0.01)
ax.loglog(np.arange(1, len(losses) + 1), losses, color=COLORS[0], label=r"$\hat H(w_t)$")
ax.loglog(np.arange(1, len(squares) + 1), squares, "--", color=COLORS[1], label=r"$\|w_t-v\|^2$")
ax.axhline(bound, color="black", linestyle=":", label="level of Lemma C.1")
ax.axvline(hit + 1, color="gray", linestyle="-.", label=r"$\tau$")
ax.set(xlabel="$t+1$, up to the printed $T$", ylabel="value")
ax.legend()
show(
    fig,
    "The auxiliary loss crosses the level of Lemma C.1 early in the allotted steps, and "
    "settles far below it.",
)

# %%
card(agnostic)

# %%
card(teacher)

# %% [markdown]
# Theorems [3.3](05-agnostic.ipynb) and [4.1](06-noisy-teacher.ipynb)
# use only the iterate $w_\tau$, so the last clause costs them nothing.
#
# ## Try it
#
# `shift` is the size of the label noise, as a share of $LB$.

# %% tags=["parameters"]
name, radius, shift = "tanh", 1, 0.02

with exploring():
    require(name in LIPSCHITZ, f"Choose one of {', '.join(LIPSCHITZ)}.")
    require(1e-6 <= radius <= 1e6, "Keep the radius between a millionth and a million.")
    require(1e-3 <= shift <= 1, "Keep the shift between 0.001 and 1: the run takes about 6/shift steps.")
    losses, _, _, hit = trace(name, radius, shift)
    print(f"The level is met at step {hit} of {len(losses)}.")
