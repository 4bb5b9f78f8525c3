import numpy as np
import pytest

import core
from core import lab
from core.datasets.dataset import Dataset, Split
from core.datasets.selection import Selection
from core.evaluation.distortions import DISTORTIONS
from core.evaluation.importance import Importance, part_importance, regions
from core.handwriting.normalise import centre_and_slant
from core.methods.catalog import METHODS


@pytest.fixture(scope="module")
def planted():
    """Noise, but for the pixel at row 5 and column 2, which is bright in class 1."""
    random = np.random.default_rng(0)
    y = np.arange(600) % 2
    X = random.random((600, 8, 12), np.float32) * 0.2
    X[:, 5, 2] += 0.8 * y
    train, test = (
        Split(X[rows].reshape(-1, 96), y[rows], np.arange(300))
        for rows in (slice(300), slice(300, None))
    )
    return Dataset("planted", train, test, (8, 12), (0, 1), np.arange(2))


@pytest.mark.parametrize("damage", ["permute", "blank"])
@pytest.mark.parametrize(("shape", "expected"), [("rows", 5), ("columns", 2), ("squares", 8)])
def test_importance_finds_a_planted_region(planted, shape, expected, damage):
    model = core.CentroidClassifier().fit(planted.train.X, planted.train.y)
    found = Importance.of(model.predict, planted, regions((8, 12), shape, 4), damage, 0)
    assert np.flatnonzero(found.overall).tolist() == [expected]
    assert found.overall[expected] == pytest.approx(0.5, abs=0.08)
    if damage == "blank":
        assert found.by_class[:, expected].tolist() == [0, 1]


def test_the_part_that_holds_the_planted_pixel_matters_most():
    random = np.random.default_rng(0)
    y, X = np.arange(400) % 2, 0.05 * random.random((400, 30))
    X[y == 1, 7] += 3 * random.random(200) + 1
    X[y == 0, 20] += 1
    model = core.NmfClassifier(3, "residual").fit(X, y)
    lost = part_importance(model, Split(X, y, np.arange(400)), model.class_scores(X), 1, 0)
    assert model.bases_[1, lost.argmax()].argmax() == 7
    assert lost.max() > 0.02


def test_each_distortion_does_what_it_says(usps):
    bar = np.zeros((16, 16), np.float32)
    bar[4:12, 7:9] = 1
    X = usps.from_ink(np.tile(bar.ravel(), (50, 1)))

    def distorted(name, level, X=X):
        return usps.ink(DISTORTIONS[name].apply(usps, X, level, 0)).reshape(-1, 16, 16)

    assert all(np.abs(centre_and_slant(one)[0] - 7.5).sum() == 3 for one in distorted("shifted", 3))
    assert all(
        abs(centre_and_slant(one)[1]) == pytest.approx(np.tan(np.radians(20)), abs=0.06)
        for one in distorted("rotated", 20)
    )
    assert distorted("thickened", 1.5)[0, 8].sum() == 2 + 2 * 1.5
    assert distorted("noised", 0.1, 0 * X).std() == pytest.approx(0.1, rel=0.05)
    assert {(one == 0).sum() for one in distorted("covered", 25, 0 * X + 1)} == {64}


@pytest.mark.parametrize("name", DISTORTIONS)
def test_robustness_starts_at_the_plain_accuracy_and_falls(name):
    selection, choice = Selection("usps", size=1000), METHODS["svd"].choose(rank=10)
    curve = lab.robustness(selection, choice, name, 0)
    assert curve[0] == lab.evaluation(selection, choice).accuracy > curve[-1]


@pytest.mark.parametrize(("home", "away"), [("mnist", "usps"), ("usps", "mnist")])
def test_matching_the_geometry_makes_transfer_work(home, away):
    found = lab.transfer(Selection(home), Selection(away), METHODS["svd"].choose(rank=20))
    assert found[True] > 0.85 > 0.75 > found[False]
