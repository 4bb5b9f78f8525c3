"""Delimited text as people save it: any separator, titles, empty rows, decimal commas."""

import csv
import io
import re
from collections import Counter

import numpy as np
import pandas as pd

from ...arrays import Array, blocks
from ...errors import InputError
from ...threads import parallel_map
from ..limits import require_pixels, require_values
from .content import Table

SEPARATORS = (";", "\t", "|", ",", " ")  # A comma may be a decimal mark, so it comes late.
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
CONTENT = re.compile(r"""[^\s,;|"\x1a]""")
Line = tuple[int, str]


def numbered_lines(text: str) -> list[Line]:
    """The lines that hold anything but separators."""
    return [
        (number, line.rstrip("\n"))
        for number, line in enumerate(io.StringIO(text, newline=None), 1)
        if CONTENT.search(line)
    ]


def _fields(line: str, separator: str) -> list[str]:
    row = next(
        csv.reader(
            [line.strip() if separator == " " else line], delimiter=separator, skipinitialspace=True
        )
    )
    return [field.strip() for field in row]


def _width(line: str, separator: str) -> int:
    return (
        len(_fields(line, separator))
        if separator == " " or '"' in line
        else line.count(separator) + 1
    )


def _numbers(fields: list[str]) -> int:
    return sum(bool(NUMBER.fullmatch(field)) for field in fields)


def _separator(sample: list[str]) -> str:
    """The one that cuts the most numbers out of these lines."""
    return max(SEPARATORS, key=lambda one: sum(_numbers(_fields(line, one)) for line in sample))


def _is_header(fields: list[str], below: list[str]) -> bool:
    if len(fields) <= 2:  # A list of labels, perhaps with ids.
        return _numbers(fields) < _numbers(below) or fields[-1].lower() in (
            "label",
            "labels",
            "class",
            "y",
        )
    counted = [float(field) for field in fields if field.isdecimal()]
    # pandas numbers the columns 0, 1, 2, ... when they have no names.
    return _numbers(fields) < len(fields) / 2 or (
        len(counted) > 8 and (np.diff(counted) == 1).mean() > 0.85
    )


def as_table(frame: pd.DataFrame, lines: Array, header: list[str] | None = None) -> Table:
    """Columns that are not plainly numbers keep their text beside whatever numbers they hold."""
    worded = [at for at, kind in enumerate(frame.dtypes) if kind.kind not in "iuf"]
    texts = {}
    for at in worded:
        cells = frame.iloc[:, at].fillna("").astype(str).str.strip()
        numbers = pd.to_numeric(cells.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
        frame.isetitem(at, numbers.astype(float))
        if numbers.isna().any():
            texts[at] = cells.to_numpy(object)
    with np.errstate(over="ignore"):
        return Table(frame.to_numpy(np.float32, na_value=np.nan), lines, header, texts)


def _parse(rows: list[Line], separator: str, width: int, header: list[str] | None) -> Table:
    decimal = "," if separator != "," and any("," in line for _, line in rows[:50]) else "."
    values, lines = (
        np.empty((len(rows), width), np.float32),
        np.array([number for number, _ in rows]),
    )

    def parse(part: slice) -> dict[int, Array]:
        text = "\n".join(line.strip() if separator == " " else line for _, line in rows[part])
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            decimal=decimal,
            header=None,
            names=range(width),
            index_col=False,
            skipinitialspace=True,
            na_filter=False,
            low_memory=False,
            skip_blank_lines=False,
        )
        if len(frame) != len(lines[part]):
            raise InputError(
                f"A quotation mark is left open after line {lines[part][0] - 1}. Close it."
            )
        table = as_table(frame, lines[part])
        values[part] = table.values
        return table.texts

    parts = blocks(len(rows), max(1, 2_000_000 // width))
    found = parallel_map(parse, parts)
    texts = {
        at: np.concatenate(
            [
                own[at] if at in own else np.char.mod("%g", values[part, at]).astype(object)
                for part, own in zip(parts, found, strict=True)
            ]
        )
        for at in set().union(*found)
    }
    return Table(values, lines, header, texts)


def read(lines: list[Line]) -> Table:
    if not lines:
        raise InputError("It is empty. Check that it was saved completely.")
    sample = [line for _, line in lines[len(lines) // 2 :][:5] + lines[-3:]]
    separator = _separator([line[:2000] for line in sample])
    widths = [_width(line, separator) for _, line in lines]
    width = max(Counter(widths).items(), key=lambda seen: seen[0] * seen[1])[0]
    require_pixels(width - 300)  # Room for one-hot labels and an index.
    require_values(len(lines), width)

    def is_remark(line: str) -> bool:
        filled = [field for field in _fields(line, separator) if field]
        return len(filled) < width / 2 and _numbers(filled) <= max(len(filled) / 2, 0)

    start, stop = 0, len(lines)
    while start < stop and is_remark(lines[start][1]):
        start += 1
    while start < stop and is_remark(lines[stop - 1][1]):
        stop -= 1
    if start == stop:
        raise InputError("It holds no rows of numbers. Give one image a row.")
    header, heading = None, None
    # The last of several rows of names is the header. Any above it are titles.
    while start + 1 < stop and _is_header(
        fields := _fields(lines[start][1], separator), _fields(lines[start + 1][1], separator)
    ):
        header, heading, start = fields, lines[start][1], start + 1
        if width <= 2:
            break

    rows = []
    for (number, line), own in zip(lines[start:stop], widths[start:stop], strict=True):
        if line == heading or (line.startswith("#") and own != width):
            continue
        if own != width and len(_fields(line.rstrip(separator + " "), separator)) != width:
            raise InputError(
                f"Line {number} has {own} fields, and the others have {width}. Mend or remove that"
                " line."
            )
        rows.append((number, line if own == width else line.rstrip(separator + " ")))
    if header is not None:  # R writes no name above its row names.
        header = (
            ["", *header]
            if len(header) == width - 1 and header[-1]
            else [*header, *[""] * width][:width]
        )
    return _parse(rows, separator, width, header)
