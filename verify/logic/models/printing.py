"""A model's values in LaTeX, as a paper would print them."""

from typing import Any

import sympy as sp

from verify.engine.enclosure import Enclosure
from verify.engine.errors import Undecided
from verify.engine.laws import Ball, Disk, Gaussian, Laplace, Law, Square
from verify.logic.kernel.terms import Name
from verify.logic.language import Vector, WithSlope
from verify.logic.language.objects import function_and_slope, is_vector
from verify.logic.models.assignment import is_function, is_joint, name_of
from verify.logic.models.finite import Copies, Finite
from verify.logic.models.tables import Table
from verify.logic.writing import symbol, typeset

_SHOWN_DIGITS = 5
_PROBED = range(4)
_LONG = 10**12


def equals(value: sp.Expr | Enclosure) -> str:
    """An equals sign and an exact value, or certified digits where there is none that fits a line."""
    if isinstance(value, sp.Expr):
        if not value.is_number or (value.is_Rational and max(abs(value.p), value.q) < _LONG):
            return f"= {typeset(value)}"
        short = sp.count_ops(value) <= 12 and all(
            max(abs(n.p), n.q) < _LONG for n in value.atoms(sp.Rational)
        )
        return f"= {typeset(value)} " * short + equals(Enclosure.of(value))
    for digits in range(_SHOWN_DIGITS, 0, -1):
        try:
            mantissa, _, exponent = value.decimal(digits).partition("e")
        except Undecided:
            continue
        return rf"\approx {mantissa}" + (rf" \cdot 10^{{{int(exponent)}}}" if exponent else "")
    return r"\text{ is not known to one digit}"


def described(key: Any, value: Any) -> list[str]:
    key = symbol(key) if isinstance(key, Name) else key
    if isinstance(key, WithSlope):
        pairs = list(zip(function_and_slope(key), function_and_slope(value), strict=True))
        return [line for pair in pairs[: 1 if hasattr(value, "symbolic") else 2] for line in described(*pair)]
    name = _tuple([_name(part) for part in key]) if is_joint(key) else _name(key)
    if isinstance(value, Law | Finite | str):
        return [rf"{name} \sim {_law(value, isinstance(key, Vector))}"]
    if isinstance(value, Copies):
        return [rf"{{{name}}}_i \text{{ is copy number }} i \text{{ of }} {_plain(value.term)}"]
    if isinstance(value, Table):
        return [_table(name, value)]
    if isinstance(value, dict):
        return [f"{{{name}}}_{{{_plain(index)}}} = {_plain(entry)}" for index, entry in value.items()]
    if is_function(value):
        return [_function(key, name, getattr(value, "symbolic", value))]
    if isinstance(value, list | tuple | sp.MatrixBase):
        return [f"{name} = {_plain(value)}"]
    term = sp.sympify(value)
    long = term.is_number and any(max(abs(n.p), n.q) >= _LONG for n in term.atoms(sp.Rational))
    return [f"{name} {equals(term)}" if long else f"{name} = {typeset(term)}"]


def _table(name: str, table: Table) -> str:
    terms = ", ".join(map(_plain, table.terms))
    if table.then is None:
        return rf"{{{name}}}_0, {{{name}}}_1, \ldots = {terms}, {_plain(table.terms[-1])}, \ldots"
    index = typeset(table.then.variables[0])
    listed = f"{{{name}}}_0" + rf", \ldots, {{{name}}}_{{{len(table.terms) - 1}}}" * (len(table.terms) > 1)
    return rf"{listed} = {terms} \text{{, then }} {{{name}}}_{{{index}}} = {typeset(table.then.expr)}"


def _name(key: Any) -> str:
    stem = name_of(key).rstrip("'")
    return str(sp.latex(sp.Symbol(stem))) + name_of(key)[len(stem) :]


def _tuple(parts: list[str]) -> str:
    return rf"\left({', '.join(parts)}\right)"


def _plain(value: Any) -> str:
    if isinstance(value, list | tuple | sp.MatrixBase | sp.Tuple):
        return _tuple([_plain(part) for part in value])
    return _law(value, False) if isinstance(value, Law | Finite | str) else typeset(sp.sympify(value))


def _takes_only_vectors(function: Any) -> bool:
    if isinstance(function, sp.Lambda):
        return isinstance(function.variables[0], Vector)
    try:
        return (
            isinstance(result := function(Vector("u")), sp.Basic)
            and is_vector(result)
            and result.has(Vector("u"))
        )
    except (TypeError, ValueError, LookupError, RecursionError):
        return False


def _function(key: Any, name: str, function: Any) -> str:
    is_sequence = isinstance(key, sp.IndexedBase | sp.Symbol)
    s, t = sp.symbols("s t", real=True)
    is_sequence &= not _takes_only_vectors(function)
    choices = [(sp.Symbol("k", integer=True),)] if is_sequence else [(t,), (Vector("u"),), (s, t)]
    choices = choices[1:2] if isinstance(key, Vector) and not is_sequence else choices
    for arguments in [function.variables] if isinstance(function, sp.Lambda) else choices:
        try:
            body = _plain(formula := function(*arguments))
            # A program that tests its index for equality gives a formula that is not its own.
            for index in map(
                sp.Integer, _PROBED if is_sequence and not isinstance(function, sp.Lambda) else ()
            ):
                if _plain(
                    sp.sympify(formula).subs(arguments[0], index) if isinstance(formula, sp.Expr) else formula
                ) != _plain(function(index)):
                    raise ValueError
        except (TypeError, ValueError, LookupError, RecursionError):
            continue
        places = ", ".join(map(typeset, arguments))
        return (
            f"{{{name}}}_{{{places}}} = {body}" if is_sequence else rf"{name}\left({places}\right) = {body}"
        )
    return rf"{name} \text{{ is given by a program}}"


def _law(law: Any, of_vector: bool) -> str:
    if isinstance(law, str):
        return rf"\mathcal{{N}}(0, {'I' if of_vector else 1})"
    if isinstance(law, Finite):
        masses = (
            ("" if p == 1 else rf"\left({typeset(p)}\right)" if p.is_Add else typeset(p), x)
            for x, p in law.items()
        )
        return " + ".join(rf"{mass} \, \delta_{{{_plain(point)}}}" for mass, point in masses)
    size = len(law.variables)
    if isinstance(law, Gaussian):
        variance = typeset(law.std**2)
        variance = variance if size == 1 else f"{'' if law.std == 1 else variance + ' '}I_{size}"
        mean = _plain(law.mean if size == 1 or law.mean == 0 else [law.mean] * size)
        return rf"\mathcal{{N}}({mean}, {variance})"
    if isinstance(law, Laplace):
        return rf"\operatorname{{Laplace}}\left(0, {typeset(law.scale)}\right)" + rf"^{{\otimes {size}}}" * (
            size > 1
        )
    if isinstance(law, Disk):
        return rf"\text{{uniform on the disc of radius }} {typeset(law.radius)}"
    if isinstance(law, Ball):
        space = rf"\mathbb R^{{{size}}}"
        return rf"\text{{uniform on the ball of radius }} {typeset(law.radius)} \text{{ in }} {space}"
    if isinstance(law, Square):
        side = typeset(law.half_side)
        turn = rf" \text{{ turned by }} {typeset(law.angle)}" * (law.angle != 0)
        return rf"\text{{uniform on }} \left[-{side}, {side}\right]^2{turn}"
    return rf"\text{{the density }} {typeset(law.density)}"
