# %% [markdown]
# # Claim 51: one sample for every gradient
#
# Claim 51 of dktz22 says that about $d/\epsilon'^2$ examples make the empirical gradient accurate at all $w$ in a
# ball at once. That is true for the logistic function, tanh, erf and any sigmoid whose slope is Lipschitz, and we
# prove it with explicit constants. For the whole class of Definition 3, which lets the slope oscillate as fast as
# it likes, no one number of examples is enough for all of them.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import *
from verify.learn import empirical_gradient
from verify.neuron import *

# %% [markdown]
# ## The statement
#
# Claim 51 is on page 37. As everywhere in Appendix C.1,
# $\sigma(0) = 0$ and the labels are truncated at $\xi/\mu$. Write $\Delta(w) = \nabla\hat F_N(w) - \nabla F(w)$.
#
# The printed sample size is $\tilde O((d/\epsilon'^2)\,\mathrm{poly}(\xi/(L\mu))\log(B/\delta))$. One constant $C$ stands for the
# factor, the degree and the power of the logarithm that this leaves open.

# %%
L, R, tau, mu, xi, S, B, delta, C = sp.symbols("L R tau mu xi S B delta C", positive=True)
accuracy, N = sp.Symbol(r"\epsilon'", positive=True), sp.Symbol("N", integer=True, positive=True)
(s, t, ell, a), (i, j, k) = sp.symbols("s t ell a", real=True), sp.symbols("i j k", integer=True)
x, y, X, Y, sigma = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), WithSlope("sigma")
u, v, w, e, d, half = *map(Vector, "uvwe"), dimension, sp.S.Half


def error(point):
    return EmpiricalGradient(point, sigma, X, Y, N) - Gradient(point, sigma, x, y)


def small(vector):
    return (norm(vector) <= accuracy) & sp.Implies(sp.Ne(w, 0), DualNorm(vector, w) <= accuracy)


sigmoid = [Sigmoidal(sigma, tau, mu, xi), sp.Eq(sigma(0), 0)]
law, truncated, sample = WellBehaved(x, L, R), abs(y) <= xi / mu, Sample(X, Y, x, y)
standing, accurate = [law, *sigmoid, truncated, sample], ForAll(w, sp.Implies(norm(w) <= B, small(error(w))))
scale = 2 + xi / (L * mu)
printed_size = C * d / accuracy**2 * (scale * sp.log(scale + d * B / (delta * accuracy))) ** C

claim = Claim(
    "dktz22/claim-51",
    "Uniform accuracy of the empirical gradient",
    source="pdf",
    page=37,
    aliases=["claim-60"],
    paper_uses=["fact-28"],
)
printed = claim.part(
    "1",
    [*standing, accuracy <= 1 / sp.sqrt(B), sp.Eq(N, sp.ceiling(printed_size))],
    WithProbability(1 - delta, accurate),
    constants=[C],
    under=["dktz22/claim-51"],
)
printed

# %% [markdown]
# Its restatement, Claim 60 on page 43, says only that "we can compute" an accurate field. Its proof takes the plain mean, but Claim 55 has the same words for a median
# of means. So we allow it any estimator: one that reads the examples into a state $s \gets A(s, x, y)$, and answers with the coordinates $H(s, w, j)$.
# It may depend on the activation, but not on the law. In that form the claim is open.

# %%
reads, answers = sp.Function("A", real=True), sp.Function("H", real=True)
state = Iterate(sp.Lambda((k, s), reads(s, X[k + 1], Y[k + 1])), 0, N)
estimate = sp.Sum(answers(state, w, j) * axis(j), (j, 1, d))
serves = ForAll(w, sp.Implies(norm(w) <= B, small(estimate - Gradient(w, sigma, x, y))))
serves = ForAll([x, y, X, Y], sp.Implies(law & truncated & sample, WithProbability(1 - delta, serves)))
claim.part(
    "any-estimator",
    [*sigmoid, *printed.hypotheses[-2:]],
    Exists([reads, answers], serves),
    constants=[C],
    under=["dktz22/claim-60"],
    page=43,
).leave_open(
    "An estimator for every slope, or a family that defeats all estimators. The plain mean, which the "
    "printed proof takes, fails as in Claim 51, and works for a Lipschitz slope."
)

# %% [markdown]
# ## Three facts about one example, and one about the sample
#
# By [Fact 28](../foundations/01-setting.ipynb) the activation lies within $\xi/\mu$ of 0. Its slope is at most $\xi$, which bounds its
# increments.

# %% tags=["hide-input"]
limits = (abs(sigma(t)) <= xi / mu) & (sigma.slope(t) >= 0) & (sigma.slope(t) <= xi)
ranged = claim.supplement("range", sigmoid, ForAll(t, limits))
so = proof_of(ranged)
tail = so.use("dktz22/fact-28#tail", "Between 0 and $t$.", at={"t_1": t, "t_2": 0, "s": 0})
so.conclude("", so.generalise(t, so(limits, r"And $e^{-\mu|t|} \le 1$.", tail, ...)))

increment = claim.supplement("increment", sigmoid[:1], abs(sigma(s) - sigma(t)) <= xi * abs(s - t))
flat, steep = ((sp.Lambda(a, rise * a), sp.Lambda(a, rise)) for rise in (sp.S.Zero, xi))
so = proof_of(increment)
compared = [
    so.apply(
        "increments",
        r"$0 \le \sigma' \le \xi$.",
        ...,
        at={WithSlope("F"): slower, WithSlope("G"): faster, "a": low, "b": high},
        when=low <= high,
    )
    for slower, faster in ((flat, sigma), (sigma, steep))
    for low, high in ((s, t), (t, s))
]
display(ranged)
so.conclude("Whichever of $s$ and $t$ is larger.", *compared)


# %% [markdown]
# An example with the label $\ell$ adds $(\sigma(t) - \ell)\sigma'(t)\,x$ to the gradient, where $t = w\cdot x$. If the slope is $S$-Lipschitz, this factor
# is Lipschitz too.

