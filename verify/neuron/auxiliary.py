"""The objects of fcg20, defined once in the language of statements. Examples are counted from 1."""

import sympy as sp

from verify.logic.language import (
    Definition,
    E,
    Exists,
    ForAll,
    HasDensity,
    HasSlope,
    Integrable,
    Iterate,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    dimension,
    dot,
    norm,
)
from verify.neuron.definitions import Gradient, Loss
from verify.neuron.empirical import EmpiricalGradient

_u, _v, _w, _z, _start, _X = map(Vector, ("u", "v", "w", "z", "w_0", "X"))
_x, _y, _sigma = RandomVector("x"), Random("y"), WithSlope("sigma")
_Y, _p = sp.IndexedBase("Y", real=True), sp.Function("p", real=True)
_r, _s, _L, _alpha, _beta, _gamma, _rho, _eta = sp.symbols("r s L alpha beta gamma rho eta", real=True)
_i, _k, _n, _t = sp.symbols("i k n t", integer=True)
_points, _labels = sp.Lambda(_i, _X[_i]), sp.Lambda(_i, _Y[_i])


def _rise(point: sp.Expr) -> sp.Expr:
    return _sigma(dot(_w, point)) - _sigma(dot(_v, point))


def _slope(point: sp.Expr) -> sp.Expr:
    return _sigma.slope(dot(_w, point))


Monotone = Definition(
    "Monotone",
    [_sigma, _L],
    sp.And(_L > 0, HasSlope(_sigma), ForAll(_s, (_sigma.slope(_s) >= 0) & (_sigma.slope(_s) <= _L))),
    r"#1 \text{ is non-decreasing and } #3\text{-Lipschitz}",
    "The integral of a slope between 0 and $L$ (fcg20, Assumption 3.1, parts a and c).",
)

SlopeFloor = Definition(
    "SlopeFloor",
    [_sigma, _gamma, _rho],
    (_gamma > 0) & ForAll(_s, sp.Implies(abs(_s) <= _rho, _sigma.slope(_s) >= _gamma)),
    r"#2 \geq #3 \text{ within } #4 \text{ of } 0",
    r"$\gamma$ is the constant of fcg20's Assumption 3.1 at the radius $\rho$.",
)

StrictlyIncreasing = Definition(
    "StrictlyIncreasing",
    [_sigma],
    ForAll(_rho, Exists(_gamma, SlopeFloor(_sigma, _gamma, _rho))),
    r"#2 \text{ has a floor at every radius}",
    "Part b of fcg20's Assumption 3.1. Proofs need it at one radius, and a witness has to meet it at all.",
)

IsReLU = Definition(
    "IsReLU",
    [_sigma],
    sp.And(
        Monotone(_sigma, 1),
        ForAll(_s, sp.Eq(_sigma(_s), sp.Max(_s, 0))),
        ForAll(_s, sp.Eq(_sigma.slope(_s), sp.Piecewise((1, _s >= 0), (0, True)))),
    ),
    r"#1 \text{ is ReLU}",
    "With slope 1 at the kink, as in fcg20. The first condition follows from the other two.",
)

Spread = Definition(
    "Spread",
    [_x, _alpha, _beta],
    sp.And(
        _alpha > 0,
        _beta > 0,
        dimension >= 2,
        ForAll(
            [_u, _v],
            sp.Implies(
                sp.Eq(norm(_u), 1) & sp.Eq(norm(_v), 1) & sp.Eq(dot(_u, _v), 0),
                Exists(
                    _p,
                    HasDensity(dot(_u, _x), dot(_v, _x), _p)
                    & ForAll([_r, _s], sp.Implies(_r**2 + _s**2 <= _alpha**2, _p(_r, _s) >= _beta)),
                ),
            ),
        ),
    ),
    r"#1 \text{ has marginal spread } \left(#2, #3\right)",
    r"On every plane, a density of at least $\beta$ on the disc of radius $\alpha$ (fcg20, Assumption 3.2, "
    "as Appendix B uses it).",
)

