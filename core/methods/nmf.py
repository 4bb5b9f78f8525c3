"""NMF bases: each class is built from non-negative parts, such as strokes."""

import numpy as np
from scipy import sparse
from sklearn.utils import Tags, check_random_state

from ..arrays import Array, blocks
from ..errors import require_choice, require_count
from ..threads import parallel_map
from .base import Classifier
from .geometry import angle, magnitude, reciprocal
from .search import Points, nearest
from .svd import residuals

RULES = ("neighbors", "residual")
NEIGHBORS = 30
SWEEPS = 50
OVERSHOOT = 1.5  # Any step between 0 and 2 times the exact one descends; this one does so sooner.


def _improve(factor: Array, other: Array, A: Array, overshoot: float) -> None:
    """Lower ‖A − otherᵀ factor‖ by solving for one row of `factor` at a time (HALS), in place."""
    gram = other @ other.T
    step = overshoot * reciprocal(np.diag(gram))[:, None]
    targets, overlaps = (other @ A) * step, gram * step - np.eye(len(gram), dtype=A.dtype)
    for row, target, overlap in zip(factor, targets, overlaps, strict=True):
        np.maximum(target - overlap @ factor, 0, out=row)


def factorise(images: Array, rank: int, seed: int = 0) -> tuple[Array, Array]:
    """Non-negative amounts (n, rank) and parts (rank, d) whose product is near the images.

    Parts have length 1, and the most used comes first. Any beyond the n-th are zero.
    """
    inked = images.any(axis=0)  # Every part is zero where every image is.
    A = images.compress(inked, axis=1)
    # The parts start as randomly chosen images, and sweeps break them into strokes.
    parts = A[np.random.default_rng(seed).permutation(len(A))[:rank]]
    amounts = np.zeros((len(parts), len(A)), A.dtype)
    for sweep in range(SWEEPS):
        overshoot = OVERSHOOT if sweep else 1
        _improve(amounts, parts, A.T, overshoot)
        _improve(parts, amounts, A, overshoot)
    lengths = magnitude(parts)[:, None]
    amounts, parts = amounts * lengths, parts * reciprocal(lengths)
    order = np.argsort(-magnitude(amounts), kind="stable")
    whole_parts = np.zeros((rank, images.shape[1]), A.dtype)
    whole_parts[: len(order), inked] = parts[order]
    return np.pad(amounts[order].T, ((0, 0), (0, rank - len(order)))), whole_parts


class NmfClassifier(Classifier):
    """Gives each class `rank` non-negative basis images, and answers by one of two rules.

    "residual": the basis that rebuilds the digit best, by least squares. Scores are minus the
    residual. "neighbors": in each class, sum the 30 training images nearest in basis
    coefficients; the least angle to that sum wins. Scores are minus the angle in degrees.

    After fitting: `bases_` (classes, rank, d) and `shift_`, which lifts the pixels to 0 or more.
    """

    def __init__(
        self, rank: int = 40, rule: str = "neighbors", random_state: int | None = 0
    ) -> None:
        self.rank = rank
        self.rule = rule
        self.random_state = random_state

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("rank", self.rank)
        require_choice("rule", self.rule, RULES)
        self.images_, self.shift_ = X, max(-X.min(), X.dtype.type(0))
        self.members_ = [np.flatnonzero(labels == c) for c in range(len(self.classes_))]
        seed = check_random_state(self.random_state).randint(2**31 - 1)

        def fit_class(members: Array) -> tuple[Array, Array, Array, Array]:
            images = X[members] + self.shift_
            basis = factorise(images, min(self.rank, X.shape[1]), seed)[1]
            # One SVD gives both the pseudo-inverse and an orthonormal basis of the same span.
            left, values, span = np.linalg.svd(basis.astype(np.float64), full_matrices=False)
            values[values < 1e-5 * values[0]] = 0
            inverse = ((span.T * reciprocal(values)) @ left.T).astype(X.dtype)
            return basis, (span * (values > 0)[:, None]).astype(X.dtype), inverse, images @ inverse

        bases, spans, inverses, self.coefficients_ = zip(
            *parallel_map(fit_class, self.members_), strict=True
        )
        self.bases_, self.spans_, self.inverses_ = map(np.array, (bases, spans, inverses))

    def neighbor_sums(self, X: Array, position: int) -> Array:
        """For shifted images (n, d), the sums of their nearest in the class at this position."""
        members = self.members_[position]
        count = min(NEIGHBORS, len(members))
        queries = Points.of(X @ self.inverses_[position])
        found = members[nearest(Points.of(self.coefficients_[position]), queries, count)[1]]
        chooser = sparse.csr_array(
            (np.ones(found.size, X.dtype), found.ravel(), np.arange(len(X) + 1) * count),
            shape=(len(X), len(self.images_)),
        )
        return chooser @ self.images_ + count * self.shift_

    def _scores(self, X: Array) -> Array:
        shifted = X.astype(self.images_.dtype, copy=False) + self.shift_
        if self.rule == "residual":
            return -residuals(shifted, self.spans_)
        angles = np.empty((len(X), len(self.classes_)))

        def fill(task: tuple[int, slice]) -> None:
            position, rows = task
            angles[rows, position] = angle(
                shifted[rows], self.neighbor_sums(shifted[rows], position)
            )

        parallel_map(
            fill, [(c, rows) for c in range(len(self.classes_)) for rows in blocks(len(X), 1024)]
        )
        return -np.degrees(angles)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Spans and angles say little in two dimensions.
        return tags
