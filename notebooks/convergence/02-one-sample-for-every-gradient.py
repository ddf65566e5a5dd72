# %% [markdown]
# # One sample for every gradient
#
# Claim 51 of dktz22 says that about $d/\epsilon'^2$ examples make the empirical gradient accurate at all $w$ in a
# ball at once. That is true for the logistic function, tanh, erf and any sigmoid whose slope is Lipschitz, and we
# prove it with explicit constants. For the whole class of Definition 3, which lets the slope oscillate as fast as
# it likes, no one number of examples is enough for all of them.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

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
    require,
    show,
    table,
)
from verify.learn import empirical_gradient
from verify.neuron import dual_norm

# %% [markdown]
# ## The statement
#
# Claim 51 is on page 37. Its restatement, Claim 60 on page 43, says only that "we can compute" such a field, and
# its proof takes the plain empirical gradient; we read the two alike. As everywhere in Appendix C.1,
# $\sigma(0) = 0$ and the labels are truncated at $\xi/\mu$. Write
#
# $$
# \Delta(w) = \frac1N\sum_{i=1}^N (\sigma(w\cdot x_i) - y_i)\,\sigma'(w\cdot x_i)\,x_i - \nabla F(w).
# $$
#
# The printed sample size is $\tilde O((d/\epsilon'^2)\,\mathrm{poly}(\xi/(L\mu))\log(B/\delta))$. To refute it we
# use only that it depends on nothing else.

# %%
L, mu, xi, S, B, delta, N, d = sp.symbols("L mu xi S B delta N d", positive=True)
accuracy = sp.Symbol(r"\epsilon'", positive=True)
p = sp.Symbol("p", nonnegative=True)

claim = Claim(
    "dktz22/claim-51",
    "Uniform accuracy of the empirical gradient",
    source="pdf",
    page=37,
    aliases=["dktz22/claim-60"],
    paper_uses=["dktz22/fact-28"],
)
setting = [
    r"The law of $x$ on $\mathbb R^d$ is $(L, R)$-well-behaved.",
    r"$\sigma$ is $(\tau, \mu, \xi)$-sigmoidal, with $\sigma(0) = 0$, and $|y| \le \xi/\mu$.",
    r"$\Delta(w)$ is the empirical gradient on $N$ independent examples, less $\nabla F(w)$.",
]
where = {
    p: r"the probability that $\|\Delta(w)\| > \epsilon'$ or $\|\Delta(w)\|_{*,w} > \epsilon'$ for "
    r"some $\|w\| \le B$"
}
printed = claim.part(
    setting=[*setting, r"$N$ depends only on $d$, $\epsilon'$, $\xi$, $L$, $\mu$, $B$ and $\delta$."],
    where=where,
    hypotheses=[accuracy <= 1 / sp.sqrt(B)],
    conclusion=p <= delta,
)
printed

# %% [markdown]
# ## A slope that resonates with any sample
#
# Let $x$ be uniform on the square $[-\sqrt3, \sqrt3]^2$, write $x_1 = \sqrt3\,s$, and let $y = \operatorname{sign} s$.
# Given $N$, put $K = 150\cdot32^N$ and let
#
# $$
# \sigma'(t) = 1 + \tfrac12\cos(2\pi Kt) \quad\text{for } |t| \le 1,
# $$
#
# and 0 beyond: a ramp with a fine ripple. It is $(1/2, 1, 3e/2)$-sigmoidal whatever $K$ is. At
# $w_k = k e_1/(\sqrt3K)$ the slope is $1 + \frac12\cos(2\pi ks)$, while for $k \le 32^N$ the value of $\sigma$ is
# still at most $1/100$. The population averages the ripple away. A finite sample cannot, for every $k$.

