# %% [markdown]
# # Unknown noise, and halfspaces
#
# If the noise level is unknown, dktz22 tries many regularisers and keeps the best on held-out data. With the ramp
# as a stand-in for the sign, the same method learns halfspaces. These are Corollaries 63 and 64. Both are true, for every
# sigmoid, with
# $d/\epsilon$ examples up to logarithms, though the proof of the second needs one constant mended.
# The paper derives them from [Theorem 22](03-learning-a-sigmoid.ipynb), which
# we can repair only for Lipschitz slopes. But they promise *some* algorithm, and ours smooths the activation first.
# Its number of steps grows with $d$. Whether the paper's own algorithm works, in a number of steps free of $d$,
# stays open with Theorem 22.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from scipy.optimize import minimize
from scipy.special import ndtr

from verify import (
    COLORS,
    Claim,
    Disk,
    Enclosure,
    Gaussian,
    Recalled,
    card,
    expect,
    exploring,
    figure,
    require,
    show,
)
from verify.neuron import activation

# %% [markdown]
# ## Corollary 63: the statement
#
# Corollary 63 is on page 47. For some $\kappa = \mathrm{poly}(LR\tau\mu/\xi)$, it promises an algorithm that takes
# $\tilde\Theta((d/\epsilon)\log(1/\delta))\,\mathrm{poly}(1/\kappa)$ examples and reaches the loss
# $K\,\mathrm{opt} + \epsilon$, with $K = \mathrm{poly}(1/\kappa)$. Here is one, in terms of $a = \epsilon/K$.
#
# 1. Replace $\sigma$ by its mean $s$ over windows of half-width $h = a/\xi$. Subtract $s(0)$ from $s$ and from the
#    labels, which changes no loss, and truncate the labels at $3\xi/\mu$.
# 2. For each guess $t = a, 2a, 4a, \dots$ up to $\kappa$, run Algorithm 1 for $s$ at the noise level $t$. Do so on each of
#    $k$ independent batches of $n$ examples, where $k$ is about $2\log(2/\delta)$.
# 3. Of these outputs and $w = 0$, return the one with the least loss on held-out examples.
#
# The hypotheses below are the normalisation of [Remark 11](../foundations/02-well-behaved-laws.ipynb), the ranges $\epsilon, \delta \le 1$, and our choices for the
# polynomials that the corollary leaves free. The least batch size $n$ is $d/\epsilon$ times $\mathrm{poly}(1/\kappa)$
# and a logarithm.

# %%
L, R, tau, mu, xi, kappa, S = sp.symbols("L R tau mu xi kappa S", positive=True)
epsilon, delta, K, N, d, a, n, k = sp.symbols("epsilon delta K N d a n k", positive=True)
loss, opt = sp.symbols(r"F_delta \mathrm{opt}", nonnegative=True)

unknown_noise = Claim(
    "dktz22/cor-63",
    "Learning a sigmoid at an unknown noise level",
    source="pdf",
    page=47,
    paper_uses=["dktz22/thm-22", "dktz22/prop-14", "dktz22/fact-28"],
)
normalised = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1]
kappa_is = sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
curvature = xi**2 + 2 * xi * S / mu
mesh_count = 2592 * d * curvature / (mu * a**4)
batch = 2160000 * xi**4 * (d * sp.log(mesh_count) + sp.log(24)) / (L**5 * mu**5 * a)
smoothed = {tau: tau / 2, xi: 3 * xi, S: xi**2 / a}  # the constants of s, found below
choices = [kappa_is.xreplace(smoothed), sp.Eq(K, 6 * 10**12 / kappa**10), sp.Eq(a, epsilon / K)]
batches, repeats = n >= batch.xreplace(smoothed), k >= 2 * sp.log(2 / delta)
enough = N >= k * n + 936 * xi**2 * sp.log(8 * k / (a * delta)) / (mu**2 * a)
sigmoid = unknown_noise.part(
    setting=[
        r"The law of $x$ is $(L, R)$-well-behaved, and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal.",
        r"$\hat w$ is the output, on $N$ examples, of this algorithm: smooth $\sigma$, run Algorithm 1 on "
        r"$k$ batches of $n$ examples for each guess of the noise level, and select on the rest.",
        r"Its time is polynomial in $d$, $1/(\epsilon\kappa)$ and $\log(1/\delta)$, if an integral of "
        r"$\sigma$ is one operation. That is read off the parameters; the steps below prove the loss.",
    ],
    where={loss: r"the $(1 - \delta)$-quantile of $F(\hat w)$", opt: r"$\inf_w F(w)$"},
    hypotheses=[*normalised, d >= 2, epsilon <= 1, delta <= 1, *choices, batches, repeats, enough],
    conclusion=loss <= K * opt + epsilon,
)
sigmoid.conclusion  # the card lists the hypotheses

