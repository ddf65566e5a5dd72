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

from verify import *
from verify.learn.bounded import DiscPopulation, Schedule, auxiliary_losses, online_sgd, population_descent
from verify.neuron import *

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
chord = fact.supplement("chord", [monotone, z2 <= z1], (climb >= 0) & (climb <= L * (z1 - z2)))
ends = {"a": z2, "b": z1}
constant = {"F": lambda _: 0, "F'": lambda _: 0, "G": sigma.function, "G'": sigma.slope}
line = {"F": sigma.function, "F'": sigma.slope, "G": lambda s: L * s, "G'": lambda _: L}
so = proof_of(chord)
so.apply("increments", "Compare with a constant.", ..., at=constant | ends)
so.apply("increments", "Compare with a line of slope $L$.", ..., at=line | ends)
so.conclude("The two together.", *EVERY)

cocoercive = fact.part("1", [monotone], climb * (z1 - z2) >= climb**2 / L)
so = proof_of(cocoercive)
so.use(chord, "One order of the points.", when=z2 <= z1)
so.use(chord, "The other.", at={z1: z2, z2: z1}, when=z1 <= z2)
so.conclude("Multiply by the rise.", *EVERY)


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
example = fact.supplement("example", [monotone], away & near & weighted)
so = proof_of(example)
both = so.use(cocoercive, "At the two outputs.", at={z1: dot(w, z), z2: dot(v, z)})
within = so((slope(z) >= 0) & (slope(z) <= L), "The slope.", ...)
run = so(rise(z) ** 2 <= L**2 * dot(w - v, z) ** 2, "Cancel a rise.", both)
schwarz = so.apply("vector-cauchy-schwarz", "For the run.", at={"u": w - v, "v": z})
small = so(near, "Combine the two.", run, schwarz)
so(weighted, r"Since $p\le L$.", small, within)
so(away, r"Since $p\ge0$.", both, within)
so.conclude("These are the three claims.", *EVERY)

# %% [markdown]
# The length of a gradient is bounded through its inner product with a vector $u$, which will be the gradient itself. For any
# residual $r$, use $2ab\le a^2+b^2$.


# %% tags=["hide-input"]
def youngs(point, residual, along=u):
    weight = slope(point) * residual
    return (
        2 * weight * dot(along, point) <= L * B**2 * weight * residual + (norm(along) * norm(point) / B) ** 2
    )


young = fact.supplement("young", [monotone], youngs(z, r))
so = proof_of(young)
within = so((slope(z) >= 0) & (slope(z) <= L), "The slope.", ...)
squares = so(
    youngs(z, r).lhs <= L * B**2 * slope(z) * r**2 + dot(u, z) ** 2 / B**2,
    r"With $a=Bpr$ and $b=u\cdot z/B$, as $p^2\le Lp$.",
    within,
)
schwarz = so.apply("vector-cauchy-schwarz", "For the last term.", at={"u": u, "v": z})
so.conclude("Combine the two.", squares, schwarz)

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
chord.control("A linear piece gives equality.", more * climb <= L * (z1 - z2))
cocoercive.control("A linear piece gives equality.", climb * (z1 - z2) >= more * climb**2 / L)
example.control("A linear piece gives equality.", more * near.lhs <= near.rhs)
young.control("The factor 2 cannot be 4.", 2 * young.conclusion.lhs <= young.conclusion.rhs)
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
    paper_uses=["fact-c.2"],
)
noiseless, residual = sp.Eq(y, sigma(dot(v, x))), sigma(dot(w, x)) - y
integrands = [rise(x) ** 2, rise(x) ** 2 * slope(x), residual**2, residual * slope(x) * x]
exists = population.supplement(
    "exists", [monotone, noiseless, Integrable(norm(x) ** 2)], ForAll(w, sp.And(*map(Integrable, integrands)))
)
so = proof_of(exists)
with so.at_an_outcome():
    here = so.use(example, "At each $x$.", ..., at={z: x})
    small = so(near.subs(z, x), "Its second claim.", here)
so.lift(near.subs(z, x), "So $G$ exists.", small, ...)
so.lift(sp.Eq(residual**2, rise(x) ** 2), "So does $F$.", ...)
so.lift(dot(u, x) ** 2 <= norm(u) ** 2 * norm(x) ** 2, "By Cauchy–Schwarz.", ...)
along = so(Integrable(dot(u, integrands[3])), "The slope is bounded.", ...)
every = so(sp.And(*map(Integrable, integrands)), "In every direction.", along, ...)
so.conclude("At every $w$.", so.generalise(w, every, "Nothing was asked of $w$."), ...)
exists.conclusion

# %% [markdown]
# Three bounds on the gradient serve the whole part. Average the bounds for one example: **it points away from
# $v$**, which is (E.5), and **$H$ is small near $v$**.

