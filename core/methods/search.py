"""Exact nearest neighbours, without measuring most pairs.

1. One matrix product gives a lower bound on every squared distance.
2. The most promising images are measured. The k-th best of them is a radius that must hold
   all k true neighbours.
3. Any other image whose bound lies inside that radius is measured too.

For many queries the bound comes from short sketches of the images. For a few, or where images
have no short description, it comes from the images themselves and is tight up to rounding.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, blocks, principal_axes
from ..threads import parallel_map
from .geometry import magnitude, reciprocal
from .pca import mean_and_covariance

SKETCH_LENGTH = 128
SKETCH_SAMPLE = 4000  # Any orthonormal axes give a true bound, so a sample may choose them.
SKETCH_MIN_VARIANCE = 0.9  # Below this share, too many images survive the bound.
SKETCH_MIN_PAIRS = 30_000_000  # Fewer pairs are compared sooner than sketches are made.
SKETCH_MIN_QUERIES = 500
QUERY_BLOCK = 256
BOUNDS_AT_ONCE = 7_000_000


@dataclass(frozen=True)
class Points:
    """Images as the search sees them: as they are, or for cosine scaled to length 1.

    Between unit vectors ‖u − v‖² = 2 (1 − cos), so one Euclidean search serves both metrics.
    """

    images: Array
    squares: Array  # Squared lengths. For cosine they are all 1, even that of a blank image.
    scale: Array | None

    @classmethod
    def of(cls, images: Array, metric: str = "euclidean") -> "Points":
        if metric == "cosine":
            return cls(images, np.ones(len(images), images.dtype), reciprocal(magnitude(images)))
        return cls(images, np.vecdot(images, images), None)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, rows: slice | Array) -> Array:
        if self.scale is None:
            return self.images[rows]
        return self.images[rows] * self.scale[rows, None]


def _safe(squares: Array) -> Array:
    """Shrunk by more than a matrix product's rounding error, so that a bound stays a bound."""
    return squares * (1 - 256 * np.finfo(squares.dtype).eps)


def _sketch(points: Points, mean: Array, axes: Array) -> Points:
    """Coordinates on the axes, and the length of what they leave out.

    By the triangle inequality two sketches are never farther apart than their images.
    """
    sketches = np.empty((len(points), len(axes) + 2), axes.dtype)

    def fill(rows: slice) -> None:
        centred = points[rows] - mean
        sketches[rows, :-2] = coordinates = centred @ axes.T
        centred -= coordinates @ axes
        sketches[rows, -2], sketches[rows, -1] = magnitude(centred), 0

    parallel_map(fill, blocks(len(points), 512))
    return Points.of(sketches)


def _bounding_points(train: Points, queries: Points) -> tuple[Points, Points]:
    """Sketches of both sets where that pays; otherwise the sets themselves."""
    if (
        len(queries) < SKETCH_MIN_QUERIES
        or len(queries) * len(train) < SKETCH_MIN_PAIRS
        or train.images.shape[1] < 2.5 * SKETCH_LENGTH
    ):
        return train, queries
    sample = train[:: max(1, len(train) // SKETCH_SAMPLE)]
    mean, covariance = mean_and_covariance(sample)
    variances, axes = principal_axes(covariance)
    if variances[:SKETCH_LENGTH].sum() <= SKETCH_MIN_VARIANCE * variances.sum():
        return train, queries
    mean, axes = mean.astype(sample.dtype), axes[:SKETCH_LENGTH].astype(sample.dtype)
    known, asked = _sketch(train, mean, axes), _sketch(queries, mean, axes)
    # Through the spare last column, the product adds the squares too, which saves a pass.
    known.images[:, -1], asked.images[:, -1] = -_safe(known.squares) / 2, 1
    return replace(known, squares=known.squares[:0]), asked


def _lower_bounds(train: Points, queries: Points, rows: slice, depth: int) -> tuple[Array, Array]:
    """Bounds on the squared distances, in two parts: one for each pair and one for each query.

    The first is folded to (queries, depth, groups) and padded with infinity, so that training
    image i sits at depth i // groups of group i % groups.
    """
    groups = -(-len(train) // depth)
    folded = np.empty((rows.stop - rows.start, depth * groups), train.images.dtype)
    folded[:, len(train) :] = np.inf
    pairs = np.matmul(-2 * queries[rows], train.images.T, out=folded[:, : len(train)])
    if train.scale is not None:
        pairs *= train.scale
    if len(train.squares):
        pairs += _safe(train.squares)
    return folded.reshape(-1, depth, groups), _safe(queries.squares[rows])


def _measure(train: Points, queries: Points, query: Array, image: Array) -> Array:
    """Squared distances of listed pairs, by subtraction, so that a copy is at exactly 0."""
    squared = np.empty(len(query), train.images.dtype)
    for pairs in blocks(len(query), max(1, 100_000 // train.images.shape[1])):
        difference = train[image[pairs]]
        difference -= queries[query[pairs]]
        squared[pairs] = np.vecdot(difference, difference)
    if train.scale is not None and queries.scale is not None:
        squared[(train.scale[image] == 0) | (queries.scale[query] == 0)] = 2  # A right angle.
    return squared


def nearest(train: Points, queries: Points, k: int) -> tuple[Array, Array]:
    """Squared distances and indices of each query's k nearest, both (queries, k), nearest first.

    Of equally near images the earlier comes first.
    """
    bounding_train, bounding_queries = _bounding_points(train, queries)
    # Looking at each group's least bound first spares a slow selection over every pair.
    depth = max(1, round(np.sqrt(len(train) / k) / 2))

    def search(rows: slice) -> tuple[Array, Array]:
        bounds, offset = _lower_bounds(bounding_train, bounding_queries, rows, depth)
        count, _, groups = bounds.shape
        least = bounds.min(axis=1)

        query = np.repeat(np.arange(count), k)
        group = np.argpartition(least, k - 1, axis=1)[:, :k].ravel()
        level = bounds[query, :, group].argmin(axis=1)
        image = level * groups + group
        squared = _measure(train, queries, rows.start + query, image)
        radius = squared.reshape(count, k).max(axis=1) - offset
        bounds[query, level, group] = np.inf  # Measured already.

        rival_query, rival_group = np.nonzero(least <= radius[:, None])
        hit, level = np.nonzero(bounds[rival_query, :, rival_group] <= radius[rival_query, None])
        rival_query, rival = rival_query[hit], level * groups + rival_group[hit]
        rival_squared = _measure(train, queries, rows.start + rival_query, rival)

        query = np.concatenate([query, rival_query])
        image = np.concatenate([image, rival])
        squared = np.concatenate([squared, rival_squared])
        order = np.lexsort((image, squared, query))
        best = order[np.searchsorted(query[order], np.arange(count))[:, None] + np.arange(k)]
        return squared[best], image[best]

    block = int(np.clip(BOUNDS_AT_ONCE // len(train), 64, QUERY_BLOCK))
    squared, indices = zip(*parallel_map(search, blocks(len(queries), block)), strict=True)
    return np.vstack(squared), np.vstack(indices)
