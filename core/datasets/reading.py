"""From a user's files to a data set, saying what was inferred on the way."""

import os
import unicodedata
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError, require_choice
from . import limits, saved
from .dataset import Dataset, Split
from .formats.content import Found, Labelled, Sheet, Table
from .formats.roles import role_of
from .formats.unpack import blaming, unpack
from .inference import geometry, looks
from .inference.columns import separate
from .inference.options import LABEL_MAPS, Options
from .inference.pairing import pair
from .selection import hold_out

TEST_SHARE = 0.2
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


def _one_spelling(words: Array) -> Array:
    """Cat and CAT are one class, spelt the commonest way. A lone a and A stay two."""
    spellings, which, counts = np.unique(words, return_inverse=True, return_counts=True)
    composed = [unicodedata.normalize("NFC", word) for word in spellings]
    meanings = [word.casefold() if len(word) > 2 else word for word in composed]
    usual = {meanings[at]: composed[at] for at in np.argsort(counts, kind="stable")}
    return np.array([usual[meaning] for meaning in meanings])[which]


def _tidy(labels: Array) -> Array:
    """Whole numbers as integers, and anything else as text."""
    words = (
        np.strings.strip(
            np.strings.decode(labels, errors="replace")
            if labels.dtype.kind == "S"
            else labels.astype(str)
        )
        if labels.dtype.kind in "OSU"
        else None
    )
    if words is not None and np.strings.str_len(words).max() > limits.LONGEST_LABEL:
        raise InputError(
            f"A label is longer than {limits.LONGEST_LABEL} characters. Check which column holds"
            " the labels."
        )
    if words is not None and not all(
        word.isascii() and word.isdecimal() and len(word) < 10 for word in np.unique(words)
    ):
        return _one_spelling(words)
    numbers = labels if words is None else words.astype(np.int64)
    if not np.isfinite(numbers).all():
        raise InputError(
            f"Image {np.isfinite(numbers).argmin() + 1} has no label. Label or remove it."
        )
    whole = (numbers == np.round(numbers.astype(float))).all() and np.abs(
        numbers.astype(float)
    ).max() < 2**31
    return numbers.astype(np.int64) if whole else numbers.astype(str)


def _from_sheet(sheet: Sheet, options: Options) -> tuple[Labelled, str]:
    ink = sheet.pixels / np.float32(255)
    ink = 1 - ink if np.median(ink) > 0.5 else ink
    shape = options.image_shape or geometry.cell_shape(ink)
    labels, place = looks.sheet_labels(geometry.cells(ink, shape), options.labels)
    return Labelled(geometry.cells(sheet.pixels, shape).reshape(-1, *shape), labels), place


def _parts(found: Found, options: Options) -> tuple[dict[str, Labelled], str | None]:
    parts, places = {}, []
    with blaming(next(iter(found)).partition("/")[0]):
        paired = pair(found)
    for name, content in paired.items():
        with blaming(name):
            if isinstance(content, Table | Sheet):
                content, place = (
                    separate(content, options.labels)
                    if isinstance(content, Table)
                    else _from_sheet(content, options)
                )
                places.append(place)
            assert isinstance(content, Labelled)
            if not content.images.size:
                raise InputError("It holds no images. Check that this is the right file.")
            limits.require_pixels(content.images[0].size)
            if (
                content.images.dtype.kind == "f"
                and not (
                    sound := np.isfinite(content.images)
                    .reshape(len(content.images), -1)
                    .all(axis=1)
                ).all()
            ):
                raise InputError(
                    f"Image {sound.argmin() + 1} has a pixel that is no number. Mend or remove it."
                )
            parts[name] = replace(
                content, labels=None if content.labels is None else _tidy(content.labels)
            )
    return parts, next(
        (place for place in places if place != "none"), places[0] if places else None
    )


