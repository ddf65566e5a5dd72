# %% [markdown]
# # Theorem 12 for erf, with nearly the best constant
#
# [Theorem 12](../sigmoidal/10-stationary-points.ipynb) of dktz22 bounds the loss at stationary points by a multiple of $\epsilon$, which it leaves open. The one that our proof of it gives is too large to use. What is the true multiple for $\sigma = \operatorname{erf}$ and a Gaussian?
# With $\rho = 30\epsilon^3$ **it is at most 3.26** at an exactly stationary point, in every dimension and for every $\epsilon \le 1/100$. Explicit labels reach 3.23, so the bound is within one per cent of the truth.
#
# ## The statement
#
# **Theorem.** Let $x$ be a standard Gaussian in any dimension, $\sigma = \operatorname{erf}$, and let the labels be $\epsilon$-corrupted, with $\epsilon \le 1/100$. Let $\rho = 30\epsilon^3$ and $0 \le \eta \le 1/10$. If
#
# 1. $\|w\|_2 \le 2$ and $\|\nabla F_\rho(w)\|_2 \le \eta\sqrt\epsilon$, or
# 2. $\|w\|_2 \ge 2$ and $\|\nabla F_\rho(w)\|_{*,w} \le \eta\sqrt\epsilon$,
#
# then
#
# $$F(w) \le (3.26 + 18\eta)\,\epsilon.$$
#
# **Any ridge.** More generally, $\rho = c\epsilon^3$ with $8 + 100\eta \le c \le 100$ gives $F(w) \le (1.7 + \frac12c^{1/3} + 18\eta)\,\epsilon$.
#
# With our ridge in place of $C\epsilon^3/\kappa^5$, these are the two cases of Theorem 12 at $R = 1$. The labels need only $\inf F \le \epsilon$, and neither $\|w\|_2$ nor the target's length is bounded. The second case uses [the dual weighted norm](../foundations/04-weighted-norm.ipynb), as the paper does.
#
# **The idea.** The gradient reveals the projection of the error on a few test functions, and the noise has to pay for that projection. [The geometry](03a-erf-geometry.ipynb) says how much error the projection can miss.
# That leaves an inequality between numbers, which is [the last chapter](03b-erf-budget.ipynb).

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
from verify.neuron import (
    Corrupted,
    DualNorm,
    Loss,
    RegularisedGradient,
    activation,
    worst_stationary,
)

claim = Claim(
    "ours/gaussian-erf",
    "Theorem 12 for erf and the Gaussian, with small constants",
    source="pdf",
    page=8,
    own_question=True,
)
(w, target, e), x, y, erf = (
    map(Vector, ["w", "w^*", "e"]),
    RandomVector("x"),
    Random("y"),
    activation("erf"),
)
epsilon, rho, c, ell, n, S, delta = sp.symbols("epsilon rho c ell n S delta", positive=True)
eta, gamma, a, r, m = sp.symbols("eta gamma a r m", nonnegative=True)
X, Y, H, D, k, t, j, h = sp.symbols("X Y H D k t j h", real=True)
R = sp.Rational  # R("1.7") is exact.

F, gradient = Loss(w, erf, x, y), RegularisedGradient(w, rho, erf, x, y)
near = (norm(w) <= 2) & (norm(gradient) <= eta * sp.sqrt(epsilon))
far = (norm(w) >= 2) & (DualNorm(gradient, w) <= eta * sp.sqrt(epsilon))
gaussian, corrupted, ridge = StandardGaussian(x), Corrupted(y, epsilon, erf, x), sp.Eq(rho, c * epsilon**3)
ranges = [epsilon <= R(1, 100), eta <= R(1, 10), c >= 8 + 100 * eta, c <= 100]
K = R("1.7") + sp.cbrt(c) / 2 + 18 * eta
thirty = claim.part(
    "1",
    hypotheses=[gaussian, corrupted, ridge.subs(c, 30), *ranges[:2], near | far],
    conclusion=F <= (R("3.26") + 18 * eta) * epsilon,
)
theorem = claim.part(
    "any-ridge", hypotheses=[gaussian, corrupted, ridge, *ranges, near | far], conclusion=F <= K * epsilon
)


display(thirty, theorem)

# %% [markdown]
# ## What one test function shows
#
# Let $\Delta = \sigma(w\cdot x) - \sigma(w^*\cdot x)$ and $\xi = \sigma(w\cdot x) - y$, so that $\Delta - \xi$ is the noise. The gradient tells us $\mathbb E\xi\psi$ for every *test function* $\psi = \sigma'(w\cdot x)\,u\cdot x$.
# Two inequalities turn that into bounds. The first says what the noise has to pay. The second bounds the loss, and has a free multiplier $k > 1$.

