# %%
import numpy as np
import sympy as sp
from IPython.display import display

from verify import (COLORS, Claim, E, Exists, ForAll, Gaussian, Integrable, Only, Random, RandomVector, StandardGaussian, Vector, WithSlope, axis, card, dot, evaluate, exploring, figure, norm, require, show, table)

claim = Claim("ours/tanh-means", "The Gaussian means of a tanh neuron, bounded by formulas", source="pdf", page=8, own_question=True)
w, target, e, n, u, v, z = map(Vector, ["w", "w^*", "e", "n", "u", "v", "z"])
x, X, R, tanh, exp = RandomVector("x"), Random("X"), sp.Rational, sp.tanh, sp.exp
r, s, t, p, j, k = sp.symbols("r s t p j k", real=True)
a, b, q, lam, mu = sp.symbols("a b q lambda mu", nonnegative=True)
A, B, h, P, Q = sp.symbols("A B h P Q", positive=True)
gaussian, kappa, height = StandardGaussian(x), R(25, 32), R(183, 200)


def slope(t):
    return 1 - tanh(t) ** 2


def steps_of(part):
    """A step that rests on the facts that it lists, and on no others."""
    return lambda relation, why, *using: part.derive(relation, why, Only(*using))


def increments(part, slower, faster, low, high, why, *using):
    """Of two formulas in t, the one with the smaller slope rises less from `low` to `high`."""
    pairs = [(sp.Lambda(t, each), sp.Lambda(t, sp.diff(each, t))) for each in (slower, faster)]
    at = {WithSlope("F"): pairs[0], WithSlope("G"): pairs[1], "a": low, "b": high}
    return part.apply("increments", at, why, Only(*using), when=sp.Le(low, high, evaluate=False))

# %%
f, g = (sp.Function(name, real=True) for name in "fg")
U, V, upright = dot(u, x), dot(v, x), sp.Eq(dot(u, v), 0)
on_average = ForAll([s, t], g(s, t) + g(s, -t) <= f(s, t) + f(s, -t))
mirror = claim.supplement("mirror", hypotheses=[gaussian, upright, on_average], conclusion=E(g(U, V)) <= E(f(U, V)))
so = steps_of(mirror)
gain, mirrored = (f(U, each) - g(U, each) for each in (V, -V))
same = Integrable(mirrored) & sp.Eq(E(mirrored), E(gain))
exists = so(Integrable(gain), "Both means exist.")
cases = []
with mirror.suppose(sp.Eq(v, 0)):
    cases.append(mirror.rewrite(same, [so(sp.Eq(v,0),"")], "Nothing changes.", Only(exists)))
# %%
with mirror.suppose(sp.Ne(v, 0) & sp.Ne(u, 0)):
    laws = []
    bell = sp.Lambda((s, t), exp(-(s**2 + t**2) / 2) / (2 * sp.pi))
    scaled = sp.Lambda((s, t), (f(norm(u) * s, norm(v) * t) - g(norm(u) * s, norm(v) * t)))
    for sign in (1, -1):
        first, second = u / norm(u), sign * v / norm(v)
        law = mirror.apply("gaussian-plane", {"z": x, "u": first, "v": second}, "The coordinates.", Only(gaussian, upright))
        at = {"X": dot(first, x), "Y": dot(second, x), "p": bell, "f": scaled}
        laws.append(mirror.apply("density-plane", at, "The mean is an integral.", Only(law)))
    cases.append(so(same, "It is the same integral.", exists, *laws))
