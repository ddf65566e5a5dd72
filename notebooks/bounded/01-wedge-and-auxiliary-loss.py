# %% [markdown]
# # From the auxiliary loss to the risk
#
# Frei, Cao and Gu (fcg20) show that gradient descent makes an auxiliary loss $H$ small. When does that make
# the risk small? For a strictly increasing activation, at once. For ReLU it takes a little density around the
# origin, and the constant in the form of Lemma 3.5 that the supplement uses needs a factor $B^2$.
#
# Throughout this part $v$ is the target, $\|v\|\le 1$, and $B$ bounds $\|x\|$. The risk against the target's own
# outputs, and the auxiliary loss, are
#
# $$
# G(w)=\tfrac12\mathbb E\,(\sigma(w\cdot x)-\sigma(v\cdot x))^2,\qquad
# H(w)=\tfrac12\mathbb E\,(\sigma(w\cdot x)-\sigma(v\cdot x))^2\,\sigma'(w\cdot x).
# $$
#
# For ReLU, $\sigma'(0)=1$. Two assumptions recur.
#
# - **Assumption 3.1.** $\sigma$ is non-decreasing and $L$-Lipschitz, and each $\rho>0$ has a $\gamma>0$ with
#   $\sigma'\ge\gamma$ on $[-\rho,\rho]$.
# - **Assumption 3.2, marginal spread.** The projection of $x$ on any plane has a density of at least $\beta$ on
#   the disc of radius $\alpha$. Write $\nu=\alpha^4\beta/(8\sqrt2)$.
#
# **Sources.** This part rests on a machine-read text of the NeurIPS 2020 supplement, Appendices A to F. A
# statement of the main text is *reconstructed* from the way the appendices use it. A fault in one is a fault
# of that form: the main text may well word it differently.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, Disk, card, expect, exploring, figure, integrate, require, show, table
from verify.learn.bounded import DiscPopulation, auxiliary_losses
from verify.neuron import activation

# %% [markdown]
# ## The second moment of a wedge
#
# Lemma B.1 (Appendix B, taken from Yehudai and Shamir) concerns two vectors $a,b$ of the plane at an angle of
# at most $\pi-\delta$. The set where $a\cdot y\ge0$, $b\cdot y\ge0$ and $\|y\|\le\alpha$ is a wedge of
# opening $\phi=\pi-\theta(a,b)\ge\delta$. The lemma bounds its second moment $M$ in every direction $u$ from
# below.

# %%
alpha, beta, gamma, delta, epsilon, phi, nu, B, V = sp.symbols(
    "alpha beta gamma delta epsilon phi nu B V", positive=True
)
M, G, H, D, r, theta, m2 = sp.symbols("M G H D r theta m_2", nonnegative=True)
t, u1, u2, x, y, J = sp.symbols("t u_1 u_2 x y J", real=True)

wedge_lemma = Claim("fcg20/lemma-b.1", "The second moment of a wedge", source="ocr", page="Appendix B")
printed_floor = alpha**4 * sp.sin(delta / 4) ** 3 / (8 * sp.sqrt(2))
wedge = {
    "setting": [r"$a,b\in\mathbb R^2$ are not zero, and $u$ is any unit vector."],
    "where": {
        phi: r"$\pi-\theta(a,b)$",
        M: r"$\int (u\cdot y)^2\,\mathbf 1\{a\cdot y\ge0,\ b\cdot y\ge0,\ \|y\|\le\alpha\}\,dy$",
    },
    "hypotheses": [delta <= phi, phi <= sp.pi],
}
exact = wedge_lemma.supplement("exact", **wedge, conclusion=M >= alpha**4 * (delta - sp.sin(delta)) / 8)
printed = wedge_lemma.part("1", **wedge, conclusion=M >= printed_floor)

# %% [markdown]
# Let $u_1$ be the part of $u$ along the axis of the wedge, and $u_2$ the part across. In polar coordinates
# the radial integral is $\alpha^4/4$, and the angular one is elementary.

# %%
angular = sp.Integral((u1 * sp.cos(t) + u2 * sp.sin(t)) ** 2, (t, -phi / 2, phi / 2))
exact.cite("coordinates", sp.Eq(u1**2 + u2**2, 1), "$u$ is a unit vector.")
exact.cite(
    "change-of-variables", sp.Eq(M, alpha**4 * J / 4), "Applied to the wedge; $J$ is the angular integral."
)
exact.integral(
    J,
    angular,
    "The angular integral.",
    at=[{phi: 1, u1: 0, u2: 1}, {phi: 3, u1: sp.Rational(3, 5), u2: sp.Rational(4, 5)}],
)

