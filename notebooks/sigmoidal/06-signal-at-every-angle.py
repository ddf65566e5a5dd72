# %% [markdown]
# # The signal at every angle
#
# The paper bounds the signal $I_2$ in three cases: the target $w^*$ is close to $w$ (Lemmas 18 and 38), far from it (Lemma 40),
# or at an obtuse angle (Lemma 41). Do the bounds hold? Every bound for $\|w\|_2 \ge 2/R$ does, with room to spare, and so does all of Lemma 38.
# The bounds of Lemmas 40 and 41 for shorter $w$, their *second bullets*, fail when both vectors are tiny: they are linear in the error, where the signal is quadratic.
# A corrected form serves Proposition 15 just as well.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display
from matplotlib.patches import Rectangle

from verify import (
    COLORS,
    Claim,
    Disk,
    Enclosure,
    Recalled,
    card,
    expect,
    exploring,
    figure,
    prove,
    require,
    show,
    table,
)
from verify.neuron import activation

# %% [markdown]
# ## The setting
#
# As in [the previous chapter](05-signal.ipynb), the law is $(L, R)$-well-behaved with $R \le 1$ (Remark 11), $\sigma$ is
# $(\tau, \mu, \xi)$-sigmoidal, $q = w - w^*$ and
#
# $$
# I_2 = \mathbb E\left[(\sigma(w \cdot x) - \sigma(w^* \cdot x))\, \sigma'(w \cdot x)\, q \cdot x\right].
# $$
#
# In the plane of the two vectors, $w = (0, W)$ and $w^* = (-b, p)$. The angle $\theta$ between them lies in $(0, \pi/2)$ when $b > 0$ and $p > 0$,
# and in $(\pi/2, \pi)$ when $b > 0$ and $p < 0$. That chapter proved three bounds, which hold at every angle.

# %%
L, R, tau, W, K, c = sp.symbols("L R tau W K c", positive=True)
b, q_w, q_2 = sp.symbols("b q_w q_2", nonnegative=True)
x1, x2, p, I2 = sp.symbols("x_1 x_2 p I_2", real=True)

reach = sp.Abs(W - p) * c + b * R
box = Recalled(
    "dktz22/claim-37#box",
    hypotheses=[c <= R, 2 * c * W <= 1],
    conclusion=I2 >= tau**2 * L * R * c * reach * sp.Min(2 * reach, 1) / 3,
)
far_out = Recalled(
    "dktz22/claim-37#far-out",
    hypotheses=[R <= 1, W >= 2 / R],
    conclusion=I2 >= tau**2 * L * R**2 * q_w * sp.Min(R * q_w, 1 / sp.sqrt(W)) / 12,
)
near_origin = Recalled(
    "dktz22/claim-37#near-origin",
    hypotheses=[W <= 2 / R],
    conclusion=I2 >= tau**2 * L * R**3 * q_2 * sp.Min(R * q_2, 2) / 96,
)
display(box, far_out, near_origin)

# %% [markdown]
# Our test case is the ramp on the uniform disc of radius 2, which has no slope and no density to spare.

# %%
SETTING = {
    "setting": [
        r"The law of $x \in \mathbb R^d$, $d \ge 2$, is $(L, R)$-well-behaved.",
        r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal.",
    ],
    "where": {
        I2: r"$\mathbb E[(\sigma(w \cdot x) - \sigma(w^* \cdot x))\,\sigma'(w \cdot x)\,(w - w^*) \cdot x]$",
        W: r"$\|w\|_2$",
        p: r"$\|w^*\|_2 \cos\theta$, where $\theta$ is the angle between $w$ and $w^*$",
        b: r"$\|w^*\|_2 \sin\theta = \|\mathrm{proj}_{w^\perp} w^*\|_2$",
        q_w: r"$\|w - w^*\|_w$",
        q_2: r"$\|w - w^*\|_2$",
    },
}
SAME, IN_PLANE = "The setting is the same.", "The norm of $w - w^*$, in the plane of $w$ and $w^*$."
weighted = sp.Eq(q_w, (sp.Abs(W - p) / W + b) / sp.sqrt(W))
euclidean = sp.Eq(q_2, sp.sqrt((W - p) ** 2 + b**2))

