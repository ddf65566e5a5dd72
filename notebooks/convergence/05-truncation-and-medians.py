# %% [markdown]
# # Claims 53 and 55: truncating the labels, and taking a median
#
# For unbounded activations dktz22 first cuts the labels off at a level $M$, and then estimates each gradient by
# a median of means. Do the two steps work? The truncation (Claim 53) does for $\epsilon \le 1$, the case of most
# interest. For large $\epsilon$ its logarithm should be of $W^2/\epsilon$, as in the paper's own Theorem 23,
# and not of $W/\epsilon$. The estimator (Claim 55) works, and needs fewer examples than printed.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import *
from verify.neuron import *

# %% [markdown]
# ## Claim 53: the statement
#
# Claim 53 is on page 38, and again as Claim 62 on page 46. It stands inside the proof of [Theorem 23](06-learning-an-unbounded-neuron.ipynb), which has
# arranged that $W \ge 1$ and $\epsilon \le \lambda^2W^2/C_0$ for some $C_0 \ge 10$. We let $C_0$, and the constants
# $C$ and $K$ of $\Theta(\cdot)$ and $O(\cdot)$, be as large as one likes, and depend on $L$ and $\lambda$.
#
# The claim is that $D$, the mean square of the truncated label less $\sigma(w^*\cdot x)$, is at most $K\epsilon$. By Remark 48, $\sigma(0) = 0$. The paper's
# $\mathrm{tr}(y) = \mathrm{sign}(y)\min(|y|, M)$ is written $\operatorname{clip}_M(y)$.
#
# Is $\epsilon$ meant to be small? The paper says so where it wants that, as in Propositions 14 and 15, but not
# here. Definition 1 allows any $\epsilon > 0$, and the proof treats $\epsilon$ up to $\lambda^2W^2/C_0$. The claim
# itself provides for large $\epsilon$, since its maximum with 1 acts only when $\epsilon > W/e$.

# %%
L, R, W, epsilon, alpha, lam, M, C, C0, K = sp.symbols("L R W epsilon alpha lambda M C C_0 K", positive=True)
target, e, v, x, y, sigma = (
    *map(Vector, ["w^*", "e", "v"]),
    RandomVector("x"),
    Random("y"),
    WithSlope("sigma"),
)
s, t = sp.symbols("s t", real=True)

truncation = Claim(
    "dktz22/claim-53",
    "Truncating the labels",
    source="pdf",
    page=38,
    aliases=["claim-62"],
    paper_uses=["claim-36", "remark-48"],
)
well_behaved, unbounded, centred = WellBehaved(x, L, R), Unbounded(sigma, alpha, lam), sp.Eq(sigma(0), 0)
short, budget = norm(target) <= W, Loss(target, sigma, x, y) <= epsilon
standing = [well_behaved, unbounded, centred, short, budget]
fit, logarithm = sigma(dot(target, x)), sp.Max(sp.log(W / epsilon), 1)
D = E((Clipped(y, M) - fit) ** 2)
printed = truncation.part(
    "1",
    [*standing, W >= 1, C0 * epsilon <= lam**2 * W**2, sp.Eq(M, C * W * logarithm)],
    D <= K * epsilon,
    constants=[C, C0, K],
)
printed

# %% [markdown]
# ## A witness
#
# A loss is a square, so $\epsilon$ compares with $W^2$. Take $\epsilon = W$ large, which is still a small
# share of the labels' variance $W^2$. The printed level is then $CW$, and
# cuts off a fixed share of the clean labels $y = W\,e\cdot x$, for a Gaussian $x$. That costs a multiple of $W^2$, against a budget of $KW$.

# %% tags=["hide-input"]
along, height = dot(e, x), sp.exp(-((C + 2) ** 2) / 2) / 3
witness = printed.witness(
    r"The Gaussian, $\sigma(t) = t$ and clean labels, with $\epsilon = W$ large.",
    values={sigma: (sp.Lambda(t, t), sp.Lambda(t, 1)), alpha: 1, lam: 1, L: sp.Rational(1, 20), R: 1},
    given=[StandardGaussian(x), sp.Eq(norm(e), 1)],
    model={x: Gaussian(t), e: [1]},
)
so = proof_of(witness)
size = so.define(W, (K + C0 + 1) / height, "A long target.")
chosen = [
    so.define(epsilon, W, "A budget that is small beside $W^2$."),
    so.define(M, C * W, "The printed level."),
    so.define(target, W * e, "The target."),
    so.define(y, W * along, "Clean labels."),
]
standard = so.apply("gaussian-line", "One coordinate.", ..., at={"z": x, "u": e})
density = so.apply("gaussian", "Its density.", standard, at={"X": along})
band = indicator((along >= C + 1) & (along <= C + 2))
share = so.floor(band, "A band beyond the level.", density, over=[along], above=lambda _: height)
unit_variance = so(sp.Eq(E(along**2), 1), "It is standard.", standard)
whole = so.lift(D.args[0] <= W**2 * along**2, "Truncation costs less than the whole label.", standard)
cost = so.lift(D.args[0] >= W**2 * band, "There it cuts off at least $W$.", chosen[1])
large = so((W * height > K) & (W >= C0) & (W >= 1), "By the choice of $W$.", size)
over = so(D > K * epsilon, "So the budget is broken.", share, cost, large, chosen[0])
display(size, share, cost, over)

# %% [markdown]
# So $D/\epsilon$ passes any $K$. The statement of Theorem 23 itself has the right logarithm,
# so this slip does it no harm. A reader who takes $\epsilon \le 1$ throughout loses nothing, as we prove below.

