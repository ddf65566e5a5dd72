# %% [markdown]
# # The pull of a sample, for every slope
#
# For a rough slope the empirical gradient need not be near the true one, so [Claim 51](../convergence/02-one-sample-for-every-gradient.ipynb)
# fails. Does it still point the right way? **It does.** Its component towards the target is at least the mean of a function that does not
# contain the slope, and about $d/\epsilon$ examples make that mean accurate everywhere.
# [The next chapter](09b-the-printed-step.ipynb) derives Theorem 22 from this.

# %% tags=["hide-input"]
exec(open("/tmp/w/o22/dev.py").read())
import numpy as np
import sympy as sp
from IPython.display import display

from verify import COLORS, Claim, Copies, E, Enclosure, Exists, ForAll, Gaussian, Integrable, Only, Prob, Random, RandomVector, Sample, Vector, WithProbability, WithSlope, axis, card, dimension, dot, evaluate, exploring, figure, norm, recall, require, show, table
from verify.neuron import EmpiricalGradient, Loss, Sigmoidal, WellBehaved, activation
from verify.neuron.medians import MeanAtMost, indicator

# %% [markdown]
# ## The statement
#
# Fix a target $v$ with $F(v) \le 3\epsilon$, and let the labels be truncated. At a point $u$ we test the gradient against $z = u - \lambda v$, where
# $\lambda \in [0, 2]$ may depend on $u$. The slope lives on a band of width $1/m$, in which $z\cdot x$ has the size $n$:
#
# $$
# m^2 = 1 + \|u\|^2, \qquad n^2 = \|z\|^2 - (u\cdot z)^2/m^2.
# $$
#
# With $\psi(q) = |q|\min(|q|, 1)$, the pull is at least $S[\psi(n) - m/(64B) - Q(1 - \lambda)^2]/m$: a signal, less the noise, less
# a price for aiming at $\lambda v$. Here $S$ is small, $Q$ is large, and the radius $B$ is of the order of $1/\epsilon$.
# We state it for a point $u$ of a fine net, next to the point $w$ where the gradient is taken.

# %%
L, R, tau, mu, xi, epsilon, delta, rho = sp.symbols("L R tau mu xi epsilon delta rho", positive=True)
S, Q, B, m, nu, h = sp.symbols("S Q B m nu h", positive=True)
(s, t, t0, ell, lam), (n, r) = sp.symbols("s t t_0 ell lambda", real=True), sp.symbols("n r", nonnegative=True)
N, (i, j) = sp.Symbol("N", integer=True, positive=True), sp.symbols("i j", integer=True)
x, y, X, Y, sigma = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), WithSlope("sigma")
u, v, w, z, e, o, d, half = *map(Vector, "uvwzeo"), dimension, sp.S.Half


def psi(q):
    return abs(q) * sp.Min(abs(q), 1)


def measures(point, test):
    """The numbers m and n. The second is written as the root of a sum of squares."""
    share = dot(point, test) / (1 + norm(point) ** 2)
    return {m: sp.sqrt(1 + norm(point) ** 2), n: sp.sqrt(share**2 + norm(test - share * point) ** 2)}


def least(point, share, noise):
    bound = S * (psi(n) - noise * m / B - Q * (1 - share) ** 2) / m
    return bound.xreplace(measures(point, point - share * v))


sigmoid, law = [Sigmoidal(sigma, tau, mu, xi), sp.Eq(sigma(0), 0)], WellBehaved(x, L, R)
truncated, sample, good = abs(y) <= xi / mu, Sample(X, Y, x, y), Loss(v, sigma, x, y) <= 3 * epsilon
normalised, S_is = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1], sp.Eq(S, tau**2 * L * R**4 / 20000)
large, quiet = Q * S >= 10**4 * xi**2 / (L**4 * mu**3), 10**11 * xi**2 * epsilon * B <= S**2 * L**5 * mu**3
standing = [law, *sigmoid, truncated, sample, *normalised, S_is, large]
aim, gradient = sp.Function("Lambda", real=True), EmpiricalGradient(w, sigma, X, Y, N)
aims, h_is = ForAll(u, (aim(u) >= 0) & (aim(u) <= 2)), sp.Eq(h, delta / (d * Q**3 * B**2))
enough = N >= Q**4 * B * (d * sp.log(3 * B / h) + sp.log(2 / delta))
towards, beside = u - aim(u) * v, (norm(u) <= 3 * B / 4) & (norm(w - u) <= h)
pulled = dot(gradient + rho * w, towards) >= least(u, aim(u), half**6) + rho * dot(u, towards)

claim = Claim("ours/sample-pull", "The empirical gradient points the right way, for every slope", source="pdf", page=37, own_question=True)
pull = claim.part(
    hypotheses=[*standing, good, quiet, norm(v) <= Q * B, B >= 2, rho <= 1, delta <= 1, aims, h_is, enough],
    conclusion=WithProbability(1 - delta, ForAll(w, sp.Implies(norm(w) <= 3 * B / 4, Exists(u, beside & pulled)))),
)
display(S_is, large, quiet, h_is, enough)


