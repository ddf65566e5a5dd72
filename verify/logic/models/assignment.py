"""The values that a user gave, checked and filed by name."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import UndefinedFunction

from verify.engine.laws import Law, Lebesgue
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, Sort
from verify.logic.language import Vector, WithSlope
from verify.logic.language.objects import function_and_slope, is_vector
from verify.logic.models.finite import Copies, Finite, exact
from verify.logic.models.tables import Table

GAUSSIAN = "gaussian"
_DEFAULT_DIMENSION = 2


class Drawn(NamedTuple):
    """A random value: the point drawn from the law of `source`, or one part of that point."""

    source: str
    law: Any
    part: int | None = None


def signature(sort: Sort) -> tuple[list[Sort], Sort]:
    """The sorts of a function's arguments, and of its result."""
    arguments = []
    while isinstance(sort, tuple):
        arguments.append(sort[0])
        sort = sort[1]
    return arguments, sort


def name_of(key: Any) -> str:
    if isinstance(key, UndefinedFunction):
        return str(key.__name__)
    if isinstance(key, Name | sp.Symbol | sp.IndexedBase | WithSlope):
        return str(key.name)
    raise TypeError(f"values are given to symbols, vectors, functions and sequences, and {key!r} is none")


def is_joint(key: Any) -> bool:
    return isinstance(key, tuple) and not isinstance(key, Name)


def is_function(value: Any) -> bool:
    return isinstance(value, sp.Lambda) or (callable(value) and not isinstance(value, sp.Basic))


def checked(value: Any, name: str) -> Any:
    """A value as a term, a tuple, a dict, a function or a `Drawn`."""
    if isinstance(value, Lebesgue):
        raise TypeError(f"{name} needs a probability law, and {value} is not one")
    if isinstance(value, Law | Finite) or (isinstance(value, str) and value == GAUSSIAN):
        return Drawn(name, value)
    if isinstance(value, Copies | Table):
        return value
    if isinstance(value, list | tuple | sp.MatrixBase | sp.Tuple):
        return tuple(checked(part, f"{name}[{index}]") for index, part in enumerate(value))
    if isinstance(value, Mapping):
        return {index: checked(part, f"{name}[{index}]") for index, part in value.items()}
    if hasattr(value, "symbolic_slope"):
        return value.symbolic
    if callable(value) and not isinstance(value, sp.Basic):
        return value
    return exact(value, f"the value of {name}")