# %% tags=["hide-input"]
clean = so.lift(sp.Eq((fit - y) ** 2, 0), "The labels are clean.")
met = [
    so.use("dktz22/remark-11#gaussian", "The Gaussian is well-behaved.", ...),
    so(unbounded, "The identity is unbounded.", ...),
    so(budget, "So the loss is 0.", clean),
    so(short, "The target has length $W$.", sp.Eq(norm(e), 1)),
    so(printed.hypotheses[-2], r"As $W \ge C_0$.", large, chosen[0], sp.Eq(lam, 1)),
    so(printed.hypotheses[-1], "The logarithm is 0.", *chosen[:2]),
]
printed.fault(
    "corner",
    "Claim 53 compares ε with W, where a loss compares with W²",
    r"It holds for $\epsilon \le 1$, and for every $\epsilon$ with the logarithm that Theorem 23 prints.",
)
printed.control("The witness obeys the bound $W^2$.", D <= W**2, using=Only(whole, unit_variance))
so.refute("", over, large, *met)

# %% [markdown]
# ## The corrected claim
#
# Page 46 also says that truncation cannot hurt where $|w^*\cdot x| \le M$. That needs $|\sigma(w^*\cdot x)| \le M$, so
# the level must carry a factor $\lambda$. With $e$ for the direction of $w^*$, one pointwise bound replaces the case split.

# %% tags=["hide-input"]
printed.faulty_step(
    abs(Clipped(y, M) - fit) <= abs(y - fit),
    r"For $\sigma(t) = 2t$ at $w^*\cdot x = M$, a clean label is cut in half.",
    page=46,
    given=[abs(dot(target, x)) <= M],
    at={M: 1, x: [1], target: [1], sigma: (sp.Lambda(t, 2 * t), sp.Lambda(t, 2)), y: 2},
)
printed.fault("constant", "the truncation level lacks a factor λ", r"The level has to grow with $\lambda$.")
level = lam * W / L * sp.log(4 * lam**2 * W**2 / (L**4 * epsilon))
high_enough = M >= level
corrected = truncation.correction("corrected", [*standing, high_enough], D <= 3 * epsilon)


def direction(so, vector):
    found = so.use("dktz22/claim-46#direction", "Its direction.", at={v: vector})
    return so.obtain(e, found, "Name it.")


def growth(so, margin):
    known = so.use("dktz22/claim-46#pointwise", "Bounds at every point.", unbounded)
    there = so.specialise(known, [margin, 0], "Between this margin and 0.")
    return so(abs(sigma(margin)) <= lam * abs(margin), r"As $\sigma(0) = 0$.", there, centred)


so = proof_of(corrected)
found, excess = direction(so, target), sp.Max(lam * W * abs(along) - M, 0) ** 2
with so.at_an_outcome():
    grows = growth(so, dot(target, x))
    grows = so(abs(fit) <= lam * W * abs(along), "The target is short.", grows, found, short)
    inside = (Clipped(y, M) - fit) ** 2 <= (y - fit) ** 2 + sp.Max(abs(fit) - M, 0) ** 2
    inside = so(inside, "Truncation hurts only by what lies beyond the level.")
    beyond = so(sp.Max(abs(fit) - M, 0) ** 2 <= excess, "By the first bound.", grows)
display(grows, inside, beyond)

# %% [markdown]
# The second term involves one projection of $x$, whose density is at most $e^{-L|t|}/L$. The level is chosen to make its mean at most $\epsilon$.

# %% tags=["hide-input"]
tails = so.envelope(excess, "Both tails.", well_behaved, found)
cut, ratio = sp.symbols("m z", positive=True)
named = [
    so.define(cut, L * M / (lam * W), "The exponent."),
    so.define(ratio, 4 * lam**2 * W**2 / (L**4 * epsilon), "The argument of the logarithm."),
]
high = so(cut >= sp.log(ratio), "The level.", *named, high_enough)
decayed = so(sp.exp(-cut) <= 1 / ratio, "Exponentiate.", high)
renamed = so(E(excess) <= epsilon * ratio * sp.exp(-cut), "In these terms.", *named, tails)
summed = so.lift(D.args[0] <= (y - fit) ** 2 + excess, "Integrate.", inside, beyond)
why = r"The first term is at most $2\epsilon$."
display(tails, decayed, renamed, summed, so.conclude(why, summed, renamed, decayed, budget))

# %% [markdown]
# For $\epsilon \le 1 \le W$ we have $W^2/\epsilon \le (W/\epsilon)^2$, so there the printed form survives, with a constant
# that depends on $L$ and $\lambda$.

# %% tags=["hide-input"]
printed_form = M >= lam * W / L * (2 + sp.log(4 * lam**2 / L**4)) * logarithm
normalised = [L <= 1, lam >= 1]
further = [epsilon <= 1, W >= 1, *normalised]
small_noise = truncation.supplement("small-noise", [*standing, *further, printed_form], D <= 3 * epsilon)
so = proof_of(small_noise)
high = so(high_enough, "Compare the logarithms.", *further, printed_form)
known = so.use(corrected, "The corrected claim.", high)
display(high, so.conclude("By the corrected claim.", known))

# %% [markdown]
# ## Claim 53: the numerical check
#
# Take the Gaussian on a line, $\sigma(t) = \lambda t$ and clean labels. The control leaves $\lambda$ out of the level, as
# Theorem 23 does, and the bound fails.

