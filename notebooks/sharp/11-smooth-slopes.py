# %% [markdown]
# # Centred noise and a smooth slope: a rate free of the dimension
#
# [Theorem 4.1](../bounded/06-noisy-teacher.ipynb) of fcg20 says that, under centred noise, descent reaches $\mathrm{OPT}+O(n^{-1/2})$ in any
# dimension. That fails for an activation with a kink. Does it hold for a smooth one, such as the logistic function? It does, if the
# slope is Lipschitz and the noise is bounded, with the paper's step size and with no logarithm of $d$ or $n$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (COLORS, Claim, Copies, Definition, E, Exists, Finite, ForAll, Only, Random, RandomVector, Sample, Vector, WithProbability, WithSlope, card, dot, exploring, figure, norm, recall, require, show)
from verify.learn.bounded import Schedule, empirical_descent
from verify.neuron import (
    Centred,
    CleanLoss,
    EmpiricalAuxiliaryLoss,
    EmpiricalCleanLoss,
    EmpiricalDescent,
    EmpiricalGradient,
    EmpiricalLoss,
    GradientError,
    LipschitzSlope,
    Loss,
    Monotone,
    SlopeFloor,
    activation,
)
from verify.neuron.conditional import each

L, B, K, M, r, s, rho, gamma, delta, eta = sp.symbols("L B K M r s rho gamma delta eta", positive=True)
(i, j, k, t, tau), (n, T) = sp.symbols("i j k t tau", integer=True), sp.symbols("n T", integer=True, positive=True)
(a, b, c, m, epsilon), g = sp.symbols("a b c m epsilon", real=True), sp.Function("g", real=True)
(q, p, u, v, w, z), (x, X), (y, Y) = map(Vector, "qpuvwz"), map(RandomVector, "xX"), map(Random, "yY")
sigma, half, examples, in_range, sure = WithSlope("sigma"), sp.S.Half, (i, 1, n), (i >= 1) & (i <= n), delta < 1


def xi(point, label):
    return sigma(dot(v, point)) - label


def within(radius, statement, vector=w):
    return ForAll(vector, sp.Implies(norm(vector - v) <= radius, statement))


# %% [markdown]
# ## The statement
#
# Let $\|x\|\le B$, $\|v\|\le1$, and let the noise $\xi=\sigma(v\cdot x)-y$ have $\mathbb E[\xi\mid x]=0$ and $|\xi|\le s$. Let $0\le\sigma'\le L$, let $\sigma'\ge\gamma$ within
# $2B$ of 0, and let $\sigma'$ be $M$-Lipschitz. Put
#
# $$
# \kappa=\frac{5Bs}{2\sqrt n}\Bigl(1+\sqrt{\tfrac12\log\tfrac4\delta}\Bigr),\qquad K\ge\Bigl(L+\frac54MB\Bigr)\Bigl(1+\frac s{LB}\Bigr)\kappa.
# $$
#
# With probability $1-\delta$, one of the first $1/(\eta K)$ iterates has an excess risk of at most $4LK/(3\gamma)+O(L^2B^2\sqrt{\log(4/\delta)/n})$.
#
# The book's [uniform bound](../../book/manual/kernel.md#axioms) is for functions of $x$ alone. So we write the noise into a *spare axis* $q$, which neither $x$ nor $v$
# uses, and ask that the points $x+\frac{3B}{4s}\xi q$ are again a sample. Every problem has this form once a zero is appended to its vectors, since functions of
# independent examples are independent. That changes neither the run nor a bound without $d$. The kernel cannot change the dimension, so the axis is a hypothesis.

# %%
def lifted(point, noise):
    return point + 3 * B / (4 * s) * noise * q


def kappa(chance):
    return 5 * B * s * (1 + sp.sqrt(sp.log(1 / chance) / 2)) / (2 * sp.sqrt(n))


def iterate(step, points=X, labels=Y):
    return EmpiricalDescent(step, sigma, points, labels, n, eta)


