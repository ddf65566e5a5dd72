# %% [markdown]
# # Steps without noise: Fact C.2, Lemmas E.2 and E.6
#
# The risk of a neuron is not convex, so why should gradient descent make progress? Because, whatever the law
# of $x$, the gradient points away from the target $v$. With labels $\sigma(v\cdot x)$, each step lowers
# $\|w-v\|^2$ by $2\eta H/L$ or more. Fact C.2 and Lemmas E.2 and E.6 of fcg20 hold as printed.
#
# The activation is non-decreasing and $L$-Lipschitz, and $H$ is the
# [auxiliary loss](01-wedge-and-auxiliary-loss.ipynb)
# $\frac12\mathbb E\,(\sigma(w\cdot x)-\sigma(v\cdot x))^2\sigma'(w\cdot x)$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Copies,
    E,
    Finite,
    ForAll,
    Integrable,
    Only,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithSlope,
    card,
    dot,
    evaluate,
    exploring,
    figure,
    norm,
    require,
    show,
    table,
)
from verify.learn.bounded import DiscPopulation, Schedule, auxiliary_losses, online_sgd, population_descent
from verify.neuron import (
    AuxiliaryLoss,
    AuxiliaryLossAt,
    Gradient,
    Monotone,
    OnlineSGD,
    PopulationDescent,
    activation,
)

L, B, c, eta = sp.symbols("L B c eta", positive=True)
r, s, z1, z2 = sp.symbols("r s z_1 z_2", real=True)
(i, k, t), T = sp.symbols("i k t", integer=True), sp.Symbol("T", integer=True, nonnegative=True)
u, v, w, z, w0 = map(Vector, ("u", "v", "w", "z", "w_0"))
x, y, sigma, half = RandomVector("x"), Random("y"), WithSlope("sigma"), sp.S.Half

# %% [markdown]
# ## Monotone and Lipschitz
#
# Fact C.2 (Appendix C) is the one property of $\sigma$ that the analysis needs. Since $0\le\sigma'\le L$, a rise
# of $\sigma$ has the sign of its run, and at most $L$ times its size.

# %% tags=["hide-input"]
fact = Claim(
    "fcg20/fact-c.2", "A monotone Lipschitz function is co-coercive", source="ocr", page="Appendix C"
)
monotone, climb = Monotone(sigma, L), sigma(z1) - sigma(z2)
chord = fact.supplement(
    "chord", hypotheses=[monotone, z2 <= z1], conclusion=(climb >= 0) & (climb <= L * (z1 - z2))
)
ends = {"a": z2, "b": z1}
constant = {"F": lambda _: 0, "F'": lambda _: 0, "G": sigma.function, "G'": sigma.slope}
line = {"F": sigma.function, "F'": sigma.slope, "G": lambda s: L * s, "G'": lambda _: L}
chord.apply("increments", constant | ends, "Compare with a constant.")
chord.apply("increments", line | ends, "Compare with a line of slope $L$.")
chord.conclude("The two together.")

cocoercive = fact.part(hypotheses=[monotone], conclusion=climb * (z1 - z2) >= climb**2 / L)
cocoercive.use(chord, why="One order of the points.", when=z2 <= z1)
cocoercive.use(chord, {z1: z2, z2: z1}, "The other.", when=z1 <= z2)
cocoercive.conclude("Multiply by the rise.")
display(*chord.steps, *cocoercive.steps)


# %% [markdown]
# Now take one example $z$, and write $\Delta=\sigma(w\cdot z)-\sigma(v\cdot z)$ and $p=\sigma'(w\cdot z)$. Fact C.2,
# times $p\ge0$, says that $\Delta\,p\,z$ points away from $v$. It also says that $\Delta$ is small near $v$.


# %% tags=["hide-input"]
def rise(point, at=w):
    return sigma(dot(at, point)) - sigma(dot(v, point))


