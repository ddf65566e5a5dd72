# %% [markdown]
# # Noise and signal for unbounded activations
#
# For a ReLU-like activation, does the gradient point towards the best neuron $w^*$? The paper splits the question into a noise term and a signal
# term. **Both of its bounds hold.** The proof of the second drops a cross term, and its region earns only $1/192$ where $7/64$ is claimed. A larger
# region earns $0.178$, so the printed constant survives.
#
# ## The statements
#
# The law of $x$ is isotropic and [$(L, R)$-well-behaved](../foundations/02-well-behaved-laws.ipynb): its marginal on any plane has density at least $L$ where $\|x\|_\infty \le R$. The activation is
# [$(\alpha, \lambda)$-unbounded](../foundations/01-setting.ipynb): non-decreasing, $\lambda$-Lipschitz, and with $\sigma' \ge \alpha$ on $[0, \infty)$. That includes $t = 0$, so the ReLU's slope at 0 is
# taken to be 1. With $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$, $F(w^*) \le \epsilon$ and $q = w - w^*$,
#
# $$
# \begin{aligned}
# \nabla F(w)\cdot q &= \underbrace{\mathbb E[(\sigma(w^*\cdot x) - y)\,\sigma'(w\cdot x)\,q\cdot x]}_{I_1,\ \text{the noise}} \\
# &\quad + \underbrace{\mathbb E[(\sigma(w\cdot x) - \sigma(w^*\cdot x))\,\sigma'(w\cdot x)\,q\cdot x]}_{I_2,\ \text{the signal}} .
# \end{aligned}
# $$
#
# **Claim 45** (dktz22, p. 33): $I_1 \ge -2\lambda\|q\|\sqrt\epsilon$. **Claim 46** (p. 34): if $w\cdot w^* \ge 0$, then $I_2 \ge \frac7{64}\alpha^2LR^4\|q\|^2$.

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
    Square,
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
x1, x2, I_1, I_2 = sp.symbols("x_1 x_2 I_1 I_2", real=True)
alpha, lam, eps, L, R = sp.symbols("alpha lambda epsilon L R", positive=True)
Q, F_star = sp.symbols("q_2 F^*", nonnegative=True)
half = sp.Rational(1, 2)
gaussian, disk = Gaussian(x1, x2), Disk(x1, x2)
setting = [
    r"The law of $x$ on $\mathbb R^d$ is isotropic and $(L, R)$-well-behaved. Remark 11's convention "
    r"$L, R \le 1$ is assumed for $d = 1$ only.",
    r"$\sigma$ is $(\alpha, \lambda)$-unbounded, so $\sigma'(0) \ge \alpha$ even at a kink. "
    r"$F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$, and $q = w - w^*$.",
]
inner = sp.Symbol("c", real=True)
where = {
    I_1: r"$\mathbb E[(\sigma(w^*\cdot x) - y)\sigma'(w\cdot x)\,q\cdot x]$",
    I_2: r"$\mathbb E[(\sigma(w\cdot x) - \sigma(w^*\cdot x))\sigma'(w\cdot x)\,q\cdot x]$",
    Q: r"$\|q\|$",
    F_star: "$F(w^*)$",
    inner: r"$w\cdot w^*$",
}

# %% [markdown]
# ## The noise term
#
# The slope is at most $\lambda$, the residual at $w^*$ has second moment $2F(w^*)$, and by isotropy $q\cdot x$ has second moment $\|q\|^2$. Cauchy–Schwarz does the rest.
# In formulas, $q_2 = \|q\|$ and $c = w\cdot w^*$.
#
# The printed proof has $\epsilon$ for $2\epsilon$, as Section 4 writes $F$ without its $\frac12$; the claim's spare factor 2 covers this.

