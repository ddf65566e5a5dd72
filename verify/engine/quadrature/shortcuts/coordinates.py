"""Changes of variables after which a singularity or a steep layer depends on one variable only."""

import itertools
from collections.abc import Sequence

import numpy as np
import sympy as sp
from flint import arb

from verify.engine.budget import Deadline
from verify.engine.quadrature.bounds.tails import Tails
from verify.engine.quadrature.integrand.coefficients import ball, is_zero, sign
from verify.engine.quadrature.integrand.nodes import Delta, Magnitude, Switch, indicator, involves
from verify.engine.quadrature.integrand.program import affine_form
from verify.engine.quadrature.integrand.separation import (
    Direction,
    distinct_directions,
    in_coordinates,
    layers,
    linear_parts,
    rebuilt,
    replace_linear,
    ridge_parts,
)
from verify.engine.quadrature.regions.limits import Range

Integral = tuple[sp.Expr, list[Range]]
_RADIUS, _ANGLE, _SQUARED = sp.Dummy("radius"), sp.Dummy("angle"), sp.Dummy("squared")
_WORTH_ALIGNING, _BENDS_BADLY = 4, 20
_INDEPENDENT = 0.01
_SLANT = sp.Dummy("slant")
_ACROSS, _ALONG = sp.Dummy("across"), sp.Dummy("along")


def _singular_arguments(expr: sp.Expr) -> list[sp.Expr]:
    """What is under a root, a logarithm, a division or a Dirac term."""
    return [
        node.args[0]
        for node in sp.preorder_traversal(expr)
        if isinstance(node, sp.log | Delta) or (node.is_Pow and not (node.exp.is_Integer and node.exp > 0))
    ]


def polar(expr: sp.Expr, ranges: Sequence[Range]) -> Integral | None:
    """For an integrand that is singular in x^2 + y^2, or that holds an angle such as atan(y / x)."""
    x, y = variables = [axis.variable for axis in ranges]
    radial = _with_squared_radius(expr, x, y)
    arguments = [argument for argument in _singular_arguments(radial) if involves(argument, _SQUARED)]
    turns = _quarter_turns(ranges)
    if not arguments and not any(_is_slope(node.args[0], x, y) for node in expr.atoms(sp.atan)):
        return None
    if turns is None:
        # A box's sides become curves, which pays only for a singularity at the origin.
        if any(axis.open_sides for axis in ranges) or not any(_vanishes_at_origin(z) for z in arguments):
            return None
        radial = _inside(radial, ranges)
        reach = sp.Add(*(sign(end) * end for axis in ranges for end in axis[1:]))
        box = [Range(_ANGLE, -sp.pi, sp.pi), Range(_RADIUS, sp.S.Zero, 2 * reach)]
    else:
        box = [Range(_ANGLE, *(turn * sp.pi / 2 for turn in turns)), Range(_RADIUS, sp.S.Zero, sp.oo)]
    return _RADIUS * _in_radius(replace_linear(radial, variables, _projection)), box


def spherical(expr: sp.Expr, ranges: Sequence[Range]) -> Integral | None:
    """For an integrand in space, or in octants, that is singular or has a kink in x^2 + y^2 + z^2."""
    x, y, z = (axis.variable for axis in ranges)
    radial = _with_squared_radius(expr, x, y, z)
    rough = [*_singular_arguments(radial), *(switch.condition for switch in radial.atoms(Switch))]
    turns, slant = _quarter_turns(ranges[:2]), _quarter_turns([ranges[2], Range(x, sp.S.Zero, sp.oo)])
    if turns is None or slant is None or not any(involves(part, _SQUARED) for part in rough):
        return None
    flat = _RADIUS * sp.sin(_SLANT)
    place = {x: flat * sp.cos(_ANGLE), y: flat * sp.sin(_ANGLE), z: _RADIUS * sp.cos(_SLANT)}
    angles = [Range(v, *(k * sp.pi / 2 for k in ends)) for v, ends in ((_SLANT, slant), (_ANGLE, turns))]
    return _RADIUS * flat * _in_radius(radial.xreplace(place)), [Range(_RADIUS, sp.S.Zero, sp.oo), *angles]