# %% tags=["hide-input"]
def factor(argument, label):
    return (sigma(argument) - label) * sigma.slope(argument)


smooth, curvature = [*sigmoid, LipschitzSlope(sigma, S)], xi**2 + 2 * xi * S / mu
one_example = claim.supplement(
    "one-example",
    [*smooth, abs(ell) <= xi / mu],
    abs(factor(s, ell) - factor(t, ell)) <= curvature * abs(s - t),
)
so = proof_of(one_example)
sizes = so.use(ranged, "The range.")
rise = so.use(increment, "The increment.")
bend = so.specialise(smooth[2], [s, t], "The slope is Lipschitz.")
terms = [
    so(
        abs((sigma(s) - sigma(t)) * sigma.slope(s)) <= xi**2 * abs(s - t),
        "The residual changes.",
        so.specialise(sizes, s, "At $s$."),
        rise,
    ),
    so(
        abs((sigma(t) - ell) * (sigma.slope(s) - sigma.slope(t))) <= 2 * xi * S / mu * abs(s - t),
        "The slope changes.",
        so.specialise(sizes, t, "At $t$."),
        bend,
        abs(ell) <= xi / mu,
    ),
]
so.conclude("Add the two.", *terms)

# %% [markdown]
# An isotropic vector has the mean squared length $d$. So by Markov's inequality a sample is seldom much longer.

# %% tags=["hide-input"]
squares = sp.Sum(norm(X[i]) ** 2, (i, 1, N))
lengths = claim.supplement(
    "lengths", [Isotropic(x), sample], WithProbability(1 - delta, squares <= N * d / delta)
)
coordinate = dot(axis(i), x) ** 2
so = proof_of(lengths)
with so.suppose((i >= 1) & (i <= d)):
    unit = so(sp.Eq(norm(axis(i)), 1), "An axis has length 1.")
    spread = so.specialise(Isotropic(x), axis(i), "Isotropy.")
    each = so(Integrable(coordinate) & sp.Eq(E(coordinate), 1), "Along an axis.", unit, spread)
each = so.generalise(i, each, "For every axis.")
swap = {"X": lambda index: coordinate.subs(i, index), "m": 1, "n": d}
summed = [
    so.apply("sum-linearity", "Over the coordinates.", each, at=swap),
    so.add_up(sp.Eq(E(coordinate), 1), (i, 1, d), "Each gives 1.", each),
]
with so.at_an_outcome():
    pythagoras = so.apply("coordinates", "For $x$.", at={"u": x, "v": x})
whole = so.lift(sp.Eq(norm(x) ** 2, sp.Sum(coordinate, (i, 1, d))), "Pythagoras.", pythagoras)
mean = so(sp.Eq(E(norm(x) ** 2), d), "So the mean is $d$.", whole, *summed)
with so.suppose(i >= 1):
    copy = so.apply("copy", "For the squared length.", at={"f": lambda point, _: norm(point) ** 2})
    square = norm(X[i]) ** 2
    each = so(Integrable(square) & sp.Eq(E(square), d), "So too for an example.", copy, mean)
each = so.generalise(i, each, "For every example.")
swap = {"X": lambda index: square.subs(i, index), "m": 1, "n": N}
summed = [
    so.apply("sum-linearity", "Over the examples.", each, at=swap),
    so.add_up(sp.Eq(E(square), d), (i, 1, N), "Each gives $d$.", each),
]
with so.at_an_outcome():
    signed = so.add_up(sp.Ge(square, 0, evaluate=False), (i, 1, N), "Squares are not negative.")
markov = so.apply("markov", "For their sum.", signed, at={"X": squares, "c": N * d / delta})
rare = so(Prob(squares >= N * d / delta) <= delta, "Its mean is $Nd$.", markov, *summed)
so.conclude("", so.likely(lengths.conclusion, "The opposite event.", rare))

# %% [markdown]
# ## A slope that resonates with any sample
#
# Let $x$ be a standard Gaussian in the plane, with the first coordinate $z$, and let $y = ze^{-z^2/2}$. The printed sample size $N$ depends only on
# the constants of the activation. Given $N$, put $K = 26000\cdot64^N$ and take the ramp with a fine ripple, whose slope is
# $1 + \frac12\cos Kt$ for $|t| \le 1$, and 0 beyond. It is $(1/2, 1, 9/2)$-sigmoidal whatever $K$ is.

# %% tags=["hide-input"]
K, omega, z = sp.Symbol("K", positive=True), sp.Symbol("omega", nonnegative=True), dot(e, x)
fixed = {tau: half, mu: 1, xi: 9 * half, B: 1, accuracy: sp.Rational(1, 20), delta: half}
fixed_at = [sp.Eq(key, value) for key, value in fixed.items()]
normal, unit, labelled = StandardGaussian(x), sp.Eq(norm(e), 1), sp.Eq(y, z * sp.exp(-(z**2) / 2))
copies = {x: Gaussian(s, t), X: Copies(x), Y: Copies(y), L: sp.Rational(1, 20), R: 1}
witness = printed.witness(
    r"A Gaussian in the plane, and a ramp whose slope ripples at a frequency $K = 26000\cdot64^N$. "
    "Three samples in four fail, whatever $N$ is.",
    values={N: sp.ceiling(printed_size), K: 26000 * 64**N},
    given=[law, normal, sample, unit, labelled, sp.Eq(d, 2), *fixed_at],
    model=copies | fixed | {e: [1, 0], y: labelled.rhs},
)
clip = sp.Max(-1, sp.Min(t, 1))
ripple = sp.Lambda(t, sp.Piecewise((1 + sp.cos(K * t) / 2, abs(t) <= 1), (0, True)))
rippled = sp.Lambda(t, clip + sp.sin(K * clip) / (2 * K))
shape = HasSlope(sigma) & sigmoid[1] & ForAll(t, sp.Eq(sigma.slope(t), ripple(t)))
so = proof_of(witness)
exists = so.exhibit(
    Exists([sigma.function, sigma.slope], shape), [rippled, ripple], "Differentiate piece by piece."
)
shape = so.obtain(sigma.slope, so.obtain(sigma.function, exists, "The activation."), "Its slope.")
is_sigmoid = so(sigmoid[0], r"The slope is between $1/2$ and $3/2$.", shape, *fixed_at[:3])
is_truncated = so(abs(y) <= 1, "The labels are small.", labelled)


