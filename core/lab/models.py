"""Fitted classifiers and their answers."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import progress
from ..arrays import Array
from ..datasets.selection import Selection
from ..evaluation.scores import Evaluation
from ..methods.base import Classifier
from ..methods.catalog import METHODS, MOST_NEIGHBORS, Choice
from ..methods.neighbors import WEIGHTS, NeighborsClassifier
from ..runtime.cache import Task, cached
from .data import dataset


@dataclass(frozen=True)
class Fit:
    model: Classifier
    seconds: float

    def set_to(self, choice: Choice) -> Any:
        """The shared model with this choice's own settings. The original stays as it is."""
        return self.model.set_to(choice.settings)


@cached
def _fit(selection: Selection, choice: Choice) -> Fit:
    data = dataset(selection)
    started = time.perf_counter()
    model = choice.build(data).fit(data.train.X, data.train.y)
    return Fit(model, time.perf_counter() - started)


def fit_task(selection: Selection, choice: Choice) -> Task[Fit]:
    return _fit.task(selection, choice.shared_fit())


def model(selection: Selection, choice: Choice) -> Any:
    """The fitted estimator for this choice."""
    return fit_task(selection, choice).run().set_to(choice)


@dataclass(frozen=True, eq=False)
class Neighbours:
    distances: Array
    indices: Array
    seconds: float


def look_alikes(
    selection: Selection, x: Array, count: int, own_row: int | None
) -> tuple[Array, Array]:
    """Distances and rows of the training images nearest to x, other than its own row."""
    knn = model(selection, METHODS["knn"].choose())
    distances, rows = (found[0] for found in knn.kneighbors([x], min(count + 1, len(knn.labels_))))
    return distances[rows != own_row][:count], rows[rows != own_row][:count]


@cached
def test_neighbours(selection: Selection, metric: str) -> Neighbours:
    """The one search that serves every k and every weighting."""
    data = dataset(selection)
    knn = model(selection, METHODS["knn"].choose(metric=metric))
    started = time.perf_counter()
    distances, indices = knn.kneighbors(data.test.X, min(MOST_NEIGHBORS, len(data.train)))
    return Neighbours(distances, indices.astype(np.int32), time.perf_counter() - started)


@cached
def evaluation(selection: Selection, choice: Choice) -> Evaluation:
    """How the choice does on the selection's test images."""
    test = dataset(selection).test
    fit_share = 0.1 if choice.method.quick else 0.75
    with progress.stage(0, fit_share):
        fit = fit_task(selection, choice).run()
    fitted = fit.set_to(choice)
    with progress.stage(fit_share, 1):
        if isinstance(fitted, NeighborsClassifier):
            found = test_neighbours(selection, fitted.metric)
            scores, seconds = fitted.tally(found.distances, found.indices), found.seconds
        else:
            started = time.perf_counter()
            scores = fitted.class_scores(test.X)
            seconds = time.perf_counter() - started
    return Evaluation.of(
        fitted.classes_, test.y, fitted.winners(scores), scores, fit.seconds, seconds
    )


@cached
def knn_curves(selection: Selection, metric: str) -> dict[str, Array]:
    """For each weighting, the accuracy at k = 1, 2, ..."""
    found, truth = test_neighbours(selection, metric), dataset(selection).test.y
    knn = model(selection, METHODS["knn"].choose(metric=metric))

    def accuracy(k: int, weights: str) -> float:
        scores = knn.set_params(k=k, weights=weights).tally(found.distances, found.indices)
        return float(np.mean(knn.winners(scores) == truth))

    every_k = range(1, found.indices.shape[1] + 1)
    return {weights: np.array([accuracy(k, weights) for k in every_k]) for weights in WEIGHTS}


def best_knn(curves: dict[str, dict[str, Array]]) -> Choice:
    """The highest point of curves by metric. Of equals, the smallest k and the plainest rule."""
    points = [
        (accuracy, -k, metric, weights)
        for metric, by_weights in curves.items()
        for weights, curve in by_weights.items()
        for k, accuracy in enumerate(curve, start=1)
    ]
    _, minus_k, metric, weights = max(points, key=lambda point: point[:2])
    return METHODS["knn"].choose(k=-minus_k, metric=metric, weights=weights)


@cached
def accuracies(selection: Selection, choices: tuple[Choice, ...]) -> Array:
    """The test accuracy of each of several choices that share one fit."""
    test, fitted = dataset(selection).test, fit_task(selection, choices[0]).run().model
    every = fitted.predictions_at(test.X, [choice.settings for choice in choices])
    return np.array([np.mean(predicted == test.y) for predicted in every])


@cached
def three_accuracies(
    selection: Selection, validation: Selection, choice: Choice
) -> dict[str, float]:
    """On the training images themselves, on held-out ones, and on the test images."""
    held_out, tested = progress.each(lambda part: evaluation(part, choice), [validation, selection])
    train = dataset(selection).train
    trained = model(selection, choice).score(train.X, train.y)
    return {"Training": trained, "Validation": held_out.accuracy, "Test": tested.accuracy}
