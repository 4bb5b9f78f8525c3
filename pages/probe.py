"""Probing any method: where it looks, what breaks it, and how it copes with another data set."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core import lab
from core.datasets.builtin import BUILT_IN
from core.evaluation.distortions import DISTORTIONS
from core.evaluation.importance import DAMAGES, SHAPES
from ui import colours, controls, methods, setup, tiles, waiting
from ui.figures import base as charts
from ui.figures import probe as figures

view = setup.heading(
    "Probe",
    "Treat a method as a closed box. Spoil part of every test image, and what it loses shows what"
    " it relied on.",
)
data = view.raw  # Damage is done before any preprocessing.


def importance() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        choice = methods.menu("probed", "svd")
        shape = controls.buttons("Regions", SHAPES, "regions")
        damage = controls.buttons(
            "Damage", DAMAGES, "damage", help="Swap the region between images, or erase it."
        )
        grid = (
            controls.slider("Squares a side", range(2, 9), "grid", 4, width=200)
            if shape == "squares"
            else 0
        )
    task = lab.importance.task(view.selection, choice, shape, grid, damage, view.seed)
    if (found := waiting.result(task, f"Spoiling the {shape} one by one")) is None:
        return
    means = data.pictures(lab.portraits(view.selection.raw(), "train").means)
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("**Accuracy lost, in percentage points**")
        charts.show(
            figures.importance(found, means.mean(axis=0)),
            "importance",
            "The accuracy lost with each region",
        )
    with right:
        colour = colours.of_classes(data)
        shown = [
            tiles.signed(
                lost[found.regions],
                str(label),
                1.15 * np.abs(lost).max(),
                note=f"up to {100 * lost.max():.1f}",
                colour=colour[label],
                backdrop=mean,
            )
            for label, lost, mean in zip(data.classes, found.by_class, means, strict=True)
        ]
        title = "Each digit on its own scale: red regions are needed, blue ones mislead"
        tiles.show({title: shown}, "by-digit", title, size=150, columns=5)


def robustness() -> None:
    name = controls.buttons("Test images are", list(DISTORTIONS), "distortion", wrap=True)
    distortion = DISTORTIONS[name]
    choices = [
        methods.chosen(key) for key in methods.several("tested", ["centroid", "svd", "mixture"])
    ]
    left, right = st.columns([3, 2], gap="large")
    with left:
        place = st.container()
        tasks = {
            choice.method.title: lab.robustness.task(view.selection, choice, name, view.seed)
            for choice in choices
        }
        curves = {
            title: (distortion.levels, found)
            for title, found in waiting.series(tasks, lambda title: f"Testing {title}").items()
        }
        with place:
            charts.show(
                charts.by_method(curves, distortion.unit, charts.percent_axis("Test accuracy")),
                "robustness",
                "Accuracy against the distortion",
            )
    with right:
        X = data.test.X[data.test.shuffled(view.seed)[:5]]
        by_level = np.stack(
            [distortion.apply(data, X, level, view.seed) for level in distortion.levels], axis=1
        )
        shown = [
            tiles.Tile(picture, f"{level:g}" if at == len(X) - 1 else "")
            for at, pictures in enumerate(data.pictures(by_level))
            for picture, level in zip(pictures, distortion.levels, strict=True)
        ]
        tiles.show(
            shown, "distorted", "Examples at each level", size=72, columns=len(distortion.levels)
        )


def transfer() -> None:
    choice = methods.menu("transferred", "svd")
    st.markdown(
        "MNIST's digits fit a 20-pixel box centred by mass. USPS's fill their frame and stand"
        " upright. Resizing alone ignores that; matching remakes each image the other set's way."
    )
    only = view.selection.digits if data.has_digits else None
    sets = {name: replace(view.selection, dataset=name, digits=only) for name in ("mnist", "usps")}
    for column, (home, away) in zip(
        st.columns(2, gap="large"), [("mnist", "usps"), ("usps", "mnist")], strict=True
    ):
        with column:
            st.subheader(
                f"Trained on {BUILT_IN[home].title}, tested on {BUILT_IN[away].title}", anchor=False
            )
            abroad = waiting.result(
                lab.transfer.task(sets[home], sets[away], choice), "Remaking and reading"
            )
            at_home = abroad and waiting.result(
                lab.evaluation.task(sets[home], choice), "Scoring at home"
            )
            if not abroad or not at_home:
                continue
            with st.container(horizontal=True, gap="medium"):
                for label, accuracy in {
                    "Only resized": abroad[False],
                    "Matched": abroad[True],
                    "On its own test set": at_home.accuracy,
                }.items():
                    st.metric(label, f"{accuracy:.2%}", width="content")
            known, foreign = lab.dataset(sets[home].raw()), lab.dataset(sets[away].raw())
            rows = {
                f"{BUILT_IN[away].title} as it is": foreign.pictures(foreign.test.X[:8]),
                "Matched": known.pictures(lab.converted(sets[away].raw(), home, True)[:8]),
                f"{BUILT_IN[home].title}'s own": known.pictures(known.test.X[:8]),
            }
            tiles.show(
                {title: list(map(tiles.Tile, row)) for title, row in rows.items()},
                f"to-{home}",
                "Examples",
                size=70,
                columns=8,
            )


sections = {"Importance": importance, "Robustness": robustness, "Transfer": transfer}
with controls.open_tab(list(sections), "probe") as tab:
    sections[tab]()