ramp, disk = activation("ramp"), Disk(x1, x2)
disk_L, _ = disk.well_behaved()
MEETS = [r"The disc of radius 2 is $(1/(4\pi), 1)$-well-behaved.", "The ramp is $(1, 1, 3)$-sigmoidal."]


def at_pair(length, along, across):
    """Every quantity of this chapter, for w = (0, length) and w* = (-across, along)."""
    values = {W: sp.S(length), p: sp.S(along), b: sp.S(across)}
    guess, target = length * x2, along * x2 - across * x1
    gap = ramp.symbolic(guess) - ramp.symbolic(target)
    signal = expect(gap * ramp.symbolic_slope(guess) * (guess - target), disk, digits=10)
    norms = {q_w: weighted.rhs.subs(values), q_2: euclidean.rhs.subs(values)}
    return values | norms | {L: disk_L, R: 1, tau: 1, I2: signal}


# %% [markdown]
# ## Lemma 38: a close target
#
# **Lemma 38** (p. 25). Let $\theta \in (0, \pi/2)$, $K \ge 1$, $b \le 2K/R$ and $p \le 2W$. If $W \ge 2/R$ then
# $I_2 \ge \frac{\tau^2 L R^3}{4096 K^3}\|q\|_w^2$. Otherwise $I_2 \ge \frac{\tau^2 L R^4}{2048 K^3}\|q\|_2^2$.
#
# The hypotheses keep the error within a factor $3K$ of the point where the ramp saturates. So the minimum in the far-out bound
# is at least $1/(3K)$ of its first entry.

# %%
lemma38 = Claim(
    "dktz22/lemma-38",
    "The signal for a close target",
    source="pdf",
    page=25,
    paper_uses=["dktz22/claim-37", "dktz22/claim-39"],
)
close = [R <= 1, p > 0, b > 0, K >= 1, b <= 2 * K / R, p <= 2 * W]
close_far = lemma38.part(
    "1",
    **SETTING,
    hypotheses=[*close, W >= 2 / R],
    conclusion=I2 >= tau**2 * L * R**3 * q_w**2 / (4096 * K**3),
)
norm = close_far.cite("definition", weighted, IN_PLANE)
small = close_far.derive(R * sp.sqrt(W) * q_w <= 3 * K, using=[norm])
general = close_far.use(far_out, why=SAME)
better = close_far.derive(
    I2 >= tau**2 * L * R**3 * q_w**2 / (36 * K), using=[small, general, K >= 1], alone=True
)
close_far.conclude(using=[better, K >= 1], alone=True)
better

# %% [markdown]
# Near the origin the same argument runs with $R\|q\|_2 \le 4K$.

# %%
close_near = lemma38.part(
    "2",
    **SETTING,
    hypotheses=[*close, W < 2 / R],
    conclusion=I2 >= tau**2 * L * R**4 * q_2**2 / (2048 * K**3),
)
norm = close_near.cite("coordinates", euclidean, IN_PLANE)
small = close_near.derive(R * q_2 <= 4 * K, using=[norm])
general = close_near.use(near_origin, why=SAME)
better = close_near.derive(
    I2 >= tau**2 * L * R**4 * q_2**2 / (192 * K), using=[small, general, K >= 1], alone=True
)
close_near.conclude(using=[better, K >= 1], alone=True)
better

# %% [markdown]
# So both constants survive, and $K^3$ can be $K$. The printed proof does need the repair. It applies Claim 39 to half of that claim's rectangle,
# where the resulting bound is three times too large at $w = (0, 2)$, $w^* = (-1/2, 1)$. It also shrinks the range $0 \le x_2 \le 1/(4W)$ to
# $R/8 \le x_2 \le R/4$, which is a subset only for $W \le 1/R$.