# %% tags=["hide-input"]
H, gradient = AuxiliaryLoss(w, v, sigma, x), Gradient(w, sigma, x, y)
standing = [monotone, noiseless, E(norm(x) ** 2) <= B**2]
points, short, low = dot(gradient, w - v) >= 2 * H / L, norm(gradient) ** 2 <= 2 * L * B**2 * H, H >= 0
signal = population.supplement("signal", standing, points & short & low & (H <= L**3 * B**2 * D**2 / 2))
so = proof_of(signal)
with so.at_an_outcome():
    here = so.use(example, "At each $x$.", ..., at={z: x})
    split = so.use(young, "At each $x$, along the gradient.", ..., at={z: x, r: rise(x), u: gradient})
meaning = so.unfold(H)
inner = so.unfold(gradient, "", ..., along=w - v)
mean = so.lift(dot(w - v, integrands[3]) >= integrands[1] / L, "The first claim.", here, ...)
first = so(points, "This is (E.5).", meaning, inner, mean)
upper = so.lift(weighted.subs(z, x), "The third claim.", here, ...)
lower = so.lift(integrands[1] >= 0, "The slope is not negative.", ...)

# %% [markdown]
# **It is short when $H$ is small.** The squared length appears on both sides, and half of it cancels. This is (E.4).

# %% tags=["hide-input"]
length = so.unfold(gradient, "", ..., along=gradient)
mean = so.lift(
    2 * dot(gradient, integrands[3]) <= youngs(x, rise(x), gradient).rhs, "Young's inequality.", split, ...
)
second = so(short, "This is (E.4).", meaning, length, mean, standing[2])
so.conclude("Together.", first, second, meaning, upper, lower, standing[2])

# %% [markdown]
# ## One step
#
# Expand $\|w-\eta\nabla F(w)-v\|^2$. The linear term gains $4\eta H/L$. If $\eta\le1/(LB)^2$, the quadratic term takes
# back half of it at most.

# %% tags=["hide-input"]
small_step = eta <= 1 / (L * B) ** 2
step = population.supplement(
    "step", [*standing, small_step], (norm(w - eta * gradient - v) ** 2 <= D**2 - 2 * eta * H / L) & low
)
so = proof_of(step)
bounds = so.use(signal, "The gradient.")
paid = so(eta * norm(gradient) ** 2 <= 2 * H / L, "The step is small.", bounds, small_step)
so.conclude("Expand the square.", bounds, paid)

# %% [markdown]
# The same holds for one example $z$ with $\|z\|\le B$, whose gradient is $\Delta\,p\,z$, and whose auxiliary loss is
# $H(w;z)=\frac12\Delta^2p$.

# %% tags=["hide-input"]
stochastic = Claim(
    "fcg20/lemma-e.6",
    "SGD never moves away from the target",
    source="ocr",
    page="Appendix E.2",
    paper_uses=["fact-c.2"],
)
H_z, pull, inside = AuxiliaryLossAt(w, v, sigma, z), rise(z) * slope(z), norm(z) <= B
single = stochastic.supplement(
    "step",
    [monotone, inside, small_step],
    (norm(w - eta * pull * z - v) ** 2 <= D**2 - 2 * eta * H_z / L) & (H_z >= 0),
)
so = proof_of(single)
within = so((slope(z) >= 0) & (slope(z) <= L), "The slope.", ...)
ahead = so(away, "This is (E.15).", so.use(example, "Fact C.2."))
product = so(eta * slope(z) * norm(z) ** 2 <= 1 / L, "The step is small.", within, inside, small_step)
paid = so(eta * pull**2 * norm(z) ** 2 <= pull * rise(z) / L, r"Times $\Delta^2p$.", product, within)
so.conclude("Expand the square.", so.unfold(H_z), within, ahead, paid)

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
    "telescope", [ForAll(t, sp.Implies((t >= 0) & (t < T), each))], sp.And(*falls(*sequences))
)
so = proof_of(telescope)
with so.suppose((t >= 0) & (t < T)):
    now = so.specialise(telescope.hypotheses[0], t, "One step.")
    down = so(d[t + 1] <= d[t], "The distance does not grow.", now)
wholes = [
    so.induct(t, sp.Implies(t <= T, claim), "Add one step at a time.", step, ...)
    for claim, step in zip(falls(*sequences, t), (now, down), strict=True)
]
so.conclude("Together.", *(so.specialise(each, T, "At $T$.", ...) for each in wholes))


# %% [markdown]
# For population descent $h_t=H(w_t)$ and $c=2\eta/L$. Lemma E.2 (Appendix E.1) is printed with half of this gain, although its proof
# reaches all of it.


