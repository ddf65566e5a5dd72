# %% [markdown]
# # Theorem 19 for the Gaussian and the ReLU: the sharp constant
#
# [Theorem 19](../unbounded/02-stationary-points.ipynb) leaves its constant open. Our proof of it has 250, which for the Gaussian and the ReLU gives $F(w) \le 81000\,\epsilon$. What is the truth?
# **In the half-space $w\cdot w^* \ge 0$, an exactly stationary point has $F(w) \le (4 - 4/\pi^2)\,\epsilon < 3.595\,\epsilon$, and one with Theorem 19's gradient has $F(w) \le 30.19\,\epsilon$.** This holds in every dimension and for every $\epsilon$.
# Here $w^*$ is any vector of loss at most $\epsilon$, and then the bound is the best possible: [the next chapter](07b-relu-labels.ipynb) gives labels in the plane that attain it.
# The paper's $w^*$ is the best vector. The bound holds for that one too, but we have not shown that it is then attained.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    E,
    Enclosure,
    Finite,
    Gaussian,
    Only,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    card,
    dot,
    exploring,
    figure,
    norm,
    require,
    show,
    steps_of,
    table,
)
from verify.neuron import Gradient, Loss, activation, angle

# %% [markdown]
# ## The statement
#
# Let $x$ be a standard Gaussian vector in any dimension, $\sigma(t) = \max(t, 0)$ and $F(w) = \frac12\mathbb E(\sigma(w\cdot x) - y)^2$. Theorem 19 (dktz22, p. 12) needs a positive slope at 0, and we take $\sigma'(0) = 1$.
# We keep the factor $\frac12$ of Definition 1, which Theorem 19 omits; its bound on the gradient is then $\gamma = 2$ below.
#
# **Theorem.** Let $F(w^*) \le \epsilon$, $w\cdot w^* \ge 0$ and $\|\nabla F(w)\|_2 \le \gamma\sqrt\epsilon$. Then $F(w) \le K\epsilon$, where
#
# $$
# K = \gamma^2 + \left(\gamma\sqrt{k - 1} + \sqrt k\right)^2, \qquad k = 4 - \frac4{\pi^2}.
# $$
#
# The idea is that the gradient sees a fixed share $1/k$ of the difference of the two neurons. Noise has to hide that share, and its budget limits how large the difference can be.

# %%
epsilon, k, a, b, p = sp.symbols("epsilon k a b p", positive=True)
gamma, r, s = sp.symbols("gamma r s", nonnegative=True)
w, target, v, x, y = Vector("w"), Vector("w^*"), Vector("v"), RandomVector("x"), Random("y")
relu, root, SHARP = activation("relu"), sp.sqrt(epsilon), 4 - 4 / sp.pi**2
F, F_star, gradient = Loss(w, relu, x, y), Loss(target, relu, x, y), Gradient(w, relu, x, y)


def K(k, gamma=gamma):
    return gamma**2 + (gamma * sp.sqrt(k - 1) + sp.sqrt(k)) ** 2


gaussian, budget, flat = standing = [StandardGaussian(x), F_star <= epsilon, norm(gradient) <= gamma * root]
acute = dot(w, target) >= 0
claim = Claim(
    "ours/gaussian-relu",
    "The sharp constant for the Gaussian and the ReLU",
    source="pdf",
    page=12,
    own_question=True,
)
main = claim.part("1", hypotheses=[*standing, acute], conclusion=F <= K(SHARP) * epsilon)
main

# %% [markdown]
# ## What the labels can do
#
# Think of random variables as vectors, with the length $\sqrt{\mathbb EX^2}$. The residual at $w$ is $\Delta - Z$, where $\Delta = \sigma(w\cdot x) - \sigma(w^*\cdot x)$ and the noise $Z = y - \sigma(w^*\cdot x)$ has length at most $s = \sqrt{2\epsilon}$.
# Let $A$ be the projection of $\Delta$ on some line, along which the residual is at most $\gamma s$. Suppose that the rest of $\Delta$ is at most $r$ times as long as $A$.
#
# Let $p$ be the length of $A$, and $z$ the noise along it. The noise has to cancel nearly all of $A$, and has only $\sqrt{s^2 - z^2}$ left to add to the rest of $\Delta$.

# %% tags=["hide-input"]
Delta, Z, A, z = Random("Delta"), Random("Z"), Random("A"), sp.Symbol("z", real=True)


def projects(A, Delta, k):
    return [sp.Eq(E(A * Delta), E(A**2)), E(Delta**2) <= k * E(A**2)]


