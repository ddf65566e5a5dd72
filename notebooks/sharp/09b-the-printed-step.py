# %% [markdown]
# # Theorem 22 with its printed step
#
# Does the last iterate of Algorithm 1 have a small loss, with the printed step $c\epsilon^{5/2}$, in every dimension? **It does, for every sigmoid,**
# the ramp among them. [Lemma 50](../convergence/01-descent-in-the-weighted-norm.ipynb) follows only the distance to the target $v$, which cannot tell a harmless error along $v$ from a harmful one across it.
# We follow the distance to the line through $v$ as well. Once the first has settled, the second settles too, and neither grows again.

# %% tags=["hide-input"]
exec(open("/tmp/w/o22/dev.py").read())
import numpy as np
import sympy as sp
from IPython.display import display

from verify import COLORS, Claim, Copies, E, Enclosure, Exists, ForAll, Gaussian, Integrable, Only, Random, RandomVector, Sample, Vector, WithProbability, WithSlope, card, dimension, dot, evaluate, exploring, figure, norm, recall, require, show, table
from verify.learn import algorithm_1
from verify.neuron import Corrupted, Descent, EmpiricalGradient, Loss, Sigmoidal, WeightedNorm, WellBehaved, across, activation, along

# %% [markdown]
# ## The statement
#
# The labels are already truncated, and $\rho = C\epsilon^3/\kappa^5$ for any $C \ge 10^{80}$. One number $Q \le C/(10^{56}\kappa^3)$ bounds every other constant.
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
normalised, kappa_is = [L <= 1, R <= 1, tau <= 1, mu <= 1, xi >= 1], sp.Eq(kappa, L**6 * R**6 * mu**3 * tau**4 / xi**2)
truncated, corrupted = abs(y) <= xi / mu, Corrupted(y, epsilon, sigma, x)
rho_is, Q_is = sp.Eq(rho, C * epsilon**3 / kappa**5), sp.Eq(Q, 1250 * C * (L * R / (kappa * tau)) ** 2 / 10**60)
quiet, short, long_enough = epsilon * Q**6 <= 1, eta <= epsilon ** (5 * half), T * eta * epsilon**3 >= 2 * Q**3
enough = N >= 8 * d * Q**4 / epsilon * sp.log(d / (epsilon * delta))
tuned = [C >= 10**80, rho_is, Q_is, quiet, short, long_enough, enough, delta <= 1]
claim = Claim("ours/printed-step", "Algorithm 1 learns every sigmoid with the printed step", source="pdf", page=13, own_question=True)
learns = claim.part(
    hypotheses=[law, *sigmoid, Sample(X, Y, x, y), corrupted, truncated, *normalised, kappa_is, *tuned],
    conclusion=WithProbability(1 - delta, F(iterate(T)) <= 3 * Q**11 * epsilon),
)
display(*tuned[1:-1], learns.conclusion)


# %% [markdown]
# ## Where the pull stalls
#
# [The last chapter](09a-the-pull-of-a-sample.ipynb) bounds the field $g$ along $z = u - \lambda v$. We choose $B$ so that $\rho B^3 = 16QS$. Then the pull $g\cdot z$ is at least $2/(QB)$, unless $u$ *stalls*:
#
# $$
# \psi(n) + 16Q\,m\,(u\cdot z)/B^3 \le m/(32B) + Q(1 - \lambda)^2.
# $$
#
# For $\lambda = 0$ that needs $\|u\| \le B/2$: further out the regulariser wins.

# %% tags=["hide-input"]
def steps_of(part):
    return lambda relation, why, *facts: part.derive(relation, why, Only(*facts))


def measures(point, test):
    share = dot(point, test) / (1 + norm(point) ** 2)
    return {m: sp.sqrt(1 + norm(point) ** 2), n: sp.sqrt(share**2 + norm(test - share * point) ** 2)}


def pulled(share):
    return dot(g, u - share * v) >= S * (psi - m / (64 * B) - Q * (1 - share) ** 2) / m + rho * dot(u, u - share * v)


