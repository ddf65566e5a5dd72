# %% [markdown]
# # Stationary points for unbounded activations
#
# Is every stationary point in the target's half-space, $w\cdot w^* \ge 0$, nearly optimal? **Yes: Theorem 19 survives, with the constant $C = 250$.** Its printed proof starts from
# a different hypothesis, which is easily mended. The restart procedure that finds such a point also works, provided that one keeps the best
# point and not the last. Two rounds are enough, where the paper allows $O(d)$.
#
# ## The statements
#
# The law is $(L, R)$-well-behaved, $\sigma$ is $(\alpha, \lambda)$-unbounded, $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$, $F(w^*) \le \epsilon$ and $q = w - w^*$, as in
# [the previous chapter](01-noise-and-signal.ipynb). Suppose that $w\cdot w^* \ge 0$, and write $z = \lambda^2/(\alpha^2LR^4)$.
# In formulas, $c = w\cdot w^*$ and $\Gamma = \nabla F(w)\cdot q$.
#
# **Proposition 21** (dktz22, p. 12; Proposition 44 on p. 32). If $\|q\| \ge C\lambda\sqrt\epsilon/(\alpha^2LR^4)$, then $\nabla F(w)\cdot q \gtrsim \alpha^2LR^4\|q\|^2$.
#
# **Theorem 19** (p. 12; Theorem 47 on p. 34). If $\|w\| \le W$ and $\|\nabla F(w)\| \le 2\lambda\sqrt\epsilon$, then $F(w) \le Cz^2\epsilon$. The theorem, like the opening of Section 4, writes $F$ without the
# factor $\frac12$ of Definition 1. We prove it both ways.
#
# Two of the paper's conventions matter, and the theorem is false without either.
#
# - **The slope at 0.** $\nabla F(w)$ means $\mathbb E[(\sigma(w\cdot x) - y)\,\sigma'(w\cdot x)\,x]$, and Definition 6 asks for $\sigma'(0) \ge \alpha$. Software often gives the ReLU the slope 0 there.
#   The origin would then be stationary, with $w\cdot w^* = 0$, whatever its loss.
# - **$L, R \le 1$** (Remark 11, p. 8). We need this only for $d = 1$. There $LR^4$ could otherwise be as large as one likes, as with the previous chapter's mixture, and the bound would fall below $F(w^*)$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Enclosure,
    Gaussian,
    Recalled,
    card,
    closed_form,
    equation,
    expect,
    exploring,
    figure,
    require,
    show,
    table,
)
from verify.neuron import activation

# %%
x1, x2, I_1, I_2, inner = sp.symbols("x_1 x_2 I_1 I_2 c", real=True)
alpha, lam, eps, L, R, C, c_small, W = sp.symbols("alpha lambda epsilon L R C c' W", positive=True)
Q, F_star, F, G, p, theta = sp.symbols("q_2 F^* F G p theta", nonnegative=True)
slope, d = sp.Symbol("Gamma", real=True), sp.Symbol("d", positive=True, integer=True)
strength = alpha**2 * L * R**4
z = lam**2 / strength
setting = [
    r"The law of $x$ on $\mathbb R^d$ is isotropic and $(L, R)$-well-behaved. Remark 11's convention "
    r"$L, R \le 1$ is assumed for $d = 1$ only.",
    r"$\sigma$ is $(\alpha, \lambda)$-unbounded, so $\sigma'(0) \ge \alpha$ even at a kink. "
    r"$F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$, and $q = w - w^*$.",
]
where = {
    Q: r"$\|q\|$",
    p: r"$\|w\|$",
    F_star: "$F(w^*)$",
    F: "$F(w)$",
    G: r"$\|\nabla F(w)\|$",
    slope: r"$\nabla F(w)\cdot q$",
    inner: r"$w\cdot w^*$",
    I_2: r"$\mathbb E[(\sigma(w\cdot x) - \sigma(w^*\cdot x))\sigma'(w\cdot x)\,q\cdot x]$",
}

