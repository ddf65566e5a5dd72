# %% [markdown]
# # Learning from arbitrary labels: Theorem 3.3
#
# With no assumption on the labels, how good is gradient descent? Theorem 3.3 of fcg20 answers
# $O(\mathrm{OPT})$ for a strictly increasing activation, and $O(\sqrt{\mathrm{OPT}})$ for ReLU, with no
# explicit dependence on the dimension. **Both orders stand**, for every target in the unit ball. Only the explicit ReLU
# bound that the steps of Appendix C add up to needs a change: it inherits
# the factor $B^2$ of [Lemma 3.5](01-wedge-and-auxiliary-loss.ipynb). Appendix A says that its $O(\cdot)$ hides such factors.
#
# The sample is i.i.d., with $\|x\|\le B$ and $|y|\le B_Y$. The risk is
# $F(w)=\frac12\mathbb E(\sigma(w\cdot x)-y)^2$, $v$ minimises it over the unit ball, and $\mathrm{OPT}=F(v)$.
# Descent runs on $\hat F$ from $w_0=0$. The theorem is in the main text, so its form here is reconstructed.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Copies,
    Disk,
    E,
    Exists,
    Finite,
    ForAll,
    Integrable,
    Only,
    Prob,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    axis,
    card,
    dimension,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    table,
)
from verify.learn.bounded import DiscPopulation, Schedule, auxiliary_losses, empirical_descent
from verify.neuron import (
    AuxiliaryLoss,
    Centred,
    CleanLoss,
    EmpiricalAuxiliaryLoss,
    EmpiricalCleanLoss,
    EmpiricalDescent,
    EmpiricalGradient,
    EmpiricalLoss,
    GradientError,
    IsReLU,
    Loss,
    Minimiser,
    Monotone,
    SlopeFloor,
    Spread,
    activation,
)
from verify.neuron.conditional import each

L, B, BY, C1, C2, a, s = sp.symbols("L B B_Y C_1 C_2 a s", positive=True)
alpha, beta, gamma, delta, eta, kappa, nu = sp.symbols("alpha beta gamma delta eta kappa nu", positive=True)
(i, k, t, tau), (n, T) = sp.symbols("i k t tau", integer=True), sp.symbols("n T", integer=True, positive=True)
(q, r), half, sigma = sp.symbols("q r", real=True), sp.S.Half, WithSlope("sigma")
(u, v, w), (x, X), (y, Y, coin) = (
    map(Vector, "uvw"),
    map(RandomVector, "xX"),
    map(Random, ("y", "Y", "epsilon")),
)
monotone, relu, bounded, unit = Monotone(sigma, L), IsReLU(sigma), norm(x) <= B, norm(v) <= 1
sample, small_step = Sample(X, Y, x, y), eta <= 1 / (4 * L**2 * B**2)


def F(at):
    return Loss(at, sigma, x, y)


def G(at):
    return CleanLoss(at, v, sigma, x)


def iterate(step, points=X, labels=Y):
    return EmpiricalDescent(step, sigma, points, labels, n, eta)


def rise(point):
    return sigma(dot(w, point)) - sigma(dot(v, point))


OPT, noise = F(v), sigma(dot(v, x)) - y
theorem = Claim(
    "fcg20/thm-3.3",
    "Gradient descent with arbitrary labels",
    source="reconstructed",
    page="Appendix C",
    paper_uses=["fcg20/lemma-3.5", "fcg20/lemma-3.8", "fcg20/lemma-3.9", "fcg20/lemma-c.1", "fcg20/eq-c.5"],
)

# %% [markdown]
# ## From $G$ to the risk
#
# The proof is a chain: descent makes $\hat H$ small, which bounds $G$, and $G$ bounds $F$. We start from the end. All
# three losses exist, and $\sigma$ meets the conditions of the [last chapter](04-sample-to-population.ipynb).

# %% tags=["hide-input"]
standing = [monotone, bounded, Integrable(noise**2)]
rising = ForAll([q, r], sp.Implies(q <= r, sigma(q) <= sigma(r)))
lipschitz = ForAll([q, r], abs(sigma(q) - sigma(r)) <= L * abs(q - r))
integrands = [rise(x) ** 2, rise(x) ** 2 * sigma.slope(dot(w, x)), (rise(x) + noise) ** 2]
exist = [ForAll(w, Integrable(integrand)) for integrand in integrands]
conditions = theorem.supplement(
    "conditions", hypotheses=standing, conclusion=sp.And(rising, lipschitz, *exist, Integrable(norm(x) ** 2))
)
chords = [
    conditions.use(recall("fcg20/fact-c.2#chord"), {"z_1": high, "z_2": low}, "A chord.", [], low <= high)
    for low, high in ((q, r), (r, q))
]
found = [
    conditions.generalise(
        [q, r], conditions.derive(claim.args[1], "By the chords.", Only(*chords)), "Everywhere."
    )
    for claim in (rising, lipschitz)
]
conditions.lift(norm(x) ** 2 <= B**2, "The second moment exists.", using=Only(bounded))
clean = conditions.use(
    recall("fcg20/lemma-e.2#exists"), {y: sigma(dot(v, x))}, "So $G$ and $H$ do.", using=[]
)
clean = conditions.specialise(clean, w, "At $w$.")
young = integrands[2] <= 2 * integrands[0] + 2 * noise**2
conditions.lift(young, "And so does $F$.", using=Only(clean, standing[2]))
for integrand in integrands:
    found.append(
        conditions.generalise(
            w, conditions.derive(Integrable(integrand), "As shown.", Only(clean)), "At each $w$."
        )
    )
