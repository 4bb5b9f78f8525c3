"""k nearest neighbours: which k is best, and how one image's vote went."""

import streamlit as st

from core import lab
from core.arrays import Array
from core.datasets.selection import Selection
from core.methods.neighbors import METRICS
from ui import controls, methods, setup, waiting, why
from ui.figures import base as charts
from ui.figures import knn as figures

view = setup.heading(
    "Nearest neighbours",
    "The most similar training images vote. See how few neighbours it takes, and what the errors"
    " look like from inside.",
)
data = view.data


def curves_for(selection: Selection, images: str) -> dict[str, dict[str, Array]]:
    found = {
        metric: waiting.result(
            lab.knn_curves.task(selection, metric),
            f"Searching the {images} images' {metric} neighbours",
        )
        for metric in METRICS
    }
    return {metric: curves for metric, curves in found.items() if curves}


plot, advice = st.columns([3, 1], gap="large")
with advice:
    shown = controls.buttons("Accuracy on", ["Test", "Validation"], "curves")
    summary = st.container()
with plot:
    place = st.container()
    curves = {
        "Test": curves_for(view.selection, "test"),
        "Validation": curves_for(view.validation, "validation"),
    }
best = lab.best_knn(curves["Validation"]) if len(curves["Validation"]) == len(METRICS) else None
if curves[shown]:
    with place:
        charts.show(
            figures.curves(curves[shown], best, f"{shown} accuracy"),
            "accuracy",
            "Accuracy against k for every weighting and metric",
        )
if best and len(curves["Test"]) == len(METRICS):
    with summary:
        st.markdown(f"Recommended: **{methods.describe(best)}**")
        k, metric, weighting = (best.settings[name] for name in ("k", "metric", "weights"))
        with st.container(horizontal=True):
            for images in ("Validation", "Test"):
                st.metric(
                    images, f"{curves[images][metric][weighting][k - 1]:.2%}", width="content"
                )
        st.caption(
            "Chosen on a sixth of the training images, held out from the rest. The test images had"
            " no say."
        )
        st.button("Use this setting", on_click=methods.apply, args=(best,))

st.header("One image's vote", anchor=False)
with st.container(horizontal=True, gap="medium"):
    choice = methods.all_controls(methods.chosen("knn").method)
why.browse(view, choice, "query")
