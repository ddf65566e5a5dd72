# %% [markdown]
# # Descent reaches the target, and may leave again
#
# Lemma 50 of dktz22 turns "the gradient points towards $v$" into "gradient descent ends near $v$". Does it?
# The iterates stay bounded and **one** of them comes near $v$, sooner than the lemma says. But the lemma
# speaks of **every** late iterate, and that is false: an explicit field, run in exact arithmetic, breaks the
# bound again and again, with a period of 4224 steps.

# %% tags=["hide-input"]
from fractions import Fraction
from math import isqrt

import numpy as np
import sympy as sp
from IPython.display import display

from verify import COLORS, Claim, Enclosure, card, exploring, figure, require, show, table
from verify.neuron import weighted_norm

# %% [markdown]
# ## The statement
#
# Lemma 50 is on page 36, and again as Lemma 57 on pages 40 and 41. Write $q = w - v$, and recall the
# [weighted norm](../foundations/04-weighted-norm.ipynb) $\|q\|_w = q_\parallel/\|w\|^{3/2} + q_\perp/\|w\|^{1/2}$, where $q_\parallel$ and $q_\perp$ are the lengths
# of $q$ along $w$ and across it. A field $g$, with $\|g(w)\| \le B$ for $\|w\| \le 2Z_1$, is assumed to satisfy:
#
# 1. if $\|w\| \le Z_0$ and $\|q\| \ge \alpha_1$, then $g(w)\cdot q \ge \alpha_2\|q\|$;
# 2. if $Z_0 < \|w\| \le Z_1$ and $\|q\|_w \ge \beta_1$, then $g(w)\cdot q \ge \beta_2\|q\|_w$;
# 3. if $\|w\| \ge \zeta Z_1$, then $g(w)\cdot w \ge \gamma\|w\|_w = \gamma/\|w\|^{1/2}$.
#
# Call $w$ *close* if $\|w\| \le Z_0$ and $\|q\| < \alpha_1$, or $\|w\| > Z_0$ and $\|q\|_w < \beta_1$. At a close
# point the first two conditions say nothing. Descent runs $w^{(t+1)} = w^{(t)} - \eta g(w^{(t)})$ from 0.
#
# For its step size, the lemma says that $W_T = \|w^{(T)}\|$ stays at most $Z_1$. After a waiting time it also bounds
# the distance from $w^{(T)}$ to $v$, which is $r_T$ in the Euclidean norm and $m_T$ in the weighted one.

# %%
B, Z0, Z1, zeta, gamma, eta = sp.symbols("B Z_0 Z_1 zeta gamma eta", positive=True)
a1, a2, b1, b2 = sp.symbols("alpha_1 alpha_2 beta_1 beta_2", positive=True)
V, W_T, r_T, m_T, T = sp.symbols("V W_T r_T m_T T", nonnegative=True)

claim = Claim(
    "dktz22/lemma-50",
    "Descent along a field that points to a target",
    source="pdf",
    page=36,
    aliases=["dktz22/lemma-57"],
    paper_uses=["dktz22/claim-58", "dktz22/lemma-59"],
)
setting = [
    r"$\|g(w)\| \le B$ whenever $\|w\| \le 2Z_1$.",
    r"If $\|w\| \le Z_0$ and $\|w - v\| \ge \alpha_1$, then $g(w)\cdot(w - v) \ge \alpha_2\|w - v\|$.",
    r"If $Z_0 < \|w\| \le Z_1$ and $\|w - v\|_w \ge \beta_1$, then "
    r"$g(w)\cdot(w - v) \ge \beta_2\|w - v\|_w$.",
    r"If $\|w\| \ge \zeta Z_1$, then $g(w)\cdot w \ge \gamma\|w\|_w$.",
    r"$w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - \eta g(w^{(t)})$; $T$ is an integer.",
]
where = {
    V: r"$\|v\|$",
    W_T: r"$\|w^{(T)}\|$",
    r_T: r"$\|w^{(T)} - v\|$",
    m_T: r"$\|w^{(T)} - v\|_{w^{(T)}}$",
}
three_halves = sp.Rational(3, 2)
progress = sp.Min(a1 * a2, b1 * b2 / Z1**three_halves)
printed_step = sp.Min(progress, 2 * gamma / Z1, (1 - zeta) * Z1 * B) / B**2
printed_time = V**2 / (eta * progress)
standing = [Z0 >= 1, Z1 > Z0, zeta < 1, sp.Eq(eta, printed_step)]

