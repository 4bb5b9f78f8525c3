"""Mounts the small browser components in ui/web."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

WEB = Path(__file__).parent / "web"


@functools.cache
def source(file: str) -> str | None:
    path = WEB / file
    return path.read_text(encoding="utf-8") if path.exists() else None


def mount(name: str, key: str, data: dict[str, Any], on_pick: Callable[[Any], None] | None) -> None:
    """Show web/NAME.js. Whatever it reports as "pick" goes to the callback."""

    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")) is not None:
            on_pick(value)

    component = st.components.v2.component(name, js=source(f"{name}.js"), css=source(f"{name}.css"))
    component(key=key, data=data, on_pick_change=picked)
