"""Tables on screen and as CSV files."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _inert(cell: object) -> object:
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
        else cell
    )


def to_csv(table: pd.DataFrame) -> bytes:
    """A spreadsheet would run text that starts like a formula, so that gets a leading quote."""
    safe = table.rename(columns=_inert)
    for at, kind in enumerate(table.dtypes):
        if kind.kind not in "biuf":
            safe.isetitem(at, table.iloc[:, at].map(_inert))
    text = safe.to_csv(index=False)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark.


def download(label: str, name: str, make: Callable[[], pd.DataFrame], **more: Any) -> None:
    """The table is made only when the button is pressed."""
    more.setdefault("type", "tertiary")
    st.download_button(
        label,
        lambda: to_csv(make()),
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        icon=":material/download:",
        on_click="ignore",
        **more,
    )


def show(
    table: pd.DataFrame, name: str, alt: str, forms: Mapping[str, Any] | str, **more: Any
) -> None:
    """`forms` says how to spell each column's numbers, or all of them."""
    spelled = (
        dict.fromkeys(table.select_dtypes("float"), forms)
        if isinstance(forms, str)
        else dict(forms)
    )
    with st.container(gap="xxsmall", key=f"table-{name}"):
        st.dataframe(
            table.style.format(spelled, na_rep="–"),
            hide_index=True,
            alt=alt,
            placeholder="–",
            **more,
        )
        download("CSV", name, lambda: table)