small, unseen = E(Z**2) <= s**2, E(A * (Delta - Z)) ** 2 <= gamma**2 * s**2 * E(A**2)
shadow = projects(A, Delta, 1 + r**2)
budgeted = claim.supplement(
    "projection", hypotheses=[*shadow, small, unseen], conclusion=E((Delta - Z) ** 2) <= K(1 + r**2) * s**2
)
so, h = steps_of(budgeted), sp.Symbol("h", nonnegative=True)
with budgeted.suppose(E(A**2) > 0):
    named = [
        budgeted.define(p, sp.sqrt(E(A**2)), "Its length."),
        budgeted.define(z, E(A * Z) / p, "The noise along it."),
    ]
    rest, spare = Delta - A, z * A / p - Z
    cancelled = so(abs(p - z) <= gamma * s, "The residual along $A$.", unseen, shadow[0], *named)
    first = so(E(rest**2) <= r**2 * p**2, "Pythagoras.", *shadow, *named)
    second = so(E(spare**2) <= s**2 - z**2, "Pythagoras.", small, *named)
    whole = so(
        sp.Eq(E((Delta - Z) ** 2), (p - z) ** 2 + E((rest + spare) ** 2)), "Pythagoras.", shadow[0], *named
    )
    added = budgeted.apply("minkowski", {"X": rest, "Y": spare}, "Across $A$, lengths add at worst.", [])
    signs = so((E(rest**2) >= 0) & (E(spare**2) >= 0) & (E((rest + spare) ** 2) >= 0), "Mean squares.")
    left = budgeted.define(h, sp.sqrt(E(spare**2)), "The noise that is left.")
    split = so(
        r * z + h <= sp.sqrt(1 + r**2) * s, "Cauchy–Schwarz, for $(r, 1)$ and $(z, h)$.", second, left, signs
    )
    legs = so(
        sp.sqrt(E((rest + spare) ** 2)) <= r * p + h, "Insert the two lengths.", added, first, left, signs
    )
    reach = so(
        E((rest + spare) ** 2) <= (gamma * r + sp.sqrt(1 + r**2)) ** 2 * s**2,
        r"$p \le z + \gamma s$.",
        legs,
        split,
        cancelled,
        signs,
    )
    usual = so(budgeted.conclusion, "Add the part along $A$.", reach, whole, cancelled)
with budgeted.suppose(E(A**2) <= 0):
    added = budgeted.apply("cauchy-schwarz", {"X": Delta, "Y": Z}, "Against the noise.", [])
    nothing = so(E((Delta - Z) ** 2) <= s**2, r"Then $\Delta = 0$.", added, shadow[1], small)
    nothing = so(budgeted.conclusion, r"$K \ge 1$.", nothing)
display(budgeted, *named, cancelled, first, second, whole, left, split, reach, nothing)
budgeted.conclude("In either case.", Only(usual, nothing))

# %% [markdown]
# The gradient tests the residual against the functions $A = \sigma'(w\cdot x)\,v\cdot x$. These have $\mathbb EA^2 = \|v\|_2^2/2$, or twice that if $w = 0$. So it is enough to find one of them that carries a share $1/k$ of $\mathbb E\Delta^2$.

# %% tags=["hide-input"]
guess, truth = relu.symbolic(dot(w, x)), relu.symbolic(dot(target, x))
on, change = relu.symbolic_slope(dot(w, x)), guess - truth


def carries(v, k):
    return [*projects(on * dot(v, x), change, k), E((on * dot(v, x)) ** 2) >= norm(v) ** 2 / 2]


tested = claim.supplement(
    "tested", hypotheses=[*standing, k >= 1, *carries(v, k)], conclusion=F <= K(k) * epsilon
)
so, test = steps_of(tested), on * dot(v, x)
inside = tested.unfold(gradient, "The gradient along $v$.", along=v, using=[])
schwarz = tested.apply("vector-cauchy-schwarz", {"u": gradient, "v": v}, "Against $v$.", [])
at = {A: test, Delta: change, Z: y - truth, s: sp.sqrt(2 * epsilon), r: sp.sqrt(k - 1)}
seen = so(dot(gradient, v) ** 2 <= gamma**2 * epsilon * norm(v) ** 2, "The gradient is small.", schwarz, flat)
seen = so(unseen.subs(at, simultaneous=True), "In terms of $A$.", seen, inside, tested.hypotheses[-1])
used = tested.use(budgeted, at, "The lemma.", [seen])
display(inside, seen, used, tested.conclude("Halve it.", Only(used, k >= 1)))

