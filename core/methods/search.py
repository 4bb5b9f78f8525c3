"""Exact nearest neighbours, without measuring most pairs.

1. One matrix product gives a floor under every squared distance ‖q‖² − 2 q · x + ‖x‖².
2. The k most promising images give a radius that must hold all k true neighbours.
3. Only the images whose floor lies inside that radius are measured and ranked.

For many queries the floors come from sketches. For a few, or where images have no short
description, they come from the images themselves, and are the distances up to rounding.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, blocks, squared_lengths
from ..threads import parallel_map
from .geometry import reciprocal
from .sketch import rounding, sample_of, sketch, sketch_axes

SKETCH_LENGTH = 110
SKETCH_MIN_VARIANCE = 0.85  # Below this share, too many images survive the bound.
SKETCH_MIN_PAIRS = 30_000_000  # Fewer pairs are compared sooner than sketches are made.
SKETCH_MIN_QUERIES = 500
MOST_GROUPS_INSIDE = 0.3  # Past this share, measuring every pair at once is quicker.
QUERY_BLOCK = 256
FLOORS_AT_ONCE = 7_000_000
FLOORS_WORTH_A_THREAD = 300_000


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
        squares = squared_lengths(images)
        if metric == "cosine":
            return cls(images, np.ones_like(squares), reciprocal(np.sqrt(squares)))
        return cls(images, squares, None)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, rows: slice | Array) -> Array:
        if self.scale is None:
            return self.images[rows]
        return self.images[rows] * self.scale[rows, None]


def _sketches(train: Points, queries: Points) -> tuple[Array, Array] | None:
    """Rows for both sets whose products are floors under ‖x‖² − 2 q · x, where that pays."""
    if (
        len(queries) < SKETCH_MIN_QUERIES
        or len(queries) * len(train) < SKETCH_MIN_PAIRS
        or min(train.images.shape) < 3 * SKETCH_LENGTH
    ):
        return None
    axes = sketch_axes(train[sample_of(len(train))], SKETCH_LENGTH, SKETCH_MIN_VARIANCE)
    if axes is None:
        return None

    def rows_for(points: Points, factor: int, last: Array) -> Array:
        found = np.empty((len(points), SKETCH_LENGTH + 2), axes.dtype)
        found[:, -1] = last

        def fill(rows: slice) -> None:
            found[rows, :-1] = factor * sketch(points[rows], points.squares[rows], axes)

        parallel_map(fill, blocks(len(points), 1024))
        return found

    return rows_for(train, 1, train.squares), rows_for(queries, -2, np.ones(len(queries)))


def _by_products(train: Points, queries: Array, query: Array, image: Array) -> Array:
    """‖x‖² − 2 q · x for listed pairs, which come in the order of their queries."""
    theirs = np.split(image, np.searchsorted(query, np.arange(1, len(queries))))
    products = np.concatenate(
        [train.images.take(own, axis=0) @ one for one, own in zip(queries, theirs, strict=True)]
    )
    if train.scale is not None:
        products *= train.scale[image]
    return train.squares[image] - 2 * products


def _by_subtraction(train: Points, queries: Array, query: Array, image: Array) -> Array:
    """‖x − q‖² for listed pairs. It is slower, but loses no digits: a copy is at exactly 0."""
    squared = np.empty(len(query), train.images.dtype)
    for pairs in blocks(len(query), max(1, 100_000 // train.images.shape[1])):
        difference = train[image[pairs]] - queries[query[pairs]]
        squared[pairs] = np.vecdot(difference, difference)
    if train.scale is not None:  # A blank image is at a right angle to all.
        squared[(train.scale[image] == 0) | (np.vecdot(queries, queries) == 0)[query]] = 2
    return squared


def _doubt(query_squares: Array, squared: Array) -> Array:
    """How far apart two squared distances from dot products must be for their order to be sure."""
    return 2 * rounding(squared) * (query_squares + np.abs(squared))


def _ranked(
    train: Points, queries: Array, squares: Array, query: Array, image: Array, squared: Array
) -> tuple[Array, Array]:
    """Listed pairs as a row for each query, nearest first, with close calls measured again."""
    counts = np.bincount(query)
    used = np.arange(counts.max()) < counts[:, None]
    table, names = np.full(used.shape, np.inf, squared.dtype), np.zeros(used.shape, np.intp)
    table[used], names[used] = squared, image
    order = np.arange(len(table))[:, None], table.argsort(axis=1)
    table, names = table[order], names[order]

    close = table < 0.05 * squares[:, None]
    tied = used[:, 1:] & (table[:, 1:] <= (table + _doubt(squares[:, None], table))[:, :-1])
    close[:, 1:] |= tied
    close[:, :-1] |= tied
    table[close] = _by_subtraction(train, queries, close.nonzero()[0], names[close])
    rows = np.flatnonzero(((table[:, 1:] <= table[:, :-1]) & used[:, 1:]).any(axis=1))
    order = rows[:, None], np.lexsort((names[rows], table[rows]))
    table[rows], names[rows] = table[order], names[order]
    return table, names


def _floors(
    train: Points, queries: Array, groups: int, sketches: tuple[Array, Array] | None
) -> tuple[Array, Array]:
    """Floors less ‖q‖², (levels, queries, groups), and the least in each group, (queries, groups).

    Training image i is at level i // groups of group i % groups. Looking at a group's least floor
    first spares a slow selection over every pair.
    """
    known, asked = sketches or (train.images, -2 * queries)
    levels = blocks(len(train), groups)
    floors = np.empty((len(levels), len(queries), groups), queries.dtype)
    least = np.full(floors.shape[1:], np.inf, queries.dtype)
    for level, images in zip(floors, levels, strict=True):
        count = images.stop - images.start  # The last level may be short.
        real, level[:, count:] = level[:, :count], np.inf
        np.matmul(asked, known[images].T, out=real)
        if not sketches:
            if train.scale is not None:
                real *= train.scale[images]
            real += train.squares[images]
        np.minimum(least, level, out=least)  # Now, while the level is in the processor's cache.
    return floors, least


def _inside(floors: Array, least: Array, radius: Array) -> tuple[Array, Array, Array]:
    """The pairs whose floor is within their query's radius: queries, images and floors."""
    cells = np.flatnonzero(least <= radius[:, None])
    query, group = np.divmod(cells, least.shape[1])
    near = floors.reshape(len(floors), -1).take(cells, axis=1).T
    hit, level = np.divmod(np.flatnonzero(near <= radius[query, None]), len(floors))
    return query[hit], level * least.shape[1] + group[hit], near[hit, level]