# %%
s, c, theta, t, phase = sp.symbols("s c theta t phi", real=True)
witness = printed.witness(
    r"The uniform law on a square, $y = \operatorname{sign} x_1$, and a ramp whose slope ripples "
    r"at a frequency "
    r"$K = 150\cdot32^N$. Every sample of size $N$ fails.",
    values={B: 1, accuracy: sp.Rational(1, 6), delta: sp.Rational(1, 2)},
    meets=[
        r"The square $[-\sqrt3, \sqrt3]^2$ is isotropic, with bounded support and a density bounded "
        r"below near 0.",
        r"$\sigma' = 1 + \frac12\cos(2\pi Kt)$ on $[-1, 1]$ and 0 beyond has the constants "
        r"$(1/2, 1, 3e/2)$.",
        "The argument holds for every sample.",
        "None of these depends on $K$, so $N$ is fixed first, and may be any number.",
    ],
)
witness.check(
    sp.And(1 + c / 2 >= sp.Rational(1, 2), 1 + c / 2 <= 3 * sp.exp(1 - t) / 2),
    "The rippled ramp is sigmoidal; $c$ is the cosine.",
    given=[c >= -1, c <= 1, t >= 0, t <= 1],
)

# %% [markdown]
# One example contributes $-h$ to the first coordinate of the gradient, where by symmetry we may take $s \ge 0$,
# $c$ is the cosine and $\theta = |\sigma(w\cdot x)|$. At $w = 0$ we have $c = 1$ and $\theta = 0$.

# %%
h = sp.sqrt(3) * s * (1 - theta) * (1 + c / 2)
h_origin = h.subs({c: 1, theta: 0})
G_0, G_k, J, E_0, E_k = sp.symbols("G_0 G_k J E_0 E_k", real=True)
witness.integral(G_0, sp.Integral(h_origin, (s, 0, 1)), "The population mean of $h$ at the origin.")

# %% [markdown]
# At $w_k$, for every integer $k \ge 1$, the population mean $G_k$ is at most two thirds of that.

# %%
k = sp.Symbol("k", integer=True, positive=True)
ranges = [s >= 0, s <= 1, c >= -1, c <= 1, theta >= 0, theta <= sp.Rational(1, 100)]
witness.check(h <= h.subs(theta, 0), "The value of the activation only lowers $h$.", given=ranges)
witness.cite(
    "monotonicity", G_k <= J, r"$G_k$ is the mean of $h$ at $w_k$, and $J$ that of $h$ with $\theta = 0$."
)
rippled = h.subs({theta: 0, c: sp.cos(2 * sp.pi * k * s)})
witness.integral(J, sp.Integral(rippled, (s, 0, 1)), "The ripple averages out.", at=[{k: 1}, {k: 5}])

# %% [markdown]
# Now fix any sample. By Dirichlet's pigeonhole theorem some $1 \le k \le 32^N$ puts every $ks_i$ within $1/32$ of an
# integer. At that $w_k$ every example sits on a crest of the ripple, just as at the origin, so the empirical
# means $E_0$ and $E_k$ nearly agree.

# %%
witness.cite(
    "dirichlet",
    sp.Abs(phase) <= sp.Rational(1, 32),
    r"For $s_1, \dots, s_N$: $\phi$ is $ks_i$ less the nearest integer, for any $i$.",
)
crest, slip = sp.Rational(49, 50), sp.Rational(1, 20)
witness.check(
    sp.cos(2 * sp.pi * phase) >= crest,
    "On a crest.",
    given=[phase >= -sp.Rational(1, 32), phase <= sp.Rational(1, 32)],
)
witness.check(h_origin - h <= slip, "Each example barely changes.", given=[*ranges, c >= crest])
witness.cite("monotonicity", E_0 - E_k <= slip, "The same bound, averaged over the sample.")

# %% [markdown]
# The population gradients differ by $\sqrt3/4$ and the empirical ones by $1/20$ at most. One of the two is wrong.

# %%
misses = sp.Or(G_0 - E_0 > accuracy, E_k - G_k > accuracy, E_0 - G_0 > accuracy, G_k - E_k > accuracy)
witness.derive(misses, "One of the two errors is large, for every sample.")
witness.cite("definition", sp.Implies(misses, sp.Eq(p, 1)), "Of $p$: both points lie in the unit ball.")
printed.control("The witness obeys the trivial bound on a probability.", conclusion=p <= 1)
witness.refute()