c_0 = sp.Rational(3, 8) - sp.sqrt(sp.Rational(1, 64) + 1 / (16 * sp.pi**2))
noise = Recalled(
    "dktz22/claim-45#sharp",
    hypotheses=[F_star <= eps],
    conclusion=I_1 >= -sp.sqrt(2) * lam * Q * sp.sqrt(eps),
)
signal = Recalled(
    "dktz22/claim-46#explicit",
    hypotheses=[inner >= 0],
    conclusion=I_2 >= sp.pi * c_0 / 4 * alpha**2 * L * R**4 * Q**2,
)
wide_signal = Recalled(
    "dktz22/claim-46#wide", hypotheses=[theta <= 3 * sp.pi / 4], conclusion=I_2 >= strength * Q**2 / 32
)
signal

# %% [markdown]
# ## The gradient points towards $w^*$
#
# The signal grows like $\|q\|^2$ and the noise like $\|q\|$. We round the signal's constant down to $7/40$. At the distance given by $C = 16$ the noise takes
# about half of it, and more than $1/12$ is left.

# %%
proposition = Claim(
    "dktz22/prop-21",
    "The gradient points towards the optimum",
    source="pdf",
    page=12,
    aliases=["dktz22/prop-44"],
    paper_uses=["dktz22/claim-45", "dktz22/claim-46"],
)
pointing = proposition.part(
    "1",
    setting=setting,
    where=where,
    hypotheses=[F_star <= eps, inner >= 0, Q >= C * lam * sp.sqrt(eps) / strength],
    conclusion=slope >= c_small * strength * Q**2,
    constants=[C, c_small],
)
kappa_acute = sp.Rational(7, 40)


def add_signal(part):
    exact = part.use(signal, why="The setting is the same.")
    return part.derive(I_2 >= kappa_acute * strength * Q**2, "Round the constant down.", using=[exact])


def add_noise(part):
    split = part.cite(
        "linearity",
        sp.Eq(slope, I_1 + I_2),
        r"Split the residual in $\nabla F(w)\cdot q$ at $\sigma(w^*\cdot x)$.",
    )
    return [split, part.use(noise, why="The setting is the same.")]


pointing.define(C, 16)
pointing.define(c_small, sp.Rational(1, 12))
pointing.conclude(using=[add_signal(pointing), *add_noise(pointing)])

# %% [markdown]
# ## From a small gradient to a small loss
#
# One lemma serves for all that follows. Suppose that the signal has some constant $\kappa$ in place of $7/40$ (unrelated to the $\kappa$ of sigmoids), and that $\nabla F(w)\cdot q \le \gamma\lambda\sqrt\epsilon\,\|q\|$. Then the signal cannot exceed that
# plus the noise, which bounds $\|q\|$.

# %%
theorem = Claim(
    "dktz22/thm-19",
    "Stationary points for unbounded activations",
    source="pdf",
    page=12,
    aliases=["dktz22/thm-7", "dktz22/thm-47"],
    paper_uses=["dktz22/prop-21"],
)
kappa, gamma = sp.Symbol("kappa", positive=True), sp.Symbol("gamma", nonnegative=True)
general = theorem.supplement(
    "general",
    setting=setting,
    where=where,
    hypotheses=[F_star <= eps, I_2 >= kappa * strength * Q**2, slope <= gamma * lam * sp.sqrt(eps) * Q],
    conclusion=F <= (sp.Rational(181, 100) + (gamma + sp.sqrt(2)) / kappa) ** 2 * z**2 * eps / 2,
)
near = general.derive(
    lam * Q <= (gamma + sp.sqrt(2)) / kappa * z * sp.sqrt(eps),
    "The distance to $w^*$.",
    using=add_noise(general),
)
near

# %% [markdown]
# The predictions at $w$ and $w^*$ differ by at most $\lambda\|q\|$ in root mean square, and Minkowski's inequality adds the error at $w^*$. That error has no factor $z$, so we need $z$ to be bounded
# below. It is: the density's floor on the disc of radius $R$ cannot carry more than the whole variance. On a line, Remark 11 does this job.

