# %% [markdown]
# # Theorem 22 with its printed step
#
# Does the last iterate of Algorithm 1 have a small loss, with the printed step $c\epsilon^{5/2}$, in every dimension? **It does, for every sigmoid,**
# the ramp among them. [The pull of a sample](09b-the-pull-of-a-sample.ipynb) does not depend on the slope's roughness, and under it [three distances settle](09c-where-descent-stalls.ipynb) and stay so.
# Here we choose the constants, and turn the distances into a loss. The constants are for the record: our bound says something only for $\epsilon$ far below $10^{-250}$.

# %% tags=["hide-input"]
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (
    Claim,
    Copies,
    E,
    Enclosure,
    Exists,
    ForAll,
    Gaussian,
    Integrable,
    Only,
    Random,
    RandomVector,
    Sample,
    Vector,
    WithProbability,
    WithSlope,
    card,
    dimension,
    dot,
    exploring,
    figure,
    norm,
    recall,
    require,
    show,
    steps_of,
    table,
)
from verify.learn import algorithm_1
from verify.neuron import (
    Corrupted,
    Descent,
    EmpiricalGradient,
    Loss,
    Sigmoidal,
    WeightedNorm,
    WellBehaved,
    across,
    activation,
    along,
)

# %% [markdown]
# ## The statement
#
# As in the paper, $\sigma(0) = 0$. The labels are already truncated, and $\rho = C\epsilon^3/\kappa^5$ for any $C \ge 10^{80}$. One number $Q \le C/(10^{56}\kappa^3)$ bounds every other constant.
# If $\epsilon > Q^{-6}$, every $w$ has a loss within the bound. [The chapter on Theorem 22](../convergence/03-learning-a-sigmoid.ipynb) adds that case and the truncation.

# %%
L, R, tau, mu, xi, epsilon, delta, rho, eta = sp.symbols("L R tau mu xi epsilon delta rho eta", positive=True)
kappa, C, S, Q, B, M, K, m, h = sp.symbols("kappa C S Q B M K m h", positive=True)
(lam, level, s, t), (n, gone) = sp.symbols("lambda ell s t", real=True), sp.symbols("n G", nonnegative=True)
(N, T), k = sp.symbols("N T", integer=True, positive=True), sp.Symbol("k", integer=True)
x, y, X, Y, sigma = RandomVector("x"), Random("y"), RandomVector("X"), Random("Y"), WithSlope("sigma")
u, v, w, z, z0, g, d, half = *map(Vector, ["u", "v", "w", "z", "z_0", "g"]), dimension, sp.S.Half


def F(point):
    return Loss(point, sigma, x, y)


def iterate(time):
    return Descent(time, lambda point: EmpiricalGradient(point, sigma, X, Y, N) + rho * point, eta, 0)


law, sigmoid = WellBehaved(x, L, R), [Sigmoidal(sigma, tau, mu, xi), sp.Eq(sigma(0), 0)]
normalised, kappa_is = (
    [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1],
    sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2),
)
truncated, corrupted = abs(y) <= xi / mu, Corrupted(y, epsilon, sigma, x)
rho_is, Q_is = (
    sp.Eq(rho, C * epsilon**3 / kappa**5),
    sp.Eq(Q, 1250 * C * (L * R / (kappa * tau)) ** 2 / 10**60),
)
quiet, short, long_enough = (
    epsilon * Q**6 <= 1,
    eta <= epsilon ** (5 * half),
    T * eta * epsilon**3 >= 2 * Q**3,
)
enough = N >= 8 * d * Q**4 / epsilon * sp.log(d / (epsilon * delta))
tuned = [C >= 10**80, rho_is, Q_is, quiet, short, long_enough, enough, delta <= 1]
claim = Claim(
    "ours/printed-step",
    "Algorithm 1 learns every sigmoid with the printed step",
    source="pdf",
    page=13,
    own_question=True,
)
learns = claim.part(
    hypotheses=[law, *sigmoid, Sample(X, Y, x, y), corrupted, truncated, *normalised, kappa_is, *tuned],
    conclusion=WithProbability(
        1 - delta, (norm(iterate(T)) <= 1 / epsilon) & (F(iterate(T)) <= 3 * Q**11 * epsilon)
    ),
)
display(*tuned[1:-1], learns.conclusion)