class Assignment:
    """`named` holds each value, and `coordinates` each variable of a law. `parameters` stay symbolic."""

    def __init__(self, values: Mapping[Any, Any], given: Iterable[sp.Basic], dimension: int | None) -> None:
        self.named: dict[str, Any] = {}
        self.coordinates: dict[str, list[Drawn]] = {}
        self._dimensions = {} if dimension is None else {dimension: "the dimension asked for"}
        for key, value in values.items():
            self._file(key, value)
        if len(self._dimensions) > 1 or min(self._dimensions, default=1) < 1:
            found = ", ".join(f"{name} has {size}" for size, name in self._dimensions.items())
            raise ValueError(f"all vectors need one dimension, of at least 1, but {found}")
        self.dimension = next(iter(self._dimensions), _DEFAULT_DIMENSION)
        self.mentions = {name: set(_mentioned(value)) for name, value in self.named.items()}
        self._refuse_circles()
        wanted = set().union(*self.mentions.values(), *(read(relation).free for relation in given))
        self.parameters = {
            name.name: name
            for name in sorted(wanted, key=str)
            if name.sort in (REAL, INTEGER) and not name.random
            if name.name not in self.named and name.name not in self.coordinates
        }

    def missing(self, names: Iterable[Name]) -> list[str]:
        found, seen, pending = set(), set(), [(name, False) for name in names]
        while pending:
            name, in_value = pending.pop()
            if name.name in self.named:
                pending += [] if name.name in seen else [(other, True) for other in self.mentions[name.name]]
                seen.add(name.name)
            elif not (
                name.name in self.parameters
                or GAUSSIAN in name.tag.split()
                or (in_value and name.name in self.coordinates)
            ):
                found.add(name.name)
        return sorted(found)

    def _file(self, key: Any, value: Any) -> None:
        if isinstance(key, WithSlope):
            for function, part in zip(function_and_slope(key), function_and_slope(value), strict=True):
                self._file(function, part)
            return
        source = ", ".join(map(name_of, key)) if is_joint(key) else name_of(key)
        if is_joint(key):
            if not isinstance(value, Law | Finite) or _length(value) != len(key):
                raise TypeError(f"({source}) takes a joint law of {len(key)} parts, not {value!r}")
            for part, member in enumerate(key):
                self._name(member, Drawn(source, value, part))
        else:
            self._name(key, checked(value, source))
        for index, variable in enumerate(value.variables if isinstance(value, Law) else ()):
            self.coordinates.setdefault(variable.name, []).append(Drawn(source, value, index))

    def _name(self, key: Any, value: Any) -> None:
        name = name_of(key)
        if name in self.named:
            raise ValueError(f"{name} is given two values")
        self.named[name] = value
        if isinstance(key, Vector) or (isinstance(key, Name) and signature(key.sort)[1] == VECTOR):
            self._dimensions |= dict.fromkeys(_lengths(value), name)

    def _refuse_circles(self) -> None:
        # A term of a sequence may refer to other terms of it. A table sees to its own recursion.
        graph = {
            name: {o.name for o in others if o.name != name or INTEGER not in signature(o.sort)[0]}
            for name, others in self.mentions.items()
            if not isinstance(self.named[name], Table)
        }
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            raise ValueError(
                f"these values refer to one another in a circle: {' → '.join(error.args[1])}"
            ) from None


def _length(law: Law | Finite) -> int | None:
    if isinstance(law, Law):
        return len(law.variables)
    return len(law.points[0]) if isinstance(law.points[0], tuple) else None


def _lengths(value: Any) -> Iterator[int]:
    """The dimensions of the vectors that a value spells out."""
    if isinstance(value, Drawn):
        if isinstance(value.law, Finite):
            yield from _lengths(
                value.law.points[0] if value.part is None else value.law.points[0][value.part]
            )
        elif isinstance(value.law, Law):
            yield len(value.law.variables)
    elif isinstance(value, tuple) and all(isinstance(v, sp.Expr) and not is_vector(v) for v in value):
        yield len(value)
    else:
        for part in _parts(value):
            yield from _lengths(part)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, Copies):
        return [value.term]
    if isinstance(value, Table):
        return [*value.terms, *([] if value.then is None else [value.then])]
    if isinstance(value, Drawn):
        if not isinstance(value.law, Finite):
            return []
        points = value.law.points if value.part is None else [p[value.part] for p in value.law.points]
        return [*points, *value.law.probabilities]
    if isinstance(value, tuple | dict):
        return list(value.values() if isinstance(value, dict) else value)
    if callable(value) and not isinstance(value, sp.Basic):
        # What a Python function takes is not known until a term applies it, so each kind is tried.
        for arguments in _PROBES:
            with suppress(Exception):
                result = checked(value(*arguments), "a function")
                list(_mentioned(result))
                return [result]
    return []


_PROBE = sp.Symbol("%probe", real=True)
_INDEX = sp.Symbol(_PROBE.name, integer=True)
_PROBES = [(_PROBE,), (_INDEX,), (Vector(_PROBE.name),), (_PROBE, _PROBE), (sp.S.One,), (sp.S.Zero,)]


def _mentioned(value: Any) -> Iterator[Name]:
    if isinstance(value, sp.Basic):
        if not value.is_Rational:
            bound = {v.name for v in value.variables} if isinstance(value, sp.Lambda) else {_PROBE.name}
            body = value.expr if isinstance(value, sp.Lambda) else value
            for part in body if isinstance(body, sp.Tuple) else [body]:
                yield from (name for name in read(part).free if name.name not in bound)
    else:
        for part in _parts(value):
            yield from _mentioned(part)
