# %% [markdown]
# # Algorithms 1 and 2
#
# Do the algorithms of dktz22 work when they are typed in as printed? They do, given a practical step size and
# three conventions that the pseudocode leaves to the surrounding text: the factor $\tfrac12$ in the loss, the
# value $\sigma(0)$, and the slope $\sigma'(0)$. This chapter shows what each convention does, and runs both
# algorithms on corrupted labels.
#
# The runs are illustrations. Their parameters are not those of Theorems 22 and 23, so they decide nothing about
# the theorems.

# %% tags=["hide-input"]
import inspect
from functools import partial

import mpmath
import numpy as np
import sympy as sp

from verify import COLORS, Gaussian, closed_form, equation, expect, exploring, figure, require, show, table
from verify.learn import algorithm_1, algorithm_2, median_of_means_gradient, sweep, within
from verify.neuron import activation, square_loss
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]
measured = partial(within, digits=2)
STYLES = dict(zip(["band", "tail", "tilt", "huge"], ["o-", "s--", "^-.", "d:"], strict=True))

# %% [markdown]
# ## The pseudocode, as code
#
# Both minimise $F(w)=\tfrac12\mathbb E(\sigma(w\cdot x)-y)^2$ from $w=0$, after truncating the labels at $M$.
# Algorithm 1 (page 13) is for sigmoidal activations. It reuses one sample and adds the regulariser
# $\tfrac\rho2\lVert w\rVert^2$. The comments give the numbers of the printed lines.

# %%
print(inspect.getsource(algorithm_1))

# %% [markdown]
# Algorithm 2 (page 14) is for unbounded activations. It has no regulariser, and draws a fresh sample for every
# step. Its gradient is the estimate of Claim 55 (pages 39 and 40), whose proof boosts the confidence of each
# coordinate's mean by a standard procedure. We take that to be the median of the means of several groups.

# %%
print(inspect.getsource(algorithm_2))

# %% [markdown]
# The printed loops run over $t=0,\dots,T$ and return $w^{(T)}$, so their last update is never used. Ours stop
# before it.
#
# ## Convention 1: the factor ½
#
# Definition 1 has the factor, and line 1 of Algorithm 1 does not. One example in one dimension shows the effect.

# %%
w, x, y = sp.symbols("w x y", real=True)
eta, rho = sp.symbols("eta rho", positive=True)
sigma = sp.Function("sigma")


def update(loss, eta, rho):
    return w - eta * (loss.diff(w) + rho * w)


square = (sigma(w * x) - y) ** 2
printed = update(square, eta, rho)
assert sp.expand(printed - update(square / 2, 2 * eta, rho / 2)) == 0
assert sp.expand(printed - update(square / 2, eta, rho)) != 0  # The control: the same parameters differ.
equation("w^{(t+1)}", printed.replace(sp.Subs, lambda *_: sp.Function(r"\sigma'")(w * x)))

# %% [markdown]
# So the printed form is ours with twice the step and half the regulariser. The theorems hide such constants, but
# an experiment that compares $\rho$ with a threshold does not. We keep the $\tfrac12$ throughout.
#
# ## Convention 2: the value at zero
#
# A sigmoidal activation has $\sigma'(t)\le\xi e^{-\mu|t|}$, which bounds how far it can move from $\sigma(0)$.

# %%
xi, mu, t = sp.symbols("xi mu t", positive=True)
rise = sp.Integral(xi * sp.exp(-mu * t), (t, 0, sp.oo))
equation(r"|\sigma(z)-\sigma(0)|\le" + sp.latex(rise), rise.doit())

# %% [markdown]
# Truncating at $M=\xi/\mu$ therefore brings every label closer to every prediction, provided that labels are
# measured from $\sigma(0)$. The proof arranges $\sigma(0)=0$ by Remark 48; the pseudocode does not repeat it.
# For $\sigma=3+\tanh$ every clean label exceeds $M=1.4$, and truncation about 0 erases them all.

# %%
lifted = 3 + sp.tanh(x)
X, labels = Instance(lifted, norm=2, d=5).sample(2000, np.random.default_rng(0))
*_, about_sigma_0 = algorithm_1(X, labels, lifted, T=300, eta=2, M=1.4, rho=0)
*_, about_0 = algorithm_1(X, np.clip(labels, -1.4, 1.4), lifted, T=300, eta=2, M=np.inf, rho=0)
table(
    BANDS,
    [
        measured(
            r"Loss, truncating about $\sigma(0)$", square_loss(about_sigma_0, X, labels, lifted), high=1e-6
        ),
        measured("Loss, truncating about 0", square_loss(about_0, X, labels, lifted), low=0.1),
    ],
)

