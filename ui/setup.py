"""The choices that every page shares: data set, digits, training size and seed."""

from dataclasses import dataclass

import streamlit as st

from core import Dataset, lab
from core.datasets.builtin import BUILT_IN
from core.datasets.selection import Selection

from . import controls, text

SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 40000, "All")


@dataclass(frozen=True)
class Setup:
    """`validation` is `selection` with held-out training images in place of the test set."""

    title: str
    selection: Selection
    validation: Selection
    seed: int
    data: Dataset

    @property
    def summary(self) -> str:
        digits = (
            "" if self.selection.digits is None else f" · only {text.listed(self.data.classes)}"
        )
        return (
            f"{self.title}{digits} · {len(self.data.train):,} training and {len(self.data.test):,}"
            " test images"
        )


def choose() -> Setup:
    """Draw the shared controls. The shell calls this once, before any page."""
    name = controls.buttons("Data set", list(BUILT_IN), "data")
    whole = lab.dataset(Selection(name))
    classes = whole.classes.tolist()
    picked = st.pills(
        "Only these digits",
        classes,
        selection_mode="multi",
        key="digits",
        wrap=True,
        help="Pick two or more, such as 2 and 9. With none picked, all are used.",
        **controls.IN_LINK,
    )
    size = controls.slider(
        "Training images", SIZES, "size", "All", help="A random draw that keeps each digit's share."
    )
    seed = controls.number(
        "Seed",
        "seed",
        999_999,
        help="Fixes every random choice: draws, shuffles and starting points.",
    )
    st.caption(f"{BUILT_IN[name].title} is by {BUILT_IN[name].credit}.")

    if len(picked) == 1:
        st.info("Pick a second digit. Until then, all are used.")
    selection = Selection(
        name,
        tuple(sorted(picked)) if 1 < len(picked) < len(classes) else None,
        size if isinstance(size, int) and size < len(whole.train) else None,
        seed,
    )
    shared = selection.without_idle_seed()
    st.session_state["_setup"] = shared, selection.for_validation(), seed
    return current()


def current() -> Setup:
    # The session keeps only the small values, so that it never pins images in memory.
    selection, validation, seed = st.session_state["_setup"]
    return Setup(
        BUILT_IN[selection.dataset].title, selection, validation, seed, lab.dataset(selection)
    )


def heading(title: str, advice: str) -> Setup:
    """Open a page: its title, what to look at, and the images that it uses."""
    setup = current()
    st.title(title, anchor=False)
    st.markdown(f"{advice}  \n:small[:gray[{text.plain(setup.summary)}]]")
    return setup
