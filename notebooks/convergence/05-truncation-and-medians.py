# %% [markdown]
# # Truncating the labels, and taking a median
#
# For unbounded activations dktz22 first cuts the labels off at a level $M$, and then estimates each gradient by
# a median of means. Do the two steps work? The truncation (Claim 53) does for $\epsilon \le 1$, the case of most
# interest. For large $\epsilon$ its logarithm should be of $W^2/\epsilon$, as in the paper's own Theorem 23,
# and not of $W/\epsilon$. The estimator (Claim 55) works, and needs fewer examples than printed.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Enclosure,
    Gaussian,
    Laplace,
    card,
    closed_form,
    expect,
    exploring,
    figure,
    require,
    show,
    table,
)

# %% [markdown]
# ## Claim 53: the statement
#
# Claim 53 is on page 38, and again as Claim 62 on page 46. It stands inside the proof of [Theorem 23](06-learning-an-unbounded-neuron.ipynb), which has
# arranged that $W \ge 1$ and $\epsilon \le \lambda^2W^2/C_0$ for some $C_0 \ge 10$. We let $C_0$, and the constants
# $C$ and $K$ of $\Theta(\cdot)$ and $O(\cdot)$, be as large as one likes, and depend on $L$ and $\lambda$.
#
# The claim is that $D$, the mean square of the truncated label less $\sigma(w^*\cdot x)$, is at most $K\epsilon$.
#
# Is $\epsilon$ meant to be small? The paper says so where it wants that, as in Propositions 14 and 15, but not
# here. Definition 1 allows any $\epsilon > 0$, and the proof treats $\epsilon$ up to $\lambda^2W^2/C_0$. The claim
# itself provides for large $\epsilon$, since its maximum with 1 acts only when $\epsilon > W/e$.

# %%
L, W, epsilon, lam, M, C, C0, K = sp.symbols("L W epsilon lambda M C C_0 K", positive=True)
D, F_star = sp.symbols("D F^*", nonnegative=True)

truncation = Claim(
    "dktz22/claim-53",
    "Truncating the labels",
    source="pdf",
    page=38,
    aliases=["dktz22/claim-62"],
    paper_uses=["dktz22/claim-36", "dktz22/remark-48"],
)
setting = [
    r"The law of $x$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\alpha, \lambda)$-unbounded with $\sigma(0) = 0$, and $\|w^*\| \le W$.",
]
where = {
    D: r"$\mathbb E(\mathrm{tr}(y) - \sigma(w^*\cdot x))^2$, for "
    r"$\mathrm{tr}(y) = \mathrm{sign}(y)\min(|y|, M)$",
    F_star: r"$F(w^*) = \frac12\mathbb E(y - \sigma(w^*\cdot x))^2$",
}
logarithm = sp.Max(sp.log(W / epsilon), 1)
printed = truncation.part(
    setting=setting,
    where=where,
    constants=[C, C0, K],
    hypotheses=[F_star <= epsilon, W >= 1, C0 * epsilon <= lam**2 * W**2, sp.Eq(M, C * W * logarithm)],
    conclusion=D <= K * epsilon,
)
printed

# %% [markdown]
# ## A witness
#
# A loss is a square, so $\epsilon$ compares with $W^2$. Take $\epsilon = W$ large, which is still a small
# share of the labels' variance $W^2$. The printed level is then $CW$, and
# cuts off a fixed share of the clean labels $y = Wx$. That costs a multiple of $W^2$, against a budget of $KW$.

# %%
x, y = sp.symbols("x y", real=True)
tail = sp.Symbol("J", nonnegative=True)
size = (K + C0 + 1) * sp.exp(sp.sqrt(2) * C)
witness = printed.witness(
    r"The Laplace law on the line, $\sigma(t) = t$ and clean labels $y = Wx$, with $\epsilon = W$ " r"large.",
    values={lam: 1, F_star: 0, W: size, epsilon: size, M: C * size},
    meets=[
        "The Laplace law is isotropic and log-concave.",
        "The identity is $(1, 1)$-unbounded, and $w^* = W$.",
    ],
)
witness.cite("definition", sp.Eq(D, W**2 * tail), r"Of $D$, with $J = \mathbb E\max(|x| - C, 0)^2$.")
share = witness.expectation(tail, sp.Max(sp.Abs(x) - C, 0) ** 2, Laplace(x), "The share that is cut off.")
share

