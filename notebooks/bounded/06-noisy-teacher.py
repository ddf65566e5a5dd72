# %% [markdown]
# # Learning under centred noise: Lemmas D.3 and D.4, and Theorem 4.1
#
# If the noise $\xi=\sigma(v\cdot x)-y$ has $\mathbb E[\xi\mid x]=0$, it should average out of the gradient.
# Does descent then reach $\mathrm{OPT}+O(n^{-1/2})$ in any dimension? The two concentration lemmas of
# Appendix D hold, and we give their constant. But the proof of Theorem 4.1 applies them to slopes
# $\sigma'(w_t\cdot x_i)$ that depend on the noise. In high dimension that matters: for one fixed activation
# with two slopes, descent can stall far from $v$, with a probability that the bound of Appendix D does not
# allow. The theorem itself is in the main text, so its form here is reconstructed. For activations with a
# Lipschitz slope we prove the rate $\sqrt{d\log n/n}$, for every target in the unit ball. So we do for two linear pieces, if the
# noise is sub-Gaussian given $x$, with one step on trust. Two later chapters settle the dimension: a Lipschitz slope
# [needs no $d$ at all](../sharp/11b-smooth-slopes.ipynb), and with a kink the theorem [fails at every fixed $\delta$](../sharp/12-kinks.ipynb).

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    AlmostSurely,
    Claim,
    Copies,
    Determined,
    Disk,
    E,
    Exists,
    Finite,
    ForAll,
    Independent,
    Integrable,
    Only,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    card,
    dimension,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    table,
)
from verify.learn.bounded import Schedule, empirical_descent
from verify.neuron import (
    AuxiliaryLoss,
    Centred,
    CleanLoss,
    EmpiricalAuxiliaryLoss,
    EmpiricalCleanLoss,
    EmpiricalDescent,
    EmpiricalGradient,
    FewPatterns,
    GradientError,
    IsReLU,
    LipschitzSlope,
    Loss,
    MartingaleDifference,
    Monotone,
    SlopeFloor,
    Spread,
    StrictlyIncreasing,
    SubGaussian,
    SubGaussianGiven,
    SubGaussianStep,
    activation,
)
from verify.neuron.conditional import each

L, B, K, M, V, c, c0, h, s = sp.symbols("L B K M V c c_0 h s", positive=True)
alpha, beta, gamma, delta, eta, nu, rate = sp.symbols("alpha beta gamma delta eta nu lambda", positive=True)
(i, j, k, m, t, tau), (n, N, T) = (
    sp.symbols("i j k m t tau", integer=True),
    sp.symbols("n N T", integer=True, positive=True),
)
(a, b, p, q, r), (mu, rho) = sp.symbols("a b p q r", real=True), sp.symbols("mu rho", nonnegative=True)
(u, v, w, z), (x, X, Z) = map(Vector, "uvwz"), map(RandomVector, "xXZ")
y, Y, A, coin, coins = map(Random, ("y", "Y", "A", "epsilon", "S"))
sigma, half, examples, in_range, sure = (
    WithSlope("sigma"),
    sp.S.Half,
    (i, 1, n),
    (i >= 1) & (i <= n),
    delta < 1,
)


def on(event, value=1):
    return sp.Piecewise((value, event), (0, True))


def mostly(statement):
    return WithProbability(1 - delta, statement)


# %% [markdown]
# ## Sums of random vectors
#
# A centred vector $z$ is *norm sub-Gaussian* with parameter $s$ if $\Pr[\|z\|\ge t]\le2e^{-t^2/(2s^2)}$
# (Definition D.2). Lemma D.3, from Jin and others, says that a martingale with such steps has length at most
# $c\sqrt{\log(2d/\delta)\sum_is_i^2}$, for some absolute $c$. Pinelis's inequality gives $c=4$, and
# no $d$ at all.

# %% tags=["hide-input"]
vectors = Claim("fcg20/lemma-d.3", "Hoeffding's inequality for vectors", source="ocr", page="Appendix D")
scale = sp.IndexedBase("s", real=True)
length, variance = norm(sp.Sum(Z[i], examples)), sp.Sum(scale[i] ** 2, examples)


def martingale(points, labels):
    return [
        each(i, n, Determined(Z[i], points, labels, 1, i)),
        each(i, n, ForAll(u, MartingaleDifference(dot(u, Z[i]), points, labels, i))),
        each(i, n, SubGaussianStep(Z[i], scale[i], points, labels, i)),
    ]


adapted, fair, light = martingale(X, Y)
radius = 4 * sp.sqrt(V * sp.log(2 / delta))
explicit = vectors.supplement(
    "explicit", hypotheses=[adapted, fair, light, variance <= V, sure], conclusion=mostly(length <= radius)
)
explicit

# %% [markdown]
# That inequality needs the mean of $e^{\lambda\|z\|}-\lambda\|z\|$, given the past. With $\mu=\lambda s$ and $\rho=\|z\|/s$, three
# elementary bounds compare it with $e^{\rho^2/4}-1$.

# %% tags=["hide-input"]
reach = sp.Symbol("R", positive=True)
names = (
    explicit.define(reach, radius, "The radius."),
    explicit.define(rate, reach / (8 * V), "The best rate for it."),
)
taylor, chord = (
    explicit.generalise(rho, explicit.check(relation, why), "Everywhere.")
    for relation, why in [
        (sp.exp(rho) - rho <= 1 + rho**2 * sp.exp(rho) / 2, "Taylor's remainder."),
        (rho * sp.exp(rho / 2) <= sp.exp(rho) - 1, r"As $\sinh t\ge t$."),
    ]
)
bounds = [
    explicit.specialise(taylor, mu * rho, r"Taylor's remainder, at $\mu\rho$.", using=Only()),
    explicit.check(sp.exp(mu * rho) <= sp.exp(2 * mu**2) * sp.exp(rho**2 / 8), "Complete the square."),
    explicit.specialise(chord, rho**2 / 4, r"As $\sinh t\ge t$.", using=Only()),
]
weight = 2 * mu**2 * sp.exp(2 * mu**2)
premises = (p - mu * rho <= 1 + (mu * rho) ** 2 * p / 2) & (p <= a * q) & (rho**2 * q / 4 <= r) & (a >= 0)
together = explicit.check(
    sp.Implies(premises, p - mu * rho <= 1 + 2 * mu**2 * a * r), "Three such bounds combine."
)
together = explicit.generalise([p, a, q, r], together, "Whatever the numbers.")
exponentials = [sp.exp(mu * rho), sp.exp(2 * mu**2), sp.exp(rho**2 / 8), sp.exp(rho**2 / 4) - 1]
compared = explicit.generalise(
    [mu, rho], explicit.specialise(together, exponentials, "Together.", using=Only()), "Everywhere."
)
cut = on(q > 0, p), on(q > 0) + a * on(q > 0, r)
on_event = sp.Implies((p >= 0) & (p <= 1 + a * r), (cut[0] <= cut[1]) & (abs(cut[0]) <= abs(cut[1])))
on_event = explicit.generalise(
    [p, a, q, r], explicit.check(on_event, "A bound holds on any event."), "Whatever the numbers."
)
display(*bounds, compared)

# %% [markdown]
# Let $A>0$ be an event of the past. On it, $e^{\rho^2/4}-1$ exceeds $r$ with a chance of at most $2/(1+r)^2$, so its mean is at most 2.
# Each step then contributes a factor $1+4\mu^2e^{2\mu^2}\le e^{4\mu^2}$.

