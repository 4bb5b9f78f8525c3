"""Lesson 4: a basis for each digit, by SVD and by NMF."""

import numpy as np
import streamlit as st

from core import lab
from core.datasets.selection import Selection
from core.evaluation.scores import Duel
from core.methods.catalog import METHODS

from .. import formulas, text, tiles, waiting
from ..compare.field import verdict
from .parts import exercises, figures, link, scored

MNIST = Selection()
CREDIT = (
    "After “Handwritten digits recognition by matrix factorization”, of the MathematicaVsR project."
)
SVD, NMF, NETWORK = (METHODS[key].choose() for key in ("svd", "nmf", "network"))


def show() -> None:
    st.markdown(
        "Stack one digit's images as rows and factorise that matrix. One factor is a small basis"
        " for that digit. A new image belongs to the digit whose basis describes it best."
    )
    formulas.show(
        r"X_c \approx U \Sigma V^\top \qquad r_c = \lVert x - V V^\top x \rVert \qquad X_c \approx"
        r" W H, \quad W, H \ge 0"
    )
    svd, nmf = scored(MNIST, "svd"), scored(MNIST, "nmf")
    if not svd or not nmf:
        return
    rows = {
        "The start of 5's SVD basis": [
            tiles.signed(v.reshape(28, 28)) for v in lab.model(MNIST, SVD).bases_[5, :10]
        ],
        "The start of 5's NMF basis": [
            tiles.stretched(v.reshape(28, 28)) for v in lab.model(MNIST, NMF).bases_[5, :10]
        ],
    }
    tiles.show(rows, "lesson-bases", "Both bases of the digit 5", size=80, columns=10)
    figures(
        {
            "NMF, rank 40, by neighbours": ("96.63%", f"{nmf.accuracy:.2%}"),
            "SVD, rank 40": ("shown as a picture", f"{svd.accuracy:.2%}"),
        }
    )
    st.caption(
        "NMF has no single answer: it depends on the start, the solver and the scale of the parts."
    )

    def hardest() -> None:
        st.markdown(
            " ".join(
                f"For {name} it is {result.f_score.argmin()}, with F = {result.f_score.min():.3f}."
                for name, result in {"SVD": svd, "NMF": nmf}.items()
            )
        )

    def network() -> None:
        if net := scored(MNIST, "network"):
            st.markdown(
                f"The network reads {net.accuracy:.2%} and took {text.seconds(net.fit_seconds)} to"
                f" fit. SVD took {text.seconds(svd.fit_seconds)} and NMF"
                f" {text.seconds(nmf.fit_seconds)}. "
                + verdict(Duel.of(net, nmf), "the network", "NMF")
            )

    def ensemble() -> None:
        task = lab.combined.task(MNIST, MNIST.for_validation(), (SVD, NMF, NETWORK), "ROC weights")
        if together := waiting.result(task, "Weighing the members on held-out images"):
            st.markdown(
                f"SVD, NMF and the network together read {together.accuracy:.2%}. "
                + verdict(Duel.of(together, nmf), "the ensemble", "NMF")
            )

    def squares() -> None:
        if found := waiting.result(
            lab.importance.task(MNIST, SVD, "squares", 4, "permute", 0), "Permuting"
        ):
            row, column = np.add(divmod(found.overall.argmax(), 4), 1)
            st.markdown(
                f"For SVD, the square in row {row} and column {column}: shuffling it between images"
                f" costs {100 * found.overall.max():.1f} points of accuracy. The least important"
                f" costs {100 * found.overall.min():.2f}."
            )

    exercises(
        "bases",
        {
            "Which digit has the lowest F-score?": hardest,
            "How do they compare with a neural network?": network,
            "Does an ensemble guided by ROC curves do better?": ensemble,
            "Which square of a 4 × 4 grid matters most?": squares,
        },
    )
    pair = ["SVD subspaces", "NMF bases"]
    with st.container(horizontal=True):
        link("The bases of 5", "subspaces", **{"basis-of": 5})
        link("Both confusion matrices", "compare", compare="Confusions", methods=pair)
        link("The ensemble", "compare", compare="Ensemble", methods=[*pair, "Neural network"])
        link("Which parts matter", "subspaces", subspaces="Important parts", **{"parts-of": 5})
        link("Which rows matter", "probe", regions="rows")
