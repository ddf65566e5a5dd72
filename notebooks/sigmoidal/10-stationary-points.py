# %% [markdown]
# # Stationary points of the regularised loss
#
# Does Theorem 12, the paper's main theorem for sigmoidal activations, survive the faults in its lemmas? **It does.** For every $C \ge 10^{10}$ and $\rho = C\epsilon^3/\kappa^5$, a point where the gradient of $F_\rho$
# has size at most $\sqrt\epsilon$ satisfies
#
# $$
# F(w) \le 2\left(\frac{C}{10^6}\right)^2 \frac{\epsilon}{\kappa^{10}}.
# $$
#
# Here $\kappa \le 1$ depends only on the law and the activation. The size is measured in the Euclidean norm near the origin, and in the dual weighted norm far from it.
# The printed proof needs repair: it rests on [Lemma 13](03-radius.ipynb) and [Proposition 14](08b-regularised-gradient.ipynb), which both need correcting, and it overlooks angles near $\pi$. The proof below has the same plan, and the same $\rho$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display
from scipy import optimize, special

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

# %% [markdown]
# ## The statement
#
# The law is $(L, R)$-well-behaved and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with $L, R, \tau, \mu \le 1 \le \xi$ (Remark 11). The loss is $F(w) = \frac12\mathbb E(\sigma(w \cdot x) - y)^2$, and the labels are
# $\epsilon$-corrupted: $\inf F \le \epsilon$. Put $\kappa = L^6R^6\mu^3\tau^4/\xi^2$, $\rho = C\epsilon^3/\kappa^5$ and $F_\rho(w) = F(w) + \frac\rho2\|w\|_2^2$.
#
# **Theorem 12** (p. 8; informally Theorem 4, p. 4; restated as Theorem 32, p. 21). There are universal $C, c > 0$ such that $F(w) \le \epsilon \cdot \mathrm{poly}(1/\kappa)$ whenever
#
# 1. $\|w\|_2 \le 2/R$ and $\|\nabla F_\rho(w)\|_2 \le c\sqrt\epsilon$, or
# 2. $\|w\|_2 \ge 2/R$ and $\|\nabla F_\rho(w)\|_{*,w} \le c\sqrt\epsilon$.
#
# We take $d \ge 2$, as Definition 2 does when it speaks of planar densities. No ceiling on $\epsilon$ is assumed.

# %%
L, R, tau, mu, xi, epsilon, kappa, rho, W, C = sp.symbols(
    "L R tau mu xi epsilon kappa rho W C", positive=True
)
b, q_w, q_2, D, F, F_inf, F_star, g_2, g_w = sp.symbols("b q_w q_2 D F F_inf F^* g_2 g_w", nonnegative=True)
x, p, G, G_rho, H_rho, Delta = sp.symbols("x p G G_rho H_rho Delta", real=True)

SETTING = {
    "setting": [
        r"The law of $x \in \mathbb R^d$, $d \ge 2$, is $(L, R)$-well-behaved.",
        r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, $F(w) = \frac12 \mathbb E(\sigma(w \cdot x) - y)^2$ "
        r"and $F_\rho(w) = F(w) + \frac\rho2 \|w\|_2^2$.",
    ],
    "where": {
        F: "$F(w)$",
        F_inf: r"$\inf F$",
        W: r"$\|w\|_2$; at $w = 0$, any sufficiently small positive number",
        g_2: r"$\|\nabla F_\rho(w)\|_2$",
        g_w: r"$\|\nabla F_\rho(w)\|_{*,w}$",
    },
}
SAME = "The setting is the same."
kappa_is = sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
rho_is = sp.Eq(rho, C * epsilon**3 / kappa**5)
normalised = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1, kappa_is]
corrupted = [*normalised, F_inf <= epsilon, rho_is]
A, N = xi**2 / (L * mu**3), xi / (L**2 * mu ** sp.Rational(3, 2))
large = C >= 10**10
guarantee = 2 * (C / 10**6) ** 2 * epsilon / kappa**10

