# %% [markdown]
# # From the sample to the population
#
# Descent controls averages over a sample. Are the population values close, at the rate $n^{-1/2}$ and in any
# dimension? For the losses $F$ and $G$ they are. For the auxiliary loss $H$ of ReLU they are not: its
# integrand jumps where $w\cdot x=0$, and its complexity grows with the dimension, against (C.5) of fcg20.
#
# Lemmas 3.8 and 3.9, on $F$ and $G$, are in the main text, so their forms here are reconstructed from
# Appendix F. In those forms each needs one constant adjusted, and keeps its rate.
#
# Here $F(w)=\frac12\mathbb E(\sigma(w\cdot x)-y)^2$ is the risk and $\mathrm{OPT}=F(v)$; $G$ and $H$ are as in the
# [first chapter](01-wedge-and-auxiliary-loss.ipynb). Also $\|x\|\le B$, $|y|\le B_Y$ and $\|v\|\le1$. To say that a random $Z$ is at most $b$ "with probability
# at least $1-\delta$" is to say that its $(1-\delta)$-quantile is at most $b$. The statements below are about
# such quantiles, written $q$ or $U$, which for small examples we can compute exactly.

# %% tags=["hide-input"]
import math
from itertools import accumulate

import numpy as np
import sympy as sp

from verify import COLORS, Claim, card, equation, exploring, figure, require, show

# %%
L, B, BY, a, n, d, delta = sp.symbols("L B B_Y a n d delta", positive=True)
q, U, Rn, dim = sp.symbols("q U R_n dim", nonnegative=True)
top, bottom, z, y, u, u2, rise, rise2 = sp.symbols("sigma_+ sigma_- z y u u_2 Delta Delta_2", real=True)


def heads(size):
    """The law of the number of heads in `size` fair tosses, as pairs of value and probability."""
    return [(k, sp.Rational(math.comb(size, k), 2**size)) for k in range(size + 1)]


def quantile(law, level):
    values, probabilities = zip(*sorted(law), strict=True)
    return next(value for value, mass in zip(values, accumulate(probabilities), strict=True) if mass >= level)


# %% [markdown]
# ## The risk of the target
#
# Lemma 3.8, as Appendix F proves it, says that $|\hat F(v)-\mathrm{OPT}|\le3a\sqrt{\log(2/\delta)/n}$ with
# $a=(|\sigma(B)|+B_Y)^2$, for any non-decreasing $\sigma$. Monotonicity puts $\sigma(v\cdot x)$ between
# $\sigma(-B)$ and $\sigma(B)$, and the first of these may be the larger in size. With both ends in $a$, each
# term of $\hat F(v)$ lies in $[0,a/2]$.

# %%
target = Claim(
    "fcg20/lemma-3.8", "The empirical risk of the target", source="reconstructed", page="Appendix F"
)
sample = {
    "setting": [
        r"$\sigma$ is non-decreasing.",
        r"The sample is i.i.d., with $\|x\|\le B$ and $|y|\le B_Y$.",
        r"$v$ minimises $F$ over the unit ball.",
    ],
    "where": {
        q: r"the $(1-\delta)$-quantile of $|\hat F(v)-\mathrm{OPT}|$",
        top: r"$\sigma(B)$",
        bottom: r"$\sigma(-B)$",
    },
}
both_ends = [(sp.Abs(top) + BY) ** 2 <= a, (sp.Abs(bottom) + BY) ** 2 <= a]
radius = a * sp.sqrt(sp.log(2 / delta) / (8 * n))
two_sided = target.correction(**sample, hypotheses=[delta < 1, *both_ends], conclusion=q <= radius)
two_sided.check(
    (z - y) ** 2 / 2 <= a / 2,
    r"For $z=\sigma(v\cdot x)$.",
    given=[*both_ends, bottom <= z, z <= top, sp.Abs(y) <= BY],
)

# %% [markdown]
# Hoeffding's two tails add up to $\delta$ at a radius more than eight times smaller than the lemma's.

# %%
tails = 2 * sp.exp(-2 * n * u**2 / (a / 2) ** 2)
equation(rf"\left.{sp.latex(tails)}\right|_{{u={sp.latex(radius)}}}", tails.subs(u, radius))
two_sided.check(
    sp.Eq(2 * n * radius**2 / (a / 2) ** 2, sp.log(2 / delta), evaluate=False),
    "The exponent at that radius.",
    given=[delta < 1],
)
two_sided.cite(
    "hoeffding",
    q <= radius,
    r"Applied to the terms of $\hat F(v)$, which lie in $[0,a/2]$ and have mean OPT.",
)
two_sided.conclude()