noise, noise_i, sample = xi(x, y), xi(X[i], Y[i]), Sample(X, Y, x, y)
teacher = [sample, norm(x) <= B, Centred(noise, x), abs(noise) <= s, sure]
axes = sp.Eq(norm(q), 1) & sp.Eq(dot(q, v), 0)
spare = [axes, sp.Eq(dot(q, x), 0), Sample(sp.Lambda(i, lifted(X[i], noise_i)), Y, lifted(x, noise), y)]
monotone, gentle, steep = Monotone(sigma, L), LipschitzSlope(sigma, M), SlopeFloor(sigma, gamma, 2 * B)
small_step, short_target, long_run = eta <= 1 / (4 * L**2 * B**2), norm(v) <= 1, T >= 1 / (eta * K)
bend = L + 5 * M * B / 4
covers = K >= bend * (1 + s / (L * B)) * kappa(delta / 4)
gap = L**2 * B**2 * (2 / sp.sqrt(n) + sp.sqrt(sp.log(4 / delta) / (2 * n)) / 2)
bound = 4 * L * K / (3 * gamma) + gap


def learns(level):
    excess = Loss(iterate(t), sigma, x, y) - Loss(v, sigma, x, y)
    return WithProbability(1 - delta, Exists(t, (t >= 0) & (t < T) & (excess <= level)))


claim = Claim("ours/smooth-slopes", "Centred noise, free of the dimension", source="ocr", page="Appendix D", own_question=True)
rate = claim.part(
    hypotheses=[monotone, gentle, steep, *teacher, *spare, small_step, short_target, covers, long_run],
    conclusion=learns(bound),
)
rate

# %% [markdown]
# ## The noise against one function of $w\cdot x$
#
# Let $g(a,b)$ vanish at $b=0$ and be $\rho$-Lipschitz in $b$. We show that the mean of $\xi_i\,g(v\cdot X_i,(w-v)\cdot X_i)$ is nearly 0, for all $w$ within $r$ of $v$ at once.
# A lifted point has length at most $\frac54B$, by Pythagoras. Its noise is read off the axis, and clipped to $[-s,s]$. So each term is
# $s\rho$-Lipschitz in $b$ and at most $c=\frac54s\rho rB$ in size, and the contraction lemma bounds its correlation with random signs by $c/\sqrt n$.

# %% tags=["hide-input"]
def mean_against(function, points=X, labels=Y, at=w):
    return sp.Sum(xi(points[i], labels[i]) * function(dot(v, points[i]), dot(at - v, points[i])), examples) / n


def term(point, run):
    return sp.Max(-s, sp.Min(4 * s * dot(q, point) / (3 * B), s)) * g(dot(v, point), run) + height


def f(at, point):
    return term(point, dot(at - v, point))


reach, height, patterns = 5 * B / 4, 5 * s * rho * r * B / 4, sp.floor(2**n, evaluate=False)
near = (abs(b) <= r * reach) & (abs(c) <= r * reach)
flat, slow = ForAll(a, sp.Eq(g(a, 0), 0)), ForAll([a, b, c], sp.Implies(near, abs(g(a, b) - g(a, c)) <= rho * abs(b - c)))
uniform = claim.supplement(
    "uniform",
    hypotheses=[*teacher, *spare, flat, slow],
    conclusion=WithProbability(1 - delta, within(r, mean_against(g) >= -rho * r * kappa(delta))),
)
with uniform.suppose((norm(p) <= reach) & near):
    chord = uniform.specialise(slow, [dot(v, p), b, c], "A chord of $g$.", using=Only())
    chord = uniform.derive(abs(term(p, b) - term(p, c)) <= s * rho * abs(b - c), "Times the noise.", Only(chord))
chords = uniform.generalise([p, b, c], chord, "Everywhere.")
with uniform.suppose((norm(w - v) <= r) & (norm(p) <= reach)):
    schwarz = uniform.apply("vector-cauchy-schwarz", {u: w - v, v: p}, "For the run.", using=Only())
    run = uniform.derive(abs(dot(w - v, p)) <= r * reach, "By Cauchy–Schwarz.", Only(schwarz))
    ends = uniform.specialise(chords, [p, dot(w - v, p), 0], "The chord from 0.", using=Only(run))
    start = uniform.specialise(flat, dot(v, p), "It starts at 0.", using=Only())
    spread = uniform.derive((f(w, p) >= 0) & (f(w, p) <= 2 * height), "Its range, after adding $c$.", Only(run, ends, start))
