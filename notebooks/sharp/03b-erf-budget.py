# %% [markdown]
# # What the noise can buy against an erf neuron
#
# [The last chapter](03a-erf-geometry.ipynb) puts every target in an ellipse. Which part of it can noisy labels afford, and how large is the loss there? **At most $(1.7 + \frac12c^{1/3} + 18\eta)\,\epsilon$**,
# for a ridge $\rho = c\epsilon^3$ and a gradient of size $\eta\sqrt\epsilon$. This chapter is the arithmetic of that bound, and needs no search.
# [The next one](03c-erf-stationary-points.ipynb) shows that every nearly stationary point meets its hypotheses.
#
# ## The statement
#
# Measure the error in the last chapter's unit $\ell$, and $\ell$ itself in units of $\sqrt\epsilon$.
#
# | Letter | Stands for |
# |---|---|
# | $\hat X$, $\hat P$, $\hat H$, $\hat D$ | $X/\ell$, $(X^2 + Y^2)/\ell^2$, $H/\ell$ and $D/\ell^2$ |
# | $l$ | $\ell/\sqrt\epsilon$. It is small for a long $w$ |
# | $\tau$ | The pull of the ridge, in units of $\ell$ |
# | $g$ | The gradient that is left, in units of $\sqrt\epsilon$ |
# | $f$ | $F(w)/\epsilon$ |
#
# **Lemma.** Let $\eta \le 1/10$ and $8 + 100\eta \le c \le 100$. Suppose that
#
# 1. $(\hat X, \hat P, \hat H, \hat D)$ obeys the last chapter's lemma;
# 2. $2m^2 = 1 - 1/S^2$, $\pi Sl^2 \ge 200$ and $\pi^2\tau l^6 = 2cm$. The middle one says that $\epsilon \le 1/100$;
# 3. $g \le 7.43\eta$, and $g \le 2.92\eta$ unless $S^2 \le 17$, that is, unless $\|w\|_2 \le 2$;
# 4. *the budget:* $l^2(\hat P + 2\tau\hat X + \tau^2) \le N^2$, where $N = 1.415 + g$;
# 5. *the loss:* for $k = 1.7$ and for $k = 2.415$,
#
# $$f \le 1.001k + l^2\Bigl(\frac{k\,(\hat D - k\hat P)}{2(k - 1)} - k\tau\hat X - \frac{k - 1}2\tau^2\Bigr) + g\,(kN + l\tau).$$
#
# Then $f \le 1.7 + \frac12c^{1/3} + 18\eta$.
#
# The target's loss may be $1.001\epsilon$, since the infimum need not be attained, and $1.415$ is $\sqrt{2.002}$ rounded up. The multiplier $k$ is free. We use $1 + \sqrt2$ rounded up, which makes $\hat D - k\hat P$ negative,
# and $1.7$, which is nearly the best one at the worst point for $c = 30$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Enclosure,
    Only,
    Vector,
    card,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    steps_of,
    table,
)
from verify.neuron import DualNorm, WeightedNorm

claim = Claim(
    "ours/erf-budget", "What the noise can buy against an erf neuron", source="pdf", page=8, own_question=True
)
X, P, H, D, f, u = sp.symbols("Xhat Phat Hhat Dhat f u", real=True)
c, scale, S = sp.symbols("c l S", positive=True)
eta, g, m, tau, s, q, r = sp.symbols("eta g m tau s q r", nonnegative=True)
R = sp.Rational  # R("1.7") is exact.
LOW, HIGH, N = R("1.7"), R("2.415"), R("1.415") + g


def ellipse(tilted):
    return [
        sp.Eq(P + H**2, (1 + tilted) ** 2),
        H >= 0,
        H <= 1 + tilted,
        (1 - tilted) * D <= 2 * (1 + tilted - H),
    ]


def excess(k):
    return k * (D - k * P) / (2 * (k - 1)) - k * tau * X - (k - 1) * tau**2 / 2


