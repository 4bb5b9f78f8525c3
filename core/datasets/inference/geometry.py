"""The shape of flattened images, and the grid of a sprite sheet."""

import math

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ..limits import LONGEST_SIDE
from .options import AmbiguityError


def sample(images: Array, count: int = 300) -> Array:
    return images[np.linspace(0, len(images) - 1, min(count, len(images))).astype(int)]


def _roughness(rows: Array, width: int) -> float:
    """Neighbours are alike, so values one row apart differ least when the width is right."""
    return float(np.abs(rows[:, width:] - rows[:, :-width]).mean())


def image_shape(rows: Array, ragged: bool) -> tuple[int, int]:
    """`ragged` rows may lack their last pixels, as in a sparse file."""
    pixels, some = rows.shape[1], sample(rows).astype(np.float32)
    side = math.isqrt(pixels)
    widths = [
        width
        for width in range(3, pixels // 3 + 1)
        if pixels % width == 0 or (ragged and width <= LONGEST_SIDE)
    ]
    if not widths:
        raise InputError(
            f"{pixels} values a row make no rectangular image. Check which columns are labels."
        )
    # Small steps along a row are smooth too, so what counts is a dip below the steps around it.
    dip = {
        width: (
            _roughness(some, width)
            / (min(_roughness(some, width - 2), _roughness(some, min(width + 2, pixels - 1))) or 1)
        )
        for width in widths
    }
    width = min(widths, key=dip.__getitem__)
    if side * side == pixels and not dip[width] < 0.85 * dip[side]:
        return side, side
    if _roughness(some, width) > 1.1 * min(_roughness(some, width + step) for step in (-1, 1)):
        raise InputError(
            f"{pixels} values a row make no whole image. Check for a missing or extra column."
        )
    if dip[width] > 0.95:
        raise AmbiguityError(
            f"The shape of images with {pixels} pixels is not clear.",
            "image_shape",
            [(pixels // w, w) for w in widths if pixels % w == 0],
        )
    height = math.ceil(pixels / width)
    return (width if ragged and height >= 0.75 * width and height < width else height), width


def cell_shape(ink: Array) -> tuple[int, int]:
    """The cell whose borders cross the least ink. Of such cells, the smallest."""

    def side(profile: Array) -> int:
        sizes = [size for size in range(8, LONGEST_SIDE + 1) if len(profile) % size == 0]
        crossed = {
            size: (
                (profile[::size].mean() + profile[size - 1 :: size].mean())
                / (2 * profile.mean() or 1)
            )
            for size in sizes
        }
        clear = [size for size in sizes if crossed[size] < min(0.5, min(crossed.values()) + 0.1)]
        if not clear:
            raise InputError(
                "No grid of images can be seen in the picture. For a sprite sheet, set image_shape"
                " to one cell's size."
            )
        return clear[0]

    return side(ink.mean(axis=1)), side(ink.mean(axis=0))


def cells(sheet: Array, shape: tuple[int, int]) -> Array:
    """(rows, columns, height, width)"""
    if len(sheet) % shape[0] or sheet.shape[1] % shape[1]:
        raise InputError(
            f"Cells of {shape[0]} x {shape[1]} do not fill a sheet of {len(sheet)} x"
            f" {sheet.shape[1]}. Set another image_shape."
        )
    return sheet.reshape(-1, shape[0], sheet.shape[1] // shape[1], shape[1]).swapaxes(1, 2)