# %% [markdown]
# ## One example
#
# Write $t = w\cdot x$, $s = v\cdot x$ and $q = t - \lambda s$. An example with the label $\ell$ pulls with $(\sigma(t) - \ell)\sigma'(t)q$. We bound
# this below by a function $Z$ that knows only the floor and the ceiling of the slope.

# %%
def tent(t):
    return sp.Max(1 - 2 * abs(t), 0)


def band(t):
    return sp.exp(-mu * abs(t) / 2)


def Z(t, s, label, share=lam):
    q = t - share * s
    cost = xi * abs(sigma(s) - label) * abs(q) + 37 * xi**2 * (1 - share) ** 2 / mu**2
    return tau**2 * tent(t) * psi(q) / 4 - band(t) * cost


def factor(t, label):
    return (sigma(t) - label) * sigma.slope(t)


q, q0, moved, small = t - lam * s, t0 - lam * s, abs(t - t0), abs(ell) <= xi / mu
between = (lam >= 0) & (lam <= 2)
example = claim.supplement(
    "one-example",
    hypotheses=[*sigmoid, *normalised[2:], small, between],
    conclusion=factor(t, ell) * q0 >= Z(t0, s, ell) - 30 * xi**2 / mu**2 * moved * (1 + abs(q0)),
)
example.conclusion


# %% [markdown]
# First take a clean label, $\ell = \sigma(s)$. If $|q| > 2|1 - \lambda||t|$, then $t - s$ has the sign of $q$ and a quarter of its size. So the example pulls
# the right way, and strongly if $|t| \le 1/2$.

# %% tags=["hide-input"]
def steps_of(part):
    return lambda relation, why, *facts: part.derive(relation, why, Only(*facts))


def lemma(name):
    return recall(f"dktz22/claim-51#{name}")


step, add, a, off = steps_of(example), example.combine, sp.Symbol("a", real=True), abs(1 - lam)
rise, slope, ramp = sigma(t) - sigma(s), sigma.slope(t), activation("ramp")
sizes = example.use(lemma("range"), why="The range.", using=Only())
here, there = (example.specialise(sizes, each, "At this margin.", Only()) for each in (t, s))
clip = sp.Max(-1, sp.Min(1, a))
floor = sp.Lambda(a, tau * clip), sp.Lambda(a, sp.Piecewise((tau, abs(a) <= 1), (0, True)))
compared = [
    example.apply("increments", {WithSlope("F"): floor, WithSlope("G"): sigma, "a": low, "b": high}, "Against a ramp.", Only(sigmoid[0]), when=low <= high)
    for low, high in ((s, t), (t, s))
]
price = 37 * xi**2 * (1 - lam) ** 2 / mu**2
clean = rise * slope * q >= tau**2 * tent(t) * psi(q) / 4 - band(t) * price
with example.suppose(abs(q) > 2 * off * abs(t)):
    side = step((q * (t - s) >= 0) & (4 * abs(t - s) >= abs(q)), r"$\lambda(t - s) = q - (1 - \lambda)t$.", between)
    signed = step(rise * q >= 0, r"$\sigma$ does not fall.", side, *compared)
    with example.suppose(abs(t) <= half):
        steep = step(slope >= tau, "The floor.", sigmoid[0])
        high = step(4 * abs(rise) >= tau * sp.Min(abs(q), 1), "It holds on part of the way.", side, *compared)
        strong = step(rise * slope * q >= tau**2 * psi(q) / 4, "Multiply.", steep, high, signed)
    far = step(clean, "The tent is 0 beyond $1/2$.", strong, signed, here)
display(side, strong, far)

# %% [markdown]
# Otherwise $q$ is of the order of $|1 - \lambda|$, and so is the residual. The example may pull the wrong way, by at most $12\cdot3 = 36$ units of the price. The 37th pays for the signal.

# %% tags=["hide-input"]
ceiling = step(slope <= xi * band(t) ** 2, "The ceiling.", sigmoid[0])
lipschitz = example.use(lemma("increment"), why="The increment.", using=Only())
peak = example.specialise(step(r * (r + 1) * sp.exp(-r / 2) <= 3, "For any $r$."), mu * abs(t), r"At $\mu|t|$.", Only())
covered = step(3 * tent(t) <= 4 * band(t), "The tent lies under the band.", mu <= 1)
with example.suppose(abs(q) <= 2 * off * abs(t)):
    close = step(sp.Implies(lam >= half, abs(t - s) <= 6 * off * abs(t)), "By the same identity.")
    low = step(abs(rise) <= 6 * xi * off * (abs(t) + 1 / mu), r"For $\lambda < 1/2$, by the range.", close, lipschitz, here, there)
    product = step(abs(rise * q) <= 12 * xi * (1 - lam) ** 2 * abs(t) * (abs(t) + 1 / mu), "Multiply.", low)
    lever = step(slope * abs(t) * (abs(t) + 1 / mu) <= 3 * xi * band(t) / mu**2, "Half of the decay.", ceiling, peak)
    wrong = step(rise * slope * q >= -36 * band(t) * price / 37, "Multiply again.", product, lever, here)
    weak = step(tent(t) * psi(q) <= tent(t) * (1 - lam) ** 2, r"As $\psi(q) \le q^2$.")
    weak = step(tau**2 * tent(t) * psi(q) / 4 <= band(t) * price / 37, "The signal.", weak, covered, *normalised[2:])
    near = add(clean, "Add the two.", wrong, weak)