# %% tags=["hide-input"]
earlier, size, P, own = Determined(A, X, Y, 1, i - 1), norm(Z[i]), Prob(A > 0), rate * scale[i]
excess, moment = (
    on(A > 0, sp.exp(size**2 / (4 * scale[i] ** 2)) - 1),
    on(A > 0, sp.exp(rate * size) - rate * size),
)
with explicit.suppose(in_range):
    tails = explicit.specialise(light, i, "At time $i$.", using=Only())
    positive = explicit.derive(scale[i] > 0, "A parameter is positive.", using=Only(tails))
    with explicit.at_an_outcome():
        explicit.specialise(compared, [own, size / scale[i]], "The comparison.", using=Only(positive))
        values = [moment.args[0].expr, weight.subs(mu, own), A, excess.args[0].expr]
        there = explicit.specialise(on_event, values, "On the event.", using=Only(positive))
    with explicit.suppose(earlier):
        with explicit.suppose(r > 0):
            far = 2 * scale[i] * sp.sqrt(sp.log(1 + r))
            tail = explicit.specialise(tails, [A, far], "The tail, on the event.", using=Only(positive))
            same = explicit.derive(
                Prob(excess > r) <= Prob((A > 0) & (size >= far)),
                "Solve for the length.",
                using=Only(positive),
            )
            tail = explicit.derive(
                Prob(excess > r) <= 2 * P / (1 + abs(r)) ** 2,
                "So the tail is light.",
                using=Only(tail, same, positive),
            )
        at = {X: excess, "g": lambda t: 2 * P / (1 + abs(t)) ** 2}
        layers = explicit.apply(
            "layer-cake",
            at,
            "Integrate it.",
            using=Only(explicit.generalise(r, tail, "At each level."), positive),
        )
        mean = explicit.derive(E(excess) <= 2 * P, "The integral is 2.", using=Only(layers, positive))
        held = explicit.lift(
            moment <= on(A > 0) + weight.subs(mu, own) * excess,
            "By the comparison.",
            using=Only(positive, there),
        )
        factor = explicit.specialise(chord, 4 * own**2, r"As $\sinh t\ge t$.", using=Only())
        factor = explicit.derive(
            Integrable(moment) & (E(moment) <= sp.exp(4 * own**2) * P),
            "One factor.",
            using=Only(held, mean, factor, positive),
        )
    factors = explicit.generalise(A, factor, "For each such event.")
    with explicit.suppose(earlier & AlmostSurely((A >= 0) & (A <= 1))):
        zero = explicit.specialise(
            explicit.specialise(fair, [i, u], "Along $u$.", using=Only()), A, "The mean is 0.", using=Only()
        )
    zero = explicit.generalise([u, A], zero, "For each weight.")
display(tail, mean, held, factor)

# %% [markdown]
# The factors multiply to at most $e^{4\lambda^2V}$. At the radius $R$ the best $\lambda$ is $R/(8V)$.

# %% tags=["hide-input"]
every = [explicit.generalise(i, step, "At each time.") for step in (zero, factors)]
at = {"b": sp.Lambda(i, 4 * own**2), "r": reach}
tail = explicit.apply("pinelis", at, "With these factors.", using=Only(adapted, *every))
exponent = sp.Sum(4 * own**2, examples) - rate * reach
small = explicit.derive(
    exponent <= -(reach**2) / (16 * V), "Insert the rate.", using=Only(names[1], variance <= V)
)
small = explicit.derive(exponent <= -sp.log(2 / delta), "And the radius.", using=Only(small, names[0], sure))
rare = explicit.derive(Prob(length >= reach) <= delta, "So the tail is small.", using=Only(tail, small))
last = explicit.likely(explicit.conclusion, "Its complement.", using=Only(rare, names[0], sure))
explicit.conclude(using=Only(last))
display(*names, tail, small, last)

# %% [markdown]
# Lemma D.3 is the case in which the past consists of the earlier steps.

# %% tags=["hide-input"]
logs, own_past = (sp.log(2 / delta), sp.log(2 * dimension / delta)), martingale(Z, lambda _: 0)


def with_dimension(part, event, facts):
    helps = part.derive((logs[0] <= logs[1]) & (logs[0] >= 0), "The dimension only helps.", using=Only(sure))
    roots = part.derive(sp.sqrt(logs[0]) <= sp.sqrt(logs[1]), "Take roots.", using=Only(helps))
    last = part.likely(
        part.conclusion, "So the printed radius is larger.", using=Only(event, roots, helps, *facts)
    )
    return event, part.conclude("The dimension only helps.", using=Only(last))


printed_sum = vectors.part(
    hypotheses=[*own_past[1:], sure],
    constants=[c],
    conclusion=mostly(length <= c * sp.sqrt(variance * logs[1])),
)
four = printed_sum.define(c, 4, "The absolute constant.")
first = printed_sum.derive(
    scale[1] > 0,
    "A parameter is positive.",
    using=Only(printed_sum.specialise(own_past[2], 1, "The first step.", using=Only())),
)
one = printed_sum.apply(
    "one-term", {"a": sp.Lambda(i, scale[i] ** 2), "m": 1, "j": 1}, "One term of the sum.", using=Only()
)
positive = printed_sum.derive(variance > 0, "So is the sum.", using=Only(first, one))
event = printed_sum.use(
    explicit, {X: Z, Y: lambda _: 0, V: variance}, "The same steps.", using=Only(positive)
)
display(*with_dimension(printed_sum, event, [four, positive]))

# %% [markdown]
# ## The error of the gradient
#
# Lemma D.4 applies this to $z_i=\xi_i\alpha_iX_i$, for $\|x\|\le B$, $s$-sub-Gaussian noise and *constants*
# $\alpha_i\in[0,L]$. The proof allows a further factor $f(X_i)$, since that does not depend on the noise. Here the labels are the noise itself.
# Each term has mean 0, and a length of at most $LB|Y_i|$.

# %% tags=["hide-input"]
errors = Claim(
    "fcg20/lemma-d.4",
    "The gradient error for fixed slopes",
    source="ocr",
    page="Appendix D",
    paper_uses=["fcg20/lemma-d.3"],
)
slopes, f = sp.IndexedBase("alpha", real=True), sp.Function("f", real=True)
sample, bounded, unit = Sample(X, Y, x, y), norm(x) <= B, L * B * s / sp.sqrt(n)
capped = each(i, n, ForAll(z, abs(slopes[i] * f(z)) <= L))


def term(point, label):
    return label * slopes[i] * f(point) * point


def inner(point, label):
    return label * slopes[i] * f(point) * dot(u, point)


def copied(part, function, relation, why, using):
    """A relation about one example, from the same about the population."""
    same = part.apply(
        "copy", {"f": function}, "Each example has the law of the population.", using=Only(sample)
    )
    exists = part.derive(Integrable(function(x, y)), "It has a mean.", using=Only(*using))
    return part.derive(Integrable(function(X[i], Y[i])) & relation, why, using=Only(same, exists, *using))


def afresh(part, past, new, bound, using):
    at = {"G": past, "Phi": lambda _: new, "g": lambda _: bound, "z": 0, "m": i - 1, "n": i}
    return part.apply("fresh", at, "The example is independent of the past.", using=Only(sample, *using))


weighted = errors.supplement(
    "weights",
    hypotheses=[sample, bounded, Centred(y, x), SubGaussian(y, s), capped, sure],
    conclusion=mostly(norm(sp.Sum(term(X[i], Y[i]), examples)) / n <= 4 * unit * sp.sqrt(logs[0])),
)
step, along, ceiling = term(X[i], Y[i]), inner(X[i], Y[i]), 2 * sp.exp(-(r**2) / (2 * (L * B * s) ** 2))
with weighted.suppose(in_range):
    cap = weighted.specialise(capped, i, "At time $i$.", using=Only())
    with weighted.at_an_outcome():
        short = weighted.derive(
            norm(term(x, y)) <= L * B * abs(y),
            "Its length.",
            using=Only(weighted.specialise(cap, x, "At $x$.")),
        )
        schwarz = weighted.apply("vector-cauchy-schwarz", {v: term(x, y)}, "Along $u$.")
        small = weighted.derive(
            abs(inner(x, y)) <= abs(norm(u) * L * B * y), "So it has a mean.", using=Only(short, schwarz)
        )
    exists = weighted.apply(
        "domination",
        {X: inner(x, y), Y: norm(u) * L * B * y},
        "As the noise has.",
        using=Only(small, Centred(y, x)),
    )
    zero = weighted.specialise(
        Centred(y, x), lambda point: inner(point, 1), "The noise is centred.", using=Only(exists)
    )
    zero = copied(weighted, inner, sp.Eq(E(along), 0), "So is each term.", [zero])
    with weighted.suppose(earlier & AlmostSurely((A >= 0) & (A <= 1))):
        flips = [
            weighted.apply("linearity", {X: side, Y: 0, a: -1, b: 0}, "Change the sign.", using=Only(zero))
            for side in (along, A * along)
        ]
        sides = [flips[1], *(afresh(weighted, A, sign * along, 0, [zero, *flips]) for sign in (1, -1))]
        nil = weighted.apply("constant", {a: 0}, "The mean of 0.", using=Only())
        level = weighted.derive(
            Integrable(A * along) & sp.Eq(E(A * along), 0), "Also given the past.", using=Only(*sides, nil)
        )
    level = weighted.derive(
        MartingaleDifference(along, X, Y, i),
        "By definition.",
        using=Only(weighted.generalise(A, level, "For each weight.")),
    )
    level = weighted.generalise(u, level, "In each direction.")
    with weighted.suppose(earlier):
        with weighted.suppose(r >= 0):
            tail = weighted.specialise(SubGaussian(y, s), r / (L * B), "The tail of the noise.", using=Only())
            within = weighted.lift(
                on(norm(term(x, y)) >= r) <= on(abs(y) >= r / (L * B)),
                "It bounds the term's.",
                using=Only(short),
            )
            tail = copied(
                weighted,
                lambda *pair: on(norm(term(*pair)) >= r),
                Prob(norm(step) >= r) <= ceiling,
                "At each example.",
                [tail, within],
            )
            given = afresh(weighted, on(A > 0), on(norm(step) >= r), ceiling, [tail])
            joint = (A > 0) & (norm(step) >= r)
            product = weighted.lift(
                on(joint) <= on(A > 0) * on(norm(step) >= r), "Both events.", using=Only()
            )
            given = weighted.derive(
                Prob(joint) <= ceiling * P, "Also given the past.", using=Only(given, product)
            )
        given = weighted.generalise(r, given, "At each level.")
    light_step = weighted.derive(
        SubGaussianStep(step, L * B * s, X, Y, i),
        "By definition.",
        using=Only(weighted.generalise(A, given, "For each event.")),
    )