conditions.conclude(using=Only(*found))
conditions

# %% [markdown]
# The last link is Claim 3.4: $F\le2G+2\,\mathrm{OPT}$ for any labels, and $F=G+\mathrm{OPT}$ if the noise is centred.

# %% tags=["hide-input"]
split = theorem.supplement("split", conclusion=ForAll(w, F(w) <= 2 * G(w) + 2 * OPT))
mean = split.lift(young, r"As $(p+q)^2\le2p^2+2q^2$.", using=[])
one = split.derive(F(w) <= 2 * G(w) + 2 * OPT, "Halve it.", using=[mean])
display(mean, split.conclude(using=[split.generalise(w, one, "At each $w$.")]))

exactly = sp.Eq(F(w), G(w) + OPT) & (G(w) >= 0)
excess = theorem.supplement("excess", hypotheses=[Centred(noise, x)], conclusion=ForAll(w, exactly))
cross = excess.specialise(Centred(noise, x), rise, "The noise is orthogonal to the rise.", using=[])
mean = excess.lift(
    sp.Eq(integrands[2], integrands[0] + noise**2 + 2 * sp.Mul(noise, rise(x)), evaluate=False),
    "Expand the square.",
    using=Only(),
)
one = excess.derive(exactly, "Halve it.", using=Only(mean, cross))
display(cross, mean, excess.conclude(using=[excess.generalise(w, one, "At each $w$.")]))

# %% [markdown]
# ## Strictly increasing activations
#
# The supplement does not reprint the descent lemma for this case, so we prove one, on any fixed examples. While $\|w-v\|\le1$, both
# $w\cdot x$ and $v\cdot x$ lie in $[-2B,2B]$, and the chord of $\sigma$ between them has a slope
# in $[\gamma,L]$. The noise $\xi$ then competes with the *rise* of $\sigma$, which $\hat H$ measures, and
# not merely with $\|w-v\|\le1$. This is why the level is $\hat F(v)$ and not its root.

# %% tags=["hide-input"]
Z, labels, examples = Vector("X"), sp.IndexedBase("Y", real=True), (i, 1, n)
steep, in_ball = SlopeFloor(sigma, gamma, 2 * B), each(i, n, norm(Z[i]) <= B)
H, F_v = EmpiricalAuxiliaryLoss(w, v, sigma, Z, n), EmpiricalLoss(v, sigma, Z, labels, n)
gradient, error = EmpiricalGradient(w, sigma, Z, labels, n), GradientError(w, v, sigma, Z, labels, n)
D, level, fixed = norm(w - v), 3 * L**2 * F_v / gamma + kappa, [monotone, steep, in_ball, unit, small_step]
gain = theorem.supplement(
    "gain",
    hypotheses=[*fixed, D <= 1, H > level],
    conclusion=norm(w - eta * gradient - v) ** 2 <= D**2 - eta * kappa / L,
)
ends, run = (dot(w, Z[i]), dot(v, Z[i])), dot(w - v, Z[i])
p, xi = sigma.slope(ends[0]), sigma(ends[1]) - labels[i]
with gain.suppose((i >= 1) & (i <= n)):
    inside = gain.specialise(in_ball, i, "The example.", using=Only())
    near = [
        gain.derive(
            abs(dot(side, Z[i])) <= B,
            "By Cauchy–Schwarz.",
            Only(inside, short, gain.apply("vector-cauchy-schwarz", {u: side, v: Z[i]}, "For an output.")),
        )
        for side, short in ((v, unit), (w - v, D <= 1))
    ]
    line = {"F": lambda z: gamma * z, "F'": lambda _: gamma, "G": sigma.function, "G'": sigma.slope}
    chords = [
        gain.apply(
            "increments",
            line | {"a": low, "b": high},
            r"Compare with a line of slope $\gamma$.",
            Only(monotone, steep, *near),
            low <= high,
        )
        for low, high in (ends, ends[::-1])
    ]
    low = gain.derive(rise(Z[i]) * run >= gamma * run**2, "This is Fact 3.7.", using=Only(*chords))
    high = gain.use(recall("fcg20/fact-c.2#1"), {"z_1": ends[0], "z_2": ends[1]}, "Fact C.2.", using=[])
    slope = gain.derive((p >= 0) & (p <= L), "The slope.", using=Only(monotone))
    mixed = gain.derive(
        (rise(Z[i]) + xi) * run >= rise(Z[i]) ** 2 / (2 * L) - xi**2 / (2 * gamma),
        "Take half of each, and complete the square.",
        using=Only(low, high),
    )
    pull = (rise(Z[i]) + xi) * p * run >= p * rise(Z[i]) ** 2 / (2 * L) - L * xi**2 / (2 * gamma)
    one = gain.derive(pull, "Multiply by the slope.", using=Only(mixed, slope))
