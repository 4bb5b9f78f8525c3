"""Answers for images that came without labels."""

import numpy as np
import pandas as pd
import streamlit as st

from core import Dataset, lab
from core.arrays import Array

from .. import methods, tables, text, tiles, waiting
from ..setup import Setup


def show(view: Setup, source: Dataset, X: Array) -> None:
    st.subheader(f"Predictions for {text.counted(len(X), 'unlabelled image')}", anchor=False)
    choice = methods.menu("predictor", "svd", f"Method, trained on {text.plain(view.title)}")
    if (
        waiting.result(
            lab.fit_task(view.selection, choice),
            f"Fitting {choice.method.title}",
            choice.method.quick,
        )
        is None
    ):
        return
    if source.image_shape != view.raw.image_shape:
        st.caption(
            "These images have another size than the training images, so they are remade to match."
        )

    def predict(rows: Array) -> Array:
        return lab.model(view.selection, choice).predict(
            lab.from_other(view.selection, source, rows)
        )

    shown = [
        tiles.Tile(picture, str(answer))
        for picture, answer in zip(source.pictures(X[:20]), predict(X[:20]), strict=True)
    ]
    tiles.show(shown, "predicted", "The first images with their answers", size=72, columns=10)
    tables.download(
        "Download the predictions",
        "submission",
        lambda: pd.DataFrame({"ImageId": np.arange(1, len(X) + 1), "Label": predict(X)}),
        type="primary",
    )
