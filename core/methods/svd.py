"""SVD subspaces: each class is the span of its leading singular vectors."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn.utils import Tags

from ..arrays import Array, blocks, principal_axes
from ..errors import require_count
from ..threads import parallel_map
from .base import Classifier
from .exhibit import Exhibit
from .geometry import distance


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


def residuals(X: Array, bases: Array, ranks: list[int]) -> Array:
    """How far images (n, d) are from spans of orthonormal rows (classes, rank, d).

    The result is (ranks, n, classes): one table for each of these ranks.
    """
    stacked = bases[:, : max(ranks)].reshape(-1, X.shape[1])
    # Column j marks the coordinates that the j-th rank keeps.
    keeps = (np.arange(len(stacked) // len(bases))[:, None] < ranks).astype(bases.dtype)

    found = np.empty((len(X), len(bases), len(ranks)), bases.dtype)

    def measure(rows: slice) -> None:
        # By Pythagoras the residual follows from the coordinates, with no reconstruction.
        squares = np.square(X[rows] @ stacked.T).reshape(-1, len(keeps))
        whole = np.vecdot(X[rows], X[rows])[:, None, None]
        left = whole - (squares @ keeps).reshape(len(whole), len(bases), -1)
        # What is left within rounding error is nothing, so that perfect fits tie.
        found[rows] = np.sqrt(np.where(left > 32 * np.finfo(bases.dtype).eps * whole, left, 0))

    parallel_map(measure, blocks(len(X), 1024))
    return found.transpose(2, 0, 1)


def rebuilding(x: Array, bases: Array, classes: Array, shift: float = 0) -> list[Exhibit]:
    """What each span makes of one image, and what it leaves over."""
    rebuilt = np.vecmat(bases @ (x + shift), bases) - shift
    numbers = {"residual": distance(x, rebuilt)}
    return [
        Exhibit("The image rebuilt from each basis", rebuilt, classes),
        Exhibit("What is left over, and its length", x - rebuilt, classes, numbers, "signed"),
    ]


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
        return -residuals(X, self.bases_, [self.rank])[0]

    def _scores_at(self, X: Array, variants: list[Self]) -> Iterator[Array]:
        return map(np.negative, residuals(X, self.bases_, [variant.rank for variant in variants]))

    def explain(self, x: Array) -> list[Exhibit]:
        return rebuilding(x, self.bases_[:, : self.rank], self.classes_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # In two dimensions every class spans the plane.
        return tags