# %% [markdown]
# So the lemma stands whenever $|\sigma(-B)|\le|\sigma(B)|$: for ReLU, leaky ReLU, the logistic function and
# tanh. It fails for $\sigma(z)=z-1$. Let $x$ be 0 or 1 with equal odds, and $y=0$. Then $v=1$, and
# $\hat F(v)$ counts the zeros in the sample, while $a$ is as small as we please.

# %%
one_sided = target.part(
    "1",
    **sample,
    hypotheses=[delta < 1, sp.Eq(a, (sp.Abs(top) + BY) ** 2)],
    conclusion=q <= 3 * a * sp.sqrt(sp.log(2 / delta) / n),
)
tenth, shifted = sp.Rational(1, 10), sp.Lambda(z, z - 1)
deviation = [(abs(k * shifted(0) ** 2 / 200 - shifted(0) ** 2 / 4), mass) for k, mass in heads(100)]
coin = {
    n: 100,
    delta: tenth,
    BY: tenth,
    top: shifted(1),
    bottom: shifted(-1),
    q: quantile(deviation, 1 - tenth),
}
witness = one_sided.witness(
    r"$\sigma(z)=z-1$, $x\in\{0,1\}$ with equal odds, and $y=0$.",
    values=coin | {a: tenth**2},
    meets=["It is increasing.", "$B=1$, and any $B_Y$ will do.", "$F(w)=(1+(w-1)^2)/4$ is least at $v=1$."],
)
one_sided.control(
    "The witness obeys the bound with both ends.", conclusion=q <= radius.subs(a, (sp.Abs(bottom) + BY) ** 2)
)
two_sided.instance("The witness", coin | {a: (2 + tenth) ** 2})
two_sided.control("The rate is not $1/n$.", conclusion=q <= radius / sp.sqrt(n))
target.constant(r"factor of $a\sqrt{\log(2/\delta)/n}$", printed=sp.Integer(3), proved=1 / sp.sqrt(8))
witness.refute()

# %%
card(target)

# %% [markdown]
# ## The complexity of the smooth loss
#
# Let $\ell(w;x)=\frac12(\sigma(w\cdot x)-\sigma(v\cdot x))^2$. With independent uniform signs $\epsilon_i$,
# its Rademacher complexity near the target is
#
# $$
# R_n=\mathbb E\sup_{\|w-v\|\le1}\frac1n\sum_i\epsilon_i\,\ell(w;x_i).
# $$
#
# The supplement uses Lemma 3.9 as $R_n\le2L^3B^2/\sqrt n$. But doubling $\sigma$ multiplies $\ell$ by 4, so
# the power of $L$ should be 2. As a function of $u=(w-v)\cdot x\in[-B,B]$, the loss is $L^2B$-Lipschitz, and
# one contraction reduces it to a linear class.

# %%
complexity = Claim(
    "fcg20/lemma-3.9", "The Rademacher complexity of the loss", source="reconstructed", page="Appendix F"
)
smooth_setting = [r"$\sigma$ is $L$-Lipschitz.", r"The sample is i.i.d., with $\|x\|\le B$."]
smooth = {
    "setting": smooth_setting,
    "where": {Rn: r"$\mathbb E\sup_{\|w-v\|\le1}\frac1n\sum_i\epsilon_i\,\ell(w;x_i)$"},
}
squared = complexity.correction(**smooth, conclusion=Rn <= L**2 * B**2 / sp.sqrt(n))
linear, second = sp.symbols("R_0 m", nonnegative=True)
squared.check(
    (rise**2 - rise2**2) / 2 <= L**2 * B * sp.Abs(u - u2),
    r"For the errors $\Delta,\Delta_2$ of the neuron at $u,u_2$.",
    given=[sp.Abs(rise) <= L * B, sp.Abs(rise2) <= L * B, sp.Abs(rise - rise2) <= L * sp.Abs(u - u2)],
)
squared.cite(
    "contraction",
    Rn <= L**2 * B * linear,
    r"The linear class has the complexity $R_0=\mathbb E\|\frac1n\sum_i\epsilon_ix_i\|$.",
)
squared.cite("jensen", linear**2 <= second, r"With $m=\mathbb E\|\frac1n\sum_i\epsilon_ix_i\|^2$.")
squared.cite("independence", second <= B**2 / n, "The variances of the $n$ terms add.")
squared.conclude()


