# %% [markdown]
# # Corollaries 63 and 64, Fact 65: unknown noise, and halfspaces
#
# If the noise level is unknown, dktz22 tries many regularisers and keeps the best. With the ramp
# as a stand-in for the sign, the same method learns halfspaces. These are Corollaries 63 and 64. **Both hold**, for every
# sigmoid, with $d/\epsilon$ examples up to logarithms and a number of steps that is free of $d$, though the proof of the second needs one constant mended.
# The paper derives them from [Theorem 22](03-learning-a-sigmoid.ipynb), and so do we. The corollaries promise *some* algorithm, and we tune ours in two ways.
# The theorem's form for Lipschitz slopes gives the smaller constants, with a number of steps that is linear in $d$. Its form with [the printed step](../sharp/09d-the-printed-step.ipynb) gives the printed number of steps, with far larger constants.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display
from scipy.optimize import minimize
from scipy.special import ndtr

from verify import *
from verify.neuron import *

# %% [markdown]
# ## Corollary 63: the statement
#
# Corollary 63 is on page 47. For some $\kappa = \mathrm{poly}(LR\tau\mu/\xi)$, it promises an algorithm that takes
# $\tilde\Theta((d/\epsilon)\log(1/\delta))\,\mathrm{poly}(1/\kappa)$ examples and the time $T = \mathrm{poly}(1/(\epsilon\kappa))$, and reaches the loss
# $K\,\mathrm{opt} + \epsilon$, with $K = \mathrm{poly}(1/\kappa)$. Here is one, in terms of $a = \epsilon/K$.
#
# 1. Replace $\sigma$ by its mean $\phi$ over windows of half-width $a/\xi$, shifted to vanish at 0. Subtract $\sigma(0)$ from the
#    labels, and truncate them at $3\xi/\mu$.
# 2. For each guess $t = a, 2a, 3a, \dots$ up to $\kappa$, run $T$ steps of Algorithm 1 for $\phi$ at the noise level $t$. Do so on each of
#    $k$ batches of $n$ examples, where $k$ is about $2\log(2/\delta)$.
# 3. Of $w = 0$ and the outputs of length at most $1/a$, return one with the least loss on all $N$ examples.
#
# The hypotheses are the normalisation of [Remark 11](../foundations/02-well-behaved-laws.ipynb), the ranges $\epsilon, \delta \le 1$, and our choices for the
# polynomials that the corollary leaves free. They also describe $\phi$ by its slope. Such a $\phi$ exists for every sigmoid, as the integral of a continuous function; we say that in words, and check it for the ramp. The number $\mathrm{opt}$ is any bound on the infimum of the loss, such as that infimum.

# %%
L, R, tau, mu, xi, kappa, S, C = sp.symbols("L R tau mu xi kappa S C", positive=True)
epsilon, delta, K, a, eta = sp.symbols("epsilon delta K a eta", positive=True)
(N, n, k, T), (i, j, m) = (
    sp.symbols("N n k T", integer=True, positive=True),
    sp.symbols("i j m", integer=True),
)
(r, s, t), opt = sp.symbols("r s t", real=True), sp.Symbol(r"\mathrm{opt}", nonnegative=True)
x, y, X, Y, v, w = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), Vector("v"), Vector("w")
sigma, phi, d, half = WithSlope("sigma"), WithSlope("phi"), dimension, sp.S.Half
law, sample = WellBehaved(x, L, R), Sample(X, Y, x, y)


def descent(neuron, guess, points, labels, size, steps=T, step=eta, scale=kappa):
    ridge = 10**10 * guess**3 / scale**5
    return Descent(
        steps, lambda point: EmpiricalGradient(point, neuron, points, labels, size) + ridge * point, step, 0
    )


points, marks = Vector("X"), sp.IndexedBase("Y", real=True)
whole, real = sp.symbols("n T", integer=True), sp.symbols("eta kappa", real=True)
Run = Definition(
    "Run",
    [t, m, phi, sp.Lambda(i, points[i]), sp.Lambda(i, marks[i]), *whole, *real],
    descent(phi, t, lambda index: points[m + index], lambda index: marks[m + index], *whole, *real),
    r"\operatorname{run}\left(#1, #2\right)",
    "The output of Algorithm 1 at the noise level $t$, on the $n$ examples after the first $m$.",
)


def kappa_is(floor, rate, roof):
    return sp.Eq(kappa, L**6 * R**6 * rate**3 * floor**4 / roof**2)


def tuning(rate, roof, bend, size):
    """The batch size, the step and the number of steps, for a slope that is `bend`-Lipschitz."""
    count = 2592 * d * (roof**2 + 2 * roof * bend / rate) / (rate * a**4)
    return [
        size >= 2160000 * roof**4 * (d * sp.log(count) + sp.log(24)) / (L**5 * rate**5 * a),
        sp.Eq(eta, a * kappa**2 / (10**12 * d * (1 + bend))),
        T >= 4 / (eta * a**4),
    ]


def smoothed(neuron, roof):
    window = (neuron(t + a / roof) - neuron(t - a / roof)) * roof / (2 * a)
    return [HasSlope(phi), sp.Eq(phi(0), 0), ForAll(t, sp.Eq(phi.slope(t), window))]


def algorithm(neuron, floor, rate, roof, accuracy, scale=kappa):
    """Its parameters, and what is true of a vector that it may return."""
    entropy = d * sp.log(2160 * d * roof**2 / (a**2 * rate * delta)) + sp.log(8 / delta)
    choices = [kappa_is(floor / 2, rate, 3 * roof), sp.Eq(K, 6 * 10**12 / kappa**10), sp.Eq(a, accuracy / K)]
    choices += [k >= 2 * sp.log(2 / delta), N >= k * n, N >= 936 * roof**2 * entropy / (rate**2 * a)]

    def labels(index):
        return Clipped(Y[index] - neuron(0), 3 * roof / rate)

    run = Run(j * a, m * n, phi, X, labels, n, T, eta, scale)
    listed = (j >= 1) & (j * a <= kappa) & (m >= 0) & (m < k) & (norm(run) <= 1 / a)
    beats = sp.Le(*(EmpiricalLoss(point, phi, X, labels, N) for point in (w, run)))
    selected = (norm(w) <= 1 / a) & ForAll([j, m], sp.Implies(listed, beats))
    return [*smoothed(neuron, roof), *choices, *tuning(rate, 3 * roof, roof**2 / a, n)], selected, run


def guarantee(selected, bound):
    return WithProbability(1 - delta, ForAll(w, sp.Implies(selected, bound)))


unknown_noise = Claim(
    "dktz22/cor-63",
    "Learning a sigmoid at an unknown noise level",
    source="pdf",
    page=47,
    paper_uses=["thm-22", "prop-14", "fact-28"],
)
normalised, ranges = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1], [epsilon <= 1, delta <= 1]
is_sigmoid, corrupted = Sigmoidal(sigma, tau, mu, xi), Corrupted(y, opt, sigma, x)
choices, selected, run = algorithm(sigma, tau, mu, xi, epsilon)
sigmoid = unknown_noise.part(
    "1",
    [law, sample, is_sigmoid, corrupted, *normalised, *ranges, *choices],
    guarantee(selected, Loss(w, sigma, x, y) <= K * opt + epsilon),
)
display(*choices, sigmoid.conclusion)