theorem = Claim(
    "dktz22/thm-12",
    "The loss at stationary points of the regularised loss",
    source="pdf",
    page=8,
    aliases=["dktz22/thm-4", "dktz22/thm-32"],
    paper_uses=["dktz22/lemma-13", "dktz22/prop-14", "dktz22/lemma-43", "dktz22/def-10"],
)
near = theorem.supplement(
    "explicit-1",
    **SETTING,
    hypotheses=[*corrupted, large, W <= 2 / R, g_2 <= sp.sqrt(epsilon)],
    conclusion=F <= guarantee,
)
far = theorem.supplement(
    "explicit-2",
    **SETTING,
    hypotheses=[*corrupted, large, W >= 2 / R, g_w <= sp.sqrt(epsilon)],
    conclusion=F <= guarantee,
)

# %% [markdown]
# ## The ingredients
#
# Each is proved in an earlier chapter, for all parameters. Here $q = w - w^*$, $W = \|w\|_2$, $V = \|w^*\|_2$, $A = \xi^2/(L\mu^3)$ and $N = \xi/(L^2\mu^{3/2})$.
#
# | Result | Gives |
# |---|---|
# | [Lemma 13](03-radius.ipynb), corrected | a target with $F(w^*) \le 3\epsilon$ and $V \le A/\epsilon$ |
# | [Proposition 15](07-gradient.ipynb), parts `near` and `far` | lower bounds on $G = \nabla F(w) \cdot q$ |
# | [Claim 27](08a-regulariser.ipynb), part `outside` | a lower bound on $H_\rho = \nabla F_\rho(w) \cdot w$ for long $w$ |
# | [Lemma 43](09-loss-from-distance.ipynb) and [Fact 28](../foundations/01-setting.ipynb) | upper bounds on $D = \mathbb E(\sigma(w \cdot x) - \sigma(w^* \cdot x))^2$ |
# | [Definition 10](../foundations/04-weighted-norm.ipynb) | $u \cdot v \le \lVert u\rVert_w \lVert v\rVert_{*,w}$ |

# %%
s, V, delta = sp.symbols("s V delta", positive=True)
F_s, u_w, v_dual = sp.symbols("F_s u_w v_*", nonnegative=True)
P, cosine = sp.symbols("P c", real=True)

radius = Recalled(
    "dktz22/lemma-13#three-epsilon",
    hypotheses=[F_inf <= epsilon, s >= A / epsilon],
    conclusion=F_s <= 3 * epsilon,
)
gradient_near = Recalled(
    "dktz22/prop-15#near",
    hypotheses=[F_star <= epsilon, W <= 2 / R],
    conclusion=G >= q_2 * (tau**2 * L * R**3 * sp.Min(R * q_2, 2) / 96 - xi * sp.sqrt(2 * epsilon)),
)
gradient_far = Recalled(
    "dktz22/prop-15#far",
    hypotheses=[*normalised, F_star <= epsilon, W >= 2 / R],
    conclusion=G
    >= N * q_w * (sp.sqrt(kappa) * sp.Min(q_w, 1 / (R * sp.sqrt(W))) / 12 - sp.sqrt(8 * epsilon)),
)
too_long = 930 * C * (epsilon * W / kappa) ** 3 >= 1
pulled_back = Recalled(
    "dktz22/claim-27#outside",
    hypotheses=[*normalised, rho_is, F_star <= 3 * epsilon, C >= 1, too_long],
    conclusion=H_rho > sp.sqrt(epsilon / W),
)
lipschitz = Recalled("dktz22/lemma-43#1", conclusion=D <= xi**2 * q_2**2)
aligned = Recalled(
    "dktz22/lemma-43#explicit",
    hypotheses=[L <= 1, R <= 1, mu <= 1, delta >= 1, W <= delta * V, W >= 2 / R, cosine >= sp.sqrt(2) / 2],
    conclusion=D <= 10 * delta**3 * N**2 * q_w**2,
)
bounded = Recalled("dktz22/fact-28#1", conclusion=sp.Abs(Delta) <= 2 * xi / mu)
duality = Recalled("dktz22/def-10#dual", conclusion=P <= u_w * v_dual)