# %%
with mirror.suppose(sp.Ne(v, 0) & sp.Eq(u, 0)):
    laws = []
    bell = sp.Lambda(t, exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi))
    scaled = sp.Lambda(t, f(0, norm(v) * t) - g(0, norm(v) * t))
    for sign in (1, -1):
        second = sign * v / norm(v)
        law = mirror.apply("gaussian-line", {"z": x, "u": second}, "The coordinate.", Only(gaussian))
        law = mirror.apply("gaussian", {"X": dot(second, x)}, "Its density.", Only(law))
        laws.append(mirror.apply("density", {"X": dot(second, x), "p": bell, "f": scaled}, "The mean is an integral.", Only(law)))
    zero = so(sp.Eq(u, 0), "")
    there = so(Integrable(gain.subs(u, 0*u)), "", exists, zero)
    cases.append(mirror.rewrite(same, [zero], "It is the same integral.", Only(there, *laws)))
# %%
same = so(same, "In each case.", *cases)
added = mirror.apply("linearity", {"X": gain, "Y": mirrored, "a": 1, "b": 1}, "Add the mirror image.", Only(same, exists))
total = mirror.apply("positivity", {"X": gain + mirrored}, "The hypothesis.", Only(on_average, added))
mirror.conclude("", Only(same, added, total))

# %%
def by_algebra(part, relation, why, *using, values=()):
    """A step that needs nothing of tanh, erf and exp but the facts that it lists."""
    rule = sp.Implies(sp.And(*(getattr(each, "relation", each) for each in using)), relation)
    values = list(values or sp.ordered(rule.atoms(tanh, sp.erf, exp)))
    names = sp.symbols(f"y_:{len(values)}", real=True)
    rule = part.derive(ForAll(names, rule.xreplace(dict(zip(values, names, strict=True)))), why, Only())
    return part.specialise(rule, values, why, Only(*using))


def rising(t):
    return height * sp.sqrt(sp.pi / kappa) / 2 * sp.erf(sp.sqrt(kappa) * t)


def bell(t):
    return height * exp(-kappa * t**2)

def tail(t):
    return R(11, 5) * exp(-2 * t) - R(17, 15) * exp(-3 * t)

def both_orders(part, slower, faster, why, *using):
    return [increments(part, slower, faster, *ends, why, *using) for ends in ((s, t), (t, s))]

def excess(r, s, t):
    return slope(r) * (tanh(s) - tanh(t)) - bell(r) * (rising(s) - rising(t))

below = claim.supplement("below", hypotheses=[], conclusion=excess(r,s,t) * (s - t) >= 0)
so = steps_of(below)
under = so(ForAll(t, slope(t) >= bell(t)), "")
more = both_orders(below, rising(t), tanh(t), "", under)
sign = both_orders(below, sp.S.Zero, rising(t), "")
# %%
under = below.specialise(under, r, "", Only())
product = by_algebra(below, below.conclusion, "", under, so(sp.Ge(bell(r),0,evaluate=False),""), *more, *sign)
below.conclude("", Only(product))
# %%
gap = tanh(b * r) - tanh(a * r)
apart = claim.supplement("apart", hypotheses=[a <= b, b>0], conclusion=(gap**2 <= (tail(a * abs(r)) - tail(b * abs(r))) ** 2) & (gap**2 <= (1 - a/b) ** 2 * (1-exp(-(b*r)**2))))
so = steps_of(apart)
roof = so(ForAll(t, sp.Implies(t >= 0, slope(t) <= -tail(t).diff(t))), "")
# %%
concave = so(ForAll([s,t], sp.Implies((s>=0)&(s<=1)&(t>=0), s*tanh(t) <= tanh(s*t))), "")
# %%
square = apart.specialise(so(ForAll(t, tanh(t) ** 2 <= 1 - exp(-t**2)), ""), b*r, "", Only())
ends = a * q, b * q
up = increments(apart, sp.S.Zero, tanh(t), *ends, "")
far = increments(apart, tanh(t), -tail(t), *ends, "", roof)
# %%
near = apart.specialise(concave, [a/b, b*q], "", Only(*apart.hypotheses))
square = apart.specialise(so(ForAll(t, tanh(t) ** 2 <= 1 - exp(-t**2)), ""), b*q, "", Only())
right = by_algebra(apart, apart.conclusion.subs(r,q), "", up, far, near, square, *apart.hypotheses)
# %%
right = apart.generalise(q, right, "")
sides=[]
for side in (r>=0, r<0):
    with apart.suppose(side):
        sides.append(so(apart.conclusion, "", apart.specialise(right, r if side==(r>=0) else -r, "", Only(b>0)), b>0))
