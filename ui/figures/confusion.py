"""Who is taken for whom."""

import numpy as np
import plotly.graph_objects as go

from core.arrays import Array
from core.evaluation.scores import Evaluation

from .. import colours
from ..text import tagless
from .base import figure, heat, named_axis, percent_axis, spell, table


def _table(
    classes: Array, layers: list[go.Heatmap], amounts: Array, marked: tuple[int, int] | None
) -> go.Figure:
    tips = [
        [
            f"{tagless(true)} read as {tagless(read)}: {amount or 0}"
            for read, amount in zip(classes, row, strict=True)
        ]
        for true, row in zip(classes, amounts, strict=True)
    ]
    height = int(np.clip(70 + 36 * len(classes), 240, 760))
    return table(
        layers,
        np.array(tips),
        named_axis("Read as", classes),
        named_axis("True digit", classes),
        marked,
        height,
    )


def confusion(result: Evaluation, as_shares: bool, marked: tuple[int, int] | None) -> go.Figure:
    """Errors have a colour scale of their own, or the diagonal would drown them."""
    values = 100 * result.row_shares if as_shares else result.confusion
    texts = spell(values, ".1f" if as_shares else "d")
    diagonal = np.eye(len(values), dtype=bool)
    top = values[~diagonal].max()
    layers = [
        heat(
            np.where(diagonal, values, np.nan),
            np.where(diagonal, texts, ""),
            colours.ramp(colours.ACCENT, 0.35),
            0,
            values.max(),
        ),
        heat(
            np.where(diagonal, np.nan, np.sqrt(values)),
            np.where(diagonal, "", texts),
            colours.ramp(colours.ERROR),
            0,
            np.sqrt(top),
        ),
    ]
    return _table(
        result.classes, layers, spell(result.row_shares, ".1%") if as_shares else texts, marked
    )


def difference(first: Evaluation, second: Evaluation) -> go.Figure:
    """The first's counts less the second's. Blue is always where the first does better."""
    change = first.confusion - second.confusion
    harm = np.where(np.eye(len(change), dtype=bool), -change, change)
    shade = np.sign(harm) * np.sqrt(np.abs(harm))
    reach, texts = max(np.abs(shade).max(), 1), spell(change, "+d")
    return _table(
        first.classes, [heat(shade, texts, colours.DIVERGING, -reach, reach)], texts, None
    )


def accuracies(results: dict[str, Evaluation]) -> go.Figure:
    """Each accuracy with its interval, in the order given."""
    accuracy = np.array([result.accuracy for result in results.values()])
    low, high = np.array([result.interval for result in results.values()]).T
    dots = go.Scatter(
        x=accuracy,
        y=list(range(len(results))),
        mode="markers+text",
        marker={"color": colours.ACCENT, "size": 10},
        error_x={"array": high - accuracy, "arrayminus": accuracy - low, "color": colours.ACCENT},
        texttemplate="%{x:.2%}",
        textposition="top center",
        cliponaxis=False,
        hoverinfo="skip",
    )
    names = named_axis("", results, range=[len(results) - 0.5, -0.8], showgrid=True)
    return figure(
        [dots],
        percent_axis("Test accuracy"),
        names,
        110 + 38 * len(results),
        margin={"l": 0, "r": 16, "t": 28, "b": 70},
    )


def pairs(result: Evaluation, cells: list[tuple[int, int]]) -> go.Figure:
    names = [f"{result.classes[true]} read as {result.classes[read]}" for true, read in cells]
    bars = go.Bar(
        x=[result.confusion[cell] for cell in cells],
        y=list(range(len(cells))),
        orientation="h",
        marker_color=colours.faded(colours.ERROR, 0.75),
        texttemplate="%{x}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure(
        [bars],
        {"title": "Test images", "range": [0, 1.15 * max(bars.x)]},
        named_axis("", names, autorange="reversed"),
        90 + 34 * len(cells),
    )
