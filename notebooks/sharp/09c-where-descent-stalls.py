# %% [markdown]
# # Where descent stalls
#
# The proof of [Lemma 50](../convergence/01-descent-in-the-weighted-norm.ipynb) measures progress by the Euclidean distance to the target $v$. That cannot tell a harmless error along $v$ from a harmful one across it, so it finds only *some* good iterate.
# What keeps the later ones good? **Three distances that do not grow once they have settled: to the origin, to $v$, and to the line through $v$.** This chapter is geometry: it uses only the bound on the pull from
# [the last one](09b-the-pull-of-a-sample.ipynb). [The next](09d-the-printed-step.ipynb) draws the conclusion.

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
    require,
    show,
    steps_of,
    table,
)

# %% tags=["hide-input"]
rho, eta, S, Q, B, M, K, m = sp.symbols("rho eta S Q B M K m", positive=True)
(lam, level), (n, gone) = sp.symbols("lambda ell", real=True), sp.symbols("n G", nonnegative=True)
u, v, w, z, z0, g, half = *map(Vector, ["u", "v", "w", "z", "z_0", "g"]), sp.S.Half
claim = Claim(
    "ours/three-distances",
    "Under the pull of a sample, three distances settle",
    source="pdf",
    page=36,
    own_question=True,
)

# %% [markdown]
# ## Where the pull stalls
#
# With $m$, $n$ and $\psi$ as there, the last chapter bounds the regularised gradient $g$ along $z = u - \lambda v$, for $\|u\| \le 3B/4$. We choose $B$ so that $\rho B^3 = 16QS$. Then the pull $g\cdot z$ is at least $2/(QB)$, unless $u$ *stalls*:
#
# $$
# \psi(n) + 16Q\,m\,(u\cdot z)/B^3 \le m/(32B) + Q(1 - \lambda)^2.
# $$
#
# For $\lambda = 0$ that needs $\|u\| \le B/2$: further out the regulariser wins.

# %% tags=["hide-input"]
def measured(share):
    test = u - share * v
    return [sp.Eq(m**2, 1 + norm(u) ** 2), sp.Eq(m**2 * n**2, m**2 * norm(test) ** 2 - dot(u, test) ** 2)]


def pulled(share):
    test = u - share * v
    return m * (dot(g, test) - rho * dot(u, test)) >= S * (psi - m / (64 * B) - Q * (1 - share) ** 2)


def stalling(name, share, test, bound, *hypotheses):
    """The lemma that the pull along `test` is strong, unless its square is within the bound."""
    defined = measured(share)
    conclusion = (norm(test) ** 2 <= bound) | (dot(g, test) >= 2 / (Q * B))
    part = claim.supplement(
        name,
        hypotheses=[*scales, *ridge, inside, *defined, pulled(share), *hypotheses],
        conclusion=conclusion,
    )
    step, test = steps_of(part), u - share * v
    width = step(sp.Eq(m**2, 1 + norm(u) ** 2), "By definition.", defined[0])
    size = step(
        sp.Eq(n**2 * (1 + norm(u) ** 2), (1 + norm(u) ** 2) * norm(test) ** 2 - dot(u, test) ** 2),
        "Expand.",
        *defined,
    )
    width = (
        step((m <= B) & (m >= norm(u)) & (m <= 1 + norm(u)), "In the ball.", width, inside, *scales),
        width,
    )
    spare = psi + 16 * Q * m * dot(u, test) / B**3 - m / (32 * B) - Q * (1 - share) ** 2
    weight = step(rho * dot(u, test) >= 16 * Q * S * dot(u, test) / B**3, "The ridge.", ridge[0])
    with part.suppose(spare >= 0):
        strong = part.combine(
            dot(g, test) >= 2 / (Q * B),
            "No stall.",
            (pulled(share), 1 / m),
            weight,
            (step(spare >= 0, "In this case."), S / m),
            (ridge[1], 1 / (64 * Q * B)),
        )
    return part, step, spare < 0, strong, size, *width