# %% [markdown]
# Both cases start alike. Let $w^*$ minimise $F$ over the ball of radius $A/\epsilon$, and take coordinates with $w = (0, W)$ and $w^* = (-b, p)$. Since $F(w) \le D + 2F(w^*)$, it is enough to bound $D$.
# The activation is bounded, so $D \le 4\xi^2/\mu^2$ whatever $w$ is.

# %%
e, inner = sp.symbols("e S", real=True)


def groundwork(part):
    """The target, the loss in terms of D, the trivial bound on D, the size of κ, and the penalty."""
    target = part.use(
        radius,
        at={s: A / epsilon, F_s: F_star},
        why=r"$w^*$ minimises $F$ over the ball of radius $A/\epsilon$.",
    )
    part.check(
        (Delta + e) ** 2 / 2 <= Delta**2 + e**2,
        r"For $\Delta = \sigma(w \cdot x) - \sigma(w^* \cdot x)$ and $e = \sigma(w^* \cdot x) - y$.",
    )
    split = part.cite(
        "monotonicity", F <= D + 2 * F_star, r"The expectation of that bound; $D = \mathbb E\Delta^2$."
    )
    part.derive(Delta**2 <= 4 * xi**2 / mu**2, using=[part.use(bounded, why=SAME)], alone=True)
    trivial = part.cite("monotonicity", D <= 4 * xi**2 / mu**2, "The expectation of that bound.")
    mass = part.cite(
        "monotonicity",
        4 * L * R**2 <= 1,
        r"The planar density is at least $L$ on $[-R, R]^2$, and has integral 1.",
    )
    sizes = part.derive((64 * kappa <= 1) & (64 * A * kappa <= 1), using=[mass, *normalised], alone=True)
    penalty = part.cite(
        "linearity",
        sp.Eq(G_rho, G + rho * inner),
        r"$G_\rho = \nabla F_\rho(w) \cdot (w - w^*)$, $G$ is the same for $F$, and $S = w \cdot (w - w^*)$.",
    )
    return (
        target,
        part.derive(F <= D + 6 * epsilon, using=[split, target], alone=True),
        trivial,
        sizes,
        penalty,
    )


# %% [markdown]
# ## Near the origin
#
# If $C\epsilon \ge \kappa^8$, the trivial bound is already good enough. Otherwise $\rho$ is so small that the regulariser's gradient is below $\sqrt\epsilon$. Then $G \le 2\sqrt\epsilon\,\|q\|_2$, and
# the lower bound on $G$ forces $w$ to be close to $w^*$.

# %%
target, loss, trivial, sizes, penalty = groundwork(near)
noisy, quiet = C * epsilon >= kappa**8, C * epsilon < kappa**8
easy = near.derive(
    sp.Implies(noisy, D <= guarantee / 2), using=[trivial, sizes, large, L <= 1, mu <= 1], alone=True
)

stationary = near.cite("cauchy-schwarz", G_rho <= g_2 * q_2, r"Applied to $\nabla F_\rho(w)$ and $w - w^*$.")
along = near.cite("cauchy-schwarz", inner >= -W * q_2, r"Applied to $w$ and $w - w^*$.")
weak = near.derive(sp.Implies(quiet, rho * W <= sp.sqrt(epsilon)), using=[sizes])
flat = near.derive(
    sp.Implies(quiet, G <= 2 * sp.sqrt(epsilon) * q_2),
    using=[stationary, along, weak, penalty, g_2 <= sp.sqrt(epsilon)],
    alone=True,
)
steep = near.use(gradient_near, at={epsilon: 3 * epsilon}, why=SAME, using=[target])
reach = 432 * xi * sp.sqrt(epsilon) / (tau**2 * L * R**3)
capped = near.derive(sp.Implies(quiet, sp.Min(R * q_2, 2) <= reach), using=[flat, steep, xi >= 1], alone=True)
linear = near.derive(sp.Implies(quiet, reach < 2), using=[sizes])
close = near.derive(sp.Implies(quiet, R * q_2 <= reach), using=[capped, linear], alone=True)
close

# %% [markdown]
# The activation is $\xi$-Lipschitz, which turns the distance into a loss.

