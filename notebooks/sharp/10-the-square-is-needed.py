# %% [markdown]
# # Theorem 23: the square is needed
#
# [Theorem 23](../convergence/06-learning-an-unbounded-neuron.ipynb) promises a loss of the order of $\epsilon/(LR^4)$, and with a repaired step we proved $\epsilon/(L^2R^8)$. Can the printed factor be reached?
# **Not with a short step and a large sample: the power of $1/L$ is then at least 2.** For any $L \le 10^{-4}$ we give a law on a line, labels and an activation, with $R = \alpha = \lambda = 1$ and $\epsilon = 64L^3$. On them Algorithm 2 stalls, with probability $1 - \delta$, at a loss of $\epsilon/(4608L^2)$ or more. That holds for every step up to $1/6$,
# every number of steps, every truncation level from 1 on, and every sample that is large enough for these and $\delta$.
#
# The authors' own proof ends with $\mathrm{poly}(1/(LR))$ in place of $1/(LR^4)$ (page 39), which agrees with this. For a constant $L$ nothing changes.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Converges,
    Copies,
    Density,
    E,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Integrable,
    Only,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    axis,
    card,
    dimension,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    steps_of,
)
from verify.neuron import Clipped, Gradient, Loss, Unbounded, WellBehaved
from verify.neuron.medians import Algorithm2, MedianGradient, indicator

# %% [markdown]
# ## The example
#
# Put $L = h^2$, and let the target be $w^* = h$. Nearly all of the mass lies in $[0, 2h]$, and nearly all of the variance in two far clusters: $A$ at $-1/h$, and $B$ at $-2/h$.
# The activation is the ReLU, but for a ledge of height $8h^2$ at $-1/2$ and a drop beyond $-3/2$. The labels are clean, but for $16h^2$ more on $A$.
# The target has a loss of at most $\epsilon = 64h^6$, so they are $(\epsilon, W)$-corrupted for every $W \ge h$.
#
# Halfway to the target, $A$ sits on the ledge, where the noise pushes back. $B$ has not reached the drop: it carries a large loss, and no gradient.

# %%
h, eta, delta, M, ell = sp.symbols("h eta delta M ell", positive=True)
(T, n, k), (i, j) = sp.symbols("T n k", integer=True, positive=True), sp.symbols("i j", integer=True)
s, t, c, b, c1, c2 = sp.symbols("s t c b c_1 c_2", real=True)
x, y, X, Y, sigma = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), WithSlope("sigma")
u, v, w, g, e, half = *map(Vector, "uvwg"), axis(1), sp.S.Half
x1, target, ledge = dot(e, x), h * e, 8 * h**2
A, B, middle = (-1 / h - h, -1 / h), (-2 / h - 1, -2 / h), (-1, 1)
pieces = [(middle, 2 * h**2), (A, h**2 / 2), (B, b), ((0, h), c1), ((h, 2 * h), c2)]  # intervals and masses


def within(point, ends):
    return (point >= ends[0]) & (point <= ends[1])


def density(point, chosen=pieces):
    return sum(
        mass / sp.S(high - low) * indicator(within(point, (low, high))) for (low, high), mass in chosen
    )


def moment(power, chosen=pieces):
    return sp.expand(
        sum(mass * sp.integrate(t**power, (t, *ends)) / (ends[1] - ends[0]) for ends, mass in chosen)
    )


def F(point, labels=y):
    return Loss(point, sigma, x, labels)


value = sp.Max(t, 0) + sp.Max(-ledge, sp.Min(t + half, 0)) + sp.Min(t + 3 * half, 0)
slope = indicator((t >= 0) | within(t, (-half - ledge, -half)) | (t <= -3 * half))
small, balanced = (
    h <= sp.Rational(1, 100),
    [sp.Eq(moment(power), total) for power, total in enumerate((1, 0, 1))],
)
sizes = (9 * b >= h**2) & (b <= h**2) & within(c1, (0, 1)) & within(c2, (0, sp.Rational(1, 3)))
line, densities = (
    sp.Eq(dimension, 1),
    [HasDensity(dot(sign * e, x), sp.Lambda(t, density(sign * t))) for sign in (1, -1)],
)
law = [small, *balanced, sizes, line, *densities]
shape = [HasSlope(sigma), ForAll(t, sp.Eq(sigma(t), value)), ForAll(t, sp.Eq(sigma.slope(t), slope))]
labelled = sp.Eq(y, sigma(h * x1) + 2 * ledge * indicator(within(x1, A)))

