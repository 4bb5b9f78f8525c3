"""A data set's images as tiles."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core import Dataset
from core.arrays import Array
from core.datasets.dataset import Split

from . import colours, controls, text, tiles
from .tiles import Tile

FLAG = "⚑"
PER_PAGE = 40


def picture(data: Dataset, x: Array) -> Array:
    """Rows of pixel values, (..., d), as pictures (..., h, w) from 0 for paper to 1 for ink."""
    return data.ink(x).reshape(*x.shape[:-1], *data.image_shape)


def tile(
    data: Dataset, split: Split, row: int, caption: str = "", note: str = "", **more: Any
) -> Tile:
    """One image, underlined in its class's colour, whose id is its number in the data set."""
    label, number = split.y[row], int(split.ids[row])
    doubted = split is data.test and number in data.mislabelled_test_ids
    return Tile(
        picture(data, split.X[row]),
        f"{caption} {FLAG}".strip() if doubted else caption,
        note,
        colours.of_classes(data)[label],
        id=number,
        alt=f"Image {number}, labelled {label}" + (", a known label error" if doubted else ""),
        **more,
    )


def class_tiles(
    data: Dataset, pictures: Sequence[Array] | Array, make: Callable[..., Tile] = Tile
) -> list[Tile]:
    """One picture for each class."""
    colour = colours.of_classes(data)
    return [
        make(pixels.reshape(data.image_shape), str(label), colour=colour[label])
        for label, pixels in zip(data.classes, pictures, strict=True)
    ]


def test_mosaic(
    data: Dataset,
    rows: Array,
    key: str,
    alt: str,
    caption: Callable[[int], str] = lambda row: "",
    on_pick: Callable[[int], None] | None = None,
    marked: int | None = None,
    per_page: int = PER_PAGE,
) -> None:
    """These test images, a page at a time, with known label errors flagged."""
    place = st.container()
    rows = rows[controls.pager(len(rows), per_page, f"{key}-page")]
    shown = [
        tile(
            data, data.test, row, caption(row), f"#{data.test.ids[row]}", marked=bool(row == marked)
        )
        for row in rows
    ]
    with place:
        tiles.show(shown, key, alt, on_pick=on_pick)
        if any(FLAG in one.caption for one in shown):
            st.caption(
                f"{FLAG} A known label error: most of five raters rejected this label (Northcutt et"
                " al., 2021). It is still scored as given."
            )


def class_row(data: Dataset, key: str) -> int:
    """The position of one class, chosen from a row of buttons."""
    classes = data.classes.tolist()
    return classes.index(controls.buttons("Digit", classes, key, wrap=True, format_func=text.plain))


def number_input(split: Split, key: str, label: str) -> int | None:
    """The row of the image whose number is entered, or None if there is no entry."""
    number = st.number_input(
        label, 0, 10**7, None, key=key, placeholder="Click an image", width=200, **controls.IN_LINK
    )
    row = None if number is None else split.row_of(number)
    if number is not None and row is None:
        st.caption(f"Image {number} is not among the selected ones, so another is shown.")
    return row
