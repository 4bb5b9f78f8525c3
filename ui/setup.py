"""The choices that every page shares: data set, digits, training size, seed and preprocessing."""

from dataclasses import dataclass

import streamlit as st

from core import Dataset, lab
from core.datasets.builtin import BUILT_IN
from core.datasets.preprocessing import PREPROCESSINGS
from core.datasets.selection import Selection

from . import controls, digits, text, tiles, visitor, waiting

SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 40000)
KEYS = ("data", "own", "digits", "digits-at", "size", "seed", "prep")
YOURS = "yours"
FALLBACK = "mnist"


@dataclass(frozen=True)
class Setup:
    """`chosen` is the selection as the controls have it, seed and all."""

    title: str
    chosen: Selection

    @property
    def selection(self) -> Selection:
        return self.chosen.without_idle_seed()

    @property
    def validation(self) -> Selection:
        """With held-out training images in place of the test set."""
        return self.chosen.for_validation()

    @property
    def seed(self) -> int:
        return self.chosen.seed

    @property
    def data(self) -> Dataset:
        """The images as methods see them. Only the cache holds them, never the session."""
        return lab.dataset(self.selection)

    @property
    def raw(self) -> Dataset:
        return lab.dataset(self.selection.raw())

    @property
    def summary(self) -> str:
        data, chosen = self.data, self.chosen
        facts = [
            self.title,
            chosen.digits and f"only {text.listed(data.classes)}",
            f"{len(data.train):,} training and {len(data.test):,} test images",
            chosen.preprocessing != "none" and f"preprocessing: {chosen.preprocessing}",
        ]
        return " · ".join(fact for fact in facts if fact)


@controls.carefully
def _link_newest() -> None:
    mine = visitor.workspace().datasets() if st.session_state["data"] == YOURS else {}
    st.session_state["own"] = next(reversed(mine), "")


def _data_set() -> tuple[str, str, str | None]:
    """Its name and title, and what to say if that is not the one asked for."""
    name = controls.buttons(
        "Data set", [*BUILT_IN, YOURS], "data", wrap=True, size="small", on_change=_link_newest
    )
    # The link holds an opaque name, never a title. It opens nothing outside its own workspace.
    linked = controls.unseen("own")
    if name != YOURS:
        return name, BUILT_IN[name].title, None
    mine = visitor.workspace().datasets()
    name = linked or next(reversed(mine), "")
    if mine:
        controls.mirror("_own", name if name in mine else None)
        st.selectbox(
            "Your data sets",
            list(mine),
            list(mine).index(name) if name in mine else None,
            mine.__getitem__,
            key="_own",
            on_change=lambda: st.session_state.update(own=st.session_state["_own"] or ""),
        )
    if name in mine:
        return name, mine[name], None
    reason = (
        "This link's data set is private to the browser that uploaded it, or was deleted"
        if linked
        else "You have no data set of your own in this browser. Bring one under Your data"
    )
    return (
        FALLBACK,
        BUILT_IN[FALLBACK].title,
        f"{reason}. {BUILT_IN[FALLBACK].title} is shown instead.",
    )


def choose() -> None:
    """Draw the shared controls. The shell calls this once."""
    with st.sidebar:
        st.header("Digit Lab", anchor=False)
        name, title, notice = _data_set()
        whole, available = lab.outline(name)
        picked = digits.pick_classes(
            whole,
            "Only these digits",
            "digits",
            help="Pick two or more, such as 2 and 9. With none picked, all are used.",
        )
        if len(picked) == 1:
            st.info("Pick a second digit. Until then, all are used.")
        size = controls.slider(
            "Training images",
            [*(size for size in SIZES if size < available), "All"],
            "size",
            "All",
            help="A random draw that keeps each digit's share.",
        )
        seed = controls.number(
            "Seed",
            "seed",
            999_999,
            help="Fixes every random choice: draws, shuffles and starting points.",
        )
        preprocessing = controls.buttons(
            "Preprocessing",
            PREPROCESSINGS,
            "prep",
            wrap=True,
            size="small",
            help=(
                "Done to every image before any method sees it: set it upright, blur it, or replace"
                " it by maps of its stroke directions."
            ),
        )
        if preprocessing != "none":
            tiles.show(
                digits.before_and_after(whole, ["none", preprocessing], 4),
                "prepared",
                "Images before and after",
                size=70,
                columns=4,
            )
        if name in BUILT_IN:
            st.caption(f"{title} is by {BUILT_IN[name].credit}.")
    if notice:
        st.info(notice, icon=":material/lock:")
    only = tuple(picked) if 1 < len(picked) < len(whole.classes) else None
    chosen = Selection(
        name,
        only,
        size if isinstance(size, int) else None,
        seed,
        preprocessing,
    )
    st.session_state.update(_setup=Setup(title, chosen), _drawn=_shared_values())


def _shared_values() -> list[object]:
    mine = visitor.workspace().datasets() if st.session_state.get("data") == YOURS else {}
    return [mine, *(st.session_state.get(key) for key in KEYS)]


def is_outdated() -> bool:
    """Whether a shared control, or the list of data sets, has changed since it was drawn."""
    return bool(st.session_state["_drawn"] != _shared_values())


def is_ready() -> bool:
    """Whether the images are at hand. If not, this shows the progress."""
    selection = current().selection
    return selection.preprocessing == "none" or bool(
        waiting.result(lab.dataset.task(selection), "Preprocessing", quick=True)
    )


def current() -> Setup:
    return st.session_state["_setup"]


def restore(selection: Selection) -> None:
    """Move the shared controls to this selection. Call it from a callback."""
    own = selection.dataset not in BUILT_IN
    st.session_state.update(
        data=YOURS if own else selection.dataset,
        own=selection.dataset if own else "",
        seed=selection.seed,
        size=selection.size if selection.size in SIZES else "All",
        prep=selection.preprocessing,
    )
    digits.set_classes(lab.outline(selection.dataset)[0], "digits", selection.digits or ())


def heading(title: str, advice: str) -> Setup:
    """Open a page: its title, what to look at, and the images that it uses."""
    setup = current()
    st.title(title, anchor=False)
    st.markdown(f"{advice}  \n:small[:gray[{text.plain(setup.summary)}]]")
    return setup