# %%
half, Q = sp.Rational(1, 2), sp.Symbol("Q", real=True)
nearby = at_pair(2, 1, half) | {K: 1}
strip = sp.Piecewise((1, (x2 > 0) & (8 * x2 < 1) & (4 * x1 > -1) & (8 * x1 < -1)), (0, True))
close_far.faulty_step(
    Q >= L * R / (128 * K * W) * ((W - p) ** 2 / (16 * W**2) + b**2 * R**2 / (16 * K**2)),
    r"The bound drawn from Claim 39 for $Q$, the mean of $(q \cdot x)^2$ times the indicator of the "
    "proof's rectangle, "
    "fails on the disc.",
    26,
    at=nearby | {Q: expect((x1 / 2 + x2) ** 2 * strip, disk, digits=10)},
    given=close_far.hypotheses,
)

# %%
close_near.faulty_step(
    R / 4 <= 1 / (4 * W),
    r"The range $R/8 \le x_2 \le R/4$ is taken to lie within $0 \le x_2 \le 1/(4\|w\|_2)$.",
    26,
    at={R: 1, W: 3 * half},
    given=[W < 2 / R],
)
short = at_pair(3 * half, 3, 2) | {K: 1}
close_far.instance("Disc, ramp, $w = (0, 2)$, $w^* = (-1/2, 1)$", nearby)
close_near.instance("Disc, ramp, $w = (0, 3/2)$, $w^* = (-2, 3)$", short)
close_far.control(
    "A distant target saturates the ramp.", drop=b <= 2 * K / R, at=at_pair(2, 1, 10**6) | {K: 1}
)
close_near.control(
    "A distant target saturates the ramp.", drop=b <= 2 * K / R, at=at_pair(1, 1, 10**6) | {K: 1}
)
lemma38.constant("divisor, first bullet", printed=4096 * K**3, proved=36 * K)
lemma38.constant("divisor, second bullet", printed=2048 * K**3, proved=192 * K)

# %% [markdown]
# **Lemma 18** (p. 11) is the main text's version: for the ramp, $W > 2/R$ and $K = 1$ it says $I_2 \gtrsim \|q\|_w^2$.
# The paper counts $L$ and $R$ as constants there, so we show the hidden factor as $c_0 L R^3$.

# %%
c0 = sp.Symbol("c_0", positive=True)
lemma18 = Claim(
    "dktz22/lemma-18",
    "The signal for a close target, for the ramp",
    source="pdf",
    page=11,
    paper_uses=["dktz22/lemma-38"],
)
sketch = lemma18.part(
    "1",
    setting=[SETTING["setting"][0], r"$\sigma$ is the ramp."],
    where=SETTING["where"],
    constants=[c0],
    hypotheses=[R <= 1, W > 2 / R, p > 0, b > 0, b <= 2 / R, p <= 2 * W],
    conclusion=I2 >= c0 * L * R**3 * q_w**2,
)
chosen = sketch.define(c0, sp.Rational(1, 36))
norm = sketch.cite("definition", weighted, IN_PLANE)
small = sketch.derive(R * sp.sqrt(W) * q_w <= 3, using=[norm])
general = sketch.use(far_out, at={tau: 1}, why="The ramp is $(1, 1, 3)$-sigmoidal.")
sketch.conclude(using=[chosen, small, general], alone=True)

# %%
long = at_pair(1000, 2000, 2)
sketch.instance("Disc, ramp, $w = (0, 1000)$, $w^* = (-2, 2000)$", long)
lemma18.constant("hidden factor", proved=L * R**3 / 36)
sketch.control("The Euclidean norm cannot replace the weighted one.", conclusion=I2 >= c0 * L * R**3 * q_2**2)

