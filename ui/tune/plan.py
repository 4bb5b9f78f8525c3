"""The controls that say what to search."""

from typing import Any

import streamlit as st

from core.datasets.preprocessing import PREPROCESSINGS
from core.evaluation.tuning import PREPROCESSING, Search, spread_over
from core.methods.catalog import Method, Parameter
from core.workspace.runs import Run

from .. import controls, methods, text
from ..setup import Setup

FOLDS = {"Validation split": 1, "3 folds": 3, "5 folds": 5, "10 folds": 10}
DEFAULT_METHOD = "svd"
STEPS = range(2, 26)


def parameters(method: Method) -> dict[str, Parameter]:
    extra = Parameter(PREPROCESSING, "Preprocessing", PREPROCESSINGS, "")
    return {parameter.name: parameter for parameter in (*method.parameters, extra)}


def _values(method: Method, parameter: Parameter) -> tuple[Any, ...]:
    options, key = parameter.options, f"{method.key}.{parameter.name}"
    if isinstance(options[0], str):
        picked = st.pills(
            parameter.title,
            options,
            selection_mode="multi",
            default=options,
            key=f"try-{key}",
            wrap=True,
            **controls.IN_LINK,
        )
        return tuple(option for option in options if option in picked) or options
    ends = st.select_slider(
        parameter.title,
        options,
        (options[0], options[-1]),
        text.spelled,
        key=f"try-{key}",
        **controls.IN_LINK,
    )
    low, high = sorted(ends) if isinstance(ends, tuple) else (ends, ends)
    values = tuple(option for option in options if low <= option <= high)
    if parameter.fit_at is not None:  # One fit serves them all, so none is skipped.
        return values
    return spread_over(
        values,
        controls.slider(
            "Values to try", STEPS, f"steps-{key}", 6, help="Each needs a fit of its own."
        ),
    )


def ask(view: Setup) -> Search:
    choice = methods.menu("tuned", DEFAULT_METHOD, width="stretch")
    method, known = choice.method, parameters(choice.method)
    names = st.pills(
        "Vary one or two",
        list(known),
        selection_mode="multi",
        default=list(known)[:1],
        key=f"vary-{method.key}",
        wrap=True,
        **controls.IN_LINK,
    )
    if len(names) > 2:
        st.caption(f"Two at most, so {text.listed(names[:-2])} stays as it is.")
    varied = [name for name in known if name in (names[-2:] or list(known)[:1])]
    axes = [(name, _values(method, known[name])) for name in varied]
    for parameter in method.parameters:
        if parameter.name not in varied:
            methods.control(method.key, parameter.name)
    folds = FOLDS[controls.menu("Judge by", list(FOLDS), "folds", "3 folds")]
    # What is varied is reset, so that applying a result leaves this the same search.
    choice = choice.changed(
        **{name: method.defaults[name] for name in varied if name != PREPROCESSING}
    )
    selection = view.chosen.raw() if PREPROCESSING in varied else view.chosen
    return Search(selection, choice, tuple(sorted(axes, key=lambda axis: -len(axis[1]))), folds)


def restore(run: Run) -> None:
    """Move these controls to the search that found this run. Call it from a callback."""
    state = {"tuned": run.method, f"vary-{run.method}": list(run.searched)}
    state["folds"] = next((name for name, count in FOLDS.items() if count == run.folds), "3 folds")
    for name, values in run.searched.items():
        key = f"{run.method}.{name}"
        st.session_state[f"try-{key}"] = (
            values if isinstance(values[0], str) else (values[0], values[-1])
        )
        st.session_state[f"steps-{key}"] = min(max(len(values), STEPS[0]), STEPS[-1])
    st.session_state.update(state, _restored=(run.preprocessing, run.choice))
