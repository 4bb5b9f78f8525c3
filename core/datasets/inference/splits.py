"""Which of a file's images are for training, and which for testing."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...errors import InputError, require_choice
from .. import limits
from ..dataset import Split
from ..formats.roles import role_of
from ..selection import hold_out

TEST_SHARE = 0.2


def parts_for_testing(labelled: list[str], chosen: str | None) -> list[str]:
    if chosen is not None:
        require_choice("test_part", chosen, [*labelled, "none"])
        tested = [name for name in labelled if name == chosen]
    else:
        tested = [name for name in labelled if role_of(name) == "test"]
        if len(labelled) == 2 and len(tested) != 1 and role_of(labelled[1]) != "train":
            tested = labelled[1:]
    return tested if len(tested) < len(labelled) else []


def train_and_test(
    rows: dict[str, Array], labels: dict[str, Array], tested: list[str], seed: int
) -> tuple[Split, Split]:
    def joined(names: list[str]) -> Split:
        y = np.concatenate([labels[name] for name in names])
        return Split(
            rows[names[0]] if len(names) == 1 else np.vstack([rows[name] for name in names]),
            y,
            np.arange(len(y)),
        )

    train = joined([name for name in labels if name not in tested])
    classes = np.unique(train.y)
    if not 2 <= len(classes) <= limits.MOST_CLASSES:
        raise InputError(
            f"The labels name {len(classes):,} classes, and there must be 2 to"
            f" {limits.MOST_CLASSES}. Check which column holds the labels."
        )
    if not tested:
        kept, held = (
            replace(train.take(part), ids=np.arange(len(part)))
            for part in hold_out(train.y, TEST_SHARE, seed)
        )
        return kept, held
    test = joined(tested)
    if len(strangers := np.setdiff1d(test.y, classes)):
        raise InputError(
            f"The test images include class {str(strangers[0])!r}, which no training image has."
            " Check that the files belong together."
        )
    return train, test
