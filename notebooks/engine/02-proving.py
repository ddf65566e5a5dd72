# %% [markdown]
# # Proving inequalities, and finding sharp constants
#
# Can a computer be trusted with "for all $t$"? A plot, a plain call to SymPy and a plain call to a solver
# can each give a confident wrong answer. `prove` gives one of three: a proof over the whole domain, an exact
# counterexample, or a reason why it has neither. `worst_case` builds on it to find the best constant in an
# inequality.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
import z3
from flint import arb

from verify import COLORS, equation, exploring, figure, prove, require, show, table, worst_case
from verify.engine.balls import evaluate, truth

x, y, t = sp.symbols("x y t", real=True)
a, b, p = sp.symbols("a b p", positive=True)

# %% [markdown]
# ## Five ways to be misled
#
# **A grid misses a narrow failure.** The function below is 1 at a million grid points, yet it is $-1$ at
# $x = 5/7$.

# %%
dip = 1 - 2 * sp.exp(-(10**18) * (x - sp.Rational(5, 7)) ** 2)
grid = np.linspace(0, 1, 10**6 + 1)
print("a grid finds it positive:", bool(np.all(sp.lambdify(x, dip)(grid) > 0)))
print("prove:", prove(dip > 0, given=[x >= 0, x <= 1]).outcome)

# %% [markdown]
# **SymPy solves a periodic inequality on one period.** Taken at its word, $\sin x > 1/2$ would imply $x < \pi$.

# %%
print("solveset:", sp.solveset(sp.sin(x) > sp.S.Half, x, sp.Reals))
print("prove:", prove(x < sp.pi, given=[sp.sin(x) > sp.S.Half]).outcome)

# %% [markdown]
# **A simplifier that fails has shown nothing.** Both sides below are the angle between $(1, 0)$ and $(1, p)$.
# `simplify` does not reduce their difference to 0, and `equals`, which draws random points, sometimes answers
# False.

# %%
left, right = sp.acos(1 / sp.sqrt(1 + p**2)), sp.atan(p)
print("simplify gives 0:", sp.simplify(left - right) == 0)
print("prove:", prove(sp.Eq(left, right)).outcome)

# %% [markdown]
# **A solver divides by zero.** In z3, $1/0$ is some real number, so it finds no counterexample to
# $(1/x)^2 \ge 0$. A proof that divides by a quantity which can vanish would pass. `prove` requires every term
# to be defined.

# %%
unknown = z3.Real("x")
solver = z3.Solver()
solver.add((1 / unknown) * (1 / unknown) < 0)
print("z3 finds a counterexample:", solver.check() == z3.sat)
print("prove:", prove(sp.Ge(1 / x**2, 0, evaluate=False)))

# %% [markdown]
# **A comparison of balls has no way to say "unknown".** The ball $[-1/4, 3/4]$ is neither positive nor
# nonpositive, so both comparisons are False, and Python's `max` concludes that $\max(0, x)$ is exactly 0 on it.

# %%
ball = arb(0.25, 0.5)
print("plain:", ball > 0, ball <= 0, "and max(0, x) can be 3/4:", max(arb(0), ball).contains(0.75))
print(
    "ours: ",
    truth(x > 0, {x: ball}),
    truth(x <= 0, {x: ball}),
    "and max(0, x) can be 3/4:",
    evaluate(sp.Max(0, x), {x: ball}).contains(0.75),
)

# %% [markdown]
# One more trap belongs to logic. Anything follows from contradictory hypotheses, so a slip in them would
# "prove" any conclusion. `prove` reports it.

# %%
print(prove(x > 5, given=[x > 0, sp.sin(x) > x]))

# %% [markdown]
# ## Where the two sides touch
#
# To show $f \ge 0$ on an interval, ball arithmetic cuts it into pieces until the enclosure of $f$ on each is
# nonnegative. That never ends at a zero of $f$: every enclosure near the zero dips below 0. Take
# $t - \sin t \ge t^3/12$ on $[0, \pi]$, where the gap vanishes to third order at 0.

# %%
gap = t - sp.sin(t) - t**3 / 12
derivatives = [gap.diff(t, order) for order in range(4)]
table(["Order", "Derivative", "At 0"], [[order, f, f.subs(t, 0)] for order, f in enumerate(derivatives)])

# %% [markdown]
# The third derivative, $\cos t - 1/2$, is positive on $[0, 1]$, and one ball shows it. So the second derivative
# increases from its exact value 0, and is nonnegative. Then so is the first, and then the gap. Away from 0
# there is room, and cutting works. `prove` finds this argument by itself.

