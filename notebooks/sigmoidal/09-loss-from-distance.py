# %% [markdown]
# # From distance to loss
#
# The landscape results end by saying that $w$ is close to the target in the weighted norm. Does that make the two
# neurons close as functions? Lemma 43 of dktz22 says so, and **it holds**. The printed proof of its second part has
# three steps that fail. We replace it by a walk along the segment from one vector to the other, which gives the
# explicit constant 10, and shows that the printed $\delta^3$ can be lowered to $4\delta$, where $\delta$ bounds the ratio
# of the two lengths.

# %% tags=["hide-input"]
import mpmath as mp
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Enclosure,
    Gaussian,
    Recalled,
    Square,
    card,
    equation,
    expect,
    exploring,
    figure,
    require,
    show,
    table,
)
from verify.neuron import activation, weighted_norm

# %% [markdown]
# ## The statement
#
# **Lemma 43** (dktz22, p. 31). Let the law of $x$ be $(L, R)$-well-behaved and $\sigma$ be
# $(\tau, \mu, \xi)$-sigmoidal, with $L, R, \mu \le 1$ by Remark 11. For vectors $w$ and $v$ put
#
# $$
# D = \mathbb E\left(\sigma(w\cdot x) - \sigma(v\cdot x)\right)^2, \qquad q_2 = \|w - v\|_2, \qquad q_w = \|w - v\|_w,
# $$
#
# and let $W = \|w\|_2$, $V = \|v\|_2$, and $c$ be the cosine of the angle between them.
#
# 1. Always, $D \le \xi^2 q_2^2$.
# 2. If the angle is below $\pi/4$, $W > 2/R$, and $W \le \delta V$ for some $\delta \ge 1$, then
#    $D \lesssim \xi^2\delta^3 q_w^2/(L^4\mu^3)$.
#
# The second part matters when $W$ is large: two long vectors can be far apart in the Euclidean norm and still
# define nearly the same function.

# %%
L, R, mu, xi, delta, W, V, C = sp.symbols("L R mu xi delta W V C", positive=True)
D, M, q_w, q_2 = sp.symbols("D M q_w q_2", nonnegative=True)
c, t, x1, x2 = sp.symbols("c t x_1 x_2", real=True)

setting = [
    r"The law of $x$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal.",
]
where = {
    D: r"$\mathbb E(\sigma(w\cdot x) - \sigma(v\cdot x))^2$",
    q_2: r"$\|w - v\|_2$",
    q_w: r"$\|w - v\|_w$",
    W: r"$\|w\|_2$",
    V: r"$\|v\|_2$",
    c: r"$\cos\theta(w, v)$",
}
scale = xi**2 * q_w**2 / (L**4 * mu**3)
normalised = [L <= 1, R <= 1, mu <= 1]
comparable = [delta >= 1, W <= delta * V]

claim = Claim(
    "dktz22/lemma-43", "From distance to loss", source="pdf", page=31, paper_uses=["dktz22/claim-36"]
)
first = claim.part("1", setting=setting, where=where, conclusion=D <= xi**2 * q_2**2)
second = claim.part(
    "2",
    setting=setting,
    where=where,
    constants=[C],
    hypotheses=[*normalised, *comparable, W > 2 / R, c > sp.sqrt(2) / 2],
    conclusion=D <= C * delta**3 * scale,
)
second

# %% [markdown]
# ## The first part
#
# The slope is at most $\xi$, so at each $x$ the difference $\Delta$ of the two outputs is at most $\xi$ times the
# difference $z$ of the two inputs. Isotropy turns the mean square of $z$ into $q_2^2$.

# %%
Delta, z = sp.symbols("Delta z", real=True)
spread = sp.Symbol("V_q", nonnegative=True)

