"""Image files: a sprite sheet, or many in folders that name their classes."""

import io
from collections import defaultdict
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from ...arrays import Array
from ...errors import InputError
from ...photo import decode
from ..limits import LONGEST_SIDE, require_values
from .content import Found, Labelled, Sheet
from .roles import role_of

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".heic")
COMMON_SIDE = 28  # What images of unequal or large sizes are fitted to.


def sheet(data: bytes) -> Sheet:
    return Sheet(np.asarray(decode(io.BytesIO(data)).convert("L")))


def _fitted(image: Image.Image) -> Array:
    scale = COMMON_SIDE / max(image.size)
    small = np.asarray(
        image.resize(
            (max(1, round(scale * image.width)), max(1, round(scale * image.height))),
            Image.Resampling.LANCZOS,
        )
    )
    room = COMMON_SIDE - np.array(small.shape)
    return np.pad(
        small, list(zip(room // 2, room - room // 2, strict=True)), constant_values=np.median(small)
    )


def stack(files: dict[str, bytes]) -> Array:
    """Grey pictures (n, h, w), at their own size if they share a small one."""
    require_values(len(files), COMMON_SIDE**2)
    images = []
    for name, data in files.items():
        try:
            images.append(decode(io.BytesIO(data), shrink_to=2 * LONGEST_SIDE).convert("L"))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if max(images[-1].size) > LONGEST_SIDE:
            images[-1] = Image.fromarray(_fitted(images[-1]))
    alike = len({image.size for image in images}) == 1
    return np.array([np.asarray(image) if alike else _fitted(image) for image in images])


def read(files: dict[str, bytes]) -> Found:
    """An image's class is its folder. A folder above it may say train or test."""
    names = sorted(files)
    images, paths = (
        stack({name: files[name] for name in names}),
        [PurePosixPath(name) for name in names],
    )
    groups = defaultdict(list)
    for row, path in enumerate(paths):
        groups[next(filter(None, map(role_of, path.parent.parts[::-1])), "")].append(row)
    found: Found = {}
    for role, rows in groups.items():
        folders = np.array([paths[row].parent.name for row in rows])
        found[role] = Labelled(images[rows], folders if len(set(folders)) > 1 else None)
    return found
