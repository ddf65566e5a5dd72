# %% [markdown]
# # Learning under centred noise
#
# If $y=\sigma(v\cdot x)+\xi$ with $\mathbb E[\xi\mid x]=0$, the noise should average out of the gradient.
# Does descent then reach $\mathrm{OPT}+O(n^{-1/2})$ in any dimension? The two concentration lemmas of
# Appendix D hold, and we give their constant. But the proof of Theorem 4.1 applies them to slopes
# $\sigma'(w_t\cdot x_i)$ that depend on the noise. In high dimension that matters: for one fixed activation
# with two slopes, descent can stall far from $v$, with a probability that the bound of Appendix D does not
# allow. The theorem itself is in the main text, so its form here is reconstructed. For activations with two
# slopes or a Lipschitz slope, we prove the rate $\sqrt{d\log n/n}$.

# %% tags=["hide-input"]
import math
from itertools import accumulate

import numpy as np
import sympy as sp

from verify import COLORS, Claim, Measured, Recalled, card, equation, exploring, figure, require, show, table
from verify.learn.bounded import (
    DiscPopulation,
    FinitePopulation,
    Schedule,
    auxiliary_losses,
    empirical_descent,
)
from verify.neuron import activation

# %% [markdown]
# ## Sums of random vectors
#
# A centred vector $z$ is *norm sub-Gaussian* with parameter $s$ if $\Pr[\|z\|\ge t]\le2e^{-t^2/(2s^2)}$
# (Definition D.2). Lemma D.3, from Jin and others, says that a martingale with such steps has length at most
# $c\sqrt{\log(2d/\delta)\sum_is_i^2}$, for some absolute $c$. Pinelis's inequality gives $c=\sqrt{20}$, and
# no $d$ at all.
#
# That inequality needs $m=\mathbb E[e^{\lambda\|z\|}-1-\lambda\|z\|]$. With $\mu=\lambda s$, integrating the
# tail gives $m\le\int_0^\infty2\mu(e^{\mu t}-1)e^{-t^2/2}dt$.

# %%
L, B, K, N, R, T, V, c, c0, d, n, s = sp.symbols("L B K N R T V c c_0 d n s", positive=True)
alpha, beta, gamma, delta, epsilon, eta, mu, nu = sp.symbols(
    "alpha beta gamma delta epsilon eta mu nu", positive=True
)
G, H, D, E, U, J, m, m2, p, q, t, tau, dim = sp.symbols("G H D E U J m m_2 p q t tau dim", nonnegative=True)
H_hit, D_hit, G_hat, m2_hat, q_sum, area = sp.symbols("H_tau D_tau Ghat mhat_2 q_S I", nonnegative=True)

vectors = Claim("fcg20/lemma-d.3", "Hoeffding's inequality for vectors", source="ocr", page="Appendix D")
martingale = {
    "setting": [
        r"Given the past, $z_i\in\mathbb R^d$ has mean 0 and is norm sub-Gaussian with a fixed "
        r"parameter $s_i$."
    ],
    "where": {q: r"the $(1-\delta)$-quantile of $\|\sum_iz_i\|$", V: r"$\sum_is_i^2$"},
}
radius = sp.sqrt(20 * V * sp.log(2 / delta))
explicit = vectors.supplement("explicit", **martingale, hypotheses=[delta < 1], conclusion=q <= radius)
explicit.check(sp.exp(t) - 1 <= t * sp.exp(t), r"Use this at $\mu t$.")
explicit.check(mu * t - t**2 / 2 <= mu**2 - t**2 / 4, "Complete the square.")
gaussian = explicit.integral(J, sp.Integral(t * sp.exp(-(t**2) / 4), (t, 0, sp.oo)), "What remains.")
layers = explicit.cite(
    "layer-cake",
    m <= area,
    r"For $m=\mathbb E[e^{\lambda\|z_i\|}-1-\lambda\|z_i\|]$ given the past; $I$ is the "
    r"integral of $2\mu(e^{\mu t}-1)e^{-t^2/2}$, with $\mu=\lambda s_i$.",
)
moment = explicit.cite(
    "monotonicity", area <= 2 * mu**2 * sp.exp(mu**2) * J, "With those two bounds on the integrand."
)
explicit.derive(
    1 + m <= sp.exp(5 * mu**2), "One factor of Pinelis's product.", using=[gaussian, layers, moment]
)

