# %% [markdown]
# # Learning an unbounded neuron
#
# Theorem 23 of dktz22 says that descent from the origin learns ReLU and its relatives in polylogarithmically
# many steps. It does, and we prove it with explicit numbers. But the printed step size $\eta = \kappa\epsilon$ cannot
# be right: that many steps of that size go nowhere. The authors' own proof uses a step that does not depend on
# $\epsilon$ (page 39), so the statement, not the idea, is at fault. The informal Theorem 8 names no step, and stands.
#
# Our version differs from the printed one in two more places. Its truncation level has a factor $\lambda$, and its
# loss has $1/(L^2R^8)$ for $1/(LR^4)$. Neither matters when $L$, $R$ and $\lambda$ are constants.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    Claim,
    Disk,
    Enclosure,
    Gaussian,
    Recalled,
    card,
    closed_form,
    expect,
    exploring,
    figure,
    require,
    show,
    table,
)
from verify.learn import algorithm_2

# %% [markdown]
# ## The statement
#
# Theorem 23 is on page 13, and again as Theorem 52 on page 38. Algorithm 2 starts at 0, and at each step estimates the gradient from fresh examples with truncated
# labels. For a given distribution, activation and $W$, the printed $\kappa = \mathrm{poly}(LR\alpha/\lambda)/(W^2\log W)$
# is some positive number, and $C$ is the constant of $\lesssim$. We take $\sigma(0) = 0$, and $\sigma'(0) \ge \alpha$ as Definition 6 says.

# %%
L, R, W, epsilon, alpha, lam, eta, delta = sp.symbols("L R W epsilon alpha lambda eta delta", positive=True)
C, kappa = sp.symbols("C kappa", positive=True)
T, V, loss, F_star = sp.symbols("T V F_delta F^*", nonnegative=True)

claim = Claim(
    "dktz22/thm-23",
    "Learning an unbounded activation",
    source="pdf",
    page=13,
    aliases=["dktz22/thm-8", "dktz22/thm-52"],
    paper_uses=["dktz22/prop-21", "dktz22/claim-53", "dktz22/lemma-54", "dktz22/claim-55"],
)
setting = [
    r"The law of $x$ on $\mathbb R^d$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\alpha, \lambda)$-unbounded, with $\sigma(0) = 0$.",
]
where = {V: r"$\|w^*\|$", F_star: "$F(w^*)$", loss: r"the $(1 - \delta)$-quantile of $F(w^{(T)})$"}
corrupted = [F_star <= epsilon, V <= W]
printed = claim.part(
    setting=[
        *setting,
        r"$w^{(T)}$ is the output of Algorithm 2, and $T$ is a polynomial in $\log(1/\epsilon)$ and "
        r"$1/\kappa$. This part is Theorems 23 and 52 only: Theorem 8 names no step, and stands.",
    ],
    where=where,
    constants=[C, kappa],
    hypotheses=[*corrupted, sp.Eq(eta, kappa * epsilon)],
    conclusion=loss <= C * (lam / alpha) ** 4 * epsilon / (L * R**4),
)
printed

# %% [markdown]
# ## The printed step goes nowhere
#
# Take linear regression without noise: $\sigma(t) = t$, $x$ uniform on the disc of radius 2, and $y = 2x_1$. Every
# power of $\log(1/\epsilon)$ is eventually below $1/\sqrt\epsilon$. So whatever the polynomial, there is a constant $A$
# with $T + 1 \le A/\sqrt\epsilon$ for all $\epsilon \le 1$.

