# %% [markdown]
# # The gradient points at the target
#
# Inside a ball of radius of order $1/\epsilon$, can an adversary turn the gradient of $F$ away from the target? Not unless $w$ is already close to it.
# **Proposition 15 holds as stated**, with $10^{-4}$ for its constant $c'$. Its proof needs repair: it leans on two bounds that fail for short vectors, and in the second case
# it assumes a distance $8192\sqrt8$ times the stated one. We prove that case twice: briefly with a constant in the threshold, which is enough for the main
# theorem, and then with the threshold as printed.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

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
from verify.neuron import activation

# %% [markdown]
# ## The statement
#
# The law is $(L, R)$-well-behaved and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with $L, R, \tau, \mu \le 1 \le \xi$ (Remark 11). The loss is
# $F(w) = \frac12 \mathbb E(\sigma(w \cdot x) - y)^2$, and $\kappa = L^6 R^6 \mu^3 \tau^4/\xi^2$. Write $q = w - w^*$, $W = \|w\|_2$ and $G = \nabla F(w) \cdot q$.
#
# **Proposition 15** (p. 9). Let $F(w^*) \le \epsilon < 1$, with $\epsilon$ below a small multiple of $L^2 R^6 \tau^4/\xi^2$. There is a universal $c' > 0$ such that, for $W \le c'\kappa/\epsilon$:
#
# 1. If $W \le 2/R$ and $\|q\|_2 \ge \sqrt\epsilon\,\xi/(c' L R^4 \tau^2)$, then $G \ge c'\sqrt\epsilon\,\|q\|_2$.
# 2. If $W \ge 2/R$, and $\|q\|_w \ge \sqrt{\epsilon/\kappa}$ or $W \ge 2\|w^*\|_2$, then $G \ge c'\sqrt\epsilon\,\|q\|_w$.

# %%
L, R, tau, mu, xi, epsilon, kappa, W = sp.symbols("L R tau mu xi epsilon kappa W", positive=True)
c, c0 = sp.Symbol("c'", positive=True), sp.Symbol("c_0", positive=True)
b, V, q_w, q_2, F_star = sp.symbols("b V q_w q_2 F^*", nonnegative=True)
x1, x2, p, G, I1, I2 = sp.symbols("x_1 x_2 p G I_1 I_2", real=True)

SETTING = {
    "setting": [
        r"The law of $x \in \mathbb R^d$, $d \ge 2$, is $(L, R)$-well-behaved.",
        r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, and $F(w) = \frac12 \mathbb E(\sigma(w \cdot x) - y)^2$.",
    ],
    "where": {
        G: r"$\nabla F(w) \cdot (w - w^*)$",
        F_star: "$F(w^*)$",
        W: r"$\|w\|_2$; at $w = 0$, any sufficiently small positive number",
        V: r"$\|w^*\|_2$",
        q_w: r"$\|w - w^*\|_w$",
        q_2: r"$\|w - w^*\|_2$",
    },
}
SAME = "The setting is the same."
kappa_is = sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
standing = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1, kappa_is, F_star <= epsilon]
N = xi / (L**2 * mu ** sp.Rational(3, 2))  # the scale of the noise; at least 1

claim = Claim(
    "dktz22/prop-15",
    "The gradient of the plain loss inside a ball",
    source="pdf",
    page=9,
    aliases=["dktz22/prop-33"],
    paper_uses=["dktz22/lemma-34", "dktz22/lemma-38", "dktz22/lemma-40", "dktz22/lemma-41"],
)

# %% [markdown]
# ## Signal against noise
#
# $G$ is the sum of the signal $I_2$, which clean labels would give, and the noise $I_1$. We have [lower bounds for the signal](05-signal.ipynb) and,
# from [Lemma 34](04-noise-term.ipynb), upper bounds for the noise.

# %%
signal_near = Recalled(
    "dktz22/claim-37#near-origin",
    hypotheses=[W <= 2 / R],
    conclusion=I2 >= tau**2 * L * R**3 * q_2 * sp.Min(R * q_2, 2) / 96,
)
signal_far = Recalled(
    "dktz22/claim-37#far-out",
    hypotheses=[R <= 1, W >= 2 / R],
    conclusion=I2 >= tau**2 * L * R**2 * q_w * sp.Min(R * q_w, 1 / sp.sqrt(W)) / 12,
)
noise_near = Recalled(
    "dktz22/lemma-34#euclidean",
    hypotheses=[F_star <= epsilon],
    conclusion=I1**2 <= 2 * epsilon * xi**2 * q_2**2,
)
noise_far = Recalled(
    "dktz22/lemma-34#weighted",
    hypotheses=[L <= 1, mu <= 1, F_star <= epsilon],
    conclusion=I1**2 <= 8 * epsilon * xi**2 * q_w**2 / (L**4 * mu**3),
)
SPLIT = r"Equation (4): $\sigma(w \cdot x) - y$ is split at $\sigma(w^* \cdot x)$."

