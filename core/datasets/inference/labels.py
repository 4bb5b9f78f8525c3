"""Labels as people write them, brought to one form."""

import unicodedata

import numpy as np

from ...arrays import Array
from ...errors import InputError
from .. import limits


def _one_spelling(words: Array) -> Array:
    """Cat and CAT are one class, spelt the commonest way. A lone a and A stay two."""
    spellings, which, counts = np.unique(words, return_inverse=True, return_counts=True)
    composed = [unicodedata.normalize("NFC", word) for word in spellings]
    meanings = [word.casefold() if len(word) > 2 else word for word in composed]
    usual = {meanings[at]: composed[at] for at in np.argsort(counts, kind="stable")}
    return np.array([usual[meaning] for meaning in meanings])[which]


def tidy(labels: Array) -> Array:
    """Whole numbers as integers, and anything else as text."""
    words = (
        np.strings.strip(
            np.strings.decode(labels, errors="replace")
            if labels.dtype.kind == "S"
            else labels.astype(str)
        )
        if labels.dtype.kind in "OSU"
        else None
    )
    if words is not None and np.strings.str_len(words).max() > limits.LONGEST_LABEL:
        raise InputError(
            f"A label is longer than {limits.LONGEST_LABEL} characters. Check which column holds"
            " the labels."
        )
    if words is not None and not all(
        word.isascii() and word.isdecimal() and len(word) < 10 for word in np.unique(words)
    ):
        return _one_spelling(words)
    numbers = labels if words is None else words.astype(np.int64)
    if not np.isfinite(numbers).all():
        raise InputError(
            f"Image {np.isfinite(numbers).argmin() + 1} has no label. Label or remove it."
        )
    whole = (numbers == np.round(numbers.astype(float))).all() and np.abs(
        numbers.astype(float)
    ).max() < 2**31
    return numbers.astype(np.int64) if whole else numbers.astype(str)
