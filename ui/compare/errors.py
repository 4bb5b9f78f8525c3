"""Who is best, and where each method goes wrong."""

from functools import partial

import pandas as pd
import streamlit as st

from core.arrays import Array
from core.evaluation.scores import Duel, Evaluation

from .. import controls, digits, methods, tables, text, why
from ..figures import base as charts
from ..figures import confusion as figures
from .field import Field, verdict


def leaderboard(field: Field) -> None:
    choices = field.choices
    ranked = dict(sorted(field.results.items(), key=lambda entry: -entry[1].accuracy))
    charts.show(
        figures.accuracies(ranked), "accuracies", "Each method's test accuracy with its interval"
    )
    rows = [
        {
            "Method": name,
            "Accuracy": result.accuracy,
            "95% interval": "{:.2%} to {:.2%}".format(*result.interval),
            "Errors": len(result.errors),
            "Macro F": result.macro_f,
            "Fit": result.fit_seconds,
            "Predict": result.predict_seconds,
            "Parameters": methods.describe(choices[name]),
        }
        for name, result in ranked.items()
    ]
    forms = {
        "Accuracy": "{:.2%}",
        "Macro F": "{:.4f}",
        "Fit": text.seconds,
        "Predict": text.seconds,
    }
    tables.show(pd.DataFrame(rows), "leaderboard", "The leaderboard", forms, height="content")
    st.caption(
        "Times are from the first time this server did the work. Settings that share a fit or a"
        " search share its time."
    )


def _cell_name(place: int, width: int, clicked: list[int]) -> str:
    return "{}_{}_{}".format(place, *divmod(clicked[0], width))


def _counts(result: Evaluation) -> pd.DataFrame:
    table = pd.DataFrame(
        result.confusion, result.classes, [f"Read as {label}" for label in result.classes]
    )
    return table.reset_index(names="True")


def _cell_menus(place: int, cell: tuple[int, int], classes: Array) -> None:
    """The keyboard's way to a cell."""
    keys = f"_cell-true-{place}", f"_cell-read-{place}"

    def moved() -> None:
        st.session_state["cell"] = "_".join(
            map(str, [place, *(st.session_state[key] for key in keys)])
        )

    with st.container(horizontal=True):
        for label, key, at in zip(("True digit", "Read as"), keys, cell, strict=True):
            controls.position_menu(label, list(map(str, classes)), key, at, moved)


def confusions(field: Field) -> None:
    choices, results, classes = field.choices, field.results, field.view.data.classes
    as_shares = controls.buttons("Cells show", ["Counts", "Row shares"], "cells") == "Row shares"
    names = list(results)
    # A cell is kept as its method, row and column. At first it is the commonest error in view.
    kept = controls.unseen_numbers("cell", max(len(classes), len(choices)))
    places = list(choices)
    if (
        len(kept) == 3
        and kept[0] < len(places)
        and places[kept[0]] in results
        and max(kept[1:]) < len(classes)
    ):
        picked, cell = places[kept[0]], (kept[1], kept[2])
    else:
        picked, cell = names[0], (results[names[0]].confused_pairs() or [(0, 0)])[0]

    cards = st.grid(2, min_column_width=420, gap="medium")
    for name, result in results.items():
        place = places.index(name)
        with cards.cell():
            st.subheader(f"{name}: {result.accuracy:.2%}", anchor=False)
            charts.show(
                figures.confusion(result, as_shares, cell if name == picked else None),
                f"confusion-{place}",
                f"Confusion matrix of {name}",
                controls.setter("cell", partial(_cell_name, place, len(classes))),
            )
            tables.download("CSV", f"confusion-{place + 1}", partial(_counts, result))
            if name == picked:
                _cell_menus(place, cell, classes)
                true, read = (classes[position] for position in cell)
                rows = result.cell(true, read)
                st.markdown(
                    f"**{text.counted(len(rows), 'image')} of {text.plain(true)} read as"
                    f" {text.plain(read)}.** Click any cell for its images, and an image for the"
                    " reasoning."
                )
                why.on_click(field.view, choices[name], rows, "in-cell")


def per_digit(field: Field) -> None:
    choices, results, classes = field.choices, field.results, field.view.data.classes
    name = controls.menu("Method", list(choices), "method", width=300)
    if (result := results.get(name)) is None:
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Each digit", anchor=False)
        st.caption(
            "Precision is how often this answer is right. Recall is how much of this digit is"
            " found."
        )
        scores = {"Precision": result.precision, "Recall": result.recall, "F-score": result.f_score}
        table = pd.DataFrame(
            {"Digit": map(str, classes), **scores, "Images": result.confusion.sum(axis=1)}
        )
        tables.show(table, "per-digit", "Scores for each digit", "{:.2%}", height="content")
    with right:
        st.subheader("Most confused pairs", anchor=False)
        pairs = result.confused_pairs()[:10]
        if not pairs:
            st.markdown("None: every test image is read right.")
            return
        charts.show(figures.pairs(result, pairs), "pairs", "The commonest errors")


def head_to_head(field: Field) -> None:
    choices, results, data = field.choices, field.results, field.view.data
    if len(choices) < 2:
        st.info("Pick a second method above.")
        return
    names = list(choices)
    with st.container(horizontal=True):
        first = controls.menu("First", names, "first", names[-2], width=260)
        second = controls.menu("Second", names, "second", names[-1], width=260)
    if first not in results or second not in results:
        return
    one, other = results[first], results[second]
    duel = Duel.of(one, other)
    st.markdown(verdict(duel, first, second))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("First minus second", anchor=False)
        st.caption("Blue is where the first does better, red where the second does.")
        charts.show(
            figures.difference(one, other),
            "difference",
            "The difference of the two confusion matrices",
        )
    with right:
        st.subheader("Where they disagree", anchor=False)
        groups = {
            "First right": duel.only_first_right,
            "Second right": duel.only_second_right,
            "Both wrong": duel.wrong_differently,
        }
        rows = groups[
            controls.buttons("Show", list(groups), "disagree", label_visibility="collapsed")
        ]
        st.caption(
            f"{text.counted(len(rows), 'image')}. Each caption is label: first's answer / second's."
        )
        digits.test_mosaic(
            data,
            rows,
            "disputed",
            "Images that the two read differently",
            lambda at: f"{one.truth[at]}: {one.predicted[at]} / {other.predicted[at]}",
            per_page=32,
        )


def reasons(field: Field) -> None:
    name = controls.menu("Method", list(field.choices), "explained", width=300)
    why.browse(field.view, field.choices[name], "test-image")