# %% [markdown]
# So with this first tuning at most $k\kappa/a$ runs of $T = 4\cdot10^{12}\,d\,(1 + \xi^2/a)/(\kappa^2a^5)$ steps suffice. We have no model of cost, and count steps: each evaluates $\phi$ and $\phi'$ at $n$ examples.
# Page 47 says that the algorithm "runs in time $T = \mathrm{poly}(1/(\epsilon\kappa))$", with no $d$. As a count of operations it could not even read the sample, so we read it as in Theorem 22, as a number of steps.
#
# A second tuning achieves that. It has the regulariser $10^{80}t^3/\kappa^5$ in place of $10^{10}t^3/\kappa^5$, the factor $K = 10^{260}/\kappa^{33}$, and batches of $n \ge 10^{95}d\log(2d/a)/(\kappa^{12}a)$ examples. Its step and its $T$ depend on $\epsilon\kappa$ alone, through a universal constant $C$.
# One step on each of the $k$ batches reads the sample at most once, so all the runs together make at most $T\kappa/a$ passes over it, whatever $d$ and $\delta$ are.

# %%
large_K, strong = sp.Eq(K, 10**260 / kappa**33), kappa / 10**14
few = [sp.Eq(eta, (epsilon * kappa) ** C / C), sp.Eq(T, sp.ceiling(1 / eta**2))]


def free_of_d(size):
    """The batch size, the step and the number of steps that the second tuning needs."""
    batch = size >= 10**95 * d * sp.log(2 * d / a) / (kappa**12 * a)
    return [batch, eta <= a**3, T * eta * a**3 >= 10**71 / kappa**9]


def retuned(part):
    """The hypotheses of a part, with the second tuning for the first."""
    kept = [large_K if each == choices[4] else each for each in part.hypotheses[:-3]]
    return [*kept, free_of_d(n)[0], *few]


quick = unknown_noise.part(
    "steps",
    retuned(sigmoid),
    guarantee(algorithm(sigma, tau, mu, xi, epsilon, strong)[1], Loss(w, sigma, x, y) <= K * opt + epsilon),
    constants=[C],
)
display(*few)

# %% [markdown]
# ## One guess, for a Lipschitz slope
#
# We use Theorem 22 for a Lipschitz slope with the failure probability $1/2$ only, since its number of steps
# grows like $1/\delta$. One step size, one number of steps and one batch size serve every guess $t$ from $a$ to $\kappa$.

# %% tags=["hide-input"]
guess, (B, rho, count) = sp.Symbol("t", positive=True), sp.symbols("B rho Q", positive=True)
output, tuned, own_kappa = descent(sigma, guess, X, Y, N), tuning(mu, xi, S, N), kappa_is(tau, mu, xi)
smooth = [is_sigmoid, sp.Eq(sigma(0), 0), LipschitzSlope(sigma, S), abs(y) <= xi / mu]
between = [a <= guess, guess <= kappa]
one_guess = unknown_noise.supplement(
    "one-guess",
    [
        law,
        sample,
        *smooth,
        Corrupted(y, guess, sigma, x),
        *normalised,
        own_kappa,
        *between,
        *tuned,
    ],
    WithProbability(
        half, (norm(output) <= 1 / a) & (Loss(output, sigma, x, y) <= 10**11 * guess / (4 * kappa**10))
    ),
)
B, rho, curvature = kappa / guess, 10**10 * guess**3 / kappa**5, xi**2 + 2 * xi * S / mu
so = proof_of(one_guess)
finest = so.define(count, 2592 * d * curvature / (mu * a**4), "The base of the finest net.")
small = so((kappa <= 1) & (kappa * xi**2 <= mu**2), "By the normalisation.", *normalised, own_kappa)
bounds = [
    so(curvature <= 2 * (1 + S) / kappa, "The curvature.", small, *normalised[3:]),
    so(rho <= 10**10 / kappa**2, "The ridge.", between[1]),
    so(2 * xi**2 / mu + 1 + rho * B <= 2 * 10**10 / kappa**2, "The gradient.", small, mu <= 1, between[1]),
]
tiny = so(eta * d * (1 + S) <= kappa**2 / 10**12, "The step.", tuned[1], small, *between)
limits = [
    so(eta * (6 * d * curvature + rho) <= 1, "The first limit on the step.", *bounds[:2], tiny, small),
    so(16 * 10**20 * eta / kappa**4 <= rho * B**2, "For the second.", tuned[1], small, between[0]),
]
limits += [
    so(4 * eta * (2 * xi**2 / mu + 1 + rho * B) ** 2 <= rho * B**2, "The second.", limits[1], bounds[2]),
    so(T >= 4 * B**3 * xi**2 / (mu**2 * eta * guess), "The number of steps.", tuned[2], small, between[0]),
]

# %% [markdown]
# The batch was sized for the smallest guess $a$, and serves for every larger one.

# %% tags=["hide-input"]
scales = so((a <= guess) & (guess <= 1) & (kappa <= 1), "The scales.", small, *between)
many = so(count >= 1, "The finest net.", finest, scales, *normalised[3:])
for base, factor in [
    (2592 * B**3 * d * curvature / sp.sqrt(guess), 2160000 * xi**4 / (L**5 * mu**5)),
    (720 * B * d * xi**2 / (guess * mu), 104 * xi**2 / mu**2),
]:
    fewer = so(base <= count, "A coarser net.", finest, scales, mu <= 1)
    with so.suppose((r > 0) & (r <= count)):
        logs = so((sp.log(r) <= sp.log(count)) & (sp.log(count) >= 0), "Logarithms.", many)
        batch = so.rewrite(tuned[0].xreplace({finest.relation.rhs: count}), [finest], "The batch.", tuned[0])
        size = N >= factor * (d * sp.log(r) + sp.log(24)) / guess
        size = so(size, "It suffices.", logs, batch, between[0], L <= 1, *normalised[3:])
    limits.append(so.specialise(so.generalise(r, size), base, "Enough examples.", fewer))
at = {epsilon: guess, delta: half, C: 10**10, "B": B, "rho": rho}
event = so.use("dktz22/thm-22#small-labels", "Theorem 22.", limits[0], *limits[2:], at=at)
with so.at_an_outcome(event):
    there = so(one_guess.conclusion.args[2], r"Its ball has a radius of at most $1/a$.", scales)
likely = so.likely(one_guess.conclusion, "On the same event.", event, there)
so.conclude("", likely)


# %% [markdown]
# ## One guess, with the printed step
#
# [Theorem 22 with its printed step](../sharp/09d-the-printed-step.ipynb) asks nothing of the slope's roughness. Its constants are powers of one number $Q \le 2\cdot10^{23}/\kappa^3$, and it needs $tQ^6 \le 1$.
# So the second tuning serves every guess from $a$ to $\kappa^{18}/10^{140}$. We write the regulariser of both tunings as $10^{10}t^3/\lambda^5$: here $\lambda = \kappa/10^{14}$, and above $\lambda = \kappa$.

# %% tags=["hide-input"]
(lam, top), faint = sp.symbols("lambda theta", positive=True), kappa**18 / 10**140
output, needs, lam_is = descent(sigma, guess, X, Y, N, scale=lam), free_of_d(N), sp.Eq(lam, strong)
setting = [law, sample, *smooth[:2], smooth[3], Corrupted(y, guess, sigma, x), *normalised, own_kappa]
long_step = unknown_noise.supplement(
    "one-guess-printed-step",
    [*setting, large_K, lam_is, a <= guess, guess <= faint, *needs],
    WithProbability(half, (norm(output) <= 1 / a) & (Loss(output, sigma, x, y) <= K * guess / 240)),
)