inner_bound = eta * B + sp.Max(a1, (2 * Z0) ** three_halves * b1)
outer_bound = sp.sqrt(2) * eta * B + sp.Max(sp.sqrt(2) * a1, sp.exp(3 * Z1**three_halves * eta * B) * b1)

norm = claim.part("norm", setting=setting, where=where, hypotheses=standing, conclusion=W_T <= Z1)
distance = claim.part(
    "distance",
    setting=setting,
    where=where,
    hypotheses=[*standing, T > sp.ceiling(printed_time)],
    conclusion=sp.And(sp.Implies(W_T <= Z0, r_T <= inner_bound), sp.Implies(W_T > Z0, m_T <= outer_bound)),
)
display(*distance.conclusion.args)

# %% [markdown]
# ## The iterates stay in the ball
#
# One identity drives everything. For any fixed point $u$, a step changes the squared distance by
#
# $$
# \|w - \eta g - u\|^2 = \|w - u\|^2 - 2\eta\, g\cdot(w - u) + \eta^2\|g\|^2 .
# $$
#
# Take $u = 0$ first. Let $W \le Z_1$ be the norm of an iterate, $W_+$ that of the next, $G = \|g\| \le B$ and
# $P = g\cdot w$. Inside the radius $\zeta Z_1$ a step is too short to get out.

# %%
W, W_next, G = sp.symbols("W W_+ G", nonnegative=True)
P = sp.Symbol("P", real=True)
short_steps = [eta * B <= (1 - zeta) * Z1, eta * B**2 * sp.sqrt(Z1) <= 2 * gamma]
bounded = claim.supplement(
    "bounded", setting=setting, where=where, hypotheses=short_steps, conclusion=W_T <= Z1
)
bounded.check(
    W_next <= Z1,
    "A step from inside the inner radius, by the triangle inequality.",
    given=[short_steps[0], W <= zeta * Z1, G <= B, W_next <= W + eta * G],
)

# %% [markdown]
# Outside that radius condition 3 pulls inwards, and the pull $2\eta P$ beats the overshoot $\eta^2G^2$.

# %%
bounded.check(
    W**2 - 2 * eta * P + eta**2 * G**2 <= Z1**2,
    "A step from the outer shell, by condition 3.",
    given=[short_steps[1], W <= Z1, G <= B, P * sp.sqrt(W) >= gamma],
)

# %% [markdown]
# So the ball is never left. The printed step size meets both restrictions, because $Z_1 > 1$.

# %%
bounded.cite("induction", W_T <= Z1, "The start is 0, and the two checks carry the bound over a step.")
bounded.conclude()
norm.use(bounded, why="The setting is the same.")
norm.conclude()

# %% [markdown]
# ## Some iterate is close
#
# Now take $u = v$, and let $P = g\cdot q$. At an iterate that is not close, condition 1 gives
# $P \ge \alpha_1\alpha_2$ or condition 2 gives $P \ge \beta_1\beta_2$. The printed proof passes through
# [Claim 58](../foundations/04-weighted-norm.ipynb) here and loses a factor $Z_1^{3/2}$, which it need not.

# %%
n = sp.Symbol("n", nonnegative=True)
r, m = sp.symbols("r m", nonnegative=True)
gain = sp.Min(a1 * a2, b1 * b2)
small_step = eta * B**2 <= gain
corrected = claim.correction(
    setting=[
        *setting[:4],
        r"$w^{(0)} = 0$ and $w^{(t+1)} = w^{(t)} - \eta g(w^{(t)})$.",
        r"None of the first $n$ iterates is close, where $w$ is close if $\|w\| \le Z_0$ and "
        r"$\|w - v\| < \alpha_1$, or if $Z_0 < \|w\| \le Z_1$ and $\|w - v\|_w < \beta_1$.",
    ],
    where=where,
    hypotheses=[*short_steps, small_step],
    conclusion=n <= V**2 / (eta * gain),
)
corrected.use(bounded, why="With any $T$: every iterate lies in the ball, so condition 1 or 2 covers it.")
corrected.check(
    2 * eta * P - eta**2 * G**2 >= eta * gain,
    "The fall in the squared distance at an iterate that is not close.",
    given=[small_step, G <= B, sp.Or(sp.And(r >= a1, P >= a2 * r), sp.And(m >= b1, P >= b2 * m))],
)