near = claim.supplement(
    "near",
    **SETTING,
    hypotheses=[F_star <= epsilon, W <= 2 / R],
    conclusion=G >= q_2 * (tau**2 * L * R**3 * sp.Min(R * q_2, 2) / 96 - xi * sp.sqrt(2 * epsilon)),
)
split = near.cite("linearity", sp.Eq(G, I1 + I2), SPLIT)
noise = near.derive(
    I1 >= -xi * sp.sqrt(2 * epsilon) * q_2, using=[near.use(noise_near, why=SAME)], alone=True
)
near.conclude(using=[split, noise, near.use(signal_near, why=SAME)], alone=True)

# %% [markdown]
# Far from the origin both terms carry the factor $N = \xi/(L^2\mu^{3/2})$, because $\tau^2 L R^3 = N\sqrt\kappa$. That identity is the reason for the form of $\kappa$.

# %%
far = claim.supplement(
    "far",
    **SETTING,
    hypotheses=[*standing, W >= 2 / R],
    conclusion=G
    >= N * q_w * (sp.sqrt(kappa) * sp.Min(q_w, 1 / (R * sp.sqrt(W))) / 12 - sp.sqrt(8 * epsilon)),
)
split = far.cite("linearity", sp.Eq(G, I1 + I2), SPLIT)
noise = far.derive(I1 >= -N * sp.sqrt(8 * epsilon) * q_w, using=[far.use(noise_far, why=SAME)], alone=True)
signal = far.derive(
    I2 >= N * q_w * sp.sqrt(kappa) * sp.Min(q_w, 1 / (R * sp.sqrt(W))) / 12,
    using=[far.use(signal_far, why=SAME), kappa_is],
    alone=True,
)
far.conclude(using=[split, noise, signal], alone=True)

# %% [markdown]
# ## Case 1
#
# The signal wins once both entries of the minimum are large enough. The first is the condition on the distance, and the second the condition on $\epsilon$.

# %%
smallness = L**2 * R**6 * tau**4 / xi**2
distance = sp.sqrt(epsilon) * xi / (L * R**4 * tau**2)
explicit_near = claim.supplement(
    "explicit-1",
    **SETTING,
    hypotheses=[F_star <= epsilon, epsilon <= smallness / 144**2, W <= 2 / R, q_2 >= 288 * distance],
    conclusion=G >= 3 * xi * sp.sqrt(epsilon) * q_2 / 2,
)
wins = explicit_near.derive(tau**2 * L * R**3 * sp.Min(R * q_2, 2) / 96 >= 3 * xi * sp.sqrt(epsilon))
explicit_near.conclude(using=[explicit_near.use(near, why=SAME), wins], alone=True)

# %%
in_ball = [*standing, epsilon < 1, W <= c * kappa / epsilon]
case_1 = [W <= 2 / R, q_2 >= distance / c]
first = claim.part(
    "1",
    **SETTING,
    constants=[c, c0],
    hypotheses=[*in_ball, epsilon <= c0 * smallness, *case_1],
    conclusion=G >= c * sp.sqrt(epsilon) * q_2,
)
CONSTANTS = {c: sp.Rational(1, 10**4), c0: sp.Rational(1, 144**2)}
chosen = [first.define(symbol, value) for symbol, value in CONSTANTS.items()]
first.conclude(using=[first.use(explicit_near, why=SAME), *chosen, xi >= 1], alone=True)

# %% [markdown]
# ## Case 2, with a constant in the threshold
#
# The same comparison works far out if $\|q\|_w \ge 48\sqrt{\epsilon/\kappa}$. The other branch, $W \ge 2\|w^*\|_2$, implies that: with $w = (0, W)$ and
# $w^* = (-b, p)$ it gives $\|q\|_w \ge 1/(2\sqrt W)$, and $W$ is at most $10^{-4}\kappa/\epsilon$. This is the part `explicit-2`. Only [Claim 30](08a-regulariser.ipynb) needs the printed threshold.