# %%
noise = Claim("dktz22/claim-45", "The noise term, for unbounded activations", source="pdf", page=33)
sharp = noise.supplement(
    "sharp",
    setting=setting,
    where=where,
    hypotheses=[F_star <= eps],
    conclusion=I_1 >= -sp.sqrt(2) * lam * Q * sp.sqrt(eps),
)
e, slope, along = sp.symbols("e s t", real=True)
M, V = sp.symbols("M V", nonnegative=True)
sharp.check(
    e * slope * along >= -lam * sp.Abs(e * along),
    r"Pointwise, for the residual $e$, the slope $s$ and $t = q\cdot x$.",
    given=[slope >= 0, slope <= lam],
)
sharp.cite("monotonicity", I_1 >= -lam * M, r"Integrate, with $M = \mathbb E|et|$.")
sharp.cite("cauchy-schwarz", M**2 <= 2 * F_star * V, r"$\mathbb E e^2 = 2F(w^*)$, and $V = \mathbb E t^2$.")
sharp.cite("definition", sp.Eq(V, Q**2), "The law is isotropic.")
sharp.conclude()

# %%
first = noise.part(
    "1",
    setting=setting,
    where=where,
    hypotheses=[F_star <= eps],
    conclusion=I_1 >= -2 * lam * Q * sp.sqrt(eps),
)
first.use(sharp, why="The setting is the same.")
first.conclude()

# %% [markdown]
# The constant $\sqrt2$ is attained by the linear activation, with noise proportional to $q\cdot x$. Here is that case, and a ReLU whose labels
# are moved by $\pm1/10$ in the worst direction. In both, $q = e_1$.

# %%
rows = []
for name, residual, derivative in [
    ("Linear", -x1 / 10, 1),
    ("ReLU", -sp.sign(x1) / 10, activation("relu").symbolic_slope(x1 + x2)),
]:
    level, value = (closed_form(term, gaussian) for term in (residual**2 / 2, residual * derivative * x1))
    for part in (sharp, first):
        part.instance(f"{name}, Gaussian", {lam: 1, Q: 1, eps: level, F_star: level, I_1: value})
    rows.append(
        [
            name,
            value,
            expect(residual * derivative * x1, gaussian, digits=10),
            Enclosure.of(-2 * sp.sqrt(level)),
        ]
    )
for part in (sharp, first):
    part.control("The constant 1.4 is too small.", conclusion=I_1 >= -7 * lam * Q * sp.sqrt(eps) / 5)
noise.constant(
    r"The factor of $-\lambda\|q\|\sqrt\epsilon$", printed=sp.Integer(2), proved=sp.sqrt(2), sharp=sp.sqrt(2)
)
noise.misprint(
    r"$\mathbb E(\sigma(w^*\cdot x) - y)^2 = \epsilon$",
    r"$\le 2\epsilon$, by Definition 1",
    33,
)
table(["activation", "$I_1$", "quadrature", "printed bound"], rows, digits=6)

# %% [markdown]
# ## The signal term: the printed region is too small
#
# The proof puts $w$ along $e_2$ and keeps only the square $-R < x_1 < -R/2$, $R/2 < x_2 < R$, where both $w\cdot x$ and $w^*\cdot x$ are positive. It then
# replaces $(q\cdot x)^2$ by $q_1^2x_1^2 + q_2^2x_2^2$. But $x_1x_2$ has one sign on that square, so the cross term does not average out.
# We integrate with the uniform law on the disc of radius 2, whose density is $L$, and take $R = 1$.

# %%
u1, u2 = sp.symbols("u_1 u_2", real=True)
box = (x1 > -1) & (x1 < -half) & (x2 > half) & (x2 < 1)
floor = disk.density.subs({x1: 0, x2: 0})
on_box = sp.expand(closed_form(sp.Piecewise(((u1 * x1 + u2 * x2) ** 2, box), (0, True)), disk) / floor)
equation(r"\int_{\text{square}} (u\cdot x)^2\,dx", on_box)
equation(r"\text{eigenvalues}", sp.Tuple(*sorted((sp.hessian(on_box, (u1, u2)) / 2).eigenvals())))

# %% [markdown]
# The worst direction is $q = (1, 1)$, which occurs for $w = (0, 2)$ and $w^* = (-1, 1)$. There the square gives $\|q\|^2/192$.

