# %% [markdown]
# # How far out is a good weight vector?
#
# With a bounded activation the loss can keep falling all the way to infinity. Lemma 13 of dktz22 says that
# little is lost by staying in the ball of radius $1/\epsilon$. **That is true for any fixed activation and
# law**, and it is all that the paper's main theorem needs. The printed dependence on the activation,
# $\xi/(\mu L)$, is too small; the same proof gives $A = \xi^2/(L\mu^3)$.
#
# ## The statement
#
# **Lemma 13** (p. 9, restated as Lemma 25 on p. 17). Let $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$. The law of $x$ is
# [$(L, R)$-well-behaved](../foundations/02-well-behaved-laws.ipynb), so each of its one-dimensional marginals has a density below $e^{-L|t|}/L$. The
# activation is $(\tau, \mu, \xi)$-sigmoidal, so $0 \le \sigma'(t) \le \xi e^{-\mu|t|}$. Then some $v$ has
#
# $$
# \|v\| \le 1/\epsilon, \qquad F(v) \le \Big(1 + O\Big(\frac{\xi}{\mu L}\Big)\Big)\epsilon .
# $$
#
# The lemma does not say what $\epsilon$ is. As in its proof, we take $\inf F \le \epsilon$, and call such labels
# *$\epsilon$-corrupted*. In formulas, $F_s$ is the least loss in the ball of radius $s$.

# %% tags=["hide-input"]
import mpmath as mp
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Disk,
    Enclosure,
    Gaussian,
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
x, x2 = sp.symbols("x x_2", real=True)
eps, L, mu, xi, s, C, h, t, z, B = sp.symbols("epsilon L mu xi s C h t z B", positive=True)
F_inf, F_s, F_v, F_star, D = sp.symbols("F_inf F_s F_v F_* D", nonnegative=True)
A = xi**2 / (L * mu**3)
ramp, logistic = activation("ramp").symbolic, activation("logistic").symbolic
L_gauss, _ = Gaussian(x, x2).well_behaved()

claim = Claim(
    "dktz22/lemma-13", "Radius of approximate optimality", source="pdf", page=9, aliases=["dktz22/lemma-25"]
)
setting = [
    "The law of $x$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, and $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$.",
]
where = {F_inf: r"$\inf_w F(w)$", F_s: r"the least value of $F(v)$ over $\|v\| \le s$"}
printed = claim.part(
    "1",
    setting=setting,
    where=where,
    hypotheses=[F_inf <= eps, sp.Eq(s, 1 / eps)],
    conclusion=F_s <= (1 + C * xi / (mu * L)) * eps,
    constants=[C],
)
printed

# %% [markdown]
# ## A minimiser at infinity
#
# The paper motivates the lemma (p. 8) with the logistic activation, Gaussian $x$ and $y = \operatorname{sign}(x_1)$, for
# which it says that $\mathbb E(\sigma(s x_1) - y)^2 \to 0$ as $s \to \infty$. The logistic function is positive, so it misses
# every label $-1$ by more than 1. It tends to a step, and by dominated convergence the limit is:

# %%
step = sp.Piecewise((1, x > 0), (0, True))
equation(
    r"\lim_{s\to\infty}\mathbb E(\sigma(s x_1) - y)^2", closed_form((step - sp.sign(x)) ** 2, Gaussian(x))
)
claim.misprint(
    r"$y = \operatorname{sign}(w^*\cdot x)$ in the logistic example",
    r"$y = \mathbb 1\{w^*\cdot x > 0\}$",
    8,
)

# %% [markdown]
# With labels 0 and 1 the example does what it was meant to do. The loss falls like $1/s$ and never reaches 0,
# which is why a radius of $1/\epsilon$ is the natural one.

# %%
table(
    ["$s$", r"$y = \operatorname{sign}(x_1)$", r"$y = \mathbb 1\{x_1 > 0\}$"],
    [
        [k, *(expect((logistic(k * x) - label) ** 2, Gaussian(x), digits=10) for label in (sp.sign(x), step))]
        for k in (1, 100, 10000)
    ],
    digits=6,
)

