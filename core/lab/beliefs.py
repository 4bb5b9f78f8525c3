"""Calibrated probabilities, and ensembles of them.

All that is fitted here takes a validation selection alone, so no test label can reach it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import progress
from ..datasets.selection import Selection
from ..evaluation.calibration import Calibration, ClassCurves
from ..evaluation.ensemble import Ensemble
from ..evaluation.scores import Evaluation
from ..methods.catalog import Choice
from ..runtime.cache import cached, cached_in_memory
from .models import evaluation


@cached
def calibration(validation: Selection, choice: Choice) -> Calibration:
    held_out = evaluation(validation, choice)
    positions = np.searchsorted(held_out.classes, held_out.truth)
    return Calibration.fit(choice.method.evidence(held_out.scores), positions)


@cached
def calibrated(selection: Selection, validation: Selection, choice: Choice) -> Evaluation:
    """The choice's evaluation, with probabilities in place of its own scores."""
    with progress.stage(0, 0.5):
        calibrator = calibration(validation, choice)
    with progress.stage(0.5, 1):
        result = evaluation(selection, choice)
    return replace(result, scores=calibrator.probabilities(choice.method.evidence(result.scores)))


@cached
def ensemble(validation: Selection, choices: tuple[Choice, ...], rule: str) -> Ensemble:
    return Ensemble.fit(rule, [calibrated(validation, validation, choice) for choice in choices])


@cached
def combined(
    selection: Selection, validation: Selection, choices: tuple[Choice, ...], rule: str
) -> Evaluation:
    members = progress.each(lambda choice: calibrated(selection, validation, choice), choices)
    return ensemble(validation, choices, rule).evaluate(members)


@cached_in_memory
def class_curves(
    selection: Selection, validation: Selection, choice: Choice
) -> dict[Any, ClassCurves]:
    """For each class that the test images include."""
    result = calibrated(selection, validation, choice)
    return {
        label: ClassCurves.of(result.truth == label, probability)
        for label, probability in zip(result.classes, result.scores.T, strict=True)
        if 0 < np.count_nonzero(result.truth == label) < len(result.truth)
    }