# %%
gap = near.derive(
    sp.Implies(quiet, D <= 432**2 * epsilon / kappa**2),
    using=[close, near.use(lipschitz, why=SAME), *normalised],
    alone=True,
)
gap = near.derive(sp.Implies(quiet, D <= guarantee / 2), using=[gap, sizes, large], alone=True)
spare = near.derive(6 * epsilon <= guarantee / 2, using=[sizes, large], alone=True)
near.conclude(using=[loss, easy, gap, spare], alone=True)

# %% [markdown]
# ## Far from the origin
#
# **Step 1: $w$ is not too long.** By duality $\nabla F_\rho(w) \cdot w \le \sqrt{\epsilon/W}$, and beyond a certain radius the regulariser makes it larger than that.

# %%
target, loss, trivial, sizes, penalty = groundwork(far)
flat_enough = g_w <= sp.sqrt(epsilon)
radial = far.use(
    duality,
    at={P: H_rho, u_w: 1 / sp.sqrt(W), v_dual: g_w},
    why=r"For $w$, whose weighted norm is $1/\sqrt W$, and $\nabla F_\rho(w)$.",
)
pull = far.use(pulled_back, why=SAME, when=too_long, using=[target])
inside = far.derive(too_long.negated, using=[radial, pull, flat_enough], alone=True)
ball = far.derive(W <= kappa / (21000 * epsilon), using=[inside, large], alone=True)
ball

# %% [markdown]
# **Step 2: the signal is balanced by the noise or by the regulariser.** Duality again gives $\nabla F_\rho(w) \cdot q \le \sqrt\epsilon\,\|q\|_w$. Write $m = \min(\|q\|_w, 1/(R\sqrt W))$, and compare with the lower bound on $G$.

# %%
m = sp.Symbol("m", real=True)
minimum = far.define(m, sp.Min(q_w, 1 / (R * sp.sqrt(W))))
stationary = far.use(
    duality, at={P: G_rho, u_w: q_w, v_dual: g_w}, why=r"For $w - w^*$ and $\nabla F_\rho(w)$."
)
steep = far.use(gradient_far, at={epsilon: 3 * epsilon}, why=SAME, using=[target])
flat = far.derive(
    G_rho <= N * sp.sqrt(epsilon) * q_w, using=[stationary, flat_enough, L <= 1, mu <= 1, xi >= 1], alone=True
)
steep = far.derive(
    G >= N * q_w * (sp.sqrt(kappa) * m / 12 - 5 * sp.sqrt(epsilon)), using=[steep, minimum], alone=True
)
in_plane = far.cite("coordinates", sp.Eq(inner, W * (W - p)), "For $w = (0, W)$ and $w^* = (-b, p)$.")
balance = far.derive(
    N * q_w * (sp.sqrt(kappa) * m / 12 - 6 * sp.sqrt(epsilon)) <= rho * W * (p - W),
    using=[flat, steep, penalty, in_plane],
    alone=True,
)
balance

# %% [markdown]
# **Step 3: the angle is acute.** Suppose $p < W/2$. Then $\|q\|_w > 1/(2\sqrt W)$, so by step 1 the left side is positive, while the right side is negative. This is the step that the printed proof lacks.

# %%
unit = sp.sqrt(epsilon / kappa)
norm = far.cite("definition", sp.Eq(q_w, (sp.Abs(W - p) / W + b) / sp.sqrt(W)), "Definition 10.")
room = far.derive(144 * unit < 1 / sp.sqrt(W), using=[ball], alone=True)
behind = far.derive(sp.Implies(p < W / 2, q_w > 1 / (2 * sp.sqrt(W))), using=[norm], alone=True)
behind = far.derive(
    sp.Implies(p < W / 2, (m > 72 * unit) & (q_w > 0)), using=[behind, room, minimum, R <= 1], alone=True
)
acute = far.derive(p >= W / 2, using=[behind, balance], alone=True)
acute

# %% [markdown]
# **Step 4: $w$ is close to $w^*$.** If $m \le 144\sqrt{\epsilon/\kappa}$, then $m = \|q\|_w$ by step 1, and we are done. Otherwise the left side of the balance is at least $6N\sqrt\epsilon\,\|q\|_w$, and the right side at most $\rho WA/\epsilon$.