# %% [markdown]
# ## One guess, for a Lipschitz slope
#
# First recall the repaired Theorem 22. We run it with failure probability $1/2$ only, since its number of steps
# grows like $1/\delta$.

# %%
B, C, T, eta, rho, guess = sp.symbols("B C T eta rho t", positive=True)
F_inf, median = sp.symbols("F_inf F_{1/2}", nonnegative=True)
logs = [
    sp.log(1296 * B**3 * d * curvature / (delta * sp.sqrt(epsilon))),
    sp.log(360 * B * d * xi**2 / (delta * epsilon * mu)),
]
examples = [
    N >= 2160000 * xi**4 * (d * logs[0] + sp.log(12 / delta)) / (L**5 * epsilon * mu**5),
    N >= 104 * xi**2 * (d * logs[1] + sp.log(12 / delta)) / (epsilon * mu**2),
]
stiffness, gradient = 3 * d * curvature / delta + rho, B * rho + 1 + 2 * xi**2 / mu
steps = 4 * B**3 * xi**2 / (epsilon * eta * mu**2)
limits = [eta * stiffness <= 1, 4 * eta * gradient**2 <= B**2 * rho]
B_is, rho_is = sp.Eq(B, kappa / epsilon), sp.Eq(rho, C * epsilon**3 / kappa**5)
theorem_22 = Recalled(
    "dktz22/thm-22#corrected",
    hypotheses=[
        *[*normalised, kappa_is, F_inf <= epsilon, rho_is, C >= 10**10, B_is, epsilon <= kappa],
        *[d >= 2, delta <= 1, *examples, *limits, T >= steps],
    ],
    conclusion=loss <= C**2 * epsilon / (10**9 * kappa**10),
)
one_guess = unknown_noise.supplement(
    "one-guess",
    setting=[
        r"The law of $x$ is $(L, R)$-well-behaved, and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with "
        r"$\sigma(0) = 0$ and an $S$-Lipschitz slope.",
        r"Algorithm 1 runs on $N$ examples, with $M = \xi/\mu$ and the $\rho$, $\eta$ and $T$ "
        "defined in the proof.",
    ],
    where={median: "the median loss of the output", F_inf: r"$\inf F$"},
    hypotheses=[*normalised, kappa_is, d >= 2, F_inf <= guess, a <= guess, guess <= kappa, N >= batch],
    conclusion=median <= 10**11 * guess / kappa**10,
)
one_guess.conclusion  # the card lists the hypotheses

# %% [markdown]
# The parameters are rational functions of the guess, the dimension and the constants. So the number of steps is
# polynomial in $d$, $S$ and $1/(a\kappa)$. We read the running time off these formulas; the card checks the loss.

# %%
run = {epsilon: guess, delta: sp.Rational(1, 2), C: sp.Integer(10**10)}
radius = one_guess.define(B, B_is.rhs.xreplace(run))
one_guess.define(rho, rho_is.rhs.xreplace(run))
step = one_guess.define(eta, 1 / (stiffness.xreplace(run) + 4 * gradient**2 / (B**2 * rho)))
for each in limits:
    one_guess.derive(each.xreplace(run), "A limit on the step.", using=[step], alone=True)
length = one_guess.define(T, steps.xreplace(run), "Rounded up, it is the number of steps.")
length

# %% [markdown]
# The batch was sized for the smallest guess $a$, and serves for every larger one.

# %%
below_one = one_guess.derive(kappa <= 1, "By the normalisation.", using=[*normalised, kappa_is], alone=True)
ranges = one_guess.derive(
    sp.And(B >= 1, a * B <= 1, a <= guess, guess <= 1),
    "The radius.",
    using=[radius, below_one, a <= guess, guess <= kappa],
    alone=True,
)
X, counts = sp.Symbol("X", positive=True), sp.symbols("X_1 X_2", positive=True)
finest = one_guess.define(X, mesh_count)
many = one_guess.derive(
    X >= 1, "The finest net.", using=[finest, ranges, mu <= 1, xi >= 1, d >= 2], alone=True
)
for count, logarithm, condition in zip(counts, logs, examples, strict=True):
    named = one_guess.define(count, logarithm.args[0].xreplace(run))
    fewer = one_guess.derive(count <= X, "A coarser net.", using=[named, finest, ranges, mu <= 1], alone=True)
    ordered = one_guess.derive(
        sp.And(sp.log(count) <= sp.log(X), sp.log(X) >= 0), "Logarithms.", using=[fewer, many], alone=True
    )
    given = [ordered, named, finest, N >= batch, a <= guess, L <= 1, mu <= 1, xi >= 1]
    one_guess.derive(condition.xreplace(run), "Enough examples.", using=given, alone=True)