Q = count
so = proof_of(long_step)
Q_is = so.define(Q, 1250 * 10**20 * (L * R / (kappa * tau)) ** 2, "The theorem's number.")
high = so(Q <= 2 * 10**23 / kappa**3, r"As $\kappa \le \tau^2$.", Q_is, own_kappa, *normalised)
low = so(guess <= 1, "The guess is small.", guess <= faint, own_kappa, *normalised)
logs = so(sp.log(2 * d / guess) <= sp.log(2 * d / a), "The logarithm increases.", a <= guess)
signed = so(sp.log(2 * d / guess) >= 0, "It is not negative.", low)
factor = so(8 * Q**4 / guess <= 10**95 / (kappa**12 * a), "Its factor.", high, a <= guess)
met = [
    so(guess * Q**6 <= 1, "The noise is small enough.", high, guess <= faint),
    so(eta <= guess ** (5 * half), "The step.", needs[1], a <= guess, low),
    so(T * eta * guess**3 >= 2 * Q**3, "The number of steps.", needs[2], high, a <= guess),
    so.combine(
        N >= 8 * d * Q**4 / guess * sp.log(2 * d / guess),
        "The batch.",
        needs[0],
        (factor, signed, d),
        (logs, 10**95 * d / (kappa**12 * a)),
    ),
]
at = {epsilon: guess, delta: half, C: 10**80, "rho": 10**10 * guess**3 / lam**5}
event = so.use("ours/printed-step#1", "Theorem 22.", *met, Q_is, lam_is, at=at)
paid = so(3 * Q**11 * guess <= K * guess / 240, "The loss.", high, large_K)
with so.at_an_outcome(event):
    there = so(long_step.conclusion.args[2], "Round up.", paid, a <= guess)
likely = so.likely(long_step.conclusion, "On the same event.", event, there)
so.conclude("", likely)


# %% [markdown]
# ## Selecting among candidates
#
# Page 47 compares a list of $k$ candidates on fresh examples, by Chebyshev's inequality and boosting. [Bernstein's inequality](03-learning-a-sigmoid.ipynb) does both at once.
# If each loss $f(j, x, y)$ lies in $[0, b]$, then each mean is within half of its expectation and $\epsilon/4$, and the winner is nearly best.

# %% tags=["hide-input"]
def mean(index):
    return sp.Sum(f(index, X[i], Y[i]), (i, 1, N)) / N


def on_list(index):
    return (index >= 1) & (index <= k)


f, b = sp.Function("f", real=True), sp.Symbol("b", positive=True)
held_out, bounded = (
    N >= 52 * b * sp.log(2 * k / delta) / epsilon,
    ForAll(j, (f(j, x, y) >= 0) & (f(j, x, y) <= b)),
)
nearly_best = sp.Implies(
    on_list(j) & on_list(m), sp.Implies(mean(j) <= mean(m), E(f(j, x, y)) <= 3 * E(f(m, x, y)) + epsilon)
)
selection = unknown_noise.supplement(
    "selection", [sample, bounded, held_out], WithProbability(1 - delta, ForAll([j, m], nearly_best))
)
so = proof_of(selection)
at, own = {f: lambda *example: f(j, *example)}, so.specialise(bounded, j, "For one candidate.")
event = so.union(so.use("dktz22/thm-22#one-loss", "Its mean.", own, at=at), (j, 1, k), "For all.")
spare = so(-N * epsilon / (52 * b) <= sp.log(delta / (2 * k)), "The sample size.", held_out)
rare = so(sp.exp(-N * epsilon / (52 * b)) <= delta / (2 * k), "Exponentiate.", spare)
with so.at_an_outcome(event):
    tested = so(event.relation.args[2], "The event.")
    with so.suppose(nearly_best.args[0]):
        both = [so.specialise(tested, index, "One of the two.") for index in (j, m)]
        there = so(nearly_best.args[1], "Compare them.", *both)
    there = so.generalise([j, m], there, "For any two.")
likely = so.likely(selection.conclusion, "On the same event.", event, there, rare)
so.conclude("", likely)

# %% [markdown]
# Our algorithm needs no fresh examples: the lemma on losses from Theorem 22 covers a whole ball, and so all its candidates.
#
# ## Smoothing the activation
#
# The slope of $\phi$ is the mean of $\sigma'$ over a window of half-width $h = a/\xi$. That makes $\phi$ a $(\tau/2, \mu, 3\xi)$-sigmoid, whose slope is Lipschitz with
# $S = \xi^2/a$. That is large, but it enters the sample size only through a logarithm. For the ramp, $\phi$ is piecewise quadratic.


# %% tags=["hide-input"]
def line(slope):
    return sp.Lambda(r, slope * r), sp.Lambda(r, slope)


def compare(slower, faster, low, high, why, *using):
    at = {WithSlope("F"): slower, WithSlope("G"): faster, "a": low, "b": high}
    return so.apply("increments", why, is_sigmoid, *using, at=at)


h, described = a / xi, smoothed(sigma, xi)
close = ForAll(t, abs(phi(t) + sigma(0) - sigma(t)) <= 2 * a)
shape = [Sigmoidal(phi, tau / 2, mu, 3 * xi), LipschitzSlope(phi, xi**2 / a), close]
smoothing = unknown_noise.supplement("smoothing", [is_sigmoid, *described, mu <= 1, a <= xi], sp.And(*shape))
so = proof_of(smoothing)
slope_at = {point: so.specialise(described[2], point, "The slope.") for point in (s, t)}
rising = compare(line(sp.S.Zero), sigma, t - h, t + h, "The activation rises.")
grown = sp.Implies(abs(r - t) <= h, sp.exp(-mu * abs(r)) <= 3 * sp.exp(-mu * abs(t)))
with so.suppose(grown.args[0]):
    shifted = so(-mu * abs(r) <= 1 - mu * abs(t), "Across a window.", mu <= 1, a <= xi)
    grown = so(grown.args[1], "The envelope grows by less than 3.", shifted)
    grown = so(sigma.slope(r) <= 3 * xi * sp.exp(-mu * abs(t)), "So does the slope.", grown, is_sigmoid)
roof = compare(
    sigma, line(3 * xi * sp.exp(-mu * abs(t))), t - h, t + h, "The ceiling.", so.generalise(r, grown)
)
slopes = [
    so(phi.slope(t) >= 0, "So does its mean.", rising, slope_at[t]),
    so(phi.slope(t) <= 3 * xi * sp.exp(-mu * abs(t)), "For the mean.", roof, slope_at[t]),
]
halves = []
for case, inner, outer in (
    ((t >= 0) & (t <= 1), (t - h, t), (t, t + h)),
    ((t >= -1) & (t <= 0), (t, t + h), (t - h, t)),
):
    with so.suppose(case):
        steps = [
            compare(line(tau), sigma, *inner, "Half of the window lies in $[-1, 1]$.", a <= xi),
            compare(line(sp.S.Zero), sigma, *outer, "On the other half it rises."),
        ]
        halves.append(so(phi.slope(t) >= tau / 2, "The floor.", *steps, slope_at[t]))
slopes.append(so(sp.Implies(abs(t) <= 1, phi.slope(t) >= tau / 2), "On either side.", *halves))
is_smooth = so(shape[0], "By definition.", *slopes, described[0])

# %% [markdown]
# When the window moves, each of its ends raises $\sigma$ by at most $\xi$ times the move.


# %% tags=["hide-input"]
def rise(first, second):
    return so.use("dktz22/claim-51#increment", "An increment.", at={s: first, t: second})


ends = [rise(s + h, t + h), rise(s - h, t - h)]
steep = abs(phi.slope(s) - phi.slope(t)) <= xi**2 / a * abs(s - t)
steep = so(steep, "The two ends.", *ends, *slope_at.values())
steep = so.generalise([s, t], steep, "For any two points.")
lipschitz = so(shape[1], "By definition.", steep)

# %% [markdown]
# It remains to see that $\phi + \sigma(0)$ is within $2a$ of $\sigma$. Walk from $s$ in strides of $g = 2h/n$, and let $P_p$ add up $\sigma$ at the first $p$ points of
# the grid that starts at $s - h$. Then $(P_{p+n} - P_p)/n$ is the mean of $\sigma$ over $n$ points of the window at $s + pg$. Each of them is within $a$ of $\sigma(s + pg)$, and so is their mean.