first.check(xi * sp.exp(-mu * sp.Abs(t)) <= xi, r"The slope is at most $\xi$.")
first.cite(
    "fundamental-theorem",
    sp.Abs(Delta) <= xi * sp.Abs(z),
    r"At one point $x$, with $\Delta = \sigma(w\cdot x) - \sigma(v\cdot x)$ and $z = (w - v)\cdot x$.",
)
first.derive(Delta**2 <= xi**2 * z**2, "Square both sides.")
first.cite("monotonicity", D <= xi**2 * spread, r"The expectation of that bound; $V_q = \mathbb E z^2$.")
first.cite("definition", sp.Eq(spread, q_2**2), "A well-behaved law is isotropic.")
first.conclude()

# %% [markdown]
# ## Where the printed proof of the second part fails
#
# It begins by bounding the slope between $w\cdot x$ and $v\cdot x$ by its bounds at the two ends, to get (p. 32)
#
# $$
# D \le \xi^2\,\mathbb E\left[(w\cdot x - v\cdot x)^2\left(e^{-2\mu|w\cdot x|} + e^{-2\mu|v\cdot x|}\right)\right].
# $$
#
# That is right at points $x$ where the ends have the same sign. Where they do not, the interval between them contains
# 0, and there the slope may be far larger. So the inequality fails for a law with enough mass at such points.
#
# Draw $x$ from the standard Gaussian with probability $1/10$, and otherwise from one of four narrow Gaussians on the
# axes. This law is isotropic. It is well-behaved with $R = 1$: the first component gives every marginal a floor, and all
# five have bounded densities with Gaussian tails. The activation with slope $e^{-|t|}$ has $\xi = \mu = 1$.

# %%
tanh, ramp, gaussian = activation("tanh"), activation("ramp"), Gaussian(x1, x2)
before, after = sp.symbols(r"E_{\text{before}} E_{\text{after}}", positive=True)

offset = sp.Rational(7, 5)
width = sp.sqrt(1 - offset**2 / 2)
# Our integrands are even in x, so each narrow component stands for its opposite too.
components = [
    (sp.Rational(1, 10), {}),
    (sp.Rational(9, 20), {x1: offset + width * x1, x2: width * x2}),
    (sp.Rational(9, 20), {x1: width * x1, x2: offset + width * x2}),
]


def mixed(term):
    return sum(weight * expect(term.xreplace(move), gaussian, digits=8) for weight, move in components)


assert mixed(x1**2).contains(1) and mixed(x2**2).contains(1)

sigma = sp.Piecewise((1 - sp.exp(-t), t >= 0), (sp.exp(t) - 1, True))
s_w, s_v = 5 * x2 - 2 * x1, 5 * x2 + 2 * x1  # w = (-2, 5) and v = (2, 5)
second.faulty_step(
    before <= after,
    r"The first display bounds the slope between $w\cdot x$ and $v\cdot x$ by its bounds at the two ends, "
    "which is not valid where the ends differ in sign. The values are its two sides for the slope "
    r"$e^{-|t|}$, $w = (-2, 5)$, $v = (2, 5)$, and an isotropic mixture of the standard Gaussian, with "
    r"weight $1/10$, and four Gaussians of variance $1/50$ at $\pm\frac75e_1$ and $\pm\frac75e_2$.",
    page=32,
    at={
        before: mixed((sigma.subs(t, s_w) - sigma.subs(t, s_v)) ** 2),
        after: mixed((s_w - s_v) ** 2 * (sp.exp(-2 * sp.Abs(s_w)) + sp.exp(-2 * sp.Abs(s_v)))),
    },
)

# %% [markdown]
# Next it drops the same cross term as [the proof of Lemma 35](04-noise-term.ipynb). Last, with $x_2$ along $w$, it
# replaces $|v\cdot x|$ by $Vc\,|x_2|$ in an exponent. But $v\cdot x$ vanishes on a whole line on which $x_2$ does not.
# These two steps fail in expectation as well.

# %%
square = Square(x1, x2, angle=sp.atan(sp.Rational(4, 3)))