# %% [markdown]
# ## Shrinking a vector
#
# Take any $w^*$ of length $W > s$ and shrink it to $v = s\,w^*/W$. Both predictions depend only on the
# coordinate of $x$ along $w^*$. Where that has size $t$, they differ by the integral of $\sigma'$ between $st$ and
# $Wt$, far out in the activation's tail. (If $W \le s$, take $v = w^*$: the difference is 0.)

# %%
gap, tail, envelope = sp.symbols("Delta T J", real=True)
shrink = claim.supplement(
    "shrink",
    setting=[*setting, r"$w^*$ is any vector, and $v = w^*\min(1, s/\|w^*\|)$."],
    where={D: r"$\mathbb E(\sigma(w^*\cdot x) - \sigma(v\cdot x))^2$"},
    conclusion=D <= 2 * xi**2 / (L * mu**2 * (2 * mu * s + L)),
)
point = {xi: 2, mu: sp.Rational(1, 3), s: 3, L: sp.Rational(1, 5), t: sp.Rational(1, 2)}
beyond = shrink.integral(
    tail, sp.Integral(xi * sp.exp(-mu * z), (z, s * t, sp.oo)), "The tail of the slope's bound.", at=[point]
)
beyond

# %% [markdown]
# Square this bound, and integrate it against the envelope of the density on both half-lines. That bounds
# $D = \mathbb E(\sigma(w^*\cdot x) - \sigma(v\cdot x))^2$.

# %%
shrink.cite(
    "fundamental-theorem",
    sp.Abs(gap) <= tail,
    r"$\Delta = \sigma(w^*\cdot x) - \sigma(v\cdot x)$, where $|w^*\cdot x| = t\|w^*\|$, is 0 or the "
    "integral of "
    r"$\sigma'$ over an interval on one side of 0, on which $|z| \ge st$.",
)
shrink.derive(gap**2 <= tail**2, "Square it.", using=shrink.steps[-1:])
shrink.integral(
    envelope,
    sp.Integral(2 * beyond.relation.rhs**2 * sp.exp(-L * t) / L, (t, 0, sp.oo)),
    "$T^2$ against the envelope, on both half-lines.",
    at=[{key: value for key, value in point.items() if key != t}],
)

# %%
shrink.cite(
    "monotonicity",
    D <= envelope,
    r"Integrate $\Delta^2 \le T^2$ against the marginal along $w^*$, whose density is at most $e^{-L|t|}/L$.",
)
shrink.conclude(using=shrink.steps[-2:])

# %% [markdown]
# So $D < A/s$. The printed proof takes the same route and ends with $\xi/(\mu L s)$. It loses the $1/\mu$ of the first
# integral, which is then squared, and one factor $\xi$ in the second.

# %%
printed.faulty_step(
    beyond.relation.rhs <= xi * sp.exp(-mu * s * t),
    r"The tail integral of $\xi e^{-\mu z}$ is bounded without its factor $1/\mu$.",
    17,
    at=point,
)
printed.faulty_step(
    sp.Eq(sp.integrate(2 * (xi * sp.exp(-mu * s * t)) ** 2 / L, (t, 0, sp.oo)), xi / (mu * L * s)),
    r"The integral of $(\xi e^{-\mu s|t|})^2/L$ is given with $\xi$ for $\xi^2$.",
    17,
    at=point,
)

# %% [markdown]
# We test the bound with $s = 5$, $W = 50$ and $\mu = 1$. The last activation is a ramp of height $10^4$. It breaks the
# printed $\xi/(\mu L s)$, and points to a counterexample.

# %%
rows = []
for name, sigma, slope_bound, law in [
    ("tanh", sp.tanh, sp.Rational(4, 3), Gaussian(x, x2)),
    ("logistic", logistic, 1, Disk(x, x2)),
    ("tall ramp", lambda u: 10**4 * ramp(u), 3 * 10**4, Gaussian(x, x2)),
]:
    values = {xi: slope_bound, mu: 1, s: 5, L: law.well_behaved()[0]}
    distance = expect((sigma(50 * x) - sigma(5 * x)) ** 2, law, digits=8)
    shrink.instance(f"{name}, {type(law).__name__}", values | {D: distance})
    bounds = [Enclosure.of(bound.subs(values)) for bound in (shrink.conclusion.rhs, xi / (mu * L * s))]
    rows.append([name, type(law).__name__, distance, *bounds])
