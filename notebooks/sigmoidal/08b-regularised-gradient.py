# %% [markdown]
# # The regularised gradient
#
# Does the gradient of the regularised loss $F_\rho$ point at the target inside a ball, and back into the ball outside it? Yes: Proposition 14 is true with $c' = 10^{-4}$ and $C = 10^{10}$, once it also assumes
# a small $\epsilon$, and $U \ge 1$ in its bound $U/\epsilon$ on the target's length. As printed it allows every $U \ge 0$ and every $\epsilon < 1$, and its first two cases then fail.
# The proof of Theorem 12 stays clear of both corners, since it takes $U \ge 1$ and a small $\epsilon$ (p. 21). Claim 31, a step towards the proposition, needs a factor $1/\tau^2$ in its threshold.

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
# ## The statement
#
# The law is $(L, R)$-well-behaved and $\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with $L, R, \tau, \mu \le 1 \le \xi$. Let $F(w^*) \le \epsilon < 1$ and $\|w^*\|_2 \le U/\epsilon$ for some $U \ge 0$. Put
# $\kappa = L^6R^6\mu^3\tau^4/\xi^2$, $\rho = C\epsilon^3/\kappa^5$ for a large universal $C$, and $F_\rho(w) = F(w) + \frac\rho2\|w\|_2^2$. Write $q = w - w^*$, $w = (0, W)$ and $w^* = (-b, p)$.
# In formulas, $V = \|w^*\|_2$, $G_\rho = \nabla F_\rho(w) \cdot q$ and $H_\rho = \nabla F_\rho(w) \cdot w$.
#
# **Proposition 14** (p. 9; restated as Proposition 26, p. 18). For a universal $c' > 0$:
#
# 1. If $W \le 2/R$ and $\|q\|_2 \ge \sqrt\epsilon/(c'\kappa^5)$, then $\nabla F_\rho(w) \cdot q \ge c'\sqrt\epsilon\,\|q\|_2$.
# 2. If $2/R \le W \le c'\kappa/\epsilon$, and $\|q\|_w \ge U\sqrt\epsilon/(c'\kappa^5)$ or $W \ge 2\|w^*\|_2$, then $\nabla F_\rho(w) \cdot q \ge c'\sqrt\epsilon\,\|q\|_w$.
# 3. If $W \ge c'\kappa/(2\epsilon)$, then $\nabla F_\rho(w) \cdot w \ge c'\sqrt\epsilon\,\|w\|_w$.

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
# The numerical checks use the ramp $r$, the Gaussian and the worst labels, as in [the previous chapter](08a-regulariser.ipynb).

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
# We build on three results, from the chapters on [the plain gradient](07-gradient.ipynb) and on [the regulariser](08a-regulariser.ipynb).

# %%
signal = sp.sqrt(kappa) * sp.Min(q_w, 1 / (R * sp.sqrt(W))) / 12
plain_far = Recalled(
    "dktz22/prop-15#far",
    hypotheses=[*standing, W >= 2 / R],
    conclusion=G >= N * q_w * (signal - sp.sqrt(8 * epsilon)),
)
short_vector = Recalled(
    "dktz22/claim-29#corrected",
    hypotheses=[
        F_star <= epsilon,
        epsilon <= L**2 * R**6 * tau**4 / xi**2 / 144**2,
        W <= 2 / R,
        q_2 >= 288 * sp.sqrt(epsilon) * xi / (L * R**4 * tau**2),
        rho <= R * sp.sqrt(epsilon) / 2,
        xi >= 1,
    ],
    conclusion=G_rho >= xi * sp.sqrt(epsilon) * q_2 / 2,
)
long_vector = Recalled(
    "dktz22/claim-27#outside",
    hypotheses=[
        *normalised,
        rho_is,
        F_star <= 3 * epsilon,
        C >= 1,
        930 * C * (epsilon * W / kappa) ** 3 >= 1,
    ],
    conclusion=H_rho > sp.sqrt(epsilon / W),
)