def slope(point, at=w):
    return sigma.slope(dot(at, point))


D = norm(w - v)
away = slope(z) * rise(z) * dot(w - v, z) >= slope(z) * rise(z) ** 2 / L
near = rise(z) ** 2 <= L**2 * D**2 * norm(z) ** 2
weighted = slope(z) * rise(z) ** 2 <= L**3 * D**2 * norm(z) ** 2
example = fact.supplement("example", hypotheses=[monotone], conclusion=away & near & weighted)
both = example.use(cocoercive, {z1: dot(w, z), z2: dot(v, z)}, "At the two outputs.")
within = example.derive((slope(z) >= 0) & (slope(z) <= L), "The slope.", using=[])
run = example.derive(rise(z) ** 2 <= L**2 * dot(w - v, z) ** 2, "Cancel a rise.", using=Only(both))
schwarz = example.apply("vector-cauchy-schwarz", {"u": w - v, "v": z}, "For the run.")
small = example.derive(near, "Combine the two.", using=Only(run, schwarz))
example.derive(weighted, r"Since $p\le L$.", using=Only(small, within))
example.derive(away, r"Since $p\ge0$.", using=Only(both, within))
example.conclude("These are the three claims.")
display(*example.steps)

# %% [markdown]
# The length of a gradient is bounded through its inner product with a vector $u$, which will be the gradient itself. For any
# residual $r$, use $2ab\le a^2+b^2$.


# %% tags=["hide-input"]
def youngs(point, residual, along=u):
    weight = slope(point) * residual
    return (
        2 * weight * dot(along, point) <= L * B**2 * weight * residual + (norm(along) * norm(point) / B) ** 2
    )


young = fact.supplement("young", hypotheses=[monotone], conclusion=youngs(z, r))
within = young.derive((slope(z) >= 0) & (slope(z) <= L), "The slope.")
squares = young.derive(
    youngs(z, r).lhs <= L * B**2 * slope(z) * r**2 + dot(u, z) ** 2 / B**2,
    r"With $a=Bpr$ and $b=u\cdot z/B$, as $p^2\le Lp$.",
    using=Only(within),
)
schwarz = young.apply("vector-cauchy-schwarz", {"u": u, "v": z}, "For the last term.")
young.conclude("Combine the two.", using=Only(squares, schwarz))
display(*young.steps)

# %% tags=["hide-input"]
relu = {sigma: activation("relu"), L: 1}
kinked = {
    sigma: (sp.Lambda(s, sp.Max(s / 2, 3 * s)), sp.Lambda(s, sp.Piecewise((3, s >= 0), (half, True)))),
    L: 3,
}
more = sp.Rational(101, 100)
for label, neuron, low in ("ReLU", relu, 1), ("Slopes 1/2 and 3", kinked, -1):
    for part in chord, cocoercive:
        part.instance(label, neuron | {z1: 2, z2: low})
    example.instance(label, neuron | {w: [3, 0], v: [low, 0], z: [2, 0]})
    young.instance(label, neuron | {w: [3, 0], u: [low, 1], z: [2, 2], r: 2, B: 2 * low**2})
chord.control("A linear piece gives equality.", conclusion=more * climb <= L * (z1 - z2))
cocoercive.control("A linear piece gives equality.", conclusion=climb * (z1 - z2) >= more * climb**2 / L)
example.control("A linear piece gives equality.", conclusion=more * near.lhs <= near.rhs)
young.control("The factor 2 cannot be 4.", conclusion=2 * young.conclusion.lhs <= young.conclusion.rhs)
card(fact)

# %% [markdown]
# ## The noiseless gradient
#
# Let $y=\sigma(v\cdot x)$ and $\mathbb E\|x\|^2\le B^2$. First, every expectation that we need exists, since each
# integrand is at most a multiple of $\|x\|^2$.

