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

from verify import (
    COLORS,
    Claim,
    Copies,
    E,
    Enclosure,
    Exists,
    Finite,
    ForAll,
    Gaussian,
    HasSlope,
    Integrable,
    Iterate,
    Only,
    Prob,
    Random,
    RandomVector,
    Sample,
    StandardGaussian,
    Vector,
    WithProbability,
    WithSlope,
    axis,
    card,
    dimension,
    dot,
    evaluate,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    table,
)
from verify.learn import empirical_gradient
from verify.neuron import (
    DualNorm,
    EmpiricalGradient,
    Gradient,
    Isotropic,
    LipschitzSlope,
    Sigmoidal,
    WellBehaved,
    across,
    activation,
    along,
    dual_norm,
)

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
    aliases=["dktz22/claim-60"],
    paper_uses=["dktz22/fact-28"],
)
printed = claim.part(
    hypotheses=[*standing, accuracy <= 1 / sp.sqrt(B), sp.Eq(N, sp.ceiling(printed_size))],
    conclusion=WithProbability(1 - delta, accurate),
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
    hypotheses=[*sigmoid, *printed.hypotheses[-2:]],
    conclusion=Exists([reads, answers], serves),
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
ranged = claim.supplement("range", hypotheses=sigmoid, conclusion=ForAll(t, limits))
tail = ranged.use(recall("dktz22/fact-28#tail"), {"t_1": t, "t_2": 0, "s": 0}, "Between 0 and $t$.", Only())
ranged.conclude(using=Only(ranged.generalise(t, ranged.derive(limits, r"And $e^{-\mu|t|} \le 1$.", [tail]))))

increment = claim.supplement(
    "increment", hypotheses=sigmoid[:1], conclusion=abs(sigma(s) - sigma(t)) <= xi * abs(s - t)
)
flat, steep = ((sp.Lambda(a, rise * a), sp.Lambda(a, rise)) for rise in (sp.S.Zero, xi))
compared = [
    increment.apply(
        "increments",
        {WithSlope("F"): slower, WithSlope("G"): faster, "a": low, "b": high},
        r"$0 \le \sigma' \le \xi$.",
        using=[],
        when=low <= high,
    )
    for slower, faster in ((flat, sigma), (sigma, steep))
    for low, high in ((s, t), (t, s))
]
display(ranged, increment.conclude("Whichever of $s$ and $t$ is larger.", Only(*compared)))


# %% [markdown]
# An example with the label $\ell$ adds $(\sigma(t) - \ell)\sigma'(t)\,x$ to the gradient, where $t = w\cdot x$. If the slope is $S$-Lipschitz, this factor
# is Lipschitz too.

# %% tags=["hide-input"]
def factor(argument, label):
    return (sigma(argument) - label) * sigma.slope(argument)


smooth, curvature = [*sigmoid, LipschitzSlope(sigma, S)], xi**2 + 2 * xi * S / mu
one_example = claim.supplement(
    "one-example",
    hypotheses=[*smooth, abs(ell) <= xi / mu],
    conclusion=abs(factor(s, ell) - factor(t, ell)) <= curvature * abs(s - t),
)
sizes = one_example.use(ranged, why="The range.", using=Only())
rise = one_example.use(increment, why="The increment.", using=Only())
bend = one_example.specialise(smooth[2], [s, t], "The slope is Lipschitz.", Only())
terms = [
    one_example.derive(
        abs((sigma(s) - sigma(t)) * sigma.slope(s)) <= xi**2 * abs(s - t),
        "The residual changes.",
        Only(one_example.specialise(sizes, s, "At $s$.", Only()), rise),
    ),
    one_example.derive(
        abs((sigma(t) - ell) * (sigma.slope(s) - sigma.slope(t))) <= 2 * xi * S / mu * abs(s - t),
        "The slope changes.",
        Only(one_example.specialise(sizes, t, "At $t$.", Only()), bend, abs(ell) <= xi / mu),
    ),
]
display(*terms, one_example.conclude("Add the two.", Only(*terms)))

# %% [markdown]
# An isotropic vector has the mean squared length $d$. So by Markov's inequality a sample is seldom much longer.

# %% tags=["hide-input"]
squares = sp.Sum(norm(X[i]) ** 2, (i, 1, N))
lengths = claim.supplement(
    "lengths",
    hypotheses=[Isotropic(x), sample],
    conclusion=WithProbability(1 - delta, squares <= N * d / delta),
)
coordinate = dot(axis(i), x) ** 2
with lengths.suppose((i >= 1) & (i <= d)):
    unit = lengths.derive(sp.Eq(norm(axis(i)), 1), "An axis has length 1.", Only())
    spread = lengths.specialise(Isotropic(x), axis(i), "Isotropy.", Only())
    each = lengths.derive(
        Integrable(coordinate) & sp.Eq(E(coordinate), 1), "Along an axis.", Only(unit, spread)
    )
each = lengths.generalise(i, each, "For every axis.")
swap = {"X": lambda index: coordinate.subs(i, index), "m": 1, "n": d}
summed = [
    lengths.apply("sum-linearity", swap, "Over the coordinates.", Only(each)),
    lengths.add_up(sp.Eq(E(coordinate), 1), (i, 1, d), "Each gives 1.", Only(each)),
]
with lengths.at_an_outcome():
    pythagoras = lengths.apply("coordinates", {"u": x, "v": x}, "For $x$.", Only())
whole = lengths.lift(sp.Eq(norm(x) ** 2, sp.Sum(coordinate, (i, 1, d))), "Pythagoras.", Only(pythagoras))
mean = lengths.derive(sp.Eq(E(norm(x) ** 2), d), "So the mean is $d$.", Only(whole, *summed))
with lengths.suppose(i >= 1):
    copy = lengths.apply("copy", {"f": lambda point, _: norm(point) ** 2}, "For the squared length.", Only())
    square = norm(X[i]) ** 2
    each = lengths.derive(
        Integrable(square) & sp.Eq(E(square), d), "So too for an example.", Only(copy, mean)
    )
each = lengths.generalise(i, each, "For every example.")
swap = {"X": lambda index: square.subs(i, index), "m": 1, "n": N}
summed = [
    lengths.apply("sum-linearity", swap, "Over the examples.", Only(each)),
    lengths.add_up(sp.Eq(E(square), d), (i, 1, N), "Each gives $d$.", Only(each)),
]
with lengths.at_an_outcome():
    signed = lengths.add_up(sp.Ge(square, 0, evaluate=False), (i, 1, N), "Squares are not negative.", Only())
markov = lengths.apply("markov", {"X": squares, "c": N * d / delta}, "For their sum.", Only(signed))
rare = lengths.derive(Prob(squares >= N * d / delta) <= delta, "Its mean is $Nd$.", Only(markov, *summed))
lengths.conclude(using=Only(lengths.likely(lengths.conclusion, "The opposite event.", Only(rare))))
display(whole, mean, markov, rare)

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
exists = witness.exhibit(
    Exists([sigma.function, sigma.slope], shape), [rippled, ripple], "Differentiate piece by piece.", Only()
)
shape = witness.obtain(sigma.slope, witness.obtain(sigma.function, exists, "The activation."), "Its slope.")
is_sigmoid = witness.derive(sigmoid[0], r"The slope is between $1/2$ and $3/2$.", Only(shape, *fixed_at[:3]))
is_truncated = witness.derive(abs(y) <= 1, "The labels are small.", Only(labelled))
display(shape, is_sigmoid, is_truncated)


# %% [markdown]
# At $w = (\omega/K)e$ the value of $\sigma$ is still tiny, while its slope is $1 + \frac12\cos\omega z$. So an example $(z, \ell)$ pulls along $e$ with nearly the force
# $\ell z(1 + \frac12\cos\omega z)$.

# %% tags=["hide-input"]
def force(coordinate, label, frequency=omega):
    return -factor(frequency * coordinate / K, label) * coordinate


def ideal(coordinate, label, frequency=omega):
    return label * coordinate * (1 + sp.cos(frequency * coordinate) / 2)


low_frequency, argument = 4000 * omega <= K, omega * a / K
with witness.suppose(low_frequency & (abs(ell) <= 1)):
    tiny = witness.use(increment, {s: argument, t: 0}, "The value is tiny.", Only())
    tiny = witness.derive(
        abs(sigma(argument)) <= 9 * abs(argument) / 2, "From 0.", Only(tiny, shape, fixed_at[2])
    )
    there = witness.specialise(shape, argument, "The slope.", Only())
    near = abs(force(a, ell) - ideal(a, ell)) <= 7 * omega / K * a**2
    near = witness.derive(
        near, r"Inside $|t| \le 1$ by the value, and outside since $|t| > 1$.", Only(tiny, there)
    )
    near = witness.derive(
        abs(force(a, ell) - ideal(a, ell)) <= a**2 / 500, "The frequency is low.", Only(near)
    )
near = witness.generalise([omega, a, ell], near, "For every example.")
near


# %% [markdown]
# The population averages the ripple away: its pull is $3\sqrt2/8$ at the origin, and at most about $\sqrt2/4$ once $\omega \ge 2$.

# %% tags=["hide-input"]
def pull(frequency):
    return -dot(e, Gradient(frequency / K * e, sigma, x, y))


sizes = witness.use(ranged, why="The range.", using=Only(is_sigmoid, shape))
finite = ForAll([w, u], Integrable(dot(u, factor(dot(w, x), y) * x)))
finite = witness.derive(finite, "The factor is bounded, so gradients exist.", Only(sizes, is_truncated, law))
on_line = witness.apply("gaussian-line", {"z": x, "u": e}, "For $z$.", Only())
exact = sp.sqrt(2) / 4 * (1 + (2 - omega**2) * sp.exp(-(omega**2) / 4) / 4)
moments = sp.Eq(E(ideal(z, labelled.rhs)), exact) & sp.Eq(E(z**2), 1)
with witness.suppose(low_frequency):
    with witness.at_an_outcome(is_truncated):
        there = witness.specialise(near, [omega, z, y], "At a random example.", Only())
    sides = [
        witness.lift(
            sign * force(z, y) <= sign * ideal(z, labelled.rhs) + z**2 / 500,
            "One side.",
            Only(there, labelled, on_line, sizes, is_truncated),
        )
        for sign in (1, -1)
    ]
    integrals = witness.derive(moments, "Two Gaussian integrals.", Only(on_line))
    inside = witness.unfold(Gradient(omega / K * e, sigma, x, y), along=e, using=Only(finite))
    mean = abs(pull(omega) - exact) <= sp.Rational(1, 500)
    mean = witness.derive(mean, "The pull of the population.", Only(*sides, integrals, inside))
mean = witness.generalise(omega, mean, "For every low frequency.")
display(integrals, mean)

# %% [markdown]
# A sample cannot do so for every $\omega$. By Dirichlet's theorem some $1 \le k \le 64^N$ puts every $kz_i$ within $1/64$ of an
# integer. At $\omega = 2\pi k$ every example sits on a crest of the ripple, just as at the origin, so the two empirical pulls nearly agree.

# %% tags=["hide-input"]
def every_label(part, bound, fact):
    with part.suppose(i >= 1):
        copy = part.apply("copy", {"f": lambda _, label: bound - abs(label)}, "For the labels.", Only())
        one = part.derive(abs(Y[i]) <= bound, "An example's label is as small.", Only(copy, fact))
    return part.generalise(i, one, "For every example.")


p, phase, z_i, resonant = (
    sp.Symbol("p", integer=True),
    sp.Symbol("phi", real=True),
    dot(e, X[i]),
    2 * sp.pi * k,
)
wave = sp.cos(2 * sp.pi * phase + 2 * sp.pi * p, evaluate=False)
with witness.suppose(abs(phase) <= sp.Rational(1, 64)):
    crest = witness.derive(wave >= sp.Rational(199, 200), "On a crest.", Only())
crest, labels = witness.generalise([phase, p], crest, "Each crest."), every_label(witness, 1, is_truncated)
short = witness.use(lengths, {delta: half / 2}, "Three samples in four are short.", Only(law))
frequencies = (0, resonant)
points = [frequency / K * e for frequency in frequencies]
gradients = [EmpiricalGradient(point, sigma, X, Y, N) for point in points]
allowed = (k >= 1) & low_frequency.subs(omega, resonant)
resonates = Exists(k, allowed & (dot(e, gradients[1]) - dot(e, gradients[0]) <= sp.Rational(41, 800)))
with witness.at_an_outcome(short, labels):
    at = {"a": lambda index: z_i.subs(i, index), "n": N, "Q": 64}
    found = witness.obtain(k, witness.apply("dirichlet", at, "For the $z_i$.", Only()), "Call it $k$.")
    low = witness.derive(allowed, r"$8000\pi < 26000$.", Only(found, sp.Eq(K, 26000 * 64**N)))
    with witness.suppose((i >= 1) & (i <= N)):
        nearest = witness.obtain(
            j, witness.specialise(found, i, "One example.", Only()), "The nearest integer."
        )
        top = witness.specialise(crest, [k * z_i - j, j], "It is on a crest.", Only(nearest))
        top = witness.derive(sp.cos(resonant * z_i) >= sp.Rational(199, 200), "Expand.", Only(top))
        label = witness.derive(abs(Y[i]) <= 1, "Its label.", Only())
        ends = [witness.specialise(near, [f, z_i, Y[i]], "Its force.", Only(low, label)) for f in frequencies]
        side = witness.apply("vector-cauchy-schwarz", {"u": e, "v": X[i]}, "One coordinate.", Only())
        side = witness.derive(z_i**2 <= square, "Square it.", Only(side, unit))
        lost = ideal(z_i, Y[i], 0) - ideal(z_i, Y[i], resonant) <= (1 + z_i**2) / 800
        lost = witness.derive(lost, r"With $2|z| \le 1 + z^2$.", Only(top, label))
        alike = force(z_i, Y[i], 0) - force(z_i, Y[i], resonant) <= (1 + 5 * square) / 800
        one = witness.derive(alike, "With both errors.", Only(lost, side, *ends))
    sums = [witness.add_up(alike, (i, 1, N), "Over the sample.", Only(one))]
    sums += [witness.unfold(gradient, along=e, using=Only()) for gradient in gradients]
    at_origin = -force(z_i, Y[i], 0)
    sums += [witness.add_up(sp.Le(at_origin, at_origin, evaluate=False), (i, 1, N), "By linearity.", Only())]
    agree = witness.derive(resonates.args[1], "The sample is short.", Only(*sums, low, sp.Eq(d, 2)))
    resonance = witness.exhibit(resonates, k, "So there is such a $k$.", Only(agree))
display(found, top, lost, one, resonance)

# %% [markdown]
# The population's pulls differ by $\sqrt2/8 > 0.176$, and the sample's by $41/800$ at most. So at one of the two points the error exceeds
# $\epsilon' = 1/20$. The claim allows that for half of the samples, and it happens for three in four.

# %% tags=["hide-input"]
with witness.suppose(printed.conclusion):
    promised = witness.derive(printed.conclusion, "Suppose that the claim holds.", Only())
    with witness.at_an_outcome(promised, short, resonance):
        found = witness.obtain(k, witness.derive(resonates, "The sample is short.", Only()), "Its resonance.")
        low, steps = witness.derive(allowed, "It is low.", Only(found)), []
        event = witness.derive(accurate, "The claim's event.", Only())
        for frequency, point, gradient in zip(frequencies, points, gradients, strict=True):
            inside = sp.Le(norm(point), B, evaluate=False)
            inside = witness.derive(inside, "The point is in the ball.", Only(low, unit, fixed_at[3]))
            here = witness.specialise(event, point, "So it is accurate.", Only(inside))
            schwarz = witness.apply(
                "vector-cauchy-schwarz", {"u": e, "v": error(point)}, "Along $e$.", Only()
            )
            agree = witness.derive(
                abs(dot(e, error(point))) <= accuracy, "The pulls agree.", Only(here, schwarz, unit)
            )
            true = witness.specialise(mean, frequency, "The population's pull.", Only(low))
            off = abs(dot(e, gradient) + exact.subs(omega, frequency)) <= sp.Rational(26, 500)
            steps.append(
                witness.derive(off, "The sample's pull is near the true one.", Only(agree, true, fixed_at[4]))
            )
        faded = witness.derive(exact.subs(omega, resonant) <= sp.sqrt(2) / 4, "The ripple fades.", Only(low))
        absurd = witness.derive(
            y > 1, "These contradict the resonance, so anything follows.", Only(*steps, faded, found)
        )
    often = witness.likely(
        Prob(y > 1) >= half / 2, "Both events hold.", Only(promised, short, absurd, fixed_at[5])
    )
    never = witness.lift(
        sp.Piecewise((1, y > 1), (0, True)) <= 0, "But no label is large.", Only(is_truncated)
    )
    contradiction = witness.derive(B < 1, "A contradiction.", Only(often, never))
fails = witness.derive(~printed.conclusion, "So the claim fails.", Only(contradiction, fixed_at[3]))
met = witness.derive(truncated, "The labels are truncated.", Only(is_truncated, *fixed_at[1:3]))
display(*steps, faded, often, witness.refute(using=Only(fails, met, *fixed_at)))
printed.control("The witness has short samples.", conclusion=short.relation, using=Only(short))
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
    hypotheses=[*standing, smooth[2], *normalised, delta <= 1, B >= 1, accuracy**2 * B <= 1, enough],
    conclusion=printed.conclusion,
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
    hypotheses=[*standing, *normalised, norm(u) <= 1, abs(a) <= 1, accuracy**2 * m <= 1],
    conclusion=Prob(dot(probe, error(w)) >= deviation(w)) <= chance,
)
one_test.conclusion