# %%
threshold = sp.sqrt(epsilon / kappa)
ball = W <= kappa / (10**4 * epsilon)


def overshoot_is_far(part):
    """Add the fact that a w twice as long as the target is far from it."""
    norm = part.cite(
        "definition",
        sp.Eq(q_w, (sp.Abs(W - p) / W + b) / sp.sqrt(W)),
        r"Definition 10, with $w = (0, W)$ and $w^* = (-b, p)$.",
    )
    along = part.cite("cauchy-schwarz", p <= V, r"Applied to $p = w^* \cdot w/\|w\|_2$.")
    return part.derive(sp.Implies(W >= 2 * V, q_w >= 50 * threshold), using=[norm, along, ball], alone=True)


apart = (q_w >= 48 * threshold) | (W >= 2 * V)
explicit_far = claim.supplement(
    "explicit-2",
    **SETTING,
    hypotheses=[*standing, W >= 2 / R, ball, apart],
    conclusion=G >= 9 * N * sp.sqrt(epsilon) * q_w / 8,
)
wins = explicit_far.derive(
    sp.sqrt(kappa) * sp.Min(q_w, 1 / (R * sp.sqrt(W))) >= 48 * sp.sqrt(epsilon),
    using=[overshoot_is_far(explicit_far), apart, ball, R <= 1],
    alone=True,
)
explicit_far.conclude(using=[explicit_far.use(far, why=SAME), wins], alone=True)

# %% [markdown]
# ## Case 2, with the printed threshold
#
# The statement has 1 in place of 48. To get there we must stop treating signal and noise separately: where $|w \cdot x| < 1$, a steep activation
# gives more noise, but also more signal. Only the noise from the tails of $\sigma'$ has to be paid for in full.
# The margin will be thin, so the reading of Definition 2 matters here: as in the paper's own proofs, $d \ge 2$, and the density is at least $L$ on the
# whole square $[-R, R]^2$ whose sides are parallel and orthogonal to $w$.
#
# First shrink $q$ by a factor $\lambda \le 1$ onto the threshold. With $t = w \cdot x$, the shrunken error is
#
# $$
# z = \lambda\, q \cdot x = \omega\,(\alpha t + \beta x_1), \qquad |\alpha| + \beta = 1, \qquad \omega = \sqrt{W\epsilon/\kappa} \le \delta = \tfrac{1}{100}.
# $$

# %%
lam, omega, eta, theta, u = sp.symbols("lambda omega eta theta u", positive=True)
alpha, t, z, h, e = sp.symbols("alpha t z h e", real=True)
beta, s = sp.symbols("beta s", nonnegative=True)
delta = sp.Rational(1, 100)
inner = 1 - delta

beyond = (q_w >= threshold) | (W >= 2 * V)
literal = claim.supplement(
    "printed-threshold",
    **SETTING,
    hypotheses=[*standing, W >= 2 / R, ball, beyond],
    conclusion=G >= N * sp.sqrt(epsilon) * q_w / 300,
)
outside = literal.derive(q_w >= threshold, using=[overshoot_is_far(literal), beyond], alone=True)
norm = next(fact for fact in literal.facts if fact.has(b))
shrink = literal.define(lam, threshold / q_w)
scale = literal.define(omega, sp.sqrt(W) * threshold)
weights = [
    literal.define(alpha, (W - p) / (sp.Abs(W - p) + b * W)),
    literal.define(beta, b * W / (sp.Abs(W - p) + b * W)),
]
unit = literal.derive(sp.Eq(sp.Abs(alpha) + beta, 1), using=[*weights, norm, outside], alone=True)
literal.derive((lam <= 1) & (omega <= delta), using=[shrink, scale, outside, ball], alone=True)
literal.derive(
    sp.Eq(lam * (b * x1 + (W - p) * t / W), omega * (alpha * t + beta * x1)),
    r"The shrunken error $z$, in terms of $t = w \cdot x$ and $x_1$.",
    using=[shrink, scale, *weights, norm, outside],
    alone=True,
)

# %% [markdown]
# Two facts about the parameters pay for the lost constant. The square $[-R, R]^2$ has probability at most 1, so $4LR^2 \le 1$. And Definition 3 at
# $t = 1 - \delta$ gives $\tau \le \xi e^{-\mu(1 - \delta)}$, so $\mu\tau \le \frac38\xi$. We measure everything in the unit $u = \tau^2 L R^3 \epsilon/\kappa$,
# and choose the weight $\eta = \frac{13}{5}\epsilon/u$ for the inequality $2|XY| \le X^2/\eta + \eta Y^2$. It will cost the fraction $\theta = \eta\xi/(2\tau)$ of the signal, which is small.