# %% [markdown]
# At $w = (\omega/K)e$ the value of $\sigma$ is still tiny, while its slope is $1 + \frac12\cos\omega z$. So an example $(z, \ell)$ pulls along $e$ with nearly the force
# $\ell z(1 + \frac12\cos\omega z)$.

# %% tags=["hide-input"]
def force(coordinate, label, frequency=omega):
    return -factor(frequency * coordinate / K, label) * coordinate


def ideal(coordinate, label, frequency=omega):
    return label * coordinate * (1 + sp.cos(frequency * coordinate) / 2)


low_frequency, argument = 4000 * omega <= K, omega * a / K
with so.suppose(low_frequency & (abs(ell) <= 1)):
    tiny = so.use(increment, "The value is tiny.", at={s: argument, t: 0})
    tiny = so(abs(sigma(argument)) <= 9 * abs(argument) / 2, "From 0.", tiny, shape, fixed_at[2])
    there = so.specialise(shape, argument, "The slope.")
    near = abs(force(a, ell) - ideal(a, ell)) <= 7 * omega / K * a**2
    near = so(near, r"Inside $|t| \le 1$ by the value, and outside since $|t| > 1$.", tiny, there)
    near = so(abs(force(a, ell) - ideal(a, ell)) <= a**2 / 500, "The frequency is low.", near)
near = so.generalise([omega, a, ell], near, "For every example.")


# %% [markdown]
# The population averages the ripple away: its pull is $3\sqrt2/8$ at the origin, and at most about $\sqrt2/4$ once $\omega \ge 2$.

# %% tags=["hide-input"]
def pull(frequency):
    return -dot(e, Gradient(frequency / K * e, sigma, x, y))


sizes = so.use(ranged, "The range.", is_sigmoid, shape)
finite = ForAll([w, u], Integrable(dot(u, factor(dot(w, x), y) * x)))
finite = so(finite, "The factor is bounded, so gradients exist.", sizes, is_truncated, law)
on_line = so.apply("gaussian-line", "For $z$.", at={"z": x, "u": e})
exact = sp.sqrt(2) / 4 * (1 + (2 - omega**2) * sp.exp(-(omega**2) / 4) / 4)
moments = sp.Eq(E(ideal(z, labelled.rhs)), exact) & sp.Eq(E(z**2), 1)
with so.suppose(low_frequency):
    with so.at_an_outcome(is_truncated):
        there = so.specialise(near, [omega, z, y], "At a random example.")
    sides = [
        so.lift(
            sign * force(z, y) <= sign * ideal(z, labelled.rhs) + z**2 / 500,
            "One side.",
            there,
            labelled,
            on_line,
            sizes,
            is_truncated,
        )
        for sign in (1, -1)
    ]
    integrals = so(moments, "Two Gaussian integrals.", on_line)
    inside = so.unfold(Gradient(omega / K * e, sigma, x, y), "", finite, along=e)
    mean = abs(pull(omega) - exact) <= sp.Rational(1, 500)
    mean = so(mean, "The pull of the population.", *sides, integrals, inside)
mean = so.generalise(omega, mean, "For every low frequency.")

# %% [markdown]
# A sample cannot do so for every $\omega$. By Dirichlet's theorem some $1 \le k \le 64^N$ puts every $kz_i$ within $1/64$ of an
# integer. At $\omega = 2\pi k$ every example sits on a crest of the ripple, just as at the origin, so the two empirical pulls nearly agree.

# %% tags=["hide-input"]
def every_label(so, bound, fact):
    with so.suppose(i >= 1):
        copy = so.apply("copy", "For the labels.", at={"f": lambda _, label: bound - abs(label)})
        one = so(abs(Y[i]) <= bound, "An example's label is as small.", copy, fact)
    return so.generalise(i, one, "For every example.")


p, phase, z_i, resonant = (
    sp.Symbol("p", integer=True),
    sp.Symbol("phi", real=True),
    dot(e, X[i]),
    2 * sp.pi * k,
)
wave = sp.cos(2 * sp.pi * phase + 2 * sp.pi * p, evaluate=False)
with so.suppose(abs(phase) <= sp.Rational(1, 64)):
    crest = so(wave >= sp.Rational(199, 200), "On a crest.")
