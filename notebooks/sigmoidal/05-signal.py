# %% [markdown]
# # The signal in the gradient
#
# With clean labels, how hard does the gradient push $w$ towards the target $w^*$? The paper reduces every
# sigmoidal activation to the ramp (Claim 37, which holds), and then integrates over a rectangle (Claim 39,
# whose constant $1/8$ has to be $1/12$). Integrating over a box that is *symmetric* about the origin avoids
# the slip, and gives one bound that serves at every angle. The later chapters on sigmoids rest on that bound.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Disk,
    Enclosure,
    Gaussian,
    card,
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
# ## The setting
#
# The law of $x \in \mathbb R^d$, $d \ge 2$, is [$(L, R)$-well-behaved](../foundations/02-well-behaved-laws.ipynb) (Definition 2, p. 3). We need only that each
# planar marginal has density at least $L$ on the square $[-R, R]^2$. Like the paper, we use this in every
# orthonormal basis of the plane. The activation is $(\tau, \mu, \xi)$-sigmoidal (Definition 3, p. 3); we need only that
# $\sigma$ is non-decreasing, with $\sigma' \ge \tau$ on $[-1, 1]$. The ramp $r$ clips its argument to $[-1, 1]$.
#
# Write $q = w - w^*$. The *signal* is the part of $\nabla F(w) \cdot q$ that clean labels would give (Equation (4), p. 22):
#
# $$
# I_2 = \mathbb E\left[(\sigma(w \cdot x) - \sigma(w^* \cdot x))\, \sigma'(w \cdot x)\, q \cdot x\right].
# $$
#
# It depends only on the plane of $w$ and $w^*$. Choose coordinates there with $w = (0, W)$ and $w^* = (-b, p)$, $b \ge 0$.
# Then $q = (b, W - p)$, and the [weighted norm](../foundations/04-weighted-norm.ipynb) of Definition 10 is $\|q\|_w = (|W - p|/W + b)/\sqrt W$.

# %%
L, R, tau, W = sp.symbols("L R tau W", positive=True)
b, q_w, q_2 = sp.symbols("b q_w q_2", nonnegative=True)
x1, x2, p, I2, J = sp.symbols("x_1 x_2 p I_2 J", real=True)
ramp = activation("ramp")
r = ramp.symbolic

LAW = r"The law of $x \in \mathbb R^d$, $d \ge 2$, is $(L, R)$-well-behaved."
SIGMOIDAL = r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal."
WHERE = {
    I2: r"$\mathbb E[(\sigma(w \cdot x) - \sigma(w^* \cdot x))\,\sigma'(w \cdot x)\,(w - w^*) \cdot x]$",
    J: "$I_2$ with the ramp in place of $\\sigma$",
    W: r"$\|w\|_2$",
    p: r"$w^* \cdot w/\|w\|_2$",
    b: r"$\|\mathrm{proj}_{w^\perp} w^*\|_2$",
    q_w: r"$\|w - w^*\|_w$",
    q_2: r"$\|w - w^*\|_2$",
}


def signal(sigma, law, at, seconds=60):
    """An enclosure of I_2 for w = (0, W) and w* = (-b, p)."""
    guess, target = (W * x2).subs(at), (p * x2 - b * x1).subs(at)
    gap = sigma.symbolic(guess) - sigma.symbolic(target)
    return expect(gap * sigma.symbolic_slope(guess) * (guess - target), law, digits=10, seconds=seconds)


# %% [markdown]
# ## Claim 37: the ramp is the worst case
#
# **Claim 37** (p. 24). $I_2 \ge \tau^2 J$, where $J$ is the signal of the ramp.
#
# Fix $x$, and put $t = w \cdot x$ and $z = q \cdot x$, so that $w^* \cdot x = t - z$. Let $s = \sigma'(t)$ and
# $h = \sigma(t) - \sigma(t - z)$. Definition 3 says that $\sigma' \ge \tau r'$ everywhere. Integrating this between
# $t - z$ and $t$ shows that $h - \tau(r(t) - r(t - z))$ has the sign of $z$.

# %%
t, z, s, h = sp.symbols("t z s h", real=True)
claim37 = Claim("dktz22/claim-37", "The ramp has the weakest signal", source="pdf", page=24)
to_ramp = claim37.part("1", setting=[LAW, SIGMOIDAL], where=WHERE, conclusion=I2 >= tau**2 * J)