apart.conclude("", Only(*sides, b>0))
# %%
C = R(7, 20)
radial = claim.supplement("radial", hypotheses=[StandardGaussian(X), a <= b], conclusion=E(gap.subs(r, X) ** 2) * sp.Max(1 + b**2, a * b * (b + 4 * a / 5) / C) <= (b - a) ** 2)
so, normal, D = steps_of(radial), StandardGaussian(X), E(gap.subs(r, X) ** 2)
with radial.suppose(b > 0):
    with radial.at_an_outcome():
        pointwise = radial.use(apart, {r: X}, "", Only(a <= b))
    near = radial.lift(gap.subs(r, X) ** 2 <= (1 - a/b) ** 2 * (1 - exp(-((b * X) ** 2))), "", Only(pointwise, normal))
    mean = so(sp.Eq(E(exp(-((b * X) ** 2))), 1 / sp.sqrt(1 + 2 * b**2)), "", normal)
    near = so(D * (1 + b**2) <= (b - a) ** 2, "", near, mean)
# %%
with radial.suppose(sp.Eq(b, 0)):
    zeros = [so(sp.Eq(each, 0), "", a<=b) for each in (a,b)]
    nil = radial.rewrite(D<=0, zeros, "", Only())
# %%
with radial.suppose((a > 0)&(b>0)):
    law = radial.apply("gaussian", {"X": X}, "", Only(normal))
    wide = (tail(a * abs(X)) - tail(b * abs(X))) ** 2
    flat = radial.envelope(wide, "", below=lambda _: R(399, 1000), using=Only(law))
    print(flat.relation)
# %%
with radial.suppose((a > 0)&(b>0)):
    far = radial.lift(gap.subs(r, X) ** 2 <= wide, "", Only(pointwise, flat))
# %%
with radial.suppose((a > 0)&(b>0)):
    far = so(D * a * b * (b + 4 * a / 5) <= C * (b - a) ** 2, "", far, flat, a <= b)
radial.conclude("", Only(near, nil, far, a <= b))
# %%
S, T, unit = dot(e, x), dot(n, x), sp.Eq(norm(e), 1)
units = [unit, sp.Eq(norm(n), 1)]
turn = claim.supplement("turn", hypotheses=[gaussian, *units], conclusion=E((tanh(a * S) - tanh(b * T)) ** 2) <= E(gap.subs(r, T) ** 2) + 2 * a * b * (1 - dot(e, n)) / sp.sqrt(1 + 2 * kappa * b**2))
so = steps_of(turn)
lipschitz = both_orders(turn, tanh(a * t), a * t, "") + both_orders(turn, sp.S.Zero, tanh(b * t), "")
# %%
def mirrored(part, smaller, larger, u, v, why, *using):
    at = {g: sp.Lambda((s, t), smaller), f: sp.Lambda((s, t), larger), "u": u, "v": v}
    return part.use(mirror, at, why, Only(gaussian, *using))

smaller, larger = (tanh(a * s) - tanh(b * t)) ** 2, gap.subs(r, t) ** 2 + 2 * a * (t-s) * tanh(b * t)
swap = {s: t, t: s}
product = by_algebra(turn, smaller+smaller.xreplace(swap) <= larger+larger.xreplace(swap), "", *lipschitz)
halves = {s: s+t, t: s-t}
product = turn.specialise(turn.generalise([s, t], product, ""), list(halves.values()), "", Only())
# %%
swapped = mirrored(turn, smaller.xreplace(halves), larger.xreplace(halves), (e + n) / 2, (e - n) / 2, "", turn.generalise([s,t], product, ""), *units)
# %%
c = dot(e, n)
level = mirrored(turn, ((1 - c) * s - t) * tanh(b * s), (1 - c) * s * tanh(b * s), n, e - c * n, "", *units)
# %%
steeper = so(ForAll(t, t*tanh(t) <= t*sp.erf(sp.sqrt(sp.pi)*t/2)), "")
with turn.at_an_outcome():
    steeper = turn.specialise(steeper, b*T, "", Only())