crest, labels = so.generalise([phase, p], crest, "Each crest."), every_label(so, 1, is_truncated)
short = so.use(lengths, "Three samples in four are short.", law, at={delta: half / 2})
frequencies = (0, resonant)
points = [frequency / K * e for frequency in frequencies]
gradients = [EmpiricalGradient(point, sigma, X, Y, N) for point in points]
allowed = (k >= 1) & low_frequency.subs(omega, resonant)
resonates = Exists(k, allowed & (dot(e, gradients[1]) - dot(e, gradients[0]) <= sp.Rational(41, 800)))
with so.at_an_outcome(short, labels):
    at = {"a": lambda index: z_i.subs(i, index), "n": N, "Q": 64}
    found = so.obtain(k, so.apply("dirichlet", "For the $z_i$.", at=at), "Call it $k$.")
    low = so(allowed, r"$8000\pi < 26000$.", found, sp.Eq(K, 26000 * 64**N))
    with so.suppose((i >= 1) & (i <= N)):
        nearest = so.obtain(j, so.specialise(found, i, "One example."), "The nearest integer.")
        top = so.specialise(crest, [k * z_i - j, j], "It is on a crest.", nearest)
        top = so(sp.cos(resonant * z_i) >= sp.Rational(199, 200), "Expand.", top)
        label = so(abs(Y[i]) <= 1, "Its label.")
        ends = [so.specialise(near, [f, z_i, Y[i]], "Its force.", low, label) for f in frequencies]
        side = so.apply("vector-cauchy-schwarz", "One coordinate.", at={"u": e, "v": X[i]})
        side = so(z_i**2 <= square, "Square it.", side, unit)
        lost = ideal(z_i, Y[i], 0) - ideal(z_i, Y[i], resonant) <= (1 + z_i**2) / 800
        lost = so(lost, r"With $2|z| \le 1 + z^2$.", top, label)
        alike = force(z_i, Y[i], 0) - force(z_i, Y[i], resonant) <= (1 + 5 * square) / 800
        one = so(alike, "With both errors.", lost, side, *ends)
    sums = [so.add_up(alike, (i, 1, N), "Over the sample.", one)]
    sums += [so.unfold(gradient, along=e) for gradient in gradients]
    at_origin = -force(z_i, Y[i], 0)
    sums += [so.add_up(sp.Le(at_origin, at_origin, evaluate=False), (i, 1, N), "By linearity.")]
    agree = so(resonates.args[1], "The sample is short.", *sums, low, sp.Eq(d, 2))
    resonance = so.exhibit(resonates, k, "So there is such a $k$.", agree)

# %% [markdown]
# The population's pulls differ by $\sqrt2/8 > 0.176$, and the sample's by $41/800$ at most. So at one of the two points the error exceeds
# $\epsilon' = 1/20$. The claim allows that for half of the samples, and it happens for three in four.

# %% tags=["hide-input"]
with so.suppose(printed.conclusion):
    promised = so(printed.conclusion, "Suppose that the claim holds.")
    with so.at_an_outcome(promised, short, resonance):
        found = so.obtain(k, so(resonates, "The sample is short."), "Its resonance.")
        low, steps = so(allowed, "It is low.", found), []
        event = so(accurate, "The claim's event.")
        for frequency, point, gradient in zip(frequencies, points, gradients, strict=True):
            inside = sp.Le(norm(point), B, evaluate=False)
            inside = so(inside, "The point is in the ball.", low, unit, fixed_at[3])
            here = so.specialise(event, point, "So it is accurate.", inside)
            schwarz = so.apply("vector-cauchy-schwarz", "Along $e$.", at={"u": e, "v": error(point)})
            agree = so(abs(dot(e, error(point))) <= accuracy, "The pulls agree.", here, schwarz, unit)
            true = so.specialise(mean, frequency, "The population's pull.", low)
            off = abs(dot(e, gradient) + exact.subs(omega, frequency)) <= sp.Rational(26, 500)
            steps.append(so(off, "The sample's pull is near the true one.", agree, true, fixed_at[4]))
        faded = so(exact.subs(omega, resonant) <= sp.sqrt(2) / 4, "The ripple fades.", low)
        absurd = so(y > 1, "These contradict the resonance, so anything follows.", *steps, faded, found)
    often = so.likely(Prob(y > 1) >= half / 2, "Both events hold.", promised, short, absurd, fixed_at[5])
    never = so.lift(sp.Piecewise((1, y > 1), (0, True)) <= 0, "But no label is large.", is_truncated)
    contradiction = so(B < 1, "A contradiction.", often, never)
fails = so(~printed.conclusion, "So the claim fails.", contradiction, fixed_at[3])
met = so(truncated, "The labels are truncated.", is_truncated, *fixed_at[1:3])
so.refute("", fails, met, *fixed_at)
printed.control("The witness has short samples.", short.relation, using=Only(short))
printed.fault(
    "corner",
    "The slope of a sigmoid need not be Lipschitz",
    "A slope that oscillates fast enough defeats any sample size; for a Lipschitz slope the claim holds.",
)

# %% [markdown]
# ## The corrected claim
#
# Page 45 passes from a net to the whole ball, which needs $\Delta$ to be Lipschitz in $w$. It is, once $\sigma'$ is
# $S$-Lipschitz, and $S$ enters the sample size only through a logarithm.

# %%
Lambda, rate = 3 * d * curvature / delta, L**5 * mu**5 / (540000 * xi**4)
sample_size = (d * sp.log(72 * B**3 * Lambda / accuracy) + sp.log(4 / delta)) / (rate * accuracy**2)
normalised, enough = [L <= 1, mu <= 1, xi >= 1], N >= sample_size
corrected = claim.correction(
    "corrected",
    [*standing, smooth[2], *normalised, delta <= 1, B >= 1, accuracy**2 * B <= 1, enough],
    printed.conclusion,
)
display(enough, corrected.conclusion)


# %% [markdown]
# ### One test
#
# Fix $w$, and put $m = \max(1, \|w\|)$. Both norms of $\Delta(w)$ are at most $\sqrt m\max(\|\Delta\|, |w\cdot\Delta|)$. So we test the gradient against
# $u + aw$, for $\|u\| \le 1$ and $|a| \le 1$, and allow a deviation of only $\epsilon'/(4\sqrt m)$.

# %%
def deviation(point):
    return accuracy / (4 * sp.sqrt(sp.Max(1, norm(point))))


m, probe, chance = sp.Max(1, norm(w)), u + a * w, sp.exp(-N * rate * accuracy**2)
one_test = claim.supplement(
    "one-test",
    [*standing, *normalised, norm(u) <= 1, abs(a) <= 1, accuracy**2 * m <= 1],
    Prob(dot(probe, error(w)) >= deviation(w)) <= chance,
)
one_test.conclusion

# %% [markdown]
# Bernstein's inequality asks for $\mathbb E[Z^2e^{|Z|/b}]$, where $Z$ is the test of one example. The residual is at most $2\xi/\mu$, and the slope decays
# like $e^{-r}$ with $r = \mu|w\cdot x|$. Half of that decay absorbs the factor $w\cdot x$.

