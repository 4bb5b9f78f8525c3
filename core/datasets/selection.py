"""Which images an experiment uses, said in a few small values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from ..arrays import Array
from ..errors import InputError
from .dataset import Dataset

VALIDATION_SHARE = 1 / 6


@dataclass(frozen=True)
class Selection:
    """A data set, the digits and training size (None for all), the seed and the preprocessing.

    With `validating`, a sixth of the training images is held out and takes the place of the
    test set. Whatever is chosen from such a selection has never seen a test image.
    """

    dataset: str = "mnist"
    digits: tuple[Any, ...] | None = None
    size: int | None = None
    seed: int = 0
    preprocessing: str = "none"
    validating: bool = False

    def for_validation(self) -> "Selection":
        return replace(self, validating=True)

    def raw(self) -> "Selection":
        return replace(self, preprocessing="none")

    def without_idle_seed(self) -> "Selection":
        """The same images. If the seed picks none of them it is reset, so that work is shared."""
        return self if self.size is not None or self.validating else replace(self, seed=0)


def stratified_order(y: Array, seed: int) -> Array:
    """A shuffle of the rows whose every beginning keeps the classes' shares.

    One image of each class comes first, so that a rare class is never left out.
    """
    shuffled = np.random.default_rng(seed).permutation(len(y))
    _, positions, counts = np.unique(y[shuffled], return_inverse=True, return_counts=True)
    rank = np.empty(len(y))
    rank[np.argsort(positions, kind="stable")] = np.arange(len(y)) - np.repeat(
        np.cumsum(counts) - counts, counts
    )
    return shuffled[np.argsort(np.where(rank, (rank + 0.5) / counts[positions], 0), kind="stable")]


def hold_out(y: Array, share: float, seed: int) -> tuple[Array, Array]:
    """The rows to train on and the rows held out, each ascending."""
    classes = len(np.unique(y))
    kept = max(classes, len(y) - max(classes, round(len(y) * share)))
    if kept == len(y):
        raise InputError(
            "Every class has a single image, so none can be held out. Give more images."
        )
    order = stratified_order(y, seed)
    return np.sort(order[:kept]), np.sort(order[kept:])


def folds(y: Array, count: int = 5, seed: int = 0) -> list[tuple[Array, Array]]:
    """Stratified (training rows, held-out rows) pairs. A count of 1 is the validation split."""
    if count == 1:
        return [hold_out(y, VALIDATION_SHARE, seed)]
    labels, sizes = np.unique(y, return_counts=True)
    if sizes.min() < count:
        raise InputError(
            f"Class {labels[sizes.argmin()]} has {sizes.min()} training images, too few for {count}"
            " folds. Use fewer folds or the validation split."
        )
    return list(StratifiedKFold(count, shuffle=True, random_state=seed).split(y, y))


def select(
    data: Dataset, digits: Sequence[Any] | None = None, size: int | None = None, seed: int = 0
) -> Dataset:
    """Only these classes, and a seeded draw of `size` training images that keeps their shares."""
    classes = data.classes if digits is None else data.classes[np.isin(data.classes, digits)]
    if len(classes) < 2:
        raise InputError("Choose at least two digits: a classifier needs something to tell apart.")
    if size is not None and size < len(classes):
        raise InputError(f"{size} images cannot cover {len(classes)} digits. Train on more.")
    rows, tested = (np.flatnonzero(np.isin(split.y, classes)) for split in (data.train, data.test))
    if not len(tested):
        raise InputError("No test image shows any of these digits. Choose others.")
    if size is not None:
        rows = np.sort(rows[stratified_order(data.train.y[rows], seed)[:size]])
    return replace(data, train=data.train.take(rows), test=data.test.take(tested))


def validating(data: Dataset, seed: int) -> Dataset:
    """The data set with held-out training images in place of its test images."""
    ((kept, held),) = folds(data.train.y, 1, seed)
    return replace(
        data,
        train=data.train.take(kept),
        test=data.train.take(held),
        mislabelled_test_ids=frozenset(),
    )