steeper = to_ramp.cite(
    "definition", s >= tau * ramp.symbolic_slope(t), r"Definition 3, for $s = \sigma'(t)$."
)
rise = to_ramp.cite(
    "fundamental-theorem",
    (h - tau * (r(t) - r(t - z))) * z >= 0,
    r"Applied to $\sigma' \ge \tau r'$ between $t - z$ and $t$, with $h = \sigma(t) - \sigma(t - z)$.",
)
rise

# %% [markdown]
# Each of the two factors loses one $\tau$. The inequality holds at every $x$, so it holds on average.

# %%
ramp_integrand = (r(t) - r(t - z)) * ramp.symbolic_slope(t) * z
pointwise = to_ramp.derive(h * s * z >= tau**2 * ramp_integrand, "The two integrands, at one point.")
to_ramp.cite(
    "monotonicity", I2 >= tau**2 * J, r"Applied to that bound at $t = w \cdot x$, $z = (w - w^*) \cdot x$."
)
to_ramp.conclude()

# %% [markdown]
# As a second route we compute both sides for the Gaussian and $\tanh$. The factor $\tau^2$ cannot be improved,
# since $\sigma = \tau r$ gives equality.

# %%
gaussian, disk = Gaussian(x1, x2), Disk(x1, x2)
tanh, half = activation("tanh"), sp.Rational(1, 2)
pair = {W: 2, p: 1, b: half}
to_ramp.instance(
    "Gaussian, tanh, $w = (0, 2)$, $w^* = (-1/2, 1)$",
    {tau: tanh.tau, I2: signal(tanh, gaussian, pair), J: signal(ramp, gaussian, pair)},
)

# %%
claim37.misprint(r"$\sigma(t) \ge \tau$, twice in the proof", r"$\sigma'(t) \ge \tau$", 24)
claim37.misprint("$v$ in the statement and its proof", "$w^*$", 24)
claim37.constant("factor", printed=tau**2, proved=tau**2, sharp=tau**2)
ramp_signal = signal(ramp, gaussian, pair)
to_ramp.control(
    r"For $\sigma = r/2$ the signal is $J/4$, so one factor $\tau$ is not enough.",
    conclusion=I2 >= tau * J,
    at={tau: half, I2: ramp_signal / 4, J: ramp_signal},
)

# %% [markdown]
# ## Claim 39: a rectangle in one quadrant
#
# **Claim 39** (p. 25). Let $q = w - v$ and $a, b \in [0, R]$. On the rectangle where the coordinate of $x$ along $w$ lies in
# $(0, a)$, and its coordinate along the part of $v$ across $w$ lies in $(-b, 0)$,
#
# $$
# \mathbb E\left[(q \cdot x)^2\, 1\{\text{rectangle}\}\right] \ge \frac{Lab}{8}\left(\|q^{\parallel}\|^2 a^2 + \|q^{\perp}\|^2 b^2\right).
# $$
#
# The paper writes the second direction as $v^{\mathrm{proj}_w}$. We read it as its proof does, as the part of $v$ orthogonal to $w$.
# That proof expands $(q \cdot x)^2$ "by the Pythagorean theorem", with no cross term. On one quadrant the cross term does
# not integrate to zero. With $k$ for the signed length of $q$ along $w$, and $n$ for its length across $w$:

# %%
side_a, side_b, n = sp.symbols("a b n", nonnegative=True)
k, Q, B = sp.symbols("k Q B", real=True)
rectangle = sp.Integral((k * x2 - n * x1) ** 2, (x1, -side_b, 0), (x2, 0, side_a))
equation(rectangle, sp.expand(rectangle.doit()))

# %% [markdown]
# When $v$ reaches further along $w$ than $w$ does, $k$ is negative and the middle term takes away up to three quarters of the rest.
# The uniform law on the disc of radius 2 is isotropic, and its density is exactly $L = 1/(4\pi)$, so nothing else makes up the loss.

# %%
claim39 = Claim("dktz22/claim-39", "A second moment on a rectangle", source="pdf", page=25)
on_rectangle = {
    "setting": [LAW],
    "where": {
        Q: r"$\mathbb E[((w - v) \cdot x)^2\, 1\{x_2 \in (0, a),\ x_1 \in (-b, 0)\}]$, where $x_2$ is the "
        "coordinate "
        "along $w$, and $x_1$ that along the part of $v$ orthogonal to $w$",
        k: r"$(w - v) \cdot w/\|w\|_2$",
        n: r"$\|\mathrm{proj}_{w^\perp} (w - v)\|_2$",
    },
    "hypotheses": [side_a <= R, side_b <= R],
}
size = L * side_a * side_b * (k**2 * side_a**2 + n**2 * side_b**2)
printed = claim39.part("1", **on_rectangle, conclusion=Q >= size / 8)