# %% [markdown]
# ## Claim 31
#
# **Claim 31** (p. 20; restated as Claim 42, p. 31). Let $K = U/(\sqrt{c'}\,\kappa^3 LR)$. If $c'\kappa^2/\epsilon \le W \le c'\kappa/\epsilon$ and $b \ge 2K/R$, then
# $\nabla F_\rho(w) \cdot q \ge (c'/2)\sqrt\epsilon\,\|q\|_w$.
#
# The signal carries a factor $\tau^2$, and $K$ does not make up for it. So take a flat activation, $\sigma = \tau r$, with clean labels and a target much longer than $w$.
# We read "small" and "large" as $c' \le 1 \le C$. The witness also meets the side conditions of the proof: $U = 1$, $\epsilon$ is tiny, the angle is acute, and $2/R \le W \le 2\|w^*\|_2$.
# It does not meet the distance condition of Proposition 14, case 2. The claim cannot inherit that one, since $b \ge 2K/R$ stands in its place: the paper goes on to show that $\|q\|_w$ is small otherwise.
# So the fault is in the choice of $K$, and does not pass to the proposition.

# %%
claim31 = Claim(
    "dktz22/claim-31",
    "The regularised gradient for a target far across",
    source="pdf",
    page=20,
    aliases=["dktz22/claim-42"],
    paper_uses=["dktz22/prop-15", "dktz22/lemma-40"],
)
K = U / (sp.sqrt(c) * kappa**3 * L * R)
shell = [W >= c * kappa**2 / epsilon, W <= c * kappa / epsilon]
across = claim31.part(
    "1",
    **SETTING,
    constants=[c, C],
    hypotheses=[*regularised, *shell, b >= 2 * K / R],
    conclusion=G_rho >= c * sp.sqrt(epsilon) * q_w / 2,
)
flat = across.witness(
    r"The disc of radius 2, $\sigma = \tau r$ with $\tau = c'^2/20$, clean labels, and $w^* = K(-2, 50)$.",
    values={
        L: sp.Rational(1, 13),
        R: 1,
        tau: c**2 / 20,
        mu: 1,
        xi: 1,
        kappa: kappa_is.rhs,
        U: 1,
        epsilon: 1 / (100 * K),
        rho: rho_is.rhs,
        F_star: 0,
        W: c * kappa / epsilon,
        b: 2 * K,
        p: 50 * K,
        V: sp.sqrt(2**2 + 50**2) * K,
    },
    meets=[
        r"The disc of radius 2 is $(1/13, 1)$-well-behaved.",
        r"$\tau r$ is $(\tau, 1, 1)$-sigmoidal for $\tau \le 1/e$.",
    ],
    given=[c <= 1, C >= 1],
)

# %% [markdown]
# The gradient of $F$ comes from the band $|x_2| \le 1/W$, which has probability below $1/W$. There the two predictions differ by at most $2\tau$, and $|q \cdot x| \le p/W + 2b$.
# The regulariser outweighs this.

# %%
P = sp.Symbol("P", real=True)
largest = p / W + 2 * b
flat.check(
    sp.Abs(b * x1 + (W - p) * x2) <= largest,
    "The error in the band.",
    given=[sp.Abs(x1) <= 2, sp.Abs(x2) <= 1 / W, p >= W],
)
flat.check(sp.Le((r(t) - r(t - z)) * z, 2 * sp.Abs(z)), "The ramp has range 2.")
longer = flat.derive(p >= 2 * W, using=[])
flat.derive((W >= 2 / R) & (epsilon <= kappa**3), "The side conditions of the printed proof.", using=[])
in_band = flat.cite(
    "monotonicity",
    G <= 2 * tau**2 * largest * P,
    "The expectation of these bounds; $P$ is the probability of the band.",
)
thin = flat.cite(
    "monotonicity",
    P <= 8 / W / (4 * sp.pi),
    r"The band lies in a rectangle of area $8/W$, and the density is at most $1/(4\pi)$.",
)
push, pull = sp.symbols("B_F B_rho", real=True)
named = [flat.define(push, 2 * tau**2 * largest / W), flat.define(pull, rho * W * (p - W))]
pushes = flat.derive(G <= push, using=[in_band, thin, named[0]], alone=True)
pulls = flat.derive(push < pull, "The regulariser outweighs the bound on the plain gradient.", using=[])
balance = flat.derive(
    sp.Eq(G_rho, G - pull), using=[flat.cite("linearity", penalty, PENALTY), named[1]], alone=True
)
reverse = flat.derive(G_rho < 0, using=[pushes, pulls, balance], alone=True)
display(*named, pulls, flat.refute(using=[reverse]))

