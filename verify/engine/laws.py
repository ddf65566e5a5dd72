"""Probability laws: their densities, samplers and well-behavedness constants.

The manual's page on integration proves each pair (L, R).
"""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from verify.engine.budget import DEFAULT_SECONDS
from verify.engine.errors import HypothesisFails, Undecided
from verify.engine.quadrature import expect, integrate
from verify.engine.quadrature.integrand.coefficients import sign
from verify.engine.quadrature.integrand.nodes import BadIntegral, Magnitude, Switch, indicator, involves
from verify.engine.quadrature.integrand.rewrite import as_expression, guarded, normalise
from verify.engine.quadrature.methods import standard_normal
from verify.engine.quadrature.regions.limits import Range, internal_variables, over_box, value_range

StandIns = Mapping[sp.Symbol, sp.Expr]
_NONE: StandIns = {}
Seed = np.random.Generator | int
# Holds for every even, isotropic, log-concave law, in every dimension.
LOG_CONCAVE_CONSTANTS = (1 / (32 * sp.pi), sp.Rational(1, 4))


class Law:
    """A law with a density. `density` is an expression in `variables`, zero off the support."""

    variables: tuple[sp.Symbol, ...]
    density: sp.Expr

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        """An integrand and a box whose integral is the mean of `expr`, with `parameters` replaced."""
        raise NotImplementedError

    def _key(self) -> tuple[Any, ...]:
        return type(self), self.variables, self.density

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Law) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


class _BuiltIn(Law):
    """A symmetric law that has a version in every dimension."""

    _MOST_VARIABLES: float = 3

    def __init__(self, variables: Sequence[sp.Symbol], **changed: sp.Expr | None) -> None:
        self._inner = list(internal_variables(variables, self._MOST_VARIABLES).values())
        for symbol in variables:
            if symbol.is_nonnegative or symbol.is_nonpositive:
                raise BadIntegral(f"the assumptions on {symbol} exclude half its range: declare it real=True")
        self.variables = tuple(variables)
        self._changed = {name: value for name, value in changed.items() if value is not None}

    def __repr__(self) -> str:
        arguments = [*map(str, self.variables), *(f"{name}={value}" for name, value in self._changed.items())]
        return f"{type(self).__name__}({', '.join(arguments)})"

    @property
    def isotropic(self) -> bool:
        return set(self._changed) <= {"angle"}

    def well_behaved(self, d: int = 2) -> tuple[sp.Expr, sp.Expr]:
        """Exact (L, R) for the law that `sample(n, d, rng)` draws from, which also hold for d = 1 or 2.

        Every marginal in one or two dimensions has, in every orthonormal basis, a density that is at
        least L where max|x_i| <= R, and at most exp(-L |x|) / L everywhere.
        """
        _check_count("d", d, 1)
        if not self.isotropic:
            raise HypothesisFails(f"{self} is not isotropic, so it is not well-behaved", "isotropy")
        return self._constants(int(d))

    def sample(self, n: int, d: int, rng: Seed) -> np.ndarray:
        """An (n, d) array of independent draws from the d-dimensional version of the law."""
        _check_count("n", n, 0)
        _check_count("d", d, 1)
        return self._draw(n, d, np.random.default_rng(rng))

    def _constants(self, d: int) -> tuple[sp.Expr, sp.Expr]:
        raise NotImplementedError

    def _draw(self, n: int, d: int, rng: np.random.Generator) -> np.ndarray:
        raise NotImplementedError

    def _placed(self, expr: Any, parameters: StandIns, *positions: sp.Expr) -> sp.Expr:
        return normalise(expr, {**parameters, **dict(zip(self.variables, positions, strict=True))})

    def _box(self, reach: sp.Expr) -> list[Range]:
        return [Range(variable, -reach, reach) for variable in self._inner]