# %% [markdown]
# ## The share of $\Delta$ that the gradient sees
#
# Let $w$ and $w^*$ have lengths $a$ and $b$, and the angle $\theta$. Put $J = \sin\theta + (\pi - \theta)\cos\theta$ and $S = (\pi - \theta)\sin\theta$. Each mean below is an integral over a wedge.

# %%
theta, nonzero = sp.Symbol("theta", real=True), [sp.Ne(w, 0), sp.Ne(target, 0)]
J, S = sp.sin(theta) + (sp.pi - theta) * sp.cos(theta), (sp.pi - theta) * sp.sin(theta)
theta_is, share = sp.Eq(theta, angle(w, target)), sp.pi**2 - J**2 <= k * S**2
turned = claim.supplement(
    "angle", hypotheses=[*standing, *nonzero, theta_is, k >= 1, share], conclusion=F <= K(k) * epsilon
)
so, lengths = steps_of(turned), norm(w) * norm(target)
wedge = sp.pi - theta + sp.sin(theta) * sp.cos(theta)
means = [
    turned.routine(sp.Eq(E(term), value.subs(theta, theta_is.rhs)), why, Only(gaussian, *nonzero))
    for term, value, why in [
        (guess * truth, lengths * J / (2 * sp.pi), "The arc-cosine kernel."),
        (on * truth**2, norm(target) ** 2 * wedge / (2 * sp.pi), "Over the same wedge."),
        (on * dot(v, x) ** 2, norm(v) ** 2 / 2, "Half of the variance."),
    ]
]
display(*means)

# %% [markdown]
# The projection of $\Delta$ on all the test functions belongs to $v = \alpha w - \beta w^*$, with $\alpha = 1 - b\sin\theta/(\pi a)$ and $\beta = 1 - \theta/\pi$. Write $u = a - bJ/\pi$. Then
#
# $$
# 2\,\mathbb EA^2 = u^2 + b^2S^2/\pi^2, \qquad 2\,\mathbb E\Delta^2 = u^2 + b^2(\pi^2 - J^2)/\pi^2.
# $$
#
# So the share is least at $u = 0$, and any $k \ge 1$ with $\pi^2 - J^2 \le kS^2$ will do.

# %% tags=["hide-input"]
alpha, beta, u = sp.symbols("alpha beta u", real=True)
best = alpha * w - beta * target
sizes = [turned.define(a, norm(w), "The length of $w$."), turned.define(b, norm(target), "And of $w^*$.")]
named = [
    turned.define(alpha, 1 - b * sp.sin(theta) / (sp.pi * a), "The weight of $w$."),
    turned.define(beta, 1 - theta / sp.pi, "The weight of $w^*$."),
    turned.define(u, a - b * J / sp.pi, "How far $w$ is from its best length."),
]
schwarz = turned.apply("vector-cauchy-schwarz", {"u": w, "v": target}, "So the angle is defined.", [])
cosine = so(sp.Eq(dot(w, target), a * b * sp.cos(theta)), "The angle.", theta_is, schwarz, *sizes, *nonzero)
wedges = [
    turned.rewrite(sp.Eq(E(term), value), [theta_is], r"In terms of $\theta$.", Only(mean, *sizes))
    for (term, value), mean in zip(
        [(guess * truth, a * b * J / (2 * sp.pi)), (on * truth**2, b**2 * wedge / (2 * sp.pi))],
        means,
        strict=False,
    )
]
halves = [turned.specialise(means[2], [each], "Half of the variance.", []) for each in (best, best - w, w)]
polarised = sum(sign * half.relation.lhs.args[0] for sign, half in zip((1, -1, 1), halves, strict=True)) / 2
test = on * dot(best, x)
crossed = turned.lift(
    sp.Eq(test * change, polarised - alpha * guess * truth + beta * on * truth**2),
    "Multiply out.",
    Only(gaussian),
)
facts = [*sizes, *named, cosine]
cosines = alpha**2 * a**2 - 2 * alpha * beta * a * b * sp.cos(theta) + beta**2 * b**2
length = turned.rewrite(sp.Eq(cosines, u**2 + b**2 * S**2 / sp.pi**2), named, "Expand.", Only())
length = so(sp.Eq(norm(best) ** 2, length.relation.rhs), "The law of cosines.", length, cosine, *sizes)
square = so(sp.Eq(E(test**2), norm(best) ** 2 / 2), "Half of the variance.", halves[0])
inner = so(
    sp.Eq(E(test * change), norm(best) ** 2 / 2), "Insert the means.", crossed, *halves, *wedges, *facts
)
whole = so(
    sp.Eq(2 * E(change**2), u**2 + b**2 * (1 - J**2 / sp.pi**2)),
    "Likewise.",
    gaussian,
    wedges[0],
    *sizes,
    named[2],
)
carried = so(sp.And(*carries(best, k)), "Compare the two.", length, square, inner, whole, share, k >= 1)
used = turned.use(tested, {v: best}, "So this $v$ will do.", [carried])
display(turned, *named, crossed, length, inner, whole, turned.conclude("The lemma.", Only(used, k >= 1)))

