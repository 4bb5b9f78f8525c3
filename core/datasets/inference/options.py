"""What a user can say about a file, and the error for when they must."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError

LABEL_MAPS = ("as is", "10 is 0", "minus 1")


@dataclass(frozen=True)
class Options:
    """None leaves a matter to be inferred. docs/data.md describes each."""

    labels: str | None = None
    image_shape: tuple[int, int] | None = None
    value_range: tuple[float, float] | None = None
    inverted: bool | None = None
    transposed: bool | None = None
    label_map: str | None = None
    test_part: str | None = None
    seed: int = 0


class AmbiguityError(InputError):
    """The file can be read in several ways. One of `answers`, given as `option`, settles it."""

    def __init__(self, problem: str, option: str = "", answers: Sequence[Any] = ()) -> None:
        super().__init__(f"{problem} Set {option} to {' or '.join(map(repr, answers))}.")
        self.problem, self.option, self.answers = problem, option, answers
