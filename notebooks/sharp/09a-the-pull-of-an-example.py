# %% [markdown]
# # The pull of one example, for every slope
#
# This is the first of four chapters that prove [Theorem 22](../convergence/03-learning-a-sigmoid.ipynb) with its printed step. For a rough slope the empirical gradient need not be near the true one, so
# [Claim 51](../convergence/02-one-sample-for-every-gradient.ipynb) fails. Can the slope be removed from the question? **Yes: each example pulls towards the target by at least a
# Lipschitz function that does not contain the slope.** We prove that, and bound the two means that [the next chapter](09b-the-pull-of-a-sample.ipynb) needs to average it.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    Claim,
    E,
    Exists,
    Gaussian,
    Only,
    RandomVector,
    Vector,
    WithSlope,
    axis,
    card,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    steps_of,
)
from verify.neuron import Sigmoidal, WellBehaved, activation
from verify.neuron.medians import MeanAtMost, indicator

# %% [markdown]
# ## The statement
#
# Let $v$ be the target. We test the gradient at $w$ against $w - \lambda v$, for a share $\lambda \in [0, 2]$. Write $t = w\cdot x$, $s = v\cdot x$ and $q = t - \lambda s$. An example with the label $\ell$ then pulls with
# $(\sigma(t) - \ell)\sigma'(t)q$. With $\psi(q) = |q|\min(|q|, 1)$, that is at least
#
# $$
# Z = \frac{\tau^2}4\,(1 - 2|t|)_+\,\psi(q) - e^{-\mu|t|/2}\Bigl(\xi\,|\sigma(s) - \ell|\,|q| + \frac{37\xi^2}{\mu^2}(1 - \lambda)^2\Bigr).
# $$
#
# The first term is a signal, under a *tent*. On a wider *band* we lose the noise, and a price for aiming at $\lambda v$. We state the bound with $Z$ taken at a nearby margin $t_0$, which will be that of a point of a net.

# %%
L, R, tau, mu, xi, m, nu = sp.symbols("L R tau mu xi m nu", positive=True)
(s, t, t0, ell, lam), (n, r) = (
    sp.symbols("s t t_0 ell lambda", real=True),
    sp.symbols("n r", nonnegative=True),
)
x, sigma, (w, z, e, o), half = RandomVector("x"), WithSlope("sigma"), map(Vector, "wzeo"), sp.S.Half
sigmoid, law = [Sigmoidal(sigma, tau, mu, xi), sp.Eq(sigma(0), 0)], WellBehaved(x, L, R)
normalised = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1]


def psi(q):
    return abs(q) * sp.Min(abs(q), 1)


def tent(t):
    return sp.Max(1 - 2 * abs(t), 0)


def band(t):
    return sp.exp(-mu * abs(t) / 2)


def Z(t, s, label, share=lam):
    q = t - share * s
    noise, price = xi * abs(sigma(s) - label) * abs(q), 37 * xi**2 * (1 - share) ** 2 / mu**2
    return tau**2 * tent(t) * psi(q) / 4 - band(t) * noise - band(t) * price


def factor(t, label):
    return (sigma(t) - label) * sigma.slope(t)


q, q0, moved, small = t - lam * s, t0 - lam * s, abs(t - t0), abs(ell) <= xi / mu
between = (lam >= 0) & (lam <= 2)
claim = Claim(
    "ours/example-pull",
    "One example pulls by at least a function free of the slope",
    source="pdf",
    page=37,
    own_question=True,
)
example = claim.part(
    hypotheses=[*sigmoid, *normalised[2:], small, between],
    conclusion=factor(t, ell) * q0 >= Z(t0, s, ell) - 30 * xi**2 / mu**2 * moved * (1 + abs(q0)),
)
example.conclusion


# %% [markdown]
# ## The proof
#
# First take a clean label, $\ell = \sigma(s)$. If $|q| > 2|1 - \lambda||t|$, then $t - s$ has the sign of $q$ and a quarter of its size. So the example pulls
# the right way, and strongly if $|t| \le 1/2$.

# %% tags=["hide-input"]
def lemma(name):
    return recall(f"dktz22/claim-51#{name}")


