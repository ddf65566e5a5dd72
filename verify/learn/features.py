"""A data matrix seen in whitened coordinates. The matrix itself is only ever read, a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from verify.neuron.activations import Array

# A block is read twice, for X w and for Xᵀ r, and must still be in the cache the second time.
_BLOCK_BYTES = 1_700_000
_MOST_ROWS = 1 << 13
_STREAMS = 8
_NULL_EIGENVALUE = 1e-11


def row_blocks(X: Array) -> Iterator[tuple[slice, Array]]:
    rows = int(np.clip(_BLOCK_BYTES // (8 * X.shape[1]), 16, _MOST_ROWS))
    rows = _STREAMS * (rows // _STREAMS | 1)  # Streams of odd length do not compete for the same cache sets.
    for start in range(0, len(X), rows):
        span = slice(start, start + rows)
        yield span, np.asarray(X[span], dtype=np.float64)


def block_times(block: Array, w: Array) -> Array:
    """`block @ w`, reading several distant rows at once: one core then draws more from memory."""
    rows, d = block.shape
    if rows % _STREAMS or d < 32 or not block.flags.c_contiguous:
        return block @ w
    return (block.reshape(_STREAMS, -1, d).swapaxes(0, 1) @ w).T.ravel()


@dataclass(frozen=True)
class Features:
    """The rows of X under an affine map, which is applied to weights and gradients in place of the data.

    `basis` takes a weight vector to the coefficients of X's columns followed by an intercept.
    None is the identity, with no intercept. Losses and gradients average over the rows in the mask `counted`,
    or over all rows, so that holding some out needs no copy.
    """

    X: Array
    basis: Array | None = None
    counted: np.ndarray | None = None
    anchor: tuple[Array, float] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), (self.X if self.basis is None else self.basis).shape[1]

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, rows: slice | np.ndarray) -> "Features":
        return replace(self, X=self.X[rows], counted=None if self.counted is None else self.counted[rows])

    def only(self, counted: np.ndarray) -> "Features":
        return replace(self, counted=counted)

    def anchored(self, coefficients: Array, intercept: float) -> "Features":
        """The same rows, with w = 0 standing for these coefficients."""
        return replace(self, anchor=(coefficients, intercept))

    def coefficients(self, w: Array) -> tuple[Array, float]:
        raw = np.append(w, 0.0) if self.basis is None else self.basis @ w
        if self.anchor is not None:
            raw += np.append(*self.anchor)
        return raw[:-1], float(raw[-1])

    def pull_back(self, by_coefficient: Array, by_intercept: float) -> Array:
        """The chain rule: a gradient in `coefficients`, as a gradient in w."""
        return by_coefficient if self.basis is None else np.append(by_coefficient, by_intercept) @ self.basis

    def __matmul__(self, w: Array) -> Array:
        coefficients, intercept = self.coefficients(w)
        return margins(self.X, coefficients, intercept)


def margins(X: Array, coefficients: Array, intercept: float) -> Array:
    """X w + b in double precision, without the converted copy that NumPy would make of a float32 matrix."""
    result = np.empty(len(X))
    for span, block in row_blocks(X):
        result[span] = block @ coefficients + intercept
    return result


@dataclass(frozen=True)
class Moments:
    """First and second moments of the rows seen so far, about a fixed `origin` and in fixed `units`."""

    centred: bool
    origin: Array
    units: Array
    count: int
    first: Array
    second: Array

    @classmethod
    def of(cls, X: Array, centred: bool) -> "Moments":
        # An origin among the data avoids cancellation; units avoid overflow and underflow in the squares.
        some = np.asarray(X[:: max(1, len(X) // 256)], dtype=np.float64)
        d, size = X.shape[1], np.abs(some).max(axis=0)
        origin = np.median(some, axis=0) if centred else np.zeros(d)
        units = np.where((size > 1e100) | ((size > 0) & (size < 1e-100)), size, 1.0)
        return cls(centred, origin, units, 0, np.zeros(d), np.zeros((d, d))).including(X)

    def including(self, X: Array) -> "Moments":
        first, second = self.first.copy(), self.second.copy()
        rescale = bool((self.units != 1).any())
        with np.errstate(over="ignore", invalid="ignore"):
            for _, block in row_blocks(X):
                if self.centred:
                    block = block - self.origin
                if rescale:
                    block = block / self.units
                if self.centred:
                    first += np.ones(len(block)) @ block
                second += block.T @ block
        if not np.isfinite(second).all():
            raise ValueError(
                "The squares of X overflow: a few of its entries are beyond 1e150. Rescale them."
            )
        return replace(self, count=self.count + len(X), first=first, second=second)

    def raw_second_moment(self) -> Array:
        return self.second / self.count * np.outer(self.units, self.units)

    def whitening(self) -> Array:
        """The basis in which the rows have identity second moment. Redundant directions get 0."""
        mean = self.first / self.count
        covariance = self.second / self.count - np.outer(mean, mean)
        spread = np.sqrt(np.maximum(np.diag(covariance), 0))
        inverse = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        # Rank is decided on the correlations, so that a column's unit of measure does not matter.
        values, vectors = np.linalg.eigh(covariance * inverse * inverse[:, None])
        kept = values > _NULL_EIGENVALUE * values[-1]
        root = (vectors[:, kept] / np.sqrt(values[kept])) @ vectors[:, kept].T
        return affine_basis(
            (inverse / self.units)[:, None] * root, self.origin + mean * self.units, self.centred
        )

    def whitened(self, coefficients: Array, intercept: float) -> Array:
        """The weights in the basis `whitening` that give the rows the same margins as these coefficients."""
        d, mean = len(coefficients), self.first / self.count
        covariance = self.second / self.count - np.outer(mean, mean)
        # Whitened features are orthonormal, so each weight is a covariance with the margin.
        w = (self.units * coefficients) @ covariance @ (self.units[:, None] * self.whitening()[:d, :d])
        return (
            np.append(w, intercept + (self.origin + mean * self.units) @ coefficients) if self.centred else w
        )


def affine_basis(linear: Array, centre: Array, intercept: bool) -> Array:
    """The basis of the features linearᵀ (x − centre), and of a constant 1 if there is an intercept."""
    basis = np.vstack([linear, -centre @ linear])
    return np.column_stack([basis, np.append(np.zeros(len(linear)), 1.0)]) if intercept else basis
