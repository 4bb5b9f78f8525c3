"""How a method shows its arithmetic for one image."""

from dataclasses import dataclass, field
from typing import Literal

from ..arrays import Array


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A row of pictures, (m, d) or (m, h, w), with the class of each and the numbers under it.

    An "image" is on the data's own scale, a "part" is non-negative on any scale, and a "signed"
    picture is zero where nothing happens.
    """

    title: str
    pictures: Array
    labels: Array | None = None
    numbers: dict[str, Array] = field(default_factory=dict)
    kind: Literal["image", "part", "signed"] = "image"
