"""Bring a file: see what was inferred, correct it, and accept it."""

import threading
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import Dataset, InputError
from core.datasets import limits
from core.datasets.formats.content import Sheet, Table
from core.datasets.inference.columns import PLACES
from core.datasets.inference.options import LABEL_MAPS, AmbiguityError, Options
from core.datasets.reading import Draft, interpret, open_files
from core.datasets.selection import Selection

from .. import controls, digits, setup, text, tiles, visitor
from ..figures import base as charts
from . import predictions

FORMATS = (
    "CSV and other delimited text, IDX, NPZ, NPY, MATLAB, HDF5, LIBSVM, Parquet, Excel, a zip of"
    " class folders, or a sprite sheet"
)
_one_at_a_time = threading.Lock()  # Reading takes several times a file's size in memory.


def _state(files: list[UploadedFile]) -> dict[str, Any]:
    """What is known about these files. It is dropped as soon as they change."""
    ids = [file.file_id for file in files]
    if st.session_state.get("_upload", {}).get("ids") != ids:
        st.session_state["_upload"] = {"ids": ids, "options": Options()}
    return st.session_state["_upload"]


def _read(files: list[UploadedFile], state: dict[str, Any]) -> Draft | InputError:
    if "outcome" not in state:
        with st.spinner("Reading…"), _one_at_a_time:
            try:
                if "found" not in state:
                    state["found"] = open_files([(file.name, file.getvalue()) for file in files])
                state["outcome"] = interpret(state["found"], state["options"])
                state["settled"], state["parts"] = state["outcome"].options, state["outcome"].parts
            except InputError as error:
                state["outcome"] = error.with_traceback(None)
    return state["outcome"]


def _correct(state: dict[str, Any], **changes: Any) -> None:
    state["options"] = replace(state["options"], **changes)
    state.pop("outcome", None)


def _corrections(state: dict[str, Any]) -> None:
    """Each inference as a control. A changed one is fixed, and the rest are inferred again."""
    given = {name: value for name, value in vars(state["options"]).items() if value is not None}
    now = replace(state.get("settled", Options()), **given)

    def control(
        widget: Any,
        option: str,
        value: Any,
        label: str,
        *args: Any,
        convert: Any = lambda value: value,
        **more: Any,
    ) -> None:
        key = f"_option-{label.lower().replace(' ', '-')}"
        st.session_state[key] = value
        widget(
            label,
            *args,
            key=key,
            on_change=lambda: _correct(state, **{option: convert(st.session_state[key])}),
            **more,
        )

    contents = list(state["found"].values())
    tables = [content for content in contents if isinstance(content, Table)]
    if any(isinstance(content, Sheet) for content in contents):
        control(
            st.selectbox, "labels", now.labels, "Digits run along the", ["rows", "columns", "none"]
        )
    elif tables or now.labels:
        names = [name for table in tables[:1] for name in table.header or [] if name]
        control(
            st.selectbox,
            "labels",
            now.labels,
            "Label column",
            list(dict.fromkeys([*PLACES, *filter(None, [now.labels]), *names])),
        )
    height, width = now.image_shape or (28, 28)
    low, high = map(float, now.value_range or (0, 255))
    with st.container(horizontal=True, wrap=False):
        control(
            st.number_input,
            "image_shape",
            height,
            "Height",
            1,
            limits.MOST_PIXELS,
            convert=lambda new: _reshaped(state, now, new, 0),
        )
        control(
            st.number_input,
            "image_shape",
            width,
            "Width",
            1,
            limits.MOST_PIXELS,
            convert=lambda new: _reshaped(state, now, new, 1),
        )
    with st.container(horizontal=True, wrap=False):
        control(
            st.number_input,
            "value_range",
            low,
            "Lowest value",
            convert=lambda new: (new, high),
            format="%g",
            step=1.0,
        )
        control(
            st.number_input,
            "value_range",
            high,
            "Highest value",
            convert=lambda new: (low, new),
            format="%g",
            step=1.0,
        )
    control(st.toggle, "inverted", bool(now.inverted), "Ink is the low value")
    control(st.toggle, "transposed", bool(now.transposed), "Stored column by column")
    control(st.segmented_control, "label_map", now.label_map, "Labels mean", LABEL_MAPS, wrap=True)
    if len(parts := state.get("parts", [])) > 1:
        control(st.selectbox, "test_part", now.test_part, "Test images", [*parts, "none"])


