"""One-vs-all logistic regression: one weight image a class."""

import warnings
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.exceptions import ConvergenceWarning

from ..arrays import Array
from ..errors import InputError
from .base import Classifier
from .descent import cost_at, descend, gradient_at, margins_at
from .exhibit import Exhibit


def _signs(targets: Array, X: Array) -> Array:
    """Targets (classes, m) of 0 or 1, as −1 or 1 in the images' precision."""
    return np.where(targets, 1, -1).astype(X.dtype)


def cost_and_gradient(
    theta: Array, X: Array, targets: Array, penalty: float
) -> tuple[Array, Array]:
    """The cost (classes,) and gradient (classes, 1 + d) of all the one-vs-all problems at once.

    Each row of `theta` is a bias and then the weights; `targets` is (m, classes), 0 or 1.
    The cost is the mean cross-entropy plus penalty / 2m times the squared weights.
    """
    signs = _signs(targets.T, X)
    margins = margins_at(theta, X, signs)
    return cost_at(theta, margins, penalty), gradient_at(theta, margins, X, signs, penalty)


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
        signs = _signs(labels == np.arange(len(self.classes_))[:, None], X)
        theta = np.zeros((len(self.classes_), 1 + X.shape[1]))
        if self.warm_start and hasattr(self, "coef_"):
            theta = np.c_[self.intercept_, self.coef_]
        theta, self.cost_history_, converged = descend(theta, X, signs, self.penalty)
        if not converged:
            message = "Logistic regression has not converged. Raise the penalty."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.intercept_: Array = theta[:, 0]
        self.coef_: Array = theta[:, 1:]
        self.n_iter_ = len(self.cost_history_) - 1

    def _scores(self, X: Array) -> Array:
        return X @ self.coef_.T.astype(X.dtype) + self.intercept_

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's sigmoid, scaled so that they sum to 1."""
        return special.softmax(special.log_expit(self.class_scores(X)), axis=1)

    def explain(self, x: Array) -> list[Exhibit]:
        return weighing(x, self.coef_, self.intercept_, self.classes_)
