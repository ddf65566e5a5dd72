# %% [markdown]
# # Does gradient descent learn a sigmoid?
#
# Theorem 22 is the main algorithmic result of dktz22: Algorithm 1 reaches loss $O(\epsilon)$ from about
# $d/\epsilon$ examples. Its proof rests on Lemma 50 and Claim 51, which are both false as printed. By another
# route we prove its conclusion for every sigmoid with a Lipschitz slope, such as the logistic function, tanh and erf:
# the same algorithm, the last iterate, and the same order of examples. The price is in the step. Ours shrinks like
# $\delta/d$, and with the Lipschitz constant, so the number of steps is polynomial in these too, where the printed one
# depends on $\epsilon$ and $\kappa$ alone. As printed the theorem stays open, and for rough slopes, the ramp among
# them, it is open with any step.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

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
    table,
)
from verify.learn import algorithm_1
from verify.neuron import activation

# %% [markdown]
# ## The statement
#
# Theorem 22 is on page 13, and again as Theorem 49 on page 35; Theorem 5 is its informal version. Algorithm 1
# truncates the labels at $\xi/\mu$, and runs gradient descent from 0 on the regularised empirical loss
# $\hat F_\rho = \hat F + \rho\|w\|^2/2$. Two conventions come from its proof: $\sigma(0) = 0$, without which the
# truncation could erase the labels, and the factor $1/2$ in $\hat F$.

# %%
L, R, tau, mu, xi, epsilon, kappa, rho, W, C = sp.symbols(
    "L R tau mu xi epsilon kappa rho W C", positive=True
)
eta, delta, d, N, T, S, B, c, K = sp.symbols("eta delta d N T S B c K", positive=True)
loss, F_inf, p = sp.symbols("F_delta F_inf p", nonnegative=True)

claim = Claim(
    "dktz22/thm-22",
    "Learning a sigmoidal activation",
    source="pdf",
    page=13,
    aliases=["dktz22/thm-5", "dktz22/thm-49"],
    paper_uses=[
        "dktz22/lemma-13",
        "dktz22/prop-14",
        "dktz22/lemma-43",
        "dktz22/lemma-50",
        "dktz22/claim-51",
        "dktz22/fact-28",
    ],
)
setting = [
    r"The law of $x$ on $\mathbb R^d$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with $\sigma(0) = 0$.",
]
where = {loss: r"the $(1 - \delta)$-quantile of $F(w^{(T)})$", F_inf: r"$\inf F$"}
kappa_is = sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
normalised = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1, kappa_is]  # Remark 11
printed = claim.part(
    setting=[
        *setting,
        r"$w^{(T)}$ is the output of Algorithm 1, with $M = \xi/\mu$, "
        r"$T = \mathrm{poly}(1/(\epsilon\kappa))$ and "
        r"$N = \tilde\Theta((d/\epsilon)\log(1/\delta))\,\mathrm{poly}(1/\kappa)$.",
    ],
    where=where | {K: r"a factor $\mathrm{poly}(1/\kappa)$"},
    constants=[c],
    hypotheses=[
        *normalised,
        F_inf <= epsilon,
        sp.Eq(eta, c * epsilon ** sp.Rational(5, 2)),
        sp.Eq(rho, epsilon**3 / (c * kappa**5)),
    ],
    conclusion=loss <= K * epsilon,
)
printed.leave_open(
    r"Two things. First, a proof when $\sigma'$ is not Lipschitz, as for the ramp: Lemma 50 gives only some "
    r"iterate, and Claim 51 fails. Second, for a Lipschitz slope, a proof with the printed step and "
    r"number of steps in every dimension: the correction covers them only when $\epsilon$ is small in "
    r"terms of $\kappa$, the Lipschitz constant and $\delta/d$. No counterexample is known."
)
printed

