"""Integrals of a polynomial times exp(quadratic) over a convex polygon, bounded or not."""

from collections import defaultdict
from collections.abc import Sequence

import sympy as sp

from verify.engine.closed.line import Interval, check_decay, interval, over_interval
from verify.engine.closed.signs import Signs
from verify.engine.closed.tidying import Variables, by_exponent, coefficients, cross, dot, root, tidy
from verify.engine.closed.walls import Wall
from verify.engine.errors import Undecided


def over_polygon(
    factor: sp.Expr, exponent: sp.Expr, variables: Variables, walls: Sequence[Wall], signs: Signs
) -> sp.Expr:
    if factor == 0:
        return sp.S.Zero
    if any(sum(powers) > 2 for powers in coefficients(exponent, variables)):
        raise Undecided(f"no closed form: the exponent {exponent} is not quadratic")
    precision = sp.Matrix(2, 2, lambda i, j: tidy(-exponent.diff(variables[i], variables[j])))
    if precision.has(sp.I):
        raise Undecided("no closed form: the sine or cosine of a quadratic")
    if signs.sign(precision[0, 0]) > 0 and signs.sign(precision.det()) > 0:
        return _gaussian(factor, exponent, precision, variables, walls, signs)
    return _iterated(factor, exponent, variables, walls, signs)


def edge(wall: Wall, walls: Sequence[Wall], signs: Signs, within: Sequence[Wall] = ()) -> Interval | None:
    """The values of t at which `wall.line(t)` is inside the other walls and the half-lines `within`."""
    foot = wall.line(sp.S.Zero)
    others = [Wall((tidy(cross(wall.normal, w.normal)),), tidy(w.at(foot))) for w in walls if w != wall]
    return interval([*within, *others], signs)


def _gaussian(
    factor: sp.Expr,
    exponent: sp.Expr,
    precision: sp.Matrix,
    variables: Variables,
    walls: Sequence[Wall],
    signs: Signs,
) -> sp.Expr:
    """Stein's identity lowers the degree, and leaves integrals along the edges and a multiple of the mass."""
    edges = {wall: ends for wall in walls if (ends := edge(wall, walls, signs)) is not None}
    if walls and not edges:
        return sp.S.Zero
    determinant = tidy(precision.det())
    covariance = (precision.adjugate() / determinant).applyfunc(tidy)
    origin = dict.fromkeys(variables, sp.S.Zero)
    tilt = sp.Matrix([exponent.diff(v).xreplace(origin) for v in variables])
    centre = tuple((covariance * tilt).applyfunc(tidy))

    x, y = variables
    powers = coefficients(factor, variables)
    flux = sp.zeros(2, 1)
    for degree in range(max(map(sum, powers)), 0, -1):
        for i in range(degree + 1):
            top = sp.expand(powers[i, degree - i], power_exp=False)
            axis, m, n = (0, i - 1, degree - i) if i else (1, 0, degree - 1)
            flux += covariance[:, axis] * top * x**m * y**n
            powers[m, n] += top * centre[axis]
            powers[m - 1, n] += top * m * covariance[0, axis]
            powers[m, n - 1] += top * n * covariance[1, axis]

    t = sp.Dummy("t", real=True)
    total = sp.S.Zero
    for wall, ends in edges.items():
        along = dict(zip(variables, wall.line(t), strict=True))
        total += over_interval(
            dot(wall.normal, flux).xreplace(along), exponent.xreplace(along), t, ends, signs
        )
    if (constant := tidy(powers[0, 0])) != 0:
        peak = sp.exp(tidy(exponent.xreplace(dict(zip(variables, centre, strict=True)))))
        probability = _probability(list(edges), centre, covariance, signs)
        total += constant * peak * 2 * sp.pi / root(determinant) * probability
    return total


def _probability(
    walls: list[Wall], centre: tuple[sp.Expr, ...], covariance: sp.Matrix, signs: Signs
) -> sp.Expr:
    """The Gaussian mass of a strip, a box, or a wedge whose apex is the centre."""

    def covary(u: Wall, v: Wall) -> sp.Expr:
        return tidy(dot(u.normal, covariance * sp.Matrix(v.normal)))

    if len(walls) == 2 and all(tidy(wall.at(centre)) == 0 for wall in walls):
        u, v = walls
        correlation = tidy(covary(u, v) / (root(covary(u, u)) * root(covary(v, v))))
        return (sp.pi - sp.acos(correlation)) / (2 * sp.pi)
    strips: dict[Wall, list[Wall]] = defaultdict(list)
    for wall in walls:
        strips[next((w for w in strips if signs.is_zero(cross(w.normal, wall.normal))), wall)].append(wall)
    directions = list(strips)
    if len(strips) > 2 or (len(strips) == 2 and not signs.is_zero(covary(*directions))):
        raise Undecided(
            "no closed form: the Gaussian mass of an oblique corner away from the centre needs "
            "Owen's T function; `expect` encloses it"
        )
    probability = sp.S.One
    for strip in strips.values():
        halves = [sp.erf(tidy(w.at(centre) / root(2 * covary(w, w)))) / 2 for w in strip]
        probability *= sum(halves) + sp.Rational(2 - len(strip), 2)
    return probability


def _iterated(
    factor: sp.Expr, exponent: sp.Expr, variables: Variables, walls: Sequence[Wall], signs: Signs
) -> sp.Expr:
    """Integrate in y between each floor and each ceiling, then in x where those two are the nearest."""
    x, y = variables
    if exponent.diff(y).has(x):
        raise Undecided(f"no closed form: the exponent {exponent} couples the variables and does not decay")

    def positive(form: sp.Expr) -> Wall:
        return Wall((tidy(form.diff(x)),), tidy(form.xreplace({x: sp.S.Zero})))

    bounds: dict[int, list[sp.Expr]] = {1: [], -1: [], 0: []}
    for wall in walls:
        side, level = signs.sign(wall.normal[1]), wall.at((x, sp.S.Zero))
        bounds[side].append(-level / wall.normal[1] if side else level)
    total = sp.S.Zero
    for floor in bounds[1] or [-sp.oo]:
        for ceiling in bounds[-1] or [sp.oo]:
            gaps = bounds[0] + [floor - other for other in bounds[1] if other != floor]
            gaps += [other - ceiling for other in bounds[-1] if other != ceiling]
            gaps += [ceiling - floor] if bounds[1] and bounds[-1] else []
            if (ends := interval([positive(gap) for gap in gaps], signs)) is not None:
                _check_absolute(exponent, variables, ends, (floor, ceiling), signs)
                inner = over_interval(factor, exponent, y, (floor, ceiling), signs)
                for outer_exponent, outer_factor in by_exponent(inner, (x,)).items():
                    total += over_interval(outer_factor, outer_exponent, x, ends, signs)
    return total


def _check_absolute(
    exponent: sp.Expr, variables: Variables, ends: Interval, edges: Interval, signs: Signs
) -> None:
    """The inner integral may cancel, so the outer one cannot be left to notice a divergence.

    With the exponent f(x) + g(y), the integrand is largest on an edge or at a fixed y.
    """
    x, y = variables
    for end in (end for end in ends if end.is_infinite):
        finite = [(edge, side) for edge, side in zip(edges, (1, -1), strict=True) if not edge.is_infinite]
        escapes = any(signs.sign(side * sp.sign(end) * edge.diff(x)) > 0 for edge, side in finite)
        for height in [edge for edge, _ in finite] + ([] if escapes else [sp.S.Zero]):
            check_decay(exponent.xreplace({y: height}), x, (end, end), signs)
