"""What a fitted method relies on, and how it copes with images unlike its own."""

import numpy as np

from .. import progress
from ..arrays import Array
from ..datasets.dataset import Dataset
from ..datasets.selection import Selection
from ..evaluation.distortions import DISTORTIONS
from ..evaluation.importance import Importance, Predict, part_importance, regions
from ..evaluation.transfer import convert
from ..methods.catalog import Choice
from ..runtime.cache import cached
from .data import dataset, ink_style, outline, prepare
from .models import evaluation, model


def _predictor(selection: Selection, choice: Choice) -> Predict:
    """Answers for raw images, so that damage comes before any preprocessing."""
    with progress.stage(0, 0.05 if choice.method.quick else 0.4):
        fitted = model(selection, choice)
    return lambda X: fitted.predict(prepare(selection, X))


@cached
def importance(
    selection: Selection, choice: Choice, shape: str, grid: int, damage: str, seed: int
) -> Importance:
    data = dataset(selection.raw())
    return Importance.of(
        _predictor(selection, choice), data, regions(data.image_shape, shape, grid), damage, seed
    )


@cached
def nmf_importance(selection: Selection, choice: Choice, position: int, seed: int) -> Array:
    with progress.stage(0, 0.2):
        scores = evaluation(selection, choice).scores
    with progress.stage(0.2, 1):
        return part_importance(
            model(selection, choice), dataset(selection).test, scores, position, seed
        )


@cached
def robustness(selection: Selection, choice: Choice, distortion: str, seed: int) -> Array:
    """The test accuracy at each of the distortion's levels."""
    data, predict, kind = (
        dataset(selection.raw()),
        _predictor(selection, choice),
        DISTORTIONS[distortion],
    )

    def accuracy(level: float) -> float:
        return float(np.mean(predict(kind.apply(data, data.test.X, level, seed)) == data.test.y))

    return np.array(progress.each(accuracy, kind.levels))


@cached
def converted(source: Selection, target: str, matched: bool) -> Array:
    """The source's test images, remade for a model of the target data set."""
    data = dataset(source)
    return convert(data.pictures(data.test.X), ink_style(target), matched)


@cached
def transfer(trained_on: Selection, tested_on: Selection, choice: Choice) -> dict[bool, float]:
    """The accuracy on the other set's test images, by whether their geometry is matched."""
    predict, truth = _predictor(trained_on, choice), dataset(tested_on.raw()).test.y

    def accuracy(matched: bool) -> float:
        return float(
            np.mean(predict(converted(tested_on.raw(), trained_on.dataset, matched)) == truth)
        )

    return dict(zip([False, True], progress.each(accuracy, [False, True]), strict=True))


def from_other(selection: Selection, source: Dataset, X: Array) -> Array:
    """Another data set's rows, ready for this selection's models. Only another size is remade."""
    home, _ = outline(selection.dataset)
    if source.image_shape == home.image_shape:
        return prepare(selection, home.from_ink(source.ink(X)))
    return prepare(
        selection,
        convert(
            source.pictures(X),
            ink_style(selection.dataset),
            matched=True,
        ),
    )


def from_glyphs(selection: Selection, glyphs: Array) -> Array:
    """MNIST-style rows, ready for this selection's models."""
    return prepare(
        selection, convert(glyphs.reshape(-1, 28, 28), ink_style(selection.dataset), matched=True)
    )
