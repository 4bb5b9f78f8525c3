"""What a reader finds in a file."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Array


@dataclass(frozen=True, eq=False)
class Table:
    """`values` is float32, with NaN where a cell is no number; `texts` has those columns in full.

    `lines` gives each row's line in the file, for messages.
    """

    values: Array
    lines: Array
    header: list[str] | None = None
    texts: dict[int, Array] = field(default_factory=dict)

    def column(self, position: int) -> Array:
        return self.texts.get(position, self.values[:, position])


@dataclass(frozen=True, eq=False)
class Labelled:
    """Rows or pictures whose labels the format itself gives. `ragged` rows may lack last pixels."""

    images: Array
    labels: Array | None
    ragged: bool = False


@dataclass(frozen=True, eq=False)
class Sheet:
    """One picture that holds many images in a grid."""

    pixels: Array


Content = Table | Labelled | Sheet | np.ndarray
Found = dict[str, Content]