psi, V, inside = n * sp.Min(n, 1), norm(v), norm(u) <= 3 * B / 4
scales, ridge = [Q >= 10**8, B >= Q], [sp.Eq(rho * B**3, 16 * Q * S), Q * S >= 128]
outer, step, stalls, strong, _, width, _ = stalling("outer", 0, u, B**2 / 4)
with outer.suppose(stalls):
    held = step(16 * m * norm(u) ** 2 / B**3 <= 2, "Drop the signal.", width, scales[0])
    held = step(norm(u) ** 2 <= B**2 / 4, r"As $m \ge \|u\|$.", held, width)
display(strong, held, outer.conclude(using=Only(strong, held)))

# %% [markdown]
# For $\lambda = 1$ it needs $\|u - v\|^2 \le r^2 = JM^2/(1 + J)$, where $M = \max(\|v\|, 2)$ and $J = 64QM/B$. For a short target $r$ is small. For a long one it is just below $\|v\|$, so that
# the ball keeps away from the origin. Either the regulariser takes less than half of the signal, and $n$ is small. Or it takes more, and then $p = -u\cdot z$ is large.

# %% tags=["hide-input"]
J, M_is, gap, p = 64 * Q * M / B, sp.Eq(M, sp.Max(V, 2)), norm(u - v), -dot(u, u - v)
radius, (D, P, U) = (
    J * M**2 / (1 + J),
    (sp.Symbol("D", nonnegative=True), sp.Symbol("p", real=True), sp.Symbol("U", nonnegative=True)),
)
radial, step, stalls, strong, size, width, square = stalling("radial", 1, u - v, radius, M_is)
named = [
    radial.define(D, gap, "The distance."),
    radial.define(P, p, "The regulariser's share."),
    radial.define(U, norm(u), "The length."),
]
sides = [
    radial.apply(name, {"u": first, "v": u - v}, "For the distance.", Only())
    for name, first in (("triangle", v), ("vector-cauchy-schwarz", u))
]
longest = step((M >= 2) & (M >= V), "By definition.", M_is)
size = step(
    D**2 <= m**2 * n**2,
    "The distance is at most $mn$.",
    step(gap**2 <= n**2 * (1 + norm(u) ** 2), "By Cauchy–Schwarz.", size, sides[1]),
    square,
    named[0],
)
reach = step(
    (m <= 3 * M / 2 + D) & (m <= 1 + U) & (m <= B), "The width.", width, sides[0], longest, *named[::2]
)
cosines = step(U**2 + D**2 + 2 * P <= M**2, "The law of cosines.", longest, *named)
with radial.suppose(stalls):
    stalled = step(psi <= m / (32 * B) + 32 * Q * m * P / (2 * B**3), "The stall.", named[1])
with radial.suppose(stalled.relation):
    with radial.suppose(32 * Q * m * P / B**3 <= psi):
        faint = step(psi <= m / (16 * B), "Half is left.")
        faint = step((n**2 <= m / (16 * B)) & (n <= half**2), r"As $m \le B$.", faint, reach)
        close = step(
            (2 * D <= M) & (m <= 2 * M),
            "So $u$ is near $v$.",
            step(4 * D <= m, "Multiply.", faint, size),
            reach,
        )
        closer = step(D**2 <= M**3 / (2 * B), "Multiply.", faint, size, close)
        first = step(D**2 <= radius, "Both bounds.", close, closer, scales[0])
    with radial.suppose(32 * Q * m * P / B**3 > psi):
        behind = step(
            (D <= M) & (m <= 2 * M) & (P >= 0),
            "Now $p > 0$.",
            cosines,
            reach,
            step(M >= 2, "As above.", longest),
        )
        large = step(D**2 <= 2 * M * m * psi, r"For $n \le 1$ and for $n \ge 1$.", size, behind)
        large = step(D**2 <= J * P, r"As $m \le B$.", large, behind, step(m <= B, "As above.", reach))
        second = step(
            D**2 <= radius,
            r"As $p \le M^2 - D^2$.",
            large,
            step(P + D**2 <= M**2, "Drop a square.", cosines, behind),
        )
    held = step(D**2 <= radius, "In both cases.", first, second)