# %% [markdown]
# The squared distance starts at $\|v\|^2$ and cannot turn negative, so it cannot fall at this rate for long.

# %%
r_n = sp.Symbol("r_n", nonnegative=True)
corrected.cite(
    "induction",
    r_n**2 <= V**2 - n * eta * gain,
    r"For $r_t = \|w^{(t)} - v\|$, which starts at $\|v\|$ and falls as just checked.",
)
corrected.conclude()


# %% [markdown]
# ## Why the last iterate may be far
#
# Page 42 goes on: once an iterate has left the close set, its distance falls again. The *Euclidean* distance
# does. But the close set is a needle, $\|v\|$ times longer along $v$ than across it. An iterate can drift along
# it and then leave sideways, coming nearer in the Euclidean norm while it recedes in the weighted one.
#
# Take $v = (9, 0)$ in the plane, and let $g$ be the unit vector $q/\|q\|$ everywhere but on two segments. The
# first runs from $v$ to $(12, 0)$, and on it $g = (-1, 0)$. The second runs on from there for a length
# of $33/20$, and on it $g = (4/5, -3/5)$.

# %%
def field(w):
    x, y = w[0] - 9, w[1]
    if y == 0 and 0 <= x < 3:
        return Fraction(-1), Fraction(0)
    if 3 * x + 4 * y == 9 and 0 <= y < Fraction(3, 5) * Fraction(33, 20):
        return Fraction(4, 5), Fraction(-3, 5)
    square = x**2 + y**2
    length = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    assert length**2 == square, "the orbit meets only rational lengths"
    return x / length, y / length


parameters = {V: 9, B: 1, Z0: 2, Z1: 16, zeta: sp.Rational(7, 8), gamma: 1}
parameters |= {a1: sp.Rational(1, 20), a2: 1, b1: sp.Rational(1, 10), b2: 1}
parameters[eta] = printed_step.subs(parameters)
table(["step size", "printed waiting time"], [[parameters[eta], printed_time.subs(parameters)]])

# %% [markdown]
# The waiting time is 33 million steps, but we need not run them. The sides are Pythagorean, so in exact
# arithmetic the orbit soon returns to a point that it has visited, and repeats from there for ever.

# %%
step = Fraction(parameters[eta].p, parameters[eta].q)
first_visit, w = {}, (Fraction(0), Fraction(0))
while w not in first_visit:
    first_visit[w] = len(first_visit)
    w = tuple(wi - step * gi for wi, gi in zip(w, field(w), strict=True))
orbit, entry = list(first_visit), first_visit[w]
period = len(orbit) - entry

corner = max(range(len(orbit)), key=lambda t: orbit[t][1])
late = corner + period * (sp.ceiling(printed_time.subs(parameters) / period))
table(
    ["enters the cycle at", "period", "a late $T$", "$w^{(T)}$"],
    [[entry, period, late, sp.Matrix([orbit[corner]])]],
)


# %%
def distances(w):
    w = sp.Matrix(w)
    q, length = w - sp.Matrix([9, 0]), w.norm()
    along, across = abs(q.dot(w)) / length, abs(q[0] * w[1] - q[1] * w[0]) / length
    return {W_T: length, r_T: q.norm(), m_T: along / length**three_halves + across / sp.sqrt(length)}