every = [weighted.generalise(i, fact, "At each time.") for fact in (level, light_step)]
at = {Z: sp.Lambda(i, step), "s": lambda _: L * B * s, V: n * (L * B * s) ** 2}
event = weighted.use(explicit, at, "Lemma D.3.", using=Only(sure))
last = weighted.likely(weighted.conclusion, "Divide by $n$.", using=Only(event, sure))
weighted.conclude(using=Only(last))
display(short, zero, level, tail, light_step, event, last)

# %% tags=["hide-input"]
noise, noise_i = sigma(dot(v, x)) - y, sigma(dot(v, X[i])) - Y[i]
teacher = [sample, bounded, Centred(noise, x), SubGaussian(noise, s), sure]
constants = each(i, n, (slopes[i] >= 0) & (slopes[i] <= L))
fixed_error = norm(sp.Sum(noise_i * slopes[i] * X[i], examples)) / n


def with_noise_as_labels(part, at, using):
    part.apply(
        "relabelled",
        {"f": lambda point, label: sigma(dot(v, point)) - label, "m": 0},
        "Take the noise as the label.",
        using=Only(sample),
    )
    return part.use(
        weighted, {y: noise, Y: sp.Lambda(i, noise_i)} | at, "With these weights.", using=Only(sure, *using)
    )


fixed_slopes = errors.supplement(
    "explicit",
    hypotheses=[*teacher, constants],
    conclusion=mostly(fixed_error <= 4 * unit * sp.sqrt(logs[0])),
)
fixed_slopes.conclude(using=Only(with_noise_as_labels(fixed_slopes, {f: lambda _: 1}, [constants])))

printed_mean = errors.part(
    hypotheses=fixed_slopes.hypotheses,
    constants=[c0],
    conclusion=mostly(fixed_error <= c0 * unit * sp.sqrt(logs[1])),
)
four = printed_mean.define(c0, 4, "The absolute constant.")
display(
    *with_dimension(printed_mean, printed_mean.use(fixed_slopes, why="With $f=1$.", using=Only()), [four])
)


# %% [markdown]
# The slopes of a run are not constants. If, given the $X_i$, they can form only $N$ patterns, a union bound
# covers them all. An activation with two linear pieces, such as ReLU or leaky ReLU, has $N\le(n+1)^{d+1}$ by Sauer's
# lemma, since a halfspace decides the pattern. Our statements take $N$ as a hypothesis, so no machine has checked that count. Because we condition on the $X_i$, this bound asks
# the noise to be sub-Gaussian *given* $x$, which is a little more than Lemma D.4 asks. Bounded noise, and
# sub-Gaussian noise independent of $x$, qualify.
#
# The kernel can condition on earlier examples, but not on all the points without their labels. Nor can it turn "at any points there are $N$ vectors" into $N$ random vectors, which is a measurable selection. So that one step is on trust.
# It is more than the tower rule under which it is listed: it repeats the proof of Lemma D.4 with the points held fixed.

# %% tags=["hide-input"]
def error(at, points=X, labels=Y):
    return GradientError(at, v, sigma, points, labels, n)


def near_v(statement):
    return ForAll(w, sp.Implies(norm(w - v) <= 1, statement))


monotone, C, listed = Monotone(sigma, L), RandomVector("C"), (k >= 1) & (k <= N)
by_patterns = 4 * unit * sp.sqrt(sp.log(2 * N / delta))
patterns = errors.supplement(
    "patterns",
    hypotheses=[monotone, *teacher[:3], SubGaussianGiven(noise, s, x), sure, FewPatterns(sigma, v, n, N)],
    conclusion=mostly(near_v(norm(error(w)) <= by_patterns)),
)
covered = near_v(Exists(k, listed & sp.Eq(norm(error(w)), norm(error(C[k])))))
each_small = each(k, N, WithProbability(1 - delta / N, norm(error(C[k])) <= by_patterns))
given = patterns.cite(
    "tower",
    Exists(C, AlmostSurely(covered) & each_small),
    r"Given the $X_i$, choose a vector $C_k$ for each pattern. Its slopes are then constants, and the "
    r"argument for Lemma D.4 applies at the level $\delta/N$.",
)
given = patterns.obtain(C, given, "Name those vectors.")
with patterns.suppose(listed):
    one = patterns.specialise(given, k, "One pattern.", using=Only())
events = patterns.union(one, (k, 1, N), "Over the $N$ patterns.", using=Only())
with patterns.at_an_outcome(events):
    with patterns.suppose(norm(w - v) <= 1):
        pattern = patterns.obtain(
            m, patterns.derive(covered.args[1].args[1], "It has a pattern.", using=Only()), "Name it."
        )
        one = patterns.derive(norm(error(w)) <= by_patterns, "Its error is small.", using=Only(pattern, sure))
    every = patterns.generalise(w, one, "For each $w$.")
last = patterns.likely(
    patterns.conclusion, "Each $w$ has one of the patterns.", using=Only(events, every, sure)
)
patterns.conclude(using=Only(last))
display(given, events, last)

# %% [markdown]
# If $\sigma'$ is $M$-Lipschitz, as for the logistic function, a net of spacing $h$ does the same job on the
# ball $\|w-v\|\le1$, with nothing on trust. On any examples, moving $w$ by $h$ changes the error by at most $MB^2h$ times the mean of $|\xi_i|$.

# %% tags=["hide-input"]
points, labels, gentle = Vector("X"), sp.IndexedBase("Y", real=True), LipschitzSlope(sigma, M)
xi, here, there = sigma(dot(v, points[i])) - labels[i], error(w, points, labels), error(u, points, labels)
in_ball, change, close = each(i, n, norm(points[i]) <= B), here - there, norm(w - u) <= h
moved = M * B**2 * h * sp.Sum(abs(xi), examples) / n
moves = errors.supplement(
    "moves", hypotheses=[gentle, in_ball, close], conclusion=norm(here) <= norm(there) + moved
)
tilts = [sigma.slope(dot(side, points[i])) for side in (w, u)]
with moves.suppose(in_range):
    inside = moves.specialise(in_ball, i, "The example.", using=Only())
    run, across = (
        moves.derive(
            abs(dot(side, points[i])) <= size * B,
            "By Cauchy–Schwarz.",
            Only(
                inside,
                close,
                moves.apply("vector-cauchy-schwarz", {u: side, v: points[i]}, "For one product."),
            ),
        )
        for side, size in ((w - u, h), (z, norm(z)))
    )
    chord = moves.specialise(gentle, [dot(w, points[i]), dot(u, points[i])], "The two slopes.")
    apart = moves.derive(abs(tilts[0] - tilts[1]) <= M * h * B, "They are close.", using=Only(run, chord))
    terms = [xi * tilt * dot(z, points[i]) for tilt in tilts]
    each_term = terms[0] - terms[1] <= M * B**2 * h * norm(z) * abs(xi)
    one = moves.derive(each_term, "One term, along $z$.", using=Only(apart, across))
sums = [moves.unfold(side, along=z, using=Only()) for side in (here, there)]
total = moves.add_up(each_term, examples, "Over the examples.", using=Only(one))
along = moves.derive(dot(z, change) <= norm(z) * moved, "Divide by $n$.", using=Only(total, *sums))
along = moves.specialise(moves.generalise(z, along, "In each direction."), change, "Along the change itself.")
sizes = moves.add_up(sp.Ge(abs(xi), 0, evaluate=False), examples, "Sizes are not negative.", using=Only())
short = moves.derive(norm(change) <= moved, "Cancel a length.", using=Only(along, sizes))
triangle = moves.apply("triangle", {u: there, v: change}, "Through the error at $u$.")
display(apart, one, short, moves.conclude("The triangle inequality.", using=Only(short, triangle)))

# %% [markdown]
# Half of $\delta$ goes to the net. The other half goes to Markov's inequality, with $\mathbb E|\xi|\le\sqrt{2\pi}\,s\le3s$.