# %% tags=["hide-input"]
Delta, xi, psi = map(Random, ["Delta", "xi", "psi"])
budget, squares = E((Delta - xi) ** 2) <= 2 * epsilon, [Integrable(each**2) for each in (Delta, xi, psi)]


def tested(allowed, loss, error, overlap, size, pull):
    """The two inequalities, from the means of ξ²/2, Δ², Δψ, ψ² and ξψ."""
    unexplained = k * (error - 2 * overlap + size) / (k - 1) - error
    return (overlap - pull) ** 2 <= 2 * allowed * size, loss <= k * (allowed + unexplained / 2 + pull)


pays, loses = tested(epsilon, E(xi**2) / 2, E(Delta**2), E(Delta * psi), E(psi**2), E(xi * psi))
test = claim.supplement("test", hypotheses=[*squares, budget, k > 1], conclusion=pays & loses)
so = steps_of(test)
schwarz = test.apply(
    "cauchy-schwarz", {"X": Delta - xi, "Y": psi}, "The noise against $\\psi$.", Only(*squares)
)
spread = test.lift(sp.Eq((Delta - xi) * psi, Delta * psi - xi * psi), "Linearity.", Only(*squares))
first = so(
    pays,
    "Insert the budget.",
    schwarz,
    spread,
    budget,
    test.lift(sp.Ge(psi**2, 0, evaluate=False), "A square.", Only(*squares)),
)
rest = k * (Delta**2 - 2 * Delta * psi + psi**2) - (k - 1) * Delta**2
why = r"The difference of the sides is the square of $(k - 1)\xi - k(\Delta - \psi)$."
square = test.lift(
    (k - 1) * xi**2 <= k * (k - 1) * ((Delta - xi) ** 2 + 2 * xi * psi) + k * rest, why, Only(*squares)
)
second = so(loses, "Insert the budget.", square, budget, k > 1)
display(first, square, second)
test.conclude("Both.", Only(first, second, k > 1));

# %% [markdown]
# ## From vectors to numbers
#
# Fix a target of loss at most $1.001\epsilon$. Write $w = ae$, and take $S$, $\ell$, $m$, $n$ from [the geometry](03a-erf-geometry.ipynb). It gives the coordinates $X$ and $Y$ of the projection of $\Delta$, the error $D = \mathbb E\Delta^2$, the height $H$, and test functions $\psi_t$ along the vectors $te/n + v$.
# In the same coordinates the ridge is $r = \rho a/n$.

# %% tags=["hide-input"]
so, unit, aligned = steps_of(theorem), sp.Eq(norm(e), 1), sp.Eq(w, a * e)
allowed = R("1.001") * epsilon
good = so(
    Exists(
        target, Integrable((erf.symbolic(dot(target, x)) - y) ** 2) & (Loss(target, erf, x, y) <= allowed)
    ),
    "The infimum is smaller.",
    theorem.specialise(corrupted, allowed, "The labels are corrupted.", Only()),
)
fits = theorem.obtain(target, good, "The target.")
length = theorem.define(a, norm(w), "The length of $w$.")
direction, cases = Exists(e, unit & aligned), []
for case, example in [(sp.Ne(w, 0), w / norm(w)), (sp.Eq(w, 0), axis(1))]:
    with theorem.suppose(case):
        cases.append(theorem.exhibit(direction, example, "A direction.", Only(length)))
