# %% [markdown]
# # Learning without noise
#
# With labels $\sigma(v\cdot x)$, how many steps does it take to reach risk $\varepsilon$? Theorem E.1 of
# fcg20 says $O(1/\varepsilon)$, for population descent and for SGD alike, and that order is right. So are the
# two martingale lemmas behind it. The printed counts need two repairs: a factor $B^2$ for ReLU, and for SGD a
# $\delta$ that is not close to 1.

# %% tags=["hide-input"]
import math

import numpy as np
import sympy as sp

from verify import (
    COLORS,
    Claim,
    Disk,
    Measured,
    Recalled,
    card,
    closed_form,
    equation,
    exploring,
    figure,
    require,
    show,
    table,
)
from verify.learn.bounded import (
    DiscPopulation,
    auxiliary_losses,
    online_sgd,
    population_descent,
    realizable_schedule,
)

# %% [markdown]
# ## A Bernstein inequality for martingales
#
# Lemma E.7 (Appendix E.2, from Beygelzimer and others) concerns a martingale $Y_t$ from 0 whose steps are at
# most $R$, with conditional variances that add up to $V_t$. It says that $Y_t\le R\log(1/\delta)+(e-2)V_t/R$
# with probability above $1-\delta$. The constant $e-2$ comes from the parabola that lies above $e^u$ for
# $u\le1$. By Taylor's formula,
#
# $$
# e^u=1+u+u^2\int_0^1(1-t)\,e^{ut}\,dt .
# $$

# %%
L, B, R, T, V, c, alpha, beta, gamma, delta, epsilon, eta, nu = sp.symbols(
    "L B R T V c alpha beta gamma delta epsilon eta nu", positive=True
)
F, G, H, D, D_next, D0, DT, S, A, M, m2, p, r, t = sp.symbols(
    "F G H D D_+ D_0 D_T S A M m_2 p r t", nonnegative=True
)
Z, W, m, variance, S_pop, H_t = sp.symbols("Z W m v_t S_H H_t", nonnegative=True)
P, J, J1, u, x, y = sp.symbols("P J J_1 u x y", real=True)

bernstein = Claim(
    "fcg20/lemma-e.7", "A Bernstein inequality for martingales", source="ocr", page="Appendix E.2"
)
tail = bernstein.part(
    "1",
    setting=[
        r"$Y_t$ is a martingale with $Y_0=0$ and steps at most $R>0$, and $V_t$ is the sum of "
        r"their conditional variances."
    ],
    where={p: r"$\Pr[Y_t>R\log(1/\delta)+(e-2)V_t/R]$, for a fixed $t$"},
    hypotheses=[delta < 1],
    conclusion=p < delta,
)
tail.check(sp.exp(u * t) <= sp.exp(t), "The integrand of Taylor's remainder grows with $u$.", given=[u <= 1])
remainder = tail.integral(J1, sp.Integral((1 - t) * sp.exp(t), (t, 0, 1)), "The remainder at $u=1$.")
tail.cite(
    "taylor",
    sp.Implies(u <= 1, sp.exp(u) <= 1 + u + J1 * u**2),
    "For the exponential, with that bound on the integrand.",
)
remainder

# %% [markdown]
# Take $u$ to be a step over $R$. It has conditional mean 0, so $\exp(Y_t/R-(e-2)V_t/R^2)$ is a
# supermartingale, and Markov's inequality finishes the proof.

# %%
averaged = tail.cite(
    "monotonicity",
    m <= 1 + J1 * variance,
    r"Given the past, $m=\mathbb Ee^u$ and $v_t=\mathbb Eu^2$, while $\mathbb Eu=0$.",
)
tail.derive(m * sp.exp(-J1 * variance) <= 1, "Each factor has conditional mean at most 1.", using=[averaged])
product = tail.cite("tower", Z <= 1, r"Factor by factor, for $Z=\mathbb E\exp(Y_t/R-(e-2)V_t/R^2)$.")
markov = tail.cite(
    "markov",
    sp.Or(sp.Eq(p, 0), p / delta < Z),
    r"At $1/\delta$. It is strict, since the event is a strict inequality.",
)
tail.conclude(using=[product, markov])


