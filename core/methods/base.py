"""What every classifier shares: checked input, and a prediction that follows from its scores."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import FLOAT_TYPES, Array, squared_lengths
from ..threads import single_threaded_blas
from .exhibit import Exhibit

# scikit-learn would look for NaN on one core, in a pass of its own. `squared_lengths` is quicker.
AS_IMAGES: dict[str, Any] = {"dtype": FLOAT_TYPES, "order": "C", "ensure_all_finite": False}


def checked_images(model: BaseEstimator, X: ArrayLike) -> Array:
    """X as finite floats, (n, d), with as many pixels as the fitted model was trained on."""
    check_is_fitted(model)
    images = validate_data(model, X, reset=False, **AS_IMAGES)
    squared_lengths(images)
    return images


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """A method gives every class a score. The highest wins, and a tie goes to the lowest class.

    A subclass writes `_fit` and `_scores`. One that looks for the least of something, such as a
    distance, returns minus that.
    """

    @abstractmethod
    def _fit(self, X: Array, labels: Array) -> None:
        """Learn from images (n, d) and their positions (n,) in `classes_`."""

    @abstractmethod
    def _scores(self, X: Array) -> Array:
        """Images (n, d) to scores (n, classes)."""

    def explain(self, x: Array) -> list[Exhibit]:
        """The arithmetic behind one image's scores, in pictures. A method may offer none."""
        return []

    def _scores_at(self, X: Array, variants: list[Self]) -> Iterator[Array]:
        return (variant._scores(X) for variant in variants)

    def set_to(self, settings: dict[str, Any]) -> Self:
        """A copy with other settings that this fit can serve. It shares what was learnt."""
        return copy.copy(self).set_params(**settings)

    def predictions_at(self, X: ArrayLike, settings: list[dict[str, Any]]) -> Iterator[Array]:
        """Predictions under each of several settings that this one fit can serve."""
        variants = [self.set_to(one) for one in settings]
        every = self._scores_at(checked_images(self, X), variants)
        return (variant.winners(scores) for variant, scores in zip(variants, every, strict=True))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        images, labels = self._labelled(X, y)
        squared_lengths(images)
        with single_threaded_blas():  # Rounding then does not depend on the number of cores.
            self._fit(images, labels)
        return self

    def _labelled(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        images, names = validate_data(self, X, y, **AS_IMAGES)
        if names.dtype.kind not in "iu":
            check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        return images, labels

    def class_scores(self, X: ArrayLike) -> Array:
        """A column for each of `classes_`; higher is more alike."""
        return self._scores(checked_images(self, X))

    def winners(self, scores: Array) -> Array:
        """The class that each row of scores elects."""
        return self.classes_[scores.argmax(axis=-1)]

    def predict(self, X: ArrayLike) -> Array:
        return self.winners(self.class_scores(X))

    def decision_function(self, X: ArrayLike) -> Array:
        """`class_scores` in scikit-learn's form: for two classes, the second's lead."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