# %% [markdown]
# The factors multiply to $e^{5\lambda^2V}$, where $V=\sum_is_i^2$. At the radius $r$ the best $\lambda$ is $r/(10V)$.
# As before, $q$ is a $(1-\delta)$-quantile, here of the martingale's length.

# %%
rate = radius / (10 * V)
explicit.cite(
    "pinelis",
    p <= 2 * sp.exp(-rate * radius + 5 * rate**2 * V),
    r"For $p=\Pr[\|\sum_iz_i\|\ge r]$ at the stated radius $r$, with $\lambda=r/(10V)$.",
)
explicit.cite("definition", sp.Implies(p <= delta, q <= radius), "Of the quantile.")
explicit.conclude(using=explicit.steps[-2:])

printed_sum = vectors.part(
    "1",
    **martingale,
    hypotheses=[delta < 1, d >= 1],
    constants=[c],
    conclusion=q <= c * sp.sqrt(V * sp.log(2 * d / delta)),
)
printed_sum.define(c, sp.sqrt(20), "The absolute constant.")
printed_sum.use(explicit, why="The same steps.")
printed_sum.derive(sp.log(2 / delta) <= sp.log(2 * d / delta), "The dimension only helps.", using=[])
printed_sum.conclude()

# %% [markdown]
# Lemma D.4 applies this to $z_i=\xi_i\alpha_ix_i$, for $\|x\|\le B$, $s$-sub-Gaussian noise and *constants*
# $\alpha_i\in[0,L]$.

# %%
errors = Claim(
    "fcg20/lemma-d.4",
    "The gradient error for fixed slopes",
    source="ocr",
    page="Appendix D",
    paper_uses=["fcg20/lemma-d.3"],
)
centred = (
    r"The pairs $(x_i,\xi_i)$ are independent, $\|x_i\|\le B$, $\mathbb E[\xi_i\mid x_i]=0$, "
    r"and $\Pr[|\xi_i|\ge t]\le2e^{-t^2/(2s^2)}$."
)
fixed = {
    "setting": [centred, r"The $\alpha_i\in[0,L]$ are constants."],
    "where": {q: r"the $(1-\delta)$-quantile of $\|\frac1n\sum_i\xi_i\alpha_ix_i\|$"},
}
unit = L * B * s / sp.sqrt(n)
fixed_slopes = errors.supplement(
    "explicit", **fixed, hypotheses=[delta < 1], conclusion=q <= unit * sp.sqrt(20 * sp.log(2 / delta))
)
fixed_slopes.use(
    explicit,
    at={q: q_sum, V: n * (L * B * s) ** 2},
    why=r"Each term has mean 0 and norm at most $LB|\xi_i|$.",
)
fixed_slopes.cite("definition", sp.Eq(q, q_sum / n), "The mean is the sum over $n$.")
fixed_slopes.conclude()

printed_mean = errors.part(
    "1",
    **fixed,
    hypotheses=[delta < 1, d >= 1],
    constants=[c0],
    conclusion=q <= c0 * unit * sp.sqrt(sp.log(2 * d / delta)),
)
printed_mean.define(c0, sp.sqrt(20), "The absolute constant.")
printed_mean.use(fixed_slopes, why="The same sample.")
printed_mean.derive(sp.log(2 / delta) <= sp.log(2 * d / delta), "The dimension only helps.", using=[])
printed_mean.conclude()

# %% [markdown]
# The slopes of a run are not constants. If, given the $x_i$, they can form only $N$ patterns, a union bound
# covers them all. An activation with two slopes, such as ReLU or leaky ReLU, has $N\le(n+1)^{d+1}$ by Sauer's
# lemma, since a halfspace decides the pattern. Because we condition on the $x_i$, from here on our bounds ask
# the noise to be sub-Gaussian *given* $x$, which is a little more than Lemma D.4 asks. Bounded noise, and
# sub-Gaussian noise independent of $x$, qualify.

# %%
few_patterns = [
    r"The sample is i.i.d. with $\|x\|\le B$. Given $x$, the noise $\xi=y-\sigma(v\cdot x)$ "
    r"has mean 0 and $\Pr[|\xi|\ge t]\le2e^{-t^2/(2s^2)}$.",
    r"For any $x_1,\dots,x_n$, the vector of slopes $\sigma'(w\cdot x_i)\in[0,L]$ takes at "
    r"most $N$ values as $w$ ranges over a fixed set $W$.",
]
patterns = errors.supplement(
    "patterns",
    setting=few_patterns,
    where={
        E: r"the $(1-\delta)$-quantile of $\sup_{w\in W}\|\frac1n\sum_i\xi_i\,\sigma'(w\cdot x_i)\,x_i\|$"
    },
    hypotheses=[delta < 1, N >= 1],
    conclusion=E <= unit * sp.sqrt(20 * sp.log(2 * N / delta)),
)
patterns.use(
    fixed_slopes,
    at={delta: delta / N},
    why="Given the $x_i$, for each pattern; $q$ is the supremum of these quantiles.",
)
patterns.cite("union-bound", E <= q, r"Over the $N$ patterns, each at the level $\delta/N$.")
patterns.conclude()

