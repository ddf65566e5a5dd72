# %% [markdown]
# # Linear convergence along a field
#
# Lemma 54 of dktz22 says that a field which pulls towards $v$ in proportion to the distance brings descent
# near $v$ in logarithmically many steps. It does, after three independent corrections: the step size needs
# $B^2$ in place of $B$, the number of steps needs a factor 2, and $v$ must not be tiny. Each has a witness of
# at most 23 exact steps.

# %% tags=["hide-input"]
import math

import sympy as sp

from verify import COLORS, Claim, Enclosure, card, exploring, figure, require, show, table

# %% [markdown]
# ## The statement
#
# Lemma 54 is on page 38, and again as Lemma 61 on page 45. The field $g$ has length at most
# $B\max(\|w - v\|, \alpha_1)$, and beyond the distance $\alpha_1$ it *pulls*: $g\cdot(w - v) \ge \alpha_2\|w - v\|^2$.
# Descent starts at 0, with $V = \|v\| \le W$, and $r_T$ is its distance from $v$ after $T$ steps.
#
# The lemma asks for the pull where the angle between $w$
# and $v$ lies in the open interval $(0, \pi/2)$. That leaves out the start $w = 0$, where the proof uses it, so
# we read the condition as $w\cdot v \ge 0$. This asks more of a witness.

# %%
W, B, eta, a1, a2 = sp.symbols("W B eta alpha_1 alpha_2", positive=True)
V, T, r_T = sp.symbols("V T r_T", nonnegative=True)

claim = Claim(
    "dktz22/lemma-54",
    "Linear convergence along a field that points to a target",
    source="pdf",
    page=38,
    aliases=["dktz22/lemma-61"],
)
setting = [
    r"$\|g(w)\| \le B\max(\|w - v\|, \alpha_1)$ whenever $\|w\| \le 2W$.",
    r"If also $\|w - v\| \ge \alpha_1$ and $w\cdot v \ge 0$, then "
    r"$g(w)\cdot(w - v) \ge \alpha_2\|w - v\|^2$.",
    r"$w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - \eta g(w^{(t)})$; $T$ is an integer.",
]
where = {V: r"$\|v\|$", r_T: r"$\|w^{(T)} - v\|$"}
radius = (1 + eta * B) * a1
printed_time = sp.ceiling((W**2 + sp.log(1 / a1)) / (eta * a2))
printed = claim.part(
    setting=setting,
    where=where,
    hypotheses=[W >= 1, B >= 1, V <= W, eta <= a2 / B, T > printed_time],
    conclusion=r_T <= radius,
)
printed


# %% [markdown]
# ## Three witnesses
#
# All are in the plane, with $v$ on the first axis and $W = 1$. Each runs to the first $T$ that the lemma covers.

# %%
def errors(field, values, steps):
    """The exact vectors w - v along the run; `field` is a function of w - v."""
    run = [sp.Matrix([-values[V], 0])]
    for _ in range(steps):
        run.append(run[-1] - values[eta] * field(run[-1]))
    return run


def at_printed_time(field, values):
    steps = printed_time.subs(values) + 1
    return values | {T: steps, r_T: errors(field, values, steps)[-1].norm()}


q = sp.Matrix(sp.symbols("q_1 q_2", real=True))


def meets_both_conditions(g, values):
    return sp.And(
        sp.Le(g.dot(g), values[B] ** 2 * q.dot(q), evaluate=False),
        sp.Ge(g.dot(q), values[a2] * q.dot(q), evaluate=False),
    )


checked = ["Checked below, for every $w$.", "Checked below, for every $w$.", "The run is exact."]


# %% [markdown]
# **The step.** Page 46 deduces $\eta\alpha_2 \ge \eta^2B^2$ from $\eta \le \alpha_2/B$, but that needs
# $\eta \le \alpha_2/B^2$. For $g = 2(w - v)$ the printed step is 1, and the iterate jumps between 0 and $2v$ for ever.

# %%
def steep(q):
    return 2 * q


long_step = at_printed_time(steep, {W: 1, V: 1, B: 2, a2: 2, eta: 1, a1: sp.Rational(1, 10)})
witness = printed.witness(
    "The step is too long: for $g = 2(w - v)$ the iterate alternates between 0 and $2v$.",
    values=long_step,
    meets=checked,
)
witness.check(meets_both_conditions(steep(q), long_step), "The size and the pull of the field.")
witness.refute()


# %% [markdown]
# **The number of steps.** Even with $\eta = \alpha_2/B^2$, it is the *squared* distance that shrinks by
# $1 - \eta\alpha_2$. A field that mostly turns about $v$ attains this rate.

# %%
def spiral(q):
    return q + sp.Rational(4, 3) * sp.Matrix([-q[1], q[0]])


