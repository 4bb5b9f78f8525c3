"""Mosaics of small images: crisp, in the theme's colours, clickable and playable."""

import base64
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Array

from . import components


@dataclass(frozen=True)
class Tile:
    """One picture (h, w), or its frames (frames, h, w), from 0 for paper to 1 for ink.

    A `signed` one runs from −1 (blue) to 1 (red). A tile with an `id` can be clicked. A
    `backdrop` is ink that shows through faintly.
    """

    pixels: Array
    caption: str = ""
    note: str = ""
    colour: str | None = None
    signed: bool = False
    id: int | None = None
    marked: bool = False
    wrong: bool = False
    alt: str = ""
    backdrop: Array | None = None


def signed(pixels: Array, caption: str = "", peak: float | None = None, **more: Any) -> Tile:
    """A tile of values of either sign, where `peak`, or its own largest, is full colour."""
    return Tile(pixels / (peak or np.abs(pixels).max() or 1), caption, signed=True, **more)


def stretched(pixels: Array, caption: str = "", **more: Any) -> Tile:
    """A tile whose own largest value is full ink."""
    return Tile(pixels / (pixels.max() or 1), caption, **more)


Rows = Sequence[Tile] | Mapping[str, Sequence[Tile]]


def _packed(rows: Rows) -> dict[str, Any]:
    titled = rows if isinstance(rows, Mapping) else {"": rows}
    stream, described = bytearray(), []
    for title, tiles in titled.items():
        entries = []
        for tile in tiles:
            levels = (
                127 + 127 * tile.pixels.clip(-1, 1) if tile.signed else 255 * tile.pixels.clip(0, 1)
            )
            facts = {name: value for name, value in vars(tile).items() if name != "pixels"}
            entries.append(
                {
                    **facts,
                    "shape": tile.pixels.shape,
                    "start": len(stream),
                    "backdrop": tile.backdrop is not None,
                }
            )
            stream += np.rint(levels).astype(np.uint8).tobytes()
            if tile.backdrop is not None:
                stream += (255 * tile.backdrop.clip(0, 1)).astype(np.uint8).tobytes()
        described.append({"title": title, "tiles": entries})
    return {"rows": described, "pixels": base64.b64encode(zlib.compress(stream, 1)).decode()}


def show(
    rows: Rows,
    key: str,
    alt: str,
    size: int = 56,
    columns: int | None = None,
    on_pick: Callable[[int], None] | None = None,
    reveals: str | None = None,
    answers_chart: bool = False,
) -> None:
    """Tiles of about `size` pixels that wrap, or exactly `columns` a line that shrink to fit.

    `reveals` is the key of the part that a click changes. If out of sight, it is scrolled to.
    With `answers_chart`, so are these tiles when a click on a chart has changed them.
    """
    layout = {"alt": alt, "size": size, "columns": columns}
    clicks = {"clickable": on_pick is not None, "reveals": reveals, "answersChart": answers_chart}
    components.mount("tiles", key, _packed(rows) | layout | clicks, on_pick)


def play(
    rows: Rows,
    key: str,
    alt: str,
    slider: str,
    labels: Sequence[str],
    frame: int,
    on_release: Callable[[int], None],
    size: int = 56,
    columns: int | None = None,
) -> None:
    """Tiles with frames, under a slider that they follow without asking the server."""
    player = {"name": slider, "labels": list(labels), "frame": frame}
    layout = {"alt": alt, "size": size, "columns": columns, "player": player}
    components.mount("tiles", key, _packed(rows) | layout, on_release)
