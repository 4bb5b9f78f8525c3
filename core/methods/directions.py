"""Stroke-direction features: where in the image the outline runs which way.

Pictures here are stacks (n, height, width), from 0 for paper to 1 for ink.
"""

import numpy as np
from scipy import ndimage

from ..arrays import Array, blocks
from ..threads import parallel_map
from .geometry import magnitude, reciprocal

SIZE = 32  # Pixels a side after normalising.
SPAN = 4.2  # Standard deviations of ink that those pixels cover.
WIDENING = 0.5  # How far a thin digit is stretched towards a square: 0 not at all, 1 fully.
DIRECTIONS = 12
GRID = 7
POOLING = 0.5  # The width of a grid cell's Gaussian, in cells.
SHEET_SHAPE = (3 * GRID, 4 * GRID)  # The twelve maps, laid out as one picture.


def moments(ink: Array) -> tuple[Array, Array, Array, Array, Array]:
    """For each picture: the centre's row and column, the slant, and the upright height and width.

    The slant is in columns a row. Height and width are standard deviations.
    """
    y, x = np.indices(ink.shape[1:], np.float32).reshape(2, -1)
    mass, *sums = (
        np.stack([np.ones_like(x), y, x, y * y, x * y, x * x]) @ ink.reshape(len(ink), -1).T
    )
    row, column, yy, xy, xx = sums * reciprocal(mass)
    tall, lean, wide = (yy - row**2).clip(min=0.25), xy - row * column, xx - column**2
    slant = (lean / tall).clip(-1.5, 1.5)
    return row, column, slant, np.sqrt(tall), np.sqrt((wide - slant * lean).clip(min=0.25))


def _resample(ink: Array, rows: Array, columns: Array) -> Array:
    """Each picture's values between pixels, at rows (n, h, 1) and columns (n, h, w)."""
    # One tall picture with blank gaps is interpolated in two dimensions, not three.
    height, width = ink.shape[1:]
    tall = np.pad(ink, ((0, 0), (1, 1), (1, 1))).reshape(-1, width + 2)
    tops = 1 + (height + 2) * np.arange(len(ink))[:, None, None]
    at = np.broadcast_arrays(tops + rows.clip(-1, height), 1 + columns.clip(-1, width))
    return ndimage.map_coordinates(tall, at, order=1)


def deskew(ink: Array) -> Array:
    """Each picture centred by mass and sheared upright, at its own size."""
    row, column, slant, _, _ = (values[:, None, None] for values in moments(ink))
    down, across = (np.arange(length) - (length - 1) / 2 for length in ink.shape[1:])
    return _resample(ink, row + down[:, None], column + slant * down[:, None] + across)


def standardise(ink: Array) -> Array:
    """Each picture centred, set upright and scaled by its moments to (SIZE, SIZE)."""
    row, column, slant, height, width = (values[:, None, None] for values in moments(ink))
    longer = np.maximum(height, width)
    # A 1 stretched to a full square would be a blot, so the shorter side grows only part way.
    height, width = (longer * (side / longer) ** WIDENING for side in (height, width))
    steps = np.linspace(-SPAN / 2, SPAN / 2, SIZE, dtype=np.float32)
    down = height * steps[:, None]
    return _resample(ink, row + down, column + slant * down + width * steps)


def direction_maps(pictures: Array) -> Array:
    """Edge strength by place and direction: (n, GRID, GRID, DIRECTIONS)."""
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)))
    down, across = padded[:, 2:] - padded[:, :-2], padded[:, :, 2:] - padded[:, :, :-2]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]  # Sobel's smoothing.
    across = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    strength = np.sqrt(down**2 + across**2).ravel()
    turn = (np.arctan2(down, across).ravel() / np.float32(2 * np.pi) + 1) * DIRECTIONS

    # An edge between two of the directions is shared between them.
    lower = turn.astype(np.intp)
    upper_share = turn - lower.astype(np.float32)
    planes, first = (
        np.zeros(strength.size * DIRECTIONS, np.float32),
        np.arange(strength.size) * DIRECTIONS,
    )
    planes[first + lower % DIRECTIONS] = strength * (1 - upper_share)
    planes[first + (lower + 1) % DIRECTIONS] = strength * upper_share

    offsets = (np.arange(SIZE) + 0.5) * GRID / SIZE - (np.arange(GRID)[:, None] + 0.5)
    pool = np.exp(-0.5 * (offsets / POOLING) ** 2).astype(np.float32)
    pooled_rows = pool @ planes.reshape(len(pictures), SIZE, -1)
    return pool @ pooled_rows.reshape(len(pictures), GRID, SIZE, DIRECTIONS)


def describe(pictures: Array, paper: float = 0) -> Array:
    """Pictures of any size and scale to unit-length rows, each a sheet of the twelve maps."""
    features = np.empty((len(pictures), np.prod(SHEET_SHAPE)), np.float32)

    def fill(rows: slice) -> None:
        ink = (pictures[rows] - paper).clip(min=0).astype(np.float32)
        # The square root keeps a few bold edges from drowning the rest.
        maps = np.sqrt(direction_maps(standardise(ink))).reshape(-1, GRID, GRID, 3, 4)
        sheets = maps.transpose(0, 3, 1, 4, 2).reshape(len(maps), -1)
        features[rows] = sheets * reciprocal(magnitude(sheets))[:, None]

    parallel_map(fill, blocks(len(pictures), 64))
    return features