thin = step((band(t) <= 1) & (slope <= xi * band(t)) & (slope >= 0), "The other half.", ceiling, here)
noise = step((sigma(s) - ell) * slope * q >= -band(t) * xi * abs(sigma(s) - ell) * abs(q), "The noise.", thin)
exact = add(factor(t, ell) * q >= Z(t, s, ell), "With the true label.", step(clean, "In both cases.", far, near), noise)
display(low, wrong, weak, exact)

# %% [markdown]
# Each factor of $Z$ is Lipschitz. So we may move from $t$ to the margin $t_0$ of a net point.

# %% tags=["hide-input"]
misfit, unit = abs(sigma(s) - ell), xi**2 / mu**2 * moved
bounded = step(misfit <= 2 * xi / mu, "The residual.", there, small)
size = step(abs(factor(t, ell)) <= 2 * xi**2 / mu**2, "The factor.", here, small, mu <= 1)
bend = step(psi(q) >= psi(q0) - 2 * moved, r"$\psi$ is 2-Lipschitz.")
lower = step(tent(t) >= tent(t0) - 2 * moved, "So is the tent.")
lower = add(tent(t) * psi(q) >= tent(t0) * psi(q0) - 2 * moved * (1 + abs(q0)), "The product.", (bend, tent(t)), (lower, psi(q0)), (step(tent(t) <= 1, "Its top."), 2 * moved), (step(psi(q0) <= abs(q0), "Its size."), 2 * moved))
wider = step(band(t) <= band(t0) + moved / 2, "The band.", step(band(t) <= band(t0) + mu * moved / 2, "By its slope."), mu <= 1)
longer = add(band(t) * abs(q) <= band(t0) * abs(q0) + moved * (1 + abs(q0)), "With $q$.", (step(abs(q) <= abs(q0) + moved, "It moves as much."), band(t)), (wider, abs(q0)), (step(band(t) <= 1, "Its top."), moved))
weights = [step(each <= top * xi**2 / mu**2, "A weight.", bounded, between, *normalised[2:]) for each, top in ((tau**2, 1), (xi * misfit, 2), (price, 37))]
errors = [
    step(factor(t, ell) * (q - q0) <= 2 * unit, "The test.", size),
    add(tau**2 * (tent(t0) * psi(q0) - tent(t) * psi(q)) / 4 <= unit * (1 + abs(q0)), "The signal.", (lower, tau**2 / 4), (weights[0], moved * (1 + abs(q0)) / 2)),
    add(xi * misfit * (band(t) * abs(q) - band(t0) * abs(q0)) <= 2 * unit * (1 + abs(q0)), "The noise.", (longer, xi * misfit), (weights[1], moved * (1 + abs(q0)))),
    add(price * (band(t) - band(t0)) <= 19 * unit, "The price.", (wider, price), (weights[2], moved / 2)),
]
display(*errors, example.conclude(using=Only(add(example.conclusion, "The four errors add up to less than 30.", exact, *errors))))

# %% [markdown]
# ## Two means
#
# The signal has a mean of the order of $\psi(n)/m$. The band has a mass of the order of $1/m$, also with an exponential weight on $z\cdot x/\nu$, for any $\nu \ge n$.

# %%
margin, test, W = dot(w, x), dot(z, x), norm(w)
root = sp.exp(-mu * abs(margin) / 4)
signal, weighted = tent(margin) * psi(test), band(margin) * sp.exp(L * mu * root * abs(test) / (4 * nu))
m_is, n_is = (sp.Eq(*pair) for pair in measures(w, z).items())
means = claim.supplement(
    "means",
    hypotheses=[law, L <= 1, R <= 1, mu <= 1, m_is, n_is, n <= nu],
    conclusion=MeanAtMost(-signal, -L * R**4 * psi(n) / (2048 * m)) & MeanAtMost(weighted, 128 / (L**3 * mu * m)),
)
means.conclusion

# %% [markdown]
# Take coordinates $x_1$ along $\pm w$ and $x_2$ across it, so that $z\cdot x = \alpha mx_1 + \beta x_2$ with $\alpha, \beta \ge 0$ and $\alpha^2 + \beta^2 = n^2$.
# On the box $[R/8m, R/4m]\times[R/2, R]$ the tent is at least $1/2$ and $z\cdot x \ge Rn/8$. So $2048 = 2\cdot8^2\cdot16$. If $\beta = 0$, one coordinate is enough.

# %% tags=["hide-input"]
def averaged(part, bound, exists):
    """Lift a bound on a nonnegative term, which also shows that it has a mean."""
    sides = dict(zip("XY", bound.relation.args, strict=True))
    with part.at_an_outcome(bound):
        sizes = part.derive(sp.Le(*(sp.Abs(each, evaluate=False) for each in sides.values()), evaluate=False), "Neither side is negative.", Only())
    return part.lift(bound.relation, "On average.", Only(bound, part.apply("domination", sides, "So it has a mean.", Only(sizes, exists))))


