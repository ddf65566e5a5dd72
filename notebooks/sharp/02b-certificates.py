# %% [markdown]
# # Certificates for four activations
#
# How small can $K$ be in "$F \le K\epsilon$ at every stationary point"? Under the Gaussian and with $\rho = 30\epsilon^3$, **no smaller than 3.233 for erf, 3.392 for tanh, 2.735 for the
# logistic function and 4.114 for the ramp.** Just below [the thresholds for the ridge](02-threshold.ipynb) it is at least 150 at $\epsilon = 10^{-3}$.
#
# ## The statement
#
# Let $x$ be a standard Gaussian in any dimension, and $e$ a unit vector. For each row of the two tables below there are labels with $F(be) \le \epsilon$ that make $w = ae$ exactly stationary
# for $F_\rho$, with at least the loss shown. The question is ours; it concerns the constant of dktz22's Theorem 12 (p. 8).
#
# ## Three integrals decide
#
# [The closed form](01-worst-labels.ipynb) needs only $A = \mathbb E\,g^2$, $B = \mathbb E\,\Delta g$ and $C = \mathbb E\,\Delta^2$, where $t = e\cdot x$, $g = \sigma'(at)\,t$ and $\Delta = \sigma(at) - \sigma(bt)$. Its labels are
#
# $$y = \sigma(bt) + \alpha g - k\Delta, \qquad k^2 = \frac{2\epsilon - (B + \rho a)^2/A}{C - B^2/A}, \qquad \alpha = \frac{(1 + k)B + \rho a}A.$$
#
# Floating point proposed $a$ and $b$. The kernel encloses each integral to seven digits, and applies the closed form.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    ForAll,
    Gaussian,
    Only,
    RandomVector,
    StandardGaussian,
    Vector,
    WithSlope,
    card,
    dot,
    expect,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    table,
)
from verify.neuron import RegularisedGradient, Trap, activation

claim = Claim(
    "ours/certificates",
    "Lower bounds for the loss at a stationary point",
    source="pdf",
    page=8,
    own_question=True,
)
x, e, (s, t), R = RandomVector("x"), Vector("e"), sp.symbols("s t", real=True), sp.Rational
gaussian, unit, bell = StandardGaussian(x), sp.Eq(norm(e), 1), sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi)
on_the_line, plane = recall("ours/worst-labels#gaussian-line"), {x: Gaussian(s, t), e: [0, 1]}


def exactly(row):
    return [R(str(number)) for number in row]


def mean(term):
    return expect(term, Gaussian(t), digits=12)


def integrands(neuron, a, b):
    gap, seen = neuron.symbolic(a * t) - neuron.symbolic(b * t), neuron.symbolic_slope(a * t) * t
    return {"A": seen**2, "B": gap * seen, "C": gap**2}


def certify(name, which, *rows):
    """Each row holds ε, ρ/ε³, a, b and the loss in units of ε."""
    neuron, rows = activation(which), [exactly(row) for row in rows]
    goals = [Trap(a * e, b * e, eps, c * eps**3, K * eps, neuron, x) for eps, c, a, b, K in rows]
    part, shown = claim.part(name, hypotheses=[gaussian, unit], conclusion=sp.And(*goals)), []
    steep = part.derive(ForAll(t, abs(neuron.symbolic_slope(t)) <= 2), "The slope is bounded.", Only())
    for eps, c, a, b, K in rows:
        values, enclosed = (
            {
                "a": a,
                "b": b,
                "epsilon": eps,
                "rho": c * eps**3,
                "ell": K * eps,
                "M": 2,
                WithSlope("sigma"): neuron,
            },
            [],
        )
        for letter, term in integrands(neuron, a, b).items():
            values[letter] = integral = sp.Integral(term * bell, (t, -sp.oo, sp.oo))
            middle = R(mean(term).decimal(8))
            low, high = sorted(middle * (1 + side * R(1, 10**7)) for side in (1, -1))
            between = sp.Ge(integral, low, evaluate=False) & sp.Le(integral, high, evaluate=False)
            enclosed.append(part.derive(between, f"The integral ${letter}$.", Only()))
        shown.append(
            part.use(on_the_line, values, "The closed form.", Only(gaussian, unit, steep, *enclosed))
        )
    part.conclude("Collect these.", Only(*shown))
    part.attainable("In the plane", plane)
    gradient = RegularisedGradient(a * e, c * eps**3, neuron, x, neuron.symbolic(b * dot(e, x)))
    part.control(
        "Clean labels leave a gradient.", conclusion=sp.Eq(dot(e, gradient), 0), at={x: Gaussian(t), e: [1]}
    )


# %% [markdown]
# ## Just below the threshold
#
# At $\epsilon = 10^{-3}$, and within 3% of each threshold, a point opposite to the target is stationary.
#
# For the smooth activations we also enclose the Hessian $\mathbb E[(\sigma'^2 + (\sigma - y)\sigma'')\,xx^\top] + \rho I$ at these labels. It has one eigenvalue along $e$, and one for all directions across it.
# Both are positive, so these points are strict local minima. That is certified quadrature of this formula, and no theorem of the kernel. The ramp's minimum needs [other labels](02-threshold.ipynb).

# %% tags=["hide-input"]
under = {
    "erf": (0.001, 0.65, 480, -0.5, 1000),
    "tanh": (0.001, 0.26, 700, -1, 1250),
    "logistic": (0.001, 1.05, 350, -0.25, 150),
    "ramp": (0.001, 7.5, 193, -0.25, 730),
}


