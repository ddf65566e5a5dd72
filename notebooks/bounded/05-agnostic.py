# %% [markdown]
# # Learning from arbitrary labels
#
# With no assumption on the labels, how good is gradient descent? Theorem 3.3 of fcg20 answers
# $O(\mathrm{OPT})$ for a strictly increasing activation, and $O(\sqrt{\mathrm{OPT}})$ for ReLU, with no
# explicit dependence on the dimension. Both orders stand, the second under the appendices' convention
# $\|v\|=1$. Only the explicit ReLU bound that the steps of Appendix C add up to needs a change: it inherits
# the factor $B^2$ of [Lemma 3.5](01-wedge-and-auxiliary-loss.ipynb). Appendix A says that its $O(\cdot)$ hides such factors.
#
# The sample is i.i.d., with $\|x\|\le B$ and $|y|\le B_Y$. The risk is
# $F(w)=\frac12\mathbb E(\sigma(w\cdot x)-y)^2$, $v$ minimises it over the unit ball, and $\mathrm{OPT}=F(v)$.
# Descent runs on $\hat F$ from $w_0=0$. The theorem is in the main text, so its form here is reconstructed.
#
# The proof is a chain: descent makes $\hat H$ small, which bounds $G$, and $F\le2G+2\,\mathrm{OPT}$. The last of
# these is Claim 3.4. First we recall the links.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, Measured, Recalled, card, exploring, figure, require, show, table
from verify.learn.bounded import (
    DiscPopulation,
    FinitePopulation,
    Schedule,
    auxiliary_losses,
    empirical_descent,
)
from verify.neuron import activation

# %%
L, B, BY, R, V, T, a, c, d, n, s = sp.symbols("L B B_Y R V T a c d n s", positive=True)
alpha, beta, gamma, delta, epsilon, eta, kappa, nu = sp.symbols(
    "alpha beta gamma delta epsilon eta kappa nu", positive=True
)
F, G, H, D, A, E, U, OPT, m2, q, r, t, tau, dim = sp.symbols(
    "F G H D A E U OPT m_2 q r t tau dim", nonnegative=True
)
F_v, H_hit, D_hit, D_next, G_hat, m2_hat, g = sp.symbols(
    "F_v H_tau D_tau D_+ Ghat mhat_2 g", nonnegative=True
)
P, top, bottom, x, y = sp.symbols("P sigma_+ sigma_- x y", real=True)

spread = sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))
small_step = eta <= 1 / (4 * L**2 * B**2)
both_ends = [(sp.Abs(top) + BY) ** 2 <= a, (sp.Abs(bottom) + BY) ** 2 <= a]
signal = Recalled(
    "fcg20/lemma-e.2#signal",
    hypotheses=[m2 <= B**2],
    conclusion=sp.And(P >= 2 * H / L, A**2 <= 2 * L * B**2 * H, H <= L**3 * B**2 * D**2 / 2),
)
error = Recalled("fcg20/lemma-c.1#error", hypotheses=[m2 <= B**2], conclusion=E**2 <= 2 * L**2 * B**2 * F_v)
lemma_c1 = Recalled(
    "fcg20/lemma-c.1#corrected",
    hypotheses=[m2 <= B**2, small_step, F_v <= s**2, T >= 1 / (eta * L * B * s)],
    conclusion=sp.And(tau < T, H_hit <= 2 * L**2 * B * s, D <= 1, D_hit <= 1),
)
from_H = Recalled("fcg20/lemma-3.5#increasing", hypotheses=[H <= epsilon], conclusion=G <= epsilon / gamma)
from_H_relu = Recalled(
    "fcg20/lemma-3.5#corrected", hypotheses=[spread, D <= V, m2 <= B**2], conclusion=G <= B**2 * H / nu
)
far = Recalled("fcg20/lemma-3.5#far", hypotheses=[r * R <= c], conclusion=G >= R**2 / 32 - c**2 / 2)
target = Recalled(
    "fcg20/lemma-3.8#corrected",
    hypotheses=[delta < 1, *both_ends],
    conclusion=q <= a * sp.sqrt(sp.log(2 / delta) / (8 * n)),
)
fluctuation = B**2 / 2 * sp.sqrt(sp.log(1 / delta) / (2 * n))
uniform_G = Recalled(
    "fcg20/lemma-3.9#uniform",
    hypotheses=[delta < 1],
    conclusion=U <= 2 * L**2 * B**2 / sp.sqrt(n) + L**2 * fluctuation,
)
counted = B**2 * (1 + sp.sqrt(d * sp.log(n + 1) / 2)) / sp.sqrt(n)
uniform_H = Recalled(
    "fcg20/eq-c.5#uniform", hypotheses=[delta < 1, dim <= d], conclusion=U <= 2 * counted + fluctuation
)

