# %% [markdown]
# # Theorem 12 for erf, with nearly the best constant
#
# [Theorem 12](../sigmoidal/10-stationary-points.ipynb) of dktz22 bounds the loss at stationary points by a multiple of $\epsilon$ that is too large to use. What is the multiple for $\sigma = \operatorname{erf}$ and a Gaussian?
# With $\rho = 30\epsilon^3$ **it is at most 3.26**, in every dimension and for every $\epsilon \le 1/100$. A search finds labels that reach 3.23.
#
# ## The statement
#
# **Theorem.** Let $x$ be a standard Gaussian in any dimension, $\sigma = \operatorname{erf}$, and $F(w^*) \le \epsilon \le 1/100$ for some $w^*$. Let $0 \le \eta \le 1/10$, and $\rho = c\epsilon^3$ with $6 + 100\eta \le c \le 100$. If
#
# 1. $\|w\|_2 \le 2$ and $\|\nabla F_\rho(w)\|_2 \le \eta\sqrt\epsilon$, or
# 2. $\|w\|_2 \ge 2$ and $\|\nabla F_\rho(w)\|_{*,w} \le \eta\sqrt\epsilon$,
#
# then
#
# $$F(w) \le \Bigl(1.7 + \tfrac12\,c^{1/3} + 16\,\eta\Bigr)\,\epsilon.$$
#
# These are the two cases of Theorem 12 at $R = 1$. The labels are arbitrary, and neither $\|w\|_2$ nor $\|w^*\|_2$ is bounded. The second case needs [the dual weighted norm](../foundations/04-weighted-norm.ipynb):
# with the Euclidean norm alone the statement is false, since a long vector has a small gradient wherever it points.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (COLORS, Claim, E, Enclosure, Exists, ForAll, Gaussian, Integrable, Only, Random, RandomVector, StandardGaussian, Vector, axis, card, dot, evaluate, exploring, figure, norm, recall, require, show, table)
from verify.neuron import DualNorm, Loss, RegularisedGradient, WeightedNorm, activation, worst_stationary
exec(open("/tmp/w/erf_timing.py").read())

claim = Claim("ours/gaussian-erf", "Theorem 12 for erf and the Gaussian, with small constants", source="pdf", page=8, own_question=True)
(w, target, e, v), x, y, erf = map(Vector, ["w", "w^*", "e", "v"]), RandomVector("x"), Random("y"), activation("erf")
epsilon, rho, c, ell, n, S, s, delta = sp.symbols("epsilon rho c ell n S s delta", positive=True)
eta, gamma, a, r, m = sp.symbols("eta gamma a r m", nonnegative=True)
X, Y, H, D, L, N, M, P, k, t, j, h = sp.symbols("X Y H D L N M P k t j h", real=True)
R = sp.Rational  # R("1.7") is exact.

F, gradient = Loss(w, erf, x, y), RegularisedGradient(w, rho, erf, x, y)
near = (norm(w) <= 2) & (norm(gradient) <= eta * sp.sqrt(epsilon))
far = (norm(w) >= 2) & (DualNorm(gradient, w) <= eta * sp.sqrt(epsilon))
gaussian, fits, ridge = StandardGaussian(x), Loss(target, erf, x, y) <= epsilon, sp.Eq(rho, c * epsilon**3)
ranges = [epsilon <= R(1, 100), eta <= R(1, 10), c >= 6 + 100 * eta, c <= 100]
K = R("1.7") + sp.cbrt(c) / 2 + 16 * eta
theorem = claim.part("1", hypotheses=[gaussian, fits, ridge, *ranges, near | far], conclusion=F <= K * epsilon)


def steps_of(part):
    return lambda relation, why, *using: part.derive(relation, why, Only(*using))


theorem

# %% [markdown]
# ## What one test function shows
#
# Let $\Delta = \sigma(w\cdot x) - \sigma(w^*\cdot x)$ and $\xi = \sigma(w\cdot x) - y$, so that $\Delta - \xi$ is the noise. The gradient tells us $\mathbb E\xi\psi$ for every *test function* $\psi = \sigma'(w\cdot x)\,u\cdot x$.
# Two inequalities turn that into bounds. The first says what the noise has to pay. The second bounds the loss, and has a free multiplier $k > 1$.