# %% tags=["hide-input"]
population = Claim(
    "fcg20/lemma-e.2",
    "Population descent never moves away from the target",
    source="ocr",
    page="Appendix E.1",
    paper_uses=["fcg20/fact-c.2"],
)
noiseless, residual = sp.Eq(y, sigma(dot(v, x))), sigma(dot(w, x)) - y
integrands = [rise(x) ** 2, rise(x) ** 2 * slope(x), residual**2, residual * slope(x) * x]
exists = population.supplement(
    "exists",
    hypotheses=[monotone, noiseless, Integrable(norm(x) ** 2)],
    conclusion=ForAll(w, sp.And(*map(Integrable, integrands))),
)
with exists.at_an_outcome():
    here = exists.use(example, {z: x}, "At each $x$.", using=[])
    small = exists.derive(near.subs(z, x), "Its second claim.", using=Only(here))
exists.lift(near.subs(z, x), "So $G$ exists.", using=[small])
exists.lift(sp.Eq(residual**2, rise(x) ** 2), "So does $F$.", using=[])
exists.lift(dot(u, x) ** 2 <= norm(u) ** 2 * norm(x) ** 2, "By Cauchy–Schwarz.", using=[])
along = exists.derive(Integrable(dot(u, integrands[3])), "The slope is bounded.", using=[])
every = exists.derive(sp.And(*map(Integrable, integrands)), "In every direction.", using=[along])
exists.conclude("At every $w$.", using=[exists.generalise(w, every, "Nothing was asked of $w$.")])
exists.conclusion

# %% [markdown]
# Three bounds on the gradient serve the whole part. Average the bounds for one example: **it points away from
# $v$**, which is (E.5), and **$H$ is small near $v$**.

# %% tags=["hide-input"]
H, gradient = AuxiliaryLoss(w, v, sigma, x), Gradient(w, sigma, x, y)
standing = [monotone, noiseless, E(norm(x) ** 2) <= B**2]
points, short, low = dot(gradient, w - v) >= 2 * H / L, norm(gradient) ** 2 <= 2 * L * B**2 * H, H >= 0
signal = population.supplement(
    "signal", hypotheses=standing, conclusion=points & short & low & (H <= L**3 * B**2 * D**2 / 2)
)
with signal.at_an_outcome():
    here = signal.use(example, {z: x}, "At each $x$.", using=[])
    split = signal.use(young, {z: x, r: rise(x), u: gradient}, "At each $x$, along the gradient.", using=[])
meaning = signal.unfold(H)
inner = signal.unfold(gradient, along=w - v, using=[])
mean = signal.lift(dot(w - v, integrands[3]) >= integrands[1] / L, "The first claim.", using=[here])
first = signal.derive(points, "This is (E.5).", using=Only(meaning, inner, mean))
upper = signal.lift(weighted.subs(z, x), "The third claim.", using=[here])
lower = signal.lift(integrands[1] >= 0, "The slope is not negative.", using=[])
display(inner, mean, first, upper, lower)

# %% [markdown]
# **It is short when $H$ is small.** The squared length appears on both sides, and half of it cancels. This is (E.4).

# %% tags=["hide-input"]
length = signal.unfold(gradient, along=gradient, using=[])
mean = signal.lift(
    2 * dot(gradient, integrands[3]) <= youngs(x, rise(x), gradient).rhs, "Young's inequality.", using=[split]
)
second = signal.derive(short, "This is (E.4).", using=Only(meaning, length, mean, standing[2]))
done = signal.conclude("Together.", using=Only(first, second, meaning, upper, lower, standing[2]))
display(length, mean, second, done)

# %% [markdown]
# ## One step
#
# Expand $\|w-\eta\nabla F(w)-v\|^2$. The linear term gains $4\eta H/L$. If $\eta\le1/(LB)^2$, the quadratic term takes
# back half of it at most.