# %%
length = far.cite(
    "coordinates",
    p**2 + b**2 <= (A / epsilon) ** 2,
    r"$w^* = (-b, p)$ lies in the ball of radius $A/\epsilon$.",
)
along = far.derive(p <= A / epsilon, using=[length], alone=True)
limit = C * sp.sqrt(epsilon) / (8 * 10**6 * kappa**5)
cost = far.derive(
    rho * W * A / epsilon <= 6 * sp.sqrt(epsilon) * limit, using=[rho_is, ball, sizes], alone=True
)
held = far.derive(
    sp.Implies(m > 144 * unit, 6 * N * sp.sqrt(epsilon) * q_w <= rho * W * (p - W)),
    using=[balance],
    alone=True,
)
held = far.derive(sp.Implies(m > 144 * unit, N * q_w <= limit), using=[held, along, cost], alone=True)
free = far.derive(sp.Implies(m <= 144 * unit, q_w <= 144 * unit), using=[minimum, room, R <= 1], alone=True)
tiny = far.derive(144 * N * unit <= limit, using=[sizes, large, *normalised], alone=True)
close = far.derive(N * q_w <= limit, using=[held, free, tiny], alone=True)
close

# %% [markdown]
# **Step 5: the loss is small.** If $b \le p$, the angle is at most $\pi/4$ and $W \le 2V$, so Lemma 43 applies. If $b > p$, then $\|q\|_w^2 \ge W/4 \ge 1/2$, and the trivial bound gives the same.

# %%
hypotenuse = sp.sqrt(p**2 + b**2)
narrow = far.use(
    aligned,
    at={delta: 2, V: hypotenuse, cosine: p / hypotenuse},
    why=r"For $v = w^* = (-b, p)$.",
    when=b <= p,
    using=[acute],
)
wide = far.derive(
    sp.Implies(b > p, q_w**2 >= sp.Rational(1, 2)), using=[norm, acute, W >= 2 / R, R <= 1], alone=True
)
gap = far.derive(D <= 80 * N**2 * q_w**2, using=[narrow, wide, trivial, L <= 1, mu <= 1], alone=True)
gap = far.derive(D <= 80 * limit**2, using=[gap, close], alone=True)
far.conclude(using=[loss, gap, sizes, large], alone=True)

# %% [markdown]
# ## The theorem as printed
#
# So it holds with $C = 10^{10}$, $c = 1$, and the polynomial $C_1/\kappa^{10}$ for $C_1 = 2 \cdot 10^8$.

# %%
c, C1 = sp.symbols("c C_1", positive=True)
CONSTANTS = {C: 10**10, c: 1, C1: 2 * 10**8}
printed = []
for name, explicit, size in [("1", near, g_2), ("2", far, g_w)]:
    part = theorem.part(
        name,
        **SETTING,
        constants=list(CONSTANTS),
        hypotheses=[*corrupted, explicit.hypotheses[-2], size <= c * sp.sqrt(epsilon)],
        conclusion=F <= C1 * epsilon / kappa**10,
    )
    chosen = [part.define(symbol, value) for symbol, value in CONSTANTS.items()]
    part.conclude(using=[part.use(explicit, why=SAME), *chosen], alone=True)
    printed.append(part)
display(*printed)

# %% [markdown]
# The printed proof (pp. 21–22) gets $\sin\theta \le 1/2$ from Proposition 14, and concludes that $\theta < \pi/4$. But $w = -w^*$ has $\sin\theta = 0$. When it is long, it also lies within that proposition's distance threshold,
# so Proposition 14 alone cannot exclude it. Step 3 does, because Proposition 15 has a much smaller threshold.

