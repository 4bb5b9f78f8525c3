"""Every option of every method beside an independent implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import cluster, decomposition, neighbors
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.multiclass import OneVsRestClassifier

import core
from core.methods import kmeans, nmf, search
from core.methods.logistic import cost_and_gradient
from core.methods.sketch import sketch, sketch_axes

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture(scope="module")
def small(usps):
    return usps.train.X[:1500], usps.train.y[:1500], usps.test.X[:400]


def test_centroid_by_distance(small):
    X, y, queries = small
    model, oracle = core.CentroidClassifier().fit(X, y), neighbors.NearestCentroid().fit(X, y)
    assert np.array_equal(model.predict(queries), oracle.predict(queries))
    assert np.allclose(-model.class_scores(queries), cdist(queries, oracle.centroids_), atol=1e-4)


def test_centroid_by_angle(small):
    X, y, queries = small
    cosines = 1 - cdist(queries, [X[y == digit].mean(axis=0) for digit in range(10)], "cosine")
    scores = core.CentroidClassifier("angle").fit(X, y).class_scores(queries)
    assert np.allclose(np.cos(np.radians(scores)), cosines, atol=1e-5)


@pytest.mark.parametrize("count", [1, 30, None])
def test_pca(small, count):
    X, _, queries = small
    model, oracle = (
        core.PCA(count).fit(X),
        decomposition.PCA(count, svd_solver="full").fit(X.astype(float)),
    )
    assert np.allclose(model.explained_variance_ratio_, oracle.explained_variance_ratio_, atol=1e-6)
    assert np.allclose(
        model.transform(queries)[:, :30], oracle.transform(queries)[:, :30], atol=1e-3
    )
    rebuilt = [pca.inverse_transform(pca.transform(queries)) for pca in (model, oracle)]
    assert np.allclose(*rebuilt, atol=1e-3)


@pytest.mark.parametrize("ties", ["lowest", "highest"])
@pytest.mark.parametrize("bins", [2, 7, 40])
def test_histogram(small, bins, ties):
    X, y, queries = (part.astype(float) for part in small)
    pca = decomposition.PCA(2, svd_solver="full").fit(X)
    low, high = pca.transform(X).min(axis=0), pca.transform(X).max(axis=0)

    def cells(images):
        return np.round((bins - 1) * (pca.transform(images) - low) / (high - low)).clip(0, bins - 1)

    order, trained = range(10) if ties == "lowest" else range(9, -1, -1), cells(X)
    expected = [
        max(order, key=y[(trained == cell).all(axis=1)].tolist().count) for cell in cells(queries)
    ]
    assert core.HistogramClassifier(bins, ties).fit(X, y).predict(queries).tolist() == expected


@pytest.mark.parametrize("k", [1, 4, 25])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    ("weights", "theirs"),
    [("uniform", "uniform"), ("inverse", "distance"), ("inverse-square", lambda d: 1 / (1 + d**2))],
)
def test_neighbours(small, k, metric, weights, theirs):
    X, y, queries = small
    model = core.NeighborsClassifier(k, metric, weights).fit(X, y)
    oracle = neighbors.KNeighborsClassifier(k, metric=metric, weights=theirs).fit(
        X.astype(float), y
    )
    assert np.allclose(model.kneighbors(queries)[0], oracle.kneighbors(queries)[0], atol=1e-5)
    assert np.allclose(model.class_scores(queries), oracle.predict_proba(queries), atol=1e-5)
    assert np.array_equal(model.predict(queries), oracle.predict(queries))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_an_exact_match_outvotes_all_under_inverse_weights(metric):
    X, y = [[1, 0.5], [1, 0.501], [1, 0.499]], [7, 2, 2]
    assert core.NeighborsClassifier(3, metric, "inverse").fit(X, y).predict(X[:1]) == 7


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_sketched_search_is_exact(mnist, metric):
    X, queries = mnist.train.X[:40_000].copy(), mnist.test.X[:1000].copy()
    X[5], queries[0], queries[1] = 0, 0, X[77]
    points = search.Points.of(X, metric)
    assert search._sketches(points, search.Points.of(queries, metric))
    distances, indices = (
        core.NeighborsClassifier(25, metric).fit(X, mnist.train.y[:40_000]).kneighbors(queries)
    )
    expected, theirs = (
        neighbors.NearestNeighbors(n_neighbors=25, metric=metric).fit(X).kneighbors(queries)
    )
    assert np.allclose(distances, expected, atol=2e-5)
    assert (indices[1:] == theirs[1:]).mean() > 0.999  # The rest are ties.
    assert (distances[1, 0], indices[1, 0]) == (0, 77)


def test_the_search_is_exact_where_sketches_say_little(mnist):
    X, queries = mnist.train.X[:40_000], np.random.default_rng(0).random((800, 784), np.float32)
    squared, _ = search.nearest(search.Points.of(X), search.Points.of(queries), 5)
    expected, _ = neighbors.NearestNeighbors(n_neighbors=5).fit(X).kneighbors(queries)
    assert np.allclose(np.sqrt(squared), expected, atol=1e-4)


@given(
    st.integers(0, 999),
    st.integers(1, 300),
    st.integers(1, 6),
    st.integers(1, 30),
    st.sampled_from([0, 5000]),
)
def test_the_search_breaks_ties_by_position_wherever_the_data_lies(seed, count, pixels, k, offset):
    random, k = np.random.default_rng(seed), min(k, count)
    X, queries = (np.float32(offset + random.integers(0, 3, (n, pixels))) for n in (count, 9))
    _, found = search.nearest(search.Points.of(X), search.Points.of(queries), k)
    assert np.array_equal(found, np.argsort(cdist(queries, X), axis=1, kind="stable")[:, :k])


@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from([0, 30]))
def test_sketches_never_underrate_a_dot_product(seed, count, offset):
    X = np.float32(offset + np.random.default_rng(seed).normal(size=(40, 12)))
    sketches = sketch(X, np.vecdot(X, X), sketch_axes(X, count, 0))
    assert (sketches @ sketches.T >= X.astype(float) @ X.T).all()


@pytest.mark.parametrize("stranded", [0, 2])
def test_kmeans_skips_only_images_that_stay(mnist, stranded):
    X = mnist.train.X[:8000].astype(float)
    start = np.vstack([X[:30], 50 * np.eye(784)[:stranded]])
    assert X.size > kmeans.LARGE
    oracle = cluster.KMeans(len(start), init=start, n_init=1, max_iter=25, tol=0).fit(X)
    model = core.KMeans(len(start), 25, start).fit(X)
    assert adjusted_rand_score(model.labels_, oracle.labels_) == 1


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize(("k", "passes"), [(2, 1), (10, 20), (40, 50)])
def test_kmeans(small, init, k, passes):
    X = small[0].astype(float)
    model = core.KMeans(k, passes, init, random_state=3).fit(X)
    start = model.center_history_[0]
    assert (cdist(start, X).min(axis=1) == 0).all()
    assert len(np.unique(start, axis=0)) == k
    oracle = cluster.KMeans(k, init=start, n_init=1, max_iter=passes, tol=0).fit(X)
    assert np.allclose(model.cluster_centers_, oracle.cluster_centers_)
    assert np.array_equal(model.labels_, oracle.labels_)
    assert model.inertia_ == pytest.approx(oracle.inertia_)
    assert model.score(small[2]) == pytest.approx(oracle.score(small[2].astype(float)), rel=1e-5)


def test_kmeans_on_mnist_equals_scikit_learn_from_the_same_start(mnist):
    X = mnist.train.X
    model = core.KMeans(10, 20, X[:10]).fit(X)
    oracle = cluster.KMeans(10, init=X[:10], n_init=1, max_iter=20, tol=0).fit(X)
    assert model.inertia_ == pytest.approx(oracle.inertia_, rel=1e-4)
    assert (model.labels_ == oracle.labels_).mean() > 0.999


def test_kmeans_refills_an_empty_cluster_as_scikit_learn_does(small):
    X = small[0].astype(float)
    start = np.vstack([X[:3], np.full(256, 50)])
    oracle = cluster.KMeans(4, init=start, n_init=1, max_iter=5, tol=0).fit(X)
    assert np.allclose(core.KMeans(4, 5, start).fit(X).cluster_centers_, oracle.cluster_centers_)


def test_kmeans_plus_plus_finds_a_small_distant_cluster():
    X = np.r_[np.random.default_rng(0).normal(size=(500, 2)), [[1e4, 1e4]]]
    assert all(
        core.KMeans(2, 1, random_state=seed).fit(X).center_history_[0].max() == 1e4
        for seed in range(5)
    )


@pytest.mark.parametrize("rank", [1, 12, 60])
@pytest.mark.parametrize("count", [200, 7291])  # Fewer images than the rank, and more than pixels.
def test_svd(usps, rank, count):
    X, y, queries = usps.train.X[:count], usps.train.y[:count], usps.test.X[:200]
    bases = [
        np.linalg.svd(X[y == digit].astype(float), full_matrices=False)[2][:rank]
        for digit in range(10)
    ]
    expected = np.transpose([np.linalg.norm(queries - queries @ V.T @ V, axis=1) for V in bases])
    assert np.allclose(
        -core.SvdClassifier(rank).fit(X, y).class_scores(queries), expected, atol=5e-3
    )


def test_nmf_fits_as_closely_as_scikit_learn(mnist):
    images = mnist.train.X[mnist.train.y == 3]
    amounts, parts = nmf.factorise(images, 40)
    assert min(amounts.min(), parts.min()) >= 0
    theirs = decomposition.NMF(40, random_state=0).fit(images).reconstruction_err_
    assert np.linalg.norm(images - amounts @ parts) <= 1.005 * theirs


@pytest.mark.parametrize("rule", ["residual", "neighbors"])
def test_nmf_rules(small, rule):
    X, y, queries = small
    model = core.NmfClassifier(8, rule).fit(X, y)
    X, shifted = X.astype(float) + 1, queries.astype(float) + 1
    for digit, scores in enumerate(model.class_scores(queries).T):
        basis, own = model.bases_[digit].astype(float), X[y == digit]
        asked, known = (np.linalg.lstsq(basis.T, images.T)[0].T for images in (shifted, own))
        if rule == "residual":
            expected = np.linalg.norm(shifted - asked @ basis, axis=1)
        else:
            sums = own[np.argsort(cdist(asked, known))[:, :30]].sum(axis=1)
            expected = np.degrees(np.arccos(1 - np.diag(cdist(shifted, sums, "cosine"))))
        assert np.isclose(-scores, expected, atol=2e-3).mean() > 0.99  # A 30th place may be tied.


@pytest.mark.parametrize("penalty", [0.001, 0.1, 1000.0])
@pytest.mark.parametrize("classes", [2, 10])
def test_logistic(small, penalty, classes):
    X, y, queries = small
    X, y = X[y < classes], y[y < classes]
    model = core.LogisticClassifier(penalty).fit(X, y)
    exact = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12, max_iter=200)
    oracle = OneVsRestClassifier(exact).fit(X.astype(float), y)
    theirs = np.array([np.r_[one.intercept_, one.coef_[0]] for one in oracle.estimators_])
    ours = np.c_[model.intercept_, model.coef_][-len(theirs) :]
    targets = (y[:, None] == np.arange(classes))[:, -len(theirs) :]
    costs = [
        cost_and_gradient(theta, X.astype(float), targets, penalty)[0] for theta in (ours, theirs)
    ]
    assert np.allclose(*costs, atol=3e-7)
    assert (model.predict(queries) == oracle.predict(queries)).mean() >= 0.99
    assert np.abs(model.predict_proba(queries) - oracle.predict_proba(queries)).mean() < 3e-3
    assert (np.diff(model.cost_history_.sum(axis=1)) <= 1e-7).all()