step, (alpha, beta), e0 = steps_of(means), sp.symbols("alpha beta", nonnegative=True), Vector("e_0")
directed, choices = Exists(e0, sp.Eq(norm(e0), 1) & sp.Eq(w, W * e0)), []
for case, value in ((sp.Ne(w, 0), w / W), (sp.Eq(w, 0), axis(1))):
    with means.suppose(case):
        choices.append(means.exhibit(directed, value, "A direction for $w$.", Only()))
frame = means.obtain(e0, step(directed, "In either case.", *choices), "Call it $e_0$.")
directed, choices = Exists([e, a], sp.Eq(norm(e), 1) & sp.Eq(w, a * e) & (dot(z, e) >= 0)), []
for sign in (1, -1):
    with means.suppose(sign * dot(z, e0) >= 0):
        choices.append(means.exhibit(directed, [sign * e0, sign * W], "Choose its sign.", Only(frame)))
frame = means.obtain(a, means.obtain(e, step(directed, "In either case.", *choices), "The axis."), "The length.")
unit_e, rest, x1, x2 = step(sp.Eq(norm(e), 1), "It is a unit vector.", frame), z - dot(z, e) * e, dot(e, x), dot(o, x)
facing = step(dot(z, e) >= 0, "By its sign.", frame)
alpha_is, beta_is = means.define(alpha, dot(z, e) / m, "Along it."), means.define(beta, norm(rest), "Across it.")
products = step(sp.Eq(W**2, a**2) & sp.Eq(dot(w, z), a * dot(z, e)) & sp.Eq(margin, a * x1), "In the frame.", frame)
length = step(sp.Eq(m**2, 1 + a**2), "By definition.", m_is, products)
square = step(sp.Eq(n**2, norm(z) ** 2 - dot(w, z) ** 2 / (1 + W**2)), "Expand.", n_is)
square = step(sp.Eq(n**2, alpha**2 + beta**2), "Pythagoras.", square, products, length, unit_e, alpha_is, beta_is)
parts = step((alpha <= nu) & (beta <= nu) & (alpha + beta >= n), "The two parts.", square, n <= nu)
length = step((m >= 1) & (abs(a) <= m) & (m <= 1 + abs(a)), "The width of the band.", length)
lengthwise = step(sp.Eq(margin, a * x1), "Along the axis.", products)
means.lift(signal <= test**2, "The signal has a mean.", Only(law))
with means.suppose(s <= t + half):
    doubled = step(sp.exp(s) <= 2 * sp.exp(t), r"$\sqrt e < 2$.")
doubled = means.generalise([s, t], doubled, "For any two numbers.")
absorbs = step(r * sp.exp(-r / 4) <= 2, "For any $r$.")
bounds, cases = means.conclusion, []
for case in (sp.Eq(beta, 0), beta > 0):
    with means.suppose(case):
        forms, inside, below = [x1], (x1 >= R / (8 * m)) & (x1 <= R / (4 * m)), sp.Lambda(t, sp.exp(-L * abs(t)) / L)
        if cases:
            crosswise = Exists(o, sp.Eq(norm(o), 1) & sp.Eq(dot(e, o), 0) & sp.Eq(rest, beta * o))
            frame = means.obtain(o, means.exhibit(crosswise, rest / beta, "Scale the rest.", Only(unit_e, beta_is)), "The second axis.")
            forms, inside, below = [x1, x2], inside & (x2 >= R / 2) & (x2 <= R), sp.Lambda((s, t), sp.exp(-L * (abs(s) + abs(t)) / 2) / L)
        known, reach = [unit_e, frame] if cases else [unit_e], sum(map(abs, forms))
        split = step(sp.Eq(test, alpha * m * x1 + beta * forms[-1]), "In coordinates.", *known, alpha_is, beta_is)
        boxed = step(sp.Implies(inside, (tent(margin) >= half) & (test >= R * n / 8)), "On the box.", split, parts, lengthwise, length, R <= 1)
        scaled = step(sp.Implies(test >= R * n / 8, psi(test) >= R**2 * psi(n) / 64), r"$\psi$ is at most quadratic.", R <= 1)
        kept = means.lift(signal >= R**2 * psi(n) / 128 * indicator(inside), "Keep the box.", Only(boxed, scaled))
        mass = means.floor(indicator(inside), "Its mass.", forms, lambda *_: L, Only(law, *known, length))
        with means.at_an_outcome(split, lengthwise):
            absorbed = means.specialise(absorbs, mu * abs(margin), r"At $\mu|t|$.", Only())
            arm = step(abs(test) <= nu * (abs(margin) + reach), r"$m|x_1| \le |t| + |x_1|$.", split, parts, lengthwise, length)
            arm = step(L * mu * root * abs(test) / (4 * nu) <= half + L * reach / 4, "The decay absorbs $t$.", arm, absorbed, step(root <= 1, "It is a decay."), L <= 1, mu <= 1)
            roof = sp.exp(L * reach / 4 - mu * abs(a) * abs(x1) / 2)
            exponents = sp.expand_log(sp.log(weighted), force=True), roof.exp
            arm = means.combine(exponents[0] <= exponents[1] + half, "With the band.", arm, (step(abs(a) * abs(x1) <= abs(margin), "Along the axis."), mu / 2))
            under = step(weighted <= 2 * roof, "Exponentiate.", means.specialise(doubled, exponents, "For these.", Only(arm)))
        area = means.envelope(roof, "Against the envelope.", forms, below, Only(law, *known))
        under = averaged(means, under, area)
        narrow = step(E(roof) <= 64 / (L**3 * mu * m), r"As $L, \mu \le 1$.", area, length, L <= 1, mu <= 1)
        cases.append(step(bounds, "Both bounds.", kept, mass, under, narrow, R <= 1))
