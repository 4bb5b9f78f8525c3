"""Which inputs a method relies on: spoil them, and see what is lost."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn import metrics

from .. import progress
from ..arrays import Array
from ..datasets.dataset import Dataset, Split
from ..errors import require_choice
from ..methods.nmf import NmfClassifier
from ..threads import parallel_map

SHAPES = ("squares", "rows", "columns")
DAMAGES = ("permute", "blank")
Predict = Callable[[Array], Array]


def regions(image_shape: tuple[int, int], shape: str, grid: int) -> Array:
    """Each pixel's region number, as a picture."""
    require_choice("shape", shape, SHAPES)
    rows, columns = np.indices(image_shape)
    if shape != "squares":
        return rows if shape == "rows" else columns
    down, across = np.minimum(grid, image_shape)
    return rows * down // image_shape[0] * across + columns * across // image_shape[1]


@dataclass(frozen=True, eq=False)
class Importance:
    """The accuracy lost with each region: `overall` (regions,), `by_class` (classes, regions)."""

    regions: Array
    overall: Array
    by_class: Array

    @classmethod
    def of(
        cls, predict: Predict, data: Dataset, regions: Array, damage: str, seed: int
    ) -> "Importance":
        """Damage "permute" gives each image another's region; "blank" erases it."""
        require_choice("damage", damage, DAMAGES)
        test, donors = data.test, data.test.shuffled(seed)
        members = test.y == data.classes[:, None]

        def right_without(region: int) -> Array:
            X, pixels = test.X.copy(), np.flatnonzero(regions == region)
            X[:, pixels] = (
                test.X[np.ix_(donors, pixels)] if damage == "permute" else data.ink_range[0]
            )
            return predict(X) == test.y

        intact, *spoiled = progress.each(right_without, range(-1, regions.max() + 1))
        lost = intact.astype(float) - spoiled
        return cls(
            regions,
            lost.mean(axis=1),
            members @ lost.T / members.sum(axis=1, keepdims=True).clip(min=1),
        )


def part_importance(
    model: NmfClassifier, test: Split, scores: Array, position: int, seed: int
) -> Array:
    """The mean precision lost by permuting each coefficient of one class's basis: (rank,)."""
    coefficients, donors = model.encode(test.X, position), test.shuffled(seed)

    def precision(scores: Array) -> float:
        return metrics.precision_score(
            test.y, model.winners(scores), labels=model.classes_, average="macro", zero_division=0
        )

    def precision_without(part: int) -> float:
        spoiled, changed = coefficients.copy(), scores.copy()
        spoiled[:, part] = coefficients[donors, part]
        changed[:, position] = model.score_from(test.X, spoiled, position)
        return precision(changed)

    return precision(scores) - np.array(
        parallel_map(precision_without, range(coefficients.shape[1]))
    )
