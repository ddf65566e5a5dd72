"""Other expressions with the sign of a given one. Each is defined wherever the given one is."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

import sympy as sp

from verify.engine.functions import FUNCTIONS
from verify.engine.proving.algebra.abstraction import split_log
from verify.engine.proving.partial import signs
from verify.engine.proving.smoothness import factors, masked
from verify.engine.proving.substitution import rebuilt, require_real
from verify.engine.signsets import POSITIVE

_MAX_OPERATIONS = 120
_MAX_POWER = 12
_REMOVABLE = (sp.log, sp.atan, sp.asin, sp.acos, sp.asinh, sp.acosh, sp.atanh, sp.erf, sp.erfc)
# The sign that an expression is shown to have throughout the region, or 0.
StrictSign = Callable[[sp.Expr], int]


@lru_cache(maxsize=1 << 12)
def over_one_denominator(f: sp.Expr) -> sp.Expr:
    if not f.is_Add or sp.count_ops(f) > _MAX_OPERATIONS:
        return f
    rational, meaning = masked(f)
    return sp.together(rational).xreplace(meaning)


@lru_cache(maxsize=1 << 12)
def tidied(f: sp.Expr) -> sp.Expr:
    """One spelling: exponents and the arguments of logarithms as single fractions, and like powers merged."""
    if f.is_Atom or not isinstance(f, sp.Expr) or isinstance(f, sp.Piecewise | sp.CRootOf):
        return f
    with suppress(ArithmeticError):
        f = rebuilt(f, [tidied(argument) for argument in f.args])
        if isinstance(f, sp.log):
            f = split_log(_fraction(f.args[0]))
        elif isinstance(f, sp.exp) and f.has(sp.log):
            f = _merged(sp.Mul(*map(_exponential, sp.Add.make_args(sp.expand_mul(f.args[0], deep=False)))))
        elif f.is_Pow and not f.exp.is_Rational and signs(f.base) == POSITIVE:
            f = _power(_fraction(f.base), _fraction(f.exp))
        elif f.is_Pow and f.exp.is_Integer and f.exp < 0:
            f = _fraction(f.base) ** f.exp
        elif f.is_Mul:
            f = _merged(f)
        require_real(f)
        return f
    raise ArithmeticError("a term could not be rewritten")


def _exponential(term: sp.Expr) -> sp.Expr:
    logs = [part for part in sp.Mul.make_args(term) if isinstance(part, sp.log)]
    if len(logs) == 1 and signs(logs[0].args[0]) == POSITIVE:
        return _power(logs[0].args[0], _fraction(term / logs[0]))
    return sp.exp(term)


def _fraction(f: sp.Expr) -> sp.Expr:
    return sp.Mul(*(g for part in sp.Mul.make_args(over_one_denominator(f)) for g in _parts(part)))


def _parts(f: sp.Expr) -> list[sp.Expr]:
    base, exponent = f.args if f.is_Pow and f.exp.is_Integer else (f, sp.S.One)
    return [part**exponent for part in factors(base)]


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    """Of a positive base."""
    if base.is_Mul and all(signs(part) == POSITIVE for part in base.args):
        return _merged(sp.Mul(*(_power(part, exponent) for part in base.args)))
    if isinstance(base, sp.exp) or (base.is_Pow and signs(base.base) == POSITIVE):
        inner, first = base.as_base_exp()
        return _power(inner, _fraction(first * exponent))
    return base**exponent


def _merged(product: sp.Expr) -> sp.Expr:
    exponents: dict[sp.Expr, list[sp.Expr]] = {}
    for part in sp.Mul.make_args(product):
        base, exponent = part.args if part.is_Pow and signs(part.base) == POSITIVE else (part, sp.S.One)
        exponents.setdefault(base, []).append(exponent)
    return sp.Mul(*(base ** _fraction(sp.Add(*own)) for base, own in exponents.items()))


def unwrapped(f: sp.Expr, sign: StrictSign) -> Iterator[sp.Expr]:
    """Without a monotone function that stands around both sides, or around one."""
    if not f.is_Add:
        return
    if len(f.args) == 2:
        yield from _from_both(f.args[0], f.args[1], sign)
    yield from _exponentiated(f, sign)
    yield from _in_logarithms(f, sign)


def _from_both(first: sp.Expr, second: sp.Expr, sign: StrictSign) -> Iterator[sp.Expr]:
    (a, u), (b, v) = first.as_coeff_Mul(), second.as_coeff_Mul()
    if a == -b and type(u) is type(v) and type(u) in FUNCTIONS and (trend := FUNCTIONS[type(u)].trend):
        yield trend * sp.sign(a) * (u.args[0] - v.args[0])
        return
    if _has_root(first) or _has_root(second):
        weak = [
            min(signs(term) - {0}) if len(signs(term) - {0}) == 1 else sign(term) for term in (first, second)
        ]
        if weak[0] == -weak[1] != 0:
            yield weak[0] * (first**2 - second**2)


def _has_root(term: sp.Expr) -> bool:
    powers = (part for part in sp.Mul.make_args(term) if part.is_Pow and part.free_symbols)
    return any(power.exp.is_Rational and power.exp.q == 2 for power in powers)


def squared(f: sp.Expr) -> sp.Expr | None:
    """r^2 - s^2, for f = r + s with one root r >= 0. Its sign is only a lower bound for that of f."""
    roots = [term for term in f.args if _has_root(term)] if f.is_Add else []
    if len(roots) != 1 or -1 in signs(roots[0]):
        return None
    return roots[0] ** 2 - (f - roots[0]) ** 2


def _in_logarithms(f: sp.Expr, sign: StrictSign) -> Iterator[sp.Expr]:
    """An exponential or a power on one side, and all else on the other."""
    for term in f.args:
        rest = f - term
        moving = any(part.as_base_exp()[1].free_symbols for part in sp.Mul.make_args(term))
        if moving and (side := sign(term)) and sign(rest) == -side:
            yield side * (split_log(side * term) - split_log(-side * rest))
            return


def _exponentiated(f: sp.Expr, sign: StrictSign) -> Iterator[sp.Expr]:
    """unit * (sum of k log u) + rest has the sign of unit * (product of u^k - exp(-rest / unit))."""
    weights, rest = _linear(f)
    logs = [u for u in weights if isinstance(u, sp.log)]
    unit = next((weights[u] for u in logs if u.args[0].is_Add), None)
    if unit is None or unit.has(sp.log) or not (side := sign(unit)):
        return
    above = below = sp.S.One
    for u, weight in weights.items():
        k = _fraction(weight / unit)
        if u in logs and k.is_Rational and max(abs(k.p), k.q) <= _MAX_POWER:
            above, below = above * u.args[0] ** max(k, 0), below * u.args[0] ** max(-k, 0)
        else:
            rest += weight * u
    yield side * (above - below * sp.exp(sp.Add(*(_fraction(-t / unit) for t in sp.Add.make_args(rest)))))


def isolated(f: sp.Expr, sign: StrictSign) -> Iterator[sp.Expr]:
    """Divided by the factor of a function that a derivative will then remove."""
    weights, rest = _linear(f)
    for u, unit in weights.items():
        if u.free_symbols & unit.free_symbols and not unit.has(*_REMOVABLE) and (side := sign(unit)):
            yield side * sp.Add(*(v * _fraction(weight / unit) for v, weight in weights.items()), rest / unit)
            return


def _linear(f: sp.Expr) -> tuple[dict[sp.Expr, sp.Expr], sp.Expr]:
    """`f` as the sum of weight * function, over functions that a derivative removes, and of a rest."""
    weights: dict[sp.Expr, sp.Expr] = {}
    rest = []
    pending = list(sp.Add.make_args(f))
    while pending:
        parts = sp.Mul.make_args(pending.pop(0))
        found = [part for part in parts if any(u.free_symbols for u in part.atoms(*_REMOVABLE))]
        others = sp.Mul(*(part for part in parts if part not in found))
        if len(found) == 1 and found[0].is_Add:
            pending += [others * term for term in found[0].args]
        elif len(found) == 1 and isinstance(found[0], _REMOVABLE):
            weights[found[0]] = weights.get(found[0], sp.S.Zero) + others
        else:
            rest.append(sp.Mul(*parts))
    return {u: weight for u, weight in weights.items() if weight != 0}, sp.Add(*rest)