# %% [markdown]
# Bernstein's inequality asks for $\mathbb E[Z^2e^{|Z|/b}]$, where $Z$ is the test of one example. The residual is at most $2\xi/\mu$, and the slope decays
# like $e^{-r}$ with $r = \mu|w\cdot x|$. Half of that decay absorbs the factor $w\cdot x$.

# %% tags=["hide-input"]
def test_of(point, label):
    return factor(dot(w, point), label) * dot(probe, point)


b, r = sp.Symbol("b", positive=True), sp.Symbol("r", nonnegative=True)
b_is = one_test.define(b, 16 * xi**2 / (L * mu**2), "The scale.")
sizes = one_test.use(ranged, why="The range.", using=Only())
absorbs = one_test.derive(r * sp.exp(-r / 2) <= 1, "For any $r$.", Only())
grows = one_test.derive(r**2 <= sp.exp(r - half / 2), "For any $r$.", Only())
Z, decay, zeta = test_of(x, y), sp.exp(-mu * abs(dot(w, x)) / 2), (1 + L * abs(dot(u, x))) / 8
band = sp.exp(L * abs(dot(u, x)) / 4 - mu * abs(dot(w, x)))
with one_test.at_an_outcome():
    argument = dot(w, x)
    value = one_test.derive(abs(sigma(argument) - y) <= 2 * xi / mu, "The residual.", Only(sizes))
    slope = one_test.derive(abs(sigma.slope(argument)) <= xi * decay**2, "The slope.", Only(sigmoid[0]))
    weight = one_test.derive(
        abs(factor(argument, y)) <= 2 * xi**2 / mu * decay**2, "Multiply.", Only(value, slope)
    )
    absorbed = one_test.specialise(absorbs, mu * abs(argument), r"At $r = \mu|w\cdot x|$.", Only())
    arm = one_test.derive(
        abs(dot(probe, x)) <= abs(dot(u, x)) + abs(argument), "Two terms.", Only(abs(a) <= 1)
    )
    reach = one_test.derive(decay * abs(dot(u, x)) <= abs(dot(u, x)) / mu, "Drop the decay.", Only(mu <= 1))
    absorbed = one_test.derive(decay * abs(argument) <= 1 / (L * mu), "Divide.", Only(absorbed, L <= 1))
    lever = one_test.derive(
        decay * abs(dot(probe, x)) <= 8 * zeta / (L * mu), "Add.", Only(arm, reach, absorbed)
    )
    envelope = one_test.derive(abs(Z) <= b * decay * zeta, "Multiply again.", Only(weight, lever, b_is))
    factors = [
        one_test.derive(Z**2 <= b**2 * decay**2 * zeta**2, "Square it.", Only(envelope)),
        one_test.derive(sp.exp(abs(Z) / b) <= sp.exp(zeta), "Drop the decay.", Only(envelope)),
        one_test.specialise(grows, zeta, "The square is below an exponential.", Only()),
    ]
    pointwise = one_test.derive(
        Z**2 * sp.exp(abs(Z) / b) <= b**2 * band, "Add the exponents.", Only(*factors)
    )
