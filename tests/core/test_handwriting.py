"""Each difficulty of real handwriting, on pictures that are made here."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from core import InputError, photo, read_handwriting
from core.handwriting.marks import Mark
from core.handwriting.reader import read
from core.handwriting.recogniser import shipped
from tests.strokes import DIGITS, arc, drawn, placed

SHAPE = (600, 900)
ROWS = ["90210", "3578", "461"]
TEXT = "\n".join(ROWS)
FORMS = {
    "flagged 1": ("1", [[(0.15, 0.4), (0.6, 0), (0.58, 1)]]),
    "footed 1": ("1", [[(0.25, 0.25), (0.52, 0), (0.5, 1)], [(0.2, 1), (0.8, 1)]]),
    "crossed 7": ("7", [*DIGITS[7], [(0.3, 0.53), (0.92, 0.5)]]),
    "curled 9": ("9", [arc(0.48, 0.24, 0.3, 0.24, 0, -360) + arc(0.45, 0.65, 0.33, 0.35, 0, 140)]),
    "slashed 0": ("0", [*DIGITS[0], [(0.85, 0), (0.15, 1)]]),
    "closed 4": ("4", [[(0.65, 1), (0.68, 0), (0.08, 0.68), (0.95, 0.68)]]),
    "open 4": ("4", DIGITS[4]),
    "4 in two pieces": ("4", [[(0.25, 0), (0.1, 0.55), (0.52, 0.55)], [(0.72, 0.1), (0.68, 1)]]),
    "5 with a loose hat": ("5", [DIGITS[5][0][1:], [(0.5, 0), (1.05, -0.04)]]),
    "0 in four pieces": (
        "0",
        [arc(0.5, 0.5, 0.34, 0.5, start, start + 70) for start in (0, 90, 180, 270)],
    ),
}


def writing(rows=ROWS, pen=6, size=100, step=120, leading=170, slope=0.0):
    strokes = [
        stroke
        for line, row in enumerate(rows)
        for at, digit in enumerate(row)
        for stroke in placed(
            DIGITS[int(digit)], 120 + step * at, 60 + leading * line + slope * step * at, size
        )
    ]
    return drawn(strokes, pen, SHAPE)


def picture(ink, paper=(255, 255, 255), pen=(0, 0, 0), light=1.0, noise=0.0):
    colours = (
        np.multiply(paper, 1 - ink[..., None]) + np.multiply(pen, ink[..., None])
    ) * np.atleast_3d(light)
    grain = np.random.default_rng(0).normal(0, noise, ink.shape)[..., None]
    return Image.fromarray((colours + grain).clip(0, 255).astype(np.uint8))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file


y, x = np.indices(SHAPE)
LIGHTS = {
    "uneven": 0.3 + 0.7 * x / 900,
    "dim": 0.25,
    "vignette": 1 - 0.7 * ((x - 450) ** 2 + (y - 300) ** 2) / 540**2,
    "hard shadow": ndimage.gaussian_filter(np.where(x + y > 720, 0.45, 1.0), 3),
    "finger's shadow": ndimage.gaussian_filter(
        np.where(np.abs(x - 0.4 * y - 500) < 50, 0.55, 1.0), 12
    ),
    "dark table": np.where((x > 60) & (x < 820) & (y > 25) & (y < 560), 1, 0.2),
    "scanner's border": np.where((x > 8) & (x < 893) & (y > 6), 1, 0.1),
}


@given(
    digit=st.integers(0, 9),
    size=st.integers(90, 245),
    place=st.floats(0, 1),
    pen=st.integers(2, 18),
)
def test_any_place_size_and_pen(digit, size, place, pen):
    corner = 12 + place * (255 - size)
    image = picture(drawn(placed(DIGITS[digit], corner, corner, size), pen))
    assert read_handwriting(image) == read(image, plain_paper=True).text == str(digit)


@pytest.mark.parametrize("pen", [4, 14])
@pytest.mark.parametrize("name", FORMS)
def test_forms_that_mnist_lacks(name, pen):
    digit, strokes = FORMS[name]
    assert read_handwriting(picture(drawn(placed(strokes, 50, 40, 190), pen))) == digit


def test_real_digits_that_it_never_saw(mnist):
    readings = [
        read(Image.fromarray((255 * row.reshape(28, 28)).astype(np.uint8)))
        for row in mnist.test.X[:600]
    ]
    right = [
        reading.text == str(label) for reading, label in zip(readings, mnist.test.y, strict=False)
    ]
    assert np.mean(right) >= 0.98


def test_confidence_is_calibrated_and_real_digits_are_seldom_doubted(mnist):
    model = shipped()
    scores = model.scores(mnist.test.X)
    probabilities = model.probabilities(scores)
    assert (probabilities.argmax(axis=1) == mnist.test.y).mean() == pytest.approx(
        probabilities.max(axis=1).mean(), abs=0.005
    )
    assert model.are_digits(scores).mean() > 0.99


@pytest.mark.parametrize("name", LIGHTS)
def test_light_and_shadow(name):
    assert (
        read_handwriting(picture(writing(), (235, 230, 220), (40, 40, 60), LIGHTS[name], noise=3))
        == TEXT
    )


@pytest.mark.parametrize(
    ("paper", "pen"),
    [
        ((250, 235, 120), (30, 50, 170)),
        ((150, 110, 70), (20, 20, 20)),
        ((240, 240, 240), (175, 175, 175)),
        ((30, 60, 45), (230, 230, 220)),
        ((0, 0, 0), (255, 255, 255)),
    ],
    ids=["sticky note", "envelope", "pencil", "blackboard", "white on black"],
)
def test_tints_and_polarity(paper, pen):
    assert (
        read_handwriting(picture(writing(), paper, pen, LIGHTS["vignette"] ** 0.5, noise=2)) == TEXT
    )


@pytest.mark.parametrize("strength", [0.25, 0.9])
@pytest.mark.parametrize("tilt", [0, 0.04])
@pytest.mark.parametrize("squared", [False, True])
def test_ruled_paper(strength, tilt, squared):
    rules = ((y + tilt * x) % 56 < 2) | (squared & ((x - tilt * y) % 56 < 2))
    assert read_handwriting(picture(np.maximum(writing(), strength * rules), noise=2)) == TEXT


@pytest.mark.parametrize(
    "layout",
    [
        {"pen": 1.5},
        {"pen": 16},
        {"slope": 0.2},
        {"step": 92},
        {"leading": 125},
        {"size": 24, "pen": 2, "step": 28, "leading": 45},
    ],
    ids=str,
)
def test_pens_and_layouts(layout):
    assert read_handwriting(picture(writing(**layout), noise=2)) == TEXT


@pytest.mark.parametrize("row", ["20", "38", "205"])
def test_digits_that_touch(row):
    ink = writing([row], pen=9, size=150, step=98)
    assert ndimage.label(ink > 0.5)[1] < len(row)
    assert read_handwriting(picture(ink)) == row


def test_ones_stay_apart():
    assert read_handwriting(picture(writing(["1117"], step=55))) == "1117"


def test_specks_and_an_underline_are_left_out():
    strays = drawn(
        [[(100, 178), (760, 182)], [(800, 400), (802, 401)], [(500, 520), (640, 515)]], 5, SHAPE
    )
    assert read_handwriting(picture(np.maximum(writing(), strays))) == TEXT


@pytest.mark.parametrize("shade", [0, 255])
def test_ink_on_a_transparent_ground(shade):
    alpha = (255 * writing()).astype(np.uint8)
    assert (
        read_handwriting(
            saved(Image.fromarray(np.dstack([np.full_like(alpha, shade), alpha])), "PNG")
        )
        == TEXT
    )


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "WEBP"])
def test_a_phone_held_sideways(kind, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture(writing()).rotate(90, expand=True).save(tmp_path / "photo", kind, exif=exif.tobytes())
    assert read_handwriting(tmp_path / "photo") == TEXT


@pytest.mark.parametrize("mode", ["1", "L", "P", "CMYK", "I;16", "F"])
def test_image_modes(mode):
    image = picture(writing())
    if mode in ("I;16", "F"):
        image = Image.fromarray(
            (1 - writing()).astype("f4")
            if mode == "F"
            else (5000 + 60_000 * (1 - writing())).astype("u2")
        )
    assert read_handwriting(image.convert(mode)) == TEXT


def test_a_fifty_megapixel_photo():
    assert (
        read_handwriting(saved(picture(writing()).convert("L").resize((8700, 5800)), "JPEG"))
        == TEXT
    )


@pytest.mark.parametrize("light", [1, 0, LIGHTS["uneven"], LIGHTS["hard shadow"]], ids=range(4))
def test_no_ink_reads_as_nothing(light):
    assert read_handwriting(picture(np.zeros(SHAPE), light=light, noise=4)) == ""


def test_a_scribble_a_dot_and_a_filled_canvas_are_not_digits():
    random = np.random.default_rng(5)
    scribbles = [drawn([random.uniform(30, 250, (14, 2))], 10) for _ in range(40)]
    texts = [read(picture(ink), plain_paper=True).text for ink in scribbles]
    assert texts.count("?") >= 38
    nearly_full = drawn([[(0, row), (280, row + 6)] for row in range(0, 300, 22)], 20)
    for ink in (
        drawn([[(99, 99)]], 16),
        drawn([[(99, 99)]], 4),
        drawn([[(40, 99), (200, 104)]], 16),
        np.ones((280, 280)),
        nearly_full,
    ):
        assert read(picture(ink), plain_paper=True).text == "?"


def test_a_lesson_corrects_that_shape_and_little_else(mnist):
    odd = [[[(0.1, 0.1), (0.5, 0.9), (0.9, 0.1 + lean)]] for lean in (0, 0.08)]  # A V, meant as 5.
    first, second = (picture(drawn(placed(strokes, 40, 40, 200), 12)) for strokes in odd)
    assert read(second).text != "5"
    taught = shipped().taught(
        Mark.joined([one.mark for one in read(first).marks]).glyph[None], np.array([5])
    )
    assert read(second, taught).text == "5"
    assert read(second).text != "5"
    before, after = (
        model.scores(mnist.test.X[:2000]).argmax(axis=1) for model in (shipped(), taught)
    )
    assert (before != after).mean() < 0.005


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
def test_a_damaged_file_is_named(kind):
    whole = saved(picture(writing(), noise=5), kind).getvalue()
    with pytest.raises(InputError, match=r"damaged|not an image"):
        read_handwriting(io.BytesIO(whole[: len(whole) // 2]))


def test_other_bad_files_are_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not an image"):
        read_handwriting(io.BytesIO(b"label,pixel0\n"))
    with pytest.raises(InputError, match="no file"):
        read_handwriting(tmp_path / "missing.png")
    for side in (9000, 14_000):
        with pytest.raises(InputError, match="megapixels"):
            read_handwriting(saved(Image.new("1", (side, side)), "PNG"))
    with pytest.raises(InputError, match="separate marks"):
        read_handwriting(picture(1.0 * ((x % 20 < 4) & (y % 20 < 9))))
    monkeypatch.setattr(photo, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        read_handwriting(io.BytesIO(bytes(11)))
