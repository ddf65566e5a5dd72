# %% [markdown]
# # Unbounded inputs
#
# Does population descent still learn a noiseless neuron when $x$ is unbounded? It does: cut the law at a
# radius, use the least slope $\gamma$ inside, and pay for the tail outside. The bounded case of Theorem E.4
# in fcg20 holds as printed, and the running times that the paper draws from the other two cases stand. For
# exponential and polynomial tails the printed radius leaves out the Lipschitz constant, and is too small for
# a steep activation; a larger one restores the theorem. One side formula for $\mathbb E\|x\|^2$, on which
# nothing depends, needs mending too.
#
# Write $X=\|x\|^2$. Assumption E.3 offers three cases: (a) $X\le B^2$; (b) $\Pr[X\ge a]\le Ce^{-a}$; (c)
# $\Pr[X\ge a]\le Ca^{-\beta}$ with $\beta>1$. The last two are asked only for $a\ge a_0$. We write
# $b=\beta-1$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp

from verify import COLORS, Claim, Recalled, card, equation, exploring, figure, integrate, require, show, table

# %% [markdown]
# ## The second moment
#
# After Assumption E.3 the paper offers $B^2=2\max(a_0,C)$ as a bound on $m_2=\mathbb EX$ in case (b). Integrate
# the tail, bounding it by 1 below $a_0$.

# %%
L, B, C, T, a, a0, b, gamma, epsilon, eta, rho = sp.symbols(
    "L B C T a a_0 b gamma epsilon eta rho", positive=True
)
F, H, D, D0, DT, S, M, J, m2, p, t = sp.symbols("F H D D_0 D_T S M J m_2 p t", nonnegative=True)

moments = Claim(
    "fcg20/assumption-e.3",
    "The bounds on the second moment that follow it",
    source="ocr",
    page="Appendix E.1",
)
exponential_tail = r"$\Pr[\|x\|^2\ge t]\le Ce^{-t}$ for all $t\ge a_0$."
polynomial_tail = r"$\Pr[\|x\|^2\ge t]\le Ct^{-\beta}$ for all $t\ge a_0$, where $\beta=1+b$."
moment = {m2: r"$\mathbb E\|x\|^2$"}
light = moments.part(
    "exponential", setting=[exponential_tail], where=moment, conclusion=m2 <= 2 * sp.Max(a0, C)
)
area = light.integral(
    J, sp.Integral(C * sp.exp(-t), (t, a0, sp.oo)), "The area under the tail bound.", at=[{C: 3, a0: 2}]
)
light.cite("layer-cake", m2 <= a0 + J, r"Applied to $\|x\|^2$.")
light.conclude()
area


# %% [markdown]
# For case (c) it offers $B^2=2\max(a_0,\,C^{1/\beta}/(1-\beta))$. The denominator is negative, which looks
# like a slip for $\beta-1$. But the Pareto law with $\beta=3$ defeats both readings.

# %%
def pareto_mean(exponent, above=1):
    """E[X; X > above] for the law with Pr[X > t] = t^-exponent on t >= 1."""
    return integrate(t * exponent * t ** (-exponent - 1), (t, above, sp.oo), digits=15)


beta = sp.Symbol("beta", positive=True)
heavy = moments.part(
    "polynomial",
    setting=[polynomial_tail],
    where=moment,
    hypotheses=[beta > 1],
    conclusion=m2 <= 2 * sp.Max(a0, C ** (1 / beta) / (1 - beta)),
)
pareto = {beta: 3, b: 2, C: 1, a0: sp.S.Half, m2: pareto_mean(3)}
witness = heavy.witness(
    r"$\Pr[\|x\|^2\ge t]=\min(1,t^{-3})$.", values=pareto, meets=["The tail is at most $t^{-3}$ everywhere."]
)
witness.derive(
    m2 > 2 * sp.Max(a0, C ** (1 / beta) / (beta - 1)),
    r"It also defeats the formula with $\beta-1$ for $1-\beta$.",
)
heavy.control(
    "The witness obeys twice the formula with its sign mended.",
    conclusion=m2 <= 4 * sp.Max(a0, C ** (1 / beta) / (beta - 1)),
)
witness.refute()

