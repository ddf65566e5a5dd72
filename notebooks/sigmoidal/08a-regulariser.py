# %% [markdown]
# # What the regulariser does
#
# The penalty $\frac\rho2\|w\|_2^2$ has two jobs: to pull a very long $w$ back, and to do no harm to a short one. It does the first (Claim 27 holds, with a repaired proof).
# It does the second once $\epsilon$ is small enough. Claim 30 holds, with the distance condition that its proof states.
# Claim 29 needs a ceiling on $\epsilon$ that neither it nor the propositions around it impose.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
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


def power(number):
    """LaTeX for a short decimal, with a power of ten where that is shorter."""
    digits, _, exponent = f"{float(number):g}".partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


# %% [markdown]
# ## The setting
#
# All three claims are steps in the proof of [Proposition 14](08b-regularised-gradient.ipynb), the subject of the next chapter, and share its hypotheses (p. 18). The law is $(L, R)$-well-behaved and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with
# $L, R, \tau, \mu \le 1 \le \xi$. The target has $F(w^*) \le \epsilon < 1$ and $\|w^*\|_2 \le U/\epsilon$, and
#
# $$
# F_\rho(w) = F(w) + \frac\rho2\|w\|_2^2, \qquad \rho = \frac{C\epsilon^3}{\kappa^5}, \qquad \kappa = \frac{L^6R^6\mu^3\tau^4}{\xi^2}.
# $$
#
# Here $C$ is a large universal constant, and $c'$ is the small one of [Proposition 15](07-gradient.ipynb). The proof restates $\kappa$ with $L^3$; we read that as a misprint.
# As before $q = w - w^*$, and in the plane of the two vectors $w = (0, W)$ and $w^* = (-b, p)$.
# In formulas, $G = \nabla F(w) \cdot q$ and $H = \nabla F(w) \cdot w$, and $G_\rho$ and $H_\rho$ are the same for $F_\rho$.

# %%
L, R, tau, mu, xi, epsilon, kappa, rho, W, C = sp.symbols(
    "L R tau mu xi epsilon kappa rho W C", positive=True
)
c, C0 = sp.Symbol("c'", positive=True), sp.Symbol("C_0", positive=True)
b, U, V, q_w, q_2, F_star = sp.symbols("b U V q_w q_2 F^*", nonnegative=True)
x1, x2, t, z, p, G, G_rho, H, H_rho = sp.symbols("x_1 x_2 t z p G G_rho H H_rho", real=True)

SETTING = {
    "setting": [
        r"The law of $x \in \mathbb R^d$, $d \ge 2$, is $(L, R)$-well-behaved.",
        r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, $F(w) = \frac12 \mathbb E(\sigma(w \cdot x) - y)^2$ "
        r"and $F_\rho(w) = F(w) + \frac\rho2 \|w\|_2^2$.",
    ],
    "where": {
        G_rho: r"$\nabla F_\rho(w) \cdot (w - w^*)$",
        H: r"$\nabla F(w) \cdot w$",
        H_rho: r"$\nabla F_\rho(w) \cdot w$",
        F_star: "$F(w^*)$",
        W: r"$\|w\|_2$; at $w = 0$, any sufficiently small positive number",
        V: r"$\|w^*\|_2$",
        b: r"$\|\mathrm{proj}_{w^\perp} w^*\|_2$",
        q_w: r"$\|w - w^*\|_w$",
        q_2: r"$\|w - w^*\|_2$",
    },
}
SAME = "The setting is the same."
kappa_is = sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
rho_is = sp.Eq(rho, C * epsilon**3 / kappa**5)
normalised = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1, kappa_is]
standing = [*normalised, F_star <= epsilon]
regularised = [*standing, epsilon < 1, V <= U / epsilon, rho_is]
N = xi / (L**2 * mu ** sp.Rational(3, 2))
penalty = sp.Eq(G_rho, G + rho * W * (W - p))
PENALTY = (
    r"$\nabla F_\rho(w) = \nabla F(w) + \rho w$; here $G = \nabla F(w) \cdot (w - w^*)$ "
    r"and $p = w^* \cdot w/\|w\|_2$."
)
weighted = sp.Eq(q_w, (sp.Abs(W - p) / W + b) / sp.sqrt(W))