# %%
D, T = sp.symbols("D T", nonnegative=True)

lipschitz = general.cite(
    "monotonicity",
    D <= lam**2 * Q**2,
    r"$D = \mathbb E(\sigma(w\cdot x) - \sigma(w^*\cdot x))^2$. Integrate the Lipschitz bound "
    r"$\lambda^2(q\cdot x)^2$ under an isotropic law.",
)
added = general.cite(
    "minkowski",
    sp.sqrt(2 * F) <= sp.sqrt(2 * F_star) + sp.sqrt(D),
    r"Split the residual at $\sigma(w^*\cdot x)$.",
)
radius, angle = sp.symbols("r phi", nonnegative=True)
variance = [
    general.integral(
        T,
        sp.Integral(radius**3 * sp.cos(angle) ** 2, (radius, 0, R), (angle, 0, 2 * sp.pi)),
        "The integral of $x_1^2$ over the disc, in polar coordinates.",
        at=[{R: 2}],
    ),
    general.cite(
        "monotonicity",
        sp.Implies(d >= 2, L * T <= 1),
        r"$\mathbb E x_1^2 = 1$, and the density is at least $L$ on the disc.",
    ),
    general.cite("definition", sp.Implies(d < 2, (L <= 1) & (R <= 1)), "Remark 11."),
    general.cite("definition", alpha <= lam, r"$\alpha \le \sigma'(t) \le \lambda$ for $t > 0$."),
]
large = general.derive(z >= sp.pi / 4, using=variance)
large

# %%
root = general.derive(sp.sqrt(2 * F) <= sp.sqrt(2 * eps) + lam * Q, using=[lipschitz, added])
general.conclude(using=[near, large, root])

# %% [markdown]
# Cauchy–Schwarz turns a bound on the gradient's norm into the lemma's hypothesis. With the $\frac12$ in $F$ we get $\gamma = 2$. As printed, the loss is $2F$ and its gradient
# is twice ours, so $\gamma = 1$. The informal Theorem 7 (p. 5) is the case $\gamma = 0$, read in both directions.

# %%
doubled = r"The theorem's own loss is $\mathbb E(\sigma(w\cdot x) - y)^2 = 2F$."
common = [F_star <= eps, inner >= 0]
main = theorem.part(
    "1",
    setting=[*setting, doubled],
    where=where,
    hypotheses=[*common, p <= W, 2 * G <= 2 * lam * sp.sqrt(eps)],
    conclusion=2 * F <= C * z**2 * eps,
    constants=[C],
)
halved = theorem.supplement(
    "with-half",
    setting=setting,
    where=where,
    hypotheses=[*common, G <= 2 * lam * sp.sqrt(eps)],
    conclusion=F <= 250 * z**2 * eps,
)
main.define(C, 250)
for part, size in ((main, 1), (halved, 2)):
    steps = [
        add_signal(part),
        part.cite("cauchy-schwarz", slope <= G * Q, r"Applied to $\nabla F(w)$ and $q$."),
    ]
    bound = part.use(
        general, at={kappa: kappa_acute, gamma: size}, why="The setting is the same.", using=steps
    )
    part.conclude(using=[bound])
bound

# %%
informal = theorem.part(
    "thm-7",
    setting=[
        *setting,
        r"A stationary point has $\nabla F(w)\cdot q = 0$. The same bound says that a larger loss forces "
        r"$\nabla F(w)\cdot q > 0$.",
    ],
    where=where,
    hypotheses=[*common, slope <= 0],
    conclusion=F <= C * z**2 * eps,
    constants=[C],
)
informal.define(C, 50)
bound = informal.use(
    general, at={kappa: kappa_acute, gamma: 0}, why="The setting is the same.", using=[add_signal(informal)]
)
informal.conclude(using=[bound])