def _pictures(parts: dict[str, Labelled], given: tuple[int, int] | None) -> dict[str, Array]:
    """Every part as (n, height, width), as stored."""
    widest = max(parts.values(), key=lambda part: (part.images.ndim, part.images[0].size))
    shape = given or (
        widest.images.shape[1:]
        if widest.images.ndim == 3
        else geometry.image_shape(widest.images, widest.ragged)
    )
    if len(shape) != 2 or min(shape) < 3:
        raise InputError(
            f"The image shape is {tuple(shape)}. Give a height and a width of at least 3."
        )
    limits.require_pixels(area := shape[0] * shape[1])
    pictures = {}
    for name, part in parts.items():
        rows = part.images.reshape(len(part.images), -1)
        if part.ragged and rows.shape[1] < area:
            rows = np.pad(rows, ((0, 0), (0, area - rows.shape[1])))
        if rows.shape[1] != area:
            raise InputError(
                f"{name}: Its images have {rows.shape[1]} pixels, which is not {shape[0]} x"
                f" {shape[1]}. Check the image shape and the label column."
            )
        pictures[name] = rows.reshape(-1, *shape)
    return pictures


def _scaled(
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


def _test_parts(labelled: list[str], chosen: str | None) -> list[str]:
    if chosen is not None:
        require_choice("test_part", chosen, [*labelled, "none"])
        tested = [name for name in labelled if name == chosen]
    else:
        tested = [name for name in labelled if role_of(name) == "test"]
        if len(labelled) == 2 and len(tested) != 1 and role_of(labelled[1]) != "train":
            tested = labelled[1:]
    return tested if len(tested) < len(labelled) else []


def _splits(
    rows: dict[str, Array], labels: dict[str, Array], tested: list[str], seed: int
) -> tuple[Split, Split]:
    def joined(names: list[str]) -> Split:
        y = np.concatenate([labels[name] for name in names])
        return Split(
            rows[names[0]] if len(names) == 1 else np.vstack([rows[name] for name in names]),
            y,
            np.arange(len(y)),
        )

    train = joined([name for name in labels if name not in tested])
    classes = np.unique(train.y)
    if not 2 <= len(classes) <= limits.MOST_CLASSES:
        raise InputError(
            f"The labels name {len(classes):,} classes, and there must be 2 to"
            f" {limits.MOST_CLASSES}. Check which column holds the labels."
        )
    if not tested:
        kept, held = (
            replace(train.take(part), ids=np.arange(len(part)))
            for part in hold_out(train.y, TEST_SHARE, seed)
        )
        return kept, held
    test = joined(tested)
    if len(strangers := np.setdiff1d(test.y, classes)):
        raise InputError(
            f"The test images include class {str(strangers[0])!r}, which no training image has."
            " Check that the files belong together."
        )
    return train, test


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

    parts, place = _parts(found, options)
    if (count := sum(len(part.images) for part in parts.values())) > limits.MOST_IMAGES:
        raise InputError(
            f"There are {count:,} images, and the limit is {limits.MOST_IMAGES:,}. Bring fewer."
        )
    pictures = _pictures(parts, options.image_shape)
    labels = {part: content.labels for part, content in parts.items() if content.labels is not None}
    if any(own.dtype.kind == "U" for own in labels.values()):
        labels = {part: own.astype(str) for part, own in labels.items()}

    spans = {
        part: looks.value_range(float(own.min()), float(own.max()))
        for part, own in pictures.items()
    }
    span = options.value_range or looks.value_range(
        min(low for low, _ in spans.values()), max(high for _, high in spans.values())
    )
    if not span[0] < span[1] or not span[1] - span[0] < 1e30:
        raise InputError(
            f"The pixel values run from {span[0]:g} to {span[1]:g}, which shows nothing. Check the"
            " value range."
        )
    if options.value_range is None and (0, 1) in spans.values() and span != (0, 1):
        raise InputError("The files have different value ranges. Save them on the same scale.")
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
        scaled, ink_range = _scaled(
            own.swapaxes(1, 2) if transposed else own, (span[0], span[1]), inverted
        )
        rows[part] = scaled.reshape(len(own), -1)
    bare = [rows[part] for part in rows if part not in labels]
    unlabelled = np.vstack(bare) if bare else None
    tested = _test_parts(list(labels), options.test_part)
    if labels:
        train, test = _splits(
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
