"""What k-means found, judged by the labels that it never saw."""

from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, cross_table
from ..datasets.dataset import Dataset
from ..methods.kmeans import KMeans, assign
from .scores import shares


@dataclass(frozen=True, eq=False)
class Clustering:
    """A k-means run, with its clusters ordered by majority class and then by size.

    `history` is (passes + 1, k, d) and `table` counts (k, classes). A likelihood is minus the
    mean squared distance to the nearest centroid, at the start and after each pass.
    """

    history: Array
    labels: Array
    squared_distances: Array
    table: Array
    classes: Array
    train_likelihood: Array
    held_out_likelihood: Array
    held_out_accuracy: float

    @classmethod
    def of(cls, model: KMeans, data: Dataset) -> "Clustering":
        positions = np.searchsorted(data.classes, data.train.y)
        table = cross_table(model.labels_, positions, (model.k, len(data.classes)))
        order = np.lexsort((-table.sum(axis=1), table.argmax(axis=1)))
        history, table = model.center_history_[:, order], table[order]
        held_out = progress.each(lambda centres: assign(data.test.X, centres), history)
        answers = data.classes[table.argmax(axis=1)][held_out[-1][0]]
        return cls(
            history,
            np.argsort(order)[model.labels_].astype(np.int16),
            assign(data.train.X, model.cluster_centers_)[1].astype(np.float32),
            table,
            data.classes,
            -model.inertia_history_ / len(data.train),
            np.array([-squared.mean() for _, squared in held_out]),
            float(np.mean(answers == data.test.y)),
        )

    @property
    def sizes(self) -> Array:
        return self.table.sum(axis=1)

    @property
    def majority(self) -> Array:
        return self.classes[self.table.argmax(axis=1)]

    @property
    def purity(self) -> Array:
        return shares(self.table).max(axis=1)

    @property
    def overall_purity(self) -> float:
        return float(self.table.max(axis=1).sum() / self.table.sum())

    @property
    def without_centroid(self) -> Array:
        """The classes that are the majority of no cluster."""
        return np.setdiff1d(self.classes, self.majority[self.sizes > 0])

    @property
    def images_processed(self) -> Array:
        return np.arange(len(self.history)) * len(self.labels)

    def members(self, cluster: int) -> Array:
        """Training rows of one cluster, nearest to its centroid first."""
        rows = np.flatnonzero(self.labels == cluster)
        return rows[np.argsort(self.squared_distances[rows], kind="stable")]