ranges, inside = [eta <= R(1, 10), c >= 8 + 100 * eta, c <= 100], [X**2 <= P, *ellipse(m * X)]
tilt, noise, ridge = (
    sp.Eq(2 * m**2, 1 - 1 / S**2),
    sp.pi * S * scale**2 >= 200,
    sp.Eq(sp.pi**2 * tau * scale**6, 2 * c * m),
)
slack = [g <= R("7.43") * eta, (S**2 <= 17) | (g <= R("2.92") * eta)]
budget = scale**2 * (P + 2 * tau * X + tau**2) <= N**2
loss = {k: f <= R("1.001") * k + scale**2 * excess(k) + g * (k * N + scale * tau) for k in (LOW, HIGH)}
K = LOW + sp.cbrt(c) / 2 + 18 * eta
lemma = claim.part(
    "1", hypotheses=[*ranges, *inside, tilt, noise, ridge, *slack, budget, *loss.values()], conclusion=f <= K
)

# %% [markdown]
# ## Three regions of the ellipse
#
# Write $u = m\hat X$. The bound on the error says that $\hat D/\hat P \le 2/((1 - u)(1 + u + \hat H))$, and $u \ge 1 - \sqrt2$ at the left tip. So:
#
# - near the centre, where $\hat P \le 0.31$, the ratio is at most $1.7$;
# - on the left half, and on the right half up to $\hat X = 1$ and $\hat P = 1.5$, it is at most $2.415$;
# - on the left half, $\hat D - 1.7\hat P$ is largest on the rim. There it lies under the line $0.3 + 0.13u$, which nearly joins its values at the two ends.

# %% tags=["hide-input"]
regions = [
    sp.Implies(P <= R("0.31"), D <= LOW * P),
    sp.Implies((u <= 0) | ((2 * u**2 <= 1) & (P <= R("1.5"))), D <= HIGH * P),
    sp.Implies(u <= 0, D - LOW * P <= R("0.3") + R("0.13") * u),
]
shape = claim.supplement("regions", hypotheses=[2 * u**2 <= P, *ellipse(u)], conclusion=sp.And(*regions))
found = [
    shape.derive(each, "A polynomial inequality in $u$ and the height.", Only(*shape.hypotheses))
    for each in regions
]
shape.conclude("All three.", Only(*found))

so = steps_of(lemma)
steep = so(2 * m**2 <= 1, "By its definition.", tilt)
centre, sides, left = (each.subs(u, m * X) for each in regions)
three = lemma.use(
    shape,
    {u: m * X},
    "The three regions.",
    Only(so(2 * m**2 * X**2 <= P, "$2m^2 < 1$.", steep, inside[0]), *inside[1:]),
)
tip = so(1 + (1 + m) * X >= 0, "The left tip of the ellipse.", *inside[:4])
root = lemma.define(q, sp.cbrt(c), "The cube root of $c$.")
sizes = so((q**3 >= 8 + 100 * eta) & (q >= 2) & (q <= R("4.65")), r"$8 \le c \le 100$.", root, *ranges)
pull = lemma.define(r, scale * tau, r"The ridge, in units of $\sqrt\epsilon$.")
goal = f <= LOW + q / 2 + 18 * eta
display(*found, tip)

# %% [markdown]
# ## A short vector
#
# If $\|w\|_2 \le 2$ then $l^2 \ge 200/(\pi\sqrt{17}) > 15.4$. For such an $l$ the ridge is negligible, and the budget only reaches the centre of the ellipse. Take $k = 1.7$.

# %% tags=["hide-input"]
short = scale**2 >= R("15.4")
strength = so(tau * scale**6 <= R("0.14329") * c, r"$\sqrt2/\pi^2 < 0.14329$.", ridge, steep)
with lemma.suppose(short):
    faint = so(r <= R("0.016"), r"$14.33/15.4^{5/2} < 0.016$.", strength, pull, ranges[2])
    spent = so(
        scale**2 * P + 2 * r * scale * X + r**2 <= R("2.158") ** 2,
        r"$N \le 2.158$.",
        budget,
        pull,
        slack[0],
        ranges[0],
    )
    reach = so(scale * X >= -R("2.174"), "Add the ridge.", spent, faint, inside[0])
    central = so(P <= R("0.31"), r"$2.174^2/15.4 < 0.31$.", spent, reach, faint)
    ratio = so(D <= LOW * P, "The first region.", central, so(centre, "The first region.", three))
    little = so(
        scale**2 * excess(LOW) <= R("0.0592"),
        r"$1.7 \cdot 0.016 \cdot 2.174 < 0.0592$.",
        ratio,
        reach,
        faint,
        pull,
    )
    rest = so(
        g * (LOW * N + scale * tau) <= R("27.38") * eta,
        r"$7.43\,(1.7 \cdot 2.158 + 0.016) < 27.38$.",
        faint,
        pull,
        slack[0],
        ranges[0],
    )
    first = so(
        goal,
        r"Here $c^{1/3}/2 \ge 1$ pays for $9.38\eta$ and the rest.",
        loss[LOW],
        little,
        rest,
        sizes,
        ranges[0],
    )
