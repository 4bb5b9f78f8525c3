"""Draw a digit, and see what every method makes of it."""

from collections import Counter

import streamlit as st
from streamlit_drawable_canvas import st_canvas

from core import lab
from core.handwriting.normalise import normalise
from core.methods.catalog import METHODS
from ui import answers, controls, digits, methods, setup, text, tiles, waiting, why

view = setup.heading(
    "Draw a digit",
    "Write anywhere in the box, at any size. Every method answers as soon as you lift the pen.",
)
data = view.data

with st.container(horizontal=True, gap="medium"):
    pad, reading = st.container(width=280), st.container(key="reading")

with pad:
    paper = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        sheet = st.session_state.setdefault("_sheet", 0)
        st.button(
            "Clear",
            icon=":material/ink_eraser:",
            on_click=controls.setter("_sheet"),
            args=(sheet + 1,),
        )
        pen = controls.slider("Pen width", range(4, 31, 2), "pen", 16)
    with paper:
        canvas = st_canvas(
            stroke_width=pen,
            stroke_color="#000000",
            background_color="#ffffff",
            width=280,
            height=280,
            return_image_data=True,
            key=f"canvas-{sheet}",
        ).image_data

drawn = None
with reading:
    headline = st.container()
    if canvas is not None:
        drawn = normalise(1 - canvas[..., 0] / 255, lab.ink_style(view.selection.dataset))
    if drawn is None:
        st.markdown(
            "**Nothing is drawn yet.** The methods learn from images like these, from"
            f" {text.plain(view.title)}:"
        )
        tiles.show(
            [digits.tile(data, data.train, row) for row in data.train.shuffled(view.seed)[:30]],
            "examples",
            "Training images",
            size=60,
        )
    else:
        steps = [tiles.Tile(picture, name) for name, picture in drawn.steps.items()]
        title = f"Your ink, prepared as {view.title}'s own images were"
        tiles.show({title: steps}, "steps", title, size=130, columns=len(steps))

votes: Counter[object] = Counter()
cards = st.grid(min_column_width=290, border=True)
for method in METHODS.values():
    choice = methods.chosen(method.key)
    with cards.cell():
        fit = waiting.result(
            lab.fit_task(view.selection, choice), f"Fitting {method.title}", method.quick
        )
        if fit is None:
            continue
        if drawn is None:
            st.markdown(f"**{method.title}**  \n:small[{method.idea}]")
            continue
        votes[answers.card(data, choice, fit.set_to(choice), drawn.x)] += 1

if votes:
    (favourite, count), *rest = votes.most_common()
    rivals = [label for label, other in rest if other == count]
    remark = f"{count} of {votes.total()} methods" + (
        f", and as many say {text.listed(rivals)}" if rivals else ""
    )
    with headline:
        answers.verdict(data, favourite, remark)

if drawn is not None:
    st.header("Why this answer", anchor=False)
    if key := controls.optional_menu(
        "Show the arithmetic of",
        list(METHODS),
        "why",
        "Pick a method",
        format_func=lambda key: METHODS[key].title,
        width=260,
    ):
        why.show(
            view,
            methods.chosen(key),
            drawn.x,
            tiles.Tile(digits.picture(data, drawn.x), "Your digit"),
        )