# %%
def fair_walk(steps, bound, level):
    threshold = bound * sp.log(1 / level) + (sp.E - 2) * steps / bound
    chance = sum(
        sp.Rational(math.comb(steps, k), 2**steps) for k in range(steps + 1) if 2 * k - steps > threshold
    )
    return {delta: level, p: chance, Z: (sp.cosh(sp.S.One / bound) * sp.exp(-(sp.E - 2) / bound**2)) ** steps}


tail.instance("20 fair signs, $R=4$", fair_walk(20, 4, sp.S.Half))
tail.control(r"The probability can exceed $\delta/4$.", conclusion=p < delta / 4)
card(bernstein)

# %% [markdown]
# ## From the losses seen to the losses expected
#
# SGD sees $H_t$, the auxiliary loss on one fresh example, whose conditional mean is $H(w_t)$. Both lie in
# $[0,R]$ with $R=L^3B^2D_0^2/2$, where $D_0=\|w_0-v\|$. A non-negative variable with a small mean has a small
# variance, so Lemma E.7 bounds $S_H=\sum H(w_t)$ by $S=\sum H_t$, a logarithmic term, and a fraction of $S_H$
# itself. This is Lemma E.8.
# If $D_0=0$, both its sides vanish.

# %%
signal = Recalled(
    "fcg20/lemma-e.2#signal",
    hypotheses=[m2 <= B**2],
    conclusion=sp.And(P >= 2 * H / L, A**2 <= 2 * L * B**2 * H, H <= L**3 * B**2 * D**2 / 2),
)
transfer = Claim(
    "fcg20/lemma-e.8",
    "The expected losses of SGD",
    source="ocr",
    page="Appendix E.2",
    paper_uses=["fcg20/lemma-e.7"],
)
sums = {
    S: r"$\sum_{t<T}H_t$",
    S_pop: r"$\sum_{t<T}H(w_t)$, on an event of probability at least $1-\delta$",
    D0: r"$\|w_0-v\|$",
}
confidence = sp.log(1 / delta)
expected = transfer.part(
    "1",
    setting=[
        r"$\sigma$ is non-decreasing and $L$-Lipschitz, and $\|x\|\le B$.",
        r"The iterates of SGD keep $\|w_t-v\|\le\|w_0-v\|$.",
    ],
    where=sums,
    hypotheses=[delta < 1, D0 > 0],
    conclusion=S_pop / T <= 4 * S / T + 2 * B**2 * L**3 * D0**2 * confidence / T,
)
ceiling = L**3 * B**2 * D0**2 / 2
expected.cite(
    "definition", sp.And(m2 <= B**2, D <= D0), r"The setting, with $m_2=\|x_t\|^2$ and $D=\|w_t-v\|$."
)
expected.use(signal, at={H: H_t}, why="For the point mass at $x_t$.")
expected.derive(sp.And(H_t <= ceiling, H_t**2 <= ceiling * H_t), "This is (E.16) and (E.17).")
spread_step = expected.cite(
    "monotonicity",
    W <= ceiling * S_pop,
    r"Summed over $t$: the variances $W$ are at most the second moments.",
)
unlikely = expected.use(tail, why=r"For the steps $H(w_t)-H_t$, with $R=L^3B^2D_0^2/2$.", using=[])
event = expected.cite(
    "definition",
    S_pop - S <= ceiling * confidence + (sp.E - 2) * W / ceiling,
    "Outside the event of Lemma E.7.",
)
absorbed = expected.derive(
    (3 - sp.E) * S_pop <= S + ceiling * confidence, "Absorb the variance.", using=[spread_step, event]
)
expected.conclude(using=[absorbed])
absorbed

# %% [markdown]
# For an instance we run SGD with ReLU on the unit disc.

