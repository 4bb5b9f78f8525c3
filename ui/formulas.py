"""Formulas that wrap on a narrow screen, where st.latex would scroll sideways."""

import re

import streamlit as st


def show(tex: str) -> None:
    r"""A \quad or \qquad separates the parts."""
    parts = (rf"$\displaystyle {part.strip()}$" for part in re.split(r"\\q?quad\b", tex))
    st.markdown("\N{EM SPACE} ".join(parts), text_alignment="center")
