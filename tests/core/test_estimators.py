"""The methods as scikit-learn estimators, and as catalog entries."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import core
from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS

ESTIMATORS = [
    core.CentroidClassifier(),
    core.CentroidClassifier("angle"),
    core.HistogramClassifier(bins=8),
    core.NeighborsClassifier(),
    core.NeighborsClassifier(metric="cosine", weights="inverse"),
    core.SvdClassifier(),
    core.NmfClassifier(),
    core.NmfClassifier(rule="residual"),
    core.LogisticClassifier(),
    core.MixtureClassifier(),
    core.NetworkClassifier(epochs=1),
    core.ForestClassifier(trees=4),
    # The checks feed it a few columns that are no image, so it takes them as features.
    core.StrokeClassifier(features="given"),
    core.PCA(),
    core.KMeans(k=3),
]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [
        (result["check_name"], result["exception"])
        for result in results
        if result["status"] == "failed"
    ] == []


def test_a_pipeline_can_be_searched(usps):
    pipeline = make_pipeline(core.PCA(), core.NeighborsClassifier())
    search = GridSearchCV(pipeline, {"pca__n_components": [1, 30]}, cv=2).fit(
        usps.train.X[:800], usps.train.y[:800]
    )
    assert search.best_params_ == {"pca__n_components": 30}


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (
            core.CentroidClassifier("cosine"),
            "metric is 'cosine'. Choose one of 'distance', 'angle'",
        ),
        (core.NeighborsClassifier(k=51), "k is 51, but the training set has only 50 images"),
        (core.NeighborsClassifier(k=2.5), "k is 2.5"),
        (core.NeighborsClassifier(weights="distance"), "weights is 'distance'"),
        (core.HistogramClassifier(0), "bins is 0"),
        (core.SvdClassifier(-1), "rank is -1"),
        (core.NmfClassifier(rule="best"), "rule is 'best'"),
        (core.LogisticClassifier(-1), "penalty is -1"),
        (core.PCA(51), "n_components is 51"),
        (core.KMeans(51), "k is 51"),
        (core.KMeans(2, init=np.zeros((3, 256))), r"init has shape \(3, 256\)"),
    ],
)
def test_a_bad_setting_is_named(usps, estimator, message):
    with pytest.raises(core.InputError, match=message):
        estimator.fit(usps.train.X[:50], usps.train.y[:50])


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_a_shared_fit_answers_as_a_fit_of_its_own(method):
    selection = Selection("usps", digits=(3, 5, 8), size=100)
    data = lab.dataset(selection)
    for parameter in method.parameters:
        assert method.defaults[parameter.name] in parameter.options
        for value in (parameter.options[0], parameter.options[-1]):
            choice = method.choose(**{parameter.name: value})
            own = choice.build(data).fit(data.train.X, data.train.y)
            assert np.array_equal(
                lab.evaluation(selection, choice).predicted, own.predict(data.test.X)
            )


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_names_for_classes_and_blank_images(method, usps):
    X, names = usps.ink(usps.train.X[:80]), np.array(list("abcdefghij"))[usps.train.y[:80]]
    X[names == "b"] = 0
    model = method.choose().build(usps).fit(X, names)
    assert np.isfinite(model.class_scores(X)).all()
    assert (model.predict(X) == names).mean() > 0.5
