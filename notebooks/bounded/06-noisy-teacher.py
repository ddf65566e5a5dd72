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

from verify import *
from verify.learn.bounded import Schedule, empirical_descent
from verify.neuron import *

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
    "explicit", [adapted, fair, light, variance <= V, sure], mostly(length <= radius)
)
explicit

# %% [markdown]
# That inequality needs the mean of $e^{\lambda\|z\|}-\lambda\|z\|$, given the past. With $\mu=\lambda s$ and $\rho=\|z\|/s$, three
# elementary bounds compare it with $e^{\rho^2/4}-1$.

# %% tags=["hide-input"]
reach = sp.Symbol("R", positive=True)
so = proof_of(explicit)
names = (
    so.define(reach, radius, "The radius."),
    so.define(rate, reach / (8 * V), "The best rate for it."),
)
taylor, chord = (
    so.generalise(rho, so.check(relation, why), "Everywhere.")
    for relation, why in [
        (sp.exp(rho) - rho <= 1 + rho**2 * sp.exp(rho) / 2, "Taylor's remainder."),
        (rho * sp.exp(rho / 2) <= sp.exp(rho) - 1, r"As $\sinh t\ge t$."),
    ]
)
bounds = [
    so.specialise(taylor, mu * rho, r"Taylor's remainder, at $\mu\rho$."),
    so.check(sp.exp(mu * rho) <= sp.exp(2 * mu**2) * sp.exp(rho**2 / 8), "Complete the square."),
    so.specialise(chord, rho**2 / 4, r"As $\sinh t\ge t$."),
]
weight = 2 * mu**2 * sp.exp(2 * mu**2)
premises = (p - mu * rho <= 1 + (mu * rho) ** 2 * p / 2) & (p <= a * q) & (rho**2 * q / 4 <= r) & (a >= 0)
together = so.check(sp.Implies(premises, p - mu * rho <= 1 + 2 * mu**2 * a * r), "Three such bounds combine.")
together = so.generalise([p, a, q, r], together, "Whatever the numbers.")
exponentials = [sp.exp(mu * rho), sp.exp(2 * mu**2), sp.exp(rho**2 / 8), sp.exp(rho**2 / 4) - 1]
compared = so.generalise([mu, rho], so.specialise(together, exponentials, "Together."), "Everywhere.")
cut = on(q > 0, p), on(q > 0) + a * on(q > 0, r)
on_event = sp.Implies((p >= 0) & (p <= 1 + a * r), (cut[0] <= cut[1]) & (abs(cut[0]) <= abs(cut[1])))
on_event = so.generalise(
    [p, a, q, r], so.check(on_event, "A bound holds on any event."), "Whatever the numbers."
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
with so.suppose(in_range):
    tails = so.specialise(light, i, "At time $i$.")
    positive = so(scale[i] > 0, "A parameter is positive.", tails)
    with so.at_an_outcome():
        so.specialise(compared, [own, size / scale[i]], "The comparison.", positive)
        values = [moment.args[0].expr, weight.subs(mu, own), A, excess.args[0].expr]
        there = so.specialise(on_event, values, "On the event.", positive)
    with so.suppose(earlier):
        with so.suppose(r > 0):
            far = 2 * scale[i] * sp.sqrt(sp.log(1 + r))
            tail = so.specialise(tails, [A, far], "The tail, on the event.", positive)
            same = so(Prob(excess > r) <= Prob((A > 0) & (size >= far)), "Solve for the length.", positive)
            tail = so(
                Prob(excess > r) <= 2 * P / (1 + abs(r)) ** 2, "So the tail is light.", tail, same, positive
            )
        at = {X: excess, "g": lambda t: 2 * P / (1 + abs(t)) ** 2}
        layers = so.apply(
            "layer-cake", "Integrate it.", so.generalise(r, tail, "At each level."), positive, at=at
        )
        mean = so(E(excess) <= 2 * P, "The integral is 2.", layers, positive)
        held = so.lift(
            moment <= on(A > 0) + weight.subs(mu, own) * excess, "By the comparison.", positive, there
        )
        factor = so.specialise(chord, 4 * own**2, r"As $\sinh t\ge t$.")
        factor = so(
            Integrable(moment) & (E(moment) <= sp.exp(4 * own**2) * P),
            "One factor.",
            held,
            mean,
            factor,
            positive,
        )
    factors = so.generalise(A, factor, "For each such event.")
    with so.suppose(earlier & AlmostSurely((A >= 0) & (A <= 1))):
        zero = so.specialise(so.specialise(fair, [i, u], "Along $u$."), A, "The mean is 0.")
    zero = so.generalise([u, A], zero, "For each weight.")
display(tail, mean, held, factor)

# %% [markdown]
# The factors multiply to at most $e^{4\lambda^2V}$. At the radius $R$ the best $\lambda$ is $R/(8V)$.

# %% tags=["hide-input"]
every = [so.generalise(i, step, "At each time.") for step in (zero, factors)]
at = {"b": sp.Lambda(i, 4 * own**2), "r": reach}
tail = so.apply("pinelis", "With these factors.", adapted, *every, at=at)
exponent = sp.Sum(4 * own**2, examples) - rate * reach
small = so(exponent <= -(reach**2) / (16 * V), "Insert the rate.", names[1], variance <= V)
small = so(exponent <= -sp.log(2 / delta), "And the radius.", small, names[0], sure)
rare = so(Prob(length >= reach) <= delta, "So the tail is small.", tail, small)
last = so.likely(explicit.conclusion, "Its complement.", rare, names[0], sure)
so.conclude("", last)
display(*names, tail, small, last)

# %% [markdown]
# Lemma D.3 is the case in which the past consists of the earlier steps.

# %% tags=["hide-input"]
logs, own_past = (sp.log(2 / delta), sp.log(2 * dimension / delta)), martingale(Z, lambda _: 0)


def with_dimension(so, event, facts):
    helps = so((logs[0] <= logs[1]) & (logs[0] >= 0), "The dimension only helps.", sure)
    roots = so(sp.sqrt(logs[0]) <= sp.sqrt(logs[1]), "Take roots.", helps)
    last = so.likely(so.conclusion, "So the printed radius is larger.", event, roots, helps, *facts)
    return event, so.conclude("The dimension only helps.", last)


printed_sum = vectors.part(
    "1", [*own_past[1:], sure], mostly(length <= c * sp.sqrt(variance * logs[1])), constants=[c]
)
so = proof_of(printed_sum)
four = so.define(c, 4, "The absolute constant.")
first = so(scale[1] > 0, "A parameter is positive.", so.specialise(own_past[2], 1, "The first step."))
one = so.apply("one-term", "One term of the sum.", at={"a": sp.Lambda(i, scale[i] ** 2), "m": 1, "j": 1})
positive = so(variance > 0, "So is the sum.", first, one)
event = so.use(explicit, "The same steps.", positive, at={X: Z, Y: lambda _: 0, V: variance})
display(*with_dimension(so, event, [four, positive]))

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
    paper_uses=["lemma-d.3"],
)
slopes, f = sp.IndexedBase("alpha", real=True), sp.Function("f", real=True)
sample, bounded, unit = Sample(X, Y, x, y), norm(x) <= B, L * B * s / sp.sqrt(n)
capped = each(i, n, ForAll(z, abs(slopes[i] * f(z)) <= L))


