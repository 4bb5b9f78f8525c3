"""Generated handwriting: the forms that MNIST lacks, and marks that are no digit at all."""

import re

import numpy as np
from PIL import Image, ImageDraw
from scipy import interpolate

from ..arrays import Array
from .forms import FORMS, OTHER_FORMS
from .marks import Mark

Random = np.random.Generator


def _curve(points: Array) -> Array:
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T) ** 0.5 + 1e-6)]
    return interpolate.CubicSpline(along, points, bc_type="natural")(
        np.linspace(0, along[-1], 6 * len(points))
    )


def write(form: str, random: Random, care: float = 1) -> list[Array]:
    """The form's strokes, as one more hand might make them. Less `care` gives more variety."""
    form = re.sub(r"\{(.*?)\}", lambda option: option[1] * (random.random() < 0.5), form)
    wobble, strokes = random.uniform(1.5, 5) / care, []
    for lifted, text in enumerate(form.split(";")):
        pieces, last = [], np.empty((0, 2))
        for segment in text.split("|"):
            points = np.array([point.split(",") for point in segment.split()], float)
            points = np.vstack([last, points + random.normal(0, wobble, points.shape)])
            pieces.append(_curve(points))
            last = points[-1:]
        stroke = np.vstack(pieces) + random.normal(0, 4, 2) * bool(lifted)
        stroke = stroke[random.integers(3) : len(stroke) - random.integers(3)]
        if random.random() < 0.12:  # The hook that a pen leaves as it lands or lifts.
            stroke = stroke[:: random.choice([1, -1])]
            stroke = np.vstack([stroke, stroke[-1] + random.normal(0, 7, 2)])
        strokes.append(stroke)

    bend = random.normal(0, 6 / care, (2, 3))
    turn, slant, width = random.normal(0, 0.1), random.normal(0.08, 0.2), random.uniform(0.38, 1.2)
    frame = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) @ [
        [width, -slant],
        [0, 1],
    ]

    def distorted(stroke: Array) -> Array:
        u, v = (stroke / 50 - 1).T
        return (stroke + np.c_[u * v, u * u, v * v] @ bend.T) @ frame.T

    return [distorted(stroke) for stroke in strokes]


def render(strokes: list[Array], pen: float) -> Mark:
    corner = np.vstack(strokes).min(axis=0) - pen - 1
    width, height = np.ceil(np.vstack(strokes).max(axis=0) - corner + pen + 2).astype(int)
    image = Image.new("1", (width, height))
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        points = [(x, y) for x, y in stroke - corner]
        draw.line(points, 1, round(pen))
        for point in points:
            draw.circle(point, pen / 2, 1)
    return Mark.around(np.asarray(image))


def _pen(random: Random) -> float:
    return random.choice([4, 6, 8, 11, 14, 17, 20])


def digit(label: int, random: Random, care: float = 1, pen: float | None = None) -> Mark:
    return render(write(str(random.choice(FORMS[label])), random, care), pen or _pen(random))


def _pair(random: Random) -> Mark:
    """Two digits side by side or one above the other, from touching to a little apart."""
    pen = random.uniform(4, 13)
    first, second = (
        digit(label, random, pen=pen) for label in random.choice([*range(10), 1, 1], 2)
    )
    gap, drift = round(random.uniform(-12, 38)), round(random.normal(0, 9))
    if random.random() < 0.88:
        return Mark.joined(
            [
                Mark(first.mask, 0, 0),
                Mark(second.mask, drift, first.width + max(gap, 6 - first.width // 2)),
            ]
        )
    return Mark.joined(
        [Mark(first.mask, 0, 0), Mark(second.mask, first.height + 14 + abs(gap), 2 * drift)]
    )


def _scribble(random: Random) -> Mark:
    kind, count = random.integers(4), random.integers(9, 30)
    if kind == 0:
        path = _curve(random.uniform(0, 100, (count, 2)))
    elif kind == 1:
        path = random.uniform(0, 100, (count, 2))
    elif kind == 2:  # Shading, to and fro.
        path = np.c_[np.linspace(0, 100, count), 100 * (np.arange(count) % 2)] + random.normal(
            0, 8, (count, 2)
        )
        turn = random.uniform(0, np.pi)
        path = path @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
    else:  # A spiral or a spring.
        turns = np.linspace(
            0, random.choice([-1, 1]) * random.uniform(2.5, 5) * 2 * np.pi, 120
        ) + random.uniform(0, 7)
        grown = np.linspace(0, 1, 120)[:, None]
        circle = np.c_[np.cos(turns), np.sin(turns)]
        path = (
            50 * grown * circle
            if random.random() < 0.5
            else 30 * circle + grown * [110, random.normal(0, 40)]
        )
    return render([path * random.uniform(0.6, 1.2, 2)], random.uniform(2, 15))


def _blot(random: Random) -> Mark:
    if random.random() < 0.3:
        return Mark(np.ones(random.integers(55, 100, 2), bool), 0, 0)
    return render([random.normal(0, random.uniform(0.5, 14), (random.integers(2, 8), 2))], 50)


def non_digit(random: Random) -> Mark:
    def symbol(random: Random) -> Mark:
        return render(write(str(random.choice(OTHER_FORMS)), random), random.uniform(3, 12))

    return [_pair, _scribble, symbol, _blot][random.choice(4, p=[0.6, 0.28, 0.08, 0.04])](random)
