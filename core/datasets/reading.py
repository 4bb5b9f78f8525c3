"""From a user's files to a data set, saying what was inferred on the way."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, require_choice
from . import limits, saved
from .dataset import Dataset, Split
from .formats.content import Found
from .formats.unpack import blaming, unpack
from .inference import geometry, looks
from .inference.options import LABEL_MAPS, Options
from .inference.parts import as_pictures, labelled_parts
from .inference.scale import scaled, value_span
from .inference.splits import parts_for_testing, train_and_test

NO_LABEL = -1


@dataclass(frozen=True, eq=False)
class Draft:
    """A data set, every option as given or inferred, and the names of its labelled parts."""

    data: Dataset
    options: Options
    parts: list[str]


def require_file_sizes(sizes: list[int]) -> None:
    if not sizes:
        raise InputError("No file was given. Name at least one.")
    if sum(sizes) > limits.MOST_FILE_BYTES:
        raise InputError(
            f"The files have {sum(sizes) / 1e6:.0f} MB, and the limit is"
            f" {limits.MOST_FILE_BYTES / 1e6:.0f} MB. Compress them with gzip, or bring fewer"
            " images."
        )


def open_files(files: list[tuple[str, bytes]]) -> Found:
    """The slow half of reading, which no option changes."""
    require_file_sizes([len(data) for _, data in files])
    found: Found = {}
    values = 0
    for name, data in files:
        for part, content in unpack(name, data).items():
            found[part if part not in found else f"{part} ({len(found) + 1})"] = content
            values += sum(
                item.size
                for item in (
                    [content] if isinstance(content, np.ndarray) else vars(content).values()
                )
                if isinstance(item, np.ndarray)
            )
            limits.require_values(values)
    return found


def interpret(found: Found, options: Options) -> Draft:
    name = next(iter(found)).partition("/")[0]
    arrays: dict[str, Any] = {
        part.rpartition("/")[2].removesuffix(".npy"): content for part, content in found.items()
    }
    if saved.MARK in arrays:
        with blaming(name):
            data = saved.from_arrays(name, arrays)
        return Draft(
            data, Options(None, data.image_shape, data.ink_range, False, False, "as is"), []
        )

    parts, place = labelled_parts(found, options)
    if (count := sum(len(part.images) for part in parts.values())) > limits.MOST_IMAGES:
        raise InputError(
            f"There are {count:,} images, and the limit is {limits.MOST_IMAGES:,}. Bring fewer."
        )
    pictures = as_pictures(parts, options.image_shape)
    labels = {part: content.labels for part, content in parts.items() if content.labels is not None}
    if any(own.dtype.kind == "U" for own in labels.values()):
        labels = {part: own.astype(str) for part, own in labels.items()}

    span = value_span(pictures, options.value_range)
    judged = list(labels or pictures)
    some = (
        np.concatenate(
            [geometry.sample(pictures[part], 300 // len(judged) + 1) for part in judged]
        ).astype(np.float32)
        - span[0]
    ) / (span[1] - span[0])
    some_labels = (
        np.concatenate([geometry.sample(own, 300 // len(judged) + 1) for own in labels.values()])
        if labels
        else None
    )
    inverted = looks.is_inverted(some) if options.inverted is None else options.inverted
    if options.label_map is not None:
        require_choice(
            "label_map",
            options.label_map,
            LABEL_MAPS if some_labels is None or some_labels.dtype.kind == "i" else ["as is"],
        )
    transposed, label_map = looks.settle(
        1 - some if inverted else some, some_labels, options.transposed, options.label_map
    )

    rows, stored_shape = {}, (some.shape[1], some.shape[2])
    for part, own in pictures.items():
        values, ink_range = scaled(own.swapaxes(1, 2) if transposed else own, span, inverted)
        rows[part] = values.reshape(len(own), -1)
    bare = [rows[part] for part in rows if part not in labels]
    unlabelled = np.vstack(bare) if bare else None
    tested = parts_for_testing(list(labels), options.test_part)
    if labels:
        train, test = train_and_test(
            rows,
            {part: looks.mapped(own, label_map) for part, own in labels.items()},
            tested,
            options.seed,
        )
    else:
        assert unlabelled is not None
        test = Split(unlabelled, np.full(len(unlabelled), NO_LABEL), np.arange(len(unlabelled)))
        train = test.take(np.arange(0))
    shape = (stored_shape[1], stored_shape[0]) if transposed else stored_shape
    data = Dataset(name, train, test, shape, ink_range, np.unique(train.y), unlabelled=unlabelled)
    settled = Options(
        place,
        stored_shape,
        span,
        inverted,
        transposed,
        label_map,
        tested[0] if tested else "none",
        options.seed,
    )
    return Draft(data, settled, list(labels))


def read_dataset(*paths: str | os.PathLike[str], **options: Any) -> Dataset:
    """The data set in these files. One without its own split gets a seeded, stratified one.

    Options correct what is inferred: labels, image_shape, value_range, inverted, transposed,
    label_map, test_part and seed.
    """
    for option in options:
        require_choice("An option", option, [field.name for field in fields(Options)])
    try:
        require_file_sizes([Path(path).stat().st_size for path in paths])
        files = [(Path(path).name, Path(path).read_bytes()) for path in paths]
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be opened: {error.strerror}. Check the path."
        ) from None
    return interpret(open_files(files), Options(**options)).data
