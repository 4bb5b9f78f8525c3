"""Pixel values, brought to the scale that the methods use."""

import numpy as np

from ...arrays import Array
from ...errors import InputError
from . import looks


def value_span(
    pictures: dict[str, Array], given: tuple[float, float] | None
) -> tuple[float, float]:
    """The lowest and the highest value of the scale that all the parts were saved on."""
    spans = {
        part: looks.value_range(float(own.min()), float(own.max()))
        for part, own in pictures.items()
    }
    span = given or looks.value_range(
        min(low for low, _ in spans.values()), max(high for _, high in spans.values())
    )
    if not span[0] < span[1] or not span[1] - span[0] < 1e30:
        raise InputError(
            f"The pixel values run from {span[0]:g} to {span[1]:g}, which shows nothing. Check the"
            " value range."
        )
    if given is None and (0, 1) in spans.values() and span != (0, 1):
        raise InputError("The files have different value ranges. Save them on the same scale.")
    return span[0], span[1]


def scaled(
    pictures: Array, span: tuple[float, float], inverted: bool
) -> tuple[Array, tuple[float, float]]:
    """Ink as the high value, from 0 to 1. USPS's own −1 to 1 is kept, since angles depend on it."""
    low, high = span
    values = (
        np.subtract(high, pictures, dtype=np.float32, order="C")
        if inverted
        else np.subtract(pictures, low, dtype=np.float32, order="C")
    )
    if span == (-1, 1):
        return (-pictures if inverted else pictures).astype(np.float32, order="C"), (-1, 1)
    values /= np.float32(high - low)
    return values, (0, 1)