# %% [markdown]
# ## Strictly increasing activations
#
# The supplement does not reprint the descent lemma for this case, so we prove one. While $\|w-v\|\le1$, both
# $w\cdot x$ and $v\cdot x$ lie in $[-2B,2B]$, and the chord of $\sigma$ between them has a slope
# $k\in[\gamma,L]$. The noise $\xi$ then competes with the *rise* of $\sigma$, which $\hat H$ measures, and
# not merely with $\|w-v\|\le1$. This is why the level is $\hat F(v)$ and not its root.

# %%
theorem = Claim(
    "fcg20/thm-3.3",
    "Gradient descent with arbitrary labels",
    source="reconstructed",
    page="Appendix C",
    paper_uses=["fcg20/lemma-3.5", "fcg20/lemma-3.8", "fcg20/lemma-3.9", "fcg20/lemma-c.1", "fcg20/eq-c.5"],
)
strict = r"Assumption 3.1 holds, with $\gamma$ taken at $\rho=2B$."
from_zero = r"$w_t$ is gradient descent on $\hat F$ from 0, and $T$ is an integer."
level = 3 * L**2 * F_v / gamma + kappa
descent = theorem.supplement(
    "descent",
    setting=[strict, r"$\|x_i\|\le B$ and $\|v\|\le1$.", from_zero],
    where={
        F_v: r"$\hat F(v)$",
        H_hit: r"$\hat H(w_\tau)$",
        D_hit: r"$\|w_\tau-v\|$",
        tau: r"the first $t$ at which $\hat H(w_t)$ meets the stated bound, or $T$ if there is none before",
    },
    hypotheses=[small_step, gamma <= L, T > L / (eta * kappa)],
    conclusion=sp.And(tau < T, H_hit <= level, D_hit <= 1),
)
k, p, run, xi, gain = sp.symbols("k p Delta_z xi P_F", real=True)
descent.check(
    p * (k * run + xi) * run >= p * (k * run) ** 2 / (2 * L) - L * xi**2 / (2 * gamma),
    r"At each example, with $p=\sigma'(w\cdot x)$ and $\Delta_z=(w-v)\cdot x$.",
    given=[k >= gamma, k <= L, p >= 0, p <= L],
)
inner = descent.cite(
    "monotonicity",
    sp.Implies(D <= 1, gain >= H / L - L * F_v / gamma),
    r"Averaged; $P_F=\nabla\hat F(w)\cdot(w-v)$, $H=\hat H(w)$ and $D=\|w-v\|$.",
)
inner

# %% [markdown]
# The gradient is short, as before. So while $\hat H$ exceeds $3L^2\hat F(v)/\gamma$ by a margin $\kappa$, each
# step gains $\eta\kappa/L$, which can happen fewer
# than $T$ times.