# %%
mass = literal.cite(
    "monotonicity",
    4 * L * R**2 <= 1,
    r"The planar density is at least $L$ on $[-R, R]^2$, and has integral 1.",
)
D = sp.Symbol("D", real=True)
decay = literal.define(D, sp.exp(-mu * inner))
slopes = literal.cite("definition", tau <= xi * D, r"Both bounds of Definition 3, at $t = 99/100$.")
tangent = literal.check(
    sp.exp(mu * inner) >= sp.E * mu * inner, "The exponential lies above its tangent at 1."
)
peak = literal.derive((D > 0) & (8 * mu * D <= 3), using=[tangent, decay], alone=True)
ratio = literal.derive(8 * mu * tau <= 3 * xi, using=[slopes, peak], alone=True)

k = sp.Rational(13, 5)
unit_is = literal.define(u, tau**2 * L * R**3 * epsilon / kappa)
eta_is = literal.define(eta, k * epsilon / u)
theta_is = literal.define(theta, eta * xi / (2 * tau))
named = [unit_is, eta_is, theta_is, kappa_is]
loss = literal.derive(theta <= L**2 / 16, using=[*named, mass, ratio, L <= 1, mu <= 1], alone=True)
loss

# %% [markdown]
# Now fix $x$. Let $s = \sigma'(t)$, $h = \sigma(t) - \sigma(w^* \cdot x)$ and $e = \sigma(w^* \cdot x) - y$. The integrand of $\lambda G$ is $(h + e)sz$, which is at least
# $hsz - \frac{\eta}{2}s^2z^2 - e^2/(2\eta)$. For $|t| \le 1 - \delta$ the activation has room to move by $\delta$, so $hz \ge \tau|z|\min(|z|, \delta)$. That leaves three regions: the box $|t| \le 1 - \delta$, $|x_1| \le R$; the rest of the band $|t| \le 1 - \delta$; and the tail outside it.

# %%
v = sp.Symbol("v", real=True)  # q·x, before shrinking
r = activation("ramp").symbolic
literal.cite(
    "fundamental-theorem",
    (h - tau * (r(t) - r(t - v))) * v >= 0,
    r"Applied to $\sigma' \ge \tau r'$, with $r$ the ramp, $v = (w - w^*) \cdot x$ and $h = \sigma(t) - "
    r"\sigma(t - v)$.",
)
rise = literal.facts[-1]
literal.check(h * lam * v >= 0, "The signal is non-negative everywhere.", given=[rise])
literal.check(
    h * lam * v >= tau * sp.Abs(lam * v) * sp.Min(sp.Abs(lam * v), delta),
    "The signal in the band.",
    given=[rise, lam <= 1, sp.Abs(t) <= inner],
)
kept = h * s * z - eta * s**2 * z**2 / 2
literal.check((h + e) * s * z >= kept - e**2 / (2 * eta), "The labels enter only through $e^2$.")
literal.check(
    sp.Abs(omega * (alpha * t + beta * x1)) <= delta,
    r"On the box $|t| \le 1 - \delta$, $|x_1| \le R$, the error is at most $\delta$.",
    given=[unit.relation, omega <= delta, sp.Abs(t) <= inner, sp.Abs(x1) <= 1],
)

band = [
    h * z >= tau * sp.Abs(z) * sp.Min(sp.Abs(z), delta),
    s >= tau,
    eta * s <= 2 * theta * tau,
    s <= xi,
    theta <= 1,
]
literal.check(eta * s <= 2 * theta * tau, r"The slope is at most $\xi$.", given=[s <= xi, theta_is.relation])
quartic = 4 * tau * xi * theta**3 / (27 * delta**2)
display(
    literal.check(
        kept >= (1 - theta) * tau**2 * z**2, "On the box the signal wins.", given=[*band, sp.Abs(z) <= delta]
    ),
    literal.check(
        kept >= -quartic * z**4, "In the rest of the band it loses only for a huge error.", given=band
    ),
    literal.check(
        kept >= -eta * xi**2 * sp.exp(-2 * mu * sp.Abs(t)) * z**2 / 2,
        "Outside the band only the noise counts.",
        given=[h * z >= 0, s <= xi * sp.exp(-mu * sp.Abs(t))],
    ),
)