# %% tags=["hide-input"]
Delta, xi, psi = map(Random, ["Delta", "xi", "psi"])
budget, squares = E((Delta - xi) ** 2) <= 2 * epsilon, [Integrable(each**2) for each in (Delta, xi, psi)]


def tested(loss, error, overlap, size, pull):
    """The two inequalities, from the means of ξ²/2, Δ², Δψ, ψ² and ξψ."""
    unexplained = k * (error - 2 * overlap + size) / (k - 1) - error
    return (overlap - pull) ** 2 <= 2 * epsilon * size, loss <= k * (epsilon + unexplained / 2 + pull)


pays, loses = tested(E(xi**2) / 2, E(Delta**2), E(Delta * psi), E(psi**2), E(xi * psi))
test = claim.supplement("test", hypotheses=[*squares, budget, k > 1], conclusion=pays & loses)
so = steps_of(test)
schwarz = test.apply("cauchy-schwarz", {"X": Delta - xi, "Y": psi}, "The noise against $\\psi$.", Only(*squares))
spread = test.lift(sp.Eq((Delta - xi) * psi, Delta * psi - xi * psi), "Linearity.", Only(*squares))
first = so(pays, "Insert the budget.", schwarz, spread, budget, test.lift(psi**2 >= 0, "A square.", Only(*squares)))
rest = k * (Delta**2 - 2 * Delta * psi + psi**2) - (k - 1) * Delta**2
why = r"The difference of the sides is the square of $(k - 1)\xi - k(\Delta - \psi)$."
square = test.lift((k - 1) * xi**2 <= k * (k - 1) * ((Delta - xi) ** 2 + 2 * xi * psi) + k * rest, why, Only(*squares))
second = so(loses, "Insert the budget.", square, budget, k > 1)
display(first, square, second)
test.conclude("Both.", Only(first, second));

# %% [markdown]
# ## From vectors to numbers
#
# Write $w = ae$, and take $S$, $\ell$, $m$, $n$ from [the last chapter](03a-erf-geometry.ipynb). It gives the coordinates $X$ and $Y$ of the projection of $\Delta$, the error $D = \mathbb E\Delta^2$, the height $H$, and test functions $\psi_t$ along the vectors $te/n + v$.
# In the same coordinates the ridge is $r = \rho a/n$.

# %% tags=["hide-input"]
so, unit, aligned = steps_of(theorem), sp.Eq(norm(e), 1), sp.Eq(w, a * e)
length = theorem.define(a, norm(w), "The length of $w$.")
direction, cases = Exists(e, unit & aligned), []
for case, example in [(sp.Ne(w, 0), w / norm(w)), (sp.Eq(w, 0), axis(1))]:
    with theorem.suppose(case):
        cases.append(theorem.exhibit(direction, example, "A direction.", Only(length)))
framed = theorem.obtain(e, so(direction, "At the origin any direction serves.", *cases), "The direction of $w$.")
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
named = {each: theorem.define(each, value, "As in the last chapter.") for each, value in LETTERS.items()}
so(Q > 0, "A root.", named[Q])
LATER = {b: S / Q, X: sp.sqrt(2) * ell * S * (a - p * b) / (1 + 2 * a**2), Y: sp.sqrt(2) * ell * b * q, H: ell * b}
named |= {each: theorem.define(each, value, "As in the last chapter.") for each, value in LATER.items()}
# %%
scales = [so(sp.Eq(S**2, 1 + 4 * a**2), "Square it.", named[S]), so(sp.Eq(sp.pi * S * ell**2, 2), "Square it.", named[ell])]
right_angle = so(sp.Eq(dot(e, z), 0), "By the choice of $p$.", named[p], framed)
geometry = theorem.use(recall("ours/erf-geometry#1"), {"z": z, "k": b}, "The last chapter.", Only(gaussian, framed, right_angle, *scales, *named.values()))
gap, u = erf(dot(w, x)) - erf(dot(target, x)), t * e / n - b * z
error = theorem.define(D, E(gap**2), "The mean square error.")
ellipse = [sp.Eq(X**2 + Y**2 + H**2, (ell + m * X) ** 2), H >= 0, H <= ell + m * X, (ell - m * X) * D <= 2 * ell**2 * (ell + m * X - H)]
on_ellipse = theorem.rewrite(sp.And(*ellipse), [error], "The last chapter.", Only(geometry))
on_ellipse