# %% [markdown]
# If $\sigma'$ is $M$-Lipschitz, as for the logistic function, a net of spacing $r$ does the same job on the
# ball $\|w-v\|\le1$. Moving $w$ by $r$ changes the error by at most $MB^2r$ times the mean of $|\xi_i|$.

# %%
M, r = sp.symbols("M r", positive=True)
mean_size, typical = sp.symbols("m_1 q_1", nonnegative=True)
smooth_slopes = [
    few_patterns[0],
    r"$\sigma'$ is $M$-Lipschitz, with values in $[0,L]$, and $x\in\mathbb R^d$.",
]
smooth = errors.supplement(
    "smooth",
    setting=smooth_slopes,
    where={
        E: r"the $(1-\delta)$-quantile of "
        r"$\sup_{\|w-v\|\le1}\|\frac1n\sum_i\xi_i\,\sigma'(w\cdot x_i)\,x_i\|$"
    },
    hypotheses=[delta < 1, N >= 1, N >= (1 + 2 / r) ** d],
    conclusion=E <= unit * sp.sqrt(20 * sp.log(4 * N / delta)) + 6 * M * B**2 * r * s / delta,
)
on_net, net_size, Z, Z_net, Z_noise = sp.symbols("E_0 N_0 Z Z_0 Z_1", nonnegative=True)
size_step = smooth.cite("nets", net_size <= (1 + 2 / r) ** d, "The size of the net.")
smooth.derive(net_size <= N, using=[size_step])
chain = [
    smooth.use(patterns, at={E: on_net, delta: delta / 2}, why="With the net for $W$.", using=[]),
    smooth.integral(
        J,
        sp.Integral(2 * sp.exp(-(t**2) / (2 * s**2)), (t, 0, sp.oo)),
        "The area under the noise's tail.",
        at=[{s: 2}],
    ),
    smooth.cite("layer-cake", mean_size <= J, r"For $m_1=\mathbb E|\xi|$."),
    smooth.cite(
        "markov",
        typical <= 2 * mean_size / delta,
        r"For the $(1-\delta/2)$-quantile $q_1$ of the mean of $|\xi_i|$.",
    ),
    smooth.cite(
        "triangle",
        Z <= Z_net + M * B**2 * r * Z_noise,
        r"On any sample, through the nearest point of the net: $Z$ and $Z_0$ are the suprema over the ball "
        r"and the net, and $Z_1$ is the mean of $|\xi_i|$.",
    ),
    smooth.cite(
        "union-bound",
        sp.And(Z_net <= on_net, Z_noise <= typical),
        r"Both quantiles are respected on an event of probability at least $1-\delta$.",
    ),
    smooth.cite("definition", E <= Z, "Of the quantile, with $Z$ at its supremum over that event."),
]
smooth.conclude(using=[delta < 1, N >= 1, *chain], alone=True)


# %% [markdown]
# For fair signs the quantile is exact. For vectors we simulate it, and check that it stays within the proved
# multiple of $\sqrt{V\log(2/\delta)}$ as $d$ grows.