# %% [markdown]
# Take expectations. On the box the density is at least $L$; everywhere it is at most $e^{-L|x_1|}/L$. All three regions are symmetric, so we fold them onto one quadrant,
# and the cross terms cancel.

# %%
E_box, E_band, E_tail, B1, B2, B3 = sp.symbols("E_{box} E_{band} E_{tail} B_1 B_2 B_3", real=True)
averaged = literal.cite(
    "monotonicity",
    lam * G >= (1 - theta) * tau**2 * E_box - quartic * E_band - eta * xi**2 * E_tail / 2 - F_star / eta,
    r"The expectation of the pointwise bounds, where $E_{box} = \mathbb E[z^2; \text{box}]$, $E_{band} = "
    r"\mathbb E[z^4; |t| \le 1]$, "
    r"$E_{tail} = \mathbb E[z^2 e^{-2\mu|t|}; |t| > 1 - \delta]$ and $\mathbb E e^2 = 2F(w^*)$.",
)


def folded(power):
    return sp.expand(2 * (alpha * t + beta * x1) ** power + 2 * (alpha * t - beta * x1) ** power)


sample = [
    {
        alpha: -sp.Rational(1, 3),
        beta: sp.Rational(2, 3),
        L: sp.Rational(1, 2),
        R: sp.Rational(1, 2),
        mu: sp.Rational(3, 4),
    }
]
envelope = sp.exp(-L * x1) / L
box = literal.integral(B1, sp.Integral(folded(2), (x1, 0, R), (t, 0, inner)), at=sample)
fourth = literal.integral(B2, sp.Integral(folded(4) * envelope, (x1, 0, sp.oo), (t, 0, 1)), at=sample)
tail = literal.integral(
    B3, sp.Integral(folded(2) * sp.exp(-2 * mu * t) * envelope, (x1, 0, sp.oo), (t, inner, sp.oo)), at=sample
)
floor = literal.cite(
    "monotonicity",
    E_box >= L * omega**2 * B1 / W,
    r"The box lies in $[-R, R]^2$, where the density is at least $L$; $dx_2 = dt/W$.",
)
roof_band = literal.cite(
    "monotonicity", E_band <= omega**4 * B2 / W, "The planar density is below its envelope."
)
roof_tail = literal.cite(
    "monotonicity", E_tail <= omega**2 * B3 / W, "The planar density is below its envelope."
)
display(box, fourth, tail)

# %% [markdown]
# In the unit $u$, each term is at most, or at least, a quadratic form in $\alpha$ and $\beta$.

# %%
Q1, Q2, Q3 = sp.symbols("Q_1 Q_2 Q_3", real=True)
forms = [
    literal.define(Q1, 4 * (inner**3 * alpha**2 / R**2 + inner * beta**2) / 3),
    literal.define(Q2, beta**2 + alpha**2 / 100),
    literal.define(Q3, L**2 * alpha**2 + 9 * beta**2 / 16),
]
exact = literal.derive(sp.Eq(B1, R**3 * Q1), using=[box, forms[0]], alone=True)
gain = literal.derive(tau**2 * E_box >= u * Q1, using=[floor, exact, scale, unit_is], alone=True)

moment = literal.derive(B2 <= 96 * Q2 / L**6, using=[fourth, forms[1], unit, L <= 1], alone=True)
moment = literal.derive(
    E_band <= 96 * delta**2 * epsilon * Q2 / (kappa * L**6),
    using=[roof_band, moment, forms[1], scale, ball],
    alone=True,
)
price = literal.derive(
    quartic * 96 * delta**2 * epsilon / (kappa * L**6) <= 7 * L**2 * u / 100,
    using=[*named, mass, ratio, L <= 1, mu <= 1],
    alone=True,
)
rare = literal.derive(
    quartic * E_band <= 7 * L**2 * u * Q2 / 100, using=[moment, price, forms[1]], alone=True
)

series = 1 + 2 * mu * inner + 2 * (mu * inner) ** 2
taylor = literal.check(series <= sp.exp(2 * mu * inner))
limits = [
    literal.derive(D**2 * series <= 1, using=[decay, taylor], alone=True),
    peak,
    literal.derive(
        sp.Eq(B3, D**2 * (L**2 * alpha**2 * series + 4 * mu**2 * beta**2) / (L**4 * mu**3)),
        using=[decay, tail],
        alone=True,
    ),
]
moment = literal.derive(B3 <= Q3 / (L**4 * mu**3), using=[*limits, forms[2]], alone=True)
tails = literal.derive(
    eta * xi**2 * E_tail <= k * u * Q3,
    using=[roof_tail, moment, scale, unit_is, eta_is, kappa_is],
    alone=True,
)
display(gain, rare, tails)