# %% [markdown]
# **The gradient that is left** acts like a little more noise. Along the test vector it is at most $\gamma\sqrt{t^2 + Y^2}$, where $\gamma = 7.43\,\eta\sqrt\epsilon$ in the first case and $2.92\,\eta\sqrt\epsilon$ in the second.
# Both constants are rounded up from values at $a = 2$: the first of $1/n$, and the second of $\sqrt{1/(n^2a^3) + 1/(2\ell^2a)}$.

# %% tags=["hide-input"]
g, v, SHORT, LONG = Vector("g"), Vector("v"), R("7.43"), R("2.92")
size = sp.Symbol("lambda", nonnegative=True)
basics = [sp.Eq(S**2, 1 + 4 * a**2), sp.Eq(sp.pi * S * ell**2, 2), sp.Eq(n, LETTERS[n]), sp.Eq(m, LETTERS[m])]
short_size, long_size = (a <= 2) & (norm(g) <= size), (a >= 2) & (DualNorm(g, w) <= size)
along, sideways = dot(g, t * e / n + v), [unit, aligned, sp.Eq(dot(e, v), 0), sp.Eq(Y**2, 2 * ell**2 * norm(v) ** 2)]
left = claim.supplement(
    "slack",
    hypotheses=[*basics[:3], *sideways],
    conclusion=sp.And(*(sp.Implies(case, along**2 <= (factor * size) ** 2 * (t**2 + Y**2)) for case, factor in [(short_size, SHORT), (long_size, LONG)])),
)
so = steps_of(left)
inverses = so(sp.Eq(1 / n**2, sp.pi * S**3 / 4) & sp.Eq(1 / (2 * ell**2), sp.pi * S / 4), "The two norms.", *basics[1:3])
U, V = sp.symbols("U V", nonnegative=True)
with left.suppose(short_size):
    weights = so((1 / n**2 <= SHORT**2) & (1 / (2 * ell**2) <= SHORT**2), r"$S \le \sqrt{17}$.", inverses, basics[0])
    reach = so(sp.Eq(norm(t * e / n + v) ** 2, t**2 / n**2 + Y**2 / (2 * ell**2)), "Pythagoras.", unit, *sideways[2:])
    chosen = [left.define(U, norm(t * e / n + v), "The length of the test vector."), left.define(j, along, "The gradient along it.")]
    schwarz = left.apply("vector-cauchy-schwarz", {"u": g, "v": t * e / n + v}, "Cauchy–Schwarz.", Only())
    schwarz = left.rewrite(abs(j) <= norm(g) * U, chosen, "Cauchy–Schwarz.", Only(schwarz))
    reach = left.rewrite(sp.Eq(U**2, t**2 / n**2 + Y**2 / (2 * ell**2)), chosen, "Pythagoras.", Only(reach))
    bounded = so(j**2 <= (SHORT * size) ** 2 * (t**2 + Y**2), "Insert the weights.", schwarz, so(U**2 <= SHORT**2 * (t**2 + Y**2), "Insert the weights.", reach, weights))
    one = so(along**2 <= (SHORT * size) ** 2 * (t**2 + Y**2), "Cauchy–Schwarz.", bounded, chosen[1])
