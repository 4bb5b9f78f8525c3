"""The values that the tutorials publish, and those checked for them with independent code."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import core
from core import lab
from core.datasets.selection import Selection, select
from core.methods import nmf
from core.methods.catalog import METHODS
from core.methods.logistic import cost_and_gradient

BY_DISTANCE = """
297 0 2 3 4 2 39 1 10 1 | 0 259 0 1 2 0 2 0 0 0 | 6 0 145 8 17 3 2 2 15 0
6 0 4 131 1 15 0 0 7 2 | 1 6 5 0 150 1 5 2 2 28 | 10 0 0 8 6 123 0 0 6 7
14 0 4 0 4 4 143 0 1 0 | 0 2 2 0 8 0 0 117 2 16 | 4 2 3 11 7 6 0 1 128 4
0 4 0 0 16 1 0 11 4 141"""
BY_ANGLE = """
298 0 1 3 4 1 39 1 11 1 | 0 260 0 1 2 0 1 0 0 0 | 6 7 135 9 16 3 2 5 15 0
6 1 3 129 0 15 0 3 7 2 | 1 13 4 0 147 1 4 2 1 27 | 10 2 0 11 6 120 0 0 4 7
12 0 2 0 5 3 147 0 1 0 | 0 3 2 0 7 0 0 118 1 16 | 4 3 1 12 7 5 0 2 127 5
0 9 0 0 14 1 0 12 3 138"""


def fitted(model, data):
    return model.fit(data.train.X, data.train.y)


def right(model, data):
    return int((model.predict(data.test.X) == data.test.y).sum())


@pytest.fixture(scope="module")
def twos_and_nines(mnist):
    return select(mnist, digits=(2, 9))


def test_magnitude_distance_and_angle():
    assert [core.magnitude(v) for v in ([3, 4], [1, 2, -2, 1], [0, 0, 0])] == [5, np.sqrt(10), 0]
    assert core.distance([3, 4, 5], [2, -1, -3]) == np.sqrt(90)
    assert core.distance([1, 2, -2, 1], [1, 2, -2, 1]) == 0
    assert core.distance([2, 1.5], [-2, -1.5]) == 5
    assert core.distance(np.uint8([0]), np.uint8([255])) == 255
    assert core.angle([1, 2, 3, 1], [-3, 3, -1, 0]) == pytest.approx(np.pi / 2)
    assert core.angle([1, 0], [1, 1]) == pytest.approx(np.pi / 4)
    assert core.angle([3, 0], [1, 0]) == 0


@pytest.mark.parametrize(
    ("metric", "on_usps", "table", "on_mnist"),
    [("distance", 1634, BY_DISTANCE, 8203), ("angle", 1619, BY_ANGLE, 8216)],
    ids=["distance", "angle"],
)
def test_nearest_centroid(usps, mnist, metric, on_usps, table, on_mnist):
    model = fitted(core.CentroidClassifier(metric), usps)
    assert right(model, usps) == on_usps
    cells = confusion_matrix(usps.test.y, model.predict(usps.test.X)).ravel().tolist()
    assert cells == [int(cell) for cell in table.replace("|", "").split()]
    assert right(fitted(core.CentroidClassifier(metric), mnist), mnist) == on_mnist


def test_angles_depend_on_the_origin(usps):
    model = core.CentroidClassifier("angle").fit(usps.ink(usps.train.X), usps.train.y)
    assert round(model.score(usps.ink(usps.test.X), usps.test.y), 4) == 0.8132


def test_components_for_ninety_percent(mnist, twos_and_nines):
    assert core.PCA().fit(mnist.train.X).components_for(0.9) == 87
    assert len(twos_and_nines.train) == 11_907
    assert core.PCA().fit(twos_and_nines.train.X).components_for(0.9) == 83


@pytest.mark.parametrize(("ties", "accuracy"), [("highest", 0.9652), ("lowest", 0.9623)])
def test_histogram_of_two_digits(twos_and_nines, ties, accuracy):
    model = fitted(core.HistogramClassifier(25, ties), twos_and_nines)
    assert round(model.score(twos_and_nines.test.X, twos_and_nines.test.y), 4) == accuracy


def test_histogram_of_ten_digits_and_the_rule_that_flatters_it(mnist):
    model = fitted(core.HistogramClassifier(100), mnist)
    assert right(model, mnist) == 4382
    counts = model.class_scores(mnist.test.X)
    leaders = counts == counts.max(axis=1, keepdims=True)
    assert (leaders.sum(axis=1) > 1).sum() == 1333
    assert leaders[np.arange(10_000), mnist.test.y].sum() == 4853


def test_nearest_neighbours(mnist, usps):
    model = fitted(core.NeighborsClassifier(3), mnist)
    found = model.kneighbors(mnist.test.X)

    def hits(k, weights):
        return model.winners(model.set_params(k=k, weights=weights).tally(*found)) == mnist.test.y

    assert hits(1, "uniform").sum() == 9691
    assert [hits(3, weights).sum() for weights in ("uniform", "inverse", "inverse-square")] == [
        9705,
        9717,
        9717,
    ]
    assert hits(3, "inverse-square")[:1000].sum() == 965
    assert right(fitted(core.NeighborsClassifier(3, "cosine"), mnist), mnist) == 9733
    assert right(fitted(core.NeighborsClassifier(1), usps), usps) == 1894


def test_kmeans_over_eight_starts(mnist):
    runs = [core.KMeans(10, 20, random_state=seed).fit(mnist.train.X) for seed in range(8)]
    assert all(39.2 <= run.inertia_ / 60_000 <= 39.7 for run in runs)


def test_svd_subspaces(mnist):
    model = fitted(core.SvdClassifier(40), mnist)
    published = [
        1214.89,
        991.68,
        1087.78,
        955.39,
        958.65,
        1040.59,
        1305.80,
        544.93,
        1041.60,
        779.46,
    ]
    assert -255 * model.class_scores(mnist.test.X[[122]])[0] == pytest.approx(published, abs=0.011)
    assert [right(model.set_params(rank=rank), mnist) for rank in (10, 25, 40)] == [
        9485,
        9576,
        9570,
    ]


def test_nmf_bases(mnist, monkeypatch):
    # NMF has many local optima, so these are bands.
    model = fitted(core.NmfClassifier(40, "neighbors"), mnist)
    by_neighbours, converged = right(model, mnist), right(model.set_params(rule="residual"), mnist)
    assert by_neighbours >= 9663
    assert by_neighbours == pytest.approx(9810, abs=25)
    # The residual rule's 94.5% belongs to a factorisation that is stopped early: docs/methods.md.
    monkeypatch.setattr(nmf, "MOST_SWEEPS", 10)
    monkeypatch.setattr(nmf, "OVERSHOOT", 1)
    stopped_early = right(fitted(model, mnist), mnist)
    assert stopped_early == pytest.approx(9450, abs=25)
    assert 9270 < converged < stopped_early


def test_logistic_cost_and_gradient():
    X = np.arange(1, 16).reshape(5, 3, order="F") / 10
    cost, gradient = cost_and_gradient(np.array([[-2.0, -1, 1, 2]]), X, np.c_[[1, 0, 1, 0, 1]], 3)
    assert cost[0] == pytest.approx(2.534819, abs=5e-7)
    assert gradient[0] == pytest.approx([0.146561, -0.548558, 0.724722, 1.398003], abs=5e-7)


def test_logistic_regression(mnist_5k, mnist):
    model = fitted(core.LogisticClassifier(0.1), mnist_5k)
    assert model.score(mnist_5k.train.X, mnist_5k.train.y) == pytest.approx(0.9646)
    assert round(model.score(mnist_5k.test.X, mnist_5k.test.y), 3) == 0.895
    assert right(fitted(core.LogisticClassifier(0.1), mnist), mnist) == pytest.approx(9190, abs=6)


@pytest.mark.parametrize(("name", "most"), [("mnist", 0.004), ("usps", 0.02)])
def test_the_stroke_classifier_meets_its_error_targets(name, most):
    assert 1 - lab.evaluation(Selection(name), METHODS["strokes"].choose()).accuracy <= most + 1e-9