# %% [markdown]
# We recall the last chapter's three bounds, at a point $w$ and after a progress $G$.

# %% tags=["hide-input"]
def sideways(point):
    return point - dot(point, v) / M**2 * v


def aim(point):
    return sp.Max(0, sp.Min(dot(point, v) / M**2, 2))


def bounds(point, gone):
    across = norm(sideways(point)) ** 2 <= sp.Max(breadth + 1 / B, B**2 + V**2 - gone)
    return [
        norm(point) ** 2 <= B**2 / 2,
        norm(point - v) ** 2 <= sp.Max(radius + 1 / B, V**2 - gone),
        sp.Implies(V >= 2, across),
    ]


V, b, scales, ridge = (
    norm(v),
    sp.Symbol("b", nonnegative=True),
    [Q >= 10**8, B >= Q],
    [sp.Eq(rho * B**3, 16 * Q * S), Q * S >= 128],
)
M_is, K_is, long, capped, J = (
    sp.Eq(M, sp.Max(V, 2)),
    sp.Eq(K, sp.Min(M, B)),
    sp.Eq(V, M),
    M <= Q * B,
    64 * Q * M / B,
)
radius, breadth, tiny, fall = J * M**2 / (1 + J), Q**8 * K / B, 1 / (Q**3 * B**2), eta / (Q * B)
points, shares = [Vector(f"u_{index}") for index in range(3)], [lambda _: sp.S.Zero, lambda _: sp.S.One, aim]
kept, region, before = (
    recall("ours/three-distances#1"),
    recall("ours/three-distances#region"),
    bounds(w, gone),
)
display(*before)

# %% [markdown]
# ## The loss
#
# Once both distances have settled, [Lemma 43](../sigmoidal/09-loss-from-distance.ipynb) bounds the mean square difference from the target. For a long target we measure in its own weighted norm.

# %% tags=["hide-input"]
apart, final = (
    E((sigma(dot(w, x)) - sigma(dot(v, x))) ** 2),
    [norm(w - v) ** 2 <= radius + 1 / B, sp.Implies(V >= 2, norm(sideways(w)) ** 2 <= breadth + 1 / B)],
)
vast = Q >= 10**4 * xi**2 / (L**4 * mu**3)
loss = claim.supplement(
    "loss",
    hypotheses=[law, sigmoid[0], L <= 1, mu <= 1, *scales, vast, M_is, capped, K_is, *final],
    conclusion=apart <= 2 * Q**10 / B,
)
step = steps_of(loss)
with loss.suppose(V <= 2):
    close = step(
        norm(w - v) ** 2 <= 513 * Q / B,
        "$r^2 < 4J$.",
        final[0],
        step(sp.Eq(M, 2), "The target is short.", M_is),
        scales[0],
    )
    known = loss.use(recall("dktz22/lemma-43#1"), why="Lemma 43.", using=Only())
    first = step(
        loss.conclusion,
        "Multiply.",
        known,
        close,
        step(xi**2 <= Q, "By the normalisation.", vast, L <= 1, mu <= 1),
        scales[0],
    )