# %%
line = {x: Gaussian(t), L: sp.Rational(1, 3), R: sp.S.Half, W: 2, target: [2], epsilon: sp.Rational(1, 100)}
steep = line | {sigma: (sp.Lambda(t, 10**4 * t), sp.Lambda(t, 10**4)), alpha: 2, lam: 10**4, y: fit}
rectified = line | {sigma: activation("relu"), alpha: 1, lam: 1, y: Clipped(fit, 6)}
rows = []
for name, part, hypothesis in [
    ("corrected", corrected, high_enough),
    ("small noise", small_noise, printed_form),
]:
    kept, lowered = (steep | {M: sp.ceiling(hypothesis.rhs.subs(lam, 10**4) / by)} for by in (1, 10**4))
    part.instance(r"$\sigma(t) = 10^4t$", kept)
    part.instance("ReLU, with labels cut at 6", rectified | {M: 500})
    part.control(r"The level without its factor $\lambda$.", drop=hypothesis, at=lowered)
    for label, values in ((name, kept), (rf"{name}, without $\lambda$", lowered)):
        rows.append([label, evaluate(M, values), evaluate(D <= 3 * epsilon, values)])
table(["level", "$M$", r"$D \le 3\epsilon$"], [[*row[:2], "holds" if row[2] else "fails"] for row in rows])

# %% [markdown]
# At the printed level the cost $D/\epsilon$ of the witness grows with $W$, whatever the constant. With $W^2$ in
# the logarithm it falls.

# %% tags=["hide-input"]
so = proof_of(closed_form(sp.Max(abs(t) - C, 0) ** 2, Gaussian(t)))
lost = so.rewrite(sp.erfc, "", *EVERY)
cost = sp.lambdify((W, C), W * sp.expand(lost))
radii = np.geomspace(10, 1e8, 100)
fig, ax = figure()
ax.loglog(radii, cost(radii, 3), color=COLORS[1], label=r"$M = 3W\max(\log(W/\epsilon), 1)$, as printed")
ax.loglog(radii, cost(radii, 5), "-.", color=COLORS[4], label="the same with 5 for 3")
ax.loglog(radii, cost(radii, np.log(radii)), "--", color=COLORS[0], label=r"$M = W\log(W^2/\epsilon)$")
ax.set(xlabel=r"$W = \epsilon$", ylabel=r"$D/\epsilon$", title="The cost of truncating clean Gaussian labels")
ax.set_ylim(bottom=1e-8)
ax.legend()
show(
    fig,
    "With the printed level the cost over epsilon grows without bound; with the corrected "
    "logarithm it falls.",
)

# %%
truncation.constant(
    "Argument of the logarithm in $M$", printed=W / epsilon, proved=4 * lam**2 * W**2 / (L**4 * epsilon)
)
card(truncation)

# %% [markdown]
# ## Claim 55: the statement
#
# Claim 55 is on page 39, and again as Claim 56 on page 40. From here on the labels are truncated, and $F$ is their
# loss. For $\|w - w^*\| \ge \sqrt\epsilon$, it estimates $\nabla F(w)$ to within $\epsilon'$ from
#
# $$
# N = \tilde O\big(d\lambda^4\|w - w^*\|^2W^2\max(\log^2(1/\epsilon), 1)/(L\epsilon')^2\big)
# $$
#
# examples. The accuracy is printed as $\epsilon$, but the sentence before it and the proof have $\epsilon'$. The
# estimator splits the sample into $k$ groups of $n$, and takes in each coordinate the median of the groups' means.
# The logarithms that $\tilde O$ hides are $k$ and the square of the following $\ell$.

# %%
accuracy = sp.Symbol(r"\epsilon'", positive=True)
delta, r, ell, h, Sigma = sp.symbols("delta r ell h Sigma", positive=True)
(n, k), (b, c, i, j, m) = (
    sp.symbols("n k", integer=True, positive=True),
    sp.symbols("b c i j m", integer=True),
)
w, u, X, Y = Vector("w"), Vector("u"), RandomVector("X"), Random("Y")

estimation = Claim(
    "dktz22/claim-55",
    "Estimating one gradient by a median of means",
    source="pdf",
    page=39,
    aliases=["claim-56"],
    paper_uses=["claim-53"],
)
sample, gap, scale = Sample(X, Y, x, y), norm(w - target), 1 + (M / lam + W) / sp.sqrt(epsilon)
bounded, logarithmic = abs(y) <= M, ell >= sp.log(38 * scale / L**3)
truncated = [*standing, *normalised, bounded, logarithmic]
many_groups = k >= 8 * sp.log(dimension / delta)
needed = dimension * lam**4 * r**2 * ell**2 / (L * accuracy) ** 2
printed_size = n >= C * W**2 * sp.Max(sp.log(1 / epsilon) ** 2, 1) * needed.subs(r, gap)
gradient, estimate = Gradient(w, sigma, x, y), MedianGradient(w, sigma, X, Y, n, k)
as_printed = estimation.part(
    "1",
    [*truncated, sample, W >= 1, gap >= sp.sqrt(epsilon), many_groups, printed_size],
    Prob(norm(estimate - gradient) > accuracy) <= delta,
    constants=[C],
)
as_printed

# %% [markdown]
# ## The variance of one coordinate
#
# Page 40 bounds the residual at $w^*$ by $2M$. The label is bounded, but $\sigma(w^*\cdot x)$ is not. For
# $\sigma(t) = t$, Gaussian $x$, $w^* = 4$ and $M = 6$, the step fails on the very tail where it is applied.

