"""What the server computes before anybody asks."""

from typing import Any

from ..datasets.selection import Selection
from ..methods.catalog import METHODS
from ..methods.neighbors import METRICS
from ..runtime.cache import Task
from .data import clustering, ink_style, portraits, projection
from .models import evaluation, fit_task, knn_curves


def warm_up_tasks() -> list[Task[Any]]:
    """What the pages show at their defaults, in the order that a visitor is likely to need it."""
    default = Selection()
    methods = sorted(METHODS.values(), key=lambda method: not method.quick)
    choices = [method.choose() for method in methods]
    return [
        ink_style.task(default.dataset),
        *(fit_task(default, choice) for choice in choices),
        portraits.task(default, "train"),
        projection.task(default),
        *(evaluation.task(default, choice) for choice in choices),
        clustering.task(default, 10, 20, "k-means++", 0),
        *(
            knn_curves.task(part, metric)
            for part in (default, default.for_validation())
            for metric in METRICS
        ),
    ]