learnt = one_guess.use(
    theorem_22, at=run | {loss: median, T: sp.ceiling(T)}, why="The setting is the same.", using=[length]
)
one_guess.conclude(using=[learnt], alone=True)

# %% [markdown]
# As an instance we take the ridge regression that the chapter on Theorem 22 solves: the disc, an activation that is
# linear on it, and $y = x_1/2$. With one example the output is parallel to it, so in half of the cases it is at
# least $45°$ from the line of the target, and its loss is at least $1/16$.

# %%
x, y = sp.symbols("x y", real=True)
disk = dict(zip((L, R), Disk(x, y).well_behaved(), strict=True)) | {d: 2, tau: 1, mu: 1}
tiny = sp.Rational(1, 10**120)
ridge = disk | {xi: 21, S: 1, F_inf: 0, a: tiny, guess: tiny}
ridge[kappa] = kappa_is.rhs.subs(ridge)


def above(value):
    """An integer above the value, which is too large for an exact ceiling."""
    return sp.Integer(int(2 * Enclosure.of(value).upper))


distance = (1 / (2 + eta * steps) + rho).subs({B: B_is.rhs, rho: rho_is.rhs}).xreplace(run).subs(ridge)
direct = Enclosure(0, Enclosure.of(distance**2 / 2).upper)
one_guess.instance("Ridge regression on the disc", ridge | {N: above(batch.subs(ridge)), median: direct})
one_guess.control(
    "One example is too few: the median is at least $1/16$.",
    drop=N >= batch,
    at=ridge | {N: 1, median: sp.Rational(1, 16)},
)

# %% [markdown]
# ## Selecting on held-out data
#
# Page 47 uses Chebyshev's inequality and then boosts; Bernstein's does both at once. After truncation, the loss $Z$
# of one example lies in an interval $[0, b]$. So its second moment is at most $b$ times its mean $F$, and that is why
# $1/\epsilon$ examples do in place of $1/\epsilon^2$.

# %%
b, m = sp.symbols("b m", positive=True)
p, p_one, Z, F, v = sp.symbols("p p_1 Z F v", nonnegative=True)
held_out = N >= 52 * b * sp.log(2 * m / delta) / epsilon
selection = unknown_noise.supplement(
    "selection",
    setting=[
        r"Each of at most $m$ candidates has a loss in $[0, b]$ on every example.",
        r"$\hat w$ is a candidate of least mean loss on $N$ fresh examples.",
    ],
    where={p: r"the probability that $F(\hat w) > 3\min_j F(w_j) + \epsilon$"},
    hypotheses=[held_out],
    conclusion=p <= delta,
)
selection.check(Z**2 * sp.exp(Z / b) <= sp.E * b * Z, "For one example.", given=[Z <= b])
selection.cite("monotonicity", v <= sp.E * b * F, r"For $v = \mathbb E[Z^2e^{Z/b}]$ and $F = \mathbb E Z$.")
margin = F / 2 + epsilon / 4
selection.derive(margin**2 / (2 * v + 2 * b * margin) >= epsilon / (52 * b), "Bernstein's exponent.")

# %% [markdown]
# So every candidate's mean loss is within $F/2 + \epsilon/4$ of its true loss $F$, and then the winner is nearly best.

# %%
best = sp.Symbol("F_0", nonnegative=True)
one = selection.cite(
    "bernstein",
    p_one <= 2 * sp.exp(-N * epsilon / (52 * b)),
    "$p_1$ is the largest chance that one candidate's mean is out by the margin.",
)
selection.check(
    F <= 3 * best + epsilon,
    "The winner, of loss $F$, beats the best candidate on the sample.",
    given=[F - margin <= best + margin.subs(F, best)],
)
every = selection.cite("union-bound", p <= m * p_one, "Over the candidates.")
spare = selection.derive(-N * epsilon / (52 * b) <= sp.log(delta / (2 * m)), "By the sample size.", using=[])
rare = selection.derive(
    sp.exp(-N * epsilon / (52 * b)) <= delta / (2 * m), "Exponentiating.", using=[spare], alone=True
)
selection.conclude(using=[one, every, rare], alone=True)

# %% [markdown]
# For an exact instance, let one candidate never err and another lose 1 with probability $2\epsilon$. The worse one
# can win only by a tie, when none of its errors is in the sample.