# w = (0, 3) and v = (1, 4), so that v - w = (1, 1).
sides = [square_of_q * sp.exp(-6 * sp.Abs(x2)) for square_of_q in ((x1 + x2) ** 2, x1**2 + x2**2)]
cross_term = second.faulty_step(
    sp.Eq(before, after),
    r"The second display drops the cross term of $(q\cdot x)^2$. The values are its two sides for the "
    r"isotropic square tilted by $\arctan(4/3)$, with $\mu = 1$, $w = (0, 3)$ and $v = (1, 4)$.",
    page=32,
    at={side: expect(term, square, digits=10) for side, term in zip((before, after), sides, strict=True)},
)

# w = (0, 20) and v = (3, 4), so that v - w = (3, -16).
sides = [(9 * x1**2 + 256 * x2**2) * sp.exp(-2 * sp.Abs(inner)) for inner in (3 * x1 + 4 * x2, 4 * x2)]
exponent = second.faulty_step(
    before <= after,
    r"The third display replaces $|v\cdot x|$ by $\|v\|_2\cos\theta\,|x_2|$ in the exponent. The values are "
    r"its two sides for the Gaussian, with $\mu = 1$, $w = (0, 20)$ and $v = (3, 4)$.",
    page=32,
    at={side: expect(term, gaussian, digits=10) for side, term in zip((before, after), sides, strict=True)},
)
display(cross_term, exponent)

# %% [markdown]
# ## A proof along the segment
#
# Move from $w$ to $v$ along $w_t = w + tq$, where $q = v - w$. The output changes at the rate
# $\sigma'(w_t\cdot x)\,q\cdot x$, and Lemma 35 bounds the mean square of that rate by the weighted norm
# $q_t = \|q\|_{w_t}$. So the task is geometry: compare the norm based at $w_t$ with the norm based at $w$.
#
# In the plane of the two vectors take $w = (0, W)$ and $v = (p, a)$ with $p \ge 0$. Write $w_t = (g, h)$, and $n$ for
# its length. An angle of at most $\pi/4$ means $p \le a$, and every $w_t$ lies in the same sector.

# %%
q_t, p = sp.symbols("q_t p", nonnegative=True)
a, g, h = sp.symbols("a g h", real=True)
n = sp.Symbol("n", positive=True)
shrink = 1 - t + t / delta
acute = c >= sp.sqrt(2) / 2

segment = claim.supplement(
    "segment",
    where=where | {q_t: r"$\|w - v\|_{w_t}$, where $w_t = (1 - t)w + tv$"},
    hypotheses=[*comparable, W >= 2, acute, t >= 0, t <= 1],
    conclusion=q_t**2 * shrink**3 <= sp.Rational(5, 2) * q_w**2,
)
plane = segment.cite(
    "coordinates",
    sp.Eq(a, V * c) & sp.Eq(a**2 + p**2, V**2),
    r"A basis in which $w = (0, W)$ and $v = (p, a)$, $p \ge 0$.",
)
point = segment.cite("definition", sp.Eq(g, t * p) & sp.Eq(h, W + t * (a - W)), "$w_t = (g, h)$.")
length = segment.cite(
    "definition", sp.Eq(n**2, g**2 + h**2), r"$n = \|w_t\|_2$, positive since the angle is acute."
)

sector = segment.derive(p <= a, r"The angle is at most $\pi/4$.", using=[plane])
inside = segment.derive((g >= 0) & (g <= h), "A sector is convex.", using=[sector, point])
inside

# %% [markdown]
# The segment cannot pass near the origin. Its distance $n$ is at least $\cos(\pi/8) > 0.92$ times the interpolated
# length $(1 - t)W + tV$, and $V \ge W/\delta$.