display(faint, central, little, rest, first)

# %% [markdown]
# ## A long vector
#
# Now $S^2 > 17$, so $m \ge 0.685$. Put $s = \tau^{1/3}$ and $q = c^{1/3}$. The ridge ties $l$ to $s$: the product $sl^2$ lies between $0.517q$ and $0.5233q$. **This is where $c^{1/3}$ comes from**, and why $\rho$ has to scale as $\epsilon^3$.
# The condition $c \ge 8 + 100\eta$ then frees the budget of $c$ and $\eta$.

# %% tags=["hide-input"]
long, cube = scale**2 < R("15.4"), lemma.define(s, sp.cbrt(tau), "The cube root of the ridge.")
cubed = so(sp.Eq(tau, s**3), "Cube it.", cube)
most = so(s * scale**2 <= R("0.5233") * q, "Take cube roots.", strength, cubed, root)
with lemma.suppose(long):
    wide = so(S**2 > 17, r"$15.4\pi\sqrt{17} < 200$.", noise)
    gentle = so((g <= R("2.92") * eta) & (m >= R("0.685")), r"$0.685^2 < 8/17$.", wide, slack[1], tilt)
    least = so(tau * scale**6 >= R("0.1388") * c, r"$2 \cdot 0.685/\pi^2 > 0.1388$.", ridge, gentle)
    least = so(s * scale**2 >= R("0.517") * q, "Take cube roots.", least, cubed, root)
    enough = so(
        N**2 <= R("1.115") * q, r"The tightest case is $\eta = 1/10$ and $c = 18$.", gentle, sizes, ranges[0]
    )
    free = so(P + 2 * tau * X + tau**2 <= R("2.16") * s, "$1.115/0.517 < 2.16$.", budget, least, enough)
    spent = so((scale * X + r) ** 2 <= N**2, r"$\hat X^2 \le \hat P$.", budget, pull, inside[0])
    small = so(N <= R("1.707"), r"$g \le 0.292$.", gentle, ranges[0])
display(most, least, enough, free)

# %% [markdown]
# **The right half.** Here the target lies behind $w$, and the ridge and the signal pull together. The noise has to pay for both, which confines the target to the second region. So no bad minimum survives. Take $k = 2.415$.

# %% tags=["hide-input"]
with lemma.suppose(long & (X >= 0)):
    confined = so(
        (X <= 1) & (P <= R("1.5")),
        r"$\sqrt{2.16s} - s^3 \le 1$ and $2.16s - s^6 \le 1.5$.",
        free,
        cubed,
        inside[0],
    )
    ratio = so(D <= HIGH * P, "The second region.", confined, steep, so(sides, "The second region.", three))
    little = so(scale**2 * excess(HIGH) <= 0, "Every term is negative.", ratio)
    rest = so(g * (HIGH * N + r) <= 18 * eta, r"$r \le N$.", so(r <= N, "The budget.", spent), small, gentle)
    second = so(goal, "$2.418 < 1.7 + 1$.", loss[HIGH], little, rest, pull, sizes)
display(confined, ratio, second)

# %% [markdown]
# **The left half, with a weak ridge.** If $s \le 0.4$, take $k = 2.415$ again. Only the term $-k\tau\hat X$ is positive, and $\hat X \ge -1/1.685$.

# %% tags=["hide-input"]
with lemma.suppose(long & (X <= 0) & (s <= R("0.4"))):
    ratio = so(D <= HIGH * P, "The second region.", so(sides, "The second region.", three))
    little = so(
        excess(HIGH) <= R("0.23") * s,
        r"$2.415 \cdot 0.4^2/1.685 < 0.23$.",
        ratio,
        cubed,
        so(X >= -R("0.594"), "The tip.", tip, gentle),
    )
    little = so(scale**2 * excess(HIGH) <= q / 8, r"$0.23 \cdot 0.5233 < 1/8$.", little, most)
    rest = so(
        g * (HIGH * N + r) <= 18 * eta, r"$r \le 1$.", so(r <= 1, r"$l < 4$.", pull, cubed), small, gentle
    )
    third = so(goal, r"$2.418 < 1.7 + 3q/8$.", loss[HIGH], little, rest, pull, sizes)
