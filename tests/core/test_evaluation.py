import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from core import lab
from core.datasets.selection import Selection
from core.evaluation.scores import Duel, Evaluation, interval

SMALL = Selection("usps", size=500)


def answers(truth, predicted):
    return Evaluation.of(np.unique(truth), np.array(truth), np.array(predicted), np.empty(0))


def test_wilsons_interval_matches_newcombes_example():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)


def test_scores_of_a_case_worked_by_hand():
    result = answers([2, 2, 2, 9, 9, 5], [2, 9, 9, 9, 2, 9])
    assert result.confusion.tolist() == [[1, 0, 2], [0, 0, 1], [1, 0, 1]]
    assert result.precision == pytest.approx([1 / 2, 0, 1 / 4])
    assert result.recall == pytest.approx([1 / 3, 0, 1 / 2])
    assert result.macro_f == pytest.approx((2 / 5 + 0 + 1 / 3) / 3)
    assert result.confused_pairs() == [(0, 2), (1, 2), (2, 0)]
    assert result.cell(2, 9).tolist() == [1, 2]


def test_mcnemars_exact_test():
    truth = [0] * 11 + [1, 2]
    first, second = answers(truth, [0] * 9 + [1, 1, 1, 2]), answers(truth, [1] * 9 + [0, 2, 1, 2])
    duel = Duel.of(first, second)
    assert duel.p_value == pytest.approx(2 * (1 + 10) / 2**10)
    assert (duel.only_second_right.tolist(), duel.wrong_differently.tolist()) == ([9], [10])
    assert Duel.of(first, first).p_value == 1


def test_knn_curves_equal_separate_fits():
    data = lab.dataset(SMALL)
    curve = lab.knn_curves(SMALL, "cosine")["inverse"]
    for k in (1, 6, 25):
        oracle = KNeighborsClassifier(k, metric="cosine", weights="distance").fit(
            data.train.X, data.train.y
        )
        assert curve[k - 1] == oracle.score(data.test.X, data.test.y)


def test_the_best_knn_is_the_smallest_of_equals():
    curves = {
        "euclidean": {"uniform": np.array([0.5, 0.6, 0.9])},
        "cosine": {"inverse": np.array([0.1, 0.9, 0.9])},
    }
    assert lab.best_knn(curves).settings == {"k": 2, "metric": "cosine", "weights": "inverse"}


def test_a_clustering_describes_its_own_centroids():
    data, run = lab.dataset(SMALL), lab.clustering(SMALL, 4, 10, "random", 0)
    train, test = (
        cdist(split.X, run.history[-1], "sqeuclidean") for split in (data.train, data.test)
    )
    assert np.array_equal(run.labels, train.argmin(axis=1))
    assert run.train_likelihood[-1] == pytest.approx(-train.min(axis=1).mean(), rel=1e-5)
    assert run.held_out_likelihood[-1] == pytest.approx(-test.min(axis=1).mean(), rel=1e-5)
    for cluster in range(4):
        counts = np.bincount(data.train.y[run.members(cluster)])
        assert (run.majority[cluster], run.purity[cluster]) == pytest.approx(
            (counts.argmax(), counts.max() / counts.sum())
        )
    assert set(run.without_centroid) == set(range(10)) - set(run.majority)


def test_portraits():
    train, portraits = lab.dataset(SMALL).train, lab.portraits(SMALL, "train")
    sevens = train.X[train.y == 7]
    assert np.allclose(portraits.variances[7], sevens.var(axis=0))
    gaps = cdist(train.X[portraits.by_typicality[7]], [sevens.mean(axis=0)]).ravel()
    assert len(gaps) == len(sevens) == portraits.counts[7]
    assert (np.diff(gaps) >= 0).all()


def test_all_components_rebuild_an_image_and_none_give_the_mean():
    X, projection = lab.dataset(SMALL).train.X, lab.projection(SMALL)
    nothing, everything = projection.rebuild(X[:3], [0, 256])
    assert np.allclose(nothing, X.mean(axis=0), atol=1e-5)
    assert np.allclose(everything, X[:3], atol=1e-4)
