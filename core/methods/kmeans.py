"""k-means: k centroids that summarise the images, found without labels."""

from operator import methodcaller
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, validate_data

from .. import progress
from ..arrays import FLOAT_TYPES, Array, blocks
from ..errors import InputError, require_choice, require_count, require_enough_images
from ..threads import parallel_map
from .base import checked_images
from .geometry import distance

STARTS = ("k-means++", "random")
SHARE = 15_000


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


def _spread_out_start(X: Array, k: int, random: np.random.RandomState) -> Array:
    """k-means++: draw each centre with odds of its squared distance to those drawn before."""
    chosen, squares = [random.randint(len(X))], np.vecdot(X, X)
    gaps = np.full(len(X), np.inf)
    for drawn in range(1, k):
        with progress.stage(drawn / k, (drawn + 1) / k):
            gaps = np.minimum(gaps, assign(X, X[chosen[-1:]], squares)[1])
        chosen.append(random.choice(len(X), p=gaps / gaps.sum() if gaps.any() else None))
    return X[chosen]


class _Share:
    """Some of the images, and their clusters as the centres move.

    A centre that moves by δ comes at most δ nearer to any image. So an image whose own centre is
    surely still the nearest need not be measured again, and about half are skipped (Elkan, 2003).
    """

    def __init__(self, X: Array, k: int) -> None:
        self.X, self.squares = X, np.vecdot(X, X)
        self.labels = np.full(len(X), k)  # In no cluster yet.
        self.at_most = np.full(len(X), np.inf, X.dtype)  # The distance to the own centre.
        self.at_least = np.zeros((k, len(X)), X.dtype)  # The distances to the others.
        self.sums = np.zeros((k + 1, X.shape[1]))

    def follow(self, centres: Array, drift: Array) -> int:
        """Assign to centres that have each moved by `drift`. Returns how many images changed."""
        self.at_most += drift.take(self.labels, mode="clip")
        self.at_least -= drift[:, None]
        unsure = np.flatnonzero(self.at_most >= self.at_least.min(axis=0))
        if len(unsure) > 0.7 * len(self.X):  # Picking them out would cost more than it saves.
            unsure, gaps = np.arange(len(self.X)), -2 * centres @ self.X.T
        else:
            gaps, pull = np.empty((len(centres), len(unsure)), self.X.dtype), -2 * centres
            for some in blocks(len(unsure), 256):
                np.matmul(pull, self.X[unsure[some]].T, out=gaps[:, some])
        gaps += np.vecdot(centres, centres)[:, None]
        nearest = gaps.argmin(axis=0), np.arange(len(unsure))
        gaps += self.squares[unsure]
        np.sqrt(np.abs(gaps, out=gaps), out=gaps)
        self.at_most[unsure], gaps[nearest] = gaps[nearest], np.inf
        self.at_least[:, unsure if len(unsure) < len(self.X) else slice(None)] = gaps
        moving = nearest[0] != self.labels[unsure]
        self.move(unsure[moving], nearest[0][moving])
        return int(moving.sum())

    def move(self, rows: Array, clusters: Array) -> None:
        """Only the images that change cluster touch the sums."""
        signs, cells = (
            np.repeat([1, -1], len(rows)).astype(self.X.dtype),
            (np.r_[clusters, self.labels[rows]], np.tile(rows, 2)),
        )
        self.sums += (
            sparse.coo_array((signs, cells), (len(self.sums), len(self.X))).tocsc() @ self.X
        )
        self.labels[rows] = clusters


def _refill(shares: list[_Share], centres: Array, empty: Array) -> None:
    """Give each empty cluster one of the images that lie farthest from their centres."""
    squared = np.concatenate([assign(share.X, centres, share.squares)[1] for share in shares])
    for cluster, image in zip(empty, np.argsort(-squared, kind="stable"), strict=False):
        which, row = divmod(image, SHARE)
        shares[which].move(np.array([row]), np.array([cluster]))
        shares[which].at_most[row] = np.inf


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

    def _start(self, X: Array) -> Array:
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
        return _spread_out_start(X, self.k, random)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        images = validate_data(self, X, dtype=FLOAT_TYPES, order="C")
        require_count("k", self.k)
        require_count("passes", self.passes)
        require_enough_images("k", self.k, len(images))
        with progress.stage(0, 0.25):
            centres = self._start(images)
        shares = parallel_map(lambda rows: _Share(images[rows], self.k), blocks(len(images), SHARE))
        total = sum(share.squares.sum(dtype=float) for share in shares)
        history, inertias, drift = [], [], np.zeros(self.k, images.dtype)

        def totals() -> tuple[Array, Array]:
            sizes = np.sum(
                [np.bincount(share.labels, minlength=self.k) for share in shares], axis=0
            )
            return np.sum([share.sums[:-1] for share in shares], axis=0), sizes[:, None]

        for done in range(self.passes + 1):
            with progress.stage(*0.25 + 0.75 * np.array([done, done + 1]) / (self.passes + 1)):
                moved = sum(parallel_map(methodcaller("follow", centres, drift), shares))
            sums, sizes = totals()
            history.append(centres)
            # The sum of ‖x − c‖², expanded, needs no distance at all.
            inertias.append(max(0, total + np.sum(centres * (sizes * centres - 2 * sums))))
            if done == self.passes or not moved:
                break
            if not sizes.all():
                _refill(shares, centres, np.flatnonzero(sizes == 0))
                sums, sizes = totals()
            centres = np.where(sizes > 0, sums / sizes.clip(min=1), centres).astype(images.dtype)
            drift = distance(centres, history[-1])

        self.cluster_centers_, self.inertia_ = centres, float(inertias[-1])
        self.labels_ = np.concatenate([share.labels for share in shares])
        self.center_history_, self.inertia_history_ = np.array(history), np.array(inertias)
        self.n_iter_ = len(history) - 1
        return self

    def predict(self, X: ArrayLike) -> Array:
        return assign(checked_images(self, X), self.cluster_centers_)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the sum of squared distances to the nearest centres, as in scikit-learn."""
        return -float(assign(checked_images(self, X), self.cluster_centers_)[1].sum())
