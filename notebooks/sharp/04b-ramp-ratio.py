# %% [markdown]
# # The ramp under a Gaussian: a small signal means a small error
#
# Can the error of a ramp neuron be large while the gradient sees little of it? **No:** while the part that it sees is small, that part is at least $1/4.45$ of the whole. No ratio below 4 would be true.
# For a very long $w$ the signal is always small, and the regulariser has to help. This chapter proves both facts from [the bounds on the signal](04a-ramp-signal.ipynb), for [the theorem](04c-ramp.ipynb).

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import COLORS, Claim, E, Enclosure, Gaussian, HasDensity, Integrable, Only, Random, StandardGaussian, card, evaluate, exploring, figure, recall, require, show, table
from verify.neuron import activation
exec(open("/tmp/w/ramp-x/dbg.py").read())

# %%
a, m, e, n0, n2 = sp.symbols("a m e n_0 n_2", positive=True)
q, tau, h, X, Y = sp.symbols("q tau h X Y", nonnegative=True)
s, t, k, j, A, B, D, G, nu, edge = sp.symbols("s t k j A B D G nu eta", real=True)
Q = sp.Rational
claim = Claim("ours/ramp-ratio", "A small signal means a small error, for the ramp", source="pdf", page=8, own_question=True)
apart = (1 - j) ** 2 / 3 + tau**2 + 4 * tau**3 / 15
across = sp.Implies(h > 0, B >= n0 * h * (1 - nu * h**2 / 2) - 2 * h**2 / 5)
steeper = sp.And(j > 0, D <= apart, A <= tau**2 / 2 - G, A >= -Q(1, 6) + edge * (21 * h - 4) / 100, across)
flatter = (A >= (1 - sp.Max(j, 0)) * n2) & sp.Implies(j > 0, (j * D <= apart) & across)
from verify import prove
import time
def tr(name, goal, given):
    t0 = time.time(); d = prove(goal, given, seconds=12, need_example=False); print(name, d.outcome, d.witness and {k_: float(v) for k_, v in d.witness.items()}, round(time.time() - t0, 1), flush=True)
# %%
peak = sp.sqrt(2 / sp.pi)
N0 = a * sp.erf(1 / (sp.sqrt(2) * a)) / peak
N2 = a**2 * (N0 - sp.exp(-1 / a**2 / 2))
dn = lambda x: Q(int(sp.floor(10000 * x)), 10000)
for lo, hi in [(Q(1, 2), Q(52, 100)), (Q(6, 10), 1), (Q(2), 100)]:
    l0, l2, u2, nh = dn(N0.subs(a, lo)), dn(3 * N2.subs(a, lo)) / 3, (dn(3 * N2.subs(a, hi)) + Q(1, 10000)) / 3, 1 / lo**2
    c0, c1 = dn(sp.exp(-nh / 4) * (1 + nh / 10)), dn(sp.exp(-nh / 4) * (1 - nh / 20))
    cap, H = min(hi / Q(365, 10), Q(11, 100)), min(lo / 2, Q(6, 5))
    hh = sp.Min(tau, H)
    Yl = (l0 * hh * (1 - nh * hh**2 / 2) - 2 * hh**2 / 5) ** 2 / l0
    Gl = (1 - j**2) * (c0 * (1 - j**2) + c1 * j**2) / 6
    tr("st", D <= Q(445, 100) * (X + Y), [j > 0, j <= 1, D <= apart, X + Y <= cap, Y >= Yl, A <= tau**2 / 2 - Gl, X * u2 >= A**2])
    tr("fl", D <= Q(445, 100) * (X + Y), [j <= 1, sp.Implies(j > 0, (j * D <= apart) & (Y >= Yl)), X + Y <= cap, X >= (1 - sp.Max(j, 0)) ** 2 * l2])
    tr("n2", (N2 <= u2) & (N2 >= l2) & (N0 >= l0), [a >= lo] + [a <= hi] * bool(hi < 100))
lam, th, K = Q(7, 2), Q(1, 60), Q(48, 10)
P = Q(191, 10) * e**3
for lo, hi, nh in [(Q(1, 20), Q(1, 8), Q(1, 15)), (Q(1, 8), 1, Q(1, 99))]:
    hh = sp.Min(tau, Q(6, 5)); Bl = (1 - nh / 6) * hh * (1 - nh * hh**2 / 2) - 2 * hh**2 / 5
    goal = (lam + (lam - 1) * th) * e + (lam * D - (3 * (lam * A + (lam - 1) * P) ** 2 + lam**2 * B**2) / (1 + th)) / (2 * (lam - 1)) <= K * e
    base = [e >= lo, e <= hi, j <= 1, 3 * (A + P) ** 2 + B**2 <= 2 * (1 + th) ** 2 * e]
    tr("ST", goal, base + [j > 0, D <= apart, B >= Bl, A <= tau**2 / 2 - (1 - j**2) * (1 - 3 * nh / 10) / 6, A >= -Q(1, 6) + (1 - nh / 2) * (21 * hh - 4) / 100])
    tr("FL", goal, base + [j > 0, j * D <= apart, B >= Bl, A >= (1 - j) * (1 - 3 * nh / 10) / 3])