# %% [markdown]
# It is least when $u$ is perpendicular to the axis, and that least value grows with the opening.

# %%
exact.derive(J >= (phi - sp.sin(phi)) / 2, r"The worst direction is $u_1=0$.")
exact.cite(
    "fundamental-theorem",
    sp.sin(phi) - sp.sin(delta) <= phi - delta,
    r"Applied to $\sin$, whose slope is at most 1.",
)
exact.conclude()

# %% [markdown]
# The printed bound follows, because both sides are cubic in $\delta$ near 0 and the printed constant is
# generous.

# %%
floor_step = printed.use(exact, why="The same wedge.")
cubic = printed.derive(M >= alpha**4 * delta**3 / 256, "The exact floor is cubic.", using=[floor_step])
sine = printed.check(sp.sin(delta / 4) ** 3 <= delta**3 / 64, "So is the printed one.")
printed.conclude(using=[cubic, sine])

# %%
rows = []
for opening in (sp.pi / 8, sp.pi / 2, sp.pi):
    moment = integrate(sp.sin(t) ** 2, (t, -opening / 2, opening / 2))
    values = {alpha: 1, delta: opening, phi: opening, M: moment / 4}
    printed.instance(f"Opening ${sp.latex(opening)}$, worst direction", values)
    floor = printed_floor.subs({alpha: 1, delta: opening})
    rows.append([opening, (opening - sp.sin(opening)) / 8, moment / 4, moment / 4 / floor])
exact.instance(
    "A quarter disc, along its axis",
    {
        alpha: 1,
        delta: sp.pi / 2,
        phi: sp.pi / 2,
        u1: 1,
        u2: 0,
        M: integrate(sp.cos(t) ** 2, (t, -sp.pi / 4, sp.pi / 4)) / 4,
    },
)
exact.control(
    "The floor is attained, so it cannot be raised by 1%.",
    conclusion=M >= sp.Rational(101, 800) * alpha**4 * (delta - sp.sin(delta)),
    at=values,
)
printed.control("Thirteen times the printed floor fails on a half disc.", conclusion=M >= 13 * printed_floor)
wedge_lemma.constant(
    r"floor of the quarter disc, over $\alpha^4$",
    printed=sp.sin(sp.pi / 8) ** 3 / (8 * sp.sqrt(2)),
    proved=(sp.pi - 2) / 16,
    sharp=(sp.pi - 2) / 16,
)
table(["opening", "least moment", "quadrature", "over the printed floor"], rows)

# %%
card(wedge_lemma)

# %% [markdown]
# ## Strictly increasing activations
#
# If $\|x\|\le B$ and $\|w\|\le W$, then $|w\cdot x|\le BW$, where the slope is at least $\gamma$. So the
# weight $\sigma'$ in $H$ costs a factor $\gamma$ at most.

# %%
lemma = Claim(
    "fcg20/lemma-3.5",
    "The auxiliary loss controls the risk",
    source="reconstructed",
    page="Appendix B",
    paper_uses=["fcg20/lemma-b.1"],
)
losses = {G: "$G(w)$", H: "$H(w)$"}
increasing = lemma.part(
    "increasing",
    setting=[
        r"$\|x\|\le B$ almost surely and $\|w\|\le W$.",
        r"Assumption 3.1 holds, with $\gamma$ taken at $\rho=BW$.",
    ],
    where=losses,
    hypotheses=[H <= epsilon],
    conclusion=G <= epsilon / gamma,
)
gap, slope = sp.symbols("Delta p", real=True)
increasing.check(
    gamma * gap**2 <= slope * gap**2, r"At each $x$, with $p=\sigma'(w\cdot x)$.", given=[slope >= gamma]
)
increasing.cite("monotonicity", gamma * G <= H, "Applied to that pointwise bound.")
increasing.conclude()


# %% [markdown]
# The helper below computes $G$ and $H$ by certified quadrature, for $x$ uniform on a disc and $v=(1,0)$. On
# the disc of radius $R$ we have $B=\alpha=R$ and $\beta=1/(\pi R^2)$.

