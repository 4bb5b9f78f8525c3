"""The stroke-direction classifier: direction features under a Gaussian kernel."""

import math

import numpy as np
from scipy import ndimage

from .. import progress
from ..arrays import Array
from ..errors import InputError, require_choice, require_positive
from .base import Classifier
from .directions import SHEET_SHAPE, describe
from .exhibit import Exhibit
from .kernel import fit_machine, similarity
from .pca import PCA

DIMENSIONS = 160
TURN = 10  # Degrees by which the hard images are also learnt, either way.
FEATURES = ("directions", "given")


class StrokeClassifier(Classifier):
    """Compares images by where their strokes run which way, after removing place, size and slant.

    Images are square unless `image_shape` says otherwise, with ink as the high value. With
    `features="given"`, the rows are taken as finished features. `sharpness` is how fast
    similarity falls with distance. Scores are near 1 for a clear match and near −1 for none.
    """

    def __init__(
        self,
        sharpness: float = 0.7,
        penalty: float = 0.05,
        image_shape: tuple[int, int] | None = None,
        features: str = "directions",
    ) -> None:
        self.sharpness = sharpness
        self.penalty = penalty
        self.image_shape = image_shape
        self.features = features

    def _pictures(self, X: Array) -> Array:
        side = math.isqrt(X.shape[1])
        height, width = self.image_shape or (side, side)
        if height * width != X.shape[1]:
            raise InputError(
                f"{X.shape[1]} pixels do not make an image of {height} x {width}. Pass"
                " image_shape=(height, width)."
            )
        return X.reshape(-1, height, width)

    def _describe(self, X: Array) -> Array:
        return X if self.features == "given" else describe(self._pictures(X), self.paper_)

    def _points(self, features: Array) -> Array:
        return self.pca_.project(features) / self.spread_

    def _fit(self, X: Array, labels: Array) -> None:
        require_positive("sharpness", self.sharpness)
        require_positive("penalty", self.penalty)
        require_choice("features", self.features, FEATURES)
        self.paper_ = float(np.quantile(X[:: max(1, len(X) // 500)], 0.25))
        with progress.stage(0, 0.35):
            features = self._describe(X)
        with progress.stage(0.35, 0.35):
            self.pca_ = PCA(min(DIMENSIONS, *features.shape)).fit(features)
            self.spread_ = math.sqrt(self.pca_.explained_variance_.sum()) or 1
            points = self._points(features)
        del features
        with progress.stage(0.35, 0.55):
            self.machine_ = fit_machine(points, labels, self.sharpness, self.penalty)
        sources = np.arange(len(X))
        if self.features == "directions":
            # Turned copies teach it something only where the original was hard.
            hard = self.machine_.rows
            pictures = np.pad(self._pictures(X[hard]) - self.paper_, ((0, 0), (2, 2), (2, 2)))
            turned = [
                ndimage.rotate(pictures, turn, (1, 2), reshape=False, order=1)
                for turn in (TURN, -TURN)
            ]
            sources = np.r_[sources, hard, hard]
            with progress.stage(0.55, 0.55):
                points = np.vstack([points, self._points(describe(np.vstack(turned)))])
            with progress.stage(0.6, 1):
                self.machine_ = fit_machine(
                    points, labels[sources], self.sharpness, self.penalty, start=self.machine_
                )
        self.images_, self.sources_ = X, sources[self.machine_.rows]
        self.support_labels_ = labels[self.sources_]

    def _scores(self, X: Array) -> Array:
        return self.machine_.scores(self._points(self._describe(X)))

    def explain(self, x: Array) -> list[Exhibit]:
        features, machine = self._describe(x[None]), self.machine_
        alike = similarity(self._points(features), machine.support, machine.sharpness)[0]
        order = np.argsort(-alike)
        first = np.sort(np.unique(self.sources_[order], return_index=True)[1])
        closest = order[first[:10]]  # One for each training image, not for each turned copy.
        pulls = alike[:, None] * machine.weights
        keenest = self.images_[self.sources_[pulls.argmax(axis=0)]]
        exhibits = [
            Exhibit(
                "The most similar of the hard training images",
                self.images_[self.sources_[closest]],
                self.classes_[self.support_labels_[closest]],
                {"similarity": alike[closest]},
            ),
            Exhibit(
                "Each digit's strongest witness, and the digit's score",
                keenest,
                self.classes_,
                {"score": pulls.sum(axis=0) - 1},
            ),
        ]
        if self.features == "given":
            return exhibits
        maps = features.reshape(3, SHEET_SHAPE[0] // 3, 4, -1).transpose(0, 2, 1, 3)
        title = "Where the outline faces each of twelve directions, in degrees"
        return [
            Exhibit(
                title,
                maps.reshape(12, *maps.shape[2:]),
                None,
                {"degrees": np.arange(12) * 30},
                "part",
            ),
            *exhibits,
        ]
