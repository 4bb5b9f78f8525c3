"""Sketches: a few numbers for each image that bound its dot product with any other.

Split x into its coordinates s on some orthonormal axes and a rest r. Then x · y = s_x · s_y +
r_x · r_y, and the second term is at most ‖r_x‖ ‖r_y‖. A sketch is s followed by ‖r‖, so the dot
product of two sketches is never below that of their images.
"""

import numpy as np
from scipy import linalg

from ..arrays import Array

SAMPLE = 1500  # Any orthonormal axes give a true bound, so a sample may choose them.


def rounding(values: Array) -> float:
    """More than the relative error of a dot product at these values' precision."""
    return 256 * float(np.finfo(values.dtype).eps)


def sample_of(count: int) -> slice:
    return slice(None, None, max(1, count // SAMPLE))


def sketch_axes(sample: Array, count: int, least_variance: float) -> Array | None:
    """Orthonormal rows (count, d) near the leading singular vectors, by subspace iteration.

    None if they hold less than this share of the variance: the bounds would be too loose to help.
    """
    axes = sample[np.linspace(0, len(sample) - 1, count).astype(int)]
    for _ in range(2):
        axes = linalg.qr(sample.T @ (sample @ axes.T), mode="economic", check_finite=False)[0].T
    centred = sample - sample.mean(axis=0)
    held = centred @ axes.T
    return axes if np.vdot(held, held) > least_variance * np.vdot(centred, centred) else None


def sketch(X: Array, squares: Array, axes: Array) -> Array:
    """Rows (n, d) and their squared lengths to sketches (n, axes + 1)."""
    coordinates = X @ axes.T
    rest = squares * (1 + rounding(X)) - np.vecdot(coordinates, coordinates)  # By Pythagoras.
    return np.column_stack([coordinates, np.sqrt(rest.clip(min=0))])
