"""Nearest centroid: each class is its mean image."""

import numpy as np

from ..arrays import Array, blocks, group_sums
from ..errors import require_choice
from ..threads import parallel_map
from .base import Classifier
from .exhibit import Exhibit
from .geometry import angle, distance, squared_distances

METRICS = ("distance", "angle")


class CentroidClassifier(Classifier):
    """Answers with the class whose mean image is nearest, by "distance" or by "angle".

    After fitting, `centroids_` is (classes, d). Scores are minus the distance, or minus the
    angle in degrees.
    """

    def __init__(self, metric: str = "distance") -> None:
        self.metric = metric

    def _fit(self, X: Array, labels: Array) -> None:
        require_choice("metric", self.metric, METRICS)
        self.centroids_ = group_sums(X, labels, len(self.classes_)) / np.bincount(labels)[:, None]

    def _scores(self, X: Array) -> Array:
        return -np.vstack(
            parallel_map(lambda rows: self._gaps(X[rows].astype(float)), blocks(len(X), 512))
        )

    def _gaps(self, X: Array) -> Array:
        if self.metric == "angle":
            return np.degrees(angle(X[:, None], self.centroids_))
        return np.sqrt(squared_distances(X, self.centroids_))

    def explain(self, x: Array) -> list[Exhibit]:
        means = self.centroids_
        gaps = {"distance": distance(x, means), "angle": np.degrees(angle(x, means))}
        return [
            Exhibit(
                "The centroids, with distance and angle in degrees", means, self.classes_, gaps
            ),
            Exhibit("The image minus each centroid", x - means, self.classes_, kind="signed"),
        ]
