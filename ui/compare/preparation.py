"""What each preprocessing does to the images, and to each method."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core import lab
from core.datasets.preprocessing import PREPROCESSINGS

from .. import digits, tables, tiles, waiting
from ..figures import base as charts
from .field import Field


def preprocessing(field: Field) -> None:
    view = field.view
    st.markdown(
        "Better input often beats a better method. Choose one in the sidebar to use it on every"
        " page."
    )
    left, right = st.columns([3, 2], gap="large")
    with right:
        tiles.show(
            digits.before_and_after(view.raw, PREPROCESSINGS, 6),
            "preparations",
            "Images under each preprocessing",
            size=70,
            columns=6,
        )
    tasks = {
        (step, name): lab.evaluation.task(replace(view.selection, preprocessing=step), choice)
        for step in PREPROCESSINGS
        for name, choice in field.choices.items()
    }
    with left:
        place = st.container()
        found = waiting.series(tasks, lambda pair: f"Scoring {pair[1]} with {pair[0]}")
    by_method = {
        name: {step: found[step, name].accuracy for step in PREPROCESSINGS if (step, name) in found}
        for name in field.choices
    }
    with place:
        curves = {name: (list(own), list(own.values())) for name, own in by_method.items()}
        charts.show(
            charts.by_method(curves, "Preprocessing", charts.percent_axis("Test accuracy")),
            "prepared-accuracy",
            "Accuracy under each preprocessing",
        )
        tables.show(
            pd.DataFrame([{"Method": name, **own} for name, own in by_method.items()]),
            "preprocessing",
            "The same accuracies",
            "{:.2%}",
        )
