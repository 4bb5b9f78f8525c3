"""Methods side by side: who is best, and where each goes wrong."""

import streamlit as st

from core import lab
from core.methods.catalog import METHODS
from ui import controls, methods, setup, waiting
from ui.compare import beliefs, errors, preparation
from ui.compare.field import Field

view = setup.heading(
    "Compare",
    "Every method reads the same test images. Where two intervals overlap, go head to head to see"
    " if the gap is real.",
)

with st.container(horizontal=True, vertical_alignment="bottom", key="field"):
    keys = methods.several("methods", [key for key in METHODS if METHODS[key].quick])
    drawer = st.popover("Parameters", icon=":material/tune:")
with drawer:
    choices = {}
    for key in keys:
        st.markdown(f"**{methods.title_of(key)}**")
        choices[methods.title_of(key)] = methods.all_controls(METHODS[key])
    twin = controls.optional_menu(
        "Add a method again, with other parameters",
        list(METHODS),
        "again",
        "None",
        format_func=methods.title_of,
    )
    if twin:
        choices[f"{methods.title_of(twin)} (2)"] = methods.all_controls(
            METHODS[twin], slot=f"{twin}2"
        )

results = {}
with st.container():
    for name, choice in choices.items():
        if result := waiting.result(
            lab.evaluation.task(view.selection, choice), f"Scoring {name}", choice.method.quick
        ):
            results[name] = result

sections = {
    "Leaderboard": errors.leaderboard,
    "Confusions": errors.confusions,
    "Per digit": errors.per_digit,
    "Head to head": errors.head_to_head,
    "Why": errors.reasons,
    "Preprocessing": preparation.preprocessing,
    "Probabilities": beliefs.probabilities,
    "Ensemble": beliefs.ensemble,
    "Post office": beliefs.post_office,
}
with controls.open_tab(list(sections), "compare") as section:
    if results:
        sections[section](Field(view, choices, results))
    elif not choices:
        st.info("Pick at least one method above.")
