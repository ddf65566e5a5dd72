# %% [markdown]
# # Theorem 12 for the ramp, with nearly the best constant
#
# [Theorem 12](../sigmoidal/10-stationary-points.ipynb) of dktz22 bounds the loss at stationary points by a multiple of $\epsilon$ that is too large to use. What is the multiple for the ramp and a Gaussian?
# With $\rho = 30\epsilon^3$ **it is at most 4.5**, in every dimension and for every $\epsilon \le 1/100$. Explicit labels reach 4.2, and 4.11 at a point where the gradient all but vanishes.
#
# ## The statement
#
# **Theorem.** Let $x$ be a standard Gaussian in any dimension, let $\sigma$ clip to $[-1, 1]$, and let the labels be $\epsilon$-corrupted, with $\epsilon \le 1/100$. Put $\rho = 30\epsilon^3$. If
#
# 1. $\|w\|_2 \le 2$ and $\|\nabla F_\rho(w)\|_2 \le \sqrt\epsilon/100$, or
# 2. $\|w\|_2 \ge 2$ and $\|\nabla F_\rho(w)\|_{*,w} \le \sqrt\epsilon/100$,
#
# then $F(w) \le 4.5\,\epsilon$.
#
# With our ridge in place of $C\epsilon^3/\kappa^5$, these are the two cases of Theorem 12 at $R = 1$, with [its dual weighted norm](../foundations/04-weighted-norm.ipynb). The labels are arbitrary, the least loss need not be attained, and neither $w$ nor the target is bounded.
#
# | Chapter | Shows |
# |---|---|
# | [The signal](04a-ramp-signal.ipynb) | How large the error is, and how much of it the gradient sees |
# | [The ratio](04b-ramp-ratio.ipynb) | That a small signal means a small error, or else the ridge is felt |
# | [The loss](04c-ramp-test-functions.ipynb) | That the loss is then small, for a short $w$ and for a long one, in one plane |
# | This one | That every dimension reduces to that plane |

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    E,
    Enclosure,
    Exists,
    Gaussian,
    Integrable,
    Only,
    Random,
    RandomVector,
    StandardGaussian,
    Vector,
    axis,
    card,
    dot,
    evaluate,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    steps_of,
    table,
)
from verify.neuron import Corrupted, DualNorm, Loss, RegularisedGradient, WeightedNorm, activation

claim = Claim(
    "ours/gaussian-ramp",
    "Theorem 12 for the ramp and the Gaussian, with small constants",
    source="pdf",
    page=8,
    own_question=True,
)
(w, target, e, f, g, u), x, y, ramp = (
    map(Vector, ["w", "w^*", "e", "f", "g", "u"]),
    RandomVector("x"),
    Random("y"),
    activation("ramp"),
)
(epsilon, rho), (a, d, q) = sp.symbols("epsilon rho", positive=True), sp.symbols("a d q", nonnegative=True)
p, s, t, G1, G2, N = sp.symbols("p s t G_1 G_2 N", real=True)
Q, sigma, slope = sp.Rational, ramp.symbolic, ramp.symbolic_slope  # Q("1.7") is exact.


def flat(vector):
    size = sp.sqrt(epsilon) / 100
    return ((norm(w) <= 2) & (norm(vector) <= size)) | ((norm(w) >= 2) & (DualNorm(vector, w) <= size))


F, gradient = Loss(w, ramp, x, y), RegularisedGradient(w, rho, ramp, x, y)
gaussian, corrupted, quiet, ridge = (
    StandardGaussian(x),
    Corrupted(y, epsilon, ramp, x),
    epsilon <= Q(1, 100),
    sp.Eq(rho, 30 * epsilon**3),
)
theorem = claim.part(
    "1", hypotheses=[gaussian, corrupted, quiet, ridge, flat(gradient)], conclusion=F <= Q(9, 2) * epsilon
)
theorem

# %% [markdown]
# ## The gradient in two coordinates
#
# Write $w = ae$ for a unit vector $e$, and let $f$ be across it and no longer. Either norm bounds the coordinates $G_1$ and $G_2$ of a vector $g$ along these two: the first by Cauchy–Schwarz, and the second by duality.

