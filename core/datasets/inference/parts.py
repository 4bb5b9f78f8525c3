"""What was found in the files, as named stacks of pictures with their labels."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...errors import InputError
from .. import limits
from ..formats.content import Found, Labelled, Sheet, Table
from ..formats.unpack import blaming
from . import geometry, looks
from .columns import separate
from .labels import tidy
from .options import Options
from .pairing import pair


def _from_sheet(sheet: Sheet, options: Options) -> tuple[Labelled, str]:
    ink = sheet.pixels / np.float32(255)
    ink = 1 - ink if np.median(ink) > 0.5 else ink
    shape = options.image_shape or geometry.cell_shape(ink)
    labels, place = looks.sheet_labels(geometry.cells(ink, shape), options.labels)
    return Labelled(geometry.cells(sheet.pixels, shape).reshape(-1, *shape), labels), place


def labelled_parts(found: Found, options: Options) -> tuple[dict[str, Labelled], str | None]:
    parts, places = {}, []
    with blaming(next(iter(found)).partition("/")[0]):
        paired = pair(found)
    for name, content in paired.items():
        with blaming(name):
            if isinstance(content, Table | Sheet):
                content, place = (
                    separate(content, options.labels)
                    if isinstance(content, Table)
                    else _from_sheet(content, options)
                )
                places.append(place)
            assert isinstance(content, Labelled)
            if not content.images.size:
                raise InputError("It holds no images. Check that this is the right file.")
            limits.require_pixels(content.images[0].size)
            if (
                content.images.dtype.kind == "f"
                and not (
                    sound := np.isfinite(content.images)
                    .reshape(len(content.images), -1)
                    .all(axis=1)
                ).all()
            ):
                raise InputError(
                    f"Image {sound.argmin() + 1} has a pixel that is no number. Mend or remove it."
                )
            parts[name] = replace(
                content, labels=None if content.labels is None else tidy(content.labels)
            )
    return parts, next(
        (place for place in places if place != "none"), places[0] if places else None
    )


def as_pictures(parts: dict[str, Labelled], given: tuple[int, int] | None) -> dict[str, Array]:
    """Every part as (n, height, width), as stored."""
    widest = max(parts.values(), key=lambda part: (part.images.ndim, part.images[0].size))
    shape = given or (
        widest.images.shape[1:]
        if widest.images.ndim == 3
        else geometry.image_shape(widest.images, widest.ragged)
    )
    if len(shape) != 2 or min(shape) < 3:
        raise InputError(
            f"The image shape is {tuple(shape)}. Give a height and a width of at least 3."
        )
    limits.require_pixels(area := shape[0] * shape[1])
    pictures = {}
    for name, part in parts.items():
        rows = part.images.reshape(len(part.images), -1)
        if part.ragged and rows.shape[1] < area:
            rows = np.pad(rows, ((0, 0), (0, area - rows.shape[1])))
        if rows.shape[1] != area:
            raise InputError(
                f"{name}: Its images have {rows.shape[1]} pixels, which is not {shape[0]} x"
                f" {shape[1]}. Check the image shape and the label column."
            )
        pictures[name] = rows.reshape(-1, *shape)
    return pictures
