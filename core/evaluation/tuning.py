"""Searching one or two parameters by cross-validation. No test image is read here."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from .. import progress
from ..arrays import Array
from ..datasets.dataset import Dataset
from ..datasets.selection import Selection, folds
from ..methods.catalog import Choice

PREPROCESSING = "preprocessing"  # Searched like a parameter, though it belongs to the data.


@dataclass(frozen=True)
class Search:
    """Each axis is a parameter's name and its values. `folds` is 1 for the validation split."""

    selection: Selection
    choice: Choice
    axes: tuple[tuple[str, tuple[Any, ...]], ...]
    folds: int

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for _, values in self.axes)

    def points(self) -> list[tuple[Selection, Choice]]:
        """Every setting, the last axis changing fastest."""
        found = []
        for values in product(*(values for _, values in self.axes)):
            settings = dict(zip((name for name, _ in self.axes), values, strict=True))
            preprocessing = settings.pop(PREPROCESSING, self.selection.preprocessing)
            found.append(
                (
                    replace(self.selection, preprocessing=preprocessing),
                    self.choice.changed(**settings),
                )
            )
        return found


def spread_over(values: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    """At most this many of the values, evenly spaced and with both ends."""
    return tuple(
        values[at] for at in np.unique(np.linspace(0, len(values) - 1, count).round().astype(int))
    )


def fill_scores(search: Search, load: Callable[[Selection], Dataset], scores: Array) -> None:
    """Write accuracies into (points, folds) as they come. What is there already is kept.

    Settings that can share a fit, a decomposition or a neighbour search do, and a method that
    can start from its last fit does.
    """
    points = search.points()
    sharing: dict[Selection, dict[Choice, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, (selection, choice) in enumerate(points):
        sharing[selection][choice.shared_fit()].append(at)

    def score_fold(part: tuple[Selection, int]) -> None:
        selection, fold = part
        waiting = [
            (shared, rows)
            for shared, rows in sharing[selection].items()
            if np.isnan(scores[rows, fold]).any()
        ]
        if not waiting:
            return
        data = load(selection.without_idle_seed())
        train, held_out = (
            data.train.take(rows)
            for rows in folds(data.train.y, search.folds, selection.seed)[fold]
        )
        model = search.choice.build(data)
        if "warm_start" in search.choice.method.defaults:
            model.set_params(warm_start=True)
            waiting.reverse()  # The strongest penalty is the easiest, and leads to the next.

        def score_fit(group: tuple[Choice, list[int]]) -> None:
            shared, rows = group
            model.set_params(**shared.settings).fit(train.X, train.y)
            every = model.predictions_at(held_out.X, [points[at][1].settings for at in rows])
            scores[rows, fold] = [np.mean(predicted == held_out.y) for predicted in every]

        progress.each(score_fit, waiting)

    progress.each(score_fold, list(product(sharing, range(search.folds))))


def summary(scores: Array) -> tuple[Array, Array]:
    """Each point's mean and standard deviation over the folds so far; NaN where there are none."""
    known = np.ma.masked_invalid(scores)
    return known.mean(axis=1).filled(np.nan), known.std(axis=1).filled(np.nan)


def cross_validate(data: Dataset, choice: Choice, count: int, seed: int) -> tuple[Array, float]:
    """One setting fitted afresh on each fold, as a script would: accuracies, and seconds a fold."""

    def score(pair: tuple[Array, Array]) -> tuple[float, float]:
        train, held_out = (data.train.take(rows) for rows in pair)
        started = time.perf_counter()
        accuracy = choice.build(data).fit(train.X, train.y).score(held_out.X, held_out.y)
        return accuracy, time.perf_counter() - started

    accuracies, seconds = np.transpose(progress.each(score, folds(data.train.y, count, seed)))
    return accuracies, float(seconds.mean())