# %%
with left.suppose(long_size):
    long = so(sp.Eq(norm(w), a), "Its length.", unit, aligned)
    away, pieces = so(sp.Ne(w, 0), "It is long.", long), []
    for vector, value in [(e, 1 / (a * sp.sqrt(a))), (v, norm(v) / sp.sqrt(a))]:
        for sign in (1, -1):
            dual = left.use(recall("dktz22/def-10#dual"), {"u": sign * vector, "v": g}, "Duality.", Only(away))
            weighted = left.rewrite(sp.Eq(WeightedNorm(sign * vector, w), value), [aligned], "The weighted norm.", Only(unit, sideways[2], away))
            pieces.append(so(sign * dot(g, vector) <= size * value, "Duality.", dual, weighted))
    weights = so(1 / (n**2 * a**3) + 1 / (2 * ell**2 * a) <= LONG**2, r"$S/a \le \sqrt{17}/2$.", inverses, basics[0])
    shares = [
        so(dot(g, e / n) ** 2 <= size**2 / (n**2 * a**3), "Along $w$.", *pieces[:2]),
        so(dot(g, v) ** 2 <= size**2 * Y**2 / (2 * ell**2 * a), "Across $w$.", *pieces[2:], sideways[3]),
    ]
    chosen = [left.define(U, size**2 / (n**2 * a**3), "The first share."), left.define(V, size**2 / (2 * ell**2 * a), "The second.")]
    chosen += [left.define(j, dot(g, e / n), "The gradient along $w$."), left.define(h, dot(g, v), "And across it.")]
    shares = left.rewrite((j**2 <= U) & (h**2 <= V * Y**2), chosen, "The two shares.", Only(*shares))
    total = so(U + V <= (LONG * size) ** 2, "Add them.", weights, *chosen[:2])
    schwarz = so((t * j + h) ** 2 <= (U + V) * (t**2 + Y**2), "Cauchy–Schwarz in the plane.", shares)
    bounded = so((t * j + h) ** 2 <= (LONG * size) ** 2 * (t**2 + Y**2), "Insert the sum.", schwarz, total)
    other = so(along**2 <= (LONG * size) ** 2 * (t**2 + Y**2), "Duality, along $w$ and across it.", bounded, *chosen[2:])
display(one, other)
left.conclude("The two cases.", Only(one, other));

# %% [markdown]
# **Two choices of $t$.** The gradient's formula gives $\mathbb E\xi\psi_t = G - rt$, where $G$ is the part that is left. Write $P = X^2 + Y^2$ for the square of the projection, and $N = \sqrt{2\epsilon} + \gamma$.
#
# At $t = X + r$, the first inequality says that the noise pays for the projection plus the ridge: $(X + r)^2 + Y^2 \le N^2$. At $t = X + (1 - 1/k)\,r$, the second becomes
#
# $$F(w) \le k\epsilon + \frac{k\,(D - kP)}{2(k - 1)} - krX - \frac{k - 1}2\,r^2 + \gamma\,(kN + r).$$

# %% tags=["hide-input"]
so = steps_of(theorem)
root = theorem.define(delta, sp.sqrt(epsilon), "The unit of noise.")
slack = theorem.define(gamma, sp.Piecewise((SHORT, near), (LONG, True)) * eta * delta, "The gradient, as noise.")
width = so(sp.Eq(Y**2, 2 * ell**2 * norm(b * z) ** 2), "By definition.", named[Y], named[q])
at = {"g": gradient, "v": -b * z, size: eta * delta}
either = theorem.use(left, at, "The gradient that is left.", Only(framed, *scales, named[n], right_angle, width))
# %%
G, loss = sp.Function("G", real=True), sp.Symbol("F", real=True)
small = so(dot(gradient, u) ** 2 <= gamma**2 * (t**2 + Y**2), "In either case.", either, slack, near | far, length, root)
# %%
residual, probe = erf(dot(w, x)) - y, erf.symbolic_slope(dot(w, x)) * dot(u, x)
pulled = so(sp.Eq(rho * dot(w, u), r * t), "The ridge along the test vector.", framed, right_angle, named[r])
formula = theorem.unfold(gradient, along=u, using=Only())
formula = so(sp.Eq(E(residual * probe), dot(gradient, u) - r * t), "The gradient's formula.", formula, pulled)
with theorem.suppose(k > 1):
    raw = theorem.use(test, {Delta: gap, xi: residual, psi: probe}, "One test function.", Only(geometry, fits))
