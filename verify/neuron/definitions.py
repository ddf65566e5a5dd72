"""The objects of dktz22, defined once in the language of statements."""

import sympy as sp

from verify.logic.language import (
    Definition,
    E,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Integrable,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    dot,
    norm,
)

_u, _v, _w = Vector("u"), Vector("v"), Vector("w")
_x, _y, _sigma = RandomVector("x"), Random("y"), WithSlope("sigma")
_s, _t, _L, _R, _rho, _epsilon = sp.symbols("s t L R rho epsilon", real=True)
_tau, _mu, _xi, _alpha, _lam = sp.symbols("tau mu xi alpha lambda", real=True)
_gamma = sp.Function("gamma", real=True)
_three_halves = sp.Rational(3, 2)

Loss = Definition(
    "Loss",
    [_w, _sigma, _x, _y],
    E((_sigma(dot(_w, _x)) - _y) ** 2) / 2,
    r"F\left(#1\right)",
    "The square loss of a neuron (dktz22, Definition 1, p. 2).",
)

Corrupted = Definition(
    "Corrupted",
    [_y, _epsilon, _sigma, _x],
    ForAll(
        _t,
        sp.Implies(
            _t > _epsilon,
            Exists(_w, Integrable((_sigma(dot(_w, _x)) - _y) ** 2) & (Loss(_w, _sigma, _x, _y) <= _t)),
        ),
    ),
    r"#1 \text{ is } #2\text{-corrupted}",
    r"The infimum of the loss is at most $\epsilon$. It need not be attained (dktz22, Definition 1, p. 2).",
)

RegularisedLoss = Definition(
    "RegularisedLoss",
    [_w, _rho, _sigma, _x, _y],
    Loss(_w, _sigma, _x, _y) + _rho * norm(_w) ** 2 / 2,
    r"F_#2\left(#1\right)",
    "The square loss with a ridge (dktz22, Theorem 4, p. 4).",
)

Gradient = Definition(
    "Gradient",
    [_w, _sigma, _x, _y],
    E((_sigma(dot(_w, _x)) - _y) * _sigma.slope(dot(_w, _x)) * _x),
    r"\nabla F\left(#1\right)",
    "The gradient of the square loss, by the papers' formula, which they use at kinks too.",
)

RegularisedGradient = Definition(
    "RegularisedGradient",
    [_w, _rho, _sigma, _x, _y],
    Gradient(_w, _sigma, _x, _y) + _rho * _w,
    r"\nabla F_#2\left(#1\right)",
    "The gradient of the square loss with a ridge.",
)

along = Definition(
    "along",
    [_u, _w],
    dot(_u, _w) / norm(_w) ** 2 * _w,
    r"\operatorname{proj}_#2\left(#1\right)",
    "The projection of a vector on the direction of another (dktz22, p. 6).",
)

across = Definition(
    "across",
    [_u, _w],
    _u - along(_u, _w),
    r"\operatorname{proj}_{#2^\perp}\left(#1\right)",
    "The projection of a vector on the subspace orthogonal to another (dktz22, p. 6).",
)

angle = Definition(
    "angle",
    [_u, _v],
    sp.acos(dot(_u, _v) / (norm(_u) * norm(_v))),
    r"\theta\left(#1, #2\right)",
    "The angle between two non-zero vectors (dktz22, p. 6).",
)

WeightedNorm = Definition(
    "WeightedNorm",
    [_u, _w],
    norm(along(_u, _w)) / norm(_w) ** _three_halves + norm(across(_u, _w)) / sp.sqrt(norm(_w)),
    r"{\|#1\|}_#2",
    "The weighted Euclidean norm (dktz22, Definition 10, p. 7).",
)

DualNorm = Definition(
    "DualNorm",
    [_v, _w],
    sp.Max(norm(along(_v, _w)) * norm(_w) ** _three_halves, norm(across(_v, _w)) * sp.sqrt(norm(_w))),
    r"{\|#1\|}_{*,#2}",
    "The dual of the weighted norm (dktz22, Definition 10, p. 7).",
)

Isotropic = Definition(
    "Isotropic",
    [_x],
    ForAll(
        _u,
        sp.And(
            Integrable(dot(_u, _x) ** 2), sp.Eq(E(dot(_u, _x)), 0), sp.Eq(E(dot(_u, _x) ** 2), norm(_u) ** 2)
        ),
    ),
    r"#1 \text{ is isotropic}",
    "Mean zero and identity covariance (dktz22, Definition 2, p. 3).",
)


def _floor_and_envelope(*point: sp.Symbol) -> sp.Basic:
    cube, length = sp.Max(*map(abs, point)), sp.sqrt(sum(coordinate**2 for coordinate in point))
    floor = sp.Implies(cube <= _R, _gamma(*point) >= _L)
    return ForAll(point, floor & (_gamma(*point) <= sp.exp(-_L * length) / _L))


WellBehaved = Definition(
    "WellBehaved",
    [_x, _L, _R],
    sp.And(
        _L > 0,
        _R > 0,
        Isotropic(_x),
        ForAll(
            _u,
            sp.Implies(
                sp.Eq(norm(_u), 1), Exists(_gamma, HasDensity(dot(_u, _x), _gamma) & _floor_and_envelope(_t))
            ),
        ),
        ForAll(
            [_u, _v],
            sp.Implies(
                sp.Eq(norm(_u), 1) & sp.Eq(norm(_v), 1) & sp.Eq(dot(_u, _v), 0),
                Exists(_gamma, HasDensity(dot(_u, _x), dot(_v, _x), _gamma) & _floor_and_envelope(_s, _t)),
            ),
        ),
    ),
    r"#1 \text{ is } \left(#2, #3\right)\text{-well-behaved}",
    "Isotropic, with a floor and an envelope for its density on every line and plane (dktz22, Definition 2, "
    "p. 3). As in the paper's proofs, the floor holds in every orthonormal basis.",
)

Sigmoidal = Definition(
    "Sigmoidal",
    [_sigma, _tau, _mu, _xi],
    sp.And(
        _tau > 0,
        _mu > 0,
        _xi > 0,
        HasSlope(_sigma),
        ForAll(_t, _sigma.slope(_t) >= 0),
        ForAll(_t, sp.Implies(abs(_t) <= 1, _sigma.slope(_t) >= _tau)),
        ForAll(_t, _sigma.slope(_t) <= _xi * sp.exp(-_mu * abs(_t))),
    ),
    r"#1 \text{ is } \left(#3, #4, #5\right)\text{-sigmoidal}",
    "Non-decreasing, with a floor and a ceiling for its slope (dktz22, Definition 3, p. 3). As in the "
    "paper's proofs, it is the integral of its slope: it may have kinks, but no jumps.",
)

Unbounded = Definition(
    "Unbounded",
    [_sigma, _alpha, _lam],
    sp.And(
        _alpha > 0,
        _lam > 0,
        HasSlope(_sigma),
        ForAll(_t, (_sigma.slope(_t) >= 0) & (_sigma.slope(_t) <= _lam)),
        ForAll(_t, sp.Implies(_t >= 0, _sigma.slope(_t) >= _alpha)),
    ),
    r"#1 \text{ is } \left(#3, #4\right)\text{-unbounded}",
    r"Non-decreasing and $\lambda$-Lipschitz, with a slope of at least $\alpha$ to the right of the origin "
    "(dktz22, Definition 6, p. 5).",
)