spread = uniform.generalise([w, p], spread, "Everywhere.")
Sign = Definition(
    "Sign",
    [j, i],
    sp.Piecewise((1, j / 2**i - sp.floor(j / 2**i) < half), (-1, True)),
    r"\epsilon_{#1,#2}",
    "Sign $i$ of pattern $j$, which is read from a binary digit of $j$.",
)
signs = {"epsilon": sp.Lambda((j, i), Sign(j, i)), B: reach}
with uniform.suppose(each(i, n, norm(z[i]) <= reach) & each(j, patterns, norm(u[j] - v) <= r)):
    at = signs | {"phi": term, rho: s * rho}
    contracted = uniform.apply("contraction", at, "At any points.", using=Only(chords))
contracted = uniform.generalise([z, u], contracted, "Everywhere.")
display(chord, spread, contracted)

# %% [markdown]
# At a lifted point, and at the part $w'$ of $w$ across the axis, the term is what it should be. Its mean is 0, since the noise is centred.

# %% tags=["hide-input"]
def plain(point, size):
    return size * g(dot(v, point), dot(w - v, point)) + height


def usual(point, size):
    return (norm(point) <= B) & sp.Eq(dot(q, point), 0) & (abs(size) <= s)


across, there = w - dot(q, w) * q, lifted(p, m)
with uniform.suppose(usual(p, m)):
    inside = uniform.derive(norm(there) <= reach, "By Pythagoras.", Only(axes))
    pairs = [(dot(v, there), dot(v, p)), (dot(across - v, there), dot(w - v, p)), (dot(q, there), 3 * B * m / (4 * s))]
    same = [uniform.derive(sp.Eq(*pair), "The axis is spare.", Only(axes)) for pair in pairs]
    decoded = uniform.rewrite(sp.Eq(f(across, there), plain(p, m)), same, "Read the noise off.", Only())
inside, decoded = (uniform.generalise([p, m], step, "For each example.") for step in (inside, decoded))
with uniform.at_an_outcome():
    ball, value = (uniform.specialise(step, [x, noise], "At $x$.", using=Only()) for step in (inside, decoded))
with uniform.suppose(norm(w - v) <= r):
    closer = uniform.derive(norm(across - v) <= r, "A projection is no further from $v$.", Only(axes))
    with uniform.at_an_outcome(ball, value):
        size = uniform.specialise(spread, [across, lifted(x, noise)], "Its range.", using=Only(closer, ball))
        size = uniform.derive(abs(plain(x, noise) - height) <= height, "It is bounded.", Only(size, value))
    exists = uniform.apply("domination", {X: plain(x, noise) - height, Y: height}, "So it has a mean.", using=Only(size))
    zero = uniform.specialise(teacher[2], lambda point: plain(point, 1) - height, "The noise is centred.", using=Only(exists))
    mean = uniform.lift(f(across, lifted(x, noise)) >= plain(x, noise), "Take means.", using=Only(value, exists))
    mean = uniform.derive(E(f(across, lifted(x, noise))) >= height, "Only the shift is left.", Only(mean, zero, exists))
means = uniform.generalise(w, uniform.derive(sp.Implies(norm(w - v) <= r, (norm(across - v) <= r) & (E(f(across, lifted(x, noise))) >= height)), "Both.", Only(closer, mean)), "For each $w$.")
decoded = uniform.generalise(w, decoded, "For each $w$.")
display(inside, decoded, zero, mean)

# %% [markdown]
# The uniform bound adds twice the complexity and a fluctuation: $2c/\sqrt n+2c\sqrt{\log(1/\delta)/(2n)}$, which is $\rho r\kappa$ with $\delta$ for $\delta/4$.

# %% tags=["hide-input"]
def copied(part, *margins):
    """What holds of the population almost surely holds of each example."""
    found = []
    with part.suppose(in_range):
        for margin in margins:
            same = part.apply("copy", {"f": margin}, "Each example has the law of the population.", using=Only(sample))
            known = part.derive(margin(x, y) >= 0, "As assumed.", Only(teacher[1], teacher[3], spare[1]))
            found.append(part.derive(margin(X[i], Y[i]) >= 0, "So it holds there.", Only(same, known)))
        found = part.derive(usual(X[i], noise_i), "Together.", Only(*found))
    return part.generalise(i, found, "For each example.")