# %% [markdown]
# ## A right angle is the worst
#
# It remains to show that $\pi^2 - J^2 \le (4 - 4/\pi^2)S^2$ for $\theta \le \pi/2$. Both ends give equality, so each needs its own bound on $\pi - \theta$.
# If $\cos\theta \ge 1/3$, then $\theta \le \tan\theta$ gives $J \ge \pi\cos\theta$, and $\pi - \theta \ge 1.9$ does the rest. Otherwise $\pi - \theta \ge \pi/2$ is enough.

# %% tags=["hide-input"]
right = claim.supplement(
    "acute", hypotheses=[theta >= 0, theta <= sp.pi / 2], conclusion=share.subs(k, SHARP)
)
so, phi, (c, h) = steps_of(right), sp.Symbol("phi", real=True), sp.symbols("c h", real=True)
named = [
    right.define(*each, "For short.")
    for each in [(phi, sp.pi - theta), (c, sp.cos(theta)), (h, sp.sin(theta))]
]
circle, tangent, arc = (
    right.rewrite(relation, named, why, Only(*right.hypotheses))
    for relation, why in [
        ((c >= 0) & (h >= 0) & sp.Eq(c**2 + h**2, 1), "The first quadrant."),
        (phi * c + h >= sp.pi * c, r"$\theta \le \tan\theta$."),
        (phi >= sp.pi / 2 + c, "A sine is below its angle."),
    ]
)
wanted = sp.pi**2 - (phi * c + h) ** 2 <= SHARP * phi**2 * h**2
with right.suppose(3 * c >= 1):
    steps = [so(wanted.lhs <= sp.pi**2 * h**2, r"$J \ge \pi c$.", tangent, circle)]
    steps.append(so(sp.pi**2 <= SHARP * phi**2, r"$\phi \ge 1.9$.", arc))
    scaled = so(sp.pi**2 * h**2 <= wanted.rhs, "Multiply by $h^2$.", steps[1])
    narrow = so(wanted, "Combine the two.", steps[0], scaled)
with right.suppose(3 * c <= 1):
    steps.append(so(h >= 3 * sp.pi * c / 4, "$h > 0.9$.", circle))
    steps.append(so(wanted.subs(phi, sp.pi / 2), r"Expand it, for $\phi = \pi/2$.", steps[-1], circle))
    wide = so(wanted, r"A larger $\phi$ helps on both sides.", steps[-1], arc, circle)
either = so(wanted, "In either case.", narrow, wide)
back = right.rewrite(
    right.conclusion,
    [so(sp.Eq(each.relation.rhs, each.relation.lhs), "Its name.", each) for each in named[1:]],
    "Insert the names.",
    Only(either, named[0]),
)
display(right, *named, tangent, arc, *steps, right.conclude("In either case.", Only(back)))

# %% [markdown]
# That proves the theorem if neither vector is 0.

# %% tags=["hide-input"]
so = steps_of(main)
with main.suppose(sp.And(*nonzero)):
    schwarz = main.apply("vector-cauchy-schwarz", {"u": w, "v": target}, "So the angle is defined.", [])
    named = main.define(theta, angle(w, target), "The angle.")
    within = so(sp.And(*right.hypotheses), "It is not obtuse.", named, schwarz, acute)
    shared = main.use(right, why="The worst angle.", using=Only(within))
    usual = main.use(turned, {k: SHARP}, "The bound for this angle.", Only(*standing, named, shared))
    usual = so(main.conclusion, "The bound for this angle.", usual)
display(named, within, shared, usual)

# %% [markdown]
# Two cases have no angle. If $w^* = 0$, then $\Delta$ is itself a test function, with $v = w$. If $w = 0$, then $v = -w^*/2$ carries half of it.

