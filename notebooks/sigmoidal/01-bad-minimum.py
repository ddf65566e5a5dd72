# %% [markdown]
# # A bad local minimum
#
# Can a little label noise trap gradient descent far from the best neuron? **Yes.** For the ramp activation and Gaussian
# inputs, noise of size $\epsilon$ creates a strict local minimum with loss above $1/2$. The printed construction has the right
# idea. It needs two small repairs to cover every $\epsilon \le 1$ with labels $\pm 1$, and we make them. We also find how much regularisation
# removes the printed trap: $\rho \approx 0.80\,\epsilon^3$, as $\epsilon \to 0$.
#
# ## The statement
#
# Let $r(t) = \max(-1, \min(1, t))$ be the ramp, $x$ a standard Gaussian vector, and $F(w) = \frac12\mathbb E(r(w\cdot x) - y)^2$.
#
# **Proposition 9** (dktz22, p. 7). For every $\epsilon \in (0, 1]$ there are a sigmoidal activation and labels $y = \pm1$ such that
# $\inf F \le \epsilon$, while $F$ has a local minimum $u$ with $F(u) \ge 1/2$.
#
# **Proposition 24** (p. 16) restates it for the ramp, with $F(v) \le O(\epsilon)$ at some $v$, $\nabla F(u) = 0$, and a semidefinite Hessian at $u$.
# It prints $\nabla^2 F(u) \preceq 0$, "i.e., $u$ is a local-minimum", where $\succeq$ is meant.

# %% tags=["hide-input"]
import mpmath as mp
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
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

# %% [markdown]
# ## The construction
#
# Clean labels would be $r(x_1/h)$ for a small width $h$. The adversary flips them in the band $|x_1| < 2h$, which has mass of order $h$.
# The paper takes $h = \epsilon$; we keep $h$ free. The good vector is $v = e_1/h$, and the trap is $u = -v$: wherever the
# ramp at $u$ has a slope, the flipped labels agree with it exactly.

# %%
x, x2 = sp.symbols("x_1 x_2", real=True)
h, eps, k, C = sp.symbols("h epsilon k C", positive=True)
line, plane = Gaussian(x), Gaussian(x, x2)
ramp = activation("ramp")
r = ramp.symbolic
label = sp.Piecewise((-r(x / h), sp.Abs(x) < 2 * h), (sp.sign(x), True))

loss_v = closed_form((r(x / h) - label) ** 2 / 2, line)
loss_u = closed_form((r(-x / h) - label) ** 2 / 2, line)
equation("F(v)", loss_v)
equation("F(u)", loss_u)

# %% [markdown]
# So $F(u) = 4(1 - \Phi(2h))$ tends to 2 as $h \to 0$, while $F(v)$ is of order $h$:

# %%
equation(r"\lim_{h \to 0} F(v)/h", sp.limit(loss_v / h, h, 0))

# %% [markdown]
# At $h = 1/10$, mpmath (told where the kinks are) and a proven enclosure agree with both formulas to 50 digits.

# %%
half, tenth = sp.Rational(1, 2), sp.Rational(1, 10)
rows = []
with mp.workdps(60):
    for name, side, exact in (("$F(v)$", 1, loss_v), ("$F(u)$", -1, loss_u)):
        term = ((r(side * x / h) - label) ** 2 / 2).subs(h, tenth)
        enclosure = expect(term, line, digits=55)
        # The integrand is even, and the Gaussian mass beyond 18 is under 1e-70.
        cuts = [mp.mpf(n) / 10 for n in (0, 1, 2, 30, 80, 180)]
        by_mpmath = 2 * mp.quad(sp.lambdify(x, term * line.density, "mpmath"), cuts, method="gauss-legendre")
        value = exact.subs(h, tenth)
        assert enclosure.contains(value) and abs(by_mpmath - value.evalf(60)) < 1e-53
        rows.append([name, "mpmath", mp.nstr(by_mpmath, 50, strip_zeros=False)])
        rows.append([name, "enclosure", enclosure.decimal(50)])
table(["value", "route", "50 digits"], rows)