# %%
descent.cite("monotonicity", m2 <= B**2, r"For the mean $m_2$ of $\|x_i\|^2$.")
parts = [descent.use(signal, why="For the empirical law."), descent.use(error, why="The same sample.")]
parts.append(descent.cite("triangle", g <= A + E, r"For $g=\|\nabla\hat F(w)\|$."))
short = descent.derive(g**2 <= 4 * L * B**2 * H + 4 * L**2 * B**2 * F_v, "This is (3.9).", using=parts)
paid = descent.derive(eta * g**2 <= H / L + F_v, "The step is small.", using=[short])
expanded = descent.cite(
    "coordinates",
    sp.Eq(D_next**2, D**2 - 2 * eta * gain + eta**2 * g**2),
    "Expand the next squared distance.",
)
net = descent.derive(
    sp.Implies(sp.And(D <= 1, H > level), 2 * gain - eta * g**2 >= kappa / L),
    "The net gain.",
    using=[inner, paid],
)


def invariant(time, distance):
    return distance**2 <= 1 - time * eta * kappa / L


descent.derive(
    sp.Implies(sp.And(invariant(t, D), H > level), invariant(t + 1, D_next)),
    "A step above the level keeps the invariant.",
    using=[net, expanded],
)
reached = descent.cite(
    "induction",
    sp.And(invariant(tau, D_hit), sp.Or(H_hit <= level, sp.Eq(tau, T))),
    r"From $\|w_0-v\|\le1$, up to $\tau$.",
)
descent.conclude(using=[reached])

# %% [markdown]
# Now take $\kappa=L^3B^2/\sqrt n$. Two events, each of probability $1-\delta/2$, tie $\hat F(v)$ to OPT and
# $G$ to $\hat G$. The supplement does not determine the constants $C_1,C_2$, the step or the count; the
# hypotheses below are our choice of them.

# %%
C1, C2 = sp.symbols("C_1 C_2", positive=True)
data = r"The sample is i.i.d., $\|x\|\le B$, $|y|\le B_Y$, and $v$ minimises $F$ over the unit ball."
on_event = {F: r"$F(w_t)$ for some $t<T$, on an event of probability at least $1-\delta$", OPT: "$F(v)$"}
first_constant = 2 + 6 * L**2 / gamma**2
second_constant = (
    6 * L**2 * a * sp.sqrt(sp.log(4 / delta) / 8) / gamma**2
    + 2 * L**3 * B**2 / gamma
    + L**2 * B**2 * (4 + sp.sqrt(sp.log(2 / delta) / 2))
)
increasing = theorem.part(
    "increasing",
    setting=[
        strict,
        data,
        from_zero,
        r"The supplement leaves $C_1$, $C_2$, $\eta$ and $T$ open. The hypotheses on them are our choice.",
    ],
    where=on_event | {top: r"$\sigma(B)$", bottom: r"$\sigma(-B)$"},
    hypotheses=[
        delta < 1,
        gamma <= L,
        *both_ends,
        small_step,
        T > sp.sqrt(n) / (eta * L**2 * B**2),
        sp.Eq(C1, first_constant),
        sp.Eq(C2, second_constant),
    ],
    conclusion=F <= C1 * OPT + C2 / sp.sqrt(n),
)


def risk_splits(part):
    part.check(
        (x + y) ** 2 <= 2 * x**2 + 2 * y**2,
        r"For $x=\sigma(w\cdot x)-\sigma(v\cdot x)$ and the residual $y$ of $v$.",
    )
    return part.cite("monotonicity", F <= 2 * G + 2 * OPT, "Applied to that bound. This is Claim 3.4.")


margin = {kappa: L**3 * B**2 / sp.sqrt(n)}
chain = [increasing.use(descent, at=margin, why="On the sample.", using=[])]
chain += [
    increasing.use(
        from_H,
        at={G: G_hat, H: H_hit, epsilon: level.subs(margin)},
        why=r"For the empirical law, as $\|w_\tau\|\le2$.",
        using=chain,
    ),
    increasing.use(target, at={delta: delta / 2}, why="The same sample.", using=[]),
    increasing.use(uniform_G, at={delta: delta / 2}, why="The same sample.", using=[]),
    increasing.cite(
        "union-bound",
        sp.And(F_v <= OPT + q, G <= G_hat + U),
        r"Both quantiles are respected with probability $1-\delta$, and $\|w_\tau-v\|\le1$.",
    ),
    risk_splits(increasing),
]
increasing.conclude(using=chain[1:])