meanings = gain.unfold(gradient, along=w - v, using=Only()), gain.unfold(H), gain.unfold(F_v)
total = gain.add_up(pull, examples, "Over the examples.", using=Only(one))
inner = gain.derive(
    dot(gradient, w - v) >= H / L - L * F_v / gamma, "Divide by $n$.", using=Only(total, *meanings)
)
display(low, high, mixed, one, inner)


# %% [markdown]
# The gradient is short, as [before](03-steps-with-noise.ipynb). So while $\hat H$ exceeds $3L^2\hat F(v)/\gamma$ by a margin $\kappa$, each
# step gains $\eta\kappa/L$.

# %% tags=["hide-input"]
def second_moment(part, points, using):
    total = part.add_up(norm(points[i]) ** 2 <= B**2, examples, "Each example is in the ball.", using=using)
    return part.derive(
        sp.Sum(norm(points[i]) ** 2, examples) / n <= B**2, "Divide by $n$.", using=Only(total)
    )


moment = second_moment(gain, Z, Only(in_ball))
clean = gain.use(recall("fcg20/lemma-d.1#signal"), why="The noiseless part.", using=[moment])
clean = gain.derive(
    (norm(gradient - error) ** 2 <= 2 * L * B**2 * H) & (H >= 0), "Its length.", using=Only(clean)
)
noisy = gain.use(recall("fcg20/lemma-c.1#error"), why="The rest.", using=[moment])
sides = (
    norm(gradient - 2 * error) ** 2 + norm(gradient) ** 2,
    2 * norm(gradient - error) ** 2 + 2 * norm(error) ** 2,
)
short = gain.derive(
    norm(gradient) ** 2 <= 4 * L * B**2 * H + 4 * L**2 * B**2 * F_v,
    "This is (3.9).",
    using=Only(clean, noisy, gain.check(sp.Eq(*sides), "The parallelogram law.")),
)
paid = gain.derive(
    eta * norm(gradient) ** 2 <= H / L + F_v, "The step is small.", using=Only(short, small_step)
)
signs = gain.derive(
    (F_v >= 0) & (gamma <= sigma.slope(0)) & (sigma.slope(0) <= L),
    "The slope at 0.",
    using=Only(noisy, monotone, steep),
)
net = gain.derive(
    2 * dot(gradient, w - v) - eta * norm(gradient) ** 2 >= kappa / L,
    "The net gain.",
    using=Only(inner, paid, signs, H > level),
)
display(short, paid, net, gain.conclude("Expand the square.", using=Only(net)))


# %% [markdown]
# The squared distance starts at 1 or less, so this can happen at most $L/(\eta\kappa)$ times.

# %% tags=["hide-input"]
def early(statement, step=t):
    return Exists(step, (step >= 0) & (step < T) & statement)


def distance(step):
    return norm(iterate(step, Z, labels) - v)


def loss(step):
    return H.subs(w, iterate(step, Z, labels))


enough = T > L / (eta * kappa)
descent = theorem.supplement(
    "descent", hypotheses=[*fixed, enough], conclusion=early((loss(t) <= level) & (distance(t) <= 1))
)
with descent.suppose((t >= 0) & (eta * kappa / L * t <= 1) & (distance(t) <= 1) & (loss(t) > level)):
    fall = descent.use(gain, {w: iterate(t, Z, labels)}, "One step, at $w_t$.", using=[])
    moved = descent.unfold(iterate(t + 1, Z, labels), using=Only())
    one = descent.rewrite(
        distance(t + 1) ** 2 <= distance(t) ** 2 - eta * kappa / L,
        [moved],
        "That is the next iterate.",
        Only(fall),
    )
start = descent.derive(
    distance(0) <= 1, "The start.", using=Only(descent.unfold(iterate(0, Z, labels), using=Only()), unit)
)
at = {"D": sp.Lambda(k, distance(k)), "h": sp.Lambda(k, loss(k)), "V": 1, "c": eta * kappa / L, "ell": level}
hit = descent.use(
    recall("fcg20/lemma-d.1#hitting"),
    at,
    "Count the steps.",
    Only(start, descent.generalise(t, one, "At each step.")),
)
first = descent.obtain(tau, hit, "Name that time.")
last = descent.exhibit(descent.conclusion, tau, "It comes before $T$.", using=Only(first, enough))
display(one, start, hit, descent.conclude(using=Only(last)))

# %% [markdown]
# Now take $\kappa=L^3B^2/\sqrt n$. Two events, each of probability $1-\delta/2$, tie $\hat F(v)$ to OPT and
# $G$ to $\hat G$. The supplement does not determine the constants $C_1,C_2$, the step or the count; the
# hypotheses below are our choice of them. Each term of $C_2$ is one line of the proof: the error in $\hat F(v)$, the
# margin $\kappa$, and the gap between $G$ and $\hat G$.