# %% [markdown]
# ## The derivatives
#
# At a point $w = w_1e_1$, write $t = w_1x_1$. The ramp has the slope $r' = \mathbb 1\{|t| \le 1\}$ and the second derivative
# $r'' = \delta(t + 1) - \delta(t - 1)$. So
#
# $$
# \partial_i F = \mathbb E[(r - y)\,r'\,x_i], \qquad
# \partial_i\partial_j F = \underbrace{\mathbb E[r'^2\,x_ix_j]}_{S_{ij}} + \underbrace{\mathbb E[(r - y)\,r''\,x_ix_j]}_{D_{ij}} .
# $$
#
# Everything but the factors $x_i$ depends on $x_1$ alone. By independence the terms with a lone $x_2$ vanish, and $x_2^2$ averages to 1. What remains is
# one entry of the gradient and two of the Hessian, along the axis and across it. [The next chapter](02-landscape.ipynb) gives each term along
# the whole axis, and confirms it by differentiating $F$ numerically.

# %%
def integrands(w1):
    t = w1 * x
    residual = r(t) - label
    slope = sp.Piecewise((1, sp.Abs(t) <= 1), (0, True))
    bend = sp.DiracDelta(t + 1) - sp.DiracDelta(t - 1)
    return {
        "F": residual**2 / 2,
        r"\partial_1 F": residual * slope * x,
        "S_{11}": slope * x**2,
        "D_{11}": residual * bend * x**2,
        "S_{22}": slope,
        "D_{22}": residual * bend,
    }


# %% [markdown]
# ## Where the printed construction works
#
# With $h = \epsilon$ there are three difficulties.
#
# 1. The proof counts a residual of 2 at $u$ on all of $|x_1| > \epsilon$. It is 2 only beyond $2\epsilon$, and $F(u) \ge 1/2$ fails for large $\epsilon$.
# 2. The labels are not $\pm1$ inside $|x_1| < \epsilon$.
# 3. $F(v)$ is about $2.13\,\epsilon$. That is enough for Proposition 24, but does not show that $\inf F \le \epsilon$.
#
# $F(u)$ decreases in $\epsilon$, so the first difficulty has a sharp threshold:

# %%
(threshold,) = sp.solve(loss_u - half, h)
with mp.workdps(60):
    digits = mp.nstr(mp.sqrt(2) * mp.erfinv(mp.mpf(3) / 4) / 2, 50)
below, above = (sp.Rational(digits) + n * sp.Rational(1, 10**50) for n in (-1, 1))
assert Enclosure.of(loss_u.subs(h, below)) > half and Enclosure.of(loss_u.subs(h, above)) < half
equation(r"F(u) \ge \tfrac12 \iff \epsilon \le " + sp.latex(threshold), digits[:22] + r"\ldots")

# %% [markdown]
# ## A construction for every $\epsilon$
#
# Narrow the band to $h = 2\epsilon/5$. Then draw $y = \pm1$ at random, with the old label $m(x)$ as its mean. Averaging over $y$ gives
# $\frac12(r - m)^2 + \frac12(1 - m^2)$, so the loss rises by a constant, and none of its derivatives change.

# %%
F_v, F_u, G, H_1, H_2, rise = sp.symbols("F_v F_u G H_1 H_2 Delta", real=True)
claim = Claim(
    "dktz22/prop-9",
    "The plain square loss has bad local minima",
    source="pdf",
    page=7,
    aliases=["dktz22/prop-24"],
)
gaussian_ramp = (
    r"$x$ is standard Gaussian, $r$ is the ramp, and $F(w) = \frac12\mathbb E(r(w\cdot x) - y)^2$."
)
band = r"$m(x) = -r(x_1/h)$ for $|x_1| < 2h$, and $\operatorname{sign}(x_1)$ elsewhere."
where = {
    F_v: "$F(v)$",
    F_u: "$F(u)$",
    G: r"$\|\nabla F(u)\|$",
    H_1: r"the eigenvalue of $\nabla^2 F(u)$ along $u$",
    H_2: "its eigenvalue across $u$",
    rise: r"$F(w) - F(u)$, for any $w \ne u$ close enough to $u$",
}
trap = claim.supplement(
    "construction",
    setting=[
        gaussian_ramp,
        band,
        r"$h = 2\epsilon/5$, $y = \pm1$ has the mean $m(x)$ given $x$, and $v = -u = e_1/h$.",
    ],
    where=where,
    hypotheses=[eps <= 1],
    conclusion=sp.And(F_v <= eps, F_u >= half, sp.Eq(G, 0), H_1 > 0, H_2 > 0),
)
a, m = sp.symbols("a m", real=True)
averaged = (a - m) ** 2 / 2 + (1 - m**2) / 2
trap.check(
    sp.Eq((1 + m) / 2 * (a - 1) ** 2 / 2 + (1 - m) / 2 * (a + 1) ** 2 / 2, averaged, evaluate=False),
    "The mean over $y$ of the loss of a prediction $a$.",
)