# %% tags=["hide-input"]
def test_of(point, label):
    return factor(dot(w, point), label) * dot(probe, point)


b, r = sp.Symbol("b", positive=True), sp.Symbol("r", nonnegative=True)
so = proof_of(one_test)
b_is = so.define(b, 16 * xi**2 / (L * mu**2), "The scale.")
sizes = so.use(ranged, "The range.")
absorbs = so(r * sp.exp(-r / 2) <= 1, "For any $r$.")
grows = so(r**2 <= sp.exp(r - half / 2), "For any $r$.")
Z, decay, zeta = test_of(x, y), sp.exp(-mu * abs(dot(w, x)) / 2), (1 + L * abs(dot(u, x))) / 8
band = sp.exp(L * abs(dot(u, x)) / 4 - mu * abs(dot(w, x)))
with so.at_an_outcome():
    argument = dot(w, x)
    value = so(abs(sigma(argument) - y) <= 2 * xi / mu, "The residual.", sizes)
    slope = so(abs(sigma.slope(argument)) <= xi * decay**2, "The slope.", sigmoid[0])
    weight = so(abs(factor(argument, y)) <= 2 * xi**2 / mu * decay**2, "Multiply.", value, slope)
    absorbed = so.specialise(absorbs, mu * abs(argument), r"At $r = \mu|w\cdot x|$.")
    arm = so(abs(dot(probe, x)) <= abs(dot(u, x)) + abs(argument), "Two terms.", abs(a) <= 1)
    reach = so(decay * abs(dot(u, x)) <= abs(dot(u, x)) / mu, "Drop the decay.", mu <= 1)
    absorbed = so(decay * abs(argument) <= 1 / (L * mu), "Divide.", absorbed, L <= 1)
    lever = so(decay * abs(dot(probe, x)) <= 8 * zeta / (L * mu), "Add.", arm, reach, absorbed)
    envelope = so(abs(Z) <= b * decay * zeta, "Multiply again.", weight, lever, b_is)
    factors = [
        so(Z**2 <= b**2 * decay**2 * zeta**2, "Square it.", envelope),
        so(sp.exp(abs(Z) / b) <= sp.exp(zeta), "Drop the decay.", envelope),
        so.specialise(grows, zeta, "The square is below an exponential."),
    ]
    pointwise = so(Z**2 * sp.exp(abs(Z) / b) <= b**2 * band, "Add the exponents.", *factors)

# %% [markdown]
# Take coordinates along $w$ and across it. The density's decay pays for the growth in $u\cdot x$, and the slope lives on a band of width $1/\|w\|$.
# That gives the factor $1/m$, which is the reason for the weighted norm.

# %% tags=["hide-input"]
directed, n = Exists(e, unit & sp.Eq(w, norm(w) * e)), Vector("n")
choices = []
for case, value in ((sp.Ne(w, 0), w / norm(w)), (sp.Eq(w, 0), axis(1))):
    with so.suppose(case):
        choices.append(so.exhibit(directed, value, "A direction for $w$."))
frame = so.obtain(e, so(directed, "In either case.", *choices), "Call it $e$.")
unit_e = so(unit, "It has length 1.", frame)
rest = u - dot(u, e) * e
parts = so((abs(dot(u, e)) <= 1) & (norm(rest) <= 1), "The parts of $u$.", unit_e, norm(u) <= 1)
lengthwise = so(sp.Eq(dot(w, x), norm(w) * z), "Along $e$.", frame)
integrable, cases = Integrable(band) & (E(band) <= 64 / (L**3 * mu * m)), []
for case in (sp.Eq(rest, 0), sp.Ne(rest, 0)):
    with so.suppose(case):
        if cases:
            crosswise = (sp.Eq(norm(n), 1) & sp.Eq(dot(e, n), 0)) & sp.Eq(rest, norm(rest) * n)
            exists = so.exhibit(Exists(n, crosswise), rest / norm(rest), "Scale the rest.", unit_e)
            frame = so.obtain(n, exists, "Call it $n$.")
            forms, below = [z, dot(n, x)], sp.Lambda((s, t), sp.exp(-L * (abs(s) + abs(t)) / 2) / L)
            split = sp.Eq(dot(rest, x), norm(rest) * forms[1])
        else:
            forms, below, split, frame = (
                [z],
                sp.Lambda(t, sp.exp(-L * abs(t)) / L),
                sp.Eq(dot(rest, x), 0),
                unit_e,
            )
        split = so(split, "The rest of $u$.", frame)
        reach = sum(map(abs, forms))
        reached = so(abs(dot(u, x)) <= reach, "Both parts are short.", split, parts)
        roof = sp.exp(L * reach / 4 - mu * norm(w) * abs(z))
        area = so.envelope(roof, "Against the envelope.", law, unit_e, frame, over=forms, below=below)
        under = so.lift(band <= roof, "In coordinates.", reached, lengthwise)
        cases.append(so(integrable, r"Since $L, \mu \le 1$.", area, under, *normalised[:2]))
narrow = so(integrable, "In either case.", *cases)

# %% [markdown]
# So the deviation $\epsilon'/(4\sqrt m)$ costs no more examples for a long $w$ than for a short one. The exponent's denominator is
# $2\cdot 16\,(64\cdot16^2 + 4) < 540000$.

# %% tags=["hide-input"]
variance = 64 * b**2 / (L**3 * mu * m)
moment = so.lift(Z**2 * sp.exp(abs(Z) / b) <= b**2 * band, "The moment.", pointwise, narrow)
at = {"f": test_of, "n": N, "t": deviation(w), "v": variance}
bernstein = so.apply("bernstein", "For the test.", moment, narrow, at=at)
exponent = deviation(w) ** 2 / (2 * (variance + b * deviation(w)))
steep = so(exponent >= rate * accuracy**2, "The exponent.", b_is, *normalised, accuracy**2 * m <= 1)
rare = so(sp.exp(-N * exponent) <= chance, "For $N$ examples.", steep)
inside = [so.unfold(Gradient(w, sigma, x, y), along=probe)]
with so.at_an_outcome(bernstein):
    inside.append(so.unfold(EmpiricalGradient(w, sigma, X, Y, N), along=probe))
    passes = so(dot(probe, error(w)) < deviation(w), "That is the test's mean.", *inside)
