# %% [markdown]
# # Measured rates against stated ones
#
# How do the rates of fcg20 compare with what its algorithms do? We run them, with the printed step sizes and
# counts, in each of the three settings. On a disc they beat most of the stated rates, as upper bounds allow.
# The plane cannot show [the fault of Theorem 4.1](06-noisy-teacher.ipynb), which needs a high dimension.
# The rate $1/\varepsilon$ of the noiseless case is attained by a family of ill-conditioned laws.
#
# These are seeded floating-point experiments. They illustrate the theorems and decide nothing. Each measured
# exponent is the slope of a least-squares line on logarithmic axes, and is asserted to be near the value that
# a calculation predicts. Error bars, and the figures after $\pm$, are one standard error.

# %% tags=["hide-input"]
import numpy as np
from scipy.optimize import minimize

from verify import COLORS, exploring, figure, require, show, table
from verify.learn.bounded import (
    DiscPopulation,
    FinitePopulation,
    Schedule,
    agnostic_schedule,
    auxiliary_losses,
    empirical_descent,
    noisy_teacher_schedule,
    online_sgd,
    population_descent,
    realizable_schedule,
)
from verify.neuron import activation

# %%
disc, teacher = DiscPopulation(1, order=12), np.array([0.6, 0.8])
STYLES = {"tanh": ("o", COLORS[0]), "relu": ("s", COLORS[1])}
SEED = 0


def mean_and_error(samples):
    return np.array([(np.mean(runs), np.std(runs, ddof=1) / np.sqrt(len(runs))) for runs in samples]).T


def exponent(xs, means, errors=0):
    """The slope of log(means) against log(xs), and its standard error if the means are independent."""
    centred = np.log(xs) - np.log(xs).mean()
    weights = centred / (centred @ centred)
    return weights @ np.log(means), np.linalg.norm(weights * errors / means)


def near(predicted, value, error, slack=0):
    """Assert agreement to four standard errors, plus any slack for what the prediction leaves out."""
    assert abs(value - predicted) <= 4 * error + slack, (predicted, value, error)
    return f"{value:.2f} ± {error:.2f}" if error >= 0.005 else f"{value:.2f}"


def draw(ax, xs, samples, style, color, label, **marks):
    ax.errorbar(xs, *mean_and_error(samples), fmt=style, color=color, label=label, **marks)
    ax.set(xscale="log", yscale="log")


# %% [markdown]
# ## Arbitrary labels
#
# [Theorem 3.3](05-agnostic.ipynb) states a risk of $O(\mathrm{OPT})$ for a strictly increasing activation and
# $O(\sqrt{\mathrm{OPT}})$ for ReLU. We add to the teacher's labels a bias that no neuron can fit, and that
# pulls the best neuron $v$ away from the teacher. OPT is found by constrained minimisation of the population
# risk. Descent gets $n=500$ examples and the schedule of [Lemma C.1](03-steps-with-noise.ipynb), and returns the iterate of least empirical
# risk. For a small bias the problem is nearly linear least squares, which predicts a risk of
# $(1+O(d/n))\,\mathrm{OPT}$, and so the exponent 1. We allow $d/n$ in the exponent, and $10d/n$ in the ratio.

# %%
def agnostic(name, size, rng, repeats=8):
    sigma = activation(name)

    def labels(X):
        return sigma(X @ teacher) + size * (np.cos(4 * X[:, 0]) - X[:, 1])

    def risk(w):
        points, weights = disc.nodes(w, teacher)
        return weights @ (sigma(points @ w) - labels(points)) ** 2 / 2

    best = minimize(
        lambda w: risk(w) / size**2,
        teacher,
        constraints={"type": "ineq", "fun": lambda w: 1 - w @ w},
        tol=1e-10,
    ).x
    risks = []
    for _ in range(repeats):
        X = disc.sample(500, rng)
        plan = agnostic_schedule(
            lipschitz=1, radius=1, sample_risk=np.mean((sigma(X @ best) - labels(X)) ** 2) / 2
        )
        risks.append(risk(empirical_descent(X, labels(X), plan, name).output()))
    return risk(best), risks


sizes, agnostic_runs, rows = np.geomspace(0.003, 0.03, 4), {}, []
rng, d_over_n = np.random.default_rng(SEED), 2 / 500
for name, stated in ("tanh", "1"), ("relu", "1/2"):
    optima, risks = map(np.array, zip(*(agnostic(name, size, rng) for size in sizes), strict=True))
    agnostic_runs[name] = optima, risks
    slope = near(1, *exponent(optima, *mean_and_error(risks)), slack=d_over_n)
    ratio = near(1, np.mean(risks / optima[:, None]), 0, slack=10 * d_over_n)
    rows.append([name, stated, slope, ratio])
table(["activation", "stated exponent of OPT", "measured", "mean risk over OPT"], rows)