# %% [markdown]
# ## ReLU: the bound of Appendix C
#
# Here Appendix C bounds $H(w_t)$ by the right side of (C.7), which with $a=(B+B_Y)^2$ is
#
# $$
# h=2B\Big(\sqrt{\mathrm{OPT}}+\sqrt{3a}\,\Big(\frac{\log(4/\delta)}n\Big)^{1/4}\Big)
# +\frac{2B^2}{\sqrt n}\Big(1+\sqrt{2\log(8/\delta)}\Big).
# $$
#
# It ends by citing Lemma 3.5 and Claim 3.4, which in the forms used here give $F\le2\,\mathrm{OPT}+2h/\nu$.
# Stretch $x$ by $R$: then $h/\nu$ stays bounded, while a poor neuron has a risk of order $R^2$. It remains to
# find a run that is poor. On a disc, with labels $\sigma(v\cdot x)\pm b$, let the one example have
# $v\cdot x<0$ and $y=-b$. The first step switches the neuron off at that example, and descent never
# moves again. A sample of one tests how the bound scales with $B$, and says nothing against its rate in $n$.

# %%
relu = activation("relu")
length, b = sp.symbols("ell b", positive=True)
stall = theorem.supplement(
    "stall",
    setting=[
        r"$\sigma$ is ReLU, $x$ is uniform on the planar disc of radius $R$, $\|v\|=1$, and "
        r"$y=\sigma(v\cdot x)\pm b$ with a fair sign.",
        r"Descent runs from 0 with $\eta=1/(4R^2)$ on one example, which has $v\cdot x<0$ and "
        r"$y=-b$.",
    ],
    where={G: "$G(w_t)$, for any $t$"},
    hypotheses=[b <= sp.S.Half],
    conclusion=G >= R**2 / 32 - sp.Rational(1, 128),
)
z, resting = x * length**2, -b / (4 * R**2)  # w is x times the example, whose norm is ell
update = x - (relu.symbolic(z) + b) * relu.symbolic_slope(z) / (4 * R**2)
stall.check(
    sp.Eq(update, resting),
    r"Write $w$ as $x$ times the example, of norm $\ell$. From either value, a step leads to "
    r"the second.",
    given=[sp.Or(sp.Eq(x, 0), sp.Eq(x, resting))],
)
stall.cite("induction", sp.Or(sp.Eq(r, 0), sp.Eq(r, -resting * length)), r"For $r=\|w_t\|$.")
stall.cite("definition", length <= R, "The example lies in the disc.")
stall.use(far, at={c: sp.Rational(1, 8)}, why="The same disc.")
stall.conclude()

# %%
h = 2 * B * (sp.sqrt(OPT) + sp.sqrt(3 * a) * (sp.log(4 / delta) / n) ** sp.Rational(1, 4)) + 2 * B**2 * (
    1 + sp.sqrt(2 * sp.log(8 / delta))
) / sp.sqrt(n)
relu_setting = [r"$\sigma$ is ReLU, Assumption 3.2 holds with $\alpha,\beta$, and $\|v\|=1$.", data]
relu_hypotheses = [spread, delta < 1, sp.Eq(a, (B + BY) ** 2), small_step.subs(L, 1)]
printed = theorem.part(
    "relu",
    setting=[
        *relu_setting,
        r"$w_t$ is gradient descent on $\hat F$ from 0, $0<\hat F(v)<1$, and $T$ is as in Lemma C.1.",
    ],
    where={F: r"the $(1-\delta)$-quantile of $\min_{t<T}F(w_t)$", OPT: "$F(v)$"},
    hypotheses=relu_hypotheses,
    conclusion=F <= 2 * OPT + 2 * h / nu,
)


