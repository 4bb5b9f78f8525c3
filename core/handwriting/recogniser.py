"""The trained reader of single marks, which ships in data/reader.npz."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import special

from ..arrays import Array
from ..datasets.builtin import DATA_FOLDER
from ..methods.directions import describe
from ..methods.kernel import KernelMachine, similarity

FILE = DATA_FOLDER / "reader.npz"
NOT_A_DIGIT = 10  # The eleventh class.
LESSON_SHARPNESS = 2.0  # Sharper than the main kernel, so that a lesson stays near its example.
LESSON_PENALTY = 0.03


@dataclass(frozen=True, eq=False)
class Recogniser:
    """Direction features, projected by `mean` and `axes`, under a kernel machine.

    `confidence_scale` turns scores into probabilities. A mark whose best digit scores under
    `least_score` does not look like a digit.
    """

    mean: Array
    axes: Array
    machine: KernelMachine
    confidence_scale: float
    least_score: float
    lessons: KernelMachine | None = None

    def points(self, glyphs: Array) -> Array:
        return (describe(glyphs.reshape(-1, 28, 28)) - self.mean) @ self.axes.T

    def scores(self, glyphs: Array) -> Array:
        """Glyphs (n, 784) to scores (n, 11)."""
        points = self.points(glyphs)
        scores = self.machine.scores(points)
        return scores if self.lessons is None else scores + self.lessons.scores(points) + 1

    def probabilities(self, scores: Array) -> Array:
        """Of each digit, if the mark is one."""
        return special.softmax(self.confidence_scale * scores[:, :NOT_A_DIGIT], axis=1)

    def are_digits(self, scores: Array) -> Array:
        best = scores[:, :NOT_A_DIGIT].max(axis=1)
        return (best >= self.least_score) & (best > scores[:, NOT_A_DIGIT])

    def taught(self, glyphs: Array, labels: Array) -> "Recogniser":
        """A copy that has also learnt these examples, by ridge regression on what it got wrong."""
        if not len(labels):
            return self
        points = self.points(glyphs)
        scores, own = self.machine.scores(points), labels[:, None] == np.arange(NOT_A_DIGIT + 1)
        shortfall = np.where(own, (1 - scores).clip(min=0), (-1 - scores).clip(max=0))
        system = similarity(points, points, LESSON_SHARPNESS) + LESSON_PENALTY * np.eye(len(points))
        lessons = KernelMachine(
            points, np.arange(len(points)), np.linalg.solve(system, shortfall), LESSON_SHARPNESS
        )
        return replace(self, lessons=lessons)

    def save(self, path: Path) -> None:
        machine = self.machine
        numbers = [machine.sharpness, self.confidence_scale, self.least_score]
        np.savez_compressed(
            path,
            mean=self.mean,
            axes=self.axes,
            support=machine.support.astype(np.float16),
            weights=machine.weights,
            numbers=numbers,
        )


@functools.cache
def shipped() -> Recogniser:
    with np.load(FILE) as arrays:
        sharpness, confidence_scale, least_score = arrays["numbers"].tolist()
        support = arrays["support"].astype(np.float32)
        machine = KernelMachine(support, np.arange(len(support)), arrays["weights"], sharpness)
        return Recogniser(arrays["mean"], arrays["axes"], machine, confidence_scale, least_score)
