"""Five short lessons, each with its formulas, its figures and its exercises."""

import streamlit as st

from ui import controls
from ui.lessons import bases, centroids, components, neighbours, one_vs_all

LESSONS = {
    "Centroids": centroids,
    "Components": components,
    "Neighbours": neighbours,
    "Bases": bases,
    "One-vs-all": one_vs_all,
}

with st.container(width=900):
    st.title("Lessons", anchor=False)
    st.markdown(
        "Five tutorials, worked again on their own data whatever the sidebar says. Try each"
        " exercise before you open it."
    )
    with controls.open_tab(list(LESSONS), "lesson") as name:
        LESSONS[name].show()
        st.caption(LESSONS[name].CREDIT)
