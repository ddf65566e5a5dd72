# %% [markdown]
# # What the gradient sees of an erf neuron's error
#
# The gradient at $w$ sees only a part of the error $\Delta = \sigma(w\cdot x) - \sigma(w^*\cdot x)$: its projection on the functions $\sigma'(w\cdot x)\,u\cdot x$.
# How much can it miss? For $\sigma = \operatorname{erf}$ and a standard Gaussian $x$ **one short formula answers that**, in every dimension and at every length of $w$ and $w^*$.
# [The next chapter](03b-erf-budget.ipynb) adds the budget of the noise, and [the one after it](03c-erf-stationary-points.ipynb) obtains Theorem 12 of dktz22 with small constants.
#
# ## The statement
#
# Write $w = ae$ for a unit vector $e$ and $a \ge 0$. Four numbers depend on $a$ alone:
#
# $$S = \sqrt{1 + 4a^2}, \qquad \ell = \sqrt{\frac2{\pi S}}, \qquad m = \frac{\sqrt2\,a}S < \frac1{\sqrt2}, \qquad n = \frac{\sqrt2\,\ell}S.$$
#
# Here $\ell$ is the natural unit of error at $w$, and $n$ is the norm in $L^2$ of $\sigma'(w\cdot x)\,e\cdot x$. Let $D = \mathbb E\Delta^2$, and let $X$ and $Y$ be the coordinates of the projection along $w$ and across it.
#
# **Lemma.** There is an explicit $H$ with $0 \le H \le \ell + mX$,
#
# $$X^2 + Y^2 + H^2 = (\ell + mX)^2 \qquad\text{and}\qquad (\ell - mX)\,D \le 2\ell^2\,(\ell + mX - H).$$
#
# So all targets lie in an ellipse, whose rim $H = 0$ holds the infinitely long ones. Dividing one formula by the other shows that $D$ is at most $2/(1 - m^2X^2/\ell^2)$ times $X^2 + Y^2$, while $mX < \ell$.
#
# The kernel's statement gives formulas for $X$, $Y$, $H$ and a weight $k$, and identifies the projection by its means. Let $z$ be the part of $w^*$ across $w$. For every $t$, the *test function* $\psi_t = \sigma'(w\cdot x)\,(te/n - kz)\cdot x$ has
# $\mathbb E\psi_t^2 = t^2 + Y^2$ and $\mathbb E\Delta\psi_t = tX + Y^2$. The projection is $\psi_X$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    Converges,
    E,
    Enclosure,
    Integrable,
    Only,
    RandomVector,
    StandardGaussian,
    Vector,
    card,
    dot,
    evaluate,
    exploring,
    figure,
    norm,
    require,
    show,
    steps_of,
    table,
)

claim = Claim(
    "ours/erf-geometry",
    "What the gradient sees of an erf neuron's error",
    source="pdf",
    page=8,
    own_question=True,
)
(w, target, e, f, z, v), x = map(Vector, ["w", "w^*", "e", "f", "z", "v"]), RandomVector("x")
a, p, q, X, Y, H, m, D, b, k, s, t, N = sp.symbols("a p q X Y H m D b k s t N", real=True)
ell, n, S, Q, A, B = sp.symbols("ell n S Q A B", positive=True)
gaussian, unit = StandardGaussian(x), sp.Eq(norm(e), 1)


def slope(t):
    return 2 * sp.exp(-(t**2)) / sp.sqrt(sp.pi)


def has_mean(term, value):
    return Integrable(term) & sp.Eq(E(term), value)


# %% [markdown]
# ## Three Gaussian means
#
# Split the target as $w^* = pe + z$, with $z$ across $e$ and of length $q$. Put $A = 1 + 2a^2$, $B = 1 + 2\|w^*\|^2$, $N = 2\,w\cdot w^*$ and $Q = \sqrt{AB - N^2}$.
# The mean of $\operatorname{erf}(w\cdot x)\operatorname{erf}(w^*\cdot x)$ is $\frac2\pi\arcsin(N/\sqrt{AB})$, which gives $D$. The means with a test function $\sigma'(w\cdot x)\,(be - kz)\cdot x$ are algebraic, by integration by parts.

# %%
def terms(along, across):
    gap, test = sp.erf(a * along) - sp.erf(p * along + across), slope(a * along) * (b * along - k * across)
    return [gap**2, gap * test, test**2]


