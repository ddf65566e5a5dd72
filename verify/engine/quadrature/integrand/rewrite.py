"""Check a user's expression and rewrite it into the nodes that the integrator knows."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy as sp
from sympy.core.relational import Relational

from verify.engine.functions import FUNCTIONS
from verify.engine.quadrature.integrand.nodes import (
    BadIntegral,
    Branch,
    Delta,
    Floor,
    Larger,
    LogErfc,
    Logistic,
    Magnitude,
    ReciprocalGamma,
    Softplus,
    Tanh,
    Undefined,
    is_costly,
)
from verify.engine.quadrature.integrand.pointwise import POINT_FUNCTIONS, WITH_ORDER
from verify.engine.quadrature.integrand.size import MAX_POWER, check_size, expanded_terms

# Each one doubles the size of the logarithm of their sum.
_MAX_SUMMANDS = 6


def _atan2(y: sp.Expr, x: sp.Expr) -> sp.Expr:
    # Each quotient is used only where it is at most 1, so none has a pole on a cell's edge.
    side = Branch(y, -1, 1, 1)
    steep = side * sp.pi / 2 - sp.atan(x / y) if y != 0 else sp.S.Zero
    flat = sp.atan(y / x) + Branch(x, side * sp.pi, 0, 0) if x != 0 else steep
    return Branch(Magnitude(x) - Magnitude(y), steep, flat, flat)


def _binomial(n: sp.Expr, k: sp.Expr) -> sp.Expr:
    if k.is_Integer and 0 <= k <= 100:
        return sp.Mul(*(n - j for j in range(k))) / sp.factorial(k)
    return _gamma(n + 1) * ReciprocalGamma(k + 1) * ReciprocalGamma(n - k + 1)


def _gamma(z: sp.Expr) -> sp.Expr:
    return sp.gamma(z, evaluate=False)


_SPELLINGS: dict[Any, Any] = {
    **{kind: FUNCTIONS[kind].through for kind in (sp.tan, sp.cot, sp.sec, sp.csc, sp.acot, sp.erfcinv)},
    sp.Abs: lambda z: sp.Mul(*map(Magnitude, sp.Mul.make_args(z))),
    sp.tanh: Tanh,
    sp.Max: lambda *args: reduce(Larger, args),
    sp.Min: lambda *args: -reduce(Larger, [-arg for arg in args]),
    sp.sign: lambda z: Branch(z, -1, 0, 1),
    sp.Heaviside: lambda z, at_zero=sp.S.Half: Branch(z, 0, at_zero, 1),
    sp.DiracDelta: lambda z, order=0: Delta(z, order),
    sp.floor: Floor,
    sp.ceiling: lambda z: -Floor(-z),
    sp.frac: lambda z: z - Floor(z),
    sp.Mod: lambda z, period: z - period * Floor(z / period),
    sp.sinc: lambda z: sp.sin(z) / z,
    sp.coth: lambda z: 1 / Tanh(z),
    sp.csch: lambda z: sp.sech(z) / Tanh(z),
    sp.atan2: _atan2,
    sp.factorial: lambda z: _gamma(z + 1),
    sp.binomial: _binomial,
    sp.beta: lambda a, b: _gamma(a) * _gamma(b) * ReciprocalGamma(a + b),
    sp.re: lambda z: z,
    sp.conjugate: lambda z: z,
    sp.UnevaluatedExpr: lambda z: z,
}


def as_expression(value: Any) -> sp.Basic:
    """A SymPy expression or condition. Strings are refused, since SymPy would `eval` them."""
    try:
        expr = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expr = None
    if not isinstance(expr, sp.Expr | sp.logic.boolalg.Boolean) or expr.is_Matrix:
        raise TypeError(f"expected a scalar SymPy expression or a number, not {type(value).__name__}")
    return expr


def normalise(value: Any, variables: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
    """Rewrite `value`, replacing its variables as given. A condition becomes its indicator."""
    expr = as_expression(value)
    check_size(expr)
    if stray := expr.free_symbols - set(variables):
        names = ", ".join(sorted(map(str, stray)))
        twin = {str(symbol) for symbol in stray} & {str(symbol) for symbol in variables}
        hint = "it has a variable's name but other assumptions" if twin else "substitute a value for it"
        raise BadIntegral(f"stray symbol {names}, which is not a variable of integration: {hint}")
    rewriter = _Rewriter(variables)
    return rewriter.value(expr) if isinstance(expr, sp.Expr) else rewriter.choose(expr, sp.S.One, sp.S.Zero)


class _Rewriter:
    def __init__(self, variables: Mapping[sp.Symbol, sp.Expr]) -> None:
        self._done: dict[sp.Basic, sp.Expr] = dict(variables.items())

    def value(self, expr: sp.Basic) -> sp.Expr:
        if expr not in self._done:
            self._done[expr] = self._rewrite(expr)
        return self._done[expr]

    def _rewrite(self, expr: sp.Basic) -> sp.Expr:
        if expr.is_Float:
            return sp.Rational(expr)
        if expr.is_Rational or expr.is_NumberSymbol:
            return expr
        if expr is sp.I:
            raise BadIntegral("the expression is not real: it contains the imaginary unit")
        if expr in (sp.oo, -sp.oo, sp.zoo, sp.nan):
            return Undefined.because(f"the expression is not finite: it takes the value {expr}")
        if isinstance(expr, sp.Piecewise):
            result: sp.Expr = Undefined.because("a Piecewise is undefined on part of the range")
            for piece, condition in reversed(expr.args):
                result = self.choose(condition, self.value(piece), result)
            return result
        if isinstance(expr, sp.Derivative | sp.Subs) and (done := expr.doit()) != expr:
            return self.value(done)
        if isinstance(expr, sp.im) and expr.args[0].is_Symbol:
            return sp.S.Zero
        kind = expr.func
        if not (kind in _SPELLINGS or kind in POINT_FUNCTIONS or kind in (sp.Add, sp.Mul, sp.Pow)):
            raise BadIntegral(f"unsupported function {kind.__name__}")
        if kind in WITH_ORDER and not (expr.args[0].is_Integer and 0 <= expr.args[0] <= MAX_POWER):
            raise BadIntegral(f"unsupported function {kind.__name__} of an order that is no natural number")
        if kind is sp.LambertW and len(expr.args) > 1:
            raise BadIntegral("unsupported function LambertW off its principal branch")
        args = [self.value(arg) for arg in expr.args]
        if kind is sp.Pow:
            return _power(*args)
        if kind is sp.Mul:
            return _product(args)
        if kind is sp.log:
            return _logarithm(args[0]) if len(args) == 1 else _logarithm(args[0]) / _logarithm(args[1])
        if kind is sp.Add:
            return _sum(args)
        return _SPELLINGS[kind](*args) if kind in _SPELLINGS else kind(*args, evaluate=False)

    def choose(self, condition: sp.Basic, then: sp.Expr, otherwise: sp.Expr) -> sp.Expr:
        if condition in (sp.true, sp.false):
            return then if condition else otherwise
        if isinstance(condition, sp.And):
            return reduce(lambda inner, part: self.choose(part, inner, otherwise), condition.args, then)
        if isinstance(condition, sp.Or):
            return reduce(lambda inner, part: self.choose(part, then, inner), condition.args, otherwise)
        if isinstance(condition, sp.Not):
            return self.choose(condition.args[0], otherwise, then)
        if isinstance(condition, sp.ITE | sp.Xor | sp.Implies | sp.Equivalent):
            return self.choose(condition.to_nnf(simplify=False), then, otherwise)
        if not isinstance(condition, Relational):
            raise BadIntegral(f"unsupported condition {condition}")
        if any(side in (sp.oo, -sp.oo) for side in condition.args):
            finite = [side if side in (sp.oo, -sp.oo) else 0 for side in condition.args]
            return self.choose(condition.func(*finite), then, otherwise)
        difference = self.value(condition.lhs) - self.value(condition.rhs)
        negative, zero, positive = (then if condition.func(sign, 0) else otherwise for sign in (-1, 0, 1))
        return Branch(difference, guarded(negative, -difference), zero, guarded(positive, difference))


def guarded(expr: sp.Expr, positive: sp.Expr) -> sp.Expr:
    """Record in `expr` that `positive` is, so that bounds on its roots need not know the branch."""
    roots = {
        power: Magnitude(positive) ** power.exp
        for power in expr.atoms(sp.Pow)
        if power.base == positive and not power.exp.is_Integer
    }
    return expr.xreplace(roots)


def _exponential_pair(expr: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """(a, b) such that expr = exp(a) + exp(b), with the constant one first."""
    if not (expr.is_Add and len(expr.args) == 2 and expr.free_symbols and expr.has(sp.exp)):
        return None
    logarithms = []
    for term in sorted(expr.args, key=lambda term: bool(term.free_symbols)):
        total = sp.S.Zero
        for factor in sp.Mul.make_args(term):
            if isinstance(factor, sp.exp):
                total += factor.args[0]
            elif not factor.free_symbols and factor.is_positive:
                total += sp.log(factor)
            else:
                return None
        logarithms.append(total)
    return logarithms[0], logarithms[1]


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.free_symbols:
        constant, rest = exponent.as_independent(*exponent.free_symbols, as_Add=True)
        if base.free_symbols and constant.is_negative and not constant.is_Integer:
            # Apart, the singular power keeps its exact exponent.
            return _power(base, constant) * _power(base, rest)
        return sp.exp(exponent * _logarithm(base), evaluate=False)
    if is_costly(sp.Pow, (base, exponent)):
        raise BadIntegral(f"a number in the power {exponent} is beyond the size limit")
    if exponent.is_Integer and abs(exponent) > MAX_POWER:
        raise BadIntegral(f"the power {exponent} is beyond the size limit of {MAX_POWER}")
    if exponent.is_negative:
        if pair := _exponential_pair(base):
            return sp.exp(exponent * pair[0]) * Logistic(pair[0] - pair[1]) ** -exponent
        if base.is_Add and (logarithm := _exponential_logarithm(base)) is not None:
            return sp.exp(exponent * logarithm, evaluate=False)
        if isinstance(base, sp.gamma):
            return ReciprocalGamma(base.args[0]) ** -exponent
        if isinstance(base, sp.cosh):
            return sp.sech(base.args[0], evaluate=False) ** -exponent
        scale, function = base.as_coeff_Mul()
        if isinstance(function, sp.erfc) and scale > 0:
            return scale**exponent * sp.exp(exponent * LogErfc(function.args[0]))
    if base.is_Mul and all(isinstance(factor, Magnitude) for factor in base.args):
        return sp.Mul(*(factor**exponent for factor in base.args))
    if not exponent.is_Integer and base.is_Pow and base.exp.is_even:
        return Magnitude(base.base) ** (base.exp * exponent)
    if isinstance(base, sp.exp):
        return sp.exp(base.args[0] * exponent)
    return base**exponent


def _sum(terms: list[sp.Expr]) -> sp.Expr:
    """Spell 1 - logistic, 1 ± erf and 2 - erfc without the subtraction, which loses their tails."""
    total = sp.Add(*terms)
    constant, rest = total.as_coeff_Add()
    scale, function = rest.as_coeff_Mul()
    if isinstance(function, Logistic) and constant == -scale:
        return constant * Logistic(-function.args[0])
    if isinstance(function, sp.erf) and abs(constant) == abs(scale):
        return constant * sp.erfc(-scale / constant * function.args[0], evaluate=False)
    if isinstance(function, sp.erfc) and constant == -2 * scale:
        return -scale * sp.erfc(-function.args[0], evaluate=False)
    if function.is_Pow and function.exp == 2 and isinstance(function.base, Tanh) and constant == -scale:
        return constant * sp.sech(function.base.args[0], evaluate=False) ** 2
    return total


def _product(factors: list[sp.Expr]) -> sp.Expr:
    """Absorb exp(z) into logistic(-z): apart, their bounds are huge and tiny."""
    product = sp.Mul(*factors)
    factors = list(sp.Mul.make_args(product))
    for growth in (factor for factor in factors if isinstance(factor, sp.exp)):
        for base, power in (factor.as_base_exp() for factor in factors):
            if isinstance(base, Logistic):
                ratio = sp.cancel(-growth.args[0] / base.args[0])
                if ratio.is_Rational and 0 < ratio <= power:
                    rest = [factor for factor in factors if factor != growth]
                    return _product([*rest, base**-ratio, Logistic(-base.args[0]) ** ratio])
    return product


def _logarithm(argument: sp.Expr) -> sp.Expr:
    if (logarithm := _exponential_logarithm(argument)) is not None:
        return logarithm
    factors = sp.Mul.make_args(argument)
    for factor in factors if len(factors) > 1 else ():
        if isinstance(factor, Magnitude) or _exponential_logarithm(factor) is not None:
            return _logarithm(factor) + _logarithm(sp.Mul(*(other for other in factors if other != factor)))
    return sp.log(argument)


def _exponential_logarithm(expr: sp.Expr) -> sp.Expr | None:
    """The logarithm of what is built from exponentials and is plainly positive, without taking it."""
    if not expr.has(sp.exp, sp.cosh, sp.sech, sp.erfc, Logistic):
        return None
    if pair := _exponential_pair(expr):
        return _log_sum(*pair)
    z = expr.args[0]
    if isinstance(expr, sp.exp):
        return z
    if isinstance(expr, Logistic):
        return -Softplus(-z)
    if isinstance(expr, sp.erfc):
        return LogErfc(z)
    if isinstance(expr, sp.cosh | sp.sech):
        return (1 if isinstance(expr, sp.cosh) else -1) * (z + Softplus(-2 * z) - sp.log(2))
    if not (expr.free_symbols and (expr.is_Add or expr.is_Mul or expr.is_Pow)):
        return None
    parts = []
    for arg in sorted(expr.args[:1] if expr.is_Pow else expr.args, key=lambda arg: bool(arg.free_symbols)):
        part = sp.log(arg) if not arg.free_symbols and arg.is_positive else _exponential_logarithm(arg)
        if part is None:
            return None
        parts.append(part)
    if expr.is_Add:
        return reduce(_log_sum, parts) if len(parts) <= _MAX_SUMMANDS else None
    return expr.exp * parts[0] if expr.is_Pow else sp.Add(*parts)


def _log_sum(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    gap = b - a
    if gap.has(sp.Pow) and gap.is_polynomial() and expanded_terms(gap) <= 30:
        # Two Gaussians of one width differ by a linear form.
        gap = min(gap, sp.expand(gap), key=sp.count_ops)
    return a + Softplus(gap)