# %%
pair = {b: 1, m: 2, epsilon: sp.Rational(1, 10), delta: sp.Rational(1, 10)}
size = sp.ceiling(held_out.rhs.subs(pair))
selection.instance("Two candidates", pair | {N: size, p: (1 - 2 * pair[epsilon]) ** size})
selection.control(
    "Five examples are too few.", drop=held_out, at=pair | {N: 5, p: (1 - 2 * pair[epsilon]) ** 5}
)

# %% [markdown]
# ## Smoothing the activation
#
# Let $s(u)$ be the mean of $\sigma$ over $[u - h, u + h]$. Then $s'(u)$ is the mean of $\sigma'$ there, which is
# $(\sigma(u + h) - \sigma(u - h))/(2h)$. Four pointwise facts make $s$ a $(\tau/2, \mu, 3\xi)$-sigmoid within $a$ of
# $\sigma$, whose slope is Lipschitz with $S = \xi^2/a$. That is large, but it enters the sample size only through a
# logarithm. The algorithm has to evaluate $s$, so we count an integral of $\sigma$ as one operation; for the ramp,
# $s$ is piecewise quadratic.

# %%
h = sp.Symbol("h", positive=True)
u, offset, shift, residual = sp.symbols("u v e r", real=True)
rise_1, rise_2, gap = sp.symbols("D_1 D_2 g", nonnegative=True)
small = sigmoid.derive(
    sp.And(kappa <= 1, 9 * xi**2 * kappa <= mu**2),
    "By the normalisation.",
    using=[*normalised, choices[0]],
    alone=True,
)
big = sigmoid.derive(K * kappa >= 1000, "The factor is large.", using=[small, choices[1]], alone=True)
scales = sigmoid.derive(
    sp.And(K >= 1000, a <= 1), "The scales.", using=[small, big, choices[2], epsilon <= 1], alone=True
)
width = sigmoid.define(h, a / xi)
sigmoid.derive(h <= 1, "The window.", using=[width, scales, xi >= 1], alone=True)
sigmoid.check(
    sp.Min(u + h, 1) - sp.Max(u - h, -1) >= h,
    r"For $|u| \le 1$, half of the window lies where $\sigma' \ge \tau$: so $s' \ge \tau/2$.",
    given=[h <= 1, sp.Abs(u) <= 1],
)
sigmoid.check(
    -mu * sp.Abs(u + offset) <= 1 - mu * sp.Abs(u),
    r"Across the window the envelope of $\sigma'$ grows by a factor $e < 3$ at most.",
    given=[mu <= 1, h <= 1, sp.Abs(offset) <= h],
)
sigmoid.check(
    sp.Abs(rise_1 - rise_2) / (2 * h) <= smoothed[S] * gap,
    r"When $u$ moves by $g$, $\sigma$ rises by $D_1$ and $D_2$ at the window's ends: so $s'$ is Lipschitz.",
    given=[width.relation, rise_1 <= xi * gap, rise_2 <= xi * gap],
)
near = sigmoid.cite(
    "fundamental-theorem",
    sp.Abs(shift) <= xi * h,
    r"For $e = s(u) - \sigma(u)$, since $0 \le \sigma' \le \xi$.",
)
sigmoid.derive(
    (residual + shift) ** 2 / 2 <= residual**2 + a,
    "For any residual $r$, changing the activation at most doubles the loss and adds $a$.",
    using=[near, width, scales],
    alone=True,
)

# %% [markdown]
# ## Putting it together
#
# Write $F_s$ for the loss with the activation $s$, and $\mathrm{opt}_s$ for its infimum. The first guess $t$ that
# reaches $\mathrm{opt}_s$ is at most $2\,\mathrm{opt}_s + a$. If $t \le \kappa$, each batch succeeds with probability
# $1/2$. If not, the noise is so large that $w = 0$ will do.