def term(point, label):
    return label * slopes[i] * f(point) * point


def inner(point, label):
    return label * slopes[i] * f(point) * dot(u, point)


def copied(so, function, relation, why, using):
    """A relation about one example, from the same about the population."""
    same = so.apply("copy", "Each example has the law of the population.", sample, at={"f": function})
    exists = so(Integrable(function(x, y)), "It has a mean.", *using)
    return so(Integrable(function(X[i], Y[i])) & relation, why, same, exists, *using)


def afresh(so, past, new, bound, using):
    at = {"G": past, "Phi": lambda _: new, "g": lambda _: bound, "z": 0, "m": i - 1, "n": i}
    return so.apply("fresh", "The example is independent of the past.", sample, *using, at=at)


weighted = errors.supplement(
    "weights",
    [sample, bounded, Centred(y, x), SubGaussian(y, s), capped, sure],
    mostly(norm(sp.Sum(term(X[i], Y[i]), examples)) / n <= 4 * unit * sp.sqrt(logs[0])),
)
step, along, ceiling = term(X[i], Y[i]), inner(X[i], Y[i]), 2 * sp.exp(-(r**2) / (2 * (L * B * s) ** 2))
so = proof_of(weighted)
with so.suppose(in_range):
    cap = so.specialise(capped, i, "At time $i$.")
    with so.at_an_outcome():
        short = so(
            norm(term(x, y)) <= L * B * abs(y), "Its length.", so.specialise(cap, x, "At $x$.", *EVERY)
        )
        schwarz = so.apply("vector-cauchy-schwarz", "Along $u$.", *EVERY, at={v: term(x, y)})
        small = so(abs(inner(x, y)) <= abs(norm(u) * L * B * y), "So it has a mean.", short, schwarz)
    exists = so.apply(
        "domination", "As the noise has.", small, Centred(y, x), at={X: inner(x, y), Y: norm(u) * L * B * y}
    )
    zero = so.specialise(Centred(y, x), lambda point: inner(point, 1), "The noise is centred.", exists)
    zero = copied(so, inner, sp.Eq(E(along), 0), "So is each term.", [zero])
    with so.suppose(earlier & AlmostSurely((A >= 0) & (A <= 1))):
        flips = [
            so.apply("linearity", "Change the sign.", zero, at={X: side, Y: 0, a: -1, b: 0})
            for side in (along, A * along)
        ]
        sides = [flips[1], *(afresh(so, A, sign * along, 0, [zero, *flips]) for sign in (1, -1))]
        nil = so.apply("constant", "The mean of 0.", at={a: 0})
        level = so(Integrable(A * along) & sp.Eq(E(A * along), 0), "Also given the past.", *sides, nil)
    level = so(
        MartingaleDifference(along, X, Y, i), "By definition.", so.generalise(A, level, "For each weight.")
    )
    level = so.generalise(u, level, "In each direction.")
    with so.suppose(earlier):
        with so.suppose(r >= 0):
            tail = so.specialise(SubGaussian(y, s), r / (L * B), "The tail of the noise.")
            within = so.lift(
                on(norm(term(x, y)) >= r) <= on(abs(y) >= r / (L * B)), "It bounds the term's.", short
            )
            tail = copied(
                so,
                lambda *pair: on(norm(term(*pair)) >= r),
                Prob(norm(step) >= r) <= ceiling,
                "At each example.",
                [tail, within],
            )
            given = afresh(so, on(A > 0), on(norm(step) >= r), ceiling, [tail])
            joint = (A > 0) & (norm(step) >= r)
            product = so.lift(on(joint) <= on(A > 0) * on(norm(step) >= r), "Both events.")
            given = so(Prob(joint) <= ceiling * P, "Also given the past.", given, product)
        given = so.generalise(r, given, "At each level.")
    light_step = so(
        SubGaussianStep(step, L * B * s, X, Y, i),
        "By definition.",
        so.generalise(A, given, "For each event."),
    )
