"""Trains data/reader.npz: `make reader`.

It learns from the training images of MNIST and USPS and from generated handwriting. Its
confidence and its doubt are set on a part of those that is held out.
"""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from ..arrays import Array
from ..datasets.builtin import load_dataset
from ..evaluation.calibration import Calibration
from ..methods.directions import describe
from ..methods.kernel import fit_machine
from ..methods.pca import PCA
from . import variants
from .marks import GLYPH
from .normalise import reframe
from .recogniser import FILE, NOT_A_DIGIT, Recogniser

VARIANTS_A_DIGIT = 4000
NON_DIGITS = 12_000
DOUBTED_SHARE = 0.002  # Of held-out digits.


def generate(label: int, count: int, seed: int, care: float = 1) -> tuple[Array, Array]:
    random = np.random.default_rng([label, seed])
    marks = (
        variants.non_digit(random) if label == NOT_A_DIGIT else variants.digit(label, random, care)
        for _ in range(count)
    )
    return np.array([mark.glyph for mark in marks]), np.full(count, label)


def real_digits() -> tuple[Array, Array]:
    mnist, usps = load_dataset("mnist"), load_dataset("usps")
    reframed = [reframe(ink, GLYPH).ravel() for ink in usps.pictures(usps.train.X)]
    return np.vstack([mnist.train.X, reframed], dtype=np.float32), np.r_[
        mnist.train.y, usps.train.y
    ]


def _stacked(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    glyphs, labels = zip(*parts, strict=True)
    return np.vstack(glyphs), np.concatenate(labels)


def train(learnt: tuple[Array, Array], held_out: tuple[Array, Array]) -> Recogniser:
    features = describe(learnt[0].reshape(-1, 28, 28))
    pca = PCA(160).fit(features)
    axes = pca.components_ / np.sqrt(pca.explained_variance_.sum(), dtype=np.float32)
    machine = fit_machine(
        (features - pca.mean_) @ axes.T, learnt[1], sharpness=0.7, ridge=0.05, rounds=12
    )
    recogniser = Recogniser(pca.mean_, axes, machine, confidence_scale=1, least_score=-1)
    scores = recogniser.scores(held_out[0])[:, :NOT_A_DIGIT]
    return replace(
        recogniser,
        confidence_scale=Calibration.fit(scores, held_out[1]).sharpness,
        least_score=float(np.quantile(scores.max(axis=1), DOUBTED_SHARE)),
    )


def main() -> None:
    glyphs, labels = real_digits()
    held = np.random.default_rng(0).random(len(labels)) < 0.08
    plan = [(NOT_A_DIGIT, NON_DIGITS // 4, seed) for seed in range(4)] + [
        (label, VARIANTS_A_DIGIT, 0) for label in range(10)
    ]
    generated = Parallel(-1)(delayed(generate)(*job) for job in plan)
    # New writers are less like the training set than it is like itself, so these are sloppier.
    sloppy = Parallel(-1)(delayed(generate)(label, 300, 1, care=0.7) for label in range(10))
    learnt = _stacked([(glyphs[~held], labels[~held]), *generated])
    train(learnt, _stacked([(glyphs[held], labels[held]), *sloppy])).save(FILE)


if __name__ == "__main__":
    main()