held = step(sp.Implies(stalls, gap**2 <= radius), "So for every stall.", held, stalled, named[0])
display(size, faint, closer, large, radial.conclude(using=Only(strong, held)))

# %% [markdown]
# Now let $\|v\| \ge 2$, and let $\lambda v$ be the foot of $u$ on the line through $v$. In that ball, with a little slack, $\lambda$ is near 1 or $\lambda v$ is long.
# Write $K = \min(M, B)$.

# %% tags=["hide-input"]
K_is, long, capped = sp.Eq(K, sp.Min(M, B)), sp.Eq(V, M), M <= Q * B
settled, lam_is, off = gap**2 <= radius + 2 / B, sp.Eq(lam, dot(u, v) / M**2), norm(u - lam * v)
places = (
    (lam > 0)
    & (lam <= 2)
    & ((1 - lam) ** 2 <= 256 * Q * lam * M / B)
    & (1024 * Q * lam * M >= K)
    & (norm(u) <= 2 * M)
)
region = claim.supplement(
    "region", hypotheses=[*scales, long, M >= 2, capped, K_is, settled, lam_is], conclusion=places
)
step = steps_of(region)
slack = step(
    radius + 2 / B <= 2 * J * M**2 / (1 + 2 * J), "The slack costs less than doubling $J$.", *scales, M >= 2
)
D_is = region.define(D, gap, "The distance.")
within = step(
    D**2 <= 2 * J * (M**2 - D**2), "Rearrange.", step(D**2 <= slack.relation.rhs, "So.", slack, settled, D_is)
)
side = region.apply("vector-cauchy-schwarz", {"u": u - v, "v": v}, "Along $v$.", Only())
foot = step((1 - lam) ** 2 * M**2 <= D**2, "The foot is nearer.", side, long, lam_is, D_is)
nearer = step(D < M, "The ball misses the origin.", within)
between = step((lam > 0) & (lam <= 2), "So the foot is on the target's side.", foot, nearer)
near = step((1 - lam) ** 2 <= 256 * Q * lam * M / B, r"As $1 - (1 - \lambda)^2 \le 2\lambda$.", foot, within)
far = step(
    1024 * Q * lam * M >= K, r"Either $\lambda \ge 1/2$, or $(1 - \lambda)^2 \ge 1/4$.", near, K_is, scales[0]
)
length = step(
    norm(u) <= 2 * M,
    "Its length.",
    region.apply("triangle", {"u": v, "v": u - v}, "For $u$.", Only()),
    nearer,
    D_is,
    long,
)
display(slack, near, far, region.conclude(using=Only(between, near, far, length)))


# %% [markdown]
# So the price $Q(1 - \lambda)^2$ is at most $256Q^2m/B$, like the noise. Across $v$ the regulariser only helps. A stall then needs the distance $b$ from the line to be small:
# $b^2 \le 257^2\cdot27\cdot1024^2\,Q^6K/B \le Q^8K/B$.

# %% tags=["hide-input"]
def sideways(point):
    return point - dot(point, v) / M**2 * v


def aim(point):
    return sp.Max(0, sp.Min(dot(point, v) / M**2, 2))


aimed, breadth, (a, b) = sp.Eq(lam, aim(u)), Q**8 * K / B, sp.symbols("a b", nonnegative=True)
lateral, step, stalls, strong, size, width, square = stalling(
    "lateral", lam, sideways(u), breadth, long, M >= 2, capped, K_is, settled, aimed
)
known = lateral.use(region, {lam: lam_is.rhs}, "In the region.", Only())
same = step(
    lam_is, "The clip does nothing.", step((lam_is.rhs > 0) & (lam_is.rhs <= 2), "There.", known), aimed
)
known = lateral.use(region, why=r"So for $\lambda$.", using=Only(same))
named = [
    lateral.define(a, abs(lam) * M, "The length of the foot."),
    lateral.define(b, off, "The distance from it."),
]
right = step(
    sp.Eq(dot(u, u - lam * v), b**2) & sp.Eq(norm(u) ** 2, a**2 + b**2), "A right angle.", same, long, *named
)
size = step(b**2 * a**2 <= m**2 * n**2, "In fact $m^2n^2 = b^2(1 + a^2)$.", size, square, right, named[1])
foot = step(((1 - lam) ** 2 <= 256 * Q * a / B) & (1024 * Q * a >= K), "The region.", known, named[0])
reach = step((a <= m) & (m <= B), "The foot is shorter.", right, width)
brief = step(m <= 3 * K, "The width.", width, step(norm(u) <= 2 * M, "As above.", known), K_is, M >= 2)
price = step(m / (32 * B) + Q * (1 - lam) ** 2 <= 257 * Q**2 * m / B, "The price.", foot, reach, scales[0])
with lateral.suppose(stalls):
    stalled = step(
        psi <= 257 * Q**2 * m / B,
        "Drop the regulariser.",
        price,
        step(dot(u, u - lam * v) >= 0, "It helps.", right),
    )
