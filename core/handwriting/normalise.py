"""Make a drawing look like a data set's own images, whatever its place, size and pen."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array
from ..datasets.dataset import Dataset, ink_to_values

WORKING_SIZE = 100  # Pixels along the digit's longer side while its strokes are redrawn.
INKED = 0.5


def crop(ink: Array, threshold: float = INKED) -> Array:
    """The smallest box that holds all of the ink."""
    rows, columns = (np.flatnonzero((ink > threshold).any(axis=axis)) for axis in (1, 0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else ink[:0, :0]


def fit_within(
    ink: Array, size: int, resampling: Image.Resampling = Image.Resampling.BILINEAR
) -> Array:
    """Resize so that the longer side has this many pixels."""
    height, width = (max(1, round(side * size / max(ink.shape))) for side in ink.shape)
    return np.asarray(Image.fromarray(ink.astype(np.float32)).resize((width, height), resampling))


def pen_width(ink: Array) -> float:
    """A stroke's width is twice its area over the length of its outline."""
    slopes = np.gradient(ndimage.gaussian_filter(np.pad(ink, 4), 0.7))
    return float(2 * ink.sum() / np.hypot(*slopes).sum())


def centre_and_slant(ink: Array) -> tuple[Array, float]:
    """The centre of mass (row, column), and how many columns the ink leans for each row."""
    positions = np.indices(ink.shape).reshape(2, -1)
    weights = ink.ravel().clip(min=0)
    spread = np.cov(positions, aweights=weights, bias=True)
    slant = spread[0, 1] / spread[0, 0] if spread[0, 0] > 0 else 0
    return np.average(positions, axis=1, weights=weights), float(np.clip(slant, -1, 1))


@dataclass(frozen=True)
class InkStyle:
    """How a data set's images were prepared, as measured on its training images.

    MNIST comes out as a 20-pixel box centred by mass, USPS as a 16-pixel box set upright.
    """

    image_shape: tuple[int, int]
    ink_range: tuple[float, float]
    box: int
    pen: float  # As a share of the box.
    centre_of_mass: tuple[float, float] | None  # None where the box itself is centred.
    upright: bool

    def to_values(self, ink: Array) -> Array:
        return ink_to_values(ink, self.ink_range)

    @classmethod
    def of(cls, data: Dataset) -> "InkStyle":
        sample = data.pictures(data.train.X[:: max(1, len(data.train) // 200)]).clip(0, 1)
        images = [image for image in sample if image.max() > INKED]
        if not images:
            return cls(data.image_shape, data.ink_range, min(data.image_shape), 0.12, None, False)
        crops = [crop(image, 0.35) for image in images]
        centres, slants = map(np.array, zip(*map(centre_and_slant, images), strict=True))
        pens = [pen_width(1.0 * (fit_within(image, WORKING_SIZE) > INKED)) for image in crops]
        row, column = centres.mean(axis=0)
        return cls(
            data.image_shape,
            data.ink_range,
            box=min(round(np.median([max(image.shape) for image in crops])), *data.image_shape),
            pen=float(np.nanmedian(pens)) / WORKING_SIZE,
            # Centring by mass to whole pixels leaves a spread of 0.29 of a pixel.
            centre_of_mass=(float(row), float(column)) if centres.std(axis=0).max() < 0.4 else None,
            upright=bool(np.abs(slants).mean() < 0.05),
        )


@dataclass(frozen=True, eq=False)
class Normalised:
    """Each step's name and picture (0 is paper, 1 is ink), and the row that a model reads."""

    steps: dict[str, Array]
    x: Array


def _set_upright(ink: Array) -> Array:
    padded = np.pad(ink, ((0, 0), (len(ink), len(ink))))
    (row, _), slant = centre_and_slant(padded)
    return crop(
        ndimage.affine_transform(padded, [[1, 0], [slant, 1]], (0, -slant * row), order=1), 0.2
    )


def _redraw(ink: Array, pen: float) -> Array:
    """Move the outline in or out until the strokes have this share of the digit's size."""
    shape = np.pad(ink > min(INKED, ink.max() / 2), WORKING_SIZE // 5)
    depth = ndimage.distance_transform_edt(shape)
    outside = ndimage.distance_transform_edt(~shape) - depth + np.where(shape, 0.5, -0.5)
    # The middles of the strokes are where the depth peaks; they say how far thinning may go.
    half_width = np.median(depth[shape & (depth >= ndimage.maximum_filter(depth, 3) - 0.5)]) - 0.25
    growth = (pen * WORKING_SIZE - 2 * half_width) / (2 * (1 - pen))
    return crop(np.clip(0.5 + max(growth, 1.5 - half_width) - outside, 0, 1), 0.2)


def _place(ink: Array, style: InkStyle) -> Array:
    room = np.subtract(style.image_shape, ink.shape)
    corner = room // 2
    if style.centre_of_mass is not None:
        corner = np.rint(style.centre_of_mass - centre_and_slant(ink)[0]).astype(int).clip(0, room)
    return np.pad(ink, list(zip(corner, room - corner, strict=True)))


def normalise(ink: Array, style: InkStyle) -> Normalised | None:
    """A drawing (0 is paper, 1 is ink) as an image of the data set, or None if it is blank."""
    cropped = crop(ink, 0.2)
    if not cropped.size:
        return None
    steps = {"Drawn": ink, "Cropped": cropped}
    working = fit_within(cropped, WORKING_SIZE)
    working = working / working.max()
    if style.upright:
        steps["Upright"] = working = fit_within(_set_upright(working), WORKING_SIZE)
    steps["Pen matched"] = working = _redraw(working, style.pen)
    steps[f"Fitted to {style.box} px"] = working = fit_within(
        working, style.box, Image.Resampling.BOX
    )
    steps["Centred by mass" if style.centre_of_mass else "Centred"] = placed = _place(
        working, style
    )
    return Normalised(steps, style.to_values(placed.ravel()))


def reframe(ink: Array, style: InkStyle) -> Array:
    """Another data set's picture in this one's slant, box and centring. Its strokes are kept."""
    if ink.max() <= INKED:
        return np.zeros(style.image_shape)
    digit = _set_upright(ink) if style.upright else crop(ink, 0.2)
    return _place(fit_within(digit, style.box, Image.Resampling.BICUBIC).clip(0, 1), style)
