# %% [markdown]
# # Beside other learners
#
# Is it worth minimising the non-convex square loss, when convex alternatives exist? For steep sigmoids, and for
# halfspaces with labels flipped far from the boundary, it is. For ReLU the typical gain is a few per cent. On two small
# real data sets the defaults lose: to logistic regression on clean labels, and to GLMtron and a robust regressor when
# labels are wild.
#
# These experiments are illustrations, and the real data meet none of the theorems' hypotheses.

# %% tags=["hide-input"]
import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import HuberRegressor, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from verify import COLORS, exploring, figure, require, show, table
from verify.learn import (
    HalfspaceClassifier,
    SigmoidalNeuron,
    UnboundedNeuron,
    glmtron,
    relu_surrogate,
    sweep,
    truncate,
    within,
)
from verify.neuron import ADVERSARIES
from verify.neuron.instances import Instance

BANDS = ["Quantity", "Asserted", "Measured"]
LOOKS = {
    "ours": ("o", COLORS[0]),
    "ours, not whitened": ("P", COLORS[5]),
    "GLMtron": ("s", COLORS[1]),
    "surrogate": ("^", COLORS[2]),
    "logistic regression": ("d", COLORS[3]),
    "Huber": ("v", COLORS[4]),
}


def compare(ax, results, x, **labels):
    """Each learner's median and quartiles, side by side."""
    learners = [learner for learner in LOOKS if learner in results.records[0]]
    for place, learner in enumerate(learners):
        groups, median, spread = results.curve(x, learner)
        marker, color = LOOKS[learner]
        positions = np.arange(len(groups)) + 0.16 * (place - (len(learners) - 1) / 2)
        ax.errorbar(positions, median, spread, fmt=marker, color=color, ms=5, capsize=2, label=learner)
    ax.set_xticks(range(len(groups)), groups)
    ax.set(**labels)
    ax.legend(fontsize=8.5)


def ratios(results, learner, other, *by):
    """One learner's median over another's, in each group of runs."""
    return [np.median(runs[learner]) / np.median(runs[other]) for runs in results.by(*by).values()]


# %%
LARGE = False
options = {"repeats": 15, "workers": -1, "progress": True} if LARGE else {"repeats": 5}


# %% [markdown]
# ## The other learners
#
# **GLMtron** (Kakade, Kanade, Shamir and Kalai, 2011) drops the factor $\sigma'$ from the gradient. That makes it
# descent on a convex surrogate, $\mathbb E\int_0^{w\cdot x}(\sigma(z)-y)\,dz$, and it stops on held-out data. We allow
# it 500 steps. The **surrogate** for ReLU (Diakonikolas, Goel, Karmalkar, Klivans and Soltanolkotabi, 2020) is the
# same function, minimised to the end. **Logistic regression** is scikit-learn's, with its default penalty.
#
# The factor $\sigma'$ is what is at stake. With it, an example far from a sigmoid's boundary has no say, however wrong
# its label. Without it, the loss is convex and that example keeps pulling.
#
# ## Synthetic data
#
# Gaussian $x$, $d=10$, $\epsilon=0.03$ and $N=10d/\epsilon$. The teacher has norm 3 for ReLU and $1/\epsilon$ for tanh.
# All learners get the same truncated labels.


# %%
def regression(rng, name, adversary, eps=0.03):
    instance = Instance(name, "gaussian", adversary, eps, 3 if name == "relu" else 1 / eps, d=10)
    X, y = instance.sample(round(100 / eps), rng)
    ours = (UnboundedNeuron if name == "relu" else SigmoidalNeuron)(name).fit(X, y)
    y = truncate(y, ours.truncation_, name)
    weights = {"ours": ours.coef_, "GLMtron": glmtron(X, y, name)}
    if name == "relu":
        weights["surrogate"] = relu_surrogate(X, y)
    return {learner: instance.loss(w) / instance.opt for learner, w in weights.items()}