display(b_is, weight, absorbed, lever, envelope, *factors, pointwise)

# %% [markdown]
# Take coordinates along $w$ and across it. The density's decay pays for the growth in $u\cdot x$, and the slope lives on a band of width $1/\|w\|$.
# That gives the factor $1/m$, which is the reason for the weighted norm.

# %% tags=["hide-input"]
directed, n = Exists(e, unit & sp.Eq(w, norm(w) * e)), Vector("n")
choices = []
for case, value in ((sp.Ne(w, 0), w / norm(w)), (sp.Eq(w, 0), axis(1))):
    with one_test.suppose(case):
        choices.append(one_test.exhibit(directed, value, "A direction for $w$.", Only()))
frame = one_test.obtain(e, one_test.derive(directed, "In either case.", Only(*choices)), "Call it $e$.")
unit_e = one_test.derive(unit, "It has length 1.", Only(frame))
rest = u - dot(u, e) * e
parts = one_test.derive(
    (abs(dot(u, e)) <= 1) & (norm(rest) <= 1), "The parts of $u$.", Only(unit_e, norm(u) <= 1)
)
lengthwise = one_test.derive(sp.Eq(dot(w, x), norm(w) * z), "Along $e$.", Only(frame))
integrable, cases = Integrable(band) & (E(band) <= 64 / (L**3 * mu * m)), []
for case in (sp.Eq(rest, 0), sp.Ne(rest, 0)):
    with one_test.suppose(case):
        if cases:
            crosswise = (sp.Eq(norm(n), 1) & sp.Eq(dot(e, n), 0)) & sp.Eq(rest, norm(rest) * n)
            exists = one_test.exhibit(
                Exists(n, crosswise), rest / norm(rest), "Scale the rest.", Only(unit_e)
            )
            frame = one_test.obtain(n, exists, "Call it $n$.")
            forms, below = [z, dot(n, x)], sp.Lambda((s, t), sp.exp(-L * (abs(s) + abs(t)) / 2) / L)
            split = sp.Eq(dot(rest, x), norm(rest) * forms[1])
        else:
            forms, below, split, frame = (
                [z],
                sp.Lambda(t, sp.exp(-L * abs(t)) / L),
                sp.Eq(dot(rest, x), 0),
                unit_e,
            )
        split = one_test.derive(split, "The rest of $u$.", Only(frame))
        reach = sum(map(abs, forms))
        reached = one_test.derive(abs(dot(u, x)) <= reach, "Both parts are short.", Only(split, parts))
        roof = sp.exp(L * reach / 4 - mu * norm(w) * abs(z))
        area = one_test.envelope(roof, "Against the envelope.", forms, below, Only(law, unit_e, frame))
        under = one_test.lift(band <= roof, "In coordinates.", Only(reached, lengthwise))
        cases.append(
            one_test.derive(integrable, r"Since $L, \mu \le 1$.", Only(area, under, *normalised[:2]))
        )
        display(area, cases[-1])
