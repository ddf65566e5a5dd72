"""The expectation of an explicit expression in the coordinates of continuous laws."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import prod

import sympy as sp

from verify.engine.errors import Undecided
from verify.engine.laws import Gaussian, Laplace, Law, Lebesgue
from verify.engine.proving.substitution import renamed
from verify.engine.quadrature import expect
from verify.logic.models.arithmetic import holds, inner, length, put
from verify.logic.models.unknowns import (
    SECONDS,
    Coordinate,
    Mean,
    closed_forms,
    coordinate,
    coordinates,
    enclosed_mean,
    exact_mean,
)
from verify.logic.models.verdicts import always

AXES = sp.symbols("%x %y", real=True)
NORMAL, LINE = Gaussian(AXES[0]), Lebesgue(AXES[0])
_MAX_POWER = 16
_PROVED_DIVERGENT = ("the integral diverges as", "the integral diverges:")


def drawn(source: str, law: Law, level: int) -> tuple[sp.Expr, ...]:
    """A point of a law. Every normal coordinate is standard, so that they can be turned together."""
    places = range(len(law.variables))
    if isinstance(law, Gaussian):
        return tuple(law.mean + law.std * coordinate(f"{source}/{i}", NORMAL, 0, level) for i in places)
    if isinstance(law, Laplace):
        return tuple(coordinate(f"{source}/{i}", Laplace(AXES[0], scale=law.scale), 0, level) for i in places)
    return tuple(coordinate(source, law, place, level) for place in places)


def whole_blocks(found: Sequence[Coordinate]) -> list[Coordinate]:
    """These coordinates, and those that are drawn with them."""
    blocks = {(z.block, z.law): z for z in found}
    return [partner for z in blocks.values() for partner in z.partners()]


def joint_density(found: Sequence[Coordinate]) -> sp.Expr:
    """Of whole blocks."""
    blocks = [z.partners() for z in found if z.place == 0]
    return sp.Mul(*(b[0].law.density.xreplace(dict(zip(b[0].law.variables, b, strict=True))) for b in blocks))


def slopes_of(form: sp.Expr, found: Sequence[Coordinate]) -> list[sp.Expr] | None:
    """The coefficients of an affine form."""
    if not form.is_polynomial(*found):
        return None
    slopes = [form.diff(z) for z in found]
    return None if any(slope.has(*found) for slope in slopes) else slopes


@dataclass(frozen=True)
class Averaging:
    """Integrates out the coordinates of one level. `given` restricts the parameters."""

    level: int
    given: tuple[sp.Basic, ...]
    quick: bool

    def mean(self, integrand: sp.Expr) -> sp.Expr:
        """Raises `Undecided` unless it is shown to exist. Lebesgue's coordinates are for `integral`."""
        found = coordinates(integrand, self.level)
        if not found:
            return integrand
        if all(isinstance(z.law, Gaussian | Laplace) for z in found) and integrand.is_polynomial(*found):
            terms = sp.Poly(integrand, *found, domain=sp.EX if integrand.has(sp.Function) else None).terms()
            return sp.Add(*(c * prod(map(_moment, found, powers)) for powers, c in terms))
        parts = _separated(integrand, found)
        return sp.Add(*(factor * self._mean_of_part(part) for factor, part in parts.items()))

    def integral(self, integrand: sp.Expr, found: Sequence[Coordinate]) -> sp.Expr:
        if integrand == 0:
            return integrand
        return self._under(
            integrand.xreplace(dict(zip(found, AXES, strict=False))), Lebesgue(*AXES[: len(found)])
        )

    def diverges(self, integrand: sp.Expr, over: Sequence[Coordinate] = ()) -> bool:
        """Whether the absolute value is shown to have no mean, or no integral `over` these coordinates."""
        with suppress(Undecided):
            if over:
                integrand = integrand.xreplace(dict(zip(over, AXES, strict=False)))
                return _diverges(integrand, Lebesgue(*AXES[: len(over)]), self.quick)
            if coordinates(integrand, self.level):
                return _diverges(*self._placed(self._turned(integrand)), self.quick)
        return False

    def _mean_of_part(self, integrand: sp.Expr) -> sp.Expr:
        integrand = self._turned(integrand)
        found = coordinates(integrand, self.level)
        if not found:
            return integrand
        if len(whole_blocks(found)) <= len(AXES):
            return self._under(*self._placed(integrand))
        if integrand.is_Add:
            return sp.Add(*map(self.mean, integrand.args))
        if len(factors := self._independent_factors(integrand)) > 1:
            return sp.Mul(*map(self.mean, factors))
        if (expanded := sp.expand_mul(sp.expand_multinomial(integrand, deep=False), deep=False)).is_Add:
            return sp.Add(*map(self.mean, expanded.args))
        raise Undecided("an expectation depends on more than the limit of two continuous coordinates")

    def _independent_factors(self, product: sp.Expr) -> list[sp.Expr]:
        groups: list[tuple[set[object], sp.Expr]] = []
        for factor in sp.Mul.make_args(product):
            blocks: set[object] = {z.block for z in coordinates(factor, self.level)}
            for group in [group for group in groups if group[0] & blocks]:
                groups.remove(group)
                blocks, factor = blocks | group[0], factor * group[1]
            groups.append((blocks, factor))
        return [factor for _, factor in groups]

    def _placed(self, integrand: sp.Expr) -> tuple[sp.Expr, Law]:
        """In the variables of one law of the engine, so that equal expectations look alike."""
        found = whole_blocks(coordinates(integrand, self.level))
        if len(found) > len(AXES):
            raise Undecided("too many continuous coordinates")
        law = found[0].law
        if len({z.block for z in found}) > 1:
            if law == found[1].law and isinstance(law, Gaussian | Laplace):
                law = Gaussian(*AXES) if law == NORMAL else Laplace(*AXES, scale=law.scale)  # type: ignore[union-attr]
            else:
                law, integrand = Lebesgue(*AXES), integrand * joint_density(found)
        if {v.name for v in law.variables} & {s.name for s in integrand.free_symbols - set(found)}:
            raise Undecided(f"a parameter has the name of a variable of {law}")
        return renamed(integrand, dict(zip(found, law.variables, strict=True))), law

    def _under(self, integrand: sp.Expr, law: Law) -> sp.Expr:
        if integrand.has(Mean) and not self.quick:
            integrand = put(integrand, closed_forms(integrand))
        others = integrand.free_symbols - set(law.variables)
        if not self.quick and (others or integrand.is_polynomial(*law.variables)):
            given = tuple(fact for fact in self.given if others and not fact.has(Mean))
            if (value := exact_mean(integrand, law, given)) is not None:
                return value
        if others:
            raise Undecided(
                f"the mean of {integrand} has a parameter or an inexact number, and no closed form"
            )
        return enclosed_mean(integrand, law, self.quick)

    def _turned(self, integrand: sp.Expr) -> sp.Expr:
        """The same in law, with no more normal coordinates than it has independent linear forms."""
        normal = [z for z in coordinates(integrand, self.level) if z.law == NORMAL]
        if len(normal) < 2:
            return integrand
        forms: dict[sp.Expr, list[sp.Expr]] = {}
        _collect_forms(integrand, normal, forms)
        if any(slope.free_symbols for slopes in forms.values() for slope in slopes):
            return integrand
        basis: list[list[sp.Expr]] = []
        for rest in forms.values():
            for axis in basis:
                share = inner(rest, axis) / inner(axis, axis)
                rest = [sp.expand(a - share * b) for a, b in zip(rest, axis, strict=True)]
            basis += [rest] if any(holds(entry, "!=") for entry in rest) else []
        if len(basis) == len(normal):
            return integrand
        turned = {
            form: form.xreplace(dict.fromkeys(normal, sp.S.Zero))
            + sp.Add(
                *(inner(slopes, axis) / length(axis) * z for axis, z in zip(basis, normal, strict=False))
            )
            for form, slopes in forms.items()
        }
        return _with_forms(integrand, normal, turned)