margins = lambda p, _: B - norm(p), lambda p, _: -abs(dot(q, p)), lambda p, label: s - abs(xi(p, label))
at = signs | {X: spare[2].args[0], x: lifted(x, noise), "f": f, c: 2 * height, "R": height / sp.sqrt(n)}
found = uniform.apply("rademacher", at, "For the lifted points.", using=Only(spare[2], ball, sure, spread, contracted))
event, ordinary = uniform.obtain(Random("A"), found, "The bound may fail where $A>0$."), copied(uniform, *margins)
with uniform.at_an_outcome(event, ordinary):
    average = sp.Sum(f(w, lifted(X[i], noise_i)), examples) / n
    close = E(f(w, lifted(x, noise))) <= average + rho * r * kappa(delta)
    with uniform.suppose(norm(w - v) <= r):
        one = uniform.derive(close, "The bound.", Only(sure))
    close = uniform.generalise(w, one, "For each $w$.")
    with uniform.suppose(norm(w - v) <= r):
        mean = uniform.specialise(means, w, "The mean at $w'$.", using=Only())
        there = uniform.specialise(close, across, "The bound at $w'$.", using=Only(mean))
        with uniform.suppose(in_range):
            one = uniform.derive(usual(X[i], noise_i), "The example.", Only())
            one = uniform.specialise(decoded, [w, X[i], noise_i], "Its term.", using=Only(one))
        total = uniform.add_up(sp.Eq(f(across, lifted(X[i], noise_i)), plain(X[i], noise_i)), examples, "Add up.", using=Only(one))
        one = uniform.derive(mean_against(g) >= -rho * r * kappa(delta), "Cancel the shift.", Only(mean, there, total, sure))
    every = uniform.generalise(w, one, "For each $w$.")
last = uniform.likely(uniform.conclusion, "Outside that event.", using=Only(event, every, sure))
uniform.conclude(using=Only(last, sure))
display(event, last)

# %% [markdown]
# ## The length of the gradient's error
#
# The noise adds $e_n(w)=\frac1n\sum_i\xi_i\sigma'(w\cdot X_i)X_i$ to the gradient. This is the gradient of $\Lambda(w)=\frac1n\sum_i\xi_i(\sigma(w\cdot X_i)-\sigma(v\cdot X_i))$, whose curvature is at most $\beta=sMB^2$. A
# function that is small and not too curved has a small gradient: a step of $e_n/\beta$ raises $\Lambda$ by $\|e_n\|^2/(2\beta)$, and there is room for only $2\epsilon$.
# As $\|e_n\|\le LBs$, that step stays within $1+L/(MB)$ of $v$.

# %% tags=["hide-input"]
def rise(output, run):
    return sigma(output + run) - sigma(output)


points, labels = Vector("X"), sp.IndexedBase("Y", real=True)
error, own, wide = GradientError(w, v, sigma, points, labels, n), xi(points[i], labels[i]), 1 + L / (M * B)
tame, beta = each(i, n, (norm(points[i]) <= B) & (abs(own) <= s)), s * M * B**2
level = within(wide, abs(mean_against(rise, points, labels, u)) <= epsilon, u)
length = claim.supplement(
    "length", hypotheses=[monotone, gentle, tame, level, norm(w - v) <= 1], conclusion=norm(error) ** 2 <= 4 * beta * epsilon
)
curved = length.generalise(c, length.specialise(gentle, [c, a], "The slope is Lipschitz.", using=Only()), "Anywhere.")
curves = [sigma.slope(a) * c + sign * M * (c - a) ** 2 / 2 for sign in (1, -1)]
above, below = ((sp.Lambda(c, curve), sp.Lambda(c, curve.diff(c))) for curve in curves)
compared = [
    length.apply("increments", {WithSlope("F"): slower, WithSlope("G"): faster, a: low, b: high}, "Against a parabola.", Only(curved, monotone), when=low <= high)
    for slower, faster, low, high in [(sigma, above, a, b), (below, sigma, a, b), (above, sigma, b, a), (sigma, below, b, a)]
]
taylor = length.derive(abs(sigma(b) - sigma(a) - sigma.slope(a) * (b - a)) <= M * (b - a) ** 2 / 2, "Taylor's remainder.", Only(*compared))
taylor = length.generalise([a, b], taylor, "Anywhere.")
output, run = dot(w, points[i]), dot(z, points[i])
pull, grows = own * sigma.slope(output) * run, [own * (sigma(dot(at, points[i])) - sigma(dot(v, points[i]))) for at in (w + z, w)]
with length.suppose(in_range):
    known = length.specialise(tame, i, "The example.", using=Only())
    schwarz = length.apply("vector-cauchy-schwarz", {u: z, v: points[i]}, "For a step $z$.", using=Only())
    short = length.derive(abs(run) <= B * norm(z), "By Cauchy–Schwarz.", Only(known, schwarz))
    slope = length.derive((sigma.slope(output) >= 0) & (sigma.slope(output) <= L), "The slope.", Only(monotone))
    crude = length.derive(pull <= L * B * s * norm(z), "A crude bound.", Only(known, short, slope))
    rest = length.specialise(taylor, [output, output + run], "Along the step.", using=Only())
    square = length.derive(run**2 <= B**2 * norm(z) ** 2, "Square.", Only(short))
    fine = length.derive(pull <= grows[0] - grows[1] + beta * norm(z) ** 2 / 2, "A fine one.", Only(known, square, rest))