# %% [markdown]
# Cut instead at any $a\ge a_0$ where the tail bound is at most 1. The Pareto law attains the result.

# %%
u = sp.Symbol("u", positive=True)
power_area = sp.Integral(u ** (-1 - b), (u, 1, sp.oo))
mean = moments.correction(
    setting=[polynomial_tail],
    where=moment,
    hypotheses=[a >= a0, C * a ** (-1 - b) <= 1],
    conclusion=m2 <= a * (1 + b) / b,
)
mean.integral(J, power_area, "The area under the tail, with $t=au$.", at=[{b: 2}])
mean.cite("layer-cake", m2 <= a + a * C * a ** (-1 - b) * J, r"Applied to $\|x\|^2$.")
mean.instance("The Pareto law", pareto | {a: 1, m2: sp.integrate(3 * t**-3, (t, 1, sp.oo))})
mean.control("The bound is attained.", conclusion=m2 <= sp.Rational(99, 100) * a * (1 + b) / b)
light.instance("The exponential law", {C: 1, a0: 1, m2: integrate(t * sp.exp(-t), (t, 0, sp.oo), digits=15)})
light.control("The factor 2 cannot fall below 1.", conclusion=m2 <= sp.Rational(9, 10) * sp.Max(a0, C))
moments.constant(
    r"bound on $\mathbb E\|x\|^2$ for $a_0\le C=1$, $\beta=1+b$",
    printed=2 * a0,
    proved=(1 + b) / b,
    sharp=(1 + b) / b,
)
mean.conclude()

# %% [markdown]
# A form closer to the printed one, and perhaps the one intended, puts the denominator under the root:
# $B^2=2\max(a_0,\,(C/(\beta-1))^{1/\beta})$. That maximum is the least $a$ allowed below.

# %%
doubled = moments.correction(
    "root",
    setting=[polynomial_tail],
    where=moment,
    hypotheses=[a >= a0, C * a ** (-1 - b) <= b],
    conclusion=m2 <= 2 * a,
)
doubled.integral(J, power_area, "The area under the tail, with $t=au$.", at=[{b: 2}])
doubled.cite("layer-cake", m2 <= a + a * C * a ** (-1 - b) * J, r"Applied to $\|x\|^2$.")
doubled.instance("The Pareto law", pareto | {a: sp.Rational(4, 5)})
doubled.control("The factor 2 cannot fall to 7/4.", conclusion=m2 <= 7 * a / 4)
doubled.conclude()

# %%
card(moments)

# %% [markdown]
# ## The mass beyond a radius
#
# The theorem needs $M=\mathbb E[X;X>a]$. Display (E.10) and its twin take this to be
# $\int_a^\infty\Pr[X>t]\,dt$. That integral is $\mathbb E(X-a)_+$, and misses the rectangle $a\Pr[X>a]$.

# %%
theorem = Claim(
    "fcg20/thm-e.4",
    "Population descent under tail bounds",
    source="ocr",
    page="Appendix E.1",
    paper_uses=["fcg20/lemma-e.2"],
)
beyond = {M: r"$\mathbb E[\|x\|^2;\ \|x\|^2>a]$"}
light_mass, heavy_mass = C * (a + 1) * sp.exp(-a), C * a**-b * (1 + b) / b
light_tail = theorem.supplement(
    "exponential-tail",
    setting=[exponential_tail],
    where=beyond,
    hypotheses=[a >= a0],
    conclusion=M <= light_mass,
)
light_tail.integral(J, sp.Integral(C * sp.exp(-t), (t, a, sp.oo)), "The area beyond $a$.", at=[{C: 1, a: 3}])
light_tail.cite(
    "layer-cake",
    M <= a * C * sp.exp(-a) + J,
    r"Applied to $X\,\mathbf 1\{X>a\}$, whose tail is $\Pr[X>a]$ up to $a$.",
)
light_tail.conclude()

