"""Why this answer: any method's arithmetic for any image, in pictures, beside its formula."""

import numpy as np
import pandas as pd
import streamlit as st

from core import Dataset, HistogramClassifier, lab
from core.arrays import Array
from core.methods.catalog import Choice
from core.methods.exhibit import Exhibit

from . import answers, colours, controls, digits, formulas, tables, text, tiles, waiting
from .figures import base as charts
from .figures.pca import decision_map
from .setup import Setup
from .tiles import Tile

VIEW = "why-view"


def _tiles(data: Dataset, exhibit: Exhibit, answer: object) -> list[Tile]:
    pictures = exhibit.pictures
    if pictures.ndim == 2:
        pictures = pictures.reshape(-1, *data.image_shape)
    if exhibit.kind == "image":
        pictures = data.ink(pictures)
    else:  # One scale for the row, so that its pictures can be compared.
        pictures = pictures / (np.quantile(np.abs(pictures), 0.998) or 1)
    colour = colours.of_classes(data)
    labels = [None] * len(pictures) if exhibit.labels is None else exhibit.labels
    one_each = list(labels) == list(data.classes)
    return [
        Tile(
            picture,
            "" if label is None else str(label),
            "\n".join(text.short(values[at]) for values in exhibit.numbers.values()),
            colour.get(label),
            signed=exhibit.kind == "signed",
            marked=one_each and bool(label == answer),
        )
        for at, (picture, label) in enumerate(zip(pictures, labels, strict=True))
    ]


def show(view: Setup, choice: Choice, x: Array, asked: Tile, key: str = VIEW) -> None:
    method, data = choice.method, view.data
    fit = waiting.result(
        lab.fit_task(view.selection, choice), f"Fitting {method.title}", method.quick
    )
    if fit is None:
        return
    model = fit.set_to(choice)
    with st.container(border=True, key=key):
        with st.container(horizontal=True, gap="medium"):
            with st.container(width=120):
                tiles.show([asked], f"{key}-asked", "The image", size=120, columns=1)
            with st.container(key=f"card-{key}"):
                answer = answers.card(data, choice, model, x)
        st.caption(method.idea)
        formulas.show(method.formula)
        rows = {exhibit.title: _tiles(data, exhibit, answer) for exhibit in model.explain(x)}
        tiles.show(rows, f"{key}-steps", "The method's arithmetic", size=84, columns=10)
        if isinstance(model, HistogramClassifier):
            chart = decision_map(data, model, model.pca_.project(x[None])[0])
            charts.show(chart, f"{key}-cell", "The image's cell on the decision map")


def of_test_image(view: Setup, choice: Choice, row: int) -> None:
    test = view.data.test
    asked = digits.tile(view.data, test, row, f"#{test.ids[row]}", f"labelled {test.y[row]}")
    show(view, choice, test.X[row], asked)


def picked_among(view: Setup, rows: Array, key: str) -> int | None:
    """The test row that was clicked, if it is still one of these."""
    numbers = controls.unseen_numbers(key, 10**9)
    row = view.data.test.row_of(numbers[0]) if numbers else None
    return row if row is not None and row in rows else None


def on_click(view: Setup, choice: Choice, rows: Array, key: str) -> None:
    """These test images, and under them the reasoning for whichever is clicked."""
    row = picked_among(view, rows, f"{key}-image")
    digits.test_mosaic(
        view.data,
        rows,
        key,
        "Test images",
        on_pick=controls.setter(f"{key}-image", str),
        marked=row,
        reveals=VIEW,
        answers_chart=True,
    )
    if row is not None:
        of_test_image(view, choice, row)


def browse(view: Setup, choice: Choice, key: str) -> None:
    """The errors or all test images, beside the reasoning for one of them."""
    result = waiting.result(
        lab.evaluation.task(view.selection, choice),
        f"Scoring {choice.method.title}",
        choice.method.quick,
    )
    if result is None:
        return
    data = view.data
    left, right = st.columns([2, 3], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            among = controls.buttons("Pick among", ["Errors", "All"], f"{key}-among")
            row = digits.number_input(data.test, key, "Test image number")
        rows = result.errors if among == "Errors" else np.arange(len(data.test))
        if row is None:
            row = int(rows[0]) if len(rows) else 0
        st.caption(
            f"{result.accuracy:.2%} right, with {text.counted(len(result.errors), 'error')}. Each"
            " caption is label → answer."
        )
        digits.test_mosaic(
            data,
            rows,
            f"{key}-list",
            "Test images",
            lambda at: f"{result.truth[at]} → {result.predicted[at]}",
            controls.setter(key),
            row,
            reveals=VIEW,
        )
        answered = {"ImageId": data.test.ids, "Label": result.truth, "Answer": result.predicted}
        tables.download("Every prediction", "predictions", lambda: pd.DataFrame(answered))
    with right:
        of_test_image(view, choice, row)