framed = theorem.obtain(
    e, so(direction, "At the origin any direction serves.", *cases), "The direction of $w$."
)
p, q, Q, b = sp.symbols("p q Q b", real=True)
LETTERS = {
    S: sp.sqrt(1 + 4 * a**2),
    ell: sp.sqrt(2 / (sp.pi * S)),
    m: sp.sqrt(2) * a / S,
    n: sp.sqrt(2) * ell / S,
    r: rho * a / n,
    p: dot(e, target),
    q: norm(z := target - p * e),
    Q: sp.sqrt(1 + 2 * a**2 + 2 * p**2 + 2 * q**2 + 4 * a**2 * q**2),
}
named = {each: theorem.define(each, value, "As in the geometry.") for each, value in LETTERS.items()}
so(Q > 0, "A root.", named[Q])
LATER = {
    b: S / Q,
    X: sp.sqrt(2) * ell * S * (a - p * b) / (1 + 2 * a**2),
    Y: sp.sqrt(2) * ell * b * q,
    H: ell * b,
}
named |= {each: theorem.define(each, value, "As in the geometry.") for each, value in LATER.items()}
scales = [
    so(sp.Eq(S**2, 1 + 4 * a**2), "Square it.", named[S]),
    so(sp.Eq(sp.pi * S * ell**2, 2), "Square it.", named[ell]),
]
right_angle = so(sp.Eq(dot(e, z), 0), "By the choice of $p$.", named[p], framed)
geometry = theorem.use(
    recall("ours/erf-geometry#1"),
    {"z": z, "k": b},
    "The geometry.",
    Only(gaussian, framed, right_angle, *scales, *named.values()),
)
gap, u = erf.symbolic(dot(w, x)) - erf.symbolic(dot(target, x)), t * e / n - b * z
error = theorem.define(D, E(gap**2), "The mean square error.")
ellipse = [
    sp.Eq(X**2 + Y**2 + H**2, (ell + m * X) ** 2),
    H >= 0,
    H <= ell + m * X,
    (ell - m * X) * D <= 2 * ell**2 * (ell + m * X - H),
]
on_ellipse = theorem.rewrite(sp.And(*ellipse), [error], "The geometry.", Only(geometry))
on_ellipse

# %% [markdown]
# **One test function, in numbers.** The gradient's formula gives $\mathbb E\xi\psi_t = tj + h - rt$, where $tj + h$ is the gradient of $F_\rho$ along the test vector. By [the last chapter](03b-erf-budget.ipynb) it is at most $\gamma\sqrt{t^2 + Y^2}$, where $\gamma = 7.43\,\eta\sqrt\epsilon$ in the first case and $2.92\,\eta\sqrt\epsilon$ in the second.
# So it acts like a little more noise. Every mean in the two inequalities now has a value.

# %% tags=["hide-input"]
so, loss = steps_of(theorem), sp.Symbol("F", real=True)
SHORT, LONG = R("7.43"), R("2.92")
root = theorem.define(delta, sp.sqrt(epsilon), "The unit of noise.")
slack = theorem.define(
    gamma, sp.Piecewise((SHORT, near), (LONG, True)) * eta * delta, "The gradient, as noise."
)
width = so(sp.Eq(Y**2, 2 * ell**2 * norm(b * z) ** 2), "By definition.", named[Y], named[q])
at = {"G": gradient, "v": -b * z, "lambda": eta * delta}
either = theorem.use(
    recall("ours/erf-budget#slack"),
    at,
    "The gradient that is left.",
    Only(framed, *scales, named[n], right_angle, width),
)
shares = [
    theorem.define(j, dot(gradient, e) / n, "The gradient along $w$."),
    theorem.define(h, -b * dot(gradient, z), "And across it."),
]
small = so(
    dot(gradient, u) ** 2 <= gamma**2 * (t**2 + Y**2),
    "In either case.",
    either,
    slack,
    near | far,
    length,
    root,
)
small = theorem.rewrite((t * j + h) ** 2 <= gamma**2 * (t**2 + Y**2), shares, "In either case.", Only(small))
residual, probe = erf.symbolic(dot(w, x)) - y, erf.symbolic_slope(dot(w, x)) * dot(u, x)
pulled = so(sp.Eq(rho * dot(w, u), r * t), "The ridge along the test vector.", framed, right_angle, named[r])
formula = theorem.unfold(gradient, along=u, using=Only())
formula = so(
    sp.Eq(E(residual * probe), t * j + h - r * t), "The gradient's formula.", formula, pulled, *shares
)
value = theorem.define(loss, F, "The loss at $w$.")
N, W, G = sp.symbols("N W G", real=True)
P, total = X**2 + Y**2, theorem.define(N, R("1.415") * delta + gamma, "The noise, with the gradient.")
letters = [
    theorem.define(W, (X + r) ** 2 + Y**2, "What has to be paid for."),
    theorem.define(G, (X + r) * j + h, "The gradient's share."),
]
with theorem.suppose(k > 1):
    raw = theorem.use(
        test,
        {Delta: gap, xi: residual, psi: probe, epsilon: allowed},
        "One test function.",
        Only(geometry, fits),
    )
    means = [
        so(sp.Eq(E(term), mean), "The geometry.", geometry)
        for term, mean in [(gap * probe, t * X + Y**2), (probe**2, t**2 + Y**2)]
    ]
    pays, loses = tested(allowed, loss, D, t * X + Y**2, t**2 + Y**2, t * j + h - r * t)
    both = so(pays & loses, "Insert the means.", raw, *means, formula, error, value)
display(small, both)

