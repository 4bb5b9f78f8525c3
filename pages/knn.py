"""k nearest neighbours: which k is best, and how one image's vote went."""

import numpy as np
import streamlit as st

from core import lab
from core.arrays import Array
from core.datasets.selection import Selection
from core.methods.neighbors import METRICS, vote_weights
from ui import controls, digits, methods, setup, text, tiles, waiting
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
if result := waiting.result(
    lab.evaluation.task(view.selection, choice), "Counting the votes", quick=True
):
    browse, vote = st.columns([2, 3], gap="large")
    with browse:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            among = controls.buttons("Pick among", ["Errors", "All"], "among")
            row = digits.number_input(data.test, "query", "Test image number")
        rows = result.errors if among == "Errors" else np.arange(len(data.test))
        if row is None:
            row = int(rows[0]) if len(rows) else 0
        st.caption(
            f"{result.accuracy:.2%} right, with {text.counted(len(result.errors), 'error')}. Each"
            " caption is label → answer."
        )
        truth, answer = result.truth, result.predicted
        digits.test_mosaic(
            data,
            rows,
            "queries",
            "Test images",
            lambda at: f"{truth[at]} → {answer[at]}",
            controls.setter("query"),
            row,
            per_page=24,
        )
    with vote:
        k, found = (
            choice.settings["k"],
            lab.test_neighbours(view.selection, choice.settings["metric"]),
        )
        distances, neighbours = found.distances[row, :k], found.indices[row, :k]
        weights = vote_weights(distances, choice.settings["weights"])
        voters = [
            digits.tile(
                data, data.train, at, str(data.train.y[at]), f"d = {gap:.3g}\nw = {weight:.3g}"
            )
            for at, gap, weight in zip(neighbours, distances, weights, strict=True)
        ]
        asked = digits.tile(
            data,
            data.test,
            row,
            f"#{data.test.ids[row]}",
            f"labelled {result.truth[row]}",
            marked=True,
        )
        title = f"Read as {result.predicted[row]}, by neighbours at distance d with weight w"
        tiles.show({title: [asked, *voters]}, "voters", title, size=76)
        charts.show(
            charts.class_bars(data, result.scores[row], "Share of the vote", ".0%"),
            "tally",
            "The tally of votes",
        )