def stalling(name, share, test, bound, *hypotheses):
    """The lemma that the pull along `test` is strong, unless its square is within the bound."""
    defined = [sp.Eq(*pair) for pair in measures(u, u - share * v).items()]
    conclusion = (norm(test) ** 2 <= bound) | (dot(g, test) >= 2 / (Q * B))
    part = claim.supplement(name, hypotheses=[*scales, *ridge, inside, *defined, pulled(share), *hypotheses], conclusion=conclusion)
    step, test = steps_of(part), u - share * v
    width = step(sp.Eq(m**2, 1 + norm(u) ** 2), "By definition.", defined[0])
    size = step(sp.Eq(n**2 * (1 + norm(u) ** 2), (1 + norm(u) ** 2) * norm(test) ** 2 - dot(u, test) ** 2), "Expand.", defined[1])
    width = step((m <= B) & (m >= norm(u)) & (m <= 1 + norm(u)), "In the ball.", width, inside, *scales), width
    spare = psi + 16 * Q * m * dot(u, test) / B**3 - m / (32 * B) - Q * (1 - share) ** 2
    weight = step(rho * dot(u, test) >= 16 * Q * S * dot(u, test) / B**3, "The ridge.", ridge[0])
    with part.suppose(spare >= 0):
        strong = part.combine(dot(g, test) >= 2 / (Q * B), "No stall.", pulled(share), weight, (step(spare >= 0, "In this case."), S / m), (ridge[1], 1 / (64 * Q * B)))
    return part, step, spare < 0, strong, size, *width


psi, V, inside = n * sp.Min(n, 1), norm(v), norm(u) <= 3 * B / 4
scales, ridge = [Q >= 10**8, B >= Q], [sp.Eq(rho * B**3, 16 * Q * S), Q * S >= 128]
outer, step, stalls, strong, _, width, _ = stalling("outer", 0, u, B**2 / 4)
with outer.suppose(stalls):
    held = step(16 * m * norm(u) ** 2 / B**3 <= 2, "Drop the signal.", width, scales[0])
    held = step(norm(u) ** 2 <= B**2 / 4, r"As $m \ge \|u\|$.", held, width)
display(strong, held, outer.conclude(using=Only(strong, held)))

# %% [markdown]
# For $\lambda = 1$ it needs $\|u - v\|^2 \le r^2 = JM^2/(1 + J)$, where $M = \max(\|v\|, 2)$ and $J = 64QM/B$. For a short target $r$ is small. For a long one it is just below $\|v\|$, so that
# the ball keeps away from the origin. Either the regulariser takes less than half of the signal, and $n$ is small. Or it takes more, and then $p = -u\cdot z$ is large.

# %% tags=["hide-input"]
J, M_is, gap, p = 64 * Q * M / B, sp.Eq(M, sp.Max(V, 2)), norm(u - v), -dot(u, u - v)
radius, (D, P, U) = J * M**2 / (1 + J), (sp.Symbol("D", nonnegative=True), sp.Symbol("p", real=True), sp.Symbol("U", nonnegative=True))
radial, step, stalls, strong, size, width, square = stalling("radial", 1, u - v, radius, M_is)
named = [radial.define(D, gap, "The distance."), radial.define(P, p, "The regulariser's share."), radial.define(U, norm(u), "The length.")]
sides = [radial.apply(name, {"u": first, "v": u - v}, "For the distance.", Only()) for name, first in (("triangle", v), ("vector-cauchy-schwarz", u))]
longest = step((M >= 2) & (M >= V), "By definition.", M_is)
size = step(D**2 <= m**2 * n**2, "The distance is at most $mn$.", step(gap**2 <= n**2 * (1 + norm(u) ** 2), "By Cauchy–Schwarz.", size, sides[1]), square, named[0])
reach = step((m <= 3 * M / 2 + D) & (m <= 1 + U) & (m <= B), "The width.", width, sides[0], longest, *named[::2])
cosines = step(U**2 + D**2 + 2 * P <= M**2, "The law of cosines.", longest, *named)
with radial.suppose(stalls):
    stalled = step(psi <= m / (32 * B) + 32 * Q * m * P / (2 * B**3), "The stall.", named[1])