# %% [markdown]
# So $D/\epsilon = We^{-\sqrt2C}$, which passes any $K$. The statement of Theorem 23 itself has the right logarithm,
# so this slip does it no harm. A reader who takes $\epsilon \le 1$ throughout loses nothing, as we prove below.

# %%
printed.control("The witness obeys the bound $W^2$.", conclusion=D <= W**2)
witness.refute()

# %% [markdown]
# ## The corrected claim
#
# Page 46 also says that truncation cannot hurt where $|w^*\cdot x| \le M$. That needs $|\sigma(w^*\cdot x)| \le M$, so
# the level must carry a factor $\lambda$. With $s = \sigma(w^*\cdot x)$, one pointwise bound replaces the case split.

# %%
s, t = sp.Symbol("s", real=True), sp.Symbol("t", nonnegative=True)
clipped = sp.Max(-M, sp.Min(y, M))
printed.faulty_step(
    sp.Abs(clipped - s) <= sp.Abs(y - s),
    r"For $\sigma(t) = 2t$ at $t = w^*\cdot x = M$, a clean label is cut in half.",
    page=46,
    given=[t <= M, sp.Eq(s, lam * t)],
    at={M: 1, t: 1, lam: 2, s: 2, y: 2},
)
level = lam * W / L * sp.log(4 * lam**2 * W**2 / (L**4 * epsilon))
high_enough = M >= level
corrected = truncation.correction(
    setting=setting, where=where, hypotheses=[F_star <= epsilon, high_enough], conclusion=D <= 3 * epsilon
)
corrected.check(
    (clipped - s) ** 2 <= (y - s) ** 2 + sp.Max(lam * W * t - M, 0) ** 2,
    r"Here $t = |u\cdot x|$ for the direction $u$ of $w^*$.",
    given=[sp.Abs(s) <= lam * W * t],
)

# %% [markdown]
# The second term involves one projection of $x$, whose density is at most $e^{-Lt}/L$. It vanishes up to
# $t = M/(\lambda W)$, and we measure $u$ from there.

# %%
u = sp.Symbol("u", nonnegative=True)
pointwise = corrected.cite(
    "monotonicity",
    D <= 2 * F_star + tail,
    "The pointwise bound, with the density of the projection replaced by its envelope in the "
    "second term $J$.",
)
envelope = sp.Integral(2 * (lam * W * u) ** 2 * sp.exp(-L * (u + M / (lam * W))) / L, (u, 0, sp.oo))
tails = corrected.integral(tail, envelope, "Both tails.", at=[{L: sp.Rational(1, 5), lam: 2, W: 3, M: 7}])
tails

# %% [markdown]
# The level is chosen to make this at most $\epsilon$.

# %%
cut, ratio = sp.symbols("m z", positive=True)
named = [
    corrected.define(cut, L * M / (lam * W)),
    corrected.define(ratio, 4 * lam**2 * W**2 / (L**4 * epsilon)),
]
high = corrected.derive(cut >= sp.log(ratio), "The level.", using=[*named, high_enough], alone=True)
decayed = corrected.derive(sp.exp(-cut) <= 1 / ratio, "Exponentiating.", using=[high], alone=True)
renamed = corrected.derive(
    sp.Eq(tail, epsilon * ratio * sp.exp(-cut)),
    "The tail, in these terms.",
    using=[*named, tails],
    alone=True,
)
corrected.conclude(using=[pointwise, renamed, decayed, F_star <= epsilon], alone=True)

# %% [markdown]
# For $\epsilon \le 1 \le W$ we have $W^2/\epsilon \le (W/\epsilon)^2$, so there the printed form survives, with a constant
# that depends on $L$ and $\lambda$.