# %% [markdown]
# This implies the lemma for $L\ge\frac12$. For a gentler slope, take $\sigma(z)=Lz$ and $x=v=1$. The supremum
# is $L^2/2$ times the positive part of the mean sign.

# %%
def one_point(slope, size):
    mean_sign = sum(max(2 * k - size, 0) * mass for k, mass in heads(size)) / size
    return {L: slope, B: 1, n: size, Rn: slope**2 * mean_sign / 2}


cubed = complexity.part("1", **smooth, conclusion=Rn <= 2 * L**3 * B**2 / sp.sqrt(n))
witness = cubed.witness(
    r"$\sigma(z)=z/20$ and $x=v=1$.",
    values=one_point(tenth / 2, 100),
    meets=["Its slope is $L$.", "$x$ is constant."],
)
cubed.control("The witness obeys the bound with $L^2$.", conclusion=squared.conclusion)
squared.instance("The witness", one_point(tenth / 2, 100))
squared.control("A sixth of the bound fails.", conclusion=Rn <= L**2 * B**2 / (6 * sp.sqrt(n)))
g = sp.Symbol("g", nonnegative=True)
cubed.faulty_step(
    g <= L**2 * B,
    r"(F.1) bounds $g=\|\nabla\ell\|$ with one factor $\|x\|$ too few; here $\sigma(z)=z$, "
    r"$x=2$ and $w-v=1$.",
    page="Appendix F",
    at={g: sp.diff((2 * u) ** 2 / 2, u).subs(u, 1), L: 1, B: 2},
)
complexity.constant(r"factor of $B^2/\sqrt n$", printed=2 * L**3, proved=L**2)
witness.refute()

# %% [markdown]
# Symmetrisation and bounded differences turn a complexity into a uniform bound. The same steps serve again
# below.

# %%
mean = sp.Symbol("mu", real=True)


def fluctuation(height):
    return height * sp.sqrt(sp.log(1 / delta) / (2 * n))


def uniform_bound(part, complexity_part, slope):
    height = slope**2 * B**2 / 2
    part.use(complexity_part, why="The same setting.")
    part.check(rise**2 / 2 <= height, "The range of the loss.", given=[sp.Abs(rise) <= slope * B])
    part.cite("symmetrisation", mean <= 2 * Rn, r"$\mu$ is the mean of the supremum.")
    part.cite(
        "mcdiarmid",
        U <= mean + fluctuation(height),
        f"Each loss lies in $[0,{sp.latex(height)}]$, so one example moves the supremum by $1/n$ of that.",
    )
    return part.conclude()


uniform_G = complexity.supplement(
    "uniform",
    setting=smooth_setting,
    where={U: r"the $(1-\delta)$-quantile of $\sup_{\|w-v\|\le1}(G(w)-\hat G(w))$"},
    hypotheses=[delta < 1],
    conclusion=U <= 2 * L**2 * B**2 / sp.sqrt(n) + fluctuation(L**2 * B**2 / 2),
)
shortfall = [(max(sp.Rational(50 - k, 200), 0), mass) for k, mass in heads(100)]  # unit slope, x in {0, 1}
fair_coin = {
    L: 1,
    B: 1,
    n: 100,
    delta: tenth,
    U: quantile(shortfall, 1 - tenth),
    mean: sum(value * mass for value, mass in shortfall),
}
uniform_G.instance(r"$\sigma(z)=z$, $x\in\{0,1\}$", fair_coin)
uniform_G.control("The rate is not $1/n$.", conclusion=U <= uniform_G.conclusion.rhs / sp.sqrt(n))
uniform_bound(uniform_G, squared, L)

# %%
card(complexity)