Minimiser = Definition(
    "Minimiser",
    [_v, _sigma, _x, _y],
    sp.And(
        norm(_v) <= 1,
        Integrable((_sigma(dot(_v, _x)) - _y) ** 2),
        ForAll(
            _u,
            sp.Implies(
                (norm(_u) <= 1) & Integrable((_sigma(dot(_u, _x)) - _y) ** 2),
                Loss(_v, _sigma, _x, _y) <= Loss(_u, _sigma, _x, _y),
            ),
        ),
    ),
    r"#1 \text{ minimises } F \text{ on the unit ball}",
    "The target of fcg20, whose risk is OPT.",
)

CleanLoss = Definition(
    "CleanLoss",
    [_w, _v, _sigma, _x],
    E(_rise(_x) ** 2) / 2,
    r"G\left(#1\right)",
    "The risk against the outputs of the target (fcg20, eq. (3.4)).",
)

AuxiliaryLoss = Definition(
    "AuxiliaryLoss",
    [_w, _v, _sigma, _x],
    E(_rise(_x) ** 2 * _slope(_x)) / 2,
    r"H\left(#1\right)",
    "The risk against the outputs of the target, weighted by the slope (fcg20, Appendix E).",
)

AuxiliaryLossAt = Definition(
    "AuxiliaryLossAt",
    [_w, _v, _sigma, _z],
    _rise(_z) ** 2 * _slope(_z) / 2,
    r"H\left(#1; #5\right)",
    "The auxiliary loss on one example: the $H_t$ of fcg20, Lemma E.6.",
)

EmpiricalCleanLoss = Definition(
    "EmpiricalCleanLoss",
    [_w, _v, _sigma, _points, _n],
    sp.Sum(_rise(_X[_i]) ** 2, (_i, 1, _n)) / (2 * _n),
    r"\hat G_#6\left(#1\right)",
    "The mean of $G$ on the first n examples.",
)

EmpiricalAuxiliaryLoss = Definition(
    "EmpiricalAuxiliaryLoss",
    [_w, _v, _sigma, _points, _n],
    sp.Sum(_rise(_X[_i]) ** 2 * _slope(_X[_i]), (_i, 1, _n)) / (2 * _n),
    r"\hat H_#6\left(#1\right)",
    "The mean of $H$ on the first n examples.",
)

GradientError = Definition(
    "GradientError",
    [_w, _v, _sigma, _points, _labels, _n],
    sp.Sum((_sigma(dot(_v, _X[_i])) - _Y[_i]) * _slope(_X[_i]) * _X[_i], (_i, 1, _n)) / _n,
    r"e_#7\left(#1\right)",
    "What the noise in the labels adds to the empirical gradient (fcg20, eq. (D.1), at the slopes of $w$).",
)

EmpiricalDescent = Definition(
    "EmpiricalDescent",
    [_t, _sigma, _points, _labels, _n, _eta],
    Iterate(sp.Lambda((_k, _w), _w - _eta * EmpiricalGradient(_w, _sigma, _X, _Y, _n)), 0, _t),
    r"w_#1",
    "Gradient descent on the empirical risk, from the origin (fcg20, Lemma C.1).",
)

PopulationDescent = Definition(
    "PopulationDescent",
    [_t, _sigma, _x, _y, _eta, _start],
    Iterate(sp.Lambda((_k, _w), _w - _eta * Gradient(_w, _sigma, _x, _y)), _start, _t),
    r"w_#1",
    "Gradient descent on the population risk (fcg20, eq. (E.1)).",
)

OnlineSGD = Definition(
    "OnlineSGD",
    [_t, _v, _sigma, _points, _eta, _start],
    Iterate(sp.Lambda((_k, _w), _w - _eta * _rise(_X[_k + 1]) * _slope(_X[_k + 1]) * _X[_k + 1]), _start, _t),
    r"w_#1",
    "Stochastic gradient descent without noise (fcg20, eq. (E.2)). The paper's $x_t$ is $X_{t+1}$.",
)