pull = turn.lift(b * T * tanh(b * T) <= b * T * sp.erf(sp.sqrt(sp.pi) * b * T / 2), "", Only(steeper, gaussian, *units))
print(pull.relation)
# %%
mean = so(sp.Eq(E(T * sp.erf(sp.sqrt(sp.pi) * b * T / 2)), b/sp.sqrt(1+sp.pi*b**2/2)), "", gaussian, units[1])
# %%
with turn.suppose(b>0):
    pull = so(E(T*tanh(b*T)) <= b/sp.sqrt(1+2*kappa*b**2), "", pull, mean)
with turn.suppose(sp.Eq(b,0)):
    nil = turn.rewrite(E(T*tanh(b*T)) <= b/sp.sqrt(1+2*kappa*b**2), [so(sp.Eq(b,0),"")], "", Only())
pull = so(E(T*tanh(b*T)) <= b/sp.sqrt(1+2*kappa*b**2), "", pull, nil)
# %%
cosine = so(c<=1, "", *units)
level = so(E((T-S)*tanh(b*T)) <= (1-c)*E(T*tanh(b*T)), "", level, gaussian)
# %%
exec(open("/tmp/tanh/dbg.py").read())
swapped = so(E(smaller.subs({s:S,t:T})) <= E(larger.subs({s:S,t:T})), "", swapped)
swapped = so(turn.conclusion.lhs <= E(gap.subs(r,T)**2) + 2*a*level.relation.lhs, "", swapped, gaussian)
# %%
turn.conclude("", Only(swapped, level, pull, cosine))
# %%
Z, frame = dot(z, x), [gaussian, unit, sp.Eq(dot(e, z), 0), sp.Eq(q, norm(z))]

from verify import Converges
def integrate(part, formula, value, *names):
    """The mean of a formula in s = e·x and t = z·x: over the plane of e and z, or over a line if z = 0."""
    so, found = steps_of(part), []

    def has_mean(across, value):
        term = formula.subs({s: S, t: across})
        return Integrable(term) & sp.Eq(E(term), value, evaluate=False)

    for case, length, point in [(q > 0, q, (s, t)), (sp.Eq(q, 0), 0, (s,))]:
        with part.suppose(case):
            if length:
                part.define(n, z / q, "The second axis.")
                law = part.apply("gaussian-plane", {"z": x, "u": e, "v": n}, "Two coordinates.", Only(*frame))
                equations = [so(sp.Eq(z, q * n), "By definition.")]
            else:
                law = part.apply("gaussian-line", {"z": x, "u": e}, "One coordinate.", Only(*frame))
                law = part.apply("gaussian", {"X": S}, "Its density.", Only(law))
                equations = [so(sp.Eq(each, 0), "This case.", frame[-1]) for each in (z, q)]
            density = exp(-sum(each**2 for each in point) / 2) / sp.sqrt(2 * sp.pi) ** len(point)
            term = formula.subs(t, length * t)
            at = {"f": sp.Lambda(point, term), "p": sp.Lambda(point, density)} | dict(zip("XY", (S, T)[: len(point)]))
            rule = part.apply("density-plane" if length else "density", at, "A mean is an integral.", Only(law))
            integral = sp.Integral(term * density, *((each, -sp.oo, sp.oo) for each in point))
            spelled = value.subs({each.relation.lhs: each.relation.rhs for each in names}).subs(q, length)
            exact = so(Converges(integral) & sp.Eq(spelled, integral, evaluate=False), "Integrate.")
            exact = part.rewrite(has_mean(length * T, spelled), [exact], "So this is the mean.", Only(rule, exact))
            found.append(part.rewrite(has_mean(Z, value), [*names, *equations], "In the terms asked for.", Only(exact)))
    return so(has_mean(Z, value), "In either case.", *found)