def noisy_disc(radius, noise):
    radius, noise = sp.nsimplify(radius), sp.nsimplify(noise)
    return {
        B: radius,
        BY: radius + noise,
        a: (2 * radius + noise) ** 2,
        OPT: noise**2 / 2,
        eta: 1 / (4 * radius**2),
        alpha: radius,
        beta: 1 / (sp.pi * radius**2),
        nu: radius**2 / (8 * sp.sqrt(2) * sp.pi),
    }


witness = printed.witness(
    r"The disc of radius 1000, labels $\sigma(v\cdot x)\pm1/2$, and one example.",
    values=noisy_disc(1000, sp.S.Half) | {n: 1, delta: sp.Rational(1, 8)},
    meets=[
        "The density is constant on the disc.",
        "The noise has mean 0 given $x$, so $v$ is the minimiser.",
        r"$\hat F(v)=1/8$, and no iterate at all is good.",
    ],
)
stalls = witness.use(
    stall, at={R: 1000, b: sp.S.Half}, why="On its event; $G$ is the infimum there, over all $t$."
)
F_low, chance = sp.symbols("F_0 p_0", nonnegative=True)
risk = [
    witness.cite(
        "tower", sp.Eq(F_low, G + OPT), "The noise is centred; $F_0$ is the infimum of $F(w_t)$ there."
    ),
    witness.cite("independence", sp.Eq(chance, sp.S.Half**2), "The event is a half disc and a fair sign."),
    witness.cite("definition", sp.Implies(chance > delta, F >= F_low), "Of the quantile."),
]
witness.cite("monotonicity", F <= B**2 / 2 + OPT, r"The iterate $w_0=0$ has $G\le B^2/2$.")
printed.control(
    "The witness obeys the bound with the factor $B^2$.", conclusion=F <= 2 * OPT + 2 * B**2 * h / nu
)
large = witness.derive(F > 30000, "The risk is large.", using=[stalls, *risk])
witness.derive(2 * OPT + 2 * h / nu < 1300, "The bound is not.", using=[])
witness.refute(using=[large])

# %% [markdown]
# ## ReLU: the orders survive
#
# The [corrected (C.5)](04-sample-to-population.ipynb) brings in the dimension. But a bounded law cannot be
# spread out in very many directions: each coordinate has a second moment of at least $\pi\beta\alpha^4/4$,
# and together they have at most $B^2$. So the dimension is already paid for in $B^2/\nu$.

# %%
dimension = theorem.supplement(
    "dimension",
    setting=[r"Assumption 3.2 holds with $\alpha,\beta$, and $\|x\|\le B$."],
    where={dim: "the dimension of $x$"},
    hypotheses=[spread],
    conclusion=dim <= B**2 / (8 * nu),
)
J, least = sp.symbols("J m", nonnegative=True)
dimension.integral(
    J,
    sp.Integral(x**3 * sp.cos(y) ** 2, (x, 0, alpha), (y, 0, 2 * sp.pi)),
    "The second moment of a disc, in polar coordinates.",
    at=[{alpha: 2}],
)
dimension.cite(
    "monotonicity", least >= beta * J, r"The density floor, for the least second moment $m$ of a coordinate."
)
dimension.cite("monotonicity", dim * least <= B**2, "The squares of the coordinates add up to at most $B^2$.")
dimension.instance("The unit disc", noisy_disc(1, 1) | {dim: 2, least: sp.Rational(1, 4)})
dimension.control("The disc comes within a factor 3.", conclusion=dim <= B**2 / (24 * nu))
dimension.conclude()