def sheared(expr: sp.Expr, ranges: Sequence[Range]) -> Integral | None:
    """In all of space, take the forms inside functions for variables, so that kinks lie along the axes."""
    if any(len(axis.open_sides) < 2 for axis in ranges):
        return None
    variables = [axis.variable for axis in ranges]
    rest = sp.Mul(*(factor for factor in sp.Mul.make_args(expr) if not isinstance(factor, sp.exp)))
    kinks = sorted((switch.condition for switch in rest.atoms(Switch)), key=sp.default_sort_key)
    slopes = [slope for kink in kinks for slope in linear_parts(kink, variables)]
    rows: list[list[sp.Expr]] = []
    units = np.empty((0, 3))
    for slope in (*slopes, *ridge_parts(rest, variables), *sp.eye(3).tolist()):
        largest = max(slope, key=lambda c: abs(ball(c, 64).mid()))
        if largest != 0 and len(rows) < 3:
            wider = np.vstack([units, [float(ball(c / largest, 64)) for c in slope]])
            if np.linalg.det(wider @ wider.T) > _INDEPENDENT:
                rows, units = [*rows, [c / largest for c in slope]], wider
    if len(rows) < 3 or np.count_nonzero(units) == 3:
        return None
    matrix = sp.Matrix(rows)
    determinant = matrix.det(method="berkowitz")
    inverse = matrix.adjugate() / determinant

    def image(*slope: sp.Expr) -> sp.Expr:
        shares = zip(sp.Matrix([slope]) * inverse, variables, strict=True)
        return sp.Add(*(c * variable for c, variable in shares if not is_zero(c)))

    return replace_linear(expr, variables, image) / (sign(determinant) * determinant), list(ranges)


def folded(expr: sp.Expr, ranges: Sequence[Range]) -> Integral:
    """Halve the region for each reflection that plainly leaves the integrand as it is."""
    box = list(ranges)
    for size in range(1, len(box) + 1):
        for axes in itertools.combinations(range(len(box)), size):
            mirror = {box[k].variable: -box[k].variable for k in axes}
            if all(box[k].low == -box[k].high for k in axes) and _even(expr.xreplace(mirror)) == _even(expr):
                expr, box[axes[0]] = 2 * expr, box[axes[0]]._replace(low=sp.S.Zero)
    return expr, box


def _even(expr: sp.Expr) -> sp.Expr:
    """With one sign for the argument of each square and absolute value."""
    return expr.replace(
        lambda e: (
            (isinstance(e, Magnitude) or (e.is_Pow and e.exp.is_even))
            and e.args[0].could_extract_minus_sign()
        ),
        lambda e: e.func(-e.args[0], *e.args[1:]),
    )