# %% [markdown]
# No experiment can decide this. The regulariser alone multiplies $w$ by $1 - \eta\rho$ at each step, and
# $\eta\rho = \epsilon^{11/2}/\kappa^5$ whatever $c$ is. So the printed iteration diverges unless $\epsilon$ is tiny, and
# then $T$ is astronomical. That is no refutation: where it diverges, $\mathrm{poly}(1/\kappa)\,\epsilon$ exceeds every loss.

# %%
x, y = sp.symbols("x y", real=True)
floor, side = Gaussian(x, y).well_behaved()
rows = []
for name in ("logistic", "tanh", "ramp"):
    sigma = activation(name)
    value = kappa_is.rhs.subs({L: floor, R: side, tau: sigma.tau, mu: sigma.mu, xi: sigma.xi})
    rows.append([name, Enclosure.of(value), Enclosure.of((2 * value**5) ** sp.Rational(2, 11))])
table(["Gaussian data", r"$\kappa$", r"stable only for $\epsilon$ below"], rows, digits=2)

# %% [markdown]
# ## The plan
#
# [Lemma 50](01-descent-in-the-weighted-norm.ipynb) fails because a general field can lead away from a good point.
# A gradient cannot, if the step is short: the objective never rises. So we show that some iterate is nearly
# stationary, that [Theorem 12](../sigmoidal/10-stationary-points.ipynb) makes it good, and that the last iterate is no worse on the sample. To carry that back
# to the population, we first need the empirical loss to be accurate everywhere, up to a factor.
#
# Until the last step of the proof, $F$ is the loss on the truncated labels, so $|y| \le \xi/\mu$.
#
# ## The empirical loss, up to a factor
#
# Let $p$ be the probability that $|\hat F(w) - F(w)| > F(w)/2 + \epsilon/2$ for some $\|w\| \le B$. About
# $d/\epsilon$ examples make it small.

# %%
truncated = [*setting, r"$|y| \le \xi/\mu$."]
b = 2 * xi**2 / mu**2
points = 120 * B * xi**2 * d / (epsilon * mu * delta)
for_losses = N >= 52 * b * (d * sp.log(points) + sp.log(4 / delta)) / epsilon
losses = claim.supplement(
    "losses",
    setting=[*truncated, r"$\hat F$ is the mean loss on $N$ independent examples."],
    where={p: r"the probability that $|\hat F(w) - F(w)| > F(w)/2 + \epsilon/2$ for some $\|w\| \le B$"},
    hypotheses=[mu <= 1, xi >= 1, d >= 1, B >= 1, epsilon <= 1, delta <= 1, for_losses],
    conclusion=p <= delta,
)
losses

# %% [markdown]
# By [Fact 28](../foundations/01-setting.ipynb), the loss $Z$ of one example lies in $[0, b]$ with $b = 2\xi^2/\mu^2$. Its second moment is then at most $b$
# times its mean $F$. That is why Bernstein's inequality needs $1/\epsilon$ examples, not $1/\epsilon^2$.

# %%
Delta, start = sp.Symbol("Delta", real=True), sp.Symbol("s", nonnegative=True)
Z, F, v, p_one, p_long = sp.symbols("Z F v p_1 p_2", nonnegative=True)
top, exponent, entropy = *sp.symbols("b X", positive=True), sp.Symbol("H", real=True)
fact_28 = Recalled("dktz22/fact-28#tail", conclusion=sp.Abs(Delta) <= xi * sp.exp(-mu * start) / mu)
losses.use(fact_28, at={start: 0}, why=r"For $\Delta = \sigma(w\cdot x) - \sigma(0)$.", using=[])
losses.check(
    (Delta - y) ** 2 / 2 <= b,
    "The loss of one example.",
    given=[sp.Abs(Delta) <= xi / mu, sp.Abs(y) <= xi / mu],
)
losses.check(Z**2 * sp.exp(Z / top) <= sp.E * top * Z, "Its exponential moment.", given=[Z <= top])
margin = F / 2 + epsilon / 4
losses.check(
    margin**2 / (2 * v + 2 * top * margin) >= epsilon / (52 * top),
    "Bernstein's exponent.",
    given=[v <= sp.E * top * F],
)
total = losses.define(exponent, N * epsilon / (52 * b))
one = losses.cite(
    "bernstein",
    p_one <= 2 * sp.exp(-exponent),
    r"$p_1$ is the largest chance that $\hat F$ is out by $F/2 + \epsilon/4$ at one point.",
)
one

