# %% [markdown]
# # What the gradient sees of a tanh neuron's error
#
# The gradient at $w$ tests the error $\Delta = \tanh(w^*\cdot x) - \tanh(w\cdot x)$ against the functions $\psi = \tanh'(w\cdot x)\,u\cdot x$. For a standard Gaussian $x$, how large is the signal $\mathbb E\Delta\psi$, and how large is $\mathbb E\psi^2$, through which the noise enters?
# Neither has a closed form. **But those of an erf neuron bound them,** in every dimension and at every length. [Theorem 12 of dktz22 for tanh](05e-tanh-stationary-points.ipynb) rests on this.
#
# ## The statement
#
# Write $w = ae$ and $w^* = pe + z$, where $e$ is a unit vector, $a \ge 0$, and $z$ is across $e$ and of length $q$. Take $u = je + kz$ with $k \ge 0$, and put
#
# $$m = 1 + \tfrac{25}{16}a^2, \qquad S^2 = 2m - 1, \qquad Q^2 = m\,(1 + \tfrac{25}{16}q^2) + \tfrac{25}{16}p^2, \qquad \Sigma = 0.915^2\left(\frac jm\Bigl(\frac pQ - \frac aS\Bigr) + \frac{kq^2}Q\right).$$
#
# **Lemma.**
#
# 1. If $j = \lambda(p - a)$ with $0 \le \lambda \le k$, then $\mathbb E\Delta\psi \ge \Sigma$.
# 2. If $j \le 0 < a$, then $\mathbb E\Delta\psi \ge \Sigma + 0.036\,j/a^2$.
# 3. Always $\mathbb E\psi^2 \le 1.03\,(j^2/S^3 + k^2q^2/S)$.
#
# The idea is that the slope of tanh lies above the bell $0.915\,e^{-25t^2/32}$, whose integral is an erf. The height and the width are fitted, so that little is lost.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    Claim,
    Converges,
    E,
    Enclosure,
    ForAll,
    Gaussian,
    Integrable,
    Only,
    RandomVector,
    StandardGaussian,
    Vector,
    WithSlope,
    card,
    closed_form,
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

claim = Claim(
    "ours/tanh-signal",
    "What the gradient sees of a tanh neuron's error",
    source="pdf",
    page=8,
    own_question=True,
)
(e, n, z), x, R, tanh, exp = map(Vector, "enz"), RandomVector("x"), sp.Rational, sp.tanh, sp.exp
(r, s, t, p, j), (a, q, k, lam) = (
    sp.symbols("r s t p j", real=True),
    sp.symbols("a q k lambda", nonnegative=True),
)
S, Q = sp.symbols("S Q", positive=True)
gaussian, unit, width, height = StandardGaussian(x), sp.Eq(norm(e), 1), R(25, 32), R("0.915")
U, V, Z, m = dot(e, x), dot(n, x), dot(z, x), 1 + 2 * width * a**2


def slope(t):
    return 1 - tanh(t) ** 2


def bell(t):
    return height * exp(-width * t**2)


def rising(t):
    return height * sp.sqrt(sp.pi / width) / 2 * sp.erf(sp.sqrt(width) * t)


frame, at_x = [gaussian, unit, sp.Eq(dot(e, z), 0), sp.Eq(q, norm(z))], {s: U, t: Z}
roots = [
    sp.Eq(S, sp.sqrt(2 * m - 1)),
    sp.Eq(Q, sp.sqrt(sp.expand(m * (1 + 2 * width * q**2) + 2 * width * p**2))),
]
true = (tanh(p * s + t) - tanh(a * s)) * slope(a * s) * (j * s + k * t)
fitted = (rising(p * s + t) - rising(a * s)) * bell(a * s) * (j * s + k * t)
signal, Sigma = E(true.subs(at_x)), height**2 * (j * (p / Q - a / S) / m + k * q**2 / Q)
size, limit = E((slope(a * U) * (j * U + k * Z)) ** 2), R("1.03") * (j**2 / S**3 + k**2 * q**2 / S)
towards = claim.part(
    "1", hypotheses=[*frame, *roots, sp.Eq(j, lam * (p - a)), lam <= k], conclusion=signal >= Sigma
)
inwards = claim.part(
    "2", hypotheses=[*frame, *roots, j <= 0, a > 0], conclusion=signal >= Sigma + R("0.036") * j / a**2
)
noise = claim.part("3", hypotheses=[*frame, roots[0]], conclusion=size <= limit)
display(towards, inwards, noise)

# %% tags=["hide-input"]
grid, (fig, ax) = np.linspace(0, 3, 200), figure()
for formula, style, label in [(slope(t), "-", "the slope of tanh"), (bell(t), "--", "the bell")]:
    ax.plot(grid, sp.lambdify(t, formula)(grid), style, label=label)
