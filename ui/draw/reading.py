"""What the handwriting reader made of some ink, and correcting it."""

import numpy as np
import streamlit as st
from PIL import Image, ImageDraw, ImageFont

from core import InputError
from core.handwriting.marks import Mark
from core.handwriting.reader import Reading, read
from core.handwriting.recogniser import Recogniser, shipped
from core.photo import Source

from .. import answers, colours, text, tiles, visitor

NOT_A_DIGIT = "That doesn't look like a digit."
SHOWN_WIDTH = 900


def _recogniser() -> Recogniser:
    """The shipped reader, with this visitor's own digits on top."""
    ids, glyphs, labels = visitor.workspace().digits()
    lessons = ids, labels.tolist()
    if st.session_state.get("_lessons") != lessons:
        st.session_state.update(_lessons=lessons, _recogniser=shipped().taught(glyphs, labels))
    return st.session_state["_recogniser"]


def of(source: Source, plain_paper: bool = False) -> Reading | None:
    try:
        return read(source, _recogniser(), plain_paper)
    except InputError as error:
        st.error(text.plain(error))
        return None


def _sure(confidence: float) -> str:
    return ">99.9%" if confidence > 0.999 else f"{confidence:.1%}"


def headline(reading: Reading) -> None:
    marks = reading.marks
    if not marks:
        st.info("No writing was found. Move closer, or use a darker pen.")
    elif not any(mark.is_digit for mark in marks):
        answers.verdict("?", NOT_A_DIGIT, colours.NEUTRAL)
    elif len(marks) == 1:
        runner_up = marks[0].probabilities.argsort()[-2]
        doubt = f", or else {runner_up}" if marks[0].confidence < 0.95 else ""
        answers.verdict(
            marks[0].text,
            f"{_sure(marks[0].confidence)} sure{doubt}",
            colours.series(int(marks[0].text)),
        )
    else:
        with st.container(key="digits-read"):
            st.code(reading.text, language=None)
        if not all(mark.is_digit for mark in marks):
            st.caption("A ? stands for a mark that doesn't look like a digit.")


def boxes(reading: Reading) -> None:
    """The picture with a box on each digit, and then each digit with its confidence."""
    scale = SHOWN_WIDTH / max(reading.photo.size)
    picture = reading.photo.resize(
        (max(1, round(scale * reading.photo.width)), max(1, round(scale * reading.photo.height))),
        Image.Resampling.BILINEAR,
    )
    draw, shown = ImageDraw.Draw(picture), []
    for one in reading.marks:
        colour = colours.series(int(one.text)) if one.is_digit else colours.NEUTRAL
        left, top, right, bottom = scale * np.array(
            [one.mark.left, one.mark.top, one.mark.right, one.mark.bottom]
        )
        draw.rounded_rectangle(
            (left - 5, top - 5, right + 5, bottom + 5), 4, outline=colour, width=3
        )
        size = np.clip(0.45 * (bottom - top), 18, 36)
        draw.text(
            (left - 3, max(top - 8, size)),
            one.text,
            "black",
            ImageFont.load_default(size),
            "ls",
            stroke_width=3,
            stroke_fill="white",
        )
        note = _sure(one.confidence) if one.is_digit else "no digit"
        shown.append(tiles.Tile(one.mark.glyph.reshape(28, 28), one.text, note, colour))
    st.image(
        picture,
        width=min(700, picture.width * 480 // picture.height),
        output_format="JPEG",
        alt="The picture, with a box on each digit",
    )
    tiles.show(shown, "marks", "Each digit with its confidence")


def _teach(reading: Reading, key: str) -> None:
    typed, marks = "".join(st.session_state[key].split()), [one.mark for one in reading.marks]
    if len(typed) == 1:  # It was one digit, however it was split.
        marks = [Mark.joined(marks)]
    try:
        if not (typed.isascii() and typed.isdecimal()) or len(typed) != len(marks):
            raise InputError(
                f"Type {text.counted(len(reading.marks), 'digit')}, one for each mark in reading"
                " order."
            )
        visitor.workspace().add_digits(
            np.array([mark.glyph for mark in marks]), [int(digit) for digit in typed]
        )
        st.session_state["_taught"] = (
            "success",
            f"Learnt. {text.counted(len(marks), 'digit').capitalize()} joined My digits.",
        )
    except InputError as error:
        st.session_state["_taught"] = "warning", text.plain(error)


def teaching(reading: Reading) -> None:
    if reading.marks:
        with (
            st.form("teach", border=False, clear_on_submit=True),
            st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
        ):
            st.text_input(
                "Wrong? It should read",
                key="_correction",
                max_chars=700,
                width=200,
                autocomplete="off",
            )
            st.form_submit_button("Teach it", on_click=_teach, args=(reading, "_correction"))
    if outcome := st.session_state.pop("_taught", None):
        getattr(st, outcome[0])(outcome[1])
        visitor.warn_if_forgotten()