# %% tags=["hide-input"]
on_net, enough = 4 * unit * sp.sqrt(sp.log(4 * N / delta)), N >= sp.exp(dimension * sp.log(1 + 2 / h))
by_net = on_net + 6 * M * B**2 * h * s / delta
smooth = errors.supplement(
    "smooth",
    hypotheses=[monotone, gentle, *teacher, enough],
    conclusion=mostly(near_v(norm(error(w)) <= by_net)),
)
centres, mean_size = Vector("c"), sp.Sum(abs(noise_i), examples) / n
net = smooth.obtain(m, smooth.apply("net", {"r": 1}, "Of the unit ball.", using=Only()), "Its size.")
net = smooth.obtain(centres, net, "Its points.")


def nearest(point):
    return Exists(k, (k >= 1) & (k <= m) & (norm(point - centres[k]) <= h))


cover = smooth.derive(
    ForAll(u, sp.Implies(norm(u) <= 1, nearest(u))), "The net covers the ball.", using=Only(net)
)
some = smooth.obtain(tau, smooth.specialise(cover, 0, "At 0.", using=Only()), "So it has a point.")
count = smooth.derive((m >= 1) & (m <= N), "Its size.", using=Only(some, net, enough))
at = {"alpha": lambda _: 1, f: lambda point: sigma.slope(dot(v + centres[k], point)), delta: delta / (2 * N)}
event, at_centre = with_noise_as_labels(smooth, at, [monotone]), error(v + centres[k])
with smooth.at_an_outcome(event):
    one = smooth.derive(
        norm(at_centre) <= on_net,
        "That is the error there.",
        using=Only(smooth.unfold(at_centre, using=Only()), sure),
    )
one = smooth.likely(
    WithProbability(1 - delta / (2 * N), norm(at_centre) <= on_net),
    "At one point of the net.",
    using=Only(event, one, sure),
)
whole_net = smooth.union(one, (k, 1, m), "Over the net.", using=Only(count))

with smooth.suppose(r > 0):
    tail = smooth.specialise(teacher[3], r, "The tail of the noise.", using=Only())
    strict = smooth.lift(on(abs(noise) > r) <= on(abs(noise) >= r), "Also strictly.", using=Only())
    tail = smooth.derive(
        Prob(abs(noise) > r) <= 2 * sp.exp(-(r**2) / (2 * s**2)), "So.", using=Only(tail, strict)
    )
at = {X: abs(noise), "g": lambda t: 2 * sp.exp(-(t**2) / (2 * s**2))}
layers = smooth.apply(
    "layer-cake", at, "Integrate the tail.", using=Only(smooth.generalise(r, tail, "At each level."))
)
typical = smooth.derive(E(abs(noise)) <= 3 * s, "A Gaussian integral.", using=Only(layers))
with smooth.suppose(in_range):
    each_mean = copied(
        smooth,
        lambda point, label: abs(sigma(dot(v, point)) - label),
        E(abs(noise_i)) <= 3 * s,
        "At each example.",
        [typical],
    )
each_mean = smooth.generalise(i, each_mean, "For all of them.")
linear = smooth.apply(
    "sum-linearity", {X: sp.Lambda(i, abs(noise_i)), "m": 1}, "Linearity.", using=Only(each_mean)
)
total = smooth.add_up(E(abs(noise_i)) <= 3 * s, examples, "Add the means.", using=Only(each_mean))
with smooth.at_an_outcome():
    sizes = smooth.add_up(
        sp.Ge(abs(noise_i), 0, evaluate=False), examples, "Sizes are not negative.", using=Only()
    )
markov = smooth.apply(
    "markov",
    {X: n * mean_size, "c": 6 * n * s / delta},
    "For the sum of the sizes.",
    using=Only(sizes, linear),
)
quiet = smooth.derive(
    Prob(n * mean_size >= 6 * n * s / delta) <= delta / 2,
    "So it is rarely large.",
    using=Only(markov, linear, total),
)
ball = smooth.use(recall("fcg20/lemma-e.6#examples"), {T: n}, "The examples lie in the ball.", using=Only())
with smooth.at_an_outcome(whole_net, quiet, ball):
    with smooth.suppose(norm(w - v) <= 1):
        found = smooth.obtain(
            j, smooth.specialise(cover, w - v, "At $w-v$.", using=Only()), "The nearest point."
        )
        through = smooth.use(moves, {u: v + centres[j]}, "Move there.", using=Only(found))
        one = smooth.derive(norm(error(w)) <= by_net, "Both events.", using=Only(through, found, sure))
    every = smooth.generalise(w, one, "For each $w$.")
last = smooth.likely(
    smooth.conclusion, "The chances add up.", using=Only(whole_net, quiet, every, count, sure)
)
smooth.conclude(using=Only(last))
display(count, whole_net, typical, quiet, last)

# %% [markdown]
# For fair signs each probability is evaluated exactly. For vectors we simulate the 0.9-quantile, and check that it stays within the proved
# multiple of $\sqrt{V\log(2/\delta)}$ as $d$ grows.

# %% tags=["hide-input"]
fair_coin = Finite({-1: half, 1: half})


def line(slope):
    return sp.Lambda(r, slope * r), sp.Lambda(r, slope)


def signs(slope, reach, size):
    values = {sigma: line(slope), L: slope, B: reach, s: size, x: [reach], v: [1], coin: fair_coin, n: 2}
    values |= {
        y: sigma(dot(v, x)) + size * coin,
        X: Copies(x),
        Y: Copies(y),
        delta: half**2,
        slopes: lambda _: slope,
    }
    return values | {N: 5, M: half**9, h: half}


for slope, reach, size in (1, 1, 1), (2, 3, half):
    label, values = f"Two fair signs, of size {size}", signs(slope, reach, size)
    for part in fixed_slopes, printed_mean, patterns, smooth:
        part.instance(label, values)
    weighted.instance(label, values | {y: size * coin, f: lambda _: 1})
    walk = values | {Z: Copies(size * coin * v), V: 2 * size**2}
    for part in explicit, printed_sum:
        part.instance(
            label,
            {key: value for key, value in walk.items() if key not in (s, y)}
            | {scale: lambda _, size=size: size, y: coin},
        )
    bent = {
        sigma: (sp.Lambda(r, slope * r**2 / 2), sp.Lambda(r, slope * r)),
        M: slope,
        B: reach,
        h: size,
        n: 1,
        v: [0],
    }
    moves.instance("A parabola", bent | {points: {1: [reach]}, labels: {1: 1}, u: [0], w: [size]})
for part in explicit, printed_sum, weighted, fixed_slopes, printed_mean:
    left, right = part.conclusion.args[2].args
    part.control("A fifth of the bound fails.", conclusion=mostly(left <= right / 5))
for part, bound in (patterns, by_patterns), (smooth, by_net):
    part.control("A seventh of the bound fails.", conclusion=mostly(near_v(norm(error(w)) <= bound / 7)))
moves.control("The parabola gives equality.", conclusion=norm(here) <= norm(there) + moved / 2)
vectors.constant("$c$", proved=sp.Integer(4))
errors.constant("$c_0$", proved=sp.Integer(4))

rng, rows = np.random.default_rng(0), []
for dimensions in 1, 4, 64:
    steps = rng.normal(size=(1000, 30, dimensions))
    lengths = np.linalg.norm((steps / np.linalg.norm(steps, axis=2, keepdims=True)).sum(axis=1), axis=1)
    ratio = np.quantile(lengths, 0.9) / np.sqrt(30 * np.log(20))
    assert ratio < 4
    rows.append([dimensions, f"{ratio:.1f}", 4])
table(
    ["$d$, for 30 steps on the unit sphere", r"simulated 0.9-quantile over $\sqrt{V\log 20}$", "proved"], rows
)

# %%
card(vectors)

# %%
card(errors)

# %% [markdown]
# ## The theorem, as Appendix D derives it
#
# Descent runs from 0 for $T=\lceil1/(\eta K)\rceil$ steps, with $K=c_0LBs\sqrt{\log(4d/\delta)/n}$. The proof goes through
# [Lemma D.1](03-steps-with-noise.ipynb), so we grant its hypothesis $K\le1$ too.

# %% tags=["hide-input"]
theorem = Claim(
    "fcg20/thm-4.1",
    "Gradient descent with centred noise",
    source="reconstructed",
    page="Appendix D",
    paper_uses=["fcg20/lemma-d.1", "fcg20/lemma-d.4", "fcg20/lemma-3.5", "fcg20/lemma-3.9", "fcg20/eq-c.5"],
)
steep, small_step, target = SlopeFloor(sigma, gamma, 2 * B), eta <= 1 / (4 * L**2 * B**2), sp.Eq(norm(v), 1)
confidence, width = sp.sqrt(sp.log(8 / delta)), sp.sqrt(sp.log(4 * dimension / delta))
tuned = sp.Eq(K, c0 * unit * width)
printed_run = [*teacher, target, small_step, tuned, K <= 1]


