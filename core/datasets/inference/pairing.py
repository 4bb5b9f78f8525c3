"""Matches arrays of images with arrays of labels, within a file or across several."""

import difflib
import math
import re

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ..formats.content import Content, Found, Labelled, Table
from ..formats.roles import names_labels, role_of
from ..limits import LEAST_PIXELS, MOST_CLASSES, MOST_PIXELS
from .columns import separate


def _as_labels(name: str, content: Content) -> Array | None:
    if isinstance(content, Table):
        width = content.values.shape[1]
        return content.column(width - 1) if width <= 2 else None
    if not isinstance(content, np.ndarray):
        return None
    values = np.squeeze(content)
    if values.ndim == 2 and values.dtype.kind in "biuf":
        for rows in (values, values.T):
            plausible = rows.shape[1] <= MOST_CLASSES and (
                names_labels(name) or rows.shape[1] < len(rows)
            )
            if plausible and (rows.sum(axis=1) == 1).all() and (rows.max(axis=1) == 1).all():
                return rows.argmax(axis=1)
    return values if values.ndim == 1 else None


def _images_first(values: Array, count: int | None) -> Array:
    """(n, d) or (n, h, w), from arrays that keep the images last or have colour channels."""
    if count is not None:
        values = values if len(values) == count else np.moveaxis(values, -1, 0)
    elif (values.ndim > 2 and values.shape[0] == values.shape[1] != values.shape[2]) or (
        values.ndim == 2 and values.shape[1] > MOST_PIXELS + 300 > len(values)
    ):
        values = np.moveaxis(values, -1, 0)
    if values.ndim == 4:
        channel = 3 if values.shape[3] <= 4 else 1
        values = (
            values.take(range(3), channel).mean(axis=channel, dtype=np.float32)
            if values.shape[channel] > 2
            else values.take(0, channel)
        )
    if values.ndim > 3:
        raise InputError(
            f"An array has {values.ndim} dimensions. Give (images, height, width) or (images,"
            " pixels)."
        )
    return values


def _unpaired(name: str, values: Array, siblings: int) -> Content:
    if (
        values.ndim == 3
        and math.prod(values.shape[1:]) > MOST_PIXELS >= len(values) != values.shape[1]
        and values.shape[2] <= MOST_CLASSES
    ):
        pixels, each, classes = values.shape  # MATLAB's habit: the class is the last index, from 1.
        return Labelled(values.T.reshape(-1, pixels), np.repeat(np.arange(1, classes + 1), each))
    values = _images_first(values, None)
    if siblings > 2 and (number := re.search(r"(\d+)(\.npy)?$", name)):  # train0, train1, ...
        return Labelled(values, np.full(len(values), int(number[1])))
    return (
        Labelled(values, None)
        if values.ndim == 3
        else Table(values.astype(np.float32), np.arange(1, len(values) + 1))
    )


def pair(found: Found) -> Found:
    """The same contents, with every bare array turned into a table or joined to its labels."""
    labels = {
        name: values
        for name, content in found.items()
        if (values := _as_labels(name, content)) is not None
    }
    rest = {
        name: content
        for name, content in found.items()
        if name not in labels
        and not (
            isinstance(content, np.ndarray)
            and (
                content.dtype.kind not in "biuf"
                or content.ndim < 2
                or (content.ndim == 2 and content.size < 4 * LEAST_PIXELS)
                or "mapping" in name
            )
        )
    }
    if not rest:
        raise InputError("There are labels but no images. Add the file of images.")
    paired: Found = {}
    for name, content in rest.items():
        if not isinstance(content, Table | np.ndarray):
            paired[name] = content
            continue
        values = content.values if isinstance(content, Table) else content
        offered = [
            other
            for other in labels
            if role_of(other) in (role_of(name), None) or role_of(name) is None
        ]
        fitting = [
            other for other in offered if len(labels[other]) in (values.shape[0], values.shape[-1])
        ]
        if fitting:
            best = max(
                fitting,
                key=lambda other: (
                    names_labels(other),
                    difflib.SequenceMatcher(None, name, other).ratio(),
                ),
            )
            if isinstance(content, Table):
                values = separate(content, "none")[0].images
            paired[name] = Labelled(_images_first(values, len(labels[best])), labels.pop(best))
        elif lost := [
            other
            for other in offered
            if names_labels(other) and len(labels[other]) > MOST_CLASSES // 8 and len(rest) == 1
        ]:
            raise InputError(
                f"{name} has {len(values):,} images, but {lost[0]} has {len(labels[lost[0]]):,}"
                " labels. Bring the pair that belongs together."
            )
        else:
            paired[name] = (
                content if isinstance(content, Table) else _unpaired(name, values, len(rest))
            )
    return paired