every = [so.generalise(i, fact, "At each time.") for fact in (level, light_step)]
at = {Z: sp.Lambda(i, step), "s": lambda _: L * B * s, V: n * (L * B * s) ** 2}
event = so.use(explicit, "Lemma D.3.", sure, at=at)
last = so.likely(weighted.conclusion, "Divide by $n$.", event, sure)
so.conclude("", last)
display(short, zero, level, tail, light_step, event, last)

# %% tags=["hide-input"]
noise, noise_i = sigma(dot(v, x)) - y, sigma(dot(v, X[i])) - Y[i]
teacher = [sample, bounded, Centred(noise, x), SubGaussian(noise, s), sure]
constants = each(i, n, (slopes[i] >= 0) & (slopes[i] <= L))
fixed_error = norm(sp.Sum(noise_i * slopes[i] * X[i], examples)) / n


def with_noise_as_labels(so, at, using):
    so.apply(
        "relabelled",
        "Take the noise as the label.",
        sample,
        at={"f": lambda point, label: sigma(dot(v, point)) - label, "m": 0},
    )
    return so.use(weighted, "With these weights.", sure, *using, at={y: noise, Y: sp.Lambda(i, noise_i)} | at)


fixed_slopes = errors.supplement(
    "explicit", [*teacher, constants], mostly(fixed_error <= 4 * unit * sp.sqrt(logs[0]))
)
so = proof_of(fixed_slopes)
so.conclude("", with_noise_as_labels(so, {f: lambda _: 1}, [constants]))

printed_mean = errors.part(
    "1", fixed_slopes.hypotheses, mostly(fixed_error <= c0 * unit * sp.sqrt(logs[1])), constants=[c0]
)
so = proof_of(printed_mean)
four = so.define(c0, 4, "The absolute constant.")
display(*with_dimension(so, so.use(fixed_slopes, "With $f=1$."), [four]))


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
    [monotone, *teacher[:3], SubGaussianGiven(noise, s, x), sure, FewPatterns(sigma, v, n, N)],
    mostly(near_v(norm(error(w)) <= by_patterns)),
)
covered = near_v(Exists(k, listed & sp.Eq(norm(error(w)), norm(error(C[k])))))
each_small = each(k, N, WithProbability(1 - delta / N, norm(error(C[k])) <= by_patterns))
so = proof_of(patterns)
given = so.cite(
    "tower",
    Exists(C, AlmostSurely(covered) & each_small),
    r"Given the $X_i$, choose a vector $C_k$ for each pattern. Its slopes are then constants, and the "
    r"argument for Lemma D.4 applies at the level $\delta/N$.",
)
given = so.obtain(C, given, "Name those vectors.")
with so.suppose(listed):
    one = so.specialise(given, k, "One pattern.")
events = so.union(one, (k, 1, N), "Over the $N$ patterns.")
with so.at_an_outcome(events):
    with so.suppose(norm(w - v) <= 1):
        pattern = so.obtain(m, so(covered.args[1].args[1], "It has a pattern."), "Name it.")
        one = so(norm(error(w)) <= by_patterns, "Its error is small.", pattern, sure)
    every = so.generalise(w, one, "For each $w$.")
last = so.likely(patterns.conclusion, "Each $w$ has one of the patterns.", events, every, sure)
so.conclude("", last)
display(given, events, last)

# %% [markdown]
# If $\sigma'$ is $M$-Lipschitz, as for the logistic function, a net of spacing $h$ does the same job on the
# ball $\|w-v\|\le1$, with nothing on trust. On any examples, moving $w$ by $h$ changes the error by at most $MB^2h$ times the mean of $|\xi_i|$.

