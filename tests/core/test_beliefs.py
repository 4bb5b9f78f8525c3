from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from core import lab
from core.datasets import builtin
from core.datasets.selection import Selection
from core.evaluation.calibration import Calibration, Rejection, calibration_error, reliability
from core.evaluation.ensemble import RULES, Ensemble
from core.evaluation.scores import Evaluation
from core.methods.catalog import METHODS


def believing(truth, probabilities):
    probabilities = np.array(probabilities, float)
    return Evaluation.of(
        np.arange(probabilities.shape[1]),
        np.array(truth),
        probabilities.argmax(axis=1),
        probabilities,
    )


def test_calibration_recovers_a_planted_temperature():
    random = np.random.default_rng(0)
    evidence = 100 * random.normal(size=(20_000, 4))
    truth = (0.03 * evidence + random.gumbel(size=evidence.shape)).argmax(axis=1)
    fitted = Calibration.fit(evidence, truth)
    assert fitted.sharpness == pytest.approx(0.03, rel=0.03)
    assert calibration_error(believing(truth, fitted.probabilities(evidence))) < 0.01
    assert calibration_error(believing(truth, special.softmax(evidence, axis=1))) > 0.15


def test_a_few_right_answers_do_not_justify_certainty():
    evidence = np.tile(np.eye(2), (4, 1))
    assert Calibration.fit(evidence, np.tile([0, 1], 4)).probabilities(
        evidence
    ).max() == pytest.approx(0.9, abs=1e-3)


@pytest.mark.parametrize("key", METHODS)
def test_every_method_gives_reliable_probabilities(key):
    selection = Selection("mnist-5k")
    result = lab.calibrated(selection, selection.for_validation(), METHODS[key].choose())
    assert np.allclose(result.scores.sum(axis=1), 1)
    assert calibration_error(result) < 0.06
    assert reliability(result)[2].sum() == 10_000


def test_test_labels_reach_no_weight_threshold_or_calibration(usps, monkeypatch):
    scrambled = replace(usps, test=replace(usps.test, y=np.roll(usps.test.y, 1)))
    monkeypatch.setitem(builtin.BUILT_IN, "scrambled", builtin.BuiltIn("", "", lambda: scrambled))
    choices, found = tuple(METHODS[key].choose() for key in ("centroid", "svd", "knn")), []
    for name in ("usps", "scrambled"):
        selection = Selection(name, size=1000)
        validation = selection.for_validation()
        fitted, result = (
            lab.ensemble(validation, choices, "ROC weights"),
            lab.combined(selection, validation, choices, "ROC weights"),
        )
        sharpness = [lab.calibration(validation, choice).sharpness for choice in choices]
        found.append(
            (fitted.weights, fitted.thresholds, sharpness, result.predicted, result.accuracy)
        )
    assert all(np.array_equal(*pair) for pair in zip(found[0][:4], found[1][:4], strict=True))
    assert found[0][4] > 0.85 > 0.3 > found[1][4]


def test_a_vote_and_a_mean_can_disagree():
    members = [believing([0, 1], [[p, 1 - p], [0.1, 0.9]]) for p in (0.55, 0.55, 0.01)]
    answers = [Ensemble.fit(rule, members).evaluate(members).predicted[0] for rule in RULES[:2]]
    assert answers == [0, 1]


def test_roc_weights_find_each_classs_specialist():
    random = np.random.default_rng(1)
    truth = random.integers(3, size=3000)
    members = [
        believing(
            truth,
            special.softmax(
                random.normal(size=(3000, 3))
                + np.eye(3)[known] * np.where(truth == known, 6, -6)[:, None],
                axis=1,
            ),
        )
        for known in range(3)
    ]
    fitted = Ensemble.fit("ROC weights", members)
    assert (np.diag(fitted.weights) > 0.95).all()
    assert fitted.evaluate(members).accuracy > 0.99 > max(member.accuracy for member in members)


def test_rejection_worked_by_hand():
    curve = Rejection.of(
        believing([0, 0, 1, 0, 1], [[p, 1 - p] for p in (0.99, 0.9, 0.9, 0.8, 0.6)])
    )
    assert curve.accepted == pytest.approx([0.2, 0.6, 0.8, 1])
    assert curve.error == pytest.approx([0, 1 / 3, 1 / 4, 2 / 5])
    assert curve.at(curve.threshold_for(0.25)) == (0.8, 0.25)
    assert curve.at(np.inf) == (0, 0)
