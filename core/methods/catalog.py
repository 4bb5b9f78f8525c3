"""Every classifier, described once. Controls, links and cache keys all derive from this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..datasets.dataset import Dataset
from . import centroid, forest, histogram, logistic, mixture, neighbors, network, nmf, strokes, svd
from .base import Classifier


@dataclass(frozen=True)
class Parameter:
    """A constructor argument, and the values that the app offers for it.

    Where one fitted model can answer for every value, `fit_at` is the value to fit it with.
    """

    name: str
    title: str
    options: tuple[Any, ...]
    help: str
    fit_at: Any = None


@dataclass(frozen=True)
class Method:
    """One classifier as the app knows it.

    `least_wins` marks scores that are minus a distance. A `quick` method fits MNIST within a
    second. `evidence` puts scores on the scale of log-odds, up to a factor that calibration finds.
    """

    key: str
    title: str
    idea: str
    formula: str
    estimator: Callable[..., Classifier]
    parameters: tuple[Parameter, ...]
    score_name: Callable[[dict[str, Any]], str] | str
    least_wins: bool = False
    quick: bool = False
    evidence: Callable[[Array], Array] = np.asarray

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self.estimator().get_params()

    def parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)

    def choose(self, seed: int = 0, **settings: Any) -> "Choice":
        """This method at these settings, with defaults for the rest."""
        values = {p.name: self.defaults[p.name] for p in self.parameters} | settings
        if "random_state" in self.defaults:
            values.setdefault("random_state", seed)
        return Choice(self.key, tuple(values.items()))


@dataclass(frozen=True)
class Choice:
    """A method with all of its settings, in small values that can key a cache."""

    key: str
    items: tuple[tuple[str, Any], ...]

    @property
    def method(self) -> Method:
        return METHODS[self.key]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.items)

    @property
    def score_name(self) -> str:
        name = self.method.score_name
        return name if isinstance(name, str) else name(self.settings)

    def arguments(self, data: Dataset) -> dict[str, Any]:
        """The settings, and whatever else the estimator asks to know about the data."""
        facts = {"image_shape": data.image_shape} | (
            {"features": "given"} if data.originals else {}
        )
        return self.settings | {
            name: fact for name, fact in facts.items() if name in self.method.defaults
        }

    def build(self, data: Dataset) -> Classifier:
        return self.method.estimator(**self.arguments(data))

    def changed(self, **settings: Any) -> "Choice":
        return Choice(self.key, tuple((self.settings | settings).items()))

    def shared_fit(self) -> "Choice":
        """The choice whose fitted model also serves this one."""
        parameters = self.method.parameters
        return self.changed(**{p.name: p.fit_at for p in parameters if p.fit_at is not None})


MOST_NEIGHBORS = 25
RANKS = tuple(range(1, 101))
PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)


def _log_shares(shares: Array) -> Array:
    return np.log(shares + 0.03)  # No votes is unlikely, not impossible.


_ENTRIES = (
    Method(
        "centroid",
        "Nearest centroid",
        "Each digit is its mean image, and the nearest mean wins.",
        r"\hat y = \arg\min_c \lVert x - \mu_c \rVert \quad\text{or}\quad "
        r"\arg\min_c \angle(x, \mu_c)",
        centroid.CentroidClassifier,
        (Parameter("metric", "Nearest by", centroid.METRICS, "How near is measured.", "distance"),),
        score_name=lambda settings: settings["metric"],
        least_wins=True,
        quick=True,
    ),
    Method(
        "histogram",
        "PCA histogram",
        "Two principal components are cut into a grid, and the cell's commonest digit wins.",
        r"\hat y = \arg\max_c H_c[b(p_1), b(p_2)], \quad "
        r"b(p) = \operatorname{round}\frac{(B - 1)(p - p_{\min})}{p_{\max} - p_{\min}}",
        histogram.HistogramClassifier,
        (
            Parameter("bins", "Bins", tuple(range(2, 101)), "Cells along each component.", 25),
            Parameter(
                "ties", "A tie goes to", histogram.TIES, "Which of tied digits wins.", "lowest"
            ),
        ),
        score_name="count in the cell",
        evidence=lambda counts: np.log(counts + 0.5),
        quick=True,
    ),
    Method(
        "knn",
        "Nearest neighbours",
        "The k most similar training images vote.",
        r"\hat y = \arg\max_c \sum_{i \in N_k(x),\; y_i = c} w(d_i), \quad "
        r"w = 1,\ \tfrac{1}{d} \text{ or } \tfrac{1}{1 + d^2}",
        neighbors.NeighborsClassifier,
        (
            Parameter(
                "k", "k", tuple(range(1, MOST_NEIGHBORS + 1)), "How many neighbours vote.", 1
            ),
            Parameter("metric", "Metric", neighbors.METRICS, "Distance, or 1 − cos of the angle."),
            Parameter(
                "weights",
                "Weights",
                neighbors.WEIGHTS,
                "A vote counts 1, 1/d or 1/(1 + d²).",
                "uniform",
            ),
        ),
        score_name="share of the vote",
        evidence=_log_shares,
        quick=True,
    ),
    Method(
        "svd",
        "SVD subspaces",
        "Each digit has its own basis, and the one that rebuilds the image best wins.",
        r"\hat y = \arg\min_c \lVert x - U_c U_c^{\top} x \rVert",
        svd.SvdClassifier,
        (Parameter("rank", "Rank", RANKS, "Basis images for each digit.", RANKS[-1]),),
        score_name="residual",
        least_wins=True,
        quick=True,
    ),
    Method(
        "nmf",
        "NMF bases",
        "Each digit is built from its own non-negative parts, much like strokes.",
        r"X_c \approx W_c H_c \ge 0, \quad \hat y = \arg\min_c \angle\Big(x, \sum_{i \in N_{30}^c}"
        r" x_i\Big)"
        r"\quad\text{or}\quad \arg\min_c \lVert x - x H_c^{+} H_c \rVert",
        nmf.NmfClassifier,
        (
            Parameter("rank", "Rank", RANKS, "Parts for each digit."),
            Parameter(
                "rule",
                "Rule",
                nmf.RULES,
                "Least angle to the sum of 30 like images, or least residual.",
                "neighbors",
            ),
        ),
        score_name=lambda settings: "residual" if settings["rule"] == "residual" else "angle",
        least_wins=True,
    ),
    Method(
        "logistic",
        "Logistic regression",
        "Each digit has a weight image that says yes or no, and the surest yes wins.",
        r"\hat y = \arg\max_c\ (w_c \cdot x + b_c)",
        logistic.LogisticClassifier,
        (Parameter("penalty", "Penalty", PENALTIES, "Larger values force smaller weights."),),
        score_name="log-odds",
    ),
    Method(
        "strokes",
        "Stroke directions",
        "Images are compared by where their strokes run which way, and the hard cases vote.",
        r"\hat y = \arg\max_c \sum_i a_{ic}\, e^{-\gamma \lVert \phi(x) - \phi(x_i) \rVert^2} - 1",
        strokes.StrokeClassifier,
        (
            Parameter(
                "sharpness",
                "Sharpness",
                (0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.5, 2.0),
                "γ: how fast similarity falls with distance.",
            ),
            Parameter(
                "penalty",
                "Penalty",
                (0.002, 0.01, 0.05, 0.2, 1.0),
                "Larger values smooth the boundary.",
            ),
        ),
        score_name="score",
    ),
    Method(
        "mixture",
        "Gaussian mixtures",
        "Each digit is a few bell-shaped clouds, found by EM, and the likeliest digit wins.",
        r"\hat y = \arg\max_c\ P(c) \sum_j \pi_{cj}\, \mathcal N(p \mid \mu_{cj}, \Sigma_{cj})",
        mixture.MixtureClassifier,
        (
            Parameter("clouds", "Clouds", tuple(range(1, 21)), "Gaussians for each digit."),
            Parameter(
                "dimensions",
                "Dimensions",
                (2, 5, 10, 20, 30, 40, 50, 75, 100),
                "Principal components kept.",
            ),
        ),
        score_name="log-likelihood",
    ),
    Method(
        "network",
        "Neural network",
        "A hidden layer learns its own stroke detectors, and a second layer weighs them.",
        r"\hat y = \arg\max_c\ \big(W_2 \max(0,\ W_1 x + b_1) + b_2\big)_c",
        network.NetworkClassifier,
        (
            Parameter(
                "units", "Hidden units", (8, 16, 32, 64, 128, 256, 512), "The hidden layer's size."
            ),
            Parameter("epochs", "Epochs", tuple(range(1, 31)), "Passes over the training images."),
        ),
        score_name="log-odds",
    ),
    Method(
        "forest",
        "Random forest",
        "Many trees each ask about a few pixels, and then they vote.",
        r"\hat y = \arg\max_c\ \frac{1}{T} \sum_{t=1}^{T} P_t(c \mid x)",
        forest.ForestClassifier,
        (
            Parameter(
                "trees", "Trees", (1, 2, 5, 10, 20, 30, 40, 60, 80, 100), "How many trees vote."
            ),
        ),
        score_name="share of the vote",
        evidence=_log_shares,
    ),
)

METHODS = {method.key: method for method in _ENTRIES}