# %% tags=["hide-input"]
far_out = dot(axis(1), x) ** 2 * indicator(dot(axis(1), x) >= M)
as_printed.fault(
    "corner",
    "an unbounded activation is bounded by the truncation level",
    "A fourth moment takes the place of that bound, and gives a smaller sample.",
)
as_printed.faulty_step(
    E((fit - y) ** 2 * far_out) <= 4 * M**2 * E(far_out),
    r"The activation is not bounded by $M$. Here $\sigma(t) = t$, $x$ is Gaussian and $y = \mathrm{tr}(4x)$.",
    page=40,
    given=[bounded],
    at={x: Gaussian(t), sigma: (sp.Lambda(t, t), sp.Lambda(t, 1)), target: [4], M: 6, y: Clipped(fit, M)},
)

# %% [markdown]
# The repair uses fourth moments. That of a projection comes from the envelope of its density.

# %% tags=["hide-input"]
fourth = estimation.supplement(
    "fourth-moment", [well_behaved], MeanAtMost(dot(v, x) ** 4, 48 * norm(v) ** 4 / L**6)
)
so = proof_of(fourth)
found = direction(so, v)
moment = so.envelope(along**4, "For a unit vector.", ...)
scaled = so.lift(sp.Eq(dot(v, x) ** 4, norm(v) ** 4 * along**4), "Scale it.", found)
display(moment, scaled, so.conclude("Combine the two.", moment, scaled))

# %% [markdown]
# Let $\rho = \sigma(w\cdot x) - y$ be the residual, let $r$ be at least $\|w - w^*\|$ and $\sqrt\epsilon$, and let $G$ be the scale in $\ell$. Then $\mathbb E\rho^2$ is of the order of $\lambda^2r^2$. For the fourth moment
# we have only $|\rho| \le M + \lambda|w\cdot x|$, which loses the factor $G^4$.

# %% tags=["hide-input"]
rho, far, reach = sigma(dot(w, x)) - y, r >= sp.sqrt(epsilon), gap <= r


def draw(point, label, direction):
    return (sigma(dot(w, point)) - label) * sigma.slope(dot(w, point)) * dot(direction, point)


spread, unit = 448 * lam**4 * r**2 * ell**2 / L**2, sp.Eq(norm(u), 1)
variance = estimation.supplement(
    "variance", [*truncated, far, reach, unit], MeanAtMost(draw(x, y, u) ** 2, spread)
)
so = proof_of(variance)
so.use("dktz22/prop-21#finite", "The loss exists.")
loss = so.use("dktz22/thm-19#loss", "The loss, from the distance.")
second = so(E(rho**2) <= 6 * lam**2 * r**2, r"$(\sqrt2 + 1)^2 < 6$.", loss, far, reach, lam >= 1)
moment = so.use(fourth, "The fourth moment of the margin.", at={v: w})
with so.at_an_outcome():
    crude = rho**4 <= 8 * M**4 + 8 * lam**4 * dot(w, x) ** 4
    size = so(abs(rho) <= M + lam * abs(dot(w, x)), "The label is bounded.", growth(so, dot(w, x)))
    size = so(crude, r"$(a + b)^4 \le 8a^4 + 8b^4$.", size)
lifted = so.lift(crude, "Integrate.", size)
G = sp.Symbol("G", positive=True)
named = so.define(G, scale, "The scale.")
sides = so.apply("triangle", "Through $w^*$.", at={"u": w - target, "v": target})
length = so(norm(w) <= r + W, "The length of $w$.", sides, reach, short)
total = so(M + lam * norm(w) <= lam * r * G, r"As $r \ge \sqrt\epsilon$.", length, named, far)
powers = so(M**4 + lam**4 * norm(w) ** 4 <= (lam * r * G) ** 4, "Fourth powers.", total)
quartic = so(
    E(rho**4) <= 384 * (lam * r * G) ** 4 / L**6, r"$8 \cdot 48 = 384$.", lifted, moment, powers, L <= 1
)
display(second, lifted, total, quartic)

# %% [markdown]
# Split at $|u\cdot x| = 8\ell/L$, which is much smaller than $M$. Below the split the second moment is enough. Above it, half of the decay of the density is already below $e^{-4\ell}$, and
# $\ell$ is chosen so that this cancels $G^4$.

# %% tags=["hide-input"]
split, place = 8 * ell / L, dot(u, x)
outer, weighted = place**2 * indicator(abs(place) > split), place**4 * sp.exp(L * abs(place) / 2)
envelope = so.envelope(weighted, "Spend half of the decay.", well_behaved, unit)
tail = so.lift(outer**2 <= sp.exp(-4 * ell) * weighted, "Above the split that factor is large.")
large = so(ell >= sp.log(38 * G / L**3), r"The choice of $\ell$.", named, logarithmic)
decayed = so(sp.exp(-ell) <= L**3 / (38 * G), "Exponentiate.", large)
cancelled = so(E(outer**2) <= L**6 / (384 * G**4), r"$384 \cdot 1536 < 38^4$.", envelope, tail, decayed)
schwarz = so.apply("cauchy-schwarz", "Separate the two factors.", at={"X": rho**2, "Y": outer})
above = so(E(rho**2 * outer) <= lam**2 * r**2, "The part above.", schwarz, quartic, cancelled)
with so.at_an_outcome():
    slope = so(sigma.slope(dot(w, x)) ** 2 <= lam**2, "Definition 6.", unbounded)
    divided = so(place**2 <= split**2 + outer, "Split.")
parts = draw(x, y, u) ** 2 <= lam**2 * split**2 * rho**2 + lam**2 * rho**2 * outer
parts = so.lift(parts, "The two parts.", slope, divided)
wide = so(G >= 1, "By its form.", named)
wide = so(ell >= 1, "The logarithm is not small.", large, wide, L <= 1)
why = r"$6 \cdot 64 + 1 \le 448$."
display(envelope, tail, cancelled, above, parts, so.conclude(why, parts, second, above, wide, L <= 1))

