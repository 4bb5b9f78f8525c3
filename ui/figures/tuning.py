"""A search's results, and the runs so far."""

import numpy as np
import plotly.graph_objects as go

from core.arrays import Array
from core.evaluation.tuning import Search, summary
from core.methods.catalog import METHODS
from core.workspace.runs import Run

from .. import colours
from ..text import spelled, tagless
from .base import figure, heat, line, log_axis, named_axis, percent_axis, ring, table

MOST_CURVES = 5


def results(search: Search, scores: Array, titles: list[str], marked: int | None) -> go.Figure:
    """Curves in bands of one standard deviation, or a heatmap. A point reports its position."""
    means, spreads = (values.reshape(search.shape[0], -1) for values in summary(scores))
    across = [spelled(value) for value in search.axes[0][1]]
    names = [spelled(value) for value in search.axes[1][1]] if len(search.axes) > 1 else ["Mean"]
    every = max(1, len(across) // 12)
    x = named_axis(
        titles[0], across, tickvals=list(range(0, len(across), every)), ticktext=across[::every]
    )
    if len(names) > MOST_CURVES:
        known = means[np.isfinite(means)]
        texts = np.array(
            [["" if np.isnan(mean) else f"{100 * mean:.1f}" for mean in row] for row in means.T]
        )
        low, high = (np.quantile(known, 0.2), known.max()) if len(known) else (0, 1)
        layer = heat(
            means.T,
            texts if len(across) <= 14 else np.full(texts.shape, ""),
            colours.ramp(colours.ACCENT),
            low,
            high,
        )
        tips = np.array(
            [
                [f"{a}, {name}: {text}%" for a, text in zip(across, row, strict=True)]
                for name, row in zip(names, texts, strict=True)
            ]
        )
        cell = None if marked is None else (marked % len(names), marked // len(names))
        chart = table(
            [layer], tips, x, named_axis(titles[1], names), cell, 120 + 26 * min(len(names), 25)
        )
        return chart.update_traces(
            customdata=np.arange(means.size).reshape(means.shape).T.ravel().tolist(),
            selector={"type": "scatter"},
        )
    traces, places = [], np.arange(len(across))
    for at, (name, mean, spread) in enumerate(zip(names, means.T, spreads.T, strict=True)):
        colour, _ = colours.of_line(at)
        done = places[np.isfinite(mean)]
        edge = np.r_[(mean + spread)[done], (mean - spread)[done][::-1]]
        traces.append(
            go.Scatter(
                x=np.r_[done, done[::-1]],
                y=edge,
                fill="toself",
                fillcolor=colours.faded(colour, 0.18),
                mode="none",
                hoverinfo="skip",
                showlegend=False,
            )
        )
        curve = line(
            name,
            places,
            mean,
            colour,
            customdata=(places * len(names) + at).tolist(),
            text=across,
            hovertemplate="%{text}: %{y:.2%}",
        )
        traces.append(curve.update(mode="lines+markers", unselected={"marker": {"opacity": 1}}))
    if marked is not None:
        traces.append(ring("Chosen", marked // len(names), means.flat[marked], showlegend=False))
    return figure(
        traces,
        x,
        percent_axis("Validation accuracy"),
        400,
        showlegend=len(names) > 1,
        hovermode="closest",
    )


def accuracy_against_time(runs: dict[str, Run]) -> go.Figure:
    traces = []
    for at, method in enumerate(METHODS.values()):
        if own := {name: run for name, run in runs.items() if run.method == method.key}:
            marker = {"color": colours.of_method(method.title)[0], "symbol": at // 5, "size": 12}
            x, y = np.transpose([(run.seconds, run.validation) for run in own.values()])
            traces.append(
                go.Scatter(
                    x=x,
                    y=y,
                    name=method.title,
                    mode="markers",
                    marker=marker,
                    text=list(map(tagless, own)),
                    hovertemplate="%{text}<extra></extra>",
                )
            )
    return figure(
        traces,
        log_axis("Seconds to fit and predict a fold", dtick="D2"),
        percent_axis(
            "Validation accuracy",
            range=[min(run.validation for run in runs.values()) - 0.02, 1.002],
        ),
        showlegend=True,
    )
