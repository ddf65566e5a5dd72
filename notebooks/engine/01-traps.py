# %% [markdown]
# # Where plain integration goes wrong
#
# Why does this book not simply call `mpmath.quad` or `sympy.integrate`? Because on the integrands of a
# single neuron, with their kinks, narrow bands and Dirac terms, both can return a wrong answer and no
# warning. Here are such calls beside `expect` and `integrate`, which return a proven interval or refuse.
#
# This is no fault peculiar to those libraries. A rule that only samples a function cannot know what happens
# between its samples, and mpmath's manual asks its user to split the range at such places. The engine reads
# the formula, and so finds them itself. Throughout, $Z$ is standard normal, with density $\varphi$ and
# distribution function $\Phi$.

# %% tags=["hide-input"]
import mpmath
import numpy as np
import sympy as sp

from verify import COLORS, Gaussian, Undecided, equation, expect, exploring, figure, integrate, show, table

# %%
x, y = sp.symbols("x y", real=True)
phi = Gaussian(x).density


def Phi(t):
    return (1 + sp.erf(t / sp.sqrt(2))) / 2


def plain(integrand):
    """mpmath's default rule over the whole line, at its default 15 digits."""
    return mpmath.quad(sp.lambdify(x, integrand, "mpmath"), [-mpmath.inf, mpmath.inf])


# %% [markdown]
# ## What sampling misses
#
# Each of these four integrals has a closed form. The last column checks that our interval contains it.

# %%
low, high = sp.Rational(150, 100), sp.Rational(151, 100)
band = sp.Piecewise((1, (x > low) & (x < high)), (0, True))
cases = {
    r"Kink: $\mathbb E\max(Z-1,0)$": (sp.Max(x - 1, 0) * phi, phi.subs(x, 1) - Phi(-1)),
    r"Narrow band: $\Pr(1.5<Z<1.51)$": (band * phi, Phi(high) - Phi(low)),
    r"Distant mass: $\mathbb E\,(Z+60)$": (x * phi.subs(x, x - 60), sp.Integer(60)),
    r"Tiny size: $\mathbb E\,10^{-30}Z^2$": (x**2 * phi / 10**30, sp.Rational(1, 10**30)),
}
rows = []
for name, (integrand, exact) in cases.items():
    guess, ours = plain(integrand), integrate(integrand, (x, -sp.oo, sp.oo))
    shown = "0" if guess == 0 else "below 1e-40" if abs(guess) < 1e-40 else mpmath.nstr(guess, 4)
    rows.append([name, shown, ours, "yes" if ours.contains(exact) else "NO"])
table(["Integral", "mpmath.quad", "integrate", "Contains the closed form"], rows, digits=12)

# %% [markdown]
# The kink spoils the rule's convergence, and the tiny integrand satisfies its absolute stopping test too
# early. For the band the cause is plainer still: no sample falls in it, every refinement agrees on zero,
# and so the error *estimate* is zero too.

# %%
samples = []


def recorded(t):
    samples.append(float(t))
    return mpmath.npdf(t) if 1.5 < t < 1.51 else 0


value, estimate = mpmath.quad(recorded, [-mpmath.inf, mpmath.inf], error=True)
hits = sum(1.5 < t < 1.51 for t in samples)
print(f"value {value}, estimated error {estimate}, samples in the band {hits}")

# %% tags=["hide-input"]
fig, ax = figure(height=3)
grid = np.linspace(-0.25, 3.5, 400)
ax.plot(grid, np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi), "--", color=COLORS[6], label=r"density $\varphi$")
ax.fill_between(
    [1.5, 1.51],
    0,
    [float(phi.subs(x, end)) for end in (low, high)],
    color=COLORS[1],
    linewidth=1.5,
    label="the integrand",
)
seen = [t for t in samples if grid[0] <= t <= grid[-1]]
ax.plot(seen, np.zeros(len(seen)), "o", color=COLORS[0], label="where mpmath samples it")
ax.set(xlabel="$t$", ylabel="value", title="The rule never sees the band $1.5 < t < 1.51$")
ax.legend()
show(fig, "A thin spike at t = 1.5 under the normal density, with every sample point of mpmath away from it.")

# %% [markdown]
# ## What symbolic integration gets wrong
#
# The second derivative of a ReLU or a ramp is a Dirac term, so these appear in every Hessian. Since
# $\delta'$ is odd, $\mathbb E\,\delta'(1-Z) = \varphi'(1) = -\varphi(1)$. For $g(t) = \max(2t-1, 0)$ we have
# $g'' = 2\delta(t - \frac12)$, so $\mathbb E\,g'''(Z) = -2\varphi'(\frac12) = \varphi(\frac12)$. SymPy 1.14 loses the sign of the
# first and the scale of the second.

# %%
line = (x, -sp.oo, sp.oo)
cases = {
    r"$\mathbb E\,\delta'(1-Z)$": (sp.DiracDelta(1 - x, 1), -phi.subs(x, 1)),
    r"$\mathbb E\,g'''(Z)$": (sp.Max(2 * x - 1, 0).diff(x, 3), phi.subs(x, sp.S.Half)),
}
rows = []
for name, (integrand, exact) in cases.items():
    guess, ours = sp.integrate(integrand * phi, line), expect(integrand, Gaussian(x))
    rows.append([name, f"{float(guess):.6f}", ours, "yes" if ours.contains(exact) else "NO"])
table(["Expectation", "sympy.integrate", "expect", "Contains the closed form"], rows, digits=6)

# %% [markdown]
# ## Refusing is an answer
#
# Some integrals have no value: a Dirac term on the end of its range, a pole, a tail that does not decay.
# The engine says so, where a number would mislead.

# %%
for integrand, limits in [
    (sp.DiracDelta(x) * phi, (x, 0, 1)),
    (phi / (x - 50) ** 2, line),
    (1 / x, (x, 1, sp.oo)),
]:
    try:
        integrate(integrand, limits)
    except Undecided as refusal:
        print(refusal)

# %% [markdown]
# The second is easy to miss. The density at the pole is below $10^{-540}$, so sampling sees nothing wrong,
# yet the integral is infinite. Only a bound on the *whole* tail can notice.
#
# ## Try it
#
# The loss of a steep neuron against a mild teacher. Change the activation, the norm or the digits. The manual lists
# [what is supported](../../book/manual/integration.md), and [what has to be trusted](../../book/manual/trust.md#software).

# %% tags=["parameters"]
sigma, norm, digits = sp.tanh, 1000, 30

with exploring():
    loss = expect((sigma(norm * x) - sigma(x + y)) ** 2 / 2, Gaussian(x, y), digits=digits)
    equation("F(w)", loss, digits=digits)