step, add, a, off = steps_of(example), example.combine, sp.Symbol("a", real=True), abs(1 - lam)
rise, slope = sigma(t) - sigma(s), sigma.slope(t)
sizes = example.use(lemma("range"), why="The range.", using=Only())
here, there = (example.specialise(sizes, each, "At this margin.", Only()) for each in (t, s))
clip = sp.Max(-1, sp.Min(1, a))
floor = sp.Lambda(a, tau * clip), sp.Lambda(a, sp.Piecewise((tau, abs(a) <= 1), (0, True)))
compared = [
    example.apply(
        "increments",
        {WithSlope("F"): floor, WithSlope("G"): sigma, "a": low, "b": high},
        "Against a ramp.",
        Only(sigmoid[0]),
        when=low <= high,
    )
    for low, high in ((s, t), (t, s))
]
price = 37 * xi**2 * (1 - lam) ** 2 / mu**2
clean = rise * slope * q >= tau**2 * tent(t) * psi(q) / 4 - band(t) * price
with example.suppose(abs(q) > 2 * off * abs(t)):
    side = step(
        (q * (t - s) >= 0) & (4 * abs(t - s) >= abs(q)), r"$\lambda(t - s) = q - (1 - \lambda)t$.", between
    )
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
peak = example.specialise(
    step(r * (r + 1) * sp.exp(-r / 2) <= 3, "For any $r$."), mu * abs(t), r"At $\mu|t|$.", Only()
)
covered = step(3 * tent(t) <= 4 * band(t), "The tent lies under the band.", mu <= 1)
with example.suppose(abs(q) <= 2 * off * abs(t)):
    close = step(sp.Implies(lam >= half, abs(t - s) <= 6 * off * abs(t)), "By the same identity.")
    low = step(
        abs(rise) <= 6 * xi * off * (abs(t) + 1 / mu),
        r"For $\lambda < 1/2$, by the range.",
        close,
        lipschitz,
        here,
        there,
    )
    product = step(abs(rise * q) <= 12 * xi * (1 - lam) ** 2 * abs(t) * (abs(t) + 1 / mu), "Multiply.", low)
    lever = step(
        slope * abs(t) * (abs(t) + 1 / mu) <= 3 * xi * band(t) / mu**2, "Half of the decay.", ceiling, peak
    )
    wrong = step(rise * slope * q >= -36 * band(t) * price / 37, "Multiply again.", product, lever, here)
    weak = step(tent(t) * psi(q) <= tent(t) * (1 - lam) ** 2, r"As $\psi(q) \le q^2$.")
    weak = step(
        tau**2 * tent(t) * psi(q) / 4 <= band(t) * price / 37, "The signal.", weak, covered, *normalised[2:]
    )
    near = add(clean, "Add the two.", wrong, weak)
thin = step((band(t) <= 1) & (slope <= xi * band(t)) & (slope >= 0), "The other half.", ceiling, here)
noise = step((sigma(s) - ell) * slope * q >= -band(t) * xi * abs(sigma(s) - ell) * abs(q), "The noise.", thin)
exact = add(
    factor(t, ell) * q >= Z(t, s, ell),
    "With the true label.",
    step(clean, "In both cases.", far, near),
    noise,
)
display(low, wrong, weak, exact)

# %% [markdown]
# Each factor of $Z$ is Lipschitz. So we may move from $t$ to the margin $t_0$ of a net point.

# %% tags=["hide-input"]
misfit, unit = abs(sigma(s) - ell), xi**2 / mu**2 * moved
bounded = step(misfit <= 2 * xi / mu, "The residual.", there, small)
size = step(abs(factor(t, ell)) <= 2 * xi**2 / mu**2, "The factor.", here, small, mu <= 1)
bend = step(psi(q) >= psi(q0) - 2 * moved, r"$\psi$ is 2-Lipschitz.")
lower = step(tent(t) >= tent(t0) - 2 * moved, "So is the tent.")
lower = add(
    tent(t) * psi(q) >= tent(t0) * psi(q0) - 2 * moved * (1 + abs(q0)),
    "The product.",
    (bend, tent(t)),
    (lower, psi(q0)),
    (step(tent(t) <= 1, "Its top."), 2 * moved),
    (step(psi(q0) <= abs(q0), "Its size."), 2 * moved),
)
wider = step(
    band(t) <= band(t0) + moved / 2,
    "The band.",
    step(band(t) <= band(t0) + mu * moved / 2, "By its slope."),
    mu <= 1,
)
longer = add(
    band(t) * abs(q) <= band(t0) * abs(q0) + moved * (1 + abs(q0)),
    "With $q$.",
    (step(abs(q) <= abs(q0) + moved, "It moves as much."), band(t)),
    (wider, abs(q0)),
    (step(band(t) <= 1, "Its top."), moved),
)
weights = [
    step(each <= top * xi**2 / mu**2, "A weight.", bounded, between, *normalised[2:])
    for each, top in ((tau**2, 1), (xi * misfit, 2), (price, 37))
]
errors = [
    step(factor(t, ell) * (q - q0) <= 2 * unit, "The test.", size),
    add(
        tau**2 * (tent(t0) * psi(q0) - tent(t) * psi(q)) / 4 <= unit * (1 + abs(q0)),
        "The signal.",
        (lower, tau**2 / 4),
        (weights[0], moved * (1 + abs(q0)) / 2),
    ),
    add(
        xi * misfit * (band(t) * abs(q) - band(t0) * abs(q0)) <= 2 * unit * (1 + abs(q0)),
        "The noise.",
        (longer, xi * misfit),
        (weights[1], moved * (1 + abs(q0))),
    ),
    add(price * (band(t) - band(t0)) <= 19 * unit, "The price.", (wider, price), (weights[2], moved / 2)),
]
display(
    *errors,
    example.conclude(
        using=Only(add(example.conclusion, "The four errors add up to less than 30.", exact, *errors))
    ),
)