display(square, split, kept, mass, arm, area, means.conclude("In either case.", Only(*cases)))

# %% [markdown]
# ## One point
#
# At a fixed point the sample's mean of $Z$ is seldom low. Put $\omega = \sqrt{m/B}$ and $\nu = n + \omega$. By Cauchy–Schwarz the noise has a mean of at most
# $8\sqrt{6\cdot128}\,\xi\nu\sqrt{\epsilon/(L^5\mu^3m)}$. The $10^{11}$ in the radius makes that $S\nu\omega/(512m)$.


# %% tags=["hide-input"]
def mean(point, share):
    return -sp.Sum(-Z(dot(point, X[i]), dot(v, X[i]), Y[i], share), (i, 1, N)) / N


def scales(part):
    facts = Only(S_is, large, *normalised)
    relation = (20000 * S <= 1) & (Q * S >= 10**4 * xi**2 / (L * mu**2)) & (Q * S >= 10**4 * xi**2 / (L**3 * mu**3))
    sizes = part.derive(relation, "By the normalisation.", facts)
    relation = (Q >= 10**8) & (Q * S >= 10**4) & (Q >= 128 / (L**3 * mu)) & (Q >= 72 * xi**2 / (L * mu**2)) & (Q >= 30 * xi**2 / mu**2)
    return sizes, part.derive(relation, "So $Q$ is large.", Only(sizes, L <= 1, mu <= 1, xi >= 1))


chance, (omega, b), direction = sp.exp(-N / (Q**4 * B)), sp.symbols("omega b", positive=True), w - lam * v
n_is, test = sp.Eq(n, measures(w, direction)[n]), dot(direction, x)
promised = S * (psi(n) - m / (128 * B) - Q * (1 - lam) ** 2) / m
point = claim.supplement(
    "one-point",
    hypotheses=[*standing, good, quiet, between, m_is, n_is, m <= B],
    conclusion=WithProbability(1 - chance, mean(w, lam) >= promised),
)
step, add, (sizes, vast) = steps_of(point), point.combine, scales(point)
omega_is, nu_is = point.define(omega, sp.sqrt(m / B), "The noise."), point.define(nu, n + omega, "The scale.")
b_is = point.define(b, Q * S * (nu + (1 - lam) ** 2) / 32, "Bernstein's scale.")
signal, weighted = (each.xreplace({dot(z, x): test}) for each in (signal, weighted))
known = point.use(means, {z: direction}, "The two means.", Only(nu_is))
strong = step(E(signal) >= L * R**4 * psi(n) / (2048 * m), "The signal.", known)
narrow = step(E(weighted) <= 128 / (L**3 * mu * m), "The band.", known)
ranged, (k, g) = point.use(lemma("range"), why="The range.", using=Only()), sp.symbols("k g", positive=True)
with point.suppose((a <= g * k * r) & (-a <= g * k * r) & (k <= 1)):
    square = step(a**2 <= g**2 * k**2 * r**2, "Square."), step(r**2 <= sp.exp(r - half / 2), "A square is below an exponential.")
    rising = step(sp.exp(abs(a) / g) <= sp.exp(r), "Drop the decay.")
    tame = add(a**2 * sp.exp(abs(a) / g) <= g**2 * k**2 * sp.exp(2 * r - half / 2), "Multiply.", (rising, a**2), (square[0], sp.exp(r)), (square[1], g**2 * k**2 * sp.exp(r)))
    tame = step(tame.relation & (a**2 <= tame.relation.rhs), "Also without the exponential.", tame)