# %% [markdown]
# For numerical checks we use the ramp $r$ and the Gaussian, with $(L, R, \tau, \mu, \xi) = (1/18, 1, 1, 1, 3)$. The labels are the worst that
# $F(w^*) = \epsilon$ allows: by Cauchy–Schwarz, their noise is proportional to $\sigma'(w \cdot x)\, u \cdot x$ when the gradient is tested along $u$.

# %%
ramp, gaussian = activation("ramp"), Gaussian(x1, x2)
r = ramp.symbolic
PARAMETERS = {L: sp.Rational(1, 18), R: 1, tau: 1, mu: 1, xi: 3}
PARAMETERS[kappa] = kappa_is.rhs.subs(PARAMETERS)


def worst_labels(length, along, across, noise, factor=10**10):
    """Every quantity of this chapter for w = (0, length), w* = (-across, along) and C = factor."""
    length, along, across = sp.S(length), sp.S(along), sp.S(across)
    guess, error = length * x2, across * x1 + (length - along) * x2
    weight = rho_is.rhs.subs(PARAMETERS | {C: factor, epsilon: noise})
    values = PARAMETERS | {
        W: length,
        p: along,
        b: across,
        V: sp.sqrt(along**2 + across**2),
        epsilon: noise,
        F_star: noise,
        C: factor,
        rho: weight,
        U: 1,
        q_2: sp.sqrt((length - along) ** 2 + across**2),
        q_w: (abs(length - along) / length + across) / sp.sqrt(length),
    }
    for plain, full, direction, pull in [(G, G_rho, error, length - along), (H, H_rho, guess, length)]:
        push = ramp.symbolic_slope(guess) * direction
        signal = expect((r(guess) - r(guess - error)) * push, gaussian, digits=10)
        values[plain] = signal - (expect(push * direction, gaussian, digits=10) * (2 * noise)).sqrt()
        values[full] = values[plain] + weight * length * pull
    return values


def compare(cases):
    """Record each case as an instance, and tabulate the two sides of its conclusion."""
    rows = []
    for part, values in cases:
        place = rf"$w = (0, {power(values[W])})$, $w^* = ({power(-values[b])}, {power(values[p])})$"
        place += rf", $\epsilon = {power(values[epsilon])}$"
        part.instance(f"Gaussian, ramp, worst labels, {place}", values)
        conclusion = part.recalled().conclusion
        bound = conclusion.rhs.subs({key: values[key] for key in conclusion.rhs.free_symbols})
        rows.append([part.id.split("/")[1], place, values[conclusion.lhs], Enclosure.of(bound)])
    table(["part", "case", "true value", "bound"], rows, digits=4)


# %% [markdown]
# ## Claim 27: a long vector is pulled back
#
# **Claim 27** (p. 18). If $W \ge c'\kappa/(16\epsilon)$ then $\nabla F_\rho(w) \cdot w \ge \sqrt\epsilon\,\|w\|_w$. Note that $\|w\|_w = 1/\sqrt W$.
#
# We need to know how hard $F$ itself can push outwards. With $t = w \cdot x$ and $s = \sigma'(t)$, split the residual at $\sigma(w^* \cdot x)$:
#
# $$
# \nabla F(w) \cdot w = \underbrace{\mathbb E[(\sigma(t) - \sigma(w^* \cdot x))\, s t]}_{H_2} + \underbrace{\mathbb E[(\sigma(w^* \cdot x) - y)\, s t]}_{H_1}.
# $$
#
# In $H_2$ the first factor is bounded, by [Fact 28](../foundations/01-setting.ipynb). In $H_1$ it is not, since labels may be large, so there we use Cauchy–Schwarz.

# %%
claim27 = Claim(
    "dktz22/claim-27",
    "The regularised gradient for a long vector",
    source="pdf",
    page=18,
    paper_uses=["dktz22/fact-28"],
)
A = xi**2 / (L * mu**3)
radial = claim27.supplement("radial", **SETTING, conclusion=H >= -4 * A / W - sp.sqrt(A * F_star / W))

