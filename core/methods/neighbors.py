"""k nearest neighbours: the most similar training images vote."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import require_choice, require_count, require_enough_images
from .base import Classifier, checked_images
from .exhibit import Exhibit
from .geometry import reciprocal
from .search import Points, nearest

METRICS = ("euclidean", "cosine")
WEIGHTS = ("uniform", "inverse", "inverse-square")


def vote_weights(distances: Array, weights: str) -> Array:
    """What each neighbour's vote counts: 1, 1/d or 1/(1 + d²)."""
    distances = distances.astype(np.float64)
    if weights == "uniform":
        return np.ones_like(distances)
    if weights == "inverse-square":
        return 1 / (1 + distances**2)
    # An exact match would weigh infinitely much, so exact matches alone vote.
    exact = distances == 0
    return np.where(exact.any(axis=-1, keepdims=True), exact, reciprocal(distances))


class NeighborsClassifier(Classifier):
    """Answers with the class that gets the most weight from the k nearest training images.

    `metric` is "euclidean" or "cosine" (1 − cos); `weights` is "uniform", "inverse" or
    "inverse-square". Scores are shares of the vote.
    """

    def __init__(self, k: int = 3, metric: str = "euclidean", weights: str = "uniform") -> None:
        self.k = k
        self.metric = metric
        self.weights = weights

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._fit(*self._labelled(X, y))  # Its one pass over the images also refuses NaN.
        return self

    def _fit(self, X: Array, labels: Array) -> None:
        require_choice("metric", self.metric, METRICS)
        require_choice("weights", self.weights, WEIGHTS)
        self.points_, self.labels_ = Points.of(X, self.metric), labels
        self._check_k(self.k)

    def _check_k(self, k: int) -> None:
        require_count("k", k)
        require_enough_images("k", k, len(self.labels_))

    def kneighbors(self, X: ArrayLike, k: int | None = None) -> tuple[Array, Array]:
        """Distances and training indices, both (n, k), nearest first."""
        return self._search(checked_images(self, X), self.k if k is None else k)

    def _search(self, X: Array, k: int) -> tuple[Array, Array]:
        self._check_k(k)
        queries = Points.of(X.astype(self.points_.images.dtype, copy=False), self.metric)
        squared, indices = nearest(self.points_, queries, k)
        return squared / 2 if self.metric == "cosine" else np.sqrt(squared), indices

    def tally(self, distances: Array, indices: Array) -> Array:
        """Scores from a finished search. A wider search serves every smaller k."""
        self._check_k(self.k)
        weights = vote_weights(distances[:, : self.k], self.weights)
        classes = len(self.classes_)
        ballots = np.arange(len(indices))[:, None] * classes + self.labels_[indices[:, : self.k]]
        votes = np.bincount(ballots.ravel(), weights.ravel(), len(indices) * classes)
        return votes.reshape(-1, classes) / weights.sum(axis=1, keepdims=True)

    def _scores(self, X: Array) -> Array:
        return self.tally(*self._search(X, self.k))

    def _scores_at(self, X: Array, variants: list[Self]) -> Iterator[Array]:
        found = self._search(X, max(variant.k for variant in variants))
        return (variant.tally(*found) for variant in variants)

    def explain(self, x: Array) -> list[Exhibit]:
        distances, rows = (found[0] for found in self._search(x[None], self.k))
        numbers = {"distance": distances, "weight": vote_weights(distances, self.weights)}
        images, labels = self.points_.images[rows], self.classes_[self.labels_[rows]]
        return [Exhibit("The neighbours, with distance and weight", images, labels, numbers)]