def iterate(step, points=X, labels=Y):
    return EmpiricalDescent(step, sigma, points, labels, n, eta)


def above_opt(at):
    return Loss(at, sigma, x, y) - Loss(v, sigma, x, y)


def learns(bound, in_time=t * eta * K < 1):
    return mostly(Exists(t, (t >= 0) & in_time & (above_opt(iterate(t)) <= bound)))


stated = (
    2 * L**3 * B**2 + 2 * sp.sqrt(2) * L**2 * B**2 * confidence + 4 * c0 * L**2 * B * s * width / gamma
) / sp.sqrt(n)
increasing = theorem.part(
    "increasing",
    displayed=True,
    hypotheses=[monotone, StrictlyIncreasing(sigma), steep, *printed_run],
    constants=[c0],
    conclusion=learns(stated),
)
increasing

# %% [markdown]
# ## A run that stalls
#
# Let $x=v+e_j$, with $j$ uniform among $n^2$ further axes. Each example is then likely to own a
# coordinate, in which descent records the sign $S_i$ of its noise. Let $\sigma$ have slope 1 up to a kink at $1/15$
# and slope $1/2$ after it, and let $y=\sigma(1)\pm7/5$.
#
# Suppose that no axis repeats and that exactly half of the signs are positive. Write $P=\frac1n\sum_iX_i$, $Q=\frac1n\sum_iS_iX_i$ and $h=1/n$.
# At $w=aP+bQ$ all the examples of one sign share one output, $z_\pm=a(1+h)\pm bh$. So the gradient is again a combination of $P$ and $Q$.

# %% tags=["hide-input"]
kink, top, swing, S = (
    sp.Rational(1, 15),
    sp.Rational(8, 15),
    sp.Rational(7, 5),
    sp.IndexedBase("S", real=True),
)
P, Q, share = Vector("P"), Vector("Q"), sp.Eq(h * n, 1)


def balanced(points, signs):
    """What follows if the points have the inner products 2 and 1, and the signs cancel."""
    products = (sp.Sum(weight * dot(points[k], points[i]), (k, 1, n)) for weight in (1, signs[k]))
    pairs = (sp.Eq(product, value) for product, value in zip(products, (n + 1, signs[i]), strict=True))
    return each(i, n, sp.And(*pairs)) & sp.Eq(sp.Sum(signs[i], examples), 0)


labelled = each(i, n, sp.Eq(S[i] ** 2, 1) & sp.Eq(labels[i], top + swing * S[i]))
means = [sp.Sum(points[i], examples) / n, sp.Sum(S[i] * points[i], examples) / n]
special, named = [labelled, balanced(points, S)], [sp.Eq(P, means[0]), sp.Eq(Q, means[1]), share]
outputs, mixture = [a * (1 + h) + sign * b * h for sign in (1, -1)], a * P + b * Q
pulls = [
    (sigma(output) - top - sign * swing) * sigma.slope(output)
    for output, sign in zip(outputs, (1, -1), strict=True)
]
split, gradient = (
    [sp.Eq(p + q, pulls[0]), sp.Eq(p - q, pulls[1])],
    EmpiricalGradient(w, sigma, points, labels, n),
)
frame = sp.Eq(norm(mixture) ** 2, a**2 * (1 + h) + b**2 * h)
plane = theorem.supplement(
    "plane",
    hypotheses=[*special, *named, *split],
    conclusion=sp.Eq(gradient.subs(w, mixture), p * P + q * Q) & frame,
)
sums = [
    plane.generalise(
        u,
        plane.rewrite(
            sp.Eq(dot(u, name), sp.Sum(weight * dot(u, points[i]), examples) / n),
            [equation],
            "By linearity.",
            Only(plane.unfold(mean, along=u, using=Only())),
        ),
        "In each direction.",
    )
    for name, weight, mean, equation in zip((P, Q), (1, S[i]), means, named, strict=False)
]


def along(direction):
    return [plane.specialise(each_sum, direction, "Along this direction.") for each_sum in sums]


with plane.suppose(in_range):
    known = plane.specialise(special[1], i, "At this example.", using=Only())
    products = sp.Eq(dot(P, points[i]), 1 + h) & sp.Eq(dot(Q, points[i]), h * S[i])
    products = plane.derive(products, "Its inner products.", using=Only(known, share, *along(points[i])))
    label, cases, output = (
        plane.specialise(labelled, i, "Its label.", using=Only()),
        [],
        dot(mixture, points[i]),
    )
    pull = (sigma(output) - labels[i]) * sigma.slope(output)
    for sign, value, equation in zip((1, -1), outputs, split, strict=True):
        with plane.suppose(sp.Eq(S[i], sign)):
            same = plane.derive(sp.Eq(output, value), "Its output.", using=Only(products))
            cases.append(
                plane.rewrite(sp.Eq(pull, p + q * S[i]), [same], "Its pull.", using=Only(label, equation))
            )
    pulled = plane.derive(sp.Eq(pull, p + q * S[i]), "For either sign.", using=Only(*cases, label))
each_term = sp.Eq(pull * dot(u, points[i]), p * dot(u, points[i]) + q * S[i] * dot(u, points[i]))
total, field = (
    plane.add_up(each_term, examples, "Over the examples.", using=Only(pulled)),
    gradient.subs(w, mixture),
)
inner = plane.derive(
    sp.Eq(dot(u, field), dot(u, p * P + q * Q)),
    "So along $u$.",
    using=Only(total, plane.unfold(field, along=u, using=Only()), *along(u)),
)
inner = plane.specialise(
    plane.generalise(u, inner, "In each direction."), field - p * P - q * Q, "Along the difference."
)
same = plane.derive(sp.Eq(field, p * P + q * Q), "So this is the gradient.", using=Only(inner))
totals = [
    plane.add_up(
        sp.Eq(weight * dot(name, points[i]), value),
        examples,
        "Over the examples.",
        using=Only(products, label),
    )
    for weight, name, value in ((1, P, 1 + h), (1, Q, h * S[i]), (S[i], Q, h))
]
lengths = sp.Eq(dot(P, P), 1 + h) & sp.Eq(dot(P, Q), 0) & sp.Eq(dot(Q, Q), h)
lengths = plane.derive(
    lengths, "The two means are orthogonal.", using=Only(*totals, *along(P), *along(Q), special[1])
)
plane.conclude(using=Only(same, lengths))
display(products, pulled, same, lengths)

# %% [markdown]
# The first step lands on the kink, with the positive examples just above it and the negative ones just below.
# From then on the labels that pull up have half the slope of those that pull down. The numbers are chosen so
# that the two pulls cancel. The examples keep to their sides, and $b$ grows by at most $3/16$ a step. So for $\sqrt n$ steps $w_t$ stays short.

# %% tags=["hide-input"]
shape = (
    sp.Lambda(r, sp.Piecewise((r, r <= kink), ((r + kink) / 2, True))),
    sp.Lambda(r, sp.Piecewise((1, r <= kink), (half, True))),
)
kinked, eighth = (
    ForAll(r, sp.Eq(sigma(r), shape[0](r)) & sp.Eq(sigma.slope(r), shape[1](r))),
    sp.Eq(eta, half**3),
)
in_time = (t >= 0) & (t**2 <= n)
straddle = theorem.supplement(
    "straddle",
    hypotheses=[kinked, *special, eighth],
    conclusion=ForAll(t, sp.Implies(in_time, norm(iterate(t, points, labels)) <= sp.Rational(1, 3))),
)
_, _, share_is = (
    straddle.define(name, value, "A name.") for name, value in ((P, means[0]), (Q, means[1]), (h, 1 / n))
)
share_is = straddle.derive(share & (h <= 1), "The share of one example.", using=Only(share_is))


def apart(time, a, b):
    return (a * (1 + h) + b * h > kink) & (a * (1 + h) - b * h < kink) & (b <= 3 * time / 16)


def sides(time, a, b):
    return (sp.Eq(a, 0) & sp.Eq(b, 0)) | apart(time, a, b)


def run(time):
    return iterate(time, points, labels)


def invariant(time):
    first, second = sp.symbols("a' b'", real=True)
    return Exists([first, second], sp.Eq(run(time), first * P + second * Q) & sides(time, first, second))


