"""Images seen through their principal components."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, cross_table
from ..methods.geometry import squared_distances
from ..methods.pca import PCA

PLOTTED_COMPONENTS = 10


@dataclass(frozen=True, eq=False)
class Projection:
    """The whole decomposition, and every training image's first few coordinates."""

    pca: PCA
    points: Array

    @classmethod
    def of(cls, X: Array) -> "Projection":
        pca = PCA().fit(X)
        return cls(pca, pca.project(X, PLOTTED_COMPONENTS))

    @property
    def cumulative_variance(self) -> Array:
        """The share explained by the first 0, 1, 2, ... components."""
        return np.r_[0, np.cumsum(self.pca.explained_variance_ratio_)]

    def telling_counts(self) -> list[int]:
        """Numbers of components to step through: each at first, then as often as it shows."""
        total = len(self.pca.components_)
        counts = {*range(31), *range(30, 100, 5), *range(100, 200, 20), *range(200, total, 100)}
        counts |= {self.pca.components_for(0.9), total}
        return sorted(count for count in counts if count <= total)

    def rebuild(self, X: Array, counts: list[int]) -> Array:
        """Images (n, d) from each number of components: (counts, n, d)."""
        coordinates = self.pca.transform(X)
        return np.array([self.pca.inverse_transform(coordinates[:, :count]) for count in counts])

    def spread_out(self, rows: Array, across: int, up: int, side: int) -> Array:
        """Of these rows, the nearest to each point of a grid on two components, from top left."""
        points = self.points[rows][:, [across, up]]
        (left, bottom), (right, top) = np.quantile(points, [0.01, 0.99], axis=0)
        grid = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
        return rows[squared_distances(np.reshape(grid, (2, -1)).T, points).argmin(axis=1)]

    def first_component_histogram(self, y: Array, bins: int = 60) -> tuple[Array, Array]:
        """Bin centres (bins,) and each class's counts (classes, bins)."""
        classes, positions = np.unique(y, return_inverse=True)
        edges = np.histogram_bin_edges(self.points[:, 0], bins)
        cells = np.digitize(self.points[:, 0], edges[1:-1])
        return (edges[:-1] + edges[1:]) / 2, cross_table(positions, cells, (len(classes), bins))
