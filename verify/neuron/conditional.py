"""What fcg20 asks of noise and of martingales. A conditional mean is tested against what is given."""

import sympy as sp

from verify.logic.language import (
    AlmostSurely,
    Definition,
    Determined,
    E,
    Exists,
    ForAll,
    Integrable,
    Prob,
    Random,
    RandomVector,
    Vector,
    WithSlope,
    dot,
    norm,
)
from verify.logic.shorthand import each

_x, _X, _vector = RandomVector("x"), RandomVector("X"), RandomVector("Z")
_xi, _G, _Y, _Z = map(Random, ("xi", "G", "Y", "Z"))
_c, _v, _w, _z = map(Vector, "cvwz")
(_i, _k, _n, _N), (_s, _t) = sp.symbols("i k n N", integer=True), sp.symbols("s t", real=True)
_f, _sigma = sp.Function("f", real=True), WithSlope("sigma")
_examples = [sp.Lambda(_i, _X[_i]), sp.Lambda(_i, _Y[_i])]
_earlier, _tail = Determined(_G, _X, _Y, 1, _k - 1), 2 * sp.exp(-(_t**2) / (2 * _s**2))


def _light(size: sp.Expr, event: sp.Basic) -> sp.Basic:
    return ForAll(_t, sp.Implies(_t >= 0, Prob(event & (size >= _t)) <= _tail * Prob(event)))


MartingaleDifference = Definition(
    "MartingaleDifference",
    [_Z, *_examples, _k],
    Determined(_Z, _X, _Y, 1, _k)
    & ForAll(
        _G,
        sp.Implies(
            _earlier & AlmostSurely((_G >= 0) & (_G <= 1)), Integrable(_G * _Z) & sp.Eq(E(_G * _Z), 0)
        ),
    ),
    r"#1 \text{ is a martingale difference at time } #4",
    "The first $k$ examples determine it, and it has mean 0 given the earlier ones.",
)

SubGaussianStep = Definition(
    "SubGaussianStep",
    [_vector, _s, *_examples, _k],
    (_s > 0) & ForAll(_G, sp.Implies(_earlier, _light(norm(_vector), _G > 0))),
    r"#1 \text{ is norm sub-Gaussian with parameter } #2 \text{ before time } #5",
    "The tail of fcg20's Definition D.2, for a centred vector, given the examples before the $k$-th.",
)

Centred = Definition(
    "Centred",
    [_xi, _x],
    Integrable(_xi) & ForAll(_f, sp.Implies(Integrable(_xi * _f(_x)), sp.Eq(E(_xi * _f(_x)), 0))),
    r"\mathbb E\left[#1 \mid #2\right] = 0",
    "The noise is orthogonal to every function of $x$.",
)

SubGaussian = Definition(
    "SubGaussian",
    [_xi, _s],
    (_s > 0) & ForAll(_t, sp.Implies(_t >= 0, Prob(abs(_xi) >= _t) <= _tail)),
    r"#1 \text{ is } #2\text{-sub-Gaussian}",
    "The tail of fcg20's Definition D.2, for a centred number.",
)

SubGaussianGiven = Definition(
    "SubGaussianGiven",
    [_xi, _s, _x],
    (_s > 0) & ForAll(_f, _light(abs(_xi), _f(_x) > 0)),
    r"#1 \text{ is } #2\text{-sub-Gaussian given } #3",
    "The same tail, on every event that $x$ decides.",
)

_same = each(_i, _n, sp.Eq(_sigma.slope(dot(_w, _z[_i])), _sigma.slope(dot(_c[_k], _z[_i]))))
FewPatterns = Definition(
    "FewPatterns",
    [_sigma, _v, _n, _N],
    ForAll(
        _z, Exists(_c, ForAll(_w, sp.Implies(norm(_w - _v) <= 1, Exists(_k, (_k >= 1) & (_k <= _N) & _same))))
    ),
    r"#2 \text{ makes at most } #5 \text{ patterns on } #4 \text{ points}",
    "At any $n$ points, the list of slopes takes at most $N$ values as $w$ ranges within 1 of $v$.",
)
