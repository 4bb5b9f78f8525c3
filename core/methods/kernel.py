"""A Gaussian-kernel classifier that is fitted by repeated ridge regression.

Each class is asked to score +1 on its own images and −1 on the others, but an image that is
already beyond its mark costs nothing. So only the hard images, a few in a hundred, get a weight.
That is the support vector machine with squared hinge loss.
"""

from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, blocks
from ..threads import parallel_map

ROUNDS = 8
NEWCOMERS = 600  # Images that join a class's working set in a round.
MOST_A_CLASS = 3500  # Bounds time and memory where nearly every image is hard.
SLACK = 0.03


def similarity(A: Array, B: Array, sharpness: float) -> Array:
    """exp(−sharpness ‖a − b‖²) for every row of A and of B."""
    # Two extra columns make the whole exponent one matrix product.
    left = np.c_[A, np.vecdot(A, A), np.ones(len(A), A.dtype)]
    right = np.c_[2 * B, -np.ones(len(B), B.dtype), -np.vecdot(B, B)]
    exponent = (sharpness * left) @ right.T
    return np.exp(exponent, out=exponent)


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """The `support` (m, d) are the training points at `rows`; `weights` is (m, classes)."""

    support: Array
    rows: Array
    weights: Array
    sharpness: float

    def scores(self, points: Array) -> Array:
        """(n, classes). A point that is like no training image scores −1 for every class."""

        def score(rows: slice) -> Array:
            return similarity(points[rows], self.support, self.sharpness) @ self.weights - 1

        return np.vstack(parallel_map(score, blocks(len(points), 1024)))


def _solve(points: Array, signs: Array, sharpness: float, ridge: float) -> tuple[Array, Array]:
    """Ridge regression, dropping the points that it pulls the wrong way: kept ones and weights."""
    system = similarity(points, points, sharpness)
    system[np.diag_indices_from(system)] += ridge
    kept = np.arange(len(points))
    while True:
        weights = np.linalg.solve(
            system[np.ix_(kept, kept)], (signs[kept] + 1).astype(system.dtype)
        )
        needed = weights * signs[kept] > 0
        if needed.mean() > 0.97 or not needed.any():
            return kept, weights
        kept = kept[needed]


def fit_machine(
    points: Array, labels: Array, sharpness: float, ridge: float, rounds: int = ROUNDS
) -> KernelMachine:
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

    for done in range(rounds):
        with progress.stage(done / rounds, (done + 0.5) / rounds):
            solved = parallel_map(solve, classes)
        rows = np.unique(np.concatenate([own for own, _ in solved]))
        weights = np.zeros((len(rows), len(classes)), points.dtype)
        for c, (own, own_weights) in enumerate(solved):
            weights[np.searchsorted(rows, own), c] = own_weights
        machine = KernelMachine(points[rows], rows, weights, sharpness)
        if done == rounds - 1:
            break
        with progress.stage((done + 0.5) / rounds, (done + 1) / rounds):
            margins = signs * machine.scores(points)
        joined = 0
        for c, (own, _) in enumerate(solved):
            short = np.setdiff1d(np.flatnonzero(margins[:, c] < 1 - SLACK), own)
            newcomers = short[np.argsort(margins[short, c])][
                : min(NEWCOMERS, MOST_A_CLASS - len(own))
            ]
            working[c], joined = np.union1d(own, newcomers), joined + len(newcomers)
        if joined <= len(points) // 1000:
            break
    return machine