narrow = one_test.derive(integrable, "In either case.", Only(*cases))

# %% [markdown]
# So the deviation $\epsilon'/(4\sqrt m)$ costs no more examples for a long $w$ than for a short one. The exponent's denominator is
# $2\cdot 16\,(64\cdot16^2 + 4) < 540000$.

# %% tags=["hide-input"]
variance = 64 * b**2 / (L**3 * mu * m)
moment = one_test.lift(Z**2 * sp.exp(abs(Z) / b) <= b**2 * band, "The moment.", Only(pointwise, narrow))
at = {"f": test_of, "n": N, "t": deviation(w), "v": variance}
bernstein = one_test.apply("bernstein", at, "For the test.", Only(moment, narrow))
exponent = deviation(w) ** 2 / (2 * (variance + b * deviation(w)))
steep = one_test.derive(
    exponent >= rate * accuracy**2, "The exponent.", Only(b_is, *normalised, accuracy**2 * m <= 1)
)
rare = one_test.derive(sp.exp(-N * exponent) <= chance, "For $N$ examples.", Only(steep))
inside = [one_test.unfold(Gradient(w, sigma, x, y), along=probe, using=Only())]
with one_test.at_an_outcome(bernstein):
    inside.append(one_test.unfold(EmpiricalGradient(w, sigma, X, Y, N), along=probe, using=Only()))
    passes = one_test.derive(dot(probe, error(w)) < deviation(w), "That is the test's mean.", Only(*inside))