with radial.suppose(stalled.relation):
    with radial.suppose(32 * Q * m * P / B**3 <= psi):
        faint = step(psi <= m / (16 * B), "Half is left.")
        faint = step((n**2 <= m / (16 * B)) & (n <= half**2), r"As $m \le B$.", faint, reach)
        close = step((2 * D <= M) & (m <= 2 * M), "So $u$ is near $v$.", step(4 * D <= m, "Multiply.", faint, size), reach)
        closer = step(D**2 <= M**3 / (2 * B), "Multiply.", faint, size, close)
        first = step(D**2 <= radius, "Both bounds.", close, closer, scales[0])
    with radial.suppose(32 * Q * m * P / B**3 > psi):
        behind = step((D <= M) & (m <= 2 * M) & (P >= 0), "Now $p > 0$.", cosines, reach, step(M >= 2, "As above.", longest))
        large = step(D**2 <= 2 * M * m * psi, r"For $n \le 1$ and for $n \ge 1$.", size, behind)
        large = step(D**2 <= J * P, r"As $m \le B$.", large, behind, step(m <= B, "As above.", reach))
        second = step(D**2 <= radius, r"As $p \le M^2 - D^2$.", large, step(P + D**2 <= M**2, "Drop a square.", cosines, behind))
    held = step(D**2 <= radius, "In both cases.", first, second)
held = step(sp.Implies(stalls, gap**2 <= radius), "So for every stall.", held, stalled, named[0])
display(size, faint, closer, large, radial.conclude(using=Only(strong, held)))

# %% [markdown]
# Now let $\|v\| \ge 2$, and let $\lambda v$ be the foot of $u$ on the line through $v$. In that ball, with a little slack, $\lambda$ is near 1 or $\lambda v$ is long.
# Write $K = \min(M, B)$.

# %% tags=["hide-input"]
K_is, long, capped = sp.Eq(K, sp.Min(M, B)), sp.Eq(V, M), M <= Q * B
settled, lam_is, off = gap**2 <= radius + 2 / B, sp.Eq(lam, dot(u, v) / M**2), norm(u - lam * v)
places = (lam > 0) & (lam <= 2) & ((1 - lam) ** 2 <= 256 * Q * lam * M / B) & (1024 * Q * lam * M >= K) & (norm(u) <= 2 * M)
region = claim.supplement("region", hypotheses=[*scales, long, M >= 2, capped, K_is, settled, lam_is], conclusion=places)
step = steps_of(region)
slack = step(radius + 2 / B <= 2 * J * M**2 / (1 + 2 * J), "The slack costs less than doubling $J$.", *scales, M >= 2)
D_is = region.define(D, gap, "The distance.")
within = step(D**2 <= 2 * J * (M**2 - D**2), "Rearrange.", step(D**2 <= slack.relation.rhs, "So.", slack, settled, D_is))
side = region.apply("vector-cauchy-schwarz", {"u": u - v, "v": v}, "Along $v$.", Only())
foot = step((1 - lam) ** 2 * M**2 <= D**2, "The foot is nearer.", side, long, lam_is, D_is)
nearer = step(D < M, "The ball misses the origin.", within)
between = step((lam > 0) & (lam <= 2), "So the foot is on the target's side.", foot, nearer)
near = step((1 - lam) ** 2 <= 256 * Q * lam * M / B, r"As $1 - (1 - \lambda)^2 \le 2\lambda$.", foot, within)
far = step(1024 * Q * lam * M >= K, r"Either $\lambda \ge 1/2$, or $(1 - \lambda)^2 \ge 1/4$.", near, K_is, scales[0])
length = step(norm(u) <= 2 * M, "Its length.", region.apply("triangle", {"u": v, "v": u - v}, "For $u$.", Only()), nearer, D_is, long)
display(slack, near, far, region.conclude(using=Only(between, near, far, length)))


# %% [markdown]
# So the price $Q(1 - \lambda)^2$ is at most $256Q^2m/B$, like the noise. Across $v$ the regulariser only helps. A stall then needs the distance $b$ from the line to be small:
# $b^2 \le 257^2\cdot27\cdot1024^2\,Q^6K/B \le Q^8K/B$.