# %% [markdown]
# The loss of an example is Lipschitz in $w$, with constant $2\xi^2\|x\|/\mu$. Unless the sample is unusually long, both
# $\hat F$ and $F$ move by at most $\epsilon/10$ across a net of mesh $h = \epsilon\mu\delta/(40\xi^2d)$.

# %%
F_net, error = sp.symbols("F_0 e", nonnegative=True)
mesh = 3 * B / points
long = losses.cite(
    "markov",
    p_long <= delta / 2,
    r"$p_2$ is the chance that the mean of $\|x_i\|$ exceeds $2d/\delta$; its expectation is at "
    r"most $\sqrt d$.",
)
drift = 2 * xi**2 / mu * 2 * d / delta * mesh
losses.check(
    error <= F / 2 + epsilon / 2,
    "From a net point, of loss $F_0$, to its neighbours.",
    given=[F_net <= F + drift, error <= margin.subs(F, F_net) + 2 * drift],
)
losses.derive(mesh <= B, "The mesh is below the radius.", using=losses.hypotheses[:-1], alone=True)
size = sp.Symbol("n", positive=True)
named = losses.define(entropy, d * sp.log(points))
counted = losses.cite("nets", size <= sp.exp(entropy), "The net has $n \\le (3B/h)^d$ points.")
either = losses.cite("union-bound", p <= size * p_one + p_long, "Over the net, and the long samples.")
spare = losses.derive(
    exponent - entropy >= sp.log(4 / delta), "The sample size.", using=[for_losses, named, total], alone=True
)
rare = losses.derive(sp.exp(entropy - exponent) <= delta / 4, "Exponentiating.", using=[spare], alone=True)
losses.conclude(using=[rare, one, counted, either, long], alone=True)

# %% [markdown]
# ## The repaired theorem
#
# We work in the ball of radius $B = \kappa/\epsilon$, and ask [Claim 51](02-one-sample-for-every-gradient.ipynb) for the
# accuracy $\sqrt\epsilon/2$. Both sample sizes are then $d/\epsilon$ times $\mathrm{poly}(1/\kappa)$ and a logarithm,
# which is where the Lipschitz constant $S$ of the slope enters them. The step is at most $1/\Lambda$, for
# $\Lambda = 3d(\xi^2 + 2\xi S/\mu)/\delta$. We take $\epsilon \le \kappa$, since otherwise every $w$ has a loss within the
# bound.

# %%
accuracy = sp.Symbol(r"\epsilon'", positive=True)
Lambda = 3 * d * (xi**2 + 2 * xi * S / mu) / delta
rate = L**5 * mu**5 / (540000 * xi**4)
for_gradients = N >= (d * sp.log(72 * B**3 * Lambda / accuracy) + sp.log(4 / delta)) / (rate * accuracy**2)
claim_51 = Recalled(
    "dktz22/claim-51#corrected",
    hypotheses=[L <= 1, mu <= 1, xi >= 1, d >= 2, delta <= 1, B >= 1, accuracy**2 * B <= 1, for_gradients],
    conclusion=p <= delta,
)

