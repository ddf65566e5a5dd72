# %% [markdown]
# # Refereeing a lemma
#
# You are reading a paper, and a lemma looks too good. Type it as it is printed. `prove` either has
# [the kernel](../../book/manual/kernel.md) check a proof, or finds a small model in which the lemma fails, or says what it tried.
# This chapter takes six lemmas of the kind that learning theory is full of, most of them once with a slip.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    COLORS,
    Claim,
    E,
    ForAll,
    HasGradient,
    Only,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    dot,
    exploring,
    figure,
    norm,
    prove,
    show,
)

# %% [markdown]
# ## The positive part of a centred variable
#
# A proof bounds $\mathbb E\max(X, 0)$ by a third of the standard deviation. Is that right for every centred $X$?

# %%
X = Random("X")
centred, spread = [sp.Eq(E(X), 0)], sp.sqrt(E(X**2))
prove(E(sp.Max(X, 0)) <= spread / 3, given=centred)

# %% [markdown]
# The model is exact, so you can check it by hand and paste it into your report. With a half, the lemma is true:
# $\max(X, 0) = (X + |X|)/2$, and Cauchy–Schwarz bounds $\mathbb E|X|$. `prove` finds that by itself.

# %%
prove(E(sp.Max(X, 0)) <= spread / 2, given=centred)

# %% [markdown]
# ## The sum behind adaptive step sizes
#
# The analysis of AdaGrad needs $\sum_t a_t/\sqrt{a_1 + \dots + a_t} \le C\sqrt{\sum_t a_t}$. With $C = 3/2$ it holds for
# short sequences, so a few trials by hand would not expose it.

# %%
a, (s, t), n = (
    sp.IndexedBase("a", positive=True),
    sp.symbols("s t", integer=True),
    sp.Symbol("n", integer=True, positive=True),
)
steps = sp.Sum(a[t] / sp.sqrt(sp.Sum(a[s], (s, 1, t))), (t, 1, n))
size = sp.sqrt(sp.Sum(a[t], (t, 1, n)))
prove(steps <= 3 * size / 2)

# %% [markdown]
# With $C = 2$ it follows by induction on $n$, and the figure shows that no smaller constant will do.

# %%
prove(steps <= 2 * size)

# %% tags=["hide-input"]
fig, ax = figure()
lengths = np.arange(1, 301)
for (label, terms), colour in zip(
    {"$a_t = 1$": lengths**0.0, "$a_t = t$": lengths**1.0, "$a_t = 2^t$": 2.0**lengths}.items(),
    COLORS,
    strict=False,
):
    totals = np.cumsum(terms)
    ax.semilogx(lengths, np.cumsum(terms / np.sqrt(totals)) / np.sqrt(totals), color=colour, label=label)
ax.axhline(1.5, color=COLORS[6], ls=":", label="the false constant")
ax.axhline(2, color=COLORS[6], ls="--", label="the true one")
ax.set(xlabel="$n$", ylabel="the least constant that works", ylim=(0.95, 2.05))
ax.legend(loc="lower right")
show(
    fig,
    "The ratio of the two sides against the length of the sequence. It starts at 1, soon passes 3/2, "
    "and for slowly growing sequences climbs towards 2.",
)

# %% [markdown]
# ## A rate from a recursion
#
# The Frank–Wolfe method gives the recursion below. `prove` follows it to refute a rate that is twice too fast, and
# takes the true rate as the invariant of an induction.

# %%
e, c = sp.IndexedBase("e", real=True), sp.Symbol("c", positive=True)
recursion = [ForAll(t, sp.Implies(t >= 0, e[t + 1] <= (1 - 2 / (t + 2)) * e[t] + c / (t + 2) ** 2))]
display(prove(e[n] <= c / (2 * n + 4), given=recursion), prove(e[n] <= c / (n + 1), given=recursion))

# %% [markdown]
# ## The arc-cosine kernel
#
# Vectors have any dimension. Two linear forms of a Gaussian live in a plane, where the mean has a closed form; `prove`
# treats parallel vectors apart.

# %%
u, v, z = Vector("u"), Vector("v"), RandomVector("z", law="gaussian")
angle = sp.acos(dot(u, v) / (norm(u) * norm(v)))
kernel = norm(u) * norm(v) * (sp.sin(angle) + (sp.pi - angle) * sp.cos(angle)) / (2 * sp.pi)
product = E(sp.Max(dot(u, z), 0) * sp.Max(dot(v, z), 0))
prove(sp.Eq(product, kernel), given=[sp.Ne(u, 0), sp.Ne(v, 0)])