# %% [markdown]
# ## The corrected claim
#
# Page 45 passes from a net to the whole ball, which needs $\Delta$ to be Lipschitz in $w$. It is, once $\sigma'$ is
# $S$-Lipschitz, and $S$ enters the sample size only through a logarithm.

# %%
Lambda = 3 * d * (xi**2 + 2 * xi * S / mu) / delta
rate = L**5 * mu**5 / (540000 * xi**4)
sample_size = (d * sp.log(72 * B**3 * Lambda / accuracy) + sp.log(4 / delta)) / (rate * accuracy**2)
normalised = [L <= 1, mu <= 1, xi >= 1]
enough = N >= sample_size
corrected = claim.correction(
    setting=[*setting, r"$\sigma'$ is $S$-Lipschitz."],
    where=where,
    hypotheses=[*normalised, d >= 2, delta <= 1, B >= 1, accuracy**2 * B <= 1, enough],
    conclusion=p <= delta,
)
corrected

# %% [markdown]
# **One point.** Fix $w$, of length $W$, and put $m = \max(1, W)$. Both norms of $\Delta(w)$ are at most
# $\sqrt m\max(\|\Delta\|, |w\cdot\Delta|)$. So we test the gradient against a unit vector $u$ or against $w$:
# $Z = (\sigma - y)\,\sigma'\,(u\cdot x)$ or $Z = (\sigma - y)\,\sigma'\,(w\cdot x)$. By [Fact 28](../foundations/01-setting.ipynb) the residual is at most
# $2\xi/\mu$. With $t = \mu|w\cdot x|$, and $z$ for the length of $x$ in the plane of $u$ and $w$, one envelope
# covers both tests.

# %%
Delta, start, value = (
    sp.Symbol("Delta", real=True),
    sp.Symbol("s", nonnegative=True),
    sp.Symbol("sigma", real=True),
)
fact_28 = Recalled("dktz22/fact-28#tail", conclusion=sp.Abs(Delta) <= xi * sp.exp(-mu * start) / mu)
corrected.use(
    fact_28,
    at={start: 0, Delta: value},
    why=r"Between 0 and $w\cdot x$: with the label, the residual is at most $2\xi/\mu$.",
    using=[],
)
W, z, Z, residual, slope, decay = sp.symbols(r"W z Z r \sigma' e_t", nonnegative=True)
b = 8 * xi**2 / (L * mu**2)
corrected.check(
    2 * t + sp.Rational(1, 2) <= sp.exp(t), r"At $t/2$ this gives $te^{-t/2} \le 1$.", given=[t >= -1]
)
corrected.check(
    residual * slope * sp.Max(z, t / mu) <= b * decay * (1 + L * z) / 4,
    r"The envelope of $|Z|$, where $e_t = e^{-t/2}$.",
    given=[*normalised, residual <= 2 * xi / mu, slope <= xi * decay**2, decay <= 1, t >= 0, t * decay <= 1],
)

# %% [markdown]
# Bernstein's inequality asks for $\mathbb E[Z^2e^{|Z|/b}]$, with $b = 8\xi^2/(L\mu^2)$. The density is at most
# $e^{-Lz}/L$. Half of that decay pays for the growth of $Z$, and the rest splits between the two coordinates.