# %%
narrow = {h: 2 * eps / 5}
E_v, E_u, J_v, J_u = sp.symbols("E_v E_u J_v J_u", real=True)
given_x = {side: averaged.subs({a: r(side * x / h), m: label}) for side in (1, -1)}
for loss, mean, side in ((F_v, E_v, 1), (F_u, E_u, -1)):
    value = trap.expectation(mean, given_x[side].subs(narrow), line, "The mean over $x$.")
    trap.cite("tower", sp.Eq(loss, mean), "Average over $y$ first, then over $x$.")
    equation(loss, value.relation.rhs)

# %% [markdown]
# To bound these for every $\epsilon \le 1$, note that outside the band the loss at $v$ is 0 and the loss at $u$ is 2. Inside, the density is at most $2/5$.

# %%
inner = (3 * x**2 / h**2 + 1) / 2
cap = sp.Piecewise((inner, sp.Abs(x) <= h), (2, sp.Abs(x) < 2 * h), (0, True))
trap.check(given_x[1] <= cap, "The loss at $v$, given $x$.", given=[eps <= 1])
trap.check(
    given_x[-1] >= sp.Piecewise((0, sp.Abs(x) < 2 * h), (2, True)),
    "The loss at $u$, given $x$.",
    given=[eps <= 1],
)
trap.check(line.density <= sp.Rational(2, 5), "A ceiling over the density.", given=[eps <= 1])
bounds = [
    trap.integral(
        J_v, sp.Integral(inner, (x, -h, h)).subs(narrow), "The inner half of the band.", at=[{eps: 1}]
    ),
    trap.integral(
        J_u, sp.Integral(2, (x, -h, h)).subs(narrow), "The outer half, of the same length.", at=[{eps: 1}]
    ),
    trap.cite("monotonicity", F_v <= 2 * (J_v + J_u) / 5, "Integrate the bound at $v$."),
    trap.cite("monotonicity", F_u >= 2 - 2 * (2 * J_u) / 5, "Integrate the bound at $u$."),
]
losses = trap.derive((F_v <= 24 * eps / 25) & (F_u >= sp.Rational(18, 25)), using=bounds)
losses

# %% [markdown]
# At $u$ the gradient and the Dirac terms vanish, and the Hessian is diagonal with positive entries $H_1$ and $H_2$. Below, $G$ is the gradient's length.

# %%
at_u = {name: term.subs(narrow) for name, term in integrands(-1 / h).items()}
g, K_1, K_2 = sp.symbols("g K_1 K_2", real=True)
steps = [
    trap.expectation(g, at_u[r"\partial_1 F"], line, "The gradient along the axis."),
    trap.expectation(K_1, at_u["S_{11}"] + at_u["D_{11}"], line, "The curvature along the axis."),
    trap.expectation(K_2, at_u["S_{22}"] + at_u["D_{22}"], line, "The curvature across it."),
]
for step in steps:
    equation(step.relation.lhs, step.relation.rhs)
G_x, P_1, P_2 = sp.symbols("g_1 P_1 P_2", real=True)
trap.cite(
    "leibniz",
    sp.And(sp.Eq(G_x, g), sp.Eq(P_1, K_1)),
    r"Differentiate $F$ at $u$: $g_1 = \partial_1 F$ and $P_1 = \partial_1^2 F$. Near $u$ the ramp's kinks "
    "miss the labels' jump.",
)
trap.cite(
    "independence",
    sp.And(sp.Eq(G, sp.Abs(G_x)), sp.Eq(H_1, P_1), sp.Eq(H_2, K_2)),
    r"In the other derivatives, $x_i$ for $i \ge 2$ has mean 0 and variance 1, so the Hessian is diagonal.",
)
trap.check(
    line.density >= sp.Rational(1, 3),
    "A floor under the density on the band.",
    given=[sp.Abs(x) <= sp.Rational(2, 5)],
)
for curvature, power in ((K_1, 2), (K_2, 0)):
    floor = sp.Symbol(f"B_{power}", real=True)
    exact = trap.integral(
        floor,
        sp.Integral(x**power / 3, (x, -narrow[h], narrow[h])),
        "The term $S$, at the floor.",
        at=[{eps: 1}],
    )
    above = trap.cite(
        "monotonicity", curvature >= floor, "The residual is 0 around both kinks, so only $S$ is left."
    )
    trap.derive(curvature > 0, using=[exact, above])