# %%
PARAMETERS = {L: sp.Rational(1, 18), R: 1, tau: 1, mu: 1, xi: 3}  # the Gaussian and the ramp
PARAMETERS[kappa] = kappa_is.rhs.subs(PARAMETERS)
level, theta = sp.Rational(1, 10**100), sp.Symbol("theta", real=True)
printed[1].faulty_step(
    theta < sp.pi / 4,
    r"From $\sin\theta \le 1/2$ the proof infers $\theta < \pi/4$. The point $w = -w^*$ meets all that it "
    "has derived.",
    22,
    at={
        theta: sp.pi,
        epsilon: level,
        kappa: PARAMETERS[kappa],
        W: kappa / (10**5 * epsilon),
        V: W,
        q_w: 2 / sp.sqrt(W),
    },
    given=[
        sp.sin(theta) <= sp.Rational(1, 2),
        W <= 2 * V,
        V <= 1 / epsilon,
        W < kappa / (2 * 10**4 * epsilon),
        q_w < 10**4 * sp.sqrt(epsilon) / kappa**5,
    ],
)
theorem.misprint(r"$\nabla F$, throughout the proof", r"$\nabla F_\rho$", 21)
theorem.misprint(
    r"$\epsilon \le \mathrm{poly}(\xi/(LR\mu))$", r"$\epsilon \le \mathrm{poly}(LR\mu\tau/\xi)$", 21
)
theorem.misprint(r"$\|w - w^*\|_2^2$ in the first use of Lemma 43", r"$\xi^2\|w - w^*\|_2^2$", 21)
theorem.constant("$C$ in $\\rho$", proved=sp.Integer(10**10))
theorem.constant("$c$", proved=sp.S.One)
theorem.constant(r"$F(w)/\epsilon$", proved=2 * 10**8 / kappa**10)

# %% [markdown]
# ## The numerical check
#
# The constants are for the record, not for practice. For the Gaussian and the ramp $\kappa \approx 3 \cdot 10^{-9}$, and the guarantee says something only for $\epsilon$ below about $10^{-93}$. Ball arithmetic can go there.
# We take $\epsilon = 10^{-100}$, and labels that depend on the coordinate $x$ along $w$ only, so that the gradient has no other component.

# %%
table(
    [r"$\kappa$", r"$\epsilon$ at which the guarantee is 1"],
    [[Enclosure.of(PARAMETERS[kappa]), Enclosure.of(PARAMETERS[kappa] ** 10 / CONSTANTS[C1])]],
    digits=2,
)

# %%
ramp, gaussian = activation("ramp"), Gaussian(x)
r = ramp.symbolic


def evaluate(length, labels, best, weight=rho_is.rhs):
    """The quantities at w = length·e. The loss of best·e stands for inf F, which it bounds from above."""
    weight = weight.subs(PARAMETERS | {C: CONSTANTS[C], epsilon: level})
    residual = r(length * x) - labels
    plain = expect(residual * ramp.symbolic_slope(length * x) * x, gaussian, digits=8)
    slope = plain + weight * length
    size = (slope**2).sqrt()
    return (
        PARAMETERS
        | {
            C: CONSTANTS[C],
            epsilon: level,
            rho: weight,
            W: abs(length),
            g_2: size,
            g_w: size * abs(length) ** sp.Rational(3, 2),
            F: expect(residual**2 / 2, gaussian, digits=8),
            F_inf: expect((r(best * x) - labels) ** 2 / 2, gaussian, digits=8),
        },
        plain,
        slope,
    )


rows = []
for parts, best in [((near, printed[0]), 1), ((far, printed[1]), 4)]:
    error = sp.sqrt(level)
    values, plain, slope = evaluate(best + error, r(best * x), best)
    values |= {
        F_star: values[F_inf],
        D: values[F] * 2,
        p: best,
        b: 0,
        q_2: error,
        q_w: error / values[W] ** sp.Rational(3, 2),
        inner: values[W] * error,
        G: plain * error,
        G_rho: slope * error,
        H_rho: slope * values[W],
    }
    for part in parts:
        part.instance(
            rf"Gaussian, ramp, clean labels, $\|w^*\|_2 = {best}$, $w$ longer by $\sqrt\epsilon$", values
        )
    gradient = values[g_2 if best == 1 else g_w]
    rows.append(
        [
            best,
            gradient / error,
            values[F],
            Enclosure.of(guarantee.subs({key: values[key] for key in (C, epsilon, kappa)})),
        ]
    )
