# %% [markdown]
# # Three ideas to move by hand
#
# Why is a single neuron hard to learn under noise, and how does the proof of Diakonikolas, Kontonis, Tzamos
# and Zarifis get round it? Three pictures carry most of the answer: noise digs a false valley that a
# regulariser fills, distance has to be measured in a norm that depends on where you stand, and that norm's
# two exponents come from two integrals. The pictures are illustrations; later chapters prove what they show.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from scipy.ndimage import minimum_filter

from verify import COLORS, Gaussian, closed_form, expect, exploring, require, sliders, table
from verify.neuron import activation, weighted_norm

# %% [markdown]
# ## Noise digs a second valley
#
# This is the setting of the paper's Figure 2 (p. 7): $x$ is uniform on $[-2, 2]^2$, the activation is the ramp
# $r(t) = \max(-1, \min(t, 1))$, and the clean label is $r(w^* \cdot x)$ with $w^* = (1, 0)$. The caption does not
# give the noise, so we flip the label's sign where $|x_1| \le s$. The map shows the regularised loss
#
# $$
# F_\rho(w) = \tfrac12\,\mathbb E\,(r(w \cdot x) - y)^2 + \tfrac\rho2 \|w\|^2 .
# $$

# %%
ramp = activation("ramp")
nodes = (np.arange(160) + 0.5) / 40 - 2  # the midpoint rule on [-2, 2]
axis = np.linspace(-2, 2, 33)
x1, x2 = np.meshgrid(nodes, nodes, indexing="ij")

# The label depends on x₁ alone, so average each prediction and its square over x₂ once.
predictions = (ramp(w1 * x1 + w2 * x2) for w2 in axis for w1 in axis)
mean, square = np.stack([(p.mean(axis=1), (p**2).mean(axis=1)) for p in predictions], axis=1)


def loss_surface(s, rho):
    y = np.where(np.abs(nodes) <= s, -1, 1) * ramp(nodes)
    loss = (square - 2 * mean * y + y**2).mean(axis=1) / 2
    return loss.reshape(axis.size, axis.size) + rho / 2 * np.add.outer(axis**2, axis**2)


# %% tags=["hide-input"]
def landscape(s, rho):
    z = loss_surface(s, rho)
    lowest = z == minimum_filter(z, size=3, mode="constant", cval=-1)
    rows, columns = np.nonzero(lowest)
    contour = {"type": "contour", "x": axis, "y": axis, "z": z, "colorscale": "Cividis", "ncontours": 30}
    marker = {"size": 12, "color": "white", "line": {"color": "black", "width": 2}}
    minima = {"type": "scatter", "mode": "markers", "x": axis[columns], "y": axis[rows], "marker": marker}
    return [contour | {"showscale": False}, minima | {"showlegend": False}]


sliders(
    landscape,
    {"noise s": [0, 0.5, 0.75, 1, 1.25], "ρ": [0, 0.01, 0.03, 0.1, 0.3]},
    {
        "xaxis": {"title": {"text": "w₁"}, "range": [-2, 2]},
        "yaxis": {"title": {"text": "w₂"}, "range": [-2, 2]},
    },
    "Contours of the regularised loss over the weight plane, dark where it is low, with white dots at the "
    "grid's local minima. Noise creates a second minimum near minus w star, and the regulariser removes it.",
)

# %% [markdown]
# Dark is low, and the white dots are the grid's local minima. Move $s$ to 1.25, and there is a minimum at
# $-w^*$: every point that it gets wrong lies where the ramp is flat, so no gradient pushes back. Then raise
# $\rho$ until that minimum goes. Here the noise has to be large, because $w^*$ is short. For a target of length
# $1/\epsilon$ the same trap costs the adversary only $O(\epsilon)$, which is Proposition 9.
#
# ## Far from the origin, length hardly matters
#
# When $\|w\|$ is large, $\sigma(w \cdot x)$ is nearly a sign. Stretching $w$ then changes little, while turning it
# changes the sign on a wedge. The paper measures a change $q$ at $w$ by the weighted norm
#
# $$
# \|q\|_w = \frac{\|q_\parallel\|}{\|w\|^{3/2}} + \frac{\|q_\perp\|}{\|w\|^{1/2}},
# $$
#
# where $q_\parallel$ and $q_\perp$ are the parts of $q$ along $w$ and across it. Its unit ball is a diamond.