likely = so.likely(one_test.conclusion, "So the test seldom fails.", bernstein, passes, rare)
so.conclude("", likely)

# %% [markdown]
# ### Nearby points
#
# The gradient on any examples with small labels is Lipschitz. Test the difference $q$ of two gradients against itself.

# %% tags=["hide-input"]
points, marks, q = Vector("X"), sp.IndexedBase("Y", real=True), Vector("q")
listed, ends = (i >= 1) & (i <= N), (w, v)
gradients = [EmpiricalGradient(end, sigma, points, marks, N) for end in ends]
small_labels, steepness = ForAll(i, sp.Implies(listed, abs(marks[i]) <= xi / mu)), curvature * norm(w - v)
nearby = claim.supplement(
    "nearby",
    [*smooth, small_labels],
    norm(gradients[0] - gradients[1]) <= steepness * sp.Sum(norm(points[i]) ** 2, (i, 1, N)) / N,
)
pulls = [factor(dot(end, points[i]), marks[i]) for end in ends]
termwise = (
    pulls[0] * dot(q, points[i]) - pulls[1] * dot(q, points[i]) <= steepness * norm(q) * norm(points[i]) ** 2
)
so = proof_of(nearby)
with so.suppose(listed):
    at = {s: dot(w, points[i]), t: dot(v, points[i]), ell: marks[i]}
    steps = [so.use(one_example, "One example.", small_labels, at=at)]
    steps += [
        so.apply("vector-cauchy-schwarz", "With it.", at={"u": own, "v": points[i]}) for own in (w - v, q)
    ]
    change = so(abs(pulls[0] - pulls[1]) <= steepness * norm(points[i]), "The factor.", *steps[:2])
    one = so(termwise, "Multiply.", change, steps[2])
steps = [so.add_up(termwise, (i, 1, N), "Over the examples.", one)]
steps += [so.unfold(gradient, along=q) for gradient in gradients]
tested = dot(q, gradients[0] - gradients[1]) <= norm(q) * nearby.conclusion.rhs
tested = so(tested, "For any $q$.", *steps)
itself = so.specialise(tested, gradients[0] - gradients[1], "At the difference.")
signed = so.add_up(sp.Ge(norm(points[i]) ** 2, 0, evaluate=False), (i, 1, N), "Squares are not negative.")
so.conclude("Divide by its length.", itself, signed)

# %% [markdown]
# So is the gradient of the population, by isotropy.

# %% tags=["hide-input"]
gradients = [Gradient(end, sigma, x, y) for end in ends]
population = claim.supplement(
    "population", [Isotropic(x), *smooth, truncated], norm(gradients[0] - gradients[1]) <= steepness
)
pulls = [factor(dot(end, x), y) * dot(q, x) for end in ends]
termwise = 2 * pulls[0] - 2 * pulls[1] <= curvature**2 * dot(w - v, x) ** 2 + dot(q, x) ** 2
so = proof_of(population)
with so.at_an_outcome():
    change = so.use(one_example, "One example.", at={s: dot(w, x), t: dot(v, x), ell: y})
    one = so(termwise, r"$2ab \le a^2 + b^2$.", change)
steps = [so.specialise(Isotropic(x), own, "Isotropy.") for own in (w - v, q)]
steps += [so.unfold(gradient, along=q) for gradient in gradients]
sizes = so.use(ranged, "The range.")
for each in pulls:
    so(Integrable(each), "The factor is bounded.", sizes, truncated, steps[1])
lifted = so.lift(termwise, "On average.", one, *steps)
tested = 2 * dot(q, gradients[0] - gradients[1]) <= steepness**2 + norm(q) ** 2
tested = so(tested, "For any $q$.", lifted, *steps)
itself = so.specialise(tested, gradients[0] - gradients[1], "At the difference.")
so.conclude("Take the root.", itself)

# %% [markdown]
# Now let $D_0$ be the error at a point $v$ that passes its tests, and $D$ the error at a neighbour $w$.

# %% tags=["hide-input"]
D, D0 = Vector("D"), Vector("D_0")
passed, slack = norm(D0) / 2 + abs(dot(v, D0)) <= deviation(v), accuracy / (4 * B**2)
places = [B >= 1, norm(w) <= B, norm(w - v) <= 1]
neighbour = claim.supplement("neighbour", [*places, norm(D - D0) <= slack, passed], small(D))
size = 2 * deviation(v) + accuracy / (4 * B)
so = proof_of(neighbour)
sides = [
    so.apply(name, "For the next step.", at={"u": first, "v": second})
    for name, first, second in [
        ("triangle", D0, D - D0),
        ("vector-cauchy-schwarz", w - v, D0),
        ("vector-cauchy-schwarz", w, D - D0),
        ("triangle", v, w - v),
    ]
]
length = so(norm(D) <= size, "The length.", sides[0], B >= 1, *neighbour.hypotheses[3:])
radial = so(abs(dot(w, D)) <= size, "The part along $w$.", *sides[1:3], ...)
doubled = so(m <= 2 * sp.Max(1, norm(v)), "The weights are alike.", sides[3], places[2])
weighted = so(sp.sqrt(m) * size <= accuracy, r"$\sqrt2/2 + 1/4 < 1$.", doubled, *places[:2])
with so.suppose(sp.Ne(w, 0)):
    parts = [
        so(norm(along(D, w)) * norm(w) <= size, "Along $w$.", radial),
        so(norm(across(D, w)) <= norm(D), "Across $w$."),
    ]
    dual = so(DualNorm(D, w) <= accuracy, "The dual norm.", *parts, length, weighted)
so.conclude("Both norms.", dual, length, weighted)