# %% tags=["hide-input"]
points, labels, gentle = Vector("X"), sp.IndexedBase("Y", real=True), LipschitzSlope(sigma, M)
xi, here, there = sigma(dot(v, points[i])) - labels[i], error(w, points, labels), error(u, points, labels)
in_ball, change, close = each(i, n, norm(points[i]) <= B), here - there, norm(w - u) <= h
moved = M * B**2 * h * sp.Sum(abs(xi), examples) / n
moves = errors.supplement("moves", [gentle, in_ball, close], norm(here) <= norm(there) + moved)
tilts = [sigma.slope(dot(side, points[i])) for side in (w, u)]
so = proof_of(moves)
with so.suppose(in_range):
    inside = so.specialise(in_ball, i, "The example.")
    run, across = (
        so(
            abs(dot(side, points[i])) <= size * B,
            "By Cauchy–Schwarz.",
            inside,
            close,
            so.apply("vector-cauchy-schwarz", "For one product.", *EVERY, at={u: side, v: points[i]}),
        )
        for side, size in ((w - u, h), (z, norm(z)))
    )
    chord = so.specialise(gentle, [dot(w, points[i]), dot(u, points[i])], "The two slopes.", *EVERY)
    apart = so(abs(tilts[0] - tilts[1]) <= M * h * B, "They are close.", run, chord)
    terms = [xi * tilt * dot(z, points[i]) for tilt in tilts]
    each_term = terms[0] - terms[1] <= M * B**2 * h * norm(z) * abs(xi)
    one = so(each_term, "One term, along $z$.", apart, across)
sums = [so.unfold(side, along=z) for side in (here, there)]
total = so.add_up(each_term, examples, "Over the examples.", one)
along = so(dot(z, change) <= norm(z) * moved, "Divide by $n$.", total, *sums)
along = so.specialise(
    so.generalise(z, along, "In each direction."), change, "Along the change itself.", *EVERY
)
sizes = so.add_up(sp.Ge(abs(xi), 0, evaluate=False), examples, "Sizes are not negative.")
short = so(norm(change) <= moved, "Cancel a length.", along, sizes)
triangle = so.apply("triangle", "Through the error at $u$.", *EVERY, at={u: there, v: change})
display(apart, one, short, so.conclude("The triangle inequality.", short, triangle))

# %% [markdown]
# Half of $\delta$ goes to the net. The other half goes to Markov's inequality, with $\mathbb E|\xi|\le\sqrt{2\pi}\,s\le3s$.

# %% tags=["hide-input"]
on_net, enough = 4 * unit * sp.sqrt(sp.log(4 * N / delta)), N >= sp.exp(dimension * sp.log(1 + 2 / h))
by_net = on_net + 6 * M * B**2 * h * s / delta
smooth = errors.supplement(
    "smooth", [monotone, gentle, *teacher, enough], mostly(near_v(norm(error(w)) <= by_net))
)
centres, mean_size = Vector("c"), sp.Sum(abs(noise_i), examples) / n
so = proof_of(smooth)
net = so.obtain(m, so.apply("net", "Of the unit ball.", at={"r": 1}), "Its size.")
net = so.obtain(centres, net, "Its points.")


def nearest(point):
    return Exists(k, (k >= 1) & (k <= m) & (norm(point - centres[k]) <= h))


cover = so(ForAll(u, sp.Implies(norm(u) <= 1, nearest(u))), "The net covers the ball.", net)
some = so.obtain(tau, so.specialise(cover, 0, "At 0."), "So it has a point.")
count = so((m >= 1) & (m <= N), "Its size.", some, net, enough)
at = {"alpha": lambda _: 1, f: lambda point: sigma.slope(dot(v + centres[k], point)), delta: delta / (2 * N)}
event, at_centre = with_noise_as_labels(so, at, [monotone]), error(v + centres[k])
with so.at_an_outcome(event):
    one = so(norm(at_centre) <= on_net, "That is the error there.", so.unfold(at_centre), sure)
one = so.likely(
    WithProbability(1 - delta / (2 * N), norm(at_centre) <= on_net),
    "At one point of the net.",
    event,
    one,
    sure,
)
whole_net = so.union(one, (k, 1, m), "Over the net.", count)

with so.suppose(r > 0):
    tail = so.specialise(teacher[3], r, "The tail of the noise.")
    strict = so.lift(on(abs(noise) > r) <= on(abs(noise) >= r), "Also strictly.")
    tail = so(Prob(abs(noise) > r) <= 2 * sp.exp(-(r**2) / (2 * s**2)), "So.", tail, strict)
at = {X: abs(noise), "g": lambda t: 2 * sp.exp(-(t**2) / (2 * s**2))}
layers = so.apply("layer-cake", "Integrate the tail.", so.generalise(r, tail, "At each level."), at=at)
typical = so(E(abs(noise)) <= 3 * s, "A Gaussian integral.", layers)
with so.suppose(in_range):
    each_mean = copied(
        so,
        lambda point, label: abs(sigma(dot(v, point)) - label),
        E(abs(noise_i)) <= 3 * s,
        "At each example.",
        [typical],
    )