# %%
def on_disc(R, w, name="relu"):
    sigma, law = activation(name), Disk(x, y)  # of radius 2
    z = R * (w[0] * x + w[1] * y) / sp.Integer(2)
    half_square = (sigma.symbolic(z) - sigma.symbolic(R * x / sp.Integer(2))) ** 2 / 2
    return {
        G: expect(half_square, law, digits=12),
        H: expect(half_square * sigma.symbolic_slope(z), law, digits=12),
        D: sp.sqrt((w[0] - 1) ** 2 + w[1] ** 2),
        V: 1,
        B: R,
        alpha: R,
        beta: 1 / (sp.pi * R**2),
        m2: sp.Rational(1, 2) * R**2,
        nu: R**2 / (8 * sp.sqrt(2) * sp.pi),
    }


half = sp.Rational(1, 2)
leaky = on_disc(1, (-1, 0), "leaky_relu")
increasing.instance(
    "Leaky ReLU on the unit disc, $w=-v$",
    {G: leaky[G], H: leaky[H], gamma: sp.Rational(1, 100), epsilon: sp.Rational(7, 100)},
)
increasing.control(r"The factor $1/\gamma$ is needed.", conclusion=G <= epsilon)
table(["$G$", "$H$"], [[leaky[G], leaky[H]]])

# %% [markdown]
# ## ReLU: the missing scale
#
# For ReLU and $\|v\|=1$ the supplement uses: if $\|w-v\|\le1$ and $H(w)\le\nu\varepsilon$, then
# $G(w)\le\varepsilon$.
# Stretch $x$ by a factor $R$. Both losses grow by $R^2$, so their ratio is unchanged; but $\nu$ grows by
# $R^2$ too. No bound $G\le H/\nu$ can survive that. A disc of radius 6 is wide enough.

# %%
spread = sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))
spread_setting = [r"$\sigma$ is ReLU.", r"Assumption 3.2 holds with $\alpha,\beta$."]
geometry = {D: r"$\|w-v\|$", V: r"$\|v\|$"}
moment = {m2: r"$\mathbb E\|x\|^2$"}
relu = lemma.part(
    "relu",
    setting=spread_setting,
    where=losses | geometry | moment,
    hypotheses=[spread, sp.Eq(V, 1), D <= 1, m2 <= B**2, epsilon < 1, H <= nu * epsilon],
    conclusion=G <= epsilon,
)
wide = on_disc(6, (half, 0))
witness = relu.witness(
    r"$x$ is uniform on the disc of radius 6, $w=v/2$ and $\varepsilon=0.56$.",
    values=wide | {epsilon: sp.Rational(56, 100)},
    meets=["The activation is ReLU.", r"The density is $1/(36\pi)$ on the whole disc."],
)
relu.control("The witness obeys the bound with the factor $B^2$.", conclusion=G <= B**2 * epsilon)
witness.refute()

# %% [markdown]
# The last display of Appendix B, where $\nu$ is called $\zeta$, equates $\zeta$ with $\zeta B^2$. So the
# authors may well have meant $\zeta$ to carry the factor; Appendices C and D use the lemma without it. Just
# before that display,
# (B.4) takes the floor of a quarter disc to be $\alpha^4/(8\sqrt2)\approx0.088\,\alpha^4$. That drops the
# factor $\sin^3(\pi/8)$ of Lemma B.1, and exceeds the true floor $(\pi-2)\alpha^4/16\approx0.071\,\alpha^4$.

# %%
quarter = integrate(sp.sin(t) ** 2, (t, -sp.pi / 4, sp.pi / 4)) / 4
relu.faulty_step(
    M >= alpha**4 / (8 * sp.sqrt(2)),
    r"(B.4) and the next display bound the least moment $M$ of a quarter disc without the "
    r"factor $\sin^3(\pi/8)$.",
    page="Appendix B",
    at={M: quarter, alpha: 1},
)
relu.faulty_step(
    sp.Eq(nu, nu * B**2),
    r"The last display equates $\zeta$ with $\zeta B^2$.",
    page="Appendix B",
    at={key: wide[key] for key in (nu, B)},
)

# %% [markdown]
# ## The best constant
#
# What the proof wants, $2H\ge\nu\|w-v\|^2$, is true all the same, with almost a factor 2 to spare. The
# printed argument keeps only the wedge where both neurons are on. We keep the whole half-plane
# $w\cdot x\ge0$.
#
# Let $\theta$ be the angle between $w$ and $v$, and $r=\|w\|/\|v\|$. If $w=0$, every $x$ counts in $H$, and
# we may take $\theta=\pi/2$. On the half-plane, $v\cdot x$ is positive for polar angles up to $\pi/2$ and
# negative after.