# %% tags=["hide-input"]
p, P, stride = sp.Symbol("p", integer=True), sp.IndexedBase("P", real=True), 2 * h / n
here = s + p * stride
adds = sp.Eq(P[j + 1], P[j] + sigma(s - h + j * stride))
grid = ForAll(j, sp.Implies(j >= 0, adds))
with so.suppose(grid), so.suppose(p >= 0):
    sums = so(grid, "For any such sums.")
    within = sp.Implies(i <= n, abs(P[p + i] - P[p] - i * sigma(here)) <= i * a)
    with so.suppose((i >= 0) & (i < n)):
        added = so.specialise(sums, p + i, "One more point.")
        near = so(
            abs(P[p + i + 1] - P[p + i] - sigma(here)) <= a,
            "It lies in the window.",
            added,
            rise(here - h + i * stride, here),
        )
    step = so(sp.Implies(i >= 0, sp.Implies(within, within.subs(i, i + 1))), "The step.", near)
    window = so.specialise(so.induct(i, within, "", step), n, "All $n$.")
window = so.generalise(p, window, "For every window.")
display(grid)

# %% [markdown]
# A stride drops one point from the window and adds another, which changes the mean by exactly $g\phi'(s + pg)$. It changes $\phi$ by the same, up to $Sg^2$.
# So $\phi$ follows the mean, with an error of $pSg^2$ after $p$ strides.

# %% tags=["hide-input"]
bend = xi**2 / a * stride
with so.suppose((r > here) & (r < here + stride)):
    there = so.specialise(steep, [r, here], "Along a stride.")
    there = so(abs(phi.slope(r) - phi.slope(here)) <= bend, "The slope barely moves.", there)
there, has_slope = so.generalise(r, there), described[0]
sides = [
    compare(line(phi.slope(here) - bend), phi, here, here + stride, "From below.", there, has_slope),
    compare(phi, line(phi.slope(here) + bend), here, here + stride, "From above.", there, has_slope),
]
gain = phi(here + stride) - phi(here) - (sigma(here + h) - sigma(here - h)) / n
gain = so(abs(gain) <= bend * stride, "One stride.", *sides, so.specialise(described[2], here, "The slope."))
follows = abs(phi(here) - phi(s) - (P[p + n] - P[p] - P[n] + P[0]) / n) <= p * bend * stride
with so.suppose(grid):
    sums = so(grid, "For any such sums.")
    with so.suppose((p >= 0) & follows):
        ends = [so.specialise(sums, end, "An end of the window.") for end in (p, p + n)]
        step = so(follows.subs(p, p + 1), "The errors add up.", gain, *ends)
    walk = so.induct(p, follows, "", step)


# %% [markdown]
# Walk as far as $t$. The two windows cost $a$ each, and the rest vanishes as $n$ grows. Now take 0 for $s$ or for $t$.

# %% tags=["hide-input"]
def drift(end):
    return abs(phi(end) - phi(s) - sigma(end) + sigma(s))


Q, p0 = sp.IndexedBase("Q", real=True), sp.Symbol("p_0", integer=True)
rest = 2 * xi * (t - s) + 8 * a
with so.suppose(s <= t):
    total = sp.Lambda(j, sp.Sum(sigma(s - h + i * stride), (i, 0, j - 1)))
    sums = so.exhibit(Exists(P, grid), total, "There are such sums.")
    sums = so.obtain(Q, sums, "Name them.")
    last = Exists(p, (p >= 0) & (here <= t) & (t <= here + stride))
    last = so.exhibit(last, sp.floor((t - s) / stride), "The last stride before $t$.")
    last, end = so.obtain(p0, last, "Its number."), here.subs(p, p0)
    steps = [
        so.specialise(so.generalise(P, fact), [Q, place], why, sums, last)
        for fact, place, why in [(window, 0, "The start."), (window, p0, "The end."), (walk, p0, "The walk.")]
    ]
    walked = so(drift(end) <= 2 * a + p0 * bend * stride, "Add the three.", *steps)
    at = {sigma: phi, tau: tau / 2, xi: 3 * xi, s: t, t: end}
    steps = [
        rise(t, end),
        so.use("dktz22/claim-51#increment", "Likewise.", is_smooth, at=at),
    ]
    nearly = so(drift(t) <= 2 * a + rest / n, "Less than a stride is left.", walked, last, *steps)
nearly = so.generalise(n, nearly, "For every $n$.")
with so.suppose((s <= t) & (r > 0)):
    fine = so.specialise(nearly, sp.floor(rest / r) + 1, "A fine grid.")
    fine = so(drift(t) < 2 * a + r, "So the rest is below any $r$.", fine)
fine = so.generalise(r, fine)
with so.suppose((s <= t) & (drift(t) > 2 * a)):
    absurd = so.specialise(fine, drift(t) - 2 * a, "Also below the excess, if there were one.")
apart = so(sp.Implies(s <= t, drift(t) <= 2 * a), "So there is none.", absurd)
apart, cases = so.generalise([s, t], apart, "For any two points."), []
for pair in ([0, t], [t, 0]):
    with so.suppose(sp.Le(*pair)):
        cases.append(so.specialise(apart, pair, "On one side of 0."))
near = so(close.args[1], r"As $\phi(0) = 0$.", *cases, described[1])
so.conclude("", is_smooth, lipschitz, so.generalise(t, near))


# %% [markdown]
# ## Putting it together
#
# One proof serves both tunings. Call $\theta$ the largest guess that a tuning serves.
# Changing the activation, in either direction, at most doubles a loss and adds $4a^2$. So the shifted labels are $t$-corrupted for $\phi$, at a guess $t \le 2\,\mathrm{opt} + 2a$.
# Truncation keeps that, and undoing it costs a factor 2 and $4t$.

# %% tags=["hide-input"]
def labels(index):
    return Clipped(Y[index] - sigma(0), 3 * xi / mu)


tunings = [
    sp.And(choices[4], sp.Eq(lam, kappa), sp.Eq(top, kappa), *choices[-3:]),
    sp.And(large_K, lam_is, sp.Eq(top, faint), *free_of_d(n)),
]
_, selected, run = algorithm(sigma, tau, mu, xi, epsilon, lam)
either = unknown_noise.supplement(
    "either-tuning",
    [*(each for each in sigmoid.hypotheses[:-3] if each != choices[4]), sp.Or(*tunings)],
    guarantee(selected, Loss(w, sigma, x, y) <= K * opt + epsilon),
)
shifted, cut, j0 = y - sigma(0), Clipped(y - sigma(0), 3 * xi / mu), sp.Symbol("j_0", integer=True)
F, F_shifted, F_cut = Loss(w, sigma, x, y), Loss(w, phi, x, shifted), Loss(w, phi, x, cut)
old, new, kept = (sigma(dot(w, x)) - y) ** 2, (phi(dot(w, x)) - shifted) ** 2, (phi(dot(w, x)) - cut) ** 2
for_phi, level = {sigma: phi, tau: tau / 2, xi: 3 * xi}, j0 * a
so = proof_of(either)
index = so.exhibit(
    Exists(j, (j * a >= 2 * opt + a) & (j * a <= 2 * opt + 2 * a)), sp.floor(2 * opt / a) + 2, "A guess."
)
index = so.obtain(j0, index, "Call it $t = j_0a$.")
small = so((kappa <= 1) & (9 * xi**2 * kappa <= mu**2), "By the normalisation.", *normalised, choices[3])
ample, cases = (K * kappa * top >= 1000) & (top <= kappa), []
for each in tunings:
    with so.suppose(each):
        cases.append(so(ample, "The factor is large.", small))