# %% tags=["hide-input"]
def along_the_run(so, iterate, loss, lemma, values, *known):
    distance = distances(iterate)
    with so.suppose((t >= 0) & (t < T)):
        moved = so.unfold(iterate(t + 1), "", ...)
        gain = so.use(lemma, "One step, at $w_t$.", *known, ..., at={w: iterate(t)} | values)
        fall = norm(iterate(t + 1) - v) ** 2 <= distance(t) ** 2 - 2 * eta * loss(t) / L
        one = so.rewrite(fall & (loss(t) >= 0), [moved], "That is the next iterate.", gain, ...)
    at = {d: sp.Lambda(k, distance(k)), h: sp.Lambda(k, loss(k)), c: 2 * eta / L}
    whole = so.use(telescope, "Add up the steps.", so.generalise(t, one, "At each step."), ..., at=at)
    start = so.unfold(iterate(0), "", ...)
    back = so(sp.Eq(norm(w0 - v), norm(iterate(0) - v)), "The start.", start)
    return moved, gain, one, whole, so.rewrite(so.conclusion, [back], "From $w_0$.", whole, ...)


def distances(iterate):
    return lambda k: norm(iterate(k) - v) if k != 0 else norm(w0 - v)


def descent(k):
    return PopulationDescent(k, sigma, x, y, eta, w0)


def expected(k):
    return AuxiliaryLoss(descent(k), v, sigma, x)


sharp = population.supplement(
    "sharp", [*standing, small_step], sp.And(*falls(distances(descent), expected, 2 * eta / L))
)
so = proof_of(sharp)
finite = so.use(exists, "The expectations exist.")
*steps, last = along_the_run(so, descent, expected, step, {}, finite)
so.conclude("As claimed.", last)

# %% tags=["hide-input"]
D0, total = norm(w0 - v), sp.Sum(expected(k), (k, 0, T - 1))
gained, before = D0**2 - norm(descent(T) - v) ** 2, (k >= 0) & (k < T)
printed = population.part(
    "1",
    [*standing, small_step, norm(v) <= 1, norm(w0) <= 2],
    ForAll(k, sp.Implies(before, norm(descent(k) - v) <= D0)) & (gained >= eta * total / L),
)
so = proof_of(printed)
so.use(exists, "The expectations exist.")
whole = so.use(sharp, "The same run.")
closer = so(gained >= 0, "At $k=T$.", whole, so.specialise(whole, T, "The end."))
so.conclude("Half the gain is less.", whole, closer)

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
    "path", [monotone, in_ball(fixed), small_step], sp.And(*falls(distances(iterate), seen, 2 * eta / L))
)
so = proof_of(path)
*steps, last = along_the_run(so, iterate, seen, single, {z: fixed[t + 1]})
so.conclude("As claimed.", last)

# %% [markdown]
# A sample is almost surely such a sequence, and Lemma E.6 follows.

# %% tags=["hide-input"]
Y = Random("Y")
drawn = [Sample(X, Y, x, y), norm(x) <= B]
examples = stochastic.supplement("examples", drawn, in_ball(X))
so = proof_of(examples)
with so.suppose(i >= 1):
    copied = so.apply("copy", r"For $B-\|x\|$.", at={"f": lambda point, _: B - norm(point)})
    one = so(norm(X[i]) <= B, "So each example is in the ball.", copied, ...)
so.conclude("All of them.", so.generalise(i, one, "At each index."), ...)

iterate, seen = online(X)
sgd_gained, sgd_total = D0**2 - norm(iterate(T) - v) ** 2, sp.Sum(seen(k), (k, 0, T - 1))
nearer = ForAll(t, sp.Implies((t >= 0) & (t < T), norm(iterate(t + 1) - v) <= norm(iterate(t) - v)))
lemma = stochastic.part(
    "1",
    [monotone, *drawn, small_step, norm(v) <= 1, norm(w0) <= 2],
    nearer & (sgd_gained >= 2 * eta * sgd_total / L),
)
so = proof_of(lemma)
ball = so.use(examples, "The examples lie in the ball.")
with so.at_an_outcome(ball):
    whole = so.use(path, "For $T$ steps.", ..., at={"X": sp.Lambda(i, X[i])})
    with so.suppose((t >= 0) & (t < T)):
        part_way = so.use(path, "For $t+1$ steps.", ..., at={"X": sp.Lambda(i, X[i]), T: t + 1})
        one = so.specialise(part_way, t, "The last of them.", ...)
    last = so(lemma.conclusion, "Together.", whole, one)
so.conclude("Almost surely.", last)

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

exists.control("It gives no bound by a constant.", ForAll(w, E(residual**2) <= E(norm(x) ** 2)))
examples.control("The radius is attained.", norm(X[1]) < B)
telescope.control("Twice the gain fails.", falls(*sequences[:2], 2 * c)[0])
signal.control("The gain cannot exceed $2H/L$.", dot(gradient, w - v) >= 2 * more * H / L)
for part, gain, loss in [
    (step, D**2 - norm(w - eta * gradient - v) ** 2, H),
    (single, D**2 - norm(w - eta * pull * z - v) ** 2, H_z),
    (sharp, gained, total),
    (printed, gained, total),
    (path, D0**2 - norm(online(fixed)[0](T) - v) ** 2, online(fixed)[1](0)),
    (lemma, sgd_gained, sgd_total),
]:
    part.control("The factor 2 is sharp.", gain >= 2 * more * eta * loss / L)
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