def _is_slope(z: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> bool:
    return involves(z, x, y) and z.xreplace({x: 2 * x, y: 2 * y}) == z


def _vanishes_at_origin(argument: sp.Expr) -> bool:
    return argument.xreplace({_SQUARED: sp.S.Zero}) == 0


def _with_squared_radius(expr: sp.Expr, *variables: sp.Symbol) -> sp.Expr:
    if not expr.args or not involves(expr, *variables):
        return expr
    if expr.is_Add:
        terms = dict(term.as_independent(*variables, as_Add=False)[::-1] for term in expr.args)
        first, *others = (terms.get(x**2) for x in variables)
        if first is not None and all(other == first for other in others):
            expr += sp.Add(first * _SQUARED, *(-first * x**2 for x in variables))
    return rebuilt(expr, [_with_squared_radius(arg, *variables) for arg in expr.args]) if expr.args else expr


def _in_radius(expr: sp.Expr) -> sp.Expr:
    positive = sp.Dummy(positive=True)
    roots = {
        power: power.xreplace({_SQUARED: positive**2}).xreplace({positive: _RADIUS})
        for power in expr.atoms(sp.Pow)
        if _vanishes_at_origin(power.base) and affine_form(power.base, [_SQUARED])
    }
    return expr.xreplace(roots).xreplace({_SQUARED: _RADIUS**2})


def _projection(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """a x + b y, as one sine, whose zeros are known exactly."""
    if b == 0:
        return a * _RADIUS * sp.cos(_ANGLE)
    return b * sp.sqrt(1 + (a / b) ** 2) * _RADIUS * sp.sin(_ANGLE + sp.atan(a / b), evaluate=False)


def _quarter_turns(ranges: Sequence[Range]) -> tuple[int, int] | None:
    """The angles of a plane, a half-plane or a quadrant, in right angles."""
    sides = {(-sp.oo, sp.oo): 0, (0, sp.oo): 1, (-sp.oo, 0): -1}
    horizontal, vertical = (sides.get(axis[1:]) for axis in ranges)
    return {
        (0, 0): (-2, 2), (1, 0): (-1, 1), (-1, 0): (1, 3), (0, 1): (0, 2), (0, -1): (-2, 0),
        (1, 1): (0, 1), (-1, 1): (1, 2), (-1, -1): (-2, -1), (1, -1): (-1, 0),
    }.get((horizontal, vertical))  # type: ignore[arg-type]  # fmt: skip


def _inside(expr: sp.Expr, ranges: Sequence[Range]) -> sp.Expr:
    for variable, low, high in ranges:
        expr = indicator(variable - low, indicator(high - variable, expr))
    return expr


def only_a_cone_under_a_layer(expr: sp.Expr, ranges: Sequence[Range]) -> bool:
    """Then polar coordinates cost more, by bending the layer, than they save at the cone's tip."""
    variables = [axis.variable for axis in ranges]
    radial = _with_squared_radius(expr, *variables)
    powers = [power for power in radial.atoms(sp.Pow) if involves(power.base, _SQUARED)]
    cone = all(power.exp.is_positive and _vanishes_at_origin(power.base) for power in powers)
    steep = any(layer.steepness >= _BENDS_BADLY for layer in layers(expr, variables))
    return steep and cone and not radial.has(sp.log, sp.atan)


def zoomed(expr: sp.Expr, ranges: Sequence[Range], deadline: Deadline) -> sp.Expr:
    """The same integral with a tiny support or scale enlarged, where the region allows that."""
    if _quarter_turns(ranges) is None:
        return expr

    def enlarged(exponent: int) -> sp.Expr:
        return expr.xreplace({axis.variable: axis.variable / 2**exponent for axis in ranges}) / 4**exponent

    def still_tiny(exponent: int) -> bool:
        return Tails(enlarged(exponent), ranges, deadline).bound(2) < arb((1, -5000))

    exponent = 16
    if not still_tiny(exponent):
        return expr
    for step in (512, 256, 128, 64, 32, 16, 8, 4):
        exponent += step * still_tiny(exponent + step)
    return enlarged(exponent + 8)


def aligned(expr: sp.Expr, ranges: Sequence[Range]) -> Integral | None:
    """Make the hardest linear form the outer variable: turn the plane, or shear a box."""
    x, y = ranges
    variables = [x.variable, y.variable]
    direction = _hardest_direction(expr, variables)
    if direction is None or is_zero(direction[1]):
        return None
    a, b = direction
    if is_zero(a):
        return expr, [y, x]
    if all(len(axis.open_sides) == 2 for axis in ranges):
        radial = _with_squared_radius(expr, *variables)
        turned = in_coordinates(radial, variables, (a, b), (-b, a), _ACROSS, _ALONG)
        area = a * a + b * b
        turned = turned.xreplace({_SQUARED: _ACROSS**2 / area + _ALONG**2 / area})
        return turned / area, [Range(variable, -sp.oo, sp.oo) for variable in (_ACROSS, _ALONG)]
    if x.open_sides or y.open_sides:
        return None
    value = in_coordinates(_inside(expr, [x]), variables, (a, b), (sp.S.Zero, sp.S.One), _ACROSS, _ALONG)
    low, high = (a * x[1 + (sign(a) * side > 0)] + b * y[1 + (sign(b) * side > 0)] for side in (-1, 1))
    return value / (sign(a) * a), [Range(_ACROSS, low, high), Range(_ALONG, y.low, y.high)]


def _hardest_direction(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> Direction | None:
    arguments = (z.args[0] if isinstance(z, Magnitude) else z for z in _singular_arguments(expr))
    slopes = [slope for z in arguments if affine_form(z, variables) for slope in linear_parts(z, variables)]
    if not slopes:
        steep = [layer for layer in layers(expr, variables) if layer.steepness >= _WORTH_ALIGNING]
        slopes = (
            [*linear_parts(max(steep, key=lambda layer: layer.steepness).form, variables)] if steep else []
        )
    return next(iter(distinct_directions(slopes)), None)
