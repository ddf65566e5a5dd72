"""Kernel terms in floating point, for a whole batch of candidates at once. Nothing here is trusted.

A number is an array whose last axis runs over the batch, and a vector has its coordinates behind that. Each
sum, quantifier and law that is open has an axis of its own in front. A statement is a *margin* between -1 and
1, which is positive just where it seems true. What is undefined is NaN.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, reduce
from importlib import import_module
from math import prod
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from verify.logic.chance import LIKELY
from verify.logic.kernel.terms import INTEGER, REAL, VECTOR, Name, Term, number
from verify.logic.models.quantifiers import guards

TIE = 1e-200
_NOISE, _MAX_VOLUME, _MAX_AXES, _MAX_TERMS = 1e-13, 400_000, 30, 1000
_POINTS = np.array([0, 1, -1, 0.3, -0.3, 3, -3, 0.01, -0.01, 30, -30, 1e4, -1e4, 0.6, -0.6, 1.7, -1.7, 8, -8])
_NAMED: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "ceiling": lambda x: np.ceil(x - _NOISE * abs(x)),
    "floor": lambda x: np.floor(x + _NOISE * abs(x)),
    "Max": lambda *x: reduce(np.maximum, x),
    "Min": lambda *x: reduce(np.minimum, x),
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "acos": lambda x: np.arccos(np.round(x, 14)),
    "Heaviside": np.heaviside,
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "coth": lambda x: 1 / np.tanh(x),
    "sech": lambda x: 1 / np.cosh(x),
    "csch": lambda x: 1 / np.sinh(x),
    "acot": lambda x: np.arctan(1 / x),
    "sinc": lambda x: np.sinc(x / np.pi),
    "LambertW": lambda x: np.where(x >= -1 / np.e, _special("lambertw")(x).real, np.nan),
    "factorial": lambda x: _special("gamma")(x + 1),
    "binomial": lambda n, k: _special("binom")(n, k),
}


class Unfit(Exception):
    """These candidates cannot be evaluated, or only at too high a price."""


class Column(NamedTuple):
    """A random variable: its value at each outcome of law number `law`."""

    law: int
    values: np.ndarray


class Place(NamedTuple):
    """The bound variables, the axis of each copy of each law, and the copy that is drawn from."""

    bound: dict[Name, Any]
    axes: dict[tuple[int, int], int]
    copy: int = 0


class Deferred(NamedTuple):
    """A term that is evaluated where it is used, and so at that outcome."""

    term: Term
    bound: dict[Name, Any]


class Copied(NamedTuple):
    """A sequence of independent copies of a random term."""

    term: Term


OUTSIDE = Place({}, {})


def _special(name: str) -> Any:
    return getattr(import_module("scipy.special"), name)


@cache
def _constant(term: Term) -> np.float64:
    if term.op == "root":
        return np.float64(
            sp.Poly([sp.Rational(a.data) for a in term.args], sp.Dummy()).real_roots()[term.data]
        )
    return np.float64(getattr(sp, term.data) if term.op == "constant" else sp.Rational(term.data))


def _flushed(total: Any, size: Any) -> Any:
    """Where terms cancel, what is left is rounding."""
    return total * (abs(total) > _NOISE * size)


def _padded(value: Any, count: int) -> np.ndarray:
    return np.reshape(value, (1,) * (count - np.ndim(value)) + np.shape(value))


def _placed(values: np.ndarray, axis: int) -> np.ndarray:
    """With its first axis moved out to this one. The second is the batch."""
    return values.reshape(values.shape[:1] + (1,) * (axis - 1) + values.shape[1:])


def _chosen(condition: Any, first: Any, second: Any, sort: Any) -> Any:
    return np.where(np.asarray(condition)[..., None] if sort == VECTOR else condition, first, second)


def _least(margins: np.ndarray) -> Any:
    """The conjunction along the first axis. One false part decides it, whatever else is undefined."""
    known = np.fmin.reduce(margins, axis=0)
    return np.where(known < 0, known, margins.min(axis=0))


def _both(first: Any, second: Any) -> Any:
    known = np.fmin(first, second)
    return np.where(known < 0, known, np.minimum(first, second))


def _bounds(name: Name, statement: Term) -> bool:
    own = statement.op == "compare" and statement.data[0] in "<>" and statement.args[0]
    return bool(own and own.op == "var" and own.data == name)


class Floats:
    """`values` are those of the free variables, and `weights` the probabilities of each law's outcomes.

    Sequences matter up to `horizon`, and `copies` of each law can be drawn. A comparison is measured against
    the size of its terms plus `unit`. `work` counts about a millisecond as 1.
    """

    def __init__(self, dimension: int, horizon: int, copies: int, unit: float) -> None:
        self.dimension, self.horizon, self.copies, self.unit = dimension, horizon, copies, unit
        self.values: dict[Name, Any] = {}
        self.weights: list[np.ndarray] = []
        self.work, self.largest = 0.0, 1
        self._depth, self._volume = 0, 1

    def value(self, term: Term, place: Place = OUTSIDE) -> Any:
        found = getattr(self, f"_{term.op}", self._unknown)(term, place)
        size = getattr(found, "size", 0)
        self.work += 0.007 + 5e-6 * size
        self.largest = max(self.largest, size)
        return found

    def mean(self, column: Column) -> np.ndarray:
        weights = self.weights[column.law]
        return np.sum((weights[..., None] if column.values.ndim > 2 else weights) * column.values, axis=0)

    def listed(self, table: np.ndarray) -> Callable[[Any], Any]:
        """The sequence with these terms from index 0 on, and with its ends repeated."""
        batch = np.arange(table.shape[1])

        def at(index: Any) -> Any:
            if np.ndim(index) == 0 and index == index:
                return table[int(min(max(index, 0), len(table) - 1))]
            return table[np.fmin(np.fmax(index, 0), len(table) - 1).astype(int), batch]

        return at

    @contextmanager
    def _opened(self, *sizes: int) -> Iterator[int]:
        """New axes of these lengths. Gives the place of the first."""
        before = self._depth, self._volume
        self._depth, self._volume = self._depth + len(sizes), self._volume * prod(sizes)
        try:
            if self._volume > _MAX_VOLUME or self._depth > _MAX_AXES:
                raise Unfit
            yield before[0] + 1
        finally:
            self._depth, self._volume = before

    def _unknown(self, term: Term, place: Place) -> Any:
        raise Unfit

    def _granted(self, term: Term, place: Place) -> Any:
        """Such a fact is met by construction, or else the exact evaluator rejects the candidate."""
        return np.float64(1)

    _integrable = _converges = _slope = _sample = _determined = _density = _gaussian = _granted

    def _number(self, term: Term, place: Place) -> Any:
        return _constant(term)

    _constant = _root = _number

    def _undefined(self, term: Term, place: Place) -> Any:
        return np.float64(np.nan)

    def _zero(self, term: Term, place: Place) -> Any:
        return np.zeros(self.dimension)

    def _dimension(self, term: Term, place: Place) -> Any:
        return np.float64(self.dimension)

    def _axis(self, term: Term, place: Place) -> Any:
        return 1.0 * (self.value(term.args[0], place)[..., None] == np.arange(1, self.dimension + 1))

    def _var(self, term: Term, place: Place) -> Any:
        found = place.bound[term.data] if term.data in place.bound else self.values[term.data]
        if type(found) is Deferred:
            return self.value(found.term, Place(found.bound, place.axes, place.copy))
        if type(found) is Column:
            if (found.law, place.copy) not in place.axes:
                raise Unfit
            return _placed(found.values, place.axes[found.law, place.copy])
        if type(found) is Copied:
            return lambda index: self._copy(found.term, index, place)
        return found

    def _copy(self, term: Term, index: Any, place: Place) -> Any:
        found: Any = np.nan
        for copy in range(self.copies + 1):
            if np.any(here := index == copy if copy else index <= 0):
                found = _chosen(here, self.value(term, Place({}, place.axes, copy)), found, term.sort)
        return found * np.ones(self.dimension) if term.sort == VECTOR else np.asarray(found)

    def _defined(self, term: Term, place: Place) -> Any:
        if term.data == LIKELY:
            chance = self._average(term.args[1], place, lambda margin: 1.0 * (margin > 0))
            level = self.value(term.args[0], place)
            margin = self._margin(chance - level, abs(1 - chance) + abs(1 - level) + 1e-4, ">=")
            # A probability is flat, so how narrowly the event holds gives something to climb on.
            return np.where(margin > 0, margin / 2 + (1 + self._average(term.args[1], place)) / 4, margin)
        bound = {
            each.data: Deferred(argument, place.bound) if each.random else self.value(argument, place)
            for each, argument in zip(term.data.parameters, term.args, strict=True)
        }
        return self.value(term.data.body, Place(bound, place.axes, place.copy))

    def _sized(self, term: Term, place: Place) -> tuple[Any, Any]:
        """A value, and the size of the terms that add up to it."""
        parts = [self.value(part, place) for part in (term.args if term.op == "add" else [term])]
        return reduce(np.add, parts), reduce(np.add, map(abs, parts))

    def _add(self, term: Term, place: Place) -> Any:
        return _flushed(*self._sized(term, place))

    def _multiply(self, term: Term, place: Place) -> Any:
        return reduce(np.multiply, [self.value(part, place) for part in term.args])

    def _scale(self, term: Term, place: Place) -> Any:
        return self.value(term.args[0], place)[..., None] * self.value(term.args[1], place)

    def _dot(self, term: Term, place: Place) -> Any:
        first, second = self.value(term.args[0], place), self.value(term.args[1], place)
        product = first * second
        return _flushed(np.einsum("...i->...", product), np.einsum("...i->...", abs(product)))

    def _norm(self, term: Term, place: Place) -> Any:
        vector = self.value(term.args[0], place)
        return np.sqrt(np.einsum("...i,...i->...", vector, vector))

    def _power(self, term: Term, place: Place) -> Any:
        base, exponent = self.value(term.args[0], place), self.value(term.args[1], place)
        if term.args[1].op == "number" and term.args[1].data >= 0:
            return base ** float(exponent)
        return np.where((base == 0) & (exponent < 0), np.nan, base**exponent)

    def _function(self, term: Term, place: Place) -> Any:
        function = _NAMED.get(term.data) or getattr(np, term.data, None) or _special(term.data)
        return function(*(self.value(part, place) for part in term.args))

    def _lambda(self, term: Term, place: Place) -> Any:
        return lambda at: self.value(term.args[0], Place(place.bound | {term.data: at}, *place[1:]))

    def _apply(self, term: Term, place: Place) -> Any:
        return self.value(term.args[0], place)(self.value(term.args[1], place))

    def _if(self, term: Term, place: Place) -> Any:
        test, first, second = (self.value(part, place) for part in term.args)
        return _chosen(test > 0, first, _chosen(test < 0, second, np.nan, term.sort), term.sort)

    def _span(self, counts: Any) -> int:
        """How many terms are worked out. A candidate that needs more is undefined."""
        limit = _MAX_TERMS if np.ndim(counts) == 0 else max(2 * self.horizon + 4, 12)
        return int(min(np.fmax(np.fmax.reduce(counts, axis=None), 1), limit))

    def _sum(self, term: Term, place: Place) -> Any:
        summand, low, high = (self.value(part, place) for part in term.args)
        counts, tail = high - low + 1, term.sort == VECTOR
        span = self._span(counts)
        with self._opened(span) as axis:
            steps = _placed(np.arange(span, dtype=float)[:, None], axis)
            terms = _padded(summand(low + steps), axis + 1 + tail)
        if np.ndim(counts) > 1 and np.ndim(low) < 2:
            # Partial sums, so that a sum inside a sum is not quadratic.
            sums = np.cumsum(np.broadcast_to(terms, (span, *terms.shape[1:])), axis=0)
            ends = _padded(np.fmin(np.fmax(counts - 1, 0), span - 1).astype(int), axis + 1)
            total = np.take_along_axis(sums, ends[..., None] if tail else ends, axis=0)[0]
            total = _chosen(counts > 0, total, 0.0, term.sort)
        else:
            terms = _chosen(steps < counts, terms, 0.0, term.sort)
            total = _flushed(terms.sum(axis=0), abs(terms).sum(axis=0))
        self.work += 1e-5 * terms.size
        return _chosen(counts <= span, total, np.nan, term.sort)

    def _iterate(self, term: Term, place: Place) -> Any:
        step, value, counts = (self.value(part, place) for part in term.args)
        found = _chosen(counts <= 0, value, np.nan, term.sort)
        for index in range(self._span(counts)):
            value = step(np.float64(index))(value)
            found = _chosen(counts == index + 1, value, found, term.sort)
        return found

    def _integral(self, term: Term, place: Place) -> Any:
        function, total = self.value(term.args[0], place), np.linspace(-9, 9, 1500)[:, None]
        if term.args[0].sort[1] not in (REAL, INTEGER):
            raise Unfit
        with self._opened(len(total)) as axis:
            values = function(_placed(np.sinh(total) / 10, axis)) * _placed(np.cosh(total) / 10, axis)
        return values.sum(axis=0) * (total[1, 0] - total[0, 0])

    def _outcomes(self, term: Term, place: Place) -> tuple[Any, list[tuple[int, int]]]:
        """The values of a random term, and the law that each of its new axes belongs to, outermost first."""
        sampled = any(
            name.random and (isinstance(name.sort, tuple) or name in place.bound) for name in term.free
        )
        keys = [(law, copy) for copy in range(1 + self.copies * sampled) for law in range(len(self.weights))]
        # Only a free sequence is sure to need the copies.
        needed = any(name.random and isinstance(name.sort, tuple) for name in term.free)
        with self._opened(
            *(len(self.weights[law]) if needed or not copy else 1 for law, copy in keys)
        ) as first:
            axes = {key: first + offset for offset, key in enumerate(keys)}
            values = self.value(term, Place(place.bound, axes))
        return values, [(law, axis) for (law, _), axis in reversed(axes.items())]

    def _average(self, term: Term, place: Place, measure: Callable[[Any], Any] = np.asarray) -> Any:
        values, axes = self._outcomes(term, place)
        total, tail = measure(values), term.sort == VECTOR
        size = abs(total)
        for law, axis in axes:
            if total.ndim > axis + tail:
                weights = _placed(self.weights[law], axis) if len(total) > 1 else np.array(1.0)
                weights = weights[..., None] if tail else weights
                total, size = (weights * total).sum(axis=0), (weights * size).sum(axis=0)
        return _flushed(total, size)

    def _E(self, term: Term, place: Place) -> Any:
        return self._average(term.args[0], place)

    _mean = _E

    def _surely(self, term: Term, place: Place) -> Any:
        margins, axes = self._outcomes(term.args[0], place)
        for _, axis in axes:
            margins = _least(margins) if np.ndim(margins) > axis else margins
        return margins

    def _independent(self, term: Term, place: Place) -> Any:
        """No law moves both, or else two functions of them have no covariance."""
        used = []
        for part in term.args:
            values, axes = self._outcomes(part, place)
            shape = np.shape(values)[: -1 if part.sort == VECTOR else None][::-1]
            used.append({axis for _, axis in axes if axis < len(shape) and shape[axis] > 1})
        if used[0].isdisjoint(used[1]) or VECTOR in (part.sort for part in term.args):
            return np.float64(1 if used[0].isdisjoint(used[1]) else -1)
        waves = tuple(Term("function", (Term("add", (part, number(1))),), "sin") for part in term.args)
        first, second, joint = (self._average(each, place) for each in (*waves, Term("multiply", waves)))
        # A term that is nearly constant is nearly independent, which must not pass for a tie.
        spread = self._average(Term("multiply", waves[:1] * 2), place) - first**2
        spread = spread * (self._average(Term("multiply", waves[1:] * 2), place) - second**2)
        return np.where(spread > 1e-4, self._margin(joint - first * second, 1e-3, "=="), -1)

    def extreme(self, term: Term, sign: int) -> Any:
        """The largest value of a random number, or with the sign -1 the least."""
        values, axes = self._outcomes(term, OUTSIDE)
        for _, axis in axes:
            values = sign * np.max(sign * values, axis=0) if np.ndim(values) > axis else values
        return values

    def _margin(self, gap: Any, size: Any, relation: str) -> Any:
        share = gap / (size + self.unit + 1e-300)
        tie = (abs(gap) <= 10 * _NOISE * size) & (size < np.inf)
        if relation in ("==", "!="):
            return np.where(tie, TIE, -abs(share) - TIE) * (1 if relation == "==" else -1)
        return np.where(tie, TIE if "=" in relation else -TIE, share if ">" in relation else -share)

    def _compare(self, term: Term, place: Place) -> Any:
        (left, first), (right, second) = self._sized(term.args[0], place), self._sized(term.args[1], place)
        if term.args[0].sort == VECTOR:
            return self._margin(abs(left - right).sum(axis=-1), (first + second).sum(axis=-1), term.data)
        return self._margin(left - right, first + second, term.data)

    def _not(self, term: Term, place: Place) -> Any:
        return -self.value(term.args[0], place)

    def _and(self, term: Term, place: Place) -> Any:
        return reduce(_both, [self.value(part, place) for part in term.args], np.float64(1))

    def _or(self, term: Term, place: Place) -> Any:
        return -reduce(_both, [-self.value(part, place) for part in term.args], np.float64(1))

    def _implies(self, term: Term, place: Place) -> Any:
        return -_both(self.value(term.args[0], place), -self.value(term.args[1], place))

    def _iff(self, term: Term, place: Place) -> Any:
        first, second = self.value(term.args[0], place), self.value(term.args[1], place)
        return np.minimum(np.maximum(-first, second), np.maximum(first, -second))

    def _forall(self, term: Term, place: Place, sign: int = 1) -> Any:
        """At some points only."""
        binder = term.args[0]
        points = self._points(binder.data, binder.args[0].op == term.op or self._depth > 0)
        with self._opened(len(points)) as axis:
            margins = self.value(binder, place)(_placed(points, axis))
        return sign * _least(sign * margins) if np.ndim(margins) > axis else margins

    def _exists(self, term: Term, place: Place) -> Any:
        """An integer's range only selects, since its own margin would leave nothing to climb on."""
        name, body = term.args[0].data, term.args[0].args[0]
        parts = list(guards(body, True)) if name.sort == INTEGER else []
        ends = Term("and", tuple(part for part in parts if _bounds(name, part)))
        if not ends.args:
            return self._forall(term, place, -1)
        rest = Term("and", tuple(part for part in parts if part not in ends.args))

        def at(part: Term, index: Any) -> Any:
            return self.value(part, Place(place.bound | {name: index}, *place[1:]))

        points = self._points(name, True)
        with self._opened(len(points)) as axis:
            inside, margins = (at(part, _placed(points, axis)) for part in (ends, rest))
            found = -_least(-np.where(inside > 0, margins, _both(inside, -1.0)))
        # A finite range that goes on past the points tried may hold an example, so shorter ones are sought.
        following, far = at(ends, points[-1, 0] + 1), at(ends, np.float64(1e100))
        return np.where((far < 0) & (following > 0), np.fmax(found, following), found)

    def _points(self, name: Name, few: bool) -> np.ndarray:
        if name.random or name.sort not in (INTEGER, REAL, VECTOR):
            raise Unfit
        if name.sort == INTEGER:
            return np.arange(-2.0, max(self.horizon + 3, 8))[:, None]
        own = [v for n, v in self.values.items() if n.sort == name.sort and isinstance(v, np.ndarray)]
        fixed: Sequence[Any] | np.ndarray
        if name.sort == REAL:
            fixed, own = _POINTS[: 13 if few else None, None], own[-3 if few else -8 :]
            own += [] if few else [factor * each for each in own for factor in (1.001, 0.999, -1)]
        else:
            fixed = _directions(self.dimension)[: 12 if few else None, None]
            own = own[:3] + [factor * each for each in own[:3] for factor in ([] if few else (1.02, 0.98))]
        return np.stack(np.broadcast_arrays(*fixed, *own))


@cache
def _directions(dimension: int) -> np.ndarray:
    """Zero, two axes, and seeded vectors of many lengths."""
    drawn = np.random.default_rng(0).normal(size=(16, dimension))
    lengths = np.array([1, 1, 0.3, 3, 0.01, 30, 1e3, 0.6, 1, 1, 0.1, 0.8, 2, 10, 0.5, 1])[:, None]
    axes = np.eye(dimension)[[0, -1]]
    return np.vstack([0 * axes[0], axes, -axes[0], lengths * drawn / np.linalg.norm(drawn, axis=1)[:, None]])