# %% [markdown]
# ### Every point
#
# Take a net $c_j$ of the ball with mesh $h = \epsilon'/(4B^2\Lambda)$, where $\Lambda = 3d(\xi^2 + 2\xi S/\mu)/\delta$, and a $1/2$-net $o_k$ of the unit ball.
# Every vector has half of its length along some $o_k$.

# %% tags=["hide-input"]
h, steep = sp.symbols("h Lambda", positive=True)
c, o, (n1, n2) = Vector("c"), Vector("o"), sp.symbols("n_1 n_2", integer=True)
so = proof_of(corrected)
steep_is, h_is = (
    so.define(steep, Lambda, "The Lipschitz constant."),
    so.define(h, slack / steep, "The mesh."),
)
exponent, entropy = sp.symbols("G H", real=True)
named = [
    so.define(exponent, N * rate * accuracy**2, "The exponent of a test."),
    so.define(entropy, d * sp.log(18 * B / h), "The logarithm of their number."),
]
at_least = so(steep >= 3, "Each factor is at least 1.", steep_is, xi >= 1, delta <= 1)
fine = so(h <= 1, "The mesh is fine.", h_is, at_least, B >= 1, accuracy**2 * B <= 1)
nets, counts = [], []
for count, centres, radius, mesh in ((n1, c, B, h), (n2, o, 1, half)):
    exists = so.apply("net", "A net.", at={"r": radius, "h": mesh})
    nets.append(so.obtain(centres, so.obtain(count, exists, "Its size."), "Its points."))
    covers = Exists(i, (i >= 1) & (i <= count) & (norm(u - centres[i]) <= mesh))
    covers = so(ForAll(u, sp.Implies(norm(u) <= radius, covers)), "It covers.", nets[-1])
    with so.suppose(B >= 1):
        first = so.obtain(j, so.specialise(covers, 0, "It covers 0."), "By some point.")
        some = so(count >= 1, "So it has one.", first)
    bounds = (count >= 1) & (count <= sp.exp(d * sp.log(1 + 2 * radius / mesh)))
    counts.append(so(bounds, "Its size.", nets[-1], some, B >= 1))
    nets[-1] = nets[-1], covers
half_of, choices = Exists(k, (k >= 1) & (k <= n2) & (norm(q) <= 2 * dot(o[k], q))), []
with so.suppose(sp.Ne(q, 0)):
    found = so.obtain(j, so.specialise(nets[1][1], q / norm(q), "Its direction."), "Is near this.")
    schwarz = so.apply("vector-cauchy-schwarz", "The rest.", at={"u": q / norm(q) - o[j], "v": q})
    choices.append(so.exhibit(half_of, j, "It costs half of the length.", found, schwarz))
with so.suppose(sp.Eq(q, 0)):
    choices.append(so.exhibit(half_of, 1, "Any point will do.", counts[1]))
half_of = so.generalise(q, so(half_of, "In either case.", *choices), "For every vector.")

# %% [markdown]
# We test each $c_j$ against each $o_k \pm c_j$. There are at most $2(15B/h)^d$ tests, and the sample size makes their failures add up to $\delta/2$.

# %% tags=["hide-input"]
events = []
for sign in (1, -1):
    with so.suppose((j >= 1) & (j <= n1)):
        centre = so(norm(c[j]) <= B, "A point of the first net.", nets[0][0])
        with so.suppose((k >= 1) & (k <= n2)):
            direction = so(norm(o[k]) <= 1, "A point of the second.", nets[1][0])
            known = Only(centre, direction, B >= 1, accuracy**2 * B <= 1)
            one = so.use(one_test, "One test.", *known, at={w: c[j], u: o[k], a: sign})
        row = so.union(one, (k, 1, n2), "Over the second net.", counts[1])
    events.append(so.union(row, (j, 1, n1), "Over the first net.", counts[0]))
events.append(so.use(lengths, "The sample is short.", law, at={delta: delta / 2}))

logs = sp.log(1 + 2 * B / h) + sp.log(5) <= sp.log(18 * B / h)
logs = so(logs, r"Since $h \le B$.", fine, B >= 1)
powers = [d * sp.log(1 + 2 * B / h), d * sp.log(5)]
logs = so(sum(powers) <= entropy, "In $d$ dimensions.", logs, named[1])
with so.suppose((n1 >= 1) & (n2 >= 1) & (n1 <= sp.exp(s)) & (n2 <= sp.exp(t)) & (s + t <= entropy)):
    tests = so(n1 * n2 <= sp.exp(entropy), "Exponents add.")
tests = so.specialise(so.generalise([s, t], tests), powers, "Multiply the sizes.", *counts, logs)
spare = so(exponent - entropy >= sp.log(4 / delta), "The sample size.", enough, *named, h_is, steep_is)
rare = so(sp.exp(entropy - exponent) <= delta / 4, "Exponentiate.", spare)
rare = so(n1 * n2 * sp.exp(-exponent) <= delta / 4, "For each sign.", rare, tests)
rare = so(n1 * n2 * chance <= delta / 4, "Written out.", rare, named[0])

# %% [markdown]
# On a sample that is short and passes every test, each $w$ of the ball is the neighbour of some $c_j$.

