"""Ways to make digits harder. Each acts on a stack of pictures, from 0 for paper to 1 for ink."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Array
from ..datasets.dataset import Dataset

Random = np.random.Generator


def _shift(ink: Array, pixels: float, random: Random) -> Array:
    moves = int(pixels) * np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])
    way, moved = random.integers(len(moves), size=len(ink)), np.empty_like(ink)
    for at, move in enumerate(moves):
        moved[way == at] = ndimage.shift(ink[way == at], (0, *move), order=0)
    return moved


def _rotate(ink: Array, degrees: float, random: Random) -> Array:
    way, turned = random.choice([-1, 1], len(ink)), np.empty_like(ink)
    for sign in (-1, 1):
        turned[way == sign] = ndimage.rotate(
            ink[way == sign],
            sign * degrees,
            axes=(1, 2),
            reshape=False,
            order=1,
            mode="grid-constant",
        )
    return turned


def _thicken(ink: Array, pixels: float, _: Random) -> Array:
    cross = ndimage.generate_binary_structure(2, 1)[None]
    for step in np.diff(np.r_[np.arange(0, pixels), pixels]):  # Whole pixels, and then the rest.
        ink = ink + step * (ndimage.maximum_filter(ink, footprint=cross) - ink)
    return ink


def _add_noise(ink: Array, spread: float, random: Random) -> Array:
    return (ink + spread * random.standard_normal(ink.shape, np.float32)).clip(0, 1)


def _cover(ink: Array, percent: float, random: Random) -> Array:
    def band(length: int) -> Array:
        size = round(length * np.sqrt(percent / 100))
        offset = np.arange(length) - (random.random((len(ink), 1)) * (length - size + 1)).astype(
            int
        )
        return (offset >= 0) & (offset < size)

    return np.where(band(ink.shape[1])[:, :, None] & band(ink.shape[2])[:, None], 0, ink)


@dataclass(frozen=True)
class Distortion:
    unit: str
    levels: tuple[float, ...]
    change: Callable[[Array, float, Random], Array]

    def apply(self, data: Dataset, X: Array, level: float, seed: int) -> Array:
        """Rows of this data set, distorted. Level 0 leaves them as they are."""
        if level == 0:
            return X
        ink = self.change(data.pictures(X), level, np.random.default_rng(seed))
        return data.from_ink(ink.reshape(X.shape))


DISTORTIONS = {
    "shifted": Distortion("Pixels up, down, left or right", (0, 1, 2, 3, 4), _shift),
    "rotated": Distortion("Degrees either way", (0, 5, 10, 20, 30, 45), _rotate),
    "thickened": Distortion("Pixels added to each side of a stroke", (0, 0.5, 1, 1.5, 2), _thicken),
    "noised": Distortion(
        "Standard deviation, as a share of full ink", (0, 0.1, 0.2, 0.35, 0.5, 0.75), _add_noise
    ),
    "covered": Distortion(
        "Percent of the image under a blank square", (0, 5, 10, 20, 30, 45), _cover
    ),
}