at_corner = parameters | {T: late} | distances(orbit[corner])
witness = distance.witness(
    r"In the plane, with $v = (9, 0)$: the unit field towards $v$, changed on two segments so that "
    r"the orbit "
    "is a triangle. One corner of it recurs at arbitrarily late $T$.",
    values=at_corner,
    meets=[
        "$g$ is a unit vector everywhere.",
        r"Both segments lie in $9 \le \|w\| < 14$, and elsewhere $g\cdot(w - v) = \|w - v\|$.",
        "Checked below off the segments, and on each of them.",
        "Checked below.",
        "The orbit is computed exactly until it repeats.",
    ],
)

# %% [markdown]
# The three conditions have to hold at every point of the plane, not only on the orbit. Off the segments
# $g\cdot q = \|q\|$, which is condition 1. For condition 2 write $k = \|w\|^{1/2}$.

# %%
k = sp.Symbol("k", positive=True)
along, across, s = sp.symbols(r"q_\parallel q_\perp s", nonnegative=True)
weighted = along / k**3 + across / k
witness.check(
    weighted <= r, "Condition 2 off the segments.", given=[k**2 >= 2, sp.Eq(along**2 + across**2, r**2)]
)

# %% [markdown]
# The first segment is $w = (9 + s, 0)$. All of it is close, so nothing is asked of $g$ there.

# %%
witness.check(s / k**3 < parameters[b1], "The first segment is close.", given=[s <= 3, sp.Eq(k**2, 9 + s)])

# %% [markdown]
# On the second segment the field is oblique, but still has enough of a component along $q$.

# %%
g = sp.Matrix([4, -3]) / 5
q = sp.Matrix([3, 0]) - s * g
on_segment = s <= sp.Rational(33, 20)
square = sp.expand((q + sp.Matrix([9, 0])).dot(q + sp.Matrix([9, 0])))
witness.check(sp.And(square >= 10**2, square < 14**2), "Where the second segment lies.", given=[on_segment])
witness.check(
    weighted <= g.dot(q),
    "Condition 2 on the second segment.",
    given=[on_segment, k**2 >= 10, sp.Eq(along**2 + across**2, sp.expand(q.dot(q)))],
)

# %% [markdown]
# Beyond $\zeta Z_1 = 14$ the field is radial about $v$, and $g\cdot w = (\|w\|^2 - 9x)/\|q\|$ for $w = (x, y)$.

# %%
x = sp.Symbol("x", real=True)
witness.check(k**4 - 9 * x >= r / k, "Condition 3.", given=[k**2 >= 14, x <= k**2, r <= k**2 + 9])
witness.refute()

# %% [markdown]
# ## The numerical check
#
# At the corner the weighted distance is more than twice the printed bound. The same orbit obeys the two true
# statements. As a control, a step of 6 makes the plain unit field hop between $(6, 0)$ and $(12, 0)$, and with
# $\beta_1 = 1/20$ neither point is close.

# %%
weighted_distance = [weighted_norm([float(w[0]) - 9, float(w[1])], np.array(w, float)) for w in orbit[1:]]
# Until it reaches v the orbit is on the axis, where closeness is a rational inequality.
first_close = next(t for t, (x_t, _) in enumerate(orbit) if x_t > 2 and 100 * (9 - x_t) ** 2 < x_t**3)
farthest = parameters | {W_T: distances(max(orbit, key=lambda w: w[0] ** 2 + w[1] ** 2))[W_T]}
for part in (bounded, norm):
    part.instance("The farthest iterate of the triangular orbit", farthest)
    part.control(r"The iterates do pass beyond $\|v\|$.", conclusion=W_T <= V)
corrected.instance(
    "The triangular orbit", parameters | {n: first_close, r_n: distances(orbit[first_close])[r_T]}
)

hops = [0]
for _ in range(1000):
    hops.append(hops[-1] - 6 * (1 if hops[-1] > 9 else -1))
hopping = {eta: 6, Z1: 25, zeta: sp.Rational(3, 4), gamma: 15, a1: 6, b1: sp.Rational(1, 20)}
assert all(distances((x_t, 0))[m_T] >= hopping[b1] for x_t in set(hops[1:]))
corrected.control(
    "A long step hops over the close set.", drop=small_step, at=parameters | hopping | {n: len(hops)}
)
distance.control("The witness obeys three times the printed bound.", conclusion=m_T <= 3 * outer_bound)