# %%
x1, x2, u = sp.symbols("x_1 x_2 u", nonnegative=True)
v, first, second = sp.symbols("v I_1 I_2", nonnegative=True)
growth = sp.Symbol("g", positive=True)
corrected.check(
    (Z / b) ** 2 <= decay**2 * growth**2,
    r"With $u = Lz$ and $g = e^{(u - 1)/8}$, by the bound on the exponential above.",
    given=[Z <= b * decay * (1 + u) / 4, 2 * (u - 1) / 8 + sp.Rational(1, 2) <= growth],
)
corrected.check(
    sp.Le((u - 1) / 4 + decay * (1 + u) / 4 - u, -u / 2),
    r"The exponents add up, so $Z^2e^{|Z|/b}e^{-Lz} \le b^2e^{-t}e^{-Lz/2}$.",
    given=[decay <= 1],
)
corrected.check(z / 2 >= (x1 + x2) / 4, "The decay splits.", given=[sp.Eq(z**2, x1**2 + x2**2)])
steepness = sp.Symbol("c", positive=True)
point = [{L: sp.Rational(1, 10), steepness: 3}]
corrected.define(steepness, mu * W + L / 4)
I1 = corrected.integral(
    first, sp.Integral(2 * sp.exp(-steepness * x1), (x1, 0, sp.oo)), "Along $w$.", at=point
)
I2 = corrected.integral(second, sp.Integral(2 * sp.exp(-L * x2 / 4), (x2, 0, sp.oo)), "Across $w$.", at=point)
moment = corrected.cite(
    "monotonicity",
    v <= b**2 * first * second / L,
    r"$v = \mathbb E[Z^2e^{|Z|/b}]$, an integral over the plane whose integrand has just been "
    r"bounded by a product.",
)
corrected.check(
    v <= 64 * b**2 / (L**3 * mu * sp.Max(1, W)),
    "The slope lives on a band of width $1/W$.",
    given=[
        L <= 1,
        mu <= 1,
        moment.relation.subs({first: I1.relation.rhs, second: I2.relation.rhs}).subs(
            steepness, mu * W + L / 4
        ),
    ],
)

# %% [markdown]
# So $v \le 64b^2/(L^3\mu m)$. That factor $1/m$ is the reason for the weighted norm: we can ask for a deviation
# of only $\epsilon'/(8\sqrt m)$ at no cost in examples, as long as $\epsilon'\sqrt m \le 1$.

# %%
root_m = sp.Symbol("m^{1/2}", positive=True)
deviation = accuracy / (8 * root_m)
corrected.check(
    deviation**2 / (2 * (v + b * deviation)) >= rate * accuracy**2,
    "The exponent of Bernstein's inequality, for each example.",
    given=[*normalised, accuracy * root_m <= 1, v <= 64 * b**2 / (L**3 * mu * root_m**2)],
)
p_one, p_net, p_norms = sp.symbols("p_1 p_2 p_3", nonnegative=True)
exponent = sp.Symbol("X", positive=True)
total = corrected.define(exponent, N * rate * accuracy**2)
one_test = corrected.cite(
    "bernstein",
    p_one <= 2 * sp.exp(-exponent),
    r"$p_1$ is the largest chance that the mean of one test $Z$ errs by $\epsilon'/(8\sqrt m)$.",
)
one_test

# %% [markdown]
# **Nearby points.** As a function of $a = w\cdot x$, the factor $(\sigma(a) - y)\sigma'(a)$ is Lipschitz with constant
# $\xi^2 + 2\xi S/\mu$. So $\Delta$ is Lipschitz with that constant times $\frac1N\sum\|x_i\|^2 + d$, which is at most
# $\Lambda = 3d(\xi^2 + 2\xi S/\mu)/\delta$ unless the sample is unusually long.

# %%
r1, r2, s1, s2, gap = sp.symbols("r_1 r_2 s_1 s_2 a", real=True)
corrected.check(
    r1 * s1 - r2 * s2 <= (xi**2 + 2 * xi * S / mu) * gap,
    "Residuals $r_i$ and slopes $s_i$ at two arguments a distance $a$ apart.",
    given=[
        gap >= 0,
        r1 - r2 <= xi * gap,
        s1 >= 0,
        s1 <= xi,
        sp.Abs(r2) <= 2 * xi / mu,
        sp.Abs(s1 - s2) <= S * gap,
    ],
)
long_sample = corrected.cite(
    "markov",
    p_norms <= delta / 2,
    r"$p_3$ is the chance that $\frac1N\sum\|x_i\|^2 > 2d/\delta$; its mean is $d$.",
)
long_sample