epsilon, stuck = 64 * h**6, h**2 / 72
sampling = [
    M >= 1,
    ell >= sp.log(38 * (1 + (M + 1) / (8 * h**3)) / h**6),
    k >= 8 * sp.log(T / delta),
    n >= 448 * ell**2 / h**8,
]
setting = WellBehaved(x, h**2, 1) & Unbounded(sigma, 1, 1) & sp.Eq(sigma(0), 0) & (F(target) <= epsilon)


def run(step):
    return Algorithm2(step, eta, M, sigma, X, Y, n, k)


claim = Claim(
    "ours/unbounded-factor",
    "Algorithm 2 can stall at a loss of the order of ε/L²",
    source="pdf",
    page=13,
    own_question=True,
)
stalls = claim.part(
    hypotheses=[*law, *shape, labelled, Sample(X, Y, x, y), 6 * eta <= 1, *sampling],
    conclusion=setting & WithProbability(1 - delta, F(run(T)) >= stuck),
)
stalls.conclusion


# %% [markdown]
# ## There is such a law
#
# Three linear equations make the mass 1, the mean 0 and the variance 1. Their solution is near $b = h^2/8$, $c_1 = 3/4$ and $c_2 = 1/4$, so the density is not negative.

# %% tags=["hide-input"]
weights = claim.supplement(
    "weights", hypotheses=[small], conclusion=Exists([b, c1, c2], sp.And(*balanced, sizes))
)
solution = {key: sp.factor(each) for key, each in sp.solve(balanced, [b, c1, c2]).items()}
weights.conclude(
    using=Only(
        weights.exhibit(
            weights.conclusion, [solution[each] for each in (b, c1, c2)], "Solve them.", Only(small)
        )
    )
)
display(*balanced, sizes)


# %% [markdown]
# It is $(h^2, 1)$-well-behaved. The density is at most $2/h$, and it is 0 beyond $3/h$. Up to there the envelope is above $1/(2h^2)$. Definition 2 speaks of subspaces of dimension at most two, and here the line is the only one with a density.

# %% tags=["hide-input"]
def mean_of(part, term, exact):
    known = part.apply(
        "density",
        {"X": x1, "p": sp.Lambda(t, density(t)), "f": sp.Lambda(t, term)},
        "Against the density.",
        Only(densities[0]),
    )
    integral = sp.Integral(term * density(t), (t, -sp.oo, sp.oo))
    total = part.derive(
        Converges(integral) & sp.Eq(integral, exact, evaluate=False), "Piece by piece.", Only(small)
    )
    return part.derive(
        Integrable(term.subs(t, x1)) & sp.Eq(E(term.subs(t, x1)), exact),
        "That is the mean.",
        Only(known, total),
    )


def on_the_line(part):
    """Each inner product is a product of two numbers."""
    whole, last = part.apply("coordinates", {}, "For any two vectors.", Only()), dot(u, e) * dot(v, e)
    one = part.rewrite(
        sp.Eq(sp.Sum(dot(u, axis(i)) * dot(v, axis(i)), (i, 1, dimension)), last),
        [line],
        "There is one coordinate.",
        Only(),
    )
    one = part.derive(sp.Eq(dot(u, v), last), "So it is the product.", Only(whole, one))
    return part.generalise([u, v], one, "For any two."), part.derive(sp.Eq(norm(e), 1), "Its axis.", Only())


behaved = claim.supplement("law", hypotheses=law, conclusion=WellBehaved(x, h**2, 1))
step, (products, unit) = steps_of(behaved), on_the_line(behaved)
means = [mean_of(behaved, t**power, moment(power)) for power in (1, 2)]
with behaved.at_an_outcome():
    there = behaved.specialise(products, [u, x], "At a random point.", Only())