# %% [markdown]
# With $12K/\tau^2$ in place of $K$ the claim is true. The signal is then in its linear range, half of it beats the noise, and the other half beats the regulariser.

# %%
CHOSEN = {c: sp.Rational(1, 10**4), C: 10**10}
with_constants = [hypothesis.subs(CHOSEN) for hypothesis in regularised]
rho_chosen, ball = rho_is.subs(CHOSEN), shell[1].subs(CHOSEN)
wide = b >= 24 * K.subs(CHOSEN) / (tau**2 * R)
across_fixed = claim31.correction(
    **SETTING,
    hypotheses=[*with_constants, U >= 1, W >= 2 / R, ball, wide],
    conclusion=G_rho >= sp.sqrt(epsilon) * q_w,
)


def shared_facts(part):
    """The plain gradient, the penalty, the size of κ and N, and the geometry."""
    mass = part.cite(
        "monotonicity",
        4 * L * R**2 <= 1,
        r"The planar density is at least $L$ on $[-R, R]^2$, and has integral 1.",
    )
    return (
        part.use(plain_far, why=SAME),
        part.cite("linearity", penalty, PENALTY),
        part.derive((64 * kappa <= 1) & (N >= 1), using=[mass, *normalised], alone=True),
        part.cite("definition", weighted, "Definition 10."),
        part.cite("cauchy-schwarz", p <= V, r"Applied to $w^*$ and $w/\|w\|_2$."),
    )


plain, total, sizes, norm, along = shared_facts(across_fixed)
lower = across_fixed.derive(q_w >= b / sp.sqrt(W), using=[norm], alone=True)
linear = across_fixed.derive(
    q_w >= 1 / (R * sp.sqrt(W)), using=[lower, wide, sizes, U >= 1, L <= 1, R <= 1, tau <= 1], alone=True
)
half = N * q_w * sp.sqrt(kappa) / (24 * R * sp.sqrt(W))
halves = [
    across_fixed.derive(G >= 2 * half - N * q_w * sp.sqrt(8 * epsilon), using=[plain, linear], alone=True),
    across_fixed.derive(half >= 4 * N * sp.sqrt(epsilon) * q_w, using=[ball, R <= 1], alone=True),
    across_fixed.derive(
        half >= rho * W * U / epsilon, using=[lower, wide, ball, rho_chosen, kappa_is], alone=True
    ),
]
cost = across_fixed.derive(
    rho * W * (p - W) <= rho * W * U / epsilon, using=[along, V <= U / epsilon], alone=True
)
rest = across_fixed.derive(G_rho >= N * sp.sqrt(epsilon) * q_w, using=[*halves, cost, total], alone=True)
display(*halves[1:], across_fixed.conclude(using=[rest, sizes], alone=True))

# %% [markdown]
# ## Proposition 14 as printed
#
# The third case holds: it is the bound for long vectors, at $\epsilon W/\kappa = c'/2$. Its printed proof is that of Claim 27, and shares that proof's slip about unbounded labels.