synthetic = sweep(regression, {"name": ["relu", "tanh"], "adversary": list(ADVERSARIES)}, **options)
relu, tanh = synthetic.where(name="relu"), synthetic.where(name="tanh")
table(
    BANDS,
    [
        within(
            "ReLU: GLMtron's loss over ours",
            ratios(relu, "GLMtron", "ours", "adversary"),
            0.97,
            1.08,
            digits=2,
        ),
        within(
            "ReLU: the surrogate's over ours",
            ratios(relu, "surrogate", "ours", "adversary"),
            0.97,
            1.08,
            digits=2,
        ),
        within(
            "Steep tanh: GLMtron's over ours", ratios(tanh, "GLMtron", "ours", "adversary"), low=1.1, digits=2
        ),
    ],
)

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
compare(axes[0], relu, "adversary", title="ReLU", ylabel=r"$F/\mathrm{opt}$, median and quartiles")
compare(axes[1], tanh, "adversary", title="steep tanh")
show(fig, "On ReLU the three learners are within a few per cent. On a steep tanh GLMtron is well behind.")


# %% [markdown]
# Part of GLMtron's deficit on tanh is its budget of steps, since its iterate too grows slowly. Logistic regression,
# which is solved to the end, is the fairer comparison. We flip 5% of a halfspace's labels, and measure how often each
# classifier disagrees with the teacher, which under the Gaussian is their angle over $\pi$.


# %%
def classification(rng, flips):
    if flips == "random":
        X, y = Instance("ramp", norm=1e12, d=10).sample(2000, rng)
        y[:100] *= -1
    else:
        X, y = Instance("ramp", "gaussian", flips, 0.1, 1e12, d=10).sample(2000, rng)
    weights = {
        "ours": HalfspaceClassifier().fit(X, y).coef_,
        "logistic regression": LogisticRegression(fit_intercept=False).fit(X, y).coef_[0],
    }
    return {learner: np.arccos(w[0] / np.linalg.norm(w)) / np.pi for learner, w in weights.items()}


halfspaces = sweep(classification, {"flips": ["band", "tail", "random"]}, **options)
near, *elsewhere = ratios(halfspaces, "logistic regression", "ours", "flips")
table(
    BANDS,
    [
        within("Logistic regression's disagreement over ours, flips in a band", near, 0.8, 1.25, digits=2),
        within("The same, flips in the tail or at random", elsewhere, low=2, digits=2),
    ],
)

# %% tags=["hide-input"]
fig, ax = figure(height=3)
compare(
    ax,
    halfspaces,
    "flips",
    ylabel="disagreement with the teacher",
    ylim=(0, None),
    title="5% of labels flipped",
)
show(
    fig,
    "The two classifiers tie on flips near the boundary. On the other flips ours is several times closer.",
)


# %% [markdown]
# ## Real data
#
# Both sets ship with scikit-learn. We standardise the features, corrupt a share of the training labels, fit with an
# intercept, and score on the clean labels of a random 30% of the rows.
#
# In **breast cancer** (569 rows, 30 strongly correlated features) the adversary flips the examples of largest norm.
# In **diabetes** (442 rows, 10 features) it multiplies random labels by 10. There we add Huber regression, as the tool
# that a practitioner would reach for.


# %%
def split(load, rng):
    X, X_test, y, y_test = train_test_split(
        *load(return_X_y=True), test_size=0.3, random_state=rng.integers(2**31)
    )
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), scaler.transform(X_test), y, y_test


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def cancer(rng, share):
    X, X_test, y, y_test = split(load_breast_cancer, rng)
    y[np.argsort(-np.linalg.norm(X, axis=1))[: round(share * len(y))]] ^= 1
    predictions = {
        "ours": HalfspaceClassifier(fit_intercept=True).fit(X, y).predict(X_test),
        "ours, not whitened": HalfspaceClassifier(fit_intercept=True, whiten=False).fit(X, y).predict(X_test),
        "GLMtron": with_ones(X_test) @ glmtron(with_ones(X), y, "logistic") > 0,
        "logistic regression": LogisticRegression(max_iter=1000).fit(X, y).predict(X_test),
    }
    return {learner: np.mean(guess != y_test) for learner, guess in predictions.items()}