# %%
signal = Claim("dktz22/claim-46", "The signal term, for unbounded activations", source="pdf", page=34)
acute = [inner >= 0]
second = signal.part(
    "1", setting=setting, where=where, hypotheses=acute, conclusion=I_2 >= 7 * alpha**2 * L * R**4 * Q**2 / 64
)
B = sp.Symbol("B", real=True)
second.faulty_step(
    B >= 7 * L * R**4 * Q**2 / 64,
    r"The cross term of $(q\cdot x)^2$ is dropped. Its mean $B$ over the square of Figure 4 is too small "
    "for the uniform disc, $w = (0, 2)$ and $w^* = (-1, 1)$.",
    34,
    at={L: floor, R: 1, Q: sp.sqrt(2), B: floor * on_box.subs({u1: 1, u2: 1})},
)

# %% [markdown]
# ## The repair: use a half-disc
#
# Let $d \ge 2$ for now, as the printed proof does. Write $a = w\cdot x$ and $b = w^*\cdot x$. The integrand of $I_2$ is never negative, and where $a \ge 0$ it is at least $\alpha^2$ times the ReLU's:
# $\sigma$ climbs at rate $\alpha$ on the part of the way from $b$ to $a$ that lies right of 0, and does not fall on the rest.
#
# The square $\|x\|_\infty \le R$ depends on a basis, but always contains the disc of radius $R$. We integrate over that disc. Put
# $w = p\,e_1$ and $w^* = n(\cos\theta, \sin\theta)$. The ReLU's signal $K$ under the uniform disc is:

# %%
p, n, theta = sp.symbols("p n theta", nonnegative=True)
turned = x1 * sp.cos(theta) + x2 * sp.sin(theta)
relu_signal = sp.Piecewise(((p * x1 - n * sp.Max(turned, 0)) * (p * x1 - n * turned), x1 > 0), (0, True))
K_formula = closed_form(relu_signal, disk, given=[theta <= sp.pi])
equation("K", sp.collect(sp.expand(K_formula), [p**2, n**2, p * n], sp.factor))

# %% [markdown]
# The integrand is homogeneous of degree 2, so its integral over the disc of radius $R$ is $\frac\pi4R^4K$. That gives a lower bound at every angle.

# %%
K, J, a, b, at_a, at_b, at_0 = sp.symbols("K J a b sigma_a sigma_b sigma_0", real=True)
polar = where | {
    p: r"$\|w\|$",
    n: r"$\|w^*\|$",
    theta: "the angle between $w$ and $w^*$, taken as 0 if one of them is 0",
}
reduced = signal.supplement(
    "disc",
    setting=[*setting, r"$d \ge 2$."],
    where=polar,
    hypotheses=[theta <= sp.pi],
    conclusion=I_2 >= alpha**2 * L * sp.pi * R**4 / 4 * K_formula,
)
integrand = (at_a - at_b) * slope * (a - b)
reduced.check(
    integrand >= 0,
    r"Everywhere, since $\sigma$ is non-decreasing.",
    given=[(at_a - at_b) * (a - b) >= 0, slope >= 0],
)
reduced.check(
    integrand >= alpha**2 * (a - b) ** 2,
    r"Where $a, b \ge 0$, since $\sigma' \ge \alpha$ between them.",
    given=[(at_a - at_b) * (a - b) >= alpha * (a - b) ** 2, slope >= alpha],
)
reduced.check(
    integrand >= alpha**2 * a * (a - b),
    r"Where $b < 0 \le a$, passing through $\sigma_0 = \sigma(0)$.",
    given=[a >= 0, b < 0, at_a - at_0 >= alpha * a, at_0 >= at_b, slope >= alpha],
)

# %%
in_plane = sp.Symbol("J_V", real=True)
reduced.cite(
    "marginal",
    sp.Eq(I_2, in_plane),
    "$J_V$ is the integral against the marginal density on a plane $V$ through $w = pe_1$ and $w^*$.",
)
reduced.cite(
    "monotonicity",
    in_plane >= alpha**2 * L * J,
    "Integrate the pointwise bounds. $J$ is the "
    r"integral of the ReLU's integrand over the half-disc $x_1 > 0$, $\|x\| \le R$, where the density is at "
    "least $L$.",
)
reduced.expectation(
    K, relu_signal, disk, "Under the uniform law on the disc of radius 2.", given=[theta <= sp.pi]
)
reduced.cite(
    "change-of-variables",
    sp.Eq(J, (R / 2) ** 4 * K / floor),
    "Scale that disc by $R/2$: the integrand and the area each gain $(R/2)^2$.",
)
reduced.conclude()

