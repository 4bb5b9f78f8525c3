"""From scores to probabilities that mean what they say, and what can be done with those."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special
from sklearn import metrics
from sklearn.calibration import calibration_curve

from ..arrays import Array
from .scores import Evaluation


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling: softmax(sharpness × evidence). It never changes a method's answer."""

    sharpness: float

    @classmethod
    def fit(cls, evidence: Array, positions: Array) -> "Calibration":
        """From evidence (n, classes) on held-out images, and each one's true column."""
        count, classes = evidence.shape
        # As in Platt's method, n right answers justify a confidence of only (n + 1) / (n + 2).
        targets = np.where(
            positions[:, None] == np.arange(classes), count + 1, 1 / (classes - 1)
        ) / (count + 2)
        scale = float(np.ptp(evidence, axis=1).mean()) or 1

        def surprise(log_sharpness: float) -> float:
            return -np.sum(
                targets * special.log_softmax(np.exp(log_sharpness) / scale * evidence, axis=1)
            )

        return cls(float(np.exp(optimize.minimize_scalar(surprise, bounds=(-6, 9)).x) / scale))

    def probabilities(self, evidence: Array) -> Array:
        return special.softmax(self.sharpness * evidence.astype(float), axis=-1)


def confidence(result: Evaluation) -> Array:
    """The probability of each answer, for an evaluation whose scores are probabilities."""
    return result.scores[
        np.arange(len(result.scores)), np.searchsorted(result.classes, result.predicted)
    ]


def reliability(result: Evaluation, bins: int = 10) -> tuple[Array, Array, Array]:
    """By band of confidence: the mean confidence, the share that is right, and the count."""
    claimed = confidence(result).clip(0, 1)
    right, mean = calibration_curve(result.right, claimed, pos_label=True, n_bins=bins)
    counts = np.bincount(np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], claimed))
    return mean, right, counts[counts > 0]


def calibration_error(result: Evaluation) -> float:
    """The mean gap between confidence and accuracy."""
    mean, right, counts = reliability(result)
    return float(np.average(np.abs(mean - right), weights=counts))


@dataclass(frozen=True, eq=False)
class ClassCurves:
    """One class against the rest, as its threshold falls."""

    false_alarms: Array
    found: Array
    area: float
    precision: Array
    recall: Array
    average_precision: float

    @classmethod
    def of(cls, is_class: Array, probability: Array) -> "ClassCurves":
        false_alarms, found, _ = metrics.roc_curve(is_class, probability)
        precision, recall, _ = metrics.precision_recall_curve(
            is_class, probability, drop_intermediate=True
        )
        average = metrics.average_precision_score(is_class, probability)
        return cls(
            false_alarms, found, metrics.auc(false_alarms, found), precision, recall, average
        )


@dataclass(frozen=True, eq=False)
class Rejection:
    """For each confidence threshold, highest first: the share accepted, and its error rate."""

    thresholds: Array
    accepted: Array
    error: Array

    @classmethod
    def of(cls, result: Evaluation) -> "Rejection":
        # Equally confident images are accepted or rejected together.
        negated, level, counts = np.unique(
            -confidence(result), return_inverse=True, return_counts=True
        )
        taken, wrong = np.cumsum(counts), np.cumsum(np.bincount(level, ~result.right))
        return cls(-negated, taken / taken[-1], wrong / taken)

    def threshold_for(self, error: float) -> float:
        """The lowest threshold that keeps the error rate within this; infinite if none does."""
        return float(self.thresholds[self.error <= error].min(initial=np.inf))

    def at(self, threshold: float) -> tuple[float, float]:
        """The share accepted at this threshold, and its error rate."""
        passing = np.count_nonzero(self.thresholds >= threshold)
        return (
            (float(self.accepted[passing - 1]), float(self.error[passing - 1]))
            if passing
            else (0, 0)
        )