shrink.control("The bound in the printed proof.", conclusion=D <= xi / (mu * L * s))
table(["activation", "law", "$D$", "proved bound", "printed bound"], rows, digits=4)

# %% [markdown]
# ## No constant rescues the printed form
#
# Let $r$ be the ramp, which clips its argument to $[-1, 1]$. Take Gaussian $x$, $\sigma = B\,r$ and $y = B\operatorname{sign}(x_1)$.
# For $B \ge 1$ this activation is $(1, 1, 3B)$-sigmoidal. Losses grow like $B^2$, and the printed bound only like $B$. (The paper's
# examples take values in $[-1, 1]$, but Definition 3 does not ask for that, and Fact 28 allows for the range $2\xi/\mu$.)
# Along the first axis $F(e_1/h) = B^2 m(h)/2$, where $m(h)$ measures the band in which the ramp has not saturated.

# %%
unsaturated = (1 - sp.Abs(ramp(x / h))) ** 2
m = closed_form(unsaturated, Gaussian(x))
equation("m(h)", m)

# %% [markdown]
# Two routes confirm the formula at $h = 1/10$ to 50 digits: mpmath, told where the kinks are, and a proven enclosure.

# %%
tenth = sp.Rational(1, 10)
enclosure = expect(unsaturated.subs(h, tenth), Gaussian(x), digits=55)
with mp.workdps(60):
    by_mpmath = 2 * mp.quad(lambda u: (1 - 10 * u) ** 2 * mp.npdf(u), [0, mp.mpf(1) / 10])
    assert enclosure.contains(m.subs(h, tenth)) and abs(by_mpmath - m.subs(h, tenth).evalf(60)) < 1e-53
    table(
        ["route", "$m(1/10)$"],
        [["mpmath", mp.nstr(by_mpmath, 50, strip_zeros=False)], ["enclosure", enclosure.decimal(50)]],
    )

# %% [markdown]
# The counterexample works for every $\epsilon \le 1$ and every constant $C$. We need only that $m(h)$ lies between
# $h/7$ and $h/3$ for $h \le 1$, which follows from $6/25 \le \varphi \le 2/5$ on $[-1, 1]$ for the Gaussian density $\varphi$.

# %%
m_far, m_edge, flat_far, flat_edge = sp.symbols("m_far m_edge b_far b_edge", real=True)
witness = printed.witness(
    r"Gaussian $x$, $\sigma = Br$ for the ramp $r$, and $y = B\operatorname{sign}(x_1)$, with $B$ large.",
    values={L: L_gauss, mu: 1, xi: 3 * B, s: 1 / eps},
    meets=[
        "The Gaussian is well-behaved with this $L$ and $R = 1$.",
        r"$\sigma' = B$ on $[-1, 1]$ and 0 outside, so $\tau = 1$.",
    ],
    given=[eps <= 1, B >= 1000 * (C + 1)],
)
density = Gaussian(x).density
witness.check(3 * sp.exp(-t) >= 1, r"So $\sigma' \le \xi e^{-|t|}$.", given=[t <= 1])
witness.check(
    (density >= sp.Rational(6, 25)) & (density <= sp.Rational(2, 5)),
    "The density on the band.",
    given=[x >= -1, x <= 1],
)
floor = witness.check(sp.Ge(L_gauss, sp.Rational(1, 20), evaluate=False), "The Gaussian's $L$.")
for symbol, width in ((flat_far, eps / B**2), (flat_edge, eps)):
    band = sp.Integral(2 * (1 - t / width) ** 2, (t, 0, width))
    last = witness.integral(symbol, band, "The band, with the density left out.", at=[{eps: tenth, B: 2}])
last

# %% [markdown]
# The labels are $\epsilon$-corrupted, because a long enough vector fits them. But whatever the direction of $v$, the
# residual is at least $B(1 - |r(v\cdot x)|)$, and in the ball $v\cdot x$ is Gaussian with deviation at most $1/\epsilon$.

