"""Principal components: the steps, the variance, reconstruction, scatters and histograms."""

import numpy as np
import streamlit as st

from core import lab
from core.evaluation.projection import PLOTTED_COMPONENTS, Projection
from ui import components, controls, digits, methods, setup, text, tiles, waiting
from ui.figures import base as charts
from ui.figures import pca as figures

MOST_PICKED = 60

view = setup.heading(
    "Principal components",
    "A few directions carry most of the difference between images. Watch how few it takes to bring"
    " a digit back.",
)
data = view.data
examples = data.train.shuffled(view.seed)[:8]
originals = [digits.tile(data, data.train, row) for row in examples]


def steps(projection: Projection) -> None:
    pca, X = projection.pca, data.train.X[examples]
    kept = min(pca.components_for(0.9), len(pca.components_))
    square = (-1, *data.image_shape)
    full_ink = np.ptp(data.ink_range)
    cells = st.grid(3, min_column_width=300, border=True)
    pictures = {
        "Data": (
            (
                f"$X$ has a row for each of {len(data.train):,} images and a column for each of"
                f" {X.shape[1]} pixels."
            ),
            originals,
        ),
        "Mean": (
            r"$\mu$ is the average row: what all the digits share.",
            [tiles.Tile(data.pictures(pca.mean_), alt="The mean")],
        ),
        "Centred data": (
            r"$Z = X - \mu$. Red is more ink than the mean, blue is less.",
            [tiles.signed(z, peak=full_ink) for z in (X - pca.mean_).reshape(square)],
        ),
        "Covariance": (
            r"$C = Z^\top Z / (n - 1)$ pairs every pixel with every other. Neighbours go together.",
            [
                tiles.signed(
                    pca.covariance_,
                    peak=np.abs(pca.covariance_).max() / 5,
                    alt="The covariance matrix",
                )
            ],
        ),
        "Eigendigits": (
            "The eigenvectors $V$ of $C$, each with its share of the variance.",
            [
                tiles.signed(v, f"{share:.1%}")
                for v, share in zip(
                    pca.components_[:8].reshape(square), pca.explained_variance_ratio_, strict=False
                )
            ],
        ),
        "Projection and reconstruction": (
            (
                r"$P = Z V^\top$ gives coordinates (the first two are shown). $R = P V + \mu$"
                rf" rebuilds each image from {kept} of them."
            ),
            [
                tiles.Tile(data.pictures(x), note=", ".join(f"{p:.1f}" for p in point[:2]))
                for x, point in zip(
                    projection.rebuild(X, [kept])[0], projection.points[examples], strict=True
                )
            ],
        ),
    }
    for number, (title, (meaning, shown)) in enumerate(pictures.items(), start=1):
        with cells.cell():
            st.markdown(f"**{number}. {title}**  \n{meaning}")
            tiles.show(shown, f"step-{number}", title, size=200, columns=min(4, len(shown)))


def reconstruction(projection: Projection) -> None:
    counts, X = projection.telling_counts(), data.train.X[examples]
    kept = (controls.unseen_numbers("kept", counts[-1] + 1) or [20])[0]
    rebuilt = projection.rebuild(X, counts).swapaxes(0, 1)
    left_over = (X[:, None] - rebuilt).reshape(len(X), -1, *data.image_shape)
    rows = {
        "Original": originals,
        "Rebuilt": [tiles.Tile(frames) for frames in data.pictures(rebuilt)],
        "Residual: red is missing ink, blue is ink too many": [
            tiles.signed(frames, peak=np.ptp(data.ink_range)) for frames in left_over
        ],
    }
    labels = [
        f"{text.counted(count, 'component')}: {projection.cumulative_variance[count]:.1%} of the"
        " variance"
        for count in counts
    ]
    tiles.play(
        rows,
        "rebuilt",
        "Digits rebuilt from their first components",
        "Components kept",
        labels,
        min(int(np.searchsorted(counts, kept)), len(counts) - 1),
        controls.setter("kept", controls.looked_up(counts)),
        size=120,
        columns=len(X),
    )