# %% [markdown]
# ## A median follows the majority
#
# If fewer than half of $k$ numbers miss $\mu$ by more than $h$, then their median does not. Our median is the largest entry that at least half of the entries reach, and $m_c$ is the best candidate among the first $c$.
# No value above $\mu + h$ is reached by half, which gives the upper bound.

# %% tags=["hide-input"]
a, mu, p = sp.IndexedBase("a", real=True), sp.Symbol("mu", real=True), sp.Symbol("p", integer=True)


def misses(entry, centre):
    return sp.Sum(indicator(abs(entry - centre) > h), (b, 1, k))


def reached(value):
    return 2 * sp.Sum(indicator(a[b] >= value), (b, 1, k)) >= k


minority, missed = 2 * misses(a[b], mu) < k, misses(a[b], mu).function
majority = estimation.supplement("majority", [minority], abs(Median(a, k) - mu) <= h)
rule, lowest, _ = Median.body.xreplace({sp.Symbol("k", integer=True): k}).args
best = sp.IndexedBase("m", real=True)
so = proof_of(majority)
so.define(best, sp.Lambda(p, Iterate(rule, lowest, p)), "The candidates.")
with so.suppose(s > mu + h):
    fewer = so.add_up(indicator(a[b] >= s) <= missed, (b, 1, k), "Each entry that reaches $s$ misses.")
capped = so(sp.Implies(reached(s), s <= mu + h), "So too few do.", fewer, minority)
start = so.define(t, lowest, "The start.")
each = so.apply("one-term", "It is below every entry.", at={"a": lambda b: abs(a[b]), "m": 1, "n": k, "j": j})
every = so.add_up(indicator(a[b] >= t) >= 1, (b, 1, k), "So all reach it.", each, start)
first = so.unfold(best[0])
low = so.specialise(capped, t, "So it is not too high.", every)
base = so(best[0] <= mu + h, "The base.", first, start, low)
with so.suppose(reached(a[p + 1])):
    entry = so.specialise(capped, a[p + 1], "Nor is an entry that half reach.")
with so.suppose(p >= 0):
    onward = so.unfold(best[p + 1])
    step = so(sp.Implies(best[p] <= mu + h, best[p + 1] <= mu + h), "The step.", onward, entry)
upper = so.specialise(so.induct(p, best[p] <= mu + h, "", base, step), k, "At the end.")
display(fewer, capped, every, base, step, so(best[k] <= mu + h, "By induction.", upper))

# %% [markdown]
# For the lower bound, follow the least entry $s$ that is at least $\mu - h$. Every entry that does not miss reaches it, so it is a candidate.

# %% tags=["hide-input"]
least = sp.Symbol("z", real=True)


def tracked(count, value):
    below = ForAll(j, sp.Implies((j >= 1) & (j <= count) & (a[j] >= mu - h), a[j] >= value))
    return (value >= mu - h) & sp.Implies(reached(value), best[count] >= value) & below


with so.suppose(reached(mu + 2 * h)):
    never = so.specialise(capped, mu + 2 * h, "This value is too high to be reached.")
base = so.exhibit(Exists(s, tracked(0, s)), mu + 2 * h, "Start above them.", never)
with so.suppose((p >= 0) & Exists(s, tracked(p, s))):
    so_far = so(Exists(s, tracked(p, s)), "The inductive hypothesis.")
    so_far, lower = so.obtain(least, so_far, "Name it."), (a[p + 1] >= mu - h) & (a[p + 1] < least)
    cases = []
    for case, value, why in [(lower, a[p + 1], "The next entry is less."), (~lower, least, "It is not.")]:
        with so.suppose(case):
            cases.append(so.exhibit(Exists(s, tracked(p + 1, s)), value, why, so_far, onward))
    step = so(Exists(s, tracked(p + 1, s)), "In either case.", *cases)
every = so.induct(p, Exists(s, tracked(p, s)), "", base, step)
found = so.obtain(least, so.specialise(every, k, "At the end."), "Name it.")
enough = so.add_up(indicator(a[b] >= least) >= 1 - missed, (b, 1, k), "Count the entries.", found)
display(*cases, enough, so.conclude("More than half reach it.", enough, found, upper, minority))

# %% [markdown]
# Numbers that are each within $h$ of a vector's coordinates make a vector within $h\sqrt d$ of it.

# %% tags=["hide-input"]
def in_range(index, last):
    return (index >= 1) & (index <= last)


each_close = ForAll(j, sp.Implies(in_range(j, dimension), abs(a[j] - dot(v, axis(j))) <= h))
error = sp.Sum(a[j] * axis(j), (j, 1, dimension)) - v
assembled = estimation.supplement("coordinates", [each_close], norm(error) ** 2 <= dimension * h**2)


def partial(count):
    return sp.Sum(a[j] * dot(axis(i), axis(j)), (j, 1, count))


def picked(count):
    return sp.Implies(count <= dimension, sp.Eq(partial(count), a[i] * indicator(i <= count), evaluate=False))


so = proof_of(assembled)
with so.suppose(in_range(i, dimension)):
    with so.suppose(p >= 0):
        longer = sp.Eq(partial(p + 1), partial(p) + a[p + 1] * dot(axis(i), axis(p + 1)), evaluate=False)
        longer = so(longer, "The last term.")
        step = so(sp.Implies(picked(p), picked(p + 1)), "The axes are orthonormal.", longer)
    total = so.specialise(so.induct(p, picked(p), "", step), dimension, "At the end.")
    inside = so.unfold(error + v, "One coordinate.", along=axis(i))
    close = so(dot(error, axis(i)) ** 2 <= h**2, "It is $a_i$.", total, inside, each_close)
