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


class _Judge:
    """Asks the recogniser about each mark once."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._known: dict[Mark, Array] = {}

    def _scores(self, marks: list[Mark]) -> Array:
        if new := [mark for mark in marks if mark not in self._known]:
            scores = self._recogniser.scores(np.array([mark.glyph for mark in new]))
            self._known.update(zip(new, scores, strict=True))
        return np.array([self._known[mark] for mark in marks]).reshape(-1, NOT_A_DIGIT + 1)

    def merits(self, marks: list[Mark]) -> Array:
        scores = self._scores(marks)
        # Unsure which digit is still a digit, so only the eleventh class pulls this below 0.
        lead = scores[:, :NOT_A_DIGIT].max(axis=1) - scores[:, NOT_A_DIGIT].clip(min=-1)
        return (lead / 2).clip(-1, 1)

    def digits(self, marks: list[Mark]) -> Array:
        return self._scores(marks)[:, :NOT_A_DIGIT].argmax(axis=1)

    def verdicts(self, marks: list[Mark]) -> list[ReadMark]:
        scores, model = self._scores(marks), self._recogniser
        return list(
            map(ReadMark, marks, model.probabilities(scores), model.are_digits(scores).tolist())
        )


def read(
    source: Source, recogniser: Recogniser | None = None, plain_paper: bool = False
) -> Reading:
    judge, photo = _Judge(recogniser or shipped()), decode(source, shrink_to=LONGEST_SIDE)
    if (growth := SHORTEST_LONG_SIDE / max(photo.size)) > 1:  # So that a stroke has some width.
        size = round(growth * photo.width), round(growth * photo.height)
        photo = photo.resize(size, Image.Resampling.BICUBIC)
    return Reading(
        photo, [judge.verdicts(row) for row in split(find_ink(photo, plain_paper), judge)]
    )


def read_handwriting(image: Source) -> str:
    """The digits in a picture, given as a path or a Pillow image.

    Rows are joined by newlines. A mark that does not look like a digit is "?", and a picture
    with no ink gives "".
    """
    return read(image).text
