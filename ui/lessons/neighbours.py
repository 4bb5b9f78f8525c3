"""Lesson 3: nearest neighbours with labels, k-means without."""

import numpy as np
import streamlit as st

from core import lab
from core.datasets.selection import Selection
from core.evaluation.clusters import Clustering

from .. import formulas, text, tiles, waiting
from .parts import exercises, figures, link, scored

MNIST = Selection()
CREDIT = "After the kNN and k-means tutorial of the BIDMach machine learning toolkit."


def _clusters() -> Clustering | None:
    return waiting.result(
        lab.clustering.task(MNIST, 10, 20, "k-means++", 0), "Clustering", quick=True
    )


def _curve(metric: str) -> np.ndarray | None:
    curves = waiting.result(lab.knn_curves.task(MNIST.for_validation(), metric), "Searching")
    return curves["inverse-square"] if curves else None


def show() -> None:
    st.markdown(
        "One identity turns every distance between two sets of images into a single matrix product."
        " With labels, the nearest few images vote. Without them, k-means moves each centre to the"
        " mean of the images nearest to it, again and again."
    )
    formulas.show(
        r"d^2 = u \cdot u - 2\, u \cdot v + v \cdot v \qquad w = \frac{1}{1 + d^2} \qquad L ="
        r" -\frac{1}{n} \sum_i \min_j \lVert x_i - c_j \rVert^2"
    )
    result, run = scored(MNIST, "knn", k=3, weights="inverse-square"), _clusters()
    if not result or not run:
        return
    figures(
        {
            "k = 3, on the tutorial's first 1,000 test images": (
                "left to the reader",
                f"{result.right[:1000].mean():.1%}",
            ),
            "The same, on all 10,000": ("not tried", f"{result.accuracy:.2%}"),
            "Held-out likelihood of 10 clusters after 20 passes": (
                "left to the reader",
                text.short(run.held_out_likelihood[-1]),
            ),
        }
    )

    def other_k() -> None:
        if (curve := _curve("euclidean")) is not None:
            st.markdown(
                f"On validation images k = 1 reads {curve[0]:.2%}, k = {curve.argmax() + 1} is best"
                f" with {curve.max():.2%}, and k = {len(curve)} reads {curve[-1]:.2%}. A few votes"
                " outweigh one odd neighbour; many reach into other digits."
            )

    def cosine() -> None:
        plain, angled = _curve("euclidean"), _curve("cosine")
        if plain is not None and angled is not None:
            st.markdown(
                f"With k = 3 on validation images, cosine reads {angled[2]:.2%} against"
                f" {plain[2]:.2%}. It ignores how much ink there is, so a faint digit can match a"
                " bold one."
            )

    def overfitting() -> None:
        falls = int((np.diff(run.held_out_likelihood) < 0).sum())
        st.markdown(
            f"The held-out likelihood falls in {falls} of {len(run.history) - 1} passes, and ends"
            f" at {run.held_out_likelihood[-1]:.2f} beside {run.train_likelihood[-1]:.2f} in"
            " training. Each centre is a mean of thousands of images, so it cannot memorise any."
        )

    def centres() -> None:
        pictures = lab.dataset(MNIST).pictures(run.history[-1])
        shown = [
            tiles.Tile(picture, str(label), f"{purity:.0%}")
            for picture, label, purity in zip(pictures, run.majority, run.purity, strict=True)
        ]
        tiles.show(
            shown, "lesson-clusters", "The centroids, with majority and purity", size=80, columns=10
        )
        missing = (
            f"None stands for {text.listed(run.without_centroid)}. "
            if len(run.without_centroid)
            else ""
        )
        st.markdown(
            f"{missing}Only {run.overall_purity:.0%} of the images match their cluster's majority."
            " The clusters follow where the ink is, so slant can matter more than the digit."
        )

    exercises(
        "neighbours",
        {
            "What happens as k changes?": other_k,
            "Does cosine distance do better?": cosine,
            "Does k-means overfit?": overfitting,
            "Show the ten centroids. Are they the ten digits?": centres,
        },
    )
    with st.container(horizontal=True):
        link("Accuracy against k", "knn", set="knn.weights-inverse-square")
        link("The centroids", "kmeans")
        link("The likelihood, pass by pass", "kmeans", kmeans="Pass by pass")