# %%
disc, target = DiscPopulation(1), np.array([1.0, 0.0])


def sgd_losses(steps, seed):
    X = disc.sample(steps, np.random.default_rng(seed))
    path = online_sgd(X, target, step=1)
    seen = path.losses * ((path.iterates[:-1] * X).sum(axis=1) >= 0)
    return seen, np.array([auxiliary_losses(w, target, disc) for w in path.iterates[:-1]])


seen, true = sgd_losses(100, seed=0)
tenth = sp.Rational(1, 10)
expected.instance(
    "ReLU on the unit disc",
    {
        L: 1,
        B: 1,
        D0: 1,
        T: 100,
        delta: tenth,
        S: Measured(seen.sum(), 1e-9),
        S_pop: Measured(true[:, 1].sum(), 1e-9),
    },
)
expected.control("The expected losses exceed half of those seen.", conclusion=S_pop <= S / 2)
transfer.constant(r"factor of $\sum H_t$", printed=sp.Integer(4), proved=1 / (3 - sp.E))
card(transfer)

# %% [markdown]
# ## The theorem
#
# Let $\|x\|\le B$, $\eta\le1/(LB)^2$ and $T=\lceil2LD_0^2/(\varepsilon\eta\gamma)\rceil$. Theorem E.1 says
# that population descent meets an iterate with $F\le\varepsilon$ within $T$ steps, and SGD within
# $\tilde T=6T\log(1/\delta)$, with probability $1-\delta$, for any $\delta>0$. In (a), $\gamma$ is the least
# slope on $[-4B,4B]$. In (b), $\sigma$ is ReLU, $w_0=0$, and $\nu$ stands for $\gamma$. Our text has "$t<T$"
# for SGD too. A tilde is easily lost in machine reading, so we read $t<\tilde T$. Assumption 3.2 is taken in
# the form that [Appendix B uses](01-wedge-and-auxiliary-loss.ipynb).

# %%
small_step = [m2 <= B**2, eta <= 1 / (L * B) ** 2]
spread = sp.Eq(nu, alpha**4 * beta / (8 * sp.sqrt(2)))
count = 2 * L * D0**2 / (epsilon * eta * gamma)
lemma_e2 = Recalled(
    "fcg20/lemma-e.2#sharp",
    hypotheses=small_step,
    conclusion=sp.And(D <= D0, D0**2 - DT**2 >= 2 * eta * S / L),
)
lemma_e6 = Recalled(
    "fcg20/lemma-e.6#1",
    hypotheses=small_step,
    conclusion=sp.And(D_next <= D, D0**2 - DT**2 >= 2 * eta * S / L),
)
from_H = Recalled("fcg20/lemma-3.5#increasing", hypotheses=[H <= epsilon], conclusion=G <= epsilon / gamma)
from_H_relu = Recalled(
    "fcg20/lemma-3.5#corrected", hypotheses=[spread, D <= V, m2 <= B**2], conclusion=G <= B**2 * H / nu
)
far = Recalled("fcg20/lemma-3.5#far", hypotheses=[r * R <= c], conclusion=G >= R**2 / 32 - c**2 / 2)
split = Recalled(
    "fcg20/thm-e.4#split",
    hypotheses=[*small_step, T >= count],
    conclusion=F <= epsilon / 4 + L**2 * D0**2 * M / 2,
)

theorem = Claim(
    "fcg20/thm-e.1",
    "Descent and SGD without noise",
    source="ocr",
    page="Appendix E",
    paper_uses=["fcg20/lemma-3.5", "fcg20/lemma-e.2", "fcg20/lemma-e.6", "fcg20/lemma-e.8"],
)
noiseless = r"$y=\sigma(v\cdot x)$ with $\|v\|\le1$, and $\|x\|\le B$. Step counts are integers."
case_a = r"Assumption 3.1 holds, with $\gamma$ taken at $\rho=4B$, and $\|w_0\|\le2$."
case_b = r"$\sigma$ is ReLU, so $L=1$; Assumption 3.2 holds with $\alpha,\beta$; and $w_0=0$."
start = {D0: r"$\|w_0-v\|$", m2: r"$\sup\|x\|^2$"}
by_descent = start | {F: r"$\min_{t<T}F(w_t)$, for population descent"}