lifted = [
    behaved.lift(sp.Eq(dot(u, x) ** power, dot(u, e) ** power * x1**power), "A moment.", Only(there, *means))
    for power in (1, 2)
]
pairs = [behaved.specialise(products, pair, "For these.", Only()) for pair in ([u, u], [v, v], [u, v])]
moments = Integrable(dot(u, x) ** 2) & sp.Eq(E(dot(u, x)), 0) & sp.Eq(E(dot(u, x) ** 2), norm(u) ** 2)
isotropic = behaved.generalise(
    u, step(moments, "By the equations.", *lifted, *means, *balanced[1:], pairs[0]), "Isotropy."
)
gamma, roof = sp.Function("gamma", real=True), sp.exp(-(h**2) * abs(t)) / h**2
roomy = step(
    sp.Implies(abs(t) <= 3 / h, roof >= 2 / h),
    "The envelope.",
    step(sp.Implies(abs(t) <= 3 / h, sp.exp(-(h**2) * abs(t)) >= half), "Its decay.", small),
    small,
)


def between(height):
    return sp.Implies(abs(t) <= 1, height >= h**2) & (height <= roof)


marginal, cases = Exists(gamma, HasDensity(dot(u, x), gamma) & ForAll(t, between(gamma(t)))), []
heights, outside = [density(t, [piece]) for piece in pieces], abs(t) > 3 / h
tops = [
    step(each <= top, "One piece.", small, sizes)
    for each, top in zip(heights, (h**2, h, h**2, 1 / h, 1 / (3 * h)), strict=True)
]
signed = [step(each >= 0, "It is not negative.", sizes) for each in heights[1:]]
with behaved.suppose(abs(t) <= 1):
    low = behaved.combine(density(t) >= h**2, "The floor.", step(heights[0] >= h**2, "The middle."), *signed)
with behaved.suppose(outside):
    zero = behaved.combine(
        density(t) <= 0, "Far out.", *(step(each <= 0, "One piece.", small) for each in heights)
    )
    zero = behaved.combine(density(t) <= roof, "Under the envelope.", zero)
with behaved.suppose(~outside):
    top = behaved.combine(
        density(t) <= roof, "Further in.", *tops, step(roof >= 2 / h, "Here.", roomy), using=[small]
    )
bounds = behaved.generalise(
    t, step(between(density(t)), "Floor and envelope.", low, zero, top), "Everywhere."
)
for sign, known in zip((1, -1), densities, strict=True):
    height = sp.Lambda(t, density(sign * t))
    mirrored = behaved.generalise(
        t, behaved.specialise(bounds, sign * t, "In this direction.", Only()), "Everywhere."
    )
    with behaved.suppose(sp.Eq(u, sign * e)):
        found = behaved.rewrite(
            HasDensity(dot(u, x), height),
            [step(sp.Eq(u, sign * e), "In this case.")],
            "Its density.",
            Only(known),
        )
        cases.append(behaved.exhibit(marginal, height, "It serves.", Only(found, mirrored)))
two = step(
    sp.Implies(sp.Eq(norm(u), 1), sp.Eq(u, e) | sp.Eq(u, -e)), "There are two directions.", pairs[0], unit
)
lines = behaved.generalise(
    u, step(sp.Implies(sp.Eq(norm(u), 1), marginal), "In both.", two, *cases), "On every line."
)
planes = step(
    ~(sp.Eq(norm(u), 1) & sp.Eq(norm(v), 1) & sp.Eq(dot(u, v), 0)), "No two are orthogonal.", *pairs
)
display(
    *means, behaved.conclude(using=Only(isotropic, lines, behaved.generalise([u, v], planes, "For any two.")))
)

# %% [markdown]
# ## The trap
#
# Write $w = ch$. No step leaves the half-line $c \le 1/2 + 7h^2$, even with a gradient $g$ that is off by $2h^2\max(h, |w - w^*|)$. And there the loss is large.


# %%
def trapped(point):
    return dot(point, e) <= h * (half + 7 * h**2)


def reach(point):
    return sp.Max(h, norm(point - target))


gradient = Gradient(w, sigma, x, y)
facts = claim.supplement(
    "losses",
    hypotheses=[*law, *shape, labelled],
    conclusion=setting & sp.Implies(trapped(w), F(w) >= stuck),
)
trap = claim.supplement(
    "trap",
    hypotheses=[*law, *shape, labelled, 6 * eta <= 1, trapped(w), norm(g - gradient) <= 2 * h**2 * reach(w)],
    conclusion=trapped(w - eta * g),
)
display(facts.conclusion, trap.conclusion)