# %% [markdown]
# ## A test case with a bad stationary point
#
# Take the ReLU, Gaussian $x$ in the plane, $w^* = e_1$, and the labels $y = (x_1)_+ + \delta\,(-x_1)_+$. The ReLU at $w^*$ cannot see the second term, so $F(w^*) = \delta^2/4$.
# At $w = p(\cos\theta, \sin\theta)$ the loss and its gradient are:

# %%
gaussian = Gaussian(x1, x2)
relu = activation("relu")
delta, length = sp.symbols("delta p", positive=True)
labels = relu.symbolic(x1) + delta * relu.symbolic(-x1)


def integrands(w):
    t = w[0] * x1 + w[1] * x2
    residual = relu.symbolic(t) - labels
    return [residual**2 / 2, *(residual * relu.symbolic_slope(t) * x for x in (x1, x2))]


polar = (length * sp.cos(theta), length * sp.sin(theta))
formulas = [closed_form(term, gaussian, given=[theta > 0, theta < sp.pi]) for term in integrands(polar)]
for name, formula in zip(("F", r"\partial_1 F", r"\partial_2 F"), formulas, strict=True):
    equation(name, formula)

# %% [markdown]
# The gradient vanishes at $w^*$, and also at $w = -\delta e_1$, where the neuron fits only the noise and the loss is $1/4$. That point is outside the half-space, so it shows that the hypothesis $w\cdot w^* \ge 0$
# is needed. We evaluate each statement end to end, with $\delta = 1/10000$.

# %%
tiny = sp.Rational(1, 10000)
L_gauss, R_gauss = gaussian.well_behaved()


def values_at(w, size=tiny):
    loss, *gradient = (closed_form(term.subs(delta, size), gaussian) for term in integrands(w))
    level = closed_form(integrands((1, 0))[0].subs(delta, size), gaussian)
    q = (w[0] - 1, w[1])
    exact = {
        F: loss,
        G: sp.sqrt(gradient[0] ** 2 + gradient[1] ** 2),
        slope: gradient[0] * q[0] + gradient[1] * q[1],
    }
    shown = {symbol: value if value.is_Rational else Enclosure.of(value) for symbol, value in exact.items()}
    vectors = {Q: sp.sqrt(q[0] ** 2 + q[1] ** 2), p: sp.sqrt(w[0] ** 2 + w[1] ** 2), inner: w[0], W: 3}
    return shown | vectors | {d: 2, alpha: 1, lam: 1, L: L_gauss, R: R_gauss, eps: level, F_star: level}


points = {"far": (0, 2), "close": (1, tiny / 2), "optimal": (1, 0), "origin": (0, 0), "bad": (-tiny, 0)}
at = {name: values_at(w) for name, w in points.items()}
pointing.instance("ReLU, Gaussian, $w = (0, 2)$", at["far"])
pointing.instance("ReLU, Gaussian, at the origin", at["origin"])
for part in (main, halved):
    part.instance("ReLU, Gaussian, near $w^*$", at["close"])
informal.instance("ReLU, Gaussian, at $w^*$", at["optimal"])
clean = (
    (relu.symbolic(x1 + tiny * x2 / 2) - relu.symbolic(x1))
    * relu.symbolic_slope(x1 + tiny * x2 / 2)
    * tiny
    * x2
    / 2
)
general.instance(
    "ReLU, Gaussian, near $w^*$", at["close"] | {kappa: 1, gamma: 1, I_2: expect(clean, gaussian, digits=10)}
)
for part in (pointing, main, halved, informal):
    part.control("The stationary point that fits the noise.", drop=inner >= 0, at=at["bad"])
general.control(r"The loss is not below $\epsilon$.", conclusion=F <= eps)
table(
    ["$w$", "$F(w)$", r"$\|\nabla F(w)\|$", r"$\nabla F(w)\cdot q$"],
    [[sp.Tuple(*points[name]), v[F], v[G], v[slope]] for name, v in at.items()],
    digits=6,
)