# %%
near, far = sp.symbols("n_w n_v", nonnegative=True)
segment.define(near, (1 - t) * W)
segment.define(far, t * V)
cosines = segment.derive(
    sp.Eq(n**2, near**2 + far**2 + 2 * near * far * c), "The law of cosines.", using=[plane, point, length]
)
chord = segment.derive(n >= sp.Rational(23, 25) * (near + far), r"$\cos(\pi/8) > 23/25$.", using=[cosines])
distance = segment.derive(n >= sp.Rational(23, 25) * W * shrink, r"$V \ge W/\delta$.", using=[chord])
distance

# %% [markdown]
# The parts $r_\parallel$ and $r_\perp$ of $q$ along and across $w_t$ are an inner product and a determinant, each divided by $n$. The
# determinant does not depend on $t$, since moving along $q$ sweeps out no area.

# %%
q, w_t = sp.Matrix([p, a - W]), sp.Matrix([g, h])
along, across = sp.symbols(r"r_\parallel r_\perp", nonnegative=True)

inner = segment.cite(
    "definition", sp.Eq(along * n, sp.Abs(q.dot(w_t))), "The length of the part of $q$ along $w_t$."
)
area = segment.cite(
    "definition", sp.Eq(across * n, sp.Abs(q.row_join(w_t).det())), "And of the part across it."
)
constant_area = segment.derive(sp.Eq(across * n, W * p), "The determinant is constant.", using=[area, point])
constant_area

# %% [markdown]
# The part along $w_t$ picks up a share of $p$ as the direction turns: at most $\sin(\pi/4) < 0.71$ of it.

# %%
turn = segment.derive(
    (g <= sp.Rational(71, 100) * n) & (h <= n), r"$\sin(\pi/4) < 0.71$.", using=[inside, length]
)
picked_up = segment.derive(
    along <= sp.Abs(a - W) + sp.Rational(71, 100) * p,
    "Bound each term of the inner product.",
    using=[inner, turn, inside],
)
picked_up

# %% [markdown]
# Now write both norms over their denominators. That of $w$ has the numerator $|a - W| + Wp$. That of $w_t$ has the
# same, plus the share just found, which is small beside $Wp$ because $W \ge 2$. This is the one use of $W > 2/R$.

# %%
half = sp.Rational(1, 2)
at_w = segment.cite(
    "definition", sp.Eq(q_w, sp.Abs(a - W) / W ** (3 * half) + p / W**half), "Definition 10, at $w$."
)
at_t = segment.cite(
    "definition", sp.Eq(q_t, along / n ** (3 * half) + across / n**half), "Definition 10, at $w_t$."
)

top_w = segment.derive(
    sp.Eq(q_w**2 * W**3, (sp.Abs(a - W) + W * p) ** 2), "Clear the denominator.", using=[at_w]
)
top_t = segment.derive(
    sp.Eq(q_t**2 * n**3, (along + W * p) ** 2), "Clear the denominator.", using=[at_t, constant_area]
)
excess = sp.Rational(271, 200)
tops = segment.derive(along + W * p <= excess * (sp.Abs(a - W) + W * p), r"$W \ge 2$.", using=[picked_up])
compared = segment.derive(
    q_t**2 * n**3 <= excess**2 * q_w**2 * W**3, "Square it.", using=[top_w, top_t, tops]
)
display(compared, segment.conclude(using=[compared, distance]))

# %% [markdown]
# ### Adding up along the segment
#
# Let $M_t$ be the mean square of the rate of change at $w_t$. Lemma 35 and the comparison bound it, for every $t$.

# %%
hypotheses = [*normalised, *comparable, W >= 2 / R, acute]
linear = claim.supplement(
    "linear",
    setting=setting,
    where=where,
    hypotheses=hypotheses,
    conclusion=D <= 40 * delta**2 / (1 + sp.sqrt(delta)) ** 2 * scale,
)
lemma35 = Recalled(
    "dktz22/lemma-35#weighted",
    hypotheses=[L <= 1, mu <= 1],
    conclusion=M <= 4 * xi**2 * q_w**2 / (L**4 * mu**3),
)
M_t, K, P, J = sp.symbols("M_t K P J", nonnegative=True)

