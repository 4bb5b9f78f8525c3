"""Widgets whose values live in the page's address. A widget's key is its name there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from core import InputError

from .text import plain

Option = TypeVar("Option")

IN_LINK: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


def buttons(
    label: str, options: Sequence[Option], key: str, default: Option | None = None, **more: Any
) -> Option:
    """One of a few options, all in view."""
    start = options[0] if default is None else default
    picked = st.segmented_control(
        label, options, default=start, required=True, key=key, **IN_LINK, **more
    )
    return picked if picked in options else start


def menu(
    label: str, options: Sequence[Option], key: str, default: Option | None = None, **more: Any
) -> Option:
    """One of many options."""
    index = 0 if default is None else options.index(default)
    return st.selectbox(label, options, index, key=key, filter_mode=None, **IN_LINK, **more)


def optional_menu(
    label: str, options: Sequence[Option], key: str, placeholder: str, **more: Any
) -> Option | None:
    return st.selectbox(
        label, options, None, key=key, placeholder=placeholder, filter_mode=None, **IN_LINK, **more
    )


def position_menu(
    label: str, names: Sequence[str], key: str, at: int, on_change: Callable[[], None]
) -> None:
    """A menu that shows, and can change, a position that is also set by clicking a chart."""
    mirror(key, at)
    st.selectbox(
        label,
        range(len(names)),
        at,
        names.__getitem__,
        key,
        on_change=on_change,
        filter_mode=None,
        width=150,
    )


def slider(label: str, options: Sequence[Option], key: str, default: Option, **more: Any) -> Option:
    """Unlike st.slider, this holds a link's value to the listed steps."""
    picked: Any = st.select_slider(label, options, default, key=key, **IN_LINK, **more)
    return picked[0] if isinstance(picked, tuple) else picked


def number(label: str, key: str, most: int, default: int = 0, **more: Any) -> int:
    return st.number_input(label, 0, most, default, key=key, **IN_LINK, **more)


@contextmanager
def open_tab(labels: Sequence[str], key: str) -> Iterator[str]:
    """Draw tabs and enter the open one, so that the others cost nothing."""
    tabs = dict(zip(labels, st.tabs(labels, key=key, bind="query-params"), strict=True))
    label = next((label for label, tab in tabs.items() if tab.open), labels[0])
    with tabs[label]:
        yield label


def pager(count: int, per_page: int, key: str) -> slice:
    """The part of a long list to show, with buttons to turn its pages if it has several."""
    pages = -(-count // per_page)
    page = st.pagination(pages, key=key, max_visible_pages=5, **IN_LINK) if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)


def unseen(key: str) -> str:
    """Text in the link for something that is set by clicking, which Streamlit cannot bind."""
    with st.container(key=f"unseen-{key}"):
        return st.text_input(key, key=key, max_chars=2000, **IN_LINK)


def unseen_numbers(key: str, below: int) -> list[int]:
    words = unseen(key).split("_")
    return [int(word) for word in words if word.isdecimal() and int(word) < below]


def setter(
    key: str, convert: Callable[[Any], Any] = lambda value: value, **others: Any
) -> Callable[[Any], None]:
    """A callback that moves the widget with this key, and sets any `others`.

    Streamlit keeps callbacks after their page is left. One defined in a page would keep all of
    that page's variables alive, images included, so pages build theirs from these helpers.
    """
    return lambda value: st.session_state.update({key: convert(value), **others})


def looked_up(values: Sequence[object]) -> Callable[[int], str]:
    """For `setter`: the value at a clicked position, as text."""
    return lambda position: str(values[position])


def row_of_cell(columns: int) -> Callable[[list[int]], str]:
    """For `setter`: the row of a clicked heatmap cell."""
    return lambda cells: str(cells[0] // columns)


def some_of(most: int, earlier: Sequence[int] = ()) -> Callable[[Any], str]:
    """For `setter`: the picked numbers before any earlier ones, thinned out evenly to `most`."""

    def joined(picked: int | list[int]) -> str:
        found = picked if isinstance(picked, list) else [picked]
        return "_".join(map(str, [*found[:: -(-len(found) // most)], *earlier][:most]))

    return joined


def stepper(key: str) -> Callable[[], None]:
    """A callback that adds 1 to the number kept by `unseen` under this key."""

    def step() -> None:
        now = st.session_state.get(key, "")
        st.session_state[key] = str(int(now) + 1 if now.isdecimal() and len(now) < 9 else 1)

    return step


def mirror(key: str, value: object) -> None:
    """Keep an unbound widget in step with a value that something else may change."""
    if st.session_state.get(key, value) != value:
        st.session_state[key] = value


def carefully(action: Callable[..., object]) -> Callable[..., None]:
    """The action as a callback whose refusal is shown at the top of the page."""

    def callback(*args: Any) -> None:
        try:
            action(*args)
        except InputError as refusal:
            st.session_state["_refusal"] = str(refusal)

    return callback


def confirm(message: str) -> None:
    """Say that something was done. A callback may not draw, so the page shows it afterwards."""
    st.session_state["_confirmation"] = message


def show_messages() -> None:
    if message := st.session_state.pop("_confirmation", None):
        st.toast(message, icon=":material/check:")
    place = st.empty()
    if refusal := st.session_state.pop("_refusal", None):
        place.error(plain(refusal))
        st.toast(plain(refusal), icon=":material/error:")


@contextmanager
def warning_of_refusal() -> Iterator[None]:
    """Where the settings allow no result, say why in its place."""
    try:
        yield
    except InputError as refusal:
        st.warning(plain(refusal))
