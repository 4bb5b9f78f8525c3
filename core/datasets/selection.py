"""Which images an experiment uses, said in a few small values."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.model_selection import train_test_split

from ..arrays import Array
from ..errors import InputError
from .dataset import Dataset

VALIDATION_SHARE = 1 / 6


@dataclass(frozen=True)
class Selection:
    """A data set, the digits to include, the training size and the seed. None means all.

    With `validating`, a sixth of the training images is held out and takes the place of the
    test set. Whatever is chosen from such a selection has never seen a test image.
    """

    dataset: str = "mnist"
    digits: tuple[int, ...] | None = None
    size: int | None = None
    seed: int = 0
    validating: bool = False

    def for_validation(self) -> "Selection":
        return replace(self, validating=True)

    def without_idle_seed(self) -> "Selection":
        """The same images. If the seed picks none of them it is reset, so that work is shared."""
        return self if self.size is not None or self.validating else replace(self, seed=0)


def select(whole: Dataset, selection: Selection) -> Dataset:
    """The selected part of a data set. Every draw is seeded and keeps the classes' shares."""
    classes = whole.classes
    if selection.digits is not None:
        classes = classes[np.isin(classes, selection.digits)]
    if len(classes) < 2:
        raise InputError("Choose at least two digits: a classifier needs something to tell apart.")

    def draw(rows: Array, count: int) -> tuple[Array, Array]:
        if count < len(classes):
            raise InputError(f"{count} images cannot cover {len(classes)} digits. Train on more.")
        rest, drawn = train_test_split(
            rows, test_size=count, stratify=whole.train.y[rows], random_state=selection.seed
        )
        return np.sort(rest), np.sort(drawn)

    rows = np.flatnonzero(np.isin(whole.train.y, classes))
    # A stratified draw must also leave one image of each class behind.
    if selection.size is not None and selection.size <= len(rows) - len(classes):
        _, rows = draw(rows, selection.size)
    if selection.validating:
        rows, held_out = draw(rows, max(len(classes), round(len(rows) * VALIDATION_SHARE)))
        whole = replace(whole, test=whole.train.take(held_out), mislabelled_test_ids=frozenset())
    test = whole.test.take(np.flatnonzero(np.isin(whole.test.y, classes)))
    return replace(whole, train=whole.train.take(rows), test=test)