lam_is, b_is = (
    loss.define(lam, dot(w, v) / M**2, "The foot."),
    loss.define(b, norm(sideways(w)), "The distance from it."),
)
with loss.suppose(V >= 2):
    same = step(long & (M >= 2), "The target is long.", M_is)
    known = loss.use(region, {u: w}, "In the region.", Only(same, lam_is, final[0]))
    signs = step(
        sp.Ne(v, 0) & (dot(v, w) > 0), "The angle is acute.", same, lam_is, step(lam > 0, "There.", known)
    )
    acute = loss.use(recall("dktz22/lemma-43#acute"), {w: v, v: w}, "Lemma 43.", Only(signs))
    parts = [
        step(sp.Eq(norm(side(v - w, v)), size), "One part.", same, lam_is, b_is, signs)
        for side, size in ((along, abs(1 - lam) * M), (across, b))
    ]
    weighted = step(
        WeightedNorm(v - w, v) ** 2 <= 2 * ((1 - lam) ** 2 + b**2) / M, "The weighted norm.", *parts, same
    )
    narrow = step(
        b**2 <= 2 * Q**8 * K / B,
        "Across.",
        final[1],
        b_is,
        step(K >= 1, "Both are.", K_is, same, *scales),
        scales[0],
    )
    small = step(
        (1 - lam) ** 2 + b**2 <= 2049 * Q**9 * lam * M / B,
        "Both parts.",
        narrow,
        step(
            ((1 - lam) ** 2 <= 256 * Q * lam * M / B) & (1024 * Q * lam * M >= K) & (lam > 0), "There.", known
        ),
        scales[0],
    )
    ratio = step(sp.Eq(V**2 / dot(v, w), 1 / lam), "Lemma 43's factor.", same, lam_is, signs)
    square, ahead = WeightedNorm(v - w, v) ** 2, step(lam > 0, "There.", known)
    bound = loss.combine(
        square / lam <= 5000 * Q**9 / B,
        "Multiply.",
        (weighted, 1 / lam),
        (small, 2 / (M * lam)),
        using=[ahead, signs],
    )
    acute = step(
        apart <= 4 * xi**2 / (L**4 * mu**3) * square / lam, "With that factor.", acute, ratio, signs, ahead
    )
    second = loss.combine(
        loss.conclusion,
        "With the constant.",
        acute,
        (bound, 4 * xi**2 / (L**4 * mu**3)),
        (vast, 2 * Q**9 / B),
        using=[signs],
    )
display(close, weighted, small, loss.conclude(using=Only(first, second)))

# %% [markdown]
# ## The theorem
#
# [Lemma 13](../sigmoidal/03-radius.ipynb) gives the target. The radius $B = \kappa LR^2/(10^{20}\epsilon)$ is small enough for [the sample's signal](09b-the-pull-of-a-sample.ipynb) to beat its noise, as $10^{11}\cdot20000^2 < 10^{20}$.
# Then $\rho B^3 = 16QS$ fixes $Q$, and $C \ge 10^{80}$ makes $Q \ge 10^{23}(LR/(\kappa\tau))^2$, which is more than any step needs.

