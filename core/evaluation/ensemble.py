"""Several methods as one. Members are evaluations whose scores are probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy import special
from sklearn import metrics

from ..arrays import Array
from ..errors import require_choice
from .scores import Evaluation, shares

RULES = ("vote", "mean probability", "ROC weights")


def _fewest_errors_threshold(is_class: Array, probability: Array) -> float:
    """The point of the ROC curve with the fewest misses and false alarms together."""
    false_alarms, found, thresholds = metrics.roc_curve(
        is_class, probability, drop_intermediate=False
    )
    errors = false_alarms * (~is_class).sum() + (1 - found) * is_class.sum()
    best = errors[1:].argmin() + 1
    # Halfway to the next score down, since anywhere in that gap does as well.
    return float(np.clip(thresholds[best : best + 2].mean(), 0.05, 0.95))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`weights` is (members, classes) and `thresholds` is (classes,)."""

    rule: str
    weights: Array
    thresholds: Array

    @classmethod
    def fit(cls, rule: str, held_out: list[Evaluation]) -> "Ensemble":
        require_choice("rule", rule, RULES)
        truth = held_out[0].truth[:, None] == held_out[0].classes
        count, classes = truth.shape
        weights, thresholds = (
            np.full((len(held_out), classes), 1 / len(held_out)),
            np.full(classes, 0.5),
        )
        if rule == "ROC weights":
            judged = truth.any(axis=0) & ~truth.all(axis=0)  # A rare class may have no such images.
            areas = np.full(weights.shape, 0.5)
            for area, member in zip(areas, held_out, strict=True):
                area[judged] = [
                    metrics.roc_auc_score(truth[:, c], member.scores[:, c])
                    for c in np.flatnonzero(judged)
                ]
            # A member counts for a class in inverse proportion to the area above its ROC curve.
            weights = shares(1 / (1 - np.transpose(areas) + 1 / count)).T
            mixed = _mix(weights, held_out)
            thresholds[judged] = [
                _fewest_errors_threshold(truth[:, c], mixed[:, c]) for c in np.flatnonzero(judged)
            ]
        return cls(rule, weights, thresholds)

    def evaluate(self, members: list[Evaluation]) -> Evaluation:
        classes, mixed = members[0].classes, _mix(self.weights, members)
        if self.rule == "vote":
            votes = np.sum([member.predicted[:, None] == classes for member in members], axis=0)
            merit = votes + mixed / 2  # The mean probability only breaks ties.
        else:
            merit = special.logit(mixed.clip(1e-12, 1 - 1e-12)) - special.logit(self.thresholds)
        return Evaluation.of(
            classes, members[0].truth, classes[merit.argmax(axis=1)], shares(mixed)
        )


def _mix(weights: Array, members: list[Evaluation]) -> Array:
    return np.einsum("mc,mnc->nc", weights, [member.scores for member in members])