# %% tags=["hide-input"]
small_step = eta <= 1 / (L * B) ** 2
step = population.supplement(
    "step",
    hypotheses=[*standing, small_step],
    conclusion=(norm(w - eta * gradient - v) ** 2 <= D**2 - 2 * eta * H / L) & low,
)
bounds = step.use(signal, why="The gradient.")
paid = step.derive(
    eta * norm(gradient) ** 2 <= 2 * H / L, "The step is small.", using=Only(bounds, small_step)
)
display(bounds, paid, step.conclude("Expand the square.", using=Only(bounds, paid)))

# %% [markdown]
# The same holds for one example $z$ with $\|z\|\le B$, whose gradient is $\Delta\,p\,z$, and whose auxiliary loss is
# $H(w;z)=\frac12\Delta^2p$.

# %% tags=["hide-input"]
stochastic = Claim(
    "fcg20/lemma-e.6",
    "SGD never moves away from the target",
    source="ocr",
    page="Appendix E.2",
    paper_uses=["fcg20/fact-c.2"],
)
H_z, pull, inside = AuxiliaryLossAt(w, v, sigma, z), rise(z) * slope(z), norm(z) <= B
single = stochastic.supplement(
    "step",
    hypotheses=[monotone, inside, small_step],
    conclusion=(norm(w - eta * pull * z - v) ** 2 <= D**2 - 2 * eta * H_z / L) & (H_z >= 0),
)
within = single.derive((slope(z) >= 0) & (slope(z) <= L), "The slope.", using=[])
ahead = single.derive(away, "This is (E.15).", using=Only(single.use(example, why="Fact C.2.")))
product = single.derive(
    eta * slope(z) * norm(z) ** 2 <= 1 / L, "The step is small.", using=Only(within, inside, small_step)
)
paid = single.derive(
    eta * pull**2 * norm(z) ** 2 <= pull * rise(z) / L, r"Times $\Delta^2p$.", using=Only(product, within)
)
single.conclude("Expand the square.", using=Only(single.unfold(H_z), within, ahead, paid))
display(*single.steps)

# %% [markdown]
# ## Many steps
#
# If each step lowers a squared distance $D_t^2$ by $c\,h_t\ge0$, then the distances fall and the gains add up.

# %% tags=["hide-input"]
d, h = sp.IndexedBase("D", real=True), sp.IndexedBase("h", real=True)


def falls(distance, loss, gain, end=T):
    between = (distance(end) <= distance(k)) & (distance(k) <= distance(0))
    total = distance(0) ** 2 - distance(end) ** 2 >= gain * sp.Sum(loss(k), (k, 0, end - 1))
    return total, ForAll(k, sp.Implies((k >= 0) & (k <= end), between))


each = (d[t + 1] ** 2 <= d[t] ** 2 - c * h[t]) & (h[t] >= 0) & (d[t] >= 0)
sequences = (lambda k: d[k], lambda k: h[k], c)
telescope = population.supplement(
    "telescope",
    hypotheses=[ForAll(t, sp.Implies((t >= 0) & (t < T), each))],
    conclusion=sp.And(*falls(*sequences)),
)
with telescope.suppose((t >= 0) & (t < T)):
    now = telescope.specialise(telescope.hypotheses[0], t, "One step.")
    down = telescope.derive(d[t + 1] <= d[t], "The distance does not grow.", using=Only(now))
wholes = [
    telescope.induct(t, sp.Implies(t <= T, claim), why="Add one step at a time.", using=[step])
    for claim, step in zip(falls(*sequences, t), (now, down), strict=True)
]
telescope.conclude(
    "Together.", using=Only(*(telescope.specialise(each, T, "At $T$.", using=[]) for each in wholes))
)
display(now, down, *wholes)


# %% [markdown]
# For population descent $h_t=H(w_t)$ and $c=2\eta/L$. Lemma E.2 (Appendix E.1) is printed with half of this gain, although its proof
# reaches all of it.