def at_time_t(found):
    """Name the coefficients and the pulls of the iterate."""
    now = straddle.obtain(b, straddle.obtain(a, found, "Name $a$."), "Name $b$.")
    pair = [
        straddle.derive(half_of, "As said.", using=Only(now))
        for half_of in (sp.Eq(run(t), mixture), sides(t, a, b))
    ]
    halves = [
        straddle.define(name, (pulls[0] + sign * pulls[1]) / 2, "The pulls.")
        for name, sign in ((p, 1), (q, -1))
    ]
    early = straddle.derive((t**2 * h <= 1) & (t * h <= 1), "It is early.", using=Only(share_is))
    return *pair, halves, early, straddle.use(plane, why="The gradient.", using=Only(*halves, share_is))


so_far, after = sp.Implies(t**2 <= n, invariant(t)), (a - p / 8, b - q / 8)
base = straddle.exhibit(
    invariant(sp.S.Zero), [0, 0], "At the start.", using=Only(straddle.unfold(run(0), using=Only()))
)
with straddle.suppose(t >= 0), straddle.suppose(so_far), straddle.suppose((t + 1) ** 2 <= n):
    before = straddle.derive(t**2 <= n, "The last step was in time.", using=Only())
    where, placed, halves, early, field = at_time_t(
        straddle.derive(invariant(t), "By assumption.", using=Only(before))
    )
    values = [straddle.specialise(kinked, output, "The activation there.") for output in outputs]
    at_start = sp.Eq(a, 0) & sp.Eq(b, 0) & sp.Eq(p, -top) & sp.Eq(q, -swing)
    later = (
        apart(t, a, b)
        & sp.Eq(p + q, (outputs[0] + kink) / 4 - (top + swing) / 2)
        & sp.Eq(p - q, outputs[1] - top + swing)
    )
    forces = straddle.derive(
        at_start | later, "The pulls, on each side of the kink.", using=Only(placed, *halves, *values)
    )
    kept = straddle.derive(
        sides(t + 1, *after), "The examples keep to their sides.", using=Only(forces, early, share_is)
    )
    field = straddle.derive(sp.Eq(gradient.subs(w, mixture), p * P + q * Q), "As shown.", using=Only(field))
    by = [straddle.unfold(run(t + 1), using=Only()), where, field]
    moved = straddle.rewrite(
        sp.Eq(run(t + 1), after[0] * P + after[1] * Q), by, "One step.", using=Only(eighth)
    )
    onwards = straddle.exhibit(invariant(t + 1), after, "So the invariant is kept.", using=Only(moved, kept))
always = straddle.induct(t, so_far, using=Only(base, onwards))
with straddle.suppose(in_time):
    where, placed, _, early, size = at_time_t(straddle.specialise(always, t, "At $t$.", using=Only()))
    size = straddle.derive(frame, "As shown.", using=Only(size))
    square = straddle.derive(
        frame.rhs <= sp.Rational(1, 9), "Both coefficients are small.", using=Only(placed, early)
    )
    short = straddle.rewrite(
        norm(run(t)) <= sp.Rational(1, 3), [where], "So the iterate is short.", using=Only(size, square)
    )
straddle.conclude(using=Only(straddle.generalise(t, short, "At each such time.")))
pair = {
    sigma: shape,
    points: {1: [1, 1, 0], 2: [1, 0, 1]},
    S: {1: 1, 2: -1},
    labels: {1: top + swing, 2: top - swing},
    n: 2,
}
plane.instance(
    "Two examples",
    pair | {P: means[0], Q: means[1], h: half, a: 1, b: 3, p: sum(pulls) / 2, q: (pulls[0] - pulls[1]) / 2},
)
plane.control("The signs matter.", conclusion=sp.Eq(gradient.subs(w, mixture), p * P))
straddle.attainable("Two examples", pair | {eta: half**3})
straddle.control(
    "The run does move.", conclusion=norm(iterate(1, points, labels)) <= kink, at=pair | {eta: half**3}
)
display(forces, kept, always, short)


# %% [markdown]
# An exactly balanced sample is rare, but only polynomially so, and the bound pays just
# $\sqrt{\log(1/\delta)}$ for a small $\delta$. Take $\delta=1/(4n)$. Whatever $c_0$ is, for a large even $n$ some $s\ge7/5$ makes $K=1/1000$. The
# run then has 8000 steps, and the bound is below $1/30$. Larger absolute constants in the bound would not help: the same argument works with a smaller $K$ and a larger $n$.
#
# The dimension $n^2+1$ grows with $c_0$, and no model that a machine evaluates can do that. Two things are therefore on trust: that
# there is such a law, and the chance of a balanced sample.

# %% tags=["hide-input"]
tosses = [Sample(X, coins, x, coin), sp.Eq(coin**2, 1), Centred(coin, x), bounded, target]


def signed_noise(witness, size, facts):
    """The labels are the target's outputs, plus or minus `size`."""
    witness.define(y, sigma(dot(v, x)) + size * coin, "The labels.")
    witness.define(Y, sp.Lambda(i, sigma(dot(v, X[i])) + size * coins[i]), "Those of the examples.")
    at = {Y: coins, y: coin, "f": lambda point, sign: sigma(dot(v, point)) + size * sign, "m": 0}
    witness.apply("relabelled", at, "They are a sample.", using=Only(tosses[0]))
    witness.lift(noise**2 <= size**2, "The noise is bounded.", using=Only(tosses[1]))
    with witness.suppose(Integrable(noise * f(x))):
        zero = witness.specialise(
            tosses[2], lambda point: -size * f(point), "The sign is centred.", using=Only()
        )
    witness.derive(
        teacher[2],
        "So is the noise.",
        using=Only(witness.generalise(f, zero, "For each function."), tosses[2]),
    )
    with witness.suppose(r >= 0):
        above = witness.derive(
            sp.Implies(r <= s, 2 * sp.exp(-(r**2) / (2 * s**2)) >= 1),
            "Up to $s$ the bound is above 1.",
            using=Only(),
        )
        tail = witness.lift(
            on(abs(noise) >= r) <= 2 * sp.exp(-(r**2) / (2 * s**2)),
            "Beyond it there is no mass.",
            using=Only(above, tosses[1], *facts),
        )
    witness.derive(
        teacher[3], "So the noise is sub-Gaussian.", using=Only(witness.generalise(r, tail, "At each level."))
    )


def defeat(witness, part, stalls, chance, tiny, defined, facts):
    """The theorem's event and the stall overlap, although they exclude each other."""
    outside = norm(x) > B
    with witness.suppose(part.conclusion):
        events = witness.derive(part.conclusion, "Suppose that the bound holds.", using=Only()), stalls
        with witness.at_an_outcome(*events):
            hit = witness.obtain(
                tau,
                witness.derive(part.conclusion.args[2], "Some iterate is good.", using=Only(defined)),
                "Name it.",
            )
            absurd = witness.derive(
                outside, "But each is poor, so anything follows.", using=Only(hit, tiny, defined)
            )
        overlap = witness.likely(
            Prob(outside) >= chance, "The two events overlap.", using=Only(*events, absurd, *facts)
        )
    never = witness.lift(on(outside) <= 0, "Yet this never happens.", using=Only(bounded))
    fails = witness.derive(~part.conclusion, "So the bound fails.", using=Only(overlap, never))
    return overlap, never, witness.refute(using=Only(fails, *facts))


def trivial_control(witness, part, excess, facts):
    origin = CleanLoss(0, v, sigma, x)
    mean = witness.lift((sigma(0) - sigma(dot(v, x))) ** 2 <= B**2, "At the origin.", using=Only(*facts))
    known = Only(
        mean, witness.unfold(origin, using=Only()), witness.specialise(excess, 0, "Claim 3.4.", using=Only())
    )
    part.control("Already $w_0$ obeys the trivial bound.", conclusion=above_opt(0) <= B**2 / 2, using=known)


in_domain = sure & (width**2 >= 0) & (confidence**2 >= 0)
large, numbers = n >= 10**8, [sp.Eq(L, 1), sp.Eq(B, sp.sqrt(2)), sp.Eq(gamma, half), eighth]
rarity, thousandth, on_target = sp.Eq(delta, 1 / (4 * n)), sp.Eq(K, sp.Rational(1, 1000)), sp.Eq(dot(v, x), 1)
law = [on_target, sp.Eq(norm(x) ** 2, 2), Prob(sp.Ne(dot(X[1], X[2]), 1)) <= 1 / n**2, Independent(coin, x)]
witness = increasing.witness(
    r"$\sigma(z)=\min(z,(z+1/15)/2)$, $x=v+e_j$ with $j$ uniform among $n^2$ axes, and noise $\pm7/5$.",
    values={sigma: shape},
    given=[*tosses, *law, large, sp.Eq(n, 2 * N), *numbers, rarity, tuned, thousandth, s >= swing],
    model=r"Take $d=n^2+1$ and a fair sign. Since $n/\log n$ is unbounded, "
    "the $s$ that makes $K=1/1000$ exceeds $7/5$ for large $n$.",
)
signed_noise(witness, swing, [s >= swing])
event = witness.cite(
    "independence",
    WithProbability(1 / (2 * n + 2), balanced(X, coins)),
    "Some two examples share an axis with a chance of at most 1/2. Independently, the count of "
    "positive signs takes $n+1$ values, of which $n/2$ is the likeliest.",
)
event

