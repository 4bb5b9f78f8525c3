"""Excel workbooks. Each sheet is read as delimited text, so titles and gaps are treated alike."""

import csv
import io
import re
import zipfile

from python_calamine import CalamineWorkbook

from ..limits import require_values
from . import delimited
from .content import Found

COLUMN = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)\d""")
ROW = re.compile(rb"""\br\s*=\s*["'][A-Za-z]*(\d+)""")


def _require_extent(sheet: bytes) -> None:
    """The library makes room for the whole rectangle that the cells span."""
    letters = max(
        set(COLUMN.findall(sheet)), key=lambda name: (len(name), name.upper()), default=b"A"
    )
    columns = sum(26**place * (letter - 64) for place, letter in enumerate(letters.upper()[::-1]))
    require_values(
        8, columns, max(map(int, set(ROW.findall(sheet))), default=1)
    )  # 32 bytes a cell.


def read(data: bytes) -> Found:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            _require_extent(archive.read(name))
    book, found = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for name in book.sheet_names:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        text = io.StringIO()
        csv.writer(text).writerows(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
            for row in rows
        )
        lines = delimited.numbered_lines(text.getvalue())
        if lines and max(map(len, rows)) > 2:  # Narrower sheets hold notes.
            found[name] = delimited.read(lines)
    return dict(found)