# %% tags=["hide-input"]
data, sure = [sample, bounded, abs(y) <= BY, delta < 1], delta < 1
first_constant = 2 + 6 * L**2 / gamma**2
second_constant = (
    6 * L**2 * a * sp.sqrt(sp.log(4 / delta) / 8) / gamma**2
    + 2 * L**3 * B**2 / gamma
    + L**2 * B**2 * (4 + sp.sqrt(sp.log(2 / delta) / 2))
)
chosen = [sp.Eq(C1, first_constant), sp.Eq(C2, second_constant)]
long_run = T > sp.sqrt(n) / (eta * L**2 * B**2)


def learns(bound):
    return WithProbability(1 - delta, early(F(iterate(t)) <= bound))


increasing = theorem.part(
    "increasing",
    hypotheses=[
        *(monotone, steep, *data, Minimiser(v, sigma, x, y)),
        *((abs(sigma(end)) + BY) ** 2 <= a for end in (B, -B)),
        *(small_step, long_run, *chosen),
    ],
    conclusion=learns(C1 * OPT + C2 / sp.sqrt(n)),
)
increasing

# %% tags=["hide-input"]
F_hat, drift, best = EmpiricalLoss(v, sigma, X, Y, n), a * sp.sqrt(sp.log(4 / delta) / (8 * n)), iterate(tau)
wobble = B**2 / 2 * sp.sqrt(sp.log(2 / delta) / (2 * n))


def prepare(part, uniform, slope):
    """That the losses exist, the two events, Claim 3.4, and that the examples lie in the ball."""
    return (
        part.use(conditions, {L: slope}, "The losses exist.", using=[]),
        part.use(
            recall("fcg20/lemma-3.8#corrected"), {delta: delta / 2}, "The risk of the target.", using=[]
        ),
        part.use(recall(uniform), {delta: delta / 2}, "All $w$ near $v$ at once.", using=[]),
        part.use(split, why="Claim 3.4.", using=Only()),
        part.use(recall("fcg20/lemma-e.6#examples"), {T: n}, "The examples lie in the ball.", using=[]),
    )


def finish(part, events, bound, facts):
    """At an outcome: the iterate at the time tau meets the bound."""
    reached = part.derive(F(best) <= bound, "Put the links together.", using=Only(*facts, sure))
    return reached, part.exhibit(
        part.conclusion.args[2], tau, "That iterate will do.", using=Only(reached, *events, sure)
    )


exists, *events, splits, ball = prepare(increasing, "fcg20/lemma-3.9#uniform", L)
short = increasing.derive(unit, "As a minimiser.", using=Only(Minimiser(v, sigma, x, y)))
margin, gap = L**3 * B**2 / sp.sqrt(n), 2 * L**2 * B**2 / sp.sqrt(n) + L**2 * wobble
with increasing.at_an_outcome(*events, ball):
    hit = increasing.use(descent, {kappa: margin}, "On the sample.", using=Only(long_run))
    hit = increasing.obtain(tau, hit, "Name that time.")
    near = increasing.derive(norm(best - v) <= 1, "It is near $v$.", using=Only(hit))
    size = increasing.derive(
        norm(best) <= 2,
        "So it is short.",
        using=Only(near, short, increasing.apply("triangle", {u: best - v}, "Through $v$.")),
    )
    links = [
        increasing.derive(F_hat <= OPT + drift, "The first event.", using=Only(sure)),
        increasing.use(
            recall("fcg20/lemma-3.5#sample"), {w: best, "W": 2}, "Lemma 3.5, on the sample.", using=Only(size)
        ),
        increasing.derive(
            G(best) <= EmpiricalCleanLoss(best, v, sigma, X, n) + gap,
            "The second event.",
            using=Only(near, sure),
        ),
        increasing.specialise(splits, best, "Claim 3.4."),
    ]
    written = 2 * ((3 * L**2 * (OPT + drift) / gamma + margin) / gamma + gap) + 2 * OPT
    chain = increasing.derive(F(best) <= written, "Each link in turn.", using=Only(hit, *links, sure))
    reached, done = finish(increasing, [hit], C1 * OPT + C2 / sp.sqrt(n), [chain, *chosen])
last = increasing.likely(increasing.conclusion, "The two chances add up.", using=Only(*events, done, sure))
increasing.conclude("With our choice of $C_1$, $C_2$, the step and the count.", using=Only(last))
display(*events, hit, *links, chain, last)

# %% [markdown]
# ## ReLU: the bound of Appendix C
#
# Here Appendix C bounds $H(w_t)$ by the right side of (C.7), which with $a=(B+B_Y)^2$ is
#
# $$
# h=2B\Big(\sqrt{\mathrm{OPT}}+\sqrt{3a}\,\Big(\frac{\log(4/\delta)}n\Big)^{1/4}\Big)
# +\frac{2B^2}{\sqrt n}\Big(1+\sqrt{2\log(8/\delta)}\Big).
# $$
#
# It ends by citing Lemma 3.5 and Claim 3.4, which in the forms used here give $F\le2\,\mathrm{OPT}+2h/\nu$.
# Stretch $x$ by a factor: then $h/\nu$ stays bounded, while the risk of a poor neuron grows with its square. It remains to
# find a run that is poor. Let there be one example, with a negative label. The first step switches the neuron off at that example, and descent never
# moves again. A sample of one tests how the bound scales with $B$, and says nothing against its rate in $n$.