# %% tags=["hide-input"]
step, listed = steps_of(learns), [kappa_is, *normalised]
target = learns.obtain(
    v, learns.use(recall("dktz22/lemma-13#three-epsilon"), why="Lemma 13.", using=Only()), "The target."
)
S_is, B_is = (
    learns.define(S, tau**2 * L * R**4 / 20000, "The signal."),
    learns.define(B, kappa * L * R**2 / (10**20 * epsilon), "The radius."),
)
named = [learns.define(M, M_is.rhs, "The target's length."), learns.define(K, K_is.rhs, "Or the radius.")]
h_is, least = (
    learns.define(h, delta / (4 * d * Q**3 * B**2), "The mesh."),
    step(Q >= 10**23 * (L * R / (kappa * tau)) ** 2, "By the size of $C$.", Q_is, C >= 10**80),
)
sizes = [
    step(relation, "Compare the powers.", least, *listed, *facts)
    for relation, *facts in [
        (scales[0],),
        (vast,),
        (Q * S >= 10**4 * xi**2 / (L**4 * mu**3), S_is),
        (Q * epsilon * B >= xi**2 / (L * mu**3), B_is),
        (10**11 * xi**2 * epsilon * B <= S**2 * L**5 * mu**3, B_is, S_is),
        (epsilon * B <= 1, B_is),
        (S <= 1, S_is),
        (ridge[1], S_is),
        (Q * epsilon * B >= 1, B_is),
    ]
]
big, wide = sizes[0], step(B >= Q**5, r"As $\epsilon Q^6 \le 1$.", sizes[-1], quiet)
wide, balance = (
    step(B >= Q, "In particular.", wide, big),
    step(ridge[0], "That is the choice of $Q$.", rho_is, B_is, S_is, Q_is),
)
weak = step(
    (rho <= 1) & (rho * B <= Q / 2) & (B >= 2), "The regulariser is weak.", balance, sizes[6], big, wide
)
reach = step(V <= Q * B, "The target is not too long.", target, sizes[3])
longest, brief = (
    step(capped, "Nor is $M$.", reach, named[0], big, wide),
    step(eta <= tiny, "The printed step is short enough.", short, quiet, sizes[5]),
)
fine = step((h <= tiny) & (h <= 1), "The mesh is fine.", h_is, delta <= 1, big, wide)
ratio, small = d / (epsilon * delta), step(12 * Q**3 * epsilon <= 1, "The noise is small.", quiet, big)
logs = [
    step(each <= ratio**4, "Under the logarithm.", h_is, small, sizes[5], delta <= 1, big)
    for each in (3 * B / h, 8 / delta)
]
lesser, greater = sp.symbols("z_1 z_2", positive=True)
rising = step(
    sp.Implies(lesser <= greater**4, sp.log(lesser) <= 4 * sp.log(greater)), "The logarithm increases."
)
rising = learns.generalise([lesser, greater], rising, "For all positive numbers.")
logs = [
    learns.specialise(rising, [each.relation.lhs, ratio], "Take logarithms.", Only(each)) for each in logs
]
signed = step(
    sp.log(ratio) >= 0, "It is not negative.", step(ratio >= 1, "Each factor is.", small, big, delta <= 1)
)
sampled = learns.combine(
    N >= Q**4 * B * (d * logs[0].relation.lhs + logs[1].relation.lhs),
    "The sample is large enough.",
    enough,
    (logs[0], Q**4 * B * d),
    (logs[1], Q**4 * B),
    (sizes[5], signed, 8 * d * Q**4 / epsilon),
    (signed, 4 * Q**4 * B * (d - 1)),
)
facts, quarter = (
    Only(target, S_is, h_is, *sizes[2:5:2], reach, weak, fine, sampled, delta <= 1),
    {delta: delta / 4},
)
events = [
    learns.use(recall("ours/sample-pull#1"), quarter | {"Lambda": share}, "The pull.", facts)
    for share in shares
]
events.append(learns.use(recall("ours/sample-pull#length"), quarter, "The length of the gradient.", facts))
display(B_is, least, balance, brief, sampled)

# %% [markdown]
# On such a sample the three bounds hold at every step, by induction. After $T$ steps both distances have settled.

# %% tags=["hide-input"]
sizes_of = learns.use(recall("dktz22/claim-51#range"), why="The range.", using=Only())
exist = learns.derive(
    ForAll(w, Integrable((sigma(dot(w, x)) - y) ** 2)), "Losses exist.", Only(sizes_of, truncated)
)
time = step(
    T * fall >= B**2 + V**2,
    "The time suffices.",
    step(T * fall >= 2 * Q**2 * B**2, "By its bound.", long_enough, sizes[5]),
    reach,
    big,
)
constants = [big, wide, *named, longest]
spare = step(2 * Q**10 / B + 6 * epsilon <= 3 * Q**11 * epsilon, "Round up.", sizes[-1], big)
with learns.suppose(sp.And(*bounds(w, T * fall))):
    ended = [step(each, "It has settled.", time) for each in final]
    close = learns.use(
        loss, why="The difference from the target.", using=Only(*ended, *constants, sizes[1], sizes_of)
    )
    split = learns.use(
        recall("dktz22/thm-12#split"), {"w^*": v}, "Through the target.", Only(sizes_of, exist, target)
    )
    good = step(F(w) <= 2 * Q**10 / B + 6 * epsilon, "The loss.", close, split, target)
    good = learns.combine(F(w) <= 3 * Q**11 * epsilon, "Round up.", good, spare)
    good = step(
        good.relation & (norm(w) <= 1 / epsilon),
        "And the length.",
        good,
        step(norm(w) <= 1 / epsilon, "By the radius.", sizes[5]),
    )