# %% tags=["hide-input"]
def sideways(point):
    return point - dot(point, v) / M**2 * v


def aim(point):
    return sp.Max(0, sp.Min(dot(point, v) / M**2, 2))


aimed, breadth, (a, b) = sp.Eq(lam, aim(u)), Q**8 * K / B, sp.symbols("a b", nonnegative=True)
lateral, step, stalls, strong, size, width, square = stalling("lateral", lam, sideways(u), breadth, long, M >= 2, capped, K_is, settled, aimed)
known = lateral.use(region, {lam: lam_is.rhs}, "In the region.", Only())
same = step(lam_is, "The clip does nothing.", step((lam_is.rhs > 0) & (lam_is.rhs <= 2), "There.", known), aimed)
known = lateral.use(region, why=r"So for $\lambda$.", using=Only(same))
named = [lateral.define(a, abs(lam) * M, "The length of the foot."), lateral.define(b, off, "The distance from it.")]
right = step(sp.Eq(dot(u, u - lam * v), b**2) & sp.Eq(norm(u) ** 2, a**2 + b**2), "A right angle.", same, long, *named)
size = step(b**2 * a**2 <= m**2 * n**2, "In fact $m^2n^2 = b^2(1 + a^2)$.", size, square, right, named[1])
foot = step(((1 - lam) ** 2 <= 256 * Q * a / B) & (1024 * Q * a >= K), "The region.", known, named[0])
reach = step((a <= m) & (m <= B), "The foot is shorter.", right, width)
brief = step(m <= 3 * K, "The width.", width, step(norm(u) <= 2 * M, "As above.", known), K_is, M >= 2)
price = step(m / (32 * B) + Q * (1 - lam) ** 2 <= 257 * Q**2 * m / B, "The price.", foot, reach, scales[0])
with lateral.suppose(stalls):
    stalled = step(psi <= 257 * Q**2 * m / B, "Drop the regulariser.", price, step(dot(u, u - lam * v) >= 0, "It helps.", right))
with lateral.suppose(stalled.relation):
    faint = step(n**2 <= 257**2 * Q**4 * m / B, r"For $n \le 1$ and for $n \ge 1$.", reach, scales[0])
    close = step(b**2 * a**2 <= 257**2 * 27 * Q**4 * K**3 / B, "Multiply.", faint, size, brief)
    held = step(b**2 <= breadth, "Divide.", close, step(1024 * Q * a >= K, "As above.", foot), scales[0])
tested = step(sp.Eq(norm(sideways(u)) ** 2, b**2) & sp.Eq(dot(g, sideways(u)), dot(g, u - lam * v)), "The test.", same, named[1])
held = step(sp.Implies(stalls, b**2 <= breadth), "So for every stall.", held, stalled)
display(size, price, faint, close, lateral.conclude(using=Only(strong, held, tested)))

# %% [markdown]
# ## One step
#
# Let $z$ be one of the three tests at the iterate, and $z_0$ the same at its net point. Under a strong pull $\|z\|^2$ falls. At a stall the step is too short to add more than $1/B$.
# That is where $\eta \le 1/(Q^3B^2)$ is needed.