rho_is, B_is, large = sp.Eq(rho, C * epsilon**3 / kappa**5), sp.Eq(B, kappa / epsilon), C >= 10**10
corrupted = [*normalised, F_inf <= epsilon, rho_is]
chosen = {accuracy: sp.sqrt(epsilon) / 2, delta: delta / 3}
examples = [condition.xreplace(chosen) for condition in (for_gradients, for_losses)]
largest_gradient = 2 * xi**2 / mu + 1 + rho * B
smooth_step, short_step = eta * (Lambda + rho) <= 1, 4 * eta * largest_gradient**2 <= rho * B**2
long_enough = T >= 4 * B**3 * xi**2 / (mu**2 * eta * epsilon)
corrected = claim.correction(
    setting=[
        *setting,
        r"$\sigma'$ is $S$-Lipschitz.",
        r"$w^{(T)}$ is the iterate of Algorithm 1 after $T$ steps, on $N$ examples, with $M = \xi/\mu$.",
    ],
    where=where,
    hypotheses=[
        *corrupted,
        large,
        B_is,
        epsilon <= kappa,
        d >= 2,
        delta <= 1,
        *examples,
        smooth_step,
        short_step,
        long_enough,
    ],
    conclusion=loss <= C**2 * epsilon / (10**9 * kappa**10),
)
corrected.conclusion  # the card lists the hypotheses

# %% [markdown]
# **Truncation.** It moves a label $y$ towards every value of $\sigma$. So it lowers the loss of every $w$, and moves
# the label by no more than the residual of any $w$.

# %%
level, F_cut = sp.Symbol("M", positive=True), sp.Symbol("F_cut", nonnegative=True)
clipped = sp.Max(-level, sp.Min(y, level))
corrected.use(
    fact_28, at={start: 0}, why=r"The values $\Delta$ of $\sigma$ lie within $M = \xi/\mu$ of 0.", using=[]
)
corrected.check(
    (clipped - Delta) ** 2 + (y - clipped) ** 2 <= (y - Delta) ** 2,
    "For one label.",
    given=[sp.Abs(Delta) <= level],
)
moved = sp.Symbol("D", nonnegative=True)
cut = corrected.cite(
    "monotonicity",
    F_cut + moved / 2 <= F_inf,
    "$F_{cut}$ is the least loss on the truncated labels, and $D$ the mean squared move.",
)
cut

# %% [markdown]
# **Three events.** With probability $1 - \delta$ the gradients are accurate, the losses are accurate, and the mean of
# $\|x_i\|^2$ is at most $3d/\delta$. The rest of the proof is about one such sample.

# %%
A, p_gradients, p_losses = sp.Symbol("A", positive=True), *sp.symbols("p_3 p_4", nonnegative=True)
A_is = corrected.define(A, xi**2 / (L * mu**3))
sizes = corrected.derive(
    sp.And(A >= 1, A * kappa <= 1), "By the normalisation.", using=[*normalised, A_is], alone=True
)
ball = corrected.derive(
    sp.And(B >= 1, epsilon <= 1, epsilon * B <= 1, rho * B**3 >= 80 * A),
    "The radius.",
    using=[sizes, B_is, rho_is, large, epsilon <= kappa],
    alone=True,
)
events = [
    corrected.use(claim_51, at=chosen | {p: p_gradients}, why="For the truncated labels.", using=[ball]),
    corrected.use(losses, at={delta: delta / 3, p: p_losses}, why="For the truncated labels.", using=[ball]),
    corrected.cite("markov", p_long <= delta / 3, r"For the mean of $\|x_i\|^2$, whose expectation is $d$."),
    corrected.cite(
        "union-bound", p <= p_gradients + p_losses + p_long, "$p$ is the chance that one of the three fails."
    ),
]
likely = corrected.derive(p <= delta, "The three events.", using=events, alone=True)
likely

# %% [markdown]
# **The iterates stay in the ball.** Let $W = \|w\|$. The loss pushes outwards only through the examples with
# $|w\cdot x|$ small, and those have probability of the order of $1/W$.