# %% [markdown]
# **Two choices of $t$.** Write $P = X^2 + Y^2$ for the square of the projection, and $N = 1.415\sqrt\epsilon + \gamma$.
# At $t = X + r$, the first inequality says that the noise pays for the projection plus the ridge: $(X + r)^2 + Y^2 \le N^2$. At $t = X + (1 - 1/k)\,r$, the second becomes
#
# $$F(w) \le 1.001k\epsilon + \frac{k\,(D - kP)}{2(k - 1)} - krX - \frac{k - 1}2\,r^2 + \gamma\,(kN + r).$$

# %% tags=["hide-input"]
squared = so(sp.Eq(epsilon, delta**2), "Square it.", root)
always = [theorem.generalise(free, each, "For every choice.") for free, each in [(t, small), ([t, k], both)]]


def chosen_at(place, multiplier):
    choices = zip(always, [place, [place, multiplier]], strict=True)
    return [theorem.specialise(fact, choice, "This choice.", Only()) for fact, choice in choices]


paid = theorem.rewrite(
    ((W - G) ** 2 <= 2 * allowed * W) & (G**2 <= gamma**2 * W),
    letters,
    "The first inequality.",
    Only(*chosen_at(X + r, 2)),
)
paid = so(W <= N**2, "Take roots, and add.", paid, total, squared)
paid = so((X + r) ** 2 + Y**2 <= N**2, "The budget.", paid, letters[0])
positive = so(N > 0, "By definition.", total)


def excess(k, error, projection, along, pull):
    return k * (error - k * projection) / (2 * (k - 1)) - k * pull * along - (k - 1) * pull**2 / 2


bounds = {}
for multiplier in (R("1.7"), R("2.415")):
    place = X + (1 - 1 / multiplier) * r
    share, chosen = chosen_at(place, multiplier)
    reach = so(place**2 + Y**2 <= (N + r / multiplier) ** 2, "The triangle inequality.", paid, positive)
    share = so(place * j + h <= gamma * (N + r / multiplier), "Take roots.", share, reach, positive)
    most = multiplier * allowed + excess(multiplier, D, P, X, r) + gamma * (multiplier * N + r)
    bounds[multiplier] = so(
        loss <= most,
        "The second inequality.",
        so(loses.subs({t: place, k: multiplier}), "As chosen.", chosen),
        share,
    )
display(paid, *bounds.values())

# %% [markdown]
# **Change the units.** Divide the coordinates by $\ell$, and the rest by $\sqrt\epsilon$. These are the hypotheses of [the last chapter](03b-erf-budget.ipynb), and $1.7 + \frac12 30^{1/3} < 3.26$.

# %% tags=["hide-input"]
arithmetic = recall("ours/erf-budget#1")
UNITS = {"Xhat": X / ell, "Phat": P / ell**2, "Hhat": H / ell, "Dhat": D / ell**2, "tau": r / ell}
UNITS |= {"l": ell / delta, "g": gamma / delta, "f": loss / delta**2}
Xh, Ph, Hh, Dh, tau, scale, g, f = UNITS.values()
room = R("1.415") + g
met = [
    so(Xh**2 <= Ph, "A square."),
    so(sp.Eq(Ph + Hh**2, (1 + m * Xh) ** 2) & (Hh >= 0) & (Hh <= 1 + m * Xh), "The ellipse.", on_ellipse),
    so((1 - m * Xh) * Dh <= 2 * (1 + m * Xh - Hh), "The bound on the error.", on_ellipse),
    so(sp.Eq(2 * m**2, 1 - 1 / S**2), "By definition.", named[m], scales[0]),
    so(sp.pi * S * scale**2 >= 200, r"$\epsilon \le 1/100$.", scales[1], squared, ranges[0]),
]
weight = so(sp.Eq(sp.pi, 2 / (S * ell**2)), r"The definition of $\ell$.", scales[1])
met += [
    theorem.rewrite(
        sp.Eq(sp.pi**2 * tau * scale**6, 2 * c * m),
        [named[r], named[n], named[m], ridge, squared, weight],
        r"$\rho = c\epsilon^3$.",
        Only(named[n]),
    ),
    so((g <= SHORT * eta) & ((S**2 <= 17) | (g <= LONG * eta)), "The two cases.", slack, length, scales[0]),
    so(scale**2 * (Ph + 2 * tau * Xh + tau**2) <= room**2, "The budget.", paid, total),
]
for each, bound in bounds.items():
    most = R("1.001") * each + scale**2 * excess(each, Dh, Ph, Xh, tau) + g * (each * room + scale * tau)
    met.append(so(f <= most, "The loss.", bound, total, squared))