# %% tags=["hide-input"]
tiny, fall = 1 / (Q**3 * B**2), eta / (Q * B)
gentle, near, reach = [*scales, norm(g) <= Q, eta <= tiny], norm(z - z0) <= tiny, norm(z0) <= 3 * Q * B
choice = (norm(z0) ** 2 <= level) | (dot(g, z0) >= 2 / (Q * B))
advance = claim.supplement("advance", hypotheses=[*gentle, near, reach, choice], conclusion=norm(z - eta * g) ** 2 <= sp.Max(level + 1 / B, norm(z) ** 2 - fall))
step = steps_of(advance)
sides = [advance.apply("triangle", {"u": first, "v": second}, "For the step.", Only()) for first, second in ((z0, z - z0), (z, -eta * g))]
moved = step(norm(z - eta * g) <= norm(z0) + tiny + eta * norm(g), "Three parts.", *sides, near)
moved = step(norm(z - eta * g) <= norm(z0) + 1 / (7 * Q * B**2), "Two are small.", moved, step(tiny + eta * norm(g) <= 1 / (7 * Q * B**2), "By the step.", *gentle))
stays = step(norm(z - eta * g) ** 2 <= norm(z0) ** 2 + 1 / B, "Square.", moved, reach, *scales)
side = advance.apply("vector-cauchy-schwarz", {"u": g, "v": z - z0}, "For the move.", Only())
lost = step(dot(g, z0 - z) <= Q * tiny, "It costs little pull.", side, near, gentle[2])
spare = step(2 * Q * tiny + eta * norm(g) ** 2 <= 3 / (Q * B), "So does the overshoot.", *gentle)
with advance.suppose(dot(g, z0) >= 2 / (Q * B)):
    falls = advance.combine(norm(z - eta * g) ** 2 <= norm(z) ** 2 - fall, "Expand the square.", (step(dot(g, z0) >= 2 / (Q * B), "The pull."), 2 * eta), (lost, 2 * eta), (spare, eta))
display(stays, falls, advance.conclude(using=Only(stays, falls, choice)))


# %% [markdown]
# So three bounds hold together, where $G$ grows by $\eta/(QB)$ at each step. The third says nothing until the second has settled, at $G = \|v\|^2$.

# %% tags=["hide-input"]
def bounds(point, gone):
    across = norm(sideways(point)) ** 2 <= sp.Max(breadth + 1 / B, B**2 + V**2 - gone)
    return [norm(point) ** 2 <= B**2 / 2, norm(point - v) ** 2 <= sp.Max(radius + 1 / B, V**2 - gone), sp.Implies(V >= 2, across)]


def at_a_point(index):
    point, share = points[index], shares[index](points[index])
    return {u: point, lam: share} | measures(point, point - share * v)


points, shares, beside = [Vector(f"u_{index}") for index in range(3)], [lambda _: sp.S.Zero, lambda _: sp.S.One, aim], norm(w - u) <= tiny
pulls = [[each.xreplace(at_a_point(index)) for each in (inside, beside, pulled(lam))] for index in range(3)]
before, after = bounds(w, gone), bounds(w - eta * g, gone + fall)
kept = claim.supplement("one-step", hypotheses=[*gentle, *ridge, M_is, capped, K_is, *sum(pulls, []), *before], conclusion=sp.And(*after))
step, longest = steps_of(kept), kept.derive((V <= Q * B) & (M >= 2), "The target.", Only(M_is, capped))
slow = step(fall <= B**2 / 2, "One step gains little.", *scales, eta <= tiny)
reach, done = [], []
for index, (lemma, centre, bound) in enumerate([(outer, 0, B**2 / 4), (radial, v, radius)]):
    side = kept.apply("triangle", {"u": points[index], "v": -index * v}, "For the test.", Only())
    reach = step(norm(points[index] - index * v) <= 3 * Q * B, "Its length.", side, pulls[index][0], longest, scales[0])
    either = kept.use(lemma, {key: value for key, value in at_a_point(index).items() if key != lam}, "A pull or a stall.", Only())
    moved = kept.use(advance, {z: w - index * v, z0: points[index] - index * v, level: bound}, "One step.", Only(either, reach, pulls[index][1]))
    done.append(step(after[index], "So the bound is kept.", moved, before[index], *scales))