# %%
t, J, G = sp.symbols("t J G", nonnegative=True)
push, P = sp.symbols("Q P", real=True)
area = sp.Integral(2 * xi * t * sp.exp(-mu * t) / (L * W), (t, 0, sp.oo))
band = corrected.integral(
    J,
    area,
    r"The density of $t = w\cdot x$ is at most $1/(LW)$.",
    at=[{xi: 2, mu: sp.Rational(1, 2), L: sp.Rational(1, 10), W: 3}],
)
residual, slope, argument = sp.symbols(r"r \sigma' z", real=True)
corrected.check(
    residual * slope * argument >= -2 * xi**2 / mu * sp.Abs(argument) * sp.exp(-mu * sp.Abs(argument)),
    r"One example's push, at $z = w\cdot x$ and with the residual $r$.",
    given=[sp.Abs(residual) <= 2 * xi / mu, slope >= 0, slope <= xi * sp.exp(-mu * sp.Abs(argument))],
)
outward = corrected.cite(
    "monotonicity",
    push >= -2 * xi / mu * J,
    r"For $Q = \nabla F(w)\cdot w$, the mean of that push.",
)
pushed = corrected.derive(push >= -4 * A / W, "The outward push.", using=[band, outward, A_is], alone=True)
pushed

# %% [markdown]
# In the outer half of the ball the regulariser wins, even after the sampling error, which is at most
# $\sqrt\epsilon/(2\sqrt W)$ along $w$. Write $P = \nabla\hat F_\rho\cdot w$ and $G = \|\nabla\hat F_\rho\|$.

# %%
outer = [2 * W >= B, W <= B]
sampled = corrected.cite(
    "definition",
    sp.Implies(W <= B, P >= push + rho * W**2 - sp.sqrt(epsilon / W) / 2),
    r"Of the first event: the error along $w$ is at most its dual norm over $W^{3/2}$.",
)
slight = corrected.derive(
    sp.Implies(W <= B, sp.sqrt(epsilon / W) / 2 <= A / W),
    "The sampling error.",
    using=[ball, sizes],
    alone=True,
)
corrected.derive(
    sp.Implies(sp.And(*outer), P >= rho * W**2 / 2),
    "The net pull.",
    using=[sampled, slight, pushed, ball],
    alone=True,
)
corrected.check(
    W**2 - 2 * eta * P + eta**2 * G**2 <= B**2,
    "A step from the outer half.",
    given=[*outer, P >= rho * W**2 / 2, 4 * eta * G**2 <= rho * B**2],
)
corrected.check(
    W + eta * G <= B,
    "A step from the inner half.",
    given=[2 * W <= B, eta * rho <= 1, 4 * eta * G**2 <= rho * B**2],
)
bounded = corrected.cite(
    "triangle",
    G <= largest_gradient,
    r"In the ball: $\|\nabla F\| \le 2\xi^2/\mu$, the sampling error is below 1, and the "
    r"regulariser adds $\rho B$.",
)
corrected.derive(
    sp.And(eta * rho <= 1, 4 * eta * G**2 <= rho * B**2),
    "By the two limits on the step.",
    using=[bounded, smooth_step, short_step],
    alone=True,
)
inside = corrected.cite("induction", W <= B, "From 0, by the two checks on a step.")
inside

# %% [markdown]
# **Some iterate is nearly stationary.** As in Claim 51, $\nabla\hat F_\rho$ is Lipschitz with constant $\Lambda + \rho$,
# where $\Lambda = 3d(\xi^2 + 2\xi S/\mu)/\delta$. So each step lowers $\hat F_\rho$ by $\eta G^2/2$, and it starts at no more
# than $\xi^2/(2\mu^2)$.