descent_a = theorem.part(
    "a-descent",
    setting=[noiseless, case_a],
    where=by_descent,
    hypotheses=[*small_step, T >= count, T < count + 1],
    conclusion=F <= epsilon,
)
descent_a.use(split, at={M: 0}, why="With $a=B^2$; even a quarter of $\\varepsilon$ is reached.")
descent_a.conclude()

# %% [markdown]
# For SGD, [Lemma E.6](02-noiseless-steps.ipynb) bounds the losses seen, and Lemma E.8 the expected ones. Together they give
# $\min_tH(w_t)\le2LD_0^2(1+\log(1/\delta))/(\eta N)$ after $N$ steps.

# %%
N = sp.Symbol("N", positive=True)
sgd_level = theorem.supplement(
    "sgd-level",
    setting=[
        noiseless,
        r"$\sigma$ is non-decreasing and $L$-Lipschitz, and $w_t$ is online SGD from $\|w_0\|\le2$.",
    ],
    where=start
    | {
        H: r"$\min_{t<N}H(w_t)$, on an event of probability at least $1-\delta$",
        D: r"$\|w_t-v\|$ at that $t$",
        DT: r"$\|w_N-v\|$",
    },
    hypotheses=[*small_step, delta < 1, D0 > 0],
    conclusion=sp.And(H <= 2 * L * D0**2 * (1 + confidence) / (eta * N), DT <= D, D <= D0),
)
steps = sgd_level.use(lemma_e6, at={D: r}, why=r"For $N$ steps; $r$ is the distance at any of them.")
monotone = sgd_level.cite("induction", sp.And(DT <= D, D <= D0), "No step increases the distance.")
total = sgd_level.use(expected, at={T: N}, why="Its hypothesis has just been shown.", using=[])
least = sgd_level.cite("monotonicity", N * H <= S_pop, "The least of $N$ terms is at most their mean.")
sgd_level.conclude(using=[steps, monotone, total, least])

# %% [markdown]
# So $N\ge T(1+\log(1/\delta))$ steps are enough for every $\delta<1$. The printed $6T\log(1/\delta)$ is at
# least that when $\delta\le e^{-1/5}\approx0.82$, which covers every $\delta$ of practical use.

# %%
by_sgd = start | {F: r"the $(1-\delta)$-quantile of $\min_{t<N}F(w_t)$, for online SGD"}
enough = [delta < 1, D0 > 0, N >= T * (1 + confidence)]
safe_a = theorem.correction(
    "a-sgd-corrected",
    setting=[noiseless, case_a],
    where=by_sgd,
    hypotheses=[*small_step, T >= count, *enough],
    conclusion=F <= epsilon,
)
level = safe_a.use(sgd_level, why="The same run.", using=[])
small = safe_a.derive(H <= epsilon * gamma, "The count suffices.", using=[level])
converted = safe_a.use(from_H, at={epsilon: epsilon * gamma}, why=r"As $\|w_t\|\le4$.", using=[small])
safe_a.conclude(
    using=[
        converted,
        safe_a.cite("definition", F <= G, "Without noise the risk is $G$, and the event is likely enough."),
    ]
)

# %%
usual_a = theorem.correction(
    "a-sgd-printed-count",
    setting=[noiseless, case_a],
    where=by_sgd,
    hypotheses=[
        *small_step,
        T >= count,
        D0 > 0,
        delta < 1,
        confidence >= sp.Rational(1, 5),
        N >= 6 * T * confidence,
    ],
    conclusion=F <= epsilon,
)
longer = usual_a.derive(enough[-1], r"The printed count is enough unless $\delta$ is near 1.")
usual_a.conclude(using=[usual_a.use(safe_a, why="The same run.", using=[longer])])
longer