good = learns.generalise(w, good, "For every such point.")
gradient = EmpiricalGradient(w, sigma, X, Y, N)
field = gradient + rho * w


# %% tags=["hide-input"]
def served(share):
    """Every point has a net point at which the sample pulls."""
    test, beside = u - share(u) * v, (norm(u) <= 3 * B / 4) & (norm(w - u) <= h)
    measured = sp.Eq(m**2, 1 + norm(u) ** 2) & sp.Eq(m**2 * n**2, m**2 * norm(test) ** 2 - dot(u, test) ** 2)
    least = S * (n * sp.Min(n, 1) - m / (64 * B) - Q * (1 - share(u)) ** 2)
    pulled = m * (dot(field, test) - rho * dot(u, test)) >= least
    return ForAll(w, sp.Implies(norm(w) <= 3 * B / 4, Exists([u, m, n], beside & measured & pulled)))


with learns.at_an_outcome(*events):
    tested = [step(each, "The event.") for each in (*map(served, shares), ForAll(w, norm(gradient) <= Q / 2))]
    with learns.suppose(sp.And(*before)):
        within, found = step(norm(w) <= 3 * B / 4, "It is in the ball."), []
        for index, event in enumerate(tested[:3]):
            there = learns.obtain(
                points[index], learns.specialise(event, w, "Here.", Only(within)), "A net point."
            )
            for each in (m, n):
                there = learns.obtain(sp.Symbol(f"{each}_{index}", real=True), there, "Its scale.")
                found.append(there)
            found.append(step(norm(w - points[index]) <= tiny, "It is near.", found[-1], fine))
        side = learns.apply("triangle", {"u": gradient, "v": rho * w}, "For the field.", Only())
        length = step(
            norm(field) <= Q,
            "Its length.",
            side,
            learns.specialise(tested[3], w, "Here.", Only()),
            within,
            weak,
        )
        onward = learns.use(
            kept, {g: field}, "One step.", Only(*found, length, brief, balance, sizes[7], *constants)
        )
    onward = learns.generalise([w, gone], onward, "From every such point.")
    invariant = sp.And(*bounds(iterate(k), k * fall))
    base = learns.rewrite(
        invariant.subs(k, 0), [learns.unfold(iterate(0), using=Only())], "The start.", Only()
    )
    with learns.suppose((k >= 0) & invariant):
        moved = learns.specialise(onward, [iterate(k), k * fall], "At the iterate.", Only())
        moved = learns.rewrite(
            invariant.subs(k, k + 1),
            [learns.unfold(iterate(k + 1), using=Only())],
            "The next one.",
            Only(moved),
        )
    last = learns.specialise(learns.induct(k, invariant, using=Only(base, moved)), T, "At the end.", Only())
    there = learns.specialise(good, iterate(T), "It has settled, so the loss is small.", Only(last))
likely = learns.likely(learns.conclusion, "Add the four chances of failure.", Only(*events, there))
display(time, good, there, learns.conclude(using=Only(likely)))