turning = {W: 1, V: 1, B: sp.Rational(5, 3), a2: 1, eta: sp.Rational(9, 25), a1: sp.Rational(1, 1000)}
too_early = at_printed_time(spiral, turning)
witness = printed.witness(
    r"The run is too short, even with $\eta = \alpha_2/B^2$: $g = (I + \frac43 J)(w - v)$ for a "
    r"quarter turn $J$.",
    values=too_early,
    meets=checked,
)
witness.check(meets_both_conditions(spiral(q), turning), "The size and the pull of the field.")
witness.refute()

# %% [markdown]
# **A tiny target.** Within $\alpha_1$ of $v$ the field is free. If $\|v\| < (1 + \eta B)\alpha_1$, one free step can
# carry the iterate to $w\cdot v < 0$, where nothing pulls it back.

# %%
tiny = {W: 1, V: sp.Rational(1, 20), B: 1, a2: 1, eta: sp.Rational(1, 2), a1: sp.Rational(1, 10)}


def escaping(q):
    pulled = q.norm() >= tiny[a1] and q[0] + tiny[V] >= 0
    return q if pulled else sp.Matrix([max(q.norm(), tiny[a1]), 0])


escaped = at_printed_time(escaping, tiny)
witness = printed.witness(
    r"The target is too small: $g = w - v$ where the pull is asked for, and "
    r"$\max(\|w - v\|, \alpha_1)\,e_1$ "
    "elsewhere. The iterate escapes along the negative axis.",
    values=escaped,
    meets=["With equality.", "With equality.", "The run is exact."],
)
witness.refute()

# %%
printed.control("Even this run is within twenty times the printed radius.", conclusion=r_T <= 20 * radius)
table(
    ["fault", "$T$", r"$\|w^{(T)} - v\|$", "printed bound"],
    [
        [name, values[T], Enclosure.of(values[r_T]), Enclosure.of(radius.subs(values))]
        for name, values in [("step", long_step), ("number of steps", too_early), ("tiny target", escaped)]
    ],
    digits=4,
)

# %% [markdown]
# ## The corrected lemma
#
# We prove a slightly more general form, which Theorem 23 needs. The direction $g_t$ may change from step to
# step, as it does with fresh samples. It has to behave only in the ball about $v$ that the iterates never leave.

# %%
good_step = eta * B**2 <= a2
long_enough = eta * a2 * T >= 2 * sp.log(W / a1)
in_ball = claim.supplement(
    "ball",
    setting=[
        r"$w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - \eta g_t$; $T$ is an integer, and "
        r"$r_t = \|w^{(t)} - v\|$.",
        r"For each $t < T$ with $r_t \le \max(\|v\|, (1 + \eta B)\alpha_1)$: "
        r"$\|g_t\| \le B\max(r_t, \alpha_1)$, "
        r"and $g_t\cdot(w^{(t)} - v) \ge \alpha_2r_t^2$ if $r_t \ge \alpha_1$.",
    ],
    where=where,
    hypotheses=[V <= W, good_step, long_enough],
    conclusion=r_T <= radius,
)
in_ball

# %% [markdown]
# Let $r$ be the distance now, $G = \|g_t\|$ and $P = g_t\cdot(w^{(t)} - v)$. After the step the squared distance
# is $r^2 - 2\eta P + \eta^2G^2$. Far from $v$ it contracts.

# %%
r, G, E = sp.symbols("r G E", nonnegative=True)
P = sp.Symbol("P", real=True)
after = r**2 - 2 * eta * P + eta**2 * G**2
in_ball.check(
    after <= (1 - eta * a2) * r**2, "A step from afar.", given=[good_step, G <= B * r, P >= a2 * r**2]
)

# %% [markdown]
# Near $v$ the step may go any way, by Cauchy–Schwarz $P \ge -Gr$, but it is short.

# %%
in_ball.check(after <= radius**2, "A step from nearby.", given=[r <= a1, G <= B * a1, P >= -G * r])

# %% [markdown]
# Together they carry the bound $r^2 \le \max(\text{radius}^2, E)$ over a step, with $E$ multiplied by any
# $k \in [1 - \eta\alpha_2, 1]$. We take $k = e^{-\eta\alpha_2}$. Since $E$ starts at $\|v\|^2$ and falls, the
# iterates stay in the ball where the two conditions hold.

# %%
k, b, z = sp.symbols("k b z", positive=True)
in_ball.check(sp.And(1 - z <= sp.exp(-z), sp.exp(-z) <= 1), r"The factor $k$, with $z = \eta\alpha_2$.")
in_ball.check(
    r_T**2 <= sp.Max(b**2, k * E),
    "The invariant passes from $r$ to the next distance, with $b$ for the radius.",
    given=[k <= 1, r**2 <= sp.Max(b**2, E), sp.Or(r_T**2 <= k * r**2, r_T**2 <= b**2)],
)
invariant = in_ball.cite(
    "induction",
    r_T**2 <= sp.Max(radius**2, V**2 * sp.exp(-eta * a2 * T)),
    r"At step 0 the distance is $\|v\|$, and the checks above are the inductive step.",
)
invariant