tame = point.generalise([a, g, k, r], tame, "For any four numbers.")
zeta, misfit, drawn = (1 + L * mu * root * abs(test) / nu) / 8, abs(sigma(dot(v, x)) - y), Z(margin, dot(v, x), y)
lever, price_paid = band(margin) * abs(test), price * band(margin)
noise, crude = misfit * lever, 3 * xi**2 / mu * lever + price_paid
ample = step(b >= 24 * xi**2 * nu / (L * mu**2) + 8 * price, r"$8\cdot37 < 10^4/32$.", b_is, sizes, L <= 1)
with point.at_an_outcome():
    bounded, decay = step(misfit <= 2 * xi / mu, "The residual.", ranged), step(root <= 1, "The decay.")
    covered = step(3 * tent(margin) <= 4 * band(margin), "The tent lies under the band.", mu <= 1)
    weak = add(signal <= 4 * lever / 3, "The signal.", (covered, abs(test) / 3), (step(psi(test) <= abs(test), "Its size."), tent(margin)))
    arms = [add(lever <= 8 * nu * root * zeta / (L * mu), r"By the choice of $\zeta$."), add(band(margin) <= 8 * root * zeta, "Likewise.", (decay, root))]
    size = add(crude <= b * root * zeta, "By the choice of $b$.", (arms[0], 3 * xi**2 / mu), (arms[1], price), (ample, root * zeta))
    one = step(tau**2 <= 9 * xi**2 / mu, "By the normalisation.", *normalised[2:])
    sides = [
        add(drawn <= b * root * zeta, "From above.", size, (weak, tau**2 / 4), (one, lever / 3), 2 * price_paid),
        add(-drawn <= b * root * zeta, "From below.", size, (bounded, xi * lever), tau**2 * signal / 4),
    ]
    moment = point.specialise(tame, [-drawn, b, root, zeta], "For $Z$.", Only(*sides, decay))
    moment = step((-drawn) ** 2 * sp.exp(abs(drawn) / b) <= b**2 * weighted, "Its moment.", moment)
    spread = point.specialise(tame, [lever, 8 * nu / (L * mu), root, zeta], "For the weight of the noise.", Only(arms[0], decay))
    spread = step(lever**2 <= (8 * nu / (L * mu)) ** 2 * weighted, "Its square.", spread)
exists = step(Integrable(weighted), "By the lemma.", known)
moment, spread = (averaged(point, each, exists) for each in (moment, spread))
mass = point.lift(band(margin) <= weighted, "The mass of the band.", Only(exists))
schwarz = point.apply("cauchy-schwarz", {"X": misfit, "Y": band(margin) * abs(test)}, "For the noise.", Only(spread, good))
fit = step((E(misfit**2) <= 6 * epsilon) & (E(misfit**2) >= 0), "The target is good.", good)
heard = step(E(noise) ** 2 <= 49152 * epsilon * nu**2 / (L**5 * mu**3 * m), "Multiply.", schwarz, fit, spread, narrow)
heard = step(xi * E(noise) <= S * nu * omega / (512 * m), "By the radius.", heard, quiet, omega_is)
paid = step(price * E(band(margin)) <= Q * S * (1 - lam) ** 2 / (2 * m), r"$37\cdot128 < 5000$.", mass, narrow, sizes)
strong = step(tau**2 * E(signal) / 4 >= 2 * S * psi(n) / m, r"$2\cdot4\cdot2048 < 20000$.", strong, S_is)
display(size, moment, strong, heard, paid)

# %% [markdown]
# Bernstein's inequality allows a deviation as large as the noise. Half of the signal covers both, up to $m/(128B)$.

# %% tags=["hide-input"]
deviation, variance = b * omega / (16 * Q * m), Q * b**2 / m
within = step((omega <= 1) & sp.Eq(omega**2, m / B), "In the ball.", omega_is, m <= B)
moment = step(moment.relation.lhs <= variance, "The moment.", moment, narrow, vast)
at = {"f": lambda p, label: -Z(dot(w, p), dot(v, p), label), "n": N, "t": deviation, "v": variance}
bernstein = point.apply("bernstein", at, "For $-Z$.", Only(moment))
exponent = deviation**2 / (2 * (variance + b * deviation))
steep = step(exponent >= 1 / (Q**4 * B), "Its exponent.", within, step(Q >= 10**8, "As above.", vast))
rare = step(sp.exp(-N * exponent) <= chance, "For $N$ examples.", steep)
spare = step(n * omega / 256 <= psi(n) + omega**2 / 256, r"$ab \le a^2 + b^2$.", within)
total = 2 * S * psi(n) / m - S * nu * omega / (512 * m) - Q * S * (1 - lam) ** 2 / (2 * m)
left = add(total - deviation >= promised, "What is left.", (spare, S / m), using=[within, b_is, nu_is, step(Q >= 1, "As above.", vast)])
linear = step(-E(-drawn) >= tau**2 * E(signal) / 4 - xi * E(noise) - price * E(band(margin)), "By linearity.")
total = add(-E(-drawn) >= total, "The mean of $Z$.", linear, strong, heard, paid)
with point.at_an_outcome(bernstein):
    there = step(mean(w, lam) >= -E(-drawn) - deviation, "Outside Bernstein's event.")
    there = add(mean(w, lam) >= promised, "Add up.", there, left, total)
likely = point.likely(point.conclusion, "It is rare.", Only(bernstein, there, rare))
display(steep, total, left, point.conclude(using=Only(likely)))

# %% [markdown]
# ## Every point
#
# Take a net with the mesh $h$. The sample size makes the failures at its points add up to $\delta/2$.