# %% [markdown]
# ## One dimension
#
# On a line there is no disc. Unless $w$ and $w^*$ point opposite ways, both are multiples $p, n \ge 0$ of one unit vector, and the interval $[0, R]$ earns
# $R^3/3$. To turn that into $R^4$ we need the paper's standing convention $R \le 1$ (Remark 11, p. 8).

# %%
d = sp.Symbol("d", positive=True, integer=True)
line = signal.supplement(
    "line",
    setting=[*setting, "$d = 1$."],
    where=polar,
    hypotheses=[theta < sp.pi, R <= 1],
    conclusion=I_2 >= alpha**2 * L * R**4 * Q**2 / 3,
)
line.cite("coordinates", sp.Eq(Q**2, (p - n) ** 2), "$w = pe_1$ and $w^* = ne_1$.")
line.check(
    integrand >= alpha**2 * (a - b) ** 2,
    r"Where $x_1 \ge 0$, since there $a, b \ge 0$. Elsewhere the integrand is not negative.",
    given=[(at_a - at_b) * (a - b) >= alpha * (a - b) ** 2, slope >= alpha],
)
line.integral(J, sp.Integral((p - n) ** 2 * x1**2, (x1, 0, R)), "$(a - b)^2$.", at=[{p: 3, n: 1, R: half}])
line.cite("monotonicity", I_2 >= alpha**2 * L * J, "The density is at least $L$ on $[0, R]$.")
line.conclude()

# %% [markdown]
# The convention cannot be spared here. Mix the uniform laws on $[-1, 1]$ and $[-10, 10]$ so that the variance is 1. This law is well-behaved with $R = 10$ and
# a tiny $L$, and for the ReLU with $w = 2$ and $w^* = 1$ the signal is below $\frac7{64}LR^4$. In two or more dimensions isotropy keeps $LR^4$ bounded, and no convention is needed.

# %%
share = sp.Rational(2, 99)
mixture = (1 - share) * sp.Piecewise((half, sp.Abs(x1) <= 1), (0, True)) + share / 20
assert [sp.integrate(x1**power * mixture, (x1, -10, 10)) for power in (0, 1, 2)] == [1, 0, 1]
on_line = {alpha: 1, p: 2, n: 1, theta: 0, Q: 1, inner: 2, I_2: sp.integrate(x1**2 * mixture, (x1, 0, 10))}
spread = on_line | {L: mixture.subs(x1, 10), R: 10}
line.instance("ReLU, two uniform laws mixed", on_line | {L: mixture.subs(x1, 0), R: 1})
line.control("Without Remark 11.", drop=R <= 1, at=spread)
table(
    ["$L$", "$R$", "$I_2$", r"$\frac7{64}LR^4$"],
    [[spread[L], spread[R], spread[I_2], second.conclusion.rhs.subs(spread)]],
)


# %%
def add_dimensions(part, using):
    """The bounds for d = 1 and for d ≥ 2, each conditional on its case."""
    convention = part.cite("definition", sp.Implies(d < 2, R <= 1), "Remark 11.")
    return (
        part.use(line, when=d < 2, why="The case $d = 1$.", using=[*using, convention]),
        part.use(reduced, when=d >= 2, why=r"The case $d \ge 2$.", using=using),
    )


# %% [markdown]
# ## The worst angle
#
# Let $t = p - n\cos\theta$ and $s = n\sin\theta$ be the parts of $q$ along and across $w$. In these terms $K$ is half of $\|q\|^2$, less what the wedge $b < 0 < a$ loses:
#
# $$
# K = \frac{t^2 + s^2}2 - \frac{t\,X + \theta s^2}{2\pi}, \qquad X = n(\sin\theta - \theta\cos\theta) .
# $$
#
# For an acute angle $0 \le X \le s$ and $\theta \le \pi/2$, with equality at a right angle. So the right angle is the worst, and there $K$ is a quadratic form in
# $(t, s)$. Its least eigenvalue $c_0$ is:

# %%
t, s, X = sp.symbols("t s X", real=True)
rewritten = (t**2 + s**2) / 2 - (t * X + theta * s**2) / (2 * sp.pi)
form = sp.hessian(rewritten.subs({X: s, theta: sp.pi / 2}), (t, s)) / 2
c_0 = sp.expand(form.trace() / 2) - sp.sqrt(sp.expand(form.trace() ** 2 / 4 - form.det()))
equation("c_0", c_0, Enclosure.of(c_0))

# %%
best = signal.supplement(
    "explicit",
    setting=setting,
    where=where,
    hypotheses=acute,
    conclusion=I_2 >= sp.pi * c_0 / 4 * alpha**2 * L * R**4 * Q**2,
)
parts = {t: p - n * sp.cos(theta), s: n * sp.sin(theta), X: n * (sp.sin(theta) - theta * sp.cos(theta))}
angle = best.cite(
    "coordinates",
    theta <= sp.pi / 2,
    r"$\theta$ is the angle between $w = pe_1$ and $w^* = n(\cos\theta, \sin\theta)$, and "
    r"$w\cdot w^* \ge 0$.",
)
flat, lower = add_dimensions(best, [angle])
for symbol, value in (parts | {K: K_formula}).items():
    best.define(symbol, value)
length = best.cite("coordinates", sp.Eq(Q**2, t**2 + s**2), "The parts of $q$.")
lower = best.derive(sp.Implies(d >= 2, I_2 >= alpha**2 * L * sp.pi * R**4 / 4 * K), using=[lower])
between = best.derive((X >= 0) & (X <= s), using=[angle])
identity = best.derive(sp.Eq(K, rewritten), "$K$ in terms of $t$, $s$ and $X$.", using=[])
least = best.derive(
    K >= c_0 * (t**2 + s**2), "The quadratic form.", using=[angle, between, identity], alone=True
)
best.conclude(using=[flat, lower, least, length], alone=True)

# %% [markdown]
# Since $\pi c_0/4 = 0.178\ldots$ exceeds $7/64 = 0.109\ldots$, the claim holds as printed.

# %%
second.use(best, why="The setting is the same.")
second.conclude()

# %% [markdown]
# The same formula reaches well past a right angle, at the price of a smaller constant. [The next chapter](02-stationary-points.ipynb) uses this to shorten a search.

# %%
wide = signal.supplement(
    "wide",
    setting=setting,
    where=polar,
    hypotheses=[theta <= 3 * sp.pi / 4],
    conclusion=I_2 >= alpha**2 * L * R**4 * Q**2 / 32,
)
excess = sp.expand(K_formula - (p**2 + n**2 - 2 * p * n * sp.cos(theta)) / 25)
of_p, mixed, of_n = sp.symbols("A_pp A_pn A_nn", real=True)
length = wide.cite("coordinates", sp.Eq(Q**2, p**2 + n**2 - 2 * p * n * sp.cos(theta)), "The law of cosines.")
flat, lower = add_dimensions(wide, [])
for symbol, monomial in ((of_p, p**2), (mixed, p * n), (of_n, n**2)):
    wide.define(symbol, excess.coeff(monomial), r"A coefficient of the quadratic form $K - \|q\|^2/25$.")
wide.define(K, K_formula)
lower = wide.derive(sp.Implies(d >= 2, I_2 >= alpha**2 * L * sp.pi * R**4 / 4 * K), using=[lower])
identity = wide.derive(sp.Eq(K, Q**2 / 25 + of_p * p**2 + mixed * p * n + of_n * n**2), using=[length])
signs = wide.derive(
    (of_p > 0) & (of_n >= 0) & ((mixed >= 0) | (mixed**2 <= 4 * of_p * of_n)),
    "At every angle in the range.",
    using=[],
)
least = wide.derive(K >= Q**2 / 25, using=[identity, signs], alone=True)
wide.conclude(using=[flat, lower, least], alone=True)

# %% [markdown]
# ## The numerical check
#
# At the right angle and near the worst ratio of lengths, three routes agree on $K$ to 50 digits.