# %%
x, y = sp.symbols("x y", real=True)
A, power, s = sp.symbols("A p s", positive=True)
disk = Disk(x, y)
floor, side = disk.well_behaved()
small = 1 / (17 * kappa * A + 26 * C + 1) ** 2
witness = printed.witness(
    r"Linear regression on the disc with clean labels $y = 2x_1$, and a small $\epsilon$. The "
    r"iterate never leaves "
    "the unit ball, whatever the sample size and the truncation.",
    values={L: floor, R: side, alpha: 1, lam: 1, W: 2, V: 2, F_star: 0, epsilon: small, eta: kappa * small},
    given=[(T + 1) * sp.sqrt(small) <= A],
    meets=[
        "The uniform law on the disc of radius 2.",
        "The identity.",
        r"By the limit below, every such polynomial has $T + 1 \le A/\sqrt\epsilon$ for some $A$.",
    ],
)
witness.limit(
    sp.Symbol("ell", real=True), s**power * sp.exp(-s / 2), s, sp.oo, r"With $s = \log(1/\epsilon)$."
)

# %% [markdown]
# While $\|w\| \le 1$, each coordinate of each example's gradient is at most 12. So is any mean or median of them,
# and the step is at most $17\eta$ long.

# %%
fitted, label, g1, g2 = sp.symbols("a b g_1 g_2", real=True)
witness.check(
    sp.Abs((fitted - label) * x) <= 12,
    r"For $a = w\cdot x$ and a label $b$, truncated or not.",
    given=[sp.Abs(fitted) <= 2, sp.Abs(label) <= 4, sp.Abs(x) <= 2],
)
witness.check(
    g1**2 + g2**2 <= 17**2, "The length of the estimate.", given=[sp.Abs(g1) <= 12, sp.Abs(g2) <= 12]
)
travel = 17 * eta * (T + 1)
witness.derive(travel <= 1, "All the steps together are short.")

# %% [markdown]
# The target is at distance 2, and the loss is half the squared distance to it.

# %%
reach, distance = sp.symbols("U r", nonnegative=True)
witness.cite(
    "induction",
    reach <= travel,
    r"$U$ is the largest possible $\|w^{(T)}\|$; each step starts in the unit ball.",
)
witness.cite("triangle", distance >= V - reach, r"$r$ is the least possible $\|w^{(T)} - w^*\|$.")
witness.cite("definition", loss >= distance**2 / 2, r"Of the loss, which is $\|w - w^*\|^2/2$ by isotropy.")
witness.derive(loss >= sp.Rational(1, 2), "The loss stays constant while $\\epsilon$ vanishes.")

# %%
witness.cite("triangle", loss <= (V + reach) ** 2 / 2, "From the other side, for the control.")
printed.control("The witness obeys a bound that does not shrink with $\\epsilon$.", conclusion=loss <= 5)
witness.refute()

# %% [markdown]
# ## The signal in every direction
#
# The corrected Lemma 54 needs a pull towards $w^*$ throughout a ball about $w^*$. With $q = w - w^*$, [Claim 46](../unbounded/01-noise-and-signal.ipynb) bounds
# the signal $I_2 = \mathbb E[(\sigma(w\cdot x) - \sigma(w^*\cdot x))\sigma'(w\cdot x)\,q\cdot x]$ where $w\cdot w^* \ge 0$,
# which covers $\|q\| \le \|w^*\|$. If $w^*$ is tiny, the noise can push the iterate out of that halfspace. So we
# also need the signal at obtuse angles, once $\|q\| \ge 4\|w^*\|$.

# %%
Q, I_2, inner = sp.Symbol("q_2", nonnegative=True), *sp.symbols("I_2 c", real=True)
claim_46 = Recalled(
    "dktz22/claim-46#1", hypotheses=[inner >= 0], conclusion=I_2 >= 7 * alpha**2 * L * R**4 * Q**2 / 64
)
strength = 7 * alpha**2 * L * R**4 / 64
near_or_far = sp.Or(Q <= V, Q >= 4 * V)
signal = claim.supplement(
    "signal",
    setting=setting,
    where=where
    | {
        Q: r"$\|w - w^*\|$",
        I_2: r"$\mathbb E[(\sigma(w\cdot x) - \sigma(w^*\cdot x))\sigma'(w\cdot x)(w - w^*)\cdot x]$",
    },
    hypotheses=[L <= 1, R <= 1, near_or_far],
    conclusion=I_2 >= strength * Q**2,
)
signal.use(claim_46, when=inner >= 0, why=r"The setting is the same, and $c = w\cdot w^*$.")