m = 1 + 2 * kappa * a**2
roots = (sp.sqrt(m + 2 * kappa * a**2), sp.sqrt(sp.expand(m * (1 + 2 * kappa * q**2) + 2 * kappa * p**2)))
seen = height**2 * (lam * (p - a) * (p / roots[1] - a / roots[0]) / m + k * q**2 / roots[1])
smaller = (rising(p * s + t) - rising(a * s)) * bell(a * s) * (lam * (p - a) * s + k * t)
larger = (tanh(p * s + t) - tanh(a * s)) * slope(a * s) * (lam * (p - a) * s + k * t)
signal = claim.supplement("signal", hypotheses=[*frame, lam <= k], conclusion=E(larger.subs({s: S, t: Z})) >= seen)
so = steps_of(signal)
exact = integrate(signal, smaller, seen)
# %%
pairs = [(p * s + t, a * s), (p * s - t, a * s), (p * s + t, p * s - t)]
uses = [signal.use(below, {r: a * s, s: one, t: other}, "", Only()) for one, other in pairs]
# %%
terms = [excess(a*s, one, other)*(one-other) for one, other in pairs]
print(uses[2].relation)
names = sp.symbols("y_1:4", nonnegative=True)
rule = so(ForAll(names, lam*(names[0]+names[1])+(k-lam)*names[2]/2 >= 0), "", lam<=k)
total = signal.generalise([s,t], signal.specialise(rule, terms, "", Only(*uses)), "")
# %%
signal.conclude("", Only(exact, mirrored(signal, smaller, larger, e, z, "", total, *frame)))
# %%
def roof(t):
    return 3 * exp(-2 * t**2) / 4 + exp(-(t**2)) / 5 + 3 * exp(-2 * abs(t)) / 40

N1, N2 = R(16, 15) / ((3 * m - 2) * sp.sqrt(m)), R(103, 50) * sp.sqrt(m) / (3 * m - 1)
test = j * S + k * Z
noise = claim.supplement("noise", hypotheses=frame, conclusion=E((slope(a * S) * test) ** 2) <= N1 * j**2 + N2 * k**2 * q**2)
so, M = steps_of(noise), sp.symbols("M_1 M_2", real=True)
from verify import closed_form
named = [noise.define(name, closed_form(roof(a * t) * t**power, Gaussian(t)), "") for name, power in zip(M, (2, 0), strict=True)]
# %%
exact = integrate(noise, roof(a * s) * (j*s+k*t)**2, M[0] * j**2 + M[1] * k**2 * q**2, *named)
# %%
bounds = [so(each.relation.lhs <= bound, "", each) for each, bound in zip(named, (N1, N2), strict=True)]
# %%
over = so(slope(t) ** 2 <= roof(t), "")
over = noise.specialise(noise.generalise(t, over, ""), a*s, "", Only())
over = noise.generalise([s,t], by_algebra(noise, (slope(a*s)*t)**2 <= roof(a*s)*t**2, "", over), "")
with noise.at_an_outcome():
    over = noise.specialise(over, [S, test], "", Only())