trap.conclude()

# %% [markdown]
# Proposition 24 follows with the constant 1, and Proposition 9 by the second-derivative test.

# %%
exists = r"There are labels $y = \pm1$, and vectors $u$ and $v$, as follows."
first = claim.part(
    "1",
    setting=[
        r"$x$ is standard Gaussian, and $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$.",
        r"There are a sigmoidal $\sigma$, labels $y = \pm1$ and vectors $u$ and $v$ as follows. So the "
        r"labels are $\epsilon$-corrupted.",
    ],
    where=where,
    hypotheses=[eps <= 1],
    conclusion=sp.And(F_v <= eps, rise >= 0, F_u >= half),
)
first.use(trap, why="Take the ramp, which is $(1, 1, 3)$-sigmoidal, and these labels.")
first.cite(
    "second-derivative-test",
    rise > 0,
    "The gradient at $u$ is 0, and the Hessian is continuous there and positive definite.",
)
first.conclude()

restated = claim.part(
    "prop-24",
    setting=[gaussian_ramp, exists],
    where=where,
    hypotheses=[eps <= 1],
    conclusion=sp.And(F_v <= C * eps, sp.Eq(G, 0), H_1 >= 0, H_2 >= 0, F_u >= half),
    constants=[C],
)
restated.define(C, 1)
restated.use(trap, why="Take these labels.")
restated.conclude()


# %% [markdown]
# Each statement is also evaluated by quadrature alone, at both ends of the range. The controls fail as they should, and so do the
# printed proof's steps.

# %%
def measured(level):
    def mean(term):
        return expect(term.subs(h, 2 * level / 5), line, digits=20)

    def loss(w1):
        return mean(averaged.subs({a: r(w1 * x), m: label}))

    terms = integrands(-1 / h)
    return {
        eps: level,
        F_v: loss(1 / h),
        F_u: loss(-1 / h),
        G: abs(mean(terms[r"\partial_1 F"])),
        H_1: mean(terms["S_{11}"] + terms["D_{11}"]),
        H_2: mean(terms["S_{22}"] + terms["D_{22}"]),
        rise: loss(-sp.Rational(9, 10) / h) - loss(-1 / h),
    }


rows = []
for level in (sp.Rational(1, 1000), sp.Integer(1)):
    values = measured(level)
    for part in (trap, first, restated):
        part.instance(rf"$\epsilon = {level}$", values)
    rows.append([level, values[F_v], values[F_u], values[H_1], values[H_2]])
trap.control(r"$F(v)$ is above $0.9\,\epsilon$.", conclusion=F_v <= 9 * eps / 10)
first.control("This construction does not keep $F(u)$ above 1.", conclusion=F_u >= 1)
restated.control(r"The printed sign, $\nabla^2 F(u) \preceq 0$.", conclusion=(H_1 <= 0) & (H_2 <= 0))
table([r"$\epsilon$", "$F(v)$", "$F(u)$", "$H_1$", "$H_2$"], rows, digits=6)

# %%
y = sp.Symbol("y", real=True)
printed_loss = expect(integrands(-1 / h)["F"].subs(h, 1), line, digits=10)
first.faulty_step(
    F_u >= half,
    r"The last display counts a residual of 2 from $|x_1| = \epsilon$ on. It starts at $2\epsilon$, and the "
    r"bound fails for $\epsilon > 0.5752$.",
    17,
    at={eps: 1, F_u: printed_loss},
    given=[eps <= 1],
)
restated.faulty_step(
    sp.Eq(y**2, 1),
    r"The labels are not $\pm1$ for $|x_1| < \epsilon$.",
    16,
    at={eps: 1, x: half, y: label.subs({h: 1, x: half})},
)
claim.misprint(r"$\nabla^2 F(u) \preceq 0$", r"$\nabla^2 F(u) \succeq 0$", 16)
claim.misprint(r"$\hat r(t) = -1$ if $-1 \le t \le 2$", r"if $1 \le t \le 2$", 16)
claim.misprint(
    r"$r(\pm1) = \hat r(\pm1)$, and $r$ or $r'$ for the labels", r"$r(\mp1) = \hat r(\pm1)$, and $\hat r$", 17
)