with lateral.suppose(stalled.relation):
    faint = step(n**2 <= 257**2 * Q**4 * m / B, r"For $n \le 1$ and for $n \ge 1$.", reach, scales[0])
    close = step(b**2 * a**2 <= 257**2 * 27 * Q**4 * K**3 / B, "Multiply.", faint, size, brief)
    held = step(b**2 <= breadth, "Divide.", close, step(1024 * Q * a >= K, "As above.", foot), scales[0])
tested = step(
    sp.Eq(norm(sideways(u)) ** 2, b**2) & sp.Eq(dot(g, sideways(u)), dot(g, u - lam * v)),
    "The test.",
    same,
    named[1],
)
held = step(sp.Implies(stalls, b**2 <= breadth), "So for every stall.", held, stalled)
display(size, price, faint, close, lateral.conclude(using=Only(strong, held, tested)))

# %% [markdown]
# ## One step
#
# Let $z$ be one of the three tests at the iterate, and $z_0$ the same at its net point. Under a strong pull $\|z\|^2$ falls. At a stall the step is too short to add more than $1/B$.
# That is where $\eta \le 1/(Q^3B^2)$ is needed.

# %% tags=["hide-input"]
tiny, fall = 1 / (Q**3 * B**2), eta / (Q * B)
gentle, near, reach = [*scales, norm(g) <= Q, eta <= tiny], norm(z - z0) <= tiny, norm(z0) <= 3 * Q * B
choice = (norm(z0) ** 2 <= level) | (dot(g, z0) >= 2 / (Q * B))
advance = claim.supplement(
    "advance",
    hypotheses=[*gentle, near, reach, choice],
    conclusion=norm(z - eta * g) ** 2 <= sp.Max(level + 1 / B, norm(z) ** 2 - fall),
)
step = steps_of(advance)
sides = [
    advance.apply("triangle", {"u": first, "v": second}, "For the step.", Only())
    for first, second in ((z0, z - z0), (z, -eta * g))
]
moved = step(norm(z - eta * g) <= norm(z0) + tiny + eta * norm(g), "Three parts.", *sides, near)
moved = step(
    norm(z - eta * g) <= norm(z0) + 1 / (7 * Q * B**2),
    "Two are small.",
    moved,
    step(tiny + eta * norm(g) <= 1 / (7 * Q * B**2), "By the step.", *gentle),
)
stays = step(norm(z - eta * g) ** 2 <= norm(z0) ** 2 + 1 / B, "Square.", moved, reach, *scales)
side = advance.apply("vector-cauchy-schwarz", {"u": g, "v": z - z0}, "For the move.", Only())
lost = step(dot(g, z0 - z) <= Q * tiny, "It costs little pull.", side, near, gentle[2])
spare = step(2 * Q * tiny + eta * norm(g) ** 2 <= 3 / (Q * B), "So does the overshoot.", *gentle)
with advance.suppose(dot(g, z0) >= 2 / (Q * B)):
    falls = advance.combine(
        norm(z - eta * g) ** 2 <= norm(z) ** 2 - fall,
        "Expand the square.",
        (step(dot(g, z0) >= 2 / (Q * B), "The pull."), 2 * eta),
        (lost, 2 * eta),
        (spare, eta),
    )
display(stays, falls, advance.conclude(using=Only(stays, falls, choice)))