along = length.unfold(error, along=z, using=Only())
totals = [length.add_up(pull <= side, examples, "Add up.", using=Only(crude, fine)) for side in (L * B * s * norm(z), grows[0] - grows[1] + beta * norm(z) ** 2 / 2)]
crude = length.derive(dot(z, error) <= L * B * s * norm(z), "Divide by $n$.", Only(along, totals[0]))
crude = length.specialise(length.generalise(z, crude, "For each step."), error, "Along the error itself.", using=Only())
with length.suppose(norm(z) <= L / (M * B)):
    triangle = length.apply("triangle", {u: w - v, v: z}, "The step stays near $v$.", using=Only())
    ends = [length.specialise(level, at, r"$\Lambda$ is small.", using=Only(triangle, norm(w - v) <= 1)) for at in (w + z, w)]
    fine = length.derive(dot(z, error) <= 2 * epsilon + beta * norm(z) ** 2 / 2, "At both ends.", Only(along, totals[1], *ends))
crude = length.derive(norm(error) <= L * B * s, "Cancel a length.", Only(crude))
fine = length.specialise(length.generalise(z, fine, "For each step."), error / beta, "The best step.", using=Only(crude))
display(taylor, crude, fine, length.conclude("Rearrange.", using=Only(fine)))

# %% [markdown]
# ## Descent
#
# So $\|e_n\|$ is only $O(n^{-1/4})$. That is enough, because a step changes $\|w-v\|^2$ by the error's *square*, and by its product with $w-v$, which is again a
# function of $w\cdot x$. Suppose that the two cost at most $2\eta K$ together. As in [Lemma D.1](../bounded/03-steps-with-noise.ipynb), the noiseless part gains $3\eta\hat H/L$.
# While $\hat H>\frac43LK$, each step therefore lowers $\|w-v\|^2$ by $2\eta K$, from at most 1.

# %% tags=["hide-input"]
def loss(at, points=points):
    return EmpiricalAuxiliaryLoss(at, v, sigma, points, n)


def state(step):
    return iterate(step, points, labels)


def reached(run, points):
    return Exists(tau, (tau >= 0) & (tau < T) & (norm(run(tau) - v) <= 1) & (loss(run(tau), points) <= 4 * L * K / 3))