# %%
before, after, last, least = sp.symbols("Phi Phi_+ Phi_T G_min", nonnegative=True)
r1, r2, s1, s2, gap = sp.symbols("r_1 r_2 s_1 s_2 a", real=True)
corrected.check(
    r1 * s1 - r2 * s2 <= (xi**2 + 2 * xi * S / mu) * gap,
    "The Lipschitz constant: residuals $r_i$ and slopes $s_i$ at two arguments a distance $a$ apart.",
    given=[
        gap >= 0,
        r1 - r2 <= xi * gap,
        s1 >= 0,
        s1 <= xi,
        sp.Abs(r2) <= 2 * xi / mu,
        sp.Abs(s1 - s2) <= S * gap,
    ],
)
lemma = corrected.cite(
    "descent-lemma",
    after <= before - eta * G**2 + (Lambda + rho) * eta**2 * G**2 / 2,
    r"For $\Phi = \hat F_\rho$ and one step.",
)
corrected.derive(
    after <= before - eta * G**2 / 2, "The objective falls.", using=[lemma, smooth_step], alone=True
)
telescoped = corrected.cite(
    "induction",
    last <= xi**2 / (2 * mu**2) - T * eta * least**2 / 2,
    r"$G_{min}$ is the least $G$ of the first $T$ iterates.",
)
flat = corrected.derive(
    4 * B**3 * least**2 <= epsilon, "The least gradient.", using=[telescoped, long_enough], alone=True
)
flat

# %% [markdown]
# **That iterate is good.** In the ball, the dual norm is at most $B^{3/2}$ times the Euclidean one. With the sampling
# error, the true regularised gradient is below $\sqrt\epsilon$ in both norms, which is what Theorem 12 asks.

# %%
g_2, g_w = sp.symbols("g_2 g_w", nonnegative=True)
guarantee = 2 * (C / 10**6) ** 2 * epsilon / kappa**10
near = Recalled(
    "dktz22/thm-12#explicit-1",
    hypotheses=[*corrupted, large, W <= 2 / R, g_2 <= sp.sqrt(epsilon)],
    conclusion=F <= guarantee,
)
far = Recalled(
    "dktz22/thm-12#explicit-2",
    hypotheses=[*corrupted, large, W >= 2 / R, g_w <= sp.sqrt(epsilon)],
    conclusion=F <= guarantee,
)
corrected.check(
    sp.Max(W * sp.sqrt(W), sp.sqrt(W)) <= B * sp.sqrt(B),
    "The two weights of the dual norm.",
    given=[W <= B, B >= 1],
)
norms = [
    corrected.cite(
        "triangle", g_2 <= least + sp.sqrt(epsilon) / 2, r"$g_2 = \|\nabla F_\rho\|$ at that iterate."
    ),
    corrected.cite(
        "triangle",
        g_w <= B * sp.sqrt(B) * least + sp.sqrt(epsilon) / 2,
        r"$g_w = \|\nabla F_\rho\|_{*,w}$ there.",
    ),
]
long_radius = corrected.derive(B >= 1, "As above.", using=[ball], alone=True)
small = [
    corrected.derive(
        g <= sp.sqrt(epsilon), "It is nearly stationary.", using=[norm, flat, long_radius], alone=True
    )
    for g, norm in zip((g_2, g_w), norms, strict=True)
]
cases = [
    corrected.use(
        near, at={F_inf: F_cut}, when=W <= 2 / R, why="For the truncated labels.", using=[cut, small[0]]
    ),
    corrected.use(
        far, at={F_inf: F_cut}, when=W >= 2 / R, why="For the truncated labels.", using=[cut, small[1]]
    ),
]
good = corrected.derive(F <= guarantee, "In both cases.", using=cases, alone=True)
good

# %% [markdown]
# **So is the last.** The objective never rises, and the empirical loss is within a factor of the true one at both
# iterates. Undoing the truncation costs a factor 2 and $2\epsilon$.

