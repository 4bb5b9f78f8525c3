"""The shape of a data set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array


def ink_to_values(ink: Array, ink_range: tuple[float, float]) -> Array:
    paper, full = ink_range
    return (paper + ink * (full - paper)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Split:
    """Images with their labels.

    X is (n, height * width) float32, upright, row by row. `ids` holds each image's position in
    the published set, so that an image keeps its number when others are left out.
    """

    X: Array
    y: Array
    ids: Array

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Array) -> "Split":
        """The images at these ascending positions. Taking them all copies nothing."""
        if len(rows) == len(self):
            return self
        return Split(self.X[rows], self.y[rows], self.ids[rows])

    def shuffled(self, *seeds: int) -> Array:
        """Every row's position, in an order that the seeds fix."""
        return np.random.default_rng(seeds).permutation(len(self))

    def row_of(self, image_id: int) -> int | None:
        """Where the image with this number is, if it is here."""
        rows = np.flatnonzero(self.ids == image_id)
        return int(rows[0]) if len(rows) else None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Training and test images.

    `ink_range` holds the values of blank paper and of full ink. `all_classes` lists the labels
    of the whole set in order, also when only some of them are selected. `unlabelled` holds any
    rows that came without a label. Where X holds features, `originals` has the images to show.
    """

    name: str
    train: Split
    test: Split
    image_shape: tuple[int, int]
    ink_range: tuple[float, float]
    all_classes: Array
    mislabelled_test_ids: frozenset[int] = frozenset()
    unlabelled: Array | None = None
    originals: "Dataset | None" = None

    @cached_property
    def classes(self) -> Array:
        """The labels that occur in training, in order."""
        return np.unique(self.train.y)

    @property
    def has_digits(self) -> bool:
        """Whether the classes are all named 0 to 9."""
        return self.all_classes.dtype.kind == "i" and set(self.all_classes.tolist()) <= set(
            range(10)
        )

    def ink(self, X: Array) -> Array:
        """Pixel values as shares of full ink: 0 is paper and 1 is ink."""
        paper, full = self.ink_range
        return (X - paper) / (full - paper)

    def pictures(self, X: Array) -> Array:
        """Rows of pixel values, (..., d), as pictures (..., height, width) of ink."""
        return self.ink(X).reshape(*X.shape[:-1], *self.image_shape)

    def from_ink(self, ink: Array) -> Array:
        return ink_to_values(ink, self.ink_range)
