"""From a counterexample in floating point to one in few and short fractions."""

from fractions import Fraction
from math import ceil, floor, log10

import numpy as np

from verify.logic.refuting.climbing import Climber

_SIMPLEST_FIRST = "0 1 -1 2 -2 1/2 -1/2 3 -3 4 1/3 1/4 5 10 -10 1/10 -1/10 100 1/100"
_SIMPLE = [Fraction(each) for each in _SIMPLEST_FIRST.split()]
_ROUNDS, _PASSES = 12, 3


def _length(value: Fraction) -> int:
    digits = str(abs(value.numerator)), str(value.denominator)
    return sum(len(each) + 4 * len(each.rstrip("0")) for each in digits) * 20 + min(abs(value.numerator), 9)


def _simpler(value: Fraction) -> list[Fraction]:
    """Numbers to try in its place, the simplest first."""
    if value == 0:
        return []
    size = floor(log10(abs(value)))
    near = [value.limit_denominator(limit) for limit in (3, 10, 30, 100)]
    for digits in (1, 2, 3, 4, 6, 9):
        unit = Fraction(10) ** (size + 1 - digits)
        near += [floor(value / unit) * unit, ceil(value / unit) * unit]
    near += [Fraction(10) ** power * (1 if value > 0 else -1) for power in (size, size + 1, size // 2)]
    found = [*_SIMPLE, *sorted(set(near) - set(_SIMPLE), key=lambda each: (_length(each), abs(each)))]
    if value in found:
        return found[: found.index(value)]
    return [each for each in found if _length(each) < _length(value)]


def _moderated(climber: Climber, found: np.ndarray) -> np.ndarray:
    """A counterexample whose numbers are as near to 1 as a good part of the violation allows."""
    scores = climber.scores(found)
    wanted = max(scores.min() / 2, -0.05)

    def costs(batch: np.ndarray, scores: np.ndarray) -> np.ndarray:
        sizes = abs(np.log(np.where(batch == 0, 1, abs(batch))))
        return np.where(scores <= wanted, sizes.sum(axis=0), np.inf)

    known = costs(found, scores)
    for _ in range(_ROUNDS if climber.sketch.size else 0):
        order = np.argsort(known, kind="stable")[: max(np.isfinite(known).sum(), 1)][: climber.count // 4]
        found, known = found[:, order], known[order]
        parents = found[:, np.arange(climber.count) % len(order)]
        children = climber.varied(parents, found)
        half = climber.count // 2
        powers = climber.rng.uniform(0.3, 1, half) ** (climber.rng.random((len(parents), half)) < 0.7)
        children[:, :half] = climber.tidied(np.sign(parents[:, :half]) * abs(parents[:, :half]) ** powers)
        found = np.hstack([found, children])
        known = np.concatenate([known, costs(children, climber.scores(children))])
    return found[:, np.argmin(known)]


def shrunk(climber: Climber, found: np.ndarray) -> list[Fraction]:
    """Each number in turn becomes the simplest that leaves a counterexample."""
    sketch = climber.sketch
    point = _moderated(climber, found)
    for _, rows in sketch.groups:
        point[rows] /= point[rows].min()
    numbers = [Fraction(str(each)) for each in point]

    def first_model(options: list[list[Fraction]]) -> list[Fraction] | None:
        batch = np.array(options, dtype=float).T
        fits = (climber.tidied(batch.copy()) == batch).all(axis=0) & (climber.scores(batch) < 0)
        return options[int(np.argmax(fits))] if fits.any() else None

    def rounded(digits: int) -> list[Fraction]:
        return [
            n if sketch.whole[r] or r in climber.pinned else Fraction(f"{float(n):.{digits}g}")
            for r, n in enumerate(numbers)
        ]

    numbers = first_model([rounded(digits) for digits in (1, 2, 3, 4, 6)]) or numbers if numbers else numbers
    # Integers first, since the length of a sum decides which terms matter.
    order = [row for row in np.argsort(~sketch.whole, kind="stable") if row not in climber.pinned]
    for _ in range(_PASSES):
        before = numbers
        for row in order:
            values = _simpler(numbers[row])
            if sketch.whole[row]:
                shorter = {int(numbers[row] * share / 40) for share in range(40)} - {numbers[row]}
                values = [Fraction(each) for each in sorted(shorter, key=abs)]
            if values:
                numbers = (
                    first_model([[*numbers[:row], each, *numbers[row + 1 :]] for each in values]) or numbers
                )
        if numbers == before:
            break
    return numbers
