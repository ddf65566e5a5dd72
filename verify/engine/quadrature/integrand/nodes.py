"""The few node types that every integrand is rewritten into.

They are inert, so that rebuilding an expression is cheap and SymPy never simplifies a kink away.
"""

from collections.abc import Mapping, Sequence

import sympy as sp

from verify.engine.errors import Undecided


class BadIntegral(Undecided, ValueError):
    """The request itself is at fault: no time budget or precision would help."""


class Singular(Undecided):
    """The integrand could not be bounded near some point, or far out."""


class Divergent(Singular):
    """The integral is proved to diverge."""


class Logistic(sp.Function):
    """1 / (1 + exp(-z)), whose quotient form overflows the bounds on wide boxes."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self * Logistic(-self.args[0])


class Tanh(sp.Function):
    """SymPy's own tanh takes longer to square than the square takes to integrate."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.sech(self.args[0], evaluate=False) ** 2


class Softplus(sp.Function):
    """log(1 + exp(z))."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return Logistic(self.args[0])


class LogErfc(sp.Function):
    """log(erfc(z)), which keeps a lower bound on erfc where that is tiny."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -2 * sp.exp(-(self.args[0] ** 2) - self) / sp.sqrt(sp.pi)


class ReciprocalGamma(sp.Function):
    """1 / gamma(z), which is entire."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self * sp.polygamma(0, self.args[0], evaluate=False)


class Within(sp.Function):
    """Within(a, b): some constant from a to b. A chart puts it in the place of a parameter."""


class Switch(sp.Function):
    """A node that is one of three expressions, according to the sign of `condition`."""

    @property
    def condition(self) -> sp.Expr:
        return self.args[0]

    def branch(self, sign: int) -> sp.Expr:
        raise NotImplementedError

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        return Branch(self.condition, *(self.branch(sign).diff(variable) for sign in (-1, 0, 1)))


class Branch(Switch):
    """Branch(c, negative, zero, positive): the only node that may jump."""

    @classmethod
    def eval(cls, condition: sp.Expr, *branches: sp.Expr) -> sp.Expr | None:
        if condition.is_Rational:
            return branches[1 + (condition.p > 0) - (condition.p < 0)]
        return branches[0] if len(set(branches)) == 1 else None

    def branch(self, sign: int) -> sp.Expr:
        return self.args[2 + sign]

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        jump = (self.branch(1) - self.branch(-1)) * self.condition.diff(variable)
        return super()._eval_derivative(variable) + jump * Delta(self.condition, 0)


class Joint(Branch):
    """A branch whose three expressions are known to agree where its condition is zero."""


class Magnitude(Switch):
    def branch(self, sign: int) -> sp.Expr:
        return sign * self.args[0]


class Larger(Switch):
    @property
    def condition(self) -> sp.Expr:
        return self.args[0] - self.args[1]

    def branch(self, sign: int) -> sp.Expr:
        return self.args[sign < 0]


class Floor(sp.Function):
    """The integer part. It becomes branches once the range of its argument is known."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        raise Undecided("unsupported: the derivative of a Dirac term times floor or ceiling")


class Delta(sp.Function):
    """Delta(c, k): the k-th derivative of Dirac's delta, at c."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return Delta(self.args[0], self.args[1] + 1)


class Undefined(sp.Function):
    """A branch without a value. It is an error if a region of positive measure selects it."""

    @classmethod
    def because(cls, reason: str) -> "Undefined":
        return cls(sp.Symbol(reason))

    def error(self) -> BadIntegral:
        return BadIntegral(self.args[0].name)

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        return self


def indicator(condition: sp.Expr, value: sp.Expr = sp.S.One) -> sp.Expr:
    """`value` where condition > 0, and 0 elsewhere."""
    return Branch(condition, 0, 0, value)


class _Lambert(sp.Function):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(-self) / (1 + self)


def differentiated(expr: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """`diff`, but for SymPy's derivative of Lambert's W, which is 0 / 0 at 0."""
    if not expr.has(sp.LambertW):
        return expr.diff(x)
    return (
        expr.replace(sp.LambertW, _Lambert)
        .diff(x)
        .replace(_Lambert, lambda z: sp.LambertW(z, evaluate=False))
    )


def with_sympy_functions(expr: sp.Expr) -> sp.Expr:
    """For SymPy to simplify, or for a reader."""
    spellings = {
        Tanh: sp.tanh,
        LogErfc: lambda z: sp.log(sp.erfc(z)),
        Logistic: lambda z: 1 / (1 + sp.exp(-z)),
        Softplus: lambda z: sp.log(1 + sp.exp(z)),
        ReciprocalGamma: lambda z: 1 / sp.gamma(z, evaluate=False),
    }
    return expr.replace(lambda node: node.func in spellings, lambda node: spellings[node.func](*node.args))


def substituted(expr: sp.Expr, values: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """`xreplace`, but for SymPy's guess that a tiny number such as acosh(1 + 1e-6) is zero."""
    done: dict[sp.Basic, sp.Expr] = dict(values.items())

    def visit(node: sp.Expr) -> sp.Expr:
        if node not in done:
            args = [visit(arg) for arg in node.args]
            if all(new is old for new, old in zip(args, node.args, strict=True)):
                done[node] = node
            elif is_costly(node.func, args) or (
                node.is_Function and not isinstance(node, Switch) and any(map(_seems_zero, args))
            ):
                done[node] = node.func(*args, evaluate=False)
            else:
                done[node] = node.func(*args)
        return done[node]

    return visit(expr)


def is_costly(kind: type, args: Sequence[sp.Expr]) -> bool:
    """Whether SymPy would write out a huge number, in C, where no time budget can stop it."""
    if kind is sp.Pow:
        scale = args[0].as_coeff_Mul()[0]
        size = max(abs(scale.p), scale.q).bit_length() - 1 if scale.is_Rational else 0
        return bool(args[1].is_Rational and abs(args[1].p) * size > 10**6 * args[1].q)
    if kind is sp.exp:
        return args[0].has(sp.log) and any(abs(n.p) > 10**4 * n.q for n in args[0].atoms(sp.Rational))
    return kind in (sp.gamma, sp.loggamma, sp.polygamma) and args[-1].is_Rational and abs(args[-1]) > 1000


def _seems_zero(expr: sp.Expr) -> bool:
    return any(f.is_number for f in expr.atoms(sp.Function)) and bool(expr.is_zero)


def involves(expr: sp.Basic, *variables: sp.Symbol) -> bool:
    return not symbols_in(expr).isdisjoint(variables)


@sp.cacheit
def symbols_in(expr: sp.Basic) -> frozenset[sp.Basic]:
    if expr.is_Symbol:
        return frozenset([expr])
    return frozenset().union(*map(symbols_in, expr.args))