def variance(projection: Projection) -> None:
    target = controls.slider(
        "Variance to explain, in percent", range(10, 100), "target", 90, width=500
    )
    needed = projection.pca.components_for(target / 100)
    st.markdown(
        f"**{text.counted(needed, 'component')}** of {data.train.X.shape[1]} explain over {target}%"
        " of the variance."
    )
    together, alone = figures.variance(projection, needed)
    left, right = st.columns(2, gap="large")
    with left:
        charts.show(together, "together", "Variance explained against components kept")
    with right:
        charts.show(alone, "alone", "Each component's share of the variance")


def scatter(projection: Projection) -> None:
    available = range(1, min(PLOTTED_COMPONENTS, projection.points.shape[1]) + 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        axes = "xy" if controls.buttons("View", ["2D", "3D"], "view") == "2D" else "xyz"
        chosen = [
            controls.menu(f"{axis} component", available, axis, min(at, available[-1]), width=110)
            for at, axis in enumerate(axes, start=1)
        ]
        count = controls.buttons("Points drawn", [1000, 5000, "All"], "points", 5000)
    rows = data.train.shuffled(view.seed)[: count if isinstance(count, int) else None]
    numbers = controls.unseen_numbers("picked", 10**9)[:MOST_PICKED]
    picked = [row for row in map(data.train.row_of, numbers) if row is not None]

    plot, shown = st.columns([3, 2], gap="large")
    with plot:
        chart, alt = (
            figures.scatter(data, projection.points, rows, chosen),
            "Training images by their components",
        )
        if axes == "xy":
            charts.show(
                chart,
                "flat",
                alt,
                controls.setter("picked", controls.some_of(MOST_PICKED)),
                modes=("points", "box", "lasso"),
            )
        else:
            charts.show(chart, "cloud", alt)
            with st.container(key="unseen-clicks"):
                components.mount(
                    "clicks",
                    "cloud-clicks",
                    {"chart": "cloud"},
                    controls.setter("picked", controls.some_of(MOST_PICKED, numbers)),
                )
        st.caption(
            f"{len(rows):,} of {len(data.train):,} points are drawn. The components come from all"
            " of them."
        )
    with shown:
        advice = (
            "Click a point, or drag a box around some,"
            if axes == "xy"
            else "Drag to turn the cloud. Click points"
        )
        st.markdown(f"{advice} to see their digits (up to {MOST_PICKED}).")
        if picked:
            mosaic = [
                digits.tile(data, data.train, row, note=f"#{data.train.ids[row]}") for row in picked
            ]
            tiles.show(mosaic, "picked-digits", "The picked digits", answers_chart=True)
        else:
            spread = projection.spread_out(rows, chosen[0] - 1, chosen[1] - 1, 7)
            title = f"Across: component {chosen[0]}. Up: component {chosen[1]}."
            mosaic = [digits.tile(data, data.train, row) for row in spread]
            tiles.show({title: mosaic}, "spread", "Digits where they lie", size=64, columns=7)


def histograms(projection: Projection) -> None:
    with st.container(horizontal=True, gap="medium"):
        methods.control("histogram", "bins")
        methods.control("histogram", "ties")
    choice = methods.chosen("histogram")
    if result := waiting.result(
        lab.evaluation.task(view.selection, choice), "Counting", quick=True
    ):
        model = lab.model(view.selection, choice)
        st.markdown(
            f"Each cell answers with its commonest digit, and gets **{result.accuracy:.2%}** of the"
            " test images right. Try only 2 and 9."
        )
        left, right = st.columns(2, gap="large")
        with left:
            st.subheader("Decision map", anchor=False)
            charts.show(
                figures.decision_map(data, model), "map", "The digit that each cell answers"
            )
        with right:
            st.subheader("The counts behind it", anchor=False)
            charts.show(
                figures.towers(data, model), "towers", "Training images in each cell, in 3D"
            )
    st.subheader("The first component alone", anchor=False)
    chart = figures.first_component(data, *projection.first_component_histogram(data.train.y))
    charts.show(chart, "first", "Each digit's histogram on the first component")


sections = {
    "Steps": steps,
    "Reconstruction": reconstruction,
    "Variance": variance,
    "Scatter": scatter,
    "Histograms": histograms,
}
with controls.open_tab(list(sections), "pca") as name:
    if projection := waiting.result(
        lab.projection.task(view.selection), "Finding the components", quick=True
    ):
        sections[name](projection)
