"""Accuracy against the number of neighbours."""

import plotly.graph_objects as go

from core.arrays import Array
from core.methods.catalog import Choice

from .. import colours
from .base import figure, line, percent_axis, ring

DASHES = {"uniform": "solid", "inverse": "dash", "inverse-square": "dot"}
COLOURS = {"euclidean": colours.NEUTRAL, "cosine": colours.ACCENT}


def curves(by_metric: dict[str, dict[str, Array]], best: Choice | None, title: str) -> go.Figure:
    traces = [
        line(
            f"{metric}, {weights}",
            list(range(1, len(curve) + 1)),
            curve,
            COLOURS[metric],
            DASHES[weights],
        )
        for metric, by_weights in by_metric.items()
        for weights, curve in by_weights.items()
    ]
    if best is not None and (settings := best.settings)["metric"] in by_metric:
        curve = by_metric[settings["metric"]][settings["weights"]]
        traces.append(ring("recommended", settings["k"], curve[settings["k"] - 1]))
    return figure(traces, "Neighbours, k", percent_axis(title), 440, hovermode="x unified")