gradient, H = EmpiricalGradient(w, sigma, points, labels, n), loss(w)
cheap, clean = eta * norm(error) ** 2 - dot(error, w - v) <= K, gradient - error
descent = claim.supplement(
    "descent",
    hypotheses=[monotone, tame, within(1, cheap), small_step, short_target, long_run],
    conclusion=reached(state, points),
)
total = descent.add_up(norm(points[i]) ** 2 <= B**2, examples, "Each example is in the ball.", using=Only(tame))
moment = descent.derive(sp.Sum(norm(points[i]) ** 2, examples) / n <= B**2, "Divide by $n$.", Only(total))
signal = descent.use(recall("fcg20/lemma-d.1#signal"), why="The noiseless part.", using=Only(moment, monotone))
paid = descent.derive(eta * norm(clean) ** 2 <= H / (2 * L), "The step is small.", Only(signal, small_step))
gain = descent.derive(dot(clean, w - v) >= 2 * H / L, "It points away from $v$.", Only(signal))
both = sp.Eq(norm(clean - error) ** 2 + norm(gradient) ** 2, 2 * norm(clean) ** 2 + 2 * norm(error) ** 2)
both = descent.derive(norm(gradient) ** 2 <= both.rhs, "Drop a square.", Only(descent.check(both, "The parallelogram law.")))
with descent.suppose((norm(w - v) <= 1) & (H > 4 * L * K / 3)):
    cost = descent.specialise(within(1, cheap), w, "The error's cost.", using=Only())
    net = descent.derive(2 * dot(gradient, w - v) - eta * norm(gradient) ** 2 >= 2 * K, "The net gain.", Only(cost, paid, gain, both))
    falls = descent.derive(norm(w - eta * gradient - v) ** 2 <= norm(w - v) ** 2 - 2 * eta * K, "Expand the square.", Only(net))
falls = descent.generalise(w, falls, "At each such $w$.")
with descent.suppose((t >= 0) & (2 * eta * K * t <= 1) & (norm(state(t) - v) <= 1) & (loss(state(t)) > 4 * L * K / 3)):
    one = descent.specialise(falls, state(t), "At $w_t$.", using=Only())
    after = norm(state(t + 1) - v) ** 2 <= norm(state(t) - v) ** 2 - 2 * eta * K
    one = descent.rewrite(after, [descent.unfold(state(t + 1), using=Only())], "The next iterate.", using=Only(one))
start = descent.derive(norm(state(0) - v) <= 1, "The start.", Only(descent.unfold(state(0), using=Only()), short_target))
at = {"D": sp.Lambda(k, norm(state(k) - v)), "h": sp.Lambda(k, loss(state(k))), "V": 1, c: 2 * eta * K, "ell": 4 * L * K / 3}
hit = descent.use(recall("fcg20/lemma-d.1#hitting"), at, "Count the steps.", using=Only(start, descent.generalise(t, one, "At each step.")))
first = descent.obtain(j, hit, "Name that time.")
early = descent.derive(j < T, "It comes before $T$.", Only(first, long_run))
descent.conclude(using=Only(descent.exhibit(descent.conclusion, j, "It will do.", using=Only(first, early))))
display(paid, gain, net, falls, hit)

# %% [markdown]
# ## Four events
#
# Three quarters of $\delta$ go to $\pm\Lambda$ and to $g(a,b)=\sigma'(a+b)\,b$, which is $(L+\frac54MB)$-Lipschitz for $|b|\le\frac54B$. Then $\epsilon=L(1+L/(MB))\kappa$, and
# $\eta\|e_n\|^2\le(L+MB)\kappa s/(LB)$: this is the second term of $K$. The last quarter goes to [Lemma 3.9](../bounded/04-sample-to-population.ipynb), which passes from the sample to the population.

# %% tags=["hide-input"]
def radial(output, run):
    return sigma.slope(output + run) * run


def fall(output, run):
    return -rise(output, run)


named, quarter, events = rate.define(m, kappa(delta / 4), r"The $\kappa$ above."), {delta: delta / 4}, []
positive = rate.derive(m >= 0, "It is not negative.", Only(named, sure))
tilts = [
    rate.specialise(gentle, [a + b, a + c], "The slopes are close.", using=Only()),
    rate.derive((sigma.slope(a + b) >= 0) & (sigma.slope(a + b) <= L), "And bounded.", Only(monotone)),
]
regular = rate.use(recall("fcg20/thm-3.3#conditions"), why=r"The losses exist, and $\sigma$ is Lipschitz.", using=Only())
lipschitz = rate.derive(ForAll([b, c], abs(sigma(b) - sigma(c)) <= L * abs(b - c)), "As said.", Only(regular))
chord = rate.specialise(lipschitz, [a + b, a + c], r"A chord of $\sigma$.", using=Only())
for function, constant, radius, facts in (radial, bend, 1, tilts), (rise, L, wide, [chord]), (fall, L, wide, [chord]):
    with rate.suppose(near.subs(r, radius)):
        one = rate.derive(abs(function(a, b) - function(a, c)) <= constant * abs(b - c), "It is Lipschitz.", Only(*facts))
    given = Only(rate.generalise([a, b, c], one, "Everywhere."), *teacher, *spare)
    events.append(rate.use(uniform, quarter | {g: function, rho: constant, r: radius}, "For all $w$ near $v$.", using=given))
