"""Lesson 5: one-vs-all logistic regression, and why a training score flatters."""

import numpy as np
import streamlit as st

from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS, PENALTIES
from core.methods.logistic import cost_and_gradient

from .. import formulas, text, waiting
from .parts import exercises, figures, link, scored

SMALL = Selection("mnist-5k")
CREDIT = "After a notebook on the multi-class exercise of Andrew Ng's Machine Learning course."
LOGISTIC = METHODS["logistic"].choose(penalty=0.1)


def show() -> None:
    st.markdown(
        "Train ten yes-or-no classifiers, one for each digit against all the others, and believe"
        " the most confident. Each minimises a cost that punishes confident mistakes and, by the"
        " penalty λ, large weights."
    )
    formulas.show(
        r"h = \frac{1}{1 + e^{-(w \cdot x + b)}} \qquad \ell = -y \ln h - (1 - y) \ln (1 - h)"
        r" \qquad J = \frac{1}{m} \sum_i \ell_i + \frac{\lambda}{2m} \lVert w \rVert^2"
    )
    scores = waiting.result(
        lab.three_accuracies.task(SMALL, SMALL.for_validation(), LOGISTIC), "Fitting"
    )
    if not scores:
        return
    X = np.arange(1, 16).reshape(3, 5).T / 10
    cost, gradient = cost_and_gradient(np.array([[-2.0, -1, 1, 2]]), X, np.c_[[1, 0, 1, 0, 1]], 3)
    figures(
        {
            "The cost of the exercise's test case": ("2.534819", f"{cost[0]:.6f}"),
            "Its gradient": (
                "0.146561, -0.548558, 0.724722, 1.398003",
                ", ".join(f"{value:.6f}" for value in gradient[0]),
            ),
            "Accuracy on the 5,000 training images, λ = 0.1": (
                "96.46% by its recipe",
                f"{scores['Training']:.2%}",
            ),
            "Accuracy on 10,000 unseen images": ("not measured", f"{scores['Test']:.2%}"),
        }
    )
    st.warning(
        "**The published figure flatters.** The exercise scores the model on the images it learnt"
        f" from. On new ones it errs {(1 - scores['Test']) / (1 - scores['Training']):.1f} times as"
        " often.",
        icon=":material/balance:",
    )

    def penalty() -> None:
        tasks = {
            one: lab.three_accuracies.task(
                SMALL, SMALL.for_validation(), LOGISTIC.changed(penalty=one)
            )
            for one in PENALTIES
        }
        found = waiting.series(tasks, lambda one: f"Fitting with penalty {one:g}")
        if len(found) == len(tasks):
            by_training, by_validation = (
                max(found, key=lambda one: found[one][name]) for name in ("Training", "Validation")
            )
            st.markdown(
                f"The training score picks λ = {by_training:g}, which reads"
                f" {found[by_training]['Test']:.2%} of the test images. Validation images pick λ ="
                f" {by_validation:g}, which reads {found[by_validation]['Test']:.2%}."
            )

    def more_data() -> None:
        if whole := scored(Selection(), "logistic"):
            st.markdown(
                f"On all 60,000 images it reads {whole.accuracy:.2%}. One plane for each digit can"
                " do no better, however many images it sees."
            )

    def network() -> None:
        if net := scored(SMALL, "network"):
            st.markdown(
                f"With a hidden layer, the same 5,000 images give {net.accuracy:.2%} on unseen"
                " ones, because the boundaries may now bend."
            )

    def fewer_classes() -> None:
        few = Selection("mnist-5k", digits=(3, 5, 8))
        if result := scored(few, "logistic"):
            st.markdown(
                f"Nothing but the number of weight images. With only {text.listed(result.classes)}"
                f" there are {len(result.classes)}, and they read {result.accuracy:.2%}."
            )

    exercises(
        "one-vs-all",
        {
            "Which penalty would the training score choose, and which should you?": penalty,
            "Does more data close the gap?": more_data,
            "What changes with another number of classes?": fewer_classes,
            "The course turns to a neural network next. What does it add?": network,
        },
    )
    with st.container(horizontal=True):
        link("The weights and the cost", "logistic", data="mnist-5k")
        link("100 predictions", "logistic", data="mnist-5k", logistic="100 predictions")
        link("Every penalty", "logistic", data="mnist-5k", logistic="Every penalty")
