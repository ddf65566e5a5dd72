"""True inequalities by kind, each with a false neighbour that differs in one constant.

They are classical, or in the style of MetiTarski, Coq Interval, estimates and learning theory. Every third
of each kind is held out: it was not run while the prover's methods were written.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import sympy as sp
from sympy import Abs, E, Max, Min, asin, atan, cos, cosh, erf, erfc, exp, log, pi, sin, sinh, sqrt, tan, tanh
from sympy import Rational as Q

x, y, z, t, p, q = sp.symbols("x y z t p q", real=True)
a, b, c, d = sp.symbols("a b c d", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
H = Q(1, 2)


class Problem(NamedTuple):
    kind: str
    name: str
    true: sp.Basic
    false: sp.Basic
    given: list[sp.Basic]
    held_out: bool


def on(symbol: sp.Symbol, lo: Any, hi: Any) -> list[sp.Basic]:
    return [symbol >= lo, symbol <= hi]


def inside(symbol: sp.Symbol, lo: Any, hi: Any) -> list[sp.Basic]:
    return [symbol > lo, symbol < hi]


def e(digits: str) -> sp.Rational:
    return Q(digits)


def taylor(f: sp.Expr, order: int) -> sp.Expr:
    return f.series(x, 0, order + 1).removeO()


def kl(u: sp.Expr, v: sp.Expr) -> sp.Expr:
    return u * log(u / v) + (1 - u) * log((1 - u) / (1 - v))


def softplus(u: sp.Expr) -> sp.Expr:
    return log(1 + exp(u))


def logistic(u: sp.Expr) -> sp.Expr:
    return 1 / (1 + exp(-u))


HARRISON = exp(x) - 1 - x - Q(8388676, 2**24) * x**2 - Q(11184876, 2**26) * x**3
STIRLING = sp.loggamma(x) - (x - H) * log(x) + x - log(2 * pi) / 2
PQ = [*inside(p, 0, 1), *inside(q, 0, 1)]

# A name, the statement at a constant, a true and a false value of that constant, and the hypotheses.
Row = tuple[str, Callable[[Any], sp.Basic], Any, Any, list[sp.Basic]]
# fmt: off
KINDS: dict[str, list[Row]] = {
    "absolute value": [
        ("exp, order 2", lambda k: Abs(exp(x) - 1 - x - x**2 / 2) <= k, e("1e-6"), e("1e-7"),
         [Abs(x) <= e("0.01")]),
        ("sin, relative", lambda k: Abs(sin(x) - x) <= Abs(x) ** 3 / k, 6, 7, []),
        ("log, relative", lambda k: Abs(log(1 + x) - x) <= k * x**2, 1, e("0.7"), [Abs(x) <= H]),
        ("exp, relative", lambda k: Abs(exp(x) - 1) <= k * Abs(x), Q(7, 4), e("1.7"), [Abs(x) <= 1]),
        ("exp against exp", lambda k: Abs(exp(x) - 1 - x) <= k * x**2 * exp(Abs(x)), H, e("0.49"), []),
        ("cos, order 2", lambda k: Abs(cos(x) - 1 + x**2 / 2) <= x**4 / k, 24, 25, []),
        ("atan is Lipschitz", lambda k: Abs(atan(x) - atan(y)) <= k * Abs(x - y), 1, e("0.99"), []),
        ("logistic is Lipschitz", lambda k: Abs(logistic(x) - logistic(y)) <= Abs(x - y) / k, 4, e("4.1"),
         []),
        ("softplus is Lipschitz", lambda k: Abs(softplus(x) - softplus(y)) <= k * Abs(x - y), 1, e("0.99"),
         []),
        ("nested", lambda k: Abs(Abs(sin(x)) - Abs(x)) <= k, e("1.7e-4"), e("1.6e-4"), [Abs(x) <= e("0.1")]),
        ("tanh, relative", lambda k: Abs(tanh(x) - x) <= Abs(x) ** 3 / k, 3, e("3.1"), []),
        ("softplus and ramp", lambda k: Abs(softplus(x) - Max(x, 0)) <= k * exp(-Abs(x)), 1, e("0.99"), []),
    ],
    "approximation": [
        ("Harrison", lambda k: Abs(HARRISON) <= Q(k, 27) / 2**33, 23, 22, [Abs(x) <= e("0.010831")]),
        ("sin, order 9", lambda k: Abs(sin(x) - taylor(sin(x), 9)) <= k, e("2.5e-8"), e("2.4e-8"),
         on(x, -1, 1)),
        ("cos, order 12", lambda k: Abs(cos(x) - taylor(cos(x), 12)) <= k, e("1.15e-11"), e("1.1e-11"),
         on(x, -1, 1)),
        ("atan, order 5", lambda k: Abs(atan(x) - taylor(atan(x), 5)) <= k, e("6.6e-12"), e("6.5e-12"),
         [Abs(x) <= Q(1, 30)]),
        ("Pade for exp", lambda k: Abs(exp(x) - (12 + 6 * x + x**2) / (12 - 6 * x + x**2)) <= k,
         e("1.6e-8"), e("1.5e-8"), [Abs(x) <= e("0.1")]),
        ("log, order 7", lambda k: Abs(log(1 + x) - taylor(log(1 + x), 7)) <= k, e("1.2e-13"), e("1.1e-13"),
         [Abs(x) <= Q(1, 32)]),
        ("relative error of exp", lambda k: Abs(taylor(exp(x), 10) / exp(x) - 1) <= k, e("3.4e-13"),
         e("2e-13"), [Abs(x) <= e("0.35")]),
        ("root", lambda k: Abs(sqrt(1 + x) - taylor(sqrt(1 + x), 6)) <= k, e("7e-11"), e("6e-11"),
         [Abs(x) <= Q(1, 16)]),
        ("Bhaskara", lambda k: Abs(sin(x) - 16 * x * (pi - x) / (5 * pi**2 - 4 * x * (pi - x))) <= k,
         e("0.00164"), e("0.00163"), on(x, 0, pi)),
        ("composition", lambda k: Abs(sin(tan(x)) - tan(sin(x))) <= k, e("3.4e-9"), e("3.3e-9"),
         [Abs(x) <= e("0.1")]),
        ("relative error of sin", lambda k: Abs(taylor(sin(x), 7) / sin(x) - 1) <= k, e("1.2e-8"), e("1e-8"),
         [x > 0, x <= H]),
        ("erf, order 9", lambda k: Abs(erf(x) - taylor(erf(x), 9)) <= k, e("2.1e-10"), e("2e-10"),
         [Abs(x) <= Q(1, 4)]),
        ("two variables", lambda k: Abs(exp(x) * cos(y) - 1 - x - (x**2 - y**2) / 2) <= k, e("4e-7"),
         e("3e-7"), [Abs(x) <= e("0.01"), Abs(y) <= e("0.01")]),
        ("GELU",
         lambda k: Abs(x * erf(x / sqrt(2)) - x * tanh(sqrt(2 / pi) * (x + e("0.044715") * x**3))) <= k,
         e("0.00095"), e("0.00094"), on(x, -10, 10)),
        ("exp, order 20", lambda k: Abs(exp(x) - taylor(exp(x), 20)) <= k, e("2.1e-20"), e("2e-20"),
         on(x, -1, 1)),
    ],
    "half-line": [
        ("Robbins, above", lambda k: (x + H) * log(1 + 1 / x) < 1 + 1 / (k * x) - 1 / (k * (x + 1)), 12, 13,
         [x >= 2]),
        ("Robbins, below", lambda k: (x + H) * log(1 + 1 / x) > 1 + 1 / (12 * x + k) - 1 / (12 * x + 12 + k),
         1, 0, [x >= 1]),
        ("e from below", lambda k: E - (1 + 1 / x) ** x < E / (2 * x + k), 1, 2, [x >= 1]),
        ("e from above", lambda k: (1 + 1 / x) ** (x + k) > E, H, e("0.49"), [x > 0]),
        ("atan at infinity", lambda k: atan(x) > pi / 2 - 1 / x + 1 / (3 * x**3) - 1 / (k * x**5), 5, 6,
         [x > 0]),
        ("difference of roots", lambda k: log(x + 1) - log(x) < 1 / sqrt(x**2 + k * x), 1, e("1.01"),
         [x > 0]),
        ("Mills, below", lambda k: erfc(x / sqrt(2)) / 2 > x / (x**2 + k) * exp(-x**2 / 2) / sqrt(2 * pi),
         1, e("0.9"), [x > 0]),
        ("Komatu", lambda k: erfc(x) <= 2 * exp(-x**2) / (sqrt(pi) * (x + sqrt(x**2 + k))), 1, 2, [x >= 0]),
        ("x sin(1/x)", lambda k: x * sin(1 / x) < 1 - 1 / (6 * x**2) + 1 / (k * x**4), 120, 121, [x >= 1]),
        ("asinh", lambda k: sp.asinh(x) - log(2 * x) < 1 / (k * x**2), 4, e("4.1"), [x >= 1]),
        ("softplus tail", lambda k: softplus(x) - x >= exp(-x) - exp(-2 * x) / k, 2, e("2.1"), [x >= 0]),
        ("harmonic step", lambda k: log((x + H) / (x - H)) - 1 / x < 1 / (k * (x - H) ** 3), 12, 13,
         [x >= 1]),
        ("Stirling", lambda k: STIRLING < 1 / (k * x), 12, 13, [x >= 1]),
        ("x-th root", lambda k: x ** (1 / x) <= 1 + k / sqrt(x), 1, H, [x >= 1]),
        ("compound interest", lambda k: (1 - 1 / x) ** (x - k) >= 1 / E, 1, e("0.4"), [x > 1]),
    ],
    "curve of equality": [
        ("Hoeffding", lambda k: log(1 - p + p * exp(t)) - p * t <= t**2 / k, 8, e("8.1"), on(p, 0, 1)),
        ("Young", lambda k: k * a * b <= a**p / p + b ** (p / (p - 1)) * (p - 1) / p, 1, e("1.01"), [p > 1]),
        ("weighted means", lambda k: k * a**p * b ** (1 - p) <= p * a + (1 - p) * b, 1, e("1.01"),
         on(p, 0, 1)),
        ("Pinsker", lambda k: kl(p, q) >= k * (p - q) ** 2, 2, e("2.1"), PQ),
        ("Bernoulli", lambda k: (1 + x) ** p >= 1 + k * p * x, 1, e("1.01"), [x > -1, p >= 1]),
        ("exp is convex", lambda k: k * exp(p * x + (1 - p) * y) <= p * exp(x) + (1 - p) * exp(y), 1,
         e("1.01"), on(p, 0, 1)),
        ("Fenchel", lambda k: x * a <= exp(x) + a * log(a) - k * a, 1, e("1.01"), []),
        ("softplus is smooth",
         lambda k: softplus(y) <= softplus(x) + logistic(x) * (y - x) + (y - x) ** 2 / k, 8, 9, []),
        ("logarithmic mean", lambda k: (a - b) / (log(a) - log(b)) <= (a + b) / k, 2, e("2.01"), [a > b]),
        ("Young, conjugates", lambda k: k * a * b <= a**p / p + b**q / q, 1, e("1.01"),
         [p > 1, q > 1, sp.Eq(1 / p + 1 / q, 1)]),
        ("Bernoulli moments", lambda k: 1 - p + p * exp(t) <= exp(k * p * (exp(t) - 1)), 1, e("0.99"),
         on(p, 0, 1)),
        ("divergence below chi-square", lambda k: kl(p, q) <= k * (p - q) ** 2 / (q * (1 - q)), 1, H, PQ),
        ("log-sum", lambda k: a * log(a / b) + c * log(c / d) >= k * (a + c) * log((a + c) / (b + d)),
         1, e("1.01"), []),
        ("subadditive power", lambda k: (a + b) ** p <= k * (a**p + b**p), 1, e("0.99"), on(p, 0, 1)),
        ("Chernoff", lambda k: kl(p, q) >= (p - q) ** 2 / (k * q), 2, 1, [*PQ, p <= q]),
        ("cosh and a chord", lambda k: exp(t * x) <= cosh(t) + k * x * sinh(t), 1, e("0.99"), on(x, -1, 1)),
        ("two cosh", lambda k: cosh(x) + cosh(y) >= 2 + k * x * y, H, e("1.01"), []),
        ("power mean", lambda k: ((a + b) / 2) ** p <= (a**p + b**p) / k, 2, e("2.01"), [p >= 1]),
    ],
    "wrapper": [
        ("log-sum-exp, above", lambda k: log(exp(x) + exp(y) + exp(z)) <= Max(x, y, z) + log(k), 3, e("2.9"),
         []),
        ("log-sum-exp, below", lambda k: log(exp(x) + exp(y) + exp(z)) >= (x + y + z) / 3 + log(k), 3,
         e("3.1"), []),
        ("with a temperature", lambda k: log(exp(a * x) + exp(a * y)) / a <= Max(x, y) + log(k) / a, 2,
         e("1.9"), []),
        ("log cosh", lambda k: log(cosh(x)) <= x**2 / k, 2, e("2.1"), []),
        ("logs of means", lambda k: log((a + b + c) / k) >= (log(a) + log(b) + log(c)) / 3, 3, e("3.1"), []),
        ("soft minimum", lambda k: -log(exp(-x) + exp(-y)) >= Min(x, y) - log(k), 2, e("1.9"), []),
        ("atan of both", lambda k: atan(exp(x)) >= atan(k + x), 1, e("1.01"), []),
        ("root of both", lambda k: sqrt(log(1 + a**2)) <= k * a, 1, e("0.99"), []),
        ("erf of both", lambda k: erf(x**2 + y**2) >= erf(k * x * y), 2, e("2.1"), []),
        ("subadditive log", lambda k: log(1 + a + b) <= k * log(1 + a) + log(1 + b), 1, e("0.99"), []),
        ("exp of both", lambda k: exp(sin(a)) <= exp(k * a), 1, e("0.99"), []),
        ("subadditive softplus", lambda k: softplus(x + y) + k <= softplus(x) + softplus(y), 0, e("0.01"),
         []),
    ],
    "one variable": [
        ("Shafer", lambda k: atan(x) > k * x / (1 + 2 * sqrt(1 + x**2)), 3, e("3.01"), [x > 0]),
        ("Cusa", lambda k: sin(x) / x < (k + cos(x)) / (k + 1), 2, e("1.9"), [x > 0, x <= pi / 2]),
        ("Huygens", lambda k: 2 * sin(x) + tan(x) > k * x, 3, e("3.01"), inside(x, 0, pi / 2)),
        ("Wilker", lambda k: (sin(x) / x) ** 2 + tan(x) / x > 2 + k * x**3 * tan(x), e("0.16"), e("0.18"),
         inside(x, 0, pi / 2)),
        ("Becker and Stark", lambda k: tan(x) / x < pi**2 / (pi**2 - 4 * x**2) * k, 1, e("0.99"),
         inside(x, 0, pi / 2)),
        ("Lazarevic", lambda k: (sinh(x) / x) ** k > cosh(x), 3, 2, [x > 0]),
        ("Redheffer", lambda k: sin(x) / x >= k * (pi**2 - x**2) / (pi**2 + x**2), 1, e("1.01"), [x > 0]),
        ("Fink", lambda k: asin(x) <= k * x / (2 + sqrt(1 - x**2)), pi, e("3.14"), on(x, 0, 1)),
        ("Bennett", lambda k: (1 + x) * log(1 + x) - x >= x**2 / (2 + k * x), Q(2, 3), e("0.6"), [x >= 0]),
        ("entropy", lambda k: -p * log(p) - (1 - p) * log(1 - p) <= k * log(2) * sqrt(p * (1 - p)), 2,
         e("1.99"), inside(p, 0, 1)),
        ("Polya", lambda k: erf(x) ** 2 <= 1 - exp(-k * x**2 / pi), 4, e("3.9"), []),
        ("Bernstein", lambda k: exp(x) - 1 - x <= x**2 / (2 * (1 - x / k)), 3, 4, [x >= 0, x < 3]),
        ("sub-Gaussian trick", lambda k: exp(x) <= x + exp(k * x**2), Q(9, 16), H, []),
        ("chi-square moments", lambda k: exp(-x) / sqrt(1 - 2 * x) <= exp(k * x**2), 2, 1,
         [Abs(x) <= Q(1, 4)]),
        ("entropy, below", lambda k: -p * log(p) - (1 - p) * log(1 - p) >= k * log(2) * p * (1 - p), 4,
         e("4.01"), inside(p, 0, 1)),
        ("x to the x", lambda k: a**a >= exp(-k / E), 1, e("0.99"), []),
        ("damped wave", lambda k: exp(-x / 5) * (cos(3 * x) + sin(7 * x) / 2) >= -k, e("1.1"), e("0.8"),
         [x >= 0]),
        ("Carlson", lambda k: sp.acos(x) > k * sqrt(1 - x) / (2 * sqrt(2) + sqrt(1 + x)), 6, e("6.01"),
         [x >= 0, x < 1]),
    ],
    "estimates": [
        ("Nesbitt", lambda k: a / (b + c) + b / (a + c) + c / (a + b) >= k, Q(3, 2), e("1.51"), []),
        ("minimum and mean", lambda k: k * Min(a, b, c) <= (a * b * c) ** Q(1, 3), 1, e("1.01"), []),
        ("four means", lambda k: k * (a * b * c * d) ** Q(1, 4) <= a + b + c + d, 4, e("4.01"), []),
        ("Peetre", lambda k: sqrt(1 + (x + y) ** 2) <= k * sqrt(1 + x**2) * sqrt(1 + y**2), Q(6, 5),
         e("1.1"), []),
        ("interpolation", lambda k: k * Min(a, b) <= a**p * b ** (1 - p), 1, e("1.01"), on(p, 0, 1)),
        ("log against a power", lambda k: log(a) <= a**b / (k * b), E, 3, []),
        ("inverting x log x", lambda k: x >= a * log(x) * k, 1, 3, [a >= 1, x >= 2 * a * log(a), x > 0]),
        ("step size", lambda k: a / c + c * b >= k * sqrt(a * b), 2, e("2.01"), []),
        ("self-bounding", lambda k: c <= a + k * b**2 + b * sqrt(a), 1, H, [c <= a + b * sqrt(c)]),
        ("compound growth", lambda k: (1 + a / n) ** n <= exp(k * a), 1, e("0.99"), []),
        ("a power against exp", lambda k: a**b * exp(-a) <= k * (b / E) ** b, 1, e("0.99"), []),
        ("potential", lambda k: Min(1, a) <= k * log(1 + a), 2, e("1.4"), []),
    ],
}
# fmt: on


def problems() -> Iterator[Problem]:
    for kind, rows in KINDS.items():
        for index, (name, at, true, false, given) in enumerate(rows):
            yield Problem(kind, name, at(sp.S(true)), at(sp.S(false)), given, index % 3 == 2)