# %% [markdown]
# The printed proof of Theorem 19 assumes $\|\nabla F(w)\| \le \alpha^2LR^4\sqrt\epsilon/100$, which is far stronger than the theorem's hypothesis: the point close to $w^*$ meets one and not the other. Its
# equation (9) then drops a term. The lemma above needs neither step.
#
# The figure shows the test case with much more noise. Right of the dashed line, where $w\cdot w^* \ge 0$, every flow line ends at $w^*$.

# %%
main.faulty_step(
    2 * G <= strength * sp.sqrt(eps) / 100,
    "The proof assumes this bound on the gradient, which the theorem's hypothesis does not give.",
    35,
    at={symbol: at["close"][symbol] for symbol in (G, alpha, lam, L, R, eps)},
    given=[2 * G <= 2 * lam * sp.sqrt(eps)],
)
threshold = 128 * lam * sp.sqrt(eps) / (7 * strength)
main.faulty_step(
    Q <= threshold,
    r"Equation (9) drops a term $\sqrt\epsilon$ of the display before it.",
    35,
    at={alpha: 1, lam: 1, L: L_gauss, R: R_gauss, eps: 1, Q: threshold + 1},
    given=[Q - threshold <= sp.sqrt(eps)],
)

# %% tags=["hide-input"]
noisy = 0.4
w1, w2 = np.meshgrid(np.linspace(-1.5, 2, 141), np.linspace(-1.3, 1.3, 104))
field = sp.lambdify((length, theta), [formula.subs(delta, noisy) for formula in formulas])
loss, along, across = field(np.hypot(w1, w2), np.abs(np.arctan2(w2, w1)))
fig, ax = figure(height=4.2)
fig.colorbar(ax.contourf(w1, w2, loss, levels=20, alpha=0.55), ax=ax, label="$F(w)$", shrink=0.85)
ax.streamplot(w1, w2, -along, -across * np.sign(w2), color=COLORS[6], linewidth=0.6, density=0.9)
ax.axvline(0, linestyle="--", color="white")
ax.plot(1, 0, "*", color=COLORS[1], markersize=15, markeredgecolor="white", label="$w^*$")
ax.plot(-noisy, 0, "X", color=COLORS[3], markersize=10, markeredgecolor="white", label="bad stationary point")
ax.set(xlabel="$w_1$", ylabel="$w_2$", aspect="equal", title=r"Gradient flow, $\delta = 0.4$")
ax.grid(False)
ax.legend(loc="upper right")
show(
    fig,
    "Right of the dashed vertical axis every flow line ends at the optimum. On the left a second "
    "stationary point lies on the negative axis.",
)

# %% [markdown]
# ## Finding the right half-space
#
# We do not know $w^*$. After Proposition 21 (p. 12) the paper proposes restarts: find a stationary point $w_0$, then one in $\{w\cdot w_0 \le 0\}$, and so on, each time adding a constraint. It says that the
# constraints introduce no new stationary points, and that $O(d)$ rounds give one with $w\cdot w^* \ge 0$, which is therefore nearly optimal.
#
# A point $w$ is stationary on a convex set if $\nabla F(w)\cdot(w' - w) \ge 0$ for every $w'$ in it. Constraints do create such points. Take $\sigma(t) = t$ and clean labels, so that $F(w) = \|w - w^*\|^2/2$ and $w_0 = w^*$.
# Every later round ends at the origin, which is the minimum on its half-space. It even has $w\cdot w^* \ge 0$, and its loss is $\|w^*\|^2/2$.
#
# This is a small gap. The example needs a constraint that cuts off $w^*$, and that arises only after a good point has been found. The paper's sketch gives no rule for
# stopping, and may well mean to stop there. We read "we obtain" in that spirit: one of the points found is good.