# %% tags=["hide-input"]
regular = witness.derive(Monotone(sigma, 1), "Its slopes are 1 and 1/2.", using=Only())
witness.rewrite(monotone, [numbers[0]], "So $L=1$ will do.", using=Only(regular))
witness.derive(steep, r"And $\gamma=1/2$.", using=Only(numbers[2]))
everywhere = witness.exhibit(Exists(p, SlopeFloor(sigma, p, q)), half, "At any radius.", using=Only())
witness.derive(
    StrictlyIncreasing(sigma),
    "So it is strictly increasing.",
    using=Only(witness.generalise(q, everywhere, "At every radius.")),
)
exists = witness.use(recall("fcg20/thm-3.3#conditions"), {L: 1}, "The losses exist.", using=Only())
excess = witness.use(recall("fcg20/thm-3.3#excess"), why="The excess risk is $G$.", using=Only())
floor, G = sp.Rational(1, 30), CleanLoss(w, v, sigma, x)
with witness.suppose(norm(w) <= sp.Rational(1, 3)):
    with witness.at_an_outcome():
        output = witness.derive(
            dot(w, x) <= sp.Rational(12, 25),
            "By Cauchy–Schwarz.",
            using=Only(witness.apply("vector-cauchy-schwarz", {u: w, v: x}, "For the output.")),
        )
    mean = witness.lift(
        (sigma(dot(w, x)) - sigma(dot(v, x))) ** 2 >= 2 * floor,
        "The target's output is 8/15.",
        using=Only(output, on_target, exists),
    )
    poor = witness.derive(
        above_opt(w) >= floor,
        "So a short $w$ is poor.",
        using=Only(mean, witness.unfold(G, using=Only()), witness.specialise(excess, w, "At $w$.")),
    )
poor = witness.generalise(w, poor, "Each of them.")
with witness.suppose(i >= 1):
    at = {Y: coins, y: coin, "f": lambda point, sign: -abs(dot(v, point) - 1) - abs(sign**2 - 1)}
    same = witness.apply("copy", at, "Each example has the law of the population.", using=Only(tosses[0]))
    none = witness.derive(at["f"](x, coin) >= 0, "Both terms vanish.", using=Only(on_target, tosses[1]))
    same = witness.derive(at["f"](X[i], coins[i]) >= 0, "So they do there.", using=Only(same, none))
    label = witness.derive(
        sp.Eq(coins[i] ** 2, 1) & sp.Eq(Y[i], top + swing * coins[i]), "Its label.", using=Only(same)
    )
all_poor = ForAll(t, sp.Implies((t >= 0) & (t * eta * K < 1), above_opt(iterate(t)) >= floor))
with witness.at_an_outcome(event, witness.generalise(i, label, "For each example.")):
    run = witness.use(straddle, {"S": coins}, "The run stalls.", using=Only(eighth))
    with witness.suppose((t >= 0) & (t * eta * K < 1)):
        early = witness.derive(
            t**2 <= n, "The printed run has 8000 steps.", using=Only(eighth, thousandth, large)
        )
        one = witness.specialise(
            poor,
            iterate(t),
            "So it is poor.",
            using=Only(witness.specialise(run, t, "The iterate is short.", using=Only(early))),
        )
    every = witness.generalise(t, one, "At each step.")
stalls = witness.likely(
    WithProbability(1 / (2 * n + 2), all_poor), "On that event.", using=Only(event, every)
)
slow = witness.derive(sp.log(32 * n) <= n / 10**6, "A logarithm grows slowly.", using=Only(large))
slow = witness.rewrite(confidence <= sp.sqrt(n) / 1000, [rarity], "Take the root.", using=Only(slow))
defined = witness.derive(in_domain, "The roots are defined.", using=Only(rarity))
tiny = witness.derive(
    sp.Eq(stated, (4 + 4 * sp.sqrt(2) * confidence) / sp.sqrt(n) + 8 * K),
    "The bound.",
    using=Only(*numbers, tuned, defined),
)
tiny = witness.derive(stated < floor, "It is smaller.", using=Only(tiny, slow, large, thousandth, defined))
display(
    poor,
    stalls,
    tiny,
    *defeat(witness, increasing, stalls, 1 / (8 * n), tiny, defined, [rarity, large, *numbers, thousandth]),
)
trivial_control(witness, increasing, excess, [on_target, numbers[1]])
increasing.fault(
    "breaks-a-result",
    "a bound for fixed slopes is used on the run",
    "For two linear pieces the rate holds with √(d log n), but not without d. A Lipschitz slope needs no d.",
)

# %% [markdown]
# A second route: we run the reference implementation on such samples, keeping only the coordinates that
# occur. The same labels without private coordinates are learnt without trouble.

# %%
two_slopes = activation(sp.Min(r, (r + kink) / 2))


def shared_weight(size, positives, private=True, steps=100):
    X = np.column_stack([np.ones(size), np.eye(size) * private])
    labels = float(top) + float(swing) * np.where(np.arange(size) < positives, 1, -1)
    return empirical_descent(X, labels, Schedule(1 / 8, steps), two_slopes).iterates[:, 0]


runs = {size: shared_weight(size, size // 2) for size in (100, 800)}
assert all(path.max() <= 0.3 for path in runs.values())
print("The shared weight stays below 0.3 for 100 steps at n = 100 and n = 800.")

# %% tags=["hide-input"]
fig, ax = figure()
for (size, path), style in zip(runs.items(), ("-", "-."), strict=True):
    ax.plot(path, style, label=f"balanced, $n={size}$")
ax.plot(shared_weight(100, 50, private=False), "--", color=COLORS[2], label="no private coordinates")
ax.axhline(1, color="black", linestyle=":", label="target")
ax.set(xlabel="step", ylabel=r"shared weight $w\cdot v$")
ax.legend(loc="center right")
show(
    fig,
    "Without private coordinates the weight climbs to the target 1. With them it stays near "
    "the kink at one fifteenth, the more so the larger the sample.",
)

# %% [markdown]
# The witness uses a dimension that grows with $n$, a small $\delta$ and a kink. The small $\delta$ is not needed: with a shorter step, descent
# [stalls on almost every sample](../sharp/12-kinks.ipynb). Some roughness is needed: for a Lipschitz slope, as the logistic function has, there is
# [a rate free of the dimension](../sharp/11b-smooth-slopes.ipynb). Whether a fixed $\delta$ fails at the largest step, $\eta=1/(4L^2B^2)$, is not decided.
#
# ## ReLU
#
# The ReLU bound lacks the factor $B^2$ of [Lemma 3.5](01-wedge-and-auxiliary-loss.ipynb), and the [stalled run on a wide disc](05-agnostic.ipynb)
# refutes it as it did the explicit bound of Theorem 3.3. We take the noise small enough that $K\le1$.

# %% tags=["hide-input"]
is_relu, spread = IsReLU(sigma), [Spread(x, alpha, beta), sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))]
stated_relu = (2 * B**2 + 2 * sp.sqrt(2) * B**2 * confidence + 4 * c0 * B * s * width) / (nu * sp.sqrt(n))
relu = theorem.part(
    "relu",
    displayed=True,
    hypotheses=[is_relu, *spread, *(claim.subs(L, 1) for claim in printed_run)],
    constants=[c0],
    conclusion=learns(stated_relu),
)


def on_disc(radius):
    values = {
        x: Disk(p, q, radius),
        v: [1, 0],
        sigma: activation("relu"),
        coin: fair_coin,
        X: Copies(x),
        n: 1,
    }
    return values | {
        B: radius,
        alpha: radius,
        beta: 1 / (sp.pi * B**2),
        nu: spread[1].rhs,
        eta: 1 / (4 * B**2),
        delta: half**3,
    }


