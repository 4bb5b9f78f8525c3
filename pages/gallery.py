"""The images themselves: a mosaic to browse, and what each digit looks like on average."""

import numpy as np
import streamlit as st

from core import lab
from ui import controls, digits, setup, text, tiles, waiting
from ui.figures import base as charts

PER_PAGE = 100
SPLITS = {"train": "Training", "test": "Test"}

view = setup.heading(
    "Gallery",
    "See how differently people write one digit. Click any image for its pixel values and its"
    " nearest neighbours.",
)
data = view.data

with st.container(horizontal=True, vertical_alignment="bottom"):
    split_name = controls.buttons("Images", list(SPLITS), "split", format_func=SPLITS.get)
    only = next(iter(digits.pick_classes(data, "Only", "digit", several=False)), None)
    st.button("Reshuffle", icon=":material/shuffle:", on_click=controls.stepper("shuffle"))
shuffles = controls.unseen_numbers("shuffle", 10**9)
split = getattr(data, split_name)
is_sorted = (split.y[:-1] <= split.y[1:]).all()  # Its first page would show a single digit.
rows = split.shuffled(view.seed, *shuffles) if shuffles or is_sorted else np.arange(len(split))
rows = rows if only is None else rows[split.y[rows] == only]
enlarge = controls.setter("image")

browse, closer = st.columns([5, 4], gap="large")
with browse:
    sheet, pages = st.container(), st.container()
with pages:
    rows = rows[controls.pager(len(rows), PER_PAGE, "page")]

with closer:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = digits.number_input(split, "image", "Enlarge image number")
        if row is None:
            row = int(rows[0]) if len(rows) else 0
        doubted = split is data.test and split.ids[row] in data.mislabelled_test_ids
        st.markdown(
            f"**#{split.ids[row]}, labelled {text.plain(split.y[row])}**"
            + (f" {digits.FLAG} a known label error" if doubted else "")
        )
    digits.pixel_values(data, split.X[row])

with sheet:
    mosaic = [digits.tile(data, split, at, marked=bool(at == row)) for at in rows]
    tiles.show(
        mosaic,
        "mosaic",
        f"{SPLITS[split_name]} images",
        size=80,
        columns=10,
        on_pick=enlarge,
        reveals="image",
    )

with closer:
    distances, found = lab.look_alikes(
        view.selection, split.X[row], 8, row if split is data.train else None
    )
    near = [
        digits.tile(data, data.train, at, str(data.train.y[at]), text.short(gap))
        for gap, at in zip(distances, found, strict=True)
    ]
    title = "Nearest training images, with their distances"
    tiles.show(
        {title: near},
        "near",
        title,
        size=64,
        columns=8,
        on_pick=controls.setter("image", split="train"),
    )

st.header("Each digit on average", anchor=False)
if portraits := waiting.result(
    lab.portraits.task(view.selection, split_name), "Averaging", quick=True
):
    pictures, counts = st.columns([5, 4], gap="large")
    with pictures:
        summary = {
            "Mean: the blur is how much writers differ": digits.class_tiles(
                data, data.ink(portraits.means)
            ),
            "Variance: where they differ most": digits.class_tiles(
                data, portraits.variances / (portraits.variances.max() or 1)
            ),
        }
        tiles.show(summary, "averages", "Mean and variance images", size=80, columns=10)
    with counts:
        charts.show(
            charts.class_bars(data, portraits.counts, "Images"),
            "counts",
            "How many images each digit has",
        )

    st.header("Most and least typical", anchor=False)
    st.caption(
        "The images nearest to their digit's mean, and farthest from it. The far ones are where"
        " methods fail."
    )
    orders = [
        order
        for label, order in zip(data.classes, portraits.by_typicality, strict=True)
        if only in (None, label)
    ]
    each = max(1, 30 // len(orders))
    for column, title, step in zip(
        st.columns(2, gap="large"), ("Most typical", "Least typical"), (1, -1), strict=True
    ):
        ends = [
            digits.tile(data, split, order[::step][place])
            for place in range(each)
            for order in orders
            if place < len(order)
        ]
        with column:
            tiles.show(
                {title: ends},
                title.lower().replace(" ", "-"),
                title,
                size=70,
                columns=10,
                on_pick=enlarge,
                reveals="image",
            )