# %% [markdown]
# ## The printed parameters
#
# Theorem 22 leaves its constants open. Take any $c = 10^{-80}/\gamma$ with $\gamma \ge 1$, and any $D \ge 132\gamma^{11}$ for the factors and the degrees. Since $\kappa \le 1/448$, powers of $1/\kappa$ absorb the numbers: $Q \le \gamma\kappa^{-12}$ and $2/c \le \gamma\kappa^{-31}$.
# The loss then asks for the degree $11\cdot12 = 132$, the number of steps for $3\cdot12 + 31 = 67$, and the sample for $4\cdot12 = 48$.

# %% tags=["hide-input"]
D, gamma, base, power, logarithm = *sp.symbols("D gamma a p", positive=True), sp.log(3 + ratio)
chosen = [Q_is.subs(C, 10**80 * gamma), sp.Eq(eta, epsilon ** (5 * half) / (10**80 * gamma))]
printed = [N >= D * d / epsilon * logarithm / kappa**D, T >= D / (epsilon * kappa) ** D]
affordable, ample = (10 * Q**11 <= D / kappa**D) & (Q >= 4 * xi**2 / mu**2), D >= 132 * gamma**11
degrees = claim.supplement(
    "degrees",
    hypotheses=[*normalised, kappa_is, 448 * kappa <= 1, gamma >= 1, ample, *chosen, *printed],
    conclusion=affordable & sp.Implies(quiet, short & long_enough & enough),
)
step, faint = steps_of(degrees), 448 * kappa <= 1
floor, fourth = (step(D >= each, "In particular.", ample, gamma >= 1) for each in (132, 8 * gamma**4))
rises = step(sp.Implies((base >= 1) & (power <= D), base**power <= base**D), "A higher power is larger.")
rises = degrees.generalise([base, power], rises, "For every base.")
high = step(Q <= 2 * 10**23 * gamma / kappa**3, r"As $\kappa \le \tau^2$.", chosen[0], *listed)
high = step(Q <= gamma / kappa**12, r"$448^9 > 2\cdot10^{23}$.", high, faint)
low = step(Q >= 4 * xi**2 / mu**2, "Compare the powers.", chosen[0], gamma >= 1, *listed)


def raised(value, degree, *facts):
    return degrees.specialise(rises, [value, degree], "For this base.", Only(floor, *facts))


def powered(degree):
    roof = high.relation.rhs
    between = sum(Q**index * roof ** (degree - 1 - index) for index in range(degree))
    exact = degrees.combine(Q**degree <= roof**degree, "A power of $Q$.", (high, between))
    higher = step(1 / kappa ** (12 * degree) <= 1 / kappa**D, "So.", raised(1 / kappa, 12 * degree, faint))
    return degrees.combine(Q**degree <= gamma**degree / kappa**D, "Together.", exact, (higher, gamma**degree))


top = degrees.combine(10 * Q**11 <= D / kappa**D, "The loss.", (powered(11), 10), (ample, 1 / kappa**D))
above = step(logarithm >= 0, "It is not negative."), step(logarithm >= sp.log(ratio), "It grows.")
many = degrees.combine(8 * Q**4 <= D / kappa**D, "The sample.", (powered(4), 8), (fourth, 1 / kappa**D))
many = degrees.combine(
    enough, "It suffices.", printed[0], (many, above[0], d / epsilon), (above[1], 8 * d * Q**4 / epsilon)
)
with degrees.suppose(quiet):
    small = step(epsilon <= 1, "The noise is small.", step(Q >= 1, "As above.", low, mu <= 1, xi >= 1))
    higher = raised(1 / (epsilon * kappa), 67, faint, small)
    steps = step(T >= gamma**4 / (epsilon * kappa) ** 67, "The number of steps.", printed[1], fourth, higher)
    steps = step(long_enough, r"$448^{31} > 2\cdot10^{80}$.", steps, high, faint, small, chosen[1])
    met = step(short & long_enough & enough, "All three.", steps, many, chosen[1], gamma >= 1)
display(high, top, many, steps, degrees.conclude(using=Only(top, low, met)))