# %% tags=["hide-input"]
def along_the_run(part, iterate, loss, lemma, values, *known):
    distance = distances(iterate)
    with part.suppose((t >= 0) & (t < T)):
        moved = part.unfold(iterate(t + 1), using=[])
        gain = part.use(lemma, {w: iterate(t)} | values, "One step, at $w_t$.", using=known)
        fall = norm(iterate(t + 1) - v) ** 2 <= distance(t) ** 2 - 2 * eta * loss(t) / L
        one = part.rewrite(fall & (loss(t) >= 0), [moved], "That is the next iterate.", using=[gain])
    at = {d: sp.Lambda(k, distance(k)), h: sp.Lambda(k, loss(k)), c: 2 * eta / L}
    whole = part.use(telescope, at, "Add up the steps.", using=[part.generalise(t, one, "At each step.")])
    start = part.unfold(iterate(0), using=[])
    back = part.derive(sp.Eq(norm(w0 - v), norm(iterate(0) - v)), "The start.", using=Only(start))
    return moved, gain, one, whole, part.rewrite(part.conclusion, [back], "From $w_0$.", using=[whole])


def distances(iterate):
    return lambda k: norm(iterate(k) - v) if k != 0 else norm(w0 - v)


def descent(k):
    return PopulationDescent(k, sigma, x, y, eta, w0)


def expected(k):
    return AuxiliaryLoss(descent(k), v, sigma, x)


sharp = population.supplement(
    "sharp",
    hypotheses=[*standing, small_step],
    conclusion=sp.And(*falls(distances(descent), expected, 2 * eta / L)),
)
finite = sharp.use(exists, why="The expectations exist.")
*steps, last = along_the_run(sharp, descent, expected, step, {}, finite)
sharp.conclude("As claimed.", using=Only(last))
display(*steps, last)

# %% tags=["hide-input"]
D0, total = norm(w0 - v), sp.Sum(expected(k), (k, 0, T - 1))
gained, before = D0**2 - norm(descent(T) - v) ** 2, (k >= 0) & (k < T)
printed = population.part(
    hypotheses=[*standing, small_step, norm(v) <= 1, norm(w0) <= 2],
    conclusion=ForAll(k, sp.Implies(before, norm(descent(k) - v) <= D0)) & (gained >= eta * total / L),
)
printed.use(exists, why="The expectations exist.")
whole = printed.use(sharp, why="The same run.")
closer = printed.derive(gained >= 0, "At $k=T$.", using=Only(whole, printed.specialise(whole, T, "The end.")))
display(whole, closer, printed.conclude("Half the gain is less.", using=Only(whole, closer)))

# %% [markdown]
# For SGD, $h_t=H(w_t;X_{t+1})$, which the paper calls $H_t$: we count the examples from 1. The argument works for any
# sequence of examples in the ball of radius $B$.

# %% tags=["hide-input"]
fixed, X = Vector("X"), RandomVector("X")


def online(points):
    def iterate(k):
        return OnlineSGD(k, v, sigma, points, eta, w0)

    return iterate, lambda k: AuxiliaryLossAt(iterate(k), v, sigma, points[k + 1])


def in_ball(points):
    return ForAll(i, sp.Implies((i >= 1) & (i <= T), norm(points[i]) <= B))


iterate, seen = online(fixed)
path = stochastic.supplement(
    "path",
    hypotheses=[monotone, in_ball(fixed), small_step],
    conclusion=sp.And(*falls(distances(iterate), seen, 2 * eta / L)),
)
*steps, last = along_the_run(path, iterate, seen, single, {z: fixed[t + 1]})
path.conclude("As claimed.", using=Only(last))
display(*steps, last)

# %% [markdown]
# A sample is almost surely such a sequence, and Lemma E.6 follows.

