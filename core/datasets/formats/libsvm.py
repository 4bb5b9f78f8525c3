"""LIBSVM text: a label, and then index:value pairs."""

import io
import re

import numpy as np
from sklearn.datasets import load_svmlight_file

from ...errors import InputError
from ..limits import require_pixels, require_values
from .content import Labelled
from .delimited import Line

START = re.compile(r"\s*[-+\d.]+\s+\d+:[-+\d.]")


def is_libsvm(lines: list[Line]) -> bool:
    return any(START.match(line) for _, line in lines[:20])


def _load(text: str) -> tuple:
    return load_svmlight_file(io.BytesIO(text.encode()), dtype=np.float32)


def read(lines: list[Line]) -> Labelled:
    try:
        rows, labels = _load("\n".join(line for _, line in lines))
    except (ValueError, OverflowError):
        for number, line in lines:  # The library does not say where.
            try:
                _load(line)
            except (ValueError, OverflowError):
                raise InputError(
                    f"Line {number} is not a label followed by rising index:value pairs. Mend or"
                    " remove it."
                ) from None
        raise
    require_pixels(rows.shape[1])
    require_values(*rows.shape)
    return Labelled(rows.toarray(), labels, ragged=rows.nnz < 0.9 * np.prod(rows.shape))
