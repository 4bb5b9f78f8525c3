"""What all charts share, and the plain kinds: lines, bars and tables of counts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core import Dataset
from core.arrays import Array

from .. import colours
from ..text import tagless

THEME_TEXT = "#000037"  # Streamlit swaps this value for the theme's text colour.
CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["zoomIn", "zoomOut", "autoScale"],
    "toImageButtonOptions": {"format": "png", "scale": 3},
}


def figure(
    traces: Iterable[Any],
    x: str | dict[str, Any],
    y: str | dict[str, Any],
    height: int = 360,
    **layout: Any,
) -> go.Figure:
    """An axis is its title, or Plotly's settings for it."""
    xaxis, yaxis = ({"title": axis} if isinstance(axis, str) else axis for axis in (x, y))
    shared = {
        "height": height,
        "margin": {"l": 0, "r": 4, "t": 28, "b": 0},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0},
        "dragmode": False,  # So that a finger on a chart still scrolls the page.
        "xaxis": xaxis,
        "yaxis": yaxis,
    }
    return go.Figure(list(traces), shared | layout)


def show(
    chart: go.Figure,
    key: str,
    alt: str,
    on_pick: Callable[[list[Any]], None] | None = None,
    modes: Any = "points",
) -> None:
    """With `on_pick`, the customdata of clicked or enclosed points goes to that callback."""

    def picked() -> None:
        points = st.session_state[key].selection.points
        if on_pick and (
            found := [point["customdata"] for point in points if "customdata" in point]
        ):
            on_pick(found)

    st.plotly_chart(
        chart,
        key=key,
        alt=alt,
        config=CONFIG,
        on_select=picked if on_pick else "ignore",
        selection_mode=modes,
    )


def named_axis(title: str, names: Iterable[object], **more: Any) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2, ..."""
    ticks = [tagless(name) for name in names]
    return {
        "title": title,
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
        **more,
    }


def percent_axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": title, "tickformat": ".2~%", "hoverformat": ".2%", **more}


def line(
    name: str,
    x: Sequence[Any] | Array,
    y: Sequence[float] | Array,
    colour: str,
    dash: str = "solid",
    **more: Any,
) -> go.Scatter:
    mode = "lines+markers" if len(x) <= 30 else "lines"
    return go.Scatter(
        x=x,
        y=y,
        name=tagless(name),
        mode=mode,
        line={"color": colour, "dash": dash, "width": 2.5},
        marker={"size": 5},
        **more,
    )


def ring(name: str, x: float, y: float, **more: Any) -> go.Scatter:
    """Singles out one point of a curve."""
    marker = {"symbol": "circle-open", "size": 16, "color": colours.ERROR, "line": {"width": 3}}
    return go.Scatter(
        x=[x], y=[y], name=name, mode="markers", marker=marker, hoverinfo="skip", **more
    )


def train_and_held_out(
    x: Sequence[float] | Array, curves: Mapping[str, Any], x_axis: Any, y_axis: Any
) -> go.Figure:
    styles = [(colours.NEUTRAL, "dot"), (colours.ACCENT, "solid"), (colours.ERROR, "dash")]
    lines = [
        line(name, x, y, *style) for (name, y), style in zip(curves.items(), styles, strict=False)
    ]
    return figure(lines, x_axis, y_axis, hovermode="x unified")


def class_bars(
    data: Dataset, values: Array, title: str, spelled: str = ",", height: int = 260
) -> go.Figure:
    colour = colours.of_classes(data)
    bars = go.Bar(
        y=values,
        marker_color=[colour[label] for label in data.classes],
        texttemplate=f"%{{y:{spelled}}}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure(
        [bars], named_axis("Digit", data.classes), {"title": title, "fixedrange": True}, height
    )


def heat(values: Array, texts: Array, scale: Any, low: float, high: float) -> go.Heatmap:
    """One layer of a table. Cells whose value is NaN are left to other layers."""
    return go.Heatmap(
        z=values,
        text=texts,
        texttemplate="%{text}",
        colorscale=scale,
        zmin=low,
        zmax=high or 1,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
        textfont={
            "size": 12,
            "color": THEME_TEXT,
        },
    )


def table(
    layers: list[go.Heatmap],
    tips: Array,
    x: dict[str, Any],
    y: dict[str, Any],
    marked: tuple[int, int] | None = None,
    height: int = 430,
) -> go.Figure:
    """A heatmap whose cells can be clicked. Each reports its position, counted row by row."""
    rows, columns = np.indices(tips.shape).reshape(2, -1)
    # Plotly cannot select a heatmap's cells, so unseen points lie over them.
    targets = go.Scatter(
        x=columns,
        y=rows,
        customdata=list(range(tips.size)),
        text=tips.ravel(),
        mode="markers",
        marker={"opacity": 0},
        selected={"marker": {"opacity": 0}},
        hovertemplate="%{text}<extra></extra>",
    )
    x, y = x | {"range": [-0.5, tips.shape[1] - 0.5]}, y | {"range": [tips.shape[0] - 0.5, -0.5]}
    chart = figure(
        [*layers, targets], x, y, height, hovermode="closest", hoverdistance=-1, showlegend=False
    )
    if marked:
        row, column = marked
        chart.add_shape(
            type="rect",
            x0=column - 0.5,
            x1=column + 0.5,
            y0=row - 0.5,
            y1=row + 0.5,
            line={"color": colours.ACCENT, "width": 3},
        )
    return chart


def spell(values: Array, form: str) -> Array:
    """Cell texts, with zeros left blank."""
    return np.array([[format(value, form) if value else "" for value in row] for row in values])


def by_method(curves: Mapping[str, tuple[Any, Any]], x: Any, y: Any, *extra: Any) -> go.Figure:
    """A line, given as x and y, for each method. One that comes again is dotted."""
    styles = [colours.of_method(name) for name in curves]
    lines = [
        line(name, *points, colour, "dot" if (colour, dash) in styles[:at] else dash)
        for at, ((name, points), (colour, dash)) in enumerate(
            zip(curves.items(), styles, strict=True)
        )
    ]
    return figure([*lines, *extra], x, y, 420, showlegend=True)


def by_class(data: Dataset, curves: Mapping[Any, tuple[Any, Any]], x: Any, y: Any) -> go.Figure:
    """A line, given as x and y, for each class."""
    colour = colours.of_classes(data)
    lines = [
        line(label, *points, colour[label]).update(mode="lines") for label, points in curves.items()
    ]
    return figure(lines, x, y, 400)


def log_axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": title,
        "type": "log",
        "dtick": 1,
        "exponentformat": "none",
        "minorloglabels": "complete",
        **more,
    }
