# %% [markdown]
# # The theorem's own parameters
#
# Theorem 22 of dktz22 prescribes a step size and a regulariser. Can they be used? Not at any noise level that one
# meets in practice: for tanh under the Gaussian at $\epsilon=0.01$, $\rho$ is near $10^{40}$ and the iterate
# overflows within a dozen steps.
#
# That is no counterexample. The theorem is about the dependence on $\epsilon$ and $d$, its constants were never
# meant to be tight, and wherever the iteration diverges its bound holds trivially. The runs here are illustrations;
# [the theorem has its own chapter](../convergence/03-learning-a-sigmoid.ipynb).

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, equation, exploring, figure, require, show, table
from verify.learn import DivergenceError, algorithm_1, within
from verify.neuron import SIGMOIDAL, activation
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]

# %% [markdown]
# ## The prescription
#
# For an $(L,R)$-well-behaved law and a $(\tau,\mu,\xi)$-sigmoidal activation, Theorem 22 (page 13) sets
#
# $$
# \kappa=\frac{L^6R^6\mu^3\tau^4}{\xi^2},\qquad \eta=c\,\epsilon^{5/2},\qquad \rho=\frac{\epsilon^3}{c\,\kappa^5},
# $$
#
# with $c$ a small constant, and promises $F(w^{(T)})\le\mathrm{poly}(1/\kappa)\,\epsilon$. A step multiplies $w$ by
# $1-\eta\rho$ and then subtracts $\eta$ times a bounded gradient. The unknown $c$ cancels in that factor.

# %%
eps, kappa, c = sp.symbols("epsilon kappa c", positive=True)
eta, rho = c * eps ** sp.Rational(5, 2), eps**3 / (c * kappa**5)
equation(r"\eta\rho", eta * rho)

# %% [markdown]
# The iteration is stable only while $\eta\rho<2$, that is, for $\epsilon$ below a threshold.

# %%
threshold = (2 * kappa**5) ** sp.Rational(2, 11)
assert sp.simplify((eta * rho).subs(eps, threshold)) == 2
equation(r"\epsilon_0", threshold)

# %% [markdown]
# Above the threshold even $\epsilon/\kappa$ exceeds 1, as long as $\kappa\le1$. Since $\sigma$ is bounded, every
# $w$ then meets the promised bound, however large $w$ is.

# %%
equation(r"\epsilon_0/\kappa", sp.simplify(threshold / kappa))

# %% [markdown]
# ## The numbers
#
# The standard Gaussian has density at least $L=e^{-R^2}/2\pi$ on the square of half-side $R$. We take $R=1$, and each
# activation's sharp constants at $\mu=1$. The best $R$ gains less than a factor of three in $\kappa$.

# %%
R = sp.Symbol("R", positive=True)
L = sp.exp(-(R**2)) / (2 * sp.pi)
(best,) = sp.solve((L * R).diff(R), R)
gain = sp.simplify(((L * R).subs(R, best) / (L * R).subs(R, 1)) ** 6)
assert gain < 3
equation(r"\kappa(R=" + sp.latex(best) + r")\,/\,\kappa(R=1)", gain)


# %%
def kappa_of(name):
    sigma = activation(name)
    return (L * R).subs(R, 1) ** 6 * sigma.mu**3 * sigma.tau**4 / sigma.xi**2


at = {eps: sp.Rational(1, 100), c: 1}
table(
    [
        "Activation",
        r"$\kappa$",
        r"$\rho$ at $\epsilon=0.01$, $c=1$",
        r"$\eta\rho$",
        r"$\epsilon_0$",
        r"$\eta$ at $\epsilon_0$",
    ],
    [
        [
            name,
            *(
                value.subs(at).subs(kappa, kappa_of(name)).evalf(30).evalf(2)
                for value in (kappa, rho, eta * rho, threshold, eta.subs(eps, threshold))
            ),
        ]
        for name in SIGMOIDAL
    ],
)


# %% [markdown]
# Below the threshold the iteration is stable, but it barely moves: the last column is its largest step size.
#
# ## The runs
#
# Each step multiplies the iterate by about $\eta\rho$, and double precision ends at $10^{308}$. The control is the
# same code on the same data with $\eta=1$ and $\rho=\epsilon^3$.


# %%
def sizes(name, noise, literal=True, constant=1, T=40):
    """The largest coordinate of each iterate, until the run ends or overflows."""
    values = {eps: noise, c: constant, kappa: kappa_of(name)}
    step, penalty = (float(eta.subs(values)), float(rho.subs(values))) if literal else (1, noise**3)
    sigma = activation(name)
    sample = Instance(name, "gaussian", "tilt", noise).sample(2000, np.random.default_rng(0))
    path = []
    try:
        for w in algorithm_1(*sample, name, T=T, eta=step, M=float(sigma.xi / sigma.mu), rho=penalty):
            path.append(np.abs(w).max())
    except DivergenceError:
        pass
    return path


NOISE = [0.1, 0.01, 0.001]
literal = {(name, noise): sizes(name, noise) for name in SIGMOIDAL for noise in NOISE}
practical = sizes("tanh", 0.01, literal=False)
table(
    BANDS,
    [
        *(
            within(
                f"Step at which {name} overflows",
                [len(literal[name, noise]) for noise in NOISE],
                high=most,
                digits=2,
            )
            for name, most in [("logistic", 13), ("tanh", 13), ("erf", 13), ("ramp", 15)]
        ),
        within("Largest coordinate after 40 practical steps", practical[40], 1, 3, digits=2),
    ],
)

# %% tags=["hide-input"]
fig, ax = figure()
for noise, style in zip(NOISE, ["o-", "s--", "^-."], strict=True):
    path = literal["tanh", noise]
    ax.plot(range(1, len(path)), np.log10(path[1:]), style, ms=4, label=rf"Theorem 22, $\epsilon={noise}$")
ax.plot(range(1, 15), np.log10(practical[1:15]), "d:", ms=4, label=r"$\eta=1$, $\rho=\epsilon^3$")
ax.axhline(np.log10(np.finfo(float).max), color=COLORS[6], lw=0.8)
ax.text(1, 288, "overflow")
ax.set(xlabel="step", ylabel=r"$\log_{10}\max_i|w_i|$", title="Algorithm 1 on tanh")
ax.legend(loc=(0.64, 0.13))
show(fig, "With the theorem's parameters the iterate grows by dozens of orders of magnitude at every step.")

# %% [markdown]
# What carries over to practice is the scaling $\rho\propto\epsilon^3$. Told $\epsilon$, the estimators take
# [$\rho=30\epsilon^3$](07-worst-labels.ipynb). Otherwise they choose $\rho$ on held-out rows, and the
# [next chapter](03-robustness.ipynb) measures how well that does.
#
# ## Try it
#
# No choice of $c$ helps. A noise level below $\epsilon_0$ stops the overflow.

# %% tags=["parameters"]
name, noise, constant = "logistic", 0.01, 1e-6

with exploring():
    require(name in SIGMOIDAL, f"Theorem 22 is about sigmoidal activations: {', '.join(SIGMOIDAL)}.")
    require(0 < noise < 1 and constant > 0, "the theorem needs 0 < ε < 1 and c > 0.")
    path = sizes(name, noise, constant=constant, T=1000)
    if len(path) <= 1000:
        print(f"The iterate overflows at step {len(path)}.")
    else:
        print(f"After 1000 steps its largest coordinate is about {path[-1]:.0e}.")