# %% [markdown]
# ## Lemmas 40 and 41, far from the origin
#
# **Lemma 40** (p. 27). Let $\theta \in (0, \pi/2)$ and $K \ge 1$, and let $b \ge 2K/R$ or $p \ge 2W$. If $W \ge 2/R$ then
# $I_2 \ge \frac{\tau^2 L R^2}{72\sqrt W}\|q\|_w$. Otherwise $I_2 \ge \frac{\tau^2 L R^3}{144}\|q\|_2$.
#
# **Lemma 41** (p. 29). Let $\theta \in (\pi/2, \pi)$. If $W \ge 2/R$ then
# $I_2 \ge \frac{\tau^2 L R^2}{16\sqrt W}\|q\|_w$. Otherwise $I_2 \ge \frac{\tau^2 L R^4}{16}\|q\|_2$.
#
# The first bullets have one proof. On the box of height $c = 1/(2W)$, each hypothesis makes the largest error $m$ at least $1/2$.
# The box bound is then linear, with the divisor 12.

# %%
lemma40 = Claim(
    "dktz22/lemma-40",
    "The signal for a distant target",
    source="pdf",
    page=27,
    paper_uses=["dktz22/claim-37"],
)
lemma41 = Claim(
    "dktz22/lemma-41", "The signal at an obtuse angle", source="pdf", page=29, paper_uses=["dktz22/claim-37"]
)
distant = [R <= 1, p > 0, b > 0, K >= 1, (b >= 2 * K / R) | (p >= 2 * W)]
obtuse = [R <= 1, p < 0, b > 0]
linear = tau**2 * L * R**2 * q_w / sp.sqrt(W)
distant_far = lemma40.part("1", **SETTING, hypotheses=[*distant, W >= 2 / R], conclusion=I2 >= linear / 72)
obtuse_far = lemma41.part("1", **SETTING, hypotheses=[*obtuse, W >= 2 / R], conclusion=I2 >= linear / 16)

m = sp.Symbol("m", nonnegative=True)
for part in (distant_far, obtuse_far):
    largest = part.define(m, reach.subs(c, 1 / (2 * W)))
    saturated = part.derive(2 * m >= 1)
    norm = part.cite("definition", weighted, IN_PLANE)
    wide = part.derive(2 * m >= R * sp.sqrt(W) * q_w, using=[norm, largest, R <= 1], alone=True)
    boxed = part.use(box, at={c: 1 / (2 * W)}, why=SAME)
    plain = part.derive(I2 >= tau**2 * L * R * m / (6 * W), using=[boxed, largest, saturated], alone=True)
    better = part.derive(I2 >= linear / 12, using=[plain, wide], alone=True)
    part.conclude(using=[better], alone=True)
better

# %% [markdown]
# The printed proof of Lemma 41's first bullet is sound. That of Lemma 40 bounds $|q \cdot x|$ below by half the sum of its two parts,
# which fails where they have opposite signs.

# %%
distant_far.faulty_step(
    sp.Abs(b * x1 + (W - p) * x2) >= (sp.Abs(b * x1) + sp.Abs((W - p) * x2)) / 2,
    r"On the proof's rectangle the two parts of $q \cdot x$ can have opposite signs.",
    28,
    at={R: 1, K: 1, W: 2, p: half, b: 2, x1: -half, x2: sp.Rational(1, 3)},
    given=[*distant_far.hypotheses, x1 >= -R, x1 <= -R / 2, x2 >= 1 / (2 * W), x2 <= 2 / (3 * W)],
)

# %%
beyond, behind = at_pair(100, 200, half) | {K: 1}, at_pair(100, -1, half)
distant_far.instance("Disc, ramp, $w = (0, 100)$, $w^* = (-1/2, 200)$", beyond)
obtuse_far.instance("Disc, ramp, $w = (0, 100)$, $w^* = (-1/2, -1)$", behind)
almost = at_pair(2, 2, sp.Rational(1, 1000)) | {K: 1}
distant_far.control("A close target gives too little signal.", drop=distant[-1], at=almost)
obtuse_far.control("A close target gives too little signal.", drop=p < 0, at=almost)
lemma40.constant("divisor, first bullet", printed=72, proved=12)
lemma41.constant("divisor, first bullet", printed=16, proved=12)
lemma40.misprint("An unused constant $c'$ in the statement", "no $c'$", 27)