# %% [markdown]
# Take a net of the ball with mesh $h = \epsilon'/(4B^2\Lambda) \le 1$, and a $1/2$-net of directions $u$. Suppose that
# every test at a net point $w_0$ errs by at most $e = \epsilon'/(8\sqrt{m_0})$. Then $\|\Delta(w_0)\| \le 2e$, and at any
# $w$ within $h$ of it both $\|\Delta(w)\|$ and $|w\cdot\Delta(w)|$ are at most $e + 2eh + B\Lambda h$ or $2e + \Lambda h$.

# %%
mesh, lipschitz, m, size = sp.symbols("h Lambda m D", positive=True)
corrected.check(
    sp.sqrt(m) * size <= accuracy,
    r"From the net to the ball, with $D = \max(\|\Delta(w)\|, |w\cdot\Delta(w)|)$; $m^{1/2}$ "
    r"belongs to the net point.",
    given=[B >= 1, m <= B, m <= 2 * root_m**2, size <= 3 * deviation + accuracy / (4 * B)],
)
corrected.check(
    sp.And(
        mesh <= 1,
        sp.Max(deviation * (1 + 2 * mesh) + B * lipschitz * mesh, 2 * deviation + lipschitz * mesh)
        <= 3 * deviation + accuracy / (4 * B),
    ),
    "The mesh is fine enough.",
    given=[B >= 1, lipschitz >= 1, accuracy <= 1, sp.Eq(4 * B**2 * lipschitz * mesh, accuracy)],
)

# %% [markdown]
# **Counting.** The nets have at most $(3B/h)^d$ points and $5^d$ directions, so there are at most $(18B/h)^d$ tests.

# %%
tests, entropy = sp.Symbol("n", positive=True), sp.Symbol("H", real=True)
named = corrected.define(entropy, d * sp.log(72 * B**3 * Lambda / accuracy))
counted = corrected.cite(
    "nets",
    tests <= sp.exp(entropy),
    "$n$ counts the pairs of a net point with a direction or with itself.",
)
all_tests = corrected.cite("union-bound", p_net <= tests * p_one, "$p_2$ is the chance that some test errs.")
either = corrected.cite(
    "union-bound", p <= p_net + p_norms, "Outside these two events the checks above cover the whole ball."
)
spare = corrected.derive(
    exponent - entropy >= sp.log(4 / delta), "The sample size.", using=[enough, named, total], alone=True
)
rare = corrected.derive(sp.exp(entropy - exponent) <= delta / 4, "Exponentiating.", using=[spare], alone=True)
corrected.conclude(using=[rare, one_test, counted, all_tests, either, long_sample], alone=True)

# %% [markdown]
# ## The numerical check
#
# The proved sample size is far too large to simulate, so we take a case that can be solved. On the disc of radius
# 2, with zero labels and an activation that is the identity on $[-2, 2]$, the error in the unit ball is
# $\Delta(w) = (\hat C - I)w$, for the sample covariance $\hat C$. Markov's inequality bounds $p$ by a single integral.
# With one example $\hat C$ is singular, and $p = 1$.

# %%
x, y = sp.symbols("x y", real=True)
disk = Disk(x, y)
spread = expect((x**2 - 1) ** 2 + 2 * (x * y) ** 2 + (y**2 - 1) ** 2, disk, digits=12)
# The slope falls linearly from 1 at |t| = 2 to 0 at |t| = 3.
solvable = {L: disk.well_behaved()[0], mu: 1, xi: sp.exp(3), S: 1, d: 2, B: 1}
solvable |= {accuracy: sp.Rational(1, 10), delta: sp.Rational(1, 10)}
examples = sp.ceiling(sample_size.subs(solvable))
direct = spread / (examples * solvable[accuracy] ** 2)
corrected.instance(
    "The disc, and an activation that is linear on it",
    solvable | {N: examples, p: Enclosure(0, direct.upper)},
)
corrected.control("One example is not enough.", drop=enough, at=solvable | {N: 1, p: 1})
table(
    ["$N$", "direct bound on $p$", r"$\delta$"], [[Enclosure.of(examples), direct, solvable[delta]]], digits=3
)

