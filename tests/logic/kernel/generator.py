"""Seeded well-sorted terms, and seeded models of their variables."""

from functools import cache
from random import Random

import sympy as sp

from verify.logic import language
from verify.logic.kernel.terms import COMPARISONS, INTEGER, REAL, TRUTH, VECTOR, ZERO, Name, bind, variable
from verify.logic.models import Copies, Finite, Model

from .notation import (
    HALF,
    LABELS,
    POINTS,
    N,
    X,
    Y,
    a,
    add,
    b,
    c,
    defined,
    exists,
    f,
    fn,
    forall,
    m,
    mean,
    n,
    op,
    power,
    rel,
    term,
    times,
    u,
    v,
    x,
)

# Few and small, so that poles, ties and hypotheses are often met.
VALUES = [sp.Rational(value) for value in ("0", "0", "1", "1", "-1", "2", "-2", "1/2", "4")]
_s = sp.Symbol("s", real=True)
FUNCTIONS = [sp.Lambda(_s, body) for body in (_s, _s**2, 1 - _s, abs(_s), sp.Max(_s, 0), _s**3 - 1)]


class Terms:
    """`leaves` are the variables to draw from. A `tame` term has no partial or irrational operation."""

    def __init__(self, seed, leaves=(a, b, m, n, u, v, X, Y, N, x), tame=False):
        self.rng = seed if isinstance(seed, Random) else Random(seed)
        self.leaves, self.tame = tuple(leaves), tame

    def pick(self, *choices):
        return self.rng.choice(choices)

    def over(self, *leaves, tame=False):
        return Terms(self.rng, leaves, tame or self.tame)

    def fixed(self):
        return self.over(*(leaf for leaf in self.leaves if not leaf.random))

    def of(self, sort, depth=2):
        makers = {REAL: self.real, INTEGER: self.integer, VECTOR: self.vector, TRUTH: self.statement}
        return makers[sort](depth)

    def _leaf(self, sort, *constants):
        return term(self.pick(*[leaf for leaf in self.leaves if leaf.sort == sort] * 2, *constants))

    def _indexed(self):
        index = variable(Name(f"k{len(self.leaves)}", INTEGER))
        return index, self.over(*self.leaves, index, index)

    def integer(self, depth=2):
        if depth <= 0:
            return self._leaf(INTEGER, 0, 1, -1, 2)
        d = depth - 1
        return self.pick(
            lambda: self.integer(0),
            lambda: op(self.pick("add", "multiply"), self.integer(d), self.integer(d)),
            lambda: op("dimension"),
            lambda: fn(self.pick("floor", "ceiling"), self.real(d)),
            lambda: op("if", self.event(d), self.integer(d), self.integer(d)),
        )()

    def real(self, depth=2):
        if depth <= 0:
            return self._leaf(REAL, 0, 1, -1, HALF)
        d = depth - 1
        total = [
            lambda: self.real(0),
            lambda: self.integer(d),
            lambda: add(self.real(d), self.real(d)),
            lambda: times(self.real(d), self.real(d)),
            lambda: power(self.real(d), self.pick(0, 2, 3)),
            lambda: fn(self.pick("Abs", "sign"), self.real(d)),
            lambda: fn(self.pick("Max", "Min"), self.real(d), self.real(d)),
            lambda: op("if", self.event(d), self.real(d), self.real(d)),
            lambda: op("dot", self.vector(d), self.vector(d)),
            lambda: op("apply", f, self.real(d)),
            lambda: op("apply", c, self.integer(d)),
            lambda: mean(self.over(*self.leaves, X, Y).real(d)),
            lambda: self.sum(REAL, d),
            lambda: self.iterate(REAL, d),
            lambda: self.defined(REAL, d),
        ]
        partial = [
            lambda: power(self.real(d), self.pick(-1, -2)),
            lambda: power(self.real(d), self.pick(HALF, -HALF, 3 * HALF, self.integer(0))),
            lambda: fn(self.pick("log", "log", "exp", "asin", "atanh"), self.real(0)),
            lambda: op("if", self.event(d), self.real(d), op("undefined")),
            lambda: op("norm", self.vector(d)),
        ]
        return self.pick(*total, *([] if self.tame else partial))()

    def vector(self, depth=2):
        if depth <= 0:
            return self._leaf(VECTOR, ZERO)
        d = depth - 1
        return self.pick(
            lambda: self.vector(0),
            lambda: add(self.vector(d), self.vector(d)),
            lambda: op("scale", self.real(d), self.vector(d)),
            lambda: op("scale", self.real(d), self.vector(d)),
            lambda: op("if", self.event(d), self.vector(d), self.vector(d)),
            lambda: op("axis", self.integer(d)),
            lambda: op("mean", self.over(*self.leaves, X, Y).vector(d)),
            lambda: self.sum(VECTOR, d),
            lambda: self.iterate(VECTOR, d),
            lambda: self.defined(VECTOR, d),
        )()

    def sum(self, sort, depth=1):
        index, inside = self._indexed()
        return op("sum", bind(index, inside.of(sort, depth)), self.integer(0), self.integer(0))

    def iterate(self, sort, depth=1):
        index, inside = self._indexed()
        last = variable(Name(f"w{len(self.leaves)}", sort))
        step = inside.over(*inside.leaves, last, last).of(sort, depth)
        return op("iterate", bind(index, bind(last, step)), self.of(sort, 0), self.integer(0))

    def defined(self, sort, depth=1):
        """The parameters have the names of the arguments' variables, to invite capture."""
        fixed = self.fixed()
        body = self.over(a, u, *([] if fixed.leaves == self.leaves else [X])).of(sort, depth)
        arguments = fixed.real(depth), self.real(depth), self.real(0), fixed.vector(0), f, c
        return defined((a, X, Y, u, f, c), body, *arguments)

    def event(self, depth=1):
        return self.pick(
            lambda: rel(self.real(depth), self.pick(*COMPARISONS), self.real(depth)),
            lambda: rel(self.real(depth), self.pick(*COMPARISONS), 0),
            lambda: rel(self.real(depth), self.pick(*COMPARISONS), 0),
            lambda: rel(self.vector(depth), self.pick("==", "!="), self.vector(0)),
        )()

    def statement(self, depth=2):
        if depth <= 0:
            return self.event(0)
        d = depth - 1
        return self.pick(
            lambda: self.event(depth),
            lambda: self.event(depth),
            lambda: op("not", self.statement(d)),
            lambda: op(self.pick("and", "or", "implies", "iff"), self.statement(d), self.statement(d)),
            lambda: op("surely", self.over(*self.leaves, X).statement(d)),
            lambda: op("independent", self.real(d), self.real(d)),
            lambda: self._quantified(d),
        )()

    def _quantified(self, depth):
        """Over a short range, which the evaluator runs through."""
        index, inside = self._indexed()
        within, body = (rel(index, ">=", -1), rel(index, "<=", self.integer(0))), inside.statement(depth)
        universal = forall(index, op("implies", op("and", *within), body))
        return self.pick(universal, exists(index, op("and", *within, body)))


