"""MNIST, USPS and mnist-5k, read from the files that ship in data/."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from ..arrays import Array
from ..errors import require_choice
from .dataset import Dataset, Split

DATA_FOLDER = Path(__file__).resolve().parents[2] / "data"

# Test images whose label most of five raters rejected (Northcutt, Athalye and Mueller, 2021).
MNIST_LABEL_ERRORS = frozenset(
    {947, 1621, 1901, 2130, 2462, 2597, 2654, 3520, 3558, 5937, 6651, 6783, 8527, 9679, 9729}
)


def _read(file: str, split: str, full_ink: int, keep: int | None = None) -> Split:
    """One split of a file of whole-number pixels; with `keep`, only the first of each digit."""
    with np.load(DATA_FOLDER / file) as arrays:
        images, labels = arrays[f"{split}_images"], arrays[f"{split}_labels"].astype(np.int64)
    if keep is not None:
        first = np.concatenate([np.flatnonzero(labels == digit)[:keep] for digit in range(10)])
        images, labels = images[first], labels[first]
    X = np.divide(images.reshape(len(images), -1), full_ink, dtype=np.float32)
    return Split(X, labels, np.arange(len(labels)))


def _mnist() -> Dataset:
    train, test = (_read("mnist.npz", split, 255) for split in ("train", "test"))
    return Dataset("mnist", train, test, (28, 28), (0, 1), np.arange(10), MNIST_LABEL_ERRORS)


def _usps() -> Dataset:
    train, test = (_read("usps.npz", split, 1000) for split in ("train", "test"))
    return Dataset("usps", train, test, (16, 16), (-1, 1), np.arange(10))


def _shrink_to_20(X: Array) -> Array:
    # Resizing is linear and acts on rows and columns alike, so resizing the identity matrix
    # gives one small matrix that resizes every image at once.
    identity = Image.fromarray(np.eye(28, dtype=np.float32))
    shrink = np.asarray(identity.resize((28, 20), Image.Resampling.BICUBIC))
    return (shrink @ (X.reshape(-1, 28, 28) @ shrink.T)).reshape(len(X), -1)


def _mnist_5k() -> Dataset:
    splits = _read("mnist.npz", "train", 255, keep=500), _read("mnist.npz", "test", 255)
    train, test = (replace(split, X=_shrink_to_20(split.X)) for split in splits)
    return Dataset("mnist-5k", train, test, (20, 20), (0, 1), np.arange(10), MNIST_LABEL_ERRORS)


@dataclass(frozen=True)
class BuiltIn:
    title: str
    credit: str
    load: Callable[[], Dataset]


BUILT_IN = {
    "mnist": BuiltIn("MNIST", "Y. LeCun, C. Cortes and C. Burges", _mnist),
    "usps": BuiltIn("USPS", "the US Postal Service and AT&T's neural network group", _usps),
    "mnist-5k": BuiltIn("MNIST-5k", "Y. LeCun, C. Cortes and C. Burges, resized here", _mnist_5k),
}


def load_dataset(name: str = "mnist") -> Dataset:
    """A built-in data set: "mnist", "usps" or "mnist-5k"."""
    require_choice("The data set", name, BUILT_IN)
    return BUILT_IN[name].load()
