"""An explanation's numbers are the model's scores."""

import numpy as np
import pytest

from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS

CASES = [
    ("centroid", {"metric": "distance"}),
    ("centroid", {"metric": "angle"}),
    ("svd", {"rank": 7}),
    ("nmf", {"rank": 7, "rule": "residual"}),
    ("nmf", {"rank": 7, "rule": "neighbors"}),
    ("logistic", {}),
    ("strokes", {}),
    ("mixture", {}),
    ("network", {"units": 32, "epochs": 1}),
    ("forest", {"trees": 5}),
]


@pytest.fixture(params=[None, (4, 9)], ids=["ten", "two"])
def selection(request):
    return Selection("usps", request.param, size=400)


@pytest.mark.parametrize(("key", "settings"), CASES)
def test_the_numbers_under_the_pictures_are_the_scores(selection, key, settings):
    choice = METHODS[key].choose(**settings)
    model, X = lab.model(selection, choice), lab.dataset(selection).test.X[:5]
    for x, scores in zip(X, model.class_scores(X), strict=True):
        (shown,) = [
            one.numbers[choice.score_name]
            for one in model.explain(x)
            if choice.score_name in one.numbers
        ]
        assert shown == pytest.approx(-scores if choice.method.least_wins else scores, abs=2e-3)


def test_the_neighbours_weights_add_up_to_the_tally(selection):
    model, x = (
        lab.model(selection, METHODS["knn"].choose(k=9, weights="inverse")),
        lab.dataset(selection).test.X[3],
    )
    (voters,) = model.explain(x)
    assert voters.numbers["distance"] == pytest.approx(np.linalg.norm(voters.pictures - x, axis=1))
    tally = (voters.labels == model.classes_[:, None]) @ voters.numbers["weight"]
    assert tally / tally.sum() == pytest.approx(model.class_scores([x])[0])


def test_the_histograms_cell_holds_the_scores(selection):
    model, x = (
        lab.model(selection, METHODS["histogram"].choose(bins=5)),
        lab.dataset(selection).test.X[3],
    )
    assert np.array_equal(
        model.counts_[tuple(model.explain(x)[0].numbers["bin"])], model.class_scores([x])[0]
    )


@pytest.mark.parametrize(
    ("key", "least"), [("network", 0.975), ("forest", 0.965), ("mixture", 0.97)]
)
def test_the_baselines_reach_their_marks_on_mnist(key, least):
    assert lab.evaluation(Selection(), METHODS[key].choose()).accuracy >= least


@pytest.mark.parametrize(
    ("key", "name", "values"), [("svd", "rank", [1, 9, 100]), ("knn", "k", [1, 4, 25])]
)
def test_one_pass_over_many_settings_equals_separate_ones(selection, key, name, values):
    choices = tuple(METHODS[key].choose(**{name: value}) for value in values)
    assert lab.accuracies(selection, choices).tolist() == [
        lab.evaluation(selection, choice).accuracy for choice in choices
    ]