Delta, H1, H2, T1, T2, B1, B2 = sp.symbols("Delta H_1 H_2 T_1 T_2 B_1 B_2", real=True)
s, M = sp.symbols("s M", nonnegative=True)
fact28 = Recalled("dktz22/fact-28#1", conclusion=sp.Abs(Delta) <= 2 * xi / mu)
bounded = radial.use(fact28, why=r"For $\Delta = \sigma(w \cdot x) - \sigma(w^* \cdot x)$.")
decay = sp.exp(-mu * sp.Abs(t))
ceiling = radial.cite("definition", s <= xi * decay, r"Definition 3, for $s = \sigma'(t)$.")
display(
    radial.derive(Delta * s * t >= -2 * xi**2 * sp.Abs(t) * decay / mu, using=[bounded, ceiling]),
    radial.derive(s**2 * t**2 <= xi**2 * t**2 * decay**2, using=[ceiling]),
)
terms = [
    radial.cite("linearity", sp.Eq(H, H1 + H2), r"The residual is split at $\sigma(w^* \cdot x)$."),
    radial.cite(
        "monotonicity",
        H2 >= -2 * xi**2 * T1 / mu,
        r"The first pointwise bound; $T_1 = \mathbb E |t|e^{-\mu|t|}$.",
    ),
    radial.cite(
        "cauchy-schwarz",
        H1**2 <= 2 * F_star * M,
        r"Applied to $\sigma(w^* \cdot x) - y$ and $st$; $M = \mathbb E s^2t^2$.",
    ),
    radial.cite(
        "monotonicity", M <= xi**2 * T2, r"The second pointwise bound; $T_2 = \mathbb E t^2e^{-2\mu|t|}$."
    ),
]

# %% [markdown]
# The density of $t$ is at most $1/(LW)$, so both terms fade as $w$ grows. With $A = \xi^2/(L\mu^3)$:

# %%
DENSITY = r"The density of $t = w \cdot x$ is at most $1/(LW)$, by Definition 2 on the line of $w$."
sample = [{mu: sp.Rational(2, 3)}]
terms += [
    radial.integral(B1, sp.Integral(2 * t * sp.exp(-mu * t), (t, 0, sp.oo)), "Both half-lines.", at=sample),
    radial.integral(
        B2, sp.Integral(2 * t**2 * sp.exp(-2 * mu * t), (t, 0, sp.oo)), "Both half-lines.", at=sample
    ),
    radial.cite("monotonicity", T1 <= B1 / (L * W), DENSITY),
    radial.cite("monotonicity", T2 <= B2 / (L * W), DENSITY),
]
clean = radial.derive(H2 >= -4 * A / W, using=terms)
noise = radial.derive(H1**2 <= A * F_star / W, using=terms)
radial.conclude(using=[terms[0], clean, noise])

# %% [markdown]
# The regulariser adds $\rho W^2$. Measure the length by $\ell = \epsilon W/\kappa$; then $\rho W^3 = C\ell^3/\kappa^2$. The square $[-R, R]^2$ has probability at most 1, so $4LR^2 \le 1$,
# which makes $A\kappa \le 1/64$. So a small value of $C\ell^3$ is enough. We allow $F(w^*) \le 3\epsilon$, since [Theorem 12](10-stationary-points.ipynb) will need that.

# %%
outside = claim27.supplement(
    "outside",
    **SETTING,
    hypotheses=[
        *normalised,
        rho_is,
        F_star <= 3 * epsilon,
        C >= 1,
        930 * C * (epsilon * W / kappa) ** 3 >= 1,
    ],
    conclusion=H_rho > sp.sqrt(epsilon / W),
)
ell = sp.Symbol("ell", positive=True)
length = outside.define(ell, epsilon * W / kappa)
mass = outside.cite(
    "monotonicity",
    4 * L * R**2 <= 1,
    r"The planar density is at least $L$ on $[-R, R]^2$, and has integral 1.",
)
small = outside.derive((64 * A * kappa <= 1) & (64 * kappa <= 1), using=[mass, *normalised], alone=True)
shares = [  # each term of the outward push, as a share of ρW²
    outside.derive(term <= share * rho * W**2, using=[small, length, *outside.hypotheses[-4:]], alone=True)
    for term, share in [
        (4 * A / W, sp.Rational(91, 100)),
        (sp.sqrt(A * F_star / W), sp.Rational(5, 100)),
        (sp.sqrt(epsilon / W), sp.Rational(3, 100)),
    ]
]
total = outside.cite("linearity", sp.Eq(H_rho, H + rho * W**2), r"$\nabla F_\rho(w) = \nabla F(w) + \rho w$.")
display(*shares, outside.conclude(using=[*shares, total, outside.use(radial, why=SAME)], alone=True))

# %% [markdown]
# At $\ell = c'/16$, with $c' = 10^{-4}$, this asks for $C \ge 5 \cdot 10^{12}$.