large = so(ample, "For either tuning.", *cases, sp.Or(*tunings))
scales = so((K >= 1000) & (a <= sp.Rational(1, 1000)), "The scales.", small, large, choices[5], epsilon <= 1)
smooth = so.use(smoothing, "The smoothed activation.", scales, xi >= 1)
near = so(close, "It is close.", smooth)
sizes = so.use("dktz22/claim-51#range", "It is bounded.", smooth, at=for_phi)
short = so(abs(cut) <= 3 * xi / mu, "So are the truncated labels.")
capped = so.lift(kept <= 36 * xi**2 / mu**2, "So is their loss.", sizes, short)
there = so.lift(new <= 2 * old + 8 * a**2, r"From $\sigma$ to $\phi$.", near)
back = so.lift(old <= 2 * new + 8 * a**2, "And back.", near)
finite = [so.generalise(w, so(Integrable(each), "The loss exists.")) for each in (new, kept)]
with so.suppose(t > level):
    best = so.obtain(v, so.specialise(corrupted, opt + a / 4, "A good vector."), "Call it $v$.")
    doubled, exists = (so.specialise(each, v, "At $v$.") for each in (there, finite[0]))
    still = so.exhibit(
        Exists(w, F_shifted <= t), v, "It is still good.", best, doubled, exists, index, scales
    )
noisy = so(Corrupted(shifted, level, phi, x), "By definition.", so.generalise(t, still))
at = for_phi | {y: shifted, epsilon: level}
truncation = so.use("dktz22/thm-22#truncation", "Truncate.", smooth, index, at=at)
undone = so(F_shifted <= 2 * F_cut + 4 * level, "For any $w$.", truncation)
undone = so(F <= 4 * F_cut + 9 * level, "Undo both changes.", undone, back, index, scales)
with so.suppose(F_cut <= K * level / 50):
    enough = so(F <= K * level / 2, "Since $K$ is large.", undone, scales, index)
    enough = so(F <= K * opt + epsilon, r"Since $Ka = \epsilon$.", enough, index, choices[5])
enough = so.generalise(w, enough, "This is all that the output needs.")

# %% [markdown]
# If $t > \theta$, the noise is so large that every $w$ will do. Otherwise each batch succeeds with probability at least $1/2$.

# %% tags=["hide-input"]
relabel, candidate, m0 = (
    {"f": lambda _, label: Clipped(label - sigma(0), 3 * xi / mu)},
    run.subs(j, j0),
    sp.Symbol("m_0", integer=True),
)
good, promise = (
    (norm(candidate) <= 1 / a) & (F_cut.xreplace({w: candidate}) <= K * level / 240),
    either.conclusion.args[2],
)
again = so.apply("relabelled", "The truncated examples are a sample.", at=relabel | {"m": 0})
so(Isotropic(x), "By definition.", law)
at = for_phi | {y: cut, Y: labels, "B": 1 / a, epsilon: a, delta: delta / 2}
accurate = so.use(
    "dktz22/thm-22#losses",
    "The losses are accurate.",
    smooth,
    again,
    scales,
    xi >= 1,
    delta <= 1,
    choices[8],
    at=at,
)
halved = so(-k * sp.log(2) <= sp.log(delta / 2), "By the number of batches.", choices[6], delta <= 1)
seldom = so(sp.exp(-k * sp.log(2)) <= delta / 2, "Exponentiate.", halved)
cases = []
with so.suppose(level > top):
    anything = so(18 * xi**2 / mu**2 <= K * level / 50, "The guess is large.", small, large)
    anything = so(F_cut <= K * level / 50, "So every loss is small enough.", anything, capped)
    anything = so.generalise(w, so.specialise(enough, w, "For any $w$.", anything))
    with so.at_an_outcome():
        there = so(sp.Implies(selected, promise.args[1].args[1]), "Whatever is selected.", anything)
        there = so.generalise(w, there)
    cases.append(so.likely(either.conclusion, "Surely.", there))
with so.suppose(level <= top), so.suppose(m >= 0):
    batch = so.apply("relabelled", "So is each batch.", at=relabel | {"m": m * n})
    at = for_phi | {y: cut, X: lambda index: X[m * n + index], Y: lambda index: labels(m * n + index)}
    at |= {N: n, "t": level}
    runs, facts = [], Only(smooth, truncation, batch, index, *normalised, choices[3])
    for each, lemma, own in zip(
        tunings, (one_guess, long_step), ({S: xi**2 / a, kappa: lam}, {}), strict=True
    ):
        with so.suppose(each):
            event = so.use(lemma, "One run.", *facts, at=at | own)
            with so.at_an_outcome(event):
                there = so.rewrite(good, [so.unfold(candidate)], "By name.")
            runs.append(so.likely(WithProbability(half, good), "With this tuning.", event, there))
    one = so(WithProbability(half, good), "It succeeds half of the time.", *runs, sp.Or(*tunings))

# %% [markdown]
# The runs read disjoint batches. To show that, we write a run out as a recursion in which only the examples of its own batch occur.

# %% tags=["hide-input"]
def written_out(time):
    point, label = X[m * n + i], labels(m * n + i)
    gradient = sp.Sum((phi(dot(w, point)) - label) * phi.slope(dot(w, point)) * point, (i, 1, n)) / n
    return Iterate(sp.Lambda((j, w), w - eta * (gradient + 10**10 * level**3 / lam**5 * w)), 0, time)


batch = sp.Lambda(i, X[m * n + i]), sp.Lambda(i, labels(m * n + i))
now = descent(phi, level, *batch, n, p, scale=lam), written_out(p)
with so.at_an_outcome():
    starts = [so.unfold(each.subs(p, 0)) for each in now]
    base = so.rewrite(sp.Eq(*now).subs(p, 0), starts, "Both start at 0.")
    with so.suppose((p >= 0) & sp.Eq(*now)):
        steps = [so.unfold(each.subs(p, p + 1)) for each in now]
        steps += [so.unfold(EmpiricalGradient(now[0], phi, *batch, n))]
        steps += [so(sp.Eq(*now), "So far they agree.")]
        step = so.rewrite(sp.Eq(*now).subs(p, p + 1), steps, "They take the same step.")
    same = so.specialise(so.induct(p, sp.Eq(*now), "", base, step), T, "At the end.")
    same = so.rewrite(sp.Eq(candidate, written_out(T)), [so.unfold(candidate)], "That is the run.", same)
    works = good.xreplace({candidate: written_out(T)})
    alike = so.rewrite(sp.Implies(good, works) & sp.Implies(works, good), [same], "So they succeed together.")
each = so.generalise(m, alike, "For every batch.")


# %% [markdown]
# Let $B_m$ be 1 if run $m$ succeeds, and otherwise 0. A fresh batch at least halves the chance $q_p$ that the first $p$ runs all fail.

# %% tags=["hide-input"]
def all_fail(count):
    return sp.Sum(won[m], (m, 0, count - 1)) <= 0


def halves(count):
    return chance[count] <= sp.exp(-count * sp.log(2))


