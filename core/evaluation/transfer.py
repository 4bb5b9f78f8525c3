"""One data set's images, remade for a model that was trained on another."""

import numpy as np
from PIL import Image

from .. import progress
from ..arrays import Array
from ..handwriting.normalise import InkStyle, reframe


def convert(pictures: Array, style: InkStyle, matched: bool) -> Array:
    """Rows in the style's size and value range; if `matched`, also its box, centring and slant."""

    def remake(ink: Array) -> Array:
        if matched:
            return reframe(ink, style)
        return np.asarray(
            Image.fromarray(ink).resize(style.image_shape[::-1], Image.Resampling.BILINEAR)
        )

    remade = progress.each(remake, pictures)
    return style.to_values(np.reshape(remade, (len(pictures), -1)))