# %% tags=["hide-input"]
labels, (j0, k0) = every_label(so, xi / mu, truncated), sp.symbols("j_0 k_0", integer=True)
with so.at_an_outcome(*events, labels):
    tested = [so(event.relation.args[2], "The event.") for event in events]
    with so.suppose(norm(w) <= B):
        near = so.obtain(j0, so.specialise(nets[0][1], w, "It is covered."), "Its net point.")
        best = so.obtain(k0, so.specialise(half_of, error(c[j0]), "The error there."), "Its direction.")
        both = [so.specialise(each, [j0, k0], "A test.", near, best) for each in tested[:2]]
        good = so(passed.xreplace({D0: error(c[j0]), v: c[j0]}), "One of the signs.", *both, best)
        moves = [
            so.use(nearby, "The empirical gradient moves little.", at={v: c[j0], "X": X, "Y": Y}),
            so.use(population, "So does the true one.", law, at={v: c[j0]}),
        ]
        gaps = [step.relation.lhs.args[0] for step in moves]
        sides = so.apply("triangle", "For the two.", at={"u": gaps[0], "v": -gaps[1]})
        moves = [
            so(norm(gap) <= share * steep * h, "Within a mesh.", step, near, steep_is, delta <= 1)
            for gap, step, share in zip(gaps, moves, (sp.Rational(2, 3), sp.Rational(1, 3)), strict=True)
        ]
        drift = so(norm(error(w) - error(c[j0])) <= slack, "Together.", *moves, sides, h_is)
        at = {v: c[j0], D: error(w), D0: error(c[j0])}
        there = so.use(neighbour, "So $w$ is accurate.", near, fine, drift, good, at=at)
    everywhere = so.generalise(w, there, "For every $w$ of the ball.")
likely = so.likely(corrected.conclusion, "Add the three chances of failure.", *events, everywhere, rare)
so.conclude("", likely)

# %% [markdown]
# ## The numerical check
#
# The lemmas about one example and about nearby points are evaluated for tanh, and for a ramp with a lower decay rate where the slope may jump. The proved sample size is far too large to simulate,
# so for the test and the corrected claim we check only that the hypotheses can be met.

# %%
tanh = {sigma: activation("tanh"), tau: sp.Rational(2, 5), mu: 1, xi: 4, S: 1}
signs = Finite({(p, q): half / 2 for p in (1, -1) for q in (1, -1)})
rows = []
for part, values in [
    (ranged, {}),
    (increment, {s: 1, t: 2}),
    (one_example, {s: 1, t: 2, ell: -3}),
    (nearby, {N: 2, points: {1: [1, 2], 2: [-1, 0]}, marks: {1: 1, 2: -2}, w: [1, half], v: [half, 1]}),
    (population, {x: signs, y: dot(x, axis(1)), w: [1, half], v: [half, 1]}),
]:
    part.instance("tanh", tanh | values)
    part.instance("tanh, with weaker constants", tanh | values | {mu: half, xi: 5, S: 2})
    if part is ranged:
        part.control("The activation is not 0.", ForAll(t, sigma(t) <= xi / (100 * mu)))
    else:
        part.control(
            "The bound cannot be 1000 times smaller.",
            1000 * part.conclusion.lhs <= part.conclusion.rhs,
        )
        rows.append(
            [
                part.id.partition("#")[2],
                *(Enclosure.of(evaluate(side, tanh | values)) for side in part.conclusion.args),
            ]
        )
ramp = {sigma: activation("ramp"), tau: 1, mu: half, xi: 2}
ranged.instance("The ramp", ramp)
increment.instance("The ramp", ramp | {s: -3, t: half})
uneven = Finite({(-2,): half**3, (0,): 3 * half**2, (2,): half**3})
lengths.instance(
    "Two examples on a line", {x: uneven, y: 0, X: Copies(x), Y: Copies(y), N: 2, delta: 2 * half / 3}
)
lengths.control("A sample may be long.", WithProbability(1, squares <= N * d / delta))
neighbour.instance(
    "In the plane", {B: 4, accuracy: 1, w: [4, 0], v: [4, 1], D0: [0, half**4], D: [half**6, half**4]}
)
neighbour.control("The dual norm is the larger.", DualNorm(D, w) <= norm(D))

vast = tanh | copies | {y: sp.sign(dot(x, axis(1))), N: 10**20, accuracy: sp.Rational(1, 10)}
one_test.attainable("tanh, in the plane", vast | {u: [0, 1], w: [3, 0], a: -1})
one_test.control("The test can fail.", one_test.conclusion.lhs <= 0, using=Only(one_test.steps[-2]))
corrected.attainable("tanh, in the plane", vast | {B: 10, delta: sp.Rational(1, 10), mu: half, N: 10**22})
corrected.control("The count leaves no factor 2 to spare.", n1 * n2 * chance <= delta / 8, using=Only(rare))
table(["Lemma", "left side", "right side"], rows, digits=4)

# %% [markdown]
# On the left is the witness with three examples: the empirical gradient keeps returning to its value at the
# origin, the black square. On the right is tanh with random signs as labels, so that the population gradient is known. The largest
# error over 40 vectors $w$, of lengths from 1 to 100, falls like $N^{-1/2}$.

# %% tags=["hide-input"]
rng = np.random.default_rng(51)


def rippled_gradient(sample, ks):
    return np.mean(
        sample**2 * np.exp(-(sample**2) / 2) * (1 + np.cos(2 * np.pi * np.outer(ks, sample)) / 2), axis=1
    )


fig, (left, right) = figure(columns=2)
ks = np.arange(200)
pulls = rippled_gradient(rng.standard_normal(3), ks)
left.plot(ks, pulls, ".", color=COLORS[1], label="three examples")
left.plot(ks[1:], np.full(199, np.sqrt(2) / 4), "--", color=COLORS[6], label="population")
left.plot(0, pulls[0], "s", color=COLORS[6])
left.set(xlabel="$k$", ylabel=r"pull at $\omega = 2\pi k$", title="A rippled slope", ylim=(0, 0.8))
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
# [Theorem 22](03-learning-a-sigmoid.ipynb) uses the claim to replace $\nabla F$ by its empirical version, though it can [do without](../sharp/09b-the-pull-of-a-sample.ipynb). The correction leaves out the ramp,
# whose slope jumps: that would need a counting argument in place of the net, and the witness does not refute it.
# Nor does it say anything about estimators other than the plain mean, so Claim 60 stays open.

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
    sample = np.random.default_rng(0).standard_normal(count)
    gaps = np.abs(rippled_gradient(sample, np.arange(1, search + 1)) - np.sqrt(2) / 4)
    print(f"The largest error is {gaps.max():.3f}, at k = {gaps.argmax() + 1}.")
