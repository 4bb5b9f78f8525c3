"""One-vs-all logistic regression: its weights, its cost, its penalty and its errors."""

import numpy as np
import streamlit as st

from core import lab
from core.methods.catalog import PENALTIES
from ui import controls, digits, methods, setup, tiles, waiting, why
from ui.figures import base as charts

view = setup.heading(
    "Logistic regression",
    "Each digit has one weight image: ink on red speaks for it, ink on blue against. Raise the"
    " penalty and watch the noise fade.",
)
data = view.data

with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
    methods.control("logistic", "penalty")
    scoreboard = st.container(horizontal=True, gap="medium", width=340)
choice = methods.chosen("logistic")


def weights() -> None:
    if (fit := waiting.result(lab.fit_task(view.selection, choice), "Descending the cost")) is None:
        return
    model = fit.set_to(choice)
    tiles.show(
        digits.class_tiles(data, model.coef_, tiles.signed),
        "weights",
        "Each digit's weight image",
        size=120,
        columns=10,
    )
    costs = {
        label: (np.arange(len(cost)), cost)
        for label, cost in zip(data.classes, model.cost_history_.T, strict=True)
    }
    charts.show(
        charts.by_class(data, costs, "Iteration", charts.log_axis("Cost", dtick="D2")),
        "costs",
        "Each digit's cost at each iteration",
    )
    st.caption(
        "Every problem starts at ln 2, a coin toss. The digit that ends highest is the hardest to"
        " cut off with one plane."
    )


def sample() -> None:
    if (
        result := waiting.result(lab.evaluation.task(view.selection, choice), "Descending the cost")
    ) is None:
        return
    rows = data.test.shuffled(view.seed, *controls.unseen_numbers("sample", 10**9))[:100]
    wrong = ~result.right
    row = why.picked_among(view, rows, "sample-image")
    if row is None:
        row = int(rows[wrong[rows].argmax()])
    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Another sample", icon=":material/shuffle:", on_click=controls.stepper("sample")
            )
            st.markdown(f"**{wrong[rows].sum()} of {len(rows)}** answers are wrong, marked ✗.")
        shown = [
            digits.tile(
                data,
                data.test,
                at,
                f"{result.predicted[at]}{' ✗' * int(wrong[at])}",
                wrong=bool(wrong[at]),
                marked=bool(at == row),
            )
            for at in rows
        ]
        tiles.show(
            shown,
            "hundred",
            "Test images with their answers",
            size=64,
            columns=10,
            on_pick=controls.setter("sample-image", str),
            reveals=why.VIEW,
        )
    with right:
        why.of_test_image(view, choice, row)


def penalties() -> None:
    st.markdown(
        "A small penalty learns the training images by heart. Choose by the validation curve, never"
        " by the test curve."
    )
    place = st.container()
    tasks = {
        one: lab.three_accuracies.task(view.selection, view.validation, choice.changed(penalty=one))
        for one in PENALTIES[::-2]
    }
    if found := waiting.series(tasks, lambda one: f"Fitting with penalty {one:g}"):
        curves = {
            name: [scores[name] for scores in found.values()]
            for name in ("Training", "Validation", "Test")
        }
        with place:
            chart = charts.train_and_held_out(
                list(found), curves, charts.log_axis("Penalty"), charts.percent_axis("Accuracy")
            )
            charts.show(chart, "penalties", "Accuracy against the penalty")


sections = {"Weights": weights, "100 predictions": sample, "Every penalty": penalties}
with controls.open_tab(list(sections), "logistic") as name:
    sections[name]()

with scoreboard:
    for images, accuracy in (
        waiting.result(
            lab.three_accuracies.task(view.selection, view.validation, choice), "Scoring"
        )
        or {}
    ).items():
        st.metric(images, f"{accuracy:.2%}", width="content")