# %%
witness.cite(
    "monotonicity", m_far <= 2 * flat_far / 5, r"$m_{far} = m(\epsilon/B^2)$, and the density is at most 2/5."
)
witness.cite("definition", F_inf <= B**2 * m_far / 2, r"The infimum is at most $F(B^2 e_1/\epsilon)$.")
witness.cite(
    "monotonicity",
    m_edge >= 6 * flat_edge / 25,
    r"$m_{edge} = m(\epsilon)$, and the density is at least 6/25.",
)
label, longest = sp.symbols("y z_max", real=True)
witness.check(
    (ramp(x) - label) ** 2 >= (1 - sp.Abs(ramp(longest))) ** 2,
    "A label of size 1 is at least this far from the ramp.",
    given=[sp.Eq(label**2, 1), sp.Abs(x) <= sp.Abs(longest)],
)
witness.cite(
    "monotonicity",
    F_s >= B**2 * m_edge / 2,
    r"Integrate that at $v\cdot x = \|v\|Z$ and $z_{max} = Z/\epsilon$, where $Z$ is standard normal and "
    r"$\|v\| \le 1/\epsilon$.",
)
witness.refute()

# %%
witness.cite("monotonicity", m_edge <= 2 * flat_edge / 5, "For the control: the density is at most 2/5.")
witness.cite("definition", F_s <= B**2 * m_edge / 2, r"For the control: $e_1/\epsilon$ lies in the ball.")
printed.control(
    "The witness obeys the bound with $A$ in place of the printed factor.", conclusion=F_s <= (2 + A) * eps
)

# %% [markdown]
# ## The correction, for every radius
#
# Minkowski's inequality adds root mean squares, so $\sqrt{2F(v)} \le \sqrt{2F(w^*)} + \sqrt D$. The infimum of $F$ need not be attained,
# but $D$ is *strictly* below $A/s$, and that slack pays for taking a $w^*$ that is only nearly optimal.

# %%
corrected = claim.correction(
    setting=setting,
    where=where,
    hypotheses=[F_inf <= eps],
    conclusion=F_s <= (sp.sqrt(eps) + sp.sqrt(A / (2 * s))) ** 2,
)
a, b, root = sp.symbols("a b e", positive=True)
named = [
    corrected.define(a, sp.sqrt(A / (2 * s)), "The term in the conclusion."),
    corrected.define(b, sp.sqrt(shrink.conclusion.rhs / 2), "What shrinking costs at most."),
    corrected.define(root, sp.sqrt(eps)),
]
slack = corrected.derive(b < a, "There is slack.")
slack

# %%
near = corrected.cite(
    "definition",
    F_star <= (root + a - b) ** 2,
    r"This level is above $\epsilon$, so by the definition of the infimum some $w^*$ has a loss $F_*$ below "
    "it.",
)
cost = corrected.use(shrink, why="Shrink that $w^*$ to $v$.")
cost = corrected.derive(D <= 2 * b**2, using=[cost])
added = corrected.cite(
    "minkowski",
    sp.sqrt(2 * F_v) <= sp.sqrt(2 * F_star) + sp.sqrt(D),
    r"Split $\sigma(v\cdot x) - y$ at $\sigma(w^*\cdot x)$; $F_v = F(v)$.",
)
feasible = corrected.cite("definition", F_s <= F_v, r"$\|v\| \le s$.")
total = corrected.derive(F_s <= (root + a) ** 2, using=[slack, near, cost, added, feasible])
corrected.conclude(using=[total])

# %% [markdown]
# Two radii are worth naming. At the printed radius $1/\epsilon$ the loss is at most $(2 + A)\epsilon$. At radius $A/\epsilon$ it is at
# most $3\epsilon$, with no dependence on the parameters, which is the convenient form for Theorem 12.

# %%
unit = claim.correction(
    "printed-radius",
    setting=setting,
    where=where,
    hypotheses=printed.hypotheses,
    conclusion=F_s <= (2 + A) * eps,
)
three = claim.correction(
    "three-epsilon",
    setting=setting,
    where=where,
    hypotheses=[F_inf <= eps, s >= A / eps],
    conclusion=F_s <= 3 * eps,
)
for part in (unit, three):
    general = part.use(corrected, why="The setting is the same.")
    linear = part.derive(F_s <= 2 * eps + A / s, r"$(p + q)^2 \le 2p^2 + 2q^2$.", using=[general])
    part.conclude(using=[linear])