# %%
worst = {p: 1, n: sp.Rational(24, 7), theta: sp.pi / 2}
enclosure = expect(relu_signal.subs(worst), disk, digits=55)
with mp.workdps(60):
    ratio = mp.mpf(24) / 7

    def on_circle(phi):
        return (mp.cos(phi) - ratio * max(mp.sin(phi), 0)) * (mp.cos(phi) - ratio * mp.sin(phi))

    # The radial factor, the integral of r³/(4π) from 0 to 2, is 1/π.
    by_mpmath = mp.quad(on_circle, [-mp.pi / 2, 0, mp.pi / 2]) / mp.pi
    exact = K_formula.subs(worst)
    assert enclosure.contains(exact) and abs(by_mpmath - exact.evalf(60)) < 1e-53
    table(
        ["route", "$K$"],
        [
            ["closed form", exact],
            ["mpmath", mp.nstr(by_mpmath, 50, strip_zeros=False)],
            ["enclosure", enclosure.decimal(50)],
        ],
    )


# %% [markdown]
# Now the claim itself, end to end. The uniform disc of radius 2 has the density $L$ on every square of half-side $R = \sqrt2$, so it is a hard case.

# %%
def signal_at(name, law, vectors, constants):
    sigma = activation(name)
    here, there = (p * x1).subs(vectors), (n * turned).subs(vectors)
    value = expect(
        (sigma.symbolic(here) - sigma.symbolic(there)) * sigma.symbolic_slope(here) * (here - there),
        law,
        digits=8,
    )
    distance = sp.sqrt((parts[t] ** 2 + parts[s] ** 2).subs(vectors))
    return vectors | {
        d: 2,
        alpha: 1,
        L: constants[0],
        R: constants[1],
        Q: distance,
        I_2: value,
        inner: (p * n * sp.cos(theta)).subs(vectors),
    }


rows = []
square = Square(x1, x2, angle=sp.pi / 6)
for label, name, law, vectors, constants in [
    ("ReLU, disc", "relu", disk, worst, (floor, sp.sqrt(2))),
    (
        "Leaky ReLU, turned square",
        "leaky_relu",
        square,
        {p: 1000, n: 1, theta: sp.pi / 3},
        square.well_behaved(),
    ),
    ("ReLU, Gaussian, $w = 0$", "relu", gaussian, {p: 0, n: 1, theta: 0}, gaussian.well_behaved()),
]:
    values = signal_at(name, law, vectors, constants)
    for part in (reduced, best, second, wide):
        part.instance(label, values)
    rows.append([label, values[I_2] / (values[L] * values[R] ** 4 * values[Q] ** 2)])
for part in (best, second, wide):
    part.instance("ReLU, $d = 1$", on_line | {d: 1, L: mixture.subs(x1, 0), R: 1})
table(["case", r"$I_2/(\alpha^2LR^4\|q\|^2)$"], rows, digits=5)

# %% [markdown]
# The first row is just above $\pi c_0 = 0.7125\ldots$, so no constant above that serves for every $R$. It is four times ours because the squares of *all* orientations
# together cover the disc of radius $\sqrt2R$, and we used only the disc that lies in each. Without $w\cdot w^* \ge 0$ the bound is false: for $w^* = -100\,w$ the
# ReLU at $w$ is active only where the target is 0.

# %%
opposite = signal_at("relu", disk, {p: 1, n: 100, theta: sp.pi}, (floor, sp.sqrt(2)))
reduced.control(
    "The bound cannot be raised more than fourfold.",
    conclusion=I_2 >= sp.Rational(401, 100) * reduced.conclusion.rhs,
)
best.control(
    "The constant 0.713 is too large.", conclusion=I_2 >= sp.Rational(713, 1000) * alpha**2 * L * R**4 * Q**2
)
wide.control("Opposite vectors.", drop=wide.hypotheses[0], at=opposite)
second.control("An obtuse angle.", drop=acute[0], at=opposite)

# %% [markdown]
# ## Figure 4, redrawn
#
# The shading is the ReLU's integrand for $w = (0, 2)$ and $w^* = (-1, 1)$. The paper's square sits astride the line $q\cdot x = 0$, where the integrand vanishes.
# The right panel follows the half-disc's constant through every angle.

