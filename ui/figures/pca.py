"""Variance, scatters and histograms in the space of principal components."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from core import Dataset, HistogramClassifier
from core.arrays import Array
from core.evaluation.projection import Projection

from .. import colours
from ..text import tagless
from .base import THEME_TEXT, figure, line, percent_axis, ring

# A box's eight corners as (x, y, z) in 0 and 1, and its top and sides as triangles of them.
CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T
FACES = np.array(
    [
        (1, 3, 7),
        (1, 7, 5),
        (0, 1, 3),
        (0, 3, 2),
        (4, 5, 7),
        (4, 7, 6),
        (0, 1, 5),
        (0, 5, 4),
        (2, 3, 7),
        (2, 7, 6),
    ]
)


def variance(projection: Projection, needed: int) -> tuple[go.Figure, go.Figure]:
    """The running total, and each component's own share."""
    total, own = projection.cumulative_variance, projection.pca.explained_variance_ratio_
    counts = np.arange(len(total))
    running = [
        line("Together", counts, total, colours.ACCENT),
        ring("Target", needed, total[needed]),
    ]
    each = [line("Alone", counts[1:], own, colours.ACCENT), ring("Target", needed, own[needed - 1])]
    return (
        figure(
            running,
            "Components kept",
            percent_axis("Variance explained together"),
            showlegend=False,
        ),
        figure(
            each,
            {"title": "Component", "type": "log", "dtick": 1},
            percent_axis("Variance explained by each"),
            showlegend=False,
        ),
    )


def _scene(names: list[str], **more: Any) -> dict[str, Any]:
    axes = {f"{letter}axis": {"title": name} for letter, name in zip("xyz", names, strict=True)}
    return {
        "scene": {**axes, "aspectmode": "cube", **more},
        "dragmode": "turntable",
        "uirevision": "kept",
    }


def scatter(data: Dataset, points: Array, rows: Array, components: list[int]) -> go.Figure:
    """These training rows on two or three components, counted from 1. A point reports its id."""
    names, flat = [f"Component {number}" for number in components], len(components) == 2
    colour, traces = colours.of_classes(data), []
    for label in data.classes:
        own = rows[data.train.y[rows] == label]
        trace = (go.Scattergl if flat else go.Scatter3d)(
            **{
                axis: points[own, number - 1]
                for axis, number in zip("xyz", components, strict=False)
            },
            customdata=data.train.ids[own].tolist(),
            name=tagless(label),
            mode="markers",
            hoverinfo="name",
            marker={
                "color": colour[label],
                "size": (5 if flat else 3) - (len(rows) > 10_000),
                "opacity": 0.75,
            },
        )
        traces.append(trace)
    layout = {"dragmode": "select"} if flat else _scene(names)
    return figure(traces, names[0], names[1], 520, **layout).update_layout(
        legend_itemsizing="constant"
    )


def first_component(data: Dataset, centres: Array, counts: Array) -> go.Figure:
    colour = colours.of_classes(data)
    curves = [
        line(
            str(label),
            centres,
            own,
            colour[label],
            fill="tozeroy",
            fillcolor=colours.faded(colour[label], 0.15),
        ).update(line_shape="hvh", line_width=1.5)
        for label, own in zip(data.classes, counts, strict=True)
    ]
    return figure(curves, "Component 1", "Training images", 420)


def towers(data: Dataset, model: HistogramClassifier) -> go.Figure:
    """The 3D histogram: in each cell a tower as tall as its count, in its majority's colour."""
    counts, centres, colour = model.counts_, model.bin_centres(), colours.of_classes(data)
    totals, winners = counts.sum(axis=2), model.winners(counts)
    width = 0.9 * (centres[:, 1] - centres[:, 0])
    meshes = []
    for label in data.classes:
        first, second = np.nonzero((winners == label) & (totals > 0))
        x = centres[0, first, None] + (CORNERS[:, 0] - 0.5) * width[0]
        y = centres[1, second, None] + (CORNERS[:, 1] - 0.5) * width[1]
        z = totals[first, second, None] * CORNERS[:, 2]
        i, j, k = (8 * np.arange(len(first))[:, None, None] + FACES).reshape(-1, 3).T
        meshes.append(
            go.Mesh3d(
                x=x.ravel(),
                y=y.ravel(),
                z=z.ravel(),
                i=i,
                j=j,
                k=k,
                color=colour[label],
                name=tagless(label),
                flatshading=True,
                showlegend=True,
                hoverinfo="name+z",
            )
        )
    return figure(
        meshes,
        "",
        "",
        480,
        **_scene(
            ["Component 1", "Component 2", "Images"],
            camera={"eye": {"x": 1.6, "y": -1.7, "z": 1.2}},
        ),
    )


def decision_map(
    data: Dataset, model: HistogramClassifier, point: Array | None = None
) -> go.Figure:
    """Each cell in the colour of its answer. Cells without training images stay blank."""
    counts, (x, y), colour = model.counts_, model.bin_centres(), colours.of_classes(data)
    positions = np.searchsorted(data.classes, model.winners(counts))
    steps = [
        ((at + edge) / len(data.classes), colour[label])
        for at, label in enumerate(data.classes)
        for edge in (0, 1)
    ]
    names = [tagless(label) for label in data.classes]
    cells = go.Heatmap(
        x=x,
        y=y,
        z=np.where(counts.any(axis=2), positions, np.nan).T,
        text=np.array(names)[positions].T,
        colorscale=steps,
        zmin=-0.5,
        zmax=len(names) - 0.5,
        hoverongaps=False,
        hovertemplate="%{text}<extra></extra>",
        colorbar={"tickvals": list(range(len(names))), "ticktext": names, "thickness": 12},
    )
    marks = (
        []
        if point is None
        else [ring("This image", *point).update(marker={"color": THEME_TEXT, "size": 20})]
    )
    return figure(
        [cells, *marks],
        "Component 1",
        {"title": "Component 2", "showgrid": False, "zeroline": False},
        420,
        showlegend=False,
    )