ax.set(xlabel="$t$")
ax.legend()
show(fig, "The bell starts at 0.915, nearly touches the slope of tanh around 0.9, and then falls faster.")

# %% [markdown]
# ## The signal of the erf neuron
#
# It is $\Sigma$. If $q > 0$ this is an integral over the plane of $e$ and $z$. If $q = 0$, as always in dimension 1, it is an integral over a line.


# %% tags=["hide-input"]
def has_mean(term, value):
    return Integrable(term) & sp.Eq(E(term), value, evaluate=False)


def integrate(part, formula, value, *names):
    """The mean of a formula in s = e·x and t = z·x, where the equations `names` spell out the value."""
    so, found, goal = steps_of(part), [], has_mean(formula.subs(at_x), value)
    for case, length, point in [(q > 0, q, (s, t)), (sp.Eq(q, 0), 0, (s,))]:
        with part.suppose(case):
            if length:
                axis = part.define(n, z / q, "The second axis.")
                law = part.apply(
                    "gaussian-plane", {"z": x, "u": e, "v": n}, "Two coordinates.", Only(axis, *frame)
                )
                equations = [so(sp.Eq(z, q * n), "By definition.", axis)]
            else:
                law = part.apply("gaussian-line", {"z": x, "u": e}, "One coordinate.", Only(*frame[:2]))
                law = part.apply("gaussian", {"X": U}, "Its density.", Only(law))
                equations = [so(sp.Eq(each, 0), "This case.", frame[-1]) for each in (z, q)]
            density = exp(-sum(each**2 / 2 for each in point)) / sp.sqrt(2 * sp.pi) ** len(point)
            term, forms = formula.subs(t, length * t), (U, V)[: len(point)]
            at = {"f": sp.Lambda(point, term), "p": sp.Lambda(point, density)} | dict(
                zip("XY", forms, strict=False)
            )
            rule = part.apply(
                "density-plane" if length else "density", at, "A mean is an integral.", Only(law)
            )
            integral = sp.Integral(term * density, *((each, -sp.oo, sp.oo) for each in point))
            spelled = value.subs([each.args for each in names]).subs(q, length)
            exact = so(Converges(integral) & sp.Eq(spelled, integral, evaluate=False), "Integrate.")
            mean = has_mean(term.subs(dict(zip(point, forms, strict=True))), spelled)
            mean = part.rewrite(mean, [exact], "So this is the mean.", Only(rule, exact))
            found.append(part.rewrite(goal, [*names, *equations], "In the terms asked for.", Only(mean)))
    return so(goal, "In either case.", *found)


exact = claim.supplement("erf", hypotheses=[*frame, *roots], conclusion=has_mean(fitted.subs(at_x), Sigma))
exact.conclude("The closed form.", Only(integrate(exact, fitted, Sigma, *roots)))

# %% [markdown]
# ## Towards the target
#
# tanh rises faster than the erf, and its slope is the larger. So the excess of the one product over the other has the sign of the difference of the inputs.


# %% tags=["hide-input"]
def increments(part, slower, faster, low, high, why, *using):
    """Of two formulas in t, the one with the smaller slope rises less from `low` to `high`."""
    pairs = [(sp.Lambda(t, each), sp.Lambda(t, sp.diff(each, t))) for each in (slower, faster)]
    at = {WithSlope("F"): pairs[0], WithSlope("G"): pairs[1], "a": low, "b": high}
    return part.apply("increments", at, why, Only(*using), when=sp.Le(low, high, evaluate=False))


def by_algebra(part, relation, why, *using):
    """A step that needs nothing of tanh, erf and exp but the facts that it lists."""
    rule = sp.Implies(sp.And(*(getattr(each, "relation", each) for each in using)), relation)
    values = list(sp.ordered(rule.atoms(tanh, sp.erf, exp)))
    names = sp.symbols(f"y_:{len(values)}", real=True)
    rule = part.derive(ForAll(names, rule.xreplace(dict(zip(values, names, strict=True)))), why, Only())
    return part.specialise(rule, values, why, Only(*using))


def excess(r, s, t):
    return slope(r) * (tanh(s) - tanh(t)) - bell(r) * (rising(s) - rising(t))


below = claim.supplement("excess", hypotheses=[], conclusion=excess(r, s, t) * (s - t) >= 0)
so = steps_of(below)
under = so(ForAll(t, slope(t) >= bell(t)), "One variable.")
rises = [
    increments(below, *pair, *ends, "Compare the slopes.", *using)
    for pair, using in [((rising(t), tanh(t)), [under]), ((sp.S.Zero, rising(t)), [])]
    for ends in [(s, t), (t, s)]
]
slopes = (
    below.specialise(under, r, "At $r$.", Only()),
    so(sp.Ge(bell(r), 0, evaluate=False), "It is positive."),
)
display(
    under,
    below.conclude("Multiply.", Only(by_algebra(below, below.conclusion, "Multiply.", *slopes, *rises))),
)