# %%
pulled = claim27.part(
    "1",
    **SETTING,
    constants=[c, C0],
    hypotheses=[*regularised, C >= C0, W >= c * kappa / (16 * epsilon)],
    conclusion=H_rho >= sp.sqrt(epsilon / W),
)
pulled.define(c, sp.Rational(1, 10**4), "The constant of Proposition 15.")
pulled.define(C0, 5 * 10**12, "What a sufficiently large $C$ means.")
pulled.conclude(using=[pulled.use(outside, why=SAME)], alone=True)

# %% [markdown]
# The printed proof bounds $|\sigma(w \cdot x) - y|$ by Fact 28, which is about two values of $\sigma$; a label need not be one. In the same line $\sigma'$ turns into $\sigma'^2$.

# %%
y, S1, S2 = sp.symbols("y S_1 S_2", real=True)
pulled.faulty_step(
    sp.Abs(r(t) - y) <= 2 * xi / mu,
    r"Fact 28 is applied to $\sigma(w \cdot x) - y$, but labels are unbounded.",
    19,
    at={t: 0, y: 7, xi: 3, mu: 1},
)
slope = activation("logistic").symbolic_slope(10 * x1)
pulled.faulty_step(
    S1 <= S2,
    r"$S_1 = \mathbb E[\sigma'(t)|t|]$ is replaced by $S_2 = \mathbb E[\sigma'(t)^2|t|]$, which is smaller "
    r"for the logistic function (Gaussian, $\|w\|_2 = 10$).",
    19,
    at={key: expect(slope**n * sp.Abs(10 * x1), Gaussian(x1), digits=8) for key, n in [(S1, 1), (S2, 2)]},
)

# %% [markdown]
# ## Claim 29: a short vector
#
# **Claim 29** (p. 19). If $W \le 2/R$ and $\|q\|_2 \ge \sqrt\epsilon\,\xi/(c'LR^4\tau^2)$, then $\nabla F_\rho(w) \cdot q \ge (c'/2)\,\xi\sqrt\epsilon\,\|q\|_2$.
#
# The proof takes $\rho$ to be negligible. But $\rho = C\epsilon^3/\kappa^5$ is small only when $\epsilon$ is below about $\kappa^{5/3}$, and Proposition 14 allows every $\epsilon < 1$.
# A step inside a proof should be read with everything that it might inherit. So our witness also meets the distance condition of Proposition 14, case 1, and both conditions of Proposition 15,
# which the proof invokes: $W \le c'\kappa/\epsilon$, and $\epsilon$ is an arbitrarily small multiple of $L^2R^6\tau^4/\xi^2$.
#
# Take a flat activation $\sigma = \tau r$, clean labels, $\epsilon = \tau\kappa$, a unit vector $w$, and a long multiple of it as $w^*$. The plain gradient gains at most $\tau^2\|q\|_2$, and the regulariser
# loses $\rho\|q\|_2$ with $\rho > 1$. This works for every $c'$ and every $C \ge 1$.

# %%
claim29 = Claim(
    "dktz22/claim-29",
    "The regularised gradient near the origin",
    source="pdf",
    page=19,
    paper_uses=["dktz22/prop-15"],
)
distance = sp.sqrt(epsilon) * xi / (L * R**4 * tau**2)
short = claim29.part(
    "1",
    **SETTING,
    constants=[c, C],
    hypotheses=[*regularised, W <= 2 / R, q_2 >= distance / c],
    conclusion=G_rho >= c * xi * sp.sqrt(epsilon) * q_2 / 2,
)
witness = short.witness(
    r"Gaussian, $\sigma = \tau r$ for any small $\tau$, clean labels, $\epsilon = \tau\kappa$, and $w^*$ a "
    "long multiple of the unit vector $w$. It also meets the conditions of Propositions 14 and 15.",
    values={
        L: PARAMETERS[L],
        R: 1,
        mu: 1,
        xi: 1,
        kappa: kappa_is.rhs,
        epsilon: tau * kappa,
        rho: rho_is.rhs,
        F_star: 0,
        W: 1,
        q_2: sp.sqrt(epsilon) / (c * kappa**5),
        p: 1 + q_2,
        V: p,
        U: 1 + epsilon * V,
    },
    meets=[
        "The Gaussian is $(1/18, 1)$-well-behaved.",
        r"$\tau r$ is $(\tau, 1, 1)$-sigmoidal for $\tau \le 1/e$.",
    ],
    given=[tau <= c, 3 * tau <= 1, C >= 1],
)
inherited = witness.derive(
    (W <= c * kappa / epsilon) & (epsilon <= tau * L**2 * R**6 * tau**4 / xi**2),
    r"The conditions of Proposition 15, with $\tau$ as the small multiple.",
)
witness.check(
    (r(p * t) - r(t)) * t <= 1,
    r"Where the ramp has a slope, for $t = w \cdot x$.",
    given=[p >= 1, sp.Abs(t) <= 1],
)
witness.cite(
    "monotonicity", G <= tau**2 * q_2, r"The expectation of that bound, times $\tau^2\|w - w^*\|_2$."
)
witness.cite("linearity", penalty, PENALTY)
reverse = witness.derive(G_rho < 0, "The gradient points away from the target.")
display(inherited, witness.refute(using=[reverse]))