with kept.suppose(V >= 2):
    same, point, shorter = step(long, "The target is long.", M_is), points[2], []
    for each in (w - eta * g, w - point, point, g):
        shorter.append(step(norm(sideways(each)) <= norm(each), "A projection is shorter.", same))
    early = step(sp.Implies(gone <= V**2, after[2].args[1]), "Before the distance has settled.", shorter[0], done[0], slow)
    with kept.suppose(gone >= V**2):
        close = step(norm(w - v) ** 2 <= radius + 1 / B, "It has settled.", before[1])
        sides = [kept.apply("triangle", {"u": first, "v": second}, "For the net point.", Only()) for first, second in ((w, -v), (w - v, point - w))]
        reach = step(norm(w - v) <= 3 * Q * B, "The distance.", sides[0], before[0], longest, scales[0])
        grown = step(norm(point - v) <= norm(w - v) + tiny, "The net point is near.", sides[1], pulls[2][1])
        grown = step(norm(point - v) ** 2 <= norm(w - v) ** 2 + 1 / B, "Square.", grown, reach, *scales)
        close = kept.combine(settled.xreplace({u: point}), "So it is in the region.", close, grown)
        either = kept.use(lateral, at_a_point(2), "A pull or a stall.", Only(same, close, longest))
        facts = [step(norm(sideways(w) - sideways(point)) <= tiny, "The move.", shorter[1], pulls[2][1]), step(norm(sideways(point)) <= 3 * Q * B, "The test.", shorter[2], pulls[2][0], scales[0]), step(norm(sideways(g)) <= Q, "The field.", shorter[3], gentle[2])]
        inner = step(sp.Eq(dot(sideways(g), sideways(point)), dot(g, sideways(point))), "Projecting the field changes no pull.", same)
        moved = kept.use(advance, {z: sideways(w), z0: sideways(point), g: sideways(g), level: breadth}, "One step, across $v$.", Only(either, inner, *facts))
        late = step(after[2].args[1], "So the bound is kept.", moved, before[2])
    done.append(step(after[2].args[1], "In both cases.", early, late))
display(*after, kept.conclude(using=Only(*done)))

# %% [markdown]
# ## The loss
#
# Once both distances have settled, [Lemma 43](../sigmoidal/09-loss-from-distance.ipynb) bounds the mean square difference from the target. For a long target we measure in its own weighted norm.

# %% tags=["hide-input"]
apart, final = E((sigma(dot(w, x)) - sigma(dot(v, x))) ** 2), [norm(w - v) ** 2 <= radius + 1 / B, sp.Implies(V >= 2, norm(sideways(w)) ** 2 <= breadth + 1 / B)]
vast = Q >= 10**4 * xi**2 / (L**4 * mu**3)
loss = claim.supplement("loss", hypotheses=[law, sigmoid[0], L <= 1, mu <= 1, *scales, vast, M_is, capped, K_is, *final], conclusion=apart <= 2 * Q**10 / B)
step = steps_of(loss)
with loss.suppose(V <= 2):
    close = step(norm(w - v) ** 2 <= 513 * Q / B, "$r^2 < 4J$.", final[0], step(sp.Eq(M, 2), "The target is short.", M_is), scales[0])
    known = loss.use(recall("dktz22/lemma-43#1"), why="Lemma 43.", using=Only())
    first = step(loss.conclusion, "Multiply.", known, close, step(xi**2 <= Q, "By the normalisation.", vast, L <= 1, mu <= 1), scales[0])
lam_is, b_is = loss.define(lam, dot(w, v) / M**2, "The foot."), loss.define(b, norm(sideways(w)), "The distance from it.")
with loss.suppose(V >= 2):
    same = step(long & (M >= 2), "The target is long.", M_is)
    known = loss.use(region, {u: w}, "In the region.", Only(same, lam_is, final[0]))
    signs = step(sp.Ne(v, 0) & (dot(v, w) > 0), "The angle is acute.", same, lam_is, step(lam > 0, "There.", known))
    acute = loss.use(recall("dktz22/lemma-43#acute"), {w: v, v: w}, "Lemma 43.", Only(signs))
    parts = [step(sp.Eq(norm(side(v - w, v)), size), "One part.", same, lam_is, b_is, signs) for side, size in ((along, abs(1 - lam) * M), (across, b))]
    weighted = step(WeightedNorm(v - w, v) ** 2 <= 2 * ((1 - lam) ** 2 + b**2) / M, "The weighted norm.", *parts, same)
    narrow = step(b**2 <= 2 * Q**8 * K / B, "Across.", final[1], b_is, step(K >= 1, "Both are.", K_is, same, *scales), scales[0])
    small = step((1 - lam) ** 2 + b**2 <= 2049 * Q**9 * lam * M / B, "Both parts.", narrow, step(sp.And(*(each for each in places.args if not each.has(u))), "There.", known), scales[0])
    ratio = step(sp.Eq(V**2 / dot(v, w), 1 / lam), "Lemma 43's factor.", same, lam_is, signs)
    bound = step(4 * V**2 / dot(v, w) * WeightedNorm(v - w, v) ** 2 <= 2 * 10**4 * Q**9 / B, "Multiply.", ratio, weighted, small, step(lam > 0, "There.", known))
    second = loss.combine(loss.conclusion, "With the constant.", acute, (bound, xi**2 / (L**4 * mu**3)), (vast, 2 * Q**9 / B), using=[signs])
