"""The timed jobs. Each is fit and predict, by us and by its peers, and a test that they agree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import faiss
import numpy as np
from sklearn import cluster, decomposition, neighbors
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier

import core
from core.datasets.selection import Selection
from core.evaluation.tuning import Search, fill_scores
from core.methods import nmf
from core.methods.catalog import METHODS
from core.methods.logistic import cost_and_gradient
from core.methods.neighbors import WEIGHTS
from core.threads import parallel_map

Work = Callable[[core.Dataset], Any]


@dataclass(frozen=True)
class Job:
    """`agree` takes the data, our result and the peer's, and gives a verdict with its figure."""

    ours: Work
    peers: dict[str, Work]
    agree: Callable[[core.Dataset, Any, Any], tuple[bool, str]]
    target: float


def by_class(data: core.Dataset) -> list[np.ndarray]:
    return [data.train.X[data.train.y == label] for label in data.classes]


def nearest(metric: str) -> Job:
    def ours(data: core.Dataset) -> Any:
        return (
            core.NeighborsClassifier(25, metric)
            .fit(data.train.X, data.train.y)
            .kneighbors(data.test.X)
        )

    def by_faiss(data: core.Dataset) -> Any:
        known, asked = data.train.X, data.test.X
        if metric == "euclidean":
            squared, found = faiss.knn(asked, known, 25)
            return np.sqrt(squared.clip(min=0)), found
        known, asked = known.copy(), asked.copy()
        faiss.normalize_L2(known)
        faiss.normalize_L2(asked)
        cosines, found = faiss.knn(asked, known, 25, faiss.METRIC_INNER_PRODUCT)
        return 1 - cosines, found

    def by_scikit_learn(data: core.Dataset) -> Any:
        return (
            neighbors.NearestNeighbors(n_neighbors=25, metric=metric, algorithm="brute")
            .fit(data.train.X)
            .kneighbors(data.test.X)
        )

    def agree(_: core.Dataset, one: Any, other: Any) -> tuple[bool, str]:
        # Where two neighbours differ, their distances must still be equal: a tie.
        return np.allclose(
            one[0] ** 2, other[0] ** 2, 1e-4, 5e-4
        ), f"{np.mean(one[1] == other[1]):.2%} in the same place"

    return Job(ours, {"faiss": by_faiss, "scikit-learn": by_scikit_learn}, agree, 4)


def grid() -> Job:
    ks = tuple(range(1, 26))

    def ours(data: core.Dataset) -> Any:
        scores = np.full((75, 5), np.nan)
        fill_scores(
            Search(Selection(), METHODS["knn"].choose(), (("k", ks), ("weights", WEIGHTS)), 5),
            lambda _: data,
            scores,
        )
        return scores.mean(axis=1)

    def theirs(data: core.Dataset) -> Any:
        settings = {"n_neighbors": ks, "weights": ["uniform", "distance", lambda d: 1 / (1 + d**2)]}
        search = GridSearchCV(
            neighbors.KNeighborsClassifier(), settings, cv=core.folds(data.train.y), refit=False
        )
        return search.fit(data.train.X, data.train.y).cv_results_["mean_test_score"]

    def agree(data: core.Dataset, one: Any, other: Any) -> tuple[bool, str]:
        images = np.abs(one - other).max() * len(data.train)
        return images < 1.5, f"scores within {images:.0f} images"

    return Job(ours, {"GridSearchCV": theirs}, agree, 30)


def kmeans(k: int) -> Job:
    def start(data: core.Dataset) -> np.ndarray:
        return data.train.X[data.train.shuffled(0)[:k]]

    def ours(data: core.Dataset) -> float:
        return core.KMeans(k, 20, start(data)).fit(data.train.X).inertia_

    def by_scikit_learn(algorithm: str, data: core.Dataset) -> float:
        return (
            cluster.KMeans(k, init=start(data), n_init=1, max_iter=20, tol=0, algorithm=algorithm)
            .fit(data.train.X)
            .inertia_
        )

    def by_faiss(data: core.Dataset) -> float:
        model = faiss.Kmeans(
            data.train.X.shape[1],
            k,
            niter=20,
            max_points_per_centroid=10**7,
            min_points_per_centroid=1,
        )
        model.train(data.train.X, init_centroids=start(data))
        return float(model.assign(data.train.X)[0].sum(dtype=float))

    peers = {name: partial(by_scikit_learn, name.lower()) for name in ("Lloyd", "Elkan")}
    return Job(
        ours,
        {**peers, "faiss": by_faiss},
        lambda _, a, b: (abs(a / b - 1) < 1e-3, f"inertia {a / b - 1:+.3%}"),
        2,
    )