# %%
opt_s, at_zero, candidate, p_runs = sp.symbols("opt_s F_s(0) F_c p_2", nonnegative=True)
smooth_opt = sigmoid.cite("monotonicity", opt_s <= 2 * opt + a, "The last bound, integrated, for every $w$.")
first = sigmoid.cite(
    "definition",
    sp.And(a <= guess, opt_s <= guess, sp.Or(sp.Eq(guess, a), guess < 2 * opt_s)),
    r"Of $t$, the first of $a, 2a, 4a, \dots$ to reach $\mathrm{opt}_s$.",
)
ran = sigmoid.use(
    one_guess,
    at=smoothed | {N: n, F_inf: opt_s},
    when=guess <= kappa,
    why="For $s$, shifted to vanish at 0, and one batch.",
    using=[first],
)
Delta, start = sp.Symbol("Delta", real=True), sp.Symbol("s", nonnegative=True)
fact_28 = Recalled("dktz22/fact-28#tail", conclusion=sp.Abs(Delta) <= xi * sp.exp(-mu * start) / mu)
bounded = sigmoid.use(fact_28, at={start: 0, xi: 3 * xi}, why=r"For $\Delta = s(w\cdot x) - s(0)$.", using=[])
sigmoid.derive(
    y**2 / 2 <= (Delta - y) ** 2 + 9 * xi**2 / mu**2,
    "The loss of 0 on one example.",
    using=[bounded],
    alone=True,
)
zero = sigmoid.cite("monotonicity", at_zero <= 2 * opt_s + 9 * xi**2 / mu**2, "Integrated, for every $w$.")
chosen = sigmoid.define(candidate, sp.Piecewise((median, guess <= kappa), (at_zero, True)))
cases = [
    sigmoid.derive(
        sp.Implies(guess <= kappa, median <= K * guess / 60), "A run.", using=[ran, choices[1]], alone=True
    ),
    sigmoid.derive(
        sp.Implies(guess > kappa, at_zero <= K * guess / 60),
        "The origin.",
        using=[zero, first, small, choices[1]],
        alone=True,
    ),
]
good = sigmoid.derive(candidate <= K * guess / 60, "In both cases.", using=[chosen, *cases], alone=True)
good

# %% [markdown]
# So some candidate has $F_s \le F_c$, unless all $k$ batches fail. There are at most $2k/a$ candidates, and the
# held-out examples select one that is nearly as good on the truncated labels.

# %%
unlucky = sigmoid.cite(
    "independence",
    p_runs <= sp.exp(-k * sp.log(2)),
    "$p_2$ is the chance that no candidate has $F_s \\le F_c$.",
)
halved = sigmoid.derive(
    -k * sp.log(2) <= sp.log(delta / 2), "By the number of batches.", using=[repeats, delta <= 1], alone=True
)
seldom = sigmoid.derive(p_runs <= delta / 2, "Exponentiating.", using=[halved, unlucky], alone=True)
several = sigmoid.derive(k >= 1, "There is a batch.", using=[repeats, delta <= 1], alone=True)
positive = sigmoid.derive(
    sp.log(8 * k / (a * delta)) > 0,
    "So the logarithm is positive.",
    using=[several, scales, delta <= 1],
    alone=True,
)
sigmoid.derive(N - k * n > 0, "Some examples are held out.", using=[positive, enough], alone=True)
picked = sigmoid.use(
    selection,
    at={b: 18 * xi**2 / mu**2, m: 2 * k / a, epsilon: a, delta: delta / 2, N: N - k * n},
    why=r"For $s$ and the truncated labels, which both lie within $3\xi/\mu$ of 0.",
    using=[],
)
p_either = sp.Symbol("p_3", nonnegative=True)
either = sigmoid.cite(
    "union-bound", p_either <= p_runs + p, "$p_3$ is the chance that the runs or the selection fail."
)
likely = sigmoid.derive(p_either <= delta, "Both succeed.", using=[either, seldom, picked], alone=True)
likely

# %% [markdown]
# It remains to undo the truncation and the smoothing. As in Theorem 22, truncation lowers every loss, and moves the
# labels by a mean square $D \le 2\,\mathrm{opt}_s$.

# %%
level = sp.Symbol("M", positive=True)
moved, F_cut, F_s, F_out = sp.symbols("D F_cut F_s F_out", nonnegative=True)
F_j, F_j_cut = sp.symbols("F_j F_jcut", nonnegative=True)
clipped = sp.Max(-level, sp.Min(y, level))
sigmoid.check(
    (clipped - Delta) ** 2 + (y - clipped) ** 2 <= (y - Delta) ** 2,
    "For one label.",
    given=[sp.Abs(Delta) <= level],
)
sigmoid.check((Delta - y) ** 2 / 2 <= (Delta - u) ** 2 + (u - y) ** 2, "Through the truncated label $u$.")
chain = [
    sigmoid.cite("monotonicity", moved <= 2 * opt_s, "The first check, integrated, for every $w$."),
    sigmoid.cite("definition", F_j <= candidate, "Of the runs' success: $F_j$ is a candidate's least $F_s$."),
    sigmoid.cite("monotonicity", F_j_cut <= F_j, "The first check, integrated at that candidate."),
    sigmoid.cite(
        "definition",
        F_cut <= 3 * F_j_cut + a,
        r"Of the selection's success: $F_{cut}$ is the loss of $\hat w$ on the truncated labels.",
    ),
    sigmoid.cite("monotonicity", F_s <= 2 * F_cut + moved, r"The second check, integrated at $\hat w$."),
    sigmoid.cite("monotonicity", F_out <= 2 * F_s + a, r"From $s$ back to $\sigma$: $F_{out} = F(\hat w)$."),
    sigmoid.cite(
        "definition",
        sp.Implies(p_either <= delta, loss <= F_out),
        "Of a quantile, taking the successful sample with the largest $F_{out}$.",
    ),
]
sigmoid.conclude(using=[*chain, likely, good, first, smooth_opt, scales, choices[2]], alone=True)