def _reshaped(state: dict[str, Any], now: Options, length: int, axis: int) -> tuple[int, int]:
    """One side changed. The other follows, where that keeps the number of pixels."""
    shape = list(now.image_shape or (28, 28))
    area = int(np.prod(state["settled"].image_shape)) if "settled" in state else 0
    is_sheet = any(isinstance(content, Sheet) for content in state["found"].values())
    shape[axis] = length
    if area and area % length == 0 and not is_sheet:
        shape[1 - axis] = area // length
    return shape[0], shape[1]


def _preview(data: Dataset) -> None:
    height, width = data.image_shape
    if not len(data.train):
        st.markdown(f"**{len(data.test):,} images** of {height} × {width}, without labels.")
        tiles.show(
            [tiles.Tile(picture) for picture in data.pictures(data.test.X[:40])],
            "preview",
            "The first images",
        )
        return
    st.markdown(
        f"**{len(data.train):,} training and {len(data.test):,} test images** of {height} ×"
        f" {width}, in {len(data.classes)} classes. Are they upright, and do the labels fit?"
    )
    each = max(1, 40 // len(data.classes))
    by_class = [np.flatnonzero(data.train.y == label)[:each] for label in data.classes]
    rows = [own[place] for place in range(each) for own in by_class if place < len(own)]
    tiles.show(
        [digits.tile(data, data.train, row, str(data.train.y[row])) for row in rows],
        "preview",
        "Images with their labels",
        size=72,
        columns=10,
    )
    counts = np.unique(np.r_[data.train.y, data.test.y], return_counts=True)[1]
    charts.show(
        charts.class_bars(data, counts, "Images", height=220),
        "preview-counts",
        "How many images each class has",
    )


def _accept(state: dict[str, Any]) -> None:
    if not isinstance(draft := state.get("outcome"), Draft):
        return  # A correction came with the click, and has not been looked at yet.
    data = draft.data
    name = visitor.workspace().add_dataset(st.session_state["_title"], data)
    setup.restore(Selection(name))
    st.session_state["_accepted"] = True
    if data.unlabelled is None:  # Otherwise the files are still needed, for predictions.
        st.session_state["_uploads"] = st.session_state.get("_uploads", 0) + 1


def show(view: setup.Setup) -> None:
    files = st.file_uploader(
        f"{FORMATS}. Add the label file or the test file too, if there is one.",
        accept_multiple_files=True,
        key=f"files-{st.session_state.get('_uploads', 0)}",
        max_upload_size=limits.MOST_FILE_BYTES // 10**6,
    )
    state = _state(files)
    if st.session_state.pop("_accepted", False):
        st.success(f"**{text.plain(view.title)}** is stored, and every page now uses it.")
    if not files:
        data = view.raw
        in_use = [
            digits.tile(data, data.train, row, str(data.train.y[row]))
            for row in data.train.shuffled(view.seed)[:20]
        ]
        tiles.show(
            {f"In use now: {view.title}": in_use},
            "in-use",
            "Images of the data set in use",
            size=72,
            columns=10,
        )
        return
    outcome = _read(files, state)
    left, right = st.columns([2, 1], gap="large")
    with left:
        if isinstance(outcome, AmbiguityError):
            st.warning(f"{text.plain(outcome.problem)} Which is it?", icon=":material/help:")
            with st.container(horizontal=True):
                for answer in outcome.answers:
                    st.button(
                        text.plain(answer),
                        on_click=_correct,
                        args=(state,),
                        kwargs={outcome.option: answer},
                    )
        elif isinstance(outcome, InputError):
            st.error(text.plain(outcome))
        else:
            _preview(outcome.data)
    if "found" in state:
        with right, st.container(border=True):
            st.markdown("**What was inferred.** Correct anything that is wrong.")
            _corrections(state)
    if isinstance(outcome, Draft):
        with left:
            if len(outcome.data.train):
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    controls.mirror("_title", state.setdefault("title", outcome.data.name[:80]))
                    st.text_input(
                        "Call it",
                        state["title"],
                        80,
                        "_title",
                        on_change=lambda: state.update(title=st.session_state["_title"]),
                        width=300,
                    )
                    st.button(
                        "Use this data set",
                        type="primary",
                        on_click=controls.carefully(_accept),
                        args=(state,),
                    )
            if outcome.data.unlabelled is not None:
                predictions.show(view, outcome.data, outcome.data.unlabelled)
