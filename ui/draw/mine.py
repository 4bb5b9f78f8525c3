"""My digits: the examples that a visitor has taught."""

import numpy as np
import pandas as pd
import streamlit as st

from core import lab
from core.methods.catalog import METHODS

from .. import colours, controls, methods, tables, text, tiles, visitor, waiting
from ..setup import Setup


def show(view: Setup) -> None:
    workspace = visitor.workspace()
    ids, glyphs, labels = workspace.digits()
    if not ids:
        st.info(
            "Nothing here yet. Write a digit, type what it should read and press **Teach it**. The"
            " reader then adapts to your hand, for you alone."
        )
        return
    st.markdown(
        f"The reader has adapted to these **{text.counted(len(ids), 'digit')}**, in this browser"
        " only. Click one to remove it."
    )
    picked, place = st.session_state.get("_my-digit"), st.container()
    shown = [
        tiles.Tile(
            glyphs[at].reshape(28, 28),
            str(labels[at]),
            colour=colours.series(labels[at]),
            id=at,
            marked=ids[at] == picked,
        )
        for at in range(len(ids))[::-1][controls.pager(len(ids), 60, "mine-page")]
    ]
    with place:
        tiles.show(
            shown,
            "mine",
            "My digits, newest first",
            on_pick=controls.setter("_my-digit", ids.__getitem__),
        )

    def as_table() -> pd.DataFrame:
        pixels = pd.DataFrame(np.rint(255 * glyphs).astype(int)).add_prefix("pixel")
        return pd.concat([pd.Series(labels, name="label"), pixels], axis=1)

    with st.container(horizontal=True):
        tables.download("Download my digits", "my-digits", as_table, type="secondary")
        st.button(
            "Remove the marked digit",
            disabled=picked not in ids,
            on_click=controls.carefully(workspace.delete),
            args=("digit", [picked]),
        )

    st.subheader("Every method on your digits", anchor=False)
    known = np.isin(labels.astype(str), view.data.classes.astype(str))
    if not known.any():
        st.info("None of your digits is a class of the selected data set.")
        return
    X, truth = lab.from_glyphs(view.selection, glyphs[known]), labels[known].astype(str)
    choices = {method.title: methods.chosen(method.key) for method in METHODS.values()}
    fits = waiting.series(
        {title: lab.fit_task(view.selection, choice) for title, choice in choices.items()},
        lambda title: f"Fitting {title}",
    )
    right = {
        title: int((fit.set_to(choices[title]).predict(X).astype(str) == truth).sum())
        for title, fit in fits.items()
    }
    table = pd.DataFrame({"Method": list(right), "Right": list(right.values()), "Of": len(truth)})
    table["Accuracy"] = table["Right"] / len(truth)
    tables.show(
        table.sort_values("Right", ascending=False),
        "my-scores",
        "Each method's score on your digits",
        "{:.1%}",
        width="content",
        height="content",
    )