def svd() -> Job:
    def theirs(data: core.Dataset) -> Any:
        bases = [
            decomposition.TruncatedSVD(40, random_state=0).fit(images).components_
            for images in by_class(data)
        ]
        return data.classes[
            np.argmax([np.square(data.test.X @ basis.T).sum(axis=1) for basis in bases], axis=0)
        ]

    def agree(data: core.Dataset, one: Any, other: Any) -> tuple[bool, str]:
        ours, peers = np.mean(one == data.test.y), np.mean(other == data.test.y)
        return (
            ours >= peers - 0.002 or peers < 0.15,
            f"{ours:.2%} and {peers:.2%}",
        )  # Or both guess.

    return Job(
        lambda data: core.SvdClassifier(40).fit(data.train.X, data.train.y).predict(data.test.X),
        {"TruncatedSVD": theirs},
        agree,
        4,
    )


def factorisation() -> Job:
    def lifted(data: core.Dataset) -> list[np.ndarray]:
        return [images - data.ink_range[0] for images in by_class(data)]

    def theirs(data: core.Dataset) -> Any:
        models = [decomposition.NMF(40, random_state=0) for _ in data.classes]
        return [
            (model.fit_transform(images), model.components_)
            for model, images in zip(models, lifted(data), strict=True)
        ]

    def agree(data: core.Dataset, one: Any, other: Any) -> tuple[bool, str]:
        ours, peers = (
            sum(np.linalg.norm(A - W @ H) for A, (W, H) in zip(lifted(data), pairs, strict=True))
            for pairs in (one, other)
        )
        return ours <= 1.005 * peers, f"error {ours / peers - 1:+.2%}"

    return Job(
        lambda data: parallel_map(partial(nmf.factorise, rank=40), lifted(data)),
        {"NMF": theirs},
        agree,
        5,
    )


def logistic() -> Job:
    def ours(data: core.Dataset) -> Any:
        model = core.LogisticClassifier(0.1).fit(data.train.X, data.train.y)
        model.predict(data.test.X)
        return np.c_[model.intercept_, model.coef_]

    def theirs(data: core.Dataset) -> Any:
        model = OneVsRestClassifier(LogisticRegression(C=10, max_iter=1000)).fit(
            data.train.X, data.train.y
        )
        model.predict(data.test.X)
        return np.array([np.r_[one.intercept_, one.coef_[0]] for one in model.estimators_], float)

    def agree(data: core.Dataset, one: Any, other: Any) -> tuple[bool, str]:
        targets = data.train.y[:, None] == data.classes
        ours, peers = (
            cost_and_gradient(theta, data.train.X, targets, 0.1)[0].sum() for theta in (one, other)
        )
        return ours <= peers + 1e-6, f"cost {ours:.4f} and {peers:.4f}"

    return Job(ours, {"OneVsRest": theirs}, agree, 5)


def centroid() -> Job:
    def run(make: Callable[[], Any], data: core.Dataset) -> Any:
        return make().fit(data.train.X, data.train.y).predict(data.test.X)

    peers = {"NearestCentroid": partial(run, neighbors.NearestCentroid)}
    return Job(
        partial(run, core.CentroidClassifier),
        peers,
        lambda _, a, b: (np.mean(a != b) < 5e-4, f"{np.sum(a != b)} differ"),
        5,
    )


def pca() -> Job:
    def run(make: Callable[[], Any], data: core.Dataset) -> Any:
        model = make().fit(data.train.X)
        model.transform(data.test.X)
        return model.explained_variance_

    def agree(data: core.Dataset, one: Any, _: Any) -> tuple[bool, str]:
        # In float32 the peer's own variances are off by up to 0.3%, so it is asked again.
        exact = decomposition.PCA().fit(data.train.X.astype(float)).explained_variance_
        gap = np.abs(one - exact).max() / exact[0]
        return gap < 1e-5, f"variances within {gap:.0e}"

    return Job(partial(run, core.PCA), {"PCA": partial(run, decomposition.PCA)}, agree, 1)


JOBS = {
    "knn-euclidean": nearest("euclidean"),
    "knn-cosine": nearest("cosine"),
    "knn-grid": grid(),
    "kmeans-10": kmeans(10),
    "kmeans-50": kmeans(50),
    "svd": svd(),
    "nmf": factorisation(),
    "logistic": logistic(),
    "centroid": centroid(),
    "pca": pca(),
}