# %% tags=["hide-input"]
def unlucky(label):
    return (label < 0) & (label >= -half)


alone = [sp.Eq(n, 1), sp.Eq(eta, 1 / (4 * B**2))]
stalling = [
    relu,
    sample,
    bounded,
    Centred(noise, x),
    *alone,
    E(sigma(dot(v, x)) ** 2) >= B**2 / 8,
    Prob(unlucky(y)) >= half**2,
]
poor = B**2 / 32 - sp.Rational(1, 128)
stall = theorem.supplement(
    "stall",
    hypotheses=stalling,
    conclusion=WithProbability(half**2, ForAll(t, sp.Implies(t >= 0, F(iterate(t)) - OPT >= poor))),
)
exists = stall.use(conditions, {L: 1}, "The losses exist.", using=Only(relu, bounded))
with stall.suppose(norm(w) * B <= half**3):
    far = stall.use(
        recall("fcg20/lemma-3.5#far"), {"R": B, "c": half**3}, "A short $w$ is poor.", using=[exists]
    )
    same = stall.specialise(stall.use(excess, why="The noise is centred.", using=[]), w, "At $w$.")
    far = stall.derive(F(w) - OPT >= poor, "Claim 3.4.", using=Only(far, same))
far = stall.generalise(w, far, "For each short $w$.")
marked = {"f": lambda _, label: sp.Piecewise((1, unlucky(label)), (0, True)), i: n}
copied = stall.apply("copy", marked, "The example has the law of $(x,y)$.", using=Only(sample))
stall.derive(Integrable(marked["f"](x, y)), "An indicator has a mean.", using=Only())
event = stall.derive(
    Prob(unlucky(Y[n])) >= half**2, "So its label may be negative.", using=Only(copied, stalling[-1])
)
ball = stall.use(recall("fcg20/lemma-e.6#examples"), {T: n}, "It lies in the ball.", using=[])
field, rest = EmpiricalGradient(w, sigma, X, Y, n), eta * Y[n] * X[n]
single = (sigma(dot(w, X[n])) - Y[n]) * sigma.slope(dot(w, X[n])) * X[n]
with stall.at_an_outcome(event, ball):
    along = stall.derive(
        sp.Eq(dot(u, field), dot(u, single)),
        "One term.",
        using=Only(stall.unfold(field, along=u, using=Only()), alone[0]),
    )
    along = stall.specialise(
        stall.generalise(u, along, "In each direction."), field - single, "Along the difference."
    )
    formula = stall.derive(sp.Eq(field, single), "So this is the gradient.", using=Only(along))
    formula = stall.generalise(w, formula, "At each $w$.")

    def moves(step, where):
        by = [
            stall.unfold(iterate(step + 1), using=Only()),
            stall.specialise(formula, iterate(step), "The gradient."),
            where,
        ]
        return stall.rewrite(sp.Eq(iterate(step + 1), rest), by, "One step.", using=Only(relu))

    origin = stall.unfold(iterate(0), using=Only())
    base = moves(0, origin)
    with stall.suppose((t >= 1) & sp.Eq(iterate(t), rest)):
        kept = moves(t, stall.derive(sp.Eq(iterate(t), rest), "By assumption.", using=Only()))
    always = stall.induct(t, sp.Eq(iterate(t), rest), 1, "It never moves again.", using=Only(base, kept))
    size = stall.derive(
        norm(rest) * B <= half**3,
        "That point is short.",
        using=Only(alone[1], stall.derive(norm(X[n]) <= B, "The example.", using=Only())),
    )
    with stall.suppose(t >= 0):
        start = stall.unfold(iterate(t), using=Only())
        sizes = stall.derive(
            norm(iterate(t)) * B <= half**3, "So is each iterate.", using=Only(start, always, size)
        )
        one = stall.specialise(far, iterate(t), "So it is poor.", using=Only(sizes))
    every = stall.generalise(t, one, "At each step.")
last = stall.likely(stall.conclusion, "On that event.", using=Only(event, every))
stall.conclude(using=Only(last))
display(far, formula, base, always, size, last)

# %% [markdown]
# The witness is the disc of radius 1000, with labels $\sigma(v\cdot x)\pm\frac12$. A quarter of them are $-\frac12$. The noise is centred, so $v$ is the minimiser.
# Lemma C.1 runs for $T=\lceil1/(\eta B\hat F(v)^{1/2})\rceil$ steps, but no iterate at all is good.

