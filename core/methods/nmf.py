"""NMF bases: each class is built from non-negative parts, such as strokes."""

from itertools import product

import numpy as np
from scipy import sparse
from sklearn.utils import Tags, check_random_state

from ..arrays import Array, blocks
from ..errors import require_choice, require_count
from ..threads import parallel_map
from .base import Classifier
from .exhibit import Exhibit
from .geometry import angle, distance, magnitude, reciprocal
from .search import Points, nearest
from .svd import rebuilding, residuals

RULES = ("neighbors", "residual")
NEIGHBORS = 30
MOST_SWEEPS = 150
LEAST_GAIN = 0.0025  # Of the squared error, in ten sweeps.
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
    total, error = np.vecdot(A, A).sum(dtype=float), np.inf
    for sweep in range(MOST_SWEEPS):
        overshoot = OVERSHOOT if sweep else 1
        _improve(amounts, parts, A.T, overshoot)
        _improve(parts, amounts, A, overshoot)
        if sweep % 10 == 9:  # The squared error, expanded, needs no rebuilt images.
            overlap = np.sum((2 * (amounts @ A) - amounts @ amounts.T @ parts) * parts, dtype=float)
            before, error = error, total - overlap
            if error > (1 - LEAST_GAIN) * before:
                break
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

    def _neighbor_sums(self, coefficients: Array, position: int) -> Array:
        """The sums of the shifted training images that are nearest in one class's coefficients."""
        members = self.members_[position]
        count = min(NEIGHBORS, len(members))
        known, asked = Points.of(self.coefficients_[position]), Points.of(coefficients)
        found = members[nearest(known, asked, count)[1]]
        chooser = sparse.csr_array(
            (
                np.ones(found.size, self.images_.dtype),
                found.ravel(),
                np.arange(len(found) + 1) * count,
            ),
            shape=(len(found), len(self.images_)),
        )
        return chooser @ self.images_ + count * self.shift_

    def encode(self, X: Array, position: int) -> Array:
        """Images (n, d) as coefficients (n, rank) of the basis of the class at this position."""
        return self._shifted(X) @ self.inverses_[position]

    def score_from(self, X: Array, coefficients: Array, position: int) -> Array:
        """One class's scores, taking these as the images' coefficients."""
        if self.rule == "residual":
            return -distance(self._shifted(X), coefficients @ self.bases_[position])
        return -np.degrees(angle(self._shifted(X), self._neighbor_sums(coefficients, position)))

    def _shifted(self, X: Array) -> Array:
        X = X.astype(self.images_.dtype, copy=False)
        return X + self.shift_ if self.shift_ else X

    def _scores(self, X: Array) -> Array:
        if self.rule == "residual":
            return -residuals(self._shifted(X), self.spans_, [self.rank])[0]
        scores = np.empty((len(X), len(self.classes_)))

        def fill(task: tuple[int, slice]) -> None:
            position, rows = task
            scores[rows, position] = self.score_from(
                X[rows], self.encode(X[rows], position), position
            )

        parallel_map(fill, list(product(range(len(self.classes_)), blocks(len(X), 1024))))
        return scores

    def explain(self, x: Array) -> list[Exhibit]:
        rebuilt = rebuilding(x, self.spans_, self.classes_, self.shift_)
        if self.rule == "residual":
            return rebuilt
        positions = range(len(self.classes_))
        sums = np.vstack([self._neighbor_sums(self.encode(x[None], c), c) for c in positions])
        numbers = {"angle": np.degrees(angle(self._shifted(x), sums))}
        title = f"The sum of each digit's {NEIGHBORS} most alike, and the angle to it in degrees"
        return [rebuilt[0], Exhibit(title, sums, self.classes_, numbers, "part")]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Spans and angles say little in two dimensions.
        return tags
