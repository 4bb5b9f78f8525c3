"""Colours that read on the light and the dark theme alike."""

import functools

import streamlit as st

from core import Dataset
from core.methods.catalog import METHODS

ACCENT = "#1f9099"
ERROR = "#e0523c"
COOL = "#3f90da"
NEUTRAL = "#8a8f9c"


@functools.cache  # Every tile asks for every class's colour.
def series(position: int) -> str:
    palette = st.get_option("theme.chartCategoricalColors")
    return palette[position % len(palette)]


def of_line(position: int) -> tuple[str, str]:
    """A line's colour and dash, clear of the digits' palette."""
    shades = (ACCENT, NEUTRAL, ERROR, "#c77fd6", "#d9a514")
    return shades[position % len(shades)], ("solid", "dash", "longdashdot")[
        position // len(shades) % 3
    ]


def of_method(name: str) -> tuple[str, str]:
    """Each method keeps its line on every page. The name starts with the method's title."""
    titles = [method.title for method in METHODS.values()]
    title = max((title for title in titles if name.startswith(title)), key=len)
    return of_line(titles.index(title))


def of_classes(data: Dataset) -> dict[object, str]:
    """Each class keeps its colour on every page, whichever others are selected."""
    return {label: series(position) for position, label in enumerate(data.all_classes)}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def ramp(colour: str, top: float = 0.8) -> list[tuple[float, str]]:
    """From the page's background to the colour, never so strong that text is lost on it."""
    return [(0, faded(colour, 0.04)), (1, faded(colour, top))]


DIVERGING = [
    (0, faded(COOL, 0.8)),
    (0.499, faded(COOL, 0.04)),
    (0.501, faded(ERROR, 0.04)),
    (1, faded(ERROR, 0.8)),
]
