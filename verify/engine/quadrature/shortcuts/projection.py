"""A mean under the standard Gaussian in any dimension, as a sum of means in a few.

The law is the same in every orthonormal basis. So a function of some linear forms needs only their span,
and a polynomial factor is averaged exactly over the directions across it. `closed_form` uses this too,
on expressions that have not been rewritten.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp

from verify.engine.quadrature.integrand.nodes import Branch, Larger, involves, symbols_in
from verify.engine.quadrature.integrand.program import affine_form
from verify.engine.quadrature.integrand.separation import rebuilt
from verify.engine.quadrature.integrand.size import expanded_terms

_MAX_TERMS = 20_000
# The entries that are not zero, by the index of their variable.
Vector = dict[int, sp.Expr]


class Mean(NamedTuple):
    """`weight` times the mean of `expr`. It has to converge absolutely even if the weight is 0."""

    weight: sp.Expr
    expr: sp.Expr
    variables: tuple[sp.Symbol, ...]


class Projection:
    """Into `coordinates`. A term that needs more of them keeps its own variables.

    `vanishes` decides whether a squared length is 0, and `tidy` simplifies a coefficient.
    """

    def __init__(
        self,
        variables: Sequence[sp.Symbol],
        coordinates: Sequence[sp.Symbol],
        vanishes: Callable[[sp.Expr], bool],
        tidy: Callable[[sp.Expr], sp.Expr] = sp.sympify,
    ) -> None:
        self._index = {variable: index for index, variable in enumerate(variables)}
        self._coordinates, self._vanishes, self._tidy = tuple(coordinates), vanishes, tidy
        self._names: dict[tuple[tuple[int, sp.Expr], ...], sp.Symbol] = {}
        self._vectors: dict[sp.Symbol, Vector] = {}
        self._named = cache(self._name_forms)

    def means(self, expr: sp.Expr) -> list[Mean]:
        named = self._named(expr)
        if self._rank(named) <= 2:
            return [self._projected(named)]
        best = [self._projected(named)]
        for spelled in dict.fromkeys([expr, _by_differences(expr)]):
            means = self._term_by_term(self._named(spelled))
            if means is not None and _dimension(means) < _dimension(best):
                best = means
            if _dimension(best) <= 2:
                break
        return best

    def _name_forms(self, node: sp.Basic) -> sp.Basic:
        """A symbol in the place of each largest linear form."""
        present = sorted(symbols_in(node) & self._index.keys(), key=self._index.__getitem__)
        if not present:
            return node
        if node.is_Relational:
            return node.func(self._named(node.lhs - node.rhs), 0, evaluate=False)
        if (form := affine_form(node, present)) is not None:
            key = tuple((self._index[x], c) for x, c in zip(present, form[1:], strict=True) if c != 0)
            name = self._names.setdefault(key, sp.Dummy("form"))
            self._vectors[name] = dict(key)
            return form[0] + name
        args = list(node.args)
        if node.is_Add:
            linear = [
                term for term in args if affine_form(term, list(symbols_in(term) & set(present))) is not None
            ]
            args = [sp.Add(*linear), *(term for term in args if term not in linear)]
        elif node.is_Mul and len(growths := [factor for factor in args if isinstance(factor, sp.exp)]) > 1:
            exponent = sp.Add(*(factor.args[0] for factor in growths))
            args = [sp.exp(exponent, evaluate=False), *(factor for factor in args if factor not in growths)]
        return rebuilt(node, [self._named(arg) for arg in args])

    def _forms(self, named: sp.Basic) -> list[sp.Symbol]:
        return sorted(symbols_in(named) & self._vectors.keys(), key=lambda name: name.dummy_index)

    def _dot(self, u: Vector, v: Vector) -> sp.Expr:
        return self._tidy(sp.Add(*(c * v[k] for k, c in u.items() if k in v)))

    def _basis(self, named: sp.Expr) -> list[tuple[Vector, sp.Expr]]:
        """Orthogonal vectors that span the forms, with their squared lengths. It stops at one too many."""
        basis: list[tuple[Vector, sp.Expr]] = []
        for name in self._forms(named):
            vector = self._vectors[name]
            for other, square in basis:
                share = self._dot(vector, other) / square
                vector = {k: self._tidy(vector.get(k, 0) - share * other.get(k, 0)) for k in vector | other}
            if not self._vanishes(square := self._dot(vector, vector)):
                basis.append((vector, square))
            if len(basis) > len(self._coordinates):
                break
        return basis

    def _rank(self, named: sp.Expr) -> int:
        return len(self._basis(named))

    def _image(self, name: sp.Symbol, basis: list[tuple[Vector, sp.Expr]]) -> sp.Expr:
        shares = (self._dot(self._vectors[name], vector) / sp.sqrt(square) for vector, square in basis)
        return sp.Add(*(self._tidy(c) * u for c, u in zip(shares, self._coordinates, strict=False)))

    def _projected(self, named: sp.Expr) -> Mean:
        basis, forms, variables = self._basis(named), self._forms(named), list(self._index)
        used = sorted({k for name in forms for k in self._vectors[name]})
        if len(basis) <= len(self._coordinates) and (len(basis) <= 2 or len(used) > len(basis)):
            images = {name: self._image(name, basis) for name in forms}
            return Mean(sp.S.One, _replaced(named, images), self._coordinates[: len(basis)])
        images = {n: sp.Add(*(c * variables[k] for k, c in self._vectors[n].items())) for n in forms}
        return Mean(sp.S.One, _replaced(named, images), tuple(variables[k] for k in used))

    def _term_by_term(self, named: sp.Expr) -> list[Mean] | None:
        functions: dict[sp.Expr, sp.Symbol] = {}
        lifted = self._lifted(named, functions)
        if expanded_terms(lifted) > _MAX_TERMS:
            return None
        masks = {mask: function for function, mask in functions.items()}
        polynomials: dict[sp.Expr, list[sp.Expr]] = defaultdict(list)
        for term in sp.Add.make_args(sp.expand(lifted, power_exp=False, power_base=False, log=False)):
            factors = sp.Mul.make_args(term)
            product = sp.Mul(*(factor for factor in factors if involves(factor, *masks)))
            polynomials[product].append(term / product)
        weights: dict[tuple[sp.Expr, tuple[sp.Symbol, ...]], sp.Expr] = defaultdict(lambda: sp.S.Zero)
        for product, monomials in polynomials.items():
            for weight, expr, variables in self._times_polynomial(product.xreplace(masks), monomials):
                scale, rest = expr.as_coeff_Mul()
                weights[rest, variables] += weight * scale
        return [Mean(weight, *key) for key, weight in weights.items()]

    def _lifted(self, node: sp.Expr, functions: dict[sp.Expr, sp.Symbol]) -> sp.Expr:
        """A polynomial in the forms, and in a symbol for each function of them."""
        if node.is_Symbol or not (forms := self._forms(node)):
            return node
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp > 0):
            return node.func(*(self._lifted(arg, functions) for arg in node.args))
        pieces = list(_gated(node))
        if not (
            pieces and all(value.is_polynomial(*forms) and not value.has(sp.Function) for value, _ in pieces)
        ):
            pieces = [(sp.S.One, node)]
        return sp.Add(*(value * functions.setdefault(gate, sp.Dummy()) for value, gate in pieces))

    def _times_polynomial(self, function: sp.Expr, monomials: list[sp.Expr]) -> Iterator[Mean]:
        basis, polynomial = self._basis(function), sp.Add(*monomials)
        if len(basis) > 2 or not self._forms(polynomial):
            yield self._projected(function * polynomial)
            return
        _, ridge, variables = self._projected(function)

        @cache
        def covariance(a: sp.Symbol, b: sp.Symbol) -> sp.Expr:
            u, v = self._vectors[a], self._vectors[b]
            return self._tidy(self._dot(u, v) - sum(self._dot(u, w) * self._dot(v, w) / n for w, n in basis))

        @cache
        def moment(monomial: sp.Expr) -> sp.Expr:
            """Given the coordinates, by Stein's identity."""
            if not (forms := self._forms(monomial)):
                return monomial
            rest = monomial / forms[0]
            slopes = (covariance(forms[0], name) * scaled(rest.diff(name)) for name in self._forms(rest))
            return sp.expand(self._image(forms[0], basis) * moment(rest) + sp.Add(*slopes))

        def scaled(term: sp.Expr) -> sp.Expr:
            scale, monomial = term.as_independent(*self._forms(term), as_Add=False)
            return scale * moment(monomial) if self._forms(term) else term

        yield Mean(sp.S.One, ridge * sp.Add(*map(scaled, monomials)), variables)
        if variables and any(covariance(name, name) != 0 for name in self._forms(polynomial)):
            # An odd factor averages to 0, which must not hide a divergence.
            degree = max(sum(sp.degree(term, name) for name in self._forms(term)) for term in monomials)
            yield Mean(
                sp.S.Zero, ridge * (1 + sp.Add(*(u**2 for u in variables))) ** ((degree + 1) // 2), variables
            )


def _dimension(means: list[Mean]) -> int:
    return max(len(mean.variables) for mean in means)


def _gated(node: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Each value of a branching node, with the indicator of where it is taken."""
    if isinstance(node, Branch):
        for k, value in enumerate(node.args[1:]):
            yield value, Branch(node.condition, *(int(j == k) for j in range(3)))
    elif isinstance(node, sp.Piecewise):
        for k, (value, _) in enumerate(node.args):
            yield (
                value,
                sp.Piecewise(*((int(j == k), c) for j, (_, c) in enumerate(node.args)), evaluate=False),
            )


def _by_differences(node: sp.Expr) -> sp.Expr:
    """max(a, b, c) = a + max(0, b - a, c - a), which takes one form less."""
    if not node.has(Larger, sp.Max, sp.Min):
        return node
    args = [_by_differences(arg) for arg in node.args]
    if isinstance(node, Larger | sp.Max | sp.Min) and all(arg.free_symbols for arg in args):
        return args[0] + rebuilt(node, [arg - args[0] for arg in args])
    return rebuilt(node, args)


def _replaced(expr: sp.Expr, images: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    @cache
    def replaced(node: sp.Expr) -> sp.Expr:
        if node in images:
            return images[node]
        return rebuilt(node, [replaced(arg) for arg in node.args]) if involves(node, *images) else node

    return replaced(expr)