# %% tags=["hide-input"]
def on_a_net(part, radius, mesh, event_at, *facts):
    """The event at every point of a net, the chance that it fails, and the net."""
    step, count, c = steps_of(part), sp.Symbol("K", integer=True), Vector("c")
    exponent, entropy = sp.symbols("G H", real=True)
    named = [part.define(exponent, N / (Q**4 * B), "The exponent."), part.define(entropy, d * sp.log(3 * B / h), "The entropy.")]
    net = part.obtain(c, part.obtain(count, part.apply("net", {"r": radius, "h": mesh}, "A net.", Only()), "Its size."), "Its points.")
    covers = Exists(i, (i >= 1) & (i <= count) & (norm(u - c[i]) <= mesh))
    covers = step(ForAll(u, sp.Implies(norm(u) <= radius, covers)), "It covers the ball.", net)
    first = part.obtain(sp.Symbol("j_1", integer=True), part.specialise(covers, 0, "Also 0.", Only()), "By this.")
    logs = step(sp.log(1 + 2 * radius / mesh) <= sp.log(3 * B / h), "Its base.", *facts)
    logs = step(d * sp.log(1 + 2 * radius / mesh) <= entropy, "In $d$ dimensions.", logs, named[1])
    size = step((count >= 1) & (count <= sp.exp(entropy)), "Its size.", net, first, logs)
    with part.suppose((j >= 1) & (j <= count)):
        one = event_at(c[j], step(norm(c[j]) <= radius, "A point of the net.", net))
    event = part.union(one, (j, 1, count), "Over the net.", Only(size))
    rare = step(exponent - entropy >= sp.log(2 / delta), "The sample size.", enough, *named)
    rare = step(count * sp.exp(-exponent) <= delta / 2, "With the size.", step(sp.exp(entropy - exponent) <= delta / 2, "Exponentiate.", rare), size)
    return event, step(count * chance <= delta / 2, "Written out.", rare, named[0]), net, covers, c


def every_label(part):
    with part.suppose(i >= 1):
        copy = part.apply("copy", {"f": lambda _, label: xi / mu - abs(label)}, "For the labels.", Only())
        one = part.derive(abs(Y[i]) <= xi / mu, "An example's label is as small.", Only(copy, truncated))
    return part.generalise(i, one, "For every example.")


def at_a_centre(centre, inside):
    at = {w: centre, lam: aim(centre)} | measures(centre, centre - aim(centre) * v)
    share = pull.specialise(aims, centre, "Its share.", Only())
    return pull.use(point, at, "One point.", Only(share, step(at[m] <= B, "It is in the ball.", inside, B >= 2)))


step, (sizes, vast) = steps_of(pull), scales(pull)
big = step(Q >= 10**8, "As above.", vast)
fine = step(h <= 1, "The mesh is fine.", h_is, big, B >= 2, delta <= 1)
event, rare, net, covers, c = on_a_net(pull, 3 * B / 4, h, at_a_centre, fine, B >= 2)
short = pull.use(lemma("lengths"), {delta: delta / 2}, "The sample is short.", Only(law))
display(event, rare, short)

# %% [markdown]
# On a short sample, the move to the net costs at most $15/(QB)$, which is less than the spare $S/(128B)$.

# %% tags=["hide-input"]
labels, j0, listed, length = every_label(pull), sp.Symbol("j_0", integer=True), (i >= 1) & (i <= N), norm(X[i])
with pull.at_an_outcome(event, short, labels):
    tested = step(event.relation.args[2], "The event.")
    with pull.suppose(norm(w) <= 3 * B / 4):
        found = pull.obtain(j0, pull.specialise(covers, w, "It is covered.", Only()), "Its net point.")
        centre, share = c[j0], aim(c[j0])
        z0, near = centre - share * v, step(beside.xreplace({u: centre}), "It is near.", found, net)
        aimed = pull.specialise(aims, centre, "Its share.", Only())
        side = pull.apply("triangle", {"u": centre, "v": -share * v}, "For the test.", Only())
        reach = step(norm(z0) <= 3 * Q * B, "Its length.", side, aimed, near, big, norm(v) <= Q * B)
        ends = {t: dot(w, X[i]), t0: dot(centre, X[i]), s: dot(v, X[i]), ell: Y[i], lam: share}
        termwise = factor(ends[t], Y[i]) * dot(z0, X[i]) >= Z(ends[t0], ends[s], Y[i], share) - 4 * Q**2 * B * h * (1 + length**2)
        with pull.suppose(listed):
            one = pull.use(example, ends, "One example.", Only(aimed))
            sides = [pull.apply("vector-cauchy-schwarz", {"u": each, "v": X[i]}, "With it.", Only()) for each in (w - centre, z0)]
            gap, arm = abs(dot(w - centre, X[i])), abs(dot(z0, X[i]))
            both = step(gap <= h * length, "The move.", sides[0], near), step(arm <= 3 * Q * B * length, "The test.", sides[1], reach)
            error = step(gap * (1 + arm) <= 4 * Q * B * h * (1 + length**2), "Multiply.", *both, big, B >= 2)
            error = step(30 * xi**2 / mu**2 * gap * (1 + arm) <= 4 * Q**2 * B * h * (1 + length**2), "With the constant.", error, vast)
            one = pull.combine(termwise, "Together.", one, error)
        sums = pull.add_up(termwise, (i, 1, N), "Over the sample.", Only(one)), pull.unfold(gradient, along=z0, using=Only())
        summed = step(dot(gradient, z0) >= mean(centre, share) - 4 * Q**2 * B * h * (1 + 2 * d / delta), "It is short.", *sums)
        side = pull.apply("vector-cauchy-schwarz", {"u": w - centre, "v": z0}, "For the ridge.", Only())
        ridge = step(rho * dot(w - centre, z0) >= -3 * Q * B * h, "It moves little.", side, near, reach, rho <= 1)
        spare = step(4 * Q**2 * B * h * (1 + 2 * d / delta) + 3 * Q * B * h <= S / (128 * B), "By the mesh.", h_is, vast, delta <= 1)
        passed = pull.specialise(tested, j0, "The net point passes.", Only(found))
        there = pull.combine(pulled.xreplace({u: centre}), "Add up.", summed, ridge, spare, passed)
        there = pull.exhibit(Exists(u, beside & pulled), centre, "So it serves.", Only(there, near))
    everywhere = pull.generalise(w, there, "For every $w$ of the ball.")