# %%
printed_form = M >= lam * W / L * (2 + sp.log(4 * lam**2 / L**4)) * logarithm
small_noise = truncation.supplement(
    "small-noise",
    setting=setting,
    where=where,
    hypotheses=[F_star <= epsilon, epsilon <= 1, W >= 1, L <= 1, lam >= 1, printed_form],
    conclusion=D <= 3 * epsilon,
)
small_noise.use(corrected, why="The setting is the same.")
small_noise.conclude()


# %% [markdown]
# ## Claim 53: the numerical check
#
# Take the Laplace law, $\sigma(t) = \lambda t$ and clean labels. The control leaves $\lambda$ out of the level, as
# Theorem 23 does, and the bound fails.

# %%
def clean_laplace(values, cut):
    cut = sp.ceiling(cut.subs(values))
    excess = sp.Max(values[lam] * values[W] * sp.Abs(x) - cut, 0) ** 2
    return values | {M: cut, F_star: 0, D: expect(excess, Laplace(x), digits=10)}


steep = {L: Laplace(x).well_behaved()[0], lam: 10**4, W: 2, epsilon: sp.Rational(1, 100)}
rows = []
for name, part, hypothesis in [
    ("corrected", corrected, high_enough),
    ("small noise", small_noise, printed_form),
]:
    kept, lowered = clean_laplace(steep, hypothesis.rhs), clean_laplace(steep, hypothesis.rhs / lam)
    part.instance(r"Laplace, $\sigma(t) = 10^4t$", kept)
    part.control(r"The level without its factor $\lambda$.", drop=hypothesis, at=lowered)
    rows += [[name, kept[M], kept[D]], [f"{name}, without $\\lambda$", lowered[M], lowered[D]]]
table(["level", "$M$", r"$D$, against $3\epsilon = 0.03$"], rows, digits=4)

# %% [markdown]
# At the printed level the cost $D/\epsilon$ of the witness grows with $W$, whatever the constant. With $W^2$ in
# the logarithm it falls.

# %% tags=["hide-input"]
cost = sp.lambdify((W, C), W * share.relation.rhs)
radii = np.geomspace(10, 1e8, 100)
fig, ax = figure()
ax.loglog(radii, cost(radii, 3), color=COLORS[1], label=r"$M = 3W\max(\log(W/\epsilon), 1)$, as printed")
ax.loglog(radii, cost(radii, 8), "-.", color=COLORS[4], label="the same with 8 for 3")
ax.loglog(radii, cost(radii, np.log(radii)), "--", color=COLORS[0], label=r"$M = W\log(W^2/\epsilon)$")
ax.set(xlabel=r"$W = \epsilon$", ylabel=r"$D/\epsilon$", title="The cost of truncating clean Laplace labels")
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
d, n, k, delta, r, ell = sp.symbols("d n k delta r ell", positive=True)
p, Sigma = sp.symbols("p Sigma", nonnegative=True)

estimation = Claim(
    "dktz22/claim-55",
    "Estimating one gradient by a median of means",
    source="pdf",
    page=39,
    aliases=["dktz22/claim-56"],
    paper_uses=["dktz22/claim-53"],
)
truncated = [*setting, r"$|y| \le M$."]
estimator = r"$g$ is the coordinate-wise median of $k$ means, each of $n$ independent draws in $\mathbb R^d$."
where |= {p: r"$\Pr[\|g - \nabla F(w)\| > \epsilon']$", r: r"$\|w - w^*\|$"}
scale = 1 + (M / lam + W) / sp.sqrt(epsilon)
far = r >= sp.sqrt(epsilon)
standing = [F_star <= epsilon, L <= 1, lam >= 1, far, ell >= sp.log(38 * scale / L**3)]
many_groups = k >= 8 * sp.log(d / delta)
printed_size = (
    n >= C * d * lam**4 * r**2 * W**2 * sp.Max(sp.log(1 / epsilon) ** 2, 1) * ell**2 / (L * accuracy) ** 2
)
as_printed = estimation.part(
    setting=[*truncated, estimator],
    where=where,
    constants=[C],
    hypotheses=[*standing, W >= 1, many_groups, printed_size],
    conclusion=p <= delta,
)
as_printed