display(little, third)

# %% [markdown]
# **The left half, with a strong ridge.** This is where the worst point lies: the target is longer than $w$, and the ridge holds $w$ back. Take $k = 1.7$. With $s \ge 0.4$ we have $l^2 \le 6.1$, so $m \ge 0.7$ and $\hat X \ge -1/1.7$.
# The bracket in the loss is then at most $0.951s$, with near equality at the tip and $s \approx 0.98$.

# %% tags=["hide-input"]
with lemma.suppose(long & (X <= 0) & (s >= R("0.4"))):
    longer = so(scale**2 <= R("6.1"), r"$0.5233 \cdot 4.65/0.4 < 6.1$.", most, sizes)
    steeper = so(m >= R("0.7"), r"$S \ge 10$.", so(S >= 10, r"$61\pi < 200$.", longer, noise), tilt)
    line = so(
        D - LOW * P <= R("0.3") + R("0.091") * X,
        "The third region.",
        so(left, "The third region.", three),
        steeper,
    )
    edge = so(X >= -1 / LOW, "The tip.", tip, steeper)
    peak = so(
        excess(LOW) <= R("0.951") * s,
        r"It is linear in $\hat X$, so two polynomials in $s$ decide.",
        line,
        edge,
        cubed,
    )
    little = so(scale**2 * excess(LOW) <= R("0.498") * q, r"$0.951 \cdot 0.5233 < 0.498$.", peak, most)
    held = so(r <= R("3.2"), r"$r \le N + l/1.7$.", spent, small, longer, edge)
    rest = so(g * (LOW * N + r) <= 18 * eta, r"$2.92\,(1.7 \cdot 1.707 + 3.2) < 18$.", held, small, gentle)
    fourth = so(goal, r"$0.002q$ pays for the $1.001$.", loss[LOW], little, rest, pull, sizes)
display(line, peak, little, fourth)
lemma.conclude("The four cases.", Only(so(goal, "The four cases.", first, second, third, fourth), root));

# %% [markdown]
# ## The numerical check
#
# The instance is close to the worst point for $c = 30$: the target is at the left tip, and $l = 1.3$. It meets every hypothesis with $f = 3.22$, so the constant $1.7$ cannot be lowered to $1.65$.
# With $c = 1$ the budget reaches far into the right half, and the bound fails.

# %% tags=["hide-input"]
def on_the_axis(strength, length, along):
    """A target on the line of w, with S = 99 and so m = 70/99."""
    slope = R(70, 99)
    height = sp.sqrt((1 + slope * along) ** 2 - along**2)
    point = {X: along, P: along**2, H: height, D: 2 * (1 + slope * along - height) / (1 - slope * along)}
    return point | {
        c: strength,
        scale: length,
        S: 99,
        m: slope,
        eta: 0,
        g: 0,
        tau: 2 * strength * slope / (sp.pi**2 * length**6),
    }


worst = on_the_axis(30, R("1.3"), -R(99, 169))
lemma.instance("Near the worst point.", worst | {f: R("3.22")})
lemma.control("The constant 1.7 cannot be 1.65.", conclusion=f <= K - R("0.05"), at=worst | {f: R("3.22")})
lemma.control(
    "The ridge has to be strong enough.", drop=ranges[1], at=on_the_axis(1, R("0.95"), R("1.25")) | {f: 3}
)
at_the_tip = {each: worst[each] for each in (P, H, D)} | {u: worst[m] * worst[X]}
shape.instance("The left tip.", at_the_tip)
shape.control("The ratio exceeds 2.4 there.", conclusion=D <= R("2.4") * P, at=at_the_tip);

# %% [markdown]
# The figure follows the left tip as $w$ grows, for $c = 30$ and $\eta = 0$. Each multiplier gives a bound, and each is needed on its side of $s = 0.4$.