# %% [markdown]
# ReLU does as well as tanh here. The [closing chapter](11-two-papers.ipynb) explains where the square root
# comes from.
#
# ## Centred noise
#
# [Theorem 4.1](06-noisy-teacher.ipynb) states an excess risk of $O(n^{-1/2})$. We add Gaussian noise of deviation $s=0.05$, and use the
# printed schedule with $c_0=\sqrt{20}$; the paper leaves $c_0$ open, and Lemma D.4 holds from 4 on.
# The excess risk has two sources. One is statistical: at the minimiser
# of the empirical risk it tends in law to $s^2\chi^2_d/(2n)$, as in any regular least-squares problem. Its
# mean is $s^2d/(2n)$. The other is that the printed count, of order $\sqrt n$, stops short
# of that minimiser when $n$ is small.
#
# So we read each run twice: at the last iterate that the printed count allows, and after at least 300 steps.
# For ReLU a step shrinks the distance by about $31/32$, so by then the start is forgotten.
#
# For $d=2$ the excess risk deviates from run to run by as much as its mean, so we use a *control variate*.
# With $u=\sigma'(v\cdot x)\,x$, the noise $\xi$, $g=\frac1n\sum_i\xi_iu_i$ and $I=\mathbb E\,uu^\top$, the
# number $\frac12g^\top I^{-1}g$ has the mean $s^2d/(2n)$ exactly. Subtracting its deviation from that mean
# changes no expectation, whether or not the prediction is right, and removes most of the scatter.

# %%
def noisy(name, n, repeats, noise=0.05):
    """For each run: the excess risk at the printed count, the same once settled, and the control variate."""
    sigma, rng = activation(name), np.random.default_rng([SEED, n, *name.encode()])
    plan = noisy_teacher_schedule(lipschitz=1, radius=1, noise=noise, n=n, d=2, delta=0.1)
    longer, results = Schedule(plan.step, max(plan.iterations, 300)), []
    points, weights = disc.nodes(teacher, teacher)
    information = (weights * sigma.slope(points @ teacher) ** 2 * points.T) @ points
    for _ in range(repeats):
        X, xi = disc.sample(n, rng), noise * rng.normal(size=n)
        path = empirical_descent(X, sigma(X @ teacher) + xi, longer, name)
        ends = path.iterates[[plan.iterations - 1, -1]]
        excess = [auxiliary_losses(w, teacher, disc, name)[0] for w in ends]
        g = (xi * sigma.slope(X @ teacher)) @ X / n
        results.append([*excess, g @ np.linalg.solve(information, g) / 2])
    return np.transpose(results)


counts, repeats = np.array([250, 400, 1000, 4000, 6400]), [60, 60, 30, 12, 12]
classical = 0.05**2 * 2 / (2 * counts)
stopped, settled = {}, {}
for name in STYLES:
    runs = [noisy(name, n, many) for n, many in zip(counts, repeats, strict=True)]
    adjusted = [run[:2] - (run[2] - mean) for run, mean in zip(runs, classical, strict=True)]
    stopped[name], settled[name] = zip(*adjusted, strict=True)

# %% [markdown]
# Once settled, the exponent has to be $-1$ to within four standard errors, plus $d/n$ at the least $n$ for the
# next order. At the printed count there is no single power law, and we assert only that the line is steeper than
# $-1/2$ by four standard errors. A fitted exponent can depend on the range, so we fit two.

# %%
rows = []
for name in STYLES:
    for span in slice(None, -1), slice(1, None):
        early, late = (
            exponent(counts[span], *mean_and_error(runs[name][span])) for runs in (stopped, settled)
        )
        assert all(slope + 4 * error < -1 / 2 for slope, error in (early, late))
        ends, at_count = f"{counts[span][0]} to {counts[span][-1]}", f"{early[0]:.2f} ± {early[1]:.2f}"
        rows.append([name, ends, "-1/2", at_count, near(-1, *late, slack=2 / 250)])
table(["activation", "$n$", "stated exponent", "at the printed count", "settled"], rows)

# %% [markdown]
# The constant is predicted too. Over all runs, the settled excess risk divided by $s^2d/(2n)$ should have
# mean $1+O(d/n)$; we allow $2d/n$ at the least $n$.

# %%
ratios = [
    np.concatenate([runs / level for runs, level in zip(settled[name], classical, strict=True)])
    for name in STYLES
]
table(
    ["activation", "mean ratio"],
    [
        [name, near(1, *pair, slack=4 / 250)]
        for name, pair in zip(STYLES, mean_and_error(ratios).T, strict=True)
    ],
)

# %% tags=["hide-input"]
fig, (left, right) = figure(columns=2)
for name, (marker, color) in STYLES.items():
    draw(left, *agnostic_runs[name], marker + "-", color, name)
    draw(right, counts, stopped[name], marker + "--", color, f"{name}, printed count", mfc="white")
    draw(right, counts, settled[name], marker, color, f"{name}, settled")