# %% [markdown]
# So three bounds hold together, where $G$ grows by $\eta/(QB)$ at each step. The third says nothing until the second has settled, at $G = \|v\|^2$.

# %% tags=["hide-input"]
def bounds(point, gone):
    across = norm(sideways(point)) ** 2 <= sp.Max(breadth + 1 / B, B**2 + V**2 - gone)
    return [
        norm(point) ** 2 <= B**2 / 2,
        norm(point - v) ** 2 <= sp.Max(radius + 1 / B, V**2 - gone),
        sp.Implies(V >= 2, across),
    ]


def at_a_point(index):
    own = {each: sp.Symbol(f"{each}_{index}", **each.assumptions0) for each in (m, n)}
    return own | {u: points[index], lam: shares[index](points[index])}


points, shares, beside = (
    [Vector(f"u_{index}") for index in range(3)],
    [lambda _: sp.S.Zero, lambda _: sp.S.One, aim],
    norm(w - u) <= tiny,
)
pulls = [
    [each.xreplace(at_a_point(index)) for each in (inside, beside, pulled(lam), *measured(lam))]
    for index in range(3)
]
before, after = bounds(w, gone), bounds(w - eta * g, gone + fall)
kept = claim.part(
    hypotheses=[*gentle, *ridge, M_is, capped, K_is, *sum(pulls, []), *before], conclusion=sp.And(*after)
)
step, longest = steps_of(kept), kept.derive((V <= Q * B) & (M >= 2), "The target.", Only(M_is, capped))
slow = step(fall <= B**2 / 2, "One step gains little.", *scales, eta <= tiny)
reach, done = [], []
for index, (lemma, bound) in enumerate([(outer, B**2 / 4), (radial, radius)]):
    side = kept.apply("triangle", {"u": points[index], "v": -index * v}, "For the test.", Only())
    reach = step(
        norm(points[index] - index * v) <= 3 * Q * B, "Its length.", side, pulls[index][0], longest, scales[0]
    )
    either = kept.use(
        lemma,
        {key: value for key, value in at_a_point(index).items() if key != lam},
        "A pull or a stall.",
        Only(),
    )
    moved = kept.use(
        advance,
        {z: w - index * v, z0: points[index] - index * v, level: bound},
        "One step.",
        Only(either, reach, pulls[index][1]),
    )
    done.append(step(after[index], "So the bound is kept.", moved, before[index], *scales))
with kept.suppose(V >= 2):
    same, point, shorter = step(long, "The target is long.", M_is), points[2], []
    for each in (w - eta * g, w - point, point, g):
        shorter.append(step(norm(sideways(each)) <= norm(each), "A projection is shorter.", same))
    early = step(
        sp.Implies(gone <= V**2, after[2].args[1]),
        "Before the distance has settled.",
        shorter[0],
        done[0],
        slow,
    )
    with kept.suppose(gone >= V**2):
        close = step(norm(w - v) ** 2 <= radius + 1 / B, "It has settled.", before[1])
        sides = [
            kept.apply("triangle", {"u": first, "v": second}, "For the net point.", Only())
            for first, second in ((w, -v), (w - v, point - w))
        ]
        reach = step(norm(w - v) <= 3 * Q * B, "The distance.", sides[0], before[0], longest, scales[0])
        grown = step(norm(point - v) <= norm(w - v) + tiny, "The net point is near.", sides[1], pulls[2][1])
        grown = step(norm(point - v) ** 2 <= norm(w - v) ** 2 + 1 / B, "Square.", grown, reach, *scales)
        close = kept.combine(settled.xreplace({u: point}), "So it is in the region.", close, grown)
        either = kept.use(lateral, at_a_point(2), "A pull or a stall.", Only(same, close, longest))
        facts = [
            step(norm(sideways(w) - sideways(point)) <= tiny, "The move.", shorter[1], pulls[2][1]),
            step(norm(sideways(point)) <= 3 * Q * B, "The test.", shorter[2], pulls[2][0], scales[0]),
            step(norm(sideways(g)) <= Q, "The field.", shorter[3], gentle[2]),
        ]
        inner = step(
            sp.Eq(dot(sideways(g), sideways(point)), dot(g, sideways(point))),
            "Projecting the field changes no pull.",
            same,
        )
        moved = kept.use(
            advance,
            {z: sideways(w), z0: sideways(point), g: sideways(g), level: breadth},
            "One step, across $v$.",
            Only(either, inner, *facts),
        )
        late = step(after[2].args[1], "So the bound is kept.", moved, before[2])
    done.append(step(after[2].args[1], "In both cases.", early, late))