# %%
prop14 = Claim(
    "dktz22/prop-14",
    "The gradient of the regularised loss",
    source="pdf",
    page=9,
    aliases=["dktz22/prop-26"],
    paper_uses=["dktz22/prop-15", "dktz22/claim-27", "dktz22/claim-29", "dktz22/claim-30", "dktz22/claim-31"],
)
threshold = sp.sqrt(epsilon) / (c * kappa**5)
case_1 = [W <= 2 / R, q_2 >= threshold]
case_2 = [W >= 2 / R, W <= c * kappa / epsilon, (q_w >= U * threshold) | (W >= 2 * V)]
first = prop14.part(
    "1",
    **SETTING,
    constants=[c, C],
    hypotheses=regularised + case_1,
    conclusion=G_rho >= c * sp.sqrt(epsilon) * q_2,
)
second = prop14.part(
    "2",
    **SETTING,
    constants=[c, C],
    hypotheses=regularised + case_2,
    conclusion=G_rho >= c * sp.sqrt(epsilon) * q_w,
)
third = prop14.part(
    "3",
    **SETTING,
    constants=[c, C0],
    hypotheses=[*regularised, C >= C0, W >= c * kappa / (2 * epsilon)],
    conclusion=H_rho >= c * sp.sqrt(epsilon / W),
)
small = third.define(c, CHOSEN[c])
third.define(C0, CHOSEN[C], "What a sufficiently large $C$ means.")
y = sp.Symbol("y", real=True)
third.faulty_step(
    sp.Abs(r(t) - y) <= 2 * xi / mu,
    r"In Claim 27, Fact 28 is applied to $\sigma(w \cdot x) - y$, but labels are unbounded.",
    19,
    at={t: 0, y: 7, xi: 3, mu: 1},
)
third.conclude(using=[third.use(long_vector, why=SAME), small], alone=True)

# %% [markdown]
# The first two cases fail when the labels are $y = r(w \cdot x)$. Then $\nabla F(w) = 0$, and the regulariser points away from any longer target. For case 1 take $\epsilon = 1/2$, at which every
# positive multiple of $w$ is a legitimate target. Borrowing Proposition 15's ceiling on $\epsilon$ would not help:
# [the witness for Claim 29](08a-regulariser.ipynb) lies under it, and meets case 1 too. Both witnesses have a very large $U$.

# %%
MEETS = ["The Gaussian is $(1/18, 1)$-well-behaved.", "The ramp is $(1, 1, 3)$-sigmoidal."]
FITTED = r"The labels are $r(w \cdot x)$, so the residual in $\nabla F(w)$ is zero."
witness = first.witness(
    r"Gaussian, ramp, $y = r(w \cdot x)$, $\epsilon = 1/2$, and $w^*$ a long multiple of the unit vector "
    "$w$.",
    values=PARAMETERS
    | {epsilon: sp.Rational(1, 2), rho: rho_is.rhs, W: 1, q_2: threshold, p: 1 + q_2, V: p, U: epsilon * V},
    meets=MEETS,
)
witness.check((r(p * t) - r(t)) ** 2 <= 1, "The two predictions have the same sign.", given=[p >= 1])
witness.cite("monotonicity", F_star <= sp.Rational(1, 2), "Half the expectation of that bound.")
witness.cite("definition", sp.Eq(G, 0), FITTED)
witness.cite("linearity", penalty, PENALTY)
witness.refute()

# %% [markdown]
# For case 2 take a target of ordinary length. Then $U$ may be as small as $5\epsilon$, and the distance condition lets $w$ come within $\sqrt\epsilon$ of $w^*$.

# %%
witness = second.witness(
    r"Gaussian, ramp, $y = r(w \cdot x)$, $w = (0, 4)$, $w^* = (0, 4 + \sqrt\epsilon)$ and $U = 5\epsilon$.",
    values=PARAMETERS
    | {
        epsilon: c * kappa**5 / 40,
        rho: rho_is.rhs,
        W: 4,
        p: 4 + sp.sqrt(epsilon),
        V: p,
        U: 5 * epsilon,
        q_w: sp.sqrt(epsilon) / 8,
    },
    meets=MEETS,
    given=[c <= 1],
)
spread = sp.Symbol("S", real=True)
witness.check(sp.Le((r(t) - r(t - z)) ** 2, z**2), "The ramp is 1-Lipschitz.")
witness.expectation(spread, epsilon * x2**2, gaussian, r"The mean square of $z = (w - w^*) \cdot x$.")
witness.cite("monotonicity", F_star <= spread / 2, "Half the expectation of that bound.")
witness.cite("definition", sp.Eq(G, 0), FITTED)
witness.cite("linearity", penalty, PENALTY)
witness.refute()

