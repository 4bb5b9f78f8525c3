"""Lesson 1: the dot product alone reads four digits in five."""

import math

import streamlit as st

import core
from core import lab
from core.datasets.selection import Selection
from core.evaluation.scores import Duel

from .. import digits, formulas, text, tiles
from ..compare.field import verdict
from .parts import exercises, figures, link, scored

USPS = Selection("usps")
CREDIT = (
    "After “Digit Recognition” in the Math 236 linear algebra notes (mathbeveridge/math236_f20 on"
    " GitHub)."
)


def show() -> None:
    data = lab.dataset(USPS)
    st.markdown(
        "Unroll a 16 × 16 image from an envelope and it is a point in 256 dimensions. Average each"
        " digit's training images into one *centroid*, and give a new image the name of the"
        " nearest. Both meanings of *near* come from the dot product:"
    )
    formulas.show(
        r"\lVert v \rVert = \sqrt{v \cdot v} \qquad d(v, w) = \lVert v - w \rVert \qquad \theta ="
        r" \arccos \frac{v \cdot w}{\lVert v \rVert\, \lVert w \rVert}"
    )
    means = data.ink(lab.portraits(USPS, "train").means)
    tiles.show(
        digits.class_tiles(data, means),
        "lesson-centroids",
        "The ten centroids",
        size=80,
        columns=10,
    )
    by_distance, by_angle = (
        scored(USPS, "centroid", metric=metric) for metric in ("distance", "angle")
    )
    if not by_distance or not by_angle:
        return
    figures(
        {
            "USPS, by distance": ("81.42%", f"{by_distance.accuracy:.2%}"),
            "USPS, by angle": ("80.67%", f"{by_angle.accuracy:.2%}"),
        }
    )

    def by_hand() -> None:
        turn = core.angle([1, 0], [1, 1])
        st.markdown(
            f"The magnitude is {core.magnitude([3, 4]):g}, the distance is"
            f" {core.distance([2, 1.5], [-2, -1.5]):g}, and the angle is {turn:.4f} radians, or"
            f" {math.degrees(turn):.0f}°. Check your own functions against `core.magnitude`,"
            " `core.distance` and `core.angle`."
        )

    def confused() -> None:
        pairs = [
            f"{true} as {read} ({by_distance.confusion[true, read]} times)"
            for true, read in by_distance.confused_pairs()[:3]
        ]
        st.markdown(
            f"By distance it reads {text.listed(pairs)}. Those centroids overlap in most of their"
            " ink."
        )

    def which() -> None:
        st.markdown(verdict(Duel.of(by_distance, by_angle), "distance", "angle"))
        st.markdown(
            "An angle also depends on where zero is. Here blank paper is −1, so paper counts as"
            " much as ink."
        )

    def better() -> None:
        if nearest := scored(USPS, "knn", k=1):
            st.markdown(
                "Keep every training image and take the nearest one. That reads"
                f" {nearest.accuracy:.2%}, because one mean cannot stand for every way to write a"
                " digit."
            )
            link("Nearest neighbours on USPS", "knn", data="usps", set="knn.k-1")

    exercises(
        "centroids",
        {
            "What are ‖(3, 4)‖, d((2, 1.5), (−2, −1.5)) and θ((1, 0), (1, 1))?": by_hand,
            "Which digits are confused most?": confused,
            "Is distance or angle the better rule?": which,
            "How could all the training images be used, not only their means?": better,
        },
    )
    both = {
        "data": "usps",
        "methods": "Nearest centroid",
        "again": "Nearest centroid",
        "set": "centroid2.metric-angle",
    }
    with st.container(horizontal=True):
        link("The images", "gallery", data="usps", split="Test")
        link("Both confusion matrices", "compare", compare="Confusions", **both)
        link("One image's distances and angles", "compare", compare="Why", **both)