# %% [markdown]
# At an obtuse angle, a whole quadrant next to $w$ has $a = w\cdot x \ge 0 \ge b = w^*\cdot x$. There the integrand is at
# least $\alpha^2a^2$, and elsewhere it is not negative. The density is at least $L$ on the disc of radius $R$.
# For $d = 1$ a half-line takes the place of the quadrant.

# %%
at_a, at_b, slope = sp.symbols(r"sigma_a sigma_b \sigma'", real=True)
J, J_1, phi = sp.symbols("J J_1 phi", nonnegative=True)
integrand = (at_a - at_b) * slope * (fitted - label)
signal.check(integrand >= 0, "Everywhere.", given=[(at_a - at_b) * (fitted - label) >= 0, slope >= 0])
signal.check(
    integrand >= alpha**2 * fitted**2,
    "On the quadrant.",
    given=[fitted >= 0, label <= 0, at_a >= alpha * fitted, at_b <= 0, slope >= alpha],
)
signal.cite(
    "monotonicity",
    sp.Implies(inner < 0, I_2 >= alpha**2 * L * reach**2 * sp.Min(J, J_1)),
    r"With $U = \|w\|$, and the integrals of $x_1^2$: $J$ over a quarter disc, and $J_1$ over $[0, R]$.",
)
signal.integral(J_1, sp.Integral(s**2, (s, 0, R)), "For $d = 1$.", at=[{R: 2}])
quarter = sp.Integral(s**3 * sp.cos(phi) ** 2, (s, 0, R), (phi, 0, sp.pi / 2))
signal.integral(J, quarter, "In polar coordinates.", at=[{R: 2}])

# %%
cosines = signal.cite("coordinates", sp.Eq(Q**2, reach**2 - 2 * inner + V**2), "The law of cosines.")
sides = signal.cite("triangle", Q <= reach + V, "For $w$ and $w^*$.")
signal.derive(
    sp.Or(inner >= 0, 4 * reach >= 3 * Q), "At an obtuse angle $w$ is most of $q$.", using=[cosines, sides]
)
signal.conclude()

# %% [markdown]
# ## Descent with accurate gradients
#
# Write $m = \frac7{64}\alpha^2LR^4$ for the strength of the signal, and $r = \|q\|$. Truncation will raise the noise to
# $\mathbb E(\tilde y - \sigma(w^*\cdot x))^2 \le 3\epsilon$. The signal beats that noise beyond the radius
# $a_0 = 7\lambda\sqrt\epsilon/m$. Suppose that every estimate is within $\frac m4\max(r, a_0)$ of the gradient.

# %%
m, a0, a1 = sp.symbols("m a_0 alpha_1", positive=True)
F_T, r_T = sp.symbols("F_T r_T", nonnegative=True)
normalised = [L <= 1, R <= 1, alpha <= 1, lam >= 1]
named = sp.Eq(m, strength)
good_step, long_enough = eta <= m / (8 * lam**4), eta * m * T >= 4 * sp.log(W / sp.sqrt(epsilon))
guarantee = 340000 * (lam / alpha) ** 4 * epsilon / (L**2 * R**8)
descent = claim.supplement(
    "descent",
    setting=[
        *setting,
        r"$\tilde F$ is the loss for labels with "
        r"$\mathbb E(\tilde y - \sigma(w^*\cdot x))^2 \le 3\epsilon$.",
        r"$w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - \eta g_t$, where "
        r"$\|g_t - \nabla\tilde F(w^{(t)})\| \le "
        r"\max(m\|w^{(t)} - w^*\|, 7\lambda\sqrt\epsilon)/4$ for $t < T$.",
    ],
    where=where | {F_T: "$F(w^{(T)})$"},
    hypotheses=[*corrupted, *normalised, named, good_step, long_enough],
    conclusion=F_T <= guarantee,
)
weak = descent.derive(
    m <= sp.Rational(7, 64), "By the normalisation.", using=[*normalised, named], alone=True
)
noise_radius = descent.define(a0, 7 * lam * sp.sqrt(epsilon) / m)
noise_radius

