"""Which digits fell into which cluster."""

import numpy as np
import plotly.graph_objects as go

from core.evaluation.clusters import Clustering
from core.evaluation.scores import shares

from .. import colours
from ..text import tagless
from .base import heat, named_axis, spell, table


def cluster_table(run: Clustering) -> go.Figure:
    tips = [
        [
            f"Cluster {cluster + 1} holds {count:,} of digit {tagless(label)}"
            for label, count in zip(run.classes, row, strict=True)
        ]
        for cluster, row in enumerate(run.table)
    ]
    layer = heat(shares(run.table), spell(run.table, "d"), colours.ramp(colours.ACCENT), 0, 1)
    clusters = named_axis("Cluster", range(1, len(run.table) + 1))
    digits = named_axis("Digit", run.classes, side="top")
    return table(
        [layer], np.array(tips), digits, clusters, height=max(380, 70 + 22 * len(run.table))
    )