# %% [markdown]
# ## Lemmas 40 and 41, near the origin
#
# The conditions $p \ge 2W$ and $\theta > \pi/2$ do not change when both vectors shrink. But once they are shorter than $1/2$, the ramp is
# linear on the whole disc, and $I_2 = \mathbb E (q \cdot x)^2 = \|q\|_2^2$. No multiple of $\|q\|_2$ stays below that, so no other constant would rescue the second bullets.

# %%
distant_near = lemma40.part(
    "2", **SETTING, hypotheses=[*distant, W < 2 / R], conclusion=I2 >= tau**2 * L * R**3 * q_2 / 144
)
obtuse_near = lemma41.part(
    "2", **SETTING, hypotheses=[*obtuse, W < 2 / R], conclusion=I2 >= tau**2 * L * R**4 * q_2 / 16
)
tiny = sp.Rational(1, 10**4)
tiny_acute, tiny_obtuse = at_pair(tiny, 3 * tiny, tiny) | {K: 1}, at_pair(tiny, -tiny, tiny)

distant_near.witness(
    "The ramp on the disc, with $w = 10^{-4}(0, 1)$ and $w^* = 10^{-4}(-1, 3)$.",
    values=tiny_acute,
    meets=MEETS,
).refute()
obtuse_near.witness(
    "The ramp on the disc, with $w = 10^{-4}(0, 1)$ and $w^* = 10^{-4}(-1, -1)$.",
    values=tiny_obtuse,
    meets=MEETS,
).refute()

# %% [markdown]
# Each proof has one step that needs $W \ge 1/R$. Lemma 40's takes $w^* \cdot x \ge 1$ on its rectangle. Lemma 41's arrives at a bound with
# the factor $c^2 W$, where $c = \min(1/W, R)$, and the statement leaves out the $W$.

# %%
distant_near.faulty_step(
    p * x2 - b * x1 >= 1,
    r"$w^* \cdot x \ge 1$ is claimed on the rectangle, but fails there for short vectors.",
    28,
    at={W: tiny, p: 3 * tiny, b: tiny, R: 1, K: 1, x1: -1, x2: 1},
    given=distant_near.hypotheses,
)
obtuse_near.faulty_step(
    tau**2 * L * R**4 * W * (sp.Abs(W - p) + b) / 16 >= obtuse_near.conclusion.rhs,
    r"The proof's last display, at $c = R$, has a factor $\|w\|_2$ that the statement lacks.",
    30,
    at=tiny_obtuse,
    given=obtuse_near.hypotheses,
)

# %% [markdown]
# The correction is the near-origin bound, which needs no condition on the angle. It is at least Lemma 40's printed bound as soon as $\|q\|_2 \ge 2/(3R)$.
# So that bullet is true on its branch $b \ge 2K/R$.

# %%
for claim, part, values in [(lemma40, distant_near, tiny_acute), (lemma41, obtuse_near, tiny_obtuse)]:
    part.control("The witness obeys the corrected bound.", conclusion=near_origin.conclusion)
    corrected = claim.correction(**SETTING, hypotheses=[W < 2 / R], conclusion=near_origin.conclusion)
    corrected.use(near_origin, why=SAME)
    corrected.conclude()
    corrected.instance("The witness", values)
    corrected.control("The printed bound fails here.", conclusion=part.conclusion)