# %% [markdown]
# ## Two means
#
# For a test vector $z$, the band has the width $1/m$, and in it $z\cdot x$ has the size $n$:
#
# $$
# m^2 = 1 + \|w\|^2, \qquad n^2 = \|z\|^2 - (w\cdot z)^2/m^2.
# $$
#
# The signal has a mean of the order of $\psi(n)/m$. The band has a mass of the order of $1/m$, also with an exponential weight on $z\cdot x/\nu$, for any $\nu \ge n$.

# %%
def measures(point, test):
    """The numbers m and n. The second is written as the root of a sum of squares."""
    share = dot(point, test) / (1 + norm(point) ** 2)
    return {m: sp.sqrt(1 + norm(point) ** 2), n: sp.sqrt(share**2 + norm(test - share * point) ** 2)}


margin, test, W = dot(w, x), dot(z, x), norm(w)
root = sp.exp(-mu * abs(margin) / 4)
signal, weighted = tent(margin) * psi(test), band(margin) * sp.exp(L * mu * root * abs(test) / (4 * nu))
m_is, n_is = (sp.Eq(*pair) for pair in measures(w, z).items())
means = claim.supplement(
    "means",
    hypotheses=[law, L <= 1, R <= 1, mu <= 1, m_is, n_is, n <= nu],
    conclusion=MeanAtMost(-signal, -L * R**4 * psi(n) / (2048 * m))
    & MeanAtMost(weighted, 128 / (L**3 * mu * m)),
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
        sizes = part.derive(
            sp.Le(*(sp.Abs(each, evaluate=False) for each in sides.values()), evaluate=False),
            "Neither side is negative.",
            Only(),
        )
    return part.lift(
        bound.relation,
        "On average.",
        Only(bound, part.apply("domination", sides, "So it has a mean.", Only(sizes, exists))),
    )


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
frame = means.obtain(
    a, means.obtain(e, step(directed, "In either case.", *choices), "The axis."), "The length."
)
unit_e, rest, x1, x2 = (
    step(sp.Eq(norm(e), 1), "It is a unit vector.", frame),
    z - dot(z, e) * e,
    dot(e, x),
    dot(o, x),
)
facing = step(dot(z, e) >= 0, "By its sign.", frame)
alpha_is, beta_is = (
    means.define(alpha, dot(z, e) / m, "Along it."),
    means.define(beta, norm(rest), "Across it."),
)
products = step(
    sp.Eq(W**2, a**2) & sp.Eq(dot(w, z), a * dot(z, e)) & sp.Eq(margin, a * x1), "In the frame.", frame
)
length = step(sp.Eq(m**2, 1 + a**2), "By definition.", m_is, products)
square = step(sp.Eq(n**2, norm(z) ** 2 - dot(w, z) ** 2 / (1 + W**2)), "Expand.", n_is)
square = step(
    sp.Eq(n**2, alpha**2 + beta**2), "Pythagoras.", square, products, length, unit_e, alpha_is, beta_is
)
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
        forms, inside, below = (
            [x1],
            (x1 >= R / (8 * m)) & (x1 <= R / (4 * m)),
            sp.Lambda(t, sp.exp(-L * abs(t)) / L),
        )
        if cases:
            crosswise = Exists(o, sp.Eq(norm(o), 1) & sp.Eq(dot(e, o), 0) & sp.Eq(rest, beta * o))
            frame = means.obtain(
                o,
                means.exhibit(crosswise, rest / beta, "Scale the rest.", Only(unit_e, beta_is)),
                "The second axis.",
            )
            forms, inside, below = (
                [x1, x2],
                inside & (x2 >= R / 2) & (x2 <= R),
                sp.Lambda((s, t), sp.exp(-L * (abs(s) + abs(t)) / 2) / L),
            )
        known, reach = [unit_e, frame] if cases else [unit_e], sum(map(abs, forms))
        split = step(
            sp.Eq(test, alpha * m * x1 + beta * forms[-1]), "In coordinates.", *known, alpha_is, beta_is
        )
        boxed = step(
            sp.Implies(inside, (tent(margin) >= half) & (test >= R * n / 8)),
            "On the box.",
            split,
            parts,
            lengthwise,
            length,
            R <= 1,
        )
        scaled = step(
            sp.Implies(test >= R * n / 8, psi(test) >= R**2 * psi(n) / 64),
            r"$\psi$ is at most quadratic.",
            R <= 1,
        )
        kept = means.lift(
            signal >= R**2 * psi(n) / 128 * indicator(inside), "Keep the box.", Only(boxed, scaled)
        )
        mass = means.floor(indicator(inside), "Its mass.", forms, lambda *_: L, Only(law, *known, length))
        with means.at_an_outcome(split, lengthwise):
            absorbed = means.specialise(absorbs, mu * abs(margin), r"At $\mu|t|$.", Only())
            arm = step(
                abs(test) <= nu * (abs(margin) + reach),
                r"$m|x_1| \le |t| + |x_1|$.",
                split,
                parts,
                lengthwise,
                length,
            )
            arm = step(
                L * mu * root * abs(test) / (4 * nu) <= half + L * reach / 4,
                "The decay absorbs $t$.",
                arm,
                absorbed,
                step(root <= 1, "It is a decay."),
                L <= 1,
                mu <= 1,
            )
            roof = sp.exp(L * reach / 4 - mu * abs(a) * abs(x1) / 2)
            exponents = sp.expand_log(sp.log(weighted), force=True), roof.exp
            arm = means.combine(
                exponents[0] <= exponents[1] + half,
                "With the band.",
                arm,
                (step(abs(a) * abs(x1) <= abs(margin), "Along the axis."), mu / 2),
            )
            under = step(
                weighted <= 2 * roof,
                "Exponentiate.",
                means.specialise(doubled, exponents, "For these.", Only(arm)),
            )
        area = means.envelope(roof, "Against the envelope.", forms, below, Only(law, *known))
        under = averaged(means, under, area)
        narrow = step(E(roof) <= 64 / (L**3 * mu * m), r"As $L, \mu \le 1$.", area, length, L <= 1, mu <= 1)
        cases.append(step(bounds, "Both bounds.", kept, mass, under, narrow, R <= 1))
display(square, split, kept, mass, arm, area, means.conclude("In either case.", Only(*cases)))

# %% [markdown]
# ## The numerical check
#
# Take the ramp, and a Gaussian on a line.

# %%
ramp = {sigma: activation("ramp"), tau: 1, mu: 1, xi: 3}
values = ramp | {lam: 1, s: -1, ell: -1, t: half / 2, t0: half / 2}
example.instance("A clean label", values)
example.instance("A wrong label, and another share", values | {ell: 2, lam: half, t0: 0})
unmoved = factor(t, ell) * q0 >= Z(t0, s, ell)
example.control("The move is not free.", conclusion=unmoved, at=values | {t: 2})
values = {
    x: Gaussian(t),
    L: sp.Rational(1, 5),
    R: 1,
    mu: 1,
    w: [1],
    z: [1],
    m: sp.sqrt(2),
    n: sp.sqrt(half),
    nu: 1,
}
means.instance("A Gaussian", values)
means.control("The signal does need a small constant.", conclusion=E(signal) >= psi(n) / m)


# %% [markdown]
# The figure shows a slope that jumps between 1 and 2. The pull jumps with it, and $Z$ stays below.

# %% tags=["hide-input"]
def pulls(teeth, aim):
    """The pull and its bound, for a clean label and the share 1."""
    margins = np.linspace(-1.5, 1.5, 3001)
    slopes = (abs(margins) <= 1) * (1 + (np.sin(np.pi * teeth * margins) > 0))
    values = np.cumsum(slopes) / 1000
    gaps = margins - aim
    bound = np.maximum(1 - 2 * abs(margins), 0) * abs(gaps) * np.minimum(abs(gaps), 1) / 4
    return margins, (values - np.interp(aim, margins, values)) * slopes * gaps, bound


fig, ax = figure()
margins, true, bound = pulls(12, -0.8)
ax.plot(margins, true, label="the pull")
ax.plot(margins, bound, "--", label="$Z$")
ax.set(xlabel="margin $t$", ylim=(-0.1, 3), title=r"A clean label, $s = -0.8$ and $\lambda = 1$")
ax.legend()
show(fig, "The pull of one example jumps up and down with the slope. The bound is a small tent below it.")

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Change the number of teeth of the slope, and the target's margin.

# %% tags=["parameters"]
teeth, aim = 100, 1.2

with exploring():
    require(0 <= teeth <= 500 and abs(aim) <= 1.5, "take at most 500 teeth, and a margin from -1.5 to 1.5.")
    _, true, bound = pulls(teeth, aim)
    print(f"Under the tent the pull is at least {np.min(true[bound > 0] / bound[bound > 0]):.1f} times Z.")