won, chance = Random("B"), sp.IndexedBase("q", real=True)
some = Exists(m, (m >= 0) & (m < k) & good)
with so.suppose(level <= top):
    so.define(won, sp.Lambda(m, indicator(works)), "Whether run $m$ succeeds.")
    named = Exists(P, ForAll(j, sp.Eq(P[j], Prob(all_fail(j)))))
    named = so.exhibit(named, sp.Lambda(j, Prob(all_fail(j))), "The chances that all fail.")
    named = so.obtain(chance, named, "Name them.")
    first, this, following, final = (so.specialise(named, count, "By name.") for count in (0, p, p + 1, k))
    base = so(halves(0), "The base.", first)
    with so.at_an_outcome(), so.suppose(p >= 0):
        most = so.add_up(won[m] >= 0, (m, 0, p - 1), "A count is not negative.")
    with so.suppose(m >= 0):
        one = so(one.relation, "As above.", one)
        even = so.likely(Prob(works) >= half, "So does the recursion.", one, alike)
    even = so.generalise(m, even, "For every batch.")
    with so.suppose(p >= 0):
        even = so.specialise(even, p, "The next run.")
        even = so(E(1 - won[p]) <= half, "It fails at most half of the time.", even)
        at = {"G": indicator(all_fail(p)), "z": axis(1), "Phi": lambda _: 1 - won[p], "g": lambda _: half}
        fresh = so.apply("fresh", "Its batch is fresh.", even, at=at | {"m": p * n, "n": (p + 1) * n})
        longer = indicator(all_fail(p + 1)) <= indicator(all_fail(p)) * (1 - won[p])
        longer = so.lift(longer, "It has to fail too.", most)
        longer = so(
            chance[p + 1] <= chance[p] / 2, "The fresh batch has to fail too.", fresh, longer, this, following
        )
        power = sp.exp(-(p + 1) * sp.log(2)) >= sp.exp(-p * sp.log(2)) / 2
        power = so(power, "So does the bound.")
        step = so(sp.Implies(halves(p), halves(p + 1)), "The step.", longer, power)
    unlikely = so.specialise(so.induct(p, halves(p), "", base, step), k, "All $k$.")
    unlikely = so(Prob(all_fail(k)) <= halves(k).rhs, "By induction.", unlikely, final)
    with so.at_an_outcome(unlikely, each):
        same = so(ForAll(m, alike.relation), "At this outcome.")
        with so.suppose(~some):
            with so.suppose((m >= 0) & (m < k)):
                with so.suppose(works):
                    there = so.specialise(same, m, "A success is a good run.")
                    there = so.exhibit(some, m, "So there would be one.", there)
                there = so(won[m] <= 0, "So this run fails.", there)
            none = so.add_up(won[m] <= 0, (m, 0, k - 1), "If no run is good, all fail.", there)
        there = so(some, "So one is good.", none)
    boosted = WithProbability(1 - sp.exp(-k * sp.log(2)), some)
    boosted = so.likely(boosted, "So some run succeeds.", unlikely, there)

# %% [markdown]
# So all $k$ fail with probability at most $\delta/2$. Against a run that succeeds, the selection loses a factor 3 and $2a$.

# %% tags=["hide-input"]
with so.suppose(level <= top):
    with so.at_an_outcome(boosted, accurate):
        found = so.obtain(m0, so(some, "The first event."), "That run.")
        values = so(accurate.relation.args[2], "The second event.")
        with so.suppose(selected):
            wins = so.specialise(
                so(selected, "The selection."), [j0, m0], "It beats that run.", found, index, large
            )
            both = [
                so.specialise(values, point, "Its loss is accurate.", found)
                for point in (w, candidate.subs(m, m0))
            ]
            nearly = so(
                F_cut <= K * level / 50, "So it is nearly as good.", wins, *both, found, scales, index
            )
            there = so.specialise(enough, w, "That is enough.", nearly)
        there = so.generalise(w, there, "For whatever is selected.")
    cases.append(
        so.likely(either.conclusion, "Add the two chances of failure.", boosted, accurate, there, seldom)
    )
so.conclude("In both cases.", *cases)


# %% [markdown]
# The first tuning is the corollary's first part. For the second, $\kappa \le 1/144$, so powers of $\kappa$ absorb the numbers, and $C = 510$ will do.

# %% tags=["hide-input"]
def short_enough(so, *normalisation):
    degree = so.define(C, 510, "The degree.")
    small = so(144 * kappa <= 1, "By the normalisation.", *normalisation, choices[3])
    step = so(sp.Eq(eta, (epsilon * kappa) ** 510 / 510), "The step.", degree, few[0])
    facts = Only(step, small, large_K, choices[5], epsilon <= 1)
    step = so(eta <= a**3 * kappa**9 / 10**71, "$144^{402} > 10^{851}$.", *facts)
    steps = so(T >= 1 / eta**2, "Rounded up.", few[1])
    met = [so(each, "It suffices.", step, steps, small) for each in needs[1:]]
    return [large_K, free_of_d(n)[0], *met]


tuned_as = [{lam: kappa, top: kappa}, {lam: strong, top: faint}]
so = proof_of(quick)
met = short_enough(so, *normalised)
for part, at, facts in zip((sigmoid, quick), tuned_as, ([choices[4], *choices[-3:]], met), strict=True):
    so = proof_of(part)
    so.conclude("", so.use(either, "This tuning.", *facts, at=at))


# %% [markdown]
# These constants are far beyond simulation. We check that the hypotheses can be met, by the ramp with Gaussian data in the plane, and evaluate the two lemmas that have no large constant.

# %%
def parabolic(point):
    return sp.Piecewise((-point - half, point < -1), (point**2 / 2, point <= 1), (point - half, True))


def smooth_ramp(window):
    def mean_slope(function):
        return sp.Lambda(t, (function(t + window) - function(t - window)) / (2 * window))

    return mean_slope(parabolic), mean_slope(ramp.symbolic)


def solved(conditions, values):
    """With each symbol that an equation among the conditions defines."""
    for each in conditions:
        if isinstance(each, sp.Eq) and each.lhs.is_Symbol:
            values = values | {
                each.lhs: each.rhs.subs({d: 2}).subs({key: values[key] for key in each.rhs.atoms(sp.Symbol)})
            }
    return values


ramp, tenth, copies = activation("ramp"), sp.Rational(1, 10), {X: Copies(x), Y: Copies(y)}
plane = copies | {x: Gaussian(s, t), w: [0, 0], L: tenth / 2, R: 1}
for_ramp = {sigma: ramp, tau: 1, mu: 1, xi: 3}
sizes = {
    epsilon: tenth,
    delta: tenth,
    k: 6,
    n: 10**180,
    N: 10**181,
    T: 10**1100,
    opt: half,
    y: sp.sign(dot(x, axis(1))),
}
vast = solved(choices, plane | for_ramp | sizes)
sigmoid.attainable("The ramp, in the plane", vast | {phi: smooth_ramp(vast[a] / 3)})
sigmoid.control(
    "The step of this tuning shrinks with $d$.",
    eta >= a * kappa**2 / (10**12 * (1 + xi**2 / a)),
    using=Only(choices[-2]),
)
first = {phi: smooth_ramp(vast[a] / 3), lam: vast[kappa], top: vast[kappa]}
either.attainable("The ramp, in the plane", vast | first)
either.control("The guess may exceed opt.", level <= 2 * opt, using=Only(index))
larger = {n: 10**870, N: 10**871}


def second(part, values):
    values = solved(part.hypotheses[:-2], values | larger)
    return values | {each.lhs: each.rhs for each in few} | {phi: smooth_ramp(values[a] / 3)}


quick.attainable("The ramp, in the plane", second(quick, plane | for_ramp | sizes))
quick.control("One step is not enough.", T <= 1, using=Only(*met[2:]))
tanh = {
    sigma: activation("tanh"),
    tau: 4 * tenth,
    mu: 1,
    xi: 4,
    S: 1,
    y: 0,
    a: tenth**12,
    guess: tenth**11,
    N: 10**30,
    T: 10**120,
}
one_guess.attainable("tanh, in the plane", solved([own_kappa, *tuned], plane | tanh))
one_guess.control("The step needs its factor $a$.", limits[1].relation, using=Only(tiny, between[0]))
values = plane | tanh | larger | {a: tenth**360, guess: tenth**350, eta: tenth**1080, T: 10**2400}
long_step.attainable("tanh, in the plane", solved([own_kappa, large_K, lam_is], values))
long_step.control(
    "A smaller $K$ does not pay for $Q$.", 3 * count**11 <= K / 10**4, using=Only(high, large_K)
)
smoothing.instance("The ramp", for_ramp | {a: 1, phi: smooth_ramp(sp.Rational(1, 3))})
smoothing.control("The floor of the slope is halved.", phi.slope(1) >= tau)
coins = copies | {
    x: [1],
    y: Finite({0: half, 1: half}),
    f: lambda index, _, label: label,
    b: 1,
    k: 2,
    epsilon: 30,
    delta: half,
    N: 4,
}
selection.instance("Two candidates", coins)
selection.control(
    "Half of the examples are too few for this proof.",
    2 * k * sp.exp(-N * epsilon / (104 * b)) <= delta,
    using=Only(rare),
)