result = theorem.use(arithmetic, UNITS, "The last chapter.", Only(*met, *ranges[1:]))
theorem.conclude(r"Multiply by $\epsilon$.", Only(result, value, squared))
thirty.conclude("$30 < 3.12^3$.", Only(thirty.use(theorem, {c: 30}, "The theorem at $c = 30$.")))
result

# %% [markdown]
# ## The numerical check, and the lower bound
#
# Take $\epsilon = 1/100$, one dimension, $w = 19.4$ and $w^* = 10^5$. [The worst labels](01-worst-labels.ipynb) there are $\sigma(w^*x) - 13.2236\,\sigma'(wx)\,x - 1.4846\,\Delta$, with rounded coefficients.
# Certified quadrature confirms every hypothesis with $\eta = 10^{-5}$, and that $F(w) > 3.23\epsilon$. So **the best constant lies between 3.23 and 3.26**.

# %% tags=["hide-input"]
here, there, hundredth = R("19.4"), 10**5, R(1, 100)
clean, guess = erf.symbolic(there * t), erf.symbolic(here * t)
labels = clean - R("13.2236") * erf.symbolic_slope(here * t) * t - R("1.4846") * (guess - clean)
worst = {
    x: Gaussian(t),
    y: labels,
    w: [here],
    target: [there],
    epsilon: hundredth,
    rho: 30 * hundredth**3,
    eta: R(1, 10**5),
}
thirty.instance("Nearly the worst labels.", worst)
thirty.control(
    "The constant 3.26 cannot be 3.23.", conclusion=F <= (R("3.23") + 18 * eta) * epsilon, at=worst
)
theorem.instance("Nearly the worst labels.", worst | {c: 30})
theorem.control(
    "The ridge costs something.", conclusion=F <= (1 + sp.sqrt(2) + 18 * eta) * epsilon, at=worst | {c: 30}
)
shown = {r"$F(w^*)/\epsilon$": Loss(target, erf, x, y) / epsilon, r"$F(w)/\epsilon$": F / epsilon}
table(list(shown), [[Enclosure.of(evaluate(term, worst)) for term in shown.values()]], digits=5)

# %% tags=["hide-input"]
bent = {Delta: Gaussian(t), xi: t + (t**2 - 1) / 4, psi: t / 2, epsilon: R(1, 16), k: 2}
test.instance("Polynomials of a Gaussian.", bent)
test.control("The noise adds to the loss.", conclusion=E(xi**2) <= E(Delta**2), at=bent);

# %% [markdown]
# The figure sets the bound for exactly stationary points against [the search](../../book/manual/guarantees.md#the-worst-stationary-point) for the worst one, in floating point, at $\epsilon = 1/100$.

# %% tags=["hide-input"]
ratios, tried = np.geomspace(8, 100, 60), [8, 30, 100]
found = [100 * worst_stationary(erf, epsilon=0.01, rho=each * 1e-6).loss for each in tried]
bound = sp.lambdify(c, K.subs(eta, 0))
assert all(
    0.97 * bound(each) < loss_found < bound(each) for each, loss_found in zip(tried, found, strict=True)
)
fig, ax = figure()
ax.plot(ratios, bound(ratios), color=COLORS[0], label="proved: $1.7 + c^{1/3}/2$")
ax.plot(tried, found, "o", color=COLORS[1], label="the worst point found")
ax.set(xlabel=r"$c = \rho/\epsilon^3$", ylabel=r"$F(w)/\epsilon$")
ax.legend()
show(
    fig,
    "The proved bound rises from 2.7 at c = 8 to 4.0 at c = 100. "
    "The worst points found lie within 3 per cent below it.",
)

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose the noise, the ridge and the size of the gradient. The table gives the settings for a learner, and what they guarantee.

# %% tags=["parameters"]
noise, strength, tolerance = 0.001, 30, 0.01  # epsilon, c and eta

with exploring():
    picked = {each: R(str(number)) for each, number in [(epsilon, noise), (c, strength), (eta, tolerance)]}
    valid = noise > 0 and tolerance >= 0 and all(each.subs(picked) for each in ranges)
    require(valid, "The theorem needs 0 < ε ≤ 1/100, 0 ≤ η ≤ 1/10 and 8 + 100η ≤ c ≤ 100.")
    shown = {r"$\rho$": ridge.rhs, "Largest gradient": eta * sp.sqrt(epsilon), "Bound on $F(w)$": K * epsilon}
    table(list(shown), [[Enclosure.of(term.subs(picked)) for term in shown.values()]], digits=4)
