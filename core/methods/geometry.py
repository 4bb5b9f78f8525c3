"""Magnitude, distance and angle, all from the dot product.

Vectors lie along the last axis, and the other axes broadcast.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array


def _vectors(values: ArrayLike) -> Array:
    # Whole-number pixels would wrap around when subtracted or squared.
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def magnitude(v: ArrayLike) -> Array:
    """‖v‖ = √(v · v)"""
    return np.sqrt(np.vecdot(_vectors(v), _vectors(v)))


def distance(v: ArrayLike, w: ArrayLike) -> Array:
    """‖v − w‖"""
    return magnitude(_vectors(v) - _vectors(w))


def angle(v: ArrayLike, w: ArrayLike) -> Array:
    """arccos(v · w / (‖v‖ ‖w‖)), in radians. The zero vector is at a right angle to all."""
    cosine = np.vecdot(_vectors(v), _vectors(w)) * reciprocal(magnitude(v) * magnitude(w))
    return np.arccos(np.clip(cosine, -1, 1))  # Rounding can push a cosine just past 1.


def reciprocal(values: Array) -> Array:
    """1 / values, and 0 where they are 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)


def squared_distances(A: Array, B: Array) -> Array:
    """From every row of A to every row of B, as ‖a‖² − 2 a · b + ‖b‖²: one matrix product."""
    squared = np.vecdot(A, A)[:, None] - 2 * (A @ B.T) + np.vecdot(B, B)
    return squared.clip(min=0, out=squared)