heavy_tail = theorem.supplement(
    "polynomial-tail",
    setting=[polynomial_tail],
    where=beyond,
    hypotheses=[a >= a0],
    conclusion=M <= heavy_mass,
)
heavy_tail.integral(J, power_area, "The area beyond $a$, with $t=au$.", at=[{b: 1}])
heavy_tail.cite(
    "layer-cake", M <= C * a**-b * (1 + J), r"Applied to $X\,\mathbf 1\{X>a\}$; the 1 is the rectangle."
)
heavy_tail.conclude()

# %% [markdown]
# Both bounds are attained, by the exponential and the Pareto law. At $a=3$:

# %%
at_three, rows, masses = {a: 3, a0: 1, C: 1, b: 1}, [], {}
for name, part, tail in ("exponential", light_tail, sp.exp(-t)), (r"Pareto, $\beta=2$", heavy_tail, t**-2):
    weighted = -t * sp.diff(tail, t)
    masses[part] = {M: sp.integrate(weighted, (t, 3, sp.oo)), J: sp.integrate(tail, (t, 3, sp.oo))}
    part.instance(name, at_three | {M: masses[part][M]})
    part.control("The bound is attained.", conclusion=M <= sp.Rational(99, 100) * part.conclusion.rhs)
    rows.append(
        [
            name,
            part.conclusion.rhs.subs(at_three),
            integrate(weighted, (t, 3, sp.oo), digits=15),
            integrate(tail, (t, 3, sp.oo), digits=15),
        ]
    )
table(["law", "$M$", "by quadrature", "the integral in (E.10)"], rows)

# %% [markdown]
# ## Inside and outside
#
# By [Lemma E.2](02-noiseless-steps.ipynb), the distance to $v$ never grows, so $\|w_t\|\le4$, and the
# auxiliary losses add up to at most $LD_0^2/(2\eta)$. After the printed
# $T=\lceil2LD_0^2/(\varepsilon\eta\gamma)\rceil$ steps the least of them is at most $\varepsilon\gamma/4$. We
# take $w_0\ne v$, so that $T\ge1$, and count $t$ from 0.

# %%
small_step = [m2 <= B**2, eta <= 1 / (L * B) ** 2]
lemma_e2 = Recalled(
    "fcg20/lemma-e.2#sharp",
    hypotheses=small_step,
    conclusion=sp.And(D <= D0, D0**2 - DT**2 >= 2 * eta * S / L),
)
count = 2 * L * D0**2 / (epsilon * eta * gamma)
run = (
    r"$y=\sigma(v\cdot x)$ with $\|v\|\le1$, and $w_t$ is population gradient descent from "
    r"$\|w_0\|\le2$ for an integer number $T$ of steps."
)
outcome = moment | {F: r"$\min_{t<T}F(w_t)$", D0: r"$\|w_0-v\|$"}
inside = r"Assumption 3.1 holds, with $\gamma$ taken at $\rho=4\sqrt a$."
split = theorem.supplement(
    "split",
    setting=[inside, run],
    where=outcome | beyond,
    hypotheses=[*small_step, T >= count],
    conclusion=F <= epsilon / 4 + L**2 * D0**2 * M / 2,
)
split.use(lemma_e2, why="The same run, at the $t$ where $H=H(w_t)$ is least.")
split.cite("monotonicity", T * H <= S, "The least of $T$ terms is at most their mean.")
least = split.derive(sp.And(H <= epsilon * gamma / 4, D <= D0), "The printed count suffices.")
least

# %% [markdown]
# Where $X\le a$, $|w_t\cdot x|\le4\sqrt a$ and the slope is at least $\gamma$. Elsewhere we use only that
# $\sigma$ is Lipschitz.

# %%
rise, X, norm = sp.symbols("Delta X W", real=True)
sides = split.cite("triangle", sp.And(norm <= 1 + D, D0 <= 3), r"For $W=\|w_t\|$, and for $w_0-v$.")
split.derive(norm <= 4, r"So $|w_t\cdot x|\le\rho$ where $X\le a$.", using=[least, sides])
split.check(
    rise**2 <= p * rise**2 / gamma + sp.Piecewise((L**2 * D**2 * X, X > a), (0, True)),
    r"At each $x$, with the slope $p$ and the error $\Delta$.",
    given=[sp.Implies(X <= a, p >= gamma), rise**2 <= L**2 * D**2 * X],
)
averaged = split.cite("monotonicity", F <= H / gamma + L**2 * D**2 * M / 2, "Applied to that bound.")
split.conclude(using=[least, averaged])