# %% [markdown]
# **The size of a step.** Lemma 54 will be applied with a radius $\alpha_1 \ge a_0$. We take $\alpha_1 = a_0$ if $w^*$ is
# not tiny, and $8a_0$ if it is. The gradient is at most $\lambda\sqrt{3\epsilon} + \lambda^2r$; page 39 has $\lambda$ for
# $\lambda^2$.

# %%
radius = descent.define(a1, sp.Piecewise((a0, V >= 2 * a0), (8 * a0, True)))
residual, gradient, size = sp.symbols("rho G_0 G", nonnegative=True)
error = m * sp.Max(Q, a0) / 4
bounds = [
    descent.cite(
        "minkowski",
        residual <= sp.sqrt(3 * epsilon) + lam * Q,
        r"$\rho^2$ is the mean squared residual at an iterate, split at $\sigma(w^*\cdot x)$.",
    ),
    descent.cite(
        "cauchy-schwarz",
        gradient <= lam * residual,
        r"$G_0 = \|\nabla\tilde F\|$; the slope is at most $\lambda$, and $x$ is isotropic.",
    ),
    descent.cite("triangle", size <= gradient + error, r"$G = \|g_t\|$."),
]
between = descent.derive(sp.And(a0 <= a1, a1 <= 8 * a0), "In both cases.", using=[radius], alone=True)
descent.derive(
    size <= 2 * lam**2 * sp.Max(Q, a1),
    r"The first condition of Lemma 54, with $B = 2\lambda^2$.",
    using=[*bounds, between, noise_radius, weak, lam >= 1],
    alone=True,
)

# %% [markdown]
# **The pull.** It is needed for $\alpha_1 \le r \le \max(\|w^*\|, (1 + \eta B)\alpha_1)$. In the first case that means
# $r \le \|w^*\|$, and in the second $r \ge 4\|w^*\|$. The noise and the error of the estimate each take a quarter of
# the signal.

# %%
I_1, pull = sp.symbols("I_1 P", real=True)
shell = sp.And(Q >= a1, Q <= sp.Max(V, (1 + 2 * eta * lam**2) * a1))
short = descent.derive(
    2 * eta * lam**2 <= sp.Rational(1, 8), "The step is short.", using=[good_step, weak, lam >= 1], alone=True
)
pulls = [
    descent.use(signal, when=shell, why="At any iterate in that shell.", using=[radius, short]),
    descent.cite(
        "cauchy-schwarz",
        I_1 >= -lam * sp.sqrt(3 * epsilon) * Q,
        r"The noise term $I_1 = \nabla\tilde F\cdot q - I_2$.",
    ),
    descent.cite(
        "cauchy-schwarz",
        pull >= I_1 + I_2 - error * Q,
        r"$P = g_t\cdot q$; applied to the error of the estimate.",
    ),
]
descent.derive(
    sp.Implies(shell, pull >= m * Q**2 / 2),
    r"The second condition of Lemma 54, with $\alpha_2 = m/2$.",
    using=[*pulls, named, noise_radius, between],
    alone=True,
)

# %% [markdown]
# So the [corrected Lemma 54](04-linear-convergence.ipynb) applies, and the final distance is at most $9a_0$.

