"""Write a digit or a zip code, or bring a photo, and see it read."""

from collections import Counter

import streamlit as st
from PIL import Image
from streamlit.delta_generator import DeltaGenerator
from streamlit_drawable_canvas import st_canvas

from core import lab, photo
from core.arrays import Array
from core.handwriting.normalise import Normalised, normalise
from core.methods.catalog import METHODS
from ui import answers, colours, controls, digits, methods, setup, text, tiles, waiting, why
from ui.draw import mine, reading

HIDDEN_ROWS = 40  # Cut off by ui/web/page.css, which says why.

view = setup.heading(
    "Draw a digit",
    "Write anywhere in the box, at any size. It is read as soon as you lift the pen.",
)
data = view.data


def canvas(name: str, width: int, height: int, pen_key: str, pen: int) -> Image.Image | None:
    """The drawing, if there is one."""
    paper, sheet = st.container(key=name), st.session_state.setdefault("_sheet", 0)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, width=280):
        st.button(
            "Clear",
            icon=":material/ink_eraser:",
            on_click=controls.setter("_sheet"),
            args=(sheet + 1,),
        )
        pen = controls.slider("Pen width", range(4, 31, 2), pen_key, pen)
    with paper:
        pixels = st_canvas(
            stroke_width=pen,
            stroke_color="#000000",
            background_color="#ffffff",
            width=width,
            height=height + HIDDEN_ROWS,
            return_image_data=True,
            key=f"{name}-{sheet}",
        ).image_data
    if pixels is None or (grey := pixels[HIDDEN_ROWS:, :, 0]).min() > 127:
        return None
    return Image.fromarray(grey)


def every_method(x: Array | None) -> Counter[object]:
    votes: Counter[object] = Counter()
    cards = st.grid(min_column_width=290, border=True)
    for method in METHODS.values():
        choice = methods.chosen(method.key)
        with cards.cell():
            fit = waiting.result(
                lab.fit_task(view.selection, choice), f"Fitting {method.title}", method.quick
            )
            if fit and x is not None:
                votes[answers.card(data, choice, fit.set_to(choice), x)] += 1
            elif fit:
                st.markdown(f"**{method.title}**  \n:small[{method.idea}]")
    return votes


def reasons(drawn: Normalised, x: Array, side: DeltaGenerator) -> None:
    with side:
        key = controls.optional_menu(
            "Why this answer? Show the arithmetic of",
            list(METHODS),
            "why",
            "Pick a method",
            format_func=methods.title_of,
            width=300,
        )
        if view.selection.digits:
            st.caption(f"The methods know only {text.plain(text.listed(data.classes))}.")
    if key:
        why.show(
            view, methods.chosen(key), x, tiles.Tile(list(drawn.steps.values())[-1], "Your digit")
        )


def one_digit() -> None:
    with st.container(horizontal=True, gap="medium"):
        pad, side = st.container(width=280), st.container(key="reading")
    with pad:
        image = canvas("pad", 280, 280, "pen", 16)
    drawn = (
        None
        if image is None
        else normalise(photo.darkness(image), lab.ink_style(view.selection.dataset))
    )
    with side:
        headline = st.container()
        if image is None or drawn is None:
            st.markdown(
                "**Nothing is drawn yet.** The methods below learn from images like these, from"
                f" {text.plain(view.title)}:"
            )
            examples = [
                digits.tile(data, data.train, row) for row in data.train.shuffled(view.seed)[:20]
            ]
            tiles.show(examples, "examples", "Training images", size=72, columns=10)
        else:
            if data.has_digits and (found := reading.of(image, plain_paper=True)):
                with (
                    headline,
                    st.container(
                        horizontal=True,
                        horizontal_alignment="distribute",
                        vertical_alignment="center",
                    ),
                ):
                    with st.container():
                        reading.headline(found)
                    with st.container(width=300):
                        reading.teaching(found)
            steps = [tiles.Tile(picture, name) for name, picture in drawn.steps.items()]
            title = f"For the methods below, your ink is prepared as {view.title}'s own images were"
            tiles.show({title: steps}, "steps", title, size=120, columns=len(steps))
    x = None if drawn is None else lab.prepare(view.selection, drawn.x[None])[0]
    with st.container():  # Always there, so that the cards keep their place.
        if drawn is not None and x is not None:
            reasons(drawn, x, side)
    votes = every_method(x)
    if votes and not data.has_digits:  # The reader knows only digits, so the methods vote.
        ((favourite, count),) = votes.most_common(1)
        with headline:
            answers.verdict(
                favourite,
                f"{count} of {votes.total()} methods",
                colours.of_classes(data)[favourite],
            )


def several_digits(source: photo.Source | None, plain_paper: bool = False) -> None:
    if source is not None and (found := reading.of(source, plain_paper)):
        reading.headline(found)
        reading.boxes(found)
        reading.teaching(found)


with controls.open_tab(["Digit", "Zip code", "Photo", "Camera", "My digits"], "draw") as tab:
    if tab == "Digit":
        one_digit()
    elif tab == "Zip code":
        several_digits(canvas("envelope", 700, 240, "zip-pen", 10), plain_paper=True)
    elif tab == "Photo":
        limit = (
            f"A photo or scan of digits, in one row or several, up to {photo.MOST_PIXELS // 10**6}"
            " megapixels. It is not stored."
        )
        several_digits(
            st.file_uploader(
                limit, key="photo", max_upload_size=photo.MOST_BYTES // 10**6, width=700
            )
        )
    elif tab == "Camera":
        several_digits(
            st.camera_input(
                "Hold the digits up, filling the frame. The picture is not stored.",
                key="camera",
                width=700,
            )
        )
    else:
        mine.show(view)