optima = agnostic_runs["relu"][0]
left.plot(optima, np.sqrt(optima * optima[-1]), ":", color="black", label="slope 1/2")
left.set(xlabel="OPT", ylabel="risk of the output", title="arbitrary labels")
right.plot(counts, classical, color="black", linewidth=1, label="$s^2d/(2n)$")
right.plot(counts, classical[0] * np.sqrt(counts[0] / counts), ":", color="black", label="slope $-1/2$")
right.minorticks_off()
right.set_xticks(counts[::2], map(str, counts[::2]))
right.set(xlabel="$n$", ylabel="excess risk", title="centred noise", ylim=(1e-7, 5e-4))
left.legend()
right.legend(loc="upper right", fontsize="small")
show(
    fig,
    "Left: for both activations the risk is proportional to OPT, steeper than slope one "
    "half. Right: the settled excess risk follows the classical line of slope minus one. At the "
    "printed count it lies above that line for small n, and joins it by n = 1000.",
)


# %% [markdown]
# ## No noise
#
# [Theorem E.1](08-realizable.ipynb) states $O(1/\varepsilon)$ steps. On the disc the risk falls geometrically, so the steps grow
# only like $\log(1/\varepsilon)$. But part (a) assumes nothing about the law beyond $\|x\|\le B$. For each
# $\varepsilon$, put half of the mass at distance $4\sqrt\varepsilon$ along the target, and half at distance 1
# across it. The first direction then matters, and is learnt slowly.
#
# Both counts can be predicted. On the disc descent has the risk $(7/8)^{2t}/16$. On the two points tanh is
# nearly linear, and the risk is about $4\varepsilon e^{-16\varepsilon t}$. SGD follows these curves only
# roughly, and counts are whole numbers, so we allow a further $0.05$ in the exponent.

# %%
def steps_to(tolerance, law, name, rng=None):
    """The first t with a small risk, its error, and the printed count: for descent, or SGD given `rng`."""
    gamma = law.nu if name == "relu" else float(activation(name).slope(4.0))
    plan = realizable_schedule(
        lipschitz=1, radius=1, gamma=gamma, distance=1, epsilon=tolerance, delta=0.1 if rng else None
    )
    short = min(plan.iterations, 150 if law is disc else 50 + round(0.15 / tolerance))
    if rng:
        runs = 24 if law is disc else 6
        paths = [online_sgd(law.sample(short, rng), teacher, plan.step, name) for _ in range(runs)]
    else:
        paths = [population_descent(law, teacher, Schedule(plan.step, short), name)]
    firsts = [
        next(
            t for t, w in enumerate(path.iterates) if auxiliary_losses(w, teacher, law, name)[0] <= tolerance
        )
        for path in paths
    ]
    assert max(firsts) < plan.iterations
    error = np.std(firsts, ddof=1) / np.sqrt(len(firsts)) if rng else 0
    return np.mean(firsts), error, plan.iterations


def ill_conditioned(tolerance):
    return FinitePopulation([4 * np.sqrt(tolerance) * teacher, [-0.8, 0.6]])


tolerances, realizable, rows = np.geomspace(1e-4, 3e-3, 4), {}, []
for label, name, law_for, predicted in (
    ("ReLU, disc", "relu", lambda e: disc, np.log(16 * tolerances) / (2 * np.log(7 / 8))),
    ("tanh, ill-conditioned", "tanh", ill_conditioned, np.log(4) / (16 * tolerances)),
):
    slope, _ = exponent(1 / tolerances, predicted)
    for method, rng in ("descent", None), ("SGD", np.random.default_rng(SEED)):
        results = np.transpose([steps_to(e, law_for(e), name, rng) for e in tolerances])
        realizable[f"{label}, {method}"] = results
        measured = near(slope, *exponent(1 / tolerances, *results[:2]), slack=0.05)
        rows.append([f"{label}, {method}", "1", f"{slope:.2f}", measured])
table(["run", r"stated exponent of $1/\varepsilon$", "predicted", "measured"], rows)

# %% tags=["hide-input"]
fig, ax = figure()
for (label, results), style in zip(realizable.items(), ("o-", "s--", "^-", "d--"), strict=True):
    ax.errorbar(1 / tolerances, *results[:2], fmt=style, label=label)
ax.loglog(
    1 / tolerances,
    realizable["ReLU, disc, descent"][2],
    ":",
    color="black",
    label="printed $T$, ReLU",
)
ax.set(xlabel=r"$1/\varepsilon$", ylabel=r"steps to risk $\varepsilon$")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(
    fig,
    "On the disc the steps needed barely grow with one over epsilon. On the ill-conditioned "
    "laws they grow in proportion, parallel to the printed count and far below it.",
)

# %% [markdown]
# ## Try it
#
# The excess risk under centred noise, for an activation of slope at most 1.

# %% tags=["parameters"]
name, n, noise = "leaky_relu", 1000, 0.1

with exploring():
    require(
        isinstance(n, int) and 1 <= n <= 6400 and 0.01 <= noise <= 100,
        "Keep n a whole number from 1 to 6400, and the noise from 0.01 to 100.",
    )
    early, late, _ = noisy(name, n, 4, noise).mean(axis=1)
    print(f"Mean excess risk of 4 runs: {early:.1e} at the printed count, {late:.1e} settled.")