branch = lemma40.supplement(
    "across",
    **SETTING,
    hypotheses=[K >= 1, b >= 2 * K / R, W < 2 / R],
    conclusion=I2 >= tau**2 * L * R**3 * q_2 / 48,
)
apart = branch.derive(R * q_2 >= 2, using=[branch.cite("coordinates", euclidean, IN_PLANE)])
branch.conclude(using=[branch.use(near_origin, why=SAME), apart], alone=True)
branch.instance("Disc, ramp, $w = (0, 3/2)$, $w^* = (-2, 3)$", short)
branch.control("The witness lies on the other branch.", drop=b >= 2 * K / R, at=tiny_acute)

# %% [markdown]
# ## The numerical check
#
# The table divides the true signal by the printed bound, so a ratio below 1 is a counterexample. The figure shrinks both vectors together.

# %%
cases = [
    (close_far, nearby),
    (close_near, short),
    (distant_far, beyond),
    (distant_near, tiny_acute),
    (obtuse_far, behind),
    (obtuse_near, tiny_obtuse),
]
table(
    ["part", "$(W, p, b)$", "$I_2$", "printed bound", "ratio"],
    [
        [part.id.split("/")[1], sp.Tuple(at[W], at[p], at[b]), at[I2], bound, at[I2] / bound]
        for part, at in cases
        for bound in [Enclosure.of(part.conclusion.rhs.subs({k: v for k, v in at.items() if k != I2}))]
    ],
    digits=5,
)


# %% tags=["hide-input"]
def signal_on_disk(length, along, across, nodes=300):
    """I_2 for the ramp, by the midpoint rule on the band where its slope is 1."""
    unit = (np.arange(nodes) + 0.5) / nodes * 2 - 1
    height = min(2, 1 / length)
    up = height * unit[:, None]
    width = np.sqrt(4 - up**2)
    error = across * width * unit + (length - along) * up
    return np.mean((length * up - ramp(length * up - error)) * error * width) * height / np.pi


fig, panels = figure(columns=2, sharey=True)
scales = np.geomspace(1e-6, 1.9, 60)
for ax, part, along, title in zip(
    panels,
    [distant_near, obtuse_near],
    [3, -1],
    ["Lemma 40, $w^* = W(-1, 3)$", "Lemma 41, $w^* = W(-1, -1)$"],
    strict=True,
):
    ax.loglog(scales, [signal_on_disk(s, along * s, s) for s in scales], label="true $I_2$")
    for bound, style, label in [(part, "--", "printed bound"), (near_origin, ":", "corrected bound")]:
        curve = sp.lambdify(q_2, bound.conclusion.rhs.subs({L: disk_L, R: 1, tau: 1}))
        ax.loglog(scales, [curve(s * np.hypot(1, 1 - along)) for s in scales], style, label=label)
    ax.set(xlabel=r"$W = \|w\|_2$", title=title)
panels[0].legend()
show(
    fig,
    "As both vectors shrink, the true signal falls quadratically and crosses below the printed linear "
    "bound. The corrected bound stays below it.",
)

# %% [markdown]
# ## The paper's rectangles
#
# Each printed proof keeps one rectangle, on which $r(w^* \cdot x)$ is simple. Figure 3 (p. 28) draws two of them. Figure 4 (p. 33) draws the one that
# [Claim 46](../unbounded/01-noise-and-signal.ipynb) uses for unbounded activations, where both $w \cdot x$ and $w^* \cdot x$ should be positive. We state each rectangle once,
# ask the prover whether it has its property, and draw it from the same data.