# %%
F_T, F_whole = sp.symbols("F_T F_+", nonnegative=True)
chain = [
    corrected.cite("induction", last <= before, r"From that iterate, of objective $\Phi$, to the last."),
    corrected.cite(
        "definition", before <= (3 * F + epsilon + rho * B**2) / 2, "Of the second event, at that iterate."
    ),
    corrected.cite(
        "definition",
        last >= (F_T - epsilon) / 2,
        "Of the second event, at the last iterate, whose loss is $F_T$.",
    ),
    corrected.cite(
        "minkowski",
        sp.sqrt(2 * F_whole) <= sp.sqrt(2 * F_T) + sp.sqrt(moved),
        "$F_+$ is its loss on the original labels.",
    ),
    corrected.cite(
        "definition",
        sp.Implies(p <= delta, loss <= F_whole),
        "Of a quantile, taking the sample with the largest $F_+$.",
    ),
]
undone = corrected.derive(
    F_whole <= 2 * F_T + 2 * epsilon,
    "The original labels.",
    using=[chain[3], cut, F_inf <= epsilon],
    alone=True,
)
final = corrected.derive(
    loss <= 6 * guarantee + 6 * epsilon + 2 * rho * B**2,
    "The last loss.",
    using=[*chain[:3], chain[4], undone, likely, good],
    alone=True,
)
below_one = corrected.derive(kappa <= 1, "As above.", using=[sizes], alone=True)
corrected.conclude(using=[final, below_one, rho_is, B_is, large], alone=True)

# %% [markdown]
# ## The numerical check
#
# These constants cannot be simulated either, so we take a case that can be solved. On the disc of radius 2, let
# $\sigma$ be the identity on $[-2, 2]$ and $y = x_1/2$. Algorithm 1 is then ridge regression. If the sample covariance
# is within $1/2$ of the identity, $\|w^{(T)} - w^*\| \le (1 - \eta/2)^T/2 + \rho$, and Markov's inequality bounds the
# chance that it is not.

# %%
disk = Disk(x, y)
spread = expect((x**2 - 1) ** 2 + 2 * (x * y) ** 2 + (y**2 - 1) ** 2, disk, digits=12)
# The slope falls linearly from 1 at |t| = 2 to 0 at |t| = 3.
solved = dict(zip((L, R), disk.well_behaved(), strict=True)) | {tau: 1, mu: 1, xi: 21, S: 1, d: 2, F_inf: 0}
solved |= {C: 10**10, epsilon: sp.Rational(1, 10**120), delta: sp.Rational(1, 10)}
for definition in (kappa_is, rho_is, B_is):
    solved[definition.lhs] = definition.rhs.subs(solved)


def above(value):
    """An integer a little above the value, which is too large for an exact ceiling."""
    return sp.Integer(int(2 * Enclosure.of(value.subs(solved)).upper))


solved[eta] = 1 / above(4 * largest_gradient**2 / (rho * B**2))
solved[T] = above(long_enough.rhs)
solved[N] = max(above(condition.rhs) for condition in examples)
assert (4 * spread / solved[N]).upper < solved[delta]
direct = Enclosure.of(((1 / (2 + eta * T) + rho) ** 2 / 2).subs(solved))
corrected.instance("Ridge regression on the disc", solved | {loss: Enclosure(0, direct.upper)})
first_step = Enclosure(
    Enclosure.of((1 - 2 * solved[eta]) ** 2 / 8).lower, Enclosure.of(sp.Rational(1, 8)).upper
)
corrected.control("One step is too few.", drop=long_enough, at=solved | {T: 1, loss: first_step})
shown = [Enclosure.of(value.subs(solved)) for value in (epsilon, eta, T, N, corrected.conclusion.rhs)]
table([r"$\epsilon$", r"$\eta$", "$T$", "$N$", "proved bound", "direct bound"], [[*shown, direct]], digits=2)

# %% [markdown]
# With zero labels the same case checks the lemma on losses, in the unit ball. One example is too few: some unit
# $w$ is orthogonal to it, and has $\hat F = 0$ but $F = 1/2$.

