"""k-means: k centroids that summarise the images, found without labels."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, validate_data

from .. import progress
from ..arrays import FLOAT_TYPES, Array, blocks, group_sums
from ..errors import InputError, require_choice, require_count, require_enough_images
from ..threads import parallel_map
from .base import checked_images

STARTS = ("k-means++", "random")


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


def _refill_empty(labels: Array, squared: Array, k: int) -> Array:
    """Give each empty cluster one of the images that lie farthest from their centres."""
    empty = np.flatnonzero(np.bincount(labels, minlength=k) == 0)
    if len(empty):
        labels = labels.copy()
        labels[np.argsort(-squared, kind="stable")[: len(empty)]] = empty
    return labels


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
        images = validate_data(self, X, dtype=FLOAT_TYPES, order="C")
        require_count("k", self.k)
        require_count("passes", self.passes)
        require_enough_images("k", self.k, len(images))
        squares = np.vecdot(images, images)
        with progress.stage(0, 0.25):
            centres = self._start(images, squares)
            labels, squared = assign(images, centres, squares)
        members, sums = labels, group_sums(images, labels, self.k)
        history, inertias = [centres], [squared.sum()]

        for done in range(self.passes):
            # Few images change cluster in a pass, so only they update the sums.
            labels = _refill_empty(labels, squared, self.k)
            moved = np.flatnonzero(labels != members)
            if done and not len(moved):
                break
            movers = images[moved]
            sums += group_sums(movers, labels[moved], self.k)
            sums -= group_sums(movers, members[moved], self.k)
            members = labels
            sizes = np.bincount(members, minlength=self.k)[:, None]
            centres = np.where(sizes > 0, sums / sizes.clip(min=1), centres).astype(images.dtype)
            with progress.stage(
                0.25 + 0.75 * done / self.passes, 0.25 + 0.75 * (done + 1) / self.passes
            ):
                labels, squared = assign(images, centres, squares)
            history.append(centres)
            inertias.append(squared.sum())

        self.cluster_centers_, self.labels_, self.inertia_ = centres, labels, float(inertias[-1])
        self.center_history_, self.inertia_history_ = np.array(history), np.array(inertias)
        self.n_iter_ = len(history) - 1
        return self

    def predict(self, X: ArrayLike) -> Array:
        return assign(checked_images(self, X), self.cluster_centers_)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the sum of squared distances to the nearest centres, as in scikit-learn."""
        return -float(assign(checked_images(self, X), self.cluster_centers_)[1].sum())