# %% [markdown]
# On the left is the witness with three examples: the empirical gradient keeps returning to its value at the
# origin, the black square. On the right is tanh with random signs as labels, so that the population gradient is known. The largest
# error over 40 vectors $w$, of lengths from 1 to 100, falls like $N^{-1/2}$.

# %% tags=["hide-input"]
rng = np.random.default_rng(51)


def rippled_gradient(sample, ks):
    return np.sqrt(3) * np.mean(sample * (1 + np.cos(2 * np.pi * np.outer(ks, sample)) / 2), axis=1)


fig, (left, right) = figure(columns=2)
ks = np.arange(200)
left.plot(ks, rippled_gradient(rng.uniform(size=3), ks), ".", color=COLORS[1], label="three examples")
left.plot(ks[1:], np.full(199, np.sqrt(3) / 2), "--", color=COLORS[6], label="population")
left.plot(0, 3 * np.sqrt(3) / 4, "s", color=COLORS[6])
left.set(xlabel="$k$", ylabel="$-\\partial_1$ of the loss at $w_k$", title="A rippled slope", ylim=(0, 1.6))
left.legend(loc="lower right", ncols=2)

angles, lengths = rng.uniform(0, 2 * np.pi, 40), np.geomspace(1, 100, 40)
vectors = lengths[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
line = np.linspace(-20, 20, 4001)
bump = line * np.tanh(line) / np.cosh(line) ** 2
radial = [
    np.trapezoid(bump * np.exp(-((line / n) ** 2) / 2), line) / (np.sqrt(2 * np.pi) * n**3) for n in lengths
]
sizes, worst = [100, 400, 1600, 6400, 25600], []
for n in sizes:
    X, labels = rng.standard_normal((n, 2)), rng.choice([-1.0, 1.0], n)
    errors = [empirical_gradient(w, X, labels, "tanh") - g * w for w, g in zip(vectors, radial, strict=True)]
    worst.append(dual_norm(errors, vectors).max())
right.loglog(sizes, worst, "o-", label="largest error")
right.loglog(sizes, 2 / np.sqrt(sizes), "--", color=COLORS[6], label=r"$2/\sqrt{N}$")
right.set(xlabel="examples $N$", ylabel=r"$\|\Delta(w)\|_{*,w}$", title="tanh")
right.legend()
show(
    fig,
    "With a rippled slope the empirical gradient scatters widely; with tanh its error falls as "
    "one over root N.",
)

# %% [markdown]
# ## The card
#
# [Theorem 22](03-learning-a-sigmoid.ipynb) uses the claim to replace $\nabla F$ by its empirical version. The correction leaves out the ramp,
# whose slope jumps: that would need a counting argument in place of the net, and the witness does not refute it.
# Nor does the witness say anything about estimators other than the plain mean, which the wording of Claim 60 allows.

# %%
claim.misprint(r"$\hat F(w) = \sum_i(\sigma(w\cdot x_i) - y_i)^2$", "the same sum divided by $2N$", page=37)
claim.misprint(
    r"$g(w) = \frac1N\sum_{i=1}^m(\sigma(w\cdot x_i) - y_i)x_i$",
    r"$N$ terms, each with the factor $\sigma'(w\cdot x_i)$",
    page=43,
)
card(claim)

# %% [markdown]
# ## Try it
#
# Search the first few $k$ for a resonance. More examples only push it further out, exponentially fast.

# %% tags=["parameters"]
count, search = 6, 100_000  # examples, and the largest k

with exploring():
    require(count >= 1 and search >= 1, "there has to be an example, and a k to try.")
    require(count * search <= 10**7, "keep count times search below ten million.")
    sample = np.random.default_rng(0).uniform(size=count)
    error = np.abs(rippled_gradient(sample, np.arange(1, search + 1)) - np.sqrt(3) / 2)
    print(f"The largest error is {error.max():.3f}, at k = {error.argmax() + 1}.")