# %% [markdown]
# The labels are at most 1 in size, so every loss exists. The target errs only on $A$, so $\epsilon = \frac12(16h^2)^2\cdot h^2/2$. In the trap the residual on $B$ is at least $1/2$, so the loss is at least $b/8$.

# %% tags=["hide-input"]
def begin(part):
    """The masses, and the support."""
    step, (products, unit) = steps_of(part), on_the_line(part)
    masses = [mean_of(part, indicator(within(t, ends)), mass) for ends, mass in pieces[1:3]]
    outside = indicator(sp.And(*((t < ends[0]) | (t > ends[1]) for ends in (A, B, middle))))
    none = mean_of(part, outside, 0)
    none = part.apply("positivity", {"X": outside.subs(t, x1)}, "So it is a null set.", Only(none)), none
    support = step(
        within(x1, A) | within(x1, B) | within(x1, middle),
        "The support.",
        step(sp.Eq(outside.subs(t, x1), 0), "Almost surely.", *none),
    )
    return step, products, unit, masses, support


def position(part):
    """The number c, and the margin in terms of it."""
    c_is = part.define(c, dot(w, e) / h, "The position.")
    with part.at_an_outcome():
        margin = step(
            sp.Eq(dot(w, x), c * h * x1),
            "The margin.",
            part.specialise(products, [w, x], "On a line.", Only()),
            c_is,
        )
    return c_is, margin


def values(part):
    """At an outcome: the activation at both margins, and its slope."""
    return [
        part.specialise(each, at, "Here.", Only())
        for each, at in ((shape[1], dot(w, x)), (shape[1], h * x1), (shape[2], dot(w, x)))
    ]


constants = {"w^*": target, "L": h**2, "R": 1, "alpha": 1, "lambda": 1, "epsilon": epsilon}
residual, on_A, on_B = sigma(dot(w, x)) - y, indicator(within(x1, A)), indicator(within(x1, B))
squares = Integrable((sigma(dot(target, x)) - y) ** 2) & ForAll(w, Integrable(residual**2))
finite = claim.supplement("finite", hypotheses=[*law, *shape, labelled], conclusion=(abs(y) <= 1) & squares)
step, products, unit, masses, support = begin(finite)
with finite.at_an_outcome(support):
    here, there, _ = values(finite)
    scaled = step(within(h * x1, (-2 - h, h)), "The target's margin.", small)
    bounded = step(
        abs(y) <= 1,
        "The labels are small.",
        step(abs(sigma(h * x1)) <= 3 * half / 2, "Without the noise.", scaled, there, small),
        small,
    )
    grows = step(abs(sigma(dot(w, x))) <= abs(dot(w, x)), "The activation.", here, small)
    grows = step(residual**2 <= 2 * dot(w, x) ** 2 + 2, "The residual.", grows, bounded)
finite.lift(grows.relation, "On average.", Only(grows, finite.use(behaved, why="The law.", using=Only())))
whole = finite.generalise(w, step(Integrable(residual**2), "So it exists."), "For every $w$.")
finite.conclude(using=Only(bounded, whole, finite.specialise(whole, target, "At the target.", Only())))

# %% tags=["hide-input"]
step, products, unit, masses, support = begin(facts)
met = [
    facts.use(behaved, why="The law.", using=Only()),
    step(Unbounded(sigma, 1, 1), "The slope is 0 or 1.", shape[0], shape[2]),
]
met.append(step(sp.Eq(sigma(0), 0), "At the origin.", facts.specialise(shape[1], 0, "The formula.", Only())))
exist = facts.use(finite, why="Losses exist.", using=Only())
noise = facts.lift(sp.Eq((sigma(dot(target, x)) - y) ** 2, 4 * ledge**2 * on_A), "The noise.", Only(labelled))
met.append(step(F(target) <= epsilon, "Its loss.", noise, masses[0]))
with facts.suppose(trapped(w)):
    c_is, margin = position(facts)
    with facts.at_an_outcome(margin):
        here, there, _ = values(facts)
        with facts.suppose(within(x1, B)):
            ends = step((dot(w, x) >= -3 * half) & (h * x1 <= -2) & ~within(x1, A), "On $B$.", small, c_is)
            apart = step(residual >= half, "Only the target has dropped.", ends, here, there)
    large = step(
        F(w) >= stuck,
        "Its share of the loss.",
        facts.lift(residual**2 >= on_B / 4, "On average.", Only(apart, exist)),
        masses[1],
        sizes,
    )