arcsines = sp.asin((A - 1) / A) + sp.asin((B - 1) / B) - 2 * sp.asin(N / (sp.sqrt(A) * sp.sqrt(B)))
LETTERS = {A: 1 + 2 * a**2, B: 1 + 2 * p**2 + 2 * q**2, N: 2 * a * p}
ROOTS = {S: sp.sqrt(1 + 4 * a**2), Q: sp.sqrt(sp.expand((A * B - N**2).subs(LETTERS)))}
values = [arcsines / 2, b * (a / S - p / Q) / A + k * q**2 / Q, b**2 / S**3 + k**2 * q**2 / S]
values = [4 / sp.pi * each.subs(LETTERS) for each in values]

# %% [markdown]
# If $q > 0$, these are integrals over the plane of $e$ and $z$. If $q = 0$, as always in dimension 1, they are integrals over a line.

# %% tags=["hide-input"]
frame, roots = [unit, sp.Eq(dot(e, z), 0), sp.Eq(q, norm(z))], [sp.Eq(*each) for each in ROOTS.items()]
three = [has_mean(*each) for each in zip(terms(dot(e, x), dot(z, x)), values, strict=True)]
means = claim.supplement("means", hypotheses=[gaussian, *frame, *roots], conclusion=sp.And(*three))
so = steps_of(means)


def integrated(axiom, density, forms, length, *equations):
    point = (s, t)[: len(forms)]
    bell = sp.exp(-sum(each**2 / 2 for each in point)) / sp.sqrt(2 * sp.pi) ** len(point)
    for term, value, goal in zip(terms(s, length * t), values, three, strict=True):
        at = {
            "f": sp.Lambda(point, term),
            "p": sp.Lambda(point, bell),
            **dict(zip("XY", forms, strict=False)),
        }
        rule = means.apply(axiom, at, "A mean is an integral against the density.", Only(density))
        integral = sp.Integral(term * bell, *((each, -sp.oo, sp.oo) for each in point))
        value = value.subs(ROOTS).subs(q, length)
        exact = so(Converges(integral) & sp.Eq(value, integral, evaluate=False), "Integrate.")
        term = term.subs(dict(zip(point, forms, strict=True)))
        found = means.rewrite(has_mean(term, value), [exact], "So this is the mean.", Only(rule, exact))
        yield means.rewrite(goal, [*roots, *equations], "The closed form.", Only(found))


with means.suppose(q > 0):
    second = means.define(f, z / q, "The second axis.")
    law = means.apply(
        "gaussian-plane", {"z": x, "u": e, "v": f}, "Two coordinates.", Only(gaussian, second, *frame)
    )
    spelled = so(sp.Eq(z, q * f), "By the definition of $f$.", second)
    plane = list(integrated("density-plane", law, [dot(e, x), dot(f, x)], q, spelled))
with means.suppose(sp.Eq(q, 0)):
    law = means.apply("gaussian-line", {"z": x, "u": e}, "One coordinate.", Only(gaussian, unit))
    law = means.apply("gaussian", {"X": dot(e, x)}, "Its density.", Only(law))
    spelled = [so(sp.Eq(each, 0), "The target is on the line of $e$.", frame[2]) for each in (z, q)]
    line = list(integrated("density", law, [dot(e, x)], 0, *spelled))
display(*plane, means.conclude("In the plane, or on the line.", Only(*plane, *line, frame[2])))

# %% [markdown]
# ## The arcsines have an algebraic bound
#
# Write $1 - 1/A = \cos2\alpha$, $1 - 1/B = \cos2\beta$ and $N/\sqrt{AB} = \cos\theta$. The three arcsines then add up to $2(\theta - \alpha - \beta)$, and every sine and cosine is a square root.

# %% tags=["hide-input"]
given = [A >= 1, B >= 1, sp.Eq(S**2, 2 * A - 1), sp.Eq(Q**2, A * B - N**2), N <= S * Q]
tangent = claim.supplement(
    "arcsines", hypotheses=given, conclusion=arcsines * (Q + N * S) <= 2 * (S * Q - N - A)
)
so, (alpha, beta, theta) = steps_of(tangent), sp.symbols("alpha beta theta", real=True)


def half_angle(angle, size):
    named = tangent.define(angle, sp.acos((size - 1) / size) / 2, "Half an angle.")
    acute = so((angle >= 0) & (angle <= sp.pi / 2), "The range of arccos.", named, size >= 1)
    double = so(sp.Eq(sp.cos(2 * angle), (size - 1) / size), "By definition.", named, size >= 1)
    formula = so(sp.Eq(1 - 2 * sp.sin(angle) ** 2, sp.cos(2 * angle)), "The double angle.")
    square = tangent.rewrite(
        sp.Eq(1 - 2 * sp.sin(angle) ** 2, (size - 1) / size), [formula], "Compare the two.", Only(double)
    )
    sine = so(
        sp.Eq(sp.sin(angle), 1 / sp.sqrt(2 * size)),
        "Take roots.",
        square,
        so(sp.sin(angle) >= 0, "It is acute.", acute),
    )
    arc = so(sp.Eq(sp.asin((size - 1) / size), sp.pi / 2 - 2 * angle), "The complement.", named, size >= 1)
    return acute, sine, arc