# %% tags=["hide-input"]
spread, named = Spread(x, alpha, beta), sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))
for_relu = [relu, spread, named, *data, sp.Eq(a, (B + BY) ** 2), small_step.subs(L, 1)]
root = sp.Symbol("h", real=True)
h = 2 * B * (sp.sqrt(OPT) + sp.sqrt(3 * a) * (sp.log(4 / delta) / n) ** (half**2))
h += 2 * B**2 * (1 + sp.sqrt(2 * sp.log(8 / delta))) / sp.sqrt(n)
stated, for_printed = (
    2 * OPT + 2 * root / nu,
    [*for_relu, sp.Eq(norm(v), 1), F_hat > 0, F_hat < 1, sp.Eq(root, h)],
)


def in_printed_time(bound):
    in_time = (t >= 0) & ((t * eta * B) ** 2 * F_hat < 1)
    return WithProbability(1 - delta, Exists(t, in_time & (F(iterate(t)) <= bound)))


def on_disc(radius, size):
    values = {x: Disk(q, r, radius), v: [1, 0], sigma: activation("relu"), coin: Finite({-1: half, 1: half})}
    values |= {y: sigma(dot(v, x)) + size * coin, X: Copies(x), Y: Copies(y), n: 1, delta: half**3}
    values |= {B: radius, BY: radius + size, a: (B + BY) ** 2, eta: 1 / (4 * B**2), root: h}
    return values | {alpha: radius, beta: 1 / (sp.pi * radius**2), nu: named.rhs}


printed = theorem.part(
    "relu", hypotheses=[*for_printed, Minimiser(v, sigma, x, y)], conclusion=in_printed_time(stated)
)
numbers = [stated < OPT + poor, sp.Eq(delta, half**3)]
witness = printed.witness(
    r"The disc of radius 1000, labels $\sigma(v\cdot x)\pm1/2$, and one example.",
    values={},
    given=[*for_printed, *stalling[3:], *numbers, F(0) <= 2 * OPT + 2 * B**2 * root / nu],
    model=on_disc(1000, half),
)
witness.use(conditions, {L: 1}, "The losses exist.", using=Only(relu, bounded))
same = witness.use(excess, why="The noise is centred.", using=[])
least = witness.derive(
    Minimiser(v, sigma, x, y), "So $v$ is the minimiser.", using=Only(same, sp.Eq(norm(v), 1))
)
stalls, outside = witness.use(stall, why="The run may stall.", using=[]), norm(x) > B
with witness.suppose(printed.conclusion):
    events = witness.derive(printed.conclusion, "Suppose that the bound holds.", using=Only()), stalls
    with witness.at_an_outcome(*events):
        hit = witness.obtain(
            tau, witness.derive(printed.conclusion.args[2], "Some iterate is good.", using=Only()), "Name it."
        )
        absurd = witness.derive(
            outside, "But each is poor, so anything follows.", using=Only(hit, numbers[0])
        )
    overlap = witness.likely(
        Prob(outside) >= half**3, "The two events overlap.", using=Only(*events, absurd, numbers[1])
    )
never = witness.lift(
    sp.Piecewise((1, outside), (0, True)) <= 0, "Yet this never happens.", using=Only(bounded)
)
fails = witness.derive(~printed.conclusion, "So the bound fails.", using=Only(overlap, never))
display(least, stalls, overlap, never, witness.refute(using=Only(fails, least)))
printed.control(
    "Already $w_0$ obeys the bound with the factor $B^2$.", conclusion=F(0) <= 2 * OPT + 2 * B**2 * root / nu
)
printed.fault(
    "constant",
    "a missing factor B²",
    "The orders stand; the explicit bound needs the factor B² of Lemma 3.5.",
)

# %% [markdown]
# ## ReLU: the orders survive
#
# The [corrected (C.5)](04-sample-to-population.ipynb) brings in the dimension. But a bounded law cannot be
# spread out in very many directions: each coordinate has a second moment of at least $\pi\beta\alpha^4/4$,
# and together they have at most $B^2$. So the dimension is already paid for in $B^2/\nu$.

# %% tags=["hide-input"]
few = theorem.supplement(
    "dimension", hypotheses=[spread, named, bounded], conclusion=dimension <= B**2 / (8 * nu)
)
own, other = dot(axis(i), x), dot(axis(k), x)
on_the_disc = sp.Piecewise((own**2, own**2 + other**2 <= alpha**2), (0, True))
coordinates, each_moment = sp.Sum(own**2, (i, 1, dimension)), E(own**2) >= sp.pi * beta * alpha**4 / 4
with few.suppose((i >= 1) & (i <= dimension)):
    partner = few.exhibit(
        Exists(k, (k >= 1) & (k <= dimension) & sp.Ne(k, i)),
        1 + sp.Max(2 - i, 0),
        "A second axis.",
        using=Only(spread),
    )
    partner = few.obtain(k, partner, "Name it.")
    frame = few.derive(
        sp.Eq(norm(axis(i)), 1) & sp.Eq(norm(axis(k)), 1) & sp.Eq(dot(axis(i), axis(k)), 0),
        "They span a plane.",
        using=Only(partner),
    )
    few.lift(own**2 <= B**2, "The second moment exists.", using=Only(frame, bounded))
    smaller = few.lift(on_the_disc <= own**2, "Keep the disc only.", using=Only())
    floor = few.floor(
        on_the_disc,
        r"The density there is at least $\beta$.",
        [own, other],
        lambda *_: beta,
        Only(spread, frame),
    )
    one = few.derive(each_moment, "So each coordinate is spread out.", using=Only(floor, smaller))
    exists = few.derive(Integrable(own**2), "As shown.", using=Only())