# %% [markdown]
# The regulariser costs at most $\rho W\|q\|_2$. So it is harmless once $\rho \le R\sqrt\epsilon/2$, which for the paper's $\rho$ means $\epsilon \le \kappa^2(R/2C)^{2/5}$.
# The proof of Theorem 12 does assume that $\epsilon$ is polynomially small (p. 21), so the omission does that theorem no harm. We keep Proposition 15's own condition on $\epsilon$ too. The corrected claim keeps the factor $\xi$, which the printed proof does not reach.

# %%
small_noise = epsilon <= L**2 * R**6 * tau**4 / xi**2 / 144**2
plain_near = Recalled(
    "dktz22/prop-15#explicit-1",
    hypotheses=[F_star <= epsilon, small_noise, W <= 2 / R, q_2 >= 288 * distance],
    conclusion=G >= 3 * xi * sp.sqrt(epsilon) * q_2 / 2,
)
weak = rho <= R * sp.sqrt(epsilon) / 2
short_fixed = claim29.correction(
    **SETTING,
    hypotheses=[*plain_near.hypotheses, weak, xi >= 1],
    conclusion=G_rho >= xi * sp.sqrt(epsilon) * q_2 / 2,
)
P = sp.Symbol("P", real=True)
total = short_fixed.cite(
    "linearity", sp.Eq(G_rho, G + rho * P), r"$G = \nabla F(w) \cdot (w - w^*)$ and $P = w \cdot (w - w^*)$."
)
along = short_fixed.cite("cauchy-schwarz", P >= -W * q_2, r"Applied to $w$ and $w - w^*$.")
cost = short_fixed.derive(
    -rho * P <= xi * sp.sqrt(epsilon) * q_2, using=[along, weak, W <= 2 / R, xi >= 1], alone=True
)
short_fixed.conclude(using=[cost, total, short_fixed.use(plain_near, why=SAME)], alone=True)

# %% [markdown]
# ## Claim 30: a vector of middle length
#
# **Claim 30** (p. 20). If $2/R \le W \le c'\kappa^2/\epsilon$, then $\nabla F_\rho(w) \cdot q \ge (\sqrt{c'}/2)\sqrt\epsilon\,\|q\|_w$.
#
# The claim is introduced as a range within case 2 of Proposition 14, which keeps $w$ away from $w^*$, and its proof states the condition: $\|q\|_w \ge \sqrt{\epsilon/\kappa}$.
# We read the claim with that condition, and record the omission as a misprint. The controls below show that it cannot be dropped.
#
# Proposition 15 bounds the plain gradient. The regulariser costs at most $\rho W^{5/2}\|q\|_w$, which in this range is at most $Cc'^{5/2}\sqrt\epsilon\,\|q\|_w$.
# So for every $C$, the claim holds once $c'$ is small enough.

# %%
claim30 = Claim(
    "dktz22/claim-30",
    "The regularised gradient at middle lengths",
    source="pdf",
    page=20,
    paper_uses=["dktz22/prop-15"],
)
ball = W <= kappa / (10**4 * epsilon)
away = (q_w >= sp.sqrt(epsilon / kappa)) | (W >= 2 * V)
plain_printed = Recalled(
    "dktz22/prop-15#printed-threshold",
    hypotheses=[*standing, W >= 2 / R, ball, away],
    conclusion=G >= N * sp.sqrt(epsilon) * q_w / 300,
)


