"""The runs so far: sort, compare, restore, annotate, export and delete."""

from typing import Any

import pandas as pd
import streamlit as st

from core import lab
from core.datasets import saved
from core.datasets.builtin import BUILT_IN
from core.datasets.preprocessing import preprocess
from core.datasets.selection import Selection
from core.workspace.runs import LONGEST_NOTE, Run
from core.workspace.script import DATA_FILE, script
from core.workspace.store import Workspace

from .. import controls, methods, setup, tables, text, visitor, waiting
from ..figures import base as charts
from ..figures import tuning as figures
from . import plan

FORMS: dict[str, Any] = {
    "Validation": "{:.2%}",
    "Spread": "{:.2%}",
    "Test": "{:.2%}",
    "Time": text.seconds,
}


def _row(number: int, run: Run) -> dict[str, object]:
    return {
        "Run": number,
        "Method": run.choice.method.title,
        "Parameters": methods.describe(run.choice),
        "Validation": run.validation,
        "Spread": run.spread,
        "Test": float("nan") if run.test is None else run.test,
        "Time": run.seconds,
        "Note": run.note,
        "Data": run.dataset_title,
        "Digits": "all" if run.digits is None else ", ".join(map(str, run.digits)),
        "Images": str(run.size or "all"),
        "Preprocessing": run.preprocessing,
        "Folds": run.folds,
        "Seed": run.seed,
        "When (UTC)": run.created[:16].replace("T", " "),
    }


def _restore(run: Run) -> None:
    setup.restore(run.selection)
    methods.apply(run.choice)
    plan.restore(run)
    controls.confirm("Every page now uses this run's data and setting.")


def _one(workspace: Workspace, run: Run) -> None:
    key = f"_note-{run.id}"
    st.text_input(
        "Note",
        run.note,
        LONGEST_NOTE,
        key,
        on_change=controls.carefully(
            lambda: workspace.change_run(run.id, note=st.session_state[key])
        ),
        width=700,
    )
    usable = run.dataset in BUILT_IN or run.dataset in workspace.datasets()
    with st.container(horizontal=True):
        st.button(
            "Restore", disabled=not usable, on_click=controls.carefully(_restore), args=(run,)
        )
        st.button(
            "Score on the test set",
            disabled=not usable or run.test is not None,
            on_click=controls.setter("_test-run"),
            args=(run.id,),
        )
        st.button(
            "Delete this run", on_click=controls.carefully(workspace.delete), args=("run", [run.id])
        )
    if not usable:
        st.info("This run's data set has been deleted, so it cannot be run again.")
        return
    selection = run.selection.without_idle_seed()
    asked = run.test is None and st.session_state.get("_test-run") == run.id
    if asked and (
        result := waiting.result(lab.evaluation.task(selection, run.choice), "Scoring the test set")
    ):
        workspace.change_run(run.id, test=result.accuracy)
        st.rerun()
    program = script(run, preprocess(lab.outline(run.dataset)[0], run.preprocessing))
    st.code(program, "python")
    with st.container(horizontal=True):
        st.download_button(
            "Download the script",
            program,
            "run.py",
            "text/x-python",
            icon=":material/download:",
            on_click="ignore",
        )
        if run.dataset not in BUILT_IN:
            st.download_button(
                "Its data, to put beside it",
                lambda: saved.to_bytes(lab.dataset(Selection(run.dataset))),
                DATA_FILE,
                icon=":material/download:",
                on_click="ignore",
            )


def _pair(rows: list[dict[str, object]], runs: list[Run]) -> None:
    def spelled(name: str, value: object) -> str:
        form = FORMS.get(name, "{}")
        return (
            "–" if pd.isna(value) else form.format(value) if isinstance(form, str) else form(value)
        )

    table = pd.DataFrame(
        {"What": list(rows[0])}
        | {f"Run {row['Run']}": [spelled(*cell) for cell in row.items()] for row in rows}
    )[1:]
    first, second = runs
    gap = second.validation - first.validation
    st.markdown(
        f"Run {rows[1]['Run']} validates **{abs(100 * gap):.2f} points"
        f" {'higher' if gap >= 0 else 'lower'}**, in {second.seconds / (first.seconds or 1):.2g}"
        " times the time. They differ in these:"
    )
    tables.show(
        table[table.iloc[:, 1] != table.iloc[:, 2]],
        "two-runs",
        "Where the two runs differ",
        {},
        width="content",
        height="content",
    )


def show() -> None:
    workspace = visitor.workspace()
    runs = {run.id: run for run in workspace.runs()}
    if not runs:
        st.info("No runs yet. Each search that you start leaves its best setting here.")
        return
    rows = {name: _row(number, run) for number, (name, run) in enumerate(runs.items(), start=1)}
    labels = {
        name: f"{row['Run']}. {row['Method']}, {row['Parameters']}, on {row['Data']}"
        for name, row in rows.items()
    }
    tables.show(
        pd.DataFrame(reversed(rows.values())),
        "history",
        "Your runs. Click a heading to sort.",
        FORMS,
    )
    with st.container(horizontal=True):
        newest_first = list(reversed(runs))
        picked = st.selectbox(
            "Run", newest_first, format_func=labels.__getitem__, key="_run", width=420
        )
        others = [name for name in newest_first if name != picked]
        other = st.selectbox(
            "Compare with",
            others,
            None,
            labels.__getitem__,
            "_other-run",
            placeholder="Another run",
            width=420,
        )
    if other:
        _pair([rows[other], rows[picked]], [runs[other], runs[picked]])
    _one(workspace, runs[picked])
    st.subheader("Accuracy against time", anchor=False)
    charts.show(
        figures.accuracy_against_time({labels[name]: run for name, run in runs.items()}),
        "frontier",
        "Each run's accuracy against its time",
    )