each_mean = so.generalise(i, each_mean, "For all of them.")
linear = so.apply("sum-linearity", "Linearity.", each_mean, at={X: sp.Lambda(i, abs(noise_i)), "m": 1})
total = so.add_up(E(abs(noise_i)) <= 3 * s, examples, "Add the means.", each_mean)
with so.at_an_outcome():
    sizes = so.add_up(sp.Ge(abs(noise_i), 0, evaluate=False), examples, "Sizes are not negative.")
markov = so.apply(
    "markov", "For the sum of the sizes.", sizes, linear, at={X: n * mean_size, "c": 6 * n * s / delta}
)
quiet = so(
    Prob(n * mean_size >= 6 * n * s / delta) <= delta / 2, "So it is rarely large.", markov, linear, total
)
ball = so.use("fcg20/lemma-e.6#examples", "The examples lie in the ball.", at={T: n})
with so.at_an_outcome(whole_net, quiet, ball):
    with so.suppose(norm(w - v) <= 1):
        found = so.obtain(j, so.specialise(cover, w - v, "At $w-v$."), "The nearest point.")
        through = so.use(moves, "Move there.", found, at={u: v + centres[j]})
        one = so(norm(error(w)) <= by_net, "Both events.", through, found, sure)
    every = so.generalise(w, one, "For each $w$.")
last = so.likely(smooth.conclusion, "The chances add up.", whole_net, quiet, every, count, sure)
so.conclude("", last)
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
    part.control("A fifth of the bound fails.", mostly(left <= right / 5))
for part, bound in (patterns, by_patterns), (smooth, by_net):
    part.control("A seventh of the bound fails.", mostly(near_v(norm(error(w)) <= bound / 7)))
moves.control("The parabola gives equality.", norm(here) <= norm(there) + moved / 2)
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
    paper_uses=["lemma-d.1", "lemma-d.4", "lemma-3.5", "lemma-3.9", "eq-c.5"],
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
    [monotone, StrictlyIncreasing(sigma), steep, *printed_run],
    learns(stated),
    displayed=True,
    constants=[c0],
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
    "plane", [*special, *named, *split], sp.Eq(gradient.subs(w, mixture), p * P + q * Q) & frame
)
so = proof_of(plane)
sums = [
    so.generalise(
        u,
        so.rewrite(
            sp.Eq(dot(u, name), sp.Sum(weight * dot(u, points[i]), examples) / n),
            [equation],
            "By linearity.",
            so.unfold(mean, along=u),
        ),
        "In each direction.",
    )
    for name, weight, mean, equation in zip((P, Q), (1, S[i]), means, named, strict=False)
]


def along(direction):
    return [so.specialise(each_sum, direction, "Along this direction.", *EVERY) for each_sum in sums]


with so.suppose(in_range):
    known = so.specialise(special[1], i, "At this example.")
    products = sp.Eq(dot(P, points[i]), 1 + h) & sp.Eq(dot(Q, points[i]), h * S[i])
    products = so(products, "Its inner products.", known, share, *along(points[i]))
    label, cases, output = (
        so.specialise(labelled, i, "Its label."),
        [],
        dot(mixture, points[i]),
    )
    pull = (sigma(output) - labels[i]) * sigma.slope(output)
    for sign, value, equation in zip((1, -1), outputs, split, strict=True):
        with so.suppose(sp.Eq(S[i], sign)):
            same = so(sp.Eq(output, value), "Its output.", products)
            cases.append(so.rewrite(sp.Eq(pull, p + q * S[i]), [same], "Its pull.", label, equation))
    pulled = so(sp.Eq(pull, p + q * S[i]), "For either sign.", *cases, label)
each_term = sp.Eq(pull * dot(u, points[i]), p * dot(u, points[i]) + q * S[i] * dot(u, points[i]))
total, field = (
    so.add_up(each_term, examples, "Over the examples.", pulled),
    gradient.subs(w, mixture),
)
inner = so(
    sp.Eq(dot(u, field), dot(u, p * P + q * Q)), "So along $u$.", total, so.unfold(field, along=u), *along(u)
)
inner = so.specialise(
    so.generalise(u, inner, "In each direction."), field - p * P - q * Q, "Along the difference.", *EVERY
)
same = so(sp.Eq(field, p * P + q * Q), "So this is the gradient.", inner)
totals = [
    so.add_up(sp.Eq(weight * dot(name, points[i]), value), examples, "Over the examples.", products, label)
    for weight, name, value in ((1, P, 1 + h), (1, Q, h * S[i]), (S[i], Q, h))
]
lengths = sp.Eq(dot(P, P), 1 + h) & sp.Eq(dot(P, Q), 0) & sp.Eq(dot(Q, Q), h)
lengths = so(lengths, "The two means are orthogonal.", *totals, *along(P), *along(Q), special[1])
so.conclude("", same, lengths)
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
    [kinked, *special, eighth],
    ForAll(t, sp.Implies(in_time, norm(iterate(t, points, labels)) <= sp.Rational(1, 3))),
)
so = proof_of(straddle)
_, _, share_is = (
    so.define(name, value, "A name.") for name, value in ((P, means[0]), (Q, means[1]), (h, 1 / n))
)
share_is = so(share & (h <= 1), "The share of one example.", share_is)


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
    now = so.obtain(b, so.obtain(a, found, "Name $a$."), "Name $b$.")
    pair = [so(half_of, "As said.", now) for half_of in (sp.Eq(run(t), mixture), sides(t, a, b))]
    halves = [
        so.define(name, (pulls[0] + sign * pulls[1]) / 2, "The pulls.") for name, sign in ((p, 1), (q, -1))
    ]
    early = so((t**2 * h <= 1) & (t * h <= 1), "It is early.", share_is)
    return *pair, halves, early, so.use(plane, "The gradient.", *halves, share_is)