# %% [markdown]
# Average over $t = z\cdot x$ and its [mirror image](05a-tanh-error.ipynb), with $s = e\cdot x$. The excess of the signal is then a sum of three such terms, between the inputs $ps + t$, $ps - t$ and $as$.
# Their weights are $\lambda$, $\lambda$ and $(k - \lambda)/2$.


# %% tags=["hide-input"]
def mirrored(part, smaller, larger, total, *using):
    at = {
        sp.Function(name, real=True): sp.Lambda((s, t), each)
        for name, each in zip("gf", (smaller, larger), strict=True)
    }
    total = part.generalise([s, t], total, "Everywhere.")
    return part.use(
        recall("ours/tanh-error#mirror"),
        at | {"u": e, "v": z},
        "The mirror.",
        Only(total, *frame[:3], *using),
    )


so, pairs = steps_of(towards), [(p * s + t, a * s), (p * s - t, a * s), (p * s + t, p * s - t)]
mean = towards.use(exact, why="The erf neuron.", using=Only(*frame, *roots))
uses = [
    towards.use(below, {r: a * s, s: one, t: other}, "One pair of inputs.", Only()) for one, other in pairs
]
names, terms = (
    sp.symbols("y_1:4", nonnegative=True),
    [excess(a * s, one, other) * (one - other) for one, other in pairs],
)
rule = so(
    ForAll(names, lam * (names[0] + names[1]) + (k - lam) * names[2] / 2 >= 0), "The weights.", lam <= k
)
total, weight = towards.specialise(rule, terms, "Add the three.", Only(*uses)), towards.hypotheses[-2]
gain = (true - fitted) + (true - fitted).subs(t, -t)
total = towards.rewrite(gain >= 0, [weight], "That is the excess.", Only(total))
compared = mirrored(towards, fitted, true, total, mean)
display(compared, towards.conclude("Insert the mean.", Only(mean, compared)))

# %% [markdown]
# ## Inwards
#
# Across $w$ the excess still has the right sign. Along $w$ it is largest for an infinite target, where tanh is 1 and the erf is just under 0.9175. So it is at most $0.18\,|s|\,e^{-2|s|}$ at the input $s$.
# Against the peak 0.399 of the density, that has the integral $0.0359\ldots/a$.


# %% tags=["hide-input"]
def peak(t):
    return R("0.18") * abs(t) * exp(-2 * abs(t))


so, top, rest = steps_of(inwards), R("0.9175"), R("0.0827")
worst = (slope(s) - bell(s)) * top + slope(s) * rest - slope(s) * tanh(s) + bell(s) * rising(s)
ranges = [
    so(abs(rising(t)) <= top, "The range of erf."),
    so(abs(tanh(t) - rising(t)) <= rest, "The rest of tanh."),
]
ranges += [so(slope(s) >= bell(s), "One variable."), so(sp.Ge(bell(s), 0, evaluate=False), "It is positive.")]
right = so(ForAll(s, sp.Implies(s >= 0, worst <= R("0.18") * exp(-2 * s))), "One variable.")

sides = []
for sign in (1, -1):
    with inwards.suppose(sign * s >= 0):
        here = inwards.specialise(right, sign * s, "At $|s|$.", Only())
        bound = by_algebra(
            inwards, sign * excess(s, t, s) <= worst.subs(s, sign * s), "The largest target.", *ranges
        )
        bound = so(sign * excess(s, t, s) <= R("0.18") * exp(-2 * sign * s), "Combine the two.", bound, here)
        sides.append(
            by_algebra(
                inwards,
                s * excess(s, t, s) <= R("0.18") * sign * s * exp(-2 * sign * s),
                "Multiply.",
                bound,
                so(sign * s >= 0, "This case."),
            )
        )
pushed = inwards.generalise(
    [s, t], so(s * excess(s, t, s) <= peak(s), "On both sides.", *sides), "Everywhere."
)