display(noise, apart, large, facts.conclude(using=Only(*met, large)))

# %% [markdown]
# An example pulls with $\phi = (\sigma(w x) - y)\sigma'(wx)x$. The noise only pushes back, so the gradient is at least $-(1 - c)h$. For $c \ge 2/5$, $B$ has no slope and $A$ pulls no
# further, which leaves the middle and its variance of at most $2h^2$. For $c \ge 1/2$, all of $A$ is on the ledge, and pushes back with $8h\cdot h^2/2$.

# %% tags=["hide-input"]
step, products, unit, masses, support = begin(trap)
c_is, margin = position(trap)
exist = trap.use(finite, why="Losses exist.", using=Only())
known = trap.use(facts, why="The setting.", using=Only(exist))
exists = trap.use(recall("dktz22/prop-21#finite"), constants, "The gradient exists.", Only(known, exist))
inside, G, steep = (
    step(c <= half + 7 * h**2, "In the trap.", trapped(w), c_is),
    dot(e, gradient),
    sigma.slope(dot(w, x)),
)
central = t**2 * indicator(within(t, middle))
means = [mean_of(trap, t**2, moment(2)), mean_of(trap, central, moment(2, [pieces[0], *pieces[3:]]))]
force, unfolded = residual * steep * x1, trap.unfold(gradient, along=e, using=Only(exists))
increments = trap.use(
    recall("dktz22/claim-46#pointwise"), {"alpha": 1, "lambda": 1}, "The increments.", Only(known)
)
with trap.at_an_outcome(support, margin):
    here, there, sloped = values(trap)
    rise = trap.specialise(increments, [dot(w, x), h * x1], "Between the margins.", Only())
    rise = step(
        (sigma(dot(w, x)) - sigma(h * x1)) ** 2 <= (1 - c) ** 2 * h**2 * x1**2,
        r"$\sigma$ is Lipschitz.",
        rise,
    )
    rise = step(
        (sigma(dot(w, x)) - sigma(h * x1)) * x1 >= -(1 - c) * h * x1**2,
        "Take the root.",
        rise,
        step(c <= 1, "Before the target.", inside, small),
    )
    flat = step(within(steep, (0, 1)), "The slope.", sloped)
    crude = step(
        force >= -(1 - c) * h * x1**2,
        "The noise only pushes back.",
        step(residual * x1 >= -(1 - c) * h * x1**2, "With the noise.", rise),
        flat,
        inside,
        small,
    )
    sides = {"X": force, "Y": residual**2 + x1**2}
    under = step(
        sp.Le(*(sp.Abs(each, evaluate=False) for each in sides.values()), evaluate=False),
        r"$ab \le a^2 + b^2$.",
        flat,
    )
finite_force = trap.apply("domination", sides, "So the pull has a mean.", Only(under, exist, means[0]))
drives = step(
    G >= -(1 - c) * h,
    "Everywhere.",
    trap.lift(crude.relation, "On average.", Only(crude, means[0], finite_force)),
    unfolded,
    means[0],
    balanced[2],
)
bounds = []
for start, push in ((sp.Rational(2, 5), 0), (half, 8 * h)):
    least = push * on_A - h * central.subs(t, x1)
    with trap.suppose(c >= start):
        with trap.at_an_outcome(support, margin, crude):
            here, there, sloped = values(trap)
            with trap.suppose(within(x1, B)):
                ends = step(
                    (dot(w, x) > -3 * half) & (dot(w, x) < -half - ledge) & (x1 < A[0]),
                    "On $B$.",
                    inside,
                    small,
                )
                far = step(sp.Eq(steep, 0) & (least <= 0), "It has no slope.", ends, sloped)
            with trap.suppose(within(x1, A)):
                ends = step(
                    within(dot(w, x), (-half - ledge, -start)) & within(h * x1, (-3 * half, -half - ledge)),
                    "On $A$.",
                    inside,
                    small,
                )
                near = step(
                    (residual <= -ledge) & (steep >= int(push != 0)) & (x1 < -1),
                    "The label is higher.",
                    ends,
                    here,
                    there,
                    sloped,
                    small,
                )
                near = step(force >= least, "So it pushes back.", near)
            with trap.suppose(within(x1, middle)):
                close = step(force >= least, "In the middle.", crude, small)
            one = step(force >= least, "On the whole support.", far, near, close)
        lifted = trap.lift(force >= least, "On average.", Only(one, means[1], masses[0], finite_force))
        bounds.append(
            step(
                G >= push * h**2 / 2 - 2 * h**3, "The gradient.", lifted, unfolded, means[1], masses[0], sizes
            )
        )