# %% [markdown]
# What is left is an inequality in $L$, $R$ and $\alpha$. It holds, narrowly.

# %%
margin = (1 - L**2 / 16) * Q1 - 7 * L**2 * Q2 / 100 - k * Q3 / 2 - 1 / k
positive = literal.derive(
    margin >= sp.Rational(1, 300), using=[*forms, unit, mass, L <= 1, R <= 1], alone=True
)
gain = literal.derive(
    (1 - theta) * tau**2 * E_box >= (1 - L**2 / 16) * u * Q1, using=[gain, loss, forms[0], L <= 1], alone=True
)
labels = literal.derive(F_star / eta <= u / k, using=[eta_is, F_star <= epsilon], alone=True)
total = literal.derive(lam * G >= u * margin, using=[averaged, gain, rare, tails, labels], alone=True)
total = literal.derive(lam * G >= u / 300, using=[total, positive], alone=True)
literal.conclude(using=[total, shrink, unit_is, kappa_is, outside], alone=True)

# %% [markdown]
# This proves the second case as printed. It needs no condition on $\epsilon$ beyond $2/R \le W \le c'\kappa/\epsilon$.

# %%
second = claim.part(
    "2",
    **SETTING,
    constants=[c, c0],
    hypotheses=[*in_ball, epsilon <= c0 * smallness, W >= 2 / R, beyond],
    conclusion=G >= c * sp.sqrt(epsilon) * q_w,
)
chosen = [second.define(symbol, value) for symbol, value in CONSTANTS.items()]
second.conclude(using=[second.use(literal, why=SAME), *chosen, L <= 1, mu <= 1, xi >= 1], alone=True)

# %% [markdown]
# ## The numerical check
#
# By Cauchy–Schwarz [the worst labels](04-noise-term.ipynb) with $F(w^*) = \epsilon$ add noise proportional to $\sigma'(w \cdot x)\, q \cdot x$. They give exactly
# $G = I_2 - \sqrt{2\epsilon M}$, where $M = \mathbb E[\sigma'(w \cdot x)^2 (q \cdot x)^2]$. We use them with the ramp and the Gaussian, for which
# $(L, R, \tau, \mu, \xi) = (1/18, 1, 1, 1, 3)$. The radius $c'\kappa/\epsilon$ then forces a very small $\epsilon$.

# %%
ramp, gaussian = activation("ramp"), Gaussian(x1, x2)
PARAMETERS = {L: sp.Rational(1, 18), R: 1, tau: 1, mu: 1, xi: 3}
PARAMETERS[kappa] = kappa_is.rhs.subs(PARAMETERS)


def worst_labels(length, along, across, noise, law=gaussian):
    """Every quantity of this chapter, for w = (0, length) and w* = (-across, along)."""
    length, along, across = sp.S(length), sp.S(along), sp.S(across)
    guess, error = length * x2, across * x1 + (length - along) * x2
    push = ramp.symbolic_slope(guess) * error
    signal = expect((r(guess) - r(guess - error)) * push, law, digits=12)
    pull = (expect(ramp.symbolic_slope(guess) * error**2, law, digits=12) * (2 * noise)).sqrt()
    return PARAMETERS | {
        W: length,
        p: along,
        b: across,
        V: sp.sqrt(along**2 + across**2),
        epsilon: noise,
        F_star: noise,
        q_2: sp.sqrt((length - along) ** 2 + across**2),
        q_w: (abs(length - along) / length + across) / sp.sqrt(length),
        I1: -pull,
        I2: signal,
        G: signal - pull,
    }


level = sp.Rational(1, 10**14)
short, long = worst_labels(1, sp.Rational(11, 10), 0, level), worst_labels(4, 5, 1, level)
edge = worst_labels(
    4, 4 - sp.Rational(1, 250), sp.Rational(1, 400), level
)  # just beyond the printed threshold
shrunk = (shrink.relation.rhs * (b * x1 + (W - p) * x2)).subs(
    {key: edge[key] for key in (epsilon, kappa, q_w, b, W, p)}
)
tail_weight = sp.exp(-8 * sp.Abs(x2))
edge |= {
    symbol: expect(sp.Piecewise((integrand, region), (0, True)), gaussian, digits=8)
    for symbol, integrand, region in [
        (E_box, shrunk**2, (sp.Abs(4 * x2) <= inner) & (sp.Abs(x1) <= 1)),
        (E_band, shrunk**4, sp.Abs(4 * x2) <= 1),
        (E_tail, shrunk**2 * tail_weight, sp.Abs(4 * x2) > inner),
    ]
} | {step.relation.lhs: step.relation.rhs for step in (box, fourth, tail)}