# %%
target = p * x2 - b * x1
REGIONS = {  # range of x1, range of x2, the property, its hypotheses, and (W, p, b) for the drawing
    "Figure 3, left: Lemma 40": (
        (-R, -R / 2),
        (1 / (2 * W), 1 / W),
        target >= 1,
        distant_far.hypotheses,
        (2, 1, 2),
    ),
    "Figure 3, right: Lemma 38": (
        (-R / (4 * K), -R / (8 * K)),
        (0, 1 / (4 * W)),
        (target >= 0) & (target <= 1),
        close,
        (2, 2, 3 * half),
    ),
    "Lemma 40, short vectors": (
        (-R, -R / 2),
        (R / 2, R),
        target >= 1,
        [*distant, W <= 1 / R],
        (half / 2, half, half),
    ),
    "Figure 4: Claim 46": ((-R, -R / 2), (R / 2, R), target > 0, [p > 0], (2, 1, 1)),
}
table(
    ["rectangle", "property", "outcome"],
    [
        [
            name,
            wanted,
            prove(wanted, given=[*given, x1 >= xs[0], x1 <= xs[1], x2 >= ys[0], x2 <= ys[1]]).outcome,
        ]
        for name, (xs, ys, wanted, given, _) in REGIONS.items()
    ],
)

# %% tags=["hide-input"]
fig, panels = figure(columns=2, rows=2, height=3.3)
across_grid, along_grid = np.meshgrid(np.linspace(-1.3, 1.3, 200), np.linspace(-0.5, 1.3, 200))
for ax, (name, (xs, ys, wanted, _, drawn)) in zip(panels.flat, REGIONS.items(), strict=True):
    at = dict(zip((W, p, b), drawn, strict=True)) | {R: 1, K: 1}
    left, right, low, high = (float(sp.S(edge).subs(at)) for edge in (*xs, *ys))
    inside = sp.lambdify((x1, x2), wanted.subs(at))(across_grid, along_grid)
    ax.contourf(across_grid, along_grid, inside, levels=[0.5, 1.5], colors=[COLORS[2]], alpha=0.2)
    ax.add_patch(
        Rectangle((left, low), right - left, high - low, color=COLORS[0], label="the proof's rectangle")
    )
    height = float(min(1, 1 / (2 * sp.S(at[W]))))
    ax.add_patch(
        Rectangle(
            (-1, -height),
            2,
            2 * height,
            fill=False,
            ls="--",
            color=COLORS[1],
            label="our box",
            visible="46" not in name,
        )
    )
    for label, vector in [("$w$", (0, at[W])), ("$w^*$", (-at[b], at[p]))]:
        tip = 0.6 * np.array(vector, dtype=float) / np.hypot(*map(float, vector))
        ax.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->", "color": COLORS[6]})
        ax.text(*(tip + np.array([0.04, 0.03])), label)
    ax.set(title=name, aspect="equal", xlim=(-1.3, 1.3), ylim=(-0.5, 1.3), xlabel="$x_1$", ylabel="$x_2$")
handles = [
    *panels[0, 0].get_legend_handles_labels()[0],
    Rectangle((0, 0), 1, 1, color=COLORS[2], alpha=0.2, label="where the property holds"),
]
fig.legend(handles=handles, loc="outside lower center", ncols=3)
show(
    fig,
    "Four rectangles. Those of Figures 3 and 4 lie where their property holds. Lemma 40's rectangle for "
    "short vectors does not.",
)

# %% [markdown]
# ## The cards
#
# The paper uses these lemmas for [Proposition 15](07-gradient.ipynb).

# %%
card(lemma38)

# %%
card(lemma18)

# %%
card(lemma40)

# %%
card(lemma41)

# %% [markdown]
# ## Try it
#
# Scale an obtuse pair of vectors, and find where the second bullet of Lemma 41 starts to fail.

# %% tags=["parameters"]
length, along, across = 0.002, -0.002, 0.002  # w = (0, length), w* = (-across, along)

with exploring():
    exact = [sp.Rational(str(number)) for number in (length, along, across)]
    require(exact[0] > 0, "w has to be non-zero.")
    obtuse_near.require(dict(zip((W, p, b), exact, strict=True)) | {R: 1})
    values = at_pair(*exact)
    true_value = values.pop(I2)
    bounds = [Enclosure.of(part.conclusion.rhs.subs(values)) for part in (obtuse_near, near_origin)]
    table(["$I_2$", "printed bound", "corrected bound"], [[true_value, *bounds]], digits=5)