# %% [markdown]
# As $\delta\to1$ the printed count falls to 0. With $\sigma(z)=z$ and $x=v=1$ nothing is random, and five
# small steps are surely too few. This corner is of no practical weight, but the theorem says "any $\delta>0$".

# %%
rounded = [N >= 6 * T * confidence, N < 6 * T * confidence + 1]
by_sgd_generously = start | {F: r"the $(1-\delta)$-quantile of $\min_{t\le N}F(w_t)$, for online SGD"}
sgd_a = theorem.part(
    "a-sgd",
    setting=[noiseless, case_a],
    where=by_sgd_generously,
    hypotheses=[*small_step, T >= count, T < count + 1, *rounded],
    conclusion=F <= epsilon,
)


def constant_input(step, tolerance, level):
    values = {L: 1, B: 1, m2: 1, gamma: 1, D0: 1, eta: step, epsilon: tolerance, delta: level}
    values[T] = sp.ceiling(count.subs(values))
    return values | {N: sp.ceiling(6 * values[T] * sp.log(1 / level))}


def risk_after(steps):
    return (1 - eta) ** (2 * steps) / 2


values = constant_input(tenth**2, sp.Rational(1, 4), 1 - tenth**3)
witness = sgd_a.witness(
    r"$\sigma(z)=z$, $x=v=1$ and $w_0=0$.",
    values=values | {F: risk_after(N).subs(values)},
    meets=["The label is 1.", "The slope is 1."],
)
slow = {L: 1, B: tenth**2, D0: 1, eta: 1, epsilon: tenth**5, delta: tenth}
own_count = sp.ceiling((2 * L**3 * B**2 * D0**2 * confidence / (epsilon * eta)).subs(slow))
sgd_a.faulty_step(
    H <= epsilon,
    r"The proof's own count, $2L^3B^2D_0^2\log(1/\delta)/(\varepsilon\eta)$, is not the "
    r"statement's, and is too small if $LB<1$; here $\sigma(z)=z$ and $x=B$.",
    page="Appendix E.2",
    at=slow | {H: (B**2 * (1 - eta * B**2) ** (2 * own_count) / 2).subs(slow)},
)
sgd_a.control("The witness stays within its first risk.", conclusion=F <= L**2 * B**2 * D0**2 / 2)
witness.refute()

# %% [markdown]
# ## ReLU
#
# On the disc of radius $R$, with $\eta=1/R^2$, the printed $T$ does not depend on $R$, while the risk grows
# like $R^2$. The iterates stay on the ray through $v$, where both neurons are on together. At $w=0$ the slope
# is 1 everywhere, but the error vanishes where $v\cdot x<0$. So for $w=cv$ with $c\ge0$:

# %%
along, across = R * x / 2, R * y / 2  # Disk has radius 2
pull = [closed_form((c - 1) * sp.Max(along, 0) * coordinate, Disk(x, y)) for coordinate in (along, across)]
risk_on_ray = closed_form(((c - 1) * sp.Max(along, 0)) ** 2 / 2, Disk(x, y))
equation(r"\nabla F(cv)", sp.Matrix(pull).applyfunc(sp.factor))
equation("F(cv)", sp.factor(risk_on_ray))


# %%
def on_disc(radius, step, tolerance, scale=1):
    values = {
        L: 1,
        B: radius,
        m2: radius**2,
        alpha: radius,
        beta: 1 / (sp.pi * radius**2),
        nu: radius**2 / (8 * sp.sqrt(2) * sp.pi),
        D0: 1,
        eta: step,
        epsilon: tolerance,
    }
    return values | {T: sp.ceiling((scale * count.subs(gamma, nu)).subs(values))}


def least_risk(values):
    contraction = 1 - values[eta] * sp.diff(pull[0], c).subs(R, values[B])
    return risk_on_ray.subs({R: values[B], c: 1 - contraction ** (values[T] - 1)})