rows = []
for parts, values in [
    ([near, explicit_near, first], short),
    ([far, explicit_far], long),
    ([literal, second], edge),
]:
    for part in parts:
        part.instance(
            f"Gaussian, ramp, worst labels, $w = (0, {values[W]})$, $w^* = ({-values[b]}, {values[p]})$",
            values,
        )
        bound = part.recalled().conclusion.rhs
        rows.append(
            [
                part.id.split("#")[1],
                values[G],
                Enclosure.of(bound.subs({key: values[key] for key in bound.free_symbols})),
            ]
        )
table(["part", "$G$", "bound"], rows, digits=5)

# %% [markdown]
# Some distance is needed: within about $\sqrt\epsilon$ of the target, the worst labels reverse the gradient. These points are the controls.

# %%
step = sp.sqrt(level)
short_close, long_close = worst_labels(1, 1 - step, 0, level), worst_labels(4, 4 - step, 0, level)
REVERSED = "Close to the target the worst labels reverse the gradient."
near.control(REVERSED, conclusion=G >= 0, at=short_close)
far.control(REVERSED, conclusion=G >= 0, at=long_close)
explicit_near.control(REVERSED, drop=q_2 >= 288 * distance, at=short_close)
first.control(REVERSED, drop=case_1[1], at=short_close)
explicit_far.control(REVERSED, drop=apart, at=long_close)
for part in (literal, second):
    part.control(REVERSED, drop=beyond, at=long_close)

# %% [markdown]
# ## The printed proof
#
# Besides using the false bounds of [Lemmas 40 and 41](06-signal-at-every-angle.ipynb), it has two slips of its own. On p. 27 it drops a $\sqrt2$ from the noise; a ramp with $\mu = 1/100$ and
# $\xi = 1.02$ shows this. On p. 26 it uses a distance that the statement does not provide. The sketch on p. 12 asks for $\|q\|_w \gg \sqrt\epsilon$,
# so a constant was probably meant; as we saw, none is needed.

# %%
tight = worst_labels(sp.Rational(1, 4), sp.Rational(1, 2), 0, level, Disk(x1, x2))
first.faulty_step(
    I1 >= -sp.sqrt(epsilon) * xi * q_2,
    r"The noise bound on p. 27 lacks a factor $\sqrt2$; it fails for the ramp on the disc.",
    27,
    at={key: tight[key] for key in (I1, epsilon, q_2)} | {tau: 1, mu: delta, xi: 1 + 2 * delta},
    given=[xi >= tau * sp.exp(mu)],
)
second.faulty_step(
    q_w >= 8192 * sp.sqrt(8) * threshold,
    r"The proof assumes a distance of $8192\sqrt8\sqrt{\epsilon/\kappa}$, where the statement has "
    r"$\sqrt{\epsilon/\kappa}$.",
    26,
    at={key: edge[key] for key in (q_w, epsilon, kappa)},
    given=[q_w >= threshold],
)

# %% [markdown]
# ## The restatement
#
# The appendix restates the proposition as Proposition 33 (p. 22), and there asks that $F(w^*)$, not $\epsilon$, be below a small multiple of $L^2R^6\tau^4/\xi^2$.
# We read this as a misprint: the text announces a restatement, and its proof uses that $\epsilon$ is small (pp. 29 and 30).
#
# Cite the wording of p. 9, because case 1 does need a small $\epsilon$. With clean labels $F(w^*) = 0$, so the other wording would allow $\epsilon = 1/4$ and promise
# $G \ge c'\|q\|_2/2$, however flat the activation. Take $\sigma = \tau r$ with $\tau = c'/4$, which is $(\tau, 1, 1)$-sigmoidal, on the disc of radius 2, and put $w^*$ far out along $w$.
# The ratio below would have to be at least 1.

