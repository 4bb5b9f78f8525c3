"""Running a search, watching it fill in, and what to do with its result."""

import zlib

import numpy as np
import pandas as pd
import streamlit as st

from core import lab
from core.arrays import Array
from core.datasets.selection import Selection
from core.evaluation.tuning import Search, summary
from core.methods.catalog import Choice
from core.runtime.jobs import Job, Lane, queue
from core.workspace.runs import Run

from .. import controls, methods, tables, text, visitor, waiting
from ..figures import base as charts
from ..figures import tuning as figures
from ..setup import Setup
from . import plan

PATIENCE = 3600  # Seconds that a search goes on after its visitor has left.


def _titles(search: Search) -> list[str]:
    return [plan.parameters(search.choice.method)[name].title for name, _ in search.axes]


def _chart(search: Search, scores: Array, marked: int | None = None) -> None:
    pick = (
        None
        if marked is None
        else controls.setter("point", lambda points: _point_name(search, points[0]))
    )
    charts.show(
        figures.results(search, scores, _titles(search), marked),
        "search",
        "Validation accuracy at each setting",
        pick,
    )


def _stamp(search: Search) -> int:
    """Ties a clicked point to its own search."""
    return zlib.crc32(repr(search).encode()) % 10**6


def _point_name(search: Search, point: int) -> str:
    return f"{point}_{_stamp(search)}"


def _start(search: Search, view: Setup) -> None:
    workspace = visitor.workspace()
    st.session_state["_search"] = queue.submit(
        lab.search_task(search, workspace, view.title), workspace.owner, Lane.SEARCH, PATIENCE
    )


@st.fragment(run_every=0.7)
def _watch(search: Search, job: Job) -> None:
    if job.finished.is_set():
        st.rerun()
    owner = visitor.workspace().owner
    queue.renew(job, owner, PATIENCE)
    scores = lab.scores_so_far(search)
    with st.container(
        horizontal=True, vertical_alignment="bottom", wrap=False, key="waiting-search"
    ):
        state = (
            f"{np.isfinite(scores).sum():,} of {scores.size:,} scores. The chart has only the folds"
            " done so far. The search goes on if you leave this page."
            if job.running
            else "Waiting its turn."
        )
        st.progress(min(job.fraction, 1.0), state)
        st.button("Stop", on_click=queue.cancel, args=(job.task.key, owner))
    _chart(search, scores)


def _apply(selection: Selection, choice: Choice) -> None:
    methods.apply(choice)
    st.session_state["prep"] = selection.preprocessing
    controls.confirm("Every page now uses this setting.")


def _point_menus(search: Search, point: int) -> None:
    """The keyboard's way to a point."""
    keys = [f"_point-{_stamp(search)}-{name}" for name, _ in search.axes]

    def moved() -> None:
        at = np.ravel_multi_index([st.session_state[key] for key in keys], search.shape)
        st.session_state["point"] = _point_name(search, int(at))

    places = np.unravel_index(point, search.shape)
    with st.container(horizontal=True):
        for title, key, at, (_, values) in zip(
            _titles(search), keys, places, search.axes, strict=True
        ):
            controls.position_menu(
                f"Chosen: {title}", list(map(text.spelled, values)), key, int(at), moved
            )


def _chosen(search: Search, scores: Array, view: Setup) -> None:
    restored = st.session_state.pop("_restored", None)
    for at, (selection, choice) in enumerate(search.points() if restored else []):
        if restored == (selection.preprocessing, choice):
            st.session_state["point"] = _point_name(search, at)
    clicked = controls.unseen_numbers("point", 10**6)
    best = lab.best_point(scores)
    point = clicked[0] if clicked[1:] == [_stamp(search)] and clicked[0] < len(scores) else best
    _chart(search, scores, point)
    selection, choice = search.points()[point]
    means, spreads = summary(scores)
    setting = methods.describe(choice) + (
        f", {selection.preprocessing}" if selection.preprocessing != "none" else ""
    )
    band = f" ± {spreads[point]:.2%} over the folds" if search.folds > 1 else ""
    st.markdown(
        f"{'Best' if point == best else 'Chosen'}: **{setting}**, with"
        f" **{means[point]:.2%}**{band}. Click another point to choose it, or pick one below."
    )
    _point_menus(search, point)
    wanted = lab.cross_validation.task(selection, choice, search.folds)
    with st.container(horizontal=True):
        st.button("Use on every page", on_click=_apply, args=(selection, choice))
        for label, test in {"Keep in the history": False, "Score on the test set": True}.items():
            st.button(label, on_click=controls.setter("_keep"), args=((wanted.key, test),))
        tables.download("CSV", "search", lambda: _table(search, scores))
    asked, test = st.session_state.get("_keep", (None, False))
    if asked == wanted.key and waiting.result(wanted, "Timing this setting alone"):
        _keep(lab.make_run(search, point, view.title), wanted.key, test)
    kept, message = st.session_state.get("_kept", (None, ""))
    if kept == wanted.key:
        st.success(message)


def _keep(run: Run, key: str, test: bool) -> None:
    """Record the run once, with its test score if that was asked for."""
    task = lab.evaluation.task(run.selection.without_idle_seed(), run.choice)
    result = waiting.result(task, "Scoring the test set") if test else None
    if test and result is None:
        return
    del st.session_state["_keep"]
    workspace, message = visitor.workspace(), "This run was put in your history."
    workspace.add_run(run)
    if result:
        workspace.change_run(run.id, test=result.accuracy)
        low, high = result.interval
        message = (
            f"**Test accuracy: {result.accuracy:.2%}** (95% interval {low:.2%} to {high:.2%})."
            f" Tuning further by this figure would flatter it. {message}"
        )
    st.session_state["_kept"] = key, message


def _table(search: Search, scores: Array) -> pd.DataFrame:
    settings = pd.DataFrame(
        [
            {**choice.settings, "preprocessing": selection.preprocessing}
            for selection, choice in search.points()
        ]
    )
    folds = pd.DataFrame(scores, columns=[f"fold {fold}" for fold in range(1, search.folds + 1)])
    return pd.concat([settings, folds], axis=1).assign(mean=scores.mean(axis=1))


def show(view: Setup) -> None:
    results, asking = st.columns([5, 2], gap="large")
    with asking:
        search = plan.ask(view)
        starter = st.container(key="starter")
    task = lab.search_task(search, visitor.workspace(), view.title)
    job, scores = queue.find(task.key), lab.search_scores.task(search).peek()
    with starter:
        st.button(
            "Search",
            type="primary",
            icon=":material/play_arrow:",
            width="stretch",
            disabled=bool(job),
            on_click=controls.carefully(_start),
            args=(search, view),
        )
    with results:
        last = st.session_state.get("_search")
        if last and last.task.key == task.key and last.problem:
            st.warning(text.plain(last.problem))
        if job:
            _watch(search, job)
            return
        # The page's first search is quick, so it is run unasked, but not recorded.
        if (
            scores is None
            and search.choice.key == plan.DEFAULT_METHOD
            and len(search.axes) == 1
            and search.axes[0][0] == "rank"
        ):
            scores = waiting.result(lab.search_scores.task(search), "Searching")
            if scores is None:
                return
        if scores is not None:
            _chosen(search, scores, view)
        elif np.isfinite(so_far := lab.scores_so_far(search)).any():
            _chart(search, so_far)
            st.caption("This search was stopped. Press Search to go on from here.")
        else:
            st.info(
                f"Press **Search** to try {text.counted(len(search.points()), 'setting')} on"
                " held-out training images. The test set stays unseen until you ask."
            )