on_segment = linear.cite(
    "definition", (t >= 0) & (t <= 1), "Take any point $w_t = (1 - t)w + tv$ of the segment."
)
sensitivity = linear.use(
    lemma35,
    {M: M_t, q_w: q_t},
    r"At $w_t \ne 0$ and $w_t + v - w$: $M_t = \mathbb E[((v - w)\cdot x)^2\sigma'(w_t\cdot x)^2]$.",
)
geometry = linear.use(segment)
linear.define(K, sp.sqrt(10) * xi * q_w / (L**2 * mu ** (3 * half)))
rate = linear.derive(
    M_t * shrink**3 <= K**2, "The two bounds together.", using=[sensitivity, geometry, on_segment]
)
linear.derive(sp.sqrt(M_t) <= K * shrink ** (-3 * half), "Take the square root.", using=[rate, on_segment])

# %% [markdown]
# The difference of the outputs is the integral of the rate. By Minkowski's inequality its root mean square is at
# most the integral $P$ of $\sqrt{M_t}$, and the bound on that can be integrated exactly.

# %%
linear.cite(
    "fundamental-theorem",
    sp.Eq(Delta, z),
    r"At one point $x$, $\Delta = \sigma(v\cdot x) - \sigma(w\cdot x)$ equals "
    r"$z = \int_0^1\sigma'(w_t\cdot x)\,(v - w)\cdot x\,dt$.",
)
minkowski = linear.cite(
    "minkowski", D <= P**2, r"Applied to that integral, with $P = \int_0^1\sqrt{M_t}\,dt$."
)
root = sp.Symbol("k", positive=True)
linear.define(root, sp.sqrt(delta))
profile = sp.Integral(shrink.subs(delta, root**2) ** (-3 * half), (t, 0, 1))
path = linear.integral(J, profile, r"The bound on $\sqrt{M_t}/K$, integrated.", at=[{root: 1}, {root: 3}])
summed = linear.cite("monotonicity", P <= K * J, r"The bound on $\sqrt{M_t}$, integrated over $t$.")
display(path, linear.conclude(using=[minkowski, path, summed]))

# %% [markdown]
# The factor $40\delta^2/(1 + \sqrt\delta)^2$ is 10 at $\delta = 1$, and never exceeds $40\delta$ or $10\delta^3$. The second of
# these is the printed form.

# %%
explicit = claim.supplement(
    "explicit", setting=setting, where=where, hypotheses=hypotheses, conclusion=D <= 10 * delta**3 * scale
)
explicit.use(linear)
explicit.conclude()

second.define(C, 10)
second.use(explicit)
second.conclude()

# %% [markdown]
# ## The numerical check
#
# For parallel vectors the loss is an integral over a line. Here it is for $\tanh$ under the Gaussian, with
# $W = 4$ and $V = 3$. The value from mpmath and the Arb enclosure must round to the same 50 digits.

# %%
enclosure = expect((sp.tanh(4 * x2) - sp.tanh(3 * x2)) ** 2, Gaussian(x2), digits=55)
with mp.workdps(60):
    quadrature = 2 * mp.quad(
        lambda s: (mp.tanh(4 * s) - mp.tanh(3 * s)) ** 2 * mp.npdf(s), [0, 1, 3, 8, mp.inf]
    )
    assert mp.nstr(quadrature, 50) == mp.nstr(mp.mpf(enclosure.decimal(50)), 50)
equation(D, enclosure, digits=50)


# %% [markdown]
# Now every part from end to end, with $w = (0, W)$, $v = (p, a)$ and the least admissible $\delta$.

# %%
def geometry_of(length, v, share=half):
    """Every length in the proof, for w = (0, length) and the point t = share of the segment."""
    values = {W: length, p: abs(v[0]), a: v[1], t: share, V: sp.sqrt(v[0] ** 2 + v[1] ** 2)}
    values |= {c: v[1] / values[V], delta: sp.Max(1, length / values[V]), q_2: q.norm().subs(values)}
    values |= {g: share * values[p], h: length + share * (v[1] - length)}
    values[n] = w_t.norm().subs(values)
    values |= {along: (inner.relation.rhs / n).subs(values), across: (area.relation.rhs / n).subs(values)}
    return values | {q_w: at_w.relation.rhs.subs(values), q_t: at_t.relation.rhs.subs(values)}