display(*after, kept.conclude(using=Only(*done)))

# %% [markdown]
# ## The numerical check
#
# Take $Q = 10^8$, $B = 10^{80}$ and a target of length $10^{40}$ in the plane. Without the pull, each lemma fails.

# %%
def solved(share):
    first, second = measured(share)
    return {m: sp.sqrt(first.rhs), n: sp.sqrt(second.rhs) / m}


length = 10**40
model = {
    Q: 10**8,
    B: 10**80,
    S: sp.Rational(1, 20000),
    rho: 16 * Q * S / B**3,
    v: [length, 0],
    M: length,
    K: length,
    eta: tiny,
}
for part, share, values in [
    (outer, 0, {u: [3 * 10**80 // 4, 0], g: [1, 0]}),
    (radial, 1, {u: [length // 2, 0], g: [-1, 0]}),
    (lateral, lam, {u: [length, 10**20], g: [0, 1], lam: 1}),
]:
    values = model | values | solved(share)
    part.instance("A strong pull", values)
    part.control("A field of 0 does not pull.", drop=pulled(share), at=values | {g: [0, 0]})
region.instance("Beside the target", model | {u: [length, 10**20], lam: 1})
region.control("Behind the origin it fails.", drop=settled, at=model | {u: [-length, 0], lam: -1})
values = model | {z: [1, 0], z0: [1, 0], g: [1, 0], level: 0}
advance.instance("A strong pull", values)
advance.control("A field may push away.", drop=choice, at=values | {g: [-1, 0]})
values = model | {each: [0, 0] for each in (w, *points)} | {gone: 0, g: [-1, 0]}
for index, distance in enumerate((0, length, 0)):
    values |= {at_a_point(index)[m]: 1, at_a_point(index)[n]: distance}
kept.instance("The first step", values)
kept.control("A field of 0 gains nothing.", drop=pulls[1][2], at=values | {g: [0, 0]})

# %% [markdown]
# The sketch is not to scale. The first bound keeps the iterate where the sample is accurate, the second keeps it away from the origin, and the third makes the angle small.

# %% tags=["hide-input"]
fig, ax = figure()
angle = np.linspace(0, 2 * np.pi, 200)
ax.plot(5 * np.cos(angle), 5 * np.sin(angle), label=r"$\|u\| \leq B/2$")
ax.plot(4 + 2.6 * np.cos(angle), 2.6 * np.sin(angle), "--", label=r"$\|u - v\| \leq r$")
ax.fill_between([1.4, 5], -0.25, 0.25, color=COLORS[2], label=r"and $b^2 \leq Q^8K/B$")
ax.plot([0, 4], [0, 0], "k.")
for name, place in (("0", 0), ("$v$", 4)):
    ax.annotate(name, (place - 0.1, 0.45))
ax.set(
    xlim=(-3.5, 7),
    ylim=(-3, 3),
    aspect="equal",
    xticks=[],
    yticks=[],
    title="Where a long target lets descent stall",
)
ax.legend(loc="upper left")
show(
    fig,
    "A disc about the origin, one about the target that misses the origin, and a thin strip inside both.",
)

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Give the length of the target, and read off the second and third bounds.

# %% tags=["parameters"]
length = 10**80

with exploring():
    require(2 <= length <= 10**88, "take a length from 2 to QB = 10^88.")
    values = {Q: 10**8, B: 10**80, M: sp.Rational(length)}
    terms = radius / M**2, breadth.subs(K, K_is.rhs) / M**2
    table(
        [r"$r^2/\|v\|^2$", r"$b^2/\|v\|^2$"], [[Enclosure.of(each.subs(values)) for each in terms]], digits=10
    )