# %% [markdown]
# ## The loss with a jump
#
# For ReLU, (C.5), repeated as (D.6), gives the bound $2B^2/\sqrt n$ to
# $\tilde\ell=\ell\cdot\mathbf 1\{w\cdot x\ge0\}$, on the ground that the indicator has zero gradient almost
# everywhere. But $\tilde\ell$ jumps by $\frac12\sigma(v\cdot x)^2$ across $w\cdot x=0$. In high dimension a
# tiny $w$ can switch each example on or off.
#
# The class is again $\|w-v\|\le1$, as in Appendix F. Take $v=e_0$, and $x$ near $(e_0+e_j)/\sqrt2$, with $j$
# uniform among many indices. Assumption 3.2 asks for a density with a floor. So blur each point over a ball
# of radius $\rho$, and with a small probability draw $x$ from the whole unit ball instead. When the sample
# has no repeated index and no such draw, answer the signs with $w=\kappa(e_0+2\sum_i\epsilon_ie_{j_i})$, for
# a small $\kappa$.

# %%
jump = Claim(
    "fcg20/eq-c.5",
    "The Rademacher complexity of the auxiliary loss",
    source="ocr",
    page="Appendix C",
    aliases=["fcg20/eq-d.6"],
    paper_uses=["fcg20/lemma-3.9"],
)
relu_setting = [r"$\sigma$ is ReLU and $\|v\|\le1$.", r"The sample is i.i.d., with $\|x\|\le B$."]
gated = {
    Rn: r"$\mathbb E\sup_{\|w-v\|\le1}\frac1n\sum_i\epsilon_i\,\ell(w;x_i)\,\mathbf 1\{w\cdot x_i\ge0\}$",
    dim: "the dimension of $x$",
}
printed = jump.part(
    "1", setting=[*relu_setting, "Assumption 3.2 holds."], where=gated, conclusion=Rn <= 2 * B**2 / sp.sqrt(n)
)

size = 1024
kappa, indices, admixture = sp.Rational(1, 4 * size), 50 * size**2, sp.Rational(1, 100 * size)
witness = printed.witness(
    r"$x=(1-\rho)(e_0+e_j)/\sqrt2+\rho b$, with $\rho=1/1000$, $j$ uniform among $50n^2$ indices and $b$ "
    r"uniform on the unit ball; or, with probability $1/(100n)$, $x=b$. The target is $v=e_0$.",
    values={n: size, B: 1},
    meets=[
        "ReLU, and $v=e_0$.",
        r"Every $x$ has norm at most 1.",
        "The law has a density, and the ball's planar marginals are bounded below on the disc of radius 1/2.",
    ],
)
blur, length, paid = sp.Rational(1, 1000), kappa * sp.sqrt(1 + 4 * size), sp.Rational(6, 25)


def blurred(sign):
    """Where z = w·x and y = v·x can lie, at an example with this sign."""
    centre = (1 - blur) / sp.sqrt(2)
    return [sp.Abs(z - centre * kappa * (1 + 2 * sign)) <= blur * length, sp.Abs(y - centre) <= blur]


witness.check(
    sp.Le((1 - kappa) ** 2 + size * (2 * kappa) ** 2, 1, evaluate=False),
    r"With $\kappa=1/(4n)$, $\|w-v\|^2\le1$.",
)
witness.check(z < 0, r"With the sign $-1$, $z=w\cdot x$ is negative, so $\tilde\ell=0$.", given=blurred(-1))
witness.check(
    sp.And(z > 0, y > 0, (z - y) ** 2 / 2 >= paid),
    r"With the sign $+1$ both neurons are on; $y=v\cdot x$.",
    given=blurred(1),
)

# %% [markdown]
# The examples with sign $+1$ pay almost $1/4$, and the others nothing. On any other sample $w=v$ gives 0. So
# the complexity is about $1/8$ or more. The same goes for any larger $n$, with a finer blur.

# %%
clean = sp.Symbol("p", nonnegative=True)
witness.cite(
    "union-bound",
    clean >= 1 - sp.Rational(math.comb(size, 2), indices) - size * admixture,
    "$p$ is the probability of no repeated index and no draw from the whole ball.",
)
witness.cite(
    "monotonicity",
    Rn >= clean * paid / 2,
    "The supremum is at least the value at this $w$, or at $v$; each sign has probability 1/2.",
)
witness.cite("monotonicity", Rn <= sp.Rational(1, 2), r"Each loss lies in $[0,1/2]$.")
printed.control("The witness obeys the trivial bound.", conclusion=Rn <= B**2 / 2)
witness.refute()

# %% [markdown]
# The repair splits off the jump: $\tilde\ell=\ell-\frac12\sigma(v\cdot x)^2\,\mathbf 1\{w\cdot x<0\}$. The
# first term is the smooth loss. The second depends on $w$ only through which examples are off, and halfspaces make few such patterns.

