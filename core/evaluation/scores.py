"""How well one method did, and whether another did better."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn import metrics

from ..arrays import Array
from ..methods.geometry import reciprocal


def interval(right: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for an accuracy."""
    low, high = stats.binomtest(right, total).proportion_ci(method="wilson")
    return float(low), float(high)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A method's answers on labelled images. Rows of `confusion` are true classes."""

    classes: Array
    truth: Array
    predicted: Array
    scores: Array
    confusion: Array
    precision: Array
    recall: Array
    f_score: Array
    interval: tuple[float, float]
    fit_seconds: float
    predict_seconds: float

    @classmethod
    def of(
        cls,
        classes: Array,
        truth: Array,
        predicted: Array,
        scores: Array,
        fit_seconds: float = 0,
        predict_seconds: float = 0,
    ) -> "Evaluation":
        confusion = metrics.confusion_matrix(truth, predicted, labels=classes)
        precision, recall, f_score, _ = metrics.precision_recall_fscore_support(
            truth, predicted, labels=classes, zero_division=0
        )
        bounds = interval(int(np.trace(confusion)), len(truth))
        return cls(
            classes,
            truth,
            predicted,
            scores,
            confusion,
            precision,
            recall,
            f_score,
            bounds,
            fit_seconds,
            predict_seconds,
        )

    @property
    def right(self) -> Array:
        return self.predicted == self.truth

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def macro_f(self) -> float:
        return float(self.f_score.mean())

    @property
    def errors(self) -> Array:
        return np.flatnonzero(~self.right)

    @property
    def row_shares(self) -> Array:
        return shares(self.confusion)

    def cell(self, true: object, read_as: object) -> Array:
        """The images that one cell of the confusion matrix counts."""
        return np.flatnonzero((self.truth == true) & (self.predicted == read_as))

    def counting_ties_as_right(self) -> tuple[int, float]:
        """How many images have tied leaders, and the accuracy if any leader may be the truth."""
        leaders = self.scores == self.scores.max(axis=1, keepdims=True)
        is_truth = self.truth[:, None] == self.classes
        return int((leaders.sum(axis=1) > 1).sum()), float((leaders & is_truth).any(axis=1).mean())

    def confused_pairs(self) -> list[tuple[int, int]]:
        """Positions of every (true, read as) pair that has errors, the commonest first."""
        errors = self.confusion - np.diag(np.diag(self.confusion))
        order = np.argsort(-errors, axis=None, kind="stable")[: np.count_nonzero(errors)]
        return [divmod(int(cell), len(errors)) for cell in order]


def shares(counts: Array) -> Array:
    """Each row divided by its total."""
    return counts * reciprocal(counts.sum(axis=-1, keepdims=True, dtype=float))


@dataclass(frozen=True, eq=False)
class Duel:
    """Two methods on the same images: where they disagree, and McNemar's exact p-value."""

    only_first_right: Array
    only_second_right: Array
    wrong_differently: Array
    p_value: float

    @classmethod
    def of(cls, first: Evaluation, second: Evaluation) -> "Duel":
        wins = np.flatnonzero(first.right & ~second.right)
        losses = np.flatnonzero(~first.right & second.right)
        neither = np.flatnonzero(
            ~first.right & ~second.right & (first.predicted != second.predicted)
        )
        # Were they equally good, each image that only one gets right would be a coin toss.
        tosses = len(wins) + len(losses)
        p_value = float(stats.binomtest(len(wins), tosses).pvalue) if tosses else 1.0
        return cls(wins, losses, neither, p_value)