# %% [markdown]
# These constants are far beyond simulation. Two cases can be solved, for the ramp on the disc. With zero labels no
# run ever leaves 0. With random signs as labels, every $w$ has a loss between $\mathrm{opt} = 1/2$ and 1.

# %%
half = sp.Rational(1, 2)
ramp_case = disk | {xi: 3, epsilon: sp.Rational(1, 10), delta: sp.Rational(1, 10), k: 6}
for choice in choices:
    ramp_case[choice.lhs] = choice.rhs.subs(ramp_case)
ramp_case[n] = above(batches.rhs.subs(ramp_case))
ramp_case[N] = above(enough.rhs.subs(ramp_case))
sigmoid.instance("The ramp, with zero labels", ramp_case | {opt: 0, loss: 0})
sigmoid.instance("The ramp, with random signs, at the largest loss", ramp_case | {opt: half, loss: 1})
sigmoid.control(
    "The term in opt is needed: with random signs no loss is below $1/2$.",
    conclusion=loss <= epsilon,
    at=ramp_case | {opt: half, loss: half},
)


# %% [markdown]
# ## An illustration
#
# The true constants seem to be small. This experiment is not the algorithm above, and is no part of the evidence.
# It guesses the noise level $t$ on a geometric grid down to $\epsilon$. For each guess it takes at most 40
# quasi-Newton steps on the empirical loss with $\rho = t^3$, and a quarter of the sample picks the winner.

# %%
def learn(X, y, sigma, accuracy):
    cut = 3 * len(y) // 4

    def objective(w, rho):
        z = X[:cut] @ w
        residual = sigma(z) - y[:cut]
        gradient = (residual * sigma.slope(z)) @ X[:cut] / cut + rho * w
        return (residual @ residual / cut + rho * w @ w) / 2, gradient

    candidates, options = [np.zeros(X.shape[1])], {"maxiter": 40, "gtol": 0, "ftol": 1e-12}
    for guess in accuracy * 3.0 ** np.arange(int(-np.log(accuracy) / np.log(3)), -1, -1):
        fit = minimize(objective, candidates[-1], (guess**3,), "L-BFGS-B", jac=True, options=options)
        candidates.append(fit.x)
    return min(candidates, key=lambda w: np.mean((sigma(X[cut:] @ w) - y[cut:]) ** 2))


# %% [markdown]
# The data are Gaussian with $y = \operatorname{sign} x_1$, the hard case of [Lemma 66](08-lower-bound.ipynb), so that $\mathrm{opt} = 0$. In
# "Try it" an adversary may flip the labels in the band $|x_1| < \beta$, as in [Proposition 9](../sigmoidal/01-bad-minimum.ipynb). The true loss of $w$
# depends only on its length and its angle to $e_1$, through one integral.

# %%
def true_loss(sigma, length, angle, band):
    z = np.geomspace(1e-8, 9, 1500)
    along, spread = np.cos(angle) * z, max(np.sin(angle), 1e-12)
    label = (
        1 - 2 * ndtr(along / spread) + 2 * ndtr((along - band) / spread) - 2 * ndtr((-along - band) / spread)
    )
    value = sigma(length * z)
    return np.trapezoid((value**2 - 2 * value * label + 1) * np.exp(-(z**2) / 2), z) / np.sqrt(2 * np.pi)


def outputs(name, dimension, accuracy, band, size, runs=12):
    rng = np.random.default_rng(63)
    for _ in range(runs):
        X = rng.standard_normal((size, dimension))
        w = learn(X, np.sign(X[:, 0]) * np.sign(np.abs(X[:, 0]) - band), activation(name), accuracy)
        yield np.linalg.norm(w), np.arctan2(np.linalg.norm(w[1:]), w[0])


# %% [markdown]
# We take $N = 4d/\epsilon$, where the 4 was found by trial. In the two shaded cases the sample grows only like
# $\epsilon^{-1/2}$ or $d^{1/2}$ from the first case.