# %% [markdown]
# ## An illustration
#
# The true constants seem to be small. This experiment is not the algorithm above, and is no part of the evidence.
# It guesses the noise level $t$ on a geometric grid down to $\epsilon$. For each guess it takes at most 40
# quasi-Newton steps on the empirical loss with $\rho = t^3$, and a quarter of the sample picks the winner.

# %%
def learn(X, y, sigma, accuracy):
    cut = 3 * len(y) // 4

    def objective(w, rho):
        z = X[:cut] @ w
        residual = sigma(z) - y[:cut]
        gradient = (residual * sigma.slope(z)) @ X[:cut] / cut + rho * w
        return (residual @ residual / cut + rho * w @ w) / 2, gradient

    candidates, options = [np.zeros(X.shape[1])], {"maxiter": 40, "gtol": 0, "ftol": 1e-12}
    for guess in accuracy * 3.0 ** np.arange(int(-np.log(accuracy) / np.log(3)), -1, -1):
        fit = minimize(objective, candidates[-1], (guess**3,), "L-BFGS-B", jac=True, options=options)
        candidates.append(fit.x)
    return min(candidates, key=lambda w: np.mean((sigma(X[cut:] @ w) - y[cut:]) ** 2))


# %% [markdown]
# The data are Gaussian with $y = \operatorname{sign} x_1$, the hard case of [Lemma 66](08-lower-bound.ipynb), so that $\mathrm{opt} = 0$. In
# "Try it" an adversary may flip the labels in the band $|x_1| < \beta$, as in [Proposition 9](../sigmoidal/01-bad-minimum.ipynb). The true loss of $w$
# depends only on its length and its angle to $e_1$, through one integral.

# %%
def true_loss(sigma, length, angle, band):
    z = np.geomspace(1e-8, 9, 1500)
    along, spread = np.cos(angle) * z, max(np.sin(angle), 1e-12)
    label = (
        1 - 2 * ndtr(along / spread) + 2 * ndtr((along - band) / spread) - 2 * ndtr((-along - band) / spread)
    )
    value = sigma(length * z)
    return np.trapezoid((value**2 - 2 * value * label + 1) * np.exp(-(z**2) / 2), z) / np.sqrt(2 * np.pi)


def outputs(name, dimensions, accuracy, band, size, runs=12):
    rng = np.random.default_rng(63)
    for _ in range(runs):
        X = rng.standard_normal((size, dimensions))
        w = learn(X, np.sign(X[:, 0]) * np.sign(np.abs(X[:, 0]) - band), activation(name), accuracy)
        yield np.linalg.norm(w), np.arctan2(np.linalg.norm(w[1:]), w[0])


# %% [markdown]
# We take $N = 4d/\epsilon$, where the 4 was found by trial. In the two shaded cases the sample grows only like
# $\epsilon^{-1/2}$ or $d^{1/2}$ from the first case.

# %% tags=["hide-input"]
plans = [(4, 10, 160), (4, 100, 1600), (4, 1000, 16000), (144, 10, 5760), (4, 1000, 1600), (144, 10, 960)]
fig, ax = figure()
for nudge, name, marker, colour in [(-0.12, "tanh", "o", COLORS[0]), (0.12, "ramp", "^", COLORS[1])]:
    for i, (dimensions, inverse, size) in enumerate(plans):
        found = outputs(name, dimensions, 1 / inverse, 0, size, runs=8)
        ratios = [true_loss(activation(name), *w, 0) * inverse for w in found]
        ax.plot([i + nudge] * 8, ratios, marker, color=colour, markersize=4, label=None if i else name)
ax.axhline(1, color=COLORS[6], linestyle="--", linewidth=1)
ax.axvspan(3.5, 5.5, color="#eeeeee", zorder=0)
labels = [
    f"$d$ = {dimensions}\n$\\epsilon$ = 1/{inverse}\n$N$ = {size}" for dimensions, inverse, size in plans
]
ax.set_xticks(range(len(plans)), labels, fontsize=8.5)
ax.set(
    ylim=(0, None),
    ylabel=r"$F(\hat w)\,/\,\epsilon$",
    title=r"$N = 4d/\epsilon$, and two smaller samples (shaded)",
)
ax.legend(loc="upper left")
show(fig, "With 4d/epsilon examples the loss is below epsilon, and with fewer it is mostly above.")

# %%
unknown_noise.misprint(
    r"$\mathbb E[\hat F(w)^2]$ in Markov's inequality", r"the variance of $\hat F(w)$", page=47
)
unknown_noise.misprint(
    r"$F(\hat w) \lesssim \mathrm{opt} + \epsilon$",
    r"$\mathrm{poly}(1/\kappa)\,\mathrm{opt} + \epsilon$, as in the statement",
    page=48,
)
unknown_noise.misprint(r"$\Theta(\xi/\mu)$ as the largest loss", r"$\Theta(\xi^2/\mu^2)$", page=47)
unknown_noise.misprint(
    r"the deviation $F(w)/2$ in the last display, where $F(w)$ may be below $\epsilon$",
    r"$\max(F(w), \epsilon)/2$, as the added $\epsilon$ on page 48 suggests",
    page=47,
)
card(unknown_noise)

# %% [markdown]
# ## Fact 65: the ramp tends to the sign
#
# Fact 65 is on page 48: for the ramp $r$ and any point $x$, $r(zw\cdot x) \to \operatorname{sign}(w\cdot x)$ as $z \to \infty$. The
# limit is in fact reached, at $z = 1/|w\cdot x|$, and we state it so. At $w\cdot x = 0$ it needs the convention $\operatorname{sign} 0 = 0$; with any other,
# it fails on a hyperplane, which has probability 0.

# %% tags=["hide-input"]
point, z = Vector("x"), sp.Symbol("z", real=True)
argument = dot(w, point)
reached = sp.Eq(ramp.symbolic(z * argument), sp.sign(argument))
fact = Claim("dktz22/fact-65", "The ramp tends to the sign", source="pdf", page=48)
limit = fact.part("1", [sp.Eq(norm(w), 1)], Exists(r, ForAll(z, sp.Implies(z >= r, reached))))
cases = []
so = proof_of(limit)
for case, start in ((sp.Eq(argument, 0), 0), (sp.Ne(argument, 0), 1 / abs(argument))):
    with so.suppose(case):
        cases.append(so.exhibit(limit.conclusion, start, f"From ${sp.latex(start)}$ on."))
so.conclude("In both cases.", *cases)
for place in (-half, 0, 3):
    limit.instance(f"$x = {sp.latex(place)}$", {w: [1], point: [place]})
limit.control("The convergence is not uniform.", reached.subs(z, 1))
card(fact)

# %% [markdown]
# ## Corollary 64: halfspaces
#
# Corollary 64, on page 48, is Corollary 63 with the sign as activation and labels $\pm1$. Its algorithm learns a
# ramp $r(\hat v\cdot x)$ to the accuracy $\epsilon/4$, and keeps the direction. It has the same two tunings.

