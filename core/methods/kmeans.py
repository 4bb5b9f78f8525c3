"""k-means: k centroids that summarise the images, found without labels."""

from contextlib import nullcontext
from operator import methodcaller
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, validate_data

from .. import progress
from ..arrays import Array, blocks, squared_lengths
from ..errors import InputError, require_choice, require_count, require_enough_images
from ..threads import parallel_map, single_threaded_blas
from .base import AS_IMAGES, checked_images
from .sketch import sample_of, sketch, sketch_axes

STARTS = ("k-means++", "random")
SHARE = 15_000
SKETCH_LENGTH = 30
SKETCH_MIN_VARIANCE = 0.4
LARGE = 5_000_000  # Fewer pixels in all are measured sooner than sketched and shared out.


def assign(X: Array, centres: Array, squares: Array | None = None) -> tuple[Array, Array]:
    """Each image's nearest centre and its squared distance. `squares` saves computing ‖x‖²."""
    if squares is None:
        squares = np.vecdot(X, X)
    pull = np.ascontiguousarray(-2 * centres.T, dtype=X.dtype)
    centre_squares = np.vecdot(centres, centres).astype(X.dtype)
    labels, squared = np.empty(len(X), np.intp), np.empty(len(X))

    def fill(rows: slice) -> None:
        gaps = X[rows] @ pull + centre_squares  # ‖x − c‖² less ‖x‖², which all centres share.
        labels[rows] = gaps.argmin(axis=1)
        squared[rows] = gaps[np.arange(len(gaps)), labels[rows]] + squares[rows]

    parallel_map(fill, blocks(len(X), 8192))
    return labels, squared.clip(min=0)


def _spread_out_start(X: Array, squares: Array, k: int, random: np.random.RandomState) -> Array:
    """k-means++: draw each centre with odds of its squared distance to those drawn before."""
    chosen = [random.randint(len(X))]
    gaps = np.full(len(X), np.inf)
    for drawn in range(1, k):
        with progress.stage(drawn / k, (drawn + 1) / k):
            gaps = np.minimum(gaps, assign(X, X[chosen[-1:]], squares)[1])
        chosen.append(random.choice(len(X), p=gaps / gaps.sum() if gaps.any() else None))
    return X[chosen]


class _Share:
    """Some of the images, and their clusters as the centres move.

    The nearest centre c is the one with the highest score x · c − ‖c‖² / 2. Sketches bound how
    much a move changes each score. An image whose own centre surely still leads is not measured
    again, and most are skipped.
    """

    def __init__(self, X: Array, squares: Array, k: int, axes: Array | None) -> None:
        self.X, self.squares = X, squares
        self.labels = np.full(len(X), -1)  # In no cluster yet.
        self.sums = np.zeros((k, X.shape[1]))
        self.own = np.full(len(X), -np.inf, X.dtype)  # The own centre's score is at least this,
        self.others = np.zeros((k, len(X)), X.dtype)  # and each other one's at most this.
        self.sketches = None
        if axes is not None:
            self.sketches = np.vstack([np.ones_like(squares), sketch(X, squares, axes).T])

    def _unsure(self, moves: Array) -> Array:
        """The images whose cluster may have changed."""
        assert self.sketches is not None
        most_gained = moves @ self.sketches
        self.others += most_gained
        self.own += most_gained.take(self.labels * len(self.X) + np.arange(len(self.X)))
        self.own -= 2 * moves[:, -1].take(self.labels) * self.sketches[-1]  # The least it gained.
        return np.flatnonzero(self.own <= self.others.max(axis=0))

    def follow(self, centres: Array, moves: Array | None) -> int:
        """Assign to the centres, given their `_moves`. Returns how many images changed cluster."""
        rows = np.arange(len(self.X)) if moves is None else self._unsure(moves)
        if len(rows) > 0.6 * len(self.X):  # Picking them out would cost more than it saves.
            rows, scores = np.arange(len(self.X)), centres @ self.X.T
        else:
            scores = np.empty((len(centres), len(rows)), self.X.dtype)
            for some in blocks(len(rows), 192):
                np.matmul(centres, self.X.take(rows[some], axis=0).T, out=scores[:, some])
        scores -= np.vecdot(centres, centres)[:, None] / 2
        best, each = scores.max(axis=0), np.arange(len(rows))
        had = self.labels[rows]
        moving = np.flatnonzero((had < 0) | (scores.take(had * len(rows) + each) < best))
        self.move(rows[moving], scores[:, moving].argmax(axis=0))
        if moves is not None:
            self.own[rows], scores[self.labels[rows], each] = best, -np.inf
            self.others[:, rows if len(rows) < len(self.X) else slice(None)] = scores
        return len(moving)

    def move(self, rows: Array, clusters: Array) -> None:
        """Only the images that change cluster touch the sums."""
        leaving = rows[self.labels[rows] >= 0]
        signs = np.repeat(np.array([1, -1], self.X.dtype), [len(rows), len(leaving)])
        cells = np.concatenate([clusters, self.labels[leaving]]), np.concatenate([rows, leaving])
        self.sums += sparse.coo_array((signs, cells), (len(self.sums), len(self.X))) @ self.X
        self.labels[rows] = clusters