linear = few.apply(
    "sum-linearity",
    {X: sp.Lambda(i, own**2), "m": 1, n: dimension},
    "Linearity.",
    using=Only(few.generalise(i, exists, "For each axis.")),
)
total = few.add_up(each_moment, (i, 1, dimension), "Over the axes.", using=Only(one))
with few.at_an_outcome():
    within = few.derive(
        coordinates <= B**2,
        "The squares add up.",
        using=Only(few.apply("coordinates", {u: x, v: x}, "Pythagoras.")),
    )
mean = few.lift(coordinates <= B**2, "Take the mean.", using=Only(within))
display(
    floor, total, mean, few.conclude(r"Since $\pi/4\ge1/\sqrt2$.", using=Only(linear, total, mean, named))
)


# %% [markdown]
# The chain now goes through, with [Lemma C.1](03-steps-with-noise.ipynb) for the descent. Here $s^2$ bounds $\hat F(v)$ on the first event, and $v$ may be any vector of the unit ball.

# %% tags=["hide-input"]
def gap_in(size):
    return 2 * B**2 * (1 + sp.sqrt(size * sp.log(n + 1) / 2)) / sp.sqrt(n) + wobble


gap, covers, long_run = gap_in(B**2 / (8 * nu)), s**2 >= OPT + drift, T >= 1 / (eta * B * s)
mended = 2 * OPT + 2 * B**2 * (2 * B * s + gap) / nu
corrected = theorem.correction(hypotheses=[*for_relu, unit, covers, long_run], conclusion=learns(mended))
corrected

# %% tags=["hide-input"]
exists, *events, splits, ball = prepare(corrected, "fcg20/eq-c.5#uniform", 1)
narrow = corrected.use(few, why="The same law.", using=[])
narrow = corrected.derive(gap_in(dimension) <= gap, "So the dimension drops out.", using=Only(narrow, sure))
moment = corrected.lift(norm(x) ** 2 <= B**2, "The second moment.", using=Only(bounded))
with corrected.suppose(norm(w - v) <= norm(v)):
    converts = corrected.use(
        recall("fcg20/lemma-3.5#corrected"), why="Lemma 3.5.", using=Only(moment, exists)
    )
converts = corrected.generalise(w, converts, "For each such $w$.")
with corrected.at_an_outcome(*events, ball):
    quiet = corrected.derive(F_hat <= s**2, "The first event.", using=Only(covers, sure))
    moment = second_moment(corrected, X, Only())
    hit = corrected.use(
        recall("fcg20/lemma-c.1#corrected"), {L: 1}, "Lemma C.1.", using=Only(relu, quiet, moment)
    )
    hit = corrected.obtain(tau, hit, "Name that time.")
    near = corrected.derive(norm(best - v) <= norm(v), "It is near $v$.", using=Only(hit))
    H_best = AuxiliaryLoss(best, v, sigma, x)
    uniform = corrected.derive(
        H_best <= EmpiricalAuxiliaryLoss(best, v, sigma, X, n) + gap_in(dimension),
        "The second event.",
        using=Only(near, unit, sure),
    )
    links = [
        corrected.derive(
            H_best <= 2 * B * s + gap, "The corrected (C.7).", using=Only(hit, uniform, narrow, sure)
        ),
        corrected.specialise(converts, best, "Lemma 3.5.", using=Only(near)),
        corrected.specialise(splits, best, "Claim 3.4."),
    ]
    reached, done = finish(corrected, [hit], mended, links)
last = corrected.likely(corrected.conclusion, "The two chances add up.", using=Only(*events, done, sure))
corrected.conclude(using=Only(last))
display(quiet, hit, uniform, narrow, *links, last)

# %% [markdown]
# Our proof adds one term, for the corrected (C.5); the witness does not show that it is needed. That term is
# $O(\sqrt{\log n/n})$ and the least $s$ is at most $\sqrt{\mathrm{OPT}}+O(n^{-1/4})$, so the whole is
# $O(\sqrt{\mathrm{OPT}})+O(n^{-1/4})$ with no $d$ in it, as the paper says.
#
# ## The numbers
#
# Each statement is evaluated exactly in small models. For a typical run we simulate descent on a disc, with labels
# $\sigma(v\cdot x)\pm$ `noise`, so that OPT is known.

# %% tags=["hide-input"]
for slope, radius in (1, 1), (2, 3):
    values = {
        sigma: (sp.Lambda(r, slope * r), sp.Lambda(r, slope)),
        L: slope,
        gamma: slope * half,
        B: radius,
        v: [1],
    }
    values |= {eta: small_step.rhs, n: 1, T: 5}
    law = values | {x: [radius], coin: Finite({-1: half, 1: half}), y: sigma(dot(v, x)) + coin / 10}
    for part in conditions, split, excess:
        part.instance(f"Slope {slope}", law)
    law |= {X: Copies(x), Y: Copies(y), BY: L * B + 1, a: (L * B + BY) ** 2, delta: half**radius}
    increasing.instance(f"Slope {slope}", law | {C1: first_constant, C2: second_constant})
    values |= {Z: {1: [radius]}, labels: {1: slope * radius}, w: [0], kappa: L**3 * B**2 / 4, T: 17}
    for part in gain, descent:
        part.instance(f"Slope {slope}", values)