# %%
halfspaces = Claim(
    "dktz22/cor-64",
    "Learning halfspaces with the ramp",
    source="pdf",
    page=48,
    paper_uses=["cor-63", "fact-65", "lemma-13"],
)
sign, binary = (sp.Lambda(t, sp.sign(t)), sp.Lambda(t, 0)), sp.Eq(y**2, 1)
H, F_ramp, noisy = Loss(w, sign, x, y), Loss(w, ramp, x, y), Corrupted(y, opt, sign, x)
choices, selected, _ = algorithm(ramp.symbolic, sp.S.One, sp.S.One, sp.Integer(3), epsilon / 4)
halfspace = halfspaces.part(
    "1",
    [law, sample, binary, noisy, *normalised[:2], *ranges, *choices],
    guarantee(selected, H <= 4 * K * opt + epsilon),
)
quickly = algorithm(ramp.symbolic, sp.S.One, sp.S.One, sp.Integer(3), epsilon / 4, strong)[1]
quick_halfspace = halfspaces.part(
    "steps", retuned(halfspace), guarantee(quickly, H <= 4 * K * opt + epsilon), constants=[C]
)
halfspace.conclusion

# %% [markdown]
# Page 48 says that rounding the ramp to a sign at most doubles the squared error. A ramp that is nearly 0 and leans
# the wrong way has squared error near 1, and its sign has 4.

# %% tags=["hide-input"]
halfspace.fault(
    "constant",
    "Rounding can quadruple a squared error",
    "The sign of a ramp may have four times its squared error, and not twice; the bound on the loss stands.",
)
halfspace.faulty_step(
    F_ramp >= H / 2,
    r"For the losses of the ramp and of its sign, with Gaussian $x$, $y = \mathrm{sign}(x)$ and $w = -1/10$. "
    "The right constant is $1/4$.",
    page=48,
    at={x: Gaussian(t), y: sp.sign(dot(x, axis(1))), w: [-tenth]},
)

# %% [markdown]
# The factor 4 is right, pointwise. In the other direction a steep ramp does nearly as well as the sign: as in Fact 65, they agree outside a band, and the band is improbable.

# %% tags=["hide-input"]
errors = [(function(dot(w, x)) - y) ** 2 for function in (sp.sign, ramp.symbolic)]
e, width, steep_ramp = Vector("e"), L * (t - opt) / 2, Exists(w, F_ramp <= t)
rounding = ForAll(w, H <= 4 * F_ramp)
ramps = halfspaces.supplement("ramps", [law, binary, noisy], Corrupted(y, opt, ramp, x) & rounding)


def losses_exist(so):
    for error in errors:
        so.lift(error <= 4, "The loss is bounded.", binary)
        so.generalise(w, so(Integrable(error), "So it exists."))


so = proof_of(ramps)
losses_exist(so)
rounded = so.lift(errors[0] <= 4 * errors[1], "Rounding.", binary)
b = sp.Symbol("b", real=True)
band = sp.Piecewise((1, abs(dot(e, x)) <= b), (0, True))
with so.suppose(t > opt):
    best = so.obtain(v, so.specialise(noisy, (t + opt) / 2, "A good halfspace."), "Call it $v$.")
    of_sign, cases = errors[0].subs(w, v), []
    with so.suppose(sp.Eq(v, 0)):
        same = so.lift(errors[1].subs(w, v) <= of_sign, "Both vanish.")
        cases.append(so.exhibit(steep_ramp, v, "So $v$ will do.", same, best))
    with so.suppose(sp.Ne(v, 0)):
        frame = Exists([e, b], sp.Eq(norm(e), 1) & sp.Eq(v, norm(v) * e) & sp.Eq(b, width) & (b > 0))
        frame = so.exhibit(frame, [v / norm(v), width], "A direction and a width.")
        frame = so.obtain(b, so.obtain(e, frame, "The direction."), "The width.")
        wide = so(b > 0, "It is positive.", frame)
        along = so(sp.Eq(dot(v, x), norm(v) * dot(e, x)), "Along $e$.", frame)
        along = so(sp.Eq(sp.sign(dot(v, x)), sp.sign(dot(e, x))), "The same sign.", along)
        thin = so.envelope(
            band, "The density is at most $1/L$.", law, frame, over=[dot(e, x)], below=sp.Lambda(r, 1 / L)
        )
        near = so.lift(
            errors[1].subs(w, e / b) <= of_sign + band, "In the band it loses at most 1.", along, binary, wide
        )
        cases.append(so.exhibit(steep_ramp, e / b, "So $e/b$ will do.", near, thin, best, frame))
    steep = so(steep_ramp, "In both cases.", *cases)
noisy = so(Corrupted(y, opt, ramp, x), "Ramps do as well as signs.", so.generalise(t, steep))
rounds = so.generalise(w, so(H <= 4 * F_ramp, "For the losses.", rounded))
so.conclude("", noisy, rounds)

# %% [markdown]
# So Corollary 63 applies to the ramp, with either tuning.

# %% tags=["hide-input"]
so = proof_of(quick_halfspace)
met, fits = short_enough(so, *normalised[:2]), []
for part, at, facts, chosen in zip(
    (halfspace, quick_halfspace),
    tuned_as,
    ([choices[4], *choices[-3:]], met),
    (selected, quickly),
    strict=True,
):
    so = proof_of(part)
    losses_exist(so)
    known = so.use(ramps, "Ramps do as well as signs.")
    at = at | for_ramp | {epsilon: epsilon / 4}
    event = so.use(either, "The ramp is $(1, 1, 3)$-sigmoidal.", known, epsilon <= 1, *facts, at=at)
    fits.append(so(H <= 4 * F_ramp, "Rounding.", known))
    with so.at_an_outcome(event):
        promise = so(event.relation.args[2], "The event.")
        with so.suppose(chosen):
            fitted = so.specialise(promise, w, "The ramp fits.")
            there = so(H <= 4 * K * opt + epsilon, "So does its sign.", fitted, fits[-1])
        there = so.generalise(w, there, "For whatever is selected.")
    likely = so.likely(part.conclusion, "On the same event.", event, there)
    so.conclude("", likely)

# %% [markdown]
# The hypotheses are met by a noiseless halfspace in the plane, in which $y = 1$ on the boundary.

# %%
noiseless = plane | sizes | {y: sp.Piecewise((1, dot(x, axis(1)) >= 0), (-1, True))}
vast = solved(choices, noiseless)
halfspace.attainable("A halfspace in the plane", vast | {phi: smooth_ramp(vast[a] / 3)})
quick_halfspace.attainable("A halfspace in the plane", second(quick_halfspace, noiseless))
ramps.attainable("A halfspace in the plane", noiseless)
for part, known in zip((halfspace, quick_halfspace, ramps), (*fits, rounded), strict=True):
    part.control("Rounding does not give the factor 3.", H <= 3 * F_ramp, using=Only(known))
halfspaces.misprint("the ramp is $(1, e, 1)$-sigmoidal", "$(1, 1, e)$", page=48)
quarter = sp.Rational(1, 4)
halfspaces.constant(
    "Squared error of the ramp over that of its sign", printed=2 * quarter, proved=quarter, sharp=quarter
)
card(halfspaces)

# %% [markdown]
# ## Try it
#
# One run on data of your choice.

# %% tags=["parameters"]
name, dimensions, accuracy, band, size = "ramp", 10, 0.01, 0.1, 8000

with exploring():
    require(
        name in ("tanh", "ramp", "erf"), "the loss formula above needs an odd sigmoid: tanh, ramp or erf."
    )
    require(
        dimensions >= 2 and 0 < accuracy < 1 and band >= 0 and size >= 4,
        "take d >= 2, 0 < accuracy < 1, band >= 0 and size >= 4.",
    )
    require(
        isinstance(dimensions, int)
        and isinstance(size, int)
        and dimensions * size <= 10**6
        and accuracy >= 1e-6,
        "take whole numbers with d times size at most a million, and an accuracy of at least 1e-6.",
    )
    (w,) = outputs(name, dimensions, accuracy, band, size, runs=1)
    wrong, flipped = true_loss(np.sign, *w, band) / 2, 2 * ndtr(band) - 1
    print(f"The halfspace errs on {wrong:.0%} of the examples; {flipped:.0%} of the labels are flipped.")
