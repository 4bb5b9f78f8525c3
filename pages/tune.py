"""Search parameters properly, and keep what was found."""

import streamlit as st

from core import lab
from ui import controls, methods, setup, visitor, waiting
from ui.figures import base as charts
from ui.tune import history, search

view = setup.heading(
    "Tune",
    "Find good parameters on held-out training images. The test set is scored only when you ask.",
)
visitor.warn_if_forgotten()


def learning_curves() -> None:
    choices = [
        methods.chosen(key) for key in methods.several("learners", ["centroid", "knn", "svd"])
    ]
    st.caption(
        "A curve that still climbs at the right would gain from more images. A flat one needs a"
        " better method."
    )
    place = st.container()
    found = waiting.series(
        {choice.method.title: lab.learning_curve.task(view.chosen, choice) for choice in choices},
        lambda title: f"Training {title} at each size",
    )
    curves = {title: (list(curve), list(curve.values())) for title, curve in found.items()}
    with place:
        charts.show(
            charts.by_method(
                curves,
                charts.log_axis("Training images"),
                charts.percent_axis("Validation accuracy"),
            ),
            "learning",
            "Accuracy against training size",
        )


with controls.open_tab(["Search", "Learning curves", "History"], "tune") as tab:
    if tab == "Search":
        search.show(view)
    elif tab == "History":
        history.show()
    else:
        learning_curves()