def _moves(old: Array, new: Array, axes: Array) -> Array:
    """For each centre, the change in −‖c‖² / 2 and then the sketch of its step."""
    step = new - old
    return np.c_[-np.vecdot(step, new + old) / 2, sketch(step, np.vecdot(step, step), axes)]


def _refill(shares: list[_Share], centres: Array, empty: Array) -> None:
    """Give each empty cluster one of the images that lie farthest from their centres."""
    squared = np.concatenate([assign(share.X, centres, share.squares)[1] for share in shares])
    for cluster, image in zip(empty, np.argsort(-squared, kind="stable"), strict=False):
        which, row = divmod(image, len(shares[0].X))
        shares[which].move(np.array([row]), np.array([cluster]))
        shares[which].own[row] = -np.inf


class KMeans(ClusterMixin, BaseEstimator):
    """Lloyd's algorithm: assign each image to its nearest centre, move each centre to its mean.

    `init` is "k-means++", "random" or an array (k, d). It stops early once no image moves.
    After fitting: `cluster_centers_`, `labels_`, `inertia_` (the sum of squared distances),
    `n_iter_`, and from the start to the last pass `center_history_` and `inertia_history_`.
    """

    def __init__(
        self,
        k: int = 10,
        passes: int = 20,
        init: str | Array = "k-means++",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.k = k
        self.passes = passes
        self.init = init
        self.random_state = random_state

    def _start(self, X: Array, squares: Array) -> Array:
        if not isinstance(self.init, str):
            centres = check_array(self.init, dtype=X.dtype, copy=True)
            if centres.shape != (self.k, X.shape[1]):
                raise InputError(
                    f"init has shape {centres.shape}. Give one row for each centre: "
                    f"{(self.k, X.shape[1])}."
                )
            return centres
        require_choice("init", self.init, STARTS)
        random = check_random_state(self.random_state)
        if self.init == "random":
            return X[random.choice(len(X), self.k, replace=False)]
        return _spread_out_start(X, squares, self.k, random)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        images = validate_data(self, X, **AS_IMAGES)
        squares = squared_lengths(images)
        require_count("k", self.k)
        require_count("passes", self.passes)
        require_enough_images("k", self.k, len(images))
        with progress.stage(0, 0.25):
            centres = self._start(images, squares)
        # Shares have a core each, and idle BLAS threads would spin beside them.
        cores = single_threaded_blas() if images.size >= LARGE else nullcontext()
        with cores, progress.stage(0.25, 1):
            self._lloyd(images, squares, centres)
        return self

    def _lloyd(self, X: Array, squares: Array, centres: Array) -> None:
        axes = None
        if X.size >= LARGE and min(X.shape) > 3 * SKETCH_LENGTH:
            axes = sketch_axes(X[sample_of(len(X))], SKETCH_LENGTH, SKETCH_MIN_VARIANCE)
        # An even number of equal shares keeps two cores equally busy.
        count = 1 if X.size < LARGE else 2 * -(-len(X) // (2 * SHARE))
        with progress.stage(0, 0):
            shares = parallel_map(
                lambda rows: _Share(X[rows], squares[rows], self.k, axes),
                blocks(len(X), -(-len(X) // count)),
            )
        total = squares.sum(dtype=float)
        history: list[Array] = []
        inertias = []

        def totals() -> tuple[Array, Array]:
            sizes = sum(np.bincount(share.labels, minlength=self.k) for share in shares)
            return np.asarray(sum(share.sums for share in shares)), np.asarray(sizes)

        for done in range(self.passes + 1):
            before = history[-1] if history else centres
            moves = None if axes is None else _moves(before, centres, axes)
            with progress.stage(done / (self.passes + 1), (done + 1) / (self.passes + 1)):
                moved = sum(parallel_map(methodcaller("follow", centres, moves), shares))
            sums, sizes = totals()
            history.append(centres)
            # The sum of ‖x − c‖², expanded, needs no distance at all.
            exact = centres.astype(float)
            inertias.append(
                max(0, total + sizes @ np.vecdot(exact, exact) - 2 * np.vdot(exact, sums))
            )
            if done == self.passes or not moved:
                break
            if not sizes.all():
                _refill(shares, centres, np.flatnonzero(sizes == 0))
                sums, sizes = totals()
            centres = (sums / sizes.clip(min=1)[:, None]).astype(X.dtype)
            centres[sizes == 0] = history[-1][sizes == 0]

        self.cluster_centers_, self.inertia_ = centres, float(inertias[-1])
        self.labels_ = np.concatenate([share.labels for share in shares])
        self.center_history_, self.inertia_history_ = np.array(history), np.array(inertias)
        self.n_iter_ = len(history) - 1

    def predict(self, X: ArrayLike) -> Array:
        return assign(checked_images(self, X), self.cluster_centers_)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the sum of squared distances to the nearest centres, as in scikit-learn."""
        return -float(assign(checked_images(self, X), self.cluster_centers_)[1].sum())