@cache
def finite_model(seed):
    """X, N and x share a law with a null outcome. Y is drawn with them, or independently."""
    rng, dimension = Random(seed), 1 + seed % 3

    def vector():
        return tuple(rng.choice(VALUES) for _ in range(dimension))

    def law(point):
        points = {}
        while len(points) < 3:
            points[point()] = None
        chance = sp.Rational(1, rng.choice((2, 3)))
        return Finite(dict(zip(points, (chance, 1 - chance, 0), strict=True)))

    def joint():
        return rng.choice(VALUES), rng.randint(-1, 2), vector()

    values = {a.data: rng.choice(VALUES), b.data: rng.choice(VALUES), u.data: vector(), v.data: vector()}
    values |= {m.data: rng.randint(-1, 1), n.data: rng.randint(0, 2)}
    values |= {f.data: rng.choice(FUNCTIONS), c.data: rng.choice(FUNCTIONS)}
    if seed % 2:
        values[X.data, N.data, x.data, Y.data] = law(lambda: (*joint(), rng.choice(VALUES)))
    else:
        values |= {(X.data, N.data, x.data): law(joint), Y.data: law(lambda: rng.choice(VALUES))}
    return Model(values, junk=(0, 7, -3, sp.Rational(1, 3), 1)[seed % 5])


def sampled_model(seed):
    """With a sample of fair labels, on which X and N depend."""
    rng, values = Random(seed), finite_model(seed).values
    fixed = {key: value for key, value in values.items() if isinstance(key, Name) and not key.random}
    coin, labels = language.Random("coin"), language.Random(LABELS.data.name)
    point = (1,) * len(fixed[u.data])
    drawn = {coin: Finite({0: sp.S.Half, 1: sp.S.Half}), labels: Copies(coin), POINTS.data: Copies(point)}
    drawn |= {X.data: 2 * labels[rng.randint(0, 2)] - 1, N.data: labels[rng.randint(0, 2)] + 1}
    return Model(fixed | drawn | {Y.data: labels[1], x.data: point}, junk=7)


def finite_models(terms, count=3):
    return [finite_model(seed) for seed in terms.rng.sample(range(60), count)]