# %% tags=["hide-input"]
plans = [(4, 10, 160), (4, 100, 1600), (4, 1000, 16000), (144, 10, 5760), (4, 1000, 1600), (144, 10, 960)]
fig, ax = figure()
for nudge, name, marker, colour in [(-0.12, "tanh", "o", COLORS[0]), (0.12, "ramp", "^", COLORS[1])]:
    for i, (dimension, inverse, size) in enumerate(plans):
        found = outputs(name, dimension, 1 / inverse, 0, size, runs=8)
        ratios = [true_loss(activation(name), *w, 0) * inverse for w in found]
        ax.plot([i + nudge] * 8, ratios, marker, color=colour, markersize=4, label=None if i else name)
ax.axhline(1, color=COLORS[6], linestyle="--", linewidth=1)
ax.axvspan(3.5, 5.5, color="#eeeeee", zorder=0)
labels = [f"$d$ = {dimension}\n$\\epsilon$ = 1/{inverse}\n$N$ = {size}" for dimension, inverse, size in plans]
ax.set_xticks(range(len(plans)), labels, fontsize=8.5)
ax.set(
    ylim=(0, None),
    ylabel=r"$F(\hat w)\,/\,\epsilon$",
    title=r"$N = 4d/\epsilon$, and two smaller samples (shaded)",
)
ax.legend(loc="upper left")
show(fig, "With 4d/epsilon examples the loss is below epsilon, and with fewer it is mostly above.")

# %%
unknown_noise.misprint(
    r"time $\mathrm{poly}(1/(\epsilon\kappa))$",
    r"time polynomial in that, $d$ and $\log(1/\delta)$",
    page=47,
)
unknown_noise.misprint(
    r"$\mathbb E[\hat F(w)^2]$ in Markov's inequality", r"the variance of $\hat F(w)$", page=47
)
unknown_noise.misprint(
    r"$F(\hat w) \lesssim \mathrm{opt} + \epsilon$",
    r"$\mathrm{poly}(1/\kappa)\,\mathrm{opt} + \epsilon$, as in the statement",
    page=48,
)
card(unknown_noise)

# %% [markdown]
# ## Fact 65: the ramp tends to the sign
#
# Fact 65 is on page 48: for the ramp $r$ and $t = w\cdot x$, $r(zt) \to \operatorname{sign} t$ as $z \to \infty$. The
# limit is in fact reached at $z = 1/|t|$. At $t = 0$ it needs the convention $\operatorname{sign} 0 = 0$; with any other,
# it fails on a hyperplane, which has probability 0.

# %%
t = sp.Symbol("t", real=True)
z = sp.Symbol("z", positive=True)
ramp = activation("ramp").symbolic

fact = Claim("dktz22/fact-65", "The ramp tends to the sign", source="pdf", page=48)
large = sp.Or(sp.Eq(t, 0), z * sp.Abs(t) >= 1)
limit = fact.part(
    setting=[
        r"$t = w\cdot x$ and $\mathrm{sign}(0) = 0$. For each $t$ the hypothesis holds for all large $z$."
    ],
    hypotheses=[large],
    conclusion=sp.Eq(ramp(z * t), sp.sign(t)),
)
limit.conclude("By cases on the sign of $t$.")

# %%
for point in (sp.Rational(-1, 100), 0, 3):
    limit.instance(f"$t = {sp.latex(point)}$", {t: point, z: 100})
limit.control("The convergence is not uniform.", drop=large, at={t: sp.Rational(1, 200), z: 100})
card(fact)

# %% [markdown]
# ## Corollary 64: halfspaces
#
# Corollary 64, on page 48, is Corollary 63 with the sign as activation and labels $\pm1$. Its algorithm learns a
# ramp $r(\hat v\cdot x)$ to the accuracy $\epsilon/4$, and keeps the direction.

# %%
sign_loss, sign_opt = sp.symbols("H_delta opt_H", nonnegative=True)
halfspaces = Claim(
    "dktz22/cor-64",
    "Learning halfspaces with the ramp",
    source="pdf",
    page=48,
    paper_uses=["dktz22/cor-63", "dktz22/fact-65", "dktz22/lemma-13"],
)
for_ramp = {tau: sp.Integer(1), mu: sp.Integer(1), xi: sp.Integer(3), epsilon: epsilon / 4}
ramp_choices = [each.xreplace(for_ramp) for each in (*choices, batches, repeats, enough)]
halfspace = halfspaces.part(
    setting=[
        r"The law of $x$ is $(L, R)$-well-behaved, $y = \pm1$ and "
        r"$H(w) = \frac12\mathbb E(\mathrm{sign}(w\cdot x) - y)^2$, with $\mathrm{sign}(0) = 0$.",
        r"$\hat v$ is the output of Corollary 63's algorithm for the ramp, on $N$ examples.",
    ],
    where={sign_loss: r"the $(1 - \delta)$-quantile of $H(\hat v)$", sign_opt: r"$\inf_w H(w)$"},
    hypotheses=[L <= 1, R <= 1, d >= 2, epsilon <= 1, delta <= 1, *ramp_choices],
    conclusion=sign_loss <= 4 * K * sign_opt + epsilon,
)
halfspace.conclusion  # the card lists the hypotheses

