"""One entry of the run history."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

from ..datasets.preprocessing import PREPROCESSINGS
from ..datasets.selection import Selection
from ..errors import InputError, require_choice, require_count
from ..methods.catalog import METHODS, Choice

LONGEST_NOTE = 500


@dataclass(frozen=True)
class Run:
    """A setting and how it did. `folds` is 1 for the validation split; `test` waits to be asked.

    `seconds` is the mean time to fit and predict one fold. `searched` lists each parameter's
    values in the search that led here. The field names are part of the stored format.
    """

    dataset: str
    dataset_title: str
    digits: list[Any] | None
    size: int | None
    seed: int
    preprocessing: str
    method: str
    settings: dict[str, Any]
    folds: int
    searched: dict[str, list[Any]]
    validation: float
    spread: float
    seconds: float
    created: str
    test: float | None = None
    note: str = ""

    @property
    def id(self) -> str:
        """The same for the same experiment, so that repeating one adds no second entry."""
        experiment = (
            self.dataset,
            self.digits,
            self.size,
            self.seed,
            self.preprocessing,
            self.method,
            self.settings,
            self.folds,
        )
        return hashlib.sha256(json.dumps(experiment, sort_keys=True).encode()).hexdigest()[:20]

    @property
    def selection(self) -> Selection:
        digits = None if self.digits is None else tuple(self.digits)
        return Selection(self.dataset, digits, self.size, self.seed, self.preprocessing)

    @property
    def choice(self) -> Choice:
        return METHODS[self.method].choose(**self.settings)

    def checked(self) -> "Run":
        """Itself, if it could have been made here. An imported run could hold anything."""
        require_choice("A run's method", self.method, METHODS)
        require_choice("A run's preprocessing", self.preprocessing, PREPROCESSINGS)
        for count in (
            self.seed + 1,
            self.folds,
            self.size or 1,
            self.settings.get("random_state", 0) + 1,
        ):
            require_count("A run's count", count)
        offered = {
            parameter.name: parameter.options for parameter in METHODS[self.method].parameters
        } | {"preprocessing": PREPROCESSINGS}
        used = [(name, [value]) for name, value in self.settings.items() if name != "random_state"]
        texts = self.dataset, self.dataset_title, self.created, self.note
        if not (
            all(
                value in offered[name]
                for name, values in [*used, *self.searched.items()]
                for value in values
            )
            and all(self.searched.values())
            and all(isinstance(text, str) and len(text) <= LONGEST_NOTE for text in texts)
            and all(isinstance(label, int | str) for label in self.digits or [])
            and all(0 <= share <= 1 for share in (self.validation, self.spread, self.test or 0))
            and 0 <= self.seconds < 1e9
        ):
            raise InputError(f"A run is not valid. A note may have {LONGEST_NOTE} characters.")
        return self

    def facts(self) -> dict[str, Any]:
        return asdict(self)