so_far, after = sp.Implies(t**2 <= n, invariant(t)), (a - p / 8, b - q / 8)
base = so.exhibit(invariant(sp.S.Zero), [0, 0], "At the start.", so.unfold(run(0)))
with so.suppose(t >= 0), so.suppose(so_far), so.suppose((t + 1) ** 2 <= n):
    before = so(t**2 <= n, "The last step was in time.")
    where, placed, halves, early, field = at_time_t(so(invariant(t), "By assumption.", before))
    values = [so.specialise(kinked, output, "The activation there.", *EVERY) for output in outputs]
    at_start = sp.Eq(a, 0) & sp.Eq(b, 0) & sp.Eq(p, -top) & sp.Eq(q, -swing)
    later = (
        apart(t, a, b)
        & sp.Eq(p + q, (outputs[0] + kink) / 4 - (top + swing) / 2)
        & sp.Eq(p - q, outputs[1] - top + swing)
    )
    forces = so(at_start | later, "The pulls, on each side of the kink.", placed, *halves, *values)
    kept = so(sides(t + 1, *after), "The examples keep to their sides.", forces, early, share_is)
    field = so(sp.Eq(gradient.subs(w, mixture), p * P + q * Q), "As shown.", field)
    by = [so.unfold(run(t + 1)), where, field]
    moved = so.rewrite(sp.Eq(run(t + 1), after[0] * P + after[1] * Q), by, "One step.", eighth)
    onwards = so.exhibit(invariant(t + 1), after, "So the invariant is kept.", moved, kept)
always = so.induct(t, so_far, "", base, onwards)
with so.suppose(in_time):
    where, placed, _, early, size = at_time_t(so.specialise(always, t, "At $t$."))
    size = so(frame, "As shown.", size)
    square = so(frame.rhs <= sp.Rational(1, 9), "Both coefficients are small.", placed, early)
    short = so.rewrite(norm(run(t)) <= sp.Rational(1, 3), [where], "So the iterate is short.", size, square)
so.conclude("", so.generalise(t, short, "At each such time."))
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
plane.control("The signs matter.", sp.Eq(gradient.subs(w, mixture), p * P))
straddle.attainable("Two examples", pair | {eta: half**3})
straddle.control("The run does move.", norm(iterate(1, points, labels)) <= kink, at=pair | {eta: half**3})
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


def signed_noise(so, size, facts):
    """The labels are the target's outputs, plus or minus `size`."""
    so.define(y, sigma(dot(v, x)) + size * coin, "The labels.")
    so.define(Y, sp.Lambda(i, sigma(dot(v, X[i])) + size * coins[i]), "Those of the examples.")
    at = {Y: coins, y: coin, "f": lambda point, sign: sigma(dot(v, point)) + size * sign, "m": 0}
    so.apply("relabelled", "They are a sample.", tosses[0], at=at)
    so.lift(noise**2 <= size**2, "The noise is bounded.", tosses[1])
    with so.suppose(Integrable(noise * f(x))):
        zero = so.specialise(tosses[2], lambda point: -size * f(point), "The sign is centred.")
    so(teacher[2], "So is the noise.", so.generalise(f, zero, "For each function."), tosses[2])
    with so.suppose(r >= 0):
        above = so(
            sp.Implies(r <= s, 2 * sp.exp(-(r**2) / (2 * s**2)) >= 1), "Up to $s$ the bound is above 1."
        )
        tail = so.lift(
            on(abs(noise) >= r) <= 2 * sp.exp(-(r**2) / (2 * s**2)),
            "Beyond it there is no mass.",
            above,
            tosses[1],
            *facts,
        )
    so(teacher[3], "So the noise is sub-Gaussian.", so.generalise(r, tail, "At each level."))


