"""Principal component analysis: the directions in which the images vary most."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ..arrays import FLOAT_TYPES, Array, blocks, principal_axes
from ..errors import InputError, require_count, require_enough_images
from ..threads import parallel_map
from .base import AS_IMAGES, checked_images
from .geometry import reciprocal


def mean_and_covariance(X: Array) -> tuple[Array, Array]:
    """The mean (d,) and the sample covariance (d, d) of the rows."""
    # Far from the origin, squares would cancel to noise. A rough mean then brings the images near.
    sample = X[:: max(1, len(X) // 200)]
    rough = sample.mean(axis=0)
    is_far = rough @ rough > 0.9 * np.vecdot(sample, sample).mean()
    rough *= is_far

    def totals(part: slice) -> tuple[Array, Array]:
        sums, scatter = np.zeros(len(rough)), np.zeros((len(rough), len(rough)))
        for rows in blocks(part.stop - part.start, 7500):
            some = X[part][rows] - rough if is_far else X[part][rows]
            sums += np.ones(len(some), X.dtype) @ some
            scatter += some.T @ some
        return sums, scatter

    parts = parallel_map(totals, blocks(len(X), len(X) if len(X) < 10_000 else -(-len(X) // 4)))
    sums, scatter = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
    return rough + sums / len(X), (scatter - np.outer(sums, sums) / len(X)) / max(len(X) - 1, 1)


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Projects on the leading eigenvectors of the covariance. None keeps them all.

    After fitting: `mean_` (d,), `covariance_` (d, d), `components_` (n_components, d),
    `explained_variance_` and `explained_variance_ratio_` (n_components,).
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        images = validate_data(self, X, **AS_IMAGES)
        count = min(images.shape) if self.n_components is None else self.n_components
        require_count("n_components", count)
        require_enough_images("n_components", count, len(images))
        if count > images.shape[1]:
            raise InputError(
                f"n_components is {count}, but an image has only {images.shape[1]} feature(s). "
                "Ask for fewer components."
            )
        with np.errstate(invalid="ignore"):
            mean, self.covariance_ = mean_and_covariance(images)
        assert_all_finite(mean, input_name="X")
        variances, directions = principal_axes(self.covariance_)
        self.mean_ = mean.astype(images.dtype)
        self.components_ = directions[:count].astype(images.dtype)
        self.explained_variance_ = variances[:count]
        self.explained_variance_ratio_ = variances[:count] * reciprocal(variances.sum())
        self._n_features_out = count
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Images (n, d) to coordinates (n, n_components)."""
        return self.project(checked_images(self, X))

    def project(self, X: Array, count: int | None = None) -> Array:
        """Coordinates on the first `count` components only."""
        axes = self.components_[:count].T
        coordinates = np.empty((len(X), axes.shape[1]), np.result_type(X, axes))

        def fill(rows: slice) -> None:
            np.matmul(X[rows] - self.mean_, axes, out=coordinates[rows])

        parallel_map(fill, blocks(len(X), 1 + 1_000_000 // X.shape[1]))
        return coordinates

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Coordinates back to images. Fewer columns than components use the leading ones."""
        check_is_fitted(self)
        coordinates = check_array(X, dtype=FLOAT_TYPES, ensure_min_features=0)
        return coordinates @ self.components_[: coordinates.shape[1]] + self.mean_

    def components_for(self, share: float) -> int:
        """How few of the kept components explain more than this share of the variance."""
        explained = np.cumsum(self.explained_variance_ratio_)
        return min(int(np.searchsorted(explained, share, side="right")) + 1, len(explained))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
