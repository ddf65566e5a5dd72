"""Sampling the numbers of a sketch across scales, and climbing on the violation."""

from random import Random

import numpy as np

from verify.engine.budget import Deadline
from verify.logic.kernel.terms import VECTOR, Term
from verify.logic.refuting import projecting
from verify.logic.refuting.floats import TIE, Floats, Unfit
from verify.logic.refuting.sketches import Sketch

_SIMPLE = np.array([0, 0, 1, 1, 1, -1, -1, 2, -2, 0.5, -0.5, 3, 0.1, 10])
_BATCH, _MIN_BATCH, _CELLS = 160, 16, 120_000
# A quadrature on a few points may be wrong by so much, and one on many.
ROUGH, FINE = 0.03, 0.004
_INFEASIBLE, _PATIENCE, _DOUBTED = 3.0, 8, 4


class Climber:
    """A score is negative just where a candidate seems to be a model. `pinned` rows keep their values."""

    def __init__(self, sketch: Sketch, seed: int, deadline: Deadline, pinned: dict[int, float] | None = None):
        self.sketch, self.deadline, self.pinned = sketch, deadline, pinned or {}
        self.rng, self._choices = np.random.default_rng(seed), Random(seed)
        self.moves: list[projecting.Move] = []
        self.clips = [
            fact
            for fact in sketch.facts
            if fact.op == "compare" and fact.data[0] in "<>" and len(fact.free) > 0
        ]
        self.clips = [fact for fact in self.clips if not fact.free & sketch.followed.keys()]
        # A number that bounds a random term is mostly taken as tight as it can be.
        self.bounds = [
            (sketch.rows[own.data], side if ">" in event.data else -side, other)
            for event in (fact.args[0] for fact in sketch.facts if fact.op == "surely")
            if event.op == "compare" and event.data[0] in "<>"
            for (own, other), side in ((event.args, 1), (event.args[::-1], -1))
            if own.op == "var" and not own.random and own.data in sketch.rows and own.data not in other.free
        ]
        floats = self.floats(few := self.drawn(2))
        self._judged(floats, few)
        self.count = int(np.clip(2 * _CELLS // floats.largest, _MIN_BATCH, _BATCH))
        if floats.largest > 2 * _CELLS:
            raise Unfit
        if any(fact.data == "==" for fact in sketch.facts):
            generic = sketch.tidied(self.rng.normal(size=(sketch.size, 12)) + 2 * sketch.whole[:, None])
            self.moves, work = projecting.planned(sketch, generic, self._choices)
            self.spend(work)

    def spend(self, work: float) -> None:
        self.deadline.spend(work)  # type: ignore[arg-type]

    def floats(self, batch: np.ndarray, fine: bool = False, follow: bool = True) -> Floats:
        floats = self.sketch.floats(batch, fine)
        for move in self.moves:
            projecting.make(floats, move)
        if follow:
            self.sketch.follow(floats, batch.shape[1])
        return floats

    def scores(self, batch: np.ndarray, doubted: int = _DOUBTED) -> np.ndarray:
        """Under a continuous law the first few hits get a finer quadrature, and the others do not count."""
        scores = self._judged(self.floats(batch), batch)
        if self.sketch.rough and len(hits := np.flatnonzero(scores < 0)):
            scores[hits], few = 0.5, batch[:, hits[:doubted]]
            scores[hits[:doubted]] = self._judged(self.floats(few, fine=True), few, fine=True)
        return scores

    def _judged(self, floats: Floats, batch: np.ndarray, fine: bool = False) -> np.ndarray:
        sketch, violation = self.sketch, np.zeros(batch.shape[1])
        for fact in sketch.facts:
            margin = np.ravel(floats.value(fact))
            violation += np.where(margin > 0, 0, np.fmin(0.01 - margin, 1.5))
        goal = sketch.problem.goal
        margin = np.array([-1.0]) if goal is None else np.ravel(floats.value(goal))
        if sketch.rough and goal is not None:
            margin = margin + (FINE if fine else ROUGH)
        # Cases of equality are many, and lead nowhere.
        margin = np.where(
            np.isnan(margin),
            1.5,
            np.where((margin > -1e-9) & (margin < 1e-7) & (margin != -TIE), 1.0, margin),
        )
        self.spend(floats.work + 0.1 + 0.02 * len(sketch.facts))
        return np.where(violation > 0, _INFEASIBLE + violation + margin / 100, margin)

    def tidied(self, batch: np.ndarray) -> np.ndarray:
        batch = self.sketch.tidied(batch)
        for row, value in self.pinned.items():
            batch[row] = value
        return batch

    def drawn(self, count: int) -> np.ndarray:
        """Simple numbers, numbers near 1, and numbers of all sizes; often one size for a whole object."""
        rng, sketch, shape = self.rng, self.sketch, (self.sketch.size, count)
        spread = rng.choice([0.0, 0.7, 0.7, 2, 5], count)
        batch = rng.normal(size=shape) * np.exp(rng.normal(size=shape) * spread * (rng.random(count) < 0.6))
        batch = np.where(spread == 0, rng.choice(_SIMPLE, shape), batch)
        for rows in sketch.rows.values():
            batch[rows] *= np.exp(rng.normal(size=count) * spread * (rng.random(count) < 0.5))
        for _, rows in sketch.groups:
            batch[rows] = np.where(rng.random(count) < 0.2, 1, batch[rows])
        for name, rows in sketch.rows.items():
            if name.random and not isinstance(name.sort, tuple):
                signs = np.resize([1.0, -1.0], rows.shape)[..., None]
                batch[rows] = np.where(rng.random(count) < 0.1, signs, batch[rows])
        vectors = [rows for name, rows in sketch.rows.items() if name.sort == VECTOR and not name.random]
        for rows, other in zip(vectors[1:], vectors, strict=False):
            factor = np.where(rng.random(count) < 0.5, 1, rng.normal(size=count) * np.exp(spread))
            near = batch[other] * (
                factor + 0.1 ** rng.integers(1, 6, count) * rng.normal(size=(len(rows), count))
            )
            batch[rows] = np.where(rng.random(count) < 0.2, near, batch[rows])
        common = np.exp(rng.normal(size=count) * 6 * (rng.random(count) < 0.3))
        for rows in vectors:
            batch[rows] *= common
        # A probability has two extremes, and no choice of scale comes close to the upper one.
        for rows in (rows for name, rows in sketch.rows.items() if name in sketch.problem.chances):
            batch[rows] = np.where(rng.random(count) < 0.3, 1 - 0.1 ** rng.uniform(1, 8, count), batch[rows])
        if sketch.indexed:
            lengths = sketch.horizon * rng.uniform(-0.1, 1.3, shape)
            batch = np.where(sketch.whole[:, None] & (rng.random(shape) < 0.7), lengths, batch)
        return self.tidied(batch)

    def clipped(self, batch: np.ndarray) -> np.ndarray:
        """Each inequality that fails is met by scaling one object, as if its sides were powers of that."""
        for bound, sign, term in self.bounds:
            floats = self.floats(batch, follow=False)
            tight = floats.extreme(term, sign)
            self.spend(floats.work + 0.1)
            batch[bound] = np.where(
                self.rng.random(batch.shape[1]) < 0.8, tight + sign * 1e-10 * abs(tight), batch[bound]
            )
            batch = self.tidied(batch)
        for fact in self.clips:
            ratio = self._log_ratio(batch, fact)
            failing = ratio > 0 if "<" in fact.data else ratio < 0
            names = [own for name in sorted(fact.free, key=str) for own in self.sketch.rows_behind(name)]
            if not (names and failing.any()):
                continue
            # Half of the time a scalar, since that is what a hypothesis usually bounds with.
            alone = [side.data for side in fact.args if side.op == "var" and side.data in self.sketch.rows]
            rows = self.sketch.rows[
                self._choices.choice(alone if alone and self._choices.random() < 0.6 else names)
            ]
            doubled = batch.copy()
            doubled[rows] *= 2
            power = (self._log_ratio(doubled, fact) - ratio) / np.log(2)
            beyond = np.sign(ratio) * (2 * ROUGH if self.sketch.rough else 1e-7)
            factor = np.exp(-(ratio + beyond) / power)
            batch[rows] *= np.where(failing & (abs(power) > 0.05) & np.isfinite(factor), factor, 1)
            batch = self.tidied(batch)
        return batch

    def _log_ratio(self, batch: np.ndarray, fact: Term) -> np.ndarray:
        floats = self.floats(batch, follow=False)
        ratio = np.log(floats.value(fact.args[0]) / floats.value(fact.args[1]))
        self.spend(floats.work + 0.1)
        return np.broadcast_to(np.where(np.isfinite(ratio), ratio, 0).ravel(), batch.shape[1:])

    def varied(self, parents: np.ndarray, leaders: np.ndarray) -> np.ndarray:
        """Differential evolution, on the numbers or on their logarithms, and steps of every size."""
        rng, (size, count) = self.rng, parents.shape
        first, second = (parents[:, rng.permutation(count)] for _ in range(2))
        leader, kind = leaders[:, rng.integers(leaders.shape[1], size=count)], rng.integers(7, size=count)
        pull, noise = rng.uniform(0.3, 0.9, count), rng.normal(size=parents.shape)
        step = 10 ** rng.uniform(-2.5, 0.6, count)
        some = rng.random(parents.shape) < rng.choice([1.2 / size, 3 / size, 1], count)
        ratio = np.nan_to_num(abs(leader * first / (parents * second)), nan=1, posinf=1)
        together = np.ones_like(parents)
        for rows in self.sketch.rows.values():
            together[rows] = np.exp(step * rng.integers(-1, 2, count))
        options = [
            parents + pull * (leader - parents + first - second),
            parents * np.where(ratio > 0, ratio, 1) ** pull,
            parents * np.exp(step * noise * some),
            parents + step * noise * some * (abs(parents) + abs(first) + self.sketch.whole[:, None]),
            parents * together,
            leader * np.exp(step * noise * some / 3),
        ]
        plain = np.where(noise > 0, rng.choice(_SIMPLE, parents.shape), np.roll(parents, 1, axis=0))
        self.spend(0.35 + 1.5e-4 * parents.size)
        return self.tidied(
            np.choose(kind, [*options, np.where(rng.random(parents.shape) < 1.5 / size, plain, parents)])
        )

    def climb(
        self, rounds: int, start: np.ndarray | None = None, to_the_top: bool = False
    ) -> np.ndarray | None:
        """The candidates that seem to be models, the best first."""
        batch = self.drawn(self.count)
        # Meeting one inequality may break another.
        for _ in range(min(1 + len(self.clips) // 4, rounds)):
            batch = self.clipped(batch)
        if start is not None:
            batch[:, : start.shape[1]] = self.tidied(start)
        scores, greedy = self.scores(batch), to_the_top or self._choices.random() < 0.5
        record, stalled, limit = np.inf, 0, self.deadline.spent + 12 * rounds
        for _ in range(rounds if self.sketch.size else 0):
            best = scores.min()
            gained = best < record - (1e-7 if to_the_top else 0.01 * abs(best % _INFEASIBLE))
            record, stalled = (best, 0) if gained else (record, stalled + 1)
            if (best < 0 and not to_the_top) or stalled > _PATIENCE or self.deadline.spent > limit:
                break
            children = self.varied(batch, batch[:, np.argsort(scores, kind="stable")[: self.count // 8]])
            if self._choices.random() < 0.4:
                children = self.clipped(children)
            new = self.scores(children)
            if greedy:
                pooled = np.concatenate([new, scores])
                kept = np.argsort(pooled, kind="stable")[: self.count]
                batch, scores = np.hstack([children, batch])[:, kept], pooled[kept]
            else:
                batch, scores = np.where(new <= scores, children, batch), np.minimum(new, scores)
        order = np.argsort(scores, kind="stable")
        return batch[:, order[scores[order] < 0]] if scores.min() < 0 else None