# %% [markdown]
# ## Proposition 14, corrected
#
# Fix $c' = 10^{-4}$ and $C = 10^{10}$. Case 3 needs $C$ to be large and case 2 needs it not to be too large, so we do not claim the result for every larger $C$.
# In case 1, the condition $\epsilon \le \kappa^2R/20000$ gives both conditions of the corrected Claim 29.

# %%
little_noise = epsilon <= kappa**2 * R / 20000
first_fixed = prop14.correction(
    "corrected-1",
    **SETTING,
    hypotheses=[*with_constants, little_noise, *(h.subs(CHOSEN) for h in case_1)],
    conclusion=G_rho >= sp.sqrt(epsilon) * q_2 / 2,
)
mass = first_fixed.cite(
    "monotonicity",
    4 * L * R**2 <= 1,
    r"The planar density is at least $L$ on $[-R, R]^2$, and has integral 1.",
)
first_fixed.conclude(using=[first_fixed.use(short_vector, why=SAME, using=[mass]), xi >= 1], alone=True)

# %% [markdown]
# In case 2 assume $U \ge 1$. No split into Claims 30 and 31 is needed. On either branch $\|q\|_w \ge 50\sqrt{\epsilon/\kappa}$, so the signal beats the noise. If $W \ge 2\|w^*\|_2$, the regulariser helps.
# Otherwise it costs at most $\rho WU/\epsilon$, and the large threshold pays for that.

# %%
_, _, apart = conditions = [hypothesis.subs(CHOSEN) for hypothesis in case_2]
second_fixed = prop14.correction(
    "corrected-2",
    **SETTING,
    hypotheses=[*with_constants, U >= 1, *conditions],
    conclusion=G_rho >= sp.sqrt(epsilon) * q_w,
)
plain, total, sizes, norm, along = shared_facts(second_fixed)
unit = sp.sqrt(epsilon) * q_w
overshoots, distant = W >= 2 * V, q_w >= U * threshold.subs(CHOSEN)
branches = [
    (overshoots, 50, [norm, along], sp.Rational(5, 4), 0),
    (distant, 100, [sizes, U >= 1], 5, 2),
]
outcomes = []
for branch, multiple, reasons, gain, loss in branches:
    far = second_fixed.derive(
        sp.Implies(branch, q_w >= multiple * sp.sqrt(epsilon / kappa)), using=[*reasons, ball], alone=True
    )
    strong = second_fixed.derive(
        sp.Implies(branch, 12 * signal >= multiple * sp.sqrt(epsilon)), using=[far, ball, R <= 1], alone=True
    )
    wins = second_fixed.derive(sp.Implies(branch, G >= gain * unit), using=[strong, plain, sizes], alone=True)
    cost = second_fixed.derive(
        sp.Implies(branch, rho * W * (p - W) <= loss * unit),
        using=[along, V <= U / epsilon, ball, rho_chosen, sizes],
        alone=True,
    )
    outcomes += [wins, cost]
display(*outcomes, second_fixed.conclude(using=[*outcomes, apart, total], alone=True))

# %% [markdown]
# ## The numerical check
#
# For the Gaussian, $1/\kappa^5 \approx 3 \cdot 10^{42}$. The thresholds of cases 1 and 2 drop below 1 only when $\epsilon$ is below about $10^{-93}$, so that is where we test them.

# %%
inverse = 1 / PARAMETERS[kappa] ** 5
table(
    [r"$1/\kappa^5$", r"$\epsilon$ at which the threshold is 1"],
    [[Enclosure.of(inverse), Enclosure.of((CHOSEN[c] / inverse) ** 2)]],
    digits=2,
)

# %%
ten = sp.Integer(10)
compare(
    [
        (across_fixed, worst_labels(ten**19, ten**31, 2 * ten**30, ten**-32)),
        (first_fixed, worst_labels(1, 2, 1, ten**-94)),
        (second_fixed, worst_labels(4, 8, 1, ten**-94)),
        (third, worst_labels(200, 10**4, 0, ten**-15)),
    ]
)