disk_L, disk_R = disk.well_behaved()
unit_square = sp.Piecewise((1, (x2 > 0) & (x2 < 1) & (x1 > -1) & (x1 < 0)), (0, True))
shape = {L: disk_L, R: 1, side_a: 1, side_b: 1, k: -1, n: 1}
corner = shape | {Q: expect((x1 + x2) ** 2 * unit_square, disk)}
witness = printed.witness(
    "The disc of radius 2, with $w = (0, 1)$, $v = (1, 2)$ and $a = b = 1$.",
    values=corner,
    meets=[r"The disc of radius 2 is $(1/(4\pi), 1)$-well-behaved."],
)
witness.check(sp.Ge(disk_R, 1, evaluate=False), "The disc's proved radius is at least 1.")
witness.refute()
printed.control("The witness obeys the bound with 1/13.", conclusion=Q >= size / 13)
table(["true value", "printed bound"], [[corner[Q], (size / 8).subs(shape)]])

# %% [markdown]
# The exact integral gives the right constant. With $\alpha = ka$ and $\beta = nb$,
# $\frac{\alpha^2 + \beta^2}{3} + \frac{\alpha\beta}{2} = \frac{\alpha^2 + \beta^2}{12} + \frac{(\alpha + \beta)^2}{4}$,
# and the witness has $\alpha + \beta = 0$. So $1/12$ is sharp.

# %%
corrected = claim39.correction(**on_rectangle, conclusion=Q >= size / 12)
corrected.integral(
    B, rectangle, "The integral against Lebesgue measure.", at=[{k: -2, n: 3, side_a: half, side_b: 1}]
)
corrected.cite(
    "monotonicity",
    Q >= L * B,
    r"The rectangle lies in $[-R, R]^2$, where the planar density is at least $L$.",
)
corrected.conclude("Complete the square.")

# %%
corrected.instance(
    "Gaussian, $w = (0, 1)$, $v = (1, 2)$",
    corner
    | {
        L: sp.Rational(1, 18),
        Q: expect((x1 + x2) ** 2 * unit_square, gaussian),
        B: rectangle.subs(shape).doit(),
    },
)
corrected.control("Any larger constant fails at the witness.", conclusion=Q >= size * 1001 / 12000, at=corner)
claim39.constant("factor", printed=sp.Rational(1, 8), proved=sp.Rational(1, 12), sharp=sp.Rational(1, 12))
claim39.misprint(r"$v^{\mathrm{proj}_w}$", r"$\mathrm{proj}_{w^\perp} v$", 25)
printed.faulty_step(
    sp.Eq((k * x2 - n * x1) ** 2, k**2 * x2**2 + n**2 * x1**2),
    r"The expansion of $(q \cdot x)^2$ omits the cross term.",
    26,
    at={k: -1, n: 1, x1: -half, x2: half},
)

# %% [markdown]
# ## One bound for every angle
#
# The cross term *does* vanish on the whole box $|x_1| \le R$, $|x_2| \le c$. Take its height $c \le R$ so small that
# $|w \cdot x| \le 1/2$ on it, and let $m = |W - p|\,c + bR$ be the largest value of $|q \cdot x|$ there. We show that
#
# $$
# I_2 \ge \frac{\tau^2 L R c}{3}\, m \min(2m, 1).
# $$
#
# The signal is quadratic in the error while the error is small, and linear once the ramp saturates.

# %%
c, slope = sp.symbols("c lambda", positive=True)
reach = sp.Abs(W - p) * c + b * R
box = claim37.supplement(
    "box",
    setting=[LAW, SIGMOIDAL],
    where=WHERE
    | {
        W: r"$\|w\|_2$; at $w = 0$, any positive number",
        p: WHERE[p] + r"; at $w = 0$, take $p = W - \|w^*\|_2$ and $b = 0$",
        c: "half the height of the box",
    },
    hypotheses=[c <= R, 2 * c * W <= 1],
    conclusion=I2 >= tau**2 * L * R * c * reach * sp.Min(2 * reach, 1) / 3,
)
m = sp.Symbol("m", nonnegative=True)
largest = box.define(m, reach)
error = b * x1 + (W - p) * x2
box.check(
    (sp.Abs(W * x2) <= half) & (sp.Abs(error) <= reach),
    r"On the box, $|w \cdot x| \le 1/2$ and $|q \cdot x| \le m$.",
    given=[sp.Abs(x1) <= R, sp.Abs(x2) <= c, 2 * c * W <= 1],
)