conditions.control("The slope is attained.", conclusion=abs(sigma(1) - sigma(0)) <= L / 2)
split.control("The factor 2 cannot be 1/2.", conclusion=ForAll(w, F(w) <= G(w) / 2 + 2 * OPT))
excess.control("The noise adds to the risk.", conclusion=ForAll(w, F(w) <= G(w)))
gain.control("Eight times the gain fails.", conclusion=gain.conclusion.lhs <= D**2 - 8 * eta * kappa / L)
descent.control("The level is not met at the start.", conclusion=loss(0) <= level)
increasing.control("The terms in $n$ are needed.", conclusion=learns(2 * OPT))

two_points = on_disc(2, half) | {x: Finite({(2, 0): half, (-2, 0): half})}
stall.attainable("Two points", two_points)
stall.control(
    "The floor cannot pass the risk at the origin.",
    conclusion=WithProbability(half**2, F(iterate(0)) - OPT >= B**2 / 3),
    at=two_points,
)
for radius in 1, 3:
    few.instance(f"The disc of radius {radius}", on_disc(radius, 0))
corrected.instance("The unit disc, for one step", on_disc(1, 0) | {s: 4, T: 1})
few.control("The disc comes within a factor 3.", conclusion=dimension <= B**2 / (24 * nu))
corrected.control("The terms in $n$ are needed.", conclusion=learns(2 * OPT))
theorem.constant("$C_1$, strictly increasing case", proved=first_constant)

# %%
target = np.array([1.0, 0.0])


def least_excess(name, radius, noise, size):
    law, rng = DiscPopulation(radius), np.random.default_rng(0)
    points = law.sample(size, rng)
    labels = activation(name)(points @ target) + noise * rng.choice([-1, 1], size)
    path = empirical_descent(points, labels, Schedule(1 / (4 * radius**2), 200), name)
    return min(auxiliary_losses(w, target, law, name)[0] for w in path.iterates[:-1:10])


tanh = {L: 1, B: 1, gamma: 1 / sp.cosh(2) ** 2, a: 4, delta: sp.Rational(1, 10)}
proved = (first_constant * 0.01**2 / 2 + second_constant / 50).subs(tanh)
risk = least_excess("tanh", 1, 0.01, 2500) + 0.01**2 / 2
table(["run", "least risk", "proved bound"], [["tanh, noise 0.01, $n=2500$", f"{risk:.0e}", sp.N(proved, 3)]])


# %% [markdown]
# The constants are far from the behaviour of a typical run; the theorem's worth is in its orders. The figure
# shows where the bound without $B^2$ gives way.

# %% tags=["hide-input"]
def stalled(radius):
    path = empirical_descent([[-0.6 * radius, 0.3 * radius]], [-0.5], Schedule(1 / (4 * radius**2), 50))
    return min(auxiliary_losses(w, target, DiscPopulation(radius))[0] for w in path.iterates[:3])


def bounds_at(radius):
    values = {
        B: radius,
        a: (2 * radius + half) ** 2,
        n: 1,
        delta: half**3,
        nu: radius**2 / (8 * sp.sqrt(2) * sp.pi),
    }
    return [float((half**2 + 2 * factor * h.subs(OPT, half**3) / nu).subs(values)) for factor in (1, B**2)]


radii = [1, 3, 10, 30, 100, 300, 1000, 3000]
without, with_factor = np.transpose([bounds_at(radius) for radius in radii])
fig, ax = figure()
ax.loglog(radii, [stalled(radius) + 1 / 8 for radius in radii], "o-", label="risk of the stalled run")
ax.loglog(radii, without, "--", color=COLORS[1], label=r"$2\,\mathrm{OPT}+2h/\nu$")
ax.loglog(radii, with_factor, ":", color=COLORS[2], label="with the factor $B^2$")
ax.set(xlabel="radius of the disc", ylabel="risk")
ax.legend()
show(
    fig,
    "The risk of the stalled run grows with the square of the radius and crosses the flat "
    "bound near radius 140. The bound with the factor B squared stays above it.",
)

# %%
card(theorem)

# %% [markdown]
# ## Try it
#
# Run descent on a disc, with labels $\sigma(v\cdot x)\pm$ `noise_level`.

# %% tags=["parameters"]
name, radius, noise_level, size = "relu", 2, 0.3, 500

with exploring():
    require(1 <= size <= 10**5, "Choose a sample size from 1 to 100000.")
    least = noise_level**2 / 2
    reached = least + least_excess(name, radius, noise_level, size)
    print(f"OPT is {least:.4f}, and descent reaches {reached:.4f}.")
