"""What can be done to every image before any method sees it."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ..arrays import Array, blocks
from ..errors import require_choice
from ..methods.directions import SHEET_SHAPE, describe, deskew
from ..threads import parallel_map
from .dataset import Dataset

PREPROCESSINGS = ("none", "deskew", "blur", "strokes")
BLUR = 1 / 28  # The Gaussian's width as a share of the image's: one pixel on MNIST.
STRONG_FEATURE = 0.12  # Drawn as full ink.


def preprocess_rows(data: Dataset, X: Array, name: str) -> Array:
    """Rows on the scale of this raw data set, preprocessed."""
    require_choice("preprocessing", name, PREPROCESSINGS)
    if name == "none":
        return X
    pictures = X.reshape(-1, *data.image_shape)
    if name == "strokes":
        return describe(pictures, data.ink_range[0])
    done = np.empty(X.shape, np.float32)

    def fill(rows: slice) -> None:
        ink = data.ink(pictures[rows])
        if name == "deskew":
            ink = deskew(ink.clip(min=0))
        else:
            ink = ndimage.gaussian_filter(
                ink, BLUR * max(data.image_shape), mode="constant", axes=(1, 2)
            )
        done[rows] = data.from_ink(ink).reshape(len(ink), -1)

    parallel_map(fill, blocks(len(X), 256))
    return done


def preprocess(data: Dataset, name: str) -> Dataset:
    """The data set as methods see it. Stroke features become pictures too: sheets of maps."""
    train, test = (
        replace(split, X=preprocess_rows(data, split.X, name)) for split in (data.train, data.test)
    )
    if name == "strokes":
        data = replace(data, image_shape=SHEET_SHAPE, ink_range=(0, STRONG_FEATURE), originals=data)
    return replace(data, train=train, test=test)