table([r"$\|w^*\|_2$", r"gradient $/\sqrt\epsilon$", "$F(w)$", "guarantee"], rows, digits=4)


# %% [markdown]
# The theorem fails without its hypotheses. A point with a large gradient can be bad. More to the point, the regulariser has to be strong enough. The labels of [Proposition 9](01-bad-minimum.ipynb) are those of a steep ramp, with their sign flipped on a thin band.
# They are $\epsilon$-corrupted, and with $\rho = \epsilon^3/100$ the *opposite* vector is nearly stationary, with a loss of 2.
# So "$\rho = \Theta(\epsilon^3)$" in the informal Theorem 4 has to mean a large enough multiple of $\epsilon^3$, as it does in Theorem 12.

# %%
def flipped(width):
    return sp.Piecewise((-r(x / width), sp.Abs(x) <= 2 * width), (sp.sign(x), True))


opposite, *_ = evaluate(sp.Integer(-1), r(x), 1)
trapped, *_ = evaluate(-3 / level, flipped(level / 3), 3 / level, weight=epsilon**3 / 100)
for part in (near, printed[0]):
    part.control(
        "The opposite of the target has a large gradient, and a large loss.",
        drop=part.hypotheses[-1],
        at=opposite,
    )
for part in (far, printed[1]):
    part.control("With a weaker regulariser, a bad point is nearly stationary.", drop=rho_is, at=trapped)
table(
    [r"loss of the target $/\epsilon$", r"gradient $/\sqrt\epsilon$", "$F(w)$"],
    [[trapped[F_inf] / level, trapped[g_w] / sp.sqrt(level), trapped[F]]],
    digits=4,
)

# %% [markdown]
# ## The landscape
#
# The rest is an illustration in floating point, at noise levels far outside the reach of the theorem's constants; it decides nothing. We take the same flipped labels in the plane, with a band of width parameter $1/4$, so that the target is $(4, 0)$.
# At this much noise a shorter vector does better than the target; it is the good stationary point, marked by a dot. Crosses mark the bad ones.
# Arrows show the direction of descent. Stationary points are found along the axis of symmetry, and by a search from a grid of points off it.

# %% tags=["hide-input"]
nodes, masses = np.polynomial.legendre.leggauss(48)


def bell(z):
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)


def rule(width, kinks):
    """Nodes, Gaussian weights and labels for x1, with panels that end at every kink."""
    edges = np.unique(np.clip([*np.outer([-1, 1], [width, 2 * width, *kinks, 2, 8]).ravel()], -8, 8))
    low, high = edges[:-1, None], edges[1:, None]
    points = ((low + high) / 2 + (high - low) / 2 * nodes).ravel()
    labels = np.where(np.abs(points) <= 2 * width, -ramp(points / width), np.sign(points))
    return points, ((high - low) / 2 * masses).ravel() * bell(points), labels


def on_axis(w1, width):
    """F and its derivative at (w1, 0)."""
    points, weights, labels = rule(width, [1 / abs(w1)])
    residual = ramp(w1 * points) - labels
    return weights @ residual**2 / 2, weights @ (residual * ramp.slope(w1 * points) * points)


def field(w, width, weight):
    """The gradient of the regularised loss; the integral over x2 is exact."""
    points, weights, labels = rule(width, [1 / max(abs(w[0]), 1e-9)])
    across = max(abs(w[1]), 1e-9)
    low, high = (-1 - w[0] * points) / across, (1 - w[0] * points) / across
    m0, m1 = special.ndtr(high) - special.ndtr(low), bell(low) - bell(high)
    m2 = m0 + low * bell(low) - high * bell(high)
    rest = w[0] * points - labels
    plain = [
        weights @ (points * (rest * m0 + across * m1)),
        np.sign(w[1]) * (weights @ (rest * m1 + across * m2)),
    ]
    return np.array(plain) + weight * np.asarray(w)


def stationary_on_axis(width, weight):
    def slope(w1):
        return on_axis(w1, width)[1] + weight * w1

    half_line = np.geomspace(1e-3, 5 / width, 90)
    grid = np.concatenate([-half_line[::-1], half_line])
    signs = np.sign([slope(w1) for w1 in grid])
    return [optimize.brentq(slope, grid[i], grid[i + 1]) for i in np.flatnonzero(signs[:-1] != signs[1:])]