# %% [markdown]
# Page 48 says that rounding the ramp to a sign at most doubles the squared error. A ramp that is nearly 0 and leans
# the wrong way has squared error near 1, and its sign has 4.

# %%
ramp_error, sign_error = sp.symbols("D_r D_s", nonnegative=True)
halfspace.faulty_step(
    ramp_error >= sign_error / 2,
    r"For the mean squared errors of $r(\hat v\cdot x)$ and of its sign, with Gaussian $x$, "
    r"$y = \mathrm{sign}(x_1)$ and "
    r"$\hat v = -e_1/10$. The right constant is $1/4$.",
    page=48,
    at={
        ramp_error: expect((ramp(-x / 10) - sp.sign(x)) ** 2, Gaussian(x), digits=10),
        sign_error: expect((sp.sign(-x / 10) - sp.sign(x)) ** 2, Gaussian(x), digits=10),
    },
)

# %% [markdown]
# The factor 4 is right, pointwise. In the other direction Fact 65 shows that ramps do at least as well as signs.

# %%
halfspace.check((sp.sign(t) - y) ** 2 <= 4 * (ramp(t) - y) ** 2, "Rounding.", given=[sp.Eq(y**2, 1)])
rounded = halfspace.cite(
    "monotonicity",
    sign_loss <= 4 * loss,
    r"For every output, so for the quantile $F_\delta$ of the ramp's loss.",
)
halfspace.use(limit, when=large, why=r"At $t = w\cdot x$.", using=[])
steep = halfspace.cite(
    "dominated-convergence",
    opt <= sign_opt,
    r"The ramp's loss at $zw$ tends to $H(w)$; the integrand is at most 4.",
)
fitted = halfspace.use(sigmoid, at=for_ramp, why="The ramp is $(1, 1, e)$-sigmoidal, and $e < 3$.", using=[])
halfspace.conclude(using=[rounded, steep, fitted], alone=True)

# %% [markdown]
# With random signs as labels, $H$ is $1/2$ at the origin and 1 elsewhere.

# %%
coins = ramp_case | {epsilon: 4 * ramp_case[epsilon], opt: half, sign_opt: half, sign_loss: 1}
halfspace.instance("The disc, with random signs, at the largest loss", coins)
halfspace.control(
    "The term in opt is needed: no loss is below $1/2$.",
    conclusion=sign_loss <= epsilon,
    at=coins | {sign_loss: half},
)
halfspaces.misprint(
    r"time $\mathrm{poly}(1/(\epsilon\kappa))$",
    r"time polynomial in that, $d$ and $\log(1/\delta)$, as in Corollary 63",
    page=48,
)
halfspaces.misprint("the ramp is $(1, e, 1)$-sigmoidal", "$(1, 1, e)$", page=48)
quarter = sp.Rational(1, 4)
halfspaces.constant(
    "Squared error of the ramp over that of its sign", printed=2 * quarter, proved=quarter, sharp=quarter
)
card(halfspaces)

# %% [markdown]
# ## Try it
#
# One run on data of your choice.

# %% tags=["parameters"]
name, dimension, accuracy, band, size = "ramp", 10, 0.01, 0.1, 8000

with exploring():
    require(
        name in ("tanh", "ramp", "erf"), "the loss formula above needs an odd sigmoid: tanh, ramp or erf."
    )
    require(
        dimension >= 2 and 0 < accuracy < 1 and band >= 0 and size >= 4,
        "take d >= 2, 0 < accuracy < 1, band >= 0 and size >= 4.",
    )
    require(
        isinstance(dimension, int)
        and isinstance(size, int)
        and dimension * size <= 10**6
        and accuracy >= 1e-6,
        "take whole numbers with d times size at most a million, and an accuracy of at least 1e-6.",
    )
    (w,) = outputs(name, dimension, accuracy, band, size, runs=1)
    wrong, flipped = true_loss(np.sign, *w, band) / 2, 2 * ndtr(band) - 1
    print(f"The halfspace errs on {wrong:.0%} of the examples; {flipped:.0%} of the labels are flipped.")