likely = one_test.likely(one_test.conclusion, "So the test seldom fails.", Only(bernstein, passes, rare))
display(moment, bernstein, steep, one_test.conclude(using=Only(likely)))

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
    hypotheses=[*smooth, small_labels],
    conclusion=norm(gradients[0] - gradients[1]) <= steepness * sp.Sum(norm(points[i]) ** 2, (i, 1, N)) / N,
)
pulls = [factor(dot(end, points[i]), marks[i]) for end in ends]
termwise = (
    pulls[0] * dot(q, points[i]) - pulls[1] * dot(q, points[i]) <= steepness * norm(q) * norm(points[i]) ** 2
)
with nearby.suppose(listed):
    at = {s: dot(w, points[i]), t: dot(v, points[i]), ell: marks[i]}
    steps = [nearby.use(one_example, at, "One example.", Only(small_labels))]
    steps += [
        nearby.apply("vector-cauchy-schwarz", {"u": own, "v": points[i]}, "With it.", Only())
        for own in (w - v, q)
    ]
    change = nearby.derive(
        abs(pulls[0] - pulls[1]) <= steepness * norm(points[i]), "The factor.", Only(*steps[:2])
    )
    one = nearby.derive(termwise, "Multiply.", Only(change, steps[2]))
steps = [nearby.add_up(termwise, (i, 1, N), "Over the examples.", Only(one))]
steps += [nearby.unfold(gradient, along=q, using=Only()) for gradient in gradients]
tested = dot(q, gradients[0] - gradients[1]) <= norm(q) * nearby.conclusion.rhs
tested = nearby.derive(tested, "For any $q$.", Only(*steps))
itself = nearby.specialise(tested, gradients[0] - gradients[1], "At the difference.", Only())
signed = nearby.add_up(
    sp.Ge(norm(points[i]) ** 2, 0, evaluate=False), (i, 1, N), "Squares are not negative.", Only()
)
display(change, tested, nearby.conclude("Divide by its length.", Only(itself, signed)))

