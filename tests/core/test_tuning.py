import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

import core
from core import lab
from core.datasets import saved
from core.datasets.selection import Selection
from core.evaluation.tuning import Search, fill_scores
from core.methods import neighbors
from core.methods.catalog import METHODS
from core.workspace.script import DATA_FILE, script
from core.workspace.store import Workspace
from tests.browser.harness import ROOT

SMALL = Selection("usps", size=600, seed=3)
KNN = Search(
    SMALL, METHODS["knn"].choose(), (("k", (1, 2, 9)), ("weights", ("uniform", "inverse"))), 3
)


def test_a_search_equals_scikit_learns_from_one_neighbour_search_a_fold(monkeypatch):
    searches, nearest = [], neighbors.nearest
    monkeypatch.setattr(neighbors, "nearest", lambda *args: searches.append(1) or nearest(*args))
    train = lab.dataset(SMALL).train
    grid = {"n_neighbors": [1, 2, 9], "weights": ["uniform", "distance"]}
    oracle = GridSearchCV(
        KNeighborsClassifier(), grid, cv=StratifiedKFold(3, shuffle=True, random_state=3)
    ).fit(train.X, train.y)
    assert lab.search_scores(KNN).mean(axis=1) == pytest.approx(
        oracle.cv_results_["mean_test_score"]
    )
    assert len(searches) == 3


@pytest.mark.parametrize(
    ("key", "axes", "tolerance"),
    [
        ("svd", (("rank", (2, 11)), ("preprocessing", ("none", "strokes"))), 0),
        ("nmf", (("rank", (2, 5)), ("rule", ("neighbors", "residual"))), 0),
        ("logistic", (("penalty", (0.1, 1.0, 100.0)),), 0.006),
    ],
)
def test_shared_work_gives_the_scores_of_separate_fits(key, axes, tolerance):
    search = Search(SMALL, METHODS[key].choose(), axes, 3)
    separate = [
        lab.cross_validation(selection, choice, 3)[0] for selection, choice in search.points()
    ]
    assert np.abs(lab.search_scores(search) - separate).max() <= tolerance


def test_a_search_reads_no_test_image_and_resumes():
    scores = np.full((6, 3), np.nan)
    scores[:, 0] = 0.123
    fill_scores(KNN, lambda selection: replace(lab.dataset(selection), test=None), scores)
    assert (scores[:, 0] == 0.123).all()
    assert np.array_equal(scores[:, 1:], lab.search_scores(KNN)[:, 1:])


def test_too_few_images_for_the_folds_is_explained():
    with pytest.raises(core.InputError, match="too few for 10 folds"):
        lab.search_scores(replace(KNN, selection=Selection("usps", size=50), folds=10))


def test_a_learning_curve_climbs_to_the_validation_score():
    choice = METHODS["knn"].choose()
    curve = lab.learning_curve(SMALL, choice)
    assert list(curve) == [30, 100, 300, 500]
    assert curve[30] < curve[500] == lab.evaluation(SMALL.for_validation(), choice).accuracy


@pytest.mark.parametrize(
    ("key", "preprocessing", "folds"),
    [("network", "deskew", 1), ("strokes", "strokes", 3), ("nmf", "none", 3)],
)
def test_a_script_prints_its_runs_scores_in_a_new_process(
    key, preprocessing, folds, usps, tmp_path
):
    names = np.array(["=1+1", "');import os#", '"""\n', *"abcdefg"])
    odd = replace(
        usps,
        train=replace(usps.train, y=names[usps.train.y]),
        test=replace(usps.test, y=names[usps.test.y]),
    )
    name = Workspace("script").add_dataset("odd", odd)
    selection = Selection(name, tuple(names[:4].tolist()), 200, 5, preprocessing)
    search = Search(
        selection, METHODS[key].choose(seed=5), (("preprocessing", (preprocessing,)),), folds
    )
    run = replace(
        lab.make_run(search, 0, "odd"), test=lab.evaluation(selection, search.choice).accuracy
    )
    (tmp_path / DATA_FILE).write_bytes(saved.to_bytes(odd))
    (tmp_path / "run.py").write_text(script(run, lab.dataset(selection)))
    printed = subprocess.check_output(
        [sys.executable, "run.py"], cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, text=True
    )
    assert printed == f"Validation accuracy: {run.validation:.2%}\nTest accuracy: {run.test:.2%}\n"
