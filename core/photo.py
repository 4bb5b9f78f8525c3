"""Opens an image file: upright, opaque and within limits."""

import os
import warnings
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from .arrays import Array
from .errors import InputError

MOST_PIXELS = 70_000_000
MOST_BYTES = 160_000_000  # A 50-megapixel photo with no compression at all.
FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "BMP", "GIF", "TIFF", "PPM")

Source = str | os.PathLike[str] | IO[bytes] | Image.Image

pillow_heif.register_heif_opener()


def decode(source: Source, shrink_to: int | None = None) -> Image.Image:
    """An RGB image, with at most `shrink_to` pixels a side."""
    try:
        if isinstance(source, Image.Image):
            return _workable(source, shrink_to)
        size = (
            Path(source).stat().st_size
            if isinstance(source, str | os.PathLike)
            else source.seek(0, os.SEEK_END)
        )
        if size > MOST_BYTES:
            raise InputError(
                f"The file has {size / 1e6:.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB."
                " Save it as JPEG."
            )
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            opened = Image.open(source, formats=FORMATS)
        with opened:
            _require_size(opened)
            scale = shrink_to / max(opened.size) if shrink_to else 1  # JPEG can skip detail.
            opened.draft(
                "RGB", (max(1, int(scale * opened.width)), max(1, int(scale * opened.height)))
            )
            return _workable(opened, shrink_to)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(
            f"The image has more than {MOST_PIXELS / 1e6:.0f} megapixels. Scale it down."
        ) from None
    except FileNotFoundError:
        raise InputError(f"There is no file {source}. Check the path.") from None
    except UnidentifiedImageError:
        raise InputError(
            "This is not an image that can be read. Use JPEG, PNG, HEIC, WebP, BMP or TIFF."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # Decoders vary.
        raise InputError(
            f"The image is damaged ({str(error).strip()}). Save or send it again."
        ) from error


def darkness(image: Image.Image) -> Array:
    """From 0 for white to 1 for black."""
    return 1 - np.asarray(image.convert("L"), np.float32) / 255


def _require_size(image: Image.Image) -> None:
    pixels = image.width * image.height
    if not 0 < pixels <= MOST_PIXELS:
        raise InputError(
            f"The image has {pixels / 1e6:.0f} megapixels, and the limit is"
            f" {MOST_PIXELS / 1e6:.0f}. Scale it down."
        )


def _workable(image: Image.Image, shrink_to: int | None) -> Image.Image:
    _require_size(image)
    if image.getexif().get(0x0112, 1) != 1:  # The orientation. Without one, spare the copy.
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow would clip such values at 255.
        values = np.nan_to_num(np.asarray(image, np.float32))
        image = Image.fromarray((values.clip(min=0) * (255 / (values.max() or 1))).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    scale = min(1, shrink_to / max(image.size)) if shrink_to else 1
    size = max(1, round(scale * image.width)), max(1, round(scale * image.height))
    image = (image if image.mode == mode else image.convert(mode)).resize(
        size, Image.Resampling.BICUBIC, reducing_gap=2
    )
    return _on_paper(image) if mode == "RGBA" else image


def _on_paper(image: Image.Image) -> Image.Image:
    """Lay a transparent image on white, or on black if what little it holds is light ink."""
    grey, alpha = np.moveaxis(np.asarray(image.convert("LA")) / 255, 2, 0)
    light_ink = alpha.mean() < 0.4 and (grey * alpha).sum() > 0.7 * alpha.sum()
    paper = Image.new("RGBA", image.size, "black" if light_ink else "white")
    return Image.alpha_composite(paper, image).convert("RGB")