def pay_for_penalty(part, plain, gain, cost, inner):
    """What is left of `gain` after the regulariser takes `cost`, in units of √ε times the distance."""
    gains = part.derive(
        G >= gain * sp.sqrt(epsilon) * q_w,
        using=[part.use(plain, why=SAME), L <= 1, mu <= 1, xi >= 1],
        alone=True,
    )
    norm = part.cite("definition", weighted, "Definition 10.")
    along = part.derive(p - W <= W ** sp.Rational(3, 2) * q_w, using=[norm], alone=True)
    light = part.derive(rho * W ** sp.Rational(5, 2) <= cost * sp.sqrt(epsilon), using=inner, alone=True)
    return part.derive(
        G_rho >= (gain - cost) * sp.sqrt(epsilon) * q_w,
        using=[gains, along, light, part.cite("linearity", penalty, PENALTY)],
        alone=True,
    )


in_range, little = W <= c * kappa**2 / epsilon, c <= sp.Rational(1, 10**5)
inner = [rho_is, 600 * C * c ** sp.Rational(5, 2) <= 1, in_range]
wanted = G_rho >= sp.sqrt(c) * sp.sqrt(epsilon) * q_w / 2
middle_any = claim30.supplement(
    "every-constant", **SETTING, hypotheses=[*standing, *inner, little, W >= 2 / R, away], conclusion=wanted
)
net = pay_for_penalty(middle_any, plain_printed, sp.Rational(1, 300), sp.Rational(1, 600), inner)
middle_any.conclude(using=[net, little], alone=True)

middle = claim30.part(
    "1",
    **SETTING,
    constants=[c, C],
    hypotheses=[*regularised, W >= 2 / R, in_range, away],
    conclusion=wanted,
)
chosen = [middle.define(c, sp.Rational(1, 10**6)), middle.define(C, 10**10)]
display(net, middle.conclude(using=[middle.use(middle_any, why=SAME), *chosen], alone=True))

# %% [markdown]
# Claim 27 wants $C$ large against $c'$, and Claim 30 wants it small. We prove each claim with constants of its own, and have no single pair for both.
# [Proposition 14](08b-regularised-gradient.ipynb) does not need one: it asks for the pull only from $c'\kappa/(2\epsilon)$ on, and its threshold is larger. There $c' = 10^{-4}$ and $C = 10^{10}$ serve all three cases.
# With that pair, Claim 30 holds from 48 times the distance.

# %%
apart = (q_w >= 48 * sp.sqrt(epsilon / kappa)) | (W >= 2 * V)
plain_far = Recalled(
    "dktz22/prop-15#explicit-2",
    hypotheses=[*standing, W >= 2 / R, ball, apart],
    conclusion=G >= 9 * N * sp.sqrt(epsilon) * q_w / 8,
)
inner = [rho_is, C <= 10**10, W <= kappa**2 / (10**4 * epsilon)]
middle_fixed = claim30.supplement(
    "explicit",
    **SETTING,
    hypotheses=[*standing, *inner, W >= 2 / R, apart],
    conclusion=G_rho >= sp.sqrt(epsilon) * q_w / 8,
)
middle_fixed.conclude(
    using=[pay_for_penalty(middle_fixed, plain_far, sp.Rational(9, 8), 1, inner)], alone=True
)

# %% [markdown]
# ## The numerical check
#
# In every case the target is longer than $w$, so that $F$ and the regulariser pull against each other. The first three rows lie just outside the radius of Claim 27.

# %%
ten = sp.Integer(10)
long = worst_labels(25, 1000, 0, ten**-15, 5 * 10**12)
scaled, band = 25 * x2, ramp.symbolic_slope(25 * x2)
long |= {
    key: expect(integrand, Gaussian(x2), digits=10)
    for key, integrand in [
        (H2, (r(scaled) - r(1000 * x2)) * band * scaled),
        (M, band * scaled**2),
        (T1, sp.Abs(scaled) * decay.subs({t: scaled, mu: 1})),
        (T2, scaled**2 * decay.subs({t: scaled, mu: 1}) ** 2),
    ]
} | {step.relation.lhs: step.relation.rhs for step in terms[4:6]}
long[H1] = -(long[M] * (2 * long[epsilon])).sqrt()
halfway = worst_labels(1000, 2000, 1, ten**-27) | {c: ten**-6}
compare(
    [
        (radial, long),
        (outside, long),
        (pulled, long),
        (short_fixed, worst_labels(1, 2, 1, ten**-24)),
        (middle_any, halfway),
        (middle, halfway),
        (middle_fixed, worst_labels(1000, 2000, 1, ten**-24)),
    ]
)

