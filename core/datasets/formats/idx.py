"""IDX, the format of MNIST's own files: a type, the sizes, and big-endian values."""

import math

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ..limits import require_values

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def is_idx(data: bytes) -> bool:
    return len(data) > 4 and data[:2] == b"\0\0" and data[2] in TYPES and 1 <= data[3] <= 4


def read(data: bytes) -> Array:
    kind, start = np.dtype(TYPES[data[2]]), 4 + 4 * data[3]
    shape = [int.from_bytes(data[at : at + 4]) for at in range(4, start, 4)]
    require_values(*shape)
    if len(data) != (promised := start + math.prod(shape) * kind.itemsize):
        raise InputError(
            f"Its header promises {promised:,} bytes, but it has {len(data):,}. Download it again."
        )
    return np.frombuffer(data, kind, offset=start).reshape(shape)