# %%
best = sp.Rational(7, 40)
coercive = lemma.supplement(
    "coercive",
    setting=spread_setting,
    where={H: "$H(w)$"} | geometry,
    hypotheses=[D <= V],
    conclusion=2 * H >= best * beta * alpha**4 * D**2,
)
J1, J2 = sp.symbols("J_1 J_2", real=True)
cos, sin = sp.cos(theta), sp.sin(theta)
triangle = coercive.cite(
    "coordinates",
    sp.And(
        sp.Eq(D**2, V**2 * (r**2 - 2 * r * cos + 1)), theta <= sp.pi, sp.Or(r > 0, sp.Eq(theta, sp.pi / 2))
    ),
    r"Applied to $w$ and $v$, with $\theta=\pi/2$ if $w=0$.",
)
floor_step = coercive.cite(
    "monotonicity",
    2 * H >= beta * V**2 * alpha**4 * (J1 + J2) / 4,
    r"In a plane through $w$ and $v$ the density is at least $\beta$ on the half disc where "
    r"$w\cdot x\ge0$. "
    r"$J_1$ and $J_2$ are the angular integrals over its two sectors.",
)
points = [{r: 1, theta: 1}, {r: half, theta: half}]
both_on = sp.Integral((r * sp.cos(t - theta) - sp.cos(t)) ** 2, (t, theta - sp.pi / 2, sp.pi / 2))
first = coercive.integral(J1, both_on, "Both neurons are on.", at=points)
first

# %%
w_only = sp.Integral((r * sp.cos(t - theta)) ** 2, (t, sp.pi / 2, theta + sp.pi / 2))
second = coercive.integral(J2, w_only, "Only $w$ is on.", at=points)
second

# %% [markdown]
# Their sum is $\pi/2$ times the squared distance, less a deficit that is cubic in $\theta$.

# %%
distance = r**2 - 2 * r * cos + 1
deficit = 2 * r * (sin - theta * cos) + theta - sin * cos
total = coercive.derive(sp.Eq(2 * (J1 + J2), sp.pi * distance - deficit), "Add.", using=[first, second])
total

# %% [markdown]
# The condition $\|w-v\|\le\|v\|$ says that $r\le2\cos\theta$, and keeps the angle acute. What we want is that
# a quadratic in $r$ is not negative. Up to $\theta=1.3$ it has no root at all. After that it falls on the
# whole of $[0,2\cos\theta]$, so the end point decides. Each case is an inequality in $\theta$ alone, written with
# $m=\pi-7/5$, $c=\cos\theta$, $a=\sin\theta-\theta\cos\theta$ and $b=\theta-\sin\theta\cos\theta$.

# %%
acute = coercive.derive(sp.And(r <= 2 * cos, theta <= sp.pi / 2), "The angle is acute.", using=[triangle])
room, turn = sp.pi - 8 * best, sp.Rational(13, 10)
m, co, tilt, offset, q = sp.symbols("m c a b q", real=True)
meanings = {m: room, co: cos, tilt: sin - theta * cos, offset: theta - sin * cos}
names = [coercive.define(symbol, value) for symbol, value in meanings.items()]
early, late = theta <= turn, sp.And(theta >= turn, theta <= sp.pi / 2)
facts = []
for relation, why in [
    (sp.Implies(early, (m * co + tilt) ** 2 <= m * (m - offset)), "No root."),
    (sp.Implies(late, tilt >= m * co), r"The vertex lies beyond $2\cos\theta$."),
    (sp.Implies(late, 4 * co * tilt + offset <= m), r"The value at $r=2\cos\theta$."),
]:
    facts.append(coercive.derive(relation, why, using=names, alone=True))
    display(facts[-1])

# %% [markdown]
# The rest is algebra.

