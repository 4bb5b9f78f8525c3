"""Importance, drawn over the mean digit."""

import numpy as np
import plotly.graph_objects as go
from scipy import ndimage

from core.arrays import Array
from core.evaluation.importance import Importance

from .. import colours
from .base import THEME_TEXT, figure


def importance(found: Importance, mean: Array) -> go.Figure:
    points, reach = 100 * found.overall, 100 * np.abs(found.overall).max() or 1
    digit = go.Heatmap(
        z=mean, colorscale=colours.ramp(colours.NEUTRAL, 1), showscale=False, hoverinfo="skip"
    )
    heat = go.Heatmap(
        z=points[found.regions],
        zmin=-1.3 * reach,
        zmax=1.3 * reach,
        colorscale=colours.DIVERGING,
        showscale=False,
        hovertemplate="%{z:.2f} points<extra></extra>",
    )
    y, x = np.transpose(
        ndimage.center_of_mass(np.ones_like(mean), found.regions, range(len(points)))
    )
    if np.ptp(y) == 0:  # Columns are too narrow for their numbers, so these take turns.
        y = y + (np.arange(len(y)) % 4 - 1.5) * len(mean) / 10
    size = 14 if len(points) <= 16 else 10
    numbers = go.Scatter(
        x=x,
        y=y,
        text=[f"{value:z.1f}" for value in points],
        mode="text",
        textfont={"size": size, "color": THEME_TEXT},
        hoverinfo="skip",
    )
    bare = {"visible": False, "constrain": "domain", "fixedrange": True}
    height, width = mean.shape
    return figure(
        [digit, heat, numbers],
        bare | {"range": [-0.5, width - 0.5]},
        bare | {"range": [height - 0.5, -0.5], "scaleanchor": "x"},
        400,
    )