# %% [markdown]
# From $|t| \le 1/2$ the ramp has room to move by $1/2$ either way. So over a step of at most $m$ its average slope is at least
# $\lambda = 1/\max(1, 2m)$. Outside the box the integrand is non-negative, and we drop it.

# %%
chord = box.define(slope, 1 / sp.Max(1, 2 * m))
box.check(ramp_integrand >= 0, "The ramp is monotone.")
box.check(
    ramp_integrand >= slope * z**2,
    "The integrand on the box.",
    given=[sp.Abs(t) <= half, sp.Abs(z) <= m, chord.relation],
)

# %%
moment = box.integral(
    B,
    sp.Integral(error**2, (x1, -R, R), (x2, -c, c)),
    "The cross term cancels on a symmetric box.",
    at=[{W: 2, p: 5, b: 3, R: half, c: half / 2}],
)
moment

# %% [markdown]
# The density is at least $L$ on the box, and a sum of two squares is at least half the square of the sum.

# %%
floor = box.cite(
    "monotonicity",
    J >= L * slope * B,
    r"The integrand of $J$ times the planar density is at least $L\lambda (q \cdot x)^2$ on the box, and 0 "
    "elsewhere.",
)
reduced = box.use(to_ramp, why="The setting is the same.")
squares = box.derive(B >= 2 * R * c * m**2 / 3, using=[moment, largest], alone=True)
capped = box.derive(sp.Eq(2 * slope * m**2, m * sp.Min(2 * m, 1)), using=[chord], alone=True)
chained = box.derive(
    I2 >= tau**2 * L * R * c * 2 * slope * m**2 / 3, using=[floor, reduced, squares], alone=True
)
box.conclude(using=[chained, capped, largest], alone=True)

# %% [markdown]
# Two heights cover every $w$. Far from the origin, $W \ge 2/R$, take $c = 1/(2W)$. Then $2m \ge R\sqrt W\,\|q\|_w$: this is where the
# weighted norm comes from.

# %%
weighted = sp.Eq(q_w, (sp.Abs(W - p) / W + b) / sp.sqrt(W))
far_out = claim37.supplement(
    "far-out",
    setting=[LAW, SIGMOIDAL],
    where=WHERE,
    hypotheses=[R <= 1, W >= 2 / R],
    conclusion=I2 >= tau**2 * L * R**2 * q_w * sp.Min(R * q_w, 1 / sp.sqrt(W)) / 12,
)
norm = far_out.cite("definition", weighted, "Definition 10, in the plane of $w$ and $w^*$.")
boxed = far_out.use(box, at={c: 1 / (2 * W)}, why="The setting is the same.")
largest = far_out.define(m, reach.subs(c, 1 / (2 * W)))
wide = far_out.derive(2 * m >= R * sp.sqrt(W) * q_w, using=[norm])
short = far_out.derive(
    I2 >= tau**2 * L * R * m * sp.Min(2 * m, 1) / (6 * W), using=[boxed, largest], alone=True
)
far_out.conclude(using=[short, wide], alone=True)

# %% [markdown]
# Near the origin, $W \le 2/R$, take $c = R/4$. Then $m \ge R\|q\|_2/4$.

# %%
near_origin = claim37.supplement(
    "near-origin",
    setting=[LAW, SIGMOIDAL],
    where=WHERE | {W: box.where[W]},
    hypotheses=[W <= 2 / R],
    conclusion=I2 >= tau**2 * L * R**3 * q_2 * sp.Min(R * q_2, 2) / 96,
)
norm = near_origin.cite("coordinates", sp.Eq(q_2**2, (W - p) ** 2 + b**2), "In the plane of $w$ and $w^*$.")
boxed = near_origin.use(box, at={c: R / 4}, why="The setting is the same.")
largest = near_origin.define(m, reach.subs(c, R / 4))
wide = near_origin.derive(4 * m >= R * q_2, using=[norm])
short = near_origin.derive(
    I2 >= tau**2 * L * R**2 * m * sp.Min(2 * m, 1) / 12, using=[boxed, largest], alone=True
)
near_origin.conclude(using=[short, wide], alone=True)


# %% [markdown]
# ## The numerical check
#
# The disc has no density to spare on the square, and the ramp no slope to spare, so together they are a hard case.
# At $W = 2$ both bounds apply. The last row has a long $w$, and the target on the opposite side.

# %%
def at_pair(values):
    """All the quantities of this chapter, for the ramp on the disc."""
    value = signal(ramp, disk, values)
    norms = {q_w: weighted.rhs.subs(values), q_2: sp.sqrt((W - p) ** 2 + b**2).subs(values)}
    return values | norms | {L: disk_L, R: 1, tau: 1, I2: value, J: value}