# %%
across.control("The witness falls short only by the regulariser's share.", conclusion=G_rho >= G - pull)
for part in (first, second):
    part.control(
        "The witness falls short only by the regulariser's share.", conclusion=G_rho >= rho * W * (W - p)
    )
too_close = worst_labels(4, 4 - ten**-12, 0, ten**-24)
across_fixed.control("Close to the target the gradient is reversed.", drop=wide, at=too_close)
second_fixed.control("Close to the target the gradient is reversed.", drop=apart, at=too_close)
first_fixed.control(
    "A strong regulariser reverses the gradient.",
    drop=little_noise,
    at=worst_labels(1, ten**40, 0, ten**-14) | {U: ten**26},
)
third.control(
    "Inside the ball a longer target wins.",
    drop=third.hypotheses[-1],
    at=worst_labels(200, 10**4, 0, ten**-30),
)

claim31.constant(
    r"least $\|\mathrm{proj}_{w^\perp} w^*\|_2$, in units of $K/R$", printed=sp.Integer(2), proved=24 / tau**2
)
claim31.misprint(
    r"$2\rho\|w\|_2^2(\|w\|_2 - \|w^*\|_2\cos\theta)$ for the regulariser's term",
    r"$\rho\|w\|_2(\|w\|_2 - \|w^*\|_2\cos\theta)$",
    31,
)
prop14.constant("$c'$", proved=CHOSEN[c])
prop14.constant("$C$", proved=ten**10)

# %% [markdown]
# The figure maps the three cases for the Gaussian and the ramp. For larger $\epsilon$, case 3 reaches into case 1: the gradient would have to point both at the origin and at a long target.
# The corrected case 1 keeps clear of that overlap.

# %% tags=["hide-input"]
levels = np.geomspace(1e-28, 1, 300)
scale = float(PARAMETERS[kappa])
radius = float(CHOSEN[c]) * scale / levels
fig, ax = figure(height=4)
ax.fill_between(levels, 1e-4, 2, color=COLORS[0], alpha=0.3, label="case 1")
ax.fill_between(levels, 2, np.maximum(2, radius), color=COLORS[2], alpha=0.3, label="case 2")
ax.fill_between(levels, radius / 2, 1e17, facecolor="none", edgecolor=COLORS[1], hatch="//", label="case 3")
ax.plot(
    [float(little_noise.rhs.subs(PARAMETERS))] * 2,
    [1e-4, 2],
    "--",
    color=COLORS[6],
    label=r"largest $\epsilon$ in corrected case 1",
)
ax.plot([0.5], [1], "o", color=COLORS[6], clip_on=False, label="witness for case 1")
ax.set(
    xscale="log",
    yscale="log",
    xlim=(1e-28, 1),
    ylim=(1e-4, 1e17),
    xlabel=r"$\epsilon$",
    ylabel=r"$W = \|w\|_2$",
)
ax.legend(loc="upper right", framealpha=1)
show(
    fig,
    "In the plane of noise level and length, case 3 overlaps case 1 once the noise exceeds about 1e-13. "
    "The witness lies in the overlap.",
)

# %% [markdown]
# ## The cards
#
# The paper uses Claim 31 for Proposition 14, and Proposition 14 for [Theorem 12](10-stationary-points.ipynb) and
# [Theorem 22](../convergence/03-learning-a-sigmoid.ipynb).

# %%
card(claim31)

# %%
card(prop14)

# %% [markdown]
# ## Try it
#
# Evaluate the regularised gradient under the worst labels, and see whether the corrected case 2 covers your choice.

# %% tags=["parameters"]
length, along, across, noise = 10, 30, 2, 1e-95  # w = (0, length), w* = (-across, along)

with exploring():
    require(
        length > 0 and across >= 0 and noise > 0,
        "length and noise have to be positive, and across non-negative.",
    )
    values = worst_labels(*(sp.Rational(str(number)) for number in (length, along, across, noise)))
    table(
        [r"$\nabla F_\rho \cdot q$", r"$\nabla F_\rho \cdot w$"], [[values[G_rho], values[H_rho]]], digits=5
    )
    second_fixed.require(values)
    print("The corrected case 2 applies.")