# %% [markdown]
# In case (a) there is no outside. In the other two, $D_0\le3$, so it is enough that $M\le\varepsilon/(6L^2)$.

# %%
printed_count = [*small_step, T >= count, T < count + 1]
bounded = theorem.part(
    "a",
    setting=[r"$\|x\|\le B$, and Assumption 3.1 holds with $\gamma$ taken at $\rho=4B$.", run],
    where=outcome,
    hypotheses=printed_count,
    conclusion=F <= epsilon,
)
bounded.use(split, at={M: 0}, why="With $a=B^2$, nothing lies beyond $a$.")
bounded.conclude()

corrections = {}
for name, setting, tail in ("b", exponential_tail, light_tail), ("c", polynomial_tail, heavy_tail):
    part = corrections[name] = theorem.correction(
        f"{name}-corrected",
        setting=[setting, inside, run],
        where=outcome,
        hypotheses=[*small_step, T >= count, a >= a0, tail.conclusion.rhs <= epsilon / (6 * L**2)],
        conclusion=F <= epsilon,
    )
    mass = part.use(tail, why="The same law.")
    small = part.derive(M <= epsilon / (6 * L**2), "The choice of $a$.", using=[mass])
    near = part.cite("triangle", D0 <= 3, r"$\|w_0\|\le2$ and $\|v\|\le1$.")
    part.conclude(using=[small, near, part.use(split, why="The same run.", using=[])])
corrections["b"]


# %% [markdown]
# For $\sigma(z)=z$ on a line, a step multiplies $w-v$ by $1-\eta\,\mathbb EX$, which gives exact instances.

# %%
def linear_run(second_moment):
    values = {
        L: 1,
        gamma: 1,
        m2: second_moment,
        B: sp.sqrt(second_moment),
        eta: 1 / (2 * second_moment),
        D0: 3,
        epsilon: sp.S.Half,
    }
    values[T] = sp.ceiling(count.subs(values))
    gaps = [3 * (1 - values[eta] * second_moment) ** step for step in range(values[T] + 1)]
    losses = [second_moment * gap**2 / 2 for gap in gaps[:-1]]
    return values | {F: min(losses), H: min(losses), S: sum(losses), D: gaps[-2], DT: gaps[-1]}


exponential_law = linear_run(sp.integrate(t * sp.exp(-t), (t, 0, sp.oo))) | {
    C: 1,
    a0: 1,
    a: 5,
    M: integrate(t * sp.exp(-t), (t, 5, sp.oo), digits=15),
}
pareto_law = linear_run(sp.integrate(3 * t**-3, (t, 1, sp.oo))) | {
    C: 1,
    a0: 1,
    b: 2,
    a: 5,
    M: pareto_mean(3, above=5),
}
for part, label, values in [
    (bounded, "$x=1$", linear_run(sp.S.One)),
    (split, "Exponential $X$", exponential_law),
    (corrections["b"], "Exponential $X$", exponential_law),
    (corrections["c"], "Pareto $X$", pareto_law),
]:
    part.instance(rf"$\sigma(z)=z$. {label}", values)
for part in bounded, split, *corrections.values():
    one_step = (pareto_law if part is corrections["c"] else exponential_law) | {T: 1}
    one_step = {key: value for key, value in one_step.items() if key in part.symbols} | {
        F: one_step[m2] * one_step[D0] ** 2 / 2
    }
    part.control("One step is not enough.", drop=T >= count, at=one_step)

# %% [markdown]
# ## The printed radii
#
# Case (b) takes $\gamma$ at $\rho=4\sqrt{\log(18C/\varepsilon)}$. Case (c) reads
# $\rho=4(18C/(\varepsilon b))^{-b/2}$, where its proof arrives at the exponent $1/(2b)$; we grant it the
# larger radius of the two. We also grant $\rho\ge4\sqrt{a_0}$, as the proof does. Here is what our bound
# gives at the radii of the proof, with $D_0\le3$.