squares = so.add_up(dot(error, axis(i)) ** 2 <= h**2, (i, 1, dimension), "Add the squares.", close)
length = so.apply("coordinates", "The squared length.", at={"u": error, "v": error})
display(total, close, squares, so.conclude("The two together.", squares, length))

# %% [markdown]
# So the same holds for the median in each coordinate.

# %% tags=["hide-input"]
z = Vector("z")


def mostly_close(vector, centre):
    return 2 * misses(dot(vector, axis(j)), dot(centre, axis(j))) < k


each_minority = ForAll(j, sp.Implies(in_range(j, dimension), mostly_close(z[b], v)))
box = estimation.supplement(
    "vector-majority", [each_minority], norm(VectorMedian(z, k) - v) ** 2 <= dimension * h**2
)
so = proof_of(box)
with so.suppose(in_range(j, dimension)):
    few = so.specialise(each_minority, j, "In one coordinate.")
    one = so.use(
        majority, "The median is close.", few, at={a: lambda b: dot(z[b], axis(j)), mu: dot(v, axis(j))}
    )
    medians = VectorMedian.body.xreplace({sp.Symbol("k", integer=True): k}).function / axis(j)
    close = so(abs(medians - dot(v, axis(j))) <= h, "Written out.", one)
whole = so.use(assembled, "In every coordinate.", close, at={a: sp.Lambda(j, medians)})
display(one, so.conclude("Assemble the coordinates.", whole))

# %% [markdown]
# ## The median of means
#
# Take one coordinate, and call its draws $Y_i$, with mean $\mu$ and variance at most $\Sigma$. A fresh draw is uncorrelated with the sum so far, so variances add up.

# %% tags=["hide-input"]
moments = [sample, sp.Eq(E(y), mu), MeanAtMost((y - mu) ** 2, Sigma)]


def drift(count):
    return sp.Sum(Y[m + i], (i, 1, count)) - count * mu


def adds_up(count):
    return MeanAtMost(drift(count) ** 2, count * Sigma)


group = estimation.supplement("group", [*moments, m >= 0], adds_up(n))
so = proof_of(group)
nothing = so.lift(sp.Eq(drift(0) ** 2, 0, evaluate=False), "An empty sum.")
base, new = so(adds_up(0), "The base.", nothing), Y[m + p + 1] - mu
with so.suppose((p >= 0) & adds_up(p)):
    copies = [
        so.apply("copy", "The next draw has the same law.", m >= 0, at={"f": f, "i": m + p + 1})
        for f in (lambda _, label: label, lambda _, label: (label - mu) ** 2)
    ]
    law = sp.Eq(E(Y[m + p + 1]), mu) & MeanAtMost(new**2, Sigma)
    law = so(law, "So it has the same moments.", *copies, *moments[1:])
    product = sp.Eq(dot(drift(p) * axis(1), axis(1)) * new, drift(p) * new)
    product = so.lift(product, "The sum so far, as a vector.")
    at = {"G": 1, "z": drift(p) * axis(1), "Phi": lambda w: dot(w, axis(1)) * new, "g": lambda _: 0}
    fresh = so.apply("fresh", "The draw is fresh.", law, m >= 0, at=at | {"m": m + p, "n": m + p + 1})
    zero = so.apply("constant", "The mean of 0.", at={"a": 0})
    square = sp.Eq(drift(p + 1) ** 2, drift(p) ** 2 + 2 * (drift(p) * new) + new**2)
    square = so.lift(square, "Expand the square.")
    step = so(adds_up(p + 1), "The cross term does no harm.", square, fresh, product, zero, law)
last = so.specialise(so.induct(p, adds_up(p), "", base, step), n, "At the end.")
display(law, fresh, square, so.conclude("By induction.", last))

# %% [markdown]
# By Chebyshev, a group of $n \ge 4\Sigma/h^2$ misses by $h$ with probability at most $1/4$. Let $N_p$ count the misses among the first $p$ groups. A miss multiplies $e^{N_p}$ by $e < 11/4$, so a fresh
# group multiplies its mean by at most $23/16 < e^{3/8}$. By Markov, $N_k \ge k/2$ has probability at most $e^{3k/8 - k/2}$.

# %% tags=["hide-input"]
def mean(label, number):
    return sp.Sum(label((number - 1) * n + i), (i, 1, n)) / n


def miss(number):
    return indicator(abs(mean(Y.__getitem__, number) - mu) > h)


def weight(count):
    return sp.exp(sp.Sum(B[b], (b, 1, count)))


def grows_slowly(count):
    return MeanAtMost(weight(count), sp.exp(3 * count / sp.S(8)))