law = inwards.apply("gaussian-line", {"z": x, "u": e}, "One coordinate.", Only(*frame[:2]))
law = inwards.apply("gaussian", {"X": U}, "Its density.", Only(law))
flat = inwards.envelope(
    peak(a * U), "Against the peak.", below=lambda _: R(399, 1000), using=Only(law, a > 0)
)
uses = [inwards.specialise(pushed, [a * s, p * s + each], "At the inputs.", Only()) for each in (t, -t)]
uses.append(inwards.use(below, {r: a * s, s: p * s + t, t: p * s - t}, "Across $w$.", Only()))
terms = [*(peak(a * s) - a * s * excess(a * s, p * s + each, a * s) for each in (t, -t)), terms[2]]
rule = so(
    ForAll(names, -j * (names[0] + names[1]) / a + k * names[2] / 2 >= 0), "The weights.", j <= 0, a > 0
)
total = inwards.specialise(rule, terms, "Add the three.", Only(*uses))
mean = inwards.use(exact, why="The erf neuron.", using=Only(*frame, *roots))
compared = mirrored(inwards, fitted + j * peak(a * s) / a, true, total, mean, flat, a > 0)
split = so(signal >= E(fitted.subs(at_x)) + j * E(peak(a * U)) / a, "Linearity.", compared, mean, flat, a > 0)
display(right, flat, split, inwards.conclude("Insert the means.", Only(split, mean, flat, j <= 0, a > 0)))

# %% [markdown]
# ## The size of a test function
#
# The square of the slope lies under $\frac34e^{-2t^2} + \frac15e^{-t^2} + \frac3{40}e^{-2|t|}$, a fitted roof that is 1.025 at 0. Its Gaussian means have closed forms.


# %% tags=["hide-input"]
def roof(t):
    return 3 * exp(-2 * t**2) / 4 + exp(-(t**2)) / 5 + 3 * exp(-2 * abs(t)) / 40


so, M = steps_of(noise), sp.symbols("M_2 M_0", real=True)
named = [
    noise.define(name, closed_form(roof(a * t) * t**power, Gaussian(t)), "A mean of the roof.")
    for name, power in zip(M, (2, 0), strict=True)
]

bounds = [
    so(each.relation.rhs <= R("1.03") / roots[0].rhs ** power, "One variable.")
    for each, power in zip(named, (3, 1), strict=True)
]
bounds = [
    noise.rewrite(name <= R("1.03") / S**power, [each, roots[0]], "By definition.", Only(bound))
    for name, power, each, bound in zip(M, (3, 1), named, bounds, strict=True)
]

mean = integrate(
    noise,
    roof(a * s) * (j * s + k * t) ** 2,
    M[0] * j**2 + M[1] * k**2 * q**2,
    *(each.relation for each in named),
)

over = so(ForAll(t, slope(t) ** 2 <= roof(t)), "One variable.")
scaled = by_algebra(
    noise,
    (slope(a * s) * t) ** 2 <= roof(a * s) * t**2,
    "Multiply.",
    noise.specialise(over, a * s, "At $as$.", Only()),
)
scaled, test = noise.generalise([s, t], scaled, "Everywhere."), j * U + k * Z
with noise.at_an_outcome():
    scaled = noise.specialise(scaled, [U, test], "At each outcome.", Only())
lifted = noise.lift((slope(a * U) * test) ** 2 <= roof(a * U) * test**2, "Take means.", Only(scaled, mean))
display(over, *bounds, noise.conclude("Insert the means.", Only(lifted, mean, *bounds)))

# %% [markdown]
# ## The numerical check
#
# On a line, with $j = p - a$. The bound on the signal loses 12 to 18 per cent, and that on the size about a tenth.


# %% tags=["hide-input"]
def model(length, target):
    values = {a: length, p: target, q: 0, j: target - length, k: 1, lam: 1}
    return values | {x: Gaussian(t), e: [1], z: [0]} | {each.lhs: each.rhs.subs(values) for each in roots}


behind, inputs = model(2, 1), {r: 0, s: 1, t: 0}
for part, values in [(towards, behind), (inwards, behind), (noise, behind), (exact, behind), (below, inputs)]:
    part.instance("On a line", values)
for part in (towards, inwards):
    part.control("The signal is not twice as large.", conclusion=signal >= 2 * Sigma, at=behind)
noise.control("Nine tenths are too little.", conclusion=size <= 9 * limit / 10, at=behind)
exact.control("The signal of tanh is another.", conclusion=signal <= Sigma, at=behind)
below.control("The excess is not negative.", conclusion=excess(r, s, t) * (s - t) <= 0, at=inputs)


def ratios(*pairs):
    rows = [
        [*pair, *(Enclosure.of(evaluate(each, model(*pair))) for each in (Sigma / signal, limit / size))]
        for pair in pairs
    ]
    table(["$a$", "$p$", r"$\Sigma/\mathbb E\Delta\psi$", r"Bound $/\,\mathbb E\psi^2$"], rows, digits=3)


ratios((2, 1), (5, 50))

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Compare both means with their bounds, for two neurons on one line.

# %% tags=["parameters"]
length, target = 3, 4  # a and p

with exploring():
    require(
        0 < length <= 100 and abs(target) <= 100, "length has to lie in (0, 100], and target in [-100, 100]."
    )
    require(length != target, "The two neurons have to differ.")
    ratios((R(str(length)), R(str(target))))
