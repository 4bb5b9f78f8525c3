"""Reads handwriting: one pipeline for a drawing, a scan and a photo."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..arrays import Array
from ..photo import Source, decode
from .ink import find_ink
from .marks import Mark
from .recogniser import NOT_A_DIGIT, Recogniser, shipped
from .split import split

DOUBT = "?"
LONGEST_SIDE = 1600
SHORTEST_LONG_SIDE = 240


@dataclass(frozen=True, eq=False)
class ReadMark:
    """`probabilities` are those of 0 to 9, supposing that the mark is a digit at all."""

    mark: Mark
    probabilities: Array
    is_digit: bool

    @property
    def text(self) -> str:
        return str(self.probabilities.argmax()) if self.is_digit else DOUBT

    @property
    def confidence(self) -> float:
        return float(self.probabilities.max())


@dataclass(frozen=True, eq=False)
class Reading:
    """The marks' places are in the pixels of `photo`."""

    photo: Image.Image
    rows: list[list[ReadMark]]

    @property
    def marks(self) -> list[ReadMark]:
        return [mark for row in self.rows for mark in row]

    @property
    def text(self) -> str:
        return "\n".join("".join(mark.text for mark in row) for row in self.rows)


def read(
    source: Source, recogniser: Recogniser | None = None, plain_paper: bool = False
) -> Reading:
    model, photo = recogniser or shipped(), decode(source, shrink_to=LONGEST_SIDE)
    if (
        growth := SHORTEST_LONG_SIDE / max(photo.size)
    ) > 1:  # So that strokes are several pixels wide.
        photo = photo.resize(
            (round(growth * photo.width), round(growth * photo.height)), Image.Resampling.BICUBIC
        )
    known: dict[Mark, Array] = {}

    def scores(marks: list[Mark]) -> Array:
        if new := [mark for mark in marks if mark not in known]:
            known.update(
                zip(new, model.scores(np.array([mark.glyph for mark in new])), strict=True)
            )
        return np.array([known[mark] for mark in marks]).reshape(-1, NOT_A_DIGIT + 1)

    def judge(marks: list[Mark]) -> Array:
        found = scores(marks)
        # Unsure which digit is still a digit, so only the eleventh class pulls this below 0.
        lead = found[:, :NOT_A_DIGIT].max(axis=1) - found[:, NOT_A_DIGIT].clip(min=-1)
        return (lead / 2).clip(-1, 1)

    def read_row(marks: list[Mark]) -> list[ReadMark]:
        found = scores(marks)
        return list(
            map(ReadMark, marks, model.probabilities(found), model.are_digits(found).tolist())
        )

    return Reading(photo, [read_row(row) for row in split(find_ink(photo, plain_paper), judge)])


def read_handwriting(image: Source) -> str:
    """The digits in a picture, given as a path or a Pillow image.

    Rows are joined by newlines. A mark that does not look like a digit is "?", and a picture
    with no ink gives "".
    """
    return read(image).text