def coefficients(neuron, eps, c, a, b, _):
    A, B, C = map(mean, integrands(neuron, a, b).values())
    k = ((2 * eps - (B + c * eps**3 * a) ** 2 / A) / (C - B**2 / A)).sqrt()
    return k, ((1 + k) * B + c * eps**3 * a) / A


def curvatures(neuron, eps, c, a, b, _):
    """The two eigenvalues, over ρ. The residual is (1 + k) Δ − α g."""
    (k, alpha), gap = coefficients(neuron, eps, c, a, b, _), neuron.symbolic(a * t) - neuron.symbolic(b * t)
    slope, bend = neuron.symbolic_slope(a * t), neuron.symbolic_slope(s).diff(s).subs(s, a * t)
    plain = [
        mean(slope**2 * square)
        + (1 + k) * mean(gap * bend * square)
        - alpha * mean(slope * t * bend * square)
        for square in (t**2, 1)
    ]
    values = [1 + each / (c * eps**3) for each in plain]
    assert all(value > 0 for value in values)
    return values


rows = []
for which, row in under.items():
    certify(f"bad-{which}", which, row)
    smooth = ["", ""] if which == "ramp" else curvatures(activation(which), *exactly(row))
    rows.append([which, *map(str, row[1:]), *smooth])
table(
    [
        "Activation",
        r"$\rho/\epsilon^3$",
        "$a$",
        "$b$",
        r"$F(w)/\epsilon\ge$",
        r"Curvature along, over $\rho$",
        r"Across, over $\rho$",
    ],
    rows,
    digits=3,
)

# %% [markdown]
# All four sets of labels have one shape. Where the neuron is steep they outdo it, and so pull it outwards against the ridge. Further out they return to the clean labels, and the neuron is too flat to feel much of that.

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
margins = np.linspace(-7, 7, 1401)
for colour, (which, row) in zip(COLORS, under.items(), strict=False):
    neuron, (a, b) = activation(which), row[2:4]
    k, alpha = map(float, coefficients(neuron, *exactly(row)))
    guess, truth = neuron(margins), neuron(b * margins / a)
    labels = truth + alpha * neuron.slope(margins) * margins / a - k * (guess - truth)
    axes[0].plot(margins, labels - neuron(0.0), color=colour, label=which)
    axes[1].plot(margins, (labels - guess) * neuron.slope(margins), color=colour)
axes[0].set(xlabel=r"$w\cdot x$", title=r"The labels, $y - \sigma(0)$")
axes[1].set(xlabel=r"$w\cdot x$", title=r"Their pull, $(y - \sigma)\,\sigma'$")
axes[0].legend(loc="upper left")
show(
    fig,
    "Each set of labels is an odd bump around the neuron's boundary. Their pull is outwards near "
    "the boundary, and for the smooth activations inwards further out.",
)

# %% [markdown]
# ## At a safe ridge
#
# With $\rho = 30\epsilon^3$ the worst target that [the search](../../book/manual/guarantees.md#the-worst-stationary-point) finds is a step, and the ridge keeps $w$ from following it. We take $b = 10^5a$ for the step.
# The length $a$ scales like $1/\epsilon$, and the loss in units of $\epsilon$ hardly moves. The following chapters bound it from above.

# %% tags=["hide-input"]
noises = 0.01, 0.001, 0.0001
floors = {
    "erf": [(19.4, 3.233), (194, 3.233), (1940, 3.233)],
    "tanh": [(20.7, 3.392), (207, 3.392), (2070, 3.392)],
    "logistic": [(16.9, 2.735), (169, 2.735), (1690, 2.735)],
    "ramp": [(4.5, 4.105), (45, 4.114), (450, 4.114)],
}
rows = []
for which, found in floors.items():
    points = [(eps, 30, a, round(10**5 * a), K) for eps, (a, K) in zip(noises, found, strict=True)]
    certify(f"floor-{which}", which, *points)
    rows.append([which, *(rf"$K \ge {K}$, at $a = {a}$" for a, K in found)])
table(["Activation", *(rf"$\epsilon = 10^{{-{power}}}$" for power in (2, 3, 4))], rows)

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose an activation, the noise, the ratio $\rho/\epsilon^3$ and the two vectors. The cell encloses the loss under the worst labels that hold $w$ stationary, or says that there are none.
# [`worst_stationary`](../../book/manual/guarantees.md#the-worst-stationary-point) searches over the vectors for you.

# %% tags=["parameters"]
which, noise, ratio, length, teacher = "ramp", 0.001, 7, 190, -0.25  # w = length·e, and w* = teacher·e

with exploring():
    require(noise > 0 and ratio >= 0, "the noise must be positive, and the ratio at least 0.")
    require(length > 0 and length != teacher, "the length must be positive, and differ from the teacher's.")
    neuron, (eps, c, a, b) = activation(which), exactly([noise, ratio, length, teacher])
    A, B, C = map(mean, integrands(neuron, a, b).values())
    require(2 * eps * A > (B + c * eps**3 * a) ** 2, "so little noise cannot hold this point stationary.")
    k, alpha = coefficients(neuron, eps, c, a, b, None)
    loss = ((1 + k) ** 2 * C - 2 * (1 + k) * alpha * B + alpha**2 * A) / 2
    table([r"$F(w)/\epsilon$", "$k$", r"$\alpha$"], [[loss / eps, k, alpha]], digits=4)
