"""A baseline from scikit-learn: a random forest."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from .. import progress
from ..arrays import Array
from ..errors import require_count
from ..threads import single_threaded_blas
from .base import Classifier
from .exhibit import Exhibit


class ForestClassifier(Classifier):
    """`trees` decision trees, each split chosen among random pixels. Scores are vote shares."""

    def __init__(self, trees: int = 40, random_state: int | None = 0) -> None:
        self.trees = trees
        self.random_state = random_state

    def _fit(self, X: Array, labels: Array) -> None:
        require_count("trees", self.trees)
        # Every tree sees every image, which needs fewer trees. Larger leaves halve their memory.
        self.forest_ = RandomForestClassifier(
            criterion="entropy",
            bootstrap=False,
            min_samples_split=int(np.clip(len(X) // 5000, 2, 10)),
            warm_start=True,
            random_state=self.random_state,
        )
        with single_threaded_blas() as cores:
            for grown in range(0, self.trees, 2 * cores):  # A few at a time, to report progress.
                progress.report(grown / self.trees)
                count = min(grown + 2 * cores, self.trees)
                self.forest_.set_params(n_estimators=count, n_jobs=cores).fit(X, labels)
        self.forest_.set_params(n_jobs=None)  # Threads would add the votes in a varying order.

    def _scores(self, X: Array) -> Array:
        return self.forest_.predict_proba(X)

    def explain(self, x: Array) -> list[Exhibit]:
        asked, votes = np.zeros((len(self.classes_), len(x))), np.zeros(len(self.classes_))
        for tree in self.forest_.estimators_:
            *questions, leaf = tree.decision_path([x]).indices
            vote, pixels = tree.tree_.value[leaf, 0] / self.trees, tree.tree_.feature[questions]
            inked = np.where(x[pixels] > tree.tree_.threshold[questions], 1, -1)
            np.add.at(asked.T, pixels, inked[:, None] * vote)
            votes += vote
        title = "The pixels that each digit's voters asked about: red found ink, blue found none"
        return [
            Exhibit(
                title,
                np.sign(asked) * np.sqrt(np.abs(asked)),
                self.classes_,
                {"share of the vote": votes},
                "signed",
            )
        ]