# %% [markdown]
# The Dirac terms get a record of their own. Beyond $u$ the curvature along the axis is the second derivative of the closed form of $F$, and
# "Dirac terms dropped" is the control.

# %%
curvature, S, D, value = sp.symbols("H S_11 D_11 F", real=True)
hessian = claim.supplement(
    "dirac-terms",
    setting=[gaussian_ramp, band, "$y = m(x)$, and $w = -ke_1/h$."],
    where={
        curvature: r"$\partial_1^2 F(w)$",
        S: r"$\mathbb E[r'^2x_1^2]$",
        D: r"$\mathbb E[(r - y)r''x_1^2]$",
    },
    hypotheses=[k > 1],
    conclusion=sp.Eq(curvature, S + D) & (D < 0),
)
terms = integrands(-k / h)
formula = hessian.expectation(value, terms["F"], line, given=[k > 1]).relation.rhs
hessian.expectation(S, terms["S_{11}"], line, given=[k > 1])
dirac = hessian.expectation(D, terms["D_{11}"], line, given=[k > 1])
second = hessian.cite(
    "definition",
    sp.Eq(curvature, sp.expand(h**2 * formula.diff(k, 2))),
    r"Differentiate that formula for $F$ twice, with $\partial_1 = -h\,\partial_k$.",
)
hessian.conclude()
point = {h: tenth, k: 3 * half}
values = {symbol: expect(terms[name].subs(point), line) for symbol, name in ((S, "S_{11}"), (D, "D_{11}"))}
hessian.instance("At $1.5u$", point | values | {curvature: Enclosure.of(second.relation.rhs.subs(point))})
hessian.control("Dirac terms dropped.", conclusion=sp.Eq(curvature, S))

# %% [markdown]
# ## How much regularisation removes it?
#
# The paper's remedy is $F_\rho = F + \frac\rho2\|w\|^2$ with $\rho$ of order $\epsilon^3$. The trap shows why that is the scale. At $w = -ke_1/h$ the loss pulls outwards with
# the force $\partial_1F$, which is of order $h^2$, and the regulariser pulls inwards with $\rho k/h$. They balance when $\rho/h^3$ equals the
# *pull* $\partial_1F/(kh^2)$. Its limit $P$ as $h \to 0$ has three cases, according to where the ramp's kink falls:

# %%
P, lam = sp.Symbol("P", real=True), sp.sqrt(2 / sp.pi)
removal = claim.supplement(
    "regulariser",
    setting=[
        gaussian_ramp,
        band,
        r"$y$ has the mean $m(x)$. The point $w = -ke_1/h$ is stationary for $F + \frac\rho2\|w\|^2$ when "
        r"$\rho/h^3 = \partial_1F(w)/(kh^2)$.",
    ],
    where={P: r"$\lim_{h \to 0}\partial_1F(-ke_1/h)/(kh^2)$"},
    conclusion=(P <= lam) & sp.Implies(sp.Eq(k, half), sp.Eq(P, lam)),
)
bad_side = {name: closed_form(integrands(-k / h)[name], line) for name in ("F", r"\partial_1 F")}
pieces = []
for index, (piece, condition) in enumerate(bad_side[r"\partial_1 F"].args):
    limit = sp.Symbol(f"P_{index}", real=True)
    step = removal.limit(limit, piece / (k * h**2), h, 0, "One case of the closed form of the gradient.")
    pieces.append((sp.factor(step.relation.rhs), condition))
pull = sp.Piecewise(*pieces)
removal.cite("definition", sp.Eq(P, pull), "The three cases together.")
removal.conclude()
equation(P, pull)