display(drives, *bounds)

# %% [markdown]
# So from $c \le 2/5$ a step of $1/6$ barely passes $1/2$. From $c \le 1/2$ it moves by at most $4h^2/6$. Beyond that it goes back.

# %% tags=["hide-input"]
side = trap.apply("vector-cauchy-schwarz", {"u": e, "v": g - gradient}, "For the error.", Only())
length = step(
    sp.Eq(norm(w - target), (1 - c) * h),
    "The distance.",
    trap.specialise(products, [w, w], "On a line.", Only()),
    unit,
    c_is,
    inside,
    small,
)
error = step(
    dot(e, g) >= G - 2 * h**3 * sp.Max(1, 1 - c), "The estimate.", side, unit, length, trap.hypotheses[-1]
)
moves = [
    step(
        sp.Implies(case, c * h - eta * dot(e, g) <= h * (half + 7 * h**2)),
        "One range.",
        error,
        bound,
        inside,
        small,
        6 * eta <= 1,
    )
    for case, bound in (
        (5 * c <= 2, drives),
        (within(c, (2 * sp.S.One / 5, half)), bounds[0]),
        (c >= half, bounds[1]),
    )
]
display(*moves, trap.conclude(using=Only(*moves, c_is)))


# %% [markdown]
# ## The sampled algorithm
#
# Truncation changes no label. By [Claim 55](../convergence/05-truncation-and-medians.ipynb) each median of means misses the tolerance with probability at most $\delta/T$. If none does, the run never leaves the trap.

# %% tags=["hide-input"]
def examples(step):
    return sp.Lambda(i, X[step * k * n + i]), sp.Lambda(i, Clipped(Y[step * k * n + i], M))


def misses(point):
    return norm(
        MedianGradient(point, sigma, *examples(j), n, k) - Gradient(point, sigma, x, cut)
    ) > 2 * h**2 * reach(point)


step, cut, whole = steps_of(stalls), Clipped(y, M), stalls.use(finite, why="Losses exist.", using=Only())
known, small_labels = (
    stalls.use(facts, why="The setting.", using=Only(whole)),
    step(abs(y) <= 1, "The labels.", whole),
)
same = step(sp.Eq(cut, labelled.rhs), "Truncation does nothing.", small_labels, labelled, M >= 1)
whole = stalls.use(finite, {y: cut}, "So losses still exist.", Only(same))
again = stalls.use(facts, {y: cut}, "And the setting is the same.", Only(same, whole))
exists = stalls.use(
    recall("dktz22/prop-21#finite"), constants | {y: cut}, "The gradient exists.", Only(again, whole)
)
short = step(norm(target) <= 1, "The target is short.", small, step(sp.Eq(norm(e), 1), "Its axis."))
with stalls.suppose(j >= 0):
    later = stalls.apply(
        "relabelled", {"f": lambda _, label: Clipped(label, M), "m": j * k * n}, "Fresh examples.", Only()
    )
    at = (
        constants
        | {y: cut, "W": 1, delta: delta / T, "r": reach(w), r"\epsilon'": 2 * h**2 * reach(w)}
        | dict(zip((X, Y), examples(j), strict=True))
    )
    fixed = stalls.use(
        recall("dktz22/claim-55#explicit"),
        at,
        "Claim 55, at a fixed point.",
        Only(later, again, whole, short, exists, line, small, *sampling[1:]),
    )
    at = {"G": 1, "z": run(j), "Phi": lambda point: indicator(misses(point)), "g": lambda _: delta / T}
    fresh = stalls.apply("fresh", at | {"m": j * k * n, "n": (j + 1) * k * n}, "At the iterate.", Only(fixed))
    constant = stalls.apply("constant", {"a": delta / T}, "The mean of a constant.", Only())
    one = step(Prob(misses(run(j))) <= delta / T, "So this step rarely misses.", fresh, constant)