# %% [markdown]
# ## The variance of one coordinate
#
# Page 40 bounds the residual at $w^*$ by $2M$. The label is bounded, but $\sigma(w^*\cdot x)$ is not. For
# $\sigma(t) = t$, Gaussian $x$, $w^* = 4$ and $M = 6$, the step fails on the very tail where it is applied.

# %%
beyond = sp.Piecewise((x**2, x >= 6), (0, True))
left, right = sp.symbols("A B", nonnegative=True)
as_printed.faulty_step(
    left <= 4 * M**2 * right,
    r"With $A = \mathbb E[(\sigma(w^*\cdot x) - y)^2x_j^2\,1\{x_j \ge M\}]$ and "
    r"$B = \mathbb E[x_j^2\,1\{x_j \ge M\}]$: "
    r"the activation is not bounded by $M$. Here $\sigma(t) = t$, $x$ is Gaussian and "
    r"$y = \mathrm{tr}(4x)$.",
    page=40,
    at={
        M: 6,
        left: expect((4 * x - 6) ** 2 * beyond, Gaussian(x), digits=10),
        right: expect(beyond, Gaussian(x), digits=10),
    },
)

# %% [markdown]
# The repair splits at $|x_j| = t$ with $t = 8\ell/L$, which is much smaller than $M$. Let $\rho = \sigma(w\cdot x) - y$
# be the residual. Below the split we need only $\mathbb E\rho^2$, which is of the order of $\lambda^2r^2$.

# %%
upper_distance = where | {r: r"any number that is at least $\|w - w^*\|$"}
variance = estimation.supplement(
    "variance",
    setting=truncated,
    where=upper_distance
    | {Sigma: r"$\mathbb E[(\sigma(w\cdot x) - y)^2\sigma'(w\cdot x)^2x_j^2]$, for any coordinate $j$"},
    hypotheses=standing,
    conclusion=Sigma <= 448 * lam**4 * r**2 * ell**2 / L**2,
)
Q2, Q4, X4, Y, m4 = sp.symbols("Q_2 Q_4 X_4 Y m_4", nonnegative=True)
a, b, c = sp.symbols("a b c", nonnegative=True)
split = 8 * ell / L
variance.check(
    (a + b) ** 2 <= 2 * a**2 + 2 * b**2,
    r"For $|\rho| \le |\sigma(w^*\cdot x) - y| + \lambda|(w - w^*)\cdot x|$.",
)
second = variance.cite(
    "monotonicity", Q2 <= 4 * F_star + 2 * lam**2 * r**2, r"For $Q_2 = \mathbb E\rho^2$, with isotropy."
)
divided = variance.cite(
    "monotonicity",
    Sigma <= lam**2 * (split**2 * Q2 + Y),
    r"The slope is at most $\lambda$, and $Y = \mathbb E[\rho^2x_j^2\,1\{|x_j| > t\}]$.",
)
divided

# %% [markdown]
# Above the split, Cauchy–Schwarz separates the fourth moment of $\rho$ from the tail of $x_j$. For the first, use
# $|\rho| \le M + \lambda|w^*\cdot x| + \lambda|(w - w^*)\cdot x|$ and the envelope of the density.

# %%
point = [{L: sp.Rational(1, 5), ell: 2}]
separated = variance.cite(
    "cauchy-schwarz",
    Y**2 <= Q4 * X4,
    r"With $Q_4 = \mathbb E\rho^4$ and $X_4 = \mathbb E[x_j^4\,1\{|x_j| > t\}]$.",
)
size = sp.Symbol("H", positive=True)
total = variance.define(size, M + lam * W + lam * r)
variance.check((a + b + c) ** 4 <= 27 * (a**4 + b**4 + c**4), "For the three terms of the residual.")
variance.check(a**4 + b**4 + c**4 <= (a + b + c) ** 4, "For their three coefficients.")
moment = variance.integral(
    m4,
    sp.Integral(2 * u**4 * sp.exp(-L * u) / L, (u, 0, sp.oo)),
    "A bound on the fourth moment of any projection.",
    at=point,
)
variance.derive(m4 >= 1, "It is at least 1.", using=[moment, L <= 1], alone=True)
fourth = variance.cite(
    "monotonicity",
    Q4 <= 27 * size**4 * m4,
    r"The pointwise bound, integrated, with $m_4 \ge 1$ for the constant term.",
)
G = sp.Symbol("G", positive=True)
named = variance.define(G, scale)
residual_size = variance.derive(
    size <= lam * r * G, r"Because $r \ge \sqrt\epsilon$.", using=[total, named, far], alone=True
)
fourth_moment = variance.derive(
    Q4 <= 1296 * (lam * r * G) ** 4 / L**6,
    "The fourth moment.",
    using=[moment, fourth, residual_size],
    alone=True,
)
fourth_moment

