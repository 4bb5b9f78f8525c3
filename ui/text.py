"""Numbers as words, and labels as plain text."""

import html
import re
from collections.abc import Iterable


def plain(text: object) -> str:
    """Text that Markdown shows letter for letter."""
    # An invisible joiner keeps Streamlit from making icons of :name:, arrows of ->, and links.
    joined = re.sub(r"([:@<>~-]|www)(?=\S)", "\\1\u2060", " ".join(str(text).split()), flags=re.I)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def tagless(text: object) -> str:
    """Text that HTML and Plotly show letter for letter."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def seconds(value: float) -> str:
    return f"{value * 1000:.0f} ms" if value < 0.9995 else f"{value:.1f} s"


def short(value: float) -> str:
    """A score in about three digits."""
    digits = 0 if abs(value) >= 100 or value == round(value) else 1 if abs(value) >= 10 else 2
    return f"{value:z.{digits}f}".replace("-", "−")


def listed(items: Iterable[object]) -> str:
    """2, 5 and 9"""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def spelled(value: object) -> str:
    """A setting's value, as it is written in a link."""
    return f"{value:g}" if isinstance(value, float) else str(value)