excess = rate.use(recall("fcg20/thm-3.3#excess"), why="The excess risk is $G$.", using=Only())
events.append(rate.use(recall("fcg20/lemma-3.9#uniform"), quarter, "The losses.", using=Only(sure, lipschitz)))
display(*events)

# %% tags=["hide-input"]
ordinary, drawn, best = copied(rate, *margins), GradientError(w, v, sigma, X, Y, n), iterate(tau)
with rate.at_an_outcome(*events, ordinary):
    bounded = rate.derive(each(i, n, (norm(X[i]) <= B) & (abs(noise_i) <= s)), "The examples.", Only())
    with rate.suppose(norm(w - v) <= wide):
        sides = [rate.derive(mean_against(side) >= -L * wide * m, "An event.", Only(named, sure)) for side in (rise, fall)]
        up, down = (noise_i * side(dot(v, X[i]), dot(w - v, X[i])) for side in (rise, fall))
        sides.append(rate.add_up(sp.Eq(down, -up, evaluate=False), examples, "Opposites.", using=Only()))
        small = rate.derive(abs(mean_against(rise)) <= L * wide * m, r"So $\Lambda$ is small.", Only(*sides))
    small = rate.generalise(w, small, "Near $v$.")
    with rate.suppose(norm(w - v) <= 1):
        square = rate.use(length, {epsilon: L * wide * m}, "So is its gradient.", using=Only(small, bounded, monotone, gentle))
        square = rate.derive(eta * norm(drawn) ** 2 <= bend * m * s / (L * B), "Its cost.", Only(square, small_step, positive))
        outward = rate.derive(mean_against(radial) >= -bend * m, "The first event.", Only(named, sure))
        outward = rate.derive(dot(drawn, w - v) >= -bend * m, "That is the product.", Only(outward, rate.unfold(drawn, along=w - v, using=Only())))
        cost = rate.derive(eta * norm(drawn) ** 2 - dot(drawn, w - v) <= K, "Together.", Only(square, outward, covers, named, sure))
    hit = rate.use(descent, why="So descent gets there.", using=Only(rate.generalise(w, cost, "Near $v$."), bounded))
    hit = rate.obtain(tau, hit, "Name that time.")
    triangle = rate.apply("triangle", {u: best - v}, "Through $v$.", using=Only())
    size = rate.derive(norm(best) <= 2, "The iterate is short.", Only(hit, short_target, triangle))
    chain = [
        rate.use(recall("fcg20/lemma-3.5#sample"), {w: best, "W": 2}, "Lemma 3.5.", using=Only(size, bounded, steep)),
        rate.derive(CleanLoss(best, v, sigma, x) <= EmpiricalCleanLoss(best, v, sigma, X, n) + gap, "The last event.", Only(hit, sure)),
        rate.specialise(excess, best, "Claim 3.4.", using=Only()),
    ]
    good = rate.derive(Loss(best, sigma, x, y) - Loss(v, sigma, x, y) <= bound, "Put the links together.", Only(hit, *chain, sure))
    done = rate.exhibit(rate.conclusion.args[2], tau, "That iterate will do.", using=Only(hit, good, sure))
last = rate.likely(rate.conclusion, "The four chances add up.", using=Only(*events, done, sure))
rate.conclude(using=Only(last))
display(small, square, outward, hit, *chain, last)

# %% [markdown]
# ## The numerical check
#
# Each statement is evaluated for linear activations and two fair signs. The logistic function meets the hypotheses with $L=1/4$ and $M=1/10$; labels in $[0,1]$ have $s=1$.