def diabetes(rng, share):
    X, X_test, y, y_test = split(load_diabetes, rng)
    y[: round(share * len(y))] *= 10
    predictions = {
        "ours": UnboundedNeuron(fit_intercept=True).fit(X, y).predict(X_test),
        "GLMtron": np.maximum(with_ones(X_test) @ glmtron(with_ones(X), y, "relu"), 0),
        "surrogate": np.maximum(with_ones(X_test) @ relu_surrogate(with_ones(X), y), 0),
        "Huber": HuberRegressor(max_iter=1000).fit(X, y).predict(X_test),
    }
    return {learner: np.sqrt(np.mean((guess - y_test) ** 2)) for learner, guess in predictions.items()}


splits = options if LARGE else {"repeats": 8}
tumours = sweep(cancer, {"share": [0, 0.05, 0.15]}, **splits)
patients = sweep(diabetes, {"share": [0, 0.02, 0.1]}, **splits)
whitened = ratios(tumours, "ours", "logistic regression", "share")
unwhitened = ratios(tumours, "ours, not whitened", "logistic regression", "share")
against_huber = ratios(patients, "ours", "Huber", "share")
table(
    BANDS,
    [
        within("Cancer, clean: our error over logistic regression's", whitened[0], 1.1, 3, digits=2),
        within("Cancer, corrupted: the same", whitened[1:], 0.6, 1.5, digits=2),
        within("Cancer, corrupted: the same without whitening", unwhitened[1:], high=0.8, digits=2),
        within(
            "Diabetes: our error over the surrogate's",
            ratios(patients, "ours", "surrogate", "share"),
            0.9,
            1.1,
            digits=2,
        ),
        within("Diabetes, clean: our error over Huber's", against_huber[0], 0.97, 1.03, digits=2),
        within("Diabetes, 10% corrupted: the same", against_huber[2], low=2, digits=2),
        within(
            "Diabetes, 10% corrupted: ours over GLMtron's",
            ratios(patients, "ours", "GLMtron", "share")[2],
            low=1.1,
            digits=2,
        ),
    ],
)

# %% tags=["hide-input"]
fig, axes = figure(columns=2)
compare(axes[0], tumours, "share", title="breast cancer", xlabel="share corrupted", ylabel="test error rate")
compare(
    axes[1],
    patients,
    "share",
    title="diabetes",
    xlabel="share corrupted",
    ylabel="test root mean square error",
)
show(fig, "Without whitening our classifier resists the flips best. On diabetes Huber regression does.")

# %% [markdown]
# ## Where we lose
#
# - **Whitening can hurt a small sample.** It makes the features isotropic, as the theory asks, but it also gives the
#   faintest directions as much room as the strongest. On breast cancer the signal lies in the strongest. With few rows
#   to a feature, standardise and try `whiten=False`.
# - **Clean labels favour logistic regression** on that set.
# - **The square loss is not robust to outliers.** The guarantee is relative to the best loss *on the corrupted
#   labels*, and wild labels make that huge. Truncation stops only labels far beyond the bulk. To recover the clean
#   relation from a tenth of wild labels, use a robust loss. GLMtron also does better than we do there, in the runs
#   where its held-out rows stop it early.
#
# ## Try it

# %% tags=["parameters"]
share, seed = 0.1, 0

with exploring():
    require(0 <= share < 0.5, "the share of flipped labels must be at least 0 and below one half.")
    errors = cancer(np.random.default_rng(seed), share)
    print("Lowest test error on this split of breast cancer:", min(errors, key=errors.get))