every = stalls.union(one, (j, 0, T - 1), "No step misses.", Only())
with stalls.suppose(sp.And(*trap.hypotheses[-2:]).xreplace({y: cut})):
    kept = stalls.use(trap, {y: cut}, "The trap holds.", Only(same, exists))
kept, large = (
    stalls.generalise([w, g], kept, "From every point."),
    step(sp.Implies(trapped(w), F(w) >= stuck), "Its loss.", known),
)
large = stalls.generalise(w, large, "In the whole trap.")
with stalls.at_an_outcome(every):
    invariant = sp.Implies(j <= T, trapped(run(j)))
    base = stalls.rewrite(invariant.subs(j, 0), [stalls.unfold(run(0), using=Only())], "The start.", Only())
    with stalls.suppose((j >= 0) & (j < T) & trapped(run(j))):
        hit = stalls.specialise(
            step(every.relation.args[2], "The event."), j, "This step is accurate.", Only()
        )
        moved = stalls.specialise(
            kept, [run(j), MedianGradient(run(j), sigma, *examples(j), n, k)], "At the iterate.", Only(hit)
        )
        moved = stalls.rewrite(
            trapped(run(j + 1)), [stalls.unfold(run(j + 1), using=Only())], "The next one.", Only(moved)
        )
    last = stalls.specialise(stalls.induct(j, invariant, using=Only(base, moved)), T, "At the end.", Only())
    there = stalls.specialise(large, run(T), "So its loss is large.", Only(last))
likely = stalls.likely(
    WithProbability(1 - delta, F(run(T)) >= stuck),
    r"The chance of failure is $T\cdot\delta/T$.",
    Only(every, there),
)
display(fixed, every, there, stalls.conclude(using=Only(known, likely)))

# %% [markdown]
# ## No constant saves the printed factor
#
# With $R = \alpha = \lambda = 1$ the printed bound is $C\epsilon/L$. The run stalls above it once $L < 1/(4608C)$.

# %%
C = sp.Symbol("C", positive=True)
beyond = claim.supplement(
    "every-constant", hypotheses=[4608 * C * h**2 < 1], conclusion=stuck > C * epsilon / h**2
)
beyond.conclude(r"$72\cdot64 = 4608$.")

# %% [markdown]
# ## The numerical check
#
# The density and the activation's slope are hypotheses, given by formulas. At $h = 1/100$ the evaluator confirms that they are met. For a smaller $h$ we argue in words: a nonnegative
# function of mass 1 is the density of a law, and the activation is piecewise linear with that slope. The sample is too large to simulate.

# %%
numbers = {h: sp.Rational(1, 100)}
numbers |= {key: each.subs(numbers) for key, each in solution.items()}
branches = [(mass / sp.S(high - low), within(t, (low, high))) for (low, high), mass in pieces]
plain = sum(sp.Piecewise(branch, (0, True)) for branch in branches).subs(numbers)
model = numbers | {x: Density(plain, (t, -201, 1))}
weights.instance("The largest $h$", {h: numbers[h]})
weights.control("$B$ cannot be as heavy as $A$.", conclusion=solution[b] >= h**2 / 2)
beyond.instance("The constant 2", {h: numbers[h], C: 2})
beyond.control("A constant of 3 needs a smaller $L$.", drop=beyond.hypotheses[0], at={h: numbers[h], C: 3})

# %%
behaved.attainable("The largest $h$", model)
behaved.control("The floor is no higher.", conclusion=density(-half) >= 2 * h**2, using=Only(small))

# %%
model |= {sigma: tuple(sp.Lambda(t, each.subs(numbers)) for each in (value, slope)), y: labelled.rhs}
finite.attainable("The largest $h$", model)
facts.attainable("At the origin", model | {w: [0]})
finite.control("Other labels may be larger.", conclusion=abs(y) <= 1, using=Only(small))
facts.control(
    "The target is outside the trap, and better.", conclusion=F(target) >= stuck, using=Only(met[-1], small)
)

