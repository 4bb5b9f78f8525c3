"""A data set's images as tiles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from core import Dataset
from core.arrays import Array
from core.datasets.dataset import Split
from core.datasets.preprocessing import preprocess

from . import colours, controls, text, tiles
from .tiles import Tile

FLAG = "⚑"
PER_PAGE = 24


def tile(
    data: Dataset, split: Split, row: int, caption: str = "", note: str = "", **more: Any
) -> Tile:
    """One image, underlined in its class's colour, whose id is its number in the data set."""
    label, number = split.y[row], int(split.ids[row])
    doubted = split is data.test and number in data.mislabelled_test_ids
    shown = data.pictures(split.X[row])
    if source := data.originals:  # Nobody can read a digit from its features.
        shown = source.pictures((source.test if split is data.test else source.train).X[number])
    return Tile(
        shown,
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
    **more: Any,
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
        tiles.show(shown, key, alt, on_pick=on_pick, **more)
        if any(FLAG in one.caption for one in shown):
            st.caption(
                f"{FLAG} A known label error: most of five raters rejected this label (Northcutt et"
                " al., 2021). It is still scored as given."
            )


def before_and_after(data: Dataset, steps: Sequence[str], count: int) -> dict[str, list[Tile]]:
    """The first few test images under each of these preprocessings."""
    few = data.test.take(np.arange(min(count, len(data.test))))
    prepared = {step: preprocess(replace(data, train=few, test=few), step) for step in steps}
    return {
        "original" if step == "none" else step: [Tile(one) for one in done.pictures(done.test.X)]
        for step, done in prepared.items()
    }


def pick_classes(
    data: Dataset, label: str, key: str, several: bool = True, **more: Any
) -> list[Any]:
    """Any of the classes, or at most one. Names other than digits may be private, so then the
    link holds only their positions."""
    classes: list[Any] = data.classes.tolist()
    shared: dict[str, Any] = {
        "selection_mode": "multi" if several else "single",
        "wrap": True,
        **more,
    }
    if data.has_digits:
        picked: Any = st.pills(label, classes, key=key, **shared, **controls.IN_LINK)
        return [one for one in classes if one in (picked if several else [picked])]
    widget, linked = f"_{key}-{data.name}", controls.unseen_numbers(f"{key}-at", len(classes))
    chosen = [one for at, one in enumerate(classes) if at in linked][: None if several else 1]
    value = chosen if several else next(iter(chosen), None)
    controls.mirror(widget, value)

    def changed() -> None:
        now = st.session_state[widget]
        set_classes(data, key, now if several else [now])

    st.pills(
        label,
        classes,
        default=value,
        format_func=text.plain,
        key=widget,
        on_change=changed,
        **shared,
    )
    return chosen


def set_classes(data: Dataset, key: str, labels: Sequence[Any]) -> None:
    """Move the control that `pick_classes` draws. Call it from a callback."""
    if data.has_digits:
        st.session_state[key] = list(labels)
    else:
        st.session_state[f"{key}-at"] = "_".join(
            str(at) for at, one in enumerate(data.classes.tolist()) if one in labels
        )


def class_row(data: Dataset, key: str) -> int:
    """The position of one class, at first the lowest."""
    if data.has_digits:
        return data.classes.tolist().index(
            controls.buttons("Digit", data.classes.tolist(), key, wrap=True)
        )
    picked = pick_classes(data, "Class", key, several=False)
    return data.classes.tolist().index(picked[0]) if picked else 0


def number_input(split: Split, key: str, label: str) -> int | None:
    """The row of the image whose number is entered, or None if there is no entry."""
    number = st.number_input(
        label, 0, 10**7, None, key=key, placeholder="Click an image", width=200, **controls.IN_LINK
    )
    row = None if number is None else split.row_of(number)
    if number is not None and row is None:
        st.caption(f"Image {number} is not among the selected ones, so another is shown.")
    return row


def pixel_values(data: Dataset, x: Array) -> None:
    """One image enlarged, with the value written in every inked pixel."""
    image, (height, width) = x.reshape(data.image_shape), data.image_shape
    ink = data.ink(image)
    cells = "".join(
        f'<i style="grid-area:{row + 1}/{column + 1};--ink:{np.clip(ink[row, column], 0, 1):.2f}"'
        f' title="Row {row}, column {column}: {image[row, column]:.3f}">'
        + f"{image[row, column]:z.1f}".replace("1.0", "1").replace("0.", ".")
        + "</i>"
        for row, column in np.argwhere(np.abs(ink) > 0.02)
    )
    label = "The enlarged image with its pixel values"
    st.html(
        f'<div class="pixels" role="img" aria-label="{label}"'
        f' style="--rows:{height};--columns:{width}">{cells}</div>'
    )