# %% tags=["hide-input"]
coin, logistic = Random("S"), activation("logistic")
for slope, size, swing in (1, 1, 1), (2, 3, half):
    line = {sigma: (sp.Lambda(a, slope * a), sp.Lambda(a, slope)), L: slope, gamma: slope, M: half, B: size, s: swing}
    line |= {v: [1, 0], q: [0, 1], eta: small_step.rhs, delta: half**2}
    drawn = {x: [size, 0], coin: Finite({-1: half, 1: half}), y: sigma(dot(v, x)) + swing * coin, X: Copies(x), Y: Copies(y), n: 2}
    uniform.instance(f"Slope {slope}", line | drawn | {g: lambda _, run: run, rho: 1, r: half})
    rate.instance(f"Slope {slope}", line | drawn | {K: covers.rhs, T: 8})
    one = line | {points: {1: [size, 0]}, n: 1, w: [0, 0]}
    length.instance(f"Slope {slope}", one | {labels: {1: slope * size + swing}, epsilon: L * B * s * wide})
    descent.instance(f"Slope {slope}", one | {labels: {1: slope * size}, K: L**2 * B**2 / 4, T: 16})
uniform.control("A tenth of the bound fails.", conclusion=WithProbability(1 - delta, mean_against(g, at=v / 2) >= -rho * r * kappa(delta) / 10))
rate.control("No iterate is exact.", conclusion=learns(0))
length.control("A tenth of the bound fails.", conclusion=norm(error) ** 2 <= beta * epsilon / 10)
descent.control("The start is not yet there.", conclusion=loss(state(0)) <= 4 * L * K / 3)

# %% tags=["hide-input"]
smooth = {sigma: logistic, L: half**2, M: sp.Rational(1, 10), gamma: sp.Rational(1, 10), B: 1, s: half**2}
rate.attainable("The logistic function", line | drawn | smooth | {x: [1, 0], y: sigma(dot(v, x)) + s * coin, K: covers.rhs, T: 1})

# %% [markdown]
# The figure runs descent for the logistic function with labels 0 and 1, on the points $x=(v+e_j)/\sqrt2$ that [defeat a kink](12-kinks.ipynb). There each example has an axis of its own, so the dimension is as
# bad as it can be. The excess risk falls all the same. The proved bound is far above it: it is the rate that the theorem settles, and not the constant.

# %% tags=["hide-input"]
def excess_risk(size, rng):
    """At the best of 3√n iterates. A new point has a new axis, so only the weight on v counts."""
    points = np.column_stack([np.ones(size), np.eye(size)]) / np.sqrt(2)
    mean = 1 / (1 + np.exp(-1 / np.sqrt(2)))
    run = empirical_descent(points, rng.random(size) < mean, Schedule(4, int(3 * size**0.5)), logistic)
    return np.min((1 / (1 + np.exp(-run.iterates[:, 0] / np.sqrt(2))) - mean) ** 2) / 2


rng, sizes = np.random.default_rng(41), 2 ** np.arange(4, 10)
risks = np.array([np.quantile([excess_risk(size, rng) for _ in range(20)], 0.9) for size in sizes])
numbers = {L: half**2, M: sp.Rational(1, 10), gamma: sp.Rational(1, 10), B: 1, s: 1, delta: sp.Rational(1, 10)}
proved = float(bound.subs(K, covers.rhs).subs(numbers | {n: 1})) / np.sqrt(sizes)
assert np.all(risks <= proved)
fig, ax = figure()
ax.loglog(sizes, proved, "--", color=COLORS[1], label=r"proved, for $\delta=0.1$")
ax.loglog(sizes, risks, "o-", label="simulated 0.9-quantile of 20 runs")
ax.set(xlabel="examples $n$, each with an axis of its own", ylabel="excess risk")
ax.legend()
show(fig, "The simulated excess risk falls with n, and lies far below the proved bound, which falls as one over the root of n.")

# %% [markdown]
# ## The card
#
# [Theorem 4.1](../bounded/06-noisy-teacher.ipynb) lists this among its corrections. For noise that is sub-Gaussian but unbounded, the book has only the rate $\sqrt{d\log n/n}$.

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Evaluate the bound for the logistic function, $\|x\|\le1$ and labels in $[0,1]$.

# %% tags=["parameters"]
size, chance = 10**8, 0.1

with exploring():
    require(size >= 1 and 0 < chance < 1, "Take size >= 1 and 0 < chance < 1.")
    value = bound.subs(K, covers.rhs).subs(numbers | {n: size, delta: chance})
    print(f"In any dimension, some iterate has an excess risk of at most {float(value):.2g}.")