relu_count = count.subs({gamma: nu, L: 1})
relu_steps = [spread, m2 <= B**2, eta <= 1 / B**2]
descent_b = theorem.part(
    "b-descent",
    setting=[noiseless, case_b],
    where=by_descent,
    hypotheses=[*relu_steps, T >= relu_count, T < relu_count + 1],
    conclusion=F <= epsilon,
)
values = on_disc(sp.Integer(10**9), tenth**18, sp.S.Half)
witness = descent_b.witness(
    "$x$ is uniform on the disc of radius $10^9$, and $v=(1,0)$.",
    values=values | {F: least_risk(values)},
    meets=["$B$ is the radius.", "The density is constant on the disc."],
)
descent_b.control("The witness obeys the bound with the factor $B^2$.", conclusion=F <= B**2 * epsilon)
witness.refute()
table(
    ["$R$", r"$\varepsilon$", "printed $T$", "least risk"],
    [["$10^9$", values[epsilon], values[T], sp.N(least_risk(values), 4)]],
)

# %% [markdown]
# A radius of 100 does as well, with $\varepsilon=10$. For SGD take $\eta=1/(100R^2)$. No step is longer than
# $1/100$, so after the printed count the neuron is surely still near 0.

# %%
sgd_b = theorem.part(
    "b-sgd",
    setting=[noiseless, case_b],
    where=by_sgd_generously,
    hypotheses=[*relu_steps, T >= relu_count, T < relu_count + 1, *rounded],
    conclusion=F <= epsilon,
)
values = on_disc(sp.Integer(1000), tenth**8, sp.Integer(10**4)) | {delta: tenth}
values[N] = sp.ceiling(6 * values[T] * sp.log(10))
witness = sgd_b.witness(
    "$x$ is uniform on the disc of radius 1000, and $v=(1,0)$.",
    values=values,
    meets=["$B$ is the radius.", "The density is constant on the disc."],
)
witness.use(lemma_e6, why="Up to the step with the longest gradient, which starts at the distance $D_T$.")
witness.use(
    signal, at={D: DT}, why="For the point mass at that step's example; $A$ is the length of its gradient."
)
witness.cite("triangle", r <= N * eta * A, r"For $r=\|w_t\|$, at any $t\le N$.")
witness.use(far, at={R: B, c: 140}, why="The same disc.")
witness.cite(
    "definition",
    sp.And(F >= G, F <= B**2 / 2),
    r"$G$ is the infimum over all runs and all $t\le N$; and the minimum includes $t=0$.",
)
sgd_b.control("The witness obeys the bound with the factor $B^2$.", conclusion=F <= B**2 * epsilon)
witness.refute()


# %% [markdown]
# With $\nu/B^2$ in place of $\nu$, the [corrected Lemma 3.5](01-wedge-and-auxiliary-loss.ipynb) gives both
# results.

# %%
def convert(part, steps):
    small = part.derive(sp.And(H <= epsilon * nu / B**2, D <= D0), "The count suffices.", using=steps)
    converted = part.use(from_H_relu, at={V: D0}, why=r"As $w_0=0$, $\|v\|=D_0$.", using=[small])
    return part.conclude(
        using=[small, converted, part.cite("definition", F <= G, "Without noise the risk is $G$.")]
    )


scaled = [*relu_steps, T >= B**2 * relu_count]
safe_descent = theorem.correction(
    "b-descent-corrected",
    setting=[noiseless, case_b],
    where=by_descent,
    hypotheses=[*scaled, D0 > 0],
    conclusion=F <= epsilon,
)
convert(
    safe_descent,
    [
        safe_descent.use(lemma_e2, at={L: 1}, why="At the $t$ where $H=H(w_t)$ is least."),
        safe_descent.cite("monotonicity", T * H <= S, "The least of $T$ terms is at most their mean."),
    ],
)
safe_b = theorem.correction(
    "b-sgd-corrected",
    setting=[noiseless, case_b],
    where=by_sgd,
    hypotheses=[*scaled, *enough],
    conclusion=F <= epsilon,
)
convert(safe_b, [safe_b.use(sgd_level, at={L: 1}, why="The same run.", using=[])])