# %%
gap = uniform_H.conclusion.rhs.subs({d: B**2 / (8 * nu), delta: delta / 2})
corrected = theorem.correction(
    setting=[*relu_setting, from_zero],
    where=on_event,
    hypotheses=[
        *relu_hypotheses,
        sp.Eq(s**2, OPT + a * sp.sqrt(sp.log(4 / delta) / (8 * n))),
        T >= 1 / (eta * B * s),
    ],
    conclusion=F <= 2 * OPT + 2 * B**2 * (2 * B * s + gap) / nu,
)
few = corrected.use(dimension, why="The same law.", using=[])
near = corrected.use(target, at={delta: delta / 2, top: B, bottom: 0}, why="ReLU at $B$ and $-B$.", using=[])
uniform = corrected.use(
    uniform_H, at={delta: delta / 2, d: B**2 / (8 * nu)}, why="The same sample.", using=[few]
)
event = corrected.cite(
    "union-bound",
    sp.And(F_v <= OPT + q, sp.Implies(D_hit <= 1, H <= H_hit + U)),
    r"Both quantiles are respected with probability $1-\delta$; $H=H(w_\tau)$.",
)
moments = corrected.cite(
    "monotonicity",
    sp.And(m2 <= B**2, m2_hat <= B**2),
    r"The means of $\|x\|^2$ over the population and the sample.",
)
reached = corrected.use(lemma_c1, at={L: 1, m2: m2_hat}, why="On that event.", using=[near, event, moments])
converted = corrected.use(from_H_relu, at={D: D_hit, V: 1}, why=r"At $w_\tau$.", using=[reached, moments])
small = corrected.derive(H <= 2 * B * s + gap, "The corrected (C.7).", using=[uniform, event, reached])
corrected.conclude(using=[small, converted, risk_splits(corrected)])

# %% [markdown]
# Our proof adds one term, for the corrected (C.5); the witness does not show that it is needed. That term is
# $O(\sqrt{\log n/n})$ and the bound $s$ on $\hat F(v)^{1/2}$ is at most $\sqrt{\mathrm{OPT}}+O(n^{-1/4})$, so the whole is
# $O(\sqrt{\mathrm{OPT}})+O(n^{-1/4})$ with no $d$ in it, as the paper says.
#
# ## The numbers
#
# We run descent on a disc with labels $\sigma(v\cdot x)\pm$ `noise`, so that OPT is known, and evaluate each
# statement and the links of its proof.

# %%
target_vector = np.array([1.0, 0.0])


def simulate(name, radius, noise, size, steps):
    law, sigma, rng = DiscPopulation(radius), activation(name), np.random.default_rng(0)
    X = law.sample(size, rng)
    path = empirical_descent(
        X,
        sigma(X @ target_vector) + float(noise) * rng.choice([-1, 1], size),
        Schedule(1 / (4 * radius**2), steps),
        name,
    )
    population = np.array([auxiliary_losses(w, target_vector, law, name) for w in path.iterates[:-1]])
    empirical = np.array(
        [auxiliary_losses(w, target_vector, FinitePopulation(X), name) for w in path.iterates[:-1]]
    )
    return population, empirical, np.linalg.norm(path.iterates - target_vector, axis=1)


def at_first_hit(name, noise, size, steps, bound):
    population, empirical, distances = simulate(name, 1, noise, size, steps)
    hit = int(np.flatnonzero(empirical[:, 1] <= float(bound))[0])
    measured = {
        G: population[hit, 0],
        F: population[hit, 0] + float(noise**2 / 2),
        G_hat: empirical[hit, 0],
        H_hit: empirical[hit, 1],
        D_hit: distances[hit],
    }
    exact = {L: 1, n: size, T: steps, tau: hit, delta: sp.Rational(1, 10), F_v: noise**2 / 2}
    return noisy_disc(1, noise) | exact | {key: Measured(value, 1e-12) for key, value in measured.items()}