three


# %% [markdown]
# In the counterexample's family $\inf F = 0$, and the best vector in the ball is $s\,e_1$, since it attains the lower bound
# above. So the least loss over the ball can be computed, and each corrected form evaluated end to end.

# %%
def tall_ramp(height, level, radius):
    least = expect(height**2 * (ramp(radius * x) - sp.sign(x)) ** 2 / 2, Gaussian(x), digits=12)
    return {L: L_gauss, mu: 1, xi: 3 * height, eps: level, s: radius, F_inf: 0, F_s: least}


small = sp.Rational(1, 1000)
for height in (1, 10**4):
    for part in (corrected, unit):
        part.instance(f"The ramp of height {height}", tall_ramp(height, small, 1 / small))
    three.instance(f"The ramp of height {height}", tall_ramp(height, small, 200 * height**2 / small))
corrected.control(r"$\xi^2$ cannot be $\xi$.", conclusion=corrected.conclusion.subs(xi, sp.sqrt(xi)))
unit.control(r"$\xi^2$ cannot be $\xi$.", conclusion=F_s <= (2 + A / xi) * eps)
three.control(
    r"The radius $1/\epsilon$ is not enough.", drop=s >= A / eps, at=tall_ramp(10, small, 1 / small)
)

# %% [markdown]
# ## The picture
#
# The least loss in the ball of radius $1/\epsilon$ grows with the square of the ramp's height. It crosses the printed bound, whichever
# constant stands in the $O(\cdot)$, and stays parallel to the corrected one: the power of $\xi$ is sharp. A radius $O(1/\epsilon)$, as in the
# proof's last line, would only divide this loss by a constant.

# %% tags=["hide-input"]
heights = np.logspace(0, 6, 50)
least = float(tall_ramp(1, small, 1 / small)[F_s]) / float(small) * heights**2
fig, ax = figure()
ax.loglog(heights, least, color=COLORS[0], label="least loss in the ball")
ax.loglog(heights, 2 + 9 * heights**2 / float(L_gauss), "--", color=COLORS[2], label="corrected bound")
for constant, style in ((1, ":"), (100, "-.")):
    ax.loglog(
        heights,
        1 + constant * 3 * heights / float(L_gauss),
        style,
        color=COLORS[1],
        label=f"printed bound, constant {constant}",
    )
ax.set(xlabel="height $B$ of the ramp", ylabel=r"loss / $\epsilon$, at $\epsilon = 0.001$")
ax.legend()
show(
    fig,
    "On logarithmic axes the least loss has slope 2. It crosses the printed bounds, of slope 1, and stays "
    "under the corrected bound.",
)

# %% [markdown]
# ## The card
#
# The paper uses the lemma to place a comparator $w^*$ in a ball of radius about $1/\epsilon$, for [Theorem 12](10-stationary-points.ipynb) and
# [Theorem 22](../convergence/03-learning-a-sigmoid.ipynb). Both allow a
# polynomial in the parameters, so the larger factor does not change their form.

# %%
claim.constant(
    r"The factor of $\epsilon$ at radius $1/\epsilon$", printed=1 + C * xi / (mu * L), proved=2 + A
)
card(claim)

# %% [markdown]
# ## Try it
#
# Shrink a vector of length `length` to `radius`, for a Gaussian $x$, and compare the cost with its bound.

# %% tags=["parameters"]
name, length, radius = "tanh", 1000, 10

with exploring():
    slope_bounds = {"logistic": 1, "tanh": sp.Rational(4, 3), "erf": sp.Rational(3, 2), "ramp": 3}
    require(name in slope_bounds, f"the activation must be one of {', '.join(slope_bounds)}.")
    require(0 < radius < length, "the radius must be positive and below the length.")
    sigma = activation(name).symbolic
    cost = expect((sigma(length * x) - sigma(radius * x)) ** 2, Gaussian(x), digits=10)
    bound = shrink.conclusion.rhs.subs({xi: slope_bounds[name], mu: 1, L: L_gauss, s: sp.Rational(radius)})
    table(["$D$", "bound"], [[cost, Enclosure.of(bound)]], digits=6)