def instance(sigma, law, length, v):
    floor, radius = law.well_behaved()
    gap = sigma.symbolic(length * x2) - sigma.symbolic(v[0] * x1 + v[1] * x2)
    constants = {L: floor, R: sp.Min(1, radius), mu: sigma.mu, xi: sigma.xi}
    return geometry_of(length, v) | constants | {D: expect(gap**2, law, digits=10)}


def only(values, part):
    return {symbol: values[symbol] for symbol in part.symbols if symbol != C}


cases = {
    "tanh, Gaussian, $W = 4$, $v = (0, 3)$": (tanh, gaussian, 4, (0, 3)),
    "ramp, tilted square, $W = 6$, $v = (3, 4)$": (ramp, square, 6, (3, 4)),
    "ramp, Gaussian, $W = 10^{16}$, $v = (0, 1)$": (ramp, gaussian, 10**16, (0, 1)),
}
rows = []
for label, case in cases.items():
    values = instance(*case)
    segment.instance(label, geometry_of(*case[2:]))
    sigma, law = case[:2]
    change = q.dot([x1, x2]) * sigma.symbolic_slope(w_t.dot([x1, x2]))
    midpoint = {
        t: half,
        q_t: values[q_t],
        M_t: expect(change.subs(geometry_of(*case[2:])) ** 2, law, digits=10),
    }
    bounds = []
    for part in (first, second, explicit, linear):
        part.instance(label, only(values, part) | (midpoint if part is linear else {}))
        bounds.append(Enclosure.of(part.recalled().conclusion.rhs.subs(only(values, part) | {D: 0})))
    rows.append([label, values[D], bounds[0], bounds[1], bounds[3]])
table(["Case", "$D$", "Part 1", "Part 2, $C = 10$", r"Linear in $\delta$"], rows, digits=3)

# %% [markdown]
# The constants are generous, mostly through $L^{-4}$. The shape is right, as the figure shows for the ramp under the
# Gaussian: the level sets of $D$ stretch along $w$, like those of the weighted norm. The right panel compares
# rates of growth in $\delta$, with the constant factors of both bounds left out.

# %% tags=["hide-input"]
fig, (left, right) = figure(columns=2, height=3.8)
base = np.array([0.0, 6.0])
first_axis, second_axis = np.meshgrid(np.linspace(-2.5, 2.5, 61), np.linspace(2, 14, 61))
vectors = np.stack([first_axis, second_axis], axis=-1)
sample = np.random.default_rng(43).standard_normal((6000, 2))
losses = np.array([np.mean((ramp(row @ sample.T) - ramp(sample @ base)) ** 2, axis=1) for row in vectors])
levels = left.contour(
    first_axis, second_axis, np.sqrt(losses), levels=[0.05, 0.1, 0.2, 0.3], colors=[COLORS[0]]
)
left.clabel(levels, fontsize=8)
left.contour(
    first_axis,
    second_axis,
    weighted_norm(vectors - base, base),
    [0.1, 0.2, 0.4],
    colors=[COLORS[1]],
    linestyles="--",
)
left.plot([], [], color=COLORS[0], label=r"$\sqrt{D}$, simulated")
left.plot([], [], "--", color=COLORS[1], label="$q_w$ = 0.1, 0.2, 0.4")
left.plot(*base, "o", color=COLORS[6], ms=4)
left.set(xlabel="$v$ across $w$", ylabel="$v$ along $w$", title="Level sets around $w = (0, 6)$")
left.legend(loc="upper left", fontsize=8.5)

