"""A baseline from scikit-learn: a neural network with one hidden layer."""

import math
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.utils import check_random_state

from .. import progress
from ..arrays import Array
from ..errors import require_count
from .base import Classifier
from .exhibit import Exhibit
from .logistic import weighing

LEAST_IMAGES_AN_EPOCH = 10_000  # A smaller set is repeated, or it would get too few steps.
BATCH = 256
LEARNING_RATE = 0.003


class NetworkClassifier(Classifier):
    """`units` rectified hidden units, trained by Adam. Scores are the output layer's log-odds."""

    def __init__(self, units: int = 256, epochs: int = 8, random_state: int | None = 0) -> None:
        self.units = units
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("units", self.units)
        require_count("epochs", self.epochs)
        random = check_random_state(self.random_state)
        # Adam's steps suit pixels of about 0 to 1, whatever scale they come in.
        scale = 1 / (float(np.ptp(X)) or 1)
        network = MLPClassifier(
            self.units,
            batch_size=BATCH,
            learning_rate_init=LEARNING_RATE,
            shuffle=False,
            random_state=random,
        )
        repeats = math.ceil(LEAST_IMAGES_AN_EPOCH / len(X))
        order = np.concatenate([random.permutation(len(X)) for _ in range(self.epochs * repeats)])
        chunks = np.array_split(order, len(order) // (8 * BATCH))
        settling = chunks[-1 - len(chunks) // 5 :]
        sums: list[Any] = [0, 0, 0, 0]
        for done, rows in enumerate(chunks):
            progress.report(done / len(chunks))
            network.partial_fit(X[rows] * scale, labels[rows], classes=range(len(self.classes_)))
            if done >= len(chunks) - len(settling):
                layers = zip(sums, network.coefs_ + network.intercepts_, strict=True)
                sums = [total + layer for total, layer in layers]
        # The weights jitter from step to step, and their mean over the last steps is steadier.
        hidden, self.output_, self.hidden_bias_, self.output_bias_ = (
            total / len(settling) for total in sums
        )
        self.hidden_ = hidden * scale
        if len(self.classes_) == 2:  # One output then stands for both classes.
            self.output_, self.output_bias_ = (
                self.output_ * [-0.5, 0.5],
                self.output_bias_ * [-0.5, 0.5],
            )

    def _scores(self, X: Array) -> Array:
        return (
            np.maximum(X @ self.hidden_ + self.hidden_bias_, 0) @ self.output_ + self.output_bias_
        )

    def explain(self, x: Array) -> list[Exhibit]:
        activity = np.maximum(x @ self.hidden_ + self.hidden_bias_, 0)
        busiest = np.argsort(-activity)[:10]
        # With its silent units dropped, the network is one linear map for this image.
        output = self.output_ * (activity > 0)[:, None]
        weights, bias = (self.hidden_ @ output).T, self.hidden_bias_ @ output + self.output_bias_
        numbers = {"activity": activity[busiest]}
        return [
            Exhibit(
                "The hidden units that respond most",
                self.hidden_.T[busiest],
                numbers=numbers,
                kind="signed",
            ),
            *weighing(x, weights, bias, self.classes_),
        ]