def defeat(so, part, stalls, chance, tiny, defined, facts):
    """The theorem's event and the stall overlap, although they exclude each other."""
    outside = norm(x) > B
    with so.suppose(part.conclusion):
        events = so(part.conclusion, "Suppose that the bound holds."), stalls
        with so.at_an_outcome(*events):
            hit = so.obtain(
                tau,
                so(part.conclusion.args[2], "Some iterate is good.", defined),
                "Name it.",
            )
            absurd = so(outside, "But each is poor, so anything follows.", hit, tiny, defined)
        overlap = so.likely(Prob(outside) >= chance, "The two events overlap.", *events, absurd, *facts)
    never = so.lift(on(outside) <= 0, "Yet this never happens.", bounded)
    fails = so(~part.conclusion, "So the bound fails.", overlap, never)
    return overlap, never, so.refute("", fails, *facts)


def trivial_control(so, part, excess, facts):
    origin = CleanLoss(0, v, sigma, x)
    mean = so.lift((sigma(0) - sigma(dot(v, x))) ** 2 <= B**2, "At the origin.", *facts)
    known = Only(mean, so.unfold(origin), so.specialise(excess, 0, "Claim 3.4."))
    part.control("Already $w_0$ obeys the trivial bound.", above_opt(0) <= B**2 / 2, using=known)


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
so = proof_of(witness)
signed_noise(so, swing, [s >= swing])
event = so.cite(
    "independence",
    WithProbability(1 / (2 * n + 2), balanced(X, coins)),
    "Some two examples share an axis with a chance of at most 1/2. Independently, the count of "
    "positive signs takes $n+1$ values, of which $n/2$ is the likeliest.",
)
event

# %% tags=["hide-input"]
regular = so(Monotone(sigma, 1), "Its slopes are 1 and 1/2.")
so.rewrite(monotone, [numbers[0]], "So $L=1$ will do.", regular)
so(steep, r"And $\gamma=1/2$.", numbers[2])
everywhere = so.exhibit(Exists(p, SlopeFloor(sigma, p, q)), half, "At any radius.")
so(
    StrictlyIncreasing(sigma),
    "So it is strictly increasing.",
    so.generalise(q, everywhere, "At every radius."),
)
exists = so.use("fcg20/thm-3.3#conditions", "The losses exist.", at={L: 1})
excess = so.use("fcg20/thm-3.3#excess", "The excess risk is $G$.")
floor, G = sp.Rational(1, 30), CleanLoss(w, v, sigma, x)
with so.suppose(norm(w) <= sp.Rational(1, 3)):
    with so.at_an_outcome():
        output = so(
            dot(w, x) <= sp.Rational(12, 25),
            "By Cauchy–Schwarz.",
            so.apply("vector-cauchy-schwarz", "For the output.", *EVERY, at={u: w, v: x}),
        )
    mean = so.lift(
        (sigma(dot(w, x)) - sigma(dot(v, x))) ** 2 >= 2 * floor,
        "The target's output is 8/15.",
        output,
        on_target,
        exists,
    )
    poor = so(
        above_opt(w) >= floor,
        "So a short $w$ is poor.",
        mean,
        so.unfold(G),
        so.specialise(excess, w, "At $w$.", *EVERY),
    )
poor = so.generalise(w, poor, "Each of them.")
with so.suppose(i >= 1):
    at = {Y: coins, y: coin, "f": lambda point, sign: -abs(dot(v, point) - 1) - abs(sign**2 - 1)}
    same = so.apply("copy", "Each example has the law of the population.", tosses[0], at=at)
    none = so(at["f"](x, coin) >= 0, "Both terms vanish.", on_target, tosses[1])
    same = so(at["f"](X[i], coins[i]) >= 0, "So they do there.", same, none)
    label = so(sp.Eq(coins[i] ** 2, 1) & sp.Eq(Y[i], top + swing * coins[i]), "Its label.", same)
all_poor = ForAll(t, sp.Implies((t >= 0) & (t * eta * K < 1), above_opt(iterate(t)) >= floor))
with so.at_an_outcome(event, so.generalise(i, label, "For each example.")):
    run = so.use(straddle, "The run stalls.", eighth, at={"S": coins})
    with so.suppose((t >= 0) & (t * eta * K < 1)):
        early = so(t**2 <= n, "The printed run has 8000 steps.", eighth, thousandth, large)
        one = so.specialise(
            poor, iterate(t), "So it is poor.", so.specialise(run, t, "The iterate is short.", early)
        )
    every = so.generalise(t, one, "At each step.")