# %%
B, a2 = sp.symbols("B alpha_2", positive=True)
lemma_54 = Recalled(
    "dktz22/lemma-54#ball",
    hypotheses=[V <= W, eta * B**2 <= a2, eta * a2 * T >= 2 * sp.log(W / a1)],
    conclusion=r_T <= (1 + eta * B) * a1,
)
wide = descent.derive(
    a1 >= sp.sqrt(epsilon),
    "The radius is not small.",
    using=[between, noise_radius, weak, lam >= 1],
    alone=True,
)
sooner = descent.derive(
    sp.log(W / a1) <= sp.log(W / sp.sqrt(epsilon)), "So $T$ is large enough.", using=[wide], alone=True
)
arrived = descent.use(
    lemma_54, at={B: 2 * lam**2, a2: m / 2}, why="Its two conditions are shown above.", using=[sooner]
)
close = descent.derive(r_T <= 9 * a0, "The final distance.", using=[arrived, short, between], alone=True)
split = descent.cite(
    "minkowski",
    sp.sqrt(2 * F_T) <= sp.sqrt(2 * F_star) + lam * r_T,
    r"With the original labels, split at $\sigma(w^*\cdot x)$.",
)
final = descent.derive(
    F_T <= 2 * epsilon + 81 * lam**2 * a0**2,
    "The final loss.",
    using=[split, close, corrupted[0]],
    alone=True,
)
descent.conclude(using=[final, noise_radius, named, *normalised], alone=True)

# %% [markdown]
# ## The corrected theorem
#
# It remains to pay for the accuracy. [Claim 53](05-truncation-and-medians.ipynb) gives the level $M$, which needs a
# factor $\lambda$ that the printed theorem lacks. Claim 55 gives the $k$ groups of $n$ examples. The accuracy is
# proportional to the distance, so the distance cancels from $n$.

# %%
M, d, n, k, ell, r = sp.symbols("M d n k ell r", positive=True)
accuracy = sp.Symbol(r"\epsilon'", positive=True)
D, p, p_one, F_cut = sp.symbols("D p p_1 F_M", nonnegative=True)

level = M >= lam * W / L * sp.log(4 * lam**2 * W**2 / (L**4 * epsilon))
claim_53 = Recalled(
    "dktz22/claim-53#corrected", hypotheses=[F_star <= epsilon, level], conclusion=D <= 3 * epsilon
)
logarithm = ell >= sp.log(38 * (1 + (M / lam + W) / sp.sqrt(epsilon)) / L**3)
claim_55 = Recalled(
    "dktz22/claim-55#explicit",
    hypotheses=[
        F_star <= epsilon,
        L <= 1,
        lam >= 1,
        r >= sp.sqrt(epsilon),
        logarithm,
        k >= 8 * sp.log(d / delta),
        n >= 1792 * d * lam**4 * r**2 * ell**2 / (L * accuracy) ** 2,
    ],
    conclusion=p <= delta,
)
sampling = [
    level,
    logarithm.subs(epsilon, 2 * epsilon),
    k >= 8 * sp.log(d * T / delta),
    n >= 28672 * d * lam**4 * ell**2 / (L * m) ** 2,
]
corrected = claim.correction(
    setting=[
        *setting,
        r"$w^{(T)}$ is the iterate of Algorithm 2 after $T$ steps. Each truncates the labels at $M$, "
        r"and takes the "
        "coordinate-wise median of $k$ means of $n$ fresh examples.",
    ],
    where=where,
    hypotheses=[*descent.hypotheses, T >= 1, *sampling],
    conclusion=loss <= guarantee,
)
corrected.conclusion  # the card lists the hypotheses

# %%
noise = corrected.use(claim_53, why="The setting is the same.", using=[])
halved = corrected.cite(
    "definition", sp.Eq(F_cut, D / 2), "$F_M$ is the loss of $w^*$ on the truncated labels."
)
weak = corrected.derive(
    m <= sp.Rational(7, 64), "By the normalisation.", using=[*normalised, named], alone=True
)
scale = corrected.define(r, sp.Max(Q, 7 * lam * sp.sqrt(epsilon) / m), "At any iterate.")
wide = corrected.derive(
    r >= sp.sqrt(2 * epsilon), "It is not small.", using=[scale, weak, lam >= 1], alone=True
)
one_step = corrected.use(
    claim_55,
    at={F_star: F_cut, epsilon: 2 * epsilon, accuracy: m * r / 4, delta: delta / T, p: p_one},
    why="For the truncated labels and one step, whose examples are independent of its iterate.",
    using=[noise, halved, wide],
)
one_step

