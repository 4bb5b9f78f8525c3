"""Each method's settings, shared by all pages.

One widget key cannot serve two pages, so the settings that differ from their defaults live in
one unseen field of the shell, such as `set=knn.k-5_svd.rank-25`. The visible widgets mirror it.
"""

from typing import Any

import streamlit as st

from core.methods.catalog import METHODS, Choice, Method, Parameter

from . import controls, setup
from .text import spelled

FIELD = "set"


def keep_in_link() -> None:
    controls.unseen(FIELD)


def _changed() -> dict[str, str]:
    pairs = (entry.partition("-") for entry in st.session_state.get(FIELD, "").split("_"))
    return {name: value for name, _, value in pairs if value}


def chosen(key: str, slot: str | None = None) -> Choice:
    """The method at its current settings. A `slot` holds a second set of them."""
    method, changed = METHODS[key], _changed()
    settings = {
        parameter.name: option
        for parameter in method.parameters
        if (wanted := changed.get(f"{slot or key}.{parameter.name}"))
        for option in parameter.options
        if spelled(option) == wanted
    }
    return method.choose(setup.current().seed, **settings)


def apply(choice: Choice, slot: str | None = None) -> None:
    """Make these the method's settings on every page. Call it from a callback."""
    changed = _changed()
    for parameter in choice.method.parameters:
        name, value = f"{slot or choice.key}.{parameter.name}", choice.settings[parameter.name]
        changed[name] = "" if value == choice.method.defaults[parameter.name] else spelled(value)
    st.session_state[FIELD] = "_".join(
        f"{name}-{value}" for name, value in sorted(changed.items()) if value
    )


def control(key: str, name: str, slot: str | None = None, label: str | None = None) -> Any:
    """Draw the widget for one parameter, and return its value."""
    parameter: Parameter = METHODS[key].parameter(name)
    value = chosen(key, slot).settings[name]
    widget = f"_{slot or key}-{name}"
    controls.mirror(widget, value)
    shared: dict[str, Any] = {
        "key": widget,
        "help": parameter.help,
        "format_func": spelled,
        "on_change": lambda: apply(
            chosen(key, slot).changed(**{name: st.session_state[widget]}), slot
        ),
    }
    # The value is also the default, which is what a browser reports for a widget just mounted.
    if isinstance(value, str):
        st.segmented_control(
            label or parameter.title,
            parameter.options,
            default=value,
            required=True,
            wrap=True,
            **shared,
        )
    else:
        st.select_slider(label or parameter.title, parameter.options, value, **shared)
    return value


def all_controls(method: Method, slot: str | None = None) -> Choice:
    for parameter in method.parameters:
        control(method.key, parameter.name, slot)
    return chosen(method.key, slot)


def describe(choice: Choice) -> str:
    """k 3, euclidean, uniform"""
    values = (
        (parameter.name, choice.settings[parameter.name]) for parameter in choice.method.parameters
    )
    return ", ".join(
        value if isinstance(value, str) and name != "ties" else f"{name} {spelled(value)}"
        for name, value in values
    )


def menu(key: str, default: str, label: str = "Method", width: Any = 220) -> Choice:
    """One method, at its current settings."""
    return chosen(
        controls.menu(label, list(METHODS), key, default, format_func=title_of, width=width)
    )


def several(key: str, default: list[str]) -> list[str]:
    """Any of the methods, in the catalog's order."""
    picked = st.pills(
        "Methods",
        list(METHODS),
        selection_mode="multi",
        default=default,
        format_func=title_of,
        key=key,
        wrap=True,
        **controls.IN_LINK,
    )
    return [method for method in METHODS if method in picked]


def title_of(key: str) -> str:
    return METHODS[key].title
