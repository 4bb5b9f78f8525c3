"""Array helpers that several methods share. Images are rows throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import assert_all_finite

from .threads import parallel_map

Array = NDArray[Any]

# Floats keep their precision; anything else becomes the first of these.
FLOAT_TYPES = [np.float32, np.float64]


def blocks(length: int, size: int) -> list[slice]:
    """Consecutive slices that cover range(length)."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def squared_lengths(X: Array) -> Array:
    """‖x‖² for every row. NaN and infinity would show in it, so it refuses them on the way."""

    def measure(rows: slice) -> Array:
        with np.errstate(over="ignore"):
            return np.vecdot(X[rows], X[rows])

    squares = np.concatenate(parallel_map(measure, blocks(len(X), 1 + 8_000_000 // X.shape[1])))
    if not np.isfinite(squares).all():
        assert_all_finite(X, input_name="X")
    return squares


def group_sums(X: Array, groups: Array, count: int) -> Array:
    """The sum of the rows in each group: (n, d) and (n,) to (count, d)."""

    def partial_sums(rows: slice) -> Array:
        size = rows.stop - rows.start
        return (
            sparse.csc_array(
                (np.ones(size, X.dtype), groups[rows], np.arange(size + 1)), (count, size)
            )
            @ X[rows]
        )

    # Short float32 sums added up in float64 are both quick and accurate.
    return np.sum(parallel_map(partial_sums, blocks(len(X), 5000)), axis=0, dtype=float)


def cross_table(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """How often each (row, column) pair of indices occurs."""
    cells = np.ravel_multi_index((rows, columns), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def principal_axes(symmetric: Array) -> tuple[Array, Array]:
    """Eigenvalues, largest first, and eigenvectors as rows, of a covariance or Gram matrix."""
    # A pixel that never varies is its own eigenvector, so it need not be decomposed.
    size = len(symmetric)
    live = np.diag(symmetric) > 0
    count = int(live.sum())
    live_values, live_vectors = np.linalg.eigh(symmetric[np.ix_(live, live)].astype(np.float64))
    values, vectors = np.zeros(size), np.zeros((size, size))
    values[:count] = live_values[::-1].clip(min=0)
    vectors[:count, live] = live_vectors.T[::-1]
    vectors[np.arange(count, size), ~live] = 1
    # Either sign is an eigenvector. Fixing it keeps pictures the same on every machine.
    largest = vectors[np.arange(size), np.abs(vectors).argmax(axis=1)]
    return values, vectors * np.sign(largest)[:, None]