# %% tags=["hide-input"]
unit, aligned, across = sp.Eq(norm(e), 1), sp.Eq(w, a * e), [sp.Eq(dot(e, f), 0), norm(f) <= 1]
coordinates, little = [sp.Eq(G1, dot(g, e)), sp.Eq(G2, dot(g, f))], epsilon / 10**4
near, far = (a <= 2) & (G1**2 + G2**2 <= little), (a >= 2) & (a**3 * G1**2 <= little) & (a * G2**2 <= little)
plane = claim.supplement(
    "coordinates", hypotheses=[unit, aligned, *across, *coordinates, flat(g)], conclusion=near | far
)
so, size = steps_of(plane), sp.sqrt(epsilon) / 100
length = so(sp.Eq(norm(w), a), "The length of $w$.", unit, aligned)
with plane.suppose((norm(w) <= 2) & (norm(g) <= size)):
    shadow = G1 * e + G2 * f
    named = plane.define(N, norm(shadow), "The length of the projection.")
    schwarz = plane.apply("vector-cauchy-schwarz", {"u": g, "v": shadow}, "Cauchy–Schwarz.", Only())
    schwarz = so(G1**2 + G2**2 <= norm(g) * N, "Cauchy–Schwarz.", schwarz, named, *coordinates)
    short = so((N >= 0) & (N**2 <= G1**2 + G2**2), "Pythagoras.", named, unit, *across)
    first = so(near, "Divide, and square.", schwarz, short, length)
with plane.suppose((norm(w) >= 2) & (DualNorm(g, w) <= size)):
    away, shares = so(sp.Ne(w, 0), "It is long.", length), []
    for vector, value, power, equation in zip((e, f), (1 / a, norm(f)), (3, 1), coordinates, strict=True):
        signed = []
        for sign in (1, -1):
            dual = plane.use(
                recall("dktz22/def-10#dual"), {"u": sign * vector, "v": g}, "Duality.", Only(away)
            )
            weighted = plane.rewrite(
                sp.Eq(WeightedNorm(sign * vector, w), value / sp.sqrt(a)),
                [aligned],
                "The weighted norm.",
                Only(unit, across[0], away, length),
            )
            signed.append(
                so(
                    sign * equation.lhs <= size * value / sp.sqrt(a),
                    "Duality.",
                    dual,
                    weighted,
                    equation,
                    length,
                )
            )
        shares.append(so(a**power * equation.lhs**2 <= little, "Square it.", *signed, across[1], length))
    second = so(far, "Along $w$ and across it.", *shares, length)
display(first, second, plane.conclude("The two cases.", Only(first, second, flat(g))))

# %% [markdown]
# ## A target, and a frame
#
# The least loss need not be attained, so we take a target whose loss is at most $1.0001\,\epsilon$. Every vector is its length times a unit vector; at the origin any direction serves.

# %% tags=["hide-input"]
so = steps_of(theorem)
every = theorem.unfold(corrupted)
every = so(
    every.relation.args[1]
    if isinstance(every.relation, sp.Equivalent) and every.relation.args[0] == corrupted
    else every.relation.args[0],
    "By definition.",
    every,
    corrupted,
)
fits = theorem.obtain(
    target,
    theorem.specialise(every, Q("1.0001") * epsilon, "A little above the infimum.", Only()),
    "A target.",
)


def polar(vector, size, direction, equation):
    named = theorem.define(size, norm(vector), "A length.")
    exists, cases = Exists(direction, sp.Eq(norm(direction), 1) & equation), []
    for case, example in [(size > 0, vector / size), (sp.Eq(size, 0), axis(1))]:
        with theorem.suppose(case):
            cases.append(theorem.exhibit(exists, example, "A direction.", Only(named)))
    framed = theorem.obtain(direction, so(exists, "In either case.", *cases), "A direction.")
    normal = theorem.apply(
        "gaussian-line", {"z": x, "u": direction}, "A standard Gaussian.", Only(gaussian, framed)
    )
    return (
        named,
        so(sp.Eq(norm(direction), 1), "A unit.", framed),
        so(equation, "Its direction.", framed),
        normal,
    )


length, is_unit, along, normal = polar(w, a, e, aligned)
S, V, xi = dot(e, x), dot(target, x), sigma(a * dot(e, x)) - y
loss = theorem.rewrite(Integrable(xi**2) & sp.Eq(F, E(xi**2) / 2), [along], "The loss.", Only(fits))
noise = theorem.lift(
    sp.Eq((sigma(a * S) - sigma(V) - xi) ** 2, (sigma(V) - y) ** 2, evaluate=False), "The noise.", Only(fits)
)
noise = so(
    E((sigma(a * S) - sigma(V) - xi) ** 2) <= 2 * Q("1.0001") * epsilon, "Its mean square.", noise, fits
)


def towards(direction):
    """The gradient along a vector, in the letters of the last chapter."""
    formula = theorem.unfold(gradient, along=direction, using=Only())
    raw = E((sigma(dot(w, x)) - y) * slope(dot(w, x)) * dot(direction, x))
    same = theorem.rewrite(
        sp.Eq(raw, E(xi * slope(a * S) * dot(direction, x))), [along], "Insert $w$.", Only()
    )
    return so(
        sp.Eq(dot(gradient, direction), same.relation.rhs + rho * dot(w, direction)),
        "The gradient's formula.",
        formula,
        same,
    )