# %%
every_step = corrected.cite(
    "union-bound", p <= T * p_one, "$p$ is the chance that some step's estimate is not accurate."
)
accurate = corrected.use(
    descent, why="$F_T$ is the largest final loss of a run whose estimates are all accurate.", using=[]
)
quantile = corrected.cite("definition", sp.Implies(p <= delta, loss <= F_T), "Of a quantile.")
corrected.conclude(using=[one_step, every_step, accurate, quantile, T >= 1], alone=True)

# %% [markdown]
# The longest step, $\eta = m/(8\lambda^4)$, is free of $\epsilon$, $W$ and $d$, and needs
# $T = \lceil 32\lambda^4m^{-2}\log(W/\sqrt\epsilon)\rceil$ steps. In all, that is $Tkn = d\,\mathrm{poly}(\lambda/(\alpha LR))\,\mathrm{polylog}(dW/(\epsilon\delta))$ examples: the printed factor
# $W^2$ is not needed. The loss has $1/(L^2R^8)$, as in [Theorem 19](../unbounded/02-stationary-points.ipynb). Whether the printed $1/(LR^4)$ can be reached with
# a constant step, we do not know.
#
# Theorem 8 leaves the parameters to us, and treats $L$, $R$, $\alpha$ and $\lambda$ as constants. So the correction
# is a proof of it. We read its "$\mathrm{polylog}(1/\epsilon)$ iterations" for a fixed $W$, as page 39 does.

# %%
informal = claim.part(
    "informal",
    setting=[
        *corrected.setting,
        r"This is Theorem 8 (page 5), which names no step size, with our choice of the parameters. Its "
        r"$O(\epsilon)$ hides $L$, $R$, $\alpha$ and $\lambda$, and its number of iterations hides $W$.",
    ],
    where=where,
    hypotheses=corrected.hypotheses,
    conclusion=corrected.conclusion,
)
informal.faulty_step(
    eta * a2 >= eta**2 * B**2,
    "The printed proof passes through Lemma 54, whose step is too long.",
    page=46,
    given=[eta <= a2 / B],
    at={eta: 1, a2: 2, B: 2},
)
informal.conclude(using=[informal.use(corrected, why="The setting is the same.", using=[])], alone=True)

# %% [markdown]
# ## The numerical check
#
# First the signal, for ReLU and a Gaussian, with $w$ opposite to $w^*$. Just behind the origin, where neither
# condition on $\|q\|$ is met, it does fail.

# %%
gaussian = Gaussian(x)


def opposite(length):
    value = expect(length * (length + 1) * sp.Max(x, 0) ** 2, gaussian, digits=10)
    return {
        L: Gaussian(x, y).well_behaved()[0],
        R: 1,
        alpha: 1,
        V: 1,
        reach: length,
        Q: length + 1,
        inner: -length,
        I_2: value,
    }


signal.instance("ReLU, at $w = -3w^*$", opposite(3))
signal.control(
    "Just behind the origin there is no signal.", drop=near_or_far, at=opposite(sp.Rational(1, 1000))
)

# %% [markdown]
# The proved constants are too large to simulate, but the witness can be solved. There the true gradient is $q$, and
# exact descent has the loss $2(1 - \eta)^{2T}$. With samples, Chebyshev's inequality bounds the chance that any
# group's mean is off by $\|q\|/4$ in some coordinate. Otherwise each step shrinks $\|q\|$ by a factor between
# $1 - 3\eta/2$ and $1 - \eta/2$.

# %%
solved = {L: floor, R: side, alpha: 1, lam: 1, W: 2, V: 2, F_star: 0, d: 2}
solved |= {epsilon: sp.Rational(1, 10**12), delta: sp.Rational(1, 10)}
solved[m] = strength.subs(solved)
solved[eta] = 1 / sp.ceiling(1 / good_step.rhs.subs(solved))
solved[T] = sp.ceiling((long_enough.rhs / (eta * m)).subs(solved))
for condition in sampling:
    solved[condition.lhs] = sp.ceiling(condition.rhs.subs(solved))