# %%
def sign_quantile(size, level):
    masses = [math.comb(size, k) * (1 if 2 * k == size else 2) for k in range(size // 2, size + 1)]
    return next(2 * k for k, mass in enumerate(accumulate(masses)) if mass >= level * 2**size)


tenth = sp.Rational(1, 10)
walk = sign_quantile(100, 1 - tenth)
signs = {n: 100, V: 100, d: 1, N: 1, L: 1, B: 1, s: 1, delta: tenth}
for part, symbol, value in [
    (explicit, q, walk),
    (printed_sum, q, walk),
    (fixed_slopes, q, walk * tenth**2),
    (printed_mean, q, walk * tenth**2),
    (patterns, E, walk * tenth**2),
]:
    part.instance("100 fair signs", signs | {symbol: value})
    part.control("A fifth of the bound fails.", conclusion=symbol <= part.conclusion.rhs / 5)
smooth.instance(r"100 fair signs, $\sigma(z)=z$", signs | {E: walk * tenth**2, M: tenth**3, r: 1, N: 3})
smooth.control("A seventh of the bound fails.", conclusion=E <= smooth.conclusion.rhs / 7)
vectors.constant("$c$", proved=sp.sqrt(20))
errors.constant("$c_0$", proved=sp.sqrt(20))

rng, rows = np.random.default_rng(0), []
for dimension in 1, 4, 64:
    steps = rng.normal(size=(1000, 30, dimension))
    lengths = np.linalg.norm((steps / np.linalg.norm(steps, axis=2, keepdims=True)).sum(axis=1), axis=1)
    ratio = np.quantile(lengths, 0.9) / np.sqrt(30 * np.log(20))
    assert ratio < np.sqrt(20)
    rows.append([dimension, f"{ratio:.1f}", sp.sqrt(20)])
table(
    ["$d$, for 30 steps on the unit sphere", r"simulated 0.9-quantile over $\sqrt{V\log 20}$", "proved"], rows
)

# %%
card(vectors)

# %%
card(errors)

# %% [markdown]
# ## The theorem, as Appendix D derives it
#
# Descent runs from 0 for $T=\lceil1/(\eta K)\rceil$ steps, with $K=c_0LBs\sqrt{\log(4d/\delta)/n}$. The
# excess risk $F-\mathrm{OPT}$ is $G$. The proof goes through [Lemma D.1](03-steps-with-noise.ipynb), so we grant its hypothesis $K\le1$
# too.

# %%
theorem = Claim(
    "fcg20/thm-4.1",
    "Gradient descent with centred noise",
    source="reconstructed",
    page="Appendix D",
    paper_uses=["fcg20/lemma-d.1", "fcg20/lemma-d.4", "fcg20/lemma-3.5", "fcg20/lemma-3.9", "fcg20/eq-c.5"],
)
teacher = (
    r"The sample is i.i.d., $\|x\|\le B$, $\|v\|=1$, and $y=\sigma(v\cdot x)+\xi$ with $\xi$ "
    r"$s$-sub-Gaussian and $\mathbb E[\xi\mid x]=0$."
)
printed_run = (
    r"$w_t$ is gradient descent on $\hat F$ from 0, and $T=\lceil1/(\eta K)\rceil$ with "
    r"$K=c_0LBs\sqrt{\log(4d/\delta)/n}$."
)
strict = r"Assumption 3.1 holds, with $\gamma$ taken at $\rho=2B$."
excess = {q: r"the $(1-\delta)$-quantile of $\min_{t<T}F(w_t)-\mathrm{OPT}$"}
small_step = eta <= 1 / (4 * L**2 * B**2)
confidence, width = sp.sqrt(sp.log(8 / delta)), sp.sqrt(sp.log(4 * d / delta))
small_error = c0 * unit * width <= 1
stated = (
    2 * L**3 * B**2 + 2 * sp.sqrt(2) * L**2 * B**2 * confidence + 4 * c0 * L**2 * B * s * width / gamma
) / sp.sqrt(n)
increasing = theorem.part(
    "increasing",
    setting=[strict, teacher, printed_run],
    where=excess,
    hypotheses=[delta < 1, small_step, small_error],
    constants=[c0],
    conclusion=q <= stated,
)
increasing

# %% [markdown]
# ## A run that stalls
#
# Let $v=e_0$ and $x=e_0+e_j$, with $j$ uniform among $n^2$ indices. Each example is then likely to own a
# coordinate, in which descent records the sign of its noise. Let $\sigma$ have slope 1 up to a kink at $1/15$
# and slope $1/2$ after it, and let $\xi=\pm7/5$.
#
# Suppose that no index repeats and that exactly half of the signs are positive. All examples of one sign then
# share one value of $w\cdot x$, $z_+$ or $z_-$. Since $x_i\cdot x_j$ is 2 or 1, a step is:

# %%
kink, noise, step = sp.Rational(1, 15), sp.Rational(7, 5), sp.Rational(1, 8)
z, plus, minus, u = sp.symbols("z z_+ z_- u", real=True)
sigma = sp.Lambda(z, sp.Piecewise((z, z <= kink), ((z + kink) / 2, True)))
slope = sp.Lambda(z, sp.Piecewise((1, z <= kink), (sp.S.Half, True)))
share = sp.Symbol("h", positive=True)  # 1/n


def advance(plus, minus):
    pulls = [
        (sigma(value) - sigma(1) - sign * noise) * slope(value) for value, sign in ((plus, 1), (minus, -1))
    ]
    return [
        value - step * (sum(pulls) / 2 + share * pull)
        for value, pull in zip((plus, minus), pulls, strict=True)
    ]


equation("(z_+, z_-) \\text{ after one step, with } h = 1/n", sp.Tuple(*map(sp.expand, advance(0, 0))))

# %% [markdown]
# The first step lands on the kink, with the positive examples just above it and the negative ones just below.
# From then on the labels that pull up have half the slope of those that pull down. The numbers are chosen so
# that the two pulls cancel. The examples keep to their sides, and drift apart by only $O(1/n)$ a step.

# %%
k = sp.Symbol("k", positive=True)
reach = [k >= 1000 * c0, k * c0 >= 1000]
family = {
    n: k**4,
    d: k**8 + 1,
    delta: 1 / (4 * k**4),
    L: 1,
    B: sp.sqrt(2),
    s: noise,
    gamma: sp.S.Half,
    eta: step,
}
witness = increasing.witness(
    r"$\sigma(z)=\min(z,(z+1/15)/2)$, $v=e_0$, $x=e_0+e_j$ with $j$ uniform among $n^2$ "
    r"indices, and $\xi=\pm7/5$; $k$ is an even integer.",
    values=family,
    given=reach,
    meets=[
        "Its slopes are 1 and 1/2.",
        r"$\|x\|=\sqrt2$, and the sign of $\xi$ is fair and independent of $x$.",
        "The steps below follow this run.",
    ],
)


def straddles(time, plus, minus):
    gap = sp.Le(plus - minus, 3 * step * share * time, evaluate=False)
    return sp.And(sp.Gt(plus, kink, evaluate=False), sp.Lt(minus, kink, evaluate=False), gap)


witness.check(straddles(1, *advance(0, 0)), "After one step the examples straddle the kink; $h=1/n$.")
witness.check(
    straddles(t + 1, *advance(plus, minus)),
    "They go on doing so for $n$ steps.",
    given=[straddles(t, plus, minus), t * share <= 1, share <= 1],
)
equation(
    r"z_+-z_-\text{ after the next step}",
    sp.expand(
        sp.refine(
            sp.Add(*(sign * value for sign, value in zip((1, -1), advance(plus, minus), strict=True))).subs(
                {plus <= kink: False, minus <= kink: True}
            )
        )
    ),
)

# %% [markdown]
# The printed count is of order $\sqrt n$, far fewer than $n$ steps. So the shared weight $u=w\cdot e_0$ stays
# near the kink, and it alone predicts on a new example.

# %%
large = witness.derive(k >= 1000, "The family is large.", using=[])
first_log, second_log, log_k = sp.symbols("ell_1 ell_2 ell", real=True)
names = [
    witness.define(first_log, confidence**2),
    witness.define(second_log, width**2),
    witness.define(log_k, sp.log(32 * k**12)),
]
sizes = [
    witness.derive(relation, why, using=[large, *(names[index] for index in needed)], alone=True)
    for relation, why, needed in [
        (first_log >= 1, "", [0]),
        (first_log <= second_log, "", [0, 1]),
        (second_log <= log_k, r"$4d/\delta$ is at most $32k^{12}$.", [1, 2]),
        (log_k <= 32 + 12 * k, "A logarithm grows slowly.", [2]),
    ]
]
roots = sp.And(first_log >= 1, first_log <= second_log, second_log <= k**2)
logs = witness.derive(roots, "So the logarithms are small.", using=[large, *sizes], alone=True)
in_names = {confidence: sp.sqrt(first_log), width: sp.sqrt(second_log)}
count = witness.cite(
    "definition", t < 1 / (eta * c0 * unit * in_names[width]), r"Any $t<T$ is less than $1/(\eta K)$."
)
brief = witness.derive(t <= n, "The run is short.", using=[*reach, large, logs, count], alone=True)
held = witness.cite(
    "induction",
    sp.Or(sp.And(sp.Eq(plus, 0), sp.Eq(minus, 0)), straddles(t, plus, minus).subs(share, 1 / n)),
    "At $t=0$, or at any later $t<T$.",
)
shared = witness.cite(
    "coordinates",
    sp.Eq(plus + minus, 2 * u * (1 + 1 / n)),
    r"$w$ is a combination of the examples, so $u=w\cdot e_0$ is the sum of its other "
    r"coordinates.",
)
low = witness.derive(
    u <= sp.Rational(3, 10), "The shared weight stays small.", using=[brief, held, shared], alone=True
)
fresh = witness.cite(
    "monotonicity",
    G >= (1 - 1 / n) * (sigma(u) - sigma(1)) ** 2 / 2,
    r"A new index is outside the sample with probability $1-1/n$; $G=G(w_t)$.",
)
poor = witness.derive(
    G >= sp.Rational(1, 20), "Every iterate is poor.", using=[large, low, fresh], alone=True
)
poor

# %% [markdown]
# An exactly balanced sample is rare, but only polynomially so, and the bound pays just
# $\sqrt{\log(1/\delta)}$ for a small $\delta$. With $\delta=1/(4n)$ it tends to 0, whatever $c_0$ is, so
# larger absolute constants would not help.

# %%
distinct, balanced, j = sp.symbols("p_1 p_2 j", nonnegative=True)
witness.check(
    (n - j) / (j + 1) >= 1,
    r"The ratio of $\binom n{j+1}$ to $\binom nj$: the binomial law rises up to its middle.",
    given=[j + 1 <= n / 2],
)
odds = [
    witness.cite(
        "union-bound", distinct >= 1 - n * (n - 1) / (2 * n**2), "No pair of examples shares an index."
    ),
    witness.cite(
        "union-bound",
        (n + 1) * balanced >= 1,
        "The count of positive signs takes $n+1$ values, of which $n/2$ is the likeliest.",
    ),
    witness.cite("independence", sp.Eq(p, distinct * balanced), "The signs are independent of the indices."),
]
likely = witness.derive(
    p > delta, "The stall is more likely than the theorem allows.", using=[large, *odds], alone=True
)
floor = witness.cite(
    "definition",
    sp.Implies(p > delta, q >= sp.Rational(1, 20)),
    "Of the quantile, since every iterate is poor on that event.",
)
tiny = witness.derive(
    stated.xreplace(in_names) < sp.Rational(1, 20),
    "The stated bound is smaller.",
    using=[*reach, large, logs],
    alone=True,
)
tiny = witness.derive(stated < sp.Rational(1, 20), "Written out.", using=[tiny, logs, *names[:2]], alone=True)
witness.cite("definition", q <= (sigma(0) - sigma(1)) ** 2 / 2, "The minimum includes $t=0$.")
increasing.control("The witness obeys the trivial bound.", conclusion=q <= L**2 * B**2 / 2)
modest = witness.derive(small_error.xreplace(in_names), r"$K\le1$.", using=[*reach, large, logs], alone=True)
modest = witness.derive(small_error, "Written out.", using=[modest, logs, *names[:2]], alone=True)
witness.refute(using=[likely, floor, tiny, modest])

# %% [markdown]
# A second route: we run the reference implementation on such samples, keeping only the coordinates that
# occur. The same labels without private coordinates are learnt without trouble.

# %%
two_slopes = activation(sp.Min(z, (z + kink) / 2))


def shared_weight(size, positives, private=True, steps=100):
    X = np.column_stack([np.ones(size), np.eye(size) * private])
    labels = float(sigma(1)) + float(noise) * np.where(np.arange(size) < positives, 1, -1)
    return empirical_descent(X, labels, Schedule(float(step), steps), two_slopes).iterates[:, 0]


runs = {size: shared_weight(size, size // 2) for size in (100, 800)}
assert all(path.max() <= 0.3 for path in runs.values())
pair = (sp.S.Zero, sp.S.Zero)
for weight in runs[100][1:20]:  # the two-value recursion, in exact arithmetic, is the real run
    pair = [value.subs(share, tenth**2) for value in advance(*pair)]
    assert math.isclose(weight, sum(pair) / (2 * (1 + tenth**2)))
print("The shared weight follows the recursion,\nand stays below 0.3 for 100 steps at n = 100 and n = 800.")

# %% tags=["hide-input"]
fig, ax = figure()
for (size, path), style in zip(runs.items(), ("-", "-."), strict=True):
    ax.plot(path, style, label=f"balanced, $n={size}$")
ax.plot(shared_weight(100, 50, private=False), "--", color=COLORS[2], label="no private coordinates")
ax.axhline(1, color="black", linestyle=":", label="target")
ax.set(xlabel="step", ylabel=r"shared weight $w\cdot e_0$")
ax.legend(loc="center right")
show(
    fig,
    "Without private coordinates the weight climbs to the target 1. With them it stays near "
    "the kink at one fifteenth, the more so the larger the sample.",
)

# %% [markdown]
# The witness uses a dimension that grows with $n$, a small $\delta$ and a kink. It leaves undecided whether
# a dimension-free rate holds for a fixed $\delta$, or for a smooth activation such as the logistic function.
#
# ## ReLU
#
# The ReLU bound lacks the factor $B^2$ of [Lemma 3.5](01-wedge-and-auxiliary-loss.ipynb), and the [stalled run on a wide disc](05-agnostic.ipynb)
# refutes it as it did the explicit bound of Theorem 3.3. We take the noise small enough that $K\le1$.

# %%
spread = sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))
b = sp.Symbol("b", positive=True)
stall = Recalled(
    "fcg20/thm-3.3#stall", hypotheses=[b <= sp.S.Half], conclusion=G >= R**2 / 32 - sp.Rational(1, 128)
)
spread_relu = r"$\sigma$ is ReLU, so $L=1$, and Assumption 3.2 holds with $\alpha,\beta$."
stated_relu = (2 * B**2 + 2 * sp.sqrt(2) * B**2 * confidence + 4 * c0 * B * s * width) / (nu * sp.sqrt(n))
relu = theorem.part(
    "relu",
    setting=[spread_relu, teacher, printed_run],
    where=excess,
    hypotheses=[spread, delta < 1, small_step.subs(L, 1), small_error.subs(L, 1)],
    constants=[c0],
    conclusion=q <= stated_relu,
)


def disc(radius):
    return {
        B: radius,
        alpha: radius,
        beta: 1 / (sp.pi * radius**2),
        nu: radius**2 / (8 * sp.sqrt(2) * sp.pi),
        eta: 1 / (4 * radius**2),
    }


witness = relu.witness(
    r"A wide disc, labels $\sigma(v\cdot x)\pm s$, and one example.",
    values=disc(R) | {n: 1, d: 2, s: 1 / (3 * c0 * R), delta: sp.Rational(1, 8)},
    given=[R >= 200, R * c0 >= 1],
    meets=[
        "The density is constant on the disc.",
        "The sign is fair and independent of $x$.",
        "No iterate at all is good.",
    ],
)
witness.use(stall, at={b: s}, why="On its event; $G$ is the infimum there, over all $t$.")
witness.cite("independence", sp.Eq(p, sp.S.Half**2), "The event is a half disc and a fair sign.")
witness.cite("definition", sp.Implies(p > delta, q >= G), "Of the quantile.")
witness.cite("monotonicity", q <= B**2 / 2, r"The iterate $w_0=0$ has $G\le B^2/2$.")
relu.control("The witness obeys the bound with the factor $B^2$.", conclusion=q <= B**2 * stated_relu)
witness.refute()

# %% [markdown]
# ## What can be proved
#
# Choose $K$ to cover every pattern of slopes. The printed argument then goes through, with the corrected
# links of the earlier chapters. For two slopes, or for a Lipschitz $\sigma'$ and a net of spacing
# $r=\delta/n$, the excess risk is $O(\sqrt{d\log n/n})$. For ReLU, Assumption 3.2 gives $d\le B^2/(8\nu)$, so
# the paper's dimension-free rate survives up to $\sqrt{\log n}$. These corrections ask the noise to be
# sub-Gaussian given $x$, and do not cover every activation of Assumption 3.1.

# %%
lemma_d1 = Recalled(
    "fcg20/lemma-d.1#corrected",
    hypotheses=[m2 <= B**2, small_step, E <= K, T >= 1 / (eta * K)],
    conclusion=sp.And(tau < T, H_hit <= 4 * L * K, D <= 1, D_hit <= 1),
)
from_H = Recalled("fcg20/lemma-3.5#increasing", hypotheses=[H <= epsilon], conclusion=G <= epsilon / gamma)
from_H_relu = Recalled(
    "fcg20/lemma-3.5#corrected", hypotheses=[spread, D <= V, m2 <= B**2], conclusion=G <= B**2 * H / nu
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

covering = [
    delta < 1,
    N >= 1,
    small_step,
    K >= unit * sp.sqrt(20 * sp.log(4 * N / delta)),
    T >= 1 / (eta * K),
]
good_run = r"$w_t$ is gradient descent on $\hat F$ from 0, $\|v\|=1$, and $T$ is an integer."
ball = r"$W$ is the ball $\|w-v\|\le1$."
on_event = {
    G: r"$F(w_t)-\mathrm{OPT}$ for some $t<T$, on an event of probability at least $1-\delta$",
    dim: "the dimension of $x$",
}


def descend(part, error_bound, uniform, transfer, at):
    noise_bound = part.use(error_bound, at=at | {delta: delta / 2}, why="The same sample.", using=[])
    deviation = part.use(uniform, at={delta: delta / 2}, why="The same sample.", using=[])
    event = part.cite(
        "union-bound",
        sp.Implies(D_hit <= 1, transfer),
        r"With probability $1-\delta$, $E$ bounds the error on the ball around $v$ and $U$ the "
        r"deviation.",
    )
    moments = part.cite(
        "monotonicity",
        sp.And(m2 <= B**2, m2_hat <= B**2),
        r"The means of $\|x\|^2$ over the population and the sample.",
    )
    return [
        deviation,
        event,
        moments,
        part.use(lemma_d1, at=at | {m2: m2_hat}, why="On that event.", using=[noise_bound, moments]),
    ]


def repair(name, error_bound, *setting):
    hypotheses = [
        *error_bound.hypotheses,
        small_step,
        K >= error_bound.conclusion.rhs.subs(delta, delta / 2),
        T >= 1 / (eta * K),
    ]
    part = theorem.correction(
        name,
        setting=[strict, *error_bound.setting, *setting, good_run],
        where=on_event,
        hypotheses=hypotheses,
        conclusion=G <= 4 * L * K / gamma + uniform_G.conclusion.rhs.subs(delta, delta / 2),
    )
    chain = descend(part, error_bound, uniform_G, G <= G_hat + U, {})
    chain.append(
        part.use(
            from_H,
            at={G: G_hat, H: H_hit, epsilon: 4 * L * K},
            why=r"For the empirical law, as $\|w_\tau\|\le2$.",
            using=chain[-1:],
        )
    )
    part.conclude(using=[delta < 1, *chain], alone=True)
    return part


corrected = repair("increasing-corrected", patterns, ball)
corrected_smooth = repair("smooth-corrected", smooth)
corrected

# %%
level = 4 * K + uniform_H.conclusion.rhs.subs(delta, delta / 2)
corrected_relu = theorem.correction(
    "relu-corrected",
    setting=[spread_relu, *few_patterns, ball, good_run],
    where=on_event,
    hypotheses=[spread, dim <= d, *(hypothesis.subs(L, 1) for hypothesis in covering)],
    conclusion=G <= B**2 * level / nu,
)
chain = descend(corrected_relu, patterns, uniform_H, H <= H_hit + U, {L: 1})
small = corrected_relu.derive(H <= level, "The population's auxiliary loss.", using=chain)
converted = corrected_relu.use(from_H_relu, at={D: D_hit, V: 1}, why=r"At $w_\tau$.", using=chain[-2:])
corrected_relu.conclude(using=[small, converted])

# %%
size, law, target = 4000, DiscPopulation(1), np.array([1.0, 0.0])
values = disc(sp.S.One) | {
    L: 1,
    n: size,
    d: 2,
    dim: 2,
    N: (size + 1) ** 3,
    s: tenth**2,
    delta: tenth,
    gamma: tenth**2,
    K: sp.Rational(1, 200),
    T: 800,
}
values |= {M: 1, r: tenth**4}
for part, name in (corrected, "leaky_relu"), (corrected_smooth, "tanh"), (corrected_relu, "relu"):
    X = law.sample(size, rng)
    path = empirical_descent(
        X, activation(name)(X @ target) + rng.choice([-0.01, 0.01], size), Schedule(1 / 4, 800), name
    ).iterates
    w = next(w for w in path if auxiliary_losses(w, target, FinitePopulation(X), name)[1] <= 4 * values[K])
    measured = [
        *auxiliary_losses(w, target, law, name),
        *auxiliary_losses(w, target, FinitePopulation(X), name),
        np.linalg.norm(w - target),
    ]
    part.instance(
        f"{name.replace('_', ' ')} on the unit disc",
        values
        | {
            key: Measured(value, 1e-12)
            for key, value in zip((G, H, G_hat, H_hit, D_hit), measured, strict=True)
        },
    )
    part.control("The first iterate at the level is not as good as $K$.", conclusion=G <= K)
card(theorem)

# %% [markdown]
# ## Try it
#
# Unbalance the sample, and descent escapes from the kink.

# %% tags=["parameters"]
size, positives = 400, 210

with exploring():
    require(0 <= positives <= size <= 2000, "Keep 0 <= positives <= size <= 2000.")
    print(f"Shared weight after 100 steps: {shared_weight(size, positives)[-1]:.2f}. The target is 1.")