half_miss, large_group = 2 * sp.Sum(miss(b), (b, 1, k)) >= k, n * h**2 >= 4 * Sigma
groups = estimation.supplement("groups", [*moments, large_group], Prob(half_miss) <= sp.exp(-k / 8))
B = Random("B")
so = proof_of(groups)
named = so.define(B, sp.Lambda(b, miss(b)), "Whether group $b$ misses.")
nothing = so.lift(sp.Eq(weight(0), 1, evaluate=False), "An empty sum.")
base, factor = so(grows_slowly(0), "The base.", nothing), 1 + 7 * B[p + 1] / 4
with so.suppose(p >= 0):
    added = so.use(group, "The variance of the next group.", at={m: p * n})
    chebyshev = so.lift(B[p + 1] <= drift(n).subs(m, p * n) ** 2 / (n * h) ** 2, "Chebyshev.")
    rare = so(E(B[p + 1]) <= sp.Rational(1, 4), "The group is large.", added, chebyshev, large_group)
    gain = so(MeanAtMost(factor, sp.Rational(23, 16)), "By linearity.", rare)
    with so.suppose(grows_slowly(p)):
        at = {"G": weight(p), "z": axis(1), "Phi": lambda _: factor, "g": lambda _: sp.Rational(23, 16)}
        fresh = so.apply("fresh", "The group is fresh.", gain, at=at | {"m": p * n, "n": (p + 1) * n})
        times = so.lift(weight(p + 1) <= weight(p) * factor, "$e < 11/4$.")
        step = so(grows_slowly(p + 1), "$23/16 < e^{3/8}$.", fresh, times)
last = so.specialise(so.induct(p, grows_slowly(p), "", base, step), k, "At the end.")
markov = so.lift(indicator(2 * sp.Sum(B[b], (b, 1, k)) >= k) <= sp.exp(-k / 2) * weight(k), "Markov.")
display(named, chebyshev, rare, fresh, step, markov, so.conclude("Insert the bound.", last, markov))

# %% [markdown]
# Now let coordinate $j$ of a draw be $f(x, y, j)$, with mean $v_j$, and let $Z_b$ be the mean of group $b$. Take $h = \epsilon'/\sqrt d$, and a union bound over the coordinates.

# %% tags=["hide-input"]
f, Z, v_j = sp.Function("f", real=True), RandomVector("Z"), dot(v, axis(j))
drawn = mean(lambda index: f(X[index], Y[index], j), b)
laws = ForAll(
    j,
    sp.Implies(
        in_range(j, dimension), sp.Eq(E(f(x, y, j)), v_j) & MeanAtMost((f(x, y, j) - v_j) ** 2, Sigma)
    ),
)
means = ForAll([j, b], sp.Implies(in_range(j, dimension) & in_range(b, k), sp.Eq(dot(Z[b], axis(j)), drawn)))
large_groups, off = n >= 4 * dimension * Sigma / accuracy**2, norm(VectorMedian(Z, k) - v) > accuracy
median = estimation.supplement("median", [sample, laws, means, large_groups, many_groups], Prob(off) <= delta)
so = proof_of(median)
named = so.define(h, accuracy / sp.sqrt(dimension), "The accuracy of one coordinate.")
enough = so(large_group, "The groups are large enough.", named, large_groups)
with so.suppose(in_range(j, dimension)):
    law = so.specialise(laws, j, "In one coordinate.")
    relabelled = so.apply("relabelled", "Its draws are a sample.", at={"f": lambda x, y: f(x, y, j), "m": 0})
    at = {Y: lambda index: f(X[index], Y[index], j), y: f(x, y, j), mu: v_j}
    one = so.use(groups, "Half of its groups rarely miss.", relabelled, law, enough, at=at)
every = so.union(one, (j, 1, dimension), "In all coordinates.")
with so.at_an_outcome(every):
    with so.suppose(in_range(j, dimension)):
        same = sp.Eq(*(indicator(abs(each - v_j) > h) for each in (dot(Z[b], axis(j)), drawn)))
        same = so.add_up(same, (b, 1, k), "These are the means.")
        few = so(mostly_close(Z[b], v), "So few of them miss.", same)
    close = so.use(box, "The median follows the majority.", few, at={z: Z})
    close = so(~off, "By the choice of $h$.", close, named)
rare = so(dimension * sp.exp(-k / 8) <= delta, "There are enough groups.", many_groups)
likely = so.likely(median.conclusion, "That is the chance of failure.", every, close, rare)
display(one, every, close, rare, so.conclude("As claimed.", likely))

# %% [markdown]
# For gradients this gives a group size without the printed factor $W^2\log^2(1/\epsilon)$, and so the claim. The constant is $4 \cdot 448$.

# %% tags=["hide-input"]
explicit = estimation.supplement(
    "explicit", [*truncated, sample, far, reach, many_groups, n >= 1792 * needed], as_printed.conclusion
)
entry, centre = draw(x, y, axis(j)), dot(gradient, axis(j))
so = proof_of(explicit)
with so.suppose(in_range(j, dimension)):
    second = so.use(variance, "The second moment of a coordinate.", at={u: axis(j)})
    unbiased = so.unfold(gradient, "Its mean is the gradient's.", along=axis(j))
    square = sp.Eq((entry - centre) ** 2, entry**2 - 2 * centre * entry + centre**2)
    square = so.lift(square, "Expand the variance.")
    law = Integrable(entry) & sp.Eq(E(entry), centre) & MeanAtMost((entry - centre) ** 2, spread)
    law = so(law, "It is at most the second moment.", second, unbiased, square)
with so.at_an_outcome():
    averaged = so.unfold(GroupGradient(b, w, sigma, X, Y, n), "The mean of a group.", along=axis(j))
at = {Z: lambda b: GroupGradient(b, w, sigma, X, Y, n), v: gradient, Sigma: spread}
at[f] = lambda point, label, place: draw(point, label, axis(sp.floor(place)))
known = so.use(median, "The median of means.", law, averaged, explicit.hypotheses[-1], at=at)
with so.at_an_outcome(known):
    meanings = [so.unfold(each) for each in (estimate, VectorMedian(at[Z], k))]
    same = so.rewrite(sp.Eq(estimate, VectorMedian(at[Z], k)), meanings, "That median is the estimate.")
    close = so.rewrite(norm(estimate - gradient) <= accuracy, [same], "So it is close.")