ratios = np.geomspace(1.05, 1000, 50)
heights = np.linspace(0, 1, 20001)
# With V = 10, both ramps are saturated from |x| = 1/10 on.
density = np.exp(-((heights / 10) ** 2) / 2) / np.sqrt(2 * np.pi)
true = [2 * np.mean((ramp(ratio * heights) - heights) ** 2 * density) / 10 for ratio in ratios]
squared_norms = (1 - 1 / ratios) ** 2 / (10 * ratios)
right.loglog(ratios, true / squared_norms, color=COLORS[0], label="true $D/q_w^2$")
right.loglog(ratios, 4 * ratios**2 / (1 + np.sqrt(ratios)) ** 2, "--", color=COLORS[2], label="proved growth")
right.loglog(ratios, ratios**3, ":", color=COLORS[1], label=r"printed growth, $\delta^3$")
right.set(xlabel=r"$\delta = W/V$", title="Parallel vectors, $V = 10$")
right.legend()
show(
    fig,
    "Left: the level sets of the loss and of the weighted norm around w are both stretched along w. Right: "
    "the true ratio of loss to squared weighted distance grows linearly in delta, as proved, and not as its "
    "cube.",
)

# %% [markdown]
# ## Controls
#
# The hypothesis on the angle is needed. For $v$ next to $-w$ the two neurons disagree everywhere, so $D$ is nearly 4, while
# $q_w \approx 2/\sqrt W$ tends to 0. A small weighted distance means a small loss *only if the angle is known to be small*.
# The power of $\delta$ in the linear bound cannot be halved either.

# %%
opposite = instance(ramp, gaussian, 10**9, (0, -(10**9) + 1))
for part in (second, explicit):
    step = part.control("Long opposite vectors.", drop=part.hypotheses[-1], at=only(opposite, part))
display(step)
display(linear.control(r"The growth in $\delta$ is linear.", conclusion=D <= 40 * sp.sqrt(delta) * scale))
display(segment.control("The norm does grow along the segment.", conclusion=q_t <= q_w))

small = instance(tanh, gaussian, sp.Rational(1, 10), (0, sp.Rational(1, 20)))
first.control("Half the constant is too small.", conclusion=D <= xi**2 * q_2**2 / 2, at=only(small, first))

# %% [markdown]
# ## The card
#
# Lemma 43 is the last step of [Theorem 12](10-stationary-points.ipynb) and
# [Theorem 22](../convergence/03-learning-a-sigmoid.ipynb). It turns "a stationary point is near $w^*$" into "a stationary point
# has small loss".

# %%
claim.misprint(r"$(\tau, \xi, \mu)$-sigmoidal", r"$(\tau, \mu, \xi)$-sigmoidal", page=31)
claim.misprint(
    r"$w\cdot x$, $v\cdot x$ and $x_2$ in the exponents of the proof's second and third displays",
    "their absolute values",
    page=32,
)
claim.constant(
    r"Factor of $\xi^2\|w - v\|_w^2/(L^4\mu^3)$", printed=C * delta**3, proved=linear.conclusion.rhs / scale
)
card(claim)

# %% [markdown]
# ## Try it
#
# Choose an activation and two vectors, with $w$ along the second axis.

# %% tags=["parameters"]
name = "ramp"  # or "logistic", "tanh", "erf"
length = 8  # w = (0, length)
v = (1, 7)

with exploring():
    require(activation(name).xi is not None, f"{name} is not one of the sigmoidal activations.")
    require(length > 0 and len(v) == 2 and any(v), "w and v must be non-zero vectors of the plane.")
    values = instance(
        activation(name), gaussian, sp.Rational(str(length)), [sp.Rational(str(entry)) for entry in v]
    )
    exact = {symbol: value for symbol, value in values.items() if symbol != D}
    equation(D, values[D])
    for part in (first, linear):
        part.require(only(values, part))
        equation(part.conclusion.rhs, Enclosure.of(part.conclusion.rhs.subs(exact)))
