"""What each class looks like."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..datasets.dataset import Split
from ..methods.geometry import distance
from ..threads import parallel_map


@dataclass(frozen=True, eq=False)
class Portraits:
    """By class: its size, its mean and variance images, and its rows from most typical to least.

    An image is the more typical the nearer it lies to its class's mean.
    """

    counts: Array
    means: Array
    variances: Array
    by_typicality: list[Array]

    @classmethod
    def of(cls, split: Split, classes: Array) -> "Portraits":
        def portray(label: object) -> tuple[int, Array, Array, Array]:
            rows = np.flatnonzero(split.y == label)
            if not len(rows):
                return 0, np.zeros(split.X.shape[1]), np.zeros(split.X.shape[1]), rows
            images = split.X[rows]
            mean = images.mean(axis=0, dtype=float)
            order = np.argsort(distance(images, mean.astype(images.dtype)), kind="stable")
            return len(rows), mean, images.var(axis=0), rows[order]

        counts, means, variances, orders = zip(*parallel_map(portray, list(classes)), strict=True)
        return cls(np.array(counts), np.array(means), np.array(variances), list(orders))