# %%
flat = {
    L: sp.Rational(1, 13),
    R: 1,
    tau: CONSTANTS[c] / 4,
    mu: 1,
    xi: 1,
    epsilon: sp.Rational(1, 4),
    F_star: 0,
}
flat[kappa] = kappa_is.rhs.subs(flat)
flat |= {W: CONSTANTS[c] * flat[kappa], q_2: distance.subs(flat) / CONSTANTS[c]}
guess, error = flat[W] * x2, -flat[q_2] * x2
promised = first.recalled().conclusion.rhs.subs(flat)
flat[G] = expect(
    flat[tau] ** 2 * (r(guess) - r(guess - error)) * ramp.symbolic_slope(guess) * error,
    Disk(x1, x2),
    digits=10,
)
first.control(
    r"A small $F(w^*)$ cannot replace a small $\epsilon$: clean labels, a flat ramp and $\epsilon = 1/4$.",
    drop=epsilon <= c0 * smallness,
    at=flat,
)
claim.misprint(
    r"$F(w^*)$ is small, in Proposition 33",
    r"$\epsilon$ is small, as on p. 9",
    22,
)
table(["$G$", "$G$ / bound"], [[flat[G], flat[G] / promised]], digits=5)

# %%
claim.constant("$c'$", proved=CONSTANTS[c])
claim.constant(r"multiple of $L^2R^6\tau^4/\xi^2$ that bounds $\epsilon$", proved=CONSTANTS[c0])
claim.constant(r"multiple of $\sqrt{\epsilon/\kappa}$ in case 2", printed=sp.S.One, proved=sp.S.One)

# %% [markdown]
# ## How far can the adversary reach?
#
# The figure follows $w^*$ away from $w = (0, 4)$, at $\epsilon = 10^{-14}$. The worst labels reverse the gradient only within a few $\sqrt\epsilon$. The printed threshold is
# thousands of times further out, because $\kappa$ has to allow for every well-behaved law.

# %% tags=["hide-input"]
nodes, masses = np.polynomial.legendre.leggauss(200)
across_grid, along_grid = 8 * nodes[:, None], nodes[None, :] / 4
density = np.outer(8 * masses, masses / 4) * np.exp(-(across_grid**2 + along_grid**2) / 2) / (2 * np.pi)
distances, root = np.geomspace(1e-8, 10, 300), float(step)

fig, ax = figure()
for name, direction, style in [
    ("$q$ across $w$", 2 * across_grid, "-"),
    ("$q$ along $w$", 8 * along_grid, "-."),
]:
    pull = np.sqrt(2 * np.sum(density * direction**2)) * root
    pushes = [
        np.sum(density * (4 * along_grid - ramp(4 * along_grid - size * direction)) * direction)
        for size in distances
    ]
    ax.plot(distances, (np.array(pushes) - pull) / root, style, label=f"worst labels, {name}")
start = float(threshold.subs({epsilon: level, kappa: PARAMETERS[kappa]}))
ax.plot([start, 10], [float(CONSTANTS[c])] * 2, "--", color=COLORS[2], label="Proposition 15, case 2")
ax.plot(
    [48 * start, 10], [float(9 * N.subs(PARAMETERS) / 8)] * 2, ":", color=COLORS[3], label="part explicit-2"
)
ax.set_xscale("log")
ax.set_yscale("symlog", linthresh=1)
ax.set(ylim=(-3, 1e7), xlabel=r"$\|q\|_w$", ylabel=r"$G\,/\,(\sqrt{\epsilon}\,\|q\|_w)$")
ax.legend()
show(
    fig,
    "The worst-case gradient is negative only for distances below about 4e-7, and lies far above both "
    "bounds where they apply.",
)

# %% [markdown]
# ## The card
#
# Parts `1` and `2` are the two cases as printed. The paper uses them for [Proposition 14](08b-regularised-gradient.ipynb).

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the two vectors and the noise level. The sign of $G$ under the worst labels is certified whether or not the proposition applies.

# %% tags=["parameters"]
length, along, across, noise = 4, 3, 0.5, 1e-14  # w = (0, length), w* = (-across, along)

with exploring():
    require(
        length > 0 and across >= 0 and noise > 0,
        "length and noise have to be positive, and across non-negative.",
    )
    values = worst_labels(*(sp.Rational(str(number)) for number in (length, along, across, noise)))
    table(["signal", "noise", "$G$"], [[values[I2], values[I1], values[G]]], digits=5)
    (second if length >= 2 else first).require(
        {key: value for key, value in values.items() if key not in (G, I1, I2)}
    )
    print("Proposition 15 applies.")