# %%
inside = worst_labels(25, 1000, 0, ten**-30, 5 * 10**12)
radial.control("The plain gradient does push outwards.", conclusion=H >= 0)
for part in (outside, pulled):
    part.control("Inside the radius a longer target wins.", drop=part.hypotheses[-1], at=inside)
short.control("The witness falls short only by the regulariser's share.", conclusion=G_rho >= G - rho * q_2)
short_fixed.control(
    "A strong regulariser reverses the gradient.", drop=weak, at=worst_labels(1, 2, 1, ten**-14)
)
too_close = worst_labels(4, 4 - ten**-12, 0, ten**-24) | {c: ten**-6}
for part, condition in [(middle_any, away), (middle, away), (middle_fixed, apart)]:
    part.control("Close to the target the gradient is reversed.", drop=condition, at=too_close)

claim27.misprint(
    r"$\kappa = L^3R^6\mu^3\tau^4/\xi^2$ in the proof of Proposition 14", r"$L^6$, as in the proposition", 18
)
claim27.misprint(r"$\exp(-2\mu|w \cdot x| \le 1)$", r"$\exp(-2\mu|w \cdot x|)$", 19)
claim27.constant("least $C$, for $c' = 10^{-4}$", proved=5 * ten**12)
claim30.misprint(
    "The claim with no condition on the distance",
    r"with $\|w - w^*\|_w \ge \sqrt{\epsilon/\kappa}$, as in its proof",
    20,
)
claim30.misprint(r"$c'/2$ at the end of the proof, and $\sqrt{c'}/2$ in the claim", "$c'/2$ in both", 20)
claim30.constant("$c'$, for $C = 10^{10}$", proved=ten**-6)

# %% [markdown]
# The figure shows the contest in Claim 27. With labels $y = \operatorname{sign}(w \cdot x)$, the plain gradient pushes outwards with a force that fades like $1/W$, as our bound does.
# The regulariser's pull grows like $W^2$, so it takes over at $W \sim \rho^{-1/3} \sim 1/\epsilon$. This is why $\rho$ is of order $\epsilon^3$.

# %% tags=["hide-input"]
lengths = np.geomspace(1, 1e5, 200)
nodes = (np.arange(400) + 0.5) / 400
push = [
    2 * np.mean((1 - nodes) * nodes * np.exp(-((nodes / size) ** 2) / 2)) / (size * np.sqrt(2 * np.pi))
    for size in lengths
]
fig, ax = figure()
ax.loglog(lengths, push, label=r"outward push, $-\nabla F(w) \cdot w$")
ax.loglog(lengths, float(4 * A.subs(PARAMETERS)) / lengths, "--", label="our bound, $4A/W$")
for weight, style, color in [(1e-6, "-.", COLORS[2]), (1e-12, ":", COLORS[3])]:
    ax.loglog(
        lengths,
        weight * lengths**2,
        style,
        color=color,
        label=rf"pull $\rho W^2$, $\rho = 10^{{{np.log10(weight):.0f}}}$",
    )
ax.set(xlabel=r"$W = \|w\|_2$", ylim=(1e-8, 1e7))
ax.legend(ncols=2, loc="upper center")
show(
    fig,
    "The outward push and its bound fall like 1/W, and the regulariser's pull rises like W squared and "
    "crosses both.",
)

# %% [markdown]
# ## The cards
#
# The paper uses the three claims for [Proposition 14](08b-regularised-gradient.ipynb).

# %%
card(claim27)

# %%
card(claim29)

# %%
card(claim30)

# %% [markdown]
# ## Try it
#
# Take $w = (0, 1)$ and $w^* = (-1, 2)$, and find the noise level at which the paper's regulariser starts to reverse the gradient.

# %% tags=["parameters"]
noise, factor = 1e-18, 1e10  # ε and C

with exploring():
    require(0 < noise < 1 and factor > 0, "noise has to lie in (0, 1), and factor has to be positive.")
    values = worst_labels(1, 2, 1, sp.Rational(str(noise)), sp.Rational(str(factor)))
    table(
        [r"$\rho$", r"$\nabla F \cdot q$", r"$\nabla F_\rho \cdot q$"],
        [[Enclosure.of(values[rho]), values[G], values[G_rho]]],
        digits=5,
    )