# %%
names.append(coercive.define(q, r**2 - 2 * r * co + 1))
facts.append(
    coercive.derive(
        sp.And(m > 0, r <= 2 * co, theta <= sp.pi / 2), "In these names.", using=[acute, *names], alone=True
    )
)
bounded = coercive.derive(
    2 * r * tilt + offset <= m * q, "All angles.", using=[*facts, names[-1]], alone=True
)
total = coercive.derive(
    sp.Eq(2 * (J1 + J2), sp.pi * q - 2 * r * tilt - offset), using=[total, *names], alone=True
)
summed = coercive.derive(
    J1 + J2 >= 4 * best * q, "The two sectors.", using=[bounded, total, names[0]], alone=True
)
scaled = coercive.derive(sp.Eq(D**2, V**2 * q), "The distance.", using=[triangle, *names], alone=True)
coercive.conclude(using=[floor_step, summed, scaled], alone=True)

# %% [markdown]
# The constant $0.175$ cannot be raised to $0.1751$: the disc comes that close at a point on the sphere
# $\|w-v\|=1$, near $\theta=1.393$. Since ReLU is 1-Lipschitz, $2G\le B^2\|w-v\|^2$, and the corrected lemma
# follows.

# %%
k = sp.Rational(39, 7)  # tan θ
worst = on_disc(1, (2 / (1 + k**2), 2 * k / (1 + k**2)))
coercive.instance("The unit disc, at the worst $w$", worst)
coercive.control(
    "The constant 0.1751 fails.", conclusion=2 * H >= sp.Rational(1751, 10**4) * beta * alpha**4 * D**2
)
lemma.constant(r"$c$ in $2H\ge c\,\beta\alpha^4\|w-v\|^2$", printed=1 / (8 * sp.sqrt(2)), proved=best)

corrected = lemma.correction(
    setting=spread_setting,
    where=losses | geometry | moment,
    hypotheses=[spread, D <= V, m2 <= B**2],
    conclusion=G <= B**2 * H / nu,
)
corrected.use(coercive, why="The same setting.")
corrected.cite(
    "monotonicity", 2 * G <= m2 * D**2, r"Applied to $|\sigma(w\cdot x)-\sigma(v\cdot x)|\le\|w-v\|\,\|x\|$."
)
corrected.conclude()
corrected.instance("The witness above", wide)
corrected.instance("The unit disc, at the worst $w$", worst)
corrected.control("The factor $B^2$ is needed.", conclusion=G <= H / nu)
table(
    ["$H$", r"$2H/(\beta\alpha^4\|w-v\|^2)$", "$G/H$"],
    [[worst[H], 2 * sp.pi * worst[H], worst[G] / worst[H]]],
)

# %% [markdown]
# So for $\|v\|=1$ the form that the supplement uses is right when $B\le1$, and needs the factor $B^2$ in
# general.
#
# The same two bounds give $G\le C\,B^2H/(\beta\alpha^4)$ with $C=40/7$, about half of $8\sqrt2$. That is
# nearly the best $C$. Leave a small share of the mass on the unit disc, and put the rest on a speck at its
# rim, just on the side where $w$ is off. The speck adds to $G$ and nothing to $H$.

# %%
ratio = lemma.supplement(
    "ratio",
    setting=spread_setting,
    where=losses | geometry | moment,
    hypotheses=[D <= V, m2 <= B**2],
    conclusion=G <= B**2 * H / (best * beta * alpha**4),
)
ratio.use(coercive, why="The same setting.")
ratio.cite("monotonicity", 2 * G <= m2 * D**2, "ReLU is 1-Lipschitz, as above.")
ratio.conclude()

share = speck = sp.Rational(1, 10**4)  # the disc's mass, and the speck's radius
tilted, centre = sp.Matrix([1, 7]) / 25, (1 - speck) * sp.Matrix([195, -28]) / 197
assert tilted.dot(centre) + speck * tilted.norm() < 0 < centre[0] - speck  # w is off and v is on
disc = on_disc(1, tilted)
mixture = disc | {
    G: disc[G] * share + (1 - share) * (centre[0] ** 2 + speck**2 / 4) / 2,
    H: disc[H] * share,
    beta: disc[beta] * share,
    m2: disc[m2] * share + (1 - share) * (centre.dot(centre) + speck**2 / 2),
}
ratio.instance("The unit disc and a speck", mixture)
ratio.control(
    "The constant 5.56 fails.", conclusion=G <= sp.Rational(556, 100) * B**2 * H / (beta * alpha**4)
)
lemma.constant(r"$C$ in $G\le C\,B^2H/(\beta\alpha^4)$", proved=1 / best)
table(["$C$ is at least", "and at most"], [[mixture[G] * mixture[beta] / mixture[H], sp.N(1 / best, 8)]])