# %% [markdown]
# So is the gradient of the population, by isotropy.

# %% tags=["hide-input"]
gradients = [Gradient(end, sigma, x, y) for end in ends]
population = claim.supplement(
    "population",
    hypotheses=[Isotropic(x), *smooth, truncated],
    conclusion=norm(gradients[0] - gradients[1]) <= steepness,
)
pulls = [factor(dot(end, x), y) * dot(q, x) for end in ends]
termwise = 2 * pulls[0] - 2 * pulls[1] <= curvature**2 * dot(w - v, x) ** 2 + dot(q, x) ** 2
with population.at_an_outcome():
    change = population.use(one_example, {s: dot(w, x), t: dot(v, x), ell: y}, "One example.", Only())
    one = population.derive(termwise, r"$2ab \le a^2 + b^2$.", Only(change))
steps = [population.specialise(Isotropic(x), own, "Isotropy.", Only()) for own in (w - v, q)]
steps += [population.unfold(gradient, along=q, using=Only()) for gradient in gradients]
sizes = population.use(ranged, why="The range.", using=Only())
for each in pulls:
    population.derive(Integrable(each), "The factor is bounded.", Only(sizes, truncated, steps[1]))
lifted = population.lift(termwise, "On average.", Only(one, *steps))
tested = 2 * dot(q, gradients[0] - gradients[1]) <= steepness**2 + norm(q) ** 2
tested = population.derive(tested, "For any $q$.", Only(lifted, *steps))
itself = population.specialise(tested, gradients[0] - gradients[1], "At the difference.", Only())
display(one, tested, population.conclude("Take the root.", Only(itself)))

# %% [markdown]
# Now let $D_0$ be the error at a point $v$ that passes its tests, and $D$ the error at a neighbour $w$.

# %% tags=["hide-input"]
D, D0 = Vector("D"), Vector("D_0")
passed, slack = norm(D0) / 2 + abs(dot(v, D0)) <= deviation(v), accuracy / (4 * B**2)
places = [B >= 1, norm(w) <= B, norm(w - v) <= 1]
neighbour = claim.supplement(
    "neighbour", hypotheses=[*places, norm(D - D0) <= slack, passed], conclusion=small(D)
)
size = 2 * deviation(v) + accuracy / (4 * B)
sides = [
    neighbour.apply(name, {"u": first, "v": second}, "For the next step.", Only())
    for name, first, second in [
        ("triangle", D0, D - D0),
        ("vector-cauchy-schwarz", w - v, D0),
        ("vector-cauchy-schwarz", w, D - D0),
        ("triangle", v, w - v),
    ]
]
length = neighbour.derive(norm(D) <= size, "The length.", Only(sides[0], B >= 1, *neighbour.hypotheses[3:]))
radial = neighbour.derive(abs(dot(w, D)) <= size, "The part along $w$.", sides[1:3])
doubled = neighbour.derive(m <= 2 * sp.Max(1, norm(v)), "The weights are alike.", Only(sides[3], places[2]))
weighted = neighbour.derive(
    sp.sqrt(m) * size <= accuracy, r"$\sqrt2/2 + 1/4 < 1$.", Only(doubled, *places[:2])
)
with neighbour.suppose(sp.Ne(w, 0)):
    parts = [
        neighbour.derive(norm(along(D, w)) * norm(w) <= size, "Along $w$.", Only(radial)),
        neighbour.derive(norm(across(D, w)) <= norm(D), "Across $w$.", Only()),
    ]
    dual = neighbour.derive(DualNorm(D, w) <= accuracy, "The dual norm.", Only(*parts, length, weighted))