# %%
unit = {mu: 1, xi: 21, d: 2, B: 1, epsilon: sp.Rational(1, 10), delta: sp.Rational(1, 10)}
needed = sp.ceiling(for_losses.rhs.subs(unit))
losses.instance(
    "The disc, with zero labels", unit | {N: needed, p: Enclosure(0, (4 * spread / needed).upper)}
)
losses.control("One example is too few.", drop=for_losses, at=unit | {N: 1, p: 1})


# %% [markdown]
# With practical parameters, $\eta = 1$ and $\rho = \epsilon^3$, the algorithm behaves as the proof says. The figure is
# an illustration: tanh, Gaussian data in five dimensions, $y = \operatorname{sign} x_1$ and $N = 10d/\epsilon$.

# %% tags=["hide-input"]
def run(noise, step, steps):
    rng = np.random.default_rng(22)
    X, fresh = rng.standard_normal((round(50 / noise), 5)), rng.standard_normal((20000, 5))
    path = np.array(list(algorithm_1(X, np.sign(X[:, 0]), "tanh", T=steps, eta=step, M=1.4, rho=noise**3)))
    times = np.unique(np.geomspace(1, steps, 40).round().astype(int))

    def mean_loss(data):
        return np.mean((np.tanh(data @ path[times].T) - np.sign(data[:, :1])) ** 2, axis=0) / 2

    return times, mean_loss(X) + noise**3 * np.sum(path[times] ** 2, axis=1) / 2, mean_loss(fresh)


fig, ax = figure()
for noise, colour in [(0.1, COLORS[0]), (0.04, COLORS[1])]:
    times, objective, fresh_loss = run(noise, 1, 1500)
    ax.loglog(times, objective / noise, color=colour, label=rf"objective, $\epsilon = {noise}$")
    ax.loglog(
        times, fresh_loss / noise, "--", color=colour, label=rf"loss on fresh data, $\epsilon = {noise}$"
    )
ax.set(xlabel="step $t$", ylabel=r"value over $\epsilon$", title="Algorithm 1")
ax.legend()
show(
    fig,
    "The regularised empirical objective never rises, and the loss on fresh data follows it below epsilon.",
)

# %% [markdown]
# ## The card
#
# The correction is enough for [Corollaries 63 and 64](07-unknown-noise-and-halfspaces.ipynb), even for the ramp,
# because they may smooth the activation first. [Lemma 66](08-lower-bound.ipynb) shows that $d/\epsilon$ cannot be
# improved.

# %%
claim.misprint(r"$\rho = (1/c)\epsilon^3/k^5$", r"$\kappa^5$", page=13)
claim.misprint(
    r"$\hat F$ in Algorithm 1 without a factor $1/2$, and $T + 1$ updates",
    "the loss of Definition 1, and $T$ updates",
    page=13,
)
claim.misprint(r"$\rho\|w\|_2w$ as the gradient of the regulariser", r"$\rho w$", page=36)
claim.misprint("Lemma 54, three times in the proof of Theorem 49", "Lemma 50", page=36)
claim.misprint(r"$Z_1 = \mathrm{poly}(LR\tau\mu/\xi)$", r"the same, divided by $\epsilon$", page=37)
claim.constant(r"Loss over $\epsilon$, for a Lipschitz slope and $C = 10^{10}$", proved=10**11 / kappa**10)
card(claim)

# %% [markdown]
# ## Try it
#
# Repeat the illustration with another noise level, step size or number of steps.

# %% tags=["parameters"]
noise, step, steps = 0.05, 1, 500

with exploring():
    require(
        1e-3 <= noise <= 1 and 1 <= steps <= min(20000, 1e5 * noise),
        "take a noise level from 0.001 to 1, and 1 to 20000 steps, at most 100000 times that level.",
    )
    print(
        f"The loss on fresh data ends at {run(noise, step, steps)[2][-1] / noise:.1f} times the noise level."
    )