# %% [markdown]
# Instances, and for each result a control that stops after one step.

# %%
steady = constant_input(sp.S.Half, sp.Rational(1, 4), tenth)
descent_a.instance("$x=v=1$", steady | {F: risk_after(T - 1).subs(steady)})
last = risk_after(N - 1).subs(steady)
for part in safe_a, usual_a, sgd_level:
    part.instance(
        "$x=v=1$", steady | {F: last, G: last, H: last, D: sp.sqrt(2 * last), DT: sp.sqrt(2 * last) / 2}
    )
wide = on_disc(sp.Integer(10), tenth**2, sp.Integer(5), scale=B**2)
safe_descent.instance("The disc of radius 10", wide | {F: least_risk(wide)})
unit = on_disc(sp.S.One, sp.S.One, sp.Rational(1, 20), scale=B**2) | {delta: tenth}
unit[N] = sp.ceiling(unit[T] * (1 + sp.log(10)))
safe_b.instance(
    "One run on the unit disc, whose first 100 steps already suffice",
    unit | {F: Measured(true[:, 0].min(), 1e-12)},
)

first = {F: risk_after(0), T: 1, N: 1}
descent_a.control("One step is not enough.", drop=T >= count, at=steady | first)
safe_a.control("One step is not enough.", drop=enough[-1], at=steady | first | {T: steady[T]})
usual_a.control("One step is not enough.", drop=N >= 6 * T * confidence, at=steady | first | {T: steady[T]})
sgd_level.control("SGD does not land on the target.", conclusion=DT <= D / 3)
safe_descent.control(
    "One step is not enough.", drop=scaled[-1], at=wide | {T: 1, F: risk_on_ray.subs({R: 10, c: 0})}
)
safe_b.control(
    "One step is not enough.", drop=enough[-1], at=unit | {N: 1, F: risk_on_ray.subs({R: 1, c: 0})}
)
theorem.constant(r"ReLU count, over $2\|w_0-v\|^2/(\varepsilon\eta)$", printed=1 / nu, proved=B**2 / nu)
theorem.constant("SGD count, over $T$", printed=6 * confidence, proved=1 + confidence)


# %% [markdown]
# The figure runs ReLU for the printed count, which is 8 at every radius. On the wider discs the risk is still
# above $\varepsilon$ at the end.

# %% tags=["hide-input"]
def printed_run(radius, tolerance):
    law = DiscPopulation(radius, order=8)
    plan = realizable_schedule(lipschitz=1, radius=radius, gamma=law.nu, distance=1, epsilon=tolerance)
    return population_descent(law, target, plan)


fig, ax = figure()
for radius, style in zip((10, 100, 1000), ("o-", "s--", "^-."), strict=True):
    ax.semilogy(printed_run(radius, 10).losses, style, label=f"radius {radius}")
ax.axhline(10, color=COLORS[-1], linestyle=":", label=r"$\varepsilon=10$")
ax.set(xlabel="step, up to the printed count", ylabel="risk")
ax.legend(loc="upper right", ncols=2)
ax.set_ylim(0.5, 3e6)
show(
    fig,
    "The printed count is 8 steps at every radius. The risk falls at the same rate, from a "
    "start that grows with the radius, and misses epsilon at radii 100 and 1000.",
)

# %%
card(theorem)

# %% [markdown]
# The theorem says that a good iterate *exists*. Which one to return is the subject of the [next chapter](09-which-iterate.ipynb).
#
# ## Try it
#
# Run population descent with ReLU on a disc, for the printed number of steps.

# %% tags=["parameters"]
radius, tolerance = 30, 5

with exploring():
    require(tolerance >= 0.005, "Keep the tolerance above 0.005: the run takes 71/tolerance steps.")
    losses = printed_run(radius, tolerance).losses
    print(f"After the printed {len(losses)} steps the least risk is {losses.min():.3g}, against {tolerance}.")