likely = pull.likely(pull.conclusion, "Add the two chances of failure.", Only(event, short, everywhere, rare))
display(summed, ridge, spare, pull.conclude(using=Only(likely)))

# %% [markdown]
# ## The length of the gradient
#
# The same sample keeps the gradient short, whatever $d$ is. Along a vector $o$ of the unit ball, the mean of $|o\cdot x_i|$ is seldom above $9/(L\mu)$.
# And every vector has half of its length along some point of a $1/2$-net.

# %% tags=["hide-input"]
brief = claim.supplement(
    "length",
    hypotheses=[*standing, B >= 2, h <= 1, enough],
    conclusion=WithProbability(1 - delta, ForAll(w, norm(gradient) <= Q / 2)),
)
step, (sizes, vast), scale = steps_of(brief), scales(brief), 8 / (L * mu)
grows, big = step(r**2 <= sp.exp(r), "For any $r$."), step(Q >= 10**8, "As above.", vast)
rare = step(sp.exp(-N / (2 * Q + 2)) <= chance, "The exponent below.", step(1 / (2 * Q + 2) >= 1 / (Q**4 * B), "It is larger.", big, B >= 2))


def along_a_centre(centre, inside):
    size, at = abs(dot(centre, x)), {w: 0, z: centre, m: 1, n: norm(centre), nu: 1}
    known = brief.use(means, at, "The means, at the origin.", Only(inside))
    with brief.at_an_outcome():
        square = brief.specialise(grows, size / scale, "A square is below an exponential.", Only())
    moment = brief.lift(size**2 * sp.exp(size / scale) <= scale**2 * sp.exp(2 * size / scale), "The moment.", Only(square, known))
    moment = step(moment.relation.lhs <= Q * scale**2, "It is bounded.", moment, known, vast)
    spread = step(Integrable(size**2) & (E(size**2) <= 1), "Isotropy.", law, inside)
    first = brief.lift(2 * size <= 1 + size**2, "The mean.", Only(spread))
    at = {"f": lambda p, _: abs(dot(centre, p)), "n": N, "t": scale, "b": scale, "v": Q * scale**2}
    bernstein = brief.apply("bernstein", at, "For the size.", Only(moment))
    low = sp.Sum(abs(dot(centre, X[i])), (i, 1, N)) / N <= 9 / (L * mu)
    with brief.at_an_outcome(bernstein):
        there = step(low, "Outside its event.", first, spread, L <= 1, mu <= 1)
    return brief.likely(WithProbability(1 - chance, low), "It is rare.", Only(bernstein, there, rare))


event, rare, net, covers, c = on_a_net(brief, 1, half, along_a_centre, h <= 1, B >= 2)
ranged, labels = brief.use(lemma("range"), why="The range.", using=Only()), every_label(brief)
with brief.at_an_outcome(event, labels):
    tested = step(event.relation.args[2], "The event.")
    with brief.suppose(norm(gradient) > 0):
        found = brief.obtain(j0, brief.specialise(covers, gradient / norm(gradient), "Its direction.", Only()), "Is near this.")
        side = brief.apply("vector-cauchy-schwarz", {"u": gradient / norm(gradient) - c[j0], "v": gradient}, "The rest.", Only())
        most = step(norm(gradient) <= 2 * dot(c[j0], gradient), "It costs half of the length.", found, side)
        force = factor(dot(w, X[i]), Y[i])
        termwise = force * dot(c[j0], X[i]) <= 2 * xi**2 / mu * abs(dot(c[j0], X[i]))
        with brief.suppose(listed):
            one = step(termwise, "One example.", step(abs(force) <= 2 * xi**2 / mu, "Its factor.", ranged))
        sums = brief.add_up(termwise, (i, 1, N), "Over the sample.", Only(one)), brief.unfold(gradient, along=c[j0], using=Only())
        passed = brief.specialise(tested, j0, "The net point passes.", Only(found))
        there = step(norm(gradient) <= 36 * xi**2 / (L * mu**2), "Together.", most, *sums, passed)
    everywhere = brief.generalise(w, step(norm(gradient) <= Q / 2, "In either case.", there, vast), "For every $w$.")
likely = brief.likely(brief.conclusion, "On that event.", Only(event, everywhere, rare))
display(event, most, there, brief.conclude(using=Only(likely)))