noise = sp.Rational(1, 100)
tanh = {
    gamma: 1 / sp.cosh(2) ** 2,
    top: sp.tanh(1),
    bottom: -sp.tanh(1),
    kappa: sp.Rational(1, 50),
    C1: first_constant,
    C2: second_constant,
}
tanh |= at_first_hit("tanh", noise, 2500, 201, level.subs(tanh).subs({L: 1, F_v: noise**2 / 2}))
for part in descent, increasing:
    part.instance("tanh on the unit disc", tanh)
root = sp.sqrt(OPT + a * sp.sqrt(sp.log(4 / delta) / (8 * n)))
root = root.subs(noisy_disc(1, noise)).subs({delta: sp.Rational(1, 10), n: 2500})
corrected.instance(
    "ReLU on the unit disc",
    at_first_hit("relu", noise, 2500, int(sp.ceiling(4 / root)), 2 * root) | {s: root},
)
descent.control("The level is not met at the start.", conclusion=tau < 1)
for part in increasing, corrected:
    part.control("The terms in $n$ are needed.", conclusion=F <= 2 * OPT)


def stalled(radius):
    path = empirical_descent([[-0.6 * radius, 0.3 * radius]], [-0.5], Schedule(1 / (4 * radius**2), 50))
    return min(auxiliary_losses(w, target_vector, DiscPopulation(radius))[0] for w in path.iterates[:3])


stall.instance("Radius 10", {R: 10, b: sp.S.Half, G: Measured(stalled(10), 1e-9)})
stall.control("The floor cannot pass the risk at the origin.", conclusion=G >= R**2 / 15)
theorem.constant("$C_1$, strictly increasing case", proved=first_constant)
exact = {key: value for key, value in tanh.items() if not isinstance(value, Measured)}
proved_bound = (first_constant * OPT + second_constant / sp.sqrt(n)).subs(exact)
table(
    ["run", r"risk at $w_\tau$", "proved bound"],
    [["tanh, $n=2500$", f"{tanh[F].value:.3f}", sp.N(proved_bound, 3)]],
)


# %% [markdown]
# The constants are far from the behaviour of a typical run; the theorem's worth is in its orders. The figure
# shows where the bound without $B^2$ gives way.

# %% tags=["hide-input"]
def bounds_at(radius):
    values = noisy_disc(radius, sp.S.Half) | {n: 1, delta: sp.Rational(1, 8)}
    return float((2 * OPT + 2 * h / nu).subs(values)), float((2 * OPT + 2 * B**2 * h / nu).subs(values))


radii = [1, 3, 10, 30, 100, 300, 1000, 3000]
without, with_factor = np.transpose([bounds_at(radius) for radius in radii])
fig, ax = figure()
ax.loglog(radii, [stalled(radius) + 1 / 8 for radius in radii], "o-", label="risk of the stalled run")
ax.loglog(radii, without, "--", color=COLORS[1], label=r"$2\,\mathrm{OPT}+2h/\nu$")
ax.loglog(radii, with_factor, ":", color=COLORS[2], label="with the factor $B^2$")
ax.set(xlabel="radius of the disc", ylabel="risk")
ax.legend()
show(
    fig,
    "The risk of the stalled run grows with the square of the radius and crosses the flat "
    "bound near radius 140. The bound with the factor B squared stays above it.",
)

# %%
card(theorem)

# %% [markdown]
# ## Try it
#
# Run descent on a disc, with labels $\sigma(v\cdot x)\pm$ `noise`.

# %% tags=["parameters"]
name, radius, noise, size = "relu", 2, 0.3, 500

with exploring():
    require(1 <= size <= 10**5, "Choose a sample size from 1 to 100000.")
    excess = simulate(name, radius, noise, size, steps=200)[0][:, 0].min()
    print(f"OPT is {noise**2 / 2:.4f}, and the best of 200 iterates has risk {excess + noise**2 / 2:.4f}.")