table(
    ["quantity", "on the orbit", "bound"],
    [
        [
            "$\\|w^{(T)} - v\\|_{w^{(T)}}$",
            Enclosure.of(at_corner[m_T]),
            Enclosure.of(outer_bound.subs(parameters)),
        ],
        ["largest $\\|w^{(t)}\\|$", farthest[W_T], parameters[Z1]],
        ["first close iterate", first_close, corrected.conclusion.rhs.subs(parameters)],
    ],
    digits=5,
)

# %% [markdown]
# The orbit slides along the needle, leaves it sideways and returns to $v$. Each lap crosses the printed bound,
# which is dashed in both panels.

# %% tags=["hide-input"]
fig, (plane, history) = figure(columns=2)
grid = np.stack(np.meshgrid(np.linspace(6, 14, 300), np.linspace(-1.3, 1.6, 200)), axis=-1)
level = weighted_norm(grid - [9, 0], grid)
bound = float(outer_bound.subs(parameters))
plane.contourf(grid[..., 0], grid[..., 1], level, [0, 0.1], colors=[COLORS[5]], alpha=0.45)
plane.contour(grid[..., 0], grid[..., 1], level, [bound], colors=[COLORS[6]], linestyles="--", linewidths=1)
points = np.array([*orbit, orbit[entry]], float)
plane.plot(*points.T, color=COLORS[1])
plane.plot(9, 0, "o", color=COLORS[6])
plane.annotate("$v$", (9, 0), (8.7, 0.1))
plane.annotate("$w^{(T)}$", points[corner], points[corner] + [0.1, 0.08])
plane.set(xlim=(6, 14), xlabel="$w_1$", ylabel="$w_2$", title="The close set (shaded) and the orbit")
cycle = weighted_distance[entry - 1 :]
history.plot(weighted_distance + 2 * cycle, color=COLORS[1], label="on the orbit")
history.axhline(bound, color=COLORS[6], linestyle="--", linewidth=1, label="printed bound")
history.set(ylim=(0, 0.45), xlabel="step $t$", ylabel="weighted distance to $v$", title="It recurs for ever")
history.legend(loc="upper right", ncols=2)
show(
    fig,
    "A triangular orbit leaves the thin close set sideways, and crosses the printed bound in every period.",
)

# %% [markdown]
# ## The card
#
# The proof of Theorem 22 applies this lemma to the last iterate of Algorithm 1. The correction gives some
# iterate only. But the field above is not a gradient, and the witness does not refute
# [Theorem 22](03-learning-a-sigmoid.ipynb): for a Lipschitz slope we reach the last iterate by another route.

# %%
claim.misprint(
    r"$-\eta^2\|g\|^2$ and $-\eta^2B^2$ in the expansion of $\|w^{(t+1)}\|^2$", "plus signs", page=41
)
claim.misprint(r"$\zeta R_1$", r"$\zeta Z_1$", page=41)
claim.misprint(
    r"$\|w^{(t)}\| \le Z_0$ and $\|w^{(t)} - v\| \ge \beta_1$",
    r"$\|w^{(t)}\| > Z_0$, and the weighted norm",
    page=41,
)
claim.constant(
    r"Progress of a step in the outer region, over $\eta$", printed=b1 * b2 / Z1**three_halves, proved=b1 * b2
)
card(claim)

# %% [markdown]
# ## Try it
#
# A larger constant does not mend the lemma. Move the target out, and keep the triangle's shape and $\beta_1$
# as small as the first segment allows: the overshoot grows in proportion to $\|v\|$.

# %% tags=["parameters"]
target = 100  # the length of v

with exploring():
    require(9 <= target <= 1e12, "take a length of v from 9, as in the construction above, to 1e12.")
    tip = np.array([4 * target / 3, 0])
    apex = tip + 11 * target / 60 * np.array([-0.8, 0.6])
    at_tip, at_apex = (weighted_norm(w - [target, 0], w) for w in (tip, apex))
    print(f"The corner is {at_apex / at_tip:.1f} times as far as the end of the first segment.")
