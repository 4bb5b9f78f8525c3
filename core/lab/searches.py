"""Parameter searches, learning curves, and the runs that they leave in a workspace."""

import functools
import math
from datetime import UTC, datetime

import numpy as np

from .. import progress
from ..arrays import Array
from ..datasets.selection import Selection, select
from ..evaluation import tuning
from ..evaluation.tuning import Search
from ..methods.catalog import Choice
from ..runtime.cache import Task, cached
from ..workspace.runs import Run
from ..workspace.store import Workspace
from .data import dataset, dataset_to_copy


@functools.lru_cache(maxsize=256)
def scores_so_far(search: Search) -> Array:
    """A running search fills this in, and pages watch it."""
    return np.full((math.prod(search.shape), search.folds), np.nan)


@cached
def search_scores(search: Search) -> Array:
    """Accuracies (points, folds). A search that was stopped goes on from where it was."""
    scores = scores_so_far(search)
    tuning.fill_scores(search, dataset_to_copy, scores)
    return scores.copy()


def best_point(scores: Array) -> int:
    """Of equals, the first."""
    return int(scores.mean(axis=1).round(12).argmax())


@cached
def cross_validation(selection: Selection, choice: Choice, folds: int) -> tuple[Array, float]:
    return tuning.cross_validate(
        dataset_to_copy(selection.without_idle_seed()), choice, folds, selection.seed
    )


def make_run(search: Search, point: int, title: str) -> Run:
    selection, choice = search.points()[point]
    accuracies, seconds = cross_validation(selection, choice, search.folds)
    return Run(
        selection.dataset,
        title,
        None if selection.digits is None else list(selection.digits),
        selection.size,
        selection.seed,
        selection.preprocessing,
        choice.key,
        choice.settings,
        search.folds,
        {name: list(values) for name, values in search.axes},
        float(accuracies.mean()),
        float(accuracies.std()),
        seconds,
        datetime.now(UTC).isoformat(timespec="seconds"),
    )


def search_task(search: Search, workspace: Workspace, title: str) -> Task[str]:
    """Searches and records the best setting, which is thus kept even if the visitor has left."""

    def search_and_record() -> str:
        with progress.stage(0, 0.85):
            best = best_point(search_scores(search))
        with progress.stage(0.85, 1):
            run = make_run(search, best, title)
        workspace.add_run(run)
        return run.id

    return Task(
        f"{workspace.owner}-{search_scores.task(search).key}", search_and_record, kept=False
    )


def learning_sizes(selection: Selection) -> list[int]:
    """About three times more each step, up to all that validation leaves for training."""
    data = dataset(selection.for_validation())
    least = max(30, 2 * len(data.classes))
    return [
        *(
            size
            for power in range(1, 7)
            for size in (10**power, 3 * 10**power)
            if least <= size < 0.8 * len(data.train)
        ),
        len(data.train),
    ]


@cached
def learning_curve(selection: Selection, choice: Choice) -> dict[int, float]:
    """By training size, the accuracy on one fixed set of validation images."""
    data, sizes = dataset(selection.for_validation()), learning_sizes(selection)

    def accuracy(size: int) -> float:
        train = select(data, size=size, seed=selection.seed).train
        return choice.build(data).fit(train.X, train.y).score(data.test.X, data.test.y)

    return dict(zip(sizes, progress.each(accuracy, sizes), strict=True))