# %% [markdown]
# ## When a lemma needs an idea
#
# Hoeffding's lemma with $1/16$ in place of $1/8$ is false.

# %%
low, high = sp.Symbol("a", negative=True), sp.Symbol("b", positive=True)
rate, p, h = sp.symbols("lambda p h", real=True)
bounded, transform = [X >= low, X <= high, *centred], E(sp.exp(rate * X))
prove(transform <= sp.exp(rate**2 * (high - low) ** 2 / 16), given=bounded)

# %% [markdown]
# The true lemma has two ideas: the exponential lies under its chord, and what is left is the case of a coin. Give them
# as [steps of a claim](../../book/manual/claims.md#proofs), and the kernel checks each.

# %%
claim = Claim("example/hoeffding", "Hoeffding's lemma", source="pdf", page=1)
lemma = claim.part(hypotheses=bounded, conclusion=transform <= sp.exp(rate**2 * (high - low) ** 2 / 8))
chance, chord, width = (p >= 0) & (p <= 1), 1 - p + p * sp.exp(h), high - low
convex = lemma.derive(ForAll([p, h], sp.Implies(chance, sp.exp(p * h) <= chord)), "Convexity.", [])
coin = lemma.derive(ForAll([p, h], sp.Implies(chance, chord <= sp.exp(p * h + h**2 / 8))), "A coin.", [])
with lemma.at_an_outcome():
    under = lemma.specialise(
        convex, [(X - low) / width, rate * width], "At the place of $X$ in its range.", []
    )
line = (high - X) * sp.exp(rate * low) + (X - low) * sp.exp(rate * high)
mean = lemma.lift(sp.exp(rate * X) * width <= line, "The chord is linear in $X$.", [under])
ends = lemma.specialise(coin, [-low / width, rate * width], "The coin on the two ends with mean 0.", [])
display(convex, coin, under, mean, ends, lemma.conclude("Combine the last two.", [mean, ends]))

# %% [markdown]
# The descent lemma has one idea: along a segment, compare the function with a parabola.

# %%
f, g, w, L, r = (
    sp.Function("f", real=True),
    Vector("g"),
    Vector("w"),
    sp.Symbol("L", positive=True),
    sp.Symbol("t", real=True),
)
gradient, smooth = HasGradient(f, g), ForAll([u, v], norm(g(u) - g(v)) <= L * norm(u - v))
x = Vector("x")
parabola, pull = r * dot(g(x), w) + L * r**2 * norm(w) ** 2 / 2, dot(g(x + r * w), w)

# %%
claim = Claim("example/descent", "The descent lemma", source="pdf", page=1)
descent = claim.part(hypotheses=[gradient, smooth], conclusion=f(x + w) <= f(x) + parabola.subs(r, 1))
segment = descent.specialise(gradient, [x, w], "The slope along the segment.")
near = descent.specialise(smooth, [x + r * w, x], "The gradient changes slowly.")
schwarz = descent.apply("vector-cauchy-schwarz", {u: g(x + r * w) - g(x), v: w}, "Along $w$.", [])
slower = descent.derive(
    sp.Implies(r > 0, pull <= parabola.diff(r)), "So the parabola is steeper.", Only(near, schwarz)
)
curves = {WithSlope("F"): (f(x + r * w), pull), WithSlope("G"): (parabola, parabola.diff(r))}
at = {name: tuple(sp.Lambda(r, each) for each in pair) for name, pair in curves.items()}
rise = descent.apply("increments", at | {"a": 0, "b": 1}, "It therefore rises more.", Only(segment, slower))
display(segment, near, schwarz, slower, rise, descent.conclude("Rearrange.", Only(rise)))

# %% tags=["hide-input"]
assert lemma.on_trust == descent.on_trust == []

# %% [markdown]
# Neither proof has a step on trust. To send your findings to the authors, keep them as claims in
# [a companion](../../book/manual/tutorial.md), and run `verify report`.
#
# ## Try it
#
# Type a lemma of your own, with its hypotheses.

# %% tags=["parameters"]
Y = Random("Y")
statement, given = sp.Eq(E(X * Y), E(X) * E(Y)), []  # or norm(u - v) ** 2 <= norm(u) ** 2 + norm(v) ** 2

with exploring():
    display(prove(statement, given=given))
