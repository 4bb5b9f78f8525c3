"""What lessons are made of."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from core import lab
from core.datasets.selection import Selection
from core.evaluation.scores import Evaluation
from core.methods.catalog import METHODS

from .. import waiting


def scored(selection: Selection, key: str, **settings: Any) -> Evaluation | None:
    method = METHODS[key]
    return waiting.result(
        lab.evaluation.task(selection, method.choose(**settings)),
        f"Scoring {method.title}",
        method.quick,
    )


def figures(rows: dict[str, tuple[str, str]]) -> None:
    """By what it measures: the published figure, and the one just computed."""
    st.subheader("Published, and just computed", anchor=False)
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["Published", "Computed here"])
    st.table(table, border="horizontal", alt="Published figures beside computed ones")


def exercises(lesson: str, answers: dict[str, Callable[[], None]]) -> None:
    """Each answer is worked out only once it is revealed."""
    st.subheader("Exercises", anchor=False)
    for number, (question, answer) in enumerate(answers.items(), start=1):
        box = st.expander(question, key=f"{lesson}-answer-{number}", bind="query-params")
        if box.open:
            with box:
                answer()


def link(label: str, page: str, **settings: Any) -> None:
    """Opens a page on exactly these settings, in a new tab so that the lesson stays in view."""
    st.link_button(
        label, f"./{page}?{urlencode(settings, doseq=True)}", icon=":material/open_in_new:"
    )
