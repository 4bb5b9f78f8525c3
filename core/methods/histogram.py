"""The PCA histogram: count each class on a grid over the first two principal components."""

import numpy as np

from ..arrays import Array, cross_table
from ..errors import require_choice, require_count
from .base import Classifier
from .exhibit import Exhibit
from .geometry import reciprocal
from .pca import PCA

TIES = ("lowest", "highest")


class HistogramClassifier(Classifier):
    """Answers with the class that has the most training images in the same cell.

    `ties` says which of equally frequent classes wins; in an empty cell they all tie.
    After fitting, `counts_` is (bins, bins, classes). Scores are those counts.
    """

    def __init__(self, bins: int = 25, ties: str = "lowest") -> None:
        self.bins = bins
        self.ties = ties

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("bins", self.bins)
        require_choice("ties", self.ties, TIES)
        self.pca_ = PCA(2).fit(X)
        self.points_, self.labels_ = self.pca_.transform(X), labels
        self.low_, self.high_ = self.points_.min(axis=0), self.points_.max(axis=0)

    @property
    def counts_(self) -> Array:
        # Counting takes a millisecond, so one fit serves every number of bins.
        cells = np.ravel_multi_index(self.cells(self.points_), (self.bins, self.bins))
        counts = cross_table(cells, self.labels_, (self.bins**2, len(self.classes_)))
        return counts.reshape(self.bins, self.bins, -1)

    def cells(self, points: Array) -> tuple[Array, Array]:
        """The bin of each point (n, 2) along the first component and along the second."""
        position = (points - self.low_) * reciprocal(self.high_.astype(float) - self.low_)
        index = np.rint((self.bins - 1) * position).clip(0, self.bins - 1).astype(np.intp)
        return index[:, 0], index[:, 1]

    def bin_centres(self) -> Array:
        """Where the bins lie on the two components: (2, bins)."""
        return np.linspace(self.low_, self.high_, self.bins).T

    def _scores(self, X: Array) -> Array:
        return self.counts_[self.cells(self.pca_.transform(X))].astype(float)

    def winners(self, scores: Array) -> Array:
        if self.ties == "highest":
            return self.classes_[::-1][scores[..., ::-1].argmax(axis=-1)]
        return super().winners(scores)

    def explain(self, x: Array) -> list[Exhibit]:
        point = self.pca_.project(x[None])
        cell = np.ravel(self.cells(point))
        numbers = {"coordinate": point[0], "bin": cell}
        kept = self.pca_.inverse_transform(point)
        return [
            Exhibit("The two components", self.pca_.components_, numbers=numbers, kind="signed"),
            Exhibit("All that they keep of the image", kept),
        ]