# %%
decayed = in_ball.derive(
    sp.exp(-eta * a2 * T / 2) <= a1 / W, "By the number of steps.", using=[long_enough], alone=True
)
in_ball.conclude(using=[invariant, decayed, V <= W], alone=True)

# %% [markdown]
# If $\|v\| \ge (1 + \eta B)\alpha_1$, that ball has radius $\|v\|$. It then lies where the printed lemma makes its
# assumptions: in the halfspace $w\cdot v \ge 0$, and within $2W$ of the origin.

# %%
large_target = V >= radius
corrected = claim.correction(
    setting=setting,
    where=where,
    hypotheses=[V <= W, good_step, long_enough, large_target],
    conclusion=r_T <= radius,
)
x, y = sp.symbols("x y", real=True)
corrected.check(
    sp.And(x * V >= 0, x**2 + y**2 <= 4 * W**2),
    r"For $v = (V, 0)$ and $w = (x, y)$ in a plane through both.",
    given=[V <= W, (x - V) ** 2 + y**2 <= V**2],
)
corrected.derive(sp.Eq(sp.Max(V, radius), V), "The radius of the ball.", using=[])
corrected.use(in_ball, why="With $g_t = g(w^{(t)})$: the ball lies where $g$ meets both conditions.")
corrected.conclude()


# %% [markdown]
# ## The numerical check
#
# The spiral meets the corrected bound at the corrected time. The three witnesses are now controls: drop one
# corrected hypothesis, keep the others, and the conclusion fails.

# %%
def at_corrected_time(field, values):
    steps = sp.ceiling((2 * sp.log(W / a1) / (eta * a2)).subs(values))
    return values | {T: steps, r_T: errors(field, values, steps)[-1].norm()}


on_time = at_corrected_time(spiral, turning)
for part in (in_ball, corrected):
    part.instance("The spiral", on_time)
    part.control("The printed step size.", drop=good_step, at=at_corrected_time(steep, long_step))
    part.control("The printed number of steps.", drop=long_enough, at=too_early)
corrected.control("A tiny target.", drop=large_target, at=at_corrected_time(escaping, tiny))
table(
    ["field", "$T$", r"$\|w^{(T)} - v\|$", "corrected bound"],
    [["spiral", on_time[T], Enclosure.of(on_time[r_T]), Enclosure.of(radius.subs(turning))]],
    digits=4,
)

# %% [markdown]
# In the figure, each witness is above the printed bound at the first step that the lemma covers, where the
# dashed line begins.

# %% tags=["hide-input"]
fig, panels = figure(columns=3, height=3, sharey=True)
runs = [("Step too long", steep, long_step, 8), ("Run too short", spiral, too_early, 42)]
for ax, (title, field, values, steps) in zip(
    panels, [*runs, ("Target too small", escaping, escaped, 10)], strict=True
):
    ax.semilogy(
        [float(e.norm()) for e in errors(field, values, steps)], ".-", color=COLORS[1], label="distance"
    )
    ax.plot(
        [int(values[T]), steps],
        [float(radius.subs(values))] * 2,
        "--",
        color=COLORS[6],
        label="printed bound",
    )
    ax.set(title=title, xlabel="step $t$")
panels[0].set_ylabel(r"$\|w^{(t)} - v\|$")
panels[0].legend(loc="lower left")
show(fig, "Distance against step for the three witnesses; each is above the printed bound where that begins.")

# %% [markdown]
# ## The card
#
# Theorem 23 rests on this lemma. The first two corrections change only the polynomials that the theorem leaves
# unnamed. The third needs a further argument when $w^*$ is tiny, which
# [the chapter on Theorem 23](06-learning-an-unbounded-neuron.ipynb) supplies.

# %%
claim.misprint(
    r"$\theta(w, v) \in (0, \pi/2)$", r"$w\cdot v \ge 0$, which includes the start $w = 0$", page=38
)
claim.constant("Largest step size", printed=a2 / B, proved=a2 / B**2)
claim.constant(r"Factor of $\log(1/\alpha_1)/(\eta\alpha_2)$ in the number of steps", printed=1, proved=2)
card(claim)

# %% [markdown]
# ## Try it
#
# The linear field $(I + cJ)(w - v)$ has $\alpha_2 = 1$ and $B^2 = 1 + c^2$. It converges exactly when
# $\eta < 2\alpha_2/B^2$, so the corrected step is within a factor 2 of the longest possible.

# %% tags=["parameters"]
turn, step = 3, 0.1  # c and the step size

with exploring():
    require(step > 0, "the step size is positive.")
    factor = math.hypot(1 - step, step * turn)
    print(f"Each step multiplies the distance by {factor:.4g}.")
    print(
        f"Printed limit on the step: {(1 + turn**2) ** -0.5:.4f}. Corrected limit: {1 / (1 + turn**2):.4f}."
    )
