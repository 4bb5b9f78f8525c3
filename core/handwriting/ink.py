"""Tells ink from paper, whatever the light, the tint, the polarity and the ruling."""

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array

TOUCHING = np.ones((3, 3), bool)
FAINTEST = 0.07  # Ink takes at least this share of the paper's light.
EDGE_LEVEL = 0.42  # A stroke ends where it falls to this share of its darkest nearby.
WEAK_PIECE = 0.45  # Creases and show-through are fainter than this share of the writing.


def stroke_width(mask: Array) -> float:
    """The typical width along the middles of the strokes, which a few blots do not sway."""
    depth = ndimage.distance_transform_cdt(np.pad(mask, 1), "taxicab")
    middles = depth[(depth > 0) & (depth == ndimage.maximum_filter(depth, 3))]
    return 2 * float(np.median(middles)) - 0.5 if len(middles) else 1


def _is_light_on_dark(grey: Array, window: int) -> bool:
    """Writing is thin, and differs from most of what surrounds it. Is that lighter or darker?"""
    small = Image.fromarray(grey).resize((32, 32), Image.Resampling.NEAREST)
    usual = Image.fromarray(ndimage.median_filter(np.asarray(small), 17, mode="reflect"))
    around = np.asarray(usual.resize(grey.shape[::-1], Image.Resampling.BILINEAR))
    darker = np.minimum(ndimage.grey_closing(grey, window), around) - grey
    lighter = grey - np.maximum(ndimage.grey_opening(grey, window), around)
    return bool((lighter.clip(min=0) ** 3).sum() > 1.5 * (darker.clip(min=0) ** 3).sum())


def _darkness(grey: Array, window: int) -> tuple[Array, float]:
    """How much of the paper's light each pixel lacks, and the level that noise stays under."""
    # A closing paints over whatever is narrower than the window, and keeps the edges of shadows.
    paper = ndimage.grey_closing(grey, window)
    darkness = (paper - grey) / (paper + 0.15)
    low, middle = np.quantile(darkness[::3, ::3], [0.16, 0.5])
    return darkness - middle, max(FAINTEST, 5 * float(middle - low))


def _without_rules(
    mask: Array, darkness: Array, floor: float, ruled: bool = False
) -> tuple[Array, int]:
    """The mask less long level lines, keeping the strokes that cross them, and how many went."""
    width = mask.shape[1]
    # Thickening first lets a line tilt or bend by a few degrees.
    level = ndimage.grey_opening(
        ndimage.maximum_filter1d(darkness > floor, 5, axis=0), (1, max(15, width // 30))
    )
    lines, _ = ndimage.label(level, TOUCHING)
    lengths = np.array([0, *(box[1].stop - box[1].start for box in ndimage.find_objects(lines))])
    long = lengths > 0.5 * width
    on_line = long[lines] & mask
    if not on_line.any():
        return mask, 0
    # Most of the cuts straight across these lines meet nothing but the rule itself.
    cuts, _ = ndimage.label(mask, [[0, 1, 0]] * 3)
    thickness, across = np.bincount(cuts.ravel()), np.unique(cuts[on_line])
    usual, shade = (
        np.median(thickness[across]),
        np.median(darkness[on_line & (thickness[cuts] <= np.median(thickness[across]))]),
    )
    kept = mask & ~(on_line & (thickness[cuts] <= 1.3 * usual + 1) & (darkness < 2 * shade))
    # One long line may be the bar of a large 7. A rule is far longer than the writing is tall.
    heights = [
        box[0].stop - box[0].start for box in ndimage.find_objects(ndimage.label(kept, TOUCHING)[0])
    ]
    count = max(int(long.sum()), len(across) // width)
    is_rule = usual < width / 50 and (
        ruled or count > 2 or lengths.max() > 2.5 * max(heights, default=0)
    )
    return (kept, count) if is_rule else (mask, 0)


def _without_frame(mask: Array) -> Array:
    """The mask less pieces that run along the rim and avoid the middle: a border or a table."""
    pieces, count = ndimage.label(mask, TOUCHING)
    rim = np.concatenate([pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])
    is_frame = np.bincount(rim, minlength=count + 1) > 0.5 * min(mask.shape)
    is_frame[pieces[tuple(slice(side // 4, side - side // 4) for side in mask.shape)]] = False
    return mask & ~is_frame[pieces]


def _is_edge(piece: Array, grey: Array) -> bool:
    """A stroke has paper on both sides. The rim of a shadow or a table has darkness on one."""
    ring = ndimage.maximum_filter(piece, 9) & ~ndimage.maximum_filter(piece, 5)
    if not ring.any():
        return False
    inside, paper = np.median(grey[piece]), np.quantile(grey[ring], 0.75)
    return bool(np.mean(grey[ring] < inside + 0.15 * (paper - inside)) > 0.25)


def _writing(mask: Array, darkness: Array, grey: Array) -> Array:
    """Only the pieces that are strokes, and about as dark as the rest."""
    pieces, count = ndimage.label(mask, TOUCHING)
    areas = np.bincount(pieces.ravel())
    strength = np.sqrt(
        np.bincount(pieces[mask], darkness[mask] ** 2, count + 1) / areas.clip(min=1)
    )
    length = np.zeros(count + 1)
    for at, box in enumerate(ndimage.find_objects(pieces), 1):
        if areas[at] >= 12:
            around = tuple(slice(max(0, side.start - 5), side.stop + 5) for side in box)
            if not _is_edge(pieces[around] == at, grey[around]):
                length[at] = min(max(side.stop - side.start for side in box), max(mask.shape) / 8)
    if not length.any():
        return np.zeros_like(mask)
    usual = np.quantile(strength, 0.6, weights=(length * strength) ** 2, method="inverted_cdf")
    return ((length > 0) & (strength > WEAK_PIECE * usual))[pieces]


def find_ink(photo: Image.Image, plain_paper: bool = False) -> Array:
    """Where the writing is. `plain_paper` promises dark ink on clean white, as on a canvas."""
    grey = np.asarray(photo.convert("L"), np.float32) / 255
    if plain_paper:
        return grey < 0.5
    grey = ndimage.gaussian_filter(grey, 0.8)
    window = max(9, round(0.3 * min(grey.shape)), round(0.12 * max(grey.shape)))
    step = max(1, max(grey.shape) // 700)
    if _is_light_on_dark(np.ascontiguousarray(grey[::step, ::step]), window // step):
        grey = 1 - grey
    darkness, floor = _darkness(grey, window)
    # Now that the pen is known, a narrower window follows the light more closely.
    clear = _without_frame(darkness > 2 * floor)
    pen = (
        stroke_width(clear & (darkness > 0.5 * np.quantile(darkness[clear], 0.9)))
        if clear.any()
        else 1
    )
    darkness, floor = _darkness(grey, int(np.clip(6 * pen, max(grey.shape) / 40, window)))

    nearby = ndimage.maximum_filter(darkness, max(5, round(2 * pen) + 1))
    mask, rules = _without_rules(
        _without_frame(darkness > np.maximum(floor, EDGE_LEVEL * nearby)), darkness, floor
    )
    if rules > 1:  # Squared paper, or a margin.
        mask = _without_rules(mask.T, darkness.T, floor, ruled=True)[0].T
    return _writing(mask, darkness, grey)