# %% tags=["hide-input"]
cases = []
for condition, vector, simpler in [
    (nonzero[0] & sp.Eq(target, 0), w, [guess**2] * 3),
    (sp.Eq(w, 0), -target / 2, [truth**2, truth**2 / 2, dot(target, x) ** 2 / 4]),
]:
    with main.suppose(condition):
        terms = [change**2, on * dot(vector, x) * change, (on * dot(vector, x)) ** 2]
        lines = [
            main.lift(sp.Eq(*pair), "One form is left.", Only(gaussian))
            for pair in zip(terms, simpler, strict=True)
        ]
        carried = so(sp.And(*carries(vector, SHARP)), "Means on a line.", gaussian, *lines)
        cases.append(main.use(tested, {v: vector, k: SHARP}, "So this $v$ will do.", [carried]))
display(*cases, main.conclude("In every case.", Only(usual, *cases)))

# %% [markdown]
# ## The numerical check
#
# On a line, take $w^* = 1$, $w = 2$ and $y = |x|$. Then $\epsilon = 1/4$ and $\gamma = 1$, the angle is 0, and $k = 1$ gives the loss exactly. The lemma on projections is tight for $A = \pm1$ and $r = 3/4$.
# The table sets $K$ beside the general bounds $50z^2$ and $250z^2$ of Theorems 7 and 19, where $z = 18$ for this law and activation.

# %% tags=["hide-input"]
x1, quarter = sp.Symbol("x_1", real=True), sp.Rational(1, 4)
line = {x: Gaussian(x1), y: abs(x1), target: [1], w: [2], v: [1], epsilon: quarter, gamma: 1, k: 1, theta: 0}
for part in (main, tested, turned):
    part.instance("$y = |x|$, on a line", line)
    part.control("The gradient that is left has a price.", conclusion=F <= epsilon, at=line)
opposite = line | {y: 10 * relu.symbolic(x1) + relu.symbolic(-x1), target: [10], w: [-1], gamma: 0}
main.control("The opposite neuron can fit the noise alone.", drop=acute, at=opposite)
coin = {A: Finite({-1: sp.S.Half, 1: sp.S.Half}), Delta: A + 3 * quarter, Z: A - sp.Rational(4, 3)}
budgeted.instance("A coin", coin | {r: 3 * quarter, s: sp.Rational(5, 3), gamma: 0})
budgeted.control("The bound is attained.", conclusion=sp.Lt(*budgeted.conclusion.args))
right.instance("An angle of 60°", {theta: sp.pi / 3})
right.control("3.59 is too small.", conclusion=share.subs(k, sp.Rational(359, 100)), at={theta: sp.pi / 2})
table(
    [r"$\gamma$", "$K$", "The general bound"],
    [[size, Enclosure.of(K(SHARP, size)), constant * 18**2] for size, constant in [(0, 50), (2, 250)]],
    digits=6,
)

# %% [markdown]
# The bound for one angle does not need $w\cdot w^* \ge 0$. It stays finite up to the opposite direction, where the gradient sees nothing of the target.

# %% tags=["hide-input"]
least = (sp.pi**2 - J**2) / S**2
angles = np.linspace(0.01, 0.8 * np.pi, 300)
fig, ax = figure()
for size, style, color in [(2, "--", COLORS[1]), (0, "-", COLORS[0])]:
    bound, worst = sp.lambdify(theta, K(least, size))(angles), float(K(SHARP, size))
    ax.semilogy(np.degrees(angles), bound, style, color=color, label=rf"$\gamma = {size}$")
    ax.plot(90, worst, "o", color=color)
    ax.annotate(f"{worst:.2f}", (90, worst), (-32, 6), textcoords="offset points")
ax.axvline(90, color=COLORS[6], linewidth=0.6)
ax.set(xlabel="angle between $w$ and $w^*$, in degrees", ylabel=r"bound on $F(w)/\epsilon$")
ax.legend()
show(
    fig,
    "The bound rises with the angle: from 1 to 3.59 at a right angle for a stationary point, and from 5 to "
    "30.19 for Theorem 19's gradient. Beyond a right angle it climbs ever faster.",
)

# %% [markdown]
# ## The card

# %%
claim.constant(r"$F(w)/\epsilon$ at a stationary point", proved=SHARP)
claim.constant(r"$F(w)/\epsilon$ for $\gamma = 2$", proved=K(SHARP, 2))
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the angle between $w$ and $w^*$, and the size $\gamma$ of the gradient.

# %% tags=["parameters"]
degrees, size = 60, 0.5

with exploring():
    require(0 < degrees < 180 and size >= 0, "The angle must lie between 0 and 180, and γ be at least 0.")
    degrees, size = (sp.Rational(str(each)) for each in (degrees, size))
    value = least.subs(theta, sp.pi * degrees / 180)
    table(
        ["$k$", r"Bound on $F(w)/\epsilon$"], [[Enclosure.of(value), Enclosure.of(K(value, size))]], digits=5
    )
