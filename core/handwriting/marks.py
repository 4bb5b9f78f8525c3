"""A mark is some ink that may be one digit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage, spatial

from ..arrays import Array
from .ink import TOUCHING
from .normalise import InkStyle, normalise

# MNIST's own style, in which the reader was trained.
GLYPH = InkStyle((28, 28), (0, 1), box=20, pen=0.117, centre_of_mass=(14, 14), upright=False)


@dataclass(frozen=True, eq=False)
class Mark:
    """A tight mask, and where its corner lies in the picture."""

    mask: Array
    top: int
    left: int

    @classmethod
    def around(cls, mask: Array, top: int = 0, left: int = 0) -> "Mark":
        ((rows, columns),) = ndimage.find_objects(mask.astype(np.int8))
        return cls(mask[rows, columns], top + rows.start, left + columns.start)

    @classmethod
    def joined(cls, marks: "list[Mark]") -> "Mark":
        top, left = min(mark.top for mark in marks), min(mark.left for mark in marks)
        mask = np.zeros(
            (max(mark.bottom for mark in marks) - top, max(mark.right for mark in marks) - left),
            bool,
        )
        for mark in marks:
            mask[mark.top - top : mark.bottom - top, mark.left - left : mark.right - left] |= (
                mark.mask
            )
        return cls(mask, top, left)

    @property
    def height(self) -> int:
        return self.mask.shape[0]

    @property
    def width(self) -> int:
        return self.mask.shape[1]

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def size(self) -> int:
        return max(self.mask.shape)

    @cached_property
    def area(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def _outline(self) -> spatial.KDTree:
        points = np.argwhere(self.mask & ~ndimage.binary_erosion(self.mask))
        return spatial.KDTree(
            points[:: max(1, len(points) // 400)] + np.array([self.top, self.left])
        )

    def shared_rows(self, other: "Mark") -> int:
        """Negative where there is a gap."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def shared_columns(self, other: "Mark") -> int:
        return min(self.right, other.right) - max(self.left, other.left)

    def is_within(self, reach: float, other: "Mark") -> bool:
        if min(self.shared_rows(other), self.shared_columns(other)) < -reach:
            return False
        return bool(self._outline.count_neighbors(other._outline, reach))

    @cached_property
    def glyph(self) -> Array:
        """The mark as an MNIST image: a row of 784 values."""
        spread = self.size // 80  # A hairline would break up when it is scaled down.
        mask = (
            ndimage.maximum_filter(np.pad(self.mask, spread), 2 * spread + 1)
            if spread > 3
            else self.mask
        )
        drawn = normalise(mask.astype(np.float32), GLYPH)
        assert drawn is not None  # A mark always holds ink.
        return drawn.x


def pieces(mask: Array) -> list[Mark]:
    """Each connected piece of ink."""
    labels, _ = ndimage.label(mask, TOUCHING)
    return [
        Mark(labels[box] == at, box[0].start, box[1].start)
        for at, box in enumerate(ndimage.find_objects(labels), 1)
    ]
