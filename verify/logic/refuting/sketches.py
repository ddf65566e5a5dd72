"""The shape of a model: its dimension, its laws and its formulas. The numbers in it are left open."""

from math import prod
from random import Random
from typing import Any

import numpy as np
import sympy as sp

from verify.engine.laws import Laplace, Law
from verify.logic.kernel.reading import read
from verify.logic.kernel.terms import INTEGER, REAL, TRUTH, VECTOR, Name, Term, variable
from verify.logic.models.assignment import GAUSSIAN, signature
from verify.logic.models.candidates import Proposer, variable_of
from verify.logic.models.registry import EXAMPLES, FAMILIES
from verify.logic.refuting import stock
from verify.logic.refuting.floats import Column, Copied, Deferred, Floats, Unfit
from verify.logic.refuting.nodes_of_laws import weighted_points
from verify.logic.refuting.posing import Problem, Recursion
from verify.logic.writing import written

_HORIZONS = (2, 3, 5, 10, 3, 30, 6, 100, 16, 400)
_MAX_LISTED, _MAX_COPIES, _LARGEST = 30, 5, 1e100
# What a followed inequality is kept below its bound by, so that its terms can be rounded.
_SLACK = 1e-6


class Sketch:
    """A batch of candidates is an array with a column for each. `rows` says where each object's numbers lie.

    Later attempts have more room: more dimensions, more outcomes, longer sequences and wilder functions.
    """

    def __init__(self, problem: Problem, rng: Random, attempt: int) -> None:
        self.problem, self._rng, self._attempt = problem, rng, attempt
        self.rows: dict[Name, np.ndarray] = {}
        self.formulas: dict[Name, Any] = {}
        self.continuous: dict[Name, Any] = {}
        self.copied: dict[Name, Term] = {}
        self.groups: list[tuple[list[Name], np.ndarray]] = []
        self.followed: dict[Name, Recursion] = {}
        self.facts, self._signs, self._whole = list(problem.facts), list[int](), list[bool]()
        self.dimension, self.horizon = self._dimension(), _HORIZONS[attempt % len(_HORIZONS)]
        self.unit = float(attempt % 5 == 4)
        self.slack = _SLACK * (self.horizon > 10 and rng.random() < 0.3)
        self._meet_demands()
        self._choose_functions()
        self._choose_laws()
        for name in problem.names:
            if self._is_open(name):
                self._choose(name)
        self.terms = {name: read(value, name.sort) for name, value in self.formulas.items()}
        for name in sorted(
            {n for term in self.terms.values() for n in term.free if n.name[0] == "%"}, key=str
        ):
            owners = [
                own for own, term in self.terms.items() if name in term.free and own.sort[:1] == (INTEGER,)
            ]
            sign = problem.signs.get(owners[0], 0) if owners and name.sort == REAL else 0
            self._allot(name, (), 1 if "positive" in name.tag else sign)
        spelled = any(signature(name.sort)[1] == VECTOR for name in self.rows)
        if (
            self.dimension != 2
            and not spelled
            and not any(isinstance(v, Law) for v in self.continuous.values())
        ):
            raise Unfit  # A model that spells out no vector is read as one in the plane.
        self.size, self.signs = len(self._signs), np.array(self._signs)[:, None]
        self.whole = np.array(self._whole, dtype=bool)
        self.rough = bool(self.continuous) or "integral" in problem.ops
        self.indexed = bool(problem.ops & {"sum", "iterate"}) or any(
            name.sort[:1] == (INTEGER,) for name in problem.names
        )

    def _is_open(self, name: Name) -> bool:
        return not any(name in each for each in (self.rows, self.formulas, self.continuous, self.copied))

    def _dimension(self) -> int:
        problem, rng = self.problem, self._rng
        vectors = [name for name in problem.names if signature(name.sort)[1] == VECTOR]
        if all("gaussian" in name.tag for name in vectors):
            return 2
        if problem.ops & {"dimension", "axis"} and self._attempt > 3:
            return rng.choice([1, 2, 2, 3, 4, 8, 20])
        # Their inner products are all that a statement sees of k vectors, and those fit in k dimensions.
        room = sum(2 if name.random or isinstance(name.sort, tuple) else 1 for name in vectors)
        return min(rng.choice([1, 2, 2, rng.randint(1, min(room, 8))]), room, 1 + self._attempt)

    def _allot(self, name: Name | None, shape: tuple[int, ...], sign: int) -> np.ndarray:
        result = REAL if name is None else signature(name.sort)[1]
        shape += (self.dimension,) * (result == VECTOR)
        rows = len(self._signs) + np.arange(prod(shape)).reshape(shape)
        self._signs += [sign] * rows.size
        self._whole += [result == INTEGER] * rows.size
        if name is not None:
            self.rows[name] = rows
        return rows

    def _meet_demands(self) -> None:
        """Values for the variables of hypotheses that chance would not meet. Those are then not evaluated."""
        for fact in sorted(self.facts, key=lambda fact: fact.op != "gaussian"):
            if fact.op == "sample":
                for sequence, original in zip(fact.args[:2], fact.args[2:], strict=True):
                    if (name := variable_of(sequence)) is not None:
                        self.copied[name] = original
                continue
            if fact.op == "defined" and fact.data in FAMILIES:
                owner = stock.Parameters(f"{fact.data.name}{self.facts.index(fact)}.{len(self.formulas)}")
                values = FAMILIES[fact.data](self._rng, self.dimension, owner)
                if not values:
                    raise Unfit
                found = dict(zip(map(variable_of, fact.args), values, strict=False))
            elif fact.op in ("gaussian", "density") or (fact.op == "defined" and fact.data in EXAMPLES):
                proposer = Proposer([], [fact])
                proposer.rng = self._rng
                found = dict(proposer.demanded(self.dimension).items())
            else:
                continue
            self.facts.remove(fact)
            for name, value in found.items():
                if name is not None and self._is_open(name):
                    (self.continuous if isinstance(value, str | Law) else self.formulas)[name] = value

    def _choose_functions(self) -> None:
        """A function that a hypothesis calls another's slope is its slope, and now and then any other is."""
        functions = [
            name
            for name in self.problem.names
            if isinstance(name.sort, tuple) and self._is_open(name) and signature(name.sort)[0] != [INTEGER]
        ]
        pairs = [
            (first, second)
            for part in self.problem.parts
            if part.op == "slope"
            for first in functions
            for second in functions
            if first != second and first in part.args[0].free and second in part.args[1].free
        ]
        if len(functions) > 1 and self._attempt % 3 < 2:
            pairs.append(
                (functions[0], functions[1]) if self._attempt % 3 == 0 else (functions[1], functions[0])
            )
        for name, partner in [*pairs, *((name, None) for name in functions)]:
            if not self._is_open(name):
                continue
            if signature(name.sort)[1] in (TRUTH, INTEGER):
                raise Unfit
            choice = self._rng.randrange(min(1 + self._attempt, len(stock.CURVES)))
            value, slope = stock.function(name.name, name.sort, choice, self.dimension)
            if partner is None:
                self.formulas[name] = value
            elif slope is not None and self._is_open(partner) and partner.sort == (name.sort[0],) * 2:
                self.formulas |= {name: value, partner: slope}

    def _choose_laws(self) -> None:
        problem, rng = self.problem, self._rng
        for name in problem.names:
            # A random sequence is independent copies of one variable, or else not random at all.
            if name.random and name.sort[:1] == (INTEGER,) and self._is_open(name) and rng.random() < 0.6:
                self.copied[name] = variable(Name(f"{name.name}_*", name.sort[1], True))
        hidden = [term.data for term in self.copied.values() if term.op == "var"]
        names = dict.fromkeys([*problem.names, *hidden])
        free = [n for n in names if n.random and n.sort in (REAL, INTEGER, VECTOR) and self._is_open(n)]
        if self.copied:
            self.horizon = 1 + self._attempt % _MAX_COPIES
        for name in list(free) if self.continuous else ():
            if rng.random() < 0.7 and (like := self._borrowed(name, free)):
                self.formulas[name] = like
                free.remove(name)
        if len(free) == 1 and not self.copied and not self.continuous and self._attempt % 16 == 15:
            self._choose_named_law(free.pop())
        several = len(free) > 2 and all(name.sort == REAL for name in free)
        if several and "independent" in problem.ops and self._attempt % 4 == 3:
            # Independent in pairs only, if the others are signs.
            last = free.pop()
            self.formulas[last] = sp.Mul(*map(written, map(variable, free)))
        apart = rng.random() < (0.9 if "independent" in problem.ops else 0.1) and not self.copied
        for group in [[name] for name in free] if apart else [free] if free else []:
            count = rng.choice([2, 2, 2, 3, 1] if self.copied else [2, 2, 3, 3, 4, 6][: 1 + self._attempt])
            self.groups.append((group, self._allot(None, (count,), 1)))
            for name in group:
                self._allot(name, (count,), problem.signs.get(name, 0))

    def _choose_named_law(self, name: Name) -> None:
        if name.sort == INTEGER or (name.sort == VECTOR and self.dimension > 2):
            raise Unfit
        places = sp.symbols(f"z_1:{1 + (self.dimension if name.sort == VECTOR else 1)}", real=True)
        self.continuous[name] = self._rng.choice([GAUSSIAN, Laplace(*places)])

    def _borrowed(self, name: Name, free: list[Name]) -> Any:
        """A term of the statement in the continuous laws, as a label is a function of its input."""
        known = set(self.problem.names) - {*free, *self.copied}
        parts = [p for p in self.problem.parts if p.random and p.sort == name.sort and p.free <= known]
        parts = [part for part in parts if part.op == "apply"] or parts
        return written(self._rng.choice(parts)) if parts else None

    def _choose(self, name: Name) -> None:
        sign, rng = self.problem.signs.get(name, 0), self._rng
        if name.sort == TRUTH:
            raise Unfit
        if not isinstance(name.sort, tuple):
            self._allot(name, (), sign)
            return
        recursion = self.problem.recursions.get(name)
        if recursion and (recursion.relation == "==" or rng.random() < 0.8):
            self.followed[name] = recursion
            self._allot(name, (recursion.first,), sign)
        elif name.sort[1] == INTEGER or (self.horizon <= _MAX_LISTED and rng.random() < 0.6):
            self._allot(name, (min(self.horizon, _MAX_LISTED) + 2,), sign)
        else:
            choice = rng.randrange(min(1 + self._attempt, len(stock.SEQUENCES)))
            self.formulas[name] = stock.function(name.name, name.sort, choice, self.dimension)[0]

    def rows_behind(self, name: Name) -> list[Name]:
        """The objects with numbers of their own that make up this one."""
        return (
            [name]
            if name in self.rows
            else [n for n in self.rows if n in self.terms.get(name, variable(name)).free]
        )

    def tidied(self, batch: np.ndarray) -> np.ndarray:
        """With each number of the right sign and kind."""
        batch = np.clip(np.nan_to_num(batch, nan=1.0), -_LARGEST, _LARGEST)
        batch = np.where(self.signs != 0, self.signs * abs(batch), batch)
        limit = self.horizon if self.indexed else 1e9
        batch[self.whole] = np.clip(np.rint(batch[self.whole]), -limit, limit)
        for _, rows in self.groups:
            batch[rows] = np.where(batch[rows] > 0, batch[rows], 1.0)
        return batch

    def floats(self, batch: np.ndarray, fine: bool = False) -> Floats:
        """The candidates, before their recursions are followed."""
        floats = Floats(self.dimension, self.horizon, self.horizon if self.copied else 0, self.unit)
        laws = {name: index for index, (group, _) in enumerate(self.groups) for name in group}
        floats.weights = [batch[rows] / batch[rows].sum(axis=0) for _, rows in self.groups]
        for name, rows in self.rows.items():
            values = np.swapaxes(batch[rows], -1, -2) if signature(name.sort)[1] == VECTOR else batch[rows]
            floats.values[name] = Column(laws[name], values) if name in laws else values
            if isinstance(name.sort, tuple):
                floats.values[name] = floats.listed(values)
        for name, law in self.continuous.items():
            points, weights = weighted_points(law, self.dimension if name.sort == VECTOR else 1, fine)
            floats.values[name] = Column(
                len(floats.weights), points[:, None] if name.sort == VECTOR else points
            )
            floats.weights.append(weights[:, None])
        floats.values |= {name: Deferred(term, {}) for name, term in self.terms.items()}
        floats.values |= {name: Copied(term) for name, term in self.copied.items()}
        return floats

    def follow(self, floats: Floats, count: int) -> dict[Name, np.ndarray]:
        """Work out the recursions, each after those that it mentions."""
        order = sorted(self.followed.items(), key=lambda pair: len(pair[1].step.free & self.followed.keys()))
        tables = {}
        for name, recursion in order:
            start = np.stack([floats.values[name](np.float64(index)) for index in range(recursion.first)])
            tables[name] = np.full(
                (recursion.first + max(self.horizon, 5) + 5, count, *start.shape[2:]), np.nan
            )
            tables[name][: recursion.first] = start
            floats.values[name] = floats.listed(tables[name])
        for index in range(max(map(len, tables.values()), default=0)):
            for name, (first, relation, step) in order:
                if first <= index < len(tables[name]):
                    value = floats.value(step)(np.float64(index))
                    if self.slack and relation != "==":
                        value = value + (self.slack if ">" in relation else -self.slack) * abs(value)
                    tables[name][index] = value
        return tables