def _split_sum(term: sp.Basic, normal: list[Coordinate]) -> tuple[sp.Expr | None, list[sp.Basic]]:
    """The affine part of a term, and the subterms that hold the rest."""
    if not isinstance(term, sp.Expr):
        return None, list(term.args)
    summands = sp.Add.make_args(term)
    affine, rest = sp.sift(
        summands, lambda s: s.has(*normal) and slopes_of(s, normal) is not None, binary=True
    )
    return (sp.Add(*affine), rest) if affine else (None, list(term.args))


def _collect_forms(term: sp.Basic, normal: list[Coordinate], forms: dict[sp.Expr, list[sp.Expr]]) -> None:
    if term.has(*normal):
        form, rest = _split_sum(term, normal)
        if form is not None:
            forms[form] = [form.diff(z) for z in normal]
        for part in rest:
            _collect_forms(part, normal, forms)


def _with_forms(term: sp.Basic, normal: list[Coordinate], turned: dict[sp.Expr, sp.Expr]) -> sp.Basic:
    if not term.has(*normal):
        return term
    form, rest = _split_sum(term, normal)
    parts = [_with_forms(part, normal, turned) for part in rest]
    return term.func(*parts) if form is None else sp.Add(turned[form], *parts)


def _moment(z: Coordinate, power: int) -> sp.Expr:
    if power % 2:
        return sp.S.Zero
    return (
        sp.factorial(power) * z.law.scale**power if isinstance(z.law, Laplace) else sp.factorial2(power - 1)
    )


def _separated(term: sp.Expr, found: Sequence[Coordinate]) -> dict[sp.Expr, sp.Expr]:
    """A sum of products, as a map from what is free of the coordinates to what has no other symbol, as far
    as sums and products allow. So a parameter or an enclosed number leaves the integrand."""
    one = sp.S.One
    if term.free_symbols <= set(found):
        return {one: term}
    if not term.has(*found):
        return {term: one}
    result: dict[sp.Expr, sp.Expr] = {}
    if term.is_Add:
        for factor, part in (pair for summand in term.args for pair in _separated(summand, found).items()):
            result[factor] = result.get(factor, 0) + part
        return result
    if not term.is_Mul and not (term.is_Pow and term.exp.is_Integer and 1 < term.exp <= _MAX_POWER):
        return {one: term}
    result = {one: one}
    for operand in term.args if term.is_Mul else [term.base] * int(term.exp):
        before, result = result, {}
        for factor, part in _separated(operand, found).items():
            for other_factor, other_part in before.items():
                result[factor * other_factor] = result.get(factor * other_factor, 0) + part * other_part
    return result


def _diverges(integrand: sp.Expr, law: Law, quick: bool) -> bool:
    if not integrand.free_symbols <= set(law.variables):
        return False
    size = sp.Abs(integrand, evaluate=False)
    if len(law.variables) == 1:
        try:
            expect(size, law, 3, SECONDS)
            return False
        except Undecided as error:
            if any(words in str(error) for words in _PROVED_DIVERGENT):
                return True
    if quick:
        return False
    # A minorant with no integral, far out in one direction.
    first, *others = law.variables
    above = sp.Ge(size * law.density * 1000 * abs(first), 1, evaluate=False)
    strip = tuple(bound for other in others for bound in (other > 0, other < 1))
    return any(always(above, (side * first > 100, *strip)).outcome == "proved" for side in (1, -1))
