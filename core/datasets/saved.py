"""A data set as one .npz of plain arrays, for the workspace and for exported scripts."""

import io
import zipfile

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .dataset import Dataset, Split
from .formats import npy
from .formats.unpack import members
from .limits import MOST_CLASSES, require_pixels

VERSION = 1
MARK = "digitlab_format"


def _compact(X: Array) -> Array:
    """Bytes, where they lose nothing."""
    levels = np.rint(X.clip(0, 1) * 255).astype(np.uint8)
    return levels if np.array_equal(_restored(levels), X) else X


def _restored(stored: Array) -> Array:
    return (
        np.divide(stored, 255, dtype=np.float32)
        if stored.dtype == np.uint8
        else stored.astype(np.float32)
    )


def to_bytes(data: Dataset) -> bytes:
    arrays = {MARK: np.array(VERSION), "ink_range": np.array(data.ink_range, float)}
    for role, split in {"train": data.train, "test": data.test}.items():
        arrays |= {
            f"x_{role}": _compact(split.X).reshape(-1, *data.image_shape),
            f"y_{role}": split.y,
        }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, values in arrays.items():
            content = io.BytesIO()
            np.save(content, values, allow_pickle=False)
            # A bare ZipInfo has no date, so the same data always gives the same bytes.
            archive.writestr(
                zipfile.ZipInfo(f"{name}.npy"), content.getbuffer(), zipfile.ZIP_DEFLATED, 1
            )
    return file.getvalue()


def from_arrays(name: str, arrays: dict[str, Array]) -> Dataset:
    if arrays[MARK] != VERSION:
        raise InputError("It was saved by a newer Digit Lab. Update this one.")
    height, width = arrays["x_train"].shape[1:]
    require_pixels(height * width)
    train, test = (
        Split(
            _restored(arrays[f"x_{role}"]).reshape(len(labels), height * width),
            labels,
            np.arange(len(labels)),
        )
        for role, labels in [("train", arrays["y_train"]), ("test", arrays["y_test"])]
    )
    paper, ink = arrays["ink_range"].tolist()
    classes = np.unique(train.y)
    sound = (
        paper < ink
        and len(test)
        and 2 <= len(classes) <= MOST_CLASSES
        and np.isin(test.y, classes).all()
    )
    if not (
        sound
        and all(
            split.y.ndim == 1 and split.y.dtype.kind in "iU" and np.isfinite(split.X).all()
            for split in (train, test)
        )
    ):
        raise InputError("Its arrays do not make a data set. Export it again.")
    return Dataset(name, train, test, (height, width), (paper, ink), classes)


def from_bytes(name: str, content: bytes) -> Dataset:
    return from_arrays(
        name, {file.removesuffix(".npy"): npy.read(data) for file, data in members(content).items()}
    )