# %% tags=["hide-input"]
roots = np.linspace(0.27, 1.25, 300)
limit = {X: sp.sqrt(2) - 2, P: (2 - sp.sqrt(2)) ** 2, D: 2 * sp.sqrt(2) - 2, tau: s**3}
fig, ax = figure()
for k, color in [(HIGH, COLORS[0]), (LOW, COLORS[1])]:
    curve = k + sp.cbrt(30 * sp.sqrt(2) / sp.pi**2) / s * excess(k).subs(limit)
    ax.plot(roots, sp.lambdify(s, curve)(roots), color=color, label=f"$k = {float(k)}$")
ax.axhline(float(K.subs({c: 30, eta: 0})), color=COLORS[6], linestyle="--", label="the lemma")
ax.axvline(0.4, color=COLORS[6], linestyle=":")
ax.set(
    xlabel=r"$s$, which grows in proportion to $\|w\|_2$", ylabel=r"bound on $F(w)/\epsilon$", ylim=(2.3, 3.8)
)
ax.legend(loc="lower center")
show(
    fig,
    "Two curves. The one for 2.415 is lower on the left. "
    "The one for 1.7 peaks near s = 1, just under the lemma's 3.254.",
)

# %% [markdown]
# ## The gradient that is left
#
# Where do $7.43$ and $2.92$ come from? Let $w = ae$, and let $G$ be a vector of size at most $\lambda$: in the Euclidean norm if $a \le 2$, and in [the dual weighted norm](../foundations/04-weighted-norm.ipynb) if $a \ge 2$.
# The last chapter's test vectors are $te/n + v$, with $v$ across $e$ and $Y^2 = 2\ell^2\|v\|_2^2$. Along them $G$ is at most $7.43\lambda\sqrt{t^2 + Y^2}$ in the first case, and $2.92\lambda\sqrt{t^2 + Y^2}$ in the second.
# Both constants are rounded up from values at $a = 2$: the first of $1/n$, and the second of $\sqrt{1/(n^2a^3) + 1/(2\ell^2a)}$.

# %% tags=["hide-input"]
(G, v, e, w), SHORT, LONG = map(Vector, "Gvew"), R("7.43"), R("2.92")
(t, Y, j, h), (ell, n) = sp.symbols("t Y j h", real=True), sp.symbols("ell n", positive=True)
a = sp.Symbol("a", nonnegative=True)
unit, aligned = sp.Eq(norm(e), 1), sp.Eq(w, a * e)
size = sp.Symbol("lambda", nonnegative=True)
basics = [sp.Eq(S**2, 1 + 4 * a**2), sp.Eq(sp.pi * S * ell**2, 2), sp.Eq(n, sp.sqrt(2) * ell / S)]
short_size, long_size = (a <= 2) & (norm(G) <= size), (a >= 2) & (DualNorm(G, w) <= size)
along, sideways = (
    dot(G, t * e / n + v),
    [unit, aligned, sp.Eq(dot(e, v), 0), sp.Eq(Y**2, 2 * ell**2 * norm(v) ** 2)],
)
leftover = claim.supplement(
    "slack",
    hypotheses=[*basics, *sideways],
    conclusion=sp.And(
        *(
            sp.Implies(case, along**2 <= (factor * size) ** 2 * (t**2 + Y**2))
            for case, factor in [(short_size, SHORT), (long_size, LONG)]
        )
    ),
)
so = steps_of(leftover)
inverses = so(
    sp.Eq(1 / n**2, sp.pi * S**3 / 4) & sp.Eq(1 / (2 * ell**2), sp.pi * S / 4), "The two norms.", *basics[1:]
)
U, V = sp.symbols("U V", nonnegative=True)
with leftover.suppose(short_size):
    weights = so(
        (1 / n**2 <= SHORT**2) & (1 / (2 * ell**2) <= SHORT**2), r"$S \le \sqrt{17}$.", inverses, basics[0]
    )
    reach = so(
        sp.Eq(norm(t * e / n + v) ** 2, t**2 / n**2 + Y**2 / (2 * ell**2)), "Pythagoras.", unit, *sideways[2:]
    )
    chosen = [
        leftover.define(U, norm(t * e / n + v), "The length of the test vector."),
        leftover.define(j, along, "The gradient along it."),
    ]
    schwarz = leftover.apply("vector-cauchy-schwarz", {"u": G, "v": t * e / n + v}, "Cauchy–Schwarz.", Only())
    schwarz = leftover.rewrite(abs(j) <= norm(G) * U, chosen, "Cauchy–Schwarz.", Only(schwarz))
    reach = leftover.rewrite(
        sp.Eq(U**2, t**2 / n**2 + Y**2 / (2 * ell**2)), chosen, "Pythagoras.", Only(reach)
    )
    bounded = so(
        j**2 <= (SHORT * size) ** 2 * (t**2 + Y**2),
        "Insert the weights.",
        schwarz,
        so(U**2 <= SHORT**2 * (t**2 + Y**2), "Insert the weights.", reach, weights),
    )
    one = so(along**2 <= (SHORT * size) ** 2 * (t**2 + Y**2), "Cauchy–Schwarz.", bounded, chosen[1])