# %% tags=["hide-input"]
turn = np.linspace(0, 2 * np.pi, 81)
circle = np.column_stack([np.cos(turn), np.sin(turn)])


def unit_ball(length):
    w = np.array([length, 0.0])
    ball = np.array([q / weighted_norm(q, w) for q in circle])
    weighted = {"x": ball[:, 0], "y": ball[:, 1], "fill": "toself", "line": {"color": COLORS[0]}}
    euclidean = {"x": circle[:, 0], "y": circle[:, 1], "line": {"color": COLORS[1], "dash": "dash"}}
    line = {"type": "scatter", "mode": "lines"}
    return [line | weighted | {"name": "weighted unit ball"}, line | euclidean | {"name": "Euclidean"}]


sliders(
    unit_ball,
    {"‖w‖": [1, 1.5, 2, 2.5, 3, 3.5, 4]},
    {
        "xaxis": {"title": {"text": "q along w"}, "range": [-8.5, 8.5]},
        "yaxis": {"title": {"text": "q across w"}, "scaleanchor": "x"},
    },
    "The unit ball of the weighted norm, a diamond, around the Euclidean unit circle. As w grows the diamond "
    "stretches along w much faster than across it.",
)

# %% [markdown]
# ## Where the exponents come from
#
# A sigmoid's squared slope at $w \cdot x$ is at most a multiple of $e^{-b|x_2|}$, where $x_2$ is the coordinate
# along $w$ and $b$ is proportional to $\|w\|$. Claim 36 bounds the second moments under that weight by
# $8/(L^4 b)$ across $w$ and $8/(L^2 b^3)$ along it, for every law whose planar densities lie under
# $e^{-L\|x\|}/L$. For the Gaussian both have closed forms.

# %%
x, y = sp.symbols("x_1 x_2", real=True)
b, L = sp.symbols("b L", positive=True)
across, along = (closed_form(t**2 * sp.exp(-b * sp.Abs(y)), Gaussian(x, y)) for t in (x, y))
table(
    ["Direction", "Gaussian value", "Claim 36"],
    [["across", across, 8 / (L**4 * b)], ["along", along, 8 / (L**2 * b**3)]],
)

# %% tags=["hide-input"]
rates = [sp.Rational(2) ** power for power in range(-3, 11)]


def curve(name, value, color, dash):
    points = {"x": [float(rate) for rate in rates], "y": [float(value(rate)) for rate in rates]}
    return points | {"type": "scatter", "mode": "lines", "name": name, "line": {"color": color, "dash": dash}}


def moment(t):
    return lambda rate: expect(t**2 * sp.exp(-rate * sp.Abs(y)), Gaussian(x, y), digits=8)


values = [curve("across", moment(x), COLORS[0], "solid"), curve("along", moment(y), COLORS[1], "solid")]


def bound_and_value(floor):
    floor = sp.Rational(str(floor))
    return [
        *values,
        curve("bound across", lambda b: 8 / (floor**4 * b), COLORS[0], "dash"),
        curve("bound along", lambda b: 8 / (floor**2 * b**3), COLORS[1], "dot"),
    ]


sliders(
    bound_and_value,
    {"L": [0.01, 0.02, 0.05, 0.1, 0.15]},
    {
        "xaxis": {"title": {"text": "b"}, "type": "log", "dtick": 1},
        "yaxis": {"type": "log", "range": [-9, 10], "exponentformat": "power"},
    },
    "Claim 36's two bounds and the Gaussian values against b, on logarithmic axes. Each bound lies above its "
    "value and becomes parallel to it, with slopes minus one across and minus three along.",
)

# %% [markdown]
# The slopes $-1$ and $-3$ are right, and their halves are the exponents of the weighted norm. The gap in height
# is the price of covering every law with the same $L$. The Gaussian is well behaved for each $L$ on the slider,
# with a small enough radius $R$.
#
# ## Try it
#
# Compare the loss at $w^*$ and at $-w^*$ for any noise and regulariser.

# %% tags=["parameters"]
s, rho = 1.25, 0.01

with exploring():
    require(0 <= s <= 2, "the flipped band lies inside the square, so s is between 0 and 2.")
    require(rho >= 0, "the regulariser's weight is not negative.")
    on_axis = loss_surface(s, rho)[axis.size // 2]
    table(
        ["$w$", r"$F_\rho(w)$"],
        [[name, f"{np.interp(w1, axis, on_axis):.2f}"] for name, w1 in [("$w^*$", 1), ("$-w^*$", -1)]],
    )