# %% tags=["hide-input"]
Y = Random("Y")
drawn = [Sample(X, Y, x, y), norm(x) <= B]
examples = stochastic.supplement("examples", hypotheses=drawn, conclusion=in_ball(X))
with examples.suppose(i >= 1):
    copied = examples.apply("copy", {"f": lambda point, _: B - norm(point)}, r"For $B-\|x\|$.")
    one = examples.derive(norm(X[i]) <= B, "So each example is in the ball.", using=[copied])
examples.conclude("All of them.", using=[examples.generalise(i, one, "At each index.")])

iterate, seen = online(X)
sgd_gained, sgd_total = D0**2 - norm(iterate(T) - v) ** 2, sp.Sum(seen(k), (k, 0, T - 1))
nearer = ForAll(t, sp.Implies((t >= 0) & (t < T), norm(iterate(t + 1) - v) <= norm(iterate(t) - v)))
lemma = stochastic.part(
    hypotheses=[monotone, *drawn, small_step, norm(v) <= 1, norm(w0) <= 2],
    conclusion=nearer & (sgd_gained >= 2 * eta * sgd_total / L),
)
ball = lemma.use(examples, why="The examples lie in the ball.")
with lemma.at_an_outcome(ball):
    whole = lemma.use(path, {"X": sp.Lambda(i, X[i])}, "For $T$ steps.", using=[])
    with lemma.suppose((t >= 0) & (t < T)):
        part_way = lemma.use(path, {"X": sp.Lambda(i, X[i]), T: t + 1}, "For $t+1$ steps.", using=[])
        one = lemma.specialise(part_way, t, "The last of them.", using=[])
    last = lemma.derive(lemma.conclusion, "Together.", using=Only(whole, one))
display(ball, whole, one, lemma.conclude("Almost surely.", using=Only(last)))

# %% [markdown]
# ## Exact runs
#
# We run in rational arithmetic. A single point of norm $B$ with both neurons on gives equality, so the factor 2 is sharp.

# %% tags=["hide-input"]
labels = {y: sigma(dot(v, x)), X: Copies(x), Y: Copies(y)}
models = {
    "ReLU, one point": relu | {x: [3], B: 3, eta: sp.Rational(1, 9), v: [1], w0: [2], T: 1},
    "Slopes 1/2 and 3, two points": kinked
    | {x: Finite({(3, 4): half, (-1, 0): half}), B: 5, eta: sp.Rational(1, 250), v: [1, 0], w0: [0, 2], T: 2},
}
rows = []
for label, values in models.items():
    for part in exists, sharp, printed, examples, lemma:
        part.instance(label, values | labels)
    for part in signal, step:
        part.instance(label, values | labels | {w: w0})
    points = [[3]] if values[T] == 1 else [[3, 4], [-1, 0]]
    single.instance(label, values | {w: w0, z: points[0]})
    path.instance(label, values | {fixed: dict(enumerate(points, 1))})
    ratios = gained * L / (eta * total), E(sgd_gained) * L / (eta * E(sgd_total))
    rows.append([label, *(sp.N(evaluate(ratio, values | labels), 6) for ratio in ratios)])
telescope.instance("Three distances", {d: [5, 4, 0], h: [3, 5], c: 3, T: 2})

exists.control("It gives no bound by a constant.", conclusion=ForAll(w, E(residual**2) <= E(norm(x) ** 2)))
examples.control("The radius is attained.", conclusion=norm(X[1]) < B)
telescope.control("Twice the gain fails.", conclusion=falls(*sequences[:2], 2 * c)[0])
signal.control("The gain cannot exceed $2H/L$.", conclusion=dot(gradient, w - v) >= 2 * more * H / L)
for part, gain, loss in [
    (step, D**2 - norm(w - eta * gradient - v) ** 2, H),
    (single, D**2 - norm(w - eta * pull * z - v) ** 2, H_z),
    (sharp, gained, total),
    (printed, gained, total),
    (path, D0**2 - norm(online(fixed)[0](T) - v) ** 2, online(fixed)[1](0)),
    (lemma, sgd_gained, sgd_total),
]:
    part.control("The factor 2 is sharp.", conclusion=gain >= 2 * more * eta * loss / L)