display(close, weighted, small, loss.conclude(using=Only(first, second)))

# %% [markdown]
# ## The theorem
#
# [Lemma 13](../sigmoidal/03-radius.ipynb) gives the target. The radius $B = \kappa LR^2/(10^{20}\epsilon)$ is the largest at which the last chapter's signal beats its noise, as $10^{11}\cdot20000^2 < 10^{20}$.
# The $10^{80}$ makes $Q \ge 10^{23}/(\kappa L^4R^4\mu^3\tau^2/\xi^2)^{-1}$... 

# %% tags=["hide-input"]
step, listed = steps_of(learns), [kappa_is, *normalised]
target = learns.obtain(v, learns.use(recall("dktz22/lemma-13#three-epsilon"), why="Lemma 13.", using=Only()), "The target.")
S_is, B_is = learns.define(S, tau**2 * L * R**4 / 20000, "The signal."), learns.define(B, kappa * L * R**2 / (10**20 * epsilon), "The radius.")
named = [learns.define(M, M_is.rhs, "The target's length."), learns.define(K, K_is.rhs, "Or the radius.")]
h_is, least = learns.define(h, delta / (4 * d * Q**3 * B**2), "The mesh."), step(Q >= 10**23 * (L * R / (kappa * tau)) ** 2, "By the size of $C$.", Q_is, C >= 10**80)
sizes = [
    step(relation, "Compare the powers.", least, *listed, *facts)
    for relation, *facts in [(scales[0],), (vast,), (Q * S >= 10**4 * xi**2 / (L**4 * mu**3), S_is), (Q * epsilon * B >= xi**2 / (L * mu**3), B_is), (10**11 * xi**2 * epsilon * B <= S**2 * L**5 * mu**3, B_is, S_is), (epsilon * B <= 1, B_is), (S <= 1, S_is), (ridge[1], S_is), (Q * epsilon * B >= 1, B_is)]
]
big, wide = sizes[0], step(B >= Q**5, r"As $\epsilon Q^6 \le 1$.", sizes[-1], quiet)
wide, balance = step(B >= Q, "In particular.", wide, big), step(ridge[0], "That is the choice of $Q$.", rho_is, B_is, S_is, Q_is)
weak = step((rho <= 1) & (rho * B <= Q / 2) & (B >= 2), "The regulariser is weak.", balance, sizes[6], big, wide)
reach = step(V <= Q * B, "The target is not too long.", target, sizes[3])
longest, brief = step(capped, "Nor is $M$.", reach, named[0], big, wide), step(eta <= tiny, "The printed step is short enough.", short, quiet, sizes[5])
fine = step((h <= tiny) & (h <= 1), "The mesh is fine.", h_is, delta <= 1, big, wide)
ratio, small = d / (epsilon * delta), step(12 * Q**3 * epsilon <= 1, "The noise is small.", quiet, big)
logs = [step(each <= ratio**4, "Under the logarithm.", h_is, small, sizes[5], delta <= 1, big) for each in (3 * B / h, 8 / delta)]
logs = [step(sp.log(each.relation.lhs) <= 4 * sp.log(ratio), "Take logarithms.", each) for each in logs]
signed = step(sp.log(ratio) >= 0, "It is not negative.", step(ratio >= 1, "Each factor is.", small, big, delta <= 1))
sampled = learns.combine(N >= Q**4 * B * (d * logs[0].relation.lhs + logs[1].relation.lhs), "The sample is large enough.", enough, (logs[0], Q**4 * B * d), (logs[1], Q**4 * B), (sizes[5], signed, 8 * d * Q**4 / epsilon), (signed, 4 * Q**4 * B * (d - 1)))
facts, quarter = Only(target, S_is, h_is, *sizes[2:5:2], reach, weak, fine, sampled), {delta: delta / 4}
events = [learns.use(recall("ours/sample-pull#1"), quarter | {"Lambda": share}, "The pull.", facts) for share in shares]
events.append(learns.use(recall("ours/sample-pull#length"), quarter, "The length of the gradient.", facts))
display(B_is, least, balance, brief, sampled)

