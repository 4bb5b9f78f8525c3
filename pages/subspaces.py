"""A basis for each digit: SVD and NMF side by side, and how many basis images it takes."""

import numpy as np
import streamlit as st

from core import lab
from core.methods.catalog import RANKS
from core.methods.nmf import RULES
from ui import controls, digits, methods, setup, text, tiles, waiting, why
from ui.figures import base as charts

NMF_RANKS = (1, 3, 10, 20, 40, 70)

view = setup.heading(
    "Subspaces",
    "Each digit gets a basis of its own. SVD's images add and subtract whole shapes; NMF's can only"
    " add, so they come out as strokes.",
)
data = view.data
svd, nmf = methods.chosen("svd"), methods.chosen("nmf")


def bases() -> None:
    position = digits.class_row(data, "basis-of")
    left, right = st.columns(2, gap="large")
    with left:
        rank = methods.control("svd", "rank", label="SVD rank")
        if svd_fit := waiting.result(lab.fit_task(view.selection, svd), "Decomposing", quick=True):
            model = svd_fit.set_to(svd)
            pairs = zip(
                model.bases_[position, :rank], model.singular_values_[position], strict=False
            )
            shown = [
                tiles.signed(vector.reshape(data.image_shape), note=text.short(value))
                for vector, value in pairs
                if value
            ]
            tiles.show(
                {"Singular vectors, with their singular values": shown},
                "svd-basis",
                "The SVD basis",
                size=52,
            )
    with right:
        methods.control("nmf", "rank", label="NMF rank")
        if nmf_fit := waiting.result(lab.fit_task(view.selection, nmf), "Factorising"):
            parts = nmf_fit.set_to(nmf).bases_[position]
            shown = [
                tiles.stretched(part.reshape(data.image_shape), note=f"#{at}")
                for at, part in enumerate(parts, start=1)
                if part.any()
            ]
            tiles.show(
                {"Non-negative parts, the most used first": shown},
                "nmf-basis",
                "The NMF basis",
                size=52,
            )
    if svd_fit:
        st.subheader("Singular values", anchor=False)
        st.caption("The faster a digit's values fall, the fewer basis images it needs.")
        values = svd_fit.set_to(svd).singular_values_
        curves = {
            label: (np.arange(1, len(own) + 1), own)
            for label, own in zip(data.classes, values, strict=True)
        }
        charts.show(
            charts.by_class(
                data, curves, "Basis image", charts.log_axis("Singular value", dtick="D2")
            ),
            "singular",
            "Each digit's singular values",
        )


def against_rank() -> None:
    images = controls.buttons("Accuracy on", ["Validation", "Test"], "ranks-on")
    selection = view.validation if images == "Validation" else view.selection
    st.markdown(
        "With too few basis images a digit's variety is missed. With too many, every basis can"
        " rebuild anything. NMF's *neighbors* rule escapes that, because it compares with real"
        " images."
    )
    place, curves = st.container(), {}
    every_rank = tuple(svd.changed(rank=rank) for rank in RANKS)
    if (
        found := waiting.result(
            lab.accuracies.task(selection, every_rank), "Scoring every SVD rank", quick=True
        )
    ) is not None:
        curves[svd.method.title] = RANKS, found
    tasks = {
        rank: lab.accuracies.task(
            selection, tuple(nmf.changed(rank=rank, rule=rule) for rule in RULES)
        )
        for rank in NMF_RANKS
    }
    if by_rank := waiting.series(tasks, lambda rank: f"Factorising at rank {rank}"):
        for rule, accuracies in zip(RULES, np.transpose(list(by_rank.values())), strict=True):
            curves[f"{nmf.method.title}, {rule}"] = tuple(by_rank), accuracies
    with place:
        charts.show(
            charts.by_method(curves, "Rank", charts.percent_axis(f"{images} accuracy")),
            "ranks",
            "Accuracy against rank",
        )


def important_parts() -> None:
    with st.container(horizontal=True, gap="medium"):
        position = digits.class_row(data, "parts-of")
        rule = controls.buttons("Rule", RULES[::-1], "parts-rule")
    st.markdown(
        "Each part's coefficient is shuffled among the test images. The more mean precision is"
        " lost, in percentage points, the more the part matters. The *neighbors* rule leans on no"
        " single part, so under it the losses are tiny."
    )
    lost = waiting.result(
        lab.nmf_importance.task(view.selection, nmf.changed(rule=rule), position, view.seed),
        "Shuffling each part",
    )
    if lost is not None:
        parts = lab.model(view.selection, nmf).bases_[position]
        ranked = [
            tiles.stretched(
                parts[at].reshape(data.image_shape), text.short(100 * lost[at]), note=f"#{at + 1}"
            )
            for at in np.argsort(-lost, kind="stable")
        ]
        tiles.show(ranked, "important", "The parts, most important first", size=84)


def reasons() -> None:
    with st.container(horizontal=True, gap="medium"):
        key = controls.buttons("Basis", ["svd", "nmf"], "basis", format_func=str.upper)
        choice = methods.all_controls(methods.chosen(key).method)
    why.browse(view, choice, "rebuilt-image")


sections = {
    "Bases": bases,
    "Rank": against_rank,
    "Important parts": important_parts,
    "Why": reasons,
}
with controls.open_tab(list(sections), "subspaces") as name:
    sections[name]()
