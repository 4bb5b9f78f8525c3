"""Digits as pen strokes in a unit square, for tests to draw."""

import numpy as np
from PIL import Image, ImageDraw


def arc(x, y, width, height, start, stop):
    turn = np.radians(np.linspace(start, stop, 24))
    return list(zip(x + width * np.cos(turn), y + height * np.sin(turn), strict=True))


DIGITS = {
    0: [arc(0.5, 0.5, 0.32, 0.5, -90, -450)],
    1: [[(0.55, 0), (0.45, 1)]],
    2: [[*arc(0.5, 0.25, 0.3, 0.25, 190, 400), (0.15, 1), (0.9, 1)]],
    3: [arc(0.45, 0.24, 0.3, 0.24, 210, 450) + arc(0.45, 0.74, 0.34, 0.26, 270, 510)],
    4: [[(0.25, 0), (0.12, 0.55), (0.85, 0.52)], [(0.72, 0), (0.66, 1)]],
    5: [[(0.85, 0), (0.3, 0.02), (0.25, 0.42), *arc(0.45, 0.7, 0.33, 0.3, 250, 510)]],
    6: [arc(0.7, 0.7, 0.5, 0.7, 265, 180) + arc(0.5, 0.73, 0.3, 0.27, 180, -180)],
    7: [[(0.1, 0.02), (0.85, 0), (0.4, 1)]],
    8: [arc(0.52, 0.23, 0.25, 0.23, 90, 450), arc(0.48, 0.73, 0.29, 0.27, -90, 270)],
    9: [[*arc(0.47, 0.25, 0.28, 0.25, 0, -360), (0.62, 1)]],
}


def placed(strokes, left, top, size):
    return [[(left + size * x, top + size * y) for x, y in stroke] for stroke in strokes]


def drawn(strokes, pen, shape=(280, 280)):
    """Ink from 0 to 1, with round ends and soft edges as on a canvas."""
    image = Image.new("L", (2 * shape[1], 2 * shape[0]))
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        points = [(2 * x, 2 * y) for x, y in stroke]
        draw.line(points, 255, round(2 * pen))
        for point in points:
            draw.circle(point, pen, 255)
    return np.asarray(image.reduce(2)) / 255