(acute, sine, arc), (also_acute, other_sine, other_arc) = half_angle(alpha, A), half_angle(beta, B)
cosine = so(
    sp.Eq(sp.cos(alpha), S / sp.sqrt(2 * A)),
    "Pythagoras.",
    sine,
    so(sp.cos(alpha) >= 0, "It is acute.", acute),
    given[2],
)
ratio = N / (sp.sqrt(A) * sp.sqrt(B))
within = so((ratio >= -1) & (ratio <= 1), "$N^2 < AB$.", given[3])
named = tangent.define(theta, sp.acos(ratio), "The angle between the neurons.")
turn = so(
    (theta >= 0) & (theta <= sp.pi) & sp.Eq(sp.asin(ratio), sp.pi / 2 - theta),
    "The complement.",
    named,
    within,
)
adjacent = so(sp.Eq(sp.cos(theta), ratio), "By definition.", named, within)
upper = so(
    sp.sin(theta) >= 0, "The upper half-plane.", so((theta >= 0) & (theta <= sp.pi), "Its range.", turn)
)
opposite = so(sp.Eq(sp.sin(theta), Q / (sp.sqrt(A) * sp.sqrt(B))), "Pythagoras.", adjacent, upper, given[3])
total = so(sp.Eq(arcsines, 2 * (theta - alpha - beta)), "Add up.", arc, other_arc, turn, within, *given[:2])
display(sine, cosine, other_sine, adjacent, opposite, total)

# %% [markdown]
# On $[0, \pi]$ the sine lies under its tangent. Take the tangent at $\chi = \theta - \alpha$, and read it at $\beta$. This is the only step of the chapter that loses anything,
# and it loses little when the angles are small, as they are for long vectors.

# %% tags=["hide-input"]
chi, scale = sp.Symbol("chi", real=True), A * sp.sqrt(2 * B)
named = tangent.define(chi, theta - alpha, "The difference of two angles.")
sines = [sine, cosine, adjacent, opposite]
addition = [
    tangent.rewrite(sp.Eq(g(chi), sp.expand_trig(g(theta - alpha))), [named], "The addition theorem.", Only())
    for g in (sp.sin, sp.cos)
]
rise = tangent.rewrite(
    sp.Eq(sp.sin(chi), (S * Q - N) / scale), [addition[0], *sines], "The addition theorem.", Only()
)
run = tangent.rewrite(
    sp.Eq(sp.cos(chi), (Q + N * S) / scale), [addition[1], *sines], "The addition theorem.", Only()
)
wide = so((chi >= -sp.pi / 2) & (chi <= sp.pi), "From the two ranges.", named, acute, turn)
inside = so(
    (chi >= 0) & (chi <= sp.pi),
    "Its sine is not negative.",
    wide,
    so(sp.sin(chi) >= 0, r"$N \le SQ$.", rise, given[4]),
)
concave = so(
    sp.sin(beta) <= sp.sin(chi) + sp.cos(chi) * (beta - chi), "The sine is concave.", inside, also_acute
)
cleared = so(
    (chi - beta) * (Q + N * S) <= S * Q - N - A, "Clear the denominators.", concave, rise, run, other_sine
)
display(
    rise,
    run,
    concave,
    cleared,
    tangent.conclude("Insert the sum of the angles.", Only(cleared, total, named, within, *given[:2])),
)

# %% [markdown]
# ## The ellipse
#
# Take $k = S/Q$. Comparing the means above with $t^2 + Y^2$ and $tX + Y^2$ gives $X = \sqrt2\,\ell S\,(a - pk)/A$ and $Y = \sqrt2\,\ell kq$. Put $H = \ell k$.
# Then $\ell + mX = \ell\,(S^2 - Nk)/A$ and $\ell - mX = \ell\,(1 + Nk)/A$, which are the two brackets in the bound on the arcsines.