likely = so.likely(explicit.conclusion, "With the same probability.", known, close)
display(second, law, known, so.conclude("As claimed.", likely))

# %% tags=["hide-input"]
so = proof_of(as_printed)
chosen = so.define(C, 1792, "The constant.")
factor = so(W**2 * sp.Max(sp.log(1 / epsilon) ** 2, 1) >= 1, "The printed factor only adds.", W >= 1)
enough = so(n >= 1792 * needed.subs(r, gap), "So the groups are large enough.", chosen, factor, printed_size)
known = so.use(explicit, "The explicit form.", enough, gap >= sp.sqrt(epsilon), at={r: gap})
display(enough, so.conclude("By the explicit form.", known))

# %% [markdown]
# ## Claim 55: the numerical check
#
# For the variance take ReLU, a Gaussian, $w^* = 2$ and labels truncated at 6. At $w = w^*$ the variance is not 0,
# which is why $r$ may not go below $\sqrt\epsilon$. The bound is loose, since $L$ is small even for the Gaussian.

# %%
away = rectified | {M: 6, ell: 12, w: [3], r: 1, u: [-1]}
scaled = away | {sigma: (sp.Lambda(t, 2 * t), sp.Lambda(t, 2)), alpha: sp.S.Half, lam: 2, target: [1], w: [0]}
for label, values in (("ReLU", away), (r"$\sigma(t) = 2t$", scaled)):
    variance.instance(label, values)
variance.control("Too near $w^*$.", drop=far, at=away | {w: [2], r: sp.Rational(1, 10**6)})
fourth.instance("The Gaussian", line | {v: [2]})
fourth.control("The fourth moment is more than the second squared.", E(dot(v, x) ** 4) <= norm(v) ** 4)
table(
    [r"$\Sigma$", "bound"],
    [[Enclosure.of(evaluate(side, away)) for side in (E(draw(x, y, u) ** 2), spread)]],
    digits=4,
)

# %% [markdown]
# The lemmas on medians are evaluated exactly, on short lists and for a draw that is 2 with probability $1/16$ and otherwise 0. The sample that the claim asks for is too large to
# enumerate, so there we only show that the hypotheses can be met.

# %% tags=["hide-input"]
majority.instance("One outlier", {a: [0, 100, 1, 2], k: 3, mu: 1, h: 1})
majority.instance("An even number", {a: [0, 3, -50, 4, 2], k: 4, mu: 3, h: 2})
majority.control("Half may not miss.", drop=minority, at={a: [0, 100, 1], k: 2, mu: 1, h: 1})
assembled.instance("A corner of the box", {a: [0, 3, 0], v: [1, 2], h: 2})
assembled.control("The dimension counts.", norm(error) <= h)
box.instance("One outlier in each coordinate", {z: [[0, 0], [9, 1], [1, -9], [1, 1]], k: 3, v: [0, 0], h: 1})
box.control("The dimension counts.", norm(VectorMedian(z, k) - v) <= h)

spike = {x: [1], y: Finite({2: sp.Rational(1, 16), 0: sp.Rational(15, 16)}), X: Copies(x), Y: Copies(y)}
spike |= {mu: sp.Rational(1, 8), Sigma: sp.Rational(15, 64)}
group.instance("A rare spike", spike | {m: 2, n: 3})
group.control("The variance grows with $n$.", E(drift(n) ** 2) <= Sigma)
groups.instance("A rare spike", spike | {n: 2, k: 2, h: sp.Rational(3, 4)})
groups.control(
    "The groups may not be too small.", drop=large_group, at=spike | {n: 1, k: 3, h: sp.Rational(1, 10)}
)
spike |= {f: lambda point, label, place: label, Z: lambda b: Y[b] * axis(1), v: [mu], n: 1, accuracy: 1}
median.instance("A rare spike", spike | {k: 3, delta: sp.Rational(7, 10)})
median.control("One group is not enough.", drop=many_groups, at=spike | {k: 1, delta: sp.Rational(1, 20)})

sampled = away | {X: Copies(x), Y: Copies(y), accuracy: sp.Rational(1, 1000), delta: sp.Rational(9, 10), k: 1}
for part in (explicit, as_printed):
    part.attainable("ReLU", sampled | {n: 10**15})
    step = part.control("One example is not enough.", drop=part.hypotheses[-1], at=sampled | {n: 1})
step

# %% [markdown]
# ## The card
#
# Theorem 23 asks for an accuracy $\epsilon'$ in proportion to $r$, so its group size is the same at every step.

# %%
estimation.misprint(r"$\|g(w) - \nabla F(w)\|_2 \le \epsilon$", r"$\le \epsilon'$, as in the proof", page=39)
card(estimation)

# %% [markdown]
# ## Try it
#
# Choose a slope, a radius and a noise level, and see what the printed level, with $C = 1$, and the corrected one cost on
# clean Gaussian labels.

# %% tags=["parameters"]
slope, radius, noise = 1, 1000, 1000

with exploring():
    require(min(slope, radius, noise) > 0, "the slope, the radius and the noise level are positive.")
    chosen = {L: line[L], lam: slope, W: radius, epsilon: noise}
    for name, formula in [("Printed", W * logarithm), ("Corrected", level)]:
        height = max(float(formula.subs(chosen)), 0)
        times = abs(cost(slope**2 * radius**2 / noise, height / (slope * radius)))
        print(f"{name} level: {height:.4g}, at which the cost is {times:.3f} times the noise level.")