class Gaussian(_BuiltIn):
    """Independent normal coordinates, standard by default."""

    _MOST_VARIABLES = math.inf

    def __init__(self, *variables: sp.Symbol, mean: Any = 0, std: Any = 1) -> None:
        self.mean, self.std = _parameter("mean", mean), _parameter("std", std, positive=True)
        super().__init__(variables, mean=_unless(self.mean, 0), std=_unless(self.std, 1))
        self.density = standard_normal([(x - self.mean) / self.std for x in variables]) / self.std ** len(
            variables
        )

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        mean, std = normalise(self.mean, {}), normalise(self.std, {})
        return self._placed(expr, parameters, *(mean + std * z for z in self._inner)) * standard_normal(
            self._inner
        ), self._box(sp.oo)

    def _constants(self, d: int) -> tuple[sp.Expr, sp.Expr]:
        return sp.exp(-1) / (2 * sp.pi), sp.S.One

    def _draw(self, n: int, d: int, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(float(self.mean), float(self.std), (n, d))


class Disk(_BuiltIn):
    """Uniform on a disc. In d dimensions: on the ball with the same variance, of radius sqrt(d + 2)."""

    def __init__(self, x: sp.Symbol, y: sp.Symbol, radius: Any = 2) -> None:
        self.radius = _parameter("radius", radius, positive=True)
        super().__init__((x, y), radius=_unless(self.radius, 2))
        self.density = sp.Piecewise((1 / (sp.pi * self.radius**2), x**2 + y**2 <= self.radius**2), (0, True))

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        x, y = self._inner
        radius = normalise(self.radius, {})
        inside = radius**2 - x**2 - y**2
        value = guarded(self._placed(expr, parameters, x, y), inside)
        return indicator(inside, value) / (sp.pi * radius**2), self._box(sp.oo)

    def _constants(self, d: int) -> tuple[sp.Expr, sp.Expr]:
        d = max(d, 2)
        return sp.Rational(d, d + 2) ** sp.Rational(d, 2) / (2 * sp.pi), sp.S.One

    def _draw(self, n: int, d: int, rng: np.random.Generator) -> np.ndarray:
        points = rng.standard_normal((n, d))
        radii = float(self.radius) / 2 * np.sqrt(d + 2) * rng.random(n) ** (1 / d)
        points *= (radii / np.linalg.norm(points, axis=1))[:, None]
        return points


class Ball(Law):
    """Uniform on a ball around the origin, for a random vector of a model. Its coordinates have no names."""

    def __init__(self, dimension: int, radius: Any = 1) -> None:
        _check_count("dimension", dimension, 1)
        self.radius = _parameter("radius", radius, positive=True)
        self.variables = tuple(sp.Symbol(f"%ball{place}", real=True) for place in range(dimension))
        volume = (sp.sqrt(sp.pi) * self.radius) ** dimension / sp.gamma(sp.Rational(dimension + 2, 2))
        inside = sp.Le(sp.Add(*(z**2 for z in self.variables)), self.radius**2, evaluate=False)
        self.density = sp.Piecewise((1 / volume, inside), (0, True), evaluate=False)

    def on_a_plane(self, distance: sp.Expr) -> sp.Expr:
        """The density of the projection on any plane, at a `distance` from 0 of at most the radius."""
        size = len(self.variables)
        return (
            size
            / (2 * sp.pi * self.radius**2)
            * (1 - (distance / self.radius) ** 2) ** sp.Rational(size - 2, 2)
        )

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        inner = internal_variables(self.variables)
        height = normalise(self.density.args[0].expr, {})
        inside = normalise(self.radius, {}) ** 2 - sp.Add(*(z**2 for z in inner.values()))
        value = guarded(normalise(expr, {**parameters, **inner}), inside)
        return height * indicator(inside, value), [Range(z, -sp.oo, sp.oo) for z in inner.values()]

    def _key(self) -> tuple[Any, ...]:
        return Ball, len(self.variables), self.radius

    def __repr__(self) -> str:
        return f"Ball({len(self.variables)}, radius={self.radius})"


class Square(_BuiltIn):
    """Uniform on a square turned anticlockwise by `angle`. In d dimensions: a cube, turned likewise."""

    def __init__(self, x: sp.Symbol, y: sp.Symbol, angle: Any = 0, half_side: Any = None) -> None:
        self.angle = _parameter("angle", angle)
        self.half_side = (
            sp.sqrt(3) if half_side is None else _parameter("half_side", half_side, positive=True)
        )
        super().__init__((x, y), angle=_unless(self.angle, 0), half_side=_unless(self.half_side, sp.sqrt(3)))
        inside = sp.And(*(sp.Abs(side) <= self.half_side for side in _turned(x, y, -self.angle)))
        self.density = sp.Piecewise((1 / (4 * self.half_side**2), inside), (0, True))

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        x, y = self._inner
        half_side = normalise(self.half_side, {})
        angle, area = normalise(self.angle, {}), 4 * half_side**2
        value = self._placed(expr, parameters, x, y)
        kinks = [switch.condition for switch in value.atoms(Switch)]
        if angle == 0 or all(isinstance(part, Switch) for kink in kinks for part in _functions(kink, x, y)):
            return self._placed(expr, parameters, *_turned(x, y, angle)) / area, self._box(half_side)
        # A kink such as y = sin(x) would no longer be a graph in the square's own frame.
        for side in _turned(x, y, -angle):
            value = indicator(half_side - side, indicator(half_side + side, value))
        return value / area, self._box(2 * half_side)

    def _constants(self, d: int) -> tuple[sp.Expr, sp.Expr]:
        return (sp.Rational(1, 12), sp.S.One) if d <= 2 else LOG_CONCAVE_CONSTANTS

    def _draw(self, n: int, d: int, rng: np.random.Generator) -> np.ndarray:
        points = rng.uniform(-float(self.half_side), float(self.half_side), (n, d))
        if d >= 2 and self.angle != 0:
            cos, sin = float(sp.cos(self.angle)), float(sp.sin(self.angle))
            points[:, :2] = points[:, :2] @ np.array([[cos, sin], [-sin, cos]])
        return points


class Laplace(_BuiltIn):
    """Independent coordinates of density exp(-|x| / scale) / (2 scale), with unit variance by default."""

    def __init__(self, *variables: sp.Symbol, scale: Any = None) -> None:
        self.scale = 1 / sp.sqrt(2) if scale is None else _parameter("scale", scale, positive=True)
        super().__init__(variables, scale=_unless(self.scale, 1 / sp.sqrt(2)))
        self.density = sp.exp(-sum(map(sp.Abs, variables)) / self.scale) / (2 * self.scale) ** len(variables)

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        scale = normalise(self.scale, {})
        density = sp.Mul(*(sp.exp(-Magnitude(x) / scale) / (2 * scale) for x in self._inner))
        return self._placed(expr, parameters, *self._inner) * density, self._box(sp.oo)

    def _constants(self, d: int) -> tuple[sp.Expr, sp.Expr]:
        return (sp.exp(-2 * sp.sqrt(2)) / 2, sp.S.One) if d <= 2 else LOG_CONCAVE_CONSTANTS

    def _draw(self, n: int, d: int, rng: np.random.Generator) -> np.ndarray:
        return rng.laplace(0.0, float(self.scale), (n, d))


class Lebesgue(_BuiltIn):
    """Length, area or volume. It is no law, but the "mean" of an expression under it is its integral."""

    def __init__(self, *variables: sp.Symbol) -> None:
        super().__init__(variables)
        self.density = sp.S.One

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        return self._placed(expr, parameters, *self._inner), self._box(sp.oo)


class Density(Law):
    """A user's own law: `Density(expr, (x, a, b), ...)`, where a bare variable ranges over the whole line.

    It is refused unless, to 30 digits, its mass is 1 and its negative part has none.
    """

    def __init__(self, expr: Any, *limits: Any, seconds: float = DEFAULT_SECONDS) -> None:
        self.limits = tuple(
            (limit, -sp.oo, sp.oo) if isinstance(limit, sp.Symbol) else limit for limit in limits
        )
        self._expr = as_expression(expr)
        if self._expr.has(sp.DiracDelta):
            raise BadIntegral("not a density: it has a Dirac term")
        mass = integrate(self._expr, *self.limits, seconds=seconds)
        self.variables = tuple(limit[0] for limit in self.limits)
        if not mass.contains(1):
            raise BadIntegral(f"not a density: its mass is {mass}, not 1 (a float counts at its exact value)")
        if not value_range(*self.weighted(1)).lo >= 0:
            self._check_sign(seconds)
        bounds = [(low <= x, x <= high) for x, low, high in (map(sp.sympify, limit) for limit in self.limits)]
        inside = sp.And(*(bound for pair in bounds for bound in pair))
        self.density = sp.Piecewise((self._expr, inside), (0, True))
        # A reversed range flips the sign of an integral, so a negative expression could have mass 1.
        ordered = all((high - low).is_nonnegative for _, low, high in map(sp.sympify, self.limits))
        if not (ordered or integrate(self.density, *self.limits, seconds=seconds).contains(1)):
            raise BadIntegral("not a density: a range runs from its upper end to its lower end")

    def well_behaved(self, d: int | None = None) -> tuple[sp.Expr, sp.Expr]:
        """Certified (L, R), as for a built-in law. They are not the best ones.

        A hypothesis that fails raises `HypothesisFails`, and one that is not certified raises `Undecided`.
        """
        if d is not None and d != len(self.variables):
            raise ValueError(
                f"this density has {len(self.variables)} variables, and no version with d = {d!r}"
            )
        # The prover and the closed forms are slow to import, and nothing else here needs them.
        from verify.engine.marginals import well_behaved

        return well_behaved(self.density, self.variables, lambda moment: expect(moment, self))

    def _check_sign(self, seconds: float) -> None:
        try:
            negative = integrate(sp.Abs(self._expr, evaluate=False), *self.limits, seconds=seconds) - 1
        except Undecided as error:
            raise Undecided(f"cannot check that the density is non-negative: {error}") from None
        if not negative.contains(0):
            raise BadIntegral(
                f"not a density: it is negative in places, with a mass of {float(negative) / 2:.3g}"
            )

    def weighted(self, expr: Any, parameters: StandIns = _NONE) -> tuple[sp.Expr, list[Range]]:
        variables = internal_variables(self.variables)
        value = normalise(expr, {**parameters, **variables})
        density = normalise(self._expr, variables)
        return over_box(density * value, self.limits, variables)

    def __repr__(self) -> str:
        return f"Density({', '.join(map(str, (self._expr, *self.limits)))})"


def _turned(x: sp.Expr, y: sp.Expr, angle: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    return sp.cos(angle) * x - sp.sin(angle) * y, sp.sin(angle) * x + sp.cos(angle) * y


def _functions(expr: sp.Expr, *variables: sp.Symbol) -> list[sp.Expr]:
    return [function for function in expr.atoms(sp.Function) if involves(function, *variables)]


def _unless(value: sp.Expr, default: Any) -> sp.Expr | None:
    return None if value == default else value


def _parameter(name: str, value: Any, positive: bool = False) -> sp.Expr:
    exact = as_expression(value)
    exact = exact.xreplace({number: sp.Rational(number) for number in exact.atoms(sp.Float)})
    if exact.free_symbols or not exact.is_real or (positive and sign(normalise(exact, {})) <= 0):
        raise BadIntegral(f"{name} must be a {'positive' if positive else 'real'} number, not {value}")
    return exact


def _check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, numbers.Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