stochastic.misprint("$T-1$ iterations", "$T$ iterations, which is what reaches $w_T$", "Appendix E.2")
population.constant(r"factor of $\eta L^{-1}\sum H$", printed=1, proved=2, sharp=2)
stochastic.constant(r"factor of $\eta L^{-1}\sum H_t$", printed=2, proved=2, sharp=2)
table([r"gain over $\eta L^{-1}\sum H$", "descent", "SGD, on average"], rows)

# %% [markdown]
# ## Along real trajectories
#
# The function below returns, for each step of a floating-point run on a disc, the fall in $\|w-v\|^2$ over
# $\eta H/L$. The lemmas say that it is at least 2. Steps on which $H$ is lost in rounding are left out.

# %%
LIPSCHITZ = {"relu": 1, "leaky_relu": 1, "tanh": 1, "logistic": 0.25}


def gains(name, radius, stochastic, boost=1):
    law, v, start = DiscPopulation(radius), np.array([0.6, 0.8]), [1.0, -1.5]
    step_size = boost / (LIPSCHITZ[name] * radius) ** 2
    if stochastic:
        X = law.sample(60, np.random.default_rng(0))
        path = online_sgd(X, v, step_size, name, start)
        losses = path.losses * activation(name).slope((path.iterates[:-1] * X).sum(axis=1))
    else:
        path = population_descent(law, v, Schedule(step_size, 60), name, start)
        losses = np.array([auxiliary_losses(w, v, law, name)[1] for w in path.iterates[:-1]])
    squares = ((path.iterates - v) ** 2).sum(axis=1)
    unit = step_size * losses / LIPSCHITZ[name]
    visible = unit > 1e-9 * squares[:-1]
    return np.flatnonzero(visible), -np.diff(squares)[visible] / unit[visible]


least = [gains(name, R, sgd)[1].min() for name in LIPSCHITZ for R in (0.1, 1, 10) for sgd in (False, True)]
assert min(least) >= 2 - 1e-5
print(f"The gain is at least 2 at every step of {len(least)} runs.")

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
for ax, sgd, title in zip(axes, (False, True), ("population descent", "online SGD"), strict=True):
    for name, color, marker in zip(("relu", "tanh", "logistic"), COLORS, "os^", strict=False):
        ax.semilogy(*gains(name, 1, sgd), marker, markersize=3, color=color, label=name)
    ax.axhline(2, color="black", linestyle="--", label="proved, 2")
    ax.set(title=title, xlabel="step", ylabel=r"fall of $\|w-v\|^2$ over $\eta H/L$", ylim=(1, 60))
axes[0].legend()
show(
    fig,
    "The gain of each step, for three activations, stays above the line at 2, both for "
    "population descent and for SGD.",
)

# %%
card(population)

# %%
card(stochastic)

# %% [markdown]
# Neither proof needs $\|w_0\|\le2$, and Lemma E.6 does not need the Assumption 3.1 that its proof mentions.
# Reaching $w_T$ takes $T$ steps, where Lemma E.6 says $T-1$. The two lemmas drive Theorems
# [E.1](08-realizable.ipynb) and [E.4](07-tails.ipynb).
#
# ## Try it
#
# A `boost` above 1 takes steps longer than $1/(LB)^2$, and the guarantee lapses.

# %% tags=["parameters"]
name, radius, boost = "relu", 3, 1.5

with exploring():
    require(name in LIPSCHITZ, f"Choose one of {', '.join(LIPSCHITZ)}.")
    seen = gains(name, radius, True, boost)[1]
    require(seen.size > 0, "Every step is lost in rounding. Try a smaller radius or a larger boost.")
    print(f"Least gain of an SGD step: {seen.min():.2f}")