# %% [markdown]
# For the tail, half of the decay $e^{-Lu}$ is already below $e^{-Lt/2} = e^{-4\ell}$. The logarithm $\ell$ is chosen
# so that this cancels the fourth moment.

# %%
outer = variance.integral(
    tail,
    sp.Integral(2 * u**4 * sp.exp(-L * u / 2 - 4 * ell) / L, (u, 0, sp.oo)),
    "The envelope of the tail.",
    at=point,
)
bounded = variance.cite("monotonicity", X4 <= tail, r"For $u > t$, $e^{-Lu} \le e^{-Lu/2}e^{-Lt/2}$.")
large = variance.derive(
    ell >= sp.log(38 * G / L**3), r"The choice of $\ell$.", using=[named, standing[-1]], alone=True
)
decayed = variance.derive(sp.exp(-ell) <= L**3 / (38 * G), "Exponentiating.", using=[large], alone=True)
cancelled = variance.derive(
    X4 <= L**6 / (1296 * G**4), "The tail.", using=[outer, bounded, decayed], alone=True
)
small_tail = variance.derive(
    Y <= lam**2 * r**2, "The part above the split.", using=[separated, fourth_moment, cancelled], alone=True
)
at_least_one = variance.derive(ell >= 1, "The logarithm is not small.", using=[])
variance.conclude(using=[second, divided, small_tail, at_least_one, *standing[:4]], alone=True)

# %% [markdown]
# ## The median of means
#
# By Chebyshev, one group's mean misses a coordinate by $\epsilon'/\sqrt d$ with probability at most $1/4$. The median
# misses only if half of the groups do, which Hoeffding's inequality makes exponentially rare.

# %%
p_group, p_median = sp.symbols("p_1 p_2", nonnegative=True)
median = estimation.supplement(
    "median",
    setting=[estimator, r"Each coordinate of a draw has variance at most $\Sigma$."],
    where={p: r"the probability that $g$ is farther than $\epsilon'$ from the mean of a draw"},
    hypotheses=[n >= 4 * d * Sigma / accuracy**2, many_groups],
    conclusion=p <= delta,
)
median.cite(
    "markov",
    p_group <= d * Sigma / (n * accuracy**2),
    r"A mean of $n$ draws has variance at most $\Sigma/n$.",
)
median.derive(p_group <= sp.Rational(1, 4), "By the size of a group.")
median.cite(
    "hoeffding",
    p_median <= sp.exp(-2 * k * sp.Rational(1, 4) ** 2),
    "For the share of the $k$ groups that miss: it has to exceed its mean by $1/4$.",
)
median.cite("union-bound", p <= d * p_median, "Over the coordinates.")
median.conclude()

# %% [markdown]
# Together these give a group size without the printed factor $W^2\log^2(1/\epsilon)$, and so the claim.

# %%
large_groups = n >= 1792 * d * lam**4 * r**2 * ell**2 / (L * accuracy) ** 2
explicit = estimation.supplement(
    "explicit",
    setting=[*truncated, estimator],
    where=upper_distance,
    hypotheses=[*standing, many_groups, large_groups],
    conclusion=p <= delta,
)
explicit.use(variance, why="The setting is the same.")
explicit.use(median, why=r"A draw is the gradient of one example, and $\Sigma$ its largest second moment.")
explicit.conclude()

as_printed.define(C, 1792)
as_printed.use(explicit, why="The setting is the same.")
as_printed.conclude()