assert (2 * k * T * 16 * closed_form(x**4, disk) / n).subs(solved) <= solved[delta]


def at_the_end(rate):
    # (1 - a)**T <= exp(-a T); the power itself has millions of digits.
    return Enclosure(0, Enclosure.of(2 * sp.exp(-2 * rate * solved[eta] * solved[T])).upper)


# The controls keep T and take a step of the printed form. Bernoulli's inequality bounds their loss below.
half, short_steps = sp.Rational(1, 2), solved | {eta: solved[epsilon] / 100}
stalled = Enclosure((2 * (1 - 3 * eta * T / 2) ** 2).subs(short_steps), 2)
for part, value, rate, gradients in [
    (descent, F_T, 1, "exact"),
    (corrected, loss, half, "sampled"),
    (informal, loss, half, "sampled"),
]:
    part.instance(
        f"The witness, with the corrected step and {gradients} gradients", solved | {value: at_the_end(rate)}
    )
    part.control(
        r"As many steps, of size $\kappa\epsilon$ for $\kappa = 1/100$.",
        drop=long_enough,
        at=short_steps | {value: stalled},
    )
table(
    [r"$\epsilon$", r"$\eta$", "$T$", "$M$", "$k$", "$n$", "bound on the loss"],
    [[Enclosure.of(value.subs(solved)) for value in (epsilon, eta, T, M, k, n, guarantee)]],
    digits=3,
)


# %% [markdown]
# In practice the step can be 1. The figure is an illustration: Algorithm 2 on a Gaussian ReLU in five dimensions,
# with label noise of loss $\epsilon = 10^{-4}$ and 500 examples to a step.

# %% tags=["hide-input"]
def distances(step, steps, noise):
    rng, target = np.random.default_rng(23), np.eye(5)[0]

    def draw(size):
        X = rng.standard_normal((size, 5))
        return X, np.maximum(X @ target, 0) + np.sqrt(2 * noise) * np.sign(X[:, 1])

    return [np.sum((w - target) ** 2) for w in algorithm_2(draw, 5, "relu", T=steps, eta=step, M=10, N=500)]


fig, ax = figure()
for step, style, name in [
    (1e-4, "-", r"$\eta = \epsilon$, as printed"),
    (0.1, "-.", r"$\eta = 0.1$"),
    (1, "--", r"$\eta = 1$"),
]:
    ax.semilogy(distances(step, 85, 1e-4), style, label=name)
ax.set(xlabel=r"step $t$, up to $\log^2(1/\epsilon)$", ylabel=r"$\|w^{(t)} - w^*\|^2$", title="Algorithm 2")
ax.legend(loc="center right")
show(
    fig,
    "With the printed step the distance stays at 1. With a constant step it falls geometrically "
    "to the noise level.",
)

# %% [markdown]
# ## The card
#
# This is the paper's main algorithmic result for unbounded activations. The verdict concerns the step size in
# Theorems 23 and 52 alone.

# %%
claim.misprint(
    r"$\|\nabla F(w)\| \le \lambda\sqrt\epsilon + \lambda\|w - w^*\|$",
    r"$\lambda\sqrt{2\epsilon} + \lambda^2\|w - w^*\|$",
    page=39,
)
claim.constant("Step size", printed=kappa * epsilon, proved=strength / (8 * lam**4))
claim.constant(
    r"Loss over $\epsilon(\lambda/\alpha)^4$", printed=C / (L * R**4), proved=340000 / (L**2 * R**8)
)
card(claim)

# %% [markdown]
# ## Try it
#
# Repeat the illustration with another step size, number of steps or noise level.

# %% tags=["parameters"]
step, steps, noise = 0.5, 40, 1e-4

with exploring(), np.errstate(over="raise"):
    require(noise > 0 and 0 <= steps <= 5000, "take a positive noise level, and from 0 to 5000 steps.")
    print(
        f"The squared distance ends at {distances(step, steps, noise)[-1] / noise:.2g} times the noise level."
    )