# %%
print("third derivative positive on [0, 1]:", truth(derivatives[3] > 0, {t: arb(0.5, 0.5)}))
print(prove(gap >= 0, given=[t >= 0, t <= sp.pi]))

# %% [markdown]
# The same idea handles half-lines, and a point of equality in the interior, which is located numerically and
# then confirmed exactly. The slopes of the usual sigmoids decay at least like $e^{-|t|}$. Each constant below
# is proved on the whole line, and fails once it is lowered by $10^{-30}$.

# %%
sharp = {
    1 / (1 + sp.exp(-t)): sp.Integer(1),
    sp.tanh(t): 3 * sp.sqrt(3) / 4,
    sp.erf(t): 2 * sp.exp(sp.Rational(1, 4)) / sp.sqrt(sp.pi),
}
rows = []
for sigma, constant in sharp.items():
    scaled = sigma.diff(t) * sp.exp(sp.Abs(t))
    lowered = constant - sp.Rational(1, 10**30)
    rows.append([sigma, constant, prove(scaled <= constant).outcome, prove(scaled <= lowered).outcome])
table([r"$\sigma(t)$", "$C$", r"$\sigma'(t)\,e^{|t|} \le C$", "With $C - 10^{-30}$"], rows)

# %% [markdown]
# ## Searching for the worst case
#
# Claim 39 of Diakonikolas, Kontonis, Tzamos and Zarifis (2022, p. 25) bounds a second moment over the rectangle
# $(0, a) \times (-b, 0)$, on which the density is at least $L$. For a density equal to $L$ there, and a vector
# $q = (q_1, q_2)$, it says that the ratio below is at least $1/8$. The factor $L$ cancels.

# %%
q1, q2 = sp.symbols("q_1 q_2", real=True)
moment = sp.integrate((q1 * x + q2 * y) ** 2, (x, 0, a), (y, -b, 0))
ratio = sp.factor(moment / (a * b * (q1**2 * a**2 + q2**2 * b**2)))
equation(r"\frac{\iint (q \cdot x)^2\,dx}{ab\,(q_1^2 a^2 + q_2^2 b^2)}", ratio)

# %% [markdown]
# The search gets the ratio and nothing else. It returns a certified value at an exact point, and a bound that
# is proved for all $a, b > 0$ and $q \ne 0$. Here the two agree, so the constant is sharp.

# %%
worst = worst_case(ratio)
table(
    ["Value at the point found", "Proved lower bound", "Attained", "Below 1/8"],
    [[worst.value, worst.bound, worst.attained, worst.value < sp.Rational(1, 8)]],
)

# %% [markdown]
# Once the constant is known, the reason is a square. It vanishes when $q_1 a = q_2 b$: then $q \cdot x$ is zero
# along a diagonal of the rectangle.

# %%
equation(r"\text{ratio} - " + sp.latex(worst.bound), sp.factor(ratio - worst.bound))

# %% tags=["hide-input"]
angle = sp.Symbol("theta", real=True)
on_circle = sp.lambdify(angle, ratio.subs({q1: sp.cos(angle) / a, q2: sp.sin(angle) / b}))
degrees = np.linspace(0, 180, 361)
values = on_circle(np.radians(degrees))
fig, ax = figure()
ax.plot(degrees, values, color=COLORS[0], label="the ratio")
ax.axhline(1 / 8, color=COLORS[1], linestyle="--", label="printed constant, 1/8")
ax.axhline(float(worst.bound), color=COLORS[2], linestyle=":", label=f"sharp constant, {worst.bound}")
ax.fill_between(degrees, values, 1 / 8, where=values < 1 / 8, color=COLORS[1], alpha=0.3)
ax.set(xlabel="direction of $(q_1 a,\\ q_2 b)$, in degrees", ylabel="ratio", ylim=(0, 0.62))
ax.set_xticks(range(0, 181, 45))
ax.legend(loc="upper left")
show(fig, "The ratio against the direction of q. It dips below 1/8 around 45 degrees, where it touches 1/12.")

# %% [markdown]
# The claim's form survives, with $1/12$ for $1/8$. Its verdict is recorded in
# [the chapter on the signal](../sigmoidal/05-signal.ipynb).
#
# ## Try it
#
# Change the constant or the end of the interval. On $[0, \pi]$ the sharp constant is $1/\pi^2$.

# %% tags=["parameters"]
constant, end = sp.Rational(1, 10), sp.pi

with exploring():
    require(end > 0, "the interval must have positive length")
    print(prove(t - sp.sin(t) >= constant * t**3, given=[t >= 0, t <= end], seconds=20).outcome)
    print("best constant:", worst_case((t - sp.sin(t)) / t**3, {t: (0, end)}, seconds=20).bound)