# %% tags=["hide-input"]
grid = np.linspace(-1.05, 1.05, 301)
across, up = np.meshgrid(grid, grid)
pictured = sp.lambdify((x1, x2), relu_signal.subs({p: 2, n: sp.sqrt(2), theta: sp.pi / 4}))(up, -across)
fig, (left, right) = figure(columns=2, height=3.7)
shown = np.ma.masked_where((up <= 0) | (across**2 + up**2 > 1), pictured)
fig.colorbar(
    left.contourf(across, up, shown, levels=12, cmap="Blues"),
    ax=left,
    shrink=0.7,
    label="integrand on our half-disc",
)
left.contour(across, up, sp.lambdify((x1, x2), box)(across, up), levels=[0.5], colors=COLORS[1])
left.plot([-1.05, 0.3], [1.05, -0.3], ":", color=COLORS[6])
for tip, text in (((0, 0.9), "$w$"), ((-0.45, 0.45), "$w^*$")):
    left.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->"})
    left.text(tip[0] + 0.06, tip[1] - 0.03, text)
left.text(-1, 1.08, "printed square", color=COLORS[1])
left.text(0.33, -0.3, r"$q\cdot x = 0$")
left.set(xlim=(-1.1, 1.1), ylim=(-0.4, 1.25), xlabel="$x_1/R$", ylabel="$x_2/R$", aspect="equal")

angles, mix = np.meshgrid(np.linspace(0.01, np.pi, 200), np.linspace(0, 1, 400))
quotient = sp.lambdify((p, n, theta), sp.pi / 4 * K_formula / (parts[t] ** 2 + parts[s] ** 2))(
    mix, 1 - mix, angles
)
right.plot(angles[0] / np.pi, quotient.min(axis=0), label="half-disc, worst lengths")
right.axhline(7 / 64, linestyle="--", color=COLORS[6], label="claimed, 7/64")
right.hlines(1 / 192, 0, 0.5, linestyle=":", color=COLORS[1], label="printed square, 1/192")
right.axvspan(0.5, 1, color="#eeeeee", zorder=0)
right.set(
    xlim=(0, 1),
    xlabel=r"$\theta/\pi$ (grey: $w\cdot w^* < 0$)",
    ylabel=r"bound on $I_2/(\alpha^2LR^4\|q\|^2)$",
)
right.legend(loc="upper right")
show(
    fig,
    "Left: the printed square lies on the line where the integrand vanishes, while the half-disc includes "
    "its large values. Right: the half-disc's constant falls with the angle, and is still above 7/64 at a "
    "right angle.",
)

# %% [markdown]
# ## The cards
#
# Together the two claims give [Proposition 21, and with it Theorem 19](02-stationary-points.ipynb).

# %%
card(noise)

# %%
signal.constant(r"The factor of $\alpha^2LR^4\|q\|^2$", printed=sp.Rational(7, 64), proved=sp.pi * c_0 / 4)
signal.misprint(r"$7/32$ and then $7/64$ for the integral of $x_i^2$ over the square", "$7/48$", 34)
card(signal)

# %% [markdown]
# ## Try it
#
# Choose an activation with $\alpha = 1$, the two lengths, and the angle in degrees. The law is Gaussian.

# %% tags=["parameters"]
name, length, target_length, degrees = "relu", 1, 3, 90

with exploring():
    require(name in ("relu", "leaky_relu", "elu"), "the activation must be relu, leaky_relu or elu.")
    require(0 <= degrees <= 180, "the angle must be between 0 and 180 degrees.")
    require(min(length, target_length) >= 0, "a length cannot be negative.")
    vectors = {
        p: sp.Rational(str(length)),
        n: sp.Rational(str(target_length)),
        theta: sp.Rational(str(degrees)) * sp.pi / 180,
    }
    values = signal_at(name, gaussian, vectors, gaussian.well_behaved())
    second.require({inner: values[inner]})
    known = {key: value for key, value in values.items() if key != I_2}
    table(
        ["$I_2$", "proved bound", "printed bound"],
        [[values[I_2], *(Enclosure.of(part.conclusion.rhs.subs(known)) for part in (best, second))]],
        digits=6,
    )