# %% [markdown]
# ## The numerical check
#
# The constants cannot be simulated. We check that the hypotheses can be met, by the ramp with a Gaussian on a line. The table shows what they then ask for.

# %%
tenth = sp.Rational(1, 10)
numbers = {L: tenth, R: 1, tau: 1, mu: 1, xi: 3, C: 10**80, epsilon: tenth**400, delta: tenth}
for each in (kappa_is, rho_is, Q_is):
    numbers[each.lhs] = each.rhs.subs(numbers)
numbers |= {eta: tenth**1080, T: 10**2386, N: 10**545}
model = {sigma: activation("ramp"), x: Gaussian(t), v: [1], y: sigma(dot(v, x)), X: Copies(x), Y: Copies(y)}
learns.attainable("The ramp", model | numbers)
learns.control(
    "At a larger noise level the printed step is too long.",
    conclusion=eta <= tiny,
    using=Only(short, sizes[5]),
)
values = {key: value for key, value in (model | numbers).items() if key in (sigma, x, v, L, R, tau, mu, xi)}
values |= {Q: 10**9, B: 10**100, M: 2, K: 2, w: [1 + tenth**46]}
loss.instance("Next to a short target", values)
loss.control("The origin is not near the target.", drop=final[0], at=values | {w: [0]})
values = {key: numbers[key] for key in (L, R, tau, mu, xi, kappa, Q, delta)} | {
    epsilon: 1,
    eta: tenth**80,
    D: 132,
    gamma: 1,
}
degrees.instance("The ramp's constants", values | {N: 10**1000, T: 10**1000, v: [1]})
degrees.control("The degree 4 would not do.", conclusion=10 * Q**11 <= 4 / kappa**4)
table(
    [r"$\epsilon$", r"$\eta$", "$T$", "$N$", "bound on the loss"],
    [[Enclosure.of(each.subs(numbers)) for each in (epsilon, eta, T, N, 3 * Q**11 * epsilon)]],
    digits=2,
)


# %% [markdown]
# The figure is an illustration with practical parameters: the ramp, Gaussian data in five dimensions, a target of length 30, and $\rho = \epsilon^3$. The distance to the line ends far below the distance to the target, and that is enough.

# %% tags=["hide-input"]
def distances(noise, steps):
    rng, target = np.random.default_rng(22), 30 * np.eye(5)[0]
    data = rng.standard_normal((round(50 / noise), 5))
    labels = np.clip(data @ target, -1, 1) * np.where(
        data[:, 1] > np.quantile(data[:, 1], 1 - noise / 2), -1, 1
    )
    path = np.array(list(algorithm_1(data, labels, "ramp", T=steps, eta=0.5, M=3, rho=noise**3)))[1:]
    return np.linalg.norm(path - target, axis=1) / 30, np.linalg.norm(path[:, 1:], axis=1) / np.linalg.norm(
        path, axis=1
    )


fig, ax = figure()
for values, style, name in zip(
    distances(0.05, 2000), ("-", "--"), (r"to $v$, over $\|v\|$", r"to the line, over $\|w\|$"), strict=True
):
    ax.loglog(np.arange(1, len(values) + 1), values, style, label=name)
ax.set(xlabel="step", ylabel="distance", title=r"Algorithm 1, $\epsilon = 0.05$")
ax.legend()
show(fig, "The distance to a long target stays large. The distance to the line through it settles far lower.")

# %% [markdown]
# ## The card

# %%
card(claim)

# %% [markdown]
# ## Try it
#
# Repeat the illustration with another noise level or number of steps.

# %% tags=["parameters"]
noise, steps = 0.02, 500

with exploring():
    require(
        0.005 <= noise <= 1 and 1 <= steps <= 5000, "take a noise level from 0.005 to 1, and 1 to 5000 steps."
    )
    print(f"The sine of the angle to the target ends at {distances(noise, steps)[1][-1]:.3f}.")
