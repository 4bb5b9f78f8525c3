"""One-vs-all logistic regression: one weight image a class."""

import warnings
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize, special
from sklearn.exceptions import ConvergenceWarning

from .. import progress
from ..arrays import Array, blocks
from ..errors import InputError
from ..threads import parallel_map
from .base import Classifier
from .exhibit import Exhibit

ROUNDS = 40
STEPS_A_ROUND = 20
TOLERANCE = 1e-7  # On the cost that is still to be gained, as Newton's method estimates it.
CURVATURE_SAMPLE = 4000
MOST_WHITENER_VALUES = 40_000_000


def cost_and_gradient(
    theta: Array, X: Array, targets: Array, penalty: float
) -> tuple[Array, Array]:
    """The cost (classes,) and gradient (classes, 1 + d) of all the one-vs-all problems at once.

    Each row of `theta` is a bias and then the weights; `targets` is (m, classes), 0 or 1.
    The cost is the mean cross-entropy plus penalty / 2m times the squared weights.
    """
    bias, weights = theta[:, 0], theta[:, 1:]
    columns = np.ascontiguousarray(weights.T, dtype=X.dtype)

    def totals(rows: slice) -> tuple[Array, Array]:
        z = X[rows] @ columns + bias
        decay = np.exp(-np.abs(z))  # In this form neither the loss nor the sigmoid overflows.
        loss = np.log1p(decay) + np.maximum(z, 0) - targets[rows] * z
        error = np.where(z > 0, 1, decay) / (1 + decay) - targets[rows]
        return loss.sum(axis=0), np.c_[error.sum(axis=0), error.T.astype(X.dtype) @ X[rows]]

    losses, gradients = zip(*parallel_map(totals, blocks(len(X), 2048)), strict=True)
    cost = sum(losses) + penalty / 2 * np.vecdot(weights, weights)
    gradient = np.sum(gradients, axis=0)
    gradient[:, 1:] += penalty * weights
    return cost / len(X), gradient / len(X)


def _whitener(X: Array, curvature: Array, penalty: float) -> Array:
    """A matrix W with Wᵀ W near the inverse of a Hessian, given each image's h (1 − h)."""
    # Images far from the boundary barely bend the cost, so a weighted sample stands for them.
    # The sample affects only how soon the optimum is reached, not where it is.
    chance = np.minimum(1, CURVATURE_SAMPLE * curvature / curvature.sum())
    sample = np.flatnonzero(np.random.default_rng(0).random(len(X)) < chance)
    rows = np.c_[np.ones(len(sample), X.dtype), X[sample]]
    rows *= np.sqrt(curvature[sample] / chance[sample]).astype(X.dtype)[:, None]
    hessian = (rows.T @ rows).astype(np.float64)
    diagonal = np.diag(hessian)
    np.fill_diagonal(hessian, diagonal * (1 + 1e-4) + max(penalty, 1e-8 * diagonal.mean()))
    root = np.linalg.cholesky(hessian / len(X))
    return linalg.lapack.dtrtri(root, lower=True)[0].astype(np.float32)


def weighing(x: Array, weights: Array, bias: Array, classes: Array) -> list[Exhibit]:
    """Weight times pixel for each class. With the bias, it adds up to the score."""
    products = weights * x
    numbers = {"sum": products.sum(axis=1), "bias": bias, "log-odds": products.sum(axis=1) + bias}
    return [
        Exhibit(
            "The weights: red speaks for the digit, blue against", weights, classes, kind="signed"
        ),
        Exhibit(
            "Weight times pixel, with its sum, the bias and their total",
            products,
            classes,
            numbers,
            "signed",
        ),
    ]


class LogisticClassifier(Classifier):
    """Answers with the class whose own yes-or-no regression is most confident.

    After fitting: `coef_` (classes, d), `intercept_` (classes,), and `cost_history_`
    (iterations + 1, classes). Scores are the log-odds, weights · pixels + bias. With
    `warm_start`, another fit to the same classes starts from the last one's weights.
    """

    def __init__(self, penalty: float = 0.1, warm_start: bool = False) -> None:
        self.penalty = penalty
        self.warm_start = warm_start

    def _fit(self, X: Array, labels: Array) -> None:
        if not isinstance(self.penalty, Real) or not 0 <= float(self.penalty) < np.inf:
            raise InputError(f"penalty is {self.penalty!r}. Give a number of at least 0.")
        targets = labels[:, None] == np.arange(len(self.classes_))
        theta = np.zeros((len(self.classes_), 1 + X.shape[1]))
        if self.warm_start and hasattr(self, "coef_"):
            theta = np.c_[self.intercept_, self.coef_]
        history = [cost_and_gradient(theta, X, targets, self.penalty)[0]]
        for done in range(ROUNDS):
            with progress.stage(1 - 0.7**done, 1 - 0.7 ** (done + 1)):
                theta, converged = self._round(theta, X, targets, history)
            if converged:
                break
        else:
            message = "Logistic regression has not converged. Raise the penalty."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.intercept_: Array = theta[:, 0]
        self.coef_: Array = theta[:, 1:]
        self.cost_history_, self.n_iter_ = np.array(history), len(history) - 1

    def _round(
        self, start: Array, X: Array, targets: Array, history: list[Array]
    ) -> tuple[Array, bool]:
        """Some L-BFGS steps, in coordinates where each problem's cost is nearly a round bowl.

        Neighbouring pixels are so correlated that plain coordinates take thousands of steps.
        """
        scores = (start[:, 1:].astype(X.dtype) @ X.T) + start[:, :1]
        curvatures = (special.expit(scores) * special.expit(-scores)).clip(min=1e-12)
        # At the origin all the problems curve alike. Very many or very large ones must share too.
        if not start.any() or start.size * start.shape[1] > MOST_WHITENER_VALUES:
            curvatures = curvatures.mean(axis=0, keepdims=True)
        with progress.stage(0, 0.5):
            W = np.array(
                parallel_map(lambda one: _whitener(X, one, self.penalty), list(curvatures))
            )
        costs = history[-1]

        def to_theta(step: Array) -> Array:
            return start + (step.reshape(len(start), 1, -1).astype(W.dtype) @ W)[:, 0]

        def objective(step: Array) -> tuple[float, Array]:
            nonlocal costs
            with progress.stage(0.5, 0.5):
                costs, gradient = cost_and_gradient(to_theta(step), X, targets, self.penalty)
            return costs.sum(), (W @ gradient[:, :, None].astype(W.dtype)).ravel().astype(float)

        def record(intermediate_result: optimize.OptimizeResult) -> None:
            history.append(costs)

        before = costs.sum()
        result = optimize.minimize(
            objective,
            np.zeros(start.size),
            jac=True,
            method="L-BFGS-B",
            callback=record,
            options={"maxiter": STEPS_A_ROUND, "ftol": 1e-10, "gtol": 0},
        )
        gained, left = before - result.fun, result.jac @ result.jac / 2
        # After a long way the curvature is no longer what W assumed, and `left` means little.
        converged = gained < TOLERANCE or (left < TOLERANCE and gained < 0.02 * before)
        return to_theta(result.x), converged

    def _scores(self, X: Array) -> Array:
        return X @ self.coef_.T.astype(X.dtype) + self.intercept_

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's sigmoid, scaled so that they sum to 1."""
        return special.softmax(special.log_expit(self.class_scores(X)), axis=1)

    def explain(self, x: Array) -> list[Exhibit]:
        return weighing(x, self.coef_, self.intercept_, self.classes_)