# %%
restarts = Claim(
    "dktz22/restarts",
    "Restarts under linear constraints",
    source="pdf",
    page=12,
    paper_uses=["dktz22/prop-21"],
)
k = sp.Symbol("k", nonnegative=True, integer=True)
rounds = (
    r"For $i = 0, 1, \dots$, the point $w_i$ is stationary for $F$ on the set where $w\cdot w_j \le 0$ for "
    "all $j < i$."
)
search = restarts.part(
    "1",
    setting=[*setting, rounds, r"$w = w_k$ is the first of them with $w\cdot w^* \ge 0$."],
    where=where | {k: "the index of that round"},
    hypotheses=[F_star <= eps],
    conclusion=(k <= C * d) & (F <= c_small * z**2 * eps),
    constants=[C, c_small],
)
g_1, g_2 = sp.symbols("g_1 g_2", real=True)
at_origin = {g: closed_form((0 - x1) * x, gaussian) for g, x in ((g_1, x1), (g_2, x2))}
search.faulty_step(
    sp.Eq(g_1**2 + g_2**2, 0),
    r"The constraints do add stationary points. For $\sigma(t) = t$, $y = x_1$ and $w_0 = e_1$, the "
    "gradient $g$ at the origin is normal to the constraint, and is not 0. Here $w_0$ was already good, so "
    "it is enough to keep the best point.",
    12,
    at=at_origin,
    given=[g_1 <= 0, sp.Eq(g_2, 0)],
)

# %% [markdown]
# The repair is to look at the *first* point in the good half-space. Every earlier one has $w_j\cdot w^* < 0$, so $w^*$ is still feasible, and stationarity gives $\nabla F(w)\cdot q \le 0$. That is all that Theorem 7 needs.
#
# Why does such a point come by round $d$? The $d + 1$ vectors $w_0, \dots, w_d$ are linearly dependent. Put the positive coefficients on one side and the negative on the other, so that $P = N$. The vectors
# have pairwise inner products at most 0, so $\|P\|^2 = P\cdot N \le 0$. A convex combination of them is therefore 0, and they cannot all point away from $w^*$.

# %%
PP, PN, Pw, Nw, M, target = sp.symbols("P_P P_N P_* N_* M n", real=True)
steps = [
    search.cite(
        "linear-dependence",
        sp.Eq(PP, PN) & sp.Eq(Pw, Nw),
        r"Split a relation among $w_0, \dots, w_d$ by the signs of its coefficients, as $P = N$. Here "
        r"$P_P = P\cdot P$, $P_N = P\cdot N$, $P_* = P\cdot w^*$ and $N_* = N\cdot w^*$.",
    ),
    search.cite(
        "monotonicity",
        PN <= 0,
        r"$P\cdot N$ is a sum of terms $|c_ic_j|\,w_i\cdot w_j$ with $i \ne j$, none of them positive.",
    ),
    search.cite("cauchy-schwarz", Pw**2 <= PP * target**2, r"Applied to $P$ and $w^*$, with $n = \|w^*\|$."),
    search.cite(
        "monotonicity",
        Pw + Nw <= M,
        r"$\sum_i |c_i|\,w_i\cdot w^*$ is at most $M = \max_{i \le d} w_i\cdot w^*$.",
    ),
]
search.derive(M >= 0, "So one of these points is in the good half-space.", using=steps)

# %%
search.cite(
    "definition",
    sp.Implies(M >= 0, (k <= d) & (inner >= 0)),
    r"$w_k$ is the first point with $w_k\cdot w^* \ge 0$.",
)
search.cite(
    "definition",
    slope <= 0,
    r"Stationarity, tested at $w^*$, which is feasible because $w_j\cdot w^* < 0$ for $j < k$.",
)
search.use(informal, why="The setting is the same.")
search.define(C, 1)
search.define(c_small, 50)
search.conclude()

# %% [markdown]
# ### Two rounds are enough
#
# The signal stays positive up to the angle $3\pi/4$. Two vectors that are both further than that from $w^*$ lie within $\pi/4$ of $-w^*$, so their inner product is positive. Since $w_1\cdot w_0 \le 0$, one of the
# first two points is within $3\pi/4$ of $w^*$. If it is $w_1$ alone, then $w^*$ was feasible.