# %% [markdown]
# Later chapters carry the wide disc over to the theorems. They need one more fact: on a wide disc, a neuron
# whose output stays below $c$ is far from the target.

# %%
R, c = sp.symbols("R c", positive=True)
Y = sp.Symbol("Y", real=True)
far = lemma.supplement(
    "far",
    setting=[r"$\sigma$ is ReLU, $x$ is uniform on the planar disc of radius $R$, and $\|v\|=1$."],
    where={G: "$G(w)$", r: r"$\|w\|$"},
    hypotheses=[r * R <= c],
    conclusion=G >= R**2 / 32 - c**2 / 2,
)
far.check((x - y) ** 2 >= y**2 / 2 - c**2, "For an output $x$ and a label $y$.", given=[x**2 <= c**2])
far.cite(
    "monotonicity", 2 * G >= Y / 2 - c**2, r"Applied to that bound, with $Y=\mathbb E\,\sigma(v\cdot x)^2$."
)
far.expectation(Y, (R * sp.Max(x, 0) / 2) ** 2, Disk(x, y), "The target's second moment.")
far.instance("Radius 6, $w=v/10$", {G: on_disc(6, (half / 5, 0))[G], R: 6, r: half / 5, c: sp.Rational(3, 5)})
far.control("The risk at the origin is not a floor.", conclusion=G >= R**2 / 16)
far.conclude()

# %% [markdown]
# On the left, the ratio behind the best constant comes down to $0.175$ near $\theta=1.4$. On the right, a wider
# disc leaves $G/H$ unchanged, while $1/\nu$ falls below it.

# %% tags=["hide-input"]
fig, (left, right) = figure(columns=2)
angles = np.linspace(0.05, np.pi / 2 - 1e-6, 80)
unit = DiscPopulation(1)
for share, style, color in zip((1, 0.5), ("-", "--"), COLORS, strict=False):
    ws = [2 * share * np.cos(a) * np.array([np.cos(a), np.sin(a)]) for a in angles]
    ratios = [2 * np.pi * auxiliary_losses(w, [1, 0], unit)[1] / np.sum((w - [1, 0]) ** 2) for w in ws]
    left.plot(
        angles, ratios, style, color=color, label=r"$r=2\cos\theta$" if share == 1 else r"$r=\cos\theta$"
    )
left.axhline(0.175, color="gray", linestyle="-.", label="proved, 0.175")
left.axhline(1 / (8 * np.sqrt(2)), color="black", linestyle=":", label=r"$1/(8\sqrt{2})$")
left.set(xlabel=r"angle $\theta$", ylabel=r"$2H/(\beta\alpha^4\|w-v\|^2)$", ylim=(0, 0.42))
left.legend()
radii = np.geomspace(0.5, 30, 30)
claimed = np.array([1 / DiscPopulation(radius).nu for radius in radii])
actual = [np.divide(*auxiliary_losses([0.5, 0], [1, 0], DiscPopulation(radius))) for radius in radii]
right.loglog(radii, actual, color=COLORS[0], label="$G/H$ at $w=v/2$")
right.loglog(radii, claimed, "--", color=COLORS[1], label=r"$1/\nu$")
right.loglog(radii, radii**2 * claimed, ":", color=COLORS[2], label=r"$B^2/\nu$")
right.set(xlabel="radius of the disc", ylabel="ratio")
right.legend()
show(
    fig,
    "Left: the ratio of H to the squared distance dips to 0.175 near angle 1.39. Right: the "
    "bound 1/nu falls below the constant ratio G/H once the radius passes 6.",
)

# %%
card(lemma)

# %% [markdown]
# Lemma 3.5 is the last step of Theorems [3.3](05-agnostic.ipynb), [4.1](06-noisy-teacher.ipynb) and
# [E.1](08-realizable.ipynb). Their ReLU cases all inherit the factor $B^2$.
#
# ## Try it
#
# Move $w$, or change the radius of the disc.

# %% tags=["parameters"]
radius = 10
w = (sp.Rational(1, 2), sp.Rational(1, 4))

with exploring():
    require(radius > 0, "The radius must be positive.")
    values = on_disc(sp.nsimplify(radius), [sp.nsimplify(entry) for entry in w])
    corrected.require(values)
    bound = values[H] / values[nu]
    table(["$G$", r"$H/\nu$", r"$B^2H/\nu$"], [[values[G], bound, bound * values[B] ** 2]])
