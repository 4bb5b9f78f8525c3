"""A baseline from scikit-learn: a Gaussian mixture for each class, fitted by EM."""

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.utils import check_random_state

from ..arrays import Array
from ..errors import require_count
from ..threads import parallel_map
from .base import Classifier
from .exhibit import Exhibit
from .pca import PCA

LEAST_IMAGES_A_CLOUD = 25
SMOOTHING = 0.1  # Added to every variance, as a share of the mean one, so that no cloud collapses.


class MixtureClassifier(Classifier):
    """Up to `clouds` Gaussians a class, on `dimensions` principal components.

    Scores are the log of the class's share times its density at the image.
    """

    def __init__(self, clouds: int = 8, dimensions: int = 50, random_state: int | None = 0) -> None:
        self.clouds = clouds
        self.dimensions = dimensions
        self.random_state = random_state

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("clouds", self.clouds)
        require_count("dimensions", self.dimensions)
        self.pca_ = PCA(min(self.dimensions, *X.shape)).fit(X)
        points = self.pca_.project(X).astype(np.float64)
        smoothing = SMOOTHING * self.pca_.explained_variance_.mean() or 1
        seed = check_random_state(self.random_state).randint(2**31 - 1)

        def fit_class(position: int) -> GaussianMixture:
            own = points[labels == position]
            clouds = int(np.clip(len(own) // LEAST_IMAGES_A_CLOUD, 1, self.clouds))
            mixture = GaussianMixture(
                clouds, reg_covar=smoothing, tol=0.02, init_params="k-means++", random_state=seed
            )
            return mixture.fit(own if len(own) > 1 else own.repeat(2, axis=0))  # EM wants two.

        self.mixtures_ = parallel_map(fit_class, range(len(self.classes_)))
        self.log_shares_ = np.log(np.bincount(labels) / len(X))

    def _scores(self, X: Array) -> Array:
        points = self.pca_.project(X).astype(np.float64)
        return (
            np.transpose([mixture.score_samples(points) for mixture in self.mixtures_])
            + self.log_shares_
        )

    def clouds_of(self, position: int) -> tuple[Array, Array]:
        """One class's cloud centres as images, and their weights, the heaviest first."""
        mixture = self.mixtures_[position]
        order = np.argsort(-mixture.weights_)
        return self.pca_.inverse_transform(mixture.means_[order]), mixture.weights_[order]

    def explain(self, x: Array) -> list[Exhibit]:
        point = self.pca_.project(x[None]).astype(np.float64)
        likeliest = np.vstack(
            [mixture.means_[mixture.predict(point)] for mixture in self.mixtures_]
        )
        numbers = {"log-likelihood": self._scores(x[None])[0]}
        return [
            Exhibit(
                "What the principal components keep of the image",
                self.pca_.inverse_transform(point),
            ),
            Exhibit(
                "Each digit's likeliest cloud, and the digit's log-likelihood",
                self.pca_.inverse_transform(likeliest),
                self.classes_,
                numbers,
            ),
        ]