# %%
two = restarts.supplement(
    "two-rounds",
    setting=[*setting, rounds, r"$w = w_k$ is the first of them at an angle of at most $3\pi/4$ from $w^*$."],
    where=search.where,
    hypotheses=[F_star <= eps],
    conclusion=(k <= 1) & (F <= 1110 * z**2 * eps),
)
a1, a2, b1, b2, b3 = sp.symbols("a_1 a_2 b_1 b_2 b_3", real=True)
outside = [(a1 < 0) & (a1**2 > a2**2), (b1 < 0) & (b1**2 > b2**2 + b3**2)]
geometry = [
    two.cite(
        "coordinates",
        a1 * b1 + a2 * b2 <= 0,
        "Put $w^*$ along $e_1$, $w_0 = (a_1, a_2, 0)$ and $w_1 = (b_1, b_2, b_3)$. This is the constraint "
        "on $w_1$.",
    ),
    two.cite(
        "definition", sp.Implies(k > 1, sp.And(*outside)), r"Before round $k$ the angles exceed $3\pi/4$."
    ),
]
early = two.derive(k <= 1, using=geometry)
two.cite("definition", theta <= 3 * sp.pi / 4, r"$\theta$ is the angle between $w_k$ and $w^*$.")
steps = [
    two.use(wide_signal, why="The setting is the same."),
    two.cite(
        "definition",
        slope <= 0,
        r"Stationarity, tested at $w^*$, which is feasible because $w_j\cdot w^* < 0$ for $j < k$.",
    ),
]
bound = two.use(
    general, at={kappa: sp.Rational(1, 32), gamma: 0}, why="The setting is the same.", using=steps
)
two.conclude(using=[early, bound])

# %% [markdown]
# In either form, return the point of least loss among those found. The first point fails the bound in the ReLU's test case, and the last point fails it for the linear activation.

# %%
F_first, F_last = sp.symbols("F_first F_last", nonnegative=True)
run = at["optimal"] | {k: 1, F_first: at["bad"][F]}
for part, constant in ((search, 50), (two, 1110)):
    part.instance(r"ReLU, Gaussian, $w_0 = -\delta e_1$, $w_1 = e_1$", run)
    part.control("Return the first point.", conclusion=F_first <= constant * z**2 * eps)
linear = {symbol: run[symbol] for symbol in (alpha, lam, L, R, eps, d)} | {k: 0, F_star: 0, F: 0}
search.instance(
    "Linear, Gaussian, $w_0 = e_1$, $w_1 = w_2 = 0$", linear | {F_last: closed_form(x1**2 / 2, gaussian)}
)
search.control("Return the last point.", conclusion=F_last <= 50 * z**2 * eps)

# %% [markdown]
# ## The cards
#
# Proposition 21 is also the step on which the analysis of Algorithm 2 ([Theorem 23](../convergence/06-learning-an-unbounded-neuron.ipynb)) rests. Our proofs never use $\|w\| \le W$.

# %%
proposition.constant("The distance constant", printed=C, proved=sp.Integer(16))
proposition.constant(r"The factor of $\alpha^2LR^4\|q\|^2$", proved=sp.Rational(1, 12))
card(proposition)

# %%
theorem.constant("The constant in the loss bound", printed=C, proved=sp.Integer(250))
card(theorem)

# %%
restarts.constant("Rounds", printed=C * d, proved=sp.Integer(2))
card(restarts)

# %% [markdown]
# ## Try it
#
# Choose a point $w$ and the size $\delta$ of the noise in the test case, and compare the gradient's pull with Proposition 21.

# %% tags=["parameters"]
w, size = (0.5, 1), 0.001

with exploring():
    require(len(w) == 2 and size > 0, "w needs two coordinates, and the noise must be positive.")
    values = values_at([sp.Rational(str(entry)) for entry in w], sp.Rational(str(size)))
    bound = (strength * Q**2 / 12).subs({symbol: values[symbol] for symbol in (alpha, L, R, Q)})
    table(
        ["$F(w)$", r"$\nabla F(w)\cdot q$", "its bound"],
        [[values[F], values[slope], Enclosure.of(bound)]],
        digits=6,
    )
    pointing.require(values)