width = 0.25
columns, lines = np.linspace(-6, 6, 25), np.linspace(-3.25, 3.25, 14)
fig, panels = figure(rows=2, height=3.3, sharex=True)
for ax, weight, title in zip(
    panels, [0, 0.01], ["The plain loss $F$", r"The regularised loss, $\rho = 0.01$"], strict=True
):
    arrows = -np.array([[field((w1, w2), width, weight) for w1 in columns] for w2 in lines])
    arrows /= np.linalg.norm(arrows, axis=2, keepdims=True)
    ax.quiver(
        columns,
        lines,
        arrows[..., 0],
        arrows[..., 1],
        color="#888888",
        pivot="middle",
        angles="xy",
        scale=38,
        width=0.003,
    )
    for w1 in stationary_on_axis(width, weight):
        style = ("o", COLORS[2]) if w1 > 0 else ("X", COLORS[1])
        ax.plot(w1, 0, style[0], color=style[1], markersize=11, markeredgecolor="white")
        ax.annotate(
            f"$F = {on_axis(w1, width)[0]:.2f}$",
            (w1, 0),
            (0, 11),
            textcoords="offset points",
            ha="center",
            bbox={"color": "white", "pad": 1},
        )
    for start in [(w1, w2) for w1 in range(-5, 6, 2) for w2 in (1, 3)]:
        found = optimize.root(field, start, args=(width, weight))
        if found.success and found.x[1] > 0.01 and np.all(np.abs(found.x) < [6, 3.5]):
            ax.plot(
                [found.x[0]] * 2,
                [found.x[1], -found.x[1]],
                "X",
                color=COLORS[1],
                markersize=11,
                markeredgecolor="white",
            )
    ax.set(title=title, ylabel="$w_2$")
    ax.grid(False)
panels[1].set(xlabel="$w_1$")
show(
    fig,
    "The plain loss has a good minimum on the right and bad stationary points on the left. With the "
    "regulariser only the good one remains.",
)

# %% [markdown]
# The scaling $\rho \sim \epsilon^3$ is visible at ordinary noise levels. As the band narrows, the worst stationary point of $F$ on the axis keeps a loss near 2. With $\rho = \epsilon^3$, the worst loss stays within a constant factor of $\epsilon$,
# the loss of the target.

# %% tags=["hide-input"]
widths = np.geomspace(1e-4, 0.1, 7)
levels = np.array([on_axis(1 / each, each)[0] for each in widths])
fig, ax = figure()
for factor, style, label in [(0, "X--", r"$\rho = 0$"), (1, "o-", r"$\rho = \epsilon^3$")]:
    worst = [
        max(on_axis(w1, each)[0] for w1 in stationary_on_axis(each, factor * noise**3))
        for each, noise in zip(widths, levels, strict=True)
    ]
    ax.loglog(levels, worst, style, color=COLORS[1 + factor], label=label)
ax.loglog(levels, levels, ":", color=COLORS[6], label=r"$\epsilon$")
ax.set(xlabel=r"$\epsilon$", ylabel="largest $F$ at a stationary point")
ax.legend()
show(
    fig,
    "Without a regulariser the worst stationary loss stays near 2. With it the worst loss follows the "
    "noise level.",
)

# %% [markdown]
# ## The card
#
# The parts `explicit-1` and `explicit-2` are the forms with numbers.

# %%
card(theorem)

# %% [markdown]
# ## Try it
#
# List the stationary points on the axis, for a band and a regulariser of your choice.

# %% tags=["parameters"]
band, strength = 0.25, 0.001  # the width parameter of the labels, and ρ

with exploring():
    require(
        1e-6 <= band <= 1 and 0 <= strength <= 10, "band has to lie in [1e-6, 1], and strength in [0, 10]."
    )
    table(
        ["$w_1$", "$F(w)$"],
        [[f"{w1:.3g}", f"{on_axis(w1, band)[0]:.3g}"] for w1 in stationary_on_axis(band, strength)],
    )
