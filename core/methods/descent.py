"""Finds logistic regression's best weights, for all the one-vs-all problems at once.

Each step goes along a direction to the lowest cost on that line. Directions are conjugate
gradients, in coordinates where the cost is nearly a round bowl: neighbouring pixels are so
correlated that plain coordinates take thousands of steps.

A row of `theta` is one problem's bias and then its weights. `signs` is (problems, m): 1 for an
image of the class and −1 for any other. A margin is the sign times the log-odds.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from .. import progress
from ..arrays import Array, blocks
from ..threads import parallel_map

ROUNDS = 60
STEPS_A_ROUND = 12
STEPS_WITHOUT_HESSIAN = 150
LEAST_SAMPLE = 4000
MOST_WHITENER_VALUES = 40_000_000

Rounder = Callable[[Array], Array]  # Gradients times something near the inverse Hessian.


def _pieces(X: Array) -> list[slice]:
    return blocks(len(X), 1 + 1_600_000 // X.shape[1])


def margins_at(theta: Array, X: Array, signs: Array) -> Array:
    columns = np.ascontiguousarray(theta[:, 1:].T, dtype=X.dtype)
    margins = np.empty(signs.shape, X.dtype)

    def fill(rows: slice) -> None:
        margins[:, rows] = (X[rows] @ columns).T

    parallel_map(fill, _pieces(X))
    margins += theta[:, :1].astype(X.dtype)
    return np.multiply(margins, signs, out=margins)


def _chance_of_error(margins: Array) -> Array:
    return 1 / (1 + np.exp(margins.clip(max=40)))


def cost_at(theta: Array, margins: Array, penalty: float) -> Array:
    """The mean cross-entropy plus penalty / 2m times the squared weights, for each problem."""
    # This form of log(1 + exp(−margin)) cannot overflow.
    losses = np.log1p(np.exp(-np.abs(margins).clip(max=40))) - margins.clip(max=0)
    squares = np.vecdot(theta[:, 1:], theta[:, 1:])
    return (losses.sum(axis=1, dtype=float) + penalty / 2 * squares) / margins.shape[1]


def gradient_at(theta: Array, margins: Array, X: Array, signs: Array, penalty: float) -> Array:
    errors = -signs * _chance_of_error(margins)
    sums = sum(
        parallel_map(lambda rows: errors[:, rows] @ X[rows], _pieces(X)), penalty * theta[:, 1:]
    )
    return np.column_stack([errors.sum(axis=1, dtype=float), sums]) / len(X)


def _whitener(X: Array, curvature: Array, penalty: float) -> Array:
    """A matrix W with Wᵀ W near the inverse of a Hessian, given each image's h (1 − h)."""
    # Images far from the boundary barely bend the cost, so a weighted sample stands for them.
    # The sample affects only how soon the optimum is reached, not where it is.
    chance = np.minimum(1, max(LEAST_SAMPLE, len(X) // 12) * curvature / curvature.sum())
    sample = np.flatnonzero(np.random.default_rng(0).random(len(X)) < chance)
    rows = np.c_[np.ones(len(sample), X.dtype), X[sample]]
    rows *= np.sqrt(curvature[sample] / chance[sample]).astype(X.dtype)[:, None]
    hessian = (rows.T @ rows).astype(np.float64)
    diagonal = np.diag(hessian)
    np.fill_diagonal(hessian, diagonal * (1 + 1e-4) + max(penalty, 1e-8 * diagonal.mean()))
    root = np.linalg.cholesky(hessian / len(X))
    return linalg.lapack.dtrtri(root, lower=True)[0].astype(np.float32)


def _by_hessian(X: Array, margins: Array, penalty: float) -> Rounder:
    wrong = _chance_of_error(np.abs(margins))
    curvatures = (wrong * (1 - wrong)).astype(float).clip(min=1e-12)
    # At the origin all the problems curve alike. Very many or very large ones must share too.
    if not margins.any() or len(margins) * X.shape[1] ** 2 > MOST_WHITENER_VALUES:
        curvatures = curvatures.mean(axis=0, keepdims=True)
    W = np.array(parallel_map(lambda one: _whitener(X, one, penalty), list(curvatures)))
    return lambda gradient: ((W @ gradient[:, :, None].astype(W.dtype)).mT @ W)[:, 0]


def _by_centring(X: Array, penalty: float) -> Rounder:
    """With few images the penalty does most of the bending, once the mean image is taken out."""
    mean = X.mean(axis=0, dtype=float)

    def rounded(gradient: Array) -> Array:
        weights = gradient[:, 1:] - gradient[:, :1] * mean
        return np.column_stack([gradient[:, 0] - weights @ mean, weights]) * (len(X) / penalty)

    return rounded


def _best_step(margins: Array, change: Array, weights: Array, turn: Array, penalty: float) -> Array:
    """How far to go along each line: Newton's method, kept inside a bracket of the lowest point."""
    pull, stiffness = penalty * np.vecdot(weights, turn), penalty * np.vecdot(turn, turn)
    step, low, high = np.zeros(len(turn)), np.zeros(len(turn)), np.full(len(turn), np.inf)
    small = None
    for _ in range(30):
        wrong = _chance_of_error(margins + step.astype(change.dtype)[:, None] * change)
        felt = wrong * change
        slope = pull + step * stiffness - felt.sum(axis=1)
        bend = stiffness + np.vecdot(felt, change - felt) + 1e-30
        if small is None:  # A line that starts uphill, by rounding, is not followed.
            small = np.where(slope < 0, -0.05 * slope, np.inf)
        going = np.abs(slope) > small
        if not going.any():
            return step
        low, high = np.where(slope < 0, step, low), np.where(slope < 0, high, step)
        guess = step - slope / bend
        step = np.where(
            going, np.where((low < guess) & (guess < high), guess, (low + high) / 2), step
        )
    return np.where(going, low, step)


def _tolerance(costs: Array) -> float:
    """How much of the cost may be left to gain: a millionth of it, within limits."""
    return float(np.clip(1e-6 * costs.sum(), 1e-11, 1e-7))


def descend(theta: Array, X: Array, signs: Array, penalty: float) -> tuple[Array, Array, bool]:
    """The best weights, the costs (steps + 1, problems) on the way, and whether they converged."""
    margins = margins_at(theta, X, signs)
    history = [cost_at(theta, margins, penalty)]

    def round_of(steps: int, rounded: Rounder) -> float:
        """Takes steps. Returns the cost that seems to be left to gain."""
        nonlocal theta, margins
        direction, before, was_left = (
            np.zeros_like(theta),
            np.zeros_like(theta),
            np.ones(len(theta)),
        )
        for _ in range(steps):
            gradient = gradient_at(theta, margins, X, signs, penalty)
            downhill = -rounded(gradient)
            left = -np.vecdot(gradient, downhill)
            if left.sum() / 2 < _tolerance(history[-1]):
                break
            kept = (left + np.vecdot(before, downhill)).clip(min=0) / was_left  # Polak and Ribière.
            direction = downhill + kept[:, None] * direction
            before, was_left = gradient, left.clip(min=1e-300)
            change = margins_at(direction, X, signs)
            step = _best_step(margins, change, theta[:, 1:], direction[:, 1:], penalty)[:, None]
            theta, margins = theta + step * direction, margins + step.astype(X.dtype) * change
            history.append(cost_at(theta, margins, penalty))
        return left.sum() / 2

    is_small = penalty > 0 and len(X) < 1.5 * X.shape[1]
    if is_small and round_of(STEPS_WITHOUT_HESSIAN, _by_centring(X, penalty)) < _tolerance(
        history[-1]
    ):
        return theta, np.array(history), True
    for done in range(ROUNDS):
        start, before = 1 - 0.7**done, history[-1].sum()
        end = start + 0.3 * (1 - start)
        with progress.stage(start, end):
            rounded = _by_hessian(X, margins, penalty)
        with progress.stage(end, end):
            left = round_of(STEPS_A_ROUND, rounded)
            margins = margins_at(theta, X, signs)  # Afresh, so that rounding does not pile up.
        gained = before - history[-1].sum()
        # After a long way the curvature is no longer what was assumed, and `left` means little.
        enough = _tolerance(history[-1])
        if gained < enough or (left < enough and gained < 0.02 * before):
            return theta, np.array(history), True
    return theta, np.array(history), False
