"""Which columns of a table are pixels, which the label, and which only an index."""

import math
import re
from collections import Counter

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ..formats.content import Labelled, Table
from ..formats.roles import INDEX_WORDS, LABEL_WORDS
from ..limits import LEAST_PIXELS, MOST_CLASSES
from .options import AmbiguityError

PLACES = ("first", "last", "one-hot", "none")


def _is_square(count: int) -> bool:
    return math.isqrt(max(count, 0)) ** 2 == count


def _name(table: Table, column: int) -> str | None:
    return table.header[column].strip("# ").lower() if table.header else None


def _is_worded(table: Table, column: int) -> bool:
    return column in table.texts and np.isnan(table.values[:, column]).mean() > 0.2


def _is_empty(table: Table, column: int) -> bool:
    return column in table.texts and not any(table.texts[column])


def _is_index(table: Table, column: int, others: int) -> bool:
    cells, name = table.column(column), _name(table, column)
    if name in LABEL_WORDS:
        return False
    distinct = len(set(cells)) == len(cells)
    if name in INDEX_WORDS and (name or distinct):
        return True
    rising = distinct and (
        _is_worded(table, column) or bool((np.diff(table.values[:, column]) > 0).all())
    )
    # Ten rows labelled 0 to 9 look like an index too.
    return distinct and (
        len(cells) > MOST_CLASSES or (rising and (len(cells) > 12 or _is_square(others - 1)))
    )


def _looks_like_labels(table: Table, column: int, neighbour: int) -> bool:
    """Whole numbers of a few kinds, none nearly universal, that do not follow the next pixel."""
    cells, beside = table.values[:5000, [column, neighbour]].T
    cells, beside = cells[np.isfinite(cells + beside)], beside[np.isfinite(cells + beside)]
    _, counts = np.unique(table.values[:, column], return_counts=True)
    if (
        (cells != np.round(cells)).any()
        or not 2 <= len(counts) <= MOST_CLASSES
        or counts.max() > 0.9 * counts.sum()
    ):
        return False
    return not (cells.std() and beside.std()) or abs(np.corrcoef(cells, beside)[0, 1]) < 0.6


def _one_hot(table: Table, columns: list[int]) -> list[int]:
    """The columns at either end that hold exactly one 1 in every row, if there are such."""
    fitting = []
    for end in (columns[::-1], columns):
        block = table.values[:, end[: min(MOST_CLASSES, len(end) - LEAST_PIXELS)]]
        is_binary = np.logical_and.accumulate(((block == 0) | (block == 1)).all(axis=0))
        has_one = (block[:, is_binary].cumsum(axis=1) == 1).all(axis=0)
        fitting += [
            sorted(end[: count + 1])
            for count in np.flatnonzero(has_one)
            if block[:, : count + 1].any(axis=0).sum() > 1
        ]
    return max(fitting, key=lambda found: _is_square(len(columns) - len(found)), default=[])


def _infer(table: Table, columns: list[int]) -> str:
    named = [column for column in columns if _name(table, column) in LABEL_WORDS]
    if table.header and len(named) > 1:
        raise AmbiguityError(
            "Several columns could be the label.",
            "labels",
            [table.header[column] for column in named],
        )
    if table.header and named:
        return table.header[named[0]]
    ends = {"first": columns[:2], "last": columns[:-3:-1]}
    if worded := [place for place, (column, _) in ends.items() if _is_worded(table, column)]:
        return worded[0]
    if _is_square(len(columns)):
        return "none"
    if _one_hot(table, columns):
        return "one-hot"
    likely = [place for place, pair in ends.items() if _looks_like_labels(table, *pair)]
    if len(likely) == 1:
        return likely[0]
    if likely or _is_square(len(columns) - 1):
        raise AmbiguityError(
            "It is not clear which column holds the labels.", "labels", ("first", "last", "none")
        )
    return "none"


def _label_columns(table: Table, columns: list[int], place: str) -> list[int]:
    by_name = [
        column
        for column in range(table.values.shape[1])
        if _name(table, column) == place.strip("# ").lower()
    ]
    if place == "one-hot" and not (by_name := _one_hot(table, columns)):
        raise InputError(
            "No columns at either end hold exactly one 1 in every row. Choose another place for the"
            " labels."
        )
    if place not in PLACES and not by_name:
        raise InputError(
            f"No column is called {place!r}. Set labels to a column's name or to one of {PLACES}."
        )
    return {"first": columns[:1], "last": columns[-1:], "none": []}.get(place, by_name)


def _in_order(table: Table, pixels: list[int]) -> list[int]:
    """Where the header numbers the pixels, they go by those numbers, and other columns are left."""
    named = {column: re.fullmatch(r"(\D*)(\d+)", _name(table, column) or "") for column in pixels}
    prefixes = Counter(found[1] for found in named.values() if found)
    for prefix, count in prefixes.most_common(1):
        by_number = {
            int(found[2]): column for column, found in named.items() if found and found[1] == prefix
        }
        if len(by_number) == count > 0.9 * len(pixels):
            return [by_number[number] for number in sorted(by_number)]
    return pixels


def _require(table: Table, bad: Array, columns: list[int], wanted: str) -> None:
    if bad.any():
        row, at = np.unravel_index(bad.argmax(), bad.shape)
        cell, name = (
            str(table.column(columns[at])[row]),
            table.header[columns[at]] if table.header else "",
        )
        where = f"Line {table.lines[row]}, field {columns[at] + 1}" + (f" ({name})" if name else "")
        found = f"holds {cell[:30]!r}" if cell else "is empty"
        raise InputError(f"{where} {found}, where {wanted} belongs. Mend or remove that line.")


def separate(table: Table, place: str | None) -> tuple[Labelled, str]:
    """The pixels and labels, and where the labels were found."""
    columns = [column for column in range(table.values.shape[1]) if not _is_empty(table, column)]
    while len(columns) > LEAST_PIXELS and _is_index(table, columns[0], len(columns) - 1):
        columns = columns[1:]
    columns = [column for column in columns if _name(table, column) not in INDEX_WORDS - {""}]
    if len(columns) < LEAST_PIXELS:
        raise InputError(
            f"A row has {len(columns)} values, too few for an image. Give one image a row, one"
            " pixel a field."
        )
    # A Kaggle test file has no label column to find, whatever was said of the training file.
    if place is None or (
        _is_square(len(columns)) and _infer(table, columns) == "none" and place not in PLACES
    ):
        place = _infer(table, columns)
    labelling = _label_columns(table, columns, place)
    pixels = _in_order(table, [column for column in columns if column not in labelling])
    in_one_run = pixels == list(range(pixels[0], pixels[-1] + 1))
    images = table.values[:, pixels[0] : pixels[-1] + 1] if in_one_run else table.values[:, pixels]
    _require(table, ~np.isfinite(images), pixels, "a number")
    if len(labelling) != 1:
        return (
            Labelled(images, table.values[:, labelling].argmax(axis=1) if labelling else None),
            place,
        )
    labels = table.column(labelling[0])
    _require(
        table,
        (labels == "" if labels.dtype == object else ~np.isfinite(labels))[:, None],
        labelling,
        "a label",
    )
    if (
        labels.dtype == object
        and np.isnan(table.values[:, labelling]).sum() == 1
        and len(labels) > 20
    ):
        _require(
            table, np.isnan(table.values[:, labelling]), labelling, "a number like the other labels"
        )
    return Labelled(images, labels), place