# %% [markdown]
# As $\rho$ grows from 0, the minimum slides from $k = 1$ to $k = 1/2$. On the way the residual is 0 at both kinks, so the curvature stays positive across the
# axis too, and the minimum does not turn into a saddle. At $k = 1/2$ the pull is greatest, the minimum meets the ridge that separates it from
# the origin, and both disappear. So in the limit the least $\rho/h^3$ that leaves no stationary point on this half of the axis is $\sqrt{2/\pi} = 0.7978\ldots$
# For the printed width $h = \epsilon$ that is $\rho/\epsilon^3$; for ours, multiply by $(2/5)^3$. The convergence is quick:

# %%
for multiple in (half / 2, half, 3 * half / 2, 2):
    # In the limit the density is flat across the band.
    flat = integrands(-multiple)[r"\partial_1 F"].subs(h, 1) / (multiple * sp.sqrt(2 * sp.pi))
    removal.instance(f"$k = {multiple}$", {k: multiple, P: closed_form(flat / line.density, line)})
removal.control("The threshold is above 3/4.", conclusion=P <= sp.Rational(3, 4))
peak = integrands(-half / h)[r"\partial_1 F"] / (half * h**2)
table(
    ["$h$", "pull at $k = 1/2$"],
    [[f"$10^{{-{n}}}$", expect(peak.subs(h, tenth**n), line, digits=12)] for n in (1, 2, 4)],
)

# %% tags=["hide-input"]
multiples = np.arange(2, 201) / 100


def curve(formula):
    function = sp.lambdify(k, formula.subs(h, tenth), "math")
    return np.array([function(multiple) for multiple in multiples])


fig, (left, right) = figure(columns=2)
for ratio, style, color in ((0, "-", COLORS[0]), (0.3, "--", COLORS[2]), (1, ":", COLORS[1])):
    left.plot(
        -multiples,
        curve(bad_side["F"]) + ratio * 0.1 * multiples**2 / 2,
        style,
        color=color,
        label=rf"$\rho = {ratio}\,h^3$",
    )
left.set(
    xlim=(-2, 0),
    ylim=(1.66, 1.8),
    xlabel="$h w_1$ (the trap $u$ is at $-1$)",
    ylabel=r"$F_\rho$",
    title="The trap is shallow",
)
left.legend(loc="upper right")
right.plot(-multiples, curve(bad_side[r"\partial_1 F"] / (k * h**2)), label="$h = 0.1$")
right.plot(-multiples, curve(pull), "--", color=COLORS[6], label=r"$h \to 0$")
right.axhline(float(lam), linestyle=":", color=COLORS[1], label=r"$\sqrt{2/\pi}$")
right.set(
    xlim=(-2, 0),
    ylim=(-0.2, 0.9),
    xlabel="$h w_1$",
    ylabel=r"$\rho/h^3$",
    title="Where the gradient vanishes",
)
right.legend(loc="center left")
show(
    fig,
    "Left: the loss near the trap has a shallow minimum, which moves inwards and vanishes as the "
    "regulariser grows. Right: the curve of stationary points peaks at half the trap's length, at the "
    "square root of 2 over pi.",
)

# %% [markdown]
# ## The card
#
# Nothing else in the paper rests on this proposition. It is the reason for the regulariser in [Theorem 12](10-stationary-points.ipynb) and in
# [Algorithm 1](../learning/01-algorithms.ipynb).

# %%
claim.constant(r"$F(v)/\epsilon$ in Proposition 24", printed=C, proved=sp.Integer(1))
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the band's width $h$, the point $w = -ke_1/h$ and the ratio $\rho/h^3$. A zero slope with two positive curvatures is a local minimum of $F_\rho$.

# %% tags=["parameters"]
width, multiple, ratio = 0.1, 1, 0

with exploring():
    require(width > 0 and ratio >= 0, "the width must be positive, and the ratio at least 0.")
    width, multiple, ratio = (sp.Rational(str(number)) for number in (width, multiple, ratio))
    w1, rho = -multiple / width, ratio * width**3
    mean = {name: expect(term.subs(h, width), line, digits=10) for name, term in integrands(w1).items()}
    table(
        [r"$F_\rho$", "slope", "curvature along", "curvature across"],
        [
            [
                mean["F"] + rho * w1**2 / 2,
                mean[r"\partial_1 F"] + rho * w1,
                mean["S_{11}"] + mean["D_{11}"] + rho,
                mean["S_{22}"] + mean["D_{22}"] + rho,
            ]
        ],
        digits=6,
    )