# %% tags=["hide-input"]
scales = [
    sp.Eq(S**2, 1 + 4 * a**2),
    sp.Eq(sp.pi * S * ell**2, 2),
    sp.Eq(m, sp.sqrt(2) * a / S),
    sp.Eq(n, sp.sqrt(2) * ell / S),
]
VALUES = {X: sp.sqrt(2) * ell * S * (a - p * k) / LETTERS[A], Y: sp.sqrt(2) * ell * k * q, H: ell * k}
chosen, pull, root = {each: sp.Eq(each, value) for each, value in VALUES.items()}, sp.Eq(k, S / Q), roots[1]
gap, test = sp.erf(dot(w, x)) - sp.erf(dot(target, x)), slope(dot(w, x)) * dot(t * e / n - k * z, x)
tested = [has_mean(gap * test, t * X + Y**2), has_mean(test**2, t**2 + Y**2)]
ellipse = sp.Eq(X**2 + Y**2 + H**2, (ell + m * X) ** 2)
missed = (ell - m * X) * D <= 2 * ell**2 * (ell + m * X - H)
spelled = [sp.Eq(w, a * e), sp.Eq(target, p * e + z)]
lemma = claim.part(
    "1",
    hypotheses=[gaussian, *spelled, *frame, *scales, root, pull, *chosen.values()],
    conclusion=sp.And(
        Integrable(gap**2), *tested, ellipse, H >= 0, H <= ell + m * X, missed.subs(D, E(gap**2))
    ),
)
so = steps_of(lemma)
named = {each: lemma.define(each, value, "As above.") for each, value in (LETTERS | {D: values[0]}).items()}
first_root = so(roots[0], "It is positive.", scales[0])
closed = lemma.use(means, {b: t / n}, "The three means.", Only(gaussian, *frame, root, first_root))
weight = so(sp.Eq(sp.pi, 2 / (S * ell**2)), r"The definition of $\ell$.", scales[1])
found = []
for term, value, goal in zip(
    [gap**2, gap * test, test**2], values, [D, t * X + Y**2, t**2 + Y**2], strict=True
):
    value = value.subs(b, t / n)
    mean = lemma.rewrite(has_mean(term, value), spelled, "In the coordinates of $e$ and $z$.", Only(closed))
    by = [named[D]] if goal == D else [chosen[X], chosen[Y], scales[3], pull, weight]
    same = lemma.rewrite(sp.Eq(goal, value), by, "Insert the letters.", Only(scales[3]))
    found.append(lemma.rewrite(has_mean(term, goal), [same], "Compare the coefficients.", Only(mean)))
display(*found)

# %% tags=["hide-input"]
letters = [chosen[X], chosen[Y], chosen[H], scales[2], named[A], named[N]]
brackets = [
    lemma.rewrite(
        sp.Eq(ell + sign * m * X, ell * (top - sign * N * k) / A),
        [*letters, first_root],
        "Insert the letters.",
        Only(scales[3]),
    )
    for sign, top in [(1, S**2), (-1, 1)]
]
on = lemma.rewrite(ellipse, [*letters, pull, root, first_root], "Insert the letters.", Only(scales[3]))
squares = so(
    given[2] & given[3] & given[0] & given[1], "The two roots.", scales[0], root, named[A], named[B], named[N]
)
small = so(N**2 <= Q**2 * S**2, r"$Q^2 \ge 2p^2$ and $S^2 \ge 2a^2$.", root, scales[0], named[N])
small = so(given[4], "Take roots.", small)
narrow = so(N * k <= S**2, r"$N \le SQ$.", small, pull)
height = so(H >= 0, "$k > 0$.", chosen[H], pull)
ahead = so(
    H <= ell + m * X,
    "Take roots in the ellipse.",
    on,
    so(ell + m * X >= 0, r"$Nk \le S^2$.", brackets[0], narrow),
)
bound = lemma.use(tangent, why="The bound on the arcsines.", using=Only(squares, small))
within = so((ratio >= -1) & (ratio <= 1), "$N^2 < AB$.", squares)
G = sp.Symbol("G", real=True)
summed = lemma.define(G, arcsines, "The sum of the arcsines.")
bound = lemma.rewrite(
    G * (Q + N * S) <= 2 * (S * Q - N - A),
    [summed],
    "The bound on the arcsines.",
    Only(bound, within, squares),
)
error = lemma.rewrite(
    sp.Eq(D, 2 * G / sp.pi), [named[D], summed, named[A], named[B], named[N]], "The first mean.", Only()
)
scaled = ell * (1 + N * k) * D / A <= 2 * ell**2 * (ell * (S**2 - N * k) / A - H)
scaled = lemma.rewrite(
    scaled, [error, weight, chosen[H], pull], r"Multiply it by $\ell^3S/(AQ)$.", Only(bound)
)
short = so(missed, "These are the two brackets.", scaled, *brackets)
short = lemma.rewrite(missed.subs(D, E(gap**2)), [found[0]], "That is the mean square error.", Only(short))
display(*brackets, on, ahead, short)
lemma.conclude("Collect these.", Only(*found, on, height, ahead, short));

