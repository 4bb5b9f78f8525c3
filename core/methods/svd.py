"""SVD subspaces: each class is the span of its leading singular vectors."""

import numpy as np
from sklearn.utils import Tags

from ..arrays import Array, blocks, principal_axes
from ..errors import require_count
from ..threads import parallel_map
from .base import Classifier


def singular_basis(images: Array, rank: int) -> tuple[Array, Array]:
    """The leading singular values (rank,) and right singular vectors (rank, d) of the rows.

    Directions that the images do not span are left zero.
    """
    values, basis = np.zeros(rank), np.zeros((rank, images.shape[1]), images.dtype)
    # They come from the eigenvectors of AᵀA or of AAᵀ, whichever is the smaller matrix.
    few_images = len(images) < images.shape[1]
    squares, vectors = principal_axes(images @ images.T if few_images else images.T @ images)
    noise = squares[0] * np.finfo(images.dtype).eps * 4
    kept = min(rank, int((squares > noise).sum()))
    values[:kept] = np.sqrt(squares[:kept])
    basis[:kept] = vectors[:kept] @ images / values[:kept, None] if few_images else vectors[:kept]
    return values, basis


def residuals(X: Array, bases: Array) -> Array:
    """How far each image (n, d) is from each span of orthonormal rows (classes, rank, d)."""
    classes, rank, pixels = bases.shape
    stacked = bases.reshape(-1, pixels)

    def measure(rows: slice) -> Array:
        # By Pythagoras the residual follows from the coordinates, with no reconstruction.
        coordinates = (X[rows] @ stacked.T).reshape(-1, classes, rank)
        whole = np.vecdot(X[rows], X[rows])[:, None]
        left = whole - np.vecdot(coordinates, coordinates)
        # What is left within rounding error is nothing, so that perfect fits tie.
        return np.sqrt(np.where(left > 32 * np.finfo(bases.dtype).eps * whole, left, 0))

    return np.vstack(parallel_map(measure, blocks(len(X), 1024)))


class SvdClassifier(Classifier):
    """Answers with the class whose basis of `rank` images rebuilds the digit best.

    After fitting: `bases_` (classes, rank, d) and `singular_values_` (classes, rank). A lower
    rank is a prefix of these, so lowering `rank` needs no new fit. Scores are minus the residual.
    """

    def __init__(self, rank: int = 40) -> None:
        self.rank = rank

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("rank", self.rank)
        rank = min(self.rank, X.shape[1])
        fits = parallel_map(
            lambda c: singular_basis(X[labels == c], rank), range(len(self.classes_))
        )
        self.singular_values_, self.bases_ = map(np.array, zip(*fits, strict=True))

    def _scores(self, X: Array) -> Array:
        return -residuals(X, self.bases_[:, : self.rank])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # In two dimensions every class spans the plane.
        return tags