def nearest(train: Points, queries: Points, k: int) -> tuple[Array, Array]:
    """Squared distances and indices of each query's k nearest, both (queries, k), nearest first.

    Of equally near images the earlier comes first.
    """
    sketches = _sketches(train, queries)
    groups = min(len(train), round(2 * np.sqrt(len(train) * k)))

    squared = np.empty((len(queries), k), train.images.dtype)
    indices = np.empty(squared.shape, np.intp)
    loose: list[int] = []

    def search(rows: Array, sketches: tuple[Array, Array] | None) -> None:
        asked, squares = queries[rows], queries.squares[rows]
        floors, least = _floors(train, asked, groups, sketches and (sketches[0], sketches[1][rows]))

        def radius_of(found: Array) -> Array:
            kth = np.partition(found, k - 1, axis=1)[:, k - 1]
            return kth + _doubt(squares, kth + squares)

        if sketches:
            tried = min(groups, k + k // 2 + 1)  # A few more than k give a much tighter radius.
            query = np.repeat(np.arange(len(asked)), tried)
            group = np.argpartition(least, tried - 1, axis=1)[:, :tried].ravel()
            level = floors[:, query, group].argmin(axis=0)
            found = _by_products(train, asked, query, level * groups + group)
            measured = np.full(least.shape, -1, np.int16)  # The level, in each group.
            floors[level, query, group], measured[query, group] = found, level
            radius = radius_of(found.reshape(-1, tried))
            is_loose = np.mean(least <= radius[:, None], axis=1) > MOST_GROUPS_INSIDE
            least[is_loose[:, None] & (measured < 0)] = np.inf  # These are searched again.
            loose.extend(rows[is_loose])

            query, image, found = _inside(floors, least, radius)
            new = measured[query, image % groups] != image // groups
            found[new] = _by_products(train, asked, query[new], image[new])
            kept = found <= radius[query]
            query, image, found = query[kept], image[kept], found[kept]
        else:
            query, image, found = _inside(floors, least, radius_of(least))
        table, names = _ranked(train, asked, squares, query, image, found + squares[query])
        squared[rows], indices[rows] = table[:, :k], names[:, :k]

    def search_all(rows: Array, sketches: tuple[Array, Array] | None) -> None:
        block = int(np.clip(FLOORS_AT_ONCE // len(train), 64, QUERY_BLOCK))
        block = max(block, FLOORS_WORTH_A_THREAD // len(train))
        parallel_map(lambda some: search(rows[some], sketches), blocks(len(rows), block))

    if sketches:  # Alike queries in a row find their neighbours still in the processor's cache.
        search_all(np.lexsort(sketches[1][:, 10:0:-1].T > 0), sketches)
    search_all(np.sort(loose) if sketches else np.arange(len(queries)), None)
    return squared, indices