# %% [markdown]
# ## Convention 3: the slope at zero
#
# At $w=0$ every margin is 0, so the first step is $\eta\,\sigma'(0)\,\mathbb E[(y-\sigma(0))x]$. Definition 6
# asks for $\sigma'\ge\alpha$ on the closed half-line, which makes $\mathrm{ReLU}'(0)=1$. Some software has 0
# there, and then descent never starts.
#
# Here is a case that can be solved exactly. Let $x$ be standard Gaussian and $y=\mathrm{ReLU}(x)$, except that an
# adversary sets $y=0$ for $x>2$. For $w\ge0$ the derivative of $F$ is $w/2-m$, where $m=\mathbb E[yx]$.

# %%
relu = activation("relu")
label = sp.Piecewise((x, (x > 0) & (x <= 2)), (0, True))
m = closed_form(label * x, Gaussian(x))
scale = sp.Symbol("w", positive=True)
slope = closed_form((relu.symbolic(scale * x) - label) * relu.symbolic_slope(scale * x) * x, Gaussian(x))
assert sp.simplify(slope - (scale / 2 - m)) == 0
equation("m", m)

# %% [markdown]
# Descent is then a linear recurrence. Its error shrinks by the factor $1-\eta/2$ at every step, towards $2m$ and
# not towards 1: that gap is what the adversary has bought.

# %%
k, m_ = sp.Symbol("t", integer=True, nonnegative=True), sp.Symbol("m")
iterate = 2 * m_ * (1 - (1 - eta / 2) ** k)
assert iterate.subs(k, 0) == 0
assert sp.simplify(iterate.subs(k, k + 1) - (iterate - eta * (iterate / 2 - m_))) == 0
equation("w^{(t)}", iterate)


# %% [markdown]
# We check the first step, at $\eta=1$, to 50 digits: by a certified enclosure of the gradient at the origin, and by
# mpmath. The controls are the two other values of $\mathrm{ReLU}'(0)$ in common use.

# %%
def first_step(slope_at_zero):
    return expect(slope_at_zero * label * x, Gaussian(x), digits=55)


step = first_step(relu.symbolic_slope(0))
with mpmath.workdps(60):
    by_mpmath = sp.Float(mpmath.quad(lambda z: z**2 * mpmath.npdf(z), [0, 2]), 60)
assert step.contains(m) and abs(by_mpmath - m.evalf(60)) < 1e-50
assert not first_step(sp.S.Half).contains(m) and not first_step(0).contains(m)
equation("w^{(1)}", step, digits=50)

# %% [markdown]
# The reference code follows the recurrence, up to sampling error.

# %%
rng = np.random.default_rng(0)


def draw(n):
    X = rng.standard_normal((n, 1))
    return X, np.where(X[:, 0] <= 2, relu(X[:, 0]), 0)


sampled = np.ravel(list(algorithm_2(draw, 1, "relu", T=10, eta=1, M=5, N=50_000)))
exact = [float(iterate.subs({k: n, eta: 1, m_: m})) for n in range(11)]
table(BANDS, [measured("Distance from the recurrence, over ten steps", abs(sampled - exact), high=0.02)])

# %% [markdown]
# ## On corrupted labels
#
# Now $x$ is Gaussian in 20 dimensions and $\lVert w^*\rVert=3$. Each of four adversaries, described in the
# [chapter on robustness](03-robustness.ipynb), spends a budget $F(w^*)=\epsilon=0.01$. Algorithm 1 gets tanh,
# $N=10d/\epsilon$ examples and $\rho=\epsilon^3$. Algorithm 2 gets ReLU and 2000 examples a step. The loss is the
# population loss, by quadrature.

# %%
eps = 0.01
STEPS = {"tanh": [0, 4, 16, 64, 256], "relu": [0, 2, 4, 6, 16]}


def convergence(rng, name, adversary):
    instance = Instance(name, "gaussian", adversary, eps)
    if name == "tanh":
        path = algorithm_1(*instance.sample(20_000, rng), name, T=256, eta=1, M=1.3, rho=eps**3)
    else:
        path = algorithm_2(lambda n: instance.sample(n, rng), 20, name, T=16, eta=1, M=20, N=2000)
    return {"loss": [instance.loss(w) / eps for n, w in enumerate(path) if n in STEPS[name]]}