lifted = noise.lift((slope(a * S) * test) ** 2 <= roof(a * S) * test**2, "", Only(over, exact))
# %%
noise.conclude("", Only(lifted, exact, *bounds))
# %%
longer, D = sp.Max(a, p), E((tanh(p * S + Z) - tanh(a * S)) ** 2)
ceilings = [A <= sp.Max(1 + longer**2, a * p * (p + 4 * a / 5) / C), B**2 <= 1 + 2 * kappa * longer**2, B <= A]
square = (p - a) ** 2 + q**2
distance = claim.supplement("distance", hypotheses=[*frame, *ceilings], conclusion=(D <= square / B) & sp.Implies(p > 0, D*p <= square*p / A + (1 / B - 1 / A) * q**2 * a))
so = steps_of(distance)
length = distance.define(b, norm(p * e + z), "")
length = so(sp.Eq(b**2, p**2 + q**2), "", length, *frame)
direction = sp.Exists if 0 else Exists(n, sp.Eq(norm(n), 1) & sp.Eq(p * e + z, b * n, evaluate=False))
found = []
for case, value in [(b > 0, (p * e + z) / b), (sp.Eq(b, 0), e)]:
    with distance.suppose(case):
        found.append(distance.exhibit(direction, value, "", Only(length, *frame)))
# %%
direction = distance.obtain(n, so(direction, "", *found), "")
spelled = so(sp.Eq(z, b * n - p * e, evaluate=False), "", direction)
shadow = so(sp.Eq(b * c, p), "", spelled, *frame)
Dn = sp.Symbol("D", real=True)
same = distance.rewrite(sp.Eq(D, E((tanh(a * S) - tanh(b * T)) ** 2)), [spelled], "", Only())
# %%
orders = []
for low, high, first, second in [(a, b, e, n), (b, a, n, e)]:
    with distance.suppose(low <= high):
        law = distance.apply("gaussian-line", {"z": x, "u": second}, "", Only(direction, *frame))
        along = distance.use(radial, {X: dot(second, x), a: low, b: high}, "", Only(law))
        across = distance.use(turn, {a: low, b: high, e: first, n: second}, "", Only(direction, *frame))
        sizes = so((A <= sp.Max(1 + high**2, low * high * (high + 4 * low / 5) / C)) & (B <= sp.sqrt(1 + 2 * kappa * high**2)), "", length, *ceilings[:2])
        mean = E((tanh(high*dot(second,x)) - tanh(low*dot(second,x)))**2)
        along = so(mean <= (b-a)**2/A, "", along, sizes)
        across = so(D <= mean + 2*a*(b-p)/B, "", across, same, sizes, shadow, so(p<=b,"",length))
        orders.append(so(D <= (b - a) ** 2 / A + 2 * a * (b - p) / B, "", along, across))
# %%
both = so(orders[0].relation.args[1] if 0 else D <= (b - a) ** 2 / A + 2 * a * (b - p) / B, "", *orders)
distance.conclude("", Only(both, length, ceilings[2]))
# %%
outward = claim.supplement("outward", hypotheses=[gaussian, unit, a > 0], conclusion=E((tanh(p * S + Z) - tanh(a * S)) * slope(a * S) * a * S) <= R(19, 100) / a)
so = steps_of(outward)
def peak(t):
    return 8 * abs(t) * exp(-13 * abs(t) / 5) / 5
worst = so((abs(s) - s * tanh(s)) * slope(s) <= peak(s), "")
# %%
ranges = so(slope(s) >= 0, ""), so(tanh(t) ** 2 <= 1, "")
worst = outward.generalise([s, t], by_algebra(outward, (tanh(t) - tanh(s)) * slope(s) * s <= peak(s), "", worst, *ranges), "")
law = outward.apply("gaussian", {"X": S}, "", Only(outward.apply("gaussian-line", {"z": x, "u": e}, "", Only(gaussian, unit))))
flat = outward.envelope(peak(a * S), "", below=lambda _: R(399, 1000), using=Only(law, a > 0))
with outward.at_an_outcome():
    worst = outward.specialise(worst, [a * S, p * S + Z], "", Only())
lifted = outward.lift(outward.conclusion.lhs.args[0] <= peak(a * S), "", Only(worst, flat))
outward.conclude("", Only(lifted, flat, a > 0))
