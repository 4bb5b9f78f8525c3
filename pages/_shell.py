"""Navigation and the shared controls. This runs before every page."""

import copy

import streamlit as st

from ui import components, controls, methods, setup, share, waiting

LOGO = str(components.WEB / "logo.svg")


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "draw")


# First, or the browser fetches each page's icon from a font service to use in its tab.
st.set_page_config("Digit Lab", LOGO, layout="wide", initial_sidebar_state=320)
current = st.navigation(
    {
        "": [page("draw", "Draw", "draw")],
        "Data": [page("gallery", "Gallery", "grid_view"), page("data", "Your data", "upload_file")],
        "Methods": [
            page("pca", "PCA", "scatter_plot"),
            page("knn", "kNN", "hub"),
            page("kmeans", "k-means", "bubble_chart"),
            page("subspaces", "Subspaces", "layers"),
            page("logistic", "Logistic", "balance"),
            page("mixtures", "Mixtures", "cloud"),
        ],
        "Evaluate": [
            page("compare", "Compare", "leaderboard"),
            page("probe", "Probe", "biotech"),
            page("tune", "Tune", "tune"),
        ],
        "Learn": [page("lessons", "Lessons", "school")],
    },
    position="top",
    expanded=True,
)
st.set_page_config(f"{current.title} · Digit Lab")
st.logo(LOGO, size="large")
st.html(f"<style>{components.source('page.css')}</style>")

if current.url_path != "data":
    # A file that was not accepted can be large. Callbacks outlive their page, so empty it.
    st.session_state.pop("_upload", {}).clear()


@st.fragment
def body() -> None:
    """The page itself. Its own controls run only this again, unless they change the sidebar."""
    if setup.is_outdated():
        st.rerun()
    with waiting.page():
        methods.keep_in_link()
        controls.show_messages()
        with controls.warning_of_refusal():
            if setup.is_ready():
                copy.copy(current).run()  # A page object can be run only once.


share.control()
with controls.warning_of_refusal():
    setup.choose()
    body()