negative, poor = (dot(v, x) <= 0) & (coin < 0), B**2 / 32 - sp.Rational(1, 128)
numbers = [sp.Eq(n, 1), sp.Eq(eta, 1 / (4 * B**2)), sp.Eq(delta, half**3), sp.Eq(B, 1000)]
sizes = [(width > 0) & (width <= 3), (2 * B**2 + 2 * sp.sqrt(2) * B**2 * confidence + 4) / nu < poor]
witness = relu.witness(
    r"The disc of radius 1000, labels $\sigma(v\cdot x)\pm s$, and one example.",
    values={s: 1 / (2 + 3000 * c0)},
    given=[
        is_relu,
        *spread,
        *tosses,
        *numbers,
        *sizes,
        E(sigma(dot(v, x)) ** 2) >= B**2 / 8,
        Prob(negative) >= half**2,
    ],
    model=on_disc(1000) | {coins: Copies(coin)},
)
small = witness.derive((s <= half) & (3000 * c0 * s <= 1), "The noise is small.", using=[])
named = witness.define(K, c0 * B * s * width / sp.sqrt(n), "As printed.")
modest = witness.derive(K <= 1, "So $K$ is.", using=Only(named, small, sizes[0], *numbers))
signed_noise(witness, s, [])
witness.lift(
    on(negative) <= on((y < 0) & (y >= -half)),
    "A quarter of the labels are $-s$.",
    using=Only(is_relu, small, tosses[1]),
)
stalls = witness.use(
    recall("fcg20/thm-3.3#stall"),
    why="The run may stall.",
    using=Only(witness.steps[-1], Prob(negative) >= half**2),
)
defined = witness.derive(in_domain, "The roots are defined.", using=Only(numbers[2]))
tiny = witness.derive(
    stated_relu < poor, "The bound is smaller.", using=Only(named, modest, sizes[1], numbers[0], defined)
)
display(modest, stalls, tiny, *defeat(witness, relu, stalls, half**3, tiny, defined, numbers))
witness.use(recall("fcg20/thm-3.3#conditions"), {L: 1}, "The losses exist.", using=Only(is_relu))
excess = witness.use(recall("fcg20/thm-3.3#excess"), why="The excess risk is $G$.", using=Only())
trivial_control(witness, relu, excess, [is_relu, bounded, target])
relu.fault("constant", "a missing factor B²", "The explicit bound needs the factor B² of Lemma 3.5.")

# %% [markdown]
# ## What can be proved
#
# Choose $K$ to cover every pattern of slopes. The printed argument then goes through, with the corrected
# links of the earlier chapters. For two linear pieces, or for a Lipschitz $\sigma'$ and a net of spacing
# $h=\delta/n$, the excess risk is $O(\sqrt{d\log n/n})$. For ReLU, Assumption 3.2 gives $d\le B^2/(8\nu)$, so
# the paper's dimension-free rate survives up to $\sqrt{\log n}$. For a Lipschitz $\sigma'$, [a finer argument](../sharp/11b-smooth-slopes.ipynb) removes $d$. These corrections do not cover every activation of Assumption 3.1.

# %% tags=["hide-input"]
best, short_target, long_run = iterate(tau), norm(v) <= 1, T >= 1 / (eta * K)
wobble = B**2 / 2 * sp.sqrt(sp.log(2 / delta) / (2 * n))
gap_G = 2 * L**2 * B**2 / sp.sqrt(n) + L**2 * wobble
gap_H = 2 * B**2 * (1 + sp.sqrt(dimension * sp.log(n + 1) / 2)) / sp.sqrt(n) + wobble


def through_G(part, near):
    triangle = part.apply("triangle", {u: best - v}, "Through $v$.")
    size = part.derive(norm(best) <= 2, "So it is short.", using=Only(near, short_target, triangle))
    uniform = CleanLoss(best, v, sigma, x) <= EmpiricalCleanLoss(best, v, sigma, X, n) + gap_G
    return [
        part.use(
            recall("fcg20/lemma-3.5#sample"), {w: best, "W": 2}, "Lemma 3.5, on the sample.", using=Only(size)
        ),
        part.derive(uniform, "The second event.", using=Only(near, short_target, sure)),
    ]


def through_H(part, near):
    moment = part.lift(norm(x) ** 2 <= B**2, "The second moment.", using=Only(bounded))
    with part.suppose(norm(w - v) <= norm(v)):
        converts = part.use(
            recall("fcg20/lemma-3.5#corrected"), why="Lemma 3.5.", using=Only(moment, part.steps[0])
        )
    uniform = AuxiliaryLoss(best, v, sigma, x) <= EmpiricalAuxiliaryLoss(best, v, sigma, X, n) + gap_H
    return [
        part.derive(uniform, "The second event.", using=Only(near, short_target, sure)),
        part.specialise(
            part.generalise(w, converts, "For each such $w$."), best, "Lemma 3.5.", using=Only(near)
        ),
    ]


def repair(name, kind, lemma, noise_bound, bound, uniform, links, slope=L):
    covers = K >= noise_bound.subs({delta: delta / 2, L: slope})
    hypotheses = [claim if slope == L else claim.subs(L, 1) for claim in (*lemma.hypotheses, small_step)]
    part = theorem.correction(
        name, hypotheses=[*kind, *hypotheses, short_target, covers, long_run], conclusion=learns(bound, t < T)
    )
    part.use(recall("fcg20/thm-3.3#conditions"), {L: slope}, "The losses exist.", using=Only())
    excess = part.use(recall("fcg20/thm-3.3#excess"), why="The excess risk is $G$.", using=Only())
    events = [
        part.use(lemma, {delta: delta / 2, L: slope}, "The error, for all $w$ near $v$.", using=Only(sure)),
        part.use(
            recall(uniform),
            {delta: delta / 2},
            "The losses, for all $w$ near $v$.",
            using=Only(sure, short_target, *kind),
        ),
    ]
    ball = part.use(recall("fcg20/lemma-e.6#examples"), {T: n}, "The examples lie in the ball.", using=Only())
    with part.at_an_outcome(*events, ball):
        total = part.add_up(norm(X[i]) ** 2 <= B**2, examples, "Each example is in the ball.", using=Only())
        part.derive(sp.Sum(norm(X[i]) ** 2, examples) / n <= B**2, "Divide by $n$.", using=Only(total))
        with part.suppose((t >= 0) & (t < T) & (norm(iterate(t) - v) <= norm(v))):
            quiet = part.derive(
                norm(error(iterate(t))) <= K,
                "The first event, on the run.",
                using=Only(covers, short_target, sure),
            )
        part.generalise(t, quiet, "At each step.")
        hit = part.use(recall("fcg20/lemma-d.1#corrected"), {L: slope}, "Lemma D.1.", using=Only())
        hit = part.obtain(tau, hit, "Name that time.")
        chain = links(part, part.derive(norm(best - v) <= norm(v), "It is near $v$.", using=Only(hit)))
        chain.append(part.specialise(excess, best, "Claim 3.4.", using=Only()))
        reached = part.derive(
            above_opt(best) <= bound, "Put the links together.", using=Only(hit, *chain, sure)
        )
        done = part.exhibit(
            part.conclusion.args[2], tau, "That iterate will do.", using=Only(hit, reached, sure)
        )
    last = part.likely(part.conclusion, "The two chances add up.", using=Only(*events, done, sure))
    part.conclude(using=Only(last))
    return part, [quiet, hit, *chain, last]


strictly = 4 * L * K / gamma + gap_G, "fcg20/lemma-3.9#uniform", through_G
corrected, steps = repair("increasing-corrected", [steep], patterns, by_patterns, *strictly)
corrected_smooth, _ = repair("smooth-corrected", [steep], smooth, by_net, *strictly)
display(corrected, *steps)

# %% [markdown]
# For ReLU the uniform bound is on $H$, and Lemma 3.5 comes last.

# %% tags=["hide-input"]
for_relu = B**2 * (4 * K + gap_H) / nu, "fcg20/eq-c.5#uniform", through_H
corrected_relu, steps = repair(
    "relu-corrected", [is_relu, *spread], patterns, by_patterns, *for_relu, slope=1
)
display(*steps[2:])

for slope, reach in (1, 1), (2, 3):
    values = signs(slope, reach, half**8) | {
        n: 1,
        gamma: slope,
        K: slope**2 * reach**2,
        eta: small_step.rhs,
        T: 4,
    }
    for part in corrected, corrected_smooth:
        part.instance(f"Slope {slope}, and two signs", values)
labelled = {y: sigma(dot(v, x)) + s * coin, Y: Copies(y), s: half**2, N: 2, K: 4, T: 1}
corrected_relu.instance("The unit disc, for one step", on_disc(1) | labelled)
for part in corrected, corrected_smooth, corrected_relu:
    part.control("No iterate is exact.", conclusion=learns(0, t < T))
card(theorem)

# %% [markdown]
# ## Try it
#
# Unbalance the sample, and descent escapes from the kink.

# %% tags=["parameters"]
size, positives = 400, 210

with exploring():
    require(0 <= positives <= size <= 2000, "Keep 0 <= positives <= size <= 2000.")
    print(f"Shared weight after 100 steps: {shared_weight(size, positives)[-1]:.2f}. The target is 1.")