runs = sweep(convergence, {"name": ["tanh", "relu"], "adversary": list(STYLES)}, repeats=3)
table(
    BANDS,
    [
        measured(
            rf"Algorithm {number}, last $F/\epsilon$ of every run",
            runs.where(name=name)["loss"][:, -1],
            high=1.5,
        )
        for number, name in [(1, "tanh"), (2, "relu")]
    ],
)

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
for ax, name, title in zip(axes, STEPS, ["Algorithm 1, tanh", "Algorithm 2, ReLU"], strict=True):
    for adversary, style in STYLES.items():
        low, middle, high = np.sort(runs.where(name=name, adversary=adversary)["loss"], axis=0)
        ax.errorbar(
            STEPS[name], middle, [middle - low, high - middle], fmt=style, ms=4, capsize=2, label=adversary
        )
    ax.axhline(1, color=COLORS[6], lw=0.8)
    ax.set(yscale="log", xlabel="step", ylabel=r"$F(w^{(t)})/\epsilon$", title=title)
axes[0].set_xscale("symlog", linthresh=4, base=4, linscale=0.75)
axes[0].set(xlim=(-0.5, 330), xticks=STEPS["tanh"], xticklabels=STEPS["tanh"])
axes[1].set_xticks(STEPS["relu"])
axes[1].legend(title="median and range of 3 runs")
show(fig, "The loss of both algorithms falls to the noise level or below, against each of four adversaries.")

# %% [markdown]
# The loss can end below $\epsilon$, since a corrupted distribution may have a better neuron than its teacher.
#
# ## What the median buys
#
# The analysis needs every step to succeed, so it is the rare bad sample that matters. Below, one label in 5000 is
# huge, and we estimate the gradient near $w^*$ from 400 samples of 500. On a typical sample the plain mean is as
# good as the median of five means. On the few that hold a huge label it is far worse.

# %%
rare = Instance("relu", "gaussian", "huge", eps, d=5)
near = 1.02 * rare.teacher
truth = [(rare.loss(near + h) - rare.loss(near - h)) / 2e-3 for h in 1e-3 * np.eye(5)]
rng = np.random.default_rng(0)
samples = [rare.sample(500, rng) for _ in range(400)]
errors = {
    groups: [
        np.linalg.norm(median_of_means_gradient(near, *sample, "relu", groups) - truth) for sample in samples
    ]
    for groups in (1, 5)
}
typical, bad = np.percentile(errors[1], [50, 99]) / np.percentile(errors[5], [50, 99])
table(
    BANDS,
    [
        measured("Error of the mean over that of the median of means, typically", typical, 0.6, 1.2),
        measured("The same at the 99th percentile", bad, low=4),
    ],
)

# %% [markdown]
# ## Try it
#
# Any activation of the book, law (`"gaussian"`, `"cube"`, `"laplace"`) and adversary will do. A long step makes
# Algorithm 2 diverge, and a large `norm` makes Algorithm 1 crawl.

# %% tags=["parameters"]
name, law, adversary, budget, norm, step_size, T = "softplus", "laplace", "tail", 0.02, 3, 1.0, 60

with exploring(), np.errstate(over="ignore", invalid="ignore"):
    require(budget >= 1e-4, "a budget below 1e-4 needs more examples than this cell should draw.")
    require(T <= 2000, "more than 2000 steps would take too long for this cell.")
    instance, rng = Instance(name, law, adversary, budget, norm, d=10), np.random.default_rng(0)
    if instance.sigma.bounded:
        sample = instance.sample(round(100 / budget), rng)
        M = float(instance.sigma.xi / instance.sigma.mu)
        *_, last = algorithm_1(*sample, name, T=T, eta=step_size, M=M, rho=budget**3)
    else:
        *_, last = algorithm_2(
            lambda n: instance.sample(n, rng), 10, name, T=T, eta=step_size, M=10 * norm, N=1000
        )
    if np.linalg.norm(last) < 1000 * norm:
        print(f"F/ε after {T} steps is about {instance.loss(last) / budget:.1f}.")
    else:
        print(f"Diverged: after {T} steps w is over 1000 times as long as w*. Try a shorter step.")