stalls = so.likely(WithProbability(1 / (2 * n + 2), all_poor), "On that event.", event, every)
slow = so(sp.log(32 * n) <= n / 10**6, "A logarithm grows slowly.", large)
slow = so.rewrite(confidence <= sp.sqrt(n) / 1000, [rarity], "Take the root.", slow)
defined = so(in_domain, "The roots are defined.", rarity)
tiny = so(
    sp.Eq(stated, (4 + 4 * sp.sqrt(2) * confidence) / sp.sqrt(n) + 8 * K),
    "The bound.",
    *numbers,
    tuned,
    defined,
)
tiny = so(stated < floor, "It is smaller.", tiny, slow, large, thousandth, defined)
display(
    poor,
    stalls,
    tiny,
    *defeat(so, increasing, stalls, 1 / (8 * n), tiny, defined, [rarity, large, *numbers, thousandth]),
)
trivial_control(so, increasing, excess, [on_target, numbers[1]])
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
    [is_relu, *spread, *(claim.subs(L, 1) for claim in printed_run)],
    learns(stated_relu),
    displayed=True,
    constants=[c0],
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
so = proof_of(witness)
small = so((s <= half) & (3000 * c0 * s <= 1), "The noise is small.", ...)
named = so.define(K, c0 * B * s * width / sp.sqrt(n), "As printed.")
modest = so(K <= 1, "So $K$ is.", named, small, sizes[0], *numbers)
signed_noise(so, s, [])
so.lift(
    on(negative) <= on((y < 0) & (y >= -half)), "A quarter of the labels are $-s$.", is_relu, small, tosses[1]
)
stalls = so.use("fcg20/thm-3.3#stall", "The run may stall.", witness.steps[-1], Prob(negative) >= half**2)
defined = so(in_domain, "The roots are defined.", numbers[2])
tiny = so(stated_relu < poor, "The bound is smaller.", named, modest, sizes[1], numbers[0], defined)
display(modest, stalls, tiny, *defeat(so, relu, stalls, half**3, tiny, defined, numbers))
so.use("fcg20/thm-3.3#conditions", "The losses exist.", is_relu, at={L: 1})
excess = so.use("fcg20/thm-3.3#excess", "The excess risk is $G$.")
trivial_control(so, relu, excess, [is_relu, bounded, target])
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


def through_G(so, near):
    triangle = so.apply("triangle", "Through $v$.", *EVERY, at={u: best - v})
    size = so(norm(best) <= 2, "So it is short.", near, short_target, triangle)
    uniform = CleanLoss(best, v, sigma, x) <= EmpiricalCleanLoss(best, v, sigma, X, n) + gap_G
    return [
        so.use("fcg20/lemma-3.5#sample", "Lemma 3.5, on the sample.", size, at={w: best, "W": 2}),
        so(uniform, "The second event.", near, short_target, sure),
    ]


def through_H(so, near):
    moment = so.lift(norm(x) ** 2 <= B**2, "The second moment.", bounded)
    with so.suppose(norm(w - v) <= norm(v)):
        converts = so.use("fcg20/lemma-3.5#corrected", "Lemma 3.5.", moment, so.steps[0])
    uniform = AuxiliaryLoss(best, v, sigma, x) <= EmpiricalAuxiliaryLoss(best, v, sigma, X, n) + gap_H
    return [
        so(uniform, "The second event.", near, short_target, sure),
        so.specialise(so.generalise(w, converts, "For each such $w$."), best, "Lemma 3.5.", near),
    ]


def repair(name, kind, lemma, noise_bound, bound, uniform, links, slope=L):
    covers = K >= noise_bound.subs({delta: delta / 2, L: slope})
    hypotheses = [claim if slope == L else claim.subs(L, 1) for claim in (*lemma.hypotheses, small_step)]
    part = theorem.correction(
        name, [*kind, *hypotheses, short_target, covers, long_run], learns(bound, t < T)
    )
    so = proof_of(part)
    so.use("fcg20/thm-3.3#conditions", "The losses exist.", at={L: slope})
    excess = so.use("fcg20/thm-3.3#excess", "The excess risk is $G$.")
    events = [
        so.use(lemma, "The error, for all $w$ near $v$.", sure, at={delta: delta / 2, L: slope}),
        so.use(
            uniform, "The losses, for all $w$ near $v$.", sure, short_target, *kind, at={delta: delta / 2}
        ),
    ]
    ball = so.use("fcg20/lemma-e.6#examples", "The examples lie in the ball.", at={T: n})
    with so.at_an_outcome(*events, ball):
        total = so.add_up(norm(X[i]) ** 2 <= B**2, examples, "Each example is in the ball.")
        so(sp.Sum(norm(X[i]) ** 2, examples) / n <= B**2, "Divide by $n$.", total)
        with so.suppose((t >= 0) & (t < T) & (norm(iterate(t) - v) <= norm(v))):
            quiet = so(
                norm(error(iterate(t))) <= K, "The first event, on the run.", covers, short_target, sure
            )
        so.generalise(t, quiet, "At each step.")
        hit = so.use("fcg20/lemma-d.1#corrected", "Lemma D.1.", at={L: slope})
        hit = so.obtain(tau, hit, "Name that time.")
        chain = links(part, so(norm(best - v) <= norm(v), "It is near $v$.", hit))
        chain.append(so.specialise(excess, best, "Claim 3.4."))
        reached = so(above_opt(best) <= bound, "Put the links together.", hit, *chain, sure)
        done = so.exhibit(part.conclusion.args[2], tau, "That iterate will do.", hit, reached, sure)
    last = so.likely(part.conclusion, "The two chances add up.", *events, done, sure)
    so.conclude("", last)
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
    part.control("No iterate is exact.", learns(0, t < T))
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