display(
    length, radial, doubled, weighted, dual, neighbour.conclude("Both norms.", Only(dual, length, weighted))
)

# %% [markdown]
# ### Every point
#
# Take a net $c_j$ of the ball with mesh $h = \epsilon'/(4B^2\Lambda)$, where $\Lambda = 3d(\xi^2 + 2\xi S/\mu)/\delta$, and a $1/2$-net $o_k$ of the unit ball.
# Every vector has half of its length along some $o_k$.

# %% tags=["hide-input"]
h, steep = sp.symbols("h Lambda", positive=True)
c, o, (n1, n2) = Vector("c"), Vector("o"), sp.symbols("n_1 n_2", integer=True)
steep_is, h_is = (
    corrected.define(steep, Lambda, "The Lipschitz constant."),
    corrected.define(h, slack / steep, "The mesh."),
)
exponent, entropy = sp.symbols("G H", real=True)
named = [
    corrected.define(exponent, N * rate * accuracy**2, "The exponent of a test."),
    corrected.define(entropy, d * sp.log(18 * B / h), "The logarithm of their number."),
]
at_least = corrected.derive(steep >= 3, "Each factor is at least 1.", Only(steep_is, xi >= 1, delta <= 1))
fine = corrected.derive(h <= 1, "The mesh is fine.", Only(h_is, at_least, B >= 1, accuracy**2 * B <= 1))
nets, counts = [], []
for count, centres, radius, mesh in ((n1, c, B, h), (n2, o, 1, half)):
    exists = corrected.apply("net", {"r": radius, "h": mesh}, "A net.", Only())
    nets.append(corrected.obtain(centres, corrected.obtain(count, exists, "Its size."), "Its points."))
    covers = Exists(i, (i >= 1) & (i <= count) & (norm(u - centres[i]) <= mesh))
    covers = corrected.derive(ForAll(u, sp.Implies(norm(u) <= radius, covers)), "It covers.", Only(nets[-1]))
    with corrected.suppose(B >= 1):
        first = corrected.obtain(j, corrected.specialise(covers, 0, "It covers 0.", Only()), "By some point.")
        some = corrected.derive(count >= 1, "So it has one.", Only(first))
    bounds = (count >= 1) & (count <= sp.exp(d * sp.log(1 + 2 * radius / mesh)))
    counts.append(corrected.derive(bounds, "Its size.", Only(nets[-1], some, B >= 1)))
    nets[-1] = nets[-1], covers
half_of, choices = Exists(k, (k >= 1) & (k <= n2) & (norm(q) <= 2 * dot(o[k], q))), []
with corrected.suppose(sp.Ne(q, 0)):
    found = corrected.obtain(
        j, corrected.specialise(nets[1][1], q / norm(q), "Its direction.", Only()), "Is near this."
    )
    schwarz = corrected.apply("vector-cauchy-schwarz", {"u": q / norm(q) - o[j], "v": q}, "The rest.", Only())
    choices.append(corrected.exhibit(half_of, j, "It costs half of the length.", Only(found, schwarz)))
with corrected.suppose(sp.Eq(q, 0)):
    choices.append(corrected.exhibit(half_of, 1, "Any point will do.", Only(counts[1])))
half_of = corrected.generalise(
    q, corrected.derive(half_of, "In either case.", Only(*choices)), "For every vector."
)
display(h_is, *counts, half_of)

# %% [markdown]
# We test each $c_j$ against each $o_k \pm c_j$. There are at most $2(15B/h)^d$ tests, and the sample size makes their failures add up to $\delta/2$.

# %% tags=["hide-input"]
events = []
for sign in (1, -1):
    with corrected.suppose((j >= 1) & (j <= n1)):
        centre = corrected.derive(norm(c[j]) <= B, "A point of the first net.", Only(nets[0][0]))
        with corrected.suppose((k >= 1) & (k <= n2)):
            direction = corrected.derive(norm(o[k]) <= 1, "A point of the second.", Only(nets[1][0]))
            known = Only(centre, direction, B >= 1, accuracy**2 * B <= 1)
            one = corrected.use(one_test, {w: c[j], u: o[k], a: sign}, "One test.", known)
        row = corrected.union(one, (k, 1, n2), "Over the second net.", Only(counts[1]))
    events.append(corrected.union(row, (j, 1, n1), "Over the first net.", Only(counts[0])))
events.append(corrected.use(lengths, {delta: delta / 2}, "The sample is short.", Only(law)))