# %%
reached = split.conclusion.rhs.subs(D0, 3)
cut_b, cut_c = sp.log(18 * C / epsilon), (18 * C / (epsilon * b)) ** (1 / b)
table(
    ["case", r"bound on $F/\varepsilon$"],
    [
        [
            name,
            sp.collect(
                sp.expand(sp.simplify(reached.subs(M, mass).subs(a, cut) / epsilon), log=False), L**2 / 4
            ),
        ]
        for name, mass, cut in (("(b)", light_mass, cut_b), ("(c)", heavy_mass, cut_c))
    ],
)

# %% [markdown]
# So for $L\le1$, which covers the usual activations, little is lost: a logarithm in (b), and in (c) a
# constant, or nothing if $\beta\le3$. We have not decided whether those losses are real. The factor $L^2$ is.
# The theorem allows any $L$, and its count $T$ has it, but neither radius does, because (E.12) treats $\sigma$
# as 1-Lipschitz. A steep activation turns a rare $x$ into a large risk.
#
# Let $x=9/2$ with probability $10^{-9}$, and 0 otherwise. Let $\sigma$ have slope $10^4$ on $[-17/2,17/2]$
# and 1 outside. From $w_0=2$ the neuron sits on the gentle part, and barely moves towards $v=-1$.

# %%
rare, far_point, steep, edge = sp.Rational(1, 10**9), sp.Rational(9, 2), sp.Integer(10**4), sp.Rational(17, 2)


def sigma(z):
    return z + (steep - 1) * max(-edge, min(edge, z))


values = {
    L: steep,
    gamma: steep,
    m2: rare * far_point**2,
    B: sp.sqrt(rare) * far_point,
    D0: 3,
    epsilon: sp.Rational(1, 3),
    a0: 1,
}
values[eta] = 1 / (steep**2 * values[m2])
values[T] = sp.ceiling(count.subs(values))
w, risks = sp.Integer(2), []
for _ in range(values[T]):
    error = sigma(w * far_point) - sigma(-far_point)
    risks.append(rare * error**2 / 2)
    w -= values[eta] * rare * error * (steep if abs(w * far_point) <= edge else 1) * far_point
values[F] = min(risks)
table(
    ["$T$", "$w_T$", "least risk", r"$\varepsilon$"],
    [[values[T], sp.N(w, 5), sp.N(values[F], 5), values[epsilon]]],
)

# %% [markdown]
# This law meets both tail bounds, with an $a_0$ small enough for the printed proof.

# %%
ratio = 18 * C / (epsilon * b)
cases = [
    (
        "b",
        exponential_tail,
        4 * sp.sqrt(sp.log(18 * C / epsilon)),
        {C: 1},
        sp.exp(-(far_point**2)),
        light_tail,
    ),
    (
        "c",
        polynomial_tail,
        4 * sp.Max(ratio ** (-b / 2), ratio ** (1 / (2 * b))),
        {C: sp.Rational(2, 27), b: 1},
        sp.Rational(2, 27) / far_point**4,
        heavy_tail,
    ),
]
for name, setting, radius, constants, allowed, tail in cases:
    part = theorem.part(
        name,
        setting=[setting, r"Assumption 3.1 holds, with $\gamma$ taken at $\rho$.", run],
        where=outcome,
        hypotheses=[*printed_count, sp.Eq(rho, radius)],
        conclusion=F <= epsilon,
    )
    witness = part.witness(
        r"$x=9/2$ with probability $10^{-9}$, else 0; $\sigma$ has slope $10^4$ on $[-17/2,17/2]$ "
        r"and 1 outside; $v=-1$ and $w_0=2$.",
        values=values | constants | {rho: radius.subs(values | constants)},
        meets=[
            "The tail bound is checked at the atom.",
            r"$\rho$ is checked to lie below the kink.",
            "The run is computed exactly.",
        ],
    )
    witness.check(sp.Le(rare, allowed, evaluate=False), "The atom obeys the tail bound.")
    witness.derive(
        sp.And(rho < edge, rho**2 >= 16 * a0),
        r"The slope is $\gamma$ on $[-\rho,\rho]$, and $\rho\ge4\sqrt{a_0}$.",
    )
    witness.refute()
    part.control(
        "The witness obeys the bound that counts its tail.",
        conclusion=F <= epsilon / 4 + L**2 * D0**2 * m2 / 2,
    )
    part.faulty_step(
        sp.Eq(M, J),
        r"(E.10), and its twin for polynomial tails, equate $M=\mathbb E[X;X>a]$ with "
        r"$J=\int_a^\infty\Pr[X>t]\,dt$; here $a=3$.",
        page="Appendix E.1",
        at=masses[tail],
    )
