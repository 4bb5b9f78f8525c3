"""NumPy's .npy. An .npz is a zip of these."""

import io
import math

import numpy as np
from numpy.lib import format as npy_format

from ...arrays import Array
from ...errors import InputError
from ..limits import require_values


def read(data: bytes) -> Array:
    file = io.BytesIO(data)
    first_version = npy_format.read_magic(file) == (1, 0)
    shape, _, kind = (
        npy_format.read_array_header_1_0 if first_version else npy_format.read_array_header_2_0
    )(file)
    if kind.kind not in "biufUS":
        raise InputError(
            "It holds pickled objects or records, which are never opened. Save plain arrays."
        )
    require_values(*shape)
    if math.prod(shape) * kind.itemsize > len(data):
        raise InputError("It is shorter than its header promises. Save it again.")
    return np.load(io.BytesIO(data), allow_pickle=False)
