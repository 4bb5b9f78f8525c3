"""Lesson 2: two principal components and a histogram."""

import streamlit as st

from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS

from .. import formulas, waiting
from ..figures import base as charts
from ..figures.pca import decision_map
from .parts import exercises, figures, link, scored

MNIST, PAIR = Selection(), Selection(digits=(2, 9))
CREDIT = "After a 2016 R notebook on principal components and OCR, whose copy names no author."


def show() -> None:
    st.markdown(
        "Centre the images, and find the directions in which they vary most: the eigenvectors of"
        " their covariance. Keep two, lay a grid over that plane, and let each cell answer with its"
        " commonest digit."
    )
    formulas.show(
        r"Z = X - \mu \qquad C = \frac{Z^\top Z}{n - 1} \qquad C v = \lambda v \qquad P = Z V^\top"
        r" \qquad R = P V + \mu"
    )
    two, ten = (
        scored(PAIR, "histogram", bins=25, ties="highest"),
        scored(MNIST, "histogram", bins=100),
    )
    found = waiting.series(
        {part: lab.projection.task(part) for part in (PAIR, MNIST)},
        lambda _: "Finding the components",
        quick=True,
    )
    if not two or not ten or len(found) < 2:
        return
    tied, flattering = ten.counting_ties_as_right()
    figures(
        {
            "Components for 90% of the variance, twos and nines": (
                "83",
                str(found[PAIR].pca.components_for(0.9)),
            ),
            "The same, all ten digits": ("87", str(found[MNIST].pca.components_for(0.9))),
            "2 against 9, with 25 bins and ties going to 9": ("96.52%", f"{two.accuracy:.2%}"),
            "Ten digits, 100 bins, any tied digit counting as right": (
                "48.53%",
                f"{flattering:.2%}",
            ),
            "Ten digits, 100 bins, one answer an image": ("not given", f"{ten.accuracy:.2%}"),
        }
    )
    st.warning(
        f"**The published figure flatters.** {tied:,} test images land in a cell where digits tie,"
        " and the notebook scores such an image as right if *any* of them is the truth. In an"
        " empty cell all ten tie, so it cannot be wrong there. A reader must give one answer, and"
        f" then it gets {ten.accuracy:.2%}.",
        icon=":material/balance:",
    )

    def why_worse() -> None:
        best, worst = ten.recall.argmax(), ten.recall.argmin()
        st.markdown(
            f"Two components hold {found[MNIST].cumulative_variance[2]:.1%} of the variance. That"
            f" is room for two clouds, but ten overlap: {ten.recall[best]:.0%} of the {best}s are"
            f" found, and {ten.recall[worst]:.0%} of the {worst}s."
        )
        model = lab.model(MNIST, METHODS["histogram"].choose(bins=100))
        charts.show(
            decision_map(lab.dataset(MNIST), model), "lesson-map", "The decision map with 100 bins"
        )

    def more_bins() -> None:
        if coarse := scored(MNIST.for_validation(), "histogram", bins=25):
            fine = lab.evaluation(MNIST.for_validation(), METHODS["histogram"].choose(bins=100))
            st.markdown(
                f"On validation images, 25 bins read {coarse.accuracy:.2%} and 100 bins read"
                f" {fine.accuracy:.2%}. A fine grid leaves each cell a handful of images, so chance"
                " decides it."
            )

    def further() -> None:
        mixture, forest = scored(MNIST, "mixture"), scored(MNIST, "forest")
        if mixture and forest:
            st.markdown(
                f"Gaussian mixtures, fitted by EM on 50 components, read {mixture.accuracy:.2%}:"
                " smooth clouds do in many dimensions what a grid cannot. A random forest reads"
                f" {forest.accuracy:.2%}."
            )
            link("The mixtures' clouds", "mixtures")

    exercises(
        "components",
        {
            "Why does what works for two digits fail for ten?": why_worse,
            "Do more bins help?": more_bins,
            "The notebook proposes EM and a random forest next. What do they reach?": further,
        },
    )
    with st.container(horizontal=True):
        link("The steps, on 2 and 9", "pca", digits=[2, 9])
        link("Rebuild from 50 components", "pca", digits=[2, 9], pca="Reconstruction", kept=50)
        link(
            "Histograms of 2 and 9",
            "pca",
            digits=[2, 9],
            pca="Histograms",
            set="histogram.ties-highest",
        )
        link("Histograms of all ten", "pca", pca="Histograms", set="histogram.bins-100")
