"""What the pictures themselves settle: their scale, polarity, orientation and digits."""

import numpy as np

from ...arrays import Array
from ...handwriting.marks import GLYPH
from ...handwriting.normalise import reframe
from ...handwriting.recogniser import NOT_A_DIGIT, shipped
from .options import LABEL_MAPS, AmbiguityError

AGREEMENT = 0.6  # The share of labels that the reader must agree with to settle anything.


def value_range(low: float, high: float) -> tuple[float, float]:
    """The usual range that these extremes belong to, or else they themselves."""
    for paper, ink in [(0, 1), (-1, 1)]:
        if paper - 0.2 <= low and 0.5 < high <= ink + 0.2:  # Resizing overshoots a little.
            return paper, ink
    return (0, 255) if low >= 0 and 127 < high <= 255 else (low, high)


def is_inverted(ink: Array) -> bool:
    """Whether the rim, which is paper, holds the high values."""
    rim = np.concatenate([ink[:, [0, -1]].ravel(), ink[:, :, [0, -1]].ravel()])
    return bool(rim.mean() > 0.5 and rim.mean() > ink.mean())


def read_digits(ink: Array) -> tuple[Array, float]:
    """What the handwriting reader makes of the pictures, and how digit-like they are to it."""
    brightest = ink.max(axis=(1, 2), keepdims=True).clip(min=0.1)
    scores = shipped().scores(
        np.array([reframe(one, GLYPH) for one in (ink / brightest).clip(0, 1)])
    )
    return scores[:, :NOT_A_DIGIT].argmax(axis=1), float(scores[:, :NOT_A_DIGIT].max(axis=1).mean())


def mapped(labels: Array, label_map: str) -> Array:
    if label_map == "as is":
        return labels
    return labels - 1 if label_map == "minus 1" else np.where(labels == 10, 0, labels)


def settle(
    ink: Array, labels: Array | None, transposed: bool | None, label_map: str | None
) -> tuple[bool, str]:
    """Whether the pictures are transposed and what the labels mean, where that was not given."""
    turns = [False, True] if transposed is None else [transposed]
    numbered = (
        labels is not None and labels.dtype.kind == "i" and labels.min() >= 0 and labels.max() <= 10
    )
    maps = [label_map or "as is"]
    if labels is not None and numbered and label_map is None and labels.min() >= 1:
        maps = list(LABEL_MAPS)
    if len(turns) == len(maps) == 1:
        return turns[0], maps[0]
    seen = {turn: read_digits(ink.swapaxes(1, 2) if turn else ink) for turn in turns}
    if labels is not None and numbered:
        agreement = {
            (turn, one): np.mean(seen[turn][0] == mapped(labels, one))
            for turn in turns
            for one in maps
        }
        best = max(agreement, key=agreement.__getitem__)
        if agreement[best] >= AGREEMENT:
            return best
        if len(maps) > 1 and labels.max() == 10:
            raise AmbiguityError(
                "The labels run from 1 to 10, and the images do not show which digits they mean.",
                "label_map",
                LABEL_MAPS,
            )
    # Without digits for labels, only pictures that are clearly digits when turned are turned.
    clearly_turned = len(turns) > 1 and seen[True][1] > max(0.8, seen[False][1] + 0.5)
    return clearly_turned or turns[0], maps[0]


def sheet_labels(grid: Array, place: str | None) -> tuple[Array | None, str]:
    """A sprite sheet's digits run 0 to 9 down its "rows" or across its "columns"."""
    rows, columns = np.indices(grid.shape[:2]).reshape(2, -1)
    layouts = {"rows": rows * 10 // len(grid), "columns": columns * 10 // grid.shape[1]}
    if place is None:
        some = np.random.default_rng(0).permutation(len(rows))[:200]
        digits, _ = read_digits(grid.reshape(-1, *grid.shape[2:])[some])
        place = next(
            (
                name
                for name, labels in layouts.items()
                if np.mean(labels[some] == digits) >= AGREEMENT
            ),
            None,
        )
    if place not in (*layouts, "none"):
        raise AmbiguityError(
            "It is not clear which cells of the sheet show which digit.",
            "labels",
            (*layouts, "none"),
        )
    return layouts.get(place), place
