"""How much a user's files may hold. Each limit is checked before the memory is taken."""

import math

from ..errors import InputError

MOST_FILE_BYTES = 200_000_000
MOST_UNPACKED_BYTES = 600_000_000
MOST_VALUES = 100_000_000  # All of MNIST has 55 million.
MOST_IMAGES = 1_000_000
MOST_ARCHIVED_FILES = 100_000
LONGEST_SIDE = 64
MOST_PIXELS = LONGEST_SIDE**2
LEAST_PIXELS = 9
MOST_CLASSES = 256
LONGEST_LABEL = 100


def require_unpacked(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"It unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e6:.0f} MB. Bring fewer"
            " images."
        )


def require_values(*shape: int) -> None:
    if (count := math.prod(shape)) > MOST_VALUES:
        raise InputError(
            f"It holds {count:,} values, and the limit is {MOST_VALUES:,}. Bring fewer images."
        )


def require_pixels(count: int) -> None:
    if count > MOST_PIXELS:
        raise InputError(
            f"An image has {count:,} pixels, and the limit is {MOST_PIXELS:,} ({LONGEST_SIDE} x"
            f" {LONGEST_SIDE}). Scale the images down."
        )