display(fits, along, loss, noise)

# %% [markdown]
# **A short vector.** Write $w - w^* = du$. Along $u$ the ridge adds at most $\rho/2$ to the gradient, which is less than another $\sqrt\epsilon/100$.

# %% tags=["hide-input"]
_, also_unit, apart, also_normal = polar(w - target, d, u, sp.Eq(target, w - d * u))
formula, U = towards(u), dot(u, x)
schwarz = [
    theorem.apply("vector-cauchy-schwarz", {"u": each, "v": u}, "Cauchy–Schwarz.", Only())
    for each in (gradient, w)
]
with theorem.suppose(a < Q(1, 2)):
    small = so(norm(gradient) <= size, "The first case.", flat(gradient), length)
    sizes = [
        so(abs(dot(gradient, u)) <= size, "Along a unit vector.", schwarz[0], small, also_unit),
        so(abs(dot(w, u)) <= Q(1, 2), "Along a unit vector.", schwarz[1], length, also_unit),
    ]
    light = so(rho <= size, r"$\epsilon \le 1/100$.", ridge, quiet)
    small = so(
        E(xi * slope(a * S) * U) ** 2 <= epsilon / 2500,
        "Add, and square.",
        so(abs(E(xi * slope(a * S) * U)) <= 2 * size, "Add.", formula, *sizes, light),
    )
    form = theorem.rewrite(sp.Eq(V, a * S - d * U), [apart, along], "The target.", Only())
    used = theorem.use(
        recall("ours/ramp-loss#short"),
        {"S": S, "U": U, "V": V, "xi": xi},
        "The last chapter.",
        Only(normal, also_normal, loss, noise, small, form, quiet),
    )
    short = so(theorem.conclusion, "That is less.", used, loss)
display(formula, small, used)

# %% [markdown]
# **A long vector.** Write $w^* = pe + qf$ with $f$ across $e$. If $q > 0$ then $f$ is a unit vector, and the two coordinates of $x$ have the Gaussian density of the plane. If $q = 0$, as always on a line, we take $f = 0$.

# %% tags=["hide-input"]
shadow = theorem.define(p, dot(e, target), "The target along $w$.")
rest = theorem.define(q, norm(target - p * e), "And across it.")
frame = [
    sp.Eq(target, p * e + q * f),
    *across,
    sp.Implies(q > 0, sp.Eq(norm(f), 1)),
    sp.Implies(sp.Eq(q, 0), sp.Eq(f, 0)),
]
exists, cases = Exists(f, sp.And(*frame)), []
for case, example in [(q > 0, (target - p * e) / q), (sp.Eq(q, 0), 0)]:
    with theorem.suppose(case):
        cases.append(theorem.exhibit(exists, example, "A second axis.", Only(shadow, rest, is_unit)))
framed, T = theorem.obtain(f, so(exists, "In either case.", *cases), "The second axis."), dot(f, x)
form = theorem.rewrite(
    sp.Eq(V, p * S + q * T), [so(frame[0], "Its coordinates.", framed)], "The target.", Only()
)
with theorem.suppose(q > 0):
    laws = [
        theorem.apply(
            "gaussian-plane", {"z": x, "u": f, "v": e}, "Two coordinates.", Only(gaussian, framed, is_unit)
        )
    ]
    laws.append(theorem.apply("gaussian-line", {"z": x, "u": f}, "The second alone.", Only(gaussian, framed)))
with theorem.suppose(sp.Eq(q, 0)):
    laws.append(
        theorem.rewrite(
            sp.Eq(T, 0), [so(sp.Eq(f, 0), "There is no second axis.", framed)], "It vanishes.", Only()
        )
    )
named = [
    theorem.define(each, dot(gradient, direction), "A coordinate of the gradient.")
    for each, direction in [(G1, e), (G2, f)]
]
small = theorem.use(
    plane, {g: gradient}, "They are small.", Only(is_unit, along, framed, *named, flat(gradient))
)
pulls = [
    so(sp.Eq(dot(w, e), a), "The ridge is along $e$.", along, is_unit),
    so(sp.Eq(dot(w, f), 0), "The ridge is along $e$.", along, so(across[0], "The frame.", framed)),
]
formulas = [
    so(
        sp.Eq(G1, E(xi * slope(a * S) * S) + 30 * epsilon**3 * a),
        "Along $w$.",
        towards(e),
        named[0],
        pulls[0],
        ridge,
    )
]
formulas.append(so(sp.Eq(G2, E(xi * slope(a * S) * T)), "Across $w$.", towards(f), named[1], pulls[1]))
finite = [so(Integrable(each**2), "A Gaussian form.", gaussian) for each in (S, T)]
with theorem.suppose(a >= Q(1, 2)):
    used = theorem.use(
        recall("ours/ramp-loss#long"),
        {"S": S, "T": T, "V": V, "xi": xi},
        "The last chapter.",
        Only(normal, *finite, *laws, form, loss, noise, *formulas, small, quiet),
    )
    long = so(theorem.conclusion, "That is the loss.", used, loss)
