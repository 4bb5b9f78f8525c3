"""A Gaussian-kernel classifier that is fitted by repeated ridge regression.

Each class is asked to score +1 on its own images and −1 on the others, but an image that is
already beyond its mark costs nothing. So only the hard images, a few in a hundred, get a weight.
That is the support vector machine with squared hinge loss.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .. import progress
from ..arrays import Array, blocks
from ..threads import parallel_map

ROUNDS = 8
NEWCOMERS = 600  # Images that join a class's working set in a round.
MOST_A_CLASS = 3500  # Bounds time and memory where nearly every image is hard.
SLACK = 0.03


def similarity(A: Array, B: Array, sharpness: float) -> Array:
    """exp(−sharpness ‖a − b‖²) for every row of A and of B."""
    return _similarity_to(B, sharpness)(A)


def _similarity_to(B: Array, sharpness: float) -> Callable[[Array], Array]:
    # Two extra columns make the whole exponent one matrix product.
    right = sharpness * np.c_[2 * B, -np.ones(len(B), B.dtype), -np.vecdot(B, B)]

    def of(A: Array) -> Array:
        exponent = np.c_[A, np.vecdot(A, A), np.ones(len(A), A.dtype)] @ right.T
        return np.exp(exponent, out=exponent)

    return of


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """The `support` (m, d) are the training points at `rows`; `weights` is (m, classes)."""

    support: Array
    rows: Array
    weights: Array
    sharpness: float

    def scores(self, points: Array) -> Array:
        """(n, classes). A point that is like no training image scores −1 for every class."""
        alike = _similarity_to(self.support, self.sharpness)
        pieces = blocks(len(points), 384)
        return np.vstack(parallel_map(lambda rows: alike(points[rows]) @ self.weights - 1, pieces))


def _solve(points: Array, signs: Array, sharpness: float, ridge: float) -> tuple[Array, Array]:
    """Ridge regression, dropping the points that it pulls the wrong way: kept ones and weights."""
    system = similarity(points, points, sharpness)
    system[np.diag_indices_from(system)] += ridge
    kept = np.arange(len(points))
    while True:
        # NumPy's solver would double the precision, and SciPy's Cholesky keeps other threads out.
        factors = linalg.lu_factor(
            system[np.ix_(kept, kept)].T, overwrite_a=True, check_finite=False
        )
        weights = linalg.lu_solve(factors, (signs[kept] + 1).astype(system.dtype))
        del factors
        needed = weights * signs[kept] > 0
        if needed.mean() > 0.97 or not needed.any():
            return kept, weights
        kept = kept[needed]


def fit_machine(
    points: Array,
    labels: Array,
    sharpness: float,
    ridge: float,
    rounds: int = ROUNDS,
    start: KernelMachine | None = None,
) -> KernelMachine:
    """`start` is a machine fitted to the first of these points. It saves rounds."""
    classes = range(labels.max() + 1)
    signs = np.where(labels[:, None] == classes, 1, -1)
    # A seeded sample, with some of every class, starts it off. The optimum does not depend on it.
    shuffled = np.random.default_rng(0).permutation(len(points))
    working = [
        np.union1d(shuffled[:NEWCOMERS], shuffled[labels[shuffled] == c][: NEWCOMERS // 4])
        for c in classes
    ]

    def solve(c: int) -> tuple[Array, Array]:
        kept, weights = _solve(points[working[c]], signs[working[c], c], sharpness, ridge)
        return working[c][kept], weights

    def admit_newcomers(machine: KernelMachine) -> int:
        """Each working set becomes the images in use and the worst read of the others."""
        margins, joined = signs * machine.scores(points), 0
        for c in classes:
            own = machine.rows[machine.weights[:, c] != 0]
            short = np.setdiff1d(np.flatnonzero(margins[:, c] < 1 - SLACK), own)
            worst_first = short[np.argsort(margins[short, c])]
            newcomers = worst_first[: min(NEWCOMERS, MOST_A_CLASS - len(own))]
            working[c], joined = np.union1d(own, newcomers), joined + len(newcomers)
        return joined

    if start is not None:
        with progress.stage(0, 0):
            admit_newcomers(start)
    for done in range(rounds):
        with progress.stage(done / rounds, (done + 0.5) / rounds):
            solved = parallel_map(solve, classes)
        rows = np.unique(np.concatenate([own for own, _ in solved]))
        weights = np.zeros((len(rows), len(classes)), points.dtype)
        for c, (own, own_weights) in enumerate(solved):
            weights[np.searchsorted(rows, own), c] = own_weights
        machine = KernelMachine(points[rows], rows, weights, sharpness)
        with progress.stage((done + 0.5) / rounds, (done + 1) / rounds):
            if done == rounds - 1 or admit_newcomers(machine) <= len(points) // 1000:
                break
    return machine