# %% [markdown]
# On such a sample the three bounds hold at every step, by induction. After $T$ steps both distances have settled.

# %% tags=["hide-input"]
sizes_of = learns.use(recall("dktz22/claim-51#range"), why="The range.", using=Only())
learns.derive(ForAll(w, Integrable((sigma(dot(w, x)) - y) ** 2)), "Losses exist.", Only(sizes_of, truncated))
time = step(T * fall >= B**2 + V**2, "The time suffices.", step(T * fall >= 2 * Q**2 * B**2, "By its bound.", long_enough, sizes[5]), reach, big)
constants = [big, wide, *named, longest]
with learns.suppose(sp.And(*bounds(w, T * fall))):
    ended = [step(each, "It has settled.", time) for each in final]
    close = learns.use(loss, why="The difference from the target.", using=Only(*ended, *constants, sizes[1], sizes_of))
    split = learns.use(recall("dktz22/thm-12#split"), {"w^*": v}, "Through the target.", Only(sizes_of))
    good = step(F(w) <= 2 * Q**10 / B + 6 * epsilon, "The loss.", close, split, target)
good = learns.generalise(w, good, "For every such point.")
spare = step(2 * Q**10 / B + 6 * epsilon <= 3 * Q**11 * epsilon, "Round up.", sizes[-1], big)
origin = [step(each, "At the origin.") for each in bounds(0 * w, 0)]
gradient = EmpiricalGradient(w, sigma, X, Y, N)
field = gradient + rho * w
with learns.at_an_outcome(*events):
    tested = [step(event.relation.args[2], "The event.") for event in events]
    with learns.suppose(sp.And(*before)):
        within, found = step(norm(w) <= 3 * B / 4, "It is in the ball."), []
        for index, event in enumerate(tested[:3]):
            found.append(learns.obtain(points[index], learns.specialise(event, w, "Here.", Only(within)), "A net point."))
            found.append(step(pulls[index][1], "It is near.", found[-1], fine))
        side = learns.apply("triangle", {"u": gradient, "v": rho * w}, "For the field.", Only())
        length = step(norm(field) <= Q, "Its length.", side, learns.specialise(tested[3], w, "Here.", Only()), within, weak)
        onward = learns.use(kept, {g: field}, "One step.", Only(*found, length, brief, balance, sizes[7], *constants))
    onward = learns.generalise([w, gone], onward, "From every such point.")
    invariant = sp.And(*bounds(iterate(k), k * fall))
    base = learns.rewrite(invariant.subs(k, 0), [learns.unfold(iterate(0), using=Only())], "The start.", Only(*origin))
    with learns.suppose((k >= 0) & invariant):
        moved = learns.specialise(onward, [iterate(k), k * fall], "At the iterate.", Only())
        moved = learns.rewrite(invariant.subs(k, k + 1), [learns.unfold(iterate(k + 1), using=Only())], "The next one.", Only(moved))
    last = learns.specialise(learns.induct(k, invariant, using=Only(base, moved)), T, "At the end.", Only())
    there = step(learns.conclusion.args[2], "So the loss is small.", learns.specialise(good, iterate(T), "It has settled.", Only(last)), spare)
likely = learns.likely(learns.conclusion, "Add the four chances of failure.", Only(*events, there))
display(time, good, there, learns.conclude(using=Only(likely)))