# %%
model |= {eta: sp.Rational(1, 6)}
trap.attainable("At the origin", model | {w: [0], g: gradient})
trap.control(
    "A longer step may jump out.",
    conclusion=c * h + eta * (1 - c) * h <= h * (half + 7 * h**2),
    using=Only(inside, small),
)

# %%
stalls.attainable(
    "The largest $h$",
    model | {X: Copies(x), Y: Copies(y), M: 1, ell: 50, T: 100, delta: half, k: 43, n: 10**23},
)
stalls.control(
    "A lower level would change some labels.", conclusion=abs(y) <= M / 4, using=Only(small_labels, M >= 1)
)


# %% [markdown]
# The figure is an illustration, with $h = 1/100$ and the population's gradient. The loss is nearly flat until $B$ reaches the drop, at $c = 3/4$. The ledge is too narrow to see, but descent with such a step cannot pass it.

# %% tags=["hide-input"]
def landscape(scale):
    """The loss and its slope as functions of c, by the midpoint rule on each piece."""
    at, grid = (
        {h: scale} | {key: each.subs(h, scale) for key, each in solution.items()},
        np.arange(0.5, 200) / 200,
    )
    ends = [[float(sp.S(each).subs(at)) for each in (*piece, mass)] for piece, mass in pieces]
    points = np.concatenate([low + (high - low) * grid for low, high, _ in ends])
    mass, height = np.repeat([each[2] / 200 for each in ends], 200), 8 * scale**2

    def neuron(margin):
        return np.maximum(margin, 0) + np.clip(margin + 0.5, -height, 0) + np.minimum(margin + 1.5, 0)

    labels = neuron(scale * points) + 2 * height * np.repeat([piece == A for piece, _ in pieces], 200)

    def loss_and_slope(place):
        margin = place * scale * points
        rising = (margin >= 0) | (abs(margin + 0.5 + height / 2) <= height / 2) | (margin <= -1.5)
        return mass @ (neuron(margin) - labels) ** 2 / 2, mass @ (
            (neuron(margin) - labels) * rising * points
        ) / scale

    return loss_and_slope


def descend(scale, size, steps):
    at, path = landscape(scale), [0.0]
    for _ in range(steps):
        path.append(path[-1] - size * at(path[-1])[1])
    return path[-1], at(path[-1])[0] / (64 * scale**6)


fig, ax = figure()
places, at = np.linspace(0, 1.2, 241), landscape(0.01)
ax.semilogy(places, [at(place)[0] / 64e-12 for place in places], label="the loss")
ax.semilogy(*descend(0.01, 1 / 6, 40000), "o", label="after 40,000 steps of 1/6")
ax.axvspan(0, 0.5, color=COLORS[6], alpha=0.15, label="the trap")
ax.set(xlabel="$c = w/w^*$", ylabel=r"$F(w)/\epsilon$")
ax.legend()
show(fig, "The loss is high for three quarters of the way to the target. Descent stays in the first half.")

# %% [markdown]
# ## The card
#
# The printed Theorem 23 is already false for its step, so its verdict does not change. This chapter does not decide the power of $R$, steps above $1/6$, or higher dimensions and the ReLU itself.
# Its $\epsilon$ shrinks with $L$: it refutes a constant that serves all $L$ and $\epsilon$, and says nothing of the limit $\epsilon \to 0$ at a fixed $L$.
# Nor does it cover small samples, whose noise might carry a run over the ledge: it takes groups of about $L^{-4}$ examples, up to logarithms, and the printed sample size is an unspecified polynomial in $1/L$.

# %%
claim.constant(r"The loss over $\epsilon$, at least", proved=1 / (4608 * sp.Symbol("L", positive=True) ** 2))
card(claim)

# %% [markdown]
# ## Try it
#
# Choose $h$, a step size and a number of steps.

# %% tags=["parameters"]
scale, size, steps = 0.01, 1, 10000

with exploring():
    require(
        1e-4 <= scale <= 0.01 and 0 < size <= 100 and 0 <= steps <= 10**5,
        "take h from 0.0001 to 0.01, a step up to 100, and at most 100000 steps.",
    )
    place, ratio = descend(scale, size, steps)
    print(f"Descent ends at c = {place:.2f}, with a loss of {ratio * scale**4:.1e} ε/L².")
