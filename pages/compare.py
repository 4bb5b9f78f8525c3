"""Methods side by side: who is best, and where each goes wrong."""

from functools import partial

import pandas as pd
import streamlit as st

from core import lab
from core.evaluation.scores import Duel, Evaluation
from core.methods.catalog import METHODS
from ui import controls, digits, methods, setup, text, waiting
from ui.figures import base as charts
from ui.figures import confusion as figures

view = setup.heading(
    "Compare",
    "Every method reads the same test images. Where two intervals overlap, go head to head to see"
    " if the gap is real.",
)
data = view.data
classes = data.classes.tolist()
titles = {key: method.title for key, method in METHODS.items()}

with st.container(horizontal=True, vertical_alignment="bottom"):
    keys = st.pills(
        "Methods",
        list(METHODS),
        selection_mode="multi",
        default=[key for key in METHODS if METHODS[key].quick],
        format_func=titles.__getitem__,
        key="methods",
        wrap=True,
        **controls.IN_LINK,
    )
    drawer = st.popover("Parameters", icon=":material/tune:")
with drawer:
    choices = {}
    for key in keys:
        st.markdown(f"**{titles[key]}**")
        choices[titles[key]] = methods.all_controls(METHODS[key])
    twin = controls.optional_menu(
        "Add a method again, with other parameters",
        list(METHODS),
        "again",
        "None",
        format_func=titles.get,
    )
    if twin:
        choices[f"{titles[twin]} (2)"] = methods.all_controls(METHODS[twin], slot=f"{twin}2")

results: dict[str, Evaluation] = {}
with st.container():
    for name, choice in choices.items():
        if result := waiting.result(
            lab.evaluation.task(view.selection, choice), f"Scoring {name}", choice.method.quick
        ):
            results[name] = result
ranked = dict(sorted(results.items(), key=lambda entry: -entry[1].accuracy))


def leaderboard() -> None:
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
    st.dataframe(
        pd.DataFrame(rows).style.format(forms),
        hide_index=True,
        key="leaderboard",
        alt="The leaderboard",
    )
    st.caption(
        "Times are from the first time this server did the work. Settings that share a fit or a"
        " search share its time."
    )


def cell_name(place: int, clicked: list[int]) -> str:
    return "{}_{}_{}".format(place, *divmod(clicked[0], len(classes)))


def confusions() -> None:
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
                controls.setter("cell", partial(cell_name, place)),
            )
            if name == picked:
                true, read = (classes[position] for position in cell)
                rows = result.cell(true, read)
                st.markdown(
                    f"**{text.counted(len(rows), 'image')} of {text.plain(true)} read as"
                    f" {text.plain(read)}.** Click any cell to see its images."
                )
                digits.test_mosaic(data, rows, "in-cell", "The images in this cell", per_page=24)


def per_digit() -> None:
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
        st.dataframe(
            table.style.format(dict.fromkeys(scores, "{:.2%}")),
            hide_index=True,
            height="content",
            alt="Scores for each digit",
        )
    with right:
        st.subheader("Most confused pairs", anchor=False)
        pairs = result.confused_pairs()[:10]
        if not pairs:
            st.markdown("None: every test image is read right.")
            return
        charts.show(figures.pairs(result, pairs), "pairs", "The commonest errors")


def head_to_head() -> None:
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
    better = first if len(duel.only_first_right) > len(duel.only_second_right) else second
    p_value = "p < 0.0001" if duel.p_value < 1e-4 else f"p = {duel.p_value:.2g}"
    st.markdown(
        f"Only {first} is right on **{len(duel.only_first_right):,}** images, only {second} on"
        f" **{len(duel.only_second_right):,}**. McNemar's exact test gives **{p_value}**: "
        + (
            f"{better} is really the better here."
            if duel.p_value < 0.05
            else "chance could explain the gap."
        )
    )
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


sections = {
    "Leaderboard": leaderboard,
    "Confusions": confusions,
    "Per digit": per_digit,
    "Head to head": head_to_head,
}
with controls.open_tab(list(sections), "compare") as section:
    if results:
        sections[section]()
    elif not choices:
        st.info("Pick at least one method above.")