logs = sp.log(1 + 2 * B / h) + sp.log(5) <= sp.log(18 * B / h)
logs = corrected.derive(logs, r"Since $h \le B$.", Only(fine, B >= 1))
powers = [d * sp.log(1 + 2 * B / h), d * sp.log(5)]
logs = corrected.derive(sum(powers) <= entropy, "In $d$ dimensions.", Only(logs, named[1]))
with corrected.suppose((n1 >= 1) & (n2 >= 1) & (n1 <= sp.exp(s)) & (n2 <= sp.exp(t)) & (s + t <= entropy)):
    tests = corrected.derive(n1 * n2 <= sp.exp(entropy), "Exponents add.", Only())
tests = corrected.specialise(
    corrected.generalise([s, t], tests), powers, "Multiply the sizes.", Only(*counts, logs)
)
spare = corrected.derive(
    exponent - entropy >= sp.log(4 / delta), "The sample size.", Only(enough, *named, h_is, steep_is)
)
rare = corrected.derive(sp.exp(entropy - exponent) <= delta / 4, "Exponentiate.", Only(spare))
rare = corrected.derive(n1 * n2 * sp.exp(-exponent) <= delta / 4, "For each sign.", Only(rare, tests))
rare = corrected.derive(n1 * n2 * chance <= delta / 4, "Written out.", Only(rare, named[0]))
display(events[0], *named, tests, spare, rare)

# %% [markdown]
# On a sample that is short and passes every test, each $w$ of the ball is the neighbour of some $c_j$.

# %% tags=["hide-input"]
labels, (j0, k0) = every_label(corrected, xi / mu, truncated), sp.symbols("j_0 k_0", integer=True)
with corrected.at_an_outcome(*events, labels):
    tested = [corrected.derive(event.relation.args[2], "The event.", Only()) for event in events]
    with corrected.suppose(norm(w) <= B):
        near = corrected.obtain(
            j0, corrected.specialise(nets[0][1], w, "It is covered.", Only()), "Its net point."
        )
        best = corrected.obtain(
            k0, corrected.specialise(half_of, error(c[j0]), "The error there.", Only()), "Its direction."
        )
        both = [corrected.specialise(each, [j0, k0], "A test.", Only(near, best)) for each in tested[:2]]
        good = corrected.derive(
            passed.xreplace({D0: error(c[j0]), v: c[j0]}), "One of the signs.", Only(*both, best)
        )
        moves = [
            corrected.use(nearby, {v: c[j0], "X": X, "Y": Y}, "The empirical gradient moves little.", Only()),
            corrected.use(population, {v: c[j0]}, "So does the true one.", Only(law)),
        ]
        gaps = [step.relation.lhs.args[0] for step in moves]
        sides = corrected.apply("triangle", {"u": gaps[0], "v": -gaps[1]}, "For the two.", Only())
        moves = [
            corrected.derive(
                norm(gap) <= share * steep * h, "Within a mesh.", Only(step, near, steep_is, delta <= 1)
            )
            for gap, step, share in zip(gaps, moves, (sp.Rational(2, 3), sp.Rational(1, 3)), strict=True)
        ]
        drift = corrected.derive(
            norm(error(w) - error(c[j0])) <= slack, "Together.", Only(*moves, sides, h_is)
        )
        at = {v: c[j0], D: error(w), D0: error(c[j0])}
        there = corrected.use(neighbour, at, "So $w$ is accurate.", Only(near, fine, drift, good))
    everywhere = corrected.generalise(w, there, "For every $w$ of the ball.")
likely = corrected.likely(
    corrected.conclusion, "Add the three chances of failure.", Only(*events, everywhere, rare)
)
display(good, *moves, drift, there, corrected.conclude(using=Only(likely)))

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
        part.control("The activation is not 0.", conclusion=ForAll(t, sigma(t) <= xi / (100 * mu)))
    else:
        part.control(
            "The bound cannot be 1000 times smaller.",
            conclusion=1000 * part.conclusion.lhs <= part.conclusion.rhs,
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
lengths.control("A sample may be long.", conclusion=WithProbability(1, squares <= N * d / delta))
neighbour.instance(
    "In the plane", {B: 4, accuracy: 1, w: [4, 0], v: [4, 1], D0: [0, half**4], D: [half**6, half**4]}
)
neighbour.control("The dual norm is the larger.", conclusion=DualNorm(D, w) <= norm(D))

vast = tanh | copies | {y: sp.sign(dot(x, axis(1))), N: 10**20, accuracy: sp.Rational(1, 10)}
one_test.attainable("tanh, in the plane", vast | {u: [0, 1], w: [3, 0], a: -1})
one_test.control(
    "The test can fail.", conclusion=one_test.conclusion.lhs <= 0, using=Only(one_test.steps[-2])
)
corrected.attainable("tanh, in the plane", vast | {B: 10, delta: sp.Rational(1, 10), mu: half, N: 10**22})
corrected.control(
    "The count leaves no factor 2 to spare.", conclusion=n1 * n2 * chance <= delta / 8, using=Only(rare)
)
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