# %%
counted = B**2 * (1 + sp.sqrt(d * sp.log(n + 1) / 2)) / sp.sqrt(n)
corrected = jump.correction(
    setting=relu_setting, where=gated, hypotheses=[dim <= d], conclusion=Rn <= counted
)
R1, R2, h = sp.symbols("R_1 R_2 h", nonnegative=True)
loss = (sp.Max(z, 0) - y) ** 2 / 2
corrected.check(
    sp.Eq(loss - y**2 / 2, 0), r"Where $z=w\cdot x$ is negative, with $y=\sigma(v\cdot x)$.", given=[z < 0]
)
corrected.cite(
    "monotonicity",
    Rn <= R1 + R2,
    "The supremum of a sum is at most the sum of the suprema; $R_1,R_2$ are their means.",
)
corrected.use(squared, at={Rn: R1, L: 1}, why="ReLU is 1-Lipschitz.")
corrected.cite(
    "sauer",
    h <= dim * sp.log(n + 1),
    "$h$ is the logarithm of the largest number of patterns; halfspaces through 0 have VC dimension dim.",
)
corrected.cite(
    "massart",
    R2**2 <= 2 * h * (B**2 / 2) ** 2 / n,
    "Each pattern gives a vector with entries of size at most $B^2/2$.",
)
corrected.instance("$x=v=1$", one_point(sp.S.One, 100) | {d: 1, dim: 1})
corrected.control("The rate is not $1/n$.", conclusion=Rn <= counted / (2 * sp.sqrt(n)))
corrected.conclude()

# %%
uniform_H = jump.supplement(
    "uniform",
    setting=relu_setting,
    where={U: r"the $(1-\delta)$-quantile of $\sup_{\|w-v\|\le1}(H(w)-\hat H(w))$", dim: gated[dim]},
    hypotheses=[delta < 1, dim <= d],
    conclusion=U <= 2 * counted + fluctuation(B**2 / 2),
)
uniform_H.instance(r"$v=1$, $x\in\{0,1\}$", fair_coin | {d: 1, dim: 1})
uniform_H.control("The rate is not $1/n$.", conclusion=U <= uniform_H.conclusion.rhs / (2 * sp.sqrt(n)))
uniform_bound(uniform_H, corrected, 1)


# %% [markdown]
# The figure evaluates the witness's $w$ on drawn signs and unblurred points, with and without the
# indicator.

# %% tags=["hide-input"]
def attained(size, rng, draws=40):
    signs = rng.choice([-1.0, 1.0], (draws, size))
    outputs = (1 + 2 * signs) / (4 * size * np.sqrt(2))
    losses = (np.maximum(outputs, 0) - 1 / np.sqrt(2)) ** 2 / 2
    return np.mean(signs * losses * (outputs >= 0)), np.mean(np.abs(np.mean(signs * losses, axis=1)))


sizes = 2 ** np.arange(3, 15)
rng = np.random.default_rng(0)
with_gate, without = np.transpose([attained(size, rng) for size in sizes])
fig, ax = figure()
ax.loglog(sizes, with_gate, "o-", label=r"with the indicator, $\tilde\ell$")
ax.loglog(sizes, without, "s-.", color=COLORS[2], label=r"without it, $\ell$ (absolute value)")
ax.loglog(sizes, 2 / np.sqrt(sizes), "--", color=COLORS[1], label=r"(C.5), $2/\sqrt{n}$")
ax.set(xlabel="$n$", ylabel="correlation with the signs")
ax.legend()
show(
    fig,
    "With the indicator the correlation stays at one eighth and crosses the bound of (C.5) "
    "near n = 256. Without it the correlation falls like the bound.",
)

# %%
card(jump)

# %% [markdown]
# The theorems lose less than this suggests. Assumption 3.2 itself limits the dimension, as the [next chapter](05-agnostic.ipynb)
# shows.
#
# ## Try it
#
# From which sample size does the witness beat (C.5)?

# %% tags=["parameters"]
size = 400

with exploring():
    require(isinstance(size, int) and 1 <= size <= 10**5, "Choose a whole number from 1 to 100000.")
    print(
        f"Simulated: {attained(size, np.random.default_rng(1))[0]:.3f}. Bound of (C.5): {2 / size**0.5:.3f}."
    )