# %% [markdown]
# ## The numerical check
#
# The table has $D$ by certified quadrature, and the lemma's bound on it. The bound is close for nearby neurons and for long vectors.

# %% tags=["hide-input"]
SCALES = {S: ROOTS[S], ell: sp.sqrt(2 / (sp.pi * S)), m: scales[2].rhs, n: scales[3].rhs}
bound_on_D = 2 * ell**2 * (ell + m * X - H) / (ell - m * X)


def in_numbers(term, length, along, across):
    """A term in the letters of this chapter, at w = (length, 0) and w* = (along, across)."""
    for letters in (VALUES | {D: values[0]}, {k: S / Q}, SCALES, SCALES, LETTERS, ROOTS):
        term = term.xreplace(letters)
    return term.subs({a: length, p: along, q: across})


def model(length, along, across):
    vectors = {x: "gaussian", e: [1, 0], w: [length, 0], target: [along, across], z: [0, across]}
    letters = {
        each: in_numbers(each, length, along, across) for each in (a, p, q, A, B, N, Q, k, *SCALES, *VALUES)
    }
    return vectors | letters


half, rows = sp.S.Half, []
for point in [(half, 1, 1), (1, 3, 0), (2, 2, half), (5, 10, 1)]:
    exact = evaluate(E(gap**2), model(*point))
    others = [Enclosure.of(in_numbers(term, *point)) for term in (bound_on_D, X**2 + Y**2)]
    rows.append([point[0], f"({point[1]}, {point[2]})", Enclosure.of(exact), *others])
table([r"$\|w\|_2$", "$w^*$", "$D$", "Its bound", "$X^2 + Y^2$"], rows, digits=4)

# %% tags=["hide-input"]
oblique = model(half, 1, 1)
means.instance("Two oblique vectors.", oblique | {b: 2})
means.control(
    "The error is not half as large.", conclusion=sp.Eq(E(terms(dot(e, x), dot(z, x))[0]), values[0] / 2)
)
tangent.instance("Two oblique vectors.", {each: oblique[each] for each in (A, B, N, S, Q)})
tangent.control("The factor 2 cannot be 1.", conclusion=arcsines * (Q + N * S) <= S * Q - N - A)
lemma.instance("Two oblique vectors.", oblique | {t: 2})
lemma.control("The projection is not the whole error.", conclusion=E(gap**2) <= X**2 + Y**2);

# %% [markdown]
# ## The ellipse, drawn
#
# For a long $w$, the figure shows every target by its coordinates, and the bound on the ratio of $D$ to $X^2 + Y^2$. The target $w^* = w$ is at the origin. The left tip is an infinitely long target in the direction of $w$,
# where the ratio is $1 + \sqrt2$. It is larger only far to the right, where the gradient is large too.

# %% tags=["hide-input"]
tilt = 0.5**0.5
radius, turn = np.meshgrid(np.linspace(0, 1, 80), np.linspace(0, 2 * np.pi, 241))
along, sideways = 2 * (tilt - radius * np.cos(turn)), radius * np.sin(turn) / tilt
heights = np.sqrt(1 - radius**2) / tilt
ratios = 2 / np.maximum((1 - tilt * along) * (1 + tilt * along + heights), 1e-3)
fig, ax = figure()
bands = ax.contourf(along, sideways, ratios, [0.9, 1.1, 1.4, 1.7, 2, 1 + 2**0.5], cmap="Blues", extend="max")
bands.cmap.set_over("#d9d9d9")
fig.colorbar(bands, label="bound on $D/(X^2 + Y^2)$", format="%.2f")
ax.plot(0, 0, "o", color=COLORS[1])
ax.annotate("$w^* = w$", (0, 0), (5, 5), textcoords="offset points")
ax.set(xlabel=r"$X/\ell$", ylabel=r"$Y/\ell$", aspect="equal")
show(
    fig,
    "An ellipse of targets. The ratio is 1 at the origin and rises towards the rim. "
    "It exceeds 2.41 only on the far right.",
)

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Choose $w = (a, 0)$ and $w^* = (p, q)$.

# %% tags=["parameters"]
point = (3, 4, 1)  # a, p and q

with exploring():
    require(point[0] >= 0 and point[2] >= 0, "a and q may not be negative.")
    shown = {"$X$": X, "$Y$": Y, "$H$": H, r"$\ell$": ell, "$D$": D}
    table(
        list(shown),
        [[Enclosure.of(in_numbers(term, *map(sp.Rational, point))) for term in shown.values()]],
        digits=4,
    )