display(framed, *formulas, used, theorem.conclude("For a short vector, or a long one.", Only(short, long)))

# %% [markdown]
# ## The numerical check, and the lower bound
#
# Take $\epsilon = 1/1000$, one dimension, and $w^* = 10^7$, which is nearly a step. [The worst labels](01-worst-labels.ipynb) are $\sigma(w^*x) - \alpha\,\sigma'(wx)\,wx - \beta\Delta$, where $\Delta = \sigma(wx) - \sigma(w^*x)$.
# Certified quadrature confirms every hypothesis at two points. The first uses nearly all of the gradient that the theorem allows, and has $F(w) > 4.2\,\epsilon$. So **the best constant lies between 4.2 and 4.5**.
# The second is all but stationary, and still has $F(w) > 4.11\,\epsilon$.

# %% tags=["hide-input"]
def worst(here, alpha, beta):
    clean, guess, level = sigma(10**7 * t), sigma(here * t), Q(1, 1000)
    labels = clean - alpha * slope(here * t) * here * t - beta * (guess - clean)
    return {x: Gaussian(t), y: labels, w: [here], target: [10**7], epsilon: level, rho: 30 * level**3}


POINTS = [("43.4", "0.65919", "0.35208"), ("44.8", "0.66965", "0.35949")]
allowed, still = (worst(*map(Q, point)) for point in POINTS)
theorem.instance("Nearly the worst labels.", allowed)
theorem.control("The constant 4.5 cannot be 4.2.", conclusion=F <= Q("4.2") * epsilon, at=allowed)
theorem.control(
    r"With a gradient of at most $\sqrt\epsilon/10^4$ it still cannot be 4.11.",
    conclusion=(F <= Q("4.11") * epsilon) | (DualNorm(gradient, w) > size / 100),
    at=still,
)
vectors = {
    w: [3, 0],
    e: [1, 0],
    f: [0, 1],
    a: 3,
    epsilon: 1,
    g: [Q(1, 1000), Q(1, 500)],
    G1: Q(1, 1000),
    G2: Q(1, 500),
}
plane.instance("A long vector.", vectors)
plane.control("Across $w$ the weight is not $a^3$.", conclusion=a**3 * G2**2 <= little, at=vectors)
shown = {
    r"$F(w^*)/\epsilon$": Loss(target, ramp, x, y) / epsilon,
    r"$\Vert\nabla F_\rho(w)\Vert_{*,w}/\sqrt\epsilon$": DualNorm(gradient, w) / sp.sqrt(epsilon),
    r"$F(w)/\epsilon$": F / epsilon,
}
rows = [
    [*point, *(Enclosure.of(evaluate(term, model)) for term in shown.values())]
    for point, model in zip(POINTS, (allowed, still), strict=True)
]
table(["$w$", r"$\alpha$", r"$\beta$", *shown], rows, digits=5)

# %% [markdown]
# These labels agree with the target outside the band. Inside it the noise bends them so that the residual is all but orthogonal to $x$, which is all that the gradient tests.

# %% tags=["hide-input"]
fig, ax = figure()
here, curve = Q(POINTS[1][0]), sp.lambdify(t, still[y])
for side in (-1, 1):
    xs = side * np.linspace(1e-4, 1.6, 800) / float(here)
    curves = {
        "the target": np.sign(xs),
        r"the neuron at $w$": np.clip(float(here) * xs, -1, 1),
        "the labels": [float(curve(each)) for each in xs],
    }
    for (name, values), color, style in zip(curves.items(), COLORS, (":", "--", "-"), strict=False):
        ax.plot(float(here) * xs, values, style, color=color, label=name if side > 0 else None)
ax.set(xlabel="$wx$", ylabel="output")
ax.legend()
show(
    fig,
    "The target is a step, and the neuron a ramp. "
    "Inside the band the labels fall from 1.36 next to 0 to 0.33 at the edge; outside it all three agree.",
)

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the noise. The table gives the settings for a learner, and what they guarantee.

# %% tags=["parameters"]
corruption = 0.001  # epsilon

with exploring():
    require(0 < corruption <= 0.01, "The theorem needs 0 < ε ≤ 1/100.")
    shown = {r"$\rho$": ridge.rhs, "Largest gradient": size, "Bound on $F(w)$": theorem.conclusion.rhs}
    table(
        list(shown),
        [[Enclosure.of(term.subs(epsilon, Q(str(corruption)))) for term in shown.values()]],
        digits=4,
    )