theorem.constant(
    r"bound on $\mathbb E[X;X>a]$, exponential tail",
    printed=C * sp.exp(-a),
    proved=light_mass,
    sharp=light_mass,
)
theorem.constant(
    r"bound on $\mathbb E[X;X>a]$, polynomial tail",
    printed=C * a**-b / b,
    proved=heavy_mass,
    sharp=heavy_mass,
)
card(theorem)

# %% [markdown]
# The figure returns to the mass beyond a radius: the rectangle that (E.10) leaves out, and what that costs for
# each tail.

# %% tags=["hide-input"]
fig, (left, right) = figure(columns=2)
grid = np.linspace(0, 8, 200)
left.plot(grid, np.exp(-grid), color="black", label=r"$\Pr[X>t]$")
left.fill_between(
    [0, 2], np.exp(-2), color=COLORS[1], alpha=0.5, hatch="//", label=r"$a\,\Pr[X>a]$, left out"
)
left.fill_between(
    grid[grid >= 2], np.exp(-grid[grid >= 2]), color=COLORS[0], alpha=0.6, label="the integral in (E.10)"
)
left.set(xlabel="$t$", ylabel="probability", ylim=(0, 0.5), title=r"$E[X;X>a]$ at $a=2$")
left.legend()
cuts = np.linspace(1, 20, 100)
right.semilogy(cuts, (cuts + 1) * np.exp(-cuts), color=COLORS[0], label="exponential")
right.semilogy(cuts, np.exp(-cuts), "--", color=COLORS[0], label="as in (E.10)")
right.semilogy(cuts, 1.5 / cuts**2, "-.", color=COLORS[1], label=r"Pareto, $\beta=3$")
right.semilogy(cuts, 0.5 / cuts**2, ":", color=COLORS[1], label="as in its twin")
right.set(xlabel="$a$", ylabel="$E[X;X>a]$")
right.legend()
show(
    fig,
    "Left: the mass beyond a is a rectangle plus the area under the tail. Right: the true "
    "mass exceeds the printed one by a factor a + 1 for the exponential law and 3 for the "
    "Pareto law.",
)

# %% [markdown]
# The corrected radius is $\rho=O(\sqrt{\log(L^2C/\varepsilon)})$ for exponential tails, and a power of
# $1/\varepsilon$ for polynomial ones, so the running times of Remark E.5 stand. That remark also says that
# sub-Gaussian coordinates give case (b). They give an exponential tail, but not always at the rate 1 that (b)
# fixes. For a standard normal $x$ no $C$ will do:

# %%
scaled_tail = sp.exp(a) * sp.erfc(sp.sqrt(a / 2))
equation(r"\lim_{a\to\infty}e^a\Pr[x^2\ge a]", sp.limit(scaled_tail, a, sp.oo))

# %% [markdown]
# ## Try it
#
# The least whole $a$ that the correction allows for an exponential tail, beside the printed choice.

# %% tags=["parameters"]
tolerance, lipschitz, tail_constant = 0.01, 1, 1

with exploring():
    require(min(tolerance, lipschitz, tail_constant) > 0, "All three must be positive.")
    require(tolerance < 18 * tail_constant, "The printed radius needs a tolerance below 18 C.")
    allowed = [
        cut
        for cut in range(1, 700)
        if tail_constant * (cut + 1) * np.exp(-cut) <= tolerance / (6 * lipschitz**2)
    ]
    require(allowed, "No a below 700 is enough.")
    print(f"Corrected: a = {allowed[0]}. Printed: a = {np.log(18 * tail_constant / tolerance):.1f}.")