rows = []
for values in map(at_pair, [pair, {W: 2, p: 9, b: 4}, {W: 100, p: -50, b: half}]):
    label = f"Disc, ramp, $w = (0, {values[W]})$, $w^* = ({-values[b]}, {values[p]})$"
    height = sp.Rational(1, 2 * values[W])
    exact = {key: value for key, value in values.items() if key not in (I2, J)} | {c: height}
    box.instance(label, values | {c: height, B: moment.relation.rhs.subs(exact)})
    for part in [far_out, near_origin] if values[W] == 2 else [far_out]:
        part.instance(label, values)
        rows.append([label, part.id.split("#")[1], values[I2], values[I2] / part.conclusion.rhs.subs(exact)])
table(["case", "bound", "$I_2$", "$I_2$ / bound"], rows, digits=5)

# %%
distant = at_pair({W: 2, p: 2, b: 1000})
box.control(
    "Without saturation the bound fails for a distant target.",
    conclusion=I2 >= 2 * tau**2 * L * R * c * reach**2 / 3,
    at=distant | {c: half / 2},
)
far_out.control("The same, far out.", conclusion=I2 >= tau**2 * L * R**3 * q_w**2 / 12, at=distant)
near_origin.control(
    "The Euclidean bound fails for a long $w$.", drop=W <= 2 / R, at=at_pair({W: 1000, p: 500, b: 0})
)

# %% [markdown]
# The left panel shows why Claim 39 fails: the line $q \cdot x = 0$ runs through the witness's rectangle. The right panel follows the
# exact integral as $q$ turns; the printed constant is too large on a whole range of directions.

# %% tags=["hide-input"]
fig, (left, right) = figure(columns=2, height=3.7)
grid = np.linspace(-1, 1, 201)
shading = left.contourf(grid, grid, (grid[None, :] + grid[:, None]) ** 2, levels=12, cmap="Blues")
fig.colorbar(shading, ax=left, label=r"$(q \cdot x)^2$", shrink=0.8)
left.plot(
    [-1, 0, 0, -1, -1], [0, 0, 1, 1, 0], color=COLORS[1], lw=3, label="rectangle of Claim 39", clip_on=False
)
left.plot([-1, 1], [1, -1], color=COLORS[6], ls="--", label=r"$q \cdot x = 0$")
left.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", title="The witness")
left.legend(loc="lower left")
angle = np.linspace(0, np.pi, 200)
exact = sp.lambdify((k, n), rectangle.subs({side_a: 1, side_b: 1}).doit())
right.plot(np.degrees(angle), exact(np.cos(angle), np.sin(angle)), label="true value")
right.axhline(1 / 8, color=COLORS[1], ls="--", label="printed: 1/8")
right.axhline(1 / 12, color=COLORS[2], ls=":", label="corrected: 1/12")
right.set(xlabel="angle between $q$ and $w$, degrees", ylabel="integral, for a unit $q$", ylim=(0, 0.62))
right.legend()
show(
    fig,
    "Left: the zero line of q·x crosses the rectangle. Right: the integral dips below 1/8 and touches "
    "1/12 at 135 degrees.",
)

# %% [markdown]
# ## The cards
#
# The paper uses Claim 37 in [Lemmas 38, 40 and 41](06-signal-at-every-angle.ipynb), and Claim 39 in Lemma 38. We use the parts `box`, `far-out` and `near-origin` in their place.

# %%
card(claim37)

# %%
card(claim39)

# %% [markdown]
# ## Try it
#
# Choose a sigmoidal activation and the two vectors. The law is the standard Gaussian, with $(L, R) = (1/18, 1)$.

# %% tags=["parameters"]
name, length, along, across = "ramp", 5, -3, 2  # w = (0, length), w* = (-across, along)

with exploring():
    sigma = activation(name)
    require(sigma.tau is not None, "the activation has to be sigmoidal.")
    require(length > 0 and across >= 0, "length has to be positive, and across non-negative.")
    chosen = {W: sp.Rational(str(length)), p: sp.Rational(str(along)), b: sp.Rational(str(across))}
    chosen |= {L: sp.Rational(1, 18), R: 1, tau: sigma.tau, c: sp.Min(1, 1 / (2 * chosen[W]))}
    table(
        ["$I_2$", "box bound"],
        [[signal(sigma, gaussian, chosen, seconds=10), Enclosure.of(box.conclusion.rhs.subs(chosen))]],
        digits=5,
    )