# %% [markdown]
# ## Claim 55: the numerical check
#
# For the variance take ReLU, a Gaussian, $w^* = 1$ and labels truncated at 2. At $w = w^*$ the variance is not 0,
# which is why $r$ may not go below $\sqrt\epsilon$.

# %%
gaussian, relu = Gaussian(x), sp.Max(x, 0)
common = {L: gaussian.well_behaved()[0], lam: 1, W: 1, M: 2, epsilon: sp.Rational(1, 100)}
common[ell] = sp.ceiling(standing[-1].rhs.subs(common))


def moments(weight):
    residual = weight * relu - sp.Min(relu, 2)
    integrands = {
        F_star: (relu - sp.Min(relu, 2)) ** 2 / 2,
        Sigma: (residual * x) ** 2,
        Q2: residual**2,
        Q4: residual**4,
    }
    return common | {symbol: expect(f, gaussian, digits=10) for symbol, f in integrands.items()}


away = moments(2) | {r: 1}
variance.instance("ReLU, at $w = 2w^*$", away)
variance.control("Too near $w^*$.", drop=far, at=moments(1) | {r: sp.Rational(1, 10**6)})
table(
    [r"$\Sigma$", "bound"],
    [[away[Sigma], Enclosure.of(variance.conclusion.rhs.subs(common | {r: 1}))]],
    digits=4,
)


# %% [markdown]
# The bound is loose, since $L$ is small even for the Gaussian. For the failure probability, an odd number of groups
# gives a binomial tail. First take a draw that is 2 with probability $1/16$ and otherwise 0. Then take
# $\sigma(t) = t$, zero labels and $w = 1$, so that a draw is $x^2$ and $\nabla F(w) = 1$.

# %%
def majority(chance, groups):
    return sum(
        sp.binomial(groups, j) * chance**j * (1 - chance) ** (groups - j)
        for j in range(groups // 2 + 1, groups + 1)
    )


rare = sp.Rational(1, 16)
spike = {d: 1, n: 1, Sigma: 4 * rare * (1 - rare), accuracy: 1, delta: sp.Rational(1, 20), p_group: rare}
median.instance("A rare spike", spike | {k: 25, p: majority(rare, 25), p_median: majority(rare, 25)})
median.control("One group is not enough.", drop=many_groups, at=spike | {k: 1, p: majority(rare, 1)})

squares = common | {F_star: 0, r: 1, d: 1, k: 25, accuracy: sp.Rational(1, 4), delta: sp.Rational(1, 20)}
low = expect(sp.Piecewise((1, sp.Abs(x) < sp.sqrt(3) / 2), (0, True)), gaussian, digits=20)
high = expect(sp.Piecewise((1, sp.Abs(x) > sp.sqrt(5) / 2), (0, True)), gaussian, digits=20)
for part, hypothesis in [(explicit, large_groups), (as_printed, printed_size)]:
    group = sp.ceiling(hypothesis.rhs.subs(squares | {C: 1792}))
    chebyshev = closed_form((x**2 - 1) ** 2, gaussian) / (group * squares[accuracy] ** 2)
    part.instance("Squares of a Gaussian", squares | {n: group, p: Enclosure(0, majority(chebyshev, 25))})
    part.control(
        "With one example to a group the median is biased.",
        drop=hypothesis,
        at=squares | {n: 1, p: majority(low, 25) + majority(high, 25)},
    )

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
# Choose a slope, a radius and a noise level, and compare the corrected level with the least that would do for
# clean Laplace labels.

# %% tags=["parameters"]
slope, radius, noise = 1, 1000, 1000

with exploring():
    require(min(slope, radius, noise) > 0, "the slope, the radius and the noise level are positive.")
    chosen = {L: steep[L], lam: slope, W: radius, epsilon: noise}
    least = lam * W * sp.log((lam * W) ** 2 / (3 * epsilon)) / sp.sqrt(2)
    for name, formula in [("Corrected", level), ("Least", least)]:
        print(f"{name} level: {max(float(formula.subs(chosen)), 0):.4g}.")