with leftover.suppose(long_size):
    long = so(sp.Eq(norm(w), a), "Its length.", unit, aligned)
    away, pieces = so(sp.Ne(w, 0), "It is long.", long), []
    for vector, value in [(e, 1 / (a * sp.sqrt(a))), (v, norm(v) / sp.sqrt(a))]:
        for sign in (1, -1):
            dual = leftover.use(
                recall("dktz22/def-10#dual"), {"u": sign * vector, "v": G}, "Duality.", Only(away)
            )
            weighted = leftover.rewrite(
                sp.Eq(WeightedNorm(sign * vector, w), value),
                [aligned],
                "The weighted norm.",
                Only(unit, sideways[2], away),
            )
            pieces.append(so(sign * dot(G, vector) <= size * value, "Duality.", dual, weighted))
    weights = so(
        1 / (n**2 * a**3) + 1 / (2 * ell**2 * a) <= LONG**2, r"$S/a \le \sqrt{17}/2$.", inverses, basics[0]
    )
    shares = [
        so(dot(G, e / n) ** 2 <= size**2 / (n**2 * a**3), "Along $w$.", *pieces[:2]),
        so(dot(G, v) ** 2 <= size**2 * Y**2 / (2 * ell**2 * a), "Across $w$.", *pieces[2:], sideways[3]),
    ]
    chosen = [
        leftover.define(U, size**2 / (n**2 * a**3), "The first share."),
        leftover.define(V, size**2 / (2 * ell**2 * a), "The second."),
    ]
    chosen += [
        leftover.define(j, dot(G, e / n), "The gradient along $w$."),
        leftover.define(h, dot(G, v), "And across it."),
    ]
    shares = leftover.rewrite((j**2 <= U) & (h**2 <= V * Y**2), chosen, "The two shares.", Only(*shares))
    total = so(U + V <= (LONG * size) ** 2, "Add them.", weights, *chosen[:2])
    schwarz = so((t * j + h) ** 2 <= (U + V) * (t**2 + Y**2), "Cauchy–Schwarz in the plane.", shares)
    bounded = so((t * j + h) ** 2 <= (LONG * size) ** 2 * (t**2 + Y**2), "Insert the sum.", schwarz, total)
    other = so(
        along**2 <= (LONG * size) ** 2 * (t**2 + Y**2),
        "Duality, along $w$ and across it.",
        bounded,
        *chosen[2:],
    )
display(one, other)
leftover.conclude("The two cases.", Only(one, other));

# %% tags=["hide-input"]
steepest = {a: 2, e: [1, 0], w: [2, 0], v: [0, 0], G: [1, 0], size: 1, Y: 0, t: 1}
steepest |= {S: sp.sqrt(17), ell: sp.sqrt(2 / (sp.pi * S)), n: basics[2].rhs}
leftover.instance("At length 2.", steepest)
leftover.control(
    "The factor 7.43 cannot be 7.4.",
    conclusion=along**2 <= (R("7.4") * size) ** 2 * (t**2 + Y**2),
    at=steepest,
);

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the ridge and the size of the gradient.

# %% tags=["parameters"]
strength, size = 30, 0.01  # c and eta

with exploring():
    chosen = {c: R(str(strength)), eta: R(str(size))}
    require(
        size >= 0 and all(each.subs(chosen) for each in ranges),
        "The lemma needs 0 ≤ η ≤ 1/10 and 8 + 100η ≤ c ≤ 100.",
    )
    table([r"Bound on $F(w)/\epsilon$"], [[Enclosure.of(K.subs(chosen))]], digits=4)
