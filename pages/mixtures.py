"""Gaussian mixtures: the ways of writing each digit that EM finds."""

import streamlit as st

from core import lab
from ui import colours, methods, setup, tiles, waiting, why

view = setup.heading(
    "Gaussian mixtures",
    "EM splits each digit into a few clouds on the principal components. Their centres turn out to"
    " be styles of handwriting.",
)
data = view.data

with st.container(horizontal=True, gap="medium"):
    choice = methods.all_controls(methods.chosen("mixture").method)
if fit := waiting.result(lab.fit_task(view.selection, choice), "Running EM"):
    model, colour = fit.set_to(choice), colours.of_classes(data)
    cells = st.grid(2, min_column_width=400, gap=("small", "large"))
    for position, label in enumerate(data.classes):
        centres, weights = model.clouds_of(position)
        shown = [
            tiles.Tile(
                picture,
                note=f"{weight:.0%}",
                colour=colour[label],
                alt=f"{weight:.0%} of digit {label}",
            )
            for picture, weight in zip(data.pictures(centres), weights, strict=True)
        ]
        with cells.cell():
            tiles.show(
                shown,
                f"clouds-{position}",
                f"The clouds of digit {label}, with their weights",
                size=70,
                columns=8,
            )
    st.header("Why this answer", anchor=False)
    why.browse(view, choice, "mixture-image")
